"""The way in to the checks."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages

from . import scalar
from .terms.statement import Statement
from .verdict import Evidence, Verdict

_ENGINE_PACKAGES = ("language", "evaluate", "search", "prove", "algebra", "limits", "closed_forms", "probability")


def evidence_for(statement: Statement, hints: scalar.Hints = ()) -> Iterator[Evidence]:
    """Ever better evidence. The last is the verdict, and each earlier one is honest if the run is cut short."""
    if statement.is_scalar:
        return scalar.evidence_for(statement, hints)
    from . import probability

    return probability.evidence_for(statement, hints)


def cross_check(statement: Statement, evidence: Evidence) -> Evidence:
    """Sample the domain with Hypothesis too. A counterexample to a proof is a fault of this tool, and says so."""
    if evidence.verdict not in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED) or not statement.variables:
        return evidence
    from .search.hunt import Hunt
    from .strategies import sample

    if statement.is_scalar:
        refuted = Hunt(statement).try_points(sample(statement))
    else:
        from .probability import Check, as_checked

        refuted = Check(as_checked(statement, evidence)).search(lambda hunt: hunt.try_points(sample(hunt.statement)), 4)
    if refuted and refuted.verdict is Verdict.UNKNOWN:
        return refuted
    if refuted and statement.constants and evidence.verdict is not Verdict.PROVED:
        return Evidence(Verdict.UNKNOWN, reason=f"the constants that were found fail at {refuted.witness}")
    if refuted is None or evidence.verdict is not Verdict.PROVED:
        return refuted or evidence
    reason = (
        f"internal error: the proof by {evidence.method} meets the counterexample {refuted.witness}. Please report it."
    )
    return Evidence(Verdict.ERROR, evidence.method, reason=reason)


def warm_up() -> None:
    """Load every method now, so that no statement's time includes an import."""
    for name in _ENGINE_PACKAGES:
        package = import_module(f".{name}", __package__)
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("from_sympy"):
                import_module(module.name)
    import_module(".certify", __package__)
    import_module("scipy.special")
