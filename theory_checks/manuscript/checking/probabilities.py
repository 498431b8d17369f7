"""Laws of probabilities and indicators. A linear relation among them holds if it holds at every outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_fields
from fractions import Fraction
from itertools import combinations, permutations

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add
from ...terms.build import body_at, replace
from ...terms.logic import ORDERS, all_of, at_most, conjuncts, equal, implies, negate
from ...terms.tree import ONE, TRUE, ZERO, Binder, Call, Expr, Number, Symbol, walk
from ..distributions import may_be_random
from ..meaning.linearity import measure
from ..meaning.opaque import Operator, form_of, has_an_event, is_array, is_fixed, name_of, outermost
from ..scope import Scope
from .comparisons import IMPLIES
from .events import Chance, Outcome, Table, as_a_family, coefficient, is_arithmetic, without_exponentials
from .families import is_finite, over_the_same_range
from .laws import Comparison, Law, inequality, is_a_probability
from .parts import signed_terms
from .termwise import under, within

_MOST, _MOST_CASES, _MOST_IN_A_RANGE = 6, 4, 8
_UNION = "the union bound, taking for granted that its range is not random"
Multiples = dict[Chance, Fraction]


def chances(nodes: Sequence[Expr]) -> list[Chance]:
    """A plain P is a probability if it is anywhere applied to what is plainly an event."""
    names = {
        name_of(node) for node in nodes if is_a_probability(node) or (name_of(node) == "P" and has_an_event(node))
    } | {"P_bb", "1_bb"}
    terms = (node for node in nodes if name_of(node) in names and node.args and not is_array(node))
    known = (term for term in terms if has_an_event(term) or form_of(term) == "(" or _is_of_a_set(term))
    return list({canonical(term): each for term in known if (each := Chance.of(term))}.values())[:_MOST]


def _is_of_a_set(term: Expr) -> bool:
    return (name_of(term)[0], form_of(term)) == ("1", "_") or (name_of(term), form_of(term)) == ("P_bb", "_(")


def among_events(nodes: Sequence[Expr], scope: Scope) -> Iterator[Law]:
    """What logic alone says of two or three of those that are written."""
    found = chances(nodes)
    for first, second in permutations(found, 2):
        table = Table([first.event, second.event])
        if first.space == second.space and (
            rows := {*zip(table.column(first.event), table.column(second.event), strict=True)}
        ):
            if (1, 0) not in rows:
                yield at_most(first.term, second.term), IMPLIES
            elif rows == {(1, 0), (0, 1)} and found.index(first) < found.index(second):
                yield equal(first.term + second.term, 1), "the events are opposite"
    for whole, (first, second) in ((each, pair) for each in found for pair in combinations(found, 2)):
        if whole not in (first, second) and whole.space == first.space == second.space:
            table = Table(events := [whole.event, first.event, second.event])
            if table.outcomes and all(a == b + c for a, b, c in zip(*map(table.column, events), strict=True)):
                yield equal(whole.term, first.term + second.term), "the event is cut in two"
    yield from _conditional(found)
    for each in found:
        if each.is_an_indicator and each.condition is TRUE:
            yield at_most(each.term**2, each.term), "it is an indicator"
        if union := _union_bound(each, nodes, scope):
            yield at_most(*(union[1], each.term)[:: union[0]]), _UNION


def _conditional(found: list[Chance]) -> Iterator[Law]:
    """``P(A | B) P(B)`` is the probability of both, as is ``P(B | A) P(A)``."""
    plain = [each for each in found if each.condition is TRUE]
    products = [(each.measure, each.event, each.term) for each in plain]
    for each in (each for each in found if each.condition is not TRUE):
        for given in (other for other in plain if other.measure == each.measure and are_equal(each.condition, other)):
            both, value = all_of(each.event, each.condition), each.term * given.term
            for other in (term for its, event, term in products if its == each.measure and are_equal(both, event)):
                yield equal(value, other), "it is a conditional probability"
            products.append((each.measure, both, value))


def are_equal(event: Expr, other: Expr | Chance) -> bool:
    table = Table(events := [event, other.event if isinstance(other, Chance) else other])
    return bool(table.outcomes) and table.column(events[0]) == table.column(events[1])


def by_cases(goal: Expr) -> Iterator[Comparison]:
    """An indicator is 1 where its event holds, and else 0. That says nothing of it inside a mean."""
    terms = outermost(goal)
    found = [each for each in chances(terms) if each.is_an_indicator and each.condition is TRUE]
    for each in (each for each in found[:1] if not found[1:] or not coefficient(each.term, gap(goal))):
        goals = (
            under(
                all_of(*filter(is_arithmetic, conjuncts(event))), replace(goal, {x: x for x in terms} | {each.term: k})
            )
            for event, k in ((each.event, ONE), (negate(each.event), ZERO))
        )
        yield Comparison(goal, tuple(goals), "an indicator is 1 on its event, and else 0", is_pointwise=True)


def _union_bound(chance: Chance, nodes: Sequence[Expr], scope: Scope) -> tuple[int, Expr] | None:
    """A bound from above (-1) for a union, or from below (1) for an intersection.

    The family must be countable, as it is if a sum over it is written, and must not be random.
    """
    term = chance.term
    family = as_a_family(term.args[-1]) if isinstance(chance.event, Binder) and chance.condition is TRUE else None
    if not family or family.index in term.free:
        return None
    sums = [each.renamed(family.index) for node in nodes if (each := Operator.of(node)) and each.name == "sum"]
    total = _with_its_range(over_the_same_range(family, "sum"), sums)
    sizes = {canonical(measure(each)) for each in sums} | {canonical(node) for node in nodes if node.op == "Abs"}
    is_whole = family.form != ".." or Operator.of(term.args[-1]) is not None
    is_countable = is_finite(family) or (is_whole and canonical(measure(total)) in sizes)
    ends_are_fixed = all(is_fixed(end) or name_of(end) == "infty" for end in total.ranging)
    is_a_set = all(family.index in each.free and each.size < _MOST_IN_A_RANGE for each in family.ranging)
    is_a_set &= not any(may_be_random(scope, x) for each in total.ranging for x in each.args[2:])
    if not is_countable or not (ends_are_fixed if total.form == ".." else is_a_set):
        return None
    member = term.with_children([*term.args[:-1], total.body])
    return (-1, total.over(member)) if family.name == "bigcup" else (1, 1 - total.over(1 - member))


def _with_its_range(total: Operator, sums: list[Operator]) -> Operator:
    r"""``\exists h`` runs as the one sum over a set does, and ``\exists s \le t`` as a sum from 0 or 1 to t."""
    if total.ranging == (total.index,):
        others = {each.kind: each for each in sums if [*map(name_of, each.ranging)] == ["# in #"]}
    else:
        order = inequality(total.ranging[0]) if total.form == "_" else None
        ranged = (each for each in sums if each.form == ".." and order and order.op == "<=")
        others = {each.kind: each for each in ranged if _is_its_one_end(each, total.ranging[0].args[1])}
    return replace_fields(*others.values(), body=total.body) if len(others) == 1 else total


def _is_its_one_end(total: Operator, slack: Expr) -> bool:
    low, high = total.ranging
    if name_of(high) == "infty":
        return not normal_form(total.index - low - slack)
    return low in (ZERO, ONE) and not normal_form(high - total.index - slack)


def by_outcomes(goal: Expr, index: Symbol, lines: Sequence[Expr], scope: Scope) -> Iterator[Comparison]:
    if is_array(difference := gap(goal)) or not (found := chances(outermost(difference))):
        return
    op, alike = "==" if goal.op == "==" else "<=", [each for each in found if each.space == found[0].space]
    multiples = {each: c for each in alike if (c := coefficient(each.term, difference))}
    if len(multiples) > 1:
        yield from _at_every_outcome(op, multiples, Fraction(str(normal_form(difference).constant_term)), index)
    for own, c in multiples.items() if op == "<=" and len(multiples) == 1 else ():
        yield from _against_lines(own, 1 if c > 0 else -1, index, lines)
    for own, c in multiples.items() if op == "<=" else ():
        if (union := _union_bound(own, list(walk(goal)), scope)) and c * union[0] > 0:
            yield Comparison(goal, (at_most(0, canonical(difference + Number(c) * (union[1] - own.term))),), _UNION)


def _against_lines(own: Chance, sign: int, index: Symbol, lines: Sequence[Expr]) -> Iterator[Comparison]:
    """The bad event of the goal lies within one or two of those that other lines show to be unlikely."""
    signs = {term: side for line in lines if line.op in ORDERS for term, side in signed_terms(gap(line), 1)}
    others = [each for each in chances(list(signs)) if each.space == own.space and _names(each) & _names(own)]
    others = [each for each in others if canonical(each.term) is not canonical(own.term)][:3]
    for group in [*combinations(others, 1), *combinations(others, 2)]:
        weights = {own: Fraction(sign)} | {each: Fraction(-signs[each.term]) for each in group}
        yield from _at_every_outcome("<=", weights, Fraction(sum(c < 0 for c in weights.values()) - 1), index)


def _names(chance: Chance) -> set[Symbol]:
    return {x for x in chance.event.free if not is_fixed(x)}


def _at_every_outcome(op: str, multiples: Multiples, constant: Fraction, index: Symbol) -> Iterator[Comparison]:
    table = Table([each.event for each in multiples])

    def fails(outcome: Outcome) -> bool:
        value = constant + sum(c for each, c in multiples.items() if table.holds(each.event, outcome))
        return value != 0 if op == "==" else value < 0

    total = add(*(Number(c) * each.term for each, c in multiples.items()), Number(constant))
    if table.outcomes and (goals := _impossible(table.cases(fails), index)) is not None:
        yield Comparison(Call(op, (ZERO, total)), tuple(goals), IMPLIES)


def _impossible(cases: list[list[Expr]], index: Symbol | None) -> list[Expr] | None:
    """Goals that rule out each case. If some member of a family has one property, not all have the opposite."""
    goals: list[Expr] = []
    for case in cases if len(cases) <= _MOST_CASES else [[]]:
        some = next((each for each in case if isinstance(each, Binder) and each.op == "Exists"), None)
        alike = [each for each in case if isinstance(each, Binder) and some and each.args == some.args]
        every = [each for each in alike if each.op == "ForAll"]
        if index and some and every and (family := Operator.of(some.args[0])):
            event = all_of(*(body_at(each, index) for each in (some, *every)), *filter(is_arithmetic, case))
            table = Table([event])
            found = _impossible(table.cases(lambda outcome: table.holds(event, outcome)), None)  # noqa: B023
            if found is None or not table.outcomes:
                return None
            goals += [implies(all_of(within(family, index), each.args[0]), each.args[1]) for each in found]
            continue
        known = [without_exponentials(each) for each in case if is_arithmetic(each)]
        orders = [each for each in known if each.op in ORDERS]
        if not orders or not known[1:]:
            return None
        last = max(reversed(orders), key=lambda each: _is_a_square(each) and any(map(_has_a_root, orders)))
        goals.append(under(all_of(*(each for each in known if each is not last)), negate(last)))
    return goals


def _is_a_square(order: Expr) -> bool:
    return any(node.op == "**" and node.args[1] is Number(2) for node in walk(order)) and not _has_a_root(order)


def _has_a_root(order: Expr) -> bool:
    return any(node.op == "sqrt" for node in walk(order))
