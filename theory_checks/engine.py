"""Runs the checks on a statement."""

from collections.abc import Iterator, Mapping, Sequence

from .budget import Budget
from .language import Statement
from .prove.facts import Facts
from .prove.goals import prove
from .verdict import Evidence, Verdict


def evidence_for(statement: Statement, hints: Sequence[Mapping[str, str]] = ()) -> Iterator[Evidence]:
    budget, proof = Budget(10**6), None
    with budget.at_most(10**6 / 2):
        proof = prove(statement.formula, Facts.of(statement), budget)
    if proof:
        yield Evidence(Verdict.PROVED, proof.method, steps=tuple(proof.lines()))
    else:
        yield Evidence(Verdict.UNKNOWN, reason="no method applies")


def cross_check(statement: Statement, evidence: Evidence) -> Evidence:
    return evidence


def warm_up() -> None:
    pass
