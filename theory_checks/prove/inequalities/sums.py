"""Bounds on sums, products and integrals."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from ...terms.arithmetic import add, multiply
from ...terms.binding import bind
from ...terms.build import call, replace, substitute
from ...terms.logic import all_of, at_most, equal, less
from ...terms.tree import FALSE, INFINITIES, INFINITY, ONE, ZERO, Binder, Expr, Kind, Symbol, walk
from ...terms.variables import Variable
from .. import cases
from ..convergence import factors_of
from ..definedness import holds, real_throughout, smooth_where
from ..linear import canonical
from ..proof import Proof
from ..regions import End, numeric_ends
from ..scope import PLAIN, Scope, claim, resting_on
from ..signs import is_integer
from .stretches import Stretch
from .terms import CONSTANT, grouped, term_tree, tree


class Estimate(NamedTuple):
    bound: Expr
    reason: Proof = PLAIN
    strict: bool = False


Rule = Callable[[Scope, Expr, int], Estimate | None]
"""Gives a bound on a node, from above for side 1 and from below for side -1, with what it rests on."""


class Summand(NamedTuple):
    """The body of an operator that runs forwards, real throughout a scope in which the variable is in its range."""

    node: Binder
    scope: Scope
    variable: Symbol
    body: Expr

    def with_body(self, body: Expr, op: str | None = None) -> Expr:
        return bind(op or self.node.op, self.variable, body, *self.node.args)

    def at(self, point: Expr) -> Expr:
        return substitute(self.body, {self.variable: point})


def summand(scope: Scope, node: Expr, ops: tuple[str, ...] = ("Sum", "Integral")) -> Summand | None:
    if not isinstance(node, Binder) or node.op not in ops:
        return None
    low, high = node.args
    if low is INFINITY or -high is INFINITY:
        return None
    if node.op == "Integral" and not {low, high} & {*INFINITIES} and not scope.evident(at_most(low, high)):
        return None
    domain = Variable(node.variable, low, high) if node.op == "Integral" else Variable.closed(node.variable, low, high)
    facts, variable, body = scope.facts.under(domain, node.body)
    return Summand(node, scope.within(facts), variable, body) if real_throughout(scope.within(facts), body) else None


def _measure(scope: Scope, node: Binder) -> Expr | None:
    """The number of terms, or the length."""
    low, high = node.args
    if {low, high} & {*INFINITIES}:
        return None
    size = high - low + int(node.op != "Integral")
    return size if scope.evident(at_most(0, size)) else None


def term_by_term(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Sums or integrals, those over one range together; the other terms are spread evenly over the first range."""
    groups = grouped(scope.expansion.terms(expr), lambda base, _: base.op in ("Sum", "Integral"))
    rest = tree(groups.pop(CONSTANT, {}))
    ranges: dict[tuple[str, tuple[Expr, ...]], dict[Binder, Expr]] = {}
    for key, part in groups.items():
        if not isinstance(node := term_tree(key), Binder):
            return None
        ranges.setdefault((node.op, node.args), {})[node] = tree(part)
    parts = enumerate(ranges.values())
    premises = (_over_one_range(scope, nodes, ZERO if i else rest, strict and not i) for i, nodes in parts)
    return resting_on(premises, "termwise", "{}, term by term", claim(expr, strict)) if ranges else None


def _over_one_range(scope: Scope, factors: dict[Binder, Expr], rest: Expr, strict: bool) -> Proof | None:
    if not (entered := summand(scope, next(iter(factors)))):
        return None
    combined = add(
        *(factor * substitute(node.body, {node.variable: entered.variable}) for node, factor in factors.items())
    )
    if rest is not ZERO or strict:
        if (size := _measure(scope, entered.node)) is None:
            return None
        if not scope.evident(less(0, size)):
            goal = claim(add(rest, *(factor * node for node, factor in factors.items())), strict)
            both = (cases.in_case(scope, case, goal) for case in (less(0, size), equal(size, 0)))
            return resting_on(both, "cases", "{}, by whether the range is empty", goal)
        combined += rest / size
    return entered.scope.prove(claim(combined, strict))


def by_splitting_ranges(scope: Scope, goal: Expr) -> Proof | None:
    """Cut the longer of two sums or integrals with a common end where the shorter one stops."""
    nodes = [
        node for node in cases.evaluated_parts(goal) if isinstance(node, Binder) and node.op in ("Sum", "Integral")
    ]
    for longer, shorter in permutations(dict.fromkeys(nodes), 2):
        (low, high), (start, stop), step = longer.args, shorter.args, int(longer.op == "Sum")
        if longer.op != shorter.op or (low is start) == (high is stop):
            continue
        first_stop, second_start = (stop, stop + step) if low is start else (start - step, start)
        if {stop if low is start else start} & {*INFINITIES}:
            continue
        gaps = (at_most(a, b) for a, b in ((low, second_start), (first_stop, high)) if not {a, b} & {*INFINITIES})
        if all(map(scope.evident, gaps)) and low is not INFINITY and -high is not INFINITY:
            pieces = (
                bind(longer.op, longer.variable, longer.body, *ends)
                for ends in ((low, first_stop), (second_start, high))
            )
            proof = scope.prove(replace(goal, {longer: add(*pieces)}))
            return resting_on([proof], "termwise", "{}, with the range of {} cut in two", goal, longer)
    return None


