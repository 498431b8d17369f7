"""How the claims of a run relate to each other."""

from collections import defaultdict

from ..suite.results import Row, stands
from ..suite.scopes import step_text
from ..verdict import Verdict


class Outline:
    """A *head* is a claim that is no part or correction of another. Its *family* holds it, and all of those."""

    def __init__(self, document: Row) -> None:
        self.papers: dict[str, Row] = document["papers"]
        self.rows: dict[str, Row] = {row["id"]: row for row in document["claims"]}
        self.families: dict[str, list[Row]] = {name: [] for name in self.rows if self.head_of(name) == name}
        self.users: dict[str, list[str]] = defaultdict(list)
        self.heirs: dict[str, list[str]] = defaultdict(list)
        self._steps: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, row in self.rows.items():
            self.families[self.head_of(name)].append(row)
            for used in row["uses"]:
                self.users[used].append(name)
            for result in row["step_of"]:
                self._steps[row["paper"], result].append(name)
            for used in row["rests_on"]:
                self.heirs[used].append(name)
        for family in self.families.values():
            family.sort(key=lambda row: [self.rows[name]["position"] for name in self.lineage(row["id"])])

    def lineage(self, name: str) -> list[str]:
        """The claims that this one is a part or a correction of, outermost first, and then itself."""
        words = name.split(".")
        prefixes = (".".join(words[:length]) for length in range(2, len(words)))
        return [*(prefix for prefix in prefixes if self._is_claim(prefix) and self._is_claim(name)), name]

    def head_of(self, name: str) -> str:
        return self.lineage(name)[0]

    def claims(self, paper: str) -> list[Row]:
        return [row for result in self.heads(paper) for row in self.families[result["id"]]]

    def heads(self, paper: str) -> list[Row]:
        return [self.rows[name] for name in self.families if self.rows[name]["paper"] == paper]

    def steps(self, row: Row) -> list[str]:
        """The steps in the proof of the result that ``where`` names before any comma, less those within another."""
        if row["step_of"] or self.head_of(row["id"]) != row["id"]:
            return []
        names = dict.fromkeys((row["where"], row["where"].partition(",")[0], row["id"]))
        steps = dict.fromkeys(step for name in names for step in self._steps.get((row["paper"], name), ()))
        return [step for step in steps if not any(outer in steps for outer in self.lineage(step)[:-1])]

    def unaffected(self, paper: str) -> list[Row]:
        """The heads that stand as printed, and rest on nothing that is refuted, unsettled or unchecked."""
        faultless = (result for result in self.heads(paper) if not self.is_faulty(result))
        return [
            each for each in faultless if all(stands(row) and not row["rests_on"] for row in self.families[each["id"]])
        ]

    def resting(self, paper: str) -> list[Row]:
        """The heads that have no erratum of their own, but rest on something that does not stand."""
        return [row for row in self.heads(paper) if row["rests_on"] and not self.is_faulty(row)]

    def is_erratum(self, row: Row) -> bool:
        """Each fault counts once: not again in a whole that holds it, nor in a consequence filed under it."""
        if row["kind"] == "parts" and not row["erratum"]:
            return False
        if any(self.rows[outer]["consequence"] == row["id"] for outer in self.lineage(row["id"])[:-1]):
            return False
        return row["verdict"] == Verdict.REFUTED or row["kind"] == "misprint"

    def is_faulty(self, result: Row) -> bool:
        return any(map(self.is_erratum, self.families[result["id"]]))

    def _is_claim(self, name: str) -> bool:
        """A fault in a module, or a claim that has vanished, belongs to no paper."""
        return name in self.rows and bool(self.rows[name]["paper"])


def place(row: Row) -> str:
    """Where a claim stands in its paper. A step is never shown under the bare name of its result."""
    return "; ".join(filter(None, [row["where"], step_text(row["step_of"])]))
