"""Closed forms of integrals."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.values import ball
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import body_at, call, substitute
from ...terms.logic import equal, less
from ...terms.sets import interval
from ...terms.tree import INFINITIES, INFINITY, ONE, PI, ZERO, Binder, Expr, Number, as_integer
from ..closed_forms import NeedsCases, closed_form, decide, with_closed_forms
from ..context import FAILURES, Context, Stuck
from ..proposals import proposed
from ..rewriting import chained, normalised, right_side, simplified
from .antiderivatives import BY_PARTS, antiderivative, first, slope_of
from .convergence import converges
from .derivatives import differentiated
from .integrands import PowerProduct, knows, total
from .kinks import in_smooth_pieces, levels
from .periods import period_by_period
from .spans import Evaluation, Span, oriented, variable_for, with_inner_values
from .substitutions import Change, affine_changes, changes
from .tables import conditions_hold, functions_in, instances, lemmas_with
from .waves import linearised, without_phases

_COMMON, _RARE = ("euler_integrals", "orthogonal_integrals"), ("wave_integrals", "special_integrals")
_MOST_CHANGES, _MOST_HALF_TURNS, _WORK_ON_A_CHANGE, _DEPTH_FOR_SYMPY = 2, 4, 40_000, 3


def integral_value(context: Context, node: Expr) -> Theorem:
    """Side conditions get only half of the depth, so that those which fail leave work for the other methods."""
    assert isinstance(node, Binder)
    evaluation = partial(with_inner_values, partial(period_by_period, partial(in_smooth_pieces, _by_any_method)))
    found = oriented(context.at_depth((context.depth + 1) // 2), node, evaluation)
    return chained(context, found, normalised(context, right_side(found)))


def _evaluation(changes_left: int) -> Evaluation:
    return partial(in_smooth_pieces, partial(_value, changes_left=changes_left))


def _by_any_method(body: Expr, span: Span) -> Theorem:
    methods: list[Evaluation] = [partial(_value, changes_left=_MOST_CHANGES), _by_sympy]
    return first(methods, body, span)


def _noted(method: str, theorem: Theorem, span: Span) -> Theorem:
    return span.outer.by(rules.remark, method, theorem.conclusion)


def _value(body: Expr, span: Span, changes_left: int) -> Theorem:
    """What is found is kept, for the other cases and for a deeper search."""
    known = span.outer.search.closed_forms.setdefault((body, span.x, span.low, span.high), [])
    if not (found := next((each for each in known if each.hypotheses <= span.outer.assumptions), None)):
        known.append(found := _new_value(body, span, changes_left))
    return found


def _new_value(body: Expr, span: Span, changes_left: int) -> Theorem:
    span.inside.budget.spend(20 + body.size)
    span.inside.prove(defined(body))
    terms = span.terms(body)
    if span.is_finite and (span.is_polynomial(body) or (len(terms) > 2 and _are_waves(terms, span))):
        return _by_antiderivative(body, span)
    if span.high is ZERO and span.low is not ZERO:
        return _from_zero(body, span, changes_left)
    if _are_waves_over_a_power(terms, span):
        with suppress(*FAILURES):
            plain = add(*(_single_waves(term, span) for term in terms))
            return span.same(body, _against_a_power(plain, span, changes_left))
    methods: list[Callable[[], Theorem]] = [
        lambda: _listed(_COMMON, body, span),  # Multiplying out could hide the weight of an orthogonal polynomial.
        lambda: span.combined(body, ((t.coefficient, _of_a_term(t.moving, span, changes_left)) for t in terms)),
    ]
    if len(terms) > 1:  # The integrals of the terms may diverge, though theirs together does not.
        methods += [
            lambda: _listed(_RARE, body, span),
            lambda: _by_counterterms(body, span, changes_left),
            lambda: _against_a_power(body, span, changes_left),
            lambda: _by_antiderivative(body, span),
            lambda: _by_change_of_variable(body, span, changes_left // _MOST_CHANGES),
        ]
    elif terms and span.term(body).powers == terms[0].powers:
        del methods[0]
    return first([*methods, lambda: _after_simplifying(body, span, changes_left)])


def _are_waves(terms: list[PowerProduct], span: Span) -> bool:
    """The terms of a long trigonometric polynomial are best integrated together."""
    powers = (power for term in terms for power in term.powers.items())
    return all(
        (as_integer(n) or 0) > 0
        and (base is span.x or (base.op in ("sin", "cos") and span.is_polynomial(base.args[0])))
        for base, n in powers
    )


def _are_waves_over_a_power(terms: list[PowerProduct], span: Span) -> bool:
    """Waves are best written as a sum before they are differentiated, and then kept together."""
    is_steep = all((as_integer(term.powers.get(span.x, ZERO)) or 0) < -1 for term in terms)
    return bool(terms) and is_steep and span.suffix == "_up" and _are_waves([t.without(span.x) for t in terms], span)


def _single_waves(term: PowerProduct, span: Span) -> Expr:
    with suppress(Stuck):
        return linearised(term, span)
    return term.tree


def _of_a_term(body: Expr, span: Span, changes_left: int) -> Theorem:
    term = span.term(body)
    is_dirichlets = span.suffix == "_up" and term.powers.get(span.x) is -ONE and functions_in(body, span) == {"sin"}

    def written_as(other: Expr) -> Theorem:
        return span.same(body, _value(other, span, changes_left))

    methods: list[Callable[[], Theorem]] = [
        lambda: _listed(_COMMON, body, span),
        *([lambda: written_as(linearised(term, span))] if is_dirichlets else []),
        lambda: _against_a_power(body, span, changes_left),
        lambda: _by_antiderivative(body, span),
        lambda: _listed(_RARE, body, span),
        lambda: written_as(linearised(term, span)),
        lambda: _by_symmetry(body, span, changes_left),
        lambda: written_as(without_phases(term, span)),
        lambda: _in_parts(body, span, [ZERO], changes_left),
        lambda: written_as(_with_logarithms_apart(term, span)),
        lambda: _by_change_of_variable(body, span, changes_left),
        lambda: _in_parts(body, span, _turning_points(body, span), changes_left),
        lambda: _by_parts(term, body, span, changes_left // _MOST_CHANGES),
    ]
    return first(methods)


def _after_simplifying(body: Expr, span: Span, changes_left: int) -> Theorem:
    plain = right_side(simplified(span.inside, body))
    if not changes_left or functions_in(plain, span) >= functions_in(body, span):
        raise Stuck
    return span.same(body, _value(plain, span, changes_left - 1))


# The tables


def _listed(topics: Sequence[str], body: Expr, span: Span) -> Theorem:
    """A lemma is matched after an affine change of variable."""
    lemmas = lemmas_with(topics, functions_in(span.term(body).moving, span))
    for ends in dict.fromkeys(tuple(map(canonical, operator.args)) for _, operator in lemmas):
        standard = span.between(*ends)
        fitting = [(name, operator) for name, operator in lemmas if tuple(map(canonical, operator.args)) == ends]
        is_as_it_is = ends == (span.low, span.high)
        for change in [None] * is_as_it_is + [*affine_changes(body, span, *ends)][is_as_it_is:]:
            with suppress(*FAILURES):
                found = _looked_up(fitting, change.plain if change else body, standard)
                return _changed(change, body, span, lambda *_, found=found: found) if change else found
    raise Stuck


def _looked_up(lemmas: Sequence[tuple[str, Binder]], body: Expr, span: Span) -> Theorem:
    term = span.term(body)
    for view in term, *_with_one_weight(term, span):
        for name, operator in lemmas:
            for values in instances(operator, view, span):
                if conditions_hold(name, values, span.outer):
                    with suppress(*FAILURES):
                        known = span.lemma(name, **{symbol.name: value for symbol, value in values.items()})
                        return span.combined(body, [(view.coefficient, span.with_own_ends(known))])
    raise Stuck


def _with_one_weight(term: PowerProduct, span: Span) -> list[PowerProduct]:
    """Equal powers of 1 - t and 1 + t, as a power of their product."""
    if span.high is not ONE or len(term.powers) < 2:
        return []
    (left,), (right,), (both,) = (span.term(base).powers for base in (1 - span.x, 1 + span.x, 1 - span.x**2))
    if left not in term.powers or term.powers[left] is not term.powers.get(right):
        return []
    return [span.times(term.without(left, right), PowerProduct(ONE, {both: term.powers[left]}))]


def _by_counterterms(body: Expr, span: Span, changes_left: int) -> Theorem:
    """A term that diverges at 0 is taken with what makes up for it, and what was added is taken from the rest."""
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    for term in sorted(span.terms(body), key=lambda term: -len(term.powers)):
        for name, operator in lemmas_with(("frullani_integrals",), functions_in(term.moving, span)):
            for values in instances(operator, term, span):
                whole = substitute(operator.body, {**values, operator.variable: span.x})
                if span.terms(whole) and conditions_hold(name, values, span.outer):
                    known = span.lemma(name, **{symbol.name: value for symbol, value in values.items()})
                    rest = _value(total(span.terms(body - term.coefficient * whole)), span, changes_left)
                    return span.combined(body, [(term.coefficient, known), (ONE, rest)])
    raise Stuck


def _against_a_power(body: Expr, span: Span, changes_left: int) -> Theorem:
    """By parts, for a function that vanishes at 0 over a power of t above the first."""
    powers = [term.powers.get(span.x, ZERO) for term in span.terms(body)]
    if (span.low, span.high) != (ZERO, INFINITY):
        raise Stuck
    lowest = min(powers, key=lambda power: normal_form(power - powers[0]).rational or 0)
    s, top = canonical(-lowest - 1), total(span.terms(body * span.x**-lowest))
    if not (knows(span.outer, less(0, s)) and knows(span.outer, equal(span.at(top, 0), 0))):
        raise Stuck
    slope = differentiated(span.inside, top, span.x)
    lowered = span.same(slope.conclusion.args[0] / span.x**s, _value(right_side(slope) / span.x**s, span, changes_left))
    step = span.lemma("integrals.parts_against_a_power", f=top, s=s)
    return span.same(body, span.then(step, lowered))


# The fundamental theorem


def _by_antiderivative(body: Expr, span: Span) -> Theorem:
    return rise(antiderivative(body, span), body, span)


def _by_sympy(body: Expr, span: Span) -> Theorem:
    span.inside.deeper(_DEPTH_FOR_SYMPY).prove(defined(body))
    return rise(proposed(span.inside, _indefinite_integral, body, span.x), body, span)


def _indefinite_integral(sympy: Any, body: Any, x: Any) -> Any:
    """For general values of the parameters."""
    from sympy.integrals.manualintegrate import manualintegrate

    found = manualintegrate(body, x)
    if found.has(sympy.Integral):
        found = sympy.integrate(body, x, meijerg=False, conds="none")
    return None if found.has(sympy.Integral) else found.replace(sympy.Piecewise, lambda *pieces: pieces[0][0])


def rise(primitive: Expr, body: Expr, span: Span) -> Theorem:
    """The integral of the body, from its antiderivative."""
    ends = [_kind_of_end(primitive, span, end, side) for end, side in ((span.low, 1), (span.high, -1))]
    if span.is_finite and "open" in ends and not decide(span.outer, less(span.low, span.high)):
        return span.lemma("integrals.empty", f=body)
    span.inside.prove(equal(body, right_side(differentiated(span.inside, primitive, span.x))))
    found = span.same(body, span.lemma("integrals.fundamental_{}_{}".format(*ends), f=primitive))
    limits = with_closed_forms(span.outer, right_side(found)) if {*ends} != {"closed"} else None
    return chained(span.outer, found, limits) if limits else found


def _kind_of_end(primitive: Expr, span: Span, end: Expr, side: int) -> str:
    if end not in INFINITIES and knows(span.outer, defined(span.at(primitive, end))):
        reaching = interval(span.low, span.high, side < 0, side > 0)
        if span.is_polynomial(primitive) or span.outer.attempt(Binder("Continuous", span.x, primitive, (reaching,))):
            return "closed"
    limit = Binder("Limit", span.x, primitive, (end, Number(side)))
    if not closed_form(span.outer, limit):
        raise Stuck
    return "infinite" if end in INFINITIES else "open"


def by_divergence(context: Context, goal: Expr) -> Theorem | None:
    """An integral up to infinity is infinite if its antiderivative tends to infinity."""
    node, infinity = goal.args
    if not isinstance(node, Binder) or node.op != "Integral" or infinity not in INFINITIES:
        return None
    span = Span(context, variable_for(context, node), *node.args)
    body, name = body_at(node, span.x), "diverges" if infinity is INFINITY else "diverges_below"
    with suppress(NeedsCases):
        if span.suffix == "_up":
            return span.lemma(f"integral_bounds.{name}", f=antiderivative(body, span), g=body)
    return None


def _by_parts(term: PowerProduct, body: Expr, span: Span, changes_left: int) -> Theorem:
    for base, power in term.powers.items() if changes_left and len(term.powers) > 1 else ():
        if (base is span.x or base.op in BY_PARTS) and (as_integer(power) or 0) > 0:
            with suppress(*FAILURES):
                other = antiderivative(term.without(base).tree, span, 1)
                remainder = other * slope_of(base**power, span)
                whole = rise(other * base**power, body + remainder, span)
                parts = [(ONE, whole), (-ONE, _value(remainder, span, changes_left - 1))]
                return _noted("integration by parts", span.combined(body, parts), span)
    raise Stuck


# Changes of variable


def _by_change_of_variable(body: Expr, span: Span, changes_left: int) -> Theorem:
    for change in changes(body, span) if changes_left else ():
        with span.outer.budget.at_most(_WORK_ON_A_CHANGE * changes_left), suppress(*FAILURES):
            return _changed(change, body, span, lambda *_, c=change: _evaluation(changes_left - 1)(c.plain, _[1]))
    raise Stuck


def _changed(change: Change, body: Expr, span: Span, plain_value: Evaluation) -> Theorem:
    name = f"substitutions.{change.lemma}"
    new = span.conclusion(name, **change.values).args[1]
    assert isinstance(new, Binder)
    known = oriented(span.outer, new, lambda raw, there: there.same(raw, plain_value(raw, there)), span.x)
    return span.same(body, span.with_own_ends(span.then(span.lemma(name, **change.values), known)))


def _from_zero(body: Expr, span: Span, changes_left: int) -> Theorem:
    length = canonical(span.high - span.low) if span.is_finite else INFINITY
    change = [*affine_changes(body, span, ZERO, length)][-1 if span.high is ZERO else 0]
    if span.low is ZERO:
        return _value(body, span, changes_left)
    return _changed(change, body, span, lambda _, there: _value(change.plain, there, changes_left))


def _in_parts(body: Expr, span: Span, points: list[Expr], changes_left: int) -> Theorem:
    """Cuts at some points, and brings each part to start at 0."""

    def inner(there: Span) -> list[Expr]:
        pairs = {point: ((there.low, point), (point, there.high)) for point in points}
        return [
            p for p in points if all({*ends} & {*INFINITIES} or there.outer.holds(less(*ends)) for ends in pairs[p])
        ]

    def part(body: Expr, there: Span) -> Theorem:
        return there.cut(body, found[0], part) if (found := inner(there)) else _from_zero(body, there, changes_left)

    if not inner(span):
        raise Stuck
    return part(body, span)


def _turning_points(body: Expr, span: Span) -> list[Expr]:
    turns = levels(span.x / PI, span)
    if "sin" not in functions_in(body, span) or not 0 < len(turns) <= _MOST_HALF_TURNS + 2:
        return []
    halves = range(2 * turns[0], 2 * turns[-1], 2 if len(turns) > 3 else 1)
    return [canonical(n * PI / 2) for n in halves]


def _by_symmetry(body: Expr, span: Span, changes_left: int) -> Theorem:
    """An integral that exists is that of the mean of its body and the body's mirror image."""
    x = span.x
    if span.suffix not in ("", "_on_reals"):
        raise Stuck
    name = f"substitutions.mirror{span.suffix}"
    mirrored = span.at(body, canonical(span.low + span.high - x) if span.is_finite else -x)
    mean = _seen_as_simpler(body, mirrored, span)
    if x in mean.free and not changes_left:
        raise Stuck
    converges(body, span)
    step = span.lemma(name, f=body)
    raw = step.conclusion.args[1]
    assert isinstance(raw, Binder)
    return span.then(step, span.same(raw.body, _value(mean, span, max(changes_left - 1, 0))))


