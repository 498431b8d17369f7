"""The models only screen edits, but a screen that is wrong about a formula loses slips."""

import pytest

from theory_checks.manuscript.checking.models import Models
from theory_checks.manuscript.checking.premises import Setting

ARRAYS = r"Let $x, y \in \mathbb{R}^d$ and $A, B \in \mathbb{R}^{d \times d}$. "
TWINS = [
    (r"\sum_{i=1}^n \sum_{j=1}^m a_i b_j = \sum_{j=1}^m b_j \sum_{i=1}^n a_i", "^m b_j", "^{m-1} b_j"),
    (r"\prod_{t=1}^T \frac{a_{t+1}}{a_t} = \frac{a_{T+1}}{a_1}", "{T+1}", "T"),
    (r"\int_0^b 3 t^2 \,dt = b^3", "3 t", "2 t"),
    (r"(\mathbb{E}[X Y])^2 \le \mathbb{E}[X^2] \mathbb{E}[Y^2]", r"\le", r"\ge"),
    (r"\Pr[X \ge t] \le \frac{\mathbb{E}[X]}{t}", "{t}", "{4t}"),
    (r"\sup_u (f(u) + g(u)) \le \sup_u f(u) + \sup_u g(u)", r"\le", "="),
    (r"\|A x\|_1 \le \|A\|_1 \|x\|_1", r"\|x\|_1", r"\|x\|_\infty"),
    (r"A^{1/2} A^{1/2} B y = A B y", "= A B", "= B A"),
]


@pytest.mark.parametrize(("formula", "old", "new"), TWINS)
def test_a_law_holds_in_the_models_and_its_twin_does_not(manuscript, formula, old, new):
    def holds(text):
        paper = manuscript(rf"{ARRAYS} \[ {text} \]")
        goal = Setting(paper.document, paper.steps[-1]).goal
        return Models(goal).holds(goal)

    assert holds(formula)
    assert not holds(formula.replace(old, new))
