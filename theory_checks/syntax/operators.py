"""Reads the operators that bind a variable. The variable comes after the body, so the tail is read first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms.logic import ASYMPTOTICS
from ..terms.sets import interval
from ..terms.signatures import EXTREMA, KIND_CLAIMS, LAWS, NAMED_LAWS, QUANTIFIERS, RANGED, USAGE
from ..terms.text import OR
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Sort, Symbol
from .domains import read_members
from .tokens import END

if TYPE_CHECKING:
    from .parser import Parser

_SIDES = {"+": 1, "-": -1, "+-": 0}
Binding = tuple[Symbol, tuple[Expr, ...]]


def read_piecewise(parser: Parser) -> Expr:
    usage = "Write Piecewise((value, condition), ..., (value, True))."

    def branch() -> Expr:
        parser.expect("(", usage)
        value = parser.value()
        parser.expect(",", usage)
        condition = parser.formula()
        parser.expect(")", usage)
        return Call("list", (value, condition))

    pairs = parser.sequence(branch, ")")
    if not pairs:
        raise parser.error("Piecewise has no branch", usage, parser.at - 1)
    return parser.call("Piecewise", tuple(part for pair in pairs for part in pair.args))


def read_operator(parser: Parser, op: str) -> Expr:
    """With several variables, as in ``Sum(f, (i, 1, j), (j, 1, n))``, the last is the outermost."""
    usage, outer = f"Write {USAGE[op]}.", (parser.scope, parser.domains)
    *starts, after = argument_starts(parser)
    bodies = 2 if op in ASYMPTOTICS else 1
    if len(starts) <= bodies:
        raise parser.error(f"{op} needs a variable", usage, after - 1)
    bindings = []
    for start in starts[bodies : bodies + 1] if op == "Limit" else reversed(starts[bodies:]):
        parser.at = start
        variable, args = _binding(parser, op, usage)
        parser.expect(")" if op in ("Limit", *ASYMPTOTICS) or start == starts[-1] else ",", usage)
        parser.enter([variable], *args[:1])
        bindings.append((variable, args))
    parser.at = starts[0]
    body = parser.formula() if op == "Prob" else parser.value(OR)
    if bodies == 2:
        parser.expect(",", usage)
        body = Call("list", (body, parser.value(OR)))
    parser.expect(",", usage)
    parser.at, (parser.scope, parser.domains) = after, outer
    outer_op = {"Expect": "Joint", "Prob": "Expect"}.get(op, op)  # A probability always converges absolutely.
    for variable, args in reversed(bindings):
        body = parser.binder(op, variable, body, args)
        op = outer_op
    return body


def has_a_law(parser: Parser) -> bool:
    """Tells ``Expect(f, (g, Normal(0, 1)))`` from ``Expect(X)`` and ``Expect(X | Y, Z)``."""
    first, second, *others = argument_starts(parser)
    is_a_pair = parser.tokens[second : second + 3 : 2] == ["(", ","]
    return bool(others) and (is_a_pair or "|" not in parser.tokens[first:second])


def read_quantifier(parser: Parser, op: str) -> Expr:
    """``ForAll(x, y in SET, CONDITION)``. ``Continuous`` is written in the same way, with a value for the condition."""
    (symbols, domain), outer = read_members(parser), (parser.scope, parser.domains)
    parser.expect(",", f"Write {op}(x in [0, 1], CONDITION).")
    if any(symbol.name == inside.name for symbol in symbols[:-1] for inside in domain.free):
        raise parser.error("This set depends on a name that it binds", "Rename the variable.")
    parser.enter(symbols, domain)
    body = parser.formula() if op in QUANTIFIERS else parser.value()
    parser.scope, parser.domains = outer
    parser.expect(")")
    for symbol in reversed(symbols):
        body = Binder(op, symbol, body, (domain,))
    return body


def read_kernel_form(parser: Parser, op: str) -> Expr | None:
    """``Defined(e)`` and its kin, ``Implies(h, p)``, ``Continuous(x in SET, e)``, ``Analytic(e, x)``."""
    if op == "Continuous":
        return read_quantifier(parser, op)
    if op not in (*KIND_CLAIMS, "Implies", "Analytic"):
        return None
    args = parser.sequence(parser.expression, ")")
    if op == "Analytic" and isinstance(point := args[-1], Symbol):
        return Binder(op, point, args[0], (point,))
    return Call(op, args)


def argument_starts(parser: Parser) -> list[int]:
    """Where each argument starts, and last, the position after the closing bracket."""
    starts, depth = [parser.at], 1
    for position in range(parser.at, len(parser.tokens)):
        token = parser.tokens[position]
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if depth == 0:
            return [*starts, position + 1]
        if depth == 1 and token == ",":
            starts.append(position + 1)
    raise parser.error("This bracket is never closed", "Add the missing ).", parser.at - 1)


def _binding(parser: Parser, op: str, usage: str) -> Binding:
    if op == "Limit":
        return _approach(parser, usage)
    if op == "Derivative" and parser.tokens[parser.at] != "(":
        return _differentiated(parser, usage, has_order=False)
    if op in EXTREMA and parser.tokens[parser.at + 1 : parser.at + 2] == ["in"]:
        [symbol], domain = read_members(parser)
        return symbol, (domain,)
    parser.expect("(", usage)
    if op == "Derivative":
        binding = _differentiated(parser, usage, has_order=True)
    elif op in ASYMPTOTICS:
        binding = _approach(parser, usage)
    else:
        name = parser.name(usage)
        parser.expect(",", usage)
        if op in EXTREMA:
            symbol, (low, high) = read_range(parser, name, Kind.REAL, usage)
            binding = symbol, (interval(low, high),)
        else:
            binding = read_range(parser, name, RANGED[op], usage) if op in RANGED else _drawn(parser, name)
    parser.expect(")", usage)
    return binding


def read_range(parser: Parser, name: str, kind: Kind, usage: str) -> Binding:
    low = parser.value(infinite=True)
    parser.expect(",", usage)
    return Symbol(name, kind), (low, parser.value(infinite=True))


def _drawn(parser: Parser, name: str) -> Binding:
    start, law = parser.at, parser.tokens[parser.at]
    if law not in (LAWS if parser.knows_kernel_forms else NAMED_LAWS):
        raise parser.error(f"Unknown law {law if law != END else ''}", f"The laws are {', '.join(NAMED_LAWS)}.")
    parser.at += 1
    parser.expect("(", f"Write {law}({', '.join(LAWS[law][0])}).")
    args = parser.arguments(law, start) if law in NAMED_LAWS else parser.sequence(parser.value, ")")
    drawn = LAWS[law][1]
    sort = Sort(drawn, tuple(map(parser.settled, args)) if drawn is Kind.VECTOR else ())
    return Symbol(name, sort), (Call(law, args),)


def _differentiated(parser: Parser, usage: str, has_order: bool) -> Binding:
    name = parser.name(usage)
    if name not in parser.scope:
        raise parser.error(f"{name} has no domain", f'Declare it, as in "{name} in reals".', parser.at - 1)
    order: Expr = ONE
    if has_order:
        parser.expect(",", usage)
        order = parser.value()
    return Symbol(name, Kind.REAL), (parser.scope[name], order)


def _approach(parser: Parser, usage: str) -> Binding:
    """A variable that is declared an integer makes a sequence, if it tends to infinity."""
    name = parser.name(usage)
    parser.expect(",", usage)
    point, side = parser.value(infinite=True), ZERO
    if parser.accept(","):
        token = parser.tokens[parser.at]
        if token[1:-1] not in _SIDES:
            raise parser.error("The side of a limit is '+' or '-'", usage)
        parser.at += 1
        side = Number(_SIDES[token[1:-1]])
    if point not in INFINITIES:
        return Symbol(name, Kind.REAL), (point, side)
    is_sequence = name in parser.scope and parser.scope[name].kind is Kind.INTEGER
    return Symbol(name, Kind.INTEGER if is_sequence else Kind.REAL), (point, ZERO)
