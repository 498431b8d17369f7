"""What holds of opaque terms by their notation alone. Each instance is a premise of the step, and is listed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.kinds import is_nonnegative
from ...terms.logic import all_of, at_most, conjuncts, equal, implies, less
from ...terms.tree import ONE, Call, Expr, Kind, Number, Symbol, walk
from ..meaning.events import PROBABILITIES
from ..meaning.linearity import length, measure, variation
from ..meaning.opaque import (
    MATRIX,
    VECTOR,
    Operator,
    form_of,
    is_array,
    is_closed,
    lag_of,
    name_of,
    outermost,
    sort_of,
)

Law = tuple[Expr, str]
MONOTONE = ("sum", "int", "E", "sup", "inf", "max", "min", "lim", "limsup", "liminf", "prod")
TRIANGLE, TERMWISE, LINEARITY = "the triangle inequality", "it holds term by term", "linearity"
CAUCHY_SCHWARZ, HOLDER, JENSEN = "the Cauchy-Schwarz inequality", "Hölder's inequality", "Jensen's inequality"
_MOST_PEELED = 2
TYPICAL = Symbol("index", Kind.INTEGER, "typical")
"""The index, point or outcome at which the body of an operator is least. What holds there holds everywhere."""


class Comparison(NamedTuple):
    """The conclusion holds if each of the goals does. With no ``law``, it is the one goal."""

    conclusion: Expr
    goals: tuple[Expr, ...]
    law: str
    events: tuple[Expr, ...] = ()
    """What else is known of the new index, such as the set that it lies in."""
    is_pointwise: bool = False
    """Whether the goals are about the same outcome, as those inside a mean are not."""


def signs(terms: Sequence[Expr]) -> Iterator[Law]:
    for term in (term for term in terms if not is_array(term)):
        operator = Operator.of(term)
        if is_a_probability(term):
            yield all_of(at_most(0, term), at_most(term, 1)), "it lies between 0 and 1"
        elif (operator or term.op == "apply") and is_not_negative(term):
            yield at_most(0, term), "it is not negative"
        if operator and operator.name == "sum" and (size := canonical(measure(operator))).free:
            yield at_most(0, size), "it counts the terms of a sum"
        for radius in _radii(term):
            yield at_most(0, radius), "it is the radius of a ball"


def _radii(tree: Expr) -> Iterator[Expr]:
    """The names that bound a norm in the range of an extremum."""
    extrema = (each for node in walk(tree) if (each := Operator.of(node)) and each.name in ("sup", "max", "inf", "min"))
    for event in (event for each in extrema for event in each.ranging if inequality(event)):
        for norm in filter(is_a_norm, walk(event)):
            if (radius := canonical(event.args[1] + norm)).op != "+" and radius.free and is_closed(radius):
                yield radius


def prerequisites(tree: Expr, law: str = TRIANGLE) -> list[Expr]:
    """What a law takes to give an order: integrals that run forwards, and norms of order at least 1."""
    conditions: list[Expr] = []
    for node in walk(tree) if tree.op != "==" else ():
        operator = Operator.of(node)
        if operator and operator.name == "int" and operator.form == "..":
            low, high = operator.ranging
            conditions += [at_most(low, high)] * (name_of(high) != "infty" and name_of(low) != "-#")
        elif law == TRIANGLE and name_of(node) == "norm" and node.args[2:] and not is_array(order := node.args[2]):
            conditions += [at_most(1, order)] * (name_of(order) in ("", "p", "q", "r", "s"))
    return conditions


def guarded(tree: Expr, law: str) -> Expr | None:
    """The instance of a law under its prerequisites, unless one fails or cannot be stated."""
    slacks = {each: normal_form(each.args[1] - each.args[0]).rational for each in prerequisites(tree, law)}
    if any((slack or 0) < 0 or any(x.origin == "bound" for x in each.free) for each, slack in slacks.items()):
        return None
    if not (conditions := [each for each, slack in slacks.items() if slack is None]):
        return tree
    given, tree = (conjuncts(tree.args[0]), tree.args[1]) if tree.op == "Implies" else ((), tree)
    return implies(all_of(*conditions, *given), tree)


def proviso(tree: Expr) -> str:
    """A sum that starts at a symbol may well be empty, and an iterate may not be known when a mean is taken."""
    sums = (each for node in walk(tree) if (each := Operator.of(node)) and each.name == "sum" and each.form == "..")
    granted = ["no range runs backwards"] * any(each.ranging[0].free for each in sums)
    granted += ["the iterate is known at its time"] * any(lag_of(x) is not None for x in tree.free)
    return f", taking for granted that {' and '.join(granted)}" * bool(granted)


def is_not_negative(tree: Expr) -> bool:
    if operator := Operator.of(tree):
        return operator.name in MONOTONE and not is_array(tree) and is_not_negative(operator.body)
    if tree.op == "dot" and tree.args[0] is tree.args[1]:
        return True
    if tree.op in ("+", "*", "/"):
        return all(map(is_not_negative, tree.args))
    is_known = is_a_probability(tree) or (tree.op == "apply" and name_of(tree) in ("norm", "var", "Var"))
    return (
        is_known or (tree.op == "**" and is_not_negative(tree.args[0])) or (not is_array(tree) and is_nonnegative(tree))
    )


def is_positive(tree: Expr) -> bool:
    if operator := Operator.of(tree):
        is_finite = operator.name == "prod" and operator.form == ".." and not any(map(is_infinite, operator.ranging))
        return (is_finite or operator.name in ("sup", "max", "E")) and not is_array(tree) and is_positive(operator.body)
    if tree.op == "+":
        return is_not_negative(tree) and any(map(is_positive, tree.args))
    if tree.op in ("*", "/", "sqrt"):
        return all(map(is_positive, tree.args))
    return tree.op in ("exp", "pi", "E") or (isinstance(tree, Number) and tree.value > 0)


def is_infinite(end: Expr) -> bool:
    r"""The sign in ``\|x\|_\infty`` does not make it so."""
    return name_of(end) == "infty" or (name_of(end) in ("-#", "# + #", "# * #") and any(map(is_infinite, end.args[1:])))


def is_a_norm(tree: Expr) -> bool:
    return tree.op in ("norm", "Abs") or (tree.op == "apply" and name_of(tree) == "norm")


def gathered(tree: Expr) -> Operator | None:
    """Multiples of one sum, integral or expectation, as one."""
    if operator := Operator.of(tree):
        return operator if operator.name in ("sum", "int", "E") else None
    parts = [gathered(arg) for arg in tree.args] if tree.op in ("+", "-", "*", "/") else []
    found = [part for part in parts if part]
    if not found or len({part.kind for part in found}) > 1:
        return None
    if len(found) != (len(parts) if tree.op == "+" else 1) or (tree.op == "/" and not parts[0]):
        return None
    if any(not part and variation(found[0])(arg) for part, arg in zip(parts, tree.args, strict=True)):
        return None
    bodies = [part.at(found[0].index) if part else arg for part, arg in zip(parts, tree.args, strict=True)]
    is_captured = found[0].index in tree.free
    return None if is_captured else replace(found[0], body=tree.with_children(bodies))


def label_of(norm: Expr) -> str:
    return "".join(map(repr, norm.args[2:]))


def cauchy_schwarz(terms: Sequence[Expr]) -> Iterator[Law]:
    """Among the sums or the means that are written. One of the two squares may be 1."""
    found = [
        (term, each)
        for term in terms
        if (each := Operator.of(term)) and each.name in ("sum", "E", "int") and not is_array(term)
    ]
    for term, operator in found[:6]:
        kin = operator.kind
        squares = [(other, each.at(TYPICAL)) for other, each in found[:6] if other is not term and each.kind is kin]
        squares = [(other, body) for other, body in [*squares, (kin, ONE)] if is_not_negative(body)]
        for (first, p), (second, q) in combinations(squares, 2):
            body = operator.at(TYPICAL)
            lengths = [Call("dot", (x, x)) for x in body.args] if body.op == "dot" else [body, body]
            if not normal_form(multiply(*lengths) - p * q):
                yield at_most(term**2, first * second), CAUCHY_SCHWARZ


def shifts(terms: Sequence[Expr]) -> Iterator[Law]:
    """Two sums of the same terms differ by those at their ends."""
    sums = [
        (term, found) for term in terms if (found := Operator.of(term)) and found.name == "sum" and found.form == ".."
    ][:12]
    for (term, first), (other, second) in combinations(
        {canonical(term): (term, each) for term, each in sums}.values(), 2
    ):
        for shift in (0, 1, -1):
            if sort_of(term) != sort_of(other) or canonical(first.at(TYPICAL + shift)) is not canonical(
                second.at(TYPICAL)
            ):
                continue
            (low, high), (start, end) = first.ranging, (each + shift for each in second.ranging)
            below, above = normal_form(start - low).rational, normal_form(high - end).rational
            if below is not None and above is not None and max(abs(below), abs(above)) <= _MOST_PEELED:
                ends = [*_between(first, low, int(below.p)), *_between(first, end + 1, int(above.p))]
                if below.q == above.q == 1:
                    yield equal(term, add(other, *ends)), "the sums differ at their ends"
    for (term, whole), (one, first), (two, second) in permutations(
        list({canonical(term): (term, each) for term, each in sums}.values())[:6], 3
    ):
        bodies = {canonical(each.at(TYPICAL)) for each in (whole, first, second)}
        joints = zip(
            (*whole.ranging, first.ranging[1] + 1),
            (first.ranging[0], second.ranging[1], second.ranging[0]),
            strict=True,
        )
        if len(bodies) == 1 and not any(normal_form(a - b) for a, b in joints):
            yield equal(term, one + two), "a sum is cut in two"


def _between(operator: Operator, start: Expr, count: int) -> list[Expr]:
    return [operator.at(start + k) for k in range(count)] + [-operator.at(start + k) for k in range(count, 0)]


def looks_negative(coefficient: Expr) -> bool:
    return normal_form(coefficient).primitive[0] < 0


def is_a_probability(term: Expr) -> bool:
    """Or an indicator, which is one too. With a subscript, a P may be an empirical mean or an entry of a matrix."""
    if term.op != "apply" or is_array(term) or not PROBABILITIES.fullmatch(name_of(term)):
        return False
    has_event = any(form_of(node) == "event" for arg in term.args[1:] for node in outermost(arg))
    if name_of(term) == "I_bb" and not has_event:  # Of two variables it is their mutual information.
        return len(term.args) == 2 and ";" not in name_of(term.args[1])
    return has_event or (name_of(term) != "P" and not (name_of(term).startswith("P_") and "_" in form_of(term)))


def ends_in_its_event(term: Expr) -> bool:
    """Whether it is a probability whose last argument is not one of its conditions, as C is in ``P(A | B, C)``."""
    return is_a_probability(term) and not any(re.search(r"\||mid|vert|;", name_of(x)) for x in walk(*term.args[1:-1]))


def inequality(event: Expr) -> Expr | None:
    order = {"0 < #": less, "0 <= #": at_most}.get(name_of(event))
    return order(0, event.args[1]) if order else None


def is_among(value: Expr, families: Collection[str]) -> bool:
    """Whether it is a value of one of those functions of one argument. What is said of f is not said of ``f_i``."""
    form = form_of(value)
    family = f"{name_of(value)} {form[:-1]}"
    spellings = family.strip(), family + "".join(repr(arg) for arg in value.args[1:-1] if isinstance(arg, Number))
    return form.count("(") == 1 and any(each in families for each in spellings)


def first_order(function: str, kind: str, modulus: Expr, nodes: Sequence[Expr]) -> Iterator[Law]:
    """How a function lies against its tangents, at the points where it and its gradient are written."""
    gradients = [node for node in nodes if is_among(node, [f"grad_{function}"])]
    values = [node for node in nodes if is_among(node, [function]) and not is_array(node)]
    function = function.partition(" ")[0]
    for gradient, value in product(gradients[:3], values[:4]):
        x, y = gradient.args[-1], value.args[-1]
        if kind != "lipschitz" and (
            gradient.args[1:-1] == value.args[1:-1]
            and x is not y
            and sort_of(x) == sort_of(y) == sort_of(gradient) == VECTOR
        ):
            tangent = value.with_children([*value.args[:-1], x]) + Call("dot", (gradient, y - x))
            bound = tangent + modulus / 2 * Call("norm", (y - x,)) ** 2 if kind != "convex" else tangent
            yield (
                (at_most(value, bound), f"{function} is smooth")
                if kind == "smooth"
                else (at_most(bound, value), f"{function} is convex")
            )
    if kind == "lipschitz":
        yield from _lipschitz(modulus, values[:4], gradients[:3], f"{function} is Lipschitz")
    for first, second in combinations(gradients[:3], 2) if kind == "smooth" else ():
        if first.args[:-1] == second.args[:-1] and sort_of(first) == sort_of(first.args[-1]) == VECTOR:
            distance = length(first.args[-1] - second.args[-1])
            yield at_most(Call("norm", (first - second,)), modulus * distance), f"{function} is smooth"


def _lipschitz(modulus: Expr, values: Sequence[Expr], gradients: Sequence[Expr], law: str) -> Iterator[Law]:
    yield from ((at_most(Call("norm", (each,)), modulus), law) for each in gradients if sort_of(each) == VECTOR)
    for first, second in permutations(values, 2):
        if first.args[:-1] == second.args[:-1] and sort_of(step := first.args[-1] - second.args[-1]) != MATRIX:
            yield at_most(first - second, modulus * (length(step) if is_array(step) else call("Abs", step))), law
