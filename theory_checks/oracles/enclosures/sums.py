"""Enclosures of sums and products."""

from contextlib import suppress
from functools import partial
from math import lcm

from flint import acb, arb, ctx, fmpq, fmpq_poly

from ...numerics.values import Undecided, Undefined, Value, ball, narrowed
from ...terms.arithmetic import add
from ...terms.build import call, substitute
from ...terms.tree import HALF, INFINITIES, INFINITY, MINUS_INFINITY, Binder, Expr, Kind, Number, Symbol, walk
from . import Evaluator
from .germs.enclosed_numbers import size, widened
from .germs.of_trees import germs
from .germs.reach import Reach, beside, total
from .germs.tails import Diverges, SumTail
from .integrals.pieces import zeros
from .shapes import polynomial

_SHORT = 2000
"""So many terms are simply added."""
_LONGEST = 200_000
_LONGEST_PERIOD = 12
_FAR_SHIFT = 200


class Terms:
    """A sequence, to add or to multiply."""

    def __init__(self, body: Expr, index: Symbol, at: Evaluator, goal: int, multiplied: bool) -> None:
        self.body, self.index, self.at, self.goal, self.multiplied = body, index, at, goal, multiplied
        self.neutral = fmpq(multiplied)

    def _like(self, body: Expr) -> "Terms":
        return Terms(body, self.index, self.at, self.goal, self.multiplied)

    def _combine(self, first: Value, second: Value) -> Value:
        return narrowed(first * second if self.multiplied else first + second)

    def directly(self, low: int, end: int) -> Value:
        """Over ``low <= k < end``. A term that is undefined settles the matter, whatever the others are."""
        if end - low > _LONGEST:
            raise Undecided("there are too many terms")
        self.at.budget.spend(max(0, end - low))
        value, doubt = self.neutral, None
        for k in range(low, end):
            try:
                term = self.at.where({self.index: fmpq(k)}).value(self.body)
            except Undecided as undecided:
                doubt = undecided
                continue
            value = self._combine(value, term)
        if doubt:
            raise doubt
        return value

    def mirrored(self) -> "Terms":
        return self._like(substitute(self.body, {self.index: -self.index}))

    def between(self, low: int, end: int) -> Value:
        if end - low <= _SHORT:
            return self.directly(low, end)
        if not self.multiplied and (exact := polynomial(self.body, self.index, self.at)) is not None:
            self.at.budget.spend(len(exact) ** 2)
            parts = (c * fmpq_poly.bernoulli_poly(n) / n for n, c in enumerate(exact.coeffs(), 1))
            primitive = sum(parts, fmpq_poly())
            return primitive(end) - primitive(low)
        if low < -_SHORT:
            split = min(end, 0)
            return self._combine(self.mirrored().between(1 - split, 1 - low), self.between(split, end))
        if not self.multiplied and (period := self._period()) > 1 and end - low > _LONGEST:
            groups = (end - low) // period
            with suppress(Undecided):
                whole = self._like(add(*self._members(low, period)))._with_tail(0, groups)
                return whole + self.directly(low + groups * period, end)
        # Exactness is worth its cost only once a ball has failed to decide.
        if end - low > 16 * ctx.prec:
            with suppress(Undecided):
                return self._with_tail(low, end)
        return self.directly(low, end)

    def onwards(self, low: int) -> Value:
        if not self.multiplied and (period := self._period()) > 1:
            with suppress(Undecided):
                return self._in_groups(low, period)
        singular = self._singular_indices()
        shift = -max(singular, default=0)
        if shift > max(_FAR_SHIFT, low) and -min(singular) < 2 * shift:  # Expand about where the poles are.
            with suppress(Undecided):
                return self._like(substitute(self.body, {self.index: self.index - shift}))._with_tail(low + shift, None)
        return self._with_tail(low, None)

    def _with_tail(self, low: int, end: int | None) -> Value:
        summand = call("log", self.body) if self.multiplied else self.body
        try:
            reach = Reach(summand, self.index, self.at, SumTail, low, end)
        except Undecided:
            self._probe(low, end)
            if self.multiplied and end is None:
                return self._by_moduli(low)
            raise
        if end is not None and reach.start > end:
            return self.directly(low, end)
        try:
            head = self.directly(low, reach.start)
        except Undecided:
            self._probe(low, end)
            if reach.divergence and not self.multiplied:
                raise Diverges(0) from None
            raise
        if self.multiplied and head == 0:
            return head
        if reach.divergence:
            return self._diverged(low, head, reach.divergence)
        farthest, tail, error = reach.until(arb(1) if self.multiplied else size(head), self.goal)
        rest = widened(tail, error, reach.real)
        head = self._combine(head, self.directly(reach.start, farthest))
        return self._combine(head, rest.exp() if self.multiplied else rest)

    def _singular_indices(self) -> list[int]:
        """The integers nearest to the known real zeros of divisors, bases and arguments of logarithms."""
        found = []
        for node in walk(self.body):
            if node.free <= self.body.free and self.index in node.free and node.op in ("/", "**", "sqrt", "log"):
                with suppress(Undecided, Undefined):
                    roots = zeros(node.args[node.op == "/"], self.index, MINUS_INFINITY, INFINITY, self.at)
                    found += [self.at.integer(call("floor", root + HALF)) for root in roots]
        return found

    def _probe(self, low: int, end: int | None) -> None:
        """Look at the first terms and at the singular ones: a term that is undefined needs no tail."""
        for k in (*range(low, low + 16), *self._singular_indices()):
            if low <= k and (end is None or k < end):
                with suppress(Undecided):
                    self.directly(k, k + 1)

    def _diverged(self, low: int, head: Value, divergence: Undefined) -> Value:
        """What a sum or a product comes to, if the sum of its terms or of their logarithms diverges."""
        if not self.multiplied:
            raise beside(divergence, head)
        if isinstance(divergence, Diverges) and divergence.sign < 0:
            return fmpq(0)
        if isinstance(divergence, Diverges) and divergence.sign > 0 and not isinstance(head, acb) and head != 0:
            raise Diverges(1 if head > 0 else -1)
        return self._by_moduli(low)

    def _by_moduli(self, low: int) -> Value:
        """A product whose factors do not tend to 1 is 0, if it has any value."""
        expansion = next(germs(self.body, self.index, self.at, (3,), low, low + _LONGEST), None)
        if expansion is None:
            raise Undecided("the factors could not be expanded")
        germ, head = expansion.germ(self.body), self.directly(low, expansion.scale.start)
        limit = ball(germ.centre.value) if germ.offset.decays else None
        if head == 0 or (limit is not None and abs(limit) < 1):
            return fmpq(0)
        lasts = limit is not None and (abs(limit) >= 1 if germ.offset.is_zero else abs(limit) > 1 and germ.range() != 0)
        if head != 0 and lasts and limit != 1:
            raise Diverges(0)
        raise Undecided("the product may diverge")

    def _period(self) -> int:
        """A guess at the period of the terms' signs and remainders."""
        period = 1
        for node in walk(self.body):
            signed = node.op == "**" and node.args[0] is Number(-1) and node.args[1].size > 5
            if self.index in node.free and (signed or node.op in ("floor", "ceiling", "Mod")):
                numbers = [part.value for part in walk(node) if isinstance(part, Number)]
                divisors = [part.args[1] for part in walk(node) if part.op in ("/", "Mod")]
                wholes = [int(divisor.value.p) for divisor in divisors if isinstance(divisor, Number)]
                period = lcm(period, (1 + signed) * lcm(*wholes, *(int(number.q) for number in numbers)))
        return period if period <= _LONGEST_PERIOD else 1

    def _members(self, low: int, period: int) -> list[Expr]:
        return [substitute(self.body, {self.index: period * self.index + (low + r)}) for r in range(period)]

    def _in_groups(self, low: int, period: int) -> Value:
        """Terms that tend to 0 may be added a period at a time."""
        members = self._members(low, period)
        for member in members:
            if not any(expansion.germ(member).decays for expansion in germs(member, self.index, self.at, (3, 8))):
                raise Undecided("the terms may not tend to 0")
        return self._like(add(*members))._with_tail(0, None)


def sum_or_product(node: Binder, at: Evaluator, goal: int) -> Value:
    assert node.variable.kind is Kind.INTEGER
    terms = Terms(node.body, node.variable, at, goal, multiplied=node.op == "Product")
    low, high = node.args
    if low is INFINITY or high is MINUS_INFINITY:
        return terms.neutral
    if low not in INFINITIES:
        return (
            terms.onwards(at.integer(low)) if high is INFINITY else terms.between(at.integer(low), at.integer(high) + 1)
        )
    if high is not INFINITY:
        return terms.mirrored().onwards(-at.integer(high))
    if not terms.multiplied:
        return total([partial(terms.onwards, 0), partial(terms.mirrored().onwards, 1)])
    try:
        return terms.onwards(0) * terms.mirrored().onwards(1)
    except Diverges:
        raise Undecided("half of the product diverges") from None
