"""The files of a manuscript. Only those in its own folder, its repository or the working folder are opened."""

import os
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...errors import Refusal

MAX_BYTES, MAX_FILES = 5_000_000, 1000
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\ufeff]")


class Unavailable(Exception):
    """A file is left out, and the rest is read."""


@dataclass(eq=False)
class File:
    path: Path
    text: str
    parent: "File | None" = None

    @cached_property
    def name(self) -> str:
        here = Path.cwd().resolve()
        return (self.path.relative_to(here) if self.path.is_relative_to(here) else self.path).as_posix()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)


class Files:
    def __init__(self, root: Path) -> None:
        if not os.path.isfile(root):
            raise Refusal(f"{root} is not a file. Name the .tex file that LaTeX is run on.")
        self.root = _opened(root.resolve())
        self.opened = [self.root]
        folder = self.root.path.parent
        repository = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)
        self._allowed = repository, Path.cwd().resolve()

    def find(self, name: str, suffix: str, parent: File) -> Path | None:
        folders = self.root.path.parent, parent.path.parent, Path.cwd()
        for candidate in (folder / each for folder in folders for each in (name + suffix, name)):
            path = Path(os.path.realpath(candidate))
            if self._is_allowed(path) and os.path.isfile(path):
                return path
        return None

    def include(self, name: str, suffix: str, parent: File) -> File:
        if not (path := self.find(name, suffix, parent)):
            if self._is_allowed(Path(os.path.realpath(self.root.path.parent / name))):
                raise Unavailable(f"{name} was not found, so it is left out")
            raise Unavailable(f"{name} is outside the paper's repository and the working folder, so it is left out")
        ancestor: File | None = parent
        while ancestor:
            if ancestor.path == path:
                raise Unavailable(f"{name} includes itself, so it is read once")
            ancestor = ancestor.parent
        if len(self.opened) >= MAX_FILES:
            raise Refusal(f"{self.root.name} includes more than {MAX_FILES:,} files. Read a part of it at a time.")
        self.opened.append(_opened(path, parent))
        return self.opened[-1]

    def named(self, path: Path) -> Path:
        """The file that a user means, from the working folder or from that of the root."""
        known = {file.path for file in self.opened}
        for candidate in path, self.root.path.parent / path:
            if candidate.resolve() in known:
                return candidate.resolve()
        raise Refusal(f"{self.root.name} does not include {path}. Give --only a file that it does.")

    def _is_allowed(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self._allowed)


def _opened(path: Path, parent: File | None = None) -> File:
    name = File(path, "").name
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES:,} bytes. Split it with \\input.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal(f"{name} is not UTF-8 text. Save it as UTF-8.")
    return File(path, _CONTROLS.sub(" ", text), parent)
