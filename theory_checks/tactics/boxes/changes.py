"""Makes an order fit for a cover: by a change of variables, by Lagrange multipliers, or by bounding an integral."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

from flint import acb, arb, fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...numerics.programs import linear_terms
from ...polynomial.normal import canonical
from ...semantics.calculus import NoDerivative, derivative
from ...terms.arithmetic import add
from ...terms.build import body_at, substitute
from ...terms.logic import ORDERS, at_most, equal, less
from ...terms.sets import constraints
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..context import Context, Stuck
from ..rewriting.equations import rewritten, rewritten_back
from .regions import Region, gap_at, value_at

Prover = Callable[[Context, Expr], Theorem | None]
_MOST_ACTIVE = 3


def by_elimination(context: Context, goal: Expr, prove: Prover) -> Theorem | None:
    """Solves a given equation for a variable of the goal that is a term of it. Its bounds become constraints."""
    facts = [theorem.conclusion for theorem in context.facts]
    for fact, x, weight in (each for given in facts if given.op == "==" for each in _solvable(given, goal)):
        value = canonical(x - gap(fact) / weight)
        equation = context.by(rules.combination, equal(x, value), ((Number(-1 / weight), ((fact, 1),)),))
        others = [other for other in facts if x in other.free and other is not fact and other.op in (*ORDERS, "==")]
        there = context.knowing(*(rewritten(context, other, [equation]) for other in others)).forgetting([x])
        return prove(there, substitute(goal, {x: value})) and rewritten_back(context, goal, [equation])
    return prove(context, goal)


def _solvable(equation: Expr, goal: Expr) -> Iterator[tuple[Expr, Symbol, fmpq]]:
    weights, _ = linear_terms((equation.args[0], fmpq(-1)), (equation.args[1], fmpq(1)))
    for x, weight in reversed(weights.items()):
        is_alone = all(x not in term.free for term in weights if term is not x)
        if isinstance(x, Symbol) and x in goal.free and x.kind <= Kind.REAL and weight and is_alone:
            yield equation, x, weight


def on_a_rectangle(context: Context, goal: Expr, region: Region, prove: Prover) -> Theorem | None:
    """Where a constraint is an end of one variable, that becomes a share of the way from its one end to the other."""
    for constraint, y, weight in (each for given in region.constraints for each in _solvable(given, goal)):
        edge, (low, high) = canonical(y - gap(constraint) / weight), region.ends[y]
        low, high = (edge, high) if weight > 0 else (low, edge)
        some = context.at_depth(0).lemma("order.between", x=y, a=low, b=high).conclusion
        assert isinstance(some, Binder)
        s = context.fresh("s", Kind.REAL, goal)
        inner = context.assuming(*constraints(s, some.args[0]), equation := body_at(some, s))
        there = inner.knowing(*map(context.prove, region.bounds)).forgetting([y])
        if not prove(there, substitute(goal, {y: equation.args[1]})):
            return None
        rewritten_back(inner, goal, [inner.prove(equation)])
        context.by(rules.choice, some, s, goal)
        return context.by(rules.remark, "a change of variable", goal)
    return None


def by_multipliers(context: Context, goal: Expr, region: Region, point: tuple[Expr, ...], prove: Prover) -> Theorem:
    """Takes off the multiples of the constraints that make the gap stationary at a point of contact."""
    values = dict(zip(region.variables, point, strict=True))
    free = [x for x in region.variables if values[x] not in region.ends[x]]
    active = [
        each for each in region.constraints if (slack := gap_at(context, each, values)) is not None and not slack > 0
    ]
    try:
        slopes = {each: [substitute(derivative(gap(each), x), values) for x in free] for each in (goal, *active)}
    except NoDerivative:
        raise Stuck from None
    for chosen in (some for count in range(1, _MOST_ACTIVE + 1) for some in combinations(active, count)):
        multipliers = _solved(context, [[*row] for row in zip(*map(slopes.get, (*chosen, goal)), strict=True)])
        if multipliers and all(context.holds(less(ZERO, each)) for each in multipliers):
            pairs = [*zip(multipliers, chosen, strict=True)]
            lagrangian = Call(
                goal.op, (add(goal.args[0], *(weight * gap(each) for weight, each in pairs)), goal.args[1])
            )
            if prove(context, lagrangian):
                terms = ((ONE, ((less(ZERO, weight), 1), (each, 1))) for weight, each in pairs)
                context.by(rules.combination, goal, ((ONE, ((lagrangian, 1),)), *terms))
                return context.by(rules.remark, "Lagrange multipliers", goal)
    raise Stuck


def _solved(context: Context, rows: list[list[Expr]]) -> list[Expr]:
    """The solution of linear equations in constants, if they seem to have just one. A row ends with its right side."""

    def is_not_0(entry: Expr) -> bool:
        return (value := value_at(context, entry, {})) is not None and value != 0

    unknowns = len(rows[0]) - 1 if rows else 0
    for k in range(unknowns):
        if (at := next((i for i in range(k, len(rows)) if is_not_0(rows[i][k])), None)) is None:
            return []
        pivot = [canonical(entry / rows[at][k]) for entry in rows[at]]
        others = [
            [canonical(a - row[k] * b) for a, b in zip(row, pivot, strict=True)] for row in rows[:at] + rows[at + 1 :]
        ]
        rows = [*others[:k], pivot, *others[k:]]
    return [] if any(is_not_0(row[-1]) for row in rows[unknowns:]) else [row[-1] for row in rows[:unknowns]]


def with_operators_bounded(context: Context, goal: Expr, region: Region) -> Region:
    """A constant that takes an oracle to evaluate, such as an integral, becomes a variable between narrow bounds."""
    from ...oracles.enclosures import enclosure
    from ..enclosures import evaluated

    for constant in dict.fromkeys(_hard_constants(goal)):
        if isinstance(value := enclosure(constant, {}, context.budget), acb):
            raise Stuck
        middle = (value := arb(value)).mid().fmpq()
        margin = fmpq(2) ** int((4 * value.rad() + (abs(value) + 2**-200) / 2**44).log_base(2).upper().ceil().fmpq())
        steps = (middle / margin).floor()
        bounds = at_most((steps - 1) * margin, constant), at_most(constant, (steps + 2) * margin)
        if not all(evaluated(context, bound) for bound in bounds):
            raise Stuck
        region = replace(region, variables=(*region.variables, constant), bounds=region.bounds + bounds)  # type: ignore[arg-type]
    return region


def _hard_constants(node: Expr) -> Iterator[Expr]:
    if node.free:
        yield from (constant for arg in node.args for constant in _hard_constants(arg))
    else:
        yield from (term for term in linear_terms((node, fmpq(1)))[0] if any(isinstance(n, Binder) for n in walk(term)))
