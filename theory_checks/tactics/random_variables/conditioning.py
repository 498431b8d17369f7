"""Conditional expectations: the tower rule, taking out what is known, and what holds almost surely."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import body_at
from ...terms.general import OUTCOME
from ...terms.logic import ORDERS, equal
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Expr
from ..context import FAILURES, Context, Stuck
from ..rewriting import equal_by_algebra, flipped, left_side, rewritten, right_side
from .independence import as_a_function, of_the_family, pair, place_in, variables_in
from .numbers import among_numbers, unknown_terms
from .spaces import Space


def _conditionals(*trees: Expr) -> list[Binder]:
    terms = dict.fromkeys(term for tree in trees for term in unknown_terms(tree))
    return [term for term in terms if isinstance(term, Binder) and term.op == "Conditional"]


def _condition(node: Binder) -> Expr:
    [known, _] = node.args
    assert isinstance(known, Binder)
    items = body_at(known, OUTCOME).args
    if items[1:]:
        raise Stuck
    return items[0]


def _law(space: Space, name: str, node: Binder, known: Expr | None = None, body: Expr | None = None) -> Theorem:
    """``known`` is a factor that the condition determines."""
    condition, x = _condition(node), body or body_at(node, OUTCOME)
    values, member, prefix = {"S": condition, "X": x, "U": x}, condition, ""
    if isinstance(condition, Binder) and condition.op == "Family":
        values, member, prefix = values | of_the_family(condition), condition.body, "family_"
        if known:
            member = next(iter(variables_in(known)), known)
            if not (i := place_in(condition, member)):
                raise Stuck
            values["i"] = i
    if known:
        values |= {"Z": known, "V": known, "f": as_a_function(space.context, known, member)}
    if shape(x) and name not in ("defined", "tower", "factor"):
        raise Stuck
    suffix = "_of_vector" * bool(shape(x))
    return space.lemma(f"conditioning.{'vector_' * bool(shape(member))}{prefix}{name}{suffix}", **values)


def by_its_mean(context: Context, goal: Expr) -> Theorem | None:
    """A conditional expectation is defined if the mean of its body is."""
    [node] = goal.args
    if not isinstance(node, Binder) or node.op != "Conditional":
        return None
    found = _law(Space.of_outcomes(context), "defined", node)
    return context.by(rules.instance, found.conclusion, node.args[1])


def _cofactor(body: Expr, factor: Expr) -> Expr | None:
    """What the factor is multiplied by in a monomial: a number, or a vector in an inner product."""
    if canonical(body) is canonical(factor):
        return ONE
    if shape(body):
        return None
    for atom, power in normal_form(body).monomial or () if shape(factor) else ():
        if atom.tree.op == "dot" and power == 1 and canonical(factor) in atom.tree.args:
            other = next(side for side in atom.tree.args if side is not canonical(factor))
            return canonical(canonical(body / atom.tree) * other)
    rest = () if shape(factor) else normal_form(body / factor).monomial
    return canonical(body / factor) if rest and all(power > 0 for _, power in rest) else None


def _averaged_out(space: Space, node: Binder, known: Expr) -> Theorem:
    return _law(space, "tower", node) if known is ONE else _law(space, "factor", node, known)


def without_a_condition(space: Space, body: Expr) -> Theorem | None:
    """An equation for the mean of a monomial that has a conditional expectation for a factor."""
    for node in _conditionals(body):
        with suppress(*FAILURES):
            known = _cofactor(body, node)
            if known and canonical(known) in (canonical(node), canonical(body_at(node, OUTCOME))):
                return _law(space, "projection", node)
            if known:
                return _averaged_out(space, node, known)
    return None


def _facts(space: Space, *ops: str) -> Iterator[tuple[Expr, Binder]]:
    """The relations at an outcome with a conditional expectation for one side, and that side."""
    for fact in (each.conclusion for each in space.inside.facts if each.conclusion.op in ops):
        yield from ((fact, node) for node in _conditionals(fact) if node in fact.args)


def by_a_given_mean(space: Space, body: Expr) -> Theorem | None:
    """The mean of a known factor times X, where the conditional expectation of X is given."""
    for fact, node in _facts(space, "=="):
        with suppress(*FAILURES):
            if known := _cofactor(body, body_at(node, OUTCOME)):
                found, side = _averaged_out(space, node, known), fact.args.index(node)
                product = space.body(space.totals_in(left_side(found))[-1])
                value = equal(_conditionals(product)[-1], fact.args[1 - side])
                equation = space.within(space.inside).combined(value, (-ONE if side else ONE, fact))
                step = rewritten(space.inside, product, [equation])
                flipped(space.inside, step)
                given = space.law("congruence", right_side(step), g=left_side(step))
                return space.combined(
                    equal(space.total(body), left_side(given)), (-ONE, found.conclusion), (-ONE, given.conclusion)
                )
    return None


def given_bounds(space: Space) -> Iterator[Theorem]:
    """The means of the bounds that are given on conditional expectations."""
    for fact, _ in _facts(space, *ORDERS):
        with suppress(*FAILURES):
            yield space.averaged([(ONE, fact.args[1]), (-ONE, fact.args[0])], ZERO)


def at_almost_every_outcome(context: Context, goal: Expr) -> Theorem:
    assert isinstance(goal, Binder)
    space, claim = Space.of_outcomes(context), body_at(goal, OUTCOME)
    facts = [each.conclusion for each in context.facts if each.conclusion.op == "AlmostSurely"]
    facts += [each.conclusion for node in _conditionals(claim) for each in _identities(space, node)]

    def at_the_outcome(there: Context, premise: Expr) -> Theorem | None:
        inside = space.within(there).inside
        for node in _conditionals(premise):
            for other in _conditionals(*(fact.conclusion for fact in inside.facts)):
                if other is not node and canonical(other) is canonical(node):
                    inside = inside.knowing(equal_by_algebra(inside, other, node))
        with suppress(*FAILURES):
            return among_numbers(inside, premise, 1)
        return inside.prove(premise)

    return context.by(rules.almost_everywhere, goal, tuple(facts), OUTCOME, each=at_the_outcome)


def _identities(space: Space, node: Binder) -> Iterator[Theorem]:
    body, condition = body_at(node, OUTCOME), _condition(node)
    with suppress(*FAILURES):
        pair(space, body, condition, "Independent")
        yield _law(space, "independent", node)
    for place, known in enumerate(body.args) if body.op == "*" else ():
        with suppress(*FAILURES):
            other = multiply(*body.args[:place], *body.args[place + 1 :])
            yield _law(space, "known", node, known, other)
