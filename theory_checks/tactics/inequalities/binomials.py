"""Compares two binomial coefficients of nearby rows by Pascal's rule."""

from itertools import permutations

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import add
from ...terms.tree import ONE, ZERO, Call, Expr
from ..context import Context
from ..rewriting.families import offsets
from ..signs import form_of_gap
from ..univariate import coefficient

_MOST_ROWS = 8


def by_pascals_rule(context: Context, goal: Expr) -> Theorem | None:
    """The later one is the earlier one plus the terms beside a path between them, and those may have a plain sign."""
    form = form_of_gap(context, goal)
    for earlier, later in permutations((atom for atom in form.atoms if atom.tree.op == "binomial"), 2):
        rows, places = offsets(earlier.tree, later.tree) or (0, -1)
        if 0 <= places <= rows <= _MOST_ROWS and (c := coefficient(form, later)):
            n, k = later.tree.args
            path = ((canonical(n - i), canonical(k - min(i, places))) for i in range(rows))
            steps = [context.at_depth(0).lemma("gamma.pascal", x=x, k=j).conclusion for x, j in path]
            rest = form + c * normal_form(add(*map(gap, steps)))
            if sign := context.holds(Call(goal.op, (ZERO, rest.tree))):
                terms = ((-c.tree, ((step, 1),)) for step in steps)
                return context.by(rules.combination, goal, ((ONE, ((sign.conclusion, 1),)), *terms))
    return None
