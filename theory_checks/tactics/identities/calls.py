"""The calls within a term, and their values at a point. The values only propose."""

from contextlib import suppress
from random import Random

from flint import acb, ctx, fmpq

from ...numerics.point import Evaluator
from ...numerics.values import Undecided, Undefined, ball
from ...semantics.definedness import evaluated_parts
from ...terms.kinds import kind
from ...terms.tree import Call, Expr, I, Kind, Number, Symbol
from ..context import Context
from ..rewriting.passes import is_whole_power

BITS = 300


def calls_in(term: Expr) -> list[Expr]:
    """At every depth, outermost first. Each is defined wherever the term is."""
    nodes = (node for node in reversed(evaluated_parts(term)) if isinstance(node, Call) and kind(node) <= Kind.COMPLEX)
    return [node for node in nodes if node.op not in ("+", "-", "*", "/") and not is_whole_power(node)]


def is_root(node: Expr) -> bool:
    return node.op == "sqrt" or (node.op == "**" and isinstance(node.args[1], Number))


def probe(context: Context, term: Expr) -> acb | None:
    """The value near a point where the facts hold, which is chosen to have no arithmetic accident."""
    point: dict[Symbol, Expr] = context.once(probe, dict)
    if not term.is_plain:
        return None
    for x in sorted(term.free - point.keys(), key=lambda x: x.name):
        start = next((sample[x] for sample in context.samples.points if x in sample), Number(2 + len(point)))
        real, imaginary = (Number(fmpq(Random(x.name + part).getrandbits(60), 1 << 72)) for part in "xy")
        point[x] = start if x.kind is Kind.INTEGER else start + real + (imaginary * I if x.kind > Kind.REAL else 0)
    evaluator = context.once((probe, Evaluator), lambda: Evaluator(point, context.budget))
    with ctx.workprec(BITS), suppress(Undecided, Undefined):
        return acb(ball(evaluator.value(term)))
    return None


def seems_0(context: Context, term: Expr) -> bool:
    return (value := probe(context, term)) is not None and bool(abs(value) < 2.0**-100)
