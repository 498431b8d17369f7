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
from ..suite.wording import counted, printable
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
    counts, conditional = Counter[str](), 0
    for row in verify_paths(paths, jobs, timeout):
        outcome = next((word for word in _OUTCOMES if row.get(word)), "error")
        counts[outcome] += 1
        conditional += bool(row["given"])
        if as_json:
            click.echo(json.dumps({key: row[key] for key in (*FIELDS, *["given"] * bool(row["given"]))}))
        if not (as_json and row["verified"]):
            details = indent("\n".join(_details(row)), "  ")
            proviso = f", given {', '.join(row['given'])}" * bool(row["given"])
            click.echo(printable(f"{outcome.upper()} {row['id']} ({row['path']}){proviso}\n{details}"), err=as_json)
    if not as_json:
        proviso = f"; {counted(conditional, 'holds', 'hold')} only given other claims" * bool(conditional)
        click.echo(", ".join(f"{counts[word]} {word}" for word in _OUTCOMES if counts[word]) + proviso)
    sys.exit(max(map(_OUTCOMES.index, counts)))


def _details(row: dict[str, Any]) -> Iterator[str]:
    if not row["verified"]:
        yield row["reason"]
        return
    yield from _stated(row["stated"])
    for name, claim in zip(row["given"], row["claims"], strict=True):
        yield f"  given the claim {name}, which this file does not prove:"
        yield indent("\n".join(_stated(claim)), "    ")
    yield from (f"  {key}: {', '.join(row[key])}" for key in ("oracles", "lemmas") if row[key])


def _stated(fields: dict[str, Any]) -> Iterator[str]:
    yield fields.pop("statement")
    for key, texts in fields.items():
        if texts:
            yield f"  {'where' if key == 'definitions' else key} {', '.join(texts)}"
