"""The search for a counterexample. Floats and landmarks suggest points; the judge sifts them, and the kernel
confirms one.
."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import TYPE_CHECKING

from flint import fmpq

from ..budget import Budget
from ..errors import InputError
from ..numerics.values import ball
from ..refute.judge import ExactPoint, Judge, Judgement, Outcome
from ..refute.landmarks import Landmarks, resolved, solved_variables
from ..refute.naming import rational
from ..refute.witness import simplified, written
from ..syntax.reading import parse_value
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind, Number, Symbol
from ..verdict import Evidence, Verdict

if TYPE_CHECKING:
    from ..refute.zeros import Crossing

_DEEP_AGREEMENT, _MOST_UNCONFIRMED = 1024, 3
_BRIEF_WORK = 100_000


class Hunt:
    """One statement's search, in stages. Each stage returns a refutation if it finds one."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.judge = statement, Judge(statement)
        self.budget = Budget(inf)
        self.judged: dict[tuple[Expr, ...], Judgement] = {}
        self.undecided: dict[tuple[Expr, ...], None] = {}
        # Integrals and infinite sums need more work a point, and so get fewer points.
        self.scale = 5 if self.judge.is_costly else 1
        self.work_a_point = 1_500 * self.scale**2 + 30 * min(statement.formula.size, 10_000)

    def try_hints(self, hints: Iterable[Mapping[str, str]]) -> Evidence | None:
        """An author's witness is kept as it is: it was chosen to convince."""
        for point in [self._read(hint) for hint in hints]:
            judgement = self._try(point, 400_000)
            if judgement.outcome is Outcome.FAILS and (refuted := self._confirmed(point, judgement)):
                return refuted
        return None

    def try_points(self, points: Iterable[ExactPoint]) -> Evidence | None:
        return self._stage(points, 15_000 * self.scale)

    def quick(self) -> Evidence | None:
        if not self.statement.variables:
            return self._stage([{}], 400_000, each=400_000)
        found = self._stage(self._landmarks(12, thorough=False), 1_000 * self.scale**2, each=400 * self.scale**2)
        return found or self._stage(self._suspects(thorough=False), 3_000)

    def thorough(self) -> Evidence | None:
        if not self.statement.variables:
            return self._stage([{}], 600_000, each=600_000, agreement=256 if self.scale > 1 else 2 * _DEEP_AGREEMENT)
        from ..refute.screening import samples, sweep
        from ..refute.zeros import zeros

        stages: list[tuple[Iterable[ExactPoint | Crossing], int, int]] = [
            (self._landmarks(150, thorough=True), 30_000, 1),
            (self._suspects(thorough=True), 100_000 // self.scale, 8),
            (samples(self.statement, self.budget, 120), 20_000, 1),
            (sweep(self.statement, self.budget), 60_000 // self.scale, 1),
            (zeros(self.judge, self.budget), 10_000 // self.scale, 1),
            (self._descent(), 8_000, 1),
        ]
        for points, work, patience in stages:
            if found := self._stage(points, work * self.scale, patience * self.work_a_point):
                return found
        if self.summary().verdict is Verdict.UNKNOWN and (
            found := self._stage(self._landmarks(12, thorough=False), 400_000, 150_000)
        ):
            return found
        agreeing = [self._point(key) for key, judgement in self.judged.items() if judgement.outcome is Outcome.AGREES]
        closer = 256 if self.scale > 1 else _DEEP_AGREEMENT
        return self._stage(agreeing[:2] + agreeing[2 :: 1 + len(agreeing) // 3], 15_000 * self.scale, 50_000, closer)

    def by_short_proofs(self) -> Evidence | None:
        """At the simplest points that balls left open, if those are all or are exceptions, the tactics have a try."""
        from .refutations import briefly_refuted_at

        shown = sum(judgement.outcome in (Outcome.HOLDS, Outcome.AGREES) for judgement in self.judged.values())
        simplest = sorted(self.undecided, key=lambda key: sum(len(written(value)) for value in key))
        keys = simplest[:1] if not shown else simplest[:_MOST_UNCONFIRMED] if shown >= len(simplest) else []
        tries = (briefly_refuted_at(self.statement, self._point(key), _BRIEF_WORK / len(keys)) for key in keys)
        return next(filter(None, tries), None)

    def last_resort(self) -> Evidence | None:
        """Where balls decide nothing, as at ``Sum(...) < pi`` for a sum that is pi, the tactics may prove it false."""
        doubtful = (key for key, judgement in self.judged.items() if judgement.outcome is Outcome.UNSURE)
        return next((self._confirmed(self._point(key), None) for key in doubtful), None)

    def finds_member(self) -> bool:
        """Whether some point is shown to be in the domain."""
        if any(judgement.outcome is not Outcome.OUTSIDE for judgement in self.judged.values()):
            return True
        with self.budget.at_most(100_000):
            return any(self.judge.contains(point, self.budget) for point in self._members())
        return False

    def _members(self) -> Iterator[ExactPoint]:
        yield from self._landmarks(12, thorough=False)
        from ..refute.screening import members

        yield from members(self.statement, self.budget)
        yield from self._landmarks(300, thorough=True)

    def tested_so_far(self) -> Evidence | None:
        has_points = any(j.outcome in (Outcome.HOLDS, Outcome.AGREES) for j in self.judged.values())
        return found if has_points and (found := self.summary()).verdict is Verdict.TESTED else None

    def summary(self) -> Evidence:
        """What the points so far come to, none having been confirmed to fail."""
        for key in (key for key, judgement in self.judged.items() if judgement.outcome is Outcome.FAILS):
            place = ", ".join(f"{x.name} = {written(value)}" for x, value in self._point(key).items()) or "evaluation"
            return Evidence(Verdict.UNKNOWN, reason=f"it seems to fail at {place}, but that could not be proved")
        shown = [j for j in self.judged.values() if j.outcome in (Outcome.HOLDS, Outcome.AGREES)]
        if shown:
            scope = f"{len(shown)} point{'s' * (len(shown) > 1)}"
            if not self.statement.variables and shown[0].sides:
                gap = ball(shown[0].sides[0] - shown[0].sides[1]).abs_upper()
                scope = f"1 point, where the sides differ by at most {(gap * 1.1).str(2, radius=False)}"
            return Evidence(Verdict.TESTED, "search", scope, points=len(shown))
        doubts = [j.reason for j in self.judged.values() if j.outcome is Outcome.UNSURE]
        if not doubts and not self.finds_member():
            return Evidence(Verdict.UNKNOWN, reason="no point was found that is in the domain and meets `given`")
        return Evidence(Verdict.UNKNOWN, reason=f"nothing could be evaluated: {next(iter(doubts), 'too much work')}")

    def _stage(
        self, points: "Iterable[ExactPoint | Crossing]", work: float, each: float = 0, agreement: int = 0
    ) -> Evidence | None:
        remaining = iter(points)
        for _ in range(_MOST_UNCONFIRMED):
            failures: list[tuple[ExactPoint, Judgement]] = []
            with self.budget.at_most(work + 1):
                for point in remaining:
                    if not isinstance(point, Mapping):
                        if refuted := self._between(point):
                            return refuted
                    elif (judgement := self._try(point, each, agreement)).outcome is Outcome.FAILS:
                        failures.append((point, judgement))
                        # A wrong value says more than an undefined one, so look a little further for one.
                        others = (p for p in islice(remaining, 8 * bool(judgement.reason)) if isinstance(p, Mapping))
                        failures.extend((other, self._try(other, each, agreement)) for other in others)
                        break
            failed = [failure for failure in failures if failure[1].outcome is Outcome.FAILS]
            if not failed:
                return None
            best = min(failed, key=lambda failure: bool(failure[1].reason))
            plainest = simplified(self.judge, *best)
            if refuted := self._confirmed(*plainest) or (self._confirmed(*best) if plainest[0] != best[0] else None):
                return refuted
        return None

    def _between(self, crossing: "Crossing") -> Evidence | None:
        from .refutations import refuted_between

        return refuted_between(self.statement, crossing)

    def _confirmed(self, point: ExactPoint, judgement: Judgement | None) -> Evidence | None:
        from .refutations import refuted_at

        return refuted_at(self.statement, point, judgement)

    def _try(self, point: ExactPoint, work: float = 0, agreement: int = 0) -> Judgement:
        key = tuple(point.values())
        judgement = self.judged.get(key)
        if judgement is None or agreement or (judgement.outcome is Outcome.UNSURE and not judgement.relation):
            judgement = judgement or Judgement(Outcome.UNSURE, reason="too much work")
            with self.budget.at_most(work or self.work_a_point):
                self.budget.spend(8)
                latest = self.judge(point, self.budget, agreement)
                if latest.outcome is not Outcome.UNSURE or judgement.outcome is Outcome.UNSURE:
                    judgement = latest
            if judgement.relation or judgement.outcome is not Outcome.UNSURE:
                self.judged[key] = judgement
            if judgement.outcome is Outcome.UNSURE:
                self.undecided[key] = None
            else:
                self.undecided.pop(key, None)
        return judgement

    def _point(self, key: tuple[Expr, ...]) -> ExactPoint:
        return dict(zip(self.statement.symbols, key, strict=True))

    def _read(self, hint: Mapping[str, str]) -> ExactPoint:
        names = [symbol.name for symbol in self.statement.symbols]
        if sorted(hint) != sorted(names):
            raise InputError(f"The witness names {', '.join(hint)}", f"Give a value for each of {', '.join(names)}.")
        return {symbol: parse_value(str(hint[symbol.name])) for symbol in self.statement.symbols}

    def _landmarks(self, combinations: int, thorough: bool) -> Iterator[ExactPoint]:
        yield from Landmarks(self.statement, self.budget, thorough).points(combinations)

    def _suspects(self, thorough: bool) -> Iterator[ExactPoint]:
        from ..refute.screening import suspects

        yield from suspects(self.statement, self.budget, thorough)

    def _descent(self) -> Iterator[ExactPoint]:
        """Climbs down the margin in balls, which reach where floats overflow."""
        ranked = sorted((j.margin, i) for i, j in enumerate(self.judged.values()) if 0 < j.margin < inf)
        keys, tied = list(self.judged), solved_variables(self.statement)
        for margin, index in ranked[:1] + ranked[len(ranked) // 4 :][:1]:
            point = self._point(keys[index])
            for step in (4, 1, 0.25, 0.06, 0.015, 0.004):
                for symbol, factor in ((s, f) for s in point if s not in tied for f in (1 + step, 1 / (1 + step))):
                    for _ in range(6):
                        moved = _scaled(point, symbol, factor, tied, self.budget)
                        if moved is None or not (closer := self._try(moved).margin) < margin:
                            break
                        point, margin = moved, closer
                        yield point


def _scaled(
    point: ExactPoint, symbol: Symbol, factor: float, tied: dict[Symbol, list[Expr]], budget: Budget
) -> ExactPoint | None:
    value = point[symbol]
    if not isinstance(value, Number) or value.value == 0 or value.value.height_bits() > 900:
        return None
    moved = rational(float(value.value) * factor, 4)
    if symbol.kind is Kind.INTEGER and moved.value > value.value:
        moved = Number(fmpq(moved.value.ceil()))
    return resolved({**point, symbol: moved, **{other: values[0] for other, values in tied.items()}}, budget)
