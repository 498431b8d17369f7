"""Formal derivatives."""

from functools import lru_cache

from ..syntax.settling import instance
from ..terms.arithmetic import add, multiply
from ..terms.binding import bind
from ..terms.build import call, substitute
from ..terms.kinds import is_real, kind
from ..terms.logic import branches
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol
from ..theory.functions import function


class NoDerivative(Exception):
    """The table has no rule for this derivative."""


@lru_cache(maxsize=1 << 13)
def derivative(expr: Expr, variable: Symbol, table_only: bool = False) -> Expr:
    """The derivative by the rules of the table, along the real line unless the variable is complex.

    It is the true derivative only where every function in ``expr`` is analytic or smooth (see ``conditions``),
    no ``Piecewise`` changes branch, and the result is defined. The caller shows that.
    With ``table_only``, the derivative of a part that has no rule is left standing.
    """
    if variable not in expr.free:
        return ZERO
    if table_only and not has_a_rule(expr, variable):
        return Binder("Derivative", variable, expr, (variable, ONE))
    match expr:
        case Symbol():
            return ONE
        case Call("+", terms):
            return add(*(derivative(term, variable, table_only) for term in terms))
        case Call("-", (inner,)):
            return -derivative(inner, variable, table_only)
        case Call("*", factors):
            slopes = [derivative(factor, variable, table_only) for factor in factors]
            return add(*(_product(*factors[:i], slope, *factors[i + 1 :]) for i, slope in enumerate(slopes)))
        case Call("Piecewise"):
            pairs = [(derivative(value, variable, table_only), condition) for value, condition in branches(expr)]
            return Call("Piecewise", tuple(part for pair in pairs for part in pair))
        case Binder("Sum", index, term, ends) if has_a_rule(expr, variable):
            return bind("Sum", index, derivative(term, variable, table_only), *ends)
        case Binder("Integral", dummy, body, (low, high)) if variable not in body.free - {dummy}:
            moving = (high, derivative(high, variable, table_only)), (low, -derivative(low, variable, table_only))
            return add(*(_product(substitute(body, {dummy: end}), speed) for end, speed in moving))
        case Call():
            return _chain_rule(expr, variable, table_only)
    raise NoDerivative(expr.op)


def is_in_the_table(node: Expr) -> bool:
    """Whether the node is a number, a variable, or a function of its operands that has a record."""
    is_call = isinstance(node, Call) and (node.op in ("+", "*", "-") or function(node.op, len(node.args)) is not None)
    return (is_call or isinstance(node, Number | Symbol)) and kind(node) <= Kind.COMPLEX


def has_a_rule(node: Expr, x: Symbol) -> bool:
    """Also for a finite sum or a ``Piecewise`` whose ends or conditions stay put, or an integral whose body does."""
    match node:
        case _ if x not in node.free:
            return True
        case Call("Piecewise", args):
            return not any(x in condition.free for condition in args[1::2])
        case Binder("Sum", _, _, ends):
            return not any(end in INFINITIES or x in end.free for end in ends)
        case Binder("Integral", dummy, body):
            return x.kind is Kind.REAL and x not in body.free - {dummy}
    return is_in_the_table(node)


def partial(node: Expr, position: int) -> Expr:
    """The derivative of a function in one of its arguments."""
    match node:
        case Call("/", (top, bottom)):
            return 1 / bottom if position == 0 else -(top / bottom**2)
        case Call("**", (_, Number(value))) if value in (0, 1) and position == 0:
            return Number(value)
        case Call("hyper", (upper, lower, x)) if position == 2:
            raised = (Call("list", tuple(item + 1 for item in items.args)) for items in (upper, lower))
            return multiply(*upper.args) / multiply(*lower.args) * Call("hyper", (*raised, x))
    entry = function(node.op, len(node.args))
    if entry is None or entry.parameters[position] not in entry.derivatives:
        raise NoDerivative(node.op)
    return instance(entry, entry.derivatives[entry.parameters[position]], node.args)


def _chain_rule(node: Call, variable: Symbol, table_only: bool) -> Expr:
    entry = function(node.op, len(node.args))
    if entry and entry.analytic == "False" and not (variable.kind is not Kind.COMPLEX and all(map(is_real, node.args))):
        return _not_holomorphic(node, variable, table_only)
    moving = [position for position, arg in enumerate(node.args) if variable in arg.free]
    return add(
        *(
            _product(partial(node, position), derivative(node.args[position], variable, table_only))
            for position in moving
        )
    )


def _not_holomorphic(node: Call, variable: Symbol, table_only: bool) -> Expr:
    """Functions such as ``Abs``, of an argument that may be complex."""
    if variable.kind is Kind.COMPLEX:
        raise NoDerivative(node.op)
    inner = node.args[0]
    match node.op:
        case "re" | "im" | "conjugate":
            return call(node.op, derivative(inner, variable, table_only))
        case "Abs":
            return node * call("re", derivative(inner, variable, table_only) / inner)
        case "arg":
            return call("im", derivative(inner, variable, table_only) / inner)
        case "sign":
            return derivative(inner / call("Abs", inner), variable, table_only)
    # The rest are constant in pieces, or defined for real arguments only.
    return add(*(_product(partial(node, i), derivative(arg, variable, table_only)) for i, arg in enumerate(node.args)))


def _product(*factors: Expr) -> Expr:
    return ZERO if ZERO in factors else multiply(*factors)
