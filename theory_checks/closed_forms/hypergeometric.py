"""Summands whose successive terms have a rational ratio: telescoping, and hypergeometric series."""

from dataclasses import dataclass, replace
from math import comb, factorial

from ..prove import advising as limits
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.logic import at_most, unequal
from ..terms.tree import INFINITIES, INFINITY, ONE, ZERO, Call, Expr, Number, as_integer
from .fractions import combination, defined
from .terms import Span, Term, is_polynomial
from .work import Stuck, Work

_LONGEST_SHIFT = 12


def gammas(base: Expr) -> list[tuple[Expr, int]]:
    """The arguments and powers of the gamma functions whose recurrences a function shares."""
    match base:
        case Call("gamma", (x,)):
            return [(x, 1)]
        case Call("rgamma", (x,)):
            return [(x, -1)]
        case Call("binomial", (x, k)):
            return [(x + 1, 1), (k + 1, -1), (x - k + 1, -1)]
        case Call("rf", (x, k)):
            return [(x + k, 1), (x, -1)]
        case Call("beta", (a, b)):
            return [(a, 1), (b, 1), (a + b, -1)]
        case Call("factorial2", (n,)):
            return [(n / 2 + 1, 1)]
    raise Stuck


def polynomial_part(term: Term, span: Span) -> tuple[Expr, Term]:
    """The coefficient times the polynomial factors, and the rest."""
    bases = [base for base, power in term.powers.items() if is_polynomial(base**power, span.x)]
    factors = (base ** term.powers[base] for base in bases)
    return multiply(term.coefficient, *factors), Term(ONE, term.without(*bases).powers)


@dataclass(frozen=True)
class Summand:
    """``polynomial*core``, where ``below(k)*core(k + 1) == above(k)*core(k)`` if k and k + 1 are in the span.

    That holds where the core vanishes too: the recurrences of 1/gamma, multiplied out, have no exceptions.
    """

    span: Span
    polynomial: Expr
    core: Expr
    top: Expr
    upper: tuple[Expr, ...]
    bottom: Expr
    lower: tuple[Expr, ...]

    @property
    def above(self) -> Expr:
        return multiply(self.top, *(self.span.x + a for a in self.upper))

    @property
    def below(self) -> Expr:
        return multiply(self.bottom, *(self.span.x + b for b in self.lower))

    @classmethod
    def of(cls, polynomial: Expr, core: Term, span: Span) -> "Summand":
        work = span.outer
        scales: list[list[Expr]] = [[], []]
        roots: list[list[Expr]] = [[], []]

        def multiply_by(scale: Expr, shifts: list[Expr], power: int) -> None:
            scales[power < 0] += [scale] * abs(power)
            roots[power < 0] += [work.tidy(shift) for shift in shifts] * abs(power)

        for base, exponent in core.powers.items():
            if span.x not in base.free:
                multiply_by(base, [], _small(span.line(exponent)[0]))
            elif is_polynomial(base, span.x):
                slope, start = span.line(base)
                multiply_by(ONE, [work.quotient(start, slope) + 1], _small(exponent))
                multiply_by(ONE, [work.quotient(start, slope)], -_small(exponent))
            else:
                for argument, power in gammas(base):
                    slope, start = span.line(argument)
                    step, power = _small(slope), power * _small(exponent)
                    shifts = [(start + j) / step for j in (range(step) if step > 0 else range(step, 0))]
                    growth = Number(2) ** abs(step) if base.op == "factorial2" else ONE
                    multiply_by(growth * step ** abs(step), shifts, power if step > 0 else -power)
        top, bottom = (work.tidy(multiply(*scale)) for scale in scales)
        return cls(span, polynomial, core.moving, top, tuple(roots[0]), bottom, tuple(roots[1])).reduced()

    def reduced(self) -> "Summand":
        """Factors of the ratio that differ by a natural number belong to the polynomial (Gosper's normal form)."""
        span, x = self.span, self.span.x
        gaps = ((span.outer.integer(a - b), a, b) for a in self.upper for b in self.lower)
        for gap, a, b in sorted((entry for entry in gaps if entry[0] is not None), key=lambda entry: entry[0] or 0):
            if gap is not None and 0 <= gap <= _LONGEST_SHIFT and self.avoids(b, gap - 1):
                factor = multiply(*(x + b + j for j in range(gap)))
                moved = replace(self, polynomial=self.polynomial * factor, core=self.core / factor)
                return replace(moved, upper=_less(self.upper, a), lower=_less(self.lower, b)).reduced()
        return self

    def avoids(self, shift: Expr, beyond: int) -> bool:
        """Whether ``k + shift`` is never 0, up to some steps beyond the end of the span."""
        span = self.span
        if span.outer.holds(template("not pole(a)", a=span.low + shift)):
            return True
        return span.high is not INFINITY and span.outer.holds(template("re(a) < 0", a=span.high + shift + beyond))


