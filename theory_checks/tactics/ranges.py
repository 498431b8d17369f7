"""The range of a term, with its proof: interval arithmetic, fed with what linear arithmetic and the lemmas add."""

from collections.abc import Hashable
from contextlib import suppress
from math import floor, pi

from flint import fmpq

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.intervals import Intervals, affine_core
from ..kernel.theorem import Theorem
from ..numerics.ranges import Range, fraction, is_finite, rational
from ..polynomial.forms import Form
from ..polynomial.normal import canonical, normal_form
from ..semantics.definedness import defined, is_against_infinity, real
from ..terms.build import substitute
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, at_most, less
from ..terms.tree import ONE, ZERO, Expr, Kind, Number, Symbol, as_integer, walk
from ..theory.lemmas.waves import ARCS
from .context import FAILURES, Context
from .instances import instances, opaque_terms
from .linear import Bound, Row, fact_rows, from_bound, lower_bound, related, rows_of, tree_of, unknowns
from .matching import lemmas_about, statement_of

_ROUNDING = 1e-9
_MOST_RATIOS = 8


class Ranges(Intervals):
    """Interval arithmetic from the facts as they stand. It remembers which fact bounds what."""

    def __init__(self, context: Context) -> None:
        self.context = context.at_depth(0)
        self.sources: dict[Form, list[Expr]] = {}
        self.owed: dict[Expr, Bound] = {}
        """How to prove a bound that was learnt, should it be used."""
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
        facts = tuple(dict.fromkeys(fact for node in nodes for fact in self.sources.get(affine_core(node)[1], ())))
        for fact in facts:
            if fact in self.owed and not self.context.recall(fact):
                self._prove_bound(fact, self.owed[fact])
        return self.context.recall(goal) or self.context.by(rules.intervals, goal, facts)

    def _prove_bound(self, formula: Expr, bound: Bound) -> None:
        for _, row in bound.weights:
            self.context.recall(row.factors[0][0]) or plain_ranges(self.context).prove(row.factors[0][0])
        from_bound(self.context, formula, bound._replace(value=fmpq(0)))

    def ends(self, unknown: Hashable) -> list[Row]:
        """Those of an unknown's range."""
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
            if expr.children and expr.free:
                self._learn_sign_of_operand(expr)
                if expr.op == "/":
                    self._learn_ratio(expr)
                elif expr.op in ("sin", "cos", "tan"):
                    self._learn_arc(expr)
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
        if operand.free and operand.children and values and not (values.is_positive or values.is_negative):
            above = (
                [] if values.is_nonpositive else [less(0, operand), at_most(0, operand)][: 2 - values.is_nonnegative]
            )
            signs = above + [less(operand, 0)] * (not values.is_nonnegative)
            if found := next(filter(None, map(self.context.holds, signs)), None):
                self.learn(found.conclusion)
                self._ranges[operand] = self.with_facts(operand, values)

    def _learn_ratio(self, quotient: Expr) -> None:
        """``top/bottom`` against c, by the sign of ``top - c*bottom``. That uses what ties the two together."""
        top, bottom = quotient.args
        above, below = (unknowns(normal_form(part)) for part in quotient.args)
        ratios = [*dict.fromkeys(above[unknown] / below[unknown] for unknown in above if unknown in below)]
        if len(ratios) > _MOST_RATIOS:  # Only the extremes leave coefficients of one sign.
            ratios = [min(ratios), max(ratios)]
        if not (self.linked.isdisjoint(above) or self.linked.isdisjoint(below)):
            ratios += fmpq(1), fmpq(-1)
        values, divisors = (self.range(part) if ratios else None for part in quotient.args)
        if not (values and divisors and divisors.is_positive and self.context.holds(defined(quotient))):
            return
        plain = values.times(divisors.reciprocal())
        for ratio in (c for c in dict.fromkeys(ratios) if plain.low < fraction(c) < plain.high):
            self.context.budget.spend(len(above) + len(below))
            excess = canonical(top - ratio * bottom)
            if (seen := self.range(excess)) and (seen.is_nonnegative or seen.is_nonpositive):
                order, turn = less if seen.is_positive or seen.is_negative else at_most, 1 if seen.low >= 0 else -1
                factors = (order(*(ZERO, excess)[::turn]), 1), (less(ZERO, bottom), -1)
                for premise, _ in factors:
                    self.prove(premise)
                bound = order(*(Number(ratio), quotient)[::turn])
                self.learn(self.context.by(rules.combination, bound, ((ONE, factors),)).conclusion)

    def _learn_arc(self, wave: Expr) -> None:
        angles, plain = self.range(wave.args[0]), self._by_form(wave) or Range()
        if not angles or not angles.within(Range.open(-1000, 1000)):
            return
        first, last = (2 * float(end) / pi for end in angles[:2])
        for name, (_, _, low, high, _) in ARCS.items():
            k = floor((first - low) / 4 + _ROUNDING)
            if name.startswith(wave.op) and last <= 4 * k + high + _ROUNDING:
                statement = statement_of(name := f"waves.{name}")
                values = dict(zip(statement.symbols, (Number(k), wave.args[0]), strict=True))
                wanted = Intervals([substitute(statement.formula, values)]).with_facts(wave, None) or Range()
                if not plain.within(wanted) and (theorem := self.context.try_lemma(name, values)):
                    self.learn(theorem.conclusion)
                    plain = plain.meet(wanted)

    def _learn_linear_bounds(self, term: Expr) -> None:
        if kind(term) > Kind.COMPLEX or self.linked.isdisjoint(own := unknowns(normal_form(term))):
            return
        plain = plain_ranges(self.context)
        rows, seen = related(own, fact_rows(self.context), plain.ends), plain.range(term) or Range()
        for signed, values in (term, seen), (-term, seen.negated()):
            if (bound := lower_bound(self.context, normal_form(signed), rows)) and bound.value is not None:
                is_news = (fraction(bound.value), bound.is_strict) > (values.low, values.low_open)
                if is_news and self.context.holds(defined(term)):
                    self.learn(formula := (less if bound.is_strict else at_most)(bound.value, signed))
                    self.owed.setdefault(formula, bound)

    def rows(self, unknown: Hashable) -> list[Row]:
        """What linear arithmetic does not know by itself."""
        if isinstance(term := tree_of(unknown), Symbol) and term.kind is not Kind.INTEGER:
            return []
        bounds = known_bounds(self.context, term)
        return self.ends(unknown) + [row for formula in bounds for row in rows_of(self.context, formula)]


