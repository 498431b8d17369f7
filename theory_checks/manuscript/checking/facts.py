"""Gathers the lines that bear on a step, and states each with the letters for which it holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...polynomial.normal import normal_form
from ...terms.build import replace as replaced
from ...terms.logic import ORDERS, at_most
from ...terms.tree import ZERO, Expr, Symbol, walk
from .. import generality, prose
from ..lines import Line
from ..meaning.differentials import differentiated
from ..meaning.opaque import (
    DIMENSION,
    NUMBER,
    Operator,
    form_of,
    is_array,
    is_closed,
    is_opaque,
    name_of,
    outermost,
    sort_of,
    unknown,
)
from ..meaning.terms import Term, Unread, over
from ..meaning.translation import Translator
from ..scope import Scope
from .instances import INDICES, Fact, match
from .laws import inequality

_POINTS = {letter + font for letter in (*"puvwxyz", "theta") for font in ("", "_bf", "_bm")}
_IN_RANGE = r"# \text{ is in its range}"
_MOST_LINES, _MOST_STANDING, _LARGEST = 40, 3, 600


class Gathering:
    def __init__(self, scope: Scope, translator: Translator, goal: Expr) -> None:
        assert scope.step.relation
        self.scope, self.translator, self.goal = scope, translator, goal
        self.document, self.step, self.relation = scope.document, scope.step, scope.step.relation
        self.cited = set(scope.cited)

    def facts(self) -> tuple[list[Fact], list[Fact]]:
        """All of them, the weightiest first, and the definitions among them."""
        takes_a_mean = generality.takes_a_mean(self.relation)
        sure = (line for line in self._lines() if not (takes_a_mean and generality.is_by_chance(self.document, line)))
        facts = [fact for line in sure for fact in self._facts(line)]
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
            line, indices = fact.line, {x for x in _indices(fact.tree) if x.origin != "bound"}
            if len(indices) == 1 and fact.tree.op in (*ORDERS, "==") and not is_array(fact.tree.args[0]):
                [t], is_derived = indices, line.role == "derived" and not prose.is_inductive(line.formula)
                is_general = t in fact.general or (
                    is_derived and generality.is_arbitrary(self.document, t.name, self.step, line.end)
                )
                if (
                    is_general
                    and self._may_vary(t, line, {t.name})
                    and not generality.is_by_chance(self.document, line)
                ):
                    yield replace(fact, general=frozenset([t]), conditions=tuple(self._conditions(line, t)))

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
                line for line in dict.fromkeys([*near, *standing]) if _subjects(line) & names or self._is_a_reason(line)
            ][:_MOST_LINES]
            leads = [line for line in lines if line in self.cited or line.formula in recent or _defined(line) in names]
            names.update(*(line.relation.free for line in leads if line.relation))
        is_known = (line for line in self.scope.proved if len(_subjects(line) & names) * 2 > len(_subjects(line)))
        return list(dict.fromkeys([*lines, *is_known]))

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
                yield (fact := self._fact(line, tree))
                yield from _at_each_point(fact)

    def _fact(self, line: Line, tree: Expr) -> Fact:
        found = self._general(line, tree), self._summed(line, tree), self._shiftable(line, tree)
        letters = {x.name for x in found[0]}
        general, summed, shiftable = (
            frozenset(x for x in each if x in tree.free and self._may_vary(x, line, letters)) for each in found
        )
        varying = sorted(general | summed | shiftable, key=repr)
        conditions = [each for x in varying for each in self._conditions(line, x)]
        if self._is_a_rule_of_thumb(line, tree):
            general = frozenset(x for x in tree.free if not x.sort.parameters)
            conditions = [each for x in general for each in self._conditions(line, x)]
            conditions = conditions or [unknown(_IN_RANGE, NUMBER, x, form="event") for x in general]
            return Fact(tree, line, general, tuple(conditions), is_cited=True)
        return Fact(tree, line, general, tuple(conditions), line in self.cited, summed, shiftable)

    def _is_a_rule_of_thumb(self, line: Line, tree: Expr) -> bool:
        r"""As in "using $1 + x \le e^x$", which the sentence of the step gives in a letter that the step lacks."""
        [x, *others] = outermost(tree) or [tree]
        is_alone = (
            not others and isinstance(x, Symbol) and x.name in "uxyz" and x not in self.goal.free and not is_array(x)
        )
        return is_alone and self._is_a_reason(line) and all(side.free for side in tree.args)

    def _is_a_reason(self, line: Line) -> bool:
        """Whether it is asserted in passing, in the sentence of the step or in one that looks back on it."""
        is_close = line.start > self.step.start or self.document.outline.share_a_sentence(
            line.formula, self.step.formula
        )
        return line.role == "derived" and not line.is_step and is_close and not self.scope.is_from_the_end

    def _conditions(self, line: Line, x: Symbol) -> Iterator[Expr]:
        for term in generality.restrictions(self.document, line, x.name):
            with suppress(Unread):
                yield self.translator.tree(term) if term.text in ("in", "!=") else self.translator.formula(term)

    def _general(self, line: Line, tree: Expr) -> set[Symbol]:
        """The symbols for which a line holds whatever their values: its indices, and those that it says so of."""
        if prose.is_inductive(line.formula):
            return set()
        kind = line.formula.block.kind
        quantified = {each.letter for each in generality.quantifiers(self.document, line)}
        symbols = [x for x in tree.free if not x.sort.parameters and x is not DIMENSION]
        found = {x for x in symbols if x.name in quantified and (_is_argument(x, tree) or x not in self.goal.free)}
        indices = _indices(tree)
        is_supposed = kind not in ("claim", "assumption") and prose.is_supposed(line.formula)
        if line.role == "defined" and line.defines and not is_supposed:
            name, value = tree.args
            arguments = [x for arg in name.args[1:] for x in _shifted(arg)] if line.is_a_rule else []
            own = (*_own_indices(name), *arguments)
            found |= {x for x in own if x in value.free or (x in indices and x.name in "ijknt")}
        elif is_supposed and not (tree.op in ORDERS and ZERO in tree.args):
            found |= indices - self.goal.free
        elif line.role == "assumed" or kind == "claim" or line in self.cited:
            found |= indices
        is_earlier = line.role == "derived" and line.is_step and line.formula is not self.step.formula
        if is_earlier and not line.defines:
            found |= {x for x in symbols if x not in self.goal.free and self._is_any_point(x, line)}
            found |= {x for x in indices - self.goal.free if generality.is_arbitrary(self.document, x.name, line)}
        if line.role == "stated" or (kind == "assumption" and line in self.cited):
            is_any = (x for x in symbols if generality.is_any_in_its_claim(self.document, x.name, line))
            found |= {*is_any, *(x for x in symbols if self._is_any_point(x, line))}
        return found

    def _summed(self, line: Line, tree: Expr) -> list[Symbol]:
        bound = {variable.text for term in self.relation.walk() for variable in term.bound} - self.relation.free
        return [
            x for x in tree.free if x.name in bound and not x.sort.parameters and not prose.is_inductive(line.formula)
        ]

    def _shiftable(self, line: Line, tree: Expr) -> set[Symbol]:
        if line.role != "derived" or not line.formula.is_display or line.formula is self.step.formula:
            return set()
        indices = {x for x in _indices(tree) if x.origin != "bound"}
        is_arbitrary = len(indices) == 1 and generality.is_arbitrary(
            self.document, min(indices, key=repr).name, self.step
        )
        return indices & self.goal.free & tree.free if is_arbitrary else set()

    def _may_vary(self, x: Symbol, line: Line, general: set[str]) -> bool:
        """Not if one value of it was picked, or if a name in the line depends on it without showing that."""
        assert line.relation
        variable = Term("name", text=x.name)
        names = (
            term for term in line.relation.walk() if term.op == "name" and term.text not in (x.name, _defined(line))
        )
        names = (name for name in names if not (name.is_bare and name.text in general))
        is_hidden = any(self.translator.hides(name, variable) and not self._is_free_of(name, x) for name in names)
        return not is_hidden and not generality.is_singled_out(self.document, x.name, line)

    def _is_free_of(self, name: Term, x: Symbol) -> bool:
        """Whether the step's own claim gives the name a value that is plainly free of x."""
        given = (each.defines for each in self.scope.hypotheses if name.is_bare and each.key == name.key)
        variable = Term("name", text=x.name)
        return any(
            x.name not in each[1].free
            and not any(self.translator.hides(t, variable) for t in each[1].walk() if t.op == "name")
            for each in given
            if each
        )

    def _is_any_point(self, x: Symbol, line: Line) -> bool:
        return is_array(x) and x.name in _POINTS and generality.is_any_point(self.document, x.name, line)


