"""How the special functions behave at infinity and at their singular points. Each rule has a test in Arb.

In a formula, ``bounded`` stands for some bounded function, which is real where the arguments are. ``steady`` stands
for one whose derivative is bounded too.
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq, fmpz

from ...syntax.settling import template
from ...terms.build import call
from ...terms.tree import Call, Expr
from ...theory.functions import FUNCTIONS


class AtInfinity(NamedTuple):
    """As real x tends to +oo, with the other arguments fixed:
    ``f = start + factor*(sum of term over k < n + O(x**(-step*n)))`` for every n.
    Each derivative of the bracket is bounded. The O-term may hold a power of ``log(x)`` too.
    """

    start: str
    factor: str
    term: str | Callable[[int], str]
    step: fmpq = fmpq(1)
    given: str = "True"
    of_exp: int = 0
    """If it is 1 or -1, the formulas are for f at ``exp(x)`` or at ``-exp(x)``."""


_BESSEL = "rf(1/2 - nu, k)*rf(1/2 + nu, k)/(factorial(k)*({}2*x)**k)"
_AIRY = "rf(1/6, k)*rf(5/6, k)/(factorial(k)*({}4/3*x**(3/2))**k)"
_AIRY_SLOPE = f"(1 + 6*k)/(1 - 6*k)*{_AIRY}"
_TWO = fmpq(2)


def _lambert(k: int) -> str:
    n = k + 1
    terms = (f"{fmpz.stirling_s1(n, n - m + 1)}*log(x)**{m}/factorial({m})" for m in range(1, n + 1))
    return f"({' + '.join(terms)})*(-1)**{k}/x**{n}"


AT_INFINITY = {
    # DLMF 5.11.1, 5.11.2, 5.15.9, 25.11.43
    ("loggamma", 1): AtInfinity(
        "(x - 1/2)*log(x) - x + log(2*pi)/2", "1", "bernoulli(2*k + 2)/((2*k + 2)*(2*k + 1)*x**(2*k + 1))", _TWO
    ),
    ("digamma", 1): AtInfinity("log(x)", "-1", "bernoulli(k + 1)/((k + 1)*x**(k + 1))"),
    ("polygamma", 2): AtInfinity(
        "0", "(-1)**(n - 1)/x**n", "bernoulli(k)*gamma(k + n)/(factorial(k)*x**k)", given="natural(n - 1)"
    ),
    ("zeta", 2): AtInfinity("0", "a**(1 - s)/(s - 1)", "bernoulli(k)*rf(s - 1, k)/(factorial(k)*a**k)", given="s != 1"),
    # DLMF 7.12.1, 6.12.2, 8.11.2
    ("erfc", 1): AtInfinity("0", "exp(-x**2)/(sqrt(pi)*x)", "rf(1/2, k)/(-x**2)**k", _TWO),
    ("erfi", 1): AtInfinity("0", "exp(x**2)/(sqrt(pi)*x)", "rf(1/2, k)/x**(2*k)", _TWO),
    ("Ei", 1): AtInfinity("0", "exp(x)/x", "factorial(k)/x**k"),
    ("uppergamma", 2): AtInfinity("0", "x**(s - 1)*exp(-x)", "rf(1 - s, k)/(-x)**k"),
    # DLMF 10.40.1, 10.40.2, 9.7.5 to 9.7.8
    ("besseli", 2): AtInfinity("0", "exp(x)/sqrt(2*pi*x)", _BESSEL.format("")),
    ("besselk", 2): AtInfinity("0", "exp(-x)*sqrt(pi/(2*x))", _BESSEL.format("-")),
    ("airyai", 1): AtInfinity("0", "exp(-2/3*x**(3/2))/(2*sqrt(pi)*x**(1/4))", _AIRY.format("-"), fmpq(3, 2)),
    ("airybi", 1): AtInfinity("0", "exp(2/3*x**(3/2))/(sqrt(pi)*x**(1/4))", _AIRY.format(""), fmpq(3, 2)),
    ("airyaiprime", 1): AtInfinity(
        "0", "-exp(-2/3*x**(3/2))*x**(1/4)/(2*sqrt(pi))", _AIRY_SLOPE.format("-"), fmpq(3, 2)
    ),
    ("airybiprime", 1): AtInfinity("0", "exp(2/3*x**(3/2))*x**(1/4)/sqrt(pi)", _AIRY_SLOPE.format(""), fmpq(3, 2)),
    # DLMF 4.13.10, and Sommerfeld's expansion of the Fermi-Dirac integral
    ("LambertW", 1): AtInfinity("x - log(x)", "1", _lambert, of_exp=1),
    ("polylog", 2): AtInfinity(
        "0", "-2*x**s", "(1 - 2**(1 - 2*k))*zeta(2*k)*rgamma(s + 1 - 2*k)/x**(2*k)", _TWO, "im(s) == 0", of_exp=-1
    ),
}


def formula_for(node: Expr, text: str, **more: Expr | int) -> Expr:
    """One of these formulas, at the arguments of a call."""
    return template(text, **dict(zip(FUNCTIONS[node.op, len(node.args)].parameters, node.args, strict=True)), **more)


def asymptotic_terms(node: Expr, length: int) -> tuple[list[Expr], fmpq]:
    """The first terms of the series in the last argument x, and the power of ``1/x`` that bounds the rest."""
    rule = AT_INFINITY[node.op, len(node.args)]
    texts = (rule.term(k) if callable(rule.term) else rule.term for k in range(length))
    return [formula_for(node, text, k=k) for k, text in enumerate(texts)], rule.step * length


def expanded_call(node: Expr) -> Expr:
    """The call that the series is for, where the last argument is taken for x."""
    *fixed, x = node.args
    sign = AT_INFINITY[node.op, len(node.args)].of_exp
    return Call(node.op, (*fixed, sign * call("exp", x))) if sign else node


def _hankel(wave: str) -> str:
    """The first three terms of Hankel's expansion. The wave is in x and a phase."""
    terms = (
        f"({wave.format(f'({2 * k - 1} - 2*nu)*pi/4')})*{_BESSEL.format('-').replace('k', str(k))}" for k in range(3)
    )
    return f"sqrt(2/(pi*x))*({' + '.join(terms)} + steady/x**3)"


