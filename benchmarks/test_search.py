"""Points a second in the counterexample search, beside a property test with Hypothesis and mpmath."""

from math import inf

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.refute.screening import Screen
from theory_checks.syntax.reading import parse_statement

STATEMENTS = {
    "log(1 + x*y) <= x*exp(y)": lambda x, y: mpmath.log(1 + x * y) <= x * mpmath.exp(y),
    "sin(x)*cos(y) <= sqrt(1 + x**2) + atan(y)": lambda x, y: (
        mpmath.sin(x) * mpmath.cos(y) <= mpmath.sqrt(1 + x**2) + mpmath.atan(y)
    ),
}
EXAMPLES = 500


def record(benchmark, points):
    if benchmark.stats:
        benchmark.extra_info["points a second"] = round(points / benchmark.stats["median"])


@pytest.mark.parametrize("text", STATEMENTS)
def test_screening_and_climbing(benchmark, text):
    statement = parse_statement(text, "x, y in [0, 10]")

    def search():
        screen = Screen(statement, statement.formula, Budget(inf))
        with np.errstate(all="ignore"):
            list(screen.suspects(8000, rounds=24))
        return screen.points

    record(benchmark, benchmark(search))


@pytest.mark.parametrize("text", STATEMENTS)
def test_hypothesis_with_mpmath(benchmark, text):
    @settings(max_examples=EXAMPLES, database=None, deadline=None, derandomize=True)
    @given(st.floats(0, 10), st.floats(0, 10))
    def holds(x, y):
        assert STATEMENTS[text](mpmath.mpf(x), mpmath.mpf(y))

    benchmark(holds)
    record(benchmark, EXAMPLES)
