"""One variable and rational functions, by their exact signs at and between their roots."""

from math import prod

from flint import fmpq, fmpq_poly

from ...numerics.polynomials import between_roots, isolated_roots, quotients, squarefree
from ..theorem import require
from . import Cover, Sign


class RootCover(Cover):
    """There is one cut, ``roots``. It is made at all of them, and the ends may be open or infinite."""

    holds = False

    def _is_closed(self) -> bool:
        return self.holds

    def _cut(self, how: str) -> None:
        require(how == "roots" and len(self.variables) == 1, "this cuts a line at its roots")
        found = quotients(self.program, [fmpq_poly([0, 1])])
        for place in self.irregular:
            divisor = found[self.program.instructions[place].args[1]][0]
            self.doubts |= set() if all(value for [value] in self._signs_of([divisor])) else {place}
        # Where a quotient is defined, it has the sign of its numerator times its denominator.
        constraints = [found[place][0] * found[place][1] for place, _ in self.constraints]
        self.holds = all(
            sign.follows_from(value) or not all(map(Sign.follows_from, self.constraints, others))
            for sign in self.signs
            for value, *others in self._signs_of([found[sign.place][0] * found[sign.place][1], *constraints])
        )

    def _signs_of(self, polynomials: list[fmpq_poly]) -> list[list[fmpq]]:
        """Numbers with their signs, at each closed end, at each root, and between."""
        cuts, [ends] = squarefree(prod((p for p in polynomials if p), start=fmpq_poly([1]))), self.ends
        cauchy = fmpq(0) if all(ends) else max(map(abs, cuts.coeffs())) / abs(cuts.leading_coefficient())
        beyond = fmpq((2 + cauchy + sum(abs(end[0]) for end in ends if end)).ceil())  # No root is so far out.
        (low, low_open), (high, high_open) = ends[0] or (-beyond, True), ends[1] or (beyond, True)
        roots = isolated_roots(cuts, low, high, self.budget)
        points = [*[low] * (not low_open), *[high] * (not high_open), *between_roots(roots, low, high)]
        pairs = [(p, squarefree(p)) for p in polynomials] if roots else []
        at_roots = [[p(a) if simple(a) * simple(b) > 0 else fmpq(0) for p, simple in pairs] for a, b in roots]
        return [[p(point) for p in polynomials] for point in points] + at_roots
