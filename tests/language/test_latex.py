import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.errors import InputError
from theory_checks.syntax.definitions import Definitions
from theory_checks.syntax.from_latex import lex, parse
from theory_checks.syntax.from_latex.syntax import span
from theory_checks.syntax.latex import to_latex
from theory_checks.syntax.reading import parse_formula, parse_statement

OVER = [
    "x, y, a, x1, eps, gamma, x_bar, x_prime, w_star, mu_hat_1, phi, varphi, c_i in reals",
    "n, d in 1..oo",
    "s in (0, oo)",
    "z in complexes",
    "u, v, v_star in reals^d",
]
DEFINITIONS = Definitions()
DEFINITIONS.define("omega(m) = m + 1")
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def read(text, given=(), more=()):
    return parse_statement(text, [*OVER, *more], given, definitions=DEFINITIONS)


def as_latex(text):
    return text if "\\" in text or "$" in text else f"${text}$"


READ = [
    (r"\frac{2x}{\pi} \le \sin x", "2*x/pi <= sin(x)"),
    (r"$e^x \geqslant 1+x$.", "E**x >= 1 + x"),
    (r"\[ \sin 2x = 2 \sin x \cos x, \]", "sin(2*x) == 2*sin(x)*cos(x)"),
    (r"\sin^2 x + \cos(x)^2 = \sin x^2", "sin(x)**2 + cos(x)**2 == sin(x**2)"),
    (r"\frac1a + \tfrac12 x \ne \frac\pi2", "1/a + (1/2)*x != pi/2"),
    (r"\sqrt[3]{n} \sqrt2 < \log_2 n + \ln\ln n", "n**(1/3)*sqrt(2) < log(n, 2) + log(log(n))"),
    (r"\max\{x, y\} \leq \min\left(a, 1\right)", "Max(x, y) <= Min(a, 1)"),
    (r"\bigl||x| - |y|\bigr| \le 2|x||y|", "Abs(Abs(x) - Abs(y)) <= 2*Abs(x)*Abs(y)"),
    (r"\binom{2n}{n} = \frac{(2n)!}{n!^2}", "binomial(2*n, n) == (2*n)!/(n!)**2"),
    (r"{n \choose 2} = n(n-1)/2", "binomial(n, 2) == n*(n - 1)/2"),
    (r"\Gamma(n+1)^2 > \gamma x_1 \varepsilon", "gamma(n + 1)**2 > gamma*x1*eps"),
    (r"\sum_{i=1}^n i^2 x + 1 > \prod_{k\ge1} k", "Sum(i**2*x, (i, 1, n)) + 1 > Product(k, (k, 1, oo))"),
    (r"\int_0^\infty e^{-t^2} + d t \, dt = e^{i\pi}", "Integral(E**(-t**2) + d*t, (t, 0, oo)) == E**(I*pi)"),
    (r"\int_0^1\int_0^t s\,ds\,dt > 0", "Integral(Integral(s, (s, 0, t)), (t, 0, 1)) > 0"),
    (r"\lim_{t \to 0^+} t \log t = 0", "Limit(t*log(t), t, 0, '+') == 0"),
    (r"\frac{\mathrm{d}^2}{\mathrm{d}x^2} x^3 = 6x", "Derivative(x**3, (x, 2)) == 6*x"),
    (r"\omega_{d-1} < \omega(d) \text{ and } \lfloor x \rfloor ≤ π", "omega(d - 1) < omega(d) and floor(x) <= pi"),
    (r"\|v\|_1^2 \ge \langle v, v \rangle v_1", "norm(v, 1)**2 >= dot(v, v)*v[1]"),
    (r"\sup_{t \in [0, 1]} t x \ge P_n(x)", "Sup(t*x, (t, 0, 1)) >= legendre(n, x)"),
    (
        r"|x| = \begin{cases} x, & \text{if } x > 0, \\ -x & \text{otherwise} \end{cases}",
        "Abs(x) == Piecewise((x, x > 0), (-x, True))",
    ),
    # Displays and their decoration
    (r"\begin{align} x &= y \nonumber \\ &\quad - a \\[2pt] &\le 1. \label{a} \end{align}", "x == y - a <= 1"),
    (r"\begin{gather*} x^2 \le 1 \\ y^2 \le 2 \end{gather*}", "x**2 <= 1 and y**2 <= 2"),
    (r"\begin{eqnarray} 2x &<& y \\ -x^2 &<& a \end{eqnarray}", "2*x < y and -x**2 < a"),
    (r"x &\le y && \text{(by Jensen)} \\ &\overset{(ii)}{\le} a \tag{3}", "x <= y <= a"),
    (r"x \le 2y \qquad (2.1)", "x <= 2*y"),
    (r"(4) \quad x \le y \;;", "x <= y"),
    (r"x \le y \quad \cdots (1)", "x <= y"),
    (r"x + \underbrace{y^2}_{\ge 0} \ge x", "x + y**2 >= x"),
    (r"t := x^2 \ge 0", "x**2 >= 0"),
    (r"t(1 - t) \le 1, \text{ where } t = r^2 \text{ and } r = x + 1", "(x + 1)**2*(1 - (x + 1)**2) <= 1"),
    # Names
    (r"\bar{x} + x' + w^* < \widehat{\mu}_1 {w^*}^2", "x_bar + x_prime + w_star < mu_hat_1*w_star**2"),
    (r"\phi - \varphi = \bar z \, \overline{z + x}", "phi - varphi == conjugate(z)*conjugate(z + x)"),
    (r"\sum_i v_i^2 = \|\mathbf{v}\|^2 + {v^*_1}", "Sum(v[i]**2, (i, 1, d)) == norm(v)**2 + v_star[1]"),
    (r"exp(-x) \le ln(y)", "exp(-x) <= log(y)"),
    # Numbers
    (r"1e-3 + 2.5e4 < 1{,}000 + 10\,000 + \max(n, 1,000)", "1/1000 + 25000 < 1000 + 10000 + Max(n, 1000)"),
    (r"\sqrt[3]{x} != \sqrt[4]{y}", "sign(x)*Abs(x)**(1/3) != y**(1/4)"),
    (r"n!=\log (n+1)!", "factorial(n) == log(factorial(n + 1))"),
    # Operators
    (r"\sum_{i \in [d]} u_i + v_i = 1", "Sum(u[i] + v[i], (i, 1, d)) == 1"),
    (r"\sum_{i=1}^n 1 + i - \sum_{i=1}^n i = 0", "Sum(1 + i, (i, 1, n)) - Sum(i, (i, 1, n)) == 0"),
    (r"\sum_{i > j} u_i v_j = 0", "Sum(u[i]*v[j], (i, j + 1, d), (j, 1, d)) == 0"),
    (r"\sum_{1 \le i < j \le n} ij = 0", "Sum(i*j, (i, 1, j - 1), (j, 1, n)) == 0"),
    (r"\sum_{\substack{k=1 \\ k \ne 2}}^n k = 0", "Sum(Piecewise((k, k != 2), (0, True)), (k, 1, n)) == 0"),
    (r"\prod_{k=1}^n k / \prod_{j=1}^n j = 1", "Product(k, (k, 1, n))/Product(j, (j, 1, n)) == 1"),
    (r"\max_{0 \le k \le n} k(n - k) = 0", "Sup(k*(n - k), k in 0..n) == 0"),
    (r"\min_{2 \le k \le 4} kx = \max_t tx - t^2", "Min(2*x, 3*x, 4*x) == Sup(t*x - t**2, (t, -oo, oo))"),
    (r"\max_{1 \le t \le d} |v_t| = 0", "Sup(Abs(v[t]), t in 1..d) == 0"),
    (r"\inf_{t > 0} \{ t + 1/t \} = 2", "Inf(t + 1/t, t in (0, oo)) == 2"),
    (r"\sup_{t \in (0, s)} t = s", "Sup(t, t in (0, s)) == s"),
    (
        r"\int_0^1 \frac{dt}{1 + t} = \int_{\mathbb{R}} t \,{\rm d}t",
        "Integral(1/(1 + t), (t, 0, 1)) == Integral(t, (t, -oo, oo))",
    ),
    # Vectors and chance
    (r"(u - v)^\top v + u^T v = u \cdot v + ||u||_1", "dot(u - v, v) + dot(u, v) == dot(u, v) + norm(u, 1)"),
    (r"\mathbb{E}_{g \sim \mathcal{N}(x, s^2)} g^2 = 1", "Expect(g**2, (g, Normal(x, s))) == 1"),
    (r"\mathbb{E}_{k \sim \mathrm{Binomial}(n, x)}[k] = nx", "Expect(k, (k, Binomial(n, x))) == n*x"),
    (r"\Pr_{g \sim N(0, s)}[g > x] < 1", "Prob(g > x, (g, Normal(0, sqrt(s)))) < 1"),
    (r"\mathbb{E}[e^{g}] > 1, \quad g \sim \mathrm{Unif}\{-1, 1\}", "Expect(E**g, (g, Rademacher())) > 1"),
    (r"(1 - x)_+ \ge \mathbf{1}\{x \le 0\} 1_{y > 0}", "Max(1 - x, 0) >= Indicator(x <= 0)*Indicator(y > 0)"),
    (r"x \wedge y \le 2x \vee y", "Min(x, y) <= Max(2*x, y)"),
    (r"x \le 0 \vee x \ge 1", "x <= 0 or x >= 1"),
    (r"|x| < 1 \iff x^2 < 1", "(Abs(x) < 1 and x**2 < 1) or (not Abs(x) < 1 and not x**2 < 1)"),
]


