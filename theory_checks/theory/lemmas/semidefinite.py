"""The cones of positive semidefinite and positive definite matrices."""

from . import Lemma

_A, _AB = "n in integers; A in reals^(n, n)", "n in integers; A, B in reals^(n, n)"
_X = "m, n in integers; X in reals^(m, n)"
_G = f"{_X}; A in reals^(m, m)"
_SYMMETRIC = "transpose(A) == A"


def _in_each_cone(cone: str, less: str) -> list[Lemma]:
    given = f"{cone}(A)"
    lemmas = [
        Lemma("sum", f"{cone}(A + B)", _AB, f"{given}; PSD(B)"),
        Lemma("multiple", f"{cone}(c*A)", f"{_A}; c in reals", f"0 {less} c; {given}"),
        Lemma("sqrtm", f"{cone}(sqrtm(A))", _A, given),
        Lemma("power", f"{cone}(A**k)", f"{_A}; k in 0..oo", given),
        Lemma("diag", f"{cone}(diag(x))", "n in 1..oo; x in reals^n", f"ForAll(i in 1..n, 0 {less} x[i])"),
        Lemma("hadamard", f"{cone}(hadamard(A, B))", _AB, f"{given}; {cone}(B)", "Schur's product theorem"),
        Lemma("by_eigenvalues", given, _A, f"0 {less} lambda_min(A)"),
        Lemma("symmetric", _SYMMETRIC, _A, given),
        Lemma("eigenvalue", f"0 {less} eigenvalue(A, k)", f"{_A}; k in 1..n", given),
        Lemma("index", f"0 {less} A[k, k]", f"{_A}; k in 1..n", given),
        *(Lemma(name, f"0 {less} {name}(A)", _A, given) for name in ("trace", "det", "lambda_min", "lambda_max")),
    ]
    return [lemma._replace(name=f"{cone.lower()}_{lemma.name}") for lemma in lemmas]


LEMMAS = [
    *_in_each_cone("PSD", "<="),
    *_in_each_cone("PD", "<"),
    Lemma("psd_if_pd", "PSD(A)", _A, "PD(A)"),
    Lemma("pd_if_invertible", "PD(A)", _A, "PSD(A); det(A) != 0"),
    Lemma("pd_mixture", "PD(a*A + b*B)", f"{_AB}; a, b in [0, oo)", "0 < a + b; PD(A); PD(B)"),
    Lemma("psd_commuting", "PSD(A*B)", _AB, "A*B == B*A; PSD(A); PSD(B)"),
    Lemma("pd_eye", "PD(eye(n))", "n in 1..oo"),
    Lemma("pd_inv", "PD(inv(A))", _A, "PD(A)"),
    Lemma("pd_expm", "PD(expm(A))", _A, _SYMMETRIC),
    Lemma("psd_outer", "PSD(outer(x, x))", "n in 1..oo; x in reals^n"),
    Lemma("psd_congruent", "PSD(transpose(X)*A*X)", _G, "PSD(A)"),
    Lemma("pd_congruent", "PD(transpose(X)*A*X)", _G, "rank(X) == n; PD(A)"),
    Lemma("full_rank", "rank(A) == n", _A, "det(A) != 0"),
    Lemma("psd_form", "0 <= dot(x, A*x)", f"{_A}; x in reals^n", "PSD(A)"),
    Lemma("pd_form", "0 < dot(x, A*x)", f"{_A}; x in reals^n", "x != 0; PD(A)"),
    Lemma("trace_of_a_product", "0 <= trace(transpose(X)*A*X*B)", f"{_G}; B in reals^(n, n)", "PSD(A); PSD(B)"),
    Lemma(
        "conjugate",
        "dot(y, inv(A)*y) <= c",
        f"{_A}; y in reals^n; c in reals",
        "PD(A); ForAll(z in reals^n, 0 <= c - 2*dot(z, y) + dot(z, A*z))",
    ),
    Lemma(
        "discriminant",
        "b <= a*c",
        "a, b, c, r in reals",
        "b == r**2; ForAll(s in reals, 0 <= a*s**2 - 2*r*s + c)",
    ),
    Lemma("by_squares", "-b <= a <= b and Abs(a) <= b", "a, b in reals", "0 <= b; a**2 <= b**2"),
    Lemma("by_both_signs", "Abs(a) <= b", "a, b in reals", "a <= b; -a <= b"),
    Lemma("log_at_most", "log(a) <= b", "a, b in reals", "0 < a; a <= exp(b)"),
    Lemma("log_at_least", "b <= log(a)", "a, b in reals", "exp(b) <= a"),
    Lemma("below_both", "a <= Min(b, c)", "a, b, c in reals", "a <= b; a <= c"),
    Lemma("above_both", "Max(b, c) <= a", "a, b, c in reals", "b <= a; c <= a"),
]
