"""A record of why something holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..terms.arithmetic import multiply
from ..terms.text import abridged
from ..terms.tree import Expr, Number


@dataclass(frozen=True)
class Proof:
    """A step and the steps that it rests on. ``{}`` in the text stands for each subject, written out only if shown."""

    method: str
    text: str
    subjects: tuple[Any, ...] = ()
    premises: tuple["Proof", ...] = ()

    def lines(self, depth: int = 0) -> list[str]:
        """One line a step. A step that comes up again is not proved again, and a side condition is given once."""
        return self._lines(depth, set(), is_aside=False)

    def _lines(self, depth: int, seen: set[object], is_aside: bool) -> list[str]:
        shown = [abridged(_readable(subject)) if isinstance(subject, Expr) else subject for subject in self.subjects]
        line = self.text.format(*shown)
        is_aside |= self.method == "definedness" and depth > 0
        if is_aside and line in seen:
            return []
        if id(self) in seen:
            return ["  " * depth + line + " (as above)" * bool(self.premises)]
        seen.update((id(self), line))
        below = [text for premise in self.premises for text in premise._lines(depth + 1, seen, is_aside)]
        return [] if is_aside and self.premises and not below else ["  " * depth + line, *below]


def all_proved(attempts: Iterable[Proof | None]) -> list[Proof] | None:
    """The proofs, if none is missing. Stops at the first that is."""
    proofs = []
    for proof in attempts:
        if proof is None:
            return None
        proofs.append(proof)
    return proofs


@lru_cache(maxsize=1 << 10)
def _readable(expr: Expr) -> Expr:
    """The tree as one would write it by hand: 1 - p for -p + 1, and x**s for exp(s*log(x))."""
    old = expr.children
    parts = tuple([_readable(child) if child.depth > 1 else child for child in old])
    if expr.op == "+":
        parts = tuple(sorted(parts, key=lambda term: term.op == "-"))
    elif expr.op == "*" and isinstance(parts[0], Number) and parts[0].ratio[0] < 0:
        return -multiply(-parts[0], *parts[1:])
    elif expr.op == "exp" and parts[0].op == "*":
        factors = parts[0].args
        for position, factor in enumerate(factors):
            if factor.op == "log":
                return factor.args[0] ** multiply(*factors[:position], *factors[position + 1 :])
    return expr if parts == old else expr.with_children(parts)
