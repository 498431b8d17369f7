"""What holds of opaque terms by their notation alone. Each instance is a premise of the step, and is listed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.kinds import is_nonnegative
from ...terms.logic import all_of, at_most, conjuncts, equal, implies, less
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Symbol, walk
from ..meaning.linearity import LINEAR, linearised, measure, variation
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

Law = tuple[Expr, str]
_PROBABILITIES = re.compile(r"P(?:r|rob|_bb|_bf|_sf)?|pr|1_b[bf]|I_bb")
_MONOTONE = ("sup", "inf", "max", "min", "lim", "limsup", "liminf", "prod")
_EXTREMA = {"sup": 1, "max": 1, "inf": -1, "min": -1}
_POSITIVE = ("sum", "int", "E", *_MONOTONE)
_INDUCED = ("", "2", "op", "op_rm")
_ORDERED = (("infty", ""), ("infty", "1"), ("", "1"))
_FUNCTIONS = ("f", "h", "phi", "varphi", "psi")
_TRIANGLE = "the triangle inequality"
_MOST_NORMS, _MOST_PARTS, _MOST_PEELED = 7, 4, 2
TYPICAL = Symbol("index", Kind.INTEGER, "typical")
"""The index, point or outcome at which the body of an operator is least. What holds there holds everywhere."""


def signs(terms: Sequence[Expr]) -> Iterator[Law]:
    for term in (term for term in terms if not is_array(term)):
        operator = Operator.of(term)
        has_event = any(form_of(node) == "event" for arg in term.args[1:] for node in outermost(arg))
        if _PROBABILITIES.fullmatch(name_of(term)) and (has_event or _is_of_a_set(term)):
            yield all_of(at_most(0, term), at_most(term, 1)), "it lies between 0 and 1"
        elif (operator or term.op == "apply") and _is_not_negative(term):
            yield at_most(0, term), "it is not negative"
        if operator and operator.name == "sum" and (size := canonical(measure(operator))).free:
            yield at_most(0, size), "it counts the terms of a sum"


def _is_of_a_set(term: Expr) -> bool:
    """With a subscript, a P may be an empirical mean or an entry of a matrix."""
    return bool(term.args) and name_of(term) != "P" and not (name_of(term).startswith("P_") and "_" in form_of(term))


def prerequisites(tree: Expr, law: str = _TRIANGLE) -> list[Expr]:
    """What a law takes to give an order: integrals that run forwards, and norms of order at least 1."""
    conditions: list[Expr] = []
    for node in walk(tree) if tree.op != "==" else ():
        operator = Operator.of(node)
        if operator and operator.name == "int" and operator.form == "..":
            low, high = operator.ranging
            conditions += [at_most(low, high)] * (name_of(high) != "infty" and name_of(low) != "-#")
        elif law == _TRIANGLE and name_of(node) == "norm" and node.args[2:] and not is_array(order := node.args[2]):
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
    """A sum that starts at a symbol may well be empty."""
    sums = (each for node in walk(tree) if (each := Operator.of(node)) and each.name == "sum" and each.form == "..")
    return ", taking for granted that no range runs backwards" * any(each.ranging[0].free for each in sums)


def _is_not_negative(tree: Expr) -> bool:
    if operator := Operator.of(tree):
        return operator.name in _POSITIVE and not is_array(tree) and _is_not_negative(operator.body)
    if tree.op in ("+", "*", "/"):
        return all(map(_is_not_negative, tree.args))
    is_known = tree.op == "apply" and name_of(tree) in ("norm", "var", "Var", "Pr", "1_bb", "I_bb")
    is_known |= name_of(tree) == "P_bb" and (_is_of_a_set(tree) or any(form_of(x) == "event" for x in tree.args[1:]))
    return (
        is_known
        or (tree.op == "**" and _is_not_negative(tree.args[0]))
        or (not is_array(tree) and is_nonnegative(tree))
    )


def _is_a_norm(tree: Expr) -> bool:
    return tree.op in ("norm", "Abs") or (tree.op == "apply" and name_of(tree) == "norm")


def _inside(norm: Expr) -> Expr:
    return norm.args[norm.op == "apply"]


def _norm_like(norm: Expr, inner: Expr) -> Expr:
    return unknown("norm", NUMBER, inner, *norm.args[2:]) if norm.op == "apply" else Call(norm.op, (inner,))


def triangles(goal: Expr) -> Iterator[Law]:
    """One norm on the smaller side against those on the larger, with the coefficients that they have there."""
    multiples: dict[tuple[object, ...], list[tuple[Expr, Expr]]] = {}
    for summand in normal_form(goal.args[1] - goal.args[0]).summands():
        [monomial] = summand.terms
        for norm in (atom.tree for atom, power in monomial if power == 1 and _is_a_norm(atom.tree)):
            coefficient = (summand / normal_form(norm)).cancelled().tree
            multiples.setdefault((norm.op, _order(norm), sort_of(_inside(norm))), []).append((coefficient, norm))
    for group in multiples.values():
        above = [(c, norm) for c, norm in group if not _looks_negative(c)][: _MOST_PARTS + 1]
        choices = [parts for count in range(2, _MOST_PARTS + 1) for parts in combinations(above, count)]
        for (scale, whole), parts in product([(-c, norm) for c, norm in group if _looks_negative(c)][:2], choices):
            weights = [canonical(c / scale) for c, _ in parts]
            terms = [weight * _inside(norm) for weight, (_, norm) in zip(weights, parts, strict=True)]
            if all(w.free or not _looks_negative(w) for w in weights) and any(
                not normal_form(_inside(whole) - add(*each)) for each in product(*((t, -t) for t in terms))
            ):
                bounds = (
                    (call("Abs", weight) if weight.free else weight) * norm
                    for weight, (_, norm) in zip(weights, parts, strict=True)
                )
                yield at_most(whole, add(*bounds)), _TRIANGLE


def norms(trees: Sequence[Expr]) -> Iterator[Law]:
    """The triangle inequality, and that a norm of matrices is submultiplicative, among the norms that are written."""
    found = [node for node in walk(*trees) if _is_a_norm(node) and all(x.origin != "bound" for x in node.free)]
    found = found[:_MOST_NORMS]
    for whole in found:
        inner = _inside(whole)
        if (
            inner.op == "+"
            and len(inner.args) <= _MOST_PARTS
            and (whole.op == "apply" or any(sort_of(_inside(each)) == MATRIX for each in found))
        ):
            parts = [_norm_like(whole, part) for part in inner.args]
            yield at_most(whole, add(*parts)), _TRIANGLE
            for part in (part for part in parts if _inside(part).op == "*" and _order(whole) in _INDUCED):
                yield from _submultiplicative(part, found)
        if operator := _gathered(inner):
            yield at_most(whole, operator.over(_norm_like(whole, operator.body))), _TRIANGLE
        has_entries = sort_of(inner) == VECTOR and not any(x.name in _FUNCTIONS for x in inner.free)
        for other in (each for each in found if has_entries and _are_alike(_inside(each), inner)):
            if (_order(whole), _order(other)) in _ORDERED and all(
                each.op == "norm" or _order(each) for each in (whole, other)
            ):
                yield at_most(whole, other), "the norms are ordered"
        if inner.op == "*" and is_array(inner) and _order(whole) in _INDUCED:
            yield from _submultiplicative(whole, found)


def _gathered(tree: Expr) -> Operator | None:
    """Multiples of one sum, integral or expectation, as one."""
    if operator := Operator.of(tree):
        return operator if operator.name in ("sum", "int", "E") else None
    parts = [_gathered(arg) for arg in tree.args] if tree.op in ("+", "-", "*", "/") else []
    found = [part for part in parts if part]
    if not found or len({canonical(part.over(ONE)) for part in found}) > 1:
        return None
    if len(found) != (len(parts) if tree.op == "+" else 1) or (tree.op == "/" and not parts[0]):
        return None
    if any(not part and variation(found[0])(arg) for part, arg in zip(parts, tree.args, strict=True)):
        return None
    bodies = [part.at(found[0].index) if part else arg for part, arg in zip(parts, tree.args, strict=True)]
    is_captured = found[0].index in tree.free
    return None if is_captured else replace(found[0], body=tree.with_children(bodies))


def _order(norm: Expr) -> str:
    return "".join(map(repr, norm.args[2:]))


def _submultiplicative(whole: Expr, found: Sequence[Expr]) -> Iterator[Law]:
    """A factor whose norm is written may be taken off either end of a product."""
    factors = _inside(whole).args
    for matrix in (each for each in found if sort_of(_inside(each)) == MATRIX and _order(each) in _INDUCED):
        for cut in range(1, len(factors)):
            parts = multiply(*factors[:cut]), multiply(*factors[cut:])
            for taken, rest in parts, parts[::-1]:
                if is_array(rest) and sort_of(taken) == MATRIX and _are_alike(taken, _inside(matrix)):
                    yield at_most(whole, matrix * (smaller := _norm_like(whole, rest))), "the norm is submultiplicative"
                    if rest.op == "*":
                        yield from _submultiplicative(smaller, found)


def _are_alike(first: Expr, second: Expr) -> bool:
    return sort_of(first) == sort_of(second) and canonical(first) in (canonical(second), canonical(-second))


def cauchy_schwarz(terms: Sequence[Expr]) -> Iterator[Law]:
    """Among the sums or the means that are written. One of the two squares may be 1."""
    found = [
        (term, each)
        for term in terms
        if (each := Operator.of(term)) and each.name in ("sum", "E", "int") and not is_array(term)
    ]
    for term, operator in found[:6]:
        kin = canonical(operator.over(ONE))
        squares = [
            (other, each.at(TYPICAL))
            for other, each in found[:6]
            if other is not term and canonical(each.over(ONE)) is kin
        ]
        squares = [(other, body) for other, body in [*squares, (kin, ONE)] if _is_not_negative(body)]
        for (first, p), (second, q) in combinations(squares, 2):
            if not normal_form(operator.at(TYPICAL) ** 2 - p * q):
                yield at_most(term**2, first * second), "the Cauchy-Schwarz inequality"


def shifts(terms: Sequence[Expr]) -> Iterator[Law]:
    """Two sums of the same terms differ by those at their ends."""
    sums = [
        (term, found) for term in terms if (found := Operator.of(term)) and found.name == "sum" and found.form == ".."
    ]
    for (term, first), (other, second) in combinations(sums[:12], 2):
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
    for (term, whole), (one, first), (two, second) in permutations(sums[:6], 3):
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


def operators_of(tree: Expr) -> dict[Expr, list[tuple[Expr, Expr, Operator]]]:
    """The terms of a scalar that are a coefficient times an operator, grouped by the operator."""
    groups: dict[Expr, list[tuple[Expr, Expr, Operator]]] = {}
    for summand in normal_form(tree).summands():
        [(monomial, _)] = summand.terms.items()
        found = [(atom.tree, each) for atom, power in monomial if power == 1 and (each := Operator.of(atom.tree))]
        if len(found) == 1 and found[0][1].name in _POSITIVE:
            term, operator = found[0]
            coefficient = (summand / normal_form(term)).cancelled().tree
            groups.setdefault(canonical(operator.over(ONE)), []).append((coefficient, term, operator))
    return groups


def termwise(gap: Expr, depth: int = 2) -> Iterator[Law]:
    """An order between the bodies of an operator passes to its values."""
    for members in operators_of(gap).values() if depth else ():
        operator, index = members[0][2], Symbol(f"index{depth}", Kind.INTEGER, "typical")
        body = add(*(c * each.at(index) for c, _, each in members))
        total = add(*(c * term for c, term, _ in members))
        rest = canonical(gap - total)
        below = [member for member in members if _looks_negative(member[0])]
        if operator.name in LINEAR:
            laws = [(at_most(0, body), at_most(0, total))]
            if (
                rest is not ZERO
                and not operators_of(rest)
                and (is_fixed(rest) if operator.name == "E" else operator.form == "..")
            ):
                size = measure(operator)
                laws.insert(
                    0,
                    (
                        all_of(*[at_most(0, size)] * bool(size.free), at_most(0, size * body + rest)),
                        at_most(0, total + rest),
                    ),
                )
        elif operator.name in _EXTREMA:
            # One member is taken where it is attained. There the others are bounds, if their signs are right.
            sign = _EXTREMA[operator.name]
            others = [c for c, term, _ in members if _looks_negative(c) == (sign < 0)]
            if len(others) != len(members) - 1:
                continue
            have_signs = all_of(*(at_most(0, sign * c) for c in others if c.free))
            laws = [
                (all_of(have_signs, at_most(0, body + each)), at_most(0, total + each))
                for each in dict.fromkeys([ZERO, rest])
            ]
        elif len(members) == 2 and len(below) == 1:
            (_, low, first), (_, high, second) = sorted(members, key=lambda member: member not in below)
            body = second.at(index) - first.at(index)
            is_positive = [at_most(0, first.at(index))] * (operator.name == "prod")
            laws = [(all_of(*is_positive, at_most(0, body)), at_most(low, high))]
        else:
            continue
        yield from termwise(linearised(body), depth - 1)
        yield from ((implies(*law), "it holds term by term") for law in laws)


def _looks_negative(coefficient: Expr) -> bool:
    return normal_form(coefficient).primitive[0] < 0


def events(terms: Sequence[Expr]) -> Iterator[Law]:
    """An event that implies another is no likelier; and Markov's inequality."""
    found = [(term, event) for term in terms if _is_a_probability(term) and (event := _inequality(term.args[1]))]
    for (term, event), (other, implied) in permutations(found[:3], 2):
        if term.args[0] is other.args[0]:
            yield implies(implies(event, implied), at_most(term, other)), "the one event implies the other"
    mean = Operator("E", "", TYPICAL, ZERO, ())
    means = [each.body for term in terms if (each := Operator.of(term)) and each.name == "E" and not each.form]
    for (term, event), variable in product(found[:2], means[:2]):
        excess = event.args[1]
        if not is_array(variable) and is_fixed(level := canonical(variable - excess)):
            is_positive = all_of(at_most(0, variable), less(0, level))
            yield implies(is_positive, at_most(term * level, mean.over(variable))), "Markov's inequality"
        elif variable.op == "exp" and not is_fixed(excess):
            for rate in (x for x in outermost(variable) if is_fixed(x) and not is_array(x)):
                if is_fixed(level := canonical(variable.args[0] - rate * excess)):
                    bound = call("exp", -level) * mean.over(variable)
                    yield implies(at_most(0, rate), at_most(term, bound)), "Markov's inequality"


