"""Options and output that several commands share."""

import json
import re
from collections.abc import Callable
from typing import Any

import click

from ..report.text import describe
from ..results import Row

_COLOURS = {"proved": "green", "certified": "green", "tested": "cyan", "refuted": "red", "error": "red"}

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a result, and nothing else.")
explain_option = click.option("--explain", is_flag=True, help="Print the steps of each proof.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Worker processes.  [default: one a core]"
)


def timeout_option(default: float) -> Callable[[Any], Any]:
    seconds = click.FloatRange(min=0, min_open=True)
    return click.option(
        "--timeout",
        type=seconds,
        default=default,
        metavar="SECONDS",
        help=f"For each statement.  [default: {default:g}]",
    )


def print_result(row: Row, as_json: bool = False, explain: bool = False) -> None:
    if as_json:
        click.echo(json.dumps(row))
        return
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", describe(row, explain=explain))
    word = row["verdict"].upper()
    click.echo(click.style(word, fg=_COLOURS.get(row["verdict"], "yellow"), bold=True) + text.removeprefix(word))
