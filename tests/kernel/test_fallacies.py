"""Proofs of false statements, made by hand. The kernel must refuse each, and for the right reason."""

import pytest

from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step, Theorem
from theory_checks.syntax.reading import parse_lemma, parse_statement
from theory_checks.terms.build import apply, call, lambda_
from theory_checks.terms.logic import at_most, equal, exists, fails, for_all, implies, less, negate, unequal
from theory_checks.terms.sets import REALS, integer_range
from theory_checks.terms.tree import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    I,
    Kind,
    Number,
    Sort,
    Symbol,
)

SCOPE = ["x, y, h in reals", "z in complexes", "d, k, n in integers", "u, v in reals^d", "f in reals -> reals"]
x, y, h, z, d, k, n, u, v, f = parse_lemma("True", SCOPE, ()).symbols
REAL_FUNCTIONS = Call("partial", (REALS, REALS))


def formula(text):
    return parse_lemma(text, SCOPE, ()).formula


def term(text):
    return formula(f"Defined({text})").args[0]


def defined(part):
    return Call("Defined", (part,))


class Proof:
    """A premise is an earlier step, or else must be true by evaluation."""

    def __init__(self, *hypotheses):
        self.made = {each: Theorem(Step(rules.assumption, each)) for each in hypotheses}

    def __call__(self, rule, *data):
        step = Step(rule, *data)
        theorem = Theorem(step, [self.recall(premise.formula) for premise in step.inference.premises])
        self.made[theorem.conclusion] = theorem
        return theorem.conclusion

    def recall(self, wanted):
        if wanted not in self.made and wanted.free:
            raise Rejected(f"it needs {wanted}")
        return self.made.get(wanted) or Theorem(Step(rules.evaluation, wanted, 64))


def refused(cause):
    return pytest.raises(Rejected, match=cause)


def exceed_infinity(by):
    """From ``Defined(oo)``, that some real number is greater than oo."""
    by(rules.combination, less(x, x + 1), ())
    by(rules.instance, by(rules.generalisation, for_all(x, REALS, less(x, x + 1)), x), INFINITY)
    by(rules.well_defined, INFINITY + 1, ())
    by(rules.witness, exists(y, REALS, less(INFINITY, y)), INFINITY + 1)


@pytest.mark.parametrize(
    "disguise",
    [Call("*", (ONE, INFINITY)), Call("+", (INFINITY, ZERO)), Call("-", (MINUS_INFINITY,)), INFINITY ** (x - x + 1)],
    ids=str,
)
def test_arithmetic_that_folds_away_does_not_make_a_number_of_infinity(disguise):
    by = Proof()
    with refused("oo is not a number"):
        by(rules.part_of_a_truth, by(rules.restatement, less(0, INFINITY), less(0, disguise)), defined(disguise))
        by(rules.restatement, defined(disguise), defined(INFINITY))
        exceed_infinity(by)


def test_no_function_has_the_value_infinity():
    positive = less(0, value := apply(f, 0))
    by = Proof(positive)
    claim = by(rules.implication, implies(positive, by(rules.part_of_a_truth, positive, defined(value))))
    claim = by(rules.generalisation, for_all(f, REAL_FUNCTIONS, claim), f)
    with refused("oo is not a number"):
        by(rules.modus_ponens, by(rules.instance, claim, lambda_(x, INFINITY)))
        exceed_infinity(by)


def test_a_supremum_of_minus_infinity_is_not_a_real_number():
    by, lowest = Proof(), Binder("Sup", k, MINUS_INFINITY, (integer_range(1, 1),))
    with refused("oo is not a number"):
        by(rules.part_of_a_truth, by(rules.least_bound, lowest, ZERO), defined(lowest))
        by(rules.least_bound, lowest, MINUS_INFINITY)
        by(rules.witness, exists(y, REALS, at_most(y, MINUS_INFINITY)), lowest)


