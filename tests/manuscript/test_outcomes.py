"""Each case is a little paper, and the outcome is that of its last step."""

import pytest

from theory_checks.budget import Budget
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

VECTORS = r"Let $x, y, g \in \mathbb{R}^d$. "
MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "

FOLLOW = [
    r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]",
    r"Let $0 < \eta \le 1/L$ and $L > 0$. Then \[ \eta - \frac{L\eta^2}{2} \ge \frac{\eta}{2} \]",
    VECTORS + r"\[ \|x - \eta g\|^2 = \|x\|^2 - 2\eta x^\top g + \eta^2 \|g\|_2^2 \]",
    VECTORS + r"\[ \langle x, y \rangle \le \|x\| \|y\| \]",
    MATRICES + r"\[ \operatorname{tr}(AB) = \operatorname{tr}(BA) \]",
    MATRICES + r"\[ A^{-1} - B^{-1} = A^{-1}(B - A)B^{-1} \]",
    MATRICES + r"We have $A \preceq B$. So \[ 2A - B \preceq A \]",
    MATRICES + VECTORS + r"\[ \|ABx\| \le \|A\| \|B\| \|x\| \]",
    MATRICES + VECTORS + r"Let $A$ be symmetric. Then \[ x^\top A y = y^\top A x \]",
    MATRICES + r"Let $\eta > 0$. Then \[ \|I - \eta A\| \le \|I - \eta B\| + \eta \|A - B\| \]",
    r"\[ \|u - w\|_1 \le \|u - v\|_1 + \|v - w\|_1 \]",
    r"\[ \sum_{i=1}^n c a_i + b_i = c \sum_{j=1}^n a_j + \sum_{k=1}^n b_k \]",
    r"\[ \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1} \]",
    r"Assume $a_i \le M$. Then \[ \sum_{i=1}^n a_i \le \sum_{i=1}^n M \]",
    r"\[ \Big(\sum_i a_i b_i\Big)^2 \le \Big(\sum_i a_i^2\Big) \Big(\sum_i b_i^2\Big) \]",
    r"Let $a \le b$. Then \[ \int_a^b f(t)^2 \,dt \ge 0 \]",
    r"Let $p \ge 1$. " + VECTORS + r"\[ \|x + y\|_p \le \|x\|_p + \|y\|_p \]",
    r"\[ 2 \times u \times (1 + v) = 2u + 2 \{u + 0\} v \]",
    r"Let $f$ be $L$-smooth. " + VECTORS + r"\[ \|\nabla f(x) - \nabla f(y)\| \le L\|x - y\| \]",
    r"Let $a, T > 0$. \[ \int_0^T (\frac{1}{1+t} - \frac{1}{a+t}) dt = \log(1+T) - \log(a+T) + \log a \]",
    r"\[ \int_0^1 \beta t \,dt = \frac{\beta}{2} \]",
    r"\[ \mathbb{E}[(X - \mu)^2] = \mathbb{E}[X^2] - 2\mu \mathbb{E}[X] + \mu^2 \]",
    r"\[ \mathbb{E}\Big[\sum_{i=1}^n X_i\Big] = \sum_{i=1}^n \mathbb{E} X_i \]",
    r"For $\lambda > 0$, we have \[ \Pr[X \ge t] \le e^{-\lambda t} \mathbb{E}[e^{\lambda X}] \]",
    r"\[ \sup_x (f(x) + g(x)) \le \sup_x f(x) + \sup_y g(y) \]",
    r"Define $h(u) := u^2 + 1$. So \[ F(h(a)) - F(a^2 + 1) = 0 \]",
    r"Let $f$ be convex. " + VECTORS + r"\[ f(x) - f(y) \le \nabla f(x)^\top (x - y) \]",
    r"\begin{equation}\label{e} u \le v \end{equation} \section{Next} By \eqref{e}, \[ 2u \le u + v \]",
    r"\chapter{A} Define \[ h(u) := u^2 \] \begin{lemma}\label{l} $h \ge 0$ \end{lemma} \chapter{B}"
    r"\begin{proof}[Proof of \ref{l}] \[ h(a) + 1 = a^2 + 1 \] \end{proof}",
    r"\[ u + w \le v + w, \] where we used $u \le v$.",
    "% theory-checks: assume $u \\le v$\n" r"\[ u + w \le v + w \]",
    r"\begin{lemma} If $u \le v$, then \[ 2u \le 2v \] \end{lemma}",
]

