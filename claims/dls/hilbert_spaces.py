"""Sections 5.1.1, 5.1.2 and 5.1.5: kernels, representations and Bochner spaces, which the paper quotes."""

from theory_checks import apply, have, let, obtain, take, use

from .notation import AS_MEANT, HAAR, dls

dls.notion("kernel(x: vector, y: vector)", "any one real reproducing kernel $k$ on $\\mathbb{R}^d$")
dls.notion("in_space(f: function) -> condition", "$f$ lies in the real space $H_k$ of that kernel")
dls.notion("inner(f: function, g: function)", "the inner product of $f$ and $g$ in $H_k$")

SAITOH = "Saitoh (1988), Chapter 2"
FUNCTIONS = "reals^d -> reals"
REAL_KERNELS = "real kernels on R^d"


def family(term):
    return f"Family({term}, u in reals^d)"


SECTION, GAP = family("kernel(u, y)"), family("f(u) - Sum(alpha[i]*kernel(u, x[i]), (i, 1, n))")
dls.cited(
    "rkhs_basics",
    r"A kernel $k$ has just one Hilbert space of functions $H_k$ with $f(y) = \langle f, k(\cdot, y) "
    r"\rangle$. The sections $k(\cdot, y)$ span a dense subspace, and convergence in norm implies "
    "pointwise convergence.",
    source=SAITOH,
    statement=f"ForAll(y in reals^d, in_space({SECTION}) and f(y) == inner(f, {SECTION})"
    " and f(y)**2 <= inner(f, f)*kernel(y, y))"
    " and ForAll(epsilon in (0, oo), Exists(n in 1..oo, Exists(alpha in 1..n -> reals, Exists(x in 1..n -> reals^d,"
    f" inner({GAP}, {GAP}) <= epsilon))))",
    over=["d in 1..oo", f"f in {FUNCTIONS}"],
    given="in_space(f)",
    where="Theorem 5.1",
    note=f"The formula is for {REAL_KERNELS}. It says that the sections evaluate and are dense, and gives the bound "
    "behind convergence. The language cannot say that the space is unique.",
)

dls.claim(
    "rkhs_kernel_codomain",
    "im(u * conjugate(v)) == 0",
    over=["u in complexes", "v in complexes"],
    witness={"u": "I", "v": 1},
    where="Section 5.1.1, in part 2 of Theorem 5.1",
    title="Every reproducing kernel space of complex functions has a real kernel",
    uses="rkhs_basics",
    note="The line spanned by a function of norm 1 with the values u and v has the kernel value u conj(v).",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    "p*conjugate(p)*u*conjugate(u) + p*conjugate(q)*u*conjugate(v) + q*conjugate(p)*v*conjugate(u)"
    " + q*conjugate(q)*v*conjugate(v) == Abs(p*u + q*v)**2",
    over=[f"{name} in complexes" for name in "uvpq"],
    title="The kernel of a space of complex functions may be complex",
    scope="a line of functions on two points",
    note="The kernel may be complex, as in the definition before the theorem. Its form is a square, so nonnegative.",
)

