"""Proposition 3 and Appendix D.4: approximating a Lipschitz function by its Poisson smoothing."""

from itertools import product

import numpy as np

from theory_checks import have, holds, let, obtain, take, use
from theory_checks.maths.harmonics import cosine_quadrature
from theory_checks.maths.poisson import poisson_kernel, poisson_smoothing

from .notation import DEGREES, HIGH_DEGREES, POWERS, RADII, SPHERES, bach, mean
from .spaces import DAMPED, ON_SPHERE, RATE, M, for_all, has_parity, lipschitz_on_sphere, on_sphere, weighted_energy

WHERE = "Appendix D.4"
ORDERS = "m in (0, oo)"
ORDER_NOTE = "Here m stands for α + (d-1)/2, which must be positive."
DIMENSIONS, DAMPINGS = (1, 2, 5), (0.5, 0.9)
SMOOTHINGS = "for d = 1, 2 and 5 and r = 0.5 and 0.9"

bach.define(
    # The mean of |x - y| against the Poisson kernel at x, over the cap of that angle around x.
    "chord_mean(d, r, angle) = omega(d-1)/omega(d)"
    " * Integral(2*sin(u/2) * poisson(d, r, cos(u)) * sin(u)**(d-1), (u, 0, angle))",
    # The same for the distance to the nearer of x and -x, over the whole sphere.
    "axis_distance_mean(d, r) = chord_mean(d, r, pi/2) + omega(d-1)/omega(d)"
    " * Integral(2*cos(u/2) * poisson(d, r, cos(u)) * sin(u)**(d-1), (u, pi/2, pi))",
    # The paper's 1 - r, which spends the budget delta = ratio * eta.
    "smoothing_width(m, C, ratio) = (C/ratio)**(1/m)",
)

bach.claim(
    "prop3_lipschitz_rate",
    "Exists(C, T in (0, oo), "
    + for_all(
        ["eta, delta in (0, oo)", f"g in {ON_SPHERE}"],
        ["delta >= T*eta", *lipschitz_on_sphere("g", "eta"), has_parity("g")],
        f"Exists(h in {ON_SPHERE}, in_G2(d, alpha, h) and sphere_gamma2(d, alpha, h) <= delta and "
        + on_sphere(f"Abs(h(z) - g(z)) <= {RATE}")
        + ")",
    )
    + ")",
    over=[SPHERES, POWERS],
    given=f"{M} > 0",
    where="Proposition 3",
    title="With the threshold on δ/η, a Lipschitz function on the sphere is near one of finite γ2",
    uses=["poisson_smoothing_circle", "prop3_hypotheses", "prop3_final_exponent", "circle_alpha0_norm"],
    note="The hypotheses are those of the correction to prop3_hypotheses: the threshold T is on δ/η.",
    proof=[
        let(m=M),
        use("poisson_norm_bound"),
        obtain("A", name="norm_bound"),
        use("poisson_smoothing"),
        obtain("B", name="smoothing"),
        take(C="B*A**(1/m)/m", T="2**m*A"),
        let(width="smoothing_width(m, A, delta/eta)"),
        use("smoothing_radius", m="m", C="A"),
        use("smoothing", r="1 - width"),
        obtain("smoothed"),
        take(h="smoothed"),
        use("norm_bound", r="1 - width", h="smoothed"),
        "sphere_gamma2(d, alpha, smoothed) <= delta",
        use("smoothing_error", m="m", C="A", ratio="delta/eta"),
        have(
            f"Abs(smoothed(z) - g(z)) <= {RATE}",
            over="z in reals^(d + 1)",
            given="norm(z) == 1",
            proof=[
                "Abs(smoothed(z) - g(z)) <= B*eta*(1 - (1 - width))*log(1/(1 - (1 - width)))",
                "== B*eta*(width*log(1/width))",
                f"<= {RATE}",
            ],
        ),
    ],
)
bach.claim(
    "smoothing_radius",
    "0 < smoothing_width(m, C, delta/eta) <= 1/2 and delta/eta >= 1"
    " and C * eta * smoothing_width(m, C, delta/eta)**(-m) == delta",
    over=[ORDERS, "C in [1, oo)", "eta, delta in (0, oo)"],
    given="delta >= 2**m*C*eta",
    where=WHERE,
    title="The choice of r turns the bound on the norm of the smoothing into δ",
    note=ORDER_NOTE,
    proof=["2**m >= 1", "0 < C/(delta/eta) <= 1/2**m", "smoothing_width(m, C, delta/eta) <= (1/2**m)**(1/m) == 1/2"],
)
bach.claim(
    "smoothing_error",
    "smoothing_width(m, C, ratio) * log(1/smoothing_width(m, C, ratio)) <= C**(1/m)/m * ratio**(-1/m) * log(ratio)",
    over=[ORDERS, "C in [1, oo)", "ratio in [1, oo)"],
    where=WHERE,
    title="The choice of r turns the bound on the error of the smoothing into the rate, with ratio = δ/η",
    note=ORDER_NOTE,
)

