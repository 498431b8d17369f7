"""Solves the equations among the facts, so that the simplifier can put their values in."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...semantics.definedness import is_against_infinity
from ...terms.kinds import kind
from ...terms.logic import equal
from ...terms.tree import Binder, Call, Expr, I, Kind, Number, Symbol, walk
from ..context import FAILURES, Context
from .equations import chained, defined_within, left_side, rewritten, right_side
from .passes import joined_nodes


def given_value(context: Context, node: Expr) -> Theorem | None:
    """The value that the facts give a node. Within an operator or a ``Piecewise``, those that they give its symbols."""
    solved = context.once(given_value, lambda: _solved(context.at_depth(0)))
    if node not in solved and solved and (isinstance(node, Binder) or node.op == "Piecewise"):
        equations = [equation for x, equation in solved.items() if x in node.free]
        return rewritten(context, node, equations) if equations else None
    return solved.get(node)


def only_substituting(context: Context, outer: Context, equation: Theorem) -> Context:
    """Where the simplifier uses an assumed equation, and no other tactic spends work on it."""
    there = context.withholding(equation.conclusion)
    solved = outer.once(given_value, lambda: _solved(outer.at_depth(0)))
    there.once(given_value, lambda: {**solved, left_side(equation): equation})
    return there


def _solved(context: Context) -> dict[Expr, Theorem]:
    """No value mentions a node that was solved for before it, so putting them in comes to an end."""
    solved: dict[Expr, Theorem] = {}
    for fact in context.facts:
        formula = fact.conclusion
        if formula.op == "==" and not is_against_infinity(formula) and kind(formula.args[0]) <= Kind.COMPLEX:
            with suppress(*FAILURES):
                for node, earlier in solved.items():
                    if node in walk(formula):
                        formula = rewritten(context, formula, [earlier]).conclusion
                if equation := _for_one_node(context, formula):
                    solved[left_side(equation)] = equation
    for z in [node.args[0] for node in solved if node.op == "re" and Call("im", node.args) in solved]:
        whole = context.lemma("complex_parts.coordinates", z=z)
        parts = rewritten(context, right_side(whole), [solved[Call(op, (z,))] for op in ("re", "im")])
        if z not in solved and z not in walk(right_side(parts)):
            solved[z] = chained(context, whole, parts)
    return solved


def _for_one_node(context: Context, equation: Expr) -> Theorem | None:
    form = normal_form(gap(equation))
    options = []
    for term in () if form.bottom else form.summands():
        [slope] = term.terms.values()
        if (node := (term / slope).tree).free and joined_nodes(node) == [node]:
            value = ((term - form) / slope).tree
            if node not in walk(value) and _keeps_the_kind(node, value):
                options.append((node, value, slope))
    if not options:
        return None
    node, value, slope = max(options, key=lambda each: (each[0] is equation.args[0], each[0].size, kind(each[0])))
    if not all(defined_within(context, gap(equation), side) for side in (node, value)):
        return None
    return context.by(rules.combination, equal(node, value), ((Number(-1 / slope), ((equation, 1),)),))


def _keeps_the_kind(node: Expr, value: Expr) -> bool:
    """What the form shows of a symbol or an integer is not to be lost, nor is a real value to be written with ``I``."""
    is_telling = isinstance(node, Symbol) or kind(node) is Kind.INTEGER or I in walk(value)
    return kind(value) <= kind(node) or not value.free or not is_telling
