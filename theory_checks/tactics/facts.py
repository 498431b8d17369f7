"""Reads the facts once more, for what they say in plainer terms."""

from collections.abc import Iterator
from contextlib import suppress

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.theorem import Theorem
from ..polynomial.forms import Form
from ..polynomial.normal import canonical, normal_form
from ..semantics.definedness import evaluated_parts, is_against_infinity, real
from ..terms.kinds import is_polynomial, is_real, kind
from ..terms.logic import ORDERS, RELATIONS, at_most, equal, less
from ..terms.tree import Expr, I, Kind, Symbol
from .context import FAILURES, Context
from .pieces import IN_PIECES
from .ranges import plain_ranges
from .rewriting import rewritten, right_side, simplified, simplified_as_it_stands
from .rewriting.passes import joined_nodes


def with_plainer_facts(context: Context, goal: Expr) -> Theorem | None:
    """Simplified relations, both parts of a complex equation, and the conclusions of implications that apply."""
    read = context.once(with_plainer_facts, list[Context])
    if not read and not context.is_aside:
        aside = context.aside()
        found = [each for fact in context.facts for each in _consequences(aside, fact.conclusion)]
        read.append(context.knowing(*filter(lambda each: each.conclusion is not equal(0, 0), found), *_pinned(aside)))
        read[0].once(with_plainer_facts, list[Context]).append(read[0])
    if not read or len(read[0].facts) == len(context.facts):
        return None
    return read[0].at_depth(context.depth).prove_or_give_up(goal)


def _pinned(context: Context) -> Iterator[Theorem]:
    """An equation from two opposite inequalities."""
    seen: set[Form] = set()
    for formula in (fact.conclusion for fact in context.facts):
        if formula.op == "<=" and not is_against_infinity(formula) and kind(formula.args[0]) <= Kind.COMPLEX:
            seen.add(form := normal_form(gap(formula)))
            left, right = sorted(formula.args, key=lambda side: not isinstance(side, Symbol))
            if form and -form in seen and context.holds(at_most(*reversed(formula.args))):
                yield context.lemma("order.antisymmetry", x=left, y=right)


def _consequences(context: Context, fact: Expr) -> list[Theorem]:
    """A fact is read once in a search, unless it has pieces or a hypothesis that a later case may settle."""
    if fact.op in ("<", "<=", "!=") and all(map(is_polynomial, fact.args)):
        return []
    earlier = Context(context.search).once(_consequences, dict[Expr, list[Theorem]])
    is_settled = fact.op != "Implies" and not any(node.op in (*IN_PIECES, "re") for node in evaluated_parts(fact))
    if not (is_settled and fact in earlier and all(each.hypotheses <= context.assumptions for each in earlier[fact])):
        found: list[Theorem] = []
        with suppress(*FAILURES):
            found.extend(_derived(context, fact))
        earlier[fact] = found
    return earlier[fact]


def _derived(context: Context, fact: Expr) -> Iterator[Theorem]:
    if fact.op == "Implies" and context.holds(fact.args[0]):
        yield context.by(rules.modus_ponens, fact)
    elif fact.op == "Integer":
        yield context.lemma("order.floor_of_an_integer", n=fact.args[0])
    elif fact.op in RELATIONS and not is_against_infinity(fact) and kind(fact.args[0]) <= Kind.COMPLEX:
        yield from _simplified(context, fact)
        for side in fact.args if fact.op in ORDERS else ():
            if (
                side.op in ("log", "sqrt")
                and is_real(x := side.args[0])
                and not plain_ranges(context).prove(less(0, x))
            ):
                yield context.lemma(f"order.within_a_real_{side.op}", x=x)
        if fact.op == "==" and (_has_complex_parts(fact) or not context.holds(real(gap(fact)))):
            for part in context.parts(context.lemma("order.equal_parts", z=fact.args[0], w=fact.args[1])):
                yield from (part, *_simplified(context, part.conclusion))


def _has_complex_parts(equation: Expr) -> bool:
    """Even so, the equation itself may show that its sides are real."""
    return any(node is I or node.op == "conjugate" for side in equation.args for node in joined_nodes(side))


def _simplified(context: Context, relation: Expr) -> Iterator[Theorem]:
    sides = [side for side in relation.args if not is_polynomial(side)]
    simplify = simplified_as_it_stands if relation.op == "==" else simplified
    equations = [each for side in sides if right_side(each := simplify(context, side)) is not canonical(side)]
    if equations:
        yield rewritten(context, relation, equations)
