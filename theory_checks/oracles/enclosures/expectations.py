"""An expectation by its definition: the sum over the atoms that have mass, or the integral against the density."""

from collections.abc import Callable
from math import prod

from ...numerics.values import Undecided, Undefined, Value
from ...numerics.vectors import runs
from ...semantics.laws import has_weight, is_valid, support, weight
from ...terms.arithmetic import add
from ...terms.build import body_at, call
from ...terms.kinds import is_nonnegative
from ...terms.logic import equal
from ...terms.sets import ends
from ...terms.text import abridged
from ...terms.tree import HALF, INFINITY, ONE, PI, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, fresh
from ..limits import LimitEvaluator as Evaluator

_STANDARD, _SIGN, _ANGLE = Call("Normal", (ZERO, ONE)), Call("Rademacher"), Call("Uniform", (-PI, PI))
_MOST_COORDINATES = {"RademacherVector": 10, "StandardNormal": 2, "Sphere": 3}
_MOST_ATOMS = 5000


def expectation(node: Binder, at: Evaluator) -> Value:
    law = node.args[0]
    if not (valid := at.truth(is_valid(law))):
        raise (Undecided if valid is None else Undefined)(f"{abridged(law)} is not a law")
    if node.variable not in node.body.free:
        return at.finite(node.body)
    draws, value = _as_scalars(node, at)
    body = body_at(node, value)
    if not is_nonnegative(body) and not all(_is_finite(law) for _, law in draws):
        try:
            at.value(_iterated(call("Abs", body), draws))
        except Undefined as undefined:
            raise Undefined(f"{abridged(node)} does not converge absolutely: {undefined}") from None
    return at.value(_iterated(body, draws))


def definition(body: Expr, x: Symbol, law: Expr) -> Expr:
    """For a valid scalar law with a weight. It does not ask for absolute convergence."""
    mass = weight(law, x)
    if x.kind is Kind.REAL:
        return Binder("Integral", x, body * mass, ends(support(law)))
    has_mass = law.op == "Poisson" and isinstance(law.args[0], Number) and law.args[0] is not ZERO
    term = body * mass if has_mass else Call("Piecewise", (ZERO, equal(mass, 0), body * mass, TRUE))
    return Binder("Sum", x, term, ends(support(law)))


def _iterated(body: Expr, draws: list[tuple[Symbol, Expr]]) -> Expr:
    for x, law in draws:
        body = definition(body, x, law)
    return body


def _is_finite(law: Expr) -> bool:
    return support(law).op == ".." and INFINITY not in support(law).args


def _as_scalars(node: Binder, at: Evaluator) -> tuple[list[tuple[Symbol, Expr]], Expr]:
    """Independent draws from laws with weights, and the variable in terms of them."""
    law, draws = node.args[0], list[tuple[Symbol, Expr]]()

    def draw(law: Expr) -> Expr:
        kind = Kind.INTEGER if support(law).op == ".." else Kind.REAL
        draws.append((fresh("x", kind, node, *(x for x, _ in draws)), law))
        return draws[-1][0]

    if law.op == "Normal":
        return draws, law.args[0] if at.truth(equal(law.args[1], 0)) else law.args[0] + law.args[1] * draw(_STANDARD)
    if law.op == "SignedSum":
        return draws, _signed_sum(law.args[0], at, draw)
    if node.variable.kind is Kind.VECTOR:
        return draws, Call("vector", _coordinates(law.op, at.integer(law.args[0]), draw))
    if not at.truth(has_weight(law)):
        return draws, draw(_SIGN)  # The sphere of a line has two points.
    if law.op == "Poisson" and (rate := at.closed(law.args[0])):
        return draws, ZERO if at.truth(equal(rate, 0)) else draw(Call("Poisson", (rate,)))
    return draws, draw(law)


def _signed_sum(vector: Expr, at: Evaluator, draw: Callable[[Expr], Expr]) -> Expr:
    """The signs of a run of equal weights matter only through how many are positive."""
    counts, terms = [count for _, count in runs(at, vector)], []
    if prod(count + 1 for count in counts) > _MOST_ATOMS:
        raise Undecided("the sum has too many values")
    for k, count in enumerate(counts):
        heads = draw(Call("Binomial", (Number(count), HALF)))
        terms.append(call("index", vector, sum(counts[: k + 1])) * (2 * heads - count))
    return add(*terms)


def _coordinates(name: str, size: int, draw: Callable[[Expr], Expr]) -> tuple[Expr, ...]:
    if size > _MOST_COORDINATES[name]:
        raise Undecided("an expectation over a vector could not be reduced to sums and integrals")
    if name != "Sphere" or size == 1:
        return tuple(draw(_STANDARD if name == "StandardNormal" else _SIGN) for _ in range(size))
    circle = call("cos", angle := draw(_ANGLE)), call("sin", angle)
    if size == 2:
        return circle
    height = draw(Call("Uniform", (-ONE, ONE)))  # Archimedes
    return height, *(call("sqrt", 1 - height**2) * part for part in circle)
