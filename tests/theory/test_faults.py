"""False statements that a careless lemma, or a careless use of one, would give."""

import pytest

from theory_checks.budget import Budget
from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.build import lambda_
from theory_checks.terms.tree import INFINITY, ONE, Call, Kind, Symbol

from .sampling import MOST_WORK, truth

K, T = Symbol("k", Kind.INTEGER), Symbol("t")


def test_an_integral_that_is_not_real_does_not_tend_to_infinity():
    """The integral of g from -1 to t is t + 1 - I."""
    f, g = (lambda_(T, parse_value(body, [T])) for body in ("t + I*Min(t, 0)**2", "1 + 2*I*Min(t, 0)"))
    premises = Step(rules.lemma, "integral_bounds.diverges", (f, g, -ONE)).inference.premises
    assert [truth(premise.formula, Budget(MOST_WORK)) for premise in premises].count(False) == 1


@pytest.mark.parametrize("term", [INFINITY, K * INFINITY, K + INFINITY, INFINITY**K, Call("-", (-INFINITY,))])
def test_no_function_has_an_infinite_value(term):
    """``0 <= oo`` is true, so the lemma would make ``Sum(oo, (k, 1, 1))`` a real number."""
    with pytest.raises(Rejected):
        Step(rules.lemma, "sum_bounds.sums_nonnegative", (lambda_(K, term), ONE, ONE))
