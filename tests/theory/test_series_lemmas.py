"""The lemmas on series, with terms that meet their hypotheses. Random ones seldom do, and are slow to sum."""

import re

import pytest

from theory_checks.syntax.reading import parse_lemma
from theory_checks.terms.build import lambda_, substitute
from theory_checks.terms.statement import Statement
from theory_checks.terms.tree import Symbol
from theory_checks.theory.lemmas import find, topic

from .test_lemmas import EFFORT, LONG, examine

TOPICS = ["series", "sum_estimates", "hypergeometric_series", "known_sums", "infinite_products"]
NAMES = [name for each in TOPICS for name in topic(each)]
NAMES += ["sums.telescoping", "sums.differences", "products.rising_1", "products.rising_2"]
SOME = (60, 3000, 1_000_000) if EFFORT is LONG else (3, 600, 40_000)


def hypergeometric(name):
    p, q = map(int, name[-3::2])
    j = "k - a + s" if "tail" in name else "k - a"
    above = "".join(f"rf(u{i + 1}, {j})*" for i in range(p))
    term = f"3*{above}z**({j})/factorial({j})" + "".join(f"/rf(v{i + 1}, {j})" for i in range(q))
    return {"f": term} | ({"z": "z/5"} if p > q + 1 or (p > q and EFFORT is not LONG) else {})


def balanced(name):
    count = int(name[-1])
    others = "".join(f" + u{i} - v{i}" for i in range(2, count + 1))
    return {"v1": f"u1{others}"}


CHOICES = {
    "hypergeometric_series": hypergeometric,
    "rational_": balanced,
    "poisson_(head|tail)": lambda _: {"f": "c*x**k/gamma(k + 1)"},
    "binomial_(head|tail)": lambda _: {"f": "c*x**k*binomial(n, k)"},
    "s_alternating$": lambda _: {"f": "c*(-1)**(k - a)/(k**2 + 1)", "g": "1/(k**2 + 1)"},
    "alternating_test": lambda _: {"f": "c*(-1)**(k - a)/k", "g": "1/k"},
    "series.limit": lambda _: {"f": "1/(k*(k + 1))", "g": "1/a - 1/(k + 1)", "c": "1/a"},
    "series.zero": lambda _: {"f": "0/k"},
    "telescoping": lambda _: {"f": "v(k + 1) - v(k)", "u": "v(k + 1)"},
    "differences": lambda _: {"f": "g(k + 1) - g(k)"},
    "rising_1": lambda _: {"f": "c*(k + u1)"},
    "rising_2": lambda _: {"f": "c*(k + u1)*(k + u2)"},
    "descent": lambda _: {"f": "c + exp(-k)"},
}


def specialised(name):
    lemma = find(name)
    over = lemma.over.split(";")
    statement = parse_lemma(lemma.statement, over, [part for part in lemma.given.split(";") if part])
    chosen = next((choose(name) for pattern, choose in CHOICES.items() if re.search(pattern, name)), {})
    values = {}
    for x in (x for x in statement.symbols if x.name in chosen):
        index = ["k in " + ("reals" if "real" in str(x.sort.parameters).lower() else "integers")] * bool(
            x.sort.parameters
        )
        term = parse_lemma(f"{chosen[x.name]} == 0", [*over, *index], []).formula.args[0]
        values[x] = lambda_(Symbol("k", x.sort.parameters[0]), term) if index else term
    if "z" in chosen:
        values = {x: value if x.name == "z" else substitute(value, values) for x, value in values.items()}
    trees = [substitute(tree, values) for tree in (statement.formula, *statement.hypotheses)]
    kept = tuple(v for v in statement.variables if any(v.symbol in tree.free for tree in trees))
    return Statement(trees[0], kept, tuple(trees[1:]))


@pytest.mark.parametrize("name", NAMES)
def test_lemma_holds(name):
    confirmed, counterexample = examine(specialised(name), SOME)
    assert counterexample is None
    assert confirmed
