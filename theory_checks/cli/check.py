"""``theory-checks check``."""

import re
import sys
from pathlib import Path
from typing import TextIO

import click

from ..errors import Refusal
from ..suite.case_file import EXAMPLE, Case, has_input, read_cases
from ..suite.cases import Request, check_cases, import_engine, import_every_method
from ..suite.declarations import Formula
from ..suite.results import exit_status, tally
from ..suite.workers.settings import CASE_TIMEOUT
from .options import explain_option, jobs_option, json_option, proofs_option, suggest_option, timeout_option
from .output import keeping_proofs, print_result


# A statement may start with a minus sign, so this command has no short options, and unknown ones are statements.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[STATEMENT]", nargs=-1)
@click.option("--for", "over", multiple=True, metavar="DOMAIN", help='A variable and its range: "x in [0, 2]".')
@click.option("--given", multiple=True, metavar="CONDITION", help='A further condition: "x != 1".')
@click.option("--exists", multiple=True, metavar="DOMAIN", help='A constant that serves throughout: "C in (0, oo)".')
@click.option(
    "--file", type=click.File(encoding="utf-8-sig", errors="replace"), help="Check each line of a JSON Lines file."
)
@click.option("--latex", is_flag=True, help="Read the statement as LaTeX, even if it has no backslash.")
@proofs_option
@explain_option
@suggest_option
@json_option
@timeout_option(CASE_TIMEOUT)
@jobs_option
def check(
    words: tuple[str, ...],
    over: tuple[str, ...],
    given: tuple[str, ...],
    exists: tuple[str, ...],
    file: TextIO | None,
    latex: bool,
    proofs: Path | None,
    explain: bool,
    suggest: bool,
    as_json: bool,
    timeout: float,
    jobs: int | None,
) -> None:
    """Check one statement, or a file of them.

    Exits with 2 on an error, else 1 if refuted, else 3 if unknown, else 0.
    """
    _refuse_misspelt_options(words)
    if file and (words or over or given or exists or latex):
        raise click.UsageError("--file takes its statements and domains from the file. Give one or the other.")
    if not file and len(words) != 1:
        raise click.UsageError('Give one statement, in quotes: theory-checks check "sin(x) <= x" --for "x in [0, 2]"')
    cases = (
        read_cases(file)
        if file
        else [Case(None, Formula(f"${words[0]}$" if latex and "$" not in words[0] else words[0], over, given, exists))]
    )
    verdicts = []
    if suggest:
        from ..advise.advice import advice_on
    prepare = import_every_method if file else import_engine
    requests = (Request(case, advice_on if suggest else None, bool(proofs)) for case in cases)
    rows = check_cases(
        requests, jobs=jobs, timeout=timeout, prepare=prepare, at_hand=lambda: not file or has_input(file)
    )
    for row in keeping_proofs(rows, proofs):
        print_result(row, as_json, explain)
        verdicts.append(row["verdict"])
    if file and not verdicts:
        raise Refusal(f"{file.name} holds no case, so nothing was checked. Write one a line, as in {EXAMPLE}")
    if file and not as_json:
        click.echo(tally(verdicts))
    sys.exit(exit_status(verdicts))


def _refuse_misspelt_options(words: tuple[str, ...]) -> None:
    context = click.get_current_context()
    for word in words:
        if word == "-h":
            click.echo(context.get_help())
            context.exit()
        if option := re.fullmatch(r"(--[a-z][a-z-]+)(=[^=].*)?", word):
            known = [name for parameter in context.command.params for name in parameter.opts if name[0] == "-"]
            raise click.NoSuchOption(option[1], possibilities=known, ctx=context)