@pytest.mark.parametrize(("latex", "plain"), READ)
def test_latex_reads_as_a_mathematician_reads_it(latex, plain):
    assert read(as_latex(latex)) == read(plain)


CONDITIONS = [
    (r"x^2 \le x \text{ if } x \ge 1", ["x >= 1"]),
    (r"x^2 \le x \qquad x \ge 1", ["x >= 1"]),
    (r"x^2 \le x \quad -1 < x < 1", ["-1 < x < 1"]),
    (r"x^2 \le x, \forall x > 0. \quad (3)", ["x > 0"]),
    (r"x^2 \le x \ (0 < x, y < 1)", ["0 < x < 1", "0 < y < 1"]),
    (r"x^2 \le x \quad \mbox{when $|x| < 1$ or $x = 2$}", ["Abs(x) < 1 or x == 2"]),
    (r"x^2 \le x \text{ for } x, y \in (0, 1] \text{ with } x + y = 1", ["0 < x <= 1", "0 < y <= 1", "x + y == 1"]),
    (r"x^2 \le x, \quad x = 1, \dots, n", ["x == floor(x) and 1 <= x <= n"]),
    (r"x^2 \le x \text{ where } x := y^2", ["x == y**2"]),
    (r"\forall x > 0\; x^2 \le x", ["x > 0"]),
    (r"x^2 \le x \text{ for positive integers } x, n", ["0 < x", "x == floor(x)", "0 < n"]),
    (r"x^2 \le x && \text{AM-GM}", []),
    (r"\forall x, y: x^2 \le x", []),
    (r"(\forall x \in \mathbb{R}_+)\ x^2 \le x", ["0 <= x"]),
    (r"x > 0, y > 0 \implies x^2 \le x", ["x > 0", "y > 0"]),
    (r"If $n$ is even, then $x^2 \le x$.", ["Mod(n, 2) == 0"]),
    (r"x^2 & & \text{(by Lemma 1)} \\ &\le x & \text{if } x > 0", ["x > 0"]),
]


