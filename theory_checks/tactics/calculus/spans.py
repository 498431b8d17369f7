"""The range of an integral, and the steps that hold on any range. Each gives ``Integral(...) == value``."""

from collections.abc import Callable, Iterable, Sequence

from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import real
from ...terms.build import body_at, lambda_
from ...terms.logic import at_most, equal, less
from ...terms.sets import constraints, interval
from ...terms.tree import INFINITIES, INFINITY, MINUS_INFINITY, ONE, Binder, Expr, Kind, Symbol, lift, walk
from ..closed_forms import as_stated, decide, has_operators, with_closed_forms
from ..context import Context, Stuck
from ..matching import statement_of
from ..rewriting import chained, reflexive, rewritten, right_side, simplified
from .integrands import Integrands

_T = Symbol("t")
Evaluation = Callable[[Expr, "Span"], Theorem]
"""Gives the integral of a body over a span, or raises ``Stuck``."""


class Span(Integrands):
    """The reals strictly between two ends, which are in order. x is the lemmas' own variable, if that is free."""

    def __init__(self, outer: Context, x: Symbol, low: Expr, high: Expr) -> None:
        self.outer, self.low, self.high = outer, low, high
        self.is_finite = low not in INFINITIES and high not in INFINITIES
        self.suffix = [["", "_up"], ["_down", "_on_reals"]][low in INFINITIES][high in INFINITIES]
        super().__init__(outer.assuming(*constraints(x, interval(low, high, True, True))), x)

    def between(self, low: Expr, high: Expr) -> "Span":
        return Span(self.outer, self.x, low, high)

    def integral(self, body: Expr) -> Binder:
        return Binder("Integral", self.x, body, (self.low, self.high))

    def lemma(self, name: str, **values: Expr) -> Theorem:
        """With bodies in x for the functions f and g. The ends are a and b, unless these are given."""
        theorem = self.outer.by(rules.lemma, name, self._values(name, values), each=self._premise)
        return as_stated(self.outer, theorem, self._in_x(theorem.conclusion))

    def conclusion(self, name: str, **values: Expr) -> Expr:
        """What the lemma would give."""
        return self._in_x(Step(rules.lemma, name, self._values(name, values)).inference.conclusion)

    def _values(self, name: str, values: dict[str, Expr]) -> tuple[Expr, ...]:
        chosen = {"a": self.low, "b": self.high, **values}
        symbols = statement_of(name).symbols
        return tuple(lambda_(self.x, chosen[s.name]) if s.sort.parameters else lift(chosen[s.name]) for s in symbols)

    def _premise(self, there: Context, premise: Expr) -> Theorem | None:
        if isinstance(premise, Binder) and premise.op == "ForAll":
            return there.by(rules.generalisation, premise, self.x)
        known = there.recall(self._in_x(premise))
        return known and as_stated(there, known, premise)

    def _in_x(self, formula: Expr) -> Expr:
        def renamed(node: Expr) -> Expr:
            if isinstance(node, Binder):
                is_ours = node.op in ("Integral", "Limit", "Continuous") and self.x not in node.free
                return Binder(node.op, self.x, body_at(node, self.x), node.args) if is_ours else node
            return node.with_children([*map(renamed, node.args)])

        return renamed(formula) if any(isinstance(node, Binder) for node in walk(formula)) else formula

    def then(self, equation: Theorem, *values: Theorem) -> Theorem:
        """With the integrals on the right of an equation replaced by their values."""
        useful = [each for each in values if right_side(each) is not each.conclusion.args[0]]
        return (
            chained(self.outer, equation, rewritten(self.outer, right_side(equation), useful)) if useful else equation
        )

    def same(self, body: Expr, known: Theorem) -> Theorem:
        """From the integral of another body, which must be equal to this one on the span."""
        other = _body(known)
        if other is body:
            return known
        return self.then(self.lemma(f"integrals.same{self.suffix}", f=body, g=other), known)

    def combined(self, body: Expr, parts: Iterable[tuple[Expr, Theorem]]) -> Theorem:
        """From the integrals of some functions, with the constants that make the body of them."""
        found = None
        for c, known in parts:
            if found:
                step = self.lemma(f"integrals.linear{self.suffix}", f=_body(found), g=_body(known), c=c)
                found = self.then(step, found, known)
            elif c is ONE:
                found = known
            else:
                found = self.then(self.lemma(f"integrals.multiple{self.suffix}", f=_body(known), c=c), known)
        return self.same(body, found) if found else self.lemma(f"integrals.zero{self.suffix}", f=body)

    def cut(self, body: Expr, point: Expr, evaluation: Evaluation) -> Theorem:
        parts = [evaluation(body, self.between(*ends)) for ends in ((self.low, point), (point, self.high))]
        return self.then(self.lemma(f"integrals.adjacent{self.suffix}", f=body, c=point), *parts)

    def contains(self, point: Expr) -> bool:
        return precedes(self.outer, self.low, point, less) and precedes(self.outer, point, self.high, less)

    def with_own_ends(self, known: Theorem) -> Theorem:
        """A lemma may write the same ends in another way."""
        return _with_ends(self.outer, known, (self.low, self.high))

    def itself(self, body: Expr) -> Theorem:
        """For an integral that is known to converge."""
        return reflexive(self.outer, self.integral(body))


