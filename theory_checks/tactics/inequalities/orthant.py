"""Shows that some forms are never all positive where none of their variables is negative.

By symmetry the variables are put in order, as far as it allows. What is left is cut into cones, in ``cones``.
"""

from collections.abc import Sequence
from functools import partial
from math import comb, inf

from flint import fmpq, fmpq_mpoly

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...terms.arithmetic import add, multiply
from ...terms.build import substitute
from ...terms.logic import all_of, at_most, equal, exists, fails, for_all, less, negate
from ...terms.sets import interval
from ...terms.tree import FALSE, INFINITY, ONE, ZERO, Call, Expr, Kind, Number, Symbol
from ..context import Context, Method
from ..rewriting import reflexive
from .cones import Cover, Cut, Negative, Order, Powers, Search, Settled, edges_of, sides, symmetries, terms_of
from .gaps import ORTHANT
from .substitution import instance

_HALF_LINE = interval(ZERO, INFINITY)
_WORK_A_TERM, _FEW_TERMS = 14, 6


def tree_of(terms: dict[Powers, fmpq], values: Sequence[Expr]) -> Expr:
    """Nested by halves, as in Estrin's scheme, so that it is quick to multiply out when the values are sums."""
    if len(terms) <= _FEW_TERMS:
        return add(*(multiply(Number(c), _monomial(powers, values)) for powers, c in terms.items()))
    least = tuple(map(min, *terms))
    terms = {tuple(e - low for e, low in zip(powers, least, strict=True)): c for powers, c in terms.items()}
    degree, k = max((degree, k) for k, degree in enumerate(map(max, *terms)))
    halves = ({m: c for m, c in terms.items() if (2 * m[k] > degree) == side} for side in (True, False))
    return multiply(_monomial(least, values), add(*(tree_of(half, values) for half in halves)))


def _monomial(powers: Powers, values: Sequence[Expr]) -> Expr:
    return multiply(*(x**n for x, n in zip(values, powers, strict=True) if n))


def _sum_of(context: Context, goal: Expr, *premises: tuple[fmpq | int, Expr]) -> Theorem:
    return context.by(rules.combination, goal, tuple((Number(c), ((each, 1),)) for c, each in premises if c))


