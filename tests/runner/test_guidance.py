"""Proofs that follow the author's steps."""

import pytest

from theory_checks import Paper, apply, have, induction, let, obtain, take, use
from theory_checks.engine.guided import by_guidance
from theory_checks.errors import InputError
from theory_checks.guidance import as_guidance
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.syntax.reading import parse_statement

LEMMAS = {
    "gibbs": parse_statement("Si(x) <= 2", "x in [0, oo)"),
    "bounded": parse_statement("Si(x) <= C", "x in reals", exists="C in (0, oo)"),
    "vectors": parse_statement("Si(norm(v)) <= 2", ["n in 1..oo", "v in reals^n"]),
    "area": parse_statement("Integral(sin(t)**2/t**2*cos(a*t), (t, 0, oo)) == pi*(2 - a)/4", "a in [0, 2]"),
    "functions": parse_statement("Si(f(0)) <= 2", "f in reals -> reals"),
}
X, N = "x in [0, 1]", "n in 0..oo"
SEQUENCE = [N, "a in 0..oo -> reals"]


def followed(statement, over, steps, **options):
    return by_guidance(parse_statement(statement, over, **options), as_guidance(steps), {}, LEMMAS, {}, {})


@pytest.mark.parametrize(
    ("statement", "over", "steps", "options"),
    [
        ("x**3 <= 2*x", X, ["x**3 <= x**2 <= x", "<= 2*x"], {}),
        ("2*x >= x**2", X, ["2*x ≥ x", "≥ x^2"], {}),
        ("x**2 <= 2*x", X, [r"x^2 \le x"], {}),
        ("Si(x) + Si(2*x) <= 4", X, [have("Si(t) <= 2", over="t in [0, 2]", proof=use("gibbs", x="t"))], {}),
        ("Si(x + 1) <= 2", X, [let(y="x + 1"), use("gibbs", x="y")], {}),
        ("Si(norm(2*w)) <= 2", ["d in 1..oo", "w in reals^d"], use("vectors", v="2*w"), {}),
        ("Si(x + 1) <= 2", X, use("functions", f="Lambda(t, t + x + 1)"), {}),
        ("Abs(Integral(sin(u)**2/u**2*cos((x + 1)*u), (u, 0, oo))) <= pi/4", X, use("area"), {}),
        (
            "x <= 1",
            [X, "V in random reals^2"],
            "0 <= Expect(Abs(dot(V, [1, x])))",  # A bounded vector has a mean, though the claim assumes none.
            {"given": "norm(V) == 1"},
        ),
        ("Exists(y in reals, y**3 > x + 5)", X, [take(y="x + 2"), "y**3 >= 8"], {}),
        ("ForAll(t in [0, x], Exists(y in reals, y > t))", X, take(y="t + 1"), {}),
        ("Si(x) <= C", X, [take(C=2), use("gibbs")], {"exists": "C in (0, oo)"}),
        ("Si(x) < K", X, [use("bounded"), obtain("c"), take(K="c + 1"), use("bounded")], {"exists": "K in (0, oo)"}),
        ("x <= 1", "x in reals", obtain("s"), {"given": "Exists(y in [0, 1], x <= y)"}),
        ("Abs(x - 1/2) <= 1/2", X, ["x <= 1/2 or x > 1/2", have("Abs(x - 1/2) <= 1/2", given="x <= 1/2")], {}),
        (
            "Si(x) + Si(2*x) <= 4",
            X,
            [have("Si(t) <= 2", "t in [0, 2]", proof=use("gibbs", x="t"), name="gibbs"), use("gibbs", t="2*x")],
            {},
        ),
        (
            "Expect(Si(Z)) <= 2",
            "Z in random [0, oo)",
            have("Si(t) <= 2", over="t in [0, oo)", proof=use("gibbs", x="t")),
            {},
        ),
        (
            "Sum(Si(a[k]**2), (k, 0, n)) <= 2*(n + 1)",
            SEQUENCE,
            have("Si(a[k]**2) <= 2", over="k in 0..n", proof=use("gibbs", x="a[k]**2")),
            {},
        ),
        ("n < 2**n", N, [induction("n"), "n + 1 <= 2**n"], {}),
        ("ForAll(k in 1..5, k < 2**k)", (), induction("k", base="1 < 2"), {}),
        (
            "ForAll(j in 0..oo, b[j][n] <= j + n)",
            [N, "b in 0..oo -> 0..oo -> reals"],
            [induction("n"), "b[j][n + 1] <= b[j + 1][n] <= j + 1 + n"],
            {"given": ["ForAll(i in 0..oo, b[i][0] <= i)", "ForAll(i, k in 0..oo, b[i][k + 1] <= b[i + 1][k])"]},
        ),
        ("a[n] <= a[0]", SEQUENCE, induction("n"), {"given": "ForAll(k in 1..n, a[k] <= a[k - 1])"}),
        (
            "a[n] >= 0",
            SEQUENCE,
            induction("n", order=2),
            {"given": ["a[0] >= 0", "a[1] >= 0", "ForAll(k in 0..oo, a[k + 2] == a[k + 1] + a[k])"]},
        ),
    ],
)
def test_the_steps_give_a_proof_that_replays(statement, over, steps, options):
    found = followed(statement, over, steps, **options)
    assert found.verdict == "proved", found.reason
    assert replay(certificate(found.statement, found.theorem, found.premises))[0] == found.statement