_SINE_F, _SINE_G = "(1/x - 2/x**3)", "(1/x**2 - 6/x**4)"
REWRITTEN_ABOVE = {
    ("gamma", 1): "exp(loggamma(x))",
    ("rgamma", 1): "exp(-loggamma(x))",
    ("atan", 1): "pi/2 - atan(1/x)",
    ("asinh", 1): "log(x + sqrt(x**2 + 1))",
    ("acosh", 1): "log(x + sqrt(x**2 - 1))",
    ("tanh", 1): "(1 - exp(-2*x))/(1 + exp(-2*x))",
    ("erf", 1): "1 - erfc(x)",
    ("Shi", 1): "(Ei(x) - Ei(-x))/2",
    ("Chi", 1): "(Ei(x) + Ei(-x))/2",
    # DLMF 25.2.1, 6.12.3, 10.17.3, 7.12.2
    ("zeta", 1): "1 + 2**-s + 3**-s + 4**-s + 5**-s + 6**-s + 7**-s + 8**-s + 9**-s + steady*10**-s",
    ("Si", 1): f"pi/2 - cos(x)*{_SINE_F} - sin(x)*{_SINE_G} + 120*steady/x**5",
    ("Ci", 1): f"sin(x)*{_SINE_F} - cos(x)*{_SINE_G} + 120*steady/x**5",
    ("besselj", 2): _hankel("cos(x)*cos({0}) - sin(x)*sin({0})"),
    ("bessely", 2): _hankel("sin(x)*cos({0}) + cos(x)*sin({0})"),
    ("fresnels", 1): "1/2 - cos(pi*x**2/2)/(pi*x) - sin(pi*x**2/2)/(pi**2*x**3) + bounded/x**5",
    ("fresnelc", 1): "1/2 + sin(pi*x**2/2)/(pi*x) - cos(pi*x**2/2)/(pi**2*x**3) + bounded/x**5",
}
"""Identities for all large real arguments."""