FEATURE = family("Expect(V*phi(u))")
dls.cited(
    "feature_map",
    r"The kernels are the inner products $\langle \phi(x), \phi(y) \rangle$ of feature maps. The norm of $\langle "
    r"v, \phi(\cdot) \rangle$ in $H_k$ is that of the projection of $v$ on the span of the features.",
    source=SAITOH,
    statement=f"in_space({FEATURE}) and inner({FEATURE}, {FEATURE}) <= Expect(V**2)"
    f" and ForAll(f in {FUNCTIONS}, Implies(in_space(f), Exists(W in random reals,"
    " Expect(W**2) == inner(f, f) and ForAll(x in reals^d, f(x) == Expect(W*phi(x))))))",
    over=["d in 1..oo", "phi in reals^d -> random reals", "V in random reals"],
    given="ForAll(x, y in reals^d, kernel(x, y) == Expect(phi(x)*phi(y)))",
    where="Theorem 5.2",
    uses="rkhs_basics",
    note=f"The formula is for {REAL_KERNELS} with features in a separable Hilbert space, which we take to be that of "
    "the random variables with a second moment. It describes H_k, and does not say that every kernel has features.",
)
dls.cited(
    "kernel_basis_expansion",
    r"For any real orthonormal basis $(f_n)$ of $H_k$, $k(x, y) = \sum_n f_n(x) f_n(y)$.",
    source=SAITOH,
    statement="kernel(y, z) == Sum(f[n](y)*f[n](z), (n, 1, oo))",
    over=["d in 1..oo", f"f in 1..oo -> {FUNCTIONS}", "y, z in reals^d"],
    given=[
        "ForAll(i, j in 1..oo, in_space(f[i]) and inner(f[i], f[j]) == Indicator(i == j))",
        f"ForAll(g in {FUNCTIONS}, Implies(in_space(g) and ForAll(n in 1..oo, inner(g, f[n]) == 0), inner(g, g) == 0))",
    ],
    where="Theorem 5.3",
    uses="rkhs_basics",
    note=f"The formula is for {REAL_KERNELS}.",
)


def reaches(condition):
    """Among the unit vectors that meet the condition, none is orthogonal to the whole orbit of another."""
    return f"ForAll(x, y in reals^d, Implies(norm(x) == 1 and norm(y) == 1{condition}, {MEETS}))"


MEETS = "Exists(g in reals, dot(y, rho(g)*x) != 0)"
dls.cited(
    "complete_reducibility",
    "A unitary representation of a compact group is an orthogonal sum of irreducible ones.",
    source="Folland (1994), Chapter 5",
    statement="Exists(r in 1..d, Exists(Q in 1..r -> symmetric(d), Sum(Q[i], (i, 1, r)) == eye(d) and ForAll(i in 1..r,"
    " Q[i]*Q[i] == Q[i] and ForAll(g in reals, rho(g)*Q[i] == Q[i]*rho(g))"
    f" and {reaches(' and Q[i]*x == x and Q[i]*y == y')})))",
    over=["d in 1..oo", "rho in reals -> orthogonal(d)"],
    given="ForAll(g, h in reals, Exists(p in reals, rho(p) == rho(g)*rho(h)))",
    where="Theorem 5.4",
    note="The formula is for real spaces of finite dimension. The real numbers g name the members of the group, and "
    "Q[i] projects on the i-th part.",
)

dls.parts(
    "invariant_inner_product",
    "A compact group keeps some inner product, and only its multiples if it acts irreducibly.",
    where="Lemma 5.5",
    note="The inner product is the mean of dot(A x, A y), where A is the matrix of a random member of the group, under "
    "Haar's measure. So A B has the law of A, for the matrix B of any member. A complex space counts as a real one, "
    "on which the unit scalars act too: that keeps the invariant subspaces and the invariant inner products.",
)


def averaged(x, y, member="A"):
    return f"Expect(dot({member}*{x}, {member}*{y}))"


GROUP = {
    "over": ["d in 1..oo", "rho in reals -> reals^(d, d)", "R in reals"],
    "given": [
        "ForAll(h, k in reals, Exists(p in reals, rho(p)*rho(h) == rho(k)))",
        "ForAll(h in reals, det(rho(h)) != 0 and frobenius(rho(h)) <= R)",
    ],
}
"""The real numbers name the matrices of a bounded group, as those of a compact group are."""
UNIFORM = "ForAll(h in reals, ForAll(g in reals^(d, d) -> reals, Expect(g(sigma(H)*rho(h))) == Expect(g(sigma(H)))))"
MOVED = averaged("rho(h)*x", "rho(h)*y", "sigma(H)")
BOUNDED = (
    f"ForAll(x, y in reals^d, {averaged('x', 'y', 'sigma(H)')} <= R**2*norm(x)*norm(y))"
    f" and ForAll(h in reals, ForAll(x, y in reals^d, {MOVED} <= R**2*norm(x)*norm(y)))"
)
INVERTIBLE = "ForAll(t in reals, det(sigma(t)) != 0)"
dls.cited(
    "haar_measure",
    "A compact group has a probability measure that multiplication by its members keeps.",
    source="Folland (1994), Chapter 2",
    title="Haar's theorem",
    statement=f"Exists(sigma in reals -> reals^(d, d), Exists(H in random reals, {INVERTIBLE}"
    f" and {UNIFORM} and {BOUNDED}))",
    **GROUP,
    note="The formula is for a bounded group of matrices. Its closure is a compact group, with the members sigma(t) "
    "and the random member sigma(H). That is bounded too, so the means in the last two clauses exist.",
)

