"""The files that start a new suite."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from .files import write_atomically
from .layout import FOLDER_NAME, module_files

_MODULE = '''"""Your first claims. Replace them with your paper's, then run `theory-checks lock`."""

from theory_checks import Paper

paper = Paper("paper", title="The title of your paper")

paper.claim("square", "2*a*b <= a**2 + b**2", over=["a in reals", "b in reals"], where="Lemma 1")

# False as printed, so it is refuted with a witness. Its correction is checked as paper.exponential.corrected.
paper.claim("exponential", "exp(x) > 1 + x", over="x in [-1, 1]", where="Lemma 2", corrected="exp(x) >= 1 + x")
'''

_WORKFLOW = """name: claims
on: [push, pull_request]
permissions:
  contents: read
jobs:
  claims:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "${{SOURCE:?Set the repository variable THEORY_CHECKS_SOURCE}}"
        env:
          SOURCE: {source}
      - run: theory-checks run --report report
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report
"""


def scaffold(folder: Path) -> Iterator[str]:
    """Write what is missing, and say what was done."""
    claims, workflow = folder / FOLDER_NAME, folder / ".github" / "workflows" / "claims.yml"
    if module_files(claims):
        yield f"Kept the modules in {claims}"
    else:
        write_atomically(claims / "lemmas.py", _MODULE)
        yield f"Wrote {claims / 'lemmas.py'}"
    if workflow.exists():
        yield f"Kept {workflow}"
        return
    source = _public_source()
    write_atomically(workflow, _WORKFLOW.format(source=json.dumps(source or "${{ vars.THEORY_CHECKS_SOURCE }}")))
    yield f"Wrote {workflow}"
    if not source:
        yield "  Set the repository variable THEORY_CHECKS_SOURCE to where pip finds theory-checks, such as git+URL."


def _public_source() -> str | None:
    """The repository that this copy was installed from, if CI could reach it. The bare name could be anyone's."""
    origin = json.loads(distribution("theory-checks").read_text("direct_url.json") or "{}")
    if "vcs_info" in origin and not origin["url"].startswith("file:"):
        return f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return None
