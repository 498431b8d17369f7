"""The one table of functions: where each is defined, its values, and its derivatives.

Conditions and formulas are written in the language itself, over the parameters of the entry, and read through
``conditions`` and ``calculus``. Conditions may also use the abbreviations in ``SHORTHANDS``.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import methodcaller
from typing import Any, NamedTuple

from flint import acb, arb, fmpq, fmpq_poly

from . import special
from .special import by_degree

SHORTHANDS = (
    "integer(x) = im(x) == 0 and re(x) == floor(re(x))",
    "natural(x) = integer(x) and re(x) >= 0",
    "pole(x) = im(x) == 0 and re(x) <= 0 and re(x) == floor(re(x))",
    "off_cut(x) = im(x) != 0 or re(x) > 0",
)


class Monotone(NamedTuple):
    """On an interval, a function is real and strictly increasing (1) or decreasing (-1), with its values in another."""

    direction: int
    on: str = "(-oo, oo)"
    values: str = "(-oo, oo)"


increasing, decreasing = partial(Monotone, 1), partial(Monotone, -1)


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    ball: Callable[..., Any] | None = None
    """The value on balls that are all ``arb`` or all ``acb``. Not finite wherever the function may be undefined."""
    array: str | None = None
    """The NumPy or SciPy function that approximates it. ``[0]`` picks the first of two results."""
    defined: str = "True"
    """Where it certainly has a finite value."""
    undefined: str | None = None
    """Where it certainly has none: by default, everywhere else. Between the two, conventions differ."""
    real: str = "True"
    """Where real arguments, at which it is defined, give a real value."""
    analytic: str | None = None
    """Where it is holomorphic in each parameter of ``derivatives``: by default, wherever it is defined."""
    smooth: str | None = None
    """Where it is analytic along real arguments, on a cut too: by default, wherever it is holomorphic."""
    derivatives: Mapping[str, str] = field(default_factory=dict)
    """Valid where the function is analytic or smooth, if the formula is defined."""
    higher: str | None = None
    """The derivative of order ``k`` in the last parameter."""
    means: str | None = None
    """The same value through other functions, wherever both are defined."""
    alias: bool = False
    """``means`` is the definition, domain included, and replaces the call when a statement is read."""
    exact: Callable[..., fmpq | None] | None = None
    """The value at rational arguments, where it is known to be rational."""
    polynomial: Callable[..., fmpq_poly | None] | None = None
    """The coefficients in the last parameter, given rational values of the others."""
    monotone: Monotone | None = None
    parity: int = 0
    """1 if it is even and -1 if it is odd, on its cuts too."""
    keeps_integers: bool = False
    always_real: bool = False
    complex_only: bool = False
    """``ball`` wants ``acb`` arguments."""
    largest: tuple[float, ...] | None = None
    """For each argument, the size past which Arb may take very long."""


FUNCTIONS: dict[tuple[str, int], Function] = {}
VARIADIC = ("Max", "Min")
SPELLINGS = {
    "ln": "log", "abs": "Abs", "max": "Max", "min": "Min", "Gamma": "gamma", "ceil": "ceiling", "mod": "Mod",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh",
    "arccot": "acot", "arcsec": "asec", "arccsc": "acsc", "arccoth": "acoth", "arcsech": "asech", "arccsch": "acsch",
    "sgn": "sign", "Re": "re", "Im": "im", "conj": "conjugate", "lgamma": "loggamma", "Beta": "beta",
    "binom": "binomial", "inf": "oo", "infinity": "oo", "infty": "oo",
}  # fmt: skip


def function(name: str, arity: int) -> Function | None:
    return FUNCTIONS.get((name, 2 if name in VARIADIC else arity))


def _entry(head: str, ball: str | Callable[..., Any] | None = None, array: str | None = None, **rest: Any) -> None:
    """Add ``name(parameters)``. A string for ``ball`` names the Arb method of the last argument."""
    name, _, inside = head.rstrip(")").partition("(")
    parameters = tuple(inside.split(", ")) if inside else ()
    if isinstance(ball, str):
        method = ball
        ball = methodcaller(method) if len(parameters) == 1 else lambda *args: getattr(args[-1], method)(*args[:-1])
    if "slope" in rest:
        rest["derivatives"] = {parameters[-1]: rest.pop("slope")}
    if "at" in rest:
        points = rest.pop("at")
        rest["exact"] = lambda *args: next((fmpq(value) for point, value in points.items() if args[-1] == point), None)
    FUNCTIONS[name, len(parameters)] = Function(name, parameters, ball, array, **rest)


def _alias(head: str, means: str) -> None:
    _entry(head, means=means, alias=True)


_NOT_ANALYTIC: dict[str, Any] = {"analytic": "False"}
_LOG_CUT: dict[str, Any] = {"analytic": "off_cut(x)", "smooth": "x != 0"}
_OUTER_CUTS: dict[str, Any] = {"analytic": "im(x) != 0 or -1 < re(x) < 1", "smooth": "x != 1 and x != -1"}
_IMAGINARY_CUTS: dict[str, Any] = {"analytic": "re(x) != 0 or -1 < im(x) < 1", "smooth": "True"}
_GAMMA_POLES: dict[str, Any] = {"defined": "not pole(x)"}
_ANY = float("inf")
_WITHIN_HALF_PI = "(-1.5707963267948967, 1.5707963267948967)"

# fmt: off
_entry("pi", arb.pi)
_entry("E", arb.const_e, means="exp(1)")
_entry("I", lambda: acb(0, 1), real="False")
_entry("EulerGamma", arb.const_euler)
_entry("Catalan", arb.const_catalan)
_entry("GoldenRatio", lambda: (1 + arb(5).sqrt()) / 2, means="(1 + sqrt(5))/2")

_entry("/(x, y)", lambda x, y: x / y, "numpy:divide", defined="y != 0", exact=lambda x, y: x / y if y else None)
_entry("**(x, y)", special.power, "numpy:power", defined="x != 0 or re(y) > 0 or y == 0",
       real="x >= 0 or integer(y)", analytic="off_cut(x)", smooth="x != 0", exact=special.exact_power,
       derivatives={"x": "y*x**(y - 1)", "y": "x**y*log(x)"})
_entry("sqrt(x)", "sqrt", "numpy:sqrt", real="x >= 0", **_LOG_CUT, slope="1/(2*sqrt(x))",
       exact=lambda x: special.exact_power(x, fmpq(1, 2)), monotone=increasing("[0, oo)", values="[0, oo)"))
_entry("exp(x)", "exp", "numpy:exp", slope="exp(x)", higher="exp(x)", at={0: 1}, monotone=increasing(values="(0, oo)"))
_entry("log(x)", "log", "numpy:log", defined="x != 0", real="x > 0", **_LOG_CUT, slope="1/x", at={1: 0},
       monotone=increasing("(0, oo)"))
_alias("log(x, b)", "log(x)/log(b)")
_alias("log2(x)", "log(x)/log(2)")
_alias("log10(x)", "log(x)/log(10)")

_entry("sin(x)", "sin", "numpy:sin", slope="cos(x)", higher="sin(x + k*pi/2)", at={0: 0}, parity=-1)
_entry("cos(x)", "cos", "numpy:cos", slope="-sin(x)", higher="cos(x + k*pi/2)", at={0: 1}, parity=1)
_entry("tan(x)", "tan", "numpy:tan", defined="cos(x) != 0", slope="1 + tan(x)**2", means="sin(x)/cos(x)", at={0: 0},
       parity=-1)
_alias("cot(x)", "cos(x)/sin(x)")
_alias("sec(x)", "1/cos(x)")
_alias("csc(x)", "1/sin(x)")
_entry("sinc(x)", "sinc", slope="-x*hyper([], [5/2], -x**2/4)/3", means="Piecewise((1, x == 0), (sin(x)/x, True))",
       at={0: 1}, parity=1)
_entry("asin(x)", "asin", "numpy:arcsin", real="-1 <= x <= 1", **_OUTER_CUTS, slope="1/sqrt(1 - x**2)", at={0: 0},
       monotone=increasing("[-1, 1]", values=_WITHIN_HALF_PI), parity=-1)
_entry("acos(x)", "acos", "numpy:arccos", real="-1 <= x <= 1", **_OUTER_CUTS, slope="-1/sqrt(1 - x**2)",
       means="pi/2 - asin(x)", at={1: 0}, monotone=decreasing("[-1, 1]", values="[0, 3.1415926535897934]"))
_entry("atan(x)", "atan", "numpy:arctan", defined="re(x) != 0 or (im(x) != 1 and im(x) != -1)", **_IMAGINARY_CUTS,
       slope="1/(1 + x**2)", at={0: 0}, monotone=increasing(values=_WITHIN_HALF_PI), parity=-1)
_entry("acot(x)", lambda x: arb.pi() / 2 if x.is_zero() else (1 / x).atan(),
       defined="re(x) != 0 or (im(x) != 1 and im(x) != -1)", analytic="re(x) != 0 or im(x) < -1 or 1 < im(x)",
       smooth="x != 0", slope="-1/(1 + x**2)", means="Piecewise((pi/2, x == 0), (atan(1/x), True))",
       monotone=decreasing("(0, oo)", values="(0, 1.5707963267948967)"))
_alias("asec(x)", "acos(1/x)")
_alias("acsc(x)", "asin(1/x)")
_entry("atan2(y, x)", lambda y, x: special.argument(acb(x, y)) if isinstance(x, arb) else arb.nan(), "numpy:arctan2",
       defined="im(x) == 0 and im(y) == 0 and (x != 0 or y != 0)", undefined="x == 0 and y == 0", **_NOT_ANALYTIC,
       smooth="y != 0 or x > 0", derivatives={"y": "x/(x**2 + y**2)", "x": "-y/(x**2 + y**2)"}, means="arg(x + I*y)",
       exact=lambda y, x: fmpq(0) if y == 0 < x else None, always_real=True)

_entry("sinh(x)", "sinh", "numpy:sinh", slope="cosh(x)", means="(exp(x) - exp(-x))/2", at={0: 0}, monotone=increasing(),
       parity=-1)
_entry("cosh(x)", "cosh", "numpy:cosh", slope="sinh(x)", means="(exp(x) + exp(-x))/2", at={0: 1},
       monotone=increasing("[0, oo)", values="[1, oo)"), parity=1)
_entry("tanh(x)", "tanh", "numpy:tanh", defined="im(x) == 0 or cosh(x) != 0", slope="1 - tanh(x)**2",
       means="sinh(x)/cosh(x)", at={0: 0}, monotone=increasing(values="(-1, 1)"), parity=-1)
_alias("coth(x)", "cosh(x)/sinh(x)")
_alias("sech(x)", "1/cosh(x)")
_alias("csch(x)", "1/sinh(x)")
_entry("asinh(x)", "asinh", "numpy:arcsinh", **_IMAGINARY_CUTS, slope="1/sqrt(1 + x**2)", at={0: 0},
       monotone=increasing(), parity=-1)
_entry("acosh(x)", "acosh", "numpy:arccosh", real="x >= 1", analytic="off_cut(x - 1)", smooth="x != 1 and x != -1",
       slope="1/(sqrt(x - 1)*sqrt(x + 1))", at={1: 0}, monotone=increasing("[1, oo)", values="[0, oo)"))
_entry("atanh(x)", "atanh", "numpy:arctanh", defined="x != 1 and x != -1", real="-1 < x < 1", **_OUTER_CUTS,
       slope="1/(1 - x**2)", means="(log(1 + x) - log(1 - x))/2", at={0: 0}, monotone=increasing("(-1, 1)"), parity=-1)
_entry("acoth(x)", lambda x: acb(0, arb.pi() / 2) if x.is_zero() else (1 / x).atanh(), defined="x != 1 and x != -1",
       real="x < -1 or 1 < x", analytic="im(x) != 0 or re(x) < -1 or 1 < re(x)", smooth="x != 0 and x != 1 and x != -1",
       slope="1/(1 - x**2)", means="Piecewise((I*pi/2, x == 0), (atanh(1/x), True))",
       monotone=decreasing("(1, oo)", values="(0, oo)"))
_alias("asech(x)", "acosh(1/x)")
_alias("acsch(x)", "asinh(1/x)")

_entry("Abs(x)", abs, "numpy:abs", **_NOT_ANALYTIC, smooth="x != 0", slope="sign(x)", exact=abs, keeps_integers=True,
       always_real=True, parity=1)
_entry("sign(x)", "sgn", "numpy:sign", **_NOT_ANALYTIC, smooth="x != 0", slope="0",
       exact=lambda x: fmpq((x > 0) - (x < 0)),
       keeps_integers=True, parity=-1)
_entry("floor(x)", special.floor, "numpy:floor", **_NOT_ANALYTIC, smooth="x != floor(x)", slope="0",
       exact=lambda x: fmpq(x.floor()), keeps_integers=True)
_entry("ceiling(x)", lambda x: -special.floor(-x), "numpy:ceil", **_NOT_ANALYTIC, smooth="x != floor(x)", slope="0",
       means="-floor(-x)", exact=lambda x: fmpq(x.ceil()), keeps_integers=True)
_entry("Mod(x, y)", lambda x, y: x - y * (x / y).floor() if isinstance(x, arb) else arb.nan(), "numpy:mod",
       defined="im(x) == 0 and im(y) == 0 and y != 0", undefined="y == 0", **_NOT_ANALYTIC,
       smooth="y != 0 and x/y != floor(x/y)", derivatives={"x": "1", "y": "-floor(x/y)"}, means="x - y*floor(x/y)",
       exact=lambda x, y: x - y * (x / y).floor() if y else None, keeps_integers=True, always_real=True)
_entry("Max(x, y)", lambda *xs: reduce(arb.max, xs) if isinstance(xs[0], arb) else arb.nan(), "numpy:maximum",
       defined="im(x) == 0 and im(y) == 0", **_NOT_ANALYTIC, smooth="x != y", means="(x + y + Abs(x - y))/2", exact=max,
       derivatives={"x": "(1 + sign(x - y))/2", "y": "(1 - sign(x - y))/2"}, keeps_integers=True, always_real=True)
_entry("Min(x, y)", lambda *xs: reduce(arb.min, xs) if isinstance(xs[0], arb) else arb.nan(), "numpy:minimum",
       defined="im(x) == 0 and im(y) == 0", **_NOT_ANALYTIC, smooth="x != y", means="(x + y - Abs(x - y))/2", exact=min,
       derivatives={"x": "(1 - sign(x - y))/2", "y": "(1 + sign(x - y))/2"}, keeps_integers=True, always_real=True)
_entry("re(x)", lambda x: x.real, "numpy:real", **_NOT_ANALYTIC, smooth="True", slope="1", exact=lambda x: x,
       keeps_integers=True, always_real=True)
_entry("im(x)", lambda x: x.imag, "numpy:imag", **_NOT_ANALYTIC, smooth="True", slope="0", exact=lambda x: fmpq(0),
       keeps_integers=True, always_real=True)
_entry("arg(x)", special.argument, "numpy:angle", defined="x != 0", **_NOT_ANALYTIC, smooth="x != 0", slope="0",
       means="im(log(x))", exact=lambda x: fmpq(0) if x > 0 else None, always_real=True, complex_only=True)
_entry("conjugate(x)", "conjugate", "numpy:conj", **_NOT_ANALYTIC, smooth="True", slope="1", means="re(x) - I*im(x)",
       exact=lambda x: x, keeps_integers=True, complex_only=True)

_entry("gamma(x)", "gamma", "scipy.special:gamma", **_GAMMA_POLES, slope="gamma(x)*digamma(x)",
       exact=special.exact_gamma, keeps_integers=True, monotone=increasing("[3/2, oo)", values="(0, oo)"))
_entry("rgamma(x)", "rgamma", "scipy.special:rgamma", slope="-rgamma(x)*digamma(x)", means="1/gamma(x)",
       exact=special.exact_rgamma)
_entry("loggamma(x)", "lgamma", "scipy.special:loggamma", **_GAMMA_POLES, real="x > 0", analytic="off_cut(x)",
       smooth="not pole(x)", slope="digamma(x)", at={1: 0, 2: 0}, monotone=increasing("[3/2, oo)"))
_entry("digamma(x)", "digamma", "scipy.special:digamma", **_GAMMA_POLES, slope="polygamma(1, x)",
       higher="polygamma(k, x)", monotone=increasing("(0, oo)"))
_entry("polygamma(n, x)", special.polygamma, "scipy.special:polygamma", defined="natural(n) and not pole(x)",
       undefined="natural(n) and pole(x)", slope="polygamma(n + 1, x)", higher="polygamma(n + k, x)",
       complex_only=True, largest=(1e4, _ANY))
_alias("factorial(n)", "gamma(n + 1)")
_entry("factorial2(n)", special.double_factorial, defined="integer(n) and not pole(n/2 + 1)",
       undefined="pole(n/2 + 1)", **_NOT_ANALYTIC, exact=special.exact_double_factorial,
       means="2**(n/2)*gamma(n/2 + 1)*Piecewise((1, Mod(n, 2) == 0), (sqrt(2/pi), True))")
_entry("beta(a, b)", lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(), "scipy.special:beta",
       defined="not pole(a) and not pole(b)", undefined="(pole(a) or pole(b)) and not pole(a + b)",
       derivatives={"a": "beta(a, b)*(digamma(a) - digamma(a + b))", "b": "beta(a, b)*(digamma(b) - digamma(a + b))"},
       means="gamma(a)*gamma(b)*rgamma(a + b)", exact=special.exact_beta)
_entry("binomial(x, k)", special.binomial, "scipy.special:binom", defined="integer(k) or not pole(x + 1)",
       analytic="not pole(x + 1)", means="gamma(x + 1)*rgamma(k + 1)*rgamma(x - k + 1)",
       derivatives={"x": "binomial(x, k)*(digamma(x + 1) - digamma(x - k + 1))",
                    "k": "binomial(x, k)*(digamma(x - k + 1) - digamma(k + 1))"},
       exact=special.exact_binomial, keeps_integers=True)
_entry("rf(x, k)", special.rising, "scipy.special:poch",
       defined="natural(k) or not pole(x + k) or (integer(k) and pole(x))", analytic="not pole(x + k)",
       derivatives={"x": "rf(x, k)*(digamma(x + k) - digamma(x))", "k": "rf(x, k)*digamma(x + k)"},
       means="gamma(x + k)*rgamma(x)", exact=special.exact_rising)
_alias("ff(x, k)", "rf(x - k + 1, k)")
_entry("harmonic(n)", lambda n: special.harmonic(n, arb(1)), defined="not pole(n + 1)", slope="polygamma(1, n + 1)",
       means="digamma(n + 1) + EulerGamma", exact=lambda n: special.exact_harmonic(n, fmpq(1)),
       monotone=increasing("(-1, oo)"))
_entry("harmonic(n, s)", special.harmonic, defined="re(n) > -1", undefined="False", real="n > -1",
       analytic="re(n) > -1 and s != 1", means="zeta(s) - zeta(s, n + 1)", exact=special.exact_harmonic,
       largest=(_ANY, 1e4))
_entry("bernoulli(n)", lambda n: special.bernoulli(n, n * 0 + 1), means="bernoulli(n, 1)",
       exact=special.exact_bernoulli, largest=(1e6,))
_entry("bernoulli(n, x)", special.bernoulli, defined="natural(n) or re(x) > 0", undefined="False",
       real="natural(n) or x > 0", slope="n*bernoulli(n - 1, x)", polynomial=by_degree(fmpq_poly.bernoulli_poly),
       largest=(1e4, 1e6))
_entry("fibonacci(n)", special.fibonacci, means="(GoldenRatio**n - cos(pi*n)/GoldenRatio**n)/sqrt(5)",
       exact=special.exact_fibonacci, keeps_integers=True)
_entry("zeta(s)", "zeta", "scipy.special:zeta", defined="s != 1", exact=lambda s: special.exact_zeta(s, fmpq(1)),
       largest=(1e6,), monotone=decreasing("(1, oo)", values="(1, oo)"))
_entry("zeta(s, a)", lambda s, a: s.zeta(a), "scipy.special:zeta", defined="s != 1 and not pole(a)",
       undefined="s == 1 or (pole(a) and re(s) > 0)", real="a > 0 or integer(s)",
       analytic="s != 1 and (off_cut(a) or (integer(s) and not pole(a)))", slope="-s*zeta(s + 1, a)",
       exact=special.exact_zeta, complex_only=True, largest=(1e4, _ANY))
_entry("polylog(s, x)", special.polylog, defined="x != 1 or re(s) > 1", undefined="x == 1 and s == 1",
       real="x <= 1 or pole(s)", analytic="off_cut(1 - x)", smooth="x != 1", slope="polylog(s - 1, x)/x", at={0: 0},
       complex_only=True, largest=(1e3, 1e100))

_entry("erf(x)", "erf", "scipy.special:erf", slope="2*exp(-x**2)/sqrt(pi)", at={0: 0},
       monotone=increasing(values="(-1, 1)"), parity=-1)
_entry("erfc(x)", "erfc", "scipy.special:erfc", slope="-2*exp(-x**2)/sqrt(pi)", means="1 - erf(x)", at={0: 1},
       monotone=decreasing(values="(0, 2)"))
_entry("erfi(x)", "erfi", "scipy.special:erfi", slope="2*exp(x**2)/sqrt(pi)", means="-I*erf(I*x)", at={0: 0},
       monotone=increasing(), parity=-1)
_entry("Ei(x)", "ei", "scipy.special:expi", defined="x != 0", **_LOG_CUT, slope="exp(x)/x",
       monotone=increasing("(0, oo)"))
_entry("Si(x)", "si", slope="sinc(x)", at={0: 0}, parity=-1)
_entry("Ci(x)", "ci", defined="x != 0", real="x > 0", **_LOG_CUT, slope="cos(x)/x")
_entry("Shi(x)", "shi", "scipy.special:shichi[0]", slope="hyper([], [3/2], x**2/4)", means="-I*Si(I*x)", at={0: 0},
       monotone=increasing(), parity=-1, complex_only=True)
_entry("Chi(x)", "chi", defined="x != 0", real="x > 0", **_LOG_CUT, slope="cosh(x)/x", monotone=increasing("(0, oo)"))
_entry("li(x)", "li", defined="x != 1", real="x > 0", analytic="off_cut(x - 1)", smooth="x != 0 and x != 1",
       slope="1/log(x)", means="Ei(log(x))", at={0: 0}, monotone=increasing("(1, oo)"))
_entry("expint(nu, x)", "expint", defined="x != 0 or re(nu) > 1", real="x >= 0 or pole(nu)", **_LOG_CUT,
       slope="-expint(nu - 1, x)", means="x**(nu - 1)*uppergamma(1 - nu, x)", largest=(1e6, _ANY))
_entry("fresnels(x)", "fresnel_s", "scipy.special:fresnel[0]", slope="sin(pi*x**2/2)", at={0: 0}, parity=-1,
       means="(1 + I)/4*(erf((1 + I)*sqrt(pi)*x/2) - I*erf((1 - I)*sqrt(pi)*x/2))")
_entry("fresnelc(x)", "fresnel_c", "scipy.special:fresnel[1]", slope="cos(pi*x**2/2)", at={0: 0}, parity=-1,
       means="(1 - I)/4*(erf((1 + I)*sqrt(pi)*x/2) + I*erf((1 - I)*sqrt(pi)*x/2))")
_entry("uppergamma(s, x)", "gamma_upper", defined="x != 0 or re(s) > 0", real="x >= 0 or natural(s - 1)", **_LOG_CUT,
       slope="-x**(s - 1)*exp(-x)", largest=(1e6, _ANY))
_entry("lowergamma(s, x)", "gamma_lower", defined="not pole(s) and (x != 0 or re(s) > 0)", undefined="pole(s)",
       real="x >= 0 or natural(s - 1)", analytic="not pole(s) and off_cut(x)", smooth="not pole(s) and x != 0",
       slope="x**(s - 1)*exp(-x)", means="gamma(s) - uppergamma(s, x)", largest=(1e6, _ANY))
_entry("LambertW(x)", "lambertw", "scipy.special:lambertw", real="x >= -1/E", analytic="off_cut(x + 1/E)",
       smooth="x != -1/E", slope="exp(-LambertW(x))/(1 + LambertW(x))", at={0: 0},
       monotone=increasing("[-0.367, oo)", values="(-1, oo)"))
_entry("LambertW(x, k)", special.lambert, "scipy.special:lambertw", defined="integer(k) and (k == 0 or x != 0)",
       undefined="integer(k) and k != 0 and x == 0", real="x >= -1/E and (k == 0 or (k == -1 and x < 0))",
       analytic="integer(k) and (off_cut(x) or (k == 0 and off_cut(x + 1/E)))",
       smooth="integer(k) and x != 0 and x != -1/E", derivatives={"x": "exp(-LambertW(x, k))/(1 + LambertW(x, k))"},
       complex_only=True, largest=(_ANY, 1e18))

_REGULAR_BESSEL: dict[str, Any] = {
    "defined": "integer(nu) or x != 0 or re(nu) > 0", "real": "x >= 0 or integer(nu)",
    "analytic": "integer(nu) or off_cut(x)", "smooth": "integer(nu) or x != 0", "largest": (2e4, _ANY),
}
_SINGULAR_BESSEL: dict[str, Any] = {
    "defined": "x != 0", "undefined": "x == 0 and re(nu) >= 0", "real": "x > 0", **_LOG_CUT, "largest": (2e3, _ANY),
}
_BESSEL_HIGHER = "Sum({sign}*binomial(k, j)*{name}(nu - k + 2*j, x), (j, 0, k))/2**k"  # DLMF 10.6.7, 10.29.5
_entry("besselj(nu, x)", "bessel_j", "scipy.special:jv", **_REGULAR_BESSEL,
       slope="(besselj(nu - 1, x) - besselj(nu + 1, x))/2",
       higher=_BESSEL_HIGHER.format(sign="(-1)**j", name="besselj"))
_entry("bessely(nu, x)", "bessel_y", "scipy.special:yv", **_SINGULAR_BESSEL,
       slope="(bessely(nu - 1, x) - bessely(nu + 1, x))/2",
       higher=_BESSEL_HIGHER.format(sign="(-1)**j", name="bessely"))
_entry("besseli(nu, x)", "bessel_i", "scipy.special:iv", **_REGULAR_BESSEL,
       slope="(besseli(nu - 1, x) + besseli(nu + 1, x))/2",
       higher=_BESSEL_HIGHER.format(sign="1", name="besseli"))
_entry("besselk(nu, x)", "bessel_k", "scipy.special:kv", **_SINGULAR_BESSEL,
       slope="-(besselk(nu - 1, x) + besselk(nu + 1, x))/2",
       higher=_BESSEL_HIGHER.format(sign="(-1)**k", name="besselk"))
_entry("airyai(x)", "airy_ai", slope="airyaiprime(x)", monotone=decreasing("[-1, oo)", values="(0, oo)"))
_entry("airybi(x)", "airy_bi", slope="airybiprime(x)", monotone=increasing("[-2, oo)"))
_entry("airyaiprime(x)", lambda x: x.airy_ai(derivative=1), slope="x*airyai(x)")
_entry("airybiprime(x)", lambda x: x.airy_bi(derivative=1), slope="x*airybi(x)")

_ANY_DEGREE: dict[str, Any] = {
    "undefined": "False", "real": "integer(n) or x > -1", "analytic": "integer(n) or off_cut(x + 1)",
}
_legendre = by_degree(fmpq_poly.legendre_p)
_entry("legendre(n, x)", "legendre_p", "scipy.special:eval_legendre", defined="integer(n) or x != -1", **_ANY_DEGREE,
       slope="Piecewise((0, n == 0), (gegenbauer(n - 1, 3/2, x), natural(n)),"
             " (n*(n + 1)/2*hyper([1 - n, n + 2], [2], (1 - x)/2), True))",
       means="hyper([-n, n + 1], [1], (1 - x)/2)",
       polynomial=lambda n: _legendre(max(n, -1 - n)), largest=(1e5, _ANY))
_entry("chebyshevt(n, x)", "chebyshev_t", "scipy.special:eval_chebyt", defined="integer(n) or x != -1", **_ANY_DEGREE,
       slope="n*chebyshevu(n - 1, x)", polynomial=special.chebyshev_polynomial(second_kind=False),
       keeps_integers=True, largest=(1e5, _ANY))
_entry("chebyshevu(n, x)", "chebyshev_u", "scipy.special:eval_chebyu", defined="integer(n) or x != -1", **_ANY_DEGREE,
       slope="Piecewise((0, n == 0), (2*gegenbauer(n - 1, 2, x), natural(n)),"
             " (n*(n + 1)*(n + 2)/3*hyper([1 - n, n + 3], [5/2], (1 - x)/2), True))",
       polynomial=special.chebyshev_polynomial(second_kind=True), keeps_integers=True, largest=(1e5, _ANY))
_entry("gegenbauer(n, a, x)", "gegenbauer_c", "scipy.special:eval_gegenbauer", defined="natural(n)", undefined="False",
       slope="Piecewise((0, n == 0), (2*a*gegenbauer(n - 1, a + 1, x), True))",
       polynomial=by_degree(special.gegenbauer_polynomial), largest=(1e4, 1e9, _ANY))
_entry("hermite(n, x)", "hermite_h", "scipy.special:eval_hermite", slope="2*n*hermite(n - 1, x)",
       polynomial=by_degree(special.hermite_polynomial), largest=(1e4, _ANY))
_entry("jacobi(n, a, b, x)", "jacobi_p", "scipy.special:eval_jacobi", defined="natural(n)", undefined="False",
       slope="Piecewise((0, n == 0), ((n + a + b + 1)/2*jacobi(n - 1, a + 1, b + 1, x), True))",
       polynomial=by_degree(special.jacobi_polynomial), largest=(1e4, 1e9, 1e9, _ANY))
# Its conditions and derivative depend on the lengths of the lists: `conditions` and `calculus` write them out.
_entry("hyper(upper, lower, x)", special.hyper, exact=special.exact_hyper, complex_only=True, largest=(1e4, 1e4, 1e30))
_entry("elliptic_k(m)", "elliptic_k", "scipy.special:ellipk", defined="m != 1", real="m < 1", analytic="off_cut(1 - m)",
       slope="pi/8*hyper([3/2, 3/2], [2], m)", means="pi/2*hyper([1/2, 1/2], [1], m)", complex_only=True,
       monotone=increasing("(-oo, 1)", values="(0, oo)"))
_entry("elliptic_e(m)", "elliptic_e", "scipy.special:ellipe", real="m <= 1", analytic="off_cut(1 - m)",
       slope="-pi/8*hyper([1/2, 3/2], [2], m)", means="pi/2*hyper([-1/2, 1/2], [1], m)", at={1: 1}, complex_only=True,
       monotone=decreasing("(-oo, 1]", values="[1, oo)"))
_entry("elliptic_pi(n, m)", special.complete_elliptic_pi, defined="off_cut(1 - n) and m != 1",
       undefined="n == 1 or m == 1", real="n < 1 and m < 1", analytic="off_cut(1 - n) and off_cut(1 - m)",
       complex_only=True, largest=(1e9, 1e9),
       derivatives={"n": "(elliptic_e(m) + (m - n)/n*elliptic_k(m) + (n - m/n)*elliptic_pi(n, m))/(2*(m - n)*(n - 1))",
                    "m": "(elliptic_e(m)/(m - 1) + elliptic_pi(n, m))/(2*(n - m))"})

# The incomplete integrals are principal in a strip. Each half turn of the amplitude adds two complete integrals.
_STRIP, _DELTA = "-pi/2 < re(phi) < pi/2", "(1 - m*sin(phi)**2)"
_OFF_THE_SEAMS = "(im(phi) == 0 or cos(re(phi)) != 0)"
_INCOMPLETE: dict[str, Any] = {
    "real": f"{_DELTA} >= 0 and (m <= 1 or -pi/2 <= phi <= pi/2)", "smooth": f"{_DELTA} != 0 and (m != 1 or {_STRIP})",
    "analytic": f"off_cut({_DELTA}) and ({_STRIP} or (off_cut(1 - m) and {_OFF_THE_SEAMS}))",
    "exact": lambda phi, m: fmpq(0) if phi == 0 else None, "complex_only": True, "largest": (1e9, 1e9),
}
_entry("elliptic_f(phi, m)", acb.elliptic_f, "scipy.special:ellipkinc", **_INCOMPLETE,
       defined=f"{_OFF_THE_SEAMS} and (m != 1 or {_STRIP})", undefined="m == 1 and im(phi) == 0 and Abs(phi) >= pi/2",
       derivatives={"phi": f"1/sqrt{_DELTA}",
                    "m": f"(elliptic_e(phi, m)/m - sin(2*phi)/(2*sqrt{_DELTA}))/(2 - 2*m) - elliptic_f(phi, m)/(2*m)"})
_entry("elliptic_e(phi, m)", acb.elliptic_e_inc, "scipy.special:ellipeinc", **_INCOMPLETE, defined=_OFF_THE_SEAMS,
       undefined="False", derivatives={"phi": f"sqrt{_DELTA}", "m": "(elliptic_e(phi, m) - elliptic_f(phi, m))/(2*m)"})
_BEFORE_THE_POLE = f"off_cut(1 - n*sin(phi)**2) and ({_STRIP} or (im(phi) == 0 and off_cut(1 - n) and m != 1))"
_entry("elliptic_pi(n, phi, m)", special.elliptic_pi, defined=_BEFORE_THE_POLE, undefined="False",
       real=f"{_BEFORE_THE_POLE} and {_INCOMPLETE['real']}",
       analytic=f"{_BEFORE_THE_POLE} and {_INCOMPLETE['analytic']}",
       smooth=f"{_BEFORE_THE_POLE} and {_DELTA} != 0", derivatives={"phi": f"1/((1 - n*sin(phi)**2)*sqrt{_DELTA})"},
       exact=lambda n, phi, m: fmpq(0) if phi == 0 else None, complex_only=True, largest=(1e9, 1e9, 1e9))

# On the unit sphere of R^d.
_spherical = by_degree(special.spherical_polynomial)
_entry("spherical_legendre(d, n, t)", special.spherical_legendre, defined="natural(n) and im(d) == 0 and re(d) > 1",
       undefined="False",
       slope="Piecewise((0, n == 0), (n*(n + d - 2)/(d - 1)*spherical_legendre(d + 2, n - 1, t), True))",
       means="hyper([-n, n + d - 2], [(d - 1)/2], (1 - t)/2)", polynomial=lambda d, n: _spherical(n, d),
       largest=(1e9, 1e4, _ANY))
_alias("harmonic_dimension(d, n)", "binomial(n + d - 1, n) - binomial(n + d - 3, n - 2)")
_alias("sphere_area(d)", "2*pi**(d/2)/gamma(d/2)")
# fmt: on
