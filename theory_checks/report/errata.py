"""A paper's errata, numbered by how much they matter and then by their place."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from ..suite.declarations import CORRECTED
from ..suite.results import Row
from ..suite.wording import counted
from .contents import Contents
from .notation import Notation
from .outline import Outline, place
from .plain import stated

RANKS = {
    "breaks": "Breaks a result or an algorithm",
    "changes": "Changes a constant or a range",
    "": "Not ranked",
    "misprint": "A misprint, or a slip that changes nothing",
}
_COUNTED = {
    "breaks": ("breaks a result or an algorithm", "break a result or an algorithm"),
    "changes": ("changes a constant or a range", "change a constant or a range"),
    "": ("is not ranked", "are not ranked"),
    "misprint": ("is a misprint or a harmless slip", "are misprints or harmless slips"),
}
_ROWS_ON_A_PAGE = 20
_UNDECLARED: Row = {"cause": "", "effect": "", "misprint": False, "rank": "", "derived": False}


@dataclass(frozen=True)
class Erratum:
    row: Row
    number: int
    rank: str
    place: str
    title: str
    printed: str
    """What the paper says, if the claim's formula is not that but our consequence of it."""
    derived: bool
    is_numbered: bool
    """Whether it is in the statement of a numbered result."""
    corrections: list[Row]
    touches: list[str]
    """The claims that rest on it."""
    cause: str
    effect: str

    @property
    def heading(self) -> str:
        return ": ".join(filter(None, [self.place, self.title]))

    @property
    def label(self) -> str:
        """What heads the refuted claim. Only a formula that is in the paper is called printed."""
        if self.derived:
            return "Our consequence of it"
        return "As printed" if self.row["kind"] == "relation" else "The paper says"

    @property
    def should_be(self) -> str:
        """The correction in words, if the printed form is told in words and the correction has its own."""
        title = self.corrections[0]["title"] if self.corrections else ""
        is_told = self.printed or self.row["kind"] != "relation"
        return title if is_told and title != self.row["title"] else ""

    @property
    def shared_notation(self) -> list[str]:
        corrected = {text for row in self.corrections for text in row["definitions"]}
        return [text for text in self.row["definitions"] if text in corrected]

    def own_notation(self, row: Row) -> list[str]:
        """The definitions on one side only, which may be all that tells the printed form from the corrected one."""
        return [text for text in row["definitions"] if text not in self.shared_notation]


