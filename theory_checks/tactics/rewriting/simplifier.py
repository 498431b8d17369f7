"""The simplifier: the rules that only ever make a term plainer, under conditions that plainly hold."""

from collections.abc import Callable

from ...kernel import rules
from ...kernel.algebra import terms_of
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.logic import ORDERS, branches, negate
from ...terms.tree import Call, Expr, I, Symbol
from ..context import Context
from ..matching import lemmas_about
from . import complex_parts, hypergeometric, periods, powers
from .equations import left_side, rewritten, rewritten_back, right_side
from .facts import given_value
from .families import towards_each_other
from .passes import Rewrite, joined_nodes, rewritten_throughout
from .table import by_table, doubts, lemmas_for

_LONGEST = 64
_BY_FUNCTION: dict[str, Rewrite] = {
    "sqrt": powers.power,
    "log": powers.logarithm,
    "exp": powers.exponential,
    "Abs": powers.modulus,
    "sign": powers.sign,
    "re": complex_parts.part,
    "im": complex_parts.part,
    "sin": periods.circular,
    "cos": periods.circular,
    "tan": periods.circular,
    "floor": periods.rounding,
    "ceiling": periods.rounding,
    "Mod": periods.remainder,
    "hyper": hypergeometric.plainer,
}


def simplified(context: Context, term: Expr) -> Theorem:
    """``term == a plainer term``, by what plainly holds here. The term must be defined."""
    return rewritten_throughout(context, term, plainer_value, _between_nodes)


def simplified_as_it_stands(context: Context, term: Expr) -> Theorem:
    """Without the values that the facts give, which would make each of those facts trivial."""
    return rewritten_throughout(context, term, _by_itself, _between_nodes)


def plainer_value(context: Context, node: Expr) -> Theorem | None:
    return given_value(context, node) or _by_itself(context, node)


def _by_itself(context: Context, node: Expr) -> Theorem | None:
    if isinstance(node, Symbol):
        return None
    if node.op == "Piecewise":
        return _selected(context, node)
    if node.op in ("re", "im") and I in joined_nodes(node.args[0]):  # Even if a fact makes the whole real.
        return complex_parts.part(context, node)
    special = _BY_FUNCTION.get(node.op)
    if node.op == "**":
        return powers.power(context, node)
    return (
        _plain_value(context, node)
        or by_table(context, node, "value")
        or (special and special(context, node))
        or (by_table(context, node, "symmetry") if _looks_negative(node) else None)
        or (context.by(rules.written_out, node) if terms_of(node, _LONGEST) is not None else None)
    )


def _plain_value(context: Context, node: Expr) -> Theorem | None:
    return next(filter(None, (context.try_lemma(*each) for each in lemmas_about("values", node))), None)


def _selected(context: Context, node: Expr) -> Theorem | None:
    for position, (_, condition) in enumerate(branches(node)):
        if context.holds(condition):
            return context.by(rules.selected_branch, node, position, node)
        if not context.holds(negate(condition)):
            doubts(context).setdefault(node, []).append([condition])
            break
    return None


def _looks_negative(node: Expr) -> bool:
    return bool(lemmas_for("symmetry", node.op)) and normal_form(node.args[-1]).primitive[0] < 0


def _between_nodes(context: Context, term: Expr) -> Theorem | None:
    gammas = [node for node in joined_nodes(term) if node.op in ("gamma", "rgamma")]
    shifts = next(towards_each_other(context, gammas, "recurrence"), None) if gammas[1:] else None
    return rewritten(context, term, shifts) if shifts else periods.pythagoras(context, term)


def after_simplifying(context: Context, goal: Expr) -> Theorem | None:
    """A relation, from the same relation between simplified sides."""
    keeps_symmetry = context.depth and _has_a_side_condition(context, goal)
    return _between(context, goal, simplified_as_it_stands if keeps_symmetry else simplified)


def by_elimination(context: Context, goal: Expr) -> Theorem | None:
    return _between(context, goal, simplified) if _has_a_side_condition(context, goal) else None


def _has_a_side_condition(context: Context, goal: Expr) -> bool:
    """Such as ``a + b + c == 1`` for an inequality in those. To solve it for one of them would hide the symmetry."""
    equations = (fact.conclusion for fact in context.facts if fact.conclusion.op == "==")
    conditions = (each for each in equations if not any(isinstance(side, Symbol) for side in each.args))
    return goal.op in ORDERS and any(len(each.free) > 2 and each.free <= goal.free for each in conditions)


def _between(context: Context, goal: Expr, simplify: Callable[[Context, Expr], Theorem]) -> Theorem | None:
    equations = [simplify(context, side) for side in goal.args]
    if all(right_side(each) is canonical(side) for each, side in zip(equations, goal.args, strict=True)):
        return None
    context.prove_instead(goal, Call(goal.op, tuple(map(right_side, equations))), goal.op in ORDERS)
    return rewritten_back(context, goal, [each for each in equations if right_side(each) is not left_side(each)])
