"""An expectation over several pairs is the iterated one, if that of its absolute value exists (Fubini, Tonelli)."""

from ..terms.binding import bind
from ..terms.build import call, rebuild, substitute
from ..terms.kinds import is_nonnegative
from ..terms.tree import Binder, Expr, Kind, fresh
from .knowledge import has
from .terms import grows_exponentially, is_tame, keeps_its_sign

_FINITE_LAWS = ("Bernoulli", "Rademacher", "Binomial", "RademacherVector")


def iterated(expr: Expr) -> Expr:
    """The tree without ``Joint``. It has the same value and the same undefined points."""
    if not has(expr, "Joint"):
        return expr
    draws: list[Binder] = []
    body = expr
    while isinstance(body, Binder) and (body.op == "Joint" or (draws and body.op == "Expect")):
        draws.append(body)
        body = body.body
        if draws[-1].op == "Expect":
            break
    if not draws:
        return rebuild(expr, list(map(iterated, expr.children)))

    def mean(part: Expr) -> Expr:
        for draw in reversed(draws):
            part = bind("Expect", draw.variable, part, iterated(draw.args[0]))
        return part

    body = iterated(body)
    return mean(body) if _cannot_cancel(draws, body) else mean(body) + 0 * mean(_size(body))


def _cannot_cancel(draws: list[Binder], body: Expr) -> bool:
    """Whether the iterated expectation, if it exists, converges absolutely as a whole. The outermost draw is first."""
    if all(draw.args[0].op in _FINITE_LAWS for draw in draws[:-1]):
        return True
    # With one symbol for all the draws, x*y counts as a square.
    z = fresh("draw", Kind.REAL, body, *draws)
    body, *laws = (
        substitute(tree, {draw.variable: z for draw in draws}) for tree in (body, *(draw.args[0] for draw in draws))
    )
    if all(z not in law.free and law.op != "ChiSquared" for law in laws) and grows_exponentially(body, z):
        return True
    parameters = (parameter for law in laws for parameter in law.args)
    return keeps_its_sign(body, z) or all(is_tame(part, z) for part in (body, *parameters))


def _size(expr: Expr) -> Expr:
    """The absolute value, factor by factor, as that is easier to integrate."""
    if expr.op == "-":
        return _size(expr.args[0])
    if expr.op in ("*", "/"):
        return rebuild(expr, list(map(_size, expr.args)))
    return expr if is_nonnegative(expr) else call("Abs", expr)
