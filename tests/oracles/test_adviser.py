"""An oracle's step rests on just what the adviser said, and is paid for once."""

import pytest

from theory_checks import oracles
from theory_checks.budget import Budget
from theory_checks.kernel import rules
from theory_checks.kernel.theorem import Rejected, Step
from theory_checks.oracles import limits
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.tactics.advising import by_oracle
from theory_checks.tactics.dispatch import start
from theory_checks.terms.logic import equal

STATEMENT = parse_statement("Limit(gamma(x + a)/gamma(x + b), x, oo) == 0", ["a in reals", "b in (a, oo)"])


def theorem():
    return by_oracle(start(STATEMENT.hypotheses, Budget(10**6)), "limits", STATEMENT.formula.args[0])


def test_it_replays_from_its_facts_and_not_without_them():
    name, goal, facts, work = theorem().step.data
    oracles._accounts.cache_clear()
    assert goal is STATEMENT.formula
    assert Step(rules.oracle, name, goal, facts, work)
    for other_goal, other_facts in (goal, ()), (equal(goal.args[0], parse_value("1")), facts):
        with pytest.raises(Rejected):
            Step(rules.oracle, name, other_goal, other_facts, work)


def test_the_kernel_does_not_run_it_again(monkeypatch):
    runs, establish = [], limits.establish
    monkeypatch.setattr(limits, "establish", lambda *args: runs.append(args) or establish(*args))
    oracles._accounts.cache_clear()
    assert theorem().proves(STATEMENT)
    assert len(runs) == 1


def test_a_false_answer_becomes_a_premise():
    class Agreeable:
        def confirms(self, formula):
            return formula.op != "=="

        def simpler(self, term, x):
            return term

    finding = oracles.inquire("limits", STATEMENT.formula.args[0], Agreeable(), Budget(10**5))
    step = Step(rules.oracle, "limits", finding.conclusion, finding.facts, 10**5)
    assert any(premise.formula.op == "<" for premise in step.inference.premises)
