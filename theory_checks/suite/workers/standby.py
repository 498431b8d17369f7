"""A worker that waits a moment after its task, so that calls in a loop share one process and its caches."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

from .pool import Row, Work, Workers
from .settings import memory_allowance, start_method

_FRESH_FOR = 2.0
_LINGER = 2 * _FRESH_FOR  # Not for long: a forked worker holds open every file and pipe that its parent had open.
_standby = threading.local()  # On Linux a worker dies with the thread that started it.


def ask_standby(work: Work, prepare: Callable[[], object], task: Any, *, timeout: float, blank: Row) -> Row:
    settings = (work, timeout, memory_allowance(), start_method())
    # A process that was forked from this one must neither use nor end our worker.
    workers, settings_then, last_used = vars(_standby).pop(str(os.getpid()), (None, None, 0.0))
    if workers is None or settings != settings_then or time.monotonic() - last_used > _FRESH_FOR:
        if workers:
            workers.close()
        workers = Workers(work, prepare, jobs=1, timeout=timeout, blank=blank, linger=_LINGER)
    try:
        [row] = workers.map([task])
    except BaseException:
        workers.close()
        raise
    vars(_standby)[str(os.getpid())] = workers, settings, time.monotonic()
    return row
