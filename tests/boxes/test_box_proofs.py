"""True statements of each kind are proved, and their false neighbours never are."""

import json
from contextlib import suppress
from itertools import product

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.engine.explanation import explained
from theory_checks.engine.proofs import Prover
from theory_checks.kernel.certificates import certificate, replay, trusted
from theory_checks.numerics.point import Evaluator
from theory_checks.numerics.values import Undecided, Undefined
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.boxes.covering import by_a_cover
from theory_checks.tactics.boxes.regions import LooksFalse
from theory_checks.tactics.dispatch import start
from theory_checks.terms.build import substitute
from theory_checks.terms.logic import all_of

from .expressions import expressions


def read(text):
    """``statement | domain; domain | condition; condition``."""
    formula, *rest = text.split(" | ")
    return parse_statement(formula, *(part.split("; ") for part in rest))


def proof_of(text, work=60_000):
    """By covers and their oracles, without the other tactics."""
    return Prover(read(text)).on_a_box(work, may_consult=True)


# Each is an equality somewhere in its domain.
TOUCHING = [
    "1 + x <= exp(x) | x in [-2, 3]",
    "log(x) <= x - 1 | x in (0, 5]",
    "2*x/pi <= sin(x) | x in [0, pi/2]",
    "-1/E <= x*log(x) | x in (0, 2]",
    "sin(x) + cos(x) <= sqrt(2) | x in [0, 3]",
    "log(3*x) <= 3*x - 1 | x in [1/10, 1]",
    "sqrt(2*(1 - x)) <= acos(x) | x in [-1, 1]",
    "4*log(2)*x*(1 - x) <= -x*log(x) - (1 - x)*log(1 - x) | x in (0, 1)",
    "1 - x**2/4 <= besselj(0, x) | x in [0, 1]",
    "4*x**2 <= x**4 + 4 | x in reals",
    "Abs(chebyshevt(9, x)) <= 1 | x in [-1, 1]",
    "x <= 2 | x in reals | x**3 <= 8",
    "Abs(legendre(n, x)) <= 1 | n in 0..5; x in [-1, 1]",
    "Piecewise((x**2/2, Abs(x) <= 1), (Abs(x) - 1/2, True)) <= Abs(x) | x in [-3, 3]",
    "Indicator(x <= 0) <= Max(0, 1 - x) | x in [-3, 3]",
    "Sum(x**k/factorial(k), (k, 0, 3)) <= exp(x) | x in [-2, 2]",
    "cos(x) + cos(y) - 2 <= x*y/10 | x, y in [-1, 2]",
    "2 + x + y <= exp(x) + exp(y) | x, y in [-1, 1]",
    "x*y + y*z + z*x <= x**2 + y**2 + z**2 | x, y, z in [-1, 2]",
    "sqrt(x*y) <= (x + y)/2 | x, y in [0, 4]",
    "3*x*y*z <= x**3 + y**3 + z**3 | x, y, z in [0, 1]",
    "x*y*z <= 1/27 | x, y, z in [0, 1] | x + y + z == 1",
    "x + y <= sqrt(2) | x, y in [-1, 1] | x**2 + y**2 <= 1",
    "1 + r*x <= (1 + x)**r | x in [-1/2, 3]; r in [1, 4]",
    "2*(p - q)**2 <= p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) | p, q in (0, 1)",
    "log(exp(x) + exp(y)) <= Max(x, y) + log(2) | x, y in [-3, 3]",
    "exp(y) - exp(x) <= y - x | x in [0, 2]; y in [0, x]",
]
WITH_ROOM = [
    "Abs(cos(x) - (0.9999933 - 0.4999125*x**2 + 0.0414877*x**4 - 0.0012712*x**6)) <= 1e-5 | x in [0, 1.57]",
    "gamma(x) >= 0.8856 | x in (0, 5]",
    "gamma(x + 1)/gamma(x + 1/2) > sqrt(x + 1/4) | x in [1, 30]",
    "cos(x) < sin(x)/x < 1 | x in (0, 3]",
    "exp(-1/x) < x**3*2 | x in (0, 1]",
    "tan(x) > x | x in (0, pi/2)",
    "sin(x)/x <= 1 | x in [-1, 1] | x != 0",
    "(1 + 1/n)**n < E | n in 1..1000",
    "Abs(x)/(2 + x) <= Abs(log(1 + x)) + 1/500 | x in [-0.9, 4]",
    "log(cosh(t) + x*sinh(t)) <= x*t + t**2/2 + 1/200 | t in [-3, 3]; x in [-0.8, 0.8]",
    "x**2 + 1 != x | x in reals",
    "atan(x) < pi*x/(1 + 2*sqrt(1 + x**2)) + 1/1024 | x in [0, 10]",
    "Abs(log(1 + x)) <= Abs(x)*(1 + Abs(x))/(1 + x) + 1/1024 | x in [-1023/1024, 1]",
    "(4 - 2.1*x**2 + x**4/3)*x**2 + x*y + (4*y**2 - 4)*y**2 >= -1.03163 | x in [-3, 3]; y in [-2, 2]",
    "x*sin(sqrt(x)) + y*sin(sqrt(y)) <= 837.97 | x, y in [1, 500]",
    "sqrt(1 - x**2 - y**2) + x <= 1.42 | x, y in [-1, 1] | x**2 + y**2 <= 1",
    "a*b*c + d*e*f - g*h*a >= -2 | a, b, c, d, e, f, g, h in [-1/2, 1]",
]
WITH_A_CHANGE = [
    "atan((x*y - z*w)/sqrt(x**2*y**2 + z**2*w**2 + x*z)) <= 0.61 | x, y, z, w in [1, 2]",
    "sin(x) + sin(y) + sin(z) <= 3*sqrt(3)/2 | x, y, z in [0, pi] | x + y + z == pi",
    "3*exp(1/3) <= exp(x) + exp(y) + exp(z) | x, y, z in [0, 1] | x + y + z == 1",
    "exp(x) + exp(y) <= 2*exp(1/sqrt(2)) | x, y in [-1, 1] | x**2 + y**2 <= 1",
    "x*exp(y) <= 1.46 | x, y in [-1, 1] | x**2 + y**2 == 1",
    "x <= x**2 | x in [1/2, 3] | log(x) >= 0",
    "x*(1 - x)*Integral(exp(sin(t)), (t, 0, 1)) <= 0.408 | x in [0, 1]",
]
FALSE = [
    "x/x <= 1 | x in [0, 1]",
    "0*log(x) <= 1 | x in [0, 1]",
    "sin(x)/x <= 1 | x in [-1, 2]",
    "atan(1/(3*x - 1)) <= 2 | x in [0, 1]",
    "1/(x**2 - 2)**2 >= 0 | x in [0, 2]",
    "Abs(tan(x)) >= 0 | x in [0, pi/2]",
    "gamma(x)**2 >= 0 | x in [-3/2, -1/2]",
    "sqrt(x - 1e-30) >= 0 | x in [0, 1]",
    "x**(1/3) <= 2 | x in [-1, 1]",
    "x**y >= 0 | x in [0, 1]; y in [-1, 1]",
    "1/(x**2 + y**2) >= 0 | x, y in [-1, 2]",
    "x + I <= x + I | x in [0, 1]",
    "I*n <= I*n + 1 | n in 1..1",
    "Piecewise((1, x > 0), (2, x < 0)) > 0 | x in [-1, 1]",
    "Piecewise((1, 1/x > 0), (2, True)) > 0 | x in [-1, 1]",
    "Piecewise((-1, 3*x == 1), (2, True)) > 0 | x in [-1, 1]",
    "Piecewise((-1, x**2 == 2), (2, True)) > 0 | x in [0, 2]",
    "sign(x - 1/3)**2 >= 1 | x in [0, 1]",
    "Abs(sqrt(x)) <= sqrt(x) | x in [-1, 1]",
    "Abs(log(1 + x)) <= log(1 + x) | x in [-1e-50, 1]",
    "Abs(x) + Abs(y) <= 9*x**2 + 9*y**2 | x, y in [0, 1]",
    "tan(x)*y <= 1e9 | x, y in [1, 2]",
    "1e100*x**2*y**2 - 1e-150 <= 0 | x in [0, 1e-170]; y in [0, 1e50]",
    "atan2(y, -1) + x > -3 | x in [0, 1]; y in [-1, 1]",
    "floor(x) < 1 | x in [0, 1]",
    "x - floor(x) + y >= 1e-9 | x in [1/2, 3/2]; y in [0, 1]",
    "x > 0 | x in [-1, 1] | Abs(sqrt(x)) > 0",
    "x**2 != 2 | x in [0, 2]",
    "x < 1 | x in [0, 2] | (x**2 - 2)**2*x <= 0",
    "x + y < 1 | x, y in [0, 1] | x**2 + y**2 <= 1/2",
    "sin(x) <= 1 - 1e-25 | x in [0, pi/2]",
    "x <= 3.14159265358979323846264338327950288419716939937510 | x in [0, pi]",
    "x*log(x) >= -1e30*x | x in (0, 1]",
    "exp(-1/x) >= x**50 | x in (0, 1/2]",
    "sin(pi*n/2)**2 <= 0 | n in 0..3",
    "y < x | x in [0, 1]; y in [0, x]",
    "x*y > 0 | x in (0, 1]; y in [0, 1]",
    "(x - y)**2 > 0 | x, y in (0, 1)",
]


