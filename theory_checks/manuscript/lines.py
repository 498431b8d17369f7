"""Every relation that a manuscript writes, displayed or inline, with the part that it plays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..syntax.from_latex.syntax import Side, outline, span
from . import prose
from .meaning.reader import Reader
from .meaning.terms import Term, Unread, over
from .meaning.translation import SIGNS
from .meaning.usage import Evidence
from .tex.chains import Chain
from .tex.outline import Formula
from .tex.tokens import MARKED

_INEXACT: tuple[str, ...] = (
    r"\approx",
    r"\simeq",
    r"\asymp",
    r"\lesssim",
    r"\gtrsim",
    r"\ll",
    r"\gg",
    r"\propto",
    r"\cong",
    r"\equiv",
)
_INEXACT += (r"\lessapprox", r"\gtrapprox", r"\approxeq", r"\precsim", r"\succsim", MARKED)
_NEVER_DEFINED = re.compile(r"grad|partial|det$|[vV]ar$|Cov$|lambda_m|rank$")


@dataclass(eq=False)
class Line:
    """One link of a chain. ``start`` and ``end`` span its sign and the sides that are written with it.

    Its role is ``derived``; ``stated``, as the conclusion of a claim; ``defined``; ``assumed``; or ``mentioned``.
    """

    formula: Formula
    start: int
    end: int
    sign: tuple[int, int]
    relation: Term | None
    role: str
    is_step: bool = False
    reason: str = ""
    """Why it is not read."""
    before: "Line | None" = None
    """The link before it in its chain."""
    doubts: list[str] = field(default_factory=list)
    is_quantifier: bool = False
    has_next: bool = False
    sign_text: str = ""
    may_define: bool = False
    """Whether the words make it a definition, unless it follows."""
    is_wanted: bool = False
    """Whether it is a goal, or only says a goal in another way."""

    @property
    def first(self) -> "Line":
        line = self
        while line.before:
            line = line.before
        return line

    @property
    def subject(self) -> str:
        """The name that it defines, or else the one that it starts with."""
        term = self.defines[0] if self.defines else self.relation
        term = term and named(term.args[0] if term.op == "relation" else term)
        return term.text if term and term.op == "name" else ""

    @property
    def defined(self) -> str:
        """The name that it defines, if any."""
        return self.subject if self.defines else ""

    @property
    def key(self) -> str:
        """That of its subject. It tells ``x`` from ``x_t``."""
        term = self.defines[0] if self.defines else self.relation
        term = term and (term.args[0] if term.op == "relation" else term)
        return f"{named(term).key}{'^' * (named(term) is not term)}" if term else ""

    @property
    def letter(self) -> str:
        """The bare name that it is, or that it bounds or puts in a set, as t in ``1 < t``."""
        if not (term := self.relation):
            return ""
        sides = term.args if term.op == "relation" else (term,)
        return next((side.text for side in sides[: 1 + (not sides[0].free)] if side.is_bare), "")

    @property
    def side(self) -> str:
        """Whether it bounds its letter from ``below`` or from ``above``."""
        if not self.letter or not self.relation or self.relation.text not in ("<", "<=", ">", ">="):
            return ""
        return "above" if self.relation.args[0].is_bare == self.relation.text.startswith("<") else "below"

    @property
    def is_a_rule(self) -> bool:
        """Whether it defines a function at every argument, and not only its value at one."""
        is_named = bool(re.search(r"\b(?:function|map|loss|objective|potential) ?$", self.formula.before))
        is_marked = bool(self.relation and self.relation.text != "==")
        return is_marked or is_named or self.may_define or self.formula.is_display

    @property
    def is_an_update(self) -> bool:
        """Whether it defines the next term of a sequence, from something that has the index."""
        if self.role != "defined" or not self.defines:
            return False
        name, value = self.defines
        return any(_is_shifted(index.inner) and index.free <= value.free for index in name.args)

    @property
    def defines(self) -> tuple[Term, Term] | None:
        """The name that it gives a value, with that value."""
        if not self.relation or self.relation.text not in ("==", ":=", "=:"):
            return None
        left, right = self.relation.args
        is_reversed = self.relation.text == "=:" or (
            (self.role == "defined" or not left.free) and not can_be_defined(left, right)
        )
        name, value = (right, left) if is_reversed else (left, right)
        return (name, value) if can_be_defined(name, value) else None


def named(term: Term) -> Term:
    """The name in ``x^{k+1}``."""
    return term.args[0] if term.op == "**" and term.args[1].free else term


@lru_cache(maxsize=1 << 14)
def can_be_defined(term: Term, value: Term) -> bool:
    """A name whose arguments are plain. If it recurs in its value, it is a term of a sequence."""
    name = named(term)
    if name.op != "name" or _NEVER_DEFINED.match(name.text):
        return False
    arguments = [arg for arg, sign in zip(name.args, name.form, strict=True) if sign == "("]
    recurs = any(part.op == "name" and part.key == name.key for part in value.walk())
    is_indexed = name is not term or bool(name.form.strip("(")) or any(map(_is_shifted, arguments))
    if any(part.is_an_order_of_growth for part in value.walk()):
        return False
    return all(arg.op in ("name", "number") or arg.text == "dots" or _is_shifted(arg) for arg in arguments) and (
        is_indexed or not recurs
    )


def _is_shifted(term: Term) -> bool:
    """``t + 1``."""
    return term.op == "+" and len(term.args) == 2 and term.args[0].is_bare and not term.args[1].free


def _has_dots(term: Term) -> bool:
    return term.text == "dots" or (
        term.op in ("+", "*", "-", "plus", "brackets", "/") and any(map(_has_dots, term.args))
    )


def lines_of(formula: Formula, chains: list[Chain], evidence: Evidence) -> Iterator[Line]:
    for chain in chains:
        sides = [_read(side, formula, evidence) for side in chain.sides]
        before: Line | None = None
        if not chain.signs and isinstance(term := sides[0][0], Term):
            is_quantifier = chain.role == "quantifier" or prose.is_quantified(formula)
            yield Line(
                formula, term.start, term.end, (term.start, term.end), term, "mentioned", is_quantifier=is_quantifier
            )
        for k, token in enumerate(chain.signs):
            (left, left_doubts), (right, right_doubts) = sides[k : k + 2]
            start, end = (formula.start + at for at in span((token, chain.sides[k + 1], () if k else chain.sides[0])))
            sign = {r"\doteq": ":="}.get(token.value, token.value)
            if sign in (r"\gets", r"\leftarrow") and _is_an_update(left, right):
                sign = ":="
            if sign == r"\equiv" and not any("mod" in word for side in chain.sides for word in outline(side)):
                sign = ":=" if isinstance(left, Term) and left.op == "name" and not k else "=="
            is_of_a_letter = _is_a_letter(sides[0][0], sides[1][0])
            line = Line(
                formula,
                start,
                end,
                (formula.start + token.start, formula.start + token.end),
                None,
                _role(formula, chain, is_a_body=not is_of_a_letter),
                before=before,
            )
            line.is_step = (
                formula.is_display and chain.role not in ("condition", "quantifier") and sign in (*SIGNS, *_INEXACT)
            )
            line.is_quantifier = chain.role == "quantifier" or (
                not formula.is_display and is_of_a_letter and prose.is_quantified(formula)
            )
            line.doubts = list(dict.fromkeys(left_doubts + right_doubts))
            if isinstance(left, str) or isinstance(right, str):
                line.reason = left if isinstance(left, str) else str(right)
            elif sign in _INEXACT:
                line.reason = f"{sign} has no exact meaning"
            elif sign in SIGNS and (_has_dots(left) or _has_dots(right)):
                line.reason = "dots have no exact meaning"
            elif chain.role == "alternative":
                line.reason = "it is one of several alternatives"
            else:
                line.relation = replace(over("relation", left, right, text=sign))
            line.has_next, line.sign_text = k + 1 < len(chain.signs), sign
            yield (before := line)
            if not line.relation and not k and isinstance(left, Term) and _assigns(formula, sign, left):
                yield replace(line, relation=left, role="mentioned", is_step=False, sign_text=r"\gets")


def _assigns(formula: Formula, sign: str, left: Term) -> bool:
    """Whether a line gives a name a new value. If that is not read, it still ends the old one."""
    is_meant = formula.block.kind == "assumption" or prose.cue(formula) == "defines"
    return named(left).op == "name" and (sign in (":=", r"\gets", r"\leftarrow") or (sign == "==" and is_meant))


def _is_a_letter(first: Term | str, second: Term | str) -> bool:
    """Whether a chain that starts so can give the range of a variable. One that is not read may."""
    side = second if isinstance(first, Term) and not first.free else first
    return isinstance(side, str) or side.is_bare or side.op == "opaque" or all(not arg.free for arg in side.args)


def _is_an_update(left: Term | str, right: Term | str) -> bool:
    """An assignment is an equation only if it overwrites nothing, as with ``x_{t+1}``."""
    if isinstance(left, str) or isinstance(right, str) or not can_be_defined(left, right):
        return False
    indices = left.args[1:] if left.op == "**" else left.args
    is_next = any(_is_shifted(index.inner) for index in indices)
    return is_next and not any(term.outline == left.outline for term in right.walk())


def _read(side: Side, formula: Formula, evidence: Evidence) -> tuple[Term | str, list[str]]:
    reader = Reader(evidence, formula.start)
    try:
        return reader.value(side), [reading for _, reading in reader.doubts]
    except Unread as cause:
        return str(cause), []


def _role(formula: Formula, chain: Chain, is_a_body: bool) -> str:
    kind, cue = formula.block.kind, prose.cue(formula, is_a_body and not formula.is_display)
    if formula.is_directive or chain.role in ("condition", "quantifier"):
        return "assumed"
    if chain.role == "antecedent":
        return "assumed" if cue != "concludes" or kind == "claim" else "derived"
    if cue == "assumes" or kind == "assumption" or (cue == "defines" and not formula.is_display):
        return "assumed"
    return "stated" if kind == "claim" else "derived"
