import re
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import theory_checks
from theory_checks.engine.notation import written
from theory_checks.engine.proofs import Prover, proved
from theory_checks.polynomial.normal import normal_form
from theory_checks.syntax.reading import parse_statement, parse_value
from theory_checks.terms.tree import Call, Number, Symbol, lift, walk
from theory_checks.theory.lemmas import find

X, Y = Symbol("x"), Symbol("y")
HOEFFDING = "Expect(exp(s*(X - p)), (X, Bernoulli(p))) <= exp(s**2/8)", ["p in [0, 1]", "s in reals"]
PINSKER = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)**2", "p, q in (0, 1)"
STATEMENTS = [
    ("2*x*y <= x**2 + y**2", "x, y in reals"),
    ("Abs(x + y) <= Abs(x) + Abs(y)", "x, y in reals"),
    ("(1 + x)**n >= 1 + n*x", ["x in [-1, oo)", "n in 0..oo"]),
    ("Sum(k*2**k, (k, 1, n)) == (n - 1)*2**(n + 1) + 2", "n in 0..oo"),
    ("Derivative(sqrt(x)/(1 + x), x) <= 1/sqrt(x)", "x in (0, oo)"),
    ("gamma(x + 2) == x*(x + 1)*gamma(x)", "x in (0, oo)"),
    HOEFFDING,
    PINSKER,
    ("ForAll(t in [0, x], t**2 <= t*x)", "x in [0, oo)"),
]


def proof(*texts):
    statement = parse_statement(*texts)
    return proved(statement, Prover(statement).attempt(400_000))


@pytest.mark.parametrize(("text", "over"), STATEMENTS)
def test_a_proof_cites_only_what_it_has_stated(text, over):
    steps, known = proof(text, over).steps, set()
    for line in (line.strip() for line in steps if not line.startswith("Lemma ")):
        labels = re.findall(r"(?<![\w*])\(H?\d+\)", line)
        if re.match(r"\(\d+\) .*, by ", line):
            assert known.issuperset(labels[1:]), line
        known.update(labels)
        assert "..." not in line and "**(-1)" not in line and not re.search(r"\) \d+ [<>=]= \d+,", line)
    for name in re.findall(r"by Lemma ([\w.]*\w)", "\n".join(steps)):
        [quoted] = [line for line in steps if re.match(rf"Lemma {name}[ :]", line)]
        assert find(name).statement in quoted and find(name).source in quoted


def test_a_combination_is_shown_as_an_identity():
    *_, identity = proof("x*y + 2 >= x + y", "x, y in [1, oo)").steps
    left, right = (parse_value(side, ["x", "y"]) for side in identity.split("=="))
    assert normal_form(left) == normal_form(right) == normal_form(X * Y + 2 - X - Y)


@pytest.mark.parametrize("texts", [HOEFFDING, PINSKER])
def test_a_function_is_named_before_it_is_differentiated(texts):
    lines = [line.strip() for line in proof(*texts).steps if not line.startswith("Lemma ")]
    text = "\n".join(lines)
    for name in set(re.findall(r"\bf\d+", text)):
        assert text.index(f"Let {name}(") + len("Let ") == text.index(name)
    assert "f1'(t) >= 0" in text and "where f(a) == 0" in text and "Derivative" not in text
    assert len(lines) < 40


def test_a_tail_is_split_by_the_linearity_of_expectation():
    tails = "Prob(Abs(g) >= t, (g, Normal(0, 1))) <= 2*exp(-t**2/2)"
    text = "\n".join(line for line in proof(tails, "t in (0, oo)").steps if not line.startswith("Lemma "))
    assert "by the linearity of expectation" in text and "Indicator(t <= Abs(g))" in text
    assert "Piecewise" not in text and "_linearity" not in text


def test_cases_and_induction_read_as_such():
    assert (
        sum(
            line.startswith("Case (H")
            for line in proof("Piecewise((x, x > y), (y, True)) >= (x + y)/2", "x, y in reals").steps
        )
        == 2
    )
    text = "\n".join(proof(*STATEMENTS[2]).steps)
    assert text.startswith("Assume (H1) x >= -1") and "Base case" in text and "the induction hypothesis" in text
    assert "Let t be an arbitrary real number" in "\n".join(proof(*STATEMENTS[-1]).steps)


@pytest.mark.parametrize(
    ("text", "over", "lemma"),
    [
        ("floor(x) <= x", "x in reals", "bounds.floor"),
        ("2*x**2 - 2*floor(x**2) >= 0", "x in reals", "bounds.floor"),
        ("gamma(x + 1) == x*gamma(x)", "x in (0, oo)", "gamma.shift"),
        ("gamma(x + 2) == x*(x + 1)*gamma(x)", "x in (0, oo)", None),
        ("floor(x) + floor(y) <= x + y", "x, y in reals", None),
        ("floor(x) <= x + x**2", "x in reals", None),
    ],
)
def test_a_look_up_is_told_from_a_derivation(text, over, lemma):
    assert proof(text, over).lookup == lemma


def test_a_look_up_says_so_wherever_it_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claim = 'Paper("p").claim("a", "gamma(z + 1) == z*gamma(z)", "z in (0, oo)")'
    (tmp_path / "notes.py").write_text(f"from theory_checks import Paper\n{claim}")
    result = theory_checks.run("notes.py", report="out", jobs=1)["p.a"]
    pages = [(tmp_path / "out" / name).read_text("utf-8") for name in ("report.md", "index.html")]
    assert all("just an instance of the lemma gamma.shift" in text for text in (result.explain(), *pages))
    assert all("1 proof only looks the statement up" in page for page in pages)


def test_powers_are_written_as_people_write_them():
    half = Number(1) / 2
    assert written(half * X * Y ** (-half)) == "x/(2*sqrt(y))"
    assert written(-3 * X + Y * X**-2) == "y/x**2 - 3*x"


RATIONALS = st.sampled_from([1, 2, -1, -3, Fraction(1, 2), Fraction(-2, 3)]).map(
    lambda q: lift(q.numerator) / q.denominator
)
TREES = st.recursive(
    st.sampled_from([X, Y]) | RATIONALS,
    lambda inner: (
        st.builds(Call, st.sampled_from("+*/"), st.tuples(inner, inner))
        | st.builds(Call, st.just("**"), st.tuples(inner, RATIONALS))
        | st.builds(Call, st.sampled_from(["-", "exp"]), st.tuples(inner))
    ),
    max_leaves=7,
)


@given(TREES)
def test_writing_keeps_the_value(tree):
    assume(all(map(normal_form, walk(tree))))  # Nothing divides by 0.
    assert not normal_form(parse_value(written(tree), [X, Y])) - normal_form(tree)
