"""Entropy, relative entropy and total variation: their classical bounds, and else the sums that define them."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...terms.arithmetic import multiply
from ...terms.build import call, replace
from ...terms.logic import ORDERS, RELATIONS, at_most, equal
from ...terms.sorts import shape
from ...terms.tree import ONE, Binder, Expr, walk
from ..context import FAILURES, Context, Hopeless, Stuck
from ..random_variables.numbers import among_numbers, plainly_true, unknown_terms
from ..random_variables.relations import in_a_search, over_indices
from ..random_variables.spaces import Space, everywhere, is_a_finite_sum
from ..rewriting import chained, equal_by_algebra, flipped, left_side, rewritten, rewritten_back, right_side
from ..vectors.coordinates import scattered

MEASURES = ("entropy", "KL", "TV")
_ROUNDS_ALONE = 3


def distributions(context: Context) -> list[Expr]:
    """The vectors whose entries are given to add up to 1."""
    sums = (f.conclusion.args[0] for f in context.facts if f.conclusion.op == "==" and f.conclusion.args[1] is ONE)
    entries = (node for node in sums if isinstance(node, Binder) and node.op == "Sum" and node.body.op == "index")
    return [node.body.args[0] for node in entries if node.body.args[1] is node.variable]


def on_the_simplex(context: Context, goal: Expr) -> Theorem | None:
    has_measures = any(node.op in MEASURES for node in walk(goal))
    sums = (node for node in evaluated_parts(goal) if is_a_finite_sum(node))
    has_logarithms = any(part.op == "log" and _is_of_entries(part) for node in sums for part in walk(node))
    if not (has_measures or has_logarithms or {*distributions(context)} & {*walk(goal)}):
        return None
    if is_against_infinity(goal) or not goal.free:
        return None
    there = in_a_search(context) if has_measures else context.deeper().at_depth(context.depth + 1)
    is_open = context.once(on_the_simplex, list[Expr])
    if is_open:
        return None
    is_open.append(goal)
    try:
        with context.trying(1 if has_measures else 1 / 3):
            return _by_convexity(there, goal) or _as_sums(there, goal)
    finally:
        is_open.clear()
    context.search.cutoffs += 1
    raise Hopeless if has_measures and context.depth <= _ROUNDS_ALONE else Stuck


def _as_sums(context: Context, goal: Expr) -> Theorem:
    context = context.knowing(*_between_distances(context.at_depth(0), goal))
    facts = [
        f.conclusion for f in context.facts if f.conclusion.op in RELATIONS and not is_against_infinity(f.conclusion)
    ]
    changed = {fact: equations for fact in facts if (equations := _definitions(context, fact))}
    there = context.without(changed).knowing(*(rewritten(context, fact, each) for fact, each in changed.items()))
    equations = _definitions(context, goal)
    claim = replace(goal, {left_side(each): right_side(each) for each in equations})
    if not over_indices(there, claim):
        raise Stuck
    return rewritten_back(there, goal, equations) if equations else there.prove(goal)


def _definitions(context: Context, formula: Expr) -> list[Theorem]:
    context, found, vectors = context.at_depth(0), list[Theorem](), {*distributions(context)}
    for node in evaluated_parts(formula):
        if node.op in MEASURES:
            equation = context.by(rules.unfolding, node)
            inner = _definitions(context, right_side(equation)) if node.op == "TV" else []
            found.append(
                chained(context, equation, rewritten(context, right_side(equation), inner)) if inner else equation
            )
        elif (
            node.op in ("dot", "norm", "**")
            and not vectors.isdisjoint(walk(node))
            and not any(map(is_a_finite_sum, walk(node)))
        ):
            found += filter(None, [scattered(context, node, with_roots=node.op == "norm" and node.args[1:] != ())])
    return found


def _between_distances(context: Context, goal: Expr) -> Iterator[Theorem]:
    """The classical bounds between those of relative entropy, total variation and affinity that the goal speaks of."""
    pair = [p for p in distributions(context) if p in walk(goal)]
    moving = {node.op for node in walk(goal) if node.op in MEASURES or node.op == "norm" or _is_of_entries(node)}
    has_variation, has_affinity = bool(moving & {"TV", "norm", "Abs", "Min", "Max"}), "sqrt" in moving
    pairs = [node.args for node in evaluated_parts(goal) if node.op == "KL" and {*node.args} <= {*pair}]
    is_far = has_affinity or any(node.op == "exp" and node.args[0].free & {*pair} for node in walk(goal))
    uses = [("pinsker", each) for each in pairs if has_variation and not is_far]
    uses += [("affinity", each) for each in pairs if is_far and (has_variation or has_affinity)]
    uses += [("le_cam", tuple(pair))] * (len(pair) == 2 and has_variation and is_far)
    for name, (p, q) in uses if goal.op in ORDERS else ():
        with suppress(*FAILURES):
            yield _lemma(context, name, p=p, q=q)


def _is_of_entries(node: Expr) -> bool:
    return bool(node.args) and not isinstance(node, Binder) and any(t.op == "index" for t in unknown_terms(node))


def _lemma(context: Context, name: str, **values: Expr) -> Theorem:
    [d] = next(shape(value) for value in values.values() if shape(value))
    return context.lemma(f"divergences.{name}", everywhere, d=d, **values)


def _by_convexity(context: Context, goal: Expr) -> Theorem | None:
    """A divergence between mixtures is at most the sum of those between their parts."""
    for node in (node for node in unknown_terms(goal) if node.op in MEASURES and goal.op in ORDERS):
        with context.trying(3 / 4):
            bound = _of_mixtures(context.at_depth(0), node)
            claim = replace(goal, {node: left_side(bound) if node.op == "entropy" else right_side(bound)})
            among_numbers(context.knowing(bound).assuming(claim), goal, 1)
            found = plainly_true(context, claim) or _as_sums(context, claim)
            return among_numbers(context.knowing(bound, found), goal, 1)
    return None


def _of_mixtures(context: Context, node: Expr) -> Theorem:
    if node.op == "entropy":
        return _entropy_of_a_mixture(context, node)
    p, q = node.args
    if node.op == "KL" and p.op == q.op == "+" and len(p.args) == len(q.args) == 2:
        parts = [_of_multiples(context, call("KL", *pair)) for pair in zip(p.args, q.args, strict=True)]
        bound = _lemma(context, "kl_of_two", u=p.args[0], v=q.args[0], x=p.args[1], y=q.args[1])
        return rewritten(context, bound.conclusion, parts)
    if not (isinstance(p, Binder) and isinstance(q, Binder) and p.op == q.op == "Sum" and p.args == q.args):
        raise Stuck
    space = Space.of_indices(context, p.args, node)
    f, g = space.body(p), space.body(q)
    each = _of_multiples(space.inside, call(node.op, f, g))
    name, (low, high) = f"divergences.{node.op.lower()}_of_sums", p.args
    bound = space.lemma(name, f=f, g=g, a=low, b=high, d=shape(p)[0])
    equation = space.law("congruence", left_side(each), g=right_side(each))
    context.by(rules.restatement, defined(left_side(bound)), defined(node))
    return space.combined(at_most(node, right_side(equation)), bound, equation)


def _entropy_of_a_mixture(context: Context, node: Expr) -> Theorem:
    [p] = node.args
    if p.op == "+" and len(p.args) == 2:
        (s, u), (t, v) = map(_as_a_multiple, p.args)
        found = _lemma(context, "entropy_of_two", s=s, u=u, t=t, v=v)
    elif isinstance(p, Binder) and is_a_finite_sum(p):
        space = Space.of_indices(context, p.args, node)
        w, f = _as_a_multiple(space.body(p))
        found = space.lemma("divergences.entropy_of_sums", w=w, f=f, a=p.args[0], b=p.args[1])
    else:
        raise Stuck
    return rewritten(context, found.conclusion, [equal_by_algebra(context, right_side(found), node)])


def _of_multiples(context: Context, node: Expr) -> Theorem:
    """The divergence between multiples of one distribution, or between one multiple of two."""
    (s, u), (t, v) = map(_as_a_multiple, node.args)
    if u is v:
        found = _lemma(context, f"{node.op.lower()}_along", s=s, t=t, u=u)
        mass = next(part for part in evaluated_parts(right_side(found)) if part.op == "Sum")
        ones = (f.conclusion for f in context.facts if standardised(f.conclusion) is standardised(equal(mass, 1)))
        found = rewritten(
            context, found.conclusion, [context.by(rules.restatement, f, equal(mass, 1)) for f in ones][:1]
        )
    elif s is t and node.op == "KL":
        found = _lemma(context, "kl_scaled", s=s, u=u, v=v)
    else:
        raise Stuck
    return chained(context, flipped(context, equal_by_algebra(context, left_side(found), node)), found)


def _as_a_multiple(vector: Expr) -> tuple[Expr, Expr]:
    if vector.op == "/":
        scale, part = _as_a_multiple(vector.args[0])
        return scale / vector.args[1], part
    factors = vector.args if vector.op == "*" else (vector,)
    return multiply(ONE, *(x for x in factors if not shape(x))), multiply(*filter(shape, factors))
