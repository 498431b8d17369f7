"""False steps that an ordinary author could write. Each is a small change away from a true one that follows."""

import pytest

VECTORS = r"Let $x, y \in \mathbb{R}^d$. "
JENSEN = r" \[ f(\mathbb{E}[X]) \le \mathbb{E}[f(X)] \]"
DESCENT = r" \[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2 \]"
PARALLELOGRAM = r" \[ \|x + y\|^2 + \|x - y\|^2 = 2 \|x\|^2 + 2 \|y\|^2 \]"
PRODUCT = r" \[ \mathbb{E}[\prod_{i=1}^n X_i] = \prod_{i=1}^n \mathbb{E}[X_i] \]"
SUM = r" \[ \sum_{t=1}^T a_t \le T \]"

# A true text, the part of it that is changed, and what is put there.
TRAPS = {
    "a function with no argument": (r"\[ \int_0^1 c^2 \, dx = (\int_0^1 c \, dx)^2 \]", "c", "f", "u", "f_n", "h"),
    "an objective with no argument": (r"\[ \max_x 2 \le \min_x 2 \]", "2", "L"),
    "a part of what is summed over": (
        r"\[ \sum_{x_{1:n}} p(y_1) q(x_{1:n}) = p(y_1) \sum_{x_{1:n}} q(x_{1:n}) \]",
        "y",
        "x",
    ),
    "or in a range": (r"\[ \sum_{i : a_i > 0 \text{ and } b_i > 0} a_i \ge 0 \]", "and", "or"),
    "or in a condition": (r"\[ \mathbb{E}[X \mid X > 1, Y > 1] \ge 1 \]", ",", r" \text{ or }", r" \lor"),
    "or in the condition of a variance": (
        r"\[ \mathrm{Var}(X \mid Y > 0 \text{ and } Z > 0) = \mathrm{Var}(X \mid Y > 0, Z > 0) \]",
        "and",
        "or",
    ),
    "or in an indicator": (r"\[ \mathbb{1}\{X > 1 \text{ and } Y > 1\} \le \mathbb{1}\{X > 1\} \]", "and", "or"),
    "a real range": (r"\[ \max_{0 \le k \le n} f(k) \le \max_{j \in \{0, \dots, n\}} f(j) \]", "k", "x"),
    "an end with a norm": (r"\[ \sup_{0 \le t \le 2} f(t) \le \sup_{0 \le t \le 3} f(t) \]", "3", r"\|x\|_\infty"),
    "entries against the order of matrices": (
        VECTORS + r"Let $x \ge y$ and $y \ge 0$. \[ x + y \ge 0 \]",
        r"x + y \ge 0",
        r"x x^\top \succeq y y^\top",
    ),
    "a list that is no range": (
        r"Let $x \in \{1, \dots, n\}$. \[ x \le n \]",
        r"1, \dots, n\}$. \[ x \le n",
        r"a_1, \dots, a_n\}$. \[ x \le a_n",
    ),
    "a count of entries": (VECTORS + r"\[ \|2 x\|_{\ell_1} = 2 \|x\|_{\ell_1} \]", "ell_1", "ell_0"),
    "an upper limit": (
        r"\[ \lim_{n \to \infty} (a_n + b_n) = \lim_{n \to \infty} a_n + \lim_{n \to \infty} b_n \]",
        r"\lim",
        r"\varlimsup",
    ),
    "a power with a whole exponent": (
        r"Let $0 < \eta$, $\eta < 1$, $t \le T$. \[ (1 - \eta)^{T-t} \ge 0 \]",
        r"$\eta < 1$, ",
        "",
    ),
    "mutual information": (r"\[ \mathbb{I}(X > Y) \le 1 \]", ">", ";"),
    "a letter pi": (
        r"Recall this. \[ \frac{\pi}{2} \ge 1 \]",
        "Recall this",
        r"Let $\pi \in (0, 1)$",
        r"Let $\pi$ be a prior",
    ),
    "a map that is not linear": (
        r"Let $T$ be a number. \[ T V - T W = T (V - W) \]",
        "a number",
        "the Bellman operator",
    ),
    "another norm": (
        VECTORS + "Recall this." + PARALLELOGRAM,
        "Recall this",
        r"Let $\|\cdot\|$ denote the $\ell_1$ norm",
        r"Write $\|x\| = \|x\|_1$",
        "We work in a Banach space",
    ),
    "another logarithm": (r"Let $x > 0$. \[ \log(1 + x) \le x \]", "Let", "All logarithms are to base 2. Let"),
    "a random count": (
        r"Let $N$ be given. \[ \mathbb{E}[\sum_{i=1}^N X_i] = \sum_{i=1}^N \mathbb{E}[X_i] \]",
        "given",
        "Poisson",
        "the first time that the walk is zero",
        "sampled uniformly",
    ),
    "a random step size": (
        r"Let $\eta$ be a step size. \[ \mathbb{E}[\eta X] = \eta \mathbb{E}[X] \]",
        r"$\eta$ be a step size",
        r"$\eta$ be an adaptive step size",
        r"$\eta^2 = X^2$",
        r"$1/\eta = |X|$",
        r"$\eta \in \arg\min_c f(c X)$",
    ),
    "a variance is no draw": (
        r"Let $\sigma^2 = \mathrm{Var}[Y]$. \[ \mathbb{E}[\sigma X] = \sigma \mathbb{E}[X] \]",
        r"\mathrm{Var}[Y]",
        "Y^2",
    ),
    "hedged independence": (
        "The $X_i$ are independent." + PRODUCT,
        "The",
        "Conditionally on $Z$, the",
        "Given $Z$, the",
        "The increments of",
    ),
    "a mean that is not zero": (r"Let $X$ be a zero-mean variable. \[ \mathbb{E}[X] = 0 \]", "zero", "nonzero"),
    "a distribution function": (r"\[ \mathbb{E}_{x \sim q}[g(x)] = \int q(x) g(x) dx \]", "q", "F"),
    "what is said of something else": ("Here $f$ is convex." + JENSEN, "Here", "The conjugate of", "The domain of"),
    "the sign of something else": (r"Here $c$ is positive. \[ c > 0 \]", "Here", "The derivative at"),
    "a weaker convexity": (
        "Here $f$ is convex." + JENSEN,
        "convex",
        "no longer convex",
        "Schur-convex",
        "convex or concave",
    ),
    "a weaker smoothness": (
        VECTORS + "Here $f$ is $L$-smooth." + DESCENT,
        "$L$-smooth",
        "locally $L$-smooth",
        "$L$-smooth relative to a kernel",
    ),
    "a denial before": (
        r"We assume $a \le b$. \[ a \le b + 1 \]",
        "We assume",
        "We no longer assume",
        "We drop the assumption",
        "One might expect",
        "This holds even if",
    ),
    "a denial after": (
        r"Here $a \le b$ holds. \[ a \le b + 1 \]",
        "holds",
        "fails",
        "need not hold",
        "up to constants",
    ),
    "an event": (
        r"We know that $X \le t$. \[ \mathbb{E}[X] \le t \]",
        "We know that",
        "Let $A$ be the event that",
        "We bound the probability that",
    ),
    "a value on an event": (r"Now we have $X = Y$. \[ \mathbb{E}[X] = \mathbb{E}[Y] \]", "Now", "On the event $A$"),
    "some indices": (
        r"Assume $a_t \le 1$." + SUM,
        "Assume",
        "We iterate until",
        "Eventually",
        "At least one $t$ has",
        "Let $m$ be the number of rounds $t$ such that",
    ),
    "words in a display": (r"\[ a_t \le 1 \quad \text{for all } t. \]" + SUM, "for all", "for some", "for large"),
    "one index": (
        r"Now go on. Then \[ a_t \le 1. \]" + SUM,
        "Now go on",
        r"Let $t = \arg\min_s a_s$",
        "Consider a round $t$ in which we err",
        "The method stops at step $t$",
    ),
    "one point": (r"Let us have \[ g(x) = x^2. \] Then \[ g(y) = y^2 \]", "us have", "$x$ solve"),
    "a short list": (r"Assume $a_t \le 1$ for $t = 1, 2, \dots$. \[ a_3 \le 1 \]", r", \dots", ""),
    "the last of a list": (r"Assume $a_n \le 1$. \[ a_1 \le 1 \]", "Assume", r"Let $a_1 \ge \dots \ge a_n$, with"),
    "a restriction is no fact": (
        r"Assume $b_t > 0$. \[ \sum_{t=1}^T b_t \ge 0 \]",
        "Assume",
        r"Assume $a_t \le 1$ for all $t$ with",
    ),
    "a name that is overwritten": (r"Assume $x \le 1$. Go on. \[ x \le 2 \]", "Go on", r"Set $x \leftarrow x + 5$"),
    "a supposition that is given up": (
        r"\begin{proof} Suppose not. Then $a > b$, as we saw. Hence \[ a \ge b \] \end{proof}",
        "as we saw",
        "which cannot be",
    ),
    "the claim itself": (
        r"\begin{theorem}\label{t} \[ f(x) \le g(x) \] \end{theorem}"
        r" \section{More} We use Theorem \ref{t}. \[ f(x) - g(x) \le 0 \]",
        "We use",
        "We now prove",
    ),
}

