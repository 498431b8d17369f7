"""Taylor's formula, the fundamental theorem of calculus, and integrals and sums to infinity as limits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import replace as replace_parts
from ...terms.logic import equal
from ...terms.tree import ONE, ZERO, Call, Expr
from ..meaning.opaque import (
    MATRIX,
    VECTOR,
    Operator,
    form_of,
    is_array,
    is_fixed,
    name_of,
    operators_among,
    outermost,
    sort_of,
    unknown,
)
from .laws import Law, is_a_probability

_FUNDAMENTAL = "the fundamental theorem of calculus"
_TAYLOR = "Taylor's formula, taking for granted that the function is smooth enough"


def expansions(nodes: Sequence[Expr]) -> Iterator[Law]:
    for term, operator in operators_among(nodes):
        if operator.name == "int" and operator.form == "..":
            yield from _of_a_derivative(term, operator, nodes)
            yield from _along_a_segment(term, operator, nodes)
        elif operator.name == "lim":
            yield from _to_infinity(term, operator, nodes)


def _value(name: str, point: Expr, nodes: Sequence[Expr]) -> Expr | None:
    """That of a function of one argument that is written somewhere."""
    written = (node for node in nodes if name_of(node) == name and form_of(node) == "(")
    return next((node.with_children([node.args[0], point]) for node in written if _is_like(node.args[1], point)), None)


def _is_like(first: Expr, second: Expr) -> bool:
    return sort_of(first) == sort_of(second)


def _of_a_derivative(term: Expr, integral: Operator, nodes: Sequence[Expr]) -> Iterator[Law]:
    body = integral.body
    if name_of(body).endswith("_prime") and body.args[1:] == (integral.variable(integral.index),):
        first, last = (_value(name_of(body).removesuffix("_prime"), end, nodes) for end in integral.ranging)
        if first and last and form_of(body) == "(" and _is_like(term, first):
            yield equal(term, last - first), _FUNDAMENTAL


def _along_a_segment(term: Expr, integral: Operator, nodes: Sequence[Expr]) -> Iterator[Law]:
    """The integral of a gradient or a Hessian gives the change between the ends. So, by parts, does t times that."""
    body, t = integral.body, integral.variable(integral.index)
    is_weighted = body.op == "*" and len(body.args) == 2 and t in body.args
    body = next(arg for arg in body.args if arg is not t) if is_weighted else body
    order = re.fullmatch(r"grad(2?)_(\w+)", name_of(body))
    if not order or form_of(body) != "(" or integral.ranging != (ZERO, ONE) or not is_array(term):
        return
    path = body.args[1]
    start, end = (canonical(replace_parts(path, {t: each})) for each in (ZERO, ONE))
    is_straight = sort_of(path) == VECTOR and not normal_form(path - start - t * (end - start))
    if not is_straight or any(integral.index in part.free for part in outermost(path) if part is not t):
        return
    first, last = (_value("grad_" * bool(order[1]) + order[2], each, nodes) for each in (start, end))
    change = multiply(term, end - start) if order[1] else Call("dot", (term, end - start))
    if not first or not last or not _is_like(change, first):
        return
    if not is_weighted:
        yield equal(change, last - first), _FUNDAMENTAL
    low, high = (_value(order[2], each, nodes) for each in (start, end))
    if is_weighted and order[1] and low and high and not is_array(low):
        yield equal(Call("dot", (end - start, change)), Call("dot", (end - start, last)) - high + low), _TAYLOR


def _to_infinity(term: Expr, limit: Operator, nodes: Sequence[Expr]) -> Iterator[Law]:
    """A sum, an integral or the probability of a union is the limit of those over its first parts."""
    body, variable = limit.body, limit.variable(limit.index)
    approach = limit.ranging[0].args[1:] if [*map(name_of, limit.ranging)] == ["# to #"] else ()
    is_a_chance = is_a_probability(body) and len(body.args) == 2
    total = Operator.of(body.args[1] if is_a_chance else body)
    if not total or total.form != ".." or approach[:1] != (variable,) or name_of(approach[1]) != "infty":
        return
    wholes = [replace(total, ranging=(total.ranging[0], approach[1]))]
    if is_a_chance and total.ranging[0] is ONE:
        families = (each for node in nodes if (each := Operator.of(node)) and len(each.ranging) == 1)
        naturals = (
            x for x in families if name_of(x.ranging[0]) == "# in #" and name_of(x.ranging[0].args[2]) == "N_bb_star"
        )
        wholes += [replace(each.renamed(total.index), name=total.name, body=total.body) for each in naturals]
    for whole in wholes if total.name in (("bigcup", "bigcap") if is_a_chance else ("sum", "int")) else ():
        value = body.with_children([body.args[0], whole.over(whole.body)]) if is_a_chance else whole.over(whole.body)
        if total.ranging[1] is variable and limit.index not in value.free:
            yield equal(term, value), "it is the limit of its parts"


def taylor(goal: Expr) -> Iterator[Law]:
    """The one small o or big O of an equation stands for what is left of a function after its first terms."""
    terms = outermost(goal)
    remainders = [term for term in terms if re.match(r"(?:o|O|O_cal)\(#\)", name_of(term))]
    if goal.op != "==" or len(remainders) != 1 or is_array(remainders[0]) or is_array(remainders[0].args[1]):
        return
    values = [term for term in terms if name_of(term) in ("f", "F", "g", "h", "L", "ell", "phi", "psi", "L_cal")]
    values = [term for term in values if form_of(term) == "(" and not is_array(term)]
    for near, far in permutations(values, 2) if len(values) == 2 and values[0].args[0] is values[1].args[0] else ():
        x, step = near.args[1], far.args[1] - near.args[1]
        degree = _degree(remainders[0].args[1], step) - (name_of(remainders[0])[0] == "O")
        slopes = _slopes(near, terms) if sort_of(x) != MATRIX else []
        is_the_centre = any(slope in terms for slope in slopes)
        if is_the_centre and 1 <= degree <= len(slopes):
            parts = [slopes[0] if k == 1 else multiply(slopes[1], step) / 2 for k in range(1, degree + 1)]
            change = (Call("dot", (part, step)) if is_array(x) else part * step for part in parts)
            yield equal(remainders[0], far - sum(change, near)), _TAYLOR
            return


def _degree(size: Expr, step: Expr) -> int:
    """The power of the length of the step that it is. For a multiple of a vector, that of the multiplier will do."""
    step = canonical(step)
    lengths = [Call("norm", (step,)) ** 2] if is_array(step) else [step**2]
    lengths += [multiply(ONE, *(x for x in step.args if not is_array(x))) ** 2] * (step.op == "*" and is_array(step))
    powers = ((k, normal_form(each**k)) for each in lengths if each.free for k in (1, 2, 3))
    return next((k for k, power in powers if power and (normal_form(size**2) / power).cancelled().rational), 0)


def _slopes(value: Expr, terms: Sequence[Expr]) -> list[Expr]:
    """The first derivative there, and the second if it is written."""
    name, x = name_of(value), value.args[1]
    names = (f"grad_{name}", f"grad2_{name}") if is_array(x) else (f"{name}_prime", f"{name}_prime_prime")
    written = [term for term in terms if term.args[-1:] == (x,)]
    first = next((term for term in written if name_of(term) == names[0] and form_of(term) == "("), None)
    first = first or unknown(names[0], sort_of(x), x, form="(", is_fixed=is_fixed(value.args[0]))
    hessians = [term for term in written if name_of(term) == names[1] and form_of(term) == "("]
    hessians += [term for term in written if _is_a_hessian_of(name, term)]
    is_square = [term for term in hessians if sort_of(term) == (MATRIX if is_array(x) else sort_of(x))]
    return [first, *is_square[:1]] if _is_like(first, x) else []


def _is_a_hessian_of(function: str, term: Expr) -> bool:
    return name_of(term) in ("H", "H_bf", "H_bm") and form_of(term) == "_(" and name_of(term.args[1]) == function
