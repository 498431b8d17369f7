"""Gaps as quadratic forms in the unknowns, which are the vectors and the values of arbitrary functions.

Whatever is free of those is a parameter, and may occur in the coefficients in any way.
"""

from collections.abc import Iterable
from functools import lru_cache

from ...polynomial.forms import Atom, Form, Role, total
from ...polynomial.normal import normal_form
from ...terms.arithmetic import add
from ...terms.kinds import kind
from ...terms.tree import ONE, Expr, Kind, Symbol
from ..context import Stuck

Pair = tuple[Expr, Expr]
"""The inner product of two vectors, or the product of two scalars. With ``ONE``, a term is linear or constant."""
Quadratic = dict[Pair, Form]
Linear = dict[Expr, Form]
Unknowns = frozenset[Symbol]
CONSTANT = ONE, ONE


def is_arbitrary(x: Symbol) -> bool:
    """A sequence of numbers is not: it may be one of step sizes."""
    return x.sort.kind > Kind.COMPLEX or any(each.kind is not Kind.INTEGER for each in x.sort.parameters)


@lru_cache(maxsize=1 << 12)
def pair(a: Expr, b: Expr) -> Pair:
    return (a, b) if a is ONE or (b is not ONE and Atom(a) <= Atom(b)) else (b, a)


def is_vector(term: Expr) -> bool:
    return kind(term) is Kind.VECTOR


def summed(*terms: Iterable[tuple[Pair, Form]]) -> Quadratic:
    groups: dict[Pair, list[Form]] = {}
    for key, c in (term for each in terms for term in each):
        groups.setdefault(key, []).append(c)
    return {key: c for key, parts in groups.items() if (c := total(parts).cancelled())}


def minus(form: Quadratic, factor: Form, other: Quadratic) -> Quadratic:
    found, opposite = dict(form), -factor
    for key, c in other.items():
        found[key] = (found[key] + opposite * c if key in found else opposite * c).cancelled()
        if not found[key]:
            del found[key]
    return found


def product(first: Linear, second: Linear) -> Quadratic:
    return summed((pair(a, b), c * e) for a, c in first.items() for b, e in second.items())


def tree_of(linear: Linear) -> Expr:
    return add(*(c.tree * letter for letter, c in linear.items()))


@lru_cache(maxsize=1 << 11)
def quadratic(term: Expr, unknowns: Unknowns) -> Quadratic:
    """A vector is linear in its letters. A product of more than two unknowns is an unknown of its own."""
    form, terms = normal_form(term), []
    if any(unknowns & factor.tree.free for factor in form.bottom):
        raise Stuck
    for monomial, c in form.terms.items():
        own = tuple((atom, e) for atom, e in monomial if unknowns & atom.tree.free or is_vector(atom.tree))
        coefficient = Form({tuple(power for power in monomial if power not in own): c}, form.bottom)
        match [(atom.tree, e if atom.role is Role.PLAIN else 0) for atom, e in own]:
            case [(a, 1)] if a.op == "dot":
                key = pair(*a.args)
            case [(a, 2)]:
                key = pair(*a.args * 2) if is_length(a) else pair(a, a)
            case [(a, 1), (b, 1)] if "dot" not in (a.op, b.op):
                key = pair(a, b)
            case _:
                key = ONE, Form.term(own).tree
        terms.append((key, coefficient))
    return summed(terms)


def linear(term: Expr, unknowns: Unknowns) -> Linear | None:
    form = quadratic(term, unknowns)
    return {b: c for (_, b), c in form.items()} if all(a is ONE for a, _ in form) else None


def is_length(term: Expr) -> bool:
    return term.op == "norm" and len(term.args) == 1


def letters(forms: Iterable[Quadratic]) -> list[Expr]:
    return list(dict.fromkeys(letter for form in forms for key in form for letter in key))


def divided(form: Quadratic, letter: Expr, divisor: Linear) -> tuple[Linear, Quadratic]:
    """The quotient, and a remainder without the letter, whose coefficient in the divisor is 1."""
    quotient: Linear = {}
    while part := {b if a is letter else a: c for (a, b), c in form.items() if letter in (a, b)}:
        quotient |= {other: c + quotient.get(other, 0) for other, c in part.items()}
        form = minus(form, Form.number(1), product(part, divisor))
    return quotient, form
