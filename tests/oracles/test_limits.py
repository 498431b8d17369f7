import re
from contextlib import suppress

import pytest
from flint import arb, ctx, fmpq

from theory_checks.budget import Budget
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.numerics.values import Undefined, ball
from theory_checks.oracles import _accounts
from theory_checks.oracles.adviser import Advice
from theory_checks.oracles.enclosures import enclosure
from theory_checks.oracles.limits import special_functions as rules
from theory_checks.oracles.limits.approaches import find_limit
from theory_checks.refute.evaluation import decide
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.advising import TacticsAsAdviser
from theory_checks.tactics.dispatch import deepening, start
from theory_checks.terms.logic import equal
from theory_checks.terms.tree import INFINITIES, Call, Number

OVER = ["n in 1..oo", "d in 1..oo", "a in reals", "p in (0, oo)"]


def derive(text):
    statement = parse_statement(text, OVER)
    context = start(statement.hypotheses, Budget(1e6))
    return find_limit(statement.formula.args[0], Advice(TacticsAsAdviser(context)), Budget(1e6)), context


def is_proved(text):
    """The certificate is replayed with the oracle run afresh, on the facts alone."""
    statement = parse_statement(text, OVER)
    theorem = deepening(start(statement.hypotheses, Budget(1e6)), statement.formula)
    _accounts.cache_clear()
    return bool(theorem and replay(certificate(statement, theorem)))


@pytest.mark.parametrize(
    "text",
    [
        "Limit(sin(x)/x, x, 0) == 1",
        "Limit((1 + a/n)**n, n, oo) == exp(a)",
        "Limit((tan(x) - sin(x))/x**3, x, 0) == 1/2",
        "Limit((sin(tan(x)) - tan(sin(x)))/x**7, x, 0) == -1/30",
        "Limit(x**p*log(x), x, 0, '+') == 0",
        "Limit(x**x, x, 0, '+') == 1",
        "Limit(log(x)**9/x**p, x, oo) == 0",
        "Limit(sqrt(x**2 + a*x) + x, x, -oo) == -a/2",
        "Limit(exp(x + exp(-x)) - exp(x), x, oo) == 1",
        "Limit(n!/(n**n*exp(-n)*sqrt(n)), n, oo) == sqrt(2*pi)",
        "Limit(gamma(n + a)/(gamma(n)*n**a), n, oo) == 1",
        "Limit(binomial(2*n, n)*sqrt(n)/4**n, n, oo) == 1/sqrt(pi)",
        "Limit(harmonic(n) - log(n), n, oo) == EulerGamma",
        "Limit(fibonacci(n + 1)/fibonacci(n), n, oo) == GoldenRatio",
        "Limit(gamma(x) - 1/x, x, 0) == -EulerGamma",
        "Limit(zeta(s) - 1/(s - 1), s, 1) == EulerGamma",
        "Limit(x*exp(x**2)*erfc(x), x, oo) == 1/sqrt(pi)",
        "Limit(acos(x)/sqrt(1 - x), x, 1, '-') == sqrt(2)",
        "Limit(x*sin(1/x), x, 0) == 0",
        "Limit(n*sin(2*pi*n + 1/n), n, oo) == 1",
        "Limit(floor(x)/x, x, oo) == 1",
        "Limit(floor(x), x, 2, '-') == 1",
        "Limit(Max(sin(x), 0)/x, x, 0, '+') == 1",
        "Limit(Piecewise((0, x == 1), (x + 1, True)), x, 1) == 2",
        "Limit(besselj(1/2, x)/sqrt(x), x, 0, '+') == sqrt(2/pi)",
        "Limit(1/x**2, x, 0) == oo",
        "Limit(log(x), x, 0, '+') == -oo",
        # A function at two arguments that differ by less than any term of its series
        "Limit(exp(2*x)*(cos(1/x + exp(-2*x)) - cos(1/x))*x, x, oo) == -1",
        "Limit(exp(x**2)*(atan(x + exp(-x**2)) - atan(x))*x**2, x, oo) == 1",
        "Limit(exp(x)*(sqrt(x + 1 + exp(-x)) - sqrt(x + 1))*sqrt(x), x, oo) == 1/2",
        "Limit(exp(x)*(loggamma(x + a*exp(-x)) - loggamma(x))/log(x), x, oo) == a",
        "Limit(x*exp(x)*(polygamma(1, x + exp(-x))/polygamma(1, x) - 1), x, oo) == -1",
        "Limit((besselk(2, x + exp(-x**2))/besselk(2, x) - 1)*exp(x**2), x, oo) == -1",
        "Limit((Ei(x + exp(-3*x)) - Ei(x))*x*exp(2*x), x, oo) == 1",
        "Limit((erfc(x + exp(-x**3))/erfc(x) - 1)*exp(x**3)/x, x, oo) == -2",
        "Limit(log(sin(exp(-x)))/x, x, oo) == -1",
        "Limit((zeta(x + exp(-x**2)) - zeta(x))*exp(x**2)*2**x, x, oo) == -log(2)",
        # Waves
        "Limit(sin(sqrt(x + 1)) - sin(sqrt(x)), x, oo) == 0",
        "Limit(x*(sin(x) - 2), x, oo) == -oo",
        "Limit(x*(Si(x) - pi/2) + cos(x), x, oo) == 0",
        "Limit(sqrt(x)*besselj(0, x) - sqrt(2/pi)*cos(x - pi/4), x, oo) == 0",
        "Limit(x*(besselj(1, x)**2 + bessely(1, x)**2), x, oo) == 2/pi",
        # Large orders, logarithmic scales and singular points
        "Limit(besselk(x, 2)/gamma(x), x, oo) == 1/2",
        "Limit(besseli(x, sqrt(x))*gamma(x + 1)/(sqrt(x)/2)**x, x, oo) == exp(1/4)",
        "Limit(uppergamma(n + 1, n)/n!, n, oo) == 1/2",
        "Limit((LambertW(x + 1) - LambertW(x))*x, x, oo) == 1",
        "Limit(polylog(2, -x) + log(x)**2/2, x, oo) == -pi**2/6",
        "Limit(elliptic_k(1 - exp(-x)) - x/2, x, oo) == log(4)",
        "Limit(x**2*bessely(2, x), x, 0, '+') == -4/pi",
        # Towers
        "Limit((exp(x/(1 + exp(x - 2*x**2/(x + 3)))) - exp(x))/x, x, oo) == -exp(6)",
        "Limit(exp(exp(x**2 + exp(-x**2)))/exp(exp(x**2)), x, oo) == E",
        "Limit(exp(exp(x)/(1 + 1/x) + 1/x) - exp(exp(x)/(1 + 1/x)), x, oo) == oo",
        "Limit(log(log(gamma(exp(x))))/x, x, oo) == 1",
        "Limit(log(log(log(x**x + x)))/log(log(x)), x, oo) == 1",
        "Limit(x**(x**x)/(x**x)**x, x, oo) == oo",
        "Limit(gamma(gamma(x) + 1/x)/gamma(gamma(x)), x, oo) == oo",
        "Limit((zeta(x) - 1)**(1/x), x, oo) == 1/2",
        # Large powers, whole parts, operators and complex values
        "Limit((x + 1)**5000/x**5000, x, oo) == 1",
        "Limit(sqrt(n**2 + n) - floor(sqrt(n**2 + n)), n, oo) == 1/2",
        "Limit(Abs(sin(pi*sqrt(n**2 + n))), n, oo) == 1",
        "Limit(Abs((1 + I/x)**x), x, oo) == 1",
        "Limit(exp((I - 1)*x), x, oo) == 0",
        "Limit(log(-1 - I*x), x, 0, '+') == -pi*I",
        "Limit(Integral(exp(-t), (t, 0, x)), x, oo) == 1",
        "Limit(arg(-1 + I*x), x, 0, '+') == pi",
    ],
)
def test_limits_are_derived(text):
    (found, context), expected = derive(text), parse_statement(text, OVER).formula.args[1]
    assert found is expected or (found not in INFINITIES and deepening(context, equal(found, expected)))
    assert is_proved(text)


