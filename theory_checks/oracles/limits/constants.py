"""What does not move with the variable: normal forms in the parameters, of which the adviser tells the signs."""

from functools import cache

from ...polynomial.forms import Form, Role, total
from ...polynomial.normal import is_never_0, normal_form
from ...semantics.definedness import defined, real
from ...terms.build import call
from ...terms.logic import equal, less, unequal
from ...terms.tree import Expr, I, Symbol
from ..adviser import Advice, exact_value

NOUGHT, UNITY, IMAGINARY_UNIT = Form.number(0), Form.number(1), normal_form(I)


class Unclear(Exception):
    """No expansion could be derived."""


class Constants:
    """Each answer is for every value of the parameters."""

    def __init__(self, advice: Advice) -> None:
        self.advice, self.holds = advice, advice.holds
        self.of, self.is_real, self.sign = cache(self._of), cache(self._is_real), cache(self._sign)

    def _of(self, tree: Expr) -> Form:
        """The form of a tree, once that is shown to be defined."""
        if not self.holds(defined(tree)):
            raise Unclear(f"{tree} may be undefined")
        form = normal_form(tree)
        if form.rational is None and not tree.free and (value := exact_value(tree)) is not None:
            return Form.number(value)
        is_plain = all(isinstance(a.tree, Symbol) or (not a.tree.free and is_never_0(a)) for a in form.atoms)
        return form if is_plain else normal_form(self.advice.simpler(tree))

    def _is_real(self, c: Form) -> bool:
        return c.rational is not None or self.holds(real(c.tree))

    def is_zero(self, c: Form) -> bool:
        """One term is left alone, as its atoms were simplified when they were made."""
        return not c or (len(c.terms) > 1 and self.holds(equal(0, c.tree)))

    def is_nonzero(self, c: Form) -> bool:
        is_plain = c.top.monomial is not None and all(map(is_never_0, c.top.atoms))
        return bool(c) and (is_plain or self.holds(unequal(c.top.tree, 0)))

    def _sign(self, c: Form) -> int:
        if (value := c.rational) is not None:
            return (value > 0) - (value < 0)
        scale, core = c.primitive
        for sign, condition in (1, less(0, core.tree)), (-1, less(core.tree, 0)):
            if self.holds(condition):
                return sign if scale > 0 else -sign
        if self.is_zero(c):
            return 0
        raise Unclear(f"the sign of {c} is not known")

    def conjugate(self, c: Form) -> Form:
        def of_term(term: Form) -> Form:
            if any(atom.role is Role.ROOT for atom in term.atoms) and self.is_real(term / IMAGINARY_UNIT):
                return -term
            return term if self.is_real(term) else self.of(call("conjugate", term.tree))

        return c if self.is_real(c) else total(map(of_term, c.summands()))
