"""Each law of the notation, in a little paper where it gives the last step, and in false twins where it must not."""

import pytest

VECTORS = r"Let $x, y, g \in \mathbb{R}^d$. "
MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "
POSITIVE = r"Let $\lambda > 0$ and $t > 0$. "

# A paper, and then pairs of a part of it and what makes it false in that part's place.
LAWS = {
    "a plain sum": (
        r"Let $0 < \gamma < 1$. Then \[ \sum_{t=0}^\infty \gamma^t = \frac{1}{1-\gamma} \]",
        ("< 1$", "< 2$"), ("t=0", "t=1"),
    ),
    "a range with one end": (
        r"\[ \sum_{s \le t+1} a_s = a_{t+1} + \sum_{s \le t} a_s \]",
        (r"s \le t}", "s < t}"),
    ),
    "a wider sum": (
        r"\[ \sum_{t=2}^T a_t^2 \le \sum_{t=1}^\infty a_t^2 \]",
        ("t=1", "t=3"), ("a_t^2", "a_t"),
    ),
    "a bound on each term": (
        r"Let $a_i \le M$ for all $i$. \[ \frac1n \sum_{i=1}^n a_i \le M \]",
        ("i=1", "i=0"),
    ),
    "a sum that may be empty": (
        r"\[ \sum_{i=1}^n i a_i^2 + n \ge 0 \]",
        (r"\ge 0", r"\ge 1"),
    ),
    "sums in either order": (
        r"\[ \sum_{i=1}^n \sum_{j=1}^m v_{ij} = \sum_{j=1}^m \sum_{i=1}^n v_{ij} \]",
        ("^m", "^i"), (r"^n v_{ij}", r"^n v_{ji}"),
    ),
    "two indices under one sum": (
        r"\[ \sum_{i,j=1}^n u_i v_j = \Big(\sum_{i=1}^n u_i\Big) \Big(\sum_{j=1}^n v_j\Big) \]",
        ("i,j=1", "i < j"),
    ),
    "the values of an experiment": (
        r"We set $n = 30$. Now \[ n^2 = 900 \]",
        ("Now", r"\section{Proofs} Now"),
    ),
    "an example": (
        r"Let $f(x) = x^2$. This is known. It is old. Now \[ f(x) + 1 \ge 1 \]",
        ("Let", "In the case"),
    ),
    "an identity of the terms": (
        r"\[ \sum_j p_j \log p_j - \sum_j p_j \log q_j = \sum_j p_j \log \frac{p_j}{q_j} \]",
        (r"{p_j}{q_j}", r"{q_j}{p_j}"),
    ),
    "a product": (
        r"\[ \prod_{i=1}^n (1 + u_i^2) \le \exp(\sum_{i=1}^n u_i^2) \]",
        ("u_i^2", "u_i"),
    ),
    "a coefficient of a mean": (
        r"Let $c X \ge 0$. Then \[ c \mathbb{E}[X] \ge 0 \]",
        ("c X", "Y X", r"c \m", r"Y \m"),
    ),
    "a condition of a mean": (
        r"\[ \mathbb{E}[X Y \mid X] = X \mathbb{E}[Y \mid X] \]",
        (r"\mid X", r"\mid Z"),
    ),
    "a known iterate": (
        r"\[ \mathbb{E}_t \langle x_t, g_t \rangle = \langle x_t, \mathbb{E}_t g_t \rangle \]",
        ("x_t", "x_{t+1}"), ("x_t", "v_t"), ("{E}_t", "{E}"),
    ),
    "a variance": (
        r"\[ \mathrm{Var}(2X + 1) = 4\mathbb{E}[X^2] - 4\mathbb{E}[X]\mathbb{E}[X] \]",
        ("2X + 1", "2X + Y"),
    ),
    "a mean of 0": (
        r"Let $X$ be a zero-mean variable. \[ \mathbb{E}[1 + 2X] = 1 \]",
        ("zero-mean", "non-zero-mean"), ("2X", "2X^2"),
    ),
    "independence": (
        r"Let $X_i$ be independent. \[ \mathbb{E}[\prod_{i=1}^n e^{X_i}] = \prod_{i=1}^n \mathbb{E}[e^{X_i}] \]",
        ("independent", "pairwise independent"), ("independent", "not independent"), ("e^{X_i}", "e^{X_i Y}"),
    ),
    "Jensen": (
        r"\[ \mathbb{E}[\sqrt{X}] \le \sqrt{\mathbb{E}[X]} \]",
        (r"\le", r"\ge"),
    ),
    "Jensen for a named function": (
        r"Let $f: S \to \mathbb{R}$ be convex. \[ f(\frac1n \sum_{i=1}^n x_i) \le \frac1n \sum_{i=1}^n f(x_i) \]",
        ("convex", "concave"), (r"\frac1n", ""),
    ),
    "equivalent events": (
        POSITIVE + r"\[ \Pr[X \ge t] = \Pr[e^{\lambda X} \ge e^{\lambda t}] \]",
        (r"\lambda > 0", r"\lambda \ge 0"), (r"X \ge t", "X > t"),
    ),
    "two tails": (
        r"\[ \Pr[|X| \ge t] \le \Pr[X \ge t] + \Pr[X \le -t] \]",
        (r"X \le -t", r"X \ge -t"),
    ),
    "an event that is only described": (
        r"\[ \Pr[X \ge 2] \le \Pr[X \ge 1] \]",
        (r"\[ \Pr[X \ge 2]", r"This gives \[ X \ge 1. \] So \[ \Pr[Y \ge 2]"),
    ),
    "an event and a mean": (
        r"\[ \Pr[X \ge 1] \le \Pr[X + \mathbb{E}[Y^2] \ge 1] \]",
        (r"X + \mathbb{E}[Y^2]", r"\mathbb{E}[X]"),
    ),
    "opposite events": (
        r"\[ \mathbb{P}(X > t) = 1 - \mathbb{P}(X \le t) \]",
        (r"\le", "<"),
    ),
    "a union": (
        r"\[ \mathbb{P}(\bigcup_{i=1}^n A_i) \le \sum_{i=1}^n \mathbb{P}(A_i) \]",
        (r"\le", "="), (r"\sum_{i=1}", r"\sum_{i=2}"),
    ),
    "Chebyshev": (
        POSITIVE + r"\[ \Pr[|X| \ge t] \le \mathbb{E}[X^2]/t^2 \]",
        ("X^2]/t^2", "X]/t"), (r"\Pr[|X| \ge t]", r"\mathbb{1}[|X| \ge t]"),
    ),
    "a value and the least": (
        r"Let $u \in S$. Then \[ \min_{w \in S} F(w) \le F(u) \]",
        (r"u \in S", r"u \in V"), (r"\min", r"\max"), ("Let", "We want to show that"),
    ),
    "a minimiser": (
        r"Let $u \in S$ and $v = \arg\min_{w \in S} F(w)$. Then \[ F(v) \le F(u) \]",
        (r"u \in S", r"u \in V"), (r"\min", r"\max"),
    ),
    "a wider range": (
        r"\[ \sup_{|u| \le 1} F(u) \le \sup_{|u| \le 2} F(u) \]",
        (r"\le 1", r"\le 3"), (r"\sup", r"\inf"),
    ),
    "a multiple of an objective": (
        r"\[ \arg\min_w (2 F(w) + 3) = \arg\min_w F(w) \]",
        ("2 F", "-2 F"), ("2 F", "c F"),
    ),
    "a dual norm": (
        VECTORS + r"\[ \sup_{\|w\|_1 \le B} \langle w, x \rangle = B \|x\|_\infty \]",
        (r"_\infty", "_1"),
    ),
    "Hölder": (
        VECTORS + r"\[ \langle x, y \rangle \le \|x\|_1 \|y\|_\infty \]",
        ("_1", r"_\infty"),
    ),
    "weighted norms": (
        VECTORS + MATRICES + r"\[ x^\top y \le \|x\|_A \|y\|_{A^{-1}} \]",
        ("{A^{-1}}", "A"),
    ),
    "entries": (
        VECTORS + r"\[ \|x\|_2^2 = \sum_{i=1}^d x_i^2 \]",
        ("1}^d", "1}^k"),
    ),
    "norms and the dimension": (
        VECTORS + r"\[ \|x\|_1 \le \sqrt{d} \|x\|_2 \]",
        (r"\sqrt{d}", r"\sqrt{k}"), ("_2", r"_\infty"),
    ),
    "Rayleigh": (
        VECTORS + r"Let $A$ be a symmetric matrix. \[ x^\top A x \le \lambda_{\max}(A) \|x\|^2 \]",
        ("symmetric ", ""),
    ),
    "a determinant": (
        MATRICES + r"\[ \det(AB) = \det(A) \det(B) \]",
        (r"\det(A) \det(B)", r"\det(BA)"),
    ),
    "an order of matrices": (
        MATRICES + r"Let $A \preceq B$. Then \[ C^\top A C \preceq C^\top B C \]",
        (r"A \preceq B", r"B \preceq A"), (r"C^\top", "D"),
    ),
    "a definite matrix": (
        VECTORS + r"Let $A$ be a positive definite matrix. \[ x^\top A x \ge 0 \]",
        ("positive definite", "symmetric"), ("A x", "A y"),
    ),
    "a square root": (
        VECTORS + MATRICES + r"\[ x^\top A x = \|A^{1/2} x\|^2 \]",
        ("{1/2}", "{-1/2}"),
    ),
    "Lipschitz": (
        VECTORS + r"Let $f$ be $L$-Lipschitz. \[ f(x) - f(y) \le L \|x - y\| \]",
        ("Lipschitz", "Lipschitz smooth"), ("be $L$-Lipschitz", "have an $L$-Lipschitz gradient"),
    ),
    "a property that is appealed to": (
        r"Let $f$ be convex. \section{Next} By convexity, \[ f(x) - f(y) \le \langle \nabla f(x), x - y \rangle \]",
        ("By convexity", "Now"), ("By convexity", "Despite non-convexity"),
    ),
    "an equation that is not solved": (
        VECTORS + r"Let $\langle x, y\rangle = 0$. Then \[ \|x + y\|^2 = \|x\|^2 + \|y\|^2 \]",
        ("= 0$", r"= 0$ and $2\langle x, y\rangle = \|g\|^2 + 1$", "x + y", "x + y + g"),
    ),
    "a list of values": (
        r"For $t = 1, \dots, T$ let $a_t := t^2$. Then \[ a_t \ge t \]",
        (r"a_t \ge t", r"a_t \le t"),
    ),
    "an update": (
        r"Set $x_{t+1} \leftarrow x_t - g_t$. Then \[ x_t - x_{t+1} = g_t \]",
        ("x_{t+1} \\l", "x_t \\l", "x_t - x_{t+1}", "2 g_t"),
    ),
    "a line at the next index": (
        r"Thus \[ 2a_{t+1} \le a_t. \] Hence \[ 4a_{t+2} \le a_t \]",
        ("Thus", "By induction,"), ("Thus", "There is a $t$ with"), ("Thus", "Suppose that $a_t = 0$. Then"),
    ),
    "a cited result at other points": (
        r"\begin{lemma}\label{l} Let $x \in \mathbb{R}^d$. Then \[ F(x) \le 1 \] \end{lemma}"
        r"\section{Next} Let $y \in \mathbb{R}^d$. By \ref{l}, \[ F(2y) \le 2 \]",
        ("$. Then", r"$ with $\|x\| \le 1$. Then"),
    ),
    "the condition of a definition": (
        r"\begin{assumption} \[ u \le v \] \end{assumption} Then \[ 2u \le 2v \]",
        ("assumption", "definition", r"\[ u \le v", r"It is small if \[ u \le v"),
    ),
    "an update in a figure": (
        r"\begin{figure} \[ y_{t+1} = x_t - g_t \] \end{figure} \section{Next} Then \[ 2g_s = 2x_s - 2y_{s+1} \]",
        ("figure", "example"),
    ),
    "a step size with a value": (
        r"We run it with step size $\eta = 1/R$. Then \[ u \le u + \eta \]",
        ("step size", "offset"), ("step size", "log step size"),
    ),
    "a level of confidence": (
        r"It works with probability at least $1 - \delta$. Now \[ \delta^2 \le \delta \]",
        ("with probability at least", "above"), (r"1 - \delta", r"1 - \delta/9"),
    ),
    "the end of a sum": (
        r"Take $\sum_{i=1}^n a_i$. Then \[ n \le n^2 \]",
        ("i=1", "i=0"), ("n \\le", "2n \\le"),
    ),
    "a starred minimiser": (
        r"Let $x^*$ be a minimizer of $f$. Then \[ 0 \le f(x_t) - f(x^*) \]",
        ("a minim", "a local minim"), ("of $f$", "of $F$"), ("of $f$", "of $f + g$"), ("x_t", "y_t"),
        ("Then", "Now let $x^*$ be a saddle. Then"),
    ),
    "a line at another point": (
        VECTORS + r"\section{Next} Thus \[ F(x) \le \|x\| \] Hence \[ F(2g) \le 2\|g\| \]",
        ("Thus", r"Let $\|x\| \le 1$. Thus"), ("Thus", "Let $x$ be the output. Thus"),
        ("Thus", "There is a point with"),
    ),
    "a result that was cited earlier in the proof": (
        r"\begin{lemma}\label{l} \[ 2u \le v \] \end{lemma} \section{Next}"
        r"\begin{proof} By \ref{l}, \[ a + b \le c \] So \[ 4u \le 2v \] \end{proof}",
        (" So ", r"\end{proof} \begin{proof} So "),
    ),
    "a sum of excess values": (
        r"\[ \sum_{t=1}^T f(x_t) - f(x^*) = \sum_{t=1}^T (f(x_t) - f(x^*)) \]",
        ("x^*", "y"),
    ),
    "an iterate after a minimum": (
        r"\[ \min_w F(w) + G(w_t) = G(w_t) + (\min_w F(w)) \]",
        ("w_t", "w_1"),
    ),
    "a norm within a norm": (
        r"\[ \| \frac{u}{\|v\|} \| = \frac{\|u\|}{\|v\|} \]",
        (r"\frac{u}{\|v\|}", r"u \|v\|"),
    ),
    "the root of a supremum": (
        r"\[ \sqrt{\sup_s |F(s)|^2} = \sup_s |F(s)| \]",
        ("|F(s)|", "(F(s))"),
    ),
    "a gradient along a segment": (
        VECTORS + r"\[ f(y) = f(x) + \int_0^1 \nabla f(x + t(y - x))^\top (y - x) dt \]",
        ("x + t(", "x + t^2("), ("_0^1", "_0^2"), ("+ \\int", "- \\int"), ("\\nabla f", "\\nabla h"),
    ),
    "a projection": (
        VECTORS + r"\[ \|\Pi_C(x) - \Pi_C(y)\|^2 \le \|x - y\|^2 \]",
        ("C(y)", "D(y)"), (r"\le", r"\ge"), (r"\Pi_C(y)", "y"),
    ),
    "a derivative": (
        r"\[ \frac{\partial}{\partial \theta} (\theta^2 \sigma^2 - \log \theta) = 2\theta\sigma^2 - 1/\theta \]",
        (r"2\theta\s", r"\theta\s"), (r"{\partial}{\partial \theta}", r"{\partial^2}{\partial \theta^2}"),
    ),
    "the chain rule": (
        r"\[ \frac{d}{dt} (F(t)^2 + c t) = 2 F(t) \frac{d}{dt} F(t) + c \]",
        ("2 F", "F"), ("+ c t", "+ V t", "+ c ", "+ V "),
    ),
    "a gradient": (
        VECTORS + MATRICES + r"\[ \nabla_x (x^\top A x + \|B x - y\|^2) = A x + A^\top x + 2 B^\top (B x - y) \]",
        (r"A^\top x", "A x"), (r"B^\top", "B"),
    ),
    "a covariance": (
        r"\[ 2\mathrm{Cov}(u, v) = 2\mathbb{E}[uv] - 2\mathbb{E}[u]\mathbb{E}[v] \]",
        ("- 2", "+ 2"),
    ),
    "a hyperbolic function": (
        r"\[ \tanh(u) + 1 = \frac{2e^{2u}}{e^{2u}+1} \]",
        ("tanh", "sinh"),
    ),
    "events that hold together": (
        r"\[ \mathbb{P}(X > t, Y > s) + \mathbb{P}(A \cap B) \le \mathbb{P}(X > t) + \mathbb{P}(A) \]",
        ("cap", "cup"), (",", r" \mid"), (",", r" \text{ or }"),
    ),
    "a complement": (
        r"\[ 2\mathbb{P}(A^c) = 2 - 2\mathbb{P}(A) \]",
        ("A^c", "B^c"), ("A^c", "A^k"),
    ),
    "a maximum that passes a level": (
        r"\[ \mathbb{P}(\max_{i \in [n]} X_i > t) \le \sum_{i=1}^n \mathbb{P}(X_i > t) \]",
        ("i=1", "i=2"), (r"\le", r"\ge"), ("(X_i > t", "(X_i > 2t"),
    ),
    "a sum that is reversed": (
        r"\[ \sum_{i=0}^{k-1} a_{k-1-i} b_i = \sum_{i=0}^{k-1} a_i b_{k-1-i} \]",
        ("b_{k-1-i}", "b_{k-i}"),
    ),
    "the last factor": (
        r"\[ \prod_{s=1}^t a_s = a_t \prod_{s=1}^{t-1} a_s \]",
        ("a_t", "a_1"), (r"\[", r"Let $a_s \in \mathbb{R}^{d \times d}$. \["),
    ),
    "a product that telescopes": (
        r"\[ \prod_{s=1}^t \frac{a_s}{a_{s-1}} = \frac{a_t}{a_0} \]",
        ("a_0", "a_1"),
    ),
    "an integral in two parts": (
        r"\[ \int_a^c f(u) du = \int_a^b f(u) du + \int_b^c f(u) du \]",
        ("_b^c", "_c^b"),
    ),
    "a sum of integrals": (
        r"\[ \sum_{i=1}^n \int_0^1 f_i(u) du = \int_0^1 \sum_{i=1}^n f_i(u) du \]",
        ("_0^1", "_0^i"),
    ),
    "a binomial coefficient": (
        r"\[ \binom{n}{k} = \frac{n}{k} \binom{n-1}{k-1} \]",
        ("{k-1}", "{k}"),
    ),
    "the greatest term": (
        r"\[ \max_{i \in [n]} |a_i| \le \sum_{i=1}^n |a_i| \]",
        ("|a_i|", "a_i"),
    ),
    "two suprema": (
        r"\[ |(\sup_u f(u)) - \sup_u h(u)| \le \sup_u |f(u) - h(u)| \]",
        (r"- \sup", r"- \inf"), (r"\le \sup", r"\le \inf"),
    ),
    "a multiple in an O": (
        r"\[ 8 \pi u^2 \log v = O(u^2 \log v) \]",
        ("8", "w"), ("O(u^2", "O(u"), ("O(", "o("), (r"= O(u^2 \log v)", r"= 2 O(u^2 \log v) + 1"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("law", LAWS)
def test_a_law_gives_a_step_and_none_of_its_false_twins(follows_unlike_its_twins, law):
    follows_unlike_its_twins(*LAWS[law])


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (r"\[ \text{minimize } F(u) \quad \text{subject to} \quad u + v \le 1 \]", "definition"),
        (r"\[ \sup_{u \text{ s.t. } u < 1} F(u) \le v + 1 \]", "needs"),
        (r"Stirling's formula states that \[ F(u) \le v + 1 \]", "definition"),
        (r"By Stirling's formula, \[ F(u) \le v + 1 \]", "needs"),
        (r"Define \[ D(u + v, w) = u w \]", "definition"),
        (r"Hence \[ D(u + v, w) = u w \]", "needs"),
    ],
)
def test_only_what_is_posed_quoted_or_defined_is_taken_as_given(read, text, outcome):
    assert read(text)[-1]["outcome"] == outcome


def test_nothing_follows_from_an_equation_that_only_nearly_holds(read):
    rows = read(r"Let $t > 0$. \[ P \le e^{t^2} = e^{-t^2} \] So \[ P \le e^{-2t^2} \]")
    assert rows[-1]["outcome"] != "follows"
