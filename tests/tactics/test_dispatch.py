import subprocess
import sys

from theory_checks.tactics.context import load
from theory_checks.tactics.dispatch import TACTICS


def test_each_row_names_a_function():
    assert all(callable(load(tactic.method)) for tactic in TACTICS if isinstance(tactic.method, str))


def test_the_table_loads_no_tactic():
    program = "import sys, theory_checks.tactics.dispatch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    own = {name.rpartition(".")[2] for name in loaded if name.startswith("theory_checks.tactics.")}
    assert own == {"context", "dispatch", "samples"}
