"""Takes a goal apart into claims on boxes."""

from collections.abc import Iterable

from flint import ctx

from ...budget import Budget
from ...terms.build import replace, substitute
from ...terms.logic import ORDERS, at_most, conjuncts, negate
from ...terms.text import abridged
from ...terms.tree import FALSE, Expr, I
from ..advising import decide
from ..facts import Facts
from ..proof import Proof, all_proved
from . import cases
from .claims import PRECISION, Claim, Region, Sign
from .definedness import show_condition, show_defined
from .framing import Empty, Frame, framed
from .methods import settle
from .tape import Step, Unsupported

_MOST_KINKS = 8
_DEEPEST_TREE = 80


def prove_on_box(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """A proof that ``<``, ``<=`` or ``!=`` relations are defined, real and true wherever the facts hold.

    May raise ``Exhausted``.

    >>> from theory_checks.syntax.reading import parse_statement
    >>> jordan = parse_statement("2*x/pi <= sin(x)", over="x in [0, pi/2]")
    >>> prove_on_box(jordan.formula, Facts.of(jordan), Budget(10**5)).method
    'taylor'
    """
    parts = conjuncts(goal)
    if not parts or goal.depth > _DEEPEST_TREE or not all(part.op in (*ORDERS, "!=") for part in parts):
        return None
    with ctx.workprec(PRECISION):
        proofs = all_proved(_relation(part, facts, budget) for part in parts)
    if proofs is None:
        return None
    return proofs[0] if len(proofs) == 1 else Proof(proofs[-1].method, "{}, part by part", (goal,), tuple(proofs))


def _relation(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    if proof := _relaxed(goal, facts, budget):
        return proof
    if split := cases.by_holes(goal, facts):
        return _in_cases(goal, split[1], split[0], budget)
    if all(len(variable.bounds) == 2 for variable in facts.variables if variable.symbol in goal.free):
        return _in_cases(goal, cases.by_integer(goal, facts), facts, budget)
    return None


def _in_cases(
    goal: Expr, split: list[cases.Case] | None, facts: Facts, budget: Budget, premises: Iterable[Proof] = ()
) -> Proof | None:
    if split is None:
        return None
    budget.spend(len(split) * (10 + goal.size))
    proofs = all_proved(_case(part, conditions, facts, budget) for part, conditions in split)
    return Proof(proofs[-1].method, "{}, by cases", (goal,), (*premises, *proofs)) if proofs else None


def _case(goal: Expr, conditions: tuple[Expr, ...], facts: Facts, budget: Budget) -> Proof | None:
    facts = facts.assume(*conditions)
    proof = None if goal is FALSE else _relation(goal, facts, budget)
    if proof is None and facts.conditions:
        # The case may never arise: then its latest condition fails wherever all of them hold.
        latest = facts.conditions[-1]
        if latest.op in (*ORDERS, "==") and not (goal.free and latest.free <= goal.free):
            proof = _relaxed(negate(latest), facts, budget, may_split=False)
    return Proof(proof.method, "where {}:", conditions, (proof,)) if proof and conditions else proof


def _relaxed(goal: Expr, facts: Facts, budget: Budget, may_split: bool = True) -> Proof | None:
    """With integer variables taken as real ones."""
    try:
        frame = framed(goal, facts, budget)
        region = _region(frame, budget)
    except Empty:
        return Proof("intervals", "no point meets the conditions")
    except Unsupported:
        return None
    try:
        proof = _on_region(substitute(goal, frame.changes), region, budget, may_split)
    except Unsupported:
        return _with_operators(goal, facts, budget) if may_split else None
    if proof and frame.changes and (changes := str(frame)):
        return Proof(proof.method, "{}, putting {}", (goal, changes), (proof,))
    return proof


def _with_operators(goal: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """For a goal with a sum, a product or a ``Piecewise``."""
    budget.spend(min(goal.size, 1000) / 4)
    try:
        expanded = cases.written_out(goal, budget)
        split = cases.by_branches(goal) if expanded is goal else None
    except Unsupported:
        return None
    if expanded is not goal:
        return _relation(expanded, facts, budget)
    if split is None:
        return None
    sides, branches = split
    defined = all_proved(_relation(at_most(side, side), facts, budget) for side in sides if side.args or side is I)
    return None if defined is None else _in_cases(goal, branches, facts, budget)


def _region(frame: Frame, budget: Budget) -> Region:
    """The box, with those conditions as constraints that restrict it and are shown to be real-valued."""
    region = Region(tuple(frame.variables))
    for condition in frame.conditions:
        sides = condition.args
        for relation in (at_most(*sides), at_most(*reversed(sides))) if condition.op == "==" else (condition,):
            if relation.op in ORDERS and _restricts(Claim(sign := Sign.of(relation), region, budget)):
                region = Region(region.variables, (*region.constraints, sign))
    return region


def _restricts(claim: Claim) -> bool:
    try:
        if show_defined(claim, settle) is None:
            return False
    except Unsupported:
        return False
    low, high = claim.enclosures[claim.output]
    if high < 0 or (claim.strict and high == 0):
        raise Empty
    return bool(claim.gap.free) and not claim.sign.follows_from(low)


def _on_region(goal: Expr, region: Region, budget: Budget, may_split: bool) -> Proof | None:
    if not goal.free:
        return Proof("evaluation", "{}, by rigorous evaluation", (goal,)) if decide(goal, {}, budget) else None
    claim = Claim(Sign.of(goal), region, budget)
    if (signed := _signed_magnitudes(claim)) and (plainer := replace(goal, signed)) is not goal:
        proof = _on_region(plainer, region, budget, may_split)
        text = "{}, as intervals show the sign inside each of {}:"
        return proof and Proof(proof.method, text, (goal, ", ".join(map(abridged, signed))), (proof,))
    defined = show_defined(claim, settle)
    if defined is None:
        return None
    premises = [Proof("intervals", "both sides are defined:", (), tuple(defined))] if defined else []
    kinks = [step for step in claim.tape.steps if step.op in cases.KINKS]
    may_split &= 0 < len(kinks) <= _MOST_KINKS
    if may_split and _is_worth_splitting(claim, kinks) and (straight := cases.by_kink(goal, only_straight=True)):
        return _in_cases(goal, straight, region.facts, budget, premises)
    proof = show_condition(goal, claim, settle) if goal.op == "!=" else settle(claim)
    if proof is None and may_split and not claim.looks_false:
        return _in_cases(goal, cases.by_kink(goal, only_straight=False), region.facts, budget, premises)
    return Proof(proof.method, "{}", (goal,), (*premises, proof)) if proof and premises else proof


def _signed_magnitudes(claim: Claim) -> dict[Expr, Expr]:
    """If one evaluation leaves the claim open: each ``Abs`` whose argument keeps its sign."""
    places, found = claim.tape.places, claim.enclosures
    if claim.sign.follows_from(found[claim.output][0]):
        return {}
    ranges = [(node, *found[places[node.args[0]]]) for node in places if node.op == "Abs" and node.free]
    return {node: node.args[0] if low >= 0 else -node.args[0] for node, low, high in ranges if low >= 0 or high <= 0}


def _is_worth_splitting(claim: Claim, kinks: list[Step]) -> bool:
    """Whether one evaluation leaves the claim open, and a kink of linear arguments may lie inside the box."""
    found, steps = claim.enclosures, claim.tape.steps
    if claim.sign.follows_from(found[claim.output][0]):
        return False
    for _, args, _ in kinks:
        terms = [term for arg in args for term in (steps[arg].args if steps[arg].op == "sum" else (arg,))]
        is_linear = all(steps[term].op in ("variable", "constant") for term in terms)
        if is_linear and (len(args) > 1 or found[args[0]][0] <= 0 <= found[args[0]][1]):
            return True
    return False
