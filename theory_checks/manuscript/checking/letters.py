"""States a line as a fact: which of its letters may take other values at a step, and under what conditions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...polynomial.normal import normal_form
from ...terms.build import replace as replaced
from ...terms.logic import ORDERS, at_most
from ...terms.tree import ZERO, Expr, Symbol, walk
from .. import generality, prose
from ..lines import Line
from ..meaning import shapes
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
from ..meaning.terms import Term, Unread
from ..meaning.translation import Translator
from ..scope import Scope
from .instances import INDICES, Fact
from .laws import inequality

_POINTS = {letter + font for letter in (*"puvwxyz", "theta") for font in ("", "_bf", "_bm")}
_IN_RANGE = r"# \text{ is in its range}"


class Letters:
    def __init__(self, scope: Scope, translator: Translator, goal: Expr) -> None:
        assert scope.step.relation
        self.scope, self.translator, self.goal = scope, translator, goal
        self.document, self.step, self.relation = scope.document, scope.step, scope.step.relation

    def fact(self, line: Line, tree: Expr) -> Fact:
        found = self._general(line, tree), self._summed(line, tree), self._shiftable(line, tree)
        letters = {x.name for x in found[0]}
        general, summed, shiftable = (
            frozenset(x for x in each if x in tree.free and self.may_vary(x, line, letters)) for each in found
        )
        varying = sorted(general | summed | shiftable, key=repr)
        conditions = [each for x in varying for each in self.conditions(line, x)]
        if self._is_a_quoted_bound(line, tree):
            general = frozenset(x for x in tree.free if not x.sort.parameters)
            conditions = [each for x in general for each in self.conditions(line, x)]
            conditions = conditions or [unknown(_IN_RANGE, NUMBER, x, form="event") for x in general]
            return Fact(tree, line, general, tuple(conditions), is_cited=True)
        is_silent = line.role in ("derived", "stated") and not prose.is_for_all(line.formula) and not conditions
        presumed = general & indices_of(tree) - summed if is_silent else frozenset()
        is_cited = line in self.scope.cited
        return Fact(tree, line, general, tuple(conditions), is_cited, summed, shiftable, presumed=presumed)

    def _is_a_quoted_bound(self, line: Line, tree: Expr) -> bool:
        r"""As in "using $1 + x \le e^x$", which the sentence of the step gives in a letter that the step lacks."""
        [x, *others] = outermost(tree) or [tree]
        is_alone = (
            not others and isinstance(x, Symbol) and x.name in "uxyz" and x not in self.goal.free and not is_array(x)
        )
        return is_alone and self.scope.is_a_reason(line) and all(side.free for side in tree.args)

    def conditions(self, line: Line, x: Symbol) -> Iterator[Expr]:
        for term in generality.restrictions(self.document, line, x.name):
            with suppress(Unread):
                yield (
                    self.translator.tree(term)
                    if term.text not in (*shapes.ORDERS, *shapes.LOEWNER)
                    else self.translator.formula(term)
                )

    def _general(self, line: Line, tree: Expr) -> set[Symbol]:
        """The symbols for which a line holds whatever their values: its indices, and those that it says so of."""
        if prose.is_inductive(line.formula):
            return set()
        kind = line.formula.block.kind
        quantified = {each.letter for each in generality.quantifiers(self.document, line)}
        symbols = [x for x in tree.free if not x.sort.parameters and x is not DIMENSION]
        found = {x for x in symbols if x.name in quantified and (_is_argument(x, tree) or x not in self.goal.free)}
        indices = {x for x in indices_of(tree) if not generality.ends_a_list(self.document, x.name, line)}
        is_supposed = kind not in ("claim", "assumption") and prose.is_supposed(line.formula)
        if line.role == "defined" and line.defines and not is_supposed:
            name, value = tree.args
            arguments = [x for arg in name.args[1:] for x in _shifted(arg)] if line.is_a_rule else []
            own = (*_own_indices(name), *arguments)
            found |= {x for x in own if x in value.free or (x in indices and x.name in "ijknt")}
        elif is_supposed and not (tree.op in ORDERS and ZERO in tree.args and kind != "proof"):
            plain = {arg for node in walk(tree) if node.op == "apply" for arg in node.args}
            found |= (indices & plain) - self.goal.free  # One that is only shifted speaks of the step at hand.
        elif line.role == "assumed" or kind == "claim" or line in self.scope.cited:
            found |= indices
        is_earlier = line.role == "derived" and line.is_step and line.formula is not self.step.formula
        if is_earlier and not line.defines:
            found |= {x for x in symbols if x not in self.goal.free and self._is_any_point(x, line)}
            found |= {
                x
                for x in indices - self.goal.free
                if x.name in "ijkst" and generality.is_arbitrary(self.document, x.name, line)
            }
        if line.role == "stated" or (kind == "assumption" and line in self.scope.cited):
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
        indices = {x for x in indices_of(tree) if x.origin != "bound"}
        is_arbitrary = len(indices) == 1 and generality.is_arbitrary(
            self.document, min(indices, key=repr).name, self.step
        )
        return indices & self.goal.free & tree.free if is_arbitrary else set()

    def may_vary(self, x: Symbol, line: Line, general: set[str]) -> bool:
        """Not if one value of it was picked, or if a name in the line depends on it without showing that."""
        assert line.relation
        variable = Term("name", text=x.name)
        names = (term for term in line.relation.walk() if term.op == "name" and term.text not in (x.name, line.defined))
        names = (name for name in names if not (name.is_bare and name.text in general))
        is_hidden = any(self.translator.hides(name, variable) and not self._is_free_of(name, x) for name in names)
        is_narrowed = generality.is_a_restriction(line) and not line.letter
        return not is_hidden and not is_narrowed and not generality.is_singled_out(self.document, x.name, line)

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


def at_each_point(fact: Fact) -> Iterator[Fact]:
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


def _is_argument(x: Symbol, tree: Expr) -> bool:
    return any(x in term.free for term in outermost(tree) if is_opaque(term))


def _shifted(arg: Expr) -> list[Symbol]:
    """The symbol that it is, but for a number."""
    parts = [x for x in outermost(arg) if isinstance(x, Symbol) and sort_of(x) == sort_of(arg)]
    return [x for x in parts if normal_form(arg - x).rational is not None]


def indices_of(tree: Expr) -> set[Symbol]:
    return {x for node in walk(tree) if node.op == "apply" for x in _own_indices(node)}


def _own_indices(node: Expr) -> Iterator[Symbol]:
    for arg, sign in zip(node.args[1:], form_of(node), strict=False):
        yield from (x for x in _shifted(arg) if sign in "_^" and x.name in INDICES)
