"""Error functions and incomplete gamma functions."""

from ._equations import definition, link, meaning, recurrence, symmetry, value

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
]
# fmt: on
