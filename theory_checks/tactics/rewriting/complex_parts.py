"""Real and imaginary parts of what arithmetic makes, from those of its atoms."""

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...semantics.definedness import real
from ...terms.tree import Expr, I
from ..context import Context
from .equations import rewritten
from .passes import is_whole_power, joined_nodes
from .table import by_lemma

_I = normal_form(I)


def part(context: Context, node: Expr) -> Theorem | None:
    """Makes the denominators real, then the atoms, and then reads the part off."""
    [operand] = node.args
    nodes = [each for each in joined_nodes(operand) if not is_whole_power(each) and each is not I]
    if nodes == [operand]:
        return None
    quotients = (each for each in _quotients(operand) if not context.holds(real(each.args[1])))
    steps = [context.lemma("complex_parts.quotient", w=each.args[0], z=each.args[1]) for each in quotients]
    steps = steps or [context.lemma("complex_parts.coordinates", z=z) for z in nodes if not context.holds(real(z))]
    if steps:
        return rewritten(context, node, steps, sparing=nodes)
    form = normal_form(operand)
    x = Form({monomial: c for monomial, c in form.terms.items() if _I.atoms[0] not in dict(monomial)}, form.bottom)
    return by_lemma(context, node, f"complex_parts.{node.op}", x=x.tree, y=((form - x) / _I).tree)


def _quotients(term: Expr) -> list[Expr]:
    if term.op in ("+", "-", "*"):
        return [each for arg in term.args for each in _quotients(arg)]
    return [term] if term.op == "/" else []
