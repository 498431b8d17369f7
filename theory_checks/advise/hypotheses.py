"""The hypothesis that a refuted general statement may lack. The sorts of its variables supply the candidates."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from ..engine import counterexample, is_inhabited
from ..errors import InputError
from ..refute.general.search import Point, meets_hypotheses
from ..suite.guides import Guide
from ..syntax.definitions import definitions_in
from ..syntax.instances import parse_instance
from ..syntax.reading import parse_statement
from ..terms.logic import conjuncts
from ..terms.sets import OUTCOMES, REALS
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import Expr, Kind, Number, Symbol, walk
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from .probes import STANDING, stages_for

Witness = Mapping[str, str]
_MOST_CANDIDATES, _MOST_SEARCHES, _MOST_DOUBTS = 300, 24, 3
_OPPOSITES = {"convex", "concave"}, {"increasing", "decreasing"}, {"non-negative", "of mean zero"}
_SQUARE_SETS = {"symmetric": "symmetric", "psd": "positive semidefinite", "pd": "positive definite"}


@dataclass(frozen=True)
class Hypothesis:
    """A quality of some variables, written as a ``given`` or as the smaller ``domain`` of one."""

    names: tuple[str, ...]
    quality: str
    given: str = ""
    domain: str = ""

    def __str__(self) -> str:
        verb = "" if self.quality == "commute" else "are " if self.names[1:] else "is "
        return f"{' and '.join(self.names)} {verb}{self.quality}"


def missing_hypothesis(
    statement: Statement, witness: Witness, guide: Guide | None = None
) -> tuple[Statement, Evidence, str] | None:
    """The first candidate that keeps out every known counterexample, and with which the statement stands."""
    witnesses, doubts = [witness], 0
    for chosen in [*_choices(statement)][:_MOST_CANDIDATES]:
        with suppress(InputError):
            candidate = _assuming(statement, chosen)
            if _begs_the_question(candidate) or any(
                meets_hypotheses(candidate, instance(candidate, each)) for each in witnesses
            ):
                continue
            evidence = _verdict_on(candidate, guide)
            if evidence.verdict in STANDING:
                return candidate, evidence, "holds if " + " and ".join(map(str, chosen))
            witnesses += [evidence.witness] if evidence.witness else []
            doubts += evidence.verdict is not Verdict.REFUTED
        if doubts == _MOST_DOUBTS or len(witnesses) > _MOST_SEARCHES:
            break
    return None


def _verdict_on(candidate: Statement, guide: Guide | None) -> Evidence:
    """The long searches are spared where a short one refutes it, or finds its domain empty."""
    if refuted := counterexample(candidate, thorough=False):
        return refuted
    return [*stages_for(candidate, guide)][-1] if is_inhabited(candidate) else Evidence(Verdict.UNKNOWN)


def instance(statement: Statement, witness: Witness) -> Point:
    point: Point = {}
    for symbol in statement.symbols:
        point[symbol] = parse_instance(witness[symbol.name], symbol, point)
    return point


def _assuming(statement: Statement, chosen: tuple[Hypothesis, ...]) -> Statement:
    domains = {each.names[0]: f"{each.names[0]} in {each.domain}" for each in chosen if each.domain}
    over = [domains.get(variable.symbol.name, str(variable)) for variable in statement.printed.variables]
    given = [*statement.given, *(each.given for each in chosen if each.given)]
    definitions = {definition.name: definition for definition in definitions_in(*statement.printed.trees)}
    return parse_statement(statement.text, over, given, definitions=definitions)


def _begs_the_question(candidate: Statement) -> bool:
    def unordered(formula: Expr) -> object:
        if formula.op in ("ForAll", "AlmostSurely") and candidate.formula.op == "AlmostSurely":
            return unordered(formula.children[0])
        return frozenset(formula.args) if formula.op == "==" else formula

    assumed = {unordered(part) for hypothesis in candidate.hypotheses for part in conjuncts(hypothesis)}
    return all(unordered(part) in assumed for part in conjuncts(candidate.formula))


def _choices(statement: Statement) -> Iterator[tuple[Hypothesis, ...]]:
    """One hypothesis; then the same one of several variables; then any two."""
    used = frozenset[Symbol]().union(*(tree.free for tree in (statement.formula, *statement.conditions)))
    variables = sorted((v for v in statement.variables if v.symbol in used), key=lambda v: not v.space)
    names = {node.name for node in walk(*statement.trees, *statement.symbols) if isinstance(node, Symbol)}
    index = next(name for name in (*"ijkst", *(f"i{n}" for n in range(len(names) + 1))) if name not in names)
    singles = [*_joint(variables), *(each for variable in variables for each in _of_one(variable, index))]
    singles.sort(key=lambda each: each.quality in ("commute", "of mean zero"))  # These leave the fewest instances.
    yield from ((each,) for each in singles)
    for quality in dict.fromkeys(each.quality for each in singles):
        if len(alike := tuple(each for each in singles if each.quality == quality)) > 1:
            yield alike
    for first, second in combinations(singles, 2):
        clash = bool(first.domain and second.domain) or {first.quality, second.quality} in _OPPOSITES
        if first.quality != second.quality and not (first.names == second.names and clash):
            yield first, second


def _joint(variables: list[Variable]) -> Iterator[Hypothesis]:
    for a, b in combinations([variable.symbol for variable in variables], 2):
        if a.kind is b.kind is Kind.MATRIX and len({*a.sort.shape, *b.sort.shape}) == 1:
            yield Hypothesis((a.name, b.name), "commute", f"{a}*{b} == {b}*{a}")
        if a.kind is b.kind is Kind.VECTOR and a.sort.shape == b.sort.shape:
            yield Hypothesis((a.name, b.name), "orthogonal", f"dot({a}, {b}) == 0")
    if len(random := tuple(v.symbol.name for v in variables if v.space and _is_random(v.space))) > 1:
        yield Hypothesis(random, "independent", f"Independent({', '.join(random)})")
        yield Hypothesis(random, "independent, with one law", f"IID({', '.join(random)})")


def _of_one(variable: Variable, index: str) -> Iterator[Hypothesis]:
    """The weaker come first. One that does not fit the sort is dropped when it is read."""
    x, domain = variable.symbol.name, variable.domain
    if variable.symbol.kind is Kind.MATRIX:
        rows, columns = variable.symbol.sort.shape
        if rows is columns:
            yield from _of_a_square(x, domain, to_text(rows))
    elif domain.op == "->" and not _is_random(domain):
        source, target = domain.args
        if _is_random(target):
            yield Hypothesis((x,), "an independent family", f"Independent({x})")
            yield Hypothesis((x,), "an independent family, with one law", f"IID({x})")
            if _has_both_signs(target.args[1]):
                yield Hypothesis((x,), "of mean zero", f"ForAll({index} in {source}, Expect({x}[{index}]) == 0)")
        elif target.op == "->":
            for quality in "convex", "concave":
                yield Hypothesis((x,), quality, f"ForAll({index} in {source}, {quality.title()}({x}[{index}]))")
        else:
            for quality in "convex", "concave", "increasing", "decreasing":
                yield Hypothesis((x,), quality, f"{quality.title()}({x})")
    elif _is_random(domain) and _has_both_signs(domain.args[1]):
        yield Hypothesis((x,), "of mean zero", f"Expect({x}) == 0")
    if (text := to_text(domain)).endswith("reals"):
        yield Hypothesis((x,), "non-negative", domain=text.removesuffix("reals") + "[0, oo)")
        yield Hypothesis((x,), "positive", domain=text.removesuffix("reals") + "(0, oo)")
    elif domain.op in ("vectors", "matrices") and domain.args[0] is REALS:
        yield Hypothesis((x,), "non-negative", domain=text.replace("reals", "[0, oo)", 1))
    elif domain.op == "simplex":
        yield Hypothesis((x,), "positive", f"ForAll({index} in 1..{domain.args[0]}, {x}[{index}] > 0)")


def _of_a_square(x: str, domain: Expr, size: str) -> Iterator[Hypothesis]:
    is_any = domain.op == "matrices" and domain.args[0] is REALS
    ladder = [*_SQUARE_SETS]
    if domain.op in ("matrices", "symmetric"):
        yield Hypothesis((x,), "invertible", f"det({x}) != 0")
    if is_any or domain.op in ladder:
        for name in ladder if is_any else ladder[ladder.index(domain.op) + 1 :]:
            yield Hypothesis((x,), _SQUARE_SETS[name], domain=f"{name}({size})")
    else:
        yield Hypothesis((x,), "symmetric", f"transpose({x}) == {x}")
    if is_any:
        yield Hypothesis((x,), "orthogonal", domain=f"orthogonal({size})")


def _is_random(domain: Expr) -> bool:
    return domain.op == "->" and domain.args[0] is OUTCOMES


def _has_both_signs(values: Expr) -> bool:
    """Otherwise a mean of zero leaves only the constant."""
    if values.op == "vectors":
        return _has_both_signs(values.args[0])
    low, high = values.args if len(values.args) == 2 else (None, None)
    return not (isinstance(low, Number) and low.value >= 0) and not (isinstance(high, Number) and high.value <= 0)
