"""The integrals of Euler, Gauss and Dirichlet, which are tried before any antiderivative.

In each table, a sum that is a factor is positive, and has 1 or -1 for its constant term.
"""

from ._definite import between, with_logarithms

_ENDS = "re(a) > -1; re(b) > -1"
_GAUSS = "sqrt(pi)/sqrt(a)*exp(b**2/(4*a))"

# fmt: off
LEMMAS = [
    *between(
        "0", "1",
        ("power", "t**a", "1/(a + 1)", "re(a) > -1", "the power rule"),
        ("power_logarithm", "t**a*log(t)**m", "(-1)**m*factorial(m)/(a + 1)**(m + 1)", "re(a) > -1", "GR 4.272.6"),
        ("beta", "t**a*(1 - t)**b", "beta(a + 1, b + 1)", _ENDS, "5.12.1"),
        *with_logarithms(("beta_of_a_power", "t**a*(1 - t**p)**b", "beta((a + 1)/p, b + 1)/p", _ENDS, "GR 3.251.1")),
    ),
    *between("0", "pi/2", ("beta_of_angle", "sin(t)**a*cos(t)**b", "beta((a + 1)/2, (b + 1)/2)/2", _ENDS, "5.12.2")),
    *between("0", "pi", ("wallis", "sin(t)**a", "beta((a + 1)/2, 1/2)", "re(a) > -1", "5.12.2")),
    *between(
        "0", "oo",
        ("power_tail", "(1 + p*t)**a", "-1/(p*(a + 1))", "re(a) < -1", "the power rule"),
        ("gamma", "t**a*exp(-b*t)", "gamma(a + 1)/b**(a + 1)", "re(a) > -1; re(b) > 0", "5.9.1"),
        *with_logarithms(
            ("gamma_of_a_power", "t**a*exp(-b*t**x)", "gamma((a + 1)/x)/(Abs(x)*b**((a + 1)/x))",
             "re(a + 1)*x > 0; re(b) > 0", "5.9.1"),
            ("beta_up", "t**a*(1 + c*t**p)**b", "beta((a + 1)/p, -b - (a + 1)/p)/(p*c**((a + 1)/p))",
             "off_cut(c); re(a) > -1; re(a + 1 + b*p) < 0", "5.12.3"),
        ),
        ("dirichlet", "sin(x*t)/t", "pi/2*sign(x)", "", "GR 3.721.1"),
        ("laplace_cosine", "exp(-a*t)*cos(b*t)", "a/(a**2 + b**2)", "re(a) > Abs(im(b))", "GR 3.893"),
        ("laplace_sine", "exp(-a*t)*sin(b*t)", "b/(a**2 + b**2)", "re(a) > Abs(im(b))", "GR 3.893"),
    ),
    *between(
        "-oo", "oo",
        ("gauss", "exp(-a*t**2 + b*t)", _GAUSS, "re(a) > 0", "GR 3.323.2"),
        ("gauss_central_moment", "t**n*exp(-a*t**2)", "(1 + (-1)**n)/2*gamma((n + 1)/2)/a**((n + 1)/2)", "re(a) > 0",
         "5.9.1"),
        ("gauss_moment", "t**n*exp(-a*t**2 + b*t)",
         f"{_GAUSS}*Sum(binomial(n, 2*j)*rf(1/2, j)*(b/(2*a))**(n - 2*j)/a**j, (j, 0, n/2))", "re(a) > 0",
         "GR 3.462.2"),
        *((f"gauss_{wave}", f"exp(-a*t**2 + b*t)*{wave}(c*t + z)", f"{_GAUSS}*exp(-c**2/(4*a))*{wave}(b*c/(2*a) + z)",
           "re(a) > 0", "GR 3.923") for wave in ("cos", "sin")),
    ),
]
# fmt: on
