"""What is known of some atoms, as polynomials whose signs are given. Each atom is then taken for an unknown."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import lcm, prod

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import Range
from ...polynomial import sparse
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Exponent, Monomial, Terms, exponent
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add, multiply
from ...terms.kinds import kind
from ...terms.logic import at_most, equal, less, negate
from ...terms.tree import FALSE, TRUE, ZERO, Call, Expr, Kind, Number, Symbol, as_integer
from ..context import FAILURES, Context, Stuck
from ..linear import Row, fact_rows, rows_of
from ..ranges import known_bounds, ranges
from ..rewriting import rewritten
from ..samples import Samples
from ..signs import has_a_plain_factor, sign_of
from .arguments import compared
from .gaps import is_algebraic

UNIT = Row((), Form.number(1), "<")
_MOST_COMPARED, _MOST_ATOMS = 12, 40
_CONSTANTS_WITHIN = 1 << 24


def times(*rows: Row) -> Row:
    """Powers of roots are left standing, so that the unknowns stay independent."""
    terms, relations = rows[0].form.terms, {row.relation for row in rows}
    for row in rows[1:]:
        terms = sparse.product(terms, row.form.terms)
    relation = "==" if "==" in relations else "<=" if "<=" in relations else "<"
    return Row(sum((row.factors for row in rows), ()), Form(terms), relation, sum((row.cofactors for row in rows), ()))


def any_real(terms: Terms, power: int = 1) -> Row:
    """A polynomial's square, or the polynomial itself as the cofactor of an equation."""
    return Row((), Form(terms if power == 1 else sparse.product(terms, terms)), "<=", ((Form(terms), power),))


def _spelt_out(row: Row) -> Row:
    reals = tuple((Call("Real", (form.within_periods().tree,)), power) for form, power in row.cofactors)
    return row._replace(factors=row.factors + reals)