class Errata:
    def __init__(self, outline: Outline, contents: Contents, paper: str) -> None:
        self._outline, self._contents, self._causes = outline, contents, outline.papers[paper]["causes"]
        rows = [row for row in outline.claims(paper) if outline.is_erratum(row)]
        rows.sort(key=lambda row: (list(RANKS).index(_rank(row)), contents.order(row)))
        self.by_id = {row["id"]: self._erratum(row, number) for number, row in enumerate(rows, start=1)}
        self.all = list(self.by_id.values())
        self.ranked = {rank: found for rank in RANKS if (found := [each for each in self.all if each.rank == rank])}
        self.own: dict[str, list[Erratum]] = defaultdict(list)
        """For each numbered result, the errata in its statement or its proof."""
        self.inherited: dict[str, list[Erratum]] = defaultdict(list)
        """And those in what it rests on."""
        self.results_of: dict[str, list[str]] = {}
        for each in self.all:
            around = [outline.rows[name] for name in outline.lineage(each.row["id"])]
            own = dict.fromkeys(name for row in around for name in contents.named_by(row))
            heirs = (row for head in each.touches for row in outline.families[head] if row["rests_on"])
            touched = {name for row in heirs for name in contents.stated_by(row) if name in contents.results}
            for name in own:
                self.own[name].append(each)
            for name in touched - own.keys():
                self.inherited[name].append(each)
            self.results_of[each.row["id"]] = [name for name in contents.results if name in own or name in touched]

    @property
    def tally(self) -> str:
        """As in ``3 errata: 1 breaks a result or an algorithm, 2 change a constant or a range``."""
        counts = Counter(each.rank for each in self.all)
        ranks = ", ".join(counted(counts[rank], *_COUNTED[rank]) for rank in self.ranked)
        return counted(len(self.all), "erratum", "errata") + (f": {ranks}" if self.is_ranked else "")

    @property
    def is_ranked(self) -> bool:
        return any(self.ranked)

    @property
    def left_out(self) -> list[Erratum]:
        """The misprints, if the table would not fit on a page with them."""
        is_long = len(self.all) > _ROWS_ON_A_PAGE and len(self.ranked) > 1
        return self.ranked.get("misprint", []) if is_long else []

    def tabled(self, rank: str) -> list[tuple[Erratum, list[Erratum]]]:
        """The rows of the table. In a long one, a changed constant that goes with another erratum shares its row."""
        found = self.ranked[rank]
        if rank != "changes" or len(self.all) <= _ROWS_ON_A_PAGE:
            return [(each, []) for each in found]
        rows: dict[int, list[Erratum]] = {}
        for each in sorted(found, key=lambda each: (not each.is_numbered, len(each.row["rests_on"]))):
            leader = next((first for first, *_ in rows.values() if _goes_with(each, first)), each)
            rows.setdefault(leader.number, []).append(each)
        return [(first, sorted(rest, key=lambda each: each.number)) for _, (first, *rest) in sorted(rows.items())]

    def causes(self) -> dict[str, list[Erratum]]:
        """The paper's root causes, each with its errata."""
        found = {text: [each for each in self.all if each.cause == text] for text in self._causes.values()}
        return {text: errata for text, errata in found.items() if errata}

    def _erratum(self, row: Row, number: int) -> Erratum:
        outline, name, declared = self._outline, row["id"], _UNDECLARED | (row["erratum"] or {})
        head, lineage = outline.head_of(name), outline.lineage(name)
        corrections = [
            other for other in outline.families[head] if f"{name}.{CORRECTED}" in outline.lineage(other["id"])
        ]
        wholes = [other for other in lineage if other == name or outline.rows[other]["parts"]]
        heirs = {outline.head_of(heir) for whole in wholes for heir in outline.heirs.get(whole, ())}
        inside_out = [outline.rows[other] for other in reversed(lineage)]
        where = next(filter(None, map(place, inside_out)), "")
        title = next((each["title"] for each in inside_out if each["title"]), name.partition(".")[2])
        derived = row["kind"] == "relation" and bool(declared["derived"] or row["core"])
        return Erratum(
            row=row,
            number=number,
            rank=_rank(row),
            place=where[:1].upper() + where[1:],
            title=title,
            printed=row["title"] if derived and declared["derived"] else "",
            derived=derived,
            is_numbered=bool(self._contents.stated_by(row)),
            corrections=corrections,
            touches=sorted(heirs - {head}),
            cause=self._causes.get(declared["cause"], declared["cause"]),
            effect=declared["effect"],
        )


class Side(NamedTuple):
    """One cell of the table of errata: words, or else a formula."""

    words: str = ""
    text: str = ""
    """A claim's own text, which may hold formulas."""
    latex: str = ""
    source: str = ""


def contrast(erratum: Erratum, notation: Notation) -> tuple[Side, Side]:
    """What is printed and what it should be, with the domains only if they differ."""
    row, correction = erratum.row, next(iter(erratum.corrections), None)
    with_domain = correction is not None and correction["statement"] == row["statement"]

    def side(row: Row, words: str, label: str = "") -> Side:
        if words or not row["statement"]:
            return Side(words or row["title"] or "See its parts.")
        if row["kind"] != "relation":
            return Side(text=row["statement"])
        formula, domain = notation.statement(row)
        latex = rf"{formula},\quad {domain}" if with_domain and formula and domain else formula
        return Side(label, "", latex, " ".join(stated(row)))

    printed = side(row, erratum.printed, "Our consequence of it:" if erratum.derived else "")
    return printed, side(correction, erratum.should_be) if correction else Side("No correction is offered.")


def _goes_with(erratum: Erratum, leader: Erratum) -> bool:
    """Whether it is a step on which the leader rests, or follows from the leader for the same cause."""
    if erratum.is_numbered:
        return False
    if erratum.row["step_of"] and erratum.row["id"] in leader.row["rests_on"]:
        return True
    return leader.row["id"] in erratum.row["rests_on"] and bool(erratum.cause) and erratum.cause == leader.cause


def _rank(row: Row) -> str:
    declared = _UNDECLARED | (row["erratum"] or {})
    return str(declared["rank"] or ("misprint" if declared["misprint"] else ""))
