r"""Joins letters that spell a word with no backslash: a declared name such as ``eps``, or ``exp`` for ``\exp``."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ...theory.functions import SPELLINGS
from ..parser import CALLABLE
from .syntax import Token, refusal
from .vocabulary import PHRASES

_FUNCTIONS = frozenset(name for name in (*CALLABLE, *SPELLINGS) if name[2:] or name == "ln")


def with_words(tokens: list[Token], names: Collection[str]) -> list[Token]:
    words = {*_FUNCTIONS, "pi", *(name for name in names if name[1:] and name.isalnum())}
    longest = max(map(len, words))
    done: list[Token] = []
    at = 0
    while at < len(tokens):
        if count := _label_length(tokens, at, names):
            done += tokens[at : at + count]
            at += count
            continue
        is_argument = at > 0 and tokens[at - 1].kind == "script"
        runs = list(_runs(tokens[at : at + longest], is_argument))
        count = max((count for count, run in enumerate(runs, 1) if run in words), default=1)
        starts_run = not (at and tokens[at].touches and _is_letter(tokens[at - 1]))
        if starts_run and runs[1:] and runs[-1] in PHRASES and not {*runs[-1]} <= {*names} and runs[-1] not in names:
            cause = f"{runs[-1]} may be a word or a product"
            if runs[-1] != "in":
                raise refusal(cause, rf"Write \text{{ {runs[-1]} }}, or put spaces between the letters.", tokens[at])
        word = _word(runs[count - 1], tokens[at], tokens[at + count], names) if count > 1 else None
        done.append(replace(word, end=tokens[at + count - 1].end) if word else tokens[at])
        at += count if word else 1
    return done


def _label_length(tokens: list[Token], at: int, names: Collection[str]) -> int:
    """The letters of ``x_{inf}`` are part of a name, whatever they spell."""
    if at < 2 or (tokens[at - 2].value, tokens[at - 1].value) != ("_", "group"):
        return 0
    end = next(end for end in range(at, len(tokens)) if not _is_letter(tokens[end]))
    is_label = tokens[end].kind == "close" and "".join(token.value for token in tokens[at:end]) not in names
    return (end - at) * is_label


def _is_letter(token: Token) -> bool:
    return token.kind == "letter" and token.end - token.start == 1 and token.value.isascii() and not token.value[1:]


def _runs(tokens: list[Token], is_argument: bool) -> Iterator[str]:
    """Each start of the run of touching letters, which may end in digits. A script takes no digits along."""
    run = ""
    for token in tokens:
        is_suffix = bool(run) and token.kind == "number" and not is_argument
        if (run and not token.touches) or not (_is_letter(token) or is_suffix):
            return
        yield (run := run + token.value)
        if is_suffix:
            return


def _word(word: str, first: Token, after: Token, names: Collection[str]) -> Token | None:
    may_be_product = all(letter in names or letter.isdigit() for letter in word)
    if word in names:
        if may_be_product:
            raise refusal(f"{word} may be one variable or a product", rf"Write \mathit{{{word}}}.", first)
        return replace(first, value=word)
    if may_be_product and (word == "pi" or after.value != "("):
        return None
    if may_be_product or SPELLINGS.get(word, word) not in CALLABLE:
        raise refusal(f"{word} may be a word or a product", "Give it its backslash, or space its letters.", first)
    return replace(first, kind="function", value=word)
