"""One variable and rational functions, by their exact signs at and between their roots."""

from math import prod

from flint import fmpq, fmpq_poly

from ...numerics.polynomials import between_roots, isolated_roots, quotients, squarefree
from ..theorem import require
from . import Cover


class RootCover(Cover):
    """There is one cut, ``roots``. It is made at all of them, and the ends may be open or infinite."""

    holds = False

    def _is_closed(self) -> bool:
        return self.holds

    def _cut(self, how: str) -> None:
        require(how == "roots" and len(self.variables) == 1, "this cuts a line at its roots")
        program, [ends] = self.program, self.ends
        found = quotients(program, [fmpq_poly([0, 1])])
        # Where a quotient is defined, it has the sign of its numerator times its denominator.
        signs = [*self.constraints, *self.signs]
        polynomials = [found[place][0] * found[place][1] for place, _ in signs]
        divisors = [found[program.instructions[place].args[1]][0] for place in program.conditions]
        cuts = squarefree(prod((p for p in (*polynomials, *divisors) if p), start=fmpq_poly([1])))
        cauchy = fmpq(0) if all(ends) else max(map(abs, cuts.coeffs())) / abs(cuts.leading_coefficient())
        beyond = fmpq((2 + cauchy + sum(abs(end[0]) for end in ends if end)).ceil())  # No root is so far out.
        (low, low_open), (high, high_open) = ends[0] or (-beyond, True), ends[1] or (beyond, True)
        roots = isolated_roots(cuts, low, high, self.budget)
        points = [*[low] * (not low_open), *[high] * (not high_open), *between_roots(roots, low, high)]
        every, holds = [*polynomials, *divisors], True
        simple = [*map(squarefree, every)] if roots else every
        in_cells = [[p(point) for p in every] for point in points]
        at_roots = [[p(a) if s(a) * s(b) > 0 else 0 for p, s in zip(every, simple, strict=True)] for a, b in roots]
        for values in in_cells + at_roots:
            self.doubts.update(
                place for place, v in zip(program.conditions, values[len(signs) :], strict=True) if not v
            )
            met = [sign.follows_from(value) for sign, value in zip(signs, values, strict=False)]
            holds &= all(met) or not all(met[: len(self.constraints)])
        self.holds = holds
