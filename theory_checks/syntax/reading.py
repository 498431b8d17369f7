"""Reads a whole statement: its domains, its conditions and its formula."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..errors import InputError
from ..terms.logic import RELATIONS
from ..terms.sorts import IllSorted, check_formula, check_set
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import INFINITY, MINUS_INFINITY, Definition, Expr, Kind, Number, Symbol, notions_in
from ..terms.variables import Variable
from .domains import read_variables
from .limits import MAX_NESTING, MAX_NODES, MAX_VARIABLES
from .settling import PrintingParser, SettlingParser, settle, shorthands
from .tokens import END, is_latex

Texts = str | Iterable[str]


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
            from .from_latex import translate

            plain = translate(self.formula, self.given, constants + variables, self.definitions)
            variables += self._declare(plain.domains, scope, printed)
            texts = (plain.formula, *plain.given, *plain.conditions)
        domains = {variable.symbol: variable.space for variable in variables if variable.space}
        formula, *conditions = (_formula(text, scope, self.definitions, printed, domains) for text in texts)
        return Statement(
            formula, variables, tuple(conditions), constants, None if printed else partial(self.read, True)
        )

    def _declare(self, texts: tuple[str, ...], scope: dict[str, Symbol], printed: bool) -> tuple[Variable, ...]:
        declared: list[Variable] = []
        for text in texts:
            for variable in read_variables(
                (PrintingParser if printed else SettlingParser)(self._plain(text, scope), scope, self.definitions)
            ):
                scope[variable.symbol.name] = variable.symbol
                declared.append(variable)
            if len(scope) > MAX_VARIABLES:
                raise InputError(f"There are more than {MAX_VARIABLES} variables", "Use a vector: x in reals^d.")
        return tuple(declared)

    def _plain(self, domain: str, scope: Mapping[str, Symbol]) -> str:
        if not is_latex(domain):
            return domain
        from .from_latex import translate_domain

        return translate_domain(domain, dict(scope), self.definitions)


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


def parse_lemma(formula: str, over: Iterable[str], given: Iterable[str]) -> Statement:
    """Read a lemma of the table, which may use the kernel's own forms."""
    scope: dict[str, Symbol] = {}
    variables: list[Variable] = []
    reader = partial(SettlingParser, definitions=shorthands(), knows_kernel_forms=True, domains={})
    for text in over:
        variables += read_variables(reader(text, scope))
        scope |= {variable.symbol.name: variable.symbol for variable in variables}
    formulas = []
    for parser in (reader(text, scope) for text in (formula, *given)):
        formulas.append(parser.formula())
        parser.expect(END)
    lemma = Statement(formulas[0], tuple(variables), tuple(formulas[1:]))
    if any(x.kind is Kind.OUTCOME for formula in formulas for x in formula.free):
        from .assumptions import with_outcomes_bound

        return with_outcomes_bound(lemma)
    return lemma


def settled(printed: Statement) -> Statement:
    """The form to check, of a statement made of printed trees."""
    return _validated(replace(printed.map(settle), as_typed=lambda: printed))


def parse_formula(
    text: str, names: Iterable[str | Symbol], definitions: Mapping[str, Definition] | None = None, printed: bool = False
) -> Expr:
    """Read a relation between named values. A name that is not given as a symbol stands for a real number."""
    scope, definitions = _scope(names), definitions or {}
    if is_latex(text):
        from .from_latex import translate

        plain = translate(text, (), map(Variable, scope.values()), definitions, is_claim=False)
        for domain in plain.domains:
            scope |= _scope(variable.symbol for variable in read_variables(SettlingParser(domain, scope, definitions)))
        text = plain.formula
    formula = _formula(text, scope, definitions, printed)
    if not printed and (notions := notions_in(formula)):
        raise InputError(f"{notions[0]} is left abstract, so it has no value", "State this as a claim.", text)
    return formula


def parse_value(
    text: str, names: Iterable[str | Symbol] = (), definitions: Mapping[str, Definition] | None = None
) -> Expr:
    parser = SettlingParser(text, _scope(names), definitions or {})
    value = parser.value(infinite=True)
    parser.expect(END)
    return value


def _scope(names: Iterable[str | Symbol]) -> dict[str, Symbol]:
    symbols = [Symbol(name) if isinstance(name, str) else name for name in names]
    return {symbol.name: symbol for symbol in symbols}


def _formula(
    text: str,
    scope: Mapping[str, Symbol],
    definitions: Mapping[str, Definition],
    printed: bool,
    domains: dict[Symbol, Expr] | None = None,
) -> Expr:
    parser = (PrintingParser if printed else SettlingParser)(text, scope, definitions, domains=domains)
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
        from .from_sympy import from_sympy

        return from_sympy(value)
    raise InputError(f"{role} must be text or a SymPy relation, not {value!r:.60}", "Put it in quotes.")


def _validated(statement: Statement) -> Statement:
    for tree in statement.formula, *statement.conditions:
        if tree.size > MAX_NODES or tree.depth > 2 * MAX_NESTING:
            raise InputError(
                f"With its definitions written out, this passes {MAX_NODES:,} terms or {2 * MAX_NESTING} levels",
                "Split it into smaller claims.",
            )
    statement = _with_its_condition_given(statement)
    if not statement.is_scalar:
        from .assumptions import with_assumptions

        _check_sorts(statement)
        statement = with_assumptions(statement)
        if statement.notions:
            statement = _with_notions(statement)
    for variable in statement.constants + statement.variables:
        if _is_empty(variable):
            raise empty_domain(variable)
    return statement


def _with_its_condition_given(statement: Statement) -> Statement:
    """``Implies(h, p)`` as a whole is ``p`` given ``h``. So a point that fails ``h`` is no evidence."""
    while (formula := statement.formula).op == "Implies":
        condition, conclusion = formula.args
        if any(x.kind is Kind.OUTCOME for x in condition.free):
            break
        statement = replace(statement, formula=conclusion, conditions=(*statement.conditions, condition))
    return statement


def _with_notions(statement: Statement) -> Statement:
    """No point can be shown to meet a condition on a notion, and the result must say so."""
    for variable in statement.constants + statement.variables:
        if notions_in(variable.domain):
            raise InputError("A domain cannot depend on a notion", "State the bound as a given.", str(variable))
    names = ", ".join(notion.name for notion in notions_in(*statement.conditions))
    unchecked = [f"its conditions on {names} can be met"] * bool(names)
    return replace(statement, assumptions=(*statement.assumptions, *unchecked))


def _check_sorts(statement: Statement) -> None:
    for constant in statement.constants:
        if constant.symbol.kind > Kind.REAL:
            remedy = 'Write it as in "C in (0, oo)".'
            raise InputError("A constant is a real number or an integer", remedy, str(constant))
    try:
        for variable in statement.constants + statement.variables:
            check_set(variable.domain)
        for formula in statement.formula, *statement.conditions:
            check_formula(formula)
    except IllSorted as error:
        raise InputError(error.cause, error.remedy, abridged(error.node, 1000)) from None


def empty_domain(variable: Variable) -> InputError:
    return InputError("This domain is empty", "Give two real ends, the lower one first.", str(variable))


def _is_empty(variable: Variable) -> bool:
    """Ends such as pi need evaluation, and are left to the engine."""
    low, high = variable.low, variable.high
    if not (isinstance(low, Number) and isinstance(high, Number)):
        return low is INFINITY or high is MINUS_INFINITY
    first = low.value.ceil() if variable.symbol.kind is Kind.INTEGER else low.value
    return not RELATIONS["<" if variable.low_open or variable.high_open else "<="](first, high.value)
