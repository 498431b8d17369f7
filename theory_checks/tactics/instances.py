"""Puts the terms that occur for the variables of the facts that start with ``ForAll``."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical, normal_form
from ..terms.kinds import kind
from ..terms.signatures import LINEAR_ALGEBRA
from ..terms.sorts import shape
from ..terms.tree import Binder, Expr, Kind, Symbol, as_integer, walk
from .context import FAILURES, Context, plainly

_MOST_VALUES, _MOST_INSTANCES = 8, 80


def with_instances(context: Context, goal: Expr) -> Theorem | None:
    """At the terms of the goal and of the facts, but not at those that earlier instances brought in."""
    if not _universal_facts(context):
        return None
    given = (fact.conclusion for fact in context.facts if not _is_an_instance(fact))
    there = context.knowing(*instances(context, (term for f in (goal, *given) for term in opaque_terms(f))))
    return there.prove_or_give_up(goal) if len(there.facts) > len(context.facts) else context.recall(goal)


def with_further_instances(context: Context, goal: Expr) -> Theorem | None:
    """At those too, as when a recurrence is used once more."""
    if not _universal_facts(context):
        return None
    formulas = [goal, *(fact.conclusion for fact in context.facts)]
    there = context.knowing(*instances(context, (term for formula in formulas for term in opaque_terms(formula))))
    return there.prove(goal) if len(there.facts) > len(context.facts) else None


def instances(context: Context, terms: Iterable[Expr]) -> list[Theorem]:
    """What the universal facts say of some terms, such as ``a[n + 1]`` and ``f(x)``, where they plainly apply."""
    pool, found = tuple(dict.fromkeys(terms)), list[Theorem]()
    for fact in _universal_facts(context) if pool else ():
        found += [each for each, _ in zip(_instances_of(context, fact, pool), range(_MOST_INSTANCES), strict=False)]
    return found


def _universal_facts(context: Context) -> list[Theorem]:
    return context.once(_universal_facts, lambda: [fact for fact in context.facts if fact.conclusion.op == "ForAll"])


def _instances_of(context: Context, theorem: Theorem, pool: tuple[Expr, ...]) -> Iterator[Theorem]:
    formula = theorem.conclusion
    if formula.op == "and":
        steps = context.parts(theorem)
    elif formula.op == "Implies" and context.holds(formula.args[0]):
        steps = [context.by(rules.modus_ponens, formula)]
    elif isinstance(formula, Binder) and formula.op == "ForAll":
        context.budget.spend(2 + len(pool))
        values = dict.fromkeys(value for term in pool for value in _values(formula, term))
        steps = [step for value in [*values][:_MOST_VALUES] if (step := _instance(context, formula, value))]
    else:
        yield theorem
        return
    for step in steps:
        yield from _instances_of(context, step, pool)


def _instance(context: Context, formula: Binder, value: Expr) -> Theorem | None:
    def among_numbers(there: Context, condition: Expr) -> Theorem:
        """Whether an index is in range does not depend on the facts about sequences, which are slow to read."""
        others = {f.conclusion for f in there.facts if condition.is_plain and not f.conclusion.is_plain}
        return plainly(there.without(others) if formula.variable.kind is Kind.INTEGER else there, condition)

    def make() -> Theorem | None:
        try:
            return context.by(rules.instance, formula, value, each=among_numbers if value.is_plain else plainly)
        except FAILURES:
            return None

    return context.once((_instance, formula, value), make)


def _is_an_instance(theorem: Theorem) -> bool:
    """Or a part of one, or one that has been rewritten. Its terms would bring in further instances without end."""
    is_a_part = theorem.step.rule in (rules.conjunct, rules.modus_ponens, rules.congruence) and theorem.premises
    return _is_an_instance(theorem.premises[0]) if is_a_part else theorem.step.rule is rules.instance


@lru_cache(maxsize=1 << 12)
def opaque_terms(tree: Expr) -> tuple[Expr, ...]:
    """The values of unknown functions, the entries and products of vectors, and the operators, outside any binder."""
    if isinstance(tree, Binder) and kind(tree) is Kind.TRUTH:
        return ()
    inside = [term for child in tree.children for term in opaque_terms(child) if term.free <= tree.free]
    return tuple(dict.fromkeys([tree] * (_is_opaque(tree) and tree.op != "Family") + inside))


def last_indices(goal: Expr) -> list[int]:
    """The two greatest numbers that are indices in the goal, with 0 for any that is missing."""
    terms = (term for term in opaque_terms(goal) if term.op == "apply")
    return [0, 0, *sorted({as_integer(term.args[1]) or 0 for term in terms})][-2:]


def _is_opaque(node: Expr) -> bool:
    return node.op in ("apply", "notion") or node.op in LINEAR_ALGEBRA or isinstance(node, Binder)


@lru_cache(maxsize=1 << 13)
def _values(formula: Binder, term: Expr) -> tuple[Expr, ...]:
    """The values of the variable that make a part of the body look like the term."""
    x = formula.variable
    patterns = (node for node in walk(formula.body) if x in node.free and _is_opaque(node))
    found = (value for pattern in patterns for value in _matches(pattern, term, x, formula.free))
    return tuple(v for v in found if shape(v) == shape(x) and max(kind(v), Kind.COMPLEX) is max(x.kind, Kind.COMPLEX))


def _matches(pattern: Expr, term: Expr, x: Symbol, fixed: frozenset[Symbol]) -> Iterator[Expr]:
    if pattern is x:
        yield term
    elif x not in pattern.free:
        return
    elif (solution := _solution(pattern, term, x, fixed)) is not None:
        yield solution
    elif pattern.op == term.op and len(pattern.args) == len(term.args):
        pairs = list(zip(pattern.args, term.args, strict=True))
        if all(part is other for part, other in pairs if part in fixed and not part.is_plain):
            yield from (value for pair in pairs for value in _matches(*pair, x, fixed))
            if isinstance(pattern, Binder) and isinstance(term, Binder) and x.kind is not Kind.INTEGER:
                inside = _matches(pattern.body, term.body, x, fixed)
                yield from (value for value in inside if term.variable not in value.free)


def _solution(pattern: Expr, term: Expr, x: Symbol, fixed: frozenset[Symbol]) -> Expr | None:
    """For a pattern such as ``2*k + 1``."""
    if not (pattern.is_plain and pattern.free <= fixed | {x} and max(kind(pattern), kind(term)) <= Kind.COMPLEX):
        return None
    form = normal_form(pattern)
    slope = form.terms.get(normal_form(x).monomial or ())
    if slope is None or form.bottom or x in (rest := (form - normal_form(x) * slope).tree).free:
        return None
    return canonical((term - rest) / slope)
