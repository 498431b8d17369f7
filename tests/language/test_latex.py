import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.language import Definitions, InputError, parse_statement

OVER = ["x, y, a, x1, eps, gamma in reals", "n, d in 1..oo", "v in reals^d"]
DEFINITIONS = Definitions()
DEFINITIONS.define("omega(m) = m + 1")


def read(text):
    return parse_statement(text, OVER, definitions=DEFINITIONS)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"\frac{2x}{\pi} \le \sin x", "2*x/pi <= sin(x)"),
        (r"$e^x \geqslant 1+x$.", "E**x >= 1 + x"),
        (r"\[ \sin 2x = 2 \sin x \cos x, \]", "sin(2*x) == 2*sin(x)*cos(x)"),
        (r"\sin^2 x + \cos(x)^2 = \sin x^2", "sin(x)**2 + cos(x)**2 == sin(x**2)"),
        (r"\frac1a + \tfrac12 x \ne \frac\pi2", "1/a + (1/2)*x != pi/2"),
        (r"\sqrt[3]{x} \sqrt2 < \log_2 n + \ln\ln n", "x**(1/3)*sqrt(2) < log(n, 2) + log(log(n))"),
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
    ],
)
def test_latex_reads_as_a_mathematician_reads_it(latex, plain):
    assert read(latex) == read(plain)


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
    ],
    ids=lambda value: value[:25],
)
def test_what_is_ambiguous_is_refused(latex, says):
    with pytest.raises(InputError) as error:
        read(latex)
    assert says in str(error.value)


def values(inner):
    return st.one_of(
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner),
        st.builds("{}({})".format, st.sampled_from(["-", "sin", "log", "Abs", "factorial", "gamma", "erf"]), inner),
        st.builds("Sum({}, (k, 1, {}))".format, inner, inner),
        st.builds("Integral({}, (t, {}, oo))".format, inner, inner),
        st.builds("Derivative({}, x)".format, inner),
        st.builds("Limit({}, x, {}, '-')".format, inner, inner),
        st.builds("hyper([{}], [], {})".format, inner, inner),
        st.builds("Expect({}, (g, Normal(0, 1)))".format, inner),
    )


VALUES = st.recursive(st.sampled_from(["x", "x1", "d", "eps", "2", "0.5", "pi", "I", "E"]), values, max_leaves=8)


@given(VALUES, VALUES)
def test_our_latex_reads_back_the_same(left, right):
    statement = read(f"{left} <= {right}")
    assert read(f"${statement.latex}$") == statement


PIECES = [
    *"{}()[]|^_+-,!/=x2d",
    r"\frac",
    r"\sqrt",
    r"\sum",
    r"\int",
    r"\sin",
    r"\lim",
    r"\to",
    r"\max",
    r"\left",
    r"\|",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_latex_is_read_or_refused(text):
    try:
        assert read(f"${text}$").text
    except InputError as error:
        assert error.cause and error.remedy
