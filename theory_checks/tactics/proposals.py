"""Asks SymPy for a candidate, which the caller must then prove right.

SymPy can stall on small inputs, so it is stopped after a fixed number of calls, and not after a time.
"""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..errors import InputError
from ..semantics.definedness import real
from ..syntax.reading import parse_value
from ..terms.build import substitute
from ..terms.logic import less
from ..terms.tree import Expr, Kind, Symbol
from .context import Context, Stuck

_PRICE, _MOST_CALLS, _LARGEST = 50_000, 1_000_000, 80
_Assumptions = tuple[tuple[Symbol, str], ...]


class _Stalled(BaseException):
    """Not an ``Exception``, as SymPy catches those."""


def proposed(context: Context, question: Callable[..., Any], *trees: Expr) -> Expr:
    """``question(sympy, *trees in SymPy's form)`` as a tree, or raises ``Stuck``. Answers are kept by question."""
    if sum(tree.size for tree in trees) > _LARGEST:
        raise Stuck
    symbols = sorted({x for tree in trees for x in tree.free}, key=lambda x: x.name)
    assumptions = tuple((x, _assumption(context, x)) for x in symbols)

    def ask() -> Expr | None:
        context.budget.spend(_PRICE)
        return _answer(question, trees, assumptions)

    if (answer := context.once((question, trees), ask)) is None:
        raise Stuck
    return answer


def _assumption(context: Context, x: Symbol) -> str:
    if x.kind > Kind.COMPLEX:
        raise Stuck
    return "complex" if not context.holds(real(x)) else "positive" if context.holds(less(0, x)) else "real"


@lru_cache(maxsize=256)
def _answer(question: Callable[..., Any], trees: tuple[Expr, ...], assumptions: _Assumptions) -> Expr | None:
    import sympy

    from ..syntax.to_sympy import to_sympy

    theirs = {
        x: sympy.Symbol(f"x{n}", integer=x.kind is Kind.INTEGER or None, **{assumed: True})
        for n, (x, assumed) in enumerate(assumptions)
    }

    sympy.core.cache.clear_cache()
    answer = _within_limit(lambda: question(sympy, *(to_sympy(tree, theirs) for tree in trees)))
    ours = {Symbol(symbol.name, x.kind): x for x, symbol in theirs.items()}
    try:
        return None if answer is None else substitute(parse_value(str(answer), ours), ours)
    except InputError:
        return None


def _within_limit(compute: Callable[[], Any]) -> Any:
    calls, before = 0, sys.getprofile()

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal calls
        calls += event == "call"
        if calls > _MOST_CALLS:
            raise _Stalled

    sys.setprofile(count)
    try:
        return compute()
    except (_Stalled, Exception):  # SymPy reports that it cannot do something with errors of many kinds.
        return None
    finally:
        sys.setprofile(before)
