"""Writes a parsed LaTeX formula in the plain language, as a mathematician reads it, or refuses it as ambiguous."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from lark import Token, Tree

from ..errors import InputError
from ..forms import LAWS
from ..parser import CONSTANTS

Node = Any
_BARE_ARGUMENT = {"exp", "log", "arg", "re", "im", "sign", "erf", "erfc", "sinc"} | {
    f"{inverse}{name}{hyperbolic}"
    for name in ("sin", "cos", "tan", "cot", "sec", "csc")
    for inverse in ("", "a")
    for hyperbolic in ("", "h")
}
_LETTERS = {"Gamma": "gamma", "zeta": "zeta", "psi": "digamma"}
_INDEXED = {"T": "chebyshevt", "U": "chebyshevu", "J": "besselj", "Y": "bessely", "I": "besseli", "K": "besselk"}
_IMPLICIT = {"e": "E", "i": "I", "#E": "E", "#I": "I", "gamma_E": "EulerGamma"}
_BRACKET_IT = "Add brackets."


@dataclass(frozen=True)
class Factor:
    atom: Node
    scripts: tuple[tuple[str, Node], ...]
    joined_by: str | None
    """The sign between it and the factor before, if one is written."""

    @property
    def kind(self) -> str:
        return str(self.atom.type if isinstance(self.atom, Token) else self.atom.data)

    @property
    def is_bracketed(self) -> bool:
        return self.kind == "bracket" and self.atom.children[0] in ("(", "[", "{")

    def script(self, sign: str) -> Node:
        return next((group for written, group in self.scripts if written == sign), None)

    def without(self, *signs: str) -> "Factor":
        return replace(self, scripts=tuple(script for script in self.scripts if script[0] not in signs))


def _factor(tree: Tree, joined_by: str | None = None) -> Factor:
    atom, *scripts = tree.children
    return Factor(atom, _scripts(scripts), joined_by)


def _scripts(scripts: list[Node]) -> tuple[tuple[str, Node], ...]:
    return tuple((script.children[0].value, script.children[-1]) for script in scripts)


def _factors(term: Tree) -> list[Factor]:
    before = [None, *term.children]
    pairs = zip(before, term.children, strict=False)
    return [
        _factor(tree, sign.value if isinstance(sign, Token) else None) for sign, tree in pairs if isinstance(tree, Tree)
    ]


def _leaves(node: Node) -> list[Token]:
    return [node] if isinstance(node, Token) else [leaf for child in node.children for leaf in _leaves(child)]


def _lone_term(group: Tree) -> list[Factor]:
    """The factors of a group that holds one unsigned term; else none."""
    (inner, *others) = group.children[1:]
    is_term = not others and isinstance(inner, Tree) and inner.data == "sum" and len(inner.children) == 1
    return _factors(inner.children[0]) if is_term else []


@dataclass(frozen=True)
class Reader:
    text: str
    variables: frozenset[str]
    functions: Collection[str]

    def error(self, cause: str, remedy: str, at: Node) -> InputError:
        return InputError(cause, remedy, self.text, next((leaf.start_pos for leaf in _leaves(at)), 0))

    def binding(self, name: str) -> "Reader":
        return replace(self, variables=self.variables | {name})

    def read(self, node: Node) -> str:
        if isinstance(node, Token):
            if node.type not in ("SIGN", "RELATION", "NUMBER") or node in ("to", "in", "~"):
                raise self.error("This cannot stand here", "State the domain apart from the formula.", node)
            return str(node.value)
        parts = node.children
        match node.data:
            case "disjunction" | "conjunction":
                return f"({(' or ' if node.data == 'disjunction' else ' and ').join(map(self.read, parts))})"
            case "negated":
                return f"(not {self.read(parts[0])})"
            case "relation" | "sum":
                return " ".join(map(self.read, parts))
            case "term":
                return self._product(_factors(node))
            case "group" if len(parts) == 4 and isinstance(parts[2], Token):
                return self._fraction(parts[2], parts[1], parts[3])
            case "group" if len(parts) == 2 and isinstance(parts[1], Tree):
                return f"({self.read(parts[1])})"
            case "fraction":
                return self._fraction(*parts)
            case "root":
                return f"sqrt({self.read(parts[-1])})" if len(parts) == 2 else self._root(node)
            case "overline":
                return f"conjugate({self.read(parts[1])})"
            case "bracket":
                return self._bracket(node)
            case "integral":
                ends = self._ends(Factor(parts[0], _scripts(parts[1:-2]), None))
                body = self.binding(parts[-1].value).read(parts[-2])
                return f"Integral({body}, ({parts[-1].value}, {', '.join(map(self.read, ends))}))"
            case "cases":
                rows = [
                    (self.read(value), "True" if isinstance(when, Token) else self.read(when))
                    for value, when in (row.children for row in parts[1:])
                ]
                return f"Piecewise({', '.join(f'({value}, {when})' for value, when in rows)})"
        raise self.error("This is not a single value", "Remove the commas or the lone sign.", node)

    def _fraction(self, command: Token, top: Node, bottom: Node) -> str:
        above, below = self.read(top), self.read(bottom)
        return f"(({above})/({below}))" if command == "/" else f"binomial({above}, {below})"

    def _root(self, node: Tree) -> str:
        return f"({self.read(node.children[-1])}**(1/({self.read(node.children[2])})))"

    def _bracket(self, node: Node, norm_index: Node = None) -> str:
        opening, items, closing = node.children
        inside = [self.read(item) for item in [*items.children, *filter(None, [norm_index])]]
        if opening.value != closing.value:
            raise self.error("This bracket closes another kind", "Make the two match.", closing)
        if opening.isalpha():
            return f"{opening.value}({', '.join(inside)})"
        if len(inside) != 1:
            raise self.error("This is not a single value", "If a function is meant, define it first.", opening)
        return f"({inside[0]})"

    def _product(self, factors: list[Factor]) -> str:
        text, divided, rest = "", False, list(factors)
        previous: Factor | None = None
        while rest:
            factor = rest.pop(0)
            if previous and factor.joined_by is None:
                self._require_clear_product(previous, factor, divided)
            divided = factor.joined_by in ("/", "%")
            text += (factor.joined_by or "*" if previous else "") + self._applied(factor, rest)
            previous = factor
        return text

    def _require_clear_product(self, before: Factor, factor: Factor, divided: bool) -> None:
        if divided:
            raise self.error("It is not clear whether this is in the denominator", r"Write \frac{..}{..}.", factor.atom)
        is_numeric = (
            factor.kind == "fraction"
            and factor.atom.children[0] == "/"
            and all(leaf.type != "NAME" for leaf in _leaves(factor.atom))
        )
        if before.kind == "NUMBER" and not before.scripts and (is_numeric or factor.kind == "NUMBER"):
            raise self.error("This may be one number or a product", r"Write \cdot or +.", factor.atom)

    def _applied(self, factor: Factor, rest: list[Factor]) -> str:
        """The factor, with as many of those after it as it applies to."""
        if factor.kind == "BIG" or (factor.kind == "FUNCTION" and factor.atom in ("Max", "Min") and factor.script("_")):
            return self._big(factor, rest)
        if factor.kind == "fraction" and (binding := self._differentiation(factor)):
            return f"Derivative({self._body(factor, rest, self)}, {binding})"
        if factor.kind == "FUNCTION":
            return self._call(factor.atom.value, factor, rest)
        if factor.kind == "NAME":
            return self._name(factor, rest)
        if factor.kind == "bracket" and factor.atom.children[0] == "norm":
            return self._scripted(self._bracket(factor.atom, factor.script("_")), factor.without("_"))
        return self._scripted(self.read(factor.atom), factor)

    def _scripted(self, base: str, factor: Factor) -> str:
        if sum(sign == "^" for sign, _ in factor.scripts) > 1:
            raise self.error("This has two exponents", "Add braces.", factor.atom)
        for sign, group in factor.scripts:
            if sign == "_":
                base = f"{base}[{self.read(group)}]"
            else:
                base = f"({base}**{self.read(group)})" if sign == "^" else f"{sign}({base})"
        return base

    def _name(self, factor: Factor, rest: list[Factor]) -> str:
        name, index = factor.atom.value, factor.script("_")
        if index:
            suffix = "".join(leaf.value for leaf in _leaves(index) if leaf != "{")
            known = (
                n
                for n in (f"{name}_{suffix}", name + suffix)
                if n in self.variables or n in self.functions or n in _IMPLICIT
            )
            if joined := next(known, None):
                name, factor, index = joined, factor.without("_"), None
        is_called = bool(rest) and rest[0].is_bracketed and rest[0].joined_by is None
        if name == "epsilon" and "eps" in self.variables - {name} and name not in self.variables:
            name = "eps"
        if name in self.variables:
            if is_called and (name in self.functions or name in _LETTERS):
                raise self.error(
                    f"{name} may be the variable or the function", r"For a product, write \cdot.", factor.atom
                )
            return self._scripted(name, factor)
        if is_called and index and (name in _INDEXED or name == "P") and name not in self.functions:
            family = _INDEXED.get(name, "legendre" if len(index.children) == 2 else "spherical_legendre")
            return self._call(family, factor.without("_"), rest, leading=index.children[1:])
        if name in self.functions and index:
            leading = index.children[1:]
            if is_called:
                return self._call(name, factor.without("_"), rest, leading)
            return self._scripted(f"{name}({', '.join(map(self.read, leading))})", factor.without("_"))
        if is_called and (name in self.functions or name in _LETTERS):
            return self._call(name if name in self.functions else _LETTERS[name], factor, rest)
        if name in self.functions or name in _IMPLICIT or (name in CONSTANTS and len(name) > 1):
            return self._scripted(name if name in self.functions else _IMPLICIT.get(name, name), factor)
        if is_called:
            remedy = f"Define the function {name}, or declare the variable {name}."
            raise self.error(f"{name}(...) may be a function or a product", remedy, factor.atom)
        raise self.error(f"{name} has no domain", f'Declare it, as in "{name} in [0, oo)".', factor.atom)

    def _call(self, name: str, head: Factor, rest: list[Factor], leading: Collection[Node] = ()) -> str:
        if not rest or rest[0].joined_by:
            raise self.error(f"{name} has no argument", "Put it in brackets.", head.atom)
        if (power := head.script("^")) and _leaves(power)[1] in ("-", "("):
            raise self.error("This may be a power, an inverse or a derivative", "Write it out by name.", power)
        outer = Factor(head.atom, (), None)
        if rest[0].is_bracketed:
            outer = rest.pop(0)
            items = outer.atom.children[1].children
            arguments = [self._list(item) for item in items[:2] if name == "hyper"]
            arguments += map(self.read, [*leading, *items[len(arguments) :]])
            if name == "log" and outer.script("^"):
                raise self.error("This may be a power of the logarithm or of its argument", _BRACKET_IT, outer.atom)
        elif name in _BARE_ARGUMENT:
            arguments = [self._bare_argument(head, rest)]
        else:
            raise self.error(f"{name} needs brackets round its argument", _BRACKET_IT, head.atom)
        if name == "log" and head.script("_"):
            arguments.append(self.read(head.script("_")))
            head = head.without("_")
        return self._scripted(self._scripted(f"{name}({', '.join(arguments)})", head), outer)

    def _list(self, item: Node) -> str:
        factors = _lone_term(Tree("group", [None, item]))
        if len(factors) != 1 or not factors[0].is_bracketed:
            raise self.error("A list is expected", "Write it as [a, b].", item)
        return f"[{', '.join(map(self.read, factors[0].atom.children[1].children))}]"

    def _bare_argument(self, head: Factor, rest: list[Factor]) -> str:
        r"""``\sin 2x`` takes the numbers and letters that follow, up to the next function."""
        taken = [rest.pop(0)]
        if self._starts_a_function(taken[0]):
            return self._applied(taken[0], rest)
        while rest and rest[0].joined_by in (None, "/") and not self._starts_a_function(rest[0]):
            following, gap = rest[0], self.text[: _leaves(rest[0].atom)[0].start_pos].rstrip()
            is_letter = (
                following.kind == "NAME" and following.atom not in ("e", "#E") and taken[-1].kind in ("NAME", "NUMBER")
            )
            if following.joined_by or not is_letter or re.search(r"\\[,;: ]?$", gap):
                raise self.error(
                    f"It is not clear how far the argument of {head.atom} reaches", _BRACKET_IT, following.atom
                )
            taken.append(rest.pop(0))
        return self._product(taken)

    def _starts_a_function(self, factor: Factor) -> bool:
        named = factor.kind == "NAME" and factor.atom in _LETTERS and factor.atom not in self.variables
        return named or factor.kind in ("FUNCTION", "BIG", "integral")

    def _differentiation(self, factor: Factor) -> str | None:
        r"""The variable and order of ``\frac{d^n}{dx^n}``."""
        top, bottom = map(_lone_term, factor.atom.children[1:])
        if len(top) != 1 or len(bottom) != 2 or top[0].atom != "d" or bottom[0].atom != "d" or factor.scripts:
            return None
        if top[0].kind == "NAME" and "d" in self.variables:
            raise self.error("d may be the variable or a derivative", r"Write \mathrm{d}, or cancel it.", factor.atom)
        orders = {self.read(power) if (power := part.script("^")) else "1" for part in (top[0], bottom[1])}
        if len(orders) > 1:
            raise self.error("The two orders of this derivative differ", "Make them the same.", factor.atom)
        return f"({self._name(bottom[1].without('^'), [])}, {orders.pop()})"

    def _body(self, head: Factor, rest: list[Factor], reader: "Reader") -> str:
        """An operator reaches to the end of its term."""
        if not rest or rest[0].joined_by:
            raise self.error("This operator has nothing to work on", "Put what follows it in brackets.", head.atom)
        body, rest[:] = list(rest), []
        return reader._product(body)

    def _ends(self, head: Factor) -> tuple[Node, Node]:
        if not (head.script("_") and head.script("^")):
            raise self.error("Both ends are needed", r"Write them as in \int_0^1 or \sum_{k=1}^n.", head.atom)
        return head.script("_"), head.script("^")

    def _big(self, head: Factor, rest: list[Factor]) -> str:
        op = {"Max": "Sup", "Min": "Inf"}.get(head.atom, head.atom.value)
        below = head.script("_")
        parts = below.children[1].children if below and getattr(below.children[1], "data", "") == "relation" else []
        signs = [sign.value for sign in parts[1::2]]
        variable = parts[2 if signs == ["<=", "<="] else 0] if parts else head.atom
        name = "_".join(leaf.value for leaf in _leaves(variable) if leaf not in ("_", "{"))
        match op, signs:
            case "Sum" | "Product", ["=="]:
                tail = f"({name}, {self.read(parts[2])}, {self.read(self._ends(head)[1])})"
            case "Sum" | "Product" | "Sup" | "Inf", [">="]:
                tail = f"({name}, {self.read(parts[2])}, oo)"
            case "Sum" | "Product" | "Sup" | "Inf", ["<=", "<="]:
                tail = f"({name}, {self.read(parts[0])}, {self.read(parts[4])})"
            case "Sup" | "Inf", ["in"] if _leaves(parts[2])[0] == "[" == _leaves(parts[2])[-1]:
                tail = f"({name}, {self._list(parts[2])[1:-1]})"
            case "Limit", ["to"]:
                tail = f"{name}, {self._approach(parts[2])}"
            case "Expect" | "Prob", ["~"] if _leaves(parts[2])[0] in LAWS and rest and rest[0].is_bracketed:
                inside = rest.pop(0)
                drawn = f"{op}({self.binding(name).read(inside.atom)}, ({name}, {self.read(parts[2])}))"
                return self._scripted(drawn, inside)
            case _:
                usage = r"Write \sum_{k=1}^n, \lim_{x \to 0}, \sup_{0 \le t \le 1} or \mathbb{E}_{g \sim LAW}[..]."
                raise self.error("The range of this operator is not understood", usage, head.atom)
        return f"{op}({self._body(head, rest, self.binding(name))}, {tail})"

    def _approach(self, point: Tree) -> str:
        last = point.children[-1].children[-1]
        side = _leaves(last.children[-1])
        if len(last.children) > 1 and len(side) == 3 and side[2].type == "SIGN":
            last.children.pop()
            return f"{self.read(point)}, '{side[2].value}'"
        return self.read(point)
