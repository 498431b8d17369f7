"""Derivatives whose order is not a number: by a table, or by induction on the order."""

from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import body_at, lambda_, substitute
from ...terms.logic import all_of, at_most, equal, for_all, implies
from ...terms.sets import COMPLEXES, REALS, integer_range
from ...terms.tree import INFINITY, ONE, ZERO, Binder, Expr, Kind, Number, Symbol, as_integer
from ..closed_forms import as_stated
from ..context import FAILURES, Context, Stuck
from ..rewriting import chained, rewritten, right_side
from .comparison import linear_in
from .derivatives import about, by_the_same_values, derivative_value, differentiated
from .integrands import Integrands
from .tables import functions_in, instances, lemmas_with

_HIGHEST_POWER = 4


def by_the_table(context: Context, node: Expr) -> Theorem:
    """Term by term, where each term is a constant times a function of the table."""
    assert isinstance(node, Binder)
    t = context.fresh(node.variable, node.variable.kind, node)
    reader, body = Integrands(context, t), body_at(node, t)
    parts = [_listed(node, part, reader) for part in (body.args if body.op == "+" else [body])]
    found, so_far = about(context, "derivatives.of_zero", node), add()
    for c, function, known in parts:
        step = about(context, "derivatives.linear", node, f=lambda_(t, so_far), g=lambda_(t, function), c=c)
        found, so_far = chained(context, step, _values_in(context, step, found, known)), so_far + c * function
    same = by_the_same_values(context, node, t, [], so_far)
    return chained(context, same, _values_in(context, same, found))


def _values_in(context: Context, equation: Theorem, *known: Theorem) -> Theorem:
    """Each lemma has its own name for the variable."""
    nodes = [node for node in evaluated_parts(right_side(equation)) if node.op == "Derivative"]
    pairs = [(node, each) for each in known for node in nodes if canonical(node) is canonical(each.conclusion.args[0])]
    return rewritten(context, right_side(equation), [as_stated(context, k, equal(n, right_side(k))) for n, k in pairs])


def _listed(node: Binder, body: Expr, reader: Integrands) -> tuple[Expr, Expr, Theorem]:
    context, t, term = reader.inside, reader.x, reader.term(body)
    if not term.powers:
        term = term._replace(powers={t: ZERO})
    for name, operator in lemmas_with(("higher_derivatives",), functions_in(term.moving, reader)):
        if operator.variable.kind is t.kind:
            places = tuple(zip(operator.args, node.args, strict=True))
            for values in instances(operator, term, reader, places):
                values |= {symbol: value for symbol, value in places if isinstance(symbol, Symbol)}
                with suppress(*FAILURES):
                    known = context.lemma(name, **{symbol.name: value for symbol, value in values.items()})
                    return term.coefficient, substitute(operator.body, {**values, operator.variable: t}), known
    if len(term.powers) > 1 and 0 < (as_integer(term.powers.get(t, ZERO)) or 0) <= _HIGHEST_POWER:  # Leibniz's rule
        rest = canonical(term.moving / t)
        return term.coefficient, t * rest, about(context, "derivatives.times_the_variable", node, f=lambda_(t, rest))
    raise Stuck


def _of_symbolic_order(goal: Expr) -> list[Binder]:
    derivatives = (node for node in evaluated_parts(goal) if isinstance(node, Binder) and node.op == "Derivative")
    return [node for node in derivatives if node.args[1].free]


def _in_the_next_orders(context: Context, slope: Binder) -> Theorem:
    """The derivative of a formula in derivatives, with none of those looked up in the table."""

    def one_step(node: Expr) -> Theorem:
        equation = derivative_value(context, node)
        if equation is None:
            raise Stuck
        return as_stated(context, equation, equal(node, right_side(equation)))

    found = one_step(slope)
    inner = [node for node in evaluated_parts(right_side(found)) if node.op == "Derivative" and node.args[1] is ONE]
    return chained(context, found, rewritten(context, right_side(found), [*map(one_step, inner)]))


