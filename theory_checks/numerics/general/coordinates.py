"""Writes a tree in numbers alone, where its dimensions are fixed and its random variables are tables.

The result has the tree's value, or both have none. What cannot be written so is left as it is. An array is defined just
where all the trees of its entries are, and those are real wherever they are defined.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from ...semantics.calculus import derivative
from ...semantics.definedness import defined, has, is_against_infinity, is_total
from ...semantics.definitions import definition_of
from ...terms.arithmetic import add
from ...terms.build import body_at, call, rebuild, substitute
from ...terms.general import rows
from ...terms.kinds import is_polynomial, is_real, is_truth, kind
from ...terms.logic import RELATIONS, all_of, any_of, branches, equal, less
from ...terms.sets import OUTCOMES, REALS, constraints
from ...terms.signatures import GENERAL_CALLS, INTERVALS, KIND_CLAIMS, QUANTIFIERS
from ...terms.sorts import shape
from ...terms.text import abridged
from ...terms.tree import FALSE, ONE, TRUE, Binder, Call, Expr, Kind, Number, Symbol, as_integer, fresh
from ..values import Undecided, Undefined
from . import tables
from .matrices import Evaluator, added, scaled, transposed
from .stretches import NO_VALUE, Around, End, pieces, rational, rational_ends

Trees = list[list[Expr]]
_MOST_TERMS = 64


def in_scalars(at: Evaluator, tree: Expr) -> Expr:
    return _Writer(at).scalar(tree)


def array(at: Evaluator, tree: Expr) -> Trees:
    return _Writer(at).array(tree)


def entries(at: Evaluator, tree: Expr) -> Trees:
    """Of the tree's own form: it is not first evaluated."""
    return _Writer(at).by_form(tree)


def flat(grid: Trees) -> list[Expr]:
    return [entry for row in grid for entry in row]


def coordinates_of(node: Binder) -> tuple[list[Symbol], Expr, Expr]:
    """Real variables for the one that is bound, the interval through which each runs, and the body in them."""
    x, domain = node.variable, node.args[0]
    if domain is REALS or domain.op in INTERVALS:
        return [x], domain, node.body
    sizes = [as_integer(size) or _MOST_TERMS + 1 for size in x.sort.shape]
    if domain.op not in ("vectors", "matrices") or (count := reduce(int.__mul__, sizes)) > _MOST_TERMS:
        raise Undecided(f"{abridged(domain)} is not a small box")
    names = [fresh(x, Kind.REAL, node, style=f"{{}}_{k + 1}") for k in range(count)]
    array = Call("matrix", (x.sort.shape[1], *names)) if sizes[1:] else Call("vector", tuple(names))
    return names, domain.args[0], body_at(node, array)


class Piece(NamedTuple):
    """A quotient of polynomials on an open interval, where it has no pole."""

    low: End
    high: End
    top: fmpq_poly
    bottom: fmpq_poly

    def slope(self) -> "Piece":
        top, bottom = self.top, self.bottom
        return self._replace(top=top.derivative() * bottom - top * bottom.derivative(), bottom=bottom * bottom)

    def at(self, point: fmpq) -> fmpq:
        if self.bottom(point) == 0:
            raise Undecided("a piece may have a pole at its end")
        return self.top(point) / self.bottom(point)

    def tree(self, x: Expr) -> Expr:
        def written(p: fmpq_poly) -> Expr:
            return add(*(c * x**j if j else Number(c) for j, c in enumerate(p.coeffs()) if c != 0))

        is_whole = self.bottom.degree() == 0
        return written(self.top / self.bottom[0]) if is_whole else written(self.top) / written(self.bottom)


def continuous_pieces(at: Evaluator, x: Symbol, domain: Expr, body: Expr) -> list[Piece]:
    """Those of a function that is shown to be defined and continuous on a whole interval."""

    def read(around: Around) -> list[fmpq_poly]:
        with suppress(Undefined):
            return [terms.get(fmpq(1), fmpq_poly()) for terms in around.quotient(around.plain(body))]
        return []

    found = []
    for low, _, high, quotient in pieces(at, x, *rational_ends(at, domain), read):
        if not quotient:
            raise Undecided(f"{abridged(body)} is not defined throughout")
        found.append(piece := Piece(low, high, *quotient))
        for end in (end for end in (low, high) if end is not None and at.is_true(_within(Number(end), domain))):
            if not at.is_true(equal(substitute(body, {x: end}), piece.at(end))):
                raise Undecided(f"{abridged(body)} is not continuous")
    return found


