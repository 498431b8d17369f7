"""Puts bounds in place of parts of a tree, so that it can only get smaller, and proves the result positive."""

from collections.abc import Callable, Iterator
from functools import partial

from ...language.arithmetic import add, multiply
from ...language.build import call, rebuild, template
from ...language.logic import at_most, less
from ...language.tree import Call, Expr, walk
from .. import cases, signs
from ..definedness import holds, real_throughout
from ..proof import Proof
from ..ranges import MONOTONE
from ..scope import PLAIN, Scope, claim, resting_on
from .classical import MODULI, MODULI_ON_A_HALF_PLANE, Family, families
from .sums import Estimate, Rule, operator_rules, summand
from .terms import grouped, term_tree, tree
from .transforms import within

_LINEAR = ("Sum", "Integral")
_ELEMENTARY = ("symbol", "number", "+", "*", "-", "/", "exp", "log", "pi")


def collected(scope: Scope, expr: Expr) -> Expr:
    """The sum, with one term for each product of special functions."""
    groups = grouped(scope.expansion.terms(expr), lambda base, _: bool(base.free) and base.op not in _ELEMENTARY)
    return add(*(tree(part) * term_tree(key) for key, part in groups.items()))


def by_estimates(scope: Scope, expr: Expr, strict: bool, special_only: bool = False) -> Proof | None:
    for name, rule in _rules(scope, expr, special_only):
        weakening = Weakening(scope, rule)
        smaller = weakening.bound(expr, -1)
        if smaller is expr or scope.samples.refute(goal := claim(smaller, strict)):
            continue
        if proof := scope.prove(goal):
            is_look_up = not scope.expansion.terms(smaller) if real_throughout(scope, smaller) else False
            text = "{} is a look-up: it is just {}" if is_look_up else "{}, by {}"
            return resting_on(
                [*weakening.reasons, proof], "table" if is_look_up else "estimates", text, claim(expr, strict), name
            )
    return None


def _rules(scope: Scope, expr: Expr, special_only: bool) -> Iterator[tuple[str, Rule]]:
    present = {node.op for node in cases.evaluated_parts(expr) if node.free}
    if "Abs" in present:
        yield "the triangle inequality", _triangle
        for name, table in MODULI:
            yield name, partial(_modulus, scope, table)
    yield from operator_rules(scope, expr)
    if present & {*_LINEAR}:
        for family in families():
            if any(node.op == bound.function for node in walk(expr) for bound in family.bounds):
                yield f"{family.name}, under the sum or integral", partial(_under_operator, scope, family)
    for family in families():
        if (family.special or not special_only) and any(bound.function in present for bound in family.bounds):
            yield family.name, partial(_listed, scope, family)
            if not family.special and all(bound.function in present for bound in family.bounds):
                singles = (family._replace(bounds=(bound,)) for bound in family.bounds)
                yield from ((family.name, partial(_listed, scope, single)) for single in singles)


def _under_operator(scope: Scope, family: Family, node: Expr, side: int) -> Estimate | None:
    if not (entered := summand(scope, node)):
        return None
    weakening = Weakening(entered.scope, partial(_listed, entered.scope, family))
    if (body := weakening.bound(entered.body, side)) is entered.body:
        return None
    return entered.with_body(body), resting_on(weakening.reasons, "estimates", "term by term") or PLAIN


def _listed(scope: Scope, family: Family, node: Expr, side: int) -> Estimate | None:
    if node.op == "Abs" and side > 0:  # Where it lies between two opposite bounds.
        upper, lower = (_listed(scope, family, node.args[0], direction) for direction in (1, -1))
        return upper if upper and lower and lower[0] is -upper[0] else None
    arguments = dict(zip("abc", node.args, strict=False))
    for bound in family.bounds:
        text = bound.upper if side > 0 else bound.lower
        if text and (bound.function, bound.arity) == (node.op, len(node.args)) and node.free:
            condition = template(bound.condition, **arguments)
            if all(signs.is_real(arg, scope.facts) for arg in node.args) and (reason := holds(scope, condition)):
                return template(text, **arguments), reason
    return None


def _triangle(node: Expr, side: int) -> Estimate | None:
    if node.op == "Abs" and node.args[0].op == "+":
        first, *others = sorted(node.args[0].args, key=lambda part: -part.size)
        sizes = add(*(call("Abs", part) for part in others))
        return call("Abs", first) + side * sizes, PLAIN
    return None


def _modulus(scope: Scope, table: dict[str, str], node: Expr, side: int) -> Estimate | None:
    if node.op != "Abs" or side < 0 or len((inner := node.args[0]).args) != 1:
        return None
    if inner.op in table:
        return template(table[inner.op], a=inner.args[0]), PLAIN
    if inner.op in MODULI_ON_A_HALF_PLANE:
        condition, bound = (template(text, a=inner.args[0]) for text in MODULI_ON_A_HALF_PLANE[inner.op])
        return (bound, reason) if (reason := holds(scope, condition)) else None
    return None


class Weakening:
    """Bounds a tree that is real throughout, by applying a rule wherever the tree is monotone in a part."""

    def __init__(self, scope: Scope, rule: Rule) -> None:
        self.scope, self.rule = scope, rule
        self.reasons: list[Proof] = []

    def bound(self, expr: Expr, side: int) -> Expr:
        """A tree that, if it is defined and real, is at least this one for side 1 and at most it for side -1."""
        self.scope.budget.spend(3)
        if found := self.rule(expr, side):
            shown = at_most(expr, found[0]) if side > 0 else at_most(found[0], expr)
            self.reasons.append(resting_on([found[1]], "estimates", "{}", shown) or PLAIN)
            return found[0]
        if not isinstance(expr, Call):
            return expr
        node = expr
        for position in range(len(expr.args)):
            if node.op == expr.op and len(node.args) == len(expr.args) and self._applies(node.args[position]):
                node = self._in_argument(node, position, side)
        return rebuild(node, node.args)

    def _applies(self, expr: Expr) -> bool:
        def on_either_side(node: Expr) -> bool:
            return self.scope.once((self, node), lambda: bool(self.rule(node, 1) or self.rule(node, -1)))

        return any(on_either_side(node) for node in cases.evaluated_parts(expr) if node.free)

    def _in_argument(self, node: Call, position: int, side: int) -> Call:
        if not (found := trend(self.scope, node, position)):
            return node
        direction, reason, proviso = found
        before = len(self.reasons)
        bound = self.bound(node.args[position], side * direction)
        if bound is not node.args[position] and (in_range := self.scope.prove(proviso(bound))):
            self.reasons += [reason, in_range]
            return Call(node.op, (*node.args[:position], bound, *node.args[position + 1 :]))
        del self.reasons[before:]
        return node


def trend(scope: Scope, node: Expr, position: int) -> tuple[int, Proof, Callable[[Expr], Expr]] | None:
    """1 if the node increases with an argument or -1 if it decreases, why, and what a new argument must meet."""
    anywhere: Callable[[Expr], Expr] = lambda _: call("True")  # noqa: E731

    def sign(expr: Expr) -> tuple[int, Proof] | None:
        if not real_throughout(scope, expr):
            values = scope.bounds(expr) if signs.is_real(expr, scope.facts) else None
            return values and ((1, PLAIN) if values.is_nonnegative else (-1, PLAIN) if values.is_nonpositive else None)
        return scope.sign(expr, strict=False)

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
