"""Proves an inequality by bounding an expectation in it. Bounds can prove, so nothing here ever refutes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import permutations

from ..prove.cases import evaluated_parts
from ..prove.facts import Facts
from ..prove.proof import Proof
from ..prove.scope import first, resting_on
from ..terms.build import call, rebuild, replace
from ..terms.logic import ORDERS, RELATIONS, at_most, conjuncts, equal, less, negate, unequal
from ..terms.tree import FALSE, INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, Binder, Expr, Kind, Symbol, walk
from ..terms.variables import Variable
from .estimates import Bound, Draws, interval_bounds, markov_bounds, mean_bounds, tail_bounds
from .events import is_threshold, solved
from .expectations import without_expectations
from .knowledge import decided, is_real, plainer, proof_of, shown, vanishing_factors
from .terms import Unsuited

Leaf = Callable[[Expr, Facts], Proof | None]
_STEP_WORK = 60_000


def by_bounds(goal: Expr, facts: Facts) -> Proof | None:
    if goal.op in ORDERS:
        for node in evaluated_parts(goal):
            if isinstance(node, Binder) and node.op == "Expect":
                with suppress(Unsuited):
                    if proof := _for_one(goal, node, facts):
                        return proof
    return None


def _for_one(goal: Expr, node: Binder, facts: Facts) -> Proof | None:
    draws = Draws.of(node, facts)
    value = facts.fresh("expectation", Kind.REAL, goal)
    shaped = without_expectations(replace(goal, {node: value}), facts.declare(Variable(value)))
    with_value = facts.declare(_range(value, draws))
    if not is_real(shaped, with_value):
        return None

    def each(formula: Expr, known: Facts) -> Proof | None:
        if formula.op in ("and", "or"):
            proofs = (each(part, known) for part in formula.args)
            return first(proofs) if formula.op == "or" else resting_on(proofs, "bounds", "each of two bounds holds")
        if is_threshold(formula, value):
            is_upper = formula.args[0] is value
            return _bounded(draws.under(known), is_upper, formula.op, formula.args[is_upper])
        return _bounded(draws.under(known), True, "<=", ONE) if formula is TRUE and draws.event else None

    proof = _by_cases(solved(shaped, value, with_value), value, facts, each)
    return resting_on([proof], proof.method, "{}", goal) if proof else None


def _range(value: Symbol, draws: Draws) -> Variable:
    if draws.event:
        return Variable.closed(value, ZERO, ONE)
    if shown(less(0, draws.body), draws.inside):
        return Variable(value, ZERO, INFINITY)
    return Variable.closed(value, ZERO if shown(at_most(0, draws.body), draws.inside) else MINUS_INFINITY, INFINITY)


def _by_cases(formula: Expr, x: Symbol, facts: Facts, leaf: Leaf) -> Proof | None:
    """Splits on each relation that is free of x."""
    relation = next((part for part in walk(formula) if part.op in RELATIONS and x not in part.free), None)
    if relation is None:
        return leaf(_without_constants(formula), facts)
    if not is_real(relation, facts):
        return None
    truth = decided(relation, facts)
    branches = [(TRUE, relation)] * (truth is not FALSE) + [(FALSE, negate(relation))] * (truth is not TRUE)
    proofs = (_by_cases(replace(formula, {relation: value}), x, facts.assume(case), leaf) for value, case in branches)
    return _together(proofs, "whether or not {}", relation)


def _without_constants(defined: Expr) -> Expr:
    """``x > t or True`` is ``True``, as the first part is known to be defined."""
    if defined.op not in ("and", "or"):
        return defined
    parts, decisive = list(map(_without_constants, defined.args)), FALSE if defined.op == "and" else TRUE
    return decisive if decisive in parts else rebuild(defined, parts)


def _together(proofs: Iterable[Proof | None], text: str, *subjects: Expr) -> Proof | None:
    whole = resting_on(proofs, "cases", text, *subjects)
    if whole is None or len(whole.premises) == 1:
        return whole and whole.premises[0]
    return Proof(
        next((p.method for p in whole.premises if p.method != "range"), "range"), text, subjects, whole.premises
    )


def _bounded(draws: Draws, is_upper: bool, op: str, limit: Expr) -> Proof | None:
    """A proof that the expectation exists, and lies below the limit, or above it."""
    if draws.event is None:
        return _covered(list(mean_bounds(draws, is_upper)), is_upper, op, limit, draws.facts)
    event, limit = (draws.event, limit) if is_upper else (negate(draws.event), plainer(1 - limit, draws.facts))
    return _by_tails(draws, event, op, limit) or _covered(
        list(markov_bounds(draws, event)), True, op, limit, draws.facts
    )


def _by_tails(draws: Draws, event: Expr, op: str, limit: Expr) -> Proof | None:
    (x, law), *others = draws.laws

    def union(formula: Expr, facts: Facts) -> Proof | None:
        if formula in (TRUE, FALSE):
            return _covered([Bound(TRUE, ONE if formula is TRUE else ZERO, "its range")], True, op, limit, facts)
        if proof := _covered(list(interval_bounds(law, x, formula, facts)), True, op, limit, facts):
            return proof
        for rays in _rays(formula):
            rays = [ray for ray in rays if not shown(negate(ray), facts.declare(law.support(x)))] or rays[:1]
            uneven = permutations(limit.args) if limit.op == "+" and len(limit.args) == len(rays) <= 2 else ()
            for shares in [(plainer(limit / len(rays), facts),) * len(rays), *uneven]:
                pairs = zip(rays, shares, strict=True)
                proofs = (
                    _covered(list(tail_bounds(law, x, ray, facts)), True, op, share, facts) for ray, share in pairs
                )
                if proof := _together(proofs, "by the union bound over the tails of {}", formula):
                    return proof
        return None

    with suppress(Unsuited):
        return None if others else _by_cases(solved(event, x, draws.inside), x, draws.facts, union)
    return None


def _rays(formula: Expr) -> Iterator[list[Expr]]:
    """Lists of half-lines, each of which covers the event."""
    if formula.op == "and":
        for part in formula.args:
            yield from _rays(part)
    else:
        yield [ray for part in formula.args for ray in next(_rays(part))] if formula.op == "or" else [formula]


def _failing(relation: Expr, facts: Facts) -> list[Facts]:
    """Cases that cover where a relation fails. Where only a tie is left, some factor of the gap is 0."""
    if relation.op != "<" or not shown(at_most(*relation.args), facts):
        return [facts.assume(negate(relation))]
    factors = vanishing_factors(relation.args[1] - relation.args[0], facts)
    return [facts.assume(equal(factor, 0)) for factor in factors if not shown(unequal(factor, 0), facts)]


def _covered(bounds: list[Bound], is_upper: bool, op: str, limit: Expr, facts: Facts) -> Proof | None:
    """Uses the first bound that is good enough where it applies, and the others where it does not."""
    for position, bound in enumerate(bounds):
        when = decided(bound.when, facts)
        if when is FALSE or not is_real(when, facts):
            continue
        goal = call(op, bound.value, limit) if is_upper else call(op, limit, bound.value)
        if proof := proof_of(goal, facts.assume(when), _STEP_WORK):
            text = (
                "where {}, " if when is not TRUE else ""
            ) + f"it is at {'most' if is_upper else 'least'} {{}}, by {{}}"
            subjects = (*[when] * (when is not TRUE), bound.value, bound.source)
            parts, others = conjuncts(when), bounds[position + 1 :]
            outside = (known for k, part in enumerate(parts) for known in _failing(part, facts.assume(*parts[:k])))
            rest = (_covered(others, is_upper, op, limit, known) for known in outside)
            return _together([Proof(bound.method, text, subjects, (proof,)), *rest], "by cases")
    return None
