"""A record of why something holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..language.arithmetic import multiply
from ..language.text import abridged
from ..language.tree import Call, Expr, Number


@dataclass(frozen=True)
class Proof:
    """A step and the steps that it rests on. ``{}`` in the text stands for each subject, written out only if shown."""

    method: str
    text: str
    subjects: tuple[Any, ...] = ()
    premises: tuple["Proof", ...] = ()

    def lines(self, depth: int = 0, seen: set[int] | None = None) -> Iterator[str]:
        """One line a step. A step that comes up again is not proved again."""
        seen = set() if seen is None else seen
        is_repeated = id(self) in seen
        if is_repeated and self.method == "definedness":
            return
        seen.add(id(self))
        shown = (abridged(_readable(subject)) if isinstance(subject, Expr) else subject for subject in self.subjects)
        yield "  " * depth + self.text.format(*shown) + (" (as above)" if is_repeated and self.premises else "")
        for premise in () if is_repeated else self.premises:
            yield from premise.lines(depth + 1, seen)


@lru_cache(maxsize=1 << 10)
def _readable(expr: Expr) -> Expr:
    """The tree as one would write it by hand: 1 - p for -p + 1, and x**s for exp(s*log(x))."""
    node = expr.with_children([_readable(child) for child in expr.children])
    match node:
        case Call("+", terms):
            return Call("+", tuple(sorted(terms, key=lambda term: term.op == "-")))
        case Call("*", (Number(value), *factors)) if value < 0:
            return -multiply(Number(-value), *factors)
        case Call("exp", (Call("*", factors),)) if logs := [factor for factor in factors if factor.op == "log"]:
            position = factors.index(logs[0])
            return logs[0].args[0] ** multiply(*factors[:position], *factors[position + 1 :])
    return node
