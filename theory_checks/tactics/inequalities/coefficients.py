"""The sign of a polynomial in atoms from its coefficients: about a bound, between two, or on completing a square.

The atoms go one at a time, the last declared first, as its bounds may hold the earlier ones.
"""

from collections.abc import Iterator
from math import comb, lcm

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, total
from ...polynomial.sparse import exponent
from ...terms.logic import equal, less
from ...terms.tree import Call, Expr, Number, Symbol, walk
from ..context import Context
from ..logic import split
from ..ranges import ranges
from ..signs import form_of_gap
from .ends import End, Product, ends_of, positive

_HIGHEST_DEGREE, _CHEAP_WORK = 40, 500
_NOTHING = Form.number(0)


def by_few_coefficients(context: Context, goal: Expr) -> Theorem | None:
    def briefly() -> Theorem | None:
        with context.budget.at_most(_CHEAP_WORK + 10 * goal.size):
            return by_coefficients(context, goal)
        return None

    return context.once((by_few_coefficients, goal), briefly)


def by_coefficients(context: Context, goal: Expr) -> Theorem | None:
    form, strict = form_of_gap(context, goal), goal.op == "<"
    products = None if form.bottom else _Expansion(context.at_depth(0)).products(form)
    if products is None:
        return None
    context = context.at_depth(0)
    if not strict or any(each.is_positive for each in products):
        return as_sum(context, goal, products)
    # It is at least 0. Set apart the points where the term that is nearest to being positive vanishes.
    weak = [[premise for premise, _ in each.factors if premise.op != "<"] for each in products]
    weak = [premises for premises in weak if all(premise.op == "<=" for premise in premises)]
    if not weak or context.samples.refute(goal):
        return None
    sharper = {premise: less(*premise.args) for premise in min(weak, key=len)}
    if doubtful := [premise for premise in sharper.values() if not context.holds(premise)]:
        return split(context, doubtful[0], goal)
    products = [Product(weight, tuple((sharper.get(f, f), n) for f, n in factors)) for weight, factors in products]
    return as_sum(context, goal, products)


def as_sum(context: Context, goal: Expr, products: list[Product]) -> Theorem:
    return context.by(rules.combination, goal, tuple((Number(weight), factors) for weight, factors in products))


