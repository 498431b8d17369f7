"""Finds the parameters at which the integrand of a lemma is a given product."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from ...polynomial.normal import canonical, normal_form
from ...semantics.calculus import derivative
from ...semantics.definedness import has
from ...terms.arithmetic import add, multiply
from ...terms.build import body_at, substitute
from ...terms.tree import HALF, ONE, ZERO, Binder, Call, E, Expr, Kind, Number, Symbol, fresh
from ...theory.lemmas import topic
from ..context import Context, Stuck
from ..matching import statement_of
from .integrands import Integrands, PowerProduct

_X = fresh("variable", Kind.REAL)
"""The variable of every pattern."""
_SAME_FAMILY = {"cos": "sin", "tan": "sin", "sinc": "sin"}
_ARITHMETIC = ("+", "-", "*", "/", "**", "sqrt", "exp")
Equations = tuple[tuple[Expr, Expr], ...]


def functions_in(expr: Expr, reader: Integrands) -> frozenset[str]:
    """Those that the variable passes through."""
    return _families(node.op for node in reader.moving_parts(expr))


def _families(ops: Iterable[str]) -> frozenset[str]:
    return frozenset(_SAME_FAMILY.get(op, op) for op in ops if op not in _ARITHMETIC)


@cache
def lemmas_with(topics: Sequence[str], functions: frozenset[str]) -> list[tuple[str, Binder]]:
    """The lemmas whose operator has just these functions in it, each with that operator. No other is parsed."""
    found = []
    for name, lemma in (item for each in topics for item in topic(each).items()):
        if _families(re.findall(r"(\w+)\(", lemma.statement.partition(" == ")[0])[1:]) == functions:
            operator = statement_of(name).formula.args[0]
            assert isinstance(operator, Binder)
            found.append((name, operator))
    return found


def instances(
    operator: Binder, term: PowerProduct, reader: Integrands, known: Equations = ()
) -> Iterator[dict[Symbol, Expr]]:
    """Values of the parameters for which the operator's body, or its first summand, is the moving part of the term."""
    pattern = body_at(operator, _X)
    wanted = _pattern(pattern.args[0] if pattern.op == "+" else pattern)
    for equations in _powers(wanted.powers, term.powers, reader):
        values = _solved((*equations, *known))
        if values is not None and values.keys() >= operator.free:
            yield values


def conditions_hold(name: str, values: Mapping[Symbol, Expr], context: Context) -> bool:
    """Far cheaper than to try the lemma, where they do not."""
    kinds = [has(value, symbol.kind) for symbol, value in values.items()]
    conditions = [*kinds, *(substitute(each, values) for each in statement_of(name).hypotheses)]
    return not any(map(context.samples.refute, conditions))


@cache
def _pattern(expr: Expr) -> PowerProduct:
    match expr:
        case _ if _X not in expr.free:
            return PowerProduct(expr, {})
        case Call("*", factors):
            parts = [_pattern(factor) for factor in factors]
            powers = {base: exponent for part in parts for base, exponent in part.powers.items()}
            return PowerProduct(multiply(*(part.coefficient for part in parts)), powers)
        case Call("-", (inner,)):
            return PowerProduct(-_pattern(inner).coefficient, _pattern(inner).powers)
        case Call("/", (top, bottom)):
            above, below = _pattern(top), _pattern(bottom)
            inverted = {base: -exponent for base, exponent in below.powers.items()}
            return PowerProduct(above.coefficient / below.coefficient, {**above.powers, **inverted})
        case Call("**", (base, exponent)):
            return PowerProduct(ONE, {base: exponent})
        case Call("sqrt", (base,)):
            return PowerProduct(ONE, {base: HALF})
        case Call("exp", (exponent,)):
            return PowerProduct(ONE, {E: exponent})
    return PowerProduct(ONE, {expr: ONE})


@cache
def _summands_of(expr: Expr) -> list[PowerProduct]:
    parts = expr.args if expr.op == "+" else (expr,)
    constant = add(*(part for part in parts if _X not in part.free))
    return [_pattern(part) for part in (*(part for part in parts if _X in part.free), constant) if part is not ZERO]


def _all(pairs: Sequence[tuple[Expr, Expr]], reader: Integrands) -> Iterator[Equations]:
    """Each way of matching all the pairs, as the equations between constants that it needs."""
    if not pairs:
        yield ()
        return
    for first in _expression(*pairs[0], reader):
        yield from (first + rest for rest in _all(pairs[1:], reader))


def _expression(wanted: Expr, given: Expr, reader: Integrands) -> Iterator[Equations]:
    if _X in wanted.free:
        try:
            terms = reader.terms(given)
        except Stuck:
            return
        yield from _summands(_summands_of(wanted), terms, reader)
    elif reader.x not in given.free and (wanted.free or not isinstance(given, Number) or canonical(wanted) is given):
        yield ((wanted, given),)


def _summands(wanted: list[PowerProduct], given: list[PowerProduct], reader: Integrands) -> Iterator[Equations]:
    if len(given) > len(wanted) or not wanted:
        yield from [] if given else [()]
        return
    head, *others = wanted
    for term in given:
        rest = [other for other in given if other is not term]
        for scale in _expression(head.coefficient, term.coefficient, reader):
            for first in _powers(head.powers, term.powers, reader):
                yield from (scale + first + found for found in _summands(others, rest, reader))
    if head.coefficient.free:
        yield from (((head.coefficient, ZERO), *found) for found in _summands(others, given, reader))


def _powers(wanted: Mapping[Expr, Expr], given: Mapping[Expr, Expr], reader: Integrands) -> Iterator[Equations]:
    """A factor whose exponent can be 0 may be missing."""
    reader.inside.budget.spend(2)
    if len(given) > len(wanted) or not wanted:
        yield from [] if given else [()]
        return
    (base, exponent), *others = wanted.items()
    for candidate, power in given.items():
        rest = {other: given[other] for other in given if other is not candidate}
        for first in _base(base, candidate, reader):
            for second in _expression(exponent, power, reader):
                yield from (first + second + found for found in _powers(dict(others), rest, reader))
    for first in _expression(exponent, ZERO, reader):
        yield from (first + found for found in _powers(dict(others), given, reader))


def _base(wanted: Expr, given: Expr, reader: Integrands) -> Iterator[Equations]:
    if wanted is _X or wanted is E:
        yield from [()] if given is (reader.x if wanted is _X else E) else []
    elif wanted.op == "+" and (given.op == "+" or given is reader.x):
        yield from _expression(wanted, given, reader)
    elif wanted.op == given.op and len(wanted.args) == len(given.args):
        yield from _all(list(zip(wanted.args, given.args, strict=True)), reader)


def _solved(equations: Equations) -> dict[Symbol, Expr] | None:
    """Solves those that are linear in their one unknown, until the rest can be checked."""
    values: dict[Symbol, Expr] = {}
    waiting = list(equations)
    while waiting:
        before = len(waiting)
        for wanted, given in list(waiting):
            unknowns = list(wanted.free - values.keys())
            if not unknowns:
                if normal_form(substitute(wanted, values) - given):
                    return None
            elif len(unknowns) == 1 and (slope := normal_form(derivative(wanted, unknowns[0])).rational):
                rest = substitute(wanted, {**values, unknowns[0]: ZERO})
                values[unknowns[0]] = canonical((given - rest) / slope)
            else:
                continue
            waiting.remove((wanted, given))
        if len(waiting) == before:
            return None
    return values
