"""How the results of a run relate to each other: what the Markdown pages and the web page both tell."""

from collections import defaultdict
from dataclasses import dataclass

from ..suite.declarations import CORRECTED
from ..suite.results import Row, stands
from ..suite.scopes import step_text
from ..verdict import Verdict


@dataclass(frozen=True)
class Erratum:
    row: Row
    heading: str
    corrections: list[Row]
    touches: list[str]
    """The results that rest on it."""
    cause: str
    effect: str
    misprint: bool

    @property
    def shared_notation(self) -> list[str]:
        corrected = {text for row in self.corrections for text in row["definitions"]}
        return [text for text in self.row["definitions"] if text in corrected]

    def own_notation(self, row: Row) -> list[str]:
        """The definitions on one side only, which may be all that tells the printed form from the corrected one."""
        return [text for text in row["definitions"] if text not in self.shared_notation]


@dataclass(frozen=True)
class Cause:
    text: str
    errata: list[Erratum]


class Outline:
    """A *result* is a claim that is no part or correction of another. Its *family* holds it, and all of those."""

    def __init__(self, document: Row) -> None:
        self.papers: dict[str, Row] = document["papers"]
        self.rows: dict[str, Row] = {row["id"]: row for row in document["claims"]}
        self.families: dict[str, list[Row]] = {name: [] for name in self.rows if self.result_of(name) == name}
        self.users: dict[str, list[str]] = defaultdict(list)
        self._heirs: dict[str, list[str]] = defaultdict(list)
        self._steps: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, row in self.rows.items():
            self.families[self.result_of(name)].append(row)
            for used in row["uses"]:
                self.users[used].append(name)
            for result in row["step_of"]:
                self._steps[row["paper"], result].append(name)
            for used in row["rests_on"]:
                self._heirs[used].append(name)
        for family in self.families.values():
            family.sort(key=lambda row: [self.rows[name]["position"] for name in self.lineage(row["id"])])

    def lineage(self, name: str) -> list[str]:
        """The claims that this one is a part or a correction of, outermost first, and then itself."""
        words = name.split(".")
        prefixes = (".".join(words[:length]) for length in range(2, len(words)))
        return [*(prefix for prefix in prefixes if self._is_claim(prefix) and self._is_claim(name)), name]

    def result_of(self, name: str) -> str:
        return self.lineage(name)[0]

    def claims(self, paper: str) -> list[Row]:
        return [row for result in self.results(paper) for row in self.families[result["id"]]]

    def results(self, paper: str) -> list[Row]:
        return [self.rows[name] for name in self.families if self.rows[name]["paper"] == paper]

    def steps(self, row: Row) -> list[str]:
        """The steps in the proof of the result that ``where`` names before any comma, less those within another."""
        if row["step_of"] or self.result_of(row["id"]) != row["id"]:
            return []
        names = dict.fromkeys((row["where"], row["where"].partition(",")[0], row["id"]))
        steps = dict.fromkeys(step for name in names for step in self._steps.get((row["paper"], name), ()))
        return [step for step in steps if not any(outer in steps for outer in self.lineage(step)[:-1])]

    def errata(self, paper: str) -> list[Erratum]:
        return [self._erratum(row) for row in self.claims(paper) if is_erratum(row)]

    def causes(self, paper: str) -> list[Cause]:
        """The errata by root cause, the farthest-reaching first. Those that name none come last, with no text."""
        texts = self.papers[paper]["causes"]
        groups: dict[str | None, list[Erratum]] = {key: [] for key in (*texts, None)}
        for erratum in sorted(self.errata(paper), key=lambda erratum: -len(erratum.touches)):
            key = (erratum.row["erratum"] or {}).get("cause")
            groups[key if key in texts else None].append(erratum)
        return [Cause(texts.get(key, ""), errata) for key, errata in groups.items() if errata]

    def unaffected(self, paper: str) -> list[Row]:
        """The results that stand as printed, and rest on nothing that is refuted, unsettled or unchecked."""
        faultless = (result for result in self.results(paper) if not self.is_faulty(result))
        return [
            each for each in faultless if all(stands(row) and not row["rests_on"] for row in self.families[each["id"]])
        ]

    def heirs(self, paper: str) -> list[Row]:
        """The results that have no erratum of their own, but rest on something that does not stand."""
        return [row for row in self.results(paper) if row["rests_on"] and not self.is_faulty(row)]

    def is_faulty(self, result: Row) -> bool:
        return any(map(is_erratum, self.families[result["id"]]))

    def _is_claim(self, name: str) -> bool:
        """A fault in a module, or a claim that has vanished, belongs to no paper."""
        return name in self.rows and bool(self.rows[name]["paper"])

    def _erratum(self, row: Row) -> Erratum:
        name, declared = row["id"], row["erratum"] or {"cause": "", "effect": "", "misprint": False}
        result = self.result_of(name)
        corrections = [other for other in self.families[result] if f"{name}.{CORRECTED}" in self.lineage(other["id"])]
        wholes = [other for other in self.lineage(name) if other == name or self.rows[other]["parts"]]
        heirs = {self.result_of(heir) for whole in wholes for heir in self._heirs.get(whole, ())}
        own_cause = "" if declared["cause"] in self.papers[row["paper"]]["causes"] else declared["cause"]
        touches = sorted(heirs - {result})
        return Erratum(
            row, self._heading(name), corrections, touches, own_cause, declared["effect"], declared["misprint"]
        )

    def _heading(self, name: str) -> str:
        inside_out = [self.rows[other] for other in reversed(self.lineage(name))]
        where = next(filter(None, map(place, inside_out)), "")
        title = next((row["title"] for row in inside_out if row["title"]), "")
        return ": ".join(filter(None, [where[:1].upper() + where[1:], title or name.partition(".")[2]]))


def place(row: Row) -> str:
    """Where a claim stands in its paper. A step is never shown under the bare name of its result."""
    return "; ".join(filter(None, [row["where"], step_text(row["step_of"])]))


def is_erratum(row: Row) -> bool:
    """A whole that only reflects its parts is left to them, and a declaration that is not borne out is no erratum."""
    if row["kind"] == "parts" and not row["erratum"]:
        return False
    return row["verdict"] == Verdict.REFUTED or row["kind"] == "misprint"
