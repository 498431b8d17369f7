"""Tests an asymptotic relation by a fitted exponent. Samples can support one, but never refute it."""

from itertools import pairwise

from flint import arb, ctx, fmpq

from ..numerics.values import ball
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..oracles.limits.approaches import paths
from ..terms.build import substitute
from ..terms.tree import Binder, Expr, Kind, Symbol

_FLAT, _NEIGHBOURS = 0.02, 3
_STEPS = (2**7, 2**10, 2**13, 2**16)
_SHORT_STEPS = (2**5, 2**6, 2**7, 2**8)


def fits_order(node: Binder, at: Evaluator) -> bool:
    ratio = node.body.args[0] / node.body.args[1]
    if node.op in ("Equivalent", "LittleO"):
        return _vanishes(ratio - 1 if node.op == "Equivalent" else ratio, node, at)
    slopes, signs = _slopes(ratio, node, at), (1,) if node.op == "BigO" else (1, -1)
    # An exponent that is not yet flat must at least be dying away, as it does when a constant is approached.
    return bool(slopes) and all(
        sign * path[-1] < max(_FLAT / 10, min(_FLAT, sign * path[-2] / 1.5)) for path in slopes for sign in signs
    )


def fits_limit(node: Binder, value: Expr, at: Evaluator) -> bool:
    return _vanishes(node.body - value, node, at)


def _vanishes(expr: Expr, node: Binder, at: Evaluator) -> bool:
    """A wave may seem to fall by chance, but not at the neighbours of the last sample too."""
    each_slopes = (_slopes(expr, node, at, shift) for shift in range(_NEIGHBOURS))
    return all(slopes and all(map(_falls, slopes)) for slopes in each_slopes)


def _falls(slopes: list[float]) -> bool:
    """By a steady power, unlike a difference that levels off."""
    return slopes[-1] < min(-5 * _FLAT, 0.97 * slopes[-2])


def _slopes(expr: Expr, node: Binder, at: Evaluator, shift: int = 0) -> list[list[float]]:
    """On each path, the exponent of the growth between one sample and the next."""
    x = Symbol(f"{node.variable.name}'", Kind.INTEGER)
    ways = paths(node, x, 2 if node.variable.kind is Kind.INTEGER else 1)
    along = [substitute(expr, {node.variable: way}) for way in ways]
    for steps in _STEPS, _SHORT_STEPS:
        with at.budget.at_most(60_000), ctx.workprec(ctx.prec + 64):
            try:
                sampled = [[_log_size(path, x, n, at) for n in (*steps[:-1], steps[-1] + shift)] for path in along]
            except (Undecided, Undefined):
                continue
            return [[float((b - a) / arb(steps[1] // steps[0]).log()) for a, b in pairwise(logs)] for logs in sampled]
    return []


def _log_size(expr: Expr, x: Symbol, n: int, at: Evaluator) -> arb:
    size = abs(ball(at.where({x: fmpq(n)}).value(expr)))
    if not size > 0 or size.rel_accuracy_bits() < 10:
        raise Undecided("too few digits to fit an exponent")
    return size.log()
