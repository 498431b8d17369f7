"""The search for a counterexample to a statement with vectors, expectations or extrema: one search an instance."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from flint import ctx

from ..budget import Budget, Exhausted
from ..oracles.enclosures import Evaluator
from ..refute.instances import Instance, Instances
from ..refute.judge import ExactPoint, Judgement, Outcome, judge_formula
from ..refute.landmarks import Landmarks
from ..refute.witness import written
from ..refute.zeros import Crossing
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, conjuncts
from ..terms.signatures import QUANTIFIERS
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import ONE, ZERO, Binder, Expr, Kind, Number, Symbol, walk
from ..verdict import Evidence, Verdict
from .general_hunt import GeneralHunt
from .hunt import Hunt
from .refutations import refuted_at, refuted_between

_QUICK_INSTANCES, _LARGE_DIMENSIONS = 4, (100,)
_MOST_LISTED, _MOST_CHARACTERS = 4, 12
_WORK_ON_A_REASON, _WORK_ON_A_SLOW_INSTANCE = 30_000, 50_000


class _InAnInstance(Hunt):
    """The kernel judges the statement as it was written."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.statement)
        self.instance, self.original = instance, instance.original

    def _confirmed(self, point: ExactPoint, judgement: Judgement | None) -> Evidence | None:
        whole = self.instance.point(point)
        found = refuted_at(self.original, whole, judgement and self._as_written(whole, judgement))
        return found and replace(found, witness=self.instance.witness(point)) if found and found.witness else found

    def _between(self, crossing: Crossing) -> Evidence | None:
        is_whole = self.statement.symbols == self.original.symbols
        return refuted_between(self.original, crossing) if is_whole else None

    def _as_written(self, point: ExactPoint, judgement: Judgement) -> Judgement:
        own, parts = conjuncts(self.statement.formula), conjuncts(self.original.formula)
        part = parts[own.index(judgement.relation)] if len(own) == len(parts) else self.original.formula
        if not judgement.reason:
            has_sides = part.op in RELATIONS and kind(part.args[0]) <= Kind.COMPLEX
            return replace(judgement, relation=part, sides=judgement.sides * has_sides)
        cause = judgement.reason
        with suppress(Exhausted), ctx.workprec(64):
            again = judge_formula(part, Evaluator(point, Budget(0 if _is_slow(self.original) else _WORK_ON_A_REASON)))
            cause = again.reason if again.outcome is Outcome.FAILS and again.reason else cause
        shown = self.original.printed.formula if len(parts) == 1 else part
        return replace(judgement, relation=part, sides=(), reason=f"{abridged(shown)} is undefined: {cause}")


