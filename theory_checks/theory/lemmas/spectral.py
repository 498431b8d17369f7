"""The spectral theorem: a symmetric matrix has an orthonormal basis of eigenvectors, which its functions share."""

from . import Lemma

_SOURCE = "the spectral theorem"
_A, _AM = "n in integers; A in reals^(n, n)", "n in integers; A, M in reals^(n, n)"
_SYMMETRIC = "transpose(A) == A"
_PAIR = "norm(v) == 1 and A*v == t*v"


def _at_an_eigenvector(name: str, statement: str, given: str = "", over: str = "") -> Lemma:
    domains = filter(None, [_A, "v in reals^n", "t in reals", over])
    return Lemma(name, statement, "; ".join(domains), "; ".join(filter(None, ["norm(v) == 1; A*v == t*v", given])))


def _from_every_eigenvector(name: str, statement: str, condition: str, over: str = _AM) -> Lemma:
    shared = f"Exists(a in reals, M*v == a*v and {condition})"
    every = f"ForAll(t in reals, ForAll(v in reals^n, Implies({_PAIR}, {shared})))"
    return Lemma(name, statement, over, f"{_SYMMETRIC}; {every}", _SOURCE)


LEMMAS = [
    _at_an_eigenvector("inv", "t != 0 and inv(A)*v == (1/t)*v", "det(A) != 0"),
    _at_an_eigenvector("sqrtm", "0 <= t and sqrtm(A)*v == sqrt(t)*v", "PSD(A)"),
    _at_an_eigenvector("logm", "0 < t and logm(A)*v == log(t)*v", "PD(A)"),
    _at_an_eigenvector("expm", "expm(A)*v == exp(t)*v", _SYMMETRIC),
    _at_an_eigenvector("power", "A**k*v == t**k*v", over="k in 0..oo"),
    _at_an_eigenvector("psd", "0 <= t", "PSD(A)"),
    _at_an_eigenvector("pd", "0 < t", "PD(A)"),
    _at_an_eigenvector("zero", "t == 0", "A == 0"),
    _at_an_eigenvector("lambda_min", "lambda_min(A) <= t", _SYMMETRIC),
    _at_an_eigenvector("lambda_max", "t <= lambda_max(A)", _SYMMETRIC),
    _at_an_eigenvector("opnorm", "-opnorm(A) <= t <= opnorm(A)"),
    _at_an_eigenvector("trace", "t <= trace(A)", "PSD(A)"),
    *(
        Lemma(f"attains_{end}", f"Exists(v in reals^n, norm(v) == 1 and A*v == {end}(A)*v)", _A, _SYMMETRIC, _SOURCE)
        for end in ("lambda_min", "lambda_max")
    ),
    _from_every_eigenvector("is_psd", "PSD(M)", "0 <= a"),
    _from_every_eigenvector("is_pd", "PD(M)", "0 < a"),
    _from_every_eigenvector("is_zero", "M == 0", "a == 0"),
    _from_every_eigenvector("is_invertible", "det(M) != 0", "a != 0"),
    _from_every_eigenvector("is_short", "opnorm(M) <= c", "-c <= a and a <= c", f"{_AM}; c in reals"),
    _from_every_eigenvector(
        "with_the_rank", "0 <= trace(M) + c*rank(A)", "0 <= a + c*Indicator(t != 0)", f"{_AM}; c in reals"
    ),
]
