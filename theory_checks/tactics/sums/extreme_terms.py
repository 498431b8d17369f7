"""Arguments that rest on the order of the terms: a monotone sequence, and the place where a sequence is extreme."""

from collections.abc import Iterator

from ...kernel import rules
from ...kernel.extrema import is_bound
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts
from ...terms.build import body_at, lambda_, replace, substitute
from ...terms.logic import ORDERS, at_most, for_all, negate
from ...terms.sets import constraints, integer_range
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, INFINITY, ONE, Binder, Call, Expr, Kind, Symbol, walk
from ..abstraction import in_scalars
from ..context import Context, Stuck, plainly
from ..instances import instances, opaque_terms
from ..rewriting import flipped, left_side, rewritten, rewritten_back, right_side
from ..univariate import coefficient
from .operators import Operator, among_numbers, operators_in, restated
from .recurrences import by_elimination, integer_facts, local_instances


def monotone(context: Context, term: Expr, k: Symbol, early: Expr, late: Expr, side: int) -> Theorem:
    """That a term in k is no less at the later index, for side 1, or no greater, for side -1."""
    if term.op == "Sum" and term.args[1] is k and k not in term.body.free:  # type: ignore[attr-defined]
        return _longer_sum(Operator(context, substitute(term, {k: late}), early), early, side)
    j = context.fresh("j", Kind.INTEGER, term, early, late)
    own = [fact for fact in integer_facts(context) if term.args[0] in fact.free and not operators_in(fact.body)]
    alone = among_numbers(context).knowing(*map(context.prove, own)).at_depth(0)

    def each_step(there: Context, goal: Expr) -> Theorem | None:
        if goal.op == "ForAll":
            return there.by(rules.generalisation, goal, j, each=each_step)
        return plainly(there.knowing(*local_instances(there, [goal])).without(own), goal) if goal.op in ORDERS else None

    name = f"sum_estimates.last_is_{'greatest' if side > 0 else 'least'}"
    whole = alone.lemma(name, each_step, f=lambda_(k, term), a=early, b=late)
    return among_numbers(context).at_depth(0).by(rules.instance, whole.conclusion, early)


def _longer_sum(whole: Operator, early: Expr, side: int) -> Theorem:
    if side < 0:
        raise Stuck
    split = whole.law("split", c=early)
    rest = whole.over(low=early + 1).law("sum_bounds.sums_nonnegative")
    reasons = (-ONE, ((split.conclusion, 1),)), (ONE, ((rest.conclusion, 1),))
    return whole.context.by(rules.combination, at_most(whole.over(high=early).node, whole.node), reasons)


def by_the_order_of(context: Context, goal: Expr, i: Symbol, j: Symbol) -> Theorem | None:
    """For a goal on the terms at two indices, where the hypotheses say how the terms are ordered."""
    terms = [node for node in opaque_terms(goal) if node.op in ("apply", "index") and node.args[1:] == (i,)]
    if not any(_compares_terms(fact, term) for fact in integer_facts(context) for term in terms):
        return None
    is_first = at_most(i, j)
    for case, early, late in (is_first, i, j), (negate(is_first), j, i):
        there = context.assuming(case)
        found = instances(there, opaque_terms(goal))
        for term, side in ((term, side) for term in terms if not shape(term) for side in (1, -1)):
            with context.trying(1 / 4):
                found.append(monotone(there, term, i, early, late, side))
        own = {*opaque_terms(goal)}
        if not in_scalars(there.knowing(*(f for f in found if own.issuperset(opaque_terms(f.conclusion)))), goal):
            return None
    return context.by(rules.true_or_false, is_first, goal)


def _compares_terms(fact: Expr, term: Expr) -> bool:
    return len({node for node in walk(fact) if node.op == term.op and node.args[0] is term.args[0]}) > 1


def _attained(context: Context, node: Expr, goal: Expr) -> tuple[Expr, Symbol, Context, Theorem]:
    """That a finite extremum is attained; a name for the place; the context there; and the equation that holds."""
    assert isinstance(node, Binder)
    low, high = node.args[0].args
    f = lambda_(node.variable, node.body)
    somewhere = context.lemma(f"extrema.{node.op.lower()}_finite", f=f, a=low, b=high).conclusion
    assert isinstance(somewhere, Binder)
    i = context.fresh("best", Kind.INTEGER, goal, somewhere)
    there = context.assuming(at_most(low, i), at_most(i, high), equation := body_at(somewhere, i))
    named = restated(there, there.prove(equation), Call("==", (equation.args[0], node)))
    return somewhere, i, there.withholding(equation), named


def step_by_step(context: Context, goal: Expr) -> Theorem | None:
    """``Increasing(a)`` or ``Decreasing(a)``, for a sequence, as a hypothesis on each term and the next."""
    facts = (fact.conclusion for fact in context.facts)
    conditions = [f for f in facts if f.op in ("Increasing", "Decreasing") and f.args[0].op == ".."]
    steps = []
    for condition in conditions if context.depth and context.search.nesting <= 2 else ():
        k, (low, high) = context.fresh("k", Kind.INTEGER, goal), condition.args[0].args
        domain = integer_range(low, high if high is INFINITY else canonical(high - 1))
        inside = context.assuming(*constraints(k, domain)).at_depth(0)
        pairs = inside.by(rules.instance, inside.by(rules.unfolding, condition).conclusion, k)
        either = inside.by(rules.instance, pairs.conclusion, k + 1).conclusion
        inside.by(rules.cases, either, either.args[1])
        steps.append(context.by(rules.generalisation, for_all(k, domain, either.args[1]), k))
    return context.without(conditions).knowing(*steps).prove(goal) if steps else None


