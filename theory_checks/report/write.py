"""Writing the files of a report."""

import json
from pathlib import Path

from ..files import write_atomically
from ..results import Row
from .document import RESULTS_NAME
from .markdown import errata_page, report_page, steady


def write_report(document: Row, folder: Path) -> None:
    from .web import web_page

    lasting = steady(document)
    pages = {RESULTS_NAME: json.dumps(document, indent=1, allow_nan=False) + "\n", "report.md": report_page(lasting)}
    pages |= {f"errata-{name}.md": errata_page(lasting, name) for name in document["papers"]}
    pages["index.html"] = web_page(document)
    for name, text in pages.items():
        write_atomically(folder / name, text)