# A text whose last step is false without a condition, and the words that must list it.
CONDITIONS = [
    (r"Assume $f(x) \le \sqrt{x}$ for all $x \ge 0$. Assume $f(y) \ge 0$. \[ y f(y) \ge 0 \]", r"0 \le y"),
    (r"If $x > 0$ then $\log x \le x$. In general, \[ x + 1 > 0 \]", "x > 0"),
    (r"\[ a \le b \quad \text{if } x > 0. \] So \[ a \le b + 1 \]", "the condition that goes with it"),
    (r"\[ a \le b \implies c \le d. \] So \[ c \le d + 1 \]", r"a \le b"),
    (r"\begin{proof} For $a \le 0$ we have $c \le 1$. For $a > 0$, \[ c \le 2 \] \end{proof}", r"a \le 0"),
    (
        r"Assume $\mathbb{E}[X_t] \le 1$ for all $t$. Let $n$ be a stopping time. \[ \mathbb{E}[X_n] \le 1 \]",
        "not random",
    ),
    (r"Assume $\int_a^b f(x)^2 dx \le C$. \[ C \ge 0 \]", r"a \le b"),
    (r"Assume $a_t \le 1$ for all $t$ with $b_t > 0$." + SUM, "b_"),
    (r"Assume $a_t \le 1$ for $t \notin S$." + SUM, "S"),
    (r"Assume \[ a_t \le 1 \quad \forall t \notin S. \]" + SUM, "S"),
    (r"Assume $f(x) \le 1$ for all $x$ such that $g(x) \le 0$. \[ f(y) \le 1 \]", "g(y)"),
    (r"\begin{lemma} \[ a \le 1 \] \end{lemma} \begin{proof} Suppose $b > 0$. Then $a \le 1$. \end{proof}", "b > 0"),
    (r"Assume $a_t \le 1$ if $b_t > 0$." + SUM, "the condition that goes with it"),
    (r"Assume $b_t > 0 \implies a_t \le 1$." + SUM, "the condition that goes with it"),
    (r"Assume $f(x) \le 1$ for all $x$ near $z$. \[ f(y) \le 1 \]", "the condition that goes with it"),
    (r"With probability $1 - \delta$, \[ a_t \le 1. \]" + SUM, "not only with some probability"),
    (r"If the step is accepted, then \[ a_t \le 1. \]" + SUM, "the step is accepted"),
    (r"Let $u \in L^2(\Omega)$. \[ \|u\|_2 \le \|u\|_1 \]", ""),
    (r"Let $S$ be a random set. \[ \Pr(\max_{j \in S} Z_j > t) \le \sum_{j \in S} \Pr(Z_j > t) \]", ""),
]


@pytest.fixture
def last(manuscript):
    def row(text):
        paper = manuscript(text)
        return paper.checked(paper.steps[-1])

    return row


@pytest.mark.parametrize("name", TRAPS)
def test_a_false_twin_does_not_follow(last, name):
    text, old, *news = TRAPS[name]
    assert last(text)["outcome"] == "follows"
    for twin in (text.replace(old, new) for new in news):
        assert last(twin)["outcome"] != "follows", twin


@pytest.mark.parametrize(("text", "condition"), CONDITIONS)
def test_no_condition_is_hidden(last, text, condition):
    row = last(text)
    granted = [source.partition("taking for granted that")[2] for source in row["sources"]]
    assert row["outcome"] != "follows" or any(each and condition in each for each in granted)
