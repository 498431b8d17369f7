"""Takes out of a formula what only decorates or explains it. Blanks take its place, so every position stays."""

import re
from collections.abc import Iterator

from ...syntax.from_latex.vocabulary import PHRASES

Span = tuple[int, int]
_LENGTH = r"\s*-?[\d.]+\s*(?:mu|pt|em|ex|cm|mm|in)"
_LOOKS = re.compile(
    rf"\\(?:[mhv]skip|m?kern){_LENGTH}|\\rule(?:\[[^]]*\])?(?:\{{[^{{}}]*\}}){{2}}|\\text[a-z]*\{{(?:\s|\\[ ,;!])*\}}"
    r"|\\(?:hline|boldmath|scriptscriptstyle|(?:footnote|script|normal)size|small|tiny|[lL]arge|math(?:rel|bin|ord|open"
    r"|close|[lr]lap|inner)|ensurestackMath|qed|numberthis|IEEE(?:no|yes)number|shove(?:left|right)|noindent|nobreak"
    r"|centering|cancel|vcentcolon(?!\s*=))(?![a-zA-Z])|\\(?:stepcounter|addtocounter\{\w*\})\{\w*\}|\\displaybreak\[\d\]"
    r"|(?<=\^)\s*(?=\{\s*\})|\\raisebox\{[^{}]*\}|\\scalebox\{[^{}]*\}"
)
_RESPELT = {
    re.compile(r"\\stackon(?:\[[^]]*\])?\{=\}\{[^{}]*\}|\\vcentcolon\s*=|\\colon\s*="): ":=",
    re.compile(r"\\xrightarrow(?:\[[^]]*\])?\{(?:[^{}]|\{[^{}]*\})*\}"): r"\to",
    re.compile(r"[_^]\{\s*\}"): "",
    re.compile(r"\\(?:text(?:sc|sf|tt)|textit)(?=\{)"): r"\text",
    re.compile(r"\\text\w*\{\s*s\.\s?t\.?\s*\}|(?<![\\\w{])s\.t\b\.?"): "; ",
    re.compile(r"\\lparen"): "(",
    re.compile(r"\\rparen"): ")",
}
_NOTE = re.compile(r"\\(?:tag\*?|(?:short)?intertext|footnote|marginpar|todo|explain|[a-z]+label)\s*(?=\{)")
_TEXT = r"\\(?:text(?:rm|normal|up|bf)?|[mh]box|mathrm|emph)\s*(?=\{)"
_PART = re.compile(rf"(?P<text>{_TEXT})|(?P<row>\\\\)|(?P<open>\\?[{{(\[]|\\begin\b)|(?P<close>\\?[}})\]]|\\end\b)|\\.")
_LAYOUTS = re.compile(r"\\(?:begin|end)\s*\{(?:split|aligned|gathered|alignedat|multlined)\}")
_BRACKETED = re.compile(
    r"(?:&|\\q?quad|\\hfill|\\[ ;]|~|[.,]|\\hspace\{[^{}]*\})\s*((?:\\left|\\[bB]igg?l?)?[(\[]\s*)$"
)
_NAME_IN_WORDS = re.compile(r"(\\(?:text\w*|[mh]box)\{\s*)([A-Za-z]{2,}(?:[ -][A-Za-z]+)+(?=\s*\})|w\.p\.?|o\.w(?!\.))")
_PHRASE = re.compile(rf"\b(?:{'|'.join(map(re.escape, PHRASES))}|are|is|not)\b", re.IGNORECASE)
_OPENING = re.compile(r"((?:\\left|\\[bB]igg?l?)?[(\[][\s{]*)$")
_BECAUSE = re.compile(r"(?:by|since|because|using|due to|via|from)\b", re.IGNORECASE)
_REASON = re.compile(r"[(\[]|(?:by|since|because|as|using|from|due|via|see|def|eq)\b", re.IGNORECASE)
_RELATION = re.compile(r"[=<>]|\\[lg]eq?\b")
_EXPECTS_A_VALUE = re.compile(r"(?:^|[-+=<>/^_]|\\(?:[lg]eq?|cdot|times|in|sim|\\))[\s&]*$")


