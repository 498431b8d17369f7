"""Finds a sum among the known ones, after a shift of its index, and with a few terms more or less."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import permutations, product, zip_longest
from typing import NamedTuple

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import body_at, substitute
from ...terms.logic import conjuncts
from ...terms.tree import ONE, ZERO, Binder, E, Expr, Number, Symbol, walk
from ...theory.lemmas import topic
from ..closed_forms import decide
from ..context import FAILURES, Stuck
from ..matching import Values, statement_of
from ..rewriting import right_side
from ..univariate import NOUGHT, coefficients
from .operators import Operator, from_equations, require_defined, whole_number

_MOST_EXTRA_TERMS = 8
_ARITHMETIC = {"+", "-", "*", "/", "**", "sqrt", "exp", "symbol"}
Power = tuple[Expr, Expr]
Equations = list[tuple[Expr, Expr]]


class Factors(NamedTuple):
    """A term as a constant, powers whose bases are constant, and other powers."""

    constant: Expr
    geometric: list[Power]
    others: list[Power]

    @classmethod
    def of(cls, form: Form, k: Symbol) -> "Factors":
        scale, monomial, factors = form.factored
        constants: list[Expr] = [Number(scale)]
        geometric: list[Power] = []
        others: dict[Expr, Expr] = {}
        powers = [(factor.tree, Number(power)) for factor, power in factors]
        for atom, e in monomial:
            if atom.role is Role.EXPONENTIAL:
                powers.append((E, atom.tree * e))
            else:
                powers.append(
                    (atom.tree.args[0], atom.tree.args[1] * e) if atom.tree.op == "**" else (atom.tree, Number(e))
                )
        for base, exponent in powers:
            if k in base.free:
                others[base] = canonical(exponent + others.get(base, ZERO))
            elif k in exponent.free:
                geometric.append((base, exponent))
            else:
                constants.append(base**exponent)
        return cls(multiply(*constants), geometric, [power for power in others.items() if power[1] is not ZERO])


def listed(operator: Operator) -> Theorem | None:
    names = _families(operator.is_finite).get(_functions(canonical(operator.body), operator.k), [])
    shifts = dict.fromkeys(map(canonical, (ZERO, operator.low, operator.low - 1, -ONE, ONE)))
    for short, name, shift in product(range(2 if operator.is_finite else 1), names, shifts):
        moved = operator.shifted(shift)
        low = statement_of(name).formula.args[0].args[0]
        if (late := whole_number(moved.low - low)) is not None and abs(late) <= _MOST_EXTRA_TERMS:
            with suppress(*FAILURES):
                for constant, values in _instances(name, moved, moved.high + short):
                    if _conditions_hold(operator, name, values):
                        return _by_family(operator, shift, name, constant, values)
    return None


@cache
def _families(is_finite: bool) -> dict[frozenset[str], list[str]]:
    """By the functions in their terms. These are read off the text, so that few lemmas need be parsed."""
    found: dict[frozenset[str], list[str]] = {}
    for name, lemma in topic("known_sums").items():
        term, _, ends = lemma.statement.partition(" == ")[0].removeprefix("Sum(").rpartition(", (k, ")
        if ends.endswith("oo))") != is_finite:
            functions = re.findall(r"(\w+)\(", term.replace("harmonic_dimension", "binomial"))
            found.setdefault(frozenset(functions), []).append(name)
    return found


def _functions(term: Expr, k: Symbol) -> frozenset[str]:
    return frozenset(node.op for node in walk(term) if k in node.free) - _ARITHMETIC


def _instances(name: str, operator: Operator, end: Expr) -> Iterator[tuple[Expr, Values]]:
    """Values of the lemma's variables, and a constant whose product with its term is the operator's."""
    statement, k = statement_of(name), operator.k
    operator.context.budget.spend(15 + operator.body.size)
    unknowns = {x: Symbol(x.name, x.kind, origin="pattern") for x in statement.symbols}
    node = substitute(statement.formula.args[0], unknowns)
    assert isinstance(node, Binder)
    known = {unknowns[x]: canonical(end) for x in statement.formula.args[0].args[1].free}
    pattern = Factors.of(normal_form(substitute(body_at(node, k), known)), k)
    fixed = [power for power in pattern.others if (power[0] ** power[1]).free.isdisjoint(unknowns.values())]
    term = Factors.of((normal_form(operator.body) / normal_form(multiply(*(b**e for b, e in fixed)))).cancelled(), k)
    varying = [power for power in pattern.others if power not in fixed]
    if len(varying) != len(term.others):
        return
    start, ratios = _geometric(term, pattern, k, end)
    for order in permutations(term.others):
        with suppress(Stuck):
            constant, equations = start * term.constant / pattern.constant, list(ratios)
            for (base, exponent), (own_base, own_exponent) in zip(varying, order, strict=True):
                scale = _leading(own_base, k) / _leading(base, k)
                constant *= ONE if canonical(scale) is ONE else canonical(scale) ** own_exponent
                equations += [*_alike(base * scale, own_base, k), *_alike(exponent, own_exponent, k)]
            values = _solved(equations, {*unknowns.values()}) | known
            if len(values) == len(unknowns):
                yield canonical(constant), {x: values[unknown] for x, unknown in unknowns.items()}


def _geometric(term: Factors, pattern: Factors, k: Symbol, end: Expr) -> tuple[Expr, Equations]:
    """What the geometric factors come to at the ends, and the equations for their ratios."""
    backwards = [base for base, exponent in pattern.geometric if whole_number(_slope(exponent, k)) == -1]
    start, ratios = ONE * 1, {True: ONE * 1, False: ONE * 1}
    for base, exponent in term.geometric:
        slope = _slope(exponent, k)
        is_falling = bool(backwards) and base is not E and (whole_number(slope) or 0) < 0
        start *= base ** canonical(substitute(exponent, {k: end if is_falling else 0}))
        ratios[is_falling] *= base ** (-slope if is_falling else slope)
    forwards = multiply(*(base ** _slope(exponent, k) for base, exponent in pattern.geometric if base not in backwards))
    return start, [(forwards, ratios[False]), (multiply(*backwards), ratios[True])]


def _slope(exponent: Expr, k: Symbol) -> Expr:
    _, slope, *higher = coefficients(normal_form(exponent), k)
    if higher:
        raise Stuck
    return slope.tree


def _leading(base: Expr, k: Symbol) -> Expr:
    return ONE if _functions(base, k) else coefficients(normal_form(base), k)[-1].tree


def _alike(pattern: Expr, term: Expr, k: Symbol) -> Equations:
    """Polynomials in k must have the same coefficients, and anything else the same form."""
    if not _functions(pattern, k):
        pairs = zip_longest(*(coefficients(normal_form(each), k) for each in (pattern, term)), fillvalue=NOUGHT)
        return [(mine.tree, its.tree) for mine, its in pairs]
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        raise Stuck
    return [equation for pair in zip(pattern.args, term.args, strict=True) for equation in _alike(*pair, k)]


def _solved(equations: Equations, unknowns: set[Symbol]) -> Values:
    """One unknown at a time, from an equation that is linear in it."""
    values: Values = {}
    for _ in range(len(unknowns) + 1):
        for pattern, value in equations:
            gap = normal_form(substitute(pattern, values) - value)
            match [*gap.tree.free & unknowns]:
                case [] if gap:
                    raise Stuck
                case [x] if len(line := coefficients(gap, x)) == 2:
                    values[x] = (-line[0] / line[1]).cancelled().tree
    return values


def _conditions_hold(operator: Operator, name: str, values: Values) -> bool:
    """Where it is only in doubt whether something is 0, each case is done in turn."""
    context, statement = operator.context, statement_of(name)
    conditions = [part for each in statement.hypotheses for part in conjuncts(substitute(each, values))]
    conditions.sort(key=lambda condition: condition.op == "!=")
    return all(
        decide(context, c) if c.op == "!=" else context.at_depth(min(context.depth, 2)).attempt(c) for c in conditions
    )


def _by_family(operator: Operator, shift: Expr, name: str, constant: Expr, values: Values) -> Theorem:
    context, moved = operator.context, operator.shifted(shift)
    require_defined(context, constant)
    node = substitute(statement_of(name).formula.args[0], values)
    assert isinstance(node, Binder)
    own = moved.over(body_at(node, moved.k))
    whole = own.over(None, *node.args)
    found = whole.law(name, **{x.name: value for x, value in values.items()})
    value, steps = right_side(found), [(1, found)]
    if late := whole_number(own.low - whole.low):
        longer, shorter = (whole, own) if late > 0 else (own.over(high=whole.high), whole)
        head = longer.law("split", c=shorter.low - 1)
        value += -right_side(head).args[0] if late > 0 else right_side(head).args[0]
        steps.append((-1 if late > 0 else 1, head))
    if own.is_finite and whole_number(whole.high - own.high):
        tail = own.over(high=whole.high).law("split", c=own.high)
        value, steps = value - right_side(tail).args[1], [*steps, (-1, tail)]
    equations = [own.law("factor", c=constant), moved.equals(constant * own.body)]
    equations += [operator.law("shift", c=shift)] if shift is not ZERO else []
    terms = [*((constant * sign, step) for sign, step in steps), *((1, equation) for equation in equations)]
    return from_equations(context, operator.node, constant * value, terms)
