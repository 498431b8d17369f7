"""An equation between analytic sides holds at a point if it holds at points arbitrarily near.

The variables move by a small step t > 0, complex ones off the real line. Poles and zeros are isolated, so for small t
a lemma may divide by them or step over them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined
from ...terms.build import body_at, call, lambda_, substitute
from ...terms.kinds import is_real
from ...terms.logic import equal, for_all, implies, less
from ...terms.sets import constraints, interval
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, I, Kind, Number, Symbol
from ..context import FAILURES, Context, Method, plainly
from ..linear import rearranged
from ..rewriting import right_side, simplified
from .obstacles import obstacles, undecided_relations
from .reduction import vanishes

_SPEEDS = (1, 7, 53, 379, 2707, 19_333)  # No short combination of these is 0.
_MOST_WAVES, _HIGHEST_DEGREE = 5, 4


def by_continuity(context: Context, goal: Expr, further: Method) -> Theorem | None:
    blocked = [each for each in obstacles(context, goal) if each.op in ("Defined", "!=", "or")]
    moving = sorted({x for each in blocked for x in each.free & goal.free if _may_move(x)}, key=lambda x: x.name)
    if not moving or len(moving) > len(_SPEEDS):
        return None
    t, difference = context.fresh("t", Kind.REAL, goal), goal.args[0] - goal.args[1]
    steps = {
        x: x + speed * t * (I if x.kind is Kind.COMPLEX else ONE) for x, speed in zip(moving, _SPEEDS, strict=False)
    }
    moved = substitute(difference, steps)
    context.prove(Binder("Analytic", t, moved, (ZERO,)))
    there, claim = context.assuming(less(ZERO, t), defined(moved)), equal(moved, ZERO)
    reasons: list[Theorem] = []
    for _ in range(_MOST_WAVES):
        if vanishes(there, moved):
            break
        found = [*filter(None, (_at_first(context, there, t, each) for each in obstacles(there, claim)))]
        if not (new := [each for each in dict.fromkeys(found) if _claim(each, t) not in there.assumptions]):
            break
        reasons, there = reasons + new, there.assuming(*(_claim(each, t) for each in new))
    if not reasons or not further(there, claim):
        return None
    zero = _within_radii(context, reasons, [], t, moved)
    return rearranged(context, goal, zero.conclusion)


def _may_move(x: Symbol) -> bool:
    return x.kind in (Kind.REAL, Kind.COMPLEX) and not x.origin


def _claim(reason: Theorem, t: Symbol) -> Expr:
    """What a theorem says of all small t."""
    assert isinstance(reason.conclusion, Binder) and isinstance(reason.conclusion.body, Binder)
    return body_at(reason.conclusion.body, t)


def _at_first(context: Context, there: Context, t: Symbol, condition: Expr) -> Theorem | None:
    """That the condition, or something that gives it, holds for all small t."""
    return context.once(
        (_at_first, t, condition), lambda: next(filter(None, _reasons(context, there, t, condition)), None)
    )


def _reasons(context: Context, there: Context, t: Symbol, condition: Expr) -> Iterator[Theorem | None]:
    if t not in condition.free:
        return
    match condition:
        case Call("Defined", (Call("gamma", (operand,)),)):
            start = canonical(substitute(operand, {t: 0}))
            if t not in (speed := canonical((operand - start) / t)).free:
                yield _by(context, "isolated_poles", z=start, w=speed)
            return
    for relation in undecided_relations(there, condition):
        if not there.holds(defined(gap(relation))):
            continue
        size = right_side(simplified(there, gap(relation)))
        if relation.op == "!=" and t in size.free:
            for n in (1, 0, *range(2, _HIGHEST_DEGREE + 1)):
                yield _by(context, "isolated_zeros", f=lambda_(t, size), x=ZERO, n=Number(n))
        elif relation.op == "<" and is_real(size) and t in size.free:
            yield _by(context, "stays_positive", f=lambda_(t, size))


def _by(context: Context, name: str, **values: Expr) -> Theorem | None:
    with suppress(*FAILURES):
        return context.lemma(f"identities.{name}", plainly, **values)
    return None


def _within_radii(
    context: Context, reasons: Sequence[Theorem], nearby: Sequence[Binder], t: Symbol, moved: Expr
) -> Theorem:
    """Names the radius within which each reason holds, and takes the least."""
    goal = equal(substitute(moved, {t: 0}), ZERO)
    if reasons:
        some, d = reasons[0].conclusion, context.fresh("d", Kind.REAL, moved, t)
        assert isinstance(some, Binder)
        within = body_at(some, d)
        assert isinstance(within, Binder)
        _within_radii(context.assuming(less(ZERO, d), within), reasons[1:], [*nearby, within], t, moved)
        return context.by(rules.choice, some, d, goal)
    least = reduce(lambda first, second: call("Min", first, second), (each.args[0].args[1] for each in nearby))
    small, claim = interval(ZERO, least, True, True), implies(Call("Defined", (moved,)), equal(moved, ZERO))
    inside = context.at_depth(0).assuming(*constraints(t, small))
    _using(inside, [inside.by(rules.instance, each, t) for each in nearby], claim)
    everywhere = context.by(rules.generalisation, for_all(t, small, claim), t).conclusion

    def restated(there: Context, premise: Expr) -> Theorem | None:
        return there.by(rules.restatement, everywhere, premise) if premise.op == "ForAll" else None

    return context.lemma("identities.by_continuity", restated, f=lambda_(t, moved), t=ZERO, d=least)


def _using(context: Context, known: Sequence[Theorem], claim: Expr) -> Theorem:
    """An implication whose conclusion was proved with these theorems for assumptions."""
    if not known:
        return context.by(rules.implication, claim)
    _using(context.assuming(known[0].conclusion), known[1:], claim)
    context.by(rules.implication, conditional := implies(known[0].conclusion, claim))
    return context.by(rules.modus_ponens, conditional)
