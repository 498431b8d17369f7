"""Where the forms of general statements are defined, and what they mean in plainer terms."""

from functools import cache

from ..syntax.domains import read_variables
from ..syntax.settling import SettlingParser
from ..terms.arithmetic import add
from ..terms.build import body_at, call, substitute
from ..terms.general import table_rows
from ..terms.kinds import is_truth, kind
from ..terms.logic import all_of, any_of, at_most, equal, for_all, less
from ..terms.sets import constraints, interval
from ..terms.sorts import shape
from ..terms.tree import TRUE, Binder, Call, Expr, Kind, Symbol, as_integer, fresh
from ..theory.operators import ON_FUNCTIONS, OPERATORS


@cache
def _record(op: str) -> tuple[dict[str, Symbol], Expr, Expr | None]:
    entry = OPERATORS[op]
    scope = {letter: Symbol(letter, Kind.INTEGER) for letters in entry.shapes.values() for letter in letters.strip("#")}
    for name, letters in entry.shapes.items():
        domain = "integers" if letters == "#" else f"reals^({', '.join(letters)})"
        scope[name] = read_variables(SettlingParser(f"{name} in {domain}", scope, {}))[0].symbol
    defined, means = (SettlingParser(text or "0", scope, {}).expression() for text in (entry.defined, entry.means))
    return scope, defined, means if entry.means else None


def _filled(template: Expr, node: Expr) -> Expr:
    scope, values = _record(node.op)[0], dict[Symbol, Expr]()
    for (name, letters), arg in zip(OPERATORS[node.op].shapes.items(), node.args, strict=True):
        values[scope[name]] = arg
        values |= {scope[letter]: size for letter, size in zip(letters.strip("#"), shape(arg), strict=True)}
    return substitute(template, values)


def requirements_of(node: Expr) -> tuple[list[tuple[Expr, Kind]], Expr]:
    """A call is defined just where each operand has its kind, and the condition holds."""
    kinds = [(arg, Kind.COMPLEX) for arg in node.args]
    if node.op == "matrix":
        return [(entry, Kind.REAL) for entry in node.args], TRUE
    if node.op in ("block", "stack"):
        sizes = (size for part in node.args for size in shape(part) if (as_integer(size) or 0) < 1)
        return kinds, all_of(*(at_most(1, size) for size in sizes))
    if node.op == "Table":
        weights = [weight for weight, _ in table_rows(node)]
        return kinds, all_of(*(less(0, weight) for weight in weights), equal(add(*weights), 1))
    pairs = zip(node.args, OPERATORS[node.op].shapes.values(), strict=True)
    kinds = [(arg, Kind.INTEGER if letters == "#" else Kind.COMPLEX) for arg, letters in pairs]
    if not is_truth(node):  # Its definition may run over a dimension, which must then have a value.
        kinds += [(size, Kind.INTEGER) for arg in node.args for size in shape(arg)]
    return kinds, _filled(_record(node.op)[1], node)


def definition_of(node: Expr) -> Expr | None:
    """A call has this value wherever it is defined. A condition on a function is this formula, and nothing more."""
    if isinstance(node, Binder):
        return _condition(node) if node.op in ON_FUNCTIONS and node.op != "grad" else None
    means = _record(node.op)[2] if node.op in OPERATORS else None
    return means and _filled(means, node)


def size_of(value: Expr) -> Expr:
    """The Euclidean norm of a number, a vector or a matrix."""
    return call({Kind.VECTOR: "norm", Kind.MATRIX: "frobenius"}.get(kind(value), "Abs"), value)


def inner_product(left: Expr, right: Expr) -> Expr:
    if kind(left) is Kind.MATRIX:
        return call("trace", call("transpose", left) * right)
    return call("dot", left, right) if kind(left) is Kind.VECTOR else left * right


def _condition(node: Binder) -> Expr:
    (domain, *operands), sort = node.args, node.variable.sort
    x, y = (fresh(name, sort, node) for name in "xy")
    at_x, at_y = body_at(node, x), body_at(node, y)

    def for_pairs(formula: Expr) -> Expr:
        return for_all(x, domain, for_all(y, domain, formula))

    match node.op:
        case "Increasing" | "Decreasing":
            return for_pairs(any_of(less(y, x), call("<=" if node.op == "Increasing" else ">=", at_x, at_y)))
        case "Lipschitz":
            return for_pairs(at_most(size_of(at_x - at_y), operands[0] * size_of(x - y)))
        case "Smooth":
            first, second = (Binder("grad", node.variable, node.body, (domain, point)) for point in (x, y))
            is_differentiable = for_all(x, domain, Call("Defined", (first,)))
            return all_of(is_differentiable, for_pairs(at_most(size_of(first - second), operands[0] * size_of(x - y))))
        case "Subgradient":
            point, slope = operands
            below = for_all(y, domain, at_most(body_at(node, point) + inner_product(slope, y - point), at_y))
            are_real = (Call("Real", (part,)) for part in operands if kind(part) <= Kind.COMPLEX)
            return all_of(*are_real, *constraints(point, domain), below)
    t = fresh("t", Kind.REAL, node)
    chord = t * at_x + (1 - t) * at_y
    if node.op == "StronglyConvex":  # So f - mu/2*|x|**2 is convex.
        chord -= operands[0] / 2 * t * (1 - t) * size_of(x - y) ** 2
    between = body_at(node, t * x + (1 - t) * y)
    return for_pairs(for_all(t, interval(0, 1), call(">=" if node.op == "Concave" else "<=", between, chord)))
