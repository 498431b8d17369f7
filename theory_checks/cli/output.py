"""What the commands print."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..report.plain import brief, describe
from ..suite.results import Row, caveats, tally
from ..suite.wording import printable

if TYPE_CHECKING:
    from ..suite.selection import Selection

_COLOURS = {"proved": "green", "certified": "green", "tested": "cyan", "refuted": "red", "error": "red"}


def print_result(row: Row, as_json: bool = False, explain: bool = False) -> None:
    if as_json:
        click.echo(json.dumps(row))
        return
    text = describe(row, explain=explain)
    word = row["verdict"].upper()
    click.echo(click.style(word, fg=_COLOURS.get(row["verdict"], "yellow"), bold=True) + text.removeprefix(word))


def print_briefly(row: Row) -> None:
    click.echo(brief(row))


def with_progress(rows: Iterator[Row], selections: list["Selection"]) -> Iterator[Row]:
    return counted_aloud(rows, sum(len(selection.names) for selection in selections), lambda row: bool(row["paper"]))


def counted_aloud(rows: Iterator[Row], total: int, counts: Callable[[Row], bool] = bool) -> Iterator[Row]:
    """Keep a count on the last line of a terminal while waiting, and clear it before anything is printed."""
    if not sys.stderr.isatty():
        yield from rows
        return
    done = 0
    while True:
        click.echo(f"\rchecked {done} of {total}", nl=False, err=True)
        try:
            row = next(rows, None)
        finally:
            click.echo("\r\x1b[K", nl=False, err=True)
        if row is None:
            return
        done += counts(row)
        yield row


def keeping_proofs(rows: Iterator[Row], proofs: Path | None) -> Iterator[Row]:
    if proofs is None:
        yield from rows
        return
    from ..suite.proof_folder import ProofFolder

    folder = ProofFolder(proofs)
    yield from map(folder.keep, rows)
    click.echo(folder.summary(), err=True)


def print_failures(rows: list[Row]) -> None:
    for row in rows:
        if row["problems"]:
            print_result(row)


def print_summary(rows: list[Row], success: str = "Every claim is as declared.") -> None:
    failing = dict.fromkeys(row["id"] for row in rows if row["problems"])
    outcome = f"Not as declared or locked: {', '.join(failing)}" if failing else success
    if late := [row["id"] for row in rows if row["timed_out"]]:
        outcome = f"Timed out, so a longer --timeout may settle more: {', '.join(late)}\n{outcome}"
    click.echo(printable(f"\n{tally(row['verdict'] for row in rows)}. {caveats(rows)}".rstrip() + f"\n{outcome}"))
