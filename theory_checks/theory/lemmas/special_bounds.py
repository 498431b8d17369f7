"""The signs and ranges of special functions. They are used as those of ``bounds`` are."""

from . import Lemma

_POSITIVE, _ON_THE_INTERVAL = "x in (0, oo)", "n in integers; x in [-1, 1]"

LEMMAS = [
    Lemma("gamma_positive", "0.885 < gamma(x)", _POSITIVE, source="DLMF 5.4(iii)"),
    Lemma("rgamma_positive", "0 < rgamma(x) < 1.13", _POSITIVE, source="DLMF 5.4(iii)"),
    Lemma("rgamma_of_an_integer", "0 <= rgamma(n) <= 1", "n in integers"),
    Lemma("rgamma_nonnegative", "0 <= rgamma(x)", "x in [0, oo)"),
    Lemma("loggamma_minimum", "-0.122 < loggamma(x)", _POSITIVE, source="DLMF 5.4(iii)"),
    Lemma("beta_positive", "0 < beta(x, y)", "x, y in (0, oo)"),
    Lemma("binomial_at_least_1", "1 <= binomial(x, y)", "x in reals; y in [0, x]"),
    Lemma("binomial_positive", "0 < binomial(x, y)", "x in (-1, oo); y in (-1, x + 1)"),
    Lemma("binomial_nonnegative", "0 <= binomial(n, k)", "n in 0..oo; k in integers"),
    Lemma("rf_positive", "0 < rf(x, y)", f"{_POSITIVE}; y in (-x, oo)"),
    Lemma("rf_nonnegative", "0 <= rf(x, y)", "x, y in [0, oo)"),
    Lemma("factorial2_positive", "1 <= factorial2(n)", "n in -1..oo"),
    Lemma("fibonacci_positive", "1 <= fibonacci(n)", "n in 1..oo"),
    Lemma("fibonacci_nonnegative", "0 <= fibonacci(x)", "x in [0, oo)"),
    Lemma("polygamma_of_odd_order", "0 < polygamma(n, x)", f"n in 1..oo; {_POSITIVE}", "Integer((n + 1)/2)"),
    Lemma("polygamma_of_even_order", "polygamma(n, x) < 0", f"n in 1..oo; {_POSITIVE}", "Integer(n/2)"),
    Lemma("harmonic_positive", "1 <= harmonic(n, s)", "n in 1..oo; s in reals"),
    Lemma("harmonic_nonnegative", "0 <= harmonic(n, s)", "n in 0..oo; s in reals"),
    Lemma("zeta_positive", "0 < zeta(s, x)", f"s in (1, oo); {_POSITIVE}"),
    Lemma("uppergamma_positive", "0 < uppergamma(s, x)", "s in reals; x in [0, oo)", "Defined(uppergamma(s, x))"),
    Lemma("lowergamma_positive", "0 < lowergamma(s, x)", "s, x in (0, oo)"),
    Lemma("lowergamma_nonnegative", "0 <= lowergamma(s, x)", "s in (0, oo); x in [0, oo)"),
    Lemma("besseli_positive", "0 < besseli(nu, x)", f"nu in (-1, oo); {_POSITIVE}", source="DLMF 10.25.2"),
    Lemma("besseli_nonnegative", "0 <= besseli(nu, x)", "nu, x in [0, oo)", source="DLMF 10.25.2"),
    Lemma("besselk_positive", "0 < besselk(nu, x)", f"nu in reals; {_POSITIVE}", source="DLMF 10.32.9"),
    Lemma("besselj_bound", "-1 <= besselj(nu, x) <= 1", "nu, x in [0, oo)", source="DLMF 10.14.1"),
    Lemma("besselj_of_whole_order", "-1 <= besselj(n, x) <= 1", "n in integers; x in reals", source="DLMF 10.14.1"),
    Lemma("legendre_bound", "-1 <= legendre(n, x) <= 1", _ON_THE_INTERVAL, source="DLMF 18.14.1"),
    Lemma("legendre_beyond_1", "1 <= legendre(n, x)", "n in integers; x in [1, oo)"),
    Lemma("chebyshevt_bound", "-1 <= chebyshevt(n, x) <= 1", _ON_THE_INTERVAL, source="DLMF 18.14.1"),
    Lemma("chebyshevt_of_any_degree", "-1 <= chebyshevt(nu, x) <= 1", "nu in reals; x in (-1, 1]"),
    Lemma("chebyshevt_beyond_1", "1 <= chebyshevt(nu, x)", "nu in reals; x in [1, oo)"),
    Lemma("chebyshevu_bound", "-Abs(n + 1) <= chebyshevu(n, x) <= Abs(n + 1)", _ON_THE_INTERVAL, source="DLMF 18.14.1"),
    Lemma(
        "spherical_legendre_bound",
        "-1 <= spherical_legendre(d, n, x) <= 1",
        "d in [2, oo); n in 0..oo; x in [-1, 1]",
        source="DLMF 18.14.4",
    ),
    Lemma("sinc_bound", "-1/4 < sinc(x) <= 1", "x in reals"),
    Lemma("sinc_below_1", "sinc(x) < 1", "x in reals", "x != 0"),
    Lemma("sinc_positive", "0 < sinc(x)", "x in (-pi, pi)"),
    Lemma("sinc_nonnegative", "0 <= sinc(x)", "x in [-pi, pi]"),
    Lemma("ei_negative", "Ei(x) < 0", "x in (-oo, 0)"),
    Lemma("lambertw_real", "-1 <= LambertW(x)", "x in [-1/E, oo)"),
    *(
        Lemma(
            f"hyper_{len(upper)}_{len(lower)}_positive",
            f"1 <= hyper([{', '.join(upper)}], [{', '.join(lower)}], x)",
            "; ".join([*(f"{a} in [0, oo)" for a in upper), *(f"{b} in (0, oo)" for b in lower), f"x in [0, {reach})"]),
            source="no term of the series is negative",
        )
        for upper in ("", "a", "ab", "abc")
        for lower in ("", "p", "pq")
        for reach in ["1" if len(upper) > len(lower) else "oo"]
        if len(upper) <= len(lower) + 1
    ),
]