def _small(expr: Expr) -> int:
    value = as_integer(expr)
    if value is None or abs(value) > _LONGEST_SHIFT:
        raise Stuck
    return value


def _less(items: tuple[Expr, ...], item: Expr) -> tuple[Expr, ...]:
    position = items.index(item)
    return items[:position] + items[position + 1 :]


def differences(summand: Summand, degree: int) -> list[Expr]:
    """What ``below(k - 1)*k**j*core(k)`` gains in a step, over the core, for each j that may reach the degree."""
    span, x = summand.span, summand.span.x
    order = max(len(summand.upper), len(summand.lower))
    highest = degree - order
    if len(summand.upper) == len(summand.lower) and span.outer.is_zero(summand.top - summand.bottom):
        special = span.outer.integer(add(*summand.lower) - order - add(*summand.upper)) or 0
        highest = max(highest + 1, special if special <= _LONGEST_SHIFT else 0)
    earlier = span.at(summand.below, x - 1)
    return [summand.above * (x + 1) ** j - earlier * x**j if j else summand.above - earlier for j in range(highest + 1)]


def telescoped(summand: Summand, coefficients: list[Expr]) -> tuple[Expr, Expr]:
    """The sum up to k is the first tree at k, less the second at the low end."""
    span, x = summand.span, summand.span.x
    factor = add(*(scale * x**j if j else scale for j, scale in enumerate(coefficients)))
    return summand.above * span.at(factor, x + 1) * summand.core, span.at(summand.below, x - 1) * factor * summand.core


def antidifference(summand: Summand) -> tuple[Expr, Expr]:
    """Gosper's algorithm."""
    span = summand.span
    columns = differences(summand, len(span.polynomial(summand.polynomial)) - 1)
    return telescoped(summand, defined(combination(columns, summand.polynomial, span), span))


def by_telescoping(summand: Summand) -> Expr:
    span, (through, before) = summand.span, antidifference(summand)
    span.work.note("{} is the difference of {} at successive {}", summand.polynomial * summand.core, before, span.x)
    return at_high_end(through, span) - span.at(before, span.low)


def at_high_end(expr: Expr, span: Span) -> Expr:
    if span.high is not INFINITY:
        return span.at(expr, span.high)
    found = limits.limit(expr, span.x, INFINITY, 0, span.outer.facts, span.outer.budget)
    if found is None or found in INFINITIES:
        raise Stuck
    return found


def newton(polynomial: Expr, span: Span) -> list[Expr]:
    """The coefficients of ``binomial(k, m)`` in a polynomial."""
    coefficients = span.polynomial(polynomial)

    def surjections(n: int, m: int) -> int:
        return sum((-1) ** (m - j) * comb(m, j) * j**n for j in range(m + 1))

    span.work.budget.spend(len(coefficients) ** 3 / 10)
    return [
        span.outer.tidy(add(*(scale * surjections(n, m) for n, scale in enumerate(coefficients))))
        for m in range(len(coefficients))
    ]


def as_series(summand: Summand) -> Expr:
    """A sum from 0 that converges, or has every term that is not 0, is a hypergeometric function (DLMF 16.2.1)."""
    span, work = summand.span, summand.span.outer
    upper, lower = summand.upper, summand.lower
    last = next((-a for a in upper if _ends_within(-a, span)), None)
    if last is None and span.high is not INFINITY:
        raise Stuck
    for b in lower:
        work.require("not pole(b)", b=b)
    z, weights = work.quotient(summand.top, summand.bottom), newton(summand.polynomial, span)
    if last is None and len(upper) >= len(lower):
        margin = add(*lower) - add(*upper) - len(weights) + 1 if len(upper) == len(lower) else None
        if margin is None:
            raise Stuck
        work.require("Abs(z) < 1 or (Abs(z) <= 1 and (re(s) > 1 or (re(s) > 0 and z != 1)))", z=z, s=margin)
    parts, scale = [], span.at(summand.core, ZERO)
    for m, weight in enumerate(weights):
        if last is not None and not work.decide(at_most(m, last)):
            break
        if weight is not ZERO:
            parts.append(weight * scale * _hyper([*(a + m for a in upper), ONE + m], [b + m for b in lower], z, work))
        scale *= z * multiply(*(a + m for a in upper)) / multiply(*(b + m for b in lower))
    work.note("the terms of {} have the ratio {}", summand.core, summand.above / summand.below)
    return add(*parts)