TANGENT = VECTORS + r"\[ f(x) - f(y) \le \nabla f(x)^\top (x - y) \]"
LEMMA = r"\begin{lemma}\label{l} If $u \ge 1$, then \[ F(u) \ge u \] \end{lemma} \section{Next} By \ref{l}, "

NEVER_FOLLOW = {
    "a cross product": r"\[ u \times v - v \times u = 0 \]",
    "a convolution": r"\[ (u * v) w = u (v * w) \]",
    "a composition before a slash": r"\[ u \circ v / 2 = v \circ u / 2 \]",
    "an increment": r"\[ \Delta (u v) = u \Delta v \]",
    "a set of one number": r"\[ |\{a + b\}| = |a + b| \]",
    "a fractional part": r"\[ 2\{a\} - 2a = 0 \]",
    "ends in either order": r"\[ \int_a^b f(t)^2 \,dt \ge 0 \]",
    "a backward integral of sizes": r"\[ \left|\int_1^0 f(t) dt\right| \le \int_1^0 |f(t)| dt \]",
    "an empirical mean": r"\[ \mathbb{P}_n(f) \le 1 \]",
    "a random sign": r"\[ \mathbb{E}[\sigma_i X_i] = \sigma_i \mathbb{E}[X_i] \]",
    "a sum over ordered pairs": r"\[ \sum_{i \le j} a_i b_j = b_j \sum_{i \le j} a_i \]",
    "an order below 1": VECTORS + r"\[ \|x + y\|_p \le \|x\|_p + \|y\|_p \]",
    "norms of a function": r"\[ \|f\|_\infty \le \|f\|_1 \]",
    "convexity denied": "Let $f$ be not convex. " + TANGENT,
    "convexity weakened": "Let $f$ be weakly convex. " + TANGENT,
    "the smoothness of another": r"Let $f$ be a function and let the loss be $L$-smooth. "
    + VECTORS
    + r"\[ \|\nabla f(x) - \nabla f(y)\| \le L\|x - y\| \]",
    "a skew matrix": MATRICES + VECTORS + r"Let $A$ be skew-symmetric. \[ x^\top A y = y^\top A x \]",
    "a sign denied": r"Let $c$ be a non-positive constant. \[ 2c \ge c \]",
    "the other case": r"If $u \le v$, then \[ u - v \le 0. \] Otherwise, \[ 2u \le 2v \]",
    "a refuted supposition": r"Suppose that $u \le v$. This is absurd. Hence \[ 2u \le 2v \]",
    "the hypothesis of a cited result": LEMMA + r"\[ 2u \ge 2 \]",
    "an index hidden in an opaque term": r"\[ \sum_{i=1}^n F(x_i) = n F(x_i) \]",
    "an index hidden in a definition": r"Let $\ell := a_t^2$. Then \[ \sum_{t=1}^T \ell = T \ell \]",
    "a variable hidden in a coordinate": r"\[ \int_0^1 x_1 \,dx = x_1 \]",
    "a function with no argument": r"With $p(x)$, we get \[ \int_0^1 x p \,dx = p/2 \]",
    "a sum with no index": r"\[ \sum \eta_i a_i = \eta_i \sum a_i \]",
    "a sum over two indices": r"\[ \sum_{i \ne j} a_i b_j = b_j \sum_{i \ne j} a_i \]",
    "the order of indices": r"\[ M_{ij} + 1 = 1 + M_{ji} \]",
    "declared matrices": MATRICES + r"\[ (A + B)^2 = A^2 + 2AB + B^2 \]",
    "capitals of which nothing is known": r"\[ PQ - QP = 0 \]",
    "matrices named in words": r"For matrices $u$ and $v$, we have \[ uv - vu = 0 \]",
    "exponentials of matrices": MATRICES + r"\[ \exp(A + B) = \exp(A) \exp(B) \]",
    "identities of two sizes": MATRICES + r"\[ \operatorname{tr}(I_p) = \operatorname{tr}(I_q) \]",
    "a norm that is not Euclidean": VECTORS + r"\[ \|x + y\|_1^2 = \|x\|_1^2 + 2\langle x, y\rangle + \|y\|_1^2 \]",
    "a function as a factor": r"\[ f(a + b) = f(a) + f(b) \]",
    "a function that is also added": r"With $f + g$, \[ f(a + b) - f(a - b) = f(b + b) \]",
    "a random factor": r"\[ \mathbb{E}[XY] = X \mathbb{E}[Y] \]",
    "a product of means": r"\[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]",
    "a mean of a square": r"\[ \mathbb{E}[\epsilon^2] = \epsilon \mathbb{E}[\epsilon] \]",
    "a constant's letter that is random": r"For a random integer $N$, \[ \mathbb{E}[NX] = N \mathbb{E}[X] \]",
    "a random range": r"\[ \mathbb{E}\Big[\sum_{t=1}^\tau X_t\Big] = \sum_{t=1}^\tau \mathbb{E}[X_t] \]",
    "what is drawn": r"\[ \mathbb{E}_i[\alpha_i X] = \alpha_i \mathbb{E}_i[X] \]",
    "what is only likely": r"With high probability, \[ X \le Y. \] So \[ \mathbb{E}[X] \le \mathbb{E}[Y] \]",
    "one index for all": r"There is an $i$ with \[ a_i \le b_i. \] So \[ \sum_i a_i \le \sum_i b_i \]",
    "a range that runs backwards": r"\[ \int_1^0 f(t)^2 \,dt \ge 0 \]",
    "an inverse function": r"\[ F^{-1}(x) F(x) = 1 \]",
    "infinity as a number": r"\[ \infty - \infty = 0 \]",
    "a long denominator": r"\[ a/bc = ac/b \]",
    "what is no norm": r"\[ 2\|x\|_0 = \|2x\|_0 \]",
    "a conditional mean": r"\[ \mathbb{E}[X | Y] = \mathbb{E}[X] \]",
    "a supremum of a sum": r"\[ \sup_x f(x) + \sup_x g(x) \le \sup_x (f(x) + g(x)) \]",
    "a derivative as a quotient": r"\[ x \frac{\partial f}{\partial x} = f \]",
    "two orders of growth": r"\[ O(n) - O(n) = 0 \]",
    "an unknown sign": r"\[ a \cross b - b \cross a = 0 \]",
    "itself, said twice": r"\[ F(a) \le G(a) \] Hence \[ F(a) \le G(a) \]",
    "the claim being proved": r"\begin{lemma}\label{l} \[ u \le v \] \end{lemma}"
    r"\begin{proof} By \ref{l}, \[ 2u \le 2v \] \end{proof}",
    "a goal": r"We want to show that $u \le v$. Now \[ 2u \le 2v \]",
    "a consequence": r"\[ 2u \le 2v, \] so that with this $u \le v$.",
    "a hypothesis of induction": r"Assume by induction that $a_n \le 1$. Then \[ a_{n+1} \le 1 \]",
    "a supposition about one index": r"Suppose that $a_n \le 1$. Then \[ a_{n+1} \le 1 \]",
    "a supposed value at one index": r"Suppose that $a_n = 2^n$. Then \[ 2 a_{n+1} = 2^{n+2} \]",
    "a label as an index": r"Let $\sigma_r = 2$. Then \[ 2\sigma_s = 4 \]",
    "a special case of the claim": r"\begin{lemma} In particular, let $p = 2$. \end{lemma}"
    r"\begin{proof} \[ p^2 = 2p \] \end{proof}",
    "a matrix that is not symmetric": MATRICES + VECTORS + r"\[ x^\top A y = y^\top A x \]",
    "a definition of another chapter": r"\chapter{A} Define \[ h(u) := u^2 \] \chapter{B} \[ h(a) + 1 = a^2 + 1 \]",
    "a supposed value as an update": r"Suppose that $X_{i-1} = t$. \section{Next} \[ X_1 + X_2 = 2t \]",
    "another proof": r"\begin{proof} Let $u \le v$. \end{proof} \begin{proof} \[ 2u \le 2v \] \end{proof}",
    "a case that is over": r"If $u = 0$, then \[ u v = 0. \] In general, \[ u + v = v - u \]",
    "a value given in passing": r"Let $M$ be the chain with $u = 0$. In general, \[ u + v = v - u \]",
    "one of two alternatives": r"Either $u \le v$ or $v < u$. So \[ 2u \le 2v \]",
    "contradictory orders": r"Let $u < v$ and $v < u$. Then \[ u + F(v) \le v - 1 \]",
    "contradictory equations": r"Let $u + v = 1$ and $u + v = 2$. Then \[ u + v = 3 \]",
    "contradictory squares": r"Let $u^2 = 1$ and $u^2 = 2$. Then \[ u^2 = 3 \]",
    "a function that is not convex": r"Let $f$ be non-convex. "
    + VECTORS
    + r"\[ f(x) - f(y) \le \nabla f(x)^\top (x - y) \]",
}

