"""Wherever a closed form has a value, its operator has the same one, by rigorous summation or quadrature."""

from contextlib import suppress
from math import inf

from flint import acb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.oracles.enclosures import Undecided, Undefined, enclosure
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.closed_forms import closed_form
from theory_checks.tactics.dispatch import start

FEW = settings(max_examples=settings().max_examples // 5)
DOMAINS = {
    "n": {"n in 0..oo": "0 1 2 5", "n in 1..oo": "1 2 4", "n in integers": "-2 -1 0 3"},
    "m": {"m in 0..oo": "0 1 2 3", "m in integers": "-3 -1 0 1 4"},
    "a": {
        "a in reals": "-2 -1 -1/2 0 1/2 1 2",
        "a in (0, oo)": "1/3 1 2 7/2",
        "a in [0, 1]": "0 1/2 1",
        "a in (-1, 1)": "-1/2 0 2/3",
        "a in complexes": "-1 0 1 1/2+I -I/2",
    },
    "b": {"b in reals": "-1 0 1/2 3", "b in (0, oo)": "1/2 1 3"},
}
SUMMANDS = """
    k; k**2-a; (-1)**k; a**k; (1-a)**(n-k); a**(2*k+1); 2**-k; exp(-b*k); 1/(k+1); 1/(k+a); 1/(k-m); 1/(k+b)**2;
    1/(4*k**2-1); 1/(k**2+b); 1/(2*k+3); binomial(n,k); binomial(n,k); binomial(a,k); binomial(k,m); binomial(n+k,k);
    binomial(m,n-k); binomial(2*k,k)/4**k; binomial(n,2*k); 1/factorial(k); 1/factorial(k); 1/factorial(2*k+1);
    factorial(k); rf(a,k); 1/rf(b,k); rgamma(n-k+1); rgamma(k/2+1); 1/factorial2(2*k+1); harmonic(k); fibonacci(k);
    cos(b*k); sin(k); Abs(k-m); Max(k,a); sign(2*k-n); Indicator(k==m); Indicator(2*k>b); (k+1)**-b; log(k+1);
    (sqrt(k+1)-sqrt(k)); legendre(k,1/3); k**m
"""
FACTORS = "k; k+a; 1/(k+b); 1-a/k**2; 2*k-1; a**k; 2; exp(-a/k); 1+a/k; (1+1/k)**b; k-m; 1+1/(k**2+k); Max(k,m)"
INTEGRANDS = """
    t; t**2-a; t**n; t**a; 1/t; 1/t**2; sqrt(t); Abs(t)**a; (t**2)**b; (1-t)**b; (1-t**2)**a; 1/sqrt(1-t**2); 1/(t-a);
    1/(1+t**2); 1/(t**2+a); 1/(1+t)**2; (1+a*t)**b; sqrt(1+t**2); exp(-t); exp(a*t); exp(-t**2); exp(-b*t**2+t); b**t;
    exp(I*n*t); 1/(exp(t)-1); 1/(1+exp(t)); exp(-t)-exp(-b*t); 1-cos(t); sin(t); cos(n*t); sin(a*t+b); cos(t)**2;
    sin(t)**a; cos(t)**n; 1/cos(t); 1/(b+cos(t)); 1/(2+sin(t)); tan(t); sinc(t); cosh(a*t); 1/cosh(t); log(t);
    log(1+t); log(t**2); atan(t); asin(t); erf(t); Abs(t-a); Abs(sin(t)); Max(t,b); Min(1,exp(t)); sign(t); floor(t);
    Indicator(t**2<b); Indicator(a*t>1 or t<0); legendre(n,t); chebyshevt(m,t); hermite(n,t)
"""
INDICES = ["0, n", "0, n", "1, n", "0, oo", "0, oo", "1, oo", "m, n", "0, n - 1", "0, 2*n", "n, oo", "-n, n", "-oo, oo"]
INTERVALS = [
    "0, 1",
    "0, oo",
    "-oo, oo",
    "-1, 1",
    "0, pi",
    "0, pi/2",
    "-pi, pi",
    "0, b",
    "b, 1",
    "b, oo",
    "oo, 1",
    "1, 0",
]


def operators(op, variable, factors, ranges):
    bodies = st.lists(st.sampled_from([f"({factor.strip()})" for factor in factors.split(";")]), min_size=1, max_size=3)
    return st.builds(
        lambda body, ends: f"{op}({'*'.join(body)}, ({variable}, {ends}))", bodies, st.sampled_from(ranges)
    )


def value_at(expr, point):
    with suppress(Undecided, Exhausted), ctx.workprec(64):
        return acb(enclosure(expr, point, Budget(15_000)))
    return None


def value_of(statement, work):
    with (budget := Budget(inf)).at_most(work):
        equation = closed_form(start(statement.hypotheses, budget).at_depth(2), statement.formula.args[0])
        return equation and equation.conclusion.args[1]
    return None


def compare(text, choose):
    """The number of points at which both had a value."""
    domains = {name: choose(sorted(options)) for name, options in DOMAINS.items()}
    statement = parse_statement(f"{text} == 0", list(domains.values()))
    operator, found = statement.formula.args[0], value_of(statement, 10_000)
    compared = 0
    for _ in range(4 if found else 0):
        point = {name: parse_value(choose(DOMAINS[name][domain].split())) for name, domain in domains.items()}
        try:
            claimed = value_at(found, point)
        except Undefined:
            continue
        if claimed is not None and (actual := value_at(operator, point)) is not None:
            assert actual.overlaps(claimed), (text, domains, point, found)
            compared += 1
    return compared


def check(text, data):
    compare(text, lambda options: data.draw(st.sampled_from(options)))


@FEW
@given(operators("Sum", "k", SUMMANDS, INDICES), st.data())
def test_sums(text, data):
    check(text, data)


@FEW
@given(operators("Product", "k", FACTORS, INDICES), st.data())
def test_products(text, data):
    check(text, data)


@FEW
@given(operators("Integral", "t", INTEGRANDS, INTERVALS), st.data())
def test_integrals(text, data):
    check(text, data)


def test_the_comparison_is_reached():
    assert compare("Sum(a**k, (k, 0, n))", lambda options: options[0]) == 4


def test_a_closed_form_is_in_pieces_where_the_ratio_may_be_one():
    value = value_of(parse_statement("Sum(x**k, (k, 0, n)) == 0", ["n in 0..oo", "x in reals"]), 100_000)
    assert value.op == "Piecewise"
    assert [value_at(value, {"n": parse_value("3"), "x": parse_value(x)}) for x in "12"] == [4, 15]
