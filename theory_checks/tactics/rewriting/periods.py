"""Takes whole periods out of sines, cosines and floors."""

from contextlib import suppress

from flint import fmpq

from ...kernel.intervals import Intervals
from ...kernel.theorem import Rejected, Theorem
from ...numerics.ranges import Range, is_finite, rational
from ...polynomial.forms import Form, total
from ...polynomial.normal import normal_form
from ...semantics.definedness import integer
from ...terms.build import replace
from ...terms.kinds import is_real
from ...terms.tree import PI, Call, Expr, I, Number, as_integer
from ..context import Context
from .equations import rewritten
from .passes import joined_nodes
from .table import by_lemma

_PI, _I = normal_form(PI), normal_form(I)
_SQUARES = {"sin": ("cos", 1, -1), "cos": ("sin", 1, -1), "sinh": ("cosh", -1, 1), "cosh": ("sinh", 1, 1)}
"""The square of each, as a + b*(the square of its partner)."""


def whole_part(context: Context, form: Form) -> Form:
    """The terms that are integers, with the floor of the constant one."""
    moving = (term for term in (form - form.constant_term).summands() if term.tree.free)
    return total(term for term in moving if context.holds(integer(term.tree))) + int(form.constant_term.floor())


def circular(context: Context, node: Expr) -> Theorem | None:
    """Brings the constant multiple of pi below a quarter turn, and below an eighth if there is nothing else."""
    [x] = node.args
    angle = normal_form(x)
    if node.op != "tan" and _I.atoms[0] in angle.atoms and is_real(y := (angle / _I).tree):
        return by_lemma(context, node, f"circular.{node.op}_of_imaginary", x=y)
    if _PI.atoms[0] not in angle.atoms or angle.bottom:
        return None
    turning = total(term / _PI for term in angle.summands() if dict(term.monomial or ()).get(_PI.atoms[0]) == 1)
    fixed = turning.constant_term
    rest = angle - _PI * fixed
    if (rest.primitive[0] if rest else fixed) < 0:
        return None  # Its parity comes first.
    if n := whole_part(context, turning):
        return by_lemma(context, node, f"circular.{node.op}_half_turns", x=x, n=n.tree)
    if node.op != "tan" and (fixed >= fmpq(1, 2) or (not rest and fixed > fmpq(1, 4))):
        return by_lemma(context, node, f"circular.{node.op}_quarter_turn", x=x)
    return None


def pythagoras(context: Context, term: Expr) -> Theorem | None:
    """A shorter term, by ``sin(x)**2 + cos(x)**2 == 1`` or its hyperbolic twin."""
    powers = [node for node in joined_nodes(term) if node.op == "**" and (as_integer(node.args[1]) or 0) >= 2]
    for base in dict.fromkeys(node.args[0] for node in powers if node.args[0].op in _SQUARES):
        partner, a, b = _SQUARES[base.op]
        square = a + b * Call(partner, base.args) ** 2
        own = {node: as_integer(node.args[1]) or 0 for node in powers if node.args[0] is base}
        lowered = replace(term, {node: square ** (k // 2) * base ** (k % 2) for node, k in own.items()})
        if normal_form(lowered).size < normal_form(term).size:
            name, [x] = f"circular.{base.op}_squared", base.args
            return rewritten(context, term, [context.lemma(name, x=x, n=k // 2, k=k % 2) for k in own.values()])
    return None


def rounding(context: Context, node: Expr) -> Theorem | None:
    [x] = node.args
    if n := whole_part(context, normal_form(x)):
        return by_lemma(context, node, f"rounding.{node.op}_shifted", x=x, n=n.tree)
    guesses = (by_lemma(context, node, f"rounding.{node.op}_between", x=x, n=n) for n in _values_of(context, node))
    return next(filter(None, guesses), None)


def _values_of(context: Context, node: Expr) -> list[Expr]:
    """Those of a floor or a ceiling, if its range leaves very few."""
    intervals = context.once(_values_of, lambda: _intervals(context))
    low, high, *_ = intervals.range(node.args[0]) or Range()
    if not (is_finite(low) and is_finite(high) and high - low <= 1):
        return []
    ends = (rational(end) for end in (low, high))
    return [*dict.fromkeys(Number(end.floor() if node.op == "floor" else end.ceil()) for end in ends)]


def _intervals(context: Context) -> Intervals:
    intervals = Intervals()
    for fact in context.facts:
        with suppress(Rejected):
            intervals.learn(fact.conclusion)
    return intervals


def remainder(context: Context, node: Expr) -> Theorem | None:
    """Through the floor of the quotient, if that is known."""
    x, y = node.args
    quotient = normal_form(x / y)
    rest = quotient - whole_part(context, quotient)
    if rest.rational is not None or _values_of(context, Call("floor", (rest.tree,))):
        return by_lemma(context, node, "rounding.remainder", x=x, y=y)
    return None
