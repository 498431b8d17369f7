"""Taylor coefficients of polynomials and special functions, valid about every point of a ball."""

from math import perm
from typing import Any

from flint import arb, arb_poly, arb_series, ctx

from ...budget import Budget
from ...numerics.series import capped, taylor
from ...oracles.enclosures import Evaluator, Undecided, Undefined
from ...terms.tree import Expr, as_integer
from .tape import ARGUMENT

_HIGHEST_POLYGAMMA = 50


def polynomial_about(polynomial: Any, centre: arb, length: int) -> list[arb]:
    """Moving to the middle of the ball first avoids cancellation."""
    with ctx.workprec(ctx.prec + 2 * max(0, polynomial.degree())):
        moved = arb_poly(polynomial)(arb_poly([centre.mid(), 1]))
        if not centre.is_exact():
            moved = moved(arb_poly([centre - centre.mid(), 1]))
    return [moved[k] for k in range(length)]


def special_about(shape: Expr, centre: arb, length: int, budget: Budget) -> list[arb] | None:
    """For a tree in ``ARGUMENT``, if it is shown to be real and analytic on the ball."""
    if centre > 0 and (order := _order_over_loggamma(shape)) is not None:
        found = _loggamma_about(centre, order + length, budget)
        return [found[order + k] * perm(order + k, order) for k in range(length)]
    if shape.op in ("exp", "sin", "cos", "atan") or (shape.op == "log" and centre > 0):
        budget.spend(length / 2)
        with capped(length):
            series = getattr(arb_series([centre, 1], prec=length), shape.op)()
        return [series[k] for k in range(length)] if all(c.is_finite() for c in series.coeffs()) else None
    try:
        coefficients = taylor(shape, ARGUMENT, length, Evaluator({ARGUMENT: centre}, budget))
    except (Undecided, Undefined):
        return None
    return coefficients if all(isinstance(coefficient, arb) for coefficient in coefficients) else None


def _order_over_loggamma(shape: Expr) -> int | None:
    """Which derivative of loggamma the function is."""
    if shape.op == "polygamma" and (n := as_integer(shape.args[0])) is not None and 0 <= n <= _HIGHEST_POLYGAMMA:
        return n + 1
    return {"loggamma": 0, "digamma": 1}.get(shape.op)


def _loggamma_about(centre: arb, length: int, budget: Budget) -> list[arb]:
    """On the positive axis each derivative is monotone (DLMF 5.15.1), so the ends of the ball bound it."""
    length = max(length, 2)
    budget.spend(5 * length)
    with capped(length):
        low = arb_series([centre.lower(), 1], prec=length).lgamma()
        high = low if centre.is_exact() else arb_series([centre.upper(), 1], prec=length).lgamma()
    slopes = [low[k].union(high[k]) for k in range(1, length)]
    return [centre.mid().lgamma() + slopes[0] * (centre - centre.mid()), *slopes]
