"""Families of sums over k. A test checks each against rigorous summation.

A sum that is a factor is written as ``terms`` leaves it: with 1 for its leading coefficient.
"""

from .matching import between

_DISC = "Abs(x) < 1"
_KERNEL = "(1 - 2*y*x + x**2)"
_GENERATING = f"-1 <= y <= 1 and {_DISC}"
_CIRCLE = "(1 - 2*x*cos(a) + x**2)"
_ROUND = "im(a) == 0 and -1 <= x <= 1 and x*cos(a) != 1"
_TURN = "a/(2*pi)"

# fmt: off
SUMS = [
    *between(
        "0", "oo",
        ("x**k", "1/(1 - x)", _DISC, "the geometric series"),
        ("(k + a)**s", "zeta(-s, a)", "re(s) < -1 and not pole(a)", "25.11.1"),
        ("(-1)**k*(k + a)**s", "2**s*(zeta(-s, a/2) - zeta(-s, (a + 1)/2))", "re(s) < 0 and s != -1 and re(a) > 0",
         "25.11.35"),
        ("x**k*binomial(a, k)", "(1 + x)**a", _DISC, "4.6.7"),
        ("x**k*cos(a*k + b)", f"(cos(b) - x*cos(b - a))/{_CIRCLE}", f"im(a) == 0 and {_DISC}", "GR 1.447"),
        ("x**k*sin(a*k + b)", f"(sin(b) - x*sin(b - a))/{_CIRCLE}", f"im(a) == 0 and {_DISC}", "GR 1.447"),
        ("x**k*cos(a*k + b)/gamma(k + 1)", "exp(x*cos(a))*cos(x*sin(a) + b)", "True", "GR 1.449"),
        ("x**k*sin(a*k + b)/gamma(k + 1)", "exp(x*cos(a))*sin(x*sin(a) + b)", "True", "GR 1.449"),
        ("x**k*legendre(k, y)", f"1/sqrt{_KERNEL}", _GENERATING, "18.12.11"),
        ("x**k*gegenbauer(k, a, y)", f"{_KERNEL}**-a", _GENERATING, "18.12.4"),
        ("x**k*chebyshevt(k, y)", f"(1 - x*y)/{_KERNEL}", _GENERATING, "18.12.8"),
        ("x**k*chebyshevu(k, y)", f"1/{_KERNEL}", _GENERATING, "18.12.10"),
        ("x**k*harmonic_dimension(d, k)*spherical_legendre(d, k, y)", f"(1 - x**2)/{_KERNEL}**(d/2)",
         f"{_GENERATING} and natural(d - 2)", "18.12.5"),
        ("x**k*chebyshevt(k, y)/gamma(k + 1)", "exp(x*y)*cosh(x*sqrt(y**2 - 1))", "True", "18.5.1"),
        ("x**k*legendre(k, y)/gamma(k + 1)", "exp(x*y)*besselj(0, x*sqrt(1 - y**2))", "True", "18.12.12"),
        ("sin(2*a*k + a)/(k + 1/2)", "pi/2", "0 < a < pi", "GR 1.442.1"),
        ("cos(2*a*k + a)/(k + 1/2)**2", "pi*(pi/2 - Abs(a))", "-pi <= a <= pi", "GR 1.444.6"),
        ("x**k*hermite(k, y)/gamma(k + 1)", "exp(2*x*y - x**2)", "True", "18.12.15"),
        ("x**k*bernoulli(k, y)/gamma(k + 1)", "x*exp(x*y)/(exp(x) - 1)", "x != 0 and Abs(x) < 2*pi", "24.2.3"),
        ("x**k*bernoulli(k)/gamma(k + 1)", "x/(1 - exp(-x))", "x != 0 and Abs(x) < 2*pi", "24.2.3"),
        ("x**k*fibonacci(k)", "x/(1 - x - x**2)", "Abs(x) < GoldenRatio - 1", "Binet"),
        ("x**k*harmonic(k)", "-log(1 - x)/(1 - x)", _DISC, "GR 1.513.6"),
    ),
    *between(
        "1", "oo",
        ("x**k*k**s", "polylog(-s, x)", f"{_DISC} or (Abs(x) <= 1 and (re(s) < -1 or (re(s) < 0 and x != 1)))",
         "25.12.10"),
        ("1/(k**2 + a)", "(pi*sqrt(a)*coth(pi*sqrt(a)) - 1)/(2*a)", "off_cut(a)", "4.36.3"),
        ("(-1)**k/(k**2 + a)", "(pi*sqrt(a)/sinh(pi*sqrt(a)) - 1)/(2*a)", "off_cut(a)", "4.36.5"),
        ("sin(a*k)/k", "(pi - a)/2", "0 < a < 2*pi", "GR 1.441.1"),
        ("(-1)**k*sin(a*k)/k", "-a/2", "-pi < a < pi", "GR 1.441.3"),
        ("cos(a*k)/k", "-log(2*sin(a/2))", "0 < a < 2*pi", "GR 1.441.2"),
        ("x**k*cos(a*k)/k", f"-log{_CIRCLE}/2", _ROUND, "GR 1.448.2"),
        ("x**k*sin(a*k)/k", "atan(x*sin(a)/(1 - x*cos(a)))", _ROUND, "GR 1.448.1"),
        *((f"{sign}{wave}(a*k)*k**-n", f"-(-1)**floor(n/2)*(2*pi)**n*bernoulli(n, {_TURN} + {shift})/(2*factorial(n))",
           f"natural((n - {least})/2) and 0 <= {_TURN} + {shift} <= 1", "24.8.1")
          for wave, least in (("cos", 2), ("sin", 3)) for sign, shift in (("", "0"), ("(-1)**k*", "1/2"))),
        ("x**k/(k**2*binomial(2*k, k))", "2*asin(sqrt(x)/2)**2", "Abs(x) <= 4", "GR 1.645.2"),
        ("x**k*chebyshevt(k, y)/k", f"-log{_KERNEL}/2", _GENERATING, "18.12.9"),
        ("x**k/(k*gamma(k + 1))", "Ei(x) - EulerGamma - log(x)", "off_cut(x)", "6.6.1"),
        ("x**k/(k*gamma(k + 1))", "-uppergamma(0, -x) - EulerGamma - log(-x)", "x != 0", "6.6.2"),
        ("x**k/(k*gamma(2*k + 1))", "2*(Ci(sqrt(-x)) - EulerGamma - log(sqrt(-x)))", "x != 0", "6.6.6"),
        ("harmonic(k)*k**-n", "(1 + n/2)*zeta(n + 1) - Sum(zeta(j + 1)*zeta(n - j), (j, 1, n - 2))/2",
         "natural(n - 2)", "Euler"),
        ("x**k*harmonic(k)/k", "polylog(2, x) + log(1 - x)**2/2", _DISC, "GR 1.516.1"),
        ("x**k*zeta(2*k)", "(1 - pi*sqrt(x)*cot(pi*sqrt(x)))/2", f"{_DISC} and x != 0", "25.8.6"),
    ),
    *between(
        "2", "oo",
        ("x**k*zeta(k)", "-x*(digamma(1 - x) + EulerGamma)", _DISC, "25.8.5"),
        ("x**k*zeta(k)/k", "loggamma(1 - x) - EulerGamma*x", f"{_DISC} or x == -1", "25.8.7"),
        ("x**k*(zeta(k) - 1)", "x*(1 - EulerGamma - digamma(2 - x))", "Abs(x) < 2", "5.7.5"),
        ("x**k*(zeta(k) - 1)/k", "loggamma(2 - x) + (1 - EulerGamma)*x", "Abs(x) < 2", "5.7.3"),
    ),
    *between(
        "0", "n",
        ("binomial(a, k)*binomial(b, n - k)", "binomial(a + b, n)", "natural(n)", "Chu and Vandermonde"),
        ("binomial(n, k)*binomial(b, c - k)", "binomial(n + b, c)", "natural(n) and integer(c)", "Chu and Vandermonde"),
        ("binomial(n, k)*binomial(b, c + k)", "binomial(n + b, n + c)", "natural(n) and integer(c)",
         "Chu and Vandermonde"),
        ("binomial(k, a)*binomial(n - k, b)", "binomial(n + 1, a + b + 1)", "natural(n) and natural(a) and natural(b)",
         "Chu and Vandermonde"),
        ("binomial(k + a, k)*binomial(b - k, n - k)", "binomial(a + b + 1, n)", "natural(n)", "Chu and Vandermonde"),
        ("(-1)**k*binomial(n, k)*(k + a)**m",
         "(-1)**n*factorial(m)*Piecewise((0, m < n), (1, m == n), (a + n/2, True))",
         "natural(n) and natural(m) and m <= n + 1", "finite differences"),
        ("(k + a)**s", "zeta(-s, a) - zeta(-s, a + n + 1)", "natural(n) and s != -1 and not pole(a)", "25.11.4"),
        ("binomial(n, k)*rf(a, k)*rf(b, n - k)", "rf(a + b, n)", "natural(n)", "Chu and Vandermonde"),
        ("x**k*binomial(n, k)*bernoulli(k, y)", "x**n*bernoulli(n, y + 1/x)", "natural(n) and x != 0", "24.4.12"),
        ("x**k*binomial(n, k)*bernoulli(k)", "x**n*bernoulli(n, 1 + 1/x)", "natural(n) and x != 0", "24.4.12"),
    ),
    *between(
        "1", "n",
        ("k**m", "(bernoulli(m + 1, n + 1) - bernoulli(m + 1, 1))/(m + 1)", "natural(n) and natural(m)", "24.4.7"),
        ("log(k + a)", "loggamma(n + a + 1) - loggamma(a + 1)", "natural(n) and re(a) > -1", "5.5.1"),
        ("digamma(k/n)*cos(a*k)", "n*log(2*sin(a/2))", "natural(n) and integer(a*n/(2*pi)) and 0 < a < 2*pi", "5.4.19"),
    ),
]
# fmt: on