@pytest.mark.parametrize(
    "text", ["1/x, x, 0", "sign(x), x, 0", "sin(1/x), x, 0", "exp(1/x), x, 0", "(-1)**n, n, oo", "cos(pi*x), x, oo"]
)
def test_limits_that_do_not_exist(text):
    with pytest.raises(Undefined):
        derive(f"Limit({text}) == 0")


@pytest.mark.parametrize(
    "text", ["x**a, x, oo", "a*x, x, oo", "x/(a*x + 1), x, oo", "0*log(x - x), x, 0", "0/a + 1/x, x, oo"]
)
def test_no_answer_where_a_parameter_or_a_hole_decides(text):
    assert derive(f"Limit({text}) == 0")[0] is None


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("rf(-3, k), k, 2", "6"),  # It is 0 at every k nearby.
        ("x*(1 + sin(x)), x, oo", "oo"),
        ("x*(3/2 + sin(x) + sin(sqrt(2)*x)), x, oo", "oo"),
        ("x*(sin(x + 1/x) - sin(x)), x, oo", "0"),
        ("sin(x)**2 + cos(2*x)**2, x, oo", "1"),
        ("uppergamma(x, x + sqrt(x))/gamma(x), x, oo", "1/2"),
        ("exp(x)*(polylog(2, -exp(x)) + x**2/2 + pi**2/6), x, oo", "0"),  # It is 1, beyond every term of the series.
        ("binomial(-1, k), k, 2", "1"),  # It is undefined there.
        # The angle always jumps over the top of the sine, so the limit is 9/10.
        ("Max(sin(x + sign(besselj(0, x)) + 3*pi/4 + 1/2), 9/10), x, oo", "1"),
    ],
)
def test_a_jump_is_not_overlooked(text, wrong):
    with suppress(Undefined):
        assert derive(f"Limit({text}) == 0")[0] is not parse_value(wrong)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("BigTheta(gamma(n + 1)/gamma(n + d/2), n**(1 - d/2), (n, oo))", True),
        ("Equivalent(Abs((-1)**n*gamma(n + 1/2)/n!), n**(-1/2), (n, oo))", True),
        ("BigTheta(rgamma(1/2 - n), gamma(n + 1/2), (n, oo))", True),
        ("BigO(n**(1 - d), 1, (n, oo))", True),
        ("BigO(x*sin(x), x, (x, oo))", True),
        ("LittleO(1 - cos(x), x, (x, 0))", True),
        ("LittleO(n**(1 - d), 1, (n, oo))", False),
        ("BigTheta(x*sin(x), x, (x, oo))", False),
        ("BigO(n*log(log(n)), n, (n, oo))", False),
        ("Equivalent(n!, n**n*exp(-n)*sqrt(n), (n, oo))", False),
        ("BigTheta(1 + (-1)**n, 1, (n, oo))", False),
    ],
)
def test_orders_of_growth(text, holds):
    statement = parse_statement(text, OVER)
    assert is_proved(text) == holds
    assert decide(statement.formula, {"n": 1, "d": 1}) is holds