class _Expansion:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.order = context.once(_Expansion, lambda: _declared(context))

    def rank(self, atom: Atom) -> tuple[int, int, int]:
        return max((self.order.get(x, len(self.order)) for x in atom.tree.free), default=-1), atom.tree.size, atom

    def products(self, form: Form) -> list[Product] | None:
        """Those that add up to the form."""
        self.context.budget.spend(2 + len(form.terms) / 2)
        if (value := form.rational) is not None:
            return None if value < 0 else [Product(value)] * (value > 0)
        if not (atom := max(form.atoms, key=self.rank)).tree.free:
            return [constant] if (constant := positive(self.context, form)) else None
        powers = form.by_powers(atom)
        unit = fmpq(1, lcm(*(int(power.denominator) for power in powers)))
        base, least = Form.term(((atom, exponent(unit)),)), min(0, *powers)
        degree, divisor = (
            int((max(0, *powers) - least) / unit),
            positive(self.context, base) if least else Product(fmpq(1)),
        )
        if degree > _HIGHEST_DEGREE or not divisor or ranges(self.context).range(base.tree) is None:
            return None
        coefficients = [powers.get(exponent(least + n * unit), _NOTHING) for n in range(degree + 1)]
        found = next((each for each in self._attempts(base, coefficients) if each is not None), None)
        return found and [each * divisor ** int(least / unit) for each in found]

    def _attempts(self, base: Form, coefficients: list[Form]) -> Iterator[list[Product] | None]:
        lows, highs = self._ends(base, 1), self._ends(base, -1)
        for value in (low.value for low in lows if any(low.value == high.value for high in highs)):
            yield self._at(base, coefficients, value)
        tried: list[End] = []
        if len(coefficients) == 2 and (slope := coefficients[1].rational):
            lows, highs = (lows, []) if slope > 0 else ([], highs)
        for low, high in [(lows[0], highs[0]), (lows[-1], highs[-1])] if lows and highs else ():
            if not (low in tried and high in tried) and (width := positive(self.context, high.value - low.value)):
                tried += low, high
                yield self._between(coefficients, low, high, width)
        for sign, end in [(1, low) for low in lows] + [(-1, high) for high in highs]:
            if end not in tried:
                shifted = self._shifted(coefficients, end.value)
                yield self._weighted([(c * sign**n, end.distance**n) for n, c in enumerate(shifted)])
        yield self._by_squares(base, coefficients)

    def _weighted(self, parts: list[tuple[Form, Product]]) -> list[Product] | None:
        found = []
        for coefficient, weight in sorted(parts, key=lambda part: part[0].size):
            if (products := self.products(coefficient)) is None:
                return None
            found += [each * weight for each in products]
        return found

    def _shifted(self, coefficients: list[Form], point: Form) -> list[Form]:
        """Taylor's coefficients, by Horner's rule."""
        shifted = list(coefficients)
        for done in range(len(shifted) - 1 if point else 0):
            for n in range(len(shifted) - 2, done - 1, -1):
                self.context.budget.spend(2 + point.size * len(shifted[n + 1].terms) / 2)
                shifted[n] += point * shifted[n + 1]
        return shifted

    def _between(self, coefficients: list[Form], low: End, high: End, width: Product) -> list[Product] | None:
        """Bernstein's coefficients."""
        n, length = len(coefficients) - 1, high.value - low.value
        scaled = [c * length**i for i, c in enumerate(self._shifted(coefficients, low.value))]
        self.context.budget.spend((n + 2) * sum(len(c.terms) + 1 for c in scaled) / 2)
        bernstein = [total(scaled[i] * comb(n - i, j - i) for i in range(j + 1)) for j in range(n + 1)]
        return self._weighted(
            [(c, low.distance**j * high.distance ** (n - j) * width**-n) for j, c in enumerate(bernstein)]
        )

    def _at(self, base: Form, coefficients: list[Form], value: Form) -> list[Product] | None:
        """Where the base has just one value."""
        equation = self.context.holds(equal(value.tree, base.tree))
        first, *others = self._shifted(coefficients, value)
        if not equation or (products := self.products(first)) is None:
            return None
        cofactor = total(c * (base - value) ** n for n, c in enumerate(others))
        return [*products, Product(fmpq(1), ((equation.conclusion, 1), (Call("Real", (cofactor.tree,)), 1)))]

    def _by_squares(self, base: Form, coefficients: list[Form]) -> list[Product] | None:
        half, is_odd = divmod(len(coefficients) - 1, 2)
        if not any(coefficients[1::2]) and (
            found := self._weighted([(c, _square(base) ** n) for n, c in enumerate(coefficients[::2])])
        ):
            return found
        if is_odd or any(c for n, c in enumerate(coefficients) if n % half):
            return None
        c, b, a = coefficients[::half]
        if not b or not (leading := positive(self.context, a * 4)):
            return None
        self.context.budget.spend((len(a.terms) * len(c.terms) + len(b.terms) ** 2) / 2)
        if (value := a.rational) is not None:
            rest = self.products(c - b * b / (4 * value))
            return None if rest is None else [Product(value) * _square(base**half + b / (2 * value)), *rest]
        rest = self._weighted([(a * c * 4 - b * b, leading**-1)])
        return None if rest is None else [_square(a * base**half * 2 + b) * leading**-1, *rest]

    def _ends(self, base: Form, sign: int) -> list[End]:
        limit = self.rank(base.atoms[0])
        ends = ends_of(self.context, base)[sign]
        return [end for end in ends if not end.value.bottom and all(self.rank(a) < limit for a in end.value.atoms)]


def _declared(context: Context) -> dict[Symbol, int]:
    symbols = (x for x in walk(*(fact.conclusion for fact in context.facts)) if isinstance(x, Symbol))
    return {x: position for position, x in enumerate(symbols)}


def _square(form: Form) -> Product:
    return Product(fmpq(1), ((Call("Real", (form.tree,)), 2),))
