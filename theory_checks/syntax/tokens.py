"""Splits text into tokens, reading pasted Unicode as its plain spelling."""

import re
import unicodedata

from ..errors import InputError
from .limits import MAX_CHARACTERS

END = ""
ABSTRACT = " is left abstract in "
"""A notion is declared as ``size(x: vector) is left abstract in PAPER: what it means``."""
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_TOKEN = re.compile(
    r"(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
    rf"|[^\W\d{_RAISED}][^\W{_RAISED}]*"
    rf"|\*\*|->|<=|>=|==|!=(?!=)|!!|//|\.\.|[{_RAISED}]+|['\"‘’“”][-+−]{{1,2}}['\"‘’“”]|[^\s\ufeff\u200b]"
)
_PLAIN = {
    "^": "**", "@": "*", "=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-",
    "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "∕": "/", "∞": "oo", "∈": "in", "∧": "and", "∨": "or",
    "¬": "not", "ℝ": "reals", "ℂ": "complexes", "ℤ": "integers", "…": "..", "∣": "|", "→": "->",
}  # fmt: skip
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)")


def tokenize(text: str) -> list[str]:
    """The tokens of the text, then ``END``. A raised exponent comes back as ``^`` and its digits in one token."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}",
            "Split it into several statements, or name its parts with definitions.",
        )
    spell = _PLAIN.get
    if text.isascii():
        return [*[spell(token, token) for token in _TOKEN.findall(text)], END]
    return [*[spell(token) or _plain(token) for token in _TOKEN.findall(text)], END]


def span(text: str, index: int) -> tuple[int, int]:
    """Where the token of that index starts and ends. Only error messages need it."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    return spans[index] if index < len(spans) else (len(text.rstrip()),) * 2


def _plain(token: str) -> str:
    if token[0] in _RAISED:
        return "^" + unicodedata.normalize("NFKC", token).replace("−", "-")
    if len(token) > 2 and token[0] in "'\"‘’“”":
        return f"'{token[1:-1]}'".replace("−", "-")
    if not token[0].isalpha():
        return token
    return "".join(map(_letter, unicodedata.normalize("NFKC", token)))


def _letter(letter: str) -> str:
    greek = _GREEK.fullmatch(unicodedata.name(letter, ""))
    if greek is None:
        return letter
    name = greek[2].lower().replace("lamda", "lambda")
    return name.title() if greek[1] == "CAPITAL" else name


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text  # The plain language has neither.
