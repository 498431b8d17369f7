"""Cuts a range where the integrand has a kink, a jump or a singular point, and picks the branch on each piece."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from flint import acb, fmpq

from ....numerics.values import Undecided, Undefined, ball
from ....semantics.calculus import NoDerivative, derivative, is_in_the_table, partial
from ....semantics.conditions import analytic_when, smooth_when
from ....terms.build import call, rebuild, replace, substitute
from ....terms.kinds import is_real
from ....terms.logic import ORDERS, RELATIONS, all_of
from ....terms.tree import (
    FALSE,
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    PI,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    I,
    Kind,
    Number,
    Symbol,
    as_integer,
    walk,
)
from ....theory.functions import function
from .. import Evaluator
from ..shapes import polynomial, quadratic, unrolled

_MOST_ZEROS = 200
_KINKED = ("Abs", "sign", "Max", "Min", "floor", "ceiling", "Mod", *RELATIONS)


class Piece(NamedTuple):
    body: Expr
    low: Expr
    high: Expr


def has_breaks(node: Expr) -> bool:
    entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
    return node.op == "Piecewise" or (entry is not None and entry.analytic == "False")


def order(first: Expr, second: Expr, at: Evaluator) -> int:
    """The sign of ``second - first``, for real trees or infinities."""
    if first is second:
        return 0
    if first in INFINITIES or second in INFINITIES:
        return 1 if first is MINUS_INFINITY or second is INFINITY else -1
    gap = at.value(second) - at.value(first)
    if not isinstance(gap, acb) and (gap > 0 or gap < 0):
        return 1 if gap > 0 else -1
    if gap == 0 or at.vanishes(second - first):
        return 0
    raise Undecided("two points of a range could not be ordered")


def inside(low: Expr, high: Expr) -> Expr:
    if low in INFINITIES:
        return ZERO if high in INFINITIES else high - 1
    return low + 1 if high in INFINITIES else (low + high) / 2


def written_out(expr: Expr, t: Symbol, at: Evaluator) -> Expr:
    """Without short sums and products, or derivatives of smooth trees.

    But for isolated points, the function is defined and equal to the result wherever that is defined.
    """
    if (flat := unrolled(expr, t, at)) is not None:
        return written_out(flat, t, at)
    if isinstance(expr, Binder):
        count = as_integer(expr.args[1]) if expr.op == "Derivative" else None
        if count is None or not 0 <= count <= 8:
            return expr
        slope = body = expr.body
        if any(has_breaks(node) or isinstance(node, Binder) for node in walk(body)):
            return expr
        try:
            for _ in range(count):
                slope = derivative(slope, expr.variable)
        except NoDerivative:
            return expr
        return substitute(_where_valid(slope + 0 * body, expr, t), {expr.variable: expr.args[0]})
    if not any(isinstance(node, Binder) for node in walk(expr)):
        return expr
    return rebuild(expr, [written_out(arg, t, at) for arg in expr.args])


def _where_valid(formula: Expr, node: Binder, t: Symbol) -> Expr:
    """The formula of a derivative, without a value where it may be wrong for a whole interval of t.

    A function of t alone crosses its cuts at isolated points. In another variable, it may do so for every t.
    """
    x = node.variable
    if node.args[0] is t and x.kind is Kind.REAL and t not in node.body.free - {x}:
        return formula
    condition = _smooth_where(node.body, x)
    return formula if condition is TRUE else Call("Piecewise", (formula, condition))


def _smooth_where(expr: Expr, x: Symbol) -> Expr:
    """Enough for a tree to be analytic in x at a point where it is defined; along the real line if x is real."""
    moving = (node for node in walk(expr) if x in node.free and node.op not in ("symbol", "+", "*", "-", "list"))
    conditions = [_smooth_at_the_top(node, x) for node in moving]
    return FALSE if FALSE in conditions else all_of(*conditions)


def _smooth_at_the_top(node: Expr, x: Symbol) -> Expr:
    if isinstance(node, Binder) and node.op == "Integral" and x not in node.body.free and x.kind is Kind.REAL:
        at_an_end = _smooth_where(node.body, node.variable)
        return all_of(*(substitute(at_an_end, {node.variable: end}) for end in node.args if x in end.free))
    if not is_in_the_table(node):
        return FALSE
    try:
        for position, arg in enumerate(node.args):
            if x in arg.free and (node.op, len(node.args)) != ("zeta", 1):
                partial(node, position)
    except NoDerivative:
        return FALSE
    if x.kind is Kind.COMPLEX or (node.op == "**" and x in node.args[1].free):
        return analytic_when(node)
    is_on_the_line = node.op in ("re", "im", "conjugate", "Abs") or all(map(is_real, node.args))
    return smooth_when(node) if is_on_the_line else analytic_when(node)


def branch(node: Expr, there: Evaluator) -> Expr | None:
    """A smoother tree with the value that a node with breaks has at every point of ``there``, if there is one."""
    if node.op in RELATIONS:
        holds = there.truth(node)
        return None if holds is None else TRUE if holds else FALSE
    if node.op == "Piecewise":
        return there.selected(node)
    first, value = node.args[0], there.value(node.args[0])
    real = not isinstance(value, acb)
    match node.op:
        case "Abs" | "sign" if real:
            sign = 1 if value > 0 else -1 if value < 0 else None
            return None if sign is None else sign * first if node.op == "Abs" else Number(sign)
        case "Max" | "Min":
            smaller = there.truth(call("<", *node.args))
            return None if smaller is None else node.args[smaller == (node.op == "Max")]
        case "floor" | "ceiling":
            level = there.value(node)
            return Number(level) if isinstance(level, fmpq) else None
        case "Mod" if real and not isinstance(there.value(node.args[1]), acb):
            level = there.value(call("floor", first / node.args[1]))
            return first - level * node.args[1] if isinstance(level, fmpq) else None
        case "re" | "conjugate" if real:
            return first
        case "im" if real:
            return ZERO
        case "log" if real and value < 0:
            return call("log", -first) + PI * I
        case "Ei" if real and value < 0:
            return -call("uppergamma", 0, -first)
        case "sqrt" if real and value < 0:
            return I * call("sqrt", -first)
        case "**" if real and value < 0:
            return (-first) ** node.args[1] * (-1) ** node.args[1]
    return None


def pieces(whole: Piece, t: Symbol, at: Evaluator) -> Iterator[Piece]:
    """Cut at the breaks that can be solved for, in increasing order. The bodies agree but for isolated points."""
    body, low, high = whole
    for node in _moving(body, t):
        for critical in _critical(node):
            try:
                found = zeros(critical, t, low, high, at)
                cuts = _sorted([zero for zero in found if order(low, zero, at) > 0 < order(zero, high, at)], at)
                smoother = None if cuts or not _is_kinked(node) else branch(node, at.where({t: _sample(whole, at)}))
            except (Undecided, Undefined):
                continue
            if cuts:
                for ends in pairwise([low, *cuts, high]):
                    yield from pieces(Piece(body, *ends), t, at)
                return
            if smoother is not None:
                yield from pieces(Piece(_chosen(replace(body, {node: smoother}), t, at), low, high), t, at)
                return
    yield whole


def _is_kinked(node: Expr) -> bool:
    """Whether one point tells its branch between its breaks. Two sides with a real gap need not be real elsewhere."""
    return node.op in _KINKED and (node.op not in ("Max", "Min", *ORDERS) or any(map(is_real, node.args)))


def _sample(piece: Piece, at: Evaluator) -> object:
    return at.value(inside(piece.low, piece.high))


def _moving(expr: Expr, t: Symbol) -> list[Expr]:
    """The nodes that depend on t, children first, but none inside an operator."""
    bound = {node.variable for node in walk(expr) if isinstance(node, Binder)}
    if t in bound:
        return []
    return [node for node in walk(expr) if t in node.free and node.free.isdisjoint(bound) and isinstance(node, Call)]


def _chosen(expr: Expr, t: Symbol, at: Evaluator) -> Expr:
    """With each ``Piecewise`` whose conditions no longer move replaced by its branch."""
    for node in _moving(expr, t):
        if node.op == "Piecewise" and not any(t in condition.free for condition in node.args[1::2]):
            try:
                return _chosen(replace(expr, {node: at.selected(node)}), t, at)
            except (Undecided, Undefined):
                continue
    return expr


def _critical(node: Expr) -> list[Expr]:
    """Trees at whose zeros the node may break. A kinked node breaks nowhere else."""
    first = node.args[0]
    match node.op:
        case "Max" | "Min" | "<" | "<=" | "==" | "!=":
            return [first - node.args[1]]
        case "floor" | "ceiling":
            return [call("sin", PI * first)]
        case "Mod":
            return [call("sin", PI * (first / node.args[1]))]
        case "/":
            return [node.args[1]]
        case "**" if (as_integer(node.args[1]) or -1) < 0:
            return [first]
        case "Abs" | "sign" | "log" | "sqrt":
            return [first]
        case "tan":
            return [call("cos", first)]
        case "asin" | "acos" | "acosh" | "atanh":
            return [first - 1, first + 1]
    return []


def _sorted(points: list[Expr], at: Evaluator) -> list[Expr]:
    """Without repeats."""
    points = sorted(points, key=lambda point: ball(at.value(point)).mid())
    steps = [order(*pair, at) for pair in pairwise(points)]
    if -1 in steps:
        raise Undecided("two points of a range could not be ordered")
    return [point for point, step in zip(points, [1, *steps], strict=False) if step]


def zeros(expr: Expr, t: Symbol, low: Expr, high: Expr, at: Evaluator) -> list[Expr]:
    """Points between which the tree is defined, real, continuous and not 0, within the range."""
    coefficients = quadratic(expr, t)
    if coefficients is not None:
        return _roots(coefficients, at)
    match expr:
        case Call("*" | "/" | "-", parts):
            return [zero for part in parts for zero in zeros(part, t, low, high, at)]
        case Call("**", (base, exponent)) if as_integer(exponent) is not None:
            return zeros(base, t, low, high, at)
        case Call("sin" | "cos", (angle,)) if (line := quadratic(angle, t)) and len(line) == 2:
            return _wave_zeros(line[0] + PI / 2 if expr.op == "cos" else line[0], line[1], low, high, at)
    exact = polynomial(expr, t, at)
    if exact is None or not 0 <= exact.degree() <= 12:
        raise Undecided("the zeros are not known")
    factors = [factor for factor, _ in exact.factor()[1]]
    if any(factor.degree() > 2 and any(z.imag.contains(0) for z, _ in factor.complex_roots()) for factor in factors):
        raise Undecided("the zeros are not known")
    return [zero for f in factors if f.degree() <= 2 for zero in _roots([Number(c) for c in f.coeffs()], at)]


def _roots(coefficients: list[Expr], at: Evaluator) -> list[Expr]:
    values = [at.value(coefficient) for coefficient in coefficients]
    if any(isinstance(value, acb) for value in values) or not values[-1] != 0:
        raise Undecided("the zeros are not known")
    tidy = [Number(v) if isinstance(v, fmpq) else tree for tree, v in zip(coefficients, values, strict=True)]
    if len(tidy) < 3:
        return [-tidy[0] / tidy[1]] if tidy[1:] else []
    c, b, a = tidy
    discriminant = b * b - 4 * a * c
    if (sign := order(ZERO, discriminant, at)) <= 0:
        return [] if sign else [-b / (2 * a)]
    root = at.value(call("sqrt", discriminant))
    width = Number(root) if isinstance(root, fmpq) else call("sqrt", discriminant)
    return [(-b - width) / (2 * a), (-b + width) / (2 * a)]


def _wave_zeros(phase: Expr, speed: Expr, low: Expr, high: Expr, at: Evaluator) -> list[Expr]:
    if low in INFINITIES or high in INFINITIES:
        raise Undecided("there are too many zeros")
    turns = [ball(at.value((phase + speed * end) / PI)) for end in (low, high)]
    if any(isinstance(turn, acb) for turn in turns) or not at.value(speed) != 0:
        raise Undecided("the zeros are not known")
    span = turns[0].union(turns[1])
    if not (span.rad() < _MOST_ZEROS / 2 and abs(span) < 2**40):
        raise Undecided("there are too many zeros")
    first, last = int(span.lower().floor().unique_fmpz()), int(span.upper().ceil().unique_fmpz())
    return [(k * PI - phase) / speed for k in range(first, last + 1)]
