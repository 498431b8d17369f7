"""Splits a goal into cases, each of them plainer than the whole."""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple

from ..numerics.ranges import rational
from ..terms.build import call, replace, substitute
from ..terms.logic import all_of, at_most, branches, equal, less, negate, unequal
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, I, Kind, Number, Symbol, as_integer, walk
from ..terms.variables import Variable
from . import signs
from .definedness import defined, real_throughout
from .facts import Facts
from .linear import canonical, linear
from .proof import Proof
from .regions import affine, substituted
from .scope import PLAIN, Scope, resting_on

_MOST_RESIDUES = 6


class Case(NamedTuple):
    """A node has this value where the condition holds."""

    condition: Expr
    value: Expr


def in_case(scope: Scope, condition: Expr, goal: Expr) -> Proof | None:
    narrowed = scope.assuming(condition)
    if signs.is_contradictory(narrowed.facts):
        return PLAIN
    return resting_on([narrowed.prove(goal)], "cases", "where {}:", condition)


def at_value(scope: Scope, goal: Expr, x: Symbol, value: Expr, *new: Variable) -> Proof | None:
    """The goal at the points where x has the value."""
    scope.budget.spend(30 + goal.size + 20 * len(scope.facts.relations))
    facts = substituted(scope.facts, x, value, *new)
    if signs.is_contradictory(facts):
        return PLAIN
    return resting_on([scope.within(facts).prove(substitute(goal, {x: value}))], "cases", "where {} = {}:", x, value)


def fixed_variable(scope: Scope) -> tuple[Symbol, Expr] | None:
    """A variable that the facts give in terms of the others."""
    for x in reversed(scope.facts.symbols):
        if x.kind <= Kind.REAL and (values := scope.bounds(x)).low == values.high:
            return x, Number(rational(values.low))
    for fact in scope.facts.conditions:
        if fact.op == "==" and not {*fact.args} & {*INFINITIES}:
            difference = fact.args[0] - fact.args[1]
            # The widest kind first, so that what is whole or real stays known to be.
            for x in sorted(scope.facts.symbols, key=lambda x: x.kind)[::-1]:
                pieces = affine(difference, x) if x in fact.free and x.kind <= Kind.COMPLEX else None
                if pieces and scope.evident(unequal(pieces[0], 0)):
                    return x, canonical(-pieces[1] / pieces[0])
    return None


def by_each_integer(scope: Scope, goal: Expr, most: int) -> Proof | None:
    """Each value in turn, of an integer that has few."""
    for x in scope.facts.symbols:
        if x.kind is Kind.INTEGER and (values := scope.bounds(x)).width < most:
            cases = (at_value(scope, goal, x, Number(n)) for n in range(int(values.low), int(values.high) + 1))
            return resting_on(cases, "cases", "{}, for each value of {}", goal, x)
    return None


def by_residues(scope: Scope, goal: Expr) -> Proof | None:
    """An integer by its remainder, where the goal depends on that."""
    if not (found := periodic_variable(scope, goal)):
        return None
    (x, modulus), j = found, scope.facts.fresh("j", Kind.INTEGER, goal)
    cases = (at_value(scope, goal, x, modulus * j + remainder, Variable(j)) for remainder in range(modulus))
    return resting_on(cases, "cases", "{}, by the remainder of {} on division by {}", goal, x, modulus)


def periodic_variable(scope: Scope, goal: Expr) -> tuple[Symbol, int] | None:
    periods = (
        (x, lcm(*(_period(node, x) for node in walk(goal)))) for x in scope.facts.symbols if x.kind is Kind.INTEGER
    )
    return next(((x, period) for x, period in periods if 1 < period <= _MOST_RESIDUES), None)


def _period(node: Expr, x: Symbol) -> int:
    match node:
        case Call("**", (base, exponent)) if as_integer(base) == -1:
            turns = exponent / 2
        case Call("Mod", (top, bottom)):
            turns = top / bottom
        case Call("floor" | "ceiling", (inner,)):
            turns = inner
        case Call("factorial2" | "fibonacci", (inner,)):
            turns = inner / 2
        case Call("sin" | "cos", (angle,)):
            turns = angle / (2 * Call("pi"))
        case _:
            return 1
    return linear(turns)[x].denominator if x in linear(turns) else 1


def by_given_alternatives(scope: Scope, goal: Expr) -> Proof | None:
    """Each side of an ``or`` among the facts, or of a ``!=`` between real values."""
    for position, fact in enumerate(scope.facts.conditions):
        if fact.op == "!=" and all(side not in INFINITIES and signs.is_real(side, scope.facts) for side in fact.args):
            parts: tuple[Expr, ...] = (less(*fact.args), less(*reversed(fact.args)))
            if any(map(scope.evident, parts)):
                continue
        elif fact.op == "!=" and I in walk(fact) and all(x.kind <= Kind.REAL for x in fact.free):
            parts = tuple(unequal(canonical(call(part, fact.args[0] - fact.args[1])), 0) for part in ("re", "im"))
            if I in walk(*parts):
                continue
        elif fact.op == "or" and not any(node.op == "floor" for node in walk(fact)):
            parts = fact.args
        else:
            continue
        others = scope.facts.conditions[:position] + scope.facts.conditions[position + 1 :]
        rest = scope.within(Facts(scope.facts.variables, others))
        return resting_on((in_case(rest, part, goal) for part in parts), "cases", "{}, as {}", goal, fact)
    return None


