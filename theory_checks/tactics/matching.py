"""Finds the values for a lemma's variables that turn a pattern into a given tree."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from ..semantics.lemmas import lemma_statement
from ..terms.build import body_at, lambda_
from ..terms.kinds import kind
from ..terms.sorts import sort_of
from ..terms.statement import Statement
from ..terms.tree import Binder, Call, Expr, Kind, Symbol, fresh, walk
from ..theory.lemmas import topic

Values = dict[Symbol, Expr]
_ARITHMETIC = ("+", "*", "-", "/", "and", "<", "<=", "==", "!=")


def match(pattern: Expr, tree: Expr, variables: Collection[Symbol]) -> Values | None:
    """By form alone. A function variable must be applied to bound variables, and then matches any formula in them."""
    values: Values = {}
    return values if _match(pattern, tree, variables, values, ()) else None


def _match(pattern: Expr, tree: Expr, variables: Collection[Symbol], values: Values, bound: tuple[Symbol, ...]) -> bool:
    if isinstance(pattern, Symbol) and pattern in variables:
        return tree.free.isdisjoint(bound) and _assign(pattern, tree, variables, values)
    if pattern.op == "apply" and isinstance(head := pattern.args[0], Symbol) and head in variables:
        if all(arg in bound for arg in pattern.args[1:]):
            for x in reversed(pattern.args[1:]):
                assert isinstance(x, Symbol)
                tree = lambda_(x, tree)
            return tree.free.isdisjoint(bound) and _assign(head, tree, variables, values)
    elif pattern.free.isdisjoint(variables) and not isinstance(pattern, Binder) and pattern.depth == 1:
        return pattern is tree
    if pattern.op != tree.op or len(pattern.args) != len(tree.args):
        return False
    if not all(_match(*pair, variables, values, bound) for pair in zip(pattern.args, tree.args, strict=True)):
        return False
    if isinstance(pattern, Binder) and isinstance(tree, Binder):
        x = fresh(tree.variable, tree.variable.sort, pattern, tree, *bound, *variables)
        same_kind = pattern.variable.kind is x.kind
        return same_kind and _match(body_at(pattern, x), body_at(tree, x), variables, values, (*bound, x))
    return isinstance(pattern, Call)


def _assign(variable: Symbol, value: Expr, variables: Collection[Symbol], values: Values) -> bool:
    if max(kind(value), Kind.COMPLEX) != max(variable.kind, Kind.COMPLEX):
        return False
    if not variable.is_plain:
        wanted, found = variable.sort.sizes, sort_of(value).sizes
        pairs = zip(wanted, found, strict=False)
        if len(wanted) != len(found) or not all(_match(*pair, variables, values, ()) for pair in pairs):
            return False
    return values.setdefault(variable, value) is value


def statement_of(name: str) -> Statement:
    statement = lemma_statement(name)
    assert statement, f"there is no lemma named {name}"
    return statement


def lemmas_about(topic_name: str, node: Expr) -> Iterator[tuple[str, Values]]:
    """The lemmas of a topic whose subject matches the node. That is the first call that holds all their variables."""
    for name in lemmas_with(topic_name, node.op):
        if (values := match(_subject(name), node, statement_of(name).symbols)) is not None:
            yield name, values


@cache
def lemmas_with(topic_name: str, op: str) -> list[str]:
    """Those whose statements may hold the function. Only they need to be read."""
    written = re.compile(rf"\b{op}\b" if op.isidentifier() else re.escape(op))
    is_spelt_otherwise = op in ("index", "apply")
    return [name for name, lemma in topic(topic_name).items() if is_spelt_otherwise or written.search(lemma.statement)]


@cache
def _subject(name: str) -> Expr:
    statement = statement_of(name)
    formula = statement.formula
    calls = (node for node in walk(formula) if node.children and node.op not in _ARITHMETIC)
    return formula.args[0] if formula.op == "==" else next(c for c in calls if c.free == {*statement.symbols})
