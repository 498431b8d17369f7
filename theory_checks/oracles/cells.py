"""Decides p >= 0 on a box exactly, by one rational point in each open cell of a cylindrical decomposition.

If p is negative anywhere, it is so on an open set, so cells of lower dimension do not matter. Over a connected set
where no leading coefficient, discriminant, resultant or value at an end vanishes, the roots in the next variable
move continuously, and neither meet nor leave the box (Collins 1975; McCallum 1993).
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from ..budget import Budget
from ..numerics.polynomials import between_roots, isolated_roots, quotients, squarefree
from ..numerics.programs import Program
from ..numerics.values import Undecided, Undefined
from ..terms.tree import Expr, Number
from . import Account
from .adviser import Advice

Sides = list[tuple[fmpq, fmpq]]


def establish(subject: Expr, advice: Advice, budget: Budget) -> tuple[Expr, Account] | None:
    """The subject is ``Implies(a <= x and x <= b and ..., p <= q)``, with rational ends and rational functions."""
    if subject.op != "Implies" or subject.args[0].op != "and" or len(bounds := subject.args[0].args) % 2:
        return None
    goal, variables, sides = subject.args[1], list[Expr](), Sides()
    if any(formula.op != "<=" for formula in (goal, *bounds)):
        return None
    for (low, x), (same, high) in zip((b.args for b in bounds[::2]), (b.args for b in bounds[1::2]), strict=True):
        if not (x is same and isinstance(low, Number) and isinstance(high, Number) and low.value < high.value):
            return None
        variables.append(x)
        sides.append((low.value, high.value))
    program = Program(variables, budget)
    try:
        gap = program.sum([(program.place(goal.args[0]), fmpq(-1)), (program.place(goal.args[1]), fmpq(1))])
        top, bottom = quotients(program, list(fmpq_mpoly_ctx.get(("x", len(variables)), "lex").gens()))[gap]
    except (Undecided, Undefined, ZeroDivisionError):
        return None
    if not all(map(advice.holds, (*program.conditions.values(), *program.needs))):
        return None
    # Where it is defined, the quotient has the sign of this product. Even powers in it do not matter.
    budget.spend(len(top) * len(bottom) / 100)
    scale, powers = _factored(top * bottom, budget)
    factors = odd = [factor for factor, power in powers if power % 2]
    axes = sorted(range(len(sides)), key=lambda axis: sum(factor.degrees()[axis] for factor in factors))
    levels = []
    for axis in axes:
        moving = [factor for factor in factors if factor.degrees()[axis]]
        levels.append((axis, moving))
        factors = [factor for factor in factors if not factor.degrees()[axis]]
        for polynomial in _projection(moving, axis, sides, budget) if axis != axes[-1] else ():
            factors += [factor for factor, _ in _factored(polynomial, budget)[1] if factor not in factors]
    count = 0
    for point in _samples(levels, {}, sides, budget):
        count += 1
        if scale * prod(factor(*(point[axis] for axis in range(len(sides)))) for factor in odd) < 0:
            return None
    reason = f"{goal}, by its exact sign in each of the {count} open cells that its zeros cut out"
    return subject, Account("cells", (reason,))


def _factored(polynomial: fmpq_mpoly, budget: Budget) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    budget.spend(5 + len(polynomial) * int(polynomial.total_degree()) / 4)
    return polynomial.factor()


def _projection(factors: list[fmpq_mpoly], axis: int, sides: Sides, budget: Budget) -> Iterator[fmpq_mpoly]:
    """Of distinct irreducible polynomials, so no discriminant or resultant is identically 0."""
    for factor in factors:
        name, leading = factor.context().names()[axis], factor
        for _ in range(factor.degrees()[axis]):
            leading = leading.derivative(axis)
        yield from (leading, *(factor.subs({name: end}) for end in sides[axis]))
    slopes = [(factor, factor.derivative(axis)) for factor in factors if factor.degrees()[axis] > 1]
    for first, second in (*slopes, *combinations(factors, 2)):
        budget.spend(_work_of_resultant(first, second, axis))
        yield first.resultant(second, first.context().names()[axis])


def _work_of_resultant(first: fmpq_mpoly, second: fmpq_mpoly, axis: int) -> float:
    """Paid in advance, as FLINT cannot be stopped: about the square of the number of terms, for each step."""
    ours, theirs = ([int(degree) for degree in part.degrees()] for part in (first, second))
    degrees = [
        a * theirs[axis] + b * ours[axis] for i, (a, b) in enumerate(zip(ours, theirs, strict=True)) if i != axis
    ]
    others, total = sum(map(bool, degrees)), int(first.total_degree() * second.total_degree())
    terms = min(prod(degree + 1 for degree in degrees), comb(total + others, others), 10**9)
    height = max(coefficient.height_bits() for part in (first, second) for coefficient in part.coeffs())
    return 3 + terms**2 * ours[axis] * theirs[axis] * (1 + height / 32) / 2000


def _samples(
    levels: list[tuple[int, list[fmpq_mpoly]]], point: dict[int, fmpq], sides: Sides, budget: Budget
) -> Iterator[dict[int, fmpq]]:
    if not levels:
        yield point
        return
    *higher, (axis, factors) = levels
    budget.spend(2 + sum(2 + len(factor) / 8 for factor in factors))
    cuts = squarefree(prod((_along(factor, axis, point) for factor in factors), start=fmpq_poly([1])))
    low, high = sides[axis]
    for value in between_roots(isolated_roots(cuts, low, high, budget), low, high):
        yield from _samples(higher, point | {axis: value}, sides, budget)


def _along(polynomial: fmpq_mpoly, axis: int, point: dict[int, fmpq]) -> fmpq_poly:
    names = polynomial.context().names()
    restricted = polynomial.subs({names[other]: value for other, value in point.items()})
    coefficients = {exponents[axis]: coefficient for exponents, coefficient in restricted.terms()}
    return fmpq_poly([coefficients.get(k, 0) for k in range(max(coefficients) + 1)])
