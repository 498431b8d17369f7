"""Sections 5.1.1, 5.1.2 and 5.1.5: kernels and representations. The paper quotes these; we check finite cases."""

from functools import partial
from itertools import permutations

import numpy as np
from flint import fmpq, fmpq_mat
from hypothesis import assume

from theory_checks import holds

from ..instances import inner_product, kernel_matrices, matrices, orthogonalise, vectors
from .notation import AS_MEANT, dls

dls.define("pair_inner(a, b, c, f1, f2, g1, g2) = (c*f1*g1 - b*(f1*g2 + f2*g1) + a*f2*g2) / (a*c - b**2)")
TWO_POINTS = {
    "over": ["a in (0, oo)", "b in reals", "c in (b**2/a, oo)", "f1 in reals", "f2 in reals"],
    "scope": "real, strictly positive kernels on two points",
}
dls.parts(
    "rkhs_basics",
    r"A kernel $k$ has just one Hilbert space of functions $H_k$ with $f(y) = \langle f, k(\cdot, y) "
    r"\rangle$. The sections $k(\cdot, y)$ span a dense subspace, and convergence in norm implies "
    "pointwise convergence.",
    where="Theorem 5.1",
    scope="that sections evaluate, and the bound; not uniqueness, density or convergence",
    note="The kernel's matrix has the rows (a, b) and (b, c). The paper takes the theorem from Saitoh (1988).",
)
dls.claim(
    "rkhs_basics.reproducing",
    "pair_inner(a, b, c, f1, f2, a, b) == f1 and pair_inner(a, b, c, f1, f2, b, c) == f2",
    **TWO_POINTS,
)
dls.claim("rkhs_basics.bounded", "f1**2 <= a * pair_inner(a, b, c, f1, f2, f1, f2)", **TWO_POINTS)

dls.claim(
    "rkhs_kernel_codomain",
    "im(u * conjugate(v)) == 0",
    over=["u in complexes", "v in complexes"],
    witness={"u": "I", "v": 1},
    where="Theorem 5.1, part 2",
    title="Every reproducing kernel space of complex functions has a real kernel",
    uses="rkhs_basics",
    note="The line spanned by a function of norm 1 with the values u and v has the kernel value u conj(v).",
).erratum(cause="misprint", effect=AS_MEANT, misprint=True, derived=True).correct(
    "p*conjugate(p)*u*conjugate(u) + p*conjugate(q)*u*conjugate(v) + q*conjugate(p)*v*conjugate(u)"
    " + q*conjugate(q)*v*conjugate(v) == Abs(p*u + q*v)**2",
    over=[f"{name} in complexes" for name in "uvpq"],
    title="The kernel of a space of complex functions may be complex",
    scope="a line of functions on two points",
    note="The kernel may be complex, as in the definition before the theorem. Its form is a square, so nonnegative.",
)


@dls.property(
    "feature_map",
    over={"features": matrices(3, 5), "v": vectors(5)},
    where="Theorem 5.2",
    uses="rkhs_basics",
    scope="three points with five features",
)
def feature_map(features, v):
    r"""The kernels are the inner products $\langle \phi(x), \phi(y) \rangle$ of feature maps. The norm of $\langle
    v, \phi(\cdot) \rangle$ in $H_k$ is that of the projection of $v$ on the span of the features.
    """
    phi = np.array(fmpq_mat(features).tolist())
    basis = orthogonalise(phi, np.dot)
    assume(len(basis) == len(phi))
    projected = sum((axis @ v) ** 2 / (axis @ axis) for axis in basis)
    norm = inner_product(fmpq_mat((phi @ phi.T).tolist()), phi @ v, phi @ v)
    return holds("norm_squared == projected <= whole", norm_squared=norm, projected=projected, whole=np.dot(v, v))


@dls.property(
    "kernel_basis_expansion",
    over={"kernel": kernel_matrices(4), "start": matrices(4, 4)},
    runs=25,
    where="Theorem 5.3",
    uses="rkhs_basics",
    scope="four points",
)
def kernel_basis_expansion(kernel, start):
    r"""For any real orthonormal basis $(f_n)$ of $H_k$, $k(x, y) = \sum_n f_n(x) f_n(y)$."""
    inner = partial(inner_product, fmpq_mat(kernel))
    basis = orthogonalise(np.array(fmpq_mat([*start, *kernel]).tolist()), inner)
    return holds("total == k", total=sum(np.outer(f, f) / inner(f, f) for f in basis), k=kernel)


def permutation_matrices(size):
    return np.eye(size, dtype=int)[list(permutations(range(size)))]


@dls.experiment(
    "complete_reducibility",
    where="Theorem 5.4",
    scope="the permutations of up to four coordinates",
    note="A part is irreducible when its character has mean square 1. The paper takes the theorem from Folland (1994).",
)
def complete_reducibility():
    """A unitary representation of a compact group is an orthogonal sum of irreducible ones."""
    for size in range(2, 5):
        group, constants = permutation_matrices(size), np.full((size, size), fmpq(1, size))
        for projection in constants, np.eye(size, dtype=int) - constants:
            yield holds("before == after", before=group @ projection, after=projection @ group)
            characters = np.trace(group @ projection, axis1=1, axis2=2)
            yield holds("mean_square == 1", mean_square=characters @ characters / len(group))


@dls.experiment(
    "invariant_inner_product",
    where="Lemma 5.5",
    scope="the permutations of three and of four coordinates that sum to 0, in a basis that is not orthogonal",
)
def invariant_inner_product():
    """A compact group keeps some inner product, and only its multiples if it acts irreducibly."""
    for size in 3, 4:
        # In the basis e_i - e_last, a vector's coordinates are all its entries but the last.
        group = permutation_matrices(size)[:, :-1] @ np.vstack([np.eye(size - 1, dtype=int), [-1] * (size - 1)])
        form = (group.mT @ group).sum(axis=0)
        yield holds("moved == form", moved=group.mT @ form @ group, form=form)
        yield holds("minor > 0", minor=[fmpq_mat(form[:k, :k].tolist()).det() for k in range(1, size)])
        conditions = np.vstack([np.kron(g.T, g.T) - np.eye((size - 1) ** 2, dtype=int) for g in group])
        yield holds("invariant_forms == 1", invariant_forms=(size - 1) ** 2 - fmpq_mat(conditions.tolist()).rank())


dls.cited(
    "bochner_space",
    "The square-integrable maps from a measure space to a Hilbert space form a Hilbert space.",
    source="Yosida (1963)",
    where="Theorem 5.10",
    note="Its content is completeness, which has no finite case. kernel_symmetrization uses it on a finite group.",
)
