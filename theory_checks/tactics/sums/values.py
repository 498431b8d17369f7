"""Closed forms of sums and products: the methods, in the order in which they are tried."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.algebra import terms_of
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.binding import bind
from ...terms.build import body_at, call, lambda_, replace, substitute
from ...terms.logic import RELATIONS, at_most, equal, for_all, less
from ...terms.sets import integer_range
from ...terms.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Expr, Kind, walk
from ..closed_forms import closed_form, decide, with_closed_forms
from ..context import FAILURES, Context, Stuck
from ..rewriting import chained, left_side, rewritten_back, right_side, simplified
from ..rewriting.facts import given_value
from ..univariate import (
    UNIT,
    coefficients,
    denominator,
    in_basis,
    multiplied_out,
    partial_fraction_basis,
    product_of,
)
from .gosper import by_parts, by_telescoping
from .integers import period
from .linearity import by_multiplicativity
from .lookup import listed
from .operators import Operator, from_equations, operators_in, require_defined, restated
from .ratios import groups, one_group
from .series import as_hypergeometric, parameters

Method = Callable[[Operator], Theorem | None]
_MOST_WRITTEN_OUT, _MOST_NESTED = 12, 9
_IN_PIECES = ("Abs", "Max", "Min", "sign", "Piecewise", "floor", "ceiling", "Mod")


def value_of(context: Context, node: Expr) -> Theorem | None:
    assert isinstance(node, Binder)
    if not node.is_plain and any(
        node.variable in part.free for part in walk(node.body) if part.op in ("apply", "index")
    ):
        return None
    if equations := [each for x in sorted(node.free, key=str) if x.is_plain and (each := given_value(context, x))]:
        plainer = closed(context, replace(node, {left_side(each): right_side(each) for each in equations}))
        return rewritten_back(context, equal(node, right_side(plainer)), equations)
    if node.args[0] is MINUS_INFINITY:
        return _from_minus_infinity(context, node)
    operator = Operator(context, node)
    if operator.is_finite and not decide(context, at_most(operator.low, operator.high + 1)):
        return operator.law("empty")
    if terms_of(node, _MOST_WRITTEN_OUT) is not None and context.attempt(defined(node)):
        return context.by(rules.written_out, node)
    last_resort: Method = partial(_with_a_plainer_term, is_last_resort=True)
    for method in (_with_a_plainer_term, _in_pieces, *_methods(operator), last_resort):
        with suppress(*FAILURES):
            if equation := method(operator):
                return _finished(context, equation)
    return context.by(rules.written_out, node) if terms_of(node) is not None else None


def _methods(operator: Operator) -> Sequence[Method]:
    if operator.node.op == "Product":
        return (_by_factors if operator.is_finite else _through_gamma, _through_logarithms)
    if operator.is_finite:
        return _one_term, by_telescoping, listed, *_BY_TAKING_APART, by_parts, _by_parity
    return _one_term, listed, *_BY_TAKING_APART, _by_parity, _by_partial_sums


def closed(context: Context, node: Expr) -> Theorem:
    if equation := closed_form(context, node):
        return equation
    raise Stuck


def _finished(context: Context, equation: Theorem) -> Theorem:
    """A method may leave other sums, but only such as have closed forms."""
    for node in operators_in(right_side(equation)):
        closed(context, node)
    return equation


def _from_minus_infinity(context: Context, node: Binder) -> Theorem:
    k, high = node.variable, node.args[1]
    halves = [(-k, ONE), (k, ZERO)] if high is INFINITY else [(-k, -high)]
    for index, low in halves:
        operator = Operator(context, Binder(node.op, k, body_at(node, index), (low, INFINITY)))
        closed(context, operator.over().node)
    name = "series.two_sided" if high is INFINITY else "series.backwards"
    return operator.law(name, f=body_at(node, operator.k), b=high)


def _with_a_plainer_term(operator: Operator, is_last_resort: bool = False) -> Theorem | None:
    """With closed forms in the term, and without the pieces that the range decides."""
    inside, body = operator.inside, operator.body
    equation = with_closed_forms(inside, body)
    if not equation and (is_last_resort or any(node.op in _IN_PIECES for node in _moving(operator))):
        equation = simplified(inside, body)
    if not equation or canonical(plainer := right_side(equation)) is canonical(body):
        return None
    closed(operator.context, operator.over(plainer).node)
    return operator.equals(plainer)


def _moving(operator: Operator) -> list[Expr]:
    return [node for node in walk(operator.body) if operator.k in node.free]


def _in_pieces(operator: Operator) -> Theorem | None:
    """Cuts the range where the term changes from one formula to another."""
    context = operator.context
    for edge in _edges(operator):
        match coefficients(normal_form(edge), operator.k):
            case [start, slope] if (root := (-start / slope).cancelled().tree).free <= operator.node.free:
                for c in call("floor", root), call("ceiling", root) - 1:
                    c = right_side(simplified(context, c))
                    if decide(context, at_most(operator.low, c)) and (
                        not operator.is_finite or decide(context, less(c, operator.high))
                    ):
                        closed(context, operator.over(low=c + 1).node)
                        return operator.law("split", c=c)
    return None


def _edges(operator: Operator) -> Iterator[Expr]:
    """Trees that vanish there."""
    for node in _moving(operator):
        if node.op in RELATIONS or node.op in ("Max", "Min"):
            yield node.args[1] - node.args[0]
        elif node.op in ("Abs", "sign"):
            yield node.args[0]


def _one_term(operator: Operator) -> Theorem | None:
    """A power of 0 is 0, but perhaps at the end where its exponent is least."""
    for node in _moving(operator):
        if node.op == "**" and canonical(node.args[0]) is ZERO:
            if operator.is_finite and not decide(operator.context, at_most(operator.low, operator.high)):
                return operator.law("empty")
            is_first = (coefficients(normal_form(node.args[1]), operator.k)[-1].rational or 0) > 0
            rest = operator.over(low=operator.low + 1) if is_first else operator.over(high=operator.high - 1)
            zero, cut = rest.law("zero"), operator.law("split", c=operator.low if is_first else operator.high - 1)
            return from_equations(
                operator.context, operator.node, right_side(cut).args[not is_first], [(1, cut), (1, zero)]
            )
    return None


def _as_combination(operator: Operator, parts: Sequence[tuple[Form, Form]]) -> Theorem | None:
    """The term is the sum of the products of the pairs, in which the first is constant."""
    context, trees = operator.context, [(c.tree, term.cancelled().tree) for c, term in parts]
    if len(parts) <= 1:
        return None if parts else operator.law("zero")
    for c, term in trees:
        require_defined(context, c)
        closed(context, operator.over(term).node)
    whole, equations = operator.combination(trees)
    total = add(*(c * operator.over(term).node for c, term in trees))
    return from_equations(
        context, operator.node, total, ((1, each) for each in (operator.equals(whole.body), *equations))
    )


def _by_groups(operator: Operator) -> Theorem | None:
    """Terms that differ by rational factors stay together."""
    found = groups(normal_form(operator.body), operator.k)
    return _as_combination(operator, [(UNIT, factor * Form.term(core)) for core, factor in found.items()])


def _by_partial_fractions(operator: Operator) -> Theorem | None:
    """In a series with no other factor, each simple pole is taken with the first, as alone it would diverge."""
    k = operator.k
    core, factor = one_group(operator.body, k)
    if not denominator([factor], k):
        return None
    basis = partial_fraction_basis(factor, k)
    if not core and not operator.is_finite:
        simple = [each for each in basis if len(coefficients(multiplied_out(denominator([each], k)), k)) == 2]
        basis = [each for each in basis if each not in simple] + [each * simple[0] for each in simple[1:]]
    parts = in_basis(factor, basis, k, operator.context.budget)
    return _as_combination(operator, [(c, each * Form.term(core)) for c, each in parts])


def _by_falling_factorials(operator: Operator) -> Theorem | None:
    """A polynomial factor in Newton's basis. A sum with such a factor starts at its first term that is not 0."""
    k = operator.k
    core, factor = one_group(operator.body, k)
    degree = len(coefficients(top := (factor * multiplied_out(denominator([factor], k))).cancelled(), k)) - 1
    if not core or degree < 1:
        return None
    starts = [ZERO] if operator.is_finite else [operator.low]
    basis = [product_of(normal_form(k - starts[0] - i) for i in range(j)) for j in range(degree + 1)]
    parts = [(c, each * factor / top * Form.term(core)) for c, each in in_basis(top, basis, k, operator.context.budget)]
    if parts[1:]:
        return _as_combination(operator, parts)
    if operator.is_finite and (
        operator.low is not ZERO or not decide(operator.context, at_most(degree - 1, operator.high))
    ):
        return None
    closed(operator.context, operator.over(low=operator.low + degree).node)
    return operator.law("split", c=operator.low + (degree - 1))


