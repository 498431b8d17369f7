"""The lemmas of the table, read as statements."""

from functools import lru_cache

from ..syntax.reading import parse_lemma
from ..terms.statement import Statement
from ..theory.lemmas import find


@lru_cache(maxsize=1 << 12)
def lemma_statement(name: str) -> Statement | None:
    lemma = find(name)
    return lemma and parse_lemma(lemma.statement, _items(lemma.over), _items(lemma.given))


def _items(text: str) -> list[str]:
    return text.split(";") if text else []
