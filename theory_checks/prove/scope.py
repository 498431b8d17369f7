"""The state of a search for a proof, and the place in it at which a method works."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import wraps
from math import inf
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..budget import Budget
from ..numerics.ranges import Range
from ..terms.logic import at_most, less
from ..terms.tree import INFINITIES, Binder, Expr, Symbol, walk
from . import signs
from .advising import decide
from .facts import Facts
from .inequalities.terms import Expansion
from .proof import Proof, all_proved
from .regions import about, with_news
from .samples import Samples

_DEEPEST = 12
_LIMIT_WORK = 30_000
_MOST_NESTED = 50  # Keeps well within the depth of Python's stack.
_FIRST_VENTURE, _GROWTH = 9000, 1.7
_Value = TypeVar("_Value")
_Arguments = ParamSpec("_Arguments")


@dataclass
class Search:
    """What one call of a prover has found so far. ``cutoffs`` counts the times that the depth stopped a method."""

    budget: Budget
    known: dict[Hashable, Any] = field(default_factory=dict)
    failed_at: dict[Hashable, float] = field(default_factory=dict)
    cutoffs: int = 0
    nesting: int = 0


@dataclass(frozen=True)
class Scope:
    """The facts at a step, and how many more speculative steps may follow it."""

    search: Search
    facts: Facts
    depth: int = 0
    may_cut: bool = True

    @property
    def budget(self) -> Budget:
        return self.search.budget

    def within(self, facts: Facts) -> "Scope":
        return Scope(self.search, facts, self.depth, self.may_cut)

    def assuming(self, *conditions: Expr) -> "Scope":
        self.budget.spend(40 * len(conditions))
        return self.within(with_news(self.facts, *conditions))

    def about(self, expr: Expr) -> "Scope":
        return self.within(about(expr.free, self.facts))

    def deeper(self, steps: int = 1) -> "Scope | None":
        if self.depth >= steps:
            return replace(self, depth=self.depth - steps)
        self.search.cutoffs += 1
        return None

    def once(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """The value, worked out only the first time that it is wanted under these facts."""
        entry = key, self.facts
        if entry not in self.search.known:
            self.search.known[entry] = compute()
        return self.search.known[entry]

    def lend(self, units: float, method: Callable[..., _Value], *subjects: Any) -> _Value | None:
        """Ask another prover, as ``method(*subjects, facts, budget)``. It is asked again only with far more units."""
        key = method, subjects, self.facts
        if key not in self.search.known and units > 3 * self.search.failed_at.get(key, 0):
            with self.budget.at_most(units):
                self.search.known[key] = method(*subjects, self.facts, self.budget)
            self.search.failed_at[key] = units
        return self.search.known.get(key)

    def limit(self, expr: Expr, x: Symbol, point: Expr, side: int) -> Expr | None:
        """The limit from the right for side 1, or from the left for side -1, for each point of the facts."""
        from .advising import limit

        if any(isinstance(node, Binder) for node in walk(expr)):  # Those with closed forms have gone already.
            return None
        return self.lend(_LIMIT_WORK, limit, expr, x, point, 0 if point in INFINITIES else side)

    def venture(self, method: Callable[..., Proof | None], *subjects: Any, steps: int = 1) -> Proof | None:
        """Try ``method(scope, *subjects)`` some steps deeper, with work in keeping with the depth, so none starves."""
        if deeper := self.deeper(steps):
            with self.budget.at_most(min(_FIRST_VENTURE * _GROWTH**deeper.depth, self.budget.left * 3 / 4)):
                return method(deeper, *subjects)
            self.search.cutoffs += 1
        return None

    @property
    def samples(self) -> Samples:
        return self.once(Samples, lambda: Samples(self.facts, self.budget))

    @property
    def expansion(self) -> Expansion:
        return self.once(Expansion, lambda: Expansion(self.facts, self.budget))

    def evident(self, condition: Expr) -> bool:
        def ask() -> bool:
            self.budget.spend(10 + 6 * min(condition.size, 300))
            return signs.evident(condition, self.facts)

        return self.once(condition, ask)

    def truth(self, closed: Expr) -> bool | None:
        """Whether a formula without variables holds, by rigorous evaluation."""
        return self.within(Facts()).lend(self.budget.left / 3, _decided, closed)

    def bounds(self, expr: Expr) -> Range:
        self.budget.spend(2 + min(expr.size, 300))
        return signs.bounds(expr, self.facts)

    def prove(self, goal: Expr) -> Proof | None:
        """A proof that a formula is defined and true."""
        from .goals import formula

        return formula(self, goal)

    def positive(self, expr: Expr, strict: bool) -> Proof | None:
        """A proof that a tree is at least 0, or above 0. It must be known to be ``definedness.real_throughout``."""
        from .inequalities.orders import positive

        return positive(self.about(expr), expr, strict)

    def sign(self, expr: Expr, strict: bool) -> tuple[int, Proof] | None:
        """The sign that such a tree keeps, with its proof."""
        values = self.bounds(expr)
        seen = {1} if values.is_nonnegative else {-1} if values.is_nonpositive else self.about(expr).samples.signs(expr)
        for sign in (1, -1):
            if -sign not in seen and (proof := self.positive(expr if sign > 0 else -expr, strict)):
                return sign, proof
        return None


def _decided(closed: Expr, facts: Facts, budget: Budget) -> bool | None:
    return decide(closed, {}, budget)


def remembered(
    method: Callable[Concatenate[Scope, _Arguments], Proof | None],
) -> Callable[Concatenate[Scope, _Arguments], Proof | None]:
    """Keep a method's proofs, and the depth at which it failed. A goal that comes up inside its own proof fails."""

    @wraps(method)
    def remembering(scope: Scope, /, *args: _Arguments.args, **named: _Arguments.kwargs) -> Proof | None:
        search, key = scope.search, (method, scope.facts, args, *named.items())
        search.budget.spend(3)
        if key in search.known:
            return search.known[key]
        attempt = key, scope.may_cut
        if (reached := search.failed_at.get(attempt, -1)) >= scope.depth:
            search.cutoffs += reached < inf
            return None
        if search.nesting >= _MOST_NESTED:
            return None
        search.failed_at[attempt], before = scope.depth, search.cutoffs
        search.nesting += 1
        try:
            proof = method(scope, *args, **named)
        finally:
            search.nesting -= 1
        if proof:
            search.known[key] = proof
        elif search.cutoffs == before:
            search.failed_at[attempt] = inf
        return proof

    return remembering