SLIPS = {
    r"\[ (x + 2\lambda)^2 = x^2 + 2\lambda x + 4\lambda^2 \]": r"line 1: 2\lambda x should be 4\lambda x",
    r"\[ \sum_i 2|a_i b_i| \le \sum_i (a_i^2 - b_i^2) \]": "line 1: - b_i^2 should be + b_i^2",
    r"\[ a - (b - c) = a - b - c \]": "line 1: - c should be + c",
    r"\[ \sum_{i=1}^n (1 - X_i) = 1 - \sum_{i=1}^n X_i \]": "line 1: 1 should be n",
    r"\[ \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_T \]": "line 1: a_T should be a_{T+1}",
    r"\[ \sum_i a_i b_i \le \sqrt{\sum_i a_i} \sqrt{\sum_i b_i^2} \]": "line 1: a_i should be a_i^{2}",
    r"\[ \sum_{t=1}^T (a_t - b_t) = a_T - b_T + \sum_{t=1}^{T-1} a_t - \sum_{t=1}^T b_t \]": (
        r"line 1: \sum_{t=1}^T b_t should be \sum_{t=1}^{T-1} b_t"
    ),
    r"\[ \frac{\sqrt{u}}{\sqrt{v}} = \frac{u}{v} \]": r"line 1: \frac{u}{v} should be \sqrt{\frac{u}{v}}",
    r"\[ F(\hat a) + F(\hat a)^2 = F(a) (1 + F(a)) \]": r"line 1: a should be \hat a all through this side",
    r"\[ S = \mathbb{E}[X^2] \le (\mathbb{E}[X])^2 \]": r"line 1: \le should be \ge",
    r"\[ \sum_t f(x_t) - f(x^*) = \sum_t (4 f(x_t) - 2 f(x^*))/2 \]": "line 1: 4 f(x_t) should be 2 f(x_t)",
    r"\[ a F(y) - b F(z) = a (F(y) - F(x)) - b (F(z) - F(x)) + (a + b) F(x) \]": "line 1: + b should be - b",
    r"Let $u \le v/2$. So \[ 2u + F(w) \le v/2 + F(w) \]": "line 1: v/2 should be v",
}

