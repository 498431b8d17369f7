"""Proves an identity by a recurrence that its sum obeys (Zeilberger's algorithm), and by its first values."""

from typing import NamedTuple

from ..prove.cases import evaluated_parts
from ..prove.regions import End, affine, between, ends, without
from ..syntax.settling import meaning
from ..terms.arithmetic import add, multiply
from ..terms.build import call, replace, substitute
from ..terms.logic import at_most, equal, unequal
from ..terms.tree import INFINITIES, INFINITY, ONE, TRUE, ZERO, Binder, Expr, Kind, Number, Symbol, as_integer
from .fractions import combination
from .hypergeometric import Summand, differences, telescoped
from .terms import Span, Term, is_polynomial
from .work import Stuck, Work

_HIGHEST_ORDER = 2
_LATEST_START = 2
_STEEPEST = 4
_EFFORT = 8


class Recurrence(NamedTuple):
    """The sum over i of ``weights[i]`` times the sum at n + i is ``remainder``."""

    weights: list[Expr]
    remainder: Expr
    certificate: Expr


def by_recurrence(goal: Expr, work: Work) -> Expr:
    """True, if the goal is an identity that this proves."""
    sums = {node for node in evaluated_parts(goal) if isinstance(node, Binder)} if goal.op == "==" else set()
    if len(sums) != 1 or (node := sums.pop()).op != "Sum" or {*node.args, *goal.args} & {*INFINITIES}:
        raise Stuck
    unknown = work.facts.fresh("S", Kind.COMPLEX, goal)
    line = affine(replace(goal.args[0] - goal.args[1], {node: unknown}), unknown)
    if line is None or not work.is_defined(replace(goal, {node: ONE})):
        raise Stuck
    indices = [n for n in work.facts.symbols if n.kind is Kind.INTEGER and n in node.args[1].free - node.args[0].free]
    attempts = (lambda n=n, delay=delay: _by_induction(node, work.quotient(-line[1], line[0]), n, delay, work)
                for n in indices for delay in range(_LATEST_START + 1))  # fmt: skip
    return work.first(attempts)


def _by_induction(node: Binder, value: Expr, n: Symbol, delay: int, work: Work) -> Expr:
    """The recurrence is used only from some steps after the least n, since it may be singular at first."""
    low = ends(n, work.facts).lows[0]
    if low.is_open or as_integer(low.value) is None:
        raise Stuck
    others = without(n, work.facts)
    ray = Work(
        between(n, End(low.value + delay, False), End(INFINITY, True), others), work.budget, work.steps, work.known
    )
    k = ray.facts.fresh(node.variable, Kind.INTEGER, node)
    span, body = Span(ray, k, *map(ray.tidy, node.args)), substitute(node.body, {node.variable: k})
    if not (ray.is_defined(add(*node.args)) and ray.holds(at_most(*node.args)) and span.work.is_defined(body)):
        raise Stuck
    weights, remainder, certificate = ray.first(
        (lambda order=order: recurrence(body, span, n, order)) for order in range(1, _HIGHEST_ORDER + 1)
    )
    step = equal(add(*(weight * substitute(value, {n: n + i}) for i, weight in enumerate(weights))), remainder)
    if not ray.holds(unequal(weights[-1], 0)) or not ray.proves(step, _EFFORT):
        raise Stuck
    starts = [low.value + i for i in range(delay + len(weights) - 1)]
    if not all(work.within(others).proves(substitute(equal(node, value), {n: start}), _EFFORT) for start in starts):
        raise Stuck
    shifts = add(*(weight * Symbol(f"S({n + i})") for i, weight in enumerate(weights)))
    work.note("S({}) = {} obeys {} = {}", n, node, shifts, ray.simplify(remainder))
    work.note("as that combination of its terms is the difference of {} at successive {}", certificate, k)
    work.note("{} obeys it too, and equals S({}) where {} is {}", value, n, n, " or ".join(map(str, starts)))
    return TRUE


