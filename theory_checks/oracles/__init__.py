"""Trusted procedures that give no small certificate. A proof names those that it rests on."""

from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

from ..budget import Budget
from ..terms.tree import Expr

MOST_WORK = 5_000_000
ORACLES = {"boxes": "classic:on_a_box", "classic": "classic:in_general"}
"""By name, the module and the function ``(goal, facts, budget) -> Account | None``. Each is loaded on demand."""


class Account(NamedTuple):
    """What an oracle says of its reasons, for the reader."""

    method: str
    lines: tuple[str, ...]


@lru_cache(maxsize=1 << 10)
def consult(name: str, goal: Expr, facts: tuple[Expr, ...], work: int) -> Account | None:
    """An account, if the goal is defined and true wherever the facts are."""
    if name not in ORACLES or not 0 < work <= MOST_WORK:
        return None
    module, _, function = ORACLES[name].partition(":")
    budget = Budget(work + 1)
    with budget.at_most(work):
        return getattr(import_module(f".{module}", __name__), function)(goal, facts, budget)
    return None
