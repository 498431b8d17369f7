"""Where a true inequality comes closest to failing, and by how much it still holds there."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import numpy as np
from flint import ctx

from ..budget import Budget
from ..numerics.values import ball, real_part, show
from ..refute.arrays import cost
from ..refute.closest import closest
from ..refute.judge import ExactPoint, Judge, Judgement, Outcome
from ..refute.landmarks import Landmarks
from ..refute.population import Population
from ..refute.witness import written
from ..terms.logic import ORDERS, conjuncts
from ..terms.statement import Statement
from .probes import PASSES

_WORK, _WORK_A_POINT = 150_000, 15_000


@dataclass(frozen=True)
class Tightest:
    """The tightest point that was found. The slack there is rigorous; that no point is tighter is not shown."""

    point: dict[str, str]
    slack: str
    """The larger side minus the smaller."""
    relative: float
    """The slack, over the sum of the sizes of the sides."""


def tightest(statement: Statement) -> Tightest | None:
    """``None`` unless the statement is an inequality, or a chain of them, that can be evaluated."""
    orders = [part for part in conjuncts(statement.formula) if part.op in ORDERS]
    if not statement.is_scalar or len(orders) < max(1, len(conjuncts(statement.formula))):
        return None
    judge, budget = Judge(statement), Budget(inf)
    best: tuple[float, ExactPoint, Judgement] | None = None
    with budget.at_most(_WORK):
        for point in _candidates(statement, budget):
            with budget.at_most(_WORK_A_POINT):
                found = judge(point, budget)
                margin = 0 if found.outcome is Outcome.AGREES else found.margin
                # A later point is less plain, so it has to be clearly tighter.
                if found.outcome in PASSES and found.sides and margin < (best[0] * (1 - 1e-6) if best else inf):
                    best = margin, point, found
    if best is None:
        return None
    margin, point, found = best
    with ctx.workprec(found.bits):
        slack = show(real_part(ball(found.sides[1] - found.sides[0])), 6)
    return Tightest({symbol.name: written(value) for symbol, value in point.items()}, slack, margin)


def _candidates(statement: Statement, budget: Budget) -> Iterator[ExactPoint]:
    if not statement.variables:
        yield {}
        return
    yield from Landmarks(statement, budget, thorough=False).points(12)
    if lowest := closest(statement, rounds=12 if cost(statement.formula) < 5_000 else 1):
        population, cloud = Population(statement), {symbol: np.array([value]) for symbol, value in lowest.items()}
        with np.errstate(all="ignore"):
            near = [*population.named(cloud, 0, budget, 1e-4)]
            near += filter(None, (population.exact(cloud, 0, budget, digits) for digits in (2, 4, 6)))
        yield from near
