"""Every enclosure holds the value that mpmath gives at high precision."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product
from math import comb

import mpmath
import numpy as np
import pytest
from flint import arb, arb_poly, ctx, fmpq, fmpq_poly
from hypothesis import example, given
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.kernel.covers import PRECISION
from theory_checks.kernel.covers.bernstein import Patches
from theory_checks.kernel.covers.intervals import IntervalCover
from theory_checks.numerics import elementary, taylor_models
from theory_checks.numerics.interval_arrays import enclosures, gradient, is_regular
from theory_checks.numerics.intervals import enclose
from theory_checks.numerics.polynomials import bernstein_basis, quotients
from theory_checks.numerics.programs import Program
from theory_checks.numerics.values import Undecided
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.tree import Number, Symbol

from .expressions import ELEMENTARY, SHAPES, expressions

X, Y = Symbol("x"), Symbol("y")
MPMATH = {"Abs": abs, "ceiling": mpmath.ceil, "Max": max, "Min": min, "**": pow, "pi": lambda: +mpmath.pi}
MPMATH |= {"+": lambda *a: sum(a), "*": lambda *a: mpmath.fprod(a), "-": lambda a: -a, "/": lambda a, b: a / b}


def reference(expr, point):
    """Raises ArithmeticError or ValueError where a part is undefined, not real, or too large to be quick."""
    if isinstance(expr, Number):
        return mpmath.mpf(int(expr.value.p)) / int(expr.value.q)
    if expr in point:
        return point[expr]
    value = (MPMATH.get(expr.op) or getattr(mpmath, expr.op))(*(reference(arg, point) for arg in expr.args))
    if not isinstance(value, mpmath.mpf) or not mpmath.isfinite(value):
        raise ArithmeticError
    if not abs(value) < 10**6:
        raise OverflowError
    return value


def as_ball(value):
    """With room for mpmath's own error."""
    sign, mantissa, exponent, _ = value._mpf_
    return arb((-1) ** sign * int(mantissa)) * arb(2) ** int(exponent) + arb(0, 1e-45)


def references(expr, boxes):
    """Some points of the box, each with the value there."""
    for places in product((0, 0.3, 0.5, 1), repeat=len(boxes)):
        point = [mpmath.mpf(low) + (mpmath.mpf(high) - low) * s for (low, high), s in zip(boxes, places, strict=True)]
        try:
            yield point, reference(expr, dict(zip((X, Y), point, strict=False)))
        except (ArithmeticError, ValueError):
            continue


def compiled(text, *symbols):
    program, expr = Program(symbols, Budget(10**7)), parse_value(text, symbols)
    return program, expr, program.place(expr)


def exactly(side):
    return tuple(fmpq(*float(end).as_integer_ratio()) for end in side)


def misses(ends, value):
    return arb(ends[0]) > as_ball(value) or arb(ends[1]) < as_ball(value)


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(90), ctx.workprec(PRECISION), np.errstate(all="ignore"):
        yield


SIDES = st.builds(
    lambda start, width: (start, start + width),
    st.integers(-96, 160).map(lambda k: k / 32),
    st.sampled_from([0.0, 2.0**-30, 2.0**-6, 0.125, 0.5, 1.0, 4.0]),
)


def check_boxes(text, sides):
    program, expr, output = compiled(text, X, Y)
    scalar, irregular = enclose(program, [*map(exactly, sides)])
    slopes = gradient(program, output)
    arrays = enclosures(program, np.array(sides)[:, :, None])
    samples, found = list(references(expr, sides)), [tuple(map(arb, ends[:, 0].tolist())) for ends in arrays]
    assert not any(misses(each[output], value) for _, value in samples for each in (scalar, found))
    is_smooth = all(is_regular(program, place, arrays) for place in program.conditions)
    if is_smooth or not irregular:
        assert_defined(expr, sides)
    if samples and is_smooth and np.isfinite([arrays[place] for place in slopes]).all():
        start, first = samples[0]
        for point, value in samples[1:]:
            moves = zip(slopes, start, point, strict=True)
            change = sum(arb.union(*found[place]) * as_ball(b - a) for place, a, b in moves)
            assert change.overlaps(as_ball(value - first))


def assert_defined(expr, sides):
    for point in product(*((low, high, min(max(low, 0), high), min(max(low, 1), high)) for low, high in sides)):
        with suppress(OverflowError):
            reference(expr, dict(zip((X, Y), map(mpmath.mpf, point), strict=False)))


