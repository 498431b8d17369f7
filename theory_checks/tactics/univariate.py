"""Forms as polynomials and rational functions in one variable, whose coefficients are forms without it."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import prod

from ..budget import Budget
from ..polynomial.forms import Atom, Form, total
from ..polynomial.normal import normal_form
from ..polynomial.sparse import Exponent
from ..terms.build import substitute
from ..terms.tree import Operand, Symbol
from .context import Stuck

NOUGHT, UNIT = Form.number(0), Form.number(1)
Powers = dict[Form, int]
_MOST_UNKNOWNS = 60


def product_of(factors: Iterable[Form]) -> Form:
    return prod(factors, start=UNIT)


def value_at(form: Form, x: Symbol, value: Operand) -> Form:
    return normal_form(substitute(form.tree, {x: value}))


def coefficients(polynomial: Form, x: Symbol) -> list[Form]:
    """From the constant term up. Raises ``Stuck`` if it is not a polynomial in x."""
    powers = polynomial.top.by_powers(Atom(x))
    others = [*polynomial.bottom, *powers.values()]
    if any(x in other.tree.free for other in others) or not all(type(n) is int and n >= 0 for n in powers):
        raise Stuck
    degree = int(max(powers, default=-1))
    return [Form(powers.get(n, NOUGHT).terms, polynomial.bottom).cancelled() for n in range(degree + 1)]


def by_powers(form: Form, atom: Atom) -> dict[Exponent, Form]:
    """The coefficient of each power of an atom. There are none if it is in the denominator."""
    powers = {} if any(atom in factor.atoms for factor in form.bottom) else form.top.by_powers(atom)
    return {e: Form(part.terms, form.bottom).cancelled() for e, part in powers.items()}


def coefficient(form: Form, atom: Atom) -> Form | None:
    """That of an atom in which a form is linear."""
    powers = by_powers(form, atom)
    return powers.get(1) if powers.keys() <= {0, 1} else None


def irreducibles(form: Form, x: Symbol) -> Powers:
    """The factors of a rational function that depend on x. Those of its denominator have negative powers."""
    _, monomial, factors = form.factored
    found = {factor: power for factor, power in factors if x in factor.tree.free}
    for atom, power in monomial:
        if x in atom.tree.free:
            if type(power) is not int:
                raise Stuck
            found[Form.term(((atom, 1),))] = power
    if not all(atom.tree is x or x not in atom.tree.free for factor in found for atom in factor.atoms):
        raise Stuck
    return found


def denominator(forms: Iterable[Form], x: Symbol) -> Powers:
    """The factors of the least polynomial in x that clears all the denominators."""
    found: Powers = {}
    for form in forms:
        for factor, power in irreducibles(form, x).items():
            if -power > found.get(factor, 0):
                found[factor] = -power
    return found


def multiplied_out(powers: Powers) -> Form:
    return product_of(factor**power for factor, power in powers.items())


def divisor(form: Form) -> Form:
    """All that it divides by."""
    least = {atom: min(dict(monomial).get(atom, 0) for monomial in form.terms) for atom in form.top.atoms}
    return multiplied_out(form.bottom) * Form.term(tuple((atom, -e) for atom, e in least.items() if e < 0))


def combination(columns: Sequence[Form], target: Form, x: Symbol, budget: Budget) -> list[Form]:
    """Constants with which some polynomials add up to another, with 0 for each that is left free. They may divide."""
    if len(columns) > _MOST_UNKNOWNS:
        raise Stuck
    listed = (coefficients(column, x) for column in (*columns, target))
    rows = [list(row) for row in zip_longest(*listed, fillvalue=NOUGHT)]
    pivots: dict[int, list[Form]] = {}
    for column in range(len(columns)):
        if usable := [row for row in rows if row[column]]:
            budget.spend(sum(entry.size + 1 for row in usable for entry in row))
            chosen = min(usable, key=lambda row: row[column].size)
            pivot = pivots[column] = [(entry / chosen[column]).cancelled() for entry in chosen]
            rows = [_cleared(row, pivot, column) for row in rows if row is not chosen]
    if any(row[-1] for row in rows):
        raise Stuck
    solution = [NOUGHT] * len(columns)
    for column, pivot in reversed(pivots.items()):
        later = total(pivot[j] * solution[j] for j in range(column + 1, len(columns)))
        solution[column] = (pivot[-1] - later).cancelled()
    return solution


def _cleared(row: list[Form], pivot: list[Form], column: int) -> list[Form]:
    pairs = zip(row, pivot, strict=True)
    return [(mine - row[column] * its).cancelled() if its else mine for mine, its in pairs] if row[column] else row


def in_basis(form: Form, basis: Sequence[Form], x: Symbol, budget: Budget) -> list[tuple[Form, Form]]:
    """A rational function as a combination of others: each coefficient that is not 0, with its function."""
    common = multiplied_out(denominator([form, *basis], x))
    weights = combination([(each * common).cancelled() for each in basis], (form * common).cancelled(), x, budget)
    return [(weight, each) for weight, each in zip(weights, basis, strict=True) if weight]


def partial_fraction_basis(form: Form, x: Symbol) -> list[Form]:
    """The powers of x that a rational function needs, and those over the powers of each factor of its denominator."""
    below, variable = denominator([form], x), normal_form(x)
    degrees = {factor: len(coefficients(factor, x)) - 1 for factor in below}
    excess = len(coefficients((form * multiplied_out(below)).cancelled(), x)) - sum(
        degrees[f] * below[f] for f in below
    )
    fractions = (
        variable**j / factor**n for factor in below for n in range(1, below[factor] + 1) for j in range(degrees[factor])
    )
    return [*(variable**j for j in range(excess)), *fractions]
