"""The bounds that the facts put on one atom, each with the distance from it as a product of their gaps."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import Factor
from ...polynomial.forms import Form
from ...terms.logic import less
from ...terms.tree import ZERO
from ..context import Context
from ..linear import Row, fact_rows
from ..ranges import ranges


class Product(NamedTuple):
    """A positive rational times powers of gaps that are not negative."""

    weight: fmpq
    factors: tuple[Factor, ...] = ()

    def __mul__(self, other: "Product") -> "Product":  # type: ignore[override]
        return Product(self.weight * other.weight, self.factors + other.factors)

    def __pow__(self, n: int) -> "Product":
        return Product(self.weight**n, tuple((premise, power * n) for premise, power in self.factors if n))

    @property
    def is_positive(self) -> bool:
        return all(premise.op == "<" for premise, _ in self.factors)


class End(NamedTuple):
    value: Form
    distance: Product


def positive(context: Context, form: Form) -> Product | None:
    if (value := form.rational) is not None:
        return Product(value) if value > 0 else None
    claim = less(ZERO, form.tree)
    return Product(fmpq(1), ((claim, 1),)) if context.holds(claim) else None


def ends_of(context: Context, base: Form) -> dict[int, list[End]]:
    """Under 1 those below a power of an atom, and under -1 those above. The latest facts come first, the range last."""

    def find() -> dict[int, list[End]]:
        [atom], found = base.atoms, {1: dict[Form, End](), -1: dict[Form, End]()}
        rows = [row for row in fact_rows(context) if atom in row.form.atoms and len(row.form.atoms) > 1]
        for row in rows[:-7:-1] + ranges(context).ends(base.monomial):
            for sign, end in _solved(context, row, base):
                found[sign].setdefault(end.value, end)
        return {sign: [*ends.values()] for sign, ends in found.items()}

    return context.once((ends_of, base), find)


def _solved(context: Context, row: Row, base: Form) -> Iterator[tuple[int, End]]:
    [[(atom, unit)]] = base.terms
    powers = row.form.top.by_powers(atom)
    if powers.keys() - {0} != {unit} or any(atom in factor.atoms for factor in row.form.bottom):
        return
    slope = Form(powers[unit].terms, row.form.bottom).cancelled()
    for sign in (1, -1):
        if steepness := positive(context, slope * sign):
            value = (-powers.get(0, Form.number(0)) / powers[unit]).cancelled()
            yield sign, End(value, distance := Product(fmpq(1), row.factors) * steepness**-1)
            if row.relation == "==":
                yield -sign, End(value, Product(fmpq(-1)) * distance)
            return
