"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
papers_option = click.option("--papers", is_flag=True, help="The bundled papers, from any folder.")
keyword_option = click.option(
    "-k", "keyword", default="", metavar="WORDS", help="Only ids that match: 'legendre and not tail'."
)
suggest_option = click.option(
    "--suggest", is_flag=True, help="Suggest repairs if it is refuted; find the tightest point of a true inequality."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a result, and nothing else.")
explain_option = click.option("--explain", is_flag=True, help="Print the steps of each proof.")
proofs_option = click.option(
    "--proofs", type=click.Path(file_okay=False, path_type=Path), help="Write a certificate of each proof here."
)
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
