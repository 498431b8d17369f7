"""TeX's tokens, each with its place in a file; and the text that they make once macros are expanded."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from .files import File

DIRECTIVE_START, DIRECTIVE_END = "\x01", "\x02"
UNBALANCED, ENDLESS = "\x03", "\x04"
"""These stand where a brace has no partner, and where a macro never came to an end."""

_PIECE = re.compile(
    r"(?P<directive>%+[ \t]*theory-checks:)"
    r"|(?P<skipped>%[^\n]*(?:\n[ \t]*(?!\s))?|\\verb\*?(?P<fence>[^a-zA-Z\s]).{0,500}?(?P=fence)"
    r"|\\begin\{(?P<raw>comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}(?s:.*?)(?:\\end\{(?P=raw)\}|\Z))"
    r"|\\[a-zA-Z@]+|\\(?s:.)|#+\d|[a-zA-Z]+|\s+|."
)


class Piece(NamedTuple):
    """A piece of a macro's body has the place of the macro's use."""

    text: str
    file: File
    start: int
    end: int
    is_final: bool = False
    r"""Whether it keeps the meaning that LaTeX gives it, as after ``\let``."""


def pieces_of(file: File) -> list[Piece]:
    found: list[Piece] = []
    opened: list[int] = []
    start = 0
    while match := _PIECE.match(file.text, start):
        text, start = match[0], match.end()
        if match["directive"]:
            end = file.text.find("\n", start) % (len(file.text) + 1)
            said = [Piece(m[0], file, *m.span()) for m in _PIECE.finditer(file.text, start, end)]
            said = said if file.text.count("{", start, end) == file.text.count("}", start, end) else []
            found += [Piece(DIRECTIVE_START, file, *match.span()), *said, Piece(DIRECTIVE_END, file, end, end)]
            start = end + 1
        elif not match["skipped"]:
            if text == "{":
                opened.append(len(found))
            elif text == "}":
                text = text if opened else UNBALANCED
                del opened[-1:]
            found.append(Piece(text, file, *match.span()))
    for position in opened:
        found[position] = found[position]._replace(text=UNBALANCED)
    return found


def written(text: str, at: Piece) -> list[Piece]:
    return [at._replace(text=match[0]) for match in _PIECE.finditer(text)]


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces).strip()


class Place(NamedTuple):
    file: File
    start: int
    end: int

    @property
    def lines(self) -> tuple[int, int]:
        return self.file.line(self.start), self.file.line(max(self.start, self.end - 1))

    @property
    def source(self) -> str:
        """As it was typed, on one line and without comments."""
        return " ".join(re.sub(r"(?<!\\)%.*", "", self.file.text[self.start : self.end]).split())

    def __str__(self) -> str:
        return f"{self.file.name}:{self.lines[0]}"


class Expansion:
    """Text with no macro of the paper's left in it, which knows where each part of it was typed."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.size = 0
        self._files: list[File] = []
        self._offsets, self._starts, self._ends = array("l"), array("l"), array("l")

    def add(self, piece: Piece) -> None:
        if self.parts and piece.text[0].isalpha() and self.parts[-1][0] == "\\" and self.parts[-1][-1].isalpha():
            self.parts.append(" ")
            self.size += 1
        self._files.append(piece.file)
        self._offsets.append(self.size)
        self._starts.append(piece.start)
        self._ends.append(piece.end)
        self.parts.append(piece.text)
        self.size += len(piece.text)

    def finish(self) -> None:
        self.text, self.parts = "".join(self.parts), []

    def place(self, start: int, end: int) -> Place:
        """Where a stretch of the text was typed. It takes in the whole use of each macro that gave a part of it."""
        first, last = (max(0, bisect_right(self._offsets, offset) - 1) for offset in (start, max(start, end - 1)))
        file, spans = self._files[first], []
        for k in range(first, last + 1):
            low, high, offset = self._starts[k], self._ends[k], self._offsets[k]
            if self._files[k] is file:
                is_as_typed = self.text.startswith(file.text[low:high], offset) and file.text[low : low + 1] != "\\"
                spans.append(
                    (low + max(0, start - offset), min(high, low + end - offset)) if is_as_typed else (low, high)
                )
        return Place(file, min(low for low, _ in spans), max(high for _, high in spans))
