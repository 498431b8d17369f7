"""Places in a paper, read from the way that people write them: ``Thms. 2.6 and 2.7``, ``Appendix D.2``."""

import re
from functools import cache
from typing import NamedTuple

RESULTS = {
    "Theorem": "theorems? thms? th", "Proposition": "propositions? props?", "Lemma": "lemmas? lemmata lems? lm",
    "Corollary": "corollary corollaries cors?", "Claim": "claims?", "Fact": "facts?",
    "Observation": "observations? obs", "Conjecture": "conjectures? conj",
}  # fmt: skip
DIVISIONS = {
    "Chapter": "chapters? chap ch",
    "Section": "sections? secs? sect §§?",
    "Appendix": "appendix appendices app",
}
_OTHERS = {
    "Definition": "definitions? defn?", "Remark": "remarks? rem", "Example": "examples?",
    "Algorithm": "algorithms? alg", "Table": "tables? tab", "Figure": "figures? figs?",
    "Equation": "equations? eqn?s? inequality inequalities programs?", "Page": "pages? pp?",
}  # fmt: skip
SPELLINGS = {kind: words.replace(" ", "|") for kind, words in (RESULTS | DIVISIONS | _OTHERS).items()}
"""For each kind of place, a pattern in lower case. The page's search reads them too."""
_ONLY_LOCATE = (*DIVISIONS, "Remark", "Page")

_DOTTED = r"(?:[A-Z]\.?)?\d{1,6}(?:\.\d{1,6})*[a-z]?'?|[A-Z](?:\.\d{1,6})*|[IVX]+"
_NUMBER = rf"(?:\((?:{_DOTTED})\)|(?:{_DOTTED})(?!\w|\.\d))"
_TO = r"(?: ?[-–]{1,2} ?| to )"
_LIST = re.compile(
    rf"(?<!\w)((?i:{'|'.join(SPELLINGS.values())}))(?![a-zA-Z])\.?[\s~]*"
    rf"({_NUMBER}(?:(?:,? and |, ?| & |{_TO}){_NUMBER})*)"
)
_JOINER = re.compile(r"[\s,;]*(?:(?:and|in)\s+)?")
_LONGEST_RANGE = 30


class Place(NamedTuple):
    kind: str
    number: str

    def __str__(self) -> str:
        return f"{self.kind} ({self.number})" if self.kind == "Equation" else f"{self.kind} {self.number}"

    @property
    def order(self) -> list[tuple[int, int | str]]:
        """2.9 comes before 2.10, and both before A.1."""
        return [(0, int(part)) if part.isdigit() else (1, part) for part in re.findall(r"\d+|[A-Za-z]+", self.number)]


@cache
def places(text: str) -> tuple[Place, ...]:
    """Every place that is named, each by itself."""
    return tuple(dict.fromkeys(place for found in _LIST.finditer(text) for place in _listed(found)))


@cache
def opening(text: str) -> tuple[tuple[Place, ...], str]:
    """The places with which a text opens, and the words that narrow them, as in ``Lemma 2, first bound``."""
    named: list[Place] = []
    rest = text.strip()
    while found := _LIST.match(rest):
        listed = _listed(found)
        if named and listed[0].kind not in (*RESULTS, *_ONLY_LOCATE):
            break
        named += listed
        rest = _JOINER.sub("", rest[found.end() :], count=1)
    return tuple(named), rest


def _listed(found: re.Match[str]) -> list[Place]:
    kind = next(kind for kind, spelling in SPELLINGS.items() if re.fullmatch(spelling, found[1], re.IGNORECASE))
    numbers: list[str] = []
    for to, written in re.findall(rf"({_TO})?({_NUMBER})", found[2]):
        number = written.strip("()")
        numbers += [*(_between(numbers[-1], number) if to else ()), number]
    return [Place(kind, number) for number in numbers]


def _between(first: str, last: str) -> list[str]:
    ends = re.fullmatch(r"((?:.*\D)?)(\d+) \1(\d+)", f"{first} {last}")
    if not ends or int(ends[3]) - int(ends[2]) > _LONGEST_RANGE:
        return []
    return [f"{ends[1]}{number}" for number in range(int(ends[2]) + 1, int(ends[3]))]
