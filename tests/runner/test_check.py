import json
import select

import pytest
import sympy

import theory_checks
from theory_checks.suite import case_file

TRUE = json.dumps({"id": "true", "statement": "1 + 1 == 2"})
FALSE = json.dumps({"id": "false", "statement": "n < 3", "for": ["n in 0..3"], "note": "ignored"})


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["1 + 1 == 2"], 0, "PROVED"),
        (["-n <= 0", "--for", "n in 0..3"], 0, "PROVED"),
        (["--for", "h in 0..3", "-h<=0", "--given", "-h < 0"], 0, "PROVED"),
        (["n < 3", "--for", "n in 0..3"], 1, "fails at n = 3"),
        (["sinn(1) > 0"], 2, "sin"),
        (["x > 0", "--for", "x in [0, 1]", "--given", "x > 2"], 3, "UNKNOWN"),
        (["1 < 2", "--explain"], 0, "method:"),
        (["1 < 2", "--jsno"], 2, "--json"),
        (["1 < 2", "--timout=3"], 2, "--timeout"),
        (["1", "<", "2"], 2, "in quotes"),
        (["1 < 2", "--timeout", "0"], 2, "--timeout"),
        (["--file", "absent.jsonl"], 2, "absent.jsonl"),
    ],
)
def test_one_statement(project, arguments, status, shown):
    done = project.cli("check", *arguments)
    assert (done.exit_code, shown in done.output, "\x1b" in done.output) == (status, True, False), done.output


def test_a_file_from_windows(project):
    (project.folder / "é .jsonl").write_bytes(f"\ufeff{TRUE}\r\n\r\n  \r\n{FALSE}".encode())
    status, rows = project.results("check", "--file", "é .jsonl")
    assert (status, list(rows)) == (1, ["true", "false"])
    assert rows["false"]["witness"] == {"n": "3"}
    assert rows["true"].keys() >= {"verdict", "method", "scope", "witness", "reason", "seconds", "steps", "statement"}
    assert rows["true"]["seconds"] > 0


@pytest.mark.parametrize(
    "line",
    [
        b"{",
        b"[1]",
        b"\xff\xfe",
        b'{"statement": 3}',
        b'{"statement": "n > 0", "for": "n in 0..3", "givn": "n != 0"}',
        b'{"statement": "n > 0", "for": "n in 0..3", "Given ": "n != 0"}',
        b'{"statement": "1 < 2", "for": [1]}',
        b'{"statement": "1 < 2", "id": {}}',
        b'{"statement": "\\ud800"}',
        b"{\"statement\": \"__import__('os').mkdir('ran') == 1\"}",
        pytest.param(b"[" * 10_000, id="nested"),
        pytest.param(b'{"statement": "' + b"1" * 50_000 + b'"}', id="long"),
    ],
)
def test_a_bad_line_does_not_stop_the_rest(project, monkeypatch, line):
    monkeypatch.setattr(case_file, "MAX_LINE", 20_000)
    (project.folder / "cases.jsonl").write_bytes(line + b"\n" + TRUE.encode())
    status, rows = project.results("check", "--file", "cases.jsonl")
    assert (status, {name: row["verdict"] for name, row in rows.items()}) == (2, {"line 1": "error", "true": "proved"})
    assert not (project.folder / "ran").exists()


@pytest.mark.parametrize("text", ["", "\ufeff\r\n  \n"])
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_file_with_no_case_is_an_error(project, text, options):
    (project.folder / "cases.jsonl").write_bytes(text.encode())
    done = project.cli("check", "--file", "cases.jsonl", *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "cases.jsonl holds no case" in done.stderr


def test_a_closed_pipe_is_quiet(project):
    project.write("cases.jsonl", f"{TRUE}\n" * 5000)
    with project.start("theory_checks", "check", "--file", "cases.jsonl", "--json", "--jobs", "1") as process:
        assert json.loads(process.stdout.readline())["id"] == "true"
        process.stdout.close()
        assert process.wait(timeout=60) == 141


def test_the_python_calls():
    n = sympy.Symbol("n")
    result = theory_checks.check(n < 3, "n in 0..3")
    assert (bool(result), result.verdict, result.witness) == (False, "refuted", {"n": "3"})
    assert result._repr_markdown_().startswith("$$n < 3")
    assert [bool(result) for result in theory_checks.check_all(map(json.loads, [TRUE, FALSE]))] == [True, False]


@pytest.mark.parametrize("wrapper", ["sin({})", "1/(2 + {})", "Max({}, x/2)"])
def test_nesting_near_the_limit_gets_a_verdict(project, wrapper):
    text = "x"
    for _ in range(140 if wrapper.startswith("sin") else 45):
        text = wrapper.format(text)
    assert project.cli("check", f"{text} <= 1", "--for", "x in [0, 1]").exit_code == 0


def test_each_line_of_a_pipe_is_answered_before_the_next_arrives(project):
    with project.start("theory_checks", "check", "--file", "-", "--json", "--jobs", "2") as process:
        for line in (TRUE, FALSE):
            print(line, file=process.stdin, flush=True)
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["id"] == json.loads(line)["id"]
    assert process.returncode == 1


def test_a_json_array_is_one_error(project):
    project.write("cases.json", json.dumps([json.loads(TRUE)] * 2, indent=2))
    done = project.cli("check", "--file", "cases.json")
    assert done.exit_code == 2 and done.output.count("ERROR") == 1 and "JSON array" in done.output
