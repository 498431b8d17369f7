"""The equations that inverses, roots, powers and determinants of real matrices satisfy."""

from . import Lemma

_A, _AB = "n in integers; A in reals^(n, n)", "n in integers; A, B in reals^(n, n)"
_SYMMETRIC, _INVERTIBLE = "transpose(A) == A", "det(A) != 0"
_THROUGH = "m, n in integers; A in reals^(m, n); B in reals^(n, m)"

LEMMAS = [
    Lemma("inverse", "A*inv(A) == eye(n) and inv(A)*A == eye(n)", _A, _INVERTIBLE),
    Lemma("root", "sqrtm(A)*sqrtm(A) == A", _A, "PSD(A)"),
    Lemma("symmetric_inv", "transpose(inv(A)) == inv(A)", _A, f"{_SYMMETRIC}; {_INVERTIBLE}"),
    Lemma("symmetric_sqrtm", "transpose(sqrtm(A)) == sqrtm(A)", _A, "PSD(A)"),
    Lemma("symmetric_expm", "transpose(expm(A)) == expm(A)", _A, _SYMMETRIC),
    Lemma("symmetric_logm", "transpose(logm(A)) == logm(A)", _A, "PD(A)"),
    Lemma("symmetric_power", "transpose(A**k) == A**k", f"{_A}; k in 0..oo", _SYMMETRIC),
    Lemma("symmetric_diag", "transpose(diag(x)) == diag(x)", "n in 1..oo; x in reals^n"),
    Lemma("next_power", "A**(k + 1) == A*A**k", f"{_A}; k in 0..oo"),
    Lemma("commuting_power", "A**k*A == A*A**k", f"{_A}; k in 0..oo"),
    Lemma(
        "frobenius",
        "frobenius(A)**(2*k) == trace(transpose(A)*A)**k",
        "m, n in integers; A in reals^(m, n); k in 1..oo",
    ),
    Lemma("expm_sum", "expm(A + B) == expm(A)*expm(B)", _AB, f"{_SYMMETRIC}; transpose(B) == B; A*B == B*A"),
    Lemma("det_identity", "det(eye(n)) == 1", "n in 1..oo"),
    Lemma("det_product", "det(A*B) == det(A)*det(B)", _AB),
    Lemma("det_multiple", "det(c*A) == c**n*det(A)", f"{_A}; c in reals"),
    Lemma("det_transpose", "det(transpose(A)) == det(A)", _A),
    Lemma("det_inv", "det(inv(A)) == 1/det(A)", _A, _INVERTIBLE),
    Lemma("det_power", "det(A**k) == det(A)**k", f"{_A}; k in 0..oo"),
    Lemma("det_sqrtm", "det(sqrtm(A)) == sqrt(det(A))", _A, "PSD(A)"),
    Lemma("det_expm", "det(expm(A)) == exp(trace(A))", _A, _SYMMETRIC, "Jacobi's formula"),
    Lemma("trace_logm", "trace(logm(A)) == log(det(A))", _A, "PD(A)"),
    Lemma("sylvester", "det(eye(m) + A*B) == det(eye(n) + B*A)", _THROUGH, source="Sylvester's determinant identity"),
    Lemma("sylvester_rank_one", "det(eye(n) + outer(x, y)) == 1 + dot(y, x)", "n in 1..oo; x, y in reals^n"),
    Lemma("has_an_inverse", "det(A) != 0", _AB, "A*B == eye(n)"),
    Lemma("near_the_invertible", "det(A + B) != 0", _AB, f"{_INVERTIBLE}; opnorm(inv(A)*B) < 1", "the Neumann series"),
]
