"""What the pages say, and the parts that they are built from."""

import html
import re
import shlex
from itertools import combinations

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from theory_checks.cli import main
from theory_checks.report import charts, graph
from theory_checks.report.markdown import errata_page, report_page, steady
from theory_checks.report.notation import Notation
from theory_checks.report.outline import Outline
from theory_checks.report.reading import Reading
from theory_checks.report.typeset import mathml, unbracketed


def test_the_commands_reproduce_the_verdicts(report, monkeypatch):
    monkeypatch.chdir(report)
    page = (report / "index.html").read_text(encoding="utf-8")
    for name, verdict in {"demo.théorème": "PROVED", "evil.search": "REFUTED"}.items():
        entry = re.search(rf'id="{name}".*?</details>', page, re.DOTALL)[0]
        show, check = (shlex.split(html.unescape(each)) for each in re.findall(r'"command">([^<]*)', entry))
        for words in (show, check):
            assert CliRunner().invoke(main, words[1:]).output.startswith(verdict), words


def test_hostile_text_stays_text_in_markdown(report):
    for name in ("report.md", "errata-evil.md"):
        rendered = MarkdownIt("commonmark").enable("table").render((report / name).read_text(encoding="utf-8"))
        assert "&lt;img src=x" in rendered
        assert not re.search(r'<img|</script|href="y"', rendered)


def test_the_errata_page_says_what_is_unaffected(report):
    page = (report / "errata-demo.md").read_text(encoding="utf-8")
    assert "Version checked: a draft" in page and "Theorem 3 stands" in page
    resting, unaffected = page.partition("## Claims that rest on these")[2].split("## Claims that are unaffected")
    assert "demo.théorème" in resting and "demo.théorème" not in unaffected
    assert "demo.john" in unaffected and "demo.log" not in unaffected


def test_markdown_ignores_what_another_machine_may_change(document):
    def pages():
        return report_page(steady(document)), errata_page(steady(document), "demo")

    rows = {row["id"]: row for row in document["claims"]}
    rows["demo.log"]["values"] = {"left": "-0.693147180560", "right": "0 ± 1.5e-76"}
    before = pages()
    rows["demo.log"]["values"] = {"left": "-0.693147180559", "right": "0 ± 2.1e-77"}
    rows["evil.measured"] |= {"figures": {"error": "0.12"}, "scope": "7 computed instances"}
    assert pages() == before
    assert "-0.69314718\n" in before[1]


def test_what_cannot_be_typeset_shows_its_source():
    assert mathml(r"\nonsense{x}", "x < y") == "<code>x &lt; y</code>"
    assert Notation().latex("no such(formula") == ""


def test_definitions_are_typeset_in_any_order():
    definitions = ["a(x) = b(x)/2", "b(x) = sqrt(x)"]
    notation = Notation(definitions)
    assert r"\frac" in notation.latex(definitions[0]) and r"\sqrt" in notation.latex(definitions[1])
    assert r"\le" in notation.latex("a(gamma) <= gamma(n)")


def test_formulas_use_the_symbols_and_hide_no_argument(document):
    reading = Reading(Outline(document), "book")
    formula, domain = reading.notation.statement(reading.outline.rows["book.main.first"])
    assert formula == r"2\, \left(l(0) + 1\right) > \omega_{2}\left(l(0)\right)" and domain.startswith(r"l(0) \in")
    notation = Notation(["f(x) = 1 - x", "g(x) = x", "h(x) = x"], {"f": "(1 - #1)", "g": "g_#2", "h": ""})
    assert (
        notation.latex("f(a + b) + g(a) - h(a + b)")
        == r"(1 - \left(a + b\right)) + g\left(a\right) - \left(a + b\right)"
    )


def test_a_built_in_function_takes_a_symbol_only_if_that_has_a_slot():
    notation = Notation([], {"sphere_area": "A_{#1}", "gamma": "g"})
    assert notation.latex("sphere_area(d) + gamma(gamma)") == r"A_{d} + \Gamma\left(g\right)"


def test_writing_definitions_out_has_a_limit():
    doubling = [f"twice_{'x' * (k + 1)}(x) = twice_{'x' * k}(x) + twice_{'x' * k}(x + 1)" for k in range(1, 14)]
    assert len(Notation(["twice_x(x) = 2*x", *doubling]).latex(doubling[-1])) < 10_000


def test_a_wide_fraction_is_cut_with_its_brackets_kept():
    terms = " + ".join("abcdefghijkl")
    typeset = mathml(rf"x\, \frac{{{terms}}}{{w + y + z}}\, {{\left({terms}\right)}}^{{2}}", "")
    signs = re.sub(r"<[^>]*>|\s", "", typeset)
    assert signs == f"x[({terms})/(w+y+z)]({terms})2".replace(" ", "") and typeset.count("<math") > 10
    halved = re.sub(r"<[^>]*>|\s", "", mathml(rf"\frac{{{terms}}}{{2}}", ""))
    assert halved == f"[12({terms})]".replace(" ", "")


def test_only_brackets_about_the_whole_are_dropped():
    assert unbracketed(r"\left(a \land \left(b\right)\right)") == r"a \land \left(b\right)"
    for latex in (r"\left(a\right) \land \left(b\right)", r"\left|a\right|"):
        assert unbracketed(latex) == latex


