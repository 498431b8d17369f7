"""Builds relations and connectives. What it builds has only ``< <= == != and or``."""

import operator

from .tree import FALSE, TRUE, Binder, Call, Expr, Operand, lift

RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
ORDERS = ("<", "<=")
ASYMPTOTICS = ("BigO", "BigTheta", "LittleO", "Equivalent")


def less(left: Operand, right: Operand) -> Expr:
    return Call("<", (lift(left), lift(right)))


def at_most(left: Operand, right: Operand) -> Expr:
    return Call("<=", (lift(left), lift(right)))


def equal(left: Operand, right: Operand) -> Expr:
    return Call("==", (lift(left), lift(right)))


def unequal(left: Operand, right: Operand) -> Expr:
    return Call("!=", (lift(left), lift(right)))


def all_of(*parts: Expr) -> Expr:
    return _connect("and", parts, neutral=TRUE, decisive=FALSE)


def any_of(*parts: Expr) -> Expr:
    return _connect("or", parts, neutral=FALSE, decisive=TRUE)


def _connect(op: str, parts: tuple[Expr, ...], neutral: Expr, decisive: Expr) -> Expr:
    flat = (piece for part in parts for piece in (part.args if part.op == op else (part,)))
    kept = [piece for piece in dict.fromkeys(flat) if piece is not neutral]
    if decisive in kept:  # What comes before it must still be defined.
        del kept[kept.index(decisive) + 1 :]
    return Call(op, tuple(kept)) if len(kept) > 1 else kept[0] if kept else neutral


def negate(formula: Expr) -> Expr:
    """The opposite formula, defined at the same points. Only an asymptotic relation stays under a ``not``."""
    match formula:
        case Call("True"):
            return FALSE
        case Call("False"):
            return TRUE
        case Call("<", (left, right)):
            return at_most(right, left)
        case Call("<=", (left, right)):
            return less(right, left)
        case Call("==", sides):
            return Call("!=", sides)
        case Call("!=", sides):
            return Call("==", sides)
        case Call("and", parts):
            return any_of(*map(negate, parts))
        case Call("or", parts):
            return all_of(*map(negate, parts))
        case Call("not", (inner,)):
            return inner
        case Binder():
            return Call("not", (formula,))
    raise TypeError(f"{formula} is not a formula")


def conjuncts(formula: Expr) -> tuple[Expr, ...]:
    return formula.args if formula.op == "and" else () if formula is TRUE else (formula,)


def branches(piecewise: Expr) -> list[tuple[Expr, Expr]]:
    """The (value, condition) pairs of a ``Piecewise``, in order."""
    return list(zip(piecewise.args[::2], piecewise.args[1::2], strict=True))
