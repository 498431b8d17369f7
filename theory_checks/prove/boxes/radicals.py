"""Turns a bound on an angle or a ratio, such as atan(a/sqrt(b)) <= c, into a polynomial inequality."""

from flint import arb

from ...language.arithmetic import add
from ...language.tree import ONE, Number
from ..proof import Proof
from .claims import Claim, LooksFalse
from .intervals import around
from .polynomials import by_bernstein
from .rational import is_rational
from .tape import linear_form, real_constant

_SLACK = 2.0**-40


def by_squaring(claim: Claim) -> Proof | None:
    """It is enough that a**2 < k**2*b, for a rational k > 0 a little within the bound on |a|/sqrt(b)."""
    weights, constant = linear_form(claim.gap)
    moving = [term for term in weights if term.free]
    if len(moving) != 1 or not weights[moving[0]]:
        return None
    (term,) = moving
    ratio = term.args[0] if term.op == "atan" else term
    top, root = ratio.args if ratio.op == "/" else (ONE, ONE)
    if root.op != "sqrt":
        return None
    room = real_constant(add(*(node * w for node, w in weights.items() if node is not term)) + constant, claim.budget)
    bound = arb(room / abs(weights[term]))
    if ratio is not term:
        bound = bound.tan() if 0 < bound < arb.pi() / 2 else arb(0)
    if not (bound.is_finite() and 2.0**-100 < bound < 2.0**100):
        return None
    limit = Number(around(bound * (1 - _SLACK))[0].fmpq())
    squared = claim.about(limit**2 * root.args[0] - top**2, strict=True)
    try:
        proof = all(map(is_rational, squared.tape.steps)) and by_bernstein(squared)
    except LooksFalse:
        return None
    return claim.proof("bernstein", "as Abs({}) < {}:", ratio, limit, premises=[proof]) if proof else None
