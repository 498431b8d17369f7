"""The sign of a function just beside a point where it vanishes or is singular.

With t the distance from the point and L = -log(t), a function on 0 < t <= reach is written as a finite sum of
terms c * t**p * L**q. The first coefficients are exact, so that they can cancel. The last is a ball: for each t, some
number in it makes the sum equal to the function.
"""

from contextlib import suppress
from fractions import Fraction
from math import factorial
from typing import Any, TypeAlias

from flint import acb, arb, arb_series, ctx, fmpq, fmpq_series

from ..budget import Budget
from ..numerics.point import Evaluator
from ..numerics.programs import ARGUMENT
from ..numerics.special_series import coefficients_about
from ..numerics.values import Undecided, Undefined, capped
from ..semantics.calculus import NoDerivative, derivative
from ..syntax.settling import meaning, template
from ..terms.build import substitute
from ..terms.logic import equal
from ..terms.tree import ONE, ZERO, Call, Expr, Kind, Number, Symbol, as_integer, lift
from ..theory.functions import function
from . import Account
from .adviser import Advice

Scale: TypeAlias = tuple[Fraction | int, Fraction | int]
"""The exponents (p, q)."""
Coefficient: TypeAlias = fmpq | Expr | arb
Expansion: TypeAlias = dict[Scale, Coefficient]

_CONSTANT: Scale = (0, 0)
_RATIONAL_AT_ZERO = ("exp", "sin", "cos", "tan", "asin", "atan", "sinh", "cosh", "tanh", "asinh", "atanh")
_RATIONAL_SERIES = {("log", ONE), *((name, ZERO) for name in _RATIONAL_AT_ZERO)}
_ORDERS = (4, 8, 16)
_PRECISION = 128


class _TooWide(Exception):
    """A shorter reach may do."""


class _TooShort(Exception):
    """Everything exact has cancelled: more terms may do."""


def establish(subject: Expr, advice: Advice, budget: Budget) -> tuple[Expr, Account] | None:
    """The subject is ``Implies(a < x and x <= b, order)`` for constants a and b, or its mirror image."""
    match subject:
        case Call("Implies", (Call("and", (Call("<") as past, Call("<=") as near)), Call("<" | "<=") as goal)):
            side = 1 if past.args[1].free else -1
            (point, x), (same, end) = past.args[::side], near.args[::side]
        case _:
            return None
    if not (isinstance(x, Symbol) and x is same and x.kind <= Kind.REAL and goal.free == {x}) or point.free | end.free:
        return None
    numbers, start = _Numbers(advice, budget), f"{goal}, as for {x} = {point} {'+' if side > 0 else '-'} t the gap is "
    with ctx.workprec(_PRECISION), suppress(Undecided, Undefined, NoDerivative, _TooWide):
        reach = (side * (numbers.ball(numbers.exact(end)) - numbers.ball(numbers.exact(point)))).upper()
        for order in _ORDERS if 0 < reach < 0.5 else ():
            with suppress(_TooShort):
                expander = _Expander(x, point, side, reach, order, numbers)
                gap = expander.of(Call("+", (goal.args[1], Call("-", goal.args[:1]))))
                if (sign := expander.sign(gap)) <= 0:
                    return (subject, Account("expansion", (start + "0",))) if not sign and goal.op == "<=" else None
                p, q = expander.leading(gap)
                size = f"t**({p}){f'*(-log(t))**({q})' if q else ''} times a positive factor"
                return subject, Account("expansion", (start + size,))
    return None


