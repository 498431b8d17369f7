"""The order of checks for one step."""

from dataclasses import dataclass, field

from ...terms.logic import ORDERS, all_of, less
from ...terms.tree import Expr, Kind
from .. import prose
from ..lines import Line
from .attempt import Attempt
from .edits import Edit
from .missing import residue
from .misuse import misuse
from .points import Point
from .premises import Premise, Setting
from .repairs import is_plainly_false, repair
from .search import Search

_QUICK, _MOST_SIGNS = 12_000, 4
_PLAIN = "it holds at none of the points tried, and nothing in it is opaque"


@dataclass
class Finding:
    outcome: str
    premises: list[Premise] = field(default_factory=list)
    needs: Expr | None = None
    witness: Point | None = None
    edit: Edit | None = None
    reason: str = ""


def check(setting: Setting) -> Finding:
    goal, step = setting.goal, setting.step
    alone = Attempt(setting, goal, setting.stated(goal, []))
    amiss = "" if step.doubts else misuse(step, setting.document)
    if step.role == "defined" or (step.role == "assumed" and not step.before):
        is_suspect = amiss and alone.failure
        return (
            Finding("suspect", alone.premises, witness=alone.failure, reason=amiss)
            if is_suspect
            else Finding("definition")
        )
    if alone.is_decided and (used := alone.proof(_QUICK, 0)) is not None:
        return Finding("follows", used)
    if not alone.failure and (used := alone.proof(_QUICK, 1)) is not None:
        return Finding("follows", used)
    setting.gather()
    search, attempts = Search(setting), list[Attempt]()
    for attempt in search.attempts(goal):
        attempts.append(attempt)
        if (used := search.outright(attempt)) is not None:
            return Finding("follows", used)
    if (used := search.by_comparing(goal)) is not None:
        return Finding("follows", used)
    shortfall = search.shortfall(goal)
    if attempt.failure and not attempt.obstacle and goal.op in ORDERS:
        attempt = Attempt(attempt.setting, goal, attempt.premises)  # Without the equations that were not solved.
    if goal.op == "==" and not attempt.obstacle:
        attempt = attempts[0]
    if attempt.obstacle and not step.may_define:
        edit = (
            None
            if _is_by_analogy(step) or (not step.has_next and setting.can_only_define())
            else repair(search, attempt)
        )
        if edit or amiss or (not step.doubts and is_plainly_false(attempt)):
            reason = amiss or ("" if edit else _PLAIN)
            return Finding("suspect", attempt.premises, witness=attempt.failure, edit=edit, reason=reason)
    if step.may_define or step.role == "assumed" or setting.can_only_define():
        return Finding("definition")
    if step.role == "stated" and not step.first.formula.block.proof:
        return Finding("definition", reason="it is stated with no proof, so it is taken as given")
    if not step.before and not step.has_next and prose.quotes_a_result(step.formula):
        return Finding("definition", reason="it is quoted with no proof, so it is taken as given")
    hopeful = next((each for each in attempts if not each.failure), None)
    return (hopeful and _needs_signs(hopeful)) or (
        Finding("needs", shortfall.premises, shortfall.needs) if shortfall else _needs(attempts[0])
    )


def _is_by_analogy(step: Line) -> bool:
    """A line that is said to be like an earlier one is meant to differ from it by a little."""
    return not step.before and not step.has_next and prose.is_an_analogy(step.formula)


def _needs_signs(attempt: Attempt) -> Finding | None:
    """It may lack only that its constants are positive."""
    setting, premises = attempt.setting, attempt.offered
    stated = {premise.formula for premise in premises}
    symbols = sorted((x for x in attempt.reduced.free if x.kind is Kind.REAL), key=lambda x: x.name)
    signs = [Premise(less(0, x)) for x in symbols if less(0, x) not in stated]
    if not signs or attempt.goal.op not in ORDERS:
        return None
    used = Attempt(setting, setting.goal, [*premises, *signs]).proof(_QUICK, 1)
    if used is None:
        return None
    for sign in [premise for premise in used if premise in signs][::-1][:_MOST_SIGNS]:
        fewer = Attempt(setting, setting.goal, [premise for premise in used if premise is not sign])
        used = used if (found := fewer.proof(_QUICK / 3, 1)) is None else found
    missing = [premise.formula for premise in used if premise in signs]
    return Finding(
        "needs" if missing else "follows", [p for p in used if p not in signs], all_of(*missing) if missing else None
    )


def _needs(attempt: Attempt) -> Finding:
    """The shorter of what is left of the step as it is written, and with its equations used."""
    orders = {premise: premise.formula for premise in attempt.consistent}
    needs, used = residue(attempt.goal, orders)
    other, more = residue(attempt.reduced, attempt.consistent)
    if other.size < needs.size and other.free and not attempt.is_decided:
        needs, used = other, [*(solution.premise for solution in attempt.reduction.solutions), *more]
    return Finding("needs", used, needs)
