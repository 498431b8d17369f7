"""Finds constants for which a statement holds. Samples only ever choose among constants: they refute nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product
from math import inf

from flint import fmpq

from ..budget import Budget
from ..engine.hunt import Hunt
from ..prove.facts import Facts
from ..refute.judge import ExactPoint, Judge, Outcome
from ..refute.landmarks import resolved
from ..refute.naming import rational
from ..refute.witness import written
from ..tactics.solving import solutions
from ..terms.build import call, substitute
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, ONE, ZERO, Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from .checking import Check
from .confirmation import fails_as_written
from .escapes import Path, no_constant_serves, paths
from .instances import read_point
from .knowledge import plainer

Values = dict[Symbol, Expr]
_SCALES = (1, 2, 4, 10, 100, 10**4, 10**8)
_MOST_CANDIDATES, _MOST_INSTANCES, _FIRST_CANDIDATES, _HALVINGS = 150, 3, 6, 12
_DISTANCES = (10**3, 10**6, 10**12, 10**24)


def with_values(statement: Statement, values: Values) -> Statement:
    """The statement about these values of some of its constants or variables."""
    fixed = statement.map(lambda tree: substitute(tree, values))
    return Statement(fixed.formula, tuple(v for v in fixed.variables if v.symbol not in values), fixed.conditions)


def evidence_for_constants(statement: Statement) -> Iterator[Evidence]:
    search, names = _Search(statement), ", ".join(constant.symbol.name for constant in statement.constants)
    found = next(filter(search.survives, search.candidates()), None)
    tightest = search.tightened(found) if found else {}
    for values in search.looser(tightest, found) if found else ():
        proof = Check(with_values(statement, values)).proof()
        if proof and proof.verdict is Verdict.PROVED:
            yield _naming(proof, values, tightest)
            return
    if reason := search.refutation():
        yield Evidence(Verdict.REFUTED, "limit", reason=reason)
        return
    doubt = f"no value that was tried for {names} serves"
    for values in search.looser(tightest, found) if found else ():
        *_, evidence = Check(with_values(statement, values)).evidence(())
        if evidence.verdict is Verdict.REFUTED:
            continue
        if evidence.verdict is Verdict.PROVED or not search.keeps_growing(tightest):
            yield _naming(evidence, values, tightest)
            return
        doubt = f"what is needed of {names} seems to grow without bound"
        break
    yield Evidence(Verdict.UNKNOWN, reason=f"{doubt}, but no limit that rules out all was derived")


def _naming(evidence: Evidence, values: Values, tightest: Values) -> Evidence:
    named = {symbol.name: written(value) for symbol, value in values.items()}
    return replace(evidence, values=named | {f"tightest {x.name} seen": _decimal(v) for x, v in tightest.items()})


def _decimal(value: Expr) -> str:
    return f"{float(value.value):.3g}" if isinstance(value, Number) else written(value)


class _Search:
    """``hard`` holds the points, each with the judge of its instance, that have ruled out some values."""

    def __init__(self, statement: Statement) -> None:
        self.constants = statement.constants
        general = Statement(statement.formula, statement.constants + statement.variables, statement.conditions)
        self.general, symbols = general, {constant.symbol for constant in self.constants}
        # An instance that fixes a constant, as a dimension, says nothing about its other values.
        hunts = (pair for pair in Check(general).hunts() if symbols.isdisjoint(pair[0].sizes))
        self.instances = {hunt.judge: instance for instance, hunt in islice(hunts, _MOST_INSTANCES)}
        self.judges = list(self.instances)
        self.hard: list[tuple[Judge, ExactPoint]] = []
        self.hunted: dict[tuple[Expr, ...], bool] = {}
        self.domain = Judge(Statement(call("True"), statement.constants))

    def candidates(self) -> Iterator[Values]:
        """Each constant moves towards one end or the other, ever faster. An equation may fix one outright."""
        count, seen = len(self.constants), set()
        steps = sorted(product(range(len(_SCALES)), repeat=count), key=lambda step: (len({*step}) > 1, sum(step)))
        moves = (
            zip(step, sides, strict=True)
            for step in steps[:_MOST_CANDIDATES]
            for sides in product((1, -1), repeat=count)
        )
        ladder = (
            {v.symbol: _towards(v, *move) for v, move in zip(self.constants, each, strict=True)} for each in moves
        )
        for chosen in (*self._solved(), *(next(ladder, {}) for _ in range(_MOST_CANDIDATES))):
            values = dict(resolved(chosen, Budget(inf)) or {})
            if values and (key := tuple(values.values())) not in seen and self.domain.contains(values, Budget(inf)):
                seen.add(key)
                yield values

    def _solved(self) -> Iterator[Values]:
        (constant, *others) = (variable.symbol for variable in self.constants)
        for judge in self.judges[:1] if not others else ():
            for part in (part for part in judge.parts if part.op == "=="):
                for path in list(paths(judge.statement, self.constants))[:2]:
                    gap = substitute(part.args[0] - part.args[1], path.at(3))
                    yield from (
                        {constant: plainer(root, Facts())} for root in solutions(gap, constant) if not root.free
                    )

    def fails(self, values: Values, points: list[tuple[Judge, ExactPoint]]) -> bool:
        for judge, point in reversed(points):
            budget = Budget(inf)
            with budget.at_most(20_000):
                if judge({**values, **point}, budget).outcome is Outcome.FAILS:
                    return True
        return False

    def survives(self, values: Values) -> bool:
        if self.fails(values, self.hard):
            return False
        if (key := tuple(values.values())) not in self.hunted:
            self.hunted[key] = self._survives_a_hunt(values)
        return self.hunted[key]

    def _survives_a_hunt(self, values: Values) -> bool:
        for judge in self.judges:
            hunt = Hunt(with_values(judge.statement, values))
            if (refuted := hunt.quick()) is not None:
                point = read_point(refuted.witness or {}, hunt.statement)
                if len(point) == len(hunt.statement.symbols):
                    self.hard.append((judge, point))
                return False
        return not self.judges or any(Hunt(with_values(j.statement, values)).finds_member() for j in self.judges)

    def tightened(self, values: Values) -> Values:
        """Moves each constant in turn towards the side on which it fails, as far as the samples allow."""
        for constant in self.constants:
            if (bad := self._failing(values, constant)) is not None:
                values = self._boundary(values, constant.symbol, bad, self.survives)
        return values

    def _failing(self, values: Values, constant: Variable) -> Expr | None:
        for step, side in product((1, 3, 5, 6), (-1, 1)):
            trial = resolved({**values, constant.symbol: _towards(constant, step, side)}, Budget(inf))
            if trial and self.domain.contains(trial, Budget(inf)) and not self.survives(dict(trial)):
                return trial[constant.symbol]
        return None

    def _boundary(
        self, values: Values, symbol: Symbol, bad: Expr, serves: Callable[[Values], bool], digits: int = 3
    ) -> Values:
        good = values[symbol]
        for _ in range(_HALVINGS * digits // 3):
            if not isinstance(good, Number) or not isinstance(bad, Number):
                break
            a, b = float(good.value), float(bad.value)
            middle = rational((a * b) ** 0.5 if a > 0 and b > 0 else (a + b) / 2, digits)
            middle = Number((middle.value + fmpq(1, 2)).floor()) if symbol.kind is Kind.INTEGER else middle
            if middle in (good, bad):
                break
            trial = {**values, symbol: middle}
            good, bad = (middle, bad) if self.domain.contains(trial, Budget(inf)) and serves(trial) else (good, middle)
        return {**values, symbol: good}

    def looser(self, tightest: Values, found: Values) -> Iterator[Values]:
        """Constants to check: the plain ones that were found first, and then some with more room, for a proof."""
        yield found
        for factor in (2, 8):
            roomy = {v.symbol: self._loosened(v, tightest, found[v.symbol], factor) for v in self.constants}
            if roomy != found and self.domain.contains(roomy, Budget(inf)) and self.survives(roomy):
                yield roomy

    def _loosened(self, constant: Variable, tightest: Values, value: Expr, factor: int) -> Expr:
        bad = self._failing(tightest, constant)
        if not isinstance(bad, Number) or not isinstance(value, Number):
            return value
        grows = (bad.value < value.value) == (value.value > 0)
        return Number(value.value * factor if grows else value.value / factor)

    def refutation(self) -> str | None:
        for judge in self.judges:
            escape = no_constant_serves(judge.statement, self.constants, [p for j, p in self.hard if j is judge])
            if escape and (self.general.is_scalar or self._is_confirmed(judge, escape.points)):
                return escape.reason
        return None

    def _is_confirmed(self, judge: Judge, points: list[ExactPoint]) -> bool:
        """An argument about a reduced form counts only if the statement as written fails where it first does."""
        for point, values in product(points, islice(self.candidates(), _FIRST_CANDIDATES)):
            if self.fails(values, [(judge, point)]):
                return fails_as_written(self.general, *self.instances[judge].closed({**values, **point}))
        return False

    def keeps_growing(self, tightest: Values) -> bool:
        """Whether far along some path the constants are still giving way, and by steps that do not shrink."""
        for judge in self.judges:
            for path in paths(judge.statement, self.constants):
                if any(self._gives_way(judge, path, tightest, constant) for constant in self.constants):
                    return True
        return False

    def _gives_way(self, judge: Judge, path: Path, tightest: Values, constant: Variable) -> bool:
        symbol, bad = constant.symbol, self._failing(tightest, constant)
        points = [resolved(dict(path.at(distance)), Budget(inf)) for distance in _DISTANCES[1:]]
        if not isinstance(bad, Number) or not isinstance(value := tightest[symbol], Number):
            return False
        loose = {**tightest, symbol: self._loosened(constant, tightest, value, 1000)}
        needed = []
        for point in points:
            if point is None or not self.fails({**tightest, symbol: bad}, [(judge, point)]):
                return False
            if self.fails(loose, [(judge, point)]):
                return True
            edge = self._boundary(loose, symbol, bad, lambda trial: not self.fails(trial, [(judge, point)]), 6)  # noqa: B023
            needed.append(edge[symbol].value / value.value if value.value else edge[symbol].value)  # type: ignore[attr-defined]
        sizes = [float(size if bad.value < value.value or not size else 1 / size) for size in needed]
        return sizes[2] - sizes[1] > max(1e-3, 0.7 * (sizes[1] - sizes[0]))


def _towards(constant: Variable, step: int, side: int) -> Expr:
    """From the middle of a domain, where the step is 0, towards one of its ends."""
    near, far, is_open = (
        (constant.high, constant.low, constant.high_open)
        if side > 0
        else (constant.low, constant.high, constant.low_open)
    )
    scale = _SCALES[step]
    if near in INFINITIES:
        return side * Number(scale) + (ZERO if far in INFINITIES else far) if step or far not in INFINITIES else ONE
    if step == len(_SCALES) - 1 and not is_open:
        return near
    return near - side * Number(fmpq(1, scale)) if far in INFINITIES else near + (far - near) * fmpq(1, 2 * scale)
