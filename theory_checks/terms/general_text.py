"""Writes the forms of general statements. Outcomes are not shown."""

from collections.abc import Iterable

from .general import is_outcome, named_function, rows, table_rows
from .logic import branches
from .text import to_text
from .tree import ONE, TRUE, ZERO, Binder, Call, Expr


def event_of(body: Expr) -> Expr | None:
    """The condition of which the body is the settled indicator."""
    match branches(body) if body.op == "Piecewise" else []:
        case [(first, condition), (second, rest)] if (first, second, rest) == (ONE, ZERO, TRUE):
            return condition
    return None


def written(node: Expr) -> str:
    match node:
        case Binder():
            return _binder(node)
        case Call("matrix" | "block"):
            return f"[{', '.join(f'[{_listed(row)}]' for row in rows(node))}]"
        case Call("Table"):
            return f"Table({', '.join(f'({_listed(row)})' for row in table_rows(node))})"
        case Call("matrices", (entries, *sizes)):
            return f"{to_text(entries)}^({_listed(sizes)})"
    return f"{node.op}({_listed(node.args)})"


def _listed(parts: Iterable[Expr]) -> str:
    return ", ".join(map(to_text, parts))


def _items(body: Expr) -> str:
    return _listed(body.args if body.op == "list" else [body])


def _binder(node: Binder) -> str:
    op, name, body, args = node.op, node.variable.name, node.body, node.args
    match op:
        case "Mean" | "Probability":
            event = body if op == "Probability" else event_of(body)
            return f"Prob({to_text(event)})" if event else f"Expect({to_text(body)})"
        case "Conditional":
            return f"Expect({to_text(body)} | {_items(args[0].children[0])})"
        case "Matrix" if isinstance(body, Binder) and body.op == "Vector":
            return f"Matrix({to_text(body.body)}, ({name}, {_listed(args)}), ({body.variable}, {_listed(body.args)}))"
        case "Matrix" | "entrywise":
            return f"{op}({to_text(body)}, ({name}, {_listed(args)}))"
        case "Iterate" if isinstance(body, Binder):
            return (
                f"Iterate({to_text(body.body)}, ({_listed([body.variable, args[2]])}), ({name}, {_listed(args[:2])}))"
            )
        case "proj":
            return f"proj({to_text(args[1])}, {name} in {to_text(args[0])}, {to_text(body)})"
        case "Family" if is_outcome(node.variable):
            return to_text(body)
        case _ if not args:
            return f"{op}({_items(body)})"
    function = named_function(node)
    if op == "Family":
        return to_text(function) if function else f"Family({to_text(body)}, {name} in {to_text(args[0])})"
    return f"{op}({'' if function else f'{name} in {to_text(args[0])}, '}{_listed([function or body, *args[1:]])})"
