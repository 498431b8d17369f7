"""Induction upwards from the first value of an integer, and downwards from the limit of any variable."""

from collections.abc import Iterator

from ...terms.arithmetic import add, multiply
from ...terms.build import replace, substitute
from ...terms.kinds import kind
from ...terms.logic import at_most, equal
from ...terms.tree import INFINITIES, INFINITY, ONE, Binder, Expr, Kind, Symbol, as_integer
from .. import cases
from ..definedness import defined, real_throughout
from ..linear import canonical
from ..proof import Proof
from ..regions import End, between, ends, without
from ..scope import Scope, claim, first, resting_on
from .stretches import without_tails
from .terms import bases, by_powers, tree

_RECURRENT = ("Sum", "Product", "gamma", "loggamma", "digamma", "polygamma", "exp", "**")
_GAMMA_FAMILY = ("loggamma", "digamma", "polygamma")


def advanced(scope: Scope, expr: Expr, n: Symbol, step: int) -> Expr:
    """The tree at n + step, with the terms that its sums and products gain or lose written out."""
    changes: dict[Expr, Expr] = {}
    for node in _sums_and_products(expr):
        is_moved = n in node.free and n not in node.body.free - {node.variable}
        if is_moved and (moved := _advanced_operator(scope, node, n, step)):
            changes[substitute(node, {n: n + step})] = moved
    return replace(substitute(expr, {n: n + step}), changes)


def _sums_and_products(expr: Expr) -> list[Binder]:
    return [node for node in cases.evaluated_parts(expr) if isinstance(node, Binder) and node.op in ("Sum", "Product")]


def _advanced_operator(scope: Scope, node: Binder, n: Symbol, step: int) -> Expr | None:
    low, high = node.args
    lost, gained = (
        0 if end in INFINITIES else as_integer(canonical(substitute(end, {n: n + step}) - end)) for end in node.args
    )
    if lost is None or gained is None or not (0 <= lost <= 4 and 0 <= gained <= 4) or (lost and node.op == "Product"):
        return None
    if (
        high is not INFINITY
        and low not in INFINITIES
        and not scope.evident(at_most(low + max(lost - gained, 0), high + 1))
    ):
        return None
    found: Expr = node
    for offset in range(1, gained + 1):
        term = substitute(node.body, {node.variable: high + offset})
        found = found + term if node.op == "Sum" else found * term
    for offset in range(lost):
        found -= substitute(node.body, {node.variable: low + offset})
    return found


def _rays(scope: Scope, expr: Expr, integers_only: bool) -> Iterator[tuple[Symbol, End, Scope, Scope]]:
    """Each variable with its least value, the scope of the others, and the scope in which it has no greatest."""
    for x in reversed(scope.facts.symbols):
        if x in expr.free and x.kind <= (Kind.INTEGER if integers_only else Kind.REAL):
            low = ends(x, scope.facts).lows[0]
            if low.value not in INFINITIES and (
                x.kind is Kind.REAL or (kind(low.value) is Kind.INTEGER and not low.is_open)
            ):
                rest = scope.within(without(x, scope.facts))
                yield x, low, rest, scope.within(between(x, low, End(INFINITY, True), rest.facts))


