"""How a formula is read. Each step follows, and no longer does after each change that is listed with it."""

import pytest

VECTORS = r"Let $x, y \in \mathbb{R}^d$. "
MATRICES = r"Let $A, B \in \mathbb{R}^{n \times n}$. "

READINGS = {
    "an iterate that is known a step earlier": (
        r"Let $x_{t+1} = x_t - \eta g_t$. \section{Next} \[ \mathbb{E}_{t-1}[x_t Z] = x_t \mathbb{E}_{t-1}[Z] \]",
        ("g_t", "g_{t+1}"),
        (r"x_{t+1} = x_t - \eta g_t", "u = v"),
    ),
    "a least value over whole numbers": (r"\[ \min_u F(u) \le F(\sqrt{c}) \]", ("_u F(u)", "_k F(k)")),
    "a least value at an index": (r"\[ \min_k F(k) \le F(n + 1) \]", ("n + 1", "n/2")),
    "a variation": (r"Let $\delta > 0$. \[ u \delta v = v \delta u \]", (r"\delta > 0", "c > 0")),
    "an increment with an index": (r"Let $\Delta_t > 0$. \[ u \Delta_t v = v \Delta_t u \]", (r"\Delta_t >", "c >")),
    "a function that is iterated": (
        r"With $f(u)$, \[ f^2(u) \ge 0 \]",
        ("$f(u)$", "$f(f(u))$"),
        ("$f(u)$", "$f^n(u)$"),
    ),
    "a set in braces": (r"\[ F(a, b) - F(a, b) = 0 \]", ("F(a, b)", r"\{a, b\}")),
    "the imaginary unit": (r"With $e^{c t}$, \[ (a + i b)^2 \ge 0 \]", ("c t", "i t")),
    "a matrix that divides": (
        r"Let $A, B \in \mathbb{R}$. \[ \frac{1}{A} B A = B \]",
        ("{R}", r"{R}^{n \times n}"),
    ),
    "a norm of the entries": (
        MATRICES + r"Here $\|\cdot\|$ is the spectral norm. \[ \|AB\| \le \|A\| \|B\| \]",
        ("spectral", "entrywise"),
        (r"$\|\cdot\|$ is the spectral norm", r"$\|A\| := \max_{i,j} |A_{ij}|$"),
    ),
    "any norm of vectors": (
        VECTORS + r"Let $\|\cdot\|$ be the Euclidean norm. \[ \|x\|^2 = x^\top x \]",
        ("the Euclidean", "a"),
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_a_reading(follows_unlike_its_twins, name):
    follows_unlike_its_twins(*READINGS[name])
