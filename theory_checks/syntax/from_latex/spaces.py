r"""Reads the domain of a variable: a set of numbers, ``[0, 1]^d``, ``\Delta_d``, or ``\Omega \to \mathbb{R}``."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...terms.tree import Kind
from .lists import written_out
from .names import lone_name, spelling
from .sets import matrix_sizes, read_set
from .syntax import Bracket, Clause, Side, outline, refusal

if TYPE_CHECKING:
    from .reader import Reader

_USAGE = (
    r"A domain with a backslash is read as LaTeX. Write x, y \in S, or f \colon S \to T, or X \colon \Omega \to T; "
    "or write it all in the plain language."
)


def read_space(reader: Reader, side: Side) -> str:
    """In the plain language."""
    first = side[0]
    name, power, below = spelling(first), first.script("^"), first.script("_")
    if side[1:] or first.sign or len(first.scripts) != 1:
        return read_set(reader, side).domain
    if name and name.base == "Delta" and not name.marks:
        if below:
            return f"simplex({reader.group(below)})"
        if power and outline(power)[-2:] == ["-", "1"]:
            return f"simplex({reader.scope.tree(f'{reader.group(power)} + 1')})"
        raise refusal("This simplex may have d coordinates or d + 1", r"Write \Delta_d, or \Delta^{d-1}.", first)
    if power and isinstance(first.atom, Bracket):
        entries = read_set(reader, (replace(first, scripts=()),))
        if entries.kind is Kind.REAL:
            return f"{entries.domain}^({matrix_sizes(reader, power) or reader.group(power)})"
    return read_set(reader, side).domain


def read_declaration(reader: Reader, clauses: tuple[Clause, ...]) -> str:
    *others, last = written_out(clauses)
    chain = last.chain
    if others and last.led_by("colon") and set(chain.signs) == {"to"}:
        names = [clause.value for clause in others]
        sets = ["random" if outline(side) == ["Omega"] else f"{read_space(reader, side)} ->" for side in chain.sides]
        space = " ".join(sets).removesuffix(" ->")
    elif all(clause.chain.signs == ["in"] and clause.chain.sides[1] == chain.sides[1] for clause in (*others, last)):
        names, space = [clause.chain.sides[0] for clause in (*others, last)], read_space(reader, chain.sides[1])
    else:
        raise refusal("This domain is not understood", _USAGE, clauses)
    spelt = [lone_name(side) for side in names]
    if not all(spelt) or space.endswith("random"):
        raise refusal("This domain is not understood", _USAGE, clauses)
    return f"{', '.join(name.name for name in spelt if name)} in {space}"
