"""A tree at one point, exactly or in balls, at the current precision."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from flint import acb, arb, ctx, fmpq

from ..budget import Budget
from ..numerics.values import Infinite, Undecided, Undefined, Value, ball, compare, narrowed, polynomial_at, real_part
from ..semantics.conditions import defined_when, real_when, undefined_when
from ..terms.build import substitute
from ..terms.kinds import is_truth, kind
from ..terms.logic import ORDERS, RELATIONS, branches
from ..terms.signatures import EXTREMA, GENERAL_FORMS
from ..terms.text import abridged
from ..terms.tree import INFINITIES, INFINITY, TRUE, Binder, Call, Expr, Kind, Number, Symbol
from ..theory.functions import Function, function

Point = Mapping[Symbol, Any]
"""Each symbol's value: a closed tree, a rational or a ball. What is shown for a ball holds at all its points."""


class Evaluator:
    """Evaluates trees at one point, and remembers each node. Keep the precision fixed while it lives.

    Of the operators, it does those that run over a finite range of integers, term by term.
    """

    def __init__(self, point: Point, budget: Budget, outer: "Evaluator | None" = None) -> None:
        self.point, self.budget, self.outer = point, budget, outer
        self.known: dict[Expr, Value] = {}
        self.vectors: dict[Expr, list[tuple[Value, int]]] = {}
        self.matrices: dict[Expr, list[list[Value]]] = {}

    def where(self, point: Point) -> "Evaluator":
        """An evaluator with more symbols, or other values for some. Trees in ``point`` must be closed."""
        return Evaluator(point, self.budget, self)

    def closed(self, expr: Expr) -> Expr | None:
        """The tree with the point written into it, unless it depends on a ball."""
        values = {symbol: self.given(symbol) for symbol in expr.free}
        return None if any(isinstance(value, arb | acb) for value in values.values()) else substitute(expr, values)

    def given(self, symbol: Symbol) -> Any:
        if symbol in self.point or self.outer is None:
            return self.point[symbol]
        return self.outer.given(symbol)

    def value(self, expr: Expr) -> Value:
        """The finite value. Raises ``Undefined`` if there certainly is none, and ``Undecided`` if none is found."""
        if isinstance(expr, Number):
            return expr.value
        found = self.known.get(expr)
        if found is None:
            if self.outer is not None and expr.free.isdisjoint(self.point):
                found = self.outer.value(expr)
            else:
                self.budget.spend(1 + (ctx.prec**2 >> 18))
                found = self._compute(expr)
            self.known[expr] = found
        return found

    def integer(self, expr: Expr) -> int:
        """The value of something that should be an integer, such as the end of a sum."""
        value = self.value(expr)
        if isinstance(value, fmpq) and value.q == 1:
            return int(value.p)
        raise Undecided(f"{abridged(expr)} is not known to be an integer")

    def grid(self, expr: Expr) -> list[list[Any]]:
        """The entries of a matrix, a vector or a number, by rows."""
        return _general().grid(self, expr)

    def column(self, vector: Expr) -> list[tuple[Value, int]]:
        """The entries of a vector that ``vectors`` does not know, such as ``A*x``."""
        return _general().runs(self, vector)

    def _compute(self, expr: Expr) -> Value:
        op = expr.op
        if op == "symbol":
            given = self.point[expr]  # type: ignore[index]
            return self.value(given) if isinstance(given, Expr) else fmpq(given) if isinstance(given, int) else given
        if op == "Piecewise":
            return self.finite(self.selected(expr))
        if op == "notion":
            raise Undecided(f"{expr.args[0]} is left abstract, so it has no value")
        if op in GENERAL_FORMS or op in ("trace", "det") or (op == "index" and expr.args[2:]):
            return _general().value(self, expr)
        if isinstance(expr, Binder):
            return self._operator(expr)
        if op in ("dot", "norm", "index"):
            return _vectors().operation(self, expr)
        values = self._arguments(expr.args)
        if op == "-":
            return -values[0]
        if op == "+" or op == "*":
            total = values[0]
            for value in values[1:]:
                total = total + value if op == "+" else total * value
            return narrowed(total)
        entry = function(op, len(values))
        if entry is None:
            raise Undecided(f"{abridged(expr)} is not a number")
        return self._apply(entry, expr, values)

    def _operator(self, node: Binder) -> Value:
        if node.op in EXTREMA and node.args[0].op == ".." and not {*node.args[0].args} & {*INFINITIES}:
            return _vectors().extremum(self, node)
        if node.op not in ("Sum", "Product"):
            raise Undecided(f"{abridged(node)} needs more than arithmetic")
        total: Value = fmpq(1 if node.op == "Product" else 0)
        each = ((there, 1) for there in self._each(node.variable, *node.args))
        for there, count in each if node.is_plain else _vectors().stretches(self, node):
            term = there.finite(node.body)
            if count > 1:
                term = term * count if node.op == "Sum" else there.finite(node.body**count)
            total = narrowed(total + term if node.op == "Sum" else total * term)
        return total

    def operator_series(self, node: Binder, variable: Symbol, length: int) -> list[Any]:
        """The Taylor coefficients of an integral or an endless sum, in one of its parameters."""
        raise Undecided(f"{abridged(node)} needs more than arithmetic")

    def _each(self, index: Symbol, low: Expr, high: Expr) -> Iterator["Evaluator"]:
        for k in range(self.integer(low), self.integer(high) + 1):
            self.budget.spend()
            yield self.where({index: fmpq(k)})

    def finite(self, expr: Expr) -> Value:
        try:
            return self.value(expr)
        except Infinite as infinite:
            raise Undefined(str(infinite)) from None

    def _arguments(self, args: tuple[Expr, ...]) -> list[Any]:
        """The values of all the arguments. One that is undefined settles the matter, whatever the others are."""
        values: list[Any] = []
        doubt = None
        try:
            for arg in args:
                try:
                    values.append(tuple(self._arguments(arg.args)) if arg.op == "list" else self.value(arg))
                except Infinite as infinite:
                    raise Undefined(str(infinite)) from None
                except Undecided as undecided:
                    doubt = undecided
            if doubt:
                raise doubt
            return values
        finally:
            del doubt  # With this frame it would form a cycle, which is slow to free.

    def selected(self, piecewise: Expr) -> Expr:
        """The branch that applies."""
        for value, condition in branches(piecewise):
            holds = self.truth(condition)
            if holds is None:
                raise Undecided(f"could not decide {abridged(condition)}")
            if holds:
                return value
        if piecewise.args[1].op == "Defined":
            raise Undefined("the joint expectation does not converge absolutely")
        raise Undefined(f"no branch of {abridged(piecewise)} applies")

    def _apply(self, entry: Function, node: Expr, values: list[Any]) -> Value:
        flat = [*values[0], *values[1], values[2]] if node.op == "hyper" else values
        if all(type(value) is fmpq for value in flat) and (exact := _exactly(entry, values)) is not None:
            return exact
        if entry.largest:
            self.budget.spend(20 + ctx.prec // 4)
        real_arguments = not any(type(value) is acb for value in flat)
        result = _in_balls(entry, values, real_arguments)
        if result is None:
            if self.meets(undefined_when(node)):
                raise Undefined(f"{abridged(node)} is undefined")
            return self._beyond_arb(node)
        # Where conventions differ, Arb's finite value is only one of them.
        if entry.undefined and not self.meets(defined_when(node)):
            raise Undecided(f"{abridged(node)} has no agreed value here")
        if type(result) is acb and real_arguments and result.imag.contains(0) and self.meets(real_when(node)):
            result = result.real
        return narrowed(result)

    def _beyond_arb(self, node: Expr) -> Value:
        raise Undecided(f"could not enclose {abridged(node)}")

    def meets(self, condition: Expr) -> bool:
        """Whether the condition is shown to hold."""
        try:
            return self.truth(condition) is True
        except (Undecided, Undefined):
            return False

    def truth(self, formula: Expr) -> bool | None:
        """``None`` means that the formula is defined here, but the balls are too wide to decide it."""
        op = formula.op
        if op in RELATIONS:
            return self._relation(op, *formula.args)
        if op in ("True", "False"):
            return formula is TRUE
        if op == "not":
            inner = self.truth(formula.args[0])
            return None if inner is None else not inner
        if op not in ("and", "or"):
            return self._predicate(formula)
        decisive, in_doubt = op == "or", False
        for part in formula.args:
            try:
                holds = self.truth(part)
            except Undefined as undefined:
                if in_doubt:  # An earlier part may have stopped the reading before this one.
                    raise Undecided(str(undefined)) from None
                raise
            if holds is decisive:
                return decisive
            in_doubt |= holds is None
        return None if in_doubt else not decisive

    def _predicate(self, formula: Expr) -> bool | None:
        match formula:
            case Call("Defined" | "Real" | "Integer" as op, (part,)):
                return self._has_kind(part, op)
            case Call("Implies", (hypothesis, conclusion)):
                return self.truth(conclusion) if self.is_true(hypothesis) else True
            case Binder("ForAll" | "Exists" as op, index, body, (Call("..", (low, high)),)) if high is not INFINITY:
                if not self.is_true(Call("and", (Call("Real", (low,)), Call("Real", (high,))))):
                    return op == "ForAll"  # The range has no members.
                return self._quantified(op == "Exists", body, self._each(index, low, high))
        if formula.is_plain:
            raise Undecided(f"{abridged(formula)} needs more than arithmetic")
        return _general().truth(self, formula)

    def _has_kind(self, part: Expr, claim: str) -> bool | None:
        try:
            if kind(part) is Kind.VECTOR:
                return _vectors().runs(self, part) is not None
            if kind(part) is Kind.MATRIX:
                return self.grid(part) is not None
            value = self.truth(part) if is_truth(part) else self.value(part)
        except Undefined:
            return False
        if claim == "Defined" or isinstance(value, fmpq):
            return claim != "Integer" or (isinstance(value, fmpq) and value.q == 1)
        if isinstance(value, acb):
            return False if value.imag != 0 else None
        assert isinstance(value, arb)
        return True if claim == "Real" else None if value.contains_integer() else False

    def is_true(self, formula: Expr) -> bool:
        """``False`` for one that is false or undefined. Raises ``Undecided`` if neither is shown."""
        try:
            if (holds := self.truth(formula)) is not None:
                return holds
            doubt = Undecided(f"could not decide {abridged(formula)}")
        except Undefined:
            return False
        except Undecided as undecided:
            doubt = undecided
        try:
            if self._fails_anyway(formula):
                return False
            raise doubt
        finally:
            del doubt

    def _fails_anyway(self, formula: Expr) -> bool:
        """A conjunction with a part that fails; an order that fails if its sides are real."""
        for part in formula.args if formula.op == "and" else ():
            with suppress(Undecided):
                if not self.is_true(part):
                    return True
        if formula.op in ORDERS and all(isinstance(side, Number) or side in self.known for side in formula.args):
            left, right = map(self.value, formula.args)
            return compare(formula.op, real_part(left - right)) is False
        return False

    def _quantified(self, decisive: bool, body: Expr, cases: Iterator["Evaluator"]) -> bool:
        """One case with the decisive value settles it, whatever the others are."""
        trouble: Exception | None = None
        try:
            for there in cases:
                try:
                    if (holds := there.truth(body)) is None:
                        raise Undecided(f"could not decide {abridged(body)}")
                    if holds is decisive:
                        return decisive
                except (Undefined, Undecided) as error:
                    trouble = trouble if isinstance(trouble, Undecided) else error
            if trouble:
                raise trouble
            return not decisive
        finally:
            del trouble

    def _relation(self, op: str, left: Expr, right: Expr) -> bool | None:
        if left in INFINITIES or right in INFINITIES:
            return bool(RELATIONS[op](self._extended(left, op), self._extended(right, op)))
        if not left.is_plain and kind(left) is Kind.VECTOR:
            same = _vectors().are_equal(self, left, right)
            return None if same is None else same == (op == "==")
        if not left.is_plain and kind(left) is Kind.MATRIX:
            return _general().truth(self, Call(op, (left, right)))
        values = self._arguments((left, right))
        if op in ORDERS:
            values = [self._real(side, value) for side, value in zip((left, right), values, strict=True)]
        holds = compare(op, fmpq(0) if left is right else values[0] - values[1])
        return self._too_close(op, left - right) if holds is None else holds

    def _too_close(self, op: str, difference: Expr) -> bool | None:
        return None

    def _real(self, side: Expr, value: Value) -> Value:
        if not isinstance(value, acb):
            return value
        if value.imag != 0:
            raise Undefined(f"{abridged(side)} is not real")
        raise Undecided(f"could not show that {abridged(side)} is real")

    def _extended(self, side: Expr, op: str) -> int:
        """1 for +oo, -1 for -oo, and 0 for any finite value."""
        if side in INFINITIES:
            return 1 if side is INFINITY else -1
        if side.op == "-":
            return -self._extended(side.args[0], op)
        try:
            value = self.value(side)
        except Infinite as infinite:
            return infinite.sign
        except Undefined as undefined:
            if isinstance(side, Binder) and side.op in ("Limit", "Expect", "Sum", "Integral", "Product"):
                raise
            raise Undecided(f"{undefined}, and only a limit, sum or integral can be compared with oo") from None
        if op in ORDERS:
            self._real(side, value)
        return 0


def _vectors() -> Any:
    from . import vectors

    return vectors


def _general() -> Any:
    from . import general

    return general


def _exactly(entry: Function, values: list[Any]) -> fmpq | None:
    if entry.exact:
        return entry.exact(*values)
    polynomial = entry.polynomial(*values[:-1]) if entry.polynomial else None
    return None if polynomial is None else polynomial(values[-1])


def _in_balls(entry: Function, values: list[Any], real_arguments: bool) -> arb | acb | None:
    assert entry.ball is not None
    for value, largest in zip(values, entry.largest or (), strict=False):
        if not all(abs(ball(item)) <= largest for item in (value if isinstance(value, tuple) else (value,))):
            return None
    if real_arguments and not entry.complex_only:
        result = entry.ball(*map(ball, values))
        if result.is_finite():
            return result
    result = entry.ball(
        *(tuple(acb(ball(item)) for item in v) if isinstance(v, tuple) else acb(ball(v)) for v in values)
    )
    if result.is_finite():
        return result
    # Arb's recurrences have poles at some parameters where the polynomial itself has none.
    if entry.polynomial and all(type(value) is fmpq for value in values[:-1]):
        polynomial = entry.polynomial(*values[:-1])
        if polynomial is not None:
            return polynomial_at(polynomial, ball(values[-1]))
    return None
