"""Steps that all the methods for matrices take."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import is_against_infinity
from ...terms.build import replace
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, all_of, for_all, implies
from ...terms.sets import REALS
from ...terms.sorts import shape, sort_of
from ...terms.tree import ONE, Call, Expr, Kind, Operand, Symbol, lift
from ..context import FAILURES, Context, Method, Stuck, plainly
from ..instances import instances
from ..matching import statement_of
from ..rewriting import flipped
from .words import readings


def law(context: Context, name: str, each: Method = plainly, /, **values: Operand) -> Theorem:
    """An instance of a lemma, with the dimensions that its arrays have."""
    sizes: dict[str, Operand] = {}
    for x in (x for x in statement_of(name).symbols if x.name in values and x.sort.shape):
        pairs = zip(x.sort.shape, shape(lift(values[x.name])), strict=True)
        sizes |= {size.name: value for size, value in pairs if isinstance(size, Symbol)}
    return context.lemma(name, each, **sizes | values)


def maybe(context: Context, name: str, /, **values: Operand) -> list[Theorem]:
    """The parts of the instance, if its conditions plainly hold."""
    with suppress(*FAILURES):
        return context.parts(law(context, name, **values))
    return []


def needed(theorem: Theorem | None) -> Theorem:
    if theorem is None:
        raise Stuck
    return theorem


def first_of(context: Context, attempts: Iterable[Callable[[], Theorem | None]], share: float = 1) -> Theorem | None:
    for attempt in attempts:
        with context.trying(share):
            if theorem := attempt():
                return theorem
    return None


def identity_like(matrix: Expr) -> Expr:
    return Call("eye", shape(matrix)[:1])


def carried(context: Context, theorem: Theorem, equation: Theorem) -> Theorem:
    """From ``PSD(N)`` or ``PD(N)``, and ``M == N``, the same of M."""
    matrix = equation.conclusion.args[0]
    hole = context.fresh("hole", sort_of(matrix), equation.conclusion)
    pattern = Call(theorem.conclusion.op, (hole,))
    return context.by(rules.congruence, pattern, ((hole, flipped(context, equation).conclusion),))


def from_rows(context: Context, goal: Expr, *rows: tuple[Operand, Theorem]) -> Theorem:
    """A relation whose gap is a combination of theirs."""
    return context.by(rules.combination, goal, tuple((lift(c), ((each.conclusion, 1),)) for c, each in rows))


def facts_about(context: Context, letters: Iterable[Expr]) -> list[Expr]:
    """The facts, with what the universal ones say of any terms of sequences among the letters."""
    found = instances(context, (letter for letter in letters if letter.op == "apply"))
    return list(dict.fromkeys(fact.conclusion for fact in (*context.facts, *found)))


def scalar_facts(context: Context) -> list[Expr]:
    relations = (fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS)
    return [each for each in relations if not is_against_infinity(each) and kind(each.args[0]) <= Kind.COMPLEX]


def whatever_they_are(
    context: Context, goal: Expr, terms: Iterable[Expr], premises: Sequence[Expr], method: Method
) -> Theorem:
    """The goal from the premises, with a new variable for each of some real numbers or matrices."""
    names: dict[Expr, Expr] = {}
    for term in terms:
        sort = sort_of(term) if shape(term) else Kind.REAL
        names[term] = context.fresh("M" if shape(term) else term.op[:6], sort, goal, *premises, *names.values())
    hypothesis, named = all_of(*(replace(premise, names) for premise in premises)), replace(goal, names)
    there = context.without({fact.conclusion for fact in context.facts if not fact.conclusion.is_plain})
    needed(method(there.assuming(hypothesis), named))
    whole = there.by(rules.implication, implies(hypothesis, named))
    for term, x in names.items():
        assert isinstance(x, Symbol)
        domain = Call("matrices", (REALS, *shape(x))) if shape(x) else REALS
        general = there.by(rules.generalisation, for_all(x, domain, whole.conclusion), x)
        whole = context.by(rules.instance, general.conclusion, term)
    found = context.by(rules.modus_ponens, whole.conclusion)
    return context.recall(goal) or context.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))


def in_numbers(context: Context, goal: Expr) -> Theorem | None:
    """By the methods for scalars, with each trace, norm and so on taken for a number of which only the facts speak."""
    if theorem := context.recall(goal):
        return theorem
    own, facts = {*readings(goal)}, {fact: {*readings(fact)} for fact in scalar_facts(context) if not fact.is_plain}
    while idle := [
        fact
        for fact, terms in facts.items()
        if any(term not in own and sum(term in others for others in facts.values()) == 1 for term in terms)
    ]:
        facts = {fact: terms for fact, terms in facts.items() if fact not in idle}
    linked = own | _variables(goal)
    for _ in facts:
        linked.update(*(each for fact, terms in facts.items() if (each := terms | _variables(fact)) & linked))
    premises = [fact for fact, terms in facts.items() if terms & linked]
    terms = dict.fromkeys(term for formula in (goal, *premises) for term in readings(formula))
    with suppress(*FAILURES):
        return whatever_they_are(context, goal, terms, premises, Context.attempt)
    return None


def _variables(formula: Expr) -> set[Expr]:
    return {x for x in formula.free if x.kind is Kind.REAL}
