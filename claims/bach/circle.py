"""Appendix C: Fourier series on the circle, d = 1."""

from theory_checks import induction, use

from .notation import DEGREES, POWERS, RADII, bach

ABSORBED = "None: the proof absorbs the factor in an unnamed constant."

bach.define(
    "arc_integral(alpha, k) = Integral(cos(u)**alpha * cos(k*u), (u, -pi/2, pi/2))",
    "circle_lambda(alpha, k) = arc_integral(alpha, k) / (2*pi)",
    "circle_chord_mean(r) = (1 - r) * 2/(pi*sqrt(r)) * log((1 + sqrt(r)) / (1 - sqrt(r)))",
)

bach.claim(
    "circle_recurrence",
    "arc_integral(alpha, k + 2) == 2*arc_integral(alpha + 1, k + 1) - arc_integral(alpha, k)",
    over=[POWERS, DEGREES],
    where="Appendix C.1",
    title="The integrals behind λ_k inherit the recurrence of the cosines",
    note="Not in the paper.",
)
bach.claim(
    "circle_integral",
    "ForAll(alpha in 0..oo, arc_integral(alpha, k)"
    " == pi * factorial(alpha) * rgamma((alpha+k)/2 + 1) * rgamma((alpha-k)/2 + 1) / 2**alpha)",
    over=DEGREES,
    where="Appendix C.1",
    title="The integral behind λ_k on the circle, for every α and k",
    note="The paper works out α ≤ 2.",
    proof=[induction("k", order=2), use("circle_recurrence")],
)

bach.claim(
    "circle_multiplier",
    "Integral(cos(k*u) * cos(u - theta)**alpha, (u, theta - pi/2, theta + pi/2)) / (2*pi)"
    " == circle_lambda(alpha, k) * cos(k*theta)",
    over=[POWERS, DEGREES, "theta in [0, 2*pi]"],
    where="Appendix C, Equation (8)",
    title="A density p on the circle gives the function g with g_k = λ_k p_k",
    uses="rkhs_kernel",
    scope="each Fourier mode of the density; Equation (8) then follows by Parseval's identity",
)

bach.claim(
    "circle_lambda_is_lambda_k",
    "circle_lambda(alpha, k) == lambda_k(1, alpha, k)",
    over=[POWERS, DEGREES],
    where="Appendix D.1",
    title="For d = 1, Appendix D recovers Appendix C",
    proof=[use("circle_integral"), use("lambda_integral", d=1)],
)

for alpha, closed_form in enumerate(
    (
        "Piecewise((1/2, k == 0), (sin(k*pi/2) / (pi*k), True))",
        "Piecewise((1/4, k == 1), (-cos(k*pi/2) / (pi*(k**2 - 1)), True))",
        "Piecewise((1/4, k == 0), (1/8, k == 2), (-8*sin(k*pi/2) / (4*pi*k*(k**2 - 4)), True))",
    )
):
    bach.claim(
        f"circle_lambda_alpha{alpha}",
        f"circle_lambda({alpha}, k) == {closed_form}",
        over=DEGREES,
        where="Appendix C.1",
        uses="circle_multiplier",
    )

bach.claim(
    "circle_multiplier_sign",
    "1 / circle_lambda(alpha, degree(alpha, j)) > 0",
    over=[POWERS, "j in 0..oo"],
    witness={"alpha": 0, "j": 1},
    where="Appendix C.2",
    title="The density comes from g through a positive sequence of order k^(α+1)",
    uses="circle_lambda_alpha0",
).erratum(cause="misprint", effect="None: only the modulus enters the norm.", misprint=True, derived=True)
bach.parts("circle_multiplier_sign.corrected", "The factors alternate in sign, and their size has order k^(α+1).")
bach.claim(
    "circle_multiplier_sign.corrected.signs",
    "circle_lambda(alpha, degree(alpha, j)) == (-1)**j * lambda_modulus(1, alpha, degree(alpha, j))"
    " and lambda_modulus(1, alpha, degree(alpha, j)) > 0",
    over=[POWERS, "j in 0..oo"],
    where="Appendix C.2",
    proof=use("circle_integral"),
)
bach.claim(
    "circle_multiplier_sign.corrected.order",
    "BigTheta(1 / lambda_modulus(1, alpha, degree(alpha, j)), degree(alpha, j)**(alpha + 1), (j, oo))",
    over=[POWERS, "j in 0..oo"],
    where="Appendix C.2",
    uses=["lambda_modulus", "circle_lambda_is_lambda_k"],
)

