"""An equation between analytic sides holds at a point if it holds at points arbitrarily near.

The variables move by a small step t > 0, complex ones off the real line. Poles and zeros are isolated, so for small t
a lemma may divide by them or step over them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined
from ...terms.build import body_at, call, lambda_, substitute
from ...terms.kinds import is_real
from ...terms.logic import ORDERS, all_of, equal, for_all, implies, less, unequal
from ...terms.sets import COMPLEXES, REALS, constraints, interval
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, I, Kind, Symbol, walk
from ...theory.lemmas import find
from ..context import FAILURES, Context, Method, Stuck, plainly
from ..linear import rearranged
from ..rewriting import right_side, simplified
from ..rewriting.powers import factors
from .obstacles import obstacles, undecided_relations

_SPEEDS = (1, 7, 53, 379, 2707, 19_333)  # No short combination of these is 0.
_MOST_WAVES = 5


def by_continuity(context: Context, goal: Expr, further: Method) -> Theorem | None:
    """Proves the equation for new variables, under conditions that hold for small t when they are the moved ones."""
    blocked = [each for each in obstacles(context, goal) if each.op in ("Defined", "!=", "or")]
    moving = sorted({x for each in blocked for x in each.free & goal.free if _may_move(x)}, key=lambda x: x.name)
    if not 0 < len(moving) <= len(_SPEEDS):
        return None
    t, nearby = context.fresh("t", Kind.REAL, goal), {x: context.fresh(f"{x.name}_near", x.kind, goal) for x in moving}
    units = (I if x.kind is Kind.COMPLEX else ONE for x in moving)
    steps = {nearby[x]: x + speed * unit * t for x, speed, unit in zip(moving, _SPEEDS, units, strict=False)}
    generic = substitute(goal.args[0] - goal.args[1], nearby)
    moved, claim = substitute(generic, steps), equal(generic, ZERO)
    context.at_depth(0).prove(Binder("Analytic", t, moved, (ZERO,)))
    facts = (fact.conclusion for fact in context.facts if not fact.conclusion.free.isdisjoint(moving))
    wishes = [substitute(fact, nearby) for fact in facts if fact.op in ORDERS]
    reasons: dict[Expr, Theorem | None] = {}
    for _ in range(_MOST_WAVES):
        reasons |= _granted(context, t, {wish: substitute(wish, steps) for wish in wishes if wish not in reasons})
        there = context.assuming(all_of(*reasons), defined(generic))
        wishes = [wish for each in obstacles(there, claim) for wish in _wishes(there, each) if wish.free & steps.keys()]
        if reasons.keys() >= set(wishes):
            break
    if not further(there, claim):
        return None
    law = _for_all_values(context, [*steps], implies(all_of(*reasons), implies(Call("Defined", (generic,)), claim)))
    zero = _within_radii(context, [*filter(None, reasons.values())], [], t, moved, partial(_applied, law, steps))
    return rearranged(context, goal, zero.conclusion)


def _may_move(x: Symbol) -> bool:
    return x.kind in (Kind.REAL, Kind.COMPLEX) and not x.name.endswith("_near")


def _wishes(context: Context, obstacle: Expr) -> Iterator[Expr]:
    """Plain conditions that would give it."""
    if obstacle.op == "Defined" and obstacle.args[0].op == "gamma":
        yield obstacle
        return
    for relation in undecided_relations(context, obstacle):
        if relation.op == "!=" and context.holds(defined(gap(relation))):
            bases = (each.base for each in factors(right_side(simplified(context, gap(relation)))))
            yield from (unequal(base, ZERO) for base in bases if base.free)
            return


def _granted(context: Context, t: Symbol, wishes: Mapping[Expr, Expr]) -> dict[Expr, Theorem | None]:
    """The wishes that hold for all small t, each with the theorem that says so unless it holds for every t > 0."""
    granted: dict[Expr, Theorem | None] = {}
    for wish, moved in wishes.items():
        if wish.op in ORDERS and context.assuming(less(ZERO, t)).holds(moved):
            granted[wish] = None
        else:
            with suppress(*FAILURES):
                name, values = _isolation(context, t, moved)
                granted[wish] = context.lemma(f"identities.{name}", plainly, **values)
    return granted


def _isolation(context: Context, t: Symbol, wish: Expr) -> tuple[str, dict[str, Expr]]:
    """The lemma by which a wish, or something that plainly gives it, holds at first."""
    if wish.op == "Defined":
        z, w, _ = _coefficients(operand := wish.args[0].args[0], t)
        return "isolated_poles", {"f": lambda_(t, operand), "z": z, "w": w}
    if wish.op == "<" and is_real(gap(wish)):
        return "stays_positive", {"f": lambda_(t, gap(wish))}
    if wish.op != "!=":
        raise Stuck
    for wave in (node for node in walk(wish) if find(f"identities.isolated_values_of_{node.op}")):
        if t not in (level := canonical(wave - wish.args[0])).free:
            z, w, _ = _coefficients(wave.args[0], t)
            return f"isolated_values_of_{wave.op}", {"z": z, "w": w, "c": level}
    return "isolated_roots", dict(
        zip("abc", _coefficients(right_side(simplified(context, wish.args[0])), t), strict=True)
    )


def _coefficients(term: Expr, t: Symbol) -> list[Expr]:
    """Of a polynomial in t of degree at most 2."""
    before, at, after = (substitute(term, {t: k}) for k in (-1, 0, 1))
    a, b, c = map(canonical, (at, (after - before) / 2, (after + before) / 2 - at))
    if normal_form(a + b * t + c * t**2 - term):
        raise Stuck
    return [a, b, c]


def _for_all_values(context: Context, symbols: Sequence[Symbol], law: Expr) -> Theorem:
    if not symbols:
        return context.by(rules.implication, law)
    inner = _for_all_values(context, symbols[1:], law).conclusion
    domain = COMPLEXES if symbols[0].kind is Kind.COMPLEX else REALS
    return context.by(rules.generalisation, for_all(symbols[0], domain, inner), symbols[0])


def _applied(law: Theorem, steps: Mapping[Symbol, Expr], context: Context) -> Theorem:
    for value in steps.values():
        law = context.by(rules.instance, law.conclusion, value)
    return context.by(rules.modus_ponens, law.conclusion)


def _within_radii(
    context: Context,
    reasons: Sequence[Theorem],
    nearby: Sequence[Expr],
    t: Symbol,
    moved: Expr,
    show: Callable[[Context], Theorem],
) -> Theorem:
    """Names the radius within which each reason holds, and takes the least."""
    if reasons:
        some, d = reasons[0].conclusion, context.fresh("d", Kind.REAL, moved, t)
        assert isinstance(some, Binder)
        within = body_at(some, d)
        zero = _within_radii(context.assuming(less(ZERO, d), within), reasons[1:], [*nearby, within], t, moved, show)
        return context.by(rules.choice, some, d, zero.conclusion)
    radii = [each.args[0].args[1] for each in nearby]
    least = call("Min", ONE, *radii)
    small, here = interval(ZERO, least, True, True), context.at_depth(0)
    inside = here.assuming(*constraints(t, small))
    known = [inside.by(rules.instance, each, t) for each in nearby]
    claim = show(inside.knowing(*known).forgetting(x for radius in radii for x in radius.free)).conclusion
    everywhere = here.by(rules.generalisation, for_all(t, small, claim), t).conclusion

    def restated(there: Context, premise: Expr) -> Theorem | None:
        return there.by(rules.restatement, everywhere, premise) if premise.op == "ForAll" else None

    return here.lemma("identities.by_continuity", restated, f=lambda_(t, moved), t=ZERO, d=least)
