"""Finds the parameters at which a family of a table is a given term."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from ..semantics.calculus import derivative
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import substitute
from ..terms.tree import HALF, ONE, ZERO, Call, E, Expr, Kind, Number, Symbol, walk
from .terms import Span, Term
from .work import Stuck, Work

X = Symbol("#", Kind.COMPLEX)
"""The variable of every pattern, which the tables write as t or k."""
_ARITHMETIC = ("+", "-", "*", "/", "**", "sqrt", "exp", "symbol")
_FAMILIES = {"cos": "sin", "tan": "sin", "sinc": "sin"}
Equations = tuple[tuple[Expr, Expr], ...]


@cache
def pattern(text: str) -> Expr:
    names = sorted(set(re.findall(r"\b[a-z]\b", text)))
    return template(text, **{name: X if name in "tk" else Symbol(f"#{name}", Kind.COMPLEX) for name in names})


def heads(expr: Expr, x: Symbol) -> frozenset[str]:
    """The functions that the variable passes through."""
    ops = (node.op for node in walk(expr) if x in node.free and node.op not in _ARITHMETIC)
    return frozenset(_FAMILIES.get(op, op) for op in ops)


@dataclass(frozen=True)
class Family:
    """Where ``when`` holds, the sum or integral of ``body`` converges, and ``value`` is defined and equal to it.

    Each letter but the variable is a parameter. A source that starts with a digit is a formula of the DLMF, and GR is
    the table of Gradshteyn and Ryzhik.
    """

    body: str
    value: str
    when: str
    source: str
    low: str = "0"
    high: str = "oo"

    @cached_property
    def heads(self) -> frozenset[str]:
        return heads(pattern(self.body), X)

    @property
    def is_mellin(self) -> bool:
        """Whether ``a`` is only the exponent of the variable. The conditions of such families are open in it."""
        return self.body.startswith("t**a") and len(re.findall(r"\ba\b", self.body)) == 1

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return _end(self.low), _end(self.high)

    def __str__(self) -> str:
        condition = "" if self.when == "True" else f", where {self.when}"
        source = f"{'DLMF ' * self.source[0].isdigit()}{self.source}"
        return f"{self.body} from {self.low} to {self.high} gives {self.value}{condition} ({source})"

    def instances(self, term: Term, span: Span, *more: tuple[Expr, Expr]) -> Iterator[dict[Symbol, Expr]]:
        """Parameters that meet the condition, and for which the body is the moving part of the term."""
        for equations in _powers(_pattern_term(pattern(self.body)).powers, term.powers, span):
            values = _solved((*equations, *more), span.work)
            is_whole = values is not None and pattern(self.body).free <= {X, *values}
            if values is not None and is_whole and span.work.holds(substitute(pattern(self.when), values)):
                yield values


def _end(text: str) -> Expr:
    return Call("oo") if text == "oo" else -Call("oo") if text == "-oo" else pattern(text)


def between(low: str, high: str, *rows: tuple[str, str, str, str]) -> list[Family]:
    return [Family(*row, low, high) for row in rows]


@cache
def _pattern_term(expr: Expr) -> Term:
    match expr:
        case _ if X not in expr.free:
            return Term(expr, {})
        case Call("*", factors):
            parts = [_pattern_term(factor) for factor in factors]
            powers = {base: exponent for part in parts for base, exponent in part.powers.items()}
            return Term(multiply(*(part.coefficient for part in parts)), powers)
        case Call("-", (inner,)):
            return Term(-_pattern_term(inner).coefficient, _pattern_term(inner).powers)
        case Call("/", (top, bottom)):
            above, below = _pattern_term(top), _pattern_term(bottom)
            inverted = {base: -exponent for base, exponent in below.powers.items()}
            return Term(above.coefficient / below.coefficient, {**above.powers, **inverted})
        case Call("**", (base, exponent)):
            return Term(ONE, {base: exponent})
        case Call("sqrt", (base,)):
            return Term(ONE, {base: HALF})
        case Call("exp", (exponent,)):
            return Term(ONE, {E: exponent})
    return Term(ONE, {expr: ONE})


@cache
def _pattern_terms(expr: Expr) -> list[Term]:
    parts = expr.args if expr.op == "+" else (expr,)
    constant = add(*(part for part in parts if X not in part.free))
    return [_pattern_term(part) for part in (*(part for part in parts if X in part.free), constant) if part is not ZERO]


def _all(goals: Iterable[tuple[Expr, Expr]], span: Span) -> Iterator[Equations]:
    """Each way of matching all the pairs, as equations between constants that it needs."""
    if not (pairs := list(goals)):
        yield ()
        return
    for first in _expression(*pairs[0], span):
        yield from (first + rest for rest in _all(pairs[1:], span))


def _expression(wanted: Expr, given: Expr, span: Span) -> Iterator[Equations]:
    if X not in wanted.free:
        is_clash = isinstance(wanted, Number) and isinstance(given, Number) and wanted is not given
        if span.x not in given.free and not is_clash:
            yield ((wanted, given),)
        return
    try:
        terms = span.terms(given)
    except Stuck:
        return
    yield from _summands(_pattern_terms(wanted), terms, span)


def _summands(wanted: list[Term], given: list[Term], span: Span) -> Iterator[Equations]:
    if len(given) > len(wanted) or not wanted:
        yield from [] if given else [()]
        return
    head, *others = wanted
    for term in given:
        rest = [other for other in given if other is not term]
        for scale in _expression(head.coefficient, term.coefficient, span):
            for first in _powers(head.powers, term.powers, span):
                yield from (scale + first + found for found in _summands(others, rest, span))
    if head.coefficient.free:
        yield from (((head.coefficient, ZERO), *found) for found in _summands(others, given, span))


def _powers(wanted: Mapping[Expr, Expr], given: Mapping[Expr, Expr], span: Span) -> Iterator[Equations]:
    span.work.budget.spend(1)
    if len(given) > len(wanted) or not wanted:
        yield from [] if given else [()]
        return
    (base, exponent), *others = wanted.items()
    for candidate, power in given.items():
        rest = {other: given[other] for other in given if other is not candidate}
        for first in _base(base, candidate, span):
            for second in _expression(exponent, power, span):
                yield from (first + second + found for found in _powers(dict(others), rest, span))
    absent = (base, ONE) if X not in base.free and base.free else (exponent, ZERO)
    for first in _expression(*absent, span):
        yield from (first + found for found in _powers(dict(others), given, span))


def _base(wanted: Expr, given: Expr, span: Span) -> Iterator[Equations]:
    if wanted is X:
        yield from [()] if given is span.x else []
    elif X not in wanted.free or (wanted.op == "+" and (given.op == "+" or given is span.x)):
        yield from _expression(wanted, given, span)
    elif wanted.op == given.op and len(wanted.args) == len(given.args):
        yield from _all(zip(wanted.args, given.args, strict=True), span)


def _solved(equations: Equations, work: Work) -> dict[Symbol, Expr] | None:
    """Solve those with one unknown, in which they are linear, until the rest can be checked."""
    values: dict[Symbol, Expr] = {}
    waiting = list(equations)
    while waiting:
        before = len(waiting)
        for wanted, given in list(waiting):
            unknowns = wanted.free - values.keys()
            if not unknowns:
                if work.tidy(substitute(wanted, values) - given) is not ZERO:
                    return None
            elif len(unknowns) == 1 and (slope := _slope(wanted, *unknowns)):
                (unknown,) = unknowns
                values[unknown] = work.tidy((given - substitute(wanted, {**values, unknown: ZERO})) / slope)
            else:
                continue
            waiting.remove((wanted, given))
        if len(waiting) == before:
            return None
    return values


@cache
def _slope(wanted: Expr, unknown: Symbol) -> Expr | None:
    slope = derivative(wanted, unknown)
    return slope if isinstance(slope, Number) and slope is not ZERO else None


@dataclass(frozen=True)
class Use:
    """A family at some parameters, as a step shows it."""

    family: Family
    values: Mapping[Symbol, Expr]
    derivatives: int = 0

    def __str__(self) -> str:
        settings = sorted(f"{symbol.name[1:]} = {value}" for symbol, value in self.values.items())
        order = f", and its derivative of order {self.derivatives} in a is taken" * bool(self.derivatives)
        return f"{self.family}{order}{', with ' * bool(settings)}{', '.join(settings)}"
