"""The distribution on which Daniely, Linial and Shalev-Shwartz show that kernel methods fail (their Section 2.2)."""

import numpy as np
from flint import arb, fmpq
from numpy.typing import ArrayLike, NDArray

from .arguments import Floats, require_integer
from .rationals import Number, rational

NOISE_RADIUS = fmpq(1, 8)


class HardDistribution:
    r"""A law of labelled heights $(t, y)$ that a threshold at 0 classifies well.

    With probability ``1 - noise`` it is clean: $(\gamma, +1)$ with probability ``positive_share``, else
    $(-\gamma, -1)$, where $\gamma$ is ``margin``. Otherwise the label is a fair coin and $t = \cos(\phi)/8$, with
    $\phi$ uniform on $[0, \pi]$. Give ``nodes`` to put $\phi$ on the midpoints of that many equal cells instead.

    >>> hard = HardDistribution(margin="0.01", noise="0.1")
    >>> round(float(hard.margin_error()), 7)
    0.0525492

    The clean points lie exactly on the margin, so a loss that counts the margin itself as an error counts them all:

    >>> round(float(hard.margin_error(strict=False)), 7)
    0.9525492
    """

    def __init__(self, margin: Number, noise: Number, positive_share: Number = "0.7", nodes: int | None = None) -> None:
        self.margin, self.noise, self.positive_share = rational(margin), rational(noise), rational(positive_share)
        self.nodes = nodes
        if not 0 < self.margin < NOISE_RADIUS:
            raise ValueError(f"margin is {margin}, but must lie strictly between 0 and 1/8, the reach of the noise")
        if not (0 < self.noise < 1 and 0 < self.positive_share < 1):
            raise ValueError(f"noise ({noise}) and positive_share ({positive_share}) must lie strictly between 0 and 1")
        if nodes is not None:
            require_integer("nodes", nodes, 1)

    @property
    def clean_masses(self) -> tuple[fmpq, fmpq]:
        r"""The probabilities of $(\gamma, +1)$ and of $(-\gamma, -1)$."""
        return (1 - self.noise) * self.positive_share, (1 - self.noise) * (1 - self.positive_share)

    def margin_error(self, *, strict: bool = True) -> arb:
        r"""$P(y t < \gamma)$, or $P(y t \le \gamma)$ if not ``strict``: the margin error of the threshold at 0."""
        if self.nodes is None:
            within_margin = 2 * arb(self.margin / NOISE_RADIUS).asin() / arb.pi()
        else:
            heights = [abs(height) for height in noise_nodes(self.nodes)]
            within_margin = sum(_is_below(height, self.margin, strict) for height in heights) / self.nodes
        return self.noise * (1 + within_margin) / 2 + (0 if strict else 1 - self.noise)

    def sample_heights(self, count: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.int64]]:
        """``count`` heights and their labels."""
        noisy = rng.random(count) < float(self.noise)
        labels = np.where(rng.random(count) < np.where(noisy, 0.5, float(self.positive_share)), 1, -1)
        turns = rng.random(count) if self.nodes is None else (rng.integers(self.nodes, size=count) + 0.5) / self.nodes
        return np.where(noisy, float(NOISE_RADIUS) * np.cos(np.pi * turns), float(self.margin) * labels), labels

    def sample(self, count: int, direction: ArrayLike, rng: np.random.Generator) -> tuple[Floats, NDArray[np.int64]]:
        """``count`` points of the unit sphere, one a row, with heights taken along ``direction``, and their labels."""
        heights, labels = self.sample_heights(count, rng)
        return lift_to_sphere(heights, direction, rng), labels


def noise_nodes(count: int) -> list[arb]:
    """The heights that stand for ``count`` cells of the noise of equal mass, from the highest down."""
    return [NOISE_RADIUS * arb.cos_pi_fmpq(fmpq(2 * cell + 1, 2 * count)) for cell in range(count)]


def lift_to_sphere(heights: ArrayLike, direction: ArrayLike, rng: np.random.Generator) -> Floats:
    r"""For each height $t$, a uniform point of the unit sphere with $\langle x, e\rangle = t$; $e$ is the direction.

    >>> lift_to_sphere([0.6], [0, 2], np.random.default_rng(0)).round(6)
    array([[0.8, 0.6]])
    """
    axis, column = np.asarray(direction, dtype=float), np.asarray(heights, dtype=float).reshape(-1, 1)
    if axis.ndim != 1 or axis.size < 2 or not 0 < np.linalg.norm(axis) < np.inf:
        raise ValueError(f"direction is {axis}, but must be a finite nonzero vector of two or more entries")
    if not (np.abs(column) <= 1).all():
        raise ValueError("a height lies outside [-1, 1], where the unit sphere has no point")
    axis = axis / np.linalg.norm(axis)
    around = rng.normal(size=(len(column), axis.size))
    around -= np.outer(around @ axis, axis)
    return column * axis + np.sqrt(1 - column**2) * around / np.linalg.norm(around, axis=1, keepdims=True)


def _is_below(height: arb, margin: fmpq, strict: bool) -> arb:
    """1 or 0, or a ball around both where the two are too close to tell."""
    if height < margin if strict else height <= margin:
        return arb(1)
    if height >= margin if strict else height > margin:
        return arb(0)
    return arb(0).union(arb(1))
