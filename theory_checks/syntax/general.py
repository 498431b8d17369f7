"""Reads the forms of general statements: matrices, functions as operands, and random variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms.general import ARGUMENT, OUTCOME, almost_surely, named_function, surely
from ..terms.kinds import is_truth
from ..terms.sets import OUTCOMES, carrier
from ..terms.sorts import IllSorted, shape
from ..terms.text import OR
from ..terms.tree import ONE, TRUE, Binder, Call, Definition, Expr, Kind, Number, Sort, Symbol, fresh
from ..theory.operators import ON_FUNCTIONS, OPERATORS
from .domains import read_members, read_set
from .operators import Binding, argument_starts, read_range

if TYPE_CHECKING:
    from .parser import Parser

_USAGE = {
    "Matrix": "Matrix(f, (i, 1, m), (j, 1, n))",
    "entrywise": "entrywise(exp(t), (t, A))",
    "stack": "stack(x, y)",
    "proj": "proj(x, [0, 1]^d) or proj(x, y in reals^d, norm(y) <= 1)",
    "Table": "Table((1/3, 0), (2/3, 1)), with a probability and a value in each row",
    "Iterate": "Iterate(s + 1/k, (s, 0), (k, 1, n)): the step, the state with its first value, and the index",
    "Var": "Var(X)",
    "Cov": "Cov(X, Y)",
    "Expect": "Expect(X), Expect(X | Y, Z) or Expect(f, (g, Normal(0, 1)))",
    "Prob": "Prob(X > t), Prob(X > t | Y) or Prob(g > t, (g, Normal(0, 1)))",
    **{op: f"{op}(X, Y), or {op}(X) for a family" for op in ("Independent", "IID")},
    **{op: f"{op}({', '.join(['f', *entry.operands.split()])})" for op, entry in ON_FUNCTIONS.items()},
}
_SHAPES = ("a number", "a vector", "a matrix")
NAMES = frozenset([*_USAGE, *OPERATORS, "Implies"])
"""An author's own definition of one of these hides it."""


def read_call(parser: Parser, op: str, start: int) -> Expr | None:
    """What follows the opening bracket, if the name is one of these forms."""
    if op in OPERATORS:
        args = parser.sequence(parser.value, ")")
        parser.count(op, [list(OPERATORS[op].shapes)], args, start)
        return parser.call(op, args)
    if op in ("Surely", "AlmostSurely") and parser.knows_kernel_forms:
        found: Expr = (surely if op == "Surely" else almost_surely)(parser.formula())
        parser.expect(")")
        return found
    if op == "Implies":
        args = parser.sequence(parser.formula, ")")
        parser.count(op, [["condition", "conclusion"]], args, start)
        return Call(op, args)
    if op not in _USAGE:
        return None
    readers = {"Matrix": _matrix, "entrywise": _entrywise, "stack": _stack, "proj": _projection, "Table": _table}
    readers["Iterate"] = _iteration
    usage = f"Write {_USAGE[op]}."
    found = (_on_a_function if op in ON_FUNCTIONS else readers.get(op, _of_random_variables))(parser, op, usage)
    parser.expect(")", usage)
    return found


def read_application(parser: Parser, head: Symbol, spare: int = 0) -> Expr:
    """``f(x)``, ``a[k]``, ``f[t](x)``, ``X``. The last ``spare`` arguments are left out."""
    start, args = parser.at - 1, list[Expr]()
    wanted = sum(sort.kind is not Kind.OUTCOME for sort in head.sort.parameters) - spare
    while len(args) < wanted and (opening := parser.tokens[parser.at]) in ("(", "["):
        parser.at += 1
        args += parser.sequence(parser.value, ")" if opening == "(" else "]")
    if wanted > 0 and not args:
        raise parser.error(f"{head.name} is a function, where a value is needed", "Give it an argument.", start)
    if len(args) != wanted:
        raise parser.error(f"{head.name} takes {wanted + spare} arguments, not {len(args)}", "See its domain.", start)
    return Call("apply", (head, *args)) if spare else _applied(parser, head, *args)


