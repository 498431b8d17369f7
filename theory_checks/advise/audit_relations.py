"""Audits a statement: would the checks notice a slip in it, and does it need all that it assumes?"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import inf

from ..budget import Budget
from ..engine import counterexample, evidence_for, is_inhabited
from ..engine.hunt import Hunt
from ..engine.proofs import Proved
from ..errors import InputError
from ..kernel import rules
from ..kernel.theorem import Theorem
from ..refute.judge import Outcome
from ..refute.screening import members
from ..suite.guides import Guide
from ..suite.wording import counted
from ..syntax.settling import settle
from ..terms.logic import at_most, conjuncts
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import Binder, Call, Expr, Number, walk
from ..verdict import Evidence, Verdict
from .members import Members
from .mutations import slips
from .probes import STANDING, Probes
from .sites import Edit, reread
from .survivors import Audit, Fate, effect, explain_simply
from .triviality import relations_of, says_nothing

_RIGOROUS = (Verdict.PROVED, Verdict.CERTIFIED)
_SEARCHED = (Fate.TRUE, Fate.UNSETTLED)
_POINTS, _MOST_SEARCHED, _WORK_ON_STEPS = 3, 5, 30_000
_NOT_BY_ITS_STEPS = Evidence(Verdict.UNKNOWN, reason="a short search does not prove it by the claim's steps")


def audit_statement(statement: Statement, guide: Guide | None = None) -> Iterator[Audit]:
    """The audit so far, after each mutant that takes some time. The last is the whole."""
    audit = Audit(identity=all(part.op == "==" for part in conjuncts(statement.formula)))
    probes = Probes(statement, Budget(inf)) if statement.is_scalar and not statement.notions else None
    _flag_a_fall(statement, probes, guide, audit)
    proof = None if audit.flags else _proof(statement, guide, audit)
    if not audit.flags:
        _flag_idle_parts(statement, proof, guide, audit)
        if probes and proof and proof.verdict is Verdict.PROVED:
            audit.points = _points_of_an_equation(statement, probes)
        if statement.notions:
            names = ", ".join(notion.name for notion in statement.notions)
            tried = "slips were tried on its steps alone" if guide and guide.has_steps else "no slips were tried"
            audit.flag("abstract", f"{tried}, as no instance can test a claim about {names}")
        if not statement.notions or (guide and guide.has_steps):
            yield from _with_slips(statement, probes, guide, bool(proof), audit)
    yield audit


def _flag_a_fall(statement: Statement, probes: Probes | None, guide: Guide | None, audit: Audit) -> None:
    """A claim that is false, or speaks of nothing, has no audit."""
    hints = guide.hints if guide else ()
    if probes:
        probes.gather(5 if probes.is_costly else 12)
        hunt = Hunt(statement)
        if probes.failing or hunt.quick():
            audit.flag("refuted", "the claim is refuted, so it has no audit")
        elif not probes.passing and not hunt.finds_member() and not (hints and is_inhabited(statement, hints)):
            audit.flag("vacuous", "no point was found that is in the domain and meets `given`")
    elif statement.constants:
        return
    elif statement.notions:
        if not is_inhabited(statement, hints):
            audit.flag("vacuous", "its conditions contradict each other, or no point of its domain was found")
    elif statement.is_general:
        if not (guide and guide.has_steps) and counterexample(statement, thorough=False):  # Steps begin with that.
            audit.flag("refuted", "the claim is refuted, so it has no audit")
        elif not is_inhabited(statement, hints):
            audit.flag("vacuous", "no instance was found that is in the domain and meets `given`")


def _with_slips(
    statement: Statement, probes: Probes | None, guide: Guide | None, is_shown: bool, audit: Audit
) -> Iterator[Audit]:
    """A claim with steps passes by them or not at all. So it cannot be blind, and a sample of its survivors will do."""
    points, untried = probes or Members(statement), 0
    most = _MOST_SEARCHED if guide and guide.has_steps else inf
    for edit in slips(statement.printed.formula):
        if (not probes and _is_unreadable(statement, edit)) or points.verdict_on(settle(edit.formula)) is Outcome.FAILS:
            audit.refuted += 1
        elif len([each for each in audit.survivors if each.fate in _SEARCHED]) >= most:
            untried += 1
        else:
            _examine(statement, edit, points, guide, is_shown, audit)
            yield audit
    if untried:
        audit.flag("untried", f"{counted(untried, 'further slip')} that no known point refutes went without a search")


def _is_unreadable(statement: Statement, edit: Edit) -> bool:
    """A slip in a dimension may leave nothing that can be evaluated."""
    try:
        reread(replace(statement.printed, formula=edit.formula))
    except InputError:
        return True
    return False


def _proof(statement: Statement, guide: Guide | None, audit: Audit) -> Evidence | None:
    """Found as a run finds it: by the author's steps; or else alone, and then from the claims that it uses."""
    if not (guide and guide.has_steps):
        alone = next((each for each in evidence_for(statement) if each.verdict in _RIGOROUS), None)
        return alone or (guide.followed() if guide else None)
    found = guide.followed()
    if found and found.verdict is not Verdict.PROVED:
        audit.flag(found.verdict.value, f"its proof does not hold, so it has no audit: {found.reason}")
        return None
    return found