bach.claim(
    "circle_alpha0_norm",
    "sqrt(Integral(cos(u)**2, (u, 0, 2*pi)) / (2*pi)) / circle_lambda(0, 1) <= 1",
    where="Appendix C.3",
    title="For α = 0, an odd function that is bounded by 1 and 1-Lipschitz has γ2 at most 1",
    uses=["circle_multiplier", "circle_lambda_alpha0"],
    scope="the function g = cos, whose γ2 is the left side",
).erratum(
    cause="slip",
    effect="None: the function is still in G2, and only a bound by some constant is needed.",
    rank="misprint",
    derived=True,
).correct(
    "1 / circle_lambda(0, 2*j + 1)**2 == pi**2 * (2*j + 1)**2",
    over="j in 0..oo",
    title="For α = 0, an odd 1-Lipschitz function has γ2 at most π",
    scope="each odd Fourier mode; by Equation (8), γ2(g) is then π times the L2 norm of the derivative of g",
)

bach.parts("power_geometric_maximum", "The maximum of r^(2k) k^(2a) over real k > 0.", where="Appendix C.3")
PEAK = "exp(-2*a) * (a / log(1/r))**(2*a)"
for part, statement, more in (
    ("bound", f"r**(2*k) * k**(2*a) <= {PEAK}", ["k in (0, oo)"]),
    ("attained", f"r**(2*a/log(1/r)) * (a/log(1/r))**(2*a) == {PEAK}", []),
    ("order", f"{PEAK} <= exp(-2*a) * (a / (1 - r))**(2*a)", []),
):
    bach.claim(f"power_geometric_maximum.{part}", statement, over=["a in (0, oo)", RADII, *more], where="Appendix C.3")

bach.claim(
    "poisson_kernel_circle",
    "1 + 2*Sum(r**k * cos(k*u), (k, 1, oo)) == poisson(1, r, cos(u))",
    over=[RADII, "u in reals"],
    where="Appendix C.3",
    title="The Poisson kernel of the circle",
)

bach.claim(
    "poisson_kernel_real_part",
    "re(1 / (1 - r*exp(I*u))) == (1 - r*cos(u)) / (1 + r**2 - 2*r*cos(u))",
    over=[RADII, "u in reals"],
    where="Appendix C.3",
)

bach.claim(
    "circle_parity_fold",
    "Integral(poisson(1, r, cos(u)) * (1 - cos(k*u))/k, (u, -pi, pi)) / (2*pi)"
    " == Integral(poisson(1, r, cos(u)) * (1 - cos(k*u))/k, (u, -pi/2, pi/2)) / pi",
    over=[RADII, "k in 1..oo"],
    witness={"r": "1/2", "k": 2},
    where="Appendix C.3",
    title="By the parity of g, the mean increment folds onto half the circle",
    uses="poisson_kernel_circle",
    scope="the functions g(u) = cos(k u)/k at θ = 0",
    note="The lower limits appear without their minus signs, which may be a loss in extraction. They are restored.",
).erratum(
    cause="antipodal",
    effect="None: for even g the step is right as an upper bound, and for odd g the fold can be skipped.",
    rank="misprint",
    derived=True,
).correct(
    "poisson(1, r, cos(u)) + poisson(1, r, -cos(u)) == 2*poisson(1, r**2, cos(2*u))"
    " and Integral(poisson(1, r, cos(v)) * (1 - cos(2*j*v)), (v, -pi, pi))"
    " == Integral(2*poisson(1, r**2, cos(2*v)) * (1 - cos(2*j*v)), (v, -pi/2, pi/2))",
    over=[RADII, "j in 1..oo", "u in reals"],
    title="For even g, the mean increment folds onto half the circle along with the kernel",
    scope="the even Fourier modes g(u) = cos(2 j u), at θ = 0",
    note="The folded kernel is twice that of radius r^2, at twice the angle. For any g, skip the fold, as "
    "poisson_smoothing_circle does.",
)

