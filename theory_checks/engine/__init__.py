"""The way in to the checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages
from typing import TYPE_CHECKING

from ..kernel.theorem import Theorem
from ..oracles.enclosures import decide
from ..syntax.reading import empty_domain, parse_value
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, TRUE, Call, Expr, Kind, Symbol
from ..verdict import Evidence, Verdict
from . import notions, scalar
from .proofs import Proved

if TYPE_CHECKING:
    from .proofs import AnyHunt

_ENGINE_PACKAGES = "syntax", "semantics", "numerics", "oracles", "kernel", "tactics", "refute"


def evidence_for(statement: Statement, hints: scalar.Hints = (), may_time_out: bool = False) -> Iterator[Evidence]:
    """Ever better evidence. The last is the verdict, and each earlier one is honest if the run is cut short.

    The first comes after the whole search for a counterexample, or after a few points if the run may time out.
    """
    _refuse_empty_domains(statement)
    stages = _stages(statement, hints, may_time_out)
    return (replace(each, assumptions=statement.assumptions) for each in stages) if statement.assumptions else stages


def _stages(statement: Statement, hints: scalar.Hints, may_time_out: bool) -> Iterator[Evidence]:
    if statement.notions:
        return notions.evidence_for(statement)
    if not statement.constants:
        return scalar.evidence_for(statement, hints, may_time_out)
    from .constants import evidence_for_constants

    return evidence_for_constants(statement)  # One point cannot refute every constant, so there is no use for hints.


def brief_evidence(statement: Statement, work: float) -> Evidence:
    """A quick refutation, a proof within that much work, or else ``unknown``. It takes no constants or notions."""
    _refuse_empty_domains(statement)
    return replace(scalar.in_brief(statement, work), assumptions=statement.assumptions)


def is_inhabited(statement: Statement, hints: scalar.Hints = (), shown: Theorem | None = None) -> bool:
    """Whether the domain is shown to have a point, as far as its notions allow. ``shown`` may be a proof of it."""
    if statement.constants:
        return False
    return (notions.may_have_a_member if statement.notions else scalar.has_a_member)(statement, hints, shown)


def is_inhabited_at(
    statement: Statement, values: Mapping[Symbol, Expr], hints: scalar.Hints = (), shown: Theorem | None = None
) -> bool:
    """The same, with these values for some constants. The domain must not depend on the others."""
    fixed = statement.at(values) if values else statement
    domain = Statement(TRUE, fixed.variables, fixed.conditions) if fixed.constants else fixed
    is_open = any(constant.symbol in tree.free for constant in fixed.constants for tree in domain.trees)
    return not is_open and is_inhabited(domain, hints, shown)


def counterexample(
    statement: Statement, hints: scalar.Hints = (), thorough: bool = True, hunt: "AnyHunt | None" = None
) -> Evidence | None:
    """The search for a refutation alone. Only a ``thorough`` one can rule out every value of a constant."""
    _refuse_empty_domains(statement)
    if statement.notions:
        return None
    if statement.constants:
        found = next(evidence_for(statement)) if thorough else None
    else:
        hunt = hunt or scalar.hunt_for(statement)
        found = hunt.try_hints(hints) or hunt.quick() or (hunt.thorough() if thorough else None)
    return replace(found, assumptions=statement.assumptions) if found and found.verdict is Verdict.REFUTED else None


def _refuse_empty_domains(statement: Statement) -> None:
    for variable in statement.constants + statement.variables:
        low, high = variable.low, variable.high
        if not (variable.has_plain_ends or low.free or high.free):
            low = Call("ceiling", (low,)) if variable.symbol.kind is Kind.INTEGER and low not in INFINITIES else low
            if decide(Call("<" if variable.low_open or variable.high_open else "<=", (low, high)), {}) is False:
                raise empty_domain(variable)


def cross_check(statement: Statement, evidence: Evidence) -> Evidence:
    """Sample the domain with Hypothesis too. A counterexample to an outright proof is a fault of this tool."""
    if evidence.verdict not in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED) or not statement.variables:
        return evidence
    if statement.notions:
        return evidence
    from ..refute.strategies import sample
    from .hunt import Hunt

    if any(constant.symbol.name not in evidence.values for constant in statement.constants):
        return evidence
    values = {constant.symbol: parse_value(evidence.values[constant.symbol.name]) for constant in statement.constants}
    begun = evidence.hunt if isinstance(evidence, Proved) and not values else None
    hunt = begun or scalar.hunt_for(statement.at(values) if values else statement)

    def by_samples(hunt: Hunt) -> Evidence | None:
        return hunt.try_points(sample(hunt.statement))

    refuted = by_samples(hunt) if isinstance(hunt, Hunt) else hunt.cross_check(by_samples)
    if refuted and refuted.verdict is Verdict.UNKNOWN:
        return refuted
    is_sure = evidence.verdict is Verdict.PROVED and not (isinstance(evidence, Proved) and evidence.premises)
    if refuted and statement.constants and not is_sure:
        return Evidence(Verdict.UNKNOWN, reason=f"the constants that were found fail at {refuted.witness}")
    if refuted is None or not is_sure:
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
    for name in ".certify", ".constants", ".general_hunt", ".instance_hunt":
        import_module(name, __package__)
    import_module("scipy.special")
