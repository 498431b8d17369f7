"""Trees for what the language has no word for. Each is an unknown function of its parts, so equal terms are one tree.

An operator is carried by a ``Sum`` of one term, which only serves to bind its variable. No such tree reaches the
kernel, which is given a symbol in its place.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ...polynomial.normal import canonical
from ...terms.build import body_at, replace, substitute
from ...terms.kinds import kind
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, Sort, Symbol, walk

DIMENSION = Symbol("dim", Kind.INTEGER)
"""Every vector has this many entries, and every matrix is square. A rectangular one may be padded with zeros."""
NUMBER, VECTOR, MATRIX = Sort(Kind.REAL), Sort(Kind.VECTOR, (DIMENSION,)), Sort(Kind.MATRIX, (DIMENSION, DIMENSION))


def sort_of(tree: Expr) -> Sort:
    return (NUMBER, VECTOR, MATRIX)[len(shape(tree))]


def is_array(tree: Expr) -> bool:
    return kind(tree) in (Kind.VECTOR, Kind.MATRIX)


def unknown(name: str, sort: Sort, *args: Expr, form: str = "", is_fixed: bool = True) -> Expr:
    """What is fixed is not random, or is a function that is not."""
    head = Symbol(
        name, sort._replace(parameters=tuple(map(sort_of, args))), f"{form} fixed" if is_fixed else f"{form} "
    )
    return Call("apply", (head, *args)) if args else head


def marked(term: Expr, mark: str, value: int) -> Expr:
    """Says something of a whole sequence, so that its terms keep one head.

    ``known``: its term at ``t - value``, and each before it, is known at time t. ``start``: its term there is fixed.
    """
    head = head_of(term)
    assert head
    return term.with_children([Symbol(head.name, head.sort, f"{head.origin}{mark}{value}"), *term.args[1:]])


def _mark_of(tree: Expr, mark: str) -> int | None:
    found = re.search(rf"{mark}(-?\d+)", head.origin) if (head := head_of(tree)) else None
    return int(found[1]) if found else None


def lag_of(tree: Expr) -> int | None:
    return _mark_of(tree, "known")


def head_of(tree: Expr) -> Symbol | None:
    head = tree.args[0] if tree.op == "apply" else tree
    return head if isinstance(head, Symbol) else None


def name_of(tree: Expr) -> str:
    return head.name if (head := head_of(tree)) else ""


def form_of(tree: Expr) -> str:
    return head.origin.rpartition(" ")[0] if (head := head_of(tree)) else ""


def is_closed(tree: Expr) -> bool:
    """Whether it holds no variable of an operator round it."""
    return all(x.origin != "bound" for x in tree.free)


def is_opaque(tree: Expr) -> bool:
    return tree.op == "apply" or isinstance(tree, Binder)


@lru_cache(maxsize=1 << 14)
def outermost(tree: Expr) -> tuple[Expr, ...]:
    """The symbols and the opaque terms that are inside no other."""
    if is_opaque(tree) or isinstance(tree, Symbol):
        return () if tree is DIMENSION else (tree,)
    return tuple(dict.fromkeys(term for arg in tree.args for term in outermost(arg)))


@dataclass(frozen=True)
class Operator:
    """``ranging`` gives the range: two ends if the form is ``..``. It and the body may hold the ``index``."""

    name: str
    form: str
    index: Symbol
    body: Expr
    ranging: tuple[Expr, ...]

    @classmethod
    def of(cls, tree: Expr) -> "Operator | None":
        if not isinstance(tree, Binder):
            return None
        return cls(name_of(tree.body), form_of(tree.body), tree.variable, tree.body.args[1], tree.body.args[2:])

    @property
    def kind(self) -> Expr:
        """The same for operators that differ only in their bodies."""
        return canonical(self.over(ONE))

    @property
    def has_finite_ends(self) -> bool:
        return self.form == ".." and not any(name_of(node) == "infty" for node in walk(*self.ranging))

    def variable(self, index: Expr) -> Expr:
        """Its first variable, if that is a number. That of a sum is the index itself."""
        return index if self.name in ("sum", "prod") else unknown("point", NUMBER, index, ZERO)

    def over(self, body: Expr, sort: Sort | None = None) -> Expr:
        value = unknown(self.name, sort or sort_of(body), body, *self.ranging, form=self.form)
        return Binder("Sum", self.index, value, (ZERO, ZERO))

    def at(self, index: Expr) -> Expr:
        return body_at(Binder("Sum", self.index, self.body, (ZERO, ZERO)), index)

    def renamed(self, index: Symbol) -> "Operator":
        ranging = tuple(replace(each, {self.index: index}) for each in self.ranging)
        return Operator(self.name, self.form, index, self.at(index), ranging)


@lru_cache(maxsize=1 << 14)
def is_fixed(tree: Expr) -> bool:
    """Whether nothing in it is random. A bound index is not, nor is a probability or a mean, given at most an event."""
    if isinstance(tree, Symbol):
        return tree.origin.endswith("fixed") or tree.kind is Kind.INTEGER or tree.name == "infty"
    operator = Operator.of(tree)
    if operator and operator.name == "E" and {*operator.form} <= {"|"} and all(map(_is_an_order, operator.ranging)):
        return True
    if tree.op == "apply" and (start := _mark_of(tree, "start")) is not None:
        return canonical(tree.args[1]) is Number(start)
    is_a_probability = (name_of(tree), form_of(tree)) == ("P_bb", "(") and _is_an_order(tree.args[1])
    return is_a_probability or all(map(is_fixed, tree.children))


def _is_an_order(event: Expr) -> bool:
    return name_of(event) in ("0 < #", "0 <= #")


def is_an_event(condition: Expr) -> bool:
    """Whether it may be one, and not a variable or a sigma-algebra."""
    is_compound = "#" in name_of(condition) and not name_of(condition).startswith(("#_", "(#"))
    return is_compound or name_of(condition) in ("A", "B", "E", "E_cal", "A_cal", "A_bar", "E_bar")


def operators_among(nodes: Iterable[Expr], *names: str) -> list[tuple[Expr, Operator]]:
    """Each node that is an operator, with its parts. If there are ``names``, it has one of them."""
    return [(node, each) for node in nodes if (each := Operator.of(node)) and (not names or each.name in names)]


def with_one_index(term: Expr) -> Expr:
    """With one name for every index that an operator runs over."""
    running = Symbol("index", Kind.INTEGER, "bound")
    return substitute(term, {x: running for x in term.free if x.origin in ("bound", "typical")})


def has_an_event(tree: Expr) -> bool:
    return any(form_of(node) == "event" for node in walk(tree))


def looks_whole(tree: Expr) -> bool:
    """Whether it is made, without dividing, of integers and of the letters that are kept for them."""
    if tree.op in ("+", "-", "*"):
        return all(map(looks_whole, tree.args))
    is_a_letter = name_of(tree).partition("_")[0] in (*"ijkmnstIJKNT", "ell") and not is_array(tree)
    return is_a_letter or kind(tree) is Kind.INTEGER
