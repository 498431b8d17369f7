"""The files that start a new suite."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ..errors import Refusal
from .files import write_atomically
from .layout import FOLDER_NAME, module_files

_MODULE = '''"""Your first claims. Replace them with your paper's, then run `theory-checks lock`."""

from theory_checks import Paper

paper = Paper("paper", title="The title of your paper")

paper.claim("square", "2*a*b <= a**2 + b**2", over=["a in reals", "b in reals"], where="Lemma 1")

# False as printed, so it is refuted with a witness. Its correction is checked as paper.exponential.corrected.
paper.claim("exponential", "exp(x) > 1 + x", over="x in [-1, 1]", where="Lemma 2", corrected="exp(x) >= 1 + x")
'''

_WORKFLOW = """name: {name}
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
      - run: {install}
      - run: theory-checks run --report report
        working-directory: {folder}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: {report}
"""
_SOURCES = "Give a URL such as git+https://HOST/theory-checks.git@TAG, or a wheel or folder inside the repository."


def scaffold(folder: Path, source: str | None, ask: Callable[[], str | None]) -> Iterator[str]:
    """Write what is missing, and say what was done. ``source`` is where CI installs this tool from."""
    claims, whole = folder / FOLDER_NAME, folder.resolve()
    root = next((each for each in (whole, *whole.parents) if (each / ".git").exists()), whole)
    inside = whole.relative_to(root)
    workflow = Path(os.path.relpath(root), ".github", "workflows", "-".join(["claims", *inside.parts]) + ".yml")
    text = None
    if not workflow.exists() and (source := source or _own_source(root) or ask()):
        if not (requirement := _requirement(source, root)):
            raise Refusal(f"CI could not install theory-checks from {source!r}. {_SOURCES}")
        text = _workflow(requirement, inside)
    if module_files(claims):
        yield f"Kept the modules in {claims}"
    else:
        write_atomically(claims / "lemmas.py", _MODULE)
        yield f"Wrote {claims / 'lemmas.py'}"
    if text:
        write_atomically(workflow, text)
        yield f"Wrote {workflow}"
        if source and source.startswith("git+file:"):
            yield f"  It installs from {source}, which only a runner on this machine can reach."
    elif workflow.exists():
        yield f"Kept {workflow}" + ", so --source was not used. Delete it to have it written anew." * bool(source)
    else:
        yield "Wrote no workflow. Where should CI install theory-checks from? Run init again with --source."
        yield f"  {_SOURCES}"


def _workflow(requirement: str, inside: Path) -> str:
    values = {
        "name": " ".join(["claims", *inside.parts]),
        "install": f"pip install {shlex.quote(requirement)}",
        "folder": inside.as_posix(),
        "report": (inside / "report").as_posix(),
    }
    for value in values.values():
        if "${{" in value:
            raise Refusal(f"GitHub would take a part of {value!r} for an expression. Rename it.")
    return _WORKFLOW.format_map({key: json.dumps(value, ensure_ascii=False) for key, value in values.items()})


def _requirement(source: str, root: Path) -> str | None:
    """What to give pip at the root of a fresh checkout. A bare name is refused, as it could be anyone's package."""
    if re.match(r"(git\+\w+|https?)://\S+$", source):
        return source
    path = Path(source).resolve()
    is_package = (path.suffix in (".whl", ".gz") and path.is_file()) or os.path.exists(path / "pyproject.toml")
    return f"./{path.relative_to(root).as_posix()}" if is_package and path.is_relative_to(root) else None


def _own_source(root: Path) -> str | None:
    """Where this copy was installed from, if CI could reach it."""
    origin = json.loads(distribution("theory-checks").read_text("direct_url.json") or "{}")
    url, vcs = origin.get("url", ""), origin.get("vcs_info")
    if url.startswith("https:"):
        pinned = f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if vcs else url
        return pinned + (f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else "")
    path = url2pathname(urlsplit(url).path)
    return path if url.startswith("file:") and not vcs and _requirement(path, root) else None
