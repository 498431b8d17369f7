"""A pool of processes that report as they go, so that a time-out or a crash keeps the best verdict so far."""

import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from copy import deepcopy
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, Self

from .confine import confine
from .settings import MEMORY_VARIABLE, job_count, memory_allowance, start_method, time_limit

_LONGEST_WAIT = 3600.0

Row = dict[str, Any]
Work = Callable[[Any], Iterable[Row]]
"""Takes a task, and yields updates to its result."""
_PARENT: ContextVar[Connection] = ContextVar("parent")


def announce(activity: str) -> None:
    """Say what this worker is doing now, for the reason of a time-out. The next update ends it."""
    if parent := _PARENT.get(None):
        parent.send(({"activity": activity}, None))


class Workers:
    """Runs ``work`` on tasks. ``prepare`` does the imports, untimed. Close it, or use it in ``with``.

    A result starts as ``blank``, and is reset to it, with a ``reason``, if the work crashes.
    A ``fresh`` worker inherits nothing from this process, and does not import its main script.
    A worker ends by itself once it has been idle for ``linger`` seconds.
    """

    def __init__(
        self,
        work: Work,
        prepare: Callable[[], object],
        *,
        jobs: int | None,
        timeout: float,
        blank: Row,
        fresh: bool = False,
        linger: float | None = None,
    ) -> None:
        method = "spawn" if fresh else start_method()
        if method == "fork":
            prepare()
        self._context = multiprocessing.get_context(method)
        self._arguments = (work, prepare, blank, memory_allowance(), linger)
        self._blank = blank
        self._starting = _without_main_script if fresh else nullcontext
        self._jobs = job_count(jobs)
        self._timeout = time_limit(timeout)
        self._idle: list[_Worker] = []
        self._busy: dict[Any, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in [*self._idle, *self._busy.values()]:
            worker.kill()
        self._idle, self._busy = [], {}

    def map(self, tasks: Iterable[Any], at_hand: Callable[[], bool] = lambda: True) -> Iterator[Row]:
        """Yield a result for each task, in order. Tasks are read only as workers come free.

        A task that is not ``at_hand`` is waited for only once every result is out: its sender may be waiting for them.
        """
        waiting = enumerate(tasks)
        finished: dict[int, Row] = {}
        turn = 0
        while True:
            while len(self._busy) < self._jobs and (not (self._busy or finished) or at_hand()):
                if not (numbered := next(waiting, None)):
                    break
                worker = self._free_worker()
                self._busy[worker.connection] = worker
                worker.begin(*numbered)
            if not (self._busy or finished):
                return
            while turn in finished:
                yield finished.pop(turn)
                turn += 1
            if self._busy:
                finished.update(self._listen())

    def _free_worker(self) -> "_Worker":
        while self._idle:
            worker = self._idle.pop()
            if worker.process.is_alive():
                return worker
            worker.kill()
        with self._starting():
            return _Worker(self._context, self._arguments, self._timeout, self._blank)

    def _listen(self) -> Iterator[tuple[int, Row]]:
        patience = min(worker.deadline for worker in self._busy.values()) - time.monotonic()
        speaking = wait(list(self._busy), min(max(patience, 0), _LONGEST_WAIT))
        for connection, worker in list(self._busy.items()):
            if connection in speaking:
                done = worker.receive()
            elif done := time.monotonic() >= worker.deadline:
                worker.time_out()
            if done:
                del self._busy[connection]
                if not connection.closed:
                    self._idle.append(worker)
                yield worker.number, worker.row


class _Worker:
    """The parent's view of one process, and of the task that it is on."""

    def __init__(self, context: Any, arguments: tuple[Any, ...], timeout: float, blank: Row) -> None:
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, *arguments), daemon=True)
        self.process.start()
        far_end.close()
        self.timeout, self.blank = timeout, blank
        self.cpu_before_task = 0.0
        with suppress(EOFError, OSError):  # A death shows when the first task is received.
            self.cpu_before_task = self.connection.recv()

    def begin(self, number: int, task: Any) -> None:
        self.number, self.activity = number, None
        self.row = deepcopy(self.blank) | {"timed_out": False}
        with suppress(OSError):
            self.connection.send(task)
        self.deadline = time.monotonic() + self.timeout

    def receive(self) -> bool:
        """Take one message, and say whether the task is over."""
        try:
            update, cpu_so_far = self.connection.recv()
        except (EOFError, OSError):
            self.row["seconds"] = self.kill()
            died = f"the worker process died (exit status {self.process.exitcode})."
            self.row |= self.blank | {"reason": f"{died} If it ran out of memory, raise {MEMORY_VARIABLE}."}
            return True
        self.activity = update.pop("activity", None)
        self.row |= update
        if cpu_so_far is None:
            return False
        self.cpu_before_task = cpu_so_far
        return True

    def time_out(self) -> None:
        self.row |= {"seconds": self.kill(), "timed_out": True}
        if self.row.get("verdict") not in ("refuted", "error"):
            place = f"\nIt was at {self.activity}" if self.activity else ""
            self.row["reason"] = f"timed out after {self.timeout:g} s; a longer time-out may settle more{place}"

    def kill(self) -> float:
        """End the process, and return the CPU time that it spent on its last task."""
        before = os.times()
        if sys.platform == "linux":
            with suppress(OSError):  # Its group, if it got as far as making one, holds the programs that it started.
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.connection.close()
        after = os.times()
        spent = after.children_user + after.children_system - before.children_user - before.children_system
        return max(spent - self.cpu_before_task, 0.0)


@contextmanager
def _without_main_script() -> Iterator[None]:
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(
    connection: Connection, work: Work, prepare: Callable[[], object], blank: Row, megabytes: int, linger: float | None
) -> None:
    confine(megabytes)
    prepare()
    _PARENT.set(connection)
    with suppress(EOFError, ConnectionError):
        connection.send(time.process_time())
        while connection.poll(linger):
            task = connection.recv()
            start = time.process_time()
            for update in _guarded(work, task, blank):
                connection.send((update, None))
            connection.send(({"seconds": time.process_time() - start}, time.process_time()))


def _guarded(work: Work, task: Any, blank: Row) -> Iterator[Row]:
    try:
        yield from work(task)
    except MemoryError:
        yield blank | {"reason": f"ran out of memory. Raise {MEMORY_VARIABLE} to allow more."}
    except Exception as error:
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        place = f"{frame.f_globals.get('__name__')}:{line}"
        yield blank | {"reason": f"internal error at {place}, please report it: {type(error).__name__}: {error}"}
