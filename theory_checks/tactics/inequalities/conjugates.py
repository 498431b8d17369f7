"""Removes the roots from an algebraic inequality, exactly, by multiplying with conjugates.

The inequality is supposed to fail. That gives some polynomials which would all be positive, and the orthant shows that
they cannot be. For three square roots, k > x + y + z makes all eight of k ± x ± y ± z positive.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from math import comb, lcm
from statistics import mode

import numpy as np

from ...kernel import rules
from ...kernel.algebra import Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role, total
from ...polynomial.normal import normal_form
from ...terms.logic import at_most, less, negate
from ...terms.tree import FALSE, ONE, ZERO, Call, Expr, Number, Symbol
from ..context import Context, Stuck
from ..linear import Row
from ..rewriting import divisor_is_not_0, normalised
from .clouds import cloud_of
from .constraints import cleared
from .differences import by_contradiction
from .gaps import grouped
from .polynomials import never_all, supposing

_SMALL, _WORK_A_TERM, _MOST_ROOTS = 100, 6, 4


def without_roots(context: Context, goal: Expr) -> Theorem:
    opposite = negate(goal)
    _Refutation(goal.free).of(supposing(context, opposite), opposite)
    return by_contradiction(context, goal, opposite)


def roots_in(form: Form) -> list[Form]:
    """Its terms with outermost roots, collected. The root of a variable is none: it can stand for the variable."""
    roots = [atom for atom in form.atoms if atom.role is Role.ROOT]
    inner = {each for atom in roots for each in normal_form(atom.tree).atoms}
    groups = grouped(form, lambda atom, e: e if atom in roots and atom not in inner else 0)
    return [Form.term(key) * part for key, part in groups.items() if key]


def _is_a_square_root(term: Form) -> bool:
    outermost = max(term.atoms, key=lambda atom: (atom.role is Role.ROOT, atom.tree.size))
    return all(2 * dict(monomial)[outermost] == 1 for monomial in term.terms if outermost in dict(monomial))


def _term(coefficient: int, *premises: Expr) -> Term:
    return Number(coefficient), tuple((premise, 1) for premise in premises)


class _Sum:
    """Three square roots against k. The four conjugates with an even number of changed signs multiply to v - w."""

    def __init__(self, k: Expr, x: Expr, y: Expr, z: Expr) -> None:
        self.k, self.roots, self.rotations = k, (x, y, z), ((x, y, z), (y, z, x), (z, x, y))
        self.u = k**2 - (x**2 + y**2 + z**2)
        self.v, self.w = self.u**2 - 4 * (x**2 * y**2 + y**2 * z**2 + z**2 * x**2), 8 * k * x * y * z


class _Refutation:
    """A sign is an order that holds. Each is shown only when it turns out to be needed, since some are long."""

    def __init__(self, symbols: frozenset[Symbol]) -> None:
        self.symbols = symbols
        self.reasons: dict[Expr, tuple[Sequence[Term], Expr, float]] = {}

    def of(self, context: Context, *signs: Expr) -> Theorem:
        """``False``, from signs that cannot all hold."""
        for needed in islice(self._enough(context, signs), 2):
            with context.trying():
                return self._of(context, needed)
        raise Stuck

    def _enough(self, context: Context, signs: Sequence[Expr]) -> Iterator[Sequence[Expr]]:
        """Those that seem never to hold together, the fewest and the shortest first."""
        signs = sorted(dict.fromkeys(signs), key=lambda sign: sign.size)
        if len(signs) == 1:
            yield signs
            return
        cloud = cloud_of(context, self.symbols)
        for chosen in (each for count in range(len(signs)) for each in combinations(signs, count + 1)):
            if not np.all([cloud.signs(gap(sign)) > 0 for sign in chosen], 0).any():
                yield chosen

    def _of(self, context: Context, signs: Sequence[Expr]) -> Theorem:
        for sign in signs:
            self._show(context, sign)
            if normal_form(gap(sign)).tree.size < _SMALL and context.holds(negate(sign)):
                return context.by(rules.contradiction, sign, FALSE)
        for sign in signs:
            if terms := roots_in(form := normal_form(gap(sign))):
                if len(terms) > _MOST_ROOTS:
                    raise Stuck
                context.afford(_WORK_A_TERM * len(form.terms))
                normalised(context, gap(sign))
                others = [other for other in signs if other is not sign]
                if alike := self._alike(context, terms):
                    return self._of_a_sum(context, sign, *alike, others)
                with context.trying(1 if len(terms) < 3 else 1 / 4):  # Three roots, one at a time, make many cases.
                    return self._of_one_root(context, sign, others)
                raise Stuck
        return never_all(context, [self._cleared(context, sign) for sign in signs])

    def _follows(self, sign: Expr, *terms: Term, like: Expr = ZERO, times: float = 1) -> Expr:
        """Notes why. Its degree is about that many times the degree of the term that it is like."""
        self.reasons[sign] = terms, like, times
        return sign

    def _order(self, sign: Expr, term: Expr, *terms: Term, like: Expr = ZERO, times: float = 1) -> Expr:
        """That the term is positive, or not negative if the sign is not strict."""
        return self._follows(Call(sign.op, (ZERO, term)), *terms, like=like, times=times)

    def _show(self, context: Context, sign: Expr) -> None:
        if sign in self.reasons and not context.recall(sign):
            terms, like, times = self.reasons[sign]
            for premise in (premise for _, factors in terms for premise, _ in factors):
                self._show(context, premise)
            self._afford(context, like, times)
            context.by(rules.combination, sign, tuple(terms))

    def _afford(self, context: Context, like: Expr, times: float) -> None:
        """Each root doubles the work, as its powers must be reduced."""
        form = normal_form(like)
        roots = sum(atom.role is Role.ROOT for atom in form.atoms)
        context.afford(_WORK_A_TERM * len(form.terms) * times ** max(1, len(self.symbols) - 1) * 2**roots)

    def _not_negative(self, context: Context, term: Expr) -> Expr:
        claim = at_most(ZERO, term)
        if not context.holds(claim):
            self.of(supposing(context, negate(claim)), negate(claim))
            by_contradiction(context, claim, negate(claim))
        return claim

    def _cleared(self, context: Context, sign: Expr) -> Row:
        """The sign of a factor of the denominator may need a proof of its own."""
        row = Row.of(sign)
        for factor in (each.tree for each in row.form.bottom):
            if not context.holds(less(ZERO, factor)) and not context.holds(less(factor, ZERO)):
                divisor_is_not_0(context, gap(sign), factor)
                if len(seen := {*cloud_of(context, self.symbols).signs(factor)} - {0}) == 1:
                    self._not_negative(context, size := factor if 1 in seen else -factor)
                    context.lemma("order.strictness", x=ZERO, y=size)
                    context.by(rules.combination, less(*(ZERO, factor)[:: int(*seen)]), (_term(1, less(ZERO, size)),))
        if found := cleared(context, row):
            return found
        raise Stuck

    def _alike(self, context: Context, terms: list[Form]) -> tuple[int, list[Form]] | None:
        """A sign, and two or three square roots that have it."""
        squares = [term for term in terms if _is_a_square_root(term)] if terms[1:] else []
        signs = [cloud_of(context, self.symbols).signs(term.tree) for term in squares]
        found = [(side, [t for t, s in zip(squares, signs, strict=True) if min(s * side) >= 0]) for side in (-1, 1)]
        side, alike = max(found, key=lambda each: len(each[1]))
        if len(alike) > 3:
            alike = [term for term in alike if term.size == mode(other.size for other in alike)]
        return (side, [term * side for term in alike]) if 2 <= len(alike) <= 3 else None

    def _of_a_sum(self, context: Context, sign: Expr, side: int, terms: list[Form], others: list[Expr]) -> Theorem:
        """The sign is that of k - x - y - z if the side is -1, and else of its negative."""
        k = (total(terms) - normal_form(gap(sign)) * side).cancelled().tree
        x, y, z = [*(term.tree for term in terms), ZERO][:3]
        for root in x, y, z:
            self._not_negative(context, root)
        return (self._of_a_small_sum if side < 0 else self._of_a_large_sum)(context, sign, _Sum(k, x, y, z), others)

    def _of_a_small_sum(self, context: Context, sign: Expr, s: _Sum, others: list[Expr]) -> Theorem:
        """All the conjugates are positive, and so are their symmetric functions."""
        order, bounds = partial(self._order, sign), [at_most(ZERO, root) for root in s.roots]
        k = order(s.k, _term(1, sign), *(_term(1, bound) for bound in bounds))
        conjugates = [
            order(s.k - x + y + z, _term(1, sign), _term(2, at_most(ZERO, y)), _term(2, at_most(ZERO, z)))
            for x, y, z in s.rotations
        ]
        cross = [*(_term(2, *pair) for pair in combinations(bounds, 2)), *(_term(1, sign, bound) for bound in bounds)]
        u = order(s.u, _term(1, sign, k), *cross)
        half = order(s.v - s.w, _term(1, sign, *conjugates), like=s.u, times=3)
        v = order(s.v, _term(1, half), _term(8, k, *bounds))
        other_half = order(s.v + s.w, _term(1, half), _term(16, k, *bounds))
        norm = order(s.v**2 - s.w**2, _term(1, half, other_half), like=s.v, times=2)
        return self.of(context, u, v, norm, *others)

    def _of_a_large_sum(self, context: Context, sign: Expr, s: _Sum, others: list[Expr], count: int = 0) -> Theorem:
        """One of k, u and v is negative, or else just one conjugate is. ``count`` says how many have been seen to."""
        if count < 3:
            self._afford(context, s.u, 2 ** (count - 1))
            case = at_most(ZERO, (s.k, s.u, s.v)[count])
            self.of(supposing(context, negate(case)), negate(case), *others)
            self._of_a_large_sum(supposing(context, case), sign, s, others, count + 1)
            return context.by(rules.true_or_false, case, FALSE)
        order, conjugates = partial(self._order, sign), []
        for x, y, z in s.rotations:
            squares = [(ONE, ((Call("Real", (each,)), 2),)) for each in (y, z)]
            context.by(rules.combination, at_most(x**2, s.k**2), (_term(1, at_most(ZERO, s.u)), *squares))
            below = context.lemma("order.by_powers", x=x, y=s.k, n=2).conclusion
            conjugates.append(order(s.k - x + y + z, _term(1, sign), _term(2, below)))
        half = order(s.w - s.v, _term(1, sign, *conjugates), like=s.u, times=3)
        other_half = order(s.w + s.v, _term(1, half), _term(2, at_most(ZERO, s.v)))
        norm = order(s.w**2 - s.v**2, _term(1, half, other_half), like=s.v, times=2)
        return self.of(context, half if ZERO in s.roots else norm, *others)

    def _of_one_root(self, context: Context, sign: Expr, others: list[Expr]) -> Theorem:
        """The sign is that of u + v*r, for the outermost root r. Where u and v differ in sign, powers are compared."""
        form = normal_form(gap(sign))
        if any(atom.role is Role.ROOT for factor in form.bottom for atom in factor.atoms):
            row = self._cleared(context, sign)
            return self.of(context, self._order(sign, row.form.tree, (ONE, row.factors)), *others)
        atom = max((atom for atom in form.atoms if atom.role is Role.ROOT), key=lambda atom: atom.tree.size)
        exponents = form.by_powers(atom).keys() - {0}
        n = lcm(*(int(e.denominator) for e in exponents))
        if (len(exponents) > 1 and n % 2) or len(roots_in(form)) == _MOST_ROOTS:
            raise Stuck
        least = min(e for e in exponents if len(exponents) == 1 or int(e * n) % 2)
        parts = grouped(form, lambda each, e: least if each == atom and (e == least or int(e * n) % 2) else 0)
        u, v, r = parts.get((), Form({})).tree, parts[((atom, least),)].tree, Form.term(((atom, least),)).tree
        n = n if len(exponents) == 1 else 2

        def powers(larger: Expr, smaller: Expr, *bounds: Expr) -> Expr:
            terms = [(Number(comb(n, i)), ((sign, n - i), *((each, i) for each in bounds if i))) for i in range(n)]
            return self._follows(Call(sign.op, (smaller**n, larger**n)), *terms, like=gap(sign), times=n)

        rising, above, root = less(ZERO, v), less(ZERO, u), at_most(ZERO, r)
        if not context.holds(root):
            context.knowing(context.prove(self._not_negative(context, atom.tree))).prove(root)
        rest = self._order(sign, u, _term(1, sign), _term(1, negate(rising), root))
        self.of(supposing(context, negate(rising)), rest, powers(u, -v * r, negate(rising), root), *others)
        there = supposing(context, rising)
        if np.all(cloud_of(context, self.symbols).signs(v) <= 0):
            self.of(there, rising, *others)
        else:
            self.of(supposing(there, above), above, rising, *others)
            self.of(supposing(there, negate(above)), rising, powers(v * r, -u, negate(above)), *others)
            there.by(rules.true_or_false, above, FALSE)
        return context.by(rules.true_or_false, rising, FALSE)
