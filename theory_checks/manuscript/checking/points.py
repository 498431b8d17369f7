"""Rational points where the premises hold, worked out in balls. Vectors have two entries, and matrices four."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from math import isfinite, prod
from random import Random
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from ...terms.build import body_at
from ...terms.logic import RELATIONS
from ...terms.tree import Binder, Expr, Kind, Number, Symbol, as_integer
from ..meaning.opaque import DIMENSION
from .abstraction import Abstraction

SIZE = 2
_MOST_MOVES, _MOST_TERMS = 40, 30
_USUAL = [
    fmpq(p, q)
    for p, q in ((1, 3), (2, 5), (3, 4), (5, 4), (3, 2), (2, 1), (7, 3), (3, 1), (5, 1), (1, 7), (7, 2), (8, 5))
]
_ENTRIES = [fmpq(p, 2) for p in (-5, -3, -2, -1, 1, 2, 3, 4, 7)]
_SLACKS, _NEARLY, _NUDGE = (0.01, 0.05, 0.3), 1e-8, fmpq(1, 10**4)
_SCALAR = {
    "exp": arb.exp,
    "log": arb.log,
    "sqrt": arb.sqrt,
    "Abs": abs,
    "sin": arb.sin,
    "cos": arb.cos,
    "floor": arb.floor,
}
_SCALAR |= {"ceiling": arb.ceil, "Max": arb.max, "Min": arb.min, "pi": arb.pi, "E": arb.const_e}
_ARRAYS: dict[str, Any] = {
    "dot": lambda x, y: (x.transpose() * y)[0, 0],
    "norm": lambda x: (x.transpose() * x)[0, 0].nonnegative_part().sqrt(),
    "outer": lambda x, y: x * y.transpose(),
    "transpose": arb_mat.transpose,
    "trace": arb_mat.trace,
    "det": arb_mat.det,
    "lambda_min": lambda a: _eigenvalue(a, -1),
    "lambda_max": lambda a: _eigenvalue(a, 1),
    "opnorm": lambda a: _eigenvalue(a.transpose() * a, 1).nonnegative_part().sqrt(),
    "nuclear": lambda a: ((a.transpose() * a).trace() + 2 * abs(a.det())).nonnegative_part().sqrt(),
    "inv": arb_mat.inv,
    "eye": lambda _: arb_mat([[1, 0], [0, 1]]),
    "zeros": lambda *sizes: arb_mat(SIZE, SIZE if sizes[1:] else 1),
}


class Point:
    """A symbol gets its value when it is first asked for: that of its equation, or else a positive one.

    At a usual point, numbers but the values of an objective stay positive, and counts are whole and above 1.
    """

    def __init__(self, solved: Mapping[Symbol, Expr], names: Abstraction, seed: int, is_usual: bool) -> None:
        self.solved, self.random, self.is_usual = solved, Random(seed), is_usual
        self.counts, self.signed = names.counts if is_usual else (), names.signed
        self.values: dict[Symbol, Any] = {DIMENSION: fmpq(SIZE)}
        self._known: dict[Expr, Any] = {}

    def _drawn(self, x: Symbol) -> Any:
        if not x.sort.shape:
            return fmpq(self.random.randint(2, 9)) if self._is_whole(x) else self.random.choice(_USUAL)
        columns = SIZE if x.kind is Kind.MATRIX else 1
        array = fmpq_mat(SIZE, columns, [self.random.choice(_ENTRIES) for _ in range(SIZE * columns)])
        return array + array.transpose() if self._is_symmetric(x) else array

    def _is_whole(self, x: Symbol) -> bool:
        return x in self.counts or x.kind is Kind.INTEGER

    def _is_symmetric(self, x: Symbol) -> bool:
        """Only such a matrix is solved for in terms of itself."""
        return x in self.solved and x in self.solved[x].free

    def move(self, x: Symbol, value: Any) -> None:
        self.values[x] = value
        self._known = {
            node: known
            for node, known in self._known.items()
            if x not in node.free and node.free.isdisjoint(self.solved)
        }

    def value(self, tree: Expr) -> Any:
        if tree not in self._known:
            self._known[tree] = self._computed(tree)
        return self._known[tree]

    def _computed(self, tree: Expr) -> Any:
        if isinstance(tree, Number):
            return arb(tree.value)
        if isinstance(tree, Symbol):
            if tree in self.solved and not self._is_symmetric(tree):
                return self.value(self.solved[tree])
            if tree not in self.values:
                self.values[tree] = self._drawn(tree)
            return arb_mat(self.values[tree]) if tree.sort.shape else arb(self.values[tree])
        if isinstance(tree, Binder):
            return self._folded(tree)
        values = [self.value(arg) for arg in tree.args]
        match tree.op:
            case "+":
                return reduce(lambda a, b: a + b, values)
            case "*":
                return reduce(lambda a, b: a * b, values)
            case "-":
                return -values[0]
            case "/":
                return values[0] * (1 / values[1])
            case "**":
                whole = as_integer(tree.args[1])
                if isinstance(values[0], arb_mat) and whole:
                    return (values[0].inv() if whole < 0 else values[0]) ** abs(whole)
                return values[0] ** (values[1] if whole is None else whole)
        if function := _SCALAR.get(tree.op) or _ARRAYS.get(tree.op):
            return function(*values)
        raise ArithmeticError(tree.op)

    def _folded(self, binder: Binder) -> arb:
        low, high = (self.value(end).unique_fmpz() for end in binder.args)
        if binder.op == "Integral" or low is None or high is None or high - low > _MOST_TERMS:
            raise ArithmeticError(binder.op)
        terms = (self.value(body_at(binder, k)) for k in range(int(low), int(high) + 1))
        return sum(terms, arb(0)) if binder.op == "Sum" else prod(terms, start=arb(1))

    def gaps(self, relation: Expr) -> list[arb]:
        try:
            difference = self.value(relation.args[1]) - self.value(relation.args[0])
        except ArithmeticError:
            return [arb("nan")]
        return difference.entries() if isinstance(difference, arb_mat) else [difference]

    def truth(self, formula: Expr) -> bool | None:
        """``None`` if the balls do not decide it, or it has no value."""
        if formula.op == "Implies":
            return self.truth(formula.args[0]) is False or self.truth(formula.args[1])
        if formula.op == "and":
            parts = [self.truth(part) for part in formula.args]
            return False if False in parts else all(parts) or None
        if formula.op == "Real":
            return self.gaps(formula.with_children([formula.args[0]] * 2))[0].is_finite() or None
        gaps = self.gaps(formula)
        if formula.op in ("==", "!="):
            is_equal = False if any(gap != 0 for gap in gaps) else all(gap == 0 for gap in gaps) or None
            return is_equal if formula.op == "==" or is_equal is None else not is_equal
        return True if RELATIONS[formula.op](0, gaps[0]) else False if gaps[0] < 0 or gaps[0] == 0 else None

    def may_hold(self, formula: Expr) -> bool:
        return self.truth(formula) is not False and all(gap.is_finite() for gap in self.gaps(formula))

    def meets(self, formula: Expr) -> bool:
        """No ball shows that an equation holds, so it need only hold very nearly. That never makes a witness."""
        if formula.op == "==":
            return all(abs(gap) < _NEARLY for gap in self.gaps(formula))
        return bool(self.truth(formula))

    def is_near_a_solution(self, formulas: Sequence[Expr]) -> bool:
        """Whether each equation holds within rounding, or is crossed nearby, where the other formulas still hold.

        A small gap alone is no evidence: that of ``exp(t**2) == 1`` is small at many a positive t.
        """
        others = [formula for formula in formulas if formula.op != "=="]
        return all(
            gap.contains(0) or any(self._crosses(formula, entry, x, others) for x in sorted(formula.free, key=repr))
            for formula in formulas
            if formula.op == "=="
            for entry, gap in enumerate(self.gaps(formula))
        )

    def _crosses(self, equation: Expr, entry: int, x: Symbol, others: Sequence[Expr]) -> bool:
        if x not in self.values or self._is_whole(x):
            return False
        old, ends = self.values[x], []
        step = (self._drawn(x) if x.sort.shape else old) * _NUDGE
        for value in old - step, old + step:
            self.move(x, value)
            ends.append(self.gaps(equation)[entry] * int(all(map(self.meets, others))))
        self.move(x, old)
        return bool(ends[0] * ends[1] < 0)

    def make_plain(self, symbols: Iterable[Symbol], length: int) -> None:
        """Equations between arrays tend to hold at the identity, and at vectors that are all alike."""
        for x in symbols:
            if x not in self.solved or self._is_symmetric(x):
                arrays = {Kind.MATRIX: fmpq_mat([[1, 0], [0, 1]]), Kind.VECTOR: fmpq_mat([[length], [0]])}
                self.move(x, arrays.get(x.kind, fmpq(1)))

    def settle(self, formulas: Sequence[Expr], moves: int = _MOST_MOVES) -> bool:
        """Moves one symbol at a time until all hold."""
        for _ in range(moves):
            broken = [formula for formula in formulas if not self.meets(formula)]
            if not broken:
                return True
            formula = self.random.choice(broken)
            formula = formula.args[1] if formula.op == "Implies" else formula
            if not (symbols := sorted(formula.free - {DIMENSION}, key=lambda x: x.name)):
                return False
            weights = [1 / sum(x in each.free for each in formulas) ** 2 for x in symbols]
            any(self._mends(formula, x) for x in self.random.choices(symbols, weights, k=3))
        return False

    def _mends(self, formula: Expr, x: Symbol) -> bool:
        """One step of the secant method along a line."""
        before, old = self._gap(formula), self.values.get(x, fmpq(1))
        if formula.op == "==" and isfinite(before) and not self._is_whole(x):
            return self._nears(formula, x, before)
        if formula.op not in ("<", "<=") or not isfinite(before):
            self.move(x, self._drawn(x) * self.random.choice([1, 1, 4] if self._is_whole(x) else [fmpq(1, 8), 1, 1, 4]))
            return True
        direction = self.random.choice([old, self._drawn(x)]) if x.sort.shape else abs(old) or fmpq(1)
        self.move(x, old + direction / 16)
        slope, wanted = 16 * (self._gap(formula) - before), self.random.choice(_SLACKS) * min(1.0, abs(before) + 0.1)
        if slope and abs(length := (wanted - before) / slope) < 1e6:
            new = old + direction * _rounded(length, abs(wanted / slope) / 2)
            if not x.sort.shape:
                new = _rounded(float(new), abs(wanted / slope * float(direction)) / 2)
                new = fmpq(max(2, new.ceil() if length > 0 else new.floor())) if self._is_whole(x) else new
                new = new if new > 0 or not self.is_usual or x in self.signed else old / 4
            self.move(x, new)
            if self._gap(formula) > before:
                return True
        self.move(x, old)
        return False

    def _nears(self, equation: Expr, x: Symbol, before: float) -> bool:
        """One step of Newton's method."""
        old, direction = self.values.get(x, fmpq(1)), self._drawn(x)
        self.move(x, old + direction / 2**20)
        if (slope := 2**20 * (self._gap(equation) - before)) and abs(before / slope) < 1e6:
            self.move(x, old + direction * _rounded(-before / slope, 1e-12))
            if abs(self._gap(equation)) < abs(before) and (x.sort.shape or not self.is_usual or self.values[x] > 0):
                return True
        self.move(x, old)
        return False

    def _gap(self, formula: Expr) -> float:
        return float(self.gaps(formula)[0].mid()) if formula.op in RELATIONS else float("nan")


def _eigenvalue(symmetric: arb_mat, sign: int) -> arb:
    half = symmetric.trace() / 2
    return half + sign * (half * half - symmetric.det()).nonnegative_part().sqrt()


def _rounded(value: float, tolerance: float) -> fmpq:
    denominator = 1
    while 1 / denominator > tolerance and denominator < 10**12:
        denominator *= 10
    return fmpq(round(value * denominator), denominator)