def _ends_within(last: Expr, span: Span) -> bool:
    work = span.outer
    is_natural = work.is_evident(template("natural(n)", n=last))
    return is_natural and (span.high is INFINITY or work.holds(at_most(last, span.high)))


def _hyper(upper: list[Expr], lower: list[Expr], z: Expr, work: Work) -> Expr:
    """A series that is the tail of another is written through that one. No lower parameter is a pole."""
    upper, lower = [work.tidy(a) for a in upper], [work.tidy(b) for b in lower]
    for b in list(lower):
        if b in upper:
            upper.remove(b)
            lower.remove(b)
    is_tail = ONE in upper and any(1 < (as_integer(b) or 0) <= _LONGEST_SHIFT for b in lower)
    others = [a - 1 for a in _less(tuple(upper), ONE)] if is_tail else []
    if (
        is_tail
        and all(work.is_plain(unequal(part, 0)) for part in (*others, *(b - 1 for b in lower)))
        and work.is_nonzero(z)
    ):
        whole = _hyper([ONE, *others], [b - 1 for b in lower], z, work)
        return (whole - 1) * multiply(*(b - 1 for b in lower)) / multiply(z, *others)
    if len(upper) == 1 and not lower and work.is_evident(template("natural(-a)", a=upper[0])):
        return (1 - z) ** -upper[0]
    return Call("hyper", (Call("list", tuple(upper)), Call("list", tuple(lower)), z))


def binomial_theorem(polynomial: Expr, core: Term, span: Span) -> Expr:
    """With a polynomial factor too, and with bases that may be 0 (DLMF 1.2.2)."""
    x, n, work = span.x, span.high, span.outer
    choices = [base for base in core.powers if x in base.free]
    if n is INFINITY or len(choices) != 1 or choices[0].op != "binomial" or core.powers[choices[0]] is not ONE:
        raise Stuck
    whole, part = choices[0].args
    if not work.is_zero(whole - n) or not (part is x or span.work.is_zero(part + x - n)):
        raise Stuck
    sides: list[Expr] = [ONE, ONE]
    scale: Expr = ONE
    for base, exponent in core.without(*choices).powers.items():
        step = _small(span.line(exponent)[0])
        least = work.tidy(span.at(exponent, ZERO if step > 0 else n))
        sides[step < 0], scale = sides[step < 0] * base ** abs(step), scale * base**least
    both, parts = work.tidy(sides[0] + sides[1]), []
    for m, weight in enumerate(newton(polynomial, span)):
        if not work.is_plain(unequal(both, 0)) and not work.decide(at_most(m, n)):
            break
        if weight is not ZERO:
            falling = multiply(*(n - j for j in range(m))) / factorial(m)
            parts.append(weight * falling * sides[0] ** m * _power(both, n - m, work))
    work.note("{} follows from the binomial theorem", span.operator(polynomial * core.moving))
    return scale * add(*parts)


def _power(base: Expr, exponent: Expr, work: Work) -> Expr:
    if base is ZERO:
        return ZERO if work.decide(unequal(exponent, 0)) else ONE
    return base**exponent


def of_polynomial(polynomial: Expr, span: Span) -> Expr:
    """The columns of Pascal's triangle add up to the next column (DLMF 26.3.7)."""

    def below(end: Expr) -> Expr:
        columns = enumerate(newton(polynomial, span), 1)
        return add(*(weight * multiply(*(end - j for j in range(m))) / factorial(m) for m, weight in columns))

    if span.high is INFINITY and span.terms(polynomial):
        raise Stuck
    return ZERO if span.high is INFINITY else below(span.high + 1) - below(span.low)
