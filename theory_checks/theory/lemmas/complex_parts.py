"""Real and imaginary parts, moduli and signs."""

from ._equations import definition, equation, last_resort, meaning, value

_XY = "x, y in reals"

# fmt: off
LEMMAS = [
    equation("coordinates", "z == re(z) + I*im(z)"),
    equation("quotient", "w/z == w*(re(z) - I*im(z))/(re(z)**2 + im(z)**2)"),
    equation("re", "re(x + I*y) == x", over=_XY),
    equation("im", "im(x + I*y) == y", over=_XY),
    value("conjugate", meaning("conjugate")),
    value("re_of_exp", "re(exp(z)) == exp(re(z))*cos(im(z))", "4.2.24"),
    value("im_of_exp", "im(exp(z)) == exp(re(z))*sin(im(z))", "4.2.24"),
    value("re_of_log", "re(log(z)) == log(Abs(z))", "4.2.3"),
    value("re_of_phase", "re((-1)**x) == cos(pi*x)", "4.2.24", over="x in reals"),
    value("im_of_phase", "im((-1)**x) == sin(pi*x)", "4.2.24", over="x in reals"),
    value("arg_of_positive", "arg(x) == 0", over="x in [0, oo)"),
    value("arg_of_negative", "arg(x) == pi", over="x in (-oo, 0]"),
    definition("re_of_sqrt", "re(sqrt(z)) == sqrt((Abs(z) + re(z))/2)", "1.9.18"),
    definition("im_of_sqrt", "im(sqrt(z)) == Piecewise((1, im(z) >= 0), (-1, True))*sqrt((Abs(z) - re(z))/2)",
               "1.9.18"),
    definition("im_by_re", "im(z) == I*(re(z) - z)"),
    definition("re_of_root", "re(z**c) == (z**c + Abs(z)**(2*c)/z**c)/2", given="z != 0", over="c in reals",
               only="c != 0"),
    definition("arg", meaning("arg"), "4.2.3"),
    definition("atan2", meaning("atan2", 2), over=_XY),
    definition("sign", "sign(z) == z/Abs(z)", given="z != 0"),
    last_resort("modulus", "Abs(z) == sqrt(re(z)**2 + im(z)**2)", "1.9.7"),

    equation("modulus_of_product", "Abs((x**c)**k*y) == Abs(x)**(c*k)*Abs(y)", over="c in reals; k in integers"),
    equation("modulus_of_exponential_factor", "Abs(exp(z)*y) == exp(re(z))*Abs(y)", "4.2.22"),
    equation("sign_of_product", "sign(x*y) == sign(x)*sign(y)"),
]
# fmt: on
