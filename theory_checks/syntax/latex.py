"""Typesets a tree."""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from itertools import pairwise
from typing import TYPE_CHECKING

from ..terms.logic import branches
from ..terms.sets import ends
from ..terms.signatures import ARRAY_SETS, GENERAL_FORMS, LAWS, NUMBER_SETS, QUANTIFIERS, SET_OPS
from ..terms.text import ATOM, NOT, OR, POWER, PRODUCT, SIGN, SUM, level
from ..terms.tree import INFINITY, MINUS_INFINITY, ONE, TRUE, Binder, Call, Expr, Number, Symbol, Use, as_integer
from ..terms.variables import Variable

if TYPE_CHECKING:
    from ..terms.statement import Statement

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu"),
    *("xi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
    *("varepsilon", "vartheta", "varkappa", "varpi", "varrho", "varsigma", "varphi", "ell", "pi", "Upsilon"),
    *("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"),
)
_DECORATIONS = {
    **{name: rf"\{name}{{#}}" for name in ("hat", "bar", "tilde", "check", "breve", "dot", "ddot", "underline", "vec")},
    **{name: rf"\math{name}{{#}}" for name in ("bf", "cal", "scr", "bb", "frak", "sf", "tt")},
    "bm": r"\boldsymbol{#}", "prime": "{#}'", "star": "{#}^{*}", "dagger": r"{#}^{\dagger}",
}  # fmt: skip
_SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">": ">", ">=": r"\ge", "and": r"\land", "or": r"\lor"}
_CONSTANTS = {
    "pi": r"\pi", "E": r"\mathrm{e}", "I": r"\mathrm{i}", "oo": r"\infty", "EulerGamma": r"\gamma_{\mathrm{E}}",
    "True": r"\text{true}", "False": r"\text{false}",
}  # fmt: skip
_COMMANDS = {
    **{name: "\\" + name for name in ("exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "arg", "zeta")},
    **{name: "\\" + name for name in ("sinh", "cosh", "tanh", "coth")},
    "asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma", "Max": r"\max", "Min": r"\min",
    "re": r"\Re", "im": r"\Im",
}  # fmt: skip
_SHAPES = {
    ("sqrt", 1): r"\sqrt{#1}", ("Abs", 1): r"\left|#1\right|", ("floor", 1): r"\left\lfloor #1\right\rfloor",
    ("ceiling", 1): r"\left\lceil #1\right\rceil", ("conjugate", 1): r"\overline{#1}", ("/", 2): r"\frac{#1}{#2}",
    ("binomial", 2): r"\binom{#1}{#2}", ("log", 2): r"\log_{#2}\left(#1\right)",
    ("dot", 2): r"\left\langle #1, #2\right\rangle", ("norm", 1): r"\left\|#1\right\|",
    ("norm", 2): r"\left\|#1\right\|_{#2}", ("Indicator", 1): r"\mathbf{1}\left[#1\right]",
    ("spherical_legendre", 3): r"P_{#1,#2}\left(#3\right)", ("legendre", 2): r"P_{#1}\left(#2\right)",
    ("chebyshevt", 2): r"T_{#1}\left(#2\right)", ("chebyshevu", 2): r"U_{#1}\left(#2\right)",
    ("besselj", 2): r"J_{#1}\left(#2\right)", ("bessely", 2): r"Y_{#1}\left(#2\right)",
    ("besseli", 2): r"I_{#1}\left(#2\right)", ("besselk", 2): r"K_{#1}\left(#2\right)",
}  # fmt: skip
_GENERAL = GENERAL_FORMS.union(QUANTIFIERS, ["Implies", "apply", "transpose", "inv", "trace", "det", "outer", "eye"])
_ORDERS = {"BigO": "O", "BigTheta": r"\Theta", "LittleO": "o"}
_SLOT = re.compile(r"#([1-9])")
SYMBOLS: ContextVar[Mapping[str, str]] = ContextVar("symbols")
"""While this is set, each name in it is written as that LaTeX, where ``#1`` is a definition's first argument."""


def to_latex(expr: Expr, at_least: int = OR) -> str:
    latex = _bare(expr)
    return latex if _level(expr) >= at_least else _bracketed(latex)


def domain_latex(statement: "Statement") -> str:
    parts = [rf"\exists\, {_variable(constant)}" for constant in statement.constants]
    parts += map(_variable, statement.variables)
    given = r",\quad ".join(map(to_latex, statement.conditions))
    return r",\quad ".join(parts) + (rf"\quad \text{{given }} {given}" if given else "")


def name_latex(name: str) -> str:
    symbol = SYMBOLS.get({}).get(name, "")
    if symbol and not _SLOT.search(symbol):
        return symbol
    if name in GREEK:
        return "\\" + name
    if len(name) == 1:
        return name
    stem, _, mark = name.rpartition("_")
    if mark in _DECORATIONS and (stem in GREEK or len(stem) == 1):
        return _DECORATIONS[mark].replace("#", name_latex(stem))
    if (split := re.fullmatch(r"([^\W\d_]+)(\d+|_[^\W_]+)", name)) and (split[1] in GREEK or len(split[1]) == 1):
        return f"{name_latex(split[1])}_{{{name_latex(split[2].lstrip('_'))}}}"
    return name if name.isdigit() else r"\mathit{" + name.replace("_", r"\_") + "}"


def _variable(variable: Variable) -> str:
    return rf"{name_latex(variable.symbol.name)} \in {set_latex(variable.domain)}"


def set_latex(domain: Expr, as_interval: bool = False) -> str:
    if domain.op in ARRAY_SETS or domain.op == "outcomes":
        from .general_latex import array_set_latex

        return array_set_latex(domain)
    if domain.op == "vectors":
        return f"{set_latex(domain.args[0])}^{{{to_latex(domain.args[1])}}}"
    if domain.op == "->" and domain.args[0].op == "outcomes":
        return rf"\text{{random }} {set_latex(domain.args[1])}"
    if domain.op == "->":
        return r" \to ".join(map(set_latex, domain.args))
    if domain.op in NUMBER_SETS and not (as_interval and domain.op == "reals"):
        return rf"\mathbb{{{'ZRC'[NUMBER_SETS[domain.op]]}}}"
    low, high = ends(domain)
    if domain.op == "..":
        parts = [to_latex(low)] * (low is not MINUS_INFINITY) + [r"\ldots"] + [to_latex(high)] * (high is not INFINITY)
        return rf"\left\{{{', '.join(parts)}\right\}}"
    brackets = domain.op if domain.args else "()"
    return rf"\left{brackets[0]}{_listed((low, high))}\right{brackets[1]}"


def _is_negative_fraction(expr: Expr) -> bool:
    match expr:
        case Call("/", (Call("-", (Number(),)), Number(bottom))):
            return bool(bottom)
    return False


def _level(expr: Expr) -> int:
    if _is_negative_fraction(expr):
        return SIGN
    if expr.op == "/" or (isinstance(expr, Number) and level(expr) == PRODUCT):
        return SIGN if isinstance(expr, Number) and expr.value < 0 else POWER
    if isinstance(expr, Binder) and expr.op in ("Sum", "Product", "Integral", "Limit", "Derivative", "Sup", "Inf"):
        return SUM  # It would swallow what follows.
    if isinstance(expr, Number) and "e" in (expr.written or "").lower():
        return PRODUCT
    return POWER if expr.op in ("factorial", "factorial2", "transpose", "inv", "outer", "sqrtm") else level(expr)


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


def _listed(args: tuple[Expr, ...]) -> str:
    return ", ".join(map(to_latex, args))


def _number(number: Number) -> str:
    if number.written:
        digits, _, exponent = number.written.lower().replace("_", "").partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
    value = number.value
    return str(value) if value.q == 1 else rf"{'-' * (value < 0)}\frac{{{abs(value.p)}}}{{{value.q}}}"


def _unsigned(expr: Expr) -> str:
    """For a place where a leading minus would be read as a subtraction."""
    latex = to_latex(expr, PRODUCT)
    return _bracketed(latex) if latex[0] == "-" else latex


def _term(term: Expr) -> str:
    if term.op == "-" or (isinstance(term, Number) and term.value < 0):
        return f" - {_unsigned(-term)}"
    return f" + {_unsigned(term)}"


def _product(factors: tuple[Expr, ...]) -> str:
    latex = to_latex(factors[0], SIGN)
    for before, factor in pairwise(factors):
        written = to_latex(factor, POWER)
        # Without a dot, these would read as a longer number, a mixed fraction or a function call.
        needs_dot = written[0].isdigit() or written[0] == "." or (written.startswith(r"\frac") and latex[-1].isdigit())
        calls = written.startswith(r"\left(") and before.op in ("symbol", "use", "-", "**")
        latex += (r" \cdot " if needs_dot or calls else r"\, ") + written
    return latex


def _bare(expr: Expr) -> str:
    match expr:
        case Number():
            return _number(expr)
        case Symbol(name):
            return name_latex(name)
        case Use(definition, args):
            return _use(definition.name, args)
        case Call("notion", (Symbol(name), *operands)):
            return _use(name, tuple(operands))
        case _ if expr.op in _GENERAL:
            from .general_latex import general_latex

            return general_latex(expr)
        case Binder():
            return _operator(expr)
        case Call("+", (first, *rest)):
            return to_latex(first, PRODUCT) + "".join(map(_term, rest))
        case _ if _is_negative_fraction(expr):
            return "-" + to_latex(Call("/", (expr.args[0].args[0], expr.args[1])))
        case Call("*", factors):
            return _product(factors)
        case Call("-", (inner,)):
            return "-" + to_latex(inner, POWER)
        case Call("**", (base, exponent)):
            return f"{{{to_latex(base, ATOM)}}}^{{{to_latex(exponent)}}}"
        case Call("factorial" | "factorial2" as op, (inner,)):
            written = to_latex(inner, ATOM)
            is_call = _level(inner) == ATOM and written.endswith(r"\right)")  # \log(n)! would be log(n!).
            return (_bracketed(written) if is_call else written) + ("!" if op == "factorial" else "!!")
        case Call("chain", links):
            rest_of_chain = (f" {_SIGNS[link.op]} {to_latex(link.args[1])}" for link in links[1:])
            return to_latex(links[0]) + "".join(rest_of_chain)
        case Call("not", (inner,)):
            return r"\lnot " + to_latex(inner, SUM)
        case Call(op, args) if op in _SIGNS:
            return f" {_SIGNS[op]} ".join(to_latex(arg, min(level(expr), NOT) + 1) for arg in args)
        case Call("index", (array, *positions)):
            written = _bracketed(to_latex(array)) if array.op in _GENERAL else to_latex(array, ATOM)
            return f"{{{written}}}_{{{_listed(tuple(positions))}}}"
        case Call("zeros"):
            return "0"
        case Call("Normal", (mean, deviation)):
            variance = deviation if deviation is ONE else Call("**", (deviation, Number(2)))
            return rf"\mathcal{{N}}{_bracketed(_listed((mean, variance)))}"
        case Call("list" | "vector", items):
            return rf"\left[{_listed(items)}\right]"
        case Call("Piecewise"):
            otherwise = r"\text{otherwise}"
            rows = (f"{to_latex(v)} & {otherwise if c is TRUE else to_latex(c)}" for v, c in branches(expr))
            return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"
    return _function(expr)


def _use(name: str, args: tuple[Expr, ...]) -> str:
    """The arguments for which the symbol has no slot follow it in brackets, so that none is ever hidden."""
    symbol = SYMBOLS.get({}).get(name) or name_latex(name)
    slots = {int(number) for number in _SLOT.findall(symbol)}
    if max(slots, default=0) > len(args):
        symbol, slots = name_latex(name), set()

    def filled(slot: re.Match[str]) -> str:
        stands_alone = re.search(r"[{(\[,] *$", symbol[: slot.start()]) and re.match(
            r" *([})\],]|\\right)", symbol[slot.end() :]
        )
        return to_latex(args[int(slot[1]) - 1], OR if stands_alone else ATOM)

    rest = tuple(arg for number, arg in enumerate(args, start=1) if number not in slots)
    return _SLOT.sub(filled, symbol) + (_bracketed(_listed(rest)) if rest else "")


def _function(node: Expr) -> str:
    if _SLOT.search(SYMBOLS.get({}).get(node.op, "")):
        return _use(node.op, node.args)
    if shape := _SHAPES.get((node.op, len(node.args))):
        return re.sub(r"#(\d)", lambda slot: to_latex(node.args[int(slot[1]) - 1]), shape)
    head = _CONSTANTS.get(node.op) or _COMMANDS.get(node.op) or r"\operatorname{" + node.op.replace("_", r"\_") + "}"
    return head + (_bracketed(_listed(node.args)) if node.args or node.op in LAWS else "")


def _operator(node: Binder) -> str:
    name, args = name_latex(node.variable.name), [to_latex(arg) for arg in node.args if arg.op not in SET_OPS]
    is_unclear = node.op in ("Product", "Derivative") and node.body.op == "*"
    body = _bracketed(to_latex(node.body)) if is_unclear else _unsigned(node.body)
    match node.op:
        case "Sum" | "Product":
            return rf"\{'sum' if node.op == 'Sum' else 'prod'}_{{{name}={args[0]}}}^{{{args[1]}}} {body}"
        case "Vector":
            return rf"{_bracketed(to_latex(node.body))}_{{{name}={args[0]}}}^{{{args[1]}}}"
        case "Integral":
            return rf"\int_{{{args[0]}}}^{{{args[1]}}} {body} \,\mathrm{{d}}{name}"
        case "Sup" | "Inf":
            return rf"\{node.op.lower()}_{{{name} \in {set_latex(node.args[0], as_interval=True)}}} {body}"
        case "Joint":
            return rf"\mathbb{{E}}_{{{name} \sim {args[0]}, " + to_latex(node.body).removeprefix(r"\mathbb{E}_{")
        case "Expect" | "Prob":
            return rf"\mathbb{{{node.op[0]}}}_{{{name} \sim {args[0]}}}\left[{to_latex(node.body)}\right]"
        case "Derivative":
            order = "" if node.args[1] is ONE else f"^{{{args[1]}}}"
            written = rf"\frac{{\mathrm{{d}}{order}}}{{\mathrm{{d}}{name}{order}}} {body}"
            return written if args[0] == name else rf"\left.{written}\right|_{{{name}={args[0]}}}"
    side = {1: "+", -1: "-"}.get(as_integer(node.args[1]) or 0)
    approach = rf"{name} \to " + (f"{{{to_latex(node.args[0], ATOM)}}}^{{{side}}}" if side else args[0])
    if node.op == "Limit":
        return rf"\lim_{{{approach}}} {body}"
    left, right = map(to_latex, node.body.args)
    related = rf"\sim {right}" if node.op == "Equivalent" else f"= {_ORDERS[node.op]}{_bracketed(right)}"
    return rf"{left} {related} \quad {_bracketed(approach)}"