def operator_rules(present: set[str]) -> Iterator[tuple[str, Rule]]:
    if "Product" in present:
        yield "taking the logarithm of the product", _product_as_sum
    if "Sum" in present:
        for boldness in (0, 1):
            yield (
                "Chernoff's method: weigh term k by t**k, and add the missing terms",
                partial(_tilted, boldness),
            )
        for written_out in (1, 0, 4):
            yield "comparing the monotone terms with an integral", partial(_by_integral, written_out)
        yield "adding terms of one sign", _extended
        yield "comparing with a geometric series", _by_ratio
        yield "the bound on an alternating sum", _alternating
    if present & {"Sum", "Integral"}:
        yield "the triangle inequality", _modulus_inside
        yield "the largest and smallest of the monotone terms", _by_extreme_term
        for position in (None, 0, 1, 2):
            yield "bounding a factor of the terms", partial(_with_factor_bounded, position)


def _product_as_sum(scope: Scope, node: Expr, side: int) -> Estimate | None:
    if (entered := summand(scope, node, ("Product",))) and (reason := holds(entered.scope, less(0, entered.body))):
        return Estimate(call("exp", entered.with_body(call("log", entered.body), "Sum")), reason)
    return None


def _modulus_inside(scope: Scope, node: Expr, side: int) -> Estimate | None:
    if node.op == "Abs" and side > 0 and (entered := summand(scope, node.args[0])):
        sizes = (f if entered.scope.evident(at_most(0, f)) else call("Abs", f) for f in factors_of(entered.body))
        return Estimate(entered.with_body(multiply(*sizes)), PLAIN)
    return None


def _with_factor_bounded(position: int | None, scope: Scope, node: Expr, side: int) -> Estimate | None:
    """A number in place of one bounded factor of the terms, or of those that oscillate."""
    if not (entered := summand(scope, node)):
        return None
    factors = factors_of(entered.body)
    moving = [factor for factor in factors if entered.variable in factor.free]
    waves = [factor for factor in moving if any(part.op in ("sin", "cos", "sinc") for part in walk(factor))]
    chosen = waves if position is None else moving[position : position + 1]
    if not chosen or len(chosen) == len(moving):
        return None
    others = multiply(*(factor for factor in factors if factor not in chosen))
    end = numeric_ends(entered.scope.bounds(multiply(*(factor for factor in factors if factor in chosen))))[side > 0]
    if end.value in INFINITIES or not (reason := holds(entered.scope, at_most(0, others))):
        return None
    return Estimate(end.value * entered.with_body(others), reason)


def _extended(scope: Scope, node: Expr, side: int) -> Estimate | None:
    if not isinstance(node, Binder) or node.op != "Sum" or node.args[1] in INFINITIES:
        return None
    endless = bind("Sum", node.variable, node.body, node.args[0], INFINITY)
    if (entered := summand(scope, endless)) and (reason := holds(entered.scope, at_most(0, side * entered.body))):
        return Estimate(endless, reason)
    return None


def _direction(scope: Scope, entered: Summand, low: Expr, high: Expr) -> tuple[int, Symbol, Expr, Proof] | None:
    """1 if the body increases between two reals or -1 if it decreases; with a real variable, and the body in it."""
    x = entered.variable.of_kind(Kind.REAL)
    body = entered.at(x)
    stretch = Stretch(x, End(low, low in INFINITIES), End(high, high in INFINITIES), scope)
    if smooth_where(body, x, all_real=True) is FALSE or not real_throughout(stretch.inner, body):
        return None
    if not all(stretch.end(side).is_open or stretch.reaches(body, side, scope) for side in (-1, 1)):
        return None
    if not (found := stretch.slope(body)) or not (signed := stretch.inner.sign(found[0], strict=False)):
        return None
    text = "{} increases" if signed[0] > 0 else "{} decreases"
    return signed[0], x, body, resting_on([found[1], signed[1]], "monotonicity", text, body) or PLAIN


def _by_extreme_term(scope: Scope, node: Expr, side: int) -> Estimate | None:
    entered = summand(scope, node)
    if (
        not entered
        or (size := _measure(scope, entered.node)) is None
        or not (found := _direction(scope, entered, *node.args))
    ):
        return None
    return Estimate(size * entered.at(node.args[found[0] * side > 0]), found[3])


