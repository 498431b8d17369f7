"""Each method proves a true identity, and not the same identity outside its domain."""

import pytest

from theory_checks.algebra import prove_identity
from theory_checks.budget import Budget, Exhausted
from theory_checks.prove.facts import Facts
from theory_checks.syntax.reading import parse_statement

OFF_CUT = "im(z) != 0 or re(z) > 0"


def proof(line, work=100_000):
    """``statement | domain; domain | condition; condition``."""
    text, *lists = line.split(" | ")
    statement = parse_statement(text, *(items.split("; ") for items in lists))
    return prove_identity(*statement.formula.args, Facts.of(statement), Budget(work))


TRUE = [
    "(x**3 - y**3)/(x - y) == x**2 + x*y + y**2 | x, y in complexes",
    "cos(3*z) == 4*cos(z)**3 - 3*cos(z) | z in complexes",
    "tanh(x/2) == (cosh(x) - 1)/sinh(x) | x in reals",
    "N**(m/(m + 1))*N**(1/(m + 1)) == N | m, N in [1, oo)",
    "sqrt(x + 2*sqrt(x - 1)) == 1 + sqrt(x - 1) | x in [1, oo)",
    "sqrt(z**2) == z | z in complexes | re(z) > 0",
    "sqrt(1 - z**2) == sqrt(1 - z)*sqrt(1 + z) | z in complexes",
    f"log(1/z) == -log(z) | z in complexes | {OFF_CUT}",
    "atan(x) + atan(1/x) == pi/2*sign(x) | x in reals | x != 0",
    "atan(z) + atan(1/z) == pi/2 | z in complexes | re(z) > 0",
    "acos(2*x**2 - 1) == 2*acos(x) | x in [0, 1]",
    "Abs(sin(x + I*y))**2 == sin(x)**2 + sinh(y)**2 | x, y in reals",
    "Abs(gamma(1/2 + I*y)) == sqrt(pi/cosh(pi*y)) | y in reals",
    "erf(conjugate(z)) == conjugate(erf(z)) | z in complexes",
    "floor(n/2) + ceiling(n/2) == n | n in integers",
    "Max(x, y)*Min(x, y) == x*y | x, y in reals",
    "(x*y)**n == x**n*y**n | x, y in reals; n in 0..oo",
    "factorial2(n)*factorial2(n - 1) == factorial(n) | n in 1..oo",
    "binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1) | n in 1..oo; k in integers",
    "rf(z, 2*k) == 4**k*rf(z/2, k)*rf((z + 1)/2, k) | z in complexes; k in 0..oo",
    "gamma(z)*gamma(z + 1/3)*gamma(z + 2/3) == 2*pi*3**(1/2 - 3*z)*gamma(3*z) | z in complexes",
    "zeta(s, 1/6) + zeta(s, 5/6) == (2**s - 1)*(3**s - 1)*zeta(s) | s in complexes",
    "bernoulli(n, -x) == (-1)**n*(bernoulli(n, x) + n*x**(n - 1)) | n in 1..oo; x in complexes",
    "fibonacci(n + 1)*fibonacci(n - 1) - fibonacci(n)**2 == (-1)**n | n in integers",
    "chebyshevt(m, chebyshevt(n, x)) == chebyshevt(m*n, x) | m, n in integers; x in complexes",
    "(1 - t**2)*Derivative(spherical_legendre(d, n, t), (t, 2)) + n*(n + d - 2)*spherical_legendre(d, n, t)"
    " == (d - 1)*t*Derivative(spherical_legendre(d, n, t), t) | d in 2..oo; n in 0..oo; t in [-1, 1]",
    "besselk(3/2, z) == sqrt(pi/2)*exp(-z)*(1 + 1/z)/sqrt(z) | z in complexes",
    "2*n*besselj(n, z) == z*(besselj(n - 1, z) + besselj(n + 1, z)) | n in integers; z in complexes",
    "airyai(z)*Derivative(airybi(z), z) - Derivative(airyai(z), z)*airybi(z) == 1/pi | z in complexes",
    "hyper([1, 2], [3], z) == -2*(z + log(1 - z))/z**2 | z in complexes | z != 1",
    "hermite(n, x) == (-1)**n*exp(x**2)*Derivative(exp(-x**2), (x, n)) | n in 0..oo; x in reals",
    "Derivative(airybi(z), (z, n + 3)) == z*Derivative(airybi(z), (z, n + 1)) + (n + 1)*Derivative(airybi(z), (z, n))"
    " | n in 0..oo; z in complexes",
    "Sum(1/k**2, (k, 1, n + 1)) == Sum(j/j**3, (j, 1, 1 + n)) | n in 0..oo",
]

FALSE = [
    "sqrt(z**2) == z | z in complexes | re(z) >= 0",
    "log(1/z) == -log(z) | z in complexes",
    "atan(x) + atan(1/x) == pi/2 | x in reals | x != 0",
    "acos(2*x**2 - 1) == 2*acos(x) | x in [-1/1000, 1]",
    "conjugate(sqrt(z)) == sqrt(conjugate(z)) | z in complexes",
    "Abs(sign(x)) == 1 | x in reals",
    "floor(x) + floor(-x) == -1 | x in reals",
    "sinc(pi*n) == 0 | n in 0..oo",
    "0**n == 0 | n in 0..oo",
    "binomial(n, k) == binomial(n, n - k) | n, k in integers",
    "zeta(-2*n) == 0 | n in 0..oo",
    "LambertW(x*exp(x)) == x | x in [-1001/1000, oo)",
    "Piecewise((1, x == 1/3), (x, True)) == x | x in [0, 1]",
    "Derivative(log(x), (x, n)) == (-1)**(n + 1)*factorial(n - 1)/x**n + 1 | n in 1..oo; x in (0, oo)",
    "Derivative(x**5, (x, n)) == 0 | n in 5..oo; x in reals",
    "Derivative(log((-2)**x), x) == log(2) + I*pi | x in [1, 1]",
    "Sum(k, (k, 1, n)) == Sum(n, (k, 1, n)) | n in 0..oo",
    "Sum(Sum(j, (k, 1, n)), (j, 1, m)) == Sum(Sum(k, (k, 1, n)), (j, 1, m)) | m, n in 0..oo",
]


@pytest.mark.parametrize("line", TRUE)
def test_proves(line):
    assert proof(line)


@pytest.mark.parametrize("line", FALSE)
def test_does_not_prove(line):
    assert proof(line, work=1e6) is None


def test_the_proof_names_its_rules_and_their_sources():
    lines = "\n".join(proof("sinc(z)*cos(z) == sinc(2*z) | z in complexes").lines())
    assert "continuous in z" in lines
    assert "sin(x) == (exp(I*x) - exp(-I*x))/(2*I) (DLMF 4.14.1)" in lines


def test_work_is_charged():
    with pytest.raises(Exhausted):
        proof("(a + b + c + d)**30 == (d + c + b + a)**30 + 1 | a, b, c, d in reals", work=2_000)
