"""The pytest plugin. Every pytest run loads this, so the rest is imported only once a claim module is found."""

import os
from collections.abc import Generator
from functools import lru_cache
from pathlib import Path

import pytest

from ..suite.layout import LOCK_NAME, enclosing_folder, module_files
from ..suite.workers.settings import CLAIM_TIMEOUT


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("theory-checks")
    group.addoption("--claims-report", metavar="DIR", help="write the claims' results and report here")
    group.addoption("--claims-proofs", metavar="DIR", help="write a certificate of each proof here")
    group.addoption(
        "--claims-timeout", metavar="SECONDS", type=float, default=CLAIM_TIMEOUT, help="the time-out of each claim"
    )


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, int, int]:
    """Claims differ a thousandfold in cost, so ``-n`` on suites alone steals work, unless ``--dist`` says otherwise."""
    option = config.option
    if getattr(option, "numprocesses", None) and option.dist == "no" and not option.distload:
        paths = [config.invocation_params.dir / argument.partition("::")[0] for argument in config.args]
        if paths and all(map(_suite_root, paths)):
            option.dist = "worksteal"
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    _modules.cache_clear()
    if (folder := config.getoption("claims_report")) and not hasattr(config, "workerinput"):
        from .reporter import Reporter

        config.pluginmanager.register(Reporter(config.invocation_params.dir / folder))
    if (folder := config.getoption("claims_proofs")) and not hasattr(config, "workerinput"):
        from .proof_keeper import ProofKeeper

        config.pluginmanager.register(ProofKeeper(config.invocation_params.dir / folder))


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    """A pass alone would not tell a proof from an erratum, or from a check of one step."""
    remark = getattr(report, "claim_remark", "")
    return ("passed", ".", f"PASSED ({remark})") if remark and report.passed else None


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """A claim that passes on its best verdict so far would be just one more dot."""
    passed = (report for report in terminalreporter.stats.get("passed", ()) if hasattr(report, "claim_remark"))
    if late := [report for report in passed if ("timed_out", True) in map(tuple, report.user_properties)]:
        terminalreporter.section("claims that timed out: a longer --claims-timeout may settle more", yellow=True)
        for report in late:
            terminalreporter.write_line(f"{report.nodeid}: {report.claim_remark}")


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Collect a suite's packages as plain folders, or pytest would import them a second time."""
    return pytest.Dir.from_parent(parent, path=path) if _suite_root(path) else None


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    root = _suite_root(file_path.parent) if file_path.suffix == ".py" or file_path.name == LOCK_NAME else None
    if root is None or (
        file_path.name != LOCK_NAME and file_path.parent.resolve() / file_path.name not in _modules(root)
    ):
        return others
    from .items import ClaimFile

    # pytest takes any file named on the command line for a test module.
    tests = others if any(map(file_path.match, parent.config.getini("python_files"))) else []
    return [ClaimFile.from_parent(parent, path=file_path, root=root), *tests]


def _suite_root(folder: Path) -> Path | None:
    root = enclosing_folder(folder.resolve())
    return root if root and (_modules(root) or (root / LOCK_NAME).exists()) else None


@lru_cache
def _modules(root: Path) -> frozenset[Path]:
    """A suite's modules. Another project's package called ``claims`` has none, and is left alone."""
    files = module_files(root)
    readable = (file for file in files if os.access(file, os.R_OK))
    ours = (root / LOCK_NAME).exists() or any(b"theory_checks" in file.read_bytes() for file in readable)
    return frozenset(files if ours else ())
