"""Hints for a name that is not known.

Names that look alike are often different functions (``asinc`` and ``sinc``, ``erfinv`` and ``erfi``), so likeness earns
no hint. Only another word for the same thing does, or a slip of the fingers.
"""

from collections.abc import Iterable, Iterator

_OTHER_WORDS = {
    "e": "E", "i": "I", "Pi": "pi", "PI": "pi", "sine": "sin", "cosine": "cos", "tangent": "tan", "tg": "tan",
    "cotangent": "cot", "ctg": "cot", "cosec": "csc", "arctan2": "atan2", "arsinh": "asinh", "arcosh": "acosh",
    "artanh": "atanh", "arcoth": "acoth", "arsech": "asech", "arcsch": "acsch", "ellipk": "elliptic_k",
    "ellipe": "elliptic_e", "ellipf": "elliptic_f", "ellippi": "elliptic_pi",
    "logarithm": "log", "fabs": "Abs", "absolute": "Abs", "maximum": "Max", "minimum": "Min",
    "real": "re", "imag": "im", "comb": "binomial", "choose": "binomial", "fact": "factorial", "prod": "Product",
    "integrate": "Integral", "diff": "Derivative", "lim": "Limit",
}  # fmt: skip
_SHORTEST, _LONG = 3, 7


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The one known name that ``name`` surely stands for.

    >>> [nearest(name, ["cot", "sqrt", "factorial"]) for name in ("sqtr", "factoral", "icot", "cbrt")]
    ['sqrt', 'factorial', None, None]
    """
    names = set(known)
    if _OTHER_WORDS.get(name) in names:
        return _OTHER_WORDS[name]
    typed = _letters(name)
    meant = [other for other in names if len(typed) >= _SHORTEST and _is_slip(typed, _letters(other))]
    meant = [other for other in meant if other[0] == name[0]] or meant  # binomial and Binomial differ.
    return meant[0] if len(meant) == 1 else None


def _letters(name: str) -> str:
    return name.lower().replace("_", "").lstrip("\\")


def _is_slip(typed: str, meant: str) -> bool:
    """The first and last letters of a name, and its digits, tell a family's members apart. The rest may slip."""
    if typed == meant:
        return True
    if min(len(typed), len(meant)) < _SHORTEST or abs(len(typed) - len(meant)) > 1 or not (typed + meant).isalpha():
        return False
    if typed in _swapped(meant) or typed in _doubled(meant) or meant in _doubled(typed):
        return True
    ours, theirs = _without_an_inner_letter(typed), _without_an_inner_letter(meant)
    return len(meant) >= _LONG and (typed in theirs or meant in ours or any(map(str.__eq__, ours, theirs)))


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def _doubled(word: str) -> Iterator[str]:
    return (word[: at + 1] + word[at:] for at in range(1, len(word)))  # Not the first: \iint is no \int.


def _without_an_inner_letter(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word) - 1)]
