"""One pytest item for each claim."""

import json
from collections import defaultdict
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from ..errors import Refusal
from ..report.plain import describe, extent, lateness, proviso
from ..suite.layout import lock_path
from ..suite.loading import load
from ..suite.lock import read_lock
from ..suite.results import Extras, Row
from ..suite.runner import Runner
from ..suite.wording import printable
from ..suite.workers.settings import time_limit


class _Loaded:
    """A suite, shared by the files that make it up."""

    def __init__(self, root: Path, config: pytest.Config) -> None:
        lock = read_lock(lock_path(root))
        timeout = time_limit(config.getoption("claims_timeout"))
        extras = Extras(bool(config.getoption("claims_report")), bool(config.getoption("claims_proofs")))
        suite = load(root, timeout)
        suite.shares_hypothesis = True  # Other tests may run it before a worker starts.
        self.runner = Runner(suite, lock, jobs=1, timeout=timeout, extras=extras)
        config.add_cleanup(self.runner.close)
        self.papers = suite.papers()
        self.faults = self.runner.assessor.faults()
        self.lock_path = lock_path(root)
        self.first_file: Path | None = None
        self.names: dict[Path, list[str]] = defaultdict(list)
        for name in suite.claims:
            self.names[suite.files[name]].append(name)


_LOADED = pytest.StashKey[dict[Path, _Loaded]]()


class ClaimFile(pytest.File):
    """A claim module, or the lock. The first to be collected also takes the vanished claims that have no module."""

    def __init__(self, *, root: Path, **options: Any) -> None:
        super().__init__(**options)
        self.root = root

    def collect(self) -> Iterator[pytest.Item]:
        suites = self.config.stash.setdefault(_LOADED, {})
        if not self.config.pluginmanager.is_registered(_Courier):
            self.config.pluginmanager.register(_Courier)
        if self.root not in suites:
            try:
                suites[self.root] = _Loaded(self.root, self.config)
            except Refusal as refusal:
                raise self.CollectError(str(refusal)) from None
        loaded, file = suites[self.root], self.path.parent.resolve() / self.path.name
        loaded.first_file = loaded.first_file or file
        # A mistake is a failing item, since an error in collection would stop the other claims.
        for fault in loaded.faults:
            home = self.root / fault["file"]
            if file == (loaded.first_file if home == loaded.lock_path else home):
                yield ClaimItem.from_parent(self, name=fault["id"], loaded=loaded, row=fault)
        for name in loaded.names[file]:
            yield ClaimItem.from_parent(self, name=name, loaded=loaded)


class ClaimItem(pytest.Item):
    def __init__(self, *, loaded: _Loaded, row: Row | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.loaded = loaded
        self.row = row
        self.line = row["line"] if row else loaded.runner.suite.claims[self.name].line

    def runtest(self) -> None:
        self.row = self.row or next(self.loaded.runner.check([self.name]))
        self.user_properties.append(("verdict", self.row["verdict"]))
        if self.row["scope"]:
            self.user_properties.append(("scope", self.row["scope"]))
        if self.row["unproved"]:
            self.user_properties.append(("unproved", ", ".join(self.row["unproved"])))
        if self.row["timed_out"]:
            self.user_properties.append(("timed_out", True))
        if self.row["problems"]:
            pytest.fail(describe(self.row), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"claim {self.name}"


class _Courier:
    """Puts each result on its test report, which is all that a remote worker sends home."""

    @staticmethod
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ClaimItem) and call.when == "call" and item.row:
            paper = item.row["paper"]
            verdict = item.row["verdict"] + lateness(item.row)
            report.claim_remark = printable(
                (", " if proviso(item.row) else "; ").join(filter(None, [verdict, extent(item.row)]))
            )
            report.claim = json.dumps({"row": item.row, "papers": {paper: item.loaded.papers[paper]} if paper else {}})
        return report
