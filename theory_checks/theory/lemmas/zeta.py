"""Zeta functions, Bernoulli polynomials, polylogarithms and Fibonacci numbers."""

from ._equations import definition, last_resort, link, meaning, recurrence, value

_NATURAL, _FRACTION = "n in 0..oo", "p, q in 1..oo"
_UP = "zeta(s, a) == zeta(s, a + 1) + a**-s"
_COTANGENT = "pi*Derivative(cot(pi*a), (a, n - 1))/factorial(n - 1)"

# fmt: off
LEMMAS = [
    value("riemann", "zeta(s, 1) == zeta(s)", "25.11.2"),
    definition("polygamma", "polygamma(n, x) == (-1)**(n + 1)*factorial(n)*zeta(n + 1, x)", "25.11.12",
               over="n in 1..oo"),
    definition("harmonic", meaning("harmonic", 2), "25.11.4", "s != 1; -1 < re(n)"),
    definition("of_negative", "zeta(-n) == -bernoulli(n + 1, 1)/(n + 1)", "25.6.3", over=_NATURAL),
    definition("of_even", "zeta(2*n) == (-1)**(n + 1)*(2*pi)**(2*n)*bernoulli(2*n)/(2*factorial(2*n))", "25.6.2",
               over=_NATURAL),
    definition("hurwitz_of_negative", "zeta(-n, a) == -bernoulli(n + 1, a)/(n + 1)", "25.11.14", over=_NATURAL),
    definition("number_down", "zeta(s, a) == zeta(s, a - 1) - (a - 1)**-s", "25.11.3", over="a in (1, oo)",
               only="1 < a < 40"),
    definition("number_up", _UP, "25.11.3", "Defined(gamma(a))", only="-40 < a < 0"),
    definition("doubled_fraction", "zeta(s, p/q) == 2**s*zeta(s, 2*p/q) - zeta(s, p/q + 1/2)", "25.11.15",
               over=_FRACTION, only="p < q and Mod(q, 4) == 2"),
    definition("last_fraction", "zeta(s, p/q) == (q**s - 1)*zeta(s) - Sum(zeta(s, j/q), (j, 1, q - 2))", "25.11.15",
               "p == q - 1", _FRACTION, only="3 <= q <= 12 and Mod(q, 4) != 2"),
    *(definition(f"odd_at_1_over_{q}", f"zeta(n, a) == (({q}**n - {q - 2}**n)*zeta(n) + {_COTANGENT})/2", "5.15.6",
                 f"Mod(n, 2) == 1; {q}*a == 1", "n in 3..oo", only=f"n < 8 and {q}*a == 1") for q in (3, 4)),
    definition("catalan", "zeta(2, 1/4) == pi**2 + 8*Catalan", "25.11.40"),
    recurrence("shift", _UP, "25.11.3", "Defined(gamma(a))", near="zeta(s, a + 1)"),
    link("reflection", "zeta(s) == 2*(2*pi)**(s - 1)*sin(pi*s/2)*gamma(1 - s)*zeta(1 - s)", "25.4.2",
         "Defined(gamma(1 - s)); s != 0", near="zeta(1 - s)"),
    *(link(f"multiplication_by_{m}", f"zeta(s, a) == {m}**-s*Sum(zeta(s, (a + j)/{m}), (j, 0, {m - 1}))", "25.11.15",
           "Defined(gamma(a))", near="; ".join(f"zeta(s, (a + {j})/{m})" for j in range(m))) for m in range(2, 5)),
    link("hurwitz_reflection", f"zeta(n, 1 - a) == -(-1)**n*zeta(n, a) - {_COTANGENT}", "5.15.6", "Defined(gamma(a))",
         "n in 2..oo", near="zeta(n, a)"),

    definition("bernoulli_number", meaning("bernoulli"), "24.2.4"),
    definition("bernoulli_at_0", "bernoulli(n, 0) == (-1)**n*bernoulli(n, 1)", "24.4.3", over=_NATURAL),
    definition("bernoulli_at_half", "bernoulli(n, 1/2) == (2**(1 - n) - 1)*bernoulli(n, 1)", "24.4.27", over=_NATURAL),
    definition("odd_bernoulli", "bernoulli(2*n + 3, 1) == 0", "24.2.2", over=_NATURAL),
    recurrence("bernoulli_shift", "bernoulli(n, x) == bernoulli(n, x - 1) + n*(x - 1)**(n - 1)", "24.4.1",
               over="n in 1..oo", near="bernoulli(n, x - 1)"),
    link("bernoulli_reflection", "bernoulli(n, x) == (-1)**n*bernoulli(n, 1 - x)", "24.4.3", over=_NATURAL,
         near="bernoulli(n, 1 - x)"),
    *(link(f"bernoulli_multiplication_by_{m}",
           f"bernoulli(n, x) == {m}**(n - 1)*Sum(bernoulli(n, (x + j)/{m}), (j, 0, {m - 1}))", "24.4.18", "x != 1",
           _NATURAL, near="; ".join(f"bernoulli(n, (x + {j})/{m})" for j in range(m))) for m in (2, 3)),

    definition("polylog_at_1", "polylog(s, 1) == zeta(s)", "25.12.10", "1 < re(s)"),
    definition("first_polylog", "polylog(1, x) == -log(1 - x)", "25.12.10"),
    definition("zeroth_polylog", "polylog(0, x) == x/(1 - x)", "25.12.10", "x != 1"),
    definition("polylog_at_minus_1", "polylog(s, -1) == (2**(1 - s) - 1)*zeta(s)", "25.2.3", "s != 1"),
    definition("negative_polylog", "polylog(-n, x) == Sum(Sum((-1)**(j + 1)*binomial(i, j)*(j + 1)**n, (j, 0, i))"
               "*(x/(x - 1))**(i + 1), (i, 0, n))", "25.12.10", "x != 1", "n in 1..oo", only="n <= 12"),
    *(definition(f"polylog_at_{word}",
                 f"polylog(s, {unit}) == 2**-s*polylog(s, -1) + {unit}*4**-s*(zeta(s, 1/4) - zeta(s, 3/4))", "25.13.2",
                 "s != 1") for word, unit in (("i", "I"), ("minus_i", "-I"))),
    definition("dilogarithm_of_half", "polylog(2, 1/2) == pi**2/12 - log(2)**2/2", "25.12.6"),
    link("dilogarithm_reflection", "polylog(2, x) == pi**2/6 - log(x)*log(1 - x) - polylog(2, 1 - x)", "25.12.6",
         "x != 0; x != 1", near="polylog(2, 1 - x)"),
    link("dilogarithm_inversion", "polylog(2, x) == -pi**2/6 - log(-x)**2/2 - polylog(2, 1/x)", "25.12.4",
         "off_cut(-x) or re(x) > 1", near="polylog(2, 1/x)"),
    link("landen", "polylog(2, x) == -log(1 - x)**2/2 - polylog(2, x/(x - 1))", "25.12.3", "off_cut(1 - x)",
         near="polylog(2, x/(x - 1))"),
    link("jonquiere", "polylog(s, x) == gamma(1 - s)*(2*pi)**(s - 1)*(I**(1 - s)*zeta(1 - s, 1/2 + log(-x)/(2*pi*I))"
         " + I**(s - 1)*zeta(1 - s, 1/2 - log(-x)/(2*pi*I)))", "25.13.2", "off_cut(-x); Defined(gamma(-s))",
         near="zeta(1 - s, 1/2 + log(-x)/(2*pi*I))"),
    link("polylog_duplication", "polylog(s, x) == 2**(1 - s)*polylog(s, x**2) - polylog(s, -x)", "25.12.5",
         "(off_cut(1 - x) and off_cut(1 + x)) or (re(s) > 1 and Abs(x) <= 1)", near="polylog(s, x**2)"),

    recurrence("fibonacci", "fibonacci(n) == fibonacci(n - 1) + fibonacci(n - 2)", "26.11.5", near="fibonacci(n - 2)"),
    last_resort("binet", meaning("fibonacci"), "26.11.7"),
    definition("golden_ratio", meaning("GoldenRatio", 0)),
]
# fmt: on
