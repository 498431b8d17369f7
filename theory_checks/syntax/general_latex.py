"""Typesets the forms of general statements."""

import re

from ..terms.general import is_outcome, named_function, rows, table_rows
from ..terms.general_text import event_of
from ..terms.signatures import QUANTIFIERS
from ..terms.text import ATOM
from ..terms.tree import TRUE, Binder, Call, Expr, Kind, Symbol
from ..theory.operators import ON_FUNCTIONS, OPERATORS
from .latex import name_latex, set_latex, to_latex

_SETS = {
    "simplex": r"\Delta_{#1}", "symmetric": r"\mathbb{S}^{#1}", "psd": r"\mathbb{S}_{+}^{#1}",
    "pd": r"\mathbb{S}_{++}^{#1}", "orthogonal": r"\mathrm{O}\left(#1\right)", "outcomes": r"\Omega",
}  # fmt: skip


def array_set_latex(domain: Expr) -> str:
    if domain.op != "matrices":
        return _filled(_SETS[domain.op], domain.args)
    entries, *sizes = domain.args
    return set_latex(entries) + "^{" + r" \times ".join(to_latex(size, ATOM) for size in sizes) + "}"


def general_latex(node: Expr) -> str:
    match node:
        case _ if node.op == "Implies" or _is_quantified(node):
            return rf"\left({_reaching_right(node)}\right)"
        case Binder():
            return _binder(node)
        case Call("apply", (Symbol() as head, *args)):
            pairs = [pair for pair in zip(args, head.sort.parameters, strict=False) if not is_outcome(pair[0])]
            indices = _listed([arg for arg, sort in pairs if sort.kind is Kind.INTEGER])
            points = _listed([arg for arg, sort in pairs if sort.kind is not Kind.INTEGER])
            name = f"{{{name_latex(head.name)}}}_{{{indices}}}" if indices else name_latex(head.name)
            return name + (rf"\left({points}\right)" if points else "")
        case Call("matrix" | "block" | "stack"):
            grid = [(part,) for part in node.args] if node.op == "stack" else rows(node)
            return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(map(to_latex, row)) for row in grid) + r"\end{pmatrix}"
        case Call("Table"):
            lines = (rf"{to_latex(value)} & \text{{with probability }} {to_latex(p)}" for p, value in table_rows(node))
            return r"\begin{cases}" + r" \\ ".join(lines) + r"\end{cases}"
    return _filled(OPERATORS[node.op].latex, node.args)


def _is_quantified(node: Expr) -> bool:
    return isinstance(node, Binder) and node.op in QUANTIFIERS and not is_outcome(node.variable)


def _reaching_right(node: Expr) -> str:
    """Quantifiers and implications that end together share one pair of brackets."""
    if node.op == "Implies":
        condition, conclusion = node.args
        written = _reaching_right(conclusion) if _is_quantified(conclusion) else to_latex(conclusion)
        return rf"{to_latex(condition)} \;\implies\quad {written}"
    if not isinstance(node, Binder) or not _is_quantified(node):
        return to_latex(node)
    names, body = [node.variable], node.body
    while (
        isinstance(body, Binder) and (body.op, body.args) == (node.op, node.args) and names[-1] not in node.args[0].free
    ):
        names, body = [*names, body.variable], body.body
    return rf"\{node.op.lower()} {_listed([*names])} \in {set_latex(node.args[0])} :\quad {_reaching_right(body)}"


def _filled(pattern: str, args: tuple[Expr, ...], function: str = "") -> str:
    """``#1`` is the first operand, and ``#^1`` is the same in brackets unless it is one piece."""

    def operand(slot: re.Match[str]) -> str:
        if slot[2] == "0":
            return function
        arg = args[int(slot[2]) - 1]
        return to_latex(arg, ATOM) if slot[1] else to_latex(arg)

    return re.sub(r"#(\^?)(\d)", operand, pattern)


def _listed(parts: list[Expr] | tuple[Expr, ...]) -> str:
    return ", ".join(map(to_latex, parts))


def _items(body: Expr) -> str:
    return _listed(body.args if body.op == "list" else [body])


def _binder(node: Binder) -> str:
    op, name, body, args = node.op, name_latex(node.variable.name), node.body, node.args
    match op:
        case "Mean" | "Probability":
            event = body if op == "Probability" else event_of(body)
            return rf"\mathbb{{{'P' if event else 'E'}}}\left[{to_latex(event or body)}\right]"
        case "Conditional":
            return rf"\mathbb{{E}}\left[{to_latex(body)} \,\middle|\, {_items(args[0].children[0])}\right]"
        case "Var" | "Cov":
            return rf"\operatorname{{{op}}}\left({_items(body)}\right)"
        case "Independent" | "IID":
            return rf"{_items(body)} \text{{ are {'i.i.d.' if op == 'IID' else 'independent'}}}"
        case _ if op == "AlmostSurely" or (op == "ForAll" and is_outcome(node.variable)):
            return rf"\left({to_latex(body)}\right) \text{{ a.s.}}"
        case "Family" if is_outcome(node.variable):
            return to_latex(body)
        case "Family" if node.variable.kind is not Kind.INTEGER:
            return _function(node)
        case "Matrix":
            return rf"\left({to_latex(body)}\right)_{{{name}={to_latex(args[0])}}}^{{{to_latex(args[1])}}}"
        case "Iterate" if isinstance(body, Binder):
            steps = rf"\left({to_latex(body.variable)} \mapsto {to_latex(body.body)}\right)"
            low, high, start = map(to_latex, args)
            return rf"\bigcirc_{{{name}={low}}}^{{{high}}} {steps}\left({start}\right)"
        case "entrywise":
            return rf"\left({name} \mapsto {to_latex(body)}\right)\left[{to_latex(args[0])}\right]"
    member = rf"{name} \in {set_latex(args[0])}"
    match op:
        case "Family":
            return rf"\left({to_latex(body)}\right)_{{{member}}}"
        case "proj":
            target = set_latex(args[0]) if body is TRUE else rf"\left\{{{member} : {to_latex(body)}\right\}}"
            return rf"\Pi_{{{target}}}\left({to_latex(args[1])}\right)"
    return _filled(ON_FUNCTIONS[op].latex, args[1:], _function(node))


def _function(node: Binder) -> str:
    if named := named_function(node):
        return to_latex(named)
    return rf"\left({name_latex(node.variable.name)} \in {set_latex(node.args[0])} \mapsto {to_latex(node.body)}\right)"
