"""Recognises simple shapes of a tree in one variable, with the other symbols at a point."""

from functools import reduce

from flint import fmpq, fmpq_poly

from ...numerics.values import Undecided, Undefined
from ...terms.arithmetic import add, multiply
from ...terms.build import substitute
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Symbol
from ...theory.functions import function
from . import Evaluator

_LONGEST_UNROLLED = 400
_HIGHEST_DEGREE = 2000


def unrolled(node: Expr, moving: Symbol, at: Evaluator) -> Expr | None:
    """A short sum or product, written out, if its ends stay put."""
    if not isinstance(node, Binder) or node.op not in ("Sum", "Product"):
        return None
    if any(end in INFINITIES or moving in end.free for end in node.args):
        return None
    try:
        low, high = map(at.integer, node.args)
    except (Undecided, Undefined):
        return None
    if high - low > _LONGEST_UNROLLED:
        return None
    at.budget.spend(max(0, high - low) * node.body.size)
    terms = (substitute(node.body, {node.variable: k}) for k in range(low, high + 1))
    return (add if node.op == "Sum" else multiply)(*terms)


def polynomial(expr: Expr, variable: Symbol, at: Evaluator) -> fmpq_poly | None:
    """The tree as a polynomial with rational coefficients."""
    at.budget.spend()
    if variable not in expr.free:
        value = at.value(expr)
        return fmpq_poly([value]) if isinstance(value, fmpq) else None
    if expr is variable:
        return fmpq_poly([0, 1])
    entry = function(expr.op, len(expr.args)) if isinstance(expr, Call) else None
    if expr.op not in ("+", "*", "-", "/", "**") and not (entry and entry.polynomial):
        return None
    parts = []
    for arg in expr.args:
        if (part := polynomial(arg, variable, at)) is None:
            return None
        parts.append(part)
    at.budget.spend(sum(map(len, parts)) // 4)
    if expr.op in ("+", "*"):
        return reduce(fmpq_poly.__add__ if expr.op == "+" else fmpq_poly.__mul__, parts)
    if expr.op == "-":
        return -parts[0]
    if expr.op == "/":
        return parts[0] / parts[1][0] if parts[1].degree() == 0 else None
    if expr.op == "**":
        n = parts[1][0]
        natural = parts[1].degree() <= 0 and n.q == 1 and 0 <= n * max(1, parts[0].degree()) <= _HIGHEST_DEGREE
        return parts[0] ** int(n.p) if natural else None
    assert entry is not None and entry.polynomial is not None
    outer = entry.polynomial(*(part[0] for part in parts[:-1])) if all(p.degree() <= 0 for p in parts[:-1]) else None
    return outer(parts[-1]) if outer is not None and outer.degree() * parts[-1].degree() <= _HIGHEST_DEGREE else None


def quadratic(expr: Expr, variable: Symbol) -> list[Expr] | None:
    """The coefficients, constant first, of a tree that is plainly a polynomial of degree at most 2."""
    if variable not in expr.free:
        return [expr]
    match expr:
        case Symbol():
            return [ZERO, ONE]
        case Call("-", (inner,)):
            return quadratic(-1 * inner, variable)
        case Call("/", (top, bottom)) if variable not in bottom.free:
            return quadratic(top * (1 / bottom), variable)
        case Call("**", (base, exponent)) if exponent is ONE + ONE:
            return quadratic(base * base, variable)
        case Call("+" | "*" as op, args):
            total: list[Expr] = [ZERO if op == "+" else ONE]
            for arg in args:
                part = quadratic(arg, variable)
                if part is None or len(total := _sum(total, part) if op == "+" else _product(total, part)) > 3:
                    return None
            return total
    return None


def _sum(first: list[Expr], second: list[Expr]) -> list[Expr]:
    return [add(*first[k : k + 1], *second[k : k + 1]) for k in range(max(len(first), len(second)))]


def _product(first: list[Expr], second: list[Expr]) -> list[Expr]:
    total: list[Expr] = [ZERO] * (len(first) + len(second) - 1)
    for i, left in enumerate(first):
        for j, right in enumerate(second):
            total[i + j] += left * right
    return total


def factors(expr: Expr) -> list[Expr]:
    """Trees whose product is the tree, and is defined at the same points."""
    match expr:
        case Call("*", parts):
            return [factor for part in parts for factor in factors(part)]
        case Call("-", (inner,)):
            return [-ONE, *factors(inner)]
        case Call("/", (top, bottom)):
            return [*factors(top), *(factor**-1 for factor in factors(bottom))]
    return [expr]
