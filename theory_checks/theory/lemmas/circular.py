"""Circular and hyperbolic functions, and their inverses."""

from ._equations import definition, equation, last_resort, meaning, value

_N = "n in integers"

# fmt: off
LEMMAS = [
    *(equation(f"{f}_half_turns", f"{f}(x) == (-1)**n*{f}(x - n*pi)", "4.16.2", over=_N) for f in ("sin", "cos")),
    equation("tan_half_turns", "tan(x) == tan(x - n*pi)", "4.16.2", over=_N),
    equation("sin_quarter_turn", "sin(x) == cos(x - pi/2)", "4.16.2"),
    equation("cos_quarter_turn", "cos(x) == -sin(x - pi/2)", "4.16.2"),
    equation("sin_of_imaginary", "sin(I*x) == I*sinh(x)", "4.28.8"),
    equation("cos_of_imaginary", "cos(I*x) == cosh(x)", "4.28.9"),
    *(equation(f"{f}_squared", f"{f}(x)**(2*n + k) == ({square})**n*{f}(x)**k", "Pythagoras", over="n, k in 0..oo")
      for f, square in [("sin", "1 - cos(x)**2"), ("cos", "1 - sin(x)**2"),
                        ("sinh", "cosh(x)**2 - 1"), ("cosh", "1 + sinh(x)**2")]),
    value("sin_30", "sin(pi/6) == 1/2", "4.17"),
    value("cos_30", "cos(pi/6) == sqrt(3)/2", "4.17"),
    value("sin_45", "sin(pi/4) == sqrt(2)/2", "4.17"),
    value("cos_45", "cos(pi/4) == sqrt(2)/2", "4.17"),
    value("asin_of_1", "asin(1) == pi/2", "4.23.1"),
    value("asin_of_half", "asin(1/2) == pi/6", "4.23.1"),
    value("atan_of_1", "atan(1) == pi/4", "4.23.3"),
    value("acot", "acot(x) == atan(1/x)", "4.23.9", "x != 0"),
    value("acoth", "acoth(x) == atanh(1/x)", "4.37.9", "x != 0"),
    value("acot_of_0", "acot(0) == pi/2"),
    value("acoth_of_0", "acoth(0) == I*pi/2"),
    value("acos_of_number", meaning("acos"), "4.23.16", only="Integer(2*x) and -1 <= x <= 1"),

    value("sin_of_asin", "sin(asin(x)) == x", "4.16.3"),
    value("cos_of_asin", "cos(asin(x)) == sqrt(1 - x**2)", "4.16.3"),
    value("sin_of_acos", "sin(acos(x)) == sqrt(1 - x**2)", "4.16.3"),
    value("cos_of_acos", "cos(acos(x)) == x", "4.16.3"),
    value("tan_of_atan", "tan(atan(x)) == x", "4.16.3"),
    value("sin_of_atan", "sin(atan(x)) == x/sqrt(1 + x**2)", "4.16.3"),
    value("cos_of_atan", "cos(atan(x)) == 1/sqrt(1 + x**2)", "4.16.3"),
    *(value(f"{f}_of_a{f}", f"{f}(a{f}(x)) == x", "4.37") for f in ("sinh", "cosh", "tanh")),
    value("asin_of_sin", "asin(sin(x)) == x", "4.23.1", over="x in [-pi/2, pi/2]"),
    value("acos_of_cos", "acos(cos(x)) == x", "4.23.2", over="x in [0, pi]"),
    value("asin_of_complex_sin", "asin(sin(x)) == x", "4.23.1", "-pi/2 < re(x); re(x) < pi/2"),
    value("acos_of_complex_cos", "acos(cos(x)) == x", "4.23.2", "0 < re(x); re(x) < pi"),
    value("atan_of_tan", "atan(tan(x)) == x", "4.23.3", "-pi/2 < re(x); re(x) < pi/2"),
    value("asinh_of_sinh", "asinh(sinh(x)) == x", "4.37.1", "-pi/2 < im(x); im(x) < pi/2"),
    value("acosh_of_cosh", "acosh(cosh(x)) == Abs(x)", "4.37.2", over="x in reals"),
    value("atanh_of_tanh", "atanh(tanh(x)) == x", "4.37.3", "-pi/2 < im(x); im(x) < pi/2"),

    definition("sin", "sin(x) == (exp(I*x) - exp(-I*x))/(2*I)", "4.14.1"),
    definition("cos", "cos(x) == (exp(I*x) + exp(-I*x))/2", "4.14.2"),
    *(definition(f, meaning(f), "4.14, 4.23, 4.28, 4.37") for f in ("tan", "sinh", "cosh", "tanh", "acos", "atanh")),
    definition("sinc", "sinc(x) == sin(x)/x", given="x != 0"),
    last_resort("asin", "asin(x) == -I*log(sqrt(1 - x**2) + I*x)", "4.23.19"),
    last_resort("atan", "atan(x) == I/2*(log(1 - I*x) - log(1 + I*x))", "4.23.26"),
    last_resort("asinh", "asinh(x) == log(sqrt(x**2 + 1) + x)", "4.37.16"),
    last_resort("acosh", "acosh(x) == log(x + sqrt(x + 1)*sqrt(x - 1))", "4.37.21"),
]
# fmt: on
