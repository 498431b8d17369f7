"""The forms of general statements at one point. ``point`` loads this when it first meets one."""

from collections.abc import Sequence

from flint import fmpq

from ...semantics.definedness import requirements
from ...semantics.definitions import definition_of
from ...terms.build import body_at, substitute
from ...terms.kinds import kind
from ...terms.sets import OUTCOMES
from ...terms.text import abridged
from ...terms.tree import Binder, Call, Expr, Kind, Symbol, fresh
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
            return _gradient(at, node)
        case Binder("Iterate"):
            return _iterated(at, node)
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


def _gradient(at: Evaluator, node: Binder) -> Grid:
    """Its formula at any point, and then its value at this one, which may be in balls."""
    (domain, point), sizes = node.args, node.variable.sort.shape
    values = [matrices.real(entry, node) for row in grid(at, point) for entry in row]
    names = [fresh(f"point_{i}", Kind.REAL, node) for i in range(len(values))]
    anywhere = Call("matrix", (sizes[1], *names)) if sizes[1:] else Call("vector", tuple(names)) if sizes else names[0]
    slopes = coordinates.entries(at, _closed(at, node.with_children([node.body, domain, anywhere]), names))
    there = at.where(dict(zip(names, values, strict=True)))
    return [[there.finite(entry) for entry in row] for row in slopes]


def _iterated(at: Evaluator, node: Binder) -> Grid:
    step, low, high, start = node.children
    assert isinstance(step, Binder)
    state = [matrices.real(entry, node) for (entry,) in grid(at, start)]
    for there in at._each(node.variable, low, high):
        names = [fresh(f"state_{i}", Kind.REAL, step) for i in range(len(state))]
        following = body_at(step, Call("vector", tuple(names)) if step.variable.sort.shape else names[0])
        state = [matrices.real(x, node) for (x,) in grid(there.where(dict(zip(names, state, strict=True))), following)]
    return [[entry] for entry in state]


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


def _closed(at: Evaluator, node: Expr, kept: Sequence[Symbol] = ()) -> Expr:
    """With the point written into it, and each table at a fixed outcome replaced by its value there."""
    values = {x: at.given(x) for x in node.free.difference(kept)}
    outcomes = {x: values.pop(x) for x in list(values) if x.kind is Kind.OUTCOME}
    if all(isinstance(each, Expr | fmpq | int) for each in values.values()):
        node = substitute(node, values)
        for outcome, place in outcomes.items():
            node = tables.at_outcome(at, node, outcome, place)
    if not node.free <= {*kept}:
        raise Undecided(f"{abridged(node)} depends on what is not known exactly")
    return node
