"""Nonlinear arithmetic by a linear programme over products of facts, monomials and squares of binomials."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain, combinations, combinations_with_replacement
from typing import Generic, TypeVar

from flint import fmpq

from ...budget import Budget
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.sparse import Monomial, exponent, monomial_product
from ...terms.tree import Expr
from ..context import Context
from ..linear import Row
from ..simplex import Column, Solution, cheapest
from .constraints import UNIT, Constraints, any_real, constraints_on, times
from .gaps import is_algebraic

_LEVELS = (200, 700, 3000)
"""How many products each level may make. Each allows one more degree than the one before."""
_MOST_EXACT, _FEW_TERMS = 150, 20
_IMPORTING_SCIPY = 30_000
_STRICT = "strict"
_Value = TypeVar("_Value")


def by_products(context: Context, goal: Expr) -> Theorem | None:
    known = constraints_on(context, goal)
    if all(known.degree(row.form) <= 1 for row in (*known.rows, known.denial or UNIT)) and not _may_be_new(known):
        return None
    if not any(len(row.form.atoms) > 1 for row in known.rows) and not all(map(is_algebraic, known.units)):
        context = context.deeper()  # The coefficients have seen to most of these.
    if known.denial and len(known.denial.form.terms) > _FEW_TERMS and known.degree(known.denial.form) > 4:
        context = context.deeper(5)
    if sum(atom.role is Role.ROOT and atom.tree.op != "symbol" and bool(atom.tree.free) for atom in known.units) > 2:
        context = context.deeper(4)  # Hölder's inequality and squaring are likelier.
    for level in range(len(_LEVELS)):
        context.deeper(level * level)
        if level and known.have_a_solution:
            return None
        if weights := context.once((by_products, goal, level), partial(_weights, known, level)):
            return known.concluded(weights)
    return None


def _may_be_new(known: Constraints) -> bool:
    """Whether a linear problem is more than linear arithmetic saw."""
    return any(atom.tree.children for atom in known.units) or any(len(row.factors) > 1 for row in known.rows)


def _weights(known: Constraints, level: int) -> list[tuple[fmpq, Row]] | None:
    context = known.context
    products = context.once((_Products, known.goal, level), lambda: _Products(known, level))
    signed = _cancellable([each for row in products.made() for each in _with_signs(row)])
    columns: list[Column] = [
        {m: sign * c for m, c in row.form.terms.items()} | ({_STRICT: fmpq(1)} if row.relation == "<" else {})
        for sign, row in signed
    ]
    if not any(_STRICT in column for column in columns):
        return None
    denying = [j for j, (_, row) in enumerate(signed) if any(premise is known.opposite for premise, _ in row.factors)]
    if len(denying) == 1 and signed[denying[0]][1].relation == "<" and (len(columns) <= _MOST_EXACT or not level):
        _, denial = signed.pop(denying[0])  # As the target, it does not fill the tableau.
        solution = cheapest([(row.form * sign).terms for sign, row in signed], [], (-denial.form).terms, context.budget)
        return solution and [(fmpq(1), denial), *_weighted(signed, solution)]
    if len(columns) > _MOST_EXACT and level:
        context.afford_once("highs", _IMPORTING_SCIPY)
        context.afford(1000 + 10 * len(columns))
        chosen = _support(columns)
        signed, columns = [signed[j] for j in chosen], [columns[j] for j in chosen]
    solution = cheapest(columns, [], {_STRICT: fmpq(1)}, context.budget)
    return solution and _weighted(signed, solution)


def _weighted(signed: list[tuple[int, Row]], solution: Solution) -> list[tuple[fmpq, Row]]:
    return [(signed[j][0] * weight, signed[j][1]) for j, weight in sorted(solution.weights.items())]


def _with_signs(row: Row) -> list[tuple[int, Row]]:
    return [(1, row), (-1, row)] if row.relation == "==" else [(1, row)]


def _cancellable(signed: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """Without those that have a term which no other can cancel."""
    numbers: dict[Hashable, int] = {}
    terms = {  # Each is the number of its monomial, with its sign.
        j: [numbers.setdefault(m, len(numbers) + 1) * (sign if c > 0 else -sign) for m, c in row.form.terms.items()]
        for j, (sign, row) in enumerate(signed)
    }
    while True:
        counts = Counter(chain.from_iterable(terms.values()))
        kept = {
            j: own
            for j, own in terms.items()
            if all(counts[-term] > (signed[j][1].relation == "==") for term in own)
            or (signed[j][1].relation == "==" and all(counts[term] + counts[-term] > 2 for term in own))
        }
        if len(kept) == len(terms):
            return [signed[j] for j in kept]
        terms = kept


def _support(columns: list[Column]) -> list[int]:
    """The columns that HiGHS would use. It only proposes them."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    places = {key: i for i, key in enumerate(dict.fromkeys([_STRICT, *(key for c in columns for key in c)]))}
    sizes = [max(map(abs, column.values())) for column in columns]
    entries = [(float(c / sizes[j]), places[key], j) for j, column in enumerate(columns) for key, c in column.items()]
    values, *positions = zip(*entries, strict=True)
    target = [1] + [0] * (len(places) - 1)
    result = linprog([1] * len(columns), A_eq=coo_array((values, positions)), b_eq=target, method="highs-ds")
    return [j for j, weight in enumerate(result.x) if weight > 0] if result.success else []


