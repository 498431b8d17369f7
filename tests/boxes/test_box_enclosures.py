"""Every enclosure holds the value that mpmath gives at high precision."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import mpmath
import numpy as np
import pytest
from flint import arb, arb_poly, ctx, fmpq
from hypothesis import example, given
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.numerics.series import capped
from theory_checks.oracles.enclosures import decide
from theory_checks.prove.boxes import arrays, elementary, prove_on_box, taylor
from theory_checks.prove.boxes.bernstein import Patches
from theory_checks.prove.boxes.claims import PRECISION
from theory_checks.prove.boxes.gradients import gradient
from theory_checks.prove.boxes.grids import cut, shares
from theory_checks.prove.boxes.intervals import enclose, is_bounded
from theory_checks.prove.boxes.tape import Tape, Unsupported
from theory_checks.prove.facts import Facts
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.build import substitute
from theory_checks.terms.logic import all_of
from theory_checks.terms.tree import Number, Symbol

X, Y = Symbol("x"), Symbol("y")
ELEMENTARY = "exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc Abs floor ceiling sign"
SHAPES = [f"{name}(@)" for name in ELEMENTARY.split()] + [
    *("gamma(@)", "loggamma(@)", "digamma(@)", "polygamma(2, @)", "legendre(5, @)", "besselj(1, @)"),
    *("(@)**2", "(@)**3", "(@)**-2", "(@)**(3/2)", "(@)**(-1/3)", "2**(@)", "-(@)/3"),
]
PAIRS = ["({}) + ({})", "({}) - 7*({})/10", "({})*({})", "({})/({})", "Max({}, {})", "Min({}, {})"]
MPMATH = {"Abs": abs, "ceiling": mpmath.ceil, "Max": max, "Min": min, "**": pow, "pi": lambda: +mpmath.pi}
MPMATH |= {"+": lambda *a: sum(a), "*": lambda *a: mpmath.fprod(a), "-": lambda a: -a, "/": lambda a, b: a / b}


def expressions(*names):
    def grown(parts):
        pairs = st.builds(str.format, st.sampled_from(PAIRS), parts, parts)
        return pairs | st.builds(str.replace, st.sampled_from(SHAPES), st.just("@"), parts)

    leaves = st.sampled_from([*names, *(f"{name}*{name}/3 + 1/5" for name in names), f"pi - {names[0]}"])
    return st.recursive(leaves, grown, max_leaves=3)


def reference(expr, point):
    """Raises ArithmeticError or ValueError where a part is undefined, not real, or too large to be quick."""
    if isinstance(expr, Number):
        return mpmath.mpf(int(expr.value.p)) / int(expr.value.q)
    if expr in point:
        return point[expr]
    value = (MPMATH.get(expr.op) or getattr(mpmath, expr.op))(*(reference(arg, point) for arg in expr.args))
    if not isinstance(value, mpmath.mpf) or not abs(value) < 10**6:
        raise ArithmeticError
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
    tape, expr = Tape(symbols, Budget(10**7)), parse_value(text, symbols)
    return tape, expr, tape.place(expr)


def misses(ends, value):
    return arb(ends[0]) > as_ball(value) or arb(ends[1]) < as_ball(value)


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(90), ctx.workprec(PRECISION), capped(taylor.LENGTH), np.errstate(all="ignore"):
        yield


SIDES = st.builds(
    lambda start, width: (start, start + width),
    st.integers(-96, 160).map(lambda k: k / 32),
    st.sampled_from([0.0, 2.0**-30, 2.0**-6, 0.125, 0.5, 1.0, 4.0]),
)


def check_boxes(text, sides):
    tape, expr, output = compiled(text, X, Y)
    slopes = gradient(tape, output)
    scalar = enclose(tape, [(arb(low), arb(high)) for low, high in sides])
    vector = arrays.Program(tape).run(np.array(sides)[:, :, None], len(tape.steps))
    samples = list(references(expr, sides))
    for found in scalar, [tuple(map(arb, ends[:, 0].tolist())) for ends in vector]:
        assert not any(misses(found[output], value) for _, value in samples)
        if samples and all(is_bounded(found[place]) for place in (output, *slopes)):
            start, first = samples[0]
            for point, value in samples[1:]:
                moves = zip(slopes, start, point, strict=True)
                change = sum(arb.union(*found[place]) * as_ball(b - a) for place, a, b in moves)
                assert change.overlaps(as_ball(value - first))


def check_model(text, side):
    tape, expr, output = compiled(text, X)
    centre, radius = (side[0] + side[1]) / 2, (side[1] - side[0]) / 2 or 1.0
    try:
        model = taylor.models(tape, arb(centre), arb(radius))[output]
    except taylor.NoModel:
        return False
    bounds, error, scale = taylor.lower_bounds(model)
    for (x,), value in references(expr, [(centre - radius, centre + radius)]):
        assert model(as_ball((x - centre) / radius)).overlaps(as_ball(value))
        part = min(int((x - centre + radius) / (2 * radius) * taylor.PARTS), taylor.PARTS - 1)
        assert not (arb(bounds[part]) - error) * scale > as_ball(value)
    return True


@given(expressions("x", "y"), SIDES, SIDES)
@example("atan(1/x) + floor(y)", (-1.0, 1.0), (0.5, 1.5))
@example("x**y", (0.0, 2.0), (0.5, 3.0))
def test_intervals_arrays_and_slopes_hold_the_values(text, first, second):
    check_boxes(text, [first, second])


@given(expressions("x"), SIDES)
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
    tape, expr, output = compiled(text, X)
    low, high = arrays.Program(tape).run(np.full((1, 2, 9), x), len(tape.steps))[output][:, 0].tolist()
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


@pytest.mark.parametrize("name", [*arrays._MONOTONE, "cosh", "sin_pi"])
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
    tape = Tape([Symbol(f"x{k}") for k in range(len(terms))], Budget(10**7))
    output = tape.sum([(k, weight) for k, (_, weight) in enumerate(terms)], constant)
    boxes = np.array([[[x], [x]] for x, _ in terms])
    low, high = arrays.Program(tape).run(boxes, len(tape.steps))[output][:, 0].tolist()
    exact = Fraction(str(constant)) + sum(Fraction(x) * Fraction(str(weight)) for x, weight in terms)
    assert not low > exact and not high < exact


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9), st.integers(0, 3)), min_size=1, max_size=3))
def test_the_pieces_of_a_box_tile_it(sides):
    box, halvings = np.array([sorted(side[:2]) for side in sides]), [side[2] for side in sides]
    pieces = cut(box[:, :, None], shares(np.array(halvings)[:, None], sum(halvings)))
    edges = [np.unique(along).tolist() for along in pieces]
    assert [[along[0], along[-1]] for along in edges] == box.tolist()
    cells = product(*(pairwise(along * 2 if len(along) == 1 else along) for along in edges))
    assert set(cells) <= {tuple(map(tuple, piece)) for piece in pieces.transpose(2, 0, 1).tolist()}


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=taylor.LENGTH), st.sampled_from([-5000, 0, 5000]))
def test_a_model_of_any_size_is_bounded_on_each_part(numerators, exponent):
    model = arb_poly([arb(n) / 7 * arb(2) ** exponent for n in numerators])
    bounds, error, scale = taylor.lower_bounds(model)
    for part, step in product(range(taylor.PARTS), range(3)):
        assert not (arb(bounds[part]) - error) * scale > model(arb(2 * part + step) / taylor.PARTS - 1)


RATIONALS = st.builds(fmpq, st.integers(-(10**6), 10**6), st.sampled_from([1, 3, 7000, 10**6]))


@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 4)), RATIONALS, min_size=1),
    st.lists(RATIONALS, min_size=4, max_size=4),
    st.integers(0, 6),
)
def test_bernstein_coefficients_bound_the_polynomial(terms, ends, halvings):
    terms = {(2, 2): fmpq(1)} | terms
    sides = [sorted(ends[:2]), sorted(ends[2:])]
    rounded, exact = (Patches(terms, sides, exact, Budget(10**7)) for exact in (False, True))
    pairs = zip(rounded.grids.flat, exact.grids.flat, strict=True)
    assert all(abs(Fraction(near) - Fraction(str(true))) <= rounded.error for near, true in pairs)
    grid = product(*([low + (high - low) * fmpq(k, 8) for k in range(9)] for low, high in sides))
    least = min(sum(c * x**i * y**j for (i, j), c in terms.items()) for x, y in grid)
    for patches in rounded, exact:
        dropped = [patches.refine(least) for _ in range(halvings)]
        assert min([patches.bound(patches.low), *(bound for bound in dropped if bound is not None)]) <= least


POLYNOMIALS = st.lists(
    st.builds("({})*x**{}*y**{}".format, st.integers(-4, 4), st.integers(0, 4), st.integers(0, 3)),
    min_size=1,
    max_size=4,
).map(" + ".join)
CONDITIONS = [(), ("x <= y",), ("x + y < 2",), ("x*x + y*y <= 4",), ("x != 1",), ("x + 2*y == 1",), ("sin(x) >= y/3",)]


@given(
    expressions("x")
    | expressions("x", "y")
    | POLYNOMIALS
    | st.builds("({})**2 + ({})**2".format, POLYNOMIALS, POLYNOMIALS),
    st.lists(
        st.tuples(st.integers(-6, 6), st.integers(1, 6), st.sampled_from(["[]", "[)", "()"])), min_size=2, max_size=2
    ),
    st.sampled_from(CONDITIONS[:1] * 4 + CONDITIONS),
    st.sampled_from([">", ">= 1e-12 +", ">= 1e-40 +"]),
)
def test_no_bound_above_the_least_value_on_a_grid_is_proved(text, sides, conditions, relation):
    over = [
        f"{name} in {b[0]}{low}/3, {low + width}/3{b[1]}" for name, (low, width, b) in zip("xy", sides, strict=True)
    ]
    statement = parse_statement(f"{text} >= -10**9", over, conditions)
    expr, inside = statement.formula.args[1], all_of(*Facts.of(statement).relations)
    grid = product(*([fmpq(2 * low + k, 6) for k in range(2 * width + 1)] for low, width, _ in sides))
    points = [point for x, y in grid if decide(inside, point := {X: x, Y: y})]

    def height(point):
        try:
            return reference(substitute(expr, point), {})
        except (ArithmeticError, ValueError, AttributeError):
            return mpmath.inf

    if points:
        bound = substitute(expr, min(points, key=height))
        false, budget = parse_statement(f"{text} {relation} ({bound})", over, conditions), Budget(10**6)
        proof = None
        with budget.at_most(20_000):
            proof = prove_on_box(false.formula, Facts.of(false), budget)
        assert proof is None


def test_a_constant_that_is_not_real_is_declined():
    with pytest.raises(Unsupported):
        compiled("x + sqrt(-1) - sqrt(-1)", X)
