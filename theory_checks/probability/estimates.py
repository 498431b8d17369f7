"""The general bounds on an expectation. Each one also shows that the expectation exists."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import NamedTuple

from ..prove.facts import Facts
from ..semantics.calculus import NoDerivative, derivative
from ..syntax.settling import template
from ..terms.binding import bind
from ..terms.build import call, replace, substitute
from ..terms.logic import ORDERS, all_of, at_most, conjuncts, less, negate
from ..terms.tree import HALF, INFINITIES, INFINITY, ONE, TRUE, ZERO, Binder, Call, Expr, Number, Symbol
from .expectations import STANDARD, standardised, validity, without_expectations
from .knowledge import clamped, has, is_real, plainer, proof_of, rewritten, shown
from .laws import FAMILIES, Law
from .terms import Unsuited, is_tame, polynomial, terms

_POINTWISE_WORK = 20_000
_FINITE_LAWS = ("Bernoulli", "Rademacher", "Binomial", "SignedSum")


class Bound(NamedTuple):
    when: Expr
    value: Expr
    source: str

    @property
    def method(self) -> str:
        return "range" if self.value in (ZERO, ONE) else self.source.split(",")[0].split(" (")[0].removeprefix("the ")


@dataclass(frozen=True)
class Draws:
    """Independent draws from valid laws, and a body that is defined and real on their supports."""

    laws: tuple[tuple[Symbol, Law], ...]
    body: Expr
    facts: Facts

    @classmethod
    def of(cls, node: Expr, facts: Facts) -> "Draws":
        draws = cls((), node, facts)
        while isinstance(node := draws.body, Binder) and node.op == "Expect":
            if node.args[0].op not in FAMILIES or not shown(validity(law := Law(node.args[0])), draws.inside):
                raise Unsuited
            law, x, body = standardised(law, node, draws.inside)
            if draws.is_random(law.node):
                raise Unsuited
            draws = cls((*draws.laws, (x, law)), body, facts)
            draws = changed(draws, body=_tidied(body, draws.inside))
        if not is_real(draws.body, draws.inside):
            raise Unsuited
        return draws

    def under(self, facts: Facts) -> "Draws":
        return changed(self, facts=facts)

    @property
    def inside(self) -> Facts:
        facts = self.facts
        for x, law in self.laws:
            facts = facts.declare(law.support(x))
        return facts

    @property
    def event(self) -> Expr | None:
        return self.body.args[1] if is_indicator(self.body) else None

    def is_random(self, expr: Expr) -> bool:
        return any(x in expr.free for x, _ in self.laws)

    def mean(self, expr: Expr) -> Expr:
        """In closed form."""
        for x, law in reversed(self.laws):
            expr = bind("Expect", x, expr, law.node)
        found = without_expectations(expr, self.facts)
        if has(found, "Expect", "Integral", "Sum") or not is_real(found, self.facts):
            raise Unsuited
        return plainer(found, self.facts)


def _tidied(body: Expr, facts: Facts) -> Expr:
    """Without the guards that hold. An indicator stays one."""
    if is_indicator(body):
        return call("Indicator", _tidied(body.args[1], facts))
    return rewritten(body, facts, lambda part, _: part if part.op == "Expect" else None)


def is_indicator(expr: Expr) -> bool:
    return expr.op == "Piecewise" and expr.args[::2] == (ONE, ZERO) and expr.args[3] is TRUE


def tail_bounds(law: Law, x: Symbol, ray: Expr, facts: Facts) -> Iterator[Bound]:
    """On the probability of a half-line."""
    is_upper = ray.args[1] is x
    level, end = (ray.args[0], law.high) if is_upper else (ray.args[1], law.low)
    if end not in INFINITIES:
        beyond = less if ray.op == "<=" and law.family.has_atoms else at_most
        yield Bound(beyond(end, level) if is_upper else beyond(level, end), ZERO, "the range of the law")
    a = level if is_upper or not law.family.is_symmetric else -level
    for tail in law.family.upper if is_upper or law.family.is_symmetric else law.family.lower:
        yield Bound(law.formula(tail.when, a=a), law.formula(tail.bound, a=a), tail.source)
    if law.family.is_zero_when:
        misses_zero = negate(substitute(ray, {x: 0}))
        yield Bound(all_of(law.formula(law.family.is_zero_when), misses_zero), ZERO, "the range of the law")
    yield Bound(TRUE, ONE, "the range of a probability")
    if not law.family.has_atoms:
        exact = without_expectations(bind("Prob", x, ray, law.node), facts)
        yield Bound(TRUE, exact, "the distribution function")


def interval_bounds(law: Law, x: Symbol, event: Expr, facts: Facts) -> Iterator[Bound]:
    """On the probability that x lies between two levels."""
    thresholds = [part for part in conjuncts(event) if part.op in ORDERS]
    lows, highs = ([part.args[side] for part in thresholds if part.args[1 - side] is x] for side in (0, 1))
    if (peak := law.family.peak) and lows and highs:
        width = clamped(plainer(highs[0] - lows[0], facts), ZERO, INFINITY, facts)
        yield Bound(law.formula(peak.when), width * law.formula(peak.bound), peak.source)


def markov_bounds(draws: Draws, event: Expr) -> Iterator[Bound]:
    """On the probability that a random quantity reaches a level."""
    if event.op in ORDERS:
        level, quantity = event.args
        if draws.is_random(level):
            level, quantity = (ZERO, quantity - level) if draws.is_random(quantity) else (-quantity, -level)
        yield from _reaching(draws, quantity, level)
    yield Bound(TRUE, ONE, "the range of a probability")


def _reaching(draws: Draws, quantity: Expr, level: Expr) -> Iterator[Bound]:
    is_nonnegative = shown(at_most(0, quantity), draws.inside)
    for power in (2, 1, 4) if is_nonnegative else (2, 4):
        with suppress(Unsuited):
            yield Bound(less(0, level), draws.mean(quantity**power) / level**power, "Markov's inequality")
    is_size = quantity.op == "Abs" and is_real(quantity.args[0], draws.inside)
    sides = [quantity.args[0], -quantity.args[0]] if is_size else [quantity]
    with suppress(Unsuited):
        means = [draws.mean(side) for side in sides]
        variance = plainer(draws.mean(sides[0] ** 2) - means[0] ** 2, draws.facts)
        gaps = [level - mean for mean in means]
        when = all_of(*(less(0, gap) for gap in gaps))
        yield Bound(when, sum((variance / (variance + gap**2) for gap in gaps), ZERO), "Cantelli's inequality")
        spread = draws.under(draws.facts.assume(when, less(0, variance)))
        tilted = (call("exp", gap * (side - level) / variance) for side, gap in zip(sides, gaps, strict=True))
        yield Bound(all_of(when, less(0, variance)), sum(map(spread.mean, tilted), ZERO), "Chernoff's bound")
    with suppress(Unsuited):
        if shown(at_most(quantity, 0), draws.inside):
            mean, square = draws.mean(-quantity), draws.mean(quantity**2)
            when = all_of(at_most(level, 0), less(-level, mean))
            yield Bound(when, 1 - (mean + level) ** 2 / square, "the Paley-Zygmund inequality")


def mean_bounds(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    body, inside = draws.body, draws.inside
    is_nonnegative = shown(at_most(0, body), inside)
    exists = all(law.name in _FINITE_LAWS for _, law in draws.laws) or all(is_tame(body, x) for x, _ in draws.laws)
    if not (exists or (is_upper and is_nonnegative)):
        return
    for method in (_by_gaussian_moments, _by_the_mean, _by_other_moments, _by_tangent):
        with suppress(Unsuited, NoDerivative):
            yield from method(draws, is_upper)
    if is_nonnegative and not is_upper:
        yield Bound(TRUE, ZERO, "its sign")


def _by_gaussian_moments(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    """A series in x with no negative even coefficient, or a power of its size, is largest for a Gaussian."""
    (x, law), *others = draws.laws
    if others or not is_upper or law.family.gaussian_scale is None:
        return
    size = call("Abs", x)
    is_of_size = x not in replace(draws.body, {size: ONE}).free
    needs = []
    for term in terms(replace(draws.body, {size: x}) if is_of_size else draws.body, x, draws.facts, is_of_size):
        if term.slope is not ZERO and (is_of_size or term.power is not ZERO):
            return
        needs += [at_most(0, term.coefficient), at_most(0, term.curvature), at_most(term.slope, term.slope)]
        if term.power is not ZERO:
            needs.append(at_most(2, term.power) if is_of_size else template("natural(n/2)", n=term.power))
    gaussian = bind("Expect", x, substitute(draws.body, {x: law.formula(law.family.gaussian_scale) * x}), STANDARD)
    yield Bound(all_of(*needs), without_expectations(gaussian, draws.facts), "comparison with Gaussian moments")


def _by_the_mean(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    (x, law), *others = draws.laws
    if is_upper and not others and law.family.mean_at_most:
        constant, slope = polynomial(terms(draws.body, x, draws.facts), 1)
        yield Bound(
            at_most(0, slope), constant + slope * law.formula(law.family.mean_at_most), "the maximal inequality"
        )


def _by_other_moments(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    """For a power of a quantity that is at least 0."""
    match draws.body:
        case Call("**", (base, power)) if not draws.is_random(power):
            pass
        case Call("sqrt", (base,)):
            power = HALF
        case _:
            base, power = draws.body, ONE
    if not shown(at_most(0, base), draws.inside):
        return
    for order in (Number(m) for m in (2, 1, 4) if Number(m) is not power):
        with suppress(Unsuited):
            when = all_of(less(0, power), at_most(power, order)) if is_upper else at_most(order, power)
            yield Bound(when, draws.mean(base**order) ** (power / order), "Jensen's inequality")
    if not is_upper:
        second, fourth = draws.mean(base**2), draws.mean(base**4)
        when = all_of(less(0, power), at_most(power, 2), less(0, second))
        yield Bound(when, second ** ((4 - power) / 2) / fourth ** ((2 - power) / 2), "Hölder's inequality")


def _by_tangent(draws: Draws, is_upper: bool) -> Iterator[Bound]:
    """Jensen's inequality needs only that the body keeps to one side of its tangent at the mean."""
    centre = {x: draws.mean(x) for x, _ in draws.laws}
    height = substitute(draws.body, centre)
    slopes = (substitute(derivative(draws.body, x), centre) * (x - mean) for x, mean in centre.items())
    for line in (height, sum(slopes, height)):
        sides = (draws.body, line) if is_upper else (line, draws.body)
        if proof_of(at_most(*sides), draws.inside, _POINTWISE_WORK):
            yield Bound(TRUE, height, "Jensen's inequality")
            return
