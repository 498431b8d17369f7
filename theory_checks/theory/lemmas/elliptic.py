"""Legendre's elliptic integrals: the complete ones among them, and their symmetries."""

from ._equations import link, value

_KINDS = {
    "f": ("elliptic_f({}, m)", "elliptic_k(m)"),
    "e": ("elliptic_e({}, m)", "elliptic_e(m)"),
    "pi": ("elliptic_pi(n, {}, m)", "elliptic_pi(n, m)"),
}

LEMMAS = [
    *(value(f"{name}_at_0", f"{f.format(0)} == 0", "19.6") for name, (f, _) in _KINDS.items()),
    *(value(f"{name}_complete", f"elliptic_{name}(pi/2, m) == {_KINDS[name][1]}", "19.2.8") for name in "fe"),
    *(value(f"{name}_of_circle", f"elliptic_{name}(x, 0) == x", "19.6") for name in "fe"),
    value("pi_without_pole", "elliptic_pi(0, x, m) == elliptic_f(x, m)", "19.6.11"),
    value("complete_pi_without_pole", "elliptic_pi(0, m) == elliptic_k(m)", "19.6.3"),
    *(
        link(f"{name}_odd", f"{f.format('x')} == -{f.format('-x')}", "19.2.10", near=f.format("-x"))
        for name, (f, _) in _KINDS.items()
    ),
    *(
        link(
            f"{name}_half_turn",
            f"{f.format('x')} == {f.format('x - pi')} + 2*{whole}",
            "19.2.10",
            f"Defined({whole})",
            "x in reals",
            near=f.format("x - pi"),
        )
        for name, (f, whole) in _KINDS.items()
    ),
]
