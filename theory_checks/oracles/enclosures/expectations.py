"""An expectation by its definition: the sum over the atoms that have mass, or the integral against the density."""

from collections.abc import Callable
from math import prod

from ...numerics.values import Undecided, Undefined, Value
from ...numerics.vectors import runs
from ...semantics.conditions import tidy
from ...semantics.definedness import is_total
from ...semantics.laws import is_valid, support, weight
from ...terms.arithmetic import add
from ...terms.build import body_at, call, rebuild
from ...terms.kinds import is_nonnegative, is_real
from ...terms.logic import equal, less
from ...terms.sets import ends
from ...terms.sorts import shape
from ...terms.text import abridged
from ...terms.tree import HALF, INFINITY, ONE, PI, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, fresh, walk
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
    closed = at.closed(node)
    mean, size = _means(closed if isinstance(closed, Binder) else node, at)
    try:
        at.value(size)
    except Undefined as undefined:
        raise Undefined(f"{abridged(node)} does not converge absolutely: {undefined}") from None
    return at.value(mean)


def _means(node: Binder, at: Evaluator) -> tuple[Expr, Expr]:
    """Of the body; and of its size, or 0 if that is sure to exist where the first does."""
    draws, value = _as_scalars(node, at)
    body = body_at(node, value)
    if all(_is_finite(law) for _, law in draws):
        return _iterated(body, draws), ZERO
    body = _in_numbers(body, frozenset(x for x, _ in draws), at)
    return _iterated(body, draws), ZERO if is_nonnegative(body) else _iterated(call("Abs", body), draws)


def _in_numbers(expr: Expr, drawn: frozenset[Symbol], at: Evaluator) -> Expr:
    """Without the vectors and the inner expectations that vary with what is drawn, which no integrand may have."""
    if expr.is_plain or expr.free.isdisjoint(drawn):
        return expr
    if isinstance(expr, Binder) and expr.op == "Expect":
        mean, size = _means(expr, at)
        guarded = Call("Piecewise", (mean if size is ZERO else mean + 0 * size, tidy(is_valid(expr.args[0]))))
        return _in_numbers(guarded.args[0] if guarded.args[1] is TRUE else guarded, drawn, at)
    if isinstance(expr, Binder) and expr.op == "Sum" and any(node.op == "index" for node in walk(expr)):
        low, high = (_fixed(end, at) for end in expr.args)
        at.budget.spend(max(0, high - low) * expr.size)
        return add(*(_in_numbers(body_at(expr, k), drawn, at) for k in range(low, high + 1)))
    if isinstance(expr, Binder):
        return expr.with_children([_in_numbers(part, drawn | {expr.variable}, at) for part in expr.children])
    if expr.op not in ("dot", "norm", "index"):
        return rebuild(expr, [_in_numbers(arg, drawn, at) for arg in expr.args])
    count = _fixed(shape(expr.args[0])[0], at)
    first, last = (
        [_entry(vector, k) for k in range(1, count + 1)] for vector in (expr.args[0], expr.args[expr.op == "dot"])
    )
    if expr.op == "index" and 1 <= (position := _fixed(expr.args[1], at)) <= count:
        return _in_numbers(first[position - 1], drawn, at)
    if expr.op == "dot" or not expr.args[1:]:
        total = _in_numbers(add(*(a**2 if a is b else a * b for a, b in zip(first, last, strict=True))), drawn, at)
        return total if expr.op == "dot" else call("sqrt", total)
    sizes, p = [call("Abs", _in_numbers(a, drawn, at)) for a in first], expr.args[1]
    if expr.op == "index" or p.free or not (p is INFINITY or at.meets(less(0, p))):
        raise Undecided(f"{abridged(expr)} may be undefined")
    return call("Max", *sizes) if p is INFINITY else add(*(a**p for a in sizes)) ** (1 / p)


def _entry(vector: Expr, k: int) -> Expr:
    """It is defined just where the vector is."""
    if not vector.free:
        return call("index", vector, k)
    if vector.op == "vector" and all(is_real(entry) for entry in vector.args):
        return vector.args[k - 1] + add(*(0 * entry for entry in vector.args if not is_total(entry)))
    if vector.op not in ("+", "-", "*", "/") or not all(is_real(arg) or shape(arg) for arg in vector.args):
        raise Undecided(f"{abridged(vector)} could not be written out")
    return rebuild(vector, [_entry(arg, k) if shape(arg) else arg for arg in vector.args])


def _fixed(integer: Expr, at: Evaluator) -> int:
    if integer.free:
        raise Undecided(f"{abridged(integer)} varies")
    return at.integer(integer)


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
        return draws, law.args[0] + (ZERO if law.args[1] is ZERO else law.args[1] * draw(_STANDARD))
    if law.op == "SignedSum":
        return draws, _signed_sum(law.args[0], at, draw)
    if node.variable.kind is Kind.VECTOR:
        return draws, Call("vector", _coordinates(law.op, _fixed(law.args[0], at), draw))
    if law.op == "Coordinate" and _fixed(law.args[0], at) == 1:
        return draws, draw(_SIGN)  # The sphere of a line has two points.
    return draws, draw(law)


def _signed_sum(vector: Expr, at: Evaluator, draw: Callable[[Expr], Expr]) -> Expr:
    """The signs of a run of equal weights matter only through how many are positive."""
    counts, terms = [_MOST_ATOMS] if vector.free else [count for _, count in runs(at, vector)], []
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
    return height, *(call("sqrt", call("Abs", 1 - height**2)) * part for part in circle)
