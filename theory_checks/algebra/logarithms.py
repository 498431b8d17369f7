"""Finds integer relations between logarithms. A lattice proposes each; the product of the arguments proves it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from flint import acb, arb, ctx, fmpq, fmpz_mat

from ..evaluate.values import ball
from ..language.tree import Call, Expr, I, Kind, Number, Symbol
from ..prove import signs
from .forms import Atom, Form

if TYPE_CHECKING:
    from .context import Context

_BITS, _SCALE_BITS = 320, 200
_MOST_LOGS, _LARGEST_MULTIPLE, _LARGEST_SYMBOLIC_MULTIPLE = 14, 2000, 12


class Probe:
    """Values at one arbitrary point. They only propose."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def _coordinate(self, symbol: Symbol) -> Expr:
        share = Fraction(2 * (hash(symbol) % 400_009) + 100_003, 1_000_003)
        values = signs.bounds(symbol, self.context.facts)
        low = values.low if abs(values.low) < 2**64 else min(Fraction(0), values.high - 1)
        value = Fraction(low + share * min(values.high - low, 8 if symbol.kind is Kind.INTEGER else 1))
        real = Number(round(value) if symbol.kind is Kind.INTEGER else fmpq(value.numerator, value.denominator))
        return real + I * fmpq(hash(symbol) % 1009 + 1, 3001) if symbol.kind is Kind.COMPLEX else real

    def value(self, form: Form) -> acb | None:
        tree = self.context.tree(form)
        if any(symbol.kind > Kind.COMPLEX for symbol in tree.free) or any(a.op == "opaque" for a in form.atoms):
            return None
        found = self.context.knows.value_at(tree, {symbol: self._coordinate(symbol) for symbol in tree.free}, _BITS)
        with ctx.workprec(_BITS):
            return None if found is None else acb(ball(found))

    def may_vanish(self, form: Form) -> bool:
        if form.rational is not None or all(atom.op == "symbol" for atom in form.atoms):
            return not form
        value = self.value(form)
        return value is None or bool(value.contains(0))


def relations(context: Context, atoms: list[Atom], is_zero: Callable[[Form], bool]) -> Iterator[dict[Atom, Form]]:
    """Logarithms in terms of the others."""
    probe = Probe(context)
    values = {atom: v for atom in atoms if atom.op == "log" and (v := probe.value(context.raised(atom))) is not None}
    if not values or len(values) > _MOST_LOGS:
        return
    context.budget.spend(20 * len(values) ** 2)
    for *multiples, half_turns in _proposals(list(values.values())):
        relation = {atom: k for atom, k in zip(values, multiples, strict=True) if k}
        is_closed = all(atom.is_closed for atom in relation)
        if not relation or max(map(abs, multiples)) > (_LARGEST_MULTIPLE if is_closed else _LARGEST_SYMBOLIC_MULTIPLE):
            continue
        above = prod((a.args[0] ** k for a, k in relation.items() if k > 0), start=context.number(1))
        below = prod((a.args[0] ** -k for a, k in relation.items() if k < 0), start=context.number(1))
        if is_zero(above - below * (-1) ** (half_turns % 2)):
            total = (context.i * context.pi * half_turns).plus(context.raised(a) * k for a, k in relation.items())
            turns = _turns(context, total, relation, half_turns)
            atom = max(relation, key=lambda a: (not a.is_closed, abs(relation[a]) == 1, a.args[0].size, a))
            context.note("{} == 2*pi*I*{}, as its exponential is 1", context.tree(total), context.tree(turns))
            yield {atom: context.raised(atom) - (total - context.i * context.pi * turns * 2) / relation[atom]}


def _proposals(values: list[acb]) -> list[list[int]]:
    """Short integer vectors that seem to annul the values and I*pi."""
    with ctx.workprec(_BITS):
        scaled = [value * arb(2) ** _SCALE_BITS for value in (*values, acb(0, arb.pi()))]
        tails = [[int(part.mid().floor().unique_fmpz()) for part in (value.real, value.imag)] for value in scaled]
    rows = [[int(i == j) for j in range(len(tails))] + tail for i, tail in enumerate(tails)]
    short = ([int(entry) for entry in row] for row in fmpz_mat(rows).lll().tolist())
    return [row[:-2] for row in short if max(map(abs, row)) <= 4 * _LARGEST_MULTIPLE]


def _turns(context: Context, total: Form, relation: dict[Atom, int], half_turns: int) -> Form:
    """The integer ``total/(2*pi*I)``."""
    quotient = total / (context.i * context.pi * 2)
    if total.is_closed and (value := context.knows.value(quotient)) is not None:
        whole = ball(value).real.unique_fmpz()
        if whole is not None:
            return context.number(int(whole))
    low = high = 2 * half_turns
    reaches_low = reaches_high = True
    for atom, k in relation.items():
        ends = _quarter_turns(context, atom.args[0])
        (least, at_least), (most, at_most) = ends if k > 0 else reversed(ends)
        low, high = low + k * least, high + k * most
        reaches_low, reaches_high = reaches_low and at_least, reaches_high and at_most
    options = [n for n in range(low + (not reaches_low), high + reaches_high) if n % 4 == 0]
    if len(options) == 1:
        return context.number(options[0] // 4)
    return context.opaque(Call("floor", (Call("re", (context.tree(quotient),)) + fmpq(1, 2),)))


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
