"""Expands a tree as its variable tends to +oo."""

from dataclasses import replace
from functools import reduce
from math import factorial

from ...prove.definedness import prove_defined
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.conditions import analytic_when, real_when, smooth_when, tidy
from ...syntax.settling import instance, meaning, template
from ...terms.arithmetic import add
from ...terms.build import call, substitute
from ...terms.logic import RELATIONS, branches
from ...terms.tree import ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer
from ...terms.variables import Variable
from ...theory.functions import function
from .expansions import Expansion, Ring
from .rules import AT_INFINITY, REWRITTEN_ABOVE, REWRITTEN_BELOW, REWRITTEN_NEAR
from .scales import CONSTANT, Scale, Scales, Unclear

# For these, the function is defined wherever its `means` is, given real arguments.
_THROUGH_MEANING = (
    *("tan", "sinh", "cosh", "tanh", "atanh", "beta", "binomial", "rf", "harmonic", "lowergamma", "fibonacci"),
    *("ceiling", "Mod", "Max", "Min", "conjugate", "arg", "atan2", "sinc", "factorial2"),
)
_OF_REALS = ("Mod", "Max", "Min", "atan2")


class Expander:
    """``oscillates`` tells that some part, such as a sine, is only known to be bounded: more terms will not help."""

    def __init__(self, x: Symbol, scales: Scales, order: int) -> None:
        self.x, self.scales, self.ring = x, scales, Ring(scales, order)
        self.moving = Scales(scales.facts.declare(Variable(x, ONE)), scales.budget)
        self.known: dict[Expr, Expansion] = {x: Expansion(((Scale.iterated_log(0), ONE),))}
        self.oscillates = False

    def __call__(self, expr: Expr) -> Expansion:
        found = self.known.get(expr)
        if found is None:
            self.scales.budget.spend(10)
            found = self.known[expr] = self._expand(expr)
        return found

    def _expand(self, expr: Expr) -> Expansion:
        ring = self.ring
        if self.x not in expr.free:
            return ring.constant(self._defined(expr))
        match expr:
            case Call("+", terms):
                return ring.plus(*map(self, terms))
            case Call("-", (inner,)):
                return ring.scaled(self(inner), -ONE)
            case Call("*", factors):
                return reduce(ring.times, map(self, factors))
            case Call("/", (top, bottom)):
                return ring.times(self(top), ring.power(self(bottom), -ONE))
            case Call("**", (base, exponent)):
                return self._power(expr, base, exponent)
            case Call("sqrt", (inner,)):
                return self._power(expr, inner, ONE / 2)
            case Call("exp", (inner,)):
                return self._exp(inner)
            case Call("log", (inner,)):
                return ring.log(self(inner))
            case Call("Piecewise"):
                for value, condition in branches(expr):
                    if self._eventually(condition):
                        return self(value)
            case Call("Abs" | "sign" | "re" | "im" | "floor"):
                return self._rough(expr)
            case Call():
                return self._function(expr)
            case Binder():
                return self._operator(expr)
        raise Unclear(f"no expansion is known for {expr}")

    def _defined(self, constant: Expr) -> Expr:
        if constant.args and prove_defined(constant, self.scales.facts, self.scales.budget) is None:
            raise Unclear(f"{constant} may be undefined")
        return constant

    def _eventually(self, condition: Expr) -> bool:
        if condition.op in RELATIONS:
            left, right = map(self, condition.args)
            gap = self.ring.plus(left, self.ring.scaled(right, -ONE))
            if condition.op in ("==", "!="):
                return bool(RELATIONS[condition.op](gap.size is not None and bool(self.ring.leading(gap)), 0))
            return bool(RELATIONS[condition.op](self.ring.sign(gap), 0))
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self._eventually, condition.args))
        if condition.op not in ("True", "False"):
            raise Unclear(f"{condition} is not a relation")
        return condition is TRUE

    def _steady(self, node: Expr) -> Expansion | None:
        """The node as a constant, if it only seems to move, as ``sin(pi*n)`` does. It must be known to be defined."""
        simpler = self.moving.tidy(node)
        return None if self.x in simpler.free else self.ring.constant(simpler)

    def _power(self, node: Expr, base: Expr, exponent: Expr) -> Expansion:
        ring = self.ring
        if self.x not in exponent.free:
            fixed = self.scales.tidy(self._defined(exponent))
            inner = self(base)
            if not inner.terms and inner.is_real and isinstance(fixed, Number) and fixed.value > 0:
                size = inner.error and self.scales.power(inner.error, fixed)
                return Expansion((), size, as_integer(fixed) is not None or self.moving.holds(call("<=", 0, base)))
            if self.scales.is_real(fixed):
                return ring.power(inner, fixed)
        elif self(base).is_real and ring.sign(self(base)) < 0 and self.moving.holds(template("integer(n)", n=exponent)):
            self(exponent)
            return ring.times(
                self._steady((-ONE) ** exponent) or self._bounded(), self(call("exp", exponent * call("log", -base)))
            )
        return self._exp(exponent * call("log", base))

    def _exp(self, argument: Expr) -> Expansion:
        inner = self(argument)
        if inner.is_real and inner.error == CONSTANT and self.oscillates:
            return Expansion((), self.scales.exponential(list(inner.terms)))
        return self.ring.exp(inner)

    def _rough(self, node: Expr) -> Expansion:
        ring, argument = self.ring, node.args[0]
        inner = self(argument)
        if node.op in ("re", "im"):
            return ring.part(node.op, inner)
        if node.op == "Abs" and not inner.terms:
            return Expansion((), inner.error)
        if not inner.is_real:
            if node.op == "floor":
                raise Unclear("this may not be real")
            return self(template("sqrt(re(x)**2 + im(x)**2)" if node.op == "Abs" else "x/Abs(x)", x=argument))
        if node.op == "floor":
            return self._floor(argument, inner)
        coefficient = ring.leading(inner)[1] if inner.size else ZERO
        sign = self.scales.tidy(call("sign", coefficient))
        return ring.constant(sign) if node.op == "sign" else ring.scaled(inner, sign)

    def _bounded(self) -> Expansion:
        self.oscillates = True
        return Expansion((), CONSTANT)

    def _floor(self, argument: Expr, inner: Expansion) -> Expansion:
        if inner.size and self.scales.compare(inner.size, CONSTANT) > 0:
            return self.ring.plus(inner, self._steady(call("floor", argument) - argument) or self._bounded())
        _, centre, small = self.ring.split(inner)
        if self.scales.holds(call("!=", centre, call("floor", centre))):
            return self.ring.constant(call("floor", centre))
        if self.scales.holds(call("==", centre, call("floor", centre))):
            return self.ring.constant(centre - int(self.ring.sign(small) < 0))
        raise Unclear(f"{centre} may be an integer")

    def _function(self, node: Expr) -> Expansion:
        moving = [position for position, arg in enumerate(node.args) if self.x in arg.free]
        if node.args[moving[0]].op == "list":
            raise Unclear("a parameter of hyper moves")
        if node.op in _OF_REALS and not all(self(arg).is_real for arg in node.args):
            raise Unclear("this may not be real")
        if node.op == "factorial2" and not self.moving.holds(template("integer(n)", n=node.args[0])):
            raise Unclear("this may not be an integer")
        if node.op in ("Max", "Min"):
            first, second = node.args
            return self(first if self._eventually(call("<=", first, second)) == (node.op == "Min") else second)
        if len(moving) == 1 and (found := self._of_one_argument(node, moving[0])):
            return found
        if node.op in _THROUGH_MEANING and (simpler := meaning(node)):
            return self(simpler)
        raise Unclear(f"no expansion is known for {node}")

    def _of_one_argument(self, node: Expr, position: int) -> Expansion | None:
        inner = self(node.args[position])
        for arg in node.args:
            for item in arg.args if arg.op == "list" else [arg]:
                self(item)
        grows = inner.size is not None and self.scales.compare(inner.size, CONSTANT) > 0
        if node.op in ("sin", "cos") and (grows or inner.error == CONSTANT):
            return self._oscillating(node, inner)
        if grows:
            return self._at_infinity(node, inner) if inner.is_real and position == len(node.args) - 1 else None
        _, centre, small = self.ring.split(inner)
        return self._near(node, position, centre, small)

    def _oscillating(self, node: Expr, inner: Expansion) -> Expansion | None:
        if not inner.is_real:
            return None
        if self.x.kind is Kind.INTEGER and not (inner.error and self.scales.compare(inner.error, CONSTANT) >= 0):
            # Whole turns drop out of a sequence such as sin(2*pi*n + 1/n).
            turns = add(*(c * scale.tree(self.x) for scale, c in self.ring.split(inner)[0]))
            sine, cosine = self._steady(call("sin", turns)), self._steady(call("cos", turns))
            if sine and cosine:
                rest = node.args[0] - turns
                first, second = (sine, cosine) if node.op == "sin" else (cosine, self.ring.scaled(sine, -ONE))
                parts = (
                    self.ring.times(first, self(call("cos", rest))),
                    self.ring.times(second, self(call("sin", rest))),
                )
                return self.ring.plus(*parts)
        return self._bounded()

    def _at_infinity(self, node: Expr, inner: Expansion) -> Expansion | None:
        key, entry = (node.op, len(node.args)), function(node.op, len(node.args))
        assert entry is not None
        rewritten = REWRITTEN_ABOVE if self.ring.sign(inner) > 0 else REWRITTEN_BELOW
        if key in rewritten:
            return self(instance(entry, rewritten[key], node.args))
        if entry.polynomial and (polynomial := self._polynomial(node)):
            return self(polynomial)
        rule = AT_INFINITY.get(key) if rewritten is REWRITTEN_ABOVE else None
        if rule is None or not self.scales.holds(tidy(instance(entry, rule.given, node.args))):
            return None
        names = dict(zip(entry.parameters, node.args, strict=True))
        length = max(1, self.ring.order - 1) if rule.length is None else rule.length
        terms = [self(template(rule.term, k=k, **names)) for k in range(length)]
        remainder = Expansion((), self.scales.power(self.ring.leading(inner)[0], template(rule.step) * -length))
        start, factor = (self(template(text, **names)) for text in (rule.start, rule.factor))
        total = self.ring.plus(start, self.ring.times(factor, self.ring.plus(*terms, remainder)))
        return replace(total, is_real=all(self(arg).is_real for arg in node.args))

    def _polynomial(self, node: Expr) -> Expr | None:
        entry, parameters = function(node.op, len(node.args)), [self.scales.tidy(arg) for arg in node.args[:-1]]
        values = [parameter.value for parameter in parameters if isinstance(parameter, Number)]
        assert entry is not None and entry.polynomial is not None
        if len(values) < len(parameters) or abs(values[0]) > 60 or (found := entry.polynomial(*values)) is None:
            return None
        return add(*(c * node.args[-1] ** k for k, c in enumerate(found.coeffs()) if c != 0))

    def _near(self, node: Expr, position: int, centre: Expr, small: Expansion) -> Expansion | None:
        entry = function(node.op, len(node.args))
        assert entry is not None
        there = Call(node.op, (*node.args[:position], centre, *node.args[position + 1 :]))
        items = [item for arg in node.args for item in (arg.args if arg.op == "list" else [arg])]
        on_real_line = all(self(item).is_real for item in items)
        if on_real_line and position == len(node.args) - 1:
            for condition, identity in REWRITTEN_NEAR.get((node.op, len(node.args)), []):
                if self.scales.holds(tidy(instance(entry, condition, there.args))):
                    return self(instance(entry, identity, node.args))
        if node.op == "zeta" and there.args == (ONE,):  # DLMF 25.2.4
            return self.ring.plus(
                self(template("1/(s - 1) + EulerGamma", s=node.args[0])), replace(small, terms=(), error=small.size)
            )
        if not self.scales.holds(smooth_when(there) if on_real_line else analytic_when(there)):
            return None
        y = self.moving.facts.fresh("y", Kind.REAL if on_real_line else Kind.COMPLEX, node)
        slopes: list[Expr] = [Call(node.op, (*node.args[:position], y, *node.args[position + 1 :]))]

        def coefficient(k: int) -> Expr:
            while len(slopes) <= k:
                slopes.append(derivative(slopes[-1], y))
                self.scales.budget.spend(slopes[-1].size)
            return self.scales.tidy(self._defined(substitute(slopes[k], {y: centre})) / factorial(k))

        try:
            # Smoothness keeps the centre off the branch points, so what is real there is real nearby.
            return self.ring.series(coefficient, small, on_real_line and self.scales.holds(real_when(there)))
        except NoDerivative:
            return None

    def _operator(self, node: Binder) -> Expansion:
        from ...closed_forms import eliminate

        found = eliminate(node, self.moving.facts, self.scales.budget)
        if found is None or found[0] is node:
            raise Unclear(f"no closed form is known for {node}")
        return self(found[0])
