"""Classical inequalities and identities, among the terms that are written. Each instance is a listed premise."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import call
from ...terms.logic import at_most, equal, implies, less
from ...terms.tree import ONE, Call, Expr, Kind, Number, fresh, walk
from ..meaning.linearity import measure, variation
from ..meaning.opaque import (
    MATRIX,
    NUMBER,
    VECTOR,
    Operator,
    form_of,
    is_array,
    is_fixed,
    name_of,
    outermost,
    sort_of,
    unknown,
)
from .laws import (
    TYPICAL,
    Law,
    gathered,
    inequality,
    is_a_probability,
    is_among,
    is_not_negative,
    label_of,
)

_JENSEN, _HOLDER = "Jensen's inequality", "Hölder's inequality"
_DUALS = {"1": "infty", "infty": "1", "2": "2"}
_MOST = 6


def jensen(nodes: Sequence[Expr], convex: Collection[str]) -> Iterator[Law]:
    """For the mean of a convex or concave function, and for a named convex function at an average."""
    for term, operator in [(node, each) for node in nodes if (each := Operator.of(node))][:_MOST]:
        body, size = operator.body, measure(operator)
        if not _is_an_average(operator) or is_array(term):
            continue
        if power := _as_a_power(body):
            inner, p = power
            whole = Call("norm", (operator.over(inner),)) if is_array(inner) else operator.over(inner)
            orders = (whole**p, size ** (p - 1) * term) if p > 1 else (term, size ** (1 - p) * whole**p)
            yield at_most(*orders), _JENSEN
        elif body.op in ("log", "exp") or _is_convex(body, convex, operator):
            value = size * body.with_children([*body.args[:-1], operator.over(body.args[-1]) / size])
            yield _with_terms(size, at_most(term, value) if body.op == "log" else at_most(value, term)), _JENSEN
    for value in [node for node in nodes if is_among(node, convex)][:_MOST]:
        average = gathered(value.args[-1])
        if average and _is_an_average(average) and _is_convex(value, convex, average):
            size = measure(average)
            values = average.over(value.with_children([*value.args[:-1], canonical(size * average.body)]))
            yield _with_terms(size, at_most(size * value, values)), _JENSEN


def _is_an_average(operator: Operator) -> bool:
    return operator.name == "E" or (operator.name == "sum" and measure(operator).op != "Sum")


def _with_terms(size: Expr, order: Expr) -> Expr:
    return implies(less(0, size), order) if canonical(size).free else order


def _as_a_power(tree: Expr) -> tuple[Expr, Fraction] | None:
    """Its base and exponent, if it is a concave power, an even one, or a power of a norm, whose vector is the base."""
    if tree.op in ("sqrt", "norm", "Abs"):
        return tree.args[0] if tree.op == "sqrt" else tree**2, Fraction(1, 2)
    if tree.op != "**" or not isinstance(exponent := tree.args[1], Number):
        return None
    base, p = tree.args[0], Fraction(int(exponent.value.p), int(exponent.value.q))
    if base.op == "norm" and p > 1:
        return base.args[0], p
    return (base, p) if p > 0 and (p < 1 or p % 2 == 0) else None


def _is_convex(value: Expr, convex: Collection[str], operator: Operator) -> bool:
    """Whether it is one of those functions, and the same one throughout the operator."""
    is_named = is_among(value, convex) and not is_array(value)
    return is_named and not any(map(variation(operator), value.args[:-1]))


def holder(nodes: Sequence[Expr]) -> Iterator[Law]:
    """An inner product against a norm of the one vector and the dual norm of the other."""
    norms = [node for node in nodes if name_of(node) == "norm" and sort_of(node.args[1]) == VECTOR][:_MOST]
    for first, second in permutations(norms, 2):
        if (label_of(first), label_of(second)) in (("1", "infty"), ("", "ast"), ("", "star")):
            yield from _both_signs(Call("dot", (first.args[1], second.args[1])), first * second, _HOLDER)
    for term, operator in [(node, each) for node in nodes if (each := Operator.of(node))][:_MOST]:
        if operator.name in ("sup", "max") and (value := _over_a_ball(operator)):
            yield equal(term, value), "it defines the dual norm"


def _both_signs(value: Expr, bound: Expr, law: str) -> Iterator[Law]:
    yield from ((at_most(each, bound), law) for each in (value, -value))


def _over_a_ball(operator: Operator) -> Expr | None:
    """The greatest inner product of a vector with the points of a ball round 0."""
    event = inequality(operator.ranging[0]) if len(operator.ranging) == 1 and operator.body.op == "dot" else None
    for point, other in permutations(operator.body.args) if event and event.op == "<=" else ():
        for norm in (node for node in walk(operator.ranging[0]) if name_of(point) == "point" and point in node.args):
            order = "2" if norm.op == "norm" else label_of(norm) if name_of(norm) == "norm" else ""
            radius = canonical(operator.ranging[0].args[1] + norm) if order in _DUALS else point
            if operator.index in point.free and operator.index not in radius.free | other.free:
                label = unknown("infty", NUMBER, is_fixed=False) if order == "1" else ONE
                return radius * (Call("norm", (other,)) if order == "2" else unknown("norm", NUMBER, other, label))
    return None


def weighted(nodes: Sequence[Expr], weights: Collection[Expr]) -> Iterator[Law]:
    """The weight of a norm is taken to be positive semidefinite, as else it would be no norm."""
    squares = (node.args[0] for node in nodes if node.op == "sqrt" and node.args[0].op == "dot")
    norms = [
        (square.args[0], weight, call("sqrt", square))
        for square, weight in product(squares, weights)
        if canonical(square.args[1]) is canonical(multiply(weight, square.args[0]))
    ][:_MOST]
    for (x, weight, first), (y, other, second) in permutations(norms, 2):
        if other is weight and first.size <= second.size:
            yield from _both_signs(
                Call("dot", (x, multiply(weight, y))), first * second, "the Cauchy-Schwarz inequality"
            )
        elif other is Call("inv", (weight,)):
            yield from _both_signs(Call("dot", (x, y)), first * second, "the Cauchy-Schwarz inequality")
    for (x, weight, whole), (y, one, first), (z, two, second) in permutations(norms, 3):
        if weight is one is two and not all(normal_form(x - each) for each in (y + z, y - z, -y - z)):
            yield at_most(whole, first + second), "the triangle inequality"


def quadratic_forms(nodes: Sequence[Expr], is_symmetric: Callable[[Expr], bool]) -> Iterator[Law]:
    """How far a matrix can stretch the vectors whose lengths are written."""
    vectors = list(dict.fromkeys(node.args[0] for node in nodes if node.op == "norm"))[:3]
    products = [node for node in nodes if node.op == "dot"]
    for size in [node for node in nodes if node.op == "apply" and sort_of(node.args[1]) == MATRIX][:_MOST] * bool(
        products
    ):
        matrix, name = size.args[1], name_of(size)
        for x, y in product(vectors, vectors):
            form, lengths = Call("dot", (x, multiply(matrix, y))), Call("norm", (x,)) * Call("norm", (y,))
            if name == "norm" and label_of(size) in ("", "2", "op") and (x is y or len(vectors) == 2):
                yield from _both_signs(form, size * lengths, "the norm is submultiplicative")
            elif name in ("lambda_min", "lambda_max") and x is y and not size.args[2:] and is_symmetric(matrix):
                orders = (form, size * lengths)[:: 1 if name == "lambda_max" else -1]
                yield at_most(*orders), "it bounds the Rayleigh quotient"


def indicators(nodes: Sequence[Expr]) -> Iterator[Law]:
    """The mean of an indicator."""
    terms = [node for node in nodes if is_a_probability(node)][:_MOST]
    for term, mean in _operators(nodes, "E"):
        if not mean.form and is_a_probability(mean.body) and len(mean.body.args) == 2 and name_of(mean.body)[0] in "1I":
            for other in (each for each in terms if name_of(each)[0] in "Pp" and each.args[1:] == mean.body.args[1:]):
                yield equal(term, other), "it is the mean of an indicator"


def _operators(nodes: Sequence[Expr], name: str) -> list[tuple[Expr, Operator]]:
    return [(node, each) for node in nodes if (each := Operator.of(node)) and each.name == name][:_MOST]


def products(nodes: Sequence[Expr], is_independent: Callable[[Expr], bool]) -> Iterator[Law]:
    """The logarithm of a product; and a product of means, each of one member of a family that is independent."""
    sums = {canonical(term) for term, _ in _operators(nodes, "sum")}
    for term, factors in _operators(nodes, "prod"):
        if is_array(term):
            continue
        if canonical(logarithms := replace(factors, name="sum").over(call("log", factors.body))) in sums:
            yield equal(term, call("exp", logarithms)), "it is the exponential of a sum of logarithms"
        mean = Operator.of(factors.body)
        if mean and (mean.name, mean.form) == ("E", "") and all(map(is_fixed, factors.ranging)):
            random = set(_random_parts(mean.body))
            if len(random) == 1 and all(x.args[1:] == (factors.index,) and is_independent(x) for x in random):
                whole = Operator("E", "", TYPICAL, factors.over(mean.body), ())
                yield equal(term, whole.over(whole.body)), "the factors are said to be independent"


def swaps(nodes: Sequence[Expr]) -> Iterator[Law]:
    """Two sums or integrals whose ranges do not depend on each other may be taken in either order."""
    double = [
        (term, outer, inner)
        for term, outer in [*_operators(nodes, "sum"), *_operators(nodes, "int")]
        for inner in filter(None, map(Operator.of, outer.body.args if outer.body.op == "*" else [outer.body]))
        if inner.name in ("sum", "int") and "?" not in outer.form + inner.form and not is_array(outer.body)
    ]
    for term, outer, inner in double if double[1:] else ():
        if not any(outer.index in each.free for each in inner.ranging):
            own, inner = inner.over(inner.body), inner.renamed(fresh("swapped", Kind.INTEGER, term, outer.index))
            factors = list(outer.body.args) if outer.body.op == "*" else [outer.body]
            factors[factors.index(own)] = inner.body
            yield equal(term, inner.over(outer.over(multiply(*factors)))), "the sums are swapped"


def roots_of_suprema(nodes: Sequence[Expr]) -> Iterator[Law]:
    """The root of the greatest of some terms that are not negative is the greatest of their roots."""
    for root in (node for node in nodes if node.op == "sqrt"):
        operator = Operator.of(root.args[0])
        if operator and operator.name in ("sup", "max", "inf", "min") and not is_array(operator.body):
            body = operator.body
            is_a_square = body.op == "**" and body.args[1] is Number(2) and is_not_negative(body.args[0])
            yield equal(root, operator.over(body.args[0] if is_a_square else call("sqrt", body))), "the root increases"


def coordinates(nodes: Sequence[Expr], dimension_of: Callable[[Expr], Expr | None]) -> Iterator[Law]:
    """For a vector whose dimension is declared: its norms as sums over all its entries, and against each other."""
    for (term, each), node in product(_operators(nodes, "sum"), [n for n in nodes if _vectors_of(n)][:_MOST]):
        vectors = _vectors_of(node)
        if each.form == ".." and all(each.ranging == (ONE, dimension_of(x)) for x in vectors) and not is_array(term):
            entries = [_entry(x, each) for x in vectors]
            order = label_of(node) if node.op == "apply" else ""
            value, body = (node, multiply(*entries)) if node.op == "dot" else (node**2, entries[0] ** 2)
            value, body = (node, call("Abs", entries[0])) if order == "1" else (value, body)
            if order in ("", "1") and (node.op != "apply" or order) and not any(map(is_array, entries)):
                yield equal(each.over(body), value), "it is a sum over the entries"
    for node in (node for node in nodes if node.op == "apply" and _vectors_of(node)):
        if size := dimension_of(node.args[1]):
            length = Call("norm", (node.args[1],))
            small, large = (node, length) if label_of(node) == "1" else (length, node)
            yield at_most(small, call("sqrt", size) * large), "the norms are ordered"


def _vectors_of(node: Expr) -> tuple[Expr, ...]:
    is_a_norm = node.op == "apply" and name_of(node) == "norm" and label_of(node) in ("1", "infty")
    parts = node.args[1:2] if is_a_norm else node.args if node.op in ("dot", "norm") else ()
    return parts if all(sort_of(part) == VECTOR for part in parts) else ()


def _entry(vector: Expr, operator: Operator) -> Expr:
    """With each name that the terms of the sum write with its index. Any other stays a vector."""
    written = {name_of(x): x for x in walk(operator.body) if x.args[1:] == (operator.index,) and form_of(x) == "_"}
    entries = {
        x: written.get(name_of(x).removesuffix("_bf").removesuffix("_bm"), x) for x in outermost(vector) if is_array(x)
    }
    is_whole = not any(x.args or is_array(entry) for x, entry in entries.items())
    return _scalar(vector, entries) if is_whole else vector


def _scalar(vector: Expr, entries: dict[Expr, Expr]) -> Expr:
    if vector in entries or not is_array(vector):
        return entries.get(vector, vector)
    return vector.with_children([_scalar(arg, entries) for arg in vector.args])


def _random_parts(tree: Expr) -> Iterator[Expr]:
    if not is_fixed(tree):
        is_a_value = not tree.children or (tree.op == "apply" and not is_fixed(tree.args[0])) or tree.op == "Sum"
        yield from [tree] if is_a_value else (part for arg in tree.args for part in _random_parts(arg))