def check_model(text, side):
    program, expr, output = compiled(text, X)
    centre, radius = (side[0] + side[1]) / 2, (side[1] - side[0]) / 2 or 1.0
    side = centre - radius, centre + radius
    try:
        found, singular = taylor_models.models(program, *exactly(side))
    except Undecided:
        return False
    if not singular:
        assert_defined(expr, [side])
    bounds, error, unit = taylor_models.lower_bounds(found[output])
    for (x,), value in references(expr, [side]):
        assert found[output](as_ball((x - centre) / radius)).overlaps(as_ball(value))
        part = min(int((x - side[0]) / (2 * radius) * len(bounds)), len(bounds) - 1)
        assert not (bounds[part] - error) * unit > as_ball(value)
    return True


@given(expressions("x", "y"), SIDES, SIDES)
@example("atan(1/x) + floor(y)", (-1.0, 1.0), (0.5, 1.5))
@example("0*x/y + (x - x)/y", (0.0, 0.0), (0.0, 1.0))
@example("x/y", (0.0, 0.0), (0.0, 1.0))
@example("x**y", (0.0, 2.0), (0.5, 3.0))
def test_intervals_arrays_and_slopes_hold_the_values(text, first, second):
    check_boxes(text, [first, second])


@given(expressions("x"), SIDES)
@example("Abs(x*x - 1/50)", (0.0, 1.0))
@example("Max(sin(x), 1/9) + Abs(1/9 - x)", (0.0, 1.0))
def test_taylor_models_hold_the_values(text, side):
    check_model(text, side)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_function_is_enclosed_on_wide_and_narrow_intervals(shape):
    sides = [(-3.0, -1.5), (-0.75, 0.5), (0.25, 0.75), (1.0, 1.25), (1.5, 5.0)]
    text = shape.replace("@", "x + sin(3*x)/8")
    for side in sides:
        check_boxes(text, [side, (0.0, 0.0)])
    assert any([check_model(text, side) for side in sides])  # noqa: C419  (each must run)


LIBRARY = [*(f"{name}(x)" for name in ELEMENTARY.split()[:15]), "x**(1/3)", "x**(-7/5)"]
ARGUMENTS = st.floats(1e-300, 700) | st.floats(-700, 700) | st.floats(-1, 1) | st.floats(1, 1.001)


@pytest.mark.parametrize("text", LIBRARY)
@given(ARGUMENTS | st.integers(1, 10**9).map(lambda k: k * np.pi / 2))
@example(0.0)
@example(1.0)
@example(205097628711448.40625)
def test_an_array_of_points_holds_the_value_of_each_function(text, x):
    program, expr, output = compiled(text, X)
    low, high = enclosures(program, np.full((1, 2, 9), x))[output][:, 0].tolist()
    arguments = (reference(arg, {X: mpmath.mpf(x)}) for arg in expr.args)
    with suppress(ZeroDivisionError):
        value = (MPMATH.get(expr.op) or getattr(mpmath, expr.op))(*arguments)
        assert not isinstance(value, mpmath.mpf) or (not low > value and not high < value)


def awkward_floats():
    """Of every size, and on both sides of each place where a formula changes."""
    random = np.random.default_rng(0)
    seams = np.array([0.4, 0.707, 1.414, 0.5, 1, 2, np.log(2) / 2, np.log(2) / 4, 709.7, 745])
    near = np.outer(seams, 1 + np.outer([-1, 0, 1], 2.0 ** -np.arange(1, 54, 4))).ravel()
    spread = np.ldexp(random.uniform(1, 2, 300), random.integers(-1074, 1021, 300))
    sizes = np.concatenate([near, spread, random.uniform(0, 2, 300), random.uniform(0, 750, 100)])
    return np.concatenate([sizes, -sizes])


@pytest.mark.parametrize("name", ["exp", "log", "atan", "sin_pi"])
def test_each_elementary_function_keeps_within_half_of_its_stated_error(name):
    points, compared = awkward_floats(), 0
    for x, found in zip(points.tolist(), getattr(elementary, name)(points).tolist(), strict=True):
        exact = getattr(arb(x), name)()
        if abs(exact) < arb(2) ** 1022:
            assert abs(found - exact) < abs(exact) * elementary.ERROR / 2 + arb(2) ** -1000, x
            compared += 1
    assert compared > 300


FLOATS = st.floats(allow_nan=False, allow_infinity=False) | st.floats(-9, 9)
WEIGHTS = st.builds(
    lambda p, q, e: fmpq(p, q) * fmpq(10) ** e, st.integers(-9, 9), st.integers(1, 9), st.sampled_from([0, 0, -330, 20])
)


