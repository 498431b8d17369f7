"""Puts values for the indices and the points of a general line."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most
from ...terms.tree import Binder, Expr, Symbol, walk
from ..lines import Line
from ..meaning.opaque import head_of, is_array, is_closed, sort_of
from ..meaning.translation import ANY

Values = dict[Symbol, Expr]
_MOST_VALUES = 4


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

    @property
    def is_a_definition(self) -> bool:
        return bool(self.line.defines and self.tree.op == "==" and head_of(self.tree.args[0]))

    def at(self, values: Values) -> "Fact":
        conditions = tuple(substitute(each, values) for each in self.conditions)
        return replace(self, tree=substitute(self.tree, values), conditions=conditions)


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
    if (
        pattern.op == "+"
        and x in pattern.args
        and not is_array(pattern)
        and not is_array(tree)
        and normal_form(pattern - x).rational is not None
    ):
        return values | {x: canonical(tree - (pattern - x))}
    if pattern.op != tree.op or len(pattern.args) != len(tree.args) or isinstance(pattern, Binder | Symbol):
        return None
    if pattern.op == "apply" and pattern.args[0] is not tree.args[0]:
        return None
    found: Values | None = values
    for part, other in list(zip(pattern.args, tree.args, strict=True))[pattern.op == "apply" :]:
        found = None if found is None else match(part, other, general, found)
    return found


def instances(fact: Fact, terms: Collection[Expr]) -> Iterator[Values]:
    """The values at which it speaks of some of the terms."""
    options: dict[Symbol, dict[Expr, None]] = {x: {} for x in sorted(fact.general, key=lambda x: x.name)}
    for pattern in (node for node in walk(fact.tree) if node.op == "apply" and node.free & fact.general):
        for term in (term for term in terms if term.op == "apply" and term.args[0] is pattern.args[0]):
            for x, value in (match(pattern, term, fact.general, {}) or {}).items():
                options[x][value] = None
    choices = [list(values)[:_MOST_VALUES] or [x] for x, values in options.items()]
    for values in list(product(*choices[:3], *(each[:1] for each in choices[3:]))):
        yield dict(zip(options, values, strict=True))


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
