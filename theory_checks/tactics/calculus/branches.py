"""The conditions that keep a formula off its poles and cuts, as a table of integrals states them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, total
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, is_against_infinity
from ...terms.kinds import is_polynomial, is_real, kind
from ...terms.logic import less, unequal
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Number
from ..context import FAILURES, Context, plainly
from ..identities.calls import probe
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
    """``z != 0``, ``im(z) != 0`` or ``re(z) != 0``, where some w is given not to be real, and z or its square is
    ``a*w + b`` or ``a/(w + c) + b`` with real coefficients.
    """
    given = sorted((w for each in context.assumptions if (w := _off_an_axis(each, ("im",)))), key=str)
    if not given or kind(z := _off_an_axis(goal) or gap(goal)) > Kind.COMPLEX or is_real(z):
        return None
    for own in (z,) if not _off_an_axis(goal) else (z**2,) if goal.args[0].op == "re" else (z, z**2):
        for w in chain(given, _reciprocals(context, own, given)):
            if theorem := _as_linear(context, own, w):
                _, nonzero = context.parts(theorem)
                if own is not z:
                    context.parts(context.lemma("order.off_both_axes", z=z))
                return context.recall(goal) or rearranged(context, goal, nonzero.conclusion)
    return None


def _reciprocals(context: Context, z: Expr, given: list[Expr]) -> Iterator[Expr]:
    """Of those divisors of z that are shown not to be real."""
    for divisor in (each.tree for each in normal_form(z).cancelled().bottom):
        if theorem := next(filter(None, (_as_linear(context, divisor, w) for w in given)), None):
            context.parts(theorem)
            context.lemma("order.reciprocal_off_the_line", z=divisor)
            yield ONE / divisor


def _as_linear(context: Context, z: Expr, w: Expr) -> Theorem | None:
    """``im(z) != 0 and z != 0``, where z is ``a*w + b``."""
    form, known = normal_form(z), normal_form(w)
    for a in _slopes(context, form, known) if w.free & z.free else ():
        b = (form - known * a).cancelled()
        terms = (term for part in (a.top, b.top, *a.bottom, *b.bottom) for term in part.summands())
        if all(_seems_real(context, term.tree) for term in terms):
            with suppress(*FAILURES):
                context.by(rules.combination, Call("==", (z, a.tree * w + b.tree)), ())
                return context.lemma("order.off_the_line", plainly, z=z, w=w, a=a.tree, b=b.tree)
    return None


def _slopes(context: Context, form: Form, known: Form) -> Iterator[Form]:
    """Guesses at a, where ``form == a*known + b``. Over the denominator, the real terms and the others match apart."""
    yield from (Form.number(1), Form.number(-1))
    bottom = Form({(): fmpq(1)}, known.bottom).inverse
    sides = (form * bottom).cancelled(), known.top, bottom
    reals = [total(term for term in side.summands() if _seems_real(context, term.tree)) for side in sides]
    (z, w, one), (other_z, other_w, other_one) = reals, (side - part for side, part in zip(sides, reals, strict=True))
    if (top := z * other_one - other_z * one) and (determinant := w * other_one - other_w * one):
        yield (top / determinant).cancelled()


def _seems_real(context: Context, term: Expr) -> bool:
    return is_real(term) or ((value := probe(context, term)) is not None and value.imag.contains(0))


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
