"""Finds multipliers, as rational functions of the parameters, that take some quadratic forms from another and leave a
semidefinite one.

Clarabel only answers, at a few values of the parameters, whether there still are multipliers once a linear condition
is added: that one is 0, that an entry of what is left is 0, that a minor is greatest. Conditions are added until they
leave no freedom, and are solved exactly. So nothing is read from floats, though a tight bound has no room for error.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from itertools import combinations

import clarabel
import numpy as np
from flint import fmpq
from scipy import sparse

from ...budget import Budget
from ...polynomial.forms import Form, total
from ...terms.tree import Expr
from ..semidefinite import Block, vanishing_sum
from ..univariate import NOUGHT, UNIT
from .quadratic import Pair, Quadratic, is_vector, pair

Sample = Callable[[Form], float]
Affine = dict[int, Form]
"""A function of the multipliers, by their positions."""
_FIXED = -1
"""The position of its constant term."""
_PENALTY, _TOLERANCE, _UNUSED = 1e4, 2e-6, (1e-3, 1e-6)
_NEARLY = 1e-4
"""At a tight bound, the programme may prefer an excess this small to larger multipliers."""
_MANY_ROWS = 12
_DENOMINATORS = 1, 2, 4, 12, 60, 1000


def multipliers(
    target: Quadratic, rows: Sequence[tuple[Quadratic, bool]], samples: Sequence[Sample], budget: Budget
) -> dict[int, Form] | None:
    """Each row says whether its multiplier may be negative. The first samples are in general position."""
    search = _Search(target, rows, samples, budget)
    if not search.is_feasible():
        return None
    found = search.exact()  # It may fail for want of a row that floats took for idle.
    return _Search(target, rows, [], budget).rounded() if found is None else found


class _Search:
    def __init__(
        self, target: Quadratic, rows: Sequence[tuple[Quadratic, bool]], samples: Sequence[Sample], budget: Budget
    ) -> None:
        self.budget, self.is_free = budget, [is_free for _, is_free in rows]
        self.left: dict[Pair, Affine] = {key: {_FIXED: c} for key, c in target.items()}
        for j, (row, _) in enumerate(rows):
            for key, c in row.items():
                self.left.setdefault(key, {})[j] = -c
        self.used = list(range(len(rows)))
        self.conditions: list[Affine] = []
        self.solved: dict[int, Affine] = {}
        self.programmes = [_Programme(self.left, self.is_free, sample, budget) for sample in samples]

    def is_feasible(self) -> bool:
        """A sample may fail only as it is badly scaled, or on the edge of the domain, so it is let go."""
        first = [each for each in self.programmes[:2] if each.allows(self.used, [])]
        self.programmes = first and first + [each for each in self.programmes[2:] if each.allows(self.used, [])]
        return bool(first)

    def exact(self) -> dict[int, Form] | None:
        weights = self._drop_idle_rows()
        if (found := self.rounded()) is not None:
            return found
        is_determined = len(self.used) > _MANY_ROWS and self._is_determined()
        for j in () if is_determined else sorted(self.used, key=lambda j: round(weights[j], 3)):
            self._keep([i for i in self.used if i != j])
        if not self._solve_empty_rows():
            return None
        if len(self.solved) < len(self.used) and (found := self.rounded()) is not None:
            return found
        for condition in self._candidates():
            if len(self.solved) == len(self.used):
                break
            if self._reduced(condition).keys() - {_FIXED} and self._allows(self.used, [*self.conditions, condition]):
                self.conditions.append(condition)
                if not (self._solve(condition) and self._solve_empty_rows()):
                    return None
        if len(self.solved) < len(self.used):
            return None
        return {j: value[_FIXED] for j, value in sorted(self.solved.items()) if value}

    def rounded(self) -> dict[int, Form] | None:
        """With no parameters, a solution is rounded as a whole. That serves where there are many multipliers."""
        columns: dict[int, dict[Pair, fmpq]] = {j: {} for j in (_FIXED, *self.used)}
        for key, entry in self.left.items():
            for j, c in entry.items():
                if c.rational is None:
                    return None
                columns[j][key] = c.rational
        signed, free = ([j for j in self.used if self.is_free[j] is wanted] for wanted in (False, True))
        blocks = [Block(1, partial(_column, columns[j]), j == _FIXED) for j in (_FIXED, *signed)]
        squared = [a for (a, b), entry in self.left.items() if a is b and self._reduced(entry)]
        for letters in ([a for a in squared if is_vector(a) is wanted] for wanted in (True, False)):
            blocks.append(Block(len(letters), partial(_taken_away, letters)))
        if not (found := vanishing_sum(blocks, [columns[j] for j in free], self.budget.spend)):
            return None
        scale, *weights = (sum((w * v[0] ** 2 for w, v in each), fmpq(0)) for each in found.squares[:-2])
        return {j: Form.number(w / scale) for j, w in zip([*signed, *free], [*weights, *found.free], strict=True) if w}

    def _is_determined(self) -> bool:
        """Whether the rows in use leave no choice, as in a long chain. Then none need be tried without."""
        trial = copy(self)
        trial.conditions, trial.solved = [], {}
        return trial._solve_empty_rows() and len(trial.solved) == len(trial.used)

    def _solve_empty_rows(self) -> bool:
        """A semidefinite matrix has only zeros in line with a 0 on its diagonal. Floats see that only roughly."""
        count = -1
        while count < len(self.solved):
            count, squared = (
                len(self.solved),
                {a for (a, b), entry in self.left.items() if a is b and self._reduced(entry)},
            )
            for entry in (entry for key, entry in self.left.items() if not squared.issuperset(key)):
                self.conditions += [entry] * bool(self._reduced(entry))
                if not self._solve(entry):
                    return False
        return True

    def _allows(self, used: list[int], conditions: list[Affine]) -> bool:
        before = [each.weights for each in self.programmes]
        if all(each.allows(used, conditions) for each in self.programmes):
            return True
        for each, weights in zip(self.programmes, before, strict=True):
            each.weights = weights
        return False

    def _drop_idle_rows(self) -> np.ndarray:
        """Returns the weight that each row had."""
        weights = np.max([np.abs(each.weights) for each in self.programmes], axis=0)
        any(self._keep([j for j in self.used if weights[j] > least]) for least in _UNUSED)
        return weights

    def _keep(self, rows: list[int]) -> bool:
        """Only these, if they are enough."""
        if are_enough := self._allows(rows, []):
            entries = ((key, {j: entry[j] for j in (_FIXED, *rows) if j in entry}) for key, entry in self.left.items())
            self.used, self.left = rows, {key: entry for key, entry in entries if entry}
        return are_enough

    def _candidates(self) -> Iterator[Affine]:
        yield from (entry for (a, b), entry in self.left.items() if a is b)
        yield from (entry for (a, b), entry in self.left.items() if a is not b)
        yield from self._greatest_minors()
        for i, j in combinations(self.used, 2):  # For a claim that is symmetric in two points.
            if 0.5 < abs(self.programmes[0].multiplier(i)) / (abs(self.programmes[0].multiplier(j)) + 1e-9) < 2:
                yield {i: UNIT, j: -UNIT}
        for denominator in _DENOMINATORS:
            yield from self._roundings(denominator)

    def _greatest_minors(self) -> Iterator[Affine]:
        """Where the derivative of a minor of order 2 is 0. For a tight bound, that is its double root."""
        for a, b in combinations([a for a, b in self.left if a is b], 2):
            p, q, r = (self._reduced(self.left.get(key, {})) for key in ((a, a), (b, b), pair(a, b)))
            for j in sorted({*p, *q, *r} - {_FIXED}) if r else ():
                yield _combined((p.get(j, NOUGHT) * 2, q), (q.get(j, NOUGHT) * 2, p), (-r.get(j, NOUGHT), r))

    def _roundings(self, denominator: int) -> Iterator[Affine]:
        """A multiplier as a fraction of the one that would cancel an entry by itself, which has the right units."""
        first = self.programmes[0]
        for j in (j for j in self.used if j not in self.solved):
            entries = [*map(self._reduced, self.left.values()), *self.solved.values(), *self.left.values()]
            units = dict.fromkeys(
                (e[_FIXED] / e[j]).cancelled().primitive[1] for e in entries if {j, _FIXED} <= e.keys()
            )
            for unit in [*units][:3] or [UNIT]:
                if size := first.sample(unit):
                    share = Fraction(round(first.multiplier(j) / size * denominator), denominator)
                    yield {j: UNIT, _FIXED: unit * -fmpq(*share.as_integer_ratio())}

    def _reduced(self, affine: Affine) -> Affine:
        self.budget.spend(10 + sum(c.size for c in affine.values()))
        return _combined(*((c, self.solved.get(j, {j: UNIT})) for j, c in affine.items()))

    def _solve(self, condition: Affine) -> bool:
        """A step of Gaussian elimination. Tells whether the conditions still agree."""
        rest = self._reduced(condition)
        if not (free := sorted(rest.keys() - {_FIXED})):
            return not rest
        pivot = min(free, key=lambda j: rest[j].size)
        self.solved[pivot] = _combined((-rest.pop(pivot).inverse, rest))
        self.solved = {j: self._reduced(value) for j, value in self.solved.items()}
        return True


def _column(column: dict[Pair, fmpq], *_: int) -> dict[Pair, fmpq]:
    return column


def _taken_away(letters: list[Expr], i: int, j: int) -> dict[Pair, fmpq]:
    return {pair(letters[i], letters[j]): fmpq(-1)}


def _combined(*terms: tuple[Form, Affine]) -> Affine:
    groups: dict[int, list[Form]] = {}
    for factor, affine in terms:
        for j, c in affine.items():
            groups.setdefault(j, []).append(factor * c)
    return {j: c for j, parts in groups.items() if (c := total(parts).cancelled())}


class _Programme:
    """At one sample: the least t such that what is left, plus t times the identity, can be semidefinite."""

    def __init__(self, left: dict[Pair, Affine], is_free: list[bool], sample: Sample, budget: Budget) -> None:
        self.sample, self.budget, self.is_free, self.keys = sample, budget, np.array(is_free, bool), list(left)
        budget.spend(sum(map(len, left.values())))
        table = np.array([self._values(entry) for entry in left.values()]).reshape(len(left), len(is_free) + 1)
        table[np.abs(table) < 1e-12] = 0
        sizes = np.abs(table).max(axis=0, initial=0)
        self.scales = np.where(sizes > 0, sizes, 1)
        self.table = table / self.scales
        self.weights: np.ndarray = np.zeros(0)
        self.tolerance = _TOLERANCE

    def _values(self, affine: Affine) -> np.ndarray:
        values = np.zeros(len(self.is_free) + 1)
        values[[*affine]] = [*map(self.sample, affine.values())]
        return values

    def multiplier(self, j: int) -> float:
        return float(self.weights[j] / self.scales[j] * self.scales[_FIXED])

    def allows(self, used: list[int], conditions: list[Affine]) -> bool:
        equations = np.array([self._values(each) / self.scales for each in conditions]).reshape(-1, len(self.scales))
        equations = np.nan_to_num(equations, posinf=0, neginf=0)
        equations /= np.maximum(np.abs(equations).max(axis=1, keepdims=True), 1e-6)
        if len(self.weights):
            errors = [*np.delete(self.weights, used), *equations @ np.append(self.weights, 1)]
            if np.abs(errors).max(initial=0) < 1e-8:
                return True
        return self._solved(used, equations[:, [*used, _FIXED]])

    def _solved(self, used: list[int], equations: np.ndarray) -> bool:
        table, count = self.table[:, [*used, _FIXED]], len(used)
        entries = {key: row for key, row in zip(self.keys, table, strict=True) if row.any()}
        squared = [a for a, b in entries if a is b]
        blocks: list[list[Expr]] = [[a for a in squared if is_vector(a) is wanted] for wanted in (True, False)]
        zero = [*equations, *(row for (a, b), row in entries.items() if a not in squared or b not in squared)]
        pairs = [(block[i], block[j]) for block in blocks for j in range(len(block)) for i in range(j + 1)]
        cone = [entries.get(pair(a, b), np.zeros(count + 1)) * (1 if a is b else 0.5**0.5) for a, b in pairs]
        signs = np.eye(count + 1)[:count][~self.is_free[used]]
        rows = np.vstack([*zero, np.zeros(count + 1), *signs, *cone])
        slack = [0] * len(zero) + [1] + [0] * len(signs) + [int(a is b) for a, b in pairs]
        self.budget.spend(120 + rows.size / 6 + len(pairs) ** 2 / 4)
        cones = [clarabel.ZeroConeT(len(zero)), clarabel.NonnegativeConeT(len(signs) + 1)]
        cones += [clarabel.PSDTriangleConeT(len(block)) for block in blocks if block]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        matrix = sparse.csc_array(-np.column_stack([rows[:, :-1], slack]))
        cost, no_squares = np.append(~self.is_free[used], _PENALTY), sparse.csc_array((count + 1, count + 1))
        result = clarabel.DefaultSolver(no_squares, cost, matrix, rows[:, -1].copy(), cones, settings).solve()
        *weights, excess = result.x
        if not len(self.weights) and excess < _NEARLY:
            self.tolerance = max(self.tolerance, 1.5 * excess)
        self.weights = np.zeros(len(self.is_free))
        self.weights[used] = weights
        return "Solved" in str(result.status) and excess < self.tolerance