def by_pieces(scope: Scope, goal: Expr, node: Expr) -> Proof | None:
    """A relation that is known to be defined, on each piece of a node that is given in pieces."""
    pieces = _pieces(scope, node)
    for condition, value in pieces:
        is_likely = scope.evident(condition) or not (scope.samples.refute(condition) or scope.samples.is_empty)
        if is_likely and (reason := scope.prove(condition)):
            plainer = scope.assuming(condition).prove(replace(goal, {node: value}))
            return resting_on([reason, plainer], "cases", "{}, as {} is {}", goal, node, value)
    cases = (in_case(scope, condition, replace(goal, {node: value})) for condition, value in pieces)
    return resting_on(cases, "cases", "{}, on each piece of {}", goal, node)


def piecewise_node(scope: Scope, goal: Expr) -> Expr | None:
    """An innermost node that a relation always evaluates, and that is plainer in pieces."""
    return next((node for node in evaluated_parts(goal) if _pieces(scope, node)), None)


def evaluated_parts(expr: Expr) -> Iterator[Expr]:
    """The nodes that have a value wherever the tree has, children first."""
    if expr.op != "Piecewise":
        for arg in expr.args:
            yield from evaluated_parts(arg)
    if not isinstance(expr, Symbol | Number):
        yield expr


def _pieces(scope: Scope, node: Expr) -> list[Case]:
    """Cases that cover every point where the node is defined."""
    match node:
        case Call("Piecewise"):
            conditions = node.args[1::2]
            return [
                Case(all_of(*map(negate, conditions[:position]), condition), value)
                for position, (value, condition) in enumerate(branches(node))
            ]
        case Call("Abs", (inner,)) if real_throughout(scope, inner):
            return [Case(at_most(0, inner), inner), Case(at_most(inner, 0), -inner)]
        case Call("sign", (inner,)) if real_throughout(scope, inner):
            return [Case(less(0, inner), ONE), Case(less(inner, 0), -ONE), Case(equal(inner, 0), ZERO)]
        case Call("Max" | "Min" as op, (first, second)):
            larger, smaller = (first, second) if op == "Max" else (second, first)
            return [Case(at_most(second, first), larger), Case(at_most(first, second), smaller)]
        case Call("sinc", (inner,)) if inner.free:
            return [Case(unequal(inner, 0), call("sin", inner) / inner), Case(equal(inner, 0), ONE)]
        case Call("**", (base, exponent)) if not isinstance(canonical(exponent), Number):
            return _power_pieces(scope, base, exponent)
        case Call("binomial", (n, k)) if _may_pass(scope, n, k):
            return [
                Case(all_of(at_most(0, k), at_most(k, n)), node),
                Case(less(n, k), ZERO),
                Case(less(k, 0), ZERO),
            ]
    return []


def _may_pass(scope: Scope, n: Expr, k: Expr) -> bool:
    are_whole = signs.is_integer(n, scope.facts) and signs.is_integer(k, scope.facts)
    return (
        are_whole
        and bool(k.free)
        and scope.evident(at_most(0, n))
        and not scope.evident(all_of(at_most(0, k), at_most(k, n)))
    )


def _power_pieces(scope: Scope, base: Expr, exponent: Expr) -> list[Case]:
    if as_integer(base) == -1 or scope.evident(less(0, base)) or not real_throughout(scope, base):
        return []
    if not signs.is_real(exponent, scope.facts):
        return []
    pieces = [
        Case(less(0, base), call("exp", exponent * call("log", base))),
        Case(all_of(equal(base, 0), less(0, exponent)), ZERO),
        Case(all_of(equal(base, 0), equal(exponent, 0)), ONE),
    ]
    if scope.evident(at_most(0, base)):
        return pieces
    # For a negative base this is the principal value, whatever the exponent.
    return [*pieces, Case(less(base, 0), (-ONE) ** exponent * call("exp", exponent * call("log", -base)))]


def by_sign_of_a_base(scope: Scope, goal: Expr) -> Proof | None:
    """Set apart the points where a base vanishes, if its power lies inside a sum or an integral."""
    bodies = (node.body for node in evaluated_parts(goal) if isinstance(node, Binder))
    for base in (node.args[0] for node in walk(*bodies) if node.op == "**" and node.args[1].free):
        is_outer = bool(base.free) and base.free <= goal.free
        if is_outer and scope.evident(at_most(0, base)) and not scope.evident(less(0, base)) and defined(scope, base):
            cases = (in_case(scope, case, goal) for case in (less(0, base), equal(base, 0)))
            return resting_on(cases, "cases", "{}, by whether {} vanishes", goal, base)
    return None
