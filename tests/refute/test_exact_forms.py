"""The trusted evaluation of matrices, tables, functions and endless quantifiers, against NumPy and brute force."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import scipy.linalg
from flint import ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step
from theory_checks.numerics.point import Evaluator
from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.syntax.reading import parse_lemma
from theory_checks.terms.build import body_at

SMALL = st.integers(-3, 3)
MATRICES = st.integers(1, 3).flatmap(
    lambda n: st.lists(st.lists(SMALL, min_size=n, max_size=n), min_size=n, max_size=n)
)


def tree(text):
    return parse_lemma(text, [], []).formula


def truth(text):
    """``None`` if it is not decided, and "undefined" if it has no value."""
    try:
        with ctx.workprec(96), suppress(Undecided):
            return Evaluator({}, Budget(10**6)).truth(tree(text))
    except Undefined:
        return "undefined"
    return None


def floats(text):
    with ctx.workprec(96):
        grid = Evaluator({}, Budget(10**6)).grid(tree(f"Defined({text})").args[0])
        return np.array([[float(ball(entry)) for entry in row] for row in grid])


def fails_somewhere(formula):
    """With small integers for the variables of its outer quantifiers."""
    if formula.op == "ForAll":
        return any(fails_somewhere(body_at(formula, value)) for value in range(10))
    return not Evaluator({}, Budget(10**6)).is_true(formula)


def through_eigenvalues(f, a):
    roots, basis = np.linalg.eigh(a)
    return basis * f(roots) @ basis.T


@given(MATRICES)
def test_matrices_agree_with_numpy(rows):
    a, n = np.array(rows, dtype=float), len(rows)
    s, p = a + a.T, a @ a.T + np.eye(n)
    norms = [np.linalg.norm(a, order) for order in (2, "nuc", "fro")]
    texts = {"A": str(rows), "S": f"({rows} + transpose({rows}))", "P": f"({rows}*transpose({rows}) + eye({n}))"}
    expected = {
        "det({A})": np.linalg.det(a),
        "rank({A})": np.linalg.matrix_rank(a),
        "{A}**3*inv({P})/2 - diag(diagonal({A}))": a @ a @ a @ np.linalg.inv(p) / 2 - np.diag(np.diag(a)),
        "[[{A}, {S}], [0, {P}]]": np.block([[a, s], [0 * a, p]]),
        "opnorm({A}) + 2*nuclear({A}) + 4*frobenius({A})": np.dot([1, 2, 4], norms),
        "lambda_min({S}) + 3*lambda_max({S})": np.dot([1, 3], np.linalg.eigvalsh(s)[[0, -1]]),
        "expm({S})": scipy.linalg.expm(s),
        "sqrtm({P})": through_eigenvalues(np.sqrt, p),
        "logm({P})*hadamard({A}, {S})": through_eigenvalues(np.log, p) @ (a * s),
        "lambda_max(sqrtm({P}) - pi*{S})": np.linalg.eigvalsh(through_eigenvalues(np.sqrt, p) - np.pi * s)[-1],
    }  # fmt: skip
    for text, value in expected.items():
        assert np.allclose(floats(text.format(**texts)), value, atol=1e-7), text
    is_symmetric, least = np.array_equal(a, a.T), np.linalg.eigvalsh(s)[0]
    assert truth(f"PSD({rows})") == (is_symmetric and least > -1e-9)
    assert truth(f"PD({rows})") == (is_symmetric and least > 1e-9)
    assert truth(f"Defined(inv({rows}))") == (round(np.linalg.det(a)) != 0)
    assert truth(f"Defined(sqrtm({texts['S']}))") == (least > -1e-9)


@given(st.lists(st.tuples(st.integers(1, 2), st.integers(0, 1), st.integers(0, 2)), min_size=1, max_size=6))
def test_tables_agree_with_counting(rows):
    outcomes = np.array([row[1:] for row in rows for _ in range(row[0])])
    (x, y), count = outcomes.T, len(outcomes)
    X, Y = (f"Table({', '.join(f'({row[0]}/{count}, {row[k]})' for row in rows)})" for k in (1, 2))
    assert np.allclose(floats(f"Cov({X}, {Y}**2)"), np.mean(x * y**2) - x.mean() * np.mean(y**2))
    assert np.allclose(floats(f"Expect(Expect({Y} | {X})**2)"), np.mean([y[x == each].mean() ** 2 for each in x]))
    pairs = product({*x}, {*y})
    is_independent = all(count * np.sum((x == a) & (y == b)) == np.sum(x == a) * np.sum(y == b) for a, b in pairs)
    assert truth(f"Independent({X}, {Y})") == is_independent
    assert truth(f"IID({X}, {Y})") == (is_independent and sorted(x) == sorted(y))
    assert truth(f"{X} <= {Y}") == all(x <= y)


@settings(max_examples=settings().max_examples // 2)
@given(st.tuples(*[st.integers(-2, 2)] * 6), st.integers(0, 4))
def test_the_conditions_on_a_spline_agree_with_divided_differences(numbers, bound):
    a, b, kink, bend, knot, point = numbers
    f = f"x in [-3, 3], {a}*x**2/2 + {b}*x + {kink}*Abs(x - {knot}) + {bend}*Max(x - 1, 0)**2/2"
    x = np.arange(-3 * 64, 3 * 64 + 1) / 64
    y = a * x**2 / 2 + b * x + kink * abs(x - knot) + bend * np.maximum(x - 1, 0) ** 2 / 2
    slopes, curvatures = np.diff(y) * 64, np.diff(y, 2) * 64**2
    assert truth(f"Convex({f})") == (curvatures.min() >= 0)
    assert truth(f"Concave({f})") == (curvatures.max() <= 0)
    assert truth(f"StronglyConvex({f}, {bound})") == (curvatures.min() >= bound)
    assert truth(f"Smooth({f}, {bound})") == (abs(curvatures).max() <= bound)
    assert truth(f"Lipschitz({f}, {bound})") == (abs(slopes).max() <= bound)
    assert truth(f"Increasing({f})") == (slopes.min() >= 0)
    assert truth(f"Decreasing({f})") == (slopes.max() <= 0)
    assert truth(f"ForAll({f} >= -{bound})") in (y.min() >= -bound, None)
    slope = a * point + b + kink * np.sign(point - knot) + bend * max(point - 1, 0)
    assert truth(f"grad({f}, {point}) == {slope}") == ("undefined" if kink and point == knot else True)


@given(st.tuples(*[SMALL] * 4), st.sampled_from(["1/2", "-1/2", "-1", "9/10", "11/10", "2"]))
def test_an_endless_quantifier_agrees_with_its_first_terms(numbers, ratio):
    a, b, c, d = numbers
    body = f"{a}*({ratio})**k + {b}*k/9 + {c}/(k + 1) + Sum(Piecewise((i, i <= 4), ({d}, True)), (i, 1, k))/50 + 2"
    sums = (sum(i if i <= 4 else d for i in range(1, min(k, 4) + 1)) + d * max(0, k - 4) for k in range(600))
    terms = (
        a * Fraction(ratio) ** k + Fraction(b * k, 9) + Fraction(c, k + 1) + Fraction(total, 50) + 2
        for k, total in enumerate(sums)
    )
    assert truth(f"ForAll(k in 0..oo, {body} > 0)") == all(term > 0 for term in terms)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("ForAll(x in reals, x/x == 1)", ["undefined"]),
        ("ForAll(x in (0, oo), x/x == 1)", [True]),
        ("ForAll(x in reals, x**2 != 2)", [None]),
        ("Exists(x in reals, x**2 == 2)", [None]),
        ("ForAll(x in reals, (7*x - 1)**2 > 0)", [False]),
        ("ForAll(k in 0..oo, 1/(k - 40) < 9)", ["undefined"]),
        ("ForAll(k in 0..oo, k < 10**9)", [None, False]),
        ("ForAll(x in reals^2, [x[1], 1/x[2]][1] == x[1])", [None, "undefined"]),
        ("ForAll(x, y in reals, x**2 + y**2 >= 3*x*y)", [False]),
        ("ForAll(x in reals^2, norm(x)**2 >= 2*x[1]*x[2])", [True]),
        ("Convex(x in [0, 1], Piecewise((-1, x == 0), (0, True)))", [None, False]),
        ("Convex(x in reals, 1/x**2)", [None, "undefined"]),
        ("Increasing(x in reals, Piecewise((x, x < 0), (x - 1, True)))", [None, False]),
        ("Lipschitz(x in (0, 1), 1/x, 1000)", [None, False]),
        ("Convex(x in reals^2, x[1]**2 + 3*x[1]*x[2] + x[2]**2)", [None, False]),
        ("Smooth(x in reals^2, x[1]*x[2], 1) and Lipschitz(x in reals^2, 3*x[1] + 4*x[2], 5)", [True]),
        ("grad(x in [0, 1], x**2, 2) == 4", ["undefined"]),
        ("grad(x in [0, 1], Abs(x), 0) == 1", [True]),
        ("grad(x in [1, 1], x**2, 1) == 2", [None, "undefined"]),
        ("Expect(Table((1/2, 1), (1/3, 1))) == 1", [None, "undefined"]),
        ("Expect(Piecewise((Table((log(0), 1)), 1 < 0), (2, True))) == 2", [None, True]),
        ("Expect(1/Table((1/2, 1), (1/2, 0))) > 0", ["undefined"]),
        ("Prob(Table((1/2, 1), (1/2, 0)) == Table((1/3, 1), (2/3, 0))) == 5/6", [True]),
        ("lambda_max([[0, sqrt(2)], [sqrt(2) + 1/10**60, 0]]) > 0", [None, "undefined"]),
        ("I*[[0]] == 0", ["undefined"]),
        ("Iterate([s[2], s[1] + k*s[2]], (s, [0, 1]), (k, 1, 3)) == [3, 10]", [True]),
        ("Iterate(sqrt(s - 2), (s, 3), (k, 1, 2)) == I", ["undefined"]),
        ("proj([1, 1/2, -1], simplex(3)) == [3/4, 1/4, 0] and proj([3, -1], [0, 1]^2) == [1, 0]", [True]),
    ],
)
def test_an_edge_is_judged_rightly_or_left_open(text, answers):
    assert truth(text) in answers


@pytest.mark.parametrize(
    ("claim", "invariant"),
    [
        ("ForAll(n in 0..oo, 0 < Iterate(s - 1, (s, 5), (k, 1, n)))", "0 < u"),
        ("ForAll(n in 0..oo, 0 < Iterate(2*s, (s, -1), (k, 1, n)))", "0 < u"),
        ("ForAll(n in 0..oo, Iterate(s + 1, (s, 0), (k, 3, n + 1)) == Iterate(s + 1, (s, 0), (k, 3, n)) + 1)", "True"),
        ("ForAll(n in 0..oo, Iterate(s + 1, (s, 0), (k, 1, n)) == Iterate(s + 2, (s, 0), (k, 1, n)))", "True"),
        ("ForAll(n in 0..oo, Iterate(s + 1, (s, 0), (k, 1, n)) == Iterate(s + 1, (s, 0), (k, 1, 2*n)))", "True"),
        ("ForAll(n in 0..oo, Defined(Iterate(1/(k - 9), (s, 0), (k, 1, n))))", "True"),
    ],
)
def test_an_invariant_proves_no_false_claim(claim, invariant):
    state = parse_lemma(invariant, ["u in reals"], [])
    with suppress(Rejected):
        premises = Step(rules.invariance, tree(claim), *state.symbols, state.formula).inference.premises
        assert any(fails_somewhere(premise.formula) for premise in premises)
