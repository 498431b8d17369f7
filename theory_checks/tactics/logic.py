"""Takes apart the connectives and quantifiers of a goal."""

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical
from ..semantics.definedness import defined, evaluated_parts
from ..terms.logic import ORDERS, conjuncts, less, negate
from ..terms.tree import FALSE, TRUE, Binder, Expr, Kind, walk
from .context import Context, Method, Stuck


def each_part(context: Context, goal: Expr) -> Theorem:
    return context.by(rules.conjunction, goal)


def one_alternative(context: Context, goal: Expr) -> Theorem:
    first, *others = goal.args
    if (
        first.op not in ORDERS
        and not context.recall(first)
        and any((context.holds if o.op in ORDERS else context.recall)(o) for o in others)
    ):
        return context.by(rules.disjunction, goal)
    if context.holds(first) or (context.depth and not context.samples.refute(first) and context.attempt(first)):
        return context.by(rules.first_alternative, goal)
    return context.by(rules.disjunction, goal)


def under_the_hypothesis(context: Context, goal: Expr) -> Theorem:
    return context.by(rules.implication, goal)


def for_an_arbitrary_member(context: Context, goal: Expr) -> Theorem:
    assert isinstance(goal, Binder)
    there = context if context.depth else without_other_sums(context, goal.body)
    return there.by(rules.generalisation, goal, context.fresh(goal.variable, goal.variable.sort, goal))


def without_other_sums(context: Context, body: Expr) -> Context:
    """For going under a binder, where reading a fact about a sum would go under that one too, and so on for ever.

    Such a fact stays if the body holds the sum, or a symbol that is one side of the fact.
    """

    def sums_in(tree: Expr) -> set[Expr]:
        is_of_every_vector = isinstance(tree, Binder) and tree.op == "ForAll" and tree.variable.kind is Kind.VECTOR
        parts = walk(tree) if is_of_every_vector else evaluated_parts(tree)  # It would be read at each term's vector.
        return {canonical(node) for node in parts if node.op in ("Sum", "Product")}

    facts = (fact.conclusion for fact in context.facts)
    about_sums = [fact for fact in facts if sums_in(fact) and body.free.isdisjoint(fact.args)]
    return context.without({f for f in about_sums if not sums_in(f) <= sums_in(body)}) if about_sums else context


def from_a_contradiction(context: Context, goal: Expr) -> Theorem | None:
    if goal is not FALSE and goal.op != "ForAll" and context.holds(FALSE):
        return context.by(rules.contradiction, TRUE, goal)
    return None


def against_a_fact(context: Context, goal: Expr) -> Theorem | None:
    """``False``, where the opposite of a fact holds. Linear arithmetic has seen to the orders and the equations."""
    for fact in reversed(context.facts):
        formula = fact.conclusion
        if formula.op in ("!=", "or", "not") and context.holds(negate(formula)):
            return context.by(rules.contradiction, formula, goal)
        if formula.op == "Implies" and formula.args[1] is FALSE and context.holds(formula.args[0]):
            return context.by(rules.modus_ponens, formula)
    return None


def by_given_alternatives(context: Context, goal: Expr) -> Theorem | None:
    """Each side of an ``or`` among the facts."""
    known = {fact.conclusion for fact in context.facts}
    for formula in (fact.conclusion for fact in context.facts):
        if formula.op == "or" and not any(known.issuperset(conjuncts(case)) for case in formula.args):
            return context.by(rules.cases, formula, goal)
    return None


def by_the_side_of_an_exception(context: Context, goal: Expr) -> Theorem | None:
    """Each side of a ``!=`` between real values among the facts."""
    for formula in (fact.conclusion for fact in context.facts):
        if formula.op == "!=" and formula.free & goal.free and context.holds(defined(below := less(*formula.args))):
            is_known = context.holds(below) or context.holds(less(*reversed(formula.args)))
            if not is_known:
                return context.by(
                    rules.cases, context.lemma("order.trichotomy", x=below.args[0], y=below.args[1]).conclusion, goal
                )
    return None


def split(context: Context, condition: Expr, goal: Expr, each: Method | None = None) -> Theorem:
    """The goal where the condition is true, and where it is false."""
    if any(fact.conclusion in (condition, negate(condition)) for fact in context.facts):
        raise Stuck
    context.prove(defined(condition))
    return context.by(rules.true_or_false, condition, goal, each=each)
