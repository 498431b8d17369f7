"""Sums that are written out at length. They are taken term by term, since to multiply them out takes too long."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import Term
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import ORDERS, all_of, at_most, for_all, implies, less
from ...terms.sets import REALS, interval
from ...terms.tree import INFINITY, ONE, ZERO, Call, Expr, Kind, Number, Symbol, walk
from ..context import Context, Stuck
from ..rewriting import equal_by_algebra, rewritten_back, right_side, simplified_as_it_stands
from .substitution import in_new_variables, instance

_LONG, _MOST_SUMS, _DEPTH = 7, 4, 5


def by_cauchy_schwarz(context: Context, goal: Expr) -> Theorem | None:
    """Where the terms of one sum are the geometric means of those of two others. One of the three may be numbers."""
    sums, there = _long_sums(context, goal), context.at_depth(0)

    def attempt() -> Theorem | None:
        with context.trying(1 / 3):
            return _with_names(there, goal, sums, [_by_halves(there, rows) for rows in _triples(sums)])
        return None

    return context.once((by_cauchy_schwarz, goal), attempt) if sums[1:] else None


def by_the_geometric_mean(context: Context, goal: Expr) -> Theorem | None:
    """AM-GM, for a sum of positive monomials. Their product gets a name too, if it is written anywhere."""
    sums, there = _long_sums(context, goal), context.at_depth(0)
    if len(sums) != 1 or not all(normal_form(term).monomial for term in sums[0].args):
        return None
    context.deeper()

    def attempt() -> Theorem | None:
        product, count = multiply(*sums[0].args), len(sums[0].args)
        is_written = product in walk(goal, *(fact.conclusion for fact in context.facts))
        with context.trying(1 / 3):
            mean = product ** Number(fmpq(1, count))
            mean = mean if is_written else right_side(simplified_as_it_stands(there, mean))
            return _with_names(there, goal, sums + [product] * is_written, [_am_gm(there, sums[0], mean)])
        return None

    return context.once((by_the_geometric_mean, goal), attempt)


def with_rational_denominators(context: Context, goal: Expr) -> Theorem | None:
    """As in ``1/(sqrt(k) + sqrt(k + 1))``. Such terms telescope, but not over a common denominator."""
    terms = [term for side in goal.args for node in _sums_in(side) for term in node.args if term.op == "/"]
    plainer = [(term, form) for term in terms if (form := _rationalised(term))]
    if len(plainer) < _LONG:
        return None
    return rewritten_back(context, goal, [equal_by_algebra(context, term, form.tree) for term, form in plainer])


def _rationalised(term: Expr) -> Form | None:
    top, bottom = map(normal_form, term.args)
    if len(bottom.terms) != 2 or not any(
        atom.role is Role.ROOT or e.denominator == 2 for m in bottom.terms for atom, e in m
    ):
        return None
    first, second = bottom.summands()
    norm = (first * first - second * second).rational
    return top * (first - second) / norm if norm else None


def _sums_in(tree: Expr) -> list[Expr]:
    return [node for node in evaluated_parts(tree) if node.op == "+" and len(node.args) >= _LONG]


def _long_sums(context: Context, goal: Expr) -> list[Expr]:
    """Those in many variables, in the goal and in the facts."""
    if len(goal.free) < _LONG or not goal.is_plain or not _sums_in(goal) or {*goal.args} <= {ZERO, *_sums_in(goal)[:1]}:
        return []
    formulas = [goal, *(fact.conclusion for fact in context.facts if fact.conclusion.op in (*ORDERS, "=="))]
    sums = [*dict.fromkeys(node for formula in formulas for node in _sums_in(formula) if len(node.free) >= _LONG)]
    return sums if len(sums) <= _MOST_SUMS else []


def _with_names(context: Context, goal: Expr, wholes: list[Expr], known: list[Theorem]) -> Theorem:
    """With a name for each long sum or product, few variables are left."""
    if not known:
        raise Stuck
    signs = (context.holds(less(ZERO, each)) for each in wholes if all(context.holds(less(ZERO, t)) for t in each.args))
    parts = [*(part for theorem in known for part in context.parts(theorem)), *filter(None, signs)]
    names = {context.fresh(f"S_{n + 1}", Kind.REAL, goal): each for n, each in enumerate(wholes)}
    return in_new_variables(context.at_depth(_DEPTH), goal, names, {each: x for x, each in names.items()}, parts)


def _triples(sums: list[Expr]) -> Iterator[list[tuple[Expr, Expr, Expr]]]:
    """Terms p, q and r with ``p**2 == q*r``, in the order in which the sums list them."""
    for first, second in permutations([each.args for each in sums], 2):
        if len(first) != len(second):
            continue
        pairs = [*zip(first, second, strict=True)]
        thirds = [normal_form(p**2 / q) for p, q in pairs]
        for third in [each.args for each in sums] + [tuple(r.tree for r in thirds if r.rational)]:
            if [*map(normal_form, third)] == thirds:
                yield [(p, q, r) for (p, q), r in zip(pairs, third, strict=True)]
        means = [normal_form(call("sqrt", q * r)) for q, r in pairs]
        if all(p.rational for p in means):
            yield [(p.tree, q, r) for p, (q, r) in zip(means, pairs, strict=True)]


def _is_bounded(p: Expr, q: Expr, r: Expr) -> Expr:
    return all_of(at_most(ZERO, q), at_most(ZERO, r), at_most(p**2, q * r))


def _by_halves(context: Context, rows: Sequence[tuple[Expr, Expr, Expr]]) -> Theorem:
    if len(rows) == 1:
        return context.prove(_is_bounded(*rows[0]))
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    for half in halves:
        context.parts(_by_halves(context, half))
    values = [add(*column) for half in halves for column in zip(*half, strict=True)]
    root = Context(context.search)
    return context.by(
        rules.modus_ponens, instance(context, root.once(_adding, lambda: _adding(root)), values).conclusion
    )


def _adding(root: Context) -> Theorem:
    """That the inequality holds for a sum if it holds for two parts."""
    p, q, r, u, v, w = symbols = [Symbol(name, Kind.REAL, "part") for name in "pqruvw"]
    claim = implies(all_of(_is_bounded(p, q, r), _is_bounded(u, v, w)), _is_bounded(p + u, q + v, r + w))
    there, first, second = root.assuming(claim.args[0]), at_most(p**2, q * r), at_most(u**2, v * w)
    squares = (
        (ONE, ((Call("Real", (q * w - r * v,)), 2),)),
        (Number(4), ((first, 1), (at_most(ZERO, v), 1), (at_most(ZERO, w), 1))),
        (Number(4), ((second, 1), (Call("Real", (p,)), 2))),
    )
    there.by(rules.combination, at_most((2 * p * u) ** 2, (q * w + r * v) ** 2), squares)
    cross = there.lemma("order.by_powers", x=2 * p * u, y=q * w + r * v, n=2).conclusion
    there.by(rules.combination, claim.args[1].args[-1], tuple((ONE, ((each, 1),)) for each in (first, second, cross)))
    theorem = root.by(rules.implication, claim)
    for x in reversed(symbols):
        theorem = root.by(rules.generalisation, for_all(x, REALS, theorem.conclusion), x)
    return theorem


def _am_gm(context: Context, node: Expr, mean: Expr) -> Theorem:
    """The logarithm lies below its tangent at the mean, and the logarithms of the terms add up to those of the mean."""
    count, root = len(node.args), Context(context.search).at_depth(_DEPTH)
    g, t = (Symbol(name, Kind.REAL, "part") for name in "gt")
    positive = interval(ZERO, INFINITY, low_open=True)
    tangent = root.prove(
        for_all(g, positive, for_all(t, positive, at_most(g * (1 + call("log", t) - call("log", g)), t)))
    )
    terms: list[Term] = [(count * mean, ((simplified_as_it_stands(context, call("log", mean)).conclusion, 1),))]
    for term in node.args:
        terms.append((ONE, ((instance(context, tangent, [mean, term]).conclusion, 1),)))
        terms.append((-mean, ((simplified_as_it_stands(context, call("log", term)).conclusion, 1),)))
    return context.by(rules.combination, at_most(count * mean, node), tuple(terms))
