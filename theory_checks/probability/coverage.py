"""Says in which dimensions a search really evaluated a statement."""

from collections.abc import Iterable

from ..engine.hunt import Hunt
from ..refute.judge import Outcome
from ..refute.witness import written
from ..terms.statement import Statement
from ..terms.tree import Binder, Kind, Number, Symbol, walk
from .instances import Instance
from .vectors import dimensions_of

_MOST_LISTED, _MOST_CHARACTERS = 4, 12


def covered(statement: Statement, hunts: list[tuple[Instance, Hunt]]) -> str:
    """To follow the number of points, as in ``, with d = 1, 2``. Empty if no dimension varies."""
    draws = (node for node in walk(*statement.trees) if isinstance(node, Binder) and node.variable.kind is Kind.VECTOR)
    sizes = [*dimensions_of(statement).values(), *(node.args[0].args[0] for node in draws)]
    symbols = [symbol for symbol in statement.symbols if any(symbol in size.free for size in sizes)]
    in_runs = [pair for pair in hunts if pair[0].vectors and not pair[0].sizes]
    whole, partly = _values(symbols, (pair for pair in hunts if pair not in in_runs)), _values(symbols, in_runs)
    return f", with {whole}" * bool(whole) + f"; only vectors of few distinct entries with {partly}" * bool(partly)


def _values(symbols: list[Symbol], hunts: Iterable[tuple[Instance, Hunt]]) -> str:
    points = [
        {**dict(zip(hunt.statement.symbols, key, strict=True)), **instance.sizes}
        for instance, hunt in hunts
        for key, judgement in hunt.judged.items()
        if judgement.outcome in (Outcome.HOLDS, Outcome.AGREES)
    ]
    parts = []
    for symbol in symbols:
        numbers = {value for point in points if isinstance(value := point[symbol], Number)}
        values = [_short(number) for number in sorted(numbers, key=lambda number: number.value)]
        if len(values) > _MOST_LISTED:
            parts.append(f"{len(values)} values of {symbol} from {values[0]} to {values[-1]}")
        elif values:
            parts.append(f"{symbol} = {', '.join(values)}")
    return " and ".join(parts)


def _short(whole: Number) -> str:
    text = written(whole)
    return text if len(text) <= _MOST_CHARACTERS else f"about 10**{len(str(whole.value)) - 1}"