_AIRY_PHASE = "2/3*(-x)**(3/2)"
REWRITTEN_BELOW = {
    ("gamma", 1): "pi/(sin(pi*x)*gamma(1 - x))",
    ("rgamma", 1): "sin(pi*x)*gamma(1 - x)/pi",
    ("erfc", 1): "2 - erfc(-x)",
    ("Ei", 1): "-uppergamma(0, -x)",
    # DLMF 9.6.6, 9.6.8, 19.7.5
    ("airyai", 1): f"sqrt(-x)/3*(besselj(-1/3, {_AIRY_PHASE}) + besselj(1/3, {_AIRY_PHASE}))",
    ("airybi", 1): f"sqrt(-x/3)*(besselj(-1/3, {_AIRY_PHASE}) - besselj(1/3, {_AIRY_PHASE}))",
    ("elliptic_k", 1): "elliptic_k(m/(m - 1))/sqrt(1 - m)",
    ("elliptic_e", 1): "elliptic_e(m/(m - 1))*sqrt(1 - m)",
    **{(name, 1): f"-{name}(-x)" for name in ("atan", "asinh", "tanh", "erf", "erfi", "Si", "Shi")},
    **{(name, 1): f"-{name}(-x)" for name in ("fresnels", "fresnelc")},
}
"""Identities for all real arguments below some bound, where both sides are defined."""

_POLE, _WHOLE_ORDER = "pole(x)", "x == 0 and integer(nu) and 2 <= re(nu) <= 20"
_NEAR_1 = "log(4/sqrt(1 - m))*{} - (1 - m)/4 + bounded*(1 - m)**2"
REWRITTEN_NEAR = {
    ("gamma", 1): [(_POLE, "pi/(sin(pi*x)*gamma(1 - x))")],
    ("rgamma", 1): [(_POLE, "sin(pi*x)*gamma(1 - x)/pi")],
    ("digamma", 1): [(_POLE, "digamma(1 - x) - pi*cos(pi*x)/sin(pi*x)")],
    ("polygamma", 2): [("x == 0 and natural(n)", "polygamma(n, x + 1) - (-1)**n*factorial(n)/x**(n + 1)")],
    ("loggamma", 1): [("x == 0", "loggamma(x + 1) - log(x)")],
    ("zeta", 1): [  # DLMF 25.2.4, 25.6.11
        ("s == 1", "1/(s - 1) + EulerGamma + bounded*(s - 1)"),
        ("s == 0", "-1/2 - log(2*pi)*s/2 + bounded*s**2"),
    ],
    ("polylog", 2): [  # DLMF 25.12.6, 25.12.10
        ("x == 1 and s == 2", "pi**2/6 - log(x)*log(1 - x) - (1 - x)*hyper([1, 1, 1], [2, 2], 1 - x)"),
        ("x == 0", "x + x**2/2**s + x**3/3**s + x**4/4**s + x**5/5**s + bounded*x**6"),
    ],
    ("elliptic_k", 1): [("m == 1", _NEAR_1.format("hyper([1/2, 1/2], [1], 1 - m)"))],  # DLMF 19.12.1, 19.12.2
    ("elliptic_e", 1): [("m == 1", "1 + " + _NEAR_1.format("(1 - m)/2*hyper([1/2, 3/2], [2], 1 - m)"))],
    ("acos", 1): [("x == 1", "2*asin(sqrt((1 - x)/2))"), ("x == -1", "pi - acos(-x)")],
    ("asin", 1): [("x == 1 or x == -1", "pi/2 - acos(x)")],
    ("acosh", 1): [("x == 1", "2*asinh(sqrt((x - 1)/2))")],
    ("Ei", 1): [("x == 0", "EulerGamma + log(Abs(x)) + x*hyper([1, 1], [2, 2], x)")],
    ("Ci", 1): [("x == 0", "EulerGamma + log(x) - x**2/4*hyper([1, 1], [2, 2, 3/2], -x**2/4)")],
    ("Chi", 1): [("x == 0", "EulerGamma + log(x) + x**2/4*hyper([1, 1], [2, 2, 3/2], x**2/4)")],
    ("bessely", 2): [  # DLMF 10.2.3, 10.8.1, 10.6.1
        ("x == 0 and not integer(nu)", "(besselj(nu, x)*cos(pi*nu) - besselj(-nu, x))/sin(pi*nu)"),
        ("x == 0 and nu == 0", "2/pi*(log(x/2) + EulerGamma)*besselj(0, x) + bounded*x**2"),
        ("x == 0 and nu == 1", "2/pi*((log(x/2) + EulerGamma)*besselj(1, x) - 1/x - x/4) + bounded*x**3"),
        (_WHOLE_ORDER, "2*(nu - 1)/x*bessely(nu - 1, x) - bessely(nu - 2, x)"),
    ],
    ("besselk", 2): [  # DLMF 10.27.4, 10.31.1, 10.29.1
        ("x == 0 and not integer(nu)", "pi/2*(besseli(-nu, x) - besseli(nu, x))/sin(pi*nu)"),
        ("x == 0 and nu == 0", "-(log(x/2) + EulerGamma)*besseli(0, x) + bounded*x**2"),
        ("x == 0 and nu == 1", "(log(x/2) + EulerGamma)*besseli(1, x) + 1/x - x/4 + bounded*x**3"),
        (_WHOLE_ORDER, "2*(nu - 1)/x*besselk(nu - 1, x) + besselk(nu - 2, x)"),
    ],
    ("besselj", 2): [("x == 0 and not pole(nu + 1)", "(x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], -x**2/4)")],
    ("besseli", 2): [("x == 0 and not pole(nu + 1)", "(x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], x**2/4)")],
    ("lowergamma", 2): [("x == 0 and not pole(s)", "x**s/s*hyper([s], [s + 1], -x)")],
    ("uppergamma", 2): [
        ("x == 0 and not pole(s)", "gamma(s) - lowergamma(s, x)"),
        ("x == 0 and s == 0", "-EulerGamma - log(x) + x*hyper([1, 1], [2, 2], -x)"),
        ("x == 0 and pole(s + 1) and -20 <= re(s)", "(uppergamma(s + 1, x) - x**s*exp(-x))/s"),
    ],
}
"""Identities for real arguments near a point that meets the condition."""


