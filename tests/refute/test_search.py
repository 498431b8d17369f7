from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.engine.hunt import Hunt
from theory_checks.errors import InputError
from theory_checks.oracles.enclosures import decide
from theory_checks.refute.strategies import points
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.verdict import Verdict


def search(text, over=(), conditions=()):
    hunt = Hunt(parse_statement(text, over, conditions))
    return hunt.quick() or hunt.thorough() or hunt.summary()


@pytest.mark.parametrize(
    ("text", "over", "conditions", "witness"),
    [
        ("x/2 <= sin(x)", "x in [0, 2]", (), {"x": "2"}),
        ("x/x == 1", "x in [-1, 1]", (), {"x": "0"}),
        ("tan(x)*cos(x) == sin(x)", "x in [0, 2]", (), {"x": "pi/2"}),
        ("(x**2 - 3)/(x**2 - 3) == 1", "x in [0, 2]", (), {"x": "sqrt(3)"}),
        ("(83*x - 29)**2 > 0", "x in [0, 1]", (), {"x": "29/83"}),
        ("exp(x) > 2 + 2*(x - log(2))", "x in reals", (), {"x": "log(2)"}),
        ("log(x) < x/E", "x in (0, oo)", (), {"x": "E"}),
        ("log(log(n)) < 3", "n in 2..oo", (), {"n": "528491312"}),
        ("Mod(n**2 + n + 17, 17) != 0", "n in 1..oo", (), {"n": "16"}),
        ("sqrt(z**2) == z", "z in complexes", (), {"z": "-1"}),
        ("x*y < 1/25", ["x in reals", "y in reals"], "x + y == 2/5", {"x": "1/5", "y": "1/5"}),
        ("Derivative(Abs(x - 1), x)**2 == 1", "x in [0, 3]", (), {"x": "1"}),
        ("Sum(1/k**s, (k, 1, oo)) > 1", "s in [1, 2]", (), {"s": "1"}),
        ("Limit(Abs(x - a)/(x - a), x, a) == 1", "a in reals", (), {"a": "0"}),
    ],
)
def test_the_witness_is_the_plain_one(text, over, conditions, witness):
    found = search(text, over, conditions)
    assert found.verdict is Verdict.REFUTED
    assert found.witness == witness


@pytest.mark.parametrize(
    ("text", "over", "conditions"),
    [
        ("exp(-1e8*(x - 0.6180)**2) < 0.999", "x in [0, 1]", ()),
        ("cos(x) <= 1 - x**2/2.0001", "x in [0, 1]", ()),
        ("log(x)**9 < x", "x in [1e9, oo)", ()),
        ("cosh(x)**2 - sinh(x)**2 == 1 + 1e-90", "x in [1, 2]", ()),
        ("x**2 + y**2 + z**2 >= 1.001*(x*y + y*z + z*x) or x < 0.1", "x, y, z in [0, 5]", ()),
        ("x + 2*y <= 2.236", "x, y in reals", "x**2 + y**2 == 1"),
        ("x + 2*y <= 2.236", "x, y in reals", "x**2 + y**2 <= 1"),
        ("Abs(besselj(n, x)) <= 0.67*n**(-1/3)", ["n in (0, oo)", "x in [0, oo)"], ()),
        ("1 + exp(-1e6*x) == 1", "x in [1, 2]", ()),
        ("Abs(zeta(s)) <= zeta(re(s))", "s in complexes", ["re(s) > 0.9999", "re(s) != 1"]),
        ("Abs(atan(z)) <= 20", "z in complexes", "z**2 != -1"),
        ("log(exp(z)) == z", "z in complexes", "Abs(im(z)) < 3.1417"),
        ("n! > 2.507*n**(n + 1/2)*exp(-n)", "n in 1..oo", ()),
    ],
)
def test_narrow_failures_are_found_and_the_witness_reproduces_them(text, over, conditions):
    found = search(text, over, conditions)
    assert found.verdict is Verdict.REFUTED
    statement = parse_statement(text, over, conditions)
    point = {name: parse_value(value) for name, value in found.witness.items()}
    assert decide(statement.formula, point) is False
    assert all(decide(condition, point) for condition in statement.conditions)


def test_a_refutation_shows_both_sides_as_typed():
    found = search("sin(x) >= x/2", "x in [0, 2]")
    assert found.reason == "sin(x) >= x/2 is false"
    assert found.values == {"sin(x)": "0.909297426826", "x/2": "1"}
    assert found.steps == ("mpmath gets the same values for both sides",)


@pytest.mark.parametrize("text", ["1/(x - cos(x)) != 0", "(x**3 + x - 1)**2 > 0", "exp(-x) != x"])
def test_a_zero_without_a_closed_form_refutes_by_the_intermediate_value(text):
    found = search(text, "x in [0, 1]")
    assert (found.verdict, found.witness) == (Verdict.REFUTED, None)
    assert "changes sign" in found.reason


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("erf(x) < 1", "x in reals"),
        ("log(1 + x) < x", "x in (0, 1e-20)"),
        ("(x - y)**2 >= 0", "x, y in reals"),
        ("sin(2*z) == 2*sin(z)*cos(z)", "z in complexes"),
        ("x == 0 or sin(x)/x < 1", "x in reals"),
        ("sign(x - cos(x))/(sign(x - 1/3) + 1/2) != 7", "x in [0, 1]"),
    ],
)
def test_true_statements_survive_rounding(text, over):
    found = search(text, over)
    assert found.verdict is Verdict.TESTED
    assert found.scope == f"{found.points} points"


def test_conditions_that_no_point_meets_are_not_a_pass():
    found = search("x > 5", "x in [0, 1]", "x**2 > 2")
    assert found.verdict is Verdict.UNKNOWN
    assert "given" in found.reason


def test_hints_are_confirmed_and_never_trusted():
    hunt = Hunt(parse_statement("Mod(n, 1000003) != 0", "n in 1..oo"))
    assert hunt.try_hints([{"n": "7"}, {"n": "0"}]) is None
    assert hunt.try_hints([{"n": "3000009"}]).witness == {"n": "3000009"}
    with pytest.raises(InputError, match="value for each of n"):
        hunt.try_hints([{"m": "1"}])


DOMAIN = parse_statement("x > 0", ["n in 2..oo", "k in 1..n - 1", "x in (0, pi/n]", "y in reals"], "x + y == k")


@given(points(DOMAIN))
def test_strategies_stay_in_the_domain(point):
    assert all(decide(bound, point) for variable in DOMAIN.variables for bound in variable.bounds)
    assert decide(DOMAIN.conditions[0], point)


@given(st.fractions(-3, 3, max_denominator=50), st.integers(2, 12))
def test_any_small_dip_of_a_parabola_is_found(centre, depth):
    found = search(f"(x - ({centre}))**2 >= 1e-{depth}", "x in [-4, 4]")
    assert (Fraction(str(parse_value(found.witness["x"]))) - centre) ** 2 < Fraction(1, 10**depth)
