"""Each family of the tables, against rigorous evaluation at parameters that meet its condition."""

from itertools import islice
from random import Random

import mpmath
import pytest
from flint import acb, ctx
from theory_checks.closed_forms import eliminate
from theory_checks.closed_forms.derivatives import DERIVATIVES
from theory_checks.closed_forms.integral_table import COMMON, RARE
from theory_checks.closed_forms.matching import X, pattern
from theory_checks.closed_forms.sum_table import SUMS
from theory_checks.prove.facts import Facts

from theory_checks.budget import Budget, Exhausted
from theory_checks.oracles.enclosures import Undecided, decide, enclosure
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.binding import bind
from theory_checks.terms.build import substitute
from theory_checks.terms.tree import Kind, Symbol

VALUES = "0 1 2 3 4 5 1 2 3 -1 -2 -3 1/2 1/3 -1/2 -1/3 2/3 3/2 -3/2 5/2 -7/2 1/5 pi/2 1+I/2 1/3-I/4"
POOL = [parse_value(value) for value in VALUES.split()]
UNDAMPED_BESSEL = "t**a*besselj(n, b*t)"
CASES = [
    *(("Integral", family) for family in (*COMMON, *RARE) if family.body != UNDAMPED_BESSEL),
    *(("Sum", family) for family in SUMS),
    *(("Derivative", family) for family in DERIVATIVES),
]


def admissible(family, condition):
    random = Random(family.body)
    parameters = sorted((pattern(family.body).free | family.ends[1].free | condition.free) - {X}, key=str)
    drawn = (tuple(random.choice(POOL) for _ in parameters) for _ in range(1500))
    for choice in dict.fromkeys(drawn):
        values = dict(zip(parameters, choice, strict=True))
        if decide(substitute(condition, values), {}):
            yield values


def ball(expr):
    with ctx.workprec(64):
        return acb(enclosure(expr, {}, Budget(20_000)))


@pytest.mark.parametrize(("op", "family"), CASES, ids=[family.body for _, family in CASES])
def test_family_agrees_with_its_enclosure(op, family):
    x, point = Symbol("x", Kind.INTEGER if op == "Sum" else Kind.REAL), parse_value("2/5")
    condition = pattern(f"natural(n) and {family.when}" if op == "Derivative" else family.when)
    compared = 0
    for values in islice(admissible(family, condition), 20):
        args = (point, values[pattern("n")]) if op == "Derivative" else (substitute(e, values) for e in family.ends)
        claimed = ball(substitute(pattern(family.value), {**values, X: point}))
        try:
            found = ball(bind(op, x, substitute(pattern(family.body), {**values, X: x}), *args))
        except (Undecided, Exhausted):
            continue
        assert found.overlaps(claimed), values
        compared += bool(found.rad() < 1e-4)
        if compared == 4:
            break
    assert compared


def closed_form(text):
    value, proof = eliminate(parse_value(text), Facts(), Budget(1e5))
    return ball(value), "\n".join(proof.lines())


def test_the_undamped_bessel_integral_agrees_with_mpmath():
    value, steps = closed_form("Integral(besselj(3/2, 2*t)/sqrt(t), (t, 0, oo))")
    expected = mpmath.quadosc(lambda t: mpmath.besselj(1.5, 2 * t) / mpmath.sqrt(t), [0, mpmath.inf], omega=2)
    assert UNDAMPED_BESSEL in steps
    assert complex(value) == pytest.approx(complex(expected))


@pytest.mark.parametrize(
    "body",
    [
        "(exp(-2*t) - exp(-3*t))/t",
        "(exp(-2*t) - 1)/t**(3/2)",
        "(exp(-3*t) - 1 + 3*t*exp(-t))/t**2",
        "(cos(2*t) - exp(-3*t))/t",
        "(sin(3*t) - 3*t*exp(-t))/t**2",
        "(1 - cos(3*t))/t**2",
        "(sin(2*t) - 2*t)/t**3",
        "exp(-t)/t - 2*exp(-3*t)/(1 - exp(-2*t))",
        "exp(-t)/t - 3*exp(-t)/(exp(3*t) - 1)",
        "exp(-3*t)*(2/(1 - exp(-2*t)) - 1/t - 1)/t",
        "exp(-t)*(3/(exp(3*t) - 1) - 1/t + 3/2)/t",
    ],
)
def test_finite_parts_add_up_to_a_convergent_integral(body):
    value, steps = closed_form(f"Integral({body}, (t, 0, oo))")
    assert "finite parts" in steps
    assert value.overlaps(ball(parse_value(f"Integral({body}, (t, 0, oo))")))
