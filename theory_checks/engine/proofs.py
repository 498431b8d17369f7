"""Asks for a theorem, and turns it into the verdict ``proved``. Nothing else may issue that verdict."""

from collections.abc import Generator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from ..budget import Budget, Exhausted
from ..kernel import rules
from ..kernel.certificates import trusted
from ..kernel.theorem import Theorem
from ..tactics.context import FAILURES
from ..terms.logic import ORDERS
from ..terms.statement import Statement
from ..terms.tree import Expr, Symbol
from ..verdict import Evidence, Verdict
from .explanation import explained, method_of
from .routine import looked_up, routine_parts

if TYPE_CHECKING:
    from .general_hunt import GeneralHunt
    from .hunt import Hunt
    from .instance_hunt import InstanceHunt

    AnyHunt = Hunt | InstanceHunt | GeneralHunt

_Rounds = Generator[tuple[Theorem | None, float], None, None]
"""What each round of a search finds, and the work so far."""


@dataclass(frozen=True, kw_only=True)
class Proved(Evidence):
    """Evidence with the theorem behind it, from which a certificate is written. It stays in its process."""

    statement: Statement = field(compare=False, repr=False)
    theorem: Theorem = field(compare=False, repr=False)
    premises: Mapping[str, Statement] = field(default_factory=dict, compare=False, repr=False)
    """The other claims that the theorem assumes, by their ids."""
    hunt: "AnyHunt | None" = field(default=None, compare=False, repr=False)
    """The search for a counterexample so far, from which a cross-check goes on."""


def proved(
    statement: Statement,
    theorem: Theorem,
    premises: Mapping[str, Statement] | None = None,
    hunt: "AnyHunt | None" = None,
) -> Evidence:
    """The caller has found a point of the domain."""
    premises = premises or {}
    if not theorem.proves(statement, premises.values()):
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
        assumptions=statement.assumptions,
        statement=statement,
        theorem=theorem,
        premises=premises,
        hunt=hunt,
    )


def constants_taken(statement: Statement, theorem: Theorem) -> dict[Symbol, Expr]:
    """The values that the proof takes, as far as they are closed."""
    if not statement.constants:
        return {}
    witnesses = {each.conclusion: each.step for each in theorem.derivation() if each.step.rule is rules.witness}
    values, formula = dict[Symbol, Expr](), statement.closure
    with suppress(KeyError):
        for constant in statement.constants:
            if (step := witnesses[formula]).data[1].free:
                break
            values[constant.symbol], formula = step.data[1], step.inference.premises[-1].formula
    return values


class Prover:
    """The tactics. They make a start before the long search for a counterexample, and go on after it."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self._rounds: _Rounds | None = None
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

    def attempt(self, work: float, pause_after: float = inf) -> Theorem | None:
        """One search, with that much work in all. If it pauses, at the end of a round, the next call goes on."""
        self._rounds = self._rounds or self._search(work)
        for theorem, spent in self._rounds:
            if theorem:
                self._rounds.close()
            if theorem or spent > pause_after:
                return theorem
        return None

    def _search(self, work: float) -> _Rounds:
        from ..tactics.dispatch import rounds, start

        budget = Budget(work)
        with suppress(Exhausted), closing((context := start(self.statement.hypotheses, budget)).search):
            for theorem in rounds(context, self.statement.formula):
                yield theorem, work - budget.left