class _Numbers:
    """Arithmetic on coefficients, exact while both operands are."""

    def __init__(self, advice: Advice, budget: Budget) -> None:
        self.advice, self.budget, self.evaluator = advice, budget, Evaluator({}, budget)
        self.taylor: dict[tuple[Expr, Expr, int], list[Coefficient]] = {}

    def exact(self, constant: Expr) -> Coefficient:
        value = self.evaluator.value(constant)
        if isinstance(value, acb):
            raise Undecided("not real")
        return value if isinstance(value, fmpq) else constant

    def ball(self, number: Coefficient) -> arb:
        return arb(self.evaluator.value(number) if isinstance(number, Expr) else number)

    def alike(self, first: Coefficient, second: Coefficient) -> tuple[Any, Any]:
        if type(first) is type(second) is fmpq:
            return first, second
        if isinstance(first, arb) or isinstance(second, arb):
            return self.ball(first), self.ball(second)
        return lift(first), lift(second)

    def plus(self, first: Coefficient, second: Coefficient) -> Coefficient:
        left, right = self.alike(first, second)
        return left + right

    def times(self, first: Coefficient, second: Coefficient) -> Coefficient:
        left, right = self.alike(first, second)
        return left * right

    def is_zero(self, number: Coefficient) -> bool:
        enclosure = self.ball(number)
        return bool(
            enclosure.is_zero()
            or (isinstance(number, Expr) and enclosure.contains(0) and self.advice.holds(equal(number, 0)))
        )

    def apply(self, shape: Expr, number: Coefficient) -> Coefficient:
        if not isinstance(number, arb):
            return self.exact(substitute(shape, {ARGUMENT: number}))
        return _ball_coefficient(shape, number, 0, self.budget)


def _ball_coefficient(shape: Expr, argument: arb, order: int, budget: Budget) -> arb:
    with suppress(Undecided, Undefined):
        if argument.is_finite() and shape.op in ("exp", "sin", "cos", "atan"):
            budget.spend(order / 2)
            with capped(order + 1):
                return getattr(arb_series([argument, 1], prec=order + 1), shape.op)()[order]
        if argument.is_finite():
            return coefficients_about((shape, 0), argument, order + 1, budget)[order]
    raise _TooWide


