"""The germ of a tree as one of its symbols tends to infinity."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from math import factorial

from flint import acb, arb, fmpq

from ...language.build import call, substitute
from ...language.calculus import NoDerivative, derivative
from ...language.conditions import real_when
from ...language.functions import function
from ...language.kinds import is_real, kind
from ...language.logic import ORDERS, RELATIONS, branches
from ...language.text import abridged
from ...language.tree import HALF, PI, TRUE, Binder, Call, Expr, I, Kind, Number, Symbol, fresh
from ..point import Evaluator
from ..series import taylor
from ..shapes import polynomial, unrolled
from ..values import Undecided, Undefined, Value, ball, narrowed
from .constants import IMAGINARY_UNIT, UNIT, Constant, rational, size
from .germ import Bound, Germ, TooShallow
from .majorants import separated
from .monomials import LEVEL, LINEAR, LOGS, NEAREST, POWER, Growth, Monomial, Scale, TooNear
from .rules import BOUNDED, rewritings


def germs(
    expr: Expr, x: Symbol, at: Evaluator, depths: tuple[int, ...], start: int = NEAREST, farthest: float = 2**64
) -> Iterator["Expansion"]:
    """Ever deeper expansions that hold the germ of ``expr``, each from the nearest start at which it works."""
    start = max(start, NEAREST)
    for depth in depths:
        while True:
            expansion = Expansion(x, Scale(at, start, depth, whole=x.kind is Kind.INTEGER))
            try:
                expansion.germ(expr)
            except TooShallow:
                break
            except TooNear:
                start *= 4 if start < 2**16 else start
                if start > farthest:
                    raise
                continue
            except Undefined as undefined:  # What is undefined may be a step of the expansion, and not the tree.
                raise Undecided(str(undefined)) from None
            yield expansion
            break


class Expansion:
    """``tame`` stays true while nothing oscillates or is merely bounded, so that the germs may be differentiated."""

    def __init__(self, x: Symbol, scale: Scale) -> None:
        self.x, self.scale, self.at, self.tame = x, scale, scale.at, True
        self.known: dict[Expr, Germ] = {x: Germ.term(scale.x)}
        self.moving = frozenset([x, BOUNDED])
        self.rewriting: set[Expr] = set()

    def germ(self, expr: Expr) -> Germ:
        found = self.known.get(expr)
        if found is None:
            found = self.known[expr] = self._compute(expr)
        return found

    @property
    def is_laurent(self) -> bool:
        """Whether every part so far has an expansion in whole powers."""
        monomials = (monomial for germ in self.known.values() for monomial in germ.terms)
        return self.tame and all(
            not m.twist and m.plain.keys() <= {POWER} and m.exponent(POWER).q == 1 for m in monomials
        )

    def _constant(self, constant: Constant) -> Germ:
        return Germ.term(self.scale.one, constant)

    def _remainder(self, monomial: Monomial, factor: arb, real: bool) -> Germ:
        return Germ(self.scale, {}, [Bound(monomial, factor)], real)

    def _compute(self, expr: Expr) -> Germ:
        if expr.free.isdisjoint(self.moving):
            return self._constant(Constant.of(expr, self.at))
        match expr:
            case Symbol():
                self.tame = False
                return self._remainder(self.scale.one, arb(1), real=False)
            case Call("+" | "*" as op, parts):
                return reduce(Germ.__add__ if op == "+" else Germ.__mul__, map(self.germ, parts))
            case Call("-", (inner,)):
                return -self.germ(inner)
            case Call("/", (top, bottom)):
                return self.germ(top) * self.germ(bottom**-1)
            case Call("**", (base, exponent)):
                return self._power(expr, base, exponent)
            case Call("sqrt", (base,)):
                return self._power(expr, base, HALF)
            case Call("exp", (inner,)):
                return self._exp(self.germ(inner))
            case Call("log", (inner,)):
                return self._log(self.germ(inner))
            case Call("conjugate", (inner,)):
                return self.germ(inner).conjugate()
            case Call("Piecewise"):
                return self._piecewise(expr)
            case Call("re" | "im" | "Abs" | "sign" | "Max" | "Min" | "floor"):
                with suppress(_NoRule):
                    return self._rough(expr)
            case Binder():
                return self._operator(expr)
        return self._function(expr)

    def _operator(self, node: Binder) -> Germ:
        if (flat := unrolled(node, self.x, self.at)) is not None:
            return self.germ(flat)
        try:
            return self._attempt(separated(node, self.x, self.at)).known_real(is_real(node))
        except (_NoRule, Undefined):
            raise Undecided(f"no expansion is known for {abridged(node)}") from None

    def holds(self, condition: Expr) -> bool:
        """The one truth value that the condition has from the start on."""
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self.holds, condition.args))
        if condition.free.isdisjoint(self.moving):
            if (truth := self.at.truth(condition)) is not None:
                return truth
        elif condition.op in RELATIONS:
            left, right = map(self.germ, condition.args)
            gap = left + -right
            if condition.op not in ORDERS and not gap.real and not gap.is_zero:
                if gap.factored()[1].range() != 0:
                    return condition.op == "!="
                raise TooNear(f"{abridged(condition)} may still change")
            if condition.op not in ORDERS or (left.real and right.real):
                return bool(RELATIONS[condition.op](gap.sign(), 0))
        raise Undecided(f"could not decide {abridged(condition)}")

    def _shown(self, condition: Expr) -> bool:
        try:
            return self.holds(condition)
        except (TooNear, TooShallow):
            raise
        except (Undecided, Undefined):
            return False

    def _piecewise(self, node: Expr) -> Germ:
        for value, condition in branches(node):
            if self.holds(condition):
                return self.germ(value)
        raise Undefined(f"no branch of {abridged(node)} applies")

    def _rough(self, node: Expr) -> Germ:
        argument, inner = node.args[0], self.germ(node.args[0])
        match node.op:
            case "re":
                return inner if inner.real else self.germ((argument + call("conjugate", argument)) / 2).known_real()
            case "im":
                return self.germ(Number(0) if inner.real else call("re", -I * argument))
            case "Max" | "Min":
                return self.germ(node.args[self.holds(call("<", *node.args)) == (node.op == "Max")])
            case "floor":
                return self._floor(argument, inner)
            case "Abs" if not inner.real:
                return self._raised((inner * inner.conjugate()).known_real(), HALF)
            case "sign" if not inner.real:
                return self.germ(argument / call("Abs", argument))
        try:
            sign = self._constant(Constant(fmpq(inner.sign())))
        except (TooNear, TooShallow):
            raise
        except Undecided:
            self.tame = False
            bound = inner.magnitude if node.op == "Abs" else Bound(self.scale.one, arb(1))
            return Germ(self.scale, {}, [bound], True)
        return sign * inner if node.op == "Abs" else sign

    def _floor(self, argument: Expr, inner: Germ) -> Germ:
        whole = [m for m, c in inner.terms.items() if self.scale.whole and _is_integer_term(m, c)]
        fraction = inner.without(*whole).known_real()
        if not (inner.real and fraction.is_bounded and fraction.offset.decays):
            raise _NoRule
        nearest = ball(fraction.centre.value + fmpq(1, 2)).mid().floor()
        gap = fraction + self._constant(Constant(-rational(nearest)))
        if not abs(gap.range()) < 1:
            raise TooNear(f"the floor of {abridged(argument)} may still change")
        level = Constant(rational(nearest) - (gap.sign() < 0))
        return Germ(self.scale, {m: inner.terms[m] for m in whole} | {self.scale.one: level}, (), True)

    def _power(self, node: Expr, base: Expr, exponent: Expr) -> Germ:
        inner = self.germ(base)
        if not exponent.free.isdisjoint(self.moving):
            if inner.is_zero and self.holds(call("<", 0, call("re", exponent))):
                return inner
            power = self.germ(exponent)
            if base.free.isdisjoint(self.moving) and ball(inner.centre.value).contains(0):
                return self._small_power(inner.centre.value, exponent)
            integer = self.scale.whole and not power.rest and all(_is_integer_term(*t, 0) for t in power.terms.items())
            return self._exp(power * self.germ(call("log", base))).known_real(inner.real and integer)
        n = self.at.value(exponent)
        if isinstance(n, fmpq) and n.q == 1 and n != -1 and abs(n) <= 64:
            if n in (0, 1):
                return inner if n else self._constant(UNIT)
            half = int(n.p) // 2
            return self.germ(base**half) * self.germ(base ** (int(n.p) - half))
        if n == -1 and base.op == "*":
            return reduce(Germ.__mul__, (self.germ(factor**-1) for factor in base.args))
        if inner.is_zero:
            return self._constant(Constant.of(node.with_children([Number(0), *node.args[1:]]), self.at))
        return self._raised(inner, exponent)

    def _small_power(self, base: Value, exponent: Expr) -> Germ:
        """A bound, for a ball that may hold 0."""
        if not (self.holds(call("<", 0, exponent)) and size(base) < 2**64):
            raise Undecided("the base of a power may be 0")
        largest = Number(rational(size(base).max(arb(2) ** -64).upper()))
        return self.germ(BOUNDED * largest**exponent).known_real(
            isinstance(base, arb) and kind(exponent) is Kind.INTEGER
        )

    def _raised(self, inner: Germ, exponent: Expr) -> Germ:
        power = Constant.of(exponent, self.at)
        lead, unit = inner.factored()
        integer = isinstance(power.value, fmpq) and power.value.q == 1
        if not (integer or lead.is_positive):
            raise Undecided("the base of a power oscillates")
        if not integer and _ends_on_the_cut(unit):
            return Germ.term(lead.raised(power)) * self._exp(self._constant(power) * self._log(unit))
        argument = self._argument(unit, exponent)
        result = Germ.term(lead.raised(power)) * self._composed(Call("**", (argument, exponent)), argument, unit)
        return result.known_real(inner.real and integer)

    def _log(self, inner: Germ) -> Germ:
        lead, unit = inner.factored()
        if not lead.is_positive:
            raise Undecided("the argument of a logarithm oscillates")
        terms = {self.scale.power(*growth): c for growth, c in lead.exponents.items() if growth != LOGS}
        # log(log(x)) is no monomial, but it is below log(x).
        logarithm = Germ(self.scale, terms, [Bound(self.scale.power(0, 1), size(lead.exponent(LOGS)))], True)
        if _ends_on_the_cut(unit):
            height = ((unit + -unit.conjugate()) * self._constant(-IMAGINARY_UNIT)).known_real()
            turn = self._constant(Constant.of(PI * I if height.sign() >= 0 else -PI * I, self.at))
            logarithm, unit = logarithm + turn, -unit
        argument = self._argument(unit)
        return logarithm + self._composed(call("log", argument), argument, unit)

    def _exp(self, inner: Germ) -> Germ:
        growing = {monomial: c for monomial, c in inner.terms.items() if monomial.rank > LEVEL}
        small = inner.without(*growing)
        exponents = {growth: c for monomial, c in growing.items() if (growth := _as_growth(monomial))}
        if len(exponents) < len(growing) or not small.is_bounded:
            if len(exponents) == len(growing) and self.scale.depth < 8:
                raise TooShallow("an exponent is not known well enough")
            return self._crushed(inner)
        if small.rest and small.rest.envelope.rank == LEVEL and len(growing) >= self.scale.depth:
            raise TooShallow("an exponent is not known well enough")
        lead = self.scale.monomial(exponents)
        self.tame &= lead.is_positive
        small = small.known_real(inner.real and not any(isinstance(c.value, acb) for c in growing.values()))
        argument = self._argument(small)
        return (Germ.term(lead) * self._composed(call("exp", argument), argument, small)).known_real(inner.real)

    def _crushed(self, inner: Germ) -> Germ:
        """A bound on an exponential whose exponent falls at least like -x**2, -x or -sqrt(x)."""
        self.tame = False
        lead, unit = inner.factored()
        for power in (2, 1, fmpq(1, 2)):
            slack = self.scale.power(power) * lead.inverse
            if lead.is_positive and slack.rank <= LEVEL and ball(unit.centre.value).real < 0:
                rate = (unit.range().real / slack.peak).upper()
                if not rate < 0:
                    raise TooNear("an exponent may still be positive")
                decay = self.scale.shared({(power, 0): rational(rate.max(arb(-(2**20))).upper())})
                return self._remainder(decay, arb(1), inner.real)
        raise Undecided("no expansion is known for an exponential")

    def _argument(self, inner: Germ, *around: Expr) -> Symbol:
        return fresh("argument", Kind.REAL if inner.real else Kind.COMPLEX, *around)

    def _composed(self, outer: Expr, argument: Symbol, inner: Germ) -> Germ:
        """A function of a bounded germ: by Taylor's theorem if the germ has a limit, else by its range."""
        centre, offset = inner.centre, inner.offset
        if offset.is_zero:
            return self._constant(Constant.of(substitute(outer, {argument: centre.tree}), self.at))
        if not offset.decays:
            return self._ranged(outer, argument, inner)
        depth = self.scale.depth
        try:
            values = taylor(outer, argument, depth, self.at.where({argument: centre.value}))
        except Undefined as undefined:
            raise Undecided(str(undefined)) from None
        try:
            last = taylor(outer, argument, depth + 1, self.at.where({argument: inner.range()}))
        except Undecided as undecided:
            raise TooNear(str(undecided)) from None
        total = self._remainder(self.scale.one, size(last[depth]), real=False)
        for order in reversed(range(depth)):
            coefficient = Constant(narrowed(values[order]), partial(_coefficient, outer, argument, order, centre))
            total = total * offset + self._constant(coefficient)
        return total.known_real(inner.real and all(isinstance(value, arb) for value in last))

    def _ranged(self, outer: Expr, argument: Symbol, inner: Germ) -> Germ:
        self.tame = False
        values = ball(self.at.where({argument: inner.range()}).value(outer))
        if not 2.0**-1000 < size(values) < 2.0**1000:
            return self._remainder(self.scale.one, size(values), isinstance(values, arb))
        middle = rational(values.real.mid()) if abs(values.real.mid()) > 2.0**-1000 else fmpq(0)
        spread = self._remainder(self.scale.one, size(values - middle), isinstance(values, arb))
        return self._constant(Constant(middle)) + spread

    def _function(self, node: Expr) -> Germ:
        moving = [arg for arg in node.args if not arg.free.isdisjoint(self.moving)]
        entry = function(node.op, len(node.args))
        if entry is None or any(arg.op == "list" for arg in moving):
            raise Undecided(f"no expansion is known for {abridged(node)}")
        inner = self.germ(moving[0])
        argument = self._argument(inner, node)
        outer = node.with_children([argument if arg is moving[0] else arg for arg in node.args])
        bounded = len(moving) == 1 and inner.is_bounded
        if bounded and (found := self._regular(outer, argument, inner)):
            return found
        if (
            entry.polynomial
            and moving == [node.args[-1]]
            and (exact := polynomial(outer, argument, self.at)) is not None
        ):
            total = self.germ(Number(0))
            for coefficient in reversed(exact.coeffs()):
                total = total * inner + self._constant(Constant(coefficient))
            return total
        if found := self._rewritten(node, bounded):
            return found
        if bounded:
            return self._ranged(outer, argument, inner)
        raise Undecided(f"no expansion is known for {abridged(node)}")

    def _regular(self, outer: Expr, argument: Symbol, inner: Germ) -> Germ | None:
        try:
            return self._composed(outer, argument, inner)
        except TooNear:
            raise
        except Undecided:
            return None

    def _rewritten(self, node: Expr, bounded: bool) -> Germ | None:
        if node in self.rewriting or len(self.rewriting) > 40:
            return None
        self.rewriting.add(node)
        try:
            for condition, formula in rewritings(node, bounded, self.scale.depth):
                if condition is TRUE or self._shown(condition):
                    with suppress(_NoRule):
                        return self._with_reality(node, self._attempt(formula))
        finally:
            self.rewriting.discard(node)
        return None

    def _attempt(self, formula: Expr) -> Germ:
        try:
            return self.germ(formula)
        except (TooNear, TooShallow):
            raise
        except (Undecided, Undefined):  # The formula may be undefined where the function is not.
            raise _NoRule from None

    def _with_reality(self, node: Expr, germ: Germ) -> Germ:
        real_arguments = all(arg.op != "list" and self.germ(arg).real for arg in node.args)
        return germ.known_real(not germ.real and real_arguments and self._shown(real_when(node)))


