"""Bounds the size of a term by one whose mean is easily found: a polynomial, or a sum of exponentials."""

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite, rational
from ...polynomial.normal import normal_form
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.logic import at_most, branches, negate
from ...terms.sorts import shape
from ...terms.tree import FALSE, INFINITY, ONE, TRUE, Expr, Kind, Number, Symbol
from ..closed_forms import as_stated, closed_form
from ..context import Context, Stuck
from ..ranges import ranges
from ..rewriting import equal_by_algebra, rewritten, rewritten_back, right_side
from ..sums.linearity import separated
from .draws import Draw
from .tables import shape_of


def size_bound(context: Context, term: Expr, x: Symbol) -> Theorem:
    """``Abs(term) <= bound``, where the term is defined and x is the variable that is drawn."""
    return context.once((size_bound, term, x), lambda: _bound(context, term, x))


def _bound(context: Context, term: Expr, x: Symbol) -> Theorem:
    def lemma(name: str, **values: Expr) -> Theorem:
        return context.lemma(f"majorants.size_of_{name}", **values)

    def of(part: Expr) -> Expr:
        return right_side(size_bound(context, part, x))

    size = call("Abs", term)
    if x not in term.free:
        return context.prove(at_most(size, size))
    values = ranges(context).range(term) if term.op != "Expect" else None
    if values and is_finite(values.low) and is_finite(values.high):
        return context.prove(at_most(size, Number(max(-rational(values.low), rational(values.high)))))
    y, *rest = term.args or [term]
    match term.op:
        case "+" | "*" | "Max" | "Min":
            z, name = call(term.op, *rest) if rest[1:] else rest[0], {"+": "sum", "*": "product"}.get(term.op)
            found = lemma(name or term.op.lower(), y=y, z=z, a=of(y), b=of(z))
            return rewritten_back(
                context, at_most(size, right_side(found)), [equal_by_algebra(context, size, found.conclusion.args[0])]
            )
        case "/" if x not in rest[0].free:
            return _as_equal(context, term, equal_by_algebra(context, term, (1 / rest[0]) * y), x)
        case "/":
            return lemma("quotient", y=y, z=rest[0], a=of(y), b=_floor(context, rest[0]))
        case "-" | "Abs":
            return lemma("negative" if term.op == "-" else "size", y=y, a=of(y))
        case "**" | "sqrt" if not rest or x not in rest[0].free:
            r = rest[0] if rest else ONE / 2
            return lemma("power", y=y, r=r, a=of(y), n=_ceiling(r))
        case "log":
            return lemma("log", y=y, a=of(y), b=_floor(context, y))
        case "exp":
            size_inside = next((a.tree for a in normal_form(y).atoms if a.tree.op == "Abs" and x in a.tree.free), None)
            if size_inside is None:
                return lemma("exp", y=y)
            found = lemma("exp_of_size", s=(normal_form(y) / normal_form(size_inside)).tree, y=size_inside.args[0])
            return rewritten_back(
                context, at_most(size, right_side(found)), [equal_by_algebra(context, size, found.conclusion.args[0])]
            )
        case "norm" if rest:
            return lemma("largest" if rest[0] is INFINITY else "norm", d=shape(y)[0], v=y, p=rest[0])
        case "Piecewise":
            return _in_each_branch(context, term, x)
        case "Expect":
            draw, body = Draw.of(context, term)
            found = as_stated(context, found := dominated(draw, body), at_most(size, right_side(found)))
            wider = size_bound(context, right_side(found), x)
            return context.knowing(found, wider).prove(at_most(size, right_side(wider)))
    return lemma("real", y=term)


def _as_equal(context: Context, term: Expr, equation: Theorem, x: Symbol) -> Theorem:
    bound = right_side(size_bound(context, right_side(equation), x))
    return rewritten_back(context, at_most(call("Abs", term), bound), [equation])


def _floor(context: Context, term: Expr) -> Expr:
    values = ranges(context).range(term)
    if not values or not values.low > 0:
        raise Stuck
    return Number(rational(values.low))


def _ceiling(power: Expr) -> Expr:
    if not isinstance(power, Number):
        raise Stuck
    return Number(power.value.ceil())


def _in_each_branch(context: Context, node: Expr, x: Symbol) -> Theorem:
    """By the sum of the bounds on the branches."""
    cases, there = [], context
    for position, (value, condition) in enumerate(branches(node)):
        here = there.assuming(condition)
        equation = here.by(rules.selected_branch, node, position, value)
        cases.append((there, condition, here, _as_equal(here, node, equation, x)))
        there = there.assuming(negate(condition))
    goal = at_most(call("Abs", node), add(*dict.fromkeys(right_side(bound) for *_, bound in cases)))
    if condition is not TRUE:
        there.prove(FALSE)
        there.by(rules.contradiction, TRUE, goal)
    for there, condition, here, bound in reversed(cases):
        found = here.knowing(bound).prove(goal)
        found = found if condition is TRUE else there.by(rules.true_or_false, condition, goal)
    return found


def dominated(draw: Draw, body: Expr) -> Theorem:
    """``Abs(mean(body)) <= a closed form``. So the mean is defined."""
    bound = right_side(size_bound(draw.inside, body, draw.x))
    terms = (term for _, term in separated(normal_form(bound), draw.x) if draw.x.kind is not Kind.VECTOR)
    if not all(shape_of(term, draw.x) for term in terms):
        raise Stuck  # The table has no such mean, and a majorant of the majorant would be no better.
    if not normal_form(bound) - normal_form(body) or not (value := closed_form(draw.context, draw.mean(bound))):
        raise Stuck
    found = draw.lemma("domination", f=body, g=bound)
    return rewritten(draw.context, found.conclusion, [value])
