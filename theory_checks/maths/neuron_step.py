r"""The neuron-adding step: maximise $\sum_i y_i (v \cdot z_i)_+^\alpha$ over $\|v\|_p \le 1$ (Bach, Sections 3.2-3.4).

It is NP-hard in general. ``ExactStep`` solves it in low dimension; ``LocalSearchStep`` works in any, with no guarantee.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Floats, as_finite, require_integer
from .arrangements import faces
from .kernels import activation


@dataclass(frozen=True)
class Neuron:
    direction: Floats
    correlation: float
    r"""$\sum_i y_i (v \cdot z_i)_+^\alpha$ at this direction."""


def activations(directions: ArrayLike, inputs: ArrayLike, alpha: int = 1) -> Floats:
    r"""$(v \cdot z)_+^\alpha$, with a row for each direction and a column for each input."""
    v, z = np.asarray(directions, dtype=float), np.asarray(inputs, dtype=float)
    if alpha:
        return activation(alpha, v @ z.T)
    # A threshold must not fire on an input that lies in its hyperplane but for rounding.
    rounding = 1e-14 * np.multiply.outer(np.linalg.norm(v, axis=-1), np.linalg.norm(z, axis=-1))
    return (v @ z.T > rounding).astype(float)


class NeuronStep(ABC):
    """Finds neurons that correlate with weights on fixed inputs, given an input to a row."""

    def __init__(self, inputs: ArrayLike, alpha: int = 1, p: float = 2) -> None:
        self.inputs, self.alpha, self.p = as_finite("inputs", inputs, axes=2), alpha, p
        require_integer("alpha", alpha, 0)
        if p not in (1, 2):
            raise ValueError(f"p is {p}; input weights are measured with p = 1 or p = 2")

    def maximise(self, weights: ArrayLike) -> Neuron:
        """The neuron with the largest correlation; the zero direction if none is positive."""
        y = as_finite("weights", weights, axes=1)
        if y.shape != (len(self.inputs),):
            raise ValueError(f"weights has shape {y.shape}, but there are {len(self.inputs)} inputs: give one each")
        directions = np.vstack([np.zeros(self.inputs.shape[1]), self._normalised(self._candidates(y))])
        correlations = self._correlations(directions, y)
        best = correlations.argmax()
        return Neuron(directions[best], float(correlations[best]))

    def __call__(self, weights: ArrayLike) -> Neuron:
        """The neuron with the largest correlation in absolute value, which is the dual norm of γ1."""
        above, below = self.maximise(weights), self.maximise(np.negative(weights))
        return above if above.correlation >= below.correlation else Neuron(below.direction, -below.correlation)

    @abstractmethod
    def _candidates(self, weights: Floats) -> Floats:
        """Directions among which to choose, of any length."""

    def _correlations(self, directions: Floats, weights: Floats) -> Floats:
        return activations(directions, self.inputs, self.alpha) @ weights

    def _normalised(self, directions: Floats) -> Floats:
        sums = np.add.reduce(np.square(directions) if self.p == 2 else np.abs(directions), axis=1, keepdims=True)
        sums[sums == 0] = 1
        return directions / (np.sqrt(sums) if self.p == 2 else sums)


class ExactStep(NeuronStep):
    """The global optimum, up to rounding, for α = 0 or 1, and for α = 2 with p = 2.

    On each face of the arrangement normal to the inputs the objective is one polynomial of degree α, whose maximum
    has a closed form. The O(n^d) faces of n inputs in R^(d+1) are listed once, so further calls are cheap.

    >>> neuron = ExactStep([[3, 4], [-1, 0]])([1, -1])
    >>> neuron.direction, neuron.correlation
    (array([0.6, 0.8]), 5.0)
    """

    def __init__(self, inputs: ArrayLike, alpha: int = 1, p: float = 2) -> None:
        super().__init__(inputs, alpha, p)
        if alpha > 2 or (alpha, p) == (2, 1):
            raise ValueError(f"there is no exact step for alpha = {alpha} and p = {p}; use LocalSearchStep")
        # The ℓ1 norm is linear between the coordinate hyperplanes, so with them added a ray attains the maximum.
        axes = np.eye(self.inputs.shape[1])
        self._faces = faces(np.vstack([self.inputs, axes]) if (alpha, p) == (1, 1) else self.inputs)

    def _candidates(self, weights: Floats) -> Floats:
        signs, projectors = self._faces.signs, self._faces.projectors
        if self.alpha == 0 or self.p == 1:
            return self._faces.points
        active = (signs > 0) * weights
        if self.alpha == 1:
            return np.einsum("fij,fj->fi", projectors, active @ self.inputs)
        forms = np.tensordot(active, np.einsum("ni,nj->nij", self.inputs, self.inputs), 1)
        leading = np.linalg.eigh(projectors @ forms @ projectors).eigenvectors[:, :, -1]
        return np.vstack([leading, -leading])


class LocalSearchStep(NeuronStep):
    """The best of ``starts`` seeded hill climbs on the sphere: a lower bound on the optimum, in any dimension."""

    def __init__(
        self, inputs: ArrayLike, alpha: int = 1, p: float = 2, *, starts: int = 16, moves: int = 40, seed: int = 0
    ) -> None:
        super().__init__(inputs, alpha, p)
        self.starts, self.moves, self._random = starts, moves, np.random.default_rng(seed)

    def _candidates(self, weights: Floats) -> Floats:
        directions = self._random_directions()
        return self._climbed(directions, weights) if self.alpha else self._wandered(directions, weights)

    def _random_directions(self) -> Floats:
        return self._normalised(self._random.normal(size=(self.starts, self.inputs.shape[1])))

    def _climbed(self, directions: Floats, weights: Floats) -> Floats:
        """Each move is towards the unit vector most aligned with the gradient, and is halved until it gains."""
        (heights, slopes), strides = self._heights_and_slopes(directions, weights), np.ones((self.starts, 1))
        for _ in range(self.moves):
            uphill = slopes if self.p == 2 else slopes * (np.abs(slopes) == np.abs(slopes).max(axis=1, keepdims=True))
            trial = self._normalised(directions + strides * (self._normalised(uphill) - directions))
            trial_heights, trial_slopes = self._heights_and_slopes(trial, weights)
            better = trial_heights > heights
            for kept, tried in (directions, trial), (heights, trial_heights), (slopes, trial_slopes):
                np.copyto(kept, tried, where=better)
            strides = np.where(better, np.minimum(2 * strides, 1), strides / 2)
        return directions

    def _heights_and_slopes(self, directions: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """A row for each direction: its correlation, and the gradient of that over α."""
        parts = np.maximum(directions @ self.inputs.T, 0)
        values, rates = (parts, parts > 0) if self.alpha == 1 else (parts**self.alpha, parts ** (self.alpha - 1))
        return (values @ weights)[:, None], (rates * weights) @ self.inputs

    def _wandered(self, directions: Floats, weights: Floats) -> Floats:
        """For α = 0 there is no slope to follow, so the moves are random."""
        heights, strides = self._correlations(directions, weights), np.ones((self.starts, 1))
        for _ in range(self.moves):
            trial = self._normalised(directions + strides * (self._random_directions() - directions))
            trial_heights = self._correlations(trial, weights)
            better = trial_heights > heights
            directions[better], heights[better] = trial[better], trial_heights[better]
            strides = self._random.uniform(size=strides.shape)
        return directions
