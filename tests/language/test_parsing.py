import pickle

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.engine import evidence_for
from theory_checks.errors import InputError
from theory_checks.syntax.definitions import Definitions, definitions_used
from theory_checks.syntax.latex import to_latex
from theory_checks.syntax.reading import parse_statement, parse_value, settled
from theory_checks.terms.build import substitute
from theory_checks.terms.text import to_text
from theory_checks.terms.tree import Symbol

REALS = ["x in reals", "y in reals", "n in 0..oo"]


def formula(text, over=REALS, **options):
    return parse_statement(text, over, **options).formula


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2*x^2 + 1 = y", "2*(x**2) + 1 == y"),
        ("-2^2 < 2^3^2", "-4 < 512"),
        ("2**-x*y > 0", "0 < (2**(-x))*y"),
        ("0.1 + 1e-30 == x", "1/10 + 1/10**30 == x"),
        ("ln(abs(x)) <= max(x, Gamma(y))", "log(Abs(x)) <= Max(x, gamma(y))"),
        ("n! >= n!!", "factorial2(n) <= factorial(n)"),
        ("n!==n", "factorial(n) == n"),
        ("||x| - |y|| ≤ |x − y|", "Abs(Abs(x) - Abs(y)) <= Abs(x - y)"),
        ("√x·π ≥ x² + y⁻¹", "sqrt(x)*pi >= x**2 + y**-1"),
        ("Sum(x, (k, 1, inf)) ≠ 1", "Sum(x, (k, 1, oo)) != 1"),
        ("not 0 < x < 1", "x <= 0 or 1 <= x"),
        ("n % 2 == n - 2*(n // 2)", "Mod(n, 2) == n - 2*floor(n/2)"),
        ("\ufeff x\u00a0<\n 1_000 ", "x < 1000"),
        ("Limit(x, x, 0, “+”) == 0", "Limit(x, x, 0, '+') == 0"),
        ("Sum(i*j, (i, 1, j), (j, 1, n)) > 0", "Sum(Sum(i*j, (i, 1, j)), (j, 1, n)) > 0"),
    ],
)
def test_spellings_read_as_the_plain_form(typed, plain):
    assert formula(typed) is formula(plain)


def test_a_variable_hides_a_built_in_unless_it_is_called():
    statement = parse_statement("γ*gamma(gamma) + E == lambda", ["gamma, E, λ in (0, 1)"])
    assert {symbol.name for symbol in statement.formula.free} == {"gamma", "E", "lambda"}
    assert "gamma(gamma)" in statement.text


@pytest.mark.parametrize("text", ["x/x == 1", "0*log(x) == 0", "1/(1/x) == x", "x - x == 0", "sqrt(x)**2 == x"])
def test_nothing_cancels_on_reading(text):
    assert to_text(formula(text)) == text


