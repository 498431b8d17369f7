"""Finds the formulas of an expanded text, with the sections, theorems and proofs that they stand in."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from .expander import Expander
from .pieces import DIRECTIVE_END, DIRECTIVE_START

FORMULA = "§"
"""Stands for a formula, in the prose round another."""
CITATION = re.compile(r"\\(?:[a-zA-Z]*ref\*?)\s*\{([^{}]*)\}")
LABEL = re.compile(r"\\[a-z]*label\s*\{([^{}]*)\}")
LOOKS_BACK = re.compile(
    r"\b(?:last|first|second|third|fourth|fifth|final|penultimate) (?:\w+ )?"
    r"(?:step|line|(?:in)?equalit|equation|identit|transition)|^ ?(?:Here|(?:Step |Inequality |In )?\([a-z]{1,3}\) )",
    re.IGNORECASE,
)
"""Words that give a reason for the display before them."""
_DISPLAYS = r"(?:equation|displaymath|align|alignat|flalign|eqnarray|gather|multline|dmath|IEEEeqnarray)\*?"
_EVENT = re.compile(
    rf"\\begin\s*\{{(?P<display>{_DISPLAYS})\}}|\\begin\s*\{{(?P<begin>[^{{}}]*)\}}|\\end\s*\{{(?P<end>[^{{}}]*)\}}"
    r"|(?P<maths>\$\$?|\\\[|\\\()|\\(?P<heading>chapter|(?:sub)*section|paragraph)\b\*?|\\label\s*\{(?P<label>[^{}]*)\}"
    r"|\\[\\$]"
)
_OUTSIDE_A_DISPLAY = rf"\\\[|\\begin\s*\{{{_DISPLAYS}\}}|\\end\s*\{{(?:proof|document)\}}|\\(?:sub)*section\b"
_DIRECTIVE = re.compile(f"{DIRECTIVE_START}([^{DIRECTIVE_START}{DIRECTIVE_END}]*){DIRECTIVE_END}")
_TITLE = re.compile(r"\s*(?:\[(?:[^][]|\[[^][]*\]){0,300}\]|\{(?:[^{}]|\{[^{}]*\}){0,300}\})?")
_REMARK = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{([^{}]*)")
_SENTENCE_END = re.compile(
    r"[.?](?=\s|$)(?<!\bi\.e.)(?<!\be\.g.)(?<!\b[Ee]q.)(?<!\bEqn.)(?<!\bs\.t.)(?<!\bcf.)(?<!\ba\.s.)"
)
_KINDS = {
    "proof": "proof|^pf",
    "assumption": "assum|^asm|^ass$|condition|^cond|hypoth|^def|^dfn|notation|algorithm",
    "claim": "theorem|thm|lem|prop|cor|claim|clm|fact|observation|restatable|result",
    "remark": "rem|example|exercise|problem|solution|figure|table|abstract",
}
_NEAR = 400


@dataclass(eq=False)
class Block:
    """A ``section``, an ``assumption`` or definition, a ``claim``, a ``proof`` or a ``remark``."""

    kind: str
    parent: "Block | None"
    start: int
    environment: str = ""
    end: int = 0
    chapter: int = 0
    """For a section, how many chapters have begun."""
    cites: list[str] = field(default_factory=list)
    """What its title refers to."""
    proves: "Block | None" = None
    proof: "Block | None" = None

    @property
    def is_a_definition(self) -> bool:
        return self.kind == "assumption" and self.environment.lower().startswith(("def", "dfn"))

    @property
    def ancestors(self) -> list["Block"]:
        """Itself, and the blocks that it is in."""
        return [self, *(self.parent.ancestors if self.parent else [])]


@dataclass(eq=False)
class Formula:
    start: int
    end: int
    is_display: bool
    block: Block
    before: str = ""
    after: str = ""
    """With ``before``, the rest of its sentence."""
    cites: list[str] = field(default_factory=list)
    lead: str = ""
    """The part of ``before`` since the last display."""
    remarks: str = ""
    """The words inside it, if it is a display."""
    offset: int = 0
    """Its place in the prose."""
    is_directive: bool = False


class Outline:
    def __init__(self, source: Expander) -> None:
        self.source, self.formulas = source, list[Formula]()
        self.labels: dict[str, Block] = {}
        self.accepted: list[tuple[int, str]] = []
        """Where a comment accepts a step, and its reason."""
        self.text = _DIRECTIVE.sub(lambda match: " " * len(match[0]), source.output.text)
        self.block = Block("section", None, 0)
        self.blocks = [self.block]
        self._scan()
        self._link_proofs()
        self._add_prose()
        self._add_directives()

    def _scan(self) -> None:
        text = self.text
        at = max(text.find(r"\begin{document}"), 0)
        while match := _EVENT.search(text, at):
            at = match.end()
            if match["display"] or match["maths"]:
                at = self._formula(match)
            elif match["begin"]:
                self._begin(match["begin"], at)
            elif match["end"]:
                if closed := next((b for b in self.block.ancestors if b.environment == match["end"]), None):
                    self._close(closed, at)
            elif match["heading"]:
                self._heading(match["heading"], at)
            elif match["label"]:
                self.labels[match["label"]] = self.block
        self._close(self.block.ancestors[-1], len(text))

    def _formula(self, opening: re.Match[str]) -> int:
        start, name = opening.end(), opening["display"]
        closing = rf"\end{{{name}}}" if name else {r"\[": r"\]", r"\(": r"\)"}.get(opening[0], opening[0])
        is_display, depth = closing not in ("$", r"\)"), 0
        beyond = (
            _OUTSIDE_A_DISPLAY
            if name
            else rf"{_OUTSIDE_A_DISPLAY}|\n[ \t]*\n"
            if not is_display
            else _OUTSIDE_A_DISPLAY
        )
        for match in re.compile(rf"({re.escape(closing)})|({beyond})|\\.|[{{}}]").finditer(self.text, start):
            depth += (match[0] == "{") - (match[0] == "}")
            if match[1] and (depth <= 0 or closing != "$"):
                columns = _TITLE.match(self.text, start) if name and name.startswith(("alignat", "IEEE")) else None
                start = min(columns.end(), match.start()) if columns else start
                if start < match.start():
                    self.formulas.append(Formula(start, match.start(), is_display, self.block))
                return match.end()
            if match[2] or (match[0] == opening[0] == r"\(" and not depth):
                break
        self.source.warn(
            self.source.output.place(*opening.span()), f"{closing} is missing, so this formula is left out"
        )
        return start

    def _title(self, at: int) -> str:
        match = _TITLE.match(self.text, at)
        return match[0] if match else ""

    def _begin(self, environment: str, at: int) -> None:
        name = f"{self.source.macros.theorems.get(environment, '')} {environment}".strip().lower()
        kind = next(
            (kind for kind, pattern in _KINDS.items() if any(re.search(pattern, w) for w in name.split())), None
        )
        if kind and len(self.block.ancestors) < 20:
            self._open(Block(kind, self.block, at, environment, cites=cited(self._title(at))))

    def _heading(self, level: str, at: int) -> None:
        title = self._title(at)
        is_proof = bool(re.search(r"\bproofs? of\b", title, re.IGNORECASE) and cited(title))
        if level != "paragraph":
            last = self.block.ancestors[-1]
            self._close(last, at)
            self._open(Block("section", None, at, chapter=last.chapter + (level == "chapter")))
        elif is_proof and self.block.kind == "proof" and not self.block.environment:
            self._close(self.block, at)
        if is_proof and self.block.kind == "section":
            self._open(Block("proof", self.block, at, cites=cited(title)))

    def _open(self, block: Block) -> None:
        self.blocks.append(block)
        self.block = block

    def _close(self, block: Block, at: int) -> None:
        for inner in self.block.ancestors[: self.block.ancestors.index(block) + 1]:
            inner.end = at
        self.block = block.parent or block

    def _link_proofs(self) -> None:
        """A proof is of the claim that it names, or else of the last one before it that has none."""
        last: dict[Block | None, Block] = {}
        for block in self.blocks:
            if block.kind == "claim":
                last[block.parent] = last[block] = block
            elif block.kind == "proof":
                named = [self.labels[label] for label in block.cites if label in self.labels]
                claim = next((each for each in named if each.kind == "claim"), None)
                if not block.cites:
                    claim = last.pop(block.parent, None) or (block.parent.proves if block.parent else None)
                if claim:
                    block.proves, claim.proof = claim, claim.proof or block

    def _add_prose(self) -> None:
        """The prose is taken as one text, with a sign for each formula and a full stop at each edge of a block."""
        parts, offsets, size, at, previous = [], [], 0, 0, None
        for formula in self.formulas:
            between = _plain(self.text[at : formula.start])
            between = _stop(between, previous) + between
            ending = re.search(
                r"\.(?:\s|\\\\|\\[a-z]+(?:\{[^{}]*\})?)*$", self.text[formula.start : formula.end][-120:]
            )
            parts += [between, FORMULA + (". " if ending else "")]
            offsets.append(size + len(between))
            size, at, previous = size + len(between) + len(parts[-1]), formula.end, None if ending else formula
        last = _plain(self.text[at : at + 4 * _NEAR])
        prose = self.prose = "".join([*parts, _stop(last, previous), last])
        last_display = 0
        for formula, offset in zip(self.formulas, offsets, strict=True):
            formula.before = _SENTENCE_END.split(prose[max(0, offset - _NEAR) : offset])[-1]
            formula.after, formula.offset = _SENTENCE_END.split(prose[offset + 1 : offset + _NEAR])[0], offset
            formula.lead = formula.before[max(0, len(formula.before) - (offset - last_display)) :]
            if formula.is_display:
                lead = prose[max(last_display, offset - _NEAR) : offset]
                later = _SENTENCE_END.split(prose[offset + 1 : offset + 2 * _NEAR])[1:4]
                reasons = "".join(takewhile(LOOKS_BACK.search, later))
                formula.cites = cited(lead + self.text[formula.start : formula.end] + formula.after + reasons)
                formula.remarks = " ".join(_REMARK.findall(self.text, formula.start, formula.end))
                last_display = offset

    def words(self, first: Formula, second: Formula) -> list[str]:
        """The sentences between two formulas."""
        return _SENTENCE_END.split(self.prose[first.offset + 1 : second.offset])

    def share_a_sentence(self, one: Formula, other: Formula) -> bool:
        is_near = abs(one.offset - other.offset) < 4 * _NEAR
        return is_near and not self.words(one, other)[1:] and not self.words(other, one)[1:]

    def _add_directives(self) -> None:
        for match in _DIRECTIVE.finditer(self.source.output.text):
            verb, _, rest = match[1].strip().partition(" ")
            spans = [found.span(1) for found in re.finditer(r"\$([^$]+)\$", match[0])]
            if verb.rstrip(",:") == "accept":
                self.accepted.append((match.start(), rest.strip(" ,:")))
            elif verb == "assume" and spans:
                block = [b for b in self.blocks if b.start <= match.start() <= b.end][-1]
                for start, end in spans:
                    self.formulas.append(
                        Formula(match.start() + start, match.start() + end, False, block, is_directive=True)
                    )
            else:
                remedy = "Write 'assume $x > 0$' or 'accept'."
                self.source.warn(self.source.output.place(*match.span()), f"this comment is not understood. {remedy}")
        self.formulas.sort(key=lambda formula: formula.start)


def _stop(words: str, previous: Formula | None) -> str:
    """A capital after a display starts a sentence, though the full stop is missing."""
    return ". " * bool(previous and previous.is_display and re.match(r" ?(?!Where|With|For\b)[A-Z][a-z]", words))


def cited(text: str) -> list[str]:
    return [label.strip() for labels in CITATION.findall(text) for label in labels.split(",")]


def _plain(prose: str) -> str:
    prose = re.sub(rf"\\(?:begin|end)\s*\{{(?:{_DISPLAYS}|enumerate|itemize|subequations)\}}|\$|\\[][()]", "", prose)
    prose = re.sub(r"\\(?:begin|end)\s*\{[^{}]*\}|\\(?:(?:sub)*section|paragraph)\b", ". ", LABEL.sub("", prose))
    prose = re.sub(r"(?:\\(?:emph|text(?:it|bf|sl))\s*\{|\{\\(?:em|it|bf)\b)([^{}]*)\}", r" \1", prose)
    return re.sub(r"(?:\s|~|\\item\b|\\(?:emph|text[a-z]{2})\b)+", " ", prose.replace(FORMULA, " "))