def test_a_complex_multiple_of_a_vector_is_not_defined_for_being_part_of_a_real_one():
    by, imaginary = Proof(), I * call("vector", 1)
    with refused("differ"):
        nested = by(rules.restatement, defined(I * imaginary), defined(Call("*", (I, imaginary))))
        by(rules.contradiction, by(rules.part_of_a_truth, nested, defined(imaginary)), FALSE)


def test_nor_for_being_the_value_of_a_function():
    g = Symbol("g", Sort(Kind.VECTOR, (ONE,), (Sort(Kind.REAL),)))
    by, imaginary = Proof(whole := defined(I * apply(g, 0))), I * call("vector", 1)
    claim = by(rules.implication, implies(whole, by(rules.part_of_a_truth, whole, defined(apply(g, 0)))))
    claim = by(rules.generalisation, for_all(g, Call("partial", (REALS, Call("vectors", (REALS, ONE)))), claim), g)
    with refused("not shown to be true"):
        by(rules.contradiction, by(rules.modus_ponens, by(rules.instance, claim, lambda_(x, imaginary))), FALSE)


def test_a_matrix_is_not_invertible_for_not_being_0():
    a = Symbol("A", Sort(Kind.MATRIX, (d, d)))
    by = Proof(Call("Integer", (x,)), nonzero := unequal(a, call("zeros", d, d)))
    by(rules.first_alternative, call("or", nonzero, less(0, x), equal(x, 0)))
    with refused("function of numbers"):
        by(rules.well_defined, a**x, (-1, Kind.INTEGER))


def test_a_range_with_an_undefined_end_is_empty_for_every_rule():
    by = Proof()
    vacuous = by(rules.generalisation, for_all(k, integer_range(1, ONE / 0), TRUE), k)
    with refused("not shown to be true"):
        by(rules.modus_ponens, fails(vacuous))


@pytest.mark.parametrize("op", ["zeros", "eye"])
def test_an_array_of_undefined_dimension_is_not_defined(op):
    by = Proof()
    with refused("not shown to be true"):
        by(rules.contradiction, by(rules.by_form, defined(call(op, term("gamma(0)")))), FALSE)


def test_a_definition_gives_no_value_to_a_dimension():
    by, size = Proof(), term("gamma(0)")
    with refused("needs Defined"):
        equation = by(rules.unfolding, call("diagonal", Symbol("A", Sort(Kind.MATRIX, (size, size)))))
        by(rules.contradiction, by(rules.part_of_a_truth, equation, defined(size)), FALSE)


def test_a_condition_does_not_depend_on_how_an_undefined_operand_is_written():
    before, after = (negate(Binder("Subgradient", x, x, (REALS, 1 / zero, ZERO))) for zero in (z - z, ZERO))
    by, meaning = Proof(), Step(rules.folding, before).inference.premises[0].formula
    by(rules.restatement, negate(Call("Real", (ONE / 0,))), meaning.args[0])
    by(rules.first_alternative, meaning)
    found = by(rules.unfolding, by(rules.restatement, by(rules.folding, before), after))
    with refused("this does not start with Exists"):
        [_, case] = Step(rules.choice, found, y, FALSE).inference.premises
        by.made |= Proof(*case.assuming).made
        by(rules.contradiction, by(rules.part_of_a_truth, case.assuming[0], defined(ONE / 0)), FALSE)
        by(rules.choice, found, y, FALSE)


def test_data_that_can_be_read_only_once_is_refused():
    with refused("not data"):
        Proof()(rules.intervals, less(0, x), iter([less(1, x)]))


