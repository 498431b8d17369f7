"""How a name is written: a letter, its font, its accents, primes and stars, and perhaps a subscript."""

from dataclasses import dataclass, replace
from functools import cached_property

from .syntax import Bracket, Command, Factor, Script, Side, Token, clause_of, grouped, outline

_MARKS = {"prime": "prime", "star": "star", "ast": "star", "dagger": "dagger"}
_SIGNS = {"+": "plus", "-": "minus"}


@dataclass(frozen=True)
class Spelling:
    """``rest`` carries the scripts that are left: a subscript, an exponent, a factorial."""

    base: str
    font: str
    marks: tuple[str, ...]
    rest: Factor

    @property
    def suffix(self) -> str:
        return "".join(f"_{_MARKS.get(mark, mark)}" for mark in self.marks)

    @property
    def stem(self) -> str:
        r"""``\hat{\mathbf{x}}'`` is ``x_bf_hat_prime``."""
        return self.base + (f"_{self.font}" if self.font not in ("", "rm", "macro") else "") + self.suffix

    @cached_property
    def subscript(self) -> str | None:
        """The subscript as part of a name, if it can be one."""
        group = self.rest.script("_")
        if not group or not all(clause.value for clause in group.clauses):
            return None
        parts = ["".join(map(_label, clause.value)) for clause in group.clauses]
        return "_".join(parts) if parts and f"x{''.join(parts)}".isidentifier() else None

    @property
    def name(self) -> str:
        return f"{self.stem}_{self.subscript}" if self.subscript else self.stem

    @property
    def is_plain(self) -> bool:
        return not self.font and not self.marks


def spelling(factor: Factor) -> Spelling | None:
    r"""The factor as a decorated letter, word or 1. ``{x_1}^2`` is ``x_1^2``."""
    match factor.atom:
        case Token("letter" | "word" | "macro" as kind, value):
            inner = Spelling(value, {"word": "rm", "macro": "macro"}.get(kind, ""), (), replace(factor, scripts=()))
        case Token("number", "1"):
            inner = Spelling("1", "", (), replace(factor, scripts=()))
        case Bracket(Token(value="group")) as group:
            if not (found := lone_spelling(group.side)):
                return None
            inner = found
        case Command(Token("font" | "accent" as kind, value), (argument,)):
            found = lone_spelling(argument.side)
            if not found or found.rest.without("_").scripts or (kind == "font" and found.font not in ("", "rm")):
                return None
            inner = replace(found, font=value) if kind == "font" else replace(found, marks=(*found.marks, value))
        case _:
            return None
    marks, scripts = list(inner.marks), list(inner.rest.scripts)
    if scripts and factor.scripts and any(script.sign.value != "_" for script in scripts):
        return None
    for script in factor.scripts:
        if script.sign.value == "_" and any(earlier.sign.value == "_" for earlier in scripts):
            return None
        is_decoration = script.sign.value in ("prime", "^") and all(earlier.sign.value == "_" for earlier in scripts)
        scripts += _after_marks(script, marks) if is_decoration else [script]
    return replace(inner, marks=tuple(marks), rest=replace(factor, scripts=tuple(scripts)))


def lone_spelling(side: Side) -> Spelling | None:
    return spelling(side[0]) if len(side) == 1 and not side[0].sign else None


def lone_name(side: Side) -> Spelling | None:
    """The side as a name and nothing more."""
    found = lone_spelling(side)
    if not found or found.base == "1" or found.rest.without("_").scripts:
        return None
    return found if found.subscript or not found.rest.scripts else None


def is_d(factor: Factor) -> bool:
    """Whether it may be the d of a differential."""
    found = spelling(factor)
    if not found:
        return factor.kind == "mark" and factor.word == "partial"
    names = ("d", "dd", "diff", "ud") if found.font == "macro" else ("d",) * (found.font in ("", "rm"))
    return found.base in names and not found.marks and not found.rest.script("_")


def _after_marks(script: Script, marks: list[str]) -> list[Script]:
    """Moves primes and stars to the marks, and returns what is left of the script."""
    if not script.group:
        marks.append("prime")
        return []
    side = script.group.side
    count = next((at for at, part in enumerate(side) if part.word not in _MARKS or part.sign or part.scripts), None)
    if not side or count == 0:
        return [script]
    marks += [part.word for part in side[:count]]
    return [Script(script.sign, grouped(clause_of(*side[count:])))] if count else []


def _label(factor: Factor) -> str:
    if factor.sign:
        return "?"
    if found := spelling(factor):
        is_whole = not found.rest.without("_").scripts and (found.subscript or not found.rest.scripts)
        return found.name if is_whole else "?"
    words = outline(factor)
    is_word = isinstance(factor.atom, Token | Bracket) and len(words) == 1
    return {**_MARKS, **_SIGNS, "infty": "inf"}.get(words[0], words[0]) if is_word else "?"
