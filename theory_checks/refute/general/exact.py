"""Turns one instance in floats into closed trees. What an equation gives is worked out exactly."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from math import prod

import numpy as np
from flint import fmpq

from ...numerics.point import Evaluator
from ...numerics.values import Undecided, Undefined
from ...terms.build import body_at, call, lambda_, replace, substitute
from ...terms.general import OUTCOME
from ...terms.kinds import is_real
from ...terms.logic import at_most, equal
from ...terms.sets import OUTCOMES, carrier, ends
from ...terms.sorts import shape
from ...terms.tree import INFINITY, ONE, TRUE, ZERO, Call, Expr, Kind, Number, Symbol, as_integer, walk
from .batches import Unsupported, widened
from .functions import combination, exact, literal
from .genes import Array
from .guessing import guessed
from .members import Members, arguments_in, levels, ranges_in
from .plans import BEYOND, Slot
from .recurrences import entries_of, iterated

_NAMES = {Kind.INTEGER: ("k", "j", "i"), Kind.REAL: ("t", "s", "r"), Kind.COMPLEX: ("z", "w", "v")}
_ARRAY_NAMES = ("x", "y", "z")
_MOST_BITS, _LARGEST_TERM = 300, 200


def exact_point(members: Members) -> dict[Symbol, Expr]:
    """Raises ``Unsupported`` if some value has no exact form."""
    try:
        return _Exact(members).point()
    except (Undecided, Undefined, ArithmeticError):
        raise Unsupported from None


class _Exact:
    """A value is kept as its entries, at each row of the table."""

    def __init__(self, members: Members) -> None:
        self.members, self.plan = members, members.plan
        self.rows = np.flatnonzero(members.weights[:, 0] > 0)
        self.weights = [exact(weight).value for weight in members.weights[self.rows, 0]]
        self.values: dict[Slot, list[tuple[Expr, ...]]] = {}

    def point(self) -> dict[Symbol, Expr]:
        members, solved = self.members, self.plan.solved
        for slot in [*members.slots(), *(slot for slot, each in solved.items() if not each.side)]:
            members.of(*slot[:2])
        rules = {x: rule for x, rule in self.plan.rules.items() if self._is_recurrent(x)}
        start, is_plain = max((self.plan.integer(rule.first) or 0 for rule in rules.values()), default=0), True
        for slot, floats in list(members.found.items()):
            if slot.symbol in rules and slot in solved and slot.path[0] > start:
                is_plain = is_plain and self._has_a_plain_value(slot, floats)
            elif not arguments_in(self.plan.domains[slot.symbol]):
                self.values[slot] = self._entries(slot, floats)
        self._merge_rows()
        others = {x: self._whole(x, is_final=True) for x in self.plan.domains if x not in rules}
        with suppress(Unsupported):
            if is_plain:
                return {x: others.get(x) or self._whole(x, is_final=True) for x in self.plan.domains}
        if len(self.weights) > 1 or not rules:
            raise Unsupported
        k = Symbol("k", Kind.INTEGER)
        first, tails = iterated(rules, others, lambda x, j: self._term(Slot(x, (j,)), []), k)
        for x, tail in tails.items():
            early = (j for j in self.plan.indices(self.plan.domains[x].args[0]) if j < first)
            others[x] = lambda_(k, _in_cases({j: self._term(Slot(x, (j,)), []) for j in early}, k, tail))
        return {x: others[x] for x in self.plan.domains}

    def _is_recurrent(self, x: Symbol) -> bool:
        sources = ranges_in(self.plan.domains[x])
        is_endless = len(sources) == 1 and ends(sources[0])[1] is INFINITY
        return is_endless and Slot(x, (self.plan.indices(sources[0])[-1] + 1,)) in self.plan.solved

    def _has_a_plain_value(self, slot: Slot, floats: Array) -> bool:
        with suppress(Unsupported):
            self.values[slot] = self._entries(slot, floats)
            return all(isinstance(entry, Number) for entry in self.values[slot][0])
        return False

    def _sizes(self, x: Symbol) -> list[int]:
        return [self.plan.integer(size) or 0 for size in x.sort.shape]

    def _entries(self, slot: Slot, floats: Array) -> list[tuple[Expr, ...]]:
        sizes, solved = self._sizes(slot.symbol), self.plan.solved
        floats = (floats + widened(0 * self.members.weights, len(sizes)) + np.zeros(sizes))[self.rows, 0]
        if slot in solved and (not solved[slot].side or np.all(self.members.batch(solved[slot].value) == floats[0])):
            return self._worked_out(solved[slot].value)
        parts = {
            k: self._worked_out(solved[key].value)
            for k in np.ndindex(*sizes)
            if (key := slot._replace(entry=k)) in solved and k
        }
        return [
            tuple(parts[k][place][0] if k in parts else exact(row[k]) for k in np.ndindex(*sizes))
            for place, row in enumerate(floats)
        ]

    def _worked_out(self, tree: Expr) -> list[tuple[Expr, ...]]:
        terms = {node: self.plan.slot(node) for node in walk(tree) if node.op == "apply"}
        tree = replace(
            tree, {node: self._term(slot, []) for node, slot in terms.items() if slot and slot in self.values}
        )
        closed = substitute(tree, {x: self._whole(x) for x in self.plan.domains if x in tree.free})
        at, found = Evaluator({}, self.members.budget), list[tuple[Expr, ...]]()
        for start in [0, *accumulate(self.weights)][: len(self.rows) if closed.free else 1]:
            values = [value for row in at.where({OUTCOME: fmpq(start)}).grid(closed) for value in row]
            if all(isinstance(value, fmpq) and value.height_bits() < _MOST_BITS for value in values):
                found.append(tuple(map(Number, values)))
            elif closed.free or closed.size > 10 * _LARGEST_TERM:
                raise Unsupported
            else:
                entries = entries_of(at, closed)
                found.append(
                    tuple(entry if is_real(entry) or shape(closed) else call("re", entry) for entry in entries)
                )
        if any(entry.size > _LARGEST_TERM for entry in found[0]):
            raise Unsupported
        return found if closed.free else found * len(self.rows)

    def _merge_rows(self) -> None:
        """Rows on which every variable agrees are one."""
        kept: dict[object, int] = {}
        weights: dict[int, fmpq] = {}
        for row, weight in enumerate(self.weights):
            first = kept.setdefault(tuple(values[row] for values in self.values.values()), row)
            weights[first] = weights.get(first, fmpq(0)) + weight
        self.values = {slot: [values[row] for row in weights] for slot, values in self.values.items()}
        self.weights = [*weights.values()]

    def _whole(self, x: Symbol, is_final: bool = False) -> Expr:
        """Before the end, it has only the terms that are known so far."""
        if x in self.plan.sizes:
            return self.plan.sizes[x]
        sources, variables = levels(self.plan.domains[x])[0], list[Symbol]()
        for source in sources:
            sort = carrier(source).map(lambda size: substitute(size, self.plan.sizes))
            names = (name for name in _NAMES.get(sort.kind, _ARRAY_NAMES) if name not in map(str, variables))
            variables.append(OUTCOME if source is OUTCOMES else Symbol(next(names, f"u{len(variables)}"), sort))
        body = self._from(Slot(x), variables, is_final)
        for variable in reversed(variables):
            body = lambda_(variable, body)
        return body

    def _from(self, slot: Slot, variables: list[Symbol], is_final: bool) -> Expr:
        x, place = slot.symbol, len(slot.path)
        ranges, indices = ranges_in(self.plan.domains[x]), [k for k in variables if k.kind is Kind.INTEGER]
        if place == len(ranges):
            return self._term(slot, variables)
        k, places = indices[place], self.plan.indices(ranges[place])
        is_recurrent = self._is_recurrent(x)
        if is_recurrent:
            places = self.plan.indices(ranges[place], self.plan.horizon + BEYOND - 2)
        terms = {j: self._from(Slot(x, (*slot.path, j)), variables, is_final) for j in places or [places.start]}
        tail = terms[max(terms)]
        if is_recurrent and is_final:
            tail = self._guess(x, k, places)
        elif self.members.has_tail(x) and not is_recurrent and Slot(x, (places[-1],)) in self.values:
            tail = self._tail(x, k, places[-1])
        while terms and self._agrees(tail, k, max(terms), terms[max(terms)]):
            del terms[max(terms)]
        return _in_cases(terms, k, tail)

    def _agrees(self, tail: Expr, k: Symbol, j: int, term: Expr) -> bool:
        with suppress(ArithmeticError):
            return body_at(lambda_(k, tail), j) is term
        return False

    def _term(self, slot: Slot, variables: list[Symbol]) -> Expr:
        sizes = self._sizes(slot.symbol)
        if arguments_in(self.plan.domains[slot.symbol]):
            arguments = [x for x in variables if x.kind not in (Kind.INTEGER, Kind.OUTCOME)]
            return self.members.of(*slot[:2]).tree([entry for x in arguments for entry in _coordinates(x)])
        column = [literal(entries, sizes) for entries in self.values.get(slot, [[ZERO] * prod(sizes)])]
        if len({*column}) == 1:
            return column[0]
        pairs = zip(map(Number, self.weights), column, strict=True)
        return Call("Table", (OUTCOME, *(part for pair in pairs for part in pair)))

    def _tail(self, x: Symbol, k: Symbol, last: int) -> Expr:
        start, ratio, step = self.members.tail(x)
        r, s = exact(ratio), exact(step)
        growth = ONE if r is ONE else r**k
        lines = ((Number(exact(c).value / r.value**last), growth) for c in np.ravel(start))
        return literal([combination(line, (s, k), (Number(-s.value * last), ONE)) for line in lines], self._sizes(x))

    def _guess(self, x: Symbol, k: Symbol, places: Sequence[int]) -> Expr:
        known, entries = places[-(BEYOND - 4) :], []
        if any(len({*self.values.get(Slot(x, (j,)), ())}) != 1 for j in known):
            raise Unsupported
        for column in zip(*(self.values[Slot(x, (j,))][0] for j in known), strict=True):
            numbers = [term.value for term in column if isinstance(term, Number)]
            if len(numbers) < len(column) or not (formula := guessed(numbers, known[0], k)):
                raise Unsupported
            entries.append(formula)
        return literal(entries, self._sizes(x))


def _in_cases(terms: dict[int, Expr], k: Symbol, tail: Expr) -> Expr:
    if len({*terms.values()}) == 1 and len(terms) > 1:
        return Call("Piecewise", (terms[max(terms)], at_most(k, max(terms)), tail, TRUE))
    parts = [part for j, term in terms.items() for part in (term, equal(k, j))]
    return Call("Piecewise", (*parts, tail, TRUE)) if parts else tail


def _coordinates(x: Symbol) -> list[Expr]:
    sizes = [as_integer(size) or 0 for size in x.sort.shape]
    return [Call("index", (x, *(Number(i + 1) for i in k))) if k else x for k in np.ndindex(*sizes)]
