"""Bounds an inner sum or integral by a function of the outer variable, so that the outer tail can be bounded."""

from ....numerics.values import Undecided
from ....terms.arithmetic import add, multiply
from ....terms.binding import bind
from ....terms.build import call
from ....terms.kinds import is_real
from ....terms.text import abridged
from ....terms.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Call, Expr, Number, Symbol
from .. import Evaluator
from ..shapes import factors, quadratic
from .remainders import BOUNDED

_AT_MOST_TWO = ("sin", "cos", "tanh", "atan", "erf", "erfc", "sign", "sinc")
_AT_MOST_THEIR_SUM = ("+", "-", "Abs", "Max", "Min")
_TOTAL = ("symbol", "*", "exp", "and", "or", "<", "<=", "==", "!=", *_AT_MOST_THEIR_SUM)


def separated(node: Binder, x: Symbol, at: Evaluator) -> Expr:
    """A function of x times an operator that is free of x, and maybe times ``BOUNDED``.

    Where that is defined, the node converges absolutely and equals it.
    """
    if node.op not in ("Sum", "Integral") or node.variable.name == x.name:
        raise Undecided(f"no expansion is known for {abridged(node)}")
    s, parts = node.variable, factors(node.body)
    if not any(x in end.free for end in node.args) and not any({s, x} <= part.free for part in parts):
        inner = multiply(*(part for part in parts if x not in part.free))
        return multiply(*(part for part in parts if x in part.free)) * bind(node.op, s, inner, *node.args)
    outer, inner = _Majorant(s, x, at).of(node.body)
    low, high = node.args
    if x in low.free | high.free:
        # Widen the range. Ends may cross, so a fixed end stays only if it is infinite.
        if node.op == "Sum" and x not in low.free:
            outer, inner, high = outer * (1 + call("Abs", high)) ** 4, inner / (1 + call("Abs", s)) ** 4, INFINITY
            outer = outer * (1 + call("Abs", low)) ** 4 if low is not MINUS_INFINITY else _fail(node)
        else:
            outer = outer + add(*(0 * end for end in node.args if x in end.free))  # The ends must be defined.
            low, high = MINUS_INFINITY, INFINITY
    return BOUNDED * outer * bind(node.op, s, inner, low, high)


def _fail(expr: Expr) -> Expr:
    raise Undecided(f"no majorant is known for {abridged(expr)}")


class _Majorant:
    def __init__(self, s: Symbol, x: Symbol, at: Evaluator) -> None:
        self.s, self.x, self.at = s, x, at

    def of(self, expr: Expr) -> tuple[Expr, Expr]:
        """A(x) and B(s) with |expr| <= A*B. The tree is defined wherever both are."""
        if self.x not in expr.free:
            return (call("Abs", expr), ONE) if self.s not in expr.free else (ONE, call("Abs", expr))
        if self.s not in expr.free:
            return call("Abs", expr), ONE
        match expr:
            case Call("*" | "/" | "exp") if len(parts := factors(expr)) > 1 or parts[0].op == "exp":
                waves = [part for part in parts if part.op == "exp"]
                bounds = [self.of(part) for part in parts if part.op != "exp"]
                bounds += [self._exponential(add(*(wave.args[0] for wave in waves)))] if waves else []
                return multiply(*(a for a, _ in bounds)), multiply(*(b for _, b in bounds))
            case Call("**", (base, Number(power))) if power > 0:
                outer, inner = self.of(base)
                return outer**power, inner**power
            case Call("sqrt", (base,)):
                outer, inner = self.of(base)
                return call("sqrt", outer), call("sqrt", inner)
            case Call("Piecewise", args) if args[-1].op == "True" and all(map(self._is_total, args[1::2])):
                return self._of_sum(args[::2])
            case Call(op, args) if op in ("+", "-", "Abs") or (op in _AT_MOST_THEIR_SUM and all(map(is_real, args))):
                return self._of_sum(args)
            case Call(op, (argument,)) if op in _AT_MOST_TWO and self._is_total(argument):
                return Number(2), ONE
        return _fail(expr), ONE

    def _of_sum(self, parts: tuple[Expr, ...]) -> tuple[Expr, Expr]:
        bounds = [self.of(part) for part in parts]
        return add(*(a for a, _ in bounds)), add(*dict.fromkeys(b for _, b in bounds))

    def _is_total(self, expr: Expr) -> bool:
        """Whether it is defined everywhere, with real values."""
        match expr:
            case _ if expr.free.isdisjoint((self.s, self.x)):
                return expr.op == "True" or self.at.meets(call("<=", expr, expr))
            case Call("/", (top, bottom)) if bottom.free.isdisjoint((self.s, self.x)):
                return self._is_total(top) and self._is_total(1 / bottom)
            case Call("**", (base, Number(power))) if power.q == 1 and power >= 0:
                return self._is_total(base)
        return expr.op in (*_TOTAL, *_AT_MOST_TWO) and all(map(self._is_total, expr.args))

    def _exponential(self, exponent: Expr) -> tuple[Expr, Expr]:
        """With a < 0, a*s**2 + b*s + c is at most a*s**2/16 + c - 4*b**2/(15*a)."""
        terms = exponent.args if exponent.op == "+" else (exponent,)
        if not any({self.s, self.x} <= term.free for term in terms):
            outer = add(*(term for term in terms if self.s not in term.free))
            inner = add(*(term for term in terms if self.s in term.free))
            return call("exp", call("re", outer)), call("exp", call("re", inner))
        coefficients = quadratic(exponent, self.s) or [ZERO]
        if len(coefficients) == 3 and self.x not in coefficients[2].free:
            c, b, a = (call("re", coefficient) for coefficient in coefficients)
            if self.at.meets(call("<", a, 0)):
                return call("exp", c - 4 * b**2 / (15 * a)), call("exp", a * self.s**2 / 16)
        return _fail(exponent), ONE
