"""A theorem as JSON, and its replay. docs/certificates.md gives the format."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from types import GenericAlias
from typing import Any, get_type_hints

from flint import fmpq

from ..errors import InputError
from ..syntax.definitions import Definitions, definition_text, definitions_in_order
from ..syntax.reading import parse_statement
from ..syntax.tokens import ABSTRACT, is_latex
from ..terms.statement import Statement
from ..terms.tree import Binder, Call, Expr, Kind, Number, Sort, Symbol
from . import rules
from .theorem import RULES, Rejected, Rule, Step, Theorem

VERSION = 1
MOST_STEPS, MOST_TERMS, DEEPEST_TERM, LARGEST_TERM, LONGEST_NUMBER = 500_000, 2_000_000, 400, 10**8, 100_000
STATED = ("statement", "exists", "for", "given", "definitions")
Certificate = dict[str, Any]
_Decoder = Callable[[list[Expr], Any], Any]
"""Takes the terms so far, and a value as it is written."""


class Damaged(InputError):
    """The data is not a certificate that this release can read."""


def certificate(statement: Statement, theorem: Theorem, granted: Mapping[str, Statement] | None = None) -> Certificate:
    """The claims that are ``granted`` stand among the conditions, so the text is just what is proved."""
    stated = _stated(statement)
    stated["given"] += [{"id": name} | _stated(each) for name, each in (granted or {}).items()]
    return {"version": VERSION, **stated, **steps_of(theorem)}


def steps_of(theorem: Theorem) -> Certificate:
    terms, numbers = _Writer(), dict[Theorem, int]()
    steps = []
    for each in theorem.derivation():
        numbers[each] = len(numbers)
        steps.append([each.step.rule.__name__, terms.write(each.step.data), [numbers[p] for p in each.premises]])
    return {"terms": terms.rows, "steps": steps}


def _stated(statement: Statement) -> Certificate:
    return {
        "statement": statement.text,
        "for": list(statement.over),
        "given": list(statement.given),
        "exists": list(statement.exists),
        "definitions": [*map(definition_text, definitions_in_order(*statement.printed.trees))],
    }


def replay(data: Any) -> tuple[Statement, Theorem]:
    """Raises ``Rejected`` unless the steps prove what the text says, and ``Damaged`` if they cannot be read.

    The theorem may assume the ``claims_given``, which are no part of the statement that is returned.
    """
    if not isinstance(data, dict) or type(data.get("version")) is not int:
        raise Damaged("This is not a certificate, as it has no version", "Write one with --proofs.")
    if data["version"] != VERSION:
        raise Damaged(f"This certificate has version {data['version']}", f"This release reads version {VERSION}.")
    granted = claims_given(data)
    statement = stated_in(data | {"given": [each for each in data["given"] if not isinstance(each, dict)]})
    if not (theorem := derived(data)).proves(statement, map(stated_in, granted)):
        raise Rejected("the steps prove something other than the statement, or assume more than it does")
    return statement, theorem


def derived(data: Certificate) -> Theorem:
    """The theorem at which the steps end, whatever it says."""
    steps = _typed(data.get("steps"), list, "steps")
    if not 0 < len(steps) <= MOST_STEPS:
        raise Damaged(f"This certificate has {len(steps):,} steps", f"It must have from 1 to {MOST_STEPS:,}.")
    terms, theorems = _Reader(_typed(data.get("terms"), list, "terms")), list[Theorem]()
    for number, row in enumerate(steps):
        try:
            name, values, premises = row
            rule, supplied = RULES[name], [_earlier(theorems, premise) for premise in premises]
            arguments = _signature(rule)(terms.terms, values)
        except KeyError as error:
            raise Damaged(f"Step {number} of this certificate has the unknown rule {error!s:.80}", _REMEDY) from None
        except (TypeError, ValueError) as error:
            raise Damaged(f"Step {number} of this certificate is damaged ({error!s:.80})", _REMEDY) from None
        try:
            theorems.append(Theorem(_step(rule, *arguments), supplied))
        except MemoryError:
            raise
        except Exception as error:  # A rule may meet data that no tactic would give it.
            raise Rejected(f"step {number} ({name}) fails: {error}") from None
    return theorems[-1]


def trusted(theorem: Theorem) -> dict[str, list[str]]:
    """What a theorem rests on outside the kernel."""
    return {"oracles": [*theorem.named_by(rules.oracle)], "lemmas": [*theorem.named_by(rules.lemma)]}


_REMEDY = "Write it again with --proofs."
_step = lru_cache(maxsize=1 << 12)(Step)  # A step depends on its rule and data alone, and nearby proofs share many.


def claims_given(data: Certificate) -> list[Certificate]:
    return [each for each in _typed(data.get("given"), list, "given") if isinstance(each, dict)]


def stated_in(data: Certificate) -> Statement:
    formula = _plain(data.get("statement"), "statement")
    exists, over, given, notation = (
        [_plain(text, key) for text in _typed(({"definitions": []} | data).get(key), list, key)] for key in STATED[1:]
    )
    definitions = Definitions()
    for text in notation:
        definitions.define(text)
    return parse_statement(formula, over, given, exists, definitions)


def _plain(text: Any, field: str) -> str:
    is_a_notion = ABSTRACT in _typed(text, str, field) and field == "definitions"  # Its words are not read.
    if is_latex(text) and not is_a_notion:
        raise Damaged(f"The field `{field}` of this certificate is in LaTeX, not in the plain language", _REMEDY)
    return text


def _typed(value: Any, wanted: type, field: str) -> Any:
    if type(value) is not wanted:
        raise Damaged(f"The field `{field}` of this certificate is missing or damaged", _REMEDY)
    return value


def _earlier(items: list[Any], number: Any) -> Any:
    if type(number) is not int or not 0 <= number < len(items):
        raise ValueError("it refers to what is not an earlier row")
    return items[number]


@cache
def _signature(rule: Rule) -> _Decoder:
    return _decoder(GenericAlias(tuple, tuple(hint for name, hint in get_type_hints(rule).items() if name != "return")))


def _decoder(wanted: Any) -> _Decoder:
    """Reads a value as the type that a rule declares."""
    if wanted is Expr:
        return _earlier
    if type(wanted) is GenericAlias and wanted.__origin__ is tuple:
        if wanted.__args__[-1] is ...:
            each = _decoder(wanted.__args__[0])
            return lambda terms, value: tuple([each(terms, item) for item in _of_type(value, list)])
        parts = [*map(_decoder, wanted.__args__)]
        return lambda terms, value: tuple(
            [part(terms, item) for part, item in zip(parts, _of_type(value, list), strict=True)]
        )
    if isinstance(wanted, type) and issubclass(wanted, Expr):
        return lambda terms, value: _of_type(_earlier(terms, value), wanted)
    return lambda _, value: _of_type(value, wanted)


def _of_type(value: Any, wanted: Any) -> Any:
    if type(value) is not wanted:
        raise TypeError("a value is of the wrong type")
    return value


_terms = _decoder(tuple[Expr, ...])


class _Writer:
    """Numbers each distinct tree once, so that what is shared stays shared."""

    def __init__(self) -> None:
        self.numbers: dict[Expr, int] = {}
        self.rows: list[list[Any]] = []

    def write(self, value: Any) -> Any:
        if not isinstance(value, Expr):
            return (
                [*map(self.write, value)] if isinstance(value, tuple) else int(value) if type(value) is Kind else value
            )
        if value not in self.numbers:
            self.rows.append(self._row(value))
            self.numbers[value] = len(self.numbers)
        return self.numbers[value]

    def _row(self, node: Expr) -> list[Any]:
        match node:
            case Number(value):
                return ["number", str(value)]
            case Symbol(name):
                return ["symbol", name, node.origin, self._sort(node.sort)]
            case Binder(op, variable, body, args):
                return ["binder", op, self.write((variable, body, *args))]
        return ["call", node.op, self.write(node.args)]

    def _sort(self, sort: Sort) -> list[Any]:
        return [sort.kind.name.lower(), self.write(sort.shape), [*map(self._sort, sort.parameters)]]


class _Reader:
    def __init__(self, rows: list[Any]) -> None:
        if len(rows) > MOST_TERMS:
            raise Damaged(f"This certificate has {len(rows):,} terms", f"The limit is {MOST_TERMS:,}.")
        self.terms: list[Expr] = []
        for number, row in enumerate(rows):
            try:
                term = self._term(row)
            except (LookupError, TypeError, ValueError, ArithmeticError) as error:
                raise Damaged(f"Term {number} of this certificate is damaged ({error!s:.80})", _REMEDY) from None
            if term.depth > DEEPEST_TERM or term.size > LARGEST_TERM:
                limits = f"The limits are {DEEPEST_TERM} levels, and {LARGEST_TERM:,} nodes when it is written out."
                raise Damaged(f"Term {number} of this certificate is too large", limits)
            self.terms.append(term)

    def _term(self, row: Any) -> Expr:
        match row:
            case ["call", str(op), args] if op not in ("number", "symbol", "use"):
                return Call(op, _terms(self.terms, args))
            case ["number", str(text)] if len(text) <= LONGEST_NUMBER:
                return Number(fmpq(text))
            case ["symbol", str(name), str(origin), sort]:
                return Symbol(name, self._sort(sort), origin)
            case ["binder", str(op), [variable, body, *args]]:
                bound = _of_type(_earlier(self.terms, variable), Symbol)
                return Binder(op, bound, _earlier(self.terms, body), _terms(self.terms, args))
        raise ValueError("it is not a number, a symbol, a call or a binder")

    def _sort(self, row: Any, may_have_parameters: bool = True) -> Sort:
        match row:
            case [str(kind), shape, list(parameters)] if may_have_parameters or not parameters:
                each = tuple(self._sort(parameter, False) for parameter in parameters)
                return Sort(Kind[kind.upper()], _terms(self.terms, shape), each)
        raise ValueError("it has no sort")
