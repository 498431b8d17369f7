"""Families of definite integrals in t. A test checks each against rigorous quadrature.

A sum that is a factor is written as ``terms`` leaves it: positive, with 1 or -1 for its constant term.
"""

from .matching import between

Row = tuple[str, str, str, str]


def _orthogonal(polynomial: str, weight: str, norm: str, when: str, source: str) -> list[Row]:
    other = polynomial.replace("n,", "m,")
    return [
        (f"{polynomial}**2*{weight}", norm, f"natural(n) and {when}", source),
        (f"{polynomial}*{other}*{weight}", f"Piecewise(({norm}, n == m), (0, True))",
         f"natural(n) and natural(m) and {when}", source),
        (f"{polynomial}*{weight}", f"Piecewise(({norm}, n == 0), (0, True))", f"natural(n) and {when}", source),
    ]  # fmt: skip


def _half_moment(d: str) -> str:
    """Of t**a against the spherical Legendre polynomial and its weight, from 0 to 1."""
    return f"sqrt(pi)*gamma(a + 1)*gamma(({d} - 1)/2)*rgamma((a - n)/2 + 1)/(2**(a + 1)*gamma((n + {d} + a)/2))"


def _against_any_weight(d: str) -> str:
    """Of the same polynomial against (1 - t**2)**b, from -1 to 1: a balanced series, for even degrees."""
    m = "floor(n/2)"
    ratio = f"rf(1/2, {m})*rf(({d} - 3)/2 - b, {m})/(rf(({d} - 1)/2, {m})*rf(b + 3/2, {m}))"
    return f"(1 + (-1)**n)/2*beta(1/2, b + 1)*{ratio}"


_BETA = "beta(a + 1, b + 1)"
_ENDS = "re(a) > -1 and re(b) > -1"
_MOMENT = "natural(n) and re(a) > -1"
_GAUSS = "sqrt(pi)/sqrt(a)*exp(b**2/(4*a))"
_SPHERE = "(1 - t**2)**((d - 3)/2)"

