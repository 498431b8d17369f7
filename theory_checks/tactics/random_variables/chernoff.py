"""Chernoff's method: bounds on a moment generating function, and from them on a tail or a maximum."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import body_at, call
from ...terms.general import OUTCOME, mean
from ...terms.logic import ORDERS, all_of, any_of, at_most, equal, less, negate
from ...terms.tree import ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, walk
from ..context import FAILURES, Context, Stuck
from ..probability.inequalities import event_of
from ..rewriting import right_side
from .independence import family_of, independent_terms, pair
from .moments import moments_of
from .numbers import among_numbers, generically
from .spaces import Space, everywhere, is_a_finite_sum

Source = Callable[[Space, Expr, Expr], Theorem]
"""Gives ``Expect(exp(s*x + any constant)) <= exp(c)`` for s and a single variable x."""
_NAME = "Chernoff's method"


def _as_given(space: Space, s: Expr, x: Expr) -> Theorem:
    for fact in (each.conclusion for each in space.context.facts):
        if isinstance(fact, Binder) and fact.op == "ForAll" and (exponent := _exponent(fact.body)):
            for c, term in space.parts(exponent)[0]:
                if term is x and fact.variable not in (scale := canonical(c / fact.variable)).free:
                    with suppress(*FAILURES):
                        return space.context.by(rules.instance, fact, canonical(s / scale), each=everywhere)
    raise Stuck


def _exponent(bound: Expr) -> Expr | None:
    """The x of ``Expect(exp(x)) <= exp(c)``."""
    if bound.op == "<=" and isinstance(node := bound.args[0], Binder) and node.op == "Mean":
        return body_at(node, OUTCOME).args[0] if node.body.op == bound.args[1].op == "exp" else None
    return None


def _by_hoeffding(space: Space, s: Expr, x: Expr) -> Theorem:
    low, high = space.ends(x)
    if not (low and high):
        raise Stuck
    return space.lemma("averages.mean_hoeffding", X=x, s=s, a=low, b=high)


def _by_a_majorant(name: str) -> Source:
    def source(space: Space, s: Expr, x: Expr) -> Theorem:
        low, high = space.ends(x)
        if name != "chord" and not space.context.holds(at_most(0, s)):
            s, x, high = -s, -x, low and -low
        if not high:
            raise Stuck
        values = {"y": s * x, "a": s * high} if name == "bernstein" else {"y": x, "s": s, "b": high}
        found = space.inside.lemma(f"chernoff.{name}", everywhere, **values)
        power, majorant = found.conclusion.args
        return space.lemma(
            "chernoff.majorant", lambda there, goal: there.knowing(found).holds(goal), X=power.args[0], Y=majorant - 1
        )

    return source


_SOURCES = [_as_given, _by_hoeffding, *map(_by_a_majorant, ("chord", "bernstein", "bennett"))]


def exponential_bound(space: Space, exponent: Expr, source: Source) -> Theorem:
    """``Expect(exp(exponent)) <= exp(c)``, for a multiple of one variable or of a sum of independent ones."""
    parts, _ = space.parts(exponent)
    if not parts or parts[2:]:
        raise Stuck
    (s, x), (t, y) = parts[0], parts[-1]
    if parts[1:]:
        pair(space, x, y, "Independent")
        c, e = (right_side(exponential_bound(space, each, source)).args[0] for each in (s * x, t * y))
        found = space.lemma("chernoff.pair", X=x, Y=y, s=s, t=t, c=c, e=e)
    elif isinstance(x, Binder) and is_a_finite_sum(x):
        indices = Space.of_indices(space.context, x.args, exponent)
        term = indices.body(x)
        indices = indices.within(indices.context.knowing(independent_terms(indices, term)))
        each = exponential_bound(Space.of_outcomes(indices.inside), s * term, source)
        low, high = x.args
        c = right_side(each).args[0]
        found = indices.lemma("chernoff.sum", F=family_of(indices.point, term), f=c, a=low, b=high, s=s)
    else:
        found = source(space, s, x)
    known = _exponent(found.conclusion)
    if known is None or space.varies(shift := canonical(exponent - known)):
        raise Stuck
    if known is exponent:
        return found
    return space.lemma("chernoff.shift", X=known, Y=exponent, c=right_side(found).args[0], e=shift)


def _at_most(context: Context, found: Theorem, bound: Expr) -> Theorem:
    """From ``x <= exp(c)``, that x is at most the bound."""
    x, power = found.conclusion.args
    context.prove(at_most(power.args[0], logarithm := canonical(call("log", bound))))
    return context.lemma(
        "chernoff.exponent",
        lambda there, goal: _respelt(there, goal, at_most(power.args[0], logarithm)),
        x=x,
        c=power.args[0],
        b=bound,
    )


def _respelt(context: Context, goal: Expr, known: Expr) -> Theorem | None:
    if goal.op == "<=" and not normal_form(gap(goal) - gap(known)):
        return context.by(rules.combination, goal, ((ONE, ((known, 1),)),))
    return None


def by_chernoff(context: Context, goal: Expr) -> Theorem | None:
    """For a goal that bounds one probability, one mean of an exponential, or one mean of a maximum."""
    space = Space.of_outcomes(context)
    for node in space.totals_in(goal) if goal.op == "<=" else ():
        body, powers = space.body(node), normal_form(gap(goal)).by_powers(Atom(canonical(node)))
        slope = powers[1].rational if powers.keys() == {0, 1} and not powers[1].bottom else None
        method = _tail if event_of(body) else {"exp": _generating, "Sup": _maximum}.get(body.op)
        if not (slope and method) or (slope > 0 and method is not _tail):
            continue
        bound = (powers[0] / -slope).tree
        for source in _SOURCES:
            with context.trying(1 / 2):
                found = method(space, body, bound, source, slope < 0)
                space.combined(goal, (Number(abs(slope)), found.conclusion))
                return context.by(rules.remark, _NAME, goal)
    return None


def _generating(space: Space, body: Expr, bound: Expr, source: Source, _: bool) -> Theorem:
    return _at_most(space.context, exponential_bound(space, body.args[0], source), bound)


def _tail(space: Space, body: Expr, bound: Expr, source: Source, is_upper: bool) -> Theorem:
    event = event_of(body)
    if not event or event.op not in ORDERS:
        raise Stuck
    level, size = (event if is_upper else negate(event)).args
    sides = [size.args[0], -size.args[0]] if size.op == "Abs" else [size]
    share = canonical((bound if is_upper else 1 - bound) / len(sides))
    rate = canonical(-call("log", share))
    if not any(
        node.op in ("exp", "log", "**") and not space.varies(node)
        for node in walk(bound, event)
        if node.op != "**" or node.args[1].free
    ):
        raise Stuck
    tails = [_one_tail(space, level, side, share, rate, source) for side in sides]

    def covered(a: Expr, y: Expr) -> Expr:
        reached = [call("Indicator", at_most(a, side)) for side in (y, -y)[: len(sides)]]
        own = Call(event.op, (a, call("Abs", y) if sides[1:] else y)[:: 1 if is_upper else -1])
        return at_most(call("Indicator", own) if is_upper else 1 - call("Indicator", own), add(*reached))

    inside = space.inside.knowing(reason := generically(space.inside, covered, level, sides[0], given=lambda *_: TRUE))
    parts = [(ONE, space.body(node)) for tail in tails for node in space.totals_in(tail.conclusion.args[0])]
    union = space.averaged(
        [*parts, (-ONE if is_upper else ONE, body)],
        ZERO if is_upper else -ONE,
        each=lambda _, goal: space.within(inside).combined(goal, reason),
    )
    return space.combined(at_most(mean(body), bound) if is_upper else at_most(bound, mean(body)), union, *tails)


def _one_tail(space: Space, level: Expr, size: Expr, bound: Expr, rate: Expr, source: Source) -> Theorem:
    context, excess = space.context, size - level
    for s in _parameters(space, excess, rate):
        with context.trying(2 / 3):
            among_numbers(context, at_most(0, s), 1)
            found = exponential_bound(space, s * excess, source)
            event = call("Indicator", at_most(level, size))
            generically(space.inside, _only_beyond, s, level, size, given=lambda s, *_: at_most(0, s))
            tail = space.lemma("chernoff.tail", X=s * excess, Y=event, c=right_side(found).args[0])
            return _at_most(context, tail, bound)
    raise Stuck


def _only_beyond(s: Expr, level: Expr, size: Expr) -> Expr:
    event = call("Indicator", at_most(level, size))
    return any_of(equal(event, 0), all_of(equal(event, 1), at_most(0, s * (size - level))))


def _parameters(space: Space, excess: Expr, rate: Expr) -> Iterator[Expr]:
    """For a bound ``exp(-rate)`` at a distance t from the mean, a Gaussian tail is best at ``2*rate/t``.

    A Poisson tail is best at a logarithm, which the bound then shows.
    """
    distances = [-space.parts(excess)[1]]
    with suppress(*FAILURES):
        if space.has_a_total(excess):
            distances.insert(0, -moments_of(space, mean(excess)).value(mean(excess)))
    found = [canonical(2 * rate / t) for t in distances if normal_form(t)]
    found += [sign * node for node in evaluated_parts(rate) if node.op == "log" for sign in (ONE, -ONE)]
    return iter(dict.fromkeys(found))


def _maximum(space: Space, body: Expr, bound: Expr, source: Source, _: bool) -> Theorem:
    """The exponent must come to ``b*s**2``, the same for each term."""
    if not isinstance(body, Binder) or body.args[0].op != "..":
        raise Stuck
    context, (low, high) = space.context, body.args[0].args
    s = context.fresh("s", Kind.REAL, body, bound)
    indices = Space.of_indices(context.assuming(less(0, s)), (low, high), body)
    term, inside = indices.body(body), Space.of_outcomes(indices.inside)
    terms = [term.args[0], -term.args[0]] if term.op == "Abs" else [term]
    count = len(terms) * (high - low + 1)
    b = canonical(bound**2 / (4 * call("log", count)))

    def each_term(there: Context, goal: Expr) -> Theorem | None:
        if exponent := _exponent(goal):
            return _at_most(there, exponential_bound(inside, exponent, source), goal.args[1])
        return None

    name = "chernoff.largest_size" if terms[1:] else "chernoff.maximum"
    found = indices.lemma(name, each_term, F=family_of(indices.point, terms[0]), a=low, b=high, s=s, c=b * s**2)

    def for_each_parameter(there: Context, goal: Expr) -> Theorem | None:
        if goal.op != "ForAll":
            return None
        return there.by(rules.generalisation, goal, s, each=lambda at, claim: _respelt(at, claim, found.conclusion))

    best = context.lemma("chernoff.best_parameter", for_each_parameter, e=mean(body), a=call("log", count), b=b)
    return space.combined(at_most(mean(body), bound), best, context.prove(at_most(right_side(best), bound)))