def read_arguments(parser: Parser, notion: Definition) -> tuple[Expr, ...]:
    """Those of a notion. A function or a random variable becomes the ``Family`` of its values."""
    parameters = iter(notion.parameters)

    def argument() -> Expr:
        start, parameter = parser.at, next(parameters, None)
        if parameter and parameter.kind is Kind.FUNCTION:
            if parser.tokens[start : start + 2] == ["Family", "("]:
                return _family(parser)
            usage = "Give its name, or write Family(f(x) - g(x), x in reals)."
            variable, body, domain = _function(parser, usage)
            if parser.tokens[parser.at] not in (",", ")"):
                raise parser.error(f"{notion.name} takes a whole function for {parameter.name}", usage, start)
            return Binder("Family", variable, body, (domain,))
        value = parser.value()
        if parameter and parameter.kind is Kind.OUTCOME:
            if parser.reads_a_definition:  # Its parameters are values, so each would be held fixed.
                raise parser.error(f"{notion.name} takes a random variable", "Write it in the statement.", start)
            return Binder("Family", OUTCOME, value, (OUTCOMES,))
        if parameter and parser.checks_sorts:
            wanted = parameter.kind - Kind.COMPLEX
            try:
                found = len(shape(value))
            except IllSorted as error:
                raise parser.error(error.cause, error.remedy, start) from None
            if found != wanted:
                cause = f"{notion.name} takes {_SHAPES[wanted]} for {parameter.name}, not {_SHAPES[found]}"
                raise parser.error(cause, "See its declaration.", start)
        return value

    return parser.sequence(argument, ")")


def _applied(parser: Parser, head: Symbol, *args: Expr) -> Expr:
    return parser.call("apply", (head, *args, *[OUTCOME] * _is_random(head)))


def _is_random(symbol: Symbol) -> bool:
    return any(sort.kind is Kind.OUTCOME for sort in symbol.sort.parameters)


def _has_complex_values(symbol: Symbol) -> bool:
    return bool(symbol.sort.parameters) and symbol.sort.kind is Kind.COMPLEX


def read_rows(parser: Parser) -> Expr:
    """``[[a, b], [c, d]]``, after its first bracket."""
    start = parser.at

    def row() -> Expr:
        parser.expect("[", "Write a matrix by rows, as in [[1, 2], [3, 4]].")
        return Call("list", parser.sequence(parser.value, "]"))

    rows = [each.args for each in parser.sequence(row, "]")]
    if len({*map(len, rows)}) > 1 or not rows[0]:
        raise parser.error("The rows of this matrix are not of one length", "Give each as many entries.", start)
    return parser.call("matrix", (Number(len(rows[0])), *(entry for each in rows for entry in each)))


def _function(parser: Parser, usage: str) -> tuple[Symbol, Expr, Expr]:
    """A variable, the value there and the domain: of ``f``, of ``f[t]``, or of ``x in SET, VALUE``."""
    start, outer = parser.at, (parser.scope, parser.domains)
    if parser.tokens[start + 1 : start + 2] == ["in"]:
        [variable], domain = read_members(parser)
        parser.expect(",", usage)
        parser.enter([variable])
        body = parser.value()
        parser.scope, parser.domains = outer
        return variable, body, domain
    head = parser.scope.get(parser.tokens[start])
    if head is None or len(head.sort.parameters) <= _is_random(head):
        remedy = 'Name one that is declared as in "f in reals -> reals", or give a formula: x in reals, x**2.'
        raise parser.error("A function is needed here", remedy)
    if head not in parser.domains:
        raise parser.error(f"The domain of {head.name} uses a name that is bound again here", "Rename that variable.")
    parser.at += 1
    given, domain = read_application(parser, head, spare=1).args[1:], parser.domains[head]
    for _ in given:
        domain = domain.args[1]
    sort = head.sort.parameters[len(given)]
    variable = Symbol(fresh("i" if sort.kind is Kind.INTEGER else "x", sort, head, *given).name, sort, ARGUMENT)
    return variable, _applied(parser, head, *given, variable), domain.args[0]


