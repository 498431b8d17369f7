"""The rules for boxes take nobody's word: a changed certificate is rejected, or asks for what it then lacks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.engine.proofs import Prover
from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.logic import at_most
from theory_checks.terms.tree import Kind, Number, Sort, Symbol

# Each is tight to within 1/50.
TIGHT = {
    "roots": ("x**3 - 1/(1 + x) <= x**4 - 0.44", "x in [0, 1]"),
    "taylor": ("exp(-x/5)*cos(3*x) <= 1.001", "x in [0, 20]"),
    "intervals": ("x*sin(sqrt(x)) + y*sin(sqrt(y)) <= 837.97", "x, y in [1, 500]"),
    "bernstein": ("(2.1*x**2 - 4 - x**4/3)*x**2 - x*y + (4 - 4*y**2)*y**2 <= 1.0317", "x, y in [-3, 3]"),
}


def cover_step(*text):
    theorem = Prover(parse_statement(*text)).on_a_box(10**5)
    return [each.step for each in theorem.derivation() if each.step.rule is rules.cover][-1]


def premises(step):
    return [str(premise.formula) for premise in step.inference.premises]


@pytest.mark.parametrize("method", TIGHT)
def test_the_cuts_are_all_needed_and_serve_no_false_goal(method):
    used, goal, variables, facts, cuts = cover_step(*TIGHT[method]).data
    assert used == method
    assert Step(rules.cover, method, goal, variables, facts, cuts).inference.conclusion is goal
    false = at_most(goal.args[0], goal.args[1] - parse_value("1/50"))
    for changed in (goal, facts, cuts[:-1]), (false, facts, cuts), (goal, facts[1:], cuts):
        with pytest.raises(Rejected):
            Step(rules.cover, method, changed[0], variables, *changed[1:])


WORDS = ["evaluate", "model", "intervals", "roots", "expand", "plain 44", "slopes 33", "slopes 10 01", "1/2", "3", ""]
WORDS += ["0 99999999999999999 0 1", "0 0", "-1 5 7", "hole 1", "hole 0 1", "hole 0 1 0 1", "plain 99", "1/0", "slopes"]


@given(st.sampled_from([*TIGHT, "none"]), st.lists(st.sampled_from(WORDS), max_size=6), st.booleans())
def test_any_cuts_at_all_fail_on_a_false_goal_or_leave_it_to_a_premise(method, cuts, in_the_plane):
    statement = parse_statement("(3*x - 1)**2" + " + (7*y - 2)**2*x" * in_the_plane + " > 0", "x, y in [0, 4]")
    count = 1 + in_the_plane
    try:
        step = Step(
            rules.cover,
            method,
            statement.formula,
            statement.symbols[:count],
            statement.hypotheses[: 2 * count],
            (*cuts,),
        )
    except Rejected:
        return
    assert any(premise.formula is statement.formula for premise in step.inference.premises)


@pytest.mark.parametrize(
    ("method", "formula", "cuts", "condition"),
    [
        ("roots", "1/(3*x - 1)**2 >= 0", ("roots",), "(3*x - 1)**2 != 0"),
        ("taylor", "sqrt(x - 1/2) <= 9", ("model",), "0 <= x - 1/2"),
        ("taylor", "sqrt(x - 1/2) <= 9", ("1/2", "intervals", "intervals"), "0 <= x - 1/2"),
        ("taylor", "0*log(x) <= 9", ("evaluate",), "0 < x"),
        ("intervals", "sin(1/x) <= 9", ("plain 3",), "x != 0"),
        ("intervals", "sin(gamma(x)) <= 9", ("slopes 0",), "Real(gamma(x))"),
        ("bernstein", "x/x >= 0", ("expand",), "x != 0"),
    ],
)
def test_a_part_that_may_be_undefined_becomes_a_premise(method, formula, cuts, condition):
    statement = parse_statement(formula, "x in [0, 1]")
    assert condition in premises(
        Step(rules.cover, method, statement.formula, statement.symbols, statement.hypotheses, cuts)
    )


def contact(formula, over, point, order):
    statement = parse_statement(formula, over)
    placed = tuple((x, parse_value(value), side) for x, (value, side) in zip(statement.symbols, point, strict=True))
    return Step(rules.contact, statement.formula, statement.hypotheses, placed, order)


def test_contact_asks_for_the_lower_derivatives_the_side_and_strictness():
    step = contact("sin(x) < x", "x in [-1/8, 1/8]", [("0", 1)], 3)
    assert premises(step)[2:] == ["0 <= x", "x != 0", "sin(0) <= 0", "0 <= -cos(0) + 1", "0 <= sin(0)"]


@pytest.mark.parametrize(
    ("formula", "over", "point", "order"),
    [
        ("sin(x) <= x", "x in [-1/8, 1/8]", [("0", 0)], 3),
        ("sin(x) <= x", "x in [-1/8, 1/8]", [("0", -1)], 3),
        ("sin(x) <= x", "x in [0, 4]", [("0", 1)], 3),
        ("Abs(x) <= 9*x**2", "x in [-1/8, 1/8]", [("0", 0)], 2),
        ("0 <= x**2 - floor(x)", "x in [1/2, 3/2]", [("1/2", 1)], 1),
        ("0 <= x**2 + 0/x", "x in [-1/8, 1/8]", [("0", 0)], 2),
        ("0 <= cos(x) + 1", "x in [3, 3.1]", [("0", 0)], 2),
        ("3*x*y <= x**2 + y**2", "x, y in [-1/8, 1/8]", [("0", 0), ("0", 0)], 2),
        ("Abs(x)/9 <= x**2 + y**2", "x, y in [-1/8, 1/8]", [("0", 0), ("0", 0)], 2),
        ("y**2 <= x", "x, y in [0, 1/8]", [("0", 1), ("0", 1)], 2),
        ("0 <= x**2 + y**2 + 0*log(x)", "x, y in [-1/8, 1/8]", [("0", 0), ("0", 0)], 2),
    ],
)
def test_contact_is_rejected_where_the_derivative_may_change_sign_or_not_exist(formula, over, point, order):
    with pytest.raises(Rejected):
        contact(formula, over, point, order)


def test_a_real_symbol_with_a_shape_is_no_variable():
    x = Symbol("x", Sort(Kind.REAL, (Number(2),)))
    with pytest.raises(Rejected, match="not a sort"):
        Step(rules.cover, "taylor", at_most(x, 2), (x,), (at_most(0, x), at_most(x, 1)), ("evaluate",))
