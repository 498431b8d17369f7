"""Each rule about a law, against the sum or the integral that defines it."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from theory_checks.probability.estimates import tail_bounds
from theory_checks.probability.expectations import without_expectations
from theory_checks.probability.laws import Law
from theory_checks.prove.facts import Facts

from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import decide, enclosure
from theory_checks.syntax.reading import parse_formula, parse_value
from theory_checks.terms.binding import bind
from theory_checks.terms.build import substitute
from theory_checks.terms.tree import INFINITY, ONE, ZERO, Call, Kind, Number, Symbol

counts = st.integers(1, 6)
chances = st.integers(0, 4).map(lambda k: Fraction(k, 4))
levels = st.integers(-6, 24).map(lambda k: Number(fmpq(k, 4)))
LAWS = {
    "Normal": st.just((0, 1)),
    "Uniform": st.tuples(st.integers(-2, 0), counts),
    "ChiSquared": st.tuples(counts.map(lambda k: k + 1)),
    "Binomial": st.tuples(st.integers(9, 12), chances),
    "Poisson": st.tuples(st.integers(0, 3)),
    "Coordinate": st.tuples(st.sampled_from([3, 5, 9])),
    "Share": st.tuples(st.sampled_from([2, 4]), st.sampled_from([6, 8])),
    "Largest": st.tuples(counts),
}
BODIES = [
    "1",
    "x**3 - a*x",
    "x**2*exp(-x/4)",
    "cosh(x/8)",
    "Abs(x - a)",
    "Abs(x)**3",
    "Max(x, a)*x",
    "Indicator(x >= a)",
    "Indicator(x > a)",
    "Indicator(2*x - 1 <= a)",
    "Indicator(x == a)",
    "Indicator(Abs(x - 1) >= a/2)",
    "Indicator(x**2 - x < a)",
    "sign(x - a)*x",
]


def drawn(data, name):
    law = Law(Call(name, tuple(Number(fmpq(*Fraction(value).as_integer_ratio())) for value in data.draw(LAWS[name]))))
    return law, Symbol("x", Kind.INTEGER if name in ("Binomial", "Poisson") else Kind.REAL)


def by_definition(body, x, law):
    """Beyond 200 none of these laws leaves as much as the tolerance."""
    low, high = (Number(far) if end in (INFINITY, -INFINITY) else end for end, far in ((law.low, -40), (law.high, 200)))
    weighted = body * law.formula(law.family.weight, x=x)
    return ball(enclosure(bind("Sum" if x.kind is Kind.INTEGER else "Integral", x, weighted, low, high), {}))


@pytest.mark.parametrize("name", LAWS)
@settings(max_examples=20)
@given(data=st.data(), text=st.sampled_from(BODIES), level=levels)
def test_an_expectation_is_its_defining_sum_or_integral(name, data, text, level):
    assume(name != "Largest" or "Indicator" in text)
    law, x = drawn(data, name)
    body = substitute(parse_value(text, [x, "a"]), {Symbol("a"): level})
    with ctx.workprec(64):
        found = ball(enclosure(without_expectations(bind("Expect", x, body, law.node), Facts()), {}))
        assert abs(found - by_definition(body, x, law)) < 1e-6


@pytest.mark.parametrize("name", LAWS)
@settings(max_examples=20)
@given(data=st.data(), text=st.sampled_from(["x >= a", "x > a", "x <= a", "x < a"]), level=levels)
def test_no_bound_on_a_tail_is_below_it(name, data, text, level):
    law, x = drawn(data, name)
    level = level / 4 if name in ("Coordinate", "Share") else 2 * level
    ray = substitute(parse_formula(text, [x, "a"]), {Symbol("a"): level})
    with ctx.workprec(64):
        tail = ball(enclosure(without_expectations(bind("Prob", x, ray, law.node), Facts()), {}))
        for bound in tail_bounds(law, x, ray, Facts()):
            if decide(bound.when, {}):
                assert not ball(enclosure(bound.value, {})) < tail, bound


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=5), levels)
def test_the_rules_for_signed_sums_agree_with_counting(weights, level):
    sums = [sum(map(int.__mul__, weights, signs)) for signs in product((1, -1), repeat=len(weights))]
    norms = tuple(Number(sum(w**p for w in weights)) ** (ONE / p) for p in (2, 4))
    law, x = Law(Call("SignedSum", norms)), Symbol("x")
    fourth = without_expectations(bind("Expect", x, x**4, law.node), Facts())
    assert abs(ball(enclosure(fourth, {})) - fmpq(sum(s**4 for s in sums), len(sums))) < 1e-9
    tail = arb(fmpq(sum(s > level.value for s in sums), len(sums)))
    for bound in tail_bounds(law, x, Call("<", (level, x)), Facts()):
        assert not (decide(bound.when, {}) and ball(enclosure(bound.value, {})) < tail), bound


@pytest.mark.parametrize(
    ("ray", "chance"), [("x >= 1", ONE / 2), ("x > 1", ZERO), ("x > -1", ONE / 2), ("x >= -1", ONE)]
)
def test_the_sphere_of_a_line_has_two_atoms(ray, chance):
    event = bind("Prob", Symbol("x"), parse_formula(ray, ["x"]), Call("Coordinate", (ONE,)))
    assert enclosure(without_expectations(event, Facts()), {}) == chance.value
