"""Decides side conditions, by normal forms, balls, and what the facts make evident."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING, Any

from flint import acb, ctx, fmpq

from ..numerics.values import Undecided, Undefined, Value, compare
from ..oracles.enclosures import Evaluator
from ..prove import signs
from ..terms.logic import ORDERS, RELATIONS, at_most, less, unequal
from ..terms.tree import INFINITIES, TRUE, Expr, Symbol
from . import elementary, powers
from .forms import Atom, Form
from .genericity import is_rarely_zero
from .polynomials import Declined

if TYPE_CHECKING:
    from .context import Context

_BITS = 128
_QUOTIENTS = ("rf", "binomial", "beta", "factorial2")
_ZEROS = {"sin": "x", "cos": "x + 1/2", "sinh": "I*x", "cosh": "I*x + 1/2"}
"""A function vanishes at pi*x just where this is an integer."""


class Knowledge:
    """Every answer is about the points where the thing asked about is defined. ``False`` means "not shown"."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.generic: frozenset[Symbol] = frozenset()
        """Variables that may be taken to avoid any closed set with no interior."""
        self._answers: dict[tuple[str, Expr | Form], bool] = {}
        self._nonzero: set[Form] | None = None

    def __call__(self, condition: Expr) -> bool:
        return self._once(self._decide, condition)

    def is_nonnegative(self, form: Form) -> bool:
        return self._once(self._is_nonnegative, form)

    def is_nonzero(self, form: Form) -> bool:
        return self._once(self._is_nonzero, form)

    def _once(self, question: Callable[[Any], bool], subject: Expr | Form) -> bool:
        key = question.__name__, subject
        if key not in self._answers:
            self._answers[key] = False  # A question that comes back to itself has no answer.
            with suppress(Declined):
                self._answers[key] = question(subject)
        return self._answers[key]

    def _decide(self, condition: Expr) -> bool:
        if condition is TRUE or condition in self.context.facts.conditions:
            return True
        if condition.op == "and":
            return all(map(self, condition.args))
        if condition.op == "or":
            return any(map(self, condition.args)) or self._evident(condition)
        if condition.op not in RELATIONS or any(side in INFINITIES for side in condition.args):
            return False
        left, right = map(self.context.form, condition.args)
        difference = (right - left).cancelled()
        if condition.op in ORDERS and not (self.is_real(left) or self.is_real(right)):
            return False
        return self._compares(condition.op, difference) or (not difference.is_closed and self._evident(condition))

    def _compares(self, op: str, difference: Form) -> bool:
        """Whether ``0 op difference``."""
        if op in ("==", "<=") and (not difference or self._is_hidden_zero(difference)):
            return True
        if op == "==":
            return False
        if op == "!=":
            return self.is_nonzero(difference)
        return self.is_nonnegative(difference) and (op == "<=" or self.is_nonzero(difference))

    def _is_hidden_zero(self, form: Form) -> bool:
        from .reduction import residue

        return form.is_closed and not self.is_nonzero(form) and not residue(self.context, form)

    def _evident(self, condition: Expr) -> bool:
        self.context.budget.spend(15 + condition.size)
        return bool(condition.free) and signs.evident(condition, self.context.facts)

    def value(self, constant: Form, bits: int = _BITS) -> Value | None:
        if constant.rational is not None:
            return constant.rational
        return self.value_at(self.context.tree(constant), {}, bits)

    def value_at(self, tree: Expr, point: dict[Symbol, Expr], bits: int) -> Value | None:
        try:
            with ctx.workprec(bits):
                return Evaluator(point, self.context.budget).value(tree)
        except (Undecided, Undefined):
            return None

    def is_real(self, form: Form) -> bool:
        if form.rational is not None:
            return True
        if form.is_closed and (value := self.value(form)) is not None:
            return not isinstance(value, acb)
        return signs.is_real(self.context.tree(form), self.context.facts)

    def is_integer(self, form: Form) -> bool:
        if form.rational is not None:
            return form.integer is not None
        return signs.is_integer(self.context.tree(form), self.context.facts)

    def _is_nonnegative(self, form: Form) -> bool:
        if form.is_closed:
            value = self.value(form)
            return value is not None and not isinstance(value, acb) and compare("<=", -value) is True
        if self._evident(at_most(0, self.context.tree(form))):
            return True
        coefficient, factors = powers.pieces(form)
        if len(factors) == 1 and factors[0][1] == 1:
            return (
                self._is_stated_nonnegative(form) or self._is_written_nonnegative(form) or self._is_sum_of_squares(form)
            )
        found = [1 if k % 2 == 0 and self.is_real(piece) else self.sign(piece) or 0 for piece, k in factors]
        return bool(coefficient * prod(sign ** abs(k) for sign, (_, k) in zip(found, factors, strict=True)) > 0)

    def _is_stated_nonnegative(self, form: Form) -> bool:
        """Whether a fact says so of the form times something positive."""
        symbols = self.context.tree(form).free
        for fact in self.context.given.relations if len(form.terms) > 1 else ():
            is_relevant = fact.op in ORDERS and fact.free >= symbols and set(fact.args).isdisjoint(INFINITIES)
            if is_relevant and self._once(self._is_read, fact):
                ratio = (self.context.form(fact.args[1] - fact.args[0]) / form).cancelled()
                divides = len(ratio.terms) == 1 and form / form.leading not in ratio.bottom
                if divides and self._evident(less(0, self.context.tree(ratio))):
                    return True
        return False

    def _is_read(self, fact: Expr) -> bool:
        """Reading a fact may ask for signs, which must not lead back to it."""
        return bool(self.context.form(fact.args[1] - fact.args[0]))

    def _is_written_nonnegative(self, form: Form) -> bool:
        """The way that the author wrote a sum may show a sign that its expansion hides."""
        for node in self.context.sums:
            written = self.context.forms.get(node)
            if written and written.terms.keys() == form.terms.keys():
                scale = form.leading / written.leading
                if written * scale == form and self._evident(at_most(0, node * scale)):
                    return True
        return False

    def _is_sum_of_squares(self, form: Form) -> bool:
        """For a quadratic in real atoms, by completing the squares."""
        degrees = [sum(e for _, e in monomial) for monomial in form.terms]
        if form.bottom or max(degrees) != 2 or any(e not in (1, 2) or a.period for a, e in form.powers):
            return False
        for atom in form.atoms:
            if atom in form.atoms:
                leading = form.terms.get(((atom, 2),), 0)
                if leading <= 0 or not self.is_real(self.context.raised(atom)):
                    return False
                half = self.context.raised(atom) + form.coefficient(atom) / (2 * leading)
                if not self.is_real(half):
                    return False
                form = form - half * half * leading
        return bool(form.constant_term >= 0) and form.rational is not None

    def sign(self, form: Form) -> int | None:
        """1 for a form that is never negative, and -1 for one that is never positive."""
        return 1 if self.is_nonnegative(form) else -1 if self.is_nonnegative(-form) else None

    def _is_nonzero(self, form: Form) -> bool:
        if form.is_closed:
            value = self.value(form)
            return value is not None and compare("!=", value) is True
        _, monomial, factors = form.top.split()
        atoms = [atom for atom, e in monomial if e > 0 or atom.op == "root"]
        if all(map(self._atom_is_nonzero, atoms)) and all(self._factor_is_nonzero(f) for f, _ in factors):
            return True
        return self._evident(unequal(self.context.tree(form), 0))

    def _atom_is_nonzero(self, atom: Atom) -> bool:
        if atom.op in ("exp", "gamma"):
            return True
        if atom.op in ("root", "Abs", "**") and self.is_nonzero(atom.args[0]):
            return True
        if atom.op in _ZEROS and self(
            self.context.formula(f"not integer({_ZEROS[atom.op]})", x=atom.args[0] / self.context.pi)
        ):
            return True
        if atom.op in _QUOTIENTS:
            from .reduction import reduced

            quotient = reduced(self.context, self.context.raised(atom), thorough=False)
            if atom not in quotient.atoms and self.is_nonzero(quotient):
                return True
        if atom.op == "rgamma":
            return self(self.context.formula("not pole(x)", x=atom.args[0]))
        return atom.op != "root" and self._factor_is_nonzero(self.context.raised(atom))

    def _factor_is_nonzero(self, factor: Form) -> bool:
        if factor.is_closed:
            return self.is_nonzero(factor)
        if is_rarely_zero(self.context, factor) or self._evident(unequal(self.context.tree(factor), 0)):
            return True
        if factor in self._stated_nonzero():
            return True
        if (lines := powers.linear_factors(self.context, factor)) and all(map(self.is_nonzero, lines)):
            return True
        roots = [atom for atom, e in factor.powers if atom.op == "root" and e == fmpq(1, 2)]
        if roots and all(e.denominator <= 2 for _, e in factor.powers):
            norm = factor * factor.flipped(max(roots))
            return max(roots) not in norm.atoms and self.is_nonzero(elementary.shortest(self.context, norm))
        return False

    def _stated_nonzero(self) -> set[Form]:
        if self._nonzero is None:
            self._nonzero = set()
            for condition in self.context.facts.conditions:
                if condition.op in ("!=", "<") and not set(condition.args) & set(INFINITIES):
                    _, monomial, factors = self.context.form(condition.args[0] - condition.args[1]).split()
                    self._nonzero.update(factor for factor, _ in factors)
                    self._nonzero.update(self.context.raised(a) for a, _ in monomial if a.op not in ("root", "exp"))
        return self._nonzero
