"""Finds integer relations between logarithms. A lattice proposes each; the product of the arguments proves it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import TYPE_CHECKING

from flint import acb, arb, ctx, fmpq, fmpz_mat

from ..terms.tree import Call
from .forms import Atom, Form
from .powers import root_of_unity
from .probe import BITS, Probe, floor_of

if TYPE_CHECKING:
    from .context import Context

_SCALE_BITS = 200
_STEPS = 12
"""A relation may also hold whole multiples of I*pi over this."""
_MOST_LOGS, _LARGEST_MULTIPLE, _LARGEST_SYMBOLIC_MULTIPLE = 14, 2000, 12


def relations(
    context: Context, atoms: list[Atom], around: list[Atom], is_zero: Callable[[Form], bool]
) -> Iterator[dict[Atom, Form]]:
    """Each a logarithm in terms of the others. The atoms ``around`` might absorb an unknown multiple of 2*pi*I."""
    probe = Probe(context)
    values = {atom: v for atom in atoms if atom.op == "log" and (v := probe.value(context.raised(atom))) is not None}
    if not values or len(values) > _MOST_LOGS:
        return
    context.budget.spend(20 * len(values) ** 2)
    for *multiples, steps in _proposals(list(values.values())):
        relation = {atom: k for atom, k in zip(values, multiples, strict=True) if k}
        is_closed = all(atom.is_closed for atom in relation)
        if not relation or max(map(abs, multiples)) > (_LARGEST_MULTIPLE if is_closed else _LARGEST_SYMBOLIC_MULTIPLE):
            continue
        above = prod((a.args[0] ** k for a, k in relation.items() if k > 0), start=context.number(1))
        below = prod((a.args[0] ** -k for a, k in relation.items() if k < 0), start=context.number(1))
        if is_zero(above - below * root_of_unity(context, fmpq(-steps, _STEPS))):
            yield _solved(context, relation, steps, around)


def _solved(context: Context, relation: dict[Atom, int], steps: int, around: list[Atom]) -> dict[Atom, Form]:
    """Given that these multiples of logarithms and these steps add up to a whole number of turns."""
    turn = context.i * context.pi * 2
    total = (turn * fmpq(steps, 2 * _STEPS)).plus(context.raised(a) * k for a, k in relation.items())
    atom = max(relation, key=lambda a: (not a.is_closed, abs(relation[a]) == 1, a.args[0].size, a))
    rest = context.raised(atom) - total / relation[atom]
    turns: Form | None
    if (known := _turns(context, total / turn, relation, steps)) is not None:
        turns = context.number(known)
    elif abs(relation[atom]) == 1 and any(a.op == "floor" for a in around):  # As for log(exp(rest)).
        turns = context.apply("floor", fmpq(1, 2) - context.apply("im", rest) / (context.pi * 2)) * relation[atom]
    elif any(a.op == "exp" and atom in a.args[0].atoms for a in around):
        turns = context.opaque(Call("floor", (Call("re", (context.tree(total / turn),)),)))
    else:
        turns = None
    if known is None:
        plain = [a.args[0] for a in sorted(relation) if not a.is_closed and a.args[0].is_rational_function]
        plain.sort(key=lambda x: x.size)
        context.unplaced += [context.formula(side, x=x) for x in plain for side in ("im(x) > 0", "im(x) < 0")]
    if turns is None:
        return {}
    context.note("{} == {}, as its exponential is 1", context.tree(total), context.tree(turn * turns))
    return {atom: rest + turn * turns / relation[atom]}


def _proposals(values: list[acb]) -> list[list[int]]:
    """Short integer vectors that seem to annul the values and one such step."""
    with ctx.workprec(BITS):
        scaled = [value * arb(2) ** _SCALE_BITS for value in (*values, acb(0, arb.pi() / _STEPS))]
        tails = [[floor_of(part.mid()) or 0 for part in (value.real, value.imag)] for value in scaled]
    rows = [[int(i == j) for j in range(len(tails))] + tail for i, tail in enumerate(tails)]
    short = ([int(entry) for entry in row] for row in fmpz_mat(rows).lll().tolist())
    return [row[:-2] for row in short if max(map(abs, row)) <= 4 * _STEPS * _LARGEST_MULTIPLE]


def _turns(context: Context, whole: Form, relation: dict[Atom, int], steps: int) -> int | None:
    """The value of that whole number, if a ball or the quadrants of the arguments leave only one."""
    if whole.is_closed and (value := context.knows.value(whole)) is not None:
        return floor_of(value + fmpq(1, 2))
    low = high = 0
    reaches_low = reaches_high = True
    for atom, k in relation.items():
        ends = _quarter_turns(context, atom.args[0])
        (least, at_least), (most, at_most) = ends if k > 0 else reversed(ends)
        low, high = low + k * least, high + k * most
        reaches_low, reaches_high = reaches_low and at_least, reaches_high and at_most
    low, high = (end * _STEPS // 2 + steps for end in (low, high))
    options = [n // (2 * _STEPS) for n in range(low + (not reaches_low), high + reaches_high) if n % (2 * _STEPS) == 0]
    return options[0] if len(options) == 1 else None


def _quarter_turns(context: Context, form: Form) -> list[tuple[int, bool]]:
    """Bounds on the argument, in units of pi/2, each with whether it may be reached."""

    def knows(text: str) -> bool:
        return context.knows(context.formula(text, x=form))

    low, high = (-2, False), (2, not knows("off_cut(x)"))
    if knows("re(x) >= 0"):
        on_axis = not knows("re(x) > 0")
        low, high = (-1, on_axis), (1, on_axis)
    if knows("im(x) >= 0"):
        low = (0, not knows("im(x) > 0"))
    if knows("im(x) < 0") or knows("im(x) <= 0 and re(x) >= 0"):
        high = (0, not knows("im(x) < 0"))
    return [low, high]
