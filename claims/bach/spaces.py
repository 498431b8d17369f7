"""The spaces of Section 4 as notions, and what is taken on trust about them.

A function on the sphere or the ball is given on the whole space, and only its values on that set count.
"""

from .notation import POWERS, SPHERES, bach

bach.notion(
    "in_G2(d, alpha, g: function) -> condition",
    r"$g$ on $\mathbb{S}^d$ lies in the RKHS of the units of power $\alpha$",
)
bach.notion("sphere_gamma2(d, alpha, g: function)", r"the norm of $g$ in $\mathcal{G}_2$, if it lies there")
bach.notion("sphere_gamma1(d, alpha, g: function)", r"the variation norm of $g$ on $\mathbb{S}^d$, if that is finite")
bach.notion(
    "in_F2(d, alpha, R, f: function) -> condition",
    r"$f$ on the ball of radius $R$ lies in the RKHS of the units of power $\alpha$, for $p = 2$",
)
bach.notion("ball_gamma2(d, alpha, R, f: function)", r"the norm of $f$ in $\mathcal{F}_2$, if it lies there")
bach.notion(
    "harmonic_energy(d, k, g: function)",
    r"the mean square of the harmonic of degree $k$ of $g$ on $\mathbb{S}^d$, or 0 if $g$ is not in $L_2$",
)
bach.notion("continuous_on_sphere(d, g: function) -> condition", r"$g$ is continuous on $\mathbb{S}^d$")
bach.notion(
    "smooth_on_sphere(d, s, eta, g: function) -> condition",
    r"the derivatives of $g$ on $\mathbb{S}^d$ of the orders 0 to $s$ exist, and are at most $\eta$ in size",
)
bach.notion(
    "smooth_on_ball(d, s, R, eta, f: function) -> condition",
    r"on the ball of radius $R$, the derivatives of $f$ of each order $i \le s$ exist, "
    r"and are at most $\eta/R^i$ in size",
)

ON_SPHERE, ON_BALL = "reals^(d + 1) -> reals", "reals^d -> reals"
K = "degree(alpha, j)"
M = "alpha + (d - 1)/2"
RATE = f"C*eta*(delta/eta)**(-1/({M}))*log(delta/eta)"
LIFTED = "stack(x, [R])/sqrt(norm(x)**2 + R**2)"


def for_all(domains, conditions, conclusion):
    """The part of a statement that comes after its constant, and on which the constant may not depend."""
    formula = f"Implies({' and '.join(conditions)}, {conclusion})"
    for domain in reversed(domains):
        formula = f"ForAll({domain}, {formula})"
    return formula


def on_sphere(formula, points="z"):
    return for_all([f"{points} in reals^(d + 1)"], [f"norm({z}) == 1" for z in points.split(", ")], formula)


def on_ball(formula, points="x"):
    return for_all([f"{points} in reals^d"], [f"norm({x}) <= R" for x in points.split(", ")], formula)


def at_parity_degrees(formula):
    return for_all(["j in integers"], [f"{K} >= 0"], formula)


def has_parity(g):
    """Even if α is odd, and odd if α is even."""
    return on_sphere(f"{g}(-z) == (-1)**(alpha + 1) * {g}(z)")


def lipschitz_on_sphere(g, eta):
    return [on_sphere(f"Abs({g}(z)) <= {eta}"), on_sphere(f"Abs({g}(z) - {g}(w)) <= {eta}*norm(z - w)", "z, w")]


def lift_of(g):
    """The homogeneous function on the ball that g on the sphere stands for, at x."""
    return f"(1 + norm(x)**2/R**2)**(alpha/2) * {g}({LIFTED})"


def weighted_energy(g, power):
    """A partial sum of the squared Sobolev norm of order power/2."""
    return f"Sum((1 + k)**({power}) * harmonic_energy(d, k, {g}), (k, 0, n))"


def sobolev_bound(power):
    return f"ForAll(n in 0..oo, {weighted_energy('g', power)} <= (C*eta)**2)"


