"""Principal powers and logarithms: what may be taken out of them."""

from ._equations import definition, equation, recurrence, value

_SIGNED, _EVEN = "x in [0, oo); c in reals; k in integers", "x in reals; n in integers"

# fmt: off
LEMMAS = [
    equation("of_nonnegative_factor", "((x**c)**k*y)**a == x**(c*k*a)*y**a", over=_SIGNED),
    equation("of_square_factor", "(x**(2*n)*y)**a == Abs(x)**(2*n*a)*y**a", over=_EVEN),
    equation("of_exponential_factor", "(exp(x)*y)**a == exp(a*x)*y**a", over="x in reals"),
    equation("of_root", "(z**c)**a == z**(c*a)", over="c in (0, 1]"),
    equation("whole_of_product", "((x**c)**k*y)**n == x**(c*k*n)*y**n", over="k, n in integers"),
    equation("whole_of_exponential_factor", "(exp(z)*y)**n == exp(n*z)*y**n", over="n in integers"),
    equation("sum_in_exponent", "x**(a + b) == x**a*x**b", given="Defined(x**a); Defined(x**b)"),
    equation("multiple_in_exponent", "x**(k*a) == (x**a)**k", given="Defined(x**a)", over="k in integers"),
    equation("square_of_modulus", "Abs(x)**k == x**2*Abs(x)**(k - 2)", over="x in reals; k in 2..oo"),
    value("of_zero", "0**a == 0", given="a != 0"),
    value("zeroth_of_zero", "0**a == 1", given="a == 0"),
    definition("by_logarithm", "x**a == exp(a*log(x))", "4.2.26", "x != 0"),
    recurrence("next_exponent", "x**a == x*x**(a - 1)", given="Defined(x**(a - 1))", near="x**(a - 1)"),

    equation("log_of_nonnegative_factor", "log((x**c)**k*y) == c*k*log(x) + log(y)", "4.8.1", "x != 0", _SIGNED),
    equation("log_of_square_factor", "log(x**(2*n)*y) == 2*n*log(Abs(x)) + log(y)", "4.8.1", "x != 0", _EVEN),
    equation("log_of_exponential_factor", "log(exp(x)*y) == x + log(y)", "4.8.1", over="x in reals"),
    equation("log_of_root", "log(z**c) == c*log(z)", "4.8.11", over="c in (0, 1]"),
    equation("known_exponential", "exp(z) == exp(z - n*x)*y**n", "4.2.21", "exp(x) == y", "n in integers"),
    equation("exponential_of_sum", "exp(x + y) == exp(x)*exp(y)", "4.2.21"),
]
# fmt: on
