"""Stretches of one variable on which a tree keeps to one branch, and each comparison in it to one answer.

On a stretch, a tree is a quotient of sums of terms ``p(x)*r**x``, with rational coefficients. Only for an integer
variable may ``r`` differ from 1. Any other tree is left undecided.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

from flint import fmpq, fmpq_poly

from ...semantics.definedness import is_against_infinity, is_total
from ...terms.build import body_at, rebuild
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, branches
from ...terms.signatures import KIND_CLAIMS
from ...terms.text import abridged
from ...terms.tree import FALSE, INFINITIES, Binder, Call, Expr, Kind, Number, Symbol, as_integer
from ..values import Undecided, Undefined
from .matrices import Evaluator

Terms: TypeAlias = dict[fmpq, fmpq_poly]
"""The polynomial that goes with each ratio. None is zero."""
End: TypeAlias = fmpq | None
_Found = TypeVar("_Found")
_UNIT, _X = fmpq(1), fmpq_poly([0, 1])
_ONE: Terms = {_UNIT: fmpq_poly([1])}
NO_VALUE = Call("/", (Number(1), Number(0)))
_FARTHEST, _HIGHEST_POWER = 512, 16


def _terms(pairs: Iterator[tuple[fmpq, fmpq_poly]] | list[tuple[fmpq, fmpq_poly]]) -> Terms:
    found: Terms = {}
    for ratio, p in pairs:
        found[ratio] = found.get(ratio, 0) + p
    return {ratio: p for ratio, p in found.items() if p != 0}


def _times(left: Terms, right: Terms) -> Terms:
    if left is _ONE or right is _ONE:  # Most denominators are, and a rational is slow to hash.
        return right if left is _ONE else left
    return _terms((r * s, p * q) for r, p in left.items() for s, q in right.items())


def _sign(number: Any) -> int:
    return (number > 0) - (number < 0)


def rational(at: Evaluator, constant: Expr) -> fmpq:
    if constant.free or not isinstance(found := at.finite(constant), fmpq):
        raise Undecided(f"{abridged(constant)} is not known to be rational")
    return found


class Stretch:
    """Each sign that is asked for narrows it, so that every answer so far holds on all that is left."""

    def __init__(self, at: Evaluator, x: Symbol) -> None:
        self.at, self.x = at, x
        self._plain: dict[Expr, Expr] = {}

    def sign(self, terms: Terms) -> int:
        raise NotImplementedError

    def sign_of(self, tree: Expr) -> int:
        top, bottom = self.quotient(tree)
        return self.sign(top) * self.sign(bottom)

    def holds(self, formula: Expr) -> bool:
        """Raises ``Undefined`` if it is undefined on the whole stretch."""
        op = formula.op
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.holds, formula.args))
        if op == "Implies":
            return not self._is_true(formula.args[0]) or self.holds(formula.args[1])
        if op in KIND_CLAIMS and formula.free and kind(formula.args[0]) <= KIND_CLAIMS[op]:
            try:
                part = self.plain(formula.args[0])
                return is_total(part) or bool(self.quotient(part) if part.free else self.at.grid(part))
            except Undefined:
                return False
        if op in RELATIONS and not is_against_infinity(formula) and (formula := self.plain(formula)).free:
            return bool(RELATIONS[op](self.sign_of(formula.args[0] - formula.args[1]), 0))
        if (formula := self.plain(formula)).free or (found := self.at.truth(formula)) is None:
            raise Undecided(f"could not decide {abridged(formula)}")
        return found

    def _is_true(self, formula: Expr) -> bool:
        try:
            return self.holds(formula)
        except Undefined:
            return False

    def plain(self, tree: Expr) -> Expr:
        """With the branches chosen. It has the tree's value on the stretch, or both have none."""
        if self.x not in tree.free:
            return tree
        if tree not in self._plain:
            self.at.budget.spend(4)
            self._plain[tree] = self._chosen(tree)
        return self._plain[tree]

    def _chosen(self, tree: Expr) -> Expr:
        if isinstance(tree, Binder) and tree.variable is not self.x:
            return tree.with_children([*map(self.plain, tree.children)])
        if not isinstance(tree, Call) or (tree.op in RELATIONS and is_against_infinity(tree)):
            return tree
        if tree.op == "Piecewise":
            with suppress(Undecided):
                return self._branch(tree)
        parts = [*map(self.plain, tree.args)]
        if tree.op in ("Abs", "Max", "Min") and any(part.free for part in parts):
            first, second = (parts[0], -parts[0]) if tree.op == "Abs" else parts
            with suppress(Undefined, Undecided):
                return first if (self.sign_of(first - second) >= 0) == (tree.op != "Min") else second
        return rebuild(tree, parts)

    def _branch(self, piecewise: Expr) -> Expr:
        with suppress(Undefined):
            for value, condition in branches(piecewise):
                if self.holds(condition):
                    return self.plain(value)
        return Call("Piecewise", (self.plain(piecewise.args[0]), FALSE)) if kind(piecewise) > Kind.COMPLEX else NO_VALUE

    def quotient(self, tree: Expr) -> tuple[Terms, Terms]:
        """The top and the bottom of a plain tree. The bottom has no zero on the stretch."""
        self.at.budget.spend(4)
        match tree:
            case _ if not tree.free and kind(tree) <= Kind.COMPLEX:
                return _terms([(_UNIT, fmpq_poly([rational(self.at, tree)]))]), _ONE
            case _ if tree is self.x:
                return {_UNIT: _X}, _ONE
            case Call("-", (inner,)):
                top, bottom = self.quotient(inner)
                return {ratio: -p for ratio, p in top.items()}, bottom
            case Call("+", parts):
                return reduce(_sum, map(self.quotient, parts))
            case Call("*", parts):
                return reduce(_product, map(self.quotient, parts))
            case Call("/", (top, bottom)):
                return _product(self.quotient(top), self._reciprocal(bottom))
            case Call("**", (base, power)) if (n := as_integer(power)) and abs(n) <= _HIGHEST_POWER:
                return reduce(_product, [self.quotient(base) if n > 0 else self._reciprocal(base)] * abs(n))
        raise Undecided(f"{abridged(tree)} is not a rational function")

    def _reciprocal(self, tree: Expr) -> tuple[Terms, Terms]:
        top, bottom = self.quotient(tree)
        if not self.sign(top):
            raise Undefined(f"{abridged(tree)} is 0")
        return bottom, top


