"""The facts under which a closed form is sought, and the side conditions that it meets on the way."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from .. import algebra
from ..algebra.context import Context
from ..algebra.polynomials import Declined
from ..budget import Budget
from ..prove import signs
from ..prove.cases import fixed_variable
from ..prove.definedness import prove_defined, prove_real_throughout
from ..prove.facts import Facts
from ..prove.goals import prove
from ..prove.proof import Proof
from ..prove.regions import substituted
from ..prove.scope import Scope, Search
from ..semantics import conditions
from ..syntax.settling import template
from ..terms.build import substitute
from ..terms.logic import equal, negate, unequal
from ..terms.tree import FALSE, INFINITIES, TRUE, ZERO, Call, Expr, Number, Operand, Symbol, as_integer, lift

METHOD = "closed form"
_SIDE_WORK = 6000
_GLANCE = 0.1
_MOST_FORKS = 5
_Value = TypeVar("_Value")


class Stuck(Exception):
    """The method does not apply."""


class Fork(Exception):
    """The method goes one way where the condition holds, and another where it fails."""

    def __init__(self, condition: Expr) -> None:
        self.condition = condition


@dataclass(frozen=True)
class Work:
    """Every tree given to a method here must be known to be defined, except where that is the question."""

    facts: Facts
    budget: Budget
    steps: list[Proof] = field(default_factory=list)
    known: dict[Any, Any] = field(default_factory=dict)
    parameters: frozenset[Symbol] = frozenset()
    """The symbols that a fork may ask about."""
    for_bounds: bool = False
    """The closed forms are to be compared by size."""

    def within(self, facts: Facts) -> "Work":
        return replace(self, facts=facts)

    def assuming(self, condition: Expr) -> "Work":
        return self.within(self.facts.assume(condition))

    def once(self, key: object, compute: Callable[[], _Value]) -> _Value:
        entry = key, self.facts
        if entry not in self.known:
            self.known[entry] = compute()
        return self.known[entry]

    @cached_property
    def context(self) -> Context:
        return self.once(Context, lambda: Context(ZERO, self.facts, self.budget))

    @property
    def listed_values(self) -> list[Expr]:
        """Values from a table, whose conditions say that they are defined under these facts."""
        return self.once("listed", list)

    def note(self, text: str, *subjects: object) -> None:
        self.steps.append(Proof(METHOD, text, subjects))

    def tidy(self, value: Operand) -> Expr:
        """Multiplied out and cancelled, with the functions left as they are."""
        expr = lift(value)
        if expr.args and expr not in INFINITIES:
            with suppress(Declined):
                return self.context.tree(self.context.form(expr).cancelled())
        return expr

    def simplify(self, expr: Expr) -> Expr:
        return algebra.simplify(expr, self.facts, self.budget)

    def integer(self, expr: Expr) -> int | None:
        return as_integer(self.tidy(expr))

    def is_integer(self, expr: Expr) -> bool:
        return signs.is_integer(expr, self.facts)

    def is_zero(self, expr: Expr) -> bool:
        plain = self.tidy(expr)
        return plain is ZERO or (not isinstance(plain, Number) and algebra.is_zero(plain, self.facts, self.budget))

    def is_defined(self, expr: Expr, real: bool = False) -> bool:
        if isinstance(expr, Number):
            return True
        return self._asks((prove_defined, expr, real), lambda: prove_defined(expr, self.facts, self.budget, real), 4)

    def is_real_throughout(self, expr: Expr) -> bool:
        """Its parts are real too, which they need not be in a real tree such as log(w) + log(conjugate(w))."""
        prover = prove_real_throughout
        return self._asks((prover, expr), lambda: prover(expr, self.facts, self.budget), 4)

    def is_evident(self, condition: Expr) -> bool:
        plain = conditions.tidy(condition)
        return plain is TRUE or (plain is not FALSE and self.context.knows(plain))

    def holds(self, condition: Expr, effort: float = 1) -> bool:
        plain = conditions.tidy(condition)
        if self.is_evident(plain):
            return True
        if plain is FALSE or self.is_evident(negate(plain)):
            return False
        return self.proves(plain, effort)

    def is_plain(self, condition: Expr) -> bool:
        """For conditions that only choose between two sound ways of going on."""
        return self.holds(condition, _GLANCE)

    def proves(self, goal: Expr, effort: float = 1) -> bool:
        """Whether the goal is shown to be defined, and true."""
        return self._asks((goal, effort), lambda: prove(goal, self.facts, self.budget), effort)

    def _asks(self, key: object, prover: Callable[[], Proof | None], effort: float) -> bool:
        def ask() -> bool:
            with self.budget.at_most(_SIDE_WORK * effort):
                return prover() is not None
            return False

        return self.once(key, ask)

    def require(self, text: str, **values: Operand) -> None:
        if not self.holds(template(text, **values)):
            raise Stuck

    def decide(self, condition: Expr) -> bool:
        """Whether a condition holds. If that depends on the parameters, the work starts again for each answer."""
        plain = conditions.tidy(condition)
        for asks in self.is_evident, self.holds:
            if asks(plain) or asks(negate(plain)):
                return asks(plain)
        if plain.free and plain.free <= self.parameters and self.is_defined(plain):
            raise Fork(plain)
        raise Stuck

    def is_nonzero(self, expr: Expr) -> bool:
        """Decides it, factor by factor."""
        if self.is_evident(unequal(expr, 0)):
            return True
        scale, factors = algebra.factored(expr, self.facts, self.budget)
        return scale != 0 and all(self.decide(unequal(base, 0)) for base, power in factors if power > 0)

    def quotient(self, top: Operand, bottom: Expr) -> Expr:
        if not self.is_nonzero(bottom):
            raise Stuck
        return self.tidy(lift(top) / bottom)

    def first(self, methods: Iterable[Callable[..., _Value]], *subjects: Any) -> _Value:
        """The answer of the first method that applies."""
        for method in methods:
            if (found := self.attempt(method, *subjects)) is not None:
                return found
        raise Stuck

    def attempt(self, method: Callable[..., _Value], *subjects: Any) -> _Value | None:
        mark = len(self.steps)
        try:
            return method(*subjects)
        except (Stuck, Declined):
            del self.steps[mark:]
            return None


def by_cases(method: Callable[[Any, Work], Expr], node: Expr, work: Work, forks: int = _MOST_FORKS) -> Expr:
    """The value that a method gives to a node, in pieces if it forks."""
    work, mark = replace(work, parameters=frozenset(work.facts.symbols if forks else ())), len(work.steps)
    try:
        value = method(node, work)
    except Fork as fork:
        condition = fork.condition
        del work.steps[mark:]
    else:
        return work.simplify(value) if work.is_defined(value) else value
    cases = condition, negate(condition)
    values = [_in_case(method, node, case, work, forks - 1) for case in cases]
    for general, special, case in (*values, cases[1]), (*values[::-1], cases[0]):
        narrowed = work.assuming(case)
        if general is special or (_fixed(narrowed) and narrowed.proves(equal(general, special))):
            return general
    return Call("Piecewise", (values[0], condition, values[1], TRUE))


def _in_case(method: Callable[[Any, Work], Expr], node: Expr, case: Expr, work: Work, forks: int) -> Expr:
    inner, op = replace(work.assuming(case), steps=[]), node.op
    if fixed := _fixed(inner):
        node, inner = substitute(node, dict([fixed])), inner.within(substituted(inner.facts, *fixed))
    if node.op != op:
        raise Stuck
    value = by_cases(method, node, inner, forks)
    work.steps.append(Proof(METHOD, "where {}, it is {}", (case, value), tuple(inner.steps)))
    return value


def _fixed(work: Work) -> tuple[Symbol, Expr] | None:
    return fixed_variable(Scope(Search(work.budget), work.facts))
