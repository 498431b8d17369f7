"""Cuts the line where a body changes from one formula to another, and writes the body with half-lines."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.logic import at_most, branches, less, negate
from ...terms.tree import FALSE, TRUE, ZERO, Call, Expr, Symbol
from ..closed_forms import decide
from ..context import Context, Stuck
from ..extrema import is_real_here
from ..rewriting import right_side, simplified
from ..solving import solutions
from ..sums.operators import from_equations
from .draws import Draw, relations_in

KINKS = ("Piecewise", "Abs", "Max", "Min", "sign")
_MOST_CUTS = 12


class Piece(NamedTuple):
    """On x between two half-lines, the body has a plainer value. ``above`` is the first, and ``beyond`` the second."""

    context: Context
    above: Expr | None
    beyond: Expr | None
    equation: Theorem


def has_kinks(term: Expr, x: Symbol) -> bool:
    return any(node.op in KINKS and x in node.free for node in evaluated_parts(term))


def _decisions(term: Expr, x: Symbol) -> Iterator[Expr]:
    """The relations on which the kinks of a term turn, inner ones first."""
    for node in (node for node in evaluated_parts(term) if x in node.free):
        match node:
            case Call("Piecewise"):
                for relation in (each for _, condition in branches(node) for each in relations_in(condition)):
                    yield from (*_decisions(relation, x), relation)
            case Call("Abs", (inner,)):
                yield at_most(ZERO, inner)
            case Call("sign", (inner,)):
                yield from (less(ZERO, inner), less(inner, ZERO))
            case Call("Max" | "Min", (first, second)):
                yield at_most(first, second)


class Cutting:
    """``pieces`` run from left to right. A half-line is written ``level < x`` or ``level <= x``."""

    def __init__(self, draw: Draw, body: Expr) -> None:
        self.draw, self.body, self.x = draw, body, draw.x
        self.pieces: list[Piece] = []
        self.splits: list[tuple[Context, Expr]] = []
        self.known: list[Theorem] = []
        self._cut(draw.inside, None, None)

    def parts(self) -> Iterator[tuple[Expr, Expr]]:
        """Formulas, each with its half-line, that add up to the body."""
        merged: list[tuple[Expr | None, Expr | None, Expr]] = []
        for _, above, beyond, equation in self.pieces:
            if merged and merged[-1][2] is right_side(equation):
                above = merged.pop()[0]
            merged.append((above, beyond, right_side(equation)))
        for position, (above, beyond, value) in enumerate(merged):
            is_last = position == len(merged) - 1
            if position == 0:
                yield value, TRUE if is_last or not beyond else negate(beyond)
            elif above:
                yield from [(value, above), *[(-value, beyond or FALSE)] * (not is_last)]

    def agrees(self, goal: Expr) -> Theorem:
        """That the body is what its parts add up to."""
        for piece in self.pieces:
            there = piece.context.knowing(*self.known)
            other = simplified(there.at_depth(0), goal.args[1])
            found = there.recall(goal) or from_equations(
                there, self.body, goal.args[1], [(1, piece.equation), (-1, other)]
            )
        for there, condition in self.splits:
            for case in (condition, negate(condition)):
                if not there.assuming(case).recall(goal):
                    there.assuming(case).knowing(*self.known).by(rules.contradiction, TRUE, goal)
            found = there.by(rules.true_or_false, condition, goal)
        return found

    def _decide(self, condition: Expr) -> bool:
        truth = decide(self.draw.context.knowing(*self.known), condition)
        self.known.append(self.draw.context.knowing(*self.known).prove(condition if truth else negate(condition)))
        return truth

    def _cut(self, there: Context, above: Expr | None, beyond: Expr | None) -> None:
        there = there.knowing(*self.known)
        if (above or beyond) and there.holds(FALSE):
            return
        equation = simplified(there.at_depth(0), self.body)
        relation = next((each for each in _decisions(right_side(equation), self.x) if _is_open(there, each)), None)
        if relation is None and not has_kinks(right_side(equation), self.x):
            self.pieces.append(Piece(there, above, beyond, equation))
        elif relation is None:  # What has been shown since the body was simplified here settles it.
            decided = (_settled(there, each) for each in _decisions(right_side(equation), self.x))
            if (wiser := there.knowing(*decided)).facts == there.facts:
                raise Stuck
            self._cut(wiser, above, beyond)
        elif self.x not in relation.free:
            self._decide(relation)
            self._cut(there, above, beyond)
        elif line := self._half_line(there, relation, above, beyond):
            if len(self.pieces) + len(self.splits) > 2 * _MOST_CUTS:
                raise Stuck
            self._cut(there.assuming(negate(line)), above, line)
            self._cut(there.assuming(line), line, beyond)
            self.splits.append((there, line))
        else:
            self._cut(there.knowing(_settled(there.knowing(*self.known), relation)), above, beyond)

    def _half_line(self, there: Context, relation: Expr, above: Expr | None, beyond: Expr | None) -> Expr | None:
        """One that starts within the piece, at a point where the relation may change."""
        difference = normal_form(gap(relation)).top.tree
        ends = [line.args[0] for line in (above, beyond) if line]
        for root in dict.fromkeys(map(canonical, solutions(difference, self.x) or solutions(gap(relation), self.x))):
            if self.x in root.free or not is_real_here(self.draw.context, root):
                continue
            weak, strict = at_most(root, self.x), less(root, self.x)
            if not (_is_open(there, weak) or _is_open(there, strict)):
                continue
            if root not in ends and not self._lies_between(root, above, beyond):
                continue
            lines = [line for line in (weak, strict) if _is_open(there.knowing(*self.known), line)]
            settling = (
                line for line in lines if not any(_is_open(there.assuming(c), relation) for c in (line, negate(line)))
            )
            if line := next(settling, next(iter(lines), None)):
                return line
        return None

    def _lies_between(self, root: Expr, above: Expr | None, beyond: Expr | None) -> bool:
        is_above = not above or self._decide(at_most(above.args[0], root))
        return is_above and (not beyond or self._decide(at_most(root, beyond.args[0])))


def _is_open(context: Context, relation: Expr) -> bool:
    return not (context.holds(relation) or context.holds(negate(relation)))


def _settled(context: Context, relation: Expr) -> Theorem:
    if theorem := context.holds(relation) or context.holds(negate(relation)):
        return theorem
    for formula in relation, negate(relation):
        if not context.samples.refute(formula) and (theorem := context.at_depth(2).attempt(formula)):
            return theorem
    raise Stuck
