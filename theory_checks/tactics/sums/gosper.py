"""Telescoping by Gosper's algorithm, summation by parts, and Zeilberger's recurrences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form
from ...polynomial.sparse import Monomial
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import substitute
from ...terms.logic import at_most, equal, unequal
from ...terms.tree import ONE, Expr, Symbol
from ..closed_forms import decide
from ..context import FAILURES, Context, Stuck, plainly
from ..rewriting import right_side
from ..signs import factors_of
from ..univariate import (
    UNIT,
    coefficients,
    combination,
    denominator,
    divisor,
    irreducibles,
    multiplied_out,
    product_of,
    value_at,
)
from .operators import Operator, from_equations, require_defined
from .ratios import Ratio, Reason, between, by_reasons, one_group, step_of

_LONGEST_SHIFT = 12


class Antidifference(NamedTuple):
    """The terms, each times its weight, add up to ``through - before``. The next ``before`` is this ``through``."""

    weights: list[Form]
    through: Expr
    before: Expr
    step: Ratio


def antidifference(
    operator: Operator, core: Monomial, factors: Sequence[Form], is_whole: bool = False
) -> Antidifference:
    """For the core times each of some rational functions. The last weight is 1, unless no weight may divide."""
    k, step = operator.k, step_of(core, operator.k)
    bottom = multiplied_out(denominator(factors, k))
    moved, above, below = _in_gosper_form(operator, step.above * bottom, step.below * value_at(bottom, k, k + 1))
    *others, last = ((factor * bottom * moved).cancelled() for factor in factors)
    earlier, variable = value_at(below, k, k - 1), normal_form(k)
    degree = _degree(max(len(coefficients(each, k)) for each in (*others, last)) - 1, above, earlier, k)
    columns = [above * (variable + 1) ** j - earlier * variable**j for j in range(degree + 1)]
    solution = [*combination([*columns, *(-other for other in others)], last, k, operator.context.budget), UNIT]
    for position in range(len(solution) if is_whole else 0):
        scale = divisor(solution[position])
        solution = [(value * scale).cancelled() for value in solution]
    polynomial = total(value * variable**j for j, value in enumerate(solution[: len(columns)]))
    for value in solution:
        require_defined(operator.context, value.tree)
    rest = step.old / bottom / moved
    through, before = above * value_at(polynomial, k, k + 1) * rest, earlier * polynomial * rest
    return Antidifference(solution[len(columns) :], through.cancelled().tree, before.cancelled().tree, step)


def _in_gosper_form(operator: Operator, above: Form, below: Form) -> tuple[Form, Form, Form]:
    """Where a factor above is one below at k + h, they leave the ratio for a polynomial, if that is never 0."""
    k, moved = operator.k, UNIT
    while True:
        for h, factor in sorted(_shifts(above, below, k), key=lambda each: each[0]):
            if operator.over(ONE, high=operator.high + (h - 1)).inside.holds(unequal(factor.tree, 0)):
                moved *= product_of(value_at(factor, k, k + j) for j in range(h))
                above, below = (above / value_at(factor, k, k + h)).cancelled(), (below / factor).cancelled()
                break
        else:
            return moved, above, below


def _shifts(above: Form, below: Form, k: Symbol) -> Iterator[tuple[int, Form]]:
    for upper in irreducibles(above, k) if above else ():
        for lower in irreducibles(below, k) if below else ():
            mine, its = coefficients(upper, k), coefficients(lower, k)
            h = ((mine[-2] / mine[-1] - its[-2] / its[-1]) / (len(its) - 1)).cancelled().rational
            if len(mine) == len(its) and h is not None and h.q == 1 and 0 <= h <= _LONGEST_SHIFT:
                yield from [(int(h.p), lower)] * (not value_at(lower, k, k + h) * mine[-1] - upper * its[-1])


def _degree(wanted: int, above: Form, earlier: Form, k: Symbol) -> int:
    """The highest that the unknown polynomial may have."""
    first, second = coefficients(above, k), coefficients(earlier, k)
    if len(first) != len(second) or first[-1] - second[-1]:
        return wanted - max(len(first), len(second)) + 1
    special = ((second[-2] - first[-2]) / first[-1]).cancelled().rational if first[1:] else None
    is_possible = special is not None and special.q == 1 and special <= _LONGEST_SHIFT
    return max(wanted - len(first) + 2, int(special.p) if special and is_possible else 0)


def by_telescoping(operator: Operator) -> Theorem:
    context, k = operator.context, operator.k
    core, factor = one_group(operator.body, k)
    _, through, before, step = antidifference(operator, core, [factor])
    if not context.holds(has_terms := at_most(operator.low, operator.high)):
        with suppress(*FAILURES):  # One formula may serve for the empty range too.
            plainly(context, defined(operator.at(operator.low, before)))
            return operator.law("differences", lambda there, goal: step.prove(there.at_depth(0), goal), g=before)
    if not decide(context, has_terms):
        return operator.law("empty")
    return operator.law("telescoping", lambda there, goal: step.prove(there, goal), u=through, v=before)


def by_parts(operator: Operator) -> Theorem | None:
    """A power of a harmonic number, times a term that telescopes (Abel's summation)."""
    context, k = operator.context, operator.k
    core, factor = one_group(operator.body, k)
    sums = [(atom.tree, e) for atom, e in core if atom.tree.op in ("harmonic", "digamma")]
    if len(sums) != 1 or sums[0][1] not in (1, 2) or k in canonical(sums[0][0].args[0] - k).free:
        return None
    [(node, power)] = sums
    _, through, before, step = antidifference(operator, tuple(p for p in core if p[0].tree is not node), [factor])
    if not decide(context, at_most(operator.low, operator.high)):
        return operator.law("empty")
    later = node + (node.args[0] + int(node.op == "harmonic")) ** -[*node.args, ONE][1]
    remainder = canonical(through * (later**power - node**power))

    def each(there: Context, goal: Expr) -> Theorem | None:
        if goal.args[0] is not through * later**power:
            return None
        same = step.prove(there, equal(through, operator.at(k + 1, before)))
        grown = there.prove(equal(later**power, operator.at(k + 1, node**power)))
        return from_equations(there, goal.args[0], goal.args[1], [(right_side(grown), same), (through, grown)])

    whole, [parts] = operator.combination([(ONE, remainder), (ONE, operator.body)])
    ends = whole.law("telescoping", each, u=through * later**power, v=before * node**power)
    value = right_side(ends) - operator.over(remainder).node
    return from_equations(context, operator.node, value, [(1, ends), (-1, parts)])


def recurrence(operator: Operator, n: Symbol, order: int) -> Theorem:
    """That a combination of the sums over this one range, with n, n + 1 and so on in the term, telescopes."""
    context, k = operator.context, operator.k
    core, factor = one_group(operator.body, k)
    ratios = [Ratio(UNIT, UNIT)] * (order + 1)
    for atom, e in core:
        # One of the shifts of each factor must give the others, with no division by 0.
        options = ([between(atom, e, n, n + j, n + i) for i in range(order + 1)] for j in (0, order))
        for usable in options:
            divisors = dict.fromkeys(base for each in usable for base, _ in factors_of(each.below)[1])
            if all(operator.inside.holds(unequal(each, 0)) for each in divisors):
                ratios = [ratio.times(own) for ratio, own in zip(ratios, usable, strict=True)]
                break
        else:
            raise Stuck
    common, scale = one_group(ratios[0].old.tree, k)
    factors = [(value_at(factor, n, n + i) / ratio.below).cancelled() for i, ratio in enumerate(ratios)]
    multiples = [(each * ratio.above * scale).cancelled() for each, ratio in zip(factors, ratios, strict=True)]
    weights, through, before, step = antidifference(operator, common, multiples, is_whole=True)
    parts = [(weight.tree, substitute(operator.body, {n: n + i})) for i, weight in enumerate(weights)]
    whole, equations = operator.combination(parts)
    reasons: tuple[Reason, ...] = ()
    for weight, each, ratio in zip(weights, factors, ratios, strict=True):
        reasons += ratio.scaled(weight * each)

    def prove(there: Context, goal: Expr) -> Theorem:
        return by_reasons(there, goal, reasons) if goal.args[0] is whole.body else step.prove(there, goal)

    ends = whole.law("telescoping", prove, u=through, v=before)
    sums = add(*(weight * operator.over(term).node for weight, term in parts))
    return from_equations(context, sums, right_side(ends), [(1, ends), *((-1, each) for each in equations)])
