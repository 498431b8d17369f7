"""Exact and ball values of the functions that FLINT lacks, or defines in another way than the language does."""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import TypeAlias

from flint import acb, arb, ctx, fmpq, fmpq_poly, fmpz, fmpz_poly

Ball: TypeAlias = arb | acb


def whole(value: fmpq | Ball) -> int | None:
    """The integer that a value certainly is, unless it is too long to be worth writing out."""
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else None
    if value.is_exact() and value.imag.is_zero() and value.real.is_integer() and abs(value) < arb(2) ** 100_000:
        return int(value.real.unique_fmpz())
    return None


def count(value: fmpq | Ball, per_bit: int = 4) -> int | None:
    """A natural number small enough for exact work. The bound rises with the precision, as the need does."""
    n = whole(value)
    return n if n is not None and 0 <= n <= per_bit * ctx.prec else None


def exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base == 0:
        return None if exponent < 0 else fmpq(exponent == 0)
    if base == 1 or (base == -1 and exponent.q == 1):
        return base ** int(exponent.p % 2)
    if base.height_bits() * abs(exponent.p) > 64 * ctx.prec * exponent.q:
        return None
    if exponent.q != 1:
        if base < 0 or exponent.q > base.height_bits():
            return None
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) != base:
            return None
        base = root
    return base ** int(exponent.p)


def power(base: Ball, exponent: Ball) -> Ball:
    n = whole(exponent)
    if isinstance(base, arb) and n is not None and n >= 0 and base.contains(0):
        top = base.abs_upper() ** n if not base.is_zero() else arb(0)
        return arb(1) if n == 0 else top.union(-top if n % 2 else arb(0))
    if base.contains(0) and exponent.real > 0 and n is None:
        if base.is_zero():
            return base
        # |b**e| <= |b|**re(e) * exp(pi*|im(e)|)
        bound = (base.abs_upper() ** exponent.real * (arb.pi() * abs(exponent.imag)).exp()).upper()
        if isinstance(base, arb):
            return bound.union(arb(0)) if base >= 0 else arb.nan()
        return acb(arb(0, bound), arb(0, bound))
    return base**exponent


def exact_gamma(x: fmpq) -> fmpq | None:
    n = count(x - 1)
    return None if n is None else fmpq(fmpz.fac_ui(n))


def exact_rgamma(x: fmpq) -> fmpq | None:
    if x.q == 1 and x <= 0:
        return fmpq(0)
    value = exact_gamma(x)
    return None if value is None else 1 / value


def exact_rising(x: fmpq, k: fmpq) -> fmpq | None:
    n = count(abs(k))
    if n is None:
        return None
    if k < 0:
        below = exact_rising(x + k, -k)
        return 1 / below if below else None
    if x.q == 1:
        return fmpq(x.p.rising(n))
    p, q = int(x.p), int(x.q)
    if n * q.bit_length() > 128 * ctx.prec:
        return None
    return fmpq(prod(range(p, p + n * q, q)), q**n)  # One reduction costs far less than one for each factor.


def rising(x: Ball, k: Ball) -> Ball:
    n = whole(k)
    if n is None:
        return (x + k).gamma() * x.rgamma()
    return x.rising(k) if n >= 0 else 1 / (x + k).rising(-k)


def exact_binomial(x: fmpq, k: fmpq) -> fmpq | None:
    if k.q != 1:
        return None
    if k < 0 or (x.q == 1 and 0 <= x < k):
        return fmpq(0)
    if x.q == 1 and k <= x < 2 * k:
        k = x - k
    top, bottom = exact_rising(x - k + 1, k), exact_gamma(k + 1)
    return None if top is None or bottom is None else top / bottom


def binomial(x: Ball, k: Ball) -> Ball:
    n = whole(k)
    if n is None:
        return (x + 1).gamma() * (k + 1).rgamma() * (x - k + 1).rgamma()
    return (x - k + 1).rising(k) * (k + 1).rgamma() if n >= 0 else 0 * x


