"""Statements about notions. A proof holds whatever they are, but an instance of one says nothing of the real thing."""

from collections.abc import Iterator

from ..kernel.theorem import Theorem
from ..terms.statement import Statement
from ..terms.tree import FALSE, TRUE, notions_in
from ..verdict import Evidence, Verdict
from . import scalar
from .proofs import Prover, proved

_PROOF_WORK, _WORK_ON_A_CONTRADICTION = 100_000, 10_000


def evidence_for(statement: Statement) -> Iterator[Evidence]:
    theorem = None if statement.constants else Prover(statement).attempt(_PROOF_WORK)
    if not theorem:
        names = ", ".join(notion.name for notion in statement.notions)
        reason = f"no proof was found, and no instance can test it, as it speaks of {names}. Give it a proof=..."
        yield Evidence(Verdict.UNKNOWN, reason=reason)
    elif may_have_a_member(statement):
        yield proved(statement, theorem)
    else:
        yield Evidence(Verdict.UNKNOWN, reason="its proof holds, but no point of the domain was found")


def may_have_a_member(statement: Statement, hints: scalar.Hints = (), shown: Theorem | None = None) -> bool:
    """Some point meets the conditions that are free of notions, and the others do not plainly contradict them."""
    plain = tuple(condition for condition in statement.conditions if not notions_in(condition))
    if plain != statement.conditions:
        absurd = Statement(FALSE, statement.variables, statement.conditions)
        if Prover(absurd).attempt(_WORK_ON_A_CONTRADICTION):
            return False
    return scalar.has_a_member(Statement(TRUE, statement.variables, plain), hints, shown)
