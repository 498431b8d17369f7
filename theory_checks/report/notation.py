"""Formulas as LaTeX, in a paper's own symbols."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from ..errors import InputError
from ..suite.results import Row
from ..syntax.definitions import Definitions
from ..syntax.latex import SYMBOLS, domain_latex, name_latex, to_latex
from ..syntax.parser import CONSTANTS, KEYWORDS, Parser
from ..syntax.reading import parse_statement
from ..syntax.tokens import ABSTRACT, END
from ..terms.build import Rewriter
from ..terms.tree import Definition, Expr, Kind, Symbol, Use
from .typeset import unbracketed

_MOST_NODES = 150
_NAME = re.compile(r"\b[^\W\d]\w*")


class _Literal(Rewriter):
    """Substitutes, and folds nothing."""

    def rebuilt(self, node: Expr, children: Sequence[Expr]) -> Expr:
        return node.with_children(children)


class Notation:
    """A definition with no symbol and a name from code, such as ``error_term``, is written out where it is used."""

    def __init__(self, definitions: Iterable[str] = (), symbols: Mapping[str, str] | None = None) -> None:
        self._symbols = dict(symbols or {})
        self._definitions = Definitions()
        self._defined: dict[str, Definition] = {}
        self._written_out: dict[Expr, Expr] = {}
        self._statements: dict[str, tuple[str, str]] = {}
        pending = list(dict.fromkeys(definitions))
        while len(failed := [text for text in pending if not self._define(text)]) < len(pending):
            pending = failed  # They come by name, so one may come before another that it uses.

    def statement(self, row: Row) -> tuple[str, str]:
        """A relation's formula, and its domain."""
        if row["id"] not in self._statements:
            formula, domain = self._statement(row)
            self._statements[row["id"]] = unbracketed(formula), domain
        return self._statements[row["id"]]

    def preamble(self, row: Row) -> str:
        """The domain of a formula that opens with a quantifier. It goes first, or one C would seem to serve it all."""
        formula, domain = self.statement(row)
        if not formula.startswith((r"\exists", r"\forall")):
            return ""
        parts = domain.split(r",\quad ")
        constants = sum(part.startswith(r"\exists\,") for part in parts)
        if row["for"] and constants < len(parts):
            parts[constants] = rf"\text{{{'for' if constants else 'For'} all }}{parts[constants]}"
        return r",\quad ".join(parts)

    def latex(self, text: str) -> str:
        """A definition, or any text of the statement language. Empty if it cannot be read."""
        with self._in_symbols():
            if ABSTRACT in text:
                return ""
            if definition := self._defined.get(text):
                return f"{to_latex(Use(definition, definition.parameters))} = {to_latex(self._plain(definition.body))}"
            known = {*CONSTANTS, *KEYWORDS, *(name for name, each in self._definitions.items() if not each.parameters)}
            names = set(re.findall(r"\b[^\W\d]\w*\b(?!\()", text)) - known
            with suppress(InputError):
                parser = Parser(text, {name: Symbol(name, Kind.INTEGER) for name in names}, self._definitions)
                tree = parser.expression()
                parser.expect(END)
                return to_latex(self._plain(tree))
        return ""

    def notions(self, row: Row) -> list[tuple[str, str]]:
        """Each that the claim speaks of: as LaTeX, and what it means."""
        found = []
        for text in (text for text in row["definitions"] if ABSTRACT in text and text in self._defined):
            notion = self._defined[text]
            with self._in_symbols():
                latex = to_latex(Use(notion, notion.parameters))
            found.append((latex, text.partition(ABSTRACT)[2].partition(": ")[2]))
        return found

    def needed(self, texts: Sequence[str], *rows: Row) -> list[str]:
        """Of these definitions, those that the typeset claims still name."""
        shown = [latex for row in rows for latex in (*self.statement(row), *map(self.latex, row["relations"]))]
        shown += (self.latex(text).partition(" = ")[2] for row in rows for text in row["definitions"])
        names = {text: self._defined[text].name for text in texts if text in self._defined}
        return [
            text
            for text in texts
            if ABSTRACT not in text
            if text not in names
            or not self._is_code(names[text])
            or any(name_latex(names[text]) in each for each in shown)
        ]

    def _statement(self, row: Row) -> tuple[str, str]:
        names = _NAME.findall(" ".join([row["statement"], *row["for"], *row["given"], *row["exists"]]))
        if row["latex"] and any(name in self._symbols or self._is_code(name) for name in names):
            definitions = self._definitions if row["definitions"] else None
            with suppress(InputError), self._in_symbols():
                read = parse_statement(row["statement"], row["for"], row["given"], row["exists"], definitions)
                statement = read.printed.map(self._plain)
                return to_latex(statement.formula), domain_latex(statement)
        return row["latex"], row["latex_domain"]

    def _is_code(self, name: str) -> bool:
        has_no_symbol = not self._symbols[name] if name in self._symbols else r"\_" in name_latex(name)
        return name in self._definitions and has_no_symbol and not self._definitions[name].notion

    def _plain(self, tree: Expr) -> Expr:
        if tree not in self._written_out:
            plain = tree.with_children([self._plain(child) for child in tree.children])
            if isinstance(plain, Use) and self._is_code(plain.definition.name):
                values = dict(zip(plain.definition.parameters, plain.args, strict=True))
                body = _Literal(values, frozenset(values).isdisjoint)(self._plain(plain.definition.body))
                plain = body if body.size <= _MOST_NODES else plain
            self._written_out[tree] = plain
        return self._written_out[tree]

    def _define(self, text: str) -> bool:
        with suppress(InputError):
            self._defined[text] = self._definitions.define(text)
        return text in self._defined

    @contextmanager
    def _in_symbols(self) -> Iterator[None]:
        token = SYMBOLS.set(self._symbols)
        try:
            yield
        finally:
            SYMBOLS.reset(token)
