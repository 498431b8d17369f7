"""What a claim may say, as its author declares it: inert data, parsed and checked later."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from ..guidance import Guidance

Texts = str | Iterable[str]
Point = Mapping[str, Any]
CORRECTED = "corrected"
RANKS = ("breaks", "changes", "misprint")
"""How much an erratum matters, the gravest first."""


class Details(TypedDict, total=False):
    """What every kind of claim may say about itself."""

    where: str
    title: str
    note: str
    uses: Texts
    scope: str
    step_of: Texts


@dataclass(frozen=True)
class Formula:
    """A statement in the statement language, or a SymPy relation, with its domain."""

    source: Any
    over: tuple[str, ...] = ()
    given: tuple[Any, ...] = ()
    exists: tuple[str, ...] = ()
    hints: tuple[Mapping[str, str], ...] = ()
    proof: Guidance = ()


@dataclass(frozen=True)
class Property:
    function: Callable[..., Any]
    strategies: Mapping[str, Any]
    examples: tuple[Point, ...]
    runs: int


@dataclass(frozen=True)
class Experiment:
    function: Callable[..., Any]
    seed: int


@dataclass(frozen=True)
class Cited:
    source: str
    formula: Formula | None = None


@dataclass(frozen=True)
class Assumed(Cited):
    """The paper's own, and not proved here."""


@dataclass(frozen=True)
class Implication:
    """False because the claim ``consequence``, which follows from it, is."""

    consequence: str


@dataclass(frozen=True)
class Misprint:
    """Cannot be stated as printed; stands or falls with its correction."""


@dataclass(frozen=True)
class Parts:
    """As strong as the weakest of the claims ``ID.part``."""


Body = Formula | Property | Experiment | Cited | Implication | Misprint | Parts


@dataclass(frozen=True)
class Erratum:
    cause: str = ""
    effect: str = ""
    misprint: bool = False
    rank: str = ""
    derived: bool = False


def as_tuple(items: Any) -> tuple[Any, ...]:
    """Take one item, or several in any iterable."""
    if items is None:
        return ()
    return (items,) if isinstance(items, str | Mapping) or not isinstance(items, Iterable) else tuple(items)
