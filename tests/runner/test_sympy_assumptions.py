import pytest
from sympy import Abs, Eq, Function, Integral, Limit, Ne, Sum, Symbol, conjugate, exp, oo, pi, sin, sqrt

from theory_checks import check
from theory_checks.errors import InputError
from theory_checks.suite.cases import parsed
from theory_checks.suite.declarations import Formula, as_tuple
from theory_checks.syntax.from_sympy import from_sympy

x, t, y = Symbol("x", positive=True), Symbol("t", positive=True), Symbol("y")
k = Symbol("k", integer=True, positive=True)


def read(relation, over=(), given=(), exists=()):
    return parsed(Formula(relation, as_tuple(over), as_tuple(given), as_tuple(exists)), None)


@pytest.mark.parametrize(
    ("assumption", "within", "beyond"),
    [
        ({"positive": True}, "(0, oo)", "[0, oo)"),
        ({"positive": True}, "[log(2), pi]", "reals"),
        ({"nonnegative": True}, "0..oo", "-1..oo"),
        ({"negative": True}, "[-2, -1]", "[-2, 0]"),
        ({"negative": False}, "[0, 1]", "[-1, 1]"),
        ({"real": True}, "reals", "complexes"),
        ({"nonzero": True}, "(-oo, 0)", "integers"),
        ({"integer": True}, "integers", "[0, 9]"),
        ({"integer": True, "positive": True}, "1..oo", "0..oo"),
        ({"rational": True}, "1..9", "[1, 9]"),
        ({"even": True}, "2..2", "0..oo"),
        ({"odd": True}, "3..3", "1..3"),
    ],
)
def test_a_symbol_may_assume_only_what_its_domain_implies(assumption, within, beyond):
    relation = Ne(sin(Symbol("v", **assumption)), 2, evaluate=False)
    assert read(relation, f"v in {within}").text == "sin(v) != 2"
    with pytest.raises(InputError, match="SymPy assumes that v is"):
        read(relation, f"v in {beyond}")


@pytest.mark.parametrize(
    "arguments",
    [
        (Abs(x) <= exp(x), "x in reals"),
        ("x > 0", "x in reals", Abs(x) > 1),
        (Abs(x) > 1 / 2, "x in reals", Abs(x) > 1),
        (Eq(sqrt(x**2) - x, 0, evaluate=False), "x in reals"),
        (Eq(Abs(x) - x + y, y, evaluate=False), ["x in reals", "y in reals"], "x != 0"),
        (y <= Abs(x), "y in [0, 1]", (), "x in reals"),
        (Eq(Integral(Abs(t), (t, -1, 1)), 0, evaluate=False), ()),
        (Eq(Integral(Abs(t), (t, 0, y)), y**2 / 2), "y in reals"),
        (Eq(Sum(Abs(k), (k, -1, 1)), 0, evaluate=False), ()),
        (Eq(Limit(exp(-Abs(t)), t, -oo), 0), ()),
        (Eq(Limit(sin(pi * k), k, oo), 0, evaluate=False), ()),
        (Ne(sin(Symbol("p", prime=True)), 2, evaluate=False), "p in 2..oo"),
        (Eq(conjugate(Symbol("z", imaginary=True)), 1, evaluate=False), "z in complexes"),
        (Eq(Symbol("y", commutative=False), 1, evaluate=False), "y in reals"),
        (Abs(Function("cos", positive=True)(y)) <= y, "y in [1, 2]"),
    ],
)
def test_an_assumption_is_found_wherever_it_stands(arguments):
    with pytest.raises(InputError, match=r"SymPy (assumes|may have cancelled)"):
        read(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        (x <= exp(x), "x in reals", "x > 1"),
        (x <= exp(x), "x in reals", Symbol("x") > 1),
        (x <= exp(x), ["y in [1, 2]", "x in (y, oo)"]),
        (Ne(sin(Symbol("n", even=True)), 2, evaluate=False), "n in integers", "Mod(n, 2) == 0"),
        (Eq(Integral(exp(-t), (t, 0, oo)), 1), ()),
        (Eq(Integral(t, (t, 0, y)), y**2 / 2), "y in [0, 1]"),
        (Eq(Sum(1 / k**2, (k, 1, oo)), pi**2 / 6), ()),
        (Eq(Limit(t**t, t, 0), 1), ()),
    ],
)
def test_implied_assumptions_are_accepted(arguments):
    assert read(*arguments).text == from_sympy(arguments[0])


def test_a_constant_is_not_taken_for_a_variable():
    with pytest.raises(InputError, match="constant E would be read as the variable E"):
        read(Symbol("E") >= exp(1), "E in [0, 1]")


def test_the_refusal_reaches_the_author():
    assert check(Abs(x) <= exp(x), over="x in (0, oo)").verdict == "proved"
    refused = check(Abs(x) <= exp(x), over="x in reals")
    assert refused.verdict == "error" and "assumes that x is positive" in refused.reason
