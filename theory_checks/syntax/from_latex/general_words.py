r"""Marks the tokens that only general statements have: ``\operatorname{tr}``, the bar of ``(p \| q)``, and ``is``."""

from dataclasses import replace

from .scope import Scope
from .syntax import Token

NAMED = {
    "tr": "trace", "Tr": "trace", "trace": "trace", "det": "det", "rank": "rank", "diag": "diag", "KL": "KL",
    "TV": "TV", "nabla": "grad", "Var": "Var", "Cov": "Cov",
}  # fmt: skip
GIVEN, AGAINST = "|", "||"
"""The values of the colons that stand for a lone bar and a lone double bar."""


def with_general_words(tokens: list[Token], scope: Scope) -> list[Token]:
    if not (scope.is_general or scope.dimensions):
        return tokens
    done: list[Token] = []
    opened: list[tuple[str, list[int]]] = []
    for at, token in enumerate(tokens):
        is_free = token.kind in ("word", "macro", "function") and not scope.knows(token.value)
        is_label = "_" in [each.value for each in done[-2:]] and done[-1].value in ("_", "group")
        has_law = token.value == "Var" and (not scope.random or tokens[at + 1].value == "_" or "~" in _values(tokens))
        if is_free and token.value in NAMED and not is_label and not has_law:
            token = replace(token, kind="function")
        elif is_free and token.value == "is" and scope.is_general:
            token = replace(token, kind="relation")
            if done and (done[-1].kind, done[-1].value) == ("open", "group"):
                done[-1], token = token, done[-1]
        elif token.kind == "open":
            opened.append((token.value, []))
        elif opened and (token.kind == "bar" or token.value == r"\mid"):
            opened[-1][1].append(len(done))
        elif opened and token.kind == "close":
            shape, bars = opened.pop()
            if shape in ("(", "["):
                _mark_separator(done, bars)
        done.append(token)
    return done


def _values(tokens: list[Token]) -> set[str]:
    return {token.value for token in tokens}


def _mark_separator(done: list[Token], bars: list[int]) -> None:
    """A bar parts the content of its brackets if it says so, or has no other to pair with."""
    if len(bars) == 2 and bars[0] + 1 == bars[1] and done[bars[0]].value == done[bars[1]].value == "Abs":
        done[bars[0] : bars[1] + 1] = [replace(done[bars[0]], kind="colon", value=AGAINST)]
        return
    for at in bars:
        if len(bars) == 1 or r"\mid" in done[at].value:
            done[at] = replace(done[at], kind="colon", value=AGAINST if done[at].value.startswith("norm") else GIVEN)