def exact_beta(a: fmpq, b: fmpq) -> fmpq | None:
    if b.q != 1:
        a, b = b, a
    if a.q == 1 and a <= 0:
        return None
    top, bottom = exact_gamma(b), exact_rising(a, b)
    return top / bottom if top and bottom else None


def exact_double_factorial(n: fmpq) -> fmpq | None:
    steps = count(n + 1)
    return None if steps is None else fmpq(prod(range(steps - 1, 0, -2)))


def double_factorial(n: Ball) -> Ball:
    k = whole(n)
    if k is None:
        return arb.nan()
    return 2 ** (n / 2) * (n / 2 + 1).gamma() * ((2 / arb.pi()).sqrt() if k % 2 else 1)


def exact_harmonic(n: fmpq, order: fmpq) -> fmpq | None:
    terms = count(n)
    if terms is None or count(abs(order), per_bit=1) is None:
        return None
    return sum((fmpq(k) ** -int(order.p) for k in range(1, terms + 1)), fmpq(0))


def harmonic(n: Ball, order: Ball) -> Ball:
    return (n + 1).digamma() + arb.const_euler() if order == 1 else order.zeta() - order.zeta(n + 1)


def exact_bernoulli(n: fmpq) -> fmpq | None:
    k = count(n)
    return None if k is None else fmpq(1, 2) if k == 1 else fmpq.bernoulli(k)


def bernoulli(n: Ball, x: Ball) -> Ball:
    k = count(n)
    return -n * (-n + 1).zeta(x) if k is None else x.bernoulli_poly(k)


def exact_fibonacci(n: fmpq) -> fmpq | None:
    k = count(abs(n), per_bit=64)
    return None if k is None else fmpq(fmpz.fib_ui(k) * (-1 if n < 0 and k % 2 == 0 else 1))


def fibonacci(n: Ball) -> Ball:
    growth = ((1 + arb(5).sqrt()) / 2) ** n
    return (growth - n.cos_pi() / growth) / arb(5).sqrt()


def exact_zeta(s: fmpq, a: fmpq) -> fmpq | None:
    k = count(-s)
    return None if k is None or a <= 0 else -fmpq_poly.bernoulli_poly(k + 1)(a) / (k + 1)


def floor(x: Ball) -> Ball:
    return x.floor() if isinstance(x, arb) else acb(x.real.floor(), x.imag.floor())


def argument(x: acb) -> arb:
    return arb.nan() if x.contains(0) else x.arg()


def lambert(x: acb, branch: acb) -> acb:
    k = whole(branch)
    return acb(arb.nan()) if k is None else x.lambertw(k)


def polygamma(order: acb, x: acb) -> acb:
    n = whole(order)
    return acb(arb.nan()) if n is None or n < 0 else x.polygamma(n)


def polylog(s: acb, x: acb) -> acb:
    return s.zeta() if x == 1 and s.real > 1 else x.polylog(s)


def complete_elliptic_pi(n: acb, m: acb) -> acb:
    """Beyond the reach of Carlson's algorithm Arb turns to quadrature, which takes far longer than a budget counts."""
    return acb.elliptic_pi(n, m) if n.real < 1 and m.real < 1 else acb(arb.nan())


def elliptic_pi(n: acb, phi: acb, m: acb) -> acb:
    is_principal = abs(phi.real) < arb.pi() / 2
    squares = phi.cos() ** 2, 1 - n * phi.sin() ** 2, 1 - m * phi.sin() ** 2
    is_quick = all(each.real > 0 for each in squares) and (is_principal or (n.real < 1 and m.real < 1))
    return acb.elliptic_pi_inc(n, phi, m) if is_quick else acb(arb.nan())


def exact_hyper(upper: tuple[fmpq, ...], lower: tuple[fmpq, ...], x: fmpq) -> fmpq | None:
    """The sum of a series that ends."""
    lengths = [n for a in upper if (n := count(-a)) is not None] + [0] * (x == 0)
    if not lengths or any(b.q == 1 and -min(lengths) <= b <= 0 for b in lower):
        return None
    total = term = fmpq(1)
    for k in range(min(lengths)):
        term *= x * prod(a + k for a in upper) / prod((b + k for b in lower), start=fmpq(k + 1))
        total += term
    return total


