"""Bessel and Airy functions."""

from collections.abc import Iterator

from . import Lemma
from ._equations import definition, last_resort, link, product, recurrence, symmetry, value

_WHOLE = "nu in integers"


def _orders(f: str, middle: str, sign: str, reflected: str) -> Iterator[Lemma]:
    """From ``f(nu + 1) == middle*2*nu/x*f(nu) + sign*f(nu - 1)``, and ``f(-n) == reflected*f(n)``."""
    down = f"{f}(nu, x) == {middle}2*(nu - 1)/x*{f}(nu - 1, x) {sign} {f}(nu - 2, x)"
    up = f"{f}(nu, x) == {sign}({f}(nu + 2, x) - ({middle}2)*(nu + 1)/x*{f}(nu + 1, x))"
    reflection, over = f"{f}(nu, x) == {reflected}{f}(-nu, x)", "" if f == "besselk" else _WHOLE
    yield value(f"{f}_of_negative_order", reflection, "10.4.1, 10.27", over=over, only="nu < 0")
    yield link(f"{f}_reflection", reflection, "10.4.1, 10.27", over=over, near=f"{f}(-nu, x)")
    yield recurrence(f"{f}_order", down, "10.6.1, 10.29.1", "x != 0", near=f"{f}(nu - 2, x)")
    yield definition(f"{f}_half_down", down, "10.6.1, 10.29.1", "x != 0", only="1 < nu < 40 and Integer(nu + 1/2)")
    yield definition(f"{f}_half_up", up, "10.6.1, 10.29.1", "x != 0", only="-40 < nu < -1 and Integer(nu + 1/2)")


def _regular(f: str, sine: str, cosine: str, sign: str) -> Iterator[Lemma]:
    """For J and I, which are a power times an entire function."""
    yield value(f"{f}_at_0", f"{f}(nu, 0) == Piecewise((1, nu == 0), (0, True))", "10.7.3, 10.30.1")
    yield symmetry(f"{f}_parity", f"{f}(nu, x) == (-1)**nu*{f}(nu, -x)", "10.11.1, 10.34.1", over=_WHOLE)
    yield definition(f"{f}_half", f"{f}(1/2, x) == sqrt(2/pi)*{sine}(x)/sqrt(x)", "10.16.1, 10.39.1", "x != 0")
    yield definition(f"{f}_minus_half", f"{f}(-1/2, x) == sqrt(2/pi)*{cosine}(x)/sqrt(x)", "10.16.1, 10.39.1")
    turned = f"{f}(nu, x) == x**nu/(-x)**nu*{f}(nu, -x)"
    yield link(f"{f}_half_turn", turned, "10.11.1, 10.34.1", "x != 0", near=f"{f}(nu, -x)")
    series = f"{f}(nu, x) == (x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], {sign}x**2/4)"
    yield last_resort(f"{f}_series", series, "10.16.9, 10.39.9", "Defined(gamma(nu + 1))")


# Ai(0), -Ai'(0), and the two power series that solve Airy's equation, with their derivatives.
_FIRST, _SECOND = "/(3**(2/3)*gamma(2/3))", "/(3**(1/3)*gamma(1/3))"
_EVEN, _ODD = f"hyper([], [2/3], x**3/9){_FIRST}", f"x*hyper([], [4/3], x**3/9){_SECOND}"
_EVEN_SLOPE, _ODD_SLOPE = f"x**2/2*hyper([], [5/3], x**3/9){_FIRST}", f"hyper([], [1/3], x**3/9){_SECOND}"
_NOT_WHOLE = "Defined(gamma(nu)); Defined(gamma(-nu))"

# fmt: off
LEMMAS = [
    *_regular("besselj", "sin", "cos", "-"),
    *_regular("besseli", "sinh", "cosh", ""),
    *_orders("besselj", "", "-", "(-1)**nu*"),
    *_orders("bessely", "", "-", "(-1)**nu*"),
    *_orders("besseli", "-", "+", ""),
    *_orders("besselk", "", "+", ""),
    last_resort("bessely", "bessely(nu, x) == (besselj(nu, x)*cos(pi*nu) - besselj(-nu, x))/sin(pi*nu)", "10.2.3",
                _NOT_WHOLE),
    last_resort("besselk", "besselk(nu, x) == pi/2*(besseli(-nu, x) - besseli(nu, x))/sin(pi*nu)", "10.27.4",
                _NOT_WHOLE),
    *(link(f"quarter_turn_{word}", f"besseli(nu, x) == x**nu/({unit}*x)**nu*besselj(nu, {unit}*x)", "10.27.6", "x != 0",
           near=f"besselj(nu, {unit}*x)") for word, unit in (("left", "I"), ("right", "-I"))),

    product("wronskian", "besselj(nu + 1, x)*bessely(nu, x) == besselj(nu, x)*bessely(nu + 1, x) + 2/(pi*x)", "10.5.2"),
    product("modified_wronskian", "besseli(nu + 1, x)*besselk(nu, x) == 1/x - besseli(nu, x)*besselk(nu + 1, x)",
            "10.28.2"),
    product("airy_wronskian", "airyai(x)*airybiprime(x) == airyaiprime(x)*airybi(x) + 1/pi", "9.2.7"),
    last_resort("airyai", f"airyai(x) == {_EVEN} - {_ODD}", "9.4.1"),
    last_resort("airybi", f"airybi(x) == sqrt(3)*({_EVEN} + {_ODD})", "9.4.3"),
    last_resort("airyaiprime", f"airyaiprime(x) == {_EVEN_SLOPE} - {_ODD_SLOPE}", "9.4.2"),
    last_resort("airybiprime", f"airybiprime(x) == sqrt(3)*({_EVEN_SLOPE} + {_ODD_SLOPE})", "9.4.4"),
]
# fmt: on
