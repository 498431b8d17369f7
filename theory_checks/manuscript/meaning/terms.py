"""A formula as its author means it, before anything is known of the shapes of its parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

POSITIVE_PART, SET = "(#)_+", r"\{#\}"


@dataclass(frozen=True, eq=False)
class Term:
    """``start`` and ``end`` are its place in the expanded text.

    ``number`` and ``name`` have a ``text``. The ``args`` of a name are its indices and its arguments, and its ``form``
    has a sign for each: ``_``, ``^`` or ``(``.
    ``+ * / ** -``; ``plus``, which marks a written sign; ``brackets``; ``transpose``, ``trace``, ``abs``.
    A product written with signs has a ``form``, with ``x``, ``*``, ``.`` or a blank between each two factors.
    ``norm`` and ``dot``, with their subscript last, if any. ``function``: one of the language, named by ``text``.
    ``operator``: a sum, an integral, an expectation or the like. Its args are its body and what gives its range.
    ``relation``, between two args. ``opaque``: any other function of its args, which its ``text`` tells from others.
    """

    op: str
    args: tuple[Term, ...] = ()
    text: str = ""
    start: int = 0
    end: int = 0
    form: str = ""
    bound: tuple[Term, ...] = ()

    @property
    def key(self) -> str:
        """What is said of a name is said of all with its key."""
        return f"{self.text} {''.join(dict.fromkeys(self.form))}" if self.op == "name" else self.text

    @property
    def is_bare(self) -> bool:
        return self.op == "name" and not self.args

    @property
    def is_an_order_of_growth(self) -> bool:
        return self.op == "opaque" and self.form == "O"

    @property
    def inner(self) -> Term:
        """Without its brackets."""
        return self.args[0].inner if self.op in ("brackets", "plus") else self

    @cached_property
    def free(self) -> frozenset[str]:
        """The names in it that no operator binds."""
        found = frozenset([self.text] if self.op == "name" else []).union(*(arg.free for arg in self.args))
        return found.difference(variable.text for variable in self.bound)

    @cached_property
    def outline(self) -> tuple[object, ...]:
        """The same for two terms that are written alike, wherever they stand."""
        return self.op, self.text, self.form, *(arg.outline for arg in self.args)

    def walk(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def with_part(self, old: Term, new: Term) -> Term:
        if self is old:
            return new
        if not self.start <= old.start <= old.end <= self.end:
            return self
        args = tuple(arg.with_part(old, new) for arg in self.args)
        return self if all(a is b for a, b in zip(args, self.args, strict=True)) else replace(self, args=args)


def over(op: str, *args: Term, text: str = "", form: str = "") -> Term:
    """A term that spans its parts."""
    return Term(op, args, text, min(arg.start for arg in args), max(arg.end for arg in args), form)


def product_of(factors: list[Term]) -> Term:
    return over("*", *factors) if factors[1:] else factors[0]


def number(value: object, at: Term) -> Term:
    return Term("number", (), str(value), at.start, at.start)


class Unread(Exception):
    """Says what stopped the reading."""
