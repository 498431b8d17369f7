"""Turns a tree into the function that it is for all large x. That also shows it to be defined there."""

from contextlib import suppress
from functools import cache
from math import prod

from flint import arb, ctx

from ...budget import Budget
from ...numerics.point import Evaluator
from ...numerics.values import Undecided, Undefined, ball
from ...polynomial.forms import Atom, Form, total
from ...polynomial.normal import normal_form
from ...semantics.conditions import analytic_when, real_when, smooth_when, tidy
from ...semantics.definedness import integer, operands
from ...syntax.settling import meaning
from ...terms.arithmetic import add
from ...terms.build import call, substitute
from ...terms.kinds import is_real, is_truth, kind
from ...terms.logic import RELATIONS, any_of, branches, less, unequal
from ...terms.tree import HALF, PI, TRUE, Binder, Call, Expr, Kind, Symbol
from ...theory.functions import FUNCTIONS, function
from .constants import IMAGINARY_UNIT, NOUGHT, UNITY, Constants, Unclear
from .exp_log import Composite, Functions, Summand
from .gruntz import Gruntz
from .special_functions import (
    AT_INFINITY,
    OF_LARGE_ORDER,
    REWRITTEN_ABOVE,
    REWRITTEN_BELOW,
    REWRITTEN_NEAR,
    expanded_call,
    formula_for,
)

# For these, the function is defined wherever its `means` is, given real arguments.
_THROUGH_MEANING = (
    *("tan", "sinh", "cosh", "tanh", "atanh", "beta", "binomial", "rf", "harmonic", "lowergamma", "fibonacci"),
    *("ceiling", "Mod", "Max", "Min", "arg", "atan2", "sinc", "factorial2", "acot", "acoth", "li", "expint"),
)
_OF_REALS = ("Mod", "Max", "Min", "atan2", "floor")
_HIGHEST_POWER, _HIGHEST_DEGREE, _MOST_WHOLE_TERMS, _MOST_GROWING_TERMS = 8, 60, 8, 4
_BITS = 64
_FULL_TURN = normal_form(2 * PI)


