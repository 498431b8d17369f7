"""A recurrence holds of the sum that it was found for, at the first values of n too."""

from math import inf

from hypothesis import example, given
from hypothesis import strategies as st
from theory_checks.closed_forms.recurrences import recurrence
from theory_checks.closed_forms.terms import Span
from theory_checks.closed_forms.work import Work
from theory_checks.prove.facts import Facts

from theory_checks.budget import Budget
from theory_checks.oracles.enclosures import decide
from theory_checks.syntax.reading import parse_statement
from theory_checks.terms.build import substitute
from theory_checks.terms.logic import equal

FACTORS = """
    binomial(n,k) binomial(n,k) binomial(n+k,k) binomial(2*k,k) binomial(2*n,k) binomial(n,2*k) binomial(2*n-k,k)
    binomial(k,2) (-1)**k 2**k x**k x**(2*n-k) k (n-2*k) 1/(k+1) 1/(n+k+1) rgamma(k+1) rgamma(n-k+1) rf(1/2,k)
"""


@given(st.lists(st.sampled_from(FACTORS.split()), min_size=1, max_size=3), st.sampled_from(["n", "2*n"]))
@example(["binomial(n,k)", "binomial(n+k,k)"], "n")
def test_recurrence_holds(factors, high):
    statement = parse_statement(f"Sum({'*'.join(factors)}, (k, 0, {high})) == 0", ["n in 0..oo", "x in reals"])
    node, n = statement.formula.args[0], statement.variables[0].symbol
    work, found = Work(Facts.of(statement), Budget(inf)), None
    span = Span(work, node.variable, *node.args)
    with work.budget.at_most(15_000):
        found = work.attempt(recurrence, node.body, span, n, 1) or work.attempt(recurrence, node.body, span, n, 2)
    assert found or factors != ["binomial(n,k)", "binomial(n+k,k)"]
    if found:
        shifts = sum(weight * substitute(node, {n: n + i}) for i, weight in enumerate(found.weights))
        for value, x in (0, 3), (1, 0), (2, -2), (5, 1):
            assert decide(equal(shifts, found.remainder), {"n": value, "x": x}) is not False