def by_induction(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    for x, low, rest, ray in _rays(scope, expr, integers_only=False):
        moving = [base for base in bases(scope.expansion.terms(expr)) if x in base.free and base.op in _RECURRENT]
        if not moving or (x.kind is Kind.REAL and not any(base.op in _GAMMA_FAMILY for base in moving)):
            continue
        stretch = ray
        if x.kind is Kind.INTEGER and (high := ends(x, scope.facts).highs[0]).value is not INFINITY:
            stretch = scope.within(between(x, low, End(high.value - 1, high.is_open), rest.facts))
        if proof := first(_inductions(stretch, rest, expr, strict, x, low, moving, stretch is ray)):
            return proof
    return None


def _inductions(
    ray: Scope, rest: Scope, expr: Expr, strict: bool, x: Symbol, low: End, moving: list[Expr], is_endless: bool
) -> Iterator[Proof | None]:
    if not real_throughout(ray, expr):
        return
    for step in (1, 2) if is_endless else (1,):
        later = advanced(ray, expr, x, step)
        if not real_throughout(ray, later):
            return
        for ratio in _ratios(ray, expr, later, moving):
            change = later - ratio * expr
            if moving[0] in bases(ray.expansion.terms(ray.expansion.factored(change).tree())) and moving[0].op != "exp":
                continue
            seen = ray.samples.signs(change)
            if x.kind is Kind.INTEGER and -1 not in seen:
                steps = _upwards(ray, rest, expr, strict, x, [low.value + j for j in range(step)], ratio, change)
                yield resting_on(
                    steps, "induction", "{}, by induction on {} in steps of {}", claim(expr, strict), x, step
                )
            if is_endless and 1 not in seen and ratio is ONE:
                text = "{}, as it falls when {} grows by {}, and its limit is not negative"
                yield resting_on(
                    _downwards(ray, rest, expr, strict, x, change), "descent", text, claim(expr, strict), x, step
                )
            return


def _ratios(ray: Scope, expr: Expr, later: Expr, moving: list[Expr]) -> Iterator[Expr]:
    """Multipliers r for which later - r*expr may be free of the hardest part."""
    at = ray.expansion
    for base in moving[:2]:
        before, after = by_powers(at.terms(expr), base), by_powers(at.terms(later), base)
        if (top := max(before)) in after and top:
            ratio = tree(after[top]) / tree(before[top])
            if real_throughout(ray, ratio):
                yield at.factored(ratio).tree()


def _upwards(
    ray: Scope, rest: Scope, expr: Expr, strict: bool, n: Symbol, starts: list[Expr], ratio: Expr, change: Expr
) -> Iterator[Proof | None]:
    for start in starts:
        yield resting_on([rest.prove(claim(_at(expr, n, start), strict))], "induction", "at {} = {}:", n, start)
    if ratio is not ONE:
        yield ray.positive(ratio, strict)
    text = "the next value is at least " + ("this one:" if ratio is ONE else "{} times this one:")
    yield resting_on([ray.positive(ray.expansion.factored(change).tree(), False)], "induction", text, ratio)


def _at(expr: Expr, n: Symbol, value: Expr) -> Expr:
    """The tree at a value, with its sums and products of a few terms written out."""
    expr = substitute(expr, {n: value})
    for node in _sums_and_products(expr):
        low, high = node.args
        count = None if {low, high} & {*INFINITIES} else as_integer(canonical(high - low + 1))
        if count is not None and count <= 4:
            terms = (substitute(node.body, {node.variable: low + j}) for j in range(count))
            expr = replace(expr, {node: (add if node.op == "Sum" else multiply)(*terms)})
    return expr


def _downwards(ray: Scope, rest: Scope, expr: Expr, strict: bool, x: Symbol, change: Expr) -> Iterator[Proof | None]:
    yield ray.positive(-change, strict)
    value = rest.limit(without_tails(expr, x, INFINITY), x, INFINITY, -1)
    if value is None or value in INFINITIES:
        yield None
    else:
        yield resting_on([rest.prove(claim(value, False))], "limit", "it tends to {} as {} tends to oo", value, x)


def equal_by_induction(scope: Scope, goal: Expr) -> Proof | None:
    """An identity in which a sum or a product, on its own, gains terms as an integer grows."""
    for n, low, rest, ray in _rays(scope, goal, integers_only=True):
        for operator, other in (goal.args, goal.args[::-1]):
            if not (isinstance(operator, Binder) and operator.op in ("Sum", "Product")) or n not in operator.free:
                continue
            later = advanced(ray, operator, n, 1)
            if later is substitute(operator, {n: n + 1}):
                continue
            step = equal(replace(later, {operator: other}), advanced(ray, other, n, 1))
            premises = (
                resting_on([scope.prove(part)], "induction", text, *subjects)
                for scope, part, text, subjects in (
                    (rest, _at(goal, n, low.value), "at {} = {}:", (n, low.value)),
                    (ray, step, "from {} to the next:", (n,)),
                )
            )
            if defined(ray, goal) and (proof := resting_on(premises, "induction", "{}, by induction on {}", goal, n)):
                return proof
    return None
