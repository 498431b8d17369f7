import json
import os
import shutil
from pathlib import Path

import pytest

import theory_checks

MODULE = r"""
from theory_checks import Paper, figures, holds, plot

HOSTILE = {hostile!r}
demo = Paper("demo", title="Notes", version="a draft", summary="Theorem 3 stands.", causes={{"sign": "A lost sign."}})
demo.define("taylor(x) = x - x**2/2")
demo.define("bound(x) = taylor(x)")
demo.claim("log", "log(1 + x) >= bound(x)", "x in (-1, oo)", where="Lemma 1", witness={{"x": "-1/2"}}).erratum(
    cause="sign", effect="Harmless."
).correct(over="x in [0, oo)")
demo.claim("sandwich.lower", "x/2 <= sin(x)", "x in [0, 1]", where="Lemma 2")
demo.claim("sandwich.upper", "sin(x) <= x", "x in [0, 1]", where="Lemma 2", uses="log")
demo.claim("théorème", "-1 < 2**n", "n in 1..9", where="Theorem 3", title="Hölder", uses="sandwich")
demo.claim("long_" * 30, " + ".join(f"sqrt(x + {{k}})" for k in range(30)) + " >= 0", "x in [0, 1]")
demo.cited("john", "A largest ellipsoid exists.", source="John (1948)")

book = Paper(
    "book",
    results=["Thm 5.2", "Lemma 5.20", "Lemma 5.2", "Lemma 9"],
    symbols={{"area": r"\omega_{{#1}}", "l0": "l(0)"}},
)
book.define("area(d, r) = d*r", "error_term(x) = x + 1")
book.define("wide_sum(x) = " + " + ".join(f"sqrt(x + {{k}})" for k in range(9)))
book.claim("shared", "1 < 0", step_of=["Theorem 5.2", "Lemma 5.20"]).erratum(rank="misprint").correct("0 < 1")
book.claim("both", "2 < 1", where="Lemmas 5.2 and 5.20", title="Two is small").erratum(
    rank="breaks", derived=True, effect="Fatal."
).correct("1 < 2", title="Two is large")
text = r"Each $x$ has $\frac{{x}}{{2}} < x$, for $5 or $6."
book.parts("main", text, where="Theorem 5.2", uses="twenty", scope="x = 1")
book.claim("main.first", "2*error_term(l0) > area(2, l0)", "l0 in [1, 2]", step_of="Theorem 5.2")
book.claim("twenty", "0 < 2", where="Lemma 5.20, first bound", uses="shared")
book.claim("wide", "exp(wide_sum(x)) + sqrt(wide_sum(x)) + (wide_sum(x)/2)**2 > 0", "x in [0, 1]", where="Section 4.1")

told = dict(title=HOSTILE, authors=HOSTILE, version=HOSTILE, summary=HOSTILE, results=HOSTILE)
evil = Paper("evil", causes={{HOSTILE: HOSTILE}}, symbols={{"y": HOSTILE}}, **told)
evil.claim("symbol", "y >= 0", "y in [0, 1]", where=HOSTILE)
told = dict(title=HOSTILE, where=HOSTILE, note=HOSTILE, scope=HOSTILE)
false = evil.claim("search", "1 < 0", **told)
false.erratum(cause=HOSTILE, effect=HOSTILE, derived=True).correct("0 < 1", note=HOSTILE)
evil.cited("cited", HOSTILE, source=HOSTILE, uses="search", **told | {{"where": "in " + HOSTILE}})

@evil.experiment("measured", HOSTILE, uses="search", **told)
def measured():
    yield holds("a < 2", a=1.5)
    yield figures(**{{HOSTILE: 0.123456789}})
    yield plot(HOSTILE, [1, 10, 100], {{HOSTILE: [1, float("nan"), -1]}}, x_label=HOSTILE, y_label=HOSTILE, log="xy")
"""


@pytest.fixture(scope="session")
def program():
    """Finds a browser. Without it a test skips, or fails in CI."""

    def find(name):
        return shutil.which(name) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name} on the PATH")

    return find


@pytest.fixture(scope="session")
def hostile():
    markup = """</script></title></svg>"'><img src=x onerror="window.taken=1"> [link](y) {{ 7*7 }} `|` &amp; \\N"""
    return markup + r" $\text{<img src=x>}$"


@pytest.fixture(scope="session")
def report(tmp_path_factory, hostile):
    """The folder of a small report: papers with every kind of content, and one whose every text is markup."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "claims").mkdir()
    (folder / "claims" / "lemmas.py").write_text(MODULE.format(hostile=hostile), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        results = theory_checks.run(report=folder, jobs=1)
    assert results, results
    return folder


@pytest.fixture
def document(report: Path):
    return json.loads((report / "results.json").read_bytes())
