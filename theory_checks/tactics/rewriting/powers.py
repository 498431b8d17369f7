"""Takes factors out of roots, powers, logarithms and moduli, as far as their signs allow."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...polynomial.sparse import product
from ...semantics.definedness import integer, real
from ...terms.logic import at_most, less
from ...terms.tree import HALF, ONE, ZERO, Call, E, Expr, Number, as_integer
from ..context import Context
from .equations import defined_within, divisor_is_not_0, right_side
from .table import by_lemma, by_table, doubts


class Factor(NamedTuple):
    """``(base**exponent)**times``, and what it is multiplied by. The base of an exponential is ``E``."""

    base: Expr
    exponent: Expr
    times: int
    rest: Form

    def negated(self) -> "Factor":
        return self._replace(base=(-normal_form(self.base)).tree, rest=self.rest * (-1) ** (self.times % 2))

    @property
    def is_the_whole(self) -> bool:
        return self.rest.rational == 1 and self.exponent is ONE and self.times == 1

    @property
    def values(self) -> dict[str, Expr | int]:
        return {"x": self.base, "c": self.exponent, "k": self.times, "y": self.rest.tree}


def factors(term: Expr) -> Iterator[Factor]:
    """Each factor but the rational one."""
    form = normal_form(term)
    _, monomial, polynomials = form.factored
    for atom, e in monomial:
        rest = Form(product(form.terms, {((atom, -e),): fmpq(1)}), form.bottom)
        if atom.role is Role.EXPONENTIAL:
            yield Factor(E, Number(e) * atom.tree, 1, rest)
        elif type(e) is not int:
            yield Factor(atom.tree, Number(e), 1, rest)
        elif atom.tree.op == "**":
            yield Factor(atom.tree.args[0], atom.tree.args[1], e, rest)
        else:
            yield Factor(atom.tree, ONE, e, rest)
    for polynomial, times in polynomials:
        yield Factor(
            polynomial.tree,
            ONE,
            times,
            (form / polynomial**times if times > 0 else _above(form, polynomial)).cancelled(),
        )


def _above(form: Form, polynomial: Form) -> Form:
    return Form(form.terms, {factor: power for factor, power in form.bottom.items() if factor != polynomial})


def power(context: Context, node: Expr) -> Theorem | None:
    base, exponent = node.args if node.op == "**" else (node.args[0], HALF)
    if (n := as_integer(exponent)) is not None:
        is_even_in_sign = base.op == "Abs" and n >= 2
        return by_lemma(context, node, "powers.square_of_modulus", x=base.args[0], k=n) if is_even_in_sign else None
    if isinstance(base, Number) and isinstance(exponent, Number):
        return None
    if not isinstance(exponent, Number) and context.holds(less(ZERO, base)):
        return context.lemma("values.power", x=base, y=exponent)
    if found := _taken_out(context, node, base, "powers.of", a=exponent):
        return found
    if isinstance(exponent, Number):
        return None
    return by_table(context, node, "value") or _of_product(context, node) or _of_sum(context, node)


def logarithm(context: Context, node: Expr) -> Theorem | None:
    return _taken_out(context, node, node.args[0], "powers.log_of")


def _taken_out(context: Context, node: Expr, operand: Expr, stem: str, **more: Expr) -> Theorem | None:
    """A factor leaves a principal power or a logarithm only if it is not negative."""
    for factor in factors(operand):
        base, exponent, times, rest = factor
        if base is E:
            found = by_lemma(context, node, f"{stem}_exponential_factor", x=exponent, y=rest.tree, **more)
        else:
            defined_within(context, node, base)
            if node.op == "log":
                divisor_is_not_0(context, node, base)
            signed = _signed(context, node, factor)
            if signed and signed.is_the_whole:
                return None
            if signed:
                found = by_lemma(context, node, f"{stem}_nonnegative_factor", **signed.values, **more)
            elif exponent is ONE and abs(times) > 1:
                kept = rest * normal_form(base) ** (times % 2)
                found = by_lemma(context, node, f"{stem}_square_factor", x=base, n=times // 2, y=kept.tree, **more)
            elif rest.rational == 1 and times == 1 and isinstance(exponent, Number) and 0 < exponent.value < 1:
                found = by_lemma(context, node, f"{stem}_root", z=base, c=exponent, **more)
            else:
                found = None
        if found:
            return found
    return None


def _signed(context: Context, node: Expr, factor: Factor) -> Factor | None:
    """The factor with a base that is not negative. The sign that would leave it as it stands is tried first."""
    if not context.holds(real(factor.base)):
        return None
    options = [factor, factor.negated()] if factor.exponent is ONE else [factor]
    for option in sorted(options, key=lambda each: not each.is_the_whole):
        if context.holds(at_most(ZERO, option.base)):
            return option
    if len(options) > 1:
        doubts(context).setdefault(node, []).append([at_most(ZERO, factor.base)])
    return None


def _of_product(context: Context, node: Expr) -> Theorem | None:
    """A whole power, factor by factor, whatever their signs."""
    base, n = node.args
    factor = next(factors(base), None)
    if not factor or factor.is_the_whole or not context.holds(integer(n)) or context.holds(at_most(ZERO, base)):
        return None
    if factor.base is E:
        return by_lemma(context, node, "powers.whole_of_exponential_factor", z=factor.exponent, y=factor.rest.tree, n=n)
    return by_lemma(context, node, "powers.whole_of_product", **factor.values, n=n)


def _of_sum(context: Context, node: Expr) -> Theorem | None:
    """Term by term in the exponent, where each of those powers is defined."""
    base, exponent = node.args[0], normal_form(node.args[1])
    first, *others = exponent.summands()
    if others:
        return by_lemma(context, node, "powers.sum_in_exponent", x=base, a=first.tree, b=(exponent - first).tree)
    [coefficient] = first.terms.values()
    if (k := int(coefficient.p)) != 1:
        return by_lemma(context, node, "powers.multiple_in_exponent", x=base, k=k, a=(first / k).tree)
    return None


def exponential(context: Context, node: Expr) -> Theorem | None:
    """Takes out a term of the exponent whose exponential the table knows."""
    for term in normal_form(node.args[0]).summands():
        [coefficient] = term.terms.values()
        x = (term / coefficient).tree
        if coefficient.q == 1 and x.args and (known := by_table(context, Call("exp", (x,)), "value")):
            y, n = right_side(known), Number(coefficient)
            return by_lemma(context, node, "powers.known_exponential", z=node.args[0], x=x, y=y, n=n)
        if (unit := Call("exp", (x,))) is not node and unit in doubts(context):
            doubts(context).setdefault(node, []).extend(doubts(context)[unit])
    return None


def modulus(context: Context, node: Expr) -> Theorem | None:
    for factor in factors(node.args[0]):
        if factor.base is E:
            name = "complex_parts.modulus_of_exponential_factor"
            return by_lemma(context, node, name, z=factor.exponent, y=factor.rest.tree)
        if not factor.is_the_whole and (
            found := by_lemma(context, node, "complex_parts.modulus_of_product", **factor.values)
        ):
            return found
    return None


def sign(context: Context, node: Expr) -> Theorem | None:
    for base, exponent, times, rest in factors(node.args[0]):
        if rest.rational != 1:
            x = (base**exponent) ** times
            return by_lemma(context, node, "complex_parts.sign_of_product", x=x, y=rest.tree)
    return None
