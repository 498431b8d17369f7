"""A polynomial on a simplex or a cone: takes the linear facts for coordinates, and goes on in the orthant.

The constant 1 counts as one of the coordinates, so that the polynomial is homogeneous. For the sides of a triangle this
is Ravi's substitution.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from ...kernel import rules
from ...kernel.algebra import Term
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.sparse import Exponent
from ...terms.logic import at_most, conjuncts
from ...terms.tree import ONE, TRUE, ZERO, Expr, Number
from ..context import Context, Method, Stuck
from ..linear import Row
from ..logic import split
from ..simplex import cheapest
from .cones import terms_of
from .constraints import UNIT, constraints_on, times
from .gaps import ORTHANT
from .orthant import Orthant, tree_of
from .substitution import instance

_MOST_VALUES, _HIGHEST_DEGREE = 6, 64
_MARGIN = fmpq(1, 1 << 20)


def by_differences(context: Context, goal: Expr) -> Theorem | None:
    known = constraints_on(context, goal)
    assert known.denial and known.opposite
    atoms = sorted(known.units)
    if not 2 <= len(atoms) <= _MOST_VALUES or not 2 <= known.degree(known.denial.form) <= _HIGHEST_DEGREE:
        return None
    if any(atom.role is Role.ROOT for atom in atoms) or _is_a_part(goal) or known.have_a_solution:
        return None
    linear = [*(row for row in reversed(known.rows) if known.degree(row.form) == 1), *known.signs.values()]
    coordinates = context.once((by_differences, goal), lambda: Coordinates(known.context, known.units, linear))
    if coordinates.is_complete:
        signs = context.once((Signs, goal), partial(Signs, coordinates, [known.denial]))
        if not (orthant := signs.orthant(context)) or (not orthant.search(context) and orthant.is_positive):
            return None
        context.postpone(goal, 3 if orthant.cover else 0)
        depth = context.deeper(0 if orthant.cover else 3).depth + 4
        signs.refuted(context.assuming(known.opposite), lambda there, part: there.at_depth(depth).prove(part))
        return by_contradiction(context, goal, known.opposite)
    unsigned = [
        atom for atom in atoms if atom not in known.signs and not context.holds(at_most(known.base(atom).tree, 0))
    ]
    if not 1 <= len(unsigned) <= 3:
        return None
    return split(context.deeper(2).at_depth(context.depth + 1), at_most(ZERO, known.base(unsigned[0]).tree), goal)


def _is_a_part(goal: Expr) -> bool:
    """Whether the goal is what a search in the orthant has left."""
    return any(x.origin == ORTHANT for x in goal.free)


def by_contradiction(context: Context, goal: Expr, opposite: Expr) -> Theorem:
    """Once ``False`` is known to follow from the opposite."""
    context.assuming(opposite).by(rules.contradiction, TRUE, goal)
    return context.by(rules.true_or_false, goal, goal)


def facets(context: Context, rows: list[Row]) -> list[Row]:
    """The equations, and then the inequalities that do not follow from the others. The rest cut out too much."""
    equations, kept = [row for row in rows if row.relation == "=="], [row for row in rows if row.relation != "=="]
    always = [UNIT.form.terms, *((row.form * sign).terms for row in equations for sign in (1, -1))]
    for row in kept[:]:
        others = [other for other in kept if other is not row]
        if cheapest([*always, *(other.form.terms for other in others)], [], row.form.terms, context.budget):
            kept = others
    return equations + kept


class Coordinates:
    """As many independent linear facts as there are atoms, and one more for the constant.

    Each atom stands for its power in ``units``.
    """

    def __init__(self, context: Context, units: Mapping[Atom, Exponent], linear: list[Row]) -> None:
        self.units = dict(sorted(units.items()))
        self.bases = [*(Form.term((power,)) for power in self.units.items()), Form.number(1)]
        self.rows: list[Row] = []
        for row in [*facets(context, linear), UNIT]:
            if self.matrix([*self.rows, row]).rank() > len(self.rows):
                self.rows.append(row)
        self.is_complete = len(self.rows) == len(self.bases)
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.bases)), "lex")

    def matrix(self, rows: Sequence[Row]) -> fmpq_mat:
        return fmpq_mat([[row.form.terms.get(base.monomial or (), 0) for base in self.bases] for row in rows])

    def spans(self, form: Form) -> bool:
        return bool(self.matrix([*self.rows, UNIT._replace(form=form)]).rank() == len(self.rows))

    def polynomial(self, form: Form) -> fmpq_mpoly:
        """The form in these coordinates, made homogeneous."""
        terms = {
            tuple(int(dict(monomial).get(atom, 0) / unit) for atom, unit in self.units.items()): c
            for monomial, c in form.terms.items()
        }
        degree = max(map(sum, terms))
        inverse = self.matrix(self.rows).inv().tolist()
        images = [sum(c * x for c, x in zip(row, self.ring.gens(), strict=True)) for row in inverse]
        return self.ring.from_dict({(*m, degree - sum(m)): c for m, c in terms.items()}).compose(*images)


class Signs:
    """Rows that cannot all hold, as forms in the coordinates that would all be positive."""

    def __init__(self, coordinates: Coordinates, rows: Sequence[Row]) -> None:
        self.coordinates, self.values = coordinates, [row.form.tree for row in coordinates.rows]
        distinct = {str(form): (form, terms) for form, terms in map(self._positive, rows)}
        polynomials, self.reasons = zip(*distinct.values(), strict=True)
        self.used = [i for i in range(len(self.values)) if any(each.degrees()[i] > 0 for each in polynomials)]
        ring = fmpq_mpoly_ctx.get(("x", max(1, len(self.used))), "lex")
        self.forms = [
            ring.from_dict({tuple(m[i] for i in self.used): c for m, c in each.terms()})
            for each in polynomials
            if self.used
        ]

    def orthant(self, context: Context) -> Orthant | None:
        """The same forms share one, under any facts."""
        if not self.used or not all(self.forms):
            return None
        return Context(context.search).once((Orthant, *map(str, self.forms)), lambda: Orthant(context, self.forms))

    def refuted(self, context: Context, otherwise: Method | None = None) -> Theorem:
        context, orthant = context.at_depth(0), self.orthant(context)
        assert orthant
        general = orthant.theorem(otherwise)
        for row in (self.coordinates.rows[i] for i in self.used):
            context.by(rules.combination, at_most(ZERO, row.form.tree), ((ONE, row.factors),))
        context.afford(sum(map(len, self.forms)) * 5)
        denial = instance(context, general, [self.values[i] for i in self.used]).conclusion
        for sign, terms in zip(conjuncts(denial.args[0]), self.reasons, strict=True):
            context.by(rules.combination, sign, terms)
        return context.by(rules.modus_ponens, denial)

    def _positive(self, row: Row) -> tuple[fmpq_mpoly, tuple[Term, ...]]:
        """The row without the multiples of equations, and with a small term more if it is not strict. And why."""
        facts, ring = self.coordinates.rows, self.coordinates.ring
        form, terms = self.coordinates.polynomial(row.form), list[Term]([(ONE, row.factors)])
        for fact, x in zip(facts, ring.gens(), strict=True):
            if fact.relation == "==":
                cofactor, form = divmod(form, x)
                terms += [(tree_of(terms_of(-cofactor), self.values), fact.factors)] if cofactor else []
        if row.relation == "<=":  # The most central term is the least likely to spoil it.
            strict = [fact.relation == "<" for fact in facts]
            options = [
                (m, c) for m, c in form.terms() if c < 0 and all(s or not n for s, n in zip(strict, m, strict=True))
            ]
            if not options:
                raise Stuck
            powers, c = min(options, key=lambda term: max(term[0]))
            term = times(UNIT, *(fact for fact, n in zip(facts, powers, strict=True) for _ in range(n)))
            form -= ring.from_dict({powers: c * _MARGIN})
            terms.append((Number(-c * _MARGIN), term.factors))
        return form, tuple(terms)