class _NoRule(Exception):
    """This way of expanding does not apply, but another may."""


def _ends_on_the_cut(germ: Germ) -> bool:
    limit = ball(germ.centre.value)
    return not germ.real and germ.offset.decays and limit.real < 0 and limit.imag.contains(0)


def _coefficient(outer: Expr, argument: Symbol, order: int, centre: Constant) -> Expr:
    try:
        slope = reduce(lambda expr, _: derivative(expr, argument), range(order), outer) if order <= 6 else None
    except NoDerivative:
        slope = None
    if slope is None or outer.op == "sinc":
        return Binder("Derivative", argument, outer, (centre.tree, Number(order))) / factorial(order)
    return substitute(slope, {argument: centre.tree}) / factorial(order)


def _as_growth(monomial: Monomial) -> Growth | None:
    power, logs = monomial.plain.get(POWER, fmpq(0)), monomial.plain.get(LOGS, fmpq(0))
    if monomial.twist or monomial.fastest > POWER or logs.q != 1 or logs < 0:
        return None
    return LINEAR if (power, logs) == LINEAR else (int(power.p) if power.q == 1 else power, int(logs.p))


def _is_integer_term(monomial: Monomial, coefficient: Constant, least: int = 1) -> bool:
    """Whether the term is a whole multiple of a whole power of x."""
    power, factor = monomial.exponent(POWER), coefficient.value
    whole = all(isinstance(number, fmpq) and number.q == 1 for number in (power, factor))
    return whole and power >= least and monomial.exponents.keys() <= {POWER}