@pytest.mark.parametrize(("latex", "conditions"), CONDITIONS)
def test_a_side_condition_is_a_condition_of_the_statement(latex, conditions):
    assert read(latex) == read("x**2 <= x", conditions)
    assert read(latex).given == read("x**2 <= x", conditions).given


@pytest.mark.parametrize(
    ("latex", "plain", "domain"),
    [
        (r"t^2 < t \quad \forall t \in (0, 1)", "t**2 < t", "t in (0, 1)"),
        (r"v_i \le 1, \quad 1 \le i \le d", "v[i] <= 1", "i in 1..d"),
        (r"\forall i, v_i \le 1", "v[i] <= 1", "i in 1..d"),
        (r"\lim_{m \to \infty} \sin(\pi m) = 0", "Limit(sin(pi*m), m, oo) == 0", "m in 1..oo"),
    ],
)
def test_a_formula_may_declare_its_own_variable(latex, plain, domain):
    assert read(latex) == read(plain, more=[domain])


def test_a_word_in_a_subscript_is_part_of_the_name():
    statement = parse_statement(
        r"d_{\text{in}} \le L_{valid} + x_{inf} + t_\max", "d_in, L_valid, x_inf, t_max in reals"
    )
    assert statement.text == "d_in <= L_valid + x_inf + t_max"


