"""Proves that no constants serve a statement: it fails at a few fixed points, or in the end along a path."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..semantics.definedness import defined, evaluated_parts, is_against_infinity, is_total
from ..terms.build import body_at, call, lambda_, replace, substitute
from ..terms.kinds import kind
from ..terms.logic import ORDERS, all_of, at_most, conjuncts, exists, fails, for_all, implies, less, negate
from ..terms.sets import INTEGERS, constraints, integer_range
from ..terms.statement import Statement
from ..terms.tree import FALSE, INFINITY, ZERO, Binder, Call, Expr, Kind, Number, Symbol
from .closed_forms import as_stated, with_closed_forms
from .context import FAILURES, Context, Stuck
from .counterexamples import closed_truth
from .dispatch import deepening
from .limits import limit_value
from .rewriting import chained, left_side, rewritten, rewritten_back, rewritten_throughout, right_side
from .vectors.coordinates import written_out

Point = Mapping[Symbol, Expr]
START = Number(16)
_DEPTH, _WORK_ON_A_POINT = 3, 40_000


def _for_all_constants(context: Context, statement: Statement, absurd: Callable[[Context, Expr], object]) -> Theorem:
    """``fails(statement.closure)``. ``absurd`` proves ``False`` from what the constants are said to do."""

    def chosen(there: Context, formula: Expr, count: int) -> None:
        if not count:
            absurd(there, formula)
            return
        assert isinstance(formula, Binder)
        chosen(there.assuming(*constraints(formula.variable, formula.args[0]), formula.body), formula.body, count - 1)
        there.by(rules.choice, formula, formula.variable, FALSE)

    chosen(context.at_depth(_DEPTH).assuming(statement.closure), statement.closure, len(statement.constants))
    return context.by(rules.implication, fails(statement.closure))


def _instance(context: Context, statement: Statement, formula: Expr, point: Point) -> Theorem:
    for x in statement.symbols:
        formula = context.by(rules.instance, formula, point[x]).conclusion
    return context.by(rules.modus_ponens, formula) if statement.conditions else context.prove(formula)


def _in_scalars(context: Context, relation: Expr) -> list[Theorem]:
    """An equation for each side that has an expectation, or a vector that is given by a formula."""
    found = []
    for side in (side for side in relation.args if not side.is_plain and relation.op in (*ORDERS, "==", "!=")):
        closed = with_closed_forms(context, side)
        plain = rewritten_throughout(context, right_side(closed) if closed else side, written_out)
        found.append(chained(context, closed, plain) if closed else plain)
    return found


def fails_at_points(context: Context, statement: Statement, points: Sequence[Point]) -> Theorem:
    def absurd(there: Context, formula: Expr) -> None:
        facts = [part for point in points for part in there.parts(_instance(there, statement, formula, point))]
        closed = (node for fact in facts for node in evaluated_parts(fact.conclusion) if not node.free)
        for node in (node for node in closed if kind(node) <= Kind.COMPLEX and not is_total(node)):
            with suppress(*FAILURES):
                if not context.holds(defined(node)):
                    there.by(rules.modus_ponens, closed_truth(context, fails(defined(node))).conclusion)
                    return
        plain = [
            rewritten(there, f.conclusion, steps) if (steps := _in_scalars(there, f.conclusion)) else f for f in facts
        ]
        there = there.without([formula, statement.closure])
        for position, last in enumerate(plain):
            others = there.knowing(*plain[:position], *plain[position + 1 :])
            with there.budget.at_most(_WORK_ON_A_POINT):
                if deepening(others, negate(last.conclusion)):
                    there.by(rules.contradiction, last.conclusion, FALSE)
                    return
        raise Stuck

    return _for_all_constants(context, statement, absurd)


def fails_in_the_end(context: Context, statement: Statement, step: Symbol, path: Point) -> tuple[Theorem, str]:
    """The path gives the variables in terms of an integer. With the theorem comes the limit that shows it."""
    reasons: list[str] = []

    def absurd(there: Context, formula: Expr) -> None:
        there = there.without([formula, statement.closure])
        along = there.assuming(at_most(START, step))
        needs = conjuncts(substitute(all_of(*statement.hypotheses), path))
        for part in (part for part in conjuncts(substitute(statement.formula, path)) if part.op in ORDERS):
            with suppress(*FAILURES):
                claims = [negate(part), *(need for need in needs if not along.holds(need))]
                found = [_in_the_end(there, claim, step) for claim in claims]
                _far_enough(there, [claim for claim, _ in found], [], lambda at, n: contradiction(at, formula, part, n))  # noqa: B023
                reasons.append(found[0][1])
                return
        raise Stuck

    def contradiction(there: Context, formula: Expr, part: Expr, n: Expr) -> None:
        there.parts(
            _instance(there, statement, formula, {x: substitute(value, {step: n}) for x, value in path.items()})
        )
        there.by(rules.contradiction, substitute(part, {step: n}), FALSE)

    return _for_all_constants(context, statement, absurd), reasons[0]


def _far_enough(
    context: Context,
    eventual: Sequence[Expr],
    started: Sequence[tuple[Expr, Expr]],
    absurd: Callable[[Context, Expr], None],
) -> None:
    """Each formula says that from some integer on a claim holds. Beyond all of those, ``absurd`` proves ``False``."""
    if not eventual:
        n = context.fresh("n", Kind.INTEGER)
        last = reduce(lambda a, b: call("Max", a, b), (start for start, _ in started))
        beyond = exists(n, INTEGERS, all_of(*(at_most(start, n) for start, _ in started)))
        there = context.assuming(beyond.body)
        absurd(there.knowing(*(there.by(rules.instance, claim, n) for _, claim in started)), n)
        context.by(rules.witness, beyond, last)
        context.by(rules.choice, beyond, n, FALSE)
        return
    formula = eventual[0]
    assert isinstance(formula, Binder)
    start = context.fresh("m", Kind.INTEGER, formula)
    claim = body_at(formula, start)
    there = context.assuming(*constraints(start, formula.args[0]), claim).without([claim])
    _far_enough(there, eventual[1:], [*started, (start, claim)], absurd)
    context.by(rules.choice, formula, start, FALSE)


def _in_the_end(context: Context, claim: Expr, step: Symbol) -> tuple[Expr, str]:
    """Proves that from some step on an order holds, by a limit that is positive."""
    along = context.assuming(at_most(START, step))
    if claim.op not in ORDERS or is_against_infinity(claim):
        raise Stuck
    equations = _in_scalars(along, claim)
    plain = replace(claim, {left_side(each): right_side(each) for each in equations})
    (smaller, larger), _ = plain.args, along.prove(defined(plain))
    measures = [larger - smaller, call("sign", larger - smaller)]
    if along.holds(less(0, smaller)) and along.holds(less(0, larger)):
        measures += [larger / smaller - 1, call("log", larger) - call("log", smaller)]
    for measure in measures:
        with suppress(*FAILURES):
            limit = limit_value(context, Binder("Limit", step, measure, (INFINITY, ZERO)))
            value = right_side(limit)
            if value is -INFINITY or (value is not INFINITY and context.holds(less(value, 0))):
                break
            if value is not INFINITY:
                rewritten_back(context.knowing(context.prove(less(0, value))), less(0, left_side(limit)), [limit])
            positive = along.assuming(less(0, measure))
            rewritten_back(positive, claim, equations) if equations else positive.prove(claim)
            return _eventually(context, claim, measure, step, value), f"{measure} tends to {value}"
    raise Stuck


def _eventually(context: Context, claim: Expr, measure: Expr, step: Symbol, limit: Expr) -> Expr:
    """The claim follows from a positive measure, and the limit of that is known."""

    def restated(there: Context, premise: Expr) -> Theorem | None:
        node = Binder("Limit", step, measure, (INFINITY, ZERO))
        known = there.recall(Call("==", (node, limit)) if limit is INFINITY else less(0, node))
        return (
            as_stated(there, known, premise)
            if known and premise.op != "ForAll" and premise.op == known.conclusion.op
            else None
        )

    name = "eventually.infinite" if limit is INFINITY else "eventually.positive"
    found = context.lemma(name, restated, f=lambda_(step, measure), n=START).conclusion
    assert isinstance(found, Binder)
    start = context.fresh("m", Kind.INTEGER, found, claim)
    wanted = exists(start, found.args[0], for_all(step, integer_range(start, INFINITY), claim))
    there = context.assuming(*constraints(start, found.args[0]), from_then_on := body_at(found, start)).without(
        [from_then_on]
    )
    later = there.assuming(at_most(start, step))
    later.prove(at_most(START, step))
    later.by(rules.instance, from_then_on, step)
    conditional = implies(at_most(START, step), implies(less(0, measure), claim))
    context.assuming(at_most(START, step)).by(rules.implication, conditional.args[1])
    context.by(rules.implication, conditional)
    later.by(rules.modus_ponens, later.by(rules.modus_ponens, conditional).conclusion)
    there.by(rules.generalisation, wanted.body, step)
    there.by(rules.witness, wanted, start)
    return context.by(rules.choice, found, start, wanted).conclusion
