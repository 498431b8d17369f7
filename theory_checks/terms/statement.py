"""A formula with its domain: what gets a verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from .build import substitute
from .logic import all_of, exists, for_all, implies
from .signatures import GENERAL_FORMS
from .text import to_text
from .tree import Expr, Symbol, notions_in, walk
from .variables import Variable


@dataclass(frozen=True)
class Statement:
    """There are ``constants`` for which ``formula`` holds wherever the ``variables`` meet the ``conditions``."""

    formula: Expr
    variables: tuple[Variable, ...] = ()
    conditions: tuple[Expr, ...] = ()
    constants: tuple[Variable, ...] = ()
    as_typed: "Callable[[], Statement] | None" = field(default=None, compare=False, repr=False)
    assumptions: tuple[str, ...] = field(default=(), compare=False)
    """In words, what reading it has added to the ``conditions``: that some gradients or expectations exist."""

    @cached_property
    def printed(self) -> "Statement":
        """The statement as it was typed. Reading it only on demand keeps the path to a verdict short."""
        return self.as_typed() if self.as_typed else self

    def map(self, change: Callable[[Expr], Expr]) -> "Statement":
        """The statement with each of its trees changed."""
        return Statement(
            change(self.formula),
            tuple(variable.map(change) for variable in self.variables),
            tuple(map(change, self.conditions)),
            tuple(constant.map(change) for constant in self.constants),
        )

    def at(self, values: Mapping[Symbol, Expr]) -> "Statement":
        """The statement about these values of some constants or variables. A variable's bounds become conditions."""
        resized = {x: x.of_kind(x.sort.map(lambda size: substitute(size, values))) for x in self.symbols}
        changes = {**{x: y for x, y in resized.items() if x is not y}, **values}
        bounds = tuple(bound for variable in self.variables if variable.symbol in values for bound in variable.bounds)
        fixed = replace(self, conditions=(*bounds, *self.conditions)).map(lambda tree: substitute(tree, changes))
        variables = tuple(replace(v, symbol=resized[v.symbol]) for v in fixed.variables if v.symbol not in values)
        constants = tuple(constant for constant in fixed.constants if constant.symbol not in values)
        return Statement(fixed.formula, variables, fixed.conditions, constants)

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        """What may be assumed: that each variable is in its domain, and the conditions."""
        return *(bound for variable in self.variables for bound in variable.bounds), *self.conditions

    @cached_property
    def closure(self) -> Expr:
        """The whole statement as one formula, in which only its notions are free: so no use of it can choose them."""
        whole = implies(all_of(*self.conditions), self.formula) if self.conditions else self.formula
        for variable in reversed(self.variables):
            whole = for_all(variable.symbol, variable.domain, whole)
        for constant in reversed(self.constants):
            whole = exists(constant.symbol, constant.domain, whole)
        return whole

    @property
    def trees(self) -> list[Expr]:
        ends = [end for v in self.constants + self.variables for end in (v.low, v.high, v.space) if end]
        return [self.formula, *self.conditions, *ends]

    @cached_property
    def notions(self) -> list[Symbol]:
        return [] if self.is_scalar else notions_in(*self.trees)

    @cached_property
    def is_scalar(self) -> bool:
        """Whether it speaks of numbers alone, with no constants, quantifiers, expectations or extrema."""
        return not self.constants and not any(v.space for v in self.variables) and all(t.is_plain for t in self.trees)

    @cached_property
    def is_general(self) -> bool:
        """Whether it speaks of matrices, sequences, functions or random variables, besides numbers and vectors."""
        has_others = any(variable.space and not variable.dimension for variable in self.variables)
        return has_others or any(node.op in GENERAL_FORMS or node.op in ("outer", "eye") for node in walk(*self.trees))

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(variable.symbol for variable in self.variables)

    @property
    def text(self) -> str:
        return to_text(self.printed.formula)

    @property
    def over(self) -> tuple[str, ...]:
        return tuple(map(str, self.printed.variables))

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(map(to_text, self.printed.conditions))

    @property
    def exists(self) -> tuple[str, ...]:
        return tuple(map(str, self.printed.constants))
