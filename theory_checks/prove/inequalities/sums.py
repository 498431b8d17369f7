"""Bounds on sums, products and integrals."""

from collections.abc import Callable, Iterator

from ...language.tree import Expr
from ..proof import Proof
from ..scope import Scope


def operator_rules(scope: Scope, expr: Expr) -> Iterator[tuple[str, Callable[[Expr, int], tuple[Expr, Proof] | None]]]:
    yield from ()