@pytest.mark.parametrize(
    ("statement", "over", "steps", "start"),
    [
        ("x**2 <= 2", X, ["x**2 <= x", "<= 1/2 <= 2", "x > 5"], "step 2 of its proof is false at x = 1:\n  x <= 1/2\n"),
        ("x <= 2", X, have("x <= 1", proof=["x >= 0", "x/x == 1"]), "step 1.2 of its proof is false at x = 0"),
        ("x <= 2", X, have("t <= x", over="t in [0, 1]"), "step 1 of its proof is false at x = 0, t = 1"),
        ("Si(x - 1) <= 2", X, use("gibbs", x="x - 1"), "a condition of step 1 of its proof is false at x = 0"),
        ("Exists(y in reals, y > x)", X, take(y="2*x"), "the claim, after step 1, is false at x = 0"),
        ("Exists(y in [0, 2], y > x)", X, take(y=3), "a condition of step 1 of its proof is false"),
        ("n <= 2**n", N, [induction("n"), "n + 1 <= 2*n"], "step 2 of its proof is false at n = 0"),
        ("n <= 2**n", N, induction("n", base="n > 0"), "step 1 of the base case n = 0 of step 1 of its proof is false"),
    ],
)
def test_a_false_step_is_named_and_does_not_refute_the_claim(statement, over, steps, start):
    found = followed(statement, over, steps)
    assert (found.verdict, found.witness) == ("unknown", None)
    assert found.reason.startswith(start), found.reason


def test_a_step_that_is_not_shown_is_named():
    found = followed("x <= x + 1", "x in reals", ["x**2 >= 0", "airyai(x) <= 1"])
    assert found.verdict == "unknown"
    assert found.reason.startswith("step 2 of its proof was not shown to follow:\n  airyai(x) <= 1\n")


@pytest.mark.parametrize(
    ("statement", "over", "steps"),
    [("x <= 1/2", X, "x <= 1/2"), ("n <= 10**6", N, induction("n")), ("n >= 1", N, induction("n"))],
)
def test_guidance_does_not_hide_a_false_claim(statement, over, steps):
    assert followed(statement, over, steps).verdict == "refuted"


def test_a_witness_shows_that_the_domain_has_a_point():
    """No instance that the search draws is an exponential."""
    statement = parse_statement("f(0) <= f(1)", "f in reals -> reals", "ForAll(x in reals, f(x) == exp(x))")
    steps = as_guidance(["f(0) == exp(0)", "f(1) == exp(1)"])
    verdicts = [
        by_guidance(statement, steps, {}, {}, {}, {}, [{"f": f}]).verdict for f in ("Lambda(x, exp(x))", "Lambda(x, x)")
    ]
    assert verdicts == ["proved", "unknown"]


def test_a_time_out_names_the_step(project):
    project.claims("""
        import time
        from theory_checks.engine.guided import showing
        known = showing.at_once
        showing.at_once = lambda scope, goal: time.sleep(600) if "3" in str(goal) else known(scope, goal)
        demo.claim("slow", "1 < 4", proof=["1 < 2", "2 < 3"])
    """)
    output = project.finish("theory_checks", "run", "--timeout", "2")[1]
    assert "It was at step 2 of its proof: 2 < 3" in output, output


def test_hypotheses_that_nothing_meets_give_no_proof():
    assert followed("x <= -1", X, "x < 0", given="x > 2").verdict == "unknown"


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["x <= 1", "x <= y"], r"In step 2 of its proof: y has no domain \(column 6\).\n  x <= y\n       \^\nDeclare"),
        (have("x <= 1", proof="x + 1"), "In step 1.1 of its proof: This is a value"),
        ("<= 1", "no relation for this to continue"),
        (have("x <= 1", over="x in reals"), "x is declared twice"),
        (take(y=1), "does not start with Exists"),
        (have("Exists(y in reals, y > x)", proof=take(z=2)), r"Write take\(y=...\)"),
        (have("Exists(y in reals, y > x)", proof=take(y="[1, 2]")), "of another sort"),
        (obtain("y"), "does not say that something exists"),
        (let(x="1"), "'x' is taken"),
        (induction("x"), "'x' is not an integer variable here"),
        (have("k <= k", over="k in integers", proof=induction("k")), "k has no least value"),
        (
            have("norm(v) >= 0", over=["d in 1..oo", "v in reals^d"], proof=["1 < 2", induction("d")]),
            "a dimension of v",
        ),
        (use("gibbs", t=1), "no variable t in the claim gibbs.\nIts variables are x."),
        (use("vectors", v="x"), "In step 1 of its proof"),
        (use("bounded", x=1), r"obtain\(...\) its constant"),
    ],
)
def test_bad_guidance_gets_its_place_its_cause_and_a_remedy(steps, message):
    with pytest.raises(InputError, match=message) as caught:
        followed("x <= 2", X, steps)
    assert caught.value.remedy