def test_a_variable_does_not_hide_a_constant_of_its_name():
    assert parse_statement(r"e^{E} \ge |e^{i I}|", "E, I in reals").text == "exp(1)**E >= Abs(exp(1)**(sqrt(-1)*I))"


def test_a_hypothesis_is_a_conjunction_and_has_no_conditions_of_its_own():
    assert read("x > 0", [r"x, y \in [0, 1], \ a \ne 0"]) == read("x > 0", ["0 <= x <= 1 and 0 <= y <= 1 and a != 0"])
    with pytest.raises(InputError, match="a new name"):
        read("x > 0", [r"x > y \text{ for all } y < 0"])
    with pytest.raises(InputError, match="Only the claim"):
        parse_formula(r"x^2 \le x \text{ if } x \le 1", ["x"])


def test_two_symbols_are_kept_apart_across_the_conditions_too():
    with pytest.raises(InputError, match="both be eps"):
        read(r"\varepsilon > 0", [r"\epsilon > 0"])


@pytest.mark.parametrize(
    ("latex", "says"),
    [
        (r"$f(x+1) > 0$", "function or a product"),
        (r"$1/2x > 0$", "denominator"),
        (r"\sin x/2 > 0", "how far the argument"),
        (r"\log x (1 + y) > 0", "how far the argument"),
        (r"\sin^{-1} x > 0", "inverse"),
        (r"\log(x)^2 > 0", "power of the logarithm"),
        (r"2\frac12 > 0", "one number or a product"),
        (r"$x^23 > 0$", "first digit"),
        (r"$x^-1 > 0$", "braces"),
        (r"$|2|x| - 1| > 0$", "two ways"),
        (r"\frac{d}{dx} x = 1", "variable or a derivative"),
        (r"\int_0^1 x > 0", "dx"),
        (r"\sum_k k > 0", "range"),
        (r"\farc{1}{2} > 0", r"Did you mean \frac"),
        (r"x \approx y", "not understood"),
        (r"\sin t > 0", "t has no domain"),
        ("$" + "(" * 5000 + "$", "nested"),
        (r"x^2 \le x \text{ unless } x > 1", "word unless"),
        (r"x^2 \le x \; x \le 1", "start of a condition"),
        (r"\sin x \le x, \quad \cos x \le 1", "second claim"),
        (r"y = x \text{ if } x > 0, \quad y = -x \text{ if } x < 0", "second claim"),
        (r"x^2 \le 1 \\ y^2 \le 1 \quad \text{for } n > 1", "which claims"),
        (r"x > 1 \implies x > 0 \implies x > -1", "chain of implications"),
        (r"x \le y, a \le 1", "two relations, or two names"),
        (r"\exists x: x > 0", "existential"),
        (r"x \le 1 \tag{if $x < 0$}", "tag may hold a condition"),
        (r"x \le y \ (2)", "equation's number"),
        (r"x \stackrel{d}{=} y", "not understood"),
        (r"x \le y \text{ for } x \in \mathbb{N}", "may not hold 0"),
        (r"\bar y = y", "y_bar has no domain"),
        (r"0.1\overline{6} = x", "conjugate only"),
        (r"\mathcal{A} \le \mathbf{a} + a", "A_cal has no domain"),
        (r"\mathbf{a} \le a", "both be a"),
        (r"\sum_{i=1}^n c_i = 0", "one variable"),
        (r"\sum_{i=1}^n i = 2^i", "index elsewhere"),
        (r"\sum_{n=1}^d n + n = 0", "or the one outside"),
        (r"\sum_{i=1}^d u_i + v_i + 1 = 0", "reaches this term"),
        (r"\sum_{i=1}^n \sum_{j > i} 1 = 0", "range of j"),
        (r"\prod_{k=1}^n k / 2^n = 0", "inside the product"),
        (r"\max_{1 \le t \le n} t = n", "integers or over the reals"),
        (r"\arg\max_{t \in [0, 1]} t = 1", "arg max"),
        (r"\frac{\mathrm{d}}{\mathrm{d}x}(x^2) \cdot x = 0", "differentiated"),
        (r"\mathbb{E}_{g \sim N(0, 1)} (g - x)^2 = 0", "power of the expectation"),
        (r"\mathbb{E}_{g \sim \mathrm{Normal}(0, s)}[g] = 0", "variance or the standard deviation"),
        (r"\mathbb{E}[gh] = 0, \quad g, h \sim N(0, 1)", "independent"),
        (r"x \le x \vee y \le a", "two values or two statements"),
        (r"\sin(n + 1)x = 0", "how far the argument"),
        (r"2{x + y} \ge 0", "Braces do not print"),
        (r"\{x\} < 1", "fractional part"),
        (r"v_0 \le v_{(1)}", "not a coordinate"),
        (r"x^{(n)} \le 1", "a power, an index"),
        (r"5e-3 \le x", "multiple of e"),
        (r"$x!=y$", "or a factorial"),
        (r"1 + \dots + n \ge n", "Dots"),
        ("x \ne y \\le 1", "lost its backslash"),
        ("\\sin " * 500 + "x > 0", "nested"),
        ("\\hat" * 500 + " x > 0", "nested"),
        ("\\text{" * 500 + "}" * 500, "nested"),
    ],
    ids=lambda value: value[:25],
)
def test_what_is_ambiguous_is_refused(latex, says):
    with pytest.raises(InputError) as error:
        read(latex)
    assert says in str(error.value)