def _product(left: tuple[Terms, Terms], right: tuple[Terms, Terms]) -> tuple[Terms, Terms]:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _sum(left: tuple[Terms, Terms], right: tuple[Terms, Terms]) -> tuple[Terms, Terms]:
    return _terms([*_times(left[0], right[1]).items(), *_times(left[1], right[0]).items()]), _times(left[1], right[1])


class Around(Stretch):
    """The reals about a point, as far as the nearest zeros of ``polynomials``."""

    def __init__(self, at: Evaluator, x: Symbol, point: fmpq) -> None:
        super().__init__(at, x)
        self.point, self.polynomials = point, list[fmpq_poly]()

    def sign(self, terms: Terms) -> int:
        self.polynomials += terms.values()
        return _sign(terms[_UNIT](self.point)) if terms else 0


class IrrationalCut(Undecided):
    def __init__(self, root: Any) -> None:
        super().__init__("a branch or a sign changes at an irrational point")
        self.root = root


def pieces(
    at: Evaluator, x: Symbol, low: End, high: End, read: Callable[[Around], _Found]
) -> Iterator[tuple[End, fmpq, End, _Found]]:
    """From left to right: an open interval with a point in it, and what is read on all of it. ``None`` is no end."""
    point = middle(low, high)
    found = read(around := Around(at, x, point))
    cuts, others = set(), []
    for factor in (factor for p in around.polynomials if p.degree() > 0 for factor, _ in p.factor()[1]):
        at.budget.spend(10 * factor.degree())
        if factor.degree() == 1:
            cuts.update(_between([-factor[0] / factor[1]], low, high))
        else:
            others += _between([z.real for z, _ in factor.complex_roots() if z.imag.contains(0)], low, high)
    if others and not cuts:
        raise IrrationalCut(others[0])
    if not cuts:
        yield low, point, high, found
    for ends in pairwise([low, *sorted(cuts), high]) if cuts else ():
        yield from pieces(at, x, *ends, read)


