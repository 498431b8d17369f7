"""The oracle: what it must see, what it must not, and that its ranges hold the true values."""

from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st
from theory_checks.prove.facts import Facts
from theory_checks.prove.images import MONOTONE, VALUES
from theory_checks.prove.signs import bounds, evident, is_contradictory, is_integer, is_real

from theory_checks.numerics.ranges import Range, is_finite, rational
from theory_checks.oracles.enclosures import Undecided, Undefined, decide, enclosure
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.syntax.settling import template
from theory_checks.terms.build import call
from theory_checks.terms.tree import Number, Symbol
from theory_checks.terms.variables import Variable

NO_POLE = "im({0}) != 0 or re({0}) > 0 or re({0}) != floor(re({0}))"


def read(text, over, conditions=""):
    statement = parse_statement(text, over.split(";"), conditions.split(";") if conditions else ())
    return statement.formula, Facts.of(statement)


@pytest.mark.parametrize(
    "case",
    [
        ("n - k + 1 > 0", "n in 0..oo; k in 0..n"),
        ("k/n <= 1", "n in 1..oo; k in 0..n"),
        ("n >= 2", "n in 0..oo", "n != 0; n != 1"),
        ("2*n + 1 != 0", "n in integers"),
        ("sin(x) > 0 and cos(x) < 1", "x in (0, pi)"),
        ("erfc(x) > 0 and tanh(x) < 1", "x in reals"),
        ("gamma(x)*x**x*log(1 + x) > 0", "x in (0, oo)"),
        ("x + a >= 0", "x in (0, oo); a in reals", "Abs(a) <= x"),
        ("z != 1 and re(z) < 1", "z in complexes", "Abs(z) < 1"),
        ("Sum(1/k, (k, 1, n)) > 0", "n in 1..oo"),
        (NO_POLE.format("a + 1"), "a in complexes", NO_POLE.format("a")),
        (NO_POLE.format("a/2"), "a in complexes", NO_POLE.format("a")),
        ("a + n != 0", "a in complexes; n in 0..oo", NO_POLE.format("a")),
    ],
)
def test_sees(case):
    assert evident(*read(*case))


@pytest.mark.parametrize(
    "case",
    [
        ("n - k > 0", "n in 0..oo; k in 0..n"),
        ("sin(x) > 0", "x in (0, pi]"),
        ("cos(x) < 1", "x in (0, 2*pi]"),
        ("sqrt(x) >= 0", "x in [-1, 1]"),
        ("z**2 >= 0", "z in complexes"),
        ("z <= 0 or z > 0", "z in complexes"),
        ("x**y > 0", "x in [0, 1]; y in [0, 1]"),
        ("x**y < 1", "x in [0, 1/2]; y in [0, 1]"),
        ("Sum(1/k, (k, 1, n)) > 0", "n in 0..oo"),
        ("Integral(exp(t), (t, 0, x)) >= 0", "x in reals"),
        ("gamma(x) > 0", "x in (-1, 1)"),
        (NO_POLE.format("a - 1"), "a in complexes", NO_POLE.format("a")),
        (NO_POLE.format("2*a"), "a in complexes", NO_POLE.format("a")),
    ],
)
def test_does_not_see_what_is_false(case):
    assert not evident(*read(*case))


def test_kinds_and_contradictions():
    goal, facts = read("sqrt(x) == n/2", "x in [0, 1]; n in integers", "n/2 == floor(n/2)")
    assert is_real(goal.args[0], facts) and is_integer(goal.args[1], facts)
    assert not is_integer(goal.args[1] / 2, facts) and not is_contradictory(facts)
    assert is_contradictory(read("n == n", "n in integers", "0 < 3*n; 3*n < 2")[1])


def holds_value(values, expr, point):
    """False only if the value is certainly outside the range."""
    try:
        with ctx.workprec(200):
            value = enclosure(expr, point)
            value = value if isinstance(value, fmpq) else value.real
            low, high = (rational(end) if is_finite(end) else arb(end) for end in values[:2])
            below = value <= low if values.low_open else value < low
            return not (below or (value >= high if values.high_open else value > high))
    except (Undefined, Undecided):
        return True


eighths = st.integers(-40, 40).map(lambda n: fmpq(n, 8))
numbers = st.one_of(eighths, st.integers(-4, 6).map(fmpq), st.integers(-8, 8).map(lambda n: fmpq(n, 8)))
UNARY = [*MONOTONE, "sin", "cos", "tan", "Abs", "floor", "ceiling", "sign", "sinc", "rgamma"]
BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({})**({})", "Max({}, {})", "Min({}, {})", "Mod({}, {})"]
texts = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "0", "1", "2", "(-1)", "(1/2)", "pi"]),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(UNARY), inner)
        | st.builds(str.format, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=4,
)


@given(st.lists(texts, min_size=5, max_size=5), numbers, numbers, st.lists(numbers.map(abs), min_size=3, max_size=3))
def test_bounds_hold_the_value(candidates, x_value, y_value, margins):
    x, y = Symbol("x"), Symbol("y")
    first = Variable.closed(x, Number(x_value - margins[0]), Number(x_value + margins[1]))
    second = Variable.closed(y, x + (y_value - x_value), Number(y_value + margins[2]))
    for text in candidates:
        expr = parse_value(text, "xy")
        assert holds_value(bounds(expr, Facts((first, second))), expr, {x: x_value, y: y_value}), text


@given(numbers, numbers, numbers)
def test_listed_values(a, b, c):
    arguments = {"a": a, "b": b, "c": c}
    for (name, arity), entries in VALUES.items():
        for condition, values in entries:
            if decide(template(condition, **arguments), {}):
                assert holds_value(values, call(name, *(a, b, c)[:arity]), {}), (name, condition)


@given(eighths, eighths)
def test_listed_monotone_functions(a, b):
    for name, (direction, domain, values) in MONOTONE.items():
        if a < b and all(Range.point(Fraction(int(x.p), int(x.q))).within(domain) for x in (a, b)):
            assert decide(call("<", direction * call(name, a), direction * call(name, b)), {}), name
            assert holds_value(values, call(name, a), {}), name
