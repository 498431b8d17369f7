"""Sequences that an equation gives term by term, where they have no closed form: solved for, and then iterated."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import NamedTuple

from ...budget import Budget
from ...numerics.general.coordinates import array, flat
from ...numerics.point import Evaluator
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative, derivative
from ...terms.build import call, lambda_, rebuild, replace, substitute
from ...terms.logic import all_of, conjuncts, equal
from ...terms.sorts import shape
from ...terms.tree import INFINITY, ZERO, Binder, Call, Expr, Kind, Number, Sort, Symbol, as_integer, fresh, walk
from .batches import Unsupported
from .functions import literal

_WORK = 20_000


class Rule(NamedTuple):
    """The term at ``k`` is ``value``, from the index ``first`` on."""

    k: Symbol
    value: Expr
    first: Expr


def entries_of(at: Evaluator, tree: Expr) -> list[Expr]:
    """In numbers, and without the conditions that only say where a part has a value."""

    def unguarded(node: Expr) -> Expr:
        if node.op == "Piecewise" and not node.args[2:]:
            return unguarded(node.args[0])
        return rebuild(node, [*map(unguarded, node.children)]) if node.children else node

    return [unguarded(entry) for entry in flat(array(at, tree))]


def _terms(tree: Expr, k: Symbol) -> dict[Expr, int]:
    """Each term of a sequence whose index is ``k`` plus an integer, with that integer."""
    nodes = (node for node in walk(tree) if node.op == "apply" and len(node.args) == 2 and k in node.free)
    offsets = {node: as_integer(canonical(node.args[1] - k)) for node in nodes if not shape(node.args[1])}
    return {node: offset for node, offset in offsets.items() if offset is not None}


@lru_cache(maxsize=256)
def explicit(given: Expr) -> Expr:
    """With each recurrence that is linear or quadratic in its latest term solved for that, by the larger root."""
    if not isinstance(given, Binder) or given.op != "ForAll" or given.args[0].op != "..":
        return given
    return given.with_children(
        [all_of(*(_solved(part, given.variable) for part in conjuncts(given.body))), *given.args]
    )


def _solved(equation: Expr, k: Symbol) -> Expr:
    if isinstance(equation, Binder) and equation.op == "Subgradient":  # Away from the kinks, there is only one.
        return equal(equation.args[2], Binder("grad", equation.variable, equation.body, equation.args[:2]))
    if equation.op != "==" or shape(equation.args[0]) or not (terms := _terms(equation, k)):
        return equation
    latest = [term for term, offset in terms.items() if offset == max(terms.values())]
    if any(
        term is side and term not in walk(other)
        for term in latest
        for side, other in (equation.args, equation.args[::-1])
    ):
        return equation
    t = fresh("t", Kind.REAL, equation)
    with suppress(NoDerivative, ArithmeticError):
        gap = ZERO if shape(latest[0]) else replace(equation.args[0] - equation.args[1], {latest[0]: t})
        slope = canonical(derivative(gap, t))
        c, b, a = canonical(substitute(gap, {t: 0})), substitute(slope, {t: 0}), canonical(derivative(slope, t) / 2)
        if t not in a.free and slope is not ZERO:
            if a is ZERO:
                return equal(latest[0], canonical(-c / b))
            centre = canonical(-b / (2 * a))
            return equal(latest[0], centre + call("sqrt", canonical(centre**2 - c / a)))
    return equation


def rules_in(givens: list[Expr]) -> Iterator[tuple[Symbol, Rule]]:
    for given in givens:
        match given:
            case Binder("ForAll", k, body, (Call("..", (low, high)),)) if high is INFINITY:
                for sides in (part.args for part in conjuncts(body) if part.op == "=="):
                    terms = _terms(equal(*sides), k)
                    if options := [(term, value) for term, value in (sides, sides[::-1]) if term in terms]:
                        term, value = max(options, key=lambda option: terms[option[0]])
                        if isinstance(head := term.args[0], Symbol):
                            yield head, Rule(k, substitute(value, {k: k - terms[term]}), low + terms[term])


def iterated(
    rules: Mapping[Symbol, Rule],
    others: Mapping[Symbol, Expr],
    early: Callable[[Symbol, int], Expr],
    n: Symbol,
) -> tuple[int, dict[Symbol, Expr]]:
    """An index, and the term at ``n`` of each sequence from there on."""
    for y, (k, value, _) in rules.items():
        if len(rules) > 1 and y not in value.free and not any(_terms(value, k).values()):  # It needs no state.
            formula = {y: lambda_(k, value)}
            rest = {x: rule._replace(value=substitute(rule.value, formula)) for x, rule in rules.items() if x is not y}
            first, tails = iterated(rest, others, early, n)
            known = {x: lambda_(n, tail) for x, tail in tails.items()}
            term_at_n = substitute(value, {**others, **known, k: n})
            return first, {
                **tails,
                y: literal((entries_of(Evaluator({}, Budget(_WORK)), term_at_n)), _sizes(y, others)),
            }
    return _in_one_state(rules, others, early, n)


def _shorter(tree: Expr) -> Expr:
    has_pieces = any(node.op == "Piecewise" for node in walk(tree))
    return tree if has_pieces else min(tree, canonical(tree), key=lambda each: each.size)


def _sizes(x: Symbol, values: Mapping[Symbol, Expr]) -> list[int]:
    return [as_integer(substitute(size, values)) or 0 for size in x.sort.shape]


def _in_one_state(
    rules: Mapping[Symbol, Rule], others: Mapping[Symbol, Expr], early: Callable[[Symbol, int], Expr], n: Symbol
) -> tuple[int, dict[Symbol, Expr]]:
    """The state holds the last few terms of them all."""
    firsts = [as_integer(substitute(rule.first, others)) for rule in rules.values()]
    if None in firsts:
        raise Unsupported
    first, j = max(each or 0 for each in firsts), Symbol("j", Kind.INTEGER)
    values = {x: substitute(rule.value, {rule.k: j}) for x, rule in rules.items()}
    used = {x: {t: -offset for t, offset in _terms(values[x], j).items() if t.args[0] in rules} for x in rules}
    sizes = {x: _sizes(x, others) for x in rules}
    lags = {x: max([1, *(lag for each in used.values() for t, lag in each.items() if t.args[0] is x)]) for x in rules}
    places = [(x, lag, i) for x in rules for lag in range(1, lags[x] + 1) for i in range(prod(sizes[x]))]
    s = Symbol("s", Sort(Kind.VECTOR, (Number(len(places)),)) if places[1:] else Kind.REAL)
    at = Evaluator({}, Budget(_WORK))

    def read(state: Expr, x: Symbol, lag: int) -> Expr:
        found = [Call("index", (state, Number(p + 1))) for p, place in enumerate(places) if place[:2] == (x, lag)]
        return literal(found if places[1:] else [state], sizes[x])

    def term(x: Symbol, lag: int, pending: frozenset[Symbol] = frozenset()) -> Expr:
        if lag < 0 or (not lag and x in pending):
            raise Unsupported
        if lag:
            return read(s, x, lag)
        known = {t: term(y, back, pending | {x}) for t, back in used[x].items() if isinstance(y := t.args[0], Symbol)}
        fixed = (
            t for t in walk(values[x]) if t.op == "apply" and t.args[0] in rules and as_integer(t.args[1]) is not None
        )
        known |= {t: early(y, as_integer(t.args[1]) or 0) for t in fixed if isinstance(y := t.args[0], Symbol)}
        return substitute(replace(values[x], known), others)

    def state(entries: list[Expr]) -> Expr:
        return Call("vector", tuple(entries)) if entries[1:] else entries[0]

    step = state([_shorter(entries_of(at, term(x, lag - 1))[i]) for x, lag, i in places])
    start = state([(entries_of(at, early(x, first - lag)))[i] for x, lag, i in places])
    if not step.free <= {s, j}:
        raise Unsupported
    whole = Binder("Iterate", j, lambda_(s, step), (Number(first), n, start))
    return first - 1, {x: read(whole, x, 1) for x in rules}
