"""Proves an inequality from the sign of a derivative, with values or limits at the ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...terms.arithmetic import add
from ...terms.build import call, substitute
from ...terms.logic import at_most, less, unequal
from ...terms.tree import FALSE, HALF, INFINITIES, ONE, ZERO, Expr, Kind, Symbol, walk
from .. import signs
from ..definedness import holds, real_throughout, smooth_where
from ..proof import Proof
from ..regions import End, solved
from ..scope import PLAIN, Scope, claim, first, preceded, resting_on
from .stretches import Stretch, stretches
from .terms import CONSTANT, Exponent, grouped, term_tree, tree
from .transforms import is_multiplicative

_SIMPLER_WHEN_DIFFERENTIATED = (
    "log", "atan", "asin", "asinh", "acosh", "erf", "erfc", "erfi", "loggamma", "digamma", "polygamma",
    "Ei", "Si", "Ci", "uppergamma", "lowergamma", "LambertW", "Integral",
)  # fmt: skip


def by_monotonicity(scope: Scope, expr: Expr, strict: bool, as_written: bool = False) -> Iterator[Proof | None]:
    """An attempt for each variable. ``as_written`` keeps the denominators of the tree."""
    return (scope.venture(_along, expr, x, strict, as_written) for x in _variables(scope, expr))


def _along(scope: Scope, expr: Expr, x: Symbol, strict: bool, as_written: bool) -> Proof | None:
    relaxed = substitute(expr, {x: x.of_kind(Kind.REAL)})
    if smooth_where(relaxed, x.of_kind(Kind.REAL), all_real=True) is FALSE:
        return None
    for stretch in stretches(scope, relaxed, x):
        if stretch.inner.samples.refute(claim(relaxed, False)):
            continue
        valued = real_throughout(stretch.inner, relaxed)
        if valued and (proof := _on_stretch(stretch, relaxed, strict, as_written)):
            return preceded(proof, valued)
    return None


def _variables(scope: Scope, expr: Expr) -> list[Symbol]:
    """Those that enter most simply come first."""
    real = [x for x in reversed(scope.facts.symbols) if x in expr.free and x.kind <= Kind.REAL]
    return sorted(real, key=lambda x: sum(x in node.free and node.op not in ("+", "*", "-") for node in walk(expr)))


def _on_stretch(stretch: Stretch, expr: Expr, strict: bool, as_written: bool, splits: int = 2) -> Proof | None:
    for divisor, quotient in [(ONE, expr)] if as_written else _quotients(stretch, expr):
        seen = {1} if divisor is ONE else stretch.inner.samples.signs(divisor)
        if {1, -1} <= seen:
            pivot = next(_roots(stretch, divisor), None) if splits else None
            proof = pivot and _around(stretch, pivot, expr, strict, as_written, splits)
        elif signed := (1, PLAIN) if divisor is ONE else stretch.inner.sign(divisor, strict=True):
            shape = Shape(stretch, expr, signed[0] * divisor, quotient if signed[0] > 0 else -quotient, signed[1])
            proof = _by_shape(shape, strict, as_written, splits)
        else:
            proof = None
        if proof:
            return proof
    return None


def _quotients(stretch: Stretch, expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Divisors that may leave a simpler derivative, each with the quotient."""
    at, x = stretch.inner.expansion, stretch.x

    def is_peelable(base: Expr, exponent: Exponent) -> bool:
        return base.op in _SIMPLER_WHEN_DIFFERENTIATED and x in base.free

    groups = {term_tree(key): tree(part) for key, part in grouped(at.terms(expr), is_peelable).items()}
    divisors = []
    for key in sorted(groups, key=lambda key: (-key.size, hash(key)))[:2]:
        if key is not ONE:
            divisors.append(term_tree(pair for pair in at.factored(groups[key]).factors.items() if x in pair[0].free))
    divisors.append(ONE)
    if groups.keys() == {ONE}:
        growing = grouped(at.terms(expr), lambda base, _: base.op == "exp" and x in base.free).keys() - {CONSTANT}
        divisors += sorted(map(term_tree, growing), key=hash) if len(growing) == 1 else []
    for divisor in dict.fromkeys(divisors):
        yield divisor, expr if divisor is ONE else add(*(key * (part / divisor) for key, part in groups.items()))


