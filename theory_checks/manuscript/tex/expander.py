r"""Follows ``\input`` and expands the paper's own macros. It only puts text for text, so nothing in a source is run."""

import operator
import re
from pathlib import Path

from ...errors import Refusal
from .files import File, Files, Unavailable
from .macros import DEFINERS, NO_VALUE, TRUE, Macros
from .pieces import ENDLESS, UNBALANCED, Expansion, Piece, Place, pieces_of, text_of, written
from .stream import Stream

MAX_PIECES_A_USE, MAX_PIECES = 100_000, 4_000_000
_PRIMITIVE_IFS = re.compile(r"\\if(?:|x|num|dim|odd|case|cat|defined|csname|true|false|[mvh]mode|inner|void|pdf|eof)")
_IDLE = (r"\global", r"\long", r"\protect", r"\relax", r"\expandafter", r"\xspace", r"\noexpand", r"\fi")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_CHOICES = {r"\IfNoValue": (NO_VALUE, True), r"\IfValue": (NO_VALUE, False), r"\IfBoolean": (TRUE, True)}
_USUAL_MACROS = r"\def\norm#1{\left\|#1\right\|}\def\abs#1{\left|#1\right|}\def\hiderel#1{#1}"
"""Several packages define these alike. A paper's own definitions take their place."""


