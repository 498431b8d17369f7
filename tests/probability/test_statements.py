"""Whole statements with expectations, vectors, extrema and constants."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.engine import cross_check, evidence_for
from theory_checks.engine.constants import ConstantSearch
from theory_checks.engine.hunt import Hunt
from theory_checks.engine.instance_hunt import InstanceHunt
from theory_checks.engine.proofs import Prover
from theory_checks.errors import InputError
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import decide, enclosure
from theory_checks.refute.instances import Instances
from theory_checks.refute.strategies import points
from theory_checks.syntax.reading import parse_statement
from theory_checks.terms.sorts import shape
from theory_checks.verdict import Verdict

SPACE = ["d in 1..oo", "x, y in reals^d"]
POSITIVE = "C in (0, oo)"
FEW = settings(max_examples=settings.default.max_examples // 10)


def checked(text, over=(), given=(), exists=(), hints=()):
    *_, evidence = evidence_for(parse_statement(text, over, given, exists), hints)
    return evidence


def proof_of(statement):
    return Prover(statement).attempt(30_000)


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("Expect(g**(2*k), (g, Normal(0, 1))) == factorial2(2*k - 1)", "k in 1..oo"),
        ("Expect(log(p**b*(1 - p)**(1 - b)), (b, Bernoulli(p))) <= 0", "p in [1, 1]"),
        ("Expect(Abs(S - n*p), (S, Binomial(n, p))) <= sqrt(n*p*(1 - p))", ["n in 1..oo", "p in [0, 1]"]),
        ("Prob(a + b > t, (a, Normal(0, 1)), (b, Normal(0, 1))) <= exp(-t**2/4)", "t in (0, oo)"),
        ("Expect(norm(x + g)**2, (g, StandardNormal(d))) == norm(x)**2 + d", SPACE),
        ("Expect(Sum(x[i]*e[i], (i, 1, d))**2, (e, RademacherVector(d))) == Sum(x[i]**2, (i, 1, d))", SPACE),
        ("Sum(exp(x[i]), (i, 1, d))/d >= exp(Sum(x[i], (i, 1, d))/d)", SPACE),
        ("Abs(norm(x, 1) - norm(y, 1)) <= norm(x - y, 1)", SPACE),
        ("x - y == -(y - x)", SPACE),
        ("Sup(s*t - t**2/2, (t, 0, oo)) == Max(s, 0)**2/2", "s in reals"),
        ("Inf(exp(-t) + a, (t, 0, oo)) == a", "a in reals"),
    ],
)
def test_proved(text, over):
    statement = parse_statement(text, over)
    *_, evidence = evidence_for(statement)
    assert cross_check(statement, evidence).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("Expect(1/g, (g, Normal(0, 1))) == 0", ()),
        ("Expect(exp(s*g**2), (g, Normal(0, 1))) >= 0", "s in [0, 1/2]"),
        ("Expect(S**2/S, (S, Binomial(n, 1/2))) == n/2", "n in 10..oo"),
        ("Expect(b, (b, Bernoulli(p))) == p", "p in [0, 2]"),
        ("Expect(1, (g, Normal(0, s))) == 1", "s in reals"),
        ("Expect(1, (u, Sphere(d))) == 1", "d in 0..oo"),
        ("x[2]**2 >= 0", SPACE),
        ("Sum(x[i]**2, (i, 1, d + 1)) >= 0", SPACE),
        ("norm(sqrt(t)*x) >= 0", [*SPACE, "t in reals"]),
        ("Sup(s*t, (t, 0, oo)) >= 0", "s in reals"),
        ("Sup(t, (t, a, 1)) == 1", "a in [0, 2]"),
    ],
)
def test_undefined_somewhere(text, over):
    evidence = checked(text, over)
    assert evidence.verdict is Verdict.REFUTED
    assert "undefined" in evidence.reason


def test_a_conditionally_convergent_expectation_is_not_accepted():
    [instance] = Instances(parse_statement("Expect((-1)**N*factorial(N)/(N + 1), (N, Poisson(1))) <= 1"))
    assert decide(instance.statement.formula, {}) is not True


def test_complex_weights_do_not_cancel():
    mean = "Expect(Abs(Sum(I**i*g[i], (i, 1, 2)))**2, (g, StandardNormal(2)))"
    assert proof_of(parse_statement(f"{mean} == 0")) is None


def test_an_infinite_infimum_is_not_below_anything():
    assert proof_of(parse_statement("Inf(2 - exp(t), (t, 0, oo)) <= 1")) is None


def test_a_variable_that_is_only_bound_needs_no_witness():
    assert checked("Limit(C/n, n, oo) == 1", "n in 1..oo", exists=POSITIVE).verdict is not Verdict.PROVED


def test_a_supremum_need_not_be_attained():
    assert checked("Sup(t/(1 + t), (t, 0, oo)) < 1").verdict is Verdict.REFUTED


def test_atoms_count():
    assert checked("Prob(S >= n, (S, Binomial(n, 1/2))) < 2**(-n)", "n in 1..oo").verdict is Verdict.REFUTED
    assert checked("Prob(u[1] >= 1, (u, Sphere(d))) == 0", "d in 1..oo").witness == {"d": "1"}


def test_a_weak_bound_refutes_nothing():
    evidence = checked("Prob(S > n/2, (S, Binomial(n, 1/2))) <= 1/2", "n in 1..12")
    assert evidence.verdict is Verdict.PROVED


def test_small_dimensions_are_respected():
    parallel = "dot(x, y)**2 == norm(x)**2*norm(y)**2"
    assert checked(parallel, ["d in 1..1", SPACE[1]]).verdict is Verdict.PROVED
    assert checked(parallel, SPACE).witness["d"] == "2"


def test_a_witness_in_a_large_dimension_can_be_given_back():
    claim = "norm(x, 1) <= 10*norm(x)", ["d in 1..oo", "x in reals^d"]
    assert checked(*claim).witness == {"d": "101", "x": "[1]*101"}
    assert checked(*claim, hints=[{"d": "102", "x": "[1]*100 + [1, -1]"}]).witness["d"] == "102"
    with pytest.raises(InputError, match="2 coordinates"):
        checked(*claim, hints=[{"d": "3", "x": "[1, 0]"}])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("norm(x + 1) >= 0", "x is a vector, but 1 is a scalar"),
        ("sin(x) <= 1", "where a scalar is needed"),
        ("x < y", "where a scalar is needed"),
        ("dot(x, d) >= 0", "where a vector is needed"),
        ("norm(x*y) >= 0", "cannot be multiplied"),
        ("Expect(dot(x, u), (u, Sphere(d + 1))) == 0", "has dimension d \\+ 1"),
        ("Expect(u, (u, Sphere(d))) == 0", "where a scalar is needed"),
        ("Expect(1, (u, Sphere(d/2))) == 1", "positive integer"),
    ],
)
def test_a_shape_mismatch_is_an_error(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_statement(text, SPACE)


def test_a_constant_is_found_with_the_tightest_value_seen():
    evidence = checked("x**2*exp(-x) <= C", "x in [0, oo)", exists=POSITIVE)
    assert evidence.verdict is Verdict.PROVED
    assert float(evidence.values["tightest C seen"]) == pytest.approx(4 / np.e**2, rel=0.02)


def test_a_threshold_is_found():
    evidence = checked("n**3 <= 2**n", "n in 2..oo", "n >= N", "N in 1..oo")
    assert (evidence.verdict, evidence.values["tightest N seen"]) == (Verdict.PROVED, "10")


def test_the_certificate_is_of_the_statement_with_its_constants():
    statement = parse_statement("log(1 + x) <= C*x**p", "x in [0, oo)", "x >= 1/C", ["C in (0, oo)", "p in 1..oo"])
    *_, evidence = evidence_for(statement)
    read, theorem = replay(certificate(evidence.statement, evidence.theorem))
    assert read.exists == statement.exists
    assert (theorem.conclusion, theorem.hypotheses) == (statement.closure, frozenset())


def test_slow_growth_is_refuted_by_a_limit():
    evidence = checked("log(log(n)) <= C", "n in 3..oo", exists=POSITIVE)
    assert (evidence.verdict, evidence.witness) == (Verdict.REFUTED, None)


def test_growth_that_is_only_seen_is_unknown(monkeypatch):
    monkeypatch.setattr(ConstantSearch, "refutation", lambda _: None)
    monkeypatch.setattr("theory_checks.engine.scalar._PROOF_WORK", 5_000)  # It is false, so more would find no proof.
    monkeypatch.setattr("theory_checks.engine.scalar._CASE_WORK", 5_000)
    assert checked("log(log(n)) <= C", "n in 3..oo", exists=POSITIVE).verdict is Verdict.UNKNOWN


@settings(max_examples=10)
@given(points(parse_statement("norm(x) >= 0", ["d in 1..oo", "x in reals^d"])))
def test_a_drawn_vector_has_its_dimension(point):
    size, vector = point.values()
    assert shape(vector) == (size,)


BODIES = {
    "Abs(dot(g, x))": lambda g, x, y: abs(g @ x),
    "dot(g, x)**2*dot(g, y)**2": lambda g, x, y: (g @ x) ** 2 * (g @ y) ** 2,
    "Max(dot(g, x), 0)*Abs(dot(g, y))": lambda g, x, y: np.maximum(g @ x, 0) * abs(g @ y),
    "Max(dot(g, x), 0)**2*Indicator(dot(g, y) > 0)": lambda g, x, y: np.maximum(g @ x, 0) ** 2 * (g @ y > 0),
    "Abs(dot(g, x - y))": lambda g, x, y: abs(g @ (x - y)),
    "g[1]*dot(x + y, g)": lambda g, x, y: g[:, 0] * (g @ (x + y)),
    "Indicator(g[1] > 1/2)": lambda g, x, y: g[:, 0] > 0.5,
    "norm(g - x)**4": lambda g, x, y: np.linalg.norm(g - x, axis=1) ** 4,
    "norm(g, 1)": lambda g, x, y: abs(g).sum(axis=1),
    "Abs(Sum(g[i], (i, 1, d)))": lambda g, x, y: abs(g.sum(axis=1)),
}


@FEW
@given(st.sampled_from(sorted(BODIES)), st.sampled_from(["Sphere", "StandardNormal", "RademacherVector"]), st.data())
def test_an_expectation_over_a_vector_agrees_with_a_sample_mean(body, law, data):
    d = data.draw(st.integers(1, 3))
    x, y = (data.draw(st.lists(st.integers(-2, 2), min_size=d, max_size=d)) for _ in range(2))
    reduction = Instances(parse_statement(f"Expect({body}, (g, {law}(d))) <= 0", SPACE))
    ((instance, point),) = reduction.hinted({"d": d, "x": x, "y": y})
    exact = float(ball(enclosure(instance.statement.formula.args[0], {k: int(v) for k, v in point.items()})).real)
    g = np.random.default_rng(0).normal(size=(20_000, d))
    g = {"Sphere": g / np.linalg.norm(g, axis=1, keepdims=True), "RademacherVector": np.sign(g)}.get(law, g)
    sample = BODIES[body](g, np.array(x), np.array(y))
    assert abs(sample.mean() - exact) <= 5 * sample.std() / np.sqrt(sample.size) + 1e-9


SIZES = ["norm(x)", "norm(x, 1)", "norm(x, oo)", "norm(x, 3)", "norm(x - y)", "norm(x) + norm(y)", "Abs(x[1])"]
MEANS = [f"Expect(Abs(dot(g, x)), (g, {law}(d)))" for law in ("Sphere", "StandardNormal", "RademacherVector")]
TAILS = [
    f"Prob({event}, (X, {law}))"
    for event in ("X >= n + t", "X <= n - t", "Abs(X - n) > t")
    for law in ("Binomial(2*n, 1/2)", "Poisson(n)", "ChiSquared(n)", "Normal(n, sqrt(n))")
]
DECAYS = ["exp(-t**2/n)", "exp(-t**2/(2*n))", "exp(-t**2/(4*n + 4*t))", "n/t**2", "n/(n + t**2)"]
EXTREMA = [f"{op}({body}, (s, 0, n))" for op in ("Sup", "Inf") for body in ("s*t - s**2", "Abs(s - t)", "s*exp(-s*t)")]


@FEW
@given(
    st.tuples(st.sampled_from(SIZES + MEANS), st.sampled_from(["1", "sqrt(d)", "1/2"]), st.sampled_from(SIZES))
    | st.tuples(st.sampled_from(TAILS), st.sampled_from(["1", "2"]), st.sampled_from(DECAYS))
    | st.tuples(st.sampled_from(EXTREMA), st.sampled_from(["1", "1/4"]), st.sampled_from(["t**2", "1/t", "n + t"]))
)
def test_no_proof_meets_a_counterexample(parts):
    text = "{} <= {}*({})".format(*parts)
    statement = parse_statement(text, SPACE if "x" in text.replace("exp", "") else ["n in 1..oo", "t in (0, oo)"])
    assert not (InstanceHunt(statement).in_each(Hunt.quick, 3) and proof_of(statement))