def cleared(context: Context, row: Row) -> Row | None:
    """With no denominator, and no factor that is a positive atom. Every atom is real."""
    context.budget.spend(3 + row.form.size / 4)
    if any(atom.role is not Role.ROOT and not _range(context, atom, 1) for atom in row.form.atoms):
        return None
    content = dict(sparse.content(row.form.terms)) if len(row.form.terms) > 1 else {}
    content |= {atom: e for monomial in row.form.terms if not content for atom, e in monomial if e < 0}
    divisors = [(factor, n) for factor, n in row.form.bottom.items()]
    for atom, e in content.items():
        if e < 0 or ((values := _range(context, atom, e)) and values.is_positive and atom.role is not Role.ROOT):
            divisors.append((Form.term(((atom, exponent(fmpq(1, e.denominator))),)), -int(e.numerator)))
    form, factors = row.form.top, row.factors
    for divisor, n in divisors:
        try:
            sign, theorem = sign_of(context, divisor.tree, strict=True)
            factors += ((theorem.conclusion, n),)
        except Stuck:  # Its square is positive, as it is not 0.
            sign, n, extra = 1, n + n % 2, n % 2
            if not context.holds(square := less(ZERO, divisor.tree**2)):
                return None
            factors += ((square, n // 2),)
            form = form * divisor**extra if divisor in row.form.bottom else form
        form = (form if divisor in row.form.bottom else form * divisor**n) * sign ** (n % 2)
    return Row(factors, form, row.relation) if form and not form.bottom else None


def _range(context: Context, atom: Atom, power: Exponent) -> Range | None:
    return ranges(context).range(Form.term(((atom, power),)).tree)


class Constraints:
    """The facts that bear on a goal, and its opposite. A sum of their products that is 0 but positive proves it."""

    def __init__(self, context: Context, goal: Expr) -> None:
        self.context, self.goal = context.at_depth(0), goal
        self.opposite = None if goal is FALSE else negate(goal)
        self.denial = None if self.opposite is None else cleared(self.context, Row.of(self.opposite))
        if self.opposite is not None and self.denial is None:
            raise Stuck
        found = [*self._linked([self.denial] if self.denial else []), *self._written_squares()]
        self.units: dict[Atom, Exponent] = {}
        for atom, e in (power for row in found for monomial in row.form.terms for power in monomial):
            self.units[atom] = exponent(fmpq(1, lcm(self.units.get(atom, 1).denominator, e.denominator)))
        self.signs = {atom: row for atom in self.units if (row := self._sign(atom))}
        distinct = {self._key(row): row for row in reversed(found) if not self._is_a_sign(row)}
        self.rows = [row for row in reversed(distinct.values()) if row is not self.denial]
        """Those that say more than the sign of one atom."""
        self._monomials: dict[Monomial, Row | None] = {}

    def degree(self, form: Form) -> int:
        return max(map(self.degree_of, form.terms), default=0)

    def degree_of(self, monomial: Monomial) -> int:
        return sum(e if (unit := self.units[atom]) == 1 else int(e / unit) for atom, e in monomial)

    def monomial(self, monomial: Monomial) -> Row | None:
        """As a product of atoms that are not negative and of squares, if it is one."""
        if monomial not in self._monomials:
            counts = [(atom, int(e / self.units[atom])) for atom, e in monomial]
            rows = [(self.signs.get(atom), atom, n) for atom, n in counts]
            factors = [(row.factors[0][0] if row else Call("Real", (self.base(a).tree,)), n) for row, a, n in rows]
            relation = "<" if all(row and row.relation == "<" for row, _, _ in rows) else "<="
            is_signed = all(row or n % 2 == 0 for row, _, n in rows)
            self._monomials[monomial] = Row(tuple(factors), Form.term(monomial), relation) if is_signed else None
        return self._monomials[monomial]

    def base(self, atom: Atom) -> Form:
        return Form.term(((atom, self.units[atom]),))

    @cached_property
    def have_a_solution(self) -> bool:
        """Whether some values of the unknowns are seen to meet them all. Then no certificate exists."""
        names = {atom: Symbol(f"x{n}") for n, atom in enumerate(self.units)}

        def named(row: Row) -> Expr:
            terms = (
                multiply(Number(c), *(names[a] ** int(e / self.units[a]) for a, e in m))
                for m, c in row.form.terms.items()
            )
            return Call(row.relation, (ZERO, add(*terms)))

        rows = [*self.signs.values(), *self.rows, *filter(None, [self.denial])]
        are_independent = all(is_algebraic(atom) for atom in self.units) and self.context.samples.points
        return not are_independent and Samples([*map(named, rows)], self.context.budget, wanted=1).points != []

    def concluded(self, weights: list[tuple[fmpq, Row]]) -> Theorem:
        """Without supposing the opposite, where that enters only once."""
        context, goal = self.context, self.goal
        weights = [(weight, _spelt_out(row)) for weight, row in weights if (TRUE, 1) not in row.factors]
        denials = [(weight, row) for weight, row in weights if any(f is self.opposite for f, _ in row.factors)]
        if len(denials) == 1 and goal.op != "!=" and denials[0][1].factors.count((self.opposite, 1)) == 1:
            [(scale, denial)] = denials
            divisors = tuple((premise, -n) for premise, n in denial.factors if premise is not self.opposite)
            if all(premise.op == "<" for premise, _ in divisors) and (goal.op == "<" or denial.relation == "<"):
                terms = ((Number(w / scale), row.factors + divisors) for w, row in weights if row is not denial)
                return context.by(rules.combination, goal, tuple(terms))
        there = context.assuming(self.opposite or TRUE)
        contradiction = there.by(rules.combination, FALSE, tuple((Number(w), row.factors) for w, row in weights))
        if goal is FALSE:
            return contradiction
        there.by(rules.contradiction, TRUE, goal)
        return context.by(rules.true_or_false, goal, goal)

    def _linked(self, start: list[Row]) -> Iterator[Row]:
        """Each atom that is met brings in the facts that hold it, and what is known of it by itself."""
        waiting, met, queue = fact_rows(self.context), dict[Atom, None](), list(start)
        if not start:
            queue, waiting = [row for row in map(partial(cleared, self.context), waiting) if row], []
        for row in queue:  # The list grows.
            yield row
            for atom in (atom for atom in row.form.atoms if atom not in met):
                joined = [other for other in waiting if atom in other.form.atoms and atom.tree.free]
                waiting = [other for other in waiting if not (atom in other.form.atoms and atom.tree.free)]
                if len(met) < _MOST_ATOMS:
                    joined += [*self._about(atom), *self._comparisons(atom, met)]
                met[atom] = None
                queue += filter(None, map(partial(cleared, self.context), joined))

    def _about(self, atom: Atom) -> Iterator[Row]:
        tree = Form.term(((atom, 1),)).tree
        if atom.role is Role.ROOT and atom.period:
            radicand = atom.period[1]
            below = prod((factor**n for factor, n in radicand.bottom.items()), start=Form.number(1))
            root = Form(sparse.product({((atom, 1),): fmpq(1)}, below.terms))
            yield Row(((TRUE, 1),), root - radicand.top, "==")  # The normal form knows this by itself.
        elif not tree.free and (values := ranges(self.context).range(tree)) and values.is_bounded:
            low, high = (int(end * _CONSTANTS_WITHIN // 1) for end in values[:2])
            yield Row.of(less(fmpq(low - 1, _CONSTANTS_WITHIN), tree))
            yield Row.of(less(tree, fmpq(high + 1, _CONSTANTS_WITHIN)))
        else:
            ends = ranges(self.context).ends(((atom, 1),))
            yield from (row for row in ends if row.form.constant_term.height_bits() < 40)
            yield from (row for bound in known_bounds(self.context, tree) for row in rows_of(self.context, bound))

    def _comparisons(self, atom: Atom, others: dict[Atom, None]) -> Iterator[Row]:
        """With another value of the same function, where the arguments are equal, or in order and it is monotone."""
        for other in [other for other in others if other.role is atom.role is not Role.ROOT][:_MOST_COMPARED]:
            first, second = (Form.term(((each, 1),)).tree for each in (atom, other))
            if isinstance(first, Call) and first.op == second.op and first.free and second.free:
                with suppress(*FAILURES):
                    orders = (order(*pair) for pair in ((first, second), (second, first)) for order in (less, at_most))
                    found = self._congruent(first, second) or next(
                        filter(None, (compared(self.context, order) for order in orders)), None
                    )
                    yield from rows_of(self.context, found.conclusion) if found else ()

    def _congruent(self, first: Expr, second: Expr) -> Theorem | None:
        pairs = [(a, b) for a, b in zip(first.args, second.args, strict=False) if a is not b]
        if len(first.args) != len(second.args) or any(max(kind(a), kind(b)) > Kind.COMPLEX for a, b in pairs):
            return None
        if not any(row.relation == "==" for row in fact_rows(self.context)):
            return None
        equations = [equation for pair in pairs if (equation := self.context.holds(equal(*pair)))]
        return rewritten(self.context, first, equations) if len(equations) == len(pairs) else None

    def _written_squares(self) -> Iterator[Row]:
        formulas = [self.goal, *(fact.conclusion for fact in self.context.facts)]
        for node in dict.fromkeys(node for formula in formulas for node in evaluated_parts(formula)):
            is_square = node.op == "**" and as_integer(node.args[1]) == 2 and node.args[0].op == "+"
            if is_square and not node.free.isdisjoint(self.goal.free) and kind(node) <= Kind.COMPLEX:
                row = cleared(self.context, Row(((Call("Real", node.args[:1]), 2),), normal_form(node), "<="))
                yield from [row] if row and ranges(self.context).range(node.args[0]) else ()

    def _sign(self, atom: Atom) -> Row | None:
        if (values := _range(self.context, atom, self.units[atom])) is None:
            raise Stuck
        order = less if values.is_positive else at_most
        return (
            Row(((order(ZERO, self.base(atom).tree), 1),), self.base(atom), order(ZERO, ZERO).op)
            if values.is_nonnegative
            else None
        )

    def _is_a_sign(self, row: Row) -> bool:
        monomial = row.form.monomial
        if row is self.denial or monomial is None or row.relation == "==" or row.form.terms[monomial] < 0:
            return False
        return all(a in self.signs and (row.relation == "<=" or self.signs[a].relation == "<") for a, _ in monomial)

    def _key(self, row: Row) -> Hashable:
        scale, form = row.form.primitive
        return form, scale > 0 or row.relation == "==", row.relation


def constraints_on(context: Context, goal: Expr) -> Constraints:
    if goal is not FALSE and (kind(goal.args[0]) > Kind.COMPLEX or has_a_plain_factor(context, goal)):
        raise Stuck
    return context.once((Constraints, goal), lambda: Constraints(context, goal))
