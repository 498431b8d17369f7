"""Ten of PEPit's examples with fixed steps: an exact proof of the known bound here, and its value in floats there.

The caches are emptied before each proof, so nothing but the imports and the parsed lemmas is kept between runs.
"""

import gc
from functools import _lru_cache_wrapper

import pytest
from PEPit.examples import composite_convex_minimization as composite
from PEPit.examples import fixed_point_problems as fixed_points
from PEPit.examples import unconstrained_convex_minimization as unconstrained

from theory_checks.budget import Budget
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

DOMAINS = "d in 1..oo; f, h in reals^d -> reals; T in reals^d -> reals^d; x, y, g in 0..oo -> reals^d; z in reals^d"
CONVEX, STRONG = "Convex(f); Smooth(f, 1)", "StronglyConvex(f, 1/10); Smooth(f, 1)"
LEAST, LEAST_SUM = "ForAll(w in reals^d, f(z) <= f(w))", "ForAll(w in reals^d, f(z) + h(z) <= f(w) + h(w))"
NONEXPANSIVE, NEAR = "Lipschitz(T, 1); T(z) == z", "norm(x[0] - z) <= 1"
each = "ForAll(k in 0..oo, {})".format
MOMENTUM = f"y[0] == x[0]; {each('y[k + 1] == x[k + 1] + k/(k + 3)*(x[k + 1] - x[k])')}"


def proximal_step(name, point):
    value = f"{name}({{0}}) + norm({{0}} - ({point}))**2/2".format
    return each(f"ForAll(w in reals^d, {value('x[k + 1]')} <= {value('w')})")


# The measure, its worst case, the conditions, and PEPit's example with its arguments.
EXAMPLES = {
    "gradient descent": (
        "f(x[3]) - f(z)", "1/14", f"{CONVEX}; {LEAST}; {NEAR}; {each('x[k + 1] == x[k] - grad(f, x[k])')}",
        unconstrained.wc_gradient_descent, {"L": 1, "gamma": 1, "n": 3},
    ),
    "accelerated gradient": (
        "f(x[3]) - f(z)", "1/15", f"{CONVEX}; {LEAST}; {NEAR}; {MOMENTUM}; {each('x[k + 1] == y[k] - grad(f, y[k])')}",
        unconstrained.wc_accelerated_gradient_convex_simplified, {"mu": 0, "L": 1, "n": 3},
    ),
    "inexact gradient": (
        "f(x[1]) - f(z)", "(101/119)**2",
        f"{STRONG}; {LEAST}; f(x[0]) - f(z) <= 1; norm(g[0] - grad(f, x[0])) <= norm(grad(f, x[0]))/10; "
        "x[1] == x[0] - 200/119*g[0]",
        unconstrained.wc_inexact_gradient_descent, {"L": 1, "mu": 0.1, "epsilon": 0.1, "n": 1},
    ),
    "subgradient": (
        "Inf(f(x[k]), k in 0..3) - f(z)", "1",
        f"Convex(f); Lipschitz(f, 2); {NEAR}; {each('Subgradient(f, x[k], g[k]) and x[k + 1] == x[k] - g[k]/4')}",
        unconstrained.wc_subgradient_method, {"M": 2, "n": 3, "gamma": 1 / 4},
    ),
    "restricted secant": (
        "norm(x[3] - z)**2", "(99/100)**3",
        f"{NEAR}; {each('norm(x[k] - z)**2/10 <= dot(grad(f, x[k]), x[k] - z)')}; "
        f"{each('norm(grad(f, x[k])) <= norm(x[k] - z)')}; {each('x[k + 1] == x[k] - grad(f, x[k])/10')}",
        unconstrained.wc_subgradient_method_rsi_eb, {"mu": 0.1, "L": 1, "gamma": 0.1, "n": 3},
    ),
    "proximal point": (
        "f(x[3]) - f(z)", "1/12", f"Convex(f); {LEAST}; {NEAR}; {proximal_step('f', 'x[k]')}",
        unconstrained.wc_proximal_point, {"gamma": 1, "n": 3},
    ),
    "proximal gradient": (
        "norm(x[2] - z)**2", "(9/10)**4",
        f"{STRONG}; Convex(h); {LEAST_SUM}; {NEAR}; {proximal_step('h', 'x[k] - grad(f, x[k])')}",
        composite.wc_proximal_gradient, {"L": 1, "mu": 0.1, "gamma": 1, "n": 2},
    ),
    "accelerated proximal gradient": (
        "f(x[2]) + h(x[2]) - f(z) - h(z)", "1/8",
        f"{CONVEX}; Convex(h); {LEAST_SUM}; {NEAR}; {MOMENTUM}; {proximal_step('h', 'y[k] - grad(f, y[k])')}",
        composite.wc_accelerated_proximal_gradient_simplified, {"mu": 0, "L": 1, "n": 2},
    ),
    "Halpern": (
        "norm(x[3] - T(x[3]))**2", "1/4",
        f"{NONEXPANSIVE}; {NEAR}; {each('x[k + 1] == x[0]/(k + 2) + (k + 1)/(k + 2)*T(x[k])')}",
        fixed_points.wc_halpern_iteration, {"n": 3},
    ),
    "Krasnoselskii-Mann": (
        "norm(x[3] - T(x[3]))**2/4", "27/256", f"{NONEXPANSIVE}; {NEAR}; {each('x[k + 1] == (x[k] + T(x[k]))/2')}",
        fixed_points.wc_krasnoselskii_mann_constant_step_sizes, {"n": 3, "gamma": 1 / 2},
    ),
}  # fmt: skip


def empty_the_caches():
    for cached in gc.get_objects():
        is_ours = type(cached) is _lru_cache_wrapper and cached.__module__.startswith("theory_checks")
        if is_ours and cached is not lemma_statement and cached.cache_parameters()["maxsize"]:
            cached.cache_clear()


@pytest.mark.parametrize("name", EXAMPLES)
def test_exact_proof(benchmark, name):
    measure, bound, given, *_ = EXAMPLES[name]

    def prove():
        statement = parse_statement(f"{measure} <= {bound}", DOMAINS.split(";"), given.split(";"))
        return deepening(start(statement.hypotheses, Budget(500_000)), statement.formula).proves(statement)

    benchmark.group = name
    assert benchmark.pedantic(prove, setup=empty_the_caches, rounds=3, warmup_rounds=1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_pepit(benchmark, name):
    *_, example, arguments = EXAMPLES[name]
    benchmark.group = name
    found, known = benchmark.pedantic(
        example, kwargs={**arguments, "solver": "CLARABEL", "verbose": -1}, rounds=3, warmup_rounds=1
    )
    assert found == pytest.approx(known, rel=1e-3)