@pytest.mark.parametrize("text", TOUCHING + WITH_ROOM + WITH_A_CHANGE)
def test_true_statements_are_proved_explained_and_replayed(text):
    prover = Prover(statement := read(text))
    theorem = prover.on_a_box(300_000, may_consult=True) or prover.attempt(300_000)
    assert theorem is not None
    assert all(line.strip() for line in explained(theorem))
    replay(json.loads(json.dumps(certificate(statement, theorem))))


@pytest.mark.parametrize("text", WITH_A_CHANGE)
def test_a_change_is_no_way_round_a_false_statement(text):
    assert proof_of(text.replace(" <= ", " + 1/50 <= ", 1), 20_000) is None


@pytest.mark.parametrize(
    ("text", "oracles"),
    [
        ("2*x/pi <= sin(x) | x in [0, pi/2]", []),
        ("cos(x) + cos(y) - 2 <= x*y/10 | x, y in [-1, 2]", []),
        ("-1/E <= x*log(x) | x in (0, 2]", ["singularities"]),
        ("3*x*y*z <= x**3 + y**3 + z**3 | x, y, z in [0, 1]", ["cells"]),
    ],
)
def test_only_a_singular_point_or_a_curve_of_contact_takes_an_oracle(text, oracles):
    assert trusted(proof_of(text))["oracles"] == oracles


