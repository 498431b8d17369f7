"""What every method is given: the sign of one expression, to be shown on a box."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from ...budget import Budget, Exhausted
from ...terms.build import substitute
from ...terms.logic import at_most, less
from ...terms.tree import INFINITIES, ZERO, Expr, Number, Symbol
from ...terms.variables import Variable
from ..advising import decide
from ..facts import Facts
from ..proof import Proof
from .intervals import WHOLE, Interval, around, enclose, is_bounded
from .tape import Tape, Unsupported, real_constant

PRECISION = 128
_WORK_FOR_AN_END = 10_000
_LARGEST_EXPONENT = 10_000


class LooksFalse(Exception):
    """A point was met where the claim seems to fail, so no other method need try."""


class Sign(NamedTuple):
    """``gap > 0`` if strict, and else ``gap >= 0``."""

    gap: Expr
    strict: bool

    @classmethod
    def of(cls, relation: Expr) -> "Sign":
        small, large = relation.args
        return cls(large if small is ZERO else large - small, relation.op == "<")

    @property
    def relation(self) -> Expr:
        return (less if self.strict else at_most)(ZERO, self.gap)

    def follows_from(self, lower_bound: Any) -> Any:
        return lower_bound > 0 if self.strict else lower_bound >= 0


@lru_cache(maxsize=1 << 10)
def end_enclosure(end: Expr) -> Interval:
    """On a budget of its own, so that what the cache holds changes no verdict."""
    try:
        return WHOLE if end in INFINITIES else around(real_constant(end, Budget(_WORK_FOR_AN_END)))
    except Exhausted:
        raise Unsupported from None


def rational_end(end: Expr, side: int) -> fmpq:
    """A finite lower (0) or upper (1) end, moved outwards if it is not rational."""
    if isinstance(end, Number):
        return end.value
    outer = end_enclosure(end)[side]
    if not outer.is_finite() or abs(outer.man_exp()[1]) > _LARGEST_EXPONENT:
        raise Unsupported
    return outer.fmpq()


@dataclass(frozen=True)
class Region:
    """The points of a box that meet the constraints, each of which is defined wherever those before it hold."""

    variables: tuple[Variable, ...]
    constraints: tuple[Sign, ...] = ()

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(variable.symbol for variable in self.variables)

    @cached_property
    def box(self) -> list[Interval]:
        return [(end_enclosure(variable.low)[0], end_enclosure(variable.high)[1]) for variable in self.variables]

    @property
    def rational_box(self) -> list[tuple[fmpq, fmpq]]:
        return [(rational_end(variable.low, 0), rational_end(variable.high, 1)) for variable in self.variables]

    @property
    def has_rational_ends(self) -> bool:
        return all(isinstance(end, Number) or end in INFINITIES for v in self.variables for end in (v.low, v.high))

    @property
    def is_bounded(self) -> bool:
        return all(map(is_bounded, self.box))

    @property
    def facts(self) -> Facts:
        return Facts(self.variables, tuple(constraint.relation for constraint in self.constraints))

    def excludes(self, point: Iterable[Expr]) -> bool:
        """Whether a coordinate is an open end."""
        pairs = zip(point, self.variables, strict=True)
        return any((x is v.low and v.low_open) or (x is v.high and v.high_open) for x, v in pairs)

    def with_variable(self, changed: Variable) -> "Region":
        return Region(tuple(changed if v.symbol is changed.symbol else v for v in self.variables), self.constraints)

    def seen_by(self, expr: Expr) -> "Region":
        """Without the variables and the constraints that have no bearing on the expression."""
        needed = expr.free
        for _ in self.constraints:
            needed = needed.union(*(gap.free for gap, _ in self.constraints if gap.free & needed))
        if len(needed) == len(self.variables):
            return self
        variables = tuple(variable for variable in self.variables if variable.symbol in needed)
        return Region(variables, tuple(sign for sign in self.constraints if sign.gap.free & needed))

    def __str__(self) -> str:
        return ", ".join([*map(str, self.variables), *(str(sign.relation) for sign in self.constraints)])


class Claim:
    """A sign on a region. The methods take for granted that the gap is defined and real there.

    ``depth`` counts the symbolic steps that led here, so that they come to an end. A search that fails leaves in
    ``contact`` a point where the gap seems to vanish, if it met one.
    """

    def __init__(self, sign: Sign, region: Region, budget: Budget, depth: int = 0) -> None:
        self.sign, self.region, self.budget, self.depth = sign, region.seen_by(sign.gap), budget, depth
        self.gap, self.strict = sign
        self.looks_false = self.seems_to_touch = False
        self.contact: tuple[Expr, ...] | None = None

    @cached_property
    def tape(self) -> Tape:
        return self.tape_of(self.gap)

    def tape_of(self, *gaps: Expr) -> Tape:
        """A new tape, with the constraints on it too."""
        tape = Tape(self.region.symbols, self.budget)
        for gap in gaps:
            tape.place(gap)
        for gap, _ in self.region.constraints:
            tape.place(gap)
        return tape

    @property
    def output(self) -> int:
        return self.tape.places[self.gap]

    @cached_property
    def enclosures(self) -> list[Interval]:
        return enclose(self.tape, self.region.box)

    def about(self, gap: Expr, strict: bool | None = None, region: Region | None = None, deeper: int = 0) -> "Claim":
        """Another claim, by default as strict and on the same region."""
        sign = Sign(gap, self.strict if strict is None else strict)
        return Claim(sign, region or self.region, self.budget, self.depth + deeper)

    def holds_at(self, point: Iterable[Expr]) -> bool:
        """Whether the claim is shown to be true at an exact point, or a constraint to be false."""
        values = dict(zip(self.region.symbols, point, strict=True))
        verdicts = (decide(substitute(sign.relation, values), {}, self.budget) for sign in self.region.constraints)
        return False in verdicts or decide(substitute(self.sign.relation, values), {}, self.budget) is True

    def proof(self, method: str, reason: str, *subjects: Any, premises: Iterable[Proof] = ()) -> Proof:
        head = "{} > 0" if self.strict else "{} >= 0"
        if not self.region.variables:
            return Proof(method, f"{head}, {reason}", (self.gap, *subjects), tuple(premises))
        return Proof(method, f"{head} for {{}}, {reason}", (self.gap, self.region, *subjects), tuple(premises))


Settle: TypeAlias = Callable[[Claim], Proof | None]
"""Tries every method on a claim. Methods that reduce a claim to others are handed this."""
