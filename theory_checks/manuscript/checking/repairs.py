"""Evidence that a step which fails at a point holds a slip, and does not merely rest on something unsaid."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form, standardised
from ...terms.build import call
from ...terms.logic import ORDERS, at_most, less
from ...terms.sorts import IllSorted
from ...terms.tree import ONE, ZERO, Expr, Symbol, walk
from .. import prose
from ..meaning.linearity import linearised
from ..meaning.opaque import DIMENSION, form_of, head_of, is_array, is_opaque, name_of, outermost
from ..meaning.terms import Unread
from .attempt import Attempt
from .edits import Edit, Editor
from .laws import is_a_probability
from .models import Models
from .premises import Premise, Setting
from .search import Search

_MOST_EDITS, _MOST_NODES, _MOST_PROOFS, _SHARPNESS = 500, 25_000, 3, 8


def repair(search: Search, attempt: Attempt) -> Edit | None:
    """One small edit that makes the step follow.

    Many an edit makes an inequality true by throwing away all its strength, so there the result must be sharp.
    """
    found = islice(_Screen(attempt).promising(), _MOST_PROOFS)
    proofs = ((edit, used) for edit, goal in found if (used := search.proof(goal)) is not None)
    return next((edit for edit, used in proofs if not _caps_a_probability(used, attempt.setting)), None)


def _caps_a_probability(premises: list[Premise], setting: Setting) -> bool:
    """Any bound on a probability is mended by an edit that lifts it to 1."""
    capped = (each.formula.args[0] for each in premises if each.formula.op == "<=" and each.formula.args[1] is ONE)
    terms = setting.abstraction.terms
    return any(isinstance(x, Symbol) and x in terms and is_a_probability(terms[x]) for x in capped)


class _Screen:
    """Tells quickly after which edits a step may follow: from the premises that it has, or by its form alone."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.setting = attempt, attempt.setting
        self.samples = [*filter(None, [attempt.obstacle]), *attempt.samples()]
        self.known = attempt.goal.free.union(*(premise.formula.free for premise in attempt.premises))
        self.views = attempt.written, self.setting.expanded(attempt.written)
        self.models = Models(*self.views)

    def promising(self) -> Iterator[tuple[Edit, Expr]]:
        """Those that the premises at hand bear out come first, as a model may well be too small to refute the rest."""
        setting, relation = self.setting, self.setting.step.relation
        assert relation
        if any(map(self.models.holds, self.views)):
            return
        editor, others = Editor(relation, lambda start, end: setting.document.place(start, end).source), []
        for edit, goal in self._goals(editor):
            with suppress(IllSorted, ArithmeticError):
                plain = setting.abstraction(setting.expanded(goal))
                if not all(self.attempt.seems_to_hold(plain, point) for point in self.samples):
                    others.append((edit, goal))
                elif self._holds_by_premises(plain) and not _says_less(edit, goal, setting):
                    yield edit, goal
        for edit, goal in others:
            with suppress(IllSorted, ArithmeticError):
                views = goal, setting.expanded(goal)
                if any(map(self._holds_by_form, views, self.views)) and not _says_less(edit, goal, setting):
                    yield edit, goal
        if (reversal := editor.reversal(*setting.step.sign)) and self._is_the_wrong_way_round():
            yield reversal, setting.goal.with_children(setting.goal.args[::-1])

    def _goals(self, editor: Editor) -> Iterator[tuple[Edit, Expr]]:
        """Where the reading is in doubt, an edit of a name or an exponent might only make up for a wrong one."""
        setting, seen = self.setting, {self.setting.goal}
        edits = editor.edits_of_numbers() if setting.step.doubts else editor.edits()
        for edit in islice(edits, min(_MOST_EDITS, _MOST_NODES // max(view.size for view in self.views))):
            with suppress(Unread, IllSorted, ArithmeticError):
                goal = setting.translator.formula(edit.applied(editor.relation))
                if goal not in seen and goal.op == setting.goal.op:
                    seen.add(goal)
                    yield edit, goal

    def _is_the_wrong_way_round(self) -> bool:
        """Its opposite holds by its form. Alone, such a line may be a condition, or lead to a contradiction."""
        step, written = self.setting.step, self.attempt.written
        is_derived = step.role == "derived" and bool(step.before or step.has_next)
        return is_derived and self.models.holds(written.with_children(written.args[::-1]))

    def _holds_by_premises(self, goal: Expr) -> bool:
        attempt = self.attempt
        reduced = attempt.reduction.reduced(goal)
        if not normal_form(gap(reduced)).tree.free <= self.known or (goal.op in ORDERS and _is_only_a_sign(reduced)):
            return False
        if goal.op in ORDERS and (point := attempt.where(less(*reduced.args[::-1]))):
            self.samples.insert(0, point)
            return False
        return goal.op not in ORDERS or _is_sharp(attempt, reduced)

    def _holds_by_form(self, mended: Expr, step: Expr) -> bool:
        """An inequality must somewhere be near to equality, both for its size and for how far the edit moves it."""
        if not any(map(is_opaque, outermost(step))) or not self.models.holds(mended):
            return False
        if step.op not in ORDERS:
            return True
        gaps, old, high = map(self.models.gaps, (mended, step, at_most(0, mended.args[1])))
        if gaps is None or old is None or high is None:
            return False
        return bool((_SHARPNESS * gaps < np.minimum(-old, abs(high))).any())


def _is_only_a_sign(order: Expr) -> bool:
    """Whether it puts something negative below something positive, which any such edit would do."""
    low, high = (normal_form(side) for side in order.args)
    return len(low.terms) == len(high.terms) == 1 and low.primitive[0] < 0 < high.primitive[0]


def _says_less(edit: Edit, goal: Expr, setting: Setting) -> bool:
    """The step may state a symmetry, vary a definition or gain on a plain bound, and the edit would only erase that."""
    left, right = goal.args
    if left.op == "apply" and name_of(left) != "norm" and standardised(left) is standardised(right):
        return True
    if goal.op in ORDERS and not _names_by_side(setting.goal) <= _names_by_side(goal):
        return True
    is_of_a_factor = edit.new.op == "/" or (edit.new.free < edit.old.free and edit.old.op != "name")
    if is_of_a_factor and not _all_names(setting.goal) <= _all_names(goal):
        return True
    has_merged = len(outermost(goal)) < len(outermost(setting.goal))
    if goal.op in ORDERS and has_merged and (not setting.step.before or len(normal_form(gap(goal)).terms) == 1):
        return True
    has_collapsed = _collapses(goal) > _collapses(setting.goal)
    return has_collapsed or _unordered(left) == _unordered(right) or setting.is_a_definition(goal)


def _collapses(tree: Expr) -> int:
    """How many of its parts are written with names, but are numbers."""
    parts = (node for side in tree.args for node in walk(side) if node.op in ("+", "*", "/") and node.free)
    return sum(canonical(part).free <= {DIMENSION} for part in parts) + sum(not side.free for side in tree.args)


def _names_by_side(order: Expr) -> Counter[Expr]:
    """On how many sides each name stands, once factors cancel. All operators count as one name."""
    sides = ({head_of(term) or ZERO for term in outermost(canonical(side))} for side in order.args)
    return Counter(name for side in sides for name in side)


def _all_names(relation: Expr) -> set[str]:
    """Those inside operators too, once factors cancel."""
    return {x.name for side in relation.args for x in linearised(canonical(side)).free if x.origin != "bound"}


def _unordered(tree: Expr) -> object:
    if not tree.children:
        return tree
    parts = [_unordered(child) for child in tree.children]
    return tree.op, frozenset(parts) if tree.op in ("+", "*") and not is_array(tree) else tuple(parts), len(parts)


def _is_sharp(attempt: Attempt, mended: Expr) -> bool:
    """Whether it can be much nearer to equality than the edit moves it. If it is an identity, the step never holds."""
    if not all(normal_form(side) for side in mended.args) and all(normal_form(side) for side in attempt.reduced.args):
        return False
    if not normal_form(gap(mended)):
        return not attempt.where(attempt.reduced)
    form = normal_form(gap(mended))
    bounds = (normal_form(gap(tree)) for p, tree in attempt.consistent.items() if p.lines and tree.op in ORDERS)
    if any(len(bound.terms) > 2 and len((form / bound).cancelled().terms) == 1 for bound in bounds):
        return True
    moved = _SHARPNESS * gap(mended) + gap(attempt.reduced)
    if any(node.op == "exp" for node in walk(mended)) and all(map(normal_form, mended.args)):
        # An edit in an exponent moves a side very far, so the sides must also be near for their size.
        moved = call("Max", moved, _SHARPNESS * gap(mended) - call("Abs", mended.args[1]))
    return bool(attempt.where(less(moved, 0)))


def is_plainly_false(attempt: Attempt) -> bool:
    """Once common terms cancel, nothing is opaque and both sides have the same names; and it never seems to hold."""
    setting = attempt.setting
    goal, terms = attempt.goal, setting.abstraction.terms
    cancelled = {x for x in goal.free - normal_form(gap(goal)).tree.free - {DIMENSION} if not _is_a_name(terms[x])}
    left, right = (side.free - cancelled - {DIMENSION} for side in goal.args)
    is_transparent = all(_is_a_name(terms[x]) for x in left | right) and left == right
    if not is_transparent or prose.may_be_a_condition(setting.step.formula) or setting.step.role == "assumed":
        return False
    if goal.op == "==":
        is_plain = all(isinstance(terms[x], Symbol) for x in left)
        return is_plain and not any(attempt.seems_to_hold(goal, point) for point in attempt.samples())
    return not attempt.where(attempt.reduced)


def _is_a_name(term: Expr) -> bool:
    return not is_opaque(term) or (term.op == "apply" and {*form_of(term)} == {"_"})
