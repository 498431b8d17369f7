"""Formulas that expand a function where Taylor's theorem does not: at a singular point, or at infinity.

Each rule is a condition and a formula over the function's parameters. Where the condition holds and the formula is
defined, the function is defined and equals it, for some complex ``theta`` with ``|theta| <= 1`` at each occurrence.
``N`` is any integer from 2 on. Numbers refer to the DLMF.
"""

from collections.abc import Iterator

from ....syntax.settling import template
from ....terms.tree import Expr, Kind, Number, Symbol
from ....theory.functions import function

BOUNDED = Symbol("bounded function", Kind.COMPLEX)
Rules = dict[str, list[tuple[str, str]]]

_HANKEL = "rf(1/2 - nu, {k})*rf(1/2 + nu, {k})/(factorial({k})*(-2)**({k}))*x**(-({k}))"  # 10.17.1
_ORDER = "(N + ceiling(Abs(nu)))"
_REAL_BESSEL = "x > 0 and im(nu) == 0 and Abs(nu) < 40"
_WAVES = (  # 10.17.3, 10.17.4 and 10.17(iii)
    "sqrt(2/pi)*x**(-1/2)*(Sum({wave}(x - (nu - k)*pi/2 - pi/4)*"
    + f"{_HANKEL.format(k='k')}, (k, 0, {_ORDER} - 1))"
    + f" + theta*{_HANKEL.format(k=_ORDER)} + theta*{_HANKEL.format(k=_ORDER + ' + 1')})"
)
_SINE_TAIL = (  # 6.12.3, 6.12.4 and 6.12(ii)
    "(Sum({wave}(x - k*pi/2)*factorial(k)*x**(-k - 1), (k, 0, N - 1))"
    " + theta*factorial(N)*x**(-N - 1) + theta*factorial(N + 1)*x**(-N - 2))"
)

ANYWHERE: Rules = {
    "tan(x)": [("True", "sin(x)/cos(x)")],
    "atanh(x)": [("True", "(log(1 + x) - log(1 - x))/2")],
    "acosh(x)": [("True", "log(x + sqrt(x + 1)*sqrt(x - 1))")],
    "asin(x)": [("True", "-I*log(I*x + sqrt(1 - x**2))")],
    "acos(x)": [("True", "pi/2 + I*log(I*x + sqrt(1 - x**2))")],
    "acot(x)": [("x != 0", "atan(1/x)")],
    "acoth(x)": [("x != 0", "atanh(1/x)")],
    "li(x)": [("x != 0", "Ei(log(x))")],
    "expint(nu, x)": [("x != 0", "x**(nu - 1)*uppergamma(1 - nu, x)")],
    "Chi(x)": [("x > 0", "(Ei(x) + Ei(-x))/2")],
    "arg(x)": [("True", "im(log(x))")],
    "atan2(y, x)": [("im(x) == 0 and im(y) == 0", "im(log(x + I*y))")],
    "ceiling(x)": [("True", "-floor(-x)")],
    "Mod(x, y)": [("im(x) == 0 and im(y) == 0", "x - y*floor(x/y)")],
    "beta(a, b)": [("True", "gamma(a)*gamma(b)*rgamma(a + b)")],
    "binomial(x, k)": [
        ("re(k - x) > 0 and natural(k)", "(-1)**k*gamma(k - x)*rgamma(-x)*rgamma(k + 1)"),
        ("True", "gamma(x + 1)*rgamma(k + 1)*rgamma(x - k + 1)"),
    ],
    "rf(x, k)": [("True", "gamma(x + k)*rgamma(x)")],
    "harmonic(n)": [("True", "digamma(n + 1) + EulerGamma")],
    "harmonic(n, s)": [("s == 1", "harmonic(n)"), ("re(n) > -1", "zeta(s) - zeta(s, n + 1)")],
    "polygamma(n, x)": [("n == 0", "digamma(x)"), ("natural(n)", "(-1)**(n + 1)*factorial(n)*zeta(n + 1, x)")],
}