bach.claim(
    "circle_chord_sine",
    "2*Abs(sin(u/2)) <= sqrt(2)*Abs(sin(u))",
    over="u in [-pi/2, pi/2]",
    where="Appendix C.3",
    title="The chord is bounded by the sine",
)

SINE_INTEGRAL = "Integral(poisson(1, r, cos(u)) * sin(u), (u, 0, pi))"
HALF_SINE_INTEGRAL = "Integral(poisson(1, r, cos(u)) * sin(u), (u, 0, pi/2))"
bach.claim(
    "circle_sine_integral",
    f"2*sqrt(2)/pi * {HALF_SINE_INTEGRAL} <= 2/pi * {SINE_INTEGRAL}",
    over=RADII,
    witness={"r": "1/2"},
    where="Appendix C.3",
    title="From half the circle to the integral over [0, π], the factor √2 can be dropped",
    uses="circle_chord_sine",
    note="The left side is the integral of √2 |sin u| over [-π/2, π/2], taken as twice its half. Its lower "
    "limit appears without the minus sign, which is restored.",
).erratum(cause="slip", effect=ABSORBED, rank="misprint", derived=True).correct(
    f"2*sqrt(2)/pi * {HALF_SINE_INTEGRAL} <= 2*sqrt(2)/pi * {SINE_INTEGRAL}", title="The factor √2 stays"
)

bach.claim(
    "circle_change_of_variable",
    f"2/pi * {SINE_INTEGRAL} == 1/pi * Integral(poisson(1, r, t), (t, 0, 1))",
    over=RADII,
    witness={"r": "1/2"},
    where="Appendix C.3",
    title="The change of variable t = cos(u)",
    uses="poisson_kernel_circle",
).erratum(cause="slip", effect=ABSORBED, rank="misprint").correct(
    f"2/pi * {SINE_INTEGRAL} == 2/pi * Integral(poisson(1, r, t), (t, -1, 1))",
    note="The factor 2 stays, and t runs from -1. The kernel increases, so this is at most 4 times the printed value.",
)

bach.parts("circle_log_bound", "The last integral of the proof, and its bound.", where="Appendix C.3")
bach.claim(
    "circle_log_bound.integral",
    "Integral(1 / (1 + r**2 - 2*r*t), (t, 0, 1)) == log((1 + r**2) / (1 - r)**2) / (2*r)",
    over=RADII,
    where="Appendix C.3",
)
bach.claim(
    "circle_log_bound.bound",
    "log((1 + r**2) / (1 - r)**2) / (2*r) <= 5/2 * log(1/(1 - r))",
    over="r in (1/2, 1)",
    where="Appendix C.3",
)

bach.parts(
    "poisson_smoothing_circle",
    "Poisson smoothing moves a 1-Lipschitz function by at most C (1-r) log(1/(1-r)), "
    "which is O(δ^(-1/α) log δ) at the paper's choice of r.",
    where="Appendix C.3",
    uses=[
        "poisson_kernel_circle",
        "circle_log_bound",
        "circle_parity_fold",
        "circle_sine_integral",
        "circle_change_of_variable",
    ],
    scope="the mean chord under the kernel, its bound, and the rate that results",
)
bach.claim(
    "poisson_smoothing_circle.chord",
    "Integral(4*poisson(1, r, 2*c**2 - 1), (c, 0, 1)) / pi == circle_chord_mean(r)",
    over=RADII,
    where="Appendix C.3",
    note="The mean of the chord 2 sin(u/2) under the kernel, with c = cos(u/2). It bounds the change in any "
    "1-Lipschitz function, whatever its parity.",
)
bach.claim(
    "poisson_smoothing_circle.bound",
    "circle_chord_mean(r) <= 5/2 * (1 - r) * log(1/(1 - r))",
    over="r in (1/2, 1)",
    where="Appendix C.3",
    note="The paper leaves the constant unnamed; 5/2 serves.",
)
bach.claim(
    "poisson_smoothing_circle.rate",
    "BigO((C/delta)**(1/alpha) * log((C/delta)**(-1/alpha)), delta**(-1/alpha) * log(delta), (delta, oo))",
    over=["alpha in 1..oo", "C in (0, oo)", "delta in (1, oo)"],
    where="Appendix C.3",
)
