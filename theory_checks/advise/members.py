"""Whole instances of a statement beyond numbers, at which its mutants are tried before any search."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..budget import Budget, Exhausted
from ..errors import InputError
from ..refute.general.search import Point, Search, judged_inside
from ..refute.judge import Outcome
from ..syntax.instances import parse_instance
from ..terms.statement import Statement
from ..terms.tree import Expr

_WORK_ON_MEMBERS, _WORK_ON_A_FORMULA, _MOST = 30_000, 10_000, 8


class Members:
    """They serve as ``Probes`` do. Each has been shown to meet the hypotheses."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.points = statement, list[Point]()
        if statement.is_general and not statement.constants and not statement.notions:
            search = Search(statement)
            next(search.suspects(_WORK_ON_MEMBERS), None)
            self.points = search.tested(_MOST)

    def remember(self, witness: Mapping[str, str], formula_fails: bool) -> None:
        """The witness against one mutant often refutes the next, unless a constant could be chosen anew."""
        point: Point = {}
        with suppress(InputError, KeyError):
            for x in self.statement.symbols:
                point[x] = parse_instance(witness[x.name], x, point)
            self.points[:0] = [] if self.statement.constants else [point]

    def verdict_on(self, formula: Expr) -> Outcome:
        """``FAILS``, or else ``UNSURE``."""
        mutant, budget = replace(self.statement, formula=formula), Budget(_WORK_ON_A_FORMULA)
        with suppress(Exhausted):
            for point in self.points:
                if judged_inside(mutant, point, budget).outcome is Outcome.FAILS:
                    return Outcome.FAILS
        return Outcome.UNSURE