NO_ALARM = [
    r"\[ a + b \le a + 2b \]",
    r"\[ \eta^2 F(x) \le \eta F(x) \]",
    r"\[ \Pr[X \ge t] \le e^{-t^2/2} \]",
    r"\[ F(x_{t+1}) \le F(x_t) \]",
    r"\[ \mathbb{E}[M_{t+1}] = \mathbb{E}[M_t] \]",
    r"\[ \sum_{t=1}^T \eta_t \le \sum_{t=1}^T \eta_1 \]",
    r"\[ D(1/2 + p/2) = D(1/2 - p/2) \]",
    r"\[ \mathbb{E}[\sigma Y F(X)] = \mathbb{E}[F(X) Y] \]",
    r"\[ u^+(x) + 1 \le w^-(x) \]",
    r"Let $\delta > 0$. Then \[ \Pr[X \ge \log(1/\delta)] \le \delta \]",
    r"\[ \Pr[X - Y \ge t] \le p. \] Similarly, \[ \Pr[Y - X \ge t] \le p \]",
    r"\[ a_s - c \le b_s. \] So \[ \sum_{s=1}^t a_s - c \le \sum_{s=1}^t b_s + 2 t (c - c) \]",
    r"\[ \lim_{k \to \infty} \|y_{k+1} - y_k\| = 0 \]",
    r"\[ k_{i+1} \le k_i + 2n \]",
    r"Let $X \ge 0$. \[ \Pr[X \ge 1] \le \frac{\mathbb{E}[X]}{m^2} \]",
    r"\[ \Pr[X \ge 2\mu] \le \Pr[X \ge \mu + \epsilon] \]",
    r"\[ \Big(\sum_i a_i\Big)^2 \le \sum_{i \ne j} a_i a_j + \sum_j F(a_j) \]",
    r"Let $\eta_t > 0$ fall with $\eta_1 = \eta$. \[ F(\eta_t) \le G(\eta) \]",
    r"\[ \sup_u \|F(u)\|_1 \le C \|x\|_1 \]",
    r"\[ c + \sup_u \|F(u)\|_1 \le c + C \|x\|_1 \]",
    r"\[ c \, \mathbb{E} \sup_h \sum_i \sigma_i y_i h(x_i) = c \, \mathbb{E} \sup_h \sum_i \sigma_i h(x_i) \]",
    r"\[ 1 + F(u) = \sum_i (AB)_{ii} = \sum_i \Sigma_k a_{ik} b_{ki} \]",
    r"With $\eta_0 > \eta_1$, \[ 2\eta_t \le \max \{ \eta \in S : F(\eta) \le 1 \} \]",
    r"Let $n > 1$. \[ \Pr[X \ge 3] \le \frac{1}{n} \]",
    r"We solve \[ x^2 = 2x + 1 \]",
]


