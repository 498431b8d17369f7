"""Puts its formula for each term of a sequence that a hypothesis defines, such as a step size."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import evaluated_parts
from ...terms.build import replace
from ...terms.logic import RELATIONS, all_of, for_all
from ...terms.sets import constraints
from ...terms.tree import Binder, Expr, walk
from ..context import FAILURES, Context, Stuck, plainly
from ..instances import opaque_terms
from ..rewriting import left_side, rewritten, rewritten_back, right_side
from .operators import OPERATORS, Operator, among_numbers
from .recurrences import integer_facts


def with_explicit_terms(context: Context, goal: Expr) -> Theorem | None:
    """In the goal, and in each fact where that can be done. The definition is then idle."""
    definition = next(filter(_is_a_definition, integer_facts(context)), None)
    if not definition or context.search.nesting > 3:
        return None
    sequence, cheaply = definition.body.args[0].args[0], context.deeper().at_depth(0)
    equations, changed = _equations(cheaply, goal, definition), dict[Expr, Theorem]()
    for fact in (each.conclusion for each in context.facts):
        if sequence in fact.free and fact is not definition:
            with suppress(*FAILURES):
                changed[fact] = _restated(cheaply, fact, definition)
    there = context.without({definition, *changed}).knowing(*changed.values())
    if any(sequence in f.conclusion.free for f in {*there.facts} - {*changed.values()} if f.conclusion.op in RELATIONS):
        return None
    plainer = there.prove_or_give_up(replace(goal, {left_side(each): right_side(each) for each in equations}))
    return rewritten_back(there, goal, equations) if equations else plainer


def _is_a_definition(fact: Binder) -> bool:
    if fact.body.op != "==" or fact.body.args[0].op != "apply":
        return False
    (sequence, *indices), formula = fact.body.args[0].args, fact.body.args[1]
    own = (node for node in walk(formula) if node.op == "apply" and node.args[0] is sequence)
    return indices == [fact.variable] and not any(node.args[1].free for node in own)


def _equations(context: Context, tree: Expr, definition: Binder) -> list[Theorem]:
    """One for each term of the sequence in the tree, and for each sum or product of them."""
    sequence, found = definition.body.args[0].args[0], []
    for node in (node for node in evaluated_parts(tree) if sequence in node.free):
        if node in opaque_terms(definition.body.args[1]):
            continue
        if node.op == "apply" and node.args[0] is sequence:
            found.append(among_numbers(context).by(rules.instance, definition, node.args[1], each=plainly))
        elif node.op in OPERATORS:
            operator = Operator(context, node)
            inside = _equations(operator.inside, operator.body, definition)
            if inside:
                found.append(operator.equals(right_side(rewritten(operator.inside, operator.body, inside))))
        elif isinstance(node, Binder):
            raise Stuck
    return found


def _restated(context: Context, fact: Expr, definition: Binder) -> Theorem:
    if isinstance(fact, Binder) and fact.op == "ForAll":
        k = context.fresh(fact.variable, fact.variable.sort, fact)
        inside = context.assuming(*constraints(k, fact.args[0]))
        body = _restated(inside, inside.by(rules.instance, fact, k).conclusion, definition)
        return context.by(rules.generalisation, for_all(k, fact.args[0], body.conclusion), k)
    if fact.op == "and":
        parts = [_restated(context, part.conclusion, definition) for part in context.parts(context.prove(fact))]
        return context.prove(all_of(*(part.conclusion for part in parts)))
    equations = _equations(context, fact, definition)
    return rewritten(context, fact, equations) if equations else context.prove(fact)
