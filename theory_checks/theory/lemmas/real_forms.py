"""Real functions through the few that the methods for inequalities know best. Each is used from left to right."""

from . import Lemma

_X, _POSITIVE = "x in reals", "x in (0, oo)"

LEMMAS = [
    Lemma("sinh", "sinh(x) == (exp(x) - exp(-x))/2", _X),
    Lemma("cosh", "cosh(x) == (exp(x) + exp(-x))/2", _X),
    Lemma("tanh", "tanh(x) == (exp(2*x) - 1)/(exp(2*x) + 1)", _X),
    Lemma("atanh", "atanh(x) == (log(1 + x) - log(1 - x))/2", "x in (-1, 1)"),
    Lemma("tan", "tan(x) == sin(x)/cos(x)", _X, "cos(x) != 0"),
    Lemma("acos", "acos(x) == pi/2 - asin(x)", "x in [-1, 1]"),
    Lemma("sinc", "sinc(x) == sin(x)/x", _X, "x != 0"),
    Lemma("rgamma", "rgamma(x) == 1/gamma(x)", _POSITIVE),
    Lemma("log_of_gamma", "log(gamma(x)) == loggamma(x)", _POSITIVE),
    Lemma("beta", "beta(x, y) == gamma(x)*gamma(y)/gamma(x + y)", "x, y in (0, oo)"),
    Lemma(
        "binomial", "binomial(x, y) == gamma(x + 1)/(gamma(y + 1)*gamma(x - y + 1))", "x in (-1, oo); y in (-1, x + 1)"
    ),
    Lemma("binomial_outside", "binomial(n, k) == 0", "n in 0..oo; k in integers", "k < 0 or n < k"),
    Lemma("rising", "rf(x, y) == gamma(x + y)/gamma(x)", f"{_POSITIVE}; y in (-x, oo)"),
    Lemma("even_double_factorial", "factorial2(n) == 2**(n/2)*gamma(n/2 + 1)", "n in 0..oo", "Integer(n/2)"),
    Lemma(
        "odd_double_factorial",
        "factorial2(n) == 2**(n/2)*gamma(n/2 + 1)*sqrt(2/pi)",
        "n in -1..oo",
        "Integer((n + 1)/2)",
    ),
    Lemma("harmonic", "harmonic(x) == digamma(x + 1) + EulerGamma", "x in (-1, oo)"),
    Lemma(
        "fibonacci", "fibonacci(n) == (((1 + sqrt(5))/2)**n - (-1)**n*((sqrt(5) - 1)/2)**n)/sqrt(5)", "n in integers"
    ),
    Lemma("log_of_lambertw", "log(LambertW(x)) == log(x) - LambertW(x)", _POSITIVE),
]
