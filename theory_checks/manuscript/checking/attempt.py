"""One goal with its premises: a proof of it, or a point where they hold and it does not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace as replace_parts
from ...terms.logic import ORDERS, at_most, conjuncts, less, negate
from ...terms.tree import Expr, Kind, Symbol, walk
from ..meaning.opaque import DIMENSION, is_array
from .points import Point
from .premises import WRITTEN, Premise, Setting
from .reduction import HAS_ENTRIES, Reduction

_TRIES, _SAMPLES, _MOST_ROUNDS, _MOST_EQUATIONS = 3, 3, 8, 3
_CLEARLY = Fraction(1, 10**4)


class Attempt:
    def __init__(self, setting: Setting, goal: Expr, premises: list[Premise], is_plain: bool = False) -> None:
        self.setting, self.written, self.offered = setting, goal, premises
        self.goal, self._names = goal if is_plain else setting.abstraction(goal), setting.abstraction
        self.reduction = Reduction(self.goal, premises)
        self._solved = {solution.symbol: solution.value for solution in self.reduction.solutions}

    @property
    def reduced(self) -> Expr:
        return self.reduction.goal

    @property
    def is_decided(self) -> bool:
        """Whether the sides differ by a number, once the equations are used."""
        return normal_form(gap(self.reduced)).rational is not None

    @cached_property
    def consistent(self) -> dict[Premise, Expr]:
        """The premises, less those that are not seen to hold together with the weightier ones."""
        others = self.reduction.others
        if self._point(_conditions(others)):
            return others
        kept: dict[Premise, Expr] = {}
        point = Point(self._solved, self._names, 0, is_usual=False)
        for premise, tree in others.items():
            values = dict(point.values)
            if tree.op == "==" or point.settle([*_conditions(kept), tree], 12):
                kept[premise] = tree
            else:
                for x, value in values.items():
                    point.move(x, value)
        return kept

    @property
    def has_a_point(self) -> bool:
        """Whether the premises are seen to hold together."""
        return not self.reduction.is_absurd and bool(self._point([*self.reduction.others.values()]))

    @property
    def premises(self) -> list[Premise]:
        """Those that hold at each of its points."""
        others = (premise for premise, tree in self.consistent.items() if tree.op != "==")
        return [*(solution.premise for solution in self.reduction.solutions), *others]

    def _points(self, formulas: Sequence[Expr], is_usual: bool, tries: int = _TRIES) -> Iterator[Point]:
        points = (Point(self._solved, self._names, seed, is_usual) for seed in range(tries))
        return (point for point in points if point.settle(formulas))

    def _point(self, formulas: Sequence[Expr]) -> Point | None:
        found = chain(self._points(formulas, True, 2), self._points(formulas, False, 2), self._plain_points(formulas))
        return next((point for point in found if point.is_near_a_solution(formulas)), None)

    def _plain_points(self, formulas: Sequence[Expr]) -> Iterator[Point]:
        for length in (1, 0) if any(formula.op == "==" for formula in formulas) else ():
            point = Point(self._solved, self._names, 0, is_usual=False)
            point.make_plain({x for formula in formulas for x in formula.free} - {DIMENSION}, length)
            if point.settle(formulas, 8):
                yield point

    @cached_property
    def _equations(self) -> list[Expr]:
        """Those that were not solved, and that speak of the goal."""
        atoms, symbols = {*normal_form(gap(self.reduced)).atoms}, self.reduced.free
        bounded = symbols.union(*(tree.free for tree in _conditions(self.consistent) if self.reduced.op in ORDERS))
        return [
            tree
            for tree in self.consistent.values()
            if tree.op == "==" and tree.free <= bounded
            if tree.free <= symbols or not atoms.isdisjoint(normal_form(gap(tree)).atoms)
        ][:_MOST_EQUATIONS]

    def samples(self) -> list[Point]:
        formulas = [*_conditions(self.consistent), *self._equations]
        return list(islice(self._points(formulas, True, _SAMPLES + 1), _SAMPLES))

    def where(self, formula: Expr) -> Point | None:
        """A usual point where the premises and the formula hold. If an equation only nearly does, this clearly does."""
        if self._equations and not is_array(formula.args[0]):
            formula = less(_CLEARLY, gap(formula) ** 2 if formula.op == "!=" else gap(formula))
        return next(self._points([*_conditions(self.consistent), *self._equations, formula], is_usual=True), None)

    def seems_to_hold(self, formula: Expr, point: Point) -> bool:
        if point.may_hold(formula):
            return True
        return bool(self._equations) and all(abs(each) < float(_CLEARLY) for each in point.gaps(formula))

    @cached_property
    def failure(self) -> Point | None:
        """A usual point where the goal fails, and the premises hold but for any equation that was not solved."""
        if self.reduced.op == "==" and not normal_form(gap(self.reduced)):
            return None
        return next(self._points([*_conditions(self.consistent), self._fails], is_usual=True), None)

    @cached_property
    def obstacle(self) -> Point | None:
        """A failure where the equations nearly hold too, so that there is no use in looking for a proof."""
        return self.where(self._fails) if self.failure and self._equations else self.failure

    @property
    def _fails(self) -> Expr:
        goal = self.reduced
        return less(*goal.args[::-1]) if goal.op in ORDERS else negate(goal)

    def proof(self, work: float, depth: int) -> list[Premise] | None:
        """The premises of a theorem that the goal holds. They are shown to hold together at some point."""
        for count, others in enumerate(self._selections(), 1):
            theorem = self.reduction.theorem(others, work / count, depth)
            if theorem and theorem.conclusion is self.goal:
                solved = (solution.premise for solution in self.reduction.solutions)
                used = [premise for premise in (*solved, *others) if premise.formula in theorem.hypotheses]
                is_listed = theorem.hypotheses <= {HAS_ENTRIES, *(premise.formula for premise in used)}
                if is_listed and self._point([others[premise] for premise in used if premise in others]):
                    return used
        return None

    def proof_with_numbers(self, work: float, depth: int) -> list[Premise] | None:
        """With a number for each norm and inner product, which the tactics would multiply out."""
        if not any(node.op in ("*", "**") and any(map(_is_a_length, node.args)) for node in walk(self.goal)):
            return None
        numbers: dict[Expr, Expr] = {}

        def number(term: Expr) -> Expr:
            return numbers.setdefault(canonical(term), Symbol(f"number{len(numbers)}", Kind.REAL, "norm"))

        nodes = list(walk(self.goal, *(premise.formula for premise in self.offered)))
        symbols = {node: number(node) for node in nodes if _is_a_length(node)}
        signs = [Premise(at_most(0, x), law=WRITTEN) for x in numbers.values()]
        for dot, value in ((node, canonical(node)) for node in nodes if node.op == "dot"):
            symbols[dot] = replace_parts(value, {x: number(x) for x in walk(value) if x.op in ("dot", "norm")})
        plain = {
            replace(premise, formula=formula): premise
            for premise in self.offered
            if not any(map(is_array, (formula := replace_parts(premise.formula, symbols)).free))
        }
        attempt = Attempt(self.setting, replace_parts(self.goal, symbols), [*signs, *plain], is_plain=True)
        used = None if attempt.obstacle else attempt.proof(work, depth)
        return used and [plain[premise] for premise in used if premise in plain]

    def _may_apply(self, tree: Expr) -> bool:
        """A law serves only if its hypothesis can be proved."""
        last = conjuncts(tree.args[0])[-1] if tree.op == "Implies" else tree
        return tree.op != "Implies" or last.op not in ORDERS or not self.where(less(*last.args[::-1]))

    def _selections(self) -> Iterator[dict[Premise, Expr]]:
        """Tactics do best with few facts, so the first has only those that it takes to rule out each failure."""
        offered = {premise: tree for premise, tree in self.reduction.others.items() if self._may_apply(tree)}
        few = {premise: tree for premise, tree in offered.items() if premise.law == WRITTEN or _is_a_sign(tree)}
        for _ in range(_MOST_ROUNDS if not self.is_decided and len(few) < len(offered) else 0):
            if not (point := next(self._points([*few.values(), self._fails], is_usual=True), None)):
                break
            if not (broken := [premise for premise, tree in offered.items() if not point.meets(tree)]):
                break
            chosen = min(broken, key=lambda premise: offered[premise].op == "Implies")
            few[chosen] = offered[chosen]
        if not any(tree.op == "Implies" for tree in few.values()):
            yield few
        if len(few) < len(offered) or any(tree.op == "Implies" for tree in few.values()):
            yield offered


def _is_a_length(tree: Expr) -> bool:
    return tree.op == "norm" or (tree.op == "sqrt" and tree.args[0].op == "dot")


def _is_a_sign(tree: Expr) -> bool:
    return tree.op in ORDERS and all(side.size == 1 for side in tree.args) and len(tree.free) == 1


def _conditions(premises: dict[Premise, Expr]) -> list[Expr]:
    return [tree for tree in premises.values() if tree.op != "=="]