class InstanceHunt:
    """It has the stages of a ``Hunt``."""

    scale = 1

    def __init__(self, statement: Statement) -> None:
        self.statement, self.instances = statement, Instances(statement)
        self._pending, self._hunts = iter(self.instances), list[_InAnInstance]()

    def hunts(self, most: int | None = None) -> Iterator[_InAnInstance]:
        """An instance is written out only when it is reached."""
        yield from self._hunts[:most]
        for instance in islice(self._pending, most and max(0, most - len(self._hunts))):
            self._hunts.append(_InAnInstance(instance))
            yield self._hunts[-1]

    def in_each(self, stage: Callable[[Hunt], Evidence | None], most: int | None = None) -> Evidence | None:
        return next(filter(None, map(stage, self.hunts(most))), None)

    def cross_check(self, by_samples: Callable[[Hunt], Evidence | None]) -> Evidence | None:
        return self.in_each(by_samples, _QUICK_INSTANCES)

    def try_hints(self, hints: Iterable[Mapping[str, str]]) -> Evidence | None:
        for instance, point in [pair for hint in hints for pair in self.instances.hinted(hint)]:
            if found := (hunt := _InAnInstance(instance)).try_hints([point]) or hunt.last_resort():
                return found
        return None

    def quick(self) -> Evidence | None:
        """An expectation that is left as a multiple integral is slow to evaluate, and waits."""
        return self.in_each(lambda hunt: None if _is_slow(hunt.statement) else hunt.quick(), _QUICK_INSTANCES)

    def thorough(self) -> Evidence | None:
        return (
            self.in_each(_limited(Hunt.quick))
            or (self._whole and self._whole.quick())
            or self.in_each(_limited(Hunt.thorough))
            or self._in_a_large_dimension()
        )

    @cached_property
    def _whole(self) -> GeneralHunt | None:
        """That search solves for the entries that a quantified ``given`` fixes."""
        is_quantified = any(node.op in QUANTIFIERS for node in walk(*self.statement.trees))
        return GeneralHunt(self.statement) if is_quantified else None

    def last_resort(self) -> Evidence | None:
        return self.in_each(Hunt.last_resort, 2)

    def _in_a_large_dimension(self) -> Evidence | None:
        """There a random vector cannot be evaluated, but the tactics may bound it."""
        instances = self.instances
        for size in _LARGE_DIMENSIONS if instances.drawn and instances.sized else ():
            sizes: dict[Symbol, Expr] = dict.fromkeys(instances.sized, Number(size))
            for instance in instances.laid_out(sizes, instances.constant(sizes)):
                points = islice(Landmarks(instance.statement, Budget(10_000), False).points(2), 2)
                for point in sorted(points, key=lambda point: ZERO not in point.values())[:1]:  # The simplest to bound.
                    return _InAnInstance(instance)._confirmed(point, None)
        return None

    def finds_member(self) -> bool:
        return any(hunt.finds_member() for hunt in self.hunts()) or bool(self._whole and self._whole.finds_member())

    def tested_so_far(self) -> Evidence | None:
        found = self._summary([each for hunt in self._hunts if (each := hunt.tested_so_far())])
        return found if found.verdict is Verdict.TESTED else None

    def summary(self) -> Evidence:
        return self._summary([hunt.summary() for hunt in self.hunts()])

    def _summary(self, summaries: list[Evidence]) -> Evidence:
        for hunt in self._hunts:
            for key in (key for key, judgement in hunt.judged.items() if judgement.outcome is Outcome.FAILS):
                place = ", ".join(map(" = ".join, hunt.instance.witness(hunt._point(key)).items())) or "evaluation"
                return Evidence(Verdict.UNKNOWN, reason=f"it seems to fail at {place}, but that could not be proved")
        if len(summaries) == 1 and not self._sized:
            return summaries[0]
        if points := sum(summary.points for summary in summaries):
            return Evidence(
                Verdict.TESTED, "search", f"{points} point{'s' * (points > 1)}{self._covered()}", points=points
            )
        return summaries[0] if summaries else Evidence(Verdict.UNKNOWN, reason="no point of the domain was found")

    @property
    def _sized(self) -> list[Symbol]:
        arrays = [node.variable if hasattr(node, "variable") else node for node in walk(*self.statement.trees)]
        sizes = [
            size for node in (*arrays, *self.statement.symbols) if isinstance(node, Symbol) for size in node.sort.shape
        ]
        return [x for x in self.statement.symbols if any(x in size.free for size in sizes)]

    def _covered(self) -> str:
        """The dimensions in which the statement was really evaluated, as in ``, with d = 1, 2``."""
        in_runs = [
            h for h in self._hunts if any(n is not ONE for runs in h.instance.vectors.values() for n in runs.lengths)
        ]
        whole, partly = self._values([hunt for hunt in self._hunts if hunt not in in_runs]), self._values(in_runs)
        return f", with {whole}" * bool(whole) + f"; only vectors of few distinct entries with {partly}" * bool(partly)

    def _values(self, hunts: list[_InAnInstance]) -> str:
        points = [
            {**hunt._point(key), **hunt.instance.sizes}
            for hunt in hunts
            for key, judgement in hunt.judged.items()
            if judgement.outcome in (Outcome.HOLDS, Outcome.AGREES)
        ]
        parts = []
        for x in self._sized:
            numbers = {value for point in points if isinstance(value := point[x], Number)}
            values = [_short(number) for number in sorted(numbers, key=lambda number: number.value)]
            if len(values) > _MOST_LISTED:
                parts.append(f"{len(values)} values of {x} from {values[0]} to {values[-1]}")
            elif values:
                parts.append(f"{x} = {', '.join(values)}")
        return " and ".join(parts)


def _limited(stage: Callable[[Hunt], Evidence | None]) -> Callable[[Hunt], Evidence | None]:
    """Multiple integrals must leave time for the proofs of cases."""

    def run(hunt: Hunt) -> Evidence | None:
        if not _is_slow(hunt.statement):
            return stage(hunt)
        with hunt.budget.at_most(_WORK_ON_A_SLOW_INSTANCE):
            return stage(hunt)
        return None

    return run


def _is_slow(statement: Statement) -> bool:
    means = [node for node in walk(statement.formula) if isinstance(node, Binder) and node.op == "Expect"]
    return any(
        (node.args[0].op in ("Sphere", "StandardNormal") and node.args[0].args[0] is not ONE)
        or any(part.op == "Expect" for part in walk(node.body))
        for node in means
    )


def _short(whole: Number) -> str:
    text = written(whole)
    return text if len(text) <= _MOST_CHARACTERS else f"about 10**{len(str(whole.value)) - 1}"
