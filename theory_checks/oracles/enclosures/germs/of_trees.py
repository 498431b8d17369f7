"""The germ of a tree as one of its symbols tends to infinity."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from flint import arb, fmpq

from ....numerics.values import Undecided, Undefined, Value, ball
from ....semantics.conditions import real_when
from ....terms.build import call
from ....terms.kinds import is_real, kind
from ....terms.logic import ORDERS, RELATIONS, branches
from ....terms.text import abridged
from ....terms.tree import HALF, TRUE, Binder, Call, Expr, I, Kind, Number, Symbol
from ....theory.functions import function
from .. import Evaluator
from ..shapes import polynomial, unrolled
from . import composition
from .enclosed_numbers import UNIT, Constant, rational, size
from .germ import Bound, Germ, TooShallow
from .majorants import separated
from .monomials import NEAREST, POWER, Monomial, Scale, TooNear
from .remainders import BOUNDED, rewritings


def germs(
    expr: Expr, x: Symbol, at: Evaluator, depths: tuple[int, ...], start: int = NEAREST, farthest: float = 2**64
) -> Iterator["Germs"]:
    """Ever deeper expansions that hold the germ of ``expr``, each from the nearest start at which it works."""
    start = max(start, NEAREST)
    for depth in depths:
        while True:
            expansion = Germs(x, Scale(at, start, depth, whole=x.kind is Kind.INTEGER))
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


class Germs:
    """The germs of trees in x, on one scale."""

    def __init__(self, x: Symbol, scale: Scale) -> None:
        self.x, self.scale, self.at = x, scale, scale.at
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
        return self.scale.is_differentiable and all(
            not m.twist and m.plain.keys() <= {POWER} and m.exponent(POWER).q == 1 for m in monomials
        )

    def _constant(self, constant: Constant) -> Germ:
        return Germ.term(self.scale.one, constant)

    def _compute(self, expr: Expr) -> Germ:
        if expr.free.isdisjoint(self.moving):
            return self._constant(Constant.of(expr, self.at))
        match expr:
            case Symbol():
                self.scale.is_differentiable = False
                return Germ.bounded(self.scale.one, arb(1), real=False)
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
                return composition.exponential(self.germ(inner))
            case Call("log", (inner,)):
                return composition.logarithm(self.germ(inner))
            case Call("conjugate", (inner,)):
                return self.germ(inner).conjugate()
            case Call("Piecewise"):
                return self._piecewise(expr)
            case Call("re" | "im" | "Abs" | "sign" | "Max" | "Min" | "floor"):
                with suppress(_NoRule):
                    return self._with_breaks(expr)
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

    def _with_breaks(self, node: Expr) -> Germ:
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
                return composition.power((inner * inner.conjugate()).known_real(), HALF)
            case "sign" if not inner.real:
                return self.germ(argument / call("Abs", argument))
        try:
            sign = self._constant(Constant(fmpq(inner.sign())))
        except (TooNear, TooShallow):
            raise
        except Undecided:
            self.scale.is_differentiable = False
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
            return composition.exponential(power * self.germ(call("log", base))).known_real(inner.real and integer)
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
        return composition.power(inner, exponent)

    def _small_power(self, base: Value, exponent: Expr) -> Germ:
        """A bound, for a ball that may hold 0."""
        if not (self.holds(call("<", 0, exponent)) and size(base) < 2**64):
            raise Undecided("the base of a power may be 0")
        largest = Number(rational(size(base).max(arb(2) ** -64).upper()))
        return self.germ(BOUNDED * largest**exponent).known_real(
            isinstance(base, arb) and kind(exponent) is Kind.INTEGER
        )

    def _function(self, node: Expr) -> Germ:
        moving = [arg for arg in node.args if not arg.free.isdisjoint(self.moving)]
        entry = function(node.op, len(node.args))
        if entry is None or any(arg.op == "list" for arg in moving):
            raise Undecided(f"no expansion is known for {abridged(node)}")
        inner = self.germ(moving[0])
        argument = composition.placeholder(inner, node)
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
            return composition.ranged(outer, argument, inner)
        raise Undecided(f"no expansion is known for {abridged(node)}")

    def _regular(self, outer: Expr, argument: Symbol, inner: Germ) -> Germ | None:
        try:
            return composition.composed(outer, argument, inner)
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


def _is_integer_term(monomial: Monomial, coefficient: Constant, least: int = 1) -> bool:
    """Whether the term is a whole multiple of a whole power of x."""
    power, factor = monomial.exponent(POWER), coefficient.value
    whole = all(isinstance(number, fmpq) and number.q == 1 for number in (power, factor))
    return whole and power >= least and monomial.exponents.keys() <= {POWER}