@pytest.mark.parametrize("text", FOLLOW)
def test_a_step_follows(read, text):
    assert read(text)[-1]["outcome"] == "follows"


@pytest.mark.parametrize("trap", NEVER_FOLLOW)
def test_a_misreading_does_not_make_a_slip_follow(read, trap):
    assert read(NEVER_FOLLOW[trap])[-1]["outcome"] in ("needs", "suspect")


@pytest.mark.parametrize("text", SLIPS)
def test_a_slip_comes_with_a_witness_and_its_repair(read, text):
    row = read(text)[-1]
    assert (row["outcome"], row["repair"]) == ("suspect", SLIPS[text])
    assert row["witness"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\[ S = \sum_{j=1}^n a_i b_i \]", "the sum runs over j, but its terms use i"),
        (r"\[ \sum_i a_i b_i = b_i \sum_i a_i \]", "i is free here"),
        (VECTORS + r"\[ F(x) \le \|x\|^2 + 2y \]", "a vector is added to a scalar"),
        (r"\[ \sum_i a_i^2 = 2 a_i \]", "i is free here"),
        (r"\[ S + 1 = 2 \sum_{i=1}^\tau X_i = \tau_0 \mu_s \]", "s is on this side only"),
        (r"Let $\eta_t > 0$ fall with $\eta_1 = 1$. \[ F(\eta_t) \le G(\eta) \]", "has an index everywhere else"),
        (r"\[ P(\|X\| \ge 1) \le P(\|Y\|) \]", "a probability is taken of a number"),
        (r"\[ F(a) + (a + b)^3 = F(a) + a^3 + b^3 \]", "nothing in it is opaque"),
        (r"\[ (a + b)^3 = a^3 + b^3 \]", "nothing in it is opaque"),
    ],
)
def test_other_evidence_of_a_slip(read, text, reason):
    row = read(text)[-1]
    assert row["outcome"] == "suspect"
    assert reason in row["reason"]


