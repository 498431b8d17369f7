"""Orthogonal polynomials of symbolic degree."""

from . import Lemma
from ._equations import definition, last_resort, link, meaning, recurrence, symmetry, value

_WHOLE, _NATURAL, _SPHERE = "n in integers", "n in 0..oo", "d in (1, oo); n in 0..oo"
_P = "spherical_legendre"

# fmt: off
LEMMAS = [
    value("spherical_at_1", f"{_P}(d, n, 1) == 1", "18.6.1", over=_SPHERE),
    value("short_spherical", meaning(_P, 3), "18.5.9", over=_SPHERE, only="n <= 24"),
    symmetry("spherical_parity", f"{_P}(d, n, x) == (-1)**n*{_P}(d, n, -x)", "18.6.1", over=_SPHERE),
    definition("spherical_at_0", f"{_P}(d, n, 0) == cos(pi*n/2)*gamma((n + 1)/2)*gamma((d - 1)/2)"
               "/(sqrt(pi)*gamma((n + d - 1)/2))", "18.6.1", over=_SPHERE),
    recurrence("spherical_dimension", f"{_P}(d, n, x) == ((n + d - 1 - (2*n + d)*x**2)*{_P}(d + 2, n, x)"
               f" + (n + d)*x*{_P}(d + 2, n + 1, x))/(d - 1)", "18.9.7", over=_SPHERE, near=f"{_P}(d + 2, n, x)"),
    recurrence("spherical_degree", f"{_P}(d, n, x) == ((2*n + d - 4)*x*{_P}(d, n - 1, x) - (n - 1)*{_P}(d, n - 2, x))"
               "/(n + d - 3)", "18.9.1", "2 <= n", _SPHERE, near=f"{_P}(d, n - 2, x)"),
    Lemma("laplace", f"{_P}(d, n, t) == gamma((d - 1)/2)/(sqrt(pi)*gamma((d - 2)/2))"
          "*Integral((t + I*sqrt(1 - t**2)*s)**n*(1 - s**2)**((d - 4)/2), (s, -1, 1))",
          "d in (2, oo); n in 0..oo; t in [-1, 1]", source="Laplace's integral, DLMF 18.10.4"),
    last_resort("on_the_circle", f"{_P}(2, n, x) == chebyshevt(n, x)", "18.7.3", over=_NATURAL),
    last_resort("in_dimension_4", f"{_P}(4, n, x) == chebyshevu(n, x)/(n + 1)", "18.7.4", over=_NATURAL),

    value("legendre_at_1", "legendre(n, 1) == 1", "18.6.1"),
    definition("legendre", f"legendre(n, x) == {_P}(3, n, x)", "18.7.9", over=_NATURAL),
    definition("negative_legendre", f"legendre(-n - 1, x) == {_P}(3, n, x)", "14.9.5", over=_NATURAL),
    link("legendre_reflection", "legendre(n, x) == legendre(-n - 1, x)", "14.9.5", near="legendre(-n - 1, x)"),
    recurrence("legendre_degree", "legendre(n, x) == ((2*n - 1)*x*legendre(n - 1, x) - (n - 1)*legendre(n - 2, x))/n",
               "14.10.3", "n != 0", near="legendre(n - 2, x)"),
    last_resort("legendre_series", meaning("legendre", 2), "14.3.1"),

    value("short_gegenbauer", "gegenbauer(n, a, x) == Sum((-1)**j*rf(a, n - j)*(2*x)**(n - 2*j)"
          "/(factorial(j)*factorial(n - 2*j)), (j, 0, n/2))", "18.5.10", over=_NATURAL, only="n <= 24"),
    value("gegenbauer_at_1", "gegenbauer(n, a, 1) == rf(2*a, n)/factorial(n)", "18.6.1", over=_NATURAL),
    symmetry("gegenbauer_parity", "gegenbauer(n, a, x) == (-1)**n*gegenbauer(n, a, -x)", "18.6.1", over=_NATURAL),
    definition("gegenbauer", f"gegenbauer(n, a, x) == rf(2*a, n)/factorial(n)*{_P}(2*a + 2, n, x)", "18.7.1", "a != 0",
               f"a in (-1/2, oo); {_NATURAL}"),
    definition("gegenbauer_at_0", "gegenbauer(2*n, a, 0) == (-1)**n*rf(a, n)/factorial(n)", "18.6.1", over=_NATURAL),
    recurrence("gegenbauer_order", "gegenbauer(n, a, x) == 2*a*((n + 2*a + 1 - 2*(n + a + 1)*x**2)"
               "*gegenbauer(n, a + 1, x) + (n + 1)*x*gegenbauer(n + 1, a + 1, x))/((n + 2*a)*(n + 2*a + 1))", "18.9.7",
               "n + 2*a != 0; n + 2*a + 1 != 0", _NATURAL, near="gegenbauer(n, a + 1, x)"),
    recurrence("gegenbauer_degree", "gegenbauer(n, a, x) == (2*(n + a - 1)*x*gegenbauer(n - 1, a, x)"
               " - (n + 2*a - 2)*gegenbauer(n - 2, a, x))/n", "18.9.1", over="n in 2..oo",
               near="gegenbauer(n - 2, a, x)"),
    last_resort("gegenbauer_series", "gegenbauer(n, a, x) == rf(2*a, n)/factorial(n)"
                "*hyper([-n, n + 2*a], [a + 1/2], (1 - x)/2)", "18.5.9", "Defined(gamma(a + 1/2))", _NATURAL),

    value("first_kind_at_1", "chebyshevt(n, 1) == 1", "18.6.1"),
    value("second_kind_at_1", "chebyshevu(n, 1) == n + 1", "18.6.1"),
    *(value(f"first_kind_of_{f}", f"chebyshevt(n, {f}(x)) == {f}(n*x)", "18.5.1", over=_WHOLE)
      for f in ("cos", "cosh")),
    *(definition(f"second_kind_of_{f}", f"chebyshevu(n, {f}(x)) == {g}((n + 1)*x)/{g}(x)", "18.5.2", f"{g}(x) != 0",
                 _WHOLE) for f, g in (("cos", "sin"), ("cosh", "sinh"))),
    *(lemma for f in ("chebyshevt", "chebyshevu") for lemma in (
        symmetry(f"{f}_parity", f"{f}(n, x) == (-1)**n*{f}(n, -x)", "18.6.1", over=_WHOLE),
        recurrence(f"{f}_degree", f"{f}(n, x) == 2*x*{f}(n - 1, x) - {f}(n - 2, x)", "18.9.1", near=f"{f}(n - 2, x)"),
    )),
    link("first_kind_by_second", "chebyshevt(n, x) == chebyshevu(n, x) - x*chebyshevu(n - 1, x)", "18.9.9",
         over=_WHOLE, near="chebyshevu(n, x)"),
    link("first_kind_spherical", f"chebyshevt(n, x) == {_P}(2, n, x)", "18.7.3", over=_NATURAL, near=f"{_P}(6, n, x)"),
    link("second_kind_spherical", f"chebyshevu(n, x) == (n + 1)*{_P}(4, n, x)", "18.7.4", over=_NATURAL,
         near=f"{_P}(6, n, x)"),
    last_resort("first_kind", "chebyshevt(n, x) == ((x + w)**n + (x + w)**-n)/2", "18.5.1", "w**2 == x**2 - 1", _WHOLE),
    last_resort("second_kind", "chebyshevu(n, x) == ((x + w)**(n + 1) - (x + w)**(-n - 1))/(2*w)", "18.5.2",
                "w**2 == x**2 - 1; x != 1; x != -1", _WHOLE),

    symmetry("hermite_parity", "hermite(n, x) == (-1)**n*hermite(n, -x)", "18.6.1", over=_NATURAL),
    definition("hermite_at_0", "hermite(n, 0) == 2**n*sqrt(pi)*rgamma((1 - n)/2)", "18.6.1"),
    recurrence("hermite_degree", "hermite(n, x) == 2*x*hermite(n - 1, x) - 2*(n - 1)*hermite(n - 2, x)", "18.9.1",
               near="hermite(n - 2, x)"),

    value("short_jacobi", "jacobi(n, a, b, x) == Sum(rf(n + a + b + 1, j)*rf(a + j + 1, n - j)"
          "/(factorial(j)*factorial(n - j))*((x - 1)/2)**j, (j, 0, n))", "18.5.7", over=_NATURAL, only="n <= 12"),
    symmetry("jacobi_parity", "jacobi(n, a, b, x) == (-1)**n*jacobi(n, b, a, -x)", "18.6.1", over=_NATURAL),
    definition("jacobi", "jacobi(n, a, b, x) == rf(a + 1, n)/factorial(n)"
               "*hyper([-n, n + a + b + 1], [a + 1], (1 - x)/2)", "18.5.7", "Defined(gamma(a + 1))", _NATURAL),
]
# fmt: on
