r"""Reads ``X, Y \text{ are independent}``, ``X_1, \dots, X_n \text{ are i.i.d.}`` and ``X \perp\!\!\!\perp Y``."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...terms.tree import Number
from .lists import is_dots
from .names import spelling
from .syntax import Chain, Clause, Factor, Side, grouped, refusal
from .vocabulary import INDEPENDENCE

if TYPE_CHECKING:
    from .reader import Reader

_USAGE = r"Write X, Y \text{ are independent}, or X_1, \dots, X_n \text{ are independent}."
_BETWEEN_ITEMS = ({"comma"}, {"and"}, {"comma", "and"})


def with_subjects_joined(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The list in front of such a phrase becomes its left side, so that no comma of it is taken to part two claims."""
    done: list[Clause] = []
    for clause in clauses:
        if clause.chain.signs == ["are"] and clause.chain.sides[0][:1] and clause.chain.sides[0][0].kind != "list":
            items = [Clause(clause.lead, Chain(clause.chain.sides[:1]))]
            while done and done[-1].value and {token.kind for token in items[0].lead} in _BETWEEN_ITEMS:
                items.insert(0, done.pop())
            chain = replace(clause.chain, sides=((Factor(None, grouped(tuple(items), "list")),), clause.chain.sides[1]))
            done.append(Clause(items[0].lead, chain))
        else:
            done.append(clause)
    return tuple(done)


def read_independence(reader: Reader, chain: Chain) -> str:
    if chain.signs == ["independent"]:
        return f"Independent({', '.join(map(reader.value, chain.sides))})"
    [listed], [word, *rest] = chain.sides
    items = [clause.value for clause in getattr(listed.atom, "clauses", ())]
    if rest or word.scripts or word.word not in INDEPENDENCE:
        raise refusal("This property is not understood", _USAGE, chain.sides[1])
    if any(map(is_dots, items)):
        return f"{word.word}({_family(reader, items)})"
    if len(items) == 1 and (name := spelling(items[0][0])) and not items[0][1:] and not items[0][0].scripts:
        return f"{word.word}({reader.scope.use(name)[0] or name.name})"
    if len(items) < 2:
        raise refusal("It is not clear which variables these are", _USAGE, listed)
    return f"{word.word}({', '.join(map(reader.value, items))})"


def _family(reader: Reader, items: list[Side]) -> str:
    """The first members, which count up by one; the dots; and the last."""
    members = [reader.scope.tree(reader.value(item)) for item in items if not is_dots(item)]
    is_a_run = len(members) == len(items) - 1 >= 2 and is_dots(items[-2])
    if not is_a_run or any(each.op != "apply" or each.args[0] is not members[0].args[0] for each in members):
        raise refusal("This is not a run of one family", _USAGE, tuple(items))
    low, *middle, high = (each.args[1] for each in members)
    skips = any(index is not reader.scope.tree(f"{low} + {step}") for step, index in enumerate(middle, start=1))
    if skips or (isinstance(high, Number) and not (isinstance(low, Number) and low.value < high.value)):
        raise refusal("This is not a run of one family", _USAGE, tuple(items))
    index = next(name for name in (*"ijk", *(f"i{n}" for n in range(99))) if not reader.scope.knows(name))
    return f"Family({members[0].args[0]}[{index}], {index} in ({low})..({high}))"
