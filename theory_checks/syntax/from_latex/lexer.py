"""Splits LaTeX into tokens, each with its place in the source. Only spacing leaves no token behind."""

import re
import unicodedata
from dataclasses import replace

from ...theory.functions import SPELLINGS
from ..parser import CALLABLE
from ..tokens import tokenize
from . import asides
from .syntax import MAX_DEPTH, Token, refusal
from .vocabulary import DISPLAYS, KNOWN, PHRASES, QUAD, SPACES, TEXTS, UNICODE, WIDE

_PIECE = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\(?:operatorname|tag|hspace)\*|\\not\s*(?:=|\\in\b)"
    r"|\\perp\\!\\!\\!\\perp\b|\\[a-zA-Z]+"
    r"|\\\\\*?(?:\[-?[\d.]+ ?[a-z]{2}\])?|\\.|\d+(?:\.\d+)?|\.\.\.?|\.\d+|:=|=:|[<>=]=|(?<=\s)!=(?=\s)|!!|\$\$"
    r"|\{\s*\}|\{\s*\\(?:rm|bf|cal|sf|it)\b|%[ \t]*(?=[\r\n])|(?<=\n)[ \t]*%[^\n]*|.",
    re.ASCII | re.DOTALL,
)
_BLANK = r"(?:\s|~|\\[ ,;])+"
_PHRASE = re.compile(
    "(?:{})(?![A-Za-z0-9]|\\\\_)".format(
        "|".join(_BLANK.join(map(re.escape, phrase.split())) for phrase in sorted(PHRASES, key=len, reverse=True))
    ),
    re.IGNORECASE | re.ASCII,
)
_WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\_)*")
_SIZE = re.compile(r"\\(?:m?left|m?right|middle|[bB]igg?[lrm]?)")
_ARGUMENT = re.compile(r"\s*(\{|\\[a-zA-Z]+|[^\s}])")
_REST_OF_ROW = re.compile(r".{1,200}?(?=\\\\|\\end\b|\\[\])]|\Z)", re.DOTALL)
_NUMBER_BEFORE_GAP = re.compile(r"\([^()]{1,12}\)(?=\s*(?:\\q?quad\b|\$))")
_OPTIONS = re.compile(r"\s*(?:\{[\dlcr| ]+\}|\[[tbc]\])")
_ARRAY_OF_CASES = re.compile(r"\\left\s*\\\{\s*\\begin\{array\}\s*\{[lcr ]+\}|\\end\{array\}\s*\\right\s*\.")
_RESPELT = {"!=": r"\ne", r"\not=": r"\ne", r"\not\in": r"\notin"}
_INVISIBLE = {r"\hspace": QUAD, r"\hspace*": QUAD, r"\phantom": 0, r"\hphantom": 0, r"\vphantom": 0, r"\vspace": 0}


