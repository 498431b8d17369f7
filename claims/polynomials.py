"""Exact calculus with polynomials on the sphere S^d. It uses no Legendre polynomial, so it can check them."""

from math import prod

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx


def coordinates(d):
    return fmpq_mpoly_ctx.get(("x", d + 1), "lex").gens()


def sphere_mean(polynomial):
    return sum((coefficient * _monomial_mean(powers) for powers, coefficient in polynomial.terms()), fmpq(0))


def _monomial_mean(powers):
    """The Gaussian moment, divided by the moment of the Gaussian's length."""
    if any(power % 2 for power in powers):
        return 0
    gaussian = prod(prod(range(1, power, 2)) for power in powers)
    return fmpq(gaussian, prod(range(len(powers), len(powers) + sum(powers), 2)))


def harmonic_basis(d, k):
    """A basis of the forms of degree k in d + 1 variables whose Laplacian is zero."""
    variables = coordinates(d)
    ring = variables[0].context()
    monomials = [ring.term(1, powers) for powers in (sum(variables) ** k).monoms()]
    if k < 2:
        return monomials
    laplacians = [sum(monomial.derivative(i).derivative(i) for i in range(d + 1)) for monomial in monomials]
    rows = [[laplacian[powers] for laplacian in laplacians] for powers in (sum(variables) ** (k - 2)).monoms()]
    kernel, nullity = fmpq_mat(rows).numer_denom()[0].nullspace()
    return [sum(kernel[i, column] * monomial for i, monomial in enumerate(monomials)) for column in range(nullity)]


def rational_point(d, rng):
    """A random point of S^d with rational coordinates, by stereographic projection."""
    plane = [fmpq(int(numerator), 7) for numerator in rng.integers(-12, 13, size=d)]
    square = dot(plane, plane)
    return [2 * coordinate / (square + 1) for coordinate in plane] + [(square - 1) / (square + 1)]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))
