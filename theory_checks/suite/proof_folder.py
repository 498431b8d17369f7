"""``--proofs``: a folder that holds a certificate for each statement that is proved, and none for one that is not."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import Refusal
from ..verdict import Verdict
from .files import write_atomically
from .proof_names import digest, file_stem
from .results import Row, within_scope
from .wording import counted, printable

_CORE = "@core"
_MOST_NAMED = 5


class ProofFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unclaimed: dict[str, list[Path]] = defaultdict(list)
        """The files that were there before, and that no result has been found to own."""
        self._taken: set[str] = set()
        self._tries = Counter[str]()
        self._written = 0
        self._removed: list[str] = []
        self._lacking: list[str] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.iterdir()):
                self._unclaimed[_folded(path.name)].append(path)
        except OSError as error:
            raise Refusal(f"cannot keep certificates in {folder}: {error.strerror}. Name a folder.") from error

    def keep(self, row: Row) -> Row:
        """Bring the folder into line with a result, and return that without its certificate."""
        certificate, name = row.pop("certificate", None), row["id"]
        is_proved = within_scope(row)["verdict"] == Verdict.PROVED
        if is_proved and not certificate and row.get("kind", "relation") == "relation":
            self._lacking.append(str(name or row["statement"]))
        files = {Verdict.PROVED: {"id": name}}
        if "core" in row:  # What is proved of a partial claim is not the result, so it must not bear that name.
            files[Verdict.PARTIAL] = {"id": name + _CORE, "scope": row["checked"]}
        for verdict, label in files.items():
            path = self._path_for(label["id"], _unnamed(row) if name is None else file_stem(label["id"]))
            if is_proved and certificate and row["verdict"] == verdict:
                write_atomically(path, _lines(label | json.loads(certificate)))
                self._written += 1
            elif path.is_file():
                path.unlink()
                self._removed.append(path.name)
        return row

    def summary(self) -> str:
        return "\n".join(
            [printable(f"Wrote {counted(self._written, 'certificate')} to {self.folder}."), *self.warnings()]
        )

    def warnings(self) -> Iterator[str]:
        others = [path.name for paths in self._unclaimed.values() for path in paths if path.suffix == ".json"]
        lists = {
            f"Removed from {self.folder}, as no longer proved": self._removed,
            f"Also in {self.folder}, but not from this run, so perhaps out of date": others,
            "Proved, but with no certificate": self._lacking,
        }
        for label, names in lists.items():
            if names:
                more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
                yield printable(f"{label}: {', '.join(names[:_MOST_NAMED])}{more}")

    def _path_for(self, name: object, stem: str) -> Path:
        """``ID.json``, or ``ID~2.json`` and so on where that is another's, in any mixture of cases."""
        while True:
            self._tries[stem] += 1
            number = self._tries[stem]
            path = self.folder / f"{stem}{f'~{number}' * (number > 1)}.json"
            if _folded(path.name) in self._taken:
                continue
            namesakes = self._unclaimed[_folded(path.name)]
            earlier = next((each for each in namesakes if _may_replace(each, name, damaged=each == path)), None)
            if earlier:
                namesakes.remove(earlier)
            if earlier or not namesakes:
                self._taken.add(_folded(path.name))
                return earlier or path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _unnamed(row: Row) -> str:
    return f"statement-{digest(json.dumps([row[key] for key in ('statement', 'for', 'given', 'exists')]))}"


def _may_replace(path: Path, name: object, damaged: bool) -> bool:
    """Whether a file is an earlier certificate with this id. Other JSON, such as ``results.json``, is left alone."""
    try:
        data = json.loads(path.read_bytes()) if path.is_file() else [path]
    except (ValueError, RecursionError):
        return damaged
    return isinstance(data, dict) and (not data or "steps" in data) and str(data.get("id", name)) == str(name)


def _lines(certificate: dict[str, Any]) -> str:
    """A field, a term or a step on each line, so that a reader finds the statement and a diff stays small."""

    def field(key: str, value: Any) -> str:
        if key in ("terms", "steps"):
            rows = ",\n".join(json.dumps(row, separators=(",", ":")) for row in value)
            return f'"{key}": [\n{rows}\n]'
        return f'"{key}": {json.dumps(value)}'

    return "{\n" + ",\n".join(field(*pair) for pair in certificate.items()) + "\n}\n"