AT_A_POINT: Rules = {
    "acos(x)": [("0 < x <= 1", "2*asin(sqrt((1 - x)/2))"), ("-1 <= x < 0", "pi - acos(-x)")],
    "asin(x)": [("-1 <= x <= 1", "pi/2 - acos(x)")],
    "asinh(x)": [("True", "log(x + sqrt(x**2 + 1))")],
    "atan(x)": [("True", "I/2*(log(1 - I*x) - log(1 + I*x))")],
    "gamma(x)": [("re(x) < 1/2", "pi*rgamma(1 - x)/sin(pi*x)")],
    "loggamma(x)": [("re(x) < 1/2", "loggamma(x + 1) - log(x)")],
    "digamma(x)": [("re(x) < 1/2", "digamma(1 - x) - pi*cos(pi*x)/sin(pi*x)")],
    "zeta(s)": [("1/2 < s < 3/2", "1/(s - 1) + EulerGamma + theta*(s - 1)")],  # 25.2.4
    "zeta(s, a)": [("0 < a < 1/2", "zeta(s, a + 1) + a**(-s)")],
    "polylog(s, x)": [
        ("s == 1", "-log(1 - x)"),
        ("s == 2 and re(x) > 1/2", "pi**2/6 - log(x)*log(1 - x) - polylog(2, 1 - x)"),  # 25.12.6
        ("s >= 3 and 0 < x < 1", "zeta(s) + theta*2*(1 - x)"),
        ("-1/2 < x < 1/2 and re(s) >= 0", "Sum(x**k/k**s, (k, 1, N)) + 2*theta*x**(N + 1)"),
    ],
    "Ei(x)": [("True", "EulerGamma + (log(x) - log(1/x))/2 + x*hyper([1, 1], [2, 2], x)")],  # 6.6.1
    "Ci(x)": [("True", "EulerGamma + log(x) - x**2/4*hyper([1, 1], [2, 2, 3/2], -x**2/4)")],  # 6.6.6
    "lowergamma(s, x)": [("not pole(s)", "x**s/s*hyper([s], [s + 1], -x)")],  # 8.5.1
    "uppergamma(s, x)": [("s == 0 and x > 0", "-Ei(-x)"), ("True", "gamma(s) - lowergamma(s, x)")],
    "besselj(nu, x)": [("True", "(x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], -x**2/4)")],  # 10.16.9
    "besseli(nu, x)": [("True", "(x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], x**2/4)")],  # 10.39.9
    "besselk(nu, x)": [  # 10.27.4, 10.31.1, 10.29.1
        ("not integer(nu)", "pi/2*(besseli(-nu, x) - besseli(nu, x))/sin(pi*nu)"),
        ("nu == 0 and 0 < x < 1", "-(log(x/2) + EulerGamma)*besseli(0, x) + x**2/4 + theta*x**4"),
        ("nu == 1 and 0 < x < 1", "1/x + (log(x/2) + EulerGamma - 1/2)*besseli(1, x) + theta*x**3"),
        ("nu > 1", "besselk(nu - 2, x) + 2*(nu - 1)/x*besselk(nu - 1, x)"),
    ],
    "bessely(nu, x)": [  # 10.2.3, 10.8.1, 10.6.1
        ("not integer(nu)", "(besselj(nu, x)*cos(pi*nu) - besselj(-nu, x))/sin(pi*nu)"),
        ("nu == 0 and 0 < x < 1", "2/pi*((log(x/2) + EulerGamma)*besselj(0, x) + x**2/4) + theta*x**4"),
        ("nu == 1 and 0 < x < 1", "2/pi*((log(x/2) + EulerGamma - 1/2)*besselj(1, x) - 1/x) + theta*x**3"),
        ("nu > 1", "2*(nu - 1)/x*bessely(nu - 1, x) - bessely(nu - 2, x)"),
    ],
    "elliptic_k(m)": [  # 19.12.1
        ("1/2 < m < 1", "log(16/(1 - m))/2*(1 + (1 - m)/4 + theta*(1 - m)**2) - (1 - m)/4")
    ],
    "elliptic_e(m)": [  # 19.12.2
        ("1/2 < m < 1", "1 + (1 - m)/4*(log(16/(1 - m))*(1 + theta*(1 - m)) - 1)")
    ],
}

