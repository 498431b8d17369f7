"""Trusted procedures that give no small certificate. A proof names those that it rests on."""

from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..budget import Budget
from ..terms.tree import FALSE, Expr

if TYPE_CHECKING:
    from .adviser import Adviser

MOST_WORK = 5_000_000
ORACLES = ("cells", "enclosures", "limits", "singularities")
"""Modules, loaded on demand. Each has ``establish(subject, advice, budget) -> (conclusion, account) | None``."""


class Account(NamedTuple):
    """What an oracle says of its reasons, for the reader."""

    method: str
    lines: tuple[str, ...]


class Finding(NamedTuple):
    """The conclusion is defined and true wherever the facts are."""

    conclusion: Expr
    facts: tuple[Expr, ...]
    account: Account


def subject_of(conclusion: Expr) -> Expr:
    """An oracle is given a formula, and finds that it holds or that it fails; or a limit, and finds its value."""
    is_failure = conclusion.op == "Implies" and conclusion.args[1] is FALSE
    is_value = conclusion.op == "==" and conclusion.args[0].op == "Limit"
    return conclusion.args[0] if is_failure or is_value else conclusion


def inquire(name: str, subject: Expr, adviser: "Adviser", budget: Budget) -> Finding | None:
    """Runs an oracle on the whole of a budget. The kernel does not then run it again in this process."""
    from .adviser import Advice

    advice, work = Advice(adviser), int(budget.left)
    with budget.at_most(work - 1):
        if found := import_module(f".{name}", __name__).establish(subject, advice, budget):
            finding = Finding(found[0], tuple(advice.facts), found[1])
            if subject_of(finding.conclusion) is subject:
                _accounts(name, finding.conclusion, finding.facts, work).append(finding.account)
                return finding
    return None


def consult(name: str, goal: Expr, facts: tuple[Expr, ...], work: int) -> Account | None:
    """An account, if the goal is defined and true wherever the facts are."""
    if not 1 < work <= MOST_WORK:
        return None
    accounts = _accounts(name, goal, facts, work)
    if name in ORACLES and not accounts:
        from .adviser import KnownFacts

        finding = inquire(name, subject_of(goal), KnownFacts(facts), Budget(work))
        return finding.account if finding and finding.conclusion is goal else None
    return accounts[0] if accounts else None


@lru_cache(maxsize=1 << 10)
def _accounts(name: str, goal: Expr, facts: tuple[Expr, ...], work: int) -> list[Account]:
    """Empty until the oracle has found this goal from these facts."""
    return []