def _on_a_function(parser: Parser, op: str, usage: str) -> Expr:
    start = parser.at
    variable, body, domain = _function(parser, usage)
    if op == "grad" and not parser.knows_kernel_forms and any(map(_has_complex_values, body.free)):
        raise parser.error("grad takes a function whose values are real", "Write Derivative(f(x), x).", start)
    operands = []
    for _ in ON_FUNCTIONS[op].operands.split():
        parser.expect(",", usage)
        operands.append(parser.value())
    return parser.binder(op, variable, body, (domain, *operands))


def _body(parser: Parser, start: int, variables: list[Symbol], usage: str) -> Expr:
    """The first argument, once the variables that follow it have been read."""
    end, outer, parser.at = parser.at, (parser.scope, parser.domains), start
    parser.enter(variables)
    body = parser.value(OR)
    parser.expect(",", usage)
    parser.at, (parser.scope, parser.domains) = end, outer
    return body


def _to_second_argument(parser: Parser, usage: str) -> int:
    first, *others, after = argument_starts(parser)
    if not others:
        raise parser.error("A variable is missing", usage, after - 1)
    parser.at = others[0]
    return first


def _matrix(parser: Parser, op: str, usage: str) -> Expr:
    start, bindings = _to_second_argument(parser, usage), list[Binding]()
    while not bindings or (len(bindings) < 2 and parser.accept(",")):
        parser.expect("(", usage)
        name = parser.name(usage)
        parser.expect(",", usage)
        bindings.append(read_range(parser, name, Kind.INTEGER, usage))
        parser.expect(")", usage)
        if bindings[-1][1][0] is not ONE:
            raise parser.error("Rows and columns are counted from 1", usage, parser.at - 1)
    (i, ends), *columns = bindings
    body = _body(parser, start, [variable for variable, _ in bindings], usage)
    for j, inner in columns:
        body = parser.binder("Vector", j, body, inner)
    return parser.binder(op, i, body, ends)


def _entrywise(parser: Parser, op: str, usage: str) -> Expr:
    start = _to_second_argument(parser, usage)
    parser.expect("(", usage)
    entry = Symbol(parser.name(usage))
    parser.expect(",", usage)
    array = parser.value()
    parser.expect(")", usage)
    return parser.binder(op, entry, _body(parser, start, [entry], usage), (array,))


def _iteration(parser: Parser, op: str, usage: str) -> Expr:
    def opened() -> str:
        parser.expect("(", usage)
        name = parser.name(usage)
        parser.expect(",", usage)
        return name

    first, name, start = _to_second_argument(parser, usage), opened(), parser.value()
    parser.expect(")", usage)
    parser.expect(",", usage)
    k, ends = read_range(parser, opened(), Kind.INTEGER, usage)
    parser.expect(")", usage)
    sizes = shape(parser.settled(start))
    state = Symbol(name, Sort(Kind.VECTOR, sizes) if sizes else Kind.REAL)
    return parser.binder(op, k, Binder("Lambda", state, _body(parser, first, [k, state], usage), ()), (*ends, start))


def _stack(parser: Parser, op: str, usage: str) -> Expr:
    parts = [parser.value()]
    while not parts[1:] or parser.tokens[parser.at] == ",":
        parser.expect(",", usage)
        parts.append(parser.value())
    return parser.call(op, tuple(parts))


