"""The gamma function and its kin. Each is written through ``rgamma``, which has no poles to step over."""

from ._equations import definition, equation, last_resort, link, meaning, recurrence, value

_WHOLE, _NATURAL = "k in integers", "k in 0..oo"

# fmt: off
LEMMAS = [
    value("of_fraction", "gamma(x) == rf(x - floor(x), floor(x))*gamma(x - floor(x))", "5.5.1",
          "x != floor(x)", "x in reals", only="Abs(x) < 1000 and floor(x) != 0"),
    value("of_half", "gamma(1/2) == sqrt(pi)", "5.4.6"),
    value("reciprocal_of_fraction", meaning("rgamma"), given="Defined(gamma(x))",
          only="Abs(x) < 1000 and (floor(x) != 0 or x == 1/2)"),
    value("reciprocal_at_pole", "rgamma(n) == 0", "5.2(i)", over="n in -oo..0"),
    value("short_rising", "rf(x, k) == Product(x + j, (j, 0, k - 1))", "5.2.4", over=_NATURAL, only="k <= 24"),
    value("short_binomial", "binomial(x, k) == rf(x - k + 1, k)/factorial(k)", "1.2.6", over=_NATURAL, only="k <= 24"),
    definition("by_reciprocal", "gamma(x) == 1/rgamma(x)"),
    definition("reflected_fraction", "rgamma(x) == sin(pi*x)/(pi*rgamma(1 - x))", "5.5.3", over="x in (0, 1)",
               only="1/2 < x"),
    definition("doubled_fraction", "rgamma(p/q) == 2**(2*p/q - 1)/sqrt(pi)*rgamma(2*p/q)/rgamma(p/q + 1/2)", "5.5.5",
               over="p, q in 1..oo", only="2*p < q and (Mod(q, 4) == 2 or (Mod(q, 4) == 0 and 4*p > q))"),
    definition("beta", meaning("beta", 2), "5.12.1", "Defined(gamma(a)); Defined(gamma(b))"),
    definition("rising", meaning("rf", 2), "5.2.5", "Defined(gamma(x + k))"),
    definition("rising_reflected", "rf(x, k) == (-1)**k*gamma(1 - x)*rgamma(1 - x - k)", "5.2.6",
               "Defined(gamma(1 - x))", _WHOLE),
    definition("binomial", meaning("binomial", 2), "1.2.6", "Defined(gamma(x + 1))"),
    definition("binomial_reflected", "binomial(x, k) == (-1)**k*gamma(k - x)*rgamma(k + 1)*rgamma(-x)", "1.2.6",
               "Defined(gamma(k - x))", _WHOLE),
    value("binomial_below_0", "binomial(x, k) == 0", over="k in -oo..-1"),
    equation("pascal", "binomial(x, k) == binomial(x - 1, k - 1) + binomial(x - 1, k)", "1.2.7", over=_WHOLE),
    definition("even_double_factorial", "factorial2(2*k) == 2**k*gamma(k + 1)", "5.4.2", over=_WHOLE),
    definition("odd_double_factorial", "factorial2(2*k - 1) == 2**k*gamma(k + 1/2)/sqrt(pi)", "5.4.2", over=_WHOLE),
    recurrence("shift", "gamma(x) == gamma(x + 1)/x", "5.5.1", near="gamma(x + 1)"),
    recurrence("reciprocal_shift", "rgamma(x) == x*rgamma(x + 1)", "5.5.1", near="rgamma(x + 1)"),
    recurrence("rising_shift", "rf(x, k) == rf(x, k - 1)*(x + k - 1)", "5.2.4", over="k in 1..oo", near="rf(x, k - 1)"),
    link("reflection", "rgamma(x) == sin(pi*x)/(pi*rgamma(1 - x))", "5.5.3", "Defined(gamma(1 - x))",
         near="rgamma(1 - x)"),
    *(link(f"multiplication_by_{m}",
           f"rgamma(x) == (2*pi)**({m - 1}/2)*{m}**(1/2 - x)*Product(rgamma((x + j)/{m}), (j, 0, {m - 1}))", "5.5.6",
           near="; ".join(f"rgamma({sign}(x + {j})/{m})" for j in range(m) for sign in "+-")) for m in range(2, 7)),

    value("exp_of_loggamma", "exp(loggamma(x)) == gamma(x)", "5.2.1"),
    definition("loggamma", "loggamma(x) == log(gamma(x))", "5.2.1", over="x in (0, oo)"),
    recurrence("loggamma_shift", "loggamma(x) == loggamma(x + 1) - log(x)", "5.5.1", near="loggamma(x + 1)"),
    link("loggamma_duplication", "loggamma(x) == loggamma(x/2) + loggamma(x/2 + 1/2) + (x - 1)*log(2) - log(pi)/2",
         "5.5.5", near="loggamma(x/2); loggamma(x/2 + 1/2)"),

    value("zeroth_polygamma", "polygamma(0, x) == digamma(x)", "5.15"),
    value("first_harmonic", "harmonic(n, 1) == harmonic(n)"),
    value("digamma_of_integer", "digamma(n) == harmonic(n - 1) - EulerGamma", "5.4.14", over="n in 1..oo",
          only="n < 1000"),
    definition("harmonic", meaning("harmonic"), "5.4.14"),
    definition("digamma_down", "digamma(x) == digamma(x - 1) + 1/(x - 1)", "5.5.2", "x != 1", only="1 < x < 40"),
    definition("digamma_up", "digamma(x) == digamma(x + 1) - 1/x", "5.5.2", only="-40 < x < 0"),
    last_resort("digamma_of_fraction", "digamma(p/q) == Sum(cos(2*pi*j*p/q)*log(2*sin(pi*j/q)), (j, 1, q - 1))"
                " - EulerGamma - log(q) - pi/2*cot(pi*p/q)", "5.4.19", "p < q", "p, q in 1..oo", only="q <= 24"),
    recurrence("digamma_shift", "digamma(x) == digamma(x + 1) - 1/x", "5.5.2", near="digamma(x + 1)"),
    link("digamma_reflection", "digamma(x) == digamma(1 - x) - pi*cot(pi*x)", "5.5.4", "Defined(gamma(1 - x))",
         near="digamma(1 - x)"),
    *(link(f"digamma_multiplication_by_{m}", f"digamma(x) == log({m}) + Sum(digamma((x + j)/{m}), (j, 0, {m - 1}))/{m}",
           "5.5.9", near="; ".join(f"digamma((x + {j})/{m})" for j in range(m))) for m in range(2, 5)),
]
# fmt: on
