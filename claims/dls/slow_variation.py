"""Lemmas 5.20 to 5.22: a function of small norm, and small on the noise, hardly changes across the margin."""

from itertools import pairwise

import numpy as np
from flint import arb, fmpq, fmpq_poly, fmpz_poly
from hypothesis import strategies as st

from theory_checks import holds
from theory_checks.maths.dot_product_kernels import legendre_expansion, legendre_polynomials, polynomial_kernel

from ..instances import orthogonalise
from .notation import AS_MEANT, DIMENSIONS, HEIGHTS, LIFT, dls

SERIES = st.lists(st.integers(-9, 9), min_size=2, max_size=10).filter(any)
CUTS = {"d": st.integers(5, 200), "K": st.integers(1, 80), "inverse_margin": st.integers(9, 10**9)}
# The first needs the main term of the bound, and the second its tail term.
TIGHT = [([0, 1], {"d": 400, "K": 400, "inverse_margin": 9}), ([0] * 9 + [1], {"d": 200, "K": 1, "inverse_margin": 99})]
SLOW = "change <= steepness(gamma, K) * l1 + (steepness(gamma, K) + 2) * C * tail(K, d)"


@dls.property(
    "l2_l1_polynomials",
    over={"masses": st.dictionaries(st.integers(-8, 8), st.integers(1, 50), min_size=1, max_size=9), "f": SERIES},
    where="Lemma 5.20",
    scope="measures on up to nine multiples of 1/8",
    note="The polynomials must be orthonormal. Their sizes are taken on the support only, which asks for more.",
)
def l2_l1_polynomials(masses, f):
    r"""For a probability measure with the orthonormal polynomials $p_i$, each polynomial $f$ of degree below $K$
    has $\|f\|_2 \le \sqrt K\, \|f\|_1 \max_{i < K} \|p_i\|_\infty$.
    """
    nodes = np.array([fmpq(node, 8) for node in masses])
    measure = np.array([fmpq(mass, sum(masses.values())) for mass in masses.values()])
    powers = [nodes**degree for degree in range(len(f))]
    basis = orthogonalise(powers, lambda left, right: measure @ (left * right))
    values = np.dot(f, powers)
    return holds(
        "l2_squared <= K * l1**2 * largest_square",
        l2_squared=measure @ values**2,
        l1=measure @ np.abs(values),
        K=len(basis),
        largest_square=max(max(p**2) / (measure @ p**2) for p in basis),
    )


def chebyshev_coefficients(polynomial):
    rest, coefficients = fmpq_poly(polynomial), []
    for degree in range(rest.degree(), -1, -1):
        chebyshev = fmpq_poly(fmpz_poly.chebyshev_t(degree))
        coefficients.insert(0, rest[degree] / chebyshev[degree])
        rest -= coefficients[0] * chebyshev
    return coefficients or [fmpq(0)]


def slope_bound(coefficients):
    """For a Chebyshev series on [-1, 1], where T_n has slope at most n^2."""
    return sum(abs(beta) * n**2 for n, beta in enumerate(coefficients))


def arcsine_norms(coefficients, cells=16):
    """The L1 and L2 norms of a Chebyshev series under the arcsine law, as balls. That of the L1 norm is wide."""
    l2 = arb(coefficients[0] ** 2 + sum(beta**2 for beta in coefficients[1:]) / fmpq(2)).sqrt()
    primitives = [
        coefficients[0] * turn
        + sum(beta * arb.sin_pi_fmpq(n * turn) / n for n, beta in enumerate(coefficients) if n) / arb.pi()
        for turn in (fmpq(end, cells) for end in range(cells + 1))
    ]
    return sum(abs(right - left) for left, right in pairwise(primitives)).union(l2), l2


@dls.property(
    "chebyshev_coefficient_bound",
    over={"beta": SERIES},
    examples={"beta": [0, 1]},
    step_of="Lemma 5.21",
    uses=["l2_l1_polynomials", "chebyshev_second_kind", "chebyshev_orthonormal"],
    scope="K <= 10",
)
def chebyshev_coefficient_bound(beta):
    """K Chebyshev terms have |beta_n| <= √2 |g|_2 <= 2 √(K) |g|_1, and slope at most 2 K^3.5 |g|_1."""
    l1, l2 = arcsine_norms(beta)
    yield holds("largest <= sqrt(2)*l2 <= 2*sqrt(K)*l1", largest=max(map(abs, beta)), l1=l1, l2=l2, K=len(beta))
    yield holds("slope <= 2 * K**3.5 * l1", slope=slope_bound(beta), l1=l1, K=len(beta))


def variation(d, alpha, inverse_margin):
    """The change of a Legendre series across the margin and its L1 norm under the noise; then its slope there."""
    f = sum(a * p for a, p in zip(alpha, legendre_polynomials(d, len(alpha) - 1), strict=True))
    gamma = fmpq(1, inverse_margin)
    beta = chebyshev_coefficients(f(fmpq_poly([0, fmpq(1, 8)])))
    return {"change": abs(f(gamma) - f(-gamma)), "l1": arcsine_norms(beta)[0], "gamma": gamma}, slope_bound(beta)