def _between(roots: list[Any], low: End, high: End) -> list[Any]:
    """Those that may be."""
    return [root for root in roots if not (low is not None and root <= low) and not (high is not None and root >= high)]


def middle(low: End, high: End) -> fmpq:
    if low is None:
        return fmpq(0) if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2


def rational_ends(at: Evaluator, domain: Expr) -> tuple[End, End]:
    """Those of an interval that has more than one point."""
    try:
        low, high = (
            None if end is infinity else rational(at, end)
            for end, infinity in zip(domain.args or INFINITIES[::-1], INFINITIES[::-1], strict=True)
        )
    except Undefined as undefined:
        raise Undecided(str(undefined)) from None
    if low is not None and high is not None and low >= high:
        raise Undecided(f"{abridged(domain)} has no interior")
    return low, high


class Beyond(Stretch):
    """The integers from ``first`` on that have one of some parities."""

    def __init__(self, at: Evaluator, x: Symbol, first: int, parities: tuple[int, ...] = (0, 1)) -> None:
        super().__init__(at, x)
        self.first, self.parities = max(1, first), parities

    def sign(self, terms: Terms) -> int:
        signs = {
            self._eventual_sign(_terms((abs(r), -p if r < 0 and odd else p) for r, p in terms.items()))
            for odd in self.parities
        }
        if len(signs) > 1:
            raise Undecided("the sign alternates")
        return signs.pop()

    def _eventual_sign(self, terms: Terms) -> int:
        """That of the leading term, from where its size only grows and is above all the others, which only fall."""
        if not terms:
            return 0
        leading = terms[largest := max(terms)]
        others = [(ratio / largest, p) for ratio, p in terms.items() if ratio != largest]
        sign = _sign(leading[leading.degree()])
        for k in range(self.first, _FARTHEST):
            self.at.budget.spend(len(terms))
            rest = sum(abs(c) * k**j * ratio**k for ratio, p in others for j, c in enumerate(p.coeffs()))
            are_falling = all(fmpq(k + 1, k) ** p.degree() * ratio <= 1 for ratio, p in others)
            if are_falling and sign * leading(k) > rest and all(sign * c >= 0 for c in leading(_X + k).coeffs()):
                self.first = k
                return sign
        raise Undecided("a sign settles too late")

    def quotient(self, tree: Expr) -> tuple[Terms, Terms]:
        match tree:
            case Call("**", (base, power)) if power.free and not base.free and (ratio := rational(self.at, base)) != 0:
                step, offset = self._line(power)
                return {ratio**step: fmpq_poly([ratio**offset])}, _ONE
        return super().quotient(tree)

    def _line(self, tree: Expr) -> tuple[int, int]:
        """The slope and the offset of a whole multiple of the variable plus an integer."""
        top, bottom = self.quotient(tree)
        line = top.get(_UNIT, fmpq_poly())
        if bottom != _ONE or set(top) - {_UNIT} or line.degree() > 1 or line.denom() != 1:
            raise Undecided(f"{abridged(tree)} is not linear")
        if max(abs(line[0]), abs(line[1])) > _FARTHEST:
            raise Undecided(f"{abridged(tree)} is too large")
        return int(line[1]), int(line[0])

    def _chosen(self, tree: Expr) -> Expr:
        """A sum up to the variable whose terms end in a constant."""
        match tree:
            case Binder("Sum", i, body, (low, high)) if (
                not low.free and body.free <= {i} and kind(body) <= Kind.COMPLEX
            ):
                with suppress(Undecided, Undefined):
                    (slope, offset), later = self._line(high), Beyond(self.at, i, self.at.integer(low))
                    if slope == 1 and not (term := later.plain(body_at(tree, i))).free:
                        self.first = max(self.first, later.first - offset)
                        head, last = tree.with_children([body, low, Number(later.first)]), later.first
                        return head if term is Number(0) else head + (high - last) * term
        return super()._chosen(tree)
