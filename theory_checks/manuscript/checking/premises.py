"""Chooses the premises of a step among the lines that it may use, and states both over plain symbols."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most, conjuncts, equal
from ...terms.tree import ONE, ZERO, Call, Expr, Number, Symbol, walk
from .. import prose
from ..document import Document, is_usable, takes_a_mean
from ..lines import Line
from ..meaning.linearity import linearised
from ..meaning.opaque import (
    DIMENSION,
    MATRIX,
    NUMBER,
    Operator,
    form_of,
    head_of,
    is_array,
    is_closed,
    is_fixed,
    is_opaque,
    name_of,
    outermost,
    sort_of,
)
from ..meaning.shapes import NEAR
from ..meaning.terms import Term, Unread, over
from ..meaning.translation import ANY, ROOT, Translator
from . import analysis, classical, laws, ranges
from .abstraction import Abstraction, written_conditions
from .derivatives import derivatives
from .events import compound_events
from .instances import Definitions, Fact, Values, instances, match
from .members import Members
from .rearrangements import extrema, rearrangements

_MOST_LINES, _MOST_FACTS, _MOST_STANDING, _LARGEST, _MOST_IN_A_NAME = 40, 14, 3, 600, 7
_INDICES = ("i", "j", "k", "l", "ell", "m", "n", "r", "s", "t", "e", "a")
WRITTEN, LINEARITY = "it is written, so it has a value", "linearity"


@dataclass(frozen=True, eq=False)
class Premise:
    """It comes from some ``lines`` of the paper, or from a ``law`` of its notation."""

    formula: Expr
    lines: tuple[Line, ...] = ()
    law: str = ""
    hypothesis: Expr | None = None
    """That of its law, which was proved from the ``basis``."""
    basis: tuple["Premise", ...] = ()


class Setting:
    """What is known where a step stands."""

    def __init__(self, document: Document, step: Line) -> None:
        assert step.relation
        self.document, self.step = document, step
        self.translator, self.abstraction = Translator(document.shapes, step.relation), Abstraction()
        self.goal = self.translator.formula(step.relation)
        self.cited: set[Line] = set()
        self.facts: list[Fact] = []
        self._rules: list[Fact] = []
        self._regularities = document.regularities(step)
        self.definitions = Definitions([], [])

    def gather(self) -> None:
        """Finds the lines that share a name with the step, or with the definitions of its names."""
        document, step = self.document, self.step
        assert step.relation
        cited = [line for line in document.cited(step) if is_usable(line, step)]
        near = document.nearby(step)
        last = next((line.formula for line in near if line.is_step and line.formula is not step.formula), None)
        count = next((k for k, line in enumerate(near) if line.formula is last), 0) + sum(
            line.formula is last for line in near
        )
        derived = (line.formula for line in near if line.is_step and line.role == "derived")
        recent = last, next((formula for formula in derived if formula is not step.formula), None)
        near = list(dict.fromkeys([*near[:count], *cited, *near]))
        self.cited, names, lines = set(cited), set(step.relation.free), dict[Line, None]()
        for _ in range(3):
            standing = [line for name in sorted(names) for line in _weightiest(document.standing(step, name), name)]
            lines = dict.fromkeys(line for line in [*near, *standing] if line.relation and _subjects(line) & names)
            lines = dict.fromkeys(list(lines)[:_MOST_LINES])
            names = names.union(
                *(
                    line.relation.free
                    for line in lines
                    if line.relation and (line in self.cited or line.formula in recent or _defined(line) in names)
                )
            )
        sure = (line for line in lines if not (takes_a_mean(step.relation) and document.is_by_chance(line)))
        facts = [fact for line in sure for fact in self._facts(line)]
        rules = [fact for fact in facts if _is_a_definition(fact) and not self._is_shadowed(fact.line)]
        rules = sorted(_latest(rules), key=lambda fact: bool(fact.general))
        self.facts = [
            fact for fact in facts if fact in rules or not _is_a_definition(fact) or fact.line.role == "derived"
        ]
        self._rules = rules

    def unfolding(self) -> "Setting | None":
        """The same, with each defined name written out, even inside opaque terms."""
        other = copy(self)
        other.definitions = Definitions(self._rules, [node for node in walk(self.goal) if node.op == "apply"])
        other.facts = self.settled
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

    def _is_shadowed(self, line: Line) -> bool:
        """Whether the name that it defines has since been taken for an arbitrary one, or overwritten."""
        name = _defined(line)
        later = self.document.mentions(name, line.end, self.step.start)
        return any(
            each.subject == name and (each.is_quantifier or each.sign_text in (r"\gets", r"\leftarrow"))
            for each in later
            if each.formula is not line.formula
        )

    def _facts(self, line: Line) -> Iterator[Fact]:
        assert line.relation
        relation = over("relation", *line.defines, text="==") if line.defines else line.relation
        for term in filter(None, [relation, _whole_chain(line)]):
            try:
                tree = self.translator.formula(term)
            except Unread:
                continue
            is_itself = tree is self.goal and line.role in ("derived", "stated") and self.step.role != "stated"
            is_recalled = line in self.cited or (bool(self.step.before) and line.formula is not self.step.formula)
            if tree.size < _LARGEST and (is_recalled or not is_itself):
                yield Fact(tree, line, self._general(line, tree))

    def _general(self, line: Line, tree: Expr) -> frozenset[Symbol]:
        """The symbols for which a line holds whatever their values: its indices, and those that it says so of."""
        if prose.is_inductive(line.formula):
            return frozenset()
        kind, quantified = line.formula.block.kind, {each.subject for each in self.document.quantifiers(line)}
        symbols = [x for x in tree.free if not x.sort.parameters and x is not DIMENSION]
        found = {x for x in symbols if x.name in quantified and self._is_argument(x, tree)}
        indices = {x for node in walk(tree) if node.op == "apply" for x in _indices(node)}
        is_supposed = kind not in ("claim", "assumption") and prose.is_supposed(line.formula)
        if line.role == "defined" and line.defines and not is_supposed:
            name, value = tree.args
            arguments = [x for arg in name.args[1:] for x in _shifted(arg)] if line.is_a_rule else []
            found |= {
                x for x in (*_indices(name), *arguments) if x in value.free or (x in indices and x.name in "ijknt")
            }
        elif is_supposed and not (tree.op in ORDERS and ZERO in tree.args):
            found |= {x for x in indices if x not in self.goal.free}
        elif line.role == "assumed" or kind == "claim" or line in self.cited:
            found |= indices
        if line.role == "derived" and line.is_step and line.formula is not self.step.formula:
            found |= {x for x in symbols if self._is_any_point(x, line, tree)}
        if line in self.cited and kind in ("claim", "assumption"):
            points = {arg for node in walk(tree) if node.op == "apply" for arg in node.args[1:]}
            conditions = (
                each.relation for each in self.document.conditions(line, self.step) if is_usable(each, self.step)
            )
            restricted = {name for relation in conditions if relation for name in relation.free}
            found |= {x for x in symbols if x in points and is_array(x) and x.name not in restricted}
        return frozenset(x for x in found if self._may_vary(x, line))

    def _may_vary(self, x: Symbol, line: Line) -> bool:
        """Not if one value of it was picked, or if a name in the line depends on it without showing that."""
        assert line.relation
        variable = Term("name", text=x.name)
        names = (term for term in line.relation.walk() if term.op == "name" and term.text != x.name)
        is_hidden = any(self.translator.hides(name, variable) for name in names if name.text != _defined(line))
        return not is_hidden and not self.document.is_singled_out(x.name, line)

    def _is_in_range(self, line: Line, values: Values, bounds: Sequence[Expr]) -> bool:
        """``bounds`` are those of the index at which a step is compared term by term."""
        assert self.step.relation
        for x, value in ((x, value) for x, value in values.items() if x.name in _INDICES and value is not x):
            runs = any(each.origin == "typical" for each in value.free)
            for term in self.document.restrictions(line, x.name):
                if runs and ranges.is_foreign(term, [each.name for each in values], self.step.relation):
                    return False
                with suppress(Unread):
                    if term.text not in ("in", "!=") and ranges.is_left(
                        substitute(self.translator.formula(term), values), bounds
                    ):
                        return False
        return True

    def _is_any_point(self, x: Symbol, line: Line, tree: Expr) -> bool:
        """The step must not write the letter itself, or the one point might be taken for another."""
        is_a_point = is_array(x) and x.name.removesuffix("_bf").removesuffix("_bm") in tuple("uvwxyz")
        is_a_point = is_a_point and x not in self.goal.free and self._is_argument(x, tree)
        return is_a_point and self.document.is_any_point(x.name, line, self.step)

    def _is_argument(self, x: Symbol, tree: Expr) -> bool:
        return any(x in term.free for term in outermost(tree) if is_opaque(term))

    def expanded(self, tree: Expr) -> Expr:
        return linearised(self.definitions.unfolded(tree)[0])

    def premises(self, goal: Expr, known: Sequence[Premise] = ()) -> list[Premise]:
        """The weightiest come first."""
        whole, is_order = self.expanded(goal), goal.op in ORDERS
        trees = [goal, whole, *(premise.formula for premise in known), *laws.prerequisites(goal)]
        found = [*known, *self._chosen(trees), *self._lifted(goal, whole), *self._regular(trees if is_order else [])]
        trees = [goal, whole, *(premise.formula for premise in found)]
        trees += map(self.expanded, trees[2:])
        derived = list(dict.fromkeys(self._classical([goal, whole, *self.remainders(goal)], is_order)))
        derived += [*laws.triangles(whole), *laws.norms(trees)] if is_order else []
        trees += [self.expanded(tree) for tree, _ in derived]
        terms = list(dict.fromkeys(term for tree in trees for term in outermost(tree)))
        derived += laws.cauchy_schwarz(terms) if is_order else []
        derived += analysis.least_values(terms, self._minimisers()) if is_order else []
        derived += analysis.orders_of_growth(whole, self.step.sign_text) if goal is self.goal else []
        derived += [*laws.signs(terms), *self._counts(terms), *laws.shifts(terms), *self._matrices(goal, whole)]
        return self.stated(
            goal, [*found, *(Premise(part, law=law) for tree, law in derived for part in conjuncts(tree))]
        )

    def _minimisers(self) -> Iterator[tuple[str, str, Expr]]:
        for name, function in self.document.minimisers(self.step):
            with suppress(Unread):
                point = self.translator.tree(Term("name", text=name))
                yield name, function, self.expanded(point)

    def _classical(self, trees: list[Expr], is_order: bool) -> Iterator[laws.Law]:
        nodes = [node for node in walk(*trees) if node.children and is_closed(node)]
        yield from classical.holder(nodes)
        for node in nodes:
            if (
                (mean := Operator.of(node))
                and (mean.name, mean.form) == ("E", "")
                and self._is_said("centred", mean.body)
                and all(map(is_fixed, mean.body.args[1:]))
            ):
                yield equal(node, canonical(0 * node)), "its mean is said to be 0"
        yield from classical.products(nodes, lambda name: self._is_said("independent", name))
        yield from classical.indicators(nodes)
        yield from classical.swaps(nodes)
        yield from classical.roots_of_suprema(nodes)
        yield from analysis.along_a_segment(nodes)
        yield from derivatives(nodes)
        yield from compound_events(nodes)
        yield from rearrangements(nodes)
        yield from classical.coordinates(nodes, self._dimension)
        if is_order:
            yield from classical.jensen(nodes, {each.function for each in self._regularities if each.kind == "convex"})
            yield from classical.weighted(nodes, self.translator.weights)
            yield from classical.quadratic_forms(nodes, self.is_symmetric)
            yield from classical.unions(nodes)
            yield from analysis.projections(nodes)
            yield from extrema(nodes)

    def remainders(self, goal: Expr) -> list[Expr]:
        """What is left of the goal after one of the nearest lines that has a side in common with it."""
        found: list[Expr] = []
        for tree in (fact.tree for fact in self.facts[:_MOST_FACTS] if not _is_a_definition(fact)):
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
        return not is_bare or any(fact.tree.op == "==" and heads <= fact.tree.free for fact in self.settled)

    @property
    def settled(self) -> list[Fact]:
        """The facts that are no definitions."""
        return [fact for fact in self.facts if fact not in self._rules]

    @cached_property
    def members(self) -> Members:
        events: dict[Line, Expr] = {}
        for line in self.document.memberships(self.step):
            with suppress(Unread):
                events |= {line: self.translator.tree(line.relation)} if line.relation else {}
        return Members(events.values(), (tree for line, tree in events.items() if not _is_of_one_step(line)))

    def stated(self, goal: Expr, premises: list[Premise]) -> list[Premise]:
        """Over plain symbols, after what it takes to write them and the equations that take their terms apart."""
        flat, equations = self.abstraction, []
        premises = [
            replace(each, formula=tree, law=each.law and each.law + laws.proviso(tree))
            for each in premises
            if (tree := laws.guarded(each.formula, each.law) if each.law else each.formula)
        ]
        trees = [goal, *(premise.formula for premise in premises)]
        for term in dict.fromkeys(term for tree in trees for term in outermost(tree)):
            value, used = self.definitions.unfolded(term)
            if (plain := flat(linearised(value))) is not flat(term):
                law = LINEARITY + laws.proviso(value) if canonical(linearised(value)) is not canonical(value) else ""
                equations.append(Premise(equal(flat(term), plain), tuple(fact.line for fact in used), law))
        found = equations + [replace(premise, formula=flat(premise.formula)) for premise in premises]
        written = [flat(goal), *(premise.formula for premise in found if premise.formula.op != "Implies")]
        conditions = [Premise(condition, law=WRITTEN) for tree in written for condition in written_conditions(tree)]
        return list({premise.formula: premise for premise in reversed(conditions + found)}.values())[::-1]

    def _counts(self, terms: list[Expr]) -> Iterator[laws.Law]:
        for term in (term for term in terms if not is_array(term) and self._is_said("count", term)):
            may_be_0 = bool(term.args) or any(fact.tree is at_most(0, term) for fact in self.facts)
            yield at_most(int(not may_be_0), term), "it is the end of a sum from 1"
        for term in (term for term in terms if not is_array(term) and self._is_said("rooted", term)):
            yield at_most(0, term), "its root or its logarithm is written nearby"

    def _said(self, quality: str, name: Expr) -> str:
        key = f"{name_of(name)} {''.join(dict.fromkeys(form_of(name)))}"
        if quality in ("count", "rooted"):
            return self.document.evidence.nearest((quality, key), self.step.start, 2 * NEAR)
        numbers = "".join(repr(arg) for arg in name.args[1:] if isinstance(arg, Number))
        return next(filter(None, (self.document.said(quality, each, self.step) for each in (key + numbers, key))), "")

    def _is_said(self, quality: str, name: Expr) -> bool:
        return bool(self._said(quality, name))

    def _dimension(self, vector: Expr) -> Expr | None:
        """That of a combination of names that are all declared with it."""
        sizes = {self._said("dimension", x) for x in outermost(vector) if is_array(x)}
        is_declared = len(sizes) == 1 and all(sizes) and not any(node.op == "zeros" for node in walk(vector))
        return self.translator.tree(Term("name", text=min(sizes))) if is_declared else None

    def is_symmetric(self, matrix: Expr) -> bool:
        is_known = matrix in self.translator.weights or self._is_said("symmetric", matrix)
        return is_known or not normal_form(matrix - Call("transpose", (matrix,)))

    def _matrices(self, *trees: Expr) -> Iterator[laws.Law]:
        for root in (term for term in outermost(trees[0]) if name_of(term) == ROOT):
            yield equal(root.args[1], root * root), "it is the square root"
            yield equal(Call("transpose", (root,)), root), "it is the square root"
        yield from self._symmetries(list(trees))
        for matrix in (
            term for term in outermost(trees[0]) if self._is_said("definite", term) and sort_of(term) == MATRIX
        ):
            inverses = [node for node in walk(*trees) if node is Call("inv", (matrix,))]
            for each in (matrix, *inverses):
                order = at_most(0, Call("dot", (ANY, each * ANY)))
                yield from ((tree, "it is said to be positive semidefinite") for tree in self._at_vectors(order))

    def _symmetries(self, trees: list[Expr]) -> Iterator[laws.Law]:
        """They matter only where a matrix may be turned over."""
        if any(node.op in ("transpose", "dot") or name_of(node).startswith("lambda_m") for node in walk(*trees)):
            inner = (
                node.args[1] for node in walk(*trees) if node.op == "apply" and name_of(node).startswith("lambda_m")
            )
            terms = (term for tree in [*trees, *filter(is_closed, inner)] for term in outermost(tree))
            for term in dict.fromkeys(term for term in terms if sort_of(term) == MATRIX):
                if self._is_said("symmetric", term):
                    yield equal(Call("transpose", (term,)), term), "it is said to be symmetric"

    def _regular(self, trees: list[Expr]) -> Iterator[Premise]:
        is_euclidean = not self.document.evidence.nearest("dual norm", self.step.start, 3 * NEAR)
        for function, kind, modulus, line in self._regularities if trees else ():
            if kind == "convex" or is_euclidean:
                size = self.translator.tree(modulus) if modulus else ONE
                found = laws.first_order(function, kind, size, _applications(trees)) if not is_array(size) else ()
                yield from (Premise(tree, (line,), law) for tree, law in islice(found, 6))

    def _chosen(self, trees: list[Expr]) -> list[Premise]:
        """Those that speak only of the terms at hand; and the nearest and the cited ones, if they speak of some."""
        chosen: dict[Expr, Premise] = {}
        bounds = [tree for tree in trees[2:] if tree.op in ORDERS and any(x.origin == "typical" for x in tree.free)]
        for allowed in (3, 0):
            terms = {canonical(term) for tree in trees for term in outermost(tree)}
            nodes = _applications(trees)
            for fact in self.facts:
                ranked = [(self._overlap(tree, terms), tree) for tree in self._candidates(fact, nodes, terms, bounds)]
                for (missing, shared), tree in sorted(ranked, key=lambda each: (each[0][0], -each[0][1]))[:3]:
                    is_wanted = not missing or (shared >= missing / 2 and (fact.line in self.cited or allowed > 0))
                    if shared and is_wanted and tree not in chosen and len(chosen) < _MOST_FACTS:
                        chosen[tree], allowed = Premise(tree, (fact.line,)), allowed - bool(missing)
            trees = [*trees, *chosen, *map(self.expanded, chosen)]
        return list(chosen.values())

    def _candidates(self, fact: Fact, nodes: list[Expr], terms: set[Expr], bounds: list[Expr]) -> Iterable[Expr]:
        """A line about an index that the step sums over is taken to hold for each value of it."""

        def at(choices: Iterable[Values]) -> list[Expr]:
            return [substitute(fact.tree, values) for values in choices if self._is_in_range(fact.line, values, bounds)]

        found = dict.fromkeys([fact.tree, *at(instances(fact, nodes) if fact.general else ())])
        summed = frozenset(x for x in self._summed(fact) if x not in fact.general)
        shifted = (substitute(fact.tree, {x: x + k}) for x in self._shiftable(fact) for k in (1, -1))
        found |= dict.fromkeys(tree for tree in shifted if not self._overlap(tree, terms)[0])
        if ANY in fact.tree.free:
            found |= dict.fromkeys(self._at_vectors(fact.tree))
        if fact.tree.op in ORDERS and fact.tree.args[0].free and laws.is_not_negative(fact.tree.args[0]):
            bound = fact.tree.args[1]
            found |= dict.fromkeys(
                [Call(fact.tree.op, (ZERO, bound))]
                * (len(outermost(bound)) <= 2 and bound.op != "+" and all(term.size < 4 for term in outermost(bound)))
            )
        typical = [node for node in nodes if any(x.origin == "typical" for x in node.free)]
        return found | dict.fromkeys(
            at(instances(replace(fact, general=summed), typical) if summed and typical else ())
        )

    def _at_vectors(self, order: Expr) -> Iterator[Expr]:
        """An order between matrices, at each vector that gives a quadratic form of the step. That may be 0."""
        forms = {atom.tree for side in self.goal.args for atom in normal_form(side).atoms if atom.tree.op == "dot"}
        if order.op in ORDERS and not normal_form(gap(order) - gap(substitute(order, {ANY: -ANY}))):
            columns = (form.args[1].args if form.args[1].op == "*" else () for form in sorted(forms, key=repr))
            written = [node.args[1] for node in walk(self.goal) if node.op == "dot" and is_closed(node)]
            ends = [multiply(*each[k:]) for each in columns for k in range(1, len(each))]
            for vector in dict.fromkeys(written + ends):
                instance = at_most(*substitute(order, {ANY: vector}).args)
                if any(atom.tree in forms for side in instance.args for atom in normal_form(side).atoms):
                    yield instance

    def _shiftable(self, fact: Fact) -> list[Symbol]:
        """A line that was derived for an arbitrary step holds for the next and the last."""
        if fact.line.role != "derived" or not fact.line.formula.is_display or fact.line.formula is self.step.formula:
            return []
        indices = {x for node in walk(fact.tree) if node.op == "apply" for x in _indices(node) if x.origin != "bound"}
        is_arbitrary = len(indices) == 1 and self.document.is_arbitrary(min(x.name for x in indices), self.step)
        return [
            x for x in indices if is_arbitrary and x in self.goal.free & fact.tree.free and self._may_vary(x, fact.line)
        ]

    def _summed(self, fact: Fact) -> list[Symbol]:
        assert self.step.relation
        bound = {
            variable.text for term in self.step.relation.walk() for variable in term.bound
        } - self.step.relation.free
        return [
            x
            for x in fact.tree.free
            if x.name in bound and not x.sort.parameters and not prose.is_inductive(fact.line.formula)
            if self._may_vary(x, fact.line)
        ]

    def _overlap(self, tree: Expr, terms: set[Expr]) -> tuple[int, int]:
        own = {canonical(term) for term in outermost(self.expanded(tree))}
        return len(own - terms), len(own & terms)

    def _lifted(self, goal: Expr, whole: Expr) -> list[Premise]:
        """The nearest lines, summed or averaged as the step's own terms are."""
        operators = {
            each.kind: each
            for term in outermost(whole)
            if (each := Operator.of(term)) and each.name in ("sum", "E", "int")
        }
        terms, found = {canonical(term) for term in outermost(whole)}, []
        ends: list[Expr] = []
        nearest = [fact for fact in self.facts if fact.line.formula.is_display and fact.tree.op in (*ORDERS, "==")][:4]
        for fact, operator in ((fact, operator) for fact in nearest for operator in list(operators.values())[:3]):
            indices = [x for x in self._summed(fact) if sort_of(x) == NUMBER]
            if operator.name == "E" or (operator.name == "sum" and self._holds_over(fact.line, indices, operator)):
                values = {indices[0]: operator.index} if operator.name == "sum" else {}
                tree = Call(
                    fact.tree.op.replace("<", "<=").replace("<==", "<="),
                    tuple(operator.over(substitute(side, values)) for side in fact.tree.args),
                )
                missing, shared = self._overlap(tree, terms)
                if (
                    shared
                    and missing <= 2 * shared
                    and canonical(self.expanded(tree)) is not canonical(self.expanded(fact.tree))
                ):
                    found.append(Premise(tree, (fact.line,), "it holds term by term"))
                    ends += self._ends(fact.tree, values, operator) * (len(found) == 1)
        return found[:3] + [Premise(at_most(0, end), law="it is not negative") for end in ends]

    def _holds_over(self, line: Line, indices: list[Symbol], operator: Operator) -> bool:
        low, high = operator.ranging if operator.form == ".." else (laws.TYPICAL, laws.TYPICAL)
        bounds = [at_most(low, laws.TYPICAL), at_most(laws.TYPICAL, high)]
        return len(indices) == 1 and self._is_in_range(line, {indices[0]: laws.TYPICAL}, bounds)

    def _ends(self, line: Expr, indices: Iterable[Symbol], operator: Operator) -> list[Expr]:
        """The means that are not negative at the ends of a sum of a line. Linearity would hide their signs."""
        means = [
            term for term in outermost(line) if Operator.of(term) and not is_array(term) and laws.is_not_negative(term)
        ]
        limits = operator.ranging if operator.form == ".." else ()
        return [
            substitute(term, {x: limit}) for x in indices for term in means[:3] for limit in limits if x in term.free
        ]