@pytest.mark.parametrize("shape", [r"(# \vee y)", r"\sum_{k=1}^{#} k", r"\max_{1 \le k \le 9} (k + #)"])
def test_the_deepest_nesting_is_read(shape):
    text = "n"
    for _ in range(38):
        text = shape.replace("#", text)
    assert read(f"${text} > 0$").formula.depth > 38


def test_syntax_needs_no_declarations_and_keeps_its_places():
    source = r"\foo(w_k) &\lesssim \nabla f(w_k)^\top g \label{a} \\ &= \begin{pmatrix} 1 & 0 \end{pmatrix}"
    display = parse(lex(source))
    (clause,) = display.clauses
    assert [source[slice(*span(side))] for side in clause.chain.sides] == [
        r"\foo(w_k)",
        r"\nabla f(w_k)^\top g",
        r"\begin{pmatrix} 1 & 0 \end{pmatrix}",
    ]
    assert [source[token.start : token.end] for token in display.asides] == [r"\label{a}"]


def reading(text):
    """All that is shown of a statement, or ``None`` if it is refused."""
    try:
        statement = read(as_latex(text))
    except InputError:
        return None
    return " ".join([statement.text, *statement.given, *statement.over])


FORMULAS = [
    latex for latex, _ in READ + CONDITIONS if not re.search(r":=|label|tag|by |AM-GM|underbrace|overset|\(\d", latex)
]


@SEEDED
@given(st.sampled_from(FORMULAS), st.data(), st.sampled_from([" 7919 ", "^{7919}", "_{7919}", "+7919 ", ",7919 "]))
def test_nothing_that_is_added_to_a_formula_is_dropped(latex, data, added):
    place = data.draw(st.sampled_from(sorted({token.start for token in lex(latex)})))
    shown = reading(latex[:place] + added + latex[place:])
    assert shown is None or re.search("79[12]", shown)  # An open end may be shown as the integer next to it.


