"""Chebyshev's association inequality. Its last condition speaks of two outcomes at once, so it is checked by hand."""

from itertools import combinations, product

from theory_checks.refute.general.search import judged
from theory_checks.refute.judge import Outcome
from theory_checks.syntax.instances import parse_instance
from theory_checks.syntax.reading import parse_lemma
from theory_checks.theory.lemmas import find


def test_it_holds_of_tables_that_rise_together_and_not_of_all():
    lemma = find("averages.mean_association")
    statement = parse_lemma(lemma.statement, lemma.over.split(";"), lemma.given.split(";")[:-1])
    outcomes = {True: set(), False: set()}
    for columns in product([(-2, 0, 3), (1, 1, 0)], product((-1, 0, 2), repeat=3)):
        tables = ("Table((1/6, {}), (1/3, {}), (1/2, {}))".format(*column) for column in columns)
        point = {x: parse_instance(table, x) for x, table in zip(statement.symbols, tables, strict=True)}
        rows = combinations(zip(*columns, strict=True), 2)
        outcomes[all((x - u) * (y - v) >= 0 for (x, y), (u, v) in rows)].add(judged(statement, point).outcome)
    assert outcomes[True] == {Outcome.HOLDS}
    assert Outcome.FAILS in outcomes[False]
