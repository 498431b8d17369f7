"""Hypergeometric functions: parameters, ending series, elementary cases, contiguous relations, transformations."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from . import Lemma
from ._equations import definition, equation, last_resort, link, meaning, recurrence, value

_NATURAL, _C = "n in 0..oo", "Defined(gamma(c))"
_F, _P = "hyper([a, b], [c], x)", "spherical_legendre"
# Whole and half parameters, elliptic integrals apart: contiguous relations lead to the elementary cases.
_HALVES = (
    "Integer(2*a) and Integer(2*b) and Integer(2*c) and (Integer(a) or Integer(b) or c != floor(c))"
    " and Max(Abs(a), Abs(b), Abs(c)) < 9"
)
_LOWER_A = (
    f"{_F} == ((c - a + 1)*hyper([a - 2, b], [c], x) + (2*a - 2 - c + (b - a + 1)*x)*hyper([a - 1, b], [c], x))"
    "/((a - 1)*(1 - x))"
)
_RAISE_C = f"{_F} == (a*hyper([a + 1, b], [c + 1], x) + (c - a)*hyper([a, b], [c + 1], x))/c"
_PFAFF = f"{_F} == (1 - x)**-a*hyper([a, c - b], [c], x/(x - 1))"
_RAISE_LIMIT = "hyper([], [c], x) == hyper([], [c + 1], x) + x/(c*(c + 1))*hyper([], [c + 2], x)"


def _hyper(upper: Sequence[str], lower: Sequence[str], x: str = "x") -> str:
    return f"hyper([{', '.join(upper)}], [{', '.join(lower)}], {x})"


def _of_shape(upper: str, lower: str) -> Iterator[Lemma]:
    """Each letter is a parameter."""
    shape, whole = f"{len(upper)}f{len(lower)}", _hyper(upper, lower)
    no_pole = "; ".join(f"Defined(gamma({c}))" for c in lower)
    yield equation(f"{shape}_at_0", f"{_hyper(upper, lower, '0')} == 1", "16.2.1")
    for first, second in (pair for letters in (upper, lower) for pair in pairwise(letters)):
        swap = str.maketrans(first + second, second + first)
        swapped = _hyper(upper.translate(swap), lower.translate(swap))
        yield equation(f"{shape}_swap_{first}{second}", f"{whole} == {swapped}", "16.2.1")
    if upper and lower:
        cancelled = f"{_hyper([lower[0], *upper[1:]], lower)} == {_hyper(upper[1:], lower[1:])}"
        yield equation(f"{shape}_cancelled", cancelled, "16.2.1", no_pole)
    if upper:
        ending = ["-n", *upper[1:]]
        term = "".join([*(f"rf({a}, j)*" for a in ending), "x**j/factorial(j)", *(f"/rf({c}, j)" for c in lower)])
        are_nonzero = "; ".join(f"rf({c}, n) != 0" for c in lower)
        series = f"{_hyper(ending, lower)} == Sum({term}, (j, 0, n))"
        yield equation(f"{shape}_ending", series, "16.2.4", are_nonzero, _NATURAL)


def _antiderivatives(p: int, q: int) -> Iterator[Lemma]:
    """If ``a`` is above and ``a + 1`` below, then ``x**a`` times the series integrates one without the two."""
    for i, j in product(range(p), range(q)):
        upper, lower = list(UPPER[:p]), [*LOWER[:j], f"{UPPER[i]} + 1", *LOWER[j + 1 : q]]
        above, below = upper[:i] + upper[i + 1 :], lower[:j] + lower[j + 1 :]
        raised = _hyper([f"{a} + 1" for a in upper], [f"{c} + 1" for c in lower])
        scale = f"x*{'*'.join(above)}/({'*'.join(f'({each})' for each in lower)})"
        given = [*(f"Defined(gamma({each}))" for each in lower), *["x != 1"] * (p > q)]
        statement = f"{_hyper(upper, lower)} == {_hyper(above, below)} - {scale}*{raised}"
        yield recurrence(f"{p}f{q}_integrates_{i}{j}", statement, "16.3.3", "; ".join(given), near=raised)


UPPER, LOWER = "abcd", "pqr"
SHAPES = [(0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (4, 3)]

# fmt: off
LEMMAS = [
    *(lemma for p, q in SHAPES for lemma in _of_shape(UPPER[:p], LOWER[:q])),
    value("exponential", "hyper([], [], x) == exp(x)", "16.2.1"),
    definition("binomial_series", "hyper([a], [], x) == (1 - x)**-a", "15.4.6", "x != 1"),
    definition("cosh", "hyper([], [1/2], w**2) == cosh(2*w)", "10.39.1"),
    definition("sinh", "hyper([], [3/2], w**2) == sinh(2*w)/(2*w)", "10.39.1", "w != 0"),
    definition("limit_half_down", "hyper([], [c], x) == (c - 1)*(c - 2)/x"
               "*(hyper([], [c - 2], x) - hyper([], [c - 1], x))", "10.29.1", "x != 0", "c in (2, oo)",
               only="2 < c < 40 and Integer(c + 1/2)"),
    definition("limit_half_up", _RAISE_LIMIT, "10.29.1", _C, only="-40 < c < 0 and Integer(c + 1/2)"),
    recurrence("limit_up", _RAISE_LIMIT, "10.29.1", _C, near="hyper([], [c + 2], x)"),

    definition("erf", "hyper([1/2], [3/2], -w**2) == sqrt(pi)*erf(w)/(2*w)", "13.6.7", "w != 0"),
    definition("scaled_erf", "hyper([1], [3/2], w**2) == sqrt(pi)*exp(w**2)*erf(w)/(2*w)", "7.11.4", "w != 0"),
    definition("scaled_gamma", "hyper([1], [c], x) == (c - 1)*x**(1 - c)*exp(x)*lowergamma(c - 1, x)", "13.6.5",
               "x != 0; Defined(gamma(c - 1))"),
    definition("incomplete_gamma", "hyper([a], [a + 1], x) == a*(-x)**-a*lowergamma(a, -x)", "13.6.5",
               "x != 0; Defined(gamma(a))"),
    definition("kummer_second", "hyper([a], [2*a], x) == exp(x/2)*hyper([], [a + 1/2], x**2/16)", "13.6.9",
               "Defined(gamma(2*a))"),
    recurrence("confluent_up", "hyper([a], [c], x) == (a*hyper([a + 1], [c + 1], x)"
               " + (c - a)*hyper([a], [c + 1], x))/c", "13.3.3", _C, near="hyper([a], [c + 1], x)"),
    recurrence("confluent_down", "hyper([a], [c], x) == ((2*a - 2 - c + x)*hyper([a - 1], [c], x)"
               " + (c - a + 1)*hyper([a - 2], [c], x))/(a - 1)", "13.3.1", f"{_C}; a != 1",
               near="hyper([a - 2], [c], x)"),
    link("kummer_first", "hyper([a], [c], x) == exp(x)*hyper([c - a], [c], -x)", "13.2.39", _C,
         near="hyper([c - a], [c], -x)"),
    definition("exponential_integral", "hyper([1, 1], [2, 2], x) == (Ei(x) - EulerGamma - (log(x) - log(1/x))/2)/x",
               "6.6.1", "x != 0"),
    last_resort("sine_integral", "Si(x) == x*hyper([1/2], [3/2, 3/2], -x**2/4)", "6.6.5"),

    definition("spherical", f"hyper([-n, n + 2*c - 1], [c], x) == {_P}(2*c + 1, n, 1 - 2*x)", "18.5.9", "0 < c",
               _NATURAL),
    definition("spherical_by_pfaff", f"hyper([-n, 1 - n - c], [c], x) == (1 - x)**n*{_P}(2*c + 1, n, (1 + x)/(1 - x))",
               "15.8.1", "0 < c; x != 1", _NATURAL),
    definition("even_spherical", "hyper([-n, n + a], [1/2], w**2) == (-1)**n*rf(a + 1/2, n)/rf(1/2, n)"
               f"*{_P}(2*a + 2, 2*n, w)", "18.7.15", "0 < a", _NATURAL),
    definition("odd_spherical", "hyper([-n, n + a + 1], [3/2], w**2) == (-1)**n*rf(a + 1/2, n)/rf(3/2, n)"
               f"*{_P}(2*a + 2, 2*n + 1, w)/w", "18.7.16", "0 < a; w != 0", _NATURAL),
    definition("gegenbauer", "hyper([-n/2, (1 - n)/2], [1 - a - n], w**2) == factorial(n)/rf(a, n)*(w/2)**n"
               "*gegenbauer(n, a, 1/w)", "18.5.10", "Defined(gamma(a)); Defined(gamma(-a)); w != 0", _NATURAL),
    definition("gauss_sum", "hyper([a, b], [c], 1) == gamma(c)*gamma(c - a - b)*rgamma(c - a)*rgamma(c - b)", "15.4.20",
               f"{_C}; 0 < re(c - a - b)"),
    definition("vandermonde_sum", "hyper([-n, b], [c], 1) == rf(c - b, n)/rf(c, n)", "15.4.24", _C, _NATURAL),
    definition("kummer_sum", "hyper([a, b], [a - b + 1], -1) == 2**-a*sqrt(pi)*gamma(a - b + 1)"
               "*rgamma(a/2 + 1/2)*rgamma(a/2 - b + 1)", "15.4.26", "Defined(gamma(a - b + 1))"),
    definition("gauss_second_sum", "hyper([a, b], [(a + b + 1)/2], 1/2) == sqrt(pi)*gamma((a + b + 1)/2)"
               "*rgamma(a/2 + 1/2)*rgamma(b/2 + 1/2)", "15.4.28", "Defined(gamma((a + b + 1)/2))"),
    definition("bailey_sum", "hyper([a, 1 - a], [c], 1/2) == 2**(1 - c)*sqrt(pi)*gamma(c)*rgamma((a + c)/2)"
               "*rgamma((c - a + 1)/2)", "15.4.30", _C),
    definition("log", "hyper([1, 1], [2], x) == -log(1 - x)/x", "15.4.1", "x != 0"),
    definition("atanh", "hyper([1/2, 1], [3/2], w**2) == atanh(w)/w", "15.4.2", "w != 0"),
    definition("asin", "hyper([1/2, 1/2], [3/2], w**2) == asin(w)/w", "15.4.4", "w != 0"),
    definition("asin_over_root", "hyper([1, 1], [3/2], w**2) == asin(w)/(w*sqrt(1 - w**2))", "15.8.1", "w != 0"),
    definition("two_powers", "hyper([a, a + 1/2], [1/2], w**2) == ((1 + w)**(-2*a) + (1 - w)**(-2*a))/2", "15.4.11",
               "off_cut(1 - w**2)"),
    definition("power_of_root", "hyper([a, a + 1/2], [2*a + 1], x) == (2/(1 + sqrt(1 - x)))**(2*a)", "15.4.17",
               "Defined(gamma(2*a + 1))"),
    definition("cosine", "hyper([a, -a], [1/2], w**2) == cos(2*a*asin(w))", "15.4.12", "off_cut(1 - w**2)"),
    definition("halves_lower_a", _LOWER_A, "15.5.11", f"{_C}; a != 1; x != 1", only=f"1 < a and {_HALVES}"),
    definition("halves_raise_c", _RAISE_C, "15.5.15", f"{_C}; x != 1", only=f"c <= 1 and {_HALVES}"),
    definition("halves_raise_b", f"{_F} == ((c - a - b - 1)*hyper([a, b + 1], [c], x)"
               " + a*(1 - x)*hyper([a + 1, b + 1], [c], x))/(c - b - 1)", "15.5.13", f"{_C}; c != b + 1; x != 1",
               only=f"b < 0 and 1 < c <= 2 and {_HALVES}"),
    definition("halves_lower_c", f"{_F} == (c - 1)*((c - 2)*(1 - x)*hyper([a, b], [c - 2], x)"
               " - (c - 2 - (2*c - a - b - 3)*x)*hyper([a, b], [c - 1], x))/((c - 1 - a)*(c - 1 - b)*x)", "15.5.18",
               "Defined(gamma(c - 2)); c != a + 1; c != b + 1; x != 1; x != 0",
               only=f"2 < c and Max(a, b) <= 1 and {_HALVES}"),
    *(lemma for shape in ((2, 1), (2, 2), (3, 2), (3, 3)) for lemma in _antiderivatives(*shape)),
    *(recurrence(f"from_2_to_1_{order}", f"hyper([{high}], [c], x) == (c - 1)/((b - 1)*x*(1 - x))"
                 f"*(c - 2 + ((b - 1)*x - c + 2)*hyper([{low}], [c - 1], x))", "15.5.19",
                 "Defined(gamma(c - 1)); b != 1; x != 0; x != 1", near=f"hyper([{low}], [c - 1], x)")
      for order, high, low in (("first", "2, b", "1, b - 1"), ("second", "b, 2", "b - 1, 1"))),
    *(recurrence(f"beside_1_{order}", f"hyper([{high}], [c], x) == (c - 1 + (a - c)*hyper([{low}], [c], x))"
                 "/((a - 1)*(1 - x))", "15.5.13", f"{_C}; a != 1; x != 1", near=f"hyper([{low}], [c], x)")
      for order, high, low in (("first", "a, 1", "a - 1, 1"), ("second", "1, a", "1, a - 1"))),
    recurrence("raise_c", _RAISE_C, "15.5.15", f"{_C}; x != 1", near="hyper([a, b], [c + 1], x)"),
    recurrence("lower_b", f"{_F} == (a*hyper([a + 1, b - 1], [c], x) + (b - 1 - a)*hyper([a, b - 1], [c], x))/(b - 1)",
               "15.5.12", f"{_C}; b != 1; x != 1", near="hyper([a, b - 1], [c], x)"),
    recurrence("lower_a", _LOWER_A, "15.5.11", f"{_C}; a != 1; x != 1", near="hyper([a - 2, b], [c], x)"),
    link("euler", f"{_F} == (1 - x)**(c - a - b)*hyper([c - a, c - b], [c], x)", "15.8.1", f"{_C}; x != 1",
         near="hyper([c - a, c - b], [c], x)"),
    link("pfaff", _PFAFF, "15.8.1", f"{_C}; off_cut(1 - x)", near="hyper([a, c - b], [c], x/(x - 1))"),
    link("ending_pfaff", _PFAFF, "15.8.1", f"{_C}; x != 1", "a in -oo..0", near="hyper([a, c - b], [c], x/(x - 1))"),
    link("about_1", f"{_F} == gamma(c)*gamma(c - a - b)*rgamma(c - a)*rgamma(c - b)"
         "*hyper([a, b], [a + b - c + 1], 1 - x) + gamma(c)*gamma(a + b - c)*rgamma(a)*rgamma(b)"
         "*(1 - x)**(c - a - b)*hyper([c - a, c - b], [c - a - b + 1], 1 - x)", "15.8.4",
         f"{_C}; off_cut(1 - x); off_cut(x); Defined(gamma(c - a - b)); Defined(gamma(a + b - c))",
         near="hyper([a, b], [a + b - c + 1], 1 - x)"),
    link("about_infinity", f"{_F} == gamma(c)*gamma(b - a)*rgamma(b)*rgamma(c - a)*(-x)**-a"
         "*hyper([a, a - c + 1], [a - b + 1], 1/x) + gamma(c)*gamma(a - b)*rgamma(a)*rgamma(c - b)*(-x)**-b"
         "*hyper([b, b - c + 1], [b - a + 1], 1/x)", "15.8.2",
         f"{_C}; off_cut(-x); Defined(gamma(a - b)); Defined(gamma(b - a))",
         near="hyper([a, a - c + 1], [a - b + 1], 1/x)"),
    link("quadratic_by_root", "hyper([a, b], [a - b + 1], x) == (1 + sqrt(x))**(-2*a)"
         "*hyper([a, a - b + 1/2], [2*a - 2*b + 1], 4*sqrt(x)/(1 + sqrt(x))**2)", "15.8.21",
         "Abs(x) < 1; Defined(gamma(2*a - 2*b + 1))",
         near="hyper([a, a - b + 1/2], [2*a - 2*b + 1], 4*sqrt(x)/(1 + sqrt(x))**2)"),
    link("quadratic_by_square", "hyper([a, b], [2*b], x) == (1 - x/2)**-a"
         "*hyper([a/2, a/2 + 1/2], [b + 1/2], (x/(2 - x))**2)", "15.8.13", "off_cut(1 - x); Defined(gamma(2*b))",
         near="hyper([a/2, a/2 + 1/2], [b + 1/2], (x/(2 - x))**2)"),
    link("quadratic_by_product", "hyper([a, b], [(a + b + 1)/2], x) == hyper([a/2, b/2], [(a + b + 1)/2], 4*x*(1 - x))",
         "15.8.18", "re(x) < 1/2; Defined(gamma((a + b + 1)/2))",
         near="hyper([a/2, b/2], [(a + b + 1)/2], 4*x*(1 - x))"),
    *(definition(f, meaning(f), "19.5") for f in ("elliptic_k", "elliptic_e")),
]
# fmt: on
