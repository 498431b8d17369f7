"""Powers, radicals, exponentials and logarithms, on their principal branches."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from . import elementary, rewriting
from .forms import Atom, Form
from .polynomials import Declined, Exponent

if TYPE_CHECKING:
    from .context import Context

_FACTORED_BITS = 256


def root_of_unity(context: Context, half_turns: Exponent) -> Form:
    return _root(context, context.number(-1), half_turns)


def _root(context: Context, base: Form, q: Exponent) -> Form:
    atom = context.atom("root", base)
    atom.period = 1, base
    return context.raised(atom, q)


def is_root_of_unity(atom: Atom) -> bool:
    return atom.op == "root" and atom.args[0].rational == -1


def pieces(form: Form) -> tuple[fmpq, list[tuple[Form, int]]]:
    """The form as a rational times whole powers of polynomials, atoms, exponentials, and roots of atoms."""
    coefficient, monomial, factors = form.split()
    found = []
    for atom, e in monomial:
        whole = 0 if atom.op == "exp" else int(fmpq(e).floor())
        found += [(form.term(((atom, 1),)), whole)] if whole else []
        found += [(form.term(((atom, e - whole),)), 1)] if e != whole else []
    return coefficient, found + factors


def _primes(value: fmpq) -> list[tuple[int, int]]:
    """The factors of a positive rational. One that is hard to factor stays whole."""

    def factors(n: fmpz) -> list[tuple[fmpz, int]]:
        return n.factor_smooth(15) if n.bit_length() <= _FACTORED_BITS else [(n, 1)]

    return [(int(p), sign * int(k)) for n, sign in ((value.p, 1), (value.q, -1)) for p, k in factors(n)]


def _by_sign(context: Context, form: Form) -> tuple[list[tuple[Form, int]], Form]:
    """Powers of forms that are never negative, and what is left of the product."""
    coefficient, factors = pieces(elementary.shortest(context, form))
    nonnegative = [(context.number(p), k) for p, k in _primes(abs(coefficient))]
    rest = context.number(1 if coefficient > 0 else -1)
    for piece, k in factors:
        if sign := context.knows.sign(piece):
            nonnegative.append((piece * sign, k))
            rest = rest * sign ** (k % 2)
        elif abs(k) > 1 and context.knows.is_real(piece):
            nonnegative.append((context.apply("Abs", piece), k - k % 2))
            rest = rest * piece ** (k % 2)
        else:
            rest = rest * piece**k
    return nonnegative, rest


def _single(form: Form) -> tuple[Atom, Exponent] | None:
    monomial = form.monomial
    return monomial[0] if monomial and len(monomial) == 1 and form.leading == 1 else None


def _half_turns(form: Form) -> fmpq | None:
    """The argument over pi, if the form is a root of unity."""
    monomial = form.monomial
    if monomial is None or abs(form.leading) != 1 or not all(is_root_of_unity(atom) for atom, _ in monomial):
        return None
    angle = fmpq(monomial[0][1] if monomial else 0)
    return angle if form.leading > 0 else angle - 1 if angle else fmpq(1)


def base_of(context: Context, atom: Atom) -> Form:
    """What the exponent of an atom, other than an exponential, applies to."""
    return atom.args[0] if atom.op == "root" else context.raised(atom)


def radical(context: Context, base: Form, q: Exponent) -> Form:
    if q.denominator == 1:
        return base ** int(q.numerator)
    if not base:
        return base ** (1 if q > 0 else -1)
    nonnegative, rest = _by_sign(context, base)
    return prod((_whole_root(context, piece, k * q) for piece, k in nonnegative), start=_whole_root(context, rest, q))


def _whole_root(context: Context, base: Form, q: Exponent) -> Form:
    if q.denominator == 1:
        return base ** int(q.numerator)
    if (angle := _half_turns(base)) is not None:
        return root_of_unity(context, angle * q)
    if _is_exponential(base):
        return exp(context, log(context, base) * q)
    if (single := _single(base)) and 0 < single[1] <= 1:
        return context.raised(single[0], single[1] * q)
    return _root(context, base, q)


def _is_exponential(form: Form) -> bool:
    return bool(form.monomial) and all(atom.op == "exp" or is_root_of_unity(atom) for atom in form.atoms)


def either_root(context: Context, square: Form) -> Form:
    """One of the two square roots, taken factor by factor."""
    if not square:
        return square
    coefficient, factors = pieces(elementary.shortest(context, square))
    root = radical(context, context.number(coefficient), fmpq(1, 2))
    for piece, k in factors:
        if _is_exponential(piece):
            root = root * exp(context, _any_log(context, piece) * fmpq(k, 2))
        else:
            root = root * radical(context, piece, fmpq(k, 2))
    return root


def linear_factors(context: Context, form: Form) -> list[Form]:
    """Those of a quadratic with rational coefficients in one symbol, over the complex numbers."""
    if len(form.atoms) != 1 or form.atoms[0].op != "symbol" or not {2} <= {e for _, e in form.powers} <= {1, 2}:
        return []
    c, b, a = (form.coefficient(form.atoms[0], k) for k in range(3))
    root = either_root(context, b * b - a * c * 4)
    return [context.raised(form.atoms[0]) + (b + root * sign) / (a * 2) for sign in (1, -1)]


def power(context: Context, base: Form, exponent: Form) -> Form:
    if exponent.rational is not None:
        return radical(context, base, exponent.rational)
    if not base:
        return context.form(context.formula("Piecewise((1, y == 0), (0, True))", y=exponent))
    if not context.knows(nonzero := context.formula("x != 0", x=base)):
        return context.plain("**", base, exponent, doubts=[nonzero])
    whole = context.zero.plus(term for term in exponent.summands() if context.knows.is_integer(term))
    if context.knows.is_integer(exponent):
        whole = exponent
    result = exp(context, whole * _any_log(context, base)) if whole else context.number(1)
    return result if whole == exponent else result * exp(context, (exponent - whole) * context.apply("log", base))


def _any_log(context: Context, form: Form) -> Form:
    """A logarithm on some branch."""
    coefficient, factors = pieces(form)
    logs = (_log_of_piece(context, piece) * k for piece, k in factors)
    return context.apply("log", context.number(coefficient)).plus(logs)


def _log_of_piece(context: Context, piece: Form) -> Form:
    if (single := _single(piece)) and single[0].op == "exp":
        return single[0].args[0] * single[1]
    return context.apply("log", piece)


def log(context: Context, form: Form) -> Form:
    if not form:
        raise Declined
    nonnegative, rest = _by_sign(context, form)
    return _whole_log(context, rest).plus(_whole_log(context, piece) * k for piece, k in nonnegative)


def _whole_log(context: Context, form: Form) -> Form:
    if (angle := _half_turns(form)) is not None:
        return context.i * context.pi * angle
    if _is_exponential(form):
        some = _any_log(context, form)
        turns = -context.apply("floor", fmpq(1, 2) - context.apply("im", some) / (context.pi * 2))
        return some - context.i * context.pi * turns * 2
    if (single := _single(form)) and 0 < single[1] < 1:
        return context.apply("log", base_of(context, single[0])) * single[1]
    return context.ruled("log", form)


def exp(context: Context, argument: Form) -> Form:
    return prod((_exp_of_term(context, term) for term in argument.summands()), start=context.number(1))


def _exp_of_term(context: Context, term: Form) -> Form:
    coefficient = term.leading
    unit = term / coefficient
    if (single := _single(unit)) and single[0].op == "log" and single[1] == 1:
        return radical(context, single[0].args[0], coefficient)
    atom = context.atom("exp", unit)
    if single and single[1] == 1 and single[0].args and coefficient.q == 1:
        found = rewriting.simplified(context, "exp", (unit,), context.doubts.setdefault(atom, []))
        if found is not None:
            return found ** int(coefficient.p)
    if any(map(is_root_of_unity, unit.atoms)):
        half_turns = unit / (context.i * context.pi)
        if half_turns.rational is not None:
            return root_of_unity(context, half_turns.rational * coefficient)
        if context.knows.is_integer(half_turns):
            atom.period = 2, context.number(1)
    return context.raised(atom, coefficient)
