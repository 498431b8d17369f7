"""Replaying files of certificates, each in a worker. Nothing here loads a tactic."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError, Refusal
from .proof_names import file_stem
from .workers.pool import Workers

LARGEST_FILE = 32 * 2**20
FIELDS = ("id", "verified", "oracles", "lemmas")
_REMEDY = "Write it again with --proofs."


def verify_paths(paths: Iterable[Path], jobs: int | None, timeout: float) -> Iterator[dict[str, Any]]:
    """``FIELDS`` for each file, with its ``path``. One that is not ``verified`` or ``rejected`` could not be judged."""
    files = [file for path in paths for file in _files(path)]
    blank = {"verified": False, "rejected": False, "oracles": [], "lemmas": [], "given": []}
    with Workers(_verify, _prepare, jobs=jobs, timeout=timeout, blank=blank) as workers:
        for file, found in zip(files, workers.map(files), strict=True):
            yield {"id": file.stem, "path": file} | found


def _files(path: Path) -> list[Path]:
    files = sorted(file for file in path.rglob("[!.]*.json") if not file.is_dir()) if path.is_dir() else [path]
    if not files:
        raise Refusal(f"{path} holds no certificate, so nothing was verified. Write some with --proofs.")
    return files


def _prepare() -> None:
    import_module("..kernel.certificates", __package__)


def _verify(file: Path) -> Iterator[dict[str, Any]]:
    from ..kernel.certificates import STATED, claims_given, replay, stated_in, trusted
    from ..kernel.theorem import Rejected

    try:
        data = _read(file)
        name = data.get("id")
        if isinstance(name, str | int) and file_stem(name) == re.sub(r"~\d+$", "", file.stem):
            yield {"id": name}
        statement, theorem = replay(data)
        own, *given = (
            {key: fields.get(key) for key in STATED}
            | {"given": [text for text in fields["given"] if isinstance(text, str)]}
            | {"assuming that": list(read.assumptions)}
            for fields, read in [(data, statement), *((each, stated_in(each)) for each in claims_given(data))]
        )
        names = [str(each.get("id", "")) for each in claims_given(data)]
        yield {"verified": True, "stated": own, "given": names, "claims": given} | trusted(theorem)
    except Rejected as error:
        yield {"rejected": True, "reason": str(error)}
    except InputError as error:
        yield {"reason": str(error)}


def _read(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            content = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"This file cannot be read: {error.strerror}", "Name a certificate, or a folder.") from None
    if len(content) > LARGEST_FILE:
        raise InputError("This file is too large for a certificate", f"The limit is {LARGEST_FILE >> 20} MiB.")
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except RecursionError:
        raise InputError("This file is nested far too deeply for a certificate", _REMEDY) from None
    except ValueError as error:
        raise InputError(f"This file is not JSON ({error!s:.120})", _REMEDY) from None
    return data if isinstance(data, dict) else {}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first ``statement``, and JSON keeps the last."""
    if len(fields := dict(pairs)) < len(pairs):
        raise InputError("A field occurs twice in this file", _REMEDY)
    return fields