def _by_integral(written_out: int, scope: Scope, node: Expr, side: int) -> Estimate | None:
    """Each term of a monotone sum lies between the integrals over the unit intervals on either side of it."""
    if not (entered := summand(scope, node, ("Sum",))) or node.args[0] in INFINITIES:
        return None
    low, high = node.args
    start = low + written_out - 1
    if high is not INFINITY and not scope.evident(at_most(start, high)):
        return None
    first_terms = add(*(entered.at(low + offset) for offset in range(written_out)))
    if not (found := _direction(scope, entered, start, high)):
        return None
    direction, x, body, reason = found
    integral = first_terms + bind("Integral", x, body, start, high)
    if direction != side:
        return Estimate(integral, reason)
    if high is INFINITY:
        return Estimate(integral - entered.at(start), reason) if direction < 0 else None
    return Estimate(integral + entered.at(high) - entered.at(start), reason)


def _by_ratio(scope: Scope, node: Expr, side: int) -> Estimate | None:
    """Positive terms, each at most q < 1 times the one before, add up to at most the first over 1 - q."""
    entered = summand(scope, node, ("Sum",)) if side > 0 else None
    if not entered or (low := node.args[0]) in INFINITIES or not entered.scope.evident(less(0, entered.body)):
        return None
    k, inner = entered.variable, entered.scope
    if not real_throughout(inner, following := entered.at(k + 1)):
        return None
    ratio = inner.expansion.factored(following / entered.body).tree()
    rises = 1 in inner.samples.signs(ratio - substitute(ratio, {k: low}))
    largest = scope.limit(ratio, k, INFINITY, -1) if rises else substitute(ratio, {k: low})
    if largest is None or largest in INFINITIES:
        return None
    opening = scope.prove(all_of(at_most(0, largest), less(largest, 1), at_most(0, entered.at(low))))
    reason = resting_on(
        [opening, opening and inner.prove(at_most(ratio, largest))], "ratio", "the ratio of terms is {}", ratio
    )
    return Estimate(entered.at(low) / (1 - largest), reason) if reason else None


def _alternating(scope: Scope, node: Expr, side: int) -> Estimate | None:
    """Terms that alternate in sign and do not grow add up to at most the first, in modulus."""
    if node.op == "Abs":
        return _alternating(scope, node.args[0], 1) if side > 0 else None
    if not (entered := summand(scope, node, ("Sum",))) or (low := node.args[0]) in INFINITIES:
        return None
    k, factors = entered.variable, factors_of(entered.body)
    flips = [
        f
        for f in factors
        if f.op == "**"
        and f.args[0] is -ONE
        and is_integer(f.args[1], scope.facts)
        and k not in canonical(f.args[1] - k).free
    ]
    if len(flips) != 1:
        return None
    size = multiply(*(factor for factor in factors if factor is not flips[0]))
    falling = all_of(at_most(0, size), at_most(substitute(size, {k: k + 1}), size))
    opening = substitute(size, {k: low})
    reasons = (where.prove(part) for where, part in ((scope, at_most(0, opening)), (entered.scope, falling)))
    reason = resting_on(reasons, "alternation", "the terms alternate, and {} does not grow", size)
    return Estimate(side * opening, reason) if reason else None


def _tilted(boldness: int, scope: Scope, node: Expr, side: int) -> Estimate | None:
    """An upper bound on the head or the tail of a binomial or exponential series, c*w(k)*r**k with c and r positive."""
    if side < 0 or not (entered := summand(scope, node, ("Sum",))):
        return None
    k, (low, high) = entered.variable, node.args
    factors = factors_of(entered.body)
    weight = next(
        (f for f in factors if f is 1 / call("gamma", k + 1) or (f.op == "binomial" and f.args[1] is k)), None
    )
    if weight is None or factors.count(weight) > 1 or low in INFINITIES:
        return None
    others = multiply(*(factor for factor in factors if factor is not weight))
    if not (geometric := _geometric(entered.scope, others, k)):
        return None
    scale, ratio = geometric
    n = weight.args[0] if weight.op == "binomial" else None
    is_tail = high is INFINITY or high is n
    edge = low if is_tail else high
    if n is not None and (k in n.free or not is_integer(n, scope.facts)):
        return None
    # The weighted ratio that is best, or one that gives a plainer bound.
    tilt = edge if n is None else edge / (n - edge) if boldness else edge / n
    provisos = [
        at_most(0, low),
        less(0, scale),
        less(0, ratio),
        less(0, tilt),
        at_most(ratio, tilt) if is_tail else at_most(tilt, ratio),
    ]
    if not (reason := holds(scope, all_of(*provisos, *([] if n is None else [at_most(0, n)])))):
        return None
    return Estimate(scale * (ratio / tilt) ** edge * (call("exp", tilt) if n is None else (1 + tilt) ** n), reason)


def _geometric(scope: Scope, expr: Expr, k: Symbol) -> tuple[Expr, Expr] | None:
    """Positive c and r, free of k, with c*r**k equal to the tree."""
    if not scope.evident(less(0, expr)):
        return None
    groups = grouped(scope.expansion.terms(call("log", expr)), lambda base, _: k in base.free)
    constant, slope = groups.pop(CONSTANT, {}), groups.pop(frozenset([(k, 1)]), {})
    scale, ratio = (scope.expansion.normal(call("exp", tree(part))) for part in (constant, slope))
    return None if groups else (scale, ratio)