RANDOM_MEMBER = ["d in 1..oo", "A in random reals^(d, d)"]
dls.claim(
    "invariant_inner_product.bilinear",
    f"{averaged('(c*x + y)', 'z')} == c*{averaged('x', 'z')} + {averaged('y', 'z')}"
    f" and {averaged('x', 'y')} == {averaged('y', 'x')}",
    over=[*RANDOM_MEMBER, "x, y, z in reals^d", "c in reals"],
    title="The average is bilinear and symmetric",
)
dls.claim(
    "invariant_inner_product.positive",
    f"{averaged('x', 'x')} > 0",
    over=[*RANDOM_MEMBER, "x in reals^d"],
    given=["det(A) != 0", "x != 0"],
    title="It is positive definite",
    proof=[have("dot(M*x, M*x) > 0", "M in reals^(d, d)", "det(M) != 0", name="positive"), use("positive", M="A")],
)
dls.claim(
    "invariant_inner_product.invariant",
    f"{averaged('B*x', 'B*y')} == {averaged('x', 'y')}",
    over=[*RANDOM_MEMBER, "B in reals^(d, d)", "x, y in reals^d"],
    given=HAAR,
    title="Each member of the group keeps it",
    witness={"d": 1, "A": "eye(1)", "B": "eye(1)", "x": "[1]", "y": "[1]"},
    proof=[have(HAAR, name="haar"), use("haar", g="Lambda(M, dot(M*x, M*y))")],
)

dls.claim(
    "invariant_inner_product.exists",
    "Exists(form in reals^d -> reals^d -> reals, ForAll(x, y, z in reals^d, ForAll(c in reals, ForAll(h in reals,"
    " form(c*x + y, z) == c*form(x, z) + form(y, z) and form(x, y) == form(y, x)"
    " and Implies(x != 0, form(x, x) > 0) and form(rho(h)*x, rho(h)*y) == form(x, y)))))",
    **GROUP,
    title="So some inner product makes the representation unitary",
    witness={"d": 1, "rho": "Lambda(h, [[1]])", "R": 1},
    proof=[
        use("haar_measure"),
        obtain("sigma"),
        obtain("H"),
        have(UNIFORM, name="uniform"),
        have(INVERTIBLE, name="invertible"),
        take(form=f"Lambda(x, Lambda(y, {averaged('x', 'y', 'sigma(H)')}))"),
        use("invariant_inner_product.bilinear", A="sigma(H)"),
        have(
            f"{averaged('x', 'x', 'sigma(H)')} > 0",
            given="x != 0",
            proof=[use("invertible", t="H"), use("invariant_inner_product.positive", A="sigma(H)")],
        ),
        use("uniform"),
        use("invariant_inner_product.invariant", A="sigma(H)", B="rho(h)"),
    ],
)

