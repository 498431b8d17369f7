"""Bounds a sum of roots by one root, with Hölder's inequality. Floats choose its weights among many simple ones."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, permutations, product
from math import gcd, lcm

import numpy as np

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, total
from ...polynomial.normal import normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import substitute
from ...terms.logic import all_of, at_most, for_all, implies
from ...terms.sets import REALS
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Symbol
from ..context import Context, Method
from ..signs import factors_of
from .clouds import Cloud, cloud_of
from .substitution import instance

Swap = dict[Symbol, Symbol]
_MOST_TRIED, _MOST_MULTIPLIERS, _ROUNDING = 4, 300, 1e-11


def with_weights(context: Context, goal: Expr, form: Form, terms: list[Form], then: Method) -> Theorem | None:
    """The terms are the products of roots in the gap, each with its coefficient. ``then`` proves what is left."""
    cloud = cloud_of(context, goal.free)
    for side in (-1, 1):
        alike = [term * side for term in terms if np.all(side * cloud.values(term) >= 0)]
        if len(alike) < 2:
            continue
        is_last = len(terms) - len(alike) < 2
        rest = form - total(alike) * side
        found = context.once((with_weights, goal, side), lambda: _weights(context, cloud, alike, rest, side, is_last))  # noqa: B023
        for weights in found:
            with context.trying(share=4 / 5):
                step = _bound(context.at_depth(1), alike, weights, side).conclusion
                if then(context, sign := Call(goal.op, (ZERO, rest.tree + side * step.args[side < 0]))):
                    return context.by(rules.combination, goal, ((ONE, ((sign, 1),)), (ONE, ((step, 1),))))
    return None


def _order(terms: Sequence[Form]) -> int:
    powers = (power for term in terms for monomial in term.terms for power in monomial)
    return lcm(*(int(e.denominator) for atom, e in powers if atom.tree.free))


def _bound(context: Context, terms: list[Form], weights: list[Expr], side: int) -> Theorem:
    """From above for side -1. Radon's form of the inequality takes in one term at a time."""
    trees, p = [term.tree for term in terms], _order(terms) - (side < 0)
    tops, bottoms = (trees, weights) if side < 0 else (weights, trees)
    x, u = tops[0], bottoms[0]
    bound = x ** (p + 1) / u**p
    context.by(rules.combination, at_most(bound, bound), ())
    for y, v in zip(tops[1:], bottoms[1:], strict=True):
        whole = context.lemma("means.radon", x=x, u=u, y=y, v=v, p=p).conclusion.args[0]
        values = whole, x ** (p + 1) / u**p, y ** (p + 1) / v**p, bound
        context.by(rules.modus_ponens, instance(context, _chaining(context), values).conclusion)
        x, u, bound = x + y, u + v, bound + values[2]
    return context.lemma(f"means.root_{'above' if side < 0 else 'below'}", x=x, u=u, s=bound, p=p)


def _chaining(context: Context) -> Theorem:
    """To add up the steps themselves would put all their roots over one denominator."""
    w, x, y, z = symbols = [Symbol(name, Kind.REAL, "term") for name in "wxyz"]
    claim = implies(all_of(at_most(w, x + y), at_most(x, z)), at_most(w, z + y))
    for symbol in reversed(symbols):
        claim = for_all(symbol, REALS, claim)
    return Context(context.search).prove(claim)


