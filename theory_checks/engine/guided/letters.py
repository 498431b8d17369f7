"""A step that is algebra on the lines before it, with a letter for each value of a function."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import has, is_against_infinity
from ...tactics.abstraction import for_those_values
from ...tactics.context import FAILURES, Context
from ...terms.build import replace, substitute
from ...terms.kinds import is_polynomial, kind
from ...terms.logic import RELATIONS, all_of, at_most, implies
from ...terms.tree import Binder, Expr, Kind, Symbol, as_integer, walk

_WORK_ON_A_TERM, _DEEPEST = 1_500, 2
ELEMENTARY = frozenset({"**", "sqrt", "Abs", "Max", "Min", "exp", "log"})


@dataclass(frozen=True)
class InLetters:
    """A method for a search. The ``abbreviations``, standardised, get letters too. The functions ``kept`` get none."""

    abbreviations: frozenset[Expr] = frozenset()
    kept: frozenset[str] = frozenset()
    is_linear: bool = False
    """Whether products get letters as well, so that the lines are only added up."""

    def __call__(self, context: Context, goal: Expr) -> Iterator[Theorem | None]:
        """From the facts that bring in no further letter, and then from all. Signs are looked for only if needed."""
        known = [fact.conclusion for fact in context.facts]
        bare = context.without({fact for fact in known if not fact.is_plain or self._terms(fact)})
        if not _is_of_numbers(goal) or not (self.is_linear or self._terms(goal)):
            return
        facts = [fact for fact in known if _is_of_numbers(fact) and self._terms(fact)]
        kinds = _kinds(bare, [term for formula in (*facts, goal) for term in self._terms(formula)])
        facts = [fact for fact in facts if self._letters(fact) <= kinds.keys()]
        if not self._letters(goal) <= kinds.keys():
            return
        yield self._shown(bare, goal, facts, kinds, range(1))
        if self.is_linear:
            return
        near = [fact for fact in facts if self._letters(fact) <= self._letters(goal)]
        for chosen in [near, facts] if near != facts and not self.kept else [near]:
            terms = dict.fromkeys(term for formula in (goal, *chosen) for term in self._terms(formula))
            signs = [
                sign
                for term in terms
                if kinds[standardised(term)] is Kind.REAL and _plainly(bare, sign := at_most(0, term))
            ]
            with context.budget.at_most(context.budget.left / (1 if chosen is facts or self.kept else 2)):
                yield self._shown(bare, goal, [*chosen, *signs], kinds, range(_DEEPEST + 1))

    def _shown(
        self, context: Context, goal: Expr, facts: list[Expr], kinds: dict[Expr, Kind], depths: range
    ) -> Theorem | None:
        terms = [term for formula in (goal, *facts) for term in self._terms(formula)]
        letters: dict[Expr, Symbol] = {}
        for term in dict.fromkeys(map(standardised, terms)):
            letters[term] = context.fresh("x", kinds[term], goal, *facts, *letters.values())
        names: dict[Expr, Expr] = {term: letters[standardised(term)] for term in terms}
        hypothesis, claim = all_of(*(replace(fact, names) for fact in facts)), replace(goal, names)
        there = context.assuming(hypothesis)
        if not any(there.at_depth(depth).attempt(claim) for depth in depths):
            return None
        for fact in facts:
            context.by(rules.restatement, fact, substitute(replace(fact, names), {x: t for t, x in letters.items()}))
        theorem = for_those_values(context, context.by(rules.implication, implies(hypothesis, claim)), letters)
        return context.by(rules.restatement, theorem.conclusion, goal)

    def _letters(self, formula: Expr) -> set[Expr]:
        return {*map(standardised, self._terms(formula))}

    def _terms(self, tree: Expr) -> list[Expr]:
        """The outermost that get a letter."""
        if isinstance(tree, Binder):
            return [tree]
        if not tree.args or not (tree.free or any(isinstance(node, Binder) for node in walk(tree))):
            return []
        return [term for arg in tree.args for term in self._terms(arg)] if self._is_open(tree) else [tree]

    def _is_open(self, tree: Expr) -> bool:
        if tree.op in RELATIONS or is_polynomial(tree):
            return standardised(tree) not in self.abbreviations
        if self.is_linear:
            factors = [arg for arg in tree.args if arg.free]
            is_a_multiple = tree.op in ("*", "/") and len(factors) == 1 and (tree.op == "*" or not tree.args[1].free)
            return is_a_multiple or tree.op in ("+", "-")
        is_rational = tree.op in ("+", "-", "*", "/") or (tree.op == "**" and as_integer(tree.args[1]) is not None)
        return (is_rational or tree.op in self.kept) and standardised(tree) not in self.abbreviations


def _is_of_numbers(formula: Expr) -> bool:
    is_relation = formula.op in RELATIONS and not is_against_infinity(formula)
    return is_relation and all(kind(side) <= Kind.COMPLEX for side in formula.args)


def _kinds(context: Context, terms: list[Expr]) -> dict[Expr, Kind]:
    """Of those that have a value, standardised. It is enough to know it of one spelling of a term."""
    found: dict[Expr, Kind] = {}
    for wanted, ask, term in product((Kind.REAL, Kind.COMPLEX), (Context.recall, _plainly), dict.fromkeys(terms)):
        if standardised(term) not in found and ask(context, has(term, wanted)):
            found[standardised(term)] = wanted
            with suppress(*FAILURES):
                context.by(rules.restatement, has(term, wanted), has(standardised(term), wanted))
    return found


def _plainly(context: Context, claim: Expr) -> Theorem | None:
    with context.budget.at_most(_WORK_ON_A_TERM):
        return context.holds(claim)
    return None
