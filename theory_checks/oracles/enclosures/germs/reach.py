"""Chooses how deep to expand a tail and where to begin it, and adds up parts that may diverge."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from math import inf

from flint import acb, arb, fmpq

from ....numerics.values import Undecided, Undefined, Value, ball
from ....terms.text import abridged
from ....terms.tree import Expr, Kind, Symbol, walk
from .. import Evaluator
from .enclosed_numbers import size
from .germ import TooShallow
from .monomials import LOGS, POWER, TooNear, rank
from .of_trees import germs
from .tails import Diverges, Tail

_DEPTHS = (3, 8, 16, 28)
_MOST_TERMS, _FARTHEST_START = 2**14, 2**17


def total(parts: Iterable[Callable[[], Value]]) -> Value:
    """The sum of improper parts, each of which has to converge on its own."""
    value: Value = fmpq(0)
    signs: set[int] = set()
    doubt: Undecided | None = None
    for part in parts:
        try:
            value += part()
        except Diverges as found:
            signs.add(found.sign)
        except Undecided as undecided:
            doubt = undecided
    if {1, -1} <= signs:
        raise Undefined("it diverges to both +oo and -oo")
    if signs:
        raise beside(Diverges(0 if doubt or 0 in signs else signs.pop()), value)
    if doubt:
        raise doubt
    return value


def beside(divergence: Undefined, finite: Value) -> Undefined:
    """What a divergence comes to once a finite part is added."""
    return Diverges(0) if isinstance(divergence, Diverges) and isinstance(finite, acb) else divergence


def _gains(deeper: Tail, tail: Tail) -> bool:
    """Whether the deeper expansion has gained more than logarithms."""
    before, after = tail.germ.rest, deeper.germ.rest
    if before is None or after is None:
        return True
    old, new = ({g: c for g, c in rest.envelope.ceiling.plain.items() if g != LOGS} for rest in (before, after))
    return rank(new) < rank(old)


class Reach:
    """The tail of ``expr`` up to ``end``, or to infinity. The expression is defined from ``start`` on.

    If the tail certainly diverges, ``divergence`` says how.
    """

    def __init__(self, expr: Expr, x: Symbol, at: Evaluator, kind: type[Tail], start: int, end: int | None = None):
        self.at, self.end, self.whole = at, end, x.kind is Kind.INTEGER
        # Arb gives a wide ball's cosine only 30 bits, which 1 - cos(t) loses near its zeros.
        self.flat = any(node.op in ("sin", "cos", "cosh") for node in walk(expr))
        self.divergence: Undefined | None = None
        self.tails = self._tails(expr, x, kind, start)
        first = next(self.tails, None)
        if first is None:
            raise Undecided(f"could not expand {abridged(expr)} far enough")
        self.tail, self.start, self.real = first, first.scale.start, first.germ.real

    def _tails(self, expr: Expr, x: Symbol, kind: type[Tail], start: int) -> Iterator[Tail]:
        farthest = min(self.end or inf, start + _FARTHEST_START) if self.whole else start << 64
        for expansion in germs(expr, x, self.at, _DEPTHS, start, farthest):
            tail = kind(expansion.germ(expr))
            try:
                if self.end is None:
                    tail.require_convergence()
            except TooShallow:
                continue
            except Undefined as undefined:
                self.divergence = undefined
            yield tail

    def until(self, scale: arb, goal: int) -> tuple[int, Value, arb]:
        """Where to begin the tail for an error of about ``scale * 2**-goal``, with its value and error from there."""
        found, tail = None, self.tail
        while True:
            found, enough = self._beginning(tail, scale, goal, self._affordable(tail, goal))
            if enough and found:
                return found
            deeper = None
            with suppress(Undecided):
                deeper = next(self.tails, None)
            if deeper is None or not _gains(deeper, tail):
                break
            tail = deeper
        farthest = tail.scale.start << 2 * goal if self._goes_far_cheaply(tail) else max(_MOST_TERMS, tail.scale.start)
        found, enough = self._beginning(tail, scale, goal, farthest)
        if found and not enough:  # The goal is out of reach: a near beginning may do almost as well.
            near = self._beginning(tail, scale, goal, self._affordable(tail, goal))[0]
            found = near if near and near[2] < 16 * found[2] else found
        if found is None:
            raise Undecided("could not bound a tail")
        return found

    def _goes_far_cheaply(self, tail: Tail) -> bool:
        """Whether the work up to x grows only like log(x)."""
        return not self.whole and all(monomial.is_positive or monomial.fastest <= POWER for monomial in tail.terms)

    def _affordable(self, tail: Tail, goal: int) -> int:
        """How far out it is cheaper to go on term by term, or by quadrature, than to expand more deeply."""
        depth, start = tail.scale.depth, tail.scale.start
        if self._goes_far_cheaply(tail):
            return start << (6 if depth == _DEPTHS[0] else 8 if self.flat else max(8, goal // 6))
        crowding = max(1, len(tail.terms) // (4 * depth))
        return max(4 * start, crowding * {3: 2 * goal + 48, 8: 4 * goal + 100}.get(depth, 2048))

    def _beginning(self, tail: Tail, scale: arb, goal: int, limit: int) -> tuple[tuple[int, Value, arb] | None, bool]:
        found, reached = None, max(self.start, tail.scale.start)
        while reached <= limit and (self.end is None or reached <= self.end):
            x, step = arb(reached), 2 if reached < 2**12 or not self._goes_far_cheaply(tail) else 16
            try:
                error = tail.error(x)
                if found is None or error <= scale * arb(2) ** -goal or step * reached > limit:
                    value = ball((0 if self.end is None else tail.primitive(arb(self.end))) - tail.primitive(x))
                    if value.is_finite() and error.is_finite():
                        found = reached, value, error
                        scale = scale.max(value.abs_lower() - error)
                        if error <= (scale * arb(2) ** -goal).max(size(value.rad())):
                            return found, True
            except TooShallow:
                break
            except TooNear:
                pass
            reached *= step
        return found, False
