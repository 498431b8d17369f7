"""Asks for a theorem, and turns it into the verdict ``proved``. Nothing else may issue that verdict."""

from contextlib import suppress
from dataclasses import dataclass, field

from ..budget import Budget
from ..kernel.certificates import trusted
from ..kernel.theorem import Theorem
from ..tactics.context import FAILURES
from ..terms.logic import ORDERS
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .explanation import explained, method_of
from .routine import looked_up, routine_parts


@dataclass(frozen=True, kw_only=True)
class Proved(Evidence):
    """Evidence with the theorem behind it, from which a certificate is written. It stays in its process."""

    statement: Statement = field(compare=False, repr=False)
    theorem: Theorem = field(compare=False, repr=False)


def proved(statement: Statement, theorem: Theorem) -> Evidence:
    """The caller has found a point of the domain."""
    if not theorem.proves(statement):
        return Evidence(Verdict.UNKNOWN, reason="internal error: the proof is of another statement. Please report it.")
    rests_on = trusted(theorem)
    lookup = looked_up(theorem, routine_parts(theorem)) if rests_on["lemmas"] else None
    return Proved(
        Verdict.PROVED,
        "look-up" if lookup else method_of(theorem),
        lookup=lookup,
        steps=tuple(explained(theorem, statement.hypotheses)),
        oracles=tuple(rests_on["oracles"]),
        lemmas=tuple(rests_on["lemmas"]),
        statement=statement,
        theorem=theorem,
    )


class Prover:
    """The tactics. They get little work before the search for a counterexample, and more after it if they lacked it."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.wants_more = statement, True
        self.box_may_hold = self.box_wants_more = statement.formula.op in (*ORDERS, "!=", "and")

    def on_a_box(self, work: float, may_consult: bool = False) -> Theorem | None:
        """Enclosures alone, with all the work. They are the quickest way to most inequalities on a bounded domain."""
        if not self.box_may_hold or not self.statement.is_scalar:
            return None
        from ..tactics.boxes.covering import at_first_sight, by_a_cover
        from ..tactics.boxes.regions import LooksFalse
        from ..tactics.dispatch import start

        budget = Budget(work + 1)
        with budget.at_most(work), suppress(*FAILURES):
            try:
                context, goal = start(self.statement.hypotheses, budget), self.statement.formula
                return by_a_cover(context, goal, may_consult=True) if may_consult else at_first_sight(context, goal)
            except LooksFalse:
                self.box_may_hold = False
        self.box_wants_more = budget.left < work / 2
        return None

    def attempt(self, work: float) -> Theorem | None:
        from ..tactics.dispatch import deepening, start

        if not self.wants_more:
            return None
        statement, budget, theorem = self.statement, Budget(work + 1), None
        with budget.at_most(work):
            theorem = deepening(start(statement.hypotheses, budget), statement.formula)
        # Tactics get shares of the budget, so one can starve while much is left.
        self.wants_more = budget.left < 0.8 * work
        return theorem
