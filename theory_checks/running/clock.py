"""A worker's CPU time, without the imports that methods make on demand."""

import sys
import time
from collections.abc import Callable, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


class WorkClock:
    """Stands still while a module is found or loaded. It learns of that as a finder, for the rest of the process."""

    def __init__(self) -> None:
        self.importing = 0.0
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def read(self) -> float:
        return time.process_time() - self.importing

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._off_the_clock(PathFinder.find_spec)(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader | ExtensionFileLoader):  # Each serves one module.
            for step in ("create_module", "exec_module"):
                setattr(spec.loader, step, self._off_the_clock(getattr(spec.loader, step)))
        return spec

    def _off_the_clock(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            before = self.read()
            try:
                return function(*arguments)
            finally:
                self.importing += self.read() - before

        return call
