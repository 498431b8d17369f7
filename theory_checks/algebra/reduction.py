"""Removes the relations between the atoms of a form, so that a form whose value is 0 tends to become 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from math import prod

from flint import fmpq

from ..evaluate.values import ball
from ..language.tree import Expr
from . import logarithms, parts, powers, rewriting, written_out
from .algebraic import without_zero_coefficients
from .context import Context
from .forms import Atom, Form
from .polynomials import Declined, Exponent
from .probe import Probe
from .rules import Stage

_MOST_ROUNDS = 120
_COMMON_DENOMINATOR = 720
Replacements = dict[Atom, Form]


def nested_atoms(form: Form) -> list[Atom]:
    """The atoms at every depth, innermost first."""
    found: set[Atom] = set()
    waiting = form.atoms
    while waiting:
        atom = waiting.pop()
        if atom not in found:
            found.add(atom)
            waiting += [inner for arg in atom.args for inner in arg.atoms]
    return sorted(found)


def _is_imaginary(form: Form) -> bool:
    return any(map(powers.is_root_of_unity, nested_atoms(form)))


def substituted(context: Context, form: Form, replacements: Replacements, square_roots: Replacements | None = None) -> Form:
    """The form with equal values in place of atoms. A real argument stays real-looking, to keep its sign in sight."""

    @cache
    def new_arguments(atom: Atom) -> tuple[Form, ...]:
        pairs = ((arg, whole(arg)) for arg in atom.args)
        if atom.op == "exp":
            return tuple(new for _, new in pairs)
        if atom.op in ("re", "im") and atom.args[0].atoms[-1].op == "symbol":
            return atom.args
        return tuple(new if new is old or _is_imaginary(old) or not _is_imaginary(new) else old for old, new in pairs)

    logs = {atom.args[0]: value for atom, value in replacements.items() if atom.op == "log"}

    def new_log(atom: Atom, e: Exponent) -> Form | None:
        """The logarithm of the base of a radical, if it is being replaced."""
        is_radical = logs and e.denominator != 1 and atom.op != "exp"
        base = powers.base_of(context, atom) if is_radical else None
        return logs[base] if base in logs else None

    def raised(atom: Atom, e: Exponent) -> Form:
        if square_roots and atom in square_roots and 2 * e == 1:
            return square_roots[atom]
        if (logarithm := new_log(atom, e)) is not None:
            return context.apply("exp", logarithm * e)
        if atom.op == "exp":
            argument = replacements[atom].monomial[0][0].args if atom in replacements else new_arguments(atom)  # type: ignore[index]
            return context.apply("exp", argument[0] * e)
        if atom in replacements:
            value = replacements[atom]
        else:
            value = new_arguments(atom)[0] if atom.op == "root" else context.apply(atom.op, *new_arguments(atom))
        if (
            e.denominator != 1
            and atom.op != "root"
            and _is_imaginary(value)
            and not _is_imaginary(context.raised(atom))
        ):
            turns = int(e.numerator // e.denominator)
            return value**turns * context.raised(atom, e - turns)
        return powers.radical(context, value, e)

    def changes(atom: Atom) -> bool:
        return atom in replacements or atom in (square_roots or ()) or new_arguments(atom) != atom.args

    def whole(part: Form) -> Form:
        changed = {atom for atom, e in part.powers if changes(atom) or new_log(atom, e) is not None}
        if not changed:
            return part
        groups: dict[tuple[tuple[Atom, Exponent], ...], Form] = {}
        for monomial, c in part.terms.items():
            key = tuple(power for power in monomial if power[0] in changed)
            rest = groups.setdefault(key, Form(part.budget, {}))
            rest.terms[tuple(power for power in monomial if power[0] not in changed)] = c
        top = context.zero.plus(prod((raised(*power) for power in key), start=rest) for key, rest in groups.items())
        return prod((whole(factor) ** -power for factor, power in part.bottom.items()), start=top)

    return whole(form)


def reduced(context: Context, form: Form, thorough: bool = True, top_only: bool = False) -> Form:
    """``thorough`` adds the steps that may show a zero, but seldom tidy anything."""
    steps: list[Callable[[Context, Form], Iterator[Replacements]]] = [_definitions, _links]
    if thorough:
        steps += [_coordinates, _hidden_rationals, _last_resorts, _merged, _logarithms]
    for _ in range(_MOST_ROUNDS):
        form = form.top if top_only else form
        if form.rational is not None:
            return form
        candidates = (substituted(context, form, found) for step in steps for found in step(context, form) if found)
        changed = next((candidate for candidate in candidates if candidate != form), None)
        if changed is None:
            changed = without_zero_coefficients(context, form)
            if changed == form:
                break
        form = changed
    return form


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
                yield {atom: other.args[0] if atom.op == "root" else context.zero.term(((other, 1),))}


def _hidden_rationals(context: Context, form: Form) -> Iterator[Replacements]:
    """Constant arguments that are simple rationals in disguise."""

    def revealed(arg: Form) -> Form:
        value = context.knows.value(arg) if arg.is_closed and arg.rational is None else None
        if value is None or not abs(ball(value)) < 10**6:
            return arg
        multiple = (ball(value) * _COMMON_DENOMINATOR).unique_fmpz()
        guess = arg if multiple is None else context.number(fmpq(multiple, _COMMON_DENOMINATOR))
        return arg if residue(context, arg - guess) else guess

    for atom in nested_atoms(form):
        if atom.op != "exp" and (args := tuple(map(revealed, atom.args))) != atom.args:
            yield {atom: args[0] if atom.op == "root" else context.apply(atom.op, *args)}


def _logarithms(context: Context, form: Form) -> Iterator[Replacements]:
    """Relations between logarithms, those of the bases of radicals among them."""
    atoms = nested_atoms(form)
    yield from logarithms.relations(context, atoms, atoms, lambda part: not residue(context, part))
    bases = [powers.base_of(context, atom) for atom in radicals(form) if not atom.is_closed]
    context.unplaced += [context.formula("x != 0", x=base) for base in bases]
    bases += [piece for base in bases for piece, _ in powers.pieces(base)[1]]
    hidden = {atom for base in bases if context.knows.is_nonzero(base) for atom in context.apply("log", base).atoms}
    if len(more := sorted({*atoms, *hidden})) > len(atoms):
        yield from logarithms.relations(context, more, [], lambda part: not residue(context, part))


def radicals(form: Form) -> list[Atom]:
    """The atoms, at any depth, that take a principal root."""
    parts = [form, *(arg for atom in nested_atoms(form) for arg in atom.args)]
    return sorted({atom for part in parts for atom, e in part.powers if e.denominator != 1 and atom.op != "exp"})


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
        zip(rewriting.flattened(reading.left)[1], rewriting.flattened(reading.targets[0])[1], strict=True)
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
        is_near = offsets and all(k == 0 or (i in shifting and abs(k) <= 40) for i, k in enumerate(offsets))
        return offsets if is_near else None

    behind = (within_family(atom.args) if (atom.op, len(atom.args)) == (op, len(args)) else None) or [0] * len(args)
    ahead = filter(None, (within_family(other.args) for other in others))
    return any(all(k * back <= 0 for k, back in zip(offsets, behind, strict=True)) for offsets in ahead)


def _links(context: Context, form: Form) -> Iterator[Replacements]:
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
