"""Lambert's W."""

from ._equations import value

# fmt: off
LEMMAS = [
    value("principal", "LambertW(x, 0) == LambertW(x)", "4.13"),
    value("inverse", "LambertW(x*exp(x)) == x", "4.13.1", over="x in [-1, oo)"),
    value("complex_inverse", "LambertW(x*exp(x)) == x", "4.13.1", "0 <= re(x); -pi/2 < im(x); im(x) <= pi/2"),
    value("lower_inverse", "LambertW(x*exp(x), -1) == x", "4.13.1", over="x in (-oo, -1]"),
    value("complex_lower_inverse", "LambertW(x*exp(x), -1) == x", "4.13.1", "re(x) <= 0; -pi <= im(x); im(x) <= -pi/2"),
    value("exp", "exp(LambertW(x)) == x/LambertW(x)", "4.13.1", "x != 0"),
    value("exp_on_a_branch", "exp(LambertW(x, k)) == x/LambertW(x, k)", "4.13.1", "x != 0", "k in integers"),
    value("log", "log(LambertW(x)) == log(x) - LambertW(x)", "4.13.1", over="x in (0, oo)"),
]
# fmt: on
