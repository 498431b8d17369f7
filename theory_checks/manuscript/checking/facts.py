"""Gathers the lines that bear on a step, and tells which definitions are in force."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ...terms.logic import ORDERS
from ...terms.tree import Expr
from .. import generality, prose
from ..lines import Line
from ..meaning.differentials import differentiated
from ..meaning.opaque import (
    is_array,
)
from ..meaning.terms import Term, Unread, over
from ..meaning.translation import Translator
from ..scope import Scope
from .instances import INDICES, Fact, match
from .letters import Letters, at_each_point, indices_of

_MOST_LINES, _MOST_STANDING, _LARGEST = 40, 3, 600


class Gathering:
    def __init__(self, scope: Scope, translator: Translator, goal: Expr) -> None:
        assert scope.step.relation
        self.scope, self.translator, self.goal = scope, translator, goal
        self.document, self.step, self.relation = scope.document, scope.step, scope.step.relation
        self.cited, self._letters = set(scope.cited), Letters(scope, translator, goal)

    def facts(self) -> tuple[list[Fact], list[Fact]]:
        """All of them, the weightiest first, and the definitions among them."""
        takes_a_mean = generality.takes_a_mean(self.relation)
        sure = (line for line in self._lines() if not (takes_a_mean and generality.is_by_chance(self.document, line)))
        facts = [fact for line in sure if not self._is_stale(line) for fact in self._facts(line)]
        rules = [fact for fact in facts if fact.is_a_definition and not self._is_shadowed(fact.line)]
        rules = _latest(sorted(rules, key=lambda fact: self._recency(fact.line), reverse=True))
        facts = [fact for fact in facts if fact in rules or not fact.is_a_definition or fact.line.role == "derived"]
        return facts, sorted(rules, key=lambda fact: bool(fact.general))

    def _recency(self, line: Line) -> float:
        """A claim's hypotheses count from the start of its proof. A display that is cited is the latest of all."""
        home = line.formula.block
        if home in self.scope.claims:
            return self.scope.block.start
        return self.scope.position if line in self.cited and home.kind != "claim" else line.start

    def recurrences(self, facts: list[Fact]) -> Iterator[Fact]:
        """The relations between numbers that hold at each value of one index, with that index as their general one."""
        before = self.step.before
        links = self._facts(replace(before, has_next=False)) if before and self.scope.is_usable(before) else ()
        own = [replace(fact, line=before or fact.line) for fact in links]
        for fact in [*own[-1:], *(fact for fact in facts if fact.line.formula.is_display or fact.general)]:
            line, indices = fact.line, {x for x in indices_of(fact.tree) if x.origin != "bound"}
            if len(indices) == 1 and fact.tree.op in (*ORDERS, "==") and not is_array(fact.tree.args[0]):
                [t], is_derived = indices, line.role == "derived" and not prose.is_inductive(line.formula)
                is_general = t in fact.general or (
                    is_derived and generality.is_arbitrary(self.document, t.name, self.step, line.end)
                )
                if (
                    is_general
                    and self._letters.may_vary(t, line, {t.name})
                    and not generality.is_by_chance(self.document, line)
                ):
                    yield replace(fact, general=frozenset([t]), conditions=tuple(self._letters.conditions(line, t)))

    def _lines(self) -> list[Line]:
        """Those that share a name with the step, or with the definitions of its names."""
        near, own = self.scope.nearby(), self.step.formula
        last = next((line.formula for line in near if line.is_step and line.formula is not own), None)
        count = next((k for k, line in enumerate(near) if line.formula is last), 0)
        count += sum(line.formula is last for line in near)
        derived = (line.formula for line in near if line.is_step and line.role == "derived")
        recent = last, next((formula for formula in derived if formula is not own), None)
        near = list(dict.fromkeys([*near[:count], *self.scope.cited, *near]))
        names, lines, lasting = set(self.relation.free), list[Line](), dict[str, list[Line]]()
        names.update(filter(None, map(differentiated, self.relation.free)))
        for _ in range(3):
            lasting |= {name: _weightiest(self.scope.standing(name), name) for name in sorted(names - lasting.keys())}
            standing = sorted((line for each in lasting.values() for line in each), key=lambda line: -line.start)
            lines = [
                line
                for line in dict.fromkeys([*near, *standing])
                if _subjects(line) & names or self.scope.is_a_reason(line)
            ][:_MOST_LINES]
            leads = [line for line in lines if line in self.cited or line.formula in recent or line.defined in names]
            names.update(*(line.relation.free for line in leads if line.relation))
        is_known = (line for line in self.scope.proved if len(_subjects(line) & names) * 2 > len(_subjects(line)))
        return list(dict.fromkeys([*lines, *is_known]))

    @cached_property
    def _assignments(self) -> list[Line]:
        latest = self.document.latest(self.scope.position, _MOST_LINES)
        return [line for line in latest if line.letter and line.sign_text in (r"\gets", r"\leftarrow")]

    def _is_stale(self, line: Line) -> bool:
        """Whether a letter in it has since been overwritten."""
        later = (each.letter for each in self._assignments if each.start > line.end)
        return any(line in self.document.writes(letter, line.start, line.end) for letter in later)

    def _is_shadowed(self, line: Line) -> bool:
        """Whether the name that it defines has since been taken for an arbitrary one, or overwritten."""
        later = self.document.mentions(line.subject, line.end, self.scope.position)
        return any(
            each.key == line.key and (each.is_quantifier or _overwrites(each))
            for each in later
            if each.formula is not line.formula
        )

    def _facts(self, line: Line) -> Iterator[Fact]:
        relation = over("relation", *line.defines, text="==") if line.defines else line.relation
        for term in filter(None, [_whole_chain(line), relation]):
            try:
                tree = self.translator.formula(term)
            except Unread:
                continue
            is_itself = (
                tree is self.goal
                and line.role in ("derived", "stated")
                and not self.scope.is_from_the_end
                and self.step.role != "stated"
            )
            is_recalled = line in self.cited or line in self.scope.proved
            is_recalled |= bool(self.step.before) and line.formula is not self.step.formula
            if tree.size < _LARGEST and (is_recalled or not is_itself):
                yield (fact := self._letters.fact(line, tree))
                yield from at_each_point(fact)


