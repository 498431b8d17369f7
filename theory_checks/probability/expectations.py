"""An expectation over a scalar law as a tree without one, which has the same value and the same undefined points."""

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed

from ..budget import Budget, Exhausted
from ..numerics.ranges import is_finite
from ..prove import signs
from ..prove.definedness import continuous_where
from ..prove.facts import Facts
from ..semantics.conditions import tidy
from ..terms.arithmetic import add
from ..terms.binding import bind
from ..terms.build import call, replace, substitute
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, all_of, at_most, equal, less
from ..terms.tree import (
    FALSE,
    INFINITIES,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Expr,
    Kind,
    Number,
    Symbol,
    as_integer,
    walk,
)
from ..terms.variables import Variable
from .events import is_threshold, peeled
from .kinks import by_cases, decisions, taken
from .knowledge import assuming, cases, clamped, decided, either, guarded, has, is_real, plainer, rewritten, shown
from .laws import FAMILIES, Law
from .moments import moment
from .terms import Term, Unsuited, is_tame, terms, times

STANDARD = Call("Normal", (ZERO, ONE))
_MOST_ATOMS, _MOST_DECISIONS = 8, 150


def without_expectations(expr: Expr, facts: Facts) -> Expr:
    """Leaves only those over vectors, and those over a law that is not known well enough."""
    return rewritten(expr, facts, expectation_rule)


def expectation_rule(node: Expr, facts: Facts) -> Expr | None:
    if not isinstance(node, Binder) or node.op != "Expect":
        return None
    if node.args[0].op not in FAMILIES:
        return node
    law = Law(without_expectations(node.args[0], facts))
    valid = decided(validity(law), facts)
    if valid is FALSE:
        return guarded(ZERO, law.valid)
    facts = assuming(facts, valid)
    law, x, body = standardised(law, node, facts)
    body = without_expectations(body, facts.declare(law.support(x)))
    try:
        return guarded(expected(body, x, law, facts), valid)
    except Unsuited:
        return node


def validity(law: Law) -> Expr:
    defined = (at_most(part, part) for part in law.node.args if part.op not in ("number", "symbol") or kind(part) > 1)
    return all_of(*defined, tidy(law.valid))


def standardised(law: Law, node: Binder, facts: Facts) -> tuple[Law, Symbol, Expr]:
    """The law, its variable under a new name, and the body. A Gaussian law becomes the standard one."""
    x = facts.fresh(node.variable, node.variable.kind, node, law.node)
    if law.name != "Normal":
        return law, x, substitute(node.body, {node.variable: x})
    mean, deviation = law.node.args
    return Law(STANDARD), x, substitute(node.body, {node.variable: mean + deviation * x})


def expected(body: Expr, x: Symbol, law: Law, facts: Facts) -> Expr:
    if x not in body.free:
        return body
    if has(body, "Expect"):
        raise Unsuited
    if x.kind is Kind.INTEGER and (count := as_integer(law.high)) is not None and count <= _MOST_ATOMS:
        return _enumerated(body, x, law, facts)
    body = replace(body, {node: node.args[0].args[0] ** node.args[1] for node in walk(body) if _is_even_size(node)})
    whole = _Piece(
        x,
        law,
        law.low,
        law.high + 1 if x.kind is Kind.INTEGER and law.high is not INFINITY else law.high,
        Budget(_MOST_DECISIONS),
    )

    def spread(known: Facts) -> Expr:
        with suppress(Exhausted):
            return whole.value(body, known)
        return whole.unsplit(body, known)

    if law.name != "Coordinate":
        return spread(facts)
    if _has_one_form(body, x, facts):
        with suppress(Unsuited):
            return spread(facts)
    on_a_line = (substitute(body, {x: -1}) + substitute(body, {x: 1})) / 2
    return either(at_most(law.node.args[0], 1), facts, lambda known: without_expectations(on_a_line, known), spread)


def _is_even_size(node: Expr) -> bool:
    match node:
        case Call("**", (Call("Abs", (inner,)), Number(power))):
            return bool(power.q == 1 and power.p % 2 == 0 and kind(inner) <= Kind.REAL)
    return False


