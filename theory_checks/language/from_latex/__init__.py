"""Reads LaTeX, by translating it into the plain language."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from ..errors import InputError
from ..tokens import tokenize
from .lexer import tokens_of
from .reader import Reader


class _Prepared(Lexer):
    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _grammar() -> Lark:
    return Lark.open("latex.lark", rel_to=__file__, parser="lalr", lexer=_Prepared, maybe_placeholders=False)


def translate(text: str, variables: Collection[str], functions: Collection[str]) -> str:
    r"""
    >>> translate(r"\sin 2x \le 1", ["x"], [])
    'sin(2*x) <= 1'
    """
    tokenize(text)  # for its limit on length
    try:
        tree = _grammar().parse(tokens_of(text, {*variables, *functions}))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError("The formula ends too early", "Complete it.", text, len(text.rstrip("$"))) from None
        raise InputError("This cannot stand here", "Check the signs and braces.", text, error.token.start_pos) from None
    return Reader(text, frozenset(variables), functions).read(tree)
