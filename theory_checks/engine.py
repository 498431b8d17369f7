"""Runs the checks on a statement, cheapest first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from math import inf
from pkgutil import walk_packages

from .budget import Budget
from .language import Statement
from .language.tree import INFINITIES, Number
from .prove.boxes import prove_on_box
from .prove.facts import Facts
from .prove.proof import Proof
from .verdict import Evidence, Verdict

Hints = Sequence[Mapping[str, str]]
_BOX_WORK = 600_000
_PROOF_WORK = 600_000
_CASE_WORK = 200_000
_ENGINE_PACKAGES = ("language", "evaluate", "search", "prove", "algebra", "limits", "closed_forms", "probability")


def evidence_for(statement: Statement, hints: Hints = ()) -> Iterator[Evidence]:
    """Ever better evidence. The last is the verdict, and each earlier one is honest if the run is cut short."""
    proof = None if hints else _attempt(prove_on_box, statement, _BOX_WORK)
    if proof and _is_plainly_inhabited(statement):
        yield _proved(proof)
        return
    from .prove.goals import prove
    from .search.hunt import Hunt

    hunt = Hunt(statement)
    if not proof and (refuted := hunt.try_hints(hints) or hunt.quick()):
        yield refuted
        return
    if proof := proof or _attempt(prove, statement, _PROOF_WORK):
        yield _proved(proof) if hunt.finds_member() else hunt.summary()
        return
    searched = hunt.thorough() or hunt.summary()
    yield searched
    if searched.verdict is Verdict.TESTED:
        from .certify import certify

        budget = Budget(inf)
        with budget.at_most(_CASE_WORK):
            for certificate in certify(statement, budget):
                yield replace(certificate, points=searched.points)


def _is_plainly_inhabited(statement: Statement) -> bool:
    """Reading a statement has already refused the empty intervals among those with numbers for ends."""
    ends = (end for variable in statement.variables for end in (variable.low, variable.high))
    return not statement.conditions and all(isinstance(end, Number) or end in INFINITIES for end in ends)


def _attempt(method: Callable[..., Proof | None], statement: Statement, work: float) -> Proof | None:
    budget = Budget(inf)
    with budget.at_most(work):
        return method(statement.formula, Facts.of(statement), budget)
    return None


def _proved(proof: Proof) -> Evidence:
    return Evidence(Verdict.PROVED, proof.method, steps=tuple(proof.lines()))


def cross_check(statement: Statement, evidence: Evidence) -> Evidence:
    """Sample the domain with Hypothesis too. A counterexample to a proof is a fault of this tool, and says so."""
    if evidence.verdict not in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED) or not statement.variables:
        return evidence
    from .search.hunt import Hunt
    from .strategies import sample

    refuted = Hunt(statement).try_points(sample(statement))
    if refuted is None or evidence.verdict is not Verdict.PROVED:
        return refuted or evidence
    reason = (
        f"internal error: the proof by {evidence.method} meets the counterexample {refuted.witness}. Please report it."
    )
    return Evidence(Verdict.ERROR, evidence.method, reason=reason)


def warm_up() -> None:
    """Load every method now, so that no statement's time includes an import."""
    for name in _ENGINE_PACKAGES:
        try:
            package = import_module(f".{name}", __package__)
        except ModuleNotFoundError:
            continue
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("sympy_bridge"):
                import_module(module.name)
    import_module(".certify", __package__)
    import_module("scipy.special")
