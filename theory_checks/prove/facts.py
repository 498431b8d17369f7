"""What is known at a step of a proof."""

from dataclasses import dataclass

from ..language import Statement, Variable
from ..language.logic import conjuncts
from ..language.tree import Expr


@dataclass(frozen=True)
class Facts:
    """The points where each variable is in its domain and each condition is defined and true."""

    variables: tuple[Variable, ...] = ()
    conditions: tuple[Expr, ...] = ()

    @classmethod
    def of(cls, statement: Statement) -> "Facts":
        return cls(statement.variables).assume(*statement.conditions)

    def assume(self, *conditions: Expr) -> "Facts":
        added = (part for condition in conditions for part in conjuncts(condition))
        return Facts(self.variables, tuple(dict.fromkeys([*self.conditions, *added])))

    def declare(self, variable: Variable) -> "Facts":
        """Add a variable, whose name must be new."""
        if any(known.symbol.name == variable.symbol.name for known in self.variables):
            raise ValueError(f"{variable.symbol.name} is already declared")
        return Facts((*self.variables, variable), self.conditions)
