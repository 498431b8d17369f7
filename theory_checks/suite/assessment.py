"""From what a worker found to a claim's full result, held against its declaration and the lock."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ..verdict import Evidence, Verdict
from .cases import as_typed
from .collect import Fault, Suite, location
from .declarations import CORRECTED, Assumed, Cited, Erratum, Experiment, Implication, Misprint, Parts, Property
from .fingerprint import Fingerprints, old_digest
from .layout import lock_path, module_files
from .lock import Lock, regressions, vanished
from .migrations import OLD_CODE
from .paper import Claim
from .premises import resting_on
from .results import BLANK_CLAIM, Row, as_row, error_row, stands, strength
from .scopes import scoped


def needs_worker(claim: Claim) -> bool:
    return bool(claim.formula) or isinstance(claim.body, Property | Experiment)


class Assessor:
    """Keeps the results of one suite. Tell it of a claim only after those that it needs, or rests on."""

    def __init__(self, suite: Suite, lock: Lock | None) -> None:
        self.suite = suite
        self.lock = lock or {}
        self.rows: dict[str, Row] = {}
        self._positions = {name: position for position, name in enumerate(suite.claims)}
        self._fingerprints = Fingerprints(suite)
        self._old_fingerprints = old_digest.Fingerprints(module_files(suite.root))

    def record(self, name: str, found: Row | None) -> Row:
        """Complete a result. ``found`` is None for a claim that needs no worker."""
        claim = self.suite.claims[name]
        needed = [self.rows[other] for other in self.suite.needs[name]]
        row = scoped(self._declaration(claim) | (found or _derive(claim, needed)), needed)
        premises = [self.rows[other] for other in row["premises"]] if stands(row) else []
        row = resting_on(row, premises, needed)
        row["timed_out"] |= any(other["timed_out"] for other in (*needed, *premises))
        row["problems"] = list(self._surprises(row))
        if name in self.lock and row["verdict"] != Verdict.ERROR:
            row["problems"] += regressions(row | self._old_code(claim), self.lock[name])
        self.rows[name] = row
        return row

    def faults(self) -> list[Row]:
        """A result for each mistake in the modules, and for each locked claim that has vanished."""
        rows = [self._fault_row(fault) for fault in self.suite.faults]
        for name, file in vanished(self.suite, self.lock).items():
            reason = "it is in the lock, but has vanished from the modules"
            place = self._place(file or lock_path(self.suite.root), 1)
            row = BLANK_CLAIM | {"id": name} | place | {"kind": "vanished"}
            rows.append(row | as_row(Evidence(Verdict.UNKNOWN, reason=reason)) | {"problems": [reason]})
        return rows

    def _old_code(self, claim: Claim) -> Row:
        if OLD_CODE in self.lock[claim.id] and isinstance(claim.body, Property | Experiment):
            return {OLD_CODE: self._old_fingerprints.of(claim.body.function)}
        return {}

    def _fault_row(self, fault: Fault) -> Row:
        place = self._place(fault.file, fault.line)
        row = BLANK_CLAIM | {"id": f"{place['file']}:{fault.line}"} | place | error_row(fault.message)
        return row | {"kind": "fault", "problems": ["the module has an error"]}

    def _place(self, file: Path, line: int) -> Row:
        return {"file": self.suite.relative(file), "line": line, "location": location(file, line)}

    def _declaration(self, claim: Claim) -> Row:
        suite, body = self.suite, claim.body
        correction = suite.correction(claim.id)
        fault = claim.fault or (Erratum() if correction else None)
        row = BLANK_CLAIM | {"id": claim.id} | self._place(suite.files[claim.id], claim.line)
        row |= {key: getattr(claim, key) for key in ("kind", "title", "where", "note")}
        row |= {"paper": claim.paper.name, "position": self._positions[claim.id], "statement": claim.text}
        row |= {"uses": suite.uses[claim.id], "parts": suite.parts.get(claim.id, []), "core": claim.scope}
        row |= {"erratum": asdict(fault) if fault else None, "correction": correction, "step_of": list(claim.step_of)}
        if claim.formula:
            row |= as_typed(claim.formula) | {"note": "\n\n".join(filter(None, [claim.text, claim.note]))}
        elif isinstance(body, Property | Experiment):
            row["code"] = self._fingerprints.of(claim)
        return row

    def _surprises(self, row: Row) -> Iterator[str]:
        verdict = row["verdict"]
        if verdict == Verdict.ERROR:
            yield "it has an error"
        elif verdict == Verdict.UNKNOWN:
            yield "it could not be settled"
        elif verdict == Verdict.REFUTED and not self._expects_refutation(row):
            yield "it is refuted. Mend it, or declare it an erratum with corrected=... or .erratum()"
        elif stands(row) and row["erratum"] and row["kind"] != "misprint":
            yield f"it is declared an erratum, but is {verdict}. Suggest a witness=..., or withdraw the erratum"

    def _expects_refutation(self, row: Row) -> bool:
        parts = (self.rows[part] for part in row["parts"])
        return (bool(row["erratum"]) and row["kind"] != "misprint") or any(map(self._expects_refutation, parts))


def on_trust(body: Cited) -> Evidence:
    is_own = isinstance(body, Assumed)
    reason = "taken from the paper, and not proved here" if is_own else f"taken from {body.source}"
    return Evidence(Verdict.CITED, reason=reason)


def _derive(claim: Claim, needed: list[Row]) -> Row:
    match claim.body, needed:
        case Cited() as body, _:
            return as_row(on_trust(body))
        case Parts(), [_, *_]:
            return _weakest(claim, needed)
        case Implication(), [consequence]:
            return _implied(consequence)
        case Misprint(), [reading]:
            return _borrowed(reading) | _trusted([reading]) | {"method": "intended reading"}
        case Misprint(), _:
            return error_row(f"a misprint needs its intended reading. Declare '{claim.name}.{CORRECTED}'.")
        case Parts(), _:
            return error_row(f"{claim.id!r} has neither a statement nor parts. Declare it, or '{claim.name}.PART'.")
    return error_row("its consequence is missing or circular. Name a refuted claim that follows from it.")


def _borrowed(row: Row) -> Row:
    return as_row(Evidence(Verdict(row["verdict"]), reason=row["reason"], witness=row["witness"], values=row["values"]))


def _trusted(rows: list[Row]) -> Row:
    return {key: sorted({name for row in rows for name in row[key]}) for key in ("oracles", "lemmas", "assumptions")}


def _weakest(whole: Claim, parts: list[Row]) -> Row:
    def is_step(part: Row) -> bool:
        return bool(part["step_of"]) and not whole.step_of

    weakest = min(parts, key=lambda part: (strength(part), is_step(part)))
    row = _borrowed(weakest) | {"method": "parts"}
    if stands(weakest):
        return row | _trusted(parts) | {"values": {}}
    if weakest["verdict"] == Verdict.REFUTED and is_step(weakest):
        reason = (
            f"its step {weakest['id']} is refuted, which leaves the result open. "
            "Declare that step outside the result, and name it in uses=..."
        )
        return as_row(Evidence(Verdict.UNKNOWN, "parts", reason=reason))
    return row | {"reason": f"its part {weakest['id']} is {weakest['verdict']}"}


def _implied(consequence: Row) -> Row:
    verdict = Verdict.REFUTED if consequence["verdict"] == Verdict.REFUTED else Verdict.UNKNOWN
    reason = f"it implies {consequence['id']}, which is {consequence['verdict']}"
    return as_row(Evidence(verdict, "implication", reason=reason)) | {"consequence": consequence["id"]}
