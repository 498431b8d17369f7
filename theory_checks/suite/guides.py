"""A claim's own way to its proof, for the audit and for repairs, which try it on statements like the claim."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from ..budget import Budget
from ..engine import counterexample
from ..engine.guided import Effort, by_premises
from ..errors import InputError
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .claim_checks import Question
from .collect import Suite
from .premises import offers
from .workers.pool import announce


class Guide:
    """The author's steps, or else the claims in ``uses``. A step that has been shown is not searched for again."""

    def __init__(self, suite: Suite, name: str) -> None:
        self._asked = Question.about(suite, suite.claims[name], offers(suite).get(name, ()), ())
        self._effort = Effort(announce)
        self.statement, self.hints = self._asked.statement, self._asked.formula.hints
        self.has_steps = bool(self._asked.formula.proof)

    def followed(self) -> Evidence | None:
        """The verdict on the claim itself. Without steps, there is only a proof or nothing."""
        asked = self._asked
        return asked.guided(self._effort) if self.has_steps else by_premises(asked.statement, asked.premises)

    def on(self, other: Statement) -> Evidence | None:
        """A proof or a refutation of a like statement."""
        if self.has_steps:
            with suppress(InputError):  # A hint may not fit it.
                found = counterexample(other, thorough=False) or self.proof_of(other)
                return found or (counterexample(other, self.hints, thorough=False) if self.hints else None)
        return None

    def proof_of(self, other: Statement, work: float = inf) -> Evidence | None:
        """By the same steps, with that much work in all. One that needs a long search is given up."""
        with suppress(InputError):  # A step may not fit it.
            effort = replace(self._effort, is_patient=False, allowance=Budget(work))
            found = replace(self._asked, statement=other).guided(effort)
            return found if found.verdict is Verdict.PROVED else None
        return None
