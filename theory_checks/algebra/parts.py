"""Conjugates, real and imaginary parts, and moduli."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from flint import fmpq

from ..semantics.conditions import analytic_when
from ..terms.logic import at_most, unequal
from . import powers
from .forms import Atom, Form
from .polynomials import Exponent

if TYPE_CHECKING:
    from .context import Context

_SMALL = 16


def real_part(context: Context, form: Form) -> Form:
    return _parts(context, form)[0]


def imaginary_part(context: Context, form: Form) -> Form:
    return _parts(context, form)[1]


def conjugate(context: Context, form: Form) -> Form:
    real, imaginary = _parts(context, form)
    return real - context.i * imaginary


def _parts(context: Context, form: Form) -> tuple[Form, Form]:
    """Real factors and I come out. What is left of each term is an atom's argument."""
    if context.knows.is_real(form):
        return form, context.zero
    if form.size <= _SMALL and (coordinates := _in_coordinates(context, form)) is not None:
        return coordinates
    real = imaginary = context.zero
    below = Form(form.budget, {(): fmpq(1)}, form.bottom)
    outside, inside = (below, context.number(1)) if context.knows.is_real(below) else (context.number(1), below)
    for monomial, coefficient in form.terms.items():
        factor, rest, is_turned = outside * coefficient, inside, False
        for piece in (context.raised(*power) for power in monomial):
            if piece == context.i:
                is_turned = True
            elif context.knows.is_real(piece):
                factor = factor * piece
            else:
                rest = rest * piece
        x, y = (rest, context.zero) if rest.rational is not None else (context.ruled(op, rest) for op in ("re", "im"))
        real, imaginary = real + factor * (-y if is_turned else x), imaginary + factor * (x if is_turned else y)
    return real, imaginary


def _in_coordinates(context: Context, form: Form) -> tuple[Form, Form] | None:
    """The parts of a rational function of complex symbols, through those of the symbols."""
    unit, values = context.i.atoms[0], {}
    for atom, e in form.powers:
        piece = context.raised(atom, e)
        if atom.op == "symbol" and e.denominator == 1 and abs(e) <= _SMALL and not context.knows.is_real(piece):
            whole = context.raised(atom)
            values[atom, e] = (context.plain("re", whole) + context.i * context.plain("im", whole)) ** int(e)
        elif piece == context.i or (atom != unit and context.knows.is_real(piece)):
            values[atom, e] = piece
        else:
            return None

    def expanded(polynomial: Form) -> Form:
        terms = polynomial.terms.items()
        return context.zero.plus(prod((values[power] for power in m), start=context.number(c)) for m, c in terms)

    value = prod((expanded(factor) ** -k for factor, k in form.bottom.items()), start=expanded(form))
    top, below = value.top, context.number(1)
    for factor, k in value.bottom.items():
        mirror = factor.flipped(unit) if unit in factor.atoms else context.number(1)
        top, below = top * mirror**k, below / (factor * mirror) ** k
    others = [*below.powers, *(power for power in top.powers if power[0] != unit)]
    if top.bottom or not all(context.knows.is_real(context.raised(*power)) for power in others):
        return None
    return top.coefficient(unit, 0) * below, top.coefficient(unit, fmpq(1, 2)) * below


def modulus(context: Context, form: Form) -> Form:
    coefficient, factors = powers.pieces(form)
    moduli = (_modulus_of_piece(context, piece) ** k for piece, k in factors)
    return prod(moduli, start=context.number(abs(coefficient)))


def _modulus_of_piece(context: Context, piece: Form) -> Form:
    if sign := context.knows.sign(piece):
        return piece * sign
    if piece.monomial:
        [(atom, e)] = piece.monomial
        if atom.op == "exp":
            return context.apply("exp", context.apply("re", atom.args[0] * e))
        if e != 1:
            return powers.radical(context, context.apply("Abs", powers.base_of(context, atom)), e)
    if not context.knows.is_real(piece):
        return context.plain("Abs", piece)
    context.atom("Abs", piece).period = 2, piece * piece
    return context.plain("Abs", piece, doubts=[at_most(0, context.tree(piece))])


def unfolded(context: Context, atom: Atom) -> Form | None:
    """The real or imaginary part of a compound, through the conjugates of its atoms."""
    [form] = atom.args
    if form.monomial and len(form.monomial) == 1 and form.monomial[0][1] == 1:
        [inner] = form.atoms
        if inner.op != "exp" and _reflected(context, inner, 1) is None:
            context.doubts[atom] = context.doubts.get(inner, [])
            return None
    mirror = _mirror(context, form)
    if mirror is None:
        context.doubts[atom] = [unequal(context.tree(powers.base_of(context, a)), 0) for a in form.atoms]
        return None
    return (form + mirror) / 2 if atom.op == "re" else (form - mirror) / (context.i * 2)


def _mirror(context: Context, form: Form) -> Form | None:
    total = context.zero
    for monomial, coefficient in form.terms.items():
        term = context.number(coefficient)
        for atom, e in monomial:
            if (image := _reflected(context, atom, e)) is None:
                if e.denominator != 1:
                    return None
                image = context.apply("conjugate", context.raised(atom)) ** int(e)
            term = term * image
        total = total + term
    for factor, power in form.bottom.items():
        if (image := _mirror(context, factor)) is None:
            return None
        total = total / image**power
    return total


def _reflected(context: Context, atom: Atom, e: Exponent) -> Form | None:
    """The conjugate of a power of an atom, if it can be had from the conjugates of the arguments."""
    piece = context.raised(atom, e)
    if context.knows.is_real(piece):
        return piece
    if atom.op == "exp":
        return context.apply("exp", context.apply("conjugate", atom.args[0] * e))
    if e.denominator != 1:
        base = powers.base_of(context, atom)
        if not context.knows.is_nonzero(base):
            return None
        return powers.radical(context, context.apply("Abs", base), 2 * e) / piece
    if atom.op == "log":
        return (context.apply("log", context.apply("Abs", *atom.args)) * 2 - context.raised(atom)) ** int(e)
    if atom.opaque:
        return None
    if not context.knows(off_cuts := analytic_when(context.tree.atom(atom))):
        context.unplaced.append(off_cuts)
        return None
    # Schwarz's reflection principle: every function of the table is real on a stretch of the real line.
    images = [context.apply("conjugate", arg) for arg in atom.args]
    if atom.op == "LambertW" and len(images) == 2:
        images[1] = -images[1]
    context.note("{} commutes with conjugation, off its cuts", atom.op)
    return context.apply(atom.op, *images) ** int(e)
