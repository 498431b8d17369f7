"""Covers of a box by parts, on each of which an enclosure shows an order. Each kind is loaded on demand."""

from functools import lru_cache
from typing import Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from flint import arb, ctx, fmpq

from ...budget import Budget
from ...numerics.intervals import enclose
from ...numerics.programs import Program, linear_terms, real_constant
from ...semantics.definedness import real
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most
from ...terms.tree import Expr, Kind, Number
from ..theorem import Premise, require

PRECISION = 128
_WORK_FOR_AN_END, _LARGEST_EXPONENT = 10_000, 10_000
_1 = fmpq(1)
Sides = list[tuple[fmpq, fmpq]]


class Sign(NamedTuple):
    """That the value in a place of the program is positive, or if not strict at least 0."""

    place: int
    strict: bool

    def follows_from(self, lower_bound: Any) -> Any:
        return lower_bound > 0 if self.strict else lower_bound >= 0


@lru_cache(maxsize=1 << 10)
def rational_ends(constant: Expr) -> tuple[fmpq, fmpq]:
    with ctx.workprec(PRECISION):
        if isinstance(value := real_constant(constant, Budget(_WORK_FOR_AN_END)), arb):
            ends = value.lower(), value.upper()
            require(all(abs(end.man_exp()[1]) < _LARGEST_EXPONENT for end in ends), "an end is too large or small")
            return ends[0].fmpq(), ends[1].fmpq()
    return value, value


class Cover:
    """An order, on the points of a box that meet some constraints. It starts with the whole box open.

    A fact between a variable and a constant gives an end, moved outwards to a rational. Any other is a constraint.
    Use it at ``PRECISION``.
    """

    living: ClassVar[WeakValueDictionary[tuple[object, ...], "Cover"]] = WeakValueDictionary()
    """A search makes its cuts in a cover of the kernel's own, so that the rule need not make them again."""
    is_evident = False
    least_of_branches = True
    """Whether ``Abs(u) <= v``, say, is taken as two orders."""

    def __init__(self, goal: Expr, variables: tuple[Expr, ...], facts: tuple[Expr, ...], budget: Budget) -> None:
        require(goal.op in ORDERS and all(fact.op in ORDERS for fact in facts), "this is not an order")
        require(variables and all(kind(x) <= Kind.COMPLEX for x in variables), "the variables must be numbers")
        self.goal, self.variables, self.facts, self.budget = goal, variables, facts, budget
        self.program = Program(variables, budget)
        self.ends: list[list[tuple[fmpq, bool] | None]] = [[None, None] for _ in variables]
        """Each with whether it is open."""
        self.signs = self._signs(goal, self.least_of_branches)
        self.constraints = [self._signs(fact, False)[0] for fact in facts if not self._take_as_end(fact)]
        self.cuts: list[str] = []
        self.holes: list[Sides] = []
        """Parts of the box that are left to a premise."""
        self.doubts: set[int] = set()
        self.irregular = set(self.program.conditions)
        """The condition of a place is a premise unless the cuts leave no doubt of it, or one evaluation does not."""
        self.living[type(self), goal, variables, facts] = self

    @property
    def box(self) -> Sides:
        require(all(map(all, self.ends)), "a variable is not bounded")
        return [(low[0], high[0]) for low, high in self.ends]  # type: ignore[index]

    @property
    def is_complete(self) -> bool:
        return self.is_evident or self._is_closed()

    def _is_closed(self) -> bool:
        raise NotImplementedError

    def cut(self, how: str) -> None:
        """Cuts some open parts, and closes the pieces that pass a test. A cut that raises closes nothing.

        In any cover, ``evaluate`` tries the whole box in intervals, and ``hole``, followed by
        two ends for each variable, leaves that box to a premise.
        """
        if how == "evaluate":
            require(not self.cuts, "this comes first")
            self.is_evident, self.irregular = self._evaluate(self.box)
        elif how.startswith("hole "):
            ends = [*map(fmpq, how.split()[1:])]
            require(len(ends) == 2 * len(self.variables), "a hole needs two ends for each variable")
            self._leave(hole := [*zip(ends[::2], ends[1::2], strict=True)])
            self.holes.append(hole)
        else:
            self._cut(how)
        self.cuts.append(how)

    def _evaluate(self, box: Sides) -> tuple[bool, set[int]]:
        """Whether intervals close the box, and the doubts that they leave."""
        self.enclosures, irregular = enclose(self.program, box)
        is_shown = all(sign.follows_from(self.enclosures[sign.place][0]) for sign in self.signs)
        return is_shown or any(self.enclosures[place][1] < 0 for place, _ in self.constraints), set(irregular)

    def _cut(self, how: str) -> None:
        raise NotImplementedError

    def _leave(self, hole: Sides) -> None:
        require(False, "this cover has no holes")

    def premises(self) -> list[Expr | Premise]:
        doubts = self.irregular if self.is_evident else self.doubts & self.irregular
        conditions = [formula for place, formula in self.program.conditions.items() if place in doubts]
        in_holes = (Premise(self.goal, within(self.variables, hole)) for hole in self.holes)
        return [*self.facts, *map(real, self.variables), *conditions, *self.program.needs, *in_holes]

    def _take_as_end(self, fact: Expr) -> bool:
        side = fact.args[0] in self.variables
        end, x = fact.args[side], fact.args[not side]
        if end.free or end in self.variables or x not in self.variables:
            return False
        value = end.value if type(end) is Number else rational_ends(end)[side]
        old = (ends := self.ends[self.variables.index(x)])[side]
        if old is None or (value < old[0] if side else value > old[0]) or (value == old[0] and not old[1]):
            ends[side] = value, fact.op == "<"
        return True

    def _signs(self, order: Expr, by_branches: bool) -> list[Sign]:
        weights, constant = linear_terms((order.args[0], -_1), (order.args[1], _1))
        for node, weight in weights.items() if by_branches else ():
            if node.free and (weight > 0 if node.op == "Min" else node.op in ("Abs", "Max") and weight < 0):
                rest = [(self.program.place(term), c) for term, c in weights.items() if term is not node]
                first, last = self.program.place(node.args[0]), self.program.place(node.args[-1])
                branches = (first, weight), (last, -weight if node.op == "Abs" else weight)
                return [Sign(self.program.sum([*rest, branch], constant), order.op == "<") for branch in branches]
        return [Sign(self.program.linear(weights, constant), order.op == "<")]


def within(variables: tuple[Expr, ...], box: Sides) -> tuple[Expr, ...]:
    pairs = zip(variables, box, strict=True)
    return tuple(bound for x, (low, high) in pairs for bound in (at_most(low, x), at_most(x, high)))