def _within(point: Expr, domain: Expr) -> Expr:
    return all_of(*constraints(point, domain))


def _guarded(value: Expr, *conditions: Expr) -> Expr:
    return value if (condition := all_of(*conditions)) is TRUE else Call("Piecewise", (value, condition))


def _entrywise(join: Callable[..., Expr], *grids: Trees) -> Trees:
    return [[join(*each) for each in zip(*row, strict=True)] for row in zip(*grids, strict=True)]


def _product(left: Trees, right: Trees) -> Trees:
    columns = transposed(right)
    return [[add(*(a * b for a, b in zip(row, column, strict=True))) for column in columns] for row in left]


def _piecewise(*parts: Expr) -> Expr:
    kept = [
        part for value, holds in branches(Call("Piecewise", parts)) if holds is not FALSE for part in (value, holds)
    ]
    return kept[0] if kept[1:2] == [TRUE] else Call("Piecewise", tuple(kept or parts))


class _Writer:
    def __init__(self, at: Evaluator) -> None:
        self.at, self.known = at, dict[Expr, Expr]()

    def scalar(self, tree: Expr) -> Expr:
        """A number or a formula."""
        if tree not in self.known:
            self.at.budget.spend(4)
            self.known[tree] = tree
            with suppress(Undecided, Undefined):
                self.known[tree] = self._exact(tree) or self._scalar(tree)
        return self.known[tree]

    def _exact(self, tree: Expr) -> Expr | None:
        """A quantifier is not evaluated here, as it is evaluated by way of this."""
        if not tree.free and not (is_truth(tree) and isinstance(tree, Binder)):
            with suppress(Undecided, Undefined):
                if is_truth(tree):
                    return {True: TRUE, False: FALSE, None: None}[self.at.truth(tree)]
                return Number(rational(self.at, tree)) if kind(tree) <= Kind.COMPLEX else None
        return None

    def _scalar(self, tree: Expr) -> Expr:
        match tree:
            case Call(op) if op in RELATIONS and is_against_infinity(tree):  # Its meaning depends on its form.
                return tree
            case Call("dot", (left, right)):
                return _product(transposed(self.array(left)), self.array(right))[0][0]
            case Call("**", (Call("norm", (vector,)), Number(power))) if power == 2:
                return add(*(entry**2 for entry in flat(self.array(vector))))
            case Call("norm", (vector, *order)) if order in ([], [ONE], [Number(2)]):
                column = flat(self.array(vector))
                if order == [ONE] or not column[1:]:
                    return add(*(call("Abs", entry) for entry in column))
                return call("sqrt", add(*(entry**2 for entry in column)))
            case Call("index", (array, *positions)):
                grid, (i, j, *_) = self.array(array), (as_integer(self.scalar(k)) or 0 for k in (*positions, ONE))
                if 1 <= i <= len(grid) and 1 <= j <= len(grid[0]):
                    return _guarded(value := grid[i - 1][j - 1], *(defined(e) for e in flat(grid) if e is not value))
            case Call("==" | "!=" as op, (left, right)) if kind(left) > Kind.COMPLEX:
                pairs = [*zip(flat(self.array(left)), flat(self.array(right)), strict=True)]
                if pairs[1:]:  # A connective may stop early, so the entries' values are asked for first.
                    has_values = all_of(*(defined(entry) for pair in pairs for entry in pair))
                    pairs[0] = _guarded(pairs[0][0], has_values), pairs[0][1]
                return (all_of if op == "==" else any_of)(*(Call(op, pair) for pair in pairs))
            case Call("Defined", (array,)) if kind(array) in (Kind.VECTOR, Kind.MATRIX):
                return all_of(*map(defined, flat(self.array(array))))
            case Call(op, (part,)) if op in KIND_CLAIMS and kind(part) <= Kind.COMPLEX:
                return has(self.scalar(part), KIND_CLAIMS[op])
            case Call(op) if op in GENERAL_CALLS and not tree.free and not is_truth(tree) and definition_of(tree):
                self.at.grid(tree)
                return self.scalar(definition_of(tree) or tree)
            case Call("Piecewise", parts):
                return _piecewise(*map(self.scalar, parts))
            case Call("Implies", (hypothesis, conclusion)) if self.scalar(conclusion) is TRUE:
                return TRUE
            case Call("Implies", (hypothesis, conclusion)) if self.scalar(hypothesis) is TRUE:
                return self.scalar(conclusion)
            case Call(_, parts) if all(kind(part) <= Kind.COMPLEX or is_truth(part) for part in parts):
                return rebuild(tree, [*map(self.scalar, parts)])
            case Binder("AlmostSurely", outcome, body):
                return all_of(
                    *(Call("Implies", (Call("Implies", (each, FALSE)), FALSE)) for each, _ in self._cases(tree))
                )
            case Binder("ForAll", outcome, body, (domain,)) if (
                domain is OUTCOMES and outcome not in self.scalar(body).free
            ):
                return self.scalar(body)
            case Binder(op) if op in QUANTIFIERS:
                return self._quantified(tree)
            case Binder("Sup" | "Inf" as op, x) if x.kind is not Kind.INTEGER:
                names, domain, body = coordinates_of(tree)
                if not names[1:]:
                    return Binder(op, names[0], self.scalar(body), (domain,))
            case Binder("Subgradient"):
                return self.scalar(definition_of(tree) or tree)
            case Binder("Sum" | "Mean" | "grad"):
                return self.by_form(tree)[0][0]
        return tree

    def _quantified(self, node: Binder) -> Expr:
        """Several cases stay under their quantifier: unlike a connective, it has no order of reading."""
        if node.args[0] is OUTCOMES:
            cases = [each for each, _ in self._cases(node)]
        elif node.args[0].op == ".." and (places := self._range(*node.args[0].args)) is not None:
            cases = [self.scalar(body_at(node, k)) for k in places]
        else:
            cases = None
        if cases is not None:
            if all(map(self._has_a_value, cases)):
                return (all_of if node.op == "ForAll" else any_of)(*cases)
            return node
        if node.variable.kind <= Kind.COMPLEX:
            names, domain, body = [node.variable], node.args[0], node.body
        else:
            names, domain, body = coordinates_of(node)
        if (body := self.scalar(body)) is TRUE and node.op == "ForAll":
            return TRUE
        return reduce(lambda inner, x: Binder(node.op, x, inner, (domain,)), reversed(names), body)

    def _has_a_value(self, formula: Expr) -> bool:
        if isinstance(formula, Binder) and formula.op in QUANTIFIERS:
            return self._has_a_value(formula.body)
        return (
            is_total(formula) or _is_total_in_pieces(formula) or (not formula.free and self.at.meets(defined(formula)))
        )

    def _range(self, low: Expr, high: Expr) -> range | None:
        first, last = (as_integer(self.scalar(end)) for end in (low, high))
        return None if first is None or last is None or last - first >= _MOST_TERMS else range(first, last + 1)

    def _cases(self, node: Binder) -> list[tuple[Expr, fmpq]]:
        return [(self.scalar(body), weight) for body, weight in self._bodies(node, self.scalar(node.body))]

    def _bodies(self, node: Binder, body: Expr) -> list[tuple[Expr, fmpq]]:
        """The body on each cell of the outcomes, with its probability."""
        at, outcome = self.at, node.variable
        found = [(tables.at_outcome(at, body, outcome, start), weight) for start, weight in tables.partition(at, body)]
        if any(outcome in each.free for each, _ in found):
            raise Undecided(f"{abridged(node)} is not over tables of constants")
        return found

    def array(self, tree: Expr) -> Trees:
        if kind(tree) <= Kind.COMPLEX:
            return [[self.scalar(tree)]]
        if not tree.free:
            with suppress(Undecided, Undefined):
                if all(isinstance(value, fmpq) for row in self.at.grid(tree) for value in row):
                    return [[*map(Number, row)] for row in self.at.grid(tree)]
        return self.by_form(tree)

    def real(self, number: Expr) -> Expr:
        """It has no value where it is not real."""
        found = self.scalar(number)
        return found if is_real(found) else _guarded(found, self._exact(claim := Call("Real", (found,))) or claim)

    def by_form(self, tree: Expr) -> Trees:
        self.at.budget.spend(4)
        match tree:
            case Call("vector", parts):
                return [[self.real(part)] for part in parts]
            case Call("matrix"):
                return [[*map(self.real, row)] for row in rows(tree)]
            case Binder("Vector", _, _, (low, high)) if places := self._range(low, high):
                return [[self.real(body_at(tree, k))] for k in places]
            case Call("+", parts):
                return reduce(added, map(self.array, parts))
            case Call("-", (inner,)):
                return _entrywise(Expr.__neg__, self.array(inner))
            case Call("transpose", (matrix,)):
                return transposed(self.array(matrix))
            case Call("*" | "/" as op, parts):
                arrays = [part for part in parts if kind(part) > Kind.COMPLEX]
                factor = self.real(call(op, *(1 if part in arrays else part for part in parts)))
                return scaled(factor, reduce(_product, map(self.array, arrays)))
            case Call("Piecewise", parts):
                conditions = [*map(self.scalar, parts[1::2])]
                return _entrywise(
                    lambda *values: _piecewise(*(x for pair in zip(values, conditions, strict=True) for x in pair)),
                    *map(self.array, parts[::2]),
                )
            case Binder("Sum", k, body, ends):
                if (places := self._range(*ends)) is None:
                    if not shape(body) or not set(ends) & {Call("oo"), -Call("oo")}:
                        return _entrywise(lambda term: Binder("Sum", k, term, ends), self.array(body))
                elif places:
                    return reduce(added, (self.array(body_at(tree, j)) for j in places))
            case Binder("Mean", _, body):
                bodies = self._bodies(tree, body if shape(body) else self.scalar(body))
                return reduce(added, (scaled(Number(weight), self.array(each)) for each, weight in bodies))
            case Binder("grad"):
                return self._gradient(tree)
        raise Undecided(f"{abridged(tree)} cannot be written in coordinates")

    def _gradient(self, node: Binder) -> Trees:
        (names, domain, body), point = coordinates_of(node), self.array(node.args[1])
        body, places = self.scalar(body), flat(point) if shape(node) else [self.real(node.args[1])]
        rational_ends(self.at, domain)
        if is_polynomial(body) and is_real(body):
            slopes = [substitute(derivative(body, x), dict(zip(names, places, strict=True))) for x in names]
        elif body.free == {*names} and not names[1:]:
            slopes = [_slope([each.slope() for each in continuous_pieces(self.at, names[0], domain, body)], *places)]
        else:
            raise Undecided(f"{abridged(node)} is not that of a polynomial, or of pieces in one variable")
        inside = [condition for place in places for condition in (defined(place), _within(place, domain))]
        found = (_guarded(slope, *inside) for slope in slopes)
        return [[next(found) for _ in row] for row in point]


