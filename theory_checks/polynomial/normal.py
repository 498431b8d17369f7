"""The normal form of a tree, by laws that hold wherever it is defined and so need no side condition.

Those are the laws of a field, ``exp(a + b) == exp(a)*exp(b)``, ``exp(log(x)) == x``, ``I**2 == -1``, and the laws of
principal roots. Whatever else occurs is an atom, with its own operands in normal form. So ``sqrt(x**2)`` and
``log(x*y)`` stay whole: what they come to depends on signs, and is for a lemma to say.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, count
from math import prod
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from ..terms.arithmetic import multiply
from ..terms.build import body_at, rebuild
from ..terms.kinds import is_nonnegative, is_polynomial, is_real, kind
from ..terms.signatures import LINEAR_ALGEBRA, SIZED
from ..terms.tree import ONE, PI, Binder, Call, Expr, I, Kind, Number, Symbol
from ..theory.functions import function
from .forms import Atom, Form, Role, total
from .sparse import Exponent, Monomial, exponent

if TYPE_CHECKING:
    from .linear_algebra import LinearAlgebra

_FACTORED_BITS, _FOLDED_BITS = 64, 12
_BOUND_NAMES = {Kind.INTEGER: "kjilmn", Kind.REAL: "tsuvwr", Kind.COMPLEX: "zwu", Kind.VECTOR: "guvw"}
_PI, _MINUS_ONE = Atom(PI), Atom(-ONE, Role.ROOT, (1, Form.number(-1)))
_I = Form.term(((_MINUS_ONE, exponent(fmpq(1, 2))),))


@lru_cache(maxsize=1 << 16)
def normal_form(expr: Expr) -> Form:
    """What is too large to write out, or divides by the form 0, stays whole as an atom."""
    try:
        return _computed(expr).cancelled()
    except ArithmeticError:
        return _atom(expr)


def canonical(term: Expr) -> Expr:
    """The tree of the normal form. It has the term's value wherever the term is defined."""
    if isinstance(term, Symbol | Number):
        return term
    if kind(term) <= Kind.COMPLEX:
        return normal_form(term).tree
    if kind(term) <= Kind.MATRIX:
        with suppress(ArithmeticError):
            return _linear_algebra().tree(term)
    return with_parts(term, canonical) if kind(term) is Kind.LIST else standardised(term)


@cache
def _linear_algebra() -> "LinearAlgebra":
    from .linear_algebra import LinearAlgebra

    return LinearAlgebra(normal_form, lambda node: with_parts(node, canonical))


@lru_cache(maxsize=1 << 14)
def standardised(expr: Expr) -> Expr:
    """With polynomials in normal form, and bound variables named in one way. It is defined at just the same points."""
    plainer = expr if is_polynomial(expr) else with_parts(expr, standardised)
    return canonical(plainer) if is_polynomial(plainer) else plainer  # x**(n + 1 - n) becomes one on the way.


