"""The gamma function and its kin. Each is written through ``rgamma``, which has no poles to step over."""

from .rule import definition, last_resort, link, recurrence, symmetry, value

_SHORT = "integer(M) and 0 <= M <= 24"
_FRACTION = "not integer(Q) and Abs(Q) < 1000"

# fmt: off
RULES = [
    value("gamma(Q) == rf(Q - floor(Q), floor(Q))*gamma(Q - floor(Q))", "5.5.1", f"{_FRACTION} and floor(Q) != 0"),
    value("gamma(1/2) == sqrt(pi)", "5.4.6"),
    value("rgamma(Q) == 1/gamma(Q)", "definition", f"{_FRACTION} and (floor(Q) != 0 or Q == 1/2)"),
    value("rf(x, M) == Product(x + j, (j, 0, M - 1))", "5.2.4", _SHORT),
    value("binomial(x, M) == rf(x - M + 1, M)/factorial(M)", "1.2.6", _SHORT),
    definition("gamma(x) == 1/rgamma(x)", "definition"),
    definition("rgamma(x) == 0", "5.2(i)", "pole(x)"),
    definition("rgamma(Q) == sin(pi*Q)/(pi*rgamma(1 - Q))", "5.5.3", "1/2 < Q < 1"),
    definition("rgamma(Q) == 2**(2*Q - 1)/sqrt(pi)*rgamma(2*Q)/rgamma(Q + 1/2)", "5.5.5",
               "0 < Q < 1/2 and (Mod(N, 4) == 2 or (Mod(N, 4) == 0 and Q > 1/4))"),
    definition("beta(a, b) == gamma(a)*gamma(b)*rgamma(a + b)", "5.12.1"),
    definition("rf(x, k) == gamma(x + k)*rgamma(x)", "5.2.5", "not pole(x + k)"),
    definition("rf(x, k) == (-1)**k*gamma(1 - x)*rgamma(1 - x - k)", "5.2.6", "integer(k) and not pole(1 - x)"),
    definition("binomial(x, k) == gamma(x + 1)*rgamma(k + 1)*rgamma(x - k + 1)", "1.2.6", "not pole(x + 1)"),
    definition("binomial(x, k) == (-1)**k*gamma(k - x)*rgamma(k + 1)*rgamma(-x)", "1.2.6",
               "integer(k) and not pole(k - x)"),
    definition("factorial2(n) == 2**(n/2)*gamma(n/2 + 1)*Piecewise((1, Mod(n, 2) == 0), (sqrt(2/pi), True))", "5.4.2"),
    recurrence("rgamma(x) == x*rgamma(x + 1)", "5.5.1", near="rgamma(x + 1)"),
    recurrence("rf(x, k) == rf(x, k - 1)*(x + k - 1)", "5.2.4", "natural(k - 1)", near="rf(x, k - 1)"),
    link("rgamma(x) == sin(pi*x)/(pi*rgamma(1 - x))", "5.5.3", "not pole(1 - x)", near="rgamma(1 - x)"),
    *(link(f"rgamma(x) == (2*pi)**({m - 1}/2)*{m}**(1/2 - x)*Product(rgamma((x + j)/{m}), (j, 0, {m - 1}))", "5.5.6",
           near="; ".join(f"rgamma({sign}(x + {j})/{m})" for j in range(m) for sign in "+-")) for m in range(2, 7)),

    value("exp(loggamma(x)) == gamma(x)", "5.2.1"),
    definition("loggamma(x) == log(gamma(x))", "5.2.1", "x > 0"),
    recurrence("loggamma(x) == loggamma(x + 1) - log(x)", "5.5.1", near="loggamma(x + 1)"),
    link("loggamma(x) == loggamma(x/2) + loggamma(x/2 + 1/2) + (x - 1)*log(2) - log(pi)/2", "5.5.5",
         near="loggamma(x/2); loggamma(x/2 + 1/2)"),

    value("polygamma(0, x) == digamma(x)", "5.15"),
    value("harmonic(n, 1) == harmonic(n)", "definition"),
    value("digamma(M) == harmonic(M - 1) - EulerGamma", "5.4.14", "integer(M) and M < 1000"),
    definition("harmonic(n) == digamma(n + 1) + EulerGamma", "5.4.14", "not integer(n) or n > -1"),
    definition("digamma(Q) == digamma(Q - 1) + 1/(Q - 1)", "5.5.2", "1 < Q < 40"),
    definition("digamma(Q) == digamma(Q + 1) - 1/Q", "5.5.2", "-40 < Q < 0"),
    last_resort("digamma(Q) == Sum(cos(2*pi*j*Q)*log(2*sin(pi*j/N)), (j, 1, N - 1))"
                " - EulerGamma - log(N) - pi/2*cot(pi*Q)", "5.4.19", "0 < Q < 1 and N <= 24"),
    recurrence("digamma(x) == digamma(x + 1) - 1/x", "5.5.2", near="digamma(x + 1)"),
    link("digamma(x) == digamma(1 - x) - pi*cot(pi*x)", "5.5.4", "not pole(1 - x)", near="digamma(1 - x)"),
    *(link(f"digamma(x) == log({m}) + Sum(digamma((x + j)/{m}), (j, 0, {m - 1}))/{m}", "5.5.9",
           near="; ".join(f"digamma((x + {j})/{m})" for j in range(m))) for m in range(2, 5)),

    definition("erfc(x) == 1 - erf(x)", "7.2.2"),
    link("erfi(x) == -I*erf(I*x)", "7.5.1", near="erf(I*x); erf(-I*x)"),
    symmetry("erfc(x) == 2 - erfc(-x)", "7.4.2"),
    value("uppergamma(s, 0) == gamma(s)", "8.2.2"),
    value("lowergamma(s, 0) == 0", "8.2.1"),
    definition("lowergamma(s, x) == gamma(s) - uppergamma(s, x)", "8.2.3"),
    definition("uppergamma(1, x) == exp(-x)", "8.4.5"),
    definition("uppergamma(1/2, x) == sqrt(pi)*erfc(sqrt(x))", "8.4.6"),
    definition("uppergamma(0, x) == -Ei(-x)", "6.2.6", "x > 0"),
    definition("uppergamma(Q, x) == (Q - 1)*uppergamma(Q - 1, x) + x**(Q - 1)*exp(-x)", "8.8.2", "1 < Q < 40"),
    definition("uppergamma(Q, x) == (uppergamma(Q + 1, x) - x**Q*exp(-x))/Q", "8.8.2", "-40 < Q < 0"),
    recurrence("uppergamma(s, x) == (s - 1)*uppergamma(s - 1, x) + x**(s - 1)*exp(-x)", "8.8.2", "x != 0 or re(s) > 1",
               near="uppergamma(s - 1, x)"),
]
# fmt: on