def _seen_as_simpler(body: Expr, mirrored: Expr, span: Span) -> Expr:
    """The mean, if it is constant, or if the body is x times a function that is its own image."""
    x, inside = span.x, span.inside
    middle = canonical((span.low + span.high) / 2) if span.is_finite else ZERO
    candidates = [ZERO, span.at(body, middle), *([middle * span.term(body).without(x).tree] * span.is_finite)]
    for mean in candidates[: 3 if span.term(body).powers.get(x) is ONE else 2]:
        difference = body + mirrored - 2 * mean
        values = inside.samples.values(difference)
        if values and all(abs(ball(value)) < 1e-12 for value in values) and inside.attempt(equal(difference, 0)):
            return mean
    raise Stuck


def _with_logarithms_apart(term: PowerProduct, span: Span) -> Expr:
    """With the logarithm of a product of positive factors written as a sum. The term must have had one."""
    for base in (base for base, power in term.powers.items() if base.op == "log" and power is ONE):
        inner = span.term(base.args[0])
        if span.is_polynomial(inner.moving):
            inner = span.times(PowerProduct(inner.coefficient, {}), span.factored(inner.moving))
        if len(inner.powers) + (inner.coefficient is not ONE) > 1 and (whole := span.positive(inner)):
            logarithms = (power * call("log", factor) for factor, power in whole.powers.items())
            return term.without(base).tree * add(call("log", whole.coefficient), *logarithms)
    raise Stuck
