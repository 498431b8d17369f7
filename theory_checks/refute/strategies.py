"""Hypothesis strategies derived from domains."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import inf
from random import Random

from flint import fmpq
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from ..budget import Budget
from ..terms.build import call
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, TRUE, Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from .general.search import Search, meets_hypotheses
from .instances import Instances
from .judge import ExactPoint, Judge
from .landmarks import resolved, solved_variables
from .naming import complex_number

_SAMPLES, _ATTEMPTS, _BYTES = 16, 64, 4096
_STEPS, _MOST_INSTANCES, _WORK_ON_INSTANCES = 120, 120, 60_000
_OFFSETS = st.integers(0, 12) | st.integers(0, 200)
_RATIOS = st.builds(lambda top, bottom: Number(fmpq(top, bottom)), st.integers(0, 200), st.integers(1, 24))


def points(statement: Statement) -> st.SearchStrategy[ExactPoint]:
    """Exact points of the statement's domain that meet its conditions: each maps symbols to closed trees."""
    if not statement.is_scalar:
        return _beyond_scalars(statement)
    return _scalar_points(statement)


def _beyond_scalars(statement: Statement) -> st.SearchStrategy[ExactPoint]:
    """A vector is a term. Constants are drawn as if they were variables."""
    domain = Statement(TRUE, statement.constants + statement.variables, statement.conditions)
    if domain.is_general:
        return _whole_instances(domain)
    return st.one_of([_scalar_points(instance.statement).map(instance.point) for instance in Instances(domain)])


def _whole_instances(domain: Statement) -> st.SearchStrategy[ExactPoint]:
    """Equations are seldom met by chance, so the search finds the instances. They shrink towards its plainest."""
    found = islice(Search(domain).members(_WORK_ON_INSTANCES), _MOST_INSTANCES)
    members = [point for point in found if meets_hypotheses(domain, point)]
    return st.sampled_from(members) if members else st.nothing()


def _scalar_points(statement: Statement) -> st.SearchStrategy[ExactPoint]:
    judge = Judge(statement)
    candidates = _candidates(statement.variables, solved_variables(statement))
    return candidates.filter(lambda point: judge.contains(point, Budget(inf)))


def sample(statement: Statement) -> list[ExactPoint]:
    """The same few draws on every run. Some may miss the conditions."""
    solved = tuple((x, tuple(values)) for x, values in solved_variables(statement).items())
    return [dict(point) for point in _drawn(statement.variables, solved)]


@lru_cache(maxsize=1 << 8)  # Many claims of a paper have the same domain.
def _drawn(variables: tuple[Variable, ...], solved: tuple[tuple[Symbol, tuple[Expr, ...]], ...]) -> list[ExactPoint]:
    drawn: list[ExactPoint] = []

    @settings(database=None)
    @given(_candidates(variables, dict(solved)))
    def collect(point: ExactPoint) -> None:
        if point not in drawn:
            drawn.append(point)

    # Driven by our own bytes, Hypothesis leaves out the literals of whichever modules happen to be imported.
    draw, source = collect.hypothesis.fuzz_one_input, Random(0)  # type: ignore[attr-defined]
    for attempt in range(_ATTEMPTS):
        if len(drawn) < _SAMPLES:
            draw(source.randbytes(_BYTES) if attempt else bytes(_BYTES))
    return drawn


def _candidates(
    variables: Sequence[Variable], solved: Mapping[Symbol, Sequence[Expr]]
) -> st.SearchStrategy[ExactPoint]:
    values = {v.symbol: st.sampled_from(solved[v.symbol]) if v.symbol in solved else _values(v) for v in variables}
    chosen = st.tuples(*values.values()).map(lambda drawn: dict(zip(values, drawn, strict=True)))
    return chosen.map(lambda point: resolved(point, Budget(inf)) or reject())


def _values(variable: Variable) -> st.SearchStrategy[Expr]:
    """Values between the variable's ends, in terms of the earlier variables."""
    low, high, is_integer = variable.low, variable.high, variable.symbol.kind is Kind.INTEGER
    sizes = _OFFSETS.map(Number) if is_integer else _RATIOS
    signed = st.builds(lambda size, is_negative: -size if is_negative else size, sizes, st.booleans())
    if variable.symbol.kind is Kind.COMPLEX:
        return st.builds(complex_number, signed, signed)
    if is_integer and low not in INFINITIES:
        low = call("ceiling", low)
    if low in INFINITIES:
        return signed if high in INFINITIES else sizes.map(lambda size: high - size)
    if high in INFINITIES:
        return sizes.map(lambda size: low + size)
    steps = st.integers(variable.low_open, _STEPS - variable.high_open)
    return steps.map(lambda step: low + (high - low) * fmpq(step, _STEPS))
