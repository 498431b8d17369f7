"""Zeta functions, Bernoulli polynomials, polylogarithms and Fibonacci numbers."""

from .rule import definition, last_resort, link, recurrence, value

# fmt: off
RULES = [
    value("zeta(s, 1) == zeta(s)", "25.11.2"),
    definition("polygamma(m, x) == (-1)**(m + 1)*factorial(m)*zeta(m + 1, x)", "25.11.12", "m >= 1"),
    definition("harmonic(n, s) == zeta(s) - zeta(s, n + 1)", "25.11.4", "s != 1"),
    definition("zeta(s) == -bernoulli(1 - s, 1)/(1 - s)", "25.6.3", "pole(s)"),
    definition("zeta(s) == (-1)**(s/2 + 1)*(2*pi)**s*bernoulli(s)/(2*factorial(s))", "25.6.2", "natural(s/2)"),
    definition("zeta(s, a) == -bernoulli(1 - s, a)/(1 - s)", "25.11.14", "pole(s)"),
    definition("zeta(s, Q) == zeta(s, Q - 1) - (Q - 1)**-s", "25.11.3", "1 < Q < 40"),
    definition("zeta(s, Q) == zeta(s, Q + 1) + Q**-s", "25.11.3", "-40 < Q < 0"),
    definition("zeta(s, Q) == 2**s*zeta(s, 2*Q) - zeta(s, Q + 1/2)", "25.11.15", "0 < Q < 1 and Mod(N, 4) == 2"),
    definition("zeta(s, Q) == N**s*zeta(s) - Sum(zeta(s, j/N), (j, 1, N - 2)) - zeta(s)", "25.11.15",
               "Q == 1 - 1/N and 3 <= N <= 12 and Mod(N, 4) != 2"),
    definition("zeta(M, Q) == ((N**M - (N - 2)**M)*zeta(M) + pi*Derivative(cot(pi*Q), (Q, M - 1))/factorial(M - 1))/2",
               "5.15.6", "(Q == 1/3 or Q == 1/4) and Mod(M, 2) == 1 and 1 < M < 8"),
    definition("zeta(2, 1/4) == pi**2 + 8*Catalan", "25.11.40"),
    recurrence("zeta(s, a) == zeta(s, a + 1) + a**-s", "25.11.3", near="zeta(s, a + 1)"),
    link("zeta(s) == 2*(2*pi)**(s - 1)*sin(pi*s/2)*gamma(1 - s)*zeta(1 - s)", "25.4.2", "not pole(1 - s) and s != 0",
         near="zeta(1 - s)"),
    *(link(f"zeta(s, a) == {m}**-s*Sum(zeta(s, (a + j)/{m}), (j, 0, {m - 1}))", "25.11.15",
           near="; ".join(f"zeta(s, (a + {j})/{m})" for j in range(m))) for m in range(2, 5)),
    link("zeta(n, 1 - a) == -(-1)**n*(zeta(n, a) + (-1)**n*pi*Derivative(cot(pi*a), (a, n - 1))/factorial(n - 1))",
         "5.15.6", "natural(n - 2) and not pole(a)", near="zeta(n, a)"),

    definition("bernoulli(n) == bernoulli(n, 1)", "24.2.4"),
    definition("bernoulli(n, 0) == (-1)**n*bernoulli(n, 1)", "24.4.3"),
    definition("bernoulli(n, 1/2) == (2**(1 - n) - 1)*bernoulli(n, 1)", "24.4.27", "natural(n)"),
    definition("bernoulli(n, 1) == 0", "24.2.2", "natural((n - 3)/2)"),
    recurrence("bernoulli(n, x) == bernoulli(n, x - 1) + n*(x - 1)**(n - 1)", "24.4.1", "natural(n - 1)",
               near="bernoulli(n, x - 1)"),
    link("bernoulli(n, x) == (-1)**n*bernoulli(n, 1 - x)", "24.4.3", "natural(n)", near="bernoulli(n, 1 - x)"),
    *(link(f"bernoulli(n, x) == {m}**(n - 1)*Sum(bernoulli(n, (x + j)/{m}), (j, 0, {m - 1}))", "24.4.18",
           "natural(n) and x != 1", near="; ".join(f"bernoulli(n, (x + {j})/{m})" for j in range(m))) for m in (2, 3)),

    definition("polylog(s, 1) == zeta(s)", "25.12.10"),
    definition("polylog(1, x) == -log(1 - x)", "25.12.10"),
    definition("polylog(0, x) == x/(1 - x)", "25.12.10"),
    definition("polylog(s, -1) == (2**(1 - s) - 1)*zeta(s)", "25.2.3", "s != 1"),
    definition("polylog(M, x) == Sum(Sum((-1)**(j + 1)*binomial(k, j)*(j + 1)**-M, (j, 0, k))*(x/(x - 1))**(k + 1),"
               " (k, 0, -M))", "25.12.10", "integer(M) and -12 <= M < 0"),
    *(definition(f"polylog(s, {unit}) == 2**-s*polylog(s, -1) + {unit}*4**-s*(zeta(s, 1/4) - zeta(s, 3/4))", "25.13.2",
                 "s != 1") for unit in ("I", "-I")),
    definition("polylog(2, 1/2) == pi**2/12 - log(2)**2/2", "25.12.6"),
    link("polylog(2, x) == pi**2/6 - log(x)*log(1 - x) - polylog(2, 1 - x)", "25.12.6", "x != 0 and x != 1",
         near="polylog(2, 1 - x)"),
    link("polylog(2, x) == -pi**2/6 - log(-x)**2/2 - polylog(2, 1/x)", "25.12.4", "off_cut(-x) or x > 1",
         near="polylog(2, 1/x)"),
    link("polylog(2, x) == -log(1 - x)**2/2 - polylog(2, x/(x - 1))", "25.12.3", "off_cut(1 - x)",
         near="polylog(2, x/(x - 1))"),
    link("polylog(s, x) == gamma(1 - s)*(2*pi)**(s - 1)*(I**(1 - s)*zeta(1 - s, 1/2 + log(-x)/(2*pi*I))"
         " + I**(s - 1)*zeta(1 - s, 1/2 - log(-x)/(2*pi*I)))", "25.13.2", "off_cut(-x) and not natural(s)",
         near="zeta(1 - s, 1/2 + log(-x)/(2*pi*I))"),
    link("polylog(s, x) == 2**(1 - s)*polylog(s, x**2) - polylog(s, -x)", "25.12.5",
         "(off_cut(1 - x) and off_cut(1 + x)) or (re(s) > 1 and Abs(x) <= 1)", near="polylog(s, x**2)"),

    recurrence("fibonacci(n) == fibonacci(n - 1) + fibonacci(n - 2)", "26.11.5", near="fibonacci(n - 2)"),
    last_resort("fibonacci(n) == (GoldenRatio**n - cos(pi*n)/GoldenRatio**n)/sqrt(5)", "26.11.7"),
]
# fmt: on
