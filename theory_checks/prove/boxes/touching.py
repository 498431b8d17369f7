"""Symbolic steps for a gap that vanishes where no search can settle it. Each leads to simpler claims."""

from dataclasses import replace
from itertools import permutations

import numpy as np
from flint import fmpq

from ...algebra import factored, is_zero
from ...terms.arithmetic import add, multiply
from ...terms.build import call, substitute
from ...terms.tree import ONE, ZERO, Expr, Kind, Number, fresh
from ...terms.variables import Variable
from ..proof import Proof, all_proved
from .claims import Claim, Region, Settle, end_enclosure
from .definedness import show_defined
from .gradients import gradient
from .intervals import enclose
from .landmarks import landmarks
from .probes import generic_point, seems_to_vanish, value_at
from .rational import Quotients, is_rational
from .tape import linear_form

_MOST_ORDERED = 4


def by_identity(claim: Claim, settle: Settle) -> Proof | None:
    if claim.strict or not seems_to_vanish(claim, generic_point(claim)):
        return None
    vanishes = is_zero(claim.gap, claim.region.facts, claim.budget)
    return claim.proof("algebra", "as it is identically 0") if vanishes else None


def by_factors(claim: Claim, settle: Settle) -> Proof | None:
    """Factors the gap over its variables and its functions, taking those as unrelated."""
    quotients = Quotients(claim.tape)
    top, bottom = quotients.of(claim.output)
    if top.is_zero():
        return None if claim.strict else claim.proof("algebra", "as it is identically 0")
    claim.budget.spend(20 + sum(len(part) * (10 + int(part.total_degree()) ** 2 / 100) for part in (top, bottom)))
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
    if [power for _, power in factors if power > 0] == [1] and all(
        all(map(is_rational, claim.about(factor).tape.steps)) == (power < 0) for factor, power in factors
    ):
        return None  # Merely clearing polynomial denominators would tangle the functions with the variables.
    positive, proofs, generic = bool(scale > 0), [], generic_point(claim)
    for factor, power in factors:
        strict = claim.strict and power > 0
        if power % 2 or strict:
            signed = (factor, -factor)[:: -1 if value_at(claim, factor, generic)[1] < 0 else 1]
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
    tape = claim.tape.copy()
    outputs = [tape.places[gap] for gap, _ in (claim.sign, *claim.region.constraints)]
    gradients = [gradient(tape, output) for output in outputs]
    found = enclose(tape, [end_enclosure(coordinate) for coordinate in claim.contact])
    free = [i for i, v in enumerate(claim.region.variables) if claim.contact[i] not in (v.low, v.high)]
    active = [k for k in range(1, len(outputs)) if not found[outputs[k]][0] > 0]
    slopes = np.array([[float(found[gradients[k][i]][0]) for k in (0, *active)] for i in free])
    if not (free and active and np.isfinite(slopes).all()):
        return None
    estimates = np.linalg.lstsq(slopes[:, 1:], slopes[:, 0])[0].tolist()
    terms = [
        landmarks(estimate * (1 - 1e-10), estimate * (1 + 1e-10))[0] * claim.region.constraints[k - 1].gap
        for k, estimate in zip(active, estimates, strict=True)
        if 1e-9 < estimate < 1e300
    ]
    proof = settle(claim.about(claim.gap - add(*terms), deeper=1)) if terms else None
    return proof and claim.proof("multipliers", "as it stays so less {}:", add(*terms), premises=[proof])


def by_orderings(claim: Claim, settle: Settle) -> Proof | None:
    """For variables with one domain, each order of them is a box in ratios, where the diagonals become faces."""
    first, *others = variables = claim.region.variables
    alike = all(replace(other, symbol=first.symbol) == first for other in others)
    if claim.depth or claim.region.constraints or not (alike and 1 < len(variables) <= _MOST_ORDERED):
        return None
    ratios = [fresh(variable.symbol, Kind.REAL, style="r_{}") for variable in variables]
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


def by_squares(claim: Claim, settle: Settle) -> Proof | None:
    """A polynomial that has only even powers of some variables is a simpler one in their squares."""
    quotients = Quotients(claim.tape)
    top, bottom = quotients.of(claim.output)
    if claim.region.constraints or not bottom.is_constant():
        return None
    variables, steps = list(claim.region.variables), []
    for axis, (low, high) in enumerate(claim.region.rational_box):
        is_even = low < 0 < high and all(exponents[axis] % 2 == 0 for exponents in top.monoms())
        steps.append(2 if is_even else 1)
        if is_even:
            variables[axis] = Variable.closed(variables[axis].symbol, ZERO, Number(max(-low, high) ** 2))
    if 2 not in steps:
        return None
    proof = settle(claim.about(quotients.tree((top / bottom).deflate(steps)), region=Region(tuple(variables))))
    names = ", ".join(variable.symbol.name for variable, step in zip(variables, steps, strict=True) if step == 2)
    return proof and claim.proof(proof.method, "with the square of each of {} renamed so:", names, premises=[proof])


def by_logarithms(claim: Claim, settle: Settle) -> Proof | None:
    """Where one side is a single exponential, compares its exponent with the logarithm of the other side."""
    weights, constant = linear_form(claim.gap)
    for term, weight in weights.items():
        alone = (
            all(other * weight <= 0 for node, other in weights.items() if node is not term) and constant * weight <= 0
        )
        if term.op == "exp" and weight and alone:
            rest = (
                add(*(node * (-other / weight) for node, other in weights.items() if node is not term))
                - constant / weight
            )
            difference = term.args[0] - call("log", rest)
            parts = claim.about(rest, True, deeper=1), claim.about(difference if weight > 0 else -difference, deeper=1)
            if proofs := all_proved(map(settle, parts)):
                return claim.proof(proofs[-1].method, "by taking logarithms:", premises=proofs)
    return None
