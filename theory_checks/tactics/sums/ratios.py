"""Hypergeometric terms: a rational function times powers and factorials, so that neighbours have a rational ratio."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import canonical, normal_form
from ...polynomial.sparse import Exponent, Monomial, Terms
from ...terms.arithmetic import multiply
from ...terms.build import substitute
from ...terms.tree import Call, Expr, Symbol
from ...theory.lemmas import topic
from ..context import Context, Stuck
from ..matching import statement_of
from ..univariate import UNIT, value_at
from .operators import whole_number

_MOST_STEPS = 12


class Reason(NamedTuple):
    """A multiple of the gap of a lemma's instance."""

    scale: Form
    lemma: str
    values: tuple[Expr, ...]


class Ratio(NamedTuple):
    """``below*new == above*old``, as its gap is the sum of the reasons. That holds where either vanishes, too."""

    old: Form
    new: Form
    above: Form = UNIT
    below: Form = UNIT
    reasons: tuple[Reason, ...] = ()

    def scaled(self, factor: Form) -> tuple[Reason, ...]:
        return tuple(reason._replace(scale=reason.scale * factor) for reason in self.reasons)

    def backwards(self) -> "Ratio":
        return Ratio(self.new, self.old, self.below, self.above, self.scaled(-UNIT))

    def then(self, other: "Ratio") -> "Ratio":
        reasons = self.scaled(other.above) + other.scaled(self.below)
        return Ratio(self.old, other.new, self.above * other.above, self.below * other.below, reasons)

    def times(self, other: "Ratio") -> "Ratio":
        reasons = self.scaled(other.above * other.old) + other.scaled(self.below * self.new)
        return Ratio(*(mine * its for mine, its in zip(self[:4], other[:4], strict=True)), reasons)  # type: ignore

    def raised(self, n: int) -> "Ratio":
        if n < 0:
            old, new = self.old.inverse, self.new.inverse
            return Ratio(old, new, self.below, self.above, self.scaled(-old * new)).raised(-n)
        return self if n == 1 else self.times(self.raised(n - 1))

    def prove(self, context: Context, equation: Expr) -> Theorem:
        """An equation that is a multiple of this one."""
        own = self.above * self.old - self.below * self.new
        return by_reasons(context, equation, self.scaled(normal_form(gap(equation)) / own) if own else ())


def by_reasons(context: Context, equation: Expr, reasons: tuple[Reason, ...]) -> Theorem:
    instances = ((scale.cancelled().tree, context.by(rules.lemma, *rest)) for scale, *rest in reasons)
    return context.by(rules.combination, equation, tuple((c, ((each.conclusion, 1),)) for c, each in instances))


def groups(form: Form, k: Symbol) -> dict[Monomial, Form]:
    """For each product of what is not rational in k, the rational function that multiplies it."""
    if any(atom.tree is not k and k in atom.tree.free for factor in form.bottom for atom in factor.atoms):
        raise Stuck
    found: dict[Monomial, Terms] = {}
    for monomial, c in form.terms.items():
        core = tuple((a, e) for a, e in monomial if k in a.tree.free and not (a.tree is k and type(e) is int))
        found.setdefault(core, {})[tuple(power for power in monomial if power not in core)] = c
    return {core: Form(terms, form.bottom).cancelled() for core, terms in found.items()}


def one_group(term: Expr, k: Symbol) -> tuple[Monomial, Form]:
    if len(found := groups(normal_form(term), k)) != 1:
        raise Stuck
    return found.popitem()


def step_of(core: Monomial, k: Symbol) -> Ratio:
    """From the core at k to the core at k + 1."""
    ratio = Ratio(UNIT, UNIT)
    for atom, e in core:
        ratio = ratio.times(between(atom, e, k, k, k + 1))
    return ratio


def between(atom: Atom, e: Exponent, x: Symbol, start: Expr, end: Expr) -> Ratio:
    """From a power of an atom at one value of x to the same at another."""
    old, new = (value_at(Form.term(((atom, e),)), x, value) for value in (start, end))
    if old == new or atom.role is Role.EXPONENTIAL:
        if x in (above := (new / old).cancelled()).tree.free:
            raise Stuck
        return Ratio(old, new, above)
    if atom.role is Role.ROOT or type(e) is not int or abs(e) > _MOST_STEPS:
        raise Stuck
    first, last = (substitute(atom.tree, {x: value}) for value in (start, end))
    ratio = Ratio(normal_form(first), normal_form(first))
    for step in _path(first, last):
        ratio = ratio.then(step)
    return ratio.raised(e)


def _path(call: Expr, target: Expr) -> Iterator[Ratio]:
    """Each step is by the lemma that takes the operands nearest to those of the target."""
    offsets = [whole_number(its - mine) for mine, its in zip(call.args, target.args, strict=True)]
    left, operands = [n for n in offsets if n is not None], call.args
    if len(left) < len(offsets) or not _steps(call.op) or sum(map(abs, left)) > _MOST_STEPS:
        raise Stuck
    while any(left):
        moves = [(name, sign, [sign * n for n in move]) for name, move in _steps(call.op) for sign in (1, -1)]
        name, sign, move = min(moves, key=lambda each: sum(abs(n - m) for n, m in zip(left, each[2], strict=True)))
        nearer = [n - m for n, m in zip(left, move, strict=True)]
        if sum(map(abs, nearer)) >= sum(map(abs, left)):
            raise Stuck
        moved = tuple(canonical(operand + n) for operand, n in zip(operands, move, strict=True))
        yield _instance(name, operands) if sign > 0 else _instance(name, moved).backwards()
        left, operands = nearer, moved


def _parts(side: Expr) -> tuple[Expr, Expr]:
    """The call on one side of a lemma, and its factor."""
    return (side.args[-1], multiply(*side.args[:-1])) if side.op == "*" else (side, multiply())


@cache
def _steps(op: str) -> list[tuple[str, list[int]]]:
    """The lemmas for a function, each with what it adds to the operands."""
    found = []
    for name in (name for name, lemma in topic("ratios").items() if op in lemma.statement):
        new, old = (_parts(side)[0] for side in statement_of(name).formula.args)
        if isinstance(old, Call) and old.op == op:
            found.append((name, [whole_number(a - b) or 0 for a, b in zip(new.args, old.args, strict=True)]))
    return found


def _instance(name: str, operands: tuple[Expr, ...]) -> Ratio:
    statement = statement_of(name)
    (new, below), (old, above) = map(_parts, statement.formula.args)
    values = dict(zip(statement.symbols, operands, strict=True))
    forms = (normal_form(substitute(tree, values)) for tree in (old, new, above, below))
    return Ratio(*forms, (Reason(UNIT, name, operands),))  # type: ignore