_BY_TAKING_APART = (_by_groups, _by_partial_fractions, as_hypergeometric, _by_falling_factorials)


def _by_parity(operator: Operator) -> Theorem | None:
    """Where the term depends on half the index, the even terms and the odd ones are summed apart."""
    k = operator.k
    halves = (node for node in _moving(operator) if node.op in ("floor", "ceiling", "Mod", "factorial2", "sin", "cos"))
    if not any(period(node, k) in (2, 4) for node in halves) or not (low := operator.low).op == "number":
        return None
    for r in 0, 1:
        high = call("floor", (operator.high - low - r) / 2) if operator.is_finite else None
        closed(operator.context, operator.over(operator.at(low + 2 * k + r), 0, high).node)
    return operator.law("parity")


def _by_partial_sums(operator: Operator) -> Theorem | None:
    context = operator.context
    n, x = context.fresh("n", Kind.INTEGER, operator.node, operator.k), context.fresh("x", Kind.REAL, operator.node)
    there = context.assuming(at_most(operator.low, n))
    sums = closed(there, operator.over(high=n).node)
    limit = closed(context, bind("Limit", x, substitute(right_side(sums), {n: x}), INFINITY, -1))
    each = context.by(rules.generalisation, for_all(n, integer_range(operator.low, INFINITY), sums.conclusion), n)
    restated(context, each, standardised(each.conclusion))
    restated(context, limit, standardised(limit.conclusion))
    value = substitute(right_side(sums), {n: x})
    return operator.law("limit", g=lambda_(x, value), c=right_side(limit))


