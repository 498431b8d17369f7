"""Reads the ways in which a paper defines a macro."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .pieces import Piece, text_of, written
from .stream import Stream

NO_VALUE, TRUE = r"\NoValue", r"\BooleanTrue"
_STRUCTURAL = re.compile(
    r"\\(?:begin|end|left|right|[bB]igg?[lr]?|label|tag|(?:eq|[cC]|auto)?ref|(?:s|nice)?frac|sqrt|sum|prod|int|item|par|input|text"
    r"|include|(?:sub)*(?:section|paragraph)|chapter|(?:end)?proof|footnote|(?:wide)?(?:hat|tilde)|bar"
    r"|(?:normal|footnote|script)size|small|tiny|[lL]arge|LARGE|[hH]uge"
    r"|expandafter|relax|fi|else|csname|maketitle|caption|cite[pt]?|[][()\\,;! ])"
)
"""Papers redefine these only to change their look."""


class Parameter(NamedTuple):
    kind: str
    """``group``, ``option``, ``star``, ``until`` a delimiter, or a ``literal`` that must come next."""
    detail: tuple[Piece, ...] = ()
    """The default of an option, or the delimiter."""


class Macro(NamedTuple):
    body: list[Piece]
    parameters: tuple[Parameter, ...] = ()

    def arguments(self, stream: Stream, at: Piece) -> list[list[Piece]]:
        found: list[list[Piece]] = []
        for kind, detail in self.parameters:
            if kind == "literal":
                stream.accept(detail[0].text)
            elif kind == "star":
                found.append(written(TRUE, at) if stream.accept("*") else [])
            elif kind == "option":
                given = stream.option()
                found.append([_moved(piece, at) for piece in detail] if given is None else given)
            else:
                found.append(stream.argument() if kind == "group" else stream.until(detail[0].text) or [])
        return found

    def expanded(self, arguments: list[list[Piece]], at: Piece) -> list[Piece]:
        found: list[Piece] = []
        for piece in self.body:
            if piece.text.startswith("##"):
                found.append(at._replace(text=piece.text[len(piece.text) // 2 :]))
            elif piece.text[0] == "#" and piece.text[1:].isdecimal():
                found += (arguments[int(piece.text[1]) - 1 :] or [[]])[0]
            else:
                found.append(_moved(piece, at))
        return found


def _moved(piece: Piece, at: Piece) -> Piece:
    return Piece(piece.text, at.file, at.start, at.end, piece.is_final)


class Macros(dict[str, Macro]):
    def __init__(self) -> None:
        self.theorems: dict[str, str] = {}
        """The title of each environment that the paper declares as a theorem."""

    def define(self, name: str, macro: Macro) -> None:
        if name.startswith("\\") and not _STRUCTURAL.fullmatch(name):
            self[name] = macro


_GROUP, _OPTION, _STAR = Parameter("group"), Parameter("option"), Parameter("star")


def _counted(stream: Stream) -> int:
    count = text_of(stream.option() or [])
    return int(count) if re.fullmatch(r"[0-9]", count) else 0


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count, default = _counted(stream), stream.option()
    return (_GROUP,) * count if default is None else (Parameter("option", tuple(default)), *[_GROUP] * (count - 1))


def _new_command(macros: Macros, stream: Stream, at: Piece) -> None:
    stream.accept("*")
    name, parameters = stream.command_name(), _latex_parameters(stream)
    macro = Macro(stream.argument(), parameters)
    if at.text != r"\providecommand" or name not in macros or name in (r"\norm", r"\abs"):
        macros.define(name, macro)


def _new_command_with_keys(macros: Macros, stream: Stream, at: Piece) -> None:
    stream.accept("*")
    name, count = stream.command_name(), _counted(stream)
    keys = re.findall(r"(?:^|,)\s*(\d)\s*=([^,]*(?:\\,[^,]*)*)", text_of(stream.option() or []).replace(r"\,", " "))
    defaults = {int(position): Parameter("option", tuple(written(value, at))) for position, value in keys}
    macros.define(name, Macro(stream.argument(), tuple(defaults.get(k + 1, _GROUP) for k in range(count))))


def _document_command(macros: Macros, stream: Stream, at: Piece) -> None:
    name, parameters = stream.command_name(), []
    for letter, default in re.findall(r"([mosO])\s*(?:\{([^{}]*)\})?", stream.word()):
        option = Parameter("option", tuple(written(NO_VALUE if letter == "o" else default, at)))
        parameters.append({"m": _GROUP, "s": _STAR}.get(letter, option))
    macros.define(name, Macro(stream.argument(), tuple(parameters)))


def _def(macros: Macros, stream: Stream, at: Piece) -> None:
    name, parameters = stream.command_name(), list[Parameter]()
    stream.skip_blanks()
    if (pattern := stream.until("{", 50)) is None:
        return
    for piece in pattern:
        if piece.text[0] == "#":
            parameters.append(_GROUP)
        elif parameters[-1:] == [_GROUP] and not piece.text.isspace():
            parameters[-1] = Parameter("until", (piece,))
        elif not piece.text.isspace():
            parameters.append(Parameter("literal", (piece,)))
    macros.define(name, Macro(stream.until("}", len(stream.pending)) or [], tuple(parameters)))


def _let(macros: Macros, stream: Stream, at: Piece) -> None:
    name = stream.command_name()
    stream.accept("=")
    stream.skip_blanks()
    if not stream.pending or (meaning := stream.take()).text in (r"\relax", r"\undefined", r"\@undefined"):
        macros.pop(name, None)
    else:
        macros.define(name, macros.get(meaning.text) or Macro([meaning._replace(is_final=True)]))


def _operator(macros: Macros, stream: Stream, at: Piece) -> None:
    stream.accept("*")
    name, body = stream.command_name(), stream.argument()
    is_word = not any(piece.text[0] == "\\" and piece.text[1:].isalpha() for piece in body)
    macros.define(name, Macro([*written(r"\operatorname{" if is_word else "{", at), *body, *written("}", at)]))


def _paired_delimiter(macros: Macros, stream: Stream, at: Piece) -> None:
    """The star and the size come first, so the paper's own parameters move up by two."""
    form, name = at.text.removeprefix(r"\DeclarePairedDelimiter"), stream.command_name()
    count = _counted(stream) if form else 1
    before = stream.argument() if form == "XPP" else []
    left, right = stream.argument(), stream.argument()
    after = stream.argument() if form == "XPP" else []
    inside = stream.argument() if form else written("#1", at)
    body = [*before, *written(r"\left", at), *left, *inside, *written(r"\right", at), *right, *after]
    body = [p._replace(text=f"#{int(p.text[1]) + 2}") if re.fullmatch("#[1-7]", p.text) else p for p in body]
    macros.define(name, Macro(body, (_STAR, _OPTION, *[_GROUP] * count)))


