"""Puts bounds in place of parts of a tree, so that it can only get smaller, and proves the result positive."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from ...semantics.conditions import tidy
from ...syntax.settling import template
from ...terms.arithmetic import add, multiply
from ...terms.build import call, rebuild
from ...terms.logic import at_most, less, unequal
from ...terms.tree import INFINITIES, TRUE, Call, Expr, walk
from .. import cases, signs
from ..definedness import holds, real_throughout
from ..images import CLASSICAL_RANGES, MONOTONE
from ..linear import canonical, linear
from ..proof import Proof
from ..regions import numeric_ends
from ..scope import PLAIN, Scope, claim, distinct, quietly, resting_on
from .classical import BRANCHES, MODULI, SERIES, Family, families
from .sums import Estimate, Rule, operator_rules, summand
from .terms import grouped, term_tree, tree
from .transforms import within

_USING = "using:"
_ELEMENTARY = ("symbol", "number", "+", "*", "-", "/", "exp", "log", "pi")


def by_estimates(scope: Scope, expr: Expr, strict: bool, as_written: bool = False) -> Iterator[Proof | None]:
    """An attempt for each rule that bears on the tree: as it is written, or with like special terms collected."""
    if not as_written:
        groups = grouped(scope.expansion.terms(expr), lambda base, _: bool(base.free) and base.op not in _ELEMENTARY)
        expr = add(*(tree(part) * term_tree(key) for key, part in groups.items()))
    promising: list[str] = []
    for name, rule in _rules(expr, as_written):
        if promising.count(name) <= scope.depth // 2:  # Variants of one rule tend to fail alike.
            yield scope.venture(_by_rule, expr, strict, name, rule, promising)


def _by_rule(scope: Scope, expr: Expr, strict: bool, name: str, rule: Rule, promising: list[str]) -> Proof | None:
    if not (smaller := Weakening(scope, rule).estimate(expr, -1)):
        return None
    goal = claim(smaller.bound, strict and not smaller.strict)
    if scope.samples.refute(goal):
        return None
    promising.append(name)
    if not (proof := scope.prove(goal)):
        return None
    if real_throughout(scope, smaller.bound) and not scope.expansion.factored(smaller.bound).coefficient:
        return resting_on(
            [smaller.reason], "table", "{} is only looked up: it is what is given by {}", claim(expr, strict), name
        )
    return resting_on([smaller.reason, proof], "estimates", "{}, by {}", claim(expr, strict), name)


def _rules(expr: Expr, as_written: bool) -> Iterator[tuple[str, Rule]]:
    present = {node.op for node in cases.evaluated_parts(expr) if node.free}
    anywhere = {node.op for node in walk(expr) if node.free}
    if as_written and "Abs" in present:
        yield from (("the triangle inequality", partial(_triangle, order)) for order in (-1, 1))
        if present & SERIES.keys():
            yield "the moduli of the terms of the power series", _by_series
        yield from ((f.name, partial(_taken_of, "Abs", f)) for f in MODULI if f.bears_on(present))
    if as_written and BRANCHES.bears_on(present):
        yield BRANCHES.name, partial(_taken_of, "im", BRANCHES)
    if as_written:
        yield from operator_rules(present)
    if as_written and not present & {*CLASSICAL_RANGES}:  # Those are looked up by name, below.
        yield "the ranges of the functions", _by_range
    for family in families():
        if (family.written if as_written else family.expanded) and family.bears_on(present):
            yield family.name, partial(_listed, family)
            functions = [name for name in dict.fromkeys(bound.function for bound in family.bounds) if name in present]
            for name in functions if functions[1:] else ():
                single = family._replace(bounds=tuple(bound for bound in family.bounds if bound.function == name))
                yield f"{family.name}, for {name}", partial(_listed, single)
        if as_written and present & {"Sum", "Integral"} and family.bears_on(anywhere):
            yield f"{family.name}, term by term", partial(_under_operator, family)


def _under_operator(family: Family, scope: Scope, node: Expr, side: int) -> Estimate | None:
    entered = summand(scope, node)
    found = entered and Weakening(entered.scope, partial(_listed, family)).estimate(entered.body, side)
    return Estimate(entered.with_body(found.bound), found.reason) if entered and found else None


def _looked_up(family: Family, scope: Scope, node: Expr, side: int) -> Estimate | None:
    arguments = dict(zip("abc", node.args, strict=False))
    for bound in family.bounds:
        text = bound.upper if side > 0 else bound.lower
        if not text or (bound.function, bound.arity) != (node.op, len(node.args)) or not node.free:
            continue
        if reason := holds(scope, tidy(template(bound.condition, **arguments))):
            return Estimate(template(text, **arguments), reason, family.strict and side != bound.attained)
    return None


def _listed(family: Family, scope: Scope, node: Expr, side: int) -> Estimate | None:
    if node.op == "Abs" and side > 0:  # Where it lies between two opposite bounds.
        upper, lower = (_listed(family, scope, node.args[0], direction) for direction in (1, -1))
        return upper if upper and lower and lower.bound is -upper.bound else None
    if not family.bears_on({node.op}) or not all(signs.is_real(arg, scope.facts) for arg in node.args):
        return None
    return _looked_up(family, scope, node, side)


def _taken_of(op: str, family: Family, scope: Scope, node: Expr, side: int) -> Estimate | None:
    return _looked_up(family, scope, node.args[0], side) if node.op == op else None


def _by_range(scope: Scope, node: Expr, side: int) -> Estimate | None:
    is_algebraic = node.op in ("symbol", "+", "*", "-", "/", "Abs") or (node.op == "**" and not node.args[1].free)
    if is_algebraic or not node.free or node.op == "list":
        return None
    end = numeric_ends(scope.bounds(node))[side > 0]
    return None if end.value in INFINITIES else Estimate(end.value, strict=end.is_open)


def _triangle(order: int, scope: Scope, node: Expr, side: int) -> Estimate | None:
    """From below, the main term is the longest for order -1 and the shortest for order 1."""
    if node.op == "Abs" and node.args[0].op == "+":
        first, *others = sorted(node.args[0].args, key=lambda part: order * part.size)
        return Estimate(call("Abs", first) + side * add(*(call("Abs", part) for part in others)))
    return None


def _by_series(scope: Scope, node: Expr, side: int) -> Estimate | None:
    """A function less its first terms is, in modulus, at most the sum of the moduli of the other terms."""
    if node.op != "Abs" or side < 0:
        return None
    form = linear(node.args[0])
    for part in (atom for atom in form if atom.op in SERIES and abs(form[atom]) == 1):
        series = SERIES[part.op]
        u = canonical(part.args[0] - series.centre)
        size = call("Abs", u)
        for count in range(len(series.terms) + 1):
            head = series.terms[:count]
            if not linear(int(form[part]) * node.args[0] - part + add(*(template(term, u=u) for term in head))):
                majorant = template(series.majorant, r=size) - add(*(template(t.lstrip("-"), u=size) for t in head))
                reason = holds(scope, less(size, template(series.radius))) if series.radius else PLAIN
                return Estimate(majorant, reason) if reason else None
    return None


class Weakening:
    """Bounds a tree that is real throughout, by applying a rule wherever the tree is monotone in a part."""

    def __init__(self, scope: Scope, rule: Rule) -> None:
        self.scope, self.rule = scope, cache(partial(rule, scope))

    def estimate(self, expr: Expr, side: int) -> Estimate | None:
        """A tree that, if it is defined and real, is at least this one for side 1 and at most it for side -1."""
        self.scope.budget.spend(3)
        if found := self.rule(expr, side):
            shown = (less if found.strict else at_most)(*(expr, found.bound)[::side])
            return found._replace(reason=Proof("estimates", "{}", (shown,), distinct([found.reason])))
        if not isinstance(expr, Call):
            return None
        node, reasons, strict = expr, [], False
        for position, argument in enumerate(expr.args):
            if self._applies(argument) and (found := self._in_argument(node, position, side)):
                node = Call(node.op, (*node.args[:position], found.bound, *node.args[position + 1 :]))
                reasons.append(found.reason)
                strict |= found.strict
        return Estimate(rebuild(node, node.args), _joined(reasons), strict) if reasons else None

    def _applies(self, expr: Expr) -> bool:
        return any(self.rule(node, side) for node in cases.evaluated_parts(expr) for side in (1, -1) if node.free)

    def _in_argument(self, node: Call, position: int, side: int) -> Estimate | None:
        """A bound on one argument that moves the node to the given side."""
        if not (slope := trend(self.scope, node, position)):
            return None
        direction, reason, proviso = slope
        found = self.estimate(node.args[position], side * direction)
        if not found or not (in_range := quietly(self.scope.prove(proviso(found.bound)))):
            return None
        others = multiply(*node.args[:position], *node.args[position + 1 :])
        passes_on = node.op in ("+", "-") or (node.op in ("*", "/") and self.scope.evident(unequal(others, 0)))
        return Estimate(found.bound, _joined([found.reason, reason, in_range]), found.strict and passes_on)


def _joined(reasons: list[Proof]) -> Proof:
    steps = distinct(step for reason in reasons for step in (reason.premises if reason.text == _USING else (reason,)))
    return steps[0] if len(steps) == 1 else Proof("estimates", _USING, (), steps)


def trend(scope: Scope, node: Expr, position: int) -> tuple[int, Proof, Callable[[Expr], Expr]] | None:
    """1 if the node increases with an argument or -1 if it decreases, why, and what a new argument must meet."""

    def anywhere(new: Expr) -> Expr:
        return TRUE

    def sign(expr: Expr) -> tuple[int, Proof] | None:
        if not real_throughout(scope, expr):
            values = scope.bounds(expr) if signs.is_real(expr, scope.facts) else None
            return values and ((1, PLAIN) if values.is_nonnegative else (-1, PLAIN) if values.is_nonpositive else None)
        found = scope.sign(expr, strict=False)
        return (found[0], quietly(found[1]) or PLAIN) if found else None

    argument = node.args[position]
    match node:
        case Call("+" | "Max" | "Min" | "floor" | "ceiling"):
            return 1, PLAIN, anywhere
        case Call("-"):
            return -1, PLAIN, anywhere
        case Call("*", args) if found := sign(multiply(*args[:position], *args[position + 1 :])):
            return *found, anywhere
        case Call("/", (_, bottom)) if position == 0 and (found := sign(bottom)):
            return *found, anywhere
        case Call("/", (top, bottom)) if position == 1 and scope.evident(less(0, bottom)) and (found := sign(top)):
            return -found[0], found[1], lambda new: less(0, new)
        case Call("**", (base, exponent)) if (
            position == 0 and scope.evident(at_most(0, base)) and (found := sign(exponent))
        ):
            return *found, lambda new: at_most(0, new)
        case Call("**", (base, _)) if position == 1 and scope.evident(less(0, base)) and (found := sign(base - 1)):
            return *found, anywhere
        case Call(op, (_,)) if op in MONOTONE:
            direction, domain, _ = MONOTONE[op]
            if op in ("sqrt", "log") or scope.evident(within(argument, domain)):
                return direction, PLAIN, lambda new: within(new, domain)
    return None
