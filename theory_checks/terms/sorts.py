"""Checks that a settled tree makes sense: that each operand is of the sort that its place calls for."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..errors import InputError
from ..theory.functions import FUNCTIONS, VARIADIC, function
from .kinds import kind
from .logic import ASYMPTOTICS, ORDERS, RELATIONS
from .sets import carrier
from .signatures import (
    ARRAY_SETS,
    EXTREMA,
    GENERAL_FORMS,
    INTERVALS,
    KIND_CLAIMS,
    LAWS,
    LINEAR_ALGEBRA,
    NUMBER_SETS,
    QUANTIFIERS,
    RANGED,
)
from .text import abridged
from .tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Call, Expr, Kind, Number, Sort, Symbol

Shape = tuple[Expr, ...]
_NAMES = ("a scalar", "a vector", "a matrix")
_TO_SCALAR = "Make a scalar of it first: norm(x), dot(x, y), or a coordinate x[i]."
_TAKE_INFINITY = frozenset([*RELATIONS, *KIND_CLAIMS, *INTERVALS, "..", "norm"])
_FROM_A_MATRIX = "Write trace(A) or A[i, j]; PSD(B - A) for an order; expm, sqrtm, logm or entrywise for a function."
_REMEDIES = (
    _TO_SCALAR,
    'Declare a vector as in "x in reals^d". For scalars, write x*y and Abs(x).',
    'Declare a matrix as in "A in reals^(m, n)". For vectors, write dot(x, y) or outer(x, y).',
)
_SIDES = (ZERO, ONE, Number(-1))
_OF_NUMBERS = {("-", 1), ("/", 2), ("**", 2)}.union(
    (op, count) for (op, count), entry in FUNCTIONS.items() if count < 2 and not entry.alias and op not in VARIADIC
)


class IllSorted(InputError):
    """The reader adds the text and the position, which only it knows."""

    def __init__(self, node: Expr, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.node = node


@lru_cache(maxsize=1 << 16)
def shape(expr: Expr) -> Shape:
    """The dimensions of a vector or a matrix, and () for anything else. Raises ``IllSorted`` if any part is amiss."""
    is_order = type(expr) is Call and expr.op in ORDERS and len(expr.args) == 2
    if all(map(_is_plainly_a_number, expr.args)) if is_order else _is_plainly_a_number(expr):
        return ()
    match expr:
        case Symbol():
            _check_sort(expr, expr.sort)
            if expr.kind is Kind.FUNCTION:
                raise IllSorted(expr, f"{expr.name} is a function, where a value is needed", "Give it an argument.")
            return expr.sort.shape
        case _ if expr.op in GENERAL_FORMS:
            from .general_sorts import shape_of

            return shape_of(expr)
        case Binder():
            return _operator(expr)
        case Call("+", (_, _, *_) as terms) | Call("-", (_,) as terms):
            return shared_shape(expr, terms)
        case Call("*", (_, _, *_) as factors):
            return _product(expr, factors)
        case Call("/", (top, bottom)):
            check_scalars(expr, [bottom])
            return shared_shape(expr, [top])
        case Call("==" | "!=", (_, _) as sides):
            shared_shape(expr, sides)
        case Call("and" | "or", (_, _, *_) as parts) | Call("not", (_,) as parts) | Call("Implies", (_, _) as parts):
            check_formulas(expr, parts)
        case Call("Piecewise", (_, _, *_) as parts) if len(parts) % 2 == 0:
            check_formulas(expr, parts[1::2])
            return shared_shape(expr, parts[::2])
        case Call("apply", (Symbol() as head, *args)):
            return _application(expr, head, args)
        case Call("notion", (Symbol(_, Kind.FUNCTION) as head, *args)) if not sort_of(head).shape:
            from .general_sorts import check_argument

            for arg in args:
                check_argument(expr, arg)
        case Call("zeros", (_,) | (_, _) as sizes):
            _check_sort(expr, Sort(kind(expr), sizes))
            return sizes
        case Call("eye", (size,)):
            return shape(Call("zeros", (size, size)))
        case Call("unit", (position, size)):
            check_scalars(expr, [position])
            return shape(Call("zeros", (size,)))
        case Call("vector", (_, *_) as entries):
            check_scalars(expr, entries)
            return (Number(len(entries)),)
        case Call("**", (base, power)) if kind(base) is Kind.MATRIX:
            check_scalars(expr, [power])
            return shape(Call("inv", (base,)))
        case Call("Defined", (part,)):
            shape(part)
            require_sorts(expr, kind(part) <= Kind.OUTCOME)
        case Call("hyper", (Call("list", upper), Call("list", lower), x)):
            check_scalars(expr, [*upper, *lower, x])
        case Call(op, args) if op in LINEAR_ALGEBRA:
            return by_signature(expr, args, LINEAR_ALGEBRA[op])
        case Call(op, args) if len(args) == _arity(op, len(args)):
            check_scalars(expr, args)
        case _:
            raise IllSorted(expr, f"{expr.op} with {len(expr.args)} operands is not a value or a statement")
    return ()


@lru_cache(maxsize=1 << 14)
def _is_plainly_a_number(expr: Expr) -> bool:
    """A short cut for small trees of arithmetic and functions, which are most of those met."""
    if type(expr) is not Call:
        return type(expr) is Number or (type(expr) is Symbol and expr.is_plain and expr.kind <= Kind.COMPLEX)
    op, count = expr.op, len(expr.args)
    fits = count > 1 if op == "+" or op == "*" else (op, count) in _OF_NUMBERS
    return fits and expr.size < 500 and all(map(_is_plainly_a_number, expr.args))


@lru_cache(maxsize=1 << 14)
def check_formula(formula: Expr) -> None:
    require_sorts(formula, not shape(formula) and kind(formula) is Kind.TRUTH)


def check_set(domain: Expr) -> None:
    match domain:
        case Call(op, ()) if op in NUMBER_SETS or op == "outcomes":
            pass
        case Call(op, (_, _) as ends) if op == ".." or op in INTERVALS:
            check_scalars(domain, ends)
        case Call("vectors", (entries, _)) | Call("matrices", (entries, _, _)) if entries.op in ("reals", *INTERVALS):
            check_set(entries)
        case Call(op, (_,)) if op in ARRAY_SETS - {"matrices"}:
            pass
        case Call("->" | "partial", (source, target)) if source.op not in ("->", "partial"):
            check_set(source)
            check_set(target)
        case _:
            raise IllSorted(domain, "This is not a set")
    _check_sort(domain, carrier(domain))


@lru_cache(maxsize=1 << 14)
def sort_of(value: Expr) -> Sort:
    """That of a term, or of a function given as a symbol or a ``Lambda``."""
    if isinstance(value, Symbol):
        _check_sort(value, value.sort)
        return value.sort
    if isinstance(value, Binder) and value.op == "Lambda" and not value.args:
        check_scope(value)
        _check_finite(value, value.body)
        inner = sort_of(value.body)
        if inner.parameters and isinstance(value.body, Symbol):
            raise IllSorted(value, "A function must be given all its arguments")
        return inner._replace(parameters=(sort_of(value.variable), *inner.parameters))
    sizes = shape(value)
    return Sort(kind(value), sizes)


def _arity(op: str, given: int) -> int | None:
    """The number of operands of a form whose operands are all scalars."""
    if op != "hyper" and (entry := function(op, given)) and not entry.alias:
        return len(entry.parameters)
    return 2 if op in ORDERS else 1 if op in KIND_CLAIMS else 0 if op in ("True", "False", "oo") else None


def _check_sort(node: Expr, sort: Sort) -> None:
    if len(sort.shape) != {Kind.VECTOR: 1, Kind.MATRIX: 2}.get(sort.kind, 0) or sort.kind > Kind.OUTCOME:
        raise IllSorted(node, "This is not a sort")
    for size in sort.shape:
        check_scalars(node, [size])
        if any(kind(part) is not Kind.INTEGER for part in (size, *size.free)) or (
            isinstance(size, Number) and size.value < 1
        ):
            raise IllSorted(size, "A dimension is a positive integer", 'Declare it as in "d in 1..oo".')
    for parameter in sort.parameters:
        if parameter.parameters or parameter.kind is Kind.TRUTH:
            raise IllSorted(node, "A function's argument is a number, a vector or a matrix")
        _check_sort(node, parameter)


def _operator(node: Binder) -> Shape:
    op, variable, body, args = node.op, node.variable, node.body, node.args
    check_scope(node)
    if op in (*QUANTIFIERS, *EXTREMA, "Continuous") and len(args) == 1:
        check_set(args[0])
        require_sorts(node, variable.sort == carrier(args[0]) and (op != "Continuous" or variable.kind is Kind.REAL))
        (check_formulas if op in QUANTIFIERS else check_scalars)(node, [body])
    elif op == "Expect" and len(args) == 1 and args[0].op in LAWS:
        parameters, drawn = LAWS[args[0].op]
        check_scalars(node, [body, *(Call("norm", (v,)) if args[0].op == "SignedSum" else v for v in args[0].args)])
        require_sorts(node, len(args[0].args) == len(parameters))
        require_sorts(node, sort_of(variable) == Sort(drawn, args[0].args if drawn is Kind.VECTOR else ()))
    elif op in RANGED:
        require_sorts(node, len(args) == 2 and variable.kind is RANGED[op])
        check_scalars(node, args if op == "Sum" else [body, *args])
        require_sorts(node, op != "Vector" or args[0] is ONE)
        return shape(Call("zeros", args[1:])) if op == "Vector" else shared_shape(node, [body])
    elif op in ASYMPTOTICS:
        require_sorts(node, body.op == "list" and len(body.args) == len(args) == 2 and args[1] in _SIDES)
        check_scalars(node, [variable, *body.args, *args])
    else:
        require_sorts(node, len(args) == {"Derivative": 2, "Limit": 2, "Analytic": 1}.get(op))
        require_sorts(node, args[1] in _SIDES if op == "Limit" else variable.kind is not Kind.INTEGER)
        check_scalars(node, [variable, body, *args])
    return ()


def check_scope(node: Binder) -> None:
    x = node.variable
    if x.kind is Kind.INTEGER and any(x in symbol.free for symbol in node.body.free - {x}):
        raise IllSorted(node, f"{x.name} is the dimension of a vector, so it cannot vary here", "Rename it.")
    if x.kind is Kind.INTEGER and node.op not in QUANTIFIERS and not node.body.is_plain and node.body.op != "list":
        require_sorts(node, all(x not in size.free for size in sort_of(node.body).sizes))


def _application(node: Expr, head: Symbol, args: list[Expr]) -> Shape:
    wanted = sort_of(head).parameters
    if not wanted or len(wanted) != len(args):
        raise IllSorted(node, f"{head.name} takes {len(wanted)} arguments, not {len(args)}")
    for arg, sort in zip(args, wanted, strict=True):
        if shape(arg) != sort.shape or max(kind(arg), Kind.COMPLEX) != max(sort.kind, Kind.COMPLEX):
            sizes = f" of dimension {' by '.join(map(abridged, sort.shape))}" * bool(sort.shape)
            remedy = f"Give it {_NAMES[len(sort.shape)]}{sizes}, as its domain says."
            raise IllSorted(node, f"{head.name} cannot be applied to {abridged(arg)}", remedy)
    return head.sort.shape


def by_signature(node: Expr, args: tuple[Expr, ...], signatures: list[tuple[tuple[str, ...], str]]) -> Shape:
    shapes = [shared_shape(node, [arg]) for arg in args]
    fitting = [each for each in signatures if len(each[0]) == len(args)]
    require_sorts(node, bool(fitting))
    operands, value = next((each for each in fitting if [*map(len, each[0])] == [*map(len, shapes)]), fitting[0])
    sizes: dict[str, tuple[Expr, Expr]] = {}
    for arg, letters, dimensions in zip(args, operands, shapes, strict=True):
        if len(letters) != len(dimensions):
            if node.op == "norm" and len(dimensions) == 2:
                raise IllSorted(node, "The norm of a matrix is ambiguous", "Write opnorm, frobenius or nuclear.")
            cause = f"{abridged(arg)} is {_NAMES[len(dimensions)]}, where {_NAMES[len(letters)]} is needed"
            raise IllSorted(node, cause, _REMEDIES[len(letters)])
        for letter, size in zip(letters, dimensions, strict=True):
            if sizes.setdefault(letter, (size, arg))[0] is not size:
                raise _mismatch(node, sizes[letter][1], arg)
    if node.op == "norm" and args[-1] in (ZERO, MINUS_INFINITY):
        remedy = "Count the coordinates that are not 0 with Sum(Indicator(x[i] != 0), (i, 1, d))."
        raise IllSorted(node, "The order of a norm is positive, or oo", remedy)
    return tuple(sizes[letter][0] for letter in value)


def _product(node: Expr, factors: Iterable[Expr]) -> Shape:
    found: Shape = ()
    before = node
    for factor in factors:
        if sizes := shared_shape(node, [factor]):
            if len(found) == 1:
                cause = "Two vectors cannot be multiplied" if len(sizes) == 1 else "A vector stands before a matrix"
                raise IllSorted(node, cause, "Write dot(x, y), or x[i]*y[i] for a coordinate.")
            if found and found[1] is not sizes[0]:
                raise _mismatch(node, before, factor)
            found, before = (found[0], *sizes[1:]) if found else sizes, factor
    return found


def shared_shape(node: Expr, parts: Sequence[Expr]) -> Shape:
    """The one shape of some values."""
    shapes = {shape(part): part for part in parts}
    require_sorts(node, all(kind(part) <= Kind.MATRIX for part in parts))
    _check_finite(node, *parts)
    if len(shapes) > 1:
        raise _mismatch(node, *[*shapes.values()][:2])
    return next(iter(shapes))


def _mismatch(node: Expr, *pair: Expr) -> IllSorted:
    larger, smaller = sorted(pair, key=lambda part: -len(shape(part)))
    if len(shape(larger)) > len(shape(smaller)) and node.op != "*":
        cause = ", but ".join(f"{abridged(part)} is {_NAMES[len(shape(part))]}" for part in (larger, smaller))
        return IllSorted(node, cause, "For a number t, write t*eye(n)." if shape(larger)[1:] else _TO_SCALAR)
    cause = " but ".join(f"{abridged(part)} has dimension {' by '.join(map(abridged, shape(part)))}" for part in pair)
    return IllSorted(node, cause, "Give them the same dimension, written the same way.")


def check_scalars(node: Expr, parts: Iterable[Expr]) -> None:
    for part in parts:
        if sizes := shape(part):
            remedy = _FROM_A_MATRIX if sizes[1:] else _TO_SCALAR
            raise IllSorted(node, f"{abridged(part)} is {_NAMES[len(sizes)]}, where a scalar is needed", remedy)
        require_sorts(node, kind(part) <= Kind.COMPLEX)
        _check_finite(node, part)


def _check_finite(node: Expr, *parts: Expr) -> None:
    """``0 < oo`` is true although a side has no value. So nothing that folds to ``oo``, such as ``1*oo``, is a term."""
    if INFINITY in parts or MINUS_INFINITY in parts:
        is_allowed = node.body not in INFINITIES if isinstance(node, Binder) else node.op in _TAKE_INFINITY
        if not is_allowed and node is not MINUS_INFINITY:
            raise IllSorted(node, "oo is not a number", "It may be an end, a limit, or a side of a relation.")


def check_formulas(node: Expr, parts: Iterable[Expr]) -> None:
    for part in parts:
        require_sorts(node, not shape(part) and kind(part) is Kind.TRUTH)


def require_sorts(node: Expr, holds: bool) -> None:
    if not holds:
        raise IllSorted(node, f"The operands of {node.op} are not of the sorts that it takes")
