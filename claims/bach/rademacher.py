"""Proposition 7, corrected, from the classical theorems on Rademacher averages that its proof names."""

from theory_checks import have, let, obtain, take, use

from .notation import bach

bach.notion("loss(y, u)", "the loss, which is any one")
bach.notion(
    "inputs_within(p, R, Z, X: random) -> condition",
    r"almost surely $\|z\|_q \le ZR$, where $z = (X, R)$ and $1/p + 1/q = 1$",
)
bach.notion(
    "uniform_deviation(phi: function, p, R, delta, n, X: random, Y: random)",
    r"$\mathbb{E} \sup_{\gamma_1(f) \le \delta} |J(f) - \hat J(f)|$ on $n$ copies of $(X, Y)$, "
    r"for the units $\phi(v^\top z)$ with $\|v\|_p \le 1/R$",
)
bach.notion(
    "loss_average(phi: function, p, R, delta, n, X: random, Y: random)",
    r"$\mathbb{E} \sup_{\gamma_1(f) \le \delta} |\frac1n \sum_i \tau_i (\ell(y_i, f(x_i)) - \ell(y_i, 0))|$, "
    r"with random signs $\tau_i$",
)
bach.notion(
    "unit_average(phi: function, p, R, n, X: random)",
    r"$\mathbb{E} \sup_{\|v\|_p \le 1/R} |\frac1n \sum_i \tau_i \phi(v^\top z_i)|$, with random signs $\tau_i$",
)

INPUTS = ["d, n in 1..oo", "R in (0, oo)", "X in random reals^d"]
SAMPLE = [*INPUTS, "Y in random reals", "G, delta in (0, oo)"]
ANY_UNITS = ["p in [1, 2]", "Z in (0, oo)", "phi in reals -> reals"]
WITHIN = "inputs_within(p, R, Z, X)"
AT_ZERO = "Abs(loss(Y, 0)) <= G*delta"
IDENTITY = "Family(u, u in reals)"


def lipschitz_loss(reach):
    return f"ForAll(y in reals, Lipschitz(u in [-({reach}), {reach}], loss(y, u), G))"


BOUNDED_CLASS = {
    "over": [*SAMPLE, *ANY_UNITS, "M in (0, oo)"],
    "given": [WITHIN, "ForAll(u in [-Z, Z], Abs(phi(u)) <= M)", lipschitz_loss("M*delta"), AT_ZERO],
}
bach.cited(
    "symmetrisation",
    source="Bartlett and Mendelson (2003)",
    statement="uniform_deviation(phi, p, R, delta, n, X, Y)"
    " <= G*delta/sqrt(n) + 2*loss_average(phi, p, R, delta, n, X, Y)",
    **BOUNDED_CLASS,
    title="symmetrisation",
    note="The first term bounds the deviation of the mean loss of f = 0, by its variance.",
)
bach.cited(
    "loss_contraction",
    source="Ledoux and Talagrand (1991), Theorem 4.12",
    statement="loss_average(phi, p, R, delta, n, X, Y) <= 2*G*delta*unit_average(phi, p, R, n, X)",
    **BOUNDED_CLASS,
    title="contraction of the loss",
    uses="dual_norm",
    note="Every prediction is at most Mδ in size. By the paper's Equation (2), the ball of γ1 "
    "has δ times the average of the units.",
)
bach.cited(
    "unit_contraction",
    source="Ledoux and Talagrand (1991), Theorem 4.12",
    statement=f"unit_average(phi, p, R, n, X) <= 2*L*unit_average({IDENTITY}, p, R, n, X)",
    over=[*INPUTS, *ANY_UNITS, "L in (0, oo)"],
    given=[WITHIN, "phi(0) == 0", "ForAll(u, w in [-Z, Z], Abs(phi(u) - phi(w)) <= L*Abs(u - w))"],
    title="contraction of the units",
)
LP = "q/(q - 1)"
bach.cited(
    "rademacher_linear_classes",
    source="Kakade, Sridharan and Tewari (2009)",
    statement=f"unit_average({IDENTITY}, {LP}, R, n, X) <= Z*sqrt(q - 1)/sqrt(n)",
    over=[*INPUTS, "q in [2, oo)", "Z in (0, oo)"],
    given=f"inputs_within({LP}, R, Z, X)",
    title="the Rademacher average of an ℓp ball",
)
bach.cited(
    "rademacher_l1_ball",
    source="Kakade, Sridharan and Tewari (2009)",
    statement=f"unit_average({IDENTITY}, 1, R, n, X) <= Z*sqrt(2*log(2*d + 2))/sqrt(n)",
    over=[*INPUTS, "Z in (0, oo)"],
    given="inputs_within(1, R, Z, X)",
    title="the Rademacher average of an ℓ1 ball",
    note="The ball has 2d + 2 corners.",
)
STEP = "Family(Indicator(u > 0), u in reals)"
bach.cited(
    "vc_rademacher_bound",
    source="Bartlett and Mendelson (2003), Theorem 6",
    statement=f"unit_average({STEP}, p, R, n, X) <= C*sqrt((d + 1)/n)",
    exists="C in (0, oo)",
    over=[*INPUTS, "p in [1, 2]"],
    title="the Rademacher average of half-spaces",
)
bach.cited(
    "lifted_inputs_lq",
    source="the definition of the ℓq norm",
    statement=f"inputs_within({LP}, R, Z, X)",
    over=["d in 1..oo", "R, Z in (0, oo)", "X in random reals^d", "q in [2, oo)"],
    given=["norm(X, q) <= R", "Z**q >= 2"],
    title="the ℓq norm of (x, R)",
)
bach.cited(
    "lifted_inputs_linf",
    source="the definition of the ℓ∞ norm",
    statement="inputs_within(1, R, 1, X)",
    over=["d in 1..oo", "R in (0, oo)", "X in random reals^d"],
    given="norm(X, oo) <= R",
    title="the ℓ∞ norm of (x, R)",
)

