"""Definite integrals that represent special functions, or have one for a factor."""

from ._definite import between, with_logarithms

_BETA, _ENDS = "beta(a + 1, b + 1)", "re(a) > -1; re(b) > -1"
_GAMMA = "gamma(a + 1)/p**(a + 1)"
_SPHERE = "beta(1/2, a + 1)*(2/(1 + sqrt(1 - x**2)))**(a + 1/2)"
_STIRLING = "loggamma({0}) - ({0} - 1/2)*log({0}) + {0} - log(2*pi)/2".format

# fmt: off
LEMMAS = [
    *between(
        "-1", "1",
        ("poisson_kernel", "(1 - t**2)**a*(1 + x*t)**(-a - 3/2)", f"{_SPHERE}/sqrt(1 - x**2)", "re(a) > -1; -1 < x < 1",
         "15.4.18"),
        ("newton_kernel", "(1 - t**2)**a*(1 + x*t)**(-a - 1/2)", _SPHERE, "re(a) > -1; -1 < x < 1", "15.4.17"),
        ("poisson", "(1 - t**2)**a*exp(z*t)", "beta(1/2, a + 1)*hyper([], [a + 3/2], z**2/4)", "re(a) > -1", "10.32.2"),
    ),
    *between(
        "0", "1",
        ("hurwitz", "t**a*log(t)**m/(1 - t**p)", "(-1)**m*factorial(m)*zeta(m + 1, (a + 1)/p)/p**(m + 1)",
         "re(a) > -1; 1 <= m", "25.11.25"),
        ("digamma", "t**a/(1 + t**p)", "(digamma((a + 1 + p)/(2*p)) - digamma((a + 1)/(2*p)))/(2*p)", "re(a) > -1",
         "GR 3.241.1"),
        ("polygamma", "t**a*log(t)**m/(1 + t**p)",
         "(polygamma(m, (a + 1 + p)/(2*p)) - polygamma(m, (a + 1)/(2*p)))/(2*p)**(m + 1)", "re(a) > -1", "GR 3.241.1"),
        ("harmonic", "(1 - t**a)/(1 - t)", "harmonic(a)", "re(a) > -1", "5.9.16"),
        ("logarithm", "(t**a - 1)/log(t)", "log(a + 1)", "re(a) > -1", "GR 4.267.8"),
        ("minus_logarithm", "(1 - t**a)/log(t)", "-log(a + 1)", "re(a) > -1", "GR 4.267.8"),
        ("dilogarithm", "log(1 + z*t**p)/t", "-polylog(2, -z)/p", "off_cut(1 + z) or z == -1", "25.12.2"),
        ("two_logarithms", "log(t)*log(1 - t)", "2 - pi**2/6", "", "GR 4.221.1"),
        ("catalan", "atan(t)/t", "Catalan", "", "GR 4.531.1"),
        ("raabe", "loggamma(t)", "log(2*pi)/2", "", "GR 6.441.2"),
        ("lowergamma", "t**a*exp(-z*t)", "lowergamma(a + 1, z)/z**(a + 1)", "re(a) > -1; z != 0", "8.2.1"),
        ("kummer", "t**a*(1 - t)**b*exp(z*t)", f"{_BETA}*hyper([a + 1], [a + b + 2], z)", _ENDS, "13.4.1"),
        ("euler", "t**a*(1 - t)**b*(1 + z*t)**c", f"{_BETA}*hyper([-c, a + 1], [a + b + 2], -z)",
         f"{_ENDS}; off_cut(1 + z)", "15.6.1"),
        ("euler_of_a_square", "t**a*(1 - t**2)**b*(1 + z*t**2)**c",
         "beta((a + 1)/2, b + 1)*hyper([-c, (a + 1)/2], [a/2 + b + 3/2], -z)/2", f"{_ENDS}; off_cut(1 + z)", "15.6.1"),
    ),
    *between(
        "-oo", "oo",
        *((f"gauss_{f}", f"exp(-p*t**2 + b*t)*{f}(x*t + c)",
           f"sqrt(pi/p)*exp(b**2/(4*p))*{f}((c + b*x/(2*p))/sqrt(1 + x**2/p))", "", "GR 8.259.1")
          for f in ("erf", "erfc")),
    ),
    *between(
        "0", "oo",
        ("uppergamma", "(1 + p*t)**a*exp(-b*t)", "exp(b/p)*uppergamma(a + 1, b/p)/(p*(b/p)**(a + 1))", "re(b) > 0",
         "8.6.5"),
        ("bose", "t**a*exp(-c*t)/(1 - exp(-p*t))", f"{_GAMMA}*zeta(a + 1, c/p)", "re(a) > 0; re(c) > 0", "25.11.25"),
        ("planck", "t**a*exp(-c*t)/(exp(p*t) - 1)", f"{_GAMMA}*zeta(a + 1, c/p + 1)", "re(a) > 0; re(c + p) > 0",
         "25.11.25"),
        ("fermi", "t**a*exp(-c*t)/(exp(p*t) + 1)",
         f"{_GAMMA}*(zeta(a + 1, (c + p)/(2*p)) - zeta(a + 1, c/(2*p) + 1))/2**(a + 1)",
         "re(a) > -1; a != 0; re(c + p) > 0", "25.11.35"),
        ("planck_square", "t**a*exp(p*t)/(exp(p*t) - 1)**2", f"{_GAMMA}*zeta(a)", "re(a) > 1", "25.5.2"),
        ("fermi_square", "t**a*exp(p*t)/(exp(p*t) + 1)**2", f"{_GAMMA}*(1 - 2**(1 - a))*zeta(a)", "re(a) > 1",
         "25.5.4"),
        ("polylog", "t**a*exp(-p*t)/(1 + z*exp(-p*t))", f"-{_GAMMA}*polylog(a + 1, -z)/z",
         "re(a) > -1; z != 0; off_cut(1 + z)", "25.12.11"),
        ("polylog_growing", "t**a/(1 + z*exp(p*t))", f"-{_GAMMA}*polylog(a + 1, -1/z)",
         "re(a) > -1; z != 0; off_cut(1 + 1/z)", "25.12.11"),
        ("cosecant", "t**a/sinh(p*t)", f"2*{_GAMMA}*(1 - 2**(-a - 1))*zeta(a + 1)", "re(a) > 0", "25.5.8"),
        ("secant", "t**a/cosh(p*t)", f"2*{_GAMMA}*(zeta(a + 1, 1/4) - zeta(a + 1, 3/4))/4**(a + 1)", "re(a) > 0",
         "GR 3.523.3"),
        ("cosecant_square", "t**a/sinh(p*t)**2", f"{_GAMMA}*zeta(a)/2**(a - 1)", "re(a) > 1", "25.5.9"),
        ("secant_square", "t**a/cosh(p*t)**2", f"{_GAMMA}*(1 - 2**(1 - a))*zeta(a)/2**(a - 1)", "re(a) > 1", "25.5.4"),
        ("secant_power", "cosh(p*t)**a", "beta(-a/2, 1/2)/(2*p)", "re(a) < 0", "5.12.7"),
        ("binet", "atan(c*t)/(exp(p*t) - 1)", f"pi/p*({_STIRLING('p/(2*pi*c)')})", "c != 0; re(c) > 0 or re(1/c) > 0",
         "5.9.10"),
        ("glasser", "exp(-a*t**2 - b/t**2)", "sqrt(pi)/(2*sqrt(a))*exp(-2*sqrt(a)*sqrt(b))", "re(a) > 0; re(b) > 0",
         "7.7.3"),
        ("besselk", "t**c*exp(-p*t - q/t)", "2*(q/p)**((c + 1)/2)*besselk(c + 1, 2*sqrt(p*q))", "", "10.32.10"),
        ("besselk_0", "exp(-z*cosh(t))", "besselk(0, z)", "re(z) > 0", "10.32.9"),
        ("besselk_hyperbolic", "exp(-z*cosh(t))*cosh(a*t)", "besselk(a, z)", "re(z) > 0", "10.32.9"),
        ("erfc", "exp(-a*t**2)/(1 + p*t**2)", "pi*exp(a/p)*erfc(sqrt(a/p))/(2*sqrt(p))", "re(a) > 0", "7.7.1"),
        ("laplace_besselj", "exp(-x*t)*besselj(c, p*t)", "(p/(sqrt(x**2 + p**2) + x))**c/sqrt(x**2 + p**2)",
         "x >= 0; re(c) > -1", "10.22.49"),
        *with_logarithms(
            ("mellin_log", "t**a*log(1 + q*t**p)", "pi/((a + 1)*sin(pi*(a + 1)/p)*q**((a + 1)/p))",
             "-p < re(a) + 1 < 0", "GR 4.293.10"),
            ("mellin_erfc", "t**a*erfc(p*t)", "gamma(a/2 + 1)/((a + 1)*sqrt(pi)*p**(a + 1))", "re(a) > -1",
             "GR 6.281.1"),
            ("mellin_besselj", "t**a*besselj(c, p*t)", "2**a*gamma((c + a + 1)/2)*rgamma((c - a + 1)/2)/p**(a + 1)",
             "re(a + c) > -1; re(a) < 1/2", "10.22.43"),
            ("mellin_besselk", "t**a*besselk(c, p*t)",
             "2**(a - 1)*gamma((a + c + 1)/2)*gamma((a - c + 1)/2)/p**(a + 1)",
             "re(a + c) > -1; re(a - c) > -1", "10.43.19"),
            ("mellin_airy", "t**a*airyai(t)", "gamma(a + 1)/(3**(a/3 + 1)*gamma(a/3 + 1))", "re(a) > -1", "9.10.17"),
        ),
    ),
]
# fmt: on
