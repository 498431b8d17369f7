"""Replaces an inequality by an equivalent or a stronger one: by squares, logarithms, arguments and new variables."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from ...language.arithmetic import multiply
from ...language.build import call, replace
from ...language.kinds import kind
from ...language.logic import all_of, at_most, less
from ...language.tree import INFINITIES, ONE, Binder, Call, Expr, Kind, Number, walk
from .. import cases
from ..facts import Facts
from ..proof import Proof
from ..ranges import MONOTONE, Range
from ..regions import between, numeric_ends, with_news, without
from ..scope import Scope, claim, first, resting_on
from .terms import CONSTANT, Exponent, bases, by_powers, grouped, scaled, term_tree, total, tree

_MULTIPLICATIVE = ("exp", "gamma", "Product")


def by_each_branch(scope: Scope, goal: Expr) -> Proof | None:
    """A maximum is at most a bound if each of its arguments is, and at least a bound if one is."""
    from .estimates import polarities

    left, right = goal.args
    for node, polarity in polarities(scope, right - left).items():
        if node.op == "Abs" and scope.evident(at_most(0, node.args[0])):
            continue
        if node.op in ("Max", "Min") or (node.op == "Abs" and cases.real_throughout(scope, node.args[0])):
            values = node.args if node.op != "Abs" else (node.args[0], -node.args[0])
            goals = [replace(goal, {node: value}) for value in values]
            if any(map(scope.samples.refute, goals)) == (polarity == (1 if node.op == "Min" else -1)):
                continue
            if polarity == (1 if node.op == "Min" else -1):
                return resting_on(map(scope.prove, goals), "cases", "{}, for each value that {} can be", goal, node)
            if polarity and (proof := first(map(scope.prove, goals))):
                return resting_on([proof], "cases", "{}, as one of the values that {} can be is enough", goal, node)
    return None


def by_squaring(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Compare a*sqrt(u) with b by their squares."""
    terms = scope.expansion.terms(expr)
    roots = [b for b in bases(terms) if b.free and b.op != "exp" and _denominator(terms, b) == 2]
    if not roots or len(terms) > 30:
        return None
    for root in roots[:2]:
        groups = grouped(terms, lambda base, exponent: False)[CONSTANT]
        odd = {m: c for m, c in groups.items() if dict(m).get(root, 0).denominator == 2}
        halves = [odd, total([terms, scaled(odd, -1)])]
        if len(roots) > 1 and root is roots[0]:
            above = {m: c for m, c in terms.items() if c > 0}
            if proof := _by_squares(
                scope, expr, strict, tree(above), tree(total([terms, scaled(above, -1)])), len(roots)
            ):
                return proof
        if proof := _by_squares(scope, expr, strict, *map(tree, halves)):
            return proof
    return None


def _denominator(terms: dict, base: Expr) -> int:
    return lcm(*(power.denominator for power in by_powers(terms, base)))


def _by_squares(
    scope: Scope, expr: Expr, strict: bool, one: Expr, other: Expr, fewer_than: int | None = None
) -> Proof | None:
    """The sum of two parts, of which one is at least 0 and outweighs the other wherever that is negative."""
    for larger, smaller in ((one, other), (other, one)):
        squares = larger**2 - smaller**2
        if -1 in scope.samples.signs(larger):
            continue
        if fewer_than is not None:
            terms = scope.expansion.terms(squares)
            if (
                len({frozenset(b for b, e in m if e.denominator == 2 and b.free) for m in terms} - {CONSTANT})
                >= fewer_than
            ):
                continue
        is_everywhere = not scope.samples.refute(claim(squares, strict))

        def premises(
            larger: Expr = larger, smaller: Expr = smaller, squares: Expr = squares, is_everywhere: bool = is_everywhere
        ) -> Iterator[Proof | None]:
            yield scope.positive(larger, False)
            proof = scope.positive(squares, strict) if is_everywhere else None
            if proof is None and 1 in scope.samples.signs(smaller):
                proof = scope.assuming((at_most if strict else less)(smaller, 0)).positive(squares, strict)
            yield proof

        if proof := resting_on(
            premises(), "squaring", "{}, on comparing the squares of {} and {}", claim(expr, strict), larger, smaller
        ):
            return proof
    return None


def _is_multiplicative(base: Expr, exponent: Exponent) -> bool:
    return bool(base.free) and (base.op in _MULTIPLICATIVE or exponent.denominator > 2)


