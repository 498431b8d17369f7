"""The rules for an order on a box: a cover by enclosures, and Taylor's theorem where the two sides touch."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from flint import ctx

from ..budget import Budget, Exhausted
from ..numerics.values import Undecided, Undefined
from ..semantics.calculus import NoDerivative
from ..terms.tree import Expr, Symbol
from .theorem import Inference, Rejected, infer, require, rule

_MOST_WORK = 20_000_000
_COVERS = {"taylor": "TaylorCover", "roots": "RootCover", "intervals": "IntervalCover", "bernstein": "BernsteinCover"}


@rule
def cover(
    method: str, goal: Expr, variables: tuple[Expr, ...], facts: tuple[Expr, ...], cuts: tuple[str, ...]
) -> Inference:
    """The cuts leave no part of the box open. The class of each method says how to read them."""
    wanted = _cover_by(method)
    made = wanted.living.get((wanted, goal, variables, facts))
    if made is None or tuple(made.cuts) != cuts:
        with _enclosing():
            made = wanted(goal, variables, facts, Budget(_MOST_WORK))
            for cut in cuts:
                made.cut(cut)
    require(made.is_complete, "a part of the box is left open")
    return infer(goal, *made.premises())


@cache
def _cover_by(method: str) -> Any:
    require(method in _COVERS, f"there is no cover by {method}")
    return getattr(import_module(f".covers.{method}", __package__), _COVERS[method])


@rule
def contact(goal: Expr, facts: tuple[Expr, ...], point: tuple[tuple[Symbol, Expr, int], ...], order: int) -> Inference:
    """On a small box, the gap grows away from a point, as a derivative of that order shows.

    Each variable has its value at the point, and the side of it on which the variable lies: 1, -1, or 0 for either.
    """
    from .covers.contact import premises_of_contact

    with _enclosing():
        return infer(goal, *premises_of_contact(goal, facts, point, order, Budget(_MOST_WORK)))


@contextmanager
def _enclosing() -> Iterator[None]:
    from .covers import PRECISION

    try:
        with ctx.workprec(PRECISION):
            yield
    except (Undecided, Undefined, NoDerivative, Exhausted, ValueError, IndexError) as error:
        raise Rejected(str(error) or "the enclosures take too long") from None
