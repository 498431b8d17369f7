"""Taylor coefficients of a tree in one variable, in balls."""

from math import factorial
from typing import Any, TypeAlias

from flint import acb, acb_series, arb, arb_series, ctx, fmpq

from ..semantics.calculus import NoDerivative, partial
from ..semantics.conditions import analytic_when, real_when, smooth_when
from ..syntax.settling import meaning, template
from ..terms.build import substitute
from ..terms.logic import RELATIONS, less
from ..terms.text import abridged
from ..terms.tree import INFINITIES, Binder, Call, Expr, I, Kind, Number, Symbol, fresh
from ..theory.functions import function
from .point import Evaluator
from .values import Undecided, Undefined, Value, ball, capped, polynomial_at

Series: TypeAlias = arb_series | acb_series
_NATIVE = {
    "exp": "exp", "log": "log", "sqrt": "sqrt", "sin": "sin", "cos": "cos", "tan": "tan", "atan": "atan",
    "gamma": "gamma", "rgamma": "rgamma", "zeta": "zeta", "erf": "erf", "erfc": "erfc", "erfi": "erfi", "Si": "si",
    "airyai": "airy_ai", "airybi": "airy_bi", "airyaiprime": "airy_ai_prime", "airybiprime": "airy_bi_prime",
}  # fmt: skip


def taylor(expr: Expr, variable: Symbol, length: int, at: Evaluator) -> list[Any]:
    """The first Taylor coefficients, about the variable's value in ``at``.

    If that value is a ball, they enclose the coefficients about each of its points, and the expression is analytic
    on all of it: along the real line, or in the plane if the variable is complex. They are ``arb`` only if the
    expression is real there. Raises ``Undecided`` where analyticity cannot be shown, as at a kink.
    """
    if variable.kind is Kind.INTEGER:  # Between the integers, nothing that holds of integers may be used.
        real = fresh(variable, Kind.REAL, expr)
        return taylor(substitute(expr, {variable: real}), real, length, at.where({real: at.value(variable)}))
    try:
        with capped(length):
            series = _TaylorSeries(variable, length, at).series(expr)
    except Undefined as undefined:  # What is undefined may be a step of the expansion, and not the tree.
        raise Undecided(str(undefined)) from None
    coefficients = _coefficients(series, length)
    if not all(coefficient.is_finite() for coefficient in coefficients):
        raise Undecided(f"could not expand {abridged(expr)}")
    return coefficients


def _coefficients(series: Series, length: int) -> list[Any]:
    found = series.coeffs()[:length]
    return [*found, *[arb(0) if isinstance(series, arb_series) else acb(0)] * (length - len(found))]


