"""Evidence that a step which fails at a point holds a slip, and does not merely rest on something unsaid."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form, standardised
from ...terms.build import call, replace
from ...terms.logic import ORDERS, less
from ...terms.sorts import IllSorted
from ...terms.tree import ONE, Expr, Kind, Symbol, walk
from .. import prose
from ..meaning.linearity import measure
from ..meaning.opaque import DIMENSION, Operator, form_of, is_array, is_opaque, name_of, outermost
from ..meaning.terms import Unread
from .attempt import Attempt
from .edits import Edit, Editor
from .laws import MONOTONE
from .premises import Setting
from .search import Search

_MOST_EDITS, _MOST_NODES, _MOST_PROOFS, _SHARPNESS = 500, 25_000, 3, 8


def repair(search: Search, attempt: Attempt) -> Edit | None:
    """One small edit that makes the step follow.

    Many an edit makes an inequality true by throwing away all its strength, so there the result must be sharp.
    """
    found = chain(_promising(attempt, lambda goal: goal), _promising_inside(attempt.setting))
    return next((edit for edit, goal in islice(found, _MOST_PROOFS) if search.proof(goal) is not None), None)


def _promising_inside(setting: Setting) -> Iterator[tuple[Edit, Expr]]:
    with suppress(IllSorted, ArithmeticError):
        if (inner := _at_one_index(setting.goal)) is not setting.goal:
            yield from _promising(Attempt(setting, inner, setting.premises(inner)), _at_one_index)


def _at_one_index(tree: Expr, depth: int = 1) -> Expr:
    """With each operator left out. An edit that mends a step term by term mends this too."""
    index, bodies = Symbol(f"index{depth}", Kind.INTEGER, "typical"), {}
    for term in outermost(tree):
        if (operator := Operator.of(term)) and operator.name in MONOTONE:
            size = measure(operator) if operator.name in ("sum", "int") else ONE
            bodies[term] = (ONE if size.op == "Sum" else size) * _at_one_index(operator.at(index), depth + 1)
    return replace(tree, bodies)


def _promising(attempt: Attempt, view: Callable[[Expr], Expr]) -> Iterator[tuple[Edit, Expr]]:
    """The edits after which a view of the step, of which this is the attempt, holds at some samples."""
    if not attempt.obstacle:
        return
    setting = attempt.setting
    relation, samples, seen = (
        setting.step.relation,
        [attempt.obstacle, *attempt.samples()],
        {setting.goal},
    )
    assert relation
    known = attempt.goal.free.union(*(premise.formula.free for premise in attempt.premises))
    editor = Editor(relation, lambda start, end: setting.document.place(start, end).source)
    size = max(attempt.written.size, setting.expanded(attempt.written).size)
    for edit in islice(editor.edits(), min(_MOST_EDITS, _MOST_NODES // size)):
        try:
            goal = setting.translator.formula(relation.with_part(edit.old, edit.new))
            if goal in seen or goal.op != setting.goal.op:
                continue
            seen.add(goal)
            plain = setting.abstraction(setting.expanded(view(goal)))
            if not all(attempt.seems_to_hold(plain, point) for point in samples) or _says_nothing(goal, setting):
                continue
            reduced = attempt.reduction.reduced(plain)
            if not normal_form(gap(reduced)).tree.free <= known:
                continue
            if goal.op in ORDERS and _is_only_a_sign(reduced):
                continue
            if goal.op in ORDERS and (point := attempt.where(less(*reduced.args[::-1]))):
                samples.insert(0, point)
            elif goal.op not in ORDERS or _is_sharp(attempt, reduced):
                yield edit, goal
        except (Unread, IllSorted, ArithmeticError):
            continue


def _is_only_a_sign(order: Expr) -> bool:
    """Whether it puts something negative below something positive, which any such edit would do."""
    low, high = (normal_form(side) for side in order.args)
    return len(low.terms) == len(high.terms) == 1 and low.primitive[0] < 0 < high.primitive[0]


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
