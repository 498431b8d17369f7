import pytest

from theory_checks.errors import InputError
from theory_checks.syntax.latex import to_latex
from theory_checks.syntax.reading import parse_statement

OVER = [
    "n, k in 1..oo",
    "i, j in 1..n",
    "t, L in reals",
    "A, B in reals^(n, n)",
    "x, y in reals^n",
    "p, q in simplex(n)",
    "a in 0..oo -> reals",
    "w in 0..oo -> reals^n",
    "f in reals^n -> reals",
    "h in 1..n -> reals -> reals",
    "X, Y in random reals",
    "Z in 1..n -> random reals",
]
READ = [
    (r"(AB)^\top = B^T A^{\mathsf{T}}", "transpose(A*B) == transpose(B)*transpose(A)"),
    (r"$A^{-1} A^{1/2} = A^2 + t I - I_n$", "inv(A)*sqrtm(A) == A**2 + t*eye(n) - eye(n)"),
    (r"\operatorname{tr}(AB) \le \log\det A + \operatorname{rank}(B)", "trace(A*B) <= log(det(A)) + rank(B)"),
    (r"x^\top A^\top B y \ge 0", "dot(x, transpose(A)*B*y) >= 0"),
    (r"A + 2 x y^\top = x x^T B", "A + 2*outer(x, y) == outer(x, x)*B"),
    (r"\|A\|_{op} \le \|A\|_F^2 + \|A\|_*", "opnorm(A) <= frobenius(A)**2 + nuclear(A)"),
    (r"\lambda_{\max}(A) \ge \lambda_j(A) \sigma_1(B)", "lambda_max(A) >= eigenvalue(A, j)*singular_value(B, 1)"),
    (r"0 \prec A \preceq \exp(B)", "PD(A) and PSD(expm(B) - A)"),
    (r"A_{ij} = (AB)_{j, 1} + B_{11} \cdot 2", "A[i, j] == (A*B)[j, 1] + B[1, 1]*2"),
    (r"\det\begin{pmatrix} 1 & -t \\ -t & 1 \end{pmatrix} \le 1", "det([[1, -t], [-t, 1]]) <= 1"),
    (r"a_{k+1} \le \sum_{s=0}^k a_s^2 (1 + t)", "a[k + 1] <= Sum(a[s]**2*(1 + t), (s, 0, k))"),
    (r"f(y) \ge f(x) + \nabla f(x)^\top (y - x)", "f(y) >= f(x) + dot(grad(f, x), y - x)"),
    (r"w_k^\top x \le \|\nabla f(w_k)\|^2 + h_j(t)^2", "dot(w[k], x) <= norm(grad(f, w[k]))**2 + h[j](t)**2"),
    (r"f \text{ is convex}", "Convex(f)"),
    (r"$h_j$ is non-decreasing", "Increasing(h[j])"),
    (r"f \text{ is } L\text{-smooth}", "Smooth(f, L)"),
    (r"f \text{ is $L$-strongly convex}", "StronglyConvex(f, L)"),
    (r"f \text{ is } L\text{-Lipschitz}", "Lipschitz(f, L)"),
    (
        r"\mathbb{P}(|X| \ge t) \le \mathbb{E}[X^2] - \mathbb{E}[Z_j]^2",
        "Prob(Abs(X) >= t) <= Expect(X**2) - Expect(Z[j])**2",
    ),
    (r"\operatorname{Var}(X) \ge \mathrm{Cov}(X, Y)", "Var(X) >= Cov(X, Y)"),
    (r"\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E} X", "Expect(Expect(X | Y)) == Expect(X)"),
    (r"\Pr[X > t | Y] \le 1", "Prob(X > t | Y) <= 1"),
    (r"\operatorname{KL}(p \| q) + H(p) \ge D_{\mathrm{KL}}(q || p)", "KL(p, q) + entropy(p) >= KL(q, p)"),
]
REFUSED = [
    (r"\|A\| \ge 0", "which norm"),
    (r"\|A\|_2 \ge 0", "which norm"),
    (r"e^A \succeq 0", "each entry"),
    (r"\mathbb{E} X^2 \ge 0", "how far"),
    (r"\mathbb{E}(X - t)^2 \ge 0", "averaged"),
    (r"\mathbb{E}(X - t) Y \ge 0", "averaged"),
    (r"\mathbb{E}[X \mid Y > 0] \ge 0", "event"),
    (r"f^2(x) \ge 0", "iterate"),
    (r"\nabla^2 f(x) \succeq 0", "script"),
    (r"h_j \text{ is increasing}", "property"),
    (r"x \succeq 0", "orders matrices"),
    (r"A^{-1}_{ij} \ge 0", "of its entry"),
    (r"A_i \ge 0", "two indices"),
    (r"x^\top A = y", "transpose"),
]


@pytest.mark.parametrize(("latex", "plain"), READ)
def test_reads_as_typed_and_as_typeset(latex, plain):
    expected = parse_statement(plain, OVER)
    assert parse_statement(latex, OVER).formula is expected.formula
    assert parse_statement(f"${to_latex(expected.printed.formula)}$", OVER).formula is expected.formula


@pytest.mark.parametrize(("latex", "cause"), REFUSED)
def test_refuses_what_is_ambiguous(latex, cause):
    with pytest.raises(InputError, match=cause):
        parse_statement(latex, OVER)


def test_other_declarations_make_a_form_ambiguous():
    with pytest.raises(InputError, match="transpose or the power"):
        parse_statement(r"$A^T = A$", [*OVER, "T in 1..oo"])
    with pytest.raises(InputError, match="size of this identity"):
        parse_statement(r"A \succeq I", [*OVER, "C in reals^(n, k)"])


