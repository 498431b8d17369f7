"""Uses a condition such as ``a*b*c == 1`` to give all the terms of a polynomial the same degree."""

from math import comb

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, total
from ...polynomial.normal import normal_form
from ...terms.logic import at_most, equal, less
from ...terms.tree import ONE, ZERO, Call, Expr, Number
from ..context import Context
from ..linear import Row
from ..rewriting import rewritten
from .constraints import Constraints, constraints_on


def by_homogenising(context: Context, goal: Expr) -> Theorem | None:
    known = constraints_on(context, goal)
    assert known.denial
    parts = _by_degree(-known.denial.form)
    if len(parts) < 2 or len(known.units) < 3 or any(atom.tree.op != "symbol" for atom in known.units):
        return None
    for row in sorted(known.rows, key=lambda row: row.relation != "=="):
        if (
            known.degree(row.form) > 1
            and len(_by_degree(row.form)) == 2
            and {*row.form.atoms} >= {*known.denial.form.atoms}
        ):
            context.postpone(goal)
            with context.trying():
                return _by_the_condition(context.at_depth(context.depth + 1), known, parts, row)
    return None


def _by_degree(form: Form) -> dict[fmpq, Form]:
    found: dict[fmpq, Form] = {}
    for monomial, c in form.terms.items():
        found.setdefault(fmpq(sum(e for _, e in monomial)), Form({})).terms[monomial] = c
    return dict(sorted(found.items()))


def _by_the_condition(context: Context, known: Constraints, parts: dict[fmpq, Form], row: Row) -> Theorem:
    """The condition compares a scale with 1. The polynomial is expanded in powers of their difference."""
    assert known.denial
    (low_degree, low), (high_degree, high) = _by_degree(row.form).items()
    step = high_degree - low_degree
    for degree in parts:
        step = step.gcd(max(parts) - degree)
    side = 1 if context.holds(less(low.tree, ZERO)) else -1  # With 1, the scale is at least 1.
    ratio, divisor = (high / -low).cancelled().tree, context.prove(less(ZERO, (low * -side).tree)).conclusion
    root = Number(step / (high_degree - low_degree))
    scale, n = ratio**root, int((max(parts) - min(parts)) / step)
    factors = (*row.factors, (divisor, -1))
    coefficients = [parts.get(max(parts) - i * step, Form({})) * normal_form(scale) ** i for i in range(n + 1)]
    there = context.without([fact.conclusion for fact in context.facts if not _is_homogeneous(fact.conclusion)])
    if row.relation == "==":
        is_1 = context.by(rules.combination, equal(ratio, ONE), ((Number(-side), factors),))
        distance = context.by(
            rules.combination, equal(ONE, scale), ((-ONE, ((rewritten(context, scale, [is_1]).conclusion, 1),)),)
        )
        cofactor = total(
            parts.get(max(parts) - i * step, Form({})) * normal_form(scale) ** j for i in range(n + 1) for j in range(i)
        )
        sign = there.prove(Call(known.goal.op, (ZERO, total(coefficients).tree)))
        weights = [
            (fmpq(1), Row.of(sign.conclusion)),
            (fmpq(-1), Row(((distance.conclusion, 1), (Call("Real", (cofactor.tree,)), 1)), cofactor, "==")),
        ]
    else:
        context.by(rules.combination, at_most(*(ONE, ratio)[::side]), ((ONE, factors),))
        distance = context.prove(at_most(*(ONE, scale)[::side]))
        weights = []
        for j in range(n + 1):
            # 1/scale is 1 + d, where d is (1 - scale)/scale; or it is 1/(1 + d), where d is scale - 1.
            coefficient = total(c * (comb(i, j) if side < 0 else comb(n - i, j)) for i, c in enumerate(coefficients))
            sign = there.prove(Call(known.goal.op if j == 0 else "<=", (ZERO, coefficient.tree)))
            powers = ((distance.conclusion, j), (less(ZERO, scale), -j if side < 0 else -n))
            weights.append(
                (fmpq(1), Row(((sign.conclusion, 1), *(each for each in powers if each[1])), coefficient, "<="))
            )
    return known.concluded([(fmpq(1), known.denial), *weights])


def _is_homogeneous(fact: Expr) -> bool:
    return fact.op in ("<", "<=", "!=") and len(_by_degree(normal_form(fact.args[1] - fact.args[0]))) == 1
