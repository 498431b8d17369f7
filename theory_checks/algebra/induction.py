"""Identities between derivatives of any order, which follow one from another by differentiation."""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from ..budget import Budget
from ..prove import regions
from ..prove.facts import Facts
from ..prove.linear import linear
from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import replace, substitute
from ..terms.logic import at_most
from ..terms.tree import ONE, ZERO, Binder, Expr, Kind, Symbol, walk
from ..terms.variables import Variable
from .context import Context
from .reduction import reduced
from .regularity import is_analytic

_WIDEST = 8


class Step(NamedTuple):
    """If ``claim`` is 0 for one n, then it is for the next, provided that the sides are equal under the facts."""

    claim: Expr
    sides: tuple[Expr, Expr]
    facts: Facts


def growing_derivatives(expr: Expr) -> tuple[Symbol, Symbol, list[Binder]] | None:
    """Derivatives in x of one function, of orders n + c: gives n, x, and the derivatives by rising order."""
    nodes = [node for node in walk(expr) if isinstance(node, Binder) and node.op == "Derivative" and node.args[1].free]
    if len({(node.variable, node.body, node.args[0], node.args[1].free) for node in nodes}) != 1:
        return None
    first, [n, *others] = nodes[0], nodes[0].args[1].free
    if others or n.kind is not Kind.INTEGER or n in first.body.free or first.args[0] is not first.variable:
        return None
    if any(linear(node.args[1] - n).keys() - {ONE} for node in nodes):
        return None
    nodes.sort(key=lambda node: _shift(node, n))
    return (n, first.variable, nodes) if _shift(nodes[-1], n) - _shift(nodes[0], n) < _WIDEST else None


def _shift(node: Binder, n: Symbol) -> int:
    return int(linear(node.args[1] - n).get(ONE, 0))


def step(difference: Expr, nodes: list[Binder], n: Symbol, ray: Facts, budget: Budget) -> Step | None:
    """The facts must be open in x, and hold for n + 1 where they do for n."""
    x, lowest, facts = nodes[0].variable, _shift(nodes[0], n), ray
    if len(nodes) == 1 and (pieces := regions.affine(difference, nodes[0])):
        difference = nodes[0] + pieces[1] / pieces[0]
    for k in range(_shift(nodes[-1], n) - lowest + 2):  # A symbol stands for each derivative.
        facts = facts.declare(Variable(facts.fresh(f"y{k}", Kind.COMPLEX, difference)))
    stand_ins = facts.symbols[len(ray.symbols) :]
    plain = replace(difference, {node: stand_ins[_shift(node, n) - lowest] for node in nodes})
    following = dict(pairwise(stand_ins))
    with suppress(NoDerivative):
        slope = derivative(plain, x) + sum((derivative(plain, y) * after for y, after in following.items()), ZERO)
        weight = derivative(plain, stand_ins[-2])
        context = Context(ZERO, facts, budget)
        ratio = _ratio(context, substitute(weight, {n: n + 1}), weight)
        moving = {x: x, **{y: y for y in stand_ins}}
        trees = nodes[0].body, plain, slope, ratio
        is_regular = all(is_analytic(context, tree, moving, [], varying=frozenset([n])) for tree in trees)
        if is_regular and context.knows(at_most(0, nodes[0].args[1])):
            return Step(difference, (substitute(plain, {n: n + 1, **following}), ratio * slope), facts)
    return None


def _ratio(context: Context, top: Expr, bottom: Expr) -> Expr:
    """Only a proposal: the step is proved with it."""
    return context.tree(reduced(context, context.form(top / bottom), thorough=False).cancelled())
