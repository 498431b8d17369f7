"""The conditions that keep a formula off its poles and cuts, as a table of integrals states them."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, is_against_infinity
from ...terms.kinds import is_polynomial, kind
from ...terms.logic import less, unequal
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Number
from ..context import FAILURES, Context
from ..linear import rearranged
from ..rewriting import defined_within, rewritten_back, right_side
from ..signs import factors_of, form_of_gap, sign_of


def with_plain_conditions(context: Context) -> Context:
    """With the sign of the factor that decides each condition. ``im(w) != 0`` is still assumed, but is not read:
    written out in real terms it is long, and every side condition that fails would go through it.
    """

    def plainer() -> Context:
        there = context.without({fact.conclusion for fact in context.facts if _off_an_axis(fact.conclusion)})
        return there.knowing(*(sign for fact in there.facts for sign in _deciding_sign(there, fact.conclusion)))

    return context.once(with_plain_conditions, plainer).at_depth(context.depth)


def _off_an_axis(formula: Expr, parts: tuple[str, ...] = ("re", "im")) -> Expr | None:
    match formula:
        case Call("!=", (Call(part, (w,)), zero)) if part in parts and zero is ZERO and w.args:
            return w
    return None


def _deciding_sign(context: Context, fact: Expr) -> Iterator[Theorem]:
    """``0 < a - b`` from ``0 < a**2 - b**2``, where ``a + b`` is positive."""
    if fact.op != "<" or is_against_infinity(fact):
        return
    coefficient, powers = factors_of(form_of_gap(context, fact))
    sign, known, doubtful = 1 if coefficient > 0 else -1, [], []
    for base, power in powers if powers[1:] else ():
        try:
            direction, theorem = sign_of(context.at_depth(0).withholding(fact), base, strict=True)
            sign *= direction ** abs(power)
            known.append((theorem.conclusion, -power))
        except FAILURES:
            doubtful.append((base, power))
    if len(doubtful) == 1 and abs(power := doubtful[0][1]) == 1:
        goal = less(ZERO, (normal_form(doubtful[0][0]) * sign).tree)
        factors = tuple((formula, times * power) for formula, times in ((fact, 1), *known))
        with suppress(*FAILURES):
            yield context.by(rules.combination, goal, ((Number(abs(coefficient) ** -power), factors),))


def by_leaving_the_line(context: Context, goal: Expr) -> Theorem | None:
    """``z != 0`` or ``im(z) != 0``, where z is a rational away from w or from -w, and w is given not to be real."""
    if not (given := [w for each in context.assumptions if (w := _off_an_axis(each, ("im",)))]):
        return None
    z = _off_an_axis(goal, ("im",)) or gap(goal)
    for w, a in ((w, a) for w in sorted(given, key=str) for a in (1, -1) if w.free == z.free):
        if kind(z) <= Kind.COMPLEX and (b := (normal_form(z) - normal_form(w) * a).cancelled().rational) is not None:
            context.by(rules.combination, Call("==", (z, a * w + b)), ())
            _, nonzero = context.parts(context.lemma("order.off_the_line", z=z, w=w, a=a, b=b))
            return context.recall(goal) or rearranged(context, goal, nonzero.conclusion)
    return None


def as_a_factor_in_disguise(context: Context, goal: Expr) -> Theorem | None:
    """``1 - 2*sin(x/2)**2 != 0`` where ``0 < cos(x)``: once both are reduced, one divides the other."""
    from ..identities.reduction import reduced

    facts = (fact.conclusion for fact in context.facts)
    nonzero = [fact for fact in facts if fact.op in ("<", "!=") and not is_against_infinity(fact)]
    related = [fact for fact in nonzero if fact.is_plain and fact.free & goal.free and not is_polynomial(gap(fact))]
    if not related or kind(z := gap(goal)) > Kind.COMPLEX:
        return None
    own = reduced(context.at_depth(0), z)
    if not (divisor := normal_form(right_side(own))) or divisor.monomial is not None:
        return None
    for fact in related:
        other = reduced(context.at_depth(0), gap(fact))
        quotient = (normal_form(right_side(other)) / divisor).cancelled()
        if quotient.size > 2 * normal_form(right_side(other)).size + divisor.size:
            continue
        w = quotient.tree
        if defined_within(context, right_side(own) + right_side(other), w) or context.holds(defined(w)):
            steps = (w, ((own.conclusion, 1),)), (-ONE, ((other.conclusion, 1),))
            same = context.by(rules.combination, Call("==", (z * w, gap(fact))), steps)
            rearranged(context, unequal(gap(fact), ZERO), fact)
            rewritten_back(context, unequal(z * w, ZERO), [same])
            return rearranged(context, goal, context.lemma("identities.factor", z=z, w=w).conclusion)
    return None
