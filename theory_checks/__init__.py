"""pytest for mathematics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .guidance import apply, have, induction, let, obtain, take, use
    from .interactive import Result, Results, check, check_all, run
    from .suite.paper import Paper
    from .suite.python_claims.findings import figures, holds, plot
    from .verdict import Verdict

__all__ = ["Paper", "Result", "Results", "Verdict", "check", "check_all", "figures", "holds", "plot", "run"]
__all__ += ["apply", "have", "induction", "let", "obtain", "take", "use"]


def __getattr__(name: str) -> Any:
    """Import on first use: the command line and every pytest run load this package, and need little of it."""
    modules = "guidance", "suite.paper", "suite.python_claims.findings", "verdict", "interactive"
    for module in modules if name in __all__ else ():
        if found := getattr(import_module(f".{module}", __name__), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