def _weightiest(lines: list[Line], name: str) -> list[Line]:
    """The latest that define the name, and the latest of the others."""
    defining = [line for line in lines if line.role == "defined" and _defined(line) == name]
    return defining[:_MOST_STANDING] + [line for line in lines if line not in defining][:_MOST_STANDING]


def _is_of_one_step(line: Line) -> bool:
    is_standing = line.formula.block.kind in ("claim", "assumption") or prose.is_for_all(line.formula)
    return prose.is_inductive(line.formula) or (prose.is_supposed(line.formula) and not is_standing)


def _is_a_definition(fact: Fact) -> bool:
    return bool(fact.line.defines and fact.tree.op == "==" and head_of(fact.tree.args[0]))


def _applications(trees: list[Expr]) -> list[Expr]:
    return [node for node in walk(*trees) if node.op == "apply" and is_closed(node)]


def _shifted(arg: Expr) -> list[Symbol]:
    """The symbol that it is, but for a number."""
    parts = [x for x in outermost(arg) if isinstance(x, Symbol) and sort_of(x) == sort_of(arg)]
    return [x for x in parts if normal_form(arg - x).rational is not None]


def _indices(node: Expr) -> Iterator[Symbol]:
    for arg, sign in zip(node.args[1:], form_of(node), strict=False):
        yield from (x for x in _shifted(arg) if sign in "_^" and x.name in _INDICES)


def _defined(line: Line) -> str:
    return line.subject if line.defines else ""


def _subjects(line: Line) -> frozenset[str]:
    assert line.relation
    return (
        frozenset([line.subject])
        if line.role == "defined" and line.defines
        else line.relation.free.difference(_INDICES) or line.relation.free
    )


def _latest(rules: list[Fact]) -> list[Fact]:
    return list({fact.tree.args[0]: fact for fact in reversed(rules)}.values())[::-1]


def _whole_chain(line: Line) -> Term | None:
    """From the first side of its chain to its own last, if all the signs agree."""
    links = [line]
    while links[-1].before:
        links.append(links[-1].before)
    signs = {link.sign_text for link in links} - {"==", ":=", "=:"} or {"=="}
    sign = next(
        (
            weak
            for weak in ("==", "<=", ">=", r"\preceq", r"\succeq")
            if signs <= {weak, weak.removesuffix("=").removesuffix("eq")}
        ),
        None,
    )
    if len(links) < 2 or not links[-1].relation or not line.relation or not sign or line.has_next:
        return None
    return over("relation", links[-1].relation.args[0], line.relation.args[1], text=sign)
