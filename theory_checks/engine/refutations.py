"""Asks for a theorem that a statement fails, and turns it into the verdict ``refuted``. Nothing else may issue that."""

from collections.abc import Callable, Mapping
from contextlib import closing, suppress

from ..budget import Budget, Exhausted
from ..kernel.certificates import trusted
from ..kernel.theorem import Theorem
from ..refute.judge import ExactPoint, Judgement
from ..refute.witness import described, witness_text
from ..refute.zeros import Crossing
from ..tactics.context import FAILURES, Context
from ..tactics.counterexamples import fails_at, fails_between
from ..tactics.dispatch import start
from ..terms.logic import fails
from ..terms.statement import Statement
from ..terms.text import abridged
from ..verdict import Evidence, Verdict
from .members import note_member, shows_a_member, void

_WORK = 1_500_000


def refuted(
    statement: Statement,
    theorem: Theorem,
    method: str,
    reason: str,
    witness: Mapping[str, str] | None = None,
    values: Mapping[str, str] | None = None,
    steps: tuple[str, ...] = (),
) -> Evidence:
    if theorem.conclusion is not fails(statement.closure) or theorem.hypotheses:
        reason = "internal error: the refutation is of another statement. Please report it."
        return Evidence(Verdict.UNKNOWN, reason=reason)
    oracles, lemmas = (tuple(trusted(theorem)[key]) for key in ("oracles", "lemmas"))
    return Evidence(Verdict.REFUTED, method, None, reason, witness, values or {}, steps, oracles=oracles, lemmas=lemmas)


def refuted_at(
    statement: Statement,
    point: ExactPoint,
    judgement: Judgement | None = None,
    method: str = "search",
    work: float = _WORK,
) -> Evidence | None:
    """``None`` unless the kernel confirms the witness. Its values are closed trees of any sort, such as ``Lambda``.

    What the search made of the point only goes into the wording.
    """
    theorem = _theorem(lambda context: fails_at(context, statement, point, judgement.bits if judgement else 0), work)
    if theorem is None:
        return None
    witness = witness_text(statement, point)
    if judgement is None:
        return refuted(statement, theorem, method, f"{abridged(statement.printed.formula)} fails", witness)
    reason, values, steps = described(statement, point, judgement)
    return refuted(statement, theorem, method, reason, witness, values, steps)


def briefly_refuted_at(statement: Statement, point: ExactPoint, work: float) -> Evidence | None:
    """By a short proof, at a point where balls decide nothing."""
    theorem = _theorem(lambda context: fails_at(context, statement, point, briefly=True), work)
    reason = f"{abridged(statement.printed.formula)} fails"
    return refuted(statement, theorem, "search", reason, witness_text(statement, point)) if theorem else None


def is_member(statement: Statement, point: ExactPoint, work: float) -> bool:
    """Whether the kernel shows that the point meets every hypothesis, so that they do not contradict each other."""
    theorem = _theorem(lambda context: fails_at(context, void(statement), point), work)
    if theorem is None or not shows_a_member(theorem, statement):
        return False
    note_member(theorem)
    return True


def refuted_between(statement: Statement, crossing: Crossing) -> Evidence | None:
    theorem = _theorem(lambda context: fails_between(context, statement, *crossing))
    return refuted(statement, theorem, "intermediate value", crossing.reason) if theorem else None


def _theorem(prove: Callable[[Context], Theorem], work: float = _WORK) -> Theorem | None:
    with suppress(Exhausted, *FAILURES), closing((context := start((), Budget(work))).search):
        return prove(context)
    return None
