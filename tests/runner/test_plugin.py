import re

import pytest


def test_one_item_a_claim_and_one_for_each_mistake(project):
    project.write("claims/notation.py", "from theory_checks import Paper\ndemo = Paper('demo')")
    module = "from .notation import demo\ndemo.claim('true', '1 < 2')\ndemo.claim('slip', 'n < 4', 'n in 0..3')\n"
    project.write("claims/lemmas.py", module + "demo.claim('gone', '1 < 3')")
    project.cli("lock")
    project.write("claims/lemmas.py", module.replace("n < 4", "n < 3"))
    status, output = project.finish("pytest", "-v")
    outcomes = dict(re.findall(r"::demo.(\w+) (PASSED|FAILED)", output))
    assert (status, outcomes) == (1, {"true": "PASSED", "slip": "FAILED", "gone": "FAILED"}), output
    assert "REFUTED demo.slip (claims/lemmas.py:3)" in output
    assert "fails at n = 3" in output

    project.write("claims/broken.py", "1 / 0")
    status, output = project.finish("pytest", "claims/broken.py", "claims/lemmas.py", "-k", "not slip")
    assert "2 failed, 1 passed, 1 deselected" in output
    assert "ZeroDivisionError" in output


def test_an_unrelated_project_is_left_alone(project):
    project.write("claims/insurance.py", "raise SystemExit('not to be imported')")
    (project.folder / "claims/dangling.py").symlink_to("nowhere")
    project.write(
        "test_light.py",
        """
        import sys

        def test_light():
            assert "theory_checks.plugin" in sys.modules
            assert not {"flint", "numpy", "sympy", "theory_checks.suite.runner"} & sys.modules.keys()
        """,
    )
    status, output = project.finish("pytest")
    assert status == 0, output


def test_a_suite_whose_modules_are_all_gone_fails(project):
    module = project.claims("demo.claim('gone', '1 < 2')")
    project.cli("lock")
    module.unlink()
    status, output = project.finish("pytest")
    assert (status, "vanished" in output) == (1, True), output


@pytest.mark.parametrize(
    ("arguments", "mode"),
    [(["claims/lemmas.py"], "worksteal"), (["claims", "--dist", "load"], "load"), (["claims", "tests"], "load")],
)
def test_suites_alone_are_shared_out_by_work_stealing(project, arguments, mode):
    project.claims("demo.claim('one', '1 < 2')")
    project.write("tests/test_other.py", "")
    project.write("conftest.py", "def pytest_report_header(config): return f'mode: {config.option.dist}.'")
    status, output = project.finish("pytest", "-n", "2", "--collect-only", *arguments)
    assert (status, f"mode: {mode}." in output) == (0, True), output


def test_a_time_out_shows_beside_the_verdict(project):
    project.claims("""
        import time
        from theory_checks.suite import claim_checks
        claim_checks.cross_check = lambda *_: time.sleep(600)
        demo.claim("whole.slow", "1 < 2")
    """)
    status, output = project.finish("theory_checks", "run", "--timeout", "2")
    assert status == 0, output
    assert re.findall(r"^proved \(timed out\) (.*)", output, re.MULTILINE) == ["demo.whole.slow", "demo.whole"]
    assert "may settle more: demo.whole.slow, demo.whole" in output
    assert "PROVED (timed out) demo.whole.slow" in project.finish("theory_checks", "run", "--timeout", "2", "-v")[1]
    status, output = project.finish("pytest", "-q", "-n", "1", "--claims-timeout", "2")
    assert (status, "::demo.whole.slow: proved (timed out)" in output) == (0, True), output