class _Expander:
    def __init__(self, symbol: Symbol, point: Expr, side: int, reach: arb, order: int, numbers: _Numbers) -> None:
        self.reach, self.order, self.numbers = reach, order, numbers
        self.known: dict[Expr, Expansion] = {symbol: {**self._constant(point), (1, 0): fmpq(side)}}

    def _constant(self, constant: Expr) -> Expansion:
        return {} if constant is ZERO else {_CONSTANT: self.numbers.exact(constant)}

    def of(self, expr: Expr) -> Expansion:
        if expr not in self.known:
            self.known[expr] = self._expand(expr) if expr.free else self._constant(expr)
        return self.known[expr]

    def _expand(self, node: Expr) -> Expansion:
        op, args = node.op, node.args
        if op == "+":
            return self._sum(*map(self.of, args))
        if op == "*":
            return self._product(*map(self.of, args))
        if op == "-":
            return self._product({_CONSTANT: fmpq(-1)}, self.of(args[0]))
        if op == "/":
            return self._product(self.of(args[0]), self._power(self.of(args[1]), fmpq(-1)))
        if op == "sqrt":
            return self._power(self.of(args[0]), fmpq(1, 2))
        if op == "**" and isinstance(args[1], Number):
            return self._power(self.of(args[0]), args[1].value)
        if op == "**":
            return self.of(template("exp(y*log(x))", x=args[0], y=args[1]))
        if op == "log":
            return self._logarithm(self.of(args[0]))
        if op in ("Abs", "sign"):
            sign = Number(self.sign(self.of(args[0])))
            return self.of(sign * args[0] if op == "Abs" else sign)
        moving = [arg for arg in args if arg.free]
        if op in ("Max", "Min") and (other := meaning(node)):
            return self.of(other)
        if len(moving) > 1 or not isinstance(node, Call) or function(op, len(args)) is None:
            raise Undecided(op)
        shape = Call(op, tuple(ARGUMENT if arg.free else arg for arg in args))
        return self._singular(op, moving[0]) or self._analytic(shape, self.of(moving[0]))

    def _singular(self, op: str, x: Expr) -> Expansion | None:
        """A function at a point where it is not analytic, through an identity or a bound."""
        if op in ("asin", "acos") and (half_turns := self._nearest_end(x)):
            angle = template("2*asin(sqrt((1 - x)/2))", x=half_turns * x)
            arccosine = angle if half_turns > 0 else Call("pi") - angle
            return self.of(arccosine if op == "acos" else Call("pi") / 2 - arccosine)
        if op == "atanh" and self._nearest_end(x):
            return self.of(template("(log(1 + x) - log(1 - x))/2", x=x))
        if op == "gamma" and self._is_small(self.of(x)):
            return self.of(template("gamma(x + 1)/x", x=x))
        if op == "tan" and self._is_small(self.of(Call("cos", (x,)))):
            return self.of(template("sin(x)/cos(x)", x=x))
        if op not in ("atan", "exp", "sin", "cos") or all(p >= 0 for p, _ in self._purged(self.of(x))):
            return None
        if op == "atan":
            return self.of(template("sign(x)*pi/2 - atan(1/x)", x=x))
        if op != "exp":
            return {_CONSTANT: arb(0, 1)}
        if self.sign(self.of(x)) > 0:
            raise Undecided("exponential growth")
        # For x < 0, exp(-x) >= (-x)**n / n!.
        bound = arb(0).union(arb(factorial(self.order)))
        return self._product({_CONSTANT: bound}, self._power(self.of(-x), fmpq(-self.order)))

    def _nearest_end(self, x: Expr) -> int:
        """1 or -1, if the expression tends to that."""
        return next((end for end in (1, -1) if self._is_small(self.of(x - end))), 0)

    def _is_small(self, expansion: Expansion) -> bool:
        return all(_size(scale) < _CONSTANT for scale in self._purged(expansion))

    def _sum(self, *parts: Expansion) -> Expansion:
        return self._collected([term for part in parts for term in part.items()])

    def _product(self, first: Expansion, *others: Expansion) -> Expansion:
        times = self.numbers.times
        for other in others:
            first = self._collected(
                [((p + r, q + s), times(a, b)) for (p, q), a in first.items() for (r, s), b in other.items()]
            )
        return first

    def _collected(self, terms: list[tuple[Scale, Coefficient]]) -> Expansion:
        """Adds like terms, and folds those past the order, or past the first ball, into one ball."""
        self.numbers.budget.spend(1 + len(terms))
        terms = [term for term in terms if not (isinstance(term[1], fmpq) and term[1] == 0)]
        if not terms:
            return {}
        cut = min(p if isinstance(c, arb) else p + self.order for (p, _), c in terms)
        total: Expansion = {}
        for scale, coefficient in terms:
            if scale[0] < cut:
                total[scale] = self.numbers.plus(total[scale], coefficient) if scale in total else coefficient
        if folded := [term for term in terms if term[0][0] >= cut]:
            scale = cut, max(q for (_, q), _ in folded)
            total[scale] = self._range(folded, scale)
        return total

    def _range(self, terms: Any, unit: Scale = _CONSTANT) -> arb:
        """The values of a sum of terms, divided by the unit."""
        total = arb(0)
        for (p, q), coefficient in terms:
            total += self.numbers.ball(coefficient) * self._monomial(p - unit[0], q - unit[1])
        return total

    def _monomial(self, p: Fraction | int, q: Fraction | int) -> arb:
        """The values of t**p * L**q, which rises with t while p*L >= q."""
        if (p, q) == _CONSTANT:
            return arb(1)
        if _size((p, q)) > _CONSTANT:
            raise Undecided("unbounded")
        power, logarithmic = (arb(fmpq(exponent.numerator, exponent.denominator)) for exponent in (p, q))
        if q > 0 and not -power * self.reach.log() >= logarithmic:
            raise _TooWide
        return arb(0).union(self.reach**power * (-self.reach.log()) ** logarithmic if q else self.reach**power)

    def _purged(self, expansion: Expansion) -> Expansion:
        """Drops, in place, the largest terms while they are exactly zero."""
        while expansion and self.numbers.is_zero(expansion[scale := max(expansion, key=_size)]):
            del expansion[scale]
        return expansion

    def leading(self, expansion: Expansion) -> Scale:
        if not self._purged(expansion):
            raise Undecided("identically zero")
        scale = max(expansion, key=_size)
        if self.numbers.ball(expansion[scale]).contains(0):
            raise _TooShort if isinstance(expansion[scale], arb) else Undecided("a coefficient may vanish")
        return scale

    def sign(self, expansion: Expansion) -> int:
        if not self._purged(expansion):
            return 0
        factor = self._range(expansion.items(), self.leading(expansion))
        if factor > 0 or factor < 0:
            return 1 if factor > 0 else -1
        raise _TooWide

    def _factored(self, expansion: Expansion) -> tuple[Scale, Expansion]:
        p, q = self.leading(expansion)
        return (p, q), {(r - p, s - q): coefficient for (r, s), coefficient in expansion.items()}

    def _power(self, base: Expansion, exponent: fmpq) -> Expansion:
        if exponent.q == 1 and 0 <= exponent <= 8:
            return self._product(self._constant(ONE), *[base] * int(exponent.p))
        (p, q), factor = self._factored(base)
        ratio = int(exponent.p) if exponent.q == 1 else Fraction(int(exponent.p), int(exponent.q))
        raised = self._analytic(Call("**", (ARGUMENT, Number(exponent))), factor)
        return {(r + p * ratio, s + q * ratio): coefficient for (r, s), coefficient in raised.items()}

    def _logarithm(self, argument: Expansion) -> Expansion:
        (p, q), factor = self._factored(argument)
        if q:
            raise Undecided("a logarithm of a logarithm")
        return self._sum({(0, 1): fmpq(-p.numerator, p.denominator)}, self._analytic(Call("log", (ARGUMENT,)), factor))

    def _analytic(self, shape: Expr, argument: Expansion) -> Expansion:
        """Taylor's theorem with Lagrange's remainder, about the limit of the argument."""
        values = self._range(self._purged(argument).items())
        centre = argument.get(_CONSTANT, fmpq(0))
        step = {scale: coefficient for scale, coefficient in argument.items() if scale != _CONSTANT}
        if isinstance(centre, arb) or not step:
            return {_CONSTANT: self.numbers.apply(shape, values if step else centre)}
        wanted = -(-self.order // max(1, int(min(p for p, _ in step))))
        remainder = _ball_coefficient(shape, values, wanted, self.numbers.budget)
        coefficients = self._taylor(shape, lift(centre), wanted)
        if len(coefficients) < wanted:
            remainder = _ball_coefficient(shape, values, len(coefficients), self.numbers.budget)
        total: Expansion = {_CONSTANT: remainder}
        for coefficient in reversed(coefficients):
            total = self._sum(self._product(total, step), {_CONSTANT: coefficient})
        return total

    def _taylor(self, shape: Expr, centre: Expr, length: int) -> list[Coefficient]:
        """At most so many exact Taylor coefficients of a function that is analytic at the centre."""
        key, numbers = (shape, centre, length), self.numbers
        if key not in numbers.taylor:
            found = numbers.taylor[key] = [numbers.apply(shape, centre)]
            if shape.op == "**":
                exponent, inverse = numbers.exact(shape.args[1]), numbers.exact(1 / centre)
                for k in range(1, length):
                    found.append(numbers.times(numbers.times(found[-1], inverse), (exponent + 1 - k) / k))
            elif (polynomial := _polynomial(shape)) is not None and isinstance(centre, Number):
                moved = polynomial(type(polynomial)([centre.value, 1]))
                found += [moved[k] for k in range(1, length)]
            elif (shape.op, centre) in _RATIONAL_SERIES:
                with capped(length):
                    series = getattr(fmpq_series([as_integer(centre), 1], prec=length), shape.op)()
                found += [series[k] for k in range(1, length)]
            elif length > 1:
                found += self._integrated(derivative(shape, ARGUMENT), centre, length - 1)
        return numbers.taylor[key]

    def _integrated(self, slope: Expr, centre: Expr, length: int) -> list[Coefficient]:
        terms = _Expander(ARGUMENT, centre, 1, arb(2) ** -60, length, self.numbers)._exact_part(slope, length)
        return [self.numbers.times(term, fmpq(1, k)) for k, term in enumerate(terms, 1)]

    def _exact_part(self, expr: Expr, length: int) -> list[Coefficient]:
        expansion = self._purged(self.of(expr))
        if any(q or p < 0 or p != int(p) for p, q in expansion):
            return []
        exact = min([length, *(int(p) for (p, _), c in expansion.items() if isinstance(c, arb))])
        return [expansion.get((k, 0), fmpq(0)) for k in range(exact)]


def _polynomial(shape: Expr) -> Any:
    """The coefficients of a call such as ``legendre(5, x)``."""
    entry = function(shape.op, len(shape.args))
    parameters = [arg.value for arg in shape.args[:-1] if isinstance(arg, Number)]
    is_one = entry and entry.polynomial and len(parameters) == len(shape.args) - 1
    return entry.polynomial(*parameters) if entry and entry.polynomial and is_one else None


def _size(scale: Scale) -> Scale:
    """Orders the terms as t tends to 0."""
    return -scale[0], scale[1]