COMMON_EIGENVECTOR = have(
    "Exists(c in reals, Exists(x in reals^d, norm(x) == 1 and (Q - c*P)*x == 0))",
    proof=[
        have(
            "norm(R*v) > 0 and (Q - t*P)*(R*v) == 0",
            over=["R in reals^(d, d)", "v in reals^d", "t in reals"],
            given=["det(R) != 0", "R*P*R == eye(d)", "norm(v) == 1", "R*Q*R*v == t*v"],
            name="pulled_back",
            proof=["v != 0", "dot(R*v, R*v) > 0", "norm(R*v) > 0", "Q*R*v == t*inv(R)*v", "P*R == inv(R)"],
        ),
        have("M*(t*z) == 0", ["M in reals^(d, d)", "z in reals^d", "t in reals"], "M*z == 0", name="multiple"),
        let(W="inv(sqrtm(P))"),
        apply("spectral.attains_lambda_min", n="d", A="W*Q*W"),
        obtain("e"),
        use("pulled_back", R="W", v="e", t="lambda_min(W*Q*W)"),
        use("unit", z="W*e"),
        use("multiple", M="Q - lambda_min(W*Q*W)*P", z="W*e", t="1/norm(W*e)"),
        take(c="lambda_min(W*Q*W)", x="1/norm(W*e)*W*e"),
    ],
)
KEEPS = "ForAll(g in reals, det(rho(g)) != 0 and transpose(rho(g))*P*rho(g) == P and transpose(rho(g))*Q*rho(g) == Q)"
dls.claim(
    "invariant_inner_product.unique",
    "Exists(c in reals, ForAll(y in reals^d, Q*y == c*P*y))",
    over=["d in 1..oo", "rho in reals -> reals^(d, d)", "P, Q in pd(d)"],
    given=[KEEPS, reaches("")],
    title="If no proper subspace is invariant, two invariant inner products are proportional",
    note="The real numbers g name the matrices of the group, and P and Q are those of the inner products. A proper "
    "invariant subspace is the same as an orbit to which some vector is orthogonal.",
    witness={"d": 1, "rho": "Lambda(g, [[1]])", "P": "[[1]]", "Q": "[[2]]"},
    proof=[
        have(KEEPS, name="keeps"),
        have(reaches(""), name="irreducible"),
        have(
            "dot(t*M*y, B*x) == 0",
            over=["B, M in reals^(d, d)", "x, y in reals^d", "t in reals"],
            given=["det(B) != 0", "transpose(M) == M", "transpose(B)*M*B == M", "M*x == 0"],
            name="invariant_kernel",
            proof="M*B == transpose(inv(B))*M",
        ),
        have("norm(1/norm(z)*z) == 1", over="z in reals^d", given="norm(z) > 0", name="unit"),
        COMMON_EIGENVECTOR,
        obtain("mu"),
        obtain("x"),
        take(c="mu"),
        let(M="Q - mu*P"),
        have(
            "norm(M*y) <= 0",
            given="norm(M*y) > 0",
            proof=[
                use("unit", z="M*y"),
                use("irreducible", y="1/norm(M*y)*M*y"),
                obtain("g"),
                use("keeps"),
                use("invariant_kernel", B="rho(g)", M="M", t="1/norm(M*y)"),
            ],
        ),
        have("norm(M*y) <= 0", given="norm(M*y) <= 0"),
        "norm(M*y) > 0 or norm(M*y) <= 0",
        "norm(M*y) <= 0",
        apply("norms.equal", d="d", x="Q*y", y="mu*P*y"),
    ],
)

dls.cited(
    "bochner_space",
    "The square-integrable maps from a measure space to a Hilbert space form a Hilbert space.",
    source="Yosida (1963)",
    statement="Exists(V in random reals^d, ForAll(epsilon in (0, oo), Exists(N in 1..oo,"
    " ForAll(n in N..oo, Expect(norm(U[n] - V)**2) <= epsilon))))",
    over=["d in 1..oo", "U in 1..oo -> random reals^d"],
    given="ForAll(epsilon in (0, oo), Exists(N in 1..oo,"
    " ForAll(i, j in N..oo, Expect(norm(U[i] - U[j])**2) <= epsilon)))",
    where="Theorem 5.10",
    note="The formula says that the space is complete, for a probability measure and values in R^d.",
)
