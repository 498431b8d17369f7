"""The range that the tactics find for a term holds its values."""

from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.ranges import MONOTONE, REALS, Range, is_finite, rational
from theory_checks.oracles.enclosures import Undecided, Undefined, decide, enclosure
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.dispatch import start
from theory_checks.tactics.ranges import ranges
from theory_checks.terms.build import call
from theory_checks.terms.logic import at_most
from theory_checks.terms.tree import Symbol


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
    facts = [at_most(x_value - margins[0], x), at_most(x, x_value + margins[1])]
    facts += [at_most(x + (y_value - x_value), y), at_most(y, y_value + margins[2])]
    for text in candidates:
        with suppress(Exhausted):
            expr = parse_value(text, "xy")
            values = ranges(start(facts, Budget(3_000))).range(expr)
            assert holds_value(values or REALS, expr, {x: x_value, y: y_value}), text


@given(eighths, eighths)
def test_listed_monotone_functions(a, b):
    for name, (direction, domain, values) in MONOTONE.items():
        if a < b and all(Range.point(Fraction(int(x.p), int(x.q))).within(domain) for x in (a, b)):
            assert decide(call("<", direction * call(name, a), direction * call(name, b)), {}), name
            assert holds_value(values, call(name, a), {}), name


def test_an_empty_range_has_a_reciprocal():
    assert Range.closed(1, -1).reciprocal() == REALS


def test_a_quotient_of_long_polynomials_is_compared_with_its_extreme_ratios_only():
    statement = parse_statement("(a + b + c + d + 1)**8/(a + 2*b + 3*c + 5*d + 7)**8 <= 1", "a, b, c, d in (0, oo)")
    assert ranges(start(statement.hypotheses, Budget(15_000))).range(statement.formula.args[0]).high == 1
