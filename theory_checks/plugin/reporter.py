"""``--claims-report``: gathers results from test reports, so that it works the same under pytest-xdist."""

import json
from pathlib import Path

import pytest

from ..errors import Refusal
from ..report.document import assemble
from ..report.write import write_report
from ..suite.results import Row


class Reporter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: list[Row] = []
        self._papers: dict[str, Row] = {}
        self._outcome = "No report of the claims was written: none was checked, or the run was cut short."

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if sent := getattr(report, "claim", None):
            result = json.loads(sent)
            self._rows.append(result["row"])
            self._papers |= result["papers"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._rows or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED:
            return
        try:
            write_report(assemble(self._rows, self._papers), self._folder)
            self._outcome = f"The report of the claims is in {self._folder}"
        except Refusal as refusal:
            self._outcome, session.exitstatus = f"Error: {refusal}", pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_line(self._outcome)
