"""Builds and takes apart the forms of general statements: matrices, functions as operands, and random variables."""

from collections.abc import Sequence

from .build import call, rebuild, substitute
from .kinds import kind
from .logic import all_of, at_most, equal, for_all
from .sets import OUTCOMES, REALS, constraints, integer_range, interval
from .signatures import QUANTIFIERS
from .sorts import IllSorted, shape
from .tree import INFINITY, ONE, ZERO, Binder, Call, Expr, Kind, Sort, Symbol, as_integer, fresh, walk

OUTCOME = Symbol("omega", Kind.OUTCOME, "outcome")
"""The outcome at which every random variable of a text is read. No author can name it."""
ARGUMENT = "argument"
"""The origin of the variable that the reader supplies where a function or a family is given by its name."""


def mean(body: Expr, outcome: Symbol = OUTCOME) -> Binder:
    return Binder("Mean", outcome, body, ())


def surely(formula: Expr, outcome: Symbol = OUTCOME) -> Binder:
    return for_all(outcome, OUTCOMES, formula)


def almost_surely(formula: Expr, outcome: Symbol = OUTCOME) -> Binder:
    return Binder("AlmostSurely", outcome, formula, ())


def without_outcome(formula: Expr, is_given: bool) -> Expr:
    """Binds the outcome inside the quantifiers, round each relation or alternative that is random."""
    if OUTCOME not in formula.free:
        return formula
    if isinstance(formula, Binder) and formula.op in QUANTIFIERS and OUTCOME not in formula.args[0].free:
        return formula.with_children([without_outcome(formula.body, is_given), *formula.args])
    if formula.op == "and":
        return all_of(*(without_outcome(part, is_given) for part in formula.args))
    if formula.op in ("or", "Implies") and not any(OUTCOME in part.free for part in formula.args[:-1]):
        *steady, last = formula.args
        if any(node.op in QUANTIFIERS and OUTCOME in node.free for node in walk(last)):
            return Call(formula.op, (*steady, without_outcome(last, is_given)))
    return surely(formula) if is_given else almost_surely(formula)


def rows(node: Expr) -> list[tuple[Expr, ...]]:
    """Those of a ``matrix`` or a ``block``."""
    width, entries = as_integer(node.args[0]) if node.args else 0, node.args[1:]
    if not width or width < 0 or not entries or len(entries) % width:
        raise IllSorted(node, "The rows of this matrix are not of one length")
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def table_rows(table: Expr) -> list[tuple[Expr, Expr]]:
    """The (probability, value) pairs of a ``Table``."""
    return list(zip(table.args[1::2], table.args[2::2], strict=True))


def named_function(node: Binder) -> Expr | None:
    """The ``f`` or ``f[t]`` that the node's body applies, if it was given by that name."""
    head, *args = [arg for arg in node.body.args if not is_outcome(arg)] if node.body.op == "apply" else [node]
    if node.variable.origin != ARGUMENT or args[-1:] != [node.variable]:
        return None
    return None if any(node.variable in arg.free for arg in args[:-1]) else Call("apply", (head, *args[:-1]))


def is_outcome(node: Expr) -> bool:
    return isinstance(node, Symbol) and node.kind is Kind.OUTCOME


def shaped(value: Expr, sizes: Sequence[Expr]) -> Expr:
    """``0`` is the zero of any shape."""
    return Call("zeros", tuple(sizes)) if value is ZERO and sizes else value


def settled_call(op: str, args: tuple[Expr, ...]) -> Expr:
    """An application, a ``Piecewise``, a ``Table`` or a matrix by rows, with each 0 given the shape of its place."""
    head = args[0]
    if op == "apply" and isinstance(head, Symbol):
        pairs = zip(args[1:], head.sort.parameters, strict=True)
        return Call(op, (head, *(shaped(arg, sort.shape) for arg, sort in pairs)))
    if op == "matrix":
        return _block(Call("block", args)) if any(kind(arg) > Kind.COMPLEX for arg in args) else Call(op, args)
    sizes = max(map(shape, args[::2]), key=len)
    return Call(op, tuple(arg if place % 2 else shaped(arg, sizes) for place, arg in enumerate(args)))


def _block(node: Expr) -> Expr:
    grid = rows(node)
    heights = [max(map(shape, row), key=len)[:1] for row in grid]
    widths = [max(map(shape, column), key=len)[1:] for column in zip(*grid, strict=True)]
    blocks = (
        shaped(part, height + width if height and width else ())
        for row, height in zip(grid, heights, strict=True)
        for part, width in zip(row, widths, strict=True)
    )
    return rebuild(node, [node.args[0], *blocks])


def settled_binder(op: str, variable: Symbol, body: Expr, args: tuple[Expr, ...]) -> Expr:
    """With the abbreviations written out."""

    def centred(value: Expr) -> Expr:
        return value - mean(value, variable)

    match op:
        case "Probability":
            return mean(call("Indicator", body), variable)
        case "Var":
            return mean(centred(body) ** 2, variable)
        case "Cov":
            return mean(centred(body.args[0]) * centred(body.args[1]), variable)
        case "entrywise":
            return _entry_by_entry(variable, body, args[0])
        case "grad" | "Subgradient" | "proj":
            args = (args[0], *(shaped(arg, variable.sort.shape) for arg in args[1:]))
    return Binder(op, variable, body, args)


def _entry_by_entry(variable: Symbol, body: Expr, array: Expr) -> Expr:
    if not (sizes := shape(array)):
        raise IllSorted(array, "entrywise takes a vector or a matrix", "Apply the function to a number directly.")
    places = [fresh(name, Kind.INTEGER, body, array) for name in "ij"[: len(sizes)]]
    row = Binder("Vector", places[-1], substitute(body, {variable: Call("index", (array, *places))}), (ONE, sizes[-1]))
    return Binder("Matrix", places[0], row, (ONE, sizes[0])) if sizes[1:] else row


def array_sort(domain: Expr) -> Sort:
    """That of the members of one of ``ARRAY_SETS``."""
    if domain.op == "simplex":
        return Sort(Kind.VECTOR, domain.args)
    return Sort(Kind.MATRIX, domain.args[1:] if domain.op == "matrices" else domain.args * 2)


def array_constraints(member: Expr, domain: Expr) -> tuple[Expr, ...]:
    sizes = array_sort(domain).shape
    i, j = (fresh(name, Kind.INTEGER, member, domain) for name in "ij")
    has_entries = tuple(at_most(1, size) for size in dict.fromkeys(sizes) if (as_integer(size) or 0) < 1)
    transposed = Call("transpose", (member,))
    match domain.op:
        case "simplex":
            total = Binder("Sum", i, Call("index", (member, i)), (ONE, *sizes))
            return *constraints(member, Call("vectors", (interval(0, INFINITY), *sizes))), equal(total, 1)
        case "matrices" if domain.args[0] is not REALS:
            each = all_of(*constraints(Call("index", (member, i, j)), domain.args[0]))
            return *has_entries, for_all(i, integer_range(1, sizes[0]), for_all(j, integer_range(1, sizes[1]), each))
        case "matrices":
            return has_entries
        case "orthogonal":
            identity = Call("eye", domain.args)
            return *has_entries, equal(transposed * member, identity), equal(member * transposed, identity)
    definite = () if domain.op == "symmetric" else (Call(domain.op.upper(), (member,)),)
    return *has_entries, equal(transposed, member), *definite
