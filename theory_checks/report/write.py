"""Writing the files of a report."""

import json
from pathlib import Path

from ..files import write_atomically
from ..results import Row
from .document import RESULTS_NAME
from .markdown import errata_page, report_page


def write_report(document: Row, folder: Path) -> None:
    pages = {RESULTS_NAME: json.dumps(document, indent=1, allow_nan=False) + "\n", "report.md": report_page(document)}
    pages |= {f"errata-{name}.md": errata_page(document, name) for name in document["papers"]}
    for name, text in pages.items():
        write_atomically(folder / name, text)
