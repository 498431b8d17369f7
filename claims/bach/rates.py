"""Generalisation bounds (Sections 5.2 and 5.3, Tables 1 and 2), derived from Propositions 6 and 7.

A Lipschitz function of s projections is within δ^(-1/m) log δ of the ball of radius δ, where m = α + (s-1)/2. The
estimation error on that ball is δ/√N, where N is n for p = 2, n/log d for p = 1, and n/d for α = 0. Constants that
depend only on α and s are left out, as in the paper.
"""

from .notation import bach

bach.define(
    "rate_order(alpha, s) = alpha + (s - 1)/2",
    "estimation_error(delta, N) = delta/sqrt(N)",
    "excess_risk(delta, m, N) = estimation_error(delta, N) + delta**(-1/m)*log(delta)",
    "best_budget(m, N) = N**(m/(2*m + 2))",
    "best_risk(m, N) = excess_risk(best_budget(m, N), m, N)",
    "rate_log(m, N) = 1 + m/(2*m + 2)*log(N)",
)

ALPHA, S, K, Q = "alpha in 1..oo", "s in 1..oo", "k in 1..oo", "q in 1..oo"
D, N = "d in 2..oo", "n in 2..oo"
BOUNDS = ["prop6_lipschitz_ball", "prop7_uniform_deviation", "projection_transfer"]
DERIVED = "the arithmetic that takes the bounds of Propositions 6 and 7 to this rate, constants aside"
LOGARITHM = "The last factor stands for the paper's logarithm, and is within constant factors of it (rate_logarithm)."

bach.claim(
    "rate_logarithm",
    "log(N)/6 <= rate_log(m, N) <= 2*log(N)",
    over=["m in [1/2, oo)", "N in [2, oo)"],
    where="Section 5.2",
    title="The logarithmic factor of the balanced bound is of order log N",
)
bach.claim(
    "rate_balance",
    "estimation_error(c*best_budget(m, N), N) == c * N**(-1/(2*m + 2)) "
    "and (c*best_budget(m, N))**(-1/m) == c**(-1/m) * N**(-1/(2*m + 2))",
    over=["m in [1/2, oo)", "N in [1, oo)", "c in (0, oo)"],
    where="Section 5.2",
    title="The best δ balances the two errors: any multiple c of it raises one of them",
)

bach.claim(
    "rate_projection_pursuit",
    "excess_risk(N**(alpha/(2*(alpha + 1))), rate_order(alpha, 1), N) == N**(-1/(2*alpha + 2)) * rate_log(alpha, N)",
    over=[ALPHA, "N in [1, oo)"],
    where="Sections 5.2 and 5.3",
    title="Projection pursuit: δ = N^(α/(2α+2)) gives the rate N^(-1/(2α+2)) log N",
    uses=[*BOUNDS, "rate_logarithm"],
    note=LOGARITHM,
    scope=DERIVED,
)

bach.asymptotic(
    "rate_multi_index_delta",
    "excess_risk(N**(rate_order(alpha, s)/(2*alpha + s - 1)), rate_order(alpha, s), N)",
    "O",
    "N**(-1/(2*alpha + s + 1)) * log(N)",
    over=[ALPHA, S, "N in [2, oo)"],
    limit="N -> oo",
    where="Sections 5.2 and 5.3",
    title="Several projections: δ = N^(m/(2α+s-1)) gives the rate N^(-1/(2α+s+1)) log N",
    uses=[*BOUNDS, "rate_logarithm"],
    note="The denominator 2α+s-1 should be 2α+s+1. As printed δ is √N, and the estimation error never falls.",
    scope=DERIVED,
).erratum(
    cause="misprint",
    effect="None: the stated rate holds with the corrected δ.",
    misprint=True,
    derived=True,
).correct(
    "excess_risk(N**(rate_order(alpha, s)/(2*alpha + s + 1)), rate_order(alpha, s), N) "
    "== N**(-1/(2*alpha + s + 1)) * rate_log(rate_order(alpha, s), N)",
    title="Several projections: δ = N^(m/(2α+s+1)) gives the rate N^(-1/(2α+s+1)) log N",
    note=LOGARITHM,
)

bach.asymptotic(
    "rate_multi_index_alpha0_delta",
    "excess_risk(N**((s - 1)/(s + 1)), rate_order(0, s), N)",
    "O",
    "N**(-1/(s + 1)) * log(N)",
    over=["s in 2..oo", "N in [2, oo)"],
    limit="N -> oo",
    where="Section 5.2",
    title="Thresholds: with N = n/d, δ = N^((s-1)/(s+1)) gives the rate N^(-1/(s+1)) log N",
    uses=["prop6_lipschitz_ball", "prop7_alpha0", "rate_logarithm"],
    note="The exponent of δ is twice what it should be.",
    scope=DERIVED,
).erratum(
    cause="misprint",
    effect="None: the stated rate holds with the corrected δ.",
    misprint=True,
    derived=True,
).correct(
    "excess_risk(N**((s - 1)/(2*s + 2)), rate_order(0, s), N) == N**(-1/(s + 1)) * rate_log(rate_order(0, s), N)",
    title="Thresholds: with N = n/d, δ = N^((s-1)/(2s+2)) gives the rate N^(-1/(s+1)) log N",
    note=LOGARITHM,
)

