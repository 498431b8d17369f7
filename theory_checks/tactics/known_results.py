"""Instances of general results that a proof may use: other claims, and its own intermediate ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import standardised
from ..terms.build import substitute
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, equal, negate
from ..terms.tree import Binder, Expr, Kind, Symbol, walk
from .closed_forms import METHODS, as_stated
from .context import FAILURES, Context, Search, Tactic, plainly
from .matching import Values, match, solutions

Results = Mapping[Theorem, str]
"""Each with what a reader would call it."""
_MOST_PARTIAL, _MOST_INSTANCES, _WORK_ON_AN_INSTANCE = 40, 6, 15_000
_CONDITION_DEPTH = 2
_ARITHMETIC = ("+", "-", "*", "/", "and", "or", *RELATIONS)


def go_on_with(search: Search, hypotheses: Iterable[Expr], shown: Iterable[Theorem], results: Results) -> Context:
    """For another goal. The search recalls what was ``shown``, and may put any goal's terms into the results."""
    tactics = [Tactic(partial(_by_a_result, results), (), depth=1, needs_values=False)] if results else []
    search.begin_again(tactics)
    context = Context(search).assuming(*hypotheses)
    for theorem in [*shown, *results]:
        if theorem not in (known := search.proved.setdefault(theorem.conclusion, [])):
            known.insert(0, theorem)
            search.unread.append(theorem)
        body = prefix(theorem.conclusion)[1]
        if body.op == "==" and body.args[0].op in METHODS:
            search.given_forms.append(partial(_closed_form_by, theorem))
    facts = {fact.conclusion for fact in context.facts}
    there = context.knowing(*results)
    return there.without({fact.conclusion for fact in there.facts} - facts)


def _closed_form_by(result: Theorem, context: Context, node: Expr) -> Theorem | None:
    """A result that gives the value of a sum or an integral serves as a row of a table would."""
    formula = result.conclusion
    left = prefix(formula)[1].args[0]
    if left.op == node.op and result.hypotheses <= context.assumptions:
        context.budget.spend(20 + node.size)
        for values in _proposals(formula, node, under_binders=True) if formula.op != "==" else [{}]:
            with suppress(*FAILURES):
                if standardised(substitute(left, values)) is standardised(node):
                    found = context.prove(_instance(context, formula, values))
                    if found.conclusion.op == "==":
                        return as_stated(context, found, equal(node, found.conclusion.args[1]))
    return None


def _by_a_result(results: Results, context: Context, goal: Expr) -> Theorem | None:
    there = with_instances_for(context, goal, results)
    return there.prove(goal) if len(there.facts) > len(context.facts) else None


def with_instances_for(context: Context, goal: Expr, results: Results) -> Context:
    """Knowing what the results say of the terms of the goal, where their conditions can be shown."""
    found = []
    for result, name in results.items():
        context.budget.spend(20 + goal.size * len(_patterns(result.conclusion)))
        for values in _proposals(result.conclusion, goal):
            with suppress(*FAILURES), context.budget.at_most(_WORK_ON_AN_INSTANCE):
                formula = _instance(context, result.conclusion, values)
                found.append(context.by(rules.remark, name, formula))
    return context.knowing(*found)


def read_off(results: Results, context: Context, goal: Expr) -> Iterator[Theorem]:
    """Where the goal is just an instance of a result, or the one alternative of it that is not plainly false."""
    wanted = standardised(goal)
    for result, name in results.items():
        context.budget.spend(20 + goal.size)
        body = prefix(result.conclusion)[1]
        cases = [case for case in (body.args if body.op == "or" else [body]) if case.op == goal.op]
        for values in _proposals(result.conclusion, goal) if cases else ():
            with suppress(*FAILURES):
                if any(standardised(substitute(case, values)) is wanted for case in cases):
                    there = context.assuming(*result.hypotheses).without({result.conclusion})
                    fact = there.by(rules.remark, name, _instance(there, result.conclusion, values))
                    yield _only_alternative(there, fact.conclusion, goal)


