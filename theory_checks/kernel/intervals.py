"""The rules that compute: interval arithmetic from known bounds, and the value of a closed formula."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf, prod

from flint import acb, ctx, fmpq

from ..budget import Budget, Exhausted
from ..numerics.point import Evaluator
from ..numerics.ranges import MONOTONE, NONNEGATIVE, REALS, UNIT, Range, fraction, image, maximum, rational, wave
from ..numerics.values import Undecided, Undefined
from ..polynomial.forms import Form
from ..polynomial.normal import normal_form
from ..semantics.definedness import defined, is_against_infinity
from ..terms.kinds import is_nonnegative, is_real, kind
from ..terms.logic import RELATIONS
from ..terms.tree import Call, Expr, Kind, Number, Symbol, as_integer
from .algebra import gap
from .theorem import Inference, Rejected, infer, require, rule

MOST_BITS, MOST_WORK = 1 << 16, 5_000_000
_GAPS = {"<": Range.open(0, inf), "<=": NONNEGATIVE, "==": Range.point(Fraction(0))}


@rule
def evaluation(formula: Expr, bits: int) -> Inference:
    """A formula without free symbols is true in exact arithmetic, or in balls of that precision."""
    require(not formula.free and 2 <= bits <= MOST_BITS, "this has a free symbol, or the precision is out of range")
    try:
        with ctx.workprec(bits):
            require(Evaluator({}, Budget(MOST_WORK)).truth(formula), "it is not shown to be true")
    except (Undecided, Undefined, Exhausted) as error:
        raise Rejected(str(error) or "the evaluation is too long") from None
    return infer(formula)


@rule
def in_scalars(formula: Expr) -> Inference:
    """A formula without free symbols follows from its form in coordinates, with each table summed over its rows."""
    from ..numerics.general import written_in_scalars

    require(not formula.free, "this has a free symbol")
    try:
        with ctx.workprec(128):
            return infer(formula, written_in_scalars(Evaluator({}, Budget(MOST_WORK // 50)), formula))
    except Exhausted:
        raise Rejected("writing it out is too long") from None


@rule
def intervals(goal: Expr, facts: tuple[Expr, ...]) -> Inference:
    """A relation, or ``Real(e)``, by interval arithmetic. Each fact is a relation or ``Real(e)`` too."""
    require(Intervals(facts).shows(goal), "the ranges do not show it")
    return infer(goal, *map(defined, goal.args), *facts)


@lru_cache(maxsize=1 << 13)
def affine_core(expr: Expr) -> tuple[fmpq, Form, fmpq]:
    """The value as ``scale*core + shift``. Terms that differ by such a scale and shift have the same core."""
    form = normal_form(expr)
    below = prod((factor**power for factor, power in form.bottom.items()), start=Form.number(1)).terms
    shift = form.terms.get(leading := max(below), fmpq(0)) / below[leading]
    return *(form - shift).primitive, shift


@lru_cache(maxsize=1 << 12)
def _bound_by(fact: Expr) -> tuple[Form, fmpq, Range]:
    """The core of its gap, the value of that at which the gap is 0, and the range that the fact leaves it."""
    require(kind(difference := gap(fact)) <= Kind.COMPLEX, "a fact is not about numbers")
    scale, core, shift = affine_core(difference)
    values = _GAPS.get(fact.op, REALS).plus(Range.point(fraction(-shift))).scaled(fraction(1 / scale))
    return core, -shift / scale, values


class Intervals:
    """The range of a term wherever it is defined and some facts hold, or ``None`` if it is not seen to be real."""

    def __init__(self, facts: Iterable[Expr] = ()) -> None:
        self.bounds: dict[Form, Range] = {}
        self.excluded: set[tuple[Form, fmpq]] = set()
        self.symbols: set[frozenset[Symbol]] = set()
        self._ranges: dict[Expr, Range | None] = {}
        for fact in facts:
            self.learn(fact)

    def learn(self, fact: Expr) -> None:
        core, root, values = _bound_by(fact)
        self.symbols.add(core.tree.free)
        if fact.op == "!=":
            self.excluded.add((core, root))
        else:
            self.bounds[core] = values.meet(self.bounds.get(core, REALS))

    def shows(self, goal: Expr) -> bool:
        if goal.op == "Real":
            return self.range(goal.args[0]) is not None
        if goal.op not in RELATIONS or is_against_infinity(goal) or kind(goal.args[0]) > Kind.COMPLEX:
            return False
        if goal.op != "!=" and None in map(self.range, goal.args):
            return False
        values = self.range(gap(goal))
        if goal.op == "!=":
            return values is not None and (values.is_positive or values.is_negative)
        return values is not None and values.within(_GAPS[goal.op])

    def range(self, expr: Expr) -> Range | None:
        if expr not in self._ranges:
            self._ranges[expr] = Range.of_value(expr.value) if isinstance(expr, Number) else self.narrowed(expr)
        return self._ranges[expr]

    def narrowed(self, expr: Expr) -> Range | None:
        return self.with_facts(expr, self._by_form(expr))

    def with_facts(self, expr: Expr, values: Range | None) -> Range | None:
        if expr.free in self.symbols:
            scale, core, shift = affine_core(expr)
            if core in self.bounds:
                known = self.bounds[core].scaled(fraction(scale))
                values = (known.plus(Range.point(fraction(shift))) if shift else known).meet(values or REALS)
            if values and self.excluded:
                low, high = (
                    end not in (inf, -inf) and (core, (rational(end) - shift) / scale) in self.excluded
                    for end in values[:2]
                )
                values = Range(values.low, values.high, values.low_open or low, values.high_open or high)
        return values.integers() if values and kind(expr) is Kind.INTEGER else values

    def _by_form(self, expr: Expr) -> Range | None:
        fallback = NONNEGATIVE if is_nonnegative(expr) else REALS if is_real(expr) else None
        if not isinstance(expr, Call) or kind(expr) > Kind.COMPLEX:
            return fallback
        if not expr.free and (found := _constant(expr)):
            return found
        operands = expr.args[::2] if expr.op == "Piecewise" else expr.args
        if expr.op in ("apply", "notion") or any(kind(operand) > Kind.COMPLEX for operand in operands):
            return fallback
        ranges = [values for operand in operands if (values := self.range(operand))]
        found = _image(expr, ranges) if ranges and len(ranges) == len(operands) else None
        return found.meet(fallback or REALS) if found else fallback


@lru_cache(maxsize=1 << 10)
def _constant(expr: Expr) -> Range | None:
    try:
        with ctx.workprec(64):
            value = Evaluator({}, Budget(500)).value(expr)
    except (Undecided, Undefined, Exhausted):
        return None
    return None if isinstance(value, acb) else Range.of_value(value)


def _image(node: Expr, ranges: list[Range]) -> Range | None:
    """The range of a function whose operands are real, if it is seen to be real too."""
    first = ranges[0]
    match node.op:
        case "+":
            return reduce(Range.plus, ranges)
        case "*":
            return reduce(Range.times, ranges)
        case "-":
            return first.negated()
        case "/":
            return first.times(ranges[1].reciprocal())
        case "**":
            return _power(node.args[1], *ranges)
        case "Abs":
            return first.absolute()
        case "Max":
            return maximum(*ranges)
        case "Min":
            return maximum(first.negated(), ranges[1].negated()).negated()
        case "Piecewise":
            return reduce(Range.hull, ranges)
        case "floor" | "ceiling":
            return first.plus(Range.parse("(-1, 0]" if node.op == "floor" else "[0, 1)")).integers()
        case "sign":
            low = 1 if first.is_positive else 0 if first.is_nonnegative else -1
            return Range.closed(low, -1 if first.is_negative else 0 if first.is_nonpositive else 1)
        case "sin" | "cos":
            return wave(node.op, first).meet(UNIT)
        case "cosh":
            return image("cosh", first.absolute())
        case "log" if first.is_nonnegative:  # It is undefined at 0.
            return image("log", first)
    return (
        image(node.op, first)
        if len(ranges) == 1 and node.op in MONOTONE and first.within(MONOTONE[node.op][1])
        else None
    )


def _power(exponent: Expr, bases: Range, exponents: Range) -> Range | None:
    if (whole := as_integer(exponent)) is not None:
        return bases.power(whole)
    if not bases.is_nonnegative and kind(exponent) is not Kind.INTEGER:
        return None
    sizes = image("exp", image("log", bases.absolute()).times(exponents))
    if not (bases.is_positive or bases.is_negative):
        sizes = sizes.hull(Range.closed(0, 0 if exponents.is_positive else 1))
    return sizes if bases.is_nonnegative else sizes.hull(sizes.negated())
