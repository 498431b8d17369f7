"""Puts values for the indices and the points of a general line."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most
from ...terms.tree import ZERO, Binder, Expr, Number, Symbol, walk
from ..lines import Line
from ..meaning.arrays import ANY
from ..meaning.opaque import NUMBER, Operator, head_of, is_array, is_closed, is_fixed, outermost, sort_of, unknown
from .laws import is_a_probability

INDICES = ("i", "j", "k", "l", "ell", "m", "n", "r", "s", "t", "e", "a")
Values = dict[Symbol, Expr]
_MOST_VALUES = 4
_ELSEWHERE = r"\text{it holds at } # \text{ too}"
_HELD = r"# \text{ is not random there}"
_FUNCTIONS = ("apply", "exp", "log", "sqrt", "norm", "Abs")


@dataclass(frozen=True, eq=False)
class Fact:
    """It holds for every value of the ``general`` symbols."""

    tree: Expr
    line: Line
    general: frozenset[Symbol] = frozenset()
    conditions: tuple[Expr, ...] = ()
    """The orders and the events under which it is said."""
    is_cited: bool = False
    summed: frozenset[Symbol] = frozenset()
    """Indices that the step sums over. It is taken to hold for each value of them."""
    shiftable: frozenset[Symbol] = frozenset()
    """Indices that were arbitrary where it was derived, so that it holds for the next and the last."""

    unwritten: frozenset[Symbol] = frozenset()
    """The general symbols that mean nothing at the step, so that it is of use only with values for them."""

    presumed: frozenset[Symbol] = frozenset()
    """The general indices of which no word says that they are."""

    @property
    def is_a_definition(self) -> bool:
        return bool(self.line.defines and self.tree.op == "==" and head_of(self.tree.args[0]))

    def at(self, values: Values) -> "Fact":
        conditions = [substitute(each, values) for each in self.conditions]
        moved = [(x, value) for x, value in values.items() if value is not x and _may_be_random(value)]
        conditions += [unknown(_HELD, NUMBER, value, form="event") for x, value in moved if _is_averaged(x, self.tree)]
        others = (value for x, value in values.items() if x in self.presumed and value is not x)
        conditions += [unknown(_ELSEWHERE, NUMBER, value, form="event") for value in others]
        return replace(self, tree=substitute(self.tree, values), conditions=tuple(conditions))


def _may_be_random(value: Expr) -> bool:
    """Not if it is made of constants and plain indices. Any other index is fixed unless it is called random."""
    is_plain = (isinstance(term, Symbol) and term.name in ("l", "ell", "r", "e") for term in outermost(value))
    return not all(plain or is_fixed(term) for plain, term in zip(is_plain, outermost(value), strict=True))


def _is_averaged(x: Symbol, tree: Expr) -> bool:
    means = (
        node for node in walk(tree) if is_a_probability(node) or ((each := Operator.of(node)) and each.name == "E")
    )
    return any(x in mean.free for mean in means)


def match(pattern: Expr, tree: Expr, general: Collection[Symbol], values: Values) -> Values | None:
    """Values that make the pattern the tree. ``t + 1`` matches any number."""
    waiting = [x for x in pattern.free if x in general and x not in values]
    if isinstance(tree, Symbol) and tree.sort.parameters:
        return None
    if not waiting:
        pattern = substitute(pattern, values)
        return (
            values
            if pattern is tree or (sort_of(pattern) == sort_of(tree) and canonical(pattern) is canonical(tree))
            else None
        )
    x = waiting[0]
    if pattern is x:
        return values | {x: tree} if sort_of(x) == sort_of(tree) else None
    if len(waiting) == 1 and (value := _solved(substitute(pattern, values), x, tree)):
        return values | {x: value}
    if pattern.op != tree.op or len(pattern.args) != len(tree.args) or isinstance(pattern, Binder | Symbol):
        return None
    if pattern.op == "apply" and pattern.args[0] is not tree.args[0]:
        return None
    found: Values | None = values
    for part, other in list(zip(pattern.args, tree.args, strict=True))[pattern.op == "apply" :]:
        found = None if found is None else match(part, other, general, found)
    return found


def _solved(pattern: Expr, x: Symbol, tree: Expr) -> Expr | None:
    """The value of x at which a sum that is linear in it is the tree. Its other terms must be in the tree too."""
    if pattern.op not in ("+", "-", "*", "/") or any(map(is_array, (pattern, x, tree))):
        return None
    others = set(outermost(pattern)) - {x}
    with suppress(ArithmeticError):
        slope = normal_form(substitute(pattern, {x: x + 1}) - pattern).rational
        if slope and (slope == 1 or others or x.name not in INDICES) and not any(x in each.free for each in others):
            value = canonical((tree - substitute(pattern, {x: ZERO})) / Number(slope))
            return value if {*map(canonical, others)}.isdisjoint(outermost(value)) else None
    return None


def instances(fact: Fact, terms: Collection[Expr]) -> Iterator[Values]:
    """The values at which it speaks of some of the terms. Those that fit most of its own terms come first."""
    options: dict[Symbol, Counter[Expr]] = {x: Counter() for x in sorted(fact.general, key=lambda x: x.name)}
    for pattern in (node for node in walk(fact.tree) if node.op in _FUNCTIONS and node.free & fact.general):
        wild = fact.general | {x for x in pattern.free if x.origin == "bound"}
        for term in (term for term in terms if term.op == pattern.op and head_of(term) is head_of(pattern)):
            for x, value in (match(pattern, term, wild, {}) or {}).items():
                if x in options and is_closed(value):
                    options[x][value] += 1
    points = [term for term in terms if head_of(term) and is_array(term) and is_closed(term)]
    arguments = {arg for node in walk(fact.tree) if node.op == "apply" for arg in node.args[1:]}
    choices = [
        [value for value, _ in values.most_common(_MOST_VALUES)]
        or [x, *(point for point in points if sort_of(point) == sort_of(x) and x not in arguments)][:_MOST_VALUES]
        for x, values in options.items()
    ]
    for values in product(*choices[:3], *(each[:1] for each in choices[3:])):
        yield dict(zip(options, values, strict=True))


def parts(trees: Iterable[Expr]) -> list[Expr]:
    """The terms at which a general line may be wanted."""
    nodes = walk(*trees)
    return [node for node in nodes if node.op in _FUNCTIONS or (isinstance(node, Symbol) and not node.sort.parameters)]


def at_vectors(order: Expr, goal: Expr) -> Iterator[Expr]:
    """An order between matrices, at each vector that gives a quadratic form of the goal. That may be 0."""
    forms = {atom.tree for side in goal.args for atom in normal_form(side).atoms if atom.tree.op == "dot"}
    if order.op in ORDERS and not normal_form(gap(order) - gap(substitute(order, {ANY: -ANY}))):
        columns = (form.args[1].args if form.args[1].op == "*" else () for form in sorted(forms, key=repr))
        written = [node.args[1] for node in walk(goal) if node.op == "dot" and is_closed(node)]
        ends = [multiply(*each[k:]) for each in columns for k in range(1, len(each))]
        for vector in dict.fromkeys(written + ends):
            instance = at_most(*substitute(order, {ANY: vector}).args)
            if any(atom.tree in forms for side in instance.args for atom in normal_form(side).atoms):
                yield instance
