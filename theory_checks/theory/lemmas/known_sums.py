"""Families of sums with their values. In a term, ``x**k`` and ``y**(n - k)`` stand for any geometric factors."""

from collections.abc import Iterator

from . import Lemma

_DISC = "Abs(x) < 1"
_KERNEL = "(1 - 2*t*x + x**2)"
_GENERATING = f"-1 <= t <= 1; {_DISC}"
_CIRCLE = "(1 - 2*x*cos(a) + x**2)"
_ROUND = "Real(a); -1 <= x <= 1; x*cos(a) != 1"
_TURN = "a/(2*pi)"
_VANDERMONDE = "Chu and Vandermonde"
_DOMAINS = {"n": "0..oo", "m": "0..oo", "d": "2..oo", "p": "1..oo", "q": "1..oo", "i": "integers"}
MOST_FALLING_FACTORS = 6


def _between(low: str, high: str, *rows: tuple[str, str, str, str, str]) -> Iterator[Lemma]:
    """A row has a name, a term, a value, conditions and a source. A number is a place in the DLMF."""
    for name, term, value, given, source in rows:
        statement = f"Sum({term}, (k, {low}, {high})) == {value}"
        words = "".join(c if c.isalnum() or c == "_" else " " for c in statement).split()
        over = "; ".join(f"{x} in {_DOMAINS.get(x, 'complexes')}" for x in "abcdimnpqstxy" if x in words)
        yield Lemma(name, statement, over, given, f"DLMF {source}" if source[0].isdigit() else source)


def _binomial_theorem(j: int) -> tuple[str, str, str, str, str]:
    """Differentiated j times."""
    term, value = ("".join(f"({x} - {i})*" for i in range(j)) for x in "kn")
    power = f"x**{j}*Piecewise(((x + y)**(n - {j}), {j} <= n or x + y != 0), (0, True))" if j else "(x + y)**n"
    return f"binomial_theorem_{j}", f"{term}binomial(n, k)*x**k*y**(n - k)", value + power, "", "1.2.2"


def _wave(wave: str, k: str) -> str:
    """The sum of ``x**k*wave(a*k + b)`` from an index on, times the denominator."""
    return f"x**({k})*({wave}(a*({k}) + b) - x*{wave}(a*({k}) + b - a))"


