"""Builds formulas.

At a point a formula is true, false or undefined. ``and`` and ``or`` read from the left, and stop once decided.
``Implies(h, p)`` is ``p`` where ``h`` is true, and true everywhere else, even where ``h`` is undefined.
``ForAll`` is true if its body is true at every member of its set, and false if it is false at one.
``Exists`` is its dual.
"""

import operator

from .tree import FALSE, TRUE, Binder, Call, Expr, Operand, Symbol, lift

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


def implies(hypothesis: Expr, conclusion: Expr) -> Expr:
    return Call("Implies", (hypothesis, conclusion))


def fails(formula: Expr) -> Expr:
    """That the formula is false or undefined."""
    return implies(formula, FALSE)


def for_all(variable: Symbol, domain: Expr, body: Expr) -> Binder:
    return Binder("ForAll", variable, body, (domain,))


def exists(variable: Symbol, domain: Expr, body: Expr) -> Binder:
    return Binder("Exists", variable, body, (domain,))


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
    """The opposite formula, defined at the same points. Only what has no opposite of its own stays under a ``not``."""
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
        case Binder("ForAll" | "Exists" as op, variable, body, args):
            return Binder("Exists" if op == "ForAll" else "ForAll", variable, negate(body), args)
    return Call("not", (formula,))


def conjuncts(formula: Expr) -> tuple[Expr, ...]:
    return formula.args if formula.op == "and" else () if formula is TRUE else (formula,)


def is_guarded(node: Expr) -> bool:
    """Whether it is one value under a condition, as a formula is once it has been put for a function."""
    return node.op == "Piecewise" and len(node.args) == 2


def branches(piecewise: Expr) -> list[tuple[Expr, Expr]]:
    """The (value, condition) pairs of a ``Piecewise``, in order."""
    return list(zip(piecewise.args[::2], piecewise.args[1::2], strict=True))
