"""Writes a tree in the statement language, with the brackets that it needs to read back the same."""

from functools import lru_cache

from .logic import branches
from .signatures import EXTREMA, GENERAL_FORMS, INTERVALS, LAWS, RANGED
from .tree import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, Binder, Expr, Kind, Number, Symbol, Use, as_integer

OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_LEVELS = {"or": OR, "and": AND, "not": NOT, "+": SUM, "*": PRODUCT, "/": PRODUCT, "-": SIGN, "**": POWER}
_LEVELS |= dict.fromkeys(["<", "<=", "==", "!=", ">", ">=", "chain"], RELATION)


def level(expr: Expr) -> int:
    """How tightly the written form holds together."""
    if isinstance(expr, Number) and not expr.written:
        return PRODUCT if expr.ratio[1] != 1 else SIGN if expr.ratio[0] < 0 else ATOM
    return _LEVELS.get(expr.op, ATOM)


def to_text(expr: Expr, at_least: int = OR) -> str:
    if type(expr) is Symbol:
        return expr.name
    if type(expr) is not Number:
        return _bare(expr) if _LEVELS.get(expr.op, ATOM) >= at_least else f"({_bare(expr)})"
    p, q = expr.ratio  # Python writes short integers faster than FLINT does, and refuses long ones.
    text = expr.written or (str(expr.value) if (abs(p) + q) >> 999 else f"{p}/{q}" if q > 1 else str(p))
    return text if at_least <= PRODUCT or level(expr) >= at_least else f"({text})"


@lru_cache(maxsize=1 << 10)
def abridged(expr: Expr, width: int = 160) -> str:
    """For messages and proof steps, where a huge tree would help nobody."""
    if expr.size > 20 * width:
        return f"(an expression of {expr.size:,} terms)"
    text = to_text(expr)
    return text if len(text) <= width else f"{text[: width - 40]} ... {text[-35:]}"


def _listed(args: tuple[Expr, ...]) -> str:
    return ", ".join(map(to_text, args))


def _term(term: Expr) -> str:
    if term.op == "-":
        return f" - {to_text(term.args[0], PRODUCT)}"
    if isinstance(term, Number) and term.ratio[0] < 0:
        return f" - {to_text(term).removeprefix('-')}"
    return f" + {to_text(term, PRODUCT)}"


def _bare(expr: Expr) -> str:
    args = expr.args
    match op := expr.op:
        case "+":
            return to_text(args[0], PRODUCT) + "".join(map(_term, args[1:]))
        case "*" | "/":
            lead = to_text(args[0], SIGN if op == args[0].op == "*" else PRODUCT)
            for factor in args[1:]:
                lead += op + to_text(factor, POWER)
            return lead
        case "-":
            return "-" + to_text(args[0], POWER)
        case "**":
            return f"{to_text(args[0], ATOM)}**{to_text(args[1], POWER)}"
        case "chain":
            return to_text(args[0]) + "".join(f" {link.op} {to_text(link.args[1], SUM)}" for link in args[1:])
        case "not":
            return "not " + to_text(args[0], NOT)
        case _ if op in _LEVELS:
            return f" {op} ".join([to_text(arg, _LEVELS[op] + 1) for arg in args])
        case "list" | "vector":
            return f"[{_listed(args)}]"
        case "index":
            return f"{to_text(args[0], ATOM)}[{_listed(args[1:])}]"
        case "apply":
            return _application(expr)
        case "notion":
            return to_text(args[0]) + f"({_listed(args[1:])})" * bool(args[1:])
        case "zeros":
            return "0"
        case "->" if args[0].op == "outcomes":
            return f"random {to_text(args[1])}"
        case _ if op in GENERAL_FORMS or op == "matrices":
            from .general_text import written

            return written(expr)
        case ".." | "->":
            return (" -> " if op == "->" else op).join(map(to_text, args))
        case "vectors":
            return f"{to_text(args[0])}^{to_text(args[1], ATOM)}"
        case _ if op in INTERVALS:
            return f"{op[0]}{_listed(args)}{op[1]}"
        case "Piecewise":
            return f"Piecewise({', '.join(f'({_listed(branch)})' for branch in branches(expr))})"
        case _ if isinstance(expr, Use):
            return f"{expr.definition.name}({_listed(args)})" if args else expr.definition.name
        case _ if isinstance(expr, Binder):
            return _operator(expr)
    return f"{op}({_listed(args)})" if args or op in LAWS else op


def _application(node: Expr) -> str:
    """``a[k]`` for a sequence, and ``f(x)`` for any other function."""
    head, *args = node.args
    assert isinstance(head, Symbol)
    brackets = ({Kind.INTEGER: "[{}]", Kind.OUTCOME: ""}.get(sort.kind, "({})") for sort in head.sort.parameters)
    return head.name + "".join(pair.format(to_text(arg)) for pair, arg in zip(brackets, args, strict=False))


def _pairs(node: Binder) -> str:
    if node.op == "Joint":
        return _operator(node)
    return f"{node.op}({to_text(node.body)}, ({node.variable.name}, {_listed(node.args)}))"


def _range(name: str, domain: Expr) -> str:
    """A closed interval is given by its ends, as for an integral."""
    low, high = domain.args if domain.op in INTERVALS else (MINUS_INFINITY, INFINITY)
    if domain.op == "reals" or domain.op == "[("[low is MINUS_INFINITY] + "])"[high is INFINITY]:
        return f"({name}, {_listed((low, high))})"
    return f"{name} in {to_text(domain)}"


def _operator(node: Binder) -> str:
    name = node.variable.name
    if node.op == "Joint" and isinstance(node.body, Binder):
        return f"{_pairs(node.body)[:-1]}, ({name}, {_listed(node.args)}))"
    if node.op in EXTREMA:
        return f"{node.op}({to_text(node.body)}, {_range(name, node.args[0])})"
    if node.variable.kind is Kind.OUTCOME and node.op in ("ForAll", "Lambda"):
        return to_text(node.body) if node.op == "Lambda" else f"Surely({to_text(node.body)})"
    if node.op in ("ForAll", "Exists", "Continuous"):
        return f"{node.op}({name} in {to_text(node.args[0])}, {to_text(node.body)})"
    if node.op == "Analytic":
        return f"Analytic({to_text(node.body)}, {name}, {to_text(node.args[0])})"
    if node.op == "Lambda":
        return f"Lambda({name}, {to_text(node.body)})"
    if (
        node.op == "Expect"
        and node.body.op == "Piecewise"
        and node.body.args[::2] == (ONE, ZERO)
        and node.body.args[3] is TRUE
    ):
        return to_text(Binder("Prob", node.variable, node.body.args[1], node.args))
    if node.op in RANGED or node.op in ("Expect", "Prob"):
        return _pairs(node)
    point, detail = node.args
    if node.op == "Derivative":
        plain = f"Derivative({to_text(node.body)}, {name if detail is ONE else f'({name}, {to_text(detail)})'})"
        return plain if isinstance(point, Symbol) and point.name == name else f"({plain} at {name} = {to_text(point)})"
    approach = f"{name}, {to_text(point)}" + {1: ", '+'", -1: ", '-'"}.get(as_integer(detail) or 0, "")
    if node.op == "Limit":
        return f"Limit({to_text(node.body)}, {approach})"
    return f"{node.op}({_listed(node.body.args)}, ({approach}))"