def _body(equation: Theorem) -> Expr:
    node = equation.conclusion.args[0]
    assert isinstance(node, Binder)
    return node.body


def precedes(context: Context, start: Expr, end: Expr, order: Callable[[Expr, Expr], Expr] = at_most) -> bool:
    if start in INFINITIES or end in INFINITIES:
        return start is not INFINITY and end is not MINUS_INFINITY
    return decide(context, order(start, end))


def variable_for(context: Context, *around: Expr) -> Symbol:
    return context.fresh(_T, Kind.REAL, *around)


def oriented(context: Context, node: Binder, evaluation: Evaluation, x: Symbol | None = None) -> Theorem:
    """The evaluation, once the ends are plain and in order."""
    x = x or variable_for(context, node)
    body = body_at(node, x)
    for end in (end for end in node.args if end not in INFINITIES):
        context.prove(real(end))
    low, high = (end if end in INFINITIES else _plain(context, end) for end in node.args)
    span = Span(context, x, low, high)
    if span.is_finite and context.holds(equal(low, high)):
        found = span.lemma("integrals.empty", f=body)
    elif precedes(context, low, high):
        found = evaluation(body, span)
    elif low is high:
        raise Stuck
    else:
        span = span.between(high, low)
        forwards = evaluation(body, span)
        found = span.then(span.lemma(f"integrals.reversed{span.suffix}", f=body), forwards)
    return as_stated(context, _with_ends(context, found, node.args), equal(node, right_side(found)))


def _plain(context: Context, end: Expr) -> Expr:
    return min(canonical(end), right_side(simplified(context, end)), key=lambda each: each.size)


def _with_ends(context: Context, known: Theorem, ends: Sequence[Expr]) -> Theorem:
    integral, value = known.conclusion.args
    holes = [context.fresh(name, Kind.REAL, known.conclusion, *ends) for name in ("low", "high")]
    changed = {
        hole: equal(old, new) for hole, old, new in zip(holes, integral.args, ends, strict=True) if old is not new
    }
    if not changed:
        return known
    places = (hole if hole in changed else end for hole, end in zip(holes, ends, strict=True))
    pattern = equal(integral.with_children([_body(known), *places]), value)
    return context.by(rules.congruence, pattern, tuple(changed.items()))


def with_inner_values(evaluation: Evaluation, body: Expr, span: Span) -> Theorem:
    """The evaluation, once the operators in the body have closed forms."""
    inner = with_closed_forms(span.inside.at_depth(2 * span.inside.depth), body) if has_operators(body) else None
    return span.same(body, evaluation(right_side(inner), span)) if inner else evaluation(body, span)
