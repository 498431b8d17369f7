"""Chooses the methods for a claim, the cheapest first."""

from ..proof import Proof
from .bisection import by_bisection
from .cases import worst_branches
from .claims import Claim, LooksFalse, all_proved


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
    if gaps := worst_branches(claim.gap):
        proofs = all_proved(_settle(claim.about(gap)) for gap in gaps)
        return claim.proof(proofs[-1].method, "as the least of these:", premises=proofs) if proofs else None
    return by_bisection(claim) if len(claim.region.variables) == 1 and claim.region.is_bounded else None