def by_logarithms(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Compare a product of exponentials, powers and gamma functions with the rest by their logarithms."""
    terms = scope.expansion.terms(expr)
    groups = grouped(terms, _is_multiplicative)
    if not 2 <= len(groups) <= 5:
        return None
    key = max(groups, key=lambda monomial: (term_tree(monomial).size, hash(term_tree(monomial))))
    own = {monomial | key: coefficient for monomial, coefficient in groups[key].items()}
    splits = [own]
    if len(groups) > 2:
        splits.append({monomial: coefficient for monomial, coefficient in terms.items() if coefficient > 0})
    for part in splits:
        one, other = tree(part), tree(total([terms, scaled(part, -1)]))
        for larger, smaller in ((one, -other), (other, -one)):
            if scope.samples.signs(larger) <= {0, 1} and (proof := _by_logarithms(scope, larger, smaller, strict)):
                return proof
    return None


def _by_logarithms(scope: Scope, larger: Expr, smaller: Expr, strict: bool) -> Proof | None:
    def premises() -> Iterator[Proof | None]:
        yield scope.positive(larger, strict)
        inside = scope
        if reason := scope.positive(smaller, True):
            yield reason
        else:  # Where it is not positive, there is nothing left to show.
            inside = scope.assuming(*_positive_when(scope, smaller))
        yield inside.positive(larger, True)
        sides = (call("log", scope.expansion.factored(side).tree()) for side in (larger, smaller))
        yield inside.positive(next(sides) - next(sides), strict)

    goal = (less if strict else at_most)(smaller, larger)
    return resting_on(premises(), "logarithms", "{}, on taking logarithms", goal)


def _positive_when(scope: Scope, expr: Expr) -> list[Expr]:
    """Conditions that are equivalent to expr > 0."""
    coefficient, factors = scope.expansion.factored(expr)
    signed = [
        (base, power) for base, power in factors.items() if scope.expansion.base_range(base, power).is_nonnegative
    ]
    rest = term_tree((pair for pair in factors.items() if pair not in signed), coefficient)
    return [*(less(0, base) for base, _ in signed), less(0, rest)]


def by_inverse_function(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """A rational combination of logarithms, as a product; two values of a monotone function, by their arguments."""
    terms = scope.expansion.terms(expr)
    parts = [(term_tree(monomial), coefficient) for monomial, coefficient in terms.items()]
    if all(part.op == "log" or not part.free for part, _ in parts) and all(
        abs(c) <= 12 and c.q == 1 for p, c in parts if p.free
    ):
        powers = [(part.args[0] if part.op == "log" else call("exp", part), c) for part, c in parts]
        above, below = (multiply(*(base ** Number(sign * c) for base, c in powers if sign * c > 0)) for sign in (1, -1))
        if all(abs(c) <= 200 for _, c in parts):
            return resting_on(
                [scope.positive(above - below, strict)], "exponentials", "{}, on exponentiating", claim(expr, strict)
            )
    if len(parts) == 2 and parts[0][1] == -parts[1][1]:
        (left, _), (right, _) = sorted(parts, key=lambda part: part[1])
        return by_arguments(scope, (less if strict else at_most)(left, right))
    return None


def by_arguments(scope: Scope, goal: Expr) -> Proof | None:
    left, right = goal.args
    if left.op != right.op or len(left.args) != len(right.args):
        return None
    if left.op in MONOTONE and len(left.args) == 1:
        direction, domain, _ = MONOTONE[left.op]
        provisos = [within(side.args[0], domain) for side in (left, right)]
    elif left.op == "**" and left.args[1] is right.args[1] and scope.evident(less(0, left.args[1])):
        direction, provisos = 1, [at_most(0, side.args[0]) for side in (left, right)]
    elif left.op == "floor" and goal.op == "<=":
        direction, provisos = 1, []
    else:
        return None
    inner = Call(goal.op, (left.args[0], right.args[0])[::direction])
    premises = (cases.holds(scope, part) if part is not inner else scope.prove(part) for part in (*provisos, inner))
    return resting_on(premises, "monotone function", "{}, on comparing the arguments", goal)


def within(expr: Expr, values: Range) -> Expr:
    low, high = numeric_ends(values)
    middle = type(low)(expr, False)
    return all_of(*(a.below(b) for a, b in ((low, middle), (middle, high)) if not {a.value, b.value} & {*INFINITIES}))


def by_naming(scope: Scope, expr: Expr, strict: bool, around: Expr | None = None) -> Proof | None:
    """Give a name to a part through which alone some variable enters, and let it range freely."""
    candidates = [
        node for node in cases.evaluated_parts(expr) if node.free and node is not expr and kind(node) <= Kind.COMPLEX
    ]
    for node in sorted(dict.fromkeys(candidates), key=lambda node: -node.size)[:40]:
        if node.op in ("-", "Piecewise") or not _is_worth_naming(node, expr):
            continue
        name = scope.facts.fresh("u", Kind.REAL, expr)
        renamed = replace(expr, {node: name})
        scope.budget.spend(expr.size)
        gone = node.free - renamed.free
        if not gone or not scope.evident(Call("==", (call("im", node), Number(0)))):
            continue
        facts = _with_name(scope, node, name, gone)
        if proof := scope.within(facts).prove(claim(renamed, strict)):
            return resting_on([proof], proof.method, "write {} for {}", name, node)
    return None


def _is_worth_naming(node: Expr, expr: Expr) -> bool:
    """It stands for several variables, or is awkward and occurs more than once."""
    is_awkward = any(
        isinstance(part, Binder) or part.op in ("Abs", "re", "im", "floor", "ceiling", "Max", "Min")
        for part in walk(node)
    )
    return (len(node.free) > 1 or is_awkward or node.op in ("log", "sqrt")) and _count(node, expr) > 1


def _count(node: Expr, expr: Expr) -> int:
    return 1 if expr is node else sum(_count(node, arg) for arg in expr.args if arg.size >= node.size)


def _with_name(scope: Scope, node: Expr, name: Expr, gone: frozenset) -> Facts:
    rest = scope.facts
    for x in reversed(scope.facts.symbols):
        rest = without(x, rest) if x in gone else rest
    facts = between(name, *numeric_ends(scope.bounds(node)), rest)
    renamed = (replace(relation, {node: name}) for relation in scope.facts.relations if relation.free & gone)
    return with_news(facts, *(relation for relation in renamed if not relation.free & gone))
