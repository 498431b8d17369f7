"""The forms of general statements at one point. ``point`` loads this when it first meets one."""

from flint import fmpq

from ...semantics.definedness import requirements
from ...semantics.definitions import definition_of
from ...terms.build import substitute
from ...terms.kinds import kind
from ...terms.sets import OUTCOMES
from ...terms.text import abridged
from ...terms.tree import Binder, Call, Expr, Kind
from ...theory.operators import ON_FUNCTIONS
from .. import vectors
from ..values import Undecided, Undefined, Value
from . import coordinates, functions, matrices, quantifiers, tables
from .matrices import Evaluator, Grid


def value(at: Evaluator, node: Expr) -> Value:
    return _computed(at, node)[0][0]


def runs(at: Evaluator, vector: Expr) -> vectors.Runs:
    return [(entry, 1) for (entry,) in _computed(at, vector)]


def grid(at: Evaluator, node: Expr) -> Grid:
    """The entries by rows. A vector is a column, and a number is one entry."""
    if kind(node) is Kind.VECTOR:
        found = vectors.runs(at, node)
        at.budget.spend(sum(count for _, count in found))
        return [[entry] for entry, count in found for _ in range(count)]
    if kind(node) is not Kind.MATRIX:
        return [[at.finite(node)]]
    if at.outer is not None and node.free.isdisjoint(at.point):
        return grid(at.outer, node)
    if node not in at.matrices:
        at.matrices[node] = [[matrices.real(entry, node) for entry in row] for row in _computed(at, node)]
    return at.matrices[node]


def _computed(at: Evaluator, node: Expr) -> Grid:
    match node:
        case Call("Table"):
            return tables.entry(at, node)
        case Binder("Mean" | "Conditional"):
            return tables.mean(at, node)
        case Binder("grad"):
            return [[at.finite(entry) for entry in row] for row in coordinates.entries(at, _closed(at, node))]
        case Binder("proj"):
            return functions.projection(at, node)
        case Call("Piecewise"):
            return grid(at, at.selected(node))
    if isinstance(node, Call) and (needed := requirements(node)):
        for operand, _ in needed[0]:
            grid(at, operand)
        if (holds := at.truth(needed[1])) is not True:
            raise (Undecided if holds is None else Undefined)(f"{abridged(node)} needs {abridged(needed[1])}")
        if meaning := definition_of(node):
            return grid(at, meaning)
    return matrices.computed(at, node)


def truth(at: Evaluator, formula: Expr) -> bool | None:
    match formula:
        case Call("==" | "!=" as op, (left, right)):
            same = matrices.are_equal(at, left, right)
            return None if same is None else same == (op == "==")
        case Call("PSD" | "PD" as op, (matrix,)):
            return matrices.is_positive(at, matrix, strictly=op == "PD")
        case Binder("AlmostSurely", outcome, body):
            return all(there.is_true(body) for there, _ in tables.cells(at, outcome, body))
        case Binder("ForAll" | "Exists" as op, outcome, body, (domain,)) if domain is OUTCOMES:
            return at._quantified(op == "Exists", body, (there for there, _ in tables.cells(at, outcome, body)))
        case Binder("Independent" | "IID"):
            return tables.are_independent(at, quantifiers.with_finite_families(at, _closed(at, formula)))
        case Binder("ForAll" | "Exists"):
            return quantifiers.truth(at, coordinates.in_scalars(at, _closed(at, formula)))
        case Binder(op) if op in ON_FUNCTIONS:
            return functions.has_property(at, _closed(at, formula))
    raise Undecided(f"{abridged(formula)} needs more than arithmetic")


def written_in_scalars(at: Evaluator, formula: Expr) -> Expr:
    """A formula that is true just where a closed one is."""
    return quantifiers.with_a_plain_tail(at, coordinates.in_scalars(at, formula))


def _closed(at: Evaluator, node: Expr) -> Expr:
    """With the point written into it, and each table at a fixed outcome replaced by its value there."""
    for outcome in (x for x in node.free if x.kind is Kind.OUTCOME):
        numbers = {x: at.given(x) for x in node.free if x is not outcome}
        if not all(isinstance(number, fmpq) for number in numbers.values()):
            break
        node = tables.at_outcome(at, substitute(node, numbers), outcome, at.given(outcome))
    if any(x.kind is Kind.OUTCOME for x in node.free) or (closed := at.closed(node)) is None:
        raise Undecided(f"{abridged(node)} depends on what is not known exactly")
    return closed
