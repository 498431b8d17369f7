"""Adds to a tape the steps that compute partial derivatives, by the chain rule in reverse.

Where the enclosures of these steps over a box are all finite, the function is Lipschitz on the box, and they hold
its slopes: at a pole, a jump or the edge of a function's domain, some factor is unbounded.
"""

from flint import fmpq

from ...syntax.settling import template
from ...terms.tree import Symbol
from ...theory.functions import FUNCTIONS
from .tape import JUMPS, Step, Tape

_Term = tuple[int | None, fmpq]
"""A multiple of a step, or of 1."""

_ONE, _HALF = fmpq(1), fmpq(1, 2)


def gradient(tape: Tape, output: int) -> list[int]:
    """The step of the derivative in each variable."""
    owed: dict[int, list[_Term]] = {output: [(None, _ONE)]}
    for place in range(output, tape.dimension - 1, -1):
        if place not in owed:
            continue
        terms, step = owed.pop(place), tape.steps[place]
        tape.budget.spend()
        outer, scale = terms[0] if len(terms) == 1 else (_total(tape, terms), _ONE)
        for position, arg in enumerate(step.args):
            if tape.steps[arg].op != "constant":
                inner, weight = _partial(tape, place, step, position)
                product = outer if inner is None else inner if outer is None else tape.add("*", outer, inner)
                owed.setdefault(arg, []).append((product, scale * weight))
    return [_total(tape, owed.get(variable, [])) for variable in range(tape.dimension)]


def _total(tape: Tape, terms: list[_Term]) -> int:
    constant = sum((weight for place, weight in terms if place is None), fmpq(0))
    return tape.sum([(place, weight) for place, weight in terms if place is not None], constant)


def _partial(tape: Tape, place: int, step: Step, position: int) -> _Term:
    op, args, data = step
    if op == "sum":
        return None, data[0][position]
    if op == "*":
        return args[1 - position], _ONE
    if op == "/":
        return (tape.add("/", place, args[1]), -_ONE) if position else (tape.power(args[1], -1), _ONE)
    if op in ("power", "root"):
        return tape.power(args[0], data - 1), fmpq(data)
    if op in ("Max", "Min"):
        ahead = tape.add("kink", tape.sum([(args[position], _ONE), (args[1 - position], -_ONE)]))
        return tape.sum([(ahead, _ONE if op == "Max" else -_ONE)], 1), _HALF
    return _slope(tape, place, step)


def _slope(tape: Tape, place: int, step: Step) -> _Term:
    op, (arg,), data = step
    match op:
        case "exp":
            return place, _ONE
        case "log":
            return tape.power(arg, -1), _ONE
        case "sqrt":
            return tape.power(place, -1), _HALF
        case "sin":
            return tape.add("cos", arg), _ONE
        case "cos":
            return tape.add("sin", arg), -_ONE
        case "Abs":
            return tape.add("kink", arg), _ONE
        case "polynomial":
            return tape.add(op, arg, data=data.derivative()), _ONE
        case "special":
            return tape.add(op, arg, data=(data[0], data[1] + 1)), _ONE
        case "jump":
            return place, _ONE
        case _ if op in JUMPS or op == "kink":
            return tape.add("jump", arg, data="sign" if op == "kink" else op), _ONE
    return _from_the_table(tape, op, arg), _ONE


def _from_the_table(tape: Tape, op: str, arg: int) -> int:
    name = Symbol(f"(step {arg})")
    tape.places[name] = arg
    known = len(tape.partial)
    slope = tape.place(template(FUNCTIONS[op, 1].derivatives["x"], x=name))
    del tape.partial[known:]
    return slope
