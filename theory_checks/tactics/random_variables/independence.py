"""Factors the mean of a product of independent variables, and moves a mean to another variable with the same law."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...terms.build import body_at, lambda_, replace
from ...terms.general import OUTCOME
from ...terms.kinds import kind
from ...terms.sorts import shape, sort_of
from ...terms.tree import Binder, Call, Expr, Kind, Symbol
from ..context import FAILURES, Context, Stuck
from .spaces import Space, everywhere


def variables_in(term: Expr) -> list[Expr]:
    """The random variables and members of families that occur, outside any mean or sum."""
    if OUTCOME not in term.free:
        return []
    if isinstance(term, Binder) or (term.op == "apply" and term.args[-1] is OUTCOME):
        return [term]
    return [*dict.fromkeys(each for arg in term.args for each in variables_in(arg))]


def as_a_function(context: Context, term: Expr, variable: Expr) -> Binder:
    t = context.fresh("t", sort_of(variable) if shape(variable) else Kind.REAL, term)
    if OUTCOME in (body := replace(term, {variable: t})).free:
        raise Stuck
    return lambda_(t, body)


def _collections(context: Context, *ops: str) -> Iterator[tuple[str, Expr]]:
    for fact in (each.conclusion for each in context.facts):
        if isinstance(fact, Binder) and fact.op in ops:
            yield fact.op, body_at(fact, OUTCOME)


def _prefix(variable: Expr) -> str:
    return "independence." + "vector_" * bool(shape(variable))


def of_the_family(family: Binder) -> dict[str, Expr]:
    low, high = family.args[0].args
    return {"H": lambda_(family.variable, lambda_(OUTCOME, family.body)), "a": low, "b": high}


def place_in(family: Expr, variable: Expr) -> Expr | None:
    """The index at which the family has that member."""
    if isinstance(family, Binder) and variable.op == "apply":
        indices = (arg for arg in variable.args if kind(arg) is Kind.INTEGER)
        return next((i for i in indices if body_at(family, i) is variable), None)
    return None


def pair(space: Space, s: Expr, t: Expr, op: str) -> None:
    """Shows that two variables are ``Independent``, or ``IID``. Either may be a function of several in a list."""
    goal = Binder(op, OUTCOME, Call("list", (s, t)), ())
    for fact in (each.conclusion for each in space.context.facts if each.conclusion.op in (op, "IID")):
        assert isinstance(fact, Binder)
        with suppress(*FAILURES):
            if isinstance(family := body_at(fact, OUTCOME), Binder):
                if not ((i := place_in(family, s)) and (j := place_in(family, t))):
                    continue
                space.lemma(f"{_prefix(s)}{fact.op.lower()}_members", i=i, j=j, **of_the_family(family))
                if fact.op != op:
                    space.lemma(f"{_prefix(s)}pair", S=s, T=t)
            elif fact is not goal:
                space.context.by(rules.independent_parts, goal, fact, each=everywhere)
            return
    raise Stuck


def by_independence(space: Space, body: Expr, has_a_mean: Callable[[Expr], bool]) -> Theorem | None:
    """The mean of a product, as that of the factors in one variable times that of the others."""
    variables, monomial = variables_in(body), normal_form(body).monomial
    if len(variables) < 2 or not monomial or shape(body) or not any(_collections(space.context, "Independent", "IID")):
        return None
    s, *others = variables
    with suppress(*FAILURES):
        if body.op == "dot" and {*body.args} == {*variables}:
            pair(space, s, others[0], "Independent")
            if has_a_mean(s) and has_a_mean(others[0]):
                return space.lemma("independence.dot", U=s, V=others[0])
        first = tuple(power for power in monomial if s in variables_in(power[0].tree))
        x = Form.term(first).tree
        y = canonical(body / x)
        t = y if others[1:] else others[0]
        f, g = as_a_function(space.context, x, s), as_a_function(space.context, y, t)
        pair(space, s, t, "Independent")
        if has_a_mean(x) and has_a_mean(y):
            found = space.lemma(f"{_prefix(s)}product", X=x, Y=y, S=s, T=t, f=f, g=g)
            space.law("congruence", body, g=x * y)
            return found
    return None


def by_the_same_law(space: Space, body: Expr) -> Theorem | None:
    """The mean of a function of one variable, as that of the same function of the first that has its law."""
    variables = variables_in(body)
    for _, collection in _collections(space.context, "IID") if len(variables) == 1 else ():
        [s], is_a_family = variables, isinstance(collection, Binder)
        if s.op != "apply":
            break
        first = (
            body_at(collection, collection.args[0].args[0]) if isinstance(collection, Binder) else collection.args[0]
        )
        if canonical(s) is canonical(first) or (shape(body) and body is not s):
            continue
        with suppress(*FAILURES):
            values = {"X": body, "Y": replace(body, {s: first}), "U": s, "V": first, "S": s, "T": first}
            if isinstance(collection, Binder) and (i := place_in(collection, s)):
                values |= of_the_family(collection) | {"i": i, "G": of_the_family(collection)["H"]}
            else:
                pair(space, s, first, "IID")
            name = "independence.same_mean" if shape(body) else f"{_prefix(s)}same_law"
            f = as_a_function(space.context, body, s)
            return space.lemma(name + "_as_first" * is_a_family, f=f, **values)
    return None


def family_of(k: Symbol, term: Expr) -> Binder:
    return lambda_(k, lambda_(OUTCOME, term))


def independent_terms(indices: Space, term: Expr) -> Theorem:
    """That the terms of a sum are independent, as each is a function of its own member of a family."""
    context, k = indices.context, indices.point
    for op, family in _collections(context, "Independent", "IID"):
        if isinstance(family, Binder) and variables_in(term) == [member := body_at(family, k)]:
            values = of_the_family(family)
            if op == "IID":
                indices.lemma(f"{_prefix(member)}family", **values)
            f, (low, high) = lambda_(k, as_a_function(indices.inside, term, member)), indices.domain.args
            name = f"{_prefix(member)}functions_{'vector_' * bool(shape(term))}terms"
            return indices.lemma(name, F=family_of(k, term), G=family_of(k, term), l=low, m=high, f=f, **values)
    raise Stuck


def square_of_a_sum(space: Space, node: Binder) -> Theorem:
    """The mean of the square of a sum, or of its norm, whose terms are independent or uncorrelated."""
    indices = Space.of_indices(space.context, node.args, node)
    term, reason = indices.body(node), "uncorrelated"
    with suppress(*FAILURES):
        indices = indices.within(indices.context.knowing(independent_terms(indices, term)))
        reason = "independent"
    terms, (low, high) = family_of(indices.point, term), node.args
    pairs = lambda there, goal: there.at_depth(2).prove(goal)  # noqa: E731
    return indices.lemma(f"{_prefix(term)}{reason}_sum", pairs, F=terms, G=terms, a=low, b=high)
