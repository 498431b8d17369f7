"""Shows that a sum or an integral converges absolutely, by comparing its terms with a power."""

from collections.abc import Iterator

from ..terms.arithmetic import multiply
from ..terms.build import call, substitute
from ..terms.logic import less
from ..terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, Binder, Call, Expr, Symbol
from ..terms.variables import Variable
from .proof import Proof
from .scope import Scope, first, resting_on


def factors_of(expr: Expr) -> list[Expr]:
    match expr:
        case Call("*", args):
            return [factor for arg in args for factor in factors_of(arg)]
        case Call("/", (top, bottom)):
            return [*(factors_of(top) if top is not ONE else ()), *(1 / factor for factor in factors_of(bottom))]
    return [expr]


def convergent(scope: Scope, node: Binder, real: bool) -> Iterator[Proof | None]:
    """What must hold for an endless sum, or an integral that may be improper at its ends, to have a value."""
    from .definedness import continuous_where, holds, real_valued, valued

    low, high = node.args
    if low is INFINITY or high is MINUS_INFINITY:
        yield None
    yield from (real_valued(scope, end) for end in node.args if end not in INFINITIES)
    if node.op == "Integral" and not {low, high} & {*INFINITIES}:
        yield holds(scope, less(low, high))
    domain = Variable(node.variable, low, high) if node.op == "Integral" else Variable.closed(node.variable, low, high)
    facts, x, body = scope.facts.under(domain, node.body)
    inner = scope.within(facts)
    yield valued(inner, body, real)
    if node.op == "Integral":
        yield holds(inner, continuous_where(body, x, facts))
    for end, side in ((low, 1), (high, -1)):
        if end in INFINITIES:
            yield first(_small_enough(scope, inner, body, x, end, side))
        elif node.op == "Integral":
            there = valued(scope, substitute(body, {x: end}), False)
            is_regular = there and holds(scope, substitute(continuous_where(body, x, facts), {x: end}))
            yield there if is_regular else first(_small_enough(scope, inner, body, x, end, side))


def _small_enough(scope: Scope, inner: Scope, body: Expr, x: Symbol, end: Expr, side: int) -> Iterator[Proof | None]:
    """Near an end, which x approaches from the given side, the body is at most a power that can be integrated."""
    moving = [factor for factor in factors_of(body) if x in factor.free]
    unbounded = [factor for factor in moving if not inner.bounds(call("Abs", factor)).is_bounded]
    distance = -side * x if end in INFINITIES else side * (x - end)
    if end not in INFINITIES and not unbounded:
        yield Proof("convergence", "{} is bounded", (body,))
    calm = [factor for factor in moving if factor in unbounded or inner.bounds(factor).is_positive]
    for factors in dict.fromkeys((tuple(calm), tuple(moving))):
        envelope = multiply(*factors)
        size = (
            envelope
            if inner.bounds(envelope).is_positive and inner.evident(less(0, envelope))
            else call("Abs", envelope)
        )
        order = scope.limit(call("log", size) / call("log", distance), x, end, side)
        text = "{} is of the order of {} to the power {}"
        if order is (MINUS_INFINITY if end in INFINITIES else INFINITY):
            yield Proof("convergence", "{} is smaller than every power of {}", (envelope, distance))
        elif order and order not in INFINITIES:
            enough = scope.prove(less(order, -1) if end in INFINITIES else less(-1, order))
            yield resting_on([enough], "convergence", text, envelope, distance, order)
