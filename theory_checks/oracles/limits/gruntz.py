"""The leading term of a function: expand it in its most rapidly varying part, and then the first coefficient likewise.

The coefficients are exact, so ``f(x + exp(-x)) - f(x)`` cancels without any series in ``1/x``.
See D. Gruntz, On computing limits in a symbolic manipulation system (ETH Zurich, 1996).
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, reduce
from math import factorial, prod
from typing import NamedTuple

from ...budget import Budget
from ...polynomial.forms import Atom, Form, total
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative, derivative
from ...terms.tree import Expr, Symbol
from .constants import IMAGINARY_UNIT, NOUGHT, UNITY, Unclear
from .exp_log import Composite, Functions, Summand
from .power_series import Arithmetic, Series, TooShort
from .special_functions import asymptotic_terms

_LENGTHS = (1, 2, 4, 8, 13)
_MOST_NESTED = 25


class Lead(NamedTuple):
    """The function is ``(coefficient + o(1)) * exp(sum of rate*g)``. Each g tends to +oo, and outgrows the next.

    The coefficient is a constant, which may be 0 for some values of the parameters, or else it is only bounded.
    """

    coefficient: Form
    rates: tuple[tuple[Form, Form], ...] = ()

    @property
    def logarithm(self) -> Form:
        return total(rate * g for rate, g in self.rates).cancelled()


class Gruntz:
    """``at(formula, variable, argument)`` gives the form of a formula at an argument, or raises ``Unclear``."""

    def __init__(self, functions: Functions, budget: Budget, at: Callable[[Expr, Symbol, Form], Form]) -> None:
        self.functions, self.constants, self.budget, self.at = functions, functions.constants, budget, at
        self.fastest, self.expansions = cache(self._fastest), cache(lambda g, length: _SeriesInFastest(self, g, length))
        self._leads: dict[Form, Lead | Unclear | None] = {}
        self._nesting = 0

    def lead(self, form: Form) -> Lead | None:
        """``None`` for the function 0."""
        if form not in self._leads:
            self._leads[form] = Unclear("a leading term depends on itself")
            self._nesting += 1
            try:
                self._leads[form] = self._lead(form)
            except Unclear as unclear:
                self._leads[form] = Unclear(*unclear.args)
            finally:
                self._nesting -= 1
        if isinstance(found := self._leads[form], Unclear):
            raise found
        return found

    def _lead(self, form: Form) -> Lead | None:
        self.budget.spend(20 + 2 * form.size)
        if self._nesting > _MOST_NESTED:
            raise Unclear("the scales are nested too deeply")
        if (g := self.fastest(form)) is None:
            return self._steady(form)
        error = None
        for length in _LENGTHS:
            with suppress(TooShort):
                terms, error = self.expansions(g, length).of(form)
                for exponent, coefficient in terms:
                    if not self.is_slower(coefficient, g):
                        raise Unclear("a coefficient is as fast as its series")
                    if inner := self.lead(coefficient):
                        return Lead(inner.coefficient, ((-exponent, g),) * bool(exponent) + inner.rates)
                if error is None:
                    return None
        if error is None:
            raise Unclear("too many terms cancel")
        return Lead(NOUGHT, ((UNITY / 2 - error, g),))

    def _steady(self, form: Form) -> Lead | None:
        if self.functions.moves(form):
            summands, divisors = self.functions.quotient(form)
            if any(self.functions.moves(d) for d, _ in divisors) or any(e < 0 for s in summands for _, e in s.others):
                raise Unclear("a divisor oscillates")
            kept = (each for each in summands if not self.constants.is_zero(each.coefficient))
            form = prod((d**-power for d, power in divisors), start=total(map(self.functions.rebuilt, kept)))
        return None if not self.functions.moves(form) and self.constants.is_zero(form) else Lead(form)

    def growth(self, lead: Lead | None) -> int:
        """Whether its exponential tends to oo (1), is constant (0), or tends to 0 (-1)."""
        return next(filter(None, (self.constants.sign(rate) for rate, _ in lead.rates)), 0) if lead else -1

    def is_sharp(self, lead: Lead) -> bool:
        """Whether it is more than a bound."""
        return not self.functions.moves(lead.coefficient) and self.constants.is_nonzero(lead.coefficient)

    def sharp_lead(self, form: Form) -> Lead:
        if (lead := self.lead(form)) and self.is_sharp(lead):
            return lead
        raise Unclear(f"{form} may be 0")

    def limit(self, form: Form) -> Form | None:
        """The finite limit, if one is seen."""
        if (growth := self.growth(lead := self.lead(form))) < 0:
            return NOUGHT
        return lead.coefficient if lead and not growth and not self.functions.moves(lead.coefficient) else None

    def _fastest(self, form: Form) -> Form | None:
        """A real g that tends to +oo, such that no part varies faster than a power of ``exp(g)``."""
        if not self.functions.moves(form):
            return None
        candidates = sorted(dict.fromkeys(filter(None, self._paces(form))), key=lambda g: g.tree.size)
        return reduce(lambda best, g: g if self._outgrows(g, best) else best, candidates) if candidates else None

    def _paces(self, form: Form) -> Iterator[Form | None]:
        summands, divisors = self.functions.quotient(form)
        yield from (self.fastest(divisor) for divisor, _ in divisors)
        for _, power, others in summands:
            yield self._pace_of_exp(power)
            yield from (self.fastest(f.argument) for atom, _ in others if (f := self.functions.composites.get(atom)))

    def _pace_of_exp(self, power: Form) -> Form | None:
        functions = self.functions
        if depths := functions.depths_in(power):
            return functions.iterated_log(min(depths))
        inner, lead = self.fastest(power), self.lead(power)
        if lead is None or self.growth(lead) <= 0:
            return inner
        # With the whole exponent for g, exp(f + tiny) - exp(f) cancels at once.
        is_whole = self.is_sharp(lead) and functions.is_real(power) and self.constants.is_real(lead.coefficient)
        g = (power / lead.coefficient).cancelled() if is_whole else functions.exp(lead.logarithm)
        return g if inner is None or self._outgrows(g, inner) else inner

    def _outgrows(self, first: Form, second: Form) -> bool:
        depths = self.functions.depth_of(first), self.functions.depth_of(second)
        if depths[0] is not None and depths[1] is not None:
            return depths[0] < depths[1]
        return first != second and self.growth(self.sharp_lead((first / second).cancelled())) > 0

    def is_slower(self, form: Form, g: Form) -> bool:
        return (own := self.fastest(form)) is None or self._outgrows(g, own)


class _SeriesInFastest:
    """Functions as series in ``exp(-g)``. None of their parts may be faster than that."""

    def __init__(self, gruntz: Gruntz, g: Form, length: int) -> None:
        self.gruntz, self.functions, self.g = gruntz, gruntz.functions, g
        self.arithmetic = Arithmetic(gruntz.constants, gruntz.budget, length)
        self.of, self._exp, self._atom = cache(self._of), cache(self._exponential), cache(self._function)

    def _of(self, form: Form) -> Series:
        if self.gruntz.is_slower(form, self.g):
            return Series.term(form)
        summands, divisors = self.functions.quotient(form)
        series = self.arithmetic.plus(*map(self._summand, summands)) if summands else Series()
        return reduce(self.arithmetic.times, (self._power(self.of(d), -power) for d, power in divisors), series)

    def _summand(self, summand: Summand) -> Series:
        factors = [self._power(self._atom(atom), int(e)) for atom, e in summand.others]
        return reduce(self.arithmetic.times, [self._exp(summand.power), *factors], Series.term(summand.coefficient))

    def _power(self, base: Series, n: int) -> Series:
        if n > 0:
            return self.arithmetic.power(base, n)
        if not (base := self._trimmed(base)).terms:
            raise TooShort("a divisor has no leading term")
        self.gruntz.sharp_lead(base.terms[0][1])
        return self.arithmetic.power(self.arithmetic.reciprocal(base), -n)

    def _trimmed(self, series: Series, only_large: bool = False) -> Series:
        """Without the first terms whose coefficients are 0 in disguise."""
        terms = series.terms
        while terms and not (only_large and self.arithmetic.sign(terms[0][0]) >= 0):
            if self.gruntz.lead(terms[0][1]):
                break
            terms = terms[1:]
        return Series(terms, series.error)

    def _split(self, series: Series) -> tuple[Form, Series]:
        """The slow part goes into a new atom, where nothing could cancel any more."""
        slow, small = self.arithmetic.split(series)
        return self.functions.merged(slow), small

    def _exponential(self, power: Form) -> Series:
        if not power:
            return Series.term(UNITY)
        functions, constants = self.functions, self.gruntz.constants
        if (depths := functions.depths_in(power)) and min(depths) == functions.depth_of(self.g):
            times = Form.number(power.terms[next(iter(self.g.terms))])
            return Series.term(functions.exp(power - times * self.g), -times)
        slow, small = self._split(self._trimmed(self.of(power), only_large=True))
        rate = self.gruntz.limit((slow / self.g).cancelled()) if functions.moves(slow) else NOUGHT
        if rate is None:
            raise Unclear("an exponent oscillates")
        coefficient = functions.exp((slow - rate * self.g).cancelled())
        if not constants.is_real(rate):
            turning, rate = rate, ((rate + constants.conjugate(rate)) / 2).cancelled()
            coefficient *= functions.bounded(("exp", (turning - rate) / IMAGINARY_UNIT * self.g), is_real=False)
        return self.arithmetic.times(Series.term(coefficient, -rate), self.arithmetic.exp(small))

    def _function(self, atom: Atom) -> Series:
        whole, composite = Form.term(((atom, 1),)), self.functions.composites.get(atom)
        if composite is None or self.gruntz.is_slower(whole, self.g):
            return Series.term(whole)
        argument = self._trimmed(self.of(composite.argument), only_large=True)
        if composite.at_infinity and argument.terms and self.arithmetic.sign(argument.terms[0][0]) < 0:
            self.gruntz.sharp_lead(argument.terms[0][1])
            terms, step = asymptotic_terms(composite.at_infinity, self.arithmetic.length)
            forms = (self.gruntz.at(term, composite.variable, composite.argument) for term in terms)
            return self.arithmetic.plus(*map(self.of, forms), Series((), -argument.terms[0][0] * step))
        centre, small = self._split(argument)
        return self.arithmetic.taylor(lambda k: self._taylor_coefficient(composite, centre, k), small)

    def _taylor_coefficient(self, composite: Composite, centre: Form, k: int) -> Form | None:
        """``None`` where the table's formula fails, as that for the slope of rgamma does at 0."""
        try:
            formula = _derivative(composite.formula, composite.variable, k)
            self.gruntz.budget.spend(5 * formula.size)
            return self.gruntz.at(formula, composite.variable, centre) / factorial(k)
        except (NoDerivative, Unclear) as error:
            if k:
                return None
            raise Unclear(str(error)) from None


def _derivative(formula: Expr, variable: Symbol, order: int) -> Expr:
    """It is right at a point where it and those of lower orders are defined."""
    return reduce(lambda lower, _: derivative(canonical(lower), variable), range(order), formula)