def hyper(upper: tuple[acb, ...], lower: tuple[acb, ...], x: acb) -> acb:
    ends = [n for a in upper if (n := whole(-a)) is not None and n >= 0]
    if len(upper) > len(lower) + 1 and not ends:
        return acb(arb.nan())  # Arb would give the Borel sum of a series that diverges.
    if any(b.contains_integer() and not b.real > 0 and not (ends and b.real < -min(ends)) for b in lower):
        return acb(arb.nan())
    return x.hypgeom(list(upper), list(lower))


def by_degree(coefficients: Callable[..., fmpq_poly | None]) -> Callable[..., fmpq_poly | None]:
    """Turn a polynomial family of natural degree into one that takes any rational degree, or declines."""
    remembered = lru_cache(maxsize=4096)(coefficients)
    return lambda n, *parameters: None if (degree := count(n)) is None else remembered(degree, *parameters)


def _parity_polynomial(n: int, leading: fmpq, step: Callable[[int], fmpq]) -> fmpq_poly:
    """A polynomial with every other term missing, from the ratio of each coefficient to the one above it."""
    coefficients = [fmpq(0)] * n + [leading]
    for k in range(n, 1, -2):
        coefficients[k - 2] = coefficients[k] * step(k)
    return fmpq_poly(coefficients)


def hermite_polynomial(n: int) -> fmpq_poly:
    return _parity_polynomial(n, fmpq(2**n), lambda k: fmpq(-k * (k - 1), 2 * (n - k + 2)))


def gegenbauer_polynomial(n: int, a: fmpq) -> fmpq_poly | None:
    if a.q == 1 and a <= 0:
        return fmpq_poly([int(n == 0)]) if a == 0 else None
    leading = prod((2 * (a + j) / (j + 1) for j in range(n)), start=fmpq(1))
    return _parity_polynomial(n, leading, lambda k: -k * (k - 1) / ((n - k + 2) * (n + k - 2 + 2 * a)))


def jacobi_polynomial(n: int, a: fmpq, b: fmpq) -> fmpq_poly:
    """DLMF 18.5.7, by Horner's rule in (x - 1)/2."""
    lower = [fmpq(1)]
    for k in range(n):
        lower.append(lower[-1] * (n + a + b + 1 + k) / (k + 1))
    total, upper, shift = fmpq_poly(), fmpq(1), fmpq_poly([-1, 1], 2)
    for k in range(n, -1, -1):
        total = total * shift + lower[k] * upper
        upper *= (a + k) / (n - k + 1)
    return total


def spherical_polynomial(n: int, d: fmpq) -> fmpq_poly | None:
    if d <= 1:
        return None
    monic = _parity_polynomial(n, fmpq(1), lambda k: -k * (k - 1) / ((n - k + 2) * (n + k + d - 4)))
    return monic / monic(1)


def chebyshev_polynomial(second_kind: bool) -> Callable[[fmpq], fmpq_poly | None]:
    if not second_kind:
        first = by_degree(lambda n: fmpq_poly(fmpz_poly.chebyshev_t(n)))
        return lambda n: first(abs(n))
    second = by_degree(lambda n: fmpq_poly(fmpz_poly.chebyshev_u(n - 1)) if n else fmpq_poly())

    def of_any_sign(n: fmpq) -> fmpq_poly | None:
        found = second(abs(n + 1))
        return found if found is None or n >= 0 else -found

    return of_any_sign


def spherical_legendre(d: Ball, n: Ball, t: Ball) -> Ball:
    degree = whole(n)
    if degree is None or degree < 0 or not (d.imag.is_zero() and d.real > 1):
        return arb.nan()
    return ((-t + 1) / 2).hypgeom_2f1(-n, n + d - 2, (d - 1) / 2)
