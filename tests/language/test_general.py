"""General statements: matrices, functions and random variables, from the text to the kernel."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget
from theory_checks.engine import evidence_for
from theory_checks.errors import InputError
from theory_checks.kernel import rules
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.kernel.theorem import Rejected, Step, Theorem
from theory_checks.polynomial.covering import covers
from theory_checks.report.plain import evidence
from theory_checks.semantics.definitions import definition_of, requirements_of
from theory_checks.suite.results import as_row
from theory_checks.syntax.definitions import Definitions
from theory_checks.syntax.instances import parse_instance
from theory_checks.syntax.latex import domain_latex, to_latex
from theory_checks.syntax.reading import parse_formula, parse_lemma, parse_statement, settled
from theory_checks.tactics.dispatch import deepening, start
from theory_checks.terms.build import substitute
from theory_checks.terms.general import OUTCOME
from theory_checks.terms.signatures import GENERAL_CALLS, LINEAR_ALGEBRA
from theory_checks.terms.sorts import check_formula, shape
from theory_checks.terms.text import to_text
from theory_checks.terms.tree import GENERAL_BINDERS, Call, Number, walk
from theory_checks.theory.operators import ON_FUNCTIONS, OPERATORS

OVER = [
    *("n, m in 1..oo", "t in reals", "x, y in reals^n", "p in simplex(n)", "w in [0, 1]^n", "A in reals^(n, n)"),
    *("S in symmetric(n)", "P in psd(n)", "V in pd(n)", "Q in orthogonal(n)", "R in [0, 1]^(m, n)"),
    *("a in 0..oo -> [0, oo)", "z in 1..m -> simplex(n)", "f in reals^n -> reals", "g in [0, t] -> (0, oo)"),
    *("h in 1..m -> reals^n -> reals", "X, Y in random [-t, t]", "G in random reals^n", "Z in 1..m -> random reals"),
]
GRAMMAR = {
    "formula": [
        *("{number} <= {number}", "{vector} == {vector}", "{matrix} != 0", "PSD({matrix})", "PD({matrix} - S)"),
        *("Convex(f)", "Concave(g)", "Increasing(a)", "Decreasing(g)", "Smooth(h[1], {number})", "Independent(Z)"),
        *("StronglyConvex(f, {number})", "Lipschitz(u in [0, 1], u*{number}, 2)", "Subgradient(f, {vector}, 0)"),
        *("IID(Z)", "IID(X, Y)", "Independent({number}, G, Family(Z[j], j in 1..m))", "not ({formula})"),
        *("ForAll(u, v in simplex(n), {formula})", "Exists(F in reals -> random reals, {formula})"),
        *("({formula}) or ({formula})", "({formula}) and ({formula})", "Implies({formula}, {formula})"),
    ],
    "number": [
        *("t", "X", "Z[m]", "a[2]", "z[1][n]", "R[m, 1]", "g({number})", "f({vector})", "h[m]({vector})", "f(0)"),
        *("({number} - {number})", "{number}*{number}", "dot({vector}, {vector})", "grad(g, {number})"),
        *(f"{op}({{matrix}})" for op in "trace det rank frobenius opnorm nuclear lambda_min lambda_max".split()),  # noqa: SIM905
        *("eigenvalue({matrix}, n)", "singular_value(R, 1)", "entropy({vector})", "KL(p, {vector})", "TV(p, w)"),
        *("Expect({number})", "Prob({formula})", "Var({number})", "Cov(X, {number})", "Expect({number} | Y, Z)"),
        *("Prob(X > {number} | G)", "Sup({number}, U in psd(n))", "Inf({number}, u in (0, oo))", "proj(t, [0, 1])"),
        *("Table((1/3, 0), (2/3, {number}))", "det([[1, {number}], [0.5, t]])", "norm(stack({vector}, y))"),
        *("trace([[{matrix}, transpose(R)], [0, eye(m)]])", "Integral({number}*g(s), (s, 0, t))"),
    ],
    "vector": [
        *("x", "G", "z[m]", "({matrix}*{vector})", "({vector} + {vector})", "grad(f, {vector})", "Expect({vector})"),
        *("diagonal({matrix})", "proj({vector}, simplex(n))", "proj({vector}, u in reals^n, norm(u) <= {number})"),
        *("Sum({vector}, (k, 1, m))", "entrywise(exp(e), (e, {vector}))", "Piecewise(({vector}, t > 0), (0, True))"),
    ],
    "matrix": [
        *("A", "V", "eye(n)", "({matrix} @ {matrix})", "({number}*{matrix})", "({matrix}**2)", "diag({vector})"),
        *(f"{op}({{matrix}})" for op in ("transpose", "inv", "expm", "sqrtm", "logm")),
        *("outer({vector}, y)", "hadamard(Q, {matrix})", "Matrix(i*j*{number}, (i, 1, n), (j, 1, n))"),
        *("entrywise(e**2, (e, {matrix}))", "Matrix({vector}, (i, 1, n))"),
    ],
}
PLAINEST = {"formula": "t > 0", "number": "X", "vector": "x", "matrix": "A"}
PLACES = {"formula": "{}", "number": "{} == 0", "vector": "{} == 0", "matrix": "{} == 0"}
EVERY_FORM = [PLACES[sort].format(form.format(**PLAINEST)) for sort in GRAMMAR for form in GRAMMAR[sort]]


def read(text, given=(), over=OVER, **options):
    return parse_statement(text, over, given, **options)


def term(text):
    return parse_lemma(f"Defined({text})", OVER, []).formula.args[0]


@st.composite
def texts(draw, sort="formula", depth=3):
    if not depth:
        return PLAINEST[sort]
    form = draw(st.sampled_from(GRAMMAR[sort]))
    return form.format(**{part: draw(texts(part, depth - 1)) for part in GRAMMAR if f"{{{part}}}" in form})


def reads_back(text):
    statement = read(text, [text])
    again = parse_statement(statement.text, statement.over, statement.given)
    assert again == statement == settled(statement.printed) and again.printed == statement.printed
    assert not statement.closure.free
    check_formula(statement.closure)
    for latex in to_latex(statement.printed.formula), to_latex(statement.formula), domain_latex(statement.printed):
        assert latex.count("{") == latex.count("}") and latex.count(r"\left") == latex.count(r"\right")
        assert "#" not in latex and "omega" not in latex


def test_every_form_reads_back():
    for text in EVERY_FORM:
        reads_back(text)


@settings(max_examples=40)
@given(texts())
def test_nested_forms_read_back(text):
    reads_back(text)


def test_the_lists_of_names_agree_with_the_records():
    assert OPERATORS.keys() - LINEAR_ALGEBRA.keys() - {"eye"} == GENERAL_CALLS - {"matrix", "block", "stack", "Table"}
    assert ON_FUNCTIONS.keys() <= GENERAL_BINDERS


def test_each_definition_has_the_shape_and_the_symbols_of_what_it_defines():
    nodes = {node for text in EVERY_FORM for node in walk(read(text).formula)}
    assert {node.op for node in nodes} >= GENERAL_CALLS | ON_FUNCTIONS.keys()
    for node in nodes:
        if meaning := definition_of(node):
            assert shape(meaning) == shape(node) and meaning.free <= node.free
        if node.op in GENERAL_CALLS:
            check_formula(requirements_of(node)[1])


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("inv(transpose(A)) == 0", r"{\left({A}^{\top}\right)}^{-1} = 0"),
        ("grad(h[m], x) == 0", r"\nabla {h}_{m}\left(x\right) = 0"),
        ("Expect(Z[1] | X) >= A[1, n]", r"\mathbb{E}\left[{Z}_{1} \,\middle|\, X\right] \ge {A}_{1, n}"),
        ("PSD([[1, t], [t, 1]])", r"\begin{pmatrix}1 & t \\ t & 1\end{pmatrix} \succeq 0"),
    ],
)
def test_typesetting(text, latex):
    assert to_latex(read(text).printed.formula) == latex


@pytest.mark.parametrize(
    ("text", "as_given", "as_claim"),
    [
        ("X == 0 or X == 1", "Surely(X == 0 or X == 1)", "AlmostSurely(X == 0 or X == 1)"),
        (
            "Exists(c in reals, X == c)",
            "Exists(c in reals, Surely(X == c))",
            "Exists(c in reals, AlmostSurely(X == c))",
        ),
        ("t > 0 and X <= Y", "0 < t and Surely(X <= Y)", "0 < t and AlmostSurely(X <= Y)"),
        ("Expect(X | Y) == 0", "Surely(Expect(X | Y) == 0)", "AlmostSurely(Expect(X | Y) == 0)"),
        ("Prob(X > Expect(X)) < 1", "Prob(Expect(X) < X) < 1", "Prob(Expect(X) < X) < 1"),
    ],
)
def test_a_random_relation_holds_almost_surely(text, as_given, as_claim):
    statement = read(text, [text])
    assert (to_text(statement.conditions[0]), to_text(statement.formula)) == (as_given, as_claim)


def test_what_holds_at_one_outcome_does_not_enter_an_expectation():
    mean, equation = term("Expect(X)"), read("X == t").formula.body
    hole = equation.args[1]
    assert substitute(term("Expect(t)"), {hole: equation.args[0]}) is not mean
    inside = Step(rules.congruence, term("Expect(t)"), ((hole, equation),)).inference.conclusion
    assert OUTCOME in inside.args[0].free and OUTCOME not in mean.free


@pytest.mark.parametrize(
    ("goal", "whole", "cause"),
    [
        ("Independent(X + Y, Y + Z)", "Independent(X, Y, Z)", "share a variable"),
        ("Independent(X, X)", "Independent(X, Y, Z)", "share a variable"),
        ("Independent(X, Y*Z)", "Independent(X, Y)", "not in the list"),
        ("Independent(X, Y)", "Independent(X + Y, Z)", "not in the list"),
        ("Independent(X, Expect(Y | X))", "Independent(X, Y)", "not in the list"),
        ("IID(X, Y)", "Independent(X, Y, Z)", "not of independence"),
        ("IID(X, Y + Z)", "IID(X, Y, Z)", "another law"),
        ("Independent(X, 1/Y)", "Independent(X, Y, Z)", "needs a proof of Surely"),
    ],
)
def test_independence_passes_only_to_defined_functions_of_disjoint_groups(goal, whole, cause):
    goal, whole = (parse_statement(text, "X, Y, Z in random reals").formula for text in (goal, whole))
    with pytest.raises(Rejected, match=cause):
        Theorem(Step(rules.independent_parts, goal, whole), [Theorem(Step(rules.assumption, whole))])


def test_an_outcome_that_a_case_speaks_of_is_not_arbitrary():
    goal = read("X >= 0").formula
    case = Theorem(Step(rules.assumption, goal.body))
    with pytest.raises(Rejected, match="not arbitrary"):
        Theorem(Step(rules.almost_everywhere, goal, (), OUTCOME), [case])
    fact = Theorem(Step(rules.assumption, goal))
    assert Theorem(Step(rules.almost_everywhere, goal, (goal,), OUTCOME), [fact, case]).hypotheses == {goal}


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        ("Prob(X > t) <= Expect(t)", []),
        ("Smooth(f, t) and Integral(s, (s, 0, 1)) > Sum(a[k], (k, 0, oo))", []),
        ("grad(f, x) == 0", ["Defined(grad(f, x))"]),
        ("Var(X) >= 0", ["Defined(Expect(X))", "Defined(Expect((X - Expect(X))**2))"]),
        ("ForAll(i in 1..m, Expect(Z[i]) == 0)", ["ForAll(i in 1..m, Defined(Expect(Z[i])))"]),
        ("Expect(X | Y) == 0", ["Defined(Expect(X))"]),
        ("Expect(X/t) == 0", ["Implies(Surely(Defined(X/t)), Defined(Expect(X/t)))"]),
        ("Expect(Z[n]) == 0", ["Implies(Surely(Defined(Z[n])), Defined(Expect(Z[n])))"]),
        ("grad(g, 2) > 0", ["Implies(0 <= 2 and 2 <= t and Defined(g(2)), Defined(grad(g, 2)))"]),
        ("t > 0 or grad(f, x) == 0", ["Implies(t <= 0, Defined(grad(f, x)))"]),
    ],
)
def test_only_the_existence_of_what_is_arbitrary_is_assumed(text, assumed):
    statement = read(text)
    assert [*map(to_text, statement.conditions)] == assumed and len(statement.assumptions) == len(assumed)
    assert statement.given == ()


def test_a_quantifier_over_functions_runs_over_the_regular_ones():
    statement = parse_statement("ForAll(f in reals -> reals, Exists(X in random reals, Expect(X) == grad(f, 0)))")
    inner = "Exists(X in random reals, Defined(Expect(X)) and Expect(X) == grad(f, 0))"
    assert to_text(statement.formula) == f"ForAll(f in reals -> reals, Implies(Defined(grad(f, 0)), {inner}))"
    assert not statement.conditions and len(statement.assumptions) == 2


@pytest.mark.parametrize(
    "text",
    [
        *("Convex(x in reals, x**2)", "ForAll(A in psd(2), trace(A) >= 0)", "Sup(p[1], p in simplex(2)) <= 1"),
        *("Expect(Table((1/2, 0), (1/2, 1))) == 1/2", "Exists(X in random reals, Expect(X) == 1)"),
    ],
)
def test_a_true_statement_of_a_new_form_gets_an_honest_verdict(text):
    *_, last = evidence_for(parse_statement(text))
    assert last.verdict in ("unknown", "tested", "proved")


def test_a_result_lists_its_assumptions_and_a_certificate_rests_on_them():
    statement = parse_statement("Expect(X) < Expect(X) + 1", "X in random reals")
    assert "assuming that Expect(X) exists" in evidence(as_row(next(evidence_for(statement))))
    theorem = deepening(start(statement.hypotheses, Budget(20_000)), statement.formula)
    assert theorem.hypotheses == {*statement.conditions}
    assert replay(certificate(statement, theorem))[0].assumptions == ("Expect(X) exists",)


@pytest.mark.parametrize(
    ("over", "given"),
    [("X in random [0, 1]", "Expect(X) == 2"), ("f in reals -> reals", "f(0) < f(0)"), ("A in pd(2)", "A == 0")],
)
def test_hypotheses_that_nothing_meets_prove_nothing(over, given):
    *_, last = evidence_for(parse_statement("1 < 2", over, given))
    assert last.verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Increasing(a)", "ForAll(x in 0..oo, ForAll(y in 0..oo, y < x or a[x] <= a[y]))"),
        ("not Decreasing(a)", "Exists(x in 0..oo, Exists(y in 0..oo, x <= y and a[x] < a[y]))"),
        ("Lipschitz(f, t)", "ForAll(x in reals^n, ForAll(y in reals^n, Abs(f(x) - f(y)) <= t*norm(x - y)))"),
        ("Subgradient(f, x, y)", "1 <= n and ForAll(y_1 in reals^n, f(x) + dot(y, y_1 - x) <= f(y_1))"),
        (
            "PSD(outer(x, x))",
            "transpose(outer(x, x)) == outer(x, x) and ForAll(x_1 in reals^n, 0 <= dot(x_1, outer(x, x)*x_1))",
        ),
    ],
)
def test_a_condition_unfolds_and_folds(text, meaning):
    formula = read(text).formula
    unfolded, folded = Step(rules.unfolding, formula).inference, Step(rules.folding, formula).inference
    assert to_text(unfolded.conclusion) == meaning and [premise.formula for premise in unfolded.premises] == [formula]
    assert [premise.formula for premise in folded.premises] == [unfolded.conclusion] and folded.conclusion is formula


def test_an_operator_has_its_value_only_where_it_is_defined():
    node = term("lambda_min(A)")
    inference = Step(rules.unfolding, node).inference
    assert to_text(inference.conclusion) == "lambda_min(A) == eigenvalue(A, n)"
    assert [premise.formula for premise in inference.premises] == [Call("Defined", (node,))]
    assert to_text(Step(rules.where_defined, node).inference.conclusion) == "transpose(A) == A and 1 <= n"
    for old, new in [("trace(A)", "lambda_min(A)"), ("Expect(X)", "Expect(X*Y/Y)"), ("entropy(p)", "KL(p, w)")]:
        assert not covers(term(old), term(new))
    with pytest.raises(Rejected):
        Step(rules.folding, node)


@pytest.mark.parametrize(
    ("domain", "value"),
    [
        ("v in symmetric(2)", "[[1, -2], [-2, 1/3]]"),
        ("v in reals -> reals", "Lambda(x, Piecewise((x**2/2, Abs(x) <= 1), (Abs(x) - 1/2, True)))"),
        ("v in reals^2 -> reals", "Lambda(x, x[1]**2)"),
        ("v in 0..oo -> reals^2", "Lambda(k, [k, 1])"),
        ("v in random [0, 1]", "Table((1/3, 0), (2/3, 1))"),
        ("v in 1..2 -> random reals^2", "Lambda(i, Table((1/2, [i, 0]), (1/2, 0)))"),
    ],
)
def test_a_whole_instance_reads_back_and_is_a_value_for_the_kernel(domain, value):
    statement = parse_statement("1 < 2", domain)
    tree = parse_instance(value, statement.symbols[0])
    assert to_text(tree) == value and not tree.free
    assert not any(each.formula.free for each in Step(rules.instance, statement.closure, tree).inference.premises)


def test_a_formula_for_a_function_keeps_the_domain_of_its_conditions():
    statement = parse_statement("Convex(f)", "f in [0, oo) -> reals")
    cube = parse_instance("Lambda(u, u**3)", statement.symbols[0])
    convex = Step(rules.instance, statement.closure, cube).inference.conclusion
    assert to_text(convex) == "Convex(x in [0, oo), x**3)"


def test_an_instance_of_another_sort_is_refused():
    n, f = parse_statement("1 < 2", ["n in 1..oo", "f in 0..oo -> reals^n"]).symbols
    with pytest.raises(InputError, match="not of the sort of f"):
        parse_instance("Lambda(k, [k, 1])", f, {n: Number(3)})


@pytest.mark.parametrize(
    ("before", "after", "says"),
    [
        ("trace(A ", "* R) > 0", "A has dimension n by n but R has dimension m by n"),
        ("1 + ", "norm(A) > 0", "opnorm, frobenius or nuclear"),
        ("1 + ", "trace(R) > 0", "dimension m by n"),
        ("A ", ">= 0", r"PSD\(B - A\)"),
        ("A ", "+ 1 == A", r"t\*eye\(n\)"),
        ("0 < ", "f(t)", "Give it a vector of dimension n"),
        ("0 < ", "f + 1", "f is a function"),
        ("0 < ", "h(1)", "takes 2 arguments"),
        ("0 < ", "transpose(x)*y", r"dot\(x, y\)"),
        ("0 < x", "[0]", "runs from 1 to n"),
        ("0 < R", "[m + 1, 1]", "runs from 1 to m"),
        ("0 < ", "a[-1]", "runs from 0 to oo"),
        ("0 < ", "eigenvalue(S, n + 1)", "runs from 1 to n"),
        ("0 < ", "KL(p)", "takes 2 arguments"),
        ("Convex(", "x)", "A function is needed"),
        ("", "Convex(a)", "a convex set"),
        ("", "Increasing(f)", "an interval"),
        ("0 == ", "grad(f, t)", "shape of a point"),
        ("ForAll(t in reals, Convex(", "g))", "bound again"),
        ("0 < Expect(X | ", "X > 0)", "Indicator"),
        ("Independent(X, Z", ")", "one block"),
        ("0 == [", "[1, 2], [3]]", "not of one length"),
        ("0 == ", "[[A, R], [R, A]]", "do not fit"),
        ("0 < ", "frobenuis(A)", "Did you mean frobenius"),
    ],
)
def test_bad_input_gets_the_position_the_cause_and_the_remedy(before, after, says):
    with pytest.raises(InputError, match=says) as caught:
        read(before + after)
    assert (caught.value.text, caught.value.position) == (before + after, len(before)) and caught.value.remedy


def test_a_domain_is_not_random():
    with pytest.raises(InputError, match="cannot depend on a random variable"):
        parse_statement("x > 0", ["X in random reals", "x in [X, oo)"])


def test_a_definition_hides_an_operator_and_cannot_take_an_expectation():
    definitions = Definitions()
    definitions.define("KL(a, b) = a - b")
    assert parse_formula("KL(u, 1) > 0", ["u"], definitions) is parse_formula("u - 1 > 0", ["u"])
    with pytest.raises(InputError, match="in a definition"):
        definitions.define("centre(x) = x - Expect(x)")


@pytest.mark.parametrize(
    ("text", "over", "verdict"),
    [
        ("ForAll(k in 1..floor(1/x), k > 1)", "x in [-1, 0]", "refuted"),
        ("ForAll(k in 1..floor(1/x), k > 1)", "x in [-1, 0)", "proved"),
        ("not Exists(t in [0, sqrt(x)], t > 1)", "x in [-1, 1]", "refuted"),
    ],
)
def test_a_range_with_an_undefined_end_is_not_taken_for_an_empty_one(text, over, verdict):
    *_, last = evidence_for(parse_statement(text, over))
    assert last.verdict == verdict


def test_a_matrix_made_of_vectors_gets_whole_instances():
    statement = parse_statement("dot(v, z) <= 5", ["d in 1..oo", "v, z in reals^d"], "norm(outer(v, v)*z) <= 1")
    assert [*evidence_for(statement)][-1].verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Implies(x > 1, x**2 > x)", "proved"),
        ("Implies(x > 0, x**2 > x)", "refuted"),
        ("Implies(x > -1, log(x) < x)", "refuted"),
    ],
)
def test_an_implication_needs_its_conclusion_just_where_its_condition_holds(text, verdict):
    assert [*evidence_for(parse_statement(text, "x in reals"))][-1].verdict == verdict


def test_quantifiers_that_end_together_are_typeset_in_one_pair_of_brackets():
    statement = parse_statement("Exists(a, b in reals, Implies(a < b, ForAll(x in reals, x < a))) and 1 < 2")
    assert to_latex(statement.printed.formula) == (
        r"\left(\exists a, b \in \mathbb{R} :\quad a < b \;\implies\quad \forall x \in \mathbb{R} :\quad x < a\right)"
        r" \land 1 < 2"
    )