def lex(text: str) -> list[Token]:
    """The tokens, and last one of the kind ``end``. Labels, tags and reasons are of the kind ``aside``."""
    lexer = _Lexer(text)
    lexer.scan(len(text), lexer.starts_in_prose)
    end = len(text.rstrip().rstrip("$"))
    return [*lexer.tokens, Token("end", "", end, end)]


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.tokens: list[Token] = []
        self.space, self.after_blank, self.depth = 0, False, 0
        self.closes: dict[int, int] = {}
        self.starts_in_prose, self.has_integral = False, r"\int" in text
        opened: list[int] = []
        for match in re.finditer(r"\\.|[{}$]", text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                self.closes[opened.pop()] = match.start()
            elif match[0] in ("$", r"\(", r"\[") and not opened:
                self.starts_in_prose = True

    def emit(self, kind: str, value: str, start: int) -> None:
        self.tokens.append(Token(kind, value, start, self.at, max(self.space, 0), self.after_blank))
        if kind != "aside":
            self.space, self.after_blank = 0, False

    def scan(self, stop: int, prose: bool) -> None:
        """In prose, letters make words."""
        modes = [prose]
        while self.at < stop:
            start, prose = self.at, modes[-1]
            if self._aside(prose) or (prose and self._words(stop)):
                continue
            match = _ARRAY_OF_CASES.match(self.text, start, stop) or _PIECE.match(self.text, start, stop)
            assert match
            piece, self.at = match[0], match.end()
            environment = re.fullmatch(r"\\(begin|end)\s*\{(\w+)\*?\}", piece)
            if match.re is _ARRAY_OF_CASES:
                self.emit("open" if piece.startswith(r"\left") else "close", "cases", start)
            elif environment and environment[2] not in DISPLAYS:
                name = environment[2].replace("dcases", "cases")
                self.emit("open" if environment[1] == "begin" else "close", name, start)
            elif environment or piece in ("$", "$$", r"\(", r"\)", r"\[", r"\]"):
                if piece in (r"\(", r"\[") or piece.startswith(r"\begin") or (piece[0] == "$" and prose):
                    modes.append(False)
                elif modes[1:]:
                    modes.pop()
                if piece.startswith(r"\begin") and environment and "align" in environment[2]:
                    options = _OPTIONS.match(self.text, self.at) if environment[2].endswith(("at", "ed")) else None
                    self.at = options.end() if options else self.at
                self.space += QUAD
            elif piece.isspace() and piece not in SPACES and piece not in "\v\f\x1c\x1d\x1e\x1f":
                self.after_blank = True
                self.space = max(self.space, SPACES["~"]) if prose else self.space
            elif piece.lstrip().startswith("%") and (piece != "%" or self.text[self.at : self.at + 1] in ("\r", "\n")):
                self.emit("aside", piece, start)
            else:
                self._piece(piece, start)

    def _piece(self, piece: str, start: int) -> None:
        if piece in SPACES:
            self.space += SPACES[piece]
        elif piece in _INVISIBLE:
            self.space += 0 if self._source_of_argument().lstrip().startswith("-") else _INVISIBLE[piece]
        elif _SIZE.fullmatch(piece):
            self._sized(piece, start)
        elif piece in (r"\label", r"\tag", r"\tag*", r"\color", r"\textcolor"):
            self._argument()
            self.emit("aside", self.text[start : self.at], start)
        elif piece in (r"\stackrel", r"\overset", r"\underset") and self._annotated_relation(start):
            return
        elif piece in TEXTS or piece in (r"\mathit", r"\operatorname", r"\operatorname*"):
            self._text(piece, start, *self._argument())
        elif switch := re.fullmatch(r"\{\s*\\(\w+)", piece):
            self._switch(rf"\math{switch[1]}", start)
        else:
            self.emit(*_classified(piece), start)

    def _argument(self) -> tuple[int, int]:
        """Skips an argument, and says where its content starts and ends."""
        match = _ARGUMENT.match(self.text, self.at)
        if not match or (match[1] == "{" and match.start(1) not in self.closes):
            here = Token("end", "", self.at, self.at)
            raise refusal("An argument is missing, or is never closed", "Add it, in braces.", here)
        if match[1] != "{":
            self.at = match.end()
            return match.span(1)
        self.at = self.closes[match.start(1)] + 1
        return match.end(), self.at - 1

    def _source_of_argument(self) -> str:
        return self.text[slice(*self._argument())]

    def _sized(self, size: str, start: int) -> None:
        r"""``\left`` and ``\bigl`` say that a bar opens. ``\big`` only pairs it with another of its size."""
        match = re.compile(r"\s*(\\[a-zA-Z]+|\\.|\S)").match(self.text, self.at)
        written, self.at = (match[1], match.end()) if match else ("", self.at)
        hand = "open" if size.endswith(("left", "l")) else "close" if size.endswith(("right", "r")) else ""
        kind, value = _classified({"<": r"\langle", ">": r"\rangle"}.get(written, written) if hand else written)
        if kind == "bar":
            self.emit(hand or kind, value if hand else value + size, start)
        elif written != ".":
            self.emit(kind, value, start)

    def _annotated_relation(self, start: int) -> bool:
        resume = self.at
        note, below = self._source_of_argument(), self._source_of_argument().strip()
        kind, value = KNOWN.get(UNICODE.get(below, below), ("", ""))
        if kind not in ("relation", "then", "iff"):
            self.at = resume
            return False
        if value == "==" and re.fullmatch(r"(\\\w+)?\W*(def|Def|\\Delta|\\triangle)\W*", note):
            value = ":="
        elif not asides.is_comment_on_relation(note):
            kind, value = "relation", self.text[start : self.at]
        self.emit(kind, value, start)
        return True

    def _switch(self, font: str, start: int) -> None:
        r"""``{\bf x}`` is ``\mathbf{x}``."""
        if start not in self.closes:
            raise refusal("This is never closed", "Close it.", Token("open", "group", start, start + 1))
        if font in KNOWN:
            self.emit(*KNOWN[font], start)
            self.emit("open", "group", self.at)
        else:
            inside, self.at = self.at, self.closes[start] + 1
            self._text(font, start, inside, self.at - 1)

    def _text(self, command: str, start: int, inside: int, stop: int) -> None:
        content, end = self.text[inside:stop].strip(), self.at
        if re.fullmatch("d[a-z]", content) and command in TEXTS and self.has_integral:
            self.tokens.append(Token("word", "d", start, stop - 1, max(self.space, 0), self.after_blank))
            self.emit("letter", content[1], stop - 1)
            return
        before = [token.value for token in self.tokens[-2:]]
        is_subscript = before[-1:] == ["_"] or before == ["_", "group"]
        if _WORD.fullmatch(content) and (is_subscript or not (command in TEXTS and _PHRASE.fullmatch(content))):
            self.space += SPACES["~"] * (self.text[inside].isspace() and command in TEXTS and content[1:] != "")
            name = content.replace(r"\_", "_")
            self.emit("letter" if command == r"\mathit" else _kind_of_word(name, "word"), name, start)
            return
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise refusal(f"This is nested more than {MAX_DEPTH} deep", "Remove some.", Token("text", "", start, end))
        count, self.at = len(self.tokens), inside
        self.scan(stop, prose=True)
        self.at, self.depth = end, self.depth - 1
        found = self.tokens[count:]
        if len(found) == 1 and found[0].kind == "letter" and command != r"\mathit" and "$" not in content:
            self.tokens[count] = replace(found[0], kind="word" if found[0].value.isascii() else "letter")
        elif found[1:] and not any(token.kind in ("relation", "comma", "stop") for token in found):
            is_balanced = sum((token.kind == "open") - (token.kind == "close") for token in found) == 0
            if is_balanced and not any(token.value in PHRASES for token in found):
                self.tokens.insert(count, replace(found[0], kind="open", value="group", start=start, end=inside))
                self.emit("close", "group", stop)

    def _words(self, stop: int) -> bool:
        start = self.at
        if match := _PHRASE.match(self.text, start, stop):
            self.at = match.end()
            for kind, value in PHRASES[re.sub(_BLANK, " ", match[0]).lower()]:
                self.emit(kind, value, start)
        elif match := _WORD.match(self.text, start, stop):
            self.at = match.end()
            self.emit(_kind_of_word(match[0], "word") if match[0][1:] else "letter", match[0], start)
        return bool(match)

    def _aside(self, prose: bool) -> bool:
        """An equation number that is set apart from the formula, or a reason at the end of a row."""
        text, start = self.text, self.at
        is_text = text.startswith((*TEXTS, r"\eqref"), start) or (prose and text[start].isalpha())
        before = self.tokens[-1].kind if self.tokens else "row"
        follows_break = before in ("row", "column") or (before in ("comma", "stop") and self.after_blank)
        is_apart = self.space >= WIDE or follows_break
        if self.depth or not (is_text or text.startswith(("(", r"\left("), start) or (is_apart and before != "row")):
            return False
        match = _NUMBER_BEFORE_GAP.match(text, start) if is_apart else None
        if not (match and asides.is_number(match[0])):
            match = _REST_OF_ROW.match(text, start) if self.tokens else None
            if not match or match[0].count("{") != match[0].count("}"):
                return False
            is_number = (is_apart or is_text) and asides.is_number(match[0])
            if not is_number and not asides.is_reason(match[0], prose):
                return False
        self.at = match.end()
        self.emit("aside", match[0], start)
        return True


def _kind_of_word(name: str, otherwise: str) -> str:
    if name in ("lim", "sup", "inf", "Pr"):
        return "operator"
    return "function" if SPELLINGS.get(name, name) in CALLABLE else otherwise


def _classified(piece: str) -> tuple[str, str]:
    if piece.startswith("\\\\"):
        return KNOWN["\\\\"]
    if piece.startswith("{") and piece.endswith("}"):
        return "empty", ""
    piece = _RESPELT.get("".join(piece.split())) or UNICODE.get(piece, piece)
    if len(piece) == 1 and piece.isalpha() and not piece.isascii():
        if re.match("(GREEK|MICRO|MATHEMATICAL ITALIC (SMALL|CAPITAL))", unicodedata.name(piece, "")):
            return "letter", tokenize(piece)[0]
    elif piece in KNOWN:
        return KNOWN[piece]
    elif re.fullmatch(r"[0-9.]*[0-9]", piece):
        return "number", piece
    elif piece.isalpha():
        return "letter", piece
    elif re.fullmatch(r"\\[a-zA-Z]+", piece):
        return _kind_of_word(piece[1:], "macro"), piece[1:]
    return "unknown", piece
