"""First-order recurrences. Multiplied out as they are here, they hold wherever both values are defined."""

from . import Lemma


def _step(name: str, below: str, new: str, above: str, old: str, source: str) -> Lemma:
    over = "x, y in complexes" if "y" in old else "x in complexes"
    return Lemma(name, f"({below})*{new} == ({above})*{old}", over, f"Defined({new}); Defined({old})", f"DLMF {source}")


LEMMAS = [
    _step("power", "1", "x**(y + 1)", "x", "x**y", "4.2(iv)"),
    _step("gamma", "1", "gamma(x + 1)", "x", "gamma(x)", "5.5.1"),
    _step("rgamma", "x", "rgamma(x + 1)", "1", "rgamma(x)", "5.5.1"),
    _step("factorial2", "1", "factorial2(x + 2)", "x + 2", "factorial2(x)", "5.4.2"),
    _step("binomial_diagonal", "y + 1", "binomial(x + 1, y + 1)", "x + 1", "binomial(x, y)", "26.3.5"),
    _step("binomial_column", "x + 1 - y", "binomial(x + 1, y)", "x + 1", "binomial(x, y)", "26.3.5"),
    _step("binomial_row", "y + 1", "binomial(x, y + 1)", "x - y", "binomial(x, y)", "26.3.5"),
    _step("rf_shorter", "x", "rf(x + 1, y - 1)", "1", "rf(x, y)", "5.2.4"),
    _step("rf_later", "x", "rf(x + 1, y)", "x + y", "rf(x, y)", "5.2.4"),
    _step("rf_longer", "1", "rf(x, y + 1)", "x + y", "rf(x, y)", "5.2.4"),
    _step("beta_first", "x + y", "beta(x + 1, y)", "x", "beta(x, y)", "5.12.1"),
    _step("beta_second", "x + y", "beta(x, y + 1)", "y", "beta(x, y)", "5.12.1"),
]
