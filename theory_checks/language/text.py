"""Writes a tree in the statement language, with the brackets that it needs to read back the same."""

from .forms import LAWS, RANGED
from .logic import branches
from .tree import ONE, Binder, Call, Expr, Number, Symbol, Use, as_integer

OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_LEVELS = {"or": OR, "and": AND, "not": NOT, "+": SUM, "*": PRODUCT, "/": PRODUCT, "-": SIGN, "**": POWER}
_LEVELS |= dict.fromkeys(["<", "<=", "==", "!=", ">", ">=", "chain"], RELATION)


def level(expr: Expr) -> int:
    """How tightly the written form holds together."""
    if isinstance(expr, Number) and not expr.written:
        return PRODUCT if expr.value.q != 1 else SIGN if expr.value < 0 else ATOM
    return _LEVELS.get(expr.op, ATOM)


def to_text(expr: Expr, at_least: int = OR) -> str:
    text = _bare(expr)
    return text if level(expr) >= at_least else f"({text})"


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
    if isinstance(term, Number) and term.value < 0:
        return f" - {-term.value}"
    return f" + {to_text(term, PRODUCT)}"


def _bare(expr: Expr) -> str:
    match expr:
        case Number(value):
            return expr.written or str(value)
        case Symbol(name):
            return name
        case Use(definition, args):
            return f"{definition.name}({_listed(args)})" if args else definition.name
        case Binder():
            return _operator(expr)
        case Call("+", (first, *rest)):
            return to_text(first, PRODUCT) + "".join(map(_term, rest))
        case Call("*" | "/" as op, (first, *rest)):
            lead = to_text(first, SIGN if op == first.op == "*" else PRODUCT)
            return op.join([lead, *(to_text(factor, POWER) for factor in rest)])
        case Call("-", (inner,)):
            return "-" + to_text(inner, POWER)
        case Call("**", (base, exponent)):
            return f"{to_text(base, ATOM)}**{to_text(exponent, POWER)}"
        case Call("chain", links):
            return to_text(links[0]) + "".join(f" {link.op} {to_text(link.args[1], SUM)}" for link in links[1:])
        case Call("not", (inner,)):
            return "not " + to_text(inner, NOT)
        case Call(op, args) if op in _LEVELS:
            return f" {op} ".join(to_text(arg, _LEVELS[op] + 1) for arg in args)
        case Call("list", items):
            return f"[{_listed(items)}]"
        case Call("index", (vector, position)):
            return f"{to_text(vector, ATOM)}[{to_text(position)}]"
        case Call("Piecewise"):
            return f"Piecewise({', '.join(f'({_listed(branch)})' for branch in branches(expr))})"
    return f"{expr.op}({_listed(expr.args)})" if expr.args or expr.op in LAWS else expr.op


def _operator(node: Binder) -> str:
    name = node.variable.name
    if node.op in RANGED or node.op in ("Expect", "Prob"):
        return f"{node.op}({to_text(node.body)}, ({name}, {_listed(node.args)}))"
    point, detail = node.args
    if node.op == "Derivative":
        plain = f"Derivative({to_text(node.body)}, {name if detail is ONE else f'({name}, {to_text(detail)})'})"
        return plain if isinstance(point, Symbol) and point.name == name else f"({plain} at {name} = {to_text(point)})"
    approach = f"{name}, {to_text(point)}" + {1: ", '+'", -1: ", '-'"}.get(as_integer(detail) or 0, "")
    if node.op == "Limit":
        return f"Limit({to_text(node.body)}, {approach})"
    return f"{node.op}({_listed(node.body.args)}, ({approach}))"
