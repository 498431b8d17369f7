"""Which suites, and which of their claims, a command is about."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import Refusal
from .collect import Suite
from .keywords import matches
from .layout import FOLDER_NAME, bundled_papers, enclosing_folder, lock_path, module_files
from .loading import load
from .lock import read_lock, vanished
from .workers.settings import CLAIM_TIMEOUT


@dataclass(frozen=True)
class Selection:
    """The whole suite is loaded, so that ``uses`` resolve; only the claims under ``paths`` are checked."""

    suite: Suite
    paths: list[Path]
    names: list[str]

    def covers(self, file: str) -> bool:
        return self.paths == [self.suite.root] or _is_under(self.suite.folder / file, self.paths)

    def reports(self, file: str) -> bool:
        """Whether a fault in this file is the selection's. One in the lock has no module, so is everybody's."""
        return self.covers(file) or self.suite.folder / file == lock_path(self.suite.root)


def select(
    paths: Iterable[Path],
    keyword: str = "",
    shard: tuple[int, int] = (1, 1),
    *,
    papers: bool = False,
    timeout: float = CLAIM_TIMEOUT,
) -> list[Selection]:
    """Load the suites at ``paths``, and the bundled one if ``papers``; with neither, ``claims/``."""
    by_root: dict[Path, list[Path]] = {}
    located = [_locate(path) for path in [*paths, *([bundled_papers()] if papers else [])] or [Path(FOLDER_NAME)]]
    for path in located:
        outermost = min(filter(path.is_relative_to, located))
        by_root.setdefault(enclosing_folder(path) or outermost, []).append(path)
    selections = [_select(load(root, timeout), chosen) for root, chosen in by_root.items()]
    _refuse_shared_ids(selections)
    for selection in selections:
        selection.names[:] = [name for name in selection.names if matches(keyword, name)]
    if keyword and not any(selection.names or selection.suite.faults for selection in selections):
        raise Refusal(f"no claim's id matches -k {keyword!r}. Give a part of an id, such as its last word.")
    for selection in selections:
        selection.names[:] = _share(selection.names, *shard)
    return selections


def _locate(path: Path) -> Path:
    if not path.exists() or not (path.is_dir() or path.suffix == ".py"):
        raise Refusal(f"{path} is no folder or .py file. Name a claims folder, or start one: theory-checks init")
    path = path.resolve()
    is_project = not enclosing_folder(path) and (path / FOLDER_NAME).is_dir()
    return path / FOLDER_NAME if is_project else path  # A project's other Python files are not to be run.


def _select(suite: Suite, paths: list[Path]) -> Selection:
    files = {file for file in set(suite.files.values()) if _is_under(file, paths)}
    names = [name for name in suite.claims if suite.files[name] in files]
    for path in paths:
        is_empty = not any(file.is_relative_to(path) for file in [*files, *(fault.file for fault in suite.faults)])
        if is_empty and not _has_lost_claims(suite, path):
            raise Refusal(f"found no claim in {path}. Declare one with Paper(...).claim(...), as docs/api.md shows.")
    return Selection(suite, [suite.root] if suite.root in paths else paths, names)


def _has_lost_claims(suite: Suite, path: Path) -> bool:
    gone = vanished(suite, read_lock(lock_path(suite.root)) or {})
    return any(file is None or file.is_relative_to(path) for file in gone.values())


def _is_under(file: Path, paths: list[Path]) -> bool:
    return any(map(file.is_relative_to, paths))


def _refuse_shared_ids(selections: list[Selection]) -> None:
    homes: dict[str, Path] = {}
    for selection in selections:
        for name in selection.names:
            if homes.setdefault(name, file := selection.suite.files[name]) != file:
                raise Refusal(f"duplicate id: {name!r} is in {homes[name]} and in {file}. Rename one of them.")


def _share(names: list[str], index: int, count: int) -> list[str]:
    """Deal the claims out in turn, each with its parts and corrections."""
    families: dict[tuple[str, ...], int] = {}
    return [
        name for name in names if families.setdefault(tuple(name.split(".")[:2]), len(families)) % count == index - 1
    ]


def identity(selections: list[Selection], keyword: str) -> Iterator[bytes]:
    """What the shards of one run have in common, on any machine."""
    yield keyword.encode()
    for selection in selections:
        yield from (os.fsencode(selection.suite.relative(path)) for path in selection.paths)
        yield from (b"\n".join(file.read_bytes().splitlines()) for file in module_files(selection.suite.root))


def around(name: str, selections: list[Selection]) -> tuple[Selection, str, list[str]]:
    """Find a claim, with or without its paper's name. Select it, all that it rests on, and its direct users."""
    found = [(each.suite, full) for each in selections for full in each.names if name in (full, full.partition(".")[2])]
    if len(found) != 1:
        hints = [f"Give one of {', '.join(full for _, full in found)}."] if found else []
        hints += [each.suite.nearest(name) for each in selections] + ["`theory-checks run` lists the ids."]
        raise Refusal(f"{name!r} is not the id of one claim. {next(filter(None, hints))}")
    suite, name = found[0]
    users = [other for other, used in suite.uses.items() if name in used]
    chosen, pending = set(), [name]
    while pending:
        if (current := pending.pop()) not in chosen:
            chosen.add(current)
            pending += filter(None, [*suite.uses[current], *suite.needs[current], suite.correction(current)])
    return Selection(suite, [], [other for other in suite.claims if other in chosen or other in users]), name, users