def _is_a_probability(term: Expr) -> bool:
    return len(term.args) == 2 and name_of(term)[:1] in ("P", "p") and bool(_PROBABILITIES.fullmatch(name_of(term)))


def _inequality(event: Expr) -> Expr | None:
    order = {"0 < #": less, "0 <= #": at_most}.get(name_of(event))
    return order(0, event.args[1]) if order else None


def first_order(function: str, kind: str, modulus: Expr, nodes: Sequence[Expr]) -> Iterator[Law]:
    """How a function lies against its tangents, at the points where it and its gradient are written."""
    gradients = [node for node in nodes if name_of(node) == f"grad_{function}" and form_of(node).count("(") == 1]
    values = [node for node in nodes if name_of(node) == function and not is_array(node)]
    for gradient, value in product(gradients[:3], values[:4]):
        x, y = gradient.args[-1], value.args[-1]
        if (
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
    for first, second in combinations(gradients[:3], 2) if kind == "smooth" else ():
        if first.args[:-1] == second.args[:-1] and sort_of(first) == sort_of(first.args[-1]) == VECTOR:
            change, distance = (Call("norm", (a - b,)) for a, b in ((first, second), (first.args[-1], second.args[-1])))
            yield at_most(change, modulus * distance), f"{function} is smooth"
