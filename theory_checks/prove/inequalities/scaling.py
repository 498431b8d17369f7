"""Removes a variable from an inequality that keeps its sign when the variables are rescaled."""

from itertools import product

from ...terms.build import substitute
from ...terms.tree import Expr, Kind, Symbol
from ...terms.variables import Variable
from ..facts import Facts
from ..proof import Proof
from ..regions import between, numeric_ends, with_news
from ..scope import Scope, claim, resting_on
from .terms import term_tree

_MOST_VARIABLES = 4


def by_scaling(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Measure the other variables in units of a positive one, or of its reciprocal, so that it factors out."""
    reals = [x for x in scope.facts.symbols if x in expr.free and x.kind is Kind.REAL]
    unit = next((x for x in reals if scope.bounds(x).is_positive and scope.bounds(x).low == 0), None)
    if unit is None or not 2 <= len(reals) <= _MOST_VARIABLES:
        return None
    others = [x for x in reals if x is not unit]
    for weights in product((1, -1, 0), repeat=len(others)):
        powers = {x: weight for x, weight in zip(others, weights, strict=True) if weight}
        doubled = substitute(expr, {unit: 2 * unit, **{x: x * 2 if w > 0 else x / 2 for x, w in powers.items()}})
        if powers and scope.samples.seems_constant(doubled / expr):
            return _in_units(scope, expr, strict, unit, powers)
    return None


def _in_units(scope: Scope, expr: Expr, strict: bool, unit: Symbol, powers: dict[Symbol, int]) -> Proof | None:
    facts, values = Facts(tuple(Variable(x) for x in scope.facts.symbols if x not in powers)), {}
    for x, power in powers.items():
        ratio = facts.fresh("r", Kind.REAL, *powers)
        values[x] = ratio * unit if power > 0 else ratio / unit
        facts = between(ratio, *numeric_ends(scope.bounds(x / unit if power > 0 else x * unit)), facts)
    kept = (relation for relation in scope.facts.relations if relation.free.isdisjoint(powers))
    inner = scope.within(with_news(facts, *kept))
    coefficient, factors = inner.expansion.factored(substitute(expr, values))
    core = term_tree(
        (pair for pair in factors.items() if not inner.expansion.base_range(*pair).is_positive), coefficient
    )
    if unit in core.free:
        return None
    named = ", ".join(f"{x} = {value}" for x, value in values.items())
    return resting_on([inner.positive(core, strict)], "scaling", "{}, on putting {}", claim(expr, strict), named)