def _by_factors(operator: Operator) -> Theorem | None:
    """A finite product of linear factors is one of rising factorials."""
    k, body = operator.k, canonical(operator.body)
    if k not in body.free:
        return operator.law("constant", c=body)
    if equation := by_multiplicativity(operator):
        return equation
    if body.op == "**" and k not in body.args[0].free:
        return operator.law("powers", x=body.args[0], f=body.args[1])
    c, shifts, _ = parameters(normal_form(body), k)
    return operator.law(f"rising_{len(shifts)}", c=c, **{f"u{i + 1}": u for i, u in enumerate(shifts)})


def _through_gamma(operator: Operator) -> Theorem | None:
    k = operator.k
    core, factor = one_group(operator.body, k)
    _, upper, lower = parameters(factor, k)
    values = {f"{x}{i + 1}": c for x, each in (("u", upper), ("v", lower)) for i, c in enumerate(each)}
    if core:
        values["c"] = next(iter(parameters(normal_form(core[0][0].tree), k)[2]), ZERO)
    if len(upper) != len(lower):
        return None
    found = operator.law(f"{'weierstrass' if core else 'rational'}_{len(upper)}", **values)
    model = Operator(operator.context, found.conclusion.args[0], operator.node)
    return chained(operator.context, operator.equals(model.at(k)), found)


def _through_logarithms(operator: Operator) -> Theorem | None:
    if not operator.inside.holds(less(0, operator.body)):
        return None
    closed(operator.context, standardised(bind("Sum", operator.k, call("log", operator.body), *operator.node.args)))
    return operator.law("through_logarithms")
