"""The range of a term, with its proof: interval arithmetic, fed with what linear arithmetic and the lemmas add."""

from collections.abc import Hashable
from contextlib import suppress

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.intervals import Intervals, affine_core
from ..kernel.theorem import Theorem
from ..numerics.ranges import Range, is_finite, rational
from ..polynomial.forms import Form
from ..polynomial.normal import normal_form
from ..semantics.definedness import defined, is_against_infinity, real
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, at_most, less, unequal
from ..terms.tree import Call, Expr, Kind, Number, Symbol, as_integer, walk
from .context import FAILURES, Context
from .linear import Row, bound_as_theorem, fact_rows, lower_bound, related, rows_of, tree_of, unknowns
from .matching import lemmas_about


class Ranges(Intervals):
    """Interval arithmetic from the facts as they stand. It remembers which fact bounds what."""

    def __init__(self, context: Context) -> None:
        self.context = context.at_depth(0)
        self.sources: dict[Form, list[Expr]] = {}
        formulas = (fact.conclusion for fact in context.facts)
        super().__init__(formula for formula in formulas if _is_about_numbers(formula))

    def learn(self, fact: Expr) -> None:
        super().learn(fact)
        self.sources.setdefault(affine_core(gap(fact))[1], []).append(fact)

    def narrowed(self, expr: Expr) -> Range | None:
        self.context.budget.spend(3)
        return super().narrowed(expr)

    def prove(self, goal: Expr) -> Theorem | None:
        if not self.shows(goal):
            return None
        nodes = (node for node in walk(*goal.args, gap(goal)) if node.free in self.symbols and node in self._ranges)
        facts = (fact for node in nodes for fact in self.sources.get(affine_core(node)[1], ()))
        return self.context.recall(goal) or self.context.by(rules.intervals, goal, tuple(dict.fromkeys(facts)))

    def rows(self, unknown: Hashable) -> list[Row]:
        """The ends of an unknown's range."""
        term = tree_of(unknown)
        low, high, low_open, high_open = self.range(term) or Range()
        above = [(less if low_open else at_most)(rational(low), term)] if is_finite(low) else []
        below = [(less if high_open else at_most)(term, rational(high))] if is_finite(high) else []
        return [*map(Row.of, above + below)]


class SharpRanges(Ranges):
    """It also asks what the facts give together, what the lemmas say of a call, and the sign of a radicand."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        rows = fact_rows(self.context)
        self.linked = {unknown for row in rows if len(unknowns(row.form)) > 1 for unknown in unknowns(row.form)}

    def narrowed(self, expr: Expr) -> Range | None:
        with suppress(*FAILURES):
            if isinstance(expr, Call) and expr.free:
                self._learn_sign_of_operand(expr)
                for formula in known_bounds(self.context, expr):
                    self.learn(formula)
            if self.linked and (isinstance(expr, Symbol) or expr.op == "+" or not expr.is_plain):
                self._learn_linear_bounds(expr)
        values = super().narrowed(expr)
        if values is None and kind(expr) is Kind.COMPLEX and self.context.holds(real(expr)):
            self.learn(real(expr))
            return self.with_facts(expr, None)
        return values

    def _learn_sign_of_operand(self, node: Expr) -> None:
        is_root = node.op == "**" and not ((n := as_integer(node.args[1])) is not None and n >= 0)
        if node.op not in ("/", "log", "sqrt") and not is_root:
            return
        operand = node.args[1 if node.op == "/" else 0]
        values = self.range(operand)
        if operand.free and values and not (values.is_positive or values.is_negative):
            signs = less(0, operand), less(operand, 0), at_most(0, operand), unequal(operand, 0)
            if found := next(filter(None, map(self.context.holds, signs)), None):
                self.learn(found.conclusion)
                self._ranges[operand] = self.with_facts(operand, values)

    def _learn_linear_bounds(self, term: Expr) -> None:
        if kind(term) > Kind.COMPLEX or self.linked.isdisjoint(own := unknowns(normal_form(term))):
            return
        plain = self.context.once(Ranges, lambda: Ranges(self.context))
        rows = related(own, fact_rows(self.context), plain.rows)
        for signed in (term, -term) if self.context.holds(defined(term)) else ():
            if (bound := lower_bound(self.context, normal_form(signed), rows)) and bound.value is not None:
                for _, row in bound.weights:
                    self.context.recall(row.factors[0][0]) or plain.prove(row.factors[0][0])
                if theorem := bound_as_theorem(self.context, signed, bound):
                    self.learn(theorem.conclusion)

    def rows(self, unknown: Hashable) -> list[Row]:
        bounds = known_bounds(self.context, tree_of(unknown))
        return super().rows(unknown) + [row for formula in bounds for row in rows_of(self.context, formula)]


def ranges(context: Context) -> SharpRanges:
    return context.once(SharpRanges, lambda: SharpRanges(context))


def known_bounds(context: Context, call: Expr) -> list[Expr]:
    """What the lemmas on bounds say of a call here, each part proved."""

    def find() -> list[Expr]:
        theorems = filter(None, (context.try_lemma(*each) for each in lemmas_about("bounds", call)))
        return [part.conclusion for theorem in theorems for part in context.parts(theorem)]

    return [] if isinstance(call, Number | Symbol) else context.once((known_bounds, call), find)


def _is_about_numbers(formula: Expr) -> bool:
    is_relation = formula.op in RELATIONS and not is_against_infinity(formula)
    return (is_relation or formula.op == "Real") and kind(formula.args[0]) <= Kind.COMPLEX
