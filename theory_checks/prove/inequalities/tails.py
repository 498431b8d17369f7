"""Hands bounded parts to the prover on boxes, and cuts off the tails that it cannot reach."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ...numerics.ranges import is_finite
from ...terms.build import substitute
from ...terms.logic import at_most, less
from ...terms.tree import Expr, Kind, Number, Symbol, fresh
from .. import cases
from ..facts import Facts
from ..on_boxes import prove_on_box
from ..proof import Proof
from ..regions import End, between, boxed, numeric_ends
from ..scope import Scope, claim, first, resting_on
from .rewriting import mentions
from .terms import bases

_BOX_WORK = 40_000
_FIRST_INTEGERS = (1, 3, 8, 30, 120)
_CUTS = (1, 4, 32, 1024)


def on_a_box(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    facts = scope.once(boxed, lambda: boxed(scope.facts))
    if facts is None or mentions(expr, "Sum", "Product", "Integral", "Limit", "Expect"):
        return None
    return _boxes(scope, facts, claim(expr, strict))


def _boxes(scope: Scope, facts: Facts, goal: Expr, work: int = _BOX_WORK) -> Proof | None:
    return scope.within(facts).lend(work, prove_on_box, goal)


def in_one_variable(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """A polynomial, by its roots; anything else on a bounded interval, by Taylor forms."""
    if len(expr.free) != 1:
        return None
    [x] = expr.free
    if x.kind > Kind.REAL:
        return None
    real = x.of_kind(Kind.REAL)
    if bases(scope.expansion.terms(expr)) == [x]:
        facts = between(real, *numeric_ends(scope.bounds(x)), Facts())
        if proof := _boxes(scope, facts, claim(substitute(expr, {x: real}), strict)):
            return proof
    return (
        on_a_box(scope, expr, strict)
        if x.kind is Kind.REAL and len(scope.facts.variables) == 1 and scope.depth
        else None
    )


def by_cutting(scope: Scope, expr: Expr, strict: bool, as_written: bool = False) -> Proof | None:
    """Treat large values of a variable apart from the rest. ``as_written`` does so for integers among others."""
    if not scope.may_cut or (as_written and len(expr.free) < 2):
        return None
    variables = (x for x in scope.facts.symbols if x in expr.free and (x.kind is Kind.INTEGER or not as_written))
    return first(proof for x in variables for proof in _cuts(scope, expr, strict, x, as_written))


def _cuts(scope: Scope, expr: Expr, strict: bool, x: Symbol, as_written: bool) -> Iterator[Proof | None]:
    if x.kind > Kind.REAL or (values := scope.bounds(x)).is_bounded:
        return
    goal, uncut = claim(expr, strict), replace(scope, may_cut=False)
    if not is_finite(values.low) and not is_finite(values.high):
        halves = (cases.in_case(scope, half, goal) for half in (at_most(0, x), at_most(x, 0)))
        yield resting_on(halves, "cases", "{}, by the sign of {}", goal, x) if len(expr.free) == 1 else None
        return
    if not is_finite(values.high):
        side, start = 1, int(values.low // 1)
    else:
        side, start = -1, int(-values.high // 1)
    if x.kind is Kind.INTEGER:
        distances = _FIRST_INTEGERS if len(expr.free) == 1 else _FIRST_INTEGERS[:2]
        cuts = [start + distance for distance in distances]
    elif all(y is x or scope.bounds(y).is_bounded for y in expr.free):
        cuts = [max(start, 0) + distance for distance in _CUTS]
    else:
        return
    for depth, cut in product(dict.fromkeys((0, scope.depth)), cuts):
        far = at_most(cut, x) if side > 0 else at_most(x, -cut)
        tail = replace(uncut, depth=depth).assuming(far)
        proof = tail.prove(goal) if as_written else tail.positive(expr, strict)
        if proof := proof or (_by_reciprocal(tail, goal, x, side, cut) if depth else None):
            if x.kind is Kind.INTEGER:
                near = (cases.at_value(scope, goal, x, Number(side * n)) for n in range(start, cut))
                rest = resting_on(near, "cases", "each of the first values of {}", x)
            else:
                rest = on_a_box(scope.assuming(at_most(*reversed(far.args))), expr, strict) or _near(uncut, goal, far)
            yield resting_on([resting_on([proof], "tail", "where {}:", far), rest], "tail", "{}, in two parts", goal)
            return


def _near(scope: Scope, goal: Expr, far: Expr) -> Proof | None:
    return cases.in_case(scope, less(*reversed(far.args)), goal)


def _by_reciprocal(scope: Scope, goal: Expr, x: Symbol, side: int, cut: int) -> Proof | None:
    """The goal where side*x is at least the cut."""
    if goal.free != {x} or cut <= 0 or mentions(goal, "Sum", "Product", "Integral"):
        return None
    t = fresh("t", Kind.REAL)
    facts = between(t, End(Number(0), True), End(Number(1) / cut, False), Facts())
    proof = _boxes(scope, facts, substitute(goal, {x: side / t}), _BOX_WORK // 4)
    return resting_on([proof], "tail", "put {} = {}", x, side / t)
