import pytest
from flint import ctx, fmpq

from theory_checks.budget import Budget
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import Undefined, decide, enclosure
from theory_checks.oracles.limits import prove_asymptotic, rules
from theory_checks.oracles.limits.approaches import Approach, find_limit
from theory_checks.prove.facts import Facts
from theory_checks.prove.goals import prove
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.syntax.settling import instance, template
from theory_checks.terms.logic import equal
from theory_checks.terms.tree import INFINITIES, Call, Number
from theory_checks.theory.functions import function

OVER = ["n in 1..oo", "d in 1..oo", "a in reals", "p in (0, oo)"]


def derive(text):
    statement = parse_statement(text, OVER)
    node, expected = statement.formula.args
    return find_limit(node.body, Approach.of(node), Facts.of(statement), Budget(1e6)), expected, Facts.of(statement)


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
    ],
)
def test_limits_are_derived(text):
    found, expected, facts = derive(text)
    assert found is expected or (found not in INFINITIES and prove(equal(found, expected), facts, Budget(1e5)))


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
    assert (prove_asymptotic(statement.formula, Facts.of(statement), Budget(1e6)) is not None) == holds
    assert decide(statement.formula, {"n": 1, "d": 1}) is holds


def arguments(key, last):
    return [Number(fmpq(3 if key[0] == "polygamma" else 7, 1 if key[0] == "polygamma" else 3))] * (key[1] - 1) + [last]


@pytest.mark.parametrize("key", rules.AT_INFINITY, ids=str)
def test_each_remainder_has_its_stated_order(key):
    rule, entry = rules.AT_INFINITY[key], function(*key)
    length = 3 if rule.length is None else rule.length
    for x in 50, 400, 3200:
        names = dict(zip(entry.parameters, args := arguments(key, Number(x)), strict=True))
        rest = (Call(key[0], tuple(args)) - template(rule.start, **names)) / template(rule.factor, **names)
        rest -= sum(template(rule.term, k=k, **names) for k in range(length))
        with ctx.workprec(9000 if key == ("zeta", 1) else 300):
            assert abs(ball(enclosure(rest * x ** (template(rule.step) * length), {}))) < 10


IDENTITIES = [(key, text, "30/7") for key, text in rules.REWRITTEN_ABOVE.items()]
IDENTITIES += [(key, text, "-30/7") for key, text in rules.REWRITTEN_BELOW.items()]
IDENTITIES += [
    (key, text, f"{centre} {offset}")
    for key, cases in rules.REWRITTEN_NEAR.items()
    for condition, text in cases
    for centre in (-1, 0, 1)
    for offset in ("+ 1/9", "- 1/9")
    if decide(instance(function(*key), condition, arguments(key, Number(centre))), {})
]


@pytest.mark.parametrize(("key", "text", "x"), IDENTITIES, ids=str)
def test_each_identity_holds(key, text, x):
    args = arguments(key, parse_value(x))
    with ctx.workprec(200):
        gap = ball(enclosure(Call(key[0], tuple(args)) - instance(function(*key), text, args), {}))
    assert abs(gap) < 1e-40