# Each is a rule, its data, the hypotheses that it is given, and a part of the refusal.
SLIPS = {
    "dividing by 0": (rules.combination, (formula("x/x == 1"), ()), [], r"needs Defined\(x/x\)"),
    "cancelling backwards": (rules.simplification, (ONE, x / x), [], "may be undefined"),
    "a new logarithm": (rules.simplification, (x, term("exp(log(x))")), [], "may be undefined"),
    "a new divisor in a sum": (
        rules.simplification,
        (term("Sum(k, (k, 0, n))"), term("Sum(k**2/k, (k, 0, n))")),
        [],
        "may be undefined",
    ),
    "0**0 as 0": (rules.intervals, (formula("0**x <= 0"), (at_most(0, x),)), [], "do not show"),
    "0**x as an exponential": (rules.simplification, (term("0**x*0**(-x)"), ONE), [], "differ"),
    "the root of a square": (rules.simplification, (term("sqrt(x**2)"), x), [], "differ"),
    "the root of a product": (rules.simplification, (term("sqrt(x*y)"), term("sqrt(x)*sqrt(y)")), [], "differ"),
    "the root of a reciprocal": (rules.simplification, (term("sqrt(1/x)*sqrt(x)"), ONE), [], "differ"),
    "the root of an exponential": (rules.simplification, (term("sqrt(exp(z))"), term("exp(z/2)")), [], "differ"),
    "the logarithm of an exponential": (rules.simplification, (term("log(exp(z))"), z), [], "differ"),
    "whole turns by a real number": (rules.simplification, (term("exp(2*I*pi*x)"), ONE), [], "differ"),
    "an order on complex sides": (rules.combination, (less(z, z + 1), ()), [], r"needs Real\(z\)"),
    "a complex square": (
        rules.combination,
        (at_most(0, z**2), ((ONE, ((Call("Real", (z,)), 2),)),)),
        [],
        r"needs Real\(z\)",
    ),
    "the reciprocal of what may be 0": (
        rules.combination,
        (at_most(0, 1 / x), ((ONE, ((at_most(0, x), -1),)),)),
        [],
        "may be 0",
    ),
    "a strict order from a weak one": (
        rules.combination,
        (less(0, x), ((ONE, ((at_most(0, x), 1),)),)),
        [],
        "may be 0",
    ),
    "a real root": (rules.intervals, (formula("0 <= sqrt(x)"), ()), [], "do not show"),
    "oo less oo": (rules.combination, (formula("oo <= oo"), ()), [], "not a relation between values"),
    "oo as a value": (rules.instance, (for_all(x, REALS, less(x, INFINITY)), INFINITY), [], "oo"),
    "a value for a divergent sum": (
        rules.part_of_a_truth,
        (formula("Sum(1, (k, 1, oo)) == oo"), formula("Defined(Sum(1, (k, 1, oo)))")),
        [],
        "not a part",
    ),
    "an alternative that is never read": (
        rules.part_of_a_truth,
        (formula("x == 0 or 1/x != 0"), defined(1 / x)),
        [],
        "not a part",
    ),
    "a reversed sum with terms": (rules.evaluation, (formula("Sum(1, (k, 3, 1)) == -1"), 64), [], "not shown"),
    "the supremum of nothing": (
        rules.least_bound,
        (Binder("Sup", k, k, (integer_range(1, 0),)), ZERO),
        [],
        "not shown",
    ),
    "induction from a fraction": (
        rules.induction,
        (for_all(k, integer_range(x, INFINITY), equal(k - x, call("floor", k - x))), k),
        [],
        r"needs Integer\(x\)",
    ),
    "a real value for an integer": (
        rules.witness,
        (exists(k, integer_range(0, 1), equal(k, x)), x),
        [],
        r"needs Integer\(x\)",
    ),
    "an entry in dimension 0": (rules.well_defined, (term("v[1]"), ()), [], "needs 1 <= d"),
    "the trace in a negative dimension": (rules.simplification, (call("trace", call("eye", d)), d), [], "differ"),
    "a function with a value everywhere": (rules.by_form, (defined(apply(f, x)),), [], "needs Defined"),
    "a symbol that a hypothesis limits": (
        rules.generalisation,
        (for_all(x, REALS, less(0, x)), x),
        [less(0, x)],
        "not arbitrary",
    ),
    "a symbol that is free already": (rules.generalisation, (for_all(x, REALS, equal(x, y)), y), [], "not a new"),
    "an integer for every real": (rules.generalisation, (for_all(x, REALS, TRUE), k), [], "not a new"),
    "a dimension that varies under its vector": (
        rules.generalisation,
        (for_all(d, integer_range(1, 2), equal(u, v)), d),
        [],
        "dimension",
    ),
    "a witness that escapes": (rules.choice, (exists(x, REALS, less(0, x)), x, less(0, x)), [], "speaks of x"),
    "capture by renaming": (
        rules.restatement,
        (exists(x, REALS, less(y, x)), exists(y, REALS, less(y, y))),
        [],
        "differ",
    ),
    "a symbol named as a bound one": (
        rules.restatement,
        (exists(x, REALS, less(t := Symbol("t", origin="bound"), x)), exists(x, REALS, less(x, x))),
        [],
        "differ",
    ),
    "two symbols of one name": (rules.simplification, (x, Symbol("x", origin="other")), [], "differ"),
    "the slope at a kink": (rules.differentiation, (term("Derivative(Abs(x), x)"), ()), [], "needs x != 0"),
    "the slope across a cut": (
        rules.differentiation,
        (term("Derivative(sqrt(I*x - 1), x)"), (term("sqrt(I*x - 1)"),)),
        [formula("Real(I*x - 1)")],
        "not shown",
    ),
    "the slope of a branch where it ends": (
        rules.differentiation,
        (term("Derivative(Indicator(x > 0), x)"), ()),
        [],
        "does not know",
    ),
    "an analytic conjugate": (rules.analyticity, (Binder("Analytic", z, term("conjugate(z)"), (z,)), ()), [], "shown"),
    "a continuous jump": (rules.continuity, (Binder("Continuous", x, term("sign(x)"), (REALS,)), ()), [], "shown"),
    "an operator named as a function": (rules.remark, ("", less(Binder("sin", x, x, (y,)), 2)), [], "sorts"),
    "a number as a formula": (rules.contradiction, (Number(1), FALSE), [], "sorts"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_classical_slip_is_refused(name):
    rule, data, hypotheses, cause = SLIPS[name]
    with refused(cause):
        Proof(*hypotheses)(rule, *data)


def test_a_jump_inside_a_vector_does_not_keep_an_operand_on_a_cut():
    """The entry is 0 for each x > -1, so the operand is 2*I - x. Yet its square has a normal form that is real at 0."""
    entry = "I*x + sqrt(1 - 2*sign(x)**2) - sqrt(1 - sign(x)**2*(1 + (1 + x)**2))"
    operand = term(f"I*(2 + I*x - dot([{entry}], [1]))")
    step = Step(rules.differentiation, Binder("Derivative", x, call("atan", operand), (ZERO, ONE)), (operand**2,))
    assert unequal(ZERO, ZERO) in [premise.formula for premise in step.inference.premises]


def test_a_value_is_not_captured():
    claim = for_all(x, REALS, exists(y, REALS, less(x, y)))
    found = Step(rules.instance, claim, y).inference.conclusion
    assert found.body is less(y, found.variable) and found.variable is not y
    found = Step(rules.congruence, exists(y, REALS, less(h, y)), ((h, equal(x, y)),)).inference.conclusion
    assert found.body is less(y, found.variable) and found.variable is not y


def test_a_function_of_integers_has_no_value_between_them():
    a = Symbol("a", Sort(Kind.REAL, (), (Sort(Kind.INTEGER),)))
    claim = exists(a, Call("partial", (integer_range(MINUS_INFINITY, INFINITY), REALS)), defined(apply(a, ONE / 2)))
    with refused("not shown to be true"):
        Proof()(rules.witness, claim, lambda_(k, ONE))


def test_a_theorem_proves_no_wider_statement():
    narrow, wide = (parse_statement("0 <= x", f"x in [{low}, 1]") for low in (0, -1))
    theorem = Theorem(Step(rules.assumption, narrow.formula))
    assert theorem.proves(narrow) and not theorem.proves(wide)
    assert not theorem.proves(parse_statement("0 <= x", given="0 <= x", exists="x in [-2, -1]"))
