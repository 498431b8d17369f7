"""The command line. A command loads only what it needs, so ``check`` starts quickly and ``verify`` trusts little."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import Refusal
from ..suite.wording import printable
from ..suite.workers.confine import pin_threads

_MODULES = {"check": "check", "verify": "verify", "audit": "audit", "read": "read"}
_MODULES |= dict.fromkeys(("run", "lock", "report", "show", "init"), "suites")


class _Commands(click.Group):
    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return getattr(import_module(f".{_MODULES[name]}", __name__), name) if name in _MODULES else None

    def invoke(self, context: click.Context) -> Any:
        """Keep exit status 1 for a failed claim: click would also use it for Ctrl-C and a closed pipe."""
        try:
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


@click.group(cls=_Commands, commands=[*map(click.Command, _MODULES)])
@click.version_option(package_name="theory-checks")
@click.help_option("-h", "--help")
def main() -> None:
    """Prove, certify, test or refute mathematical claims."""
    pin_threads()
    gc.set_threshold(100_000)  # Most of what this process makes is modules and results, which it keeps.
    atexit.register(gc.freeze)  # The last collection would only free what the system is about to.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