def _at_each_point(fact: Fact) -> Iterator[Fact]:
    """A bound on a supremum is a bound at each point of its range."""
    for side, names in enumerate((("sup", "max"), ("inf", "min"))) if fact.tree.op in ORDERS else ():
        sides, points, events = list(fact.tree.args), dict[Expr, Expr](), list[Expr]()
        while (each := Operator.of(sides[side])) and each.name in names and {*each.form} <= {"_"}:
            own = [node for node in walk(each.body) if name_of(node) == "point" and node.args[1:2] == (each.index,)]
            points |= {node: Symbol(f"point{len(points) + k}", sort_of(node), " fixed") for k, node in enumerate(own)}
            events += [replaced(event, points) for event in each.ranging if event not in own]
            sides[side] = replaced(each.body, points)
        tree = at_most(*sides)
        if points and all(map(is_closed, (tree, *events))):
            new = frozenset(x for x in tree.free if x in points.values())
            conditions = (*fact.conditions, *(inequality(event) or event for event in events))
            yield replace(fact, tree=tree, general=fact.general | new, conditions=conditions, unwritten=new)


def _overwrites(line: Line) -> bool:
    """Whether it assigns to its subject, draws it, or takes it among some minimisers."""
    is_optimal = line.sign_text == "in" and bool(line.relation and line.relation.args[1].text.startswith("arg"))
    return is_optimal or line.sign_text in (r"\gets", r"\leftarrow", "~")


def _weightiest(lines: list[Line], name: str) -> list[Line]:
    """The latest that define the name, and the latest of the others."""
    defining = [line for line in lines if line.role == "defined" and _defined(line) == name]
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


def _is_argument(x: Symbol, tree: Expr) -> bool:
    return any(x in term.free for term in outermost(tree) if is_opaque(term))


def _shifted(arg: Expr) -> list[Symbol]:
    """The symbol that it is, but for a number."""
    parts = [x for x in outermost(arg) if isinstance(x, Symbol) and sort_of(x) == sort_of(arg)]
    return [x for x in parts if normal_form(arg - x).rational is not None]


def _indices(tree: Expr) -> set[Symbol]:
    return {x for node in walk(tree) if node.op == "apply" for x in _own_indices(node)}


def _own_indices(node: Expr) -> Iterator[Symbol]:
    for arg, sign in zip(node.args[1:], form_of(node), strict=False):
        yield from (x for x in _shifted(arg) if sign in "_^" and x.name in INDICES)


def _defined(line: Line) -> str:
    return line.subject if line.defines else ""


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
