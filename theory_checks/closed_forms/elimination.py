"""Replaces the operators of a tree by closed forms, innermost first."""

from ..budget import Budget
from ..prove import advising as limits
from ..prove import signs
from ..prove.cases import evaluated_parts
from ..prove.facts import Facts
from ..prove.proof import Proof
from ..terms.binding import bind
from ..terms.build import rebuild, substitute
from ..terms.logic import ASYMPTOTICS, ORDERS, all_of, branches, negate, unequal
from ..terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, TRUE, ZERO, Binder, Call, Expr, Number, as_integer, walk
from ..terms.variables import Variable
from .derivatives import higher_derivative
from .integrals import integral
from .products import product
from .recurrences import by_recurrence
from .sums import summation
from .work import METHOD, Stuck, Work, by_cases

_LONGEST = 64
_EFFORT = 4
_FAR = Number(2)


def eliminate(expr: Expr, facts: Facts, budget: Budget) -> tuple[Expr, Proof] | None:
    """The tree with closed forms for some operators. Wherever the result is defined, the tree is defined and equal."""
    work = Work(facts, budget, for_bounds=expr.op in ORDERS)
    found = work.attempt(_against_infinity, expr, work) or _rewritten(expr, work)
    if any(node.op in ("Sum", "hyper") for node in walk(found)):
        fresh = Work(facts, budget, known=work.known)
        if fresh.attempt(by_recurrence, expr, fresh):
            found, work = TRUE, fresh
    found = work.attempt(_with_listed_values_defined, found, work) or found
    if found is expr:
        return None
    return found, work.steps[0] if len(work.steps) == 1 else Proof(METHOD, "in closed form:", (), tuple(work.steps))


def _with_listed_values_defined(goal: Expr, work: Work) -> Expr:
    """That a generating function has no pole in its disc may be hard to see from its formula, but its row says so."""
    doubtful = [value for value in work.listed_values if goal.op == "==" and not work.is_defined(value)]
    divisors = [node.args[1] for value in doubtful for node in evaluated_parts(value) if node.op == "/"]
    bases = [divisor.args[0] if divisor.op == "sqrt" else divisor for divisor in divisors]
    nonzero = all_of(*(unequal(base, 0) for base in bases))
    if not bases or not work.assuming(nonzero).proves(goal, _EFFORT):
        raise Stuck
    work.note("{}, as the series converges, and then {}", nonzero, goal)
    return TRUE


def _rewritten(expr: Expr, work: Work) -> Expr:
    if not any(node.op in _METHODS for node in walk(expr)):
        return expr
    if isinstance(expr, Binder):
        return work.once(expr, lambda: _operator(expr, work))
    if expr.op != "Piecewise":
        return rebuild(expr, [_rewritten(arg, work) for arg in expr.args])
    parts: list[Expr] = []
    for value, condition in branches(expr):
        parts += _rewritten(value, work.assuming(condition)), _rewritten(condition, work)
        work = work.assuming(negate(condition))
    return Call("Piecewise", tuple(parts))


def _operator(node: Binder, work: Work) -> Expr:
    if (written := _written_out(node, work)) is not None:
        work.note("{} is written out", node)
        return _rewritten(written, work)
    inner = _inside(node, work)
    if inner.op not in _METHODS or not isinstance(inner, Binder):
        return inner
    mark = len(work.steps)
    value = work.attempt(by_cases, _METHODS[inner.op], inner, work)
    if value is None or (work.for_bounds and _is_hard_to_bound(value)):
        del work.steps[mark:]
        return inner
    work.steps[mark:] = [Proof(METHOD, "{} = {}", (inner, value), tuple(_distinct(work.steps[mark:])))]
    return _rewritten(value, work) if value.op != inner.op else value


def _distinct(steps: list[Proof]) -> list[Proof]:
    """The two halves of a symmetric range often take the same steps."""
    return [step for position, step in enumerate(steps) if step not in steps[:position]]


def _is_hard_to_bound(value: Expr) -> bool:
    """These functions only give a sum another name."""
    return any(node.free and (node.op == "hyper" or (node.op == "zeta" and node.args[1:])) for node in walk(value))


def _written_out(node: Binder, work: Work) -> Expr | None:
    if node.op not in ("Sum", "Product") or {*node.args} & {*INFINITIES}:
        return None
    low, high = node.args
    count = work.integer(high - low + 1) if work.is_defined(high - low) else None
    if count is None or count > _LONGEST:
        return None
    work.budget.spend(max(count, 0) * node.body.size)
    terms = [substitute(node.body, {node.variable: low + j}) for j in range(count)]
    return rebuild(Call("+" if node.op == "Sum" else "*"), terms)


def _inside(node: Binder, work: Work) -> Expr:
    """The operator, with closed forms in its ends and in its body."""
    if node.op == "Expect":
        return node
    args = [_rewritten(arg, work) for arg in node.args]
    if not any(part.op in _METHODS for part in walk(node.body)):
        return bind(node.op, node.variable, node.body, *args)
    facts, body = signs.inside(node, work.facts) or work.facts.under(_nearby(node), node.body)[::2]
    return bind(node.op, facts.symbols[-1], _rewritten(body, work.within(facts)), *args)


def _nearby(node: Binder) -> Variable:
    """Values of the variable that are enough to fix a limit or a derivative."""
    point, side = node.args
    if node.op not in ("Limit", *ASYMPTOTICS):
        return Variable(node.variable)
    if point in INFINITIES:
        return Variable.closed(node.variable, *((_FAR, point) if point is INFINITY else (point, -_FAR)))
    if side is ZERO or not signs.is_real(point, Facts()):
        return Variable(node.variable)
    return Variable(node.variable, *((point, INFINITY) if as_integer(side) == 1 else (MINUS_INFINITY, point)))


def _limit(node: Binder, work: Work) -> Expr:
    point, side = node.args
    if point not in INFINITIES and not work.is_defined(point):
        raise Stuck
    found = limits.limit(node.body, node.variable, point, as_integer(side) or 0, work.facts, work.budget)
    if found is None:
        raise Stuck
    work.note("by asymptotic expansion")
    return found


def _finite_limit(node: Binder, work: Work) -> Expr:
    if (found := _limit(node, work)) in INFINITIES:
        raise Stuck
    return found


def _against_infinity(goal: Expr, work: Work) -> Expr:
    """An operator that is said to be infinite."""
    if goal.op != "==":
        raise Stuck
    node, infinity = goal.args if goal.args[1] in INFINITIES else goal.args[::-1]
    if not isinstance(node, Binder) or infinity not in INFINITIES:
        raise Stuck
    if node.op in ("Sum", "Integral") and node.args[1] is INFINITY and node.args[0] not in INFINITIES:
        end = work.facts.fresh("N", node.variable.kind, node)
        node = bind(
            "Limit", end, bind(node.op, node.variable, node.body, node.args[0], node.args[0] + end), INFINITY, 0
        )
    inner = _inside(node, work) if isinstance(node, Binder) and node.op == "Limit" else None
    if not isinstance(inner, Binder) or _limit(inner, work) is not infinity:
        raise Stuck
    work.note("{} is {}", inner, infinity)
    return TRUE


_METHODS = {
    "Sum": summation,
    "Product": product,
    "Integral": integral,
    "Limit": _finite_limit,
    "Derivative": higher_derivative,
}
