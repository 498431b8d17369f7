"""The rules that rest on the normal form."""

from functools import lru_cache

from ..polynomial.covering import covers
from ..polynomial.normal import canonical, normal_form
from ..semantics.definedness import defined, is_against_infinity, real
from ..terms.arithmetic import add, multiply
from ..terms.build import body_at
from ..terms.kinds import is_real, kind
from ..terms.logic import ORDERS, RELATIONS, equal
from ..terms.sorts import shape
from ..terms.tree import FALSE, INFINITIES, ZERO, Binder, Expr, Kind, Number, as_integer
from ..theory.functions import function
from .theorem import Inference, infer, require, rule

Factor = tuple[Expr, int]
"""A premise, and the power of its gap."""
Term = tuple[Expr, tuple[Factor, ...]]
"""A coefficient, and its factors."""


@lru_cache(maxsize=1 << 13)
def gap(formula: Expr) -> Expr:
    """A relation's right side minus its left. That of ``Real(t)`` is t."""
    if formula.op == "Real":
        return formula.args[0]
    require(formula.op in RELATIONS and not is_against_infinity(formula), "this is not a relation between values")
    return formula.args[1] - formula.args[0]


@rule
def simplification(term: Expr, simpler: Expr) -> Inference:
    """The two have the same normal form, and the second is defined wherever the first is."""
    require(not normal_form(term) - normal_form(simpler), "the normal forms differ")
    require(covers(term, simpler), "the second term may be undefined where the first is defined")
    return infer(equal(term, simpler), defined(term))


@rule
def written_out(node: Expr) -> Inference:
    """A sum or a product of a known number of terms, or a polynomial of known degree, term by term."""
    terms = terms_of(node)
    require(terms is not None, "this is not seen to have few terms")
    assert terms is not None
    return infer(equal(node, (multiply if node.op == "Product" else add)(*terms)), defined(node))


def terms_of(node: Expr, most: int = 500) -> list[Expr] | None:
    if isinstance(node, Binder):
        if node.op not in ("Sum", "Product") or {*node.args} & {*INFINITIES}:
            return None
        steps = as_integer(canonical(node.args[1] - node.args[0]))
        if steps is None or steps >= most or (steps < 0 and shape(node)):
            return None
        return [body_at(node, node.args[0] + k) for k in range(steps + 1)]
    entry = function(node.op, len(node.args))
    numbers = [arg.value for arg in node.args[:-1] if isinstance(arg, Number) and abs(arg.value) < most]
    polynomial = (
        entry.polynomial(*numbers) if entry and entry.polynomial and len(numbers) == len(node.args) - 1 else None
    )
    return (
        None if polynomial is None else [Number(c) * node.args[-1] ** k for k, c in enumerate(polynomial.coeffs()) if c]
    )


@rule
def combination(goal: Expr, terms: tuple[Term, ...]) -> Inference:
    """The goal's gap is a rational plus terms whose signs the premises give. ``False`` has the gap of ``0 < 0``.

    A term is 0 if an equation is among its factors, whatever its coefficient. Any other term has a positive rational
    coefficient, and is a product of the gaps of orders and of squares. For ``!=``, there is one term and it is not 0.
    """
    left, right = (ZERO, ZERO) if goal is FALSE else goal.args if goal.op in RELATIONS else (goal, goal)
    op, whole = ("<", ZERO) if goal is FALSE else (goal.op, gap(goal))
    require(op in RELATIONS, "the goal is not a relation")
    products = [_product(*term) for term in terms]
    require(all(shape(product) == shape(left) for product in products), "a term is of another shape")
    rest = (normal_form(whole) - normal_form(add(*products))).rational
    require(rest is not None, "the terms do not add up to the goal")
    assert rest is not None
    signed = [term for term in terms if not any(premise.op == "==" and power > 0 for premise, power in term[1])]
    if op in ORDERS:
        require(rest >= 0 and all(map(_is_not_negative, signed)), "a term may be negative")
        require(op == "<=" or rest > 0 or any(map(_is_not_0, signed)), "the sum may be 0")
    elif op == "==":
        require(not rest and not signed, "the sum may not be 0")
    else:
        require((rest and not signed) or (not rest and len(signed) == 1 and _is_not_0(signed[0])), "the sum may be 0")
    # The gap is real, so one real side is enough.
    first = real(left) if op in ORDERS and not is_real(right) else defined(left)
    premises = (premise for _, factors in terms for premise, _ in factors)
    return infer(goal, first, defined(right), *(defined(c) for c, _ in terms), *map(_plainest, premises))


def _plainest(premise: Expr) -> Expr:
    return real(premise.args[0]) if premise.op == "Real" else premise


def _product(coefficient: Expr, factors: tuple[Factor, ...]) -> Expr:
    for premise, power in factors:
        require(power > 0 or (power and premise.op in ("<", "!=")), "this divides by what may be 0")
        require(power == 1 or kind(gap(premise)) <= Kind.COMPLEX, "this is a power of what is not a number")
    return multiply(coefficient, *(gap(premise) ** power for premise, power in factors))


def _is_not_negative(term: Term) -> bool:
    coefficient, factors = term
    have_signs = all(premise.op in ORDERS or (premise.op == "Real" and power % 2 == 0) for premise, power in factors)
    return isinstance(coefficient, Number) and coefficient.value >= 0 and have_signs


def _is_not_0(term: Term) -> bool:
    coefficient, factors = term
    are_nonzero = all(premise.op in ("<", "!=") for premise, _ in factors)
    arrays = sum(kind(gap(premise)) > Kind.COMPLEX for premise, _ in factors)  # Matrices have zero divisors.
    return isinstance(coefficient, Number) and coefficient.value != 0 and are_nonzero and arrays <= 1