def test_constants_come_before_the_variables_that_they_serve():
    domain = r"\exists\, c \in \mathbb{R},\quad x \in \mathbb{R}"
    row = {"id": "a", "statement": "", "for": ["x"], "given": [], "exists": ["c"], "latex_domain": domain}
    assert Notation().preamble(row | {"latex": r"\exists D"}) == domain.replace("x \\in", r"\text{for all }x \in")
    assert Notation().preamble(row | {"latex": "x = c"}) == ""


def test_a_row_gives_the_domain_before_a_constant_that_may_depend_on_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bounds.py").write_text(
        """from theory_checks import Paper, take
paper = Paper("paper")
paper.claim("first", "1 < 2")
paper.claim("above", "Exists(C in reals, n < C)", "n in 1..oo", where="Lemma 1", title="Each has a bound",
            proof=[take(C="n + 1")], uses="first")
""",
    )
    assert CliRunner().invoke(main, ["run", "bounds.py", "-k", "above", "--report", "report"]).exit_code == 0
    page = (tmp_path / "report/index.html").read_text("utf-8")
    row = " ".join(
        re.sub(r"<[^>]*>", "", page.partition('id="result:paper:Lemma-1"')[2].partition("<details")[0]).split()
    )
    assert re.search("Each has a bound.*For all.*∃.*1 claim that this run did not select", row), row
    assert re.search(r"Each has a bound.*For all.*exists", (tmp_path / "report/report.md").read_text("utf-8"))


def test_a_long_formula_breaks_only_outside_brackets():
    bracket = r"\left(\frac{a + b}{c} + d\right)"
    typeset = mathml(rf"{bracket} + {bracket} \le {bracket}", "")
    assert typeset.count("<math") == 3
    assert typeset.count("<mo>+</mo>") == 7


@given(st.lists(st.tuples(*[st.none() | st.floats(allow_nan=False, allow_infinity=False)] * 2)), st.booleans())
def test_a_chart_stays_in_its_frame(points, logarithmic):
    plot = {"x": [x for x, _ in points], "series": {"y": [y for _, y in points]}, "log": "xy" * logarithmic}
    chart = charts.chart(plot)
    numbers = list(map(float, re.findall(r"[^Mh ]+", chart.curves[0].path.replace("h0", ""))))
    assert all(charts.LEFT <= x <= charts.RIGHT for x in [*numbers[::2], *dict(chart.x_ticks)])
    assert all(charts.TOP <= y <= charts.BOTTOM for y in [*numbers[1::2], *dict(chart.y_ticks)])


def test_a_long_curve_keeps_its_spike():
    plot = {"x": list(range(10**4)), "series": {"y": [float(x == 4321) for x in range(10**4)]}, "log": ""}
    heights = charts.chart(plot).curves[0].path.split()[1::2]
    assert len(heights) < 1000 and len(set(heights)) == 2


@pytest.mark.parametrize(
    "uses",
    [lambda n: [n - 1], lambda n: [0], lambda n: [n // 2, n // 3], lambda n: [(n + 1) % 320, n % 7]],
    ids=["chain", "star", "tangle", "cycle"],
)
def test_the_graph_draws_every_arrow_and_no_box_over_another(document, uses):
    template = next(row for row in document["claims"] if row["id"] == "demo.john")
    rows = [
        template | {"id": f"demo.n{n}", "uses": [f"demo.n{used}" for used in uses(n) if 0 <= used != n]}
        for n in range(320)
    ]
    drawings = graph.drawings(Reading(Outline(document | {"claims": rows}), "demo"))
    assert {arrow for each in drawings for arrow in each.arrows} == {(u, r["id"]) for r in rows for u in r["uses"]}
    for one, other in (pair for each in drawings for pair in combinations(each.boxes, 2)):
        assert abs(one.x - other.x) >= graph.WIDTH or abs(one.y - other.y) >= graph.HEIGHT


def test_a_failing_run_is_reported_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = tmp_path / "claims" / "lemmas.py"
    module.parent.mkdir()
    header = "from theory_checks import Paper\ndemo = Paper('demo')\n"
    module.write_text(header + "demo.claim('a', '1 < 0', corrected='0 < 1')")
    assert CliRunner().invoke(main, ["lock", "--jobs", "1"]).exit_code == 0
    module.write_text(header + "demo.claim('a', '1 < 0')\ndemo.claim('b', 'x <', uses=['no', 'such'])")
    assert CliRunner().invoke(main, ["run", "--jobs", "1", "--report", "out"], catch_exceptions=False).exit_code == 2
    top, _, rest = (tmp_path / "out" / "index.html").read_text(encoding="utf-8").partition("</header>")
    assert "Not as declared" in top and 'href="#demo.a"' in top and 'href="#demo.b"' in top
    assert "<code>x &lt;</code>" in rest and "No correction of its own" in rest


def test_a_curve_keeps_its_corners_and_no_other_point():
    plot = {"x": list(range(101)), "series": {"y": [abs(x - 30) for x in range(101)]}, "log": ""}
    assert len(charts.chart(plot).curves[0].path.split()) == 2 * 3
