"""A record of why something holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..language.text import abridged
from ..language.tree import Expr


@dataclass(frozen=True)
class Proof:
    """A step and the steps that it rests on. ``{}`` in the text stands for each subject, written out only if shown."""

    method: str
    text: str
    subjects: tuple[Any, ...] = ()
    premises: tuple["Proof", ...] = ()

    def lines(self, depth: int = 0) -> Iterator[str]:
        shown = (abridged(subject) if isinstance(subject, Expr) else subject for subject in self.subjects)
        yield "  " * depth + self.text.format(*shown)
        for premise in self.premises:
            yield from premise.lines(depth + 1)
