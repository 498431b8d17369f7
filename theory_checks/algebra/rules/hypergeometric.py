"""Hypergeometric functions: elementary cases, contiguous relations and transformations."""

from .rule import definition, last_resort, link, recurrence

_UNCUT = "not pole(c) and off_cut(1 - x)"
# Whole and half parameters, elliptic integrals apart: contiguous relations lead to the elementary cases.
_HALVES = (
    "integer(2*L) and integer(2*M) and integer(2*Q) and (integer(L) or integer(M) or not integer(Q))"
    " and Max(Abs(L), Abs(M), Abs(Q)) < 9 and not pole(Q) and x != 1"
)

# fmt: off
RULES = [
    definition("hyper([], [], x) == exp(x)", "16.2.1"),
    definition("hyper([a], [], x) == (1 - x)**-a", "15.4.6", "x != 1"),
    definition("hyper([], [1/2], x) == cosh(2*w)", "10.39.1", root_of="x"),
    definition("hyper([], [3/2], x) == sinh(2*w)/(2*w)", "10.39.1", "x != 0", root_of="x"),
    definition("hyper([], [Q], x) == (Q - 1)*(Q - 2)/x*(hyper([], [Q - 2], x) - hyper([], [Q - 1], x))", "10.29.1",
               "N == 2 and 2 < Q < 40 and x != 0"),
    definition("hyper([], [Q], x) == hyper([], [Q + 1], x) + x/(Q*(Q + 1))*hyper([], [Q + 2], x)", "10.29.1",
               "N == 2 and -40 < Q < 0"),
    recurrence("hyper([], [c], x) == hyper([], [c + 1], x) + x/(c*(c + 1))*hyper([], [c + 2], x)", "10.29.1",
               "not pole(c)", near="hyper([], [c + 2], x)"),

    definition("hyper([1/2], [3/2], x) == sqrt(pi)*erf(w)/(2*w)", "13.6.7", "x != 0", root_of="-x"),
    definition("hyper([1], [3/2], x) == sqrt(pi)*exp(x)*erf(w)/(2*w)", "7.11.4", "x != 0", root_of="x"),
    definition("hyper([1], [c], x) == (c - 1)*x**(1 - c)*exp(x)*lowergamma(c - 1, x)", "13.6.5",
               "x != 0 and not pole(c - 1)"),
    definition("hyper([a], [a + 1], x) == a*(-x)**-a*lowergamma(a, -x)", "13.6.5", "x != 0 and not pole(a)"),
    definition("hyper([a], [2*a], x) == exp(x/2)*hyper([], [a + 1/2], x**2/16)", "13.6.9", "not pole(2*a)"),
    recurrence("hyper([a], [c], x) == (a*hyper([a + 1], [c + 1], x) + (c - a)*hyper([a], [c + 1], x))/c", "13.3.3",
               "not pole(c)", near="hyper([a], [c + 1], x)"),
    recurrence("hyper([a], [c], x) == ((2*a - 2 - c + x)*hyper([a - 1], [c], x) + (c - a + 1)*hyper([a - 2], [c], x))"
               "/(a - 1)", "13.3.1", "not pole(c) and a != 1", near="hyper([a - 2], [c], x)"),
    link("hyper([a], [c], x) == exp(x)*hyper([c - a], [c], -x)", "13.2.39", "not pole(c)",
         near="hyper([c - a], [c], -x)"),
    last_resort("Si(x) == x*hyper([1/2], [3/2, 3/2], -x**2/4)", "6.6.5"),

    definition("hyper([-n, n + 2*c - 1], [c], x) == spherical_legendre(2*c + 1, n, 1 - 2*x)", "18.5.9",
               "natural(n) and c > 0"),
    definition("hyper([-n, 1 - n - c], [c], x) == (1 - x)**n*spherical_legendre(2*c + 1, n, (1 + x)/(1 - x))", "15.8.1",
               "natural(n) and c > 0 and x != 1"),
    definition("hyper([-n, n + a], [1/2], x) == (-1)**n*rf(a + 1/2, n)/rf(1/2, n)*spherical_legendre(2*a + 2, 2*n, w)",
               "18.7.15", "natural(n) and a > 0", root_of="x"),
    definition("hyper([-n, n + a + 1], [3/2], x) == (-1)**n*rf(a + 1/2, n)/rf(3/2, n)"
               "*spherical_legendre(2*a + 2, 2*n + 1, w)/w", "18.7.16", "natural(n) and a > 0 and x != 0", root_of="x"),
    definition("hyper([-n/2, (1 - n)/2], [1 - a - n], x) == factorial(n)/rf(a, n)*(w/2)**n*gegenbauer(n, a, 1/w)",
               "18.5.10", "natural(n) and not integer(a) and x != 0", root_of="x"),
    definition("hyper([a, b], [c], 1) == gamma(c)*gamma(c - a - b)*rgamma(c - a)*rgamma(c - b)", "15.4.20",
               "not pole(c) and re(c - a - b) > 0"),
    definition("hyper([-n, b], [c], 1) == rf(c - b, n)/rf(c, n)", "15.4.24", "natural(n) and not pole(c)"),
    definition("hyper([a, b], [a - b + 1], -1) == 2**-a*sqrt(pi)*gamma(a - b + 1)"
               "*rgamma(a/2 + 1/2)*rgamma(a/2 - b + 1)", "15.4.26", "not pole(a - b + 1)"),
    definition("hyper([a, b], [(a + b + 1)/2], 1/2) == sqrt(pi)*gamma((a + b + 1)/2)"
               "*rgamma(a/2 + 1/2)*rgamma(b/2 + 1/2)", "15.4.28", "not pole((a + b + 1)/2)"),
    definition("hyper([a, 1 - a], [c], 1/2) == 2**(1 - c)*sqrt(pi)*gamma(c)*rgamma((a + c)/2)*rgamma((c - a + 1)/2)",
               "15.4.30", "not pole(c)"),
    definition("hyper([1, 1], [2], x) == -log(1 - x)/x", "15.4.1", "x != 0"),
    definition("hyper([1/2, 1], [3/2], x) == atanh(w)/w", "15.4.2", "x != 0", root_of="x"),
    definition("hyper([1/2, 1/2], [3/2], x) == asin(w)/w", "15.4.4", "x != 0", root_of="x"),
    definition("hyper([1, 1], [3/2], x) == asin(w)/(w*sqrt(1 - x))", "15.8.1", "x != 0", root_of="x"),
    definition("hyper([a, a + 1/2], [1/2], x) == ((1 + w)**(-2*a) + (1 - w)**(-2*a))/2", "15.4.11", "off_cut(1 - x)",
               root_of="x"),
    definition("hyper([a, a + 1/2], [2*a + 1], x) == (2/(1 + sqrt(1 - x)))**(2*a)", "15.4.17", "not pole(2*a + 1)"),
    definition("hyper([a, -a], [1/2], x) == cos(2*a*asin(w))", "15.4.12", "off_cut(1 - x)", root_of="x"),
    definition("hyper([L, M], [Q], x) == ((Q - L + 1)*hyper([L - 2, M], [Q], x)"
               " + (2*L - 2 - Q + (M - L + 1)*x)*hyper([L - 1, M], [Q], x))/((L - 1)*(1 - x))", "15.5.11",
               f"L > 1 and {_HALVES}"),
    definition("hyper([L, M], [Q], x) == (L*hyper([L + 1, M], [Q + 1], x) + (Q - L)*hyper([L, M], [Q + 1], x))/Q",
               "15.5.15", f"Q <= 1 and {_HALVES}"),
    definition("hyper([L, M], [Q], x) == ((Q - L - M - 1)*hyper([L, M + 1], [Q], x)"
               " + L*(1 - x)*hyper([L + 1, M + 1], [Q], x))/(Q - M - 1)", "15.5.13",
               f"M < 0 and 1 < Q <= 2 and {_HALVES}"),
    definition("hyper([L, M], [Q], x) == (Q - 1)*((Q - 2)*(1 - x)*hyper([L, M], [Q - 2], x)"
               " - (Q - 2 - (2*Q - L - M - 3)*x)*hyper([L, M], [Q - 1], x))/((Q - 1 - L)*(Q - 1 - M)*x)", "15.5.18",
               f"Q > 2 and Max(L, M) <= 1 and {_HALVES} and x != 0"),
    recurrence("hyper([a, b], [c], x) == (a*hyper([a + 1, b], [c + 1], x) + (c - a)*hyper([a, b], [c + 1], x))/c",
               "15.5.15", "not pole(c) and x != 1", near="hyper([a, b], [c + 1], x)"),
    recurrence("hyper([a, b], [c], x) == (a*hyper([a + 1, b - 1], [c], x) + (b - 1 - a)*hyper([a, b - 1], [c], x))"
               "/(b - 1)", "15.5.12", "not pole(c) and b != 1 and x != 1", near="hyper([a, b - 1], [c], x)"),
    recurrence("hyper([a, b], [c], x) == ((c - a + 1)*hyper([a - 2, b], [c], x)"
               " + (2*a - 2 - c + (b - a + 1)*x)*hyper([a - 1, b], [c], x))/((a - 1)*(1 - x))", "15.5.11",
               "not pole(c) and a != 1 and x != 1", near="hyper([a - 2, b], [c], x)"),
    link("hyper([a, b], [c], x) == (1 - x)**(c - a - b)*hyper([c - a, c - b], [c], x)", "15.8.1",
         "not pole(c) and x != 1", near="hyper([c - a, c - b], [c], x)"),
    link("hyper([a, b], [c], x) == (1 - x)**-a*hyper([a, c - b], [c], x/(x - 1))", "15.8.1",
         "not pole(c) and (off_cut(1 - x) or (pole(a) and x != 1))", near="hyper([a, c - b], [c], x/(x - 1))"),
    link("hyper([a, b], [c], x) == gamma(c)*gamma(c - a - b)*rgamma(c - a)*rgamma(c - b)"
         "*hyper([a, b], [a + b - c + 1], 1 - x) + gamma(c)*gamma(a + b - c)*rgamma(a)*rgamma(b)"
         "*(1 - x)**(c - a - b)*hyper([c - a, c - b], [c - a - b + 1], 1 - x)", "15.8.4",
         f"{_UNCUT} and off_cut(x) and not integer(c - a - b)", near="hyper([a, b], [a + b - c + 1], 1 - x)"),
    link("hyper([a, b], [c], x) == gamma(c)*gamma(b - a)*rgamma(b)*rgamma(c - a)*(-x)**-a"
         "*hyper([a, a - c + 1], [a - b + 1], 1/x) + gamma(c)*gamma(a - b)*rgamma(a)*rgamma(c - b)*(-x)**-b"
         "*hyper([b, b - c + 1], [b - a + 1], 1/x)", "15.8.2", "not pole(c) and off_cut(-x) and not integer(a - b)",
         near="hyper([a, a - c + 1], [a - b + 1], 1/x)"),
    link("hyper([a, b], [a - b + 1], x) == (1 + sqrt(x))**(-2*a)"
         "*hyper([a, a - b + 1/2], [2*a - 2*b + 1], 4*sqrt(x)/(1 + sqrt(x))**2)", "15.8.21",
         "Abs(x) < 1 and not pole(2*a - 2*b + 1)",
         near="hyper([a, a - b + 1/2], [2*a - 2*b + 1], 4*sqrt(x)/(1 + sqrt(x))**2)"),
    link("hyper([a, b], [2*b], x) == (1 - x/2)**-a*hyper([a/2, a/2 + 1/2], [b + 1/2], (x/(2 - x))**2)", "15.8.13",
         "off_cut(1 - x) and not pole(2*b)", near="hyper([a/2, a/2 + 1/2], [b + 1/2], (x/(2 - x))**2)"),
    link("hyper([a, b], [(a + b + 1)/2], x) == hyper([a/2, b/2], [(a + b + 1)/2], 4*x*(1 - x))", "15.8.18",
         "re(x) < 1/2 and not pole((a + b + 1)/2)", near="hyper([a/2, b/2], [(a + b + 1)/2], 4*x*(1 - x))"),
    definition("elliptic_k(x) == pi/2*hyper([1/2, 1/2], [1], x)", "19.5.1"),
    definition("elliptic_e(x) == pi/2*hyper([-1/2, 1/2], [1], x)", "19.5.2"),
]
# fmt: on