def by_their_places(context: Context, goal: Expr) -> Theorem | None:
    """Puts for a finite maximum or minimum the term that attains it, with the fact that it bounds the others."""
    nodes = [node for node in evaluated_parts(goal) if is_an_extreme_term(node) and not node.is_plain]
    if not nodes or not (nodes[1:] or operators_in(goal)):
        return None
    context.prove(defined(goal))

    def placed(there: Context, claim: Expr, left: list[Expr]) -> Theorem:
        if not left:
            known = there.knowing(*instances(there, opaque_terms(claim)))
            return (None if operators_in(claim) else in_scalars(known, claim)) or there.prove(claim)
        somewhere, i, inside, equation = _attained(there, node := left[0], claim)
        placed(inside.knowing(_bounding(inside, equation)), replace(claim, {node: left_side(equation)}), left[1:])
        rewritten_back(inside, claim, [flipped(inside, equation)])
        return there.by(rules.choice, somewhere, i, claim)

    return placed(context.at_depth(context.depth + 1), goal, nodes)


def is_an_extreme_term(node: Expr) -> bool:
    return node.op in ("Sup", "Inf") and node.args[0].op == ".." and {*node.args[0].args}.isdisjoint(INFINITIES)


def _bounding(context: Context, equation: Theorem) -> Theorem:
    """That the term which equals an extremum bounds all the others."""
    node = right_side(equation)
    assert isinstance(node, Binder)
    context.parts(context.by(rules.extremum_is_a_bound, node))
    return rewritten(context, is_bound(node, node).args[0], [flipped(context, equation)])


def by_the_best_index(context: Context, goal: Expr) -> Theorem | None:
    """Some term is below a bound if the least is."""
    assert isinstance(goal, Binder)
    [domain], body = goal.args, goal.body
    if domain.op != ".." or {*domain.args} & {*INFINITIES} or body.op not in ORDERS:
        return None
    moving = [side for side in body.args if goal.variable in side.free]
    if len(moving) != 1:
        return None
    node = Binder("Inf" if moving[0] is body.args[0] else "Sup", goal.variable, moving[0], (domain,))
    extreme = context.at_depth(context.depth + 1).prove(replace(body, {moving[0]: node}))
    somewhere, i, there, equation = _attained(context, node, goal)
    restated(there, rewritten(there, extreme.conclusion, [flipped(there, equation)]), body_at(goal, i))
    there.by(rules.witness, goal, i)
    return context.by(rules.choice, somewhere, i, goal)


def by_the_largest_term(context: Context, goal: Expr) -> Theorem | None:
    """A hypothesis may bound each term by a sum of the terms. At the largest one, it bounds that term by itself."""
    for last, fact in _bounded_by_their_sums(context, goal):
        sequence, n = last.args
        k = context.fresh("k", Kind.INTEGER, goal, fact)
        node = Binder("Sup", k, Call("apply", (sequence, k)), (Call("..", (fact.args[0].args[0], n)),))
        somewhere, i, there, equation = _attained(context.withholding(fact), node, goal)
        below = _bounding(there, equation)
        largest, hypothesis = left_side(equation), there.by(rules.instance, fact, i)
        steps, bounds = [hypothesis], dict[Expr, Expr]()
        for term in (t for t in opaque_terms(hypothesis.conclusion) if i in t.free and t is not largest):
            steps.append(monotone(there, term, i, i, n, 1))
            bounds[term] = substitute(term, {i: n})
            if term.op == "Sum" and sequence in term.free:
                bounds[term], reasons = _with_the_largest(Operator(there.knowing(below), bounds[term], goal), largest)
                steps += reasons
        closed = in_scalars(there.knowing(*steps), replace(hypothesis.conclusion, bounds))
        if closed and in_scalars(there.knowing(closed), claim := replace(goal, {last: largest})):
            ordered = there.knowing(there.prove(claim), there.by(rules.instance, below.conclusion, n))
            if in_scalars(ordered, goal):
                context.by(rules.choice, somewhere, i, goal)
                return context.by(rules.remark, "the largest term", goal)
    return None


def _bounded_by_their_sums(context: Context, goal: Expr) -> Iterator[tuple[Expr, Binder]]:
    """A term of the goal, and a hypothesis whose sum includes that term. The others are left to induction."""
    for last in (node for node in opaque_terms(goal) if node.op == "apply" and len(node.args) == 2):
        for fact in (fact for fact in integer_facts(context) if fact.body.op in ORDERS and last.args[1].free):
            own = Call("apply", (last.args[0], fact.variable))
            sums = [node for node in operators_in(fact.body) if last.args[0] in node.free]
            if any(node.args[1] is fact.variable for node in sums) and own in opaque_terms(fact.body):
                yield last, fact


def _with_the_largest(operator: Operator, largest: Expr) -> tuple[Expr, list[Theorem]]:
    """A bound on a weighted sum of the terms, and the facts that give it."""
    weight = coefficient(normal_form(operator.body), Atom(Call("apply", (largest.args[0], operator.k))))
    if not weight:
        raise Stuck

    def termwise(there: Context, goal: Expr) -> Theorem | None:
        return by_elimination(there.knowing(*local_instances(there, [goal])), goal)

    weights = operator.over(weight.tree)
    compared = operator.law("sum_estimates.sums_term_by_term", termwise, g=largest * weight.tree)
    return largest * weights.node, [compared, weights.law("factor", c=largest)]