@pytest.mark.parametrize("text", FALSE)
def test_false_or_undefined_statements_are_not_proved(text):
    assert proof_of(text) is None


@pytest.mark.parametrize("relation", ["<", "<= -1e-12 +", "<= -1e-45 +"])
@pytest.mark.parametrize("text", TOUCHING)
def test_a_touching_inequality_cannot_be_tightened(text, relation):
    left, right = text.rsplit(" | ", text.count(" | "))[0].rsplit(" <= ", 1)
    assert proof_of(f"{left} {relation} {right}{text[text.index(' | ') :]}", work=20_000) is None


PLACES = st.builds(fmpq, st.integers(0, 997), st.just(997))


@given(PLACES, PLACES, st.integers(1, 14), st.sampled_from(["exp(-@)", "1/(1 + @)", "Max(0, 1 - @)"]), st.booleans())
def test_a_failure_in_a_tiny_window_is_not_missed(a, b, digits, spike, in_plane):
    distance = f"(x - {a})**2" + in_plane * f" + (y - {b})**2"
    assert (
        proof_of(f"{spike.replace('@', f'10**{2 * digits}*({distance})')} <= 1 - 1e-12 | x, y in [0, 1]", 8000) is None
    )


@given(PLACES, st.integers(1, 5), st.integers(1, 30), st.sampled_from(["sin(@)", "(exp(@) - 1)", "(@)"]))
def test_a_lower_order_term_beside_a_contact_is_not_missed(a, order, digits, shape):
    root = shape.replace("@", f"x - {a}")
    assert proof_of(f"{root}**{2 * order} >= {root}**{2 * order - 1}/10**{digits} | x in [0, 2]", 8000) is None


