"""The derivative, the gradient or the Hessian of a formula, or of a function that one defines, by the chain rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as replace_fields

from ...polynomial.normal import canonical
from ...terms.arithmetic import add, multiply
from ...terms.build import call, replace, substitute
from ...terms.logic import equal
from ...terms.tree import ONE, Call, Expr, Kind, Number, Symbol, fresh, walk
from ..meaning.differentials import differentiated
from ..meaning.opaque import (
    DIMENSION,
    MATRIX,
    VECTOR,
    Operator,
    form_of,
    is_array,
    is_closed,
    is_fixed,
    is_opaque,
    name_of,
    outermost,
    sort_of,
    unknown,
)
from ..meaning.translation import AT
from .instances import Fact
from .laws import Law, is_a_probability

CHAIN_RULE = "the chain rule, taking for granted that no other name depends on the variable"
_PARAMETERS, _FUNCTIONS = ("theta", "phi", "mu", "p", "pi", "w"), ("f", "F", "J", "ell", "L_cal")
_DIRECTION = Symbol("direction", VECTOR, "bound")


class _NoRule(Exception):
    pass


def derivatives(nodes: Sequence[Expr]) -> Iterator[Law]:
    for term in (node for node in nodes if name_of(node) == "#" and len(node.args) == 3):
        operator = Operator.of(term.args[1])
        if operator and operator.name == "derivative" and operator.form in ("d?", "d2?", "nabla?"):
            point = operator.ranging[0]
            if name_of(point) == "point" and not is_array(operator.body) and sort_of(term) == sort_of(point) != MATRIX:
                with suppress(_NoRule):
                    apart = operator.renamed(fresh(operator.index, Kind.INTEGER, term))
                    yield equal(term, _derivative(term, apart, nodes)), CHAIN_RULE


def _derivative(term: Expr, operator: Operator, nodes: Sequence[Expr]) -> Expr:
    """A part that may depend on the variable without showing it, as x holds ``x_j``, keeps its own derivative."""
    point, body, variable = operator.ranging[0], operator.body, term.args[2]
    is_a_time = name_of(variable) in ("t", "s", "x") and not is_array(point)
    still = _along_a_line(body, point)

    def varies(tree: Expr) -> bool:
        shows_it = point in walk(tree) or any(name_of(node) == name_of(variable) for node in walk(tree))
        return (
            shows_it
            or _may_hide(variable, tree)
            or (is_a_time and not all(is_fixed(part) or part in still for part in outermost(tree)))
        )

    def own(tree: Expr) -> Expr:
        if is_array(tree) or tree is body or operator.form != "d?":
            raise _NoRule
        return term.with_children([term.args[0], operator.over(tree), variable])

    if not varies(body):
        raise _NoRule
    chain = _Chain(point, varies, nodes, own)
    value = chain.pulled(chain.pulled(body, ONE) if operator.form == "d2?" else body, ONE)
    return replace(_as_written(value, point), {point: variable})


def _may_hide(variable: Expr, tree: Expr) -> bool:
    """A function may be written with no argument, and the law of a mean may depend on a parameter."""
    means = (node for node in walk(tree) if is_a_probability(node) or name_of(node) == "E")
    has_a_law = name_of(variable).partition("_")[0] in _PARAMETERS and any(means)
    functions = (node for node in walk(tree) if name_of(node) in _FUNCTIONS and "(" not in form_of(node))
    return has_a_law or any(node is not variable for node in functions)


def _as_written(tree: Expr, point: Expr) -> Expr:
    """Outside a derivative, a name no longer shows that it depends on the variable."""
    if name_of(tree) == AT and tree.args[2:] == (point,):
        return tree.args[1]
    is_a_derivative = (operator := Operator.of(tree)) and operator.name == "derivative"
    return (
        tree
        if is_a_derivative or not tree.children
        else tree.with_children([_as_written(x, point) for x in tree.children])
    )


def _along_a_line(body: Expr, point: Expr) -> set[Expr]:
    """The vectors of ``x + t v``, which are meant to stay still."""
    lines = (node for node in walk(body) if node.op == "+" and is_array(node) and point in outermost(node))
    return {part for line in lines for part in outermost(line) if is_array(part) and not part.args}


def of_definitions(nodes: Sequence[Expr], facts: Sequence[Fact]) -> Iterator[Fact]:
    """The value of each ``f'(u)``, gradient or Hessian, as an instance of the definition of f."""
    written = (node for node in walk(*nodes) if node.args and form_of(node).count("(") == 1 and is_closed(node))
    defined = {name_of(fact.tree.args[0]) for fact in facts if fact.line.role == "defined"}
    for term in (node for node in written if differentiated(name_of(node)) and name_of(node) not in defined):
        name, is_second = name_of(term), bool(re.match(r"grad2_|.*_prime_prime", name_of(term)))
        for fact in (fact for fact in facts if fact.is_a_definition):
            head, body = fact.tree.args
            if (name_of(head), form_of(head)) != (differentiated(name), form_of(term)) or is_array(body):
                continue
            x, given = head.args[-1], term.args[-1]
            pairs = zip(head.args[1:-1], term.args[1:-1], strict=True)
            values = {pattern: arg for pattern, arg in pairs if pattern is not arg}
            is_general = all(isinstance(each, Symbol) and each in fact.general for each in (x, *values))
            if (
                not is_general
                or sort_of(x) != sort_of(given)
                or sort_of(x) == MATRIX
                or head.args[0] in body.free
                or x not in body.free
            ):
                break
            if (is_array(x) and "grad" not in name) or any(name_of(n) == name_of(x) and n is not x for n in walk(body)):
                break
            with suppress(_NoRule):
                chain = _Chain(x, lambda tree: x in tree.free or _may_hide(x, tree), nodes, _no_rule)  # noqa: B023
                value = chain.pulled(body, ONE)
                if is_second:
                    value = _matrix(chain.pulled(value, _DIRECTION), nodes) if is_array(x) else chain.pulled(value, ONE)
                if sort_of(value) == sort_of(term):
                    found = {key: arg for key, arg in (values | {x: given}).items() if isinstance(key, Symbol)}
                    yield replace_fields(fact.at(found), tree=equal(term, substitute(value, found)))
            break