def _has_one_form(body: Expr, x: Symbol, facts: Facts) -> bool:
    """Whether the moments of a coordinate on a sphere serve for the two points of a line as well."""
    size = call("Abs", x)
    with suppress(Unsuited):
        found = terms(replace(body, {size: x}), x, facts, is_positive=x not in replace(body, {size: ONE}).free)
        return all(t.is_power and is_real(t.coefficient, facts) and shown(at_most(0, t.power), facts) for t in found)
    return False


def _enumerated(body: Expr, x: Symbol, law: Law, facts: Facts) -> Expr:
    """The body need not be defined at an atom that has no mass."""
    assert law.family.weight is not None
    parts = []
    for atom in range(as_integer(law.low) or 0, (as_integer(law.high) or 0) + 1):
        mass = plainer(law.formula(law.family.weight, x=atom), facts)
        if mass is not ZERO:
            value = without_expectations(substitute(body, {x: atom}), facts)
            is_safe = isinstance(mass, Number) or is_real(value, facts) or shown(less(0, mass), facts)
            parts.append(mass * value if is_safe else cases(equal(mass, 0), ZERO, mass * value))
    return add(*parts)


@dataclass(frozen=True)
class _Piece:
    """The part of a law on ``low <= x < high``, where ``low <= high``."""

    x: Symbol
    law: Law
    low: Expr
    high: Expr
    steps: Budget

    def inside(self, facts: Facts) -> Facts:
        if self.x.kind is Kind.INTEGER:
            return facts.declare(
                Variable.closed(self.x, self.low, self.high if self.high is INFINITY else self.high - 1)
            )
        return facts.declare(Variable(self.x, self.low, self.high))

    def value(self, body: Expr, facts: Facts) -> Expr:
        self.steps.spend()
        if self.low is self.high or body is ZERO:
            return ZERO
        for decision in decisions(body, frozenset([self.x])):
            with suppress(Unsuited):
                return self._split(body, decision, facts)
        with suppress(Unsuited):
            return self._by_moments(body, facts)
        return self.unsplit(body, facts)

    def _split(self, body: Expr, decision: Expr, facts: Facts) -> Expr:
        x, inside = self.x, self.inside(facts)
        if self.law.family.weight is None or not all(is_real(side, inside) for side in decision.args):
            raise Unsuited
        if decision.op not in RELATIONS:
            return self.value(replace(body, {decision: by_cases(decision)}), facts)
        if not self._has_real_parameters(decision, facts):
            raise Unsuited
        if x not in decision.free:
            true, false = (taken(body, decision, truth) for truth in (TRUE, FALSE))
            return either(
                decision, facts, lambda known: self.value(true, known), lambda known: self.value(false, known)
            )
        if not is_threshold(decision, x):
            return self.value(taken(body, decision, peeled(decision, x, inside)), facts)
        is_below = decision.args[0] is x
        cut = plainer(decision.args[is_below], facts)
        if x.kind is Kind.INTEGER:
            cut = _rounded("ceiling", cut) if (decision.op == "<") == is_below else _rounded("floor", cut) + 1
        below, above = (taken(body, decision, TRUE if side == is_below else FALSE) for side in (True, False))
        return self._around(cut, below, above, facts)

    def _around(self, cut: Expr, below: Expr, above: Expr, facts: Facts) -> Expr:
        cut = clamped(cut, self.low, self.high, facts)
        return changed(self, high=cut).value(below, facts) + changed(self, low=cut).value(above, facts)

    def _has_real_parameters(self, expr: Expr, facts: Facts) -> bool:
        """Then it does no harm to evaluate them where the piece happens to be empty."""
        if self.x not in expr.free:
            return is_real(expr, facts)
        return all(self._has_real_parameters(arg, facts) for arg in expr.args)

    def _by_moments(self, body: Expr, facts: Facts) -> Expr:
        x = self.x
        self.steps.spend()
        has_atom_at_zero = self.law.family.has_atoms and self.law.name != "Coordinate"
        if not self._has_real_parameters(body, facts) or (has_atom_at_zero and not is_real(body, self.inside(facts))):
            raise Unsuited
        is_positive = self.low not in INFINITIES and shown(at_most(0, self.low), facts)
        if self.law.family.is_symmetric and not is_positive and not self._suits_both_signs(body, facts):
            if self.high not in INFINITIES and shown(at_most(self.high, 0), facts):
                return changed(self, low=-self.high, high=-self.low)._by_moments(substitute(body, {x: -x}), facts)
            return self._halves(body, facts)
        found = terms(body, x, facts, is_positive and x.kind is Kind.REAL)
        if not is_positive and any(term.degree is None for term in found):
            raise Unsuited
        if not all(is_real(part, facts) for term in found for part in term):
            raise Unsuited
        moments = [moment(self.law, _plain(term, facts), self.low, self.high) for term in found]
        value = add(*(times(term.coefficient, part) for term, (part, _) in zip(found, moments, strict=True)))
        return either(
            all_of(*(condition for _, condition in moments)),
            facts,
            lambda known: plainer(without_expectations(value, known), known),
            lambda known: self.unsplit(body, known),
        )

    def _suits_both_signs(self, body: Expr, facts: Facts) -> bool:
        if self.law.name == "Coordinate" and (self.low, self.high) != (-ONE, ONE):
            return False
        with suppress(Unsuited):
            return all(term.degree is not None for term in terms(body, self.x, facts))
        return False

    def _halves(self, body: Expr, facts: Facts) -> Expr:
        mirrored = substitute(body, {self.x: -self.x})
        halves = [(body, self.low, self.high), (mirrored, -self.high, -self.low)]
        ends = [
            [
                end if end is INFINITY else clamped(end, ZERO, INFINITY, facts) if end not in INFINITIES else ZERO
                for end in half[1:]
            ]
            for half in halves
        ]
        pieces = (changed(self, low=low, high=high) for low, high in ends)
        return add(*(piece._by_moments(half[0], facts) for piece, half in zip(pieces, halves, strict=True)))

    def unsplit(self, body: Expr, facts: Facts) -> Expr:
        """The sum or the integral that defines the expectation."""
        may_be_a_sign = self.law.name == "Coordinate" and not shown(less(1, self.law.node.args[0]), facts)
        if self.law.family.weight is None or may_be_a_sign:
            raise Unsuited
        x, inside, weight = self.x, self.inside(facts), self.law.formula(self.law.family.weight, x=self.x)

        def total(part: Expr) -> Expr:
            if x.kind is Kind.REAL:
                return bind("Integral", x, part * weight, self.low, self.high)
            is_safe = is_real(part, inside) or shown(less(0, weight), inside)
            term = part * weight if is_safe else cases(equal(weight, 0), ZERO, part * weight)
            return bind("Sum", x, term, self.low, inside.variables[-1].high)

        return total(body) if self._cannot_cancel(body, facts) else total(body) + 0 * total(call("Abs", body))

    def _cannot_cancel(self, body: Expr, facts: Facts) -> bool:
        """Whether the sum or the integral, if it converges, does so absolutely."""
        x, inside = self.x, self.inside(facts)
        if is_tame(body, x) or shown(at_most(0, body), inside) or shown(at_most(body, 0), inside):
            return True
        values = signs.bounds(body, inside)
        if signs.is_real(body, inside) and is_finite(values.low) and is_finite(values.high):
            return True
        if {self.low, self.high} & {*INFINITIES}:
            return False
        closed = facts.declare(Variable.closed(x, self.low, self.high))
        return x.kind is Kind.INTEGER or (is_real(body, closed) and shown(continuous_where(body, x, closed), closed))


def _plain(term: Term, facts: Facts) -> Term:
    return Term(term.coefficient, *(plainer(part, facts) for part in term[1:]))


def _rounded(direction: str, value: Expr) -> Expr:
    if isinstance(value, Number):
        return Number(value.value.ceil() if direction == "ceiling" else value.value.floor())
    return value if kind(value) is Kind.INTEGER else call(direction, value)