def _points_of_an_equation(statement: Statement, probes: Probes) -> list[dict[str, str]]:
    if not any(part.op == "==" for part in conjuncts(statement.formula)):
        return []
    if not statement.variables:
        return [{}]
    points = [probe.point for probe in dict.fromkeys(probes.generic + probes.passing)]
    points = points or [*islice(members(statement, Budget(inf)), _POINTS)]
    # Both libraries are at their best with numbers of ordinary size.
    points.sort(key=lambda point: any(len(to_text(value)) > 12 for value in point.values()))
    return [{x.name: to_text(value) for x, value in point.items()} for point in points[:_POINTS]]


def _first_evidence(statement: Statement) -> Evidence:
    """What the engine has once it has searched. Its long proofs would take an audit from seconds to hours."""
    return next(evidence_for(statement))


def _examine(
    statement: Statement, edit: Edit, points: Probes | Members, guide: Guide | None, is_shown: bool, audit: Audit
) -> None:
    probes = points if isinstance(points, Probes) else None
    try:
        mutant = reread(replace(statement.printed, formula=edit.formula))
    except InputError:  # The suite would stop at it too.
        audit.refuted += 1
        return
    evidence = _quickly(mutant, probes) if probes else None
    fate, count = effect(statement.formula, mutant.formula, probes.all) if probes else (None, 0)
    if not evidence and explain_simply(audit, edit, statement, mutant.formula, fate, count):
        return
    if not evidence and guide and guide.has_steps:
        evidence = guide.proof_of(mutant, _WORK_ON_STEPS) or counterexample(mutant, thorough=not statement.is_general)
        evidence = evidence or _NOT_BY_ITS_STEPS
    evidence = evidence or _first_evidence(mutant)
    if evidence.verdict is Verdict.REFUTED:
        audit.refuted += 1
        if evidence.witness:
            points.remember(evidence.witness, formula_fails=False)
    elif evidence.verdict is Verdict.PROVED:
        audit.survives(edit, fate or Fate.TRUE, f"it is proved by {evidence.method}", proved=True)
    elif evidence.verdict not in STANDING:
        passes = is_shown or bool(probes and probes.passing) or _first_evidence(statement).verdict in STANDING
        _unsettled(edit, evidence, passes, audit)
    elif probes and not _is_reached(statement.formula, mutant.formula, probes):
        audit.survives(edit, Fate.BLIND, "no point that was tried reaches the changed part")
    elif fate:
        audit.survives(edit, fate, f"its sides have the claim's values, and it passes the search: {evidence.scope}")
    else:
        audit.survives(edit, Fate.SLACK, f"it says something else, and passes the search too: {evidence.scope}")


def _quickly(mutant: Statement, probes: Probes) -> Evidence | None:
    """A refutation; or ``unknown``, if it has no value where the claim has, so that a long search would be wasted."""
    hunt = Hunt(mutant)
    if refuted := hunt.quick():
        return refuted
    is_hopeless = len(probes.passing) > 2 and probes.verdict_on(mutant.formula) is Outcome.UNSURE
    return summary if is_hopeless and (summary := hunt.summary()).verdict is Verdict.UNKNOWN else None


