"""Evidence that a step which fails at a point holds a slip, and does not merely rest on something unsaid."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel.algebra import gap
from ...polynomial.normal import normal_form, standardised
from ...terms.logic import ORDERS, less
from ...terms.sorts import IllSorted
from ...terms.tree import Expr, Symbol
from .. import prose
from ..meaning.opaque import DIMENSION, form_of, is_opaque, name_of
from ..meaning.terms import Unread
from .attempt import Attempt
from .edits import Edit, Editor

_MOST_EDITS, _MOST_PROOFS, _WORK, _SHARPNESS = 300, 3, 20_000, 8


def repair(attempts: Sequence[Attempt]) -> Edit | None:
    """One small edit that makes the step follow.

    Many an edit makes an inequality true by throwing away all its strength, so there the result must be sharp.
    """
    for edit, goal in islice(_promising(attempts[-1]), _MOST_PROOFS):
        for mended in (Attempt(each.setting, goal, each.setting.premises(goal)) for each in attempts):
            if not mended.failure and mended.proof(_WORK, 2) is not None:
                return edit
    return None


def _promising(attempt: Attempt) -> Iterator[tuple[Edit, Expr]]:
    """The edits after which the step holds at some samples."""
    setting = attempt.setting
    relation, samples, seen = setting.step.relation, attempt.samples(), {setting.goal}
    assert relation
    known = attempt.goal.free.union(*(premise.formula.free for premise in attempt.premises))
    editor = Editor(relation, lambda start, end: setting.document.place(start, end).source)
    for edit in islice(editor.edits(), _MOST_EDITS if samples else 0):
        try:
            goal = setting.translator.formula(relation.with_part(edit.old, edit.new))
            if goal in seen or _says_nothing(goal) or goal.op != setting.goal.op:
                continue
            seen.add(goal)
            plain = setting.abstraction(setting.expanded(goal))
            if not all(point.may_hold(plain) for point in samples):
                continue
            reduced = attempt.reduction.reduced(plain)
            if normal_form(gap(reduced)).tree.free <= known and (goal.op not in ORDERS or _is_sharp(attempt, reduced)):
                yield edit, goal
        except (Unread, IllSorted, ArithmeticError):
            continue


def _says_nothing(goal: Expr) -> bool:
    """The step may state a symmetry of a function, which an edit would only erase."""
    left, right = goal.args
    return left is right or (
        left.op == "apply" and name_of(left) != "norm" and standardised(left) is standardised(right)
    )


def _is_sharp(attempt: Attempt, mended: Expr) -> bool:
    """Whether it can be much nearer to equality than the edit moves it. If it is an identity, the step never holds."""
    if not all(normal_form(side) for side in mended.args) and all(normal_form(side) for side in attempt.reduced.args):
        return False
    if not normal_form(gap(mended)):
        return not attempt.where(attempt.reduced)
    return bool(attempt.where(less(_SHARPNESS * gap(mended) + gap(attempt.reduced), 0)))


def is_plainly_false(attempt: Attempt) -> bool:
    """Nothing in it is opaque, both sides speak of the same names, and it holds at no usual point that was tried."""
    setting = attempt.setting
    goal, terms = attempt.goal, setting.abstraction.terms
    left, right = (side.free - {DIMENSION} for side in goal.args)
    is_transparent = all(_is_a_name(terms[x]) for x in left | right) and left == right
    if not is_transparent or prose.may_be_a_condition(setting.step.formula) or setting.step.role == "assumed":
        return False
    if goal.op == "==":
        return all(isinstance(terms[x], Symbol) for x in left) and all(
            point.truth(goal) is False for point in attempt.samples()
        )
    return not attempt.where(attempt.reduced)


def _is_a_name(term: Expr) -> bool:
    return not is_opaque(term) or (term.op == "apply" and {*form_of(term)} == {"_"})
