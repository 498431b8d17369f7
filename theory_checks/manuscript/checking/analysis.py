"""Laws of calculus and optimisation, among the terms that are written. Each instance is a listed premise."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace
from ...terms.logic import at_most, equal
from ...terms.tree import Call, Expr, Number, walk
from ..meaning.opaque import VECTOR, Operator, form_of, is_array, is_opaque, name_of, outermost, sort_of
from .laws import Law

_MOST = 4
_PROJECTS = "a projection brings points nearer, taking for granted that its set is convex"


def least_values(terms: Sequence[Expr], minimisers: Iterable[tuple[str, str, Expr]]) -> Iterator[Law]:
    """A minimiser against the points that are written with its letter, which are taken to be feasible."""
    for name, function, point in minimisers:
        values = [term for term in terms if name_of(term) == function and form_of(term) == "(" and not is_array(term)]
        least = [value for value in values if value.args[1] is point]
        others = [value for value in values if name_of(value.args[1]) == name.removesuffix("_star")]
        for pair in product(least, others[:_MOST]):
            yield at_most(*pair), "it is said to be a minimiser, taking for granted that the other point is feasible"


def projections(nodes: Sequence[Expr]) -> Iterator[Law]:
    """A projection against another onto the same set, and against a starred point."""
    found = [(node, *each) for node in nodes if (each := _projected(node))][:_MOST]
    optima = (
        [node for node in walk(*nodes) if name_of(node).endswith("_star") and not form_of(node)][:2] if found else []
    )
    for (image, point, _), optimum in product(found, optima):
        if sort_of(optimum) == VECTOR:
            yield _nearer(image - optimum, point - optimum), f"{_PROJECTS} and holds the starred point"
    for (one, first, space), (two, second, other) in combinations(found, 2):
        if space == other:
            yield _nearer(one - two, first - second), _PROJECTS


def _nearer(first: Expr, second: Expr) -> Expr:
    return at_most(Call("norm", (first,)) ** 2, Call("norm", (second,)) ** 2)


def _projected(term: Expr) -> tuple[Expr, object] | None:
    """The point of which it is the Euclidean projection, and what names the set."""
    if not is_opaque(term) or sort_of(term) != VECTOR:
        return None
    if re.fullmatch("Pi|[pP]roj(?:_rm)?", name_of(term)) and form_of(term) in ("(", "_("):
        return (term.args[-1], term.args[:-1]) if sort_of(term.args[-1]) == VECTOR else None
    best = Operator.of(term)
    if not best or best.name != "argmin" or [*map(name_of, best.ranging)] != ["# in #"]:
        return None
    distance, variable = best.body, best.ranging[0].args[1]
    if distance.op != "norm" or name_of(variable) != "point":
        return None
    points = (canonical(variable + sign * distance.args[0]) for sign in (1, -1))
    return next(((point, best.kind) for point in points if best.index not in point.free), None)


def orders_of_growth(goal: Expr, sign: str) -> Iterator[Law]:
    """An O on the right stands for any numerical multiple of its argument, or of a like O on the left."""
    left, right = (
        [term for term in outermost(side) if re.match(r"O(?:_cal)?\(#\)", name_of(term))]
        for side in (goal.args[::-1] if sign[:1] == ">" else goal.args)
    )
    if len(right) != 1 or any(map(is_array, (*goal.args, *right, right[0].args[1]))):
        return
    term, form = right[0], normal_form(gap(goal))
    rest, once, twice = (normal_form(replace(form.tree, {term: Number(k)})) for k in range(3))
    if not (slope := once - rest) or twice - once - slope or not (size := normal_form(term.args[1])):
        return
    value = (-rest / slope).cancelled()
    like = [each for each in left if _is_a_number((normal_form(each.args[1]) / size).cancelled().tree)]
    parts = [size, *map(normal_form, like)]
    own = (value / size).cancelled().tree
    if _is_a_number(own) or all(
        any(_is_a_number((each / part).cancelled().tree) for part in parts) for each in value.summands()
    ):
        yield equal(term, value.tree), "an O stands for a bounded multiple of its argument"


def _is_a_number(tree: Expr) -> bool:
    return not tree.free