class Eventually:
    def __init__(self, x: Symbol, around: Expr, constants: Constants, budget: Budget) -> None:
        self.x, self.constants, self.budget = x, constants, budget
        self.functions = Functions(x, around, constants)
        self.gruntz = Gruntz(self.functions, budget, self._at)
        self.named: dict[Expr, Form] = {x: self.functions.iterated_log(0)}
        self.waves: set[Expr] = set()
        """The unknown functions that lie between -1 and 1."""
        self.form, self._name, self._logarithm = cache(self._form), cache(self._new_name), cache(self._factored)

    def _new_name(self, form: Form) -> Expr:
        """A tree that stands for a function."""
        if not self.functions.moves(form):
            return form.tree
        symbol = self.functions.invented(f"function{len(self.named)}", self.functions.is_real(form))
        self.named[symbol] = form
        return symbol

    def _at(self, formula: Expr, variable: Symbol, argument: Form) -> Form:
        return self.form(substitute(formula, {variable: self._name(argument)}))

    def _moves(self, tree: Expr) -> bool:
        return any(symbol in self.named for symbol in tree.free)

    def _form(self, tree: Expr) -> Form:
        self.budget.spend(10)
        if not self._moves(tree):
            return self.constants.of(tree)
        match tree:
            case Symbol():
                return self.named[tree]
            case Call("+", terms):
                return total(map(self.form, terms)).cancelled()
            case Call("-", (inner,)):
                return -self.form(inner)
            case Call("*", factors):
                return self._product([*map(self.form, factors)])
            case Call("/", (top, bottom)):
                return self._product([self.form(top), self._reciprocal(bottom)])
            case Call("**", (base, power)):
                return self._power(base, power)
            case Call("sqrt", (base,)):
                return self._power(base, HALF)
            case Call("exp", (inner,)):
                return self._exp(self.form(inner))
            case Call("log", (inner,)):
                constant, rest = self._log(inner)
                return (self.constants.of(call("log", constant.tree)) + rest).cancelled()
            case Call("Piecewise"):
                for value, condition in branches(tree):
                    if self._is_true(condition):
                        return self.form(value)
            case Call() if function(tree.op, len(tree.args)):
                return self._call(tree)
            case Binder() if (closed := self.constants.advice.simpler(tree, self.x)) is not tree:
                return self.form(closed)
        raise Unclear(f"no expansion is known for {tree}")

    def _product(self, factors: list[Form]) -> Form:
        found = UNITY
        for factor in factors:
            self.budget.spend(found.size * factor.size / 4)
            found *= factor
        return found.cancelled()

    def _reciprocal(self, tree: Expr) -> Form:
        if tree.op == "*":
            return self._product([*map(self._reciprocal, tree.args)])
        self.gruntz.sharp_lead(self.form(tree))
        return self.form(tree).inverse

    def is_real(self, tree: Expr) -> bool:
        form = self.form(tree)
        if is_real(tree) or self.functions.is_real(form):
            return True
        return tree.op in ("+", "*", "-", "/") and all(map(self.is_real, tree.args))

    def sign(self, tree: Expr) -> int:
        if not self.is_real(tree):
            raise Unclear(f"{tree} may not be real")
        return self._sign(self.form(tree))

    def _sign(self, real: Form) -> int:
        if (lead := self.gruntz.lead(real)) is None:
            return 0
        return self._sign_of_a_wave(lead.coefficient) or self.constants.sign(self.gruntz.sharp_lead(real).coefficient)

    def _sign_of_a_wave(self, coefficient: Form) -> int:
        """That of ``2 + sin(x)``, which stays away from 0. It is 0 where that is not seen."""
        if (waves := coefficient.tree.free) and waves <= self.waves:
            with ctx.workprec(_BITS), suppress(Undecided, Undefined):
                values = ball(Evaluator(dict.fromkeys(waves, arb(0, 1)), self.budget).value(coefficient.tree)).real
                return (values > 0) - (values < 0)
        return 0

    def _is_true(self, condition: Expr) -> bool:
        if condition.op in RELATIONS:
            gap = self.form(condition.args[0]) - self.form(condition.args[1])
            if condition.op in ("==", "!="):
                return (condition.op == "!=") == bool(self.gruntz.lead(gap) and self.gruntz.sharp_lead(gap))
            if all(map(self.is_real, condition.args)):
                return bool(RELATIONS[condition.op](self._sign(gap), 0))
        is_a_kind = condition.op in ("Defined", "Real") and not is_truth(condition.args[0])
        if is_a_kind and (self.is_real(condition.args[0]) or condition.op == "Defined"):
            return True
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self._is_true, condition.args))
        if condition.op not in ("True", "False"):
            raise Unclear(f"{condition} is not a relation between reals")
        return condition is TRUE

    # Exponentials, logarithms and powers

    def _exp(self, power: Form) -> Form:
        turn = _FULL_TURN * IMAGINARY_UNIT
        if self.x.kind is Kind.INTEGER and not power.bottom:
            power -= total(term for term in power.summands() if self._is_whole(term / turn))
        return self.functions.exp(power)

    def _is_whole(self, form: Form) -> bool:
        return kind(form.tree) is Kind.INTEGER and self.functions.moving.isdisjoint({*form.atoms} - {Atom(self.x)})

    def _factored(self, form: Form) -> tuple[Form, Form]:
        """A constant c that is not 0 and a function r whose imaginary part tends to 0, with ``form == c*exp(r)``."""
        functions = self.functions
        scale, monomial, factors = form.factored
        power = functions.logarithm(monomial)
        if functions.is_real(power):
            monomial = tuple(each for each in monomial if not functions.is_exponential(each[0]))
        else:
            power = NOUGHT
        constant, parts = Form.number(scale), [power]
        others = [(Form.term(((a, 1),)), int(e)) for a, e in monomial if a in functions.composites]
        rest = Form.term(tuple(each for each in monomial if each[0] not in functions.composites))
        for factor, times in (*factors, *others, (rest, 1)):
            lead = self.gruntz.sharp_lead(factor)
            unit = (factor * functions.exp(-lead.logarithm) / lead.coefficient).cancelled()
            constant *= lead.coefficient**times
            parts.append((lead.logarithm + functions.log_near_1(unit)) * times)
        return constant.cancelled(), total(parts).cancelled()

    def _log(self, tree: Expr) -> tuple[Form, Form]:
        """A constant c and a function r, with ``log(tree) == log(c) + r``."""
        self.gruntz.sharp_lead(self.form(tree))
        constant, rest = self._logarithm(self.form(tree))
        c = constant.tree
        if self.is_real(tree) or self.constants.holds(tidy(any_of(less(0, call("re", c)), unequal(call("im", c), 0)))):
            return constant, rest
        if not self.constants.holds(less(c, 0)):
            raise Unclear("this may approach a branch cut")
        return constant, rest - _FULL_TURN * IMAGINARY_UNIT * int(self.sign(call("im", tree)) < 0)

    def _power(self, base: Expr, exponent: Expr) -> Form:
        inner, power = self.form(base), self.form(exponent)
        if (n := power.rational) is not None and n.q == 1 and (abs(n) <= _HIGHEST_POWER or inner.monomial == ()):
            return (inner if n >= 0 else self._reciprocal(base)) ** abs(int(n.p))
        lead = self.gruntz.lead(inner)
        if not (lead and self.gruntz.is_sharp(lead)):
            return self._power_of_a_bound(base, exponent)
        constant, rest = self._log(base)
        if self.functions.moves(power):
            return self._exp((power * (self.constants.of(call("log", constant.tree)) + rest)).cancelled())
        factor = UNITY if constant == UNITY else self.constants.of(constant.tree**power.tree)
        return factor * self._exp((power * rest).cancelled())

    def _power_of_a_bound(self, base: Expr, exponent: Expr) -> Form:
        lead, power = self.gruntz.lead(self.form(base)), self.form(exponent)
        if self.sign(exponent) <= 0 or (lead and self.functions.moves(power)):
            raise Unclear(f"{base} may be 0")
        if lead is None:
            return NOUGHT
        bounded = self.functions.bounded(("**", base, power), is_real(base**exponent))
        return bounded * self.functions.exp((power * lead.logarithm).cancelled())

    # Other functions

    def _call(self, node: Expr) -> Form:
        forms = [*map(self.form, operands(node))]
        if node.op in _OF_REALS and not all(map(self.is_real, node.args)):
            raise Unclear(f"an argument of {node.op} may not be real")
        if node.op == "factorial2" and not self._is_whole(forms[0]):
            raise Unclear("this may not be an integer")
        if not any(map(self.functions.moves, forms)) and node.op != "hyper":
            return self.constants.of(Call(node.op, tuple(form.tree for form in forms)))
        if node.op in ("Max", "Min"):
            with suppress(Unclear):
                return forms[(self._sign(forms[0] - forms[1]) < 0) == (node.op == "Max")]
        if node.op in ("re", "im", "conjugate"):
            return self._part(node)
        if node.op in ("Abs", "sign", "floor"):
            return (self._floor if node.op == "floor" else self._size_or_sign)(node)
        moving = [position for position, arg in enumerate(node.args) if self._moves(arg)]
        if len(moving) == 1 and node.args[moving[0]].op != "list":
            found = self._of_one_argument(node, moving[0])
            if found is not None:
                return found
        if 0 in moving and (node.op, len(node.args)) in OF_LARGE_ORDER and (text := self._of_large_order(node)):
            return self._by_formula(node, text)
        if node.op in _THROUGH_MEANING and (simpler := meaning(node)):
            return self.form(simpler)
        raise Unclear(f"no expansion is known for {node}")

    def _of_large_order(self, node: Expr) -> str | None:
        order = self.form(node.args[0])
        if all(map(self.is_real, node.args)) and self.gruntz.growth(self.gruntz.lead(order)) > 0 < self._sign(order):
            rules = OF_LARGE_ORDER[node.op, len(node.args)]
            return next((text for condition, text in rules if self._is_true(formula_for(node, condition))), None)
        return None

    def _part(self, node: Expr) -> Form:
        form = self.form(node.args[0])
        mirror = form if self.is_real(node.args[0]) else self._conjugate(form)
        if node.op == "conjugate":
            return mirror
        return ((form + mirror) / 2 if node.op == "re" else (form - mirror) / (IMAGINARY_UNIT * 2)).cancelled()

    def _conjugate(self, form: Form) -> Form:
        functions = self.functions
        if not functions.moves(form):
            return self.constants.conjugate(form)
        if functions.is_real(form):
            return form

        def of_atom(atom: Atom) -> Form:
            composite = functions.composites.get(atom)
            if functions.has_real_values(atom):
                return Form.term(((atom, 1),))
            if composite and composite.formula.args == (functions.z,):  # Schwarz's reflection
                return self._at(composite.formula, functions.z, self._conjugate(composite.argument))
            raise Unclear(f"the conjugate of {atom} is not known")

        def of_summand(summand: Summand) -> Form:
            start = self.constants.conjugate(summand.coefficient) * functions.exp(self._conjugate(summand.power))
            return prod((of_atom(atom) ** int(e) for atom, e in summand.others), start=start)

        top = total(map(of_summand, functions.summands(form.top)))
        return self._product([top, *(self._conjugate(divisor) ** -power for divisor, power in form.bottom.items())])

    def _size_or_sign(self, node: Expr) -> Form:
        [argument], functions = node.args, self.functions
        form, is_real_valued = self.form(argument), self.is_real(argument)
        if (lead := self.gruntz.lead(form)) is None:
            return NOUGHT
        if is_real_valued and self.gruntz.is_sharp(lead):
            sign = self.constants.of(call("sign", lead.coefficient.tree))
            return sign if node.op == "sign" else self._product([sign, form])
        if not is_real_valued:
            with suppress(Unclear):
                size = self.form(call("sqrt", self._name(self._product([form, self._conjugate(form)]))))
                return size if node.op == "Abs" else self._product([form, size.inverse])
        bounded = functions.bounded((node.op, form), is_real_valued or node.op == "Abs")
        return bounded if node.op == "sign" else bounded * functions.exp(lead.logarithm)

    def _whole_part(self, form: Form) -> Form:
        """As many of the growing terms as are integers."""
        whole = NOUGHT
        for _ in range(_MOST_WHOLE_TERMS * (self.x.kind is Kind.INTEGER)):
            lead = self.gruntz.lead((form - whole).cancelled())
            if lead is None or self.gruntz.growth(lead) <= 0:
                break
            if not self._is_whole(term := lead.coefficient * self.functions.exp(lead.logarithm)):
                break
            whole += term
        return whole

    def _floor(self, node: Expr) -> Form:
        form = self.form(node.args[0])
        whole = self._whole_part(form)
        if (centre := self.gruntz.limit((form - whole).cancelled())) is not None:
            level = self.constants.of(call("floor", centre.tree))
            if not (rest := (form - whole - centre).cancelled()) or self.constants.is_nonzero(centre - level):
                return whole + level
            if self.constants.holds(integer(centre.tree)):
                with suppress(Unclear):
                    return whole + centre - int(self._sign(rest) < 0)
        return form - self.functions.bounded(("floor", form), is_real=True)

    def _of_one_argument(self, node: Expr, position: int) -> Form | None:
        argument = self.form(node.args[position])
        if node.op in ("sin", "cos"):
            argument = (argument - self._whole_part(argument / _FULL_TURN) * _FULL_TURN).cancelled()
        if (centre := self.gruntz.limit(argument)) is not None:
            return self._near(node, position, argument, centre)
        if not self.is_real(node.args[position]):
            return None
        if node.op in ("sin", "cos"):
            return self._wave(node.op, argument)
        if position == len(node.args) - 1 and self.gruntz.growth(self.gruntz.lead(argument)) > 0:
            return self._at_infinity(node, argument)
        return None

    def _growing_part(self, real: Form) -> Form:
        """A few real terms that leave a rest with a finite limit, or else the whole function."""
        part = NOUGHT
        with suppress(Unclear):
            for _ in range(_MOST_GROWING_TERMS):
                if self.gruntz.limit(rest := (real - part).cancelled()) is not None:
                    return part if self.functions.is_real(part) else real
                lead = self.gruntz.sharp_lead(rest)
                part += lead.coefficient * self.functions.exp(lead.logarithm)
        return real

    def _wave(self, op: str, angle: Form) -> Form:
        """By the addition theorem, so that the waves of two angles that stay close can cancel."""
        part, y = self._growing_part(angle), self.functions.y
        sine = self.functions.bounded(("sin", part), is_real=True)
        cosine = self.functions.bounded(("cos", part), is_real=True, square=UNITY - sine * sine)
        self.waves |= {sine.tree, cosine.tree}
        first, second = (self._at(call(name, y), y, (angle - part).cancelled()) for name in ("cos", "sin"))
        return (sine * first + cosine * second if op == "sin" else cosine * first - sine * second).cancelled()

    def _by_formula(self, node: Expr, text: str) -> Form:
        *fixed, argument = map(self.form, node.args)

        def unknown(*name: object) -> Form:
            return self.functions.bounded((node.op, *fixed, *name), all(map(self.is_real, node.args)))

        if "steady" in text:  # The mean value theorem
            part = self._growing_part(argument)
            steady = unknown(part) + (argument - part).cancelled() * unknown("slope", argument)
            return self.form(formula_for(node, text, steady=self._name(steady)))
        more = {"bounded": self._name(unknown(argument))} if "bounded" in text else {}
        return self.form(formula_for(node, text, **more))

    def _at_infinity(self, node: Expr, argument: Form) -> Form | None:
        key = node.op, len(node.args)
        sign = self._sign(argument)
        rewritten = REWRITTEN_ABOVE if sign > 0 else REWRITTEN_BELOW
        if key in rewritten:
            return self._by_formula(node, rewritten[key])
        if polynomial := self._polynomial(node):
            return self.form(polynomial)
        rule = AT_INFINITY.get(key)
        if not rule or sign != (rule.of_exp or 1) or not self.constants.holds(tidy(formula_for(node, rule.given))):
            return None
        if rule.of_exp:
            argument = self.form(call("log", sign * node.args[-1]))
        y = self.functions.y
        generic = self._with_argument(node, len(node.args) - 1, y)
        start, factor = formula_for(generic, rule.start), formula_for(generic, rule.factor)
        is_real_valued = all(map(self.is_real, node.args))
        bracket = (expanded_call(generic) - start) / factor
        series = self.functions.composite(Composite(bracket, y, argument, is_real_valued, generic))
        return (self._at(start, y, argument) + self._at(factor, y, argument) * series).cancelled()

    def _with_argument(self, node: Expr, position: int, argument: Expr) -> Call:
        """The other arguments are put in normal form, so that equal calls are the same atom."""
        plain = [arg if arg.op == "list" or self._moves(arg) else self.form(arg).tree for arg in node.args]
        return Call(node.op, (*plain[:position], argument, *plain[position + 1 :]))

    def _polynomial(self, node: Expr) -> Expr | None:
        entry = function(node.op, len(node.args))
        if not (entry and entry.polynomial):
            return None
        values = [value for arg in node.args[:-1] if (value := self.form(arg).rational) is not None]
        if len(values) < len(node.args) - 1 or max(map(abs, values)) > _HIGHEST_DEGREE:
            return None
        found = entry.polynomial(*values)
        return None if found is None else add(*(c * node.args[-1] ** k for k, c in enumerate(found.coeffs()) if c != 0))

    def _near(self, node: Expr, position: int, argument: Form, centre: Form) -> Form | None:
        entry, there = function(node.op, len(node.args)), self._with_argument(node, position, centre.tree)
        assert entry
        holds, is_last = self.constants.holds, position == len(node.args) - 1
        if not self.functions.moves(argument):
            return self.constants.of(there)
        is_on_the_line = all(map(self.is_real, operands(node)))
        for condition, text in REWRITTEN_NEAR.get((node.op, len(node.args)), []) if is_on_the_line and is_last else ():
            if holds(tidy(formula_for(there, condition))):
                return self._by_formula(node, text)
        if entry.analytic == "False" or not _is_analytic_in(node, position):
            return None
        is_on_the_line = is_on_the_line and self.functions.is_real(argument)
        variable = self.functions.y if is_on_the_line else self.functions.z
        formula = self._with_argument(node, position, variable)
        # Asked of the formula: rf(x, 2) is a polynomial in x, which says nothing of rf(x, k) for k near 2.
        regular = smooth_when(formula) if is_on_the_line else analytic_when(formula)
        if not holds(tidy(substitute(regular, {variable: centre.tree}))):
            return None
        # Smoothness keeps the centre off the branch points, so what is real there is real nearby.
        stays_real = is_on_the_line and holds(real_when(there))
        return self.functions.composite(Composite(formula, variable, argument, stays_real))


def _is_analytic_in(node: Expr, position: int) -> bool:
    """A record's conditions speak only of the arguments that it has derivatives in: besselj(nu, 0) jumps at 0."""
    entry = FUNCTIONS[node.op, len(node.args)]
    return entry.parameters[position] in entry.derivatives or (node.op, len(node.args)) in (("hyper", 3), ("zeta", 1))
