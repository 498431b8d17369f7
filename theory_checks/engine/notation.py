"""The formulas of a proof as people write them: ``x/(2*sqrt(y))``, where a tactic built ``1/2*x*y**(-1/2)``."""

import re
from functools import lru_cache
from itertools import count

from flint import fmpq

from ..polynomial.normal import standardised
from ..terms.build import body_at
from ..terms.general import ARGUMENT
from ..terms.logic import RELATIONS
from ..terms.text import OR, SUM, abridged, to_text
from ..terms.tree import HALF, ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk

_LARGEST, _WORTH_A_NAME = 20_000, 9
_SLOPE = re.compile(r"(f\d+'+\(\w+\)) == ")
_PLAIN_VALUES: dict[Expr, Expr] = {Call("log", (ONE,)): ZERO, Call("exp", (ZERO,)): ONE}
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!="}


def written(expr: Expr, at_least: int = OR, is_tidy: bool = False) -> str:
    """In full, unless it has so many nodes that it would fill pages. What an author wrote is tidy as it stands."""
    if expr.size > _LARGEST:
        return abridged(expr)
    expr = expr if is_tidy or (expr.depth == 2 and expr.op in RELATIONS) else _tidied(expr)
    if expr.op in RELATIONS and isinstance(expr.args[0], Number) and not isinstance(expr.args[1], Number):
        return f"{to_text(expr.args[1], SUM)} {_MIRRORED[expr.op]} {to_text(expr.args[0], SUM)}"
    return to_text(expr, at_least)


class Names:
    """Writes ``f1(t)`` and ``f1'(t)`` for the functions that a proof names, and random variables as the claim does."""

    def __init__(self, claim: Expr) -> None:
        self._claim, nodes = claim, () if claim.is_plain else walk(claim)
        means = (node for node in nodes if isinstance(node, Binder) and node.op == "Expect")
        self._draws = {standardised(node.args[0]): node.variable for node in means}
        self._given: dict[Expr, str] = {}
        self.in_scope: dict[Binder, str] = {}
        self.slopes: dict[Expr, tuple[str, str]] = {}
        """For a long derivative that has been worked out: its name, and the label of the line that gives it."""

    def define(self, function: Binder) -> str | None:
        """The definition to be written, unless the function is short or has its name already."""
        if function.body.size < _WORTH_A_NAME or self.of(function):
            return None
        taken = {node.name for node in walk(self._claim) if isinstance(node, Symbol)}.union(self._given.values())
        new = next(name for k in count(1) if (name := f"f{k}") not in taken)
        self.in_scope[function] = name = self._given.setdefault(standardised(function), new)
        return f"{name}({function.variable}) = {written(function.body)}"

    def note(self, formula: Expr, text: str, label: str) -> None:
        """After a line such as ``f1'(t) == ...``, the left side stands for the right."""
        if formula.op == "==" and formula.args[1].size >= _WORTH_A_NAME and (found := _SLOPE.match(text)):
            self.slopes[formula.args[1]] = found[1], label

    def of(self, function: Expr) -> str | None:
        return next((name for f, name in self.in_scope.items() if standardised(f) is standardised(function)), None)

    def written(self, expr: Expr, at_least: int = OR) -> str:
        if expr.size > _LARGEST or not (self.in_scope or self._draws):
            return written(expr, at_least)
        points = [x for x in walk(expr) if isinstance(x, Symbol) and x.kind <= Kind.REAL]
        calls = {body_at(f, x): (name, x) for f, name in self.in_scope.items() for x in points if x not in f.free}

        def named(node: Expr) -> Expr:
            if node in self.slopes:
                return Symbol(self.slopes[node][0])
            if node in calls:
                return Symbol("{}({})".format(*calls[node]))
            if isinstance(node, Binder) and node.op == "Derivative" and node.body in calls:
                (name, x), order = calls[node.body], as_integer(node.args[1]) if node.args[1:] else 1
                if x is node.variable and order in (1, 2, 3):
                    return Symbol(name + "'" * order + f"({written(node.args[0])})")
            if isinstance(node, Binder) and node.op == "Expect":
                x = self._draws.get(standardised(node.args[0]), node.variable)
                if all(y.name != x.name for y in node.free):
                    return Binder("Expect", x, named(body_at(node, x)), node.args)
            return node.with_children([*map(named, node.children)]) if node.children else node

        return written(named(expr), at_least)


def is_indicator(node: Expr) -> bool:
    return node.op == "Piecewise" and node.args[::2] == (ONE, ZERO) and node.args[3] is TRUE


@lru_cache(maxsize=1 << 12)
def _tidied(node: Expr) -> Expr:
    if node.depth == 1:
        return node
    if (
        isinstance(node, Binder) and node.op == "grad" and node.body.op == "apply"
    ):  # As grad(f, x), however it is bound.
        x = Symbol(node.variable.name, node.variable.sort, ARGUMENT)
        return Binder("grad", x, body_at(node, x), tuple(map(_tidied, node.args)))
    if is_indicator(node):
        return Call("Indicator", (_tidied(node.args[1]),))
    if isinstance(node, Binder) and node.op == "Expect" and is_indicator(node.body):
        return Binder("Prob", node.variable, _tidied(node.body.args[1]), tuple(map(_tidied, node.args)))
    if node in _PLAIN_VALUES:
        return _PLAIN_VALUES[node]
    if node.op in ("*", "/", "-", "**"):
        return _quotient(node)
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