def test_a_condition_declares_a_matrix():
    found = parse_statement(r"\|C\|_F \ge 0 \quad \forall C \in \mathbb{R}^{n \times k}", OVER)
    assert found.variables == parse_statement("frobenius(C) >= 0", [*OVER, "C in reals^(n, k)"]).variables


def test_membership_of_a_declared_matrix():
    found = parse_statement(r"\det A \ge 0", OVER, [r"A \in \mathbb{S}_+^n"])
    assert found.conditions == parse_statement("det(A) >= 0", OVER, ["PSD(A)"]).conditions
    with pytest.raises(InputError, match="another shape"):
        parse_statement(r"\det A \ge 0", OVER, [r"A \in \mathbb{R}^{n \times k}"])


ARBITRARY = ["n in 1..oo", "t in reals", "a in 0..oo -> reals", "X, Y in random reals", "Z in 1..n -> random reals"]


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"X, Y \text{ are independent}", "Independent(X, Y)"),
        (r"X, Z_1 \text{ and } Y \text{ are i.i.d.}", "IID(X, Z[1], Y)"),
        (r"t > 0, X \text{ and } Y^2 \text{ are independent}", "t > 0 and Independent(X, Y**2)"),
        (r"X \perp\!\!\!\perp Y", "Independent(X, Y)"),
        (r"Z_1, Z_2, \dots, Z_n \text{ are independent}", "Independent(Family(Z[i], i in 1..n))"),
        (r"a_{k+1} \le a_k \quad \forall k \ge 0", "ForAll(k in 0..oo, a[k + 1] <= a[k])"),
        (r"\forall j, k \in [n], a_j \le a_k", "ForAll(j, k in 1..n, a[j] <= a[k])"),
        (r"a_k = t \text{ for some } k \in [n]", "Exists(k in 1..n, a[k] == t)"),
        (
            r"\forall \epsilon > 0\ \exists N \in \mathbb{N}_0\ \forall k \ge N: |a_k| < \epsilon",
            "ForAll(epsilon in (0, oo), Exists(N in 0..oo, ForAll(k in N..oo, Abs(a[k]) < epsilon)))",
        ),
        (r"\exists p \in \Delta_n \text{ such that } p_1 = t", "Exists(p in simplex(n), p[1] == t)"),
        (r"\forall k \in [n]: 1/a_k > 0 \implies a_k > t", "ForAll(k in 1..n, Implies(1/a[k] > 0, a[k] > t))"),
    ],
)
def test_independence_and_quantifiers(latex, plain):
    found, expected = (parse_statement("t <= 1", ARBITRARY, text) for text in (latex, plain))
    assert found.conditions == expected.conditions


def test_a_claim_may_nest_quantifiers_and_assume_independence():
    nested = parse_statement(r"\forall x \in \mathbb{R}\ \exists y \in \mathbb{Z}: y > x")
    assert nested.text == "ForAll(x in reals, Exists(y in integers, y > x))"
    assumed = parse_statement(r"t \le 1 \text{ if } X \text{ and } Y \text{ are independent}", ARBITRARY)
    assert assumed.given == ("Independent(X, Y)",)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"f, g \colon \mathbb{R}^n \to [0, \infty)", "f, g in reals^n -> [0, oo)"),
        (r"X : [n] \to \Omega \to [-1, 1]", "X in 1..n -> random [-1, 1]"),
        (r"p, q \in \Delta^{n-1}", "p, q in simplex(n)"),
        (r"\lambda \in [0, 1]^n", "lambda in [0, 1]^n"),
        (r"A \in [0, 1]^{2 \times n}", "A in [0, 1]^(2, n)"),
    ],
)
def test_a_domain_in_latex(latex, plain):
    assert parse_statement("n > 0", ["n in 1..oo", latex]).over == parse_statement("n > 0", ["n in 1..oo", plain]).over


@pytest.mark.parametrize(
    ("given", "domain", "cause"),
    [
        (r"Z_1, Z_3, \dots, Z_n \text{ are independent}", (), "not a run"),
        (r"Z_1 \text{ are independent}", (), "which variables"),
        (r"Z_n, \dots, Z_1 \text{ are independent}", (), "not a run"),
        (r"X, Y \perp\!\!\!\perp Z_1", (), "one by one, or together"),
        (r"\exists x \in \mathbb{R}: x^2 = t \implies t > 5", (), "past the arrow"),
        (r"\exists x \in \mathbb{R}: x^2 = t \iff t > 5", (), "past the arrow"),
        (r"\forall c \in [0, 1]: X \ge c \implies \mathbb{E}[X] \ge c", (), "condition is random"),
        (r"X \perp Y", (), "not understood"),
        (r"\forall x > 0: x > t", (), "an integer or a real"),
        (r"\forall p > 1: \|v\|_p > 0", ["v in reals^n"], "an integer or a real"),
        (r"\forall k \ne 0: a_k > 0", (), "and its set"),
        (r"\forall t \in [0, 1]: t > 0", (), "a new name"),
        (r"\forall k \in [n], k > 2, a_k > 0", (), "what this quantifier covers"),
        (r"\forall k \in [n] \text{ such that } a_k > 0", (), "cannot stand here"),
        (r"\exists j \in [n]: a_j \le a_k \quad \forall k \in [n]", (), "what this quantifier covers"),
        (r"t > 0 \text{ or } a_k > 0 \quad \forall k \in [n]", (), "what this quantifier covers"),
        ("t > 0", [r"p \in \Delta^n"], "d coordinates"),
        ("t > 0", [r"f \colon \mathbb{R} \to \Omega"], "not understood"),
    ],
)
def test_what_is_unclear_in_these_is_refused(given, domain, cause):
    with pytest.raises(InputError, match=cause):
        parse_statement("t <= 1", [*ARBITRARY, *domain], given)
