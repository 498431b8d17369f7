"""Proves that two values differ."""

from collections.abc import Iterator

from ..syntax.settling import template
from ..terms.build import call
from ..terms.logic import any_of, less, unequal
from ..terms.tree import ZERO, Expr
from . import cases
from .definedness import holds, real_throughout
from .proof import Proof
from .regions import affine
from .scope import Scope, first, resting_on

_NONZERO_WORK = 5000
_UNDONE_BY = {
    "log": "exp(c)", "sqrt": "c**2", "LambertW": "c*exp(c)",
    "asin": "sin(c)", "acos": "cos(c)", "asinh": "sinh(c)", "acosh": "cosh(c)",
}  # fmt: skip
"""The only argument at which each of these functions can have the value c."""


def unequal_sides(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    from ..algebra import is_nonzero

    left, right = goal.args
    gap = left if right is ZERO else left - right
    if gap.op in ("*", "/", "**", "-", "Abs", "sqrt"):
        factors = gap.args if gap.op == "*" else gap.args[:1]
        yield resting_on((holds(scope, unequal(part, 0)) for part in factors), "factors", "no factor of {} is 0", gap)
    if scope.lend(_NONZERO_WORK, is_nonzero, gap):
        yield Proof("algebra", "{}, as no factor of its normal form can vanish", (goal,))
    if real_throughout(scope, gap):
        if found := scope.sign(gap, strict=True):
            yield found[1]
        elif len((product := scope.expansion.factored(gap)).factors) > 1:
            above = (base for base, exponent in product.factors.items() if exponent > 0)
            nonzero = (holds(scope, unequal(base, 0)) for base in above)
            yield resting_on(nonzero, "factors", "{} = {}, and no factor is 0", gap, product.tree())
    elif deeper := scope.deeper():
        parts = (unequal(call("re", gap), 0), unequal(call("im", gap), 0), less(0, call("Abs", gap)))
        yield resting_on([first(map(deeper.prove, parts))], "complex parts", "{}", goal)
    yield from _by_inverse(scope, goal, gap)
    if gap.op in ("sin", "cos", "sinh", "cosh"):
        yield resting_on([scope.prove(_off_zeros(gap))], "zeros", "{}, by where its zeros are", goal)


def _off_zeros(wave: Expr) -> Expr:
    """The zeros of these four lie on one axis, at the multiples of pi or half way between them."""
    along, across = ("re", "im") if wave.op in ("sin", "cos") else ("im", "re")
    turns = call(along, wave.args[0] / call("pi")) + (0 if wave.op.startswith("sin") else call("/", 1, 2))
    return any_of(unequal(call(across, wave.args[0]), 0), unequal(turns, call("floor", turns)))


def _by_inverse(scope: Scope, goal: Expr, gap: Expr) -> Iterator[Proof | None]:
    for node in cases.evaluated_parts(gap):
        pieces = affine(gap, node) if node.op in _UNDONE_BY and node.free else None
        if pieces and not (level := -pieces[1] / pieces[0]).free:
            apart = scope.prove(unequal(node.args[0], template(_UNDONE_BY[node.op], c=level)))
            yield resting_on([apart], "inverse function", "{}, as {} is {} at one point at most", goal, node, level)
