"""The variation norm γ1, the kernel norm γ2, and the split of the excess risk (Sections 2.1 to 2.4, Appendix A)."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

from theory_checks import apply, have, holds, let

from ..instances import matrices, vectors
from .notation import BY_THE_INTEGRAL, bach

UNITS = matrices(6, 3)
MASSES = st.lists(st.integers(1, 5), min_size=6, max_size=6)
SIX_UNITS = "six units on three inputs"


def variation(units, values):
    """γ1 of a function on finitely many inputs. ``units`` has a row for each unit, and a column for each input."""
    columns = np.asarray(units, dtype=float).T
    return linprog(np.ones(2 * len(units)), A_eq=np.hstack([columns, -columns]), b_eq=values).fun


@bach.property("variation_finite_sum", over={"units": UNITS, "eta": vectors(6)}, where="Section 2.1", scope=SIX_UNITS)
def variation_finite_sum(units, eta):
    """A finite combination of units has γ1 at most the ℓ1 norm of its weights."""
    return holds("gamma1 <= l1", gamma1=variation(units, np.dot(eta, units)), l1=sum(map(abs, eta)))


bach.implies(
    "variation_density_infimum",
    "For every f in F1, γ1(f) is the infimum of ∫|p| dτ over the densities p that represent f.",
    consequence="variation_density_infimum.no_kink",
    where="Sections 2.1 and 2.3",
    title="γ1 as an infimum over densities",
).erratum(cause="hypothesis", effect="None: only the inequality is used.", rank="misprint")
bach.claim(
    "variation_density_infimum.no_kink",
    "Limit((Max(sin(h), 0) + Max(-sin(h), 0)) / h, h, 0, '+') == 0",
    where="Section 2.1",
    title="A density for a single ReLU would leave it no kink",
    note="One ReLU on the circle has γ1 <= 1, so some density would represent it. A mixture of ReLUs with a density "
    "is differentiable, by dominated convergence, so its slopes on the two sides of the kink would agree.",
).erratum(derived=True)


@bach.property(
    "variation_density_infimum.corrected",
    over={"units": UNITS, "masses": MASSES, "density": vectors(6)},
    where="Sections 2.1 and 2.3",
    scope=SIX_UNITS,
)
def variation_below_densities(units, masses, density):
    """γ1(f) is at most ∫|p| dτ for every density p that represents f."""
    tau = np.divide(masses, sum(masses))
    return holds("gamma1 <= mean", gamma1=variation(units, (tau * density) @ units), mean=tau @ np.abs(density))


@bach.property(
    "caratheodory_representer", over={"units": UNITS, "eta": vectors(6)}, runs=25, where="Section 2.2", scope=SIX_UNITS
)
def caratheodory_representer(units, eta):
    """On n inputs, some measure of least variation has at most n atoms."""
    values, costs = np.dot(eta, units), []
    for chosen in combinations(units, 3):
        weights = np.linalg.lstsq(np.transpose(chosen), values)[0]
        if np.allclose(weights @ chosen, values):
            costs.append(np.abs(weights).sum())
    return holds("with_n_atoms == gamma1", with_n_atoms=min(costs), gamma1=variation(units, values))


bach.claim(
    "rkhs_kernel",
    "dot(a, Expect(p*Phi)) == Expect(dot(a, Phi)**2) <= Expect(p**2)",
    over=["n in 1..oo", "Phi in random reals^n", "p in random reals", "a in reals^n"],
    given="Expect(p*Phi) == Expect(dot(a, Phi)*Phi)",
    where="Section 2.3 and Appendix A",
    title="The least ∫p² dτ over densities that represent f is f's squared norm for the kernel ∫φ_v(x) φ_v(y) dτ(v)",
    scope="finitely many inputs, and any τ",
    note="Φ holds the values of a unit drawn from τ. The density p represents f = Σ a_i k(·, x_i), and so does the "
    "density a·Φ. The left side is the squared norm of f for the kernel.",
    proof=[
        let(best="dot(a, Phi)"),
        apply("random_variables.dot", d="n", U="p*Phi", v="a"),
        apply("random_variables.dot", d="n", U="best*Phi", v="a"),
        "dot(Expect(p*Phi), a) == dot(Expect(best*Phi), a)",
        "Expect(p*best) == Expect(best**2)",
        have("2*s*t <= s**2 + t**2", over="s, t in reals"),
        "2*Expect(p*best) <= Expect(p**2) + Expect(best**2)",
    ],
)

bach.claim(
    "gamma1_le_gamma2",
    "Expect(Abs(p)) <= sqrt(Expect(p**2))",
    over="p in random reals",
    where="Section 2.3",
    title="γ1 ≤ γ2",
    note="p is the value of a density at a unit drawn from τ. By definition, γ1(f) is at most the left side for each "
    "density that represents f, and γ2(f) is the infimum of the right side.",
)

bach.claim(
    "neuron_not_in_rkhs",
    "lambda_k(d, alpha, degree(alpha, j)) != 0 and N(d, degree(alpha, j)) >= 1",
    over=["d in 1..oo", "alpha in 0..oo", "j in 0..oo"],
    where="Sections 2.3 and 3.1",
    title="The series for γ2 of a single unit has infinitely many terms of size at least 1",
    uses=["gamma2_series", "lambda_parity"],
    scope="that the series for γ2² of one unit, Σ N(d,k) over the k with λ_k ≠ 0, has infinitely many terms >= 1",
    proof=BY_THE_INTEGRAL,
)

bach.claim(
    "risk_decomposition",
    "risk - best <= (rival - best) + 2*deviation + epsilon",
    over=[
        *(f"{name} in reals" for name in ("risk", "empirical", "rival", "rival_empirical", "best")),
        "deviation in [0, oo)",
        "epsilon in [0, oo)",
    ],
    given=[
        "empirical <= rival_empirical + epsilon",
        "Abs(empirical - risk) <= deviation",
        "Abs(rival_empirical - rival) <= deviation",
    ],
    where="Section 2.4",
    title="Excess risk is at most approximation, estimation and optimisation error",
    note="risk and empirical belong to the estimator, rival and rival_empirical to any other function in the ball.",
)
