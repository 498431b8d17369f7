"""Orthogonal polynomials of symbolic degree."""

from .rule import definition, last_resort, link, recurrence, symmetry, value

# fmt: off
RULES = [
    value("spherical_legendre(d, n, 1) == 1", "18.6.1"),
    value("spherical_legendre(d, M, x) == hyper([-M, M + d - 2], [(d - 1)/2], (1 - x)/2)", "18.5.9", "M <= 24"),
    symmetry("spherical_legendre(d, n, x) == (-1)**n*spherical_legendre(d, n, -x)", "18.6.1"),
    definition("spherical_legendre(d, n, 0) == cos(pi*n/2)*gamma((n + 1)/2)*gamma((d - 1)/2)"
               "/(sqrt(pi)*gamma((n + d - 1)/2))", "18.6.1"),
    recurrence("spherical_legendre(d, n, x) == ((n + d - 1 - (2*n + d)*x**2)*spherical_legendre(d + 2, n, x)"
               " + (n + d)*x*spherical_legendre(d + 2, n + 1, x))/(d - 1)", "18.9.7",
               near="spherical_legendre(d + 2, n, x)"),
    recurrence("spherical_legendre(d, n, x) == ((2*n + d - 4)*x*spherical_legendre(d, n - 1, x)"
               " - (n - 1)*spherical_legendre(d, n - 2, x))/(n + d - 3)", "18.9.1", "n >= 2",
               near="spherical_legendre(d, n - 2, x)"),
    last_resort("spherical_legendre(2, n, x) == chebyshevt(n, x)", "18.7.3"),
    last_resort("spherical_legendre(4, n, x) == chebyshevu(n, x)/(n + 1)", "18.7.4"),

    value("legendre(n, 1) == 1", "18.6.1"),
    definition("legendre(n, x) == spherical_legendre(3, n, x)", "18.7.9", "natural(n)"),
    link("legendre(n, x) == legendre(-n - 1, x)", "14.9.5", near="legendre(-n - 1, x)"),
    definition("legendre(n, x) == spherical_legendre(3, -n - 1, x)", "14.9.5", "natural(-n - 1)"),
    recurrence("legendre(n, x) == ((2*n - 1)*x*legendre(n - 1, x) - (n - 1)*legendre(n - 2, x))/n", "14.10.3", "n != 0",
               near="legendre(n - 2, x)"),
    last_resort("legendre(n, x) == hyper([-n, n + 1], [1], (1 - x)/2)", "14.3.1"),

    value("gegenbauer(M, a, x) == Sum((-1)**j*rf(a, M - j)*(2*x)**(M - 2*j)/(factorial(j)*factorial(M - 2*j)),"
          " (j, 0, M/2))", "18.5.10", "M <= 24"),
    value("gegenbauer(n, a, 1) == rf(2*a, n)/factorial(n)", "18.6.1"),
    symmetry("gegenbauer(n, a, x) == (-1)**n*gegenbauer(n, a, -x)", "18.6.1"),
    definition("gegenbauer(n, a, x) == rf(2*a, n)/factorial(n)*spherical_legendre(2*a + 2, n, x)", "18.7.1",
               "a > -1/2 and (a > 0 or a < 0)"),
    definition("gegenbauer(n, a, 0) == (-1)**(n/2)*rf(a, n/2)/factorial(n/2)", "18.6.1", "integer(n/2)"),
    recurrence("gegenbauer(n, a, x) == 2*a*((n + 2*a + 1 - 2*(n + a + 1)*x**2)*gegenbauer(n, a + 1, x)"
               " + (n + 1)*x*gegenbauer(n + 1, a + 1, x))/((n + 2*a)*(n + 2*a + 1))", "18.9.7",
               "n + 2*a != 0 and n + 2*a + 1 != 0", near="gegenbauer(n, a + 1, x)"),
    recurrence("gegenbauer(n, a, x) == (2*(n + a - 1)*x*gegenbauer(n - 1, a, x)"
               " - (n + 2*a - 2)*gegenbauer(n - 2, a, x))/n", "18.9.1", "n >= 2", near="gegenbauer(n - 2, a, x)"),
    last_resort("gegenbauer(n, a, x) == rf(2*a, n)/factorial(n)*hyper([-n, n + 2*a], [a + 1/2], (1 - x)/2)", "18.5.9",
                "not pole(a + 1/2)"),

    value("chebyshevt(n, 1) == 1", "18.6.1"),
    value("chebyshevu(n, 1) == n + 1", "18.6.1"),
    symmetry("chebyshevt(n, x) == (-1)**n*chebyshevt(n, -x)", "18.6.1", "integer(n)"),
    symmetry("chebyshevu(n, x) == (-1)**n*chebyshevu(n, -x)", "18.6.1", "integer(n)"),
    value("chebyshevt(n, cos(x)) == cos(n*x)", "18.5.1", "integer(n)"),
    value("chebyshevt(n, cosh(x)) == cosh(n*x)", "18.5.1", "integer(n)"),
    recurrence("chebyshevt(n, x) == 2*x*chebyshevt(n - 1, x) - chebyshevt(n - 2, x)", "18.9.1",
               near="chebyshevt(n - 2, x)"),
    recurrence("chebyshevu(n, x) == 2*x*chebyshevu(n - 1, x) - chebyshevu(n - 2, x)", "18.9.1",
               near="chebyshevu(n - 2, x)"),
    link("chebyshevt(n, x) == chebyshevu(n, x) - x*chebyshevu(n - 1, x)", "18.9.9", "integer(n)",
         near="chebyshevu(n, x)"),
    link("chebyshevt(n, x) == spherical_legendre(2, n, x)", "18.7.3", "natural(n)", near="spherical_legendre(6, n, x)"),
    link("chebyshevu(n, x) == (n + 1)*spherical_legendre(4, n, x)", "18.7.4", "natural(n)",
         near="spherical_legendre(6, n, x)"),
    last_resort("chebyshevt(n, x) == ((x + w)**n + (x + w)**-n)/2", "18.5.1", "integer(n)", root_of="x**2 - 1"),
    last_resort("chebyshevu(n, x) == ((x + w)**(n + 1) - (x + w)**(-n - 1))/(2*w)", "18.5.2",
                "integer(n) and x != 1 and x != -1", root_of="x**2 - 1"),

    symmetry("hermite(n, x) == (-1)**n*hermite(n, -x)", "18.6.1", "natural(n)"),
    definition("hermite(n, 0) == 2**n*sqrt(pi)*rgamma((1 - n)/2)", "18.6.1"),
    recurrence("hermite(n, x) == 2*x*hermite(n - 1, x) - 2*(n - 1)*hermite(n - 2, x)", "18.9.1",
               near="hermite(n - 2, x)"),

    value("jacobi(M, a, b, x) == Sum(rf(M + a + b + 1, j)*rf(a + j + 1, M - j)/(factorial(j)*factorial(M - j))"
          "*((x - 1)/2)**j, (j, 0, M))", "18.5.7", "M <= 12"),
    symmetry("jacobi(n, a, b, x) == (-1)**n*jacobi(n, b, a, -x)", "18.6.1"),
    definition("jacobi(n, a, b, x) == rf(a + 1, n)/factorial(n)*hyper([-n, n + a + b + 1], [a + 1], (1 - x)/2)",
               "18.5.7", "not pole(a + 1)"),
]
# fmt: on
