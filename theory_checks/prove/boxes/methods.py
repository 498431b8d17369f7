"""Chooses the methods for a claim, the cheapest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from ..proof import Proof
from .bisection import by_bisection
from .cases import KINKS, worst_branches
from .claims import Claim, LooksFalse, all_proved
from .polynomials import by_bernstein
from .radicals import by_squaring
from .rational import is_rational
from .roots import by_roots
from .search import by_search
from .tape import Unsupported

Method: TypeAlias = Callable[[Claim], Proof | None]
_DEEPEST = 3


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
    ops = {step.op for step in claim.tape.steps if not is_rational(step)}
    if not ops.isdisjoint(KINKS) and (gaps := worst_branches(claim.gap)):
        # On a line, the branches can share their Taylor models.
        kinks = sum(step.op in KINKS for step in claim.tape.steps)
        shared = kinks == 1 and len(ops) > 1 and len(claim.region.variables) == 1 and claim.region.is_bounded
        if shared and (proof := _attempt(by_bisection, claim, share=0.05)):
            return proof
        proofs = all_proved(_settle(claim.about(gap)) for gap in gaps)
        return claim.proof(proofs[-1].method, "as the least of these:", premises=proofs) if proofs else None
    return next(filter(None, (_attempt(method, claim, share=0.8) for method in _methods(claim, not ops))), None)


def _attempt(method: Method, claim: Claim, share: float) -> Proof | None:
    with suppress(Unsupported), claim.budget.at_most(share * claim.budget.left):
        return method(claim)
    return None


def _methods(claim: Claim, rational: bool) -> Iterator[Method]:
    is_line = len(claim.region.variables) == 1
    if rational and is_line:
        yield by_roots
    if not claim.region.is_bounded:
        return
    numeric = by_bisection if is_line else by_search
    if not is_line:
        yield by_bernstein if rational else by_squaring
    searches_first = not claim.depth and (not rational or bool(claim.region.constraints))
    if searches_first:
        yield numeric
    # These bring in the algebra, which most claims do without.
    from . import touching
    from .lines import by_lines

    def symbolic(*steps: Callable[..., Proof | None], within: int = _DEEPEST - 1) -> list[Method]:
        return [partial(step, settle=settle) for step in steps if claim.depth <= within]

    yield from symbolic(*([] if rational else [touching.by_identity]), touching.by_factors, within=_DEEPEST)
    if rational and not is_line:
        yield partial(by_bernstein, exact=True)
        yield from symbolic(touching.by_squares)
    if not searches_first:
        yield numeric
    yield from symbolic(touching.by_related_factors, touching.by_multipliers, touching.by_discriminant)
    if rational:
        yield from symbolic(touching.by_orderings, by_lines)
    else:
        yield from symbolic(by_lines, touching.by_logarithms, touching.by_orderings)
