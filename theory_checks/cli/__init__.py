"""The command line. Each command imports what it needs when it runs, so that one ``check`` starts quickly."""

import io
import sys
from typing import Any

import click

from ..errors import Refusal
from ..suite.own_code import afresh
from ..suite.wording import printable
from ..suite.workers.confine import pin_threads
from .audit import audit
from .check import check
from .suites import init, lock, report, run, show


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """Keep exit status 1 for a failed claim: click would also use it for Ctrl-C and a closed pipe."""
        try:
            with afresh():
                return super().invoke(context)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(130)
        except (Refusal, OSError) as error:
            if isinstance(error, OSError):
                sys.stdout = io.StringIO()  # What is still buffered cannot be written at exit either.
            if isinstance(error, BrokenPipeError):
                sys.exit(141)
            click.echo(printable(f"Error: {error}"), err=True)
            sys.exit(2)


@click.group(cls=_Commands, commands=[check, run, lock, report, show, audit, init])
@click.version_option(package_name="theory-checks")
@click.help_option("-h", "--help")
def main() -> None:
    """Prove, certify, test or refute mathematical claims."""
    pin_threads()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
