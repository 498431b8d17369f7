"""Reads expressions and formulas, by precedence climbing. No text is ever run as code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from types import ModuleType

from flint import fmpq

from ..errors import InputError
from ..terms.kinds import is_truth
from ..terms.signatures import NAMED_LAWS, OTHER_CALLS, QUANTIFIERS, USAGE
from ..terms.text import AND, NOT, OR, POWER, PRODUCT, RELATION, SIGN, SUM
from ..terms.tree import INFINITIES, Binder, Call, Definition, Expr, Kind, Number, Symbol, Use
from ..theory.functions import FUNCTIONS, SPELLINGS, VARIADIC
from .limits import MAX_DIGITS, MAX_NESTING
from .operators import has_a_law, read_kernel_form, read_operator, read_piecewise, read_quantifier
from .spelling import nearest
from .tokens import END, span, tokenize

_LEVELS = {
    **dict.fromkeys([END, ")", "]", ","], -1),
    "or": OR,
    "and": AND,
    **dict.fromkeys(["<", "<=", "==", "!=", ">", ">="], RELATION),
    **dict.fromkeys("+-", SUM),
    **dict.fromkeys(["*", "/", "//", "%"], PRODUCT),
    **dict.fromkeys(["**", "!", "!!", "["], POWER),
}
_PLAINLY_NUMBERS = frozenset(["number", "symbol", "+", "*", "/", "**"])
_WORDS = ("and", "or", "not", "in")
KEYWORDS = (*_WORDS, "True", "False")
CONSTANTS = frozenset([name for name, arity in FUNCTIONS if not arity] + ["oo", "True", "False"])
SIGNATURES: dict[str, list[tuple[str, ...]]] = {name: [parameters] for name, (parameters, _) in NAMED_LAWS.items()}
SIGNATURES |= OTHER_CALLS
for _entry in FUNCTIONS.values():
    if _entry.parameters and _entry.name.isidentifier():
        SIGNATURES.setdefault(_entry.name, []).append(_entry.parameters)
CALLABLE = frozenset([*SIGNATURES, *USAGE, "Piecewise"])
_STRAYS = {
    "&": "Write `and`.",
    "~": "Write `not`.",
    "\\": "Only statements and conditions may be LaTeX: write this as in [0, pi/2].",
    "{": "Use round brackets, or put LaTeX between dollar signs.",
    ",": "Write a decimal with a point, and join statements with `and`.",
}


class Parser:
    """Reads one text into a printed tree. ``knows_kernel_forms`` admits what only lemmas say, such as ``Defined``."""

    keeps_decimals = reads_a_definition = True
    checks_sorts = False
    call: Callable[[str, tuple[Expr, ...]], Expr] = Call

    def __init__(
        self,
        text: str,
        scope: Mapping[str, Symbol],
        definitions: Mapping[str, Definition],
        *,
        knows_kernel_forms: bool = False,
        domains: dict[Symbol, Expr] | None = None,
    ) -> None:
        self.text, self.tokens, self.at = text, tokenize(text), 0
        self.scope, self.definitions, self.knows_kernel_forms = scope, definitions, knows_kernel_forms
        self.nesting, self.domains = 0, {} if domains is None else domains

    def enter(self, symbols: Sequence[Symbol], domain: Expr | None = None) -> None:
        """Brings bound variables into scope. A domain that speaks of one of their names is no longer known."""
        names = {symbol.name: symbol for symbol in symbols}
        self.scope = {**self.scope, **names}
        known = self.domains | dict.fromkeys(symbols, domain)
        self.domains = {f: s for f, s in known.items() if s and not any(x.name in names for x in s.free)}

    def error(self, cause: str, remedy: str, at: int | None = None) -> InputError:
        return InputError(cause, remedy, self.text, span(self.text, self.at if at is None else at)[0])

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str, remedy: str = "") -> None:
        if (found := self.tokens[self.at]) == token:
            self.at += 1
            return
        if self.at and token != "(" and found not in KEYWORDS and (found[:1].isalnum() or found in ("(", "√")):
            raise self.error("An operator is missing", f"For a product, write {self.tokens[self.at - 1]}*{found}.")
        if token == END:
            raise self.error(f"Unexpected {found!r}", _STRAYS.get(found, "Remove it, or check the brackets before it."))
        got = repr(found) if found else "the end of the text"
        raise self.error(f"Expected {token!r}, but found {got}", remedy or _STRAYS.get(found, "Check the brackets."))

    def name(self, remedy: str) -> str:
        token = self.tokens[self.at]
        if not token.isidentifier() or token in KEYWORDS:
            raise self.error("A variable's name is expected here", remedy)
        self.at += 1
        return token

    def formula(self, level: int = OR) -> Expr:
        start = self.at
        return self._truth(self.expression(level), start)

    def value(self, level: int = SUM, infinite: bool = False) -> Expr:
        start, token = self.at, self.tokens[self.at]
        if token and _LEVELS.get(self.tokens[start + 1], POWER + 1) < level:  # Most values are one name or number.
            if "0" <= token < ":":
                self.at += 1
                return self._literal(token)
            if (symbol := self.scope.get(token)) and symbol.is_plain:
                self.at += 1
                return symbol
        found = self.expression(level)
        return found if found.op in _PLAINLY_NUMBERS else self._number(found, start, infinite)

    def _truth(self, expr: Expr, at: int) -> Expr:
        if not is_truth(expr):
            if self.tokens[self.at] not in (END, ")", ",", "and", "or"):
                self.expect(END)
            raise self.error(
                "This is a value, where a statement is needed", "Add a relation, such as == 0 or <= 1.", at
            )
        return expr

    def _number(self, expr: Expr, at: int, infinite: bool = False) -> Expr:
        if is_truth(expr):
            raise self.error("This is a statement, where a value is needed", "For 1 or 0, write Indicator(...).", at)
        if expr in INFINITIES and not infinite:
            raise self.error(
                "oo is not a number", "Use it alone, as a side or as the end of a range, or write a Limit.", at
            )
        return expr

    def expression(self, level: int = OR) -> Expr:
        """Everything that binds at least as tightly as the level."""
        self.nesting += 1
        start, last, tokens = self.at, self.at, self.tokens
        left = self._operand() if self.nesting <= MAX_NESTING else None
        while left is not None and left.depth <= MAX_NESTING:
            if not left.is_plain and self.checks_sorts:
                from .checking import check_part

                check_part(self, left, last)
            token, last = tokens[self.at], self.at
            binding = _LEVELS.get(token)
            if binding is None:
                binding = POWER if token[:1] == "^" else -1
            if binding < level:
                self.nesting -= 1
                return left
            if binding > RELATION:
                left = self._arithmetic(
                    left if left.op in _PLAINLY_NUMBERS else self._number(left, start), token, binding
                )
            elif binding == RELATION:
                left = self._chain(self._number(left, start, infinite=True))
            else:
                left = self._connective(self._truth(left, start), token, binding)
        raise self.error(
            f"This is nested more than {MAX_NESTING} deep", "Remove brackets, or write it as a Sum or Product."
        )

    def _connective(self, first: Expr, token: str, binding: int) -> Expr:
        parts = [first]
        while self.accept(token):
            parts.append(self.formula(binding + 1))
        return self.call(token, tuple(parts))

    def _chain(self, left: Expr) -> Expr:
        links = []
        while _LEVELS.get(relation := self.tokens[self.at]) == RELATION:
            if relation == "!=" and "!" in self.tokens and not self.text[span(self.text, self.at)[0] - 1].isspace():
                raise self.error(
                    "This may be `!=`, or a factorial before `=`", "Add spaces: write `n! == m` or `n != m`."
                )
            self.at += 1
            right = self.value(infinite=True)
            links.append(self.call(relation, (left, right)))
            left = right
        return self.call("chain", tuple(links)) if links[1:] else links[0]

    def _arithmetic(self, left: Expr, token: str, binding: int) -> Expr:
        parts = [left]
        if binding == SUM:
            while (sign := self.tokens[self.at]) in ("+", "-"):
                self.at += 1
                term = self.value(PRODUCT)
                parts.append(term if sign == "+" else self.call("-", (term,)))
            return self.call("+", tuple(parts))
        if token == "*":
            while self.tokens[self.at] == "*":
                self.at += 1
                parts.append(self.value(SIGN))
            return self.call("*", tuple(parts))
        self.at += 1
        if token in ("/", "**", "%"):
            return self.call("Mod" if token == "%" else token, (left, self.value(SIGN)))
        if token == "//":
            return self.call("floor", (self.call("/", (left, self.value(SIGN))),))
        if token == "[":
            return self.call("index", (left, *self.sequence(self.value, "]")))
        if token[0] == "^":
            return self.call("**", (left, self._raised(token[1:])))
        return self.call("factorial" if token == "!" else "factorial2", (left,))

    def _raised(self, exponent: str) -> Expr:
        digits = exponent[1:] if exponent[0] in "+-" else exponent
        if not digits.isdigit():
            raise self.error("This exponent is not a number", "Write it with **.", self.at - 1)
        return self.call("-", (self._literal(digits),)) if exponent[0] == "-" else self._literal(digits)

    def _operand(self) -> Expr:
        token = self.tokens[self.at]
        self.at += 1
        if token.isidentifier() and token not in _WORDS:
            if (symbol := self.scope.get(token)) and symbol.kind is Kind.FUNCTION:
                return _general().read_application(self, symbol)
            return self._called(token) if self.tokens[self.at] == "(" else symbol or self._named(token)
        if "0" <= token < ":" or ".0" <= token < ".:":  # It starts with a digit, perhaps after a point.
            return self._literal(token)
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if token == "[" and self.tokens[self.at] == "[":
            return _general().read_rows(self)
        if token == "[" and self.tokens[self.at] != "]":
            return Call("vector", self.sequence(self.value, "]"))
        if token in ("-", "+"):
            inner = self.value(SIGN, infinite=self.tokens[self.at] not in ("-", "("))
            return self.call("-", (inner,)) if token == "-" else inner
        if token == "not":
            return self.call("not", (self.formula(NOT),))
        if token == "|":
            inner = self.value()
            self.expect("|")
            return self.call("Abs", (inner,))
        if token == "√":
            inner = self.value(POWER + 1)
            if _LEVELS.get(self.tokens[self.at]) == POWER or self.tokens[self.at][:1] == "^":
                raise self.error("It is not clear how far the root reaches", "Write sqrt(...).")
            return self.call("sqrt", (inner,))
        self.at -= 1
        if token == END:
            raise self.error("The text ends where a value is expected", "Complete it, as in sin(x) <= x.")
        raise self.error(
            f"Unexpected {token!r}", _STRAYS.get(token, "A number, a name or a bracket should stand here.")
        )

    def _literal(self, token: str) -> Expr:
        if token.isdigit() and len(token) <= MAX_DIGITS:
            return _whole_number(token)
        digits, _, exponent = token.lower().partition("e")
        if len(token) > MAX_DIGITS or (exponent and abs(int(exponent)) > MAX_DIGITS):
            raise self.error(
                f"This number has more than {MAX_DIGITS:,} digits", "Write it with a power of 10.", self.at - 1
            )
        whole, _, decimals = digits.partition(".")
        mantissa, shift = int(whole + decimals), int(exponent or 0) - len(decimals)
        exact = fmpq(mantissa, 10**-shift) if shift < 0 else mantissa * 10**shift
        return Number(exact, token if self.keeps_decimals and "_" not in token else None)

    def _named(self, name: str) -> Expr:
        if name in self.definitions:
            return self._use(self.definitions[name], (), self.at - 1)
        if (constant := SPELLINGS.get(name, name)) in CONSTANTS:
            return Call(constant)
        remedy = f'Declare it, as in "{name} in [0, oo)"'
        if constant in CALLABLE:
            remedy += f", or call the function, as in {name}(x)"
        elif similar := nearest(name, [*self.scope, *self.definitions, *CONSTANTS]) or " or ".join(
            list(self.scope)[:3]
        ):
            raise self.error(f"{name} has no domain", f"{remedy}, or did you mean {similar}?", self.at - 1)
        raise self.error(f"{name} has no domain", f"{remedy}.", self.at - 1)

    def _called(self, written: str) -> Expr:
        start, name = self.at - 1, SPELLINGS.get(written, written)
        self.at += 1
        if (definition := self.definitions.get(written)) and definition.notion:
            return self._use(definition, _general().read_arguments(self, definition), start)
        if definition:
            return self._use(definition, self.sequence(self.value, ")"), start)
        if name in USAGE and (name not in ("Expect", "Prob") or has_a_law(self)):
            return read_operator(self, name)
        if name == "Piecewise":
            return read_piecewise(self)
        if name in QUANTIFIERS:
            return read_quantifier(self, name)
        if self.knows_kernel_forms and (form := read_kernel_form(self, name)):
            return form
        if name in NAMED_LAWS:
            raise self.error(f"{name} is a law, not a value", f"Use it as in Expect(f, (g, {name}(...))).", start)
        if name not in SIGNATURES:
            if form := _general().read_call(self, name, start):
                return form
            if written in self.scope or name in CONSTANTS:
                raise self.error(f"{written} is not a function", f"For a product, write {written}*(...).", start)
            similar = nearest(written, [*CALLABLE, *_general().NAMES, *self.definitions])
            advice = f"Did you mean {similar}?" if similar else "Define it first, or use a built-in function."
            raise self.error(f"Unknown function {written}", advice, start)
        return self.call(name, self.arguments(name, start))

    def arguments(self, name: str, start: int) -> tuple[Expr, ...]:
        """The arguments of a built-in, up to the closing bracket."""
        if name == "hyper":
            lists = self._list(), self._list()
            args = (*lists, *self.sequence(self.value, ")"))
        elif name == "Indicator":
            args = self.sequence(self.formula, ")")
        else:
            args = self.sequence(lambda: self.value(OR, infinite=name == "norm"), ")")
        if (name, len(args)) not in FUNCTIONS and not (name in VARIADIC and args):
            self.count(name, SIGNATURES[name], args, start)
        return args

    def _list(self) -> Expr:
        usage = "Write hyper([a, b], [c], z)."
        closing = ")" if self.tokens[self.at] == "(" else "]"
        self.expect("(" if closing == ")" else "[", usage)
        items = self.sequence(self.value, closing)
        self.expect(",", usage)
        return Call("list", items)

    def sequence(self, item: Callable[[], Expr], closing: str) -> tuple[Expr, ...]:
        items = []
        while not self.accept(closing):
            items.append(item())
            if not self.accept(","):
                self.expect(closing)
                break
        return tuple(items)

    def count(self, name: str, signatures: Sequence[Sequence[str]], args: tuple[Expr, ...], start: int) -> None:
        if all(len(parameters) != len(args) for parameters in signatures):
            counts = " or ".join(str(len(parameters)) for parameters in signatures)
            usage = " or ".join(f"{name}({', '.join(parameters)})" for parameters in signatures)
            raise self.error(
                f"{name} takes {counts} argument{'s' * (counts != '1')}, not {len(args)}", f"Write {usage}.", start
            )

    def _use(self, definition: Definition, args: tuple[Expr, ...], start: int) -> Expr:
        self.count(definition.name, [[parameter.name for parameter in definition.parameters]], args, start)
        return self.use(definition, args)

    def use(self, definition: Definition, args: tuple[Expr, ...]) -> Expr:
        return Use(definition, args)

    def binder(self, op: str, variable: Symbol, body: Expr, args: tuple[Expr, ...]) -> Expr:
        return Binder(op, variable, body, args)

    def settled(self, tree: Expr) -> Expr:
        """A dimension as it stands in a symbol's sort. In a definition, it is settled where that is used."""
        return tree


