"""A polynomial in values that are not negative: put them in order, and write each through the differences.

Where that leaves a negative coefficient it is done again, which is the method of successive difference substitution.
The constant 1 counts as one of the values, so that the polynomial is homogeneous.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations, product
from math import factorial

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...terms.arithmetic import add, multiply
from ...terms.logic import at_most, for_all, negate
from ...terms.sets import interval
from ...terms.tree import INFINITY, ONE, ZERO, Expr, Kind, Number, Symbol
from ..context import Context, Stuck
from ..linear import Row
from ..logic import split
from ..simplex import cheapest
from .constraints import UNIT, Constraints, any_real, constraints_on, times

_MOST_VALUES, _HIGHEST_DEGREE, _MOST_ROUNDS, _MOST_PARTS = 6, 64, 5, 40
_DIFFERENCES = [Symbol(f"d_{n}", Kind.REAL, "difference") for n in range(1, _MOST_VALUES + 2)]
_MARGIN = fmpq(1, 1 << 20)


def by_differences(context: Context, goal: Expr) -> Theorem | None:
    known = constraints_on(context, goal)
    assert known.denial
    atoms = sorted(known.units)
    if not 2 <= len(atoms) <= _MOST_VALUES or not 2 <= known.degree(known.denial.form) <= _HIGHEST_DEGREE:
        return None
    if any(atom.role is Role.ROOT for atom in atoms) or _DIFFERENCES[0] in goal.free or known.have_a_solution:
        return None
    coordinates = context.once((by_differences, goal), lambda: _Coordinates(known))
    if coordinates.is_complete:
        return coordinates.proved(context)
    unsigned = [
        atom for atom in atoms if atom not in known.signs and not context.holds(at_most(known.base(atom).tree, 0))
    ]
    if not 1 <= len(unsigned) <= 3:
        return None
    return split(context.deeper(2).at_depth(context.depth + 1), at_most(ZERO, known.base(unsigned[0]).tree), goal)


def _facets(context: Context, rows: list[Row]) -> list[Row]:
    """The equations, and then the inequalities that do not follow from the others. The rest cut out too much."""
    equations, kept = [row for row in rows if row.relation == "=="], [row for row in rows if row.relation != "=="]
    always = [UNIT.form.terms, *((row.form * sign).terms for row in equations for sign in (1, -1))]
    for row in kept[:] if any(len(row.form.atoms) > 1 for row in rows) else ():
        others = [other for other in kept if other is not row]
        if cheapest([*always, *(other.form.terms for other in others)], [], row.form.terms, context.budget):
            kept = others
    return equations + kept


class _Coordinates:
    """As many independent linear facts as there are atoms, and one more for the constant."""

    def __init__(self, known: Constraints) -> None:
        assert known.denial
        self.known, self.denial = known, known.denial
        self.bases = [*(known.base(atom) for atom in sorted(known.units)), Form.number(1)]
        linear = [row for row in reversed(known.rows) if known.degree(row.form) == 1]
        self.rows: list[Row] = []
        for row in [*_facets(known.context, [*linear, *known.signs.values()]), UNIT]:
            if self._matrix([*self.rows, row]).rank() > len(self.rows):
                self.rows.append(row)
        self.is_complete = len(self.rows) == len(self.bases)
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.bases)), "lex")

    def _matrix(self, rows: Sequence[Row]) -> fmpq_mat:
        return fmpq_mat([[row.form.terms.get(base.monomial or (), 0) for base in self.bases] for row in rows])

    def _images(self, matrix: fmpq_mat) -> list[fmpq_mpoly]:
        return [sum(c * x for c, x in zip(row, self.ring.gens(), strict=True)) for row in matrix.tolist()]

    @cached_property
    def polynomial(self) -> fmpq_mpoly:
        """The gap of the goal, in these coordinates."""
        known, atoms, degree = self.known, sorted(self.known.units), self.known.degree(self.denial.form)
        terms = {
            (*(int(dict(m).get(atom, 0) / known.units[atom]) for atom in atoms), degree - known.degree_of(m)): -c
            for m, c in self.denial.form.terms.items()
        }
        return self.ring.from_dict(terms).compose(*self._images(self._matrix(self.rows).inv()))

    def _as_terms(self, polynomial: fmpq_mpoly) -> Form:
        """Back in the atoms."""
        atoms, units = sorted(self.known.units), self.known.units
        found = polynomial.compose(*self._images(self._matrix(self.rows))).subs({len(atoms): 1})
        return Form(
            {tuple((a, units[a] * int(n)) for a, n in zip(atoms, m, strict=False) if n): c for m, c in found.terms()}
        )

    def proved(self, context: Context) -> Theorem | None:
        rest, weights = self.polynomial, [(fmpq(1), self.denial)]
        for row, x in zip(self.rows, self.ring.gens(), strict=True):
            if row.relation == "==":
                cofactor, rest = divmod(rest, x)
                weights += [(fmpq(1), times(row, any_real(self._as_terms(cofactor).terms)))] if cofactor else []
        if self.denial.relation == "<=":
            rest, positive = self._less_a_positive_term(rest)
            weights.append(positive)
        used = [i for i, degree in enumerate(rest.degrees()) if degree > 0]
        if len(used) < 2:
            return None
        ring = fmpq_mpoly_ctx.get(("x", len(used)), "lex")
        form = ring.from_dict({tuple(m[i] for i in used): c for m, c in rest.terms()})
        corners = product((1, 2, 9), repeat=len(used)) if len(used) < 5 else [(1,) * len(used)]
        if any(form(*corner) < 0 for corner in corners):
            return None
        orthant = context.once((_Orthant, str(form)), lambda: _Orthant(context, form))
        if orthant.is_negative:
            return None
        context.postpone(self.known.goal, 3 if orthant.is_settled else 0)
        general = orthant.theorem(context.deeper(0 if orthant.is_settled else 3).at_depth(context.depth))
        rows = [self.rows[i] for i in used]
        for row in (row for row in rows if row.factors):
            terms = ((ONE, row.factors),)
            context.by(rules.combination, at_most(ZERO, row.form.tree), terms)
        instance = _instance(context, general, [row.form.tree for row in rows])
        return self.known.concluded([*weights, (fmpq(1), Row(((instance.conclusion, 1),), Form.number(0), "<="))])

    def _less_a_positive_term(self, form: fmpq_mpoly) -> tuple[fmpq_mpoly, tuple[fmpq, Row]]:
        """For a strict inequality. The most central term is the least likely to spoil it."""
        terms = [(m, c) for m, c in form.terms() if c > 0]
        terms = [(m, c) for m, c in terms if all(row.relation == "<" for row, n in zip(self.rows, m, strict=True) if n)]
        if not terms:
            raise Stuck
        powers, c = min(terms, key=lambda term: max(term[0]))
        term = times(UNIT, *(row for row, n in zip(self.rows, powers, strict=True) for _ in range(n)))
        return form - self.ring.from_dict({powers: c * _MARGIN}), (c * _MARGIN, term)


def _instance(context: Context, theorem: Theorem, values: Sequence[Expr]) -> Theorem:
    for value in values:
        theorem = context.at_depth(0).by(rules.instance, theorem.conclusion, value)
    return theorem


class _Orthant:
    """Shows that a form is not negative where none of its variables is. Symmetric parts share a proof."""

    def __init__(self, context: Context, form: fmpq_mpoly) -> None:
        self.form, self.ring = form, form.context()
        self.symbols = _DIFFERENCES[: self.ring.nvars()]
        self.parts: dict[str, dict[tuple[int, ...], fmpq_mpoly]] = {}
        self.theorems: dict[str, Theorem] = {}
        self.is_negative, count = False, len(self.symbols)
        self.is_settled = self._settles(context, [1] * count) or self._settles(context, [*range(1, count + 1)])
        if not self.is_settled:  # The other methods get the parts of the first round.
            self.scales = [1] * count
            self.parts = {str(form): dict(self._split(context, form))}

    def _settles(self, context: Context, scales: list[int]) -> bool:
        """Scaling the k-th difference by k shrinks the parts to points. Not scaling keeps more zeros at corners."""
        self.scales, self.parts = scales, {}
        return not self.is_negative and self._ends(context, self.form, _MOST_ROUNDS)

    def _images(self, order: Sequence[int]) -> list[fmpq_mpoly]:
        """The variable that comes k-th in the order, from the largest, is the sum of the differences from k on."""
        differences = [x / scale for x, scale in zip(self.ring.gens(), self.scales, strict=True)]
        return [sum(differences[order.index(i) :]) for i in range(len(order))]

    def _split(self, context: Context, form: fmpq_mpoly) -> Iterator[tuple[tuple[int, ...], fmpq_mpoly]]:
        found: dict[str, fmpq_mpoly] = {}
        count, variables = len(self.symbols), self.ring.gens()
        context.afford(factorial(count) * (5 + len(form) / 4))
        for order in permutations(range(count)):
            if (key := str(ordered := form.compose(*(variables[order.index(i)] for i in range(count))))) not in found:
                found[key] = ordered.compose(*self._images(range(count)))
                context.budget.spend(len(form) * len(found[key]) / 100)
            yield order, found[key]

    def _ends(self, context: Context, form: fmpq_mpoly, rounds: int) -> bool:
        if min(form.coeffs(), default=0) >= 0 or (key := str(form)) in self.parts:
            return min(form.coeffs(), default=0) >= 0 or bool(self.parts[key])
        self.is_negative |= sum(form.coeffs()) < 0
        if self.is_negative or not rounds or len(self.parts) * factorial(len(self.symbols) - 1) > _MOST_PARTS:
            return False
        self.parts[key] = {}
        parts = dict(self._split(context, form))
        if all(self._ends(context, part, rounds - 1) for part in parts.values()):
            self.parts[key] = parts
        return bool(self.parts[key])

    def _tree(self, form: fmpq_mpoly, values: Sequence[Expr]) -> Expr:
        powers = ((c, zip(values, m, strict=True)) for m, c in form.terms())
        return add(*(multiply(Number(c), *(x ** int(n) for x, n in each if n)) for c, each in powers))

    def theorem(self, context: Context) -> Theorem:
        root = Context(context.search).at_depth(context.depth)
        return self._general(root, self.form, self.ring.gens())

    def _general(self, root: Context, form: fmpq_mpoly, images: Sequence[fmpq_mpoly]) -> Theorem:
        """For all values. The form is the first one at those images of the variables, and is written so."""
        if (key := str(form)) in self.theorems:
            return self.theorems[key]
        signs = [at_most(ZERO, x) for x in self.symbols]
        claim = at_most(ZERO, self._tree(self.form, [self._tree(image, self.symbols) for image in images]))
        there = root.assuming(*signs)
        root.afford(len(form) * (8 + len(self.form) / 20))
        if key in self.parts:
            self._in_each_order(root, there, claim, self.parts[key], images, [0])
        elif min(form.coeffs(), default=0) >= 0:
            terms = (
                (Number(c), tuple((sign, int(n)) for sign, n in zip(signs, m, strict=True) if n))
                for m, c in form.terms()
            )
            there.by(
                rules.remark,
                "the signs of the coefficients",
                there.by(rules.combination, claim, tuple(terms)).conclusion,
            )
        else:
            expanded = at_most(ZERO, self._tree(form, self.symbols))
            there.by(
                rules.combination, claim, ((ONE, ((there.at_depth(root.depth + 1).prove(expanded).conclusion, 1),)),)
            )
        for count, x in reversed(list(enumerate(self.symbols))):
            claim = for_all(x, interval(ZERO, INFINITY), claim)
            self.theorems[key] = root.assuming(*signs[:count]).by(rules.generalisation, claim, x)
        return self.theorems[key]

    def _in_each_order(
        self,
        root: Context,
        there: Context,
        claim: Expr,
        parts: dict[tuple[int, ...], fmpq_mpoly],
        images: Sequence[fmpq_mpoly],
        order: list[int],
        place: int = 0,
    ) -> Theorem:
        """Sorts by insertion. The next variable is known to come after those before ``place``."""
        if len(order) == len(self.symbols):
            general = self._general(
                root, parts[tuple(order)], [image.compose(*self._images(order)) for image in images]
            )
            values = [self.symbols[i] for i in order]
            differences = [
                scale * (x - y if y else x)
                for scale, x, y in zip(self.scales, values, [*values[1:], None], strict=True)
            ]
            root.afford(10 * len(self.form))
            return there.by(
                rules.combination, claim, ((ONE, ((_instance(there, general, differences).conclusion, 1),)),)
            )
        inserted = [*order[:place], len(order), *order[place:]]
        if place == len(order):
            return self._in_each_order(root, there, claim, parts, images, inserted)
        before = at_most(self.symbols[order[place]], self.symbols[len(order)])
        self._in_each_order(root, there.assuming(before), claim, parts, images, inserted)
        self._in_each_order(root, there.assuming(negate(before)), claim, parts, images, order, place + 1)
        return there.by(rules.true_or_false, before, claim)
