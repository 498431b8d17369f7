"""Hypothesis's draws for a property: the same on every run, whatever else is imported or checked.

A seed is not enough. Hypothesis also draws the literals that it finds in the source of imported modules, and has no
setting against it. It looks at each module once, so we have it look while the modules name no source. Should it come to
work otherwise, the draws may vary but every claim is still checked.
"""

import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

import hypothesis
from hypothesis import strategies as st

_FLOATS = 60  # Hypothesis turns to its literals for about one float in seven.


def draw(strategies: Mapping[str, Any], runs: int, attempt: Callable[[Mapping[str, Any]], None]) -> None:
    """Call ``attempt`` on each draw. If it raises, look for a simpler draw at which it does."""
    module_count = _hide_literals()

    def test(arguments: Mapping[str, Any]) -> None:
        nonlocal module_count
        try:
            attempt(arguments)
        finally:
            if len(sys.modules) != module_count:
                module_count = _hide_literals()

    _search(st.fixed_dictionaries(dict(strategies)), runs, test)


def _search(strategy: st.SearchStrategy[Any], runs: int, test: Callable[[Any], None]) -> None:
    @hypothesis.seed(0)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=runs,
        deadline=None,
        database=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def search(drawn: Any) -> None:
        test(drawn)

    search()


def _hide_literals() -> int:
    """Show Hypothesis the modules so far, without their sources, and return their number."""
    _hide_once(tuple(map(id, sys.modules.values())))
    return len(sys.modules)


@lru_cache(maxsize=1)
def _hide_once(_: tuple[int, ...]) -> None:
    """It need not be done again while the modules are the same."""
    namespaces = (vars(module) for module in list(sys.modules.values()) if isinstance(module, ModuleType))
    hidden = [(names, names["__file__"]) for names in namespaces if _may_be_read(names)]
    for names, _ in hidden:
        names["__file__"] = None
    try:
        _search(st.tuples(*[st.floats()] * _FLOATS), 2, lambda _: None)
    finally:
        for names, file in hidden:
            names["__file__"] = file


def _may_be_read(names: Mapping[str, Any]) -> bool:
    """Hypothesis needs the files of its own modules and of Python's, to tell them from an author's."""
    package = str(names.get("__name__")).partition(".")[0]
    return "__file__" in names and package != hypothesis.__name__ and package not in sys.stdlib_module_names
