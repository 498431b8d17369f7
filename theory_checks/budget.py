"""Limits on work. Counting work, not time, gives the same verdict on a slow machine."""

from contextlib import AbstractContextManager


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

    def at_most(self, units: float) -> AbstractContextManager[None]:
        """Give the block part of what is left. If it runs out, the block just ends, and what follows goes on.

        ``Exhausted`` passes on only if nothing at all is left.
        """
        return _Share(self, units)


class _Share:
    def __init__(self, budget: Budget, units: float) -> None:
        self.budget, self.units = budget, units

    def __enter__(self) -> None:
        self.withheld = max(0, self.budget.left - self.units)
        self.budget.left = min(self.budget.left, self.units)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self.budget.left += self.withheld
        return isinstance(error, Exhausted) and self.budget.left > 0
