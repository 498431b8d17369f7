"""The commands on claim modules: ``run``, ``lock``, ``report``, ``show`` and ``init``."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import Refusal
from ..report.plain import portrait
from ..suite.own_code import afresh
from ..suite.results import Extras, caveats, suite_status, tally
from ..suite.wording import counted, printable
from ..suite.workers.settings import CLAIM_TIMEOUT
from .options import (
    explain_option,
    jobs_option,
    json_option,
    keyword_option,
    papers_option,
    paths_argument,
    proofs_option,
    suggest_option,
    timeout_option,
)
from .output import keeping_proofs, print_briefly, print_failures, print_result, print_summary, with_progress

if TYPE_CHECKING:
    from ..suite.selection import Selection

_FOLDER = click.Path(file_okay=False, path_type=Path)


def _read_shard(context: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"{text!r} is not I/N with I from 1 to N. Write it as in 2/4.")
    return int(found[1]), int(found[2])


@click.command()
@paths_argument
@papers_option
@keyword_option
@click.option("--shard", default="1/1", metavar="I/N", callback=_read_shard, help="Only the I-th of N shares.")
@click.option("--report", "folder", type=_FOLDER, help="Write the results and the report here.")
@proofs_option
@click.option("--verbose", "-v", is_flag=True, help="Print every result in full.")
@explain_option
@json_option
@timeout_option(CLAIM_TIMEOUT)
@jobs_option
@afresh()
def run(
    paths: tuple[Path, ...],
    papers: bool,
    keyword: str,
    shard: tuple[int, int],
    folder: Path | None,
    proofs: Path | None,
    verbose: bool,
    explain: bool,
    as_json: bool,
    timeout: float,
    jobs: int | None,
) -> None:
    """Check the claim modules under each path (default: claims/).

    Exits with 0 when every claim is as declared and as locked, 1 when not, 2 on an error.
    """
    from ..report.document import assemble, papers_of, shard_label
    from ..report.write import write_report
    from ..suite.runner import run_selections
    from ..suite.selection import identity, select

    selections = select(paths, keyword, shard, papers=papers, timeout=timeout)
    rows = []
    found = run_selections(selections, jobs, timeout, extras=Extras(bool(folder), bool(proofs)))
    for row in keeping_proofs(with_progress(found, selections), proofs):
        rows.append(row)
        if as_json or verbose or explain or row["problems"]:
            print_result(row, as_json, explain)
        else:
            print_briefly(row)
    if not as_json:
        print_summary(rows, _success(selections))
    if folder:
        label = shard_label(*shard, identity(selections, keyword))
        write_report(assemble(rows, papers_of(each.suite for each in selections), label), folder)
        click.echo(f"The report is in {folder}: open index.html", err=as_json)
    sys.exit(suite_status(rows))


def _success(selections: list["Selection"]) -> str:
    """What a run with no failure has shown."""
    from ..suite.layout import lock_path
    from ..suite.lock import read_lock
    from ..suite.migrations import OLD_CODE

    locks = [(read_lock(lock_path(each.suite.root)) or {}, each.names) for each in selections]
    entries = [lock.get(name) for lock, names in locks for name in names]
    if unlocked := entries.count(None):
        return f"Every claim is as declared. {counted(unlocked, 'is', 'are')} not locked yet: run `theory-checks lock`."
    if old := sum(OLD_CODE in entry for entry in filter(None, entries)):
        return (
            f"Every claim is as declared and as locked. For {counted(old, 'Python claim')} the lock is of version 1, "
            "which misses edits to some helpers and data: run `theory-checks lock`."
        )
    return "Every claim is as declared and as locked."


@click.command()
@paths_argument
@click.option("--force", is_flag=True, help="Replace a lock file that is damaged, or of a newer version.")
@timeout_option(CLAIM_TIMEOUT)
@jobs_option
@afresh()
def lock(paths: tuple[Path, ...], force: bool, timeout: float, jobs: int | None) -> None:
    """Record each claim's statement and verdict, so that later runs fail on a change for the worse."""
    from ..suite.layout import lock_path
    from ..suite.lock import read_lock
    from ..suite.runner import run_selections, update_lock
    from ..suite.selection import select

    for selection in select(paths, timeout=timeout):
        path = lock_path(selection.suite.root)
        try:
            before = read_lock(path) or {}
        except Refusal:
            if not force:
                raise
            before = {}
        rows = list(with_progress(run_selections([selection], jobs, timeout, locked=False), [selection]))
        if status := suite_status(rows):
            print_failures(rows)
            click.echo("The lock was not written: every claim must first be as declared.")
            sys.exit(status)
        for change in update_lock(selection, rows, before):
            click.echo(printable(change))
        click.echo(f"Locked in {path}: {tally(row['verdict'] for row in rows)}. {caveats(rows)}".rstrip())


@click.command()
@click.argument("results", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--report", "-o", "folder", type=_FOLDER, default="report", show_default=True, help="Where to write.")
def report(results: tuple[Path, ...], folder: Path) -> None:
    """Build one report from saved results: those of a whole run, or of each of its shards. Exits as run does."""
    from ..report.write import rebuild_report

    document = rebuild_report(results, folder)
    print_failures(document["claims"])
    print_summary(document["claims"])
    click.echo(f"The report is in {folder}: open index.html")
    sys.exit(suite_status(document["claims"]))


@click.command()
@click.argument("name", metavar="ID")
@paths_argument
@papers_option
@click.option("--explain", is_flag=True, expose_value=False, help="Print the steps of the proof, as show always does.")
@suggest_option
@timeout_option(CLAIM_TIMEOUT)
@jobs_option
@afresh()
def show(name: str, paths: tuple[Path, ...], papers: bool, suggest: bool, timeout: float, jobs: int | None) -> None:
    """Check one claim, and print it with what it uses and what uses it."""
    from ..suite.runner import run_selections
    from ..suite.selection import around, select
    from ..suite.support import with_support

    selection, name, users = around(name, select(paths, papers=papers, timeout=timeout))
    rows = with_support(list(with_progress(run_selections([selection], jobs, timeout), [selection])))
    by_id = {row["id"]: row for row in rows}
    if suggest:
        from ..advise.advice import advice_on_claim

        by_id[name] |= advice_on_claim(selection.suite, name, by_id[name], timeout)
    click.echo(portrait(name, by_id, users, selection.suite.papers()[by_id[name]["paper"]]["causes"]))
    sys.exit(suite_status([by_id[name]]))


@click.command()
@click.argument("folder", default=".", type=_FOLDER)
@click.option("--source", metavar="URL", help="Where CI installs this tool from: a URL, or a wheel in the repository.")
@click.pass_context
def init(context: click.Context, folder: Path, source: str | None) -> None:
    """Start a suite: a claim module, its lock and a CI workflow. Overwrites nothing."""
    from ..suite.layout import FOLDER_NAME, LOCK_NAME
    from ..suite.scaffold import scaffold

    def ask() -> str | None:
        question = "Where should CI install theory-checks from? (git+URL, a wheel, or nothing for no workflow)"
        return click.prompt(question, default="", show_default=False).strip() if sys.stdin.isatty() else None

    for message in scaffold(folder, source, ask):
        click.echo(printable(message))
    if not (folder / FOLDER_NAME / LOCK_NAME).exists():
        context.invoke(lock, paths=(folder / FOLDER_NAME,))
    click.echo("Check the claims with `theory-checks run`, or with `pytest claims`.")