@lru_cache(maxsize=1 << 10)
def _whole_number(digits: str) -> Number:
    return Number(int(digits))


def _general() -> ModuleType:
    from . import general

    return general


def parse_definition(text: str, definitions: Mapping[str, Definition]) -> Definition:
    usage = "Write a definition as in f(x, y) = x*y."
    parser = Parser(text, {}, definitions)
    name = parser.name(usage)
    parameters = parser.sequence(lambda: Symbol(parser.name(usage), Kind.COMPLEX), ")") if parser.accept("(") else ()
    parser.scope = {symbol.name: symbol for symbol in parameters if isinstance(symbol, Symbol)}
    if len(parser.scope) < len(parameters):
        raise parser.error("Two parameters have the same name", "Rename one.", 0)
    parser.expect("==", usage)
    body = parser.expression()
    parser.expect(END)
    if body in INFINITIES:
        raise parser.error("oo is not a number", "Write it where it is used.", 0)
    return Definition(name, tuple(parser.scope.values()), body)


def parse_template(text: str, names: Iterable[str], shorthands: Iterable[str]) -> Expr:
    definitions: dict[str, Definition] = {}
    for shorthand in shorthands:
        if shorthand.partition("(")[0] in text or shorthand.startswith("integer"):
            definition = parse_definition(shorthand, definitions)
            definitions[definition.name] = definition
    parser = Parser(text, {name: Symbol(name, Kind.COMPLEX) for name in names}, definitions)
    tree = parser.expression()
    parser.expect(END)
    return tree