# fmt: off
COMMON = [
    *between(
        "0", "1",
        ("t**a", "1/(a + 1)", "re(a) > -1", "the power rule"),
        ("t**a*(1 - t)**b", _BETA, _ENDS, "5.12.1"),
        ("t**a*(1 - t**p)**b", "beta((a + 1)/p, b + 1)/p", f"{_ENDS} and p > 0", "GR 3.251.1"),
        ("t**a*log(t)**m", "(-1)**m*factorial(m)/(a + 1)**(m + 1)", "re(a) > -1 and natural(m)", "GR 4.272.6"),
        (f"t**a*spherical_legendre(d, n, t)*{_SPHERE}", _half_moment("d"), f"{_MOMENT} and d > 1", "18.17.37"),
        ("t**a*legendre(n, t)", _half_moment("3"), _MOMENT, "18.17.37"),
        ("t**a*chebyshevt(n, t)/sqrt(1 - t**2)", _half_moment("2"), _MOMENT, "18.17.37"),
        ("t**a*chebyshevu(n, t)*sqrt(1 - t**2)", f"(n + 1)*{_half_moment('4')}", _MOMENT, "18.17.37"),
        ("t**a*gegenbauer(n, b, t)*(1 - t**2)**(b - 1/2)", f"rf(2*b, n)/factorial(n)*{_half_moment('2*b + 2')}",
         f"{_MOMENT} and b > -1/2", "18.17.37"),
    ),
    *between(
        "-1", "1",
        *_orthogonal("spherical_legendre(d, n, t)", _SPHERE,
                     "beta(1/2, (d - 1)/2)*Piecewise((1, n == 0),"
                     " (factorial(n)*gamma(d - 1)/((2*n + d - 2)*gamma(n + d - 2)), True))", "d > 1", "18.3"),
        *_orthogonal("legendre(n, t)", "1", "2/(2*n + 1)", "True", "18.3"),
        *_orthogonal("chebyshevt(n, t)", "1/sqrt(1 - t**2)", "Piecewise((pi, n == 0), (pi/2, True))", "True", "18.3"),
        *_orthogonal("chebyshevu(n, t)", "sqrt(1 - t**2)", "pi/2", "True", "18.3"),
        *_orthogonal("gegenbauer(n, a, t)", "(1 - t**2)**(a - 1/2)",
                     "pi*2**(1 - 2*a)*gamma(n + 2*a)/(factorial(n)*(n + a)*gamma(a)**2)", "a > -1/2 and a != 0",
                     "18.3"),
        *_orthogonal("jacobi(n, a, b, t)", "(1 - t)**a*(1 + t)**b",
                     "2**(a + b + 1)*gamma(n + a + 1)*gamma(n + b + 1)/((2*n + a + b + 1)*factorial(n))"
                     "*rgamma(n + a + b + 1)", "a > -1 and b > -1 and 2*n + a + b + 1 != 0", "18.3"),
    ),
    *between(
        "0", "pi/2",
        ("sin(t)**a*cos(t)**b", "beta((a + 1)/2, (b + 1)/2)/2", _ENDS, "5.12.2"),
        ("cos(t)**a*cos(b*t)", "pi*gamma(a + 1)*rgamma((a + b)/2 + 1)*rgamma((a - b)/2 + 1)/2**(a + 1)", "re(a) > -1",
         "5.12.5"),
    ),
    *between(
        "0", "pi",
        ("sin(t)**a", "beta((a + 1)/2, 1/2)", "re(a) > -1", "5.12.2"),
    ),
    *between(
        "0", "oo",
        ("t**a*exp(-b*t)", "gamma(a + 1)/b**(a + 1)", "re(a) > -1 and re(b) > 0", "5.9.1"),
        ("t**a*exp(-b*t**p)", "gamma((a + 1)/p)/(Abs(p)*b**((a + 1)/p))",
         "im(p) == 0 and p != 0 and re(a + 1)*p > 0 and re(b) > 0", "5.9.1"),
        ("t**a*(1 + c*t**p)**b", "beta((a + 1)/p, -b - (a + 1)/p)/(p*c**((a + 1)/p))",
         "p > 0 and off_cut(c) and re(a) > -1 and re(a + 1 + b*p) < 0", "5.12.3"),
        ("exp(-a*t)*cos(b*t)", "a/(a**2 + b**2)", "re(a) > Abs(im(b))", "GR 3.893"),
        ("exp(-a*t)*sin(b*t)", "b/(a**2 + b**2)", "re(a) > Abs(im(b))", "GR 3.893"),
    ),
    *between(
        "-oo", "oo",
        ("exp(-a*t**2 + b*t)", _GAUSS, "re(a) > 0", "GR 3.323.2"),
        ("t**n*exp(-a*t**2)", "(1 + (-1)**n)/2*gamma((n + 1)/2)/a**((n + 1)/2)", "natural(n) and re(a) > 0", "5.9.1"),
        ("t**n*exp(-a*t**2 + b*t)",
         f"{_GAUSS}*Sum(binomial(n, 2*j)*rf(1/2, j)*(b/(2*a))**(n - 2*j)/a**j, (j, 0, n/2))",
         "natural(n) and re(a) > 0", "GR 3.462.2"),
        ("exp(-a*t**2 + b*t)*cos(c*t + d)", f"{_GAUSS}*exp(-c**2/(4*a))*cos(b*c/(2*a) + d)", "re(a) > 0", "GR 3.923"),
        ("exp(-a*t**2 + b*t)*sin(c*t + d)", f"{_GAUSS}*exp(-c**2/(4*a))*sin(b*c/(2*a) + d)", "re(a) > 0", "GR 3.923"),
        *_orthogonal("hermite(n, t)", "exp(-t**2)", "sqrt(pi)*2**n*factorial(n)", "True", "18.3"),
        ("hermite(n, t)*exp(-t**2 + b*t)", "sqrt(pi)*b**n*exp(b**2/4)", "natural(n)", "GR 7.374.6"),
    ),
]
"""Tried before an antiderivative is."""

_STRIP = "b > 0 and re(a) > 0"
_SHIFTED = "(d + b*c/(2*a))/sqrt(1 + c**2/a)"
_BY_PARTS, _AT_ZERO = "ff(m, j)*(pi/2)**(m - j)", "cos(pi*m/2)*factorial(m)*zeta(m + 1)"
_DAMPED = "gamma(a + 1)*{}((a + 1)*atan(c/b))/(b**2 + c**2)**((a + 1)/2)"