def plain_ranges(context: Context) -> Ranges:
    return context.once(Ranges, lambda: Ranges(context))


def ranges(context: Context) -> SharpRanges:
    return context.once(SharpRanges, lambda: SharpRanges(context))


def known_bounds(context: Context, call: Expr) -> list[Expr]:
    """What the lemmas on bounds and the universal facts say of a call here, each part proved."""

    def find() -> list[Expr]:
        if call.op in ("+", "-", "*", "/") or (call.op == "**" and not _has_a_signed_base(context, call)):
            return []
        topics = ["sum_bounds"] if call.op in ("Sum", "Product") else ["bounds", "special_bounds"]
        if call.op in ("Abs", "re", "im") and _may_bound_a_part(context, call):
            topics.append("complex_bounds")
        matches = (each for topic in topics for each in lemmas_about(topic, call))
        theorems = [theorem for each in matches if (theorem := context.try_lemma(*each))]
        inside = {*opaque_terms(call)}
        given = instances(context, [call]) if call in inside else []
        theorems += [each for each in given if inside.issuperset(opaque_terms(each.conclusion))]
        parts = (part.conclusion for theorem in theorems for part in context.parts(theorem))
        return [*filter(_is_about_numbers, parts)]

    return [] if isinstance(call, Number | Symbol) else context.once((known_bounds, call), find)


def _may_bound_a_part(context: Context, call: Expr) -> bool:
    [z] = call.args
    is_measured = any(atom.tree.op == "Abs" for row in fact_rows(context) for atom in row.form.atoms)
    return (call.op == "Abs" or is_measured or z.op not in ("symbol", "+", "-", "*")) and not context.holds(real(z))


def _has_a_signed_base(context: Context, power: Expr) -> bool:
    """Interval arithmetic does the other powers."""
    bases = ranges(context).range(power.args[0]) if power.args[1].free else None
    return bases is not None and not bases.is_nonnegative


def _is_about_numbers(formula: Expr) -> bool:
    is_relation = formula.op in RELATIONS and not is_against_infinity(formula)
    return (is_relation or formula.op == "Real") and kind(formula.args[0]) <= Kind.COMPLEX
