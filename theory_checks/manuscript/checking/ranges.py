"""A line that is said for some values of an index is not used where it plainly leaves them."""

from collections.abc import Collection, Sequence

from ...kernel.algebra import gap
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...terms.tree import Expr
from ..meaning.terms import Term

_EVERYTHING = {"N_bb", "N_bf", "N_bb_star", "Z_bb", "R_bb", "infty", "dots", "+"}


def is_left(order: Expr, bounds: Sequence[Expr]) -> bool:
    """Whether an order between whole numbers fails, or fails at the end of the range that the bounds give."""
    slacks = [(_slack(order) - each).rational for each in (Form.number(0), *map(_slack, bounds))]
    return max((slack for slack in slacks if slack is not None), default=0) < 0


def _slack(order: Expr) -> Form:
    return normal_form(gap(order) - int(order.op == "<"))


def is_foreign(restriction: Term, indices: Collection[str], step: Term) -> bool:
    r"""Whether it is in terms of which the step knows nothing, as ``i \in S`` is for a sum from 1 to n."""
    names = restriction.free - {*indices} - _EVERYTHING
    operators = (term for term in step.walk() if term.op == "operator" and term.bound)
    has_a_range = any(end.free - {x.text for x in term.bound} for term in operators for end in term.args[1:])
    return has_a_range and bool(names) and names.isdisjoint(step.free)
