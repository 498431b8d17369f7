"""Theorems that a domain has a point. One that is kept spares a rerun the search for that point."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..kernel.theorem import Theorem
from ..terms.logic import fails
from ..terms.statement import Statement
from ..terms.tree import FALSE

_FOUND: ContextVar[list[Theorem]] = ContextVar("members")


def void(statement: Statement) -> Statement:
    """That its hypotheses contradict each other."""
    return Statement(FALSE, statement.variables, statement.conditions)


def shows_a_member(theorem: Theorem | None, statement: Statement) -> bool:
    return theorem is not None and theorem.conclusion is fails(void(statement).closure) and not theorem.hypotheses


def note_member(theorem: Theorem) -> None:
    _FOUND.get([]).append(theorem)


@contextmanager
def members_noted() -> Iterator[list[Theorem]]:
    """Those that are found within the block, in order."""
    token = _FOUND.set(found := list[Theorem]())
    try:
        yield found
    finally:
        _FOUND.reset(token)
