"""The search through one family, in floats: draw plain instances, solve the equations left, and breed the best."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...budget import Budget
from ...terms.tree import Expr
from . import genes
from .batches import UNTOLD, Unsupported, rank_of, widened
from .genes import Array, Genes
from .members import Circular, Members
from .plans import Plan, contacts

_PARENTS, _MOST_EQUATIONS, _ROUNDS_OF_SIMPLIFYING = 48, 16, 14
_FAILS, _DEGENERATE = -1e-6, 0.25


class Scored(NamedTuple):
    population: Array
    violation: Array
    """How far each instance is from meeting the hypotheses."""
    margin: Array

    @property
    def fails(self) -> Array:
        return (self.violation == 0) & ~(self.margin >= _FAILS)


class Evolution:
    """It raises ``Unsupported`` if the domains themselves cannot be evaluated."""

    def __init__(self, plan: Plan, budget: Budget) -> None:
        self.plan, self.budget, self.genes = plan, budget, Genes()
        self.random = np.random.default_rng(0)
        self.parents: Array = None
        self.best = np.inf
        self.implied: list[Expr] = []
        while not self._meets_each_gene():
            pass
        self.implied = [slopes for touch, slopes in contacts(plan.givens) if self._always_holds(touch)]
        self.is_blind = self.members(self.genes.plainest()).batch.attempted(plan.statement.formula) is UNTOLD
        self.equations = list(self._equations())

    def members(self, population: Array) -> Members:
        return Members(self.plan, self.genes, population, self.budget)

    def _meets_each_gene(self) -> bool:
        members = self.members(np.empty((0, 1)))
        try:
            for slot in members.slots():
                members.of(*slot[:2])
                if members.has_tail(slot.symbol):
                    members.tail(slot.symbol)
            self.scored(np.empty((0, 1)))
        except Circular as circular:
            solved = [key for slot in circular.slots for key in self.plan.solved if key[:2] == slot[:2]]
            if not solved:
                raise Unsupported from None
            del self.plan.solved[max(solved, key=lambda key: abs(self.plan.solved[key].side))]
            return False
        return True

    def _always_holds(self, formula: Expr) -> bool:
        with suppress(Unsupported):
            return bool(np.all(self.members(self.genes.drawn(self.random, 40)).batch(formula) >= 0))
        return False

    def scored(self, population: Array) -> Scored:
        members, statement, count = self.members(population), self.plan.statement, population.shape[1]

        def margin(formula: Expr) -> Array:
            found = members.batch.attempted(formula) + np.zeros((1, count))
            return np.where(members.weights > 0, found, 1).min(0) if len(found) > 1 else found[0]

        hypotheses = dict.fromkeys([*statement.hypotheses, *self.plan.givens])
        shortfalls = (np.where(np.isnan(each), 1, np.maximum(-each, 0)) for each in map(margin, hypotheses))
        violation = sum(shortfalls, np.zeros(count)) + sum(np.fmax(-margin(each), 0) for each in self.implied)
        return Scored(population, violation, margin(statement.formula))

    def _gaps(self, equation: Expr, population: Array) -> Array:
        """A row for each entry of the equation, at each row of the table."""
        batch, rank = self.members(population).batch, rank_of(equation.args[0])
        gaps = batch(equation.args[0]) - batch(equation.args[1]) + widened(np.zeros((1, population.shape[1])), rank)
        return np.moveaxis(gaps, 1, -1).reshape(-1, population.shape[1])

    def _equations(self) -> Iterator[tuple[Expr, int, Array]]:
        """Each scalar equation, with genes in which it is linear. At best no earlier one depends on them."""
        count, found = len(self.genes.pools), 0
        taken = np.array([pool.is_whole for pool in self.genes.pools], dtype=bool)
        is_whole = taken.copy()
        equations = [*self.plan.equations(), *self.implied] if count else []
        bases = self.genes.drawn(self.random, 6) + ~is_whole[:, None] * self.random.random((count, 6)) / 4
        bases[[pool is genes.SWITCH for pool in self.genes.pools], :3] = 0
        for equation in equations[:_MOST_EQUATIONS]:
            steps = np.concatenate([np.zeros((count, 1)), np.eye(count) / 8, np.eye(count) / 4], 1)
            with suppress(Unsupported):
                gaps = self._gaps(equation, (bases[:, :, None] + steps[:, None]).reshape(count, -1))
                for row, gap in enumerate(gaps.reshape(len(gaps), 6, -1)):
                    once, twice = gap[:, 1 : count + 1] - gap[:, :1], gap[:, count + 1 :] - gap[:, :1]
                    matters = np.abs(once) > 1e-8
                    is_linear = (matters & (np.abs(twice - 2 * once) < 1e-8)).sum(0) * 2 > matters.sum(0)
                    choices = next((each for each in (is_linear & ~taken, is_linear & ~is_whole) if each.any()), None)
                    taken |= matters.any(0)
                    if choices is not None and (found := found + 1) <= _MOST_EQUATIONS:
                        yield equation, row, np.flatnonzero(choices)

    def _repaired(self, population: Array) -> Array:
        """One step of the secant method for each equation, in a gene chosen at random."""
        columns = np.arange(population.shape[1])
        for equation, row, choices in self.equations:
            chosen, moved = self.random.choice(choices, len(columns)), population.copy()
            moved[chosen, columns] += 1 / 8
            before, after = np.split(self._gaps(equation, np.concatenate([population, moved], 1))[row], 2)
            moved[chosen, columns] = population[chosen, columns] - before / (after - before) / 8
            for denominator, error in (720720, 1e-10), (720, 1e-6):
                near = np.round(moved * denominator) / denominator
                moved = np.where(np.abs(moved - near) < error, near, moved)
            population = np.where(np.abs(before) > 1e-8, self.genes.allowed(moved, population), population)
        return population

    def generation(self, count: int) -> Scored:
        """Its first has the plainest instance of all."""
        count = max(count // 8, count // max(1, int(np.prod(self.plan.factors)) // 4, len(self.genes.pools) // 30))
        self.budget.spend(len(self.genes.pools) * (4 + count / 40))
        if self.parents is None:
            parts = [self.genes.plainest(), self.genes.drawn(self.random, count)]
        else:
            children = self.genes.mutated(self.random, self.parents, 2 * count // 3)
            parts = [self.parents, children, self.genes.drawn(self.random, count // 3)]
        scored = self.scored(self._repaired(np.concatenate(parts, 1)))
        # Most families have trivial cases of equality, which would crowd out everything else.
        margin = np.where(np.abs(scored.margin) > -_FAILS, scored.margin, _DEGENERATE)
        ranks = np.round(np.where(scored.violation > 0, np.maximum(margin, 0) + 0.1 + scored.violation, margin), 9)
        levels, places = np.unique(np.where(scored.fails, np.inf, ranks), return_index=True)
        others = self.random.permutation(places[scored.violation[places] == 0])
        self.parents, self.best = scored.population[:, [*places[:_PARENTS], *others[:_PARENTS]]], levels[0]
        return scored

    def plainest_first(self, scored: Scored, chosen: Array) -> list[Array]:
        """Those that are chosen, each as a population of one. A wrong value says more than an undefined one."""
        population = scored.population[:, chosen][:, :200]
        order = np.argsort(
            self.genes.complexity(population) + 1000 * np.isnan(scored.margin[chosen][:200]), kind="stable"
        )
        return [population[:, k : k + 1] for k in order]

    def simplified(self, one: Array) -> list[Array]:
        """Ever plainer instances that fail too."""
        idle, steps = 0, []
        for _ in range(_ROUNDS_OF_SIMPLIFYING if len(one) else 0):
            variants = self._repaired(self.genes.simplified(self.random, one, 199))
            scored = self.scored(np.concatenate([one, variants], 1))
            plainer = next(iter(self.plainest_first(scored, scored.fails)), one)
            one, idle = plainer, (idle + 1) * np.array_equal(plainer, one)
            steps += [one] * (not idle)
            if idle == 3:
                break
        return steps