@dataclass(frozen=True)
class Shape:
    """Inside the stretch, the tree is the quotient times a divisor, which is positive."""

    stretch: Stretch
    expr: Expr
    divisor: Expr
    raw_quotient: Expr
    reason: Proof

    @cached_property
    def quotient(self) -> Expr:
        return self.raw_quotient if self.divisor is ONE else _cancelled(self.stretch.inner, self.raw_quotient)

    def at_end(self, side: int, strict: bool) -> Proof | None:
        return self.stretch.at_end(self.quotient, side, strict)

    def closed_ends(self, anchors: tuple[int, ...], strict: bool, strict_limits: bool) -> Iterator[Proof | None]:
        """The inequality at each end that belongs to the stretch, once it is known inside."""
        stretch = self.stretch
        for side in (-1, 1):
            point, is_open = stretch.end(side)
            # Where the two ends meet, the anchor is closed too, and covers the point.
            if is_open or (side not in anchors and self._carries_over(side, strict)):
                continue
            proof = stretch.rest.prove(claim(substitute(self.expr, {stretch.x: point}), strict))
            is_shown = self.divisor is ONE and side in anchors and strict == strict_limits
            yield PLAIN if proof and is_shown else resting_on([proof], "end", "at {} = {}:", stretch.x, point)

    def _carries_over(self, side: int, strict: bool) -> bool:
        """Whether continuity takes the inequality to the end towards which the quotient increases."""
        stretch, scope = self.stretch, self.stretch.proper
        if not stretch.reaches(self.expr, side, scope):
            return False
        nonzero = unequal(substitute(self.divisor, {stretch.x: stretch.end(side).value}), 0)
        return not strict or bool(stretch.reaches(self.divisor, side, scope) and scope.evident(nonzero))


def _cancelled(scope: Scope, quotient: Expr) -> Expr:
    if quotient.op == "-":
        return -_cancelled(scope, quotient.args[0])
    return add(
        *(scope.expansion.factored(part).tree() for part in (quotient.args if quotient.op == "+" else (quotient,)))
    )


def _by_shape(shape: Shape, strict: bool, as_written: bool, splits: int) -> Proof | None:
    stretch = shape.stretch
    if not (found := stretch.slope(shape.quotient)):
        return None
    slope, smooth = found
    seen = stretch.inner.samples.signs(slope)
    pivot = next(_roots(stretch, slope), None) if {1, -1} <= seen and splits else None
    if pivot and (proof := _around(stretch, pivot, shape.expr, strict, as_written, splits)):
        return proof
    anchors = (-1, 1) if {1, -1} <= seen else (1,) if -1 in seen else (-1,)
    if not seen & {1, -1} and stretch.low.value in INFINITIES:
        anchors = (1,)
    if len(anchors) == 2 and not _seems_to_rise_then_fall(stretch, slope):
        return None
    # A function that is analytic and not constant is constant on no interval.
    moves = (
        shape.quotient.free == {stretch.x} and not stretch.inner.facts.variables[:-1] and _is_not_zero(stretch, slope)
    )
    for strict_end, strict_slope in ((False, not moves), (True, False)) if strict else ((False, False),):

        def premises(strict_end: bool = strict_end, strict_slope: bool = strict_slope) -> Iterator[Proof | None]:
            yield from (shape.reason, smooth)
            if len(anchors) == 1:
                yield _sign_of_slope(stretch, slope if anchors[0] < 0 else -slope, strict_slope)
            else:
                yield _crosses_downwards(stretch, slope, strict_slope)
            yield from (shape.at_end(side, strict_end) for side in anchors)
            yield from shape.closed_ends(anchors, strict, strict_end)

        trend = "rises and then falls" if anchors[1:] else "increases" if anchors[0] < 0 else "decreases"
        text = "{}, as {} " + trend + " for {}"
        subject = "it" if shape.divisor is ONE else shape.quotient
        if proof := resting_on(premises(), "monotonicity", text, claim(shape.expr, strict), subject, stretch.domain):
            return proof
    return None


def _sign_of_slope(stretch: Stretch, slope: Expr, strict: bool) -> Proof | None:
    """By its factors; or, as clearing denominators can spoil it, by the second derivative."""
    inner = stretch.inner
    product = inner.expansion.factored(slope)
    if proof := replace(inner, depth=0).positive(product.tree(), strict):
        return proof
    has_denominator = any(
        power < 0 and base.op == "+" and stretch.x in base.free for base, power in product.factors.items()
    )
    proof = inner.venture(_along, slope, stretch.x, strict, True) if has_denominator else None
    return proof or inner.positive(product.tree(), strict)


def _is_not_zero(stretch: Stretch, slope: Expr) -> bool:
    low, high = stretch.low.value, stretch.high.value
    finite = [end for end in (low, high) if end not in INFINITIES]
    point = (3 * low + 4 * high) / 7 if finite[1:] else low + HALF if low in finite else high - HALF if finite else HALF
    return not point.free and bool(stretch.rest.truth(unequal(substitute(slope, {stretch.x: point}), 0)))


def _seems_to_rise_then_fall(stretch: Stretch, slope: Expr) -> bool:
    """Steers only: along the points of one variable, the slope never turns from negative to positive."""
    if len(stretch.inner.facts.variables) > 1:
        return True
    pairs = stretch.inner.samples.graph(stretch.x, slope)
    return not any(a < b and s < 0 < t for a, s in pairs for b, t in pairs)