def _environment(macros: Macros, stream: Stream, at: Piece) -> None:
    """Only one that opens a display or a proof matters."""
    stream.accept("*")
    name, parameters = stream.word(), _latex_parameters(stream)
    opening, closing = stream.argument(), stream.argument()
    if re.search(r"\\begin\{(?:equation|align|gather|eqnarray|multline)|\\\[", text_of(opening)):
        macros[rf"\begin{{{name}}}"], macros[rf"\end{{{name}}}"] = Macro(opening, parameters), Macro(closing)
    elif re.search(r"\bproof\b", text_of(opening), re.IGNORECASE):
        macros.theorems[name] = "proof"


def _theorem(macros: Macros, stream: Stream, at: Piece) -> None:
    stream.accept("*")
    name, _ = stream.word(), stream.option()
    macros.theorems[name] = stream.word()


def _glossary_entry(macros: Macros, stream: Stream, at: Piece) -> None:
    key, fields = stream.word(), Stream()
    fields.push(stream.argument())
    if fields.until("name") is not None and fields.accept("="):
        macros[rf"\gls{{{key}}}"] = Macro([piece for piece in fields.argument() if piece.text != "$"])


DEFINERS: dict[str, Callable[[Macros, Stream, Piece], None]] = {
    **{rf"\{verb}command": _new_command for verb in ("new", "renew", "provide")},
    **dict.fromkeys([r"\DeclareRobustCommand", r"\newrobustcmd"], _new_command),
    **{rf"\{verb}commandx": _new_command_with_keys for verb in ("new", "renew", "provide")},
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    **{rf"\{prefix}def": _def for prefix in ("", "g", "e", "x")},
    **{rf"\DeclarePairedDelimiter{form}": _paired_delimiter for form in ("", "X", "XPP")},
    **{rf"\{verb}environment": _environment for verb in ("new", "renew")},
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\newtheorem": _theorem,
    r"\newglossaryentry": _glossary_entry,
}
