"""Expansions with remainders hold the true values, and so does each rule that they use."""

from itertools import product

import pytest
from flint import acb, arb, ctx, fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.values import ball
from theory_checks.oracles.enclosures import Evaluator, Undecided, Undefined
from theory_checks.oracles.enclosures.germs.of_trees import germs
from theory_checks.oracles.enclosures.germs.remainders import ANYWHERE, AT_A_POINT, AT_INFINITY, BOUNDED
from theory_checks.semantics.conditions import real_when
from theory_checks.syntax.reading import parse_value
from theory_checks.syntax.settling import template
from theory_checks.terms.tree import Kind, Symbol

ARGUMENTS = ["-7", "-5/2", "-1", "-2/5", "0", "1/100", "1/3", "3/5", "99/100", "1", "7/5", "2", "3", "9/2", "12", "31"]
COMPLEX_ARGUMENTS = ["1/10 + 6*I", "3 - I", "-2 + I/3", "2*I", "-3*I"]
FEW_ARGUMENTS = ["-1", "1/3", "1", "2", "7"]
RULES = [
    pytest.param(head, *rule, id=f"{head} if {rule[0]}")
    for table in (ANYWHERE, AT_A_POINT, AT_INFINITY)
    for head, rules in table.items()
    for rule in rules
]


@pytest.mark.parametrize(("head", "condition", "formula"), RULES)
def test_a_rule_holds_wherever_it_applies(head, condition, formula):
    names = head[head.index("(") + 1 : -1].split(", ")
    choices = [parse_value(text) for text in (FEW_ARGUMENTS if len(names) > 2 else ARGUMENTS + COMPLEX_ARGUMENTS)]
    symbols = {name: Symbol(name, Kind.COMPLEX) for name in names}
    applies, left = template(condition, N=3, **symbols), template(head, **symbols)
    right, checked = template(formula, N=3, theta=BOUNDED, **symbols), 0
    with ctx.workprec(128):
        for values in product(choices, repeat=len(names)):
            at = Evaluator(dict(zip(symbols.values(), values, strict=True)), Budget(10**6))
            if not at.meets(applies):
                continue
            real = not any(isinstance(at.value(value), acb) for value in values) and at.meets(real_when(left))
            try:
                expected = at.where({BOUNDED: arb(0, 1) if real else acb(arb(0, 1), arb(0, 1))}).value(right)
            except (Undecided, Undefined):
                continue
            try:
                assert acb(ball(at.value(left))).overlaps(acb(ball(expected))), values
            except Undecided:
                continue
            checked += 1
    assert checked


LEAVES = st.sampled_from(
    ["x", "x", "1/x", "x + 1/3", "2", "-1/2", "pi", "I", "1 + 1/x", "log(x)", "exp(-x)", "sqrt(x)"]
)
FUNCTIONS = [
    "exp", "log", "sqrt", "sin", "cos", "tan", "atan", "asin", "acos", "asinh", "acosh", "atanh", "tanh", "cosh",
    "sinc", "Abs", "sign", "re", "im", "floor", "gamma", "rgamma", "loggamma", "digamma", "zeta", "erf", "erfc",
    "Si", "Ci", "Ei",
]  # fmt: skip
FORMS = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "({})**({})", "Max({}, {})"]
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
        | st.builds(str.format, st.sampled_from(FORMS), inner, inner)
    ),
    max_leaves=5,
)


@given(EXPRESSIONS, st.sampled_from([Kind.REAL, Kind.INTEGER]), st.sampled_from([3, 5]))
def test_a_germ_holds_the_function_from_its_start_on(text, kind, depth):
    x = Symbol("x", kind)
    expr = parse_value(text, [x])
    with ctx.workprec(128):
        at = Evaluator({}, Budget(30_000))
        try:
            expansion = next(germs(expr, x, at, (depth,), farthest=2**12), None)
        except (Undecided, Exhausted):
            expansion = None
        assume(expansion)
        germ, start = expansion.germ(expr), expansion.scale.start
        at.budget.left = 10**6
        for place in (start, start + 1, 3 * start + 2, 50 * start + 1):
            try:
                value = acb(ball(at.where({x: fmpq(place)}).value(expr)))
            except Undecided:
                continue
            terms = sum(c.value * monomial.at(arb(place)) for monomial, c in germ.terms.items())
            allowed = germ.rest.factor * germ.rest.envelope.at(arb(place)) if germ.rest else 0
            assert not abs(value - terms) > allowed
            assert not germ.real or value.imag.contains(0)
