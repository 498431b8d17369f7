"""Solves the equations among the premises, and has the kernel prove what is left of the step."""

from contextlib import suppress
from typing import NamedTuple

from ...budget import Budget, Exhausted
from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...tactics.context import FAILURES, Context
from ...tactics.dispatch import start
from ...terms.build import substitute
from ...terms.logic import RELATIONS, at_most, equal
from ...terms.tree import HALF, ONE, Expr, Symbol, fresh
from ..meaning.opaque import DIMENSION, is_array
from .peeling import by_peeling
from .premises import Premise

HAS_ENTRIES = at_most(1, DIMENSION)
_LARGEST = 3000


class Solution(NamedTuple):
    """``multiplier`` times the premise, with the earlier solutions put in, is ``symbol == value``."""

    symbol: Symbol
    value: Expr
    multiplier: Expr
    premise: Premise


class Reduction:
    """A premise that the earlier ones contradict outright is left out."""

    def __init__(self, goal: Expr, premises: list[Premise]) -> None:
        self.solutions: list[Solution] = []
        self._nonzero = {
            side
            for p in premises
            if p.formula.op in ("<", "!=")
            and not all(s.free for s in p.formula.args)
            and any(repr(s) == "0" for s in p.formula.args)
            for side in p.formula.args
        }
        others = [premise for premise in premises if premise.formula.op != "==" or not self._solved(premise)]
        reduced = [(premise, self.reduced(premise.formula)) for premise in others]
        self.is_absurd = any(_is_false(tree) for _, tree in reduced if tree.size < _LARGEST)
        self.others = {premise: tree for premise, tree in reduced if tree.size < _LARGEST and not _is_decided(tree)}
        self.written, self.goal = goal, self.reduced(goal)

    def reduced(self, tree: Expr) -> Expr:
        for solution in self.solutions:
            if solution.symbol in tree.free and tree.size < _LARGEST:
                tree = substitute(tree, {solution.symbol: solution.value})
        return tree

    def _solved(self, premise: Premise) -> bool:
        left, right = (equation := self.reduced(premise.formula)).args
        if equation.size >= _LARGEST:
            return False
        if left.op == "transpose" and left.args[0] is right and isinstance(right, Symbol):
            self.solutions.append(Solution(right, (right + left) / 2, -HALF, premise))
            return True
        if isinstance(left, Symbol) and left not in right.free:
            self.solutions.append(Solution(left, right, ONE, premise))
            return True
        form = normal_form(gap(equation))
        for atom in sorted(form.atoms, key=lambda atom: (not is_array(atom.tree), -len(repr(atom.tree)))):
            x, powers = atom.tree, form.top.by_powers(atom)
            if (
                not isinstance(x, Symbol)
                or atom.role is not Role.PLAIN
                or x is DIMENSION
                or is_array(x) != is_array(left)
                or not powers.keys() <= {0, 1}
            ):
                continue
            slope, rest = powers.get(1), powers.get(0, Form.number(0))
            is_alone = all(x not in other.tree.free for other in form.atoms if other != atom) and all(
                atom not in f.atoms for f in form.bottom
            )
            if slope and is_alone and self._is_nonzero(slope) and (rest or not is_array(x)):
                multiplier = (-form.top / form / slope).cancelled() if not is_array(x) or not form.bottom else None
                if multiplier:
                    self.solutions.append(Solution(x, (-rest / slope).cancelled().tree, multiplier.tree, premise))
                    return True
        return False

    def _is_nonzero(self, form: Form) -> bool:
        return form.monomial is not None and all(
            atom.role is Role.EXPONENTIAL or atom.tree in self._nonzero for atom in form.atoms
        )

    def theorem(self, others: dict[Premise, Expr], work: float, depth: int) -> Theorem | None:
        """Of the step as it is written, from the solved premises and some others."""
        with suppress(Exhausted, RecursionError, *FAILURES):
            return _Replay(self, start([], Budget(work)), others).theorem(depth)
        return None


def _is_decided(formula: Expr) -> bool:
    return formula.op in RELATIONS and normal_form(gap(formula)).rational is not None


def _is_false(formula: Expr) -> bool:
    return _is_decided(formula) and not RELATIONS[formula.op](0, normal_form(gap(formula)).constant_term)


class _Replay:
    def __init__(self, reduction: Reduction, empty: Context, others: dict[Premise, Expr]) -> None:
        self.reduction, self.equations, self.others = reduction, dict[Symbol, Theorem](), others
        premises = [*(each.premise for each in reduction.solutions), *others]
        self.whole = empty.assuming(HAS_ENTRIES, *(premise.formula for premise in premises))
        self.plain = self.whole.without({p.formula for p in premises if p.formula.op in ("==", "Implies")})

    def theorem(self, depth: int) -> Theorem | None:
        reduction = self.reduction
        facts = [self._rewritten(premise.formula) for premise in self._relevant()]
        context = self.whole.forgetting({x for fact in self.whole.facts for x in fact.conclusion.free})
        context = context.knowing(self._rewritten(HAS_ENTRIES), *(f for f in facts if f.conclusion.op != "Implies"))
        for law in (fact.conclusion for fact in facts if fact.conclusion.op == "Implies"):
            with context.trying(1 / 3):
                if _deepening(context, law.args[0], depth):
                    context = context.knowing(context.by(rules.modus_ponens, law))
        found = _deepening(context, reduction.goal, depth)
        stages, goal = [], reduction.written
        for solution in reduction.solutions:
            if solution.symbol in goal.free:
                stages.append((goal, solution))
                goal = substitute(goal, {solution.symbol: solution.value})
        for goal, solution in reversed(stages) if found else ():
            equation = self._equation(solution).conclusion
            backwards = self.plain.by(rules.combination, equal(*equation.args[::-1]), ((-ONE, ((equation, 1),)),))
            found = self._replaced(goal, solution.symbol, backwards)
        return found

    def _relevant(self) -> list[Premise]:
        symbols, others = set(self.reduction.goal.free) - {DIMENSION}, self.others
        for _ in range(3):
            symbols.update(*(tree.free - {DIMENSION} for tree in others.values() if tree.free & symbols))
        return [premise for premise, tree in others.items() if tree.free & symbols]

    def _replaced(self, pattern: Expr, symbol: Symbol, equation: Theorem) -> Theorem:
        hole = fresh("hole", symbol.sort, pattern, equation.conclusion)
        return self.plain.by(rules.congruence, substitute(pattern, {symbol: hole}), ((hole, equation.conclusion),))

    def _rewritten(self, formula: Expr, before: Solution | None = None) -> Theorem:
        theorem = self.whole.prove(formula)
        for solution in self.reduction.solutions:
            if solution is before:
                break
            if solution.symbol in theorem.conclusion.free:
                theorem = self._replaced(theorem.conclusion, solution.symbol, self._equation(solution))
        return theorem

    def _equation(self, solution: Solution) -> Theorem:
        if solution.symbol not in self.equations:
            known, wanted = self._rewritten(solution.premise.formula, solution), equal(solution.symbol, solution.value)
            terms = ((solution.multiplier, ((known.conclusion, 1),)),)
            self.equations[solution.symbol] = (
                known if known.conclusion is wanted else self.plain.by(rules.combination, wanted, terms)
            )
        return self.equations[solution.symbol]


def _deepening(context: Context, goal: Expr, depth: int) -> Theorem | None:
    if theorem := context.holds(goal):
        return theorem
    with context.trying(1 / 2):
        if depth and (theorem := by_peeling(context, goal)):
            return theorem
    return next(filter(None, (context.at_depth(each).attempt(goal) for each in range(1, depth + 1))), None)
