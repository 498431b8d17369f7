"""A paper's claims in the paper's own order: under its numbered results, and then under its sections."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..suite.declarations import CORRECTED
from ..suite.results import WEAK_TO_STRONG, Row, strength
from ..verdict import Verdict
from .outline import Outline
from .places import DIVISIONS, RESULTS, SPELLINGS, opening, places

UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Assertion:
    """A claim that states a numbered result, or the ``part`` of it that its place names."""

    row: Row
    part: str
    evidence: list[Row]
    """Properties and experiments on the same part."""


@dataclass
class Result:
    name: str
    assertions: list[Assertion] = field(default_factory=list)
    related: list[Row] = field(default_factory=list)
    """Every claim that names it: statements, steps of its proof, and remarks."""
    claims: list[Row] = field(default_factory=list)
    """Those that are listed under it. A step of several proofs is listed under the first."""

    @property
    def verdict(self) -> str:
        """The weakest of its statements'. Steps alone, or named parts alone, are at best partial."""
        if not self.assertions:
            return self._of_steps()
        weakest = min(strength(each.row) for each in self.assertions)
        limit = weakest if self.is_stated_whole else WEAK_TO_STRONG.index(Verdict.PARTIAL)
        return WEAK_TO_STRONG[min(weakest, limit)].value

    @property
    def is_conditional(self) -> bool:
        """Whether it is proved or certified only given some claim that is not proved."""
        is_shown = self.verdict in (Verdict.PROVED, Verdict.CERTIFIED)
        return is_shown and any(each.row["unproved"] for each in self.assertions)

    @property
    def is_stated_whole(self) -> bool:
        return any(not each.part for each in self.assertions)

    def _of_steps(self) -> str:
        if any(strength(row) >= WEAK_TO_STRONG.index(Verdict.PARTIAL) for row in self.related):
            return Verdict.PARTIAL.value
        return UNCHECKED


class Contents:
    def __init__(self, outline: Outline, paper: str) -> None:
        self._outline = outline
        self._declared = dict.fromkeys(map(_canonical, outline.papers[paper].get("results", ())))
        rows = outline.claims(paper)
        named = dict.fromkeys(name for row in rows for name in self.named_by(row) if name not in self._declared)
        self.results = {
            name: Result(name) for name in (*self._declared, *sorted(named, key=lambda n: places(n)[0].order))
        }
        self._positions = {name: position for position, name in enumerate(self.results)}
        for row in rows:
            for name in self.named_by(row):
                self.results[name].related.append(row)
        for result in self.results.values():
            result.assertions = self._assertions(result)
        self.homes: dict[str, str] = {}
        """The numbered result under which a claim is listed."""
        self.sections: dict[str, list[Row]] = defaultdict(list)
        for head in sorted(outline.heads(paper), key=self.order):
            family = outline.families[head["id"]]
            if home := next(iter(self.named_by(self._placed(head))), ""):
                self.results[home].claims += family
                self.homes |= {row["id"]: home for row in family}
            else:
                self.sections[self._section(head)] += family

    def named_by(self, row: Row) -> list[str]:
        """The numbered results that a claim's place names."""
        names = []
        for text in (row["where"], *row["step_of"]):
            names += [lead] if (lead := text.partition(",")[0].strip()) in self._declared else []
            names += [str(place) for place in places(text) if place.kind in RESULTS]
        return list(dict.fromkeys(names))

    def stated_by(self, row: Row) -> dict[str, str]:
        """The numbered results that a claim states, each with the part that it is limited to."""
        if row["step_of"] or CORRECTED in row["id"].split(".")[2:] or re.search(r"(?i)\bproof\b", row["where"]):
            return {}
        lead, _, part = (words.strip() for words in row["where"].partition(","))
        named, rest = opening(row["where"])
        stated = {str(place): rest for place in named if place.kind in RESULTS}
        return stated or ({lead: part} if lead in self._declared else {})

    def label(self, name: str) -> str:
        """What the paper calls the place of a claim. Empty if it has none."""
        row = self._placed(self._outline.rows[name])
        if stated := self.stated_by(row):
            return next(iter(stated))
        if named := self.named_by(row):
            return f"{'Step in' if row['step_of'] else 'On'} {named[0]}"
        return str(next(iter(places(row["where"])), row["where"]))

    def order(self, row: Row) -> tuple[object, ...]:
        """Numbered results, then sections and appendices, then other places; statements before their steps."""
        placed = self._placed(row)
        if named := self.named_by(placed):
            return 0, self._positions[named[0]], not self.stated_by(placed), _is_code(self._outline, row)
        if not (found := places(placed["where"])):
            return (3,)
        first = min(found, key=lambda place: place.kind not in DIVISIONS)
        return 1 if first.kind in DIVISIONS else 2, list(SPELLINGS).index(first.kind), first.order

    def _placed(self, row: Row) -> Row:
        """The claim itself or, if it has no place, the nearest of its family that has one."""
        outline = self._outline
        around = [outline.rows[name] for name in reversed(outline.lineage(row["id"]))]
        family = outline.families[outline.head_of(row["id"])]
        return next((each for each in (*around, *family) if each["where"] or each["step_of"]), row)

    def _section(self, head: Row) -> str:
        if found := places(self._placed(head)["where"]):
            return str(min(found, key=lambda place: place.kind not in DIVISIONS))
        return re.sub(r"^.*/|\.py$", "", head["file"]).replace("_", " ")

    def _assertions(self, result: Result) -> list[Assertion]:
        parts = {
            row["id"]: stated[result.name] for row in result.related if result.name in (stated := self.stated_by(row))
        }
        outermost = [self._outline.rows[name] for name in parts if not parts.keys() & self._outline.lineage(name)[:-1]]
        in_words = [row for row in outermost if not _is_code(self._outline, row)]
        covered = {parts[row["id"]] for row in in_words}
        evidence = [
            row
            for row in outermost
            if _is_code(self._outline, row) and parts[row["id"]] in covered and strength(row) > _UNSETTLED
        ]
        return [
            Assertion(row, parts[row["id"]], _on_part(evidence, parts, row, in_words))
            for row in outermost
            if row not in evidence
        ]


_UNSETTLED = WEAK_TO_STRONG.index(Verdict.UNKNOWN)


def _on_part(evidence: Iterable[Row], parts: dict[str, str], row: Row, statements: list[Row]) -> list[Row]:
    """The evidence goes with the first statement of its part."""
    part = parts[row["id"]]
    is_first = next((each for each in statements if parts[each["id"]] == part), None) is row
    return [each for each in evidence if is_first and parts[each["id"]] == part]


def _is_code(outline: Outline, row: Row) -> bool:
    """Whether it only runs instances, which add nothing to the verdict of a statement beside them."""
    if row["kind"] == "parts":
        return all(name in outline.rows and _is_code(outline, outline.rows[name]) for name in row["parts"])
    return row["kind"] in ("property", "experiment")


def _canonical(name: str) -> str:
    named, rest = opening(name)
    return str(named[0]) if len(named) == 1 and not rest else name.strip()
