"""The one induction. The facts stay as they are, about n, and the goal is proved for each m up to n."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite
from ...polynomial.normal import canonical
from ...terms.build import body_at, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, for_all, implies, negate
from ...terms.sets import integer_range
from ...terms.tree import INFINITY, Binder, Expr, Kind, Number, Symbol, as_integer, walk
from ..context import Context, Method
from ..instances import opaque_terms
from ..ranges import ranges
from .integers import at_value, integers_in
from .invariants import invariants
from .operators import OPERATORS, operators_in, whole_number
from .recurrences import by_recurrences

_RECURRENT = {*OPERATORS, "apply", "**", "exp", "binomial", "rf", "factorial2", "harmonic", "fibonacci"}
_RECURRENT |= {"gamma", "rgamma", "loggamma", "digamma", "polygamma"}
_WITHOUT_RECURRENCE = ("hyper", "Limit", *OPERATORS)
_INDEX = "m"


class Scheme(NamedTuple):
    """How many first cases are proved on their own, and how many earlier ones the step uses. 0 stands for all."""

    first_cases: int = 1
    earlier_cases: int = 1


def by_induction(context: Context, goal: Expr) -> Theorem | None:
    """Each attempt gets a part of the work, as a step that is false may fail slowly."""
    parts = [node.body if node.op in OPERATORS else node for node in walk(goal) if node.op in _WITHOUT_RECURRENCE]  # type: ignore[attr-defined]
    given = operators_in(*(fact.conclusion for fact in context.facts if fact.conclusion.op == "=="))
    for n, low in starts(context, goal):
        if (goal.is_plain and any(n in part.free for part in parts)) or any(n in node.args[1].free for node in given):
            continue
        m = new_index(context, goal)
        stronger = invariants(context, goal, n, low) if goal.op in ORDERS and not goal.is_plain else ()
        attempts = [
            *((each, Scheme()) for each in dict.fromkeys(stronger)),
            *((goal, s) for s in _schemes(context, goal, n)),
        ]
        for position, (wanted, scheme) in enumerate(attempts):
            claim, is_last = generalised(wanted, n, m), position == len(attempts) - 1
            with context.trying(1 if is_last else 2 / 3):
                if wanted is not goal:
                    by_recurrences(context.assuming(wanted), goal)
                found = induction(context, m, claim, low, n, scheme)
                if wanted is goal:
                    return found
                context.by(rules.implication, implies(wanted, goal))
                return context.by(rules.modus_ponens, implies(wanted, goal))
            context.search.cutoffs += 1
    return None


def is_as_stated(context: Context, goal: Expr, tactic: Method) -> bool:
    """No sample points steer a search among sequences. So a tactic takes the first form of a goal, and no other."""
    key = tactic, context.assumptions, frozenset(map(canonical, opaque_terms(goal)))
    return Context(context.search).once(key, lambda: (goal, context.facts)) == (goal, context.facts)


def on_formulas(context: Context, goal: Expr) -> Theorem | None:
    return by_induction(context, goal) if goal.is_plain and not operators_in(goal) else None


def on_sums(context: Context, goal: Expr) -> Theorem | None:
    is_wanted = operators_in(goal) and (goal.is_plain or is_as_stated(context, goal, on_sums))
    return by_induction(context, goal) if is_wanted else None


def new_index(context: Context, goal: Expr) -> Symbol:
    return context.fresh(_INDEX, Kind.INTEGER, goal)


def generalised(tree: Expr, n: Symbol, m: Symbol) -> Expr:
    """With m for n, but not in the range of a maximum or a minimum, which is as good a bound on fewer terms."""
    kept = {node: node for node in walk(tree) if node.op in ("Sup", "Inf") and node.free <= tree.free}
    return replace(tree, {**kept, n: m})


def starts(context: Context, goal: Expr) -> Iterator[tuple[Symbol, Expr]]:
    """Each integer that something in the goal is built up along, with its least value."""
    built = [part for node in walk(goal) if node.op in _RECURRENT for part in _counters(node)]
    upper = {x for node in operators_in(goal) for x in node.args[1].free}
    for n in sorted(integers_in(goal), key=upper.__contains__)[::-1]:
        if any(n in part.free for part in built) and n.origin != new_index(context, goal).origin:
            bounds = (fact.conclusion for fact in context.facts if fact.conclusion.op in ("<", "<="))
            lows = [f.args[0] + int(f.op == "<") for f in bounds if f.args[1] is n and f.args[0].free]
            lows = [low for low in lows if kind(low) is Kind.INTEGER and n not in low.free]
            if not lows and (values := ranges(context).range(n)) and is_finite(values.low):
                lows = [Number(values.low)]
            yield from ((n, low) for low in lows[-1:])


def _counters(node: Expr) -> tuple[Expr, ...]:
    return node.args[1:] if node.op == "**" else node.args


def _schemes(context: Context, goal: Expr, n: Symbol) -> Iterator[Scheme]:
    universal = [fact.conclusion for fact in context.facts if fact.conclusion.op == "ForAll"]
    nodes = list(walk(goal, *universal))
    order = max(map(_order, universal), default=1)
    if any(node.op == "fibonacci" or (node.op == "**" and as_integer(node.args[0]) == -1) for node in nodes):
        order = max(order, 2)
    schemes = dict.fromkeys([Scheme(), Scheme(order, order)])
    yield from schemes if goal.is_plain else reversed(schemes)
    if any(node.op in (*OPERATORS, "floor", "ceiling") for node in walk(*universal)):
        yield Scheme(1, 0)
    if context.depth > (0 if goal.is_plain else 3):
        yield Scheme(order + 2, order)


def _order(fact: Expr) -> int:
    """How far apart the terms of one sequence are in it."""
    terms = [node.args for node in walk(fact) if node.op == "apply"]
    gaps = (whole_number(s[1] - t[1]) for s in terms for t in terms if s[0] is t[0] and kind(s[1]) is Kind.INTEGER)
    return max([1, *filter(None, gaps)])


def induction(
    context: Context, m: Symbol, claim: Expr, low: Expr, n: Expr, scheme: Scheme, each: Method = by_recurrences
) -> Theorem:
    """The claim with n for m. ``each`` proves the first cases, and the step."""
    is_only_bounded_below = (
        isinstance(n, Symbol)
        and n not in claim.free
        and all(
            fact.conclusion.op in ("<", "<=") and fact.conclusion.args[1] is n
            for fact in context.facts
            if n in fact.conclusion.free
        )
    )
    there = context.forgetting(n.free) if is_only_bounded_below else context
    domain = integer_range(low, INFINITY if is_only_bounded_below else n)
    j = context.fresh("j", Kind.INTEGER, claim, m)
    so_far = for_all(j, integer_range(low, m), substitute(claim, {m: j}))
    formula = for_all(m, domain, claim if scheme.earlier_cases == 1 else so_far)

    def step(there: Context, goal: Expr, done: int = 1) -> Theorem | None:
        if done < scheme.first_cases:
            first = there.assuming(is_first := at_most(m, value := canonical(low + done - 1)))
            first.lemma("order.antisymmetry", x=m, y=value)
            at_value(first, goal, m, value, each)
            step(there.assuming(negate(is_first)), goal, done + 1)
            return there.by(rules.true_or_false, is_first, goal)
        if scheme.earlier_cases > 1:
            earlier = [there.by(rules.instance, so_far, m - i) for i in range(scheme.earlier_cases)]
            there = there.knowing(*earlier)
        return each(there, goal) or there.prove(goal)

    def latest(there: Context, goal: Expr, index: Expr, prove: Method) -> Theorem:
        """The claim up to an index, from the claim at it and the hypothesis."""
        assert isinstance(goal, Binder)
        inside, body = there.assuming(at_most(low, j), at_most(j, index)), body_at(goal, j)
        prove(there, substitute(claim, {m: index})) or there.prove(substitute(claim, {m: index}))
        last = inside if index is low else inside.assuming(at_most(index, j))
        last.by(rules.congruence, body, ((j, last.lemma("order.antisymmetry", x=index, y=j).conclusion),))
        if index is not low:
            inside.assuming(negate(at_most(index, j))).by(rules.instance, so_far, j)
            inside.by(rules.true_or_false, at_most(index, j), body)
        return there.by(rules.generalisation, goal, j)

    def premise(there: Context, goal: Expr) -> Theorem | None:
        is_step = goal is body_at(formula, m + 1)
        if not is_step and goal is not body_at(formula, low):
            return None
        method = step if is_step else each
        return (
            method(there, goal) if scheme.earlier_cases == 1 else latest(there, goal, m + 1 if is_step else low, method)
        )

    whole = there.by(rules.induction, formula, m, each=premise)
    theorem = context.by(rules.instance, context.by(rules.remark, f"induction on {m}", whole.conclusion).conclusion, n)
    return theorem if scheme.earlier_cases == 1 else context.by(rules.instance, theorem.conclusion, n)
