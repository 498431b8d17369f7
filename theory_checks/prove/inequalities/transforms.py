"""Replaces an inequality by an equivalent or a stronger one: by squares, logarithms, arguments and new variables."""

from collections.abc import Iterator

from ...numerics.ranges import Range
from ...terms.arithmetic import add, multiply
from ...terms.build import call, replace
from ...terms.kinds import kind
from ...terms.logic import all_of, at_most, less
from ...terms.tree import INFINITIES, Binder, Call, Expr, Kind, Number, Symbol, walk
from .. import cases
from ..definedness import holds, real_throughout
from ..facts import Facts
from ..images import MONOTONE
from ..proof import Proof
from ..regions import End, affine, between, numeric_ends, with_news, without
from ..scope import Scope, claim, first, quietly, resting_on
from .rewriting import mentions
from .terms import COMPOUND, CONSTANT, Exponent, Terms, bases, by_powers, grouped, scaled, term_tree, total, tree

_MULTIPLICATIVE = ("exp", "gamma", "Product")


def outer_maximum(scope: Scope, expr: Expr, sign: int) -> Expr | None:
    """A maximum, a minimum negated, or a real modulus, in which the tree is affine with a slope of this sign."""
    kinks = [node for node in cases.evaluated_parts(expr) if node.op in ("Abs", "Max", "Min") and node.free]
    for node in dict.fromkeys(reversed(kinks)):
        pieces, direction = affine(expr, node), -sign if node.op == "Min" else sign
        if pieces and real_throughout(scope, node.args[0]) and scope.evident(at_most(0, direction * pieces[0])):
            return node
    return None


def _branches(goal: Expr, node: Expr) -> list[Expr]:
    values = node.args if node.op != "Abs" else (node.args[0], -node.args[0])
    return [replace(goal, {node: value}) for value in values]


def by_each_branch(scope: Scope, goal: Expr, node: Expr) -> Proof | None:
    """A maximum is at most a bound if each of its arguments is."""
    return resting_on(map(scope.prove, _branches(goal, node)), "cases", "{}, for each value that {} can be", goal, node)


def by_one_branch(scope: Scope, goal: Expr) -> Proof | None:
    """A maximum is at least a bound if one of its arguments is."""
    node = outer_maximum(scope, goal.args[1] - goal.args[0], 1)
    proof = first(map(scope.prove, _branches(goal, node))) if node else None
    return resting_on([proof], "cases", "{}, as one of the values that {} can be is enough", goal, node)


def by_squaring_sides(scope: Scope, goal: Expr) -> Proof | None:
    """A side that is a square root, as it is written."""
    left, right = goal.args
    if right.op == "sqrt" and right.args[0].size > 8:
        return _by_squares(scope, goal, right, left, right.args[0] - left**2)
    if left.op == "sqrt" and left.args[0].size > 8:
        return _by_squares(scope, goal, right, left, right**2 - left.args[0])
    return None


