"""Smaller domains on which a false statement may hold: one or two restrictions that keep off every known failure."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations, product
from math import prod

import numpy as np

from ..refute.arrays import Arrays, cost
from ..refute.landmarks import critical_expressions
from ..semantics.conditions import analytic_when, defined_when, real_when, tidy
from ..syntax.settling import template
from ..tactics.solving import solutions
from ..terms.kinds import is_real
from ..terms.logic import RELATIONS, conjuncts
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import FALSE, INFINITIES, ONE, PI, TRUE, ZERO, Call, Expr, Kind, Number, Symbol, walk
from ..terms.variables import Variable
from .probes import Probe, Probes
from .sites import negated, settle, shifted
from .thresholds import cloud_in, failing, roundings

_PLAIN_ENDS = (ZERO, ONE, Number(2), ONE / 2, PI / 2, PI, Number(10), Number(100), Number(1000))
_REGIONS = (
    "z != 0", "im(z) != 0 or re(z) > 0", "im(z) != 0 or re(z) >= 0", "im(z) != 0 or re(z) < 1", "im(z) != 0",
    "im(z) != 0 or re(z) < 0", "im(z) != 0 or Abs(re(z)) < 1", "re(z) != 0 or Abs(im(z)) < 1", "re(z) != 0",
    "re(z) >= 0", "re(z) > 0", "re(z) > 1", "re(z) < 0", "im(z) >= 0", "im(z) > 0", "im(z) < 0", "Abs(z) < 1",
    "Abs(z) > 1", "Abs(z) < 1/2", "-pi < im(z) and im(z) <= pi", "Abs(im(z)) < pi/2", "Abs(re(z)) < pi/2", "im(z) == 0",
)  # fmt: skip
_BETWEEN_REALS = ("x != y", "x <= y", "x < y", "x*y < 1", "x*y >= 0", "x + y >= 0", "x + y <= 1")
_FEWEST_VALUES = 4
_MIRRORED = {"<": ">", "<=": ">=", "!=": "!=", "==": "=="}


class Narrowing:
    """Proposes the widest domain that the probes allow. Ask again after a new failure has been remembered."""

    def __init__(self, probes: Probes) -> None:
        self.probes, self.statement = probes, probes.statement
        self.tried: set[tuple[Expr, ...]] = set()
        self._admits: dict[tuple[Expr, Probe], bool] = {}
        with np.errstate(all="ignore"):
            self.cloud = cloud_in(probes, 1500, spread=2)
            self.known = [*self._ends(), *self._singularities(), *self._regions(), *self._boundaries()]

    def propose(self) -> tuple[Statement, str] | None:
        """The printed statement on a smaller domain, and what changed."""
        failures, passes = self.probes.failing, self.probes.passing
        excluded = [Call("!=", pair) for probe in failures[:6] for pair in probe.point.items() if _is_plain(pair[1])]
        conditions = dict.fromkeys(map(_readable, [*self.known, *excluded]))
        lets_in = {c: self._mask(c, failures) for c in conditions}
        keeps = {c: self._mask(c, passes) for c in conditions if lets_in[c] != 2 ** len(failures) - 1}
        useful = [condition for condition, kept in keeps.items() if kept.bit_count() >= _FEWEST_VALUES]
        choices: list[tuple[tuple[Expr, ...], int]] = [((c,), keeps[c]) for c in useful if not lets_in[c]]
        for a, b in combinations([condition for condition in useful if lets_in[condition]], 2):
            if not lets_in[a] & lets_in[b]:
                choices.append(((a, b), keeps[a] & keeps[b]))
        share = {condition: self._share(condition) for condition in useful}

        def loss(choice: tuple[tuple[Expr, ...], int]) -> float:
            chosen, kept = choice
            wordiness = sum(1.5 + len(to_text(condition)) / 30 for condition in chosen)
            return wordiness - kept.bit_count() - prod(share[condition] for condition in chosen)

        choices.sort(key=loss)
        for chosen, kept in choices:
            if chosen not in self.tried and _is_roomy([p for i, p in enumerate(passes) if kept >> i & 1], self.probes):
                self.tried.add(chosen)
                narrowed = self.statement.printed
                for condition in chosen:
                    narrowed = _restricted(narrowed, condition)
                return narrowed, "only where " + " and ".join(to_text(c, len(chosen) - 1) for c in chosen)
        return None

    def _mask(self, condition: Expr, probes: list[Probe]) -> int:
        for probe in probes:
            if (condition, probe) not in self._admits:
                self._admits[condition, probe] = probe.meets(settle(condition))
        return sum(self._admits[condition, probe] << position for position, probe in enumerate(probes))

    def _share(self, condition: Expr) -> float:
        with np.errstate(all="ignore"):
            return round(float(np.mean(Arrays(self.cloud).holds(settle(condition)))), 2)

    def _ends(self) -> Iterator[Expr]:
        for variable in self.statement.printed.variables:
            symbol = variable.symbol
            if symbol.kind is Kind.COMPLEX:
                continue
            ends = [(end, op) for end, op in ((variable.low, ">"), (variable.high, "<")) if end not in INFINITIES]
            yield from (Call(op, (symbol, end)) for end, op in ends)
            cuts = [*_PLAIN_ENDS, *(negated(end) for end, _ in ends if not end.free)]
            if symbol.kind is Kind.INTEGER:
                cuts = [Number(value) for value in range(6)]
                yield from (Call("==", (Call("Mod", (symbol, Number(2))), parity)) for parity in (ZERO, ONE))
                for probe in self.probes.all:
                    cuts += [probe.point[symbol]] * _is_plain(probe.point[symbol])
            else:
                roots = (root for zero in critical_expressions(self.statement) for root in solutions(zero, symbol))
                cuts += [root for root in roots if not root.free and root.size <= 6][:8]
            for cut in cuts + [negated(cut) for cut in cuts[:6]]:
                operators = (">=", "<=") if symbol.kind is Kind.INTEGER else (">=", "<=", ">", "<")
                yield from (Call(op, (symbol, cut)) for op in operators)

    def _singularities(self) -> Iterator[Expr]:
        """Conditions that keep one function off its poles or its cut."""
        free = frozenset(self.statement.symbols)
        for node in walk(self.statement.formula):
            if isinstance(node, Call) and node.free and node.free <= free and node.op not in (*RELATIONS, "Piecewise"):
                real = [real_when(node)] * all(map(is_real, node.args))
                for condition in map(tidy, (defined_when(node), analytic_when(node), *real)):
                    for part in (*conjuncts(condition), condition):
                        if part not in (TRUE, FALSE) and part.size <= 40:
                            yield part

    def _regions(self) -> Iterator[Expr]:
        symbols = self.statement.symbols[:5]
        for symbol in symbols:
            yield from (template(text, z=symbol) for text in _REGIONS if symbol.kind is Kind.COMPLEX)
        for x, y in permutations([symbol for symbol in symbols if symbol.kind is not Kind.COMPLEX], 2):
            yield from (template(text, x=x, y=y) for text in _BETWEEN_REALS)

    def _boundaries(self) -> Iterator[Expr]:
        """Along each real variable, the last failure before the points that pass, and the last of all."""
        formula = self.statement.formula
        if cost(formula) > 2_000:
            return
        fails = failing(formula, self.cloud)
        for symbol, values in self.cloud.items():
            if symbol.kind is Kind.COMPLEX or not fails.any() or not fails.ndim:
                continue
            centre = np.median(values[~fails].real) if not fails.all() else 0
            for (direction, op), reach in product(((1, ">="), (-1, "<=")), (False, True)):
                along = direction * values.real
                behind = fails & (reach | (along < direction * centre))
                last = int(np.argmax(np.where(behind, along, -np.inf)))
                if behind.any() and (beyond := along > along[last]).any():
                    safe = direction * np.min(along[beyond])
                    yield from (Call(op, (symbol, end)) for end in self._crossing(symbol, last, safe))

    def _crossing(self, symbol: Symbol, last: int, safe: float) -> Iterator[Expr]:
        if symbol.kind is Kind.INTEGER:
            return iter([Number(int(safe))])
        point = {other: values[last : last + 1] for other, values in self.cloud.items()}
        bad = point[symbol][0].real
        upwards = safe > bad
        for _ in range(40):
            middle = (bad + safe) / 2
            fails = failing(self.statement.formula, {**point, symbol: np.array([middle])}).any()
            bad, safe = (middle, safe) if fails else (bad, middle)
        return roundings(safe, upwards)


def _is_plain(value: Expr) -> bool:
    return len(to_text(value)) <= 6


def _readable(condition: Expr) -> Expr:
    """``x > 0`` rather than ``0 < x``."""
    if condition.op in ("and", "or"):
        return condition.with_children([_readable(part) for part in condition.args])
    if condition.op in _MIRRORED and not condition.args[0].free:
        return Call(_MIRRORED[condition.op], condition.args[::-1])
    return condition


def _is_roomy(kept: list[Probe], probes: Probes) -> bool:
    """Whether each variable still takes several values, and is tied to no other, if that was so before."""

    def count(symbol: Symbol, among: list[Probe]) -> int:
        return min(len({probe.point[symbol] for probe in among}), _FEWEST_VALUES)

    def untied(among: list[Probe]) -> bool:
        return any(len({abs(probe.number(s) or 0) for s in probe.point}) == len(probe.point) for probe in among)

    return untied(kept) == untied(probes.all) and all(
        count(symbol, kept) == count(symbol, probes.all) for symbol in probes.statement.symbols
    )


def _restricted(printed: Statement, condition: Expr) -> Statement:
    """Write the condition into a domain if it can be, and under ``given`` if not."""
    for position, variable in enumerate(printed.variables):
        if moved := _moved(variable, condition):
            return replace(
                printed, variables=(*printed.variables[:position], moved, *printed.variables[position + 1 :])
            )
    return replace(printed, conditions=(*printed.conditions, condition))


def _moved(variable: Variable, condition: Expr) -> Variable | None:
    symbol = variable.symbol
    if condition is Call("==", (Call("im", (symbol,)), ZERO)):
        return Variable(Symbol(symbol.name))
    if condition.op not in ("<", "<=", ">", ">=") or condition.args[0] is not symbol or symbol.kind is Kind.COMPLEX:
        return None
    end, is_lower, is_open = condition.args[1], condition.op[0] == ">", "=" not in condition.op
    old = variable.low if is_lower else variable.high
    if end is not old and (end.free or old.free):
        return None
    if symbol.kind is Kind.INTEGER and is_open:
        end, is_open = shifted(end, 1 if is_lower else -1), False
    return replace(variable, low=end, low_open=is_open) if is_lower else replace(variable, high=end, high_open=is_open)