RARE = [
    *between(
        "-1", "1",
        ("(1 - t**2)**a*(1 + z*t)**(-a - 3/2)", "beta(1/2, a + 1)*(2/(1 + sqrt(1 - z**2)))**(a + 1/2)/sqrt(1 - z**2)",
         "re(a) > -1 and -1 < z < 1", "15.4.18"),
        ("(1 - t**2)**a*(1 + z*t)**(-a - 1/2)", "beta(1/2, a + 1)*(2/(1 + sqrt(1 - z**2)))**(a + 1/2)",
         "re(a) > -1 and -1 < z < 1", "15.4.17"),
        *((f"{polynomial}*(1 - t**2)**b", _against_any_weight(d), f"natural(n) and re(b) > -1 and {d} > 1", "16.4.3")
          for polynomial, d in (("spherical_legendre(d, n, t)", "d"), ("legendre(n, t)", "3"))),
        ("(1 - t**2)**a*exp(z*t)", "beta(1/2, a + 1)*hyper([], [a + 3/2], z**2/4)", "re(a) > -1", "10.32.2"),
    ),
    *between(
        "0", "1",
        ("t**a*log(t)**m/(1 - t**p)", "(-1)**m*factorial(m)*zeta(m + 1, (a + 1)/p)/p**(m + 1)",
         "re(a) > -1 and natural(m - 1) and p > 0", "25.11.25"),
        ("t**a*log(t)**m/(1 + t**p)", "(polygamma(m, (a + 1 + p)/(2*p)) - polygamma(m, (a + 1)/(2*p)))/(2*p)**(m + 1)",
         "re(a) > -1 and natural(m) and p > 0", "GR 3.241.1"),
        ("t**a/(1 + t**p)", "(digamma((a + 1 + p)/(2*p)) - digamma((a + 1)/(2*p)))/(2*p)", "re(a) > -1 and p > 0",
         "GR 3.241.1"),
        ("(1 - t**a)/(1 - t)", "harmonic(a)", "re(a) > -1", "5.9.16"),
        ("(t**a - 1)/log(t)", "log(a + 1)", "re(a) > -1", "GR 4.267.8"),
        ("(1 - t**a)/log(t)", "-log(a + 1)", "re(a) > -1", "GR 4.267.8"),
        ("log(1 + z*t**p)/t", "-polylog(2, -z)/p", "p > 0 and (off_cut(1 + z) or z == -1)", "25.12.2"),
        ("log(t)*log(1 - t)", "2 - pi**2/6", "True", "GR 4.221.1"),
        ("atan(t)/t", "Catalan", "True", "GR 4.531.1"),
        ("loggamma(t)", "log(2*pi)/2", "True", "GR 6.441.2"),
        ("t**a*exp(-z*t)", "lowergamma(a + 1, z)/z**(a + 1)", "re(a) > -1 and z != 0", "8.2.1"),
        ("(1 - t**2)**a*cos(z*t)", "beta(1/2, a + 1)*hyper([], [a + 3/2], -z**2/4)/2", "re(a) > -1", "10.9.4"),
        ("t**a*(1 - t)**b*exp(z*t)", f"{_BETA}*hyper([a + 1], [a + b + 2], z)", _ENDS, "13.4.1"),
        ("t**a*(1 - t)**b*(1 + z*t)**c", f"{_BETA}*hyper([-c, a + 1], [a + b + 2], -z)",
         f"{_ENDS} and off_cut(1 + z)", "15.6.1"),
        ("t**a*(1 - t**2)**b*(1 + z*t**2)**c", "beta((a + 1)/2, b + 1)*hyper([-c, (a + 1)/2], [a/2 + b + 3/2], -z)/2",
         f"{_ENDS} and off_cut(1 + z)", "15.6.1"),
    ),
    *between(
        "-oo", "oo",
        ("exp(-a*t**2 + b*t)*erf(c*t + d)", f"{_GAUSS}*erf({_SHIFTED})", "a > 0 and im(c) == 0", "GR 8.259.1"),
        ("exp(-a*t**2 + b*t)*erfc(c*t + d)", f"{_GAUSS}*erfc({_SHIFTED})", "a > 0 and im(c) == 0", "GR 8.259.1"),
    ),
    *between(
        "0", "pi/4",
        ("log(sin(t))", "-pi*log(2)/4 - Catalan/2", "True", "GR 4.224.2"),
        ("log(cos(t))", "-pi*log(2)/4 + Catalan/2", "True", "GR 4.224.5"),
    ),
    *between(
        "0", "pi/2",
        ("log(sin(t))*sin(t)**a*cos(t)**b",
         "beta((a + 1)/2, (b + 1)/2)*(digamma((a + 1)/2) - digamma((a + b)/2 + 1))/4", _ENDS, "GR 4.387.2"),
        ("t**m/sin(t)", f"2*Sum(sin(pi*j/2)*{_BY_PARTS}*(zeta(j + 1, 1/4) - zeta(j + 1, 3/4))/4**(j + 1), (j, 1, m))"
         f" + (2 - 2**-m)*{_AT_ZERO}", "natural(m - 1)", "the Fourier series of 1/sin, term by term"),
        ("t**m*cos(t)/sin(t)", f"{_AT_ZERO}/2**m - Sum(cos(pi*j/2)*{_BY_PARTS}*polylog(j + 1, -1)/2**j, (j, 0, m))",
         "natural(m - 1)", "the Fourier series of cot, term by term"),
        ("1/sqrt(1 - m*sin(t)**2)", "elliptic_k(m)", "off_cut(1 - m)", "19.2.8"),
        ("sqrt(1 - m*sin(t)**2)", "elliptic_e(m)", "off_cut(1 - m)", "19.2.8"),
        ("1/(1 + m*sin(t)**2)", "pi/(2*sqrt(1 + m))", "off_cut(1 + m)", "GR 3.653.2"),
        ("1/(a*cos(t)**2 + b*sin(t)**2)", "pi/(2*sqrt(a)*sqrt(b))", "a > 0 and b > 0", "GR 3.642.1"),
    ),
    *between(
        "0", "pi",
        ("sin(t)**a*cos(b*t)", "pi*cos(pi*b/2)*gamma(a + 1)*rgamma((a + b)/2 + 1)*rgamma((a - b)/2 + 1)/2**a",
         "re(a) > -1", "5.12.6"),
        ("sin(t)**a*sin(b*t)", "pi*sin(pi*b/2)*gamma(a + 1)*rgamma((a + b)/2 + 1)*rgamma((a - b)/2 + 1)/2**a",
         "re(a) > -1", "5.12.6"),
        ("1/(1 + a*cos(t))", "pi/sqrt(1 - a**2)", "-1 < a < 1", "GR 3.613.1"),
        ("cos(n*t)/(1 + a*cos(t))", "pi/sqrt(1 - a**2)*(-a/(1 + sqrt(1 - a**2)))**n", "natural(n) and -1 < a < 1",
         "GR 3.613.1"),
        ("1/(1 + a*cos(t))**2", "pi/(1 - a**2)**(3/2)", "-1 < a < 1", "GR 3.661.4"),
        ("log(b + a*cos(t))", "pi*log((b + sqrt(b**2 - a**2))/2)", "b > 0 and -b <= a <= b", "GR 4.224.9"),
        ("exp(z*cos(t))", "pi*besseli(0, z)", "True", "10.32.1"),
        ("exp(z*cos(t))*cos(n*t)", "pi*besseli(n, z)", "integer(n)", "10.32.3"),
        ("cos(z*sin(t) - n*t)", "pi*besselj(n, z)", "integer(n)", "10.9.2"),
        ("cos(z*cos(t))", "pi*besselj(0, z)", "True", "10.9.1"),
    ),
    *between(
        "0", "oo",
        ("(1 + c*t)**a*exp(-b*t)", "exp(b/c)*uppergamma(a + 1, b/c)/(c*(b/c)**(a + 1))", "c > 0 and re(b) > 0",
         "8.6.5"),
        ("t**a*log(1 + c*t**p)", "pi/((a + 1)*sin(pi*(a + 1)/p)*c**((a + 1)/p))",
         "p > 0 and c > 0 and -p < re(a) + 1 < 0", "GR 4.293.10"),
        ("t**a*exp(-c*t)/(1 - exp(-b*t))", "gamma(a + 1)*zeta(a + 1, c/b)/b**(a + 1)", f"{_STRIP} and re(c) > 0",
         "25.11.25"),
        ("t**a*exp(-c*t)/(exp(b*t) - 1)", "gamma(a + 1)*zeta(a + 1, c/b + 1)/b**(a + 1)", f"{_STRIP} and re(c + b) > 0",
         "25.11.25"),
        ("t**a*exp(-c*t)/(exp(b*t) + 1)",
         "gamma(a + 1)*(zeta(a + 1, (c + b)/(2*b)) - zeta(a + 1, c/(2*b) + 1))/(2*b)**(a + 1)",
         "b > 0 and re(a) > -1 and a != 0 and re(c + b) > 0", "25.11.35"),
        ("t**a*exp(b*t)/(exp(b*t) - 1)**2", "gamma(a + 1)*zeta(a)/b**(a + 1)", "b > 0 and re(a) > 1", "25.5.2"),
        ("t**a/sinh(b*t)", "2*gamma(a + 1)*(1 - 2**(-a - 1))*zeta(a + 1)/b**(a + 1)", _STRIP, "25.5.8"),
        ("t**a/cosh(b*t)", "2*gamma(a + 1)*(zeta(a + 1, 1/4) - zeta(a + 1, 3/4))/(4*b)**(a + 1)", _STRIP, "GR 3.523.3"),
        ("t**a/sinh(b*t)**2", "4*gamma(a + 1)*zeta(a)/(2*b)**(a + 1)", "b > 0 and re(a) > 1", "25.5.9"),
        ("t**a/cosh(b*t)**2", "4*gamma(a + 1)*(1 - 2**(1 - a))*zeta(a)/(2*b)**(a + 1)", "b > 0 and re(a) > 1",
         "25.5.4"),
        ("cosh(b*t)**a", "beta(-a/2, 1/2)/(2*b)", "b > 0 and re(a) < 0", "5.12.7"),
        ("cos(a*t)/cosh(b*t)", "pi/(2*b*cosh(pi*a/(2*b)))", "b > 0 and im(a) == 0", "GR 3.981.3"),
        ("sin(a*t)/sinh(b*t)", "pi*tanh(pi*a/(2*b))/(2*b)", "b > 0 and im(a) == 0", "GR 3.981.1"),
        ("atan(c*t)/(exp(b*t) - 1)",
         "pi/b*(loggamma(b/(2*pi*c)) - (b/(2*pi*c) - 1/2)*log(b/(2*pi*c)) + b/(2*pi*c) - log(2*pi)/2)",
         "b > 0 and c != 0 and (re(c) > 0 or re(1/c) > 0)", "5.9.10"),
        ("exp(-a*t**2 - b/t**2)", "sqrt(pi)/(2*sqrt(a))*exp(-2*sqrt(a)*sqrt(b))", "re(a) > 0 and re(b) > 0", "7.7.3"),
        ("t**c*exp(-a*t - b/t)", "2*(b/a)**((c + 1)/2)*besselk(c + 1, 2*sqrt(a*b))", "a > 0 and b > 0", "10.32.10"),
        ("exp(-z*cosh(t))", "besselk(0, z)", "re(z) > 0", "10.32.9"),
        ("exp(-z*cosh(t))*cosh(a*t)", "besselk(a, z)", "re(z) > 0", "10.32.9"),
        ("exp(-a*t**2)/(1 + c*t**2)", "pi*exp(a/c)*erfc(sqrt(a/c))/(2*sqrt(c))", "re(a) > 0 and c > 0", "7.7.1"),
        ("exp(-a*t**2)*cos(b*t)", "sqrt(pi)/(2*sqrt(a))*exp(-b**2/(4*a))", "re(a) > 0", "GR 3.896.4"),
        ("t*exp(-a*t**2)*sin(b*t)", "sqrt(pi)*b/(4*a*sqrt(a))*exp(-b**2/(4*a))", "re(a) > 0", "GR 3.952.1"),
        ("exp(-a*t**2)*sin(b*t)/t", "pi/2*erf(b/(2*sqrt(a)))", "re(a) > 0", "GR 3.952.7"),
        ("exp(-a*t)*sin(b*t)/t", "atan(b/a)", "a > 0 and im(b) == 0", "GR 3.941.1"),
        ("t**a*exp(-b*t)*cos(c*t)", _DAMPED.format("cos"), "re(a) > -1 and b > 0 and im(c) == 0", "5.9.6"),
        ("t**a*exp(-b*t)*sin(c*t)", _DAMPED.format("sin"), "re(a) > -1 and b > 0 and im(c) == 0", "5.9.7"),
        ("t**a*sin(b*t**p)", "sign(b)*pi*rgamma(1 - (a + 1)/p)/(2*p*cos(pi*(a + 1)/(2*p))*Abs(b)**((a + 1)/p))",
         "p > 0 and -p < re(a) + 1 < p and im(b) == 0 and b != 0", "5.9.7"),
        ("sin(b*t)/t", "pi/2*sign(b)", "im(b) == 0", "GR 3.721.1"),
        ("t**a*cos(b*t**p)", "gamma((a + 1)/p)*cos(pi*(a + 1)/(2*p))/(p*Abs(b)**((a + 1)/p))",
         "p > 0 and 0 < re(a) + 1 < p and im(b) == 0 and b != 0", "5.9.6"),
        ("cos(b*t)/(1 + c*t**2)", "pi*exp(-Abs(b)/sqrt(c))/(2*sqrt(c))", "c > 0 and im(b) == 0", "GR 3.723.2"),
        ("t*sin(b*t)/(1 + c*t**2)", "pi*sign(b)*exp(-Abs(b)/sqrt(c))/(2*c)", "c > 0 and im(b) == 0", "GR 3.723.3"),
        ("t**a*exp(b*t)/(exp(b*t) + 1)**2", "gamma(a + 1)*(1 - 2**(1 - a))*zeta(a)/b**(a + 1)", "b > 0 and re(a) > 1",
         "25.5.4"),
        ("t**a*exp(-b*t)/(1 + z*exp(-b*t))", "-gamma(a + 1)*polylog(a + 1, -z)/(z*b**(a + 1))",
         "b > 0 and re(a) > -1 and z != 0 and off_cut(1 + z)", "25.12.11"),
        ("t**a/(1 + z*exp(b*t))", "-gamma(a + 1)*polylog(a + 1, -1/z)/b**(a + 1)",
         "b > 0 and re(a) > -1 and z != 0 and off_cut(1 + 1/z)", "25.12.11"),
        ("t**a*erfc(b*t)", "gamma(a/2 + 1)/((a + 1)*sqrt(pi)*b**(a + 1))", "re(a) > -1 and b > 0", "GR 6.281.1"),
        ("exp(-a*t)*besselj(n, b*t)", "(b/(sqrt(a**2 + b**2) + a))**n/sqrt(a**2 + b**2)",
         "a >= 0 and b > 0 and re(n) > -1", "10.22.49"),
        ("t**a*besselj(n, b*t)", "2**a*gamma((n + a + 1)/2)*rgamma((n - a + 1)/2)/b**(a + 1)",
         "b > 0 and re(a + n) > -1 and re(a) < 1/2", "10.22.43"),
        ("t**a*besselk(n, b*t)", "2**(a - 1)*gamma((a + n + 1)/2)*gamma((a - n + 1)/2)/b**(a + 1)",
         "b > 0 and re(a + n) > -1 and re(a - n) > -1", "10.43.19"),
        ("t**a*airyai(t)", "gamma(a + 1)/(3**(a/3 + 1)*gamma(a/3 + 1))", "re(a) > -1", "9.10.17"),
    ),
]
"""Tried when no antiderivative is found."""