def _weights(
    context: Context, cloud: Cloud, terms: list[Form], rest: Form, side: int, is_last: bool
) -> list[list[Expr]]:
    """The simplest with which the inequality seems to survive. If more roots are to be bounded, the tightest."""
    q, swaps = _order(terms), _swaps(terms, cloud.symbols)
    if swaps:
        products, multipliers = _products(terms[0], q, swaps), _multipliers(terms, cloud.symbols, swaps)
    else:
        swaps, products, multipliers = [{}] * len(terms), [(0, ONE)], [(0, ONE)]
    context.afford(5000 + 10 * (len(products) + len(multipliers)) + len(products) * len(multipliers) / 2)
    first, second = (
        np.array([[cloud.values(normal_form(tree), swap) for swap in swaps] for _, tree in options])
        for options in (products, multipliers)
    )
    values, others = np.array([*map(cloud.values, terms)]), cloud.values(rest)

    @np.errstate(all="ignore")
    def margins(weights: np.ndarray, points: slice) -> np.ndarray:
        t = values[:, points]
        if side < 0:
            bound = (weights.sum(1) ** (q - 1) * (t**q / weights ** (q - 1)).sum(1)) ** (1 / q)
        else:
            bound = (weights.sum(1) ** (q + 1) / (weights ** (q + 1) / t**q).sum(1)) ** (1 / q)
        return (others[points] + side * bound) / t.sum(0)

    passing = []
    for i, (cost, _) in enumerate(products):
        chosen = np.arange(len(multipliers))
        for points in slice(12), slice(60), slice(None):
            seen = margins(first[i][:, points] * second[chosen][:, :, points], points)
            chosen, seen = (each[seen.min(1) >= -_ROUNDING] for each in (chosen, seen))
        passing += [
            ((cost + multipliers[j][0]) * is_last, -row.mean(), i, j) for j, row in zip(chosen, seen, strict=True)
        ]
    distinct = {f"{mean:.9g}": (i, j) for _, mean, i, j in sorted(passing, reverse=True)}
    chosen_pairs = [(i, j) for _, mean, i, j in sorted(passing) if distinct[f"{mean:.9g}"] == (i, j)]
    best = [products[i][1] * multipliers[j][1] for i, j in chosen_pairs[:_MOST_TRIED]]
    return [[substitute(weight, swap) for swap in swaps] for weight in best]


def _swaps(terms: list[Form], symbols: list[Symbol]) -> list[Swap]:
    """For each term, an exchange of the variables that makes it of the first. Rotations are preferred."""
    rotations = [(*symbols[k:], *symbols[:k]) for k in range(len(symbols))]
    options = [dict(zip(symbols, order, strict=True)) for order in (*rotations, *permutations(symbols))]
    found = [next((swap for swap in options if _swapped(terms[0], swap) == term), None) for term in terms]
    return [] if None in found else [swap for swap in found if swap]


def _swapped(form: Form, swap: Swap) -> Form:
    return normal_form(substitute(form.tree, swap))


def _products(term: Form, q: int, swaps: list[Swap]) -> list[tuple[int, Expr]]:
    """Of the factors under the root, to about the powers that they have in the term; each with a cost."""
    powers = [
        (b, n) for b, n in factors_of(term**q)[1] if any(_swapped(normal_form(b), s) != normal_form(b) for s in swaps)
    ]
    choices = [
        [(base, k) for k in sorted({0, n // q, -(-n // q), n // q + (n > 0) - (n < 0)})] for base, n in powers[:5]
    ]
    found = []
    for choice in product(*choices):
        tree = multiply(*(base**k for base, k in choice if k))
        cost = sum(
            abs((q + 1) * k - n) * _degree(base) * (1 if (q + 1) * k > n else 2)
            for (base, k), (_, n) in zip(choice, powers, strict=False)
        )
        found.append((cost, tree))
    return found


def _degree(base: Expr) -> int:
    return (
        0 if isinstance(base, Symbol) else int(max(sum(e for _, e in monomial) for monomial in normal_form(base).terms))
    )


def _multipliers(terms: list[Form], symbols: list[Symbol], swaps: list[Swap]) -> list[tuple[int, Expr]]:
    """Polynomials of degree 1 or 2 with small coefficients and the first term's symmetry, and their reciprocals."""
    every = (dict(zip(symbols, order, strict=True)) for order in permutations(symbols))
    fixing = [swap for swap in every if _swapped(terms[0], swap) == terms[0]]
    found: list[tuple[int, Expr]] = [(0, ONE)]
    linear, quadratic = [*symbols], [x * y for x, y in combinations_with_replacement(symbols, 2)]
    for degree, monomials in (1, linear), (1, [*linear, ONE]), (2, quadratic):
        orbits = [*dict.fromkeys(total({_swapped(normal_form(m), swap) for swap in fixing}).tree for m in monomials)]
        for sizes in product(range(min(13, int(_MOST_MULTIPLIERS ** (1 / len(orbits))))), repeat=len(orbits)):
            if gcd(*sizes) == 1 and (ONE not in orbits or sizes[-1]):
                tree = add(*(size * orbit for size, orbit in zip(sizes, orbits, strict=True) if size))
                found += (3 * degree + (max(sizes) > 1), tree), (7 * degree + (max(sizes) > 1), 1 / tree)
    return found
