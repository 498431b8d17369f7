import ast
import json
from pathlib import Path

import theory_checks

CLAIMS = """
@demo.property("earlier", over={"n": st.integers()}, runs=5)
def earlier(n):
    import imported_late
    return holds("n == n", n=n)

@demo.property("noted", over={"n": st.integers(), "x": st.floats(0, 1000), "data": st.data()}, runs=100)
def noted(n, x, data):
    import imported_later
    with open("draws", "a") as file:
        print(n, x, data.draw(st.integers(0, 10**6)), file=file)
    return holds("n == n", n=n)
"""
OTHER_TEST = """
from hypothesis import given, strategies as st
import literals

@given(st.floats())
def test_first(x): pass
"""


def test_draws_are_the_same_whatever_else_is_imported_or_run(project):
    def draws(*command):
        status, output = project.finish(*command)
        assert status == 0, output
        noted = Path("draws").read_text()
        Path("draws").unlink()
        return noted

    project.claims(CLAIMS)
    for name in "imported_late", "imported_later":
        project.write(f"{name}.py", "")
    alone = draws("theory_checks", "run", "-k", "noted")
    assert len(set(alone.splitlines())) > 50

    for number, name in enumerate(["claims/unrelated", "imported_late", "imported_later", "literals"]):
        project.write(f"{name}.py", f"NUMBERS = {json.dumps([5777 + number, 123456, 17.25 + number])}")
    project.write("a_test.py", OTHER_TEST)
    project.write("script.py", "import a_test, theory_checks\na_test.test_first()\nassert theory_checks.run(jobs=1)")
    assert draws("theory_checks", "run", "--jobs", "1") == alone
    assert draws("pytest", "a_test.py", "claims") == alone
    with project.start("script", PYTHONPATH=str(project.folder)) as script:
        assert script.wait(timeout=300) == 0, script.stdout.read()
    assert Path("draws").read_text() == alone


def test_only_public_modules_of_hypothesis_are_imported():
    trees = (ast.parse(file.read_bytes()) for file in Path(theory_checks.__file__).parent.rglob("*.py"))
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = [f"{getattr(node, 'module', '')}.{alias.name}".strip(".") for node in imports for alias in node.names]
    used = [name for name in names if name.startswith("hypothesis")]
    assert used and not [name for name in used if ".internal" in name or "._" in name]
