"""Sums, integrals and the other operators: written out where they can be, and otherwise atoms."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from ..prove import signs
from ..prove.facts import Facts
from ..semantics.calculus import NoDerivative, derivative
from ..syntax.settling import instance
from ..terms.build import rebuild, substitute
from ..terms.kinds import kind
from ..terms.tree import INFINITIES, Binder, Call, Expr, Kind, Symbol, walk
from ..theory.functions import function
from . import regularity
from .forms import Form
from .written_out import LONGEST

if TYPE_CHECKING:
    from .context import Context

_HIGHEST_ORDER = 12


def convert(context: Context, node: Binder) -> Form:
    doubts: list[Expr] = []
    if node.op in ("Sum", "Product") and not any(end in INFINITIES for end in node.args):
        count = (context.form(node.args[1]) - context.form(node.args[0]) + 1).integer
        if count is not None and count <= LONGEST:
            terms = [context.form(substitute(node.body, {node.variable: node.args[0] + k})) for k in range(count)]
            return context.zero.plus(terms) if node.op == "Sum" else prod(terms, start=context.number(1))
    if node.op == "Derivative":
        try:
            return context.form(_differentiated(context, node, doubts))
        except NoDerivative:
            pass
    height = sum(isinstance(part, Binder) for part in walk(node.body))
    key = _tidied(context, _renamed(context, node, f"#{height}"))
    return context.opaque(_renamed(context, key, node.variable), key, doubts)


def _renamed(context: Context, node: Binder, stem: str | Symbol) -> Binder:
    variable = context.facts.fresh(stem, node.variable.kind, node)
    return Binder(node.op, variable, substitute(node.body, {node.variable: variable}), node.args)


def _tidied(context: Context, node: Binder) -> Binder:
    def normal(tree: Expr, within: Context) -> Expr:
        is_number = kind(tree) <= Kind.COMPLEX and tree not in INFINITIES
        return within.tree(within.form(tree).cancelled()) if is_number else tree

    plain = (c for c in context.facts.conditions if not any(isinstance(part, Binder) for part in walk(c)))
    outer = Facts(context.facts.variables, tuple(plain))  # Reading a fact about this operator would lead back here.
    facts, body = signs.inside(node, outer) or (outer, node.body)
    # What the body needs may fail at single points of an integral, where its value does not matter.
    inner = type(context)(body, facts, context.budget)
    pairs = ((arg, normal(arg, context)) for arg in node.args)
    args = tuple(new if kind(new) <= kind(old) else old for old, new in pairs)
    return Binder(node.op, node.variable, normal(body, inner), args)


def _differentiated(context: Context, node: Binder, doubts: list[Expr]) -> Expr:
    """The derivative by the table, where each function on the way is shown to be analytic."""
    variable, (point, order) = node.variable, node.args

    def checked(tree: Expr) -> Expr:
        tree = _without_choices(context, tree, variable, doubts)
        context.budget.spend(tree.size)
        if not regularity.is_analytic(context, tree, {variable: point}, doubts):
            raise NoDerivative(node.op)
        return tree

    tree, count = checked(node.body), context.form(order).integer
    if count is None or not 0 <= count <= _HIGHEST_ORDER:
        return substitute(_of_any_order(tree, variable, order), {variable: point})
    for _ in range(count):
        tree = checked(derivative(tree, variable))
    return substitute(tree, {variable: point})


def _of_any_order(tree: Expr, variable: Symbol, order: Expr) -> Expr:
    entry = function(tree.op, len(tree.args))
    if not entry or not entry.higher or variable in order.free or any(variable in a.free for a in tree.args[:-1]):
        raise NoDerivative(tree.op)
    speed = derivative(tree.args[-1], variable)
    if variable in speed.free or any(part.op not in ("+", "*", "-", "/") for part in _moving(tree.args[-1], variable)):
        raise NoDerivative(tree.op)
    extended = type(entry)(entry.name, (*entry.parameters, "k"))
    return speed**order * instance(extended, entry.higher, (*tree.args, order))


def _moving(tree: Expr, variable: Symbol) -> list[Expr]:
    return [part for part in walk(tree) if variable in part.free and part is not variable]


def _without_choices(context: Context, tree: Expr, variable: Symbol, doubts: list[Expr]) -> Expr:
    """With each ``Piecewise`` whose conditions do not move replaced by its branch."""
    if not isinstance(tree, Call) or not any(part.op == "Piecewise" for part in walk(tree)):
        return tree
    if tree.op != "Piecewise":
        return rebuild(tree, [_without_choices(context, arg, variable, doubts) for arg in tree.args])
    if any(
        variable in condition.free for part in walk(tree) if part.op == "Piecewise" for condition in part.args[1::2]
    ):
        raise NoDerivative(tree.op)
    selected = context.selected(tree)
    if selected.op == "Piecewise":
        doubts.append(selected.args[1])
        raise NoDerivative(tree.op)
    return _without_choices(context, selected, variable, doubts)