def test_what_is_no_step_is_refused_where_it_is_declared():
    with pytest.raises(TypeError, match="step 2 of this proof is 3, which is no step"):
        Paper("demo").claim("a", "1 < 2", proof=["1 < 2", 3])
    with pytest.raises(TypeError, match="has no formal statement"):
        Paper("demo").cited("a", "x <= 1", source="S", over=X)


FACTORS = {"f": "Lambda(k, a[k])", "a": 0, "b": "n + 2"}
SPLIT = "Product(a[k], (k, 0, n + 2)) == Product(a[k], (k, 0, 1))*Product(a[k], (k, 2, n + 2))"


def test_a_lemma_of_the_table_is_applied_where_its_conditions_hold():
    assert "products.split" in followed(SPLIT, SEQUENCE, apply("products.split", **FACTORS, c=1)).lemmas
    found = followed(SPLIT, SEQUENCE, apply("products.split", **FACTORS, c="n + 3"))
    assert found.verdict.value == "unknown" and "a condition of step 1" in found.reason


@pytest.mark.parametrize(("name", "message"), [("products.cut", "no lemma named"), ("products.split", "f, a, b, c")])
def test_a_lemma_needs_its_name_and_all_its_values(name, message):
    with pytest.raises(InputError, match=message):
        followed(SPLIT, SEQUENCE, apply(name, **FACTORS))


@pytest.mark.parametrize(("other", "verdict"), [("x < 0", "proved"), ("x < -1", "unknown")])
def test_cases_must_cover_the_domain(other, verdict, monkeypatch):
    monkeypatch.setattr("theory_checks.engine.guided.showing.offers_for", lambda *_: [])
    claim = "Si(Abs(x)) <= 2"
    cases = [have(claim, given=case, proof=use("gibbs", x="Abs(x)")) for case in ("x >= 0", other)]
    assert followed(claim, "x in reals", cases).verdict.value == verdict


@pytest.mark.parametrize(("point", "verdict"), [("t/2", "proved"), ("t + 1", "unknown")])
def test_an_instance_of_a_hypothesis_needs_no_search_but_must_lie_in_its_domain(point, verdict, monkeypatch):
    monkeypatch.setattr("theory_checks.engine.guided.showing.offers_for", lambda *_: [])
    monkeypatch.setattr("theory_checks.engine.guided.counterexample", lambda *_, **__: None)
    claim, over = f"f({point}) <= 1", ["f in reals -> reals", "t in [0, 1]"]
    assert followed(claim, over, [claim], given="ForAll(x in [0, 1], 0 <= f(x) <= 1)").verdict.value == verdict


@pytest.mark.parametrize(("point", "verdict"), [("2*v", "proved"), ("v/t", "unknown")])
def test_a_formula_put_for_a_function_needs_no_search_where_its_argument_has_a_value(point, verdict, monkeypatch):
    monkeypatch.setattr("theory_checks.engine.guided.showing.offers_for", lambda *_: [])
    monkeypatch.setattr("theory_checks.engine.guided.counterexample", lambda *_, **__: None)
    claim, over = f"Exists(f in reals^2 -> reals, Si(f({point})) <= 2)", ["v in reals^2", "t in [0, 1]"]
    steps = [take(f="Lambda(u, norm(u))"), use("vectors", v="2*v")]
    assert followed(claim, over, steps).verdict.value == verdict


def test_what_is_obtained_may_be_used_by_its_name():
    given, over = "Exists(c in (0, 1), ForAll(x in reals, f(x) <= c))", ["f in reals -> reals"]
    steps = [obtain("b", name="bound"), use("bound", x=2), use("bound", x=3)]
    assert followed("f(2) + f(3) < 2", over, steps, given=given).verdict.value == "proved"


def test_a_formula_may_be_put_for_a_function_under_a_mean():
    same_law = "ForAll(g in reals -> reals, Expect(g(X)) == Expect(g(Y)))"
    steps = [have(same_law, name="law"), use("law", g="Lambda(t, t**3 + t)")]
    statement = parse_statement("Expect(X**3 + X) == Expect(Y**3 + Y)", "X, Y in random reals", same_law)
    assert by_guidance(statement, as_guidance(steps), {}, {}, {}, {}, [{"X": "0", "Y": "0"}]).verdict == "proved"


def test_a_step_may_use_a_mean_that_is_assumed_to_exist_for_each_value():
    over = ["f in reals -> [0, oo)", "X in random reals", "c in [0, 1]"]
    steps = [have("f(t) >= 0", over="t in reals"), "Expect(f(X + c)) >= 0"]
    assert followed("ForAll(s in [0, 1], Expect(f(X + s)) >= 0)", over, steps).verdict == "proved"
