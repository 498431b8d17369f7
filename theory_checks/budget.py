"""Limits on work. Counting work, not time, gives the same verdict on a slow machine."""

from collections.abc import Iterator
from contextlib import contextmanager


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    """A unit is about one ball operation called from Python: some 5 microseconds."""

    def __init__(self, units: float) -> None:
        self.left = units

    def spend(self, units: float = 1) -> None:
        if units > self.left:
            self.left = 0
            raise Exhausted
        self.left -= units

    @contextmanager
    def at_most(self, units: float) -> Iterator[None]:
        """Give the block part of what is left. If it runs out, the block just ends, and what follows goes on.

        ``Exhausted`` passes on only if nothing at all is left.
        """
        withheld = max(0, self.left - units)
        self.left = min(self.left, units)
        try:
            yield
        except Exhausted:
            if self.left + withheld <= 0:
                raise
        finally:
            self.left += withheld