bach.asymptotic(
    "rate_l1_alpha0",
    "estimation_error(k*sqrt(q), n/d)",
    "O",
    "k*sqrt(q*log(d)/n)",
    over=[K, Q, N, D],
    limit="d -> oo",
    where="Section 5.3",
    title="For thresholds and q-sparse directions, Proposition 7 gives the bound k √(q log(d)/n)",
    uses="prop7_alpha0",
    scope=DERIVED,
    note="log d is carried over from the case α >= 1. Table 2 has d.",
).erratum(cause="misprint", effect="None on the tables.", misprint=True, derived=True).correct(
    "estimation_error(k*sqrt(q), n/d) == k*sqrt(q*d/n)",
    title="For thresholds and q-sparse directions, Proposition 7 gives the bound k √(qd/n)",
)


def table_entry(name, derived, printed, over, **details):
    """A table's entry against the bound derived for it. The norm of the target scales as R = √d, or as √q for p = 1."""
    table = "Table 1" if name.startswith("table1") else "Table 2"
    return bach.claim(name, f"{derived} == {printed}", over=over, where=table, scope=DERIVED, **details)


table_entry(
    "table1_no_assumption",
    "best_risk(rate_order(1, d), n)",
    "n**(-1/(d + 3)) * rate_log(rate_order(1, d), n)",
    ["d in 1..oo", N],
    title="A Lipschitz function of all d variables",
    uses="rate_multi_index_delta",
    note=LOGARITHM,
)
table_entry(
    "table1_parametric",
    "estimation_error(k*sqrt(d), n)",
    "k * d**(1/2) * n**(-1/2)",
    [K, D, N],
    title="A network of k units; k = 1 gives the row for affine functions",
    uses=["affine_gamma1", "variation_finite_sum", "prop7_uniform_deviation"],
)
table_entry(
    "table1_projection_pursuit",
    "k*sqrt(d) * best_risk(rate_order(1, 1), n)",
    "k * d**(1/2) * n**(-1/4) * rate_log(1, n)",
    [K, D, N],
    title="Projection pursuit, and generalised additive models",
    uses="rate_projection_pursuit",
    note=LOGARITHM,
)
table_entry(
    "table1_subspace",
    "sqrt(d) * best_risk(rate_order(1, s), n)",
    "d**(1/2) * n**(-1/(s + 3)) * rate_log(rate_order(1, s), n)",
    [S, D, N],
    title="A function of an s-dimensional subspace",
    uses="rate_multi_index_delta",
    note=LOGARITHM,
)

bach.parts(
    "table2_affine",
    "The row for affine functions.",
    where="Table 2",
    uses=["affine_gamma1", "l1_l2_comparison", "prop7_uniform_deviation", "prop7_alpha0"],
)
bach.claim(
    "table2_affine.l2",
    "estimation_error(norm(w)*norm(x), n) <= d**(1/2) / n**(1/2)",
    over=[D, N, "w, x in reals^d"],
    given=["norm(w) <= 1", "norm(x, oo) <= 1"],
    scope=DERIVED,
    note="The target lies in F1, so only the estimation error is left, at a budget of |w| times the inputs' radius.",
)
table_entry("table2_affine.l1", "estimation_error(sqrt(q), n/log(d))", "sqrt(q) * (log(d)/n)**(1/2)", [Q, D, N])
table_entry("table2_affine.threshold", "estimation_error(sqrt(q), n/d)", "(d*q)**(1/2) / n**(1/2)", [Q, D, N])

table_entry(
    "table2_l2",
    "k*sqrt(d) * best_risk(rate_order(alpha, s), n)",
    "k * d**(1/2) / n**(1/(2*alpha + s + 1)) * rate_log(rate_order(alpha, s), n)",
    [ALPHA, S, K, D, N],
    title="k functions of s projections each, for p = 2; s = 1 gives the second row",
    uses=["rate_projection_pursuit", "rate_multi_index_delta"],
    note=LOGARITHM,
)

SPARSE = "k*sqrt(q) * best_risk(rate_order(alpha, s), n/log(d))"
SPARSE_ENTRY = "k * q**(1/2) * log(d)**({}) / n**(1/(2*alpha + s + 1)) * rate_log(rate_order(alpha, s), n/log(d))"
table_entry(
    "table2_l1",
    SPARSE,
    SPARSE_ENTRY.format("1/(alpha + (s + 1)/2)"),
    [ALPHA, S, K, Q, D, N],
    title="For p = 1, the rate has log d to the power 1/(α + (s+1)/2)",
    uses=["rate_projection_pursuit", "rate_multi_index_delta", "sparse_column_norm"],
    note=f"The table doubles the power of log d that Section 5.3 derives. {LOGARITHM}",
).erratum(
    cause="misprint",
    effect="For d ≥ 3 it is still a valid, weaker bound.",
    misprint=True,
    rank="changes",
    derived=True,
).correct(
    f"{SPARSE} == {SPARSE_ENTRY.format('1/(2*alpha + s + 1)')}", note=LOGARITHM, title="To the power 1/(2α + s + 1)"
)