def by_squaring(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Compare two parts of a sum by their squares, if that leaves fewer square roots."""
    terms = scope.expansion.terms(expr)
    roots = [base for base in bases(terms) if any(_is_root(base, power) for power in by_powers(terms, base))]
    if not roots or len(terms) > 30:
        return None
    parts = [{m: c for m, c in terms.items() if _is_root(root, dict(m).get(root, 0))} for root in roots[:2]]
    for part in [{m: c for m, c in terms.items() if c > 0}] * (len(roots) > 1) + parts:
        for larger, smaller in _sides(scope, terms, part):
            squares = larger**2 - smaller**2
            goal = (less if strict else at_most)(smaller, larger)
            is_plainer = _radicals(scope.expansion.terms(squares)) < _radicals(terms)
            if is_plainer and (proof := _by_squares(scope, goal, larger, smaller, squares)):
                return proof
    return None


def _sides(scope: Scope, terms: Terms, part: Terms) -> Iterator[tuple[Expr, Expr]]:
    """The sum as a difference of the part and the rest, in each way that the first seems never to be negative."""
    rest = total([terms, scaled(part, -1)])
    for larger, smaller in ((part, rest), (rest, part)):
        if -1 not in scope.samples.signs(tree(larger)):
            yield tree(larger), tree(scaled(smaller, -1))


def _is_root(base: Expr, exponent: Exponent) -> bool:
    return exponent.denominator == 2 and bool(base.free) and base.op != "exp"


def _radicals(terms: Terms) -> tuple[list[int], int]:
    """Orders sums by the sizes of their square roots, the largest first, then by the products of these."""
    products = {frozenset(base for base, e in monomial if _is_root(base, e)) for monomial in terms} - {CONSTANT}
    return sorted((base.size for base in frozenset().union(*products)), reverse=True), len(products)


def _by_squares(scope: Scope, goal: Expr, larger: Expr, smaller: Expr, squares: Expr) -> Proof | None:
    """The larger side is at least 0, and has the larger square wherever the other is positive."""
    strict = goal.op == "<"

    def premises() -> Iterator[Proof | None]:
        yield quietly(scope.positive(larger, False))
        if -1 not in scope.samples.signs(smaller) or not scope.samples.refute(claim(squares, strict)):
            yield scope.positive(squares, strict)
        else:
            matters = claim(smaller, not strict)
            proof = scope.assuming(matters).positive(squares, strict)
            yield resting_on([proof], "cases", "it is plain unless {}, and there:", matters)

    return resting_on(premises(), "squaring", "{}, on squaring both sides", goal)


def is_multiplicative(base: Expr, exponent: Exponent) -> bool:
    return bool(base.free) and (base.op in _MULTIPLICATIVE or exponent.denominator > 2)


def count_products(scope: Scope, expr: Expr) -> int:
    """How many products of exponentials and gamma functions a sum has, if all else in it is algebraic; or 0."""
    terms = scope.expansion.terms(expr)
    is_plain = all(base.op in (*_MULTIPLICATIVE, *COMPOUND, "symbol") or not base.free for base in bases(terms))
    return len(grouped(terms, is_multiplicative)) if is_plain else 0


def by_logarithms(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """Compare a product of exponentials, powers and gamma functions with the rest by their logarithms."""
    terms = scope.expansion.terms(expr)
    groups = grouped(terms, is_multiplicative)
    if not 2 <= len(groups) <= 4 or mentions(expr, "Sum", "Integral"):
        return None
    key = max(groups, key=lambda monomial: (term_tree(monomial).size, hash(term_tree(monomial))))
    own = {monomial | key: coefficient for monomial, coefficient in groups[key].items()}
    splits = [own]
    if len(groups) > 2:
        splits.append({monomial: coefficient for monomial, coefficient in terms.items() if coefficient > 0})
    for part in splits:
        for larger, smaller in _sides(scope, terms, part):
            larger, smaller = (scope.expansion.factored(side).tree() for side in (larger, smaller))
            if proof := _by_logarithms(scope, larger, smaller, strict):
                return proof
    return None


def _by_logarithms(scope: Scope, larger: Expr, smaller: Expr, strict: bool) -> Proof | None:
    def compared(where: Scope) -> Iterator[Proof | None]:
        yield quietly(where.positive(larger, True))
        yield where.positive(call("log", larger) - call("log", smaller), strict)

    def premises() -> Iterator[Proof | None]:
        if reason := quietly(scope.positive(smaller, True)):
            yield reason
            yield from compared(scope)
        else:
            yield scope.positive(larger, strict)
            where = scope.assuming(*_positive_when(scope, smaller))
            yield resting_on(compared(where), "cases", "which is enough unless {}, and there:", less(0, smaller))

    return resting_on(
        premises(), "logarithms", "{}, on taking logarithms", (less if strict else at_most)(smaller, larger)
    )


def _positive_when(scope: Scope, expr: Expr) -> list[Expr]:
    """Conditions that are equivalent to expr > 0."""
    coefficient, factors = scope.expansion.factored(expr)
    signed = [
        (base, power) for base, power in factors.items() if scope.expansion.base_range(base, power).is_nonnegative
    ]
    rest = term_tree((pair for pair in factors.items() if pair not in signed), coefficient)
    return [*(less(0, base) for base, _ in signed), less(0, rest)]


def by_exponentials(scope: Scope, expr: Expr, strict: bool, with_rest: bool = False) -> Proof | None:
    """A combination of logarithms with whole coefficients, as a product; ``with_rest`` allows other terms."""
    parts = [(term_tree(monomial), coefficient) for monomial, coefficient in scope.expansion.terms(expr).items()]
    logs = [(part.args[0], c) for part, c in parts if part.op == "log" and part.free]
    rest = [c * part for part, c in parts if not (part.op == "log" and part.free)]
    if not logs or any(c.q != 1 or abs(c) > 12 for _, c in logs) or any(part.free for part in rest) != with_rest:
        return None
    if with_rest and (mentions(add(*(part for part in rest if part.free)), "log") or not mentions(expr, "exp")):
        return None
    above, below = (multiply(*(base ** Number(sign * c) for base, c in logs if sign * c > 0)) for sign in (1, -1))
    proof = scope.positive(above * call("exp", add(*rest)) - below, strict)
    return resting_on([proof], "exponentials", "{}, on exponentiating", claim(expr, strict))


def by_inverse_function(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
    """The difference of two values of a monotone function, by their arguments."""
    parts = sorted(scope.expansion.terms(expr).items(), key=lambda term: term[1])
    if len(parts) != 2 or parts[0][1] != -parts[1][1]:
        return None
    return by_arguments(scope, (less if strict else at_most)(*(term_tree(monomial) for monomial, _ in parts)))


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
    premises = (holds(scope, part) if part is not inner else scope.prove(part) for part in (*provisos, inner))
    return resting_on(premises, "monotone function", "{}, on comparing the arguments", goal)


def within(expr: Expr, values: Range) -> Expr:
    low, high = numeric_ends(values)
    middle = End(expr, False)
    return all_of(*(a.below(b) for a, b in ((low, middle), (middle, high)) if not {a.value, b.value} & {*INFINITIES}))


def by_naming(scope: Scope, expr: Expr, strict: bool) -> Proof | None:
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


def _with_name(scope: Scope, node: Expr, name: Symbol, gone: frozenset[Symbol]) -> Facts:
    rest = scope.facts
    for x in reversed(scope.facts.symbols):
        rest = without(x, rest) if x in gone else rest
    facts = between(name, *numeric_ends(scope.bounds(node)), rest)
    renamed = (replace(relation, {node: name}) for relation in scope.facts.relations if relation.free & gone)
    return with_news(facts, *(relation for relation in renamed if not relation.free & gone))
