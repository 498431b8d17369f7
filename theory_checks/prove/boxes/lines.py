"""Reduces a claim to a line or to faces of its box, by the sign of a first or second derivative in one variable."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...algebra import simplify
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.conditions import smooth_when
from ...terms.build import substitute
from ...terms.logic import all_of
from ...terms.tree import ONE, ZERO, Expr, walk
from ...terms.variables import Variable
from ..proof import Proof, all_proved
from .claims import Claim, Region, Settle
from .definedness import on_real_arguments, show_condition, show_defined
from .probes import generic_point, seems_to_vanish, value_at
from .tape import JUMPS, TOTAL, Unsupported, polynomial_family

_CONTINUOUS = (TOTAL - JUMPS) | {"/", "**", "sqrt", "log", "tan", "asin", "acos", "atanh", "acosh"}


def by_lines(claim: Claim, settle: Settle) -> Proof | None:
    """Works on the whole box, as the way to a line may leave the constraints."""
    if len(claim.region.variables) < 2 or any(step.op in JUMPS for step in claim.tape.steps):
        return None
    for variable, line in _lines(claim):
        with suppress(NoDerivative, Unsupported), claim.budget.at_most(claim.budget.left / 3):
            sweep = _Sweep(claim, variable, settle)
            if proof := sweep.between_faces() if line is None else sweep.from_line(line):
                return proof
    return None


def _lines(claim: Claim) -> Iterator[tuple[Variable, Expr | None]]:
    """Values of a variable at which the gap seems to vanish identically, with ``None`` for both of its ends.

    Then the faces through the point of contact.
    """
    variables, generic = claim.region.variables, generic_point(claim)
    lines: list[tuple[Variable, Expr | None]] = []
    for axis, variable in enumerate(variables):
        contact, ends = claim.contact[axis] if claim.contact else ZERO, (variable.low, variable.high)
        others = [other.symbol for other in variables if other is not variable]
        diagonals = [line for other in others for line in (other, -other, 1 - other)]
        zeros = [
            line
            for line in dict.fromkeys([*diagonals, contact, ZERO, ONE, *ends])
            if seems_to_vanish(claim, [*generic[:axis], value_at(claim, line, generic), *generic[axis + 1 :]])
        ]
        both_ends = all(end in zeros for end in ends)
        yield from ((variable, line) for line in zeros if line not in ends)
        if both_ends:
            yield variable, None
        yield from ((variable, line) for line in zeros if line in ends and not both_ends)
        if claim.contact and contact in ends and not both_ends:
            lines += [(variable, None)] + [(variable, contact)] * (contact not in zeros)
    yield from lines


class _Sweep:
    """The gap as a function of one variable."""

    def __init__(self, claim: Claim, variable: Variable, settle: Settle) -> None:
        self.claim, self.variable, self.symbol, self.settle = claim, variable, variable.symbol, settle
        self.slope = derivative(claim.gap, self.symbol)

    def _box(self, **openness: bool) -> Region:
        return Region(self.claim.region.variables).with_variable(replace(self.variable, **openness))  # type: ignore[arg-type]

    def _shown(self, gap: Expr, region: Region, strict: bool = False) -> Proof | None:
        part = self.claim.about(gap, strict, region, deeper=1)
        if show_defined(part, self.settle) is None:
            return None
        # Derivatives come out long. The short form is equal, but its parts may not be real.
        short = part.about(simplify(gap, part.region.facts, part.budget)) if gap.free else part
        with suppress(Unsupported):
            part = part if short.gap is gap or show_defined(short, self.settle) is None else short
        return self.settle(part)

    def _at(self, expr: Expr, line: Expr) -> Expr:
        return substitute(expr, {self.symbol: line})

    def _is_smooth(self, reached: Region, inside: Region) -> bool:
        """Whether the gap is defined and continuous in the variable on one box, and analytic in it on the other."""
        whole, interior = (self.claim.about(self.claim.gap, False, box, deeper=1) for box in (reached, inside))
        nodes = (
            node
            for node in walk(self.claim.gap)
            if self.symbol in node.free and node.op not in ("symbol", "+", "-", "*") and polynomial_family(node) is None
        )
        return show_defined(whole, self.settle) is not None and all(
            show_condition(on_real_arguments(smooth_when, n), interior if n.op in _CONTINUOUS else whole, self.settle)
            for n in nodes
        )

    def between_faces(self) -> Proof | None:
        """A concave function is least at an end."""
        claim, variable = self.claim, self.variable
        closed, inside = self._box(low_open=False, high_open=False), self._box(low_open=True, high_open=True)
        if not self._is_smooth(closed, inside) or not (
            bend := self._shown(-derivative(self.slope, self.symbol), inside)
        ):
            return None
        ends = (self._shown(self._at(claim.gap, end), closed, claim.strict) for end in (variable.low, variable.high))
        faces = all_proved(ends)
        reason = "as it is concave in {}, and holds at both ends:"
        return claim.proof("convexity", reason, self.symbol, premises=[bend, *faces]) if faces else None

    def from_line(self, line: Expr) -> Proof | None:
        if line is self.variable.low or line is self.variable.high:
            return self._from_face(line, is_low=line is self.variable.low)
        claim, symbol, box = self.claim, self.symbol, self._box()
        within = all_of(*(self._at(bound, line) for bound in self.variable.bounds))
        if not (show_condition(within, claim.about(claim.gap, region=box), self.settle) and self._is_smooth(box, box)):
            return None
        if not (base := self._shown(self._at(claim.gap, line), box, claim.strict)):
            return None
        level = self._at(self.slope, line)
        if proofs := all_proved(self._shown(gap, box) for gap in (level, -level, derivative(self.slope, symbol))):
            reason = "as it is convex in {}, and stationary at {} = {}:"
            return claim.proof("convexity", reason, symbol, symbol, line, premises=[base, *proofs])
        return self._grows(line, base, self._shown((symbol - line) * self.slope, box))

    def _from_face(self, end: Expr, is_low: bool) -> Proof | None:
        """At an excluded end, a strict claim may touch, if it grows strictly."""
        claim, inside = self.claim, self._box(low_open=True, high_open=True)
        reached = self._box(low_open=False) if is_low else self._box(high_open=False)
        excluded = self.variable.low_open if is_low else self.variable.high_open
        if not self._is_smooth(reached, inside):
            return None
        if not (base := self._shown(self._at(claim.gap, end), reached, claim.strict and not excluded)):
            return None
        return self._grows(
            end, base, self._shown(self.slope if is_low else -self.slope, inside, claim.strict and excluded)
        )

    def _grows(self, line: Expr, base: Proof, rising: Proof | None) -> Proof | None:
        reason = "as it grows away from {} = {}:"
        return rising and self.claim.proof("monotonicity", reason, self.symbol, line, premises=[base, rising])