def _crosses_downwards(stretch: Stretch, expr: Expr, strict: bool) -> Proof | None:
    """The tree is never positive after it has been negative; if strict, it is 0 on no interval."""
    coefficient, factors = stretch.inner.expansion.factored(expr)
    kept = [pair for pair in factors.items() if not stretch.inner.expansion.base_range(*pair).is_positive]
    core = term_tree(((base, power) for base, power in kept if strict or power % 2), coefficient)
    for curve, reason in _of_the_same_sign(stretch, core):
        if (found := stretch.slope(curve)) and (proof := first(_crossings(stretch, curve, found[0], strict))):
            return resting_on([reason, found[1], proof], "convexity", "its slope has the sign of {}", curve)
    return None


def _of_the_same_sign(stretch: Stretch, expr: Expr) -> Iterator[tuple[Expr, Proof]]:
    inner, terms = stretch.inner, stretch.inner.expansion.terms(expr)
    if len(groups := grouped(terms, is_multiplicative)) == 2:
        one, other = (term_tree(key) * tree(part) for key, part in groups.items())
        for above, below in ((one, -other), (other, -one)):
            if inner.evident(less(0, above)) and inner.evident(less(0, below)):
                yield inner.expansion.normal(call("log", above) - call("log", below)), PLAIN
    for divisor, quotient in _quotients(stretch, expr):
        if signed := (1, PLAIN) if divisor is ONE else inner.sign(divisor, strict=True):
            yield _cancelled(inner, quotient if signed[0] > 0 else -quotient), signed[1]


def _crossings(stretch: Stretch, curve: Expr, slope: Expr, strict: bool) -> Iterator[Proof | None]:
    seen = stretch.inner.samples.signs(slope)
    if 1 not in seen:
        yield resting_on([stretch.inner.positive(-slope, strict)], "convexity", "which decreases")
    elif -1 in seen and (deeper := stretch.deeper()):
        for side, text in (
            (-1, "which starts at 0 or above, rises and falls"),
            (1, "which falls, and rises to 0 at most"),
        ):
            if _seems_to_rise_then_fall(stretch, -side * slope) and (end := stretch.at_end(-side * curve, side, False)):
                yield resting_on([end, _crosses_downwards(deeper, -side * slope, strict)], "convexity", text)


def _roots(stretch: Stretch, expr: Expr) -> Iterator[Expr]:
    """Proposes points inside the stretch where the tree changes sign."""
    inner, x = stretch.inner, stretch.x
    for base, exponent in inner.expansion.factored(expr).factors.items():
        if exponent % 2 != 1 or x not in base.free or not {1, -1} <= inner.samples.signs(base):
            continue
        candidates = [root for side in (base, -base) for _, root in solved(side, x, inner.facts) if root.size < 25]
        others = [y for y in inner.facts.symbols if y in base.free and y is not x and y.kind <= Kind.REAL]
        guesses = [ZERO, ONE, HALF, *others, *(-y for y in others), *(1 - y for y in others), *(1 / y for y in others)]
        for point in dict.fromkeys([*guesses[:3], *candidates, *guesses[3:]]):
            is_inside = {1, -1} <= inner.samples.signs(x - point)
            is_root = is_inside and inner.samples.signs(substitute(base, {x: point})) <= {0}
            if is_root and real_throughout(stretch.rest, point):
                yield point
                break


def _around(stretch: Stretch, pivot: Expr, expr: Expr, strict: bool, as_written: bool, splits: int) -> Proof | None:
    """The inequality on each side of a point, and on the whole stretch where the point lies beyond it."""
    low, high, rest = stretch.low, stretch.high, stretch.rest
    beyond = [at_most(a, b) for a, b in ((pivot, low.value), (high.value, pivot)) if not {a, b} & {*INFINITIES}]

    def premises() -> Iterator[Proof | None]:
        inside, has_cases = rest, False
        for condition in beyond:
            inwards = less(*reversed(condition.args))
            touching = not any(end.is_open and end.value in condition.args for end in (low, high))
            if not (reason := holds(rest, inwards) or (touching and holds(rest, at_most(*inwards.args)))):
                outside = replace(stretch, rest=rest.assuming(condition))
                if not signs.is_contradictory(outside.rest.facts):
                    yield resting_on(
                        [_on_stretch(outside, expr, strict, as_written, splits - 1)], "cases", "where {}:", condition
                    )
                inside, has_cases = inside.assuming(inwards), True
            else:
                yield reason
                inside = inside.assuming(at_most(*inwards.args) if touching and not holds(rest, inwards) else inwards)
        for ends_of_part in ((End(pivot, False), high), (low, End(pivot, False))):
            proof = _on_stretch(Stretch(stretch.x, *ends_of_part, inside), expr, strict, as_written, splits - 1)
            yield resting_on([proof], "cases", "elsewhere:") if has_cases else proof

    return resting_on(premises(), "monotonicity", "{}, on each side of {} = {}", claim(expr, strict), stretch.x, pivot)