AT_INFINITY: Rules = {
    "sin(x)": [("True", "(exp(I*x) - exp(-I*x))*(-I/2)"), ("im(x) == 0", "theta")],
    "cos(x)": [("True", "(exp(I*x) + exp(-I*x))/2"), ("im(x) == 0", "theta")],
    "sinc(x)": [("True", "sin(x)/x")],
    "sinh(x)": [("True", "(exp(x) - exp(-x))/2")],
    "cosh(x)": [("True", "(exp(x) + exp(-x))/2")],
    "tanh(x)": [("True", "sinh(x)/cosh(x)"), ("im(x) == 0", "theta")],
    "atan(x)": [("re(x) > 0", "pi/2 - atan(1/x)"), ("re(x) < 0", "-pi/2 - atan(1/x)"), ("im(x) == 0", "2*theta")],
    "asinh(x)": [("re(x) > 0", "log(x + sqrt(x**2 + 1))"), ("re(x) < 0", "-asinh(-x)")],
    "floor(x)": [("im(x) == 0", "x - 1/2 + theta/2")],
    "fibonacci(n)": [("True", "(GoldenRatio**n - cos(pi*n)*GoldenRatio**(-n))/sqrt(5)")],
    "factorial2(n)": [
        ("n > 0 and Mod(n, 2) == 0", "2**(n/2)*gamma(n/2 + 1)"),
        ("n > 0 and Mod(n, 2) == 1", "2**(n/2)*gamma(n/2 + 1)*sqrt(2/pi)"),
    ],
    "gamma(x)": [("re(x) > 0", "exp(loggamma(x))"), ("re(x) < 1", "pi*rgamma(1 - x)/sin(pi*x)")],
    "rgamma(x)": [("re(x) > 0", "exp(-loggamma(x))"), ("re(x) < 1", "gamma(1 - x)*sin(pi*x)/pi")],
    "loggamma(x)": [  # 5.11.1 and 5.11(ii)
        (
            "re(x) > 0",
            "(x - 1/2)*log(x) - x + log(2*pi)/2 + Sum(bernoulli(2*k)/(2*k*(2*k - 1))*x**(1 - 2*k), (k, 1, N - 1))"
            " + theta*2**N*bernoulli(2*N)/(2*N*(2*N - 1))*x**(1 - 2*N)",
        )
    ],
    "digamma(x)": [  # 5.11.2 and 5.11(ii)
        (
            "re(x) > 0",
            "log(x) - x**(-1)/2 - Sum(bernoulli(2*k)/(2*k)*x**(-2*k), (k, 1, N - 1))"
            " + theta*2**(N + 1)*bernoulli(2*N)/(2*N)*x**(-2*N)",
        )
    ],
    "zeta(s)": [("s > 2", "Sum(k**(-s), (k, 1, N)) + theta*(N + 2)*(N + 1)**(-s)")],
    "zeta(s, a)": [  # Euler-Maclaurin, with |B_2N(x)| <= |B_2N|
        (
            "a > 0 and re(s) + 2*N > 2",
            "a**(-s)*(a/(s - 1) + 1/2 + Sum(bernoulli(2*k)/factorial(2*k)*rf(s, 2*k - 1)*a**(1 - 2*k), (k, 1, N))"
            " + theta*bernoulli(2*N)/factorial(2*N)*rf(s, 2*N)/(re(s) + 2*N - 1)*a**(1 - 2*N))",
        ),
        ("s > 2 and re(a) > 0", "Sum((a + k)**(-s), (k, 0, N - 1)) + theta*(re(a) + N + 1)*(re(a) + N)**(-s)"),
    ],
    "bernoulli(n, x)": [  # 24.2.5, with |B_k| <= 4*k!/(2*pi)**k
        ("natural(n)", "4*theta*gamma(n + 1)*(2*pi)**(-n)*exp(2*pi*Abs(x))")
    ],
    "LambertW(x)": [("x > 3", "theta*log(x)")],
    "bernoulli(n)": [("n > 2", "-2*cos(pi*n/2)*gamma(n + 1)*zeta(n)*(2*pi)**(-n)")],  # 25.4.1
    "erf(x)": [("True", "1 - erfc(x)")],
    "erfc(x)": [  # 7.12.1
        ("x > 0", "exp(-x**2)/sqrt(pi)*(Sum((-1)**k*rf(1/2, k)*x**(-2*k - 1), (k, 0, N - 1))"
                  " + theta*rf(1/2, N)*x**(-2*N - 1))"),
        ("x < 0", "2 - erfc(-x)"),
    ],
    "uppergamma(s, x)": [  # 8.11.2 and 8.11.3
        ("x > 0 and s < 40", "x**(s - 1)*exp(-x)*(Sum(ff(s - 1, k)*x**(-k), (k, 0, Max(N, ceiling(s)) - 1))"
                             " + theta*ff(s - 1, Max(N, ceiling(s)))*x**(-Max(N, ceiling(s))))")
    ],
    "lowergamma(s, x)": [("True", "gamma(s) - uppergamma(s, x)")],
    "Ei(x)": [("x < 0", "-uppergamma(0, -x)")],
    "Si(x)": [("x > 0", "pi/2 - " + _SINE_TAIL.format(wave="cos")), ("x < 0", "-Si(-x)")],
    "Ci(x)": [("x > 0", _SINE_TAIL.format(wave="sin"))],
    "besselj(nu, x)": [
        (_REAL_BESSEL, _WAVES.format(wave="cos")),
        ("nu > 0 and x != 0", "theta*Abs(x/2)**nu*exp(Abs(im(x)))*rgamma(nu + 1)"),  # 10.14.4
        ("nu < 0 and integer(nu)", "(-1)**nu*besselj(-nu, x)"),
    ],
    "bessely(nu, x)": [(_REAL_BESSEL, _WAVES.format(wave="sin"))],
    "besselk(nu, x)": [  # 10.40.2 and 10.40(ii)
        (_REAL_BESSEL, f"sqrt(pi/2)*x**(-1/2)*exp(-x)*(Sum({_HANKEL.format(k='k')}, (k, 0, {_ORDER} - 1))"
                       f" + theta*{_HANKEL.format(k=_ORDER)})")
    ],
    "besseli(nu, x)": [  # 10.14.1, 10.32.2
        ("nu > 0 and x != 0 and nu > Abs(x)", "theta*Abs(x/2)**nu*exp(Abs(re(x)))*rgamma(nu + 1)"),
        ("nu >= 0 and x > 0", "theta*exp(x)"),
        ("nu < 0 and integer(nu)", "besseli(-nu, x)"),
    ],
    "airyai(x)": [  # 9.6.2, 9.6.6
        ("x > 0", "sqrt(x/3)/pi*besselk(1/3, 2/3*x**(3/2))"),
        ("x < 0", "sqrt(-x)/3*(besselj(1/3, 2/3*(-x)**(3/2)) + besselj(-1/3, 2/3*(-x)**(3/2)))"),
    ],
    "legendre(n, x)": [  # 18.14.1, and Laplace's integral 18.10.5
        ("natural(n) and -1 <= x <= 1", "theta"),
        ("natural(n)", "theta*Max(Abs(x + sqrt(x**2 - 1)), Abs(x - sqrt(x**2 - 1)))**n"),
    ],
    "chebyshevt(n, x)": [("natural(n)", "cos(n*acos(x))")],
    "chebyshevu(n, x)": [("natural(n)", "sin((n + 1)*acos(x))/sin(acos(x))"),
                         ("natural(n) and x**2 == 1", "(n + 1)*x**n")],
    "gegenbauer(n, a, x)": [("natural(n) and a > 0 and -1 <= x <= 1", "theta*rf(2*a, n)*rgamma(n + 1)")],  # 18.14.4
    "spherical_legendre(d, n, t)": [("natural(n) and d >= 2 and -1 <= t <= 1", "theta")],  # 18.14.4
    "hermite(n, x)": [("natural(n) and im(x) == 0", "theta*exp(x**2/2 + loggamma(n + 1)/2)*2**(n/2)")],  # 18.14.9
}  # fmt: skip


def rewritings(node: Expr, bounded: bool, depth: int) -> Iterator[tuple[Expr, Expr]]:
    """The conditions and formulas for a function, at arguments that are bounded or not."""
    entry = function(node.op, len(node.args))
    assert entry is not None
    head = f"{node.op}({', '.join(entry.parameters)})"
    names = dict(zip(entry.parameters, node.args, strict=True))
    order = Number(depth // 2 + 1 if node.op in ("loggamma", "digamma", "zeta", "erfc") else depth)
    for condition, formula in (*(AT_A_POINT if bounded else AT_INFINITY).get(head, ()), *ANYWHERE.get(head, ())):
        yield template(condition, N=order, **names), template(formula, N=order, theta=BOUNDED, **names)
