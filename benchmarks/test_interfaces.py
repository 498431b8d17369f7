"""Whole processes, start to end. Compare within a group; `extra_info` has CPU time and the peak of one process."""

import json
import os
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-P", "-m", "theory_checks"]
# A process starts with its parent's peak memory, so a small parent stands between pytest and what is measured.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
SHAPES = [
    ("{n}*x <= x**2 + {n}**2", "x in [0, 9]"),
    ("exp(x) <= {n} + 3", "x in [0, 1]"),
    ("k < k + 1/{n}", "k in 0..9"),
]


@pytest.fixture
def measure(benchmark, tmp_path):
    # An installed program has its bytecode cached.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(command):
        usage = subprocess.check_output([sys.executable, "-S", "-c", LAUNCHER, *command], cwd=tmp_path, env=environment)
        seconds, kilobytes = map(float, usage.split())
        benchmark.extra_info.update(cpu_seconds=seconds, megabytes=kilobytes / 1024)

    def measure(group, command, rounds=1):
        benchmark.group = group
        benchmark.pedantic(run, (command,), rounds=rounds, warmup_rounds=int(rounds > 1))

    return measure


def statements(count):
    for n in range(1, count + 1):
        statement, domain = SHAPES[n % len(SHAPES)]
        yield statement.format(n=n), domain


def test_one_statement(measure):
    measure("start-up", [*PROGRAM, "check", "sin(x) <= x", "--for", "x in [0, 2]"], rounds=10)


def test_importing_sympy(measure):
    measure("start-up", [sys.executable, "-c", "import sympy"], rounds=10)


@pytest.mark.parametrize("count", [1000, 10_000])
def test_a_file(measure, tmp_path, count):
    lines = [json.dumps({"statement": statement, "for": domain}) for statement, domain in statements(count)]
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    measure("a file of statements", [*PROGRAM, "check", "--file", "cases.jsonl", "--json"])


@pytest.mark.parametrize("count", [200, 2000])
@pytest.mark.parametrize(
    "command",
    [[*PROGRAM, "run", "--report", "out"], [sys.executable, "-m", "pytest", "claims", "--claims-report", "out"]],
    ids=["run", "pytest"],
)
def test_a_suite(measure, tmp_path, command, count):
    lines = ["from theory_checks import Paper", "paper = Paper('paper')"]
    for n, (statement, domain) in enumerate(statements(count)):
        lines.append(f"paper.claim('n{n}', {statement!r}, {domain!r}, uses={[f'n{n - 1}'] if n else []})")
    (tmp_path / "claims").mkdir()
    (tmp_path / "claims" / "many.py").write_text("\n".join(lines))
    measure("a suite, with its report", command)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_papers(measure, jobs):
    measure("both papers, with their report", [*PROGRAM, "run", "--papers", "--report", "out", "--jobs", jobs])