UNIT, AS_VALUE = "Family(Max(u, 0)**alpha, u in reals)", "Lambda(u, Max(u, 0)**alpha)"
SLOPE = "Abs(Max(u, 0)**alpha - Max(w, 0)**alpha) <= alpha*Z**(alpha - 1)*Abs(u - w)"
bach.claim(
    "unit_is_lipschitz",
    f"ForAll(u, w in [-Z, Z], {SLOPE})",
    over=["alpha in 1..oo", "Z in (0, oo)"],
    title="On [-Z, Z] the unit has a slope of at most α Z^(α-1)",
    proof=[
        have(
            "0 <= a**alpha - b**alpha <= alpha*Z**(alpha - 1)*(a - b)",
            over=["a in [0, Z]", "b in [0, a]"],
            name="ordered",
            proof=[
                "b**alpha <= a**alpha",
                "a**(alpha - 1) <= Z**(alpha - 1)",
                "a**alpha - b**alpha <= alpha*a**(alpha - 1)*(a - b) <= alpha*Z**(alpha - 1)*(a - b)",
            ],
        ),
        *(
            have(
                SLOPE,
                given=f"{b} <= {a}",
                proof=[
                    f"0 <= Max({a}, 0) - Max({b}, 0) <= Abs(u - w)",
                    use("ordered", a=f"Max({a}, 0)", b=f"Max({b}, 0)"),
                    f"Abs(Max(u, 0)**alpha - Max(w, 0)**alpha) == Max({a}, 0)**alpha - Max({b}, 0)**alpha",
                    "Z**(alpha - 1) > 0",
                ],
            )
            for a, b in ("uw", "wu")
        ),
    ],
)
bach.claim(
    "deviation_by_linear_average",
    f"uniform_deviation({UNIT}, p, R, delta, n, X, Y)"
    f" <= G*delta*(1/sqrt(n) + 8*alpha*M/Z*unit_average({IDENTITY}, p, R, n, X))",
    over=[*SAMPLE, "alpha in 1..oo", "p in [1, 2]", "Z, M in (0, oo)"],
    given=[WITHIN, "M == Z**alpha", lipschitz_loss("M*delta"), AT_ZERO],
    where="Section 5.1",
    title="Symmetrisation and two contractions reduce the deviation to linear functions",
    proof=[
        have("Abs(Max(u, 0)**alpha) <= M", over="u in [-Z, Z]", proof="Abs(Max(u, 0)**alpha) <= Z**alpha"),
        use("unit_is_lipschitz"),
        use("symmetrisation", phi=AS_VALUE),
        use("loss_contraction", phi=AS_VALUE),
        use("unit_contraction", phi=AS_VALUE, L="alpha*Z**(alpha - 1)"),
        "Z**(alpha - 1) == Z**alpha/Z == M/Z",
    ],
)
CORRECTION = "prop7_uniform_deviation.corrected"
bach.claim(
    f"{CORRECTION}.lp",
    f"uniform_deviation({UNIT}, {LP}, R, delta, n, X, Y) <= G*delta/sqrt(n) * (1 + 8*alpha*2**(alpha/q)*sqrt(q - 1))",
    over=[*SAMPLE, "alpha in 1..oo", "q in [2, oo)"],
    given=["norm(X, q) <= R", lipschitz_loss("2**(alpha/q)*delta"), AT_ZERO],
    title="For 1 < p ≤ 2, with 1/p + 1/q = 1",
    proof=[
        let(size="2**(1/q)"),
        use("lifted_inputs_lq", Z="size"),
        use("rademacher_linear_classes", Z="size"),
        use("deviation_by_linear_average", p=LP, Z="size", M="2**(alpha/q)"),
    ],
)
bach.claim(
    f"{CORRECTION}.l1",
    f"uniform_deviation({UNIT}, 1, R, delta, n, X, Y) <= G*delta/sqrt(n) * (1 + 8*alpha*sqrt(2*log(2*d + 2)))",
    over=[*SAMPLE, "alpha in 1..oo"],
    given=["norm(X, oo) <= R", lipschitz_loss("delta"), AT_ZERO],
    title="For p = 1",
    proof=[
        use("lifted_inputs_linf"),
        use("rademacher_l1_ball", Z=1),
        use("deviation_by_linear_average", p=1, Z=1, M=1),
    ],
)
bach.claim(
    "prop7_alpha0",
    f"uniform_deviation({STEP}, p, R, delta, n, X, Y) <= C*G*delta*sqrt((d + 1)/n)",
    exists="C in (0, oo)",
    over=[*SAMPLE, "p in [1, 2]", "Z in (0, oo)"],
    given=[WITHIN, lipschitz_loss("delta"), AT_ZERO],
    where="Proposition 7",
    title="For α = 0 the expected uniform deviation is at most C G δ √((d+1)/n), with a universal constant",
    uses="halfspace_vc_dimension",
    note="The inputs are bounded, by any Z. The loss at 0 is bounded in size.",
    proof=[
        use("vc_rademacher_bound"),
        obtain("A"),
        take(C="1 + 4*A"),
        use("vc_rademacher_bound", d="d"),
        have("Abs(Indicator(u > 0)) <= 1", over="u in [-Z, Z]"),
        use("symmetrisation", phi="Lambda(u, Indicator(u > 0))", M=1),
        use("loss_contraction", phi="Lambda(u, Indicator(u > 0))", M=1),
        "1/sqrt(n) <= sqrt((d + 1)/n)",
    ],
)
