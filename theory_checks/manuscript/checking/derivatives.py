"""The derivative or the gradient of a formula, by the chain rule. Each instance is a listed premise."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...polynomial.normal import canonical
from ...terms.arithmetic import add, multiply
from ...terms.build import call, replace
from ...terms.logic import equal
from ...terms.tree import ONE, Call, Expr, Number, walk
from ..meaning.opaque import MATRIX, Operator, is_array, is_fixed, is_opaque, name_of, outermost, sort_of
from .laws import Law

_LAW = "the chain rule, taking for granted that no other name depends on the variable"


class _NoRule(Exception):
    pass


def derivatives(nodes: Sequence[Expr]) -> Iterator[Law]:
    for term in (node for node in nodes if name_of(node) == "#" and len(node.args) == 3):
        operator, variable = Operator.of(term.args[1]), term.args[2]
        if not operator or operator.name != "derivative" or operator.form not in ("d?", "nabla?"):
            continue
        point, body = operator.ranging[0], operator.body
        if name_of(point) != "point" or is_array(body) or sort_of(term) != sort_of(point) or sort_of(point) == MATRIX:
            continue
        others = [part for part in outermost(body) if operator.index not in part.free]
        may_move = name_of(variable) in ("t", "s", "x") and not is_array(point) and not all(map(is_fixed, others))
        holds_it = any(name_of(node) == name_of(variable) for node in walk(*others))  # As x holds x_j.
        if operator.index in body.free and not may_move and not holds_it:
            with suppress(_NoRule):
                value = replace(_Chain(term, operator).pulled(body, ONE), {point: variable})
                yield equal(term, value), _LAW


class _Chain:
    def __init__(self, term: Expr, operator: Operator) -> None:
        self.term, self.operator = term, operator

    def varies(self, tree: Expr) -> bool:
        return self.operator.index in tree.free

    def pulled(self, tree: Expr, weight: Expr) -> Expr:
        """The derivative of its product with a weight that is held fixed. For a vector, that is the inner product."""
        if tree is self.operator.ranging[0]:
            return weight
        if (total := Operator.of(tree)) and total.name == "sum" and "?" not in total.form:
            if any(map(self.varies, total.ranging)) or total.index in weight.free:
                raise _NoRule
            return total.over(self.pulled(total.body, weight))
        if is_opaque(tree):
            if is_array(tree) or self.operator.form != "d?":
                raise _NoRule
            return weight * self.term.with_children([self.term.args[0], self.operator.over(tree), self.term.args[2]])
        if tree.op == "**" and tree.args[0].op == "norm" and tree.args[1] is Number(2):
            return self.pulled(tree.args[0].args[0], 2 * weight * tree.args[0].args[0])
        moving = [(k, arg) for k, arg in enumerate(tree.args) if self.varies(arg)]
        if any(sort_of(arg) == MATRIX for _, arg in moving):
            raise _NoRule
        return add(*(self.pulled(arg, _weight(tree, k, weight)) for k, arg in moving))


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
