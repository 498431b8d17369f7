"""An integrand as a holomorphic function: compiled for speed, and bounded only where it is shown to be one."""

from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul, neg, truediv
from typing import Any

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq, fmpq_poly

from ....numerics.values import Undecided, Undefined, ball
from ....semantics.conditions import analytic_when, defined_when
from ....syntax.settling import template
from ....terms.binding import bind
from ....terms.build import call, rebuild, substitute
from ....terms.text import abridged
from ....terms.tree import INFINITIES, TRUE, Binder, Call, Expr, Kind, Symbol, as_integer, fresh
from ....theory.functions import function
from .. import Evaluator
from ..shapes import polynomial
from .pieces import has_breaks

_ARITHMETIC: dict[str, Callable[..., acb]] = {"+": add, "*": mul, "-": neg, "/": truediv}
_ENTIRE_IN_THE_FIRST = ("zeta", "besselj", "bessely", "besseli", "besselk", "uppergamma", "lowergamma")
_LOW_GOAL = 3
_NAN = acb(arb.nan())


class NotHolomorphic(Undecided):
    """The tree has a function that is holomorphic nowhere, or is not known to be."""


def _require_holomorphic(node: Expr, z: Symbol) -> None:
    entry = function(node.op, len(node.args))
    if entry is not None and not has_breaks(node):
        known = {
            *entry.derivatives,
            *entry.parameters[: node.op in _ENTIRE_IN_THE_FIRST],
            *(["x"] * (node.op == "hyper")),
        }
        if all(z not in arg.free or name in known for name, arg in zip(entry.parameters, node.args, strict=True)):
            return
    raise NotHolomorphic(f"{abridged(node)} is not known to be holomorphic")


def with_fixed_ends(node: Binder, z: Symbol) -> Expr:
    """An integral whose ends depend on z, as one whose ends do not."""
    if node.op != "Integral" or not any(z in end.free for end in node.args):
        return node
    low, high = node.args
    s = fresh("s", Kind.REAL, node, node.body)
    if low in INFINITIES or high in INFINITIES:
        end = high if low in INFINITIES else low
        ends = [limit if limit in INFINITIES else 0 for limit in node.args]
        return bind("Integral", s, substitute(node.body, {node.variable: end + s}), *ends)
    return bind("Integral", s, (high - low) * substitute(node.body, {node.variable: low + (high - low) * s}), 0, 1)


def complexified(expr: Expr, t: Symbol, z: Symbol) -> Expr:
    """The tree in the complex z rather than in t. Its integrals keep real ends."""
    if t not in expr.free or expr is t:
        return z if expr is t else expr
    if isinstance(expr, Binder):
        expr = with_fixed_ends(expr, t)
    children = [complexified(child, t, z) for child in expr.children]
    return bind(expr.op, expr.variable, *children) if isinstance(expr, Binder) else rebuild(expr, children)


def guarded(expr: Expr, z: Symbol) -> Expr:
    """The same tree, but without a value wherever it may not be holomorphic in z.

    If a sum or an integral of it is enclosed over a ball of z, it converges uniformly there, and is holomorphic.
    """
    if z not in expr.free or expr is z:
        return expr
    if isinstance(expr, Binder):
        if expr.op not in ("Sum", "Product", "Integral") or any(z in end.free for end in expr.args):
            raise NotHolomorphic(f"{abridged(expr)} is not known to be holomorphic")
        return expr.with_children([guarded(expr.body, z), *expr.args])
    if expr.op == "Piecewise" and not any(z in condition.free for condition in expr.args[1::2]):
        return expr.with_children([guarded(arg, z) for arg in expr.args])
    inner = expr.with_children([guarded(arg, z) for arg in expr.args])
    if expr.op in _ARITHMETIC:
        return inner
    _require_holomorphic(expr, z)
    condition = analytic_when(expr)
    if condition is defined_when(expr) or (expr.op == "**" and as_integer(expr.args[1]) is not None):
        return inner
    if expr.op == "**" and z not in expr.args[0].free:
        condition = template("x != 0", x=expr.args[0])
    return Call("Piecewise", (inner, condition))