def deepening(facts: Facts, budget: Budget, method: Callable[[Scope], Proof | None]) -> Proof | None:
    """Try short proofs first, and longer ones for as long as a longer one might exist."""
    search = Search(budget)
    for depth in range(_DEEPEST + 1):
        before = search.cutoffs
        if (proof := method(Scope(search, facts, depth))) or search.cutoffs == before:
            return proof
    return None


def claim(expr: Expr, strict: bool) -> Expr:
    return (less if strict else at_most)(0, expr)


def first(proofs: Iterable[Proof | None]) -> Proof | None:
    return next(filter(None, proofs), None)


def resting_on(premises: Iterable[Proof | None], method: str, text: str, *subjects: Any) -> Proof | None:
    """A step, if all its premises are proved. Those after the first that is not are never tried."""
    found = all_proved(premises)
    return None if found is None else Proof(method, text, subjects, distinct(found))


def quietly(proof: Proof | None) -> Proof | None:
    """Leave out a side condition that the reader sees at once."""
    return PLAIN if proof and proof.method in ("ranges", "evaluation") and not proof.premises else proof


def preceded(proof: Proof, premise: Proof) -> Proof:
    return proof if premise is PLAIN else replace(proof, premises=distinct([premise, *proof.premises]))


def distinct(proofs: Iterable[Proof]) -> tuple[Proof, ...]:
    return tuple({id(proof): proof for proof in proofs if proof is not PLAIN}.values())


PLAIN = Proof("evident", "this is plain from the form")
"""A proof too slight to show."""
