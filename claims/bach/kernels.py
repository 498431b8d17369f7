"""Section 3.1 and Appendix D.2: the kernels of the units, and the norm that they induce."""

import numpy as np

from theory_checks import holds
from theory_checks.maths.kernels import activation, lift, random_directions

from .notation import POWERS, SPHERES, bach

bach.define(
    "kernel0(d, z, u, phi) = (pi - phi) / (2*pi)",
    "kernel1(d, z, u, phi) = z*u / (2*(d+1)*pi) * ((pi - phi)*cos(phi) + sin(phi))",
    "kernel2(d, z, u, phi) = z**2*u**2 / (2*pi*((d+1)**2 + 2*(d+1)))"
    " * (3*sin(phi)*cos(phi) + (pi - phi)*(1 + 2*cos(phi)**2))",
)

for alpha in range(3):
    bach.claim(
        f"kernel_alpha{alpha}",
        f"unit_kernel(d, {alpha}, z, u, phi) == kernel{alpha}(d, z, u, phi)",
        over=[SPHERES, "z in [1, oo)", "u in [1, oo)", "phi in [0, pi]"],
        where="Section 3.1",
        title=f"The kernel for alpha = {alpha}",
        uses=["rkhs_kernel", "kernel_planar_moment"],
        note="The left side is the defining expectation, in polar coordinates on the plane of (x/R, 1) and (x'/R, 1), "
        "which have lengths z and u. The paper puts x and x' in R^(d+1); read R^d.",
    )

bach.claim(
    "kernel_planar_moment",
    "lambda_k(d, 2*alpha, 0) == planar_moment(d, alpha) * Integral(cos(t)**(2*alpha), (t, -pi/2, pi/2)) / (2*pi)",
    over=[SPHERES, POWERS],
    where="Section 3.1",
    title="The radial factor of the kernels",
    note="Implicit in the paper. Both sides are the kernel at one unit vector taken twice.",
)


@bach.experiment("kernel_sample_means", where="Section 3.1", uses=[f"kernel_alpha{alpha}" for alpha in range(3)])
def kernel_sample_means(rng):
    """In full dimension, the mean over 100,000 random units is within five standard errors of each closed form."""
    for d in (1, 2, 7):
        points = lift(rng.uniform(-1, 1, size=(2, d)), radius=3)
        z, u = np.linalg.norm(points, axis=1)
        phi = np.arccos(points[0] @ points[1] / (z * u))
        inputs = points @ random_directions(d + 1, 100_000, rng).T
        for alpha in range(3):
            products = activation(alpha, inputs).prod(axis=0)
            sample = {"sample": products.mean(), "error": products.std() / np.sqrt(products.size)}
            yield holds(f"Abs(sample - kernel{alpha}(d, z, u, phi)) <= 5*error", d=d, z=z, u=u, phi=phi, **sample)
