"""What a formula means at a point, in mpmath. It shares only the tree with the kernel, and may be unsure."""

import operator
from bisect import bisect
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise, product

from mpmath import mp

from theory_checks.terms.signatures import TRUTH_OPS
from theory_checks.terms.tree import INFINITIES, INFINITY, Binder, Call, Kind, Number, Symbol

DIGITS, LARGE, LONGEST_RANGE = 40, 10**15, 30
SAMPLES = {Kind.INTEGER: [0, 1, -1, 2, -2, 3], Kind.REAL: [0, 1, -1, 0.5, 2, -0.5, 1.5, -2, 3]}
SAMPLES[Kind.COMPLEX] = [*SAMPLES[Kind.REAL], 1j, -1 - 1j]
SAMPLES[Kind.OUTCOME] = [0.1, 0.4, 0.7]
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
FUNCTIONS = {
    name: getattr(mp, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "sinc", "asin", "re", "im")
}
FUNCTIONS |= {"-": operator.neg, "/": operator.truediv, "**": mp.power, "*": lambda *terms: mp.fprod(terms), "Abs": abs}
FUNCTIONS |= {"pi": lambda: +mp.pi, "E": lambda: +mp.e, "I": lambda: mp.j}
OF_REALS = {"Max": max, "Min": min, "Mod": operator.mod}


class NoValue(Exception):
    pass


class Unsure(Exception):
    pass


def counterexample(hypotheses, conclusion, random, most=25):
    """A point where the hypotheses are surely true, and the conclusion is surely false or undefined."""
    symbols = sorted(conclusion.free.union(*(each.free for each in hypotheses)), key=lambda x: (x.name, x.origin))
    if any(x.kind not in SAMPLES for x in symbols):
        return None
    points = [*product(*(SAMPLES[x.kind] for x in symbols))]
    with mp.workdps(DIGITS):
        for values in random.sample(points, min(most, len(points))):
            at = dict(zip(symbols, map(mp.mpmathify, values), strict=True))
            if holds(conclusion, at) is False and all(holds(each, at) for each in hypotheses):
                return at
    return None


def holds(formula, at):
    """Whether it is defined and true, or ``None`` if that is not sure."""
    try:
        if formula.op in ("ForAll", "and"):
            points, is_complete = members(formula, at) if formula.op == "ForAll" else ([at], True)
            parts = [formula.body] if formula.op == "ForAll" else formula.args
            found = {holds(part, there) for there in points for part in parts}
            return False not in found and (True if is_complete and None not in found else None)
        if formula.op == "Implies" and holds(formula.args[0], at):
            return holds(formula.args[1], at)
        return truth(formula, at)
    except NoValue:
        return False
    except Unsure:
        return None


def truth(formula, at):
    op, args = formula.op, formula.args
    if op in RELATIONS:
        gap = total([value(args[0], at), -value(args[1], at)])
        if op in ("<", "<="):
            real(args[0], at), real(args[1], at)
        return RELATIONS[op](gap, 0)
    if op in ("True", "False", "not"):
        return op == "True" or (op == "not" and not truth(args[0], at))
    if op in ("and", "or"):
        return (all if op == "and" else any)(truth(part, at) for part in args)
    if op == "Implies":
        return truth(args[1], at) if sure(holds(args[0], at)) else True
    if op in ("Defined", "Real", "Integer"):
        with suppress(NoValue):
            is_formula = args[0].op in TRUTH_OPS
            found = (truth if is_formula else value if op == "Defined" else real)(args[0], at)
            return op != "Integer" or not total([found, -mp.nint(found)])
        return False
    if op in ("ForAll", "Exists"):
        points, is_complete = members(formula, at)
        for there in points:
            with suppress(NoValue, Unsure):
                if truth(formula.body, there) == (op == "Exists"):
                    return op == "Exists"
        insist(is_complete and None not in [holds(formula.body, there) for there in points])
        return (all if op == "ForAll" else any)(truth(formula.body, there) for there in points)
    if op == "Increasing":
        points, is_complete = members(formula, at)
        insist(is_complete and None not in [holds(Call("Real", (formula.body,)), there) for there in points])
        values = [real(formula.body, there) for there in points]
        return all(total([after, -before]) >= 0 for before, after in pairwise(values))
    if op == "AlmostSurely":  # A table is constant near each sample.
        insist(False in [holds(formula.body, at | {formula.variable: each}) for each in SAMPLES[Kind.OUTCOME]])
        return False
    if op == "Independent":
        claims = [Call("Defined", (part,)) for part in formula.body.args]
        insist(False in [holds(c, at | {formula.variable: each}) for c in claims for each in SAMPLES[Kind.OUTCOME]])
        return False
    with suppress(NoValue):
        if op == "Analytic":
            derivative(formula, 1, at)
        elif op == "Continuous":
            x, body = formula.variable, formula.body
            for there, step in product(members(formula, at)[0], (1e-25, -1e-25)):
                near = there | {x: there[x] + step}
                if inside(near[x], args[0], at) and abs(value(body, near) - value(body, there)) > 0.1:
                    return False
        raise Unsure
    return False


def sure(answer):
    if answer is None:
        raise Unsure
    return answer


