"""Loading a suite under the time-out.

An import cannot be interrupted within a call into C. So a worker, which can be killed, imports each module first, and
this process then refuses the modules that did not finish there.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from .collect import Suite
from .importing import import_file, open_package
from .layout import module_files
from .own_code import Guard, guarded
from .results import Row
from .workers.pool import Workers
from .workers.settings import MEMORY_VARIABLE, time_limit

_LEAST_SECONDS = 5.0  # The libraries that a module imports take time, however short the time-out.
_KNOWN_IMPORT = re.compile(rb"^(?:from|import) ((?:scipy|theory_checks\.maths)\.[a-z]\w*)", re.MULTILINE)


def load(root: Path, timeout: float) -> Suite:
    seconds = max(time_limit(timeout), _LEAST_SECONDS)
    folder = root.parent if root.is_file() else root
    refused: dict[str, str] = {}
    _import_libraries(module_files(root))
    with (
        TemporaryDirectory() as scratch,
        Workers(_try_import, _prepare, jobs=1, timeout=seconds, blank={"reason": None}) as workers,
    ):
        trail = Path(scratch, "trail")
        for file in module_files(root):
            trail.write_bytes(b"")
            (row,) = workers.map([(folder, file, Guard(refused, trail))])
            if row["timed_out"]:
                cause = f"did not finish in {seconds:g} s. Move its work into a claim, or raise the time-out."
            elif row["reason"]:
                cause = f"ended the process, or ran out of memory. Mend it, or raise {MEMORY_VARIABLE}."
            else:
                continue
            refused[os.fsdecode(trail.read_bytes()) or str(file)] = cause
    return Suite(root, Guard(refused))


def _import_libraries(files: Iterable[Path]) -> None:
    """Ours and SciPy need no trial, and a forked worker would otherwise import them a first time for nothing."""
    for file in files:
        with suppress(OSError, ImportError):
            for name in _KNOWN_IMPORT.findall(file.read_bytes()):
                import_module(name.decode())


def _prepare() -> None:
    import_module(".python_claims.findings", __package__)


def _try_import(task: tuple[Path, Path, Guard]) -> Iterator[Row]:
    folder, file, guard = task
    _begin(folder)
    try:
        with guarded(guard):
            import_file(folder, file)
    except MemoryError:
        raise
    except BaseException:  # The real import meets it again, and reports it.
        pass
    yield {}


@cache
def _begin(folder: Path) -> None:
    """What the modules print is shown once, by the real import."""
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in 1, 2:
        os.dup2(sys.stdout.fileno(), stream)
    open_package(folder)
