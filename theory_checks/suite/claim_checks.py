"""What a worker does with one claim of a suite."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from flint import ctx

from ..engine import counterexample, cross_check, evidence_for
from ..engine.members import members_noted
from ..engine.proofs import Proved
from ..engine.rechecking import is_confirmed
from ..errors import InputError
from ..guidance import claims_named
from ..kernel.certificates import steps_of
from ..terms.statement import Statement
from ..verdict import Evidence, Verdict
from .assessment import on_trust
from .cache import Cache
from .cases import as_read, import_every_method, in_canonical_form, parsed, reported
from .collect import Suite
from .declarations import Cited, Experiment, Formula, Property
from .own_code import open_project
from .paper import Claim
from .premises import digest
from .python_claims.findings import LostRelation
from .python_claims.trial import Trial
from .results import Extras, Row, as_evidence, as_row, error_row
from .workers.garbage import uncollected
from .workers.pool import announce

if TYPE_CHECKING:
    from ..engine.guided import Effort

_UNPROVED = (Verdict.CERTIFIED, Verdict.TESTED, Verdict.UNKNOWN)


@contextmanager
def steadied(suite: Suite) -> Iterator[None]:
    """Check one claim in the same way, whatever was loaded or checked before it."""
    open_project(suite.folder)
    with ctx.workprec(ctx.prec):  # One claim's change of precision must not reach the next.
        yield


def import_every_check() -> None:
    import_every_method()
    for module in ".python_claims.running", ".side_plots":
        import_module(module, __package__)


def examine(
    suite: Suite, offers: Mapping[str, list[str]], extras: Extras, cache: Cache | None, task: tuple[str, Sequence[str]]
) -> Iterator[Row]:
    """A task names a claim, and those that it may not use after all, as they have failed."""
    claim, failed = suite.claims[task[0]], task[1]
    try:
        with steadied(suite):
            if claim.formula:
                offered = [name for name in offers.get(claim.id, ()) if name not in failed]
                yield from _formula(Question.about(suite, claim, offered, failed), extras, cache)
            else:
                yield from _program(suite, claim)
    except InputError as error:
        yield error_row(str(error))


@dataclass(frozen=True)
class Question:
    """A claim with a formal statement, and the statements that its proof may use."""

    suite: Suite
    claim: Claim
    formula: Formula
    statement: Statement
    premises: dict[str, Statement]
    failed: frozenset[str]

    @classmethod
    def about(cls, suite: Suite, claim: Claim, offered: Sequence[str], failed: Sequence[str]) -> "Question":
        premises = {}
        for used in map(suite.claims.__getitem__, offered):
            with suppress(InputError):  # Its own result tells of that.
                premises[used.id] = _statement_of(used)
        assert claim.formula
        formula = replace(claim.formula, proof=()) if suite.is_erratum(claim.id) else claim.formula
        return cls(suite, claim, formula, _statement_of(claim), premises, frozenset({*offered, *failed} - {*premises}))

    @cached_property
    def digests(self) -> dict[str, str]:
        return {name: digest(in_canonical_form(statement)) for name, statement in self.premises.items()}

    def guided(self, effort: "Effort | None" = None) -> Evidence:
        from ..engine.guided import Effort, by_guidance

        guidance, definitions = self.formula.proof, self.claim.paper.definitions
        ids = {name: self.suite.named(self.claim, name) or name for name in claims_named(guidance)}
        barred = {used: self._why_barred(used) for used in ids.values() if used not in self.premises}
        hints, effort = self.formula.hints, effort or Effort(announce)
        return by_guidance(self.statement, guidance, definitions, self.premises, ids, barred, hints, effort)

    def _why_barred(self, name: str) -> str:
        if name not in self.suite.claims:
            return "is not declared. Declare it, or mend the name."
        if name in self.failed:
            return "is refuted or has an error, so nothing may rest on it. Mend that first."
        if self.suite.is_erratum(name):
            return "is an erratum, so nothing may rest on it. Use its correction."
        if not self.suite.claims[name].formula:
            return "has no formal statement. Use one of its parts, or cite it with statement=..."
        return "rests on this claim in turn. Remove one of the references."


@lru_cache(maxsize=256)  # A lemma is offered to many claims.
def _statement_of(claim: Claim) -> Statement:
    assert claim.formula
    return parsed(claim.formula, claim.paper.definitions)


def _formula(asked: Question, extras: Extras, cache: Cache | None) -> Iterator[Row]:
    claim, formula, statement = asked.claim, asked.formula, asked.statement
    yield (stated := as_read(statement))
    if isinstance(claim.body, Cited):  # A false citation would prove anything.
        yield as_row(cited := replace(on_trust(claim.body), assumptions=statement.assumptions))
        was_searched = cache and cache.read(claim.id, stated) == as_row(cited)
        yield as_row(verdict := counterexample(statement, thorough=not was_searched) or cited)
        if cache and not was_searched and verdict is cited:
            cache.write(claim.id, stated, as_row(cited))
        return
    question = stated, formula.hints, repr(formula.proof), asked.digests
    earlier = (cache and cache.read(claim.id, question)) or {}
    found: Row = {}
    hidden = ("member",) if extras.certificate else ("member", "certificate")
    with members_noted() as members:
        for update in _checked(asked, earlier, with_certificate=extras.certificate or bool(cache)):
            found |= update
            yield {key: value for key, value in update.items() if key not in hidden}
    if cache and members and found["verdict"] == Verdict.PROVED:
        found["member"] = steps_of(members[-1])
    if "plots" in earlier and as_evidence(earlier) == as_evidence(found):
        found["plots"] = earlier["plots"]
    elif extras.plots:
        from .side_plots import plot_of_sides

        with suppress(Exception):  # A worker that raises loses its verdict, which a picture must never cost.
            found["plots"] = [*filter(None, [plot_of_sides(statement, as_evidence(found))])]
    if extras.plots:
        yield {"plots": found.get("plots", [])}
    if cache and found != earlier:
        cache.write(claim.id, question, found)


def _checked(asked: Question, earlier: Row, with_certificate: bool) -> Iterator[Row]:
    """Every verdict is shown in this run. An ``earlier`` result only says what to replay, or where to stop looking."""
    statement, formula, before = asked.statement, asked.formula, as_evidence(earlier) if earlier else None
    premises = [each for name, each in asked.premises.items() if name in earlier.get("premises", ())]
    with uncollected() if "certificate" in earlier else nullcontext():
        certificate, member = json.loads(earlier.get("certificate", "null")), earlier.get("member")
        stands = before and is_confirmed(statement, before, certificate, premises, formula.hints, member)
    if stands:
        yield {key: value for key, value in earlier.items() if key != "plots"}
        return
    for evidence in [asked.guided()] if formula.proof else evidence_for(statement, formula.hints, may_time_out=True):
        yield _with_premises(asked, evidence, with_certificate)
        if before and as_row(evidence) == as_row(before):
            return
    yield as_row(evidence := cross_check(statement, evidence))
    if asked.premises and not formula.proof and evidence.verdict in _UNPROVED:
        from ..engine.guided import by_premises

        if found := by_premises(statement, asked.premises):
            yield _with_premises(asked, found, with_certificate)


def _with_premises(asked: Question, evidence: Evidence, with_certificate: bool) -> Row:
    """They go in one message with the verdict, so that no time-out comes between."""
    used = evidence.premises if isinstance(evidence, Proved) else {}
    digests = {name: value for name, value in asked.digests.items() if name in used} if used else {}
    return reported(evidence, with_certificate) | {"premises": digests}


def _program(suite: Suite, claim: Claim) -> Iterator[Row]:
    assert isinstance(claim.body, Property | Experiment)
    trial = Trial(claim.body.function, claim.paper.definitions)
    evidence = evidence_from_code(suite, claim, trial)
    yield as_row(evidence) | ({} if evidence.verdict is Verdict.ERROR else trial.details())


def evidence_from_code(suite: Suite, claim: Claim, trial: Trial) -> Evidence:
    """Run a property or an experiment. What its code raises is an error at the author's line, and no fault of ours."""
    from .python_claims.running import run_program

    assert isinstance(claim.body, Property | Experiment)
    try:
        return run_program(claim.body, trial)
    except (InputError, MemoryError):
        raise
    except LostRelation as lost:
        file, line = lost.place
        return Evidence(Verdict.ERROR, reason=f"at {os.path.relpath(file, suite.folder)}:{line}, {lost}")
    except BaseException as error:  # sys.exit and pytest.fail too. A worker ignores Ctrl-C.
        fault = suite.explain(error, suite.files[claim.id])
        return Evidence(
            Verdict.ERROR, reason=f"its code failed at {suite.relative(fault.file)}:{fault.line}\n{fault.message}"
        )
