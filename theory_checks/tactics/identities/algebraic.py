"""Relations between roots: nested ones that come apart, and algebraic numbers that are 0.

Such a number is 0 if a product with it is formally 0, and a ball shows that the cofactor is not. With
``a = sqrt(2) + sqrt(3)`` and ``b = sqrt(5 + 2*sqrt(6))``, ``(a - b)*(a + b)`` has the normal form 0.
"""

from collections.abc import Iterator
from math import lcm

from flint import fmpq, fmpz_mat

from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Monomial, Terms
from ...terms.logic import unequal
from ...terms.tree import HALF, ZERO, Expr
from ..context import Context
from ..matching import square_root
from ..rewriting.table import by_lemma
from .calls import calls_in, seems_0
from .ideals import without_multiple

_LARGEST_DEGREE = 600


def denested(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """``p + q`` is the square of ``sqrt((p + d)/2) ± sqrt((p - d)/2)``, where ``d**2 == p**2 - q**2``."""
    for root in (node for node in calls_in(term) if node.op == "sqrt"):
        form = normal_form(root.args[0])
        q = Form({m: c for m, c in form.terms.items() if any(type(e) is not int for _, e in m)}, form.bottom)
        if not (q and (p := form - q)) or _has_roots(norm := p * p - q * q) or _has_roots(d := square_root(norm)):
            continue
        a, b = (square_root(((p + d * sign) / 2).cancelled()) for sign in (1, -1))
        for x in (each.tree for each in (a + b, a - b) if not each * each - form):
            yield [*filter(None, [by_lemma(context, root, "powers.of_square_factor", x=x, n=1, y=1, a=HALF)])]


def _has_roots(form: Form) -> bool:
    return any(type(e) is not int for monomial in form.terms for _, e in monomial)


def zero_coefficients(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """Drops a group of terms that differ only in algebraic factors, and add up to 0."""
    form = normal_form(term)
    groups: dict[Monomial, Terms] = {}
    for monomial, coefficient in form.terms.items():
        shared = tuple(power for power in monomial if not _is_algebraic(power[0]))
        groups.setdefault(shared, {})[tuple(power for power in monomial if power not in shared)] = coefficient
    for shared, terms in groups.items():
        if len(terms) > 1 and seems_0(context, Form(terms).tree) and (zero := _vanishes(context, Form(terms))):
            yield from without_multiple(context, term, zero.conclusion, Form({shared: fmpq(-1)}, form.bottom))


def _is_algebraic(atom: Atom) -> bool:
    radicand = atom.period[1] if atom.role is Role.ROOT and atom.period else None
    return radicand is not None and not radicand.bottom and all(map(_is_algebraic, radicand.atoms))


def _vanishes(context: Context, number: Form) -> Theorem | None:
    """The cofactors are the null space of multiplication by the number."""
    basis: list[Monomial] = [()]
    products: list[Form] = []
    for monomial in basis:  # The list grows until it is closed under that multiplication.
        context.budget.spend(2 * number.size)
        products.append(number * Form.term(monomial))
        basis += [each for each in products[-1].terms if each not in basis]
        if len(basis) > _LARGEST_DEGREE:
            return None
    context.budget.spend(len(basis) ** 2 / 4)
    scale = lcm(*(int(c.q) for product in products for c in product.terms.values()))
    rows = [[int(product.terms.get(monomial, fmpq(0)) * scale) for product in products] for monomial in basis]
    null, count = fmpz_mat(rows).nullspace()
    for column in range(count):
        entries = ((monomial, fmpq(null[row, column])) for row, monomial in enumerate(basis))
        cofactor = Form({monomial: c for monomial, c in entries if c}).primitive[1].tree
        if not seems_0(context, cofactor) and context.holds(unequal(cofactor, ZERO)):
            return context.lemma("identities.cofactor", z=number.tree, w=cofactor)
    return None
