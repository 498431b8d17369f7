"""Bach's convex neural network: minimise a loss over the γ1 ball by adding one neuron at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from .arguments import Floats
from .conditional_gradient import Loss, Rule, SquaredLoss, conditional_gradient
from .kernels import lift
from .neuron_step import ExactStep, NeuronStep, activations


@dataclass(frozen=True)
class Network:
    r"""$f(x) = \sum_j \eta_j (v_j \cdot (x/R, 1))_+^\alpha$, with unit directions $v_j$ and output weights $\eta_j$."""

    directions: Floats
    output_weights: Floats
    alpha: int = 1
    radius: float = 1

    def __call__(self, points: ArrayLike) -> Floats:
        return self.output_weights @ activations(self.directions, lift(points, self.radius), self.alpha)

    @property
    def variation(self) -> float:
        """The ℓ1 norm of the output weights, an upper bound on γ1."""
        return float(np.abs(self.output_weights).sum())


@dataclass(frozen=True)
class Fit:
    network: Network
    losses: Floats
    """The training loss after 0, 1, 2, ... steps."""
    lower_bound: float | None
    """No function in the ball has a smaller training loss. ``None`` unless the step was exact."""


def fit_convex_network(
    points: ArrayLike,
    targets: ArrayLike,
    budget: float,
    *,
    steps: int = 50,
    alpha: int = 1,
    p: float = 2,
    radius: float = 1,
    loss: Callable[[ArrayLike], Loss] = SquaredLoss,
    rule: Rule | str = Rule.FULLY_CORRECTIVE,
    step: Callable[[Floats, int, float], NeuronStep] = ExactStep,
) -> Fit:
    """Minimise the mean loss at ``points`` (one to a row) subject to γ1(f) <= ``budget``, starting from f = 0.

    ``radius`` is the paper's R, the scale of the points, and ``p`` the norm on input weights.
    Beyond two or three dimensions, pass ``step=LocalSearchStep``.

    >>> x = np.linspace(-1, 1, 21)[:, None]
    >>> fit = fit_convex_network(x, np.abs(x[:, 0]), budget=2, steps=30)
    >>> bool(abs(fit.network([[0.25]])[0] - 0.25) < 0.01), fit.network.variation <= 2 + 1e-12
    (True, True)
    """
    if not (0 < budget < np.inf and steps >= 1):
        raise ValueError(f"budget ({budget}) and steps ({steps}) must be positive and finite")
    inputs, y = lift(points, radius), np.asarray(targets, dtype=float)
    if y.shape != (len(inputs),) or not np.isfinite(y).all():
        raise ValueError(f"targets has shape {y.shape}; give one finite number for each of the {len(inputs)} points")
    objective, best_neuron = loss(y), step(inputs, alpha, p)
    directions, amplitudes = [], []

    def oracle(descent: Floats) -> Floats:
        neuron = best_neuron(descent)
        directions.append(neuron.direction)
        amplitudes.append(budget * np.sign(neuron.correlation))
        return amplitudes[-1] * activations(neuron.direction, inputs, alpha)

    start = np.zeros(len(y))
    iterates = list(islice(conditional_gradient(objective, oracle, start, rule), steps))
    losses = np.array([objective(start), *(objective(iterate.point) for iterate in iterates)])
    lower_bound = float(np.max(losses[:-1] - [iterate.gap for iterate in iterates]))
    network = Network(np.array(directions), iterates[-1].shares[1:] * amplitudes, alpha, radius)
    return Fit(network, losses, lower_bound if isinstance(best_neuron, ExactStep) else None)