class _Products:
    """Starts from the goal's opposite, and makes only what can cancel a term of something made before."""

    def __init__(self, known: Constraints, level: int) -> None:
        self.known, self.level, self.budget = known, level, known.context.budget
        given = [*known.rows, *[known.denial] * bool(known.denial)]
        self.given: list[Row] = [row for row in given if row]
        self.degree = max([2, *(known.degree(row.form) for row in self.given)]) + level
        self.most = _LEVELS[level] + (2 * len(known.denial.form.terms) if known.denial else 0)
        self.found: dict[tuple[Form, str], Row] = {}
        self.wanted: set[tuple[Monomial, bool]] = set()
        self.met, self.sources = _Monomials[None](self.budget), _Monomials[tuple[bool, int, Row]](self.budget)
        self.queue: deque[tuple[Monomial, bool]] = deque()
        for row in (UNIT, *self.given, *self._products_of_facts()):
            room = self.degree - known.degree(row.form)
            for monomial, c in row.form.terms.items():
                self.sources.add(monomial, (c > 0, room, row))
        seeds = [known.denial] if known.denial else self.given
        for seed in seeds:
            self._add(seed)
        for seed in seeds if self.level else ():
            for row in (*known.signs.values(), *self.given):
                if known.degree(seed.form) + known.degree(row.form) <= self.degree + (self.degree < 4):
                    self._add(times(seed, row))
            for atom in known.units if seed.relation == "==" else ():
                self._add(times(seed, any_real(known.base(atom).terms)))

    def made(self) -> list[Row]:
        """If the work runs out, the next call goes on from there."""
        while self.queue:
            monomial, is_positive = self.queue[0]
            if is_positive and (alone := self.known.monomial(monomial)):
                self._add(alone)
            for row in self._with_term(monomial, is_positive) if len(self.found) < self.most else ():
                self._add(row)
            self.queue.popleft()
        return [*self.found.values()]

    def _add(self, row: Row) -> None:
        self.budget.spend(4)
        if (row.form, row.relation) not in self.found:
            self.budget.spend(3 * len(row.form.terms))
            self.found[row.form, row.relation] = row
            for monomial, c in row.form.terms.items():
                if not self._is_met(monomial):
                    self.met.add(monomial, None)
                for is_positive in (True, False) if row.relation == "==" else (c < 0,):
                    if (monomial, is_positive) not in self.wanted:
                        self.wanted.add((monomial, is_positive))
                        self.queue.append((monomial, is_positive))

    def _is_met(self, monomial: Monomial) -> bool:
        return (monomial, True) in self.wanted or (monomial, False) in self.wanted

    def _products_of_facts(self) -> Iterator[Row]:
        rows = [row for row in self.given if row.relation != "==" and (self.level or row is not self.known.denial)]
        rows = rows[: 12 + 6 * self.level]
        degrees = [self.known.degree(row.form) for row in rows]
        for count in (2, 3)[: 1 + (self.level > 0 and len(rows) <= 4 + 3 * self.level)]:
            for chosen in combinations_with_replacement(range(len(rows)), count):
                if sum(degrees[i] for i in chosen) <= self.degree:
                    self.budget.spend(2 + sum(rows[i].form.size for i in chosen))
                    yield times(*(rows[i] for i in chosen))

    def _with_term(self, monomial: Monomial, is_positive: bool) -> Iterator[Row]:
        known = self.known
        for term, (has_plus, room, row) in self.sources.dividing(monomial):
            if has_plus != is_positive and row.relation != "==":
                continue
            if not (rest := _over(monomial, term)):
                yield row
            elif known.degree_of(rest) <= room and row is not UNIT:
                factor = any_real({rest: fmpq(1)}) if row.relation == "==" else known.monomial(rest)
                yield from [times(row, factor)] if factor else ()
        if monomial and not (is_positive and known.monomial(monomial)):
            yield from self._squares(monomial, 1 if is_positive else -1)

    def _squares(self, middle: Monomial, sign: int) -> Iterator[Row]:
        """Those with this cross term, and whose other two terms have been met."""
        known, square = self.known, monomial_product(middle, middle)
        target = known.denial.form.terms if known.denial else {}
        for first, _ in self.met.dividing(square):
            second = _over(square, first)
            if second and not (first < second and self._is_met(second)):
                continue
            odd = tuple((atom, known.units[atom]) for atom, e in first if int(e / known.units[atom]) % 2)
            if common := known.monomial(odd):
                u, v = (tuple((atom, exponent(fmpq(1, 2) * e)) for atom, e in _over(m, odd)) for m in (first, second))
                ends = [(target[m], n) for m, n in ((first, 1), (second, -1)) if m in target and middle in target]
                for ratio in dict.fromkeys([fmpq(1), *(abs(target[middle] / (2 * end)) ** n for end, n in ends)]):
                    yield times(any_real({u: fmpq(1), v: sign * ratio}, 2), common)


class _Monomials(Generic[_Value]):
    """Finds the divisors of a monomial among many."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.by_atoms = budget, dict[tuple[Atom, ...], list[tuple[Monomial, _Value]]]()

    def add(self, monomial: Monomial, value: _Value) -> None:
        self.by_atoms.setdefault(tuple(atom for atom, _ in monomial), []).append((monomial, value))

    def dividing(self, monomial: Monomial) -> list[tuple[Monomial, _Value]]:
        powers = dict(monomial)
        subsets = (each for n in range(len(powers) + 1) for each in combinations(powers, n))
        keys = subsets if len(powers) < 7 else (key for key in self.by_atoms if powers.keys() >= {*key})
        found = [each for key in keys for each in self.by_atoms.get(key, ())]
        self.budget.spend(2 + len(found) / 4)
        return [each for each in found if all(powers[atom] >= e for atom, e in each[0])]


def _over(monomial: Monomial, divisor: Monomial) -> Monomial:
    return monomial_product(monomial, tuple((atom, -e) for atom, e in divisor))
