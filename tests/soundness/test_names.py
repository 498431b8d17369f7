"""The symbols that the engine invents are never an author's, whatever the author's are called."""

import ast
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import theory_checks
from theory_checks.engine import evidence_for
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.tree import Kind, Symbol, fresh

ROOT = Path(theory_checks.__file__).parent
ENGINE = ("oracles", "kernel", "tactics", "refute", "engine")
CALLS = [
    (path.relative_to(ROOT).as_posix(), node)
    for package in ENGINE
    for path in sorted((ROOT / package).rglob("*.py"))
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    if isinstance(node, ast.Call)
]


def spelt(node):
    """The fixed text of a string or an f-string."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(part.value for part in parts if isinstance(part, ast.Constant))


STEMS = {spelt(call.args[0]) for _, call in CALLS if call.args and ast.unparse(call.func).endswith("fresh")}
STEMS -= {"v"}  # The statements below declare it themselves.
# The stems, their first renamings, what is derived from the names below, and the names in the tables of rules.
INSIDE = sorted({name for stem in STEMS if stem.isidentifier() for name in (stem, f"{stem}_1")})
INSIDE += ["g_0", "g_1", "g_2", "v_entry", "run_0", "y0", "s_x", "r_x", "re_x", "a", "w", "Q", "phi", "rate"]

# P, Q and R are the names to choose.
STATEMENTS = [
    ("Expect(dot(g, P*v)**2*norm(g)**2, (g, StandardNormal(2))) == 4*P**2*norm(v)**2", ["v in reals^2", "P in reals"]),
    ("Expect(Abs(dot(Q, P*v)), (Q, StandardNormal(R))) <= norm(v)", ["R in 1..oo", "v in reals^R", "P in [0, 2]"]),
    ("Expect(Sum(P*Q[R], (R, 1, 3))**2, (Q, RademacherVector(3))) == 3*P**2", ["P in reals"]),
    ("Sum((v[R] - P)**2, (R, 1, Q)) >= 0", ["Q in 1..oo", "v in reals^Q", "P in reals"]),
    ("Prob(Q > P, (Q, Normal(0, R))) <= exp(-P**2/(2*R**2))", ["P, R in (0, oo)"]),
    ("Sup(P*Q - exp(Q), (Q, -oo, oo)) == P*log(P) - P", ["P in (0, oo)"]),
    ("Integral(Q*exp(-P*Q), (Q, 0, oo)) == 1/P**2", ["P in (0, oo)"]),
    ("Sum(Q*P, (Q, 1, R)) == P*R*(R + 1)/2", ["R in 0..oo", "P in complexes"]),
    ("Limit((1 + P/Q)**Q, Q, oo) == exp(P)", ["P in reals"]),
    ("Abs(P + Q) <= Abs(P) + Abs(Q)", ["P, Q in complexes"]),
    ("log(1 + P*Q) <= Q*P**2", ["P in [0, 1]", "Q in [P, 2]"]),
    ("Derivative(sin(P*Q), P) == Q*cos(P*Q)", ["P, Q in reals"]),
]


def verdict(text, over, names):
    def named(part):
        return re.sub(r"\b[PQR]\b", lambda letter: names["PQR".index(letter[0])], part)

    *_, evidence = evidence_for(parse_statement(named(text), list(map(named, over))))
    return evidence.verdict


@pytest.mark.parametrize(("text", "over"), STATEMENTS)
def test_the_names_used_inside_change_no_verdict(text, over):
    expected = verdict(text, over, ["first", "second", "third"])
    assert expected in ("proved", "refuted")

    @settings(max_examples=max(6, settings().max_examples // 50))
    @given(st.lists(st.sampled_from(INSIDE), min_size=3, max_size=3, unique=True))
    def renamed(names):
        assert verdict(text, over, names) == expected

    renamed()


@pytest.mark.parametrize("name", sorted(stem for stem in STEMS if stem.isidentifier()))
def test_a_factor_of_a_direction_is_not_captured(name):
    assert verdict(*STATEMENTS[0], [name]) == "proved"


def test_an_invented_symbol_reads_like_an_authors_but_is_another():
    invented, written = fresh("t", Kind.REAL), parse_value("t", ["t"])
    assert str(invented) == "t"
    assert invented is not written
    assert invented.of_kind(Kind.INTEGER).of_kind(Kind.REAL) is invented
    assert pickle.loads(pickle.dumps(invented)) is invented
    assert len({fresh("t", Kind.REAL, written), fresh(written, Kind.REAL, written), Symbol("t_1")}) == 3


def test_no_oracle_or_search_makes_a_symbol_that_the_parser_could():
    """The kernel reads the symbols of lemmas and certificates, and would refuse a tactic's step that captured one."""
    readable = {
        path
        for path, call in CALLS
        if ast.unparse(call.func) == "Symbol" and not call.keywords and not re.search(r"\W", spelt(call.args[0]))
    }
    # A printed proof, the names in an author's steps and the bound variables of a witness are meant to be read.
    for_readers = "engine/notation.py", "engine/guided/", "refute/general/"
    assert readable and all(path.startswith(("kernel/", "tactics/", *for_readers)) for path in readable)
