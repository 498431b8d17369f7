"""What an audit says of a mutant that was not refuted."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum

from flint import fmpq

from ..engine.explanation import method_of
from ..engine.proofs import Prover
from ..suite.results import Row
from ..terms.logic import ORDERS, all_of, at_most, equal
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import ZERO, Expr
from .probes import Probe
from .sites import Edit
from .triviality import changed_relations, is_same_relation

_PROOF_WORK = 6_000


class Fate(StrEnum):
    EQUIVALENT = "equivalent"
    WEAKER = "weaker"
    TRUE = "true"
    SLACK = "slack"
    UNSETTLED = "unsettled"
    BLIND = "blind"


@dataclass(frozen=True)
class Survivor:
    statement: str
    kind: str
    change: str
    fate: Fate
    proved: bool
    how: str


@dataclass
class Audit:
    """The record of one claim."""

    identity: bool = False
    refuted: int = 0
    survivors: list[Survivor] = field(default_factory=list)
    flags: list[dict[str, str]] = field(default_factory=list)
    points: list[dict[str, str]] = field(default_factory=list)
    """For a proved equation: where other libraries are to be asked about it."""

    def survives(self, edit: Edit, fate: Fate, how: str, proved: bool = False) -> None:
        self.survivors.append(Survivor(to_text(edit.formula), edit.kind, edit.change, fate, proved, how))

    def flag(self, kind: str, text: str) -> None:
        self.flags.append({"kind": kind, "text": text})

    @property
    def row(self) -> Row:
        return asdict(self) | {"mutants": self.refuted + len(self.survivors)}


def effect(old: Expr, new: Expr, probes: Sequence[Probe]) -> tuple[Fate | None, int]:
    """Whether a mutant seems equivalent or weaker by the values of its sides, and at how many points they were had."""
    changed, fate, count = changed_relations(old, new), Fate.EQUIVALENT, 0
    for probe in probes if changed else ():
        for before, after in changed:
            sides = [complex(value) for side in (*before.args, *after.args) if (value := probe.value(side)) is not None]
            if len(sides) < 4:
                break
            for widening, size in (sides[0] - sides[2], abs(sides[0])), (sides[3] - sides[1], abs(sides[1])):
                if abs(widening) > 1e-12 * size + 1e-30:
                    if after.op not in ORDERS or widening.real < 0:
                        return None, count
                    fate = Fate.WEAKER
        else:
            count += 1
    return (fate if count else None), count


def follows(statement: Statement, new: Expr, fate: Fate) -> str | None:
    """The method of a short proof that each changed side equals the old one, or has moved away from the other side."""
    compare = equal if fate is Fate.EQUIVALENT else at_most
    changed = changed_relations(statement.formula, new)
    pairs = [pair for a, b in changed for pair in ((b.args[0], a.args[0]), (a.args[1], b.args[1]))]
    goal = all_of(*(compare(low, high) for low, high in pairs if low is not high))
    variables = statement.constants + statement.variables
    theorem = Prover(replace(statement, formula=goal, constants=(), variables=variables)).attempt(_PROOF_WORK)
    return method_of(theorem) if theorem else None


def explain_simply(audit: Audit, edit: Edit, statement: Statement, new: Expr, fate: Fate | None, count: int) -> bool:
    """Record a mutant that plainly follows from the claim, or whose sides are further apart at every point."""
    changed = changed_relations(statement.formula, new)
    if changed and all(_is_rescaled(*pair) for pair in changed):
        audit.survives(edit, Fate.EQUIVALENT, "a side that is compared with 0 is only scaled", proved=True)
    elif fate and (method := follows(statement, new, fate)):
        moved = "equals the old one" if fate is Fate.EQUIVALENT else "only moves away from the other"
        audit.survives(edit, fate, f"the changed side {moved}, proved by {method}", proved=True)
    elif fate is Fate.WEAKER:
        audit.survives(edit, fate, f"the sides are no closer than the claim's at any of {count} points")
    else:
        return False
    return True


def _is_rescaled(before: Expr, after: Expr) -> bool:
    """Whether ``f >= 0`` has become ``2*f >= 0``, say, or ``f == 0`` has become ``-f == 0``."""
    factors = [2, fmpq(1, 2)] + [-1] * (before.op not in ORDERS)
    multiples = (before.with_children([factor * side for side in before.args]) for factor in factors)
    return ZERO in before.args and any(is_same_relation(multiple, after) for multiple in multiples)