class Expander:
    def __init__(self, root: Path) -> None:
        self.files, self.macros, self.stream, self.output = Files(root), Macros(), Stream(), Expansion()
        self.messages: dict[str, None] = {}
        self._switches: dict[str, bool] = {}
        self._endless: set[str] = set()
        self._floor = self._made = self._made_in_all = 0
        """What is pending above the floor comes from one use of a macro, which has made so many pieces."""
        self._open(self.files.root)
        self.stream.push(written(_USUAL_MACROS, Piece("", self.files.root, 0, 0)))
        self._run()
        self.output.finish()

    def warn(self, at: Piece | Place, message: str) -> None:
        self.messages[f"{Place(at.file, at.start, at.end)}: warning: {message}"] = None

    def _open(self, file: File) -> None:
        pieces = pieces_of(file)
        self._count(len(pieces))
        if stray := next((piece for piece in pieces if piece.text == UNBALANCED), None):
            self.warn(stray, "this brace has no partner")
        self.stream.push([*pieces, Piece("\n", file, len(file.text), len(file.text))])
        self._floor = len(self.stream.pending)

    def _count(self, pieces: int) -> None:
        self._made_in_all += pieces
        if self._made_in_all + self.stream.searched > MAX_PIECES:
            name = self.files.root.name
            raise Refusal(f"{name} expands to more than {MAX_PIECES:,} tokens. Read a part of it at a time.")

    def _run(self) -> None:
        stream = self.stream
        while stream.pending:
            piece = stream.take()
            if len(stream.pending) < self._floor:
                self._floor, self._made = len(stream.pending), 0
            if piece.text[0] != "\\" or not self._obeyed(piece):
                self.output.add(piece)

    def _obeyed(self, piece: Piece) -> bool:
        name, stream = piece.text, self.stream
        if name in self.macros and not piece.is_final and name not in DEFINERS:
            self._expand(name, piece)
        elif name in DEFINERS:
            DEFINERS[name](self.macros, stream, piece)
        elif name in (r"\begin", r"\end", r"\gls"):
            return self._keyed(piece)
        elif name in _INPUTS:
            self._input(piece)
        elif name in (r"\usepackage", r"\RequirePackage"):
            self._packages(piece)
        elif name == r"\csname":
            self._push([piece._replace(text="\\" + (text_of(stream.until(r"\endcsname") or []) or "relax"))])
        elif name == r"\AtBeginDocument":
            self._push(stream.argument())
        elif name == r"\endinput":
            while stream.pending and stream.pending[-1].file is piece.file:
                stream.take()
        else:
            return name in _IDLE or self._branched(piece)
        return True

    def _push(self, pieces: list[Piece]) -> None:
        self._floor = min(self._floor, len(self.stream.pending))
        self._made += len(pieces) + 1
        self._count(len(pieces) + 1)
        self.stream.push(pieces)

    def _expand(self, name: str, piece: Piece) -> None:
        macro = self.macros[name]
        if name not in self._endless:
            searched = self.stream.searched
            arguments, last = macro.arguments(self.stream, piece), self.stream.last
            if last and last.file is piece.file and last.end > piece.end:
                piece = piece._replace(end=last.end)
            uses = sum(part.text[0] == "#" for part in macro.body)
            self._made += uses * max(map(len, arguments), default=0) // 8 + self.stream.searched - searched
            if self._made <= MAX_PIECES_A_USE:
                self._push(macro.expanded(arguments, piece))
                return
            self._endless.add(name)
            if piece.file.path.suffix != ".sty":  # A style file may loop in ways that only TeX itself can end.
                self.warn(piece, f"{name} expands for ever, or to more than {MAX_PIECES_A_USE:,} tokens")
            del self.stream.pending[self._floor :]
        self.output.add(piece._replace(text=ENDLESS))

    def _keyed(self, piece: Piece) -> bool:
        """An environment or a glossary entry that the paper defines."""
        ahead = "".join(each.text for each in self.stream.pending[:-20:-1])
        name = piece.text + ahead[: ahead.find("}") + 1]
        if is_defined := name != piece.text and name in self.macros:
            self.stream.argument()
            self._expand(name, piece)
        return is_defined

    def _path(self) -> str:
        stream = self.stream
        stream.skip_blanks()
        pieces = stream.argument() if stream.peek() == "{" else stream.until(" ", 100) or []
        return "".join(text_of(self.macros[p.text].body) if p.text in self.macros else p.text for p in pieces).strip()

    def _input(self, piece: Piece) -> None:
        name = str(Path(self._path(), self._path())) if piece.text.endswith("import") else self._path()
        try:
            self._open(self.files.include(name.strip('"'), ".tex", piece.file))
        except Unavailable as cause:
            self.warn(piece, str(cause))

    def _packages(self, piece: Piece) -> None:
        """Only the paper's own style files are read, and each once."""
        self.stream.option()
        for name in reversed(self._path().split(",")):
            path = self.files.find(name.strip(), ".sty", piece.file)
            if path and path.suffix == ".sty" and all(file.path != path for file in self.files.opened):
                try:
                    self._open(self.files.include(name.strip(), ".sty", piece.file))
                except Refusal as cause:
                    self.warn(piece, f"{cause} Its macros are left out.")

    def _branched(self, piece: Piece) -> bool:
        name, stream = piece.text, self.stream
        switch = re.fullmatch(r"\\(.+)(true|false)", name)
        choice = re.fullmatch(r"(\\If\w+?)(TF|T|F)", name)
        if name == r"\newif":
            self._switches[stream.word()] = False
        elif switch and rf"\if{switch[1]}" in self._switches:
            self._switches[rf"\if{switch[1]}"] = switch[2] == "true"
        elif self._is_conditional(name):
            if not self._holds(name):
                self._skip_to(piece.file, r"\else", r"\fi")
        elif name == r"\else":
            self._skip_to(piece.file, r"\fi")
        elif choice and choice[1] in _CHOICES:
            marker, wanted = _CHOICES[choice[1]]
            self._choose((stream.word() == marker) == wanted, choice[2])
        elif name in (r"\ifblank", r"\ifstrempty"):
            self._choose(not stream.word())
        elif name == r"\ifthenelse":
            test = "".join(stream.word().split())
            self._choose(bool(re.fullmatch(r"\\isempty\{\}|\\equal(\{.*\})\1", test)))
        elif name == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            self._push(starred if stream.accept("*") else plain)
        else:
            return False
        return True

    def _choose(self, holds: bool, branches: str = "TF") -> None:
        self._push({branch: self.stream.argument() for branch in branches}.get("T" if holds else "F", []))

    def _is_conditional(self, name: str) -> bool:
        return name in self._switches or bool(_PRIMITIVE_IFS.fullmatch(name))

    def _holds(self, name: str) -> bool:
        """A test that needs TeX itself is taken to hold."""
        stream = self.stream
        if name == r"\ifdefined":
            return stream.word() in self.macros
        if name == r"\ifx":
            left, right = (self._meaning(stream.word()) for _ in range(2))
            return left == right
        if name == r"\ifnum":
            left, order, right = self._number(), stream.word(), self._number()
            return not (left and right and order in _ORDERS) or _ORDERS[order](int(left), int(right))
        return self._switches.get(name, name != r"\iffalse")

    def _meaning(self, name: str) -> str | None:
        return text_of(self.macros[name].body) if name in self.macros else None if name[:1] == "\\" else name

    def _number(self) -> str:
        digits = self._meaning(self.stream.word()) or ""
        while self.stream.pending and self.stream.pending[-1].text.isdecimal():
            digits += self.stream.take().text
        return digits if re.fullmatch("[0-9]{1,9}", digits) else ""

    def _skip_to(self, file: File, *ends: str) -> None:
        """If the end is missing from the file, nothing is skipped."""
        pending, depth = self.stream.pending, 0
        for position in reversed(range(len(pending))):
            text = pending[position].text
            if pending[position].file is not file:
                break
            if not depth and text in ends:
                del pending[position:]
                return
            if text.startswith((r"\if", r"\fi")):
                is_declared = position + 1 < len(pending) and pending[position + 1].text == r"\newif"
                depth += (self._is_conditional(text) and not is_declared) - (text == r"\fi")
        self._count(len(pending) - position if pending else 0)
