"""A sum, an extremum and a union may run over one range, though each holds its variable in its own way."""

from ...terms.build import replace
from ...terms.tree import ZERO, Expr, walk
from ..meaning.opaque import Operator, form_of, name_of, outermost


def is_finite(operator: Operator) -> bool:
    """Whether it runs between two ends, and its variable is a subscript and so is whole.

    A supremum from 0 may be over a continuous time.
    """
    variable = operator.variable(operator.index)
    names = (node for node in walk(operator.body) if node.op == "apply" and form_of(node)[:1] in ("_", "^"))
    is_whole = any(variable in outermost(arg) for node in names for arg in node.args[1:])
    is_a_time = operator.name in ("sup", "inf") and operator.ranging[:1] == (ZERO,)
    return operator.has_finite_ends and is_whole and not is_a_time


def over_the_same_range(operator: Operator, name: str) -> Operator:
    """That an index is whole goes without saying."""
    index, points = operator.index, (node for node in walk(operator.body) if name_of(node) == "point")
    other = Operator(name, operator.form, index, operator.body, ())
    values = {point: point for point in points} | {operator.variable(index): other.variable(index)}
    ranging = [replace(each, values) for each in operator.ranging if not _says_that_it_is_whole(each)]
    form = operator.form if len(ranging) == len(operator.ranging) else "_" * len(ranging)
    return Operator(name, form, index, replace(operator.body, values), tuple(ranging))


def _says_that_it_is_whole(condition: Expr) -> bool:
    return name_of(condition) == "# in #" and name_of(condition.args[2]) == "Z_bb" and not condition.args[2].args
