"""Relations between integrals that have no closed form."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import body_at, call, replace
from ...terms.logic import at_most, equal, less
from ...terms.tree import INFINITIES, INFINITY, ONE, ZERO, Binder, Call, Expr, Kind
from ..closed_forms import NeedsCases, as_stated, continued
from ..context import FAILURES, Context, Stuck
from ..logic import split
from ..rewriting import flipped, rewritten, rewritten_back, right_side
from ..signs import sign_of
from .convergence import envelopes
from .spans import Span, precedes, variable_for

Reason = tuple[Expr, tuple[tuple[Expr, int], ...]]


def _integrals(goal: Expr) -> list[Binder]:
    return [node for node in evaluated_parts(goal) if isinstance(node, Binder) and node.op == "Integral"]


def linear_in(context: Context, expr: Expr, nodes: list[Expr]) -> tuple[list[Expr], Expr]:
    """The coefficient of each node, and the rest. Raises ``Stuck`` unless the tree is linear in them."""
    symbols = [context.fresh(f"y{n}", Kind.COMPLEX, expr) for n in range(len(nodes))]
    plain = replace(expr, dict(zip(nodes, symbols, strict=True)))
    try:
        coefficients = [canonical(derivative(plain, y)) for y in symbols]
    except NoDerivative:
        raise Stuck from None
    if any(y in c.free for y in symbols for c in coefficients):
        raise Stuck
    return coefficients, canonical(replace(expr, dict.fromkeys(nodes, ZERO)))


def _entered(context: Context, node: Binder, *around: Expr) -> tuple[Span, Expr]:
    """The span of an integral that is defined and runs forwards, and its body there."""
    if not precedes(context, node.args[0], node.args[1]):
        raise Stuck
    span = Span(context, variable_for(context, node, *around), *node.args)
    body = body_at(node, span.x)
    as_stated(context, context.prove(defined(node)), defined(span.integral(body)))
    return span, body


def term_by_term(context: Context, goal: Expr) -> Theorem | None:
    """The integrals over each range are taken as one. What stands beside them is left, or is spread over the first."""
    if not (nodes := _integrals(goal)):
        return None
    coefficients, rest = linear_in(context, gap(goal), [*nodes])
    groups: dict[tuple[Expr, ...], dict[Binder, Expr]] = {}
    for node, c in zip(nodes, coefficients, strict=True):
        groups.setdefault(node.args, {})[node] = c
    weak = "<=" if goal.op == "<" else goal.op
    try:
        for spread in dict.fromkeys([ZERO, rest]):
            with suppress(*FAILURES):
                left = rest if spread is ZERO else ZERO
                own = weak if goal.op == "<" and context.holds(less(0, left)) else goal.op
                reasons = [context.prove(Call(weak if own == goal.op else goal.op, (ZERO, left)))]
                for position, group in enumerate(groups.values()):
                    reasons.append(
                        _signed(context, goal, weak if position else own, group, ZERO if position else spread)
                    )
                return context.by(rules.combination, goal, tuple((ONE, ((each.conclusion, 1),)) for each in reasons))
    except NeedsCases as needs:
        return split(context.at_depth(context.depth + 1), needs.condition, goal)
    return None


def _signed(context: Context, goal: Expr, op: str, group: dict[Binder, Expr], rest: Expr) -> Theorem:
    """That 0 has the relation to a combination of integrals over one range, plus a constant."""
    entered = [_entered(context, node, goal) for node in group]
    span = entered[0][0]
    parts = [(c, span.itself(body)) for c, (_, body) in zip(group.values(), entered, strict=True)]
    terms = [c * body for c, (_, body) in zip(group.values(), entered, strict=True)]
    if rest is not ZERO and span.high is INFINITY and span.low in rest.free:
        antiderivative = -replace(rest, {span.low: span.x})
        tail = continued(context, span.lemma("integrals.fundamental_closed_infinite", f=antiderivative))
        terms.append(tail.conclusion.args[0].body)  # type: ignore[attr-defined]
        parts.append((ONE, tail))
    elif rest is not ZERO:
        if not (span.is_finite and precedes(context, span.low, span.high, less)):
            raise Stuck
        terms.append(share := rest / (span.high - span.low))
        parts.append((ONE, span.lemma("integrals.constant", c=share)))
    body = add(*terms)
    span.inside.prove(Call(op, (ZERO, body)) if op != "==" else equal(body, 0))
    value = span.combined(body, parts)
    if op == "==":
        sign = flipped(context, span.lemma(f"integrals.zero{span.suffix}", f=body))
    else:
        sign = span.lemma(f"integral_bounds.{'positive' if op == '<' else 'nonnegative'}{span.suffix}", f=body)
    return rewritten(context, sign.conclusion, [value])


def on_common_ranges(context: Context, goal: Expr) -> Theorem | None:
    """Cuts the longer of two integrals with a common end where the shorter one stops."""

    def converging(body: Expr, span: Span) -> Theorem:
        span.outer.prove(defined(span.integral(body)))
        return span.itself(body)

    for longer, shorter in permutations(_integrals(goal), 2):
        inner = [end for own, end in zip(longer.args, shorter.args, strict=True) if own is not end]
        if len(inner) == 1 and inner[0] not in INFINITIES:
            pairs = (longer.args[0], inner[0]), (inner[0], longer.args[1])
            if all({*pair} & {*INFINITIES} or context.holds(at_most(*pair)) for pair in pairs):
                with suppress(NeedsCases):
                    span, body = _entered(context, longer, goal)
                    parts = span.cut(body, inner[0], converging)
                    return _with_the_parts(context, goal, longer, shorter, parts)
    return None


def _with_the_parts(context: Context, goal: Expr, longer: Binder, shorter: Binder, parts: Theorem) -> Theorem:
    equation = as_stated(context, parts, equal(longer, right_side(parts)))
    return rewritten_back(context.at_depth(context.depth + 1), goal, [equation])


def by_bounding_a_factor(context: Context, goal: Expr) -> Theorem | None:
    """An integral, or its modulus, is at most that of an envelope of its body."""
    for node in _integrals(goal):
        target = call("Abs", node) if call("Abs", node) in evaluated_parts(goal) else node
        with suppress(NeedsCases, *FAILURES):
            [c], rest = linear_in(context, gap(goal), [target])
            sign, signed = sign_of(context, c, strict=False)
            for bound in _bounds(context, goal, node, target, -sign):
                with suppress(*FAILURES):
                    enough = context.prove(Call(goal.op, (ZERO, c * bound.conclusion.args[sign < 0] + rest)))
                    reasons = ((signed.conclusion, 1), (bound.conclusion, 1)), ((enough.conclusion, 1),)
                    return context.by(rules.combination, goal, tuple((ONE, each) for each in reasons))
    return None


def _bounds(context: Context, goal: Expr, node: Binder, target: Expr, side: int) -> Iterator[Theorem]:
    """Of the target, from above for side 1 and from below for side -1."""
    span, body = _entered(context, node, goal)
    if target is not node and side < 0:
        return
    for envelope in envelopes(body, span, side if target is node else 0):
        with suppress(*FAILURES):
            context.prove(defined(bound := span.integral(envelope)))
            if target is node:
                goal = at_most(node, bound) if side > 0 else at_most(bound, node)
                found = _signed(context, goal, "<=", {node: -side * ONE, bound: side * ONE}, ZERO)
                yield context.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))
            else:
                found = span.lemma(f"integral_bounds.dominated{span.suffix}", f=body, g=envelope)
                yield as_stated(context, found, at_most(target, bound))
