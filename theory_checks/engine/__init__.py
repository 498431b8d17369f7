"""The way in to the checks."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages

from ..oracles.enclosures import decide
from ..syntax.reading import empty_domain
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, Call, Kind, Number
from ..verdict import Evidence, Verdict
from . import scalar

_ENGINE_PACKAGES = (
    "syntax",
    "semantics",
    "numerics",
    "kernel",
    "numerics",
    "oracles",
    "refute",
    "prove",
    "algebra",
    "closed_forms",
    "probability",
    "tactics",
)


def evidence_for(statement: Statement, hints: scalar.Hints = ()) -> Iterator[Evidence]:
    """Ever better evidence. The last is the verdict, and each earlier one is honest if the run is cut short."""
    _refuse_empty_domains(statement)
    if statement.is_scalar:
        return scalar.evidence_for(statement, hints)
    from .. import probability

    return probability.evidence_for(probability.without_shapes(statement), hints)


def is_inhabited(statement: Statement) -> bool:
    """Whether the domain is shown to have a point."""
    if not statement.is_scalar:
        return False
    if scalar._is_plainly_inhabited(statement):
        return True
    from .hunt import Hunt

    return Hunt(statement).finds_member()


def _refuse_empty_domains(statement: Statement) -> None:
    for variable in statement.constants + statement.variables:
        low, high = ends = variable.low, variable.high
        if not any(end.free for end in ends) and not all(isinstance(end, Number) or end in INFINITIES for end in ends):
            low = Call("ceiling", (low,)) if variable.symbol.kind is Kind.INTEGER and low not in INFINITIES else low
            if decide(Call("<" if variable.low_open or variable.high_open else "<=", (low, high)), {}) is False:
                raise empty_domain(variable)


def cross_check(statement: Statement, evidence: Evidence) -> Evidence:
    """Sample the domain with Hypothesis too. A counterexample to a proof is a fault of this tool, and says so."""
    if evidence.verdict not in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED) or not statement.variables:
        return evidence
    from ..refute.strategies import sample
    from .hunt import Hunt

    if statement.is_scalar:
        refuted = Hunt(statement).try_points(sample(statement))
    else:
        from ..probability import Check, as_checked, without_shapes

        refuted = Check(as_checked(without_shapes(statement), evidence)).search(
            lambda hunt: hunt.try_points(sample(hunt.statement)), 4
        )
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
        package = import_module(f"..{name}", __package__)
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("_sympy", "strategies")):
                import_module(module.name)
    import_module(".certify", __package__)
    import_module("scipy.special")
