"""Whole processes, start to end. Compare within a group; `extra_info` has CPU time and the peak of one process."""

import json
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-P", "-m", "theory_checks"]
SHAPES = [
    ("{n}*x <= x**2 + {n}**2", "x in [0, 9]"),
    ("exp(x) <= {n} + 3", "x in [0, 1]"),
    ("k < k + 1/{n}", "k in 0..9"),
]
LEMMAS = [
    ("log(1 + {n}*x) >= {n}*x/(1 + {n}*x)", "x in [0, oo)"),
    ("Sum(k*(k + {n}), (k, 1, m)) == m*(m + 1)*(2*m + 1 + 3*{n})/6", "m in 0..oo"),
    ("Integral(t*exp(-{n}*a*t), (t, 0, oo)) == 1/({n}*a)**2", "a in (0, oo)"),
    ("cosh({n}*x) <= exp(({n}*x)**2/2)", "x in reals"),
    ("2*x*y <= x**2/{n} + {n}*y**2", "x, y in reals"),
    ("(1 + x/{n})**m >= 1 + m*x/{n}", ["x in [0, oo)", "m in 0..oo"]),
]
SLIPS = [
    ("Sum(k**2, (k, 1, n)) == n*(n + 1)*(2*n - 1)/6", "n in 1..oo"),
    ("Integral(t**n, (t, 0, 1)) == 1/n", "n in 1..oo"),
    ("Derivative(atan(x), x) == 1/(1 - x**2)", "x in (-1, 1)"),
    ("cos(3*x) == 4*cos(x)**3 + 3*cos(x)", "x in reals"),
    ("gamma(2*x) == 2**(2*x)*gamma(x)*gamma(x + 1/2)/sqrt(pi)", "x in (0, oo)"),
    ("Sum(1/k**4, (k, 1, oo)) == pi**4/96", []),
    ("exp(x) > 1 + x", "x in reals"),
    ("exp(-x) <= 1 - x/2", "x in [0, oo)"),
    ("cosh(x) <= exp(x**2/3)", "x in reals"),
    ("sqrt(x*y) == sqrt(x)*sqrt(y)", "x, y in reals"),
]
RUNNERS = {"run": [*PROGRAM, "run"], "pytest": [sys.executable, "-m", "pytest", "claims"]}
LOOP = """
import json, theory_checks
for case in map(json.loads, open("cases.jsonl")):
    assert theory_checks.check(case["statement"], case["for"])
"""


def statements(count, shapes=SHAPES):
    for n in range(1, count + 1):
        statement, domain = shapes[n % len(shapes)]
        yield statement.format(n=n), domain


def write_cases(folder, count, shapes=SHAPES):
    lines = [json.dumps({"statement": statement, "for": domain}) for statement, domain in statements(count, shapes)]
    (folder / "cases.jsonl").write_text("\n".join(lines))


def test_one_statement(measure):
    measure("start-up", [*PROGRAM, "check", "sin(x) <= x", "--for", "x in [0, 2]"], rounds=10)


def test_importing_sympy(measure):
    measure("start-up", [sys.executable, "-c", "import sympy"], rounds=10)


@pytest.mark.parametrize("count", [1000, 10_000])
def test_a_file(measure, tmp_path, count):
    write_cases(tmp_path, count)
    measure("a file of statements", [*PROGRAM, "check", "--file", "cases.jsonl", "--json"])


@pytest.mark.parametrize("count", [200, 2000])
@pytest.mark.parametrize(
    "command",
    [[*PROGRAM, "run", "--report", "out"], [sys.executable, "-m", "pytest", "claims", "--claims-report", "out"]],
    ids=["run", "pytest"],
)
def test_a_suite(measure, tmp_path, command, count):
    write_suite(tmp_path, statements(count))
    measure("a suite, with its report", command)


def write_suite(folder, claims):
    lines = ["from theory_checks import Paper", "paper = Paper('paper')"]
    for n, (statement, domain) in enumerate(claims):
        lines.append(f"paper.claim('n{n}', {statement!r}, {domain!r}, uses={[f'n{n - 1}'] if n else []})")
    (folder / "claims").mkdir(exist_ok=True)
    (folder / "claims" / "many.py").write_text("\n".join(lines))


@pytest.mark.parametrize("cached", [False, True], ids=["first run", "after one edit"])
@pytest.mark.parametrize("name", RUNNERS)
def test_a_rerun(measure, tmp_path, name, cached):
    claims = list(statements(101, LEMMAS))
    write_suite(tmp_path, claims[:100])
    edited = [*claims[:99], claims[100]]
    measure("100 claims", RUNNERS[name], before=lambda: write_suite(tmp_path, edited), cached=cached)


@pytest.mark.parametrize("cached", [False, True], ids=["first run", "rerun"])
def test_a_rerun_of_the_papers(measure, cached):
    measure("both papers again", [*PROGRAM, "run", "--papers", "--report", "out"], cached=cached)


@pytest.mark.parametrize(
    "command",
    [[*PROGRAM, "check", "--file", "cases.jsonl", "--jobs", "1"], [sys.executable, "-c", LOOP]],
    ids=["file", "loop"],
)
def test_calls_in_a_loop(measure, tmp_path, command):
    write_cases(tmp_path, 500)
    measure("check() in a loop", command)


@pytest.mark.parametrize("options", [[], ["--suggest"]], ids=["check", "suggest"])
def test_ten_slips(measure, tmp_path, options):
    write_cases(tmp_path, 10, SLIPS)
    command = [*PROGRAM, "check", "--file", "cases.jsonl", "--jobs", "1", *options]
    measure("ten false statements", command, rounds=3, status=1)


def test_verify(measure, tmp_path):
    write_cases(tmp_path, 100, LEMMAS)
    subprocess.run([*PROGRAM, "check", "--file", "cases.jsonl", "--proofs", "proofs"], cwd=tmp_path, check=True)
    measure("100 claims", [*PROGRAM, "verify", "proofs"])


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_papers(measure, jobs):
    measure("both papers, with their report", [*PROGRAM, "run", "--papers", "--report", "out", "--jobs", jobs])
