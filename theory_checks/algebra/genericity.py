"""Values that a continuity argument may take not to be 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms.tree import Symbol
from .forms import Atom, Form

if TYPE_CHECKING:
    from .context import Context


def is_rarely_zero(context: Context, form: Form) -> bool:
    """Whether, for each value of the other symbols, its zeros in the generic ones are nowhere dense."""
    if not context.knows.generic or form.bottom:
        return False
    for atom in form.atoms:
        if atom.op == "floor" and form == context.raised(atom) - atom.args[0]:
            return all(a.op != "floor" for a in atom.args[0].atoms) and is_rarely_zero(context, atom.args[0])
    moving = {atom: free for atom in form.atoms if (free := context.tree.atom(atom).free & context.knows.generic)}
    are_independent = len(moving) == sum(map(len, moving.values())) == len(frozenset().union(*moving.values()))
    is_polynomial = all(e.denominator == 1 for atom, e in form.powers if atom in moving)
    if not (are_independent and is_polynomial and all(_is_never_flat(context, atom) for atom in moving)):
        return False
    # One coefficient, other than the constant term, must be a number that is not 0.
    keys = [tuple(power for power in monomial if power[0] in moving) for monomial in form.terms]
    return any(
        key and keys.count(key) == 1 and all(atom in moving or atom.op == "pi" for atom, _ in monomial)
        for key, monomial in zip(keys, form.terms, strict=True)
    )


def _is_never_flat(context: Context, atom: Atom) -> bool:
    """Whether an atom in one generic symbol is constant on no open set."""
    if atom.op in ("re", "im"):
        return isinstance(context.tree(atom.args[0]), Symbol)
    if atom.op in ("sin", "cos", "sinh", "cosh"):
        return all(a.op != "floor" for a in atom.args[0].atoms) and is_rarely_zero(context, atom.args[0])
    return atom.op == "symbol"
