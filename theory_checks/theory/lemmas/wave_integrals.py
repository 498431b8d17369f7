"""Definite integrals with sines and cosines."""

from ._definite import between, with_logarithms

_CAUCHY = "gamma(a + 1)*rgamma((a + b)/2 + 1)*rgamma((a - b)/2 + 1)/2**a"
_BY_PARTS, _AT_ZERO = "ff(m, j)*(pi/2)**(m - j)", "cos(pi*m/2)*factorial(m)*zeta(m + 1)"
_WITHIN_1 = "-1 < x < 1"
_WAVES = ("cos", "sin")

# fmt: off
LEMMAS = [
    *between(
        "0", "1",
        ("poisson", "(1 - t**2)**a*cos(z*t)", "beta(1/2, a + 1)*hyper([], [a + 3/2], -z**2/4)/2", "re(a) > -1",
         "10.9.4"),
    ),
    *between(
        "0", "pi/4",
        ("log_sine_eighth", "log(sin(t))", "-pi*log(2)/4 - Catalan/2", "", "GR 4.224.2"),
        ("log_cosine_eighth", "log(cos(t))", "-pi*log(2)/4 + Catalan/2", "", "GR 4.224.5"),
    ),
    *between(
        "0", "pi/2",
        ("cauchy", "cos(t)**a*cos(b*t)", f"pi/2*{_CAUCHY}", "re(a) > -1", "5.12.5"),
        ("log_sine", "log(sin(t))*sin(t)**a*cos(t)**b",
         "beta((a + 1)/2, (b + 1)/2)*(digamma((a + 1)/2) - digamma((a + b)/2 + 1))/4", "re(a) > -1; re(b) > -1",
         "GR 4.387.2"),
        ("cosecant_moment", "t**m/sin(t)",
         f"2*Sum(sin(pi*j/2)*{_BY_PARTS}*(zeta(j + 1, 1/4) - zeta(j + 1, 3/4))/4**(j + 1), (j, 1, m))"
         f" + (2 - 2**-m)*{_AT_ZERO}", "1 <= m", "the Fourier series of 1/sin, term by term"),
        ("cotangent_moment", "t**m*cos(t)/sin(t)",
         f"{_AT_ZERO}/2**m - Sum(cos(pi*j/2)*{_BY_PARTS}*polylog(j + 1, -1)/2**j, (j, 0, m))", "1 <= m",
         "the Fourier series of cot, term by term"),
        ("elliptic_k", "1/sqrt(1 - z*sin(t)**2)", "elliptic_k(z)", "off_cut(1 - z)", "19.2.8"),
        ("elliptic_e", "sqrt(1 - z*sin(t)**2)", "elliptic_e(z)", "off_cut(1 - z)", "19.2.8"),
        ("elliptic_pi", "1/(1 + z*sin(t)**2)", "pi/(2*sqrt(1 + z))", "off_cut(1 + z)", "GR 3.653.2"),
        ("ellipse", "1/(p*cos(t)**2 + q*sin(t)**2)", "pi/(2*sqrt(p)*sqrt(q))", "", "GR 3.642.1"),
    ),
    *between(
        "0", "pi",
        *((f"cauchy_{wave}", f"sin(t)**a*{wave}(b*t)", f"pi*{wave}(pi*b/2)*{_CAUCHY}", "re(a) > -1", "5.12.6")
          for wave in _WAVES),
        ("poisson_kernel", "1/(1 + x*cos(t))", "pi/sqrt(1 - x**2)", _WITHIN_1, "GR 3.613.1"),
        ("poisson_coefficient", "cos(n*t)/(1 + x*cos(t))", "pi/sqrt(1 - x**2)*(-x/(1 + sqrt(1 - x**2)))**n", _WITHIN_1,
         "GR 3.613.1"),
        ("poisson_square", "1/(1 + x*cos(t))**2", "pi/(1 - x**2)**(3/2)", _WITHIN_1, "GR 3.661.4"),
        ("jensen", "log(p + x*cos(t))", "pi*log((p + sqrt(p**2 - x**2))/2)", "-p <= x <= p", "GR 4.224.9"),
        ("besseli_0", "exp(z*cos(t))", "pi*besseli(0, z)", "", "10.32.1"),
        ("besseli", "exp(z*cos(t))*cos(x*t)", "pi*besseli(x, z)", "Integer(x)", "10.32.3"),
        ("besselj", "cos(z*sin(t) - x*t)", "pi*besselj(x, z)", "Integer(x)", "10.9.2"),
        ("besselj_0", "cos(z*cos(t))", "pi*besselj(0, z)", "", "10.9.1"),
    ),
    *between(
        "0", "oo",
        ("dirichlet_damped", "exp(-p*t)*sin(x*t)/t", "atan(x/p)", "", "GR 3.941.1"),
        ("dirichlet_gauss", "exp(-a*t**2)*sin(b*t)/t", "pi/2*erf(b/(2*sqrt(a)))", "re(a) > 0", "GR 3.952.7"),
        ("gauss_cosine", "exp(-a*t**2)*cos(b*t)", "sqrt(pi)/(2*sqrt(a))*exp(-b**2/(4*a))", "re(a) > 0", "GR 3.896.4"),
        ("gauss_sine", "t*exp(-a*t**2)*sin(b*t)", "sqrt(pi)*b/(4*a*sqrt(a))*exp(-b**2/(4*a))", "re(a) > 0",
         "GR 3.952.1"),
        ("secant", "cos(x*t)/cosh(p*t)", "pi/(2*p*cosh(pi*x/(2*p)))", "", "GR 3.981.3"),
        ("cosecant", "sin(x*t)/sinh(p*t)", "pi*tanh(pi*x/(2*p))/(2*p)", "", "GR 3.981.1"),
        ("laplace_cosine", "cos(x*t)/(1 + p*t**2)", "pi*exp(-Abs(x)/sqrt(p))/(2*sqrt(p))", "", "GR 3.723.2"),
        ("laplace_sine", "t*sin(x*t)/(1 + p*t**2)", "pi*sign(x)*exp(-Abs(x)/sqrt(p))/(2*p)", "", "GR 3.723.3"),
        *with_logarithms(
            *((f"gamma_{wave}", f"t**a*exp(-p*t)*{wave}(x*t)",
               f"gamma(a + 1)*{wave}((a + 1)*atan(x/p))/(p**2 + x**2)**((a + 1)/2)", "re(a) > -1", "5.9.6, 5.9.7")
              for wave in _WAVES),
            ("fresnel_sine", "t**a*sin(x*t**p)",
             "sign(x)*pi*rgamma(1 - (a + 1)/p)/(2*p*cos(pi*(a + 1)/(2*p))*Abs(x)**((a + 1)/p))",
             "-p < re(a) + 1 < p; x != 0", "5.9.7"),
            ("fresnel_cosine", "t**a*cos(x*t**p)", "gamma((a + 1)/p)*cos(pi*(a + 1)/(2*p))/(p*Abs(x)**((a + 1)/p))",
             "0 < re(a) + 1 < p; x != 0", "5.9.6"),
        ),
    ),
]
# fmt: on
