"""What the words round a display refer to: a label, a run of labels, a result by its name, or "the last lemma"."""

import re
from collections.abc import Iterator

from .tex.outline import CITATION, LABEL, Block, Formula, Outline

Span = tuple[int, int]
_RUN = re.compile(rf"{CITATION.pattern}\)?\s*(?:-+|–|to|through)\s*~?\(?(?={CITATION.pattern})")
_TO_BE_PROVED = re.compile(rf"\b(?:(?:we|now|to|[TW][oe]) prove|[pP]roving)\W+(?:\w+\W+?)?{CITATION.pattern}")
_TITLE = re.compile(r"\s*\[([^][]{3,80})\]")
_STRESSED = re.compile(r"\\(?:emph|text(?:it|bf))\s*\{([^{}]{3,60})\}")
_NO_NAME = re.compile(
    r"\$[^$]*\$-?|\\\w+(?:\{[^{}]*\})?|'s\b|[,(].*|\b(?:the|inequality|lemma|theorem|bound|condition)\b"
)
_A_REGULARITY = re.compile(r"convex|smooth|lipschitz")
_THE_LAST = re.compile(
    r"\b(?:(?:previous|preceding|above|last|this|(?:by|from|using|applying) the) "
    r"(?:lemma|claim|proposition|theorem|corollary|fact)\b(?![ ~]?\(?(?:\\|\d|of\b|that\b))|(?:lemma|claim) above)"
)


class Citations:
    def __init__(self, outline: Outline) -> None:
        self._text = outline.text
        results = [block for block in outline.blocks if block.kind in ("claim", "assumption")]
        self._claims = [block for block in results if block.kind == "claim"]
        self._labelled = {
            label: _span(block) for label, block in outline.labels.items() if block.kind in ("claim", "assumption")
        }
        for formula in outline.formulas:
            self._labelled |= dict.fromkeys(LABEL.findall(self._text, formula.start, formula.end), _span(formula))
        self._named = [(name, block) for block in results for name in self._names(block)]
        self._found: dict[Formula, list[Span]] = {}

    def __call__(self, formula: Formula) -> list[Span]:
        if formula not in self._found:
            self._found[formula] = list(self._spans(formula)) if formula.is_display else []
        return self._found[formula]

    def _spans(self, formula: Formula) -> Iterator[Span]:
        proved = _TO_BE_PROVED.findall(self._text, max(0, formula.start - 1500), formula.start)
        yield from (self._labelled[label] for label in formula.cites if label in self._labelled and label not in proved)
        words = f"{formula.lead} {self._text[formula.start : formula.end]} {formula.after}"
        for first, last in _RUN.findall(words):
            if first in self._labelled and last in self._labelled:
                yield self._labelled[first][0], self._labelled[last][1]
        words = LABEL.sub("", CITATION.sub(r"\\ref", words)).lower()
        named = {name: block for name, block in self._named if block.end < formula.start and name in words}
        yield from map(_span, named.values())
        if _THE_LAST.search(words):
            own = [each.proves for each in formula.block.ancestors]
            yield from [_span(each) for each in self._claims if each.end < formula.start and each not in own][-1:]

    def _names(self, block: Block) -> Iterator[str]:
        """Its title, and the term that a definition stresses. Convexity and its kin are read apart."""
        title = _TITLE.match(self._text, block.start)
        stressed = _STRESSED.findall(self._text, block.start, block.end) if block.is_a_definition else []
        for each in [*stressed, *([title[1]] if title else [])]:
            name = " ".join(_NO_NAME.sub("", each.lower()).split())
            if len(name) > 4 and not _A_REGULARITY.search(name):
                yield name


def _span(part: Block | Formula) -> Span:
    return part.start, part.end
