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
    "the spectral norm": (
        MATRICES
        + r"Let $\|\cdot\|$ be the operator norm. \[ \|A\| + \|B\|_{\mathrm{sp}} = \|A\|_{op} + \|B\|_{2 \to 2} \]",
        ("operator", "Frobenius"),
    ),
    "a 2 beside op": (MATRICES + r"With $\|B\|_F$, \[ \|A\|_2 \le \|A\|_{op} \]", (r"\|B\|_F", "B")),
    "a Hilbert space": (
        r"\[ \|u + v\|_H^2 = \|u\|_H^2 + 2 \langle v, u \rangle_H + \|v\|_H^2 \]",
        (r"\rangle_H", r"\rangle"),
    ),
    "an entry of a vector": (r"With $\|a_k\|$, \[ |a_i|^2 - a_i^2 = 0 \]", ("a_i", r"\mathbf{a}")),
    "a matrix that has become a number": (
        VECTORS + r"Here $\operatorname{tr}(L) = 1$. \[ L \|x\| + \|y\| \le |L| \|x\| + \|y\| \]",
        ("Here", r"Let $L \in \mathbb{R}^{d \times d}$ and"),
    ),
    "a number above a matrix": (
        MATRICES + VECTORS + r"Let $A \preceq c$. \[ x^\top A x \le c \|x\|^2 \]",
        ("prec", "succ"),
    ),
    "a dot product": (VECTORS + r"\[ x \cdot (x + y) = \|x\|^2 + y^\top x \]", ("cdot", "odot")),
    "a sum with dots": (
        r"\[ a_1 + a_2 + \dots + a_n = \sum_{j=1}^n a_j \]",
        ("a_2", "a_3"),
        ("a_2", "a_4", "j=1", "j=4", "a_j", "a_j + a_1"),
        ("+ a_2", "- a_2", "j=1", "j=2", "a_j", "a_j + a_1"),
    ),
    "dots that run down": (r"\[ (u_n - u_{n-1}) + \cdots + (u_1 - u_0) = u_n - u_0 \]", ("u_{n-1}", "u_{n+1}")),
    "a product with dots": (r"\[ a_1 \cdots a_n = \prod_{j=1}^n a_j \]", ("a_1", "a_0"), ("a_1", "b_1")),
    "dots in a chain": (r"Let $u \le v$. \[ 2u \le \dots \le 2v \]", (r"\dots \le", r"\dots \ge")),
    "a value between two ends": (
        r"\[ \big[ t^2 + c \big]_{t=a}^b = b^2 - a^2 \]",
        ("t=a", "a"),
        ("t=a", "c=a"),
    ),
    "a bar that evaluates": (r"With $\int_0^1 F(t) dt$, \[ c t^2 \Big|_0^1 = c \]", ("dt", "ds")),
    "a derivative at a point": (
        r"\[ \frac{\partial f}{\partial x}(x) - \frac{\partial}{\partial x} f(x) = 0 \]",
        (r"x}(x) - \frac{\partial}{\partial x} f(x)", "x}(0)"),
    ),
    "ranges": (
        r"\[ \sum_{i \in \{1, \dots, n\}} a_i + \sum_{i, j \in [n]} b_{ij} = \sum_i a_i"
        r" + \sum_{i=1}^n \sum_{j=1}^n b_{ij} \]",
        (r"\{1, \dots", r"\{1, 3, \dots"),
        (r"\[", r"With $\sum_{i=1}^m a_i$, \["),
    ),
    "indicators and probabilities": (
        r"\[ 1\{X > t\} + \Pr[X > t] = \mathbf{1}_{X > t} + \mathbb{P}(\{X > t\}) \]",
        (r"\mathbb{P}", r"\mathbb{Q}"),
    ),
    "double brackets": (r"\[ \llbracket u = v \rrbracket \le 1 \]", ("le 1", "le 0")),
    "a positive part": (r"\[ [u - v]_+ + (v - u)^+ = |u - v| \]", ("]_+", "]_-")),
    "a divergence": (r"Let $D(p \| q) := p - q$. \[ D(2 \lVert 1) = 1 \]", (r"2 \lVert 1", r"1 \lVert 2")),
    "a subscript that labels": (
        r"With $\max_{w \in S_w} F(w)$, \[ \int_0^1 S_w \,dw = S_w \]",
        (r"\in S_w", r"\in S"),
    ),
    "an iterate beside the variable": (
        VECTORS + r"\[ \min_x F(x, x_t - y) \le F(y, x_t - y) \]",
        ("x_t - y", "x_1"),
        ("F(x, ", "F(y, "),
    ),
    "a mean under a law": (r"\[ \mathbb{E}^\pi[X + Y] = \mathbb{E}^\pi[X] + \mathbb{E}^\pi[Y] \]", (r"\pi", "p")),
    "a mean of a conditional mean": (
        r"\[ \mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}[X] \]",
        ("mid Y", r"mid Y \ge t"),
        ("mid Y", r"mid \mathcal{E}"),
    ),
    "a probability as a constant": (
        r"\[ \mathbb{E}[Y \Pr(X > t)] = \Pr(X > t) \mathbb{E}[Y] \]",
        ("X > t", r"X > t \mid Z"),
        (r"\Pr", r"\mathbb{1}"),
    ),
    "an increment that is transposed": (r"\[ \Delta x^\top \Delta y = \Delta y^\top \Delta x \]", (r"\Delta y^", "y^")),
    "a gap as a factor": (r"Let $\Delta > 0$. \[ \Delta \sqrt{4u} = 2 \Delta \sqrt{u} \]", (r"\Delta >", "u >")),
    "a prime that transposes": (r"With $(X'X)^{-1}$, \[ (a + b)'a = a'a + a'b \]", ("X'X", "XX")),
    "a multiplier": (r"Let $\lambda, b \in \mathbb{R}^m$. \[ \lambda^T b = b^\top \lambda \]", ("^m", "")),
    "the first iterate": (
        r"Let $x_{t+1} = x_t - g_t$. \section{Next} \[ \mathbb{E}[x_0 Z] = x_0 \mathbb{E}[Z] \]",
        ("Let", r"Let $x_0 \sim P$ and"),
        ("x_0", "x_1", "Let", "From $x_0$, let"),
    ),
    "a fixed vector": (
        r"Take a fixed vector $v$. Then \[ \mathbb{E} \langle v, g \rangle = \langle v, \mathbb{E} g \rangle \]",
        ("fixed", "unit"),
    ),
    "a set no longer": (r"Take a set $A$. With $\|Ax\|$, \[ Ax + Ax = 2Ax \]", (r"\|Ax\|", "x")),
    "a reason in parentheses": (r"\[ 2u \le 2v \qquad (u \le v) \]", (r"(u \le", r"(u \ge")),
    "a name of several words": (
        r"\[ \text{mean loss} = u + v. \] So \[ \text{mean loss} - v = u \]",
        ("loss} -", "gain} -"),
    ),
    "signs as marks": (r"\[ F(x^{\odot 2}, K^\perp, \{\pm 1\})^2 \ge 0 \]", ("})^2", "})^3")),
    "an iterate with its index above": (
        r"\[ \mathbb{E}_k \langle x^k, g^k \rangle = \langle x^k, \mathbb{E}_k g^k \rangle \]",
        ("x^k", "x^{k+1}"),
        ("x^k", "v^k"),
    ),
    "a mean over one draw": (
        r"Let $v_{t+1} = v_t + g_t$. \section{Next} \[ \mathbb{E}_{\xi_t}[v_t Z] = v_t \mathbb{E}_{\xi_t}[Z] \]",
        ("+ g_t", "+ g_{t+1}"),
        (r"\xi_t", r"\xi_{t-1}"),
    ),
    "a mean over the signs": (
        r"\[ \mathbb{E}_\sigma[\sigma_i x_i] = x_i \mathbb{E}_\sigma[\sigma_i] \]",
        (r"_\sigma", "_S"),
        ("x_i", "w_i"),
    ),
    "a term that is drawn": (r"\[ \mathbb{E}_{Y_t}[\eta_t Z] = \eta_t \mathbb{E}_{Y_t}[Z] \]", ("Y_t", r"\eta_t")),
    "the exponential of a matrix": (
        r"Let $A, B$ be Hermitian matrices. \[ \operatorname{tr} e^{A + B} = \operatorname{tr} \exp(B + A) \]",
        (r"\exp(B + A)", "e^A e^B"),
    ),
    "a star that transposes": (
        MATRICES + r"With $A^* A$, \[ (AB)^* = B^* A^* \]",
        ("$A^* A$", "$A$"),
        ("B^* A^*", "A^* B^*"),
    ),
    "the whole line": (r"\[ \int_{\mathbb{R}} f(x) dx - \int_{-\infty}^\infty f(x) dx = 0 \]", (r"-\infty", "0")),
    "the parameter of a generating function": (
        r"With $\mathbb{E}[e^{\lambda \epsilon}]$, \[ \mathbb{E}[\lambda X] = \lambda \mathbb{E}[X] \]",
        (r"e^{\lambda \epsilon}", r"\lambda \epsilon"),
        (r"\lambda \epsilon", r"\lambda"),
    ),
    "an inner product under a sum": (
        r"\[ \sum_i {\langle x, y_i \rangle} = \langle x, \sum_i y_i \rangle \]",
        (r"i {\l", r"i e^{\l"),
    ),
    "a sum under a mean": (r"\[ \mathbb{E} {(\sum_i Y_i)} = \sum_i \mathbb{E} Y_i \]", ("} {(", "} e^{(")),
    "the integral of the variable": (r"\[ \int_0^1 t \,dt = 1/2 \]", ("1 t", "1 e^t")),
    "the sum of the index": (r"\[ \sum_{i=1}^n i = n(n + 1)/2 \]", ("n i", "n e^i")),
    "powers with dots": (r"\[ u + u^2 + \dots + u^n = u + \sum_{i=2}^n u^i \]", ("u +", "1 +")),
    "vectors that are multiplied": (
        r"With $\|a_k\|$, $\|b_k\|$, \[ |a_i b_i| = |a_i| |b_i| \]",
        ("a_i b_i", r"a_i \cdot b_i"),
    ),
    "matrices beside a number": (
        r"With $F(A)$, $F(B)$, \[ (A + 1)(B + 1) = (B + 1)(A + 1) \]",
        ("F(", r"\det("),
        ("With $F(A)$, $F(B)$,", "Let $A, B$ be Hermitian."),
    ),
    "a derivative in one coordinate": (
        r"\[ \sum_{i=1}^n \nabla_j f(x) = n \partial_j f(x) \]",
        ("_j", "_i"),
        (r"\nabla_j", r"\nabla_{x_i}", r"\partial_j", r"\nabla_{x_i}"),
    ),
    "what is drawn from a set": (
        r"\[ \mathbb{E}_{Z \in S}[a Y] = a \mathbb{E}_{Z \in S}[Y] \]",
        ("Z", "a"),
        (r"Z \in", r"(s, a) \sim"),
    ),
    "a mean that is squared": (
        r"\[ \mathbb{E}(X)^2 - (\mathbb{E} X)^2 = 0 \]",
        (r"(\mathbb{E} X)^2", r"\mathbb{E}[X^2]"),
    ),
    "the root of a pseudo-inverse": (
        MATRICES + VECTORS + r"\[ x^\top A^{+/2} y = y^\top A^{+/2} x \]",
        ("+/2", "+"),
    ),
    "letters that spell no word": (r"\[ 2 KL^2 \le 2 L^2 K \]", ("L^2 K", "(KL)^2")),
    "numbers that have become vectors": (
        r"Let $u \le v$." + " Then more." * 150 + r" \[ (u - v)^\top (u - v) \ge 0 \]",
        (r"^\top (u - v)", r"^\top u"),
    ),
    "a sequence with its index above": (
        r"\[ \sum_{t=0}^{T-1} (F(r^t) - F(r^{t+1})) = F(r^0) - F(r^T) \]",
        ("F(r^T)", "F(r^{T+1})"),
    ),
    "a power that is no index": (r"\[ r r^k - r^{k+1} = 0 \]", (r"\[", r"From $r^0$, \[")),
    "a T above that is a power": (r"With $x^\top y$, \[ q \cdot q^T - q^{T+1} = 0 \]", (r"x^\top", "x^T")),
    "capitals that are vectors": (
        r"\[ (Y_i - X_i^\top b)^2 = Y_i^2 - 2 b^\top X_i Y_i + b^\top X_i X_i^\top b \]",
        ("- 2", "+ 2"),
    ),
    "a sum of outer products": (
        r"\[ \sum_i (x_i^\top v)^2 = v^\top \Big(\sum_i x_i x_i^\top\Big) v \]",
        (r"\sum_i", r"\mathbb{E}"),
        (r"\Big)", r"\Big)^{-1}"),
        (r"\Big)", r"\Big)^2"),
    ),
    "a parameter that stands for a vector": (
        VECTORS + r"Let $u \le 1$. Define $F(u) := 2 G(u)$. So \[ F(x + y) - G(x + y) = G(x + y) \]",
        ("2 G", "3 G"),
    ),
    "a plain E": (r"With $E[X]$, \[ E(X + Y) = E(X) + E(Y) \]", ("E[X]", "E(X)")),
}


@pytest.mark.parametrize("name", READINGS)
def test_a_reading(follows_unlike_its_twins, name):
    follows_unlike_its_twins(*READINGS[name])
