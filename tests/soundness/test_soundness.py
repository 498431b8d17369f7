"""No prover may prove what the search refutes, and no enclosure may miss mpmath's value.

Most statements here are near misses: a true one, moved to another domain, or with one part changed.
For a long run: HYPOTHESIS_PROFILE=long pytest tests/soundness --hypothesis-show-statistics
"""

import os
import re
from math import inf
from pathlib import Path

import mpmath
from flint import acb, ctx
from hypothesis import event, given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.engine.explanation import explained
from theory_checks.engine.proofs import Prover
from theory_checks.engine.scalar import hunt_for
from theory_checks.numerics.series import taylor
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import Evaluator, Undecided, Undefined
from theory_checks.refute.second_opinion import NoOpinion, opinion
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.tree import Kind, Symbol

# Each is true on some domain. A and B stand for real or complex values, N and K for integers.
TEMPLATES = Path(__file__).with_name("nearly_true.txt").read_text().splitlines()
OF_LAWS = Path(__file__).with_name("nearly_true_of_laws.txt").read_text().splitlines()
SETS = ["reals", "complexes", "[0, 1]", "(0, 1)", "(0, oo)", "[0, oo)", "[1, oo)", "(1, 2]", "[-1, 1]", "(-1, oo)"]
SETS += ["(-oo, 0)", "[-2, -1]", "[0, pi]", "(0, pi/2]", "[-1e-9, 3]", "(0, 1/2)", "[1/2, 9]"]
RANGES = ["0..oo", "1..oo", "2..oo", "integers", "-1..oo", "0..3"]
CONDITIONS = ["x != 0", "x != 1", "x <= y", "x + y == 1", "Abs(x) < 1", "re(x) > 0", "x*y > 1", "k <= n", "im(x) != 0"]
WRAPPERS = ["{}"] * 9 + [
    "(-{})",
    "({} - 1)",
    "({}**2)",
    "(1/{})",
    "(2*{})",
    "sqrt({})",
    "exp({})",
    "sin({})",
    "Abs({})",
]
SLIPS = [
    ("<=", "<"), (">=", ">"), (" + ", " - "), (" - ", " + "), ("2", "3"), ("1", "2"), ("0", "1"), ("N", "(N + 1)"),
    ("==", "<"), ("==", "<="), ("==", "== 1e-25 +"), ("<=", "+ 1e-14 <="), (">=", ">= 1e-14 +"), ("<=", "<= 0.9999*"),
    ("==", "== 0/(x - 1/3) +"), ("<=", "<= 0*log(x) +"), ("==", "!="), ("sin", "cos"), ("<=", ">="), ("A", "B"),
]  # fmt: skip


def near_miss(random, templates=TEMPLATES):
    text = random.choice(templates)
    places = [
        (piece.span(), new)
        for piece in re.finditer(r"\w+|[<>=]=| [-+] ", text)
        for old, new in SLIPS
        if old == piece[0]
    ]
    if places and random.random() < 0.5:
        (start, end), new = random.choice(places)
        text = text[:start] + new + text[end:]
    names = {"A": random.choice(WRAPPERS).format("x"), "B": random.choice(WRAPPERS).format(random.choice("yyyx"))}
    text = re.sub(r"\b[ABNK]\b", lambda name: (names | {"N": "n", "K": "k"})[name[0]], text)
    conditions = [random.choice(CONDITIONS)] * (random.random() < 0.25)
    sets = {"x": SETS, "y": SETS, "n": RANGES, "k": RANGES}
    used = [name for name in sets if re.search(rf"\b{name}\b", " ".join([text, *conditions]))]
    over = [f"{name} in {random.choice(sets[name])}" for name in used]
    vectors = ", ".join(name for name in "uv" if re.search(rf"\b{name}\b", text))
    return text, over + ["d in 1..oo", f"{vectors} in reals^d"] * bool(vectors), conditions


def assert_sound(text, over, conditions):
    statement = parse_statement(text, over, conditions)
    prover = Prover(statement)
    theorem = prover.on_a_box(40_000, may_consult=True) or prover.attempt(40_000)
    if theorem:
        hunt = hunt_for(statement)
        refuted = hunt.quick() or hunt.thorough()
        assert refuted is None, "\n".join([f"{refuted.witness}: {refuted.reason}", *explained(theorem)])
    return "proved" if theorem else "not proved"


def sweep(quick):
    """A search that fails is slow, so a quick run takes few of them."""
    return settings() if os.environ.get("HYPOTHESIS_PROFILE") == "long" else settings(max_examples=quick)


@sweep(30)
@given(st.randoms(use_true_random=True))
def test_no_near_miss_is_both_proved_and_refuted(random):
    event(assert_sound(*near_miss(random)))


@sweep(8)
@given(st.randoms(use_true_random=True))
def test_no_near_miss_with_laws_vectors_or_extrema_is_both_proved_and_refuted(random):
    event(assert_sound(*near_miss(random, OF_LAWS)))


def expressions(functions):
    def grown(inner):
        operators = st.builds("({}) {} ({})".format, inner, st.sampled_from("+-*/"), inner)
        return operators | st.builds("{}({})".format, st.sampled_from(functions.split()), inner)

    return st.recursive(st.sampled_from(["x", "x", "x**2", "y", "1", "1/3", "-2", "pi"]), grown, max_leaves=6)


SMOOTH = expressions("exp log sqrt sin cos tan atan asin tanh erf erfc gamma digamma sinc asinh Si airyai LambertW")
ROUGH = expressions("exp log sqrt sin atan Abs floor sign acos tanh")


@sweep(30)
@given(ROUGH, st.sampled_from(["<", "<=", "!="]), ROUGH, st.sampled_from(SETS), st.sampled_from(SETS))
def test_no_random_statement_is_both_proved_and_refuted(left, relation, right, xs, ys):
    event(assert_sound(f"{left} {relation} {right}", [f"x in {xs}", f"y in {ys}"], []))


X, Y = Symbol("x", Kind.COMPLEX), Symbol("y", Kind.COMPLEX)
POINTS = st.builds("{}/7 + {}*I/11".format, st.integers(-20, 20), st.integers(-9, 9).filter(bool)).map(parse_value)


def contains(enclosure, reference):
    value = acb(str(mpmath.re(reference)), str(mpmath.im(reference)))
    return abs(acb(ball(enclosure)) - value).abs_lower() < 1e-25 * (1 + abs(value))


@given(SMOOTH, POINTS, POINTS)
def test_balls_and_series_contain_mpmaths_values(text, x, y):
    expr, step = parse_value(text, [X, Y]), parse_value("1e-30")
    try:
        with ctx.workprec(100):
            value, slope = taylor(expr, X, 2, Evaluator({X: x, Y: y}, Budget(inf)))
        here, before, after = (opinion(expr, {X: x + k * step, Y: y}, 500) for k in (0, -1, 1))
    except (Undecided, Undefined, NoOpinion):
        event("no value")
        return
    with mpmath.workprec(500), ctx.workprec(300):
        assert contains(value, here)
        assert contains(slope, (after - before) * 10**30 / 2)