def _slope(slopes: list[Piece], point: Expr) -> Expr:
    """It has no value at a kink. At an end of the domain it is one-sided."""
    parts: list[Expr] = []
    for before, after in pairwise(slopes):
        cut = before.high
        assert cut is not None
        if before.at(cut) == after.at(cut):
            parts += before.tree(point), call("<=", point, cut)
        else:
            parts += before.tree(point), less(point, cut), NO_VALUE, equal(point, cut)
    for piece, end in (slopes[0], slopes[0].low), (slopes[-1], slopes[-1].high):
        if end is not None:
            piece.at(end)
    return _piecewise(*parts, slopes[-1].tree(point), TRUE)


def _is_total_in_pieces(tree: Expr) -> bool:
    """Whether it is a polynomial comparison, once each ``Piecewise`` that ends in ``True`` is read."""
    if tree.op == "Piecewise":
        return tree.args[-1] is TRUE and all(map(_is_total_in_pieces, tree.args))
    is_arithmetic = tree.op in ("+", "-", "*", "<", "<=", "==", "!=", "and", "or", "Abs", "Max", "Min")
    is_power = tree.op == "**" and (as_integer(tree.args[1]) or 0) > 0
    if isinstance(tree, Call) and (is_arithmetic or is_power):
        return all(_is_total_in_pieces(part) and (is_truth(part) or is_real(part)) for part in tree.args)
    return is_total(tree)
