import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from theory_checks.errors import Refusal
from theory_checks.suite.results import BLANK_VERDICT
from theory_checks.suite.workers.pool import Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, /proc and a memory limit")


def work(task):
    yield {"verdict": "tested"}
    match task:
        case "hang":
            time.sleep(600)
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hoard":
            bytearray(3 * 2**30)
        case "raise":
            raise KeyError("a bug")
        case "spin":
            spin()
        case "delegate":
            yield {"child": subprocess.Popen(["sleep", "200"]).pid}
            os.kill(os.getpid(), signal.SIGKILL)
        case "dawdle":
            time.sleep(0.05)
    yield {"verdict": "proved", "task": task}


def outcomes(tasks, jobs=1, timeout=60):
    with Workers(work, lambda: None, jobs=jobs, timeout=timeout, blank=BLANK_VERDICT) as workers:
        return list(workers.map(tasks))


def test_results_keep_their_order():
    tasks = ["dawdle", *range(20)]
    assert [row["task"] for row in outcomes(tasks, jobs=3)] == tasks


def test_results_stream():
    with Workers(work, lambda: None, jobs=1, timeout=60, blank=BLANK_VERDICT) as workers:
        assert next(workers.map(range(10**12)))["task"] == 0


def test_a_time_out_keeps_the_best_verdict_so_far():
    late, after = outcomes(["hang", 1], timeout=1)
    assert (late["verdict"], late["timed_out"], after["verdict"]) == ("tested", True, "proved")


@pytest.mark.parametrize(("task", "reason"), [("die", "died"), ("hoard", "memory"), ("raise", "a bug")])
def test_a_crash_costs_one_unknown(task, reason):
    rows = outcomes([0, task, 1])
    assert [row["verdict"] for row in rows] == ["proved", "unknown", "proved"]
    assert reason in rows[1]["reason"]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_gone(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_its_parent(project, blow, status):
    project.claims("""
        @demo.experiment("endless")
        def endless():
            import os, pathlib
            pathlib.Path("draft").write_text(str(os.getpid()))
            os.rename("draft", "pid")
            sum(range(10**11))  # One call into C, which no thread or handler can interrupt.
    """)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background shell passes on "ignore".
    with project.start("theory_checks", "lock") as parent:
        signal.signal(signal.SIGINT, handler)
        started = eventually(Path("pid").exists)
        parent.send_signal(blow)
        assert started
        assert parent.wait(timeout=60) == status
        assert eventually(lambda: is_gone(Path("pid").read_text()))
        assert "Traceback" not in parent.stdout.read()
    assert os.listdir("claims") == ["lemmas.py"]


def test_what_a_worker_started_ends_with_it():
    (row,) = outcomes(["delegate"])
    assert eventually(lambda: is_gone(row["child"]))


def spin():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        pass


def test_seconds_are_the_cpu_time_of_the_task_alone():
    with Workers(work, spin, jobs=1, timeout=60, blank=BLANK_VERDICT) as workers:
        busy, idle = workers.map(["spin", "dawdle"])
    assert idle["seconds"] < 0.3 <= busy["seconds"]


@pytest.mark.parametrize("options", [{"jobs": -1}, {"timeout": 0}, {"timeout": float("nan")}])
def test_bad_options_are_refused(options):
    with pytest.raises(Refusal):
        outcomes([1], **options)


@pytest.mark.parametrize("variable", ["THEORY_CHECKS_MEMORY_MB", "THEORY_CHECKS_START_METHOD"])
def test_bad_variables_are_refused_by_name(monkeypatch, variable):
    monkeypatch.setenv(variable, "2G")
    with pytest.raises(Refusal, match=f"{variable} is '2G'"):
        outcomes([1])
