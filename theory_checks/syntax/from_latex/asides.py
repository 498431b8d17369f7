"""Tells an equation number or a reason, which says nothing about the formula, from words that may restrict it."""

import re

_NUMBER = re.compile(
    r"(?:-|\.|\\[lc]?dots| )*\("
    r"(?:(?:[Ee]q\.? ?|[A-Z]{1,2}\.?)?\d+(?:\.\d+)*[a-f']?|[a-hA-H]|i{1,3}|iv|vi{0,3}|(?:\*|\\star|\\ast|\\dagger)+)"
    r"\)"
)
_CITED = re.compile(r"\(? ?(?:by|using|from|via|see|cf|due to)\b.*", re.IGNORECASE)
_NAMED = re.compile(
    r"[A-Z](?:-+[A-Z])+|(?:[A-Z][\w.']+(?:[ -]+|$))+[\d.() ]*"
    r"|[\w' -]*\b(?:inequality|identity|lemma|theorem|bound|con(?:vex|cav)ity)"
)
_RESTRICTS = re.compile(
    r"[<>=≤≥≠∈]|\\(?:[lg]eq?(?:slant)?|neq?|in|to|forall)\b|\b(?:if|when|whenever|unless|provided|assuming|only"
    r"|except|large|small|even|odd|positive|(?:non-?)?negative|integers?|(?:asymptotical|approximate|eventual|typical)ly"
    r"|almost|probability"
    r"|law|distribution|otherwise|else|elsewhere)\b",
    re.IGNORECASE,
)
_TEXT = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|emph)\b")
_MARKUP = re.compile(
    rf"\\(?:label|tag\*?)\{{[^{{}}]*\}}|\\(?:nonumber|notag|left|right|qedhere)\b|{_TEXT.pattern}|[{{}}$]"
)


def may_restrict(source: str) -> bool:
    return bool(_RESTRICTS.search(source))


def is_number(source: str) -> bool:
    """``(2)``, ``(A.1)``, ``(ii)``, ``(*)``."""
    return bool(_NUMBER.fullmatch(_words(source)))


def is_reason(source: str, in_text: bool = False) -> bool:
    r"""``\text{by Lemma 2}``, ``(\text{Jensen})``, ``\text{AM-GM}``. A single word needs its brackets."""
    words = _words(source)
    if not (in_text or _TEXT.search(source)) or may_restrict(words) or re.search(r"\+| - ", words):
        return False
    is_bracketed = words[:1] + words[-1:] == "()"
    name = words[1:-1].strip() if is_bracketed else words
    is_name = (is_bracketed or re.search("[A-Za-z][ -]+[A-Za-z]", name)) and _NAMED.fullmatch(name)
    return bool(_CITED.fullmatch(words) or is_name)


def is_comment_on_relation(source: str) -> bool:
    r"""What stands over a relation sign and leaves its meaning alone: ``(a)`` or a name, but not ``d`` or ``a.s.``."""
    words = _words(source)
    numbers = words.replace(" ", "").split(",")
    return (
        words in ("?", "!")
        or all(is_number(number) or number.isdigit() for number in numbers)
        or is_reason(f"({words.strip('()')})", in_text=True)
    )


def _words(source: str) -> str:
    source = re.sub(r"\\ref\{[^{}]*\}", "1", re.sub(r"\\eqref\{[^{}]*\}", "(1)", source))
    return " ".join(re.sub(r"\\[ ,;:!]|\\q?quad\b|~", " ", _MARKUP.sub("", source)).split()).rstrip(".,; ")
