"""Shows that a term is not 0, -1, -2, ..., where ``gamma`` and its kin have their poles."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import defined
from ...terms.build import body_at
from ...terms.kinds import kind
from ...terms.logic import equal, negate, unequal
from ...terms.sets import constraints
from ...terms.tree import FALSE, TRUE, Binder, Call, Expr, Kind
from ..context import Context, Hopeless, Stuck
from ..rewriting import left_side, rewritten
from ..rewriting.facts import given_value


def by_avoiding_the_integers(context: Context, goal: Expr) -> Theorem | None:
    """If it were such an integer, a fact would fail. This is much quicker than taking the alternatives in turn."""
    match goal.args:
        case (Call("!=", (Call("im", (term,)), _)), Call("<"), Call("!=", (_, Call("floor")))):
            name = "identities.no_pole"
        case (Call("<", (_, term)), Call("!=", (same, Call("floor")))) if same is term:
            name = "identities.no_real_pole"
        case _:
            return None
    if kind(term) is Kind.COMPLEX and any(context.samples.refute(unequal(term, n)) for n in (0, -1)):
        raise Hopeless
    if not context.holds(defined(term)) or any(map(context.holds, goal.args[-2::-1])):
        return None

    def at_each_integer(there: Context, premise: Expr) -> Theorem | None:
        if not isinstance(premise, Binder):
            return None
        n = there.fresh("n", Kind.INTEGER, premise)
        differs, inside = body_at(premise, n), there.assuming(*constraints(n, premise.args[0]))
        alone = inside.without({f.conclusion for f in inside.facts if f.conclusion.op == "=="})
        for known in (alone, inside) if len(alone.facts) < len(inside.facts) else (inside,):
            with suppress(*[Stuck, Hopeless] * (known is not inside)):
                _against_a_fact(known.assuming(equal(term, n)), term, differs)
                break
        inside.by(rules.true_or_false, differs, differs)
        return there.by(rules.generalisation, premise, n)

    return context.lemma(name, at_each_integer, z=term)


def _against_a_fact(context: Context, term: Expr, goal: Expr) -> Theorem:
    """With the equation solved for a symbol of the term, the facts about that symbol cannot all hold."""
    values = [value for x in sorted(term.free, key=lambda x: x.name) if (value := given_value(context, x))]
    if not values:
        raise Stuck
    x = left_side(values[0])
    there, at_the_pole = context.forgetting(x.free), list[Theorem]()
    for fact in [fact.conclusion for fact in context.facts[:-1] if x in fact.conclusion.free]:
        at_the_pole.append(rewritten(context, fact, values))
        if there.holds(negate(at_the_pole[-1].conclusion)):
            return context.by(rules.contradiction, at_the_pole[-1].conclusion, goal)
    if at_the_pole[1:] and there.knowing(*at_the_pole).holds(FALSE):
        return context.by(rules.contradiction, TRUE, goal)
    raise Hopeless if kind(x) is Kind.COMPLEX and not context.depth else Stuck
