"""Puts bounds in place of parts of an inequality, wherever it is monotone in them, and proves what results."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...numerics.ranges import MONOTONE, Range, is_finite
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add, multiply
from ...terms.build import substitute
from ...terms.kinds import kind
from ...terms.logic import at_most, less, unequal
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Number
from ..context import Context, Stuck
from ..logic import split
from ..ranges import ranges
from ..signs import sign_of
from ..sums.integers import by_each_value, each_value, integers_in
from .arguments import compared
from .gaps import before, grouped, is_algebraic, plain_gap
from .known_bounds import Estimate, Rule, rules_for, tabulated

_RISING = ("+", "Max", "Min", "floor", "ceiling")
_BEST_BOUNDED = ("binomial", "loggamma", "digamma", "polygamma")


def by_estimates(context: Context, goal: Expr) -> Theorem | None:
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    found = _promising(context, goal, rules_for, lambda: _trees(context, goal))
    for position, (name, estimate) in enumerate(found):
        with context.trying(share=2 / 3):
            return _by_an_estimate(context.deeper(position // 3), goal, name, estimate)
    return None


def by_classical_bounds(context: Context, goal: Expr) -> Theorem | None:
    """For functions whose derivatives are no plainer. The bound is, so this uses up no depth."""
    form = plain_gap(context, goal, keeping="binomial")
    there = context.at_depth(context.depth + 1)
    if theorem := _beyond_an_attained_start(there, goal, form):
        return theorem
    found = _promising(context, goal, _classical, lambda: [_collected(form)])
    plainest = sorted(found, key=lambda each: _functions_in(each[1].bound))[: 2 + context.depth]
    for name, estimate in plainest:
        with context.trying(share=5 / 6 if plainest[1:] else 1):
            return _by_an_estimate(there, goal, name, estimate)
    return None


def _functions_in(term: Expr) -> int:
    return sum(not is_algebraic(atom) for atom in normal_form(term).atoms)


def _classical(context: Context, tree: Expr) -> Iterator[tuple[str, Rule]]:
    return tabulated("classical", [node.op for node in evaluated_parts(tree) if node.op in _BEST_BOUNDED and node.free])


def _beyond_an_attained_start(context: Context, goal: Expr, form: Form) -> Theorem | None:
    """No estimate survives where the sides are equal. If they are at the least integers, that case is set apart."""
    spans = {x: ranges(context).range(x) or Range() for x in integers_in(goal)}
    if spans.keys() != goal.free or not all(is_finite(span.low) for span in spans.values()):
        return None
    at_the_start = substitute(form.tree, {x: Number(span.low) for x, span in spans.items()})
    if not context.samples.values(at_the_start) or context.samples.signs(at_the_start):
        return None
    for x, span in spans.items():
        first = context.assuming(is_first := at_most(x, Number(span.low)))
        if all((values := ranges(first).range(y)) and values.is_bounded for y in spans):
            context.postpone(goal)
            each_value(first, goal, x, int(span.low), int(span.low), by_each_value)
            return split(context, is_first, goal)
    return None


def _promising(
    context: Context,
    goal: Expr,
    offered: Callable[[Context, Expr], Iterator[tuple[str, Rule]]],
    trees: Callable[[], list[Expr]],
) -> Iterator[tuple[str, Estimate]]:
    """The distinct bounds on the gap that no sample refutes. A later call goes on from where this one stopped."""
    found, rules_left = context.once(
        (offered, goal),
        lambda: (list[tuple[str, Estimate]](), [(tree, *each) for tree in trees() for each in offered(context, tree)]),
    )
    yield from found[:]
    while rules_left:
        tree, name, rule = rules_left[0]
        estimate = _Weakening(context.at_depth(0), rule).estimate(tree, -1)
        is_new = estimate and all(normal_form(estimate.bound) != normal_form(other.bound) for _, other in found)
        is_kept = estimate and is_new and not context.samples.refute(_sign(goal, estimate))
        del rules_left[0]
        if estimate and is_kept:
            found.append((name, estimate))
            yield name, estimate


def _trees(context: Context, goal: Expr) -> list[Expr]:
    """The gap as it is written, unless it has been simplified; and then also with like terms collected."""
    try:
        return list(dict.fromkeys([_collected(plain_gap(context, goal)), gap(goal)]))
    except Stuck:
        return [gap(goal)]


def _collected(form: Form) -> Expr:
    functions = [atom for atom in form.atoms if not is_algebraic(atom)]
    special = [atom for atom in functions if atom.role is not Role.EXPONENTIAL and atom.tree.op != "log"] or functions
    groups = grouped(form, lambda atom, e: e if atom in special else 0)
    return add(*(part.tree * Form.term(key).tree for key, part in groups.items()))


def _sign(goal: Expr, estimate: Estimate) -> Expr:
    return Call("<=" if estimate.is_strict else goal.op, (ZERO, estimate.bound))


def _by_an_estimate(context: Context, goal: Expr, name: str, estimate: Estimate) -> Theorem:
    sign = context.prove(_sign(goal, estimate)).conclusion
    step = estimate.prove()
    context.by(rules.remark, name, step.conclusion)
    return context.by(rules.combination, goal, ((ONE, ((sign, 1),)), (ONE, ((step.conclusion, 1),))))


class _Weakening:
    """Each estimate that this makes proves the very order between a node and its bound."""

    def __init__(self, context: Context, rule: Rule) -> None:
        self.context, self.rule = context, cache(partial(rule, context))

    def estimate(self, node: Expr, side: int) -> Estimate | None:
        self.context.budget.spend(3)
        if found := self.rule(node, side):
            return found._replace(prove=partial(self._by_the_rule, node, side, found))
        if not isinstance(node, Call) or node.op == "Piecewise" or kind(node) > Kind.COMPLEX:
            return None
        current: Expr = node
        steps: list[Estimate] = []
        for position, operand in enumerate(node.args):
            if self._applies(operand) and (step := self._in_operand(current, position, side)):
                current = step.bound
                steps.append(step)
        is_strict = any(step.is_strict for step in steps)

        def prove() -> Theorem:
            theorems = [step.prove() for step in steps]
            terms = tuple((ONE, ((theorem.conclusion, 1),)) for theorem in theorems)
            order = before(side, node, current, is_strict)
            return self.context.recall(order) or self.context.by(rules.combination, order, terms)

        return Estimate(current, is_strict, prove) if steps else None

    def _by_the_rule(self, node: Expr, side: int, found: Estimate) -> Theorem:
        order, known = before(side, node, found.bound, found.is_strict), found.prove()
        return self.context.recall(order) or self.context.knowing(known).prove(order)

    def _applies(self, tree: Expr) -> bool:
        return any(
            self.rule(node, side)
            for node in evaluated_parts(tree)
            for side in (1, -1)
            if node.free and kind(node) <= Kind.COMPLEX
        )

    def _in_operand(self, node: Expr, position: int, side: int) -> Estimate | None:
        """The node with a bound in place of one operand."""
        context, operand = self.context, node.args[position]
        direction = self._direction(node, position)
        if not direction or not (inner := self.estimate(operand, side * direction)):
            return None
        bound = Call(node.op, (*node.args[:position], inner.bound, *node.args[position + 1 :]))
        others = multiply(*node.args[:position], *node.args[position + 1 :])
        is_arithmetic = node.op in ("+", "-", "*", "/")
        is_strict = inner.is_strict and (
            node.op in ("+", "-") or (is_arithmetic and bool(context.holds(unequal(others, 0))))
        )
        order = before(side, node, bound, is_strict)
        if (not is_arithmetic or (node.op, position) == ("/", 1)) and context.samples.refute(order):
            return None

        def prove() -> Theorem:
            there = context.knowing(theorem := inner.prove())
            factors = [(theorem.conclusion, 1)]
            if not is_arithmetic:
                return compared(there.at_depth(1), order) or there.prove(order)
            if node.op in ("*", "/"):
                divides = (node.op, position) == ("/", 0)
                factors.append(
                    (sign_of(context.at_depth(1), others, is_strict or divides)[1].conclusion, -1 if divides else 1)
                )
            if (node.op, position) == ("/", 1):
                factors += [
                    (there.at_depth(1).prove(less(ZERO, each)).conclusion, -1) for each in (operand, inner.bound)
                ]
            return there.at_depth(1).by(rules.combination, order, ((ONE, tuple(factors)),))

        return Estimate(bound, is_strict, prove)

    def _direction(self, node: Expr, position: int) -> int:
        """1 if the node seems to rise with that operand, -1 if it seems to fall, and else 0."""
        match node.op, position:
            case "-", _:
                return -1
            case ("*", _) | ("/", 0):
                return self._sign(multiply(*node.args[:position], *node.args[position + 1 :]))
            case "/", 1:
                return -self._sign(node.args[0]) * (self._sign(node.args[1]) > 0)
            case "**", 0:
                return self._sign(node.args[1]) * (self._sign(node.args[0]) > 0)
            case "**", 1:
                return self._sign(node.args[0] - 1) * (self._sign(node.args[0]) > 0)
        return 1 if node.op in _RISING else MONOTONE[node.op][0] if node.op in MONOTONE and len(node.args) == 1 else 0

    def _sign(self, term: Expr) -> int:
        values = ranges(self.context).range(term)
        if values and (values.is_nonnegative or values.is_nonpositive):
            return 1 if values.is_nonnegative else -1
        if seen := self.context.samples.signs(term):
            return sum(seen)
        return 1 if self.context.holds(at_most(ZERO, term)) else -1 if self.context.holds(at_most(term, ZERO)) else 0