class _TaylorSeries:
    def __init__(self, variable: Symbol, length: int, at: Evaluator) -> None:
        self.variable, self.length, self.at = variable, length, at
        self.known: dict[Expr, Series] = {}

    def _of(self, coefficients: list[Any]) -> Series:
        balls = [ball(coefficient) for coefficient in coefficients]
        is_complex = any(isinstance(item, acb) for item in balls)
        return (acb_series if is_complex else arb_series)(balls, prec=self.length)

    def series(self, expr: Expr) -> Series:
        found = self.known.get(expr)
        if found is None:
            self.at.budget.spend(2 + self.length * (1 + ctx.prec // 256) // 4)
            found = self.known[expr] = self._compute(expr)
        return found

    def _compute(self, expr: Expr) -> Series:
        if self.variable not in expr.free:
            return self._of([self.at.value(expr)])
        match expr:
            case Symbol():
                centre = ball(self.at.value(expr))
                return self._of([acb(centre) if expr.kind is Kind.COMPLEX else centre, arb(1)])
            case Call("+" | "*" as op, (first, *rest)):
                total = self.series(first)
                for part in rest:
                    total, other = _alike(total, self.series(part))
                    total = total + other if op == "+" else total * other
                return total
            case Call("-", (inner,)):
                return -self.series(inner)
            case Call("/", (top, bottom)):
                return _quotient(self.series(top), self.series(bottom))
            case Call("Piecewise"):
                return self._piecewise(expr)
            case Binder():
                return self._operator(expr)
        return self._function(expr)

    def _piecewise(self, expr: Expr) -> Series:
        """The selected branch, if it is selected nearby too."""
        chosen = self.at.selected(expr)
        for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True):
            self._require_steady(condition)
            if value is chosen and self.at.truth(condition):
                break
        return self.series(chosen)

    def _require_steady(self, condition: Expr) -> None:
        if self.variable not in condition.free:
            return
        if condition.op in ("and", "or"):
            for part in condition.args:
                self._require_steady(part)
            return
        wanted = {"Defined": (arb_series, acb_series), "Real": arb_series}.get(condition.op)
        if wanted and isinstance(self.series(condition.args[0]), wanted):
            return
        if condition.op not in RELATIONS:
            raise Undecided(f"{abridged(condition)} may change here")
        gap = self.series(condition.args[0] - condition.args[1])
        sides_are_real = all(isinstance(self.series(side), arb_series) for side in condition.args)
        if not (_coefficients(gap, 1)[0] != 0 and (sides_are_real or condition.op in ("==", "!="))):
            raise Undecided(f"{abridged(condition)} may change here")

    def _operator(self, node: Binder) -> Series:
        if node.op in ("Sum", "Product") and not any(e in INFINITIES or self.variable in e.free for e in node.args):
            low, high = map(self.at.integer, node.args)
            self.at.budget.spend(max(0, high - low) * node.body.size)
            terms = tuple(substitute(node.body, {node.variable: k}) for k in range(low, high + 1))
            neutral = Number(int(node.op == "Product"))
            return self.series(Call("+" if node.op == "Sum" else "*", (neutral, neutral, *terms)))
        if node.op == "Derivative" and self.variable not in (node.body.free - {node.variable}) | node.args[1].free:
            order, inner = self.at.integer(node.args[1]), self.series(node.args[0])
            if 0 <= order <= 1000 and (node.variable.kind is Kind.COMPLEX or isinstance(inner, arb_series)):
                there = self.at.where({node.variable: self.at.value(node.args[0])})
                found = taylor(node.body, node.variable, order + self.length, there)[order:]
                return self._compose([c * (factorial(order + k) // factorial(k)) for k, c in enumerate(found)], inner)
        return self._of(self.at.operator_series(node, self.variable, self.length))

    def _compose(self, outer: list[Any], inner: Series) -> Series:
        """The series with the given coefficients about the constant term of ``inner``, at ``inner``."""
        step = _coefficients(inner, self.length)
        function_series, offset = _alike(self._of(outer), self._of([0 * step[0].mid(), *step[1:]]))
        return function_series(offset) if offset.length() else self._of(outer[:1])

    def _function(self, node: Expr) -> Series:
        entry = function(node.op, len(node.args))
        moving = [position for position, arg in enumerate(node.args) if self.variable in arg.free]
        if entry is None or node.args[moving[0]].op == "list":
            raise Undecided(f"no series is known for {abridged(node)}")
        inner = self.series(node.args[moving[0]])
        if node.op == "**" and moving == [0] and (n := self._whole(node.args[1])) is not None:
            return _power(inner, n) if n >= 0 else _quotient(self._of([arb(1)]), _power(inner, -n))
        if entry.polynomial and moving == [len(node.args) - 1] and (exact := self._polynomial(node)) is not None:
            return exact
        on_real_line = all(isinstance(self.series(arg), arb_series) for arg in node.args if arg.op != "list")
        if entry.analytic == "False" and not on_real_line:
            return self._not_holomorphic(node, inner)
        if not self.at.meets(analytic_when(node)) and not (on_real_line and self.at.meets(smooth_when(node))):
            raise Undecided(f"{abridged(node)} may not be analytic here")
        value = self.at.value(node)
        series = self._analytic(node, moving, inner, value)
        coefficients = _coefficients(series, self.length)
        # A real value alone does not make the function real nearby, where an argument or a cut makes it complex.
        if on_real_line and self._stays_real(node):
            return self._of([ball(value).real, *(coefficient.real for coefficient in coefficients[1:])])
        return self._of([acb(ball(value)), *coefficients[1:]])

    def _stays_real(self, node: Expr) -> bool:
        if node.op in ("**", "zeta") and node.args[1:]:
            base, exponent = node.args if node.op == "**" else node.args[::-1]
            if self.variable in exponent.free:  # It is an integer at one point at most.
                return self.at.meets(less(0, base))
        lists = [item for arg in node.args if arg.op == "list" for item in arg.args]
        return not any(isinstance(self.at.value(item), acb) for item in lists) and self.at.meets(real_when(node))

    def _analytic(self, node: Expr, moving: list[int], inner: Series, value: Value) -> Series:
        entry = function(node.op, len(node.args))
        assert entry is not None
        # The table's conditions speak only of the arguments that it has derivatives in: besselj(nu, 0) jumps at 0.
        if self.length == 1 and (node.op == "hyper" or all(entry.parameters[p] in entry.derivatives for p in moving)):
            return self._of([value])
        if node.op in _NATIVE and len(node.args) == 1:
            return getattr(acb_series(inner) if isinstance(value, acb) else inner, _NATIVE[node.op])()
        if node.op == "**":
            base, exponent = _alike(self.series(node.args[0]), self.series(node.args[1]))
            if isinstance(base, arb_series) and not _coefficients(base, 1)[0] > 0:
                base, exponent = acb_series(base), acb_series(exponent)
            return (exponent * base.log()).exp()
        if node.op == "sinc":
            return self._sinc(inner)
        if node.op == "zeta" and moving == [0]:
            return acb_series(inner).zeta(acb(ball(self.at.value(node.args[1]))))
        if entry.higher and moving == [len(node.args) - 1]:
            names = dict(zip(entry.parameters, node.args, strict=True))
            higher = [self.at.value(template(entry.higher, k=k, **names)) for k in range(1, self.length)]
            return self._compose([value, *(item / factorial(k) for k, item in enumerate(higher, 1))], inner)
        if node.op in ("beta", "binomial", "rf", "fibonacci", "harmonic", "sinh", "cosh", "tanh"):
            return self.series(meaning(node) or node)
        return self._integrated(node, moving, value)

    def _integrated(self, node: Expr, moving: list[int], value: Value) -> Series:
        """From the derivative's series, one term shorter."""
        try:
            partials = {position: partial(node, position) for position in moving}
        except NoDerivative as error:
            raise Undecided(f"no series is known for {abridged(node)}") from error
        shorter = _TaylorSeries(self.variable, self.length - 1, self.at)
        slope = self._of([arb(0)])
        for position, formula in partials.items():
            outer = _coefficients(shorter.series(formula), self.length - 1)
            speed = [k * c for k, c in enumerate(_coefficients(self.series(node.args[position]), self.length))][1:]
            first, second = _alike(self._of(outer), self._of(speed))
            slope, term = _alike(slope, first * second)
            slope = slope + term
        return self._of([value, *(c / k for k, c in enumerate(_coefficients(slope, self.length - 1), 1))])

    def _sinc(self, inner: Series) -> Series:
        centre = _coefficients(inner, 1)[0]
        if abs(centre) > 0.5:
            return _quotient(inner.sin(), inner)
        square = _power(acb_series([acb(centre), acb(1)], prec=self.length), 2)
        outer = _coefficients(acb_series.hypgeom([], [acb_series([acb(1.5)])], -square / 4), self.length)
        return self._compose(outer, inner)

    def _polynomial(self, node: Expr) -> Series | None:
        entry = function(node.op, len(node.args))
        parameters = [self.at.value(arg) for arg in node.args[:-1]]
        assert entry is not None and entry.polynomial is not None
        polynomial = entry.polynomial(*parameters) if all(isinstance(p, fmpq) for p in parameters) else None
        if polynomial is None:
            return None
        self.at.budget.spend(polynomial.degree() * self.length // 8)
        inner = self.series(node.args[-1])
        centre, outer = _coefficients(inner, 1)[0], []
        for k in range(1, self.length + 1):
            outer.append(polynomial_at(polynomial, centre))
            polynomial = polynomial.derivative() / k
        return self._compose(outer, inner)

    def _not_holomorphic(self, node: Expr, inner: Series) -> Series:
        """Along a real variable, the parts of a complex function are analytic."""
        if self.variable.kind is not Kind.COMPLEX:
            coefficients = _coefficients(inner, self.length)
            argument = node.args[0]
            match node.op:
                case "re" | "im":
                    return self._of([c.real if node.op == "re" else c.imag for c in coefficients])
                case "conjugate":
                    return self.series(Call("re", (argument,)) - I * Call("im", (argument,)))
                case "Abs":
                    return self.series(template("sqrt(re(x)**2 + im(x)**2)", x=argument))
                case "sign":
                    return self.series(template("x/Abs(x)", x=argument))
                case "arg":
                    return self.series(template("im(log(x))", x=argument))
        raise Undecided(f"{abridged(node)} is not holomorphic")

    def _whole(self, expr: Expr) -> int | None:
        value = self.at.value(expr)
        return int(value.p) if isinstance(value, fmpq) and value.q == 1 and abs(value) < 2**64 else None


def _alike(first: Series, second: Series) -> tuple[Series, Series]:
    return (first, second) if type(first) is type(second) else (acb_series(first), acb_series(second))


def _quotient(top: Series, bottom: Series) -> Series:
    if not _coefficients(bottom, 1)[0] != 0:  # FLINT would cancel a common zero, and hide the hole.
        raise Undecided("a denominator may vanish here")
    top, bottom = _alike(top, bottom)
    return top / bottom


def _power(base: Series, n: int) -> Series:
    result = type(base)([1], prec=base.prec)
    for bit in bin(n)[2:]:
        result = result * result * base if bit == "1" else result * result
    return result
