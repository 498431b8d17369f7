"""One inequality for each method on boxes, timed from its text to its proof."""

import pytest

from theory_checks.engine import evidence_for
from theory_checks.syntax.reading import parse_statement

CASES = {
    "one-evaluation": ("20 + x^2 - 10*cos(2*pi*x) + y^2 - 10*cos(2*pi*y) >= 0", "x, y in [-5, 5]"),
    "taylor": ("log((1 + x)/x) <= 1/sqrt(x^2 + x)", "x in [1/3, 10]"),
    "approximation": (
        "Abs(erf(x) - 1 + (1 + 0.278393*x + 0.230389*x^2 + 0.000972*x^3 + 0.078108*x^4)^-4) <= 5e-4",
        "x in [0, 6]",
    ),
    "gamma-ratio": ("gamma(x + 1)/gamma(x + 1/2) > sqrt(x + 1/4)", "x in [1/2, 100]"),
    "singular-ends": ("-x*log(x) - (1 - x)*log(1 - x) <= 2*log(2)*sqrt(x*(1 - x))", "x in (0, 1)"),
    "roots": ("Abs(gegenbauer(40, 3/2, x)) <= 861", "x in [-1, 1]"),
    "bernstein": ("(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2 >= -1.03163", "x, y in [-3, 3]"),
    "cells": ("x^2*y^2 + y^2*z^2 + z^2*x^2 + 1 >= 4*x*y*z", "x, y, z in [-2, 2]"),
    "search": ("x*sin(sqrt(x)) + y*sin(sqrt(y)) + z*sin(sqrt(z)) <= 1256.95", "x, y, z in [1, 500]"),
    "constrained": ("(x - y)^2 + (x + y - 10)^2/9 + (z - 5)^2 >= 0.953", "x, y, z in [-5, 5]", "x^2 + y^2 + z^2 <= 48"),
    "along-a-line": ("p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2", "p, q in (0, 1)"),
}


@pytest.mark.parametrize("name", CASES)
def test_proof(benchmark, name):
    def prove():
        *_, evidence = evidence_for(parse_statement(*CASES[name]))
        return evidence.verdict

    assert benchmark(prove) == "proved"
