"""Chooses among the methods for an inequality, the cheap and the sure ones first."""

from collections.abc import Iterator
from dataclasses import replace

from ...terms.logic import less, unequal
from ...terms.tree import ZERO, Expr, walk
from .. import cases
from ..definedness import real_throughout
from ..images import CLASSICAL_RANGES
from ..linear import linear
from ..proof import Proof
from ..scope import PLAIN, Scope, claim, first, remembered, resting_on
from ..signs import is_integer
from . import combinations, estimates, induction, moduli, monotone, polynomials, scaling, sums, tails, transforms
from .rewriting import mentions
from .terms import Exponent, Factored, term_tree


def on_sight(goal: Expr, *premises: Proof) -> Proof | None:
    if goal.op in ("<=", "==") and not linear(goal.args[0] - goal.args[1]):
        return resting_on(premises, "algebra", "{}, as the terms cancel", goal)
    listed = sorted({node.op for node in walk(goal) if node.op in CLASSICAL_RANGES and node.free})
    if listed:
        return resting_on(premises, "table", "{}, by looking up the classical range of {}", goal, " and ".join(listed))
    return resting_on(premises, "ranges", "{}, by the ranges of its parts", goal)


def order(scope: Scope, goal: Expr) -> Proof | None:
    """An inequality whose sides are known to be defined and real."""
    return first(_on_the_tree(scope, goal))


def _on_the_tree(scope: Scope, goal: Expr) -> Iterator[Proof | None]:
    """The methods that use the way in which the inequality is written."""
    left, right = goal.args
    gap, strict = right if left is ZERO else right - left, goal.op == "<"
    if not real_throughout(scope, gap):
        yield moduli.by_real_parts(scope, goal)
        yield scope.venture(moduli.by_coordinates, goal)
        return
    node = cases.piecewise_node(scope, goal)
    yield transforms.by_naming(scope, gap, strict) if node else None
    if branching := transforms.outer_maximum(scope, gap, -1):
        yield transforms.by_each_branch(scope, goal, branching)
    elif node:
        yield transforms.by_one_branch(scope, goal)
        yield cases.by_pieces(scope, goal, node)
    else:
        yield scope.venture(transforms.by_squaring_sides, goal, steps=0)
        yield _as_difference(replace(scope, depth=min(scope.depth, 1)), goal, gap)
        yield scope.venture(transforms.by_naming, gap, strict, steps=0)
    yield from _by_stronger_forms(scope, goal, gap, strict)
    if not node:
        yield from _by_deeper_search(scope, goal, gap, strict)


def _by_stronger_forms(scope: Scope, goal: Expr, gap: Expr, strict: bool) -> Iterator[Proof | None]:
    yield scope.venture(transforms.by_arguments, goal)
    if not strict and mentions(gap, "floor", "ceiling") and is_integer(gap, scope.facts):
        yield resting_on([scope.prove(less(-1, gap))], "integers", "{}, as both sides are integers", goal)
    yield scope.venture(sums.by_splitting_ranges, goal)
    has_complex_parts = bool(moduli.complex_parts(scope, goal))
    yield moduli.by_real_parts(scope, goal) if has_complex_parts else None
    yield from estimates.by_estimates(scope, gap, strict, as_written=True)
    yield scope.venture(moduli.by_coordinates, goal) if has_complex_parts else None


def _by_deeper_search(scope: Scope, goal: Expr, gap: Expr, strict: bool) -> Iterator[Proof | None]:
    yield _as_difference(scope, goal, gap)
    if sum(bool(base.free) for base in scope.expansion.factored(gap).factors) > 1:
        yield from monotone.by_monotonicity(scope, gap, strict, as_written=True)
    yield scope.venture(tails.by_cutting, gap, strict, True) if scope.deeper(2) else None


def _as_difference(scope: Scope, goal: Expr, gap: Expr) -> Proof | None:
    proof = scope.positive(gap, goal.op == "<")
    return proof if not proof or goal.args[0] is ZERO else resting_on([proof], proof.method, "{}", goal)


