"""Relations between means, or between sums: which of the methods are tried, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...terms.build import replace
from ...terms.logic import ORDERS, at_most
from ...terms.signatures import EXTREMA
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Call, Expr, Kind
from ..context import FAILURES, Context, Hopeless, Stuck
from .chernoff import by_chernoff
from .classical import hints
from .existence import without_assumptions
from .moments import Moments, moments_of
from .numbers import among_numbers, plainly_true, unknown_terms
from .pointwise import by_a_combination, by_the_events_of_a_union, combinations, slopes
from .spaces import Space, is_a_finite_sum

Attempt = Callable[[], Theorem | None]
_WORK_ON_A_HINT = 15_000
_FIRST_SHARE, _GROWTH, _ROUNDS_ALONE = 12_000, 1.7, 3


def between_means(context: Context, goal: Expr) -> Theorem | None:
    """The other tactics take a mean for an unknown, so they wait some rounds."""
    if is_against_infinity(goal) or not any(x.kind is Kind.FUNCTION for x in goal.free):
        return None
    there = without_assumptions(in_a_search(context))
    with context.trying():
        moments = moments_of(Space.of_outcomes(there), goal)
        moments.context.at_depth(there.depth).prove(defined(goal))
        if theorem := _first(there, [partial(by_chernoff, moments.context.at_depth(there.depth), goal)], 6):
            return theorem
        return by_moments(moments, goal, there.depth)
    context.search.cutoffs += 1
    raise Hopeless if context.depth <= _ROUNDS_ALONE and not _has_extrema(goal) else Stuck


def in_a_search(context: Context) -> Context:
    """Not for side conditions. The statement itself skips the cheap tactics, which are slow to fail on it."""
    if not context.depth:
        context.search.cutoffs += 1
        raise Hopeless if context.search.nesting == 1 else Stuck
    return context.at_depth(context.depth + 1)


def _has_extrema(goal: Expr) -> bool:
    return any(node.op in EXTREMA for node in evaluated_parts(goal))


def by_moments(moments: Moments, goal: Expr, depth: int) -> Theorem:
    changed, reasons = moments.expanded_relation(goal)
    context = moments.known(changed).at_depth(depth)
    if not (theorem := context.recall(changed) or _first(context, _attempts(moments, context, changed))):
        raise Stuck
    return moments.space.combined(goal, theorem, *reasons)


def over_indices(context: Context, goal: Expr) -> Theorem | None:
    """With the sums over one range taken for the totals."""
    sums = [node for node in evaluated_parts(goal) if is_a_finite_sum(node)]
    for ends in dict.fromkeys(node.args for node in reversed(sums)):
        with suppress(*FAILURES):
            moments = moments_of(Space.of_indices(context, ends, goal), goal)
            moments.context.at_depth(context.depth).prove(defined(goal))
            return by_moments(moments, goal, context.depth)
    return None


def _first(context: Context, attempts: Iterator[Attempt] | Sequence[Attempt], shares: int = 1) -> Theorem | None:
    for attempt in attempts:
        work = shares * _FIRST_SHARE * _GROWTH**context.depth
        with context.trying(min(work / (context.budget.left + 1), 3 / 4)):
            if theorem := attempt():
                return theorem
    return None


def _attempts(moments: Moments, context: Context, goal: Expr) -> Iterator[Attempt]:
    space = moments.space
    yield partial(_with_hints, moments, context, goal)
    if space.is_random and any(map(is_a_finite_sum, unknown_terms(goal))):
        yield partial(over_indices, context, goal)
    if shape(goal.args[0]) or goal.op == "!=":
        return
    plainest, *others = [*_pointwise(moments, context, goal)] or [lambda: None]
    yield plainest
    if goal.op == "==":
        yield from others
        yield partial(_both_ways, moments, context, goal)
        return
    yield from _with_a_plainer_side(moments, context, goal)
    yield from others
    for fact in moments.facts:
        if fact.conclusion.op in ORDERS and fact.conclusion.args[0] is not ZERO:
            yield partial(_through, moments, context, goal, fact.conclusion)
    found: list[Theorem] = []
    for place, hint in enumerate(hints(moments, goal)):
        if theorem := moments.context.once((hints, goal, place), partial(_in_moments, moments, hint)):
            found.append(theorem)
            yield partial(_with_hints, moments, context, goal, theorem)
    if found[1:]:
        yield partial(_with_hints, moments, context, goal, *found)
    yield from (partial(_through, moments, context, goal, theorem.conclusion) for theorem in found)


def _in_moments(moments: Moments, hint: Callable[[], Theorem]) -> Theorem | None:
    with moments.context.with_own_work(_WORK_ON_A_HINT), suppress(*FAILURES):
        return moments.expanded_fact(hint().conclusion)
    return None


def _with_hints(moments: Moments, context: Context, goal: Expr, *found: Theorem) -> Theorem:
    there = moments.known(goal, *(each.conclusion for each in found)).knowing(*found)
    with there.trying(1 / 4 if any(map(shape, unknown_terms(goal))) else 1):  # No sample points steer among vectors.
        return among_numbers(there.at_depth(context.depth), goal, 1 if found else 2)
    raise Stuck


def _pointwise(moments: Moments, context: Context, goal: Expr) -> Iterator[Attempt]:
    def at_a_point(there: Context, claim: Expr) -> Theorem | None:
        """The term of a sum may have means of its own, and a body may have a maximum."""
        moving = (term for term in unknown_terms(claim) if moments.space.varies(term))
        if any(term.op in ("Mean", *EXTREMA) for term in moving):
            return there.prove(claim)
        return by_the_events_of_a_union(there, claim)

    for chosen in moments.context.once((combinations, goal), partial(combinations, moments, goal)):
        there = moments.known(goal, chosen.body).at_depth(context.depth)
        yield partial(by_a_combination, moments, there, goal, chosen, at_a_point)


def _both_ways(moments: Moments, context: Context, goal: Expr) -> Theorem:
    x, y = goal.args
    for order in at_most(x, y), at_most(y, x):
        by_moments(moments, order, context.depth - 1)
    return context.lemma("order.antisymmetry", x=x, y=y)


def _with_a_plainer_side(moments: Moments, context: Context, goal: Expr) -> Iterator[Attempt]:
    """An absolute value of totals gives way to its two signs, an exponential to ``1 + u``, a logarithm to ``u - 1``."""
    for node in (node for node in evaluated_parts(goal) if node.args and moments.space.totals_in(node.args[0])):
        u = node.args[0]
        plainer = {"Abs": [u, -u], "exp": [1 + u], "log": [u - 1], "Max": node.args, "Min": node.args}.get(node.op, ())
        if plainer:
            yield partial(_from_those, moments, context, goal, [replace(goal, {node: each}) for each in plainer])


def _from_those(moments: Moments, context: Context, goal: Expr, claims: Sequence[Expr]) -> Theorem | None:
    among_numbers(context.assuming(*claims), goal, 1)
    found = [_first(context, _pointwise(moments, context, claim)) for claim in claims]
    return among_numbers(context.knowing(*filter(None, found)), goal, 1) if all(found) else None


def _through(moments: Moments, context: Context, goal: Expr, fact: Expr) -> Theorem | None:
    """Takes off the multiple of a known order that removes one total from the goal."""
    space = moments.space
    with suppress(NoDerivative):
        own, given = slopes(space, gap(goal)), slopes(space, gap(fact))
        for node in sorted(own.keys() & given.keys(), key=lambda node: (-node.size, hash(node)))[:1]:
            c = canonical(own[node] / given[node])
            rest = Call(goal.op, (ZERO, canonical(gap(goal) - c * gap(fact))))
            if node in space.totals_in(rest) or not (sign := plainly_true(context, at_most(0, c))):
                continue
            there = moments.known(rest).at_depth(context.depth)
            attempts: list[Attempt] = [*_pointwise(moments, there, rest), partial(over_indices, there, rest)]
            if found := _first(there, attempts):
                terms = (ONE, ((found.conclusion, 1),)), (ONE, ((sign.conclusion, 1), (fact, 1)))
                return context.by(rules.combination, goal, terms)
    return None
