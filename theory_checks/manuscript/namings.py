"""Definitions that are given in words, as in "let p be the ratio a/b" and "denote a/b by p"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from . import prose
from .lines import Line, can_be_defined
from .meaning.terms import over
from .tex.outline import FORMULA

_ENDS = r"(?:\W*$|,? (?:and|so|then|where|which)\b|[,;:] )"
_NAME_FIRST = (
    (
        r"(?:let|and|where)",
        r"(?:be|denotes?|stands? for|is short for|equal)(?: the(?: [a-z-]+(?<!\bof)(?<!\bin)){1,2})?",
    ),
    (r"writ(?:e|ing)", r"for(?: the [a-z-]+)?"),
    (r"(?:define|set)", r"(?:as|to be)(?: the [a-z-]+)?"),
)
_VALUE_FIRST = ((r"(?:denot|abbreviat)\w+(?: the [a-z-]+)?", r"(?:by|as)"),)
_NO_VALUE = re.compile(r"\b(?:set|space|interval|event|distribution|law|family|class|sequence|simplex|ball|map)\b")


def namings(lines: list[Line]) -> Iterator[Line]:
    for first, second in pairwise(lines):
        if not (first.relation and second.relation) or first.sign_text or second.sign_text:
            continue
        for patterns, name, value in (
            (_NAME_FIRST, first.relation, second.relation),
            (_VALUE_FIRST, second.relation, first.relation),
        ):
            is_a_value = value.op in ("+", "*", "/", "**", "-", "norm", "dot", "abs", "function", "operator")
            if is_a_value and can_be_defined(name, value) and any(_joins(first, second, *each) for each in patterns):
                relation = over("relation", name, value, text=":=")
                yield replace(first, end=second.end, relation=relation, role="defined", sign_text=":=")


def _joins(first: Line, second: Line, before: str, between: str) -> bool:
    words = re.match(rf" {between} {FORMULA}(?={_ENDS})", first.formula.after)
    is_next = words and first.formula.offset + len(words[0]) == second.formula.offset
    is_led = re.search(rf"\b{before} ?$", first.formula.before, re.IGNORECASE) and prose.is_asserted(first.formula)
    return bool(words and is_next and is_led and not _NO_VALUE.search(words[0]))
