"""Writes a parsed value in the plain language, as a mathematician reads it, or refuses it as ambiguous."""

import re
from collections import deque
from dataclasses import dataclass, replace
from itertools import islice

from ...terms.tree import Kind, as_integer
from ..limits import MAX_CHARACTERS
from ..parser import CONSTANTS
from ..spelling import nearest
from . import matrices, relations
from .calls import FAMILIES, LETTERS, holds_event, is_called, is_indicator, read_call, read_indicator
from .general import read_general
from .indices import operator_of
from .names import Spelling, lone_name, spelling
from .operators import read_derivative, read_integral, read_operator
from .scope import Scope
from .syntax import (
    BRACKET_IT,
    MAX_DEPTH,
    Bracket,
    Chain,
    Clause,
    Command,
    Factor,
    Integral,
    Script,
    Side,
    Token,
    clause_of,
    grouped,
    is_sum,
    outline,
    refusal,
)
from .vocabulary import KNOWN

_SIGNS = {"+": "+", "-": "-", "cdot": "*", "times": "*", "ast": "*", "/": "/", "%": "%"}
_TRUTHS = {"true": "True", "false": "False"}
_UNREAD = {
    "dots": ("Dots have no exact meaning", r"Write the terms with \sum or \prod."),
    "top": ("A transpose needs a vector on each side", r"Write x^\top y, x^\top A y or x y^\top."),
}
_PLAIN_INSTEAD = "Write it out, or state the claim in the plain language."


