"""Which goals are about arbitrary functions, and what is tried on them. The methods are loaded only for those."""

from functools import lru_cache

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import is_against_infinity
from ...terms.tree import Binder, Expr, Kind, walk
from ...theory.operators import ON_FUNCTIONS
from ..context import Context, Hopeless, load
from ..instances import last_indices

_OPS = {*ON_FUNCTIONS, "proj"} - {"grad"}
_WORK, _FEW_STEPS = 400_000, 6
_METHODS = (
    "interpolation.by_interpolation",
    "summation.by_jensen",
    "summation.by_the_integral_test",
    "iterations.by_a_potential",
    "iterations.by_summing_the_steps",
    "interpolation.by_scalar_methods",
)


def by_definition(context: Context, goal: Expr) -> Theorem:
    return context.by(rules.folding, goal)


def by_being_regular(context: Context, goal: Expr) -> Theorem | None:
    """A gradient exists as the function is smooth, or by assumption; and a projection as its set is convex."""
    return load("functions.setting.with_a_value")(context, goal) if goal.args[0].op in ("grad", "proj") else None


def on_functions(context: Context, goal: Expr) -> Theorem | None:
    """The methods do not gain from depth, so each goal gets them once, with most of the work."""
    if is_against_infinity(goal) or not _is_about_functions(context, goal):
        return None
    if not context.depth:
        context.search.cutoffs += 1
        if context.search.nesting == 1:
            raise Hopeless  # The cheap tactics are slow to fail on such a statement.
        return None
    if context.search.nesting > 1 and (theorem := context.holds(goal)):
        return theorem
    return context.once((on_functions, goal), lambda: _by_any_method(context, goal))


def _by_any_method(context: Context, goal: Expr) -> Theorem | None:
    load("functions.setting.with_values")(context, goal)
    before, last = last_indices(goal)
    for name in ("iterations.for_any_number_of_steps",) * (last - before > _FEW_STEPS) + _METHODS:
        with context.trying(min(_WORK / (context.budget.left + 1), 3 / 4)):
            if theorem := load(f"functions.{name}")(context, goal):
                return theorem
    return None


def _is_about_functions(context: Context, goal: Expr) -> bool:
    ops = {node.op for node in walk(goal)}
    if not ops.isdisjoint(("Mean", "Expect", "Conditional")):
        return False
    if "grad" in ops or speaks_of_functions(goal):
        return True
    facts = (fact.conclusion for fact in context.facts)
    return context.once(_is_about_functions, lambda: any(map(speaks_of_functions, facts)))


@lru_cache(maxsize=1 << 10)
def speaks_of_functions(formula: Expr) -> bool:
    """Whether it has a condition on a function, a projection, or an order that holds at every vector."""
    for node in (node for node in walk(formula) if isinstance(node, Binder)):
        is_everywhere = node.op == "ForAll" and node.variable.kind is Kind.VECTOR and node.body.op == "<="
        is_everywhere |= node.op == "ForAll" and node.body.op == "Defined" and node.body.args[0].op == "grad"
        if is_everywhere or (node.op in _OPS and node.variable.kind in (Kind.REAL, Kind.VECTOR)):
            return True
    return False