@pytest.mark.parametrize(
    ("text", "over", "says"),
    [
        ("exp(-t) <= 1/x", ["x in reals"], ["t has no domain", "column 6", "did you mean x"]),
        ("sine(1) > 0", [], ["Unknown function sine", "Did you mean sin"]),
        ("sin(1, 2) > 0", [], ["takes 1 argument, not 2", "sin(x)"]),
        ("2x > 0", ["x in reals"], ["operator is missing", "2*x"]),
        ("x(x + 1) > 0", ["x in reals"], ["x is not a function", "x*(...)"]),
        ("x + 1", ["x in reals"], ["a statement is needed"]),
        ("(1 < 2) + 1 > 0", [], ["a value is needed", "Indicator"]),
        ("exp(-oo) == 0", [], ["oo is not a number"]),
        ("(1 + 2 > 0", [], ["Expected ')'"]),
        ("Sum(k, k) > 0", [], ["Sum(f, (k, a, b))"]),
        ("n!=n*(n-1)!", ["n in 1..oo"], ["factorial", "Add spaces"]),
        ("x > 0", [r"x in [0, \pi]"], ["LaTeX"]),
        ("", [], ["ends where a value is expected"]),
        ("x > 0", ["x in [2, 1]"], ["empty"]),
        ("x > 0", ["x in (1, 1]"], ["empty"]),
        ("n > 0", ["n in 1/3..2/3"], ["empty"]),
        ("x > 0", ["x in naturals"], ["not a set", "1..oo"]),
        ("x > 0", ["x in reals", "x in [0, 1]"], ["declared twice"]),
        ("x > 0", ["x in [0, y]", "y in reals"], ["y has no domain"]),
        ("__import__('os').system('true') == 0", [], ["Unknown function __import__"]),
        ("(" * 10_000 + "1" + ")" * 10_000 + " > 0", [], ["nested more than"]),
        ("1" + "/2/x" * 5_000 + " > 0", ["x in reals"], ["nested more than"]),
        ("1+" * 100_000 + "1 > 0", [], ["the limit is 100,000"]),
        ("1e999999999 > 0", [], ["digits"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_the_cause_and_the_remedy(text, over, says):
    with pytest.raises(InputError) as error:
        parse_statement(text, over)
    assert [part for part in says if part not in str(error.value)] == []
    assert len(str(error.value)) < 500


def test_a_long_flat_sum_is_not_nesting():
    assert formula(" + ".join(["x*y"] * 5_000) + " > 0").depth == 4


def test_definitions_expand_without_capture():
    definitions = Definitions()
    definitions.define("total(m) = Sum(m*k, (k, 1, 3))")
    definitions.define("twice(m) = 2*total(m)")
    statement = parse_statement("twice(k) == 12*k", "k in integers", definitions=definitions)
    assert to_text(statement.formula) == "2*Sum(k*k_1, (k_1, 1, 3)) == 12*k"
    assert statement.text == "twice(k) == 12*k"
    assert definitions_used(statement) == ("total(m) = Sum(m*k, (k, 1, 3))", "twice(m) = 2*total(m)")
    with pytest.raises(InputError, match="already defined"):
        definitions.define("total(m) = m")
    with pytest.raises(InputError, match="built in"):
        definitions.define("sin(x) = x")


def test_substitution_leaves_bound_variables_alone():
    x = Symbol("x")
    assert to_text(substitute(parse_value("x + Integral(x, (x, 0, x))", [x]), {x: 2})) == "Integral(x, (x, 0, 2)) + 2"


def test_sympy_relations_are_read():
    x, k = sympy.symbols("x k")
    relation = sympy.And(sympy.Eq(sympy.Sum(x**k, (k, 0, 3)), 0.1 * x), sympy.sin(x) <= sympy.Rational(1, 3))
    assert set(formula(relation).args) == {formula("Sum(x**k, (k, 0, 3)) == x*0.1"), formula("sin(x) <= 1/3")}
    with pytest.raises(InputError, match="decided it before"):
        parse_statement(sympy.Eq(x / x, 1))


def values(inner):
    return st.one_of(
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner),
        st.builds("{} {} {}".format, inner, st.sampled_from(["+", "-", "*", "/", "^"]), inner),
        st.builds("{}({})".format, st.sampled_from(["-", "sin", "Abs", "factorial", "cot"]), inner),
        st.builds("Sum({}, (k, {}, oo))".format, inner, inner),
        st.builds("Derivative({}, (x, 2))".format, inner),
        st.builds("Limit({}, x, {}, '-')".format, inner, inner),
        st.builds("Piecewise(({}, not {} < 1 <= y), (0, True))".format, inner, inner),
    )


VALUES = st.recursive(st.sampled_from(["x", "y", "n", "2", "0.50", "1e-3", "pi", "I"]), values, max_leaves=12)


@given(VALUES, st.sampled_from(["<", ">=", "==", "!="]), VALUES)
def test_text_reads_back_the_same(left, relation, right):
    statement = parse_statement(f"{left} {relation} {right}", REALS, given="x > 0 or y > 0")
    again = parse_statement(statement.text, statement.over, statement.given)
    assert again.printed == statement.printed
    assert again == statement == settled(statement.printed) == pickle.loads(pickle.dumps(statement))


PIECES = [
    *"()[],+-*/^!|<>=.'xn0√²∞\\",
    "Sum(",
    "Limit(",
    "hyper(",
    "Piecewise(",
    "Expect(",
    "oo",
    " and ",
    " in ",
    "..",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(max_size=20), st.booleans())
def test_any_text_is_read_or_refused(text, is_domain):
    try:
        statement = parse_statement("1 > 0", f"t in {text}") if is_domain else parse_statement(text, REALS)
    except InputError as error:
        assert error.cause and error.remedy
    else:
        assert statement.text and to_latex(statement.printed.formula)


@pytest.mark.parametrize("domain", ["x in [pi, 3]", "x in [I, oo)", "x in pi..3.5"])
def test_a_domain_that_evaluation_shows_empty_is_refused(domain):
    with pytest.raises(InputError, match="empty"):
        list(evidence_for(parse_statement("x > 0", domain)))
