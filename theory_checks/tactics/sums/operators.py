"""A sum or a product seen from inside, and the laws that hold of it whatever its terms are."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form, standardised
from ...semantics.conditions import defined_when
from ...semantics.definedness import defined, evaluated_parts, is_total
from ...terms.build import body_at, lambda_, replace, substitute
from ...terms.logic import equal, unequal
from ...terms.sets import constraints, integer_range
from ...terms.sorts import shape
from ...terms.tree import INFINITY, MINUS_INFINITY, ONE, Binder, Expr, Kind, Operand, Symbol, lift
from ...theory.lemmas import find
from ..closed_forms import decide
from ..context import Context, Method, Stuck
from ..logic import without_other_sums
from ..matching import statement_of
from ..signs import factors_of

OPERATORS = ("Sum", "Product")
_INDEX = Symbol("k", Kind.INTEGER)


def operators_in(*trees: Expr) -> list[Binder]:
    """The sums and products that have a value wherever the trees have, inner ones first."""
    nodes = dict.fromkeys(node for tree in trees for node in evaluated_parts(tree))
    return [node for node in nodes if isinstance(node, Binder) and node.op in OPERATORS]


def without_values(context: Context) -> Context:
    """For side conditions, which seldom need the facts that give the values of sums, and are slow to read them."""
    facts = (fact.conclusion for fact in context.facts)
    return context.without(
        {f for f in facts if f.op == "==" and operators_in(f) and "symbol" not in (a.op for a in f.args)}
    )


def without_sums(context: Context) -> Context:
    return context.without({fact.conclusion for fact in context.facts if operators_in(fact.conclusion)})


def among_numbers(context: Context) -> Context:
    """Without the facts about sums and sequences, which a question on formulas does not need."""
    facts = (fact.conclusion for fact in context.facts)
    return context.without({fact for fact in facts if not fact.is_plain or operators_in(fact)})


def whole_number(term: Expr) -> int | None:
    """The value of a term whose normal form is an integer."""
    value = normal_form(term).rational
    return int(value.p) if value is not None and value.q == 1 else None


def restated(context: Context, known: Theorem, formula: Expr) -> Theorem:
    return context.recall(formula) or context.by(rules.restatement, known.conclusion, formula)


def from_equations(context: Context, left: Expr, right: Expr, equations: Iterable[tuple[Operand, Theorem]]) -> Theorem:
    """``left == right``, as a combination of equations with these coefficients."""
    known_as(context, defined(left))
    terms = tuple((lift(coefficient), ((equation.conclusion, 1),)) for coefficient, equation in equations)
    return context.by(rules.combination, equal(left, right), terms)


class Operator:
    """``body`` is the term at ``k``, which is new to the context and to the trees ``around``."""

    def __init__(self, context: Context, node: Expr, *around: Expr) -> None:
        if not isinstance(node, Binder) or node.args[0] in (INFINITY, MINUS_INFINITY) or node.args[1] is MINUS_INFINITY:
            raise Stuck
        self.context, self.node = context, node
        self.low, self.high = node.args
        self.is_finite = self.high is not INFINITY
        self.k = context.fresh(_INDEX, Kind.INTEGER, node, *around)
        self.body = body_at(node, self.k)

    @cached_property
    def inside(self) -> Context:
        """Where k is in the range. If the operator is known to be defined, the term is known to be there."""
        there = without_other_sums(self.context, self.body)
        inside = there.assuming(*constraints(self.k, integer_range(self.low, self.high)))
        if not is_total(self.body) and not inside.recall(defined(self.body)) and self._known(defined(self.node)):
            term = inside.by(rules.instance, self.law("terms_defined").conclusion, self.k)
            restated(inside, term, defined(self.body))
        return inside

    @property
    def count(self) -> int | None:
        """How many terms there are, if that is a number."""
        count = whole_number(self.high - self.low + 1) if self.is_finite else None
        return count and max(count, 0)

    def at(self, index: Operand, term: Expr | None = None) -> Expr:
        return substitute(term or self.body, {self.k: index})

    def over(self, body: Expr | None = None, low: Operand | None = None, high: Operand | None = None) -> "Operator":
        """The same operator with another term in k, or other ends."""
        ends = lift(self.low if low is None else low), lift(self.high if high is None else high)
        other = Operator(self.context, standardised(Binder(self.node.op, self.k, body or self.body, ends)))
        other.k, other.body = self.k, body or self.body
        return other

    @property
    def topic(self) -> str:
        if self.node.op == "Product":
            return "products" if self.is_finite else "infinite_products"
        if shape(self.node)[1:]:
            return "matrix_sums"
        return "vector_sums" if shape(self.node) else "sums" if self.is_finite else "series"

    def law(self, name: str, each: Method | None = None, x: Symbol | None = None, /, **values: Operand) -> Theorem:
        """A lemma of its topic, with f for the term, and a and b for the ends. Give any other function as a term in k.

        ``each`` proves what the lemma asks of every term, or of every x.
        """
        name = name if "." in name else f"{self.topic}.{name}"
        if not find(name):
            raise Stuck
        given = {"f": self.body, "a": self.low, "b": self.high, "d": next(iter(shape(self.node)), ONE), **values}
        given |= dict(zip("e", shape(self.node)[1:], strict=False))
        for f in (y.name for y in statement_of(name).symbols if y.kind is Kind.FUNCTION):
            given[f] = term if (term := lift(given[f])).op == "Lambda" else lambda_(self.k, term)

        def premise(there: Context, goal: Expr) -> Theorem | None:
            if known := self._known(goal):
                return known
            if isinstance(goal, Binder) and goal.op == "ForAll" and self.k not in goal.free:
                return without_other_sums(there, goal.body).by(
                    rules.generalisation, goal, x or self.k, each=term_by_term
                )
            if goal.op == "or" and goal.args[0].op == "Defined":
                return there.by(rules.first_alternative if self._known(goal.args[0]) else rules.disjunction, goal)
            return None

        def term_by_term(there: Context, goal: Expr) -> Theorem | None:
            self.inside  # noqa: B018  (it says that the term is defined)
            return there.recall(goal) or (each(there, goal) if each and goal.op != "Defined" else None)

        theorem = self.context.lemma(name, premise, **given)
        return restated(self.context, theorem, replace(standardised(theorem.conclusion), self._own_name))

    @property
    def _own_name(self) -> dict[Expr, Expr]:
        return {standardised(self.node): self.node}

    def _known(self, claim: Expr) -> Theorem | None:
        """A claim that is there already, perhaps with other names for its bound variables."""
        return known_as(self.context, claim) or (
            (known := self.context.recall(replace(standardised(claim), self._own_name)))
            and restated(self.context, known, claim)
        )

    def shifted(self, c: Expr) -> "Operator":
        """Over an index that is lower by c."""
        return self.over(self.at(self.k + c), self.low - c, self.high - c if self.is_finite else None)

    def equals(self, body: Expr, each: Method | None = None) -> Theorem:
        """That it is the same operator with another term."""
        return self.law("congruence", each, g=body)

    def combination(self, parts: Sequence[tuple[Expr, Expr]]) -> tuple["Operator", list[Theorem]]:
        """The sum of ``c*term`` for the given pairs. The gaps of the equations add up to how it is taken apart."""
        (c, term), *others = parts
        whole, equations = self.over(c * term), [] if c is ONE else [self.over(term).law("factor", c=c)]
        for c, term in others:
            equations.append(self.over(term).law("linearity", c=c, g=whole.body))
            whole = self.over(c * term + whole.body)
        return whole, equations


def known_as(context: Context, claim: Expr) -> Theorem | None:
    """A claim that is there already, perhaps with other names for its bound variables."""
    known = context.recall(claim) or context.recall(standardised(claim))
    return known and restated(context, known, claim)


def require_defined(context: Context, term: Expr) -> None:
    """Within a closed form, where each doubt about a parameter gives a case."""
    for node in () if context.holds(defined(term)) else evaluated_parts(term):
        if not context.holds(defined(node)):
            if isinstance(node, Binder) or node.op == "Piecewise":
                raise Stuck
            divisors = factors_of(normal_form(node.args[1]).top)[1] if node.op == "/" else []
            if not all(decide(context, c) for c in [unequal(base, 0) for base, _ in divisors] or [defined_when(node)]):
                raise Stuck


def by_its_terms(context: Context, goal: Expr) -> Theorem | None:
    """Defined, real or whole, as each term is."""
    [node] = goal.args
    if node.op not in OPERATORS:
        return None
    return known_as(context, goal) or Operator(context, node).law(goal.op.lower())
