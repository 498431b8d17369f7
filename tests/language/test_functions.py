"""Every entry of the table, against mpmath and against itself."""

import random

import mpmath
import numpy as np
import pytest
from flint import acb, arb, ctx, fmpq

from theory_checks.budget import Budget
from theory_checks.numerics.series import taylor
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import Evaluator, Undecided, Undefined
from theory_checks.refute.arrays import Arrays
from theory_checks.refute.second_opinion import NoOpinion, opinion
from theory_checks.semantics.calculus import partial
from theory_checks.semantics.conditions import analytic_when, defined_when, real_when, smooth_when
from theory_checks.syntax.reading import parse_value
from theory_checks.syntax.settling import meaning
from theory_checks.terms.build import substitute
from theory_checks.terms.tree import Call, Kind, Symbol
from theory_checks.theory.functions import FUNCTIONS

REAL = [
    parse_value(text) for text in ["0", "1", "-1", "2", "-2", "3", "5", "1/2", "-1/2", "-3/2", "7/3", "-2/7", "1/5"]
]
COMPLEX = [parse_value(text) for text in ["I", "-I", "2*I", "-2*I", "1/3 + I/2", "-3/2 - I/3", "-1 + 2*I"]]
ENTRIES = [e for e in FUNCTIONS.values() if e.parameters and not e.alias and e.name != "hyper"]
each_function = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.name}{len(entry.parameters)}")


def calls(entry, count=40):
    rng = random.Random(0)
    if len(entry.parameters) == 1:
        return [Call(entry.name, (value,)) for value in REAL + COMPLEX]
    pools = [REAL[:7], REAL, REAL + COMPLEX]
    return [Call(entry.name, tuple(rng.choice(rng.choice(pools)) for _ in entry.parameters)) for _ in range(count)]


def at(point=()):
    return Evaluator(dict(point), Budget(1e9))


def value(expr, point=()):
    try:
        return acb(ball(at(point).value(expr)))
    except (Undecided, Undefined):
        return None


def close(first, second, tolerance=1e-20):
    return abs(first - second) < tolerance * (1 + abs(second))


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(200):
        yield


@each_function
def test_values_agree_with_mpmath(entry):
    compared = 0
    for node in calls(entry):
        ours = value(node)
        if ours is None or (entry.name in ("sign", "floor", "ceiling", "Mod") and not ours.imag.is_zero()):
            continue
        try:
            theirs = opinion(node, {}, 120)
        except NoOpinion:
            continue
        with mpmath.workprec(120):
            assert close(ours, acb(str(mpmath.re(theirs)), str(mpmath.im(theirs)))), node
        compared += 1
    assert compared >= 3


@each_function
def test_conditions_tell_the_truth(entry):
    for node in calls(entry):
        found = value(node)
        if found is not None:
            assert at().meets(defined_when(node)), node
            if all(arg in REAL for arg in node.args) and at().meets(real_when(node)):
                assert found.imag.is_zero(), node
            if (simpler := meaning(node)) and (other := value(simpler)) is not None:
                assert close(found, other), node


@each_function
def test_exact_values_lie_in_the_balls(entry):
    symbols = [Symbol(name) for name in entry.parameters]
    for node in calls(entry):
        if all(arg in REAL for arg in node.args) and (exact := value(node)) is not None:
            balls = {symbol: arb(arg.value) for symbol, arg in zip(symbols, node.args, strict=True)}
            rounded = value(Call(entry.name, tuple(symbols)), balls)
            assert rounded is None or rounded.overlaps(exact), node


@each_function
def test_derivatives_and_series_match_difference_quotients(entry):
    step = fmpq(1, 2**40)
    for node in calls(entry, 15):
        for name in entry.derivatives:
            position = entry.parameters.index(name)
            is_real = all(arg in REAL for arg in node.args)
            if not at().meets((smooth_when if is_real else analytic_when)(node)) or value(node) is None:
                continue
            x = Symbol("x", Kind.REAL if is_real else Kind.COMPLEX)
            moving = Call(node.op, (*node.args[:position], x, *node.args[position + 1 :]))
            centre = node.args[position]
            before, here, after = (value(substitute(moving, {x: centre + k * step})) for k in (-1, 0, 1))
            if (slope := value(partial(node, position))) is not None:
                assert close((after - before) / (2 * step), slope, 1e-15), node
            try:
                series = taylor(moving, x, 3, at({x: centre}))
            except Undecided:
                continue
            assert close((after - before) / (2 * step), series[1], 1e-15), node
            assert close((after - 2 * here + before) / (2 * step**2), series[2], 1e-15), node


@each_function
def test_arrays_approximate_the_balls(entry):
    symbols = [Symbol(name) for name in entry.parameters]
    for node in calls(entry, 15):
        if all(arg in REAL for arg in node.args) and (exact := value(node)) is not None:
            points = {symbol: np.array([float(arg.value)]) for symbol, arg in zip(symbols, node.args, strict=True)}
            with np.errstate(all="ignore"):
                (rough,) = np.atleast_1d(Arrays(points).value(Call(entry.name, tuple(symbols))))
            assert not np.isfinite(rough) or close(acb(complex(rough)), exact, 1e-8), node


@pytest.mark.parametrize("name", ["asec", "acsc", "asech", "acsch"])
def test_inverses_of_reciprocals_agree_with_mpmath_on_their_cuts(name):
    for x in REAL[1:] + COMPLEX + [parse_value("I/2"), parse_value("-I/2")]:
        theirs = getattr(mpmath, name)(opinion(x, {}, 53))
        assert close(value(parse_value(f"{name}({x})")), acb(complex(theirs)), 1e-14), x


@pytest.mark.parametrize(("name", "power"), [("elliptic_f", -0.5), ("elliptic_e", 0.5)])
def test_elliptic_integrals_follow_the_principal_root_along_the_real_line(name, power):
    """For m = 2 the root is imaginary from pi/4 to 3*pi/4."""
    for phi in 1, 2, 3:
        ends = [0, *(k * mpmath.pi / 4 for k in (1, 3) if k * mpmath.pi / 4 < phi), phi]
        area = mpmath.quad(lambda t: mpmath.cos(2 * t) ** power, ends, maxdegree=4)
        assert close(value(parse_value(f"{name}({phi}, 2)")), acb(complex(area)), 1e-6)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("0**0", "1"),
        ("beta(1/2, -1/2)", "0"),
        ("binomial(-2, 3)", "-4"),
        ("bernoulli(1)", "1/2"),
        ("chebyshevu(-3, 1/4)", "-1/2"),
        ("sign(0)", "0"),
        ("sinc(0)", "1"),
        ("Mod(-7, 3)", "2"),
        ("harmonic_dimension(3, 4)", "9"),
        ("harmonic_dimension(2, 0)", "1"),
        ("spherical_legendre(2, 3, 1/2)", "-1"),
        ("hyper([-2, 1], [3], 2)", "1/3"),
        ("(8/27)**(-2/3)", "9/4"),
    ],
)
def test_conventions(text, exact):
    assert at().value(parse_value(text)) == parse_value(exact).value


@pytest.mark.parametrize(
    "text",
    ["1/0", "0**-1", "log(0)", "gamma(-2)", "atan2(0, 0)", "arg(0)", "zeta(1)", "sinc(1/0)", "(1/0)**0", "Max(I, 1)"],
)
def test_undefined_points_survive(text):
    with pytest.raises(Undefined):
        at().value(parse_value(text))
