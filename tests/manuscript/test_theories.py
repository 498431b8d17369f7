"""The textbook moves of probability, calculus and sums: each gives a step, and none of its false twins.

The quick run has every fifth case. ``HYPOTHESIS_PROFILE=long`` has them all.
"""

import os

import pytest

from theory_checks.manuscript.checking.textbook import LAWS
from theory_checks.refute.general.search import Search
from theory_checks.refute.judge import Outcome
from theory_checks.syntax.reading import parse_lemma

STRIDE = 1 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 5
VECTORS = r"Let $x, y, v, b \in \mathbb{R}^d$ and $A \in \mathbb{R}^{d \times d}$. "
CONJUGATE = r"Let $p, q > 1$ with $1/p + 1/q = 1$. "
RATE = r"Let $0 < \rho < 1$ and $c > 0$. "

# A paper, and then pairs of a part of it and what makes it false in that part's place.
MOVES = {
    # Events
    "either of two events": (
        r"\[ \Pr[X \ge t \text{ or } Y \ge t] \le \Pr[X \ge t] + \Pr[Y \ge t] \]",
        (r"\le", "="), (r"+ \Pr[Y \ge t]", ""),
    ),
    "both of two events": (
        r"\[ \Pr[X \ge t \wedge Y \le s] \le \Pr[X - Y \ge t - s] \]",
        (r"\wedge", r"\vee"), ("t - s", "t + s"),
    ),
    "a split by another event": (
        r"\[ \Pr[X \ge t] \le \Pr[X \ge t, Y \le s] + \Pr[Y > s] \]",
        (r"Y \le s", "Y < s"),
    ),
    "inclusion and exclusion": (
        r"\[ \mathbb{P}(A \cup B) = \mathbb{P}(A) + \mathbb{P}(B) - \mathbb{P}(A \cap B) \]",
        ("-", "+"), (r"A \cap B", r"A \cap B^c"),
    ),
    "two tails": (
        r"Let $t > 0$. \[ \Pr[|X| \ge t] = \Pr[X \ge t] + \Pr[X \le -t] \]",
        ("t > 0", r"t \ge 0"),
    ),
    "a square": (
        r"Let $u > 0$. \[ \Pr[X^2 \ge u] \le \Pr[X \ge \sqrt{u}] + \Pr[-X \ge \sqrt{u}] \]",
        (r"[-X \ge", "[-X >"),
    ),
    "some member of a family": (
        r"\[ \Pr[\exists i \in [n] : X_i > t] \le \sum_{i=1}^n \Pr[X_i > t] \]",
        ("i=1", "i=2"), ("[n]", r"[\tau]", "^n", r"^\tau"),
    ),
    "the greatest over a set": (
        r"Let $S$ be a finite set. \[ \Pr[\max_{j \in S} Z_j > t] \le \sum_{j \in S} \Pr[Z_j > t] \]",
        ("finite set", "random subset"), ("S", r"\hat{S}"),
    ),
    "every member of a family": (
        r"\[ \Pr[\forall i \in [n], X_i \le t] = 1 - \Pr[\max_{i \in [n]} X_i > t] \]",
        (r"\max", r"\min"), (r"\forall", r"\exists"), (r"\le t", "< t"),
    ),
    "no member of a family": (
        r"\[ \Pr[\forall s \le t : X_s \le u] \ge 1 - \sum_{s=1}^t \Pr[X_s > u] \]",
        ("s=1", "s=2"), (r"\le u", "< u"),
    ),
    "a supremum that may not be attained": (
        r"\[ \Pr[\sup_{h \in S} Z(h) > t] \le \Pr[\exists h \in S : Z(h) > t] \]",
        ("> t", r"\ge t"),
    ),
    "nested families": (
        r"\[ \Pr[\exists s \le t : X_s > u + 1] \le \Pr[\exists s \le t : X_s > u] \]",
        ("+ 1", "- 1"), (r"\le \Pr[\exists", r"\le \Pr[\forall"),
    ),
    "a bound on each member": (
        r"Let $\Pr[X_i > t] \le \delta$ for all $i$. \[ \Pr[\max_{1 \le i \le n} X_i > t] \le n \delta \]",
        (r"n \delta", r"\delta"), (r"\max_{1", r"\sup_{0", r"n \delta", r"(n + 1) \delta"),
    ),
    "two unlikely events": (
        r"Let $\Pr[X > a] \le \delta$ and $\Pr[Y > b] \le \delta$. \[ \Pr[X + Y \le a + b] \ge 1 - 2 \delta \]",
        (r"2 \delta", r"\delta"), (r"Y \le a", "Y < a"),
    ),
    "Bayes' rule": (
        r"\[ \Pr[A \mid B] \Pr[B] = \Pr[B \mid A] \Pr[A] \]",
        (r"\Pr[B] =", r"\Pr[A] ="),
    ),
    # Means
    "a mean on an event": (
        r"\[ \mathbb{E}[X \mathbb{1}\{X \ge t\}] \ge t \Pr[X \ge t] \]",
        (r"X \ge t", r"X \le t"),
    ),
    "an indicator by cases": (
        r"\[ \mathbb{1}\{X > 1\} \le X^2 \]",
        ("X^2", r"\mathbb{E}[\mathbb{1}\{X > 1\}]"), ("> 1", "> 0"),
    ),
    "the tower rule": (
        r"\[ \mathbb{E}[Y X] = \mathbb{E}[Y \mathbb{E}[X \mid Y]] \]",
        (r"\mid Y", r"\mid Z"), (r"\mid Y", r"\mid Y > 0"), ("Y X", "Y X^2", "Y]]", "Y]^2]"),
    ),
    "the tower rule in time": (
        r"\[ \mathbb{E}[\mathbb{E}[X \mid \mathcal{F}_t] \mid \mathcal{F}_{t-1}]"
        r" = \mathbb{E}[X \mid \mathcal{F}_{t-1}] \]",
        ("t-1", "t+1"),
    ),
    "total expectation": (
        r"\[ \mathbb{E}[X] = \Pr[Y \ge t] \mathbb{E}[X \mid Y \ge t] + \Pr[Y < t] \mathbb{E}[X \mid Y < t] \]",
        ("Y < t", r"Y \le t"),
    ),
    "a bad event": (
        r"Let $R \le T$. \[ \mathbb{E}[R] \le \mathbb{E}[R \mathbb{1}\{Y \le 1\}] + T \Pr[Y > 1] \]",
        (r"Y \le 1", "Y < 1"),
    ),
    "a density": (
        r"\[ \int q(z) \log p(z) dz = \mathbb{E}_{z \sim q}[\log p(z)] \]",
        (r"\sim q", r"\sim p"), (r"\int", r"\int_0^1"), ("q(z)", "q(2z)"),
    ),
    "the tails": (
        r"\[ \mathbb{E}[|X|] = \int_0^\infty \Pr[|X| > t] dt \]",
        ("|X|", "X"), ("> t", "> 2t"),
    ),
    "Fatou's lemma": (
        r"\[ \mathbb{E}[\liminf_{n \to \infty} |X_n|] \le \liminf_{n \to \infty} \mathbb{E}[|X_n|] \]",
        ("|X_n|", "X_n"), ("liminf", "limsup"),
    ),
    "two independent variables": (
        r"Let $X$ and $Y$ be independent. \[ \mathbb{E}[|X| Y^2] = \mathbb{E}[|X|] \mathbb{E}[Y^2] \]",
        ("Let", "Given $Z$, let"), ("Let", "We say that", "be independent", "are independent if so"),
        ("independent", "independent of $Z$"), ("independent", "independent given $Z$"), ("Y^2", "Z^2"),
    ),
    "the variance of a sum": (
        r"Let $X_1, \dots, X_n$ be independent. \[ \mathrm{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \mathrm{Var}(X_i) \]",
        ("independent", "random"), ("X_i)", "X_i X_{i+1})"),
    ),
    "random signs": (
        r"Let $\sigma_i$ be Rademacher variables and $x_i \in \mathbb{R}^d$."
        r" \[ \mathbb{E}_\sigma \|\sum_{i=1}^n \sigma_i x_i\|^2 = \sum_{i=1}^n \|x_i\|^2 \]",
        ("Rademacher", "independent"), (r"_\sigma", ""), (r"^d$.", r"^d$, with $x_i = \sigma_i v$."),
    ),
    "a sub-Gaussian variable": (
        r"Let $X$ be $\sigma$-sub-Gaussian. \[ \mathbb{E}[e^{s (X - \mathbb{E}[X])}] \le e^{s^2 \sigma^2/2} \]",
        ("/2", "/4"), (r"- \mathbb{E}[X]", "+ 0"), ("Let $X$", "Let $Y$"), ("{s (", "{Y (", "s^2", "Y^2"),
    ),
    # The table
    "Cauchy-Schwarz": (
        r"\[ \mathbb{E}[|X Y|] \le \sqrt{\mathbb{E}[X^2]} \sqrt{\mathbb{E}[Y^2]} \]",
        ("Y^2", "Y^4"),
    ),
    "Hölder": (
        CONJUGATE + r"\[ |\sum_{i=1}^n a_i b_i| \le (\sum_{i=1}^n |a_i|^p)^{1/p} (\sum_{i=1}^n |b_i|^q)^{1/q} \]",
        ("q = 1", "q = 1/2"), (r"^n |b", r"^m |b"),
    ),
    "Hölder for norms": (
        VECTORS + CONJUGATE + r"\[ \langle x, y \rangle \le \|x\|_p \|y\|_q \]",
        ("q = 1", "q = 1/2"),
    ),
    "Minkowski": (
        r"Let $p \ge 1$. \[ (\mathbb{E}[|X+Y|^p])^{1/p} \le (\mathbb{E}[|X|^p])^{1/p} + (\mathbb{E}[|Y|^p])^{1/p} \]",
        (r"\ge 1", "> 0"),
    ),
    "a concave power": (
        r"Let $q \ge 1$. \[ \frac1n \sum_{i=1}^n |a_i|^{1/q} \le (\frac1n \sum_{i=1}^n |a_i|)^{1/q} \]",
        (r"\ge 1", "> 0"), (r"\frac1n", ""),
    ),
    "a weighted logarithm": (
        r"Let $w_i \ge 0$ and $\sum_{i=1}^n w_i = 1$. \[ \sum_{i=1}^n w_i \log a_i \le \log \sum_{i=1}^n w_i a_i \]",
        ("= 1$", "= 2$"),
    ),
    "a root of a sum": (
        r"\[ \sqrt{\sum_{i=1}^n a_i^2} \le \sum_{i=1}^n |a_i| \]",
        ("|a_i|", "a_i"), (r"\sum_{i=1}^n a_i^2", r"\mathbb{E}[X^2]", r"\sum_{i=1}^n |a_i|", r"\mathbb{E}[|X|]"),
    ),
    "a soft maximum": (
        r"\[ \max_{1 \le i \le n} a_i \le \log \sum_{i=1}^n e^{a_i} \]",
        ("i=1", "i=2"), ("a_i", "f(i)"),
    ),
    "Hoeffding's lemma": (
        r"Let $X \in [a,b]$ and $\mathbb{E}[X] = 0$. \[ \mathbb{E}[e^{\lambda X}] \le e^{\lambda^2 (b-a)^2/8} \]",
        ("/8", "/9"), ("= 0$", "= 1$"),
    ),
    "a convex function between two points": (
        r"Let $f$ be convex and $\eta \in [0,1]$. \[ f(\eta x + (1-\eta) y) \le \eta f(x) + (1-\eta) f(y) \]",
        ("[0,1]", "[0,2]"), ("convex", "smooth"),
    ),
    "a convex function at a weighted average": (
        r"Let $f$ be convex. \[ f(\sum_{s=1}^t \frac{2s}{t(t+1)} x_s) \le \sum_{s=1}^t \frac{2s}{t(t+1)} f(x_s) \]",
        ("2s", "s"),
    ),
    # Calculus
    "the derivative of a definition": (
        r"Let $g(u) := \log(1 + e^u)$. Then \[ g''(u) = \frac{e^u}{(1 + e^u)^2} \]",
        ("^2", ""), ("''", "'"),
    ),
    "a gradient": (
        VECTORS + r"Let $f(x) := \frac12 \|Ax - b\|^2$. Then \[ \nabla f(y) = A^\top (Ay - b) \]",
        (r"A^\top", "A"), ("Ay", "Ax"),
    ),
    "a Hessian": (
        VECTORS + r"Let $f(x) := \frac12 \|Ax\|^2 + (v^\top x)^2$. Then \[ \nabla^2 f(x) = A^\top A + 2 v v^\top \]",
        (r"A^\top A", r"A A^\top"), ("2 v", "v"),
    ),
    "a partial derivative": (
        r"\[ \frac{\partial}{\partial \theta} (\theta^2 + c) = 2 \theta \]",
        ("+ c", r"+ \ell"), ("+ c", r"+ \mathbb{E}[R]"), (r"\theta^2 + c", "c", r"2 \theta", "0"),
    ),
    "a partial derivative of a definition": (
        r"Let $g(u, v) := u^2 v$. Then \[ \frac{\partial g(u, v)}{\partial u} = 2 u v \]",
        (r"\partial u", r"\partial v"),
    ),
    "along a line": (
        VECTORS + r"\[ \frac{d}{dt} f(x + t v) = \langle \nabla f(x + t v), v \rangle \]",
        ("t v", "t^2 v"), ("x + t", "x(t) + t"),
    ),
    "a limit": (
        r"Let $a > 0$. \[ \lim_{T \to \infty} \log \frac{1+T}{a+T} = 0 \]",
        (r"\infty", "0"),
    ),
    "an improper integral": (
        r"\[ \int_0^\infty g(t) dt = \lim_{T \to \infty} \int_0^T g(t) dt \]",
        ("0^T", "1^T"), (r"T \to \infty", r"T \to 1"),
    ),
    "a growing union": (
        r"\[ \Pr[\exists r \in \mathbb{N}^* : X_r > u] = \lim_{n \to \infty} \Pr[\exists r \in [n] : X_r > u] \]",
        ("> u", "> n"), (r"\Pr[\exists r \in [", r"\Pr[\forall r \in ["),
    ),
    "the fundamental theorem": (
        r"\[ g(1) - g(0) = \int_0^1 g'(t) dt \]",
        ("g'(t)", "g'(2t)"),
    ),
    "an integral remainder": (
        VECTORS + r"\[ f(x + v) = f(x) + \nabla f(x)^\top v + \int_0^1 (1-t) v^\top \nabla^2 f(x + t v) v dt \]",
        ("(1-t)", "t"),
    ),
    "Taylor's formula": (
        VECTORS + r"\[ f(x + v) = f(x) + \nabla f(x)^\top v + \frac12 v^\top \nabla^2 f(x) v + o(\|v\|^2) \]",
        (r"\frac12", ""), (r"\|^2)", r"\|^3)"), (r"\|v\|", r"\|x\|"),
    ),
    # Sums and matrices
    "a triangle of terms": (
        r"\[ \sum_{t=1}^T \sum_{s=1}^t a_{s,t} = \sum_{s=1}^T \sum_{t=s}^T a_{s,t} \]",
        ("t=s", "t=s+1"), ("t=s", "t=1"),
    ),
    "a discounted tail": (
        RATE + r"Let $r_t \le 1$."
        r" \[ \sum_{t=0}^\infty \rho^t r_t \le \sum_{t=0}^{h-1} \rho^t r_t + \frac{\rho^h}{1-\rho} \]",
        (r"\rho^h", r"\rho^{h+1}"),
    ),
    "a contraction": (
        RATE + r"For all $t$ we have \[ a_{t+1} \le \rho a_t + c. \] Hence \[ a_T \le \rho^T a_0 + \frac{c}{1-\rho} \]",
        (r"\rho^T", r"\rho^{T+1}"), (r"0 < \rho", r"-1 < \rho"), ("For all $t$", "For some $t$"), ("a_0", "a_1"),
    ),
    "a recurrence with noise": (
        RATE + r"For all $t$ we have \[ a_{t+1} \le \rho a_t + b_t. \]"
        r" Hence \[ a_t \le \rho^t a_0 + \sum_{k=0}^{t-1} \rho^{t-1-k} b_k \]",
        ("t-1-k", "t-k"), ("all $t$", r"all $t \ge 1$"),
    ),
    "the exponential of a matrix": (
        r"Let $A$ be a symmetric matrix. \[ \exp(\lambda_{\max}(A)) \le \mathrm{tr} \exp(A) \]",
        ("symmetric ", ""), (r"\le", "="),
    ),
    "a matrix of rank one": (
        VECTORS + r"\[ \|A x y^\top\|_2 = \|A x\| \|y\| \]",
        (r"\|A x\| \|y\|", r"\|x\| \|A y\|"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("move", list(MOVES)[::STRIDE])
def test_a_move_gives_a_step_and_none_of_its_false_twins(follows_unlike_its_twins, move):
    follows_unlike_its_twins(*MOVES[move])


def counterexamples(statement, over, given):
    search = Search(parse_lemma(statement, over.split(";"), filter(None, given.split(";"))))
    return (point for point, judgement in search.suspects(15_000) if judgement.outcome is Outcome.FAILS)


@pytest.mark.parametrize("law", LAWS[::STRIDE], ids=lambda law: law.statement)
def test_the_search_refutes_no_law_of_the_table_but_refutes_its_converse(law):
    assert not next(counterexamples(law.statement, law.over, law.given), None)
    converse = law.statement.replace("<=", ">").replace("==", "!=")
    assert next(counterexamples(converse, law.over, law.given), None)
