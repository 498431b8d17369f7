"""One variable, by Taylor models."""

from itertools import groupby
from typing import Any

from flint import fmpq

from ...numerics.taylor_models import PARTS, lower_bounds, models
from ..theorem import require
from . import Cover, Sides


class TaylorCover(Cover):
    """Each cut is about the first open interval. It is a rational to split it at, or a test.

    ``intervals`` tests the whole of it, and ``model`` each of its equal parts.
    """

    def __init__(self, *claim: Any) -> None:
        super().__init__(*claim)
        [self.whole] = self.box
        self.open = [self.whole]
        """The first is at the end."""

    def _is_closed(self) -> bool:
        return not self.open

    def _leave(self, hole: Sides) -> None:
        [(start, end)] = hole
        for low, high in self.open[:]:
            if low < end and start < high:
                at = self.open.index((low, high))
                self.open[at : at + 1] = [(a, b) for a, b in ((end, high), (low, start)) if a < b]

    def _cut(self, how: str) -> None:
        low, high = self.open[-1]
        if how == "model":
            left, width = [], (high - low) / PARTS
            for is_closed, run in groupby(self._by_model(low, high)):
                start, low = low, low + len([*run]) * width
                left += [] if is_closed else [(start, low)]
            self.open[-1:] = reversed(left)
        elif how == "intervals":
            is_closed, irregular = self._evaluate([(low, high)])
            if is_closed:
                self.doubts |= irregular
                self.open.pop()
        else:
            require(low < (middle := fmpq(how)) < high, "the cut is outside the interval")
            self.open[-1:] = (middle, high), (low, middle)

    def _by_model(self, low: fmpq, high: fmpq) -> list[bool]:
        self.models, singular = models(self.program, low, high)
        self.doubts |= singular
        self.bounds = [lower_bounds(self.models[sign.place]) for sign in self.signs]
        closed = [True] * PARTS
        for sign, (bounds, error, _) in zip(self.signs, self.bounds, strict=True):
            if not sign.follows_from(min(bounds) - error):
                closed = [was and bound > error for was, bound in zip(closed, bounds, strict=True)]
        for constraint in self.constraints:
            bounds, error, _ = lower_bounds(-self.models[constraint.place])
            closed = [was or bound > error for was, bound in zip(closed, bounds, strict=True)]
        return closed