class Orthant:
    """``cover`` is ``None`` until cones are found. ``is_positive`` says that a point shows that there are none."""

    def __init__(self, context: Context, forms: Sequence[fmpq_mpoly]) -> None:
        self.root, self.ring = Context(context.search), forms[0].context()
        self.variables, self.differences = (
            [Symbol(f"{stem}_{n + 1}", Kind.REAL, ORTHANT) for n in range(self.ring.nvars())] for stem in "xd"
        )
        context.budget.spend(sum(map(len, forms)))
        self.forms, self.orbits = forms, symmetries(forms)
        self.below = {j: k for k, orbit in enumerate(self.orbits) for j in orbit}
        """For a variable, the greatest of those that symmetry puts below it."""
        self.images: list[fmpq_mpoly] = []
        for j, x in enumerate(self.ring.gens()):
            self.images.append(x + self.images[self.below[j]] if j in self.below else x)
        if ordered := {*self.below, *self.below.values()}:  # The differences fill in the monomials in these.
            degree = max(sum(int(m[j]) for j in ordered) for form in forms for m in form.monoms())
            context.afford(comb(degree + len(ordered) - 1, degree) * len(ordered) / 2)
        self.negatives = [-form.compose(*self.images) for form in forms]
        self.cover: Cover | None = None
        self.is_positive, self._room = False, 0.0
        self._theorem: Theorem | None = None

    def search(self, context: Context) -> Cover | None:
        """Where only the work was lacking, it is tried again once there is much more."""
        if (room := context.budget.left / _WORK_A_TERM) > 2 * self._room:
            search = Search(edges_of(self.forms), room, context)
            try:
                self.cover = search.cover(self.negatives)
            except Negative:
                self.is_positive = True
            self._room = room if search.room < 0 else inf
        context.search.cutoffs += self._room < inf
        return self.cover

    def theorem(self, otherwise: Method | None = None) -> Theorem:
        """For all values of the variables. With no cover, ``otherwise`` gets the first form, in the differences."""
        if not self._theorem:
            self.signs = [less(ZERO, tree_of(terms_of(form), self.variables)) for form in self.forms]
            self._theorem = self._general(0, otherwise)
        return self._theorem

    def _conditions(self, level: int) -> list[Expr]:
        """The order of the variables that the first orbits give."""
        x, below = self.variables, {j: k for k, orbit in enumerate(self.orbits[:level]) for j in orbit}
        return [at_most(x[k], x[j]) for j, k in below.items()]

    def _general(self, level: int, otherwise: Method | None) -> Theorem:
        bounds = [at_most(ZERO, x) for x in self.variables]
        assumed = [*self._conditions(level), *self.signs]
        there = self.root.assuming(*bounds).assuming(whole := all_of(*assumed)).without(self.signs)
        level = next((k for k in range(level, len(self.orbits)) if self.orbits[k]), len(self.orbits))
        if level < len(self.orbits):
            self._by_symmetry(there, level, self._general(level + 1, otherwise))
        else:
            coordinates = [
                x - self.variables[self.below[j]] if j in self.below else x for j, x in enumerate(self.variables)
            ]
            self._on_cone(there, self.cover, [at_most(ZERO, each) for each in coordinates], self.images, otherwise)
        theorem = self.root.assuming(*bounds).by(rules.implication, fails(whole))
        for count, x in reversed(list(enumerate(self.variables))):
            claim = for_all(x, _HALF_LINE, theorem.conclusion)
            theorem = self.root.assuming(*bounds[:count]).by(rules.generalisation, claim, x)
        return theorem

    def _by_symmetry(self, there: Context, k: int, general: Theorem) -> Theorem:
        """Whichever variable of the orbit is least takes the k-th place."""
        x, orders = self.variables, {k: tuple(range(len(self.variables))), **self.orbits[k]}
        cases = {j: self._unless_in_order(there, general, k, order) for j, order in orders.items()}

        def among(context: Context, least: int, others: list[int]) -> Theorem:
            if not others:
                return context.by(rules.modus_ponens, cases[least].conclusion)
            stays = at_most(x[least], x[others[0]])
            among(context.assuming(stays), least, others[1:])
            among(context.assuming(negate(stays)), others[0], others[1:])
            return context.by(rules.true_or_false, stays, FALSE)

        return among(there, k, [*self.orbits[k]])

    def _unless_in_order(self, there: Context, general: Theorem, k: int, order: Order) -> Theorem:
        values = [self.variables[i] for i in order]
        swap = dict(zip(self.variables, values, strict=True))
        in_order = all_of(*(substitute(each, swap) for each in self._conditions(k + 1)))
        inner, swapped = there.assuming(in_order), instance(there, general, values).conclusion
        for sign in self.signs if values != self.variables else ():
            _sum_of(there, substitute(sign, swap), (1, sign))
        inner.by(rules.modus_ponens, swapped)
        return there.by(rules.implication, fails(in_order))

    def _on_cone(
        self,
        there: Context,
        cover: Cover | None,
        facets: list[Expr],
        images: list[fmpq_mpoly],
        otherwise: Method | None,
    ) -> Theorem:
        """The facets say that the coordinates are not negative. The images are the variables in those."""
        if not isinstance(cover, Cut):
            return self._in_coordinates(there, facets, images, partial(self._settled, cover, otherwise))
        i, j, ratio, parts = cover
        difference = facets[i].args[1] - Number(ratio) * facets[j].args[1]
        above, below = at_most(ZERO, difference), at_most(ZERO, -difference)
        _sum_of(there.assuming(negate(above)), below, (1, negate(above)))
        cases = zip(parts, sides(i, j, ratio, self.ring.gens()), (above, negate(above)), (i, j), strict=True)
        for part, side, case, place in cases:
            changed = [*facets[:place], above if place == i else below, *facets[place + 1 :]]
            self._on_cone(there.assuming(case), part, changed, [each.compose(*side) for each in images], otherwise)
        return there.by(rules.true_or_false, above, FALSE)

    def _in_coordinates(
        self, there: Context, facets: list[Expr], images: list[fmpq_mpoly], then: "partial[Theorem]"
    ) -> Theorem:
        """Names the coordinates, and writes the variables through them."""
        names = [equal(facet.args[1], d) for facet, d in zip(facets, self.differences, strict=True)]
        contexts = [there]
        for name, d in zip(names, self.differences, strict=True):
            contexts.append(contexts[-1].assuming(at_most(ZERO, d), name))
        equations = []
        for x, image in zip(self.variables, images, strict=True):
            weights = [(c, names[powers.index(1)]) for powers, c in terms_of(image).items()]
            equation = _sum_of(contexts[-1], equal(x, tree_of(terms_of(image), self.differences)), *weights)
            equations.append((x, equation.conclusion))
        theorem = then(contexts[-1], tuple(equations))
        for outer, name, d in reversed(list(zip(contexts, names, self.differences, strict=False))):
            value = name.args[0]
            reflexive(outer, value)
            outer.by(rules.witness, something := exists(d, _HALF_LINE, name), value)
            theorem = outer.by(rules.choice, something, d, FALSE)
        return theorem

    def _settled(
        self,
        cover: Settled | None,
        otherwise: Method | None,
        there: Context,
        equations: tuple[tuple[Symbol, Expr], ...],
    ) -> Theorem:
        d, bounds = self.differences, [at_most(ZERO, each) for each in self.differences]
        there.afford(_WORK_A_TERM * len(cover.terms if cover else self.negatives[0]))
        sign, *others = (
            there.by(rules.congruence, self.signs[i], equations).conclusion
            for i in (cover.multipliers if cover else [0])
        )
        if not cover:
            assert otherwise
            opposite = at_most(ZERO, tree_of(terms_of(self.negatives[0]), d))
            otherwise(self.root.assuming(*bounds), opposite)
            return _sum_of(there, FALSE, (1, sign), (1, opposite))

        def factors(powers: Sequence[int]) -> tuple[tuple[Expr, int], ...]:
            return tuple((bound, n) for bound, n in zip(bounds, powers, strict=True) if n)

        terms = [(Number(c), factors(powers)) for powers, c in cover.terms.items()]
        for other, multiplier in zip(others, [*cover.multipliers.values()][1:], strict=True):
            parts = tuple((Number(c), factors(powers)) for powers, c in multiplier.items())
            bound = there.by(rules.combination, at_most(ZERO, tree_of(multiplier, d)), parts).conclusion
            terms.append((ONE, ((other, 1), (bound, 1))))
        for weight, first, ratio, second in cover.squares:
            common = [*map(min, first, second)]
            u, v = (tuple((e - low) // 2 for e, low in zip(m, common, strict=True)) for m in (first, second))
            binomial = Call("Real", (tree_of({u: fmpq(1), v: -ratio}, d),))
            terms.append((Number(weight), (*factors(common), (binomial, 2))))
        theorem = there.by(rules.combination, FALSE, ((ONE, ((sign, 1),)), *terms))
        return there.by(rules.remark, "the signs of the coefficients", theorem.conclusion)
