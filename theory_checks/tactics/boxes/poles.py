"""Where in the complex plane a function of one variable is singular. A Taylor model reaches no further than that."""

from cmath import sqrt
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq, fmpq_poly

from ...numerics.intervals import enclose
from ...numerics.polynomials import rational_places
from ...numerics.programs import Program
from ...numerics.values import Undecided

_HIGHEST_DEGREE = 8


def singular_points(program: Program) -> list[complex]:
    """Those that are quick to find: where a rational operand is 0 under a root, a logarithm or a bar, or I in atan."""
    suspects = [each for each in program.instructions if each.op in ("/", "log", "sqrt", "atan")]
    points: list[complex] = []
    with suppress(Undecided, ArithmeticError):
        length = max((each.args[-1] for each in suspects), default=0) + 1
        rational = rational_places(program, [fmpq_poly([0, 1])], length) if suspects else {}
        for op, args, _ in suspects:
            if args[-1] in rational:
                top, bottom = rational[args[-1]]
                for factor in _small_factors(top * top + bottom * bottom if op == "atan" else top):
                    if op != "/" or factor.degree() > 1 or not _may_vanish(program, args[0], -factor[0] / factor[1]):
                        points += _roots(factor)
    return points


def _small_factors(polynomial: fmpq_poly) -> Iterator[fmpq_poly]:
    is_worth_factoring = 2 < polynomial.degree() <= _HIGHEST_DEGREE or (polynomial.degree() == 2 and not polynomial[0])
    factors = [factor for factor, _ in polynomial.factor()[1]] if is_worth_factoring else [polynomial]
    return (factor for factor in factors if factor.degree() in (1, 2))


def _roots(factor: fmpq_poly) -> list[complex]:
    c, b, a = (float(factor[k]) for k in range(3))
    return [(sign * sqrt(b * b - 4 * a * c) - b) / (2 * a) for sign in (1, -1)] if a else [-c / b]


def _may_vanish(program: Program, place: int, point: fmpq) -> bool:
    """Of a numerator. Then the quotient is likely to have no pole there, as sin(x)/x has none at 0."""
    low, high = enclose(program, [(point, point)], place + 1)[0][place]
    return bool(low <= 0 <= high) and (high - low).is_finite()
