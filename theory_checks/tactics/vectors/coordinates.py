"""Between norms and inner products, and sums over the coordinates."""

from contextlib import suppress

from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import evaluated_parts
from ...terms.build import body_at, call, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, at_most
from ...terms.sorts import IllSorted, shape
from ...terms.tree import INFINITY, ONE, Binder, Expr, Kind, Number, as_integer, walk
from ..abstraction import in_scalars
from ..closed_forms import closed_form
from ..context import FAILURES, Context, plainly
from ..isolation import by_a_bound_on
from ..rewriting import chained, equal_by_algebra, left_side, rewritten, rewritten_back, right_side
from ..signs import factors_of
from ..sums.linearity import expanded
from ..sums.operators import Operator, from_equations, operators_in
from .equations import vectors_in

TWO = Number(2)
_SHORT = 8


def order_of(norm: Expr) -> Expr:
    return norm.args[1] if norm.args[1:] else TWO


def about_a_norm(context: Context, name: str, norm: Expr, **values: Expr) -> Theorem:
    """A lemma of ``norms`` that comes in one form for a finite order, and one for oo."""
    x, p = norm.args[0], order_of(norm)
    return context.lemma(
        f"norms.{name}{'_largest' * (p is INFINITY)}", plainly, **{"d": shape(x)[0], "x": x, "p": p} | values
    )


def gathered(context: Context, node: Expr) -> Theorem | None:
    """The rewrite that makes norms and inner products of sums, and takes a scalar factor out of a norm."""
    if equation := expanded(context, node):
        return equation
    with suppress(IllSorted, *FAILURES):
        return _factor_outside(context, node) if node.op == "norm" else _as_a_whole(context, node)
    return None


def _factor_outside(context: Context, norm: Expr) -> Theorem | None:
    form = normal_form(norm.args[0])
    powers = factors_of(form)[1] if form else []
    scalars = [base**power for base, power in powers if kind(base) <= Kind.COMPLEX]
    if not scalars:
        return None
    c = call("*", *scalars)
    found = about_a_norm(context, "homogeneity", norm, x=canonical(norm.args[0] / c), c=c)
    return chained(context, equal_by_algebra(context, norm, left_side(found)), found)


def _as_a_whole(context: Context, node: Expr) -> Theorem | None:
    if not isinstance(node, Binder) or node.op != "Sum" or node.args[0] is not ONE:
        return None
    entries = {part: part.args[0] for part in walk(node.body) if part.op == "index" and part.args[1] is node.variable}
    base, power = node.body.args if node.body.op == "**" else (node.body, ONE)
    values: dict[str, Expr]
    if node.body.op == "*" and len(node.body.args) == 2 and {*node.body.args} <= entries.keys():
        name, values = "dot", dict(zip("xy", map(entries.__getitem__, node.body.args), strict=True))
    elif base in entries and (as_integer(power) or 1) % 2 == 0:
        name, values = "even_power", {"x": entries[base], "n": power / 2}
    elif base.op == "Abs" and entries:
        name, values = "power", {"x": replace(base.args[0], entries), "p": power}
    else:
        return None
    if shape(values["x"]) != node.args[1:] or any(node.variable in value.free for value in values.values()):
        return None
    found = context.lemma(f"coordinates.{name}", plainly, d=node.args[1], **values)
    return from_equations(context, node, left_side(found), [(-1, found)])


def scattered(context: Context, node: Expr, with_roots: bool = False) -> Theorem | None:
    """An inner product, or a norm to the power of its order, as a sum. With roots, any norm."""
    norm, power = node.args if node.op == "**" else (node, ONE)
    if node.op == "dot":
        return context.lemma("coordinates.dot", d=shape(node.args[0])[0], x=node.args[0], y=node.args[1])
    if norm.op != "norm" or (node is not norm and canonical(power) is not canonical(order_of(norm))):
        return None
    x, p = norm.args[0], order_of(norm)
    if node is norm and p is not ONE and not with_roots:
        return None
    is_even = (as_integer(p) or 1) % 2 == 0
    name = "largest" if p is INFINITY else "length" if node is norm and p is TWO else "norm" if power is not p else None
    found = context.lemma(
        f"coordinates.{name or ('even_power' if is_even else 'power')}",
        d=shape(x)[0],
        x=x,
        p=p,
        n=ONE if p is INFINITY else p / 2,
    )
    return from_equations(context, node, right_side(found), [(1, found)])


def written_out(context: Context, node: Expr) -> Theorem | None:
    """The rewrite that works out the norms and inner products of vectors that are given by formulas."""
    if node.op == "Sup":
        return closed_form(context.at_depth(2), node)
    return scattered(context, node, with_roots=True) or expanded(context, node)


def by_coordinates(context: Context, goal: Expr) -> Theorem | None:
    """Writes the goal and the facts with sums, for the methods of sums. In a known dimension that leaves scalars."""
    facts = [fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS]
    readings = [node for node in evaluated_parts(goal) if node.op in ("dot", "norm")]
    entries = [node for node in walk(goal) if node.op == "index"]
    is_short = not vectors_in(goal) or all(context.holds(at_most(shape(n.args[0])[0], _SHORT)) for n in readings)
    if not readings or not (entries or is_short or any(node.args[1:] for node in readings if node.op == "norm")):
        return None

    def equations(formula: Expr) -> list[Theorem]:
        parts = evaluated_parts(formula)
        found = {node: each for node in parts if (each := scattered(context, node, is_short))}
        return [*found.values()]

    changed = {fact: steps for fact in facts if (steps := equations(fact))}
    there = context.without(changed).knowing(*(rewritten(context, fact, steps) for fact, steps in changed.items()))
    norms = dict.fromkeys(n for formula in (goal, *facts) for n in evaluated_parts(formula) if n.op == "norm")
    if not is_short:
        there = there.knowing(*(about_a_norm(context, "coordinates", norm) for norm in norms))
    if steps := equations(goal):
        return rewritten_back(there, goal, steps)
    return there.prove(goal) if len(there.facts) > len(context.facts) or changed else None


def by_one_sum(context: Context, goal: Expr) -> Theorem | None:
    """Solves for a sum over the entries of a vector, which can then be bounded term by term."""
    sums = [node for node in operators_in(goal) if any(part.op == "index" for part in walk(node))]
    for node in reversed(sums):
        if node not in goal.args and (theorem := by_a_bound_on(context, goal, node, Context.attempt)):
            return theorem
    return None


def by_the_tangent(context: Context, goal: Expr) -> Theorem | None:
    """Jensen's inequality: a sum over the entries of a vector, against its term's tangent at the mean entry."""
    sums = [node for node in operators_in(goal) if node.op == "Sum"]
    totals = [node for node in sums if node.body.op == "index" and node.body.args[1] is node.variable]
    for total, node in ((total, node) for total in totals for node in sums if node.args == total.args):
        operator, t = Operator(context, node), context.fresh("t", Kind.REAL, goal)
        entry = body_at(total, operator.k)
        term, mean = replace(operator.body, {entry: t}), total / (operator.high - operator.low + 1)
        if node is total or operator.k in term.free or t not in term.free:
            continue
        for sign in ONE, -ONE:
            with suppress(NoDerivative, *FAILURES):
                c, s = (substitute(part, {t: mean}) for part in (sign * term, derivative(sign * term, t)))
                signed = operator.over(sign * operator.body)
                jensen = signed.law("coordinates.tangent", in_scalars, g=entry, c=c, s=s)
                return context.knowing(jensen).prove(goal)
    return None
