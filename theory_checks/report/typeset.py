"""Formulas as MathML. What cannot be typeset is shown as its source."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(fancy_error=False)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\sim")
_BREAKS = ((r"\quad",), _RELATIONS, ("+", "-"), (r"\,", r"\cdot", ","))
_SPACED = (*_RELATIONS, "+", "-", r"\quad", r"\log", r"\exp", r"\sin", r"\cos", r"\max", r"\min", r"\sum", r"\int")
_BRACKETED = re.compile(r"\\left(\\[a-z]+|\\.|[^a-z\\])(.*)\\right(\\[a-z]+|\\.|[^a-z\\])", re.DOTALL)
_TALL = r"\\(?:left|right|frac|binom|sum|prod|int|begin|lim|sup|inf)(?![a-z])"
_FLAT_BRACKETS = re.compile(rf"\\left([(\[|]|\\[{{|])((?:(?!{_TALL}).)*)\\right([)\]|]|\\[}}|])")
_TALL_BRACKET = re.compile(r"\\left(?![a-z])|(\\right)(?:\\[a-z]+|\\.|[^a-z])")
_FORMULA = re.compile(r"(?<![\\$])\$(?![\s$])([^$]*[^\s$\\])\$(?![\d$])")
_UNSEEN = re.compile(r"\\(?:left|right|frac|math[a-z]+|operatorname|text|[,;! ])|[{}^_\s]")
_LONG_LENGTH = re.compile(r'="(\d\.\d\d)\d+em"(?=[^<>]*>)')
_QUOTED_WORD = re.compile(r'="([\w.]+)"(?=>| [^<>]*>)')
_DOTS = re.compile(r"(<mo [^<>]*>\.</mo>){3}")
_WIDEST = 24
"""In signs, the widest piece that is left whole. It fits a phone, and half of a printed page."""
_LONGEST = 10_000


@lru_cache(maxsize=1 << 12)
def mathml(latex: str, source: str) -> Markup:
    with suppress(LatexError, RecursionError):
        if 0 < len(latex) <= _LONGEST:
            return _breakable(_in_words(latex), _BREAKS)
    return Markup("<code>{}</code>").format(source)


def pieces(text: str) -> list[str]:
    """Words and formulas by turns. As in Pandoc, a formula is between dollar signs that hug it."""
    return _FORMULA.split(text)


def with_formulas(text: str) -> Markup:
    return Markup().join(
        Markup('<span class="formula inline">{}</span>').format(mathml(piece, f"${piece}$")) if index % 2 else piece
        for index, piece in enumerate(pieces(text))
    )


def unbracketed(latex: str) -> str:
    """A whole statement needs no round brackets about it."""
    found = _BRACKETED.fullmatch(latex)
    return found[2] if found and found[1] + found[3] == "()" and len(list(_groups(latex))) == 1 else latex


def is_long(latex: str) -> bool:
    """Whether it would take more than three lines of a narrow column."""
    return len(latex) > _LONGEST or _width(latex) > 3 * _WIDEST


def _in_words(latex: str) -> str:
    return re.sub(r"\\l(and|or)(?![a-z])", r"\\quad\\text{\1}\\quad", latex)


def _snug(latex: str) -> str:
    """Browsers set stretching brackets too wide: use plain ones round what is one line high, and group the rest."""
    while (plainer := _FLAT_BRACKETS.sub(_plain_brackets, latex)) != latex:
        latex = plainer
    return _TALL_BRACKET.sub(lambda found: f"{found[0]}}}" if found[1] else f"{{{found[0]}", latex)


def _plain_brackets(found: re.Match[str]) -> str:
    opening, inside, closing = found.groups()
    is_bar = "|" in opening
    return rf"{{\mathopen{opening}{inside}\mathclose{closing}}}" if is_bar else f"{{{opening}{inside}{closing}}}"


def _breakable(latex: str, breaks: tuple[tuple[str, ...], ...]) -> Markup:
    """Browsers never break a formula, so give them pieces, nested so that a line ends at the loosest sign."""
    if _width(latex) > _WIDEST - 6 and breaks:
        parts = [_breakable(part, breaks[1:]) for part in _split(latex, breaks[0])]
        return parts[0] if len(parts) == 1 else Markup("<span>{}</span>").format(Markup().join(parts))
    if _width(latex) > _WIDEST and (opened := _opened(latex)) != latex:
        return _breakable(opened, _BREAKS)
    written = _CONVERTER.convert_with_local_state(_snug(latex), displaystyle=True)
    # A page has thousands: the style sheet sets the display, two digits do for a length, a word needs no quotes.
    written = _LONG_LENGTH.sub(r'="\1em"', written.replace('<math display="block">', "<math>"))
    written = written.replace('em"/><mrow></mrow></math>', 'em"/></math>')  # Only an operator needs the empty group.
    return Markup(_QUOTED_WORD.sub(r"=\1", _DOTS.sub("<mi>…</mi>", written)))


@lru_cache(maxsize=1 << 14)
def _width(latex: str) -> int:
    """Roughly how many signs wide it is. A fraction is as wide as its wider line, and scripts are small."""
    width, groups = 0, _groups(latex)
    for group in groups:
        if group == r"\frac":
            width += max(_width(next(groups, "")), _width(next(groups, "")))
        elif group in "^_":
            width += (2 * _width(next(groups, "")) + 2) // 3
        elif group.startswith("{"):
            width += _width(group[1:-1])
        elif bracketed := _BRACKETED.fullmatch(group):
            width += _width(bracketed[2]) + 1
        else:
            width += 2 if group in _SPACED else len(_TOKEN.findall(_UNSEEN.sub("", group)))
    return width


def _opened(latex: str) -> str:
    """The same formula with its outermost wide brackets, fractions and roots in a form that can be cut."""
    written, groups = "", _groups(latex)
    for group in groups:
        if group == r"\frac":
            above, below = next(groups, ""), next(groups, "")
            is_wide = max(_width(above), _width(below)) > _WIDEST - 4
            opened = rf"\Bigl[ \bigl( {above[1:-1]} \bigr) \big/ \, \bigl( {below[1:-1]} \bigr) \Bigr]"
            if _width(below) <= _WIDEST // 4:
                opened = rf"\Bigl[ \frac{{1}}{below} \bigl( {above[1:-1]} \bigr) \Bigr]"
            written += opened if is_wide else group + above + below
        elif group in ("^", "_", r"\sqrt"):
            inside = next(groups, "")
            is_wide = group == r"\sqrt" and inside.startswith("{") and _width(inside) > _WIDEST - 4
            written += rf"\Bigl( {inside[1:-1]} \Bigr)^{{1/2}}" if is_wide else group + inside
        elif bracketed := _outer_brackets(group, written):
            written += rf"\Bigl{bracketed[1]} {bracketed[2]} \Bigr{bracketed[3]}"
        else:
            written += group
    return written


def _outer_brackets(group: str, before: str) -> re.Match[str] | None:
    """Brackets that stand by themselves, or are the base of a power."""
    if group.startswith("{") and not re.search(r"(\}|\\[a-z]+)$", before) and len(list(_groups(group[1:-1]))) == 1:
        group = group[1:-1]
    found = _BRACKETED.fullmatch(group)
    return found if found and "." not in found[1] + found[3] and _width(group) > _WIDEST // 2 else None


def _groups(latex: str) -> Iterator[str]:
    """Its outermost tokens, groups in braces, and pairs of stretching brackets with what they hold."""
    depth = start = 0
    tokens = _TOKEN.finditer(latex)
    for token in tokens:
        depth += _DEPTH.get(token[0], 0)
        end = next(tokens, token).end() if token[0] in (r"\left", r"\right") else token.end()
        if depth <= 0:
            yield latex[start:end]
            start = end
    if start < len(latex):
        yield latex[start:]


def _split(latex: str, signs: tuple[str, ...]) -> Iterator[str]:
    """Cut after each outermost sign. An empty group keeps the space that follows it."""
    depth = start = 0
    for token in _TOKEN.finditer(latex):
        depth += _DEPTH.get(token[0], 0)
        follows_a_term = latex[start : token.start()].rstrip()[-1:] not in ("", "(")
        if not depth and token[0] in signs and follows_a_term and latex[token.end() :] != "{}":
            yield latex[start : token.end()] + "{}"
            start = token.end()
    yield latex[start:]
