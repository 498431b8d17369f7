"""The bounds that may be put in place of a part of an inequality. Each way to find them is a rule."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from ...kernel import rules
from ...kernel.logic import may_stand_for
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts, is_against_infinity
from ...syntax.reading import parse_lemma
from ...terms.arithmetic import add
from ...terms.build import substitute
from ...terms.logic import ORDERS, conjuncts, for_all
from ...terms.statement import Statement
from ...terms.tree import Binder, Call, Expr, Number
from ...theory.lemmas import topic
from ..context import Context
from ..matching import Values, lemmas_with, match, statement_of, subject_of
from ..ranges import known_bounds
from .substitution import range_of

_DERIVED = {
    "the tangents of log and exp": [("1 - 1/x <= log(x) <= x - 1", "x in (0, oo)"), ("1 + x <= exp(x)", "x in reals")],
    "the Taylor bounds on sin and cos": [
        ("x - x**3/6 <= sin(x) <= x", "x in [0, oo)"),
        ("x <= sin(x) <= x - x**3/6", "x in (-oo, 0]"),
        ("1 - x**2/2 <= cos(x) <= 1 - x**2/2 + x**4/24", "x in reals"),
    ],
}
"""These are not taken on trust. The tactics prove one when a proof turns out to need it."""
_DEPTH_TO_DERIVE = 2
_ALGEBRAIC = ("symbol", "+", "*", "-", "/", "sqrt", "list")


class Estimate(NamedTuple):
    """``prove`` gives a theorem from which the order between a part and its bound plainly follows."""

    bound: Expr
    is_strict: bool
    prove: Callable[[], Theorem]


Rule = Callable[[Context, Expr, int], Estimate | None]
"""Bounds a node from above for side 1, and from below for side -1."""


def rules_for(context: Context, tree: Expr) -> Iterator[tuple[str, Rule]]:
    """Those that bear on the tree, each with its name."""
    parts = [node for node in evaluated_parts(tree) if node.free]
    ops = list(dict.fromkeys(node.op for node in parts if node.op not in _ALGEBRAIC))
    given = [f.conclusion for f in reversed(context.facts) if f.conclusion.op in ORDERS]
    given = [
        f for f in given if not is_against_infinity(f) and all(side.free for side in f.args) and {*f.args} & {*parts}
    ]
    if ops or any(node.op == "sqrt" for node in parts) or not tree.is_plain:
        for chosen in [given] * bool(given) + [[fact] for fact in given[:4] if given[1:]]:
            yield "the facts", partial(_by_facts, chosen)
    if any(node.op == "Abs" and node.args[0].op == "+" for node in parts):
        yield from (("the triangle inequality", partial(_by_triangle, order)) for order in (-1, 1))
    for position in (0, -1) if {"Max", "Min", "Abs"} & {*ops} else (0,):
        yield "the plain bounds on its parts", partial(_by_plain_bounds, position)
    yield "the ranges of its parts", _by_range
    for name, texts in _DERIVED.items():
        statements = [statement for text in texts if subject_of(statement := _read(*text)).op in ops]
        by_function = [[each for each in statements if subject_of(each).op == op] for op in ops]
        for group in [statements] + [group for group in by_function if group != statements]:
            yield from [(name, partial(_by_derived_bounds, group))] if group else ()
    for topic_name in ("classical", "moduli")[: 1 + bool({"Abs", "im"} & {*ops})]:
        yield from tabulated(topic_name, [op for op in ops if op not in ("Abs", "re", "im", "**")])


def tabulated(topic_name: str, ops: Sequence[str]) -> Iterator[tuple[str, Rule]]:
    """The lemmas of a topic that speak of these functions, a source at a time."""
    families: dict[str, list[str]] = {}
    for lemma in dict.fromkeys(name for op in ops for name in lemmas_with(topic_name, op)):
        families.setdefault(topic(topic_name)[lemma].source, []).append(lemma)
    yield from ((source, partial(_by_lemmas, names)) for source, names in families.items() if source)


def _among(formula: Expr, node: Expr, side: int, prove: Callable[[Expr], Theorem]) -> Iterator[Estimate]:
    for part in conjuncts(formula):
        if part.op in ORDERS and part.args[side < 0] is node:
            yield Estimate(part.args[side > 0], part.op == "<", partial(prove, part))


def _by_facts(facts: list[Expr], context: Context, node: Expr, side: int) -> Estimate | None:
    return next((each for fact in facts for each in _among(fact, node, side, context.prove)), None)


def _by_plain_bounds(position: int, context: Context, node: Expr, side: int) -> Estimate | None:
    bounds = [] if node.op in _ALGEBRAIC else known_bounds(context, node)
    found = [each for formula in bounds for each in _among(formula, node, side, context.prove)]
    return found[position] if found else None


def _by_range(context: Context, node: Expr, side: int) -> Estimate | None:
    if node.op in (*_ALGEBRAIC, "Abs") or (node.op == "**" and not node.args[1].free):
        return None
    ends = (
        each for theorem in range_of(context, node) for each in _among(theorem.conclusion, node, side, context.prove)
    )
    return next((each for each in ends if isinstance(each.bound, Number)), None)


def _by_triangle(order: int, context: Context, node: Expr, side: int) -> Estimate | None:
    """From below, the main term is the longest for order -1 and the shortest for order 1."""
    if node.op != "Abs" or node.args[0].op != "+":
        return None
    first, *others = sorted(node.args[0].args, key=lambda part: order * part.size)
    theorem = context.lemma("moduli.triangle", z=first, w=add(*others))
    return _as_the_subject(context, theorem.conclusion, Call("Abs", (first + add(*others),)), side, lambda: theorem)


def _as_the_subject(
    context: Context, formula: Expr, subject: Expr, side: int, prove: Callable[[], Theorem]
) -> Estimate | None:
    return next(_among(formula, subject, side, lambda part: context.knowing(prove()).prove(part)), None)


def _by_lemmas(names: list[str], context: Context, node: Expr, side: int) -> Estimate | None:
    for name in names:
        statement = statement_of(name)
        if (values := _fitting(context, statement, node)) is not None:
            prove = partial(context.lemma, name, **{x.name: value for x, value in values.items()})
            subject = substitute(subject_of(statement), values)
            if found := _as_the_subject(context, substitute(statement.formula, values), subject, side, prove):
                return found
    return None


def _by_derived_bounds(statements: list[Statement], context: Context, node: Expr, side: int) -> Estimate | None:
    for statement in statements:
        if (values := _fitting(context, statement, node)) is not None:
            [(x, value)] = values.items()
            for part in conjuncts(statement.formula):
                general = for_all(x, statement.variables[0].domain, part)
                prove = partial(_derived, context, general, value)
                if found := _as_the_subject(context, substitute(part, values), node, side, prove):
                    return found
    return None


def _derived(context: Context, general: Binder, value: Expr) -> Theorem:
    Context(context.search).at_depth(_DEPTH_TO_DERIVE).prove(general)
    return context.by(rules.instance, general, value)


def _fitting(context: Context, statement: Statement, node: Expr) -> Values | None:
    """The values with which a bound is about the node, and applies."""
    subject = subject_of(statement)
    if subject.op != node.op:
        return None
    values = match(subject, node, statement.symbols)
    if values is None and node.op == "Abs" and len(statement.symbols) == 1:
        values = _as_a_remainder(subject.args[0], node.args[0], statement)
    if values is None:
        return None
    conditions = [
        *(may_stand_for(*each) for each in values.items()),
        *(substitute(h, values) for h in statement.hypotheses),
    ]
    return values if all(map(context.holds, conditions)) else None


def _as_a_remainder(pattern: Expr, term: Expr, statement: Statement) -> Values | None:
    """A function less its first terms, however that is written."""
    head, [z] = pattern.args[0] if pattern.op == "+" else pattern, statement.symbols
    for call in (node for node in evaluated_parts(term) if node.op == head.op and len(node.args) == 1):
        values = {z: canonical(call.args[0] - head.args[0] + z)}
        if normal_form(substitute(pattern, values)) in (normal_form(term), -normal_form(term)):
            return values
    return None


@cache
def _read(statement: str, over: str) -> Statement:
    return parse_lemma(statement, [over], ())