def _only_alternative(context: Context, fact: Expr, goal: Expr) -> Theorem:
    if fact.op != "or":
        return context.by(rules.restatement, fact, goal)
    for case in fact.args:
        if standardised(case) is standardised(goal):
            context.assuming(case).by(rules.restatement, case, goal)
        else:
            plainly(context, negate(case))
            context.assuming(case).by(rules.contradiction, case, goal)
    return context.by(rules.cases, fact, goal)


def may_bear_on(result: Expr, goal: Expr) -> bool:
    """Whether a term of the one looks like a term of the other, even under a sum."""
    return bool(_proposals(result, goal, under_binders=True))


def prefix(formula: Expr) -> tuple[list[Symbol], Expr]:
    """The universal variables, outermost first, and what stands inside them and their conditions."""
    variables = []
    while formula.op in ("ForAll", "Implies"):
        variables += [formula.variable] if isinstance(formula, Binder) else []
        formula = formula.body if isinstance(formula, Binder) else formula.args[1]
    return variables, formula


def _instance(context: Context, formula: Expr, values: Values) -> Expr:
    """As far as the values go. A bound variable may be renamed on the way, so they are taken in order."""
    pending = [values.get(x) for x in prefix(formula)[0]]
    while formula.op == "Implies" or (formula.op == "ForAll" and pending and pending[0] is not None):
        data = (rules.modus_ponens, formula) if formula.op == "Implies" else (rules.instance, formula, pending.pop(0))
        formula = context.by(*data, each=_briefly).conclusion
    return formula


def _briefly(context: Context, condition: Expr) -> Theorem:
    return context.holds(condition) or context.at_depth(_CONDITION_DEPTH).prove(condition)


@lru_cache(maxsize=1 << 8)
def _patterns(result: Expr) -> list[Expr]:
    """Largest first. A sum or a product is a pattern only as a whole side."""
    variables, body = prefix(result)
    parts = (node for node in walk(body) if node.children and node.op not in _ARITHMETIC)
    sides = [side for side in body.args if side.children] if body.op in RELATIONS else []
    known = result.free.union(variables)
    found = (node for node in dict.fromkeys([body, *sides, *parts]) if node.free - result.free and node.free <= known)
    return sorted(found, key=lambda node: -node.size)


@lru_cache(maxsize=1 << 10)
def _proposals(result: Expr, goal: Expr, under_binders: bool = False) -> list[Values]:
    """Those that match the most come first. A variable that no term fixes stands for its namesake."""
    variables = prefix(result)[0]
    terms = [node for node in walk(goal) if under_binders or node.free <= goal.free]
    found: list[tuple[int, Values]] = [(0, {})]
    for pattern in _patterns(result):
        options = [each for term in terms if term.op == pattern.op for each in _matches(pattern, term, variables)]
        merged = [
            (score + pattern.size, values | option)
            for score, values in found
            for option in options[:_MOST_PARTIAL]
            if all(values.get(x, value) is value for x, value in option.items())
        ]
        ranked = sorted([*merged, *found], key=lambda pair: -pair[0])
        best = {frozenset(values.items()): (score, values) for score, values in reversed(ranked)}
        found = sorted(best.values(), key=lambda pair: -pair[0])[:_MOST_PARTIAL]
    named = {x.name: x for x in sorted(goal.free, key=lambda x: x.origin, reverse=True)}
    namesakes: Values = {x: named[x.name] for x in variables if x.name in named}
    fullest = [values for _, values in found if not any(values.items() < other.items() for _, other in found)]
    filled = (namesakes | values for values in fullest)
    return [values for values in filled if not variables or variables[0] in values][:_MOST_INSTANCES]


def _matches(pattern: Expr, term: Expr, variables: Sequence[Symbol]) -> Iterator[Values]:
    """By form, or else up to arithmetic in the arguments."""
    with suppress(*FAILURES):
        if (values := match(pattern, term, variables)) is not None:
            yield values
        elif pattern.is_plain and pattern.op not in _ARITHMETIC and max(kind(pattern), kind(term)) <= Kind.COMPLEX:
            fixed: Values = {x: x for x in pattern.free.difference(variables)}
            for values in islice(solutions([pattern], [term], fixed), 2):
                yield {x: value for x, value in values.items() if x not in fixed}