def recurrence(body: Expr, span: Span, n: Symbol, order: int) -> Recurrence:
    """The facts hold at n + 1 if they do at n, and the low end of the span does not move with n."""
    work = span.outer
    gain = _speed(span.high, n, span)
    if gain < 0:
        raise Stuck
    core, polynomials = _common_core(_through_gamma(body, span, n), span, n, order)
    summand = Summand.of(ONE, core, span)
    *earlier, latest = (polynomial * summand.polynomial for polynomial in polynomials)
    columns = differences(summand, max(len(span.polynomial(polynomial)) for polynomial in (*earlier, latest)) - 1)
    unknowns = [*columns, *(-polynomial for polynomial in earlier)]
    values = _without_denominators([*combination(unknowns, latest, span), ONE], work)
    residual = add(*(value * column for value, column in zip(values, [*unknowns, -latest], strict=True)))
    if not all(map(work.is_defined, values)) or span.terms(residual):
        raise Stuck
    weights = values[len(columns) :]
    through, before = telescoped(summand, values[: len(columns)])
    gained = (
        weight * substitute(body, {n: n + i, span.x: span.high + j + 1})
        for i, weight in enumerate(weights)
        for j in range(gain * i)
    )
    return Recurrence(weights, add(span.at(through, span.high), -span.at(before, span.low), *gained), before)


def _without_denominators(values: list[Expr], work: Work) -> list[Expr]:
    context = work.context
    forms = [context.form(value) for value in values]
    for position in range(len(forms)):
        form = forms[position]
        factors = [factor**power for factor, power in form.bottom.items()]
        least = {atom: min(power for other, power in form.powers if other == atom) for atom in form.atoms}
        for factor in *factors, *(context.raised(atom, -power) for atom, power in least.items() if power < 0):
            forms = [(form * factor).cancelled() for form in forms]
    return [context.tree(form) for form in forms]


def _speed(expr: Expr, n: Symbol, span: Span) -> int:
    speed = span.work.integer(substitute(expr, {n: n + 1}) - expr)
    if speed is None or abs(speed) > _STEEPEST:
        raise Stuck
    return speed


def _through_gamma(body: Expr, span: Span, n: Symbol) -> list[tuple[Expr, Expr]]:
    """The body as powers that are defined on the span: of polynomials, of constants, and of gamma and its inverse."""
    x = span.x

    def factors(expr: Expr, power: int) -> list[tuple[Expr, Expr]]:
        if not expr.free & {x, n} or (power > 0 and is_polynomial(expr, x) and is_polynomial(expr, n)):
            return [(expr, Number(power))]
        match expr.op, expr.args:
            case "*", parts:
                return [factor for part in parts for factor in factors(part, power)]
            case "-", (inner,):
                return [(-ONE, Number(power)), *factors(inner, power)]
            case "/", (top, bottom):
                return factors(top, power) + factors(bottom, -power)
            case "**", (base, exponent) if as_integer(exponent):
                return factors(base, power * (as_integer(exponent) or 0))
            case "**", (base, exponent) if not base.free & {x, n}:
                return [(base, power * exponent)]
            case "gamma" | "rgamma", (argument,):
                return [
                    (call("gamma" if (expr.op == "gamma") == (power > 0) else "rgamma", argument), Number(abs(power)))
                ]
            case "binomial" | "rf" | "beta", _:
                return factors(meaning(expr) or expr, power)
            case "+" | "symbol", _ if power < 0:
                return [(call("gamma", expr), Number(-power)), (call("rgamma", expr + 1), Number(-power))]
        raise Stuck

    found = factors(body, 1)
    if not all(span.work.is_defined(base**exponent) for base, exponent in found):
        raise Stuck
    return found


def _common_core(powers: list[tuple[Expr, Expr]], span: Span, n: Symbol, order: int) -> tuple[Term, list[Expr]]:
    """A term, and the polynomials that it is multiplied by to give the body at n, n + 1 and so on."""
    core: dict[Expr, Expr] = {}
    polynomials: list[Expr] = [ONE] * (order + 1)
    for base, exponent in powers:
        is_gamma = base.op in ("gamma", "rgamma") and bool(base.free & {span.x, n})
        if not is_gamma and not exponent.free & {span.x, n}:
            polynomials = [p * substitute(base**exponent, {n: n + i}) for i, p in enumerate(polynomials)]
            continue
        moving = base.args[0] if is_gamma else exponent
        speed = _speed(moving, n, span)
        offsets = [speed * i for i in range(order + 1)]
        kept = max(offsets) if is_gamma and base.op == "rgamma" else min(offsets)
        if is_gamma:
            steps = (multiply(*(moving + j for j in range(min(kept, at), max(kept, at)))) ** exponent for at in offsets)
            base = call(base.op, span.work.tidy(moving + kept))
        else:
            steps, exponent = (base ** (at - kept) if at > kept else ONE for at in offsets), exponent + kept
        polynomials = [polynomial * step for polynomial, step in zip(polynomials, steps, strict=True)]
        core[base] = core.get(base, ZERO) + exponent
    return Term(ONE, core), polynomials
