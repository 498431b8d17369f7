"""Shows that a domain with sequences or functions in it is not empty, by trying the plainest ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..budget import Budget, Exhausted
from ..errors import InputError
from ..refute.layouts import Runs
from ..tactics.context import Context
from ..tactics.dispatch import start
from ..terms.build import lambda_
from ..terms.kinds import kind
from ..terms.sets import carrier, ends
from ..terms.signatures import INTERVALS
from ..terms.statement import Statement
from ..terms.tree import HALF, INFINITIES, ONE, TRUE, ZERO, Expr, Kind, as_integer, fresh

_WORK, _WORK_ON_A_CONDITION, _DEPTH = 150_000, 4_000, 1


def has_a_plain_member(statement: Statement) -> bool:
    """Each hypothesis is proved of the member, so the kernel has checked it."""
    with suppress(Exhausted):
        return _has_member(start((), Budget(_WORK)).at_depth(_DEPTH), replace(statement, formula=TRUE))
    return False


def _has_member(context: Context, statement: Statement) -> bool:
    if not statement.variables:
        return not statement.conditions
    first, *others = statement.variables
    later = [*statement.conditions, *(variable.domain for variable in others)]
    for value in dict.fromkeys(_candidates(first.domain)):
        with suppress(InputError):
            rest = statement.at({first.symbol: value})
            if all(_is_proved(context, condition) for condition in rest.conditions if not condition.free):
                if _has_member(context, replace(rest, conditions=tuple(c for c in rest.conditions if c.free))):
                    return True
                if not any(first.symbol in tree.free for tree in later):
                    return False
    return False


def _is_proved(context: Context, condition: Expr) -> bool:
    with context.budget.at_most(_WORK_ON_A_CONDITION):
        return bool(context.holds(condition) or context.attempt(condition))
    return False


def _candidates(domain: Expr) -> Iterator[Expr]:
    """Values of the set's sort. A recurrence is most often met by a constant sequence."""
    if domain.op == "->":
        source, target = domain.args
        x = fresh("k", carrier(source), domain)
        is_a_sequence = x.kind is Kind.INTEGER and target.op in ("reals", *INTERVALS)
        yield from (lambda_(x, value) for value in [*_candidates(target), *[x, HALF**x] * is_a_sequence])
    elif domain.op in ("vectors", "simplex") and (as_integer(size := domain.args[-1]) or 0) > 0:
        entries = [*(_candidates(domain.args[0]) if domain.op == "vectors" else ()), 1 / size]
        yield from (Runs((size,), (value,)).term(size) for value in entries)
    elif domain.op in ("..", "integers"):
        yield from [end for end in ends(domain) if end not in INFINITIES and kind(end) is Kind.INTEGER] or [ZERO]
    elif domain.op in ("reals", "complexes", *INTERVALS):
        low, high = ends(domain)
        finite = [end for end in (low, high) if end not in INFINITIES]
        closed = [end for end, bracket in zip((low, high), domain.op, strict=False) if bracket in "[]"]
        inner = (
            [(low + high) / 2] if finite[1:] else [low + 1 if low in finite else high - 1] if finite else [ZERO, ONE]
        )
        yield from (*closed, *inner)
