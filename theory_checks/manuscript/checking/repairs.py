"""Evidence that a step which fails at a point holds a slip, and does not merely rest on something unsaid."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form, standardised
from ...terms.logic import ORDERS, less
from ...terms.sorts import IllSorted
from ...terms.tree import Expr, Symbol
from .. import prose
from ..meaning.opaque import DIMENSION, form_of, is_array, is_opaque, name_of
from ..meaning.terms import Unread
from .attempt import Attempt
from .edits import Edit, Editor
from .premises import Setting

_MOST_EDITS, _MOST_PROOFS, _WORK, _SHARPNESS = 500, 3, 20_000, 8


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
    relation, samples, seen = (
        setting.step.relation,
        [*filter(None, [attempt.failure]), *attempt.samples()],
        {setting.goal},
    )
    assert relation
    known = attempt.goal.free.union(*(premise.formula.free for premise in attempt.premises))
    editor = Editor(relation, lambda start, end: setting.document.place(start, end).source)
    for edit in islice(editor.edits(), _MOST_EDITS):
        try:
            goal = setting.translator.formula(relation.with_part(edit.old, edit.new))
            if goal in seen or _says_nothing(goal, setting) or goal.op != setting.goal.op:
                continue
            seen.add(goal)
            plain = setting.abstraction(setting.expanded(goal))
            if not all(point.may_hold(plain) for point in samples):
                continue
            reduced = attempt.reduction.reduced(plain)
            if not normal_form(gap(reduced)).tree.free <= known:
                continue
            if goal.op in ORDERS and (point := attempt.where(less(*reduced.args[::-1]))):
                samples.insert(0, point)
            elif goal.op not in ORDERS or _is_sharp(attempt, reduced):
                yield edit, goal
        except (Unread, IllSorted, ArithmeticError):
            continue


def _says_nothing(goal: Expr, setting: Setting) -> bool:
    """The step may state a symmetry, or vary a definition, and the edit would only erase that."""
    left, right = goal.args
    if left.op == "apply" and name_of(left) != "norm" and standardised(left) is standardised(right):
        return True
    has_collapsed = any(
        not canonical(new).free and canonical(old).free for new, old in zip(goal.args, setting.goal.args, strict=True)
    )
    return has_collapsed or _unordered(left) == _unordered(right) or setting.is_a_definition(goal)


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