THRESHOLDS = "k*sqrt(q) * best_risk(rate_order(0, s), n/d)"
bach.asymptotic(
    "table2_alpha0",
    THRESHOLDS,
    "O",
    "(d*q)**(1/2) * d**(1/(s + 1)) / n**(1/(s + 1)) * log(n)",
    over=["s in 2..oo", Q, D, "n in 2*d..oo", K],
    limit="k -> oo",
    where="Table 2",
    title="For α = 0 and k functions of s projections, the rate has no factor k",
    uses=["rate_multi_index_alpha0_delta", "rate_l1_alpha0"],
    scope=DERIVED,
    note="The third row drops the factor k that the text has.",
).erratum(
    cause="misprint",
    effect="With k it is a valid bound.",
    misprint=True,
    rank="changes",
    derived=True,
).correct(
    f"{THRESHOLDS} == k * q**(1/2) * (d/n)**(1/(s + 1)) * rate_log(rate_order(0, s), n/d)",
    note=LOGARITHM,
    title="It has the factor k",
)
table_entry(
    "table2_alpha0.ridge",
    "estimation_error(k*sqrt(q), n/d)",
    "k * (d*q)**(1/2) / n**(1/2)",
    [K, Q, D, N],
    title="Projection pursuit for α = 0, where the target lies in F1",
    uses=["prop5_smooth_ball", "prop7_alpha0"],
)

bach.parts(
    "sample_complexity",
    "The sample sizes that bring the bounds down to ε, logarithms aside.",
    where="Section 5.2",
    uses=["table2_l2", "table2_affine"],
    scope=DERIVED,
)
EPSILON = "epsilon in (0, oo)"
bach.claim(
    "sample_complexity.affine",
    "estimation_error(sqrt(d), d*epsilon**(-2)) == epsilon",
    over=[D, EPSILON],
    where="Section 5.2",
)
bach.define("balanced_error(m, N) = estimation_error(best_budget(m, N), N)")
bach.claim(
    "sample_complexity.projections",
    "k*sqrt(d) * balanced_error(rate_order(alpha, s), (epsilon/(k*sqrt(d)))**(-s - 1 - 2*alpha)) == epsilon",
    over=[ALPHA, S, K, D, EPSILON],
    where="Section 5.2",
)
bach.claim(
    "sample_complexity.smaller_alpha",
    "1/(2*rate_order(alpha, s) + 2) > 1/(2*rate_order(alpha + 1, s) + 2)",
    over=["alpha in 0..oo", S],
    where="Section 5.2",
    title="The power of n improves as α falls",
    uses="rate_balance",
)

bach.claim(
    "sparse_column_norm",
    "q * eta/sqrt(q) <= r*sqrt(q)",
    over=[Q, "eta in (0, oo)", "r in (0, oo)"],
    where="Section 5.3",
    title="A q-sparse column with ℓ2 norm η has ℓ1 norm at most r√q",
    uses="l1_l2_comparison",
    scope="q equal entries, which have the largest ℓ1 norm",
    note="r, the bound on the inputs, is written for η.",
).erratum(cause="misprint", effect="None.", misprint=True, derived=True).correct(
    "norm(w, 1) <= eta*sqrt(q)",
    over=[Q, "eta in (0, oo)", "w in reals^q"],
    given="norm(w) == eta",
    scope="",
    title="A q-sparse column with ℓ2 norm η has ℓ1 norm at most η√q",
    note="w holds the q entries that may be nonzero.",
)

bach.cited(
    "lipschitz_rademacher_rate",
    "Bounded Lipschitz functions of d variables have Rademacher average of order n^(-1/max(d, 2)), "
    "with a logarithm at d = 2.",
    source="von Luxburg and Bousquet (2004)",
    where="Section 6.1",
)
bach.claim(
    "constant_rademacher_average",
    "Sum(binomial(n, j)*Abs(n - 2*j), (j, 0, n))**2 / (n*2**n)**2 >= 1/(2*n)",
    over="n in 1..oo",
    where="Section 5.2",
    title="The constants ±1 alone have Rademacher average at least 1/√(2n)",
    note="Not in the paper: a lower bound against which to check its exponent.",
)
bach.asymptotic(
    "lipschitz_rademacher_exponent",
    "1/sqrt(2*n)",
    "O",
    "n**(-Max(d, 2))",
    over=["d in 1..oo", "n in 1..oo"],
    limit="n -> oo",
    where="Section 5.2",
    title="The Rademacher average of Lipschitz functions falls as n^(-max(d, 2))",
    uses=["constant_rademacher_average", "lipschitz_rademacher_rate"],
    scope="agreement with the lower bound that constant functions give; the rate itself is cited",
    note="The exponent is inverted; Sections 1 and 6.1 have it right.",
).erratum(cause="misprint", effect="None.", misprint=True, derived=True).correct(
    "1/sqrt(2*n) <= n**(-1/Max(d, 2))",
    title="The Rademacher average of Lipschitz functions falls as n^(-1/max(d, 2))",
)