bach.cited(
    "harmonic_energy_sign",
    source="the definition of a norm",
    statement="harmonic_energy(d, k, g) >= 0",
    over=[SPHERES, "k in 0..oo", f"g in {ON_SPHERE}"],
    title="the sign of a squared norm",
)
bach.assumed(
    "gamma2_by_harmonics",
    statement="in_G2(d, alpha, g) and sphere_gamma2(d, alpha, g) <= sqrt(B)",
    over=[SPHERES, POWERS, f"g in {ON_SPHERE}", "b in 0..oo -> [0, oo)", "B in (0, oo)"],
    given=[
        "continuous_on_sphere(d, g)",
        has_parity("g"),
        at_parity_degrees(f"harmonic_energy(d, {K}, g) <= lambda_k(d, alpha, {K})**2 * b[{K}]"),
        "ForAll(n in 0..oo, Sum(b[k], (k, 0, n)) <= B)",
    ],
    where="Appendix D.2",
    title="the series for γ2",
    uses="gamma2_series",
    note="γ2(g)^2 is the sum of |g_k|^2 / λ_k^2. "
    "By its parity, g has harmonics only at the degrees α + 1 + 2j. Each b_k bounds a term of the sum.",
)
bach.cited(
    "smooth_in_sobolev",
    source="Atkinson and Han (2012), Chapter 3",
    statement="Exists(C in (0, oo), "
    + for_all(
        ["s in 0..oo", "eta in (0, oo)", f"g in {ON_SPHERE}"],
        ["s >= sigma", "smooth_on_sphere(d, s, eta, g)"],
        f"continuous_on_sphere(d, g) and {sobolev_bound('2*sigma')}",
    )
    + ")",
    over=[SPHERES, "sigma in [1, oo)"],
    title="the Sobolev norm of a smooth function",
)
bach.cited(
    "lipschitz_in_sobolev",
    source="Atkinson and Han (2012), Chapter 3",
    statement="Exists(C in (0, oo), "
    + for_all(["eta in (0, oo)", f"g in {ON_SPHERE}"], lipschitz_on_sphere("g", "eta"), sobolev_bound(2))
    + ")",
    over=SPHERES,
    title="the Sobolev norm of a Lipschitz function",
)
DAMPED = "ForAll(k in 0..oo, harmonic_energy(d, k, h) == r**(2*k) * harmonic_energy(d, k, g))"
bach.cited(
    "poisson_smoothing",
    source="Frye and Efthimiou (2012), Theorem 4.28; Bourgain and Lindenstrauss (1988), (2.13)",
    statement="Exists(C in (0, oo), "
    + for_all(
        ["r in [1/2, 1)", "eta in (0, oo)", f"g in {ON_SPHERE}"],
        [*lipschitz_on_sphere("g", "eta"), has_parity("g")],
        f"Exists(h in {ON_SPHERE}, continuous_on_sphere(d, h) and {has_parity('h')} and {DAMPED} and "
        + on_sphere("Abs(h(z) - g(z)) <= C*eta*(1 - r)*log(1/(1 - r))")
        + ")",
    )
    + ")",
    over=[SPHERES, POWERS],
    title="the error of Poisson smoothing",
    uses=["poisson_kernel_sphere", "poisson_smoothing_sphere"],
    note="h is the mean of g against the Poisson kernel, which damps the harmonic of degree k by r^k.",
)
bach.assumed(
    "lift_keeps_gamma2",
    statement="in_F2(d, alpha, R, f) and ball_gamma2(d, alpha, R, f) <= sphere_gamma2(d, alpha, g)",
    over=[SPHERES, POWERS, "R in (0, oo)", f"f in {ON_BALL}", f"g in {ON_SPHERE}"],
    given=["in_G2(d, alpha, g)", on_ball(f"f(x) == {lift_of('g')}")],
    where="Section 3",
    title="the norm of a lift to the ball",
    uses="homogeneous_lift",
    note="The paper writes this for γ1. The lift keeps the density of the units, so it holds for γ2 as well.",
)
bach.assumed(
    "gamma1_below_gamma2",
    statement="sphere_gamma1(d, alpha, g) <= sphere_gamma2(d, alpha, g)",
    over=[SPHERES, POWERS, f"g in {ON_SPHERE}"],
    given="in_G2(d, alpha, g)",
    where="Section 2.3",
    title="γ1 ≤ γ2",
    uses="gamma1_le_gamma2",
)
LINEAR = "Family(dot(v, z), z in reals^(d + 1))"
UNIT_VECTOR = {"over": [SPHERES, POWERS, "v in reals^(d + 1)"], "given": "norm(v) == 1"}
bach.assumed(
    "gamma2_of_one_harmonic",
    statement=f"in_G2(d, alpha, {LINEAR}) and sphere_gamma2(d, alpha, {LINEAR}) == gamma2_linear(d, alpha)",
    **UNIT_VECTOR,
    where="Appendix D.2",
    title="the series for γ2 at a linear function",
    uses="gamma2_series",
    note="A linear function is one harmonic of degree 1, so its γ2 is its L2 norm over λ_1. Both are integrals here.",
)
bach.cited(
    "gamma1_of_a_network",
    source="the definition of γ1, at a measure with n atoms",
    statement="sphere_gamma1(d, alpha, g) <= Sum(Abs(c[i]), (i, 1, n))",
    over=[SPHERES, "alpha, n in 1..oo", f"g in {ON_SPHERE}", "c in 1..n -> reals", "v in 1..n -> reals^(d + 1)"],
    given=["ForAll(i in 1..n, norm(v[i]) == 1)", on_sphere("g(z) == Sum(c[i]*Max(dot(v[i], z), 0)**alpha, (i, 1, n))")],
    title="the definition of γ1",
    uses="variation_finite_sum",
)
