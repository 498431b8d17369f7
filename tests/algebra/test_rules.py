"""Every rule of the table, in ball arithmetic, at points that favour poles, cuts and branch points."""

import os
from contextlib import suppress
from random import Random

import pytest
from flint import ctx

from theory_checks.algebra.rewriting import DENOMINATOR, FRACTION, ROOT, Reading
from theory_checks.algebra.rules import RULES, Rule, Stage
from theory_checks.budget import Budget
from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.syntax.reading import parse_value
from theory_checks.syntax.settling import settle
from theory_checks.terms.build import call
from theory_checks.terms.tree import Number

POINTS = 400 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 14


def pool(text):
    return [parse_value(item) for item in text.split()]


WHOLE = pool("0 0 1 1 2 2 3 4 5 6 -1 -1 -2 -3 -4")
FRACTIONS = pool("1/2 -1/2 3/2 -3/2 5/2 -5/2 7/2 1/3 2/3 -2/3 1/4 3/4 7/4 1/6 5/6 3/8 4/5 3/10 -9/7 11/3")
OTHERS = pool("I -I 2*I -2*I I/2 -I/2 1+I -1+I -2-I/3 1/3-2*I 3/5+4*I/5 -1/2-3*I 1/2+I/7 -1-2*I 4*I 3+5*I")
ENDS = pool("pi -pi pi/2 -pi/2 I*pi/2 -I*pi/2 -I*pi I*pi pi/2+I -pi/2-I pi+I 1+I*pi/2 1-I*pi/2 -1/E")


def draw(random, reading):
    point = {}
    for symbol in sorted(reading.left.free, key=lambda symbol: symbol.name):
        options = {
            **dict.fromkeys("LM", (WHOLE, WHOLE, FRACTIONS)),
            "Q": [WHOLE, FRACTIONS, FRACTIONS],
            **dict.fromkeys("nkm", (WHOLE, WHOLE, WHOLE, FRACTIONS, OTHERS)),
            "x": [WHOLE, FRACTIONS, OTHERS, OTHERS, ENDS],
        }.get(symbol.name, [WHOLE, FRACTIONS, OTHERS])
        point[symbol] = random.choice(random.choice(options))
    if FRACTION in point:
        point[DENOMINATOR] = Number(point[FRACTION].value.q)
    return point


def agrees(reading, point, random):
    """None where the rule says nothing, or the balls cannot tell."""
    at = Evaluator(point, Budget(1e6))
    try:
        left = at.value(reading.left)
        if not at.meets(reading.condition):
            return None
    except (Undefined, Undecided):
        return None
    if reading.square:
        point = {**point, ROOT: random.choice([1, -1]) * call("sqrt", settle(reading.square, point))}
    with suppress(Undecided):
        try:
            return bool(ball(left - Evaluator({}, Budget(1e6)).value(settle(reading.right, point))).contains(0))
        except Undefined:
            return False
    return None


def counterexamples(rule):
    reading, random, checked, failures = Reading(rule), Random(rule.equation), 0, []
    with ctx.workprec(100):
        for _ in range(30 * POINTS if reading.left.free else 1):
            point = draw(random, reading)
            verdict = agrees(reading, point, random)
            checked += verdict is not None
            failures += [point] * (verdict is False)
            if checked == POINTS:
                break
    assert checked, "the rule applied at no point"
    return failures


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.equation[:60])
def test_rule_holds(rule):
    assert not counterexamples(rule)[:3]


@pytest.mark.parametrize("equation", ["log(x**2) == 2*log(x)", "gamma(x) == (x - 1)*gamma(x - 1)", "sqrt(x**2) == x"])
def test_a_rule_without_its_side_condition_is_caught(equation, monkeypatch):
    monkeypatch.setitem(globals(), "POINTS", 100)
    assert counterexamples(Rule(Stage.VALUE, equation, "none"))
