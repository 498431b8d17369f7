"""A claim as its author declares it: inert data, parsed and checked later."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

if TYPE_CHECKING:
    from .paper import Paper

Texts = str | Iterable[str]
Point = Mapping[str, Any]
CORRECTED = "corrected"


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


@dataclass(eq=False)
class Claim:
    paper: "Paper"
    name: str
    body: Body
    text: str = ""
    file: str = ""
    line: int = 0
    where: str = ""
    title: str = ""
    note: str = ""
    uses: tuple[str, ...] = ()
    scope: str = ""
    step_of: tuple[str, ...] = ()
    trail: tuple[tuple[str, int], ...] = ()
    """The file and line of each call that led to the declaration, innermost first."""
    fault: Erratum | None = field(default=None, init=False)

    @property
    def id(self) -> str:
        return f"{self.paper.name}.{self.name}"

    @property
    def kind(self) -> str:
        return "relation" if isinstance(self.body, Formula) else type(self.body).__name__.lower()

    def erratum(self, *, cause: str = "", effect: str = "", misprint: bool = False) -> Self:
        """Declare that this claim is false as printed: it must then be refuted."""
        self.fault = Erratum(cause, effect, misprint)
        return self

    def correct(
        self,
        statement: Any = None,
        *,
        over: Texts | None = None,
        given: Any = None,
        exists: Texts | None = None,
        **details: Unpack[Details],
    ) -> "Claim":
        """Declare ``ID.corrected``: this claim, with what is passed here in place of what was printed."""
        if not isinstance(self.body, Formula):
            raise TypeError(
                f"{self.id} is a {self.kind}, so there is no statement to amend. "
                f"Declare its correction as a claim of its own, named '{self.name}.{CORRECTED}'."
            )
        amended = replace(
            self.body,
            source=self.body.source if statement is None else statement,
            over=self.body.over if over is None else as_tuple(over),
            given=self.body.given if given is None else as_tuple(given),
            exists=self.body.exists if exists is None else as_tuple(exists),
            hints=self.body.hints if over is None else (),  # A new domain may have other variables.
        )
        kept: Details = {"where": self.where, "title": self.title, "uses": self.uses, "scope": self.scope}
        return self.paper.declare(f"{self.name}.{CORRECTED}", amended, "", kept | details)


def as_tuple(items: Any) -> tuple[Any, ...]:
    """Take one item, or several in any iterable."""
    if items is None:
        return ()
    return (items,) if isinstance(items, str | Mapping) or not isinstance(items, Iterable) else tuple(items)
