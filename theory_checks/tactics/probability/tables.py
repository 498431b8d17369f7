"""Finds the lemmas on moments and on tails that fit a term."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...terms.build import call
from ...terms.logic import ORDERS
from ...terms.tree import ONE, TRUE, ZERO, Binder, Expr, Symbol
from ...theory.lemmas import topic
from ..matching import statement_of
from .draws import Draw


class Shape(NamedTuple):
    """The term ``x**r*exp(s*x + q*x**2)``, perhaps of the size of x, and perhaps only on one side of a level t."""

    r: Expr
    s: Expr
    q: Expr
    t: Expr
    side: str
    """Such as ``t < x``, or empty."""
    is_of_size: bool


def split_event(body: Expr, x: Symbol) -> tuple[Expr, Expr]:
    """The formula, and the half-line on which the body has it. Elsewhere the body is 0."""
    event = body.args[1] if body.op == "Piecewise" and body.args[2:] == (ZERO, TRUE) else TRUE
    is_a_half_line = event.op in ORDERS and x in event.args and not all(x in side.free for side in event.args)
    return (body.args[0], event) if is_a_half_line else (body, TRUE)


def shape_of(body: Expr, x: Symbol) -> Shape | None:
    term, event = split_event(body, x)
    form = normal_form(term)
    if form.monomial is None or form.terms[form.monomial] != 1:
        return None
    r, exponent, bases = Form.number(0), Form.number(0), set[Expr]()
    for atom, e in form.monomial:
        base, power = atom.tree.args if atom.tree.op == "**" else (atom.tree, ONE)
        if atom.role is Role.EXPONENTIAL:
            exponent += normal_form(atom.tree) * e
        elif base in (x, call("Abs", x)) and x not in power.free:
            r, bases = r + normal_form(power) * e, bases | {base}
        else:
            return None
    parts = dict.fromkeys([call("log", x), x, x**2], Form.number(0))
    for summand in exponent.summands():
        part = next((part for part in parts if x not in (summand / normal_form(part)).cancelled().tree.free), None)
        if part is None:
            return None
        parts[part] += (summand / normal_form(part)).cancelled()
    logarithm, s, q = parts.values()
    if len(bases) > 1 or (logarithm and bases - {x}):
        return None
    level = ZERO if event is TRUE else event.args[event.args[0] is x]
    side = "" if event is TRUE else f"x {event.op} t" if event.args[0] is x else f"t {event.op} x"
    return Shape((r + logarithm).cancelled().tree, s.tree, q.tree, level, side, call("Abs", x) in bases)


@cache
def _rows(title: str, law: str) -> list[tuple[str, Shape]]:
    found = []
    for name in topic(title):
        if name.startswith(prefix := f"{title}.{law.lower()}_"):
            mean = statement_of(name).formula.args[0]
            assert isinstance(mean, Binder)
            if shape := shape_of(mean.body, mean.variable):
                found.append((f"{title}.{name.removeprefix(prefix)}", shape))
    return found


def fitting(title: str, draw: Draw, shape: Shape | None) -> Iterator[tuple[str, dict[str, Expr]]]:
    """The lemmas of a topic, by the names that the draw knows, with values for their variables."""
    for name, row in _rows(title, draw.law.op) if shape else ():
        assert shape
        pairs = list(zip(row[:4], shape[:4], strict=True))
        if row[4:] == shape[4:] and all(isinstance(wanted, Symbol) or wanted is found for wanted, found in pairs):
            yield name, {wanted.name: found for wanted, found in pairs if isinstance(wanted, Symbol)}