def _overwrites(line: Line) -> bool:
    """Whether it assigns to its subject, draws it, or takes it among some minimisers."""
    is_optimal = line.sign_text == "in" and bool(line.relation and line.relation.args[1].text.startswith("arg"))
    return is_optimal or line.sign_text in (r"\gets", r"\leftarrow", "~")


def _weightiest(lines: list[Line], name: str) -> list[Line]:
    """The latest that define the name, and the latest of the others."""
    defining = [line for line in lines if line.role == "defined" and line.defined == name]
    return defining[:_MOST_STANDING] + [line for line in lines if line not in defining][:_MOST_STANDING]


def _latest(rules: list[Fact]) -> list[Fact]:
    """Without those that a nearer one replaces, though it may call its index by another letter."""
    kept: list[Fact] = []
    for fact in rules:
        name = fact.tree.args[0]
        is_a_rule = not fact.general.isdisjoint(name.free)
        if not any(
            each.tree.args[0] is name
            or (
                is_a_rule
                and each.line.formula.block is not fact.line.formula.block
                and match(each.tree.args[0], name, each.general, {}) is not None
            )
            for each in kept
        ):
            kept.append(fact)
    return kept


def _subjects(line: Line) -> frozenset[str]:
    assert line.relation
    if line.role == "defined" and line.defines:
        return frozenset([line.subject])
    return line.relation.free.difference(INDICES) or line.relation.free


def _whole_chain(line: Line) -> Term | None:
    """From the first side of its chain to its own last, if all the signs agree."""
    links = [line]
    while links[-1].before:
        links.append(links[-1].before)
    signs = {link.sign_text for link in links} - {"==", ":=", "=:"} or {"=="}
    weak = ("==", "<=", ">=", r"\preceq", r"\succeq")
    sign = next((each for each in weak if signs <= {each, each.removesuffix("=").removesuffix("eq")}), None)
    if len(links) < 2 or not links[-1].relation or not line.relation or not sign or line.has_next:
        return None
    return over("relation", links[-1].relation.args[0], line.relation.args[1], text=sign)