bach.claim(
    "prop3_hypotheses",
    "eta - lambda_k(d, 1, 0)*delta <= eta * (delta/eta)**(-2/(d+1)) * log(delta/eta)",
    over=[SPHERES, "delta in [1, oo)", "eta in [delta, oo)"],
    witness={"d": 2, "delta": 1, "eta": 1},
    where="Propositions 3 and 6",
    title="The bound holds for every η, once δ exceeds a constant that depends on d and α",
    uses="lambda_definition",
    scope="α = 1 and the constant g = η, where η >= δ",
    note="A function with γ2 <= δ has mean at most λ_0 δ, so the error is at least the left side. "
    "At η = δ the bound is 0 whatever its constant, and scaling both passes any threshold on δ.",
).erratum(
    cause="hypothesis", effect="No rate changes: Section 5 uses the scaled form.", rank="changes", derived=True
).correct(
    "1/2 < 1 - smoothing_width(m, C, ratio) < 1",
    over=[ORDERS, "C in (0, oo)", "ratio in (2**m * C, oo)"],
    where="",
    step_of=["Proposition 3", "Proposition 6"],
    title="It needs δ/η to exceed such a constant",
    scope="above a threshold on ratio = δ/η, the proof's r lies in (1/2, 1), where its two estimates apply",
    note="Also assume |g| <= η, not g <= η, and exclude (d, α) = (1, 0), where m = α + (d-1)/2 is 0. "
    "Both propositions are stated and proved in that form.",
)

bach.claim(
    "prop3_sobolev_step",
    "BigO(degree(alpha, j)**2 / lambda_modulus(d, alpha, degree(alpha, j))**2,"
    " degree(alpha, j)**(d - 1 + 2*alpha), (j, oo))",
    over=HIGH_DEGREES,
    witness={"d": 2, "alpha": 1, "j": 0},
    where=WHERE,
    title="From |g_k|^2 ≤ C k^2 |f_k|^2, the weights of the norm are O(k^(d - 1 + 2 α))",
    uses=["laplace_eigenvalue", "lambda_modulus"],
).erratum(cause="misprint", effect="None: the next line uses the intended power.", misprint=True, derived=True).correct(
    "BigO(degree(alpha, j)**(-2) / lambda_modulus(d, alpha, degree(alpha, j))**2,"
    " degree(alpha, j)**(d - 1 + 2*alpha), (j, oo))",
    title="From |g_k|^2 ≤ k^(-2) |f_k|^2, the weights of the norm are O(k^(d - 1 + 2 α))",
    note="Take f = (-Laplacian)^(1/2) g, and keep the term k = 0 apart.",
)

