"""The places in a printed formula, and small rewrites that read as an author would write them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from math import gcd, prod

from flint import fmpq

from ..syntax import settling
from ..syntax.definitions import definitions_in
from ..syntax.reading import parse_statement
from ..terms.kinds import is_truth
from ..terms.signatures import SET_OPS
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, Use, as_integer

ORDERS = ("<", "<=", ">", ">=")
COMPARISONS = (*ORDERS, "==", "!=", "chain")
_NOT_NUMBERS = ("list", "Normal", "Uniform")


@dataclass(frozen=True)
class Edit:
    """A changed formula. The smaller its ``size``, the likelier it is as a slip of the pen."""

    formula: Expr
    kind: str
    wording: str | tuple[Expr, Expr]
    """What changes, or a part before and after. Few edits are ever shown, so few are put into words."""
    size: float

    @property
    def change(self) -> str:
        return self.wording if isinstance(self.wording, str) else " becomes ".join(map(abridged, self.wording))


@dataclass(frozen=True)
class Site:
    """One occurrence of a node. ``put`` gives the whole formula with another node in its place."""

    node: Expr
    parent: "Site | None"
    position: int
    bound: tuple[Symbol, ...]
    put: Callable[[Expr], Expr]

    @property
    def under(self) -> str:
        return self.parent.node.op if self.parent else ""

    @property
    def is_value(self) -> bool:
        if self.under in ("matrix", "block") and not self.position:  # The number of columns, which is not written.
            return False
        node = self.node.definition.body if isinstance(self.node, Use) else self.node
        is_value = not is_truth(node) and node.op not in (*COMPARISONS, "not", *_NOT_NUMBERS, *SET_OPS)
        return is_value and node not in INFINITIES and not (isinstance(node, Symbol) and node.kind > Kind.MATRIX)

    @property
    def is_side(self) -> bool:
        """Whether it is a side of a relation that is asserted, rather than of a condition inside a value."""
        return self.under in COMPARISONS and not any(above.is_value for above in self.ancestors())

    def ancestors(self) -> Iterator["Site"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    def edit(self, new: Expr, kind: str, size: float) -> Edit:
        """A lone number or letter is shown with what surrounds it, so that the reader can find it."""
        old = self.node
        if self.parent and self.parent.is_value and (old.size == 1 or self.parent.node.size <= 7):
            return self.parent.shown(_with_operand(self.parent.node, self.position, new), kind, size)
        return self.shown(new, kind, size)

    def shown(self, new: Expr, kind: str, size: float) -> Edit:
        return Edit(self.put(new), kind, (self.node, new), size)


@lru_cache(maxsize=1 << 15)
def settle(printed: Expr) -> Expr:
    """The edits of a formula share most of their parts, so each part is settled once."""
    if type(printed) is Call and printed.op != "apply":
        return settling.settled_call(printed.op, tuple(map(settle, printed.args)))
    return settling.settle(printed)


def sites(formula: Expr) -> Iterator[Site]:
    """Every occurrence of every node, from the top down."""
    return _below(Site(formula, None, 0, (), lambda new: new))


def _below(site: Site) -> Iterator[Site]:
    yield site
    node = site.node
    if node in INFINITIES or (literal(node) is not None and node.op == "-"):
        return
    for position, operand in enumerate(_operands(node)):
        bound = (*site.bound, node.variable) if isinstance(node, Binder) and not position else site.bound
        yield from _below(Site(operand, site, position, bound, partial(_put, site, position)))


def _put(parent: Site, position: int, new: Expr) -> Expr:
    return parent.put(_with_operand(parent.node, position, new))


def _operands(node: Expr) -> tuple[Expr, ...]:
    """Neighbouring links of a chain share a side. The language has no way to write another point of a derivative."""
    if node.op == "chain":
        return node.args[0].args[0], *(link.args[1] for link in node.args)
    if isinstance(node, Binder) and node.op == "Derivative":
        return node.body, node.args[1]
    if isinstance(node, Binder) and node.op not in ("Sum", "Product", "Integral", "Sup", "Inf"):
        return node.children[:2]
    return node.children


def _with_operand(node: Expr, position: int, new: Expr) -> Expr:
    if node.op == "chain":
        sides = list(_operands(node))
        sides[position] = _signed_in_front(new)
        return Call("chain", tuple(Call(link.op, pair) for link, pair in zip(node.args, pairwise(sides), strict=True)))
    if node.op == "-":
        return negated(new)
    if node.op != "+" or not position:
        new = _signed_in_front(new)
    if node.op == "/" and (quotient := _quotient(*((node.args[0], new) if position else (new, node.args[1])))):
        return quotient
    if node.op in ("*", "/") and not position and (new.op == "/" or _is_fraction(new)):
        return scaled(_with_operand(node, 0, ONE), new)
    children = list(node.children)
    children[position + (node.op == "Derivative" and position > 0)] = new
    if node.op in ("+", "*"):
        return joined(node.op, children)
    return children[0] if node.op in ("/", "**") and children[1] is ONE else node.with_children(children)


def _signed_in_front(node: Expr) -> Expr:
    """``-a*b`` rather than ``-(a*b)``."""
    if node.op != "-" or (product := node.args[0]).op not in ("*", "/"):
        return node
    return product.with_children([_signed_in_front(negated(product.args[0])), *product.args[1:]])


def _quotient(top: Expr, bottom: Expr) -> Expr | None:
    """A plainer way to write the quotient, if it has one: ``6/4``, ``x/(-2)`` and ``x/(8/3)`` do."""
    above, below = literal(top), literal(bottom)
    if "." in f"{top}{bottom}":
        return None
    if bottom.op == "/":
        return divided(scaled(top, bottom.args[1]), bottom.args[0])
    if not below:
        return divided(top, bottom) if below is None and gcd(_split(top)[0], _split(bottom)[0]) > 1 else None
    if above is not None:
        return number(above / below)
    return scaled(top, number(1 / below)) if below < 0 or below.q != 1 else None


def joined(op: str, operands: list[Expr]) -> Expr:
    """A sum or a product, with no brackets or neutral operand that it does not need."""
    neutral = ZERO if op == "+" else ONE
    flat = [part for each in operands for part in (each.args if each.op == op else (each,)) if part is not neutral]
    return Call(op, tuple(flat)) if len(flat) > 1 else flat[0] if flat else neutral


def literal(node: Expr) -> fmpq | None:
    """The value of a number, perhaps with a minus sign."""
    if node.op == "-" and isinstance(node.args[0], Number):
        return -node.args[0].value
    return node.value if isinstance(node, Number) else None


def number(value: fmpq | int) -> Expr:
    return Number(value) if value >= 0 else Call("-", (Number(-value),))


def negated(node: Expr) -> Expr:
    if node.op == "-":
        return node.args[0]
    if node.op in ("*", "/") and _leading(node).op == "-":
        return _with_operand(node, 0, negated(node.args[0]))
    return number(-node.value) if isinstance(node, Number) and node.value <= 0 else Call("-", (node,))


def _leading(node: Expr) -> Expr:
    return _leading(node.args[0]) if node.op in ("*", "/") else node


def shifted(node: Expr, step: fmpq | int) -> Expr:
    """``n - 1`` shifted by 1 is ``n``."""
    terms = list(node.args) if node.op == "+" else [node]
    for position, term in enumerate(terms):
        if (value := literal(term)) is not None:
            terms[position] = number(value + step)
            return joined("+", terms)
    return joined("+", [*terms, number(step)])


def scaled(node: Expr, factor: Expr) -> Expr:
    """The node times the factor. A minus sign stays in front, and a denominator below."""
    if _leading(node).op == "-":
        return negated(scaled(negated(node), factor))
    if _leading(factor).op == "-":
        return negated(scaled(node, negated(factor)))
    if isinstance(factor, Number) and _is_fraction(factor):
        factor = Call("/", (Number(factor.value.p), Number(factor.value.q)))
    if factor.op == "/":
        return divided(scaled(node, factor.args[0]), factor.args[1])
    if node.op == "/":
        return Call("/", (scaled(node.args[0], factor), node.args[1]))
    return _product(factor, node)


def _is_fraction(node: Expr) -> bool:
    return isinstance(node, Number) and not node.written and node.value.q != 1


def divided(node: Expr, divisor: Expr) -> Expr:
    if divisor is ONE:
        return node
    top, bottom = node.args if node.op == "/" else (node, ONE)
    (above, top), (below, bottom) = _split(top), _split(_product(divisor, bottom))
    common = gcd(above, below) or 1
    top, bottom = _without(top, bottom), _without(bottom, top)
    top, bottom = joined("*", [Number(above // common), top]), joined("*", [Number(below // common), bottom])
    return top if bottom is ONE else Call("/", (top, bottom))


def _without(product: Expr, other: Expr) -> Expr:
    """The first product, less the factors that it shares with the second."""
    ours, theirs = (Counter(node.args if node.op == "*" else [node]) for node in (product, other))
    return joined("*", list((ours - theirs).elements()))


def _product(first: Expr, second: Expr) -> Expr:
    whole, rest = _split(joined("*", [first, second]))
    return joined("*", [Number(whole), rest])


def _split(node: Expr) -> tuple[int, Expr]:
    """The product of the factors that are whole numbers, and that of the others."""
    factors = [(factor, as_integer(factor)) for factor in (node.args if node.op == "*" else (node,))]
    rest = joined("*", [factor for factor, whole in factors if whole is None])
    return prod(whole for _, whole in factors if whole is not None), rest


def reread(printed: Statement) -> Statement:
    """An edited statement, read back from its text: so what is checked is just what is shown."""
    definitions = {definition.name: definition for definition in definitions_in(*printed.trees)}
    bare = Statement(printed.formula, printed.variables, printed.conditions, printed.constants)
    return parse_statement(bare.text, bare.over, bare.given, bare.exists, definitions)