def insist(condition):
    if not condition:
        raise Unsure


def ends(domain, at):
    pair = domain.args or INFINITIES[::-1]
    return [real(end, at) if end not in INFINITIES else mp.inf if end is INFINITY else -mp.inf for end in pair]


def inside(x, domain, at):
    low, high = ends(domain, at)
    return (low < x if domain.op[0] == "(" else low <= x) and (x < high if domain.op[-1] == ")" else x <= high)


def members(binder, at):
    """Some values of the variable, as points, and whether there are no others."""
    x, domain = binder.variable, binder.args[0]
    insist(x.kind <= Kind.REAL)
    try:
        low, high = ends(domain, at)
    except NoValue:
        return [], True
    is_short = x.kind is Kind.INTEGER and abs(high - low) < LONGEST_RANGE
    values = range(int(mp.ceil(low)), int(mp.floor(high)) + 1) if is_short else SAMPLES[x.kind]
    return [at | {x: mp.mpf(each)} for each in values if inside(each, domain, at)], is_short


def real(term, at):
    if (found := value(term, at)).imag:
        raise NoValue
    return found.real


def rounded(number, scale=1):
    """Without what can only be a rounding error."""
    noise = mp.eps * 10**6 * max(scale, abs(number))
    re, im = (part if abs(part) > noise else mp.zero for part in (number.real, number.imag))
    return mp.mpc(re, im) if im else re


def total(terms):
    return rounded(mp.fsum(terms), max(map(abs, terms), default=0))


def value(term, at):
    if isinstance(term, Number):
        return mp.mpf(term.ratio[0]) / term.ratio[1]
    if isinstance(term, Symbol):
        return at[term]
    if isinstance(term, Binder):
        found = remembered(term, frozenset((x, at[x]) for x in term.free), mp.prec)
        if isinstance(found, type):
            raise found
        return found
    op, args = term.op, term.args
    if op == "Piecewise":
        for branch, condition in zip(args[::2], args[1::2], strict=True):
            if truth(condition, at):
                return value(branch, at)
        raise NoValue
    if op == "Table":
        weights, values = [real(arg, at) for arg in args[1::2]], [value(arg, at) for arg in args[2::2]]
        if min(weights) <= 0 or total([*weights, -1]):
            raise NoValue
        return values[bisect([*accumulate(weights)], at[args[0]])]
    if op == "+":
        return total([value(arg, at) for arg in args])
    if op in ("floor", "ceiling"):
        found = value(args[0], at)
        return (
            mp.nint(found) if not total([found, -mp.nint(found)]) else (mp.floor if op == "floor" else mp.ceil)(found)
        )
    function = sure(FUNCTIONS.get(op) or OF_REALS.get(op))
    values = [(real if op in OF_REALS else value)(arg, at) for arg in args]
    insist(op not in ("exp", "**") or abs(values[-1]) < 200)
    try:
        found = mp.mpmathify(function(*values))
    except ZeroDivisionError:
        raise NoValue from None
    if not mp.isfinite(found):
        raise Unsure if op == "**" and values[1].imag else NoValue
    return rounded(found, op in ("log", "sin", "cos", "tan"))


@cache
def remembered(node, at, precision):
    try:
        return operator_value(node, dict(at))
    except (NoValue, Unsure) as error:
        return type(error)


def operator_value(node, at):
    if node.op == "Derivative":
        order = real(node.args[1], at)
        insist(order in (0, 1, 2))
        return derivative(node, int(order), at)
    if node.op in ("Sup", "Inf"):
        points, is_complete = members(node, at)
        values = [real(node.body, there) for there in points]
        insist(is_complete)
        if not values:
            raise NoValue
        return (max if node.op == "Sup" else min)(values)
    if node.op == "Iterate":
        low, high, state = (real(part, at) for part in node.args)
        insist(mp.isint(low) and mp.isint(high) and high - low < LONGEST_RANGE)
        for k in range(int(low), int(high) + 1):
            state = real(node.body.body, at | {node.variable: mp.mpf(k), node.body.variable: state})
        return state
    insist(node.op in ("Sum", "Integral"))
    low, high = (real(end, at) for end in node.args)

    def body(t):
        return value(node.body, at | {node.variable: mp.mpf(t)})

    if node.op == "Sum" and mp.isint(low) and mp.isint(high) and high - low < LONGEST_RANGE:
        return total([*map(body, range(int(low), int(high) + 1))])
    with suppress(NoValue):
        if node.op == "Integral":
            found, error = mp.quad(body, [low, high], error=True, method="gauss-legendre", maxdegree=4)
            if error < mp.eps * 100:
                return rounded(found)
    raise Unsure


def derivative(node, order, at):
    """From each side. The two must agree."""
    insist(node.variable.kind is Kind.REAL)
    point = real(node.args[0], at)
    for n in range(order + 1):
        left, right = (
            mp.diff(lambda t: value(node.body, at | {node.variable: t}), point, n, direction=side) for side in (-1, 1)
        )
        if abs(left - right) > 1e-9 * (1 + abs(left)) or abs(left) > LARGE:
            raise NoValue
    return rounded(left)
