"""``theory-checks audit``."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from ..suite.own_code import afresh
from ..suite.results import Row
from ..suite.wording import printable
from ..suite.workers.settings import CLAIM_TIMEOUT
from .options import jobs_option, json_option, keyword_option, papers_option, paths_argument, timeout_option


@click.command()
@paths_argument
@papers_option
@keyword_option
@click.option("--verbose", "-v", is_flag=True, help="Print every survivor, not only the blind ones.")
@json_option
@timeout_option(CLAIM_TIMEOUT)
@jobs_option
@afresh()
def audit(
    paths: tuple[Path, ...], papers: bool, keyword: str, verbose: bool, as_json: bool, timeout: float, jobs: int | None
) -> None:
    """Plant slips in each claim, and report those that the checks do not notice.

    Exits with 1 if a claim is blind or vacuous, or could not be audited, and with 0 if none is.
    """
    from ..advise.audit_suites import audit_selections
    from ..suite.selection import select

    rows = []
    for row in audit_selections(select(paths, keyword, papers=papers, timeout=timeout), jobs, timeout):
        rows.append(row)
        click.echo(json.dumps(row) if as_json else printable("\n".join(_described(row, verbose))))
    if not as_json:
        click.echo("\n".join(_summary(rows)))
    sys.exit(0 if all(row["passes"] for row in rows) else 1)


def _described(row: Row, verbose: bool) -> Iterator[str]:
    yield f"{'ok' if row['passes'] else 'FAILS':5} {row['id']}: {_score([row])}"
    yield from (f"        {flag['kind']}: {flag['text']}" for flag in row["flags"])
    for survivor in row["survivors"]:
        if verbose or survivor["fate"] == "blind":
            yield f"        {survivor['fate']}: {survivor['change']}\n          {survivor['how']}"


def _score(rows: list[Row]) -> str:
    fates = Counter(survivor["fate"] for row in rows for survivor in row["survivors"])
    refuted, mutants = (sum(row[key] for row in rows) for key in ("refuted", "mutants"))
    others = "".join(f", {count} {fate}" for fate, count in sorted(fates.items()))
    return f"{refuted} of {mutants} mutants refuted{others}"


def _summary(rows: list[Row]) -> Iterator[str]:
    yield ""
    groups = {
        "Identities": [row for row in rows if row["identity"]],
        "Other relations": [row for row in rows if row["kind"] == "relation" and not row["identity"]],
        "Properties and experiments": [row for row in rows if row["kind"] != "relation"],
    }
    yield from (f"{name}: {_score(group)}." for name, group in groups.items() if group)
    for library in dict.fromkeys(library for row in rows for library in row["opinions"]):
        said = Counter(row["opinions"].get(library) for row in rows)
        counts = f"agrees with {said['agrees']}, disagrees with {said['disagrees']}, has no opinion on {said['none']}"
        yield f"Of the proved equations, {library} {counts}."
    failing = [row["id"] for row in rows if not row["passes"]]
    yield f"To look at: {', '.join(failing)}" if failing else f"Claims audited: {len(rows)}. None is blind or vacuous."
