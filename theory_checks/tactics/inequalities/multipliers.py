"""Multiples of some forms that leave another with no negative coefficient. HiGHS proposes them."""

from collections.abc import Mapping, Sequence
from math import frexp

import numpy as np
from flint import fmpq
from scipy.optimize import linprog
from scipy.sparse import coo_array

Terms = Mapping[tuple[int, ...], fmpq]
_SLACK, _BITS = 1e-3, 14


def multipliers_for(target: Terms, helpers: Sequence[Terms]) -> list[dict[tuple[int, ...], fmpq]]:
    """For each helper, positive terms. Each coefficient is taken to be a little less, to allow for rounding."""
    shifts = [_shifts(target, helper) for helper in helpers]
    if not (count := sum(map(len, shifts))):
        return []
    n = shifts[0].shape[1]
    products = [(each[:, None] + [*helper]).reshape(-1, n) for each, helper in zip(shifts, helpers, strict=True)]
    powers = np.vstack([[*target], *products])
    _, places = np.unique(powers @ (powers.max() + 1) ** np.arange(n), return_inverse=True)
    given, rows = np.bincount(places[: len(target)], _lessened(target), places.max() + 1), places[len(target) :]
    entries = np.hstack([np.tile(_lessened(helper), len(each)) for each, helper in zip(shifts, helpers, strict=True)])
    columns = np.repeat(np.arange(count), np.repeat([*map(len, helpers)], [*map(len, shifts)]))
    # The coefficients span many orders of magnitude. Each column is scaled to the target, and then each row to 1.
    met = given[rows] != 0
    logs = np.log(abs(given[rows] / entries)[met])
    scales = np.exp(np.bincount(columns[met], logs) / np.bincount(columns[met]))
    entries, sizes = entries * scales[columns], abs(given)
    np.maximum.at(sizes, rows, abs(entries))
    matrix = coo_array((-entries / sizes[rows], (rows, columns)), shape=(len(given), count))
    result = linprog(np.ones(count), A_ub=matrix, b_ub=given / sizes, method="highs-ds")
    if not result.success:
        return []
    weights = iter(result.x * scales)
    return [{tuple(m): _short(w) for m, w in zip(each.tolist(), weights, strict=False) if w > 0} for each in shifts]


def _shifts(target: Terms, helper: Terms) -> np.ndarray:
    """The monomials that take a positive term of the helper to a negative one of the target."""
    n = len(next(iter(target)))
    lacking = np.array([m for m, c in target.items() if c < 0], int).reshape(-1, 1, n)
    helping = np.array([m for m, c in helper.items() if c > 0], int).reshape(1, -1, n)
    found = (lacking - helping).reshape(-1, n)
    return np.unique(found[found.min(1) >= 0], axis=0)


def _lessened(terms: Terms) -> np.ndarray:
    values = np.array([*map(float, terms.values())])
    return values - _SLACK * abs(values)


def _short(value: float) -> fmpq:
    fraction, power = frexp(value)
    return round(fraction * 2**_BITS) * fmpq(2) ** (power - _BITS)
