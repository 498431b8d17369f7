"""The conditional gradient (Frank-Wolfe) method on a convex set known through an oracle (Bach, Section 2.5).

With ``SquaredLoss`` and the first two rules it only adds, multiplies and divides, so arrays of ``Fraction`` stay exact.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit

from . import conic

Vector = NDArray[Any]


class Rule(StrEnum):
    PLAIN = "plain"
    """Step t, counted from 0, goes 2/(t+2) of the way to the new atom."""
    LINE_SEARCH = "line search"
    FULLY_CORRECTIVE = "fully corrective"
    """Minimise over the convex hull of the start and all atoms so far."""


class Loss(ABC):
    """The mean of a smooth convex loss over the predictions at n points."""

    def __init__(self, targets: ArrayLike) -> None:
        self.targets = np.asarray(targets)

    @abstractmethod
    def __call__(self, predictions: Vector) -> Any: ...

    @abstractmethod
    def gradient(self, predictions: Vector) -> Vector: ...

    @abstractmethod
    def curvature(self, predictions: Vector) -> Vector:
        """The diagonal of the Hessian."""

    def line_search(self, point: Vector, move: Vector) -> Any:
        """The share of ``move``, in [0, 1], that lowers the loss most."""

        def slope(share: float) -> float:
            return float(self.gradient(point + share * move) @ move)

        if slope(0) >= 0:
            return 0
        return 1 if slope(1) <= 0 else brentq(slope, 0, 1)


class SquaredLoss(Loss):
    """The mean of (u - y)²/2. It is 1-smooth in the empirical L2 norm."""

    def __call__(self, predictions: Vector) -> Any:
        return ((predictions - self.targets) ** 2).sum() / (2 * len(predictions))

    def gradient(self, predictions: Vector) -> Vector:
        return (predictions - self.targets) / len(predictions)

    def curvature(self, predictions: Vector) -> Vector:
        return np.full(len(predictions), 1 / len(predictions))

    def line_search(self, point: Vector, move: Vector) -> Any:
        return min(max((self.targets - point) @ move / (move @ move), 0), 1) if move.any() else 0


class LogisticLoss(Loss):
    """The mean of log(1 + exp(-y u)), for labels y = ±1. It is 1/4-smooth in the empirical L2 norm."""

    def __init__(self, targets: ArrayLike) -> None:
        super().__init__(targets)
        if not np.isin(self.targets, (-1, 1)).all():
            raise ValueError(f"the logistic loss needs labels -1 and 1, not {np.unique(self.targets)}")

    def __call__(self, predictions: Vector) -> float:
        return np.logaddexp(0, -self.targets * predictions).mean()

    def gradient(self, predictions: Vector) -> Vector:
        return -self.targets * expit(-self.targets * predictions) / len(predictions)

    def curvature(self, predictions: Vector) -> Vector:
        return expit(predictions) * expit(-predictions) / len(predictions)


@dataclass(frozen=True)
class Iterate:
    point: Vector
    shares: Vector
    """The convex weights of the start, then of each answer of the oracle, that make up ``point``."""
    gap: Any
    """With an exact oracle, an upper bound on how far the *previous* iterate's loss is above the minimum."""


def conditional_gradient(
    loss: Loss, oracle: Callable[[Vector], Vector], start: ArrayLike, rule: Rule | str = Rule.LINE_SEARCH
) -> Iterator[Iterate]:
    """Yield the iterates for t = 1, 2, ...; ``oracle(g)`` is a point of the set with the largest product with g.

    The loss is within 2 L D²/(t+2) of its minimum, for an L-smooth loss on a set of diameter D. If the oracle of a
    norm ball reaches only 1/κ of the largest product, the same holds against the ball shrunk by κ.

    >>> from fractions import Fraction
    >>> from itertools import islice
    >>> steps = conditional_gradient(SquaredLoss([Fraction(9, 10)]), np.sign, [Fraction(1)], "plain")
    >>> [str(step.point[0]) for step in islice(steps, 4)]
    ['-1', '1/3', '2/3', '4/5']
    """
    chosen = Rule(rule)
    point = np.asarray(start)
    point = point if point.dtype == object else point.astype(float)
    atoms, shares = [point], point[:1] * 0 + 1
    one = shares[0]  # In the arithmetic of the start, exact or not.
    for t in count():
        descent = -loss.gradient(point)
        atoms.append(oracle(descent))
        move = atoms[-1] - point
        share = 2 * one / (t + 2) if chosen is Rule.PLAIN else loss.line_search(point, move)
        shares, point = np.append((1 - share) * shares, share), point + share * move
        if chosen is Rule.FULLY_CORRECTIVE:
            shares = _best_shares(loss, np.array(atoms, dtype=float), shares.astype(float))
            point = shares @ np.array(atoms, dtype=float)
        yield Iterate(point, shares, descent @ move)


def _best_shares(loss: Loss, atoms: Vector, shares: Vector, newton_steps: int = 20) -> Vector:
    """Newton's method on the simplex. Each step ends with a line search, so the loss never rises."""
    simplex = [conic.zero(np.ones(len(atoms)), -1), conic.nonnegative(np.eye(len(atoms)))]
    for _ in range(newton_steps):
        point = shares @ atoms
        hessian = (atoms * loss.curvature(point)) @ atoms.T
        slope = atoms @ loss.gradient(point) - hessian @ shares
        scale = max(np.abs(hessian).max(), np.abs(slope).max()) or 1
        proposal = np.maximum(conic.minimise(slope / scale, simplex, hessian / scale, tolerance=1e-4).x, 0)
        move = proposal / proposal.sum() - shares
        shares = shares + loss.line_search(point, move @ atoms) * move
        if isinstance(loss, SquaredLoss) or loss(point) - loss(shares @ atoms) <= 1e-10 * loss(point):
            break
    return shares