@given(st.integers(-30, 30), st.integers(1, 12))
def test_a_quadratic_contact_is_proved_only_if_its_form_is_semidefinite(tenths, digits):
    coupling = fmpq(tenths, 10) * (1 + fmpq(1, 10**digits))
    proof = proof_of(f"sin(x)**2 + {coupling}*sin(x)*y + y**2 >= 0 | x, y in [-1, 1]", 30_000)
    assert proof is None or abs(coupling) <= 2
    assert proof is not None or abs(coupling) > 1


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
    expr, inside, heights = statement.formula.args[1], all_of(*statement.hypotheses), []
    for values in product(*([fmpq(2 * low + k, 6) for k in range(2 * width + 1)] for low, width, _ in sides)):
        with suppress(Undecided, Undefined), ctx.workprec(200):
            there = Evaluator(point := dict(zip(statement.symbols, values, strict=True)), Budget(10**6))
            if there.truth(inside) and isinstance(value := there.value(expr), arb | fmpq) and abs(value) < 10**6:
                heights.append((arb(value).mid(), point))
    if heights:
        bound = substitute(expr, min(heights, key=lambda each: each[0])[1])
        false = parse_statement(f"{text} {relation} ({bound})", over, conditions)
        assert Prover(false).on_a_box(20_000, may_consult=True) is None


@given(st.lists(st.integers(-3, 3), min_size=5, max_size=5), st.integers(0, 30))
def test_a_quadratic_is_not_bounded_above_its_value_at_a_point(weights, digits):
    """It is stationary there, but may be a saddle."""
    a, b, c, u, v = weights
    text = f"{a}*(x - {u}/7)**2 + {b}*(x - {u}/7)*(y - {v}/5) + {c}*(y - {v}/5)**2 + x*y - y*x"
    is_a_bowl = a >= 0 and c >= 0 and b * b <= 4 * a * c
    assert proof_of(f"{text} >= 1/10**{digits} | x, y in [-1, 1]", 8000) is None
    assert (proof_of(f"{text} >= -1/1000 | x, y in [-1, 1]", 30_000) is not None) == is_a_bowl


def test_a_convex_quadratic_in_many_variables_takes_little_work():
    squares = " + ".join(f"(x{i} - 1)**2 - x{i}*x{i + 1}" for i in range(1, 6))
    text = f"{squares} + (x6 - 1)**2 @ -50 | x1, x2, x3, x4, x5, x6 in [-36, 36]"
    assert proof_of(text.replace("@", ">="), 1000) is not None
    assert proof_of(text.replace("@", ">"), 1000) is None


def test_it_gives_up_early_on_a_false_statement():
    statement, budget = read("sin(x*y) + z <= 1.9 | x, y, z in [0, 2]"), Budget(10**6)
    with pytest.raises(LooksFalse):
        by_a_cover(start(statement.hypotheses, budget), statement.formula)
    assert budget.left > 10**6 - 2000


def test_it_stops_when_the_budget_is_spent():
    statement = read("sin(1000*x) + cos(1000*x) <= 1.415 | x in [0, 100]")
    with pytest.raises(Exhausted):
        by_a_cover(start(statement.hypotheses, Budget(300)), statement.formula)


def test_variables_that_the_goal_does_not_use_are_ignored():
    assert proof_of("x*exp(-x) <= 0.37 | z in complexes; n in 1..oo; x in [0, 9] | Abs(z) < n") is not None
