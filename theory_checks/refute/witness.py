"""Makes a counterexample as plain as it can be, and writes it up."""

from collections.abc import Iterator

from flint import acb, ctx, fmpq, fmpz

from ..budget import Budget
from ..numerics.values import ball, show
from ..oracles.enclosures import Evaluator, Undecided, Undefined
from ..syntax.settling import settle
from ..terms.logic import ASYMPTOTICS, RELATIONS, conjuncts
from ..terms.statement import Statement
from ..terms.text import abridged, to_text
from ..terms.tree import Binder, Expr, Kind, Number, Symbol, as_integer, walk
from .judge import ExactPoint, Judge, Judgement, Outcome
from .landmarks import resolved, solved_variables
from .naming import complex_number, constants_near, rational

_PLAINEST = [Number(fmpq(p, q)) for p, q in [(0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-2, 1), (3, 1), (-1, 2)]]
_OBSCURE = ("asin", "acos", "atan", "asinh", "acosh", "atanh", "acot", "acoth")
_SIMPLIFYING_WORK = 60_000


def described(
    statement: Statement, point: ExactPoint, judgement: Judgement
) -> tuple[str, dict[str, str], tuple[str, ...]]:
    """Why the statement fails there, the values of its sides, and what mpmath makes of them."""
    assert judgement.relation is not None
    relation = _as_printed(judgement.relation, statement)
    values = _sides(relation, judgement) if judgement.sides else {}
    return judgement.reason or f"{abridged(relation)} is false", values, _second_opinion(point, judgement)


def witness_text(statement: Statement, point: ExactPoint) -> dict[str, str] | None:
    """An order of growth with no parameter fails at no one point, and so has no witness."""
    idle = _only_bound(statement)
    witness = {symbol.name: written(value) for symbol, value in point.items() if symbol not in idle}
    is_order = any(part.op in ASYMPTOTICS for part in conjuncts(statement.formula))
    return witness if witness or not is_order else None


def simplified(judge: Judge, point: ExactPoint, judgement: Judgement) -> tuple[ExactPoint, Judgement]:
    return _Simplifier(judge, point, judgement).simplest()


def _only_bound(statement: Statement) -> set[Symbol]:
    """Variables that are declared only to say that a limit runs through the integers, say. They have no value."""
    bound = {node.variable for node in walk(statement.formula) if isinstance(node, Binder)}
    return bound.difference(*(tree.free for tree in statement.trees))


def _as_printed(relation: Expr, statement: Statement) -> Expr:
    typed = (node for node in walk(statement.printed.formula) if node.op in (*RELATIONS, ">", ">="))
    return next((node for node in typed if node.free <= relation.free and settle(node) is relation), relation)


def _sides(relation: Expr, judgement: Judgement) -> dict[str, str]:
    left, right = judgement.sides[::-1] if relation.op in (">", ">=") else judgement.sides
    with ctx.workprec(judgement.bits):
        values = {abridged(side): show(value) for side, value in zip(relation.args, (left, right), strict=True)}
        values = {side: value for side, value in values.items() if side != value}
        gap = ball(left - right)
        if abs(gap) * 10**6 < abs(ball(left)) and not gap.is_zero():
            values["left - right"] = "0, exactly" if gap.contains(0) else show(left - right)
    return values


def written(value: Expr) -> str:
    """A value in the statement language, with long runs of zeros as powers of ten."""
    if not isinstance(value, Number) or value.value.height_bits() < 24:
        return to_text(value)
    top, bottom = str(value.value.p), str(value.value.q)
    digits = top.rstrip("0")
    if bottom == "1" and len(top) - len(digits) > 5:
        return f"{digits}*10**{len(top) - len(digits)}".removeprefix("1*").replace("-1*", "-")
    return f"{top}/10**{len(bottom) - 1}" if bottom.rstrip("0") == "1" and bottom != "1" else to_text(value)


