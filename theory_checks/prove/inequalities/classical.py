"""Classical bounds on single functions, each with its side condition and its source."""

from functools import cache
from math import factorial
from typing import NamedTuple

from flint import fmpq


class Bound(NamedTuple):
    """Where the arguments a, b, c are real and meet the condition, ``lower <= function(a, b, c) <= upper``."""

    function: str
    arity: int
    condition: str
    lower: str | None
    upper: str | None
    attained: int = 0
    """In a strict family, the side (1 for upper, -1 for lower) that is not strict."""


class Family(NamedTuple):
    """Bounds that are tried together. ``strict`` ones are never attained.

    They are tried on the tree as it is ``written``, on its ``expanded`` terms, or on both.
    """

    name: str
    bounds: tuple[Bound, ...]
    strict: bool = False
    written: bool = True
    expanded: bool = True

    def bears_on(self, functions: set[str]) -> bool:
        return any(bound.function in functions for bound in self.bounds)


def _stirling(terms: int, shift: int) -> Family:
    """For positive arguments, each series lies between any two of its consecutive partial sums."""
    x = f"(a + {shift})"
    numbers = [(2 * k, fmpq.bernoulli(2 * k)) for k in range(1, terms + 2)]

    def bracket(head: str, tail: list[str], falling: bool = False) -> tuple[str, str]:
        sums = (" + ".join([head, *tail[:count]]) for count in (terms, terms + 1))
        first, second = sums
        return (first, second) if (terms % 2 == 0) != falling else (second, first)

    loggamma = bracket(
        f"({x} - 1/2)*log({x}) - {x} + log(2*pi)/2" + "".join(f" - log(a + {j})" for j in range(shift)),
        [f"({b / (n * (n - 1))})/{x}**{n - 1}" for n, b in numbers],
    )
    digamma = bracket(
        f"log({x}) - 1/(2*{x})" + "".join(f" - 1/(a + {j})" for j in range(shift)),
        [f"({-b / n})/{x}**{n}" for n, b in numbers],
        falling=True,
    )
    y = f"(b + {shift})"
    size = bracket(
        f"gamma(a)/{y}**a + gamma(a + 1)/(2*{y}**(a + 1))"
        + "".join(f" + gamma(a + 1)/(b + {j})**(a + 1)" for j in range(shift)),
        [f"({b / factorial(n)})*gamma(a + {n})/{y}**(a + {n})" for n, b in numbers],
    )
    bounds = (
        Bound("loggamma", 1, "a > 0", *loggamma),
        Bound("gamma", 1, "a > 0", f"exp({loggamma[0]})", f"exp({loggamma[1]})"),
        Bound("digamma", 1, "a > 0", *digamma),
        Bound("polygamma", 2, "a > 0 and b > 0 and (a + 1)/2 == floor((a + 1)/2)", *size),
        Bound("polygamma", 2, "a > 0 and b > 0 and a/2 == floor(a/2)", f"-({size[1]})", f"-({size[0]})"),
    )
    return Family(
        "Stirling's series and its derivatives, whose partial sums bracket them (DLMF 5.11(ii), 5.15.8)",
        bounds,
        strict=True,
        written=False,
    )


_MILLS = "2*exp(-a**2)/(sqrt(pi)*(a + sqrt(a**2 + {})))"
_FIRST_TERM = "(b/2)**a/gamma(a + 1)"