def arguments(key, last, condition=""):
    stated = re.search(r"(?:nu|s) == (\d)", condition)
    is_whole = key[0] == "polygamma" or "and integer" in condition
    order = int(stated[1]) if stated else 3 if is_whole else -2 if "and pole" in condition else fmpq(7, 3)
    return [Number(order)] * (key[1] - 1) + [last]


@pytest.mark.parametrize("key", rules.AT_INFINITY, ids=str)
def test_each_remainder_has_its_stated_order(key):
    rule = rules.AT_INFINITY[key]
    for x in (20, 50, 200) if rule.of_exp else (50, 400, 3200):
        node = Call(key[0], tuple(arguments(key, Number(x))))
        terms, power = rules.asymptotic_terms(node, 3)
        start, factor = (rules.formula_for(node, text) for text in (rule.start, rule.factor))
        rest = (rules.expanded_call(node) - start) / factor - sum(terms)
        with ctx.workprec(300):
            assert abs(ball(enclosure(rest * Number(x) ** power, {}))) < 10


IDENTITIES = [(key, text, x, "") for key, text in rules.REWRITTEN_ABOVE.items() for x in ("30/7", "50", "401")]
IDENTITIES += [(key, text, "-30/7", "") for key, text in rules.REWRITTEN_BELOW.items()]
IDENTITIES += [
    (key, text, f"{centre} {offset}", condition)
    for key, cases in rules.REWRITTEN_NEAR.items()
    for condition, text in cases
    for centre in (-1, 0, 1)
    for offset in ("+ 1/9", "- 1/9", "+ 1/1000")
    if decide(rules.formula_for(Call(key[0], tuple(arguments(key, Number(centre), condition))), condition), {})
]


@pytest.mark.parametrize(("key", "text", "x", "condition"), IDENTITIES, ids=str)
def test_each_identity_holds(key, text, x, condition):
    assert_within_the_bound(Call(key[0], tuple(arguments(key, parse_value(x), condition))), text)


LARGE_ORDERS = [(key, *rule) for key, cases in rules.OF_LARGE_ORDER.items() for rule in cases]


@pytest.mark.parametrize(("key", "condition", "text"), LARGE_ORDERS, ids=str)
def test_each_expansion_for_a_large_order_is_uniform(key, condition, text):
    points = [(n, x) for n in (30, 180) for x in (-1, fmpq(1, n**2), 1, n // 7, n // 2, n - 5, n, 2 * n, n**2)]
    nodes = [Call(key[0], (Number(n), Number(x))) for n, x in points]
    fitting = [node for node in nodes if decide(rules.formula_for(node, condition), {})]
    assert fitting
    for node in fitting:
        assert_within_the_bound(node, text)


def assert_within_the_bound(node, text):
    """Where the formula has an unknown bounded function, that is at most 4."""
    centre, moved = (rules.formula_for(node, text, bounded=size, steady=size) for size in (0, 4))
    with ctx.workprec(2000):
        size = abs(ball(enclosure(node, {})))
        assert abs(ball(enclosure(node - centre, {}))) < abs(ball(enclosure(moved - centre, {}))).max(
            arb(2) ** -1500 * size
        )
