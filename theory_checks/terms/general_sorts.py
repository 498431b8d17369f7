"""The kinds and shapes of the forms of general statements."""

from ..theory.operators import ON_FUNCTIONS, OPERATORS
from .arithmetic import add
from .general import is_outcome, rows
from .kinds import kind
from .sets import carrier
from .signatures import ARRAY_SETS, INTERVALS
from .sorts import (
    IllSorted,
    Shape,
    by_signature,
    check_formulas,
    check_scalars,
    check_scope,
    check_set,
    require_sorts,
    shape,
    shared_shape,
)
from .text import abridged
from .tree import ONE, Binder, Call, Expr, Kind, Number

_KINDS = {"real": Kind.REAL, "integer": Kind.INTEGER, "truth": Kind.TRUTH}
_CONVEX = {"reals", "vectors", *INTERVALS, *ARRAY_SETS} - {"orthogonal"}
_ORDERED = {"reals", "integers", "..", *INTERVALS}
_DOMAINS = {
    "solid": (_CONVEX - {"simplex"}, "a convex set with an interior"),
    "convex": (_CONVEX, "a convex set"),
    "ordered": (_ORDERED, "an interval or a range of integers"),
    "any": ({*_CONVEX, *_ORDERED, "orthogonal", "complexes"}, "numbers, vectors or matrices"),
}


def kind_of(node: Expr) -> Kind:
    match node:
        case Binder("grad" | "proj", variable):
            return variable.kind
        case Binder("Iterate", _, Binder("Lambda", state)):
            return state.kind
        case Binder("Family"):
            return Kind.LIST
        case Binder("Matrix") | Call("matrix" | "block"):
            return Kind.MATRIX
        case Binder(_, _, body):
            return max(Kind.REAL, kind(body))
        case Call("Table", args):
            return max(map(kind, args[2::2]), default=Kind.REAL)
    value = OPERATORS[node.op].value if node.op in OPERATORS else "n"
    return _KINDS.get(value, Kind.MATRIX if value[1:] else Kind.VECTOR)


def shape_of(node: Expr) -> Shape:
    match node:
        case Binder():
            check_scope(node)
            return _on_a_function(node) if node.op in ON_FUNCTIONS else _of_a_binder(node)
        case Call("matrix", args):
            check_scalars(node, args)
            return Number(len(rows(node))), args[0]
        case Call("block"):
            return _of_blocks(node)
        case Call("stack", (_, _, *_) as parts):
            return (add(*(by_signature(node, (part,), [(("n",), "n")])[0] for part in parts)),)
        case Call("Table", (outcome, _, _, *_) as args) if is_outcome(outcome) and len(args) % 2:
            check_scalars(node, args[1::2])
            return shared_shape(node, args[2::2])
    require_sorts(node, node.op in OPERATORS)
    entry = OPERATORS[node.op]
    operands = tuple(letters.strip("#") for letters in entry.shapes.values())
    return by_signature(node, node.args, [(operands, "" if entry.value in _KINDS else entry.value)])


def _of_blocks(node: Expr) -> Shape:
    grid = [[shape(part) for part in row] for row in rows(node)]
    if any(len(sizes) != 2 for row in grid for sizes in row):
        remedy = "Give all numbers, or all matrices. A block may be 0 if its row and its column each hold a matrix."
        raise IllSorted(node, "A block of this matrix is not a matrix", remedy)
    heights, widths = [row[0][0] for row in grid], [sizes[1] for sizes in grid[0]]
    if grid != [[(height, width) for width in widths] for height in heights]:
        remedy = "Give the blocks of a row the same height, and those of a column the same width."
        raise IllSorted(node, "These blocks do not fit together", remedy)
    return add(*heights), add(*widths)


def _ranges_over_its_set(node: Binder) -> None:
    require_sorts(node, bool(node.args))
    check_set(node.args[0])
    require_sorts(node, node.variable.sort == carrier(node.args[0]))


def _on_a_function(node: Binder) -> Shape:
    entry, sizes = ON_FUNCTIONS[node.op], node.variable.sort.shape
    _ranges_over_its_set(node)
    domain, *operands = node.args
    allowed, wanted = _DOMAINS[entry.domains]
    if domain.op not in allowed:
        raise IllSorted(node, f"{node.op} takes a function on {wanted}, not on {domain}", "Change its domain.")
    if shared_shape(node, [node.body]) and node.op != "Lipschitz":
        raise IllSorted(node, f"{node.op} takes a function whose values are numbers", "Take one coordinate of it.")
    require_sorts(node, len(operands) == len(entry.operands.split()))
    for name, operand in zip(entry.operands.split(), operands, strict=True):
        if name not in ("x", "g"):
            check_scalars(node, [operand])
        elif shared_shape(node, [operand]) != sizes:
            cause = f"{abridged(operand)} does not have the shape of a point of {domain}"
            raise IllSorted(node, cause, "Give it the dimension of the function's argument.")
    return sizes if node.op == "grad" else ()


def _of_a_binder(node: Binder) -> Shape:
    op, body, args = node.op, node.body, node.args
    if op == "Matrix":
        require_sorts(node, node.variable.kind is Kind.INTEGER and len(args) == 2 and args[0] is ONE)
        return shape(Call("zeros", (args[1], *by_signature(node, (body,), [(("n",), "n")]))))
    if op == "Iterate":
        require_sorts(node, node.variable.kind is Kind.INTEGER and len(args) == 3 and body.op == "Lambda")
        assert isinstance(body, Binder)
        require_sorts(node, not body.args and body.variable.kind in (Kind.REAL, Kind.VECTOR))
        check_scalars(node, args[:2])
        return shared_shape(node, [args[2], body.variable, body.body])
    if op == "proj":
        _ranges_over_its_set(node)
        check_formulas(node, [body])
        require_sorts(node, len(args) == 2 and node.variable.kind in (Kind.REAL, Kind.VECTOR, Kind.MATRIX))
        return shared_shape(node, [args[1], node.variable])
    require_sorts(node, is_outcome(node.variable) and len(args) == 2 * (op == "Conditional"))
    if op == "AlmostSurely":
        check_formulas(node, [body])
    elif op in ("Independent", "IID"):
        _check_collection(node, body)
    else:
        require_sorts(node, op in ("Mean", "Conditional"))
        if args:
            known, outcome = args
            require_sorts(node, isinstance(known, Binder) and known.op == "Lambda" and not known.args)
            assert isinstance(known, Binder)
            require_sorts(node, is_outcome(known.variable) and is_outcome(outcome))
            _check_collection(node, known.body)
        return shared_shape(node, [body])
    return ()


def check_argument(notion: Expr, argument: Expr) -> None:
    """A value, or the family of the values of a function or of a random variable."""
    if isinstance(argument, Binder) and argument.op == "Family":
        check_scope(argument)
        _ranges_over_its_set(argument)
        require_sorts(argument, len(argument.args) == 1 and argument.variable.kind is not Kind.FUNCTION)
        argument = argument.body
    shared_shape(notion, [argument])


def _check_collection(node: Expr, collection: Expr) -> None:
    """A family, or a list of random variables and families."""
    require_sorts(node, collection.op == "Family" or (collection.op == "list" and isinstance(collection, Call)))
    items = collection.args if collection.op == "list" else (collection,)
    for item in items:
        if isinstance(item, Binder) and item.op == "Family":
            check_scope(item)
            _ranges_over_its_set(item)
            require_sorts(item, len(item.args) == 1 and item.variable.kind is Kind.INTEGER)
            item = item.body
        shared_shape(node, [item])
    if node.op == "IID" and collection.op == "list":
        shared_shape(node, items)
