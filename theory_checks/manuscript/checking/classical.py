"""Classical inequalities and identities, among the terms that are written. Each instance is a listed premise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import call
from ...terms.logic import at_most, equal
from ...terms.tree import ONE, Call, Expr, Kind, fresh, walk
from ..meaning.opaque import (
    MATRIX,
    NUMBER,
    VECTOR,
    Operator,
    form_of,
    is_array,
    name_of,
    operators_among,
    outermost,
    sort_of,
    unknown,
)
from .laws import (
    HOLDER,
    Comparison,
    Law,
    inequality,
    label_of,
)
from .norms import both_signs

_DUALS = {"1": "infty", "infty": "1", "2": "2"}
_MOST = 6


def holder(nodes: Sequence[Expr]) -> Iterator[Law]:
    """An inner product against a norm of the one vector and the dual norm of the other."""
    norms = [node for node in nodes if name_of(node) == "norm" and sort_of(node.args[1]) == VECTOR][:_MOST]
    for first, second in permutations(norms, 2):
        if (label_of(first), label_of(second)) in (("1", "infty"), ("", "ast"), ("", "star")):
            yield from both_signs(Call("dot", (first.args[1], second.args[1])), first * second, HOLDER)
    for term, operator in operators_among(nodes)[:_MOST]:
        if operator.name in ("sup", "max") and (value := _over_a_ball(operator)):
            yield equal(term, value), "it defines the dual norm"


def conjugate_norms(goal: Expr) -> Iterator[Comparison]:
    """Hölder's inequality for two orders that are letters."""
    norms = [x for x in outermost(goal) if name_of(x) == "norm" and label_of(x) in ("p", "q", "r", "s")]
    for first, second in combinations([each for each in norms if sort_of(each.args[1]) == VECTOR][:3], 2):
        (x, p), (y, q) = first.args[1:], second.args[1:]
        goals = at_most(1, p), at_most(1, q), equal(1 / p + 1 / q, 1)
        yield Comparison(at_most(call("Abs", Call("dot", (x, y))), first * second), goals, HOLDER)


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
                yield from both_signs(form, size * lengths, "the norm is submultiplicative")
            elif name in ("lambda_min", "lambda_max") and x is y and not size.args[2:] and is_symmetric(matrix):
                orders = (form, size * lengths)[:: 1 if name == "lambda_max" else -1]
                yield at_most(*orders), "it bounds the Rayleigh quotient"


def _operators(nodes: Sequence[Expr], name: str) -> list[tuple[Expr, Operator]]:
    return operators_among(nodes, name)[:_MOST]


def logarithms(nodes: Sequence[Expr]) -> Iterator[Law]:
    sums = {canonical(term) for term, _ in _operators(nodes, "sum")}
    for term, factors in _operators(nodes, "prod"):
        if (
            not is_array(term)
            and canonical(total := replace(factors, name="sum").over(call("log", factors.body))) in sums
        ):
            yield equal(term, call("exp", total)), "it is the exponential of a sum of logarithms"


def rank_one(nodes: Sequence[Expr]) -> Iterator[Law]:
    """Such a matrix has one singular value, so its spectral, Frobenius and nuclear norms agree."""
    for term in (node for node in nodes if node.op == "apply" and name_of(node) == "norm"):
        factors = term.args[1].args if term.args[1].op == "*" else term.args[1:2]
        for k, factor in enumerate(factors) if label_of(term) in ("", "2", "op", "ast") else ():
            if factor.op == "outer" and all(sort_of(each) != VECTOR for each in factors):
                after = (Call("transpose", (each,)) if is_array(each) else each for each in factors[:k:-1])
                column, row = multiply(*factors[:k], factor.args[0]), multiply(*after, factor.args[1])
                yield equal(term, Call("norm", (column,)) * Call("norm", (row,))), "it has rank one"


def swaps(nodes: Sequence[Expr]) -> Iterator[Law]:
    """Two sums or integrals may be taken in either order, over a rectangle or a triangle."""
    double = [
        (term, outer, inner)
        for term, outer in [*_operators(nodes, "sum"), *_operators(nodes, "int")]
        for inner in filter(None, map(Operator.of, outer.body.args if outer.body.op == "*" else [outer.body]))
        if inner.name in ("sum", "int") and "?" not in outer.form + inner.form and not is_array(outer.body)
    ]
    for term, outer, inner in double if double[1:] else ():
        own, inner = inner.over(inner.body), inner.renamed(fresh("swapped", Kind.INTEGER, term, outer.index))
        factors = list(outer.body.args) if outer.body.op == "*" else [outer.body]
        factors[factors.index(own)] = inner.body
        if not any(outer.index in each.free for each in inner.ranging):
            yield equal(term, inner.over(outer.over(multiply(*factors)))), "the sums are swapped"
        elif (outer.name, outer.form) == (inner.name, inner.form) == ("sum", ".."):
            (low, high), (start, end) = outer.ranging, inner.ranging
            lead = normal_form(end - outer.index).rational
            if lead in (0, -1) and normal_form(start - low - end + outer.index).rational in (0, 1):
                first = replace(inner, ranging=(start, canonical(high + int(lead.p))))
                second = replace(outer, ranging=(canonical(inner.index - int(lead.p)), high))
                yield equal(term, first.over(second.over(multiply(*factors)))), "the sums are swapped"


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
