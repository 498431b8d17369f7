"""The small suites to copy from are proved outright, and are as locked."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("suite", "theorem", "lemma"),
    [
        ("gradient_descent", "gd.rate", "gd.one_step"),
        ("hoeffding", "hoeffding.inequality", "hoeffding.cosh"),
        ("regret", "ogd.regret", "ogd.one_round"),
        ("ridge", "ridge.shrinkage", "ridge.excess"),
    ],
)
def test_a_theorem_is_proved_from_its_lemmas(project, suite, theorem, lemma):
    status, rows = project.results("run", str(EXAMPLES / suite))
    assert status == 0
    assert {(row["verdict"], *row["unproved"]) for row in rows.values()} == {("proved",)}
    assert lemma in rows[theorem]["premises"]
    assert not [name for row in rows.values() for name in row["lemmas"] if "hoeffding" in name]