# fmt: off
LEMMAS = [
    *_between(
        "0", "oo",
        ("geometric", "x**k", "1/(1 - x)", _DISC, "the geometric series"),
        ("hurwitz", "(k + a)**s", "zeta(-s, a)", "re(s) < -1; not pole(a)", "25.11.1"),
        ("two_poles", "1/((k + a)*(k + b))", "(digamma(a) - digamma(b))/(a - b)", "not pole(a); not pole(b); a != b",
         "5.7.6"),
        ("alternating_pole", "(-1)**k/(k + a)", "(digamma((a + 1)/2) - digamma(a/2))/2", "not pole(a)", "5.7.7"),
        ("alternating_hurwitz", "(-1)**k*(k + a)**s", "2**s*(zeta(-s, a/2) - zeta(-s, (a + 1)/2))",
         "re(s) < 0; not pole(a); s != -1", "25.11.35"),
        ("binomial_series", "x**k*binomial(a, k)", "(1 + x)**a", _DISC, "4.6.7"),
        *((f"geometric_{wave}", f"x**k*{wave}(a*k + b)", f"{_wave(wave, '0')}/{_CIRCLE}", f"Real(a); {_DISC}",
           "GR 1.447")
          for wave in ("cos", "sin")),
        *((f"exponential_{wave}", f"x**k*{wave}(a*k + b)/gamma(k + 1)", f"exp(x*cos(a))*{wave}(x*sin(a) + b)", "",
           "GR 1.449") for wave in ("cos", "sin")),
        ("legendre", "x**k*legendre(k, t)", f"1/sqrt{_KERNEL}", _GENERATING, "18.12.11"),
        ("gegenbauer", "x**k*gegenbauer(k, a, t)", f"{_KERNEL}**-a", _GENERATING, "18.12.4"),
        ("chebyshevt", "x**k*chebyshevt(k, t)", f"(1 - x*t)/{_KERNEL}", _GENERATING, "18.12.8"),
        ("chebyshevu", "x**k*chebyshevu(k, t)", f"1/{_KERNEL}", _GENERATING, "18.12.10"),
        ("poisson_kernel", "x**k*harmonic_dimension(d, k)*spherical_legendre(d, k, t)", f"(1 - x**2)/{_KERNEL}**(d/2)",
         _GENERATING, "18.12.5"),
        ("exponential_chebyshevt", "x**k*chebyshevt(k, t)/gamma(k + 1)", "exp(x*t)*cosh(x*sqrt(t**2 - 1))", "",
         "18.5.1"),
        ("exponential_legendre", "x**k*legendre(k, t)/gamma(k + 1)", "exp(x*t)*besselj(0, x*sqrt(1 - t**2))", "",
         "18.12.12"),
        ("square_wave", "sin(2*a*k + a)/(k + 1/2)", "pi/2", "0 < a < pi", "GR 1.442.1"),
        ("triangle_wave", "cos(2*a*k + a)/(k + 1/2)**2", "pi*(pi/2 - Abs(a))", "-pi <= a <= pi", "GR 1.444.6"),
        ("hermite", "x**k*hermite(k, t)/gamma(k + 1)", "exp(2*x*t - x**2)", "", "18.12.15"),
        ("bernoulli_polynomials", "x**k*bernoulli(k, t)/gamma(k + 1)", "x*exp(x*t)/(exp(x) - 1)",
         "Abs(x) < 2*pi; x != 0", "24.2.3"),
        ("bernoulli_numbers", "x**k*bernoulli(k)/gamma(k + 1)", "x/(1 - exp(-x))", "Abs(x) < 2*pi; x != 0", "24.2.3"),
        ("fibonacci", "x**k*fibonacci(k)", "x/(1 - x - x**2)", "Abs(x) < GoldenRatio - 1", "Binet"),
        ("exponential_fibonacci", "x**k*fibonacci(k)/gamma(k + 1)", "2*exp(x/2)*sinh(sqrt(5)*x/2)/sqrt(5)", "",
         "Binet"),
        ("harmonic", "x**k*harmonic(k)", "-log(1 - x)/(1 - x)", _DISC, "GR 1.513.6"),
    ),
    *_between(
        "1", "oo",
        ("polylog", "x**k*k**s", "polylog(-s, x)",
         f"not natural(s); {_DISC} or (Abs(x) <= 1 and (re(s) < -1 or (re(s) < 0 and x != 1)))", "25.12.10"),
        ("cotangent", "1/(k**2 + a)", "(pi*sqrt(a)*coth(pi*sqrt(a)) - 1)/(2*a)", "off_cut(a)", "4.36.3"),
        ("cosecant", "(-1)**k/(k**2 + a)", "(pi*sqrt(a)/sinh(pi*sqrt(a)) - 1)/(2*a)", "off_cut(a)", "4.36.5"),
        ("sawtooth", "sin(a*k)/k", "(pi - a)/2", "0 < a < 2*pi", "GR 1.441.1"),
        ("alternating_sawtooth", "(-1)**k*sin(a*k)/k", "-a/2", "-pi < a < pi", "GR 1.441.3"),
        ("log_sine", "cos(a*k)/k", "-log(2*sin(a/2))", "0 < a < 2*pi", "GR 1.441.2"),
        ("logarithmic_cos", "x**k*cos(a*k)/k", f"-log{_CIRCLE}/2", _ROUND, "GR 1.448.2"),
        ("logarithmic_sin", "x**k*sin(a*k)/k", "atan(x*sin(a)/(1 - x*cos(a)))", _ROUND, "GR 1.448.1"),
        *((f"{word}bernoulli_{wave}", f"{sign}{wave}(a*k)*k**-n",
           f"-(-1)**floor(n/2)*(2*pi)**n*bernoulli(n, {_TURN} + {shift})/(2*factorial(n))",
           f"natural((n - {least})/2); 0 <= {_TURN} + {shift} <= 1", "24.8.1")
          for wave, least in (("cos", 2), ("sin", 3))
          for word, sign, shift in (("", "", "0"), ("alternating_", "(-1)**k*", "1/2"))),
        ("squared_arcsine", "x**k/(k**2*binomial(2*k, k))", "2*asin(sqrt(x)/2)**2", "Abs(x) <= 4", "GR 1.645.2"),
        ("logarithmic_chebyshevt", "x**k*chebyshevt(k, t)/k", f"-log{_KERNEL}/2", _GENERATING, "18.12.9"),
        ("exponential_integral", "x**k/(k*gamma(k + 1))", "Ei(x) - EulerGamma - log(x)", "off_cut(x)", "6.6.1"),
        ("incomplete_gamma", "x**k/(k*gamma(k + 1))", "-uppergamma(0, -x) - EulerGamma - log(-x)", "x != 0", "6.6.2"),
        ("cosine_integral", "x**k/(k*gamma(2*k + 1))", "2*(Ci(sqrt(-x)) - EulerGamma - log(sqrt(-x)))", "x != 0",
         "6.6.6"),
        ("euler_sum", "harmonic(k)*k**-n", "(1 + n/2)*zeta(n + 1) - Sum(zeta(j + 1)*zeta(n - j), (j, 1, n - 2))/2",
         "2 <= n", "Euler"),
        ("logarithmic_harmonic", "x**k*harmonic(k)/k", "polylog(2, x) + log(1 - x)**2/2", _DISC, "GR 1.516.1"),
        ("even_zeta", "x**k*zeta(2*k)", "(1 - pi*sqrt(x)*cot(pi*sqrt(x)))/2", f"{_DISC}; x != 0", "25.8.6"),
    ),
    *_between(
        "2", "oo",
        ("digamma", "x**k*zeta(k)", "-x*(digamma(1 - x) + EulerGamma)", _DISC, "25.8.5"),
        ("loggamma", "x**k*zeta(k)/k", "loggamma(1 - x) - EulerGamma*x", f"{_DISC} or x == -1", "25.8.7"),
        ("digamma_about_2", "x**k*(zeta(k) - 1)", "x*(1 - EulerGamma - digamma(2 - x))", "Abs(x) < 2", "5.7.5"),
        ("loggamma_about_2", "x**k*(zeta(k) - 1)/k", "loggamma(2 - x) + (1 - EulerGamma)*x", "Abs(x) < 2", "5.7.3"),
    ),
    *_between(
        "0", "n",
        *map(_binomial_theorem, range(MOST_FALLING_FACTORS + 1)),
        ("vandermonde", "binomial(a, k)*binomial(b, n - k)", "binomial(a + b, n)", "", _VANDERMONDE),
        ("vandermonde_falling", "binomial(n, k)*binomial(b, i - k)", "binomial(n + b, i)", "", _VANDERMONDE),
        ("vandermonde_rising", "binomial(n, k)*binomial(b, i + k)", "binomial(n + b, n + i)", "", _VANDERMONDE),
        ("vandermonde_upper", "binomial(k, m)*binomial(n - k, i)", "binomial(n + 1, m + i + 1)", "0 <= i",
         _VANDERMONDE),
        ("vandermonde_parallel", "binomial(k + a, k)*binomial(b - k, n - k)", "binomial(a + b + 1, n)", "",
         _VANDERMONDE),
        ("vandermonde_factorials", "binomial(n, k)*rf(a, k)*rf(b, n - k)", "rf(a + b, n)", "", _VANDERMONDE),
        ("finite_difference", "(-1)**k*binomial(n, k)*(k + a)**m",
         "(-1)**n*factorial(m)*Piecewise((0, m < n), (1, m == n), (a + n/2, True))", "m <= n + 1", "26.8.6"),
        ("partial_pole", "1/(k + a)", "digamma(a + n + 1) - digamma(a)", "not pole(a)", "5.5.2"),
        ("partial_hurwitz", "(k + a)**s", "zeta(-s, a) - zeta(-s, a + n + 1)", "not pole(a); s != -1", "25.11.4"),
        *((f"partial_geometric_{wave}", f"x**k*{wave}(a*k + b)",
           f"({_wave(wave, '0')} - {_wave(wave, 'n + 1')})/{_CIRCLE}", f"{_CIRCLE} != 0", "GR 1.353")
          for wave in ("cos", "sin")),
        ("bernoulli_translation", "x**k*binomial(n, k)*bernoulli(k, t)", "x**n*bernoulli(n, t + 1/x)", "x != 0",
         "24.4.12"),
        ("bernoulli_expansion", "x**k*binomial(n, k)*bernoulli(k)", "x**n*bernoulli(n, 1 + 1/x)", "x != 0", "24.4.12"),
    ),
    *_between(
        "1", "n",
        ("faulhaber", "k**m", "(bernoulli(m + 1, n + 1) - bernoulli(m + 1, 1))/(m + 1)", "", "24.4.7"),
        ("logarithms", "log(k + a)", "loggamma(n + a + 1) - loggamma(a + 1)", "re(a) > -1", "5.5.1"),
        ("gauss_digamma", "digamma(k/n)*cos(2*pi*m*k/n)", "n*log(2*sin(pi*m/n))", "0 < m < n",
         "5.4.19"),
    ),
]
# fmt: on