bach.claim(
    "damped_weight",
    "r**k * k**m <= (m/E)**m * (1 - r)**(-m)",
    over=[ORDERS, RADII, "k in 1..oo"],
    where="Appendices C.3 and D.4",
    title="The largest of the damped weights r^k k^m",
    uses="power_geometric_maximum",
)
bach.claim(
    "damped_square",
    "(1 + k)**(2*m + 2) * (r**(2*k)*e) <= (2*(m/E)**m * (1 - r)**(-m))**2 * ((1 + k)**2*e)",
    over=[ORDERS, "r in [1/2, 1)", DEGREES, "e in [0, oo)"],
    title="Damping costs a power of 1 - r, and gains 2m derivatives",
    proof=[
        use("damped_weight", k="k + 1"),
        let(w="r**k * (1 + k)**m", top="(m/E)**m * (1 - r)**(-m)"),
        "r*w == r**(k + 1) * (k + 1)**m",
        "0 < w <= 2*r*w <= 2*top",
        "w**2 <= (2*top)**2",
        "(1 + k)**(2*m + 2) * r**(2*k) == w**2*(1 + k)**2",
    ],
)
bach.claim(
    "poisson_norm_bound",
    "Exists(C in [1, oo), "
    + for_all(
        ["r in [1/2, 1)", "eta in (0, oo)", f"g, h in {ON_SPHERE}"],
        [*lipschitz_on_sphere("g", "eta"), "continuous_on_sphere(d, h)", has_parity("h"), DAMPED],
        f"in_G2(d, alpha, h) and sphere_gamma2(d, alpha, h) <= C*eta*(1 - r)**(-({M}))",
    )
    + ")",
    over=[SPHERES, POWERS],
    given=f"{M} > 0",
    where="Appendices C.3 and D.4",
    title="The smoothing h of a bounded Lipschitz function g has γ2 at most C(d, α) η (1-r)^(-α-(d-1)/2)",
    uses="prop3_sobolev_step",
    proof=[
        let(m=M),
        use("gamma2_by_weights"),
        obtain("A", name="embedding"),
        use("lipschitz_in_sobolev"),
        obtain("S", name="sobolev"),
        take(C="1 + 2*A*S*(m/E)**m"),
        let(top="2*(m/E)**m * (1 - r)**(-m)"),
        "(m/E)**m > 0 and (1 - r)**(-m) > 0",
        use("sobolev"),
        have(
            "Sum(a[k], (k, 0, n)) <= c*Sum(b[k], (k, 0, n))",
            over=["a, b in 0..oo -> reals", "c in reals", "n in 0..oo"],
            given="ForAll(k in 0..oo, a[k] <= c*b[k])",
            proof=have("a[k] <= c*b[k]", over="k in 0..n"),
            name="compare_sums",
        ),
        have(
            "(1 + k)**(d + 2*alpha + 1)*harmonic_energy(d, k, h) <= top**2*((1 + k)**2*harmonic_energy(d, k, g))",
            over="k in 0..oo",
            proof=[
                "harmonic_energy(d, k, h) == r**(2*k) * harmonic_energy(d, k, g)",
                use("harmonic_energy_sign"),
                use("damped_square", m="m", e="harmonic_energy(d, k, g)"),
            ],
        ),
        have(
            f"{weighted_energy('h', 'd + 2*alpha + 1')} <= (top*S*eta)**2",
            over="n in 0..oo",
            proof=[
                f"{weighted_energy('g', 2)} <= (S*eta)**2",
                use(
                    "compare_sums",
                    a="Lambda(k, (1 + k)**(d + 2*alpha + 1)*harmonic_energy(d, k, h))",
                    b="Lambda(k, (1 + k)**2*harmonic_energy(d, k, g))",
                    c="top**2",
                ),
            ],
        ),
        use("embedding", g="h", B="top*S*eta"),
    ],
)

bach.parts(
    "poisson_kernel_sphere",
    "The Poisson kernel is the sum of $r^k N(d, k) P_k$, and has mean 1.",
    where=WHERE,
    uses=["harmonic_dimension", "rodrigues"],
)
bach.claim(
    "poisson_kernel_sphere.series",
    "Sum(r**k * N(d, k) * P(d, k, t), (k, 0, oo)) == poisson(d, r, t)",
    over=[SPHERES, RADII, "t in [-1, 1]"],
    where=WHERE,
)
bach.claim("poisson_kernel_sphere.mean", f"{mean('poisson(d, r, t)')} == 1", over=[SPHERES, RADII], where=WHERE)

bach.claim(
    "poisson_kernel_hemispheres",
    "poisson(d, r, -t) <= poisson(d, r, t)",
    over=[SPHERES, RADII, "t in [0, 1]"],
    where=WHERE,
    title="The Poisson kernel is larger on the hemisphere around its pole",
    note="Not in the paper: it is why folding an even function gives an upper bound.",
)


bach.claim(
    "sphere_parity_fold",
    f"{mean('(1 - t**n) * poisson(d, r, t)')} == 2 * {mean('(1 - t**n) * poisson(d, r, t)', start=0)}",
    over=[SPHERES, RADII, "n in 1..oo"],
    witness={"d": 2, "r": "1/2", "n": 2},
    where=WHERE,
    title="By the parity of g, the smoothing error at x is twice its part on the hemisphere around x",
    uses="poisson_kernel_sphere",
    scope="the functions g(y) = (x.y)^n",
    note="The kernel is printed with w in place of y.",
).erratum(
    cause="antipodal",
    effect="None: for even g, with absolute values inside, the step is right as an upper bound, and for odd g "
    "the fold can be skipped.",
    rank="misprint",
    derived=True,
)


