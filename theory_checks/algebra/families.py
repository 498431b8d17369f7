"""Moves special functions towards each other, by recurrences within a family and by links between families."""

from collections.abc import Iterator
from functools import cache

from ..terms.tree import Expr
from . import rewriting, written_out
from .context import Context
from .forms import Atom, Form
from .polynomials import Declined
from .rules import Stage
from .substitution import Replacements, nested_atoms

_FARTHEST = 40


def _offsets(mine: tuple[Form, ...], theirs: tuple[Form, ...]) -> list[int] | None:
    offsets = []
    for first, second in zip(mine, theirs, strict=True):
        offset = 0 if first == second else (second - first).cancelled().integer
        if offset is None:
            return None
        offsets.append(offset)
    return offsets


@cache
def _shifting(op: str, arity: int) -> frozenset[int]:
    """The arguments that the recurrences of a function move."""
    moves = (
        zip(reading.call[1], rewriting.flattened(reading.targets[0])[1], strict=True)
        for reading in rewriting.readings(Stage.RECURRENCE, op, arity)
    )
    return frozenset(position for pairs in moves for position, (old, new) in enumerate(pairs) if old is not new)


def _leads_to(context: Context, atom: Atom, target: Expr, match: rewriting.Match, others: list[Atom]) -> bool:
    """Whether another atom is the target but for whole shifts; within a family, it must lie at or past the target."""
    op, patterns = rewriting.flattened(target)
    others = [other for other in others if other.op == op and len(other.args) == len(patterns) and other != atom]
    if not others:
        return False
    try:
        args = tuple(rewriting.evaluated(context, pattern, match) for pattern in patterns)
    except Declined:
        return False
    if written_out.hyper_shape(op):
        args = written_out.ordered(op, args)
    shifting = _shifting(op, len(args))

    def within_family(member: tuple[Form, ...]) -> list[int] | None:
        offsets = _offsets(args, member)
        is_near = offsets and all(k == 0 or (i in shifting and abs(k) <= _FARTHEST) for i, k in enumerate(offsets))
        return offsets if is_near else None

    behind = (within_family(atom.args) if (atom.op, len(atom.args)) == (op, len(args)) else None) or [0] * len(args)
    ahead = filter(None, (within_family(other.args) for other in others))
    return any(all(k * back <= 0 for k, back in zip(offsets, behind, strict=True)) for offsets in ahead)


def links(context: Context, form: Form) -> Iterator[Replacements]:
    """One rule at a time, that takes atoms towards others of the form."""
    atoms = [atom for atom in reversed(nested_atoms(form)) if atom.args]
    for stage in Stage.RECURRENCE, Stage.LINK:
        for op, arity in dict.fromkeys((atom.op, len(atom.args)) for atom in atoms):
            for reading in rewriting.readings(stage, op, arity):
                found = _linked(context, reading, [a for a in atoms if (a.op, len(a.args)) == (op, arity)], atoms)
                yield from [dict(found)] if stage is Stage.RECURRENCE else _by_family(list(found))


def _by_family(found: list[tuple[Atom, Form]]) -> Iterator[Replacements]:
    """A family crosses a link as a whole, so that nothing is left to draw it back."""
    for first, _ in sorted(found, key=lambda pair: pair[0].args[-1].leading > 0):
        yield {atom: value for atom, value in reversed(found) if _offsets(first.args, atom.args) is not None}


def _linked(
    context: Context, reading: rewriting.Reading, atoms: list[Atom], others: list[Atom]
) -> Iterator[tuple[Atom, Form]]:
    for atom in atoms:
        if reading.rule.stage is Stage.LINK and len(atom.args) == 1 and atom.args[0].rational is not None:
            continue  # Definitions choose the simplest values at rationals.
        for match in rewriting.matches(context, reading, atom.args):
            if any(_leads_to(context, atom, target, match, others) for target in reading.targets):
                found = rewriting.applied(context, reading, match, context.doubts.setdefault(atom, []))
                if found is not None and atom not in found.atoms:
                    yield atom, found


def without_products(context: Context, form: Form) -> Iterator[Form]:
    """The form with one product of two functions, such as a Wronskian's, written in another way."""
    for atom in () if form.bottom else form.atoms:
        for reading in rewriting.readings(Stage.PRODUCT, atom.op, len(atom.args)):
            is_paired = any(other.op == reading.left.args[1].op for other in form.atoms)
            for match in rewriting.matches(context, reading, atom.args) if is_paired else ():
                partner = rewriting.evaluated(context, reading.left.args[1], match)
                other = next((a for a in form.atoms if context.raised(a) == partner), None)
                cofactor = other and form.coefficient(atom).coefficient(other)
                if cofactor and (value := rewriting.applied(context, reading, match, [])) is not None:
                    yield form + cofactor * (value - context.raised(atom) * partner)
