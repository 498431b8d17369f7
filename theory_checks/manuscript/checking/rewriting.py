"""Proposes a term to go between the sides of a goal, by putting one side of a premise for the other at any depth.

Nothing here is trusted: both links are then shown like any goal.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...polynomial.forms import Form
from ...polynomial.normal import canonical
from ...terms.build import rebuild, substitute
from ...terms.logic import ORDERS, unequal
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Symbol, walk
from ..meaning.opaque import DIMENSION, Operator, is_array, is_closed, is_opaque, outermost, sort_of, with_one_index
from .congruence import Descent, new_conditions
from .instances import Values, match
from .laws import MONOTONE, gathered, is_a_norm
from .norms import inside, norm_like
from .parts import Parts, directions, has_parts

BETWEEN = "a term lies between its sides"
_MOST, _LARGEST = 2, 400
_MONOTONE = ("+", "-", "*", "/", "**", "sqrt", "exp", "log", "Max", "Min")


class Rule(NamedTuple):
    """``new`` is above ``old``, equal to it or below it, by the ``sign``, for any values of the ``variables``."""

    old: Expr
    new: Expr
    sign: int
    variables: frozenset[Symbol]
    is_strict: bool = False
    divisor: Expr = ONE
    """What the premise was divided by, which is still to be shown not to be 0."""


@lru_cache(maxsize=1 << 10)
def rules_of(formula: Expr, variables: frozenset[Symbol] = frozenset()) -> list[Rule]:
    """Each side for the other, and the formula solved for each term that is more than a name."""
    if formula.op not in (*ORDERS, "==") or formula.size > _LARGEST:
        return []
    (left, right), sign = formula.args, int(formula.op != "==")
    found = [Rule(left, right, sign, variables), Rule(right, left, -sign, variables)]
    found += _solved(Parts(formula), sign, variables) if has_parts(formula) else []
    return [rule._replace(is_strict=formula.op == "<") for rule in dict.fromkeys(found) if _is_of_use(rule)]


def _is_of_use(rule: Rule) -> bool:
    """A sign, or the range of an index, would only throw a term away."""
    is_a_sign = rule.sign and (rule.new is ZERO or not (rule.new.free or rule.old.args))
    is_a_range = any(isinstance(side, Symbol) and side.kind is Kind.INTEGER for side in (rule.old, rule.new))
    return bool(rule.old.free - {DIMENSION}) and not is_a_sign and not is_a_range


def _solved(parts: Parts, sign: int, variables: frozenset[Symbol]) -> Iterator[Rule]:
    for atom in parts.gap.atoms:
        powers, part = parts.gap.by_powers(atom), parts.written[atom.tree]
        power, is_wanted = max(powers), part.args or any(map(parts.holds_an_operator, parts.gap.atoms))
        if is_wanted and power > 0 and powers.keys() <= {0, power} and (slope := powers[power]).monomial is not None:
            scale, divisor = slope.primitive[0], parts.tree(slope.primitive[1])
            if not any(map(is_array, divisor.free)) and divisor.free.isdisjoint(variables):
                value = parts.tree(-powers.get(0, Form.number(0)) / slope)
                yield Rule(part ** int(power), value, -sign if scale > 0 else sign, variables, divisor=divisor)


def rewritings(goal: Expr, rules: Iterable[Rule], is_shallow_of_use: bool) -> list[Descent]:
    """Those that bring its sides nearest together. One that leaves no operator is seldom of use to the tactics."""
    before, found = _distance(goal), dict[Expr, tuple[tuple[int, int], Descent]]()
    for rule in rules:
        for side, sign in ((0, 1), (1, -1)):
            if not rule.old.free - rule.variables <= (old := goal.args[side]).free:
                continue
            new = _rewritten(old, sign * (goal.op != "=="), rule)
            ops = ("<=", "<") if goal.op == "<" and rule.is_strict else (goal.op, "==" if goal.op == "==" else "<=")
            rest = Call(ops[0], (new, goal.args[1 - side])[::sign])
            if new is old or rest in found or rest.size > _LARGEST:
                continue
            if (after := _distance(rest)) >= before and (old is not rule.old or not old.args):
                continue
            is_deep = any(
                is_opaque(term) and term not in outermost(new) and _holds(term, rule) for term in outermost(old)
            )
            if is_deep or is_shallow_of_use or any(map(Operator.of, outermost(rest))):
                link = Call(ops[1], (old, new)[::sign])
                conditions = new_conditions(new, goal, *_instances(rule, old)) if rule.sign else []
                conditions += [unequal(rule.divisor, 0)] * (rule.divisor is not ONE)
                if all(map(is_closed, conditions)):
                    found[rest] = after, Descent((rest, link, *conditions), BETWEEN, is_aligned=False)
    return [descent for _, descent in sorted(found.values(), key=lambda each: each[0])[:_MOST]]


def into_operators(goal: Expr, parts: Parts) -> Iterator[Descent]:
    """Takes a norm on the smaller side into the sum, integral or mean that it is taken of."""
    for part, sign in parts.signed() if goal.op == "<=" else ():
        if sign < 0 and is_a_norm(part) and (operator := gathered(inside(part))):
            rule = Rule(part, operator.over(norm_like(part, operator.body)), 1, frozenset())
            yield from rewritings(goal, [rule], is_shallow_of_use=True)


def _instances(rule: Rule, tree: Expr) -> Iterator[Expr]:
    """What the rule puts in. The premise writes it, so it has a value."""
    return (substitute(rule.new, values) for node in walk(tree) if (values := _matched(rule, node)) is not None)


def _holds(term: Expr, rule: Rule) -> bool:
    return any(node is not term and _matched(rule, node) is not None for node in walk(term))


def _rewritten(tree: Expr, sign: int, rule: Rule) -> Expr:
    """``sign`` is the way in which the tree may move."""
    if not rule.old.free - rule.variables <= tree.free:
        return tree
    if rule.sign in (0, sign) and (values := _matched(rule, tree)) is not None:
        return substitute(rule.new, values)
    if operator := Operator.of(tree):
        body = _rewritten(operator.body, sign * (operator.name in MONOTONE), rule)
        return tree if body is operator.body else operator.over(body, sort_of(tree))
    if not tree.args:
        return tree
    signs = directions(tree) if tree.op in _MONOTONE else [0] * len(tree.args)
    return rebuild(tree, [_rewritten(arg, sign * each, rule) for arg, each in zip(tree.args, signs, strict=True)])


def _matched(rule: Rule, tree: Expr) -> Values | None:
    """The variables are read off the arguments of the names."""
    if tree.op != rule.old.op or (tree.free - rule.old.free and not rule.variables):
        return None
    if isinstance(tree, Symbol):
        return {} if tree is rule.old and tree not in rule.variables else None
    values: Values = {}
    for pattern in (node for node in walk(rule.old) if node.op == "apply" and node.free & rule.variables):
        options = (match(pattern, node, rule.variables, values) for node in walk(tree) if node.op == "apply")
        values = next(filter(None, options), values)
    old = substitute(rule.old, values)
    return values if sort_of(old) == sort_of(tree) and canonical(old) is canonical(tree) else None


def _distance(goal: Expr) -> tuple[int, int]:
    """How many terms only one side has, and then how many operators are inside norms."""
    sides = (parts := Parts(goal)).goal(parts.gap).args if has_parts(goal) else goal.args
    buried = sum(is_a_norm(node) and any(map(Operator.of, walk(node))) for node in walk(*sides))
    return len(terms_of(sides[0]) ^ terms_of(sides[1])), buried


@lru_cache(maxsize=1 << 12)
def terms_of(tree: Expr) -> frozenset[Expr]:
    """Its names and norms at any depth, with one name for every index."""
    nodes = list(walk(canonical(tree)))
    frames = {node.body for node in nodes if isinstance(node, Binder)}
    terms = (node for node in nodes if node not in frames and node.op in ("apply", "symbol", "norm", "dot"))
    return frozenset(
        with_one_index(term)
        for term in terms
        if not (isinstance(term, Symbol) and (term.sort.parameters or term.kind is Kind.INTEGER))
    )
