"""pytest for mathematics."""

from .findings import figures, holds, plot
from .paper import Paper
from .verdict import Verdict

__all__ = ["Paper", "Verdict", "figures", "holds", "plot"]