class Holomorphic:
    """The continuation of a tree from real t. Raises ``NotHolomorphic`` if it has a kinked function."""

    def __init__(self, expr: Expr, t: Symbol, at: Evaluator, goal: int) -> None:
        self.z, self.at, self.goal = fresh(t, Kind.COMPLEX, expr, style="{}'"), at, goal
        self.values: list[Any] = [None]
        self.places: dict[Expr, int] = {self.z: 0}
        self.steps: list[tuple[int, Callable[..., acb], list[int]]] = []
        self.checks: list[tuple[Expr, Expr]] = []
        self.work = 0.3
        self.checking = False
        self.result = self._place(complexified(expr, t, self.z))

    def __call__(self, z: acb) -> acb:
        """The value, where the function is known to be holomorphic."""
        self.at.budget.spend(self.work * (1 + ctx.prec / 256))
        values = self.values
        values[0] = z
        for place, apply, sources in self.steps:
            value = values[place] = apply(*[values[source] for source in sources])
            if not value.is_finite():
                return _NAN
        return values[self.result]

    def over(self, region: acb) -> acb | None:
        """A ball that holds its values on the region, if it is holomorphic on all of it."""
        self.checking = True
        try:
            value = self(region)
        finally:
            self.checking = False
        if not value.is_finite():
            return None
        there = self.at.where({self.z: region})
        for node, condition in self.checks:
            there.known |= {arg: self.values[self.places[arg]] for arg in node.args if self.z in arg.free}
            if not there.meets(condition):
                return None
        return value

    def _place(self, expr: Expr) -> int:
        if expr not in self.places:
            if self.z in expr.free:
                apply, args = self._operation(expr)
                sources = [self._place(arg) for arg in args]
                self.steps.append((len(self.values), apply, sources))
                self.values.append(None)
                self.work += 0.1
            elif expr.op == "list":
                self.values.append(tuple(acb(ball(self.at.value(item))) for item in expr.args))
            else:
                self.values.append(acb(ball(self.at.value(expr))))
            self.places[expr] = len(self.values) - 1
        return self.places[expr]

    def _operation(self, node: Expr) -> tuple[Callable[..., acb], tuple[Expr, ...]]:
        if node.op in _ARITHMETIC:
            apply = _ARITHMETIC[node.op]
            self.work += len(node.args) / 16
            return apply if len(node.args) <= 2 else lambda *parts: reduce(apply, parts), node.args
        if isinstance(node, Binder):
            return partial(self._operator, node, guarded(node, self.z)), (self.z,)
        if node.op == "conjugate":
            mirror = Holomorphic(node.args[0], self.z, self.at, self.goal)
            return partial(self._mirrored, mirror), (self.z,)
        if node.op == "**" and self.z not in node.args[1].free:
            power = self.at.value(node.args[1])
            if isinstance(power, fmpq) and power.q == 1:
                return partial(_integer_power, int(power.p)), node.args[:1]
        _require_holomorphic(node, self.z)
        entry = function(node.op, len(node.args))
        assert entry is not None and entry.ball is not None
        if entry.polynomial and not any(self.z in arg.free for arg in node.args[:-1]):
            exact = polynomial(call(node.op, *node.args[:-1], self.z), self.z, self.at)
            if exact is not None:
                self.work += len(exact) / 32
                return _Polynomial(exact, self.at), node.args[-1:]
        constant_base = node.op == "**" and self.z not in node.args[0].free
        condition = template("x != 0", x=node.args[0]) if constant_base else analytic_when(node)
        self.checks += [(node, part) for part in (condition, defined_when(node) if entry.undefined else TRUE)]
        self.work += 8 if entry.largest else 0.4
        return partial(_within, entry.ball, entry.largest) if entry.largest else entry.ball, node.args

    def _mirrored(self, mirror: "Holomorphic", z: acb) -> acb:
        value = mirror.over(z.conjugate()) if self.checking else mirror(z.conjugate())
        return _NAN if value is None else value.conjugate()

    def _operator(self, node: Binder, safe: Any, z: acb) -> acb:
        try:
            there = self.at.where({self.z: z.real if z.imag.is_zero() else z})
            return acb(ball(there.enclosed(safe, _LOW_GOAL) if self.checking else there.enclosed(node, self.goal)))
        except (Undecided, Undefined):
            return _NAN


def _integer_power(n: int, base: acb) -> acb:
    if n == 2:
        return base * base
    if abs(n) <= 4 or base.rel_accuracy_bits() > 12 + abs(n).bit_length():
        return base**n
    # Repeated products of wide rectangles grow far faster than the power does.
    if n > 0 and base.contains(0):
        spread = arb(0, base.abs_upper() ** n)
        return acb(spread, 0 if base.imag.is_zero() else spread)
    if base.imag.is_zero():
        return acb((base.real.lower() ** n).union(base.real.upper() ** n)) if base != 0 else _NAN
    return (n * base.log()).exp() if base.real.mid() > 0 else (-1) ** (n % 2) * (n * (-base).log()).exp()


def _within(apply: Callable[..., acb], largest: tuple[float, ...], *args: Any) -> acb:
    for arg, limit in zip(args, largest, strict=False):
        if not all(abs(item) <= limit for item in (arg if isinstance(arg, tuple) else (arg,))):
            return _NAN
    return apply(*args)


class _Polynomial:
    """Expanded coefficients cancel: pay for that in bits, and expand about the middle of a wide ball."""

    def __init__(self, exact: fmpq_poly, at: Evaluator) -> None:
        self.bits, self.at = ctx.prec + 2 * len(exact), at
        with ctx.workprec(self.bits):
            self.coefficients = acb_poly(arb_poly(exact))

    def __call__(self, z: acb) -> acb:
        with ctx.workprec(self.bits):
            middle = z.mid()
            if len(self.coefficients) < 8:
                return self.coefficients(z)
            if z.rad() < 2.0**-20:
                value = self.coefficients(middle) + self.coefficients.derivative()(z) * (z - middle)
                if value.rad() <= z.rad() * len(self.coefficients) ** 2 * (1 + abs(value.mid())):
                    return value
            self.at.budget.spend(len(self.coefficients) ** 2 // 200)
            return self.coefficients(acb_poly([middle, 1]))(z - middle)
