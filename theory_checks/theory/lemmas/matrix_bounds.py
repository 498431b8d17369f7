"""Eigenvalues, norms and ranks: their variational forms, and the classical inequalities between them."""

from . import Lemma

_A, _AB = "n in integers; A in reals^(n, n)", "n in integers; A, B in reals^(n, n)"
_X, _XY = "m, n in integers; X in reals^(m, n)", "m, n in integers; X, Y in reals^(m, n)"
_CHAIN = "m, n, p in integers; X in reals^(m, n); Y in reals^(n, p)"
_SYMMETRIC, _BOTH_SYMMETRIC = "transpose(A) == A", "transpose(A) == A; transpose(B) == B"
_BOTH_PD, _BOTH_PSD, _ORDERED = "PD(A); PD(B)", "PSD(A); PSD(B)", "PSD(B - A)"
_NORMS = ("opnorm", "frobenius", "nuclear")
_SIZES, _LOEWNER_HEINZ = "the comparison of Schatten norms", "the Löwner-Heinz theorem"


def _of_a_norm(norm: str) -> list[Lemma]:
    lemmas = [
        Lemma("sign", f"0 <= {norm}(X)", _X),
        Lemma("transpose", f"{norm}(transpose(X)) == {norm}(X)", _X),
        Lemma("multiple", f"{norm}(c*X) == Abs(c)*{norm}(X)", f"{_X}; c in reals"),
        Lemma("outer", f"{norm}(outer(x, y)) == norm(x)*norm(y)", "m, n in 1..oo; x in reals^m; y in reals^n"),
        Lemma("triangle", f"{norm}(X + Y) <= {norm}(X) + {norm}(Y)", _XY, source="the triangle inequality"),
        Lemma("left", f"{norm}(X*Y) <= opnorm(X)*{norm}(Y)", _CHAIN, source="submultiplicativity"),
        Lemma("right", f"{norm}(X*Y) <= {norm}(X)*opnorm(Y)", _CHAIN, source="submultiplicativity"),
    ]
    return [lemma._replace(name=f"{norm}_{lemma.name}") for lemma in lemmas]


def _bend(f: str) -> str:
    return f"s*{f}(A) + (1 - s)*{f}(B) - {f}(s*A + (1 - s)*B)"


