"""``--claims-proofs``: takes certificates from test reports, so that it works the same under pytest-xdist."""

import json
from pathlib import Path

import pytest

from ..errors import Refusal
from ..suite.proof_folder import ProofFolder


class ProofKeeper:
    def __init__(self, folder: Path) -> None:
        try:
            self._folder = ProofFolder(folder)
        except Refusal as refusal:
            raise pytest.UsageError(str(refusal)) from None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if sent := getattr(report, "claim", None):
            try:
                self._folder.keep(json.loads(sent)["row"])
            except (Refusal, OSError) as error:
                pytest.exit(f"Error: {error}", pytest.ExitCode.USAGE_ERROR)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_line(self._folder.summary())