def _debye(plus_or_minus: str, sign: int, factor: str) -> str:
    """The first two terms of Debye's expansion, for the solution that is small (1) or large (-1) near x = 0."""
    r = f"sqrt(nu**2 {plus_or_minus} x**2)"
    series = f"1 + {sign}*(3 - 5*nu**2/{r}**2)/(24*{r}) + bounded*(1/nu**2 + nu**4/{r}**6)"
    return f"{factor}*exp({sign}*({r} + nu*log(x/(nu + {r}))))/sqrt(2*pi*{r})*({series})"


_BEFORE_THE_TURN = "0 < x < 9/10*{}"
_INCOMPLETE_GAMMA = "x**s*exp(-x)/Abs(s - x)*(1 - x/(s - x)**2 + bounded*x*(s + x)/(s - x)**4)"
OF_LARGE_ORDER = {
    # DLMF 10.41.3, 10.41.4, 10.19.3, 10.19.8
    ("besseli", 2): [("0 < x", _debye("+", 1, "1"))],
    ("besselk", 2): [("0 < x", _debye("+", -1, "pi"))],
    ("besselj", 2): [
        (_BEFORE_THE_TURN.format("nu"), _debye("-", 1, "1")),
        ("x == nu", "(2/(9*nu))**(1/3)/gamma(2/3) + bounded/nu**(5/3)"),
    ],
    ("bessely", 2): [(_BEFORE_THE_TURN.format("nu"), _debye("-", -1, "-2"))],
    # DLMF 8.11.6, 8.11.7, 8.11.12
    ("lowergamma", 2): [(_BEFORE_THE_TURN.format("s"), _INCOMPLETE_GAMMA)],
    ("uppergamma", 2): [
        (_BEFORE_THE_TURN.format("s"), "gamma(s) - lowergamma(s, x)"),
        ("x == s", "s**(s - 1)*exp(-s)*(sqrt(pi*s/2) - 1/3 + bounded/sqrt(s))"),
        ("s < 9/10*x", _INCOMPLETE_GAMMA),
        ("0 < x", "gamma(s)*(erfc((x - s)/sqrt(2*s))/2 + bounded/sqrt(s))"),  # The Berry-Esseen theorem
    ],
    ("polylog", 2): [("-1 <= x <= 1", "x + x**2/2**s + x**3/3**s + bounded*x**4/4**s")],
}
"""Identities for all large real values of the first argument, and all real x that meet the condition."""
