"""The lemmas on projections, exactly, with some members of the set for the quantifier over all of them."""

from itertools import product

import pytest

from theory_checks.budget import Budget
from theory_checks.numerics.point import Evaluator
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.build import body_at, substitute
from theory_checks.terms.logic import conjuncts
from theory_checks.terms.tree import Number

NUMBERS = {"d": 2, "a": -1, "b": 2, "r": 5}
POINTS = ["[6, 8]", "[-12, 5]", "[0, 1]", "[-3, -4]", "[1/3, 1/4]"]
MEMBERS = {
    "from": ["-1", "7"],
    "up_to": ["2", "-7"],
    "closed": ["-1", "0", "2"],
    "vectors_from": ["[-1, -1]", "[9, -1]", "[0, 20]"],
    "vectors_closed": ["[-1, 2]", "[2, 2]", "[0, -1]"],
    "simplex": ["[1, 0]", "[0, 1]", "[1/3, 2/3]"],
    "ball": ["[0, 5]", "[-4, 3]", "[1, 1]", "[7, 7]"],
}


@pytest.mark.parametrize("shape", MEMBERS)
def test_projection_is_in_its_set_and_at_an_obtuse_angle(shape):
    lemma = lemma_statement(f"convexity.projection_{shape}")
    sized = lemma.at({x: Number(NUMBERS[x.name]) for x in lemma.symbols if x.name in NUMBERS})
    for point, member in product(POINTS if "[" in MEMBERS[shape][0] else ["-3", "1/2", "4"], MEMBERS[shape]):
        *inside, angle = conjuncts(substitute(sized.formula, {sized.symbols[-1]: parse_value(point, [])}))
        for claim in *inside, body_at(angle, parse_value(member, [])):
            assert Evaluator({}, Budget(100_000)).truth(claim), (point, member, claim)
