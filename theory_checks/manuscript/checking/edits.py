"""The small edits that undo a common slip: of a sign, a constant, a factor, an exponent, an index or a name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from typing import NamedTuple

from ..meaning.terms import Term, number, over

Source = Callable[[int, int], str]
_OPPOSITES = {"<=": (">=", r"\ge"), ">=": ("<=", r"\le")}
_NEXT_TO = 8


class Edit(NamedTuple):
    """``text`` is the source of ``new``. It may take the place of ``others`` that are written as ``old`` is."""

    old: Term
    new: Term
    text: str
    others: tuple[Term, ...] = ()

    def applied(self, relation: Term) -> Term:
        if self.old.op == "sign":
            return replace(relation, text=self.new.text)
        return reduce(lambda whole, part: whole.with_part(part, self.new), (self.old, *self.others), relation)


class Editor:
    def __init__(self, relation: Term, source: Source) -> None:
        self.relation, self._source = relation, cache(source)
        self.names = list({source(t.start, t.end): t for t in relation.walk() if t.op == "name"}.values())

    def source(self, term: Term) -> str:
        return self._source(term.start, term.end)

    def _within(self, whole: Term, part: Term, text: str) -> str:
        """The source of the whole, with other text for a part."""
        before, found, after = self.source(whole).partition(self.source(part))
        if whole.start < part.start and part.end <= whole.end:
            before = self._source(whole.start, part.start)
            after = self.source(whole)[len(before) :].partition(found)[2]
        is_glued = text[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", before)
        return " ".join(f"{before}{' ' * bool(is_glued)}{text}{after}".split())

    def edits(self) -> Iterator[Edit]:
        of_names = self._indices, self._names, self._renamings, self._exponents
        return self._of_kinds(self._signs, self._constants, *of_names, self._multiples, self._factors)

    def edits_of_numbers(self) -> Iterator[Edit]:
        """Those of a numerical coefficient."""
        edits = self._of_kinds(self._constants, self._multiples)
        return (edit for edit in edits if edit.new.free == edit.old.free and edit.old.op != "**")

    def _of_kinds(self, *kinds: Callable[[Term, Term, bool], Iterator[Edit]]) -> Iterator[Edit]:
        """What the sides do not share comes first; then the likeliest kinds, the later side, and the shortest parts."""
        sides = (_sites(side, self.relation, False) for side in reversed(self.relation.args))
        sites = [site for side in sides for site in sorted(side, key=lambda site: site[0].end - site[0].start)]
        shared = set.intersection(*({term.outline for term in side.walk()} for side in self.relation.args))
        for is_shared, kind, (term, parent, is_index) in product((False, True), kinds, sites):
            if term.end > term.start and (parent.outline in shared) == is_shared:
                yield from (edit for edit in kind(term, parent, is_index) if edit.text != self.source(edit.old))

    def reversal(self, start: int, end: int) -> Edit | None:
        """Of the sign of an inequality, which stands there."""
        sign, text = _OPPOSITES.get(self.relation.text, ("", ""))
        return Edit(Term("sign", start=start, end=end), Term("sign", text=sign), text) if sign else None

    def _signs(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        is_only_weakened = (
            parent.op == "relation" and parent.text != "==" and (term.is_bare or parent is not self.relation)
        )
        is_only_weakened |= parent.op == "operator" and self.relation.text != "=="
        if term.op in ("-", "plus"):
            inner, sign = term.args[0], "+" if term.op == "-" else "-"
            sign = "" if sign == "+" and not (parent.op == "+" and parent.args[0] is not term) else sign
            yield Edit(
                term, replace(term, op="plus" if term.op == "-" else "-"), f"{sign} {self.source(inner)}".strip()
            )
        elif not is_index and _is_a_term(term, parent) and parent.op not in ("-", "plus") and not is_only_weakened:
            yield Edit(term, over("-", term), f"-{self.source(term)}")
        if (
            term.op == "+"
            and len(term.args) == 2
            and term.args[1].op == "-"
            and term.args[0].op != "-"
            and not is_index
        ):
            first, second = term.args[0], term.args[1].args[0]
            yield Edit(term, over("-", term), f"{self.source(second)} - {self.source(first)}")

    def _constants(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        if term.op == "number" and not is_index:
            n = Fraction(term.text)
            is_exponent = parent.op == "**" and parent.args[1] is term
            values = [2 * n, n / 2, n + 1, n - 1] + [4 * n, n / 4] * (not is_exponent)
            for value in (value for value in dict.fromkeys(values) if value.denominator == 1 and value > 0 and n):
                shown = parent if parent.op in ("*", "/", "**", "-", "plus") else term
                new = shown.with_part(term, replace(term, text=str(value)))
                if value != 1 or not (parent.op in ("*", "**") or (parent.op == "/" and parent.args[1] is term)):
                    yield Edit(shown, new, self._within(shown, term, str(value)))
            for name in (name for name in self.names if name.is_bare and n == 1 and not is_exponent):
                yield Edit(term, name, self.source(name))
        if term.op == "/" and term.args[1].op == "number" and not is_index:
            yield Edit(term, term.args[0], self.source(term.args[0]))

    def _multiples(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        if (
            not is_index
            and term.op != "number"
            and _is_a_term(term, parent)
            and not any(f.op == "number" for f in (term.args if term.op == "*" else ()))
        ):
            for value, text in ("2", "2"), ("1/2", r"\frac{1}{2}"), ("4", "4"):
                yield Edit(term, over("*", number(value, term), term), f"{text} {self.source(term)}")

    def _exponents(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        if is_index or (parent.op == "**" and parent.args[0] is term):
            return
        if term.op == "**" or term.text == "sqrt" or term.op == "transpose":
            yield Edit(term, term.args[0], self.source(term.args[0]))
        elif term.op in ("name", "brackets", "norm", "abs"):
            for power in ("2", "-1"):
                yield Edit(term, over("**", term, number(power, term)), f"{self.source(term)}^{{{power}}}")
        if term.op in ("name", "brackets", "norm", "abs", "operator", "*", "/", "+") and parent.text != "sqrt":
            yield Edit(term, over("function", term, text="sqrt"), rf"\sqrt{{{self.source(term)}}}")

    def _indices(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        is_whole = parent.op in ("name", "operator") or (parent.op == "**" and parent.args[1] is term)
        if not (is_whole and (is_index or parent.op == "**") and term.free):
            return
        last = term.args[1] if term.op == "+" and len(term.args) == 2 else term
        is_shifted = last is not term and last.args[:1] and last.args[0].op == "number"
        base, shift = (
            (term.args[0], Fraction(last.args[0].text) * (-1 if last.op == "-" else 1)) if is_shifted else (term, 0)
        )
        for other in dict.fromkeys((shift + 1, shift - 1, -shift) if shift else (1, -1)):
            new = over("+", base, number(other, term)) if other else base
            text = self.source(base) + ("" if not other else f"+{other}" if other > 0 else str(other))
            yield Edit(parent, parent.with_part(term, new), self._shifted(parent, term, text))

    def _shifted(self, name: Term, index: Term, text: str) -> str:
        is_braced = not self._source(name.start, index.start).endswith(("_", "^"))
        return self._within(name, index, text if is_braced else f"{{{text}}}")

    def _factors(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        if is_index:
            return
        base = term.args[0] if term.op == "**" and not term.args[1].free else term
        if parent.op == "*" and (base.op == "number" or base.is_bare or (base.op == "name" and base.text.islower())):
            yield Edit(parent, parent.with_part(term, number(1, term)), self._within(parent, term, ""))
        elif parent.op == "/" and parent.args[1] is term:
            yield Edit(parent, parent.args[0], self.source(parent.args[0]))
        if _is_a_term(term, parent):
            for name in (name for name in self.names if self._is_a_coefficient(name)):
                if self._may_be_summed(term, name):
                    continue
                yield Edit(term, over("*", name, term), f"{self.source(name)} {self.source(term)}")
                yield Edit(term, over("/", term, name), rf"\frac{{{self.source(term)}}}{{{self.source(name)}}}")

    def _may_be_summed(self, term: Term, count: Term) -> bool:
        """A term that comes after a sum may be meant to be inside it."""
        sums = (each for each in self.relation.walk() if each.text == "sum" and each.form == "..")
        return any(count.text in each.args[2].free and 0 <= term.start - each.end < _NEXT_TO for each in sums)

    def _is_a_coefficient(self, name: Term) -> bool:
        """A name that is a whole side is not one: as a factor of the other side it would only cancel."""
        text = self.source(name)
        return text not in map(self.source, self.relation.args) and any(
            t.op in ("*", "/") and any(arg.op == "name" and self.source(arg) == text for arg in t.args)
            for t in self.relation.walk()
        )

    def _names(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        """A name in the place of one that looks much like it. An inequality may well trade one for the other."""
        for name in self.names if term.op == "name" and self.relation.text == "==" else ():
            is_alike = name.text.partition("_")[0] == term.text.partition("_")[0] and name.text != term.text
            if (is_alike or (name.text == term.text and "(" not in name.form + term.form)) and name is not term:
                yield Edit(term, name, self.source(name))

    def _renamings(self, term: Term, parent: Term, is_index: bool) -> Iterator[Edit]:
        """The same, each time that the name is written on its side."""
        side = self.relation.args[term.start >= self.relation.args[1].start]
        copies = [each for each in side.walk() if each.outline == term.outline] if term.op == "name" else []
        if copies[1:] and copies[0] is term:
            yield from (edit._replace(others=tuple(copies[1:])) for edit in self._names(term, parent, is_index))


def _is_a_term(term: Term, parent: Term) -> bool:
    """Whether it is a whole product, with no sign."""
    is_placed = parent.op in ("+", "-", "plus", "relation", "operator", "/", "function") or (
        parent.op == "**" and parent.args[1] is term
    )
    return (
        is_placed
        and term.op not in ("+", "-", "plus", "relation")
        and not (parent.op == "/" and term.op == "number")
        and term.text != "0"
    )


def _sites(term: Term, parent: Term, is_index: bool) -> Iterator[tuple[Term, Term, bool]]:
    yield term, parent, is_index
    for k, arg in enumerate(term.args):
        is_below = (term.op == "name" and term.form[k] != "(") or (term.op == "operator" and k > 0)
        if not (term.op in ("norm", "dot") and k > (term.op == "dot")) and not (is_below and is_index):
            yield from _sites(arg, term, is_index or is_below)
