"""What a statement comes to at one exact point."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from flint import acb, arb, ctx, fmpq

from ..budget import Budget
from ..numerics.values import ball, compare, real_part
from ..oracles.enclosures import Evaluator, Undecided, Undefined, Value
from ..terms.logic import ASYMPTOTICS, ORDERS, RELATIONS, conjuncts
from ..terms.statement import Statement
from ..terms.tree import INFINITIES, Binder, Call, Expr, Kind, Number, Symbol, walk
from .evaluation import advice

ExactPoint = Mapping[Symbol, Expr]
_MOST_BITS = 20_000


class Outcome(Enum):
    OUTSIDE = auto()
    HOLDS = auto()
    AGREES = auto()  # The sides cannot be told apart, and the relation allows them to be equal.
    FAILS = auto()
    UNSURE = auto()


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    relation: Expr | None = None
    sides: tuple[Value, ...] = ()
    reason: str = ""
    bits: int = 0
    margin: float = inf
    """For an order that holds: the gap between its sides, relative to their size."""


class Judge:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.membership = [bound for v in statement.variables for bound in v.bounds] + list(statement.conditions)
        self.parts = conjuncts(statement.formula)
        nodes = list(walk(statement.formula))
        self.is_costly = any(isinstance(node, Binder) and _is_transcendental(node) for node in nodes)
        self.has_equation = any(part.op == "==" for part in self.parts)
        # A statement that mentions 1e-40 is about differences of that size.
        self.detail = min(_MOST_BITS // 4, max((_height(node) for node in nodes), default=0))

    def contains(self, point: ExactPoint, budget: Budget) -> bool:
        """Whether the point is shown to be in the domain."""
        advised = advice(budget)
        for bits, careful in (64, False), (256, True), (self._base(point) + 1024, True):
            try:
                with ctx.workprec(bits):
                    if (inside := self._inside(Evaluator(point, budget, careful, advice=advised))) is not None:
                        return inside
            except Undefined:
                return False
            except Undecided:
                continue
        return False

    def __call__(self, point: ExactPoint, budget: Budget, agreement: int = 0) -> Judgement:
        """Precision rises until the matter is decided, or the sides agree at ``agreement`` bits or more."""
        if not self.contains(point, budget):
            return Judgement(Outcome.OUTSIDE)
        base = self._base(point)
        enough = max(agreement, base if self.is_costly else 2 * base)
        first = enough if self.has_equation and not self.is_costly else base
        ladder = [(first, False), (first, True), (max(3 * base, enough), False)]
        if not self.is_costly:
            ladder += [(max(2048, 4 * base), False), (max(2048, 4 * base), True), (max(8192, 8 * base), False)]
        judgement, advised = Judgement(Outcome.UNSURE), advice(budget)
        for bits, careful in dict.fromkeys(ladder):
            with ctx.workprec(min(bits, _MOST_BITS)):
                judgement = self._judge(Evaluator(point, budget, careful, advice=advised))
            if judgement.outcome is not Outcome.UNSURE and (
                judgement.outcome is not Outcome.AGREES
                or (bits >= enough and (careful or not agreement or self.is_costly))
            ):
                break
        return judgement

    def _base(self, point: ExactPoint) -> int:
        height = max((_height(node) for value in point.values() for node in walk(value)), default=0)
        return 64 + 32 * (max(self.detail, height) // 32)

    def _inside(self, at: Evaluator) -> bool | None:
        for symbol in self.statement.symbols:
            value = at.value(symbol)
            if symbol.kind is Kind.INTEGER and not (isinstance(value, fmpq) and value.q == 1):
                return False
            if symbol.kind is Kind.REAL and isinstance(value, acb):
                return False
        for condition in self.membership:
            if (holds := at.truth(condition)) is not True:
                return holds
        return True

    def _judge(self, at: Evaluator) -> Judgement:
        """A conjunction is not true if any part is false or undefined, whatever the others are."""
        found = []
        for part in self.parts:
            found.append(judge_formula(part, at))
            if found[-1].outcome is Outcome.FAILS:
                return found[-1]
        order = [Outcome.UNSURE, Outcome.AGREES, Outcome.HOLDS]
        return min(found, key=lambda j: (order.index(j.outcome), j.margin), default=Judgement(Outcome.HOLDS))


def judge_formula(formula: Expr, at: Evaluator) -> Judgement:
    try:
        holds = at.truth(formula)
    except Undefined as undefined:
        return Judgement(Outcome.FAILS, formula, reason=str(undefined), margin=-inf)
    except Undecided as undecided:
        holds, reason = None, str(undecided)
    else:
        reason = "the two sides could not be told apart"
    if formula.op == "or" and holds is None:
        agreeing = (j for part in formula.args if (j := judge_formula(part, at)).outcome is Outcome.AGREES)
        return next(agreeing, Judgement(Outcome.UNSURE, formula, reason=reason))
    if holds is None and any(isinstance(part, Binder) for part in (formula, *formula.args)) and _fits(formula, at):
        return Judgement(Outcome.AGREES, formula, bits=ctx.prec)
    sides = _known_sides(formula, at)
    if (
        holds is None
        and sides
        and formula.op in ORDERS
        and compare(formula.op, real_part(sides[0] - sides[1])) is False
    ):
        holds = False  # It fails whether or not the sides are real.
    if holds is None:
        if sides and formula.op in ("==", "<=") and _agree(*sides):
            return Judgement(Outcome.AGREES, formula, sides, bits=ctx.prec)
        return Judgement(Outcome.UNSURE, formula, reason=reason)
    margin = -inf if not holds else _margin(*sides) if sides and formula.op in ORDERS else inf
    return Judgement(
        Outcome.HOLDS if holds else Outcome.FAILS, formula, sides, at.remarks.get(formula, ""), ctx.prec, margin
    )


def _fits(formula: Expr, at: Evaluator) -> bool:
    """Whether samples support a limit or an order of growth that could not be derived."""
    from .fitting import fits_limit, fits_order

    match formula:
        case Binder(op) if op in ASYMPTOTICS:
            return fits_order(formula, at)
        case Call("==", (Binder("Limit") as node, value)) | Call("==", (value, Binder("Limit") as node)):
            return (
                node not in at.known
                and value not in INFINITIES
                and node.variable not in value.free
                and fits_limit(node, value, at)
            )
    return False


def _known_sides(formula: Expr, at: Evaluator) -> tuple[Value, ...]:
    if formula.op in RELATIONS and all(isinstance(side, Number) or side in at.known for side in formula.args):
        return tuple(map(at.value, formula.args))
    return ()


def _agree(left: Value, right: Value) -> bool:
    gap = ball(left - right).abs_upper()
    return bool(gap * 2**20 <= ball(left).abs_lower() or gap < arb(2) ** (-ctx.prec // 2))


def _margin(left: Value, right: Value) -> float:
    size = abs(ball(left)) + abs(ball(right))
    gap = ball(real_part(right - left))
    # Against 0, the relative gap says nothing.
    return float((gap / (size + 1) if left == 0 or right == 0 else gap / size).mid())


def _height(node: Expr) -> int:
    return int(node.value.height_bits()) if isinstance(node, Number) else 0


def _is_transcendental(node: Binder) -> bool:
    return node.op not in ("Sum", "Product", "Derivative") or (
        node.op in ("Sum", "Product") and any(end in INFINITIES for end in node.args)
    )
