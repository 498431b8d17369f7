"""``theory-checks read``."""

import json
import sys
from pathlib import Path

import click

from ..errors import Refusal
from ..manuscript.export import claim_module
from ..manuscript.results import STEP_TIMEOUT, Manuscript
from ..report.steps import describe_step, tally_steps
from ..suite.files import write_atomically
from ..suite.wording import printable
from .options import jobs_option, json_option, timeout_option
from .output import counted_aloud


@click.command()
@click.argument("root", type=click.Path(path_type=Path))
@click.option("--only", type=click.Path(path_type=Path), metavar="FILE", help="Only the steps of this source file.")
@click.option(
    "--all", "shows_all", is_flag=True, help="Print the steps that follow too, and the premises of each step."
)
@json_option
@click.option(
    "--report", type=click.Path(file_okay=False, path_type=Path), help="Write the derivations, typeset, here."
)
@click.option(
    "--claims", type=click.Path(dir_okay=False, path_type=Path), help="Write the steps as a new claim module."
)
@timeout_option(STEP_TIMEOUT)
@jobs_option
def read(
    root: Path,
    only: Path | None,
    shows_all: bool,
    as_json: bool,
    report: Path | None,
    claims: Path | None,
    timeout: float,
    jobs: int | None,
) -> None:
    """Check each step of the displayed derivations of a LaTeX manuscript.

    Exits with 1 if a step is suspect, with 2 on an error, and else with 0.
    """
    if claims and claims.exists():
        raise Refusal(f"{claims} exists, and may hold your edits. Delete it, or name another file.")
    manuscript, rows = Manuscript(root, only), []
    for message in manuscript.messages:
        click.echo(printable(message), err=True)
    for row in counted_aloud(manuscript.rows(jobs, timeout), len(manuscript.steps)):
        rows.append(row)
        if as_json:
            click.echo(json.dumps(row))
        elif shows_all or row["outcome"] not in ("follows", "definition"):
            click.echo(printable(describe_step(row, shows_all)))
    if not as_json:
        click.echo(tally_steps(rows))
    if report:
        from ..report.derivations import write_derivations

        write_derivations(manuscript, rows, report)
    if claims:
        write_atomically(claims, claim_module(root, rows))
    sys.exit(int(any(row["outcome"] == "suspect" for row in rows)))