def _unsettled(edit: Edit, evidence: Evidence, claim_passes: bool, audit: Audit) -> None:
    if claim_passes:
        audit.survives(edit, Fate.UNSETTLED, f"it does not pass, though it is not refuted: {evidence.reason}")
    else:
        audit.survives(edit, Fate.BLIND, f"like the claim, it is neither refuted nor tested: {evidence.reason}")


def _is_reached(old: Expr, new: Expr, probes: Probes) -> bool:
    """A branch of a ``Piecewise`` or of an ``or`` may never be evaluated."""
    if not any(node.op in ("Piecewise", "or") for node in walk(new)):
        return True
    shared, free = set(walk(old)), frozenset(probes.statement.symbols)
    inside = set(walk(*(node.body for node in walk(new) if isinstance(node, Binder))))
    values = (node for node in walk(new) if isinstance(node, Call | Binder) and not relations_of(node))
    changed = next((n for n in values if n not in shared and n not in inside and n.free <= free), None)
    return changed is None or changed.op == "list" or any(changed in probe.at.known for probe in probes.all)


def _flag_idle_parts(statement: Statement, proof: Evidence | None, guide: Guide | None, audit: Audit) -> None:
    printed = statement.printed
    for relation in conjuncts(statement.formula):
        if says_nothing(relation) and not isinstance(relation.args[0], Number):
            audit.flag("vacuous", f"both sides of {to_text(relation)} are the same")
    mentioned = {node.variable for node in walk(*statement.trees) if isinstance(node, Binder)}
    mentioned = mentioned.union(*(tree.free for tree in statement.trees))
    for variable in statement.constants + statement.variables:
        if variable.symbol not in mentioned:
            audit.flag("unused variable", f"{variable.symbol.name} is declared and never used")
    unused = _unused_hypotheses(statement, proof.theorem) if isinstance(proof, Proved) else []
    if bounds := [bound for bound in _restrictions(statement) if bound in unused]:
        audit.flag("unused bound", f"its proof never uses {' or '.join(map(to_text, bounds))}")
    for condition, settled in zip(printed.conditions, statement.conditions, strict=False):
        if parts := [part for part in conjuncts(settled) if part in unused]:
            named = [condition] if len(parts) == len(conjuncts(settled)) else parts
            audit.flag("unused condition", f"its proof never uses {' or '.join(map(to_text, named))}")
            continue
        others = tuple(other for other in printed.conditions if other is not condition)
        wider = reread(replace(printed, conditions=others))
        evidence = guide.proof_of(wider, _WORK_ON_STEPS) if guide and guide.has_steps else _first_evidence(wider)
        if evidence and evidence.verdict in STANDING:
            audit.flag("unused condition", f"the claim is {evidence.verdict} without {to_text(condition)}")


def _restrictions(statement: Statement) -> list[Expr]:
    """The bounds that a wider domain could drop. Any array has an entry, and any function has its values."""

    def is_of_the_sort(bound: Expr) -> bool:
        return is_of_the_sort(bound.children[0]) if bound.op == "ForAll" else bound.op == "Defined"

    sizes = {at_most(1, size) for symbol in statement.symbols for size in symbol.sort.shape}
    bounds = dict.fromkeys(bound for variable in statement.variables for bound in variable.bounds)
    return [bound for bound in bounds if bound not in sizes and not is_of_the_sort(bound)]


def _unused_hypotheses(statement: Statement, proof: Theorem) -> list[Expr]:
    """A conjunction is assumed whole, so its parts count as used only where a step takes them."""
    if proof.conclusion is not statement.formula:
        return []
    steps = list(proof.derivation())
    taken = [premise for step in steps if step.step.rule is not rules.conjunct for premise in step.premises]
    needed = {part for step in (*taken, proof) for part in conjuncts(step.conclusion)}
    used = needed & {part for hypothesis in proof.hypotheses for part in conjuncts(hypothesis)}
    return [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis) if part not in used]