def between_orders(context: Context, goal: Expr) -> Theorem | None:
    """A recurrence comes before the table, whose formulas would only hide it."""
    return by_induction_on_the_order(context, goal) if _of_symbolic_order(goal)[1:] else None


def by_induction_on_the_order(context: Context, goal: Expr) -> Theorem | None:
    """An identity between the derivatives of one function, where each case is the derivative of the one before."""
    nodes = _of_symbolic_order(goal)
    if len({(node.variable, node.body, node.args[0], node.args[1].free) for node in nodes}) != 1:
        return None
    x, [n, *others] = nodes[0].variable, nodes[0].args[1].free
    shifts = {node: normal_form(node.args[1] - n).rational for node in nodes}
    if (
        others
        or n.kind is not Kind.INTEGER
        or n in nodes[0].body.free
        or nodes[0].args[0] is not x
        or None in shifts.values()
    ):
        return None
    highest = max(nodes, key=lambda node: shifts[node] or 0)
    [weight], _ = linear_in(context, gap(goal), [highest])
    claim = canonical(gap(goal) / weight) if len(nodes) == 1 else gap(goal)
    facts = [fact.conclusion for fact in context.facts if x in fact.conclusion.free and n not in fact.conclusion.free]
    signs = [fact for fact in facts if fact.op == "<" and x.kind is Kind.REAL]
    marker = add(nodes[0].body, *(1 / gap(fact) for fact in facts if fact.op == "!="))
    t, m = context.fresh(x, x.kind, goal, x), context.fresh(n, Kind.INTEGER, goal, n)
    first = next(k for k in map(Number, range(8, -9, -1)) if k.value < -7 or context.holds(at_most(k, n)))
    near, zero = [substitute(sign, {x: t}) for sign in signs], substitute(marker - marker, {x: t})
    region = all_of(*near, defined(zero))

    def at(order: Expr, point: Expr = t) -> Expr:
        return substitute(claim, {n: order, x: point})

    def statement(order: Expr) -> Binder:
        return for_all(t, REALS if x.kind is Kind.REAL else COMPLEXES, implies(region, equal(at(order), 0)))

    def step(there: Context, premise: Expr) -> Theorem | None:
        if m not in premise.free:
            return None
        s = there.fresh(x, x.kind, premise, t, x)
        here = there.assuming(substitute(region, {t: s}))
        assumed = here.assuming(region)
        assumed.by(rules.instance, statement(m), t)
        assumed.by(rules.modus_ponens, implies(region, equal(at(m), 0)))
        slope = Binder("Derivative", t, at(m), (s, ONE))
        assumed.by(rules.combination, equal(at(m), zero), ((ONE, ((equal(at(m), 0), 1),)),))
        flat = by_the_same_values(here, slope, t, near, zero)
        nothing = differentiated(here, zero, t, at=s)
        formula = _in_the_next_orders(here, slope)
        ratio = (
            ONE
            if len(nodes) == 1
            else canonical(substitute(weight, {n: m + 1, x: s}) / substitute(weight, {n: m, x: s}))
        )
        following = equal(at(m + 1, s), ratio * right_side(formula))
        link = here.holds(following) or here.prove(following)
        reasons = (
            (ONE, link.conclusion),
            (-ratio, formula.conclusion),
            (ratio, flat.conclusion),
            (ratio, nothing.conclusion),
        )
        here.by(rules.combination, equal(at(m + 1, s), 0), tuple((c, ((each, 1),)) for c, each in reasons))
        return there.by(rules.generalisation, premise, s)

    always = for_all(m, integer_range(first, INFINITY), statement(m))
    context.by(rules.induction, always, m, each=step)
    instance = context.by(rules.instance, context.by(rules.instance, always, n).conclusion, x)
    vanishes = context.by(rules.modus_ponens, instance.conclusion)
    return context.by(rules.combination, goal, ((-(weight if len(nodes) == 1 else ONE), ((vanishes.conclusion, 1),)),))