@given(st.lists(st.tuples(FLOATS, WEIGHTS), min_size=2, max_size=6), WEIGHTS)
@example([(1e308, fmpq(1)), (1e308, fmpq(1)), (1e308, fmpq(-1)), (1e308, fmpq(-1))], fmpq(0))
@example([(1e16, fmpq(1)), (1.0, fmpq(1, 3)), (1e16, fmpq(-1))], fmpq(0))
def test_a_sum_of_arrays_holds_the_exact_sum_despite_cancellation_and_overflow(terms, constant):
    program = Program([Symbol(f"x{k}") for k in range(len(terms))], Budget(10**7))
    output = program.sum([(k, weight) for k, (_, weight) in enumerate(terms)], constant)
    boxes = np.array([[[x], [x]] for x, _ in terms])
    low, high = enclosures(program, boxes)[output][:, 0].tolist()
    exact = Fraction(str(constant)) + sum(Fraction(x) * Fraction(str(weight)) for x, weight in terms)
    assert not low > exact and not high < exact


ENDS = st.integers(-(10**15), 10**15).map(lambda k: k / 999_983)


@given(st.lists(st.tuples(ENDS, ENDS, st.integers(0, 3)), min_size=1, max_size=3))
def test_the_pieces_of_a_box_tile_it(sides):
    box, names = np.array([sorted(side[:2]) for side in sides]), "xyz"[: len(sides)]
    over = [f"{x} in [{Fraction(low)}, {Fraction(high)}]" for x, (low, high) in zip(names, box.tolist(), strict=True)]
    statement = parse_statement(f"{' + '.join(names)} <= -10**10", over)
    cover = IntervalCover(statement.formula, statement.symbols, statement.hypotheses, Budget(10**7))
    cover.cut("plain " + "".join(str(side[2]) for side in sides))
    pieces = cover.open
    edges = [np.unique(along).tolist() for along in pieces]
    assert [[along[0], along[-1]] for along in edges] == box.tolist()
    cells = product(*(pairwise(along * 2 if len(along) == 1 else along) for along in edges))
    assert set(cells) <= {tuple(map(tuple, piece)) for piece in pieces.transpose(2, 0, 1).tolist()}


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=taylor_models.LENGTH), st.sampled_from([-5000, 0, 5000]))
def test_a_model_of_any_size_is_bounded_on_each_part(numerators, exponent):
    model = arb_poly([arb(n) / 7 * arb(2) ** exponent for n in numerators])
    bounds, error, unit = taylor_models.lower_bounds(model)
    for part, step in product(range(len(bounds)), range(3)):
        assert not (bounds[part] - error) * unit > model(arb(2 * part + step) / len(bounds) - 1)


RATIONALS = st.builds(fmpq, st.integers(-(10**6), 10**6), st.sampled_from([1, 3, 7000, 10**6]))


@given(st.integers(1, 9), st.integers(), st.integers())
def test_the_bernstein_basis_gives_back_each_power(n, low, high):
    rows, divisor = bernstein_basis(n, low, high)
    s = fmpq_poly([0, 1])
    for k, row in enumerate(rows):
        total = sum(c * comb(n, i) * s**i * (1 - s) ** (n - i) for i, c in enumerate(row))
        assert total == divisor * (low + (high - low) * s) ** k


@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.sampled_from([0, 1, 2, 3, 17])), RATIONALS, min_size=1),
    st.lists(RATIONALS, min_size=4, max_size=4),
    st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=2), max_size=4),
)
@example({(4, 3): fmpq(-999_999)}, [fmpq(0), fmpq(40), fmpq(-9), fmpq(7)], [])
@example({(4, 3): fmpq(-999_999)}, [fmpq(0), fmpq(400), fmpq(-90), fmpq(70)], [])  # Past 64 bits.
def test_bernstein_coefficients_bound_the_polynomial(terms, ends, halvings):
    terms = terms | {(2, 2): fmpq(1)}
    sides = [sorted(ends[:2]), sorted(ends[2:])]
    grid = product(*([low + (high - low) * fmpq(k, 8) for k in range(9)] for low, high in sides))
    least = min(sum(c * x**i * y**j for (i, j), c in terms.items()) for x, y in grid)
    patches = Patches(terms, sides, Budget(10**7))
    for axes in halvings:
        patches.halve(int(sorted(patches.lows)[len(patches.lows) // 2]) + 1, axes)
    assert patches.low * patches.unit <= least


@pytest.mark.parametrize(
    "text", ["x/3 - 1/(x - 2)**3 + legendre(4, 1/x)*x", "(x + 1)**5/(x*x - 1) - 2/(x + 1) + x**-2"]
)
def test_a_quotient_has_the_value_of_its_tree(text):
    program, expr, output = compiled(text, X)
    top, bottom = quotients(program, [fmpq_poly([0, 1])])[output]
    for x in 3, -4, 7:
        assert arb(top(x) / bottom(x)).overlaps(as_ball(reference(expr, {X: mpmath.mpf(x)})))


def test_a_constant_that_is_not_real_is_declined():
    with pytest.raises(Undecided):
        compiled("x + sqrt(-1) - sqrt(-1)", X)
