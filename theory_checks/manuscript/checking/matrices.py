"""Functions of a matrix that keep its order. A matrix is below another if its quadratic form is, at every vector."""

from collections.abc import Iterator

from ...terms.arithmetic import add, multiply
from ...terms.logic import at_most
from ...terms.tree import ZERO, Call, Expr, Symbol
from ..meaning.linearity import variation
from ..meaning.opaque import MATRIX, VECTOR, Operator, is_array, name_of, sort_of, unknown
from ..meaning.translation import ROOT
from .congruence import Descent
from .parts import Parts

_EXP, _LOG = r"\exp(#)", r"\log(#)"
_KEEPS = "it keeps the order of matrices, taking for granted that they are symmetric"


def by_quadratic_forms(parts: Parts, pair: tuple[Expr, Expr] | None, index: Symbol) -> Iterator[Descent]:
    """The vector is new: it is the one at which the order comes nearest to failing."""
    vector = unknown("point", VECTOR, Symbol(index.name.replace("index", "v"), index.sort, index.origin), ZERO)
    if parts.op != "<=":
        return
    if pair and (matrices := _arguments(*pair)):
        yield Descent((at_most(*(_form(each, vector) for each in matrices)),), _KEEPS)
    elif multiples := _traces(parts):
        form = add(*(c * _form(matrix, vector) for c, matrix in multiples))
        yield Descent((at_most(0, form),), "a trace is a sum of quadratic forms", is_aligned=False)


def _arguments(low: Expr, high: Expr) -> tuple[Expr, Expr] | None:
    """Of an extreme eigenvalue, the trace of an exponential, or a quadratic form of a logarithm or a root."""
    names: tuple[str, ...] = ("lambda_max", "lambda_min")
    if low.op == high.op == "trace":
        low, high, names = low.args[0], high.args[0], (_EXP, _LOG, ROOT)
    elif low.op == high.op == "dot" and (x := low.args[0]) is high.args[0]:
        if any(side.args[1].op != "*" or side.args[1].args[1:] != (x,) for side in (low, high)):
            return None
        low, high, names = low.args[1].args[0], high.args[1].args[0], (_LOG, ROOT)
    is_alike = name_of(low) in names and len(low.args) == len(high.args) == 2 and low.args[0] is high.args[0]
    return (low.args[1], high.args[1]) if is_alike and sort_of(low.args[1]) == MATRIX else None


def _traces(parts: Parts) -> list[tuple[Expr, Expr]]:
    """The coefficients and the matrices, if each term is a multiple of a trace."""
    found = []
    for summand in parts.gap.summands():
        atoms = [atom for atom in summand.atoms if parts.written[atom.tree].op == "trace"]
        if len(atoms) != 1 or not (coefficient := summand.by_powers(atoms[0]).get(1)):
            return []
        found.append((parts.tree(coefficient), parts.written[atoms[0].tree].args[0]))
    return [] if any(name_of(x) == "Any" for _, matrix in found for x in matrix.free) else found


def _form(matrix: Expr, vector: Expr) -> Expr:
    """Taken inside sums, scalar multiples and means, so that what two matrices share can cancel."""
    if matrix.op in ("+", "-"):
        return matrix.with_children([_form(arg, vector) for arg in matrix.args])
    if matrix.op == "*" and sum(map(is_array, matrix.args)) == 1:
        return multiply(*(_form(arg, vector) if is_array(arg) else arg for arg in matrix.args))
    operator = Operator.of(matrix)
    if operator and operator.name in ("sum", "int", "E") and not variation(operator)(vector):
        return operator.over(_form(operator.body, vector))
    return Call("dot", (vector, multiply(matrix, vector)))
