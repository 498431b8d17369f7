"""The premises of a step, from the lines of the paper and the laws of its notation, stated over plain symbols."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.logic import ORDERS, at_most, conjuncts, equal
from ...terms.tree import ONE, Call, Expr, walk
from .. import prose
from ..document import Document
from ..lines import Line
from ..meaning.linearity import linearised
from ..meaning.opaque import (
    head_of,
    is_array,
    outermost,
)
from ..meaning.shapes import NEAR
from ..meaning.terms import Unread
from ..meaning.translation import Translator
from ..provisos import Provisos
from ..scope import Scope
from . import analysis, laws
from .abstraction import Abstraction, written_conditions
from .choice import Choice, applications
from .definitions import Definitions
from .derivatives import CHAIN_RULE, derivatives, of_definitions
from .expansions import taylor
from .facts import Gathering
from .instances import Fact, match
from .members import Members
from .norms import norms
from .ranges import Ranges, typical_bounds
from .recurrences import UNROLLED, unrolled
from .supplied import Supplier

_MOST_FACTS, _MOST_IN_A_NAME = 14, 7
WRITTEN = "it is written, so it has a value"


@dataclass(frozen=True, eq=False)
class Premise:
    """It comes from some ``lines`` of the paper, or from a ``law`` of its notation."""

    formula: Expr
    lines: tuple[Line, ...] = ()
    law: str = ""
    hypothesis: Expr | None = None
    """That of its law, which was proved from the ``basis``."""
    basis: tuple["Premise", ...] = ()
    granted: tuple[Expr | str, ...] = ()
    """The conditions of its lines that are not seen to hold where it is used."""
    written_in: tuple["Premise", ...] = ()
    """If it only says that a term has a value, and the goal lacks that term: the premises that have it."""


class Setting:
    """What is known where a step stands."""

    def __init__(self, document: Document, step: Line) -> None:
        assert step.relation
        self.document, self.step = document, step
        self.translator, self.abstraction = Translator(document.shapes, step.relation), Abstraction()
        self.goal = self.translator.formula(step.relation)
        self.scope = Scope(document, step)
        self._supplier = Supplier(self.scope, self.translator, self.goal)
        self.facts: list[Fact] = []
        self._rules: list[Fact] = []
        self._recurrences: list[Fact] = []
        self.definitions = Definitions([], [], lambda fact: fact)

    def gather(self) -> None:
        gathering = Gathering(self.scope, self.translator, self.goal)
        self.facts, self._rules = gathering.facts()
        self._recurrences = list(gathering.recurrences(self.facts))

    def unfolding(self) -> "Setting | None":
        """The same, with each defined name written out, even inside opaque terms."""
        other = copy(self)
        present = [node for node in walk(self.goal) if node.op == "apply"]
        other.facts, other.definitions = self.settled, Definitions(self._rules, present, self.ranges.unmet)
        other.ranges = self.ranges
        return other if self._rules else None

    def is_a_definition(self, formula: Expr) -> bool:
        return any(fact.tree is formula for fact in self._rules)

    def can_only_define(self) -> bool:
        """Whether it gives a value to a name that has none in its section, or is the rule of a recurrence."""
        step, name = self.step, self.goal.args[0]
        if step.before or not step.defines or step.defines[0] is not (step.relation and step.relation.args[0]):
            return False
        section = step.formula.block.ancestors[-1]
        rules = (fact for fact in self._rules if section in fact.line.formula.block.ancestors)
        is_settled = any(match(fact.tree.args[0], name, fact.general, {}) is not None for fact in rules)
        return not is_settled and (step.role != "stated" or not step.formula.block.proof)

    def expanded(self, tree: Expr) -> Expr:
        return linearised(self.definitions.unfolded(tree)[0])

    def premises(self, goal: Expr, known: Sequence[Premise] = ()) -> list[Premise]:
        """The weightiest come first."""
        whole, is_order = self.expanded(goal), goal.op in ORDERS
        trees = [goal, whole, *(premise.formula for premise in known), *laws.prerequisites(goal)]
        trees += (tree for tree, _ in taylor(goal))
        found = [*known, *self._from_lines(trees, whole), *self._regular(trees if is_order else [])]
        trees = [goal, whole, *(premise.formula for premise in found)]
        trees += map(self.expanded, trees[2:])
        derived = list(dict.fromkeys(self._supplier.instances([goal, whole, *self.remainders(goal)], is_order)))
        unfolded, rules = self.definitions.unfolded(goal)
        derived += derivatives(applications([unfolded])) if rules else []
        derived += norms(goal, whole, trees, self.translator.weights) if is_order else []
        trees += [self.expanded(tree) for tree, _ in derived]
        terms = list(dict.fromkeys(term for tree in trees for term in outermost(tree)))
        derived += laws.cauchy_schwarz(terms) if is_order else []
        minimisers = ((name, function, self.expanded(point)) for name, function, point in self._supplier.minimisers())
        derived += analysis.least_values(terms, minimisers) if is_order else []
        derived += analysis.orders_of_growth(whole, self.step.sign_text) if goal is self.goal else []
        derived += [*laws.signs(terms), *self._supplier.counts(terms, self.facts), *laws.shifts(terms)]
        derived += self._supplier.matrices(goal, whole)
        return self.stated(
            goal, [*found, *(Premise(part, law=law) for tree, law in derived for part in conjuncts(tree))]
        )

    def _from_lines(self, trees: list[Expr], whole: Expr) -> Iterator[Premise]:
        choice = Choice(self.facts, trees[0], self.ranges, self.expanded)
        yield from (Premise(fact.tree, (fact.line,), granted=fact.conditions) for fact in choice.chosen(trees))
        lifted, ends = choice.lifted(whole)
        yield from (Premise(each.tree, (each.line,), laws.TERMWISE, granted=each.conditions) for each in lifted)
        yield from (Premise(at_most(0, end), law="it is not negative") for end in ends)
        found = [(each, UNROLLED) for fact in self._recurrences for each in unrolled(fact, trees[0])]
        found += [(each, CHAIN_RULE) for each in of_definitions(trees, self._rules)]
        for each, law in ((each, law) for fact, law in found if (each := self.ranges.unmet(fact))):
            yield Premise(each.tree, (each.line,), law, granted=each.conditions)

    def is_symmetric(self, matrix: Expr) -> bool:
        return self._supplier.is_symmetric(matrix)

    def remainders(self, goal: Expr) -> list[Expr]:
        """What is left of the goal after one of the nearest lines that has a side in common with it."""
        found: list[Expr] = []
        for tree in (fact.tree for fact in self.facts[:_MOST_FACTS] if not fact.is_a_definition):
            is_weaker = goal.op in ORDERS and tree.op in ORDERS
            for left, right in [tree.args, tree.args[::-1]] if tree.op == "==" else [tree.args] * is_weaker:
                if left is goal.args[0] and right is not goal.args[1] and left.free:
                    found.append(Call(goal.op, (right, goal.args[1])))
                elif right is goal.args[1] and left is not goal.args[0] and right.free:
                    found.append(Call(goal.op, (goal.args[0], left)))
        return found[:2]

    def may_show(self, goal: Expr) -> bool:
        """An equation among mere names is hopeless, unless another speaks of them all."""
        form = normal_form(gap(self.expanded(goal)))
        if goal.op != "==" or form.rational is not None:
            return goal.op != "==" or not form
        heads = {head_of(atom.tree) for atom in form.atoms}
        is_bare = all(head_of(atom.tree) and atom.tree.size < _MOST_IN_A_NAME for atom in form.atoms)
        is_bare &= not any(laws.is_a_probability(atom.tree) for atom in form.atoms)
        return not is_bare or any(fact.tree.op == "==" and heads <= fact.tree.free for fact in self.settled)

    @property
    def settled(self) -> list[Fact]:
        """The facts that are no definitions."""
        return [fact for fact in self.facts if fact not in self._rules]

    @cached_property
    def members(self) -> Members:
        events: dict[Line, Expr] = {}
        for line in self.scope.memberships():
            with suppress(Unread):
                events |= {line: self.translator.tree(line.relation)} if line.relation else {}
        return Members(events.values(), (tree for line, tree in events.items() if not _is_of_one_step(line)))

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self.scope, self.translator, self.facts, self.members)

    def stated(self, goal: Expr, premises: list[Premise]) -> list[Premise]:
        """Over plain symbols, after what it takes to write them and the equations that take their terms apart."""
        flat, equations = self.abstraction, []
        premises = [
            replace(each, formula=tree, law=each.law and each.law + laws.proviso(tree))
            for each in premises
            if (tree := laws.guarded(each.formula, each.law) if each.law else each.formula)
        ]
        trees = [goal, *(premise.formula for premise in premises)]
        bounds = typical_bounds(each.formula for each in premises if not each.lines and not each.hypothesis)
        for term in dict.fromkeys(term for tree in trees for term in outermost(tree)):
            value, rules = self.definitions.unfolded(term)
            if len(used := [each for fact in rules if (each := self.ranges.unmet(fact, bounds))]) < len(rules):
                value, used = term, []
            if (plain := flat(linearised(value))) is not flat(term):
                law = (
                    laws.LINEARITY + laws.proviso(value) if canonical(linearised(value)) is not canonical(value) else ""
                )
                lines, granted = tuple(fact.line for fact in used), tuple(c for fact in used for c in fact.conditions)
                equations.append(Premise(equal(flat(term), plain), lines, law, granted=granted))
        found = equations + [replace(premise, formula=flat(premise.formula)) for premise in premises]
        conditions = _what_is_written(flat(goal), found)
        return list({premise.formula: premise for premise in reversed(conditions + found)}.values())[::-1]

    def _regular(self, trees: list[Expr]) -> Iterator[Premise]:
        is_euclidean = not self.document.evidence.nearest("dual norm", self.step.start, 3 * NEAR)
        for function, kind, modulus, line in self.scope.regularities if trees else ():
            if kind == "convex" or is_euclidean:
                size = self.translator.tree(modulus) if modulus else ONE
                found = laws.first_order(function, kind, size, applications(trees)) if not is_array(size) else ()
                granted = Provisos(self.scope).of_a_regularity(function, kind, line)
                yield from (Premise(tree, (line,), law, granted=granted) for tree, law in islice(found, 6))


def _what_is_written(goal: Expr, premises: list[Premise]) -> list[Premise]:
    """A term of a premise has a value only under the conditions of that premise."""
    origins: dict[Expr, list[Premise]] = {}
    for premise in (each for each in premises if each.formula.op != "Implies"):
        for condition in written_conditions(premise.formula):
            origins.setdefault(condition, []).append(premise)
    for premise in (each for each in premises if each.formula in origins):
        origins[premise.formula].append(premise)
    own = [Premise(condition, law=WRITTEN) for condition in written_conditions(goal)]
    return own + [Premise(condition, law=WRITTEN, written_in=tuple(each)) for condition, each in origins.items()]


def _is_of_one_step(line: Line) -> bool:
    is_standing = line.formula.block.kind in ("claim", "assumption") or prose.is_for_all(line.formula)
    return prose.is_inductive(line.formula) or (prose.is_supposed(line.formula) and not is_standing)
