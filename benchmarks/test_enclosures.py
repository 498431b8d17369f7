"""The cost of one sum or integral at 64 bits."""

import pytest
from flint import ctx

from theory_checks.budget import Budget
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.syntax.reading import parse_value


@pytest.mark.parametrize(
    "text",
    [
        "Integral(1/(2 + cos(t)), (t, 0, 2*pi))",
        "Integral(log(t)*log(1 - t), (t, 0, 1))",
        "Integral(Max(t - 1, 0)*exp(-t**2/2), (t, -oo, oo))",
        "Integral(cos(2*t)/(1 + t**2), (t, 0, oo))",
        "Sum((-1)**k/sqrt(k), (k, 1, oo))",
        "Sum(binomial(2*k, k)/4**k/(k + 1), (k, 0, oo))",
        "Sup(2*t - exp(t), (t, -oo, oo))",
    ],
)
def test_enclosure(benchmark, text):
    expr = parse_value(text)
    with ctx.workprec(64):
        assert benchmark(lambda: Evaluator({}, Budget(400_000)).value(expr)).rel_accuracy_bits() >= 30
