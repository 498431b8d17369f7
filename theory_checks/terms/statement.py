"""A formula with its domain: what gets a verdict."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..syntax.definitions import definition_text, definitions_in
from ..syntax.limits import MAX_NESTING, MAX_NODES, MAX_VARIABLES
from ..syntax.parser import Parser
from ..syntax.settling import settle
from ..syntax.tokens import END
from .logic import RELATIONS
from .shapes import check_shapes
from .text import to_text
from .tree import INFINITIES, INFINITY, MINUS_INFINITY, Call, Definition, Expr, Kind, Number, Symbol
from .variables import Variable, read_domain

Texts = str | Iterable[str]


@dataclass(frozen=True)
class Statement:
    """There are ``constants`` for which ``formula`` holds wherever the ``variables`` meet the ``conditions``."""

    formula: Expr
    variables: tuple[Variable, ...] = ()
    conditions: tuple[Expr, ...] = ()
    constants: tuple[Variable, ...] = ()
    source: "Source | Statement | None" = field(default=None, compare=False, repr=False)

    @cached_property
    def printed(self) -> "Statement":
        """The statement as it was typed. Reading it only on demand keeps the path to a verdict short."""
        return self.source.read(printed=True) if isinstance(self.source, Source) else self.source or self

    def map(self, change: Callable[[Expr], Expr], source: "Statement | None" = None) -> "Statement":
        """The statement with each of its trees changed."""
        return Statement(
            change(self.formula),
            tuple(variable.map(change) for variable in self.variables),
            tuple(map(change, self.conditions)),
            tuple(constant.map(change) for constant in self.constants),
            source,
        )

    def settled(self) -> "Statement":
        """The form to check, of a statement made of printed trees."""
        return _validated(self.map(settle, source=self))

    @property
    def trees(self) -> list[Expr]:
        ends = [end for v in self.constants + self.variables for end in (v.low, v.high, v.dimension) if end]
        return [self.formula, *self.conditions, *ends]

    @cached_property
    def is_scalar(self) -> bool:
        """Whether it is free of constants, vectors, expectations and extrema."""
        return (
            not self.constants
            and not any(v.dimension for v in self.variables)
            and all(tree.is_plain for tree in self.trees)
        )

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(variable.symbol for variable in self.variables)

    @property
    def text(self) -> str:
        return to_text(self.printed.formula)

    @property
    def over(self) -> tuple[str, ...]:
        return tuple(map(str, self.printed.variables))

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(map(to_text, self.printed.conditions))

    @property
    def exists(self) -> tuple[str, ...]:
        return tuple(map(str, self.printed.constants))

    @property
    def definitions(self) -> tuple[str, ...]:
        return tuple(map(definition_text, definitions_in(*self.printed.trees)))

    @property
    def latex(self) -> str:
        from ..syntax.latex import to_latex

        return to_latex(self.printed.formula)

    @property
    def latex_domain(self) -> str:
        from ..syntax.latex import domain_latex

        return domain_latex(self.printed)


@dataclass(frozen=True)
class Source:
    formula: str
    over: tuple[str, ...]
    given: tuple[str, ...]
    exists: tuple[str, ...]
    definitions: Mapping[str, Definition]

    def read(self, printed: bool) -> Statement:
        scope: dict[str, Symbol] = {}
        constants, variables = self._declare(self.exists, scope, printed), self._declare(self.over, scope, printed)
        texts = (self.formula, *self.given)
        if any(map(is_latex, texts)):
            from ..syntax.from_latex import translate

            plain = translate(self.formula, self.given, constants + variables, self.definitions)
            variables += self._declare(plain.domains, scope, printed)
            texts = (plain.formula, *plain.given, *plain.conditions)
        formula, *conditions = (_formula(text, scope, self.definitions, printed) for text in texts)
        return Statement(formula, variables, tuple(conditions), constants, None if printed else self)

    def _declare(self, texts: tuple[str, ...], scope: dict[str, Symbol], printed: bool) -> tuple[Variable, ...]:
        declared: list[Variable] = []
        for text in texts:
            for variable in read_domain(Parser(text, scope, self.definitions, printed)):
                scope[variable.symbol.name] = variable.symbol
                declared.append(variable)
            if len(scope) > MAX_VARIABLES:
                raise InputError(f"There are more than {MAX_VARIABLES} variables", "Use a vector: x in reals^d.")
        return tuple(declared)


def parse_statement(
    source: Any,
    over: Texts = (),
    given: Any = (),
    exists: Texts = (),
    definitions: Mapping[str, Definition] | None = None,
) -> Statement:
    """Read a statement, given as text or as a SymPy relation.

    >>> parse_statement("x^2 ≥ x", over="x in [1, oo)").text
    'x**2 >= x'
    """
    texts = _texts(over, "for"), _texts(given, "given"), _texts(exists, "exists")
    return _validated(Source(_text(source, "The statement"), *texts, dict(definitions or {})).read(printed=False))


def parse_formula(
    text: str, names: Iterable[str | Symbol], definitions: Mapping[str, Definition] | None = None, printed: bool = False
) -> Expr:
    """Read a relation between named values. A name that is not given as a symbol stands for a real number."""
    scope, definitions = _scope(names), definitions or {}
    if is_latex(text):
        from ..syntax.from_latex import translate

        plain = translate(text, (), map(Variable, scope.values()), definitions, is_claim=False)
        for domain in plain.domains:
            scope |= _scope(variable.symbol for variable in read_domain(Parser(domain, scope, definitions, printed)))
        text = plain.formula
    return _formula(text, scope, definitions, printed)


def parse_value(
    text: str, names: Iterable[str | Symbol] = (), definitions: Mapping[str, Definition] | None = None
) -> Expr:
    parser = Parser(text, _scope(names), definitions or {}, printed=False)
    value = parser.value(infinite=True)
    parser.expect(END)
    return value


def _scope(names: Iterable[str | Symbol]) -> dict[str, Symbol]:
    symbols = [Symbol(name) if isinstance(name, str) else name for name in names]
    return {symbol.name: symbol for symbol in symbols}


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text  # The plain language has neither.


def _formula(text: str, scope: Mapping[str, Symbol], definitions: Mapping[str, Definition], printed: bool) -> Expr:
    parser = Parser(text, scope, definitions, printed)
    formula = parser.formula()
    parser.expect(END)
    return formula


def _texts(value: Any, role: str) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else () if value is None else (value,)
    return tuple(_text(item, f"Each item of `{role}`") for item in items)


def _text(value: Any, role: str) -> str:
    if isinstance(value, str):
        return value
    if type(value).__module__.startswith("sympy.") or isinstance(value, bool):
        from ..syntax.from_sympy import from_sympy

        return from_sympy(value)
    raise InputError(f"{role} must be text or a SymPy relation, not {value!r:.60}", "Put it in quotes.")


def _validated(statement: Statement) -> Statement:
    for tree in statement.formula, *statement.conditions:
        if tree.size > MAX_NODES or tree.depth > 2 * MAX_NESTING:
            raise InputError(
                f"With its definitions written out, this passes {MAX_NODES:,} terms or {2 * MAX_NESTING} levels",
                "Split it into smaller claims.",
            )
    if not statement.is_scalar:
        check_shapes(statement.trees, statement.variables, statement.constants)
    for variable in statement.constants + statement.variables:
        if _is_empty(variable):
            raise InputError("This domain is empty", "Give two real ends, the lower one first.", str(variable))
    return statement


def _is_empty(variable: Variable) -> bool:
    low, high = variable.low, variable.high
    if low is INFINITY or high is MINUS_INFINITY:
        return True
    if low.free or high.free or (low in INFINITIES and high in INFINITIES):
        return False
    relation = "<" if variable.low_open or variable.high_open else "<="
    if variable.symbol.kind is Kind.INTEGER and low not in INFINITIES:
        low = Number(low.value.ceil()) if isinstance(low, Number) else Call("ceiling", (low,))
    if isinstance(low, Number) and isinstance(high, Number):
        return not RELATIONS[relation](low.value, high.value)
    from ..evaluate import decide

    return decide(Call(relation, (low, high)), {}) is False
