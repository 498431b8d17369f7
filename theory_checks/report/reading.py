"""All that the pages tell of one paper. Each count is made here, once."""

from collections import Counter
from collections.abc import Iterator

from ..suite.results import Row, strength
from ..suite.wording import counted
from ..verdict import Verdict
from .contents import UNCHECKED, Contents, Result
from .errata import Errata
from .notation import Notation
from .outline import Outline


class Reading:
    def __init__(self, outline: Outline, name: str) -> None:
        self.outline, self.name, self.paper = outline, name, outline.papers[name]
        self.title: str = self.paper["title"] or name
        self.claims = outline.claims(name)
        self.contents = Contents(outline, name)
        self.errata = Errata(outline, self.contents, name)
        definitions = (text for row in self.claims for text in row["definitions"])
        self.notation = Notation(definitions, self.paper.get("symbols", {}))

    @property
    def verdicts(self) -> dict[str, int]:
        """Of the numbered results."""
        counts = Counter(result.verdict for result in self.contents.results.values())
        return {verdict: counts[verdict] for verdict in (*map(str, Verdict), UNCHECKED) if counts[verdict]}

    @property
    def conditional(self) -> str:
        count = sum(result.is_conditional for result in self.contents.results.values())
        return f"{counted(count, 'holds', 'hold')} only given a claim that is not proved." * bool(count)

    @property
    def refutations(self) -> str:
        """Why the refuted claims are not as many as the errata. Empty if they are."""
        refuted = {row["id"] for row in self.claims if row["verdict"] == Verdict.REFUTED}
        repeats, unstated = len(refuted - self.errata.by_id.keys()), len(self.errata.by_id.keys() - refuted)
        if not repeats and not unstated:
            return ""
        terms = [counted(len(refuted), "refuted claim")]
        terms += [f"less {repeats} that only {'repeats' if repeats == 1 else 'repeat'} the fault of another"] * bool(
            repeats
        )
        terms += [f"plus {counted(unstated, 'misprint')} that cannot be stated as printed"] * bool(unstated)
        return f"The errata are the {', '.join(terms)}."

    def anchor(self, result: Result) -> str:
        return f"result:{self.name}:{'-'.join(result.name.replace('%', '').split())}"

    def grounds(self, result: Result) -> dict[str, Row]:
        """What its statements and the steps of its proof use directly: at each place, the weakest claim."""
        found: dict[str, Row] = {}
        for row in sorted(self._used_by(result), key=strength):
            if row["paper"] != self.name:
                found.setdefault(row["id"], row)
            elif row["kind"] == "cited" and not self.contents.stated_by(row):
                found.setdefault(row["reason"].removeprefix("taken from "), row)
            elif result.name not in self.contents.named_by(row):
                found.setdefault(self.contents.label(row["id"]) or row["id"].partition(".")[2].replace("_", " "), row)
        return dict(sorted(found.items(), key=lambda item: self._order(item[1])))

    def _order(self, row: Row) -> tuple[object, ...]:
        return self.contents.order(row) if row["paper"] == self.name else (4,)

    def _used_by(self, result: Result) -> Iterator[Row]:
        outline = self.outline
        for head in dict.fromkeys(outline.head_of(row["id"]) for row in result.related):
            for row in outline.families[head]:
                used = (outline.rows[name] for name in row["uses"] if name in outline.rows)
                yield from (each for each in used if outline.head_of(each["id"]) != head)


def readings(outline: Outline) -> dict[str, Reading]:
    return {name: Reading(outline, name) for name in outline.papers}