SYMBOLS = [
    *("x", "x'", "x^*", r"\bar x", r"\hat x", r"\tilde x", r"\mathbf x", r"\mathcal x", r"\boldsymbol x", r"\mathrm x"),
    *("x_1", "x_{1,2}", "x_{12}", "x_*", r"\xi", "x_i", r"\phi", r"\varphi", r"\epsilon", r"\varepsilon", r"\ell", "l"),
]
NAMES = ["x", "x_prime", "x_star", "x_bar", "x_bf", "x1", "x_12", "xi", "phi", "varphi", "eps", "epsilon", "l", "ell"]


@SEEDED
@given(
    st.lists(st.sampled_from(SYMBOLS), min_size=2, max_size=2, unique=True), st.sets(st.sampled_from(NAMES), min_size=8)
)
def test_two_symbols_are_never_one_variable(symbols, names):
    try:
        statement = parse_statement(rf"{symbols[0]} \le {symbols[1]}", f"{', '.join(sorted(names))} in reals")
    except InputError:
        return
    assert len(statement.formula.free) == 2


@SEEDED
@given(
    st.sampled_from([latex for latex, _ in READ + CONDITIONS if not re.search(r"[$&;]|\\\[|begin|\(\d", latex)]),
    st.data(),
)
def test_a_label_or_a_number_never_joins_the_formula(latex, data):
    label = data.draw(st.sampled_from([r"\tag{7}", r"\label{x:1}", r"\qquad (7)", r"\eqno(7.1)", r"\quad\text{(A.2)}"]))
    assert reading(f"{latex} {label}") == reading(latex) is not None


def values(inner):
    return st.one_of(
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner),
        st.builds("{}({})".format, st.sampled_from(["-", "sin", "log", "Abs", "factorial", "gamma", "erf"]), inner),
        st.builds("Sum({}, (k, 1, {}))".format, inner, inner),
        st.builds("Integral({}, (t, {}, oo))".format, inner, inner),
        st.builds("Product({}, (k, 1, {}))".format, inner, inner),
        st.builds("Sup({}, (k, 0, {}))".format, inner, inner),
        st.builds("Derivative({}, x)".format, inner),
        st.builds("Limit({}, x, {}, '-')".format, inner, inner),
        st.builds("hyper([{}], [], {})".format, inner, inner),
        st.builds("Expect({}, (g, Normal(0, 1)))".format, inner),
    )


VALUES = st.recursive(
    st.sampled_from(["x", "x1", "x_bar", "w_star", "x_prime", "varphi", "d", "eps", "2", "0.5", "pi", "I", "E"]),
    values,
    max_leaves=8,
)


@SEEDED
@given(VALUES, VALUES)
def test_our_latex_reads_back_the_same(left, right):
    statement = read(f"{left} <= {right}")
    assert read(f"${to_latex(statement.printed.formula)}$") == statement


PIECES = [
    *"{}()[]|^_+-,.:;!/=<&'$*x2dvie",
    *(r"\frac", r"\sqrt", r"\sum", r"\int", r"\sin", r"\lim", r"\to", r"\max", r"\left", r"\right", r"\|", r"\le"),
    *(r"\in", r"\sim", r"\quad", r"\\", r"\forall", r"\vee", r"\hat", r"\mathbb", r"\text{if}", r"\text", r"\top"),
    *(r"\mathbb{E}", r"\mathbf{1}", r"\dots", r"\implies", r"\begin{cases}", r"\end{cases}", r"\underbrace"),
]


@SEEDED
@given(st.sampled_from(FORMULAS), st.data(), st.lists(st.sampled_from(PIECES), max_size=4))
def test_any_latex_is_read_or_refused(latex, data, pieces):
    start = data.draw(st.integers(0, len(latex)))
    text = " ".join([latex[:start], *pieces, latex[start + data.draw(st.integers(0, 12)) :]])
    try:
        assert to_latex(read(as_latex(text)).printed.formula)
    except InputError as error:
        assert error.cause and error.remedy
