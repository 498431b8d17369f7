"""``theory-checks verify``."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from ..suite.verification import FIELDS, verify_paths
from ..suite.wording import printable
from ..suite.workers.settings import CLAIM_TIMEOUT
from .options import jobs_option, json_option, timeout_option

_OUTCOMES = ("verified", "rejected", "error")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
@timeout_option(CLAIM_TIMEOUT)
@jobs_option
def verify(paths: tuple[Path, ...], as_json: bool, timeout: float, jobs: int | None) -> None:
    """Replay certificates, given as files or folders. Nothing is searched for.

    Exits with 2 if one cannot be read or runs out of time, else 1 if one does not hold, else 0.
    """
    counts = Counter[str]()
    for row in verify_paths(paths, jobs, timeout):
        outcome = next((word for word in _OUTCOMES if row.get(word)), "error")
        counts[outcome] += 1
        if as_json:
            click.echo(json.dumps({key: row[key] for key in FIELDS}))
        if not (as_json and row["verified"]):
            details = indent("\n".join(_details(row)), "  ")
            click.echo(printable(f"{outcome.upper()} {row['id']} ({row['path']})\n{details}"), err=as_json)
    if not as_json:
        click.echo(", ".join(f"{counts[word]} {word}" for word in _OUTCOMES if counts[word]))
    sys.exit(max(map(_OUTCOMES.index, counts)))


def _details(row: dict[str, Any]) -> Iterator[str]:
    if not row["verified"]:
        yield row["reason"]
        return
    yield row["stated"].pop("statement")
    for key, texts in [*row["stated"].items(), ("oracles:", row["oracles"]), ("lemmas:", row["lemmas"])]:
        if texts:
            yield f"  {'where' if key == 'definitions' else key} {', '.join(texts)}"
