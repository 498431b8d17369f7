"""The search among whole instances of a general statement. Floats suggest them, and the kernel confirms one."""

from collections.abc import Iterable, Mapping
from itertools import chain

from ..errors import InputError
from ..refute.general.search import Point, Search, judged, meets_hypotheses
from ..refute.judge import Judgement, Outcome
from ..refute.witness import witness_text
from ..syntax.instances import parse_instance
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind, Symbol, as_integer, walk
from ..verdict import Evidence, Verdict
from .refutations import is_member, refuted_at

_QUICK_WORK, _THOROUGH_WORK, _LAST_WORK, _WORK_ON_A_MEMBER = 30_000, 170_000, 300_000, 80_000
_WORK_ON_A_WITNESS, _WORK_ON_A_RECURRENCE, _WORK_ON_A_HINT = 120_000, 600_000, 1_500_000
_WORK_ON_A_DOUBT = 5_000
_MOST_UNCONFIRMED, _MOST_LISTED = 4, 5
_Suspects = Iterable[tuple[Point, Judgement]]


class GeneralHunt:
    """It has the stages of a ``Hunt``."""

    scale = 2

    def __init__(self, statement: Statement) -> None:
        self.statement, self.search = statement, Search(statement)
        self.unconfirmed: list[Point] = []
        self._doubts: list[Point] = []
        """The suspects at which evaluation says nothing of the formula. Only the first is often confirmed."""
        self._hinted: list[Point] = []
        self._searched = 0.0
        self._members: dict[tuple[Expr, ...], bool] = {}

    def try_hints(self, hints: Iterable[Mapping[str, str]]) -> Evidence | None:
        """An author's witness is kept as it is: it was chosen to convince."""
        self._hinted = points = [self._read(hint) for hint in hints]
        return next(
            filter(None, (self._confirmed(p, judged(self.statement, p), _WORK_ON_A_HINT) for p in points)), None
        )

    def quick(self) -> Evidence | None:
        return self._stage(_QUICK_WORK)

    def thorough(self) -> Evidence | None:
        return self._stage(_THOROUGH_WORK) or self._first_confirmed(_unsure(self._doubts[:1]))

    def cross_check(self, _: object) -> Evidence | None:
        """Its own draws are random already, so it only goes a little further than the quick search."""
        return self._stage(2 * _QUICK_WORK - self._searched)

    def last_resort(self) -> Evidence | None:
        """A statement that has not been proved either is likelier to be false, so each doubt is gone into."""
        return self._first_confirmed(chain(_unsure(self._doubts[1:]), self.search.suspects(_LAST_WORK)))

    def _stage(self, work: float) -> Evidence | None:
        """Where the formula has no value that can be computed, little is spent on finding that out again."""
        before = self.search.work
        for point, judgement in self.search.suspects(work, in_vain=work / 3):
            if judgement.relation or judgement.outcome is Outcome.FAILS:
                found = self._first_confirmed([(point, judgement)])
            else:
                found = None if self._doubts else refuted_at(self.statement, point, work=_WORK_ON_A_DOUBT)
                self._doubts.append(point)
            if found:
                return found
            if len(self.unconfirmed) > 2 * _MOST_UNCONFIRMED:
                break
        self._searched += self.search.work - before
        return None

    def _first_confirmed(self, suspects: _Suspects) -> Evidence | None:
        for point, judgement in suspects:
            alike = [other for other in self.unconfirmed if self._sizes(other) == self._sizes(point)]
            if judgement.outcome is Outcome.FAILS or len(alike) < _MOST_UNCONFIRMED / 2:
                if found := self._confirmed(point, judgement):
                    return found
                self.unconfirmed.append(point)
            if len(self.unconfirmed) > 2 * _MOST_UNCONFIRMED:
                break
        return None

    def _sizes(self, point: Point) -> list[Expr]:
        return [value for x, value in point.items() if x.kind is Kind.INTEGER]

    def _confirmed(self, point: Point, judgement: Judgement, work: float = 0) -> Evidence | None:
        if judgement.outcome in (Outcome.HOLDS, Outcome.OUTSIDE):
            return None
        work = _WORK_ON_A_HINT if judgement.outcome is Outcome.FAILS else max(work, _work_on(point))
        return refuted_at(self.statement, point, judgement if judgement.relation else None, work=work)

    def finds_member(self) -> bool:
        """Whether the kernel shows that some instance meets every hypothesis. An author's witness may be one."""
        if any(is_member(self.statement, point, _WORK_ON_A_HINT) for point in self._hinted):
            return True
        return any(self._is_member(point) for point in self.search.members(_WORK_ON_A_MEMBER))

    def _is_member(self, point: Point) -> bool:
        if (key := tuple(point.values())) not in self._members:
            is_worth_it = meets_hypotheses(self.statement, point) or len(self._members) < _MOST_UNCONFIRMED
            self._members[key] = is_worth_it and is_member(self.statement, point, 2 * _work_on(point))
        return self._members[key]

    def tested_so_far(self) -> Evidence | None:
        points = self.search.tested(2)
        return self._tested(points) if points and not self.unconfirmed and not self._doubts else None

    def summary(self) -> Evidence:
        for point in (each for each in self.unconfirmed if judged(self.statement, each).outcome is Outcome.FAILS):
            place = ", ".join(map(" = ".join, (witness_text(self.statement, point) or {}).items()))
            return Evidence(Verdict.UNKNOWN, reason=f"it seems to fail at {place}, but that could not be proved")
        if points := self.search.tested() or self.search.tested(_MOST_UNCONFIRMED, self._is_member):
            return self._tested(points)
        if self.finds_member():
            return Evidence(Verdict.UNKNOWN, reason="it could not be evaluated at the instances that were found")
        return Evidence(Verdict.UNKNOWN, reason="no instance was found that is in the domain and meets `given`")

    def _tested(self, points: list[Point]) -> Evidence:
        sizes = []
        for x in (x for x in self.statement.symbols if x.kind is Kind.INTEGER):
            values = sorted({as_integer(point[x]) or 0 for point in points})
            listed = f"{x} = {', '.join(map(str, values))}"
            sizes.append(
                f"{len(values)} values of {x} from {values[0]} to {values[-1]}" if values[_MOST_LISTED:] else listed
            )
        scope = f"{len(points)} instance{'s' * (len(points) > 1)}" + f", with {' and '.join(sizes)}" * bool(sizes)
        return Evidence(Verdict.TESTED, "search", scope, points=len(points))

    def _read(self, hint: Mapping[str, str]) -> Point:
        names = [symbol.name for symbol in self.statement.symbols]
        if sorted(hint) != sorted(names):
            raise InputError(f"The witness names {', '.join(hint)}", f"Give a value for each of {', '.join(names)}.")
        point: dict[Symbol, Expr] = {}
        for x in self.statement.symbols:
            point[x] = parse_instance(str(hint[x.name]), x, point)
        return point


def _unsure(points: list[Point]) -> _Suspects:
    return ((point, Judgement(Outcome.UNSURE)) for point in points)


def _work_on(point: Point) -> float:
    """Each hypothesis about a recurrence needs an induction."""
    return _WORK_ON_A_RECURRENCE if any(node.op == "Iterate" for node in walk(*point.values())) else _WORK_ON_A_WITNESS
