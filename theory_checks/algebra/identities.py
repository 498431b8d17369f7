"""Proves that two trees are equal: by normal forms, and then by continuity, cases, squares or derivatives."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ..budget import Budget
from ..prove import regions, signs
from ..prove.facts import Facts
from ..prove.proof import Proof, all_proved
from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import substitute
from ..terms.logic import at_most, negate
from ..terms.tree import ZERO, Binder, Expr, Kind, Number, Symbol
from ..terms.variables import Variable
from . import induction, neighbourhoods, powers, splitting
from .context import Context
from .forms import Atom, Form
from .polynomials import Declined, Exponent
from .probe import Probe
from .reduction import residue
from .regularity import is_analytic
from .substitution import nested_atoms, radicals, substituted

_METHOD = "algebra"
_DEEPEST, _MOST_ROOTS = 5, 3
_SHORT = 16
_SIDE_CONDITION_WORK = 4_000


def prove_identity(left: Expr, right: Expr, facts: Facts, budget: Budget) -> Proof | None:
    """A proof that the two are equal wherever the facts hold and both are defined."""
    return _Identity(left, right, facts, budget, _DEEPEST).proof()


def _every(proofs: Iterable[Proof | None], text: str, *subjects: object) -> Proof | None:
    premises = all_proved(proofs)
    return None if premises is None else Proof(_METHOD, text, subjects, tuple(premises))


def _vanishes_for_either_root(context: Context, form: Form, roots: int) -> bool:
    """A square root is one of two values that are simpler; it need not be known which."""
    for atom in reversed(radicals(form)) if roots else ():
        if atom.op == "root" and not atom.is_closed:
            root = powers.either_root(context, atom.args[0])
            if atom not in nested_atoms(root):
                choices = (partial(_power_with_root, context, atom, root * sign) for sign in (1, -1))
                rests = (residue(context, substituted(context, form, {atom: choice})) for choice in choices)
                return all(not rest or _vanishes_for_either_root(context, rest, roots - 1) for rest in rests)
    return False


def _power_with_root(context: Context, atom: Atom, root: Form, e: Exponent) -> Form:
    return root if 2 * e == 1 else context.raised(atom, e)


@dataclass
class _Identity:
    left: Expr
    right: Expr
    facts: Facts
    budget: Budget
    depth: int
    generic: frozenset[Symbol] = frozenset()
    """Variables that may avoid a closed set with no interior."""

    def proof(self) -> Proof | None:
        context = Context(self.left - self.right, self.facts, self.budget)
        context.knows.generic = self.generic
        with suppress(Declined):
            if self.depth < _DEEPEST and signs.is_contradictory(context.facts):
                return Proof(_METHOD, "there is no such point")
            rest = residue(context, context.form(context.expr))
            if not rest:
                return self._by_normal_form(context)
            if self.depth and not Probe(context).refutes():
                return next(filter(None, self._arguments(context, rest)), None)
        return None

    def _by_normal_form(self, context: Context, *remarks: str) -> Proof:
        steps = tuple(Proof(_METHOD, text, subjects) for text, subjects in context.steps)
        text = ", ".join(["{} == {}, as they have the same normal form", *remarks])
        return Proof(_METHOD, text, (self.left, self.right), steps)

    def _next(self, facts: Facts, sides: Iterable[Expr] = (), generic: frozenset[Symbol] = frozenset()) -> Proof | None:
        left, right = sides or (self.left, self.right)
        return _Identity(left, right, facts, self.budget, self.depth - 1, self.generic | generic).proof()

    def _arguments(self, context: Context, rest: Form) -> Iterator[Proof | None]:
        if pinned := splitting.pinned(context):
            yield self._by_cases(pinned)
            return
        if not self.generic and (growing := induction.growing_derivatives(context.expr)):
            yield self._by_induction(*growing)
        doubts = list(dict.fromkeys(c for atom in nested_atoms(rest) for c in context.doubts.get(atom, ())))
        doubts += [doubt for doubt in dict.fromkeys(context.unplaced) if not context.knows(doubt)]
        if _vanishes_for_either_root(context, rest, _MOST_ROOTS):
            yield self._by_normal_form(context, "with either sign of each square root")
        if doubts and not self.generic:
            yield self._by_continuity(context, doubts)
        if cases := splitting.cases(context, rest, doubts):
            yield self._by_cases(cases)
        if self.depth >= _DEEPEST - 1 and not self.generic:
            yield from (self._by_side_condition(context, doubt) for doubt in doubts[:3])
            if any(e.denominator == 2 for _, e in rest.powers):
                yield self._by_squares(context)
            moving = context.tree(rest).free
            yield from (self._by_derivative(x) for x in self.facts.symbols if x in moving and x.kind <= Kind.COMPLEX)

    def _at(self, facts: Facts, x: Symbol, value: Expr, *new: Variable) -> Proof | None:
        sides = [substitute(side, {x: value}) for side in (self.left, self.right)]
        return _every([self._next(regions.substituted(facts, x, value, *new), sides)], "where {} = {}:", x, value)

    def _by_cases(self, cases: list[splitting.Case]) -> Proof | None:
        return _every(map(self._in_case, cases), "{} == {}, by cases", self.left, self.right)

    def _in_case(self, case: splitting.Case) -> Proof | None:
        if isinstance(case, splitting.Value):
            return None if case.symbol in self.generic else self._at(self.facts, case.symbol, case.value, *case.new)
        return _every([self._next(self.facts.assume(case))], "where {}:", case)

    def _by_continuity(self, context: Context, doubts: list[Expr]) -> Proof | None:
        moving = [x for x in self.facts.symbols if any(x in doubt.free for doubt in doubts)]
        free = neighbourhoods.free_to_move(self.facts, moving)
        generic = frozenset(x for x in free if is_analytic(context, context.expr, {x: x}, []))
        if not generic or (len(generic) > 1 and not is_analytic(context, context.expr, {x: x for x in generic}, [])):
            return None
        proof = self._next(neighbourhoods.opened(self.facts, generic), generic=generic)
        names = ", ".join(sorted(x.name for x in generic))
        return _every([proof], "both sides are continuous in {}, so a dense set of values is enough", names)

    def _shown(self, condition: Expr, facts: Facts) -> Proof | None:
        from ..prove.goals import prove

        with self.budget.at_most(_SIDE_CONDITION_WORK):
            return prove(condition, facts, self.budget)
        return None

    def _by_side_condition(self, context: Context, doubt: Expr) -> Proof | None:
        if doubt in self.facts.conditions or context.knows(negate(doubt)) or not Probe(context).meets(doubt):
            return None
        reason = self._shown(doubt, context.facts)
        return reason and _every([reason, self._next(self.facts.assume(doubt))], "{} == {}", self.left, self.right)

    def _by_squares(self, context: Context) -> Proof | None:
        if residue(context, context.form(self.left**2 - self.right**2)):
            return None
        for sign in 1, -1:
            orders = [at_most(0, sign * side) for side in (self.left, self.right)]
            if all(map(Probe(context).meets, orders)):
                reasons = (
                    Proof(_METHOD, "{}", (order,)) if context.knows(order) else self._shown(order, context.facts)
                    for order in orders
                )
                return _every(reasons, "{} and {} have the same square and the same sign", self.left, self.right)
        return None

    def _by_derivative(self, x: Symbol) -> Proof | None:
        difference = self.left - self.right
        for region in neighbourhoods.connected(self.facts, x):
            context = Context(ZERO, region.facts, self.budget)  # Nothing is assumed to be defined.
            if not is_analytic(context, difference, {x: x}, []):
                continue
            with suppress(NoDerivative):
                slope = derivative(difference, x)
                if not is_analytic(context, slope, {x: x}, []) or not (flat := self._next(region.facts, (slope, ZERO))):
                    return None
                start = next(filter(None, (self._at(region.facts, x, point) for point in region.points)), None)
                ends = (self._at(self.facts, x, end) for end in region.ends)
                text = "{} == {}, as they agree at a point, and their derivatives in {} agree on a connected set"
                return start and _every([flat, start, *ends], text, self.left, self.right, x)
        return None

    def _by_induction(self, n: Symbol, x: Symbol, nodes: list[Binder]) -> Proof | None:
        """For derivatives whose order grows with n: the identity for n + 1 is the derivative of that for n."""
        low = signs.bounds(n, self.facts).low
        if not -_SHORT < low < _SHORT or not neighbourhoods.free_to_move(self.facts, [x]):
            return None
        rest = neighbourhoods.opened(regions.without(n, self.facts), frozenset([x]))
        ray = rest.declare(Variable(n, Number(int(low)), low_open=False))
        step = induction.step(self.left - self.right, nodes, n, ray, self.budget)
        if step is None or not neighbourhoods.free_to_move(rest, [x]):
            return None
        start = substitute(step.claim, {n: int(low)}), ZERO
        proofs = (self._next(facts, sides) for facts, sides in ((rest, start), (step.facts, step.sides)))
        text = "{} == 0, by induction on {}: each case is a multiple of the derivative of the one before"
        return _every(proofs, text, step.claim, n)
