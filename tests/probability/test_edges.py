"""Where a reduction could stop being an equivalence: complex parts, branches without mass, small dimensions."""

import pytest

from theory_checks.budget import Budget
from theory_checks.engine import cross_check, evidence_for
from theory_checks.engine.certify import certify
from theory_checks.engine.constants import ConstantSearch
from theory_checks.engine.hunt import Hunt
from theory_checks.engine.instance_hunt import InstanceHunt
from theory_checks.engine.proofs import Prover
from theory_checks.engine.refutations import refuted_at
from theory_checks.oracles.enclosures import decide
from theory_checks.refute.instances import Instances
from theory_checks.syntax.latex import to_latex
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.build import replace, substitute
from theory_checks.terms.tree import ONE, ZERO, Call, Number, walk
from theory_checks.verdict import Evidence, Verdict

SPACE = ["d in 1..oo", "x, y in reals^d"]


def checked(text, over=(), given=(), exists=(), hints=()):
    *_, evidence = evidence_for(parse_statement(text, over, given, exists), hints)
    return evidence


def is_proved(text, over=(), work=60_000):
    return Prover(parse_statement(text, over)).attempt(work) is not None


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("Inf((s**2 + 3)**2, (s, -oo, oo)) == 9", ()),
        ("Sup(-cosh(s)**2, (s, -oo, oo)) == -1", ()),
        ("Inf((exp(s) + b)**4, (s, -oo, oo)) == b**4", "b in [1, 3]"),
        ("Prob(sqrt(v)**2 < -1/4, (v, Uniform(-1, 0))) == 3/4", ()),
        ("Expect((I*u[1])**2*Abs(u[1])**3, (u, Sphere(1))) == -1", ()),
        ("Expect((I*u[1])**10, (u, Sphere(d))) <= 0", "d in 1..oo"),
        ("Expect(Piecewise((Abs(u[2]), d >= 2), (1, True))*Abs(u[1]), (u, Sphere(d))) > 0", "d in 1..2"),
        ("Expect(Piecewise((Sum(g[i], (i, 1, floor(1/t))), t > 0), (0, True)), (g, Sphere(2))) == 0", "t in [0, 0]"),
        ("norm(sqrt(t)*sqrt(t)*x) >= 0", ["t in reals", "x in reals^2"]),
        ("Prob(b > 1 or g > t or b < 0, (g, Normal(0, 1))) <= 1", ["b in reals", "t in [0, oo)"]),
        ("Prob(g < -t or b < 1, (g, Normal(0, 1))) <= exp(-t**2/2) + Indicator(b < 1)", ["b in reals", "t in [0, oo)"]),
    ],
)
def test_proved(text, over):
    assert checked(text, over).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("Inf((s**2 + b)**2, (s, -oo, oo)) <= 0", "b in [-1, 10**-30]"),
        ("Prob((I*g)**2 < -t, (g, Normal(0, 1))) <= 0", "t in [1, oo)"),
        ("Expect(Expect(k, (k, Poisson(exp(g**2)))), (g, Normal(0, 1))) >= 0", ()),
        ("Expect(Expect(Abs(v), (v, Uniform(0, exp(exp(g))))), (g, Normal(0, 1))) >= 0", ()),
    ],
)
def test_not_proved(text, over):
    assert not is_proved(text, over)


@pytest.mark.parametrize(
    "text",
    [
        "Expect(exp(-g/b), (g, Normal(0, b))) == exp(1/2)",
        "Expect(exp(-g**2/b**2), (g, Normal(0, b))) <= 1",
        "Expect(cosh(b*v/b), (v, Uniform(0, 1))) == sinh(1)",
    ],
)
def test_a_denominator_in_an_exponent_does_not_cancel(text):
    assert not is_proved(text, "b in [0, 1]")
    assert checked(text, "b in [0, 1]").witness == {"b": "0"}
    assert is_proved(text, "b in (0, 1]")


@pytest.mark.parametrize(
    ("body", "x", "y", "value"),
    [
        ("Piecewise((1/norm(x - y), dot(g, x) < 0 and dot(g, y) > 0), (0, True))", 2, 2, "0"),
        ("Piecewise((log(norm(x + y)), dot(g, x)*dot(g, y) > 0), (3, True))", 1, -1, "3"),
        ("Piecewise((Abs(dot(g, x/norm(x))), x != 0), (1, True))*Abs(dot(g, y))", 0, 4, "4"),
    ],
)
def test_a_body_need_not_be_defined_where_there_is_no_mass(body, x, y, value):
    statement = parse_statement(f"Expect({body}, (g, Sphere(d))) == {value}", SPACE)
    point = dict(zip(statement.symbols, (ONE, Call("vector", (Number(x),)), Call("vector", (Number(y),))), strict=True))
    assert decide(substitute(statement.formula, point), {})
    assert refuted_at(statement, point) is None


def test_two_vectors_of_signs_are_not_averaged_against_each_other():
    laws = "(g, RademacherVector(d)), (h, RademacherVector(d))"
    text = f"Prob(Abs(dot(g, h)) + Abs(dot(g, x)) + Abs(dot(h, x)) < 1/2, {laws}) == 0"
    statement = parse_statement(text, ["d in 1..oo", "x in reals^d"], "Mod(d, 2) == 1")
    assert InstanceHunt(statement).in_each(Hunt.quick, 3) is None


