"""Writing the files of a report."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..errors import Refusal
from ..suite.files import write_atomically
from ..suite.results import Row
from ..suite.wording import printable
from .document import RESULTS_NAME, merge
from .markdown import errata_page, report_page, steady


def write_report(document: Row, folder: Path) -> None:
    _write(_pages(document), folder)


def rebuild_report(results: Sequence[Path], folder: Path) -> Row:
    """Write the report of saved results, and return them merged. Deep damage shows only as the pages are made."""
    from jinja2 import UndefinedError

    try:
        document = merge(results)
        pages = _pages(document)
    except Refusal:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, UndefinedError) as error:
        raise Refusal(
            f"the results in {', '.join(map(str, results))} are damaged ({type(error).__name__}: {error}). "
            "Write them again with `theory-checks run --report`."
        ) from error
    _write(pages, folder)
    return document


def _pages(document: Row) -> dict[str, str]:
    from .web import web_page

    lasting = steady(document)
    pages = {RESULTS_NAME: json.dumps(document, indent=1, allow_nan=False) + "\n", "report.md": report_page(lasting)}
    pages |= {f"errata-{name}.md": errata_page(lasting, name) for name in document["papers"]}
    return pages | {"index.html": web_page(document)}


def _write(pages: dict[str, str], folder: Path) -> None:
    for name, text in pages.items():
        write_atomically(folder / name, printable(text))
