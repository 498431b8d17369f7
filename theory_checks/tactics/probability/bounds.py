"""Proves a relation by bounding an expectation in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, permutations, tee

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...semantics.laws import support
from ...terms.arithmetic import add
from ...terms.build import call, replace, substitute
from ...terms.logic import ORDERS, at_most, equal, less, negate
from ...terms.sets import ends
from ...terms.tree import FALSE, INFINITIES, ONE, ZERO, Binder, Call, Expr, walk
from ...theory.lemmas import find
from ..abstraction import in_scalars
from ..closed_forms import NeedsCases, as_stated, closed_form, has_operators
from ..context import FAILURES, Context, Hopeless, Stuck
from ..isolation import by_a_bound_on
from ..matching import statement_of
from ..rewriting import left_side, reflexive, rewritten_back, right_side
from ..signs import sign_of
from .draws import Draw, by_branches
from .inequalities import Bound, Draws, bounds, event_of
from .means import Means
from .tables import fitting, shape_of

_MOST_CASES, _FIRST_OTHER_ROUND = 4, 6
_HARD = ("Expect", "Integral", "hyper", "gamma", "uppergamma", "erf", "erfc")


def by_bounds(context: Context, goal: Expr, allowed: int = _MOST_CASES) -> Theorem | None:
    """A closed form with special functions is left to the tactic for those. That of a tail is seldom of use."""
    if is_against_infinity(goal) or not (nodes := _expectations(goal)):
        return None
    if goal.op in ORDERS:
        context.postpone(goal, 4 if all(event_of(Draws(context, node).body) for node in nodes) else 1)
    try:
        return _bounded(context, goal, nodes)
    except NeedsCases as needs:
        condition = needs.condition

    def in_a_case(there: Context, premise: Expr) -> Theorem | None:
        return None if premise is not goal or there.holds(FALSE) else by_bounds(there, goal, allowed - 1)

    return context.by(rules.true_or_false, condition, goal, each=in_a_case) if allowed else None


def by_nothing_else(context: Context, goal: Expr) -> Theorem | None:
    """The methods for scalars would only come back to the expectation, so they wait for a deep round."""
    if 0 < context.depth < _FIRST_OTHER_ROUND and _expectations(goal):
        context.search.cutoffs += 1
        raise Hopeless
    return None


def _expectations(tree: Expr) -> list[Expr]:
    return [node for node in evaluated_parts(tree) if node.op == "Expect"]


def _bounded(context: Context, goal: Expr, nodes: list[Expr]) -> Theorem | None:
    expansions = {}
    for node in nodes:
        with suppress(*FAILURES):
            found = Means(is_exact=False).of(context, node)
            expansions[node] = as_stated(context, found, equal(node, right_side(found)))
    known = [each for each in expansions.values() if not any(n.op in _HARD for n in walk(right_side(each)))]
    unknown = [node for node in nodes if node not in map(left_side, known)]
    plainer = replace(goal, {left_side(each): right_side(each) for each in known})
    if len(unknown) > 1 or (unknown and goal.op not in ORDERS):
        known = [*expansions.values()]
        plainer = replace(goal, {left_side(each): right_side(each) for each in known})
        theorem = context.holds(plainer) or _at_each_point(context, plainer)
    elif unknown:
        theorem = by_a_bound_on(
            context,
            plainer,
            unknown[0],
            lambda there, order: _one(there, order, unknown[0], expansions.get(unknown[0])),
        )
    else:
        theorem = context.attempt(plainer)
    changed = [each for each in known if left_side(each) is not right_side(each)]
    return theorem and (rewritten_back(context, goal, changed) if changed else theorem)


def _linear(term: Expr) -> tuple[Expr, list[tuple[Expr, Expr]]]:
    """A constant, and expectations with their coefficients."""
    form, parts = normal_form(term), []
    for atom in [atom for atom in form.atoms if atom.tree.op == "Expect" and atom.role is Role.PLAIN]:
        powers = form.top.by_powers(atom)
        if not powers.keys() <= {0, 1} or any(atom in factor.atoms for factor in form.bottom):
            raise Stuck
        parts.append((Form(powers[1].terms, form.bottom).cancelled().tree, standardised(atom.tree)))
        form = Form(powers[0].terms, form.bottom).cancelled() if 0 in powers else Form.number(0)
    if any(node.op == "Expect" for node in walk(form.tree, *(c for c, _ in parts))):
        raise Stuck
    return form.tree, parts


def _at_each_point(context: Context, goal: Expr) -> Theorem | None:
    """A relation that is linear in expectations over one law is the mean of one that may hold at each point."""
    constant, parts = _linear(gap(goal))
    if not parts or goal.op == "!=" or len({node.args[0] for _, node in parts}) > 1:
        return None
    draw, _ = Draw.of(context.assuming(), Binder("Expect", parts[0][1].variable, goal, parts[0][1].args))  # type: ignore[attr-defined]
    body = add(constant, *(c * draw.body(node) for c, node in parts))
    if not draw.inside.attempt(Call(goal.op, (ZERO, body))):
        return None
    zero, one = (draw.lemma("constant", c=c) for c in (ZERO, ONE))
    whole = draw.as_a_sum(body, [(constant, one), *((c, reflexive(context, node)) for c, node in parts)])
    name = {"<=": "monotonicity", "<": "strictness", "==": "congruence"}[goal.op]
    compared = draw.lemma(name, f=ZERO, g=body).conclusion
    terms = [(ONE, compared), (ONE, whole.conclusion), (-ONE, zero.conclusion)]
    return context.by(rules.combination, goal, tuple((c, ((formula, 1),)) for c, formula in terms))


def _one(context: Context, order: Expr, node: Expr, expansion: Theorem | None) -> Theorem | None:
    """An order with one expectation alone on a side."""

    def by_its_terms() -> Theorem | None:
        if not expansion or not _term_by_term(context, replace(order, {node: right_side(expansion)})):
            return None
        return context.recall(order) or rewritten_back(context, order, [expansion])

    def as_a_whole() -> Theorem | None:
        is_done = expansion and right_side(expansion) is standardised(node)
        return (
            None if is_done else _covered(context, order, node, _Lazy(_classical(context, node, order.args[0] is node)))
        )

    is_exponential = any(part.op == "exp" for side in order.args if side is not node for part in walk(side))
    for method in (by_its_terms, as_a_whole)[:: 1 if is_exponential else -1]:
        with context.trying(3 / 4):
            if theorem := method():
                return theorem
    return None


def _term_by_term(context: Context, goal: Expr) -> Theorem | None:
    """What room the goal leaves is shared out among its expectations."""
    constant, parts = _linear(gap(goal))
    if found := _in_a_slab(context, goal, parts):
        return found
    signed, equations = [], []
    for c, node in parts:
        sign, _ = sign_of(context, c, strict=True)
        if sign > 0 and (other := _complement(context, node)):
            equations.append((-c, ((other.conclusion, 1),)))
            constant, c, node, sign = constant + c, -c, _linear(right_side(other))[1][0][1], -1
        signed.append((canonical(sign * c), sign, node))
    room, count = canonical(constant), len(signed)
    uneven = permutations(room.args) if room.op == "+" and len(room.args) == count == 2 else ()
    for shares in [(room / count,) * count, *uneven] if count else ():
        terms = []
        for (weight, sign, node), share in zip(signed, shares, strict=True):
            limit = canonical(-sign * share / weight)
            order = Call(goal.op, (node, limit) if sign < 0 else (limit, node))
            rows = _Lazy(
                chain(bounds_of_the_law(context, node) if sign < 0 else (), _classical(context, node, sign < 0))
            )
            if not _covered(context, order, node, rows):
                break
            terms.append((ONE, ((context.prove(less(0, weight)).conclusion, 1), (order, 1))))
        else:
            return context.by(rules.combination, goal, (*terms, *equations))
    return _at_each_point(context, goal)


def _in_a_slab(context: Context, goal: Expr, parts: list[tuple[Expr, Expr]]) -> Theorem | None:
    """The difference of two tails is at most the distance between their levels times the peak of the density."""
    if len(parts) != 2 or normal_form(parts[0][0] + parts[1][0]):
        return None
    (_, wide), (_, narrow) = sorted(parts, key=lambda part: not context.holds(less(part[0], 0)))
    draw, first = Draw.of(context, wide)
    shapes = [shape_of(body, draw.x) for body in (first, draw.body(narrow))]
    levels = [shape.t for shape in shapes if shape and shape.side.startswith("t") and shape.r is ZERO]
    if not draw.has("tails.slab") or narrow.args != wide.args or len(levels) < 2:
        return None
    slab, body = draw.lemma("tails.slab", s=levels[0], t=levels[1]), first - draw.body(narrow)
    whole = draw.as_a_sum(body, [(ONE, reflexive(context, wide)), (-ONE, reflexive(context, narrow))])
    compared = draw.lemma("monotonicity", by_branches, f=body, g=draw.body(left_side(slab)))
    terms = ((ONE, slab), (ONE, compared), (-ONE, whole))
    bound = context.by(
        rules.combination, at_most(wide - narrow, right_side(slab)), tuple((c, ((t.conclusion, 1),)) for c, t in terms)
    )
    return in_scalars(context.knowing(bound), goal)


def _complement(context: Context, node: Expr) -> Theorem | None:
    """``a probability == 1 - that of the opposite``."""
    draws = Draws(context, node)
    if (event := event_of(draws.body)) is None:
        return None
    draws.context.at_depth(max(context.depth, 1)).prove(defined(node))
    body, other, found = draws.body, call("Indicator", negate(event)), None
    for draw in reversed(draws.draws):
        draw.context.at_depth(max(context.depth, 1)).prove(defined(draw.mean(other)))
        parts = [(ONE, draw.lemma("constant", c=ONE)), (-ONE, reflexive(draw.context, draw.mean(other)))]
        each = found and (lambda there, goal, known=found: there.knowing(known).holds(goal))
        found, body, other = draw.as_a_sum(body, parts, each), draw.mean(body), draw.mean(other)
    return found


def _classical(context: Context, node: Expr, is_upper: bool) -> Iterator[Bound]:
    """A lower bound on a probability is an upper bound on that of the opposite."""
    if is_upper or not (equation := _complement(context, standardised(node))):
        yield from bounds(context, node, is_upper)
        return
    for bound in bounds(context, _linear(right_side(equation))[1][0][1], True):

        def prove(there: Context, bound: Bound = bound) -> Theorem:
            return there.knowing(equation, bound.prove(there)).prove(at_most(1 - bound.value, standardised(node)))

        yield bound._replace(value=1 - bound.value, prove=prove)


def bounds_of_the_law(context: Context, node: Expr) -> Iterator[Bound]:
    """The upper bounds that the support gives, and the table of tails; and then the exact value."""
    draw, body = Draw.of(context, node)
    if (shape := shape_of(body, draw.x)) is None:
        return
    if shape.side:
        is_upper, end = shape.side[0] == "t", ends(support(draw.law))[shape.side[0] == "t"]
        beyond = less if "=" in shape.side and support(draw.law).op[0] != "(" else at_most
        if end not in INFINITIES:
            condition = beyond(end, shape.t) if is_upper else beyond(shape.t, end)
            yield Bound((condition,), ZERO, "", lambda there: Draws(there, node).by_a_body(ZERO, True))
        if not is_upper and draw.has("symmetry"):
            shape = shape._replace(t=canonical(-shape.t), side="t <= x" if "=" in shape.side else "t < x")
    weaker = [shape._replace(side=shape.side.replace("<", "<="))] * (bool(shape.side) and "=" not in shape.side)
    for name, values in (row for each in (*weaker, shape) for row in fitting("tails", draw, each)):
        statement, lemma = statement_of(draw.full_name(name)), find(draw.full_name(name))
        chosen = dict(zip(statement.symbols, draw.values(name, values), strict=True))  # type: ignore[arg-type]

        def prove(there: Context, name: str = name, values: dict[str, Expr] = values) -> Theorem:
            return _by_a_row(Draw(there, draw.law, draw.x), body, name, values)

        conditions = tuple(substitute(condition, chosen) for condition in statement.conditions)
        yield Bound(conditions, substitute(statement.formula.args[1], chosen), lemma.source if lemma else "", prove)
    exact = closed_form(context, node) if shape.side and not draw.record.is_discrete else None
    if exact and not has_operators(right_side(exact)):
        yield Bound((), right_side(exact), "", lambda _: exact)


def _by_a_row(draw: Draw, body: Expr, name: str, values: dict[str, Expr]) -> Theorem:
    """The row may be for the mirror image of the event, or for one with its end."""
    row = draw.lemma(name, **values)
    theorems, other = [row], draw.body(left_side(row))
    if event_of(body) and (body.args[1].args[0] is draw.x) != (other.args[1].args[0] is draw.x):
        other = substitute(other, {draw.x: -draw.x})
        theorems.append(draw.lemma("symmetry", f=other))
    if event_of(body) and draw.mean(body) is not draw.mean(other):
        theorems.append(draw.context.parts(draw.lemma("majorant", by_branches, f=body, g=other))[-1])
    elif draw.mean(body) is not draw.mean(other):
        theorems.append(draw.lemma("congruence", by_branches, f=body, g=other))
    goal = at_most(draw.mean(body), right_side(row))
    terms = tuple((ONE, ((theorem.conclusion, 1),)) for theorem in theorems)
    return draw.context.by(rules.combination, goal, terms)


class _Lazy:
    """Bounds that are worked out only as far as they are asked for, and only once."""

    def __init__(self, source: Iterator[Bound]) -> None:
        self.source = source

    def __iter__(self) -> Iterator[Bound]:
        self.source, copy = tee(self.source)
        return copy


def _covered(context: Context, order: Expr, node: Expr, rows: _Lazy, used: Sequence[Bound] = ()) -> Theorem | None:
    """By the first bound that is good enough where it applies, and by the others where it does not."""
    for bound in (bound for bound in rows if bound not in used):
        with context.trying(2 / 3):
            if theorem := _where_it_applies(context, order, node, rows, (*used, bound), bound.conditions):
                return theorem
    return None


def _where_it_applies(
    context: Context, order: Expr, node: Expr, rows: _Lazy, used: Sequence[Bound], conditions: Sequence[Expr]
) -> Theorem | None:
    bound = used[-1]
    open_ones = [condition for condition in conditions if not context.holds(condition)]
    if any(condition.op not in ORDERS or context.holds(negate(condition)) for condition in open_ones):
        return None
    places = [context.assuming(*open_ones[:k]) for k in range(len(open_ones) + 1)]
    there, is_enough = places[-1], replace(order, {node: bound.value})
    if there.samples.refute(is_enough) or (open_ones and there.holds(FALSE)):
        return None
    if not (compared := there.attempt(is_enough)):
        return None
    found = bound.prove(there)
    found = there.by(rules.remark, bound.source, found.conclusion) if bound.source else found
    terms = ((ONE, ((compared.conclusion, 1),)), (ONE, ((found.conclusion, 1),)))
    theorem = there.by(rules.combination, order, terms)
    for place, condition in reversed(list(zip(places, open_ones, strict=False))):
        if place.samples.refute(condition) or not place.attempt(condition):
            outside = place.assuming(negate(condition))
            if not (outside.holds(order) or _covered(outside, order, node, rows, used)):
                return None
        else:
            place.assuming(negate(condition)).by(rules.contradiction, condition, order)
        theorem = place.by(rules.true_or_false, condition, order)
    return theorem