@remembered
def positive(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    if scope.evident(goal := claim(expr, strict)):
        return on_sight(goal)
    if not expr.free:
        return first(_constant(scope, expr, strict))
    product = scope.expansion.factored(expr)
    if not product.coefficient:
        return None if strict else Proof("algebra", "{} is 0", (expr,))
    base, exponent = next(iter(product.factors.items()), (ZERO, 0))
    if len(product.factors) != 1 or exponent != 1:
        return _by_factors(scope, goal, product, strict)
    core = scope.expansion.normal(base if product.coefficient > 0 else -base)
    return first(_on_the_terms(scope, expr, strict)) if core is expr else scope.positive(core, strict)


def _constant(scope: Scope, expr: Expr, strict: bool) -> Iterator[Proof | None]:
    if not strict and not scope.expansion.factored(expr).coefficient:
        yield Proof("algebra", "{} is 0", (expr,))
    if scope.truth(claim(expr, strict)):
        yield Proof("evaluation", "{}, by rigorous evaluation", (claim(expr, strict),))


def _by_factors(scope: Scope, goal: Expr, product: Factored, strict: bool) -> Proof | None:
    sign, deciding, changing = 1 if product.coefficient > 0 else -1, [], []
    for base, exponent in product.factors.items():
        must_not_vanish = strict and exponent > 0
        values = scope.expansion.base_range(base, exponent)
        if values.is_positive or (not must_not_vanish and (values.is_nonnegative or exponent % 2 == 0)):
            continue
        seen = (
            {1} if values.is_nonnegative else {-1} if values.is_nonpositive else scope.about(base).samples.signs(base)
        )
        if {1, -1} <= seen or not seen & {1, -1}:
            changing.append((base, exponent))
        else:
            side = 1 if 1 in seen else -1
            deciding.append((base if side > 0 else -base, must_not_vanish))
            sign *= side if exponent % 2 else 1
    if not changing and sign < 0:
        return None

    def premises() -> Iterator[Proof | None]:
        yield _by_signs_of_factors(scope, changing, sign, strict) if changing else PLAIN
        yield from (scope.positive(*factor) for factor in deciding)

    text = "{}, by the sign of each factor" if goal.args[1] is product.tree() else "{}, as it equals {}"
    return resting_on(premises(), "factors", text, goal, product.tree())


def _by_signs_of_factors(scope: Scope, factors: list[tuple[Expr, Exponent]], sign: int, strict: bool) -> Proof | None:
    """A product of factors that change sign together."""
    (base, exponent), *others = factors
    if not others and exponent % 2:
        return scope.positive(sign * base, strict and exponent > 0) if scope.samples.is_empty else None
    if scope.samples.refute(claim(whole := term_tree(factors, sign), strict)):
        return None

    def premises() -> Iterator[Proof | None]:
        if strict and exponent > 0:
            yield scope.prove(unequal(base, 0))
        for side in (1, -1):
            rest = term_tree(others, sign * (side if exponent % 2 else 1))
            yield cases.in_case(scope, less(0, base) if side > 0 else less(base, 0), claim(rest, strict))

    return resting_on(premises(), "cases", "{}, by the sign of {}", claim(whole, strict), base)


def _on_the_terms(scope: Scope, expr: Expr, strict: bool) -> Iterator[Proof | None]:
    """The methods for a sum that has no denominator and does not factor."""
    yield polynomials.by_coefficients(scope, expr, strict)
    if scope.samples.refute(goal := claim(expr, strict)):
        return
    if node := cases.piecewise_node(scope, goal):
        yield cases.by_pieces(scope, goal, node)
        return
    yield tails.in_one_variable(scope, expr, strict)
    yield polynomials.by_discriminant(scope, expr, strict)
    yield transforms.by_exponentials(scope, expr, strict)
    yield transforms.by_inverse_function(scope, expr, strict)
    yield scope.venture(combinations.by_combination, expr, strict, steps=0)
    if (products := transforms.count_products(scope, expr)) == 2:
        # Logarithms are nearly always the way, so the other methods wait for a deeper round.
        yield transforms.by_logarithms(scope, expr, strict)
        if not (later := scope.deeper(2)):
            return
        scope = later
    elif products == 3 and scope.depth > 1:
        yield scope.venture(transforms.by_logarithms, expr, strict, steps=0)
    yield scope.venture(transforms.by_squaring, expr, strict, steps=0)
    yield from _ventures(scope, expr, strict)


def _ventures(scope: Scope, expr: Expr, strict: bool) -> Iterator[Proof | None]:
    yield scope.venture(sums.term_by_term, expr, strict)
    yield scope.venture(scaling.by_scaling, expr, strict, steps=0) if scope.deeper() else None
    yield from monotone.by_monotonicity(scope, expr, strict)
    yield from estimates.by_estimates(scope, expr, strict)
    yield scope.venture(transforms.by_logarithms, expr, strict)
    yield scope.venture(transforms.by_exponentials, expr, strict, True)
    yield scope.venture(induction.by_induction, expr, strict)
    yield scope.venture(polynomials.by_ordering, expr, strict)
    if scope.deeper(2):
        yield scope.venture(tails.by_cutting, expr, strict)
    if scope.deeper(3):
        yield scope.venture(tails.on_a_box, expr, strict)
