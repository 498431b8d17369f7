"""Applies the table of rules to a call. A match is guessed, and then checked by normal forms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import permutations
from typing import TYPE_CHECKING

from flint import fmpq

from ..semantics.conditions import tidy
from ..syntax.parser import parse_template
from ..syntax.settling import settle, template
from ..terms.build import substitute
from ..terms.tree import Call, Expr, Kind, Number, Operand, Symbol, walk
from ..theory.functions import SHORTHANDS
from . import powers, written_out
from .forms import Form
from .rules import TABLE, Rule, Stage

if TYPE_CHECKING:
    from .context import Context

NAMES = ("a", "b", "c", "d", "k", "m", "n", "nu", "s", "w", "x", "y", "L", "M", "N", "Q")
ROOT, FRACTION, DENOMINATOR = (Symbol(name, Kind.COMPLEX) for name in "wQN")
Match = dict[Symbol, Form]


def formula(text: str, values: Mapping[str, Operand]) -> Expr:
    return _formula(text, tuple(values.items()))


@lru_cache(maxsize=1 << 12)
def _formula(text: str, values: tuple[tuple[str, Operand], ...]) -> Expr:
    return tidy(template(text, **dict(values)))


def _read(text: str) -> Expr:
    return parse_template(text, NAMES, SHORTHANDS)


def flattened(call: Expr) -> tuple[str, tuple[Expr, ...]]:
    if call.op != "hyper":
        return call.op, call.args
    upper, lower, x = call.args
    return written_out.hyper_name(len(upper.args), len(lower.args)), (*upper.args, *lower.args, x)


@dataclass
class Reading:
    """A rule as trees, each read when it is first needed."""

    rule: Rule

    @cached_property
    def left(self) -> Expr:
        return settle(_read(self.rule.left))

    @cached_property
    def call(self) -> tuple[str, tuple[Expr, ...]]:
        """The function that the rule starts from, and the patterns of its arguments."""
        return flattened(self.left.args[0] if self.rule.stage is Stage.PRODUCT else self.left)

    @cached_property
    def right(self) -> Expr:
        """A printed tree, so that it is settled with the kinds of the values put into it."""
        return _read(self.rule.right)

    @cached_property
    def condition(self) -> Expr:
        return settle(_read(self.rule.when))

    @cached_property
    def square(self) -> Expr | None:
        return settle(_read(self.rule.root_of)) if self.rule.root_of else None

    @cached_property
    def targets(self) -> list[Expr]:
        """The calls whose presence makes a linking rule worth applying."""
        return [settle(_read(text)) for text in self.rule.near.split("; ")]


@cache
def readings(stage: Stage, op: str, arity: int) -> list[Reading]:
    name = "hyper" if written_out.hyper_shape(op) else op
    found = [Reading(rule) for rule in TABLE.get((stage, name), ())]
    return [r for r in found if r.call[0] == op and len(r.call[1]) == arity]


def simplified(context: Context, op: str, args: tuple[Form, ...], doubts: list[Expr]) -> Form | None:
    stages = (Stage.VALUE, Stage.SYMMETRY) if args and args[-1].leading < 0 else (Stage.VALUE,)
    for stage in stages:
        for reading in readings(stage, op, len(args)):
            for match in matches(context, reading, args):
                if (found := applied(context, reading, match, doubts if stage is Stage.VALUE else [])) is not None:
                    return found
    return None


def applied(context: Context, reading: Reading, match: Match, doubts: list[Expr]) -> Form | None:
    """The right side, if the condition holds."""
    context.budget.spend(10)
    values = {symbol: context.tree(form) for symbol, form in match.items()}
    if FRACTION in match:
        values[DENOMINATOR] = Number(match[FRACTION].leading.q)
    condition = tidy(substitute(reading.condition, values))
    if not context.knows(condition):
        doubts.append(condition)
        return None
    if reading.square:
        values[ROOT] = context.tree(powers.either_root(context, context.form(substitute(reading.square, values))))
    context.note("{}", reading.rule)
    return context.form(settle(reading.right, values))


def evaluated(context: Context, pattern: Expr, match: Match) -> Form:
    if isinstance(pattern, Symbol):
        return match[pattern]
    if pattern.op in ("+", "-", "number"):
        return _linear(context, pattern, match)
    values = {symbol: context.tree(match[symbol]) for symbol in pattern.free}
    return context.form(substitute(pattern, values)).cancelled()


def _linear(context: Context, pattern: Expr, match: Match) -> Form:
    """Shifts are most of the patterns, and need no trees."""
    if isinstance(pattern, Number):
        return context.number(pattern.value)
    total = context.zero.plus(evaluated(context, part, match) for part in pattern.args)
    return (-total if pattern.op == "-" else total).cancelled()


def matches(context: Context, reading: Reading, args: tuple[Form, ...]) -> Iterator[Match]:
    op, patterns = reading.call
    shape = written_out.hyper_shape(op)
    swapped = shape[0] if shape and reading.rule.stage is not Stage.RECURRENCE else 0
    for start in dict.fromkeys(permutations(args[:swapped])):
        pairs = zip(patterns, (*start, *args[swapped:]), strict=True)
        yield from _extended(context, sorted(pairs, key=lambda pair: (len(pair[0].free), pair[0].size)), {})


def _extended(context: Context, pairs: Sequence[tuple[Expr, Form]], match: Match) -> Iterator[Match]:
    if not pairs:
        yield match
        return
    (pattern, form), unknown = pairs[0], [s for s in walk(pairs[0][0]) if isinstance(s, Symbol) and s not in match]
    if isinstance(pattern, Number):
        options = [match] if form.rational == pattern.value else []
    elif not unknown:
        is_hopeless = not pattern.free and not form.is_closed
        options = [] if is_hopeless or evaluated(context, pattern, match) != form else [match]
    elif len(unknown) > 1:  # A call of several symbols, which only an atom of that function can match.
        inner = [atom.args for atom in form.atoms if atom.op == pattern.op and context.raised(atom) == form]
        options = [{**match, **dict(zip(unknown, args, strict=True))} for args in inner if len(args) == len(unknown)]
        options = [option for option in options if evaluated(context, pattern, option) == form]
    else:
        [symbol] = unknown
        guesses = _guesses(context, pattern, symbol, form, match)
        options = [{**match, symbol: guess} for guess in guesses if symbol.name.islower() or guess.rational is not None]
        options = [option for option in options if pattern is symbol or evaluated(context, pattern, option) == form]
    for option in options:
        yield from _extended(context, pairs[1:], option)


def _guesses(context: Context, pattern: Expr, symbol: Symbol, form: Form, match: Match) -> list[Form]:
    if pattern is symbol:
        return [form]
    calls = [part.op for part in walk(pattern) if isinstance(part, Call) and part.args == (symbol,) and part.op != "-"]
    if not calls:
        start, end = (evaluated(context, pattern, {**match, symbol: context.number(k)}) for k in (0, 1))
        return [((form - start) / (end - start)).cancelled()]
    if calls == ["sqrt"]:
        return [form * form] if any(e == fmpq(1, 2) for _, e in form.powers) else []
    if calls == ["exp"]:
        return _exponents(context, form)
    return [atom.args[0] for atom in form.atoms if atom.op in calls and len(atom.args) == 1]


def _exponents(context: Context, form: Form) -> list[Form]:
    """Candidates for x, where the form has a factor exp(x)."""
    coefficient, factors = powers.pieces(form)
    found = [context.zero.plus(atom.args[0] * e for atom, e in form.top.split()[1] if atom.op == "exp")]
    logs = [context.raised(atom) for atom in form.atoms if atom.op == "log"]
    found += [log * k for log in logs for k in (1, -1, 2, -2, 3, -3)]
    if form.is_closed and len(factors) <= 2 and coefficient:
        found += [form * unit for unit in (context.i, -context.i, context.number(-1))]
    return [guess for guess in found if guess]
