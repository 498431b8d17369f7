"""Reads steps of a tape as quotients of polynomials with rational coefficients."""

from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from ...terms.arithmetic import add, multiply
from ...terms.tree import Expr, Number
from .tape import Step, Tape, Unsupported

Quotient: TypeAlias = tuple[Any, Any]
_MOST_PRODUCTS = 400_000
_HIGHEST_DEGREE = 2000


def is_rational(step: Step) -> bool:
    if step.op == "constant":
        return isinstance(step.data, fmpq)
    return step.op in ("variable", "sum", "*", "/", "power", "polynomial")


class Quotients:
    """Over the variables and then the ``atoms``, the steps that are not rational operations.

    A denominator is a product of the tape's own, so it vanishes nowhere that the step is defined.
    """

    def __init__(self, tape: Tape, dense: bool = False) -> None:
        """With ``dense``, the tape has one variable and no atoms, and polynomials are ``fmpq_poly``."""
        self.tape = tape
        self.atoms = [place for place, step in enumerate(tape.steps) if step.op == "variable" or not is_rational(step)]
        if dense:
            self.one, generators = fmpq_poly([1]), [fmpq_poly([0, 1])]
        else:
            ring = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
            self.one, generators = ring.constant(1), ring.gens()
        self.known = {place: (generator, self.one) for place, generator in zip(self.atoms, generators, strict=True)}

    def of(self, output: int) -> Quotient:
        needed = {output}
        for place in range(output, -1, -1):
            if place in needed and place not in self.known:
                needed.update(self.tape.steps[place].args)
        for place in sorted(needed - self.known.keys()):
            self.known[place] = self._compute(self.tape.steps[place])
        return self.known[output]

    def _compute(self, step: Step) -> Quotient:
        op, args, data = step
        one, times = self.one, self._times
        if op == "constant":
            return one * data, one
        if op == "sum":
            total = one * data[1], one
            for arg, weight in zip(args, data[0], strict=True):
                total = self._plus(total, self.known[arg], weight)
            return total
        top, bottom = self.known[args[0]]
        if op == "power":
            return self._raised(top, data), self._raised(bottom, data)
        if op == "polynomial":
            return self._composed(data, top, bottom)
        above, below = self.known[args[1]] if op == "*" else self.known[args[1]][::-1]
        return times(top, above), times(bottom, below)

    def _times(self, first: Any, second: Any) -> Any:
        if second is self.one:
            return first
        products = len(first) * len(second)
        if products > _MOST_PRODUCTS:
            raise Unsupported
        self.tape.budget.spend(0.2 + products / 100)
        return first * second

    def _plus(self, first: Quotient, second: Quotient, weight: fmpq) -> Quotient:
        (a, b), (c, d) = first, second
        if b is d:
            return a + c * weight, b
        common = b.gcd(d)
        return self._times(a, d / common) + self._times(c, b / common) * weight, self._times(b, d / common)

    def _raised(self, base: Any, exponent: int) -> Any:
        degree = base.degree() if isinstance(base, fmpq_poly) else base.total_degree()
        if base and exponent * max(degree, base.leading_coefficient().height_bits() // 64) > _HIGHEST_DEGREE:
            raise Unsupported
        result = base
        for bit in bin(exponent)[3:] if base is not self.one else ():
            result = self._times(result, result)
            result = self._times(result, base) if bit == "1" else result
        return result

    def _composed(self, polynomial: fmpq_poly, top: Any, bottom: Any) -> Quotient:
        if bottom is self.one and isinstance(top, fmpq_poly) and polynomial.degree() * top.degree() < _HIGHEST_DEGREE:
            return polynomial(top), bottom
        total, scale = self.one * 0, self.one
        for coefficient in reversed(polynomial.coeffs()):
            scale = self._times(scale, bottom)
            total = self._times(total, top) + scale * coefficient
        return total, scale

    def tree(self, polynomial: fmpq_mpoly) -> Expr:
        self.tape.budget.spend(4 * len(polynomial))
        trees = {place: tree for tree, place in reversed(self.tape.places.items())}
        terms = (
            multiply(Number(c), *(trees[atom] ** int(e) for atom, e in zip(self.atoms, exponents, strict=True) if e))
            for exponents, c in polynomial.terms()
        )
        return add(*terms)
