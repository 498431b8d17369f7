"""The one runner of claim modules, behind the command line, the Python calls and the pytest plugin."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial

from ..errors import Refusal
from .assessment import Assessor, needs_worker
from .cache import open_cache
from .cases import import_engine
from .collect import Suite
from .declarations import Formula
from .layout import lock_path
from .lock import Lock, entry, read_lock, vanished, write_lock
from .migrations import ORACLES_UNRECORDED
from .premises import is_sound, offers
from .results import BLANK_VERDICT, NO_EXTRAS, Extras, Row, stands
from .selection import Selection
from .workers.pool import Workers
from .workers.settings import CLAIM_TIMEOUT

_MANY_CLAIMS = 30
_BOOKKEEPING = dict.fromkeys(("file", ORACLES_UNRECORDED))


class Runner:
    """Checks claims of one suite on demand, each at most once. Close it to end its workers."""

    def __init__(self, suite: Suite, lock: Lock | None, jobs: int | None, timeout: float, extras: Extras) -> None:
        self.suite = suite
        self.assessor = Assessor(suite, lock)
        self._jobs, self._timeout, self._extras = jobs, timeout, extras
        self._found: dict[str, Row] = {}
        """What the workers found, until it is recorded."""
        self._under_way: Iterator[tuple[str, Row]] = iter(())
        self._barred: dict[str, tuple[str, ...]] = {}

    def check(self, names: list[str]) -> Iterator[Row]:
        """Yield the result of each claim as soon as it is known. A whole comes after its parts."""
        rows, wanted = self.assessor.rows, set(names)
        order = list(self._with_needs(names, set()))
        tasks = [name for name in order if name not in rows and needs_worker(self.suite.claims[name])]
        self._start(tasks)
        for name in order:
            self._settle(name)
            if name in wanted:
                yield rows[name]

    def _settle(self, wanted: str) -> None:
        """Records it after the claims that its proof uses, selected or not. If one fails, it is tried without that."""
        rows, pending = self.assessor.rows, [wanted]
        while pending:
            if (name := pending[-1]) in rows:
                pending.pop()
                continue
            found = self._result(name) if needs_worker(self.suite.claims[name]) else None
            premises = found.get("premises", ()) if found and stands(found) else ()
            if waiting := [other for other in premises if other not in rows]:
                pending += waiting
            elif unsound := [other for other in premises if not is_sound(rows[other])]:
                self._barred[name] = (*self._barred.get(name, ()), *unsound)
                del self._found[name]
            else:
                self.assessor.record(name, self._found.pop(name, None))

    def _result(self, name: str) -> Row:
        """The workers take one list at a time, so a claim that is not on it waits for its end."""
        while name not in self._found:
            if done := next(self._under_way, None):
                self._found[done[0]] = done[1]
            else:
                self._start([name])
        return self._found[name]

    def _start(self, names: list[str]) -> None:
        if tasks := [(name, self._barred.get(name, ())) for name in names]:
            self._under_way = zip(names, self._workers.map(tasks), strict=True)

    def close(self) -> None:
        if workers := vars(self).get("_workers"):
            workers.close()

    @cached_property
    def _workers(self) -> Workers:
        from .claim_checks import examine, import_every_check

        cache, fresh = open_cache(), self.suite.needs_fresh_workers
        work = partial(examine, self.suite, offers(self.suite), self._extras, cache)
        # Loading every method pays only if forked workers share it, over many claims that are not just replayed.
        is_rerun = cache and any(map(cache.has, self.suite.claims))
        relations = sum(isinstance(claim.body, Formula) for claim in self.suite.claims.values())
        prepare = import_engine if is_rerun or fresh or relations < _MANY_CLAIMS else import_every_check
        return Workers(work, prepare, jobs=self._jobs, timeout=self._timeout, blank=BLANK_VERDICT, fresh=fresh)

    def _with_needs(self, names: list[str], seen: set[str]) -> Iterator[str]:
        for name in names:
            if name not in seen:
                seen.add(name)
                yield from self._with_needs(self.suite.needs[name], seen)
                yield name


def run_selections(
    selections: Iterable[Selection],
    jobs: int | None = None,
    timeout: float = CLAIM_TIMEOUT,
    *,
    locked: bool = True,
    extras: Extras = NO_EXTRAS,
) -> Iterator[Row]:
    for selection in selections:
        lock = read_lock(lock_path(selection.suite.root)) if locked else None
        with closing(Runner(selection.suite, lock, jobs, timeout, extras)) as runner:
            yield from (row for row in runner.assessor.faults() if selection.reports(row["file"]))
            yield from runner.check(selection.names)


def update_lock(selection: Selection, rows: list[Row], before: Lock) -> list[str]:
    """Renew the entries of the selected files, keep the others, and say what changed."""
    if late := [row["id"] for row in rows if row["timed_out"]]:
        raise Refusal(f"{', '.join(late)} timed out, so the lock was not written. Raise --timeout.")
    path, chosen = lock_path(selection.suite.root), set(selection.names)
    gone = vanished(selection.suite, before)
    kept = {
        name: locked
        for name, locked in before.items()
        if name not in gone or not selection.covers(locked.get("file", path.name))
    }
    after = kept | {row["id"]: entry(row) for row in rows if row["id"] in chosen}
    write_lock(path, after)
    return [
        f"{'removed' if name not in after else 'changed' if name in before else 'added'} {name}"
        for name in sorted(before.keys() | after.keys())
        if before.get(name, {}) | _BOOKKEEPING != after.get(name, {}) | _BOOKKEEPING
    ]