@dataclass(frozen=True)
class Reader:
    scope: Scope
    depth: int = 0
    column: str = ""
    """The vector that stands before this factor in its product."""

    def chain(self, chain: Chain) -> str:
        return relations.read_chain(self, chain)

    def truth(self, clauses: tuple[Clause, ...]) -> str:
        return relations.read_truth(self, clauses)

    def items(self, bracket: Bracket) -> list[Side]:
        """The values between the commas."""
        for position, clause in enumerate(bracket.clauses):
            if not clause.value or [token.kind for token in clause.lead] != ["comma"] * bool(position):
                raise refusal(
                    "A value is expected here", "Part values with commas, and state conditions apart.", clause
                )
        return [clause.value for clause in bracket.clauses]

    def group(self, bracket: Bracket, is_body: bool = False) -> str:
        if bracket.closing.value != bracket.opening.value:
            raise refusal("This bracket closes another kind", "Make the two match.", bracket.closing)
        if holds_event(bracket) or any(clause.led_by("and", "or") for clause in bracket.clauses):
            return f"({self.truth(bracket.clauses)})"
        if not bracket.side:
            raise refusal("This is not a single value", "If a function is meant, define it first.", bracket)
        return f"({self.value(bracket.side, is_body)})"

    def value(self, side: Side, is_body: bool = False) -> str:
        """``is_body`` says that an operator applies to it."""
        if self.column:
            return replace(self, column="").value(side, is_body)
        if not side:
            raise refusal("A value is missing", "Complete the formula.", side)
        if any(factor.sign and factor.sign.kind == "lattice" for factor in side):
            return relations.read_lattice(self, side)
        rest, terms = deque(side), []
        while rest:
            sign = rest[0].sign
            if sign and sign.value not in ("+", "-"):
                raise refusal(
                    f"{sign.value if sign.kind == 'sign' else 'This'} cannot stand here", _PLAIN_INSTEAD, sign
                )
            terms += [sign.value] if sign else []
            terms.append(self._product(rest, is_body and len(rest) == len(side), len(terms) > bool(sign)))
        text = " ".join(terms)
        if len(text) > MAX_CHARACTERS:
            raise refusal(f"Written out, this passes {MAX_CHARACTERS:,} characters", "Split it up.", side)
        return text

    def _product(self, rest: deque[Factor], is_body: bool, is_later_term: bool) -> str:
        parts: list[tuple[str, str]] = []
        previous: Factor | None = None
        while rest and not (previous and rest[0].starts_term):
            factor = rest.popleft()
            sign = self._sign(previous, factor, parts[-1][0]) if previous else ""
            is_negated = factor.sign is not None and factor.sign.value == "-"
            goes_on = bool(rest) and not rest[0].starts_term
            if sign == "%" and is_later_term:
                raise refusal("It is not clear how much of this is reduced", BRACKET_IT, factor)
            self.require_visible(factor, is_multiplied=bool(previous) or is_negated or goes_on)
            if not is_body or previous:
                _require_grouping(factor)
            is_near = any(not each.words.isdisjoint(("top", "T")) for each in (factor, *islice(rest, 2)))
            column = parts[-1][1] if is_near and sign == "*" == (parts[-1][0] or "*") else ""
            column = column if column and self.scope.is_vector(column) else ""
            text = replace(self, column=column).applied(factor, rest, is_alone=not previous and not is_negated)
            if column and text.startswith(f"outer({column}, "):
                parts[-1], previous = (parts[-1][0], text), factor
                continue
            if factor.sign and factor.sign.value == "cdot" and self.scope.is_vector(text):
                left = [at for at, (mark, part) in enumerate(parts) if mark != "/" and self.scope.is_vector(part)]
                if left:
                    parts[left[-1]] = parts[left[-1]][0], f"dot({parts[left[-1]][1]}, {text})"
                    continue
            parts.append((sign, text))
            previous = factor
        return "".join(sign + text for sign, text in parts)

    def _sign(self, before: Factor, factor: Factor, last_sign: str) -> str:
        if factor.sign:
            if factor.sign.value not in _SIGNS:
                raise refusal(f"{factor.sign.value} is not understood", _PLAIN_INSTEAD, factor.sign)
            return _SIGNS[factor.sign.value]
        if last_sign in ("/", "%"):
            raise refusal("It is not clear whether this is in the denominator", r"Write \frac{..}{..}.", factor.atom)
        is_number = before.kind == "number" and not before.scripts
        is_fraction = factor.kind == "frac" and not any(word.isalpha() for word in outline(factor.atom)[1:])
        is_power_of_ten = before.word == "1" and factor.word == "e" and not self.scope.is_variable("e")
        if (is_number and (is_fraction or _is_number(factor) or is_power_of_ten)) or re.match(r"\.|0\d", factor.word):
            raise refusal("This may be one number or a product", r"Write \cdot or +.", factor.atom)
        return "*"

    def require_visible(self, factor: Factor, is_multiplied: bool, is_argument: bool = False) -> None:
        """Braces print nothing, so they may not change what is read."""
        side = factor.atom.side if isinstance(factor.atom, Bracket) and factor.kind == "group" else ()
        if not side or factor.first.start == factor.first.end:
            return
        is_signed = side[0].sign is not None and not is_argument
        is_one_call = len(side) == 2 and side[1].bracket is not None and self.is_function(side[0])
        if ((is_sum(side) or is_signed) and (is_multiplied or factor.scripts)) or (
            factor.scripts and side[1:] and not is_one_call
        ):
            raise refusal("Braces do not print, so this is not grouped for a reader", BRACKET_IT, factor.atom)

    def is_function(self, factor: Factor) -> bool:
        """Whether brackets after the factor hold its argument."""
        name = spelling(factor)
        if factor.kind in ("function", "operator") or operator_of(factor, self.scope) or is_indicator(name, self.scope):
            return True
        known = self.scope.find(name)[0] if name else None
        if name and known and known in self.scope.symbols and (sorts := self.scope.symbols[known].sort.parameters):
            return sum(sort.kind is not Kind.OUTCOME for sort in sorts) > bool(name.rest.script("_"))
        if known and not self.scope.is_variable(known):
            return bool(self.scope.definitions[known].parameters)
        return name is not None and not known and name.base in (*LETTERS, *FAMILIES)

    def applied(self, factor: Factor, rest: deque[Factor], is_alone: bool = False) -> str:
        """The factor, with as many of those after it as it applies to."""
        if self.depth > 2 * MAX_DEPTH:
            raise refusal(f"This is nested more than {MAX_DEPTH} deep", "Use the plain language.", factor.atom)
        inner = replace(self, depth=self.depth + 1)
        op = operator_of(factor, self.scope)
        if not op and (transposed := inner._transposed(factor)):
            if (power := factor.script("^")) and self.scope.is_matrix(transposed):
                return matrices.transposed(self, transposed, power)
            return inner.inner_product(transposed, rest)
        if text := read_general(inner, factor, rest):
            return text
        if op:
            return read_operator(inner, op, factor, rest, is_alone)
        name = spelling(factor)
        has_event = bool(rest) and not rest[0].sign and holds_event(rest[0].bracket)
        is_plain_indicator = has_event and name and name.base in ("1", "I") and not self.scope.find(name)[0]
        if name and (is_indicator(name, self.scope) or (is_plain_indicator and rest[0].first.touches)):
            return read_indicator(inner, name.rest, rest)
        if name and name.base != "1":
            return inner._name(name, factor, rest)
        if factor.kind == "function":
            if self.scope.is_variable(factor.word) and not is_called(rest):
                return inner._name(Spelling(factor.word, "rm", (), factor), factor, rest)
            return read_call(inner, factor.word, factor, rest)
        return read_derivative(inner, factor, rest) or inner._atom(factor)

    def _atom(self, factor: Factor) -> str:
        match factor.atom:
            case Token("number", digits):
                return self.scripted(digits, factor)
            case Token("mark", "infty"):
                return self.scripted("oo", factor)
            case Bracket() as bracket:
                return self._bracket(bracket, factor)
            case Integral() as integral:
                return read_integral(self, integral)
            case Command(Token(value="frac"), (top, bottom)):
                return self.scripted(f"({self.group(top)}/{self.group(bottom)})", factor)
            case Command(Token(value="binom"), (top, bottom)):
                return self.scripted(f"binomial({self.group(top)}, {self.group(bottom)})", factor)
            case Command(Token(value="sqrt"), (radicand,)):
                return self.scripted(f"sqrt{self.group(radicand)}", factor)
            case Command(Token(value="sqrt"), (degree, radicand)):
                return self.scripted(self._root(self.group(radicand), self.group(degree)), factor)
            case Command(Token(value="bar"), (below,)):
                if not self.scope.is_complex(text := self.group(below)):
                    remedy = "Write a mean as a sum, and a repeating decimal as a fraction."
                    raise refusal("A bar is a conjugate only over what is complex", remedy, factor.atom)
                return self.scripted(f"conjugate{text}", factor)
            case Command(Token("font"), (zero,)) if outline(zero) == ["0"]:
                return self.scripted("0", factor)
            case Command():
                raise refusal("A font or an accent belongs on one letter", "Give each letter its own.", factor.atom)
        raise refusal(*_UNREAD.get(factor.word, ("This cannot stand here", _PLAIN_INSTEAD)), factor.atom)

    def _root(self, radicand: str, degree: str) -> str:
        """An odd root of a negative number is real."""
        principal, order = f"({radicand}**(1/{degree}))", as_integer(self.scope.tree(degree))
        if (order is not None and order % 2 == 0) or self.scope.is_complex(radicand):
            return principal
        if self.scope.is_nonnegative(radicand):
            return principal
        is_real = self.scope.kind(radicand) <= Kind.REAL
        if order is not None and is_real:
            return f"(sign{radicand}*Abs{radicand}**(1/{degree}))"
        tests = [f"{radicand} < 0"] if is_real else [f"im{radicand} == 0", f"re{radicand} < 0"]
        tests += [f"Mod({degree}, 2) == 1"] * (order is None)
        return f"Piecewise((-(-{radicand})**(1/{degree}), {' and '.join(tests)}), ({principal}, True))"

    def _bracket(self, bracket: Bracket, factor: Factor) -> str:
        shape = bracket.opening.value
        if shape in ("(", "[", "{", "group"):
            return self.scripted(self.group(bracket, is_body=shape == "group"), factor)
        if shape == "cases":
            return self.scripted(relations.read_cases(self, bracket), factor)
        if shape in ("pmatrix", "bmatrix"):
            return self.scripted(matrices.read_grid(self, bracket), factor)
        if shape not in ("floor", "ceiling", "Abs", "norm", "dot"):
            raise refusal(f"{shape} is not understood", "For a matrix, write pmatrix or bmatrix.", bracket)
        inner = bracket.side[0] if len(bracket.side) == 1 else None
        is_doubled = (
            inner
            and inner.kind == shape == "Abs"
            and inner.first.kind == "bar"
            and not inner.sign
            and not inner.scripts
        )
        if is_doubled and inner and isinstance(inner.atom, Bracket):
            shape, bracket = "norm", inner.atom
        arguments = [self.value(item) for item in self.items(bracket)]
        if shape == "norm" and len(arguments) != 1:
            raise refusal("This is not a single value", "Write the order of a norm as a subscript.", bracket)
        if shape == "norm" and self.scope.is_matrix(arguments[0]):
            return matrices.read_norm(self, arguments[0], factor)
        if shape == "norm" and (order := factor.script("_")):
            letter = spelling(order.side[0]) if len(order.side) == 1 and not order.side[0].sign else None
            is_space = letter and letter.base == "ell" and not letter.marks and len(letter.rest.scripts) == 1
            order = (letter and is_space and letter.rest.scripts[0].group) or order
            arguments, factor = [*arguments, self.group(order)], factor.without("_")
        elif shape == "norm" and not self.scope.is_vector(arguments[0]):
            shape = "Abs"
        return self.scripted(f"{shape}({', '.join(arguments)})", factor)

    def scripted(self, base: str, factor: Factor) -> str:
        scripts = list(factor.scripts)
        if factor.script("_") and (power := factor.script("^")):
            is_unclear = scripts[0].sign.value == "^" or "-" in outline(power)
            if is_unclear and self.scope.is_matrix(base):
                remedy = "Write (A^{-1})_{ij} or (A_{ij})^{-1}."
                raise refusal("This may be a power of the matrix or of its entry", remedy, power)
        if [script.sign.value for script in scripts[:2]] == ["^", "_"]:
            scripts[:2] = scripts[1], scripts[0]
        for script in scripts:
            sign, group = script.sign.value, script.group
            if sign == "prime":
                raise refusal("A prime belongs on a name", r"For a derivative, write \frac{d}{dx}.", script)
            if not group:
                base = f"{sign}({base})"
            elif self.scope.is_matrix(base):
                base = (matrices.read_power if sign == "^" else matrices.read_entry)(self, base, group)
            elif outline(group) == ["+"] and self.scope.kind(base) is not Kind.VECTOR:
                base = f"Max({base}, 0)"
            elif outline(group) == ["-"]:
                raise refusal("The negative part is taken with either sign", r"Write \max(-x, 0).", script)
            elif sign == "_":
                base = f"{base}[{self._position(base, group)}]"
            elif self.scope.is_matrix(exponent := self.group(group)):
                raise refusal(
                    "This may be taken of the matrix or of each entry", r"Write \exp(A) for the first.", group
                )
            else:
                base = f"({base}**{exponent})"
        return base

    def _position(self, base: str, group: Bracket) -> str:
        if not self.scope.is_vector(base):
            raise refusal(f"{base:.60} is no vector, so it has no coordinates", "Declare the whole name.", group)
        text = self.group(group)
        if self.scope.is_complex(text) or not group.side:
            raise refusal(f"{''.join(outline(group))} has no domain", 'Declare it, as in "i in 1..d".', group)
        first, tree = group.side[0], self.scope.tree(text)
        is_marked = first.sign is not None or (first.bracket is not None and not group.side[1:])
        is_whole = self.scope.kind(text) is Kind.INTEGER or {symbol.kind for symbol in tree.free} == {Kind.INTEGER}
        if is_marked or as_integer(tree) == 0 or not is_whole:
            remedy = "Coordinates are numbered from 1. If another variable is meant, declare it."
            raise refusal(f"This is not a coordinate of {base:.60}", remedy, group)
        return text

    def _transposed(self, factor: Factor) -> str | None:
        r"""The vector under ``^\top`` or ``^T``."""
        power = factor.script("^")
        if not power or not power.side or power.side[-1].sign or outline(power.side[-1])[-1] not in ("top", "T"):
            return None
        *marks, last = power.side
        name = lone_name((last,))
        if not (name or outline(last) == ["top"]) or any(mark.kind != "mark" for mark in marks):
            return None
        kept = [Script(factor.scripts[0].sign, grouped(clause_of(*marks)))] * bool(marks)
        bare = replace(factor.without("^"), scripts=(*factor.without("^").scripts, *kept))
        if name and (bare.kind not in ("(", "[", "group") and not spelling(bare)):
            return None
        if name and (self.is_function(bare) or not (self.scope.dimensions or self.scope.is_general)):
            return None
        text = self.applied(bare, deque())
        is_transpose = name is not None and name.name in ("T", "T_sf") and self.scope.is_matrix(text)
        return text if not name or is_transpose or self.scope.is_vector(text) else None

    def inner_product(self, left: str, rest: deque[Factor]) -> str:
        """With no vector to its right, a row makes a matrix with the column before it."""
        right: list[str] = []
        while rest and (not rest[0].sign or rest[0].sign.value == "cdot"):
            factor = rest.popleft()
            self.require_visible(factor, is_multiplied=True)
            right.append(replace(self, column="").applied(factor, rest))
            if self.scope.is_vector(right[-1]):
                return f"dot({left}, {'*'.join(right)})"
        if self.column:
            return "*".join([f"outer({self.column}, {left})", *right])
        raise refusal(*_UNREAD["top"], tuple(rest)[:1])

    def variable(self, written: Spelling) -> str:
        return self._name(written, written.rest, deque())

    def _name(self, written: Spelling, factor: Factor, rest: deque[Factor]) -> str:
        scope = self.scope
        for sign, mark in ("+", "plus"), ("-", "minus"):
            signed = replace(written, marks=(*written.marks, mark), rest=written.rest.without("^"))
            if outline(written.rest.script("^")) == [sign] and scope.find(signed)[0]:
                written = signed
        name, whole = scope.use(written)
        head = written.rest.without("_") if whole else written.rest
        index = head.script("_")
        if name and scope.is_variable(name):
            if is_called(rest) and (name in scope.definitions or name in LETTERS):
                raise refusal(
                    f"{name} may be the variable or the function", r"For a product, write \cdot.", factor.atom
                )
            if is_called(rest) and name in scope.dimensions and not index and not rest[0].first.space:
                raise refusal("This may be a coordinate or a product", rf"Write {name}_i, or \cdot.", rest[0])
            power = head.script("^")
            if power and len(power.side) == 1 and power.side[0].kind == "(" and len(outline(power)) == 3:
                raise refusal("This may be a power, an index or a derivative", "For a power, drop the brackets.", power)
            return self.scripted(scope.text_of(name, factor), head)
        if name:
            takes = len(scope.definitions[name].parameters) - (len(index.clauses) if index else 0)
            if is_called(rest) and takes:
                return read_call(self, name, head.without("_"), rest, index)
            arguments = f"({', '.join(map(self.value, self.items(index)))})" if index else ""
            return self.scripted(name + arguments, head.without("_"))
        return self._undeclared(written, factor, rest)

    def _undeclared(self, written: Spelling, factor: Factor, rest: deque[Factor]) -> str:
        scope, base, head = self.scope, written.base, written.rest
        index = head.script("_")
        if written.marks[-1:] == ("bar",):
            plain = replace(written, marks=written.marks[:-1])
            name = scope.find_whole(plain)
            if name and scope.is_variable(name) and scope.is_complex(scope.text_of(name, factor)):
                text = self.variable(replace(plain, rest=replace(head, scripts=head.scripts[: bool(index)])))
                return self.scripted(f"conjugate({text})", replace(head, scripts=head.scripts[bool(index) :]))
        if written.is_plain and is_called(rest) and base in FAMILIES and index:
            family = "spherical_legendre" if base == "P" and index.clauses[1:] else FAMILIES[base]
            return read_call(self, family, head.without("_"), rest, index)
        if written.is_plain and is_called(rest) and base in LETTERS:
            return read_call(self, LETTERS[base], head, rest)
        if written.is_plain and written.name == "gamma_E":
            return self.scripted("EulerGamma", head.without("_"))
        if not written.marks and not index and written.font in ("", "rm", "macro"):
            if base in ("e", "i") and written.font != "macro" and base not in scope.laws:
                if not written.font:
                    scope.record.constants.setdefault(base, factor.atom)
                return self.scripted(scope.constant(base.upper()), head)
            if (constant := _TRUTHS.get(base, base)) in CONSTANTS and base[1:]:
                return self.scripted(constant, head)
        if written.font == "macro":
            similar = nearest(base, [known[1:] for known in KNOWN if known[1:].isalpha()])
            remedy = f"Did you mean \\{similar}?" if similar else _PLAIN_INSTEAD
            raise refusal(f"\\{base} is not understood", remedy, factor.atom)
        name = written.name
        if is_called(rest):
            remedy = f"Define the function {name}, or declare the variable {name}."
            raise refusal(f"{name}(...) may be a function or a product", remedy, factor.atom)
        raise refusal(f"{name} has no domain", f'Declare it, as in "{name} in [0, oo)".', factor.atom)


def _is_number(factor: Factor) -> bool:
    return next(iter(outline(factor)[bool(factor.sign) :]), "")[:1].isdigit() and factor.kind in ("number", "group")


def _require_grouping(factor: Factor) -> None:
    r"""``[x]`` and ``\{x\}`` have nothing to group, so they may be an integer part and a fractional part."""
    side = factor.bracket.side if factor.bracket and factor.kind != "(" and not factor.scripts else ()
    is_simple = all(part.kind in ("letter", "number", "frac", "sqrt") for part in side)
    if side and is_simple and not is_sum(side) and not side[0].sign:
        raise refusal("These brackets may take an integer or a fractional part", r"Write ( ) or \lfloor.", factor.atom)
