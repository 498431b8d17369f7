"""Symbolic steps for a gap that vanishes where no search can settle it. Each leads to simpler claims."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np
from flint import arb, fmpq

from ...algebra import factored, is_zero
from ...language import Variable
from ...language.arithmetic import add, multiply
from ...language.build import substitute
from ...language.calculus import NoDerivative, derivative
from ...language.conditions import smooth_when
from ...language.logic import all_of
from ...language.tree import ONE, ZERO, Expr, Number, Symbol, walk
from ..proof import Proof
from .claims import Claim, Region, Settle, all_proved, end_enclosure
from .definedness import on_real_arguments, show_condition, show_defined
from .gradients import gradient
from .intervals import Interval, around, enclose, is_bounded
from .landmarks import landmarks
from .rational import Quotients, is_rational
from .tape import JUMPS, TOTAL, Tape, polynomial_family

_MOST_ORDERED = 4
_CONTINUOUS = (TOTAL - JUMPS) | {"/", "**", "sqrt", "log", "tan", "asin", "acos", "atanh", "acosh"}


def _generic_point(claim: Claim) -> list[Interval]:
    """A point of the box on no simple line."""
    shares = (arb(k + 2).log() * 7 for k in range(len(claim.region.box)))
    sides = zip(claim.region.box, shares, strict=True)
    return [around((low + (high - low) * (share - share.floor())).mid()) for (low, high), share in sides]


def _seems_to_vanish(claim: Claim, point: list[Interval]) -> bool:
    low, high = value = enclose(claim.tape, point)[claim.output]
    return is_bounded(value) and bool(low <= 0 <= high)


def by_identity(claim: Claim, settle: Settle) -> Proof | None:
    if claim.strict or not _seems_to_vanish(claim, _generic_point(claim)):
        return None
    vanishes = is_zero(claim.gap, claim.region.facts, claim.budget)
    return claim.proof("algebra", "as it is identically 0") if vanishes else None


def by_factors(claim: Claim, settle: Settle) -> Proof | None:
    """Factors the gap over its variables and its functions, taking those as unrelated."""
    quotients = Quotients(claim.tape)
    top, bottom = quotients.of(claim.output)
    if top.is_zero():
        return None if claim.strict else claim.proof("algebra", "as it is identically 0")
    claim.budget.spend(20 + 10 * (len(top) + len(bottom)))
    common = top.gcd(bottom)
    (scale, above), (divisor, below) = (top / common).factor(), (bottom / common).factor()
    factors = [(quotients.tree(factor), power) for factor, power in (*above, *((f, -k) for f, k in below))]
    return _by_signs(claim, scale / divisor, factors, settle)


def by_related_factors(claim: Claim, settle: Settle) -> Proof | None:
    """The same, knowing for instance that x is the square of sqrt(x)."""
    if all(map(is_rational, claim.tape.steps)):
        return None
    scale, factors = factored(claim.gap, claim.region.facts, claim.budget)
    product = multiply(*(factor**power for factor, power in factors))
    return None if show_defined(claim.about(product), settle) is None else _by_signs(claim, scale, factors, settle)


def _by_signs(claim: Claim, scale: fmpq, factors: list[tuple[Expr, int]], settle: Settle) -> Proof | None:
    """For a gap that is a product of powers, all defined."""
    if not scale or [power for _, power in factors] == [1]:
        return None
    positive, proofs, generic = bool(scale > 0), [], _generic_point(claim)
    for factor, power in factors:
        strict = claim.strict and power > 0
        if power % 2 or strict:
            signed = (factor, -factor)[:: -1 if _value_at(claim, factor, generic)[1] < 0 else 1]
            attempts = ((gap, settle(claim.about(gap, strict, deeper=1))) for gap in signed)
            gap, proof = next((attempt for attempt in attempts if attempt[1]), (factor, None))
            if proof is None:
                return None
            positive ^= bool(power % 2) and gap is not factor
            proofs.append(proof)
    product = multiply(Number(scale), *(factor**power for factor, power in factors))
    return claim.proof("factors", "as it is {}", product, premises=proofs) if positive else None


def by_discriminant(claim: Claim, settle: Settle) -> Proof | None:
    """a*x**2 + b*x + c >= 0 if a >= 0, c >= 0 and b**2 <= 4*a*c. For a constant a > 0, the last is enough."""
    quotients = Quotients(claim.tape)
    top, bottom = quotients.of(claim.output)
    if claim.strict or not bottom.is_constant():
        return None
    top /= bottom
    for axis in [axis for axis, degree in enumerate(top.degrees()) if degree == 2][:2]:
        at_zero = {top.context().names()[axis]: 0}
        slope = top.derivative(axis)
        a, b, c = slope.derivative(axis) / 2, slope.subs(at_zero), top.subs(at_zero)
        claim.budget.spend(len(b) ** 2 / 50 + len(a) * len(c) / 50)
        parts = [a, 4 * a * c - b * b] if a.is_constant() else [a, c, 4 * a * c - b * b]
        # A constant leading coefficient removes a variable at no cost in size, so it does not count as a step.
        deeper = int(not a.is_constant() or top.total_degree() > 2)
        if proofs := all_proved(settle(claim.about(quotients.tree(part), deeper=deeper)) for part in parts):
            variable = quotients.tree(top.context().gen(axis))
            return claim.proof("discriminant", "as a quadratic in {} that keeps its sign:", variable, premises=proofs)
    return None


def by_multipliers(claim: Claim, settle: Settle) -> Proof | None:
    """Subtracts the multiples of the constraints that make the gap stationary at the point of contact."""
    if not (claim.contact and claim.region.constraints):
        return None
    own = claim.about(claim.gap)
    outputs = [own.tape.places[gap] for gap, _ in (claim.sign, *claim.region.constraints)]
    gradients = [gradient(own.tape, output) for output in outputs]
    found = enclose(own.tape, [end_enclosure(coordinate) for coordinate in claim.contact])
    free = [i for i, v in enumerate(claim.region.variables) if claim.contact[i] not in (v.low, v.high)]
    active = [k for k in range(1, len(outputs)) if not found[outputs[k]][0] > 0]
    slopes = np.array([[float(found[gradients[k][i]][0]) for k in (0, *active)] for i in free])
    if not (free and active and np.isfinite(slopes).all()):
        return None
    estimates = np.linalg.lstsq(slopes[:, 1:], slopes[:, 0])[0].tolist()
    terms = [
        landmarks(estimate * (1 - 1e-10), estimate * (1 + 1e-10))[0] * claim.region.constraints[k - 1].gap
        for k, estimate in zip(active, estimates, strict=True)
        if estimate > 1e-9
    ]
    proof = settle(claim.about(claim.gap - add(*terms), deeper=1)) if terms else None
    return proof and claim.proof("multipliers", "as it stays so less {}:", add(*terms), premises=[proof])


def by_orderings(claim: Claim, settle: Settle) -> Proof | None:
    """For variables with one domain, each order of them is a box in ratios, where the diagonals become faces."""
    first, *others = variables = claim.region.variables
    alike = all(replace(other, symbol=first.symbol) == first for other in others)
    if claim.depth or claim.region.constraints or not (alike and 1 < len(variables) <= _MOST_ORDERED):
        return None
    ratios = [Symbol(f"r_{variable.symbol.name}") for variable in variables]
    region = Region(
        tuple(Variable(ratio, ZERO, ONE, first.low_open, first.high_open and not k) for k, ratio in enumerate(ratios))
    )
    values, distance = [], first.high - first.low
    for ratio in ratios:
        distance = distance * ratio
        values.append(first.low + distance)
    orders = [dict(zip(order, values, strict=True)) for order in permutations(claim.region.symbols)]
    proofs = all_proved(settle(claim.about(substitute(claim.gap, order), region=region, deeper=1)) for order in orders)
    reason = "in each order of the variables, with the values {}:"
    return claim.proof("orderings", reason, ", ".join(map(str, values)), premises=proofs) if proofs else None


def by_lines(claim: Claim, settle: Settle) -> Proof | None:
    """Shows that the gap, as a function of one variable, is least on a line or a face where it holds."""
    if any(step.op in JUMPS for step in claim.tape.steps):
        return None
    for variable, line in _lines(claim):
        with claim.budget.at_most(claim.budget.left / 3):
            try:
                if proof := _from_line(claim, variable, line, settle):
                    return proof
            except NoDerivative:
                continue
    return None


def _lines(claim: Claim) -> Iterator[tuple[Variable, Expr]]:
    """Values of a variable at which the gap seems to vanish identically; then the faces through the contact."""
    variables, generic = claim.region.variables, _generic_point(claim)
    faces = []
    for axis, variable in enumerate(variables if len(variables) > 1 else ()):
        contact = claim.contact[axis] if claim.contact else ZERO
        others = [other.symbol for other in variables if other is not variable]
        diagonals = [line for other in others for line in (other, -other, 1 - other)]
        for line in dict.fromkeys([*diagonals, contact, ZERO, ONE, variable.low, variable.high]):
            value = _value_at(claim, line, generic)
            if _seems_to_vanish(claim, [*generic[:axis], value, *generic[axis + 1 :]]):
                yield variable, line
            elif claim.contact and line is contact and line in (variable.low, variable.high):
                faces.append((variable, line))
    yield from faces


def _value_at(claim: Claim, expr: Expr, point: list[Interval]) -> Interval:
    tape = Tape(claim.region.symbols, claim.budget)
    place = tape.place(expr)
    return enclose(tape, point)[place]


def _from_line(claim: Claim, variable: Variable, line: Expr, settle: Settle) -> Proof | None:
    """Works on the whole box, as a segment to the line may leave the constraints."""
    symbol = variable.symbol
    way = (line is variable.low) - (line is variable.high)
    excluded = bool(way) and (variable.low_open if way > 0 else variable.high_open)
    reached = replace(variable, **{"low_open" if way > 0 else "high_open": False}) if way else variable
    box = Region(claim.region.variables).with_variable(reached)
    whole = claim.about(claim.gap, False, box, deeper=1)
    inside = box.with_variable(replace(variable, low_open=True, high_open=True)) if way else box
    within = [] if way else [substitute(bound, {symbol: line}) for bound in variable.bounds]
    if show_defined(whole, settle) is None or not show_condition(all_of(*within), whole, settle):
        return None
    if not _is_smooth(whole, symbol, inside, settle):
        return None

    def shown(gap: Expr, strict: bool = False, region: Region = inside) -> Proof | None:
        part = whole.about(gap, strict, region)
        return None if show_defined(part, settle) is None else settle(part)

    base = shown(substitute(claim.gap, {symbol: line}), claim.strict and not excluded, box)
    if base is None:
        return None
    slope = derivative(claim.gap, symbol)
    if not way:
        level = substitute(slope, {symbol: line})
        if proofs := all_proved(map(shown, (level, -level, derivative(slope, symbol)))):
            reason = "as it is convex in {}, and stationary at {} = {}:"
            return claim.proof("convexity", reason, symbol, symbol, line, premises=[base, *proofs])
    rising = shown(way * slope if way else (symbol - line) * slope, claim.strict and excluded)
    return rising and claim.proof("monotonicity", "as it grows away from {} = {}:", symbol, line, premises=[base, rising])


def _is_smooth(claim: Claim, symbol: Symbol, inside: Region, settle: Settle) -> bool:
    """Whether the gap is analytic in the symbol inside, and continuous up to the ends."""
    interior = claim.about(claim.gap, region=inside)
    for node in walk(claim.gap):
        if symbol in node.free and node.op not in ("symbol", "+", "-", "*") and polynomial_family(node) is None:
            place = interior if node.op in _CONTINUOUS else claim
            if not show_condition(on_real_arguments(smooth_when, node), place, settle):
                return False
    return True