@bach.experiment(
    "sphere_parity_fold.corrected",
    where=WHERE,
    scope=f"the even functions |x.y|^n with n <= 4, {SMOOTHINGS}",
    note="For any g, skip the fold and integrate over the whole sphere.",
)
def sphere_parity_fold():
    """For even g, the smoothing error folds onto the hemisphere along with the kernel: K(t) becomes K(t) + K(-t)."""
    for d, r, n in product(DIMENSIONS, DAMPINGS, range(1, 5)):
        t, weights = cosine_quadrature(d + 1, 1000, kinks=[0])
        folded = (t > 0) * (poisson_kernel(d + 1, r, t) + poisson_kernel(d + 1, r, -t))
        smoothed = poisson_smoothing(d + 1, r, lambda t, n=n: np.abs(t) ** n, 1, kinks=[0])
        yield holds("error == folded", error=1 - float(smoothed), folded=weights @ (folded * (1 - t**n)))


bach.claim(
    "sphere_hemisphere_bound",
    "axis_distance_mean(d, r) <= chord_mean(d, r, pi/2)",
    over=[SPHERES, RADII],
    witness={"d": 2, "r": "1/2"},
    where=WHERE,
    title="The smoothing error of a 1-Lipschitz function is at most the mean chord over a hemisphere",
    uses="sphere_parity_fold",
    scope="the even function g(y) = min(|y - x|, |y + x|) - 1/2, whose error at x is the left side",
    note="The factor 2 of the line before is lost too. With it, the bound holds for even g.",
).erratum(
    cause="antipodal",
    effect="None: the proof absorbs the factor in an unnamed constant.",
    rank="misprint",
    derived=True,
)


def chord(cosines):
    return np.sqrt(2 - 2 * cosines)


@bach.experiment(
    "sphere_hemisphere_bound.corrected",
    where=WHERE,
    scope=f"x_1, |x_1| and the distance to the nearer pole, at five latitudes, {SMOOTHINGS}",
)
def whole_sphere_bound():
    """The smoothing error of a 1-Lipschitz function is at most the mean chord over the whole sphere."""
    cosines = np.linspace(0, 1, 5)
    for d, r in product(DIMENSIONS, DAMPINGS):
        mean_chord = float(poisson_smoothing(d + 1, r, chord, 1))
        for g in np.positive, np.abs, lambda t: chord(np.abs(t)):
            errors = np.abs(poisson_smoothing(d + 1, r, g, cosines, kinks=[0]) - g(cosines))
            yield holds("error <= mean_chord", error=errors, mean_chord=mean_chord)
        yield holds("mean_chord <= 3*sqrt(d) * (1 - r) * log(1/(1 - r))", mean_chord=mean_chord, d=d, r=r)


bach.parts(
    "poisson_smoothing_sphere",
    "For r >= 1/2, the mean chord under the Poisson kernel is at most C(d) (1-r) log(1/(1-r)).",
    where=WHERE,
    uses=["poisson_kernel_sphere", "sphere_hemisphere_bound"],
    scope="the three steps of a proof for every d, which gives C(d) = 6^((d+3)/2) ω(d-1)/ω(d)",
    note="The paper takes this from Bourgain and Lindenstrauss (1988), for a hemisphere. The corrected proof needs the "
    "whole sphere. At the angle u, the chord and the sine are both at most u.",
)
NEAR_ONE = "r in [1/2, 1)"
bach.claim(
    "poisson_smoothing_sphere.distance", "1 + r**2 - 2*r*cos(u) >= (1 - r + u)**2 / 6", over=[NEAR_ONE, "u in [0, pi]"]
)
bach.claim(
    "poisson_smoothing_sphere.integrand",
    "u**d / ((1 - r + u)**2 / 6)**((d+1)/2) <= 6**((d+1)/2) / (1 - r + u)",
    over=[SPHERES, NEAR_ONE, "u in (0, pi]"],
)
bach.claim(
    "poisson_smoothing_sphere.integral",
    "(1 - r**2) * Integral(1/(1 - r + u), (u, 0, pi)) <= 6 * (1 - r) * log(1/(1 - r))",
    over=NEAR_ONE,
)

bach.misprint(
    "prop3_final_exponent",
    "The proof ends with an error of O(δ^(1/m) log δ), which is true but grows with δ.",
    cause="misprint",
    effect="None: Proposition 3 itself has the exponent -1/m.",
    where=WHERE,
    uses=["poisson_smoothing_sphere", "poisson_norm_bound"],
    title="The last line of the proof of Proposition 3",
    step_of="Proposition 3",
)
bach.claim(
    "prop3_final_exponent.corrected",
    "BigTheta(smoothing_width(m, C, delta) * log(1/smoothing_width(m, C, delta)),"
    " delta**(-1/m) * log(delta), (delta, oo))",
    over=[ORDERS, "C in (0, oo)", "delta in (1, oo)"],
    where=WHERE,
    note=ORDER_NOTE,
)
