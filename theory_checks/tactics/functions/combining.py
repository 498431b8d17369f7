"""Writes the gap of an order as multiples of some inequalities, plus squares."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import Factor, Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined
from ...terms.build import call
from ...terms.kinds import kind
from ...terms.logic import at_most, equal, less, unequal
from ...terms.sorts import shape, sort_of
from ...terms.tree import ONE, Call, Expr, Kind, Number
from ..context import FAILURES, Stuck
from ..rewriting import normalised
from ..univariate import UNIT, divisor
from .inequalities import Claim
from .multipliers import multipliers
from .quadratic import (
    CONSTANT,
    Linear,
    Quadratic,
    divided,
    is_length,
    is_vector,
    letters,
    linear,
    minus,
    quadratic,
    tree_of,
)
from .quadratic import product as times
from .setting import Setting

_MOST_LENGTHS, _MOST_FACTORS = 6, 12


class Degenerate(Exception):
    """A multiplier divides by this, which may be 0."""


class Row(NamedTuple):
    """The product of the gaps of some claims. With none, it is 0 by its normal form."""

    claims: tuple[Claim, ...]
    form: Quadratic

    @property
    def is_equation(self) -> bool:
        return all(claim.formula.op == "==" for claim in self.claims)


class Equation(NamedTuple):
    """A claim whose gap is ``scale`` times a linear form in which the letter has the coefficient 1."""

    claim: Claim
    letter: Expr
    form: Linear
    scale: Form


class Combination:
    def __init__(self, setting: Setting, claims: Sequence[Claim]) -> None:
        self.setting, self.bare, self.goal = setting, setting.bare, setting.goal
        self.equations: list[Equation] = []
        self.rows: list[Row] = []
        self.target = self._form(gap(self.goal))
        for claim in {claim.formula: claim for claim in claims}.values():
            with suppress(*FAILURES):
                self._add(claim)

    def _form(self, term: Expr) -> Quadratic:
        self.bare.budget.spend(20 + 2 * normal_form(term).size)
        return quadratic(term, self.setting.unknowns)

    def _row(self, *claims: Claim) -> Row:
        return Row(claims, self._form(call("*", *(gap(claim.formula) for claim in claims))))

    def _plain(self, formula: Expr) -> Claim:
        return Claim(formula, partial(self._plainly, formula))

    def _plainly(self, formula: Expr) -> Theorem:
        self.setting.give_values(formula)
        return self.bare.prove(formula)

    def _add(self, claim: Claim) -> None:
        formula = claim.formula
        if formula.op == "==" and (equation := self._as_it_stands(claim)):
            self.equations.insert(0, equation)
        elif formula.op == "==" and (equation := self._solved(claim)):
            self.equations.append(equation)
        elif kind(formula.args[0]) <= Kind.COMPLEX:
            self.rows.append(self._row(claim))
            if formula.args[0].op == "norm":  # Squares are compared too.
                left, right = formula.args
                length, both = self._plain(at_most(0, left)), at_most(0, left + right)

                def prove() -> Theorem:
                    terms = (ONE, ((claim.prove().conclusion, 1),)), (Number(2), ((length.prove().conclusion, 1),))
                    return self.bare.by(rules.combination, both, terms, each=self.setting.premise)

                self.rows.append(self._row(claim, Claim(both, prove)))

    def _as_it_stands(self, claim: Claim) -> Equation | None:
        """One that gives a new letter, as a step of an iteration does, can be used before all the others."""
        form, letter = linear(gap(claim.formula), self.setting.unknowns) or {}, canonical(claim.formula.args[0])
        if letter not in form or not _can_be_solved_for(letter, form[letter]):
            return None
        return None if any(letter in each.form for each in self.equations) else _for(letter, claim, form)

    def _solved(self, claim: Claim) -> Equation | None:
        """For a letter, after those that are solved for have been taken out."""
        if (form := linear(gap(claim.formula), self.setting.unknowns)) is None:
            return None
        earlier = [each for each in self.equations if each.letter in form]
        if earlier:
            used = earlier[0]
            factor = (form[used.letter] / used.scale).cancelled().tree
            plainer = equal(claim.formula.args[0], claim.formula.args[1] - factor * gap(used.claim.formula))

            def prove() -> Theorem:
                terms = (ONE, ((claim.prove().conclusion, 1),)), (-factor, ((used.claim.prove().conclusion, 1),))
                return self.bare.by(rules.combination, plainer, terms, each=self.setting.premise)

            return self._solved(Claim(plainer, prove))
        options = [letter for letter, c in form.items() if _can_be_solved_for(letter, c)]
        if not options:
            return None
        return _for(min(options, key=lambda letter: letter is not canonical(claim.formula.args[0])), claim, form)

    def _reduced(self, form: Quadratic) -> Quadratic:
        for equation in self.equations:
            quotient, form = divided(form, equation.letter, equation.form)
            self.bare.budget.spend(1 + 8 * len(quotient) * len(equation.form))
        return form

    def _on_absolute_values(self, found: list[Expr]) -> Iterator[Row]:
        for size, sign in product((each for each in found if each.op == "Abs"), (1, -1)):
            yield self._row(self._plain(at_most(sign * size.args[0], size)))
        for r, s in combinations((each for each in found if each.op == "Abs"), 2):
            if not normal_form(r.args[0] + s.args[0]):
                yield self._row(self._plain(equal(r, s)))

    def _on_lengths(self, found: list[Expr]) -> Iterator[Row]:
        lengths = [*filter(is_length, found)][:_MOST_LENGTHS]
        for r in lengths:
            yield self._row(self._plain(at_most(0, r)))
            yield Row((), minus({(r, r): UNIT}, UNIT, self._form(r**2)))
        for r, s in combinations(lengths, 2):
            if shape(x := r.args[0]) == shape(y := s.args[0]):
                for bound in at_most(-r * s, call("dot", x, y)), at_most(call("dot", x, y), r * s):
                    yield self._row(self._by_lemma(bound, "norms.cauchy_schwarz", d=shape(x)[0], x=x, y=y))
        for r, s, whole in permutations(lengths, 3):
            if lengths.index(r) < lengths.index(s) and len({shape(each.args[0]) for each in (r, s, whole)}) == 1:
                for x, y in product((r.args[0], -r.args[0]), (s.args[0], -s.args[0])):
                    self.bare.budget.spend(2)
                    if not normal_form(x) + normal_form(y) - normal_form(whole.args[0]):
                        bound = at_most(call("norm", x + y), call("norm", x) + call("norm", y))
                        yield self._row(self._by_lemma(bound, "norms.triangle", d=shape(x)[0], x=x, y=y, p=Number(2)))

    def _by_lemma(self, formula: Expr, name: str, **values: Expr) -> Claim:
        def prove() -> Theorem:
            parts = self.bare.parts(self.bare.lemma(name, self.setting.premise, **values))
            [part] = (each for each in parts if not normal_form(gap(each.conclusion) - gap(formula)))
            return part

        return Claim(formula, prove)

    def _products(self) -> Iterator[Row]:
        """Of a length of the goal and a bound on another; and of two linear inequalities on factors in the goal."""
        lengths = [*filter(is_length, letters([self.target]))]
        for row in (row for row in self.rows if len(row.claims) == 1 and CONSTANT in row.form and len(row.form) == 2):
            if any(a is ONE and is_length(b) for a, b in row.form):
                yield from (self._row(*row.claims, self._plain(at_most(0, r))) for r in lengths)
        wanted = {a for key in self.target if ONE not in key for a in key if not is_vector(a) and not is_length(a)}
        rows = [row for row in self.rows if all(a is ONE for a, _ in row.form) and wanted & {b for _, b in row.form}]
        for first, second in combinations([row for row in rows if not row.is_equation][:_MOST_FACTORS], 2):
            yield self._row(*first.claims, *second.claims)

    def proved(self) -> Theorem | None:
        """Squares of lengths are nearly always enough for a goal that has only those."""
        in_squares = [row for row in self.rows if not any(map(is_length, letters([row.form])))]
        is_quadratic = len(in_squares) < len(self.rows) and not any(map(is_length, letters([self.target])))
        if is_quadratic and (theorem := self._from(in_squares)):
            return theorem
        plain = [row for row in self.rows if len(row.claims) == 1]
        found = letters([self.target, *(row.form for row in plain)])  # Other than in their squares.
        self.rows += (signs := [*self._on_absolute_values(found)])
        if sum(map(is_length, found)) > _MOST_LENGTHS and (theorem := self._from([*plain, *signs])):
            return theorem
        self.rows += [*self._on_lengths(found)]
        self.rows += [*self._products()]
        return self._from(self.rows)

    def _from(self, given: list[Row]) -> Theorem | None:
        target, rows = self._reduced(self.target), [(row, self._reduced(row.form)) for row in given]
        rows = [(row, form) for row, form in rows if form]
        coefficients = [c for form in (target, *(form for _, form in rows)) for c in form.values()]
        if not (samples := self.setting.samples(coefficients)):
            return None
        weights = multipliers(target, [(form, row.is_equation) for row, form in rows], samples, self.bare.budget)
        if weights is None:
            return None
        self._give_values_to_atoms(self.goal)
        rest, terms = self.target, list[Term]()
        for row, weight in ((rows[j][0], weight) for j, weight in weights.items()):
            rest = minus(rest, weight, row.form)
            factors = tuple((self._used(claim), 1) for claim in row.claims)
            if factors:
                terms.append((weight.tree, factors) if row.is_equation else self._term(weight, *factors))
        for equation in self.equations:
            quotient, rest = divided(rest, equation.letter, equation.form)
            terms += [self._multiple(equation, quotient)] if quotient else []
        return self.bare.by(rules.combination, self.goal, (*terms, *self._squares(rest)), each=self.setting.premise)

    def _used(self, claim: Claim) -> Expr:
        formula = claim.prove().conclusion
        self._give_values_to_atoms(formula)
        return formula

    def _give_values_to_atoms(self, formula: Expr) -> None:
        """The squares are written in the atoms of normal forms."""
        for part in dict.fromkeys(inner for side in formula.args for inner in _opaque_parts(side)):
            if canonical(part) is not part:
                normalised(self.bare, part)

    def _multiple(self, equation: Equation, quotient: Linear) -> Term:
        formula = self._used(equation.claim)
        factor = tree_of({letter: c / equation.scale for letter, c in quotient.items()})
        if not is_vector(equation.letter):
            return factor, ((formula, 1),)
        self.setting.premise(self.bare, defined(factor))
        hole = self.bare.fresh("hole", sort_of(equation.letter), formula, factor)
        self.setting.premise(self.bare, defined(call("dot", formula.args[0], factor)))
        return ONE, ((self.bare.by(rules.congruence, call("dot", hole, factor), ((hole, formula),)).conclusion, 1),)

    def _term(self, weight: Form, *factors: Factor) -> Term:
        if weight.rational is not None and weight.rational > 0:
            return weight.tree, factors
        self._require_values(weight)
        is_positive = self.goal.op == "<" and self.setting.sign(less(0, weight.tree))
        if not (sign := is_positive or self.setting.sign(at_most(0, weight.tree))):
            raise Stuck
        return ONE, ((sign.conclusion, 1), *factors)

    def _pole(self, form: Form) -> Expr | None:
        _, monomial, factors = divisor(form).factored
        bases = [*(Form.term(((atom, 1),)).tree for atom, _ in monomial), *(factor.tree for factor, _ in factors)]
        return next((base for base in bases if not self.setting.holds(unequal(base, 0))), None)

    def _require_values(self, form: Form) -> None:
        if (pole := self._pole(form)) and not self.setting.sign(unequal(pole, 0)):
            raise Degenerate(pole)

    def _squares(self, rest: Quadratic) -> Iterator[Term]:
        """Cholesky's elimination, with pivots that need no division by what may be 0 if there are such."""
        while pivots := [a for a, b in rest if a is b and a is not ONE]:
            options = [(rest[x, x], _shares(rest, x)) for x in sorted(pivots, key=lambda x: rest[x, x].size)]
            pivot, shares = next((o for o in options if not any(map(self._pole, o[1].values()))), options[0])
            for share in shares.values():
                self._require_values(share)
            root = call("norm", whole) if is_vector(whole := tree_of(shares)) else whole
            yield self._term(pivot, (Call("Real", (root,)), 2))
            rest = minus(rest, pivot, times(shares, shares))
        if rest.keys() - {CONSTANT}:
            raise Stuck
        if rest and rest[CONSTANT].rational is None:
            yield self._term(rest[CONSTANT])


def _can_be_solved_for(letter: Expr, coefficient: Form) -> bool:
    return letter is not ONE and bool(coefficient.rational) and not is_length(letter)


def _for(letter: Expr, claim: Claim, form: Linear) -> Equation:
    return Equation(claim, letter, {other: c / form[letter] for other, c in form.items()}, form[letter])


def _opaque_parts(tree: Expr) -> Iterator[Expr]:
    """Those of which it is a polynomial. Inner products and squares of lengths count as products."""
    match tree:
        case Call("+" | "-" | "*" | "dot", parts):
            yield from (inner for part in parts for inner in _opaque_parts(part))
        case Call("**", (Call("norm", (vector,)), Number(n))) if n == 2:
            yield from _opaque_parts(vector)
        case Call("/", (top, Number())):
            yield from _opaque_parts(top)
        case _:
            yield tree


def _shares(form: Quadratic, x: Expr) -> Linear:
    row = {b if a is x else a: c for (a, b), c in form.items() if x in (a, b)}
    return {y: UNIT if y is x else (c / row[x] / 2).cancelled() for y, c in row.items()}
