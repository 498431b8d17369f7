"""Spares the garbage collector work that would free little."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_SPARED = 3_000_000
_spared = 0


@contextmanager
def uncollected() -> Iterator[None]:
    """What the block makes is never examined, up to a limit that bounds the loss of memory. Only for a worker.

    It suits a replay, which leaves many trees in caches and few cycles.
    """
    global _spared
    if _spared >= _MOST_SPARED:
        yield
        return
    gc.collect(1)  # The garbage of earlier work must not be spared with it.
    yield
    _spared += gc.get_count()[0]
    gc.freeze()
