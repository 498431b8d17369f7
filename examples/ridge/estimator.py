"""Ridge regression, for any design matrix of any size."""

from theory_checks import Paper, let, use

ridge = Paper("ridge", title="Ridge regression")

DESIGN = ["n, d in 1..oo", "X in reals^(n, d)", "lam in (0, oo)"]
NORMAL_EQUATIONS = "(transpose(X)*X + lam*eye(d))*w == transpose(X)*y"

ridge.claim("invertible", "PD(transpose(X)*X + lam*eye(d))", over=DESIGN)
ridge.claim(
    "push_through",
    "inv(transpose(X)*X + lam*eye(d))*transpose(X) == transpose(X)*inv(X*transpose(X) + lam*eye(n))",
    over=DESIGN,
    title="The primal and the kernel forms agree",
)
ridge.claim(
    "excess",
    "norm(X*v - y)**2 + lam*norm(v)**2 == norm(X*w - y)**2 + lam*norm(w)**2 + norm(X*(v - w))**2 + lam*norm(v - w)**2",
    over=[*DESIGN, "y in reals^n", "v, w in reals^d"],
    given=NORMAL_EQUATIONS,
    title="The objective, about a solution of the normal equations",
)
ridge.claim(
    "minimiser",
    "norm(X*w - y)**2 + lam*norm(w)**2 <= norm(X*v - y)**2 + lam*norm(v)**2",
    over=[*DESIGN, "y in reals^n", "v, w in reals^d"],
    given="w == inv(transpose(X)*X + lam*eye(d))*transpose(X)*y",
    title="The closed form minimises the objective",
    proof=[NORMAL_EQUATIONS, use("excess")],
)
ridge.claim(
    "shrinkage",
    "lam*norm(w)**2 <= norm(y)**2",
    over=[*DESIGN, "y in reals^n", "w in reals^d"],
    given="w == inv(transpose(X)*X + lam*eye(d))*transpose(X)*y",
    proof=[
        let(v="0*w"),
        use("minimiser"),
        "norm(X*v - y)**2 + lam*norm(v)**2 == norm(y)**2",
    ],
)
