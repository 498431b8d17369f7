"""Exact calculus with polynomials on the sphere S^d. Means come from moments, so they can check Legendre's formulas."""

from functools import cache
from math import prod

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from theory_checks.maths.dot_product_kernels import legendre_polynomials
from theory_checks.maths.harmonics import harmonic_dimension

from .instances import inner_product


def coordinates(d):
    return fmpq_mpoly_ctx.get(("x", d + 1), "lex").gens()


def sphere_mean(polynomial):
    return sum((coefficient * _monomial_mean(tuple(powers)) for powers, coefficient in polynomial.terms()), fmpq(0))


def zonal_mean(profile, d):
    """The mean of a polynomial in one coordinate."""
    return sum(coefficient * _monomial_mean((n, *[0] * d)) for n, coefficient in enumerate(profile.coeffs()))


def zonal_coefficients(profile, d):
    """The a_k of profile = Σ a_k P_k, by projection."""
    polynomials = legendre_polynomials(d + 1, profile.degree())
    return [harmonic_dimension(d + 1, k) * zonal_mean(profile * p, d) for k, p in enumerate(polynomials)]


@cache
def _monomial_mean(powers):
    """The Gaussian moment, divided by the moment of the Gaussian's length."""
    if any(power % 2 for power in powers):
        return fmpq(0)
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


def sum_over_harmonics(d, k):
    """The map from x and y to Σ Y(x) Y(y), over an orthonormal basis. Any basis serves, with its Gram matrix."""
    basis = harmonic_basis(d, k)
    gram = fmpq_mat([[sphere_mean(left * right) for right in basis] for left in basis])
    return lambda x, y: inner_product(gram, [harmonic(*x) for harmonic in basis], [harmonic(*y) for harmonic in basis])


def rational_point(d, rng):
    """A random point of S^d with rational coordinates, by stereographic projection."""
    plane = [fmpq(int(numerator), 100) for numerator in rng.integers(-200, 201, size=d)]
    square = dot(plane, plane)
    return [2 * coordinate / (square + 1) for coordinate in plane] + [(square - 1) / (square + 1)]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))