def _projection(parser: Parser, op: str, usage: str) -> Expr:
    point, outer = parser.value(), (parser.scope, parser.domains)
    parser.expect(",", usage)
    if parser.tokens[parser.at + 1 : parser.at + 2] != ["in"]:
        domain = read_set(parser)
        return parser.binder(op, Symbol("y", carrier(domain).map(parser.settled)), TRUE, (domain, point))
    [variable], domain = read_members(parser)
    parser.enter([variable])
    condition = parser.formula() if parser.accept(",") else TRUE
    parser.scope, parser.domains = outer
    return parser.binder(op, variable, condition, (domain, point))


def _table(parser: Parser, op: str, usage: str) -> Expr:
    parts: list[Expr] = []
    while not parts or parser.accept(","):
        parser.expect("(", usage)
        parts.append(parser.value())
        parser.expect(",", usage)
        parts.append(parser.value())
        parser.expect(")", usage)
    return parser.call(op, (OUTCOME, *parts))


def _of_random_variables(parser: Parser, op: str, usage: str) -> Expr:
    if parser.reads_a_definition:  # Its parameters are values, so each would be held fixed.
        raise parser.error(f"{op} needs a variable, with its law, in a definition", "Write it in the statement.")
    if not any(map(_is_random, parser.scope.values())) and "Table" not in parser.tokens:
        raise parser.error(f"{op} needs a variable", f'{usage} Declare X as in "X in random reals".')
    if op in ("Independent", "IID"):
        items = _collection(parser, usage)
        if not items[1:] and items[0].op != "Family":
            raise parser.error(f"{op} needs a family, or several random variables", usage)
        if items[1:] and any(isinstance(f, Binder) and f.op == "Family" and named_function(f) for f in items):
            remedy = "For the family as one block, write Family(X[i], i in 1..n)."
            raise parser.error("It is not clear whether the members of this family are independent too", remedy)
        return parser.binder(op, OUTCOME, Call("list", items) if items[1:] else items[0], ())
    body = parser.formula() if op == "Prob" else parser.value(OR)
    if op == "Cov":
        parser.expect(",", usage)
        body = Call("list", (body, parser.value(OR)))
    if op in ("Expect", "Prob") and parser.accept("|"):
        known = Binder("Lambda", OUTCOME, Call("list", _collection(parser, usage)), ())
        value = parser.call("Indicator", (body,)) if op == "Prob" else body
        return parser.binder("Conditional", OUTCOME, value, (known, OUTCOME))
    return parser.binder({"Expect": "Mean", "Prob": "Probability"}.get(op, op), OUTCOME, body, ())


def _collection(parser: Parser, usage: str) -> tuple[Expr, ...]:
    items = [_random_item(parser, usage)]
    while parser.accept(","):
        items.append(_random_item(parser, usage))
    return tuple(items)


def _family(parser: Parser) -> Expr:
    start, usage = parser.at, "Write Family(X[i], i in 1..n)."
    parser.at += 2
    first = _to_second_argument(parser, usage)
    (variable, *others), domain = read_members(parser)
    if others:
        raise parser.error("A family has one index", usage, start)
    body = _body(parser, first, [variable], usage)
    parser.expect(")", usage)
    return Binder("Family", variable, body, (domain,))


def _random_item(parser: Parser, usage: str) -> Expr:
    """A random variable, a family by its name, or ``Family(X[i], i in 1..n)``."""
    start, following = parser.at, parser.tokens[parser.at + 1 : parser.at + 2]
    head = parser.scope.get(parser.tokens[start])
    if head and _is_random(head) and head.sort.parameters[1:] and following in ([","], [")"]):
        variable, body, domain = _function(parser, usage)
        return Binder("Family", variable, body, (domain,))
    if parser.tokens[start] == "Family" and following == ["("]:
        return _family(parser)
    if is_truth(item := parser.expression()):
        remedy = "For an event A, write Indicator(A); or, to condition on it, Expect(X*Indicator(A))/Prob(A)."
        raise parser.error("This is an event, where a random variable is needed", remedy, start)
    return item
