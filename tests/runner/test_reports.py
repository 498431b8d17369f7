"""Reports, and that they are the same however the claims were run."""

import shutil
import socket
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import theory_checks
from theory_checks.report.markdown import fenced, plain

MODULE = """
demo = Paper("demo", title="A <b>title</b>", causes={"end": "The last case was forgotten."})
demo.claim("lemma.low", "n >= 0", "n in 0..3")
demo.claim("lemma.high", "n < 3", "n in 0..3", corrected="n <= 3").erratum(cause="end", effect="Harmless.")
demo.claim("theorem", "1 < 2", uses="lemma")
demo.implies("stronger", "More still.", consequence="lemma.high")

@demo.property("drawn", over={"n": st.integers(0, 10**9)})
def drawn(n):
    return holds("Mod(n, 7) != 3 or n < 1000", n=n)

drawn.erratum()

@demo.experiment("unseeded")
def unseeded():
    import numpy, random
    return holds("a < 2", a=1), figures(draw=random.random() + numpy.random.rand())
"""


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in Path(folder).iterdir()}


@pytest.fixture
def expected(project):
    project.claims(MODULE)
    assert project.cli("lock").exit_code == project.cli("run", "--jobs", "1", "--report", "expected").exit_code == 0
    return contents("expected")


def test_the_errata_page(project, expected):
    page = expected["errata-demo.md"]
    in_order = ["Root causes", "was forgotten", "n < 3", "n = 3", "n <= 3", "Harmless", "**Touches** `demo.theorem`"]
    page = page[page.index("Root causes") :]
    assert sorted(in_order, key=page.index) == in_order
    assert "<b>" not in page + expected["report.md"]
    assert "seconds" not in expected["results.json"]
    assert project.folder.parent.name not in expected["results.json"]


@given(st.text(st.sampled_from("ab1 \n`*_[]()<>!#|&;-+=.~\\$:/"), min_size=1).filter(str.strip))
def test_text_stays_text(text):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    _, inline, _ = parser.parse(plain(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", " ".join(text.split()))]
    assert [token.content for token in parser.parse(fenced([text]))] == [text + "\n"]


def test_shards_merge_into_the_whole(project, expected):
    for index in "123":
        assert project.cli("run", "--shard", f"{index}/3", "--report", index).exit_code == 0
    assert project.cli("report", "3", "1", "2/results.json", "--report", "merged").exit_code == 0
    assert contents("merged") == expected
    assert "2/3 missing" in project.cli("report", "1", "3").output
    assert project.cli("run", "--shard", "4/3").exit_code == project.cli("report", "claims/lemmas.py").exit_code == 2
    project.claims(MODULE.replace("1 < 2", "1 < 3"))
    project.cli("run", "--shard", "2/3", "--report", "2")
    assert "different runs" in project.cli("report", "1", "2", "3").output
    assert not Path("report").exists()


def test_spawned_workers_and_another_hash_seed(project, expected):
    environment = {"THEORY_CHECKS_START_METHOD": "spawn", "PYTHONHASHSEED": "7"}
    status, output = project.finish("theory_checks", "run", "--jobs", "2", "--report", "spawned", **environment)
    assert (status, contents("spawned")) == (0, expected), output


def test_pytest_workers_that_share_no_folder(project, expected):
    options = ["--dist", "load", "--claims-report", "remote", "--junitxml", "junit.xml"]
    with ExitStack() as servers:
        for name in ("east", "west"):
            home = project.folder.parent / name
            shutil.copytree("claims", home / "claims")
            with socket.create_server(("127.0.0.1", 0)) as probe:
                address = f"127.0.0.1:{probe.getsockname()[1]}"
            server = project.start("execnet.script.socketserver", address, cwd=home, PYTHONUNBUFFERED="1")
            servers.enter_context(server)
            servers.callback(server.kill)
            assert any("Entering Accept loop" in line for line in server.stdout)
            options += ["--tx", f"socket={address}//chdir={home}"]
        status, output = project.finish("pytest", *options)
    assert status == 0, output
    assert contents("remote") == expected
    assert len(ElementTree.parse("junit.xml").findall(".//testcase")) == 8


@pytest.mark.parametrize(
    ("old", "new"), [('"points": 0', '"points": NaN'), ('"authors"', '"writers"'), ('"uses": []', '"uses": 3')]
)
def test_damaged_results_are_refused_by_name(project, old, new):
    project.claims('demo.claim("one", "1 < 2")')
    project.cli("run", "--report", "saved")
    project.write("saved/results.json", contents("saved")["results.json"].replace(old, new))
    done = project.cli("report", "saved")
    assert (done.exit_code, "saved are damaged" in done.output, Path("report").exists()) == (2, True, False)


def test_a_claim_of_no_listed_paper_is_refused_and_not_dropped(project):
    project.claims('demo.claim("one", "1 < 2")')
    project.cli("run", "--report", "saved")
    project.write("saved/results.json", contents("saved")["results.json"].replace('"paper": "demo"', '"paper": "Demo"'))
    done = project.cli("report", "saved")
    assert done.exit_code == 2 and "is damaged" in done.output


def test_no_control_code_reaches_a_terminal_or_a_page(project):
    project.claims(r"""
        demo.claim("titled", "1 < 2", title="\x1b]0;title\x07")
        demo.claim("stated", "1 < \x1b]0;title\x07")
    """)
    shown = [project.cli("run", "--report", "out").output, project.cli("show", "titled", "--explain").output]
    shown += [repr(theory_checks.run()), contents("out")["report.md"], contents("out")["index.html"]]
    assert all("]0;title" in text and "\x1b" not in text and "\x07" not in text for text in shown)
