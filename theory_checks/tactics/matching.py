"""Finds the values for a lemma's variables that turn a pattern into a given tree, by form or up to arithmetic."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache

from flint import fmpq

from ..polynomial.forms import Form
from ..polynomial.normal import normal_form
from ..polynomial.sparse import exponent
from ..semantics.lemmas import lemma_statement
from ..terms.build import body_at, lambda_, substitute
from ..terms.kinds import kind
from ..terms.sorts import sort_of
from ..terms.statement import Statement
from ..terms.tree import Binder, Call, Expr, I, Kind, Number, Symbol, fresh, walk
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


def solutions(patterns: Sequence[Expr], terms: Sequence[Expr], values: Values | None = None) -> Iterator[Values]:
    """Values that give each pattern the normal form of its term. Every free symbol of a pattern is a variable.

    >>> x, t = Symbol("x"), Symbol("t")
    >>> list(solutions([2 * x + 1], [t]))
    [{x: t/2 - 1/2}]
    """
    values = values or {}
    pairs = sorted(
        zip(patterns, terms, strict=True), key=lambda pair: (len(pair[0].free - values.keys()), pair[0].size)
    )
    if not pairs:
        yield values
        return
    (pattern, term), *others = pairs
    for guess in _guesses(pattern, term, values) if pattern.free - values.keys() else [values]:
        if not normal_form(substitute(pattern, guess)) - normal_form(term):
            yield from solutions([pattern for pattern, _ in others], [term for _, term in others], guess)


def _guesses(pattern: Expr, term: Expr, values: Values) -> Iterator[Values]:
    form = normal_form(term)
    match pattern:
        case Symbol():
            yield {**values, pattern: term}
        case Call("/", (Symbol(_, Kind.INTEGER) as top, Symbol(_, Kind.INTEGER) as bottom)):
            if (ratio := form.rational) is not None:
                yield {**values, top: Number(ratio.p), bottom: Number(ratio.q)}
        case Call("-", (inner,)):
            yield from _guesses(inner, (-form).tree, values)
        case Call("**", (base, Number(n))) if n == 2:
            yield from _guesses(base, square_root(form).tree, values)
        case Call(op, args) if op not in _ARITHMETIC:
            if term.op == op and len(term.args) == len(args):
                yield from solutions(args, term.args, values)
        case _ if len(unknown := pattern.free - values.keys()) == 1:
            [x] = unknown
            if any(part.op == "exp" for part in walk(pattern)):
                yield from ({**values, x: guess} for guess in _exponents(term))
                return
            start, end = (normal_form(substitute(pattern, {**values, x: n})) for n in (0, 1))
            if end - start:
                yield {**values, x: ((form - start) / (end - start)).cancelled().tree}


def _exponents(term: Expr) -> Iterator[Expr]:
    """Candidates for x, where a term has the factor ``exp(x)``."""
    for part in walk(term):
        if part.op in ("exp", "E"):
            yield part.args[0] if part.args else Number(1)
        elif part.op == "log":
            yield from (k * part for k in (1, -1, 2, -2, 3, -3))
    if not term.free:
        yield from (I * term, -I * term, -term)


def square_root(square: Form) -> Form:
    """One of the two, taken factor by factor."""
    coefficient, monomial, factors = square.factored
    root = normal_form(Call("sqrt", (Number(coefficient),)))
    for atom, e in monomial:
        root *= Form.term(((atom, exponent(fmpq(e) / 2)),))
    for factor, power in factors:
        root *= normal_form(factor.tree ** Number(fmpq(power, 2)))
    return normal_form(root.tree)


def statement_of(name: str) -> Statement:
    statement = lemma_statement(name)
    assert statement, f"there is no lemma named {name}"
    return statement


def lemmas_about(topic_name: str, node: Expr) -> Iterator[tuple[str, Values]]:
    """The lemmas of a topic whose subject matches the node. That is the first call that holds all their variables."""
    for name in lemmas_with(topic_name, node.op):
        if (values := _subject_matched(name, node)) is not None:
            yield name, dict(values)


@lru_cache(maxsize=1 << 14)
def _subject_matched(name: str, node: Expr) -> Values | None:
    """The same call is looked up under each set of facts."""
    return match(subject_of(statement_of(name)), node, statement_of(name).symbols)


@cache
def lemmas_with(topic_name: str, op: str) -> list[str]:
    """Those whose statements may hold the function. Only they need to be read."""
    written = re.compile(rf"\b{op}\b" if op.isidentifier() else re.escape(op))
    is_spelt_otherwise = op in ("index", "apply")
    return [name for name, lemma in topic(topic_name).items() if is_spelt_otherwise or written.search(lemma.statement)]


@cache
def subject_of(statement: Statement) -> Expr:
    """The left side of an equation, the middle of a chain, or else the first call that holds all the variables."""
    formula = statement.formula
    if formula.op == "and" and formula.args[0].args[1] is formula.args[1].args[0] and formula.args[0].args[1].args:
        return formula.args[0].args[1]
    sides = [side for side in formula.args if side.op not in _ARITHMETIC and side.children]
    calls = (call for call in (*sides, *_outermost_calls(formula)) if call.free == {*statement.symbols})
    return formula.args[0] if formula.op == "==" else next(calls)


def _outermost_calls(tree: Expr) -> Iterator[Expr]:
    if tree.op in _ARITHMETIC:
        yield from (call for arg in tree.args for call in _outermost_calls(arg))
    elif tree.children:
        yield tree