LEMMAS = [
    # The semidefinite matrices that an eigenvalue or a norm gives, and the converses.
    Lemma("below_lambda_max", "PSD(lambda_max(A)*eye(n) - A)", _A, _SYMMETRIC),
    Lemma("above_lambda_min", "PSD(A - lambda_min(A)*eye(n))", _A, _SYMMETRIC),
    Lemma("below_trace", "PSD(trace(A)*eye(n) - A)", _A, "PSD(A)"),
    Lemma("within_opnorm", "PSD(opnorm(A)*eye(n) - A) and PSD(opnorm(A)*eye(n) + A)", _A, _SYMMETRIC),
    Lemma("gram", "PSD(opnorm(X)**2*eye(n) - transpose(X)*X) and PSD(opnorm(X)**2*eye(m) - X*transpose(X))", _X),
    Lemma("lambda_max_at_most", "lambda_max(A) <= c", f"{_A}; c in reals", "PSD(c*eye(n) - A)"),
    Lemma("lambda_min_at_least", "c <= lambda_min(A)", f"{_A}; c in reals", "PSD(A - c*eye(n))"),
    Lemma("opnorm_by_columns", "opnorm(X)**2 <= c", f"{_X}; c in reals", "PSD(c*eye(n) - transpose(X)*X)"),
    Lemma("opnorm_by_rows", "opnorm(X)**2 <= c", f"{_X}; c in reals", "PSD(c*eye(m) - X*transpose(X))"),
    Lemma("opnorm_by_both_ends", "opnorm(A) <= c", f"{_A}; c in reals", "PSD(c*eye(n) - A); PSD(c*eye(n) + A)"),
    # Norms
    *(lemma for norm in _NORMS for lemma in _of_a_norm(norm)),
    Lemma("norm_left", "norm(X*x) <= opnorm(X)*norm(x)", f"{_X}; x in reals^n"),
    Lemma("bilinear", "-opnorm(X)*norm(x)*norm(y) <= dot(x, X*y) <= opnorm(X)*norm(x)*norm(y)",
          f"{_X}; x in reals^m; y in reals^n"),
    Lemma("against_psd", "-opnorm(A)*trace(B) <= trace(A*B) <= opnorm(A)*trace(B)", _AB, "PSD(B)"),
    Lemma("opnorm_isometry", "opnorm(X) == 1", _X, "transpose(X)*X == eye(n)"),
    Lemma("opnorm_power", "opnorm(A**k) <= opnorm(A)**k", f"{_A}; k in 0..oo", source="submultiplicativity"),
    Lemma("opnorm_symmetric", "opnorm(A) == Max(lambda_max(A), -lambda_min(A))", _A, _SYMMETRIC),
    Lemma("opnorm_psd", "opnorm(A) == lambda_max(A)", _A, "PSD(A)"),
    Lemma("opnorm_gram", "lambda_max(transpose(X)*X) == opnorm(X)**2", _X),
    Lemma("nuclear_psd", "nuclear(A) == trace(A)", _A, "PSD(A)"),
    Lemma("opnorm_frobenius", "opnorm(X) <= frobenius(X) <= sqrt(rank(X))*opnorm(X)", _X, source=_SIZES),
    Lemma("frobenius_nuclear", "frobenius(X) <= nuclear(X) <= sqrt(rank(X))*frobenius(X)", _X, source=_SIZES),
    Lemma("opnorm_nuclear", "opnorm(X) <= nuclear(X) <= rank(X)*opnorm(X)", _X, source=_SIZES),
    Lemma("interpolation", "frobenius(X)**2 <= opnorm(X)*nuclear(X)", _X, source=_SIZES),
    Lemma("duality", "-opnorm(X)*nuclear(Y) <= trace(transpose(X)*Y) <= opnorm(X)*nuclear(Y)", _XY,
          source="von Neumann's trace inequality"),
    Lemma("nuclear_product", "nuclear(X*Y) <= frobenius(X)*frobenius(Y)", _CHAIN,
          source="Hölder's inequality for Schatten norms"),
    # Ranks
    Lemma("rank_range", "0 <= rank(X) and rank(X) <= m and rank(X) <= n", _X),
    Lemma("rank_transpose", "rank(transpose(X)) == rank(X)", _X),
    Lemma("rank_gram", "rank(transpose(X)*X) == rank(X)", _X),
    Lemma("rank_outer", "rank(outer(x, y)) <= 1", "m, n in 1..oo; x in reals^m; y in reals^n"),
    Lemma("rank_multiple", "rank(c*X) <= rank(X)", f"{_X}; c in reals"),
    Lemma("rank_triangle", "rank(X + Y) <= rank(X) + rank(Y)", _XY, source="the subadditivity of the rank"),
    Lemma("rank_product", "rank(X*Y) <= rank(X) and rank(X*Y) <= rank(Y) and rank(X) + rank(Y) <= rank(X*Y) + n",
          _CHAIN, source="Sylvester's rank inequality"),
    # Eigenvalues
    Lemma("extremes", "n*lambda_min(A) <= trace(A) <= n*lambda_max(A)", _A, _SYMMETRIC),
    Lemma("in_order", "lambda_min(A) <= lambda_max(A)", _A, _SYMMETRIC),
    Lemma("between", "lambda_min(A) <= eigenvalue(A, k) <= lambda_max(A)", f"{_A}; k in 1..n", _SYMMETRIC),
    Lemma("weyl", "eigenvalue(A, k) + lambda_min(B - A) <= eigenvalue(B, k) <= eigenvalue(A, k) + lambda_max(B - A)",
          f"{_AB}; k in 1..n", _BOTH_SYMMETRIC, "Weyl's inequality"),
    Lemma("weyl_singular", "-opnorm(X - Y) <= singular_value(X, k) - singular_value(Y, k) <= opnorm(X - Y)",
          f"{_XY}; k in 1..n", source="Weyl's inequality"),
    Lemma("trace_by_eigenvalues", "trace(A) == Sum(eigenvalue(A, i), (i, 1, n))", _A, _SYMMETRIC),
    Lemma("det_by_eigenvalues", "det(A) == Product(eigenvalue(A, i), (i, 1, n))", _A, _SYMMETRIC),
    Lemma("kantorovich",
          "4*lambda_min(A)*lambda_max(A)*dot(x, A*x)*dot(x, inv(A)*x) <= (lambda_min(A) + lambda_max(A))**2*norm(x)**4",
          f"{_A}; x in reals^n", "PD(A)", "Kantorovich's inequality"),
    # Determinants
    Lemma("det_extremes", "lambda_min(A)**n <= det(A) <= lambda_max(A)**n", _A, "PSD(A)"),
    Lemma("det_mean", "det(A) <= (trace(A)/n)**n and det(A)**(1/n) <= trace(A)/n", _A, "PSD(A)", "AM-GM"),
    Lemma("det_at_most", "det(A) <= c**n", f"{_A}; c in reals", "PSD(A); trace(A) <= n*c", "AM-GM"),
    Lemma("det_product_mean", "n*det(A)**(1/n)*det(B)**(1/n) <= trace(A*B)", _AB, _BOTH_PSD, "AM-GM"),
    Lemma("log_det_mean", "log(det(A)) + log(det(B)) <= n*log(trace(A*B)/n) <= trace(A*B) - n", _AB, _BOTH_PD, "AM-GM"),
    Lemma("det_superadditive", "det(A) + det(B) <= det(A + B)", _AB, _BOTH_PSD, "Minkowski's determinant inequality"),
    Lemma("minkowski", "det(A)**(1/n) + det(B)**(1/n) <= det(A + B)**(1/n)", _AB, _BOTH_PSD,
          "Minkowski's determinant inequality"),
    Lemma("log_det_concave", "s*log(det(A)) + (1 - s)*log(det(B)) <= log(det(s*A + (1 - s)*B))",
          f"{_AB}; s in [0, 1]", _BOTH_PD, "Ky Fan's inequality"),
    Lemma("det_above_trace", "1 + trace(A) <= det(eye(n) + A)", _A, "PSD(A)", "Weierstrass's product inequality"),
    Lemma("hadamard", "det(A) <= Product(A[i, i], (i, 1, n))", _A, "PSD(A)", "Hadamard's inequality"),
    # Functions of two matrices
    Lemma("sqrtm_monotone", "PSD(sqrtm(B) - sqrtm(A))", _AB, f"PSD(A); {_ORDERED}", _LOEWNER_HEINZ),
    Lemma("logm_monotone", "PSD(logm(B) - logm(A))", _AB, f"PD(A); {_ORDERED}", _LOEWNER_HEINZ),
    Lemma("inv_mixture", f"PSD({_bend('inv')})", f"{_AB}; s in [0, 1]", _BOTH_PD, "operator convexity"),
    Lemma("logm_mixture", f"PSD(-({_bend('logm')}))", f"{_AB}; s in [0, 1]", _BOTH_PD, "operator concavity"),
    Lemma("sqrtm_mixture", f"PSD(-({_bend('sqrtm')}))", f"{_AB}; s in [0, 1]", _BOTH_PSD, "operator concavity"),
    Lemma("powers_stormer", "frobenius(sqrtm(A) - sqrtm(B))**2 <= nuclear(A - B)", _AB, _BOTH_PSD,
          "the Powers-Størmer inequality"),
    Lemma("ando", "opnorm(sqrtm(A) - sqrtm(B)) <= sqrt(opnorm(A - B))", _AB, _BOTH_PSD, "Ando's inequality"),
    Lemma("golden_thompson", "trace(expm(A + B)) <= trace(expm(A)*expm(B))", _AB, _BOTH_SYMMETRIC,
          "the Golden-Thompson inequality"),
    Lemma("klein_expm", "trace(expm(B)) + trace(expm(B)*(A - B)) <= trace(expm(A))", _AB, _BOTH_SYMMETRIC,
          "Klein's inequality"),
    Lemma("klein_sqrtm", "trace(sqrtm(A)) <= trace(sqrtm(B)) + trace(inv(sqrtm(B))*(A - B))/2", _AB, "PSD(A); PD(B)",
          "Klein's inequality"),
    Lemma("klein_logm", "trace(A - B) <= trace(A*logm(A) - A*logm(B))", _AB, _BOTH_PD, "Klein's inequality"),
]  # fmt: skip