@cache
def families() -> tuple[Family, ...]:
    return (
        Family(
            "the tangents of log and exp (DLMF 4.5.1, 4.5.7)",
            (Bound("log", 1, "a > 0", "1 - 1/a", "a - 1"), Bound("exp", 1, "True", "1 + a", None)),
            expanded=False,
        ),
        Family(
            "x - 1 < floor(x) <= x",
            (
                Bound("floor", 1, "True", "a - 1", "a", attained=1),
                Bound("ceiling", 1, "True", "a", "a + 1", attained=-1),
                Bound("Mod", 2, "b > 0", "0", "b", attained=-1),
            ),
            strict=True,
        ),
        *(_stirling(terms, shift) for terms, shift in ((0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (3, 3))),
        Family("|sin| <= 1 and |cos| <= 1", (Bound("sin", 1, "True", "-1", "1"), Bound("cos", 1, "True", "-1", "1"))),
        Family(
            "the Taylor bounds on sin and cos (DLMF 4.18.1, 4.19.1, 4.19.2)",
            (
                Bound("sin", 1, "a >= 0", "a - a**3/6", "a"),
                Bound("sin", 1, "a <= 0", "a", "a - a**3/6"),
                Bound("cos", 1, "True", "1 - a**2/2", "1 - a**2/2 + a**4/24"),
            ),
        ),
        Family(
            "the bounds on Mills' ratio (DLMF 7.8.2)",
            (Bound("erfc", 1, "a >= 0", _MILLS.format("2"), _MILLS.format("4/pi")),),
        ),
        Family(
            "comparing the series of zeta with an integral (DLMF 25.2.8)",
            (Bound("zeta", 1, "a > 1", "1 + 2**(-a)*(1/2 + 2/(a - 1))", "1 + 2**(-a)*(1 + 2/(a - 1))"),),
        ),
        Family(
            "bounding each factor of a binomial coefficient",
            (Bound("binomial", 2, "a == floor(a) and b == floor(b) and 1 <= b <= a", "(a/b)**b", "a**b/factorial(b)"),),
        ),
        Family(
            "the binomial theorem",
            (Bound("binomial", 2, "a == floor(a) and b == floor(b) and 0 <= b <= a", "1", "2**a"),),
        ),
        Family(
            "comparing the power series of a Bessel function, term by term (DLMF 10.25.2)",
            (
                Bound(
                    "besseli",
                    2,
                    "a >= 0 and b >= 0",
                    f"{_FIRST_TERM}*(1 + b**2/(4*a + 4))",
                    f"{_FIRST_TERM}*exp(b**2/(4*a + 4))",
                ),
            ),
        ),
        Family(
            "the bounds on orthogonal polynomials and Bessel functions (DLMF 18.14.1, 18.14.4, 10.14.1, 10.14.4)",
            (
                _within("legendre", 2, "a == floor(a) and -1 <= b <= 1", "1"),
                _within("chebyshevt", 2, "a == floor(a) and -1 <= b <= 1", "1"),
                _within("chebyshevu", 2, "a == floor(a) and -1 <= b <= 1", "Abs(a + 1)"),
                _within("spherical_legendre", 3, "a >= 2 and b >= 0 and b == floor(b) and -1 <= c <= 1", "1"),
                _within(
                    "gegenbauer", 3, "a >= 0 and a == floor(a) and b > 0 and -1 <= c <= 1", "rf(2*b, a)/factorial(a)"
                ),
                _within("besselj", 2, "a >= 0 and b >= 0", _FIRST_TERM),
            ),
        ),
    )


def _within(function: str, arity: int, condition: str, size: str) -> Bound:
    return Bound(function, arity, condition, f"-({size})", size)


def _modulus(function: str, upper: str | None, condition: str = "True", lower: str | None = None) -> Bound:
    return Bound(function, 1, condition, lower, upper)


_STIRLING_SIZE = "sqrt(2*pi)*Abs(a**(a - 1/2)*exp(-a))"

MODULI = (
    Family(
        "the moduli of the exponentials that make it up (DLMF 4.18.5, 4.18.6)",
        (
            *(_modulus(name, "cosh(im(a))", lower="sinh(Abs(im(a)))") for name in ("sin", "cos")),
            *(_modulus(name, "cosh(re(a))", lower="sinh(Abs(re(a)))") for name in ("sinh", "cosh")),
            _modulus("sinc", "cosh(im(a))"),
            _modulus("log", "Abs(log(Abs(a))) + pi", "a != 0", "Abs(log(Abs(a)))"),
        ),
    ),
    Family(
        "the moduli in Euler's integral and products, and in Dirichlet's series (DLMF 5.6.6, 5.6.7, 25.2.11)",
        (
            _modulus("gamma", "gamma(re(a))", "re(a) > 0"),
            _modulus("gamma", None, "re(a) >= 1/2", "gamma(re(a))/sqrt(cosh(pi*im(a)))"),
            _modulus("zeta", "zeta(re(a))", "re(a) > 1", "zeta(2*re(a))/zeta(re(a))"),
        ),
    ),
    Family(
        "the remainder of Stirling's series in the right half-plane (DLMF 5.11(ii))",
        (
            _modulus(
                "gamma",
                f"{_STIRLING_SIZE}*exp(1/(6*Abs(a)))",
                "re(a) >= 0 and a != 0",
                f"{_STIRLING_SIZE}*exp(-1/(6*Abs(a)))",
            ),
        ),
    ),
)
"""Here the bounds are on the modulus of the function, and its argument may be complex."""

BRANCHES = Family(
    "the strips that hold the branches of Lambert's W (DLMF 4.13, figure 4.13.2)",
    (
        Bound("LambertW", 1, "True", "-pi", "pi"),
        Bound("LambertW", 2, "b == 0", "-pi", "pi"),
        Bound("LambertW", 2, "a != 0 and b == floor(b) and b >= 1", "(2*b - 2)*pi", "(2*b + 1)*pi"),
        Bound("LambertW", 2, "a != 0 and b == floor(b) and b <= -1", "(2*b - 1)*pi", None),
        Bound("LambertW", 2, "a != 0 and b == floor(b) and b <= -2", None, "(2*b + 2)*pi"),
        Bound("LambertW", 2, "a != 0 and b == -1", None, "0", attained=1),
    ),
    strict=True,
)
"""Here the bounds are on the imaginary part."""


class Series(NamedTuple):
    """The function at ``centre + u`` starts with these terms. Within the radius, its series with the modulus of each
    term, in r = |u|, adds up to the majorant."""

    centre: int
    terms: tuple[str, ...]
    majorant: str
    radius: str | None = None


SERIES = {
    "exp": Series(0, ("1", "u", "u**2/2", "u**3/6", "u**4/24"), "exp(r)"),
    "sin": Series(0, ("u", "-u**3/6", "u**5/120"), "sinh(r)"),
    "cos": Series(0, ("1", "-u**2/2", "u**4/24"), "cosh(r)"),
    "sinh": Series(0, ("u", "u**3/6", "u**5/120"), "sinh(r)"),
    "cosh": Series(0, ("1", "u**2/2", "u**4/24"), "cosh(r)"),
    "erf": Series(0, ("2*u/sqrt(pi)",), "erfi(r)"),
    "log": Series(1, ("u", "-u**2/2", "u**3/3"), "-log(1 - r)", "1"),
    "atan": Series(0, ("u", "-u**3/3"), "atanh(r)", "1"),
    "atanh": Series(0, ("u", "u**3/3"), "atanh(r)", "1"),
    "asin": Series(0, ("u", "u**3/6"), "asin(r)", "1"),
    "asinh": Series(0, ("u", "-u**3/6"), "asin(r)", "1"),
    "tan": Series(0, ("u", "u**3/3"), "tan(r)", "pi/2"),
    "tanh": Series(0, ("u", "-u**3/3"), "tan(r)", "pi/2"),
}
