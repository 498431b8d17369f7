"""Rejects trivial repairs: edits that make a claim true by emptying it, as ``x <= x`` or ``0*f(x) == 0`` do."""

from cmath import isclose
from collections import Counter
from collections.abc import Hashable
from zlib import crc32

from ..refute.evaluation import decide
from ..terms.logic import ASYMPTOTICS, ORDERS, RELATIONS, equal
from ..terms.tree import INFINITIES, Binder, Call, Expr, Number, Use, as_integer, walk
from .probes import Probes
from .sites import settle

_PRIME = 10**18 + 9
_ROOT_OF_MINUS_ONE = pow(7, _PRIME // 4, _PRIME)  # 7 is no square modulo this prime.
_ARITHMETIC = ("+", "*", "-", "/", "number", "symbol", "I")
_POINT_MASSES = {
    "Normal": [(1, 0)],
    "Poisson": [(0, 0)],
    "Bernoulli": [(0, 0), (0, 1)],
    "Binomial": [(0, 0), (1, 0), (1, 1)],
}
"""The position of a parameter, and a value of it, at which a law has no variance."""


def is_real_repair(old: Expr, new: Expr, probes: Probes) -> bool:
    """Both formulas are printed: ``gamma(n + 1) == factorial(n)`` says something, though its sides settle alike."""
    if not old.free <= new.free or len(relations_of(settle(old))) != len(relations_of(settle(new))):
        return False
    if _idle_operators(settle(new)) > _idle_operators(settle(old)):
        return False
    if any(_is_tautology(a, b) for a, b in changed_relations(old, new)):
        return False
    return not any(_is_trivial_by_values(a, b, probes) for a, b in changed_relations(settle(old), settle(new)))


def _idle_operators(formula: Expr) -> int:
    return sum(_is_idle(node) for node in walk(formula) if isinstance(node, Binder))


def _is_idle(operator: Binder) -> bool:
    """Whether its variable is unused or takes one value at most, or it compares a function's growth with its own."""
    if operator.op in ASYMPTOTICS:
        return len(set(operator.body.args)) == 1
    if operator.variable not in operator.body.free:
        return True
    match operator.op, operator.args:
        case (("Expect" | "Prob"), (law,)):
            return any(_coincide(law.args[at], Number(value)) for at, value in _POINT_MASSES.get(law.op, ()))
        case (("Sum" | "Product"), (low, high)) if low not in INFINITIES and high not in INFINITIES:
            return any(_coincide(low, high + step) for step in range(3))
        case ("Integral", (low, high)) | (("Sup" | "Inf"), (Call("[]" | "..", (low, high)),)):
            return _coincide(low, high)
    return False


def _coincide(first: Expr, second: Expr) -> bool:
    if first.free or second.free:
        return _fingerprint(first) == _fingerprint(second) is not None
    return decide(equal(first, second), {}) is True


def changed_relations(old: Expr, new: Expr) -> list[tuple[Expr, Expr]]:
    """Each relation that an edit has changed, before and after."""
    before, after = relations_of(old), relations_of(new)
    return [(a, b) for a, b in zip(before, after, strict=True) if a is not b] if len(before) == len(after) else []


def relations_of(formula: Expr) -> list[Expr]:
    if formula.op in ("and", "or", "chain"):
        return [relation for part in formula.args for relation in relations_of(part)]
    return [formula] if formula.op in (*RELATIONS, ">", ">=") else []


def says_nothing(relation: Expr) -> bool:
    """Whether the two sides are the same but for the order of their terms and factors."""
    return relations_of(relation) == [relation] and _unordered(relation.args[0]) == _unordered(relation.args[1])


def is_same_relation(first: Expr, second: Expr) -> bool:
    """Whether two formulas differ only by arithmetic within their sides."""
    ours, theirs = ([(r.op, *map(_fingerprint, r.args)) for r in relations_of(f)] for f in (first, second))
    return ours == theirs


def _is_tautology(old: Expr, new: Expr) -> bool:
    """The sides are the same, or are equal by arithmetic alone where the claim was about something else."""
    left, right = new.args
    if says_nothing(new):
        return True
    if not _fingerprint(left) == _fingerprint(right) is not None:
        return False
    nodes = list(walk(*old.args))
    is_expansion = any(node.op in ("*", "/", "**") and any(arg.op == "+" for arg in node.args) for node in nodes)
    is_padded = bool(new.free) and new.size > old.size and not is_expansion  # As in x + 1 - 1 == x.
    return is_padded or any(map(_is_opaque, nodes))


def _unordered(node: Expr) -> Hashable:
    if node.op in ("+", "*"):
        return node.op, frozenset(Counter(map(_unordered, node.args)).items())
    return (_head(node), *map(_unordered, node.children)) if node.children else node


def _head(node: Expr) -> str:
    return node.definition.name if isinstance(node, Use) else node.op


def _is_opaque(node: Expr) -> bool:
    return node.op not in _ARITHMETIC and not (node.op == "**" and as_integer(node.args[1]) is not None)


def _fingerprint(node: Expr) -> int | None:
    """The value modulo a prime, with an arbitrary number for each letter and for each value of a function."""
    if isinstance(node, Number):
        return int(node.value.p) * pow(int(node.value.q), _PRIME - 2, _PRIME) % _PRIME
    if node.op == "I":
        return _ROOT_OF_MINUS_ONE
    parts = [part for child in node.children if (part := _fingerprint(child)) is not None]
    if len(parts) < len(node.children) or (node.op == "/" and not parts[1]):
        return None
    if not node.children or _is_opaque(node) or isinstance(node, Binder):
        return crc32(repr((_head(node), parts or node)).encode())
    if node.op == "**":
        return pow(parts[0], (as_integer(node.args[1]) or 0) % (_PRIME - 1), _PRIME)
    if node.op == "/":
        return parts[0] * pow(parts[1], -1, _PRIME) % _PRIME
    total = 1 if node.op == "*" else 0
    for part in parts:
        total = (total * part if node.op == "*" else total + part) % _PRIME
    return -total % _PRIME if node.op == "-" else total


def _is_trivial_by_values(old: Expr, new: Expr, probes: Probes) -> bool:
    """By its values: a side has gone flat, or an order is reversed, has become an equality, or only compares signs."""
    rows = [[probe.number(side) for side in (*old.args, *new.args)] for probe in probes.all]
    known = [[value for value in row if value is not None] for row in rows if None not in row]
    if not known:
        return False
    old_left, old_right, left, right = zip(*known, strict=True)
    is_equality = all(isclose(a, b) for a, b in zip(left, right, strict=True))
    if old.args == new.args:  # Only the strictness has changed.
        return is_equality and bool(new.free)
    for was, now, other in (old_left, left, right), (old_right, right, left):
        has_vanished = any(was) and not any(now)
        if (has_vanished or (_is_flat(now) and not _is_flat(was))) and (new.op in ORDERS or not _is_plain(old, other)):
            return True
    if new.op not in ORDERS:
        return False
    if is_equality or all(isclose(a - b, d - c, abs_tol=1e-300) for a, b, c, d in known):
        return True
    return _only_compares_signs(left, right) and not (_is_about_a_sign(old_left) or _is_about_a_sign(old_right))


def _is_plain(old: Expr, values: tuple[complex, ...]) -> bool:
    """Whether these are the values of a side that was always a bare number: the claim was that something is flat."""
    return _is_flat(values) and any(isinstance(side, Number) for side in old.args)


def _is_flat(values: tuple[complex, ...]) -> bool:
    return all(isclose(value, values[0], rel_tol=1e-12) for value in values)


def _is_about_a_sign(values: tuple[complex, ...]) -> bool:
    return not any(values)


def _only_compares_signs(left: tuple[complex, ...], right: tuple[complex, ...]) -> bool:
    return all(value.real <= 0 for value in left) and all(value.real >= 0 for value in right)
