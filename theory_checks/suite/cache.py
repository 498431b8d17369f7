"""What a rerun may use: for each relation, its last result with its certificate or its witness.

An entry is sealed with a digest of its text, of the statement and of this tool, so one that is stale or damaged is not
read at all. Even a sound one only says what to replay: see ``claim_checks``.
"""

import hashlib
import json
import os
import platform
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from . import LOADED_AT
from .results import Row

CACHE_VARIABLE = "THEORY_CHECKS_CACHE"
_FOLDER = ".theory_checks_cache"
_LIBRARIES = ("python-flint", "numpy", "scipy", "mpmath", "sympy", "hypothesis", "clarabel")
_LARGEST_ENTRY = 64 * 2**20


@dataclass(frozen=True)
class Cache:
    folder: Path
    tool: str

    def has(self, name: str) -> bool:
        return os.path.isfile(self._path(name))

    def read(self, name: str, question: object) -> Row | None:
        if not self.has(name):
            return None
        with suppress(OSError, ValueError, RecursionError), self._path(name).open("rb") as file:
            seal, _, text = file.read(_LARGEST_ENTRY).partition(b"\n")
            if seal == self._seal(question, text):
                return json.loads(text)
        return None

    def write(self, name: str, question: object, entry: Row) -> None:
        """The seal shows a torn write, so this need not be atomic. A folder that cannot be written only costs time."""
        text = json.dumps(entry).encode()
        with suppress(OSError):
            with suppress(FileExistsError):
                self.folder.mkdir(parents=True)
                (self.folder / ".gitignore").write_text("*\n")
            self._path(name).unlink(missing_ok=True)
            self._path(name).write_bytes(self._seal(question, text) + b"\n" + text)

    def _path(self, name: str) -> Path:
        return self.folder / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]

    def _seal(self, question: object, text: bytes) -> bytes:
        return hashlib.sha256(json.dumps([self.tool, question]).encode() + text).hexdigest().encode()


def open_cache() -> Cache | None:
    setting = os.environ.get(CACHE_VARIABLE) or _FOLDER
    return None if setting == "off" or _has_been_replaced() else Cache(Path(setting).absolute(), _tool_digest())


def _sources() -> list[Path]:
    return sorted(Path(__file__).parents[1].rglob("*.py"))


def _has_been_replaced() -> bool:
    """As by an upgrade under a running notebook. The digest would then be of other code than gives the results."""
    now = time.time()
    return any(LOADED_AT < file.stat().st_ctime <= now for file in _sources())


@cache
def _tool_digest() -> str:
    """Of all that a result depends on besides the statement. It is also the version of an entry's format."""
    digest = hashlib.sha256(repr([sys.version, sys.platform, platform.machine(), *map(version, _LIBRARIES)]).encode())
    for file in _sources():
        digest.update(file.read_bytes())
    return digest.hexdigest()
