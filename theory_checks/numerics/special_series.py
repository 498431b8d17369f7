"""A polynomial or a special function of a program, on a ball: its Taylor coefficients, and its values."""

from contextlib import suppress
from math import perm
from typing import Any

from flint import arb, arb_poly, arb_series, ctx

from ..budget import Budget
from ..terms.tree import Expr, as_integer
from .point import Evaluator
from .programs import ARGUMENT
from .series import taylor
from .values import Undecided, Undefined, ball, capped

_HIGHEST_POLYGAMMA = 50


def coefficients_about(data: Any, centre: arb, length: int, budget: Budget) -> list[arb]:
    """They hold about each point of the ball. Raises ``Undecided`` unless the function is real and analytic there."""
    if not isinstance(data, tuple):
        budget.spend(data.degree() * (1 + data.degree() / 50))
        with ctx.workprec(ctx.prec + 2 * max(0, data.degree())):  # Moving to the middle first avoids cancellation.
            moved = arb_poly(data)(arb_poly([centre.mid(), 1]))
            moved = moved if centre.is_exact() else moved(arb_poly([centre - centre.mid(), 1]))
        return [moved[k] for k in range(length)]
    shape, order = data
    if centre > 0 and (above := _order_over_loggamma(shape)) is not None:
        found = _loggamma_about(centre, (order := order + above) + length, budget)
    else:
        found = taylor(shape, ARGUMENT, order + length, Evaluator({ARGUMENT: centre}, budget))
    if not all(isinstance(coefficient, arb) for coefficient in found):
        raise Undecided("this function may not be real")
    return [found[order + k] * perm(order + k, order) for k in range(length)]


def _order_over_loggamma(shape: Expr) -> int | None:
    """Which derivative of loggamma the function is."""
    if shape.op == "polygamma" and (n := as_integer(shape.args[0])) is not None and 0 <= n <= _HIGHEST_POLYGAMMA:
        return n + 1
    return {"loggamma": 0, "digamma": 1}.get(shape.op)


def _loggamma_about(centre: arb, length: int, budget: Budget) -> list[arb]:
    """On the positive axis each derivative is monotone (DLMF 5.15.1), so the ends of the ball bound it."""
    budget.spend(5 * (length := length + 1))
    with capped(length):
        low = arb_series([centre.lower(), 1], prec=length).lgamma()
        high = low if centre.is_exact() else arb_series([centre.upper(), 1], prec=length).lgamma()
    slopes = [low[k].union(high[k]) for k in range(1, length)]
    return [centre.mid().lgamma() + slopes[0] * (centre - centre.mid()), *slopes]


def values_between(data: Any, low: arb, high: arb, budget: Budget) -> arb:
    """From the ends where it is monotone, and else by the mean value theorem. Finite only if it is real throughout."""
    whole = low.union(high)
    with suppress(Undecided, Undefined):
        value, slope = coefficients_about(data, whole, 2, budget)
        if high - low < 2.0**-40 * abs(low):
            return value
        points = (low, high) if slope != 0 else (whole.mid(),)
        first, *last = (coefficients_about(data, point, 1, budget)[0] for point in points)
        return first.union(last[0]) if last else value.intersection(first + slope * (whole - whole.mid()))
    with suppress(Undecided, Undefined):
        if not data[1] and isinstance(value := ball(Evaluator({ARGUMENT: whole}, budget).value(data[0])), arb):
            return value
    return arb.nan()
