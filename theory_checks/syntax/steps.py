"""Reads the steps of a guided proof, among the variables of the claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..terms.sorts import IllSorted, check_formula, sort_of
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import Definition, Expr, Kind, Sort
from ..terms.variables import Variable
from .assumptions import with_assumptions
from .domains import read_variables
from .instances import read_instance
from .parser import CALLABLE, CONSTANTS, KEYWORDS
from .settling import SettlingParser
from .tokens import END, is_latex, span, tokenize

_RELATIONS = ("<", "<=", "==", "!=", ">", ">=")


def is_continuation(text: str) -> bool:
    return tokenize(text)[0] in _RELATIONS


def chain_of(text: str) -> list[str]:
    """The sides and the signs of a chain, in turn. Any other formula is left whole.

    >>> chain_of("a <= Max(b, 1) < c"), chain_of("a < b or b < a")
    (['a', '<=', 'Max(b, 1)', '<', 'c'], ['a < b or b < a'])
    """
    pieces, depth, start = list[str](), 0, 0
    for position, token in enumerate(tokenize(text)):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if not depth and token in ("and", "or", "not"):
            return [text]
        if not depth and token in _RELATIONS:
            before, after = span(text, position)
            pieces, start = [*pieces, text[start:before].strip(), token], after
    return [*pieces, text[start:].strip()]


@dataclass(frozen=True)
class Vocabulary:
    """The names that a step may use."""

    variables: tuple[Variable, ...]
    definitions: Mapping[str, Definition]

    def __contains__(self, name: str) -> bool:
        return name in self.definitions or any(variable.symbol.name == name for variable in self.variables)

    def declaring(self, *variables: Variable) -> "Vocabulary":
        return replace(self, variables=(*self.variables, *variables))

    def naming(self, name: str, value: Expr) -> "Vocabulary":
        return replace(self, definitions={**self.definitions, name: Definition(name, (), value)})

    def new_name(self, text: str) -> str:
        name = self._parser(text).tokens[0]
        if not text.isidentifier() or name in KEYWORDS or name in CONSTANTS or name in CALLABLE or name in self:
            cause = "is taken" if text.isidentifier() else "is not a name"
            raise InputError(f"{text!r} {cause}", "Choose another name.")
        return name

    def in_plain(self, text: str, given: Sequence[str]) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        """A formula, with the domains and the conditions that its LaTeX gives."""
        if not any(map(is_latex, (text, *given))):
            return text, (), tuple(given)
        from .from_latex import translate

        plain = translate(text, tuple(given), self.variables, self.definitions)
        return plain.formula, tuple(plain.domains), (*plain.given, *plain.conditions)

    def with_domains(self, domains: Sequence[str]) -> "Vocabulary":
        names = self
        for text in domains:
            names = names.declaring(*read_variables(names._parser(text)))
        return names

    def formula(self, text: str, given: Sequence[str], outer: int) -> Expr:
        """Closed over the variables after the first ``outer``. Only of its own functions may it assume anything."""
        formula, *conditions = map(self._formula, (text, *given))
        read, own = with_assumptions(Statement(formula, self.variables, tuple(conditions))), self.variables[outer:]
        arbitrary = [variable.symbol for variable in own if variable.symbol.kind is Kind.FUNCTION]
        assumed = (each for each in read.conditions[len(given) :] if not each.free.isdisjoint(arbitrary))
        return Statement(read.formula, own, (*read.conditions[: len(given)], *assumed)).closure

    def value(self, text: str, sort: Sort | None = None) -> Expr:
        """A term, or what may stand for a variable of the sort: a function, a sequence or a random variable too."""
        parser = self._parser(text)
        named = parser.scope.get(parser.tokens[0]) if len(parser.tokens) == 2 else None
        if sort and sort.parameters and named and named.kind is Kind.FUNCTION:
            return named
        value = read_instance(parser, sort) if sort else parser.value()
        parser.expect(END)
        try:
            sort_of(value)
        except IllSorted as error:
            raise InputError(error.cause, error.remedy, text) from None
        return value

    def _formula(self, text: str) -> Expr:
        parser = self._parser(text)
        formula = parser.formula()
        parser.expect(END)
        try:
            check_formula(formula)
        except IllSorted as error:
            raise InputError(error.cause, error.remedy, abridged(error.node, 1000)) from None
        return formula

    def _parser(self, text: str) -> SettlingParser:
        scope = {variable.symbol.name: variable.symbol for variable in self.variables}
        domains = {variable.symbol: variable.space for variable in self.variables if variable.space}
        return SettlingParser(text, scope, self.definitions, domains=domains)