def without_remarks(text: str) -> tuple[str, list[Span]]:
    """The formula alone, and where its remarks hold formulas of their own."""
    inner: list[Span] = []
    text = _LOOKS.sub(lambda match: " " * len(match[0]), text)
    for pattern, plain in _RESPELT.items():
        text = pattern.sub(lambda match, plain=plain: plain.rjust(len(match[0])), text)  # type: ignore[misc]
    for match in _NOTE.finditer(text):
        end = group_end(text, match.end())
        inner += _dollars(text, match.end(), end)
        text = _blanked(text, match.start(), end, "\\\\" if "intertext" in match[0] else "")
    for start, end, is_reason in _prose(_LAYOUTS.sub(lambda match: " " * len(match[0]), text)):
        inner += _formulas_among_words(text, start, end)
        closing = _LAYOUTS.search(text, start, end)
        text = _blanked(text, start, closing.start() if closing else end, "" if is_reason else "; ")
    return _NAME_IN_WORDS.sub(_as_one_word, text), inner


def _as_one_word(text: re.Match[str]) -> str:
    r"""``\text{expected loss}`` is one name. The points of "o.w." and "w.p." end no sentence."""
    if _PHRASE.search(text[2]) or ("." in text[2] and r"cases}" not in text.string):
        return text[0]
    return text[1] + re.sub(r"\W", "", text[2]).ljust(len(text[2]))


def on_one_line(text: str) -> str:
    """Without labels, rows and columns, unless it holds a matrix."""
    text = re.sub(r"\\label\s*\{[^{}]*\}|\\(?:nonumber|notag|ensuremath|allowbreak)\b", "", _LAYOUTS.sub("", text))
    text = re.sub(r"\\[lr]?([vV])ert(?![a-zA-Z])", lambda bar: "|" if bar[1] == "v" else r"\|", text)
    return " ".join((text if r"\begin" in text else re.sub(r"\\\\|&", " ", text)).split())


def group_end(text: str, start: int) -> int:
    depth = 0
    for match in re.compile(r"\\.|[{}]").finditer(text, start):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.end()
    return len(text)


def _blanked(text: str, start: int, end: int, sign: str) -> str:
    return text[:start] + sign.ljust(end - start) + text[end:]


def _prose(text: str) -> Iterator[tuple[int, int, bool]]:
    """A reason runs to the end of its row. Other words outside brackets part two formulas."""
    depth = at = 0
    while match := _PART.search(text, at):
        depth, at = depth + bool(match["open"]) - bool(match["close"]), match.end()
        if not match["text"]:
            continue
        at, before = group_end(text, at), text[max(0, match.start() - 40) : match.start()]
        words, bracket = text[match.end() + 1 : at - 1].strip(), _BRACKETED.search(before)
        row_end = text.find("\\\\", at) % (len(text) + 1)
        is_phrase = words.partition("$")[0].strip(" ,").lower() in PHRASES and not _REASON.match(words)
        is_apart = bool(re.search(r"(?:&|\\q?quad|[.,])\s*$", before)) and not text[at:row_end].strip(" \n\t.,")
        if _BECAUSE.match(words) and (opening := _OPENING.search(before)) and depth == 1 + opening[0].count("{"):
            bracket, depth = opening, 1
        if bracket and depth == 1:
            yield match.start() - len(bracket[1]), row_end, True
            depth, at = 0, row_end
        elif depth > 0 or is_phrase or (_EXPECTS_A_VALUE.search(before) and not _REASON.match(words)):
            continue
        elif _REASON.match(words) or is_apart or (" " in words and not _RELATION.search(text, at, row_end)):
            yield match.start(), row_end, True
            at = row_end
        elif " " in words or "." in words or text[match.end() + 1] == text[at - 2] == " ":
            yield match.start(), at, False


def _dollars(text: str, start: int, end: int) -> list[Span]:
    return [match.span(1) for match in re.compile(r"\$([^$]+)\$").finditer(text, start, end)]


def _formulas_among_words(text: str, start: int, end: int) -> list[Span]:
    found, at = _dollars(text, start, end), start
    for match in re.compile(rf"{_TEXT}|$").finditer(text, start, end):
        if match.start() > at and _RELATION.search(text, at, match.start()):
            stretch = text[at : match.start()].rstrip(" \n\t.,")
            is_open = stretch.count(")") > stretch.count("(")
            found.append((at, at + len(stretch.removesuffix(")").removesuffix(r"\right") if is_open else stretch)))
        at = max(at, group_end(text, match.end()) if match[0] else end)
    return found
