"""Integrals of a first term that diverges at 0, and of further terms that make up for it."""

from ._definite import between

_BINET = "loggamma({0}) - ({0} - 1/2)*log({0}) + {0} - log(2*pi)/2".format

# fmt: off
LEMMAS = [
    *between(
        "0", "oo",
        *(row for name, divisor, c in (("", "1 - exp(-p*t)", "c"), ("_growing", "exp(p*t) - 1", "(c + p)")) for row in (
            (f"binet{name}", f"exp(-c*t)/(t*({divisor})) - exp(-{c}*t)*(1/(p*t**2) + 1/(2*t))", _BINET(f"({c}/p)"),
             f"re({c}) > 0", "5.9.10"),
            (f"gauss{name}", f"exp(-c*t)/({divisor}) - exp(-t)/(p*t)", f"-(digamma({c}/p) + log(p))/p", f"re({c}) > 0",
             "5.9.12"),
        )),
        ("exponential", "exp(-b*t)/t - exp(-t)/t", "-log(b)", "re(b) > 0", "Frullani's integral"),
        ("cosine", "cos(x*t)/t - exp(-t)/t", "-log(Abs(x))", "x != 0", "GR 3.943"),
    ),
]
# fmt: on