_WAVE = "b > 0 and re(a) < 0 and not pole(({})/2)"
_BOSE = "b > 0 and re({0}) > 0"
_BINET = "(({0})/b - 1/2)*(EulerGamma + log(b)) + loggamma(({0})/b) - log(2*pi)/2"

FINITE_PARTS = between(
    "0", "oo",
    ("t**a", "0", "re(a) < -1", "the power rule"),
    ("t**(-n - 1)*exp(-b*t)", "(-b)**n*(digamma(n + 1) - log(b))/factorial(n)", "natural(n) and re(b) > 0", "5.9.5"),
    ("t**a*exp(-b*t)", "gamma(a + 1)/b**(a + 1)", "not pole(a + 1) and re(b) > 0", "5.9.5"),
    ("cos(b*t)/t", "-EulerGamma - log(b)", "b > 0", "6.2.13"),
    ("sin(b*t)/t**2", "b*(1 - EulerGamma - log(b))", "b > 0", "6.2.13"),
    ("t**a*cos(b*t)", "pi*rgamma(-a)/(2*cos(pi*a/2)*b**(a + 1))", _WAVE.format("a + 1"), "5.9.6"),
    ("t**a*sin(b*t)", "-pi*rgamma(-a)/(2*sin(pi*a/2)*b**(a + 1))", _WAVE.format("a + 2"), "5.9.7"),
    *(row for divisor, c in (("1 - exp(-b*t)", "c"), ("exp(b*t) - 1", "c + b")) for row in (
        (f"exp(-c*t)/({divisor})", f"-(digamma(({c})/b) + EulerGamma + log(b))/b", _BOSE.format(c), "5.9.12"),
        (f"exp(-c*t)/(t*({divisor}))", _BINET.format(c), _BOSE.format(c), "5.9.10"),
    )),
)
"""These diverge at 0. The value is what is left of the integral from x, without the powers of x and log(x)."""
# fmt: on
