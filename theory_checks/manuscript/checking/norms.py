"""The laws of norms, among those that a goal and its premises write. Each instance is a listed premise."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations, product

from ...polynomial.forms import Role
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import at_most
from ...terms.tree import Call, Expr, walk
from ..meaning.opaque import MATRIX, NUMBER, VECTOR, is_array, is_closed, sort_of, unknown
from .laws import CAUCHY_SCHWARZ, HOLDER, TRIANGLE, Law, gathered, is_a_norm, label_of, looks_negative
from .parts import Parts, has_parts

_INDUCED = ("", "2", "op", "op_rm", "F")
_OF_VECTORS = (("infty", ""), ("infty", "1"), ("", "1"))
_OF_MATRICES = (("2", "F"), ("op", "F"), ("2", "op"), ("op", "2"))
_FUNCTIONS = ("f", "h", "phi", "varphi", "psi")
_PRODUCT, _ORDERED = "the norm is submultiplicative", "the norms are ordered"
_MOST_NORMS, _MOST_PARTS = 7, 4


def norms(goal: Expr, expanded: Expr, trees: Sequence[Expr], weights: Collection[Expr]) -> list[Law]:
    """``trees`` has the goal in both its forms, and its premises."""
    found = [node for node in walk(*trees) if is_a_norm(node) and is_closed(node)][:_MOST_NORMS]
    laws = [*_triangles(expanded), *(law for whole in found for law in _alone(whole, found))]
    laws += _weighted([node for node in walk(*trees) if node.op == "sqrt" and is_closed(node)], weights)
    return list(dict.fromkeys([*laws, *_inner_products(goal, found), *(_products(goal) if has_parts(goal) else ())]))


def inside(norm: Expr) -> Expr:
    return norm.args[norm.op == "apply"]


def norm_like(norm: Expr, inner: Expr) -> Expr:
    return unknown("norm", NUMBER, inner, *norm.args[2:]) if norm.op == "apply" else Call(norm.op, (inner,))


def _triangles(goal: Expr) -> Iterator[Law]:
    """One norm on the smaller side against those on the larger, with the coefficients that they have there."""
    multiples: dict[tuple[object, ...], list[tuple[Expr, Expr]]] = {}
    for summand in normal_form(goal.args[1] - goal.args[0]).summands():
        [monomial] = summand.terms
        for norm in (
            atom.tree for atom, power in monomial if power == 1 and atom.role is Role.PLAIN and is_a_norm(atom.tree)
        ):
            coefficient = (summand / normal_form(norm)).cancelled().tree
            multiples.setdefault((norm.op, label_of(norm), sort_of(inside(norm))), []).append((coefficient, norm))
    for group in multiples.values():
        above = [(c, norm) for c, norm in group if not looks_negative(c)][: _MOST_PARTS + 1]
        choices = [parts for count in range(2, _MOST_PARTS + 1) for parts in combinations(above, count)]
        for (scale, whole), parts in product([(-c, norm) for c, norm in group if looks_negative(c)][:2], choices):
            weights = [canonical(c / scale) for c, _ in parts]
            terms = [weight * inside(norm) for weight, (_, norm) in zip(weights, parts, strict=True)]
            if all((normal_form(w).rational or 0) >= 0 for w in weights) and any(
                not normal_form(inside(whole) - add(*each)) for each in product(*((t, -t) for t in terms))
            ):
                bounds = (
                    (weight if normal_form(weight).rational else call("Abs", weight)) * norm
                    for weight, (_, norm) in zip(weights, parts, strict=True)
                )
                yield at_most(whole, add(*bounds)), TRIANGLE


def _alone(whole: Expr, found: Sequence[Expr]) -> Iterator[Law]:
    """What bounds one norm: those of its terms and its factors, and the others of the same thing."""
    inner = inside(whole)
    has_a_matrix = any(sort_of(inside(each)) == MATRIX for each in found)
    if inner.op == "+" and len(inner.args) <= _MOST_PARTS and (whole.op == "apply" or has_a_matrix):
        parts = [norm_like(whole, part) for part in inner.args]
        yield at_most(whole, add(*parts)), TRIANGLE
        for part in parts:
            yield from _submultiplicative(part, found)
    if operator := gathered(inner):
        yield at_most(whole, operator.over(norm_like(whole, operator.body))), TRIANGLE
    yield from _submultiplicative(whole, found)
    has_entries = sort_of(inner) == VECTOR and not any(x.name in _FUNCTIONS for x in inner.free)
    for other in (each for each in found if _are_alike(inside(each), inner)):
        labels = label_of(whole), label_of(other)
        if sort_of(inner) == MATRIX and labels in _OF_MATRICES:
            yield at_most(whole, other), _ORDERED
        elif has_entries and labels in _OF_VECTORS and not _is_unnamed(whole) and not _is_unnamed(other):
            yield at_most(whole, other), f"{_ORDERED}, taking for granted that they are those of a sequence"


def _is_unnamed(norm: Expr) -> bool:
    """Whether it is a norm of vectors that need not be the Euclidean one."""
    return norm.op == "apply" and not label_of(norm) and sort_of(inside(norm)) == VECTOR


def _are_compatible(whole: Expr, factors: Sequence[Expr]) -> bool:
    """An unnamed norm of vectors goes only with the norm of matrices that it induces."""
    norms = whole, *factors
    return not any(map(_is_unnamed, norms)) or all(each.op == "apply" and not label_of(each) for each in norms)


def _products(goal: Expr) -> Iterator[Law]:
    """A norm on the smaller side against a product of norms on the larger, however its inside is multiplied out."""
    parts = Parts(goal)
    low, high = (
        [[parts.written[atom.tree] for atom, _ in monomial] for monomial in side.terms]
        for side in parts.sides(parts.gap)
    )
    wholes = [term for terms in low for term in terms if _is_induced(term)]
    for whole, terms in product(wholes[:2], high[:_MOST_PARTS]):
        norms = [term for term in terms if _is_induced(term)]
        is_of_its_kind = _are_compatible(whole, norms) and (label_of(whole) != "F" or "F" in map(label_of, norms))
        for order in permutations(norms) if 1 < len(norms) <= _MOST_PARTS and is_of_its_kind else ():
            factors = [*map(inside, order)]
            if all(sort_of(each) == MATRIX for each in factors[:-1]) and _are_alike(multiply(*factors), inside(whole)):
                yield at_most(whole, multiply(*order)), _PRODUCT


def _is_induced(term: Expr) -> bool:
    return is_a_norm(term) and is_array(inside(term)) and label_of(term) in _INDUCED


def _inner_products(goal: Expr, found: Sequence[Expr]) -> Iterator[Law]:
    """One of two vectors whose norms are written."""
    for dot in [node for node in walk(goal) if node.op == "dot" and is_closed(node)][:_MOST_PARTS]:
        for first, second in permutations((each for each in found if sort_of(inside(each)) == VECTOR), 2):
            is_dual = first.op == second.op == "norm" or (label_of(first), label_of(second)) == ("1", "infty")
            if is_dual and any(all(map(_are_alike, dot.args[::k], map(inside, (first, second)))) for k in (1, -1)):
                law = CAUCHY_SCHWARZ if first.op == "norm" else HOLDER
                yield from both_signs(dot, multiply(*sorted((first, second), key=repr)), law)


def _submultiplicative(whole: Expr, found: Sequence[Expr]) -> Iterator[Law]:
    """A factor whose norm is written may be taken off either end of a product."""
    factors = inside(whole).args if inside(whole).op == "*" and _is_induced(whole) else ()
    for matrix in (each for each in found if sort_of(inside(each)) == MATRIX and label_of(each) in _INDUCED):
        for cut in range(1, len(factors)) if _are_compatible(whole, [matrix]) else ():
            parts = multiply(*factors[:cut]), multiply(*factors[cut:])
            for taken, rest in parts, parts[::-1]:
                if is_array(rest) and sort_of(taken) == MATRIX and _are_alike(taken, inside(matrix)):
                    yield at_most(whole, matrix * (smaller := norm_like(whole, rest))), _PRODUCT
                    yield from _submultiplicative(smaller, found)


def _are_alike(first: Expr, second: Expr) -> bool:
    return sort_of(first) == sort_of(second) and canonical(first) in (canonical(second), canonical(-second))


def _weighted(nodes: Sequence[Expr], weights: Collection[Expr]) -> Iterator[Law]:
    """The weight of a norm is taken to be positive semidefinite, as else it would be no norm."""
    squares = (node.args[0] for node in nodes if node.op == "sqrt" and node.args[0].op == "dot")
    found = [
        (square.args[0], weight, call("sqrt", square))
        for square, weight in product(squares, weights)
        if canonical(square.args[1]) is canonical(multiply(weight, square.args[0]))
    ][:_MOST_NORMS]
    for (x, weight, first), (y, other, second) in permutations(found, 2):
        if other is weight and first.size <= second.size:
            yield from both_signs(Call("dot", (x, multiply(weight, y))), first * second, CAUCHY_SCHWARZ)
        elif other is Call("inv", (weight,)):
            yield from both_signs(Call("dot", (x, y)), first * second, CAUCHY_SCHWARZ)
    for (x, weight, whole), (y, one, first), (z, two, second) in permutations(found, 3):
        if weight is one is two and not all(normal_form(x - each) for each in (y + z, y - z, -y - z)):
            yield at_most(whole, first + second), TRIANGLE


def both_signs(value: Expr, bound: Expr, law: str) -> Iterator[Law]:
    yield from ((at_most(each, bound), law) for each in (value, -value))
