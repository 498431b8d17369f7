"""Formulas as MathML. What cannot be typeset is shown as its source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from ..errors import InputError
from ..syntax.definitions import Definitions
from ..syntax.latex import to_latex
from ..syntax.parser import CONSTANTS, KEYWORDS, Parser
from ..syntax.tokens import END
from ..terms.tree import Kind, Symbol, Use

_CONVERTER = LatexToMathML(fancy_error=False)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\sim")
_BREAKS = ((r"\quad",), _RELATIONS, ("+", "-"), (r"\,", r"\cdot"))
_TALL = r"\\(?:left|right|frac|binom|sum|prod|int|begin|lim|sup|inf)(?![a-z])"
_FLAT_BRACKETS = re.compile(rf"\\left([(\[|]|\\[{{|])((?:(?!{_TALL}).)*)\\right([)\]|]|\\[}}|])")
_TALL_BRACKET = re.compile(r"\\left(?![a-z])|(\\right)(?:\\[a-z]+|\\.|[^a-z])")
_UNBROKEN = 40
_LONGEST = 10_000


def mathml(latex: str, source: str) -> Markup:
    with suppress(LatexError):
        if 0 < len(latex) <= _LONGEST:
            return _breakable(_snug(_in_words(latex)), _BREAKS)
    return Markup("<code>{}</code>").format(source)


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
    if len(latex) <= _UNBROKEN or not breaks:
        return Markup(_CONVERTER.convert_with_local_state(latex, displaystyle=True))
    pieces = [_breakable(piece, breaks[1:]) for piece in _split(latex, breaks[0])]
    return pieces[0] if len(pieces) == 1 else Markup("<span>{}</span>").format(Markup().join(pieces))


def _split(latex: str, signs: tuple[str, ...]) -> Iterator[str]:
    """Cut after each outermost sign. An empty group keeps the space that follows it."""
    depth = start = 0
    for token in _TOKEN.finditer(latex):
        depth += _DEPTH.get(token[0], 0)
        if not depth and token[0] in signs and latex[start : token.start()].strip() and latex[token.end() :] != "{}":
            yield latex[start : token.end()] + "{}"
            start = token.end()
    yield latex[start:]


class Notation:
    """Typesets texts of the statement language, which may use one paper's definitions."""

    def __init__(self, definitions: Iterable[str]) -> None:
        self._definitions = Definitions()
        self._typeset: dict[str, Markup] = {}
        pending = list(dict.fromkeys(definitions))
        while len(failed := [text for text in pending if not self._define(text)]) < len(pending):
            pending = failed  # They come by name, so one may come before another that it uses.

    def __call__(self, text: str) -> Markup:
        if text not in self._typeset:
            self._typeset[text] = mathml(self._latex(text), text)
        return self._typeset[text]

    def _define(self, text: str) -> bool:
        try:
            definition = self._definitions.define(text)
        except InputError:
            return False
        head = to_latex(Use(definition, definition.parameters))
        self._typeset[text] = mathml(f"{head} = {to_latex(definition.body)}", text)
        return True

    def _latex(self, text: str) -> str:
        known = {*CONSTANTS, *KEYWORDS, *(name for name, each in self._definitions.items() if not each.parameters)}
        names = set(re.findall(r"\b[^\W\d]\w*\b(?!\()", text)) - known
        try:
            parser = Parser(text, {name: Symbol(name, Kind.INTEGER) for name in names}, self._definitions)
            tree = parser.expression()
            parser.expect(END)
        except InputError:
            return ""
        return to_latex(tree)
