"""Members and counterexamples among matrices, sequences, functions and random variables."""

import re
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theory_checks.advise.repairs import suggestions
from theory_checks.engine import evidence_for, is_inhabited
from theory_checks.engine.general_hunt import GeneralHunt
from theory_checks.errors import InputError
from theory_checks.oracles.enclosures import decide
from theory_checks.refute.general.search import Search, meets_hypotheses
from theory_checks.refute.strategies import points
from theory_checks.syntax.instances import parse_instance
from theory_checks.syntax.reading import parse_statement
from theory_checks.terms.build import substitute
from theory_checks.verdict import Verdict

FALSE = Path(__file__).with_name("false_general.txt").read_text().splitlines()
DESCENT = "f in reals^2 -> reals; x in 0..oo -> reals^2 | ForAll(k in 0..oo, x[k + 1] == x[k] - grad(f, x[k])/4)"


def read(line):
    formula, *lists = re.split(r" \| (?![^()]*\) ==)", line)
    return parse_statement(formula, *(each.split(";") for each in lists))


def test_a_search_ends_early_where_no_instance_can_be_evaluated():
    formula = "Exists(g in reals^n -> reals, ForAll(u in reals^n, g(u) >= dot(u, A*u)))"
    whole, limited = (Search(read(f"{formula} | n in 1..oo; A in psd(n)")) for _ in range(2))
    assert len([*whole.suspects(30_000)]) > len([*limited.suspects(30_000, in_vain=1)]) == 1


@pytest.mark.parametrize("line", FALSE, ids=lambda line: line[:40])
def test_a_false_statement_is_refuted_and_its_witness_replays(line):
    hunt = GeneralHunt(statement := read(line))
    found = hunt.quick() or hunt.thorough()
    assert found.verdict is Verdict.REFUTED
    again = GeneralHunt(statement).try_hints([found.witness])
    assert (again.verdict, again.witness) == (Verdict.REFUTED, found.witness)


def test_a_witness_is_plain():
    [found] = evidence_for(read("Expect(X**2) <= Expect(X)**2 | X in random [0, 1]"))
    assert found.witness["X"] in ("Table((1/2, 0), (1/2, 1))", "Table((1/2, 1), (1/2, 0))")
    assert sorted(found.values.values()) == ["1/2", "1/4"]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("0 <= f(1) | f in reals -> reals | Convex(f)", {"f": "Lambda(x, -x**2)"}),
        ("0 <= f(1) | f in reals -> reals | Smooth(f, 9)", {"f": "Lambda(x, Abs(x) - 2)"}),
        ("0 <= a[1] | a in 0..oo -> reals | ForAll(k in 0..oo, a[k] <= 99)", {"a": "Lambda(k, k - 2)"}),
        ("0 <= det(A) | A in psd(2)", {"A": "[[1, 2], [2, 1]]"}),
        ("Cov(X, Y) == 0 | X, Y in random reals | Independent(X, Y)", dict.fromkeys("XY", "Table((1/2, 0), (1/2, 1))")),
        ("a[1] < 0 | a in 0..oo -> (0, oo)", {"a": "Lambda(n, Iterate(s - 1/k, (s, 99), (k, 1, n)))"}),
    ],
)
def test_a_hint_that_breaks_a_hypothesis_refutes_nothing(line, hint):
    assert GeneralHunt(read(line)).try_hints([hint]) is None


def test_a_hint_of_the_wrong_shape_is_bad_input():
    with pytest.raises(InputError, match="sort of A"):
        GeneralHunt(read("0 <= det(A) | n in 1..oo; A in psd(n)")).try_hints([{"n": "2", "A": "[[1]]"}])


@pytest.mark.parametrize(
    ("domain", "has_one"),
    [
        (f"{DESCENT}; StronglyConvex(f, 1); Smooth(f, 3); x[1] != x[0]", True),
        ("A in 0..oo -> [0, oo) | ForAll(k in 0..oo, A[k + 1] > A[k] and (A[k + 1] - A[k])**2 == A[k + 1])", True),
        ("n in 5..oo; X in 1..n -> random reals | IID(X); Expect(X[1]) == 1/3; Var(X[1]) > 0", True),
        ("n in 1..oo; A in reals^(n, n) | A*A == 0; A != 0", True),
        ("f in reals -> reals | StronglyConvex(f, 1); Lipschitz(f, 1000)", False),
        ("A in pd(2) | trace(A) == 0", False),
        ("X, Y in random reals | Independent(X, Y); X == Y; Var(X) > 0", False),
    ],
)  # fmt: skip
def test_only_a_domain_with_a_member_is_inhabited(domain, has_one):
    assert is_inhabited(read(f"0 <= 1 | {domain}")) is has_one


def test_a_true_statement_is_tested_and_its_sizes_are_named():
    hunt = GeneralHunt(read("det(A*B) == det(B)*det(A) | n in 1..3; A, B in reals^(n, n) | det(A) == 1"))
    assert hunt.quick() is None
    assert re.fullmatch(r"\d+ instances, with n = 1, 2, 3", hunt.summary().scope)


def test_a_strategy_draws_members():
    statement = read("0 <= 1 | n in 1..3; A in psd(n); X in random [0, 1] | Expect(X) == trace(A)")

    @settings(max_examples=20)
    @given(st.data())
    def check(data):
        point = data.draw(members)
        assert all(decide(substitute(hypothesis, point), {}) for hypothesis in statement.hypotheses)

    members = points(statement)
    check()


def test_repairs_are_sought_for_a_general_statement():
    statement = read("f(x) + f(-x) < 2*f(0) | f in reals -> reals; x in reals | Concave(f)")
    *_, refutation = evidence_for(statement)
    assert next(suggestions(statement, refutation)).statement.text == "f(x) + f(-x) <= 2*f(0)"


@pytest.mark.parametrize(("value", "found"), [("Lambda(t, -1)", False), ("Lambda(t, t**2)", None)])
def test_a_hypothesis_on_every_sequence_is_probed_but_never_taken_to_hold(value, found):
    every = "ForAll(n in 1..oo, ForAll(a in 1..n -> reals, Sum(f(a[i]), (i, 1, n)) >= 0))"
    statement = parse_statement("f(0) >= 1", "f in reals -> reals", every)
    [f] = statement.symbols
    assert meets_hypotheses(statement, {f: parse_instance(value, f)}) is found


def test_nested_quantifiers_are_refused_before_they_fill_the_memory():
    given = "ForAll(p, q, r, s in reals^2, f(p) + f(q) + f(r) + f(s) <= c)"
    search = Search(parse_statement("4*f(x) <= c", ["f in reals^2 -> reals", "c in reals", "x in reals^2"], given))
    tracemalloc.start()
    try:
        assert not [*search.suspects(10_000)]
        assert tracemalloc.get_traced_memory()[1] < 300 * 2**20
    finally:
        tracemalloc.stop()
