"""Translates a statement with its conditions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...errors import InputError
from ...terms.tree import Definition, Symbol
from ...terms.variables import Variable
from ..domains import read_variables
from ..limits import MAX_VARIABLES
from ..settling import SettlingParser
from ..tokens import is_latex, tokenize
from .asides import may_restrict
from .claim import Phrase, split
from .general import PROPERTY_WORDS
from .general_words import with_general_words
from .grammar import parse
from .indices import Index, coordinates, subscripted, written_range
from .lexer import lex
from .lists import names_in
from .names import Spelling, lone_name
from .reader import Reader
from .relations import connected
from .scope import Record, Scope
from .spaces import read_declaration, read_space
from .syntax import Chain, Clause, Token, refusal, tokens
from .vocabulary import KNOWN
from .words import with_words

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}


@dataclass(frozen=True)
class Translation:
    """``conditions`` and ``domains`` are those that the formula itself states."""

    formula: str
    conditions: tuple[str, ...]
    domains: tuple[str, ...]
    given: tuple[str, ...]


def translate(
    formula: str,
    given: Iterable[str],
    variables: Iterable[Variable],
    definitions: Mapping[str, Definition],
    is_claim: bool = True,
) -> Translation:
    r"""Text that is not LaTeX stays as it is. Only a claim may have conditions and quantifiers.

    >>> translate(r"\sin 2x \le 1 \quad \forall x \in (0, 1)", [], [], {})
    Translation(formula='((sin(2*x) <= 1))', conditions=(), domains=('x in (0, 1)',), given=())
    """
    scope = Scope(definitions)
    for variable in variables:
        scope = scope.declaring(variable)
    claim = _Claim(scope)
    if is_latex(formula):
        with _reading(formula, scope) as clauses:
            formula = claim.read(clauses) if is_claim else Reader(scope).truth(clauses)
    conditions = []
    for text in given:
        if is_latex(text):
            with _reading(text, claim.scope) as clauses:
                text = Reader(claim.scope).truth(clauses)
        conditions.append(text)
    sequences = (f"{name} in 1..oo" for name in scope.record.sequences if name not in claim.scope.symbols)
    return Translation(formula, tuple(claim.conditions), (*claim.domains, *sequences), tuple(conditions))


def translate_domain(text: str, symbols: Mapping[str, Symbol], definitions: Mapping[str, Definition]) -> str:
    r"""Its ends and sizes may hold the symbols.

    >>> translate_domain(r"X, Y \colon \Omega \to [0, 1]", {}, {})
    'X, Y in random [0, 1]'
    """
    scope = Scope(definitions, symbols)
    with _reading(text, scope) as clauses:
        return read_declaration(Reader(scope), clauses)


@contextmanager
def _reading(text: str, scope: Scope) -> Iterator[tuple[Clause, ...]]:
    """Parses the text, and shows it in any refusal."""
    tokenize(text)  # for its limit on length
    record = scope.record
    record.indices.clear()
    record.constants.clear()
    try:
        _require_backslashes(text, scope)
        display = parse(with_general_words(with_words(lex(text), {*scope.symbols, *scope.definitions}), scope))
        _require_known_words(display.clauses, scope)
        for aside in display.asides:
            if aside.value.startswith(r"\tag") and may_restrict(aside.value):
                raise refusal("This tag may hold a condition", r"Write it as \text{ if } ..., or remove it.", aside)
        yield display.clauses
        _require_constants(record)
    except InputError as error:
        raise (error if error.text else InputError(error.cause, error.remedy, text, error.position)) from None


def _require_backslashes(text: str, scope: Scope) -> None:
    r"""Python and JSON turn the start of ``\beta`` or ``\ne`` into a control character."""
    for match in re.finditer(r"([\a\b\f\n\r\t\v])([a-zA-Z]+)(?![a-zA-Z^])", text):
        name = _ESCAPES[match[1]] + match[2]
        is_command = f"\\{name}" in KNOWN or name in ("text", "tan", "tanh", "right")
        if is_command and (name != "nu" or scope.knows(name)):
            at = Token("unknown", match[1], *match.span(1))
            raise refusal(f"\\{name} seems to have lost its backslash", 'Write r"..." in Python, and \\\\ in JSON.', at)


def _require_known_words(clauses: tuple[Clause, ...], scope: Scope) -> None:
    """A word of running text would otherwise be blamed on what stands round it."""
    allowed = {"true", "false", *(PROPERTY_WORDS if scope.is_general else ())}
    for token in tokens(clauses):
        is_running = token.kind == "word" and token.space > 0 and token.value[1:] and token.value.islower()
        if is_running and not scope.knows(token.value) and token.value not in allowed:
            remedy = r"Write a condition as \text{ for } ... or \text{ if } ..., or declare the name."
            raise refusal(f"The word {token.value} is not understood", remedy, token)


def _require_constants(record: Record) -> None:
    for name in record.indices.intersection(record.constants):
        remedy = rf"Put brackets round all that the operator reaches. For the constant, write \mathrm{{{name}}}."
        raise refusal(f"{name} is an index elsewhere, but no operator binds it here", remedy, record.constants[name])


class _Claim:
    """Gathers what a display declares, abbreviates and assumes."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.conditions: list[str] = []
        self.domains: list[str] = []
        self.introduced: list[Spelling] = []

    def read(self, clauses: tuple[Clause, ...]) -> str:
        if clauses and clauses[0].led_by("for", "exists") and any(clause.led_by("exists") for clause in clauses):
            return Reader(self.scope).truth(clauses)
        claims, phrases = split(Reader(self.scope), clauses)
        assumed = [group for phrase in phrases for group in _conjuncts(phrase)]
        stated = [[self._without_definitions(clause, assumed) for clause in claim.clauses] for claim in claims]
        body = tuple(clause for claim in stated for clause in claim)
        for group in self._after_declarations(assumed, body):
            name = lone_name(group[0].value) if len(group) == 1 else None
            if name and self.scope.is_variable(self.scope.find_whole(name)):
                continue  # It is quantified, and has its domain already.
            chain = group[0].chain
            if chain.signs == [":="]:
                group = (
                    replace(group[0], chain=replace(chain, relations=(replace(chain.relations[0], value="=="),))),
                    *group[1:],
                )
            text = connected(Reader(self.scope), group)
            self.conditions += [text] * (text.strip("()") != "True")
        formula = " and ".join(connected(Reader(self.scope), claim) for claim in stated)
        for name in self.introduced:
            if name.name not in self.scope.record.used:
                raise refusal(f"{name.name} has no domain, and is not used", "Declare it, or remove it.", name.rest)
        return formula

    def _without_definitions(self, clause: Clause, assumed: list[tuple[Clause, ...]]) -> Clause:
        r"""``m := a \le b`` defines m, and claims ``a \le b``."""
        sides, relations = clause.chain.sides, clause.chain.relations
        if relations and relations[0].value == ":=":
            assumed.append((Clause((), Chain(sides[:2], relations[:1])),))
            sides, relations = (sides[0], *sides[2:]), relations[1:]
        if relations and relations[-1].value == "=:":
            assumed.append((Clause((), Chain(sides[:-3:-1], (replace(relations[-1], value=":="),))),))
            sides, relations = (*sides[:-2], sides[-1]), relations[:-1]
        if clause.chain.relations and not relations:
            raise refusal("This defines a name, and claims nothing", "Write = to check it.", clause.chain.relations)
        return replace(clause, chain=Chain(sides, relations))

    def _after_declarations(
        self, assumed: list[tuple[Clause, ...]], body: tuple[Clause, ...]
    ) -> list[tuple[Clause, ...]]:
        """Takes in the conditions that introduce a name, each after those that it uses. Returns the others."""
        pending: dict[str, tuple[Index, tuple[Clause, ...]]] = {}
        for group in assumed:
            if index := self._introduces(group, body):
                pending.setdefault(index.name.name, (index, group))
        if len(pending) > MAX_VARIABLES:
            raise refusal(f"There are more than {MAX_VARIABLES} variables", "Use a vector.", body)
        taken = {id(group) for _, group in pending.values()}
        uses = {name: names_in(*index.chain.sides) - {name, index.name.stem} for name, (index, _) in pending.items()}
        while pending:
            name = next((name for name in pending if uses[name].isdisjoint(pending)), next(iter(pending)))
            self._introduce(pending.pop(name)[0], body)
        return [group for group in assumed if id(group) not in taken]

    def _introduces(self, group: tuple[Clause, ...], body: tuple[Clause, ...]) -> Index | None:
        chain = group[0].chain
        position = int(len(chain.sides) == 3)
        name = lone_name(chain.sides[position]) if len(group) == 1 and len(chain.sides) <= 3 else None
        if not name or (self.scope.find(name)[0] and chain.signs != ["~"]) or name.name == "pi":
            return None
        if chain.signs == ["in"] and chain.sides[1][0].kind == "sort":
            return None
        is_definition = chain.signs in (["in"], ["=="], [":="], ["~"])
        is_index = len(chain.sides) != 2 and subscripted(name.name, body, self.scope)
        return Index(name, chain, position) if is_definition or is_index else None

    def _introduce(self, index: Index, body: tuple[Clause, ...]) -> None:
        name, chain, scope = index.name, index.chain, self.scope
        reader = Reader(scope)
        if chain.signs == ["~"]:
            symbols = {other: symbol for other, symbol in scope.symbols.items() if other != name.name}
            self.scope = replace(scope, symbols=symbols, laws={**scope.laws, name.name: (name, chain.sides[1])})
            self.introduced.append(name)
        elif chain.signs in (["=="], [":="]):
            self.scope = scope.abbreviating(name, f"({reader.value(chain.sides[1])})")
            self.introduced.append(name)
        else:
            if chain.signs == ["in"] and not subscripted(name.name, body, scope):
                domain = read_space(reader, chain.sides[1])
            elif chain.relations:
                domain = written_range(reader, index, (), None).over_integers(reader).domain
            elif whole := coordinates(name.name, body, scope):
                domain = whole.domain
            else:
                raise refusal(f"The range of {name.name} is not given", "Declare it.", chain)
            self.domains.append(f"{name.name} in {domain}")
            (variable,) = read_variables(SettlingParser(self.domains[-1], scope.symbols, scope.definitions))
            self.scope = scope.declaring(variable)


def _conjuncts(phrase: Phrase) -> list[tuple[Clause, ...]]:
    is_conjunction = not any(clause.led_by("or", "iff") for clause in phrase.clauses[1:])
    return [(clause,) for clause in phrase.clauses] if is_conjunction else [phrase.clauses]
