"""The formulas of a proof as people write them: ``x/(2*sqrt(y))``, where a tactic built ``1/2*x*y**(-1/2)``."""

from functools import lru_cache

from flint import fmpq

from ..terms.logic import RELATIONS
from ..terms.text import OR, SUM, abridged, to_text
from ..terms.tree import HALF, ONE, ZERO, Call, Expr, Number

_LARGEST = 20_000
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!="}


def written(expr: Expr, at_least: int = OR, is_tidy: bool = False) -> str:
    """In full, unless it has so many nodes that it would fill pages. What an author wrote is tidy as it stands."""
    if expr.size > _LARGEST:
        return abridged(expr)
    expr = expr if is_tidy else _tidied(expr)
    if expr.op in RELATIONS and isinstance(expr.args[0], Number) and not isinstance(expr.args[1], Number):
        return f"{to_text(expr.args[1], SUM)} {_MIRRORED[expr.op]} {to_text(expr.args[0], SUM)}"
    return to_text(expr, at_least)


@lru_cache(maxsize=1 << 12)
def _tidied(node: Expr) -> Expr:
    if node.op in ("*", "/", "-", "**"):
        return _quotient(node)
    if not node.children:
        return node
    if node.op != "+":
        return node.with_children([*map(_tidied, node.children)])
    terms = [term for arg in map(_tidied, node.args) for term in (arg.args if arg.op == "+" else [arg])]
    terms = [term for term in terms if term is not ZERO] or [ZERO]
    if len(terms) == 2 and _is_negative(terms[0]) and not _is_negative(terms[1]):
        terms.reverse()
    return Call("+", (terms[0], *map(_with_its_sign_outside, terms[1:]))) if terms[1:] else terms[0]


def _quotient(node: Expr) -> Expr:
    """One fraction, with whole numbers and positive powers above and below the line."""
    number, above, below = fmpq(1), list[Expr](), list[Expr]()
    pending = [(node, True)]
    while pending:
        factor, is_above = pending.pop()
        match factor:
            case Number(value) if value and not _is_decimal(factor):
                number *= value if is_above else 1 / value
            case Call("-", (inner,)):
                number = -number
                pending.append((inner, is_above))
            case Call("*", factors):
                pending += [(each, is_above) for each in reversed(factors)]
            case Call("/", (top, bottom)):
                pending += [(bottom, not is_above), (top, is_above)]
            case Call("**", (base, Number(exponent))) if abs(exponent) == 1:
                pending.append((base, is_above == (exponent > 0)))
            case Call("**", (base, Number(exponent))):
                size, base = Number(abs(exponent)), _tidied(base)
                power = Call("sqrt", (base,)) if size is HALF else Call("**", (base, size))
                (above if is_above == (exponent >= 0) else below).append(power)
            case Call("**", parts):
                (above if is_above else below).append(Call("**", tuple(map(_tidied, parts))))
            case _:
                (above if is_above else below).append(_tidied(factor))
    if not above and not below:
        return Number(number)
    top, bottom = _product(Number(abs(number.p)), above), _product(Number(number.q), below)
    if number < 0:
        first, *others = top.args if top.op == "*" else [top]
        top = _product(ONE, [-first, *others])
    return top if bottom is ONE else Call("/", (top, bottom))


def _is_decimal(number: Expr) -> bool:
    return isinstance(number, Number) and bool(number.written)


def _product(number: Expr, factors: list[Expr]) -> Expr:
    factors = [number] * (number is not ONE or not factors) + factors
    return Call("*", tuple(factors)) if factors[1:] else factors[0]


def _is_negative(term: Expr) -> bool:
    if term.op in ("*", "/"):
        return _is_negative(term.args[0])
    return term.op == "-" or (isinstance(term, Number) and term.value < 0)


def _with_its_sign_outside(term: Expr) -> Expr:
    """So that a sum reads ``a - 2*b``, and not ``a + -2*b``."""
    return Call("-", (_quotient(Call("-", (term,))),)) if term.op in ("*", "/") and _is_negative(term) else term
