"""Removes the relations between the atoms of a form, so that a form whose value is 0 tends to become 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from flint import fmpq

from ..numerics.values import ball
from . import exponents, families, logarithms, parts, powers, rewriting
from .algebraic import without_zero_coefficients
from .context import Context
from .forms import Atom, Form
from .probe import Probe, floor_of
from .rules import Stage
from .substitution import Replacements, exponentials, nested_atoms, radicals, substituted

_MOST_ROUNDS = 120
_COMMON_DENOMINATOR = 720


def reduced(context: Context, form: Form, thorough: bool = True, top_only: bool = False) -> Form:
    """``thorough`` adds the steps that may show a zero, but seldom tidy anything."""
    for _ in range(_MOST_ROUNDS):
        form = form.top if top_only else form
        if form.rational is not None:
            break
        changed = next((other for other in _steps(context, form, thorough) if other != form), None)
        if changed is None:
            break
        form = changed
    return form


def _steps(context: Context, form: Form, thorough: bool) -> Iterator[Form]:
    """Equal forms, by the plainest means first."""

    def by(*methods: Callable[[Context, Form], Iterator[Replacements]]) -> Iterator[Form]:
        return (substituted(context, form, found) for method in methods for found in method(context, form) if found)

    yield from by(_definitions, families.links, _exponents)
    yield from families.without_products(context, form)
    if thorough:
        yield from by(_coordinates, _hidden_rationals, _last_resorts, _merged, _logarithms)
    yield without_zero_coefficients(context, form)


def residue(context: Context, form: Form) -> Form:
    """A form with the same zeros, reduced as far as it goes."""
    return reduced(context, form, top_only=True)


def _by_rule(context: Context, atom: Atom, stage: Stage) -> Form | None:
    for reading in rewriting.readings(stage, atom.op, len(atom.args)):
        for match in rewriting.matches(context, reading, atom.args):
            if (found := rewriting.applied(context, reading, match, context.doubts.setdefault(atom, []))) is not None:
                return found
    return None


def _unfolded(context: Context, atom: Atom) -> Form | None:
    found = _by_rule(context, atom, Stage.DEFINITION)
    return parts.unfolded(context, atom) if found is None and atom.op in ("re", "im") else found


def _definitions(context: Context, form: Form) -> Iterator[Replacements]:
    yield {atom: found for atom in nested_atoms(form) if (found := _unfolded(context, atom)) is not None}


def _last_resorts(context: Context, form: Form) -> Iterator[Replacements]:
    atoms = nested_atoms(form)
    yield {atom: found for atom in atoms if (found := _by_rule(context, atom, Stage.LAST_RESORT)) is not None}


def _coordinates(context: Context, form: Form) -> Iterator[Replacements]:
    """Write z as re(z) + I*im(z), where one of those occurs."""
    inner = [atom.args[0] for atom in nested_atoms(form) if atom.op in ("re", "im")]
    wholes = [arg for arg in inner if arg.size == 2 and arg.powers[0][1] == 1 and arg.atoms[0].op == "symbol"]
    yield {arg.atoms[0]: context.plain("re", arg) + context.i * context.plain("im", arg) for arg in wholes}


def _merged(context: Context, form: Form) -> Iterator[Replacements]:
    """Calls of one function whose arguments only look different."""
    atoms = [atom for atom in nested_atoms(form) if atom.args and not all(a.rational is not None for a in atom.args)]
    for position, atom in enumerate(atoms):
        for other in atoms[:position]:
            if (atom.op, len(atom.args)) != (other.op, len(other.args)):
                continue
            differences = [mine - theirs for mine, theirs in zip(atom.args, other.args, strict=True)]
            if all(map(Probe(context).may_vanish, differences)) and not any(
                residue(context, difference) for difference in differences
            ):
                yield {atom: partial(context.raised, other)}


def _hidden_rationals(context: Context, form: Form) -> Iterator[Replacements]:
    """Constant arguments that are simple rationals in disguise."""

    def revealed(arg: Form) -> Form:
        value = context.knows.value(arg) if arg.is_closed and arg.rational is None else None
        if value is None or not abs(ball(value)) < 10**6:
            return arg
        multiple = floor_of(value * _COMMON_DENOMINATOR + fmpq(1, 2))
        if multiple is None or context.knows.is_nonzero(arg - fmpq(multiple, _COMMON_DENOMINATOR)):
            return arg
        guess = context.number(fmpq(multiple, _COMMON_DENOMINATOR))
        return arg if residue(context, arg - guess) else guess

    for atom in nested_atoms(form):
        if atom.op != "exp" and (args := tuple(map(revealed, atom.args))) != atom.args:
            yield {atom: args[0] if atom.op == "root" else context.apply(atom.op, *args)}


def _exponents(context: Context, form: Form) -> Iterator[Replacements]:
    found = exponents.relations(context, nested_atoms(form))
    yield {atom: exponentials(context, *terms) for atom, terms in found.items()}


def _logarithms(context: Context, form: Form) -> Iterator[Replacements]:
    """Relations between logarithms, and then between those and the logarithms of the bases of radicals."""

    def is_zero(part: Form) -> bool:
        return not residue(context, part)

    atoms = nested_atoms(form)
    yield from logarithms.relations(context, atoms, atoms, is_zero)
    bases = {powers.base_of(context, atom): atom for atom in radicals(form) if not atom.is_closed}
    context.unplaced += [context.formula("x != 0", x=base) for base in bases]
    pieces = [*bases, *(piece for base in bases for piece, _ in powers.pieces(base)[1])]
    hidden = {atom for base in pieces if context.knows.is_nonzero(base) for atom in context.apply("log", base).atoms}
    for relation in logarithms.relations(context, sorted({*atoms, *hidden}), [], is_zero) if hidden else ():
        roots = {bases[a.args[0]]: exponentials(context, value) for a, value in relation.items() if a.args[0] in bases}
        yield {**relation, **roots}