@pytest.mark.parametrize(
    ("body", "inner", "outer"),
    [
        ("s*exp(g**2)", "(s, Rademacher())", "(g, Normal(0, 1))"),
        ("h", "(h, Normal(0, exp(g**2)))", "(g, Normal(0, 1))"),
        ("u[1]/v", "(u, Sphere(3))", "(v, Uniform(0, 1))"),
    ],
)
def test_several_pairs_converge_as_a_whole(body, inner, outer):
    joint, nested = f"Expect({body}, {inner}, {outer}) == 0", f"Expect(Expect({body}, {inner}), {outer}) == 0"
    assert checked(nested).verdict is Verdict.PROVED
    assert checked(joint).verdict is Verdict.REFUTED
    assert "absolutely" in checked(joint).reason
    assert [parse_statement(text).text for text in (joint, nested)] == [joint, nested]
    assert parse_statement(f"${to_latex(parse_statement(joint).printed.formula)}$").text == joint


@pytest.mark.parametrize(
    "text",
    [
        "Expect(g*exp(g + h), (g, Normal(0, 1)), (h, Normal(0, 1))) == E",
        "Expect(g*h, (g, Normal(h, 1)), (h, Normal(0, 2))) == 4",
        "Expect(g*exp(k/4), (g, Normal(0, 1)), (k, ChiSquared(2))) == 0",
        "Expect(s*g*exp(h**2/4), (s, Rademacher()), (g, Normal(1, 1)), (h, Normal(0, 1))) == 0",
    ],
)
def test_a_joint_expectation_that_converges(text):
    assert checked(text).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("text", "over", "given"),
    [("v <= C", "v in [0, oo)", "log(3 - v) < v"), ("v >= 1/C", "v in (0, oo)", "log(v - 2) < 1/v")],
)
def test_a_path_counts_only_while_the_conditions_are_defined(text, over, given):
    assert ConstantSearch(parse_statement(text, over, given, "C in (0, oo)")).refutation() is None


def test_a_dimension_may_be_the_constant():
    evidence = checked("Sum(2 + x[i]**2, (i, 1, m)) >= 7", "x in reals^m", exists="m in 1..oo")
    assert evidence.verdict is Verdict.PROVED
    assert int(evidence.values["m"]) >= 4


def test_a_scope_names_the_dimensions_that_were_searched():
    hunt = InstanceHunt(parse_statement("Expect(norm(u, 3), (u, Sphere(d))) >= 1/2", "d in 1..oo"))
    assert hunt.in_each(lambda each: each.try_points([{}]), 3) is None
    evidence = hunt.summary()
    assert (evidence.verdict, evidence.scope) == (Verdict.TESTED, "2 points, with d = 1, 2")


def test_a_scope_sets_apart_the_dimensions_with_few_vectors():
    check = InstanceHunt(parse_statement("norm(x) >= 0", ["d in 3..oo", "x in reals^d"]))
    assert check.in_each(Hunt.quick) is None
    assert ", with d = 3, 4; only vectors of few distinct entries with " in check.summary().scope


def test_no_certificate_is_for_dimensions_that_are_ruled_out():
    statement = parse_statement("Sum(i*x[i]**2, (i, 1, d)) >= norm(x)**2", ["d in 1..oo", "x in reals^d"], "d >= 4")
    assert next(certify(statement, Budget(400_000))).ranges["d"][1] >= 4


@pytest.fixture
def faulty_reduction(monkeypatch):
    """The search is given a statement in which each expectation is doubled, and each supremum is 0."""

    def spoiled(tree):
        nodes = [node for node in walk(tree) if node.op in ("Expect", "Sup")]
        return replace(tree, {node: 2 * node if node.op == "Expect" else ZERO for node in nodes})

    right = Instances.reduced.func
    monkeypatch.setattr(Instances, "reduced", property(lambda self: right(Instances(self.original.map(spoiled)))))


@pytest.mark.usefixtures("faulty_reduction")
@pytest.mark.parametrize(
    ("text", "over", "hint"),
    [
        ("Expect(g**2, (g, Normal(0, s))) <= 3*s**2/2", "s in [1, 2]", {"s": "1"}),
        ("Expect(Abs(dot(u, x)), (u, Sphere(2))) <= 3*norm(x)/4", "x in reals^2", {"x": "[1, 0]"}),
        ("Sup(s*(2 - s), (s, 0, b)) >= 1/2", "b in [1, 2]", {"b": "1"}),
    ],
)
def test_a_faulty_reduction_refutes_nothing(text, over, hint):
    hunt = InstanceHunt(parse_statement(text, over))
    [(instance, point)] = hunt.instances.hinted(hint)
    values = {x: parse_value(point[x.name]) for x in instance.statement.symbols}
    assert decide(instance.statement.formula, values) is False
    assert hunt.try_hints([hint]) is None


@pytest.mark.usefixtures("faulty_reduction")
def test_a_faulty_reduction_rules_out_no_constant():
    statement = parse_statement("Expect(k, (k, Poisson(r))) <= 3*r/2 + C", "r in [1, oo)", exists="C in (0, oo)")
    assert ConstantSearch(statement).refutation() is None


@pytest.mark.usefixtures("faulty_reduction")
def test_a_witness_that_is_not_confirmed_is_named():
    statement = parse_statement("Expect(v, (v, Uniform(0, b))) <= 3*b/4", "b in [1, 1]")
    hunt = InstanceHunt(statement)
    assert hunt.quick() is None
    assert hunt.summary().verdict is Verdict.UNKNOWN
    assert "fail at b = 1, but that could not be proved" in hunt.summary().reason
    assert cross_check(statement, Evidence(Verdict.TESTED)).verdict is not Verdict.REFUTED


def test_a_point_outside_the_domain_confirms_nothing():
    statement = parse_statement("Expect(v, (v, Uniform(0, b))) < 0", "b in [1, 4]", "Expect(k, (k, Poisson(b))) > 2")
    (b,) = statement.symbols
    assert [refuted_at(statement, {b: Number(k)}) is not None for k in (1, 3, 5)] == [False, True, False]
