"""Floors, remainders, maxima and minima."""

from ._equations import definition, equation, link, meaning

_WHOLE, _REAL = "n in integers", "x in reals; n in integers"

# fmt: off
LEMMAS = [
    equation("floor_shifted", "floor(x) == floor(x - n) + n", over=_WHOLE),
    equation("ceiling_shifted", "ceiling(x) == ceiling(x - n) + n", over=_WHOLE),
    equation("floor_between", "floor(x) == n", given="n <= x; x < n + 1", over=_REAL),
    equation("ceiling_between", "ceiling(x) == n", given="n - 1 < x; x <= n", over=_REAL),
    definition("ceiling", meaning("ceiling")),
    definition("remainder", meaning("Mod", 2), over="x, y in reals"),
    definition("max", meaning("Max", 2), over="x, y in reals"),
    definition("min", meaning("Min", 2), over="x, y in reals"),
    link("floor_reflected", "floor(x) == -floor(-x) - 1", given="x != floor(x)", over="x in reals", near="floor(-x)"),
    *(link(f"floor_in_{m}", f"floor(x) == Sum(floor((x + j)/{m}), (j, 0, {m - 1}))", "Hermite's identity",
           over="x in reals", near=f"floor(x/{m})") for m in (2, 3)),
]
# fmt: on
