"""The integral of a periodic function over many periods."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined, integer
from ...terms.build import substitute
from ...terms.logic import equal, less
from ...terms.tree import PI, ZERO, Expr, I, Number, walk
from ..context import FAILURES, Stuck
from .spans import Evaluation, Span

_FEW = 8


def period_by_period(evaluation: Evaluation, body: Expr, span: Span) -> Theorem:
    """Where the integral over one period has no closed form, that integral is left standing."""
    for period, count in _periods(body, span) if span.is_finite else ():
        if span.inside.samples.refute(equal(substitute(body, {span.x: span.x + period}), body)):
            continue
        first, known = span.between(span.low, span.low + period), []
        with span.outer.trying(1 / 2):
            known.append(evaluation(body, first))
        with suppress(*FAILURES):
            span.outer.prove(defined(first.integral(body)))
            found = span.lemma("integrals.periodic", f=body, p=period, n=count)
            return span.with_own_ends(span.then(found, *known))
    return evaluation(body, span)


def _periods(body: Expr, span: Span) -> Iterator[tuple[Expr, Expr]]:
    """Half a turn and a whole turn of the first wave, each with the number of times that it fits into the span."""
    waves = (node for node in walk(body) if node.op in ("sin", "cos", "tan", "exp") and span.x in node.free)
    if (wave := next(waves, None)) is None or PI not in walk(span.low, span.high):
        return
    with suppress(Stuck):
        speed, _ = span.line(wave.args[0] / I if wave.op == "exp" else wave.args[0])
        for turn in (PI, 2 * PI) if span.outer.holds(less(ZERO, speed)) else ():
            count = canonical((span.high - span.low) * speed / turn)
            if not (isinstance(count, Number) and count.value <= _FEW) and span.outer.holds(integer(count)):
                yield canonical(turn / speed), count