@dls.property(
    "slow_variation",
    over={"alpha": SERIES, **CUTS},
    examples=[{"alpha": [0, 1], "d": 5, "K": 2, "inverse_margin": 9}, *({"alpha": a, **cut} for a, cut in TIGHT)],
    where="Lemma 5.21",
    uses=["legendre_tail", "chebyshev_coefficient_bound", "noise_density"],
    scope="series of up to ten terms",
    note="The tail term is far larger than these series need, so each is also checked with K its own length and no"
    " tail term, and against the slope that the proof bounds on the way.",
)
def slow_variation(alpha, d, K, inverse_margin):
    r"""If $f = \sum_n \alpha_n P_{d,n}$ and $C = \sup_n |\alpha_n|$, then $|f(\gamma) - f(-\gamma)| \le 32\gamma
    K^{3.5} \|f\|_{1,\mu} + (32\gamma K^{3.5} + 2)\, C\, E\, (r^K + s^d)$.
    """
    sides, slope = variation(d, alpha, inverse_margin)
    yield holds(SLOW, **sides, C=max(map(abs, alpha)), K=K, d=d)
    yield holds("change <= steepness(gamma, K) * l1", **sides, K=len(alpha))
    yield holds("change <= 16*gamma*slope", change=sides["change"], gamma=sides["gamma"], slope=slope)


@dls.property(
    "main_lemma",
    over={"weights": SERIES, **CUTS},
    examples=[{"weights": weights, **cut} for weights, cut in TIGHT],
    where="Lemma 5.22",
    uses=[
        "slow_variation",
        "zonal_projection",
        "zonal_coefficient_bound",
        "kernel_symmetrization",
        "main_lemma_contrary_hypothesis",
        "main_lemma_profile",
        "main_lemma_axis",
    ],
    scope="functions of the height, for the kernels ((1 + t)/2)^p with p <= 9, and d >= 5",
    note="These kernels are symmetric, so every axis serves. Each function is also checked with K its own "
    "length and no tail term, and against the bound |α_n| <= C that the proof uses.",
)
def main_lemma(weights, d, K, inverse_margin):
    r"""For some axis $e$, the means of each $f$ with $\|f\|_{H_k} \le C$ at the heights $\gamma$ and $-\gamma$
    differ by at most $32\gamma K^{3.5} \|f\|_{1,\mu_e} + (32\gamma K^{3.5} + 2)\, E\, C\, (r^K + s^d)$.
    """
    kernel = polynomial_kernel(len(weights) - 1)
    b = np.array(legendre_expansion(d, [kernel.taylor(power) for power in range(len(weights))]))
    norm = arb(b @ np.square(weights)).sqrt()
    sides, _ = variation(d, b * weights, inverse_margin)
    yield holds(SLOW, **sides, C=norm, K=K, d=d)
    yield holds("change <= steepness(gamma, K) * l1", **sides, K=len(weights))
    yield holds("alpha**2 <= C2", alpha=b * weights, C2=b @ np.square(weights))


TWO_AXES = [f"{name} in (0, oo)" for name in ("q", "rest", "l1_a", "l1_b", "norm_a", "norm_b")]
dls.claim(
    "main_lemma_contrary_hypothesis",
    "1 > q*(l1_a + l1_b)/2 + (q + 2) * E_tail * (norm_a + norm_b)/2 * rest",
    over=[*TWO_AXES, "C in (0, oo)"],
    given=["1 > q*l1_a + (q + 2)*norm_a*C*rest", "1 > q*l1_b + (q + 2)*norm_b*C*rest"],
    witness={"q": 1, "rest": "1/10", "l1_a": "1/2", "l1_b": "1/2", "norm_a": 1, "norm_b": 1, "C": 1},
    where="Inequality (10)",
    step_of="Lemma 5.22",
    title="The tail term of inequality (10) has the factor C",
    note="Inequality (10) for two axes should make their average break the lemma for the symmetrised kernel. Here "
    "q = 32 γ K^3.5 and rest = r^K + s^d.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    over=TWO_AXES,
    given=["1 > q*l1_a + (q + 2)*norm_a*E_tail*rest", "1 > q*l1_b + (q + 2)*norm_b*E_tail*rest"],
    scope="an average over two axes",
    note="E takes the place of C.",
    title="It has the factor E",
)
dls.claim(
    "main_lemma_profile",
    "norm(t*e) == 1",
    over=[DIMENSIONS, HEIGHTS, "e in reals^d"],
    given="norm(e) == 1",
    witness={"d": 2, "t": "1/2", "e": "[1, 0]"},
    step_of="Lemma 5.22",
    title="The profile is g(t) = f(te)",
    note="f is defined on the sphere, so te would have to lie on it.",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    **LIFT, title="The profile is g(t) = f(te + √(1 - t²) z), for any unit z across the axis"
)

dls.claim(
    "main_lemma_axis",
    "Min(Max(u1, v1), Max(u2, v2)) <= 0",
    over="u1, u2, v1, v2 in reals",
    given=["u1 + u2 <= 0", "v1 + v2 <= 0"],
    witness={"u1": 1, "u2": -1, "v1": -1, "v2": 1},
    step_of="Lemma 5.22",
    title="The proof, which fixes K and γ before it finds the axis, gives one axis for every K and γ",
    note="The proof fixes K and γ, averages over the axes, and so finds an axis for that pair. Here u_i and v_i are "
    "the amounts by which the axis i exceeds the bound, for two such pairs. This refutes the inference, not the lemma.",
).erratum(
    cause="quantifiers",
    effect="Lemma 5.22 is not proved as stated, though we know no counterexample. The theorems fix K and γ first, so "
    "they stand.",
    rank="breaks",
    derived=True,
).correct(
    "Min(u1, u2) <= 0 and Min(v1, v2) <= 0",
    title="It gives an axis for each K and γ",
    scope="an average over two axes",
)
