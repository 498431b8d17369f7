"""The author's API: a paper, and the ways to state its claims."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from ..guidance import Steps, as_guidance, claims_named
from ..syntax.tokens import ABSTRACT
from .declarations import (
    CORRECTED,
    RANKS,
    Assumed,
    Body,
    Cited,
    Details,
    Erratum,
    Experiment,
    Formula,
    Implication,
    Misprint,
    Parts,
    Point,
    Property,
    Texts,
    as_tuple,
)

if TYPE_CHECKING:
    from ..syntax.definitions import Definitions

_DECLARED = "__claims__"
_ORDERS = {"O": "BigO", "Theta": "BigTheta", "o": "LittleO", "~": "Equivalent"}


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

    @property
    def formula(self) -> Formula | None:
        """Its formal statement, if it has one."""
        body = self.body.formula if isinstance(self.body, Cited) else self.body
        return body if isinstance(body, Formula) else None

    def erratum(
        self, *, cause: str = "", effect: str = "", misprint: bool = False, rank: str = "", derived: bool = False
    ) -> Self:
        """Declare that this claim is false: it must then be refuted. If ``derived``, only its title is printed."""
        if rank and rank not in RANKS:
            raise ValueError(f"rank={rank!r} is not a rank of errata. Use one of {', '.join(map(repr, RANKS))}.")
        self.fault = Erratum(cause, effect, misprint, rank, derived)
        return self

    def correct(
        self,
        statement: Any = None,
        *,
        over: Texts | None = None,
        given: Any = None,
        exists: Texts | None = None,
        proof: Steps | None = None,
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
            proof=self.body.proof if proof is None else as_guidance(proof),
        )
        kept: Details = {"where": self.where, "title": self.title, "uses": self.uses, "scope": self.scope}
        return self.paper.declare(f"{self.name}.{CORRECTED}", amended, "", kept | details)


Decorator = Callable[[Callable[..., Any]], Claim]


@dataclass(eq=False)
class Paper:
    """A paper. ``name`` starts the id of each of its claims; the rest heads its report and errata page."""

    name: str
    _: KW_ONLY
    title: str = ""
    authors: str = ""
    version: str = ""
    summary: str = ""
    causes: Mapping[str, str] = field(default_factory=dict)
    results: Texts = ()
    """Its numbered results, in the order printed."""
    symbols: Mapping[str, str] = field(default_factory=dict)
    """The LaTeX in which it writes a definition or a variable."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise ValueError(f"{self.name!r} cannot name a paper. Use letters, digits, '_' and '-', as in 'bach'.")

    @cached_property
    def definitions(self) -> "Definitions":
        from ..syntax.definitions import Definitions

        return Definitions()

    def define(self, *definitions: str) -> None:
        """Add notation, as in ``define("omega(d) = 2*pi**((d+1)/2) / gamma((d+1)/2)")``."""
        for definition in definitions:
            self.definitions.define(definition)

    def notion(self, signature: str, meaning: str) -> None:
        """Name what has no formula, as in ``notion("size(f: function)", "the norm of f")``."""
        if not meaning.strip():
            raise ValueError(f"notion {signature!r} has no meaning. Say in words what it stands for.")
        self.definitions.define(" ".join(f"{signature}{ABSTRACT}{self.name}: {meaning}".split()))

    def claim(
        self,
        name: str,
        statement: Any,
        over: Texts = (),
        given: Any = (),
        *,
        exists: Texts = (),
        corrected: Any = None,
        witness: Point | Iterable[Point] = (),
        proof: Steps = (),
        **details: Unpack[Details],
    ) -> Claim:
        """State a relation, in the statement language or in SymPy. ``witness`` suggests where it fails.

        ``proof`` guides the prover: for the corrected statement, if there is one.
        """
        hints = tuple({variable: str(value) for variable, value in point.items()} for point in as_tuple(witness))
        formula = Formula(statement, as_tuple(over), as_tuple(given), as_tuple(exists), hints, as_guidance(proof))
        claim = self.declare(name, formula, "", details)
        if corrected is not None:
            claim.correct(corrected)
        return claim

    def asymptotic(
        self, name: str, f: str, order: Literal["O", "Theta", "o", "~"], g: str, *, limit: str, **options: Any
    ) -> Claim:
        """State that ``f`` is O, Theta, o of, or ~ ``g``, in a ``limit`` such as ``"k -> oo"``."""
        variable, arrow, point = limit.partition("->")
        if order not in _ORDERS:
            raise ValueError(f"{order!r} is not an order of growth. Use one of {', '.join(map(repr, _ORDERS))}.")
        if not arrow:
            raise ValueError(f"limit={limit!r} does not say what tends where. Write it as in 'k -> oo'.")
        return self.claim(name, f"{_ORDERS[order]}({f}, {g}, ({variable.strip()}, {point.strip()}))", **options)

    def property(
        self,
        name: str,
        text: str = "",
        *,
        over: Mapping[str, Any] | None = None,
        examples: Point | Iterable[Point] = (),
        runs: int = 50,
        **details: Unpack[Details],
    ) -> Decorator:
        """Test a function on ``examples``, then on arguments drawn from the Hypothesis strategies in ``over``."""
        return lambda function: self.declare(
            name, Property(function, over or {}, as_tuple(examples), runs), text or _summary(function), details
        )

    def experiment(self, name: str, text: str = "", *, seed: int = 0, **details: Unpack[Details]) -> Decorator:
        """Run a function once. If it takes an argument, that is a NumPy generator seeded with ``seed``."""
        return lambda function: self.declare(name, Experiment(function, seed), text or _summary(function), details)

    def cited(
        self,
        name: str,
        text: str = "",
        *,
        source: str,
        statement: Any = None,
        over: Texts = (),
        given: Any = (),
        exists: Texts = (),
        **details: Unpack[Details],
    ) -> Claim:
        """Record a result that the paper takes from ``source``. With a formal ``statement``, proofs may use it."""
        formula = Formula(statement, as_tuple(over), as_tuple(given), as_tuple(exists))
        if statement is None and (formula.over or formula.given or formula.exists or not text):
            raise TypeError(f"claim {name!r} has no formal statement. Give it as statement=..., or give words alone.")
        return self.declare(name, Cited(source, None if statement is None else formula), text, details)

    def assumed(
        self,
        name: str,
        text: str = "",
        *,
        statement: Any,
        over: Texts = (),
        given: Any = (),
        exists: Texts = (),
        **details: Unpack[Details],
    ) -> Claim:
        """State a result of the paper's own whose proof is not checked. Proofs may use it, and then say so."""
        formula = Formula(statement, as_tuple(over), as_tuple(given), as_tuple(exists))
        return self.declare(name, Assumed(self.name, formula), text, details)

    def implies(self, name: str, text: str, *, consequence: str, **details: Unpack[Details]) -> Claim:
        """Record an erratum that is refuted through ``consequence``, a refuted claim that follows from it."""
        return self.declare(name, Implication(consequence), text, details).erratum()

    def misprint(self, name: str, text: str, *, cause: str = "", effect: str = "", **details: Unpack[Details]) -> Claim:
        """Record a misprint that cannot be stated as printed. Its intended reading is the claim ``name.corrected``."""
        return self.declare(name, Misprint(), text, details).erratum(cause=cause, effect=effect, misprint=True)

    def parts(self, name: str, text: str = "", **details: Unpack[Details]) -> Claim:
        """Describe a result whose parts are the claims ``name.part``."""
        return self.declare(name, Parts(), text, details)

    def declare(self, name: str, body: Body, text: str, details: Details) -> Claim:
        """Add a claim to the module that is being imported."""
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", name):
            raise ValueError(f"{name!r} cannot name a claim. Use letters, digits, '_' and '-', with '.' before a part.")
        if unknown := details.keys() - Details.__annotations__.keys():
            known = ", ".join(Details.__annotations__)
            raise TypeError(f"claim {name!r} has no option {min(unknown)!r}. Every claim takes {known}.")
        frames = list(_frames())
        frame = frames[-1]
        fields: dict[str, Any] = {key: str(value) for key, value in details.items() if value is not None}
        uses = [used.id if isinstance(used, Claim) else str(used) for used in as_tuple(details.get("uses"))]
        fields["uses"] = (*dict.fromkeys([*uses, *claims_named(body.proof if isinstance(body, Formula) else ())]),)
        fields["step_of"] = tuple(filter(None, map(_place_of, as_tuple(details.get("step_of")))))
        fields["trail"] = tuple((each.f_code.co_filename, each.f_lineno) for each in frames)
        claim = Claim(self, name, body, text, frame.f_code.co_filename, frame.f_lineno, **fields)
        frame.f_globals.setdefault(_DECLARED, []).append(claim)
        return claim


def declared_in(module: ModuleType) -> list[Claim]:
    return vars(module).get(_DECLARED, [])


def _place_of(result: object) -> str:
    return (result.where or result.id) if isinstance(result, Claim) else str(result)


def _frames() -> Iterator[FrameType]:
    """The calls up to the top-level line being run: a claim made by a shared helper belongs to the helper's caller."""
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back:
        yield (frame := frame.f_back)


def _summary(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())
