"""Each rule about a law, against the sum or the integral that defines it."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import decide, enclosure
from theory_checks.semantics.laws import support, weight
from theory_checks.syntax.reading import parse_formula, parse_value
from theory_checks.tactics.closed_forms import closed_form
from theory_checks.tactics.dispatch import start
from theory_checks.tactics.probability.bounds import bounds_of_the_law
from theory_checks.tactics.rewriting import right_side
from theory_checks.terms.binding import bind
from theory_checks.terms.build import substitute
from theory_checks.terms.sets import ends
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
    "BetaLaw": st.tuples(st.sampled_from([1, 2]), st.sampled_from([1, 2, 3])),
    "GaussianMaximum": st.tuples(counts),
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
    law = Call(name, tuple(Number(fmpq(*Fraction(value).as_integer_ratio())) for value in data.draw(LAWS[name])))
    return law, Symbol("x", Kind.INTEGER if name in ("Binomial", "Poisson") else Kind.REAL)


def by_definition(body, x, law):
    """Beyond 200 none of these laws leaves as much as the tolerance."""
    low, high = ({INFINITY: Number(200), -INFINITY: Number(-40)}.get(end, end) for end in ends(support(law)))
    weighted = body * weight(law, x)
    return ball(enclosure(bind("Sum" if x.kind is Kind.INTEGER else "Integral", x, weighted, low, high), {}))


def searching():
    return start((), Budget(200_000)).at_depth(3)


def worked_out(node):
    return right_side(closed_form(searching(), node))


def assert_bounded(node, tail):
    for bound in bounds_of_the_law(searching(), node):
        if all(decide(condition, {}) for condition in bound.conditions):
            assert not ball(enclosure(bound.value, {})) < tail, bound


@pytest.mark.parametrize("name", LAWS)
@settings(max_examples=settings.default.max_examples // 10)
@given(data=st.data(), text=st.sampled_from(BODIES), level=levels)
def test_an_expectation_is_its_defining_sum_or_integral(name, data, text, level):
    assume(name != "GaussianMaximum" or "Indicator" in text)
    law, x = drawn(data, name)
    body = substitute(parse_value(text, [x, "a"]), {Symbol("a"): level})
    with ctx.workprec(64):
        found = ball(enclosure(worked_out(bind("Expect", x, body, law)), {}))
        assert abs(found - by_definition(body, x, law)) < 1e-6


@pytest.mark.parametrize("name", LAWS)
@settings(max_examples=settings.default.max_examples // 10)
@given(data=st.data(), text=st.sampled_from(["x >= a", "x > a", "x <= a", "x < a"]), level=levels)
def test_no_bound_on_a_tail_is_below_it(name, data, text, level):
    law, x = drawn(data, name)
    level = level / 4 if name in ("Coordinate", "BetaLaw") else 2 * level
    ray = substitute(parse_formula(text, [x, "a"]), {Symbol("a"): level})
    with ctx.workprec(64):
        node = bind("Prob", x, ray, law)
        assert_bounded(node, by_definition(node.body, x, law))


@settings(max_examples=20)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=5), levels)
def test_the_rules_for_signed_sums_agree_with_counting(weights, level):
    sums = [sum(map(int.__mul__, weights, signs)) for signs in product((1, -1), repeat=len(weights))]
    law, x = Call("SignedSum", (Call("vector", tuple(map(Number, weights))),)), Symbol("x")
    fourth = worked_out(bind("Expect", x, x**4, law))
    assert abs(ball(enclosure(fourth, {})) - fmpq(sum(s**4 for s in sums), len(sums))) < 1e-9
    tail = arb(fmpq(sum(s > level.value for s in sums), len(sums)))
    assert_bounded(bind("Prob", x, Call("<", (level, x)), law), tail)


@pytest.mark.parametrize(
    ("ray", "chance"), [("x >= 1", ONE / 2), ("x > 1", ZERO), ("x > -1", ONE / 2), ("x >= -1", ONE)]
)
def test_the_sphere_of_a_line_has_two_atoms(ray, chance):
    event = bind("Prob", Symbol("x"), parse_formula(ray, ["x"]), Call("Coordinate", (ONE,)))
    assert enclosure(worked_out(event), {}) == chance.value
