"""What a total is taken over: the outcomes for an expectation, or a range of indices for a sum.

Either total is linear and monotone, so an inequality that holds at each point gives one between totals.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite, rational
from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import body_at, lambda_
from ...terms.general import OUTCOME, mean
from ...terms.kinds import kind
from ...terms.logic import ORDERS, equal, is_guarded
from ...terms.sets import OUTCOMES, constraints, integer_range
from ...terms.signatures import KIND_CLAIMS
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Operand, Symbol, lift, walk
from ...theory.lemmas import find
from ..context import FAILURES, Context, Method, Stuck, plainly
from ..matching import statement_of
from ..rewriting import flipped, left_side, right_side
from .numbers import among_numbers, is_a_formula, of_a_kind, range_of

Part = tuple[Expr, Expr]
"""A coefficient, and a term that varies with the point."""
_INDEX = Symbol("k", Kind.INTEGER)


class Space:
    """``point`` is an arbitrary member of ``domain``."""

    def __init__(self, context: Context, point: Symbol, domain: Expr) -> None:
        self.context, self.point, self.domain = context, point, domain
        self.is_random = domain is OUTCOMES

    @classmethod
    def of_outcomes(cls, context: Context) -> "Space":
        return cls(context, OUTCOME, OUTCOMES)

    @classmethod
    def of_indices(cls, context: Context, ends: Sequence[Expr], *around: Expr) -> "Space":
        return cls(context, context.fresh(_INDEX, Kind.INTEGER, *ends, *around), integer_range(*ends))

    def within(self, context: Context) -> "Space":
        return Space(context, self.point, self.domain)

    @cached_property
    def inside(self) -> Context:
        return at_a_point(self.context, self.point, self.domain)

    @property
    def weights(self) -> list[Expr]:
        """The terms whose totals are given to be 1."""
        facts = (fact.conclusion for fact in self.context.facts)
        ones = (fact.args[0] for fact in facts if fact.op == "==" and fact.args[1] is ONE)
        return [self.body(node) for one in ones for node in self.totals_in(one) if node is one]

    @property
    def size(self) -> Expr:
        """The total of 1."""
        return ONE if self.is_random else canonical(self.domain.args[1] - self.domain.args[0] + 1)

    def total(self, body: Expr) -> Binder:
        return mean(body) if self.is_random else Binder("Sum", self.point, body, self.domain.args)

    def totals_in(self, *trees: Expr) -> list[Binder]:
        nodes = dict.fromkeys(node for tree in trees for node in evaluated_parts(tree))
        if self.is_random:
            return [node for node in nodes if isinstance(node, Binder) and node.op == "Mean"]
        return [node for node in nodes if is_a_finite_sum(node) and isinstance(node, Binder) and self._has_ends(node)]

    def _has_ends(self, node: Expr) -> bool:
        return all(canonical(one) is canonical(other) for one, other in zip(node.args, self.domain.args, strict=True))

    def body(self, node: Binder) -> Expr:
        return body_at(node, self.point)

    def varies(self, term: Expr) -> bool:
        return self.point in term.free

    def has_a_total(self, body: Expr) -> bool:
        if self.is_random:
            return bool(self.context.holds(defined(mean(body))))
        return _succeeds(everywhere, self.inside, defined(body))

    def parts(self, body: Expr) -> tuple[list[Part], Expr]:
        """The monomials that vary, each with its coefficient; and the rest."""
        form, groups = normal_form(body), dict[Form, list[Form]]()
        below = {factor: n for factor, n in form.bottom.items() if self.varies(factor.tree)}
        fixed = {factor: n for factor, n in form.bottom.items() if factor not in below}
        for monomial, c in sorted(form.terms.items()):
            moving = tuple(power for power in monomial if self.varies(power[0].tree) or shape(power[0].tree))
            others = tuple(power for power in monomial if power not in moving)
            groups.setdefault(Form(Form.term(moving).terms, below), []).append(Form({others: c}, fixed))
        pairs = [(total(each).cancelled().tree, term.tree) for term, each in groups.items()]
        rest = [c * term for c, term in pairs if not self.varies(term)]
        return [pair for pair in pairs if self.varies(pair[1])], add(*rest) if rest else zero_like(body)

    def lemma(self, name: str, each: Method | None = None, /, **values: Operand) -> Theorem:
        """An instance, with terms in the point for its functions. ``each`` proves what it asks at the point."""
        if not find(name):  # Not every law of expectations has a twin for sums.
            raise Stuck
        given = {name: lift(value) for name, value in values.items()}
        sizes = (size for value in given.values() for node in walk(value) for size in _sizes(node))
        given.setdefault("d", next(sizes, ONE))
        for x in statement_of(name).symbols:
            if x.kind is Kind.FUNCTION and kind(given[x.name]) is not Kind.FUNCTION:
                given[x.name] = lambda_(self.point, given[x.name])
        index = None if self.is_random else self.point
        return self.context.lemma(name, lambda there, goal: everywhere(there, goal, each, index), **given)

    def law(self, name: str, f: Expr, each: Method | None = None, /, g: Expr = ZERO, c: Expr = ONE) -> Theorem:
        """One of those that the two kinds of total share."""
        if self.is_random:
            return self.lemma(f"random_variables.{'vector_' * bool(shape(f))}{name}", each, X=f, U=f, Y=g, V=g, c=c)
        topic = "sum_bounds.sums_" if name in ("nonnegative", "positive") else "vector_sums." if shape(f) else "sums."
        return self.lemma(topic + name, each, f=f, g=g, c=c, a=self.domain.args[0], b=self.domain.args[1])

    def without_its_guard(self, body: Expr) -> Theorem:
        """The total of a guarded body is that of its value."""
        self.inside.by(rules.selected_branch, body, 0, body.args[0], each=everywhere)
        return self.law("congruence", body, g=body.args[0])

    def linear(self, body: Expr, parts: Sequence[Part], rest: Expr, each: Method | None = None) -> Theorem:
        """The total of the body, which is the rest plus the parts, from the totals of those."""
        equations = [self.law("constant", rest, c=rest)]
        whole = rest
        for c, term in parts:
            equations.append(self.law("linearity", term, g=whole, c=c))
            whole = body_at(_as_binder(left_side(equations[-1])), self.point)
        if whole is not body:
            equations.append(self.law("congruence", body, each, g=whole))
        value = add(*(c * self.total(term) for c, term in parts), self.size * rest)
        return self.combined(equal(self.total(body), value), *equations)

    def averaged(self, parts: Sequence[Part], rest: Expr, op: str = "<=", each: Method | None = None) -> Theorem:
        """``0 op`` the total of the rest plus the parts, as that holds at each point."""
        body = add(*(c * term for c, term in parts), rest)
        claim = everywhere(self.inside, Call(op, (ZERO, body)), each).conclusion
        equation = self.linear(body, parts, rest)
        if op == "==":
            zero = self.linear(body, [], ZERO, lambda there, goal: self.within(there).combined(goal, (-ONE, claim)))
            return self.combined(equal(ZERO, right_side(equation)), (-ONE, zero.conclusion), equation)
        sign = self.law("nonnegative" if op == "<=" else "positive", body)
        return self.combined(Call(op, (ZERO, right_side(equation))), sign, equation)

    def combined(self, goal: Expr, *reasons: Theorem | tuple[Expr, Expr]) -> Theorem:
        """A relation whose gap is the sum of the gaps of some theorems, and of multiples of known formulas."""
        pairs = ((ONE, each.conclusion) if isinstance(each, Theorem) else each for each in reasons)
        terms = tuple((c, ((formula, 1),)) for c, formula in pairs)
        return self.context.recall(goal) or self.context.at_depth(0).by(rules.combination, goal, terms, each=everywhere)

    def ends(self, term: Expr) -> tuple[Expr | None, Expr | None]:
        """Constants below and above a real term: those that a fact gives, or else those of its range."""
        return self.inside.once((Space.ends, term), lambda: self._ends(term))

    def _ends(self, term: Expr) -> tuple[Expr | None, Expr | None]:
        lows, highs, form = list[Expr](), list[Expr](), normal_form(term)
        for fact in (each.conclusion for each in self.inside.facts if each.conclusion.op in ORDERS):
            low, high = fact.args
            inner = low.args[0] if low.op == "Abs" else low
            if self.varies(high) and not self.varies(low) and not self.varies(shift := (form - normal_form(high)).tree):
                lows.append(low + shift)
            if self.varies(low) and not self.varies(high):
                if not self.varies(shift := (form - normal_form(inner)).tree):
                    lows += [shift - high] * (inner is not low)
                    highs.append(high + shift)
                elif low is term:
                    highs.append(high)
        found = range_of(self.inside, term)
        for listed, end in zip((lows, highs), found[:2] if found else (), strict=False):
            listed += [Number(rational(end))] if is_finite(end) else []
        return (lows[0] if lows else None), (highs[0] if highs else None)


def _succeeds(method: Method, context: Context, goal: Expr) -> bool:
    with suppress(*FAILURES):
        return bool(method(context, goal))
    return False


def _as_binder(node: Expr) -> Binder:
    assert isinstance(node, Binder)
    return node


def _sizes(node: Expr) -> tuple[Expr, ...]:
    return shape(node) if kind(node) is Kind.VECTOR else ()


def zero_like(term: Expr) -> Expr:
    return Call("zeros", shape(term)) if shape(term) else ZERO


def is_a_finite_sum(node: Expr) -> bool:
    return node.op == "Sum" and {*node.args}.isdisjoint(INFINITIES)


def at_a_point(context: Context, point: Symbol, domain: Expr) -> Context:
    """With what the universal facts say there."""

    def make() -> Context:
        there = context.at_depth(0).assuming(*constraints(point, domain))
        return there.knowing(*(each for fact in context.facts for each in said_of(there, fact, [point])))

    return context.once((at_a_point, point, domain), make).at_depth(context.depth)


def said_of(context: Context, fact: Theorem, values: Sequence[Expr]) -> Iterator[Theorem]:
    """The instances of a universal fact at some indices, or at an outcome."""
    formula = fact.conclusion
    if isinstance(formula, Binder) and formula.op == "ForAll":
        bare = context.without({each.conclusion for each in context.facts if not each.conclusion.is_plain})
        for value in (value for value in values if kind(value) is formula.variable.kind):
            with suppress(*FAILURES):
                yield from context.parts(bare.by(rules.instance, formula, value, each=plainly))


def everywhere(context: Context, goal: Expr, each: Method | None = None, index: Symbol | None = None) -> Theorem:
    """A condition of a lemma. Under its quantifiers, a formula is left to ``each`` and then to the numbers."""
    if known := context.recall(goal):
        return known
    if goal.op == "and":
        return context.by(rules.conjunction, goal, each=lambda there, part: everywhere(there, part, each, index))
    if isinstance(goal, Binder) and goal.op == "ForAll" and goal.variable.kind in (Kind.OUTCOME, Kind.INTEGER):
        is_free = index is not None and index not in goal.free
        x = OUTCOME if goal.args[0] is OUTCOMES else index if index and is_free else None
        x = x or context.fresh(_INDEX, Kind.INTEGER, goal)
        found = everywhere(at_a_point(context, x, goal.args[0]), body_at(goal, x), each, index)
        return context.by(rules.generalisation, goal, x, each=lambda *_: found)
    if goal.op in KIND_CLAIMS:
        return of_a_kind(context, goal)
    for fact in (fact.conclusion for fact in context.facts if fact.conclusion.op == goal.op and not goal.is_plain):
        if standardised(fact) is standardised(goal):
            return context.by(rules.restatement, fact, goal)
    if goal.op == "==" and is_guarded(goal.args[1]):
        return _with_a_guard(context, goal)
    if each and (theorem := each(context, goal)):
        return theorem
    return among_numbers(context, goal) if is_a_formula(goal) else context.prove(goal)


def _with_a_guard(context: Context, goal: Expr) -> Theorem:
    value = goal.args[1].args[0]
    found = flipped(context, context.at_depth(0).by(rules.selected_branch, goal.args[1], 0, value))
    return context.recall(goal) or context.by(rules.combination, goal, ((ONE, ((found.conclusion, 1),)),))