def _no_rule(tree: Expr) -> Expr:
    raise _NoRule


@dataclass
class _Chain:
    variable: Expr
    varies: Callable[[Expr], bool]
    nodes: Sequence[Expr]
    own: Callable[[Expr], Expr]
    """The derivative of a part to which no rule applies."""

    def pulled(self, tree: Expr, weight: Expr) -> Expr:
        """The derivative of its product with a weight that is held fixed. For a vector, that is the inner product."""
        if tree is self.variable:
            return weight
        if not self.varies(tree):
            return canonical(0 * self.variable)
        if (total := Operator.of(tree)) and self._may_enter(total, weight):
            is_inside = total.name == "sum" or weight is ONE
            inner = total.over(self.pulled(total.body, weight if is_inside else ONE))
            return inner if is_inside else weight * inner
        if slope := self._slope(tree):
            return self.pulled(tree.args[-1], weight * slope)
        if is_opaque(tree) or not tree.args:
            return weight * self.own(tree)
        if tree.op == "**" and tree.args[0].op == "norm" and tree.args[1] is Number(2):
            return self.pulled(tree.args[0].args[0], 2 * weight * tree.args[0].args[0])
        moving = [(k, arg) for k, arg in enumerate(tree.args) if self.varies(arg)]
        if any(sort_of(arg) == MATRIX for _, arg in moving):
            raise _NoRule
        return add(*(self.pulled(arg, _weight(tree, k, weight)) for k, arg in moving))

    def _may_enter(self, total: Operator, weight: Expr) -> bool:
        is_a_parameter = self.variable.op == "apply" or _may_hide(self.variable, total.over(total.body))
        is_a_mean = (total.name, total.form) == ("E", "") and not is_array(total.body) and not is_a_parameter
        is_steady = "?" not in total.form and not any(map(self.varies, total.ranging))
        return (total.name == "sum" or is_a_mean) and is_steady and total.index not in weight.free

    def _slope(self, tree: Expr) -> Expr | None:
        """That of a named function of one argument, if its derivative or its gradient is written."""
        if form_of(tree).count("(") != 1 or is_array(tree) or any(map(self.varies, tree.args[1:-1])):
            return None
        point = tree.args[-1]
        names = (f"grad_{name_of(tree)}", "" if is_array(point) else f"{name_of(tree)}_prime")
        for node in (
            node
            for node in walk(*self.nodes)
            if node.args and name_of(node) in names and form_of(node) == form_of(tree)
        ):
            if sort_of(node) == sort_of(point) != MATRIX and self.variable in walk(point):
                is_steady = is_fixed(node.args[0])
                return unknown(name_of(node), sort_of(node), *tree.args[1:], form=form_of(node), is_fixed=is_steady)
        return None


def _matrix(tree: Expr, nodes: Sequence[Expr]) -> Expr:
    """That which gives a vector that is linear in the direction."""
    if tree is _DIRECTION:
        return Call("eye", (DIMENSION,))
    if (total := Operator.of(tree)) and total.name == "sum":
        return total.over(_matrix(total.body, nodes))
    moving = [k for k, arg in enumerate(tree.args) if _DIRECTION in arg.free]
    if tree.op in ("+", "-") and len(moving) == len(tree.args):
        return tree.with_children([_matrix(arg, nodes) for arg in tree.args])
    if tree.op not in ("*", "/") or len(moving) != 1:
        raise _NoRule
    [k], parts = moving, list(tree.args)
    if is_array(parts[k]):
        parts[k] = _matrix(parts[k], nodes)
        return multiply(*parts) if tree.op == "*" else parts[0] / parts[1]
    row = _Chain(_DIRECTION, lambda part: _DIRECTION in part.free, nodes, _no_rule).pulled(parts.pop(k), ONE)
    return Call("outer", (multiply(*parts), row))


def _weight(tree: Expr, k: int, weight: Expr) -> Expr:
    """That which a part takes from the whole."""
    part, others = tree.args[k], [*tree.args[:k], *tree.args[k + 1 :]]
    match tree.op, k:
        case "+", _:
            return weight
        case "-", _:
            return -weight
        case "*", _ if is_array(tree) and not is_array(part):
            return Call("dot", (multiply(*others), weight))
        case "*", _:
            factor = canonical(multiply(*others))
            return multiply(Call("transpose", (factor,)) if is_array(factor) else factor, weight)
        case "/", 0:
            return weight / others[0]
        case "/", 1 if not is_array(tree):
            return -weight * tree / part
        case "**", 0:
            return weight * others[0] * part ** canonical(others[0] - 1)
        case "**", 1:
            return weight * tree * call("log", others[0])
        case "dot", _:
            return weight * others[0]
        case "exp", _:
            return weight * tree
        case "log", _:
            return weight / part
        case "sqrt", _:
            return weight / (2 * tree)
        case "sin", _:
            return weight * call("cos", part)
        case "cos", _:
            return -weight * call("sin", part)
    raise _NoRule
