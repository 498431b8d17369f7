"""A line that is said for some values of a letter is not used where it plainly leaves them.

A condition that is not seen to hold stays with the line, and is listed as taken for granted.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...kernel.algebra import gap
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most
from ...terms.tree import Expr, Kind, Symbol, walk
from .. import generality
from ..meaning.opaque import Operator, is_array, name_of, outermost
from ..meaning.shapes import NEAR
from ..meaning.terms import Unread
from ..meaning.translation import Translator
from ..scope import Scope
from .instances import INDICES, Fact
from .members import Members, member_of

_EVERYTHING = {"N_bb", "N_bf", "N_bb_star", "Z_bb", "R_bb", "infty", "dots", "point"}


class Ranges:
    def __init__(self, scope: Scope, translator: Translator, facts: Iterable[Fact], members: Members) -> None:
        assert scope.step.relation
        self._scope, self._step, self._members = scope, scope.step.relation, members
        self._known = [fact.tree for fact in facts if _is_an_order(fact.tree) and not fact.conditions]
        self._own: list[Expr] = []
        """The orders that the step itself is said for."""
        for line in generality.quantifiers(scope.document, scope.step):
            with suppress(Unread):
                self._own += (
                    [translator.formula(line.relation)]
                    if line.relation and line.sign_text in (*ORDERS, ">", ">=")
                    else []
                )

    def unmet(self, fact: Fact, bounds: Sequence[Expr] = ()) -> Fact | None:
        """With only the conditions that are not seen to hold, unless one is seen to fail.

        ``bounds`` are those of the index at which a step is compared term by term.
        """
        if not fact.conditions:
            return fact
        bounds = [*bounds, *filter(_is_an_order, self._own)]
        left = [each for each in fact.conditions if not self._holds(each, bounds)]
        if any(self._is_foreign(each) or (_is_an_order(each) and _is_left(each, bounds)) for each in left):
            return None
        return None if any(self._is_misplaced(each, fact) for each in left) else replace(fact, conditions=tuple(left))

    def _is_misplaced(self, condition: Expr, fact: Fact) -> bool:
        """Whether it puts in a set a letter that has since been taken from another, or one that is only a label."""
        if (
            not (member := member_of(condition))
            or not isinstance(member, Symbol)
            or member.origin in ("bound", "typical")
        ):
            return False
        if member in fact.general:
            return self._members.has_a_set(member)
        near = self._scope.document.writes(member.name, self._scope.step.start - 2 * NEAR, self._scope.position + NEAR)
        return member.name in INDICES and all(line.letter != member.name for line in near)

    def _holds(self, condition: Expr, bounds: Sequence[Expr]) -> bool:
        if not _is_an_order(condition):
            return self._members.holds(condition)
        is_strict = condition.op == "<" and not _is_whole(condition)
        for known in (at_most(0, 0), *bounds, *self._known):
            room = (_slack(condition) - _slack(known)).rational
            if room is not None and (room > 0 or (room == 0 and (known.op == "<" or not is_strict))):
                return True
        return False

    def _is_foreign(self, condition: Expr) -> bool:
        r"""Whether it is in terms of which the step knows nothing, as ``i \in S`` is for a sum from 1 to n."""
        if not any(x.origin == "typical" for x in condition.free):
            return False
        names = {x.name for x in condition.free if x.origin != "typical" and x.name.isidentifier()} - _EVERYTHING
        operators = (term for term in self._step.walk() if term.op == "operator" and term.bound)
        has_a_range = any(end.free - {x.text for x in term.bound} for term in operators for end in term.args[1:])
        return has_a_range and bool(names) and names.isdisjoint(self._step.free)


def typical_bounds(trees: Iterable[Expr]) -> list[Expr]:
    """The orders that speak of the index at which a step is compared term by term."""
    return [tree for tree in trees if tree.op in ORDERS and any(x.origin == "typical" for x in tree.free)]


def at_ends(fact: Fact, operator: Operator) -> Fact:
    """With each order that is linear in the index of a sum put as the orders at its two ends."""
    index, conditions = operator.index, list[Expr]()
    ends = operator.ranging if operator.form == ".." and operator.name in ("sum", "prod") else ()
    for each in fact.conditions:
        is_linear = _is_an_order(each) and normal_form(gap(substitute(each, {index: index + 1})) - gap(each)).rational
        conditions += [substitute(each, {index: end}) for end in ends] if ends and is_linear else [each]
    return replace(fact, conditions=tuple(conditions))


def _is_an_order(tree: Expr) -> bool:
    return tree.op in ORDERS and not is_array(tree.args[0])


def _is_whole(order: Expr) -> bool:
    terms = outermost(order)
    is_plain = all(
        node.op in (*ORDERS, "+", "-", "symbol") or normal_form(node).rational in range(-9, 99) for node in walk(order)
    )
    return is_plain and all(
        isinstance(x, Symbol) and (x.kind is Kind.INTEGER or name_of(x) in "ijkmnstKNT") for x in terms
    )


def _is_left(order: Expr, bounds: Sequence[Expr]) -> bool:
    """Whether an order fails, or fails at the end of the range that the bounds give."""
    slacks = [(_slack(order) - each).rational for each in (Form.number(0), *map(_slack, bounds))]
    is_zero = order.op == "<" and not normal_form(gap(order))
    return is_zero or max((slack for slack in slacks if slack is not None), default=0) < 0


def _slack(order: Expr) -> Form:
    return normal_form(gap(order) - int(order.op == "<" and _is_whole(order)))
