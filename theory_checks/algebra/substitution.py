"""Puts equal values in place of atoms, at every depth."""

from collections.abc import Callable, Mapping
from math import prod
from typing import TypeAlias

from . import powers
from .context import Context
from .forms import Atom, Form
from .polynomials import Exponent, Monomial, Terms

Power: TypeAlias = Callable[[Exponent], Form]
Replacements: TypeAlias = Mapping[Atom, Form | Power]
"""For an atom, its value, or else the value of each of its powers."""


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


def radicals(form: Form) -> list[Atom]:
    """The atoms, at any depth, that take a principal root."""
    parts = [form, *(arg for atom in nested_atoms(form) for arg in atom.args)]
    return sorted({atom for part in parts for atom, e in part.powers if e.denominator != 1 and atom.op != "exp"})


def exponentials(context: Context, *arguments: Form) -> Power:
    """The powers of an atom that is the exponential of the sum of these."""
    return lambda e: prod((context.apply("exp", part * e) for part in arguments), start=context.number(1))


def substituted(context: Context, form: Form, replacements: Replacements) -> Form:
    return _Substitution(context, replacements).whole(form)


def _brings_in_i(old: Form, new: Form) -> bool:
    def has_i(form: Form) -> bool:
        return any(map(powers.is_root_of_unity, nested_atoms(form)))

    return new is not old and has_i(new) and not has_i(old)


class _Substitution:
    """A real argument, other than an exponent, is left as it is rather than made complex: its sign stays in sight."""

    def __init__(self, context: Context, replacements: Replacements) -> None:
        self.context, self.replacements = context, replacements
        self._arguments: dict[Atom, tuple[Form, ...]] = {}

    def whole(self, form: Form) -> Form:
        self.context.budget.spend(form.size / 4)
        changed = {atom for atom in form.atoms if atom in self.replacements or self._new_arguments(atom) != atom.args}
        if not changed:
            return form
        groups: dict[Monomial, Terms] = {}
        for monomial, coefficient in form.terms.items():
            rest = groups.setdefault(tuple(power for power in monomial if power[0] in changed), {})
            rest[tuple(power for power in monomial if power[0] not in changed)] = coefficient
        top = self.context.zero.plus(
            prod((self._raised(*power) for power in key), start=Form(form.budget, rest)) for key, rest in groups.items()
        )
        return prod((self.whole(factor) ** -power for factor, power in form.bottom.items()), start=top)

    def _new_arguments(self, atom: Atom) -> tuple[Form, ...]:
        if atom.op in ("re", "im") and atom.args[0].size == 2 and atom.args[0].atoms[-1].op == "symbol":
            return atom.args if atom.args[0].powers[0][1] == 1 else (self.whole(atom.args[0]),)
        if atom not in self._arguments:
            pairs = ((arg, self.whole(arg)) for arg in atom.args)
            self._arguments[atom] = tuple(a if atom.op != "exp" and _brings_in_i(a, b) else b for a, b in pairs)
        return self._arguments[atom]

    def _raised(self, atom: Atom, e: Exponent) -> Form:
        context, value = self.context, self.replacements.get(atom)
        if callable(value):
            return value(e)
        if atom.op == "exp":
            return context.apply("exp", self._new_arguments(atom)[0] * e)
        if value is None:
            args = self._new_arguments(atom)
            value = args[0] if atom.op == "root" else context.apply(atom.op, *args)
        if e.denominator != 1 and atom.op != "root" and _brings_in_i(context.raised(atom), value):
            whole = int(e.numerator // e.denominator)
            return value**whole * context.raised(atom, e - whole)
        return powers.radical(context, value, e)
