"""Where a whole tree has a value: what its form alone shows, and what its having one says of its parts."""

from collections.abc import Iterator
from functools import lru_cache

from ..terms.arithmetic import multiply
from ..terms.kinds import is_real, kind
from ..terms.logic import ORDERS, RELATIONS, all_of, any_of, at_most, for_all, less, unequal
from ..terms.signatures import GENERAL_CALLS, KIND_CLAIMS, LINEAR_ALGEBRA, RANGED, SET_OPS
from ..terms.sorts import shape
from ..terms.tree import INFINITIES, INFINITY, TRUE, Binder, Call, Expr, Kind, Number, Symbol
from ..theory.functions import function
from .conditions import defined_when, tidy

_CLAIMS = {wanted: op for op, wanted in KIND_CLAIMS.items()}


@lru_cache(maxsize=1 << 14)
def has(expr: Expr, wanted: Kind = Kind.COMPLEX) -> Expr:
    """The plainest formula which says that a tree is defined, and an integer or real if that is wanted."""
    if wanted < Kind.COMPLEX and kind(expr) > wanted:
        return Call(_CLAIMS[wanted], (expr,))
    return TRUE if is_total(expr) else Call("Defined", (expr,))


def defined(expr: Expr) -> Expr:
    return has(expr)


def real(expr: Expr) -> Expr:
    return has(expr, Kind.REAL)


def integer(expr: Expr) -> Expr:
    return has(expr, Kind.INTEGER)


@lru_cache(maxsize=1 << 15)
def is_total(expr: Expr) -> bool:
    """Whether the form alone shows that the tree is defined everywhere."""
    if isinstance(expr, Number | Symbol) or expr.op in KIND_CLAIMS:
        return True
    if expr.op in ("and", "or"):
        return all(map(is_total, expr.args))
    found = requirements(expr)
    return found is not None and found[1] is TRUE and all(has(*each) is TRUE for each in found[0])


def requirements(node: Expr) -> tuple[list[tuple[Expr, Kind]], Expr] | None:
    """Enough for a function of its operands to be defined: a kind for each of them, and one more condition."""
    op, args = node.op, operands(node)
    if isinstance(node, Binder):
        return None
    if op in GENERAL_CALLS:
        from .definitions import requirements_of

        kinds, condition = requirements_of(node)
        return kinds, tidy(condition)
    if op == "notion":
        families = [arg for arg in args if isinstance(arg, Binder) and arg.op == "Family"]
        whole = (for_all(f.variable, f.args[0], defined(f.body)) for f in families if not is_total(f.body))
        ends = [(end, Kind.REAL) for family in families for end in _finite_ends(family.args[0])]
        return [*((value, Kind.COMPLEX) for value in _evaluated_operands(node)), *ends], all_of(*whole)
    if op == "unit":
        return requirements(Call("index", (Call("zeros", args[1:]), args[0])))
    if op in ORDERS:
        return [(arg, Kind.REAL) for arg in args], TRUE
    if op in LINEAR_ALGEBRA or op == "vector" or (op in ("*", "/", "**") and kind(node) > Kind.COMPLEX):
        arrays = [arg for arg in args if kind(arg) > Kind.COMPLEX]
        numbers = [arg for arg in args if arg not in arrays and not (op == "norm" and arg is INFINITY)]
        wanted = Kind.INTEGER if op in ("index", "**") else Kind.REAL
        kinds = [(number, wanted) for number in ([multiply(*numbers)] if op == "*" else numbers)]
        return [*((array, Kind.COMPLEX) for array in arrays), *kinds], tidy(_in_range(node))
    if op in ("+", "*", "-", "==", "!=", "not", "True", "False") or function(op, len(node.args)):
        return [(arg, Kind.COMPLEX) for arg in args], defined_when(node)
    return ([(size, Kind.INTEGER) for size in args], TRUE) if op in ("zeros", "eye") else None


def _finite_ends(domain: Expr) -> Iterator[Expr]:
    for part in domain.args:
        if part not in INFINITIES:
            yield from _finite_ends(part) if part.op in SET_OPS else [part]


def _in_range(node: Expr) -> Expr:
    match node:
        case Call("index", (array, *positions)):
            pairs = zip(positions, shape(array), strict=True)
            return all_of(*(bound for i, size in pairs for bound in (at_most(1, i), at_most(i, size))))
        case Call("norm", (_, order)) if order is not INFINITY:
            return less(0, order)
        case Call("/", (_, divisor)):
            return unequal(divisor, 0)
        case Call("inv", (matrix,)):
            return unequal(Call("det", (matrix,)), 0)
        case Call("**", (matrix, power)):
            return any_of(at_most(0, power), _in_range(Call("inv", (matrix,))))
    return TRUE


def operands(node: Expr) -> tuple[Expr, ...]:
    """The arguments, with those of ``hyper`` taken out of their lists."""
    return (*node.args[0].args, *node.args[1].args, node.args[2]) if node.op == "hyper" else node.args


def _evaluated_operands(node: Expr) -> tuple[Expr, ...]:
    """The operands that are defined wherever the node is."""
    op = node.op
    if isinstance(node, Binder):
        found = node.args if op in RANGED or op in ("Derivative", "Limit") else ()
    elif op in ("and", "or"):
        found = node.args[:1]
    elif op in ("Piecewise", "apply"):
        found = node.args[1:2] if op == "Piecewise" else node.args[1:]
    elif op == "notion":
        found = tuple(arg for arg in node.args[1:] if arg.op != "Family")
    elif op in KIND_CLAIMS or op in ("Implies", "zeros", "eye") or (op in RELATIONS and is_against_infinity(node)):
        found = ()
    else:
        found = operands(node)
    return tuple(part for part in found if part not in INFINITIES)


def is_against_infinity(relation: Expr) -> bool:
    """``Sum(...) == oo`` is true of a sum that has no value, so such a relation says nothing of its sides."""
    return relation.args[0] in INFINITIES or relation.args[1] in INFINITIES


@lru_cache(maxsize=1 << 13)
def evaluated_parts(expr: Expr) -> dict[Expr, None]:
    """The nodes that are defined wherever the tree is, itself included, children first."""
    return _with_evaluated_parts(expr, {})


def _with_evaluated_parts(node: Expr, found: dict[Expr, None]) -> dict[Expr, None]:
    if node not in found:
        for part in _evaluated_operands(node):
            _with_evaluated_parts(part, found)
        found[node] = None
    return found


@lru_cache(maxsize=1 << 13)
def consequences(formula: Expr) -> frozenset[Expr]:
    """The claims of a kind that hold wherever the formula is true."""
    return frozenset(_consequences(formula))


def _consequences(formula: Expr) -> Iterator[Expr]:
    if formula.op == "and":
        yield from (claim for part in formula.args for claim in consequences(part))
    if formula.op in ("Integer", "Real"):
        yield Call("Real", formula.args)
    yield from _kinds_of_parts(formula.args[0] if formula.op in KIND_CLAIMS else formula)


@lru_cache(maxsize=1 << 14)
def _kinds_of_parts(node: Expr) -> frozenset[Expr]:
    """The claims of a kind that hold wherever the tree is defined."""
    claims = [] if is_total(node) else [Call("Defined", (node,))]
    if node.op in ORDERS and not is_against_infinity(node):
        claims += [Call("Real", (side,)) for side in node.args if not is_real(side)]
    return frozenset(claims).union(*map(_kinds_of_parts, _evaluated_operands(node)))