@pytest.mark.parametrize("text", NO_ALARM)
def test_a_step_that_rests_on_something_unsaid_is_no_suspect(read, text):
    assert read(text)[-1]["outcome"] == "needs"


def test_needs_is_what_is_left_when_the_common_terms_cancel(read):
    [row] = read(VECTORS + r"Let $\eta > 0$. Then \[ F(x) + \eta \|g\|^2 \le F(x) + \eta G^2 \]")
    assert (row["needs"], row["needs_latex"]) == ("norm(g)**2 <= G**2", r"\|g\|^{2} \le G^{2}")


def test_a_step_may_need_only_a_sign(read):
    [row] = read(r"Let $u \le v$. Then \[ \eta u \le \eta v \]")
    assert (row["needs"], row["premises"]) == ("0 < eta", ["u <= v"])


@pytest.mark.parametrize("text", [FOLLOW[1], FOLLOW[2], FOLLOW[12]])
def test_what_is_listed_is_enough_to_prove_the_statement_again(read, text):
    row = read(text)[-1]
    statement = parse_statement(row["statement"], over=row["for"], given=row["premises"])
    assert deepening(start(statement.hypotheses, Budget(200_000)), statement.formula).proves(statement)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\[ a \lesssim b \]", "no exact meaning"),
        (r"\[ S = a + \dots + z \]", "dots"),
        (r"\[ R = \tilde O(T) \]", "soft O"),
        (r"Let $A$ and $B$ be sets. \[ |A - B| = |B - A| \]", "on a set"),
        (r"Let $S \subseteq V$. \[ S + S = 2S \]", "on a set"),
        (r"Let $z \in \mathbb{C}$. \[ |z|^2 = z^2 \]", "complex"),
        (r"\[ \nabla \times u = \nabla \cdot u \]", "curl"),
        (r"\[ \int_0^T W \,dW = T^2/2 \]", "stochastic"),
        (r"\[ \sum_{i=5}^2 1 = -2 \]", "backwards"),
        (r"\[ 2\frac{1}{2} = 1 \]", "one number or a product"),
    ],
)
def test_what_has_no_exact_meaning_is_not_guessed(read, text, reason):
    [row] = read(text)
    assert row["outcome"] == "unread"
    assert reason in row["reason"]


@pytest.mark.parametrize(
    ("text", "granted"),
    [(LEMMA + r"\[ 2F(u) \ge 2u \]", r"u \ge 1"), (r"\[ \sum_{i=m}^n 1 = n - m + 1 \]", "no range runs backwards")],
)
def test_what_is_taken_for_granted_is_listed(read, text, granted):
    [source] = read(text)[-1]["sources"]
    assert source.endswith(f"taking for granted that {granted}")


def test_definitions_and_assumptions_become_premises(read):
    rows = read(r"Define \[ r = u - v. \] Assume that \[ u \le v. \] Then \[ r \le 0. \]")
    assert [row["outcome"] for row in rows] == ["definition", "definition", "follows"]
    assert rows[-1]["premises"] == ["r == u - v", "u <= v"]
