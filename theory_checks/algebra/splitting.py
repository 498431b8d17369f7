"""Chooses cases that cover the facts, and in which more rules apply."""

from collections.abc import Iterator
from math import lcm
from typing import NamedTuple, TypeAlias

from ..prove import signs
from ..prove.linear import linear
from ..terms.logic import ORDERS, RELATIONS, equal, less, negate
from ..terms.tree import INFINITIES, Binder, Expr, I, Kind, Number, Symbol, walk
from ..terms.variables import Variable
from . import powers
from .context import Context
from .forms import Form
from .regularity import is_analytic
from .substitution import nested_atoms

_FEW, _LARGEST = 4, 40


class Value(NamedTuple):
    """The points where a symbol has a value, which may use new variables."""

    symbol: Symbol
    value: Expr
    new: tuple[Variable, ...] = ()


Case: TypeAlias = Value | Expr


def pinned(context: Context) -> list[Case]:
    """The values of a variable that the facts fix, or leave few of."""
    for x in context.given.symbols:
        if x in context.expr.free and x.kind is Kind.INTEGER:
            values = signs.bounds(x, context.facts)
            if values.width < _FEW:
                return [Value(x, Number(n)) for n in range(int(values.low), int(values.high) + 1)]
    for condition in context.given.conditions:
        if condition.op == "==" and not set(condition.args) & set(INFINITIES) and condition.free & context.expr.free:
            cases = _zeros(context, context.form(condition.args[0] - condition.args[1]))
            if all(isinstance(case, Value) for case in cases):
                return cases
    return []


def cases(context: Context, rest: Form, doubts: list[Expr]) -> list[Case]:
    relations = (relation for doubt in doubts for relation in _undecided(context, doubt))
    splits = (_split(context, relation) for relation in relations)
    floors = [node.args[0] for node in walk(*doubts) if node.op == "floor"]
    floors += [node.args[0] / node.args[1] for node in walk(*doubts) if node.op == "Mod"]
    floors += [context.tree(atom.args[0]) for atom in nested_atoms(rest) if atom.op == "floor"]
    phases = (atom.args[0] * e for atom, e in rest.powers if atom.op == "exp" and atom.period)
    return (
        _residues(context, floors)
        or next(filter(None, splits), [])
        or _residues(context, [context.tree(phase / (context.i * context.pi * 2)) for phase in phases])
        or next(filter(None, (_split(context, relation) for relation in _signs(context, rest))), [])
    )


def _residues(context: Context, turns: list[Expr]) -> list[Case]:
    """An integer by its remainder, if that fixes the fractional parts of these."""
    for x in context.given.symbols:
        modulus = lcm(*(c.denominator for turn in turns for atom, c in linear(turn).items() if _is_power(atom, x)))
        if x.kind is Kind.INTEGER and 1 < modulus <= _FEW:
            m = context.given.fresh("m", Kind.INTEGER, context.expr)
            return [Value(x, modulus * m + remainder, (Variable(m),)) for remainder in range(modulus)]
    return []


def _is_power(tree: Expr, x: Symbol) -> bool:
    return tree is x or (tree.op == "**" and tree.args[0] is x)


def _undecided(context: Context, condition: Expr) -> Iterator[Expr]:
    if context.knows(condition) or context.knows(negate(condition)):
        return
    if condition.op in ("and", "or"):
        # Orders first: among integers, they set the few exceptions apart at once.
        for part in sorted(condition.args, key=lambda part: part.op not in ORDERS):
            yield from _undecided(context, part)
    elif condition.op in RELATIONS and not any(node.op == "floor" or node in INFINITIES for node in walk(condition)):
        yield condition


def _signs(context: Context, rest: Form) -> Iterator[Expr]:
    """The signs of the factors under a root or a logarithm."""
    for atom in nested_atoms(rest):
        if atom.op in ("root", "log"):
            for piece, _ in powers.pieces(atom.args[0])[1]:
                if not piece.is_closed and not context.knows.sign(piece):
                    yield less(0, context.tree(piece))


def _split(context: Context, relation: Expr) -> list[Case]:
    if relation.size > _LARGEST or any(isinstance(node, Binder) or node.op == "Piecewise" for node in walk(relation)):
        return []
    if not relation.free or not all(is_analytic(context, side, {}, []) for side in relation.args):
        return []
    left, right = map(context.form, relation.args)
    if relation.op not in ORDERS:
        return [*_zeros(context, left - right), negate(equal(*relation.args))]
    if not (context.knows.is_real(left) and context.knows.is_real(right)):
        return []
    factors = [piece for piece, k in powers.pieces(left - right)[1] if k % 2 and not context.knows.sign(piece)]
    if len(powers.pieces(left - right)[1]) > 1 and factors and context.knows.is_real(factors[0]):
        return _split(context, less(0, context.tree(factors[0])))
    if context.knows.is_integer(left - right):
        return [negate(relation), relation]
    return [*_zeros(context, left - right), less(*relation.args), less(*reversed(relation.args))]


def _zeros(context: Context, form: Form) -> list[Case]:
    """Cases that cover the points where the form is 0."""
    if not form:
        return [equal(0, 0)]
    found: list[Case] = []
    _, monomial, factors = form.top.split()
    for atom, _ in monomial:
        if atom.op in ("root", "Abs", "**"):
            found += _zeros(context, atom.args[0])
        elif atom.op != "exp":
            factors.append((context.raised(atom), 1))
    for factor in (part for whole, _ in factors for part in powers.linear_factors(context, whole) or [whole]):
        if not context.knows.is_nonzero(factor):
            found.append(_solved(context, factor) or equal(context.tree(factor), 0))
    return list(dict.fromkeys(found))


def _solved(context: Context, factor: Form) -> Value | None:
    """A linear equation, for its symbol of the widest kind."""
    for atom in sorted(factor.atoms, key=lambda atom: -getattr(atom.opaque, "kind", -1)):
        slope = factor.coefficient(atom)
        if atom.op not in ("symbol", "re", "im") or any(a == atom and e != 1 for a, e in factor.powers):
            continue
        # Where the factor is 0, the slope cannot be unless the constant term is too.
        if not slope or not any(map(context.knows.is_nonzero, (slope, factor.coefficient(atom, 0)))):
            continue
        value, unknown = context.tree((context.raised(atom) - factor / slope).cancelled()), context.tree.atom(atom)
        x = unknown.args[0] if unknown.op in ("re", "im") else unknown
        if not isinstance(x, Symbol) or x not in context.given.symbols or x in value.free:
            continue
        if x is unknown and x.kind is Kind.COMPLEX:
            return Value(x, value)
        if x is unknown and (signs.is_integer if x.kind is Kind.INTEGER else signs.is_real)(value, context.given):
            return Value(x, value)
        if x is not unknown and signs.is_real(value, context.given):
            t = context.given.fresh("t", Kind.REAL, context.expr)
            return Value(x, value + I * t if unknown.op == "re" else t + I * value, (Variable(t),))
    return None
