"""What is known at a step of a proof."""

from dataclasses import dataclass, replace

from ..terms.build import substitute
from ..terms.logic import conjuncts
from ..terms.statement import Statement
from ..terms.tree import Expr, Kind, Symbol, fresh
from ..terms.variables import Variable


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

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(variable.symbol for variable in self.variables)

    @property
    def relations(self) -> tuple[Expr, ...]:
        """The ends of the domains as relations, then the conditions."""
        return (*(bound for variable in self.variables for bound in variable.bounds), *self.conditions)

    def fresh(self, stem: str | Symbol, kind: Kind, *around: Expr, style: str = "{}") -> Symbol:
        """A symbol whose name is new to the facts and to the given trees."""
        return fresh(stem, kind, *self.symbols, *self.conditions, *around, style=style)

    def under(self, variable: Variable, body: Expr) -> tuple["Facts", Symbol, Expr]:
        """Declare a bound variable, renamed if its name is taken. Gives the facts, the symbol and the body."""
        old = variable.symbol
        new = self.fresh(old, old.kind, variable.low, variable.high, *(body.free - {old}))
        return self.declare(replace(variable, symbol=new)), new, body if new is old else substitute(body, {old: new})
