"""Incomplete gamma functions and their relatives: error functions, exponential integrals and Fresnel's integrals."""

from ._equations import definition, last_resort, link, meaning, recurrence, symmetry, value

_DOWN = "uppergamma(s, x) == (s - 1)*uppergamma(s - 1, x) + x**(s - 1)*exp(-x)"

# fmt: off
LEMMAS = [
    link("erfi", meaning("erfi"), "7.5.1", near="erf(I*x); erf(-I*x)"),
    symmetry("erfc_reflected", "erfc(x) == 2 - erfc(-x)", "7.4.2"),
    definition("erfc", meaning("erfc"), "7.2.2"),
    definition("lower", meaning("lowergamma", 2), "8.2.3"),
    value("upper_at_0", "uppergamma(s, 0) == gamma(s)", "8.2.2"),
    value("lower_at_0", "lowergamma(s, 0) == 0", "8.2.1"),
    definition("of_order_1", "uppergamma(1, x) == exp(-x)", "8.4.5"),
    definition("of_order_half", "uppergamma(1/2, x) == sqrt(pi)*erfc(sqrt(x))", "8.4.6"),
    definition("of_order_0", "uppergamma(0, x) == -Ei(-x)", "6.2.6", over="x in (0, oo)"),
    definition("number_down", _DOWN, "8.8.2", over="s in (1, oo)", only="s < 40"),
    definition("number_up", "uppergamma(s, x) == (uppergamma(s + 1, x) - x**s*exp(-x))/s", "8.8.2",
               over="s in (-oo, 0)", only="-40 < s < 0"),
    recurrence("down", _DOWN, "8.8.2", "x != 0 or re(s) > 1", near="uppergamma(s - 1, x)"),
    value("expint", meaning("expint", 2), "8.19.1", "x != 0"),
    value("expint_at_0", "expint(nu, 0) == 1/(nu - 1)", "8.19.6"),
    value("li", meaning("li"), "6.2.8", "x != 0"),
    definition("real_shi", "Shi(x) == (Ei(x) - Ei(-x))/2", "6.5.3", "x != 0", "x in reals"),
    definition("real_chi", "Chi(x) == (Ei(x) + Ei(-x))/2", "6.5.4", over="x in (0, oo)"),
    link("si_by_ei", "Si(x) == (Ei(I*x) - Ei(-I*x))/(2*I) - pi/2", "6.5.5", "0 < re(x)", near="Ei(I*x)"),
    link("ci_by_ei", "Ci(x) == (Ei(I*x) + Ei(-I*x))/2", "6.5.6", "0 < re(x)", near="Ei(I*x)"),
    last_resort("shi", meaning("Shi"), "6.2.15"),
    last_resort("chi", "Chi(x) == Ci(I*x) + log(x) - log(I*x)", "6.2.13, 6.2.16"),
    *(last_resort(f, meaning(f), "7.5.8") for f in ("fresnels", "fresnelc")),
]
# fmt: on