def with_parts(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """The node with each part changed. A bound variable gets the first free name of a fixed list."""
    if node.op in SIZED:
        return node
    if not isinstance(node, Binder):
        return rebuild(node, [*map(change, node.args)])
    old, taken = node.variable, {symbol.name for symbol in node.free}
    names = chain(_BOUND_NAMES.get(old.kind, [old.kind.name.lower()]), (f"x{n}" for n in count()))
    new = Symbol(next(name for name in names if name not in taken), old.sort, origin="bound")
    args = node.args if node.op in ("Vector", "Matrix") else tuple(map(change, node.args))
    return Binder(node.op, new, change(body_at(node, new)), args)


def _atom(tree: Expr) -> Form:
    return Form.term(((Atom(tree), 1),))


def _computed(expr: Expr) -> Form:
    match expr:
        case Number(value):
            return Form.number(value)
        case Symbol():
            return _atom(expr)
        case _ if not expr.is_plain and (expr.op in LINEAR_ALGEBRA or kind(expr) in (Kind.VECTOR, Kind.MATRIX)):
            return _linear_algebra().form(expr)
        case Call("+", terms):
            return _sum([*map(normal_form, terms)])
        case Call("-", (inner,)):
            return -normal_form(inner)
        case Call("*", factors):
            return prod(map(normal_form, factors[1:]), start=normal_form(factors[0]))
        case Call("/", (top, bottom)):
            return normal_form(top) * _reciprocal(bottom)
        case Call("**", (base, power)):
            return _power(base, normal_form(power))
        case Call("sqrt", (inner,)):
            return _root(normal_form(inner), fmpq(1, 2))
        case Call("exp", (inner,)):
            return _exponential(normal_form(inner))
        case Call("log", (inner,)):
            return _logarithm(normal_form(inner))
        case Call("E"):
            return _exponential(Form.number(1))
        case Call("I"):
            return _I
    return _function(with_parts(expr, canonical))


def _sum(forms: list[Form]) -> Form:
    """Fractions are added one at a time, so that what cancels does so before the denominator grows."""
    found = total(form for form in forms if not form.bottom)
    for form in forms:
        if form.bottom:
            found = (found + form).cancelled()
    return found


def _reciprocal(expr: Expr) -> Form:
    """A product need not be written out, only to be factored again."""
    match expr:
        case Call("*", factors):
            return prod(map(_reciprocal, factors), start=Form.number(1))
        case Call("**", (base, Number(n))) if n.q == 1 and n > 0:
            return _reciprocal(base) ** int(n.p)
    return normal_form(expr).inverse


def _function(node: Expr) -> Form:
    entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
    values = [arg.value for arg in node.args if isinstance(arg, Number) and arg.value.height_bits() <= _FOLDED_BITS]
    if entry and entry.exact and len(values) == len(node.args) and (value := entry.exact(*values)) is not None:
        return Form.number(value)
    return _atom(node)


def _power(base: Expr, power: Form) -> Form:
    if (c := power.rational) is not None:
        if c.q == 1:
            return _reciprocal(base) ** int(-c.p) if c < 0 else normal_form(base) ** int(c.p)
        return _root(normal_form(base), c)
    form = normal_form(base)
    if form.monomial is not None and all(map(is_never_0, form.atoms)):
        return _exponential(power * _logarithm(form))
    return _atom(Call("**", (form.tree, power.tree)))


def is_never_0(atom: Atom) -> bool:
    return atom == _PI or atom.role is Role.EXPONENTIAL or (atom.role is Role.ROOT and isinstance(atom.tree, Number))


def _root(radicand: Form, c: fmpq) -> Form:
    """The principal power, for a fraction c. Only factors that are not negative may be taken out of it."""
    if not radicand:
        return radicand ** (1 if c > 0 else -1)
    scale, rest = radicand.primitive
    found, rest = Form.number(1), rest if scale > 0 else -rest
    for prime, times in _primes(abs(scale)):
        found *= Form.term(((Atom(Number(prime), Role.ROOT, (1, Form.number(prime))), exponent(times * c)),))
    if monomial := rest.monomial:
        outside = tuple((atom, e) for atom, e in monomial if _is_not_negative(atom))
        found *= Form.term(tuple((atom, exponent(e * c)) for atom, e in outside))
        rest = Form.term(tuple(power for power in monomial if power not in outside), rest.terms[monomial])
    if rest.rational != 1:
        found *= Form.term((_whole(rest, c),))
    return found.within_periods()


def _whole(radicand: Form, c: fmpq) -> tuple[Atom, Exponent]:
    match list(radicand.terms.items()):
        case [(((atom, e),), scale)] if scale == 1 and not radicand.bottom and _keeps_its_argument(atom, e):
            return atom, exponent(e * c)
    return Atom(radicand.tree, Role.ROOT, (1, radicand)), exponent(c)


def _keeps_its_argument(atom: Atom, e: Exponent) -> bool:
    """Whether ``log(atom**e) == e*log(atom)``, as the argument stays in (-pi, pi]."""
    return atom.role is not Role.EXPONENTIAL and -1 < e <= 1


def _is_not_negative(atom: Atom) -> bool:
    return is_real(atom.tree) if atom.role is Role.EXPONENTIAL else is_nonnegative(atom.tree)


def _primes(value: fmpq) -> list[tuple[fmpz, int]]:
    """A positive rational as powers of primes. A long integer stays whole."""
    parts = ((value.p, 1), (value.q, -1))
    return [
        (prime, sign * int(times))
        for n, sign in parts
        for prime, times in (n.factor() if n.bit_length() <= _FACTORED_BITS else [(n, 1)])
    ]


def _logarithm(form: Form) -> Form:
    """Positive rationals and real exponentials are taken out."""
    if not form:
        raise ZeroDivisionError
    scale, rest = form.primitive
    parts = [_atom_of_log(Number(prime)) * times for prime, times in _primes(abs(scale))]
    rest = rest if scale > 0 else -rest
    if monomial := rest.monomial:
        outside = [(a, e) for a, e in monomial if _is_not_negative(a) and is_never_0(a)]
        for atom, e in outside:
            parts.append((normal_form(atom.tree) if atom.role is Role.EXPONENTIAL else _atom_of_log(atom.tree)) * e)
        rest = Form.term(tuple(power for power in monomial if power not in outside), rest.terms[monomial])
    if rest.rational != 1:
        parts.append(_I * _atom(PI) if rest.rational == -1 else _atom_of_log(rest.tree))
    return total(parts)


def _atom_of_log(tree: Expr) -> Form:
    return _atom(Call("log", (tree,)))


def _exponential(power: Form) -> Form:
    found = Form.number(1)
    for monomial, c in power.terms.items():
        found *= _exponential_of_term(monomial, c, power.bottom)
    return found


def _exponential_of_term(monomial: Monomial, c: fmpq, bottom: dict[Form, int]) -> Form:
    rest = dict(monomial)
    if not bottom and len(monomial) == 1:
        [(atom, e)] = monomial
        if e == 1 and atom.role is Role.PLAIN and atom.tree.op == "log":
            return _power(atom.tree.args[0], Form.number(c))
    is_angle = not bottom and rest.pop(_PI, 0) == 1 and rest.pop(_MINUS_ONE, 0) == fmpq(1, 2)
    if is_angle and not rest:
        return Form.term(((_MINUS_ONE, exponent(c)),)).within_periods()
    turns = Form.term(tuple(rest.items())).tree
    if is_angle and kind(turns) is Kind.INTEGER:
        atom = Atom(multiply(I, PI, turns), Role.EXPONENTIAL, (2, Form.number(1)))
    else:
        atom = Atom(Form({monomial: fmpq(1)}, bottom).tree, Role.EXPONENTIAL)
    return Form.term(((atom, exponent(c)),)).within_periods()
