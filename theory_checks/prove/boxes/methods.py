"""Chooses the methods for a claim, the cheapest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import inf
from typing import TypeAlias

from ..proof import Proof, all_proved
from .bisection import by_bisection
from .cases import KINKS, worst_branches
from .cells import by_cells
from .claims import Claim, LooksFalse, Settle
from .polynomials import by_bernstein
from .probes import seems_to_fail
from .rational import is_rational
from .roots import by_roots
from .search import by_search
from .tape import Unsupported

Method: TypeAlias = Callable[[Claim], Proof | None]
Step: TypeAlias = Callable[[Claim, Settle], Proof | None]
_DEEPEST = 3
_GLANCE, _SHORT = 2_000, 15_000
_SHARE = 0.8
"""Of the work that is left, so that no method starves those after it."""


def settle(claim: Claim) -> Proof | None:
    try:
        return _settle(claim)
    except LooksFalse:
        claim.looks_false = True
        return None


def _settle(claim: Claim) -> Proof | None:
    if claim.sign.follows_from(claim.enclosures[claim.output][0]):
        return claim.proof("intervals", "by interval arithmetic")
    if not claim.region.variables:
        return claim.proof("evaluation", "by rigorous evaluation") if claim.holds_at([]) else None
    if claim.depth and seems_to_fail(claim):
        raise LooksFalse
    ops = [step.op for step in claim.tape.steps if not is_rational(step)]
    kinks = sum(op in KINKS for op in ops)
    if kinks and (gaps := worst_branches(claim.gap)):
        # On a line, the two branches can share their Taylor models.
        shared = kinks == 1 < len(ops) and len(claim.region.variables) == 1 and claim.region.is_bounded
        if shared and (proof := _attempt(partial(by_bisection, gaps=gaps), claim, _SHORT)):
            return proof
        proofs = all_proved(_settle(claim.about(gap)) for gap in gaps)
        return claim.proof(proofs[-1].method, "as the least of these:", premises=proofs) if proofs else None
    return next(filter(None, (_attempt(method, claim, work) for method, work in _methods(claim, not ops))), None)


def _attempt(method: Method, claim: Claim, work: float) -> Proof | None:
    with suppress(Unsupported), claim.budget.at_most(min(work, _SHARE * claim.budget.left)):
        return method(claim)
    return None


def _methods(claim: Claim, rational: bool) -> Iterator[tuple[Method, float]]:
    """Each with the most work that it may take."""
    is_line = len(claim.region.variables) == 1
    if rational and is_line:
        yield by_roots, inf
    if not claim.region.is_bounded:
        return
    if rational and not is_line:
        yield by_bernstein, _GLANCE
    if claim.seems_to_touch:
        yield by_cells, _SHORT
    elif rational and not is_line:
        yield from ((by_search, _SHORT), (by_bernstein, inf))
    # What a symbolic step leaves is likely to touch too, and then a search is not the thing to try first.
    search = (by_bisection if is_line else by_search), inf
    searches_first = bool(claim.region.constraints) or not (claim.depth or claim.seems_to_touch)
    if searches_first:
        yield search
    first, last = _symbolic_steps(rational)
    yield from ((_with_settle(step), inf) for step in first if claim.depth <= _DEEPEST)
    if claim.seems_to_touch:
        yield partial(by_bernstein, exact=True), _SHORT
    if not searches_first:
        yield search
    yield from ((_with_settle(step), inf) for step in last if claim.depth < _DEEPEST)
    if rational and not is_line and not claim.depth:
        yield by_cells, inf


def _symbolic_steps(rational: bool) -> tuple[list[Step], list[Step]]:
    """The cheap ones and the dear ones. They bring in the algebra, which most claims do without."""
    from . import touching
    from .lines import by_lines

    dear: list[Step] = [touching.by_multipliers, touching.by_discriminant]
    if rational:
        return [touching.by_factors, touching.by_squares], [*dear, touching.by_orderings, by_lines]
    dear = [touching.by_related_factors, *dear, by_lines, touching.by_logarithms, touching.by_orderings]
    return [touching.by_identity, touching.by_factors], dear


def _with_settle(step: Step) -> Method:
    return lambda claim: step(claim, settle)
