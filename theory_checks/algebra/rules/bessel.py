"""Bessel and Airy functions."""

from .rule import Rule, definition, last_resort, link, product, recurrence, symmetry, value


def _steps(name: str, middle: str, sign: str, source: str) -> list[Rule]:
    """From ``f(nu + 1) == middle*2*nu/x*f(nu) + sign*f(nu - 1)``: down in general, and to the orders 1/2 and -1/2."""
    down = f"{name}(nu, x) == {middle}2*(nu - 1)/x*{name}(nu - 1, x) {sign} {name}(nu - 2, x)"
    up = f"{name}(Q, x) == {sign}({name}(Q + 2, x) - ({middle}2)*(Q + 1)/x*{name}(Q + 1, x))"
    return [
        recurrence(down, source, "x != 0", near=f"{name}(nu - 2, x)"),
        definition(down.replace("nu", "Q"), source, "N == 2 and 1 < Q < 40 and x != 0"),
        definition(up, source, "N == 2 and -40 < Q < -1"),
    ]


_AT_ZERO = "Piecewise((1, nu == 0), (0, True))"
# Ai(0), -Ai'(0), and the two power series that solve Airy's equation, with their derivatives.
_FIRST, _SECOND = "/(3**(2/3)*gamma(2/3))", "/(3**(1/3)*gamma(1/3))"
_EVEN, _ODD = f"hyper([], [2/3], x**3/9){_FIRST}", f"x*hyper([], [4/3], x**3/9){_SECOND}"
_EVEN_SLOPE, _ODD_SLOPE = f"x**2/2*hyper([], [5/3], x**3/9){_FIRST}", f"hyper([], [1/3], x**3/9){_SECOND}"

# fmt: off
RULES = [
    value(f"besselj(nu, 0) == {_AT_ZERO}", "10.7.3"),
    value(f"besseli(nu, 0) == {_AT_ZERO}", "10.30.1"),
    symmetry("besselj(nu, x) == (-1)**nu*besselj(nu, -x)", "10.11.1", "integer(nu)"),
    symmetry("besseli(nu, x) == (-1)**nu*besseli(nu, -x)", "10.34.1", "integer(nu)"),
    value("besselj(M, x) == (-1)**M*besselj(-M, x)", "10.4.1", "integer(M) and M < 0"),
    value("bessely(M, x) == (-1)**M*bessely(-M, x)", "10.4.1", "integer(M) and M < 0"),
    value("besseli(M, x) == besseli(-M, x)", "10.27.1", "integer(M) and M < 0"),
    link("besselj(nu, x) == (-1)**nu*besselj(-nu, x)", "10.4.1", "integer(nu)", near="besselj(-nu, x)"),
    link("bessely(nu, x) == (-1)**nu*bessely(-nu, x)", "10.4.1", "integer(nu)", near="bessely(-nu, x)"),
    link("besseli(nu, x) == besseli(-nu, x)", "10.27.1", "integer(nu)", near="besseli(-nu, x)"),
    link("besselk(nu, x) == besselk(-nu, x)", "10.27.3", near="besselk(-nu, x)"),
    *_steps("besselj", "", "-", "10.6.1"),
    _steps("bessely", "", "-", "10.6.1")[0],
    *_steps("besseli", "-", "+", "10.29.1"),
    recurrence("besselk(nu, x) == 2*(nu - 1)/x*besselk(nu - 1, x) + besselk(nu - 2, x)", "10.29.1",
               near="besselk(nu - 2, x)"),

    definition("besselj(1/2, x) == sqrt(2/pi)*sin(x)/sqrt(x)", "10.16.1", "x != 0"),
    definition("besselj(-1/2, x) == sqrt(2/pi)*cos(x)/sqrt(x)", "10.16.1"),
    definition("besseli(1/2, x) == sqrt(2/pi)*sinh(x)/sqrt(x)", "10.39.1", "x != 0"),
    definition("besseli(-1/2, x) == sqrt(2/pi)*cosh(x)/sqrt(x)", "10.39.1"),
    last_resort("bessely(nu, x) == (besselj(nu, x)*cos(pi*nu) - besselj(-nu, x))/sin(pi*nu)", "10.2.3",
                "not integer(nu)"),
    last_resort("besselk(nu, x) == pi/2*(besseli(-nu, x) - besseli(nu, x))/sin(pi*nu)", "10.27.4", "not integer(nu)"),
    *(link(f"besseli(nu, x) == x**nu/({unit}*x)**nu*besselj(nu, {unit}*x)", "10.27.6", "x != 0",
           near=f"besselj(nu, {unit}*x)") for unit in ("I", "-I")),
    link("besselj(nu, x) == x**nu/(-x)**nu*besselj(nu, -x)", "10.11.1", "x != 0", near="besselj(nu, -x)"),
    link("besseli(nu, x) == x**nu/(-x)**nu*besseli(nu, -x)", "10.34.1", "x != 0", near="besseli(nu, -x)"),
    last_resort("besselj(nu, x) == (x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], -x**2/4)", "10.16.9",
                "not pole(nu + 1)"),
    last_resort("besseli(nu, x) == (x/2)**nu*rgamma(nu + 1)*hyper([], [nu + 1], x**2/4)", "10.39.9",
                "not pole(nu + 1)"),

    product("besselj(nu + 1, x)*bessely(nu, x) == besselj(nu, x)*bessely(nu + 1, x) + 2/(pi*x)", "10.5.2"),
    product("besseli(nu + 1, x)*besselk(nu, x) == 1/x - besseli(nu, x)*besselk(nu + 1, x)", "10.28.2"),
    product("airyai(x)*airybiprime(x) == airyaiprime(x)*airybi(x) + 1/pi", "9.2.7"),
    last_resort(f"airyai(x) == {_EVEN} - {_ODD}", "9.4.1"),
    last_resort(f"airybi(x) == sqrt(3)*({_EVEN} + {_ODD})", "9.4.3"),
    last_resort(f"airyaiprime(x) == {_EVEN_SLOPE} - {_ODD_SLOPE}", "9.4.2"),
    last_resort(f"airybiprime(x) == sqrt(3)*({_EVEN_SLOPE} + {_ODD_SLOPE})", "9.4.4"),
]
# fmt: on
