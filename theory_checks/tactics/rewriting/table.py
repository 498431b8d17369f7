"""Finds the equations of the table that fit a call, and applies them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import permutations
from math import inf

from ...budget import Budget
from ...kernel.theorem import Theorem
from ...numerics.point import Evaluator
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, has, operands
from ...syntax.reading import parse_lemma
from ...terms.build import substitute
from ...terms.tree import TRUE, Call, Expr, Number, Operand, Symbol, lift
from ...theory.lemmas import Lemma, topic
from ..context import FAILURES, Context
from ..matching import Values, solutions, square_root, statement_of
from .equations import chained, defined_within, respelled, right_side
from .parameters import lemma_stem, reordered

_TOPICS = (
    *("functions", "powers", "complex_parts", "rounding", "circular", "lambert", "gamma", "incomplete_gamma"),
    *("zeta", "orthogonal", "bessel", "hypergeometric", "elliptic"),
)


@cache
def _index() -> dict[tuple[str, str], dict[str, Lemma]]:
    """By use, and by the function that the left side starts with. A lemma is read only when that function is met."""
    found: dict[tuple[str, str], dict[str, Lemma]] = {}
    for name, lemma in (each for title in _TOPICS for each in topic(title).items() if each[1].use):
        head = re.split(r"\W", lemma.statement)[0]
        found.setdefault((lemma.use, head if len(head) > 1 else "**"), {})[name] = lemma
    return found


def lemmas_for(use: str, op: str) -> dict[str, Lemma]:
    return _index().get((use, op), {})


@cache
def hint(lemma: Lemma, text: str) -> Expr:
    """A formula in the variables of a lemma."""
    return parse_lemma(text, filter(None, lemma.over.split(";")), ()).formula


def shape(call: Expr) -> tuple[str | int, ...]:
    return call.op, *(len(arg.args) if arg.op == "list" else -1 for arg in call.args)


@lru_cache(maxsize=1 << 13)
def matches(use: str, node: Expr) -> list[tuple[str, Values]]:
    """The lemmas of that use whose left side may be read as the node, each with the values of its variables."""
    found = []
    for name, lemma in lemmas_for(use, node.op).items():
        left = statement_of(name).formula.args[0]
        if shape(call := left.args[0] if use == "product" else left) == shape(node):
            fitting = (values for terms in _orders(node, use) for values in solutions(operands(call), terms))
            fitting = (_with_roots(name, values) for values in fitting)
            found += [(name, values) for values in fitting if _is_wanted(lemma, values)]
    return found


def _orders(node: Expr, use: str) -> Iterator[Sequence[Expr]]:
    """The upper parameters of a hypergeometric function may come in any order."""
    terms, count = operands(node), len(node.args[0].args) if lemma_stem(node) and use != "recurrence" else 0
    return ((*upper, *terms[count:]) for upper in dict.fromkeys(permutations(terms[:count])))


def _with_roots(name: str, values: Values) -> Values:
    """A variable that only a condition ``w**2 == square`` speaks of is either root."""
    roots = dict(values)
    for condition in statement_of(name).hypotheses:
        match condition:
            case Call("==", (Call("**", (Symbol() as w, _)), square)) if w not in values:
                roots[w] = square_root(normal_form(substitute(square, values))).tree
    return roots


def _is_wanted(lemma: Lemma, values: Values) -> bool:
    condition = hint(lemma, lemma.only) if lemma.only else TRUE
    are_numbers = all(isinstance(values[x], Number) for x in condition.free)
    return are_numbers and Evaluator(values, Budget(inf)).meets(condition)


def by_table(context: Context, node: Expr, use: str) -> Theorem | None:
    """By the first lemma of that use which applies."""
    return next(filter(None, (applied(context, node, *each) for each in matches(use, node))), None)


def by_lemma(context: Context, node: Expr, name: str, /, **values: Operand) -> Theorem | None:
    return applied(context, node, name, {x: lift(values[x.name]) for x in statement_of(name).symbols})


def applied(context: Context, node: Expr, name: str, values: Values) -> Theorem | None:
    """``node == the right side``, if the left side has the node's normal form and the conditions plainly hold."""
    statement = statement_of(name)
    left = substitute(statement.formula.args[0], values)
    conditions = [has(value, x.kind) for x, value in values.items()]
    conditions += [substitute(each, values) for each in statement.hypotheses]
    conditions = [each for each in conditions if each not in (TRUE, Call("Defined", (left,)))]
    context.budget.spend(10)
    with suppress(*FAILURES):
        for value in values.values():
            defined_within(context, node, value)
        if not all(seems_and_holds(context, each) for each in conditions):
            doubts(context).setdefault(node, []).append(conditions)
            return None
        bridge = reordered(context, node, left) if node.op == "hyper" else []
        start = right_side(bridge[-1]) if bridge else node
        bridge += [] if left is start else [respelled(context, start, left)]
        if context.holds(defined(left)) and (equation := context.try_lemma(name, values)):
            return chained(context, *bridge, equation)
    return None


def seems_and_holds(context: Context, condition: Expr) -> Theorem | None:
    """``context.holds``, unless the samples show that it would be asked in vain."""
    is_open = condition.free and condition.op not in ("Real", "Integer") and not context.recall(condition)
    return None if is_open and context.samples.refute(condition) else context.holds(condition)


def doubts(context: Context) -> dict[Expr, list[list[Expr]]]:
    """For a node, the conditions of each lemma that would have rewritten it if they had been shown."""
    return context.once(doubts, dict)
