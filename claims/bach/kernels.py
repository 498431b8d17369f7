"""Section 3.1: the kernels of the units."""

from .notation import SPHERES, bach

bach.define(
    "kernel0(d, z, u, phi) = (pi - phi) / (2*pi)",
    "kernel1(d, z, u, phi) = z*u / (2*(d+1)*pi) * ((pi - phi)*cos(phi) + sin(phi))",
    "kernel2(d, z, u, phi) = z**2*u**2 / (2*pi*((d+1)**2 + 2*(d+1)))"
    " * (3*sin(phi)*cos(phi) + (pi - phi)*(1 + 2*cos(phi)**2))",
    "angle(z, u) = acos(dot(z, u) / (norm(z)*norm(u)))",
)

for alpha, unit in enumerate(["Indicator(dot(v, {}) > 0)", "Max(dot(v, {}), 0)", "Max(dot(v, {}), 0)**2"]):
    bach.claim(
        f"kernel_alpha{alpha}",
        f"Expect({unit.format('z')} * {unit.format('u')}, (v, Sphere(d + 1)))"
        f" == kernel{alpha}(d, norm(z), norm(u), angle(z, u))",
        over=[SPHERES, "z, u in reals^(d + 1)"],
        given=["norm(z) >= 1", "norm(u) >= 1"],
        where="Section 3.1",
        title=f"The kernel for α = {alpha}",
        uses="rkhs_kernel",
        note="z and u stand for (x/R, 1) and (x'/R, 1). The paper puts x and x' in R^(d+1); read R^d.",
    )