def _second_opinion(point: ExactPoint, judgement: Judgement) -> tuple[str, ...]:
    if not judgement.sides or judgement.relation is None or judgement.relation.op not in RELATIONS:
        return ()
    from .second_opinion import NoOpinion, opinion

    try:
        opinions = [opinion(side, point, min(judgement.bits + 64, 600)) for side in judgement.relation.args]
    except NoOpinion:
        return ()
    for theirs, ours in zip(opinions, judgement.sides, strict=True):
        other = acb(str(theirs.real), str(theirs.imag))
        if abs(other - ours) > 1e-9 * (abs(other) + 1):
            return (f"mpmath, which is not rigorous, gets {show(other)} where the balls give {show(ours)}",)
    return ("mpmath gets the same values for both sides",)


def _complexity(value: Expr) -> int:
    numbers = (node.value for node in walk(value) if isinstance(node, Number))
    return (
        4 * (value.size - 1)
        + 9 * sum(node.op in _OBSCURE for node in walk(value))
        + sum(_digits(number.p) + _digits(number.q) + (number < 0) for number in numbers)
    )


def _digits(integer: fmpz) -> int:
    bits = int(abs(integer).bit_length())
    return bits if bits < 8 else min(bits, 4 + bits // 8 + 3 * len(str(integer).strip("-0")))


class _Simplifier:
    def __init__(self, judge: Judge, point: ExactPoint, judgement: Judgement) -> None:
        self.judge, self.point, self.judgement = judge, point, judgement
        self.solved = solved_variables(judge.statement)
        self.budget = Budget(float("inf"))

    def simplest(self) -> tuple[ExactPoint, Judgement]:
        with self.budget.at_most(_SIMPLIFYING_WORK):
            for _ in range(3):
                before = self.point
                for symbol in before:
                    if symbol not in self.solved:
                        self._simplify(symbol)
                if self.point == before or len(before) == 1:
                    break
        return self.point, self.judgement

    def _simplify(self, symbol: Symbol) -> None:
        current = self.point[symbol]
        candidates = sorted(dict.fromkeys([*_PLAINEST, *self._roundings(current)]), key=_complexity)
        for candidate in candidates:
            is_whole = as_integer(candidate) is not None
            if _complexity(candidate) >= _complexity(current):
                break
            if (is_whole or symbol.kind is not Kind.INTEGER) and self._still_fails(symbol, candidate):
                break
        if symbol.kind is Kind.INTEGER and 3 < abs(high := as_integer(self.point[symbol]) or 0) < 10**12:
            low = 0
            while abs(high - low) > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if self._still_fails(symbol, Number(middle)) else (middle, high)

    def _roundings(self, value: Expr) -> Iterator[Expr]:
        try:
            number = complex(ball(Evaluator({}, self.budget).value(value)))
        except (Undecided, Undefined):
            return
        if 1e-300 < abs(number) < 1e300:
            yield from () if number.imag else constants_near(number.real, 1e-14)
            for digits in range(1, 17):
                real, imaginary = rational(number.real, digits), rational(number.imag, digits)
                yield complex_number(real, imaginary)
                if digits == 1:
                    yield from (real, complex_number(Number(0), imaginary))
                    yield complex_number(Number(round(number.real)), Number(round(number.imag)))
            sign = 1 if number.real > 0 else -1
            yield from (Number(sign * fmpq(10) ** k) for k in (-9, -6, -3, -2, -1, 1, 2, 3, 4, 6, 9, 15, 30))

    def _still_fails(self, symbol: Symbol, value: Expr) -> bool:
        tied = {other: values[0] for other, values in self.solved.items()}
        point = resolved({**self.point, symbol: value, **tied}, self.budget)
        if point is None:
            return False
        judgement = Judgement(Outcome.UNSURE)
        with self.budget.at_most(_SIMPLIFYING_WORK / 10):
            judgement = self.judge(point, self.budget)
        # A wrong value says more than an undefined one.
        if judgement.outcome is not Outcome.FAILS or (judgement.reason and not self.judgement.reason):
            return False
        self.point, self.judgement = point, judgement
        return True
