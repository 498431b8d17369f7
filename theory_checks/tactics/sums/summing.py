"""Sums the hypotheses: bounds the term of a sum by the difference of a potential, plus a formula."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, total
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.binding import bind
from ...terms.build import body_at, call
from ...terms.kinds import kind
from ...terms.logic import ORDERS, RELATIONS, at_most
from ...terms.sorts import shape, sort_of
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..abstraction import has_sequences, in_scalars
from ..closed_forms import closed_form
from ..context import Context, Stuck
from ..instances import instances, opaque_terms
from ..linear import Row, rows_of
from ..rewriting import right_side
from ..signs import form_of_gap
from ..univariate import NOUGHT, by_powers, value_at
from .invariants import latest_parts
from .linearity import separated
from .operators import Operator, among_numbers, operators_in
from .recurrences import by_recurrences, multiple_of, squared
from .termwise import Sums, by_range

_MOST_STEPS, _MOST_BRANCHES, _MOST_TRIED = 4, 2, 2


class Bound(NamedTuple):
    """The term is ``rest``, plus the growth of the potential from k to k + 1, plus reasons that are not negative."""

    rest: Form
    potential: Form = NOUGHT
    reasons: tuple[Term, ...] = ()


def by_summing(context: Context, goal: Expr) -> Theorem | None:
    """A recurrence may say nothing at one end of the range. Then that term is left out."""
    if goal.op not in ORDERS or goal.is_plain:
        return None
    form = form_of_gap(context, goal)
    for whole, sums in _ranges(context, goal, form):
        has_terms = context.holds(at_most(whole.low, whole.high))
        shorter = [whole.over(high=canonical(whole.high - 1)), whole.over(low=canonical(whole.low + 1))]
        for summand in (_Summand(whole, part, sums, goal) for part in [whole, *shorter * bool(has_terms)]):
            bounds = summand.bounds(Bound(summand.term))
            for _ in range(_MOST_TRIED):
                bound = None
                with context.trying(1 / 3):
                    bound = next(bounds, None)
                with context.trying(3 / 4):
                    if bound:
                        return context.by(rules.remark, "summing the hypotheses", summand.proved(bound).conclusion)
    return None


def _ranges(context: Context, goal: Expr, form: Form) -> Iterator[tuple[Operator, Sums]]:
    """Those of the sums; and with no sums, those on which a parameter of the goal bounds a sequence."""
    groups = [sums for sums in by_range(form)[0] if not all(node.is_plain for node in sums)]
    nodes: list[Expr] = [next(iter(sums)) for sums in groups] or [
        bind("Sum", fact.variable, ZERO, *fact.args[0].args) for fact, _ in _uniform_bounds(context, goal)
    ]
    for node, sums in zip(nodes, groups or [{} for _ in nodes], strict=True):
        if {*node.args}.isdisjoint(INFINITIES):
            yield Operator(context, node, goal), sums


def _uniform_bounds(context: Context, goal: Expr) -> Iterator[tuple[Binder, Symbol]]:
    """The facts that bound a finite sequence by a parameter of the goal that is known by nothing else."""
    facts = [fact.conclusion for fact in context.facts]
    for fact in facts:
        if isinstance(fact, Binder) and fact.op == "ForAll" and fact.args[0].op == ".." and fact.body.op == "<=":
            for x in fact.body.args:
                if isinstance(x, Symbol) and x in goal.free and sum(x in other.free for other in facts) == 1:
                    yield fact, x


class _Summand:
    """The sums of a goal over one range, taken as one, on a part of that range."""

    def __init__(self, whole: Operator, part: Operator, sums: Sums, goal: Expr) -> None:
        self.whole, self.part, self.goal, self.k = whole, part, goal, whole.k
        self.context, self.inside = whole.context, part.inside
        self.parts = [(c.tree, body_at(node, self.k)) for node, c in sums.items()]
        form = normal_form(gap(goal))
        rest = form - total(c * normal_form(node) for node, c in sums.items())
        self.uniform = {x: fact for fact, x in _uniform_bounds(self.context, goal)}
        shared = total(each for each in rest.cancelled().summands() if self.uniform.keys() & each.tree.free)
        self.share = (shared / normal_form(whole.high - whole.low + 1)).cancelled()
        """Of the parts with a uniform bound, for each term."""
        self.term = (total(normal_form(c * term) for c, term in self.parts) + self.share).cancelled()
        facts = (fact.conclusion for fact in self.context.facts if fact.conclusion.op in RELATIONS)
        self.seen: set[Form] = set()
        self.other_sums = {canonical(node) for node in operators_in(rest.cancelled().tree, *facts)}

    def bounds(self, bound: Bound, steps: int = _MOST_STEPS) -> Iterator[Bound]:
        """Those whose rest has no term of a sequence, unless its sum occurs elsewhere."""
        if not (unknown := self._unknown(bound.rest)):
            yield bound
            return
        self.seen.add(bound.rest)
        options = [each for each in self._steps(bound, unknown) if each.rest not in self.seen] if steps else []
        options.sort(key=lambda each: (each.reasons != bound.reasons, len(self._moving(self._unknown(each.rest)))))
        if options and not self._unknown(options[0].rest):
            yield options.pop(0)
        if bound.potential and self._is_not_negative(unknown):
            reason = ONE, ((at_most(0, unknown.tree), 1),)
            yield Bound((bound.rest - unknown).cancelled(), bound.potential, (*bound.reasons, reason))
        for option in options[:_MOST_BRANCHES]:
            yield from self.bounds(option, steps - 1)

    def _is_not_negative(self, form: Form) -> bool:
        there = self.inside.knowing(*instances(self.inside, opaque_terms(form.tree)))
        with self.context.trying(1 / 3):
            return bool(in_scalars(there.at_depth(min(there.depth, 1)), at_most(0, form.tree)))
        return False

    def _unknown(self, form: Form) -> Form:
        return total(
            normal_form(c * term)
            for c, term in separated(form, self.k)
            if self.uniform.keys() & c.free
            or not (term.is_plain or canonical(self.part.over(term).node) in self.other_sums)
        )

    def _moving(self, form: Form) -> list[Atom]:
        return [a for a in form.atoms if a.tree in self.uniform or (self.k in a.tree.free and not a.tree.is_plain)]

    def _steps(self, bound: Bound, unknown: Form) -> Iterator[Bound]:
        """Telescoping; and each multiple of a new hypothesis that takes an unknown out, with telescoping after it."""
        yield self._telescoped(bound)
        used = {factors[-1] for _, factors in bound.reasons}
        for row in (row for row in self._rows(unknown) if row.factors[-1] not in used):
            views = dict.fromkeys([row.form, self._telescoped(Bound(row.form)).rest])
            powers = ((by_powers(unknown, a), by_powers(view, a)) for view in views for a in self._moving(view))
            ratios = ((mine[e] / its[e]).cancelled() for mine, its in powers for e in its if e and e in mine)
            for ratio in dict.fromkeys(ratios):
                is_a_weight = all(atom.tree.op == "apply" for atom in self._moving(ratio))
                if is_a_weight and (reason := multiple_of(self.inside, ratio, row)):
                    rest = (bound.rest - ratio * row.form).cancelled()
                    yield self._telescoped(Bound(rest, bound.potential, (*bound.reasons, reason)))

    def _rows(self, form: Form) -> Iterator[Row]:
        """Lengths are also compared by their squares, and equal vectors are as far from any vector of the goal."""
        inside = self.inside
        bounded = [body_at(fact, self.k) for x, fact in self.uniform.items() if x in form.tree.free]
        terms = (term for tree in (form.tree, *bounded) for term in opaque_terms(tree))
        for fact in (each.conclusion for each in instances(inside, terms)):
            if fact.op == "==" and kind(fact.args[0]) is Kind.VECTOR:
                hole = inside.fresh("hole", sort_of(fact.args[0]), fact)
                centres = sorted((x for x in self.goal.free if x.sort == hole.sort), key=str)
                for offset in [*(hole - x for x in centres), hole]:
                    equation = inside.by(rules.congruence, call("norm", offset) ** 2, ((hole, fact),))
                    yield from rows_of(inside, equation.conclusion)
            yield from (*rows_of(inside, fact), *squared(inside, fact))
        for atom in self._moving(form):
            if atom.tree.op == "norm" and len(atom.tree.args) == 1 and (vector := atom.tree.args[0]).op == "+":
                x, *others = vector.args
                if all(self.k in part.free for part in vector.args):
                    triangle = inside.lemma("norms.triangle", d=shape(x)[0], x=x, y=add(*others), p=2)
                    yield from rows_of(inside, triangle.conclusion)

    def _telescoped(self, bound: Bound) -> Bound:
        """Where a sequence occurs at two indices, the parts with the later one are the potential at k + 1."""
        k, rest, later = self.k, bound.rest, latest_parts(bound.rest, self.k)
        potential = value_at(later, k, k - 1)
        if not later or not self.context.holds(defined(self.part.at(self.part.low, potential.tree))):
            return bound
        return Bound((rest - later + potential).cancelled(), bound.potential + potential, bound.reasons)

    def proved(self, bound: Bound) -> Theorem:
        """The goal, from what is left of it once the bound is summed."""
        context, part, potential = self.context, self.part, bound.potential.cancelled().tree
        growth = [(-ONE, part.at(self.k + 1, potential) - potential)] if bound.potential else []
        rests = _by_coefficients((self.share - bound.rest).cancelled(), self.k)
        excess, equations = part.combination([*self.parts, *growth, *rests])
        self.inside.by(rules.combination, at_most(0, excess.body), bound.reasons)
        summed: list[tuple[Expr, Theorem]] = [
            (ONE, each) for each in (excess.law("sum_bounds.sums_nonnegative"), *equations)
        ]
        summed += [(c, part.over(term).law("differences", g=potential)) for c, term in growth]
        summed += [(c, found) for c, term in rests if (found := _elementary_value(part.over(term)))]
        summed += [(-c, each) for c, term in self.parts for each in self._end_apart(term)]
        terms = tuple((c, ((theorem.conclusion, 1),)) for c, theorem in summed)
        left = gap(self.goal) - add(*(c * gap(theorem.conclusion) for c, theorem in summed))
        rest, bounds = _without_distances(context, normal_form(left))
        remaining = Call(self.goal.op, (ZERO, rest.tree))
        _after_summing(context, remaining)
        return context.by(rules.combination, self.goal, (*terms, *bounds, (ONE, ((remaining, 1),))))

    def _end_apart(self, term: Expr) -> list[Theorem]:
        if self.part is self.whole:
            return []
        is_first = self.part.high is self.whole.high
        cut = self.whole.over(term).law("split", c=self.whole.low if is_first else self.part.high)
        return [cut, self.context.by(rules.written_out, right_side(cut).args[not is_first])]


def _without_distances(context: Context, form: Form) -> tuple[Form, list[Term]]:
    """With the given bounds for the squares of distances that it subtracts, such as that of the first point."""
    reasons = []
    for row in (row for fact in context.facts for row in squared(context, fact.conclusion)):
        for atom in [atom for atom in row.form.atoms if atom.tree.op == "norm" and has_sequences(atom.tree)][:1]:
            mine, its = (by_powers(each, atom).get(2) for each in (form, row.form))
            if mine and its and (reason := multiple_of(context, ratio := (mine / its).cancelled(), row)):
                form = (form - ratio * row.form).cancelled()
                reasons.append(reason)
    return form, reasons


def _after_summing(context: Context, goal: Expr) -> None:
    """If a sum of formulas is left, it is bounded apart from the last terms of the sequences."""
    whole = normal_form(goal.args[1])
    formulas = total(part for part in whole.summands() if part.tree.is_plain).cancelled()
    if operators_in(formulas.tree) and (sign := context.holds(at_most(0, (whole - formulas).cancelled().tree))):
        alone = among_numbers(context).prove(Call(goal.op, (ZERO, formulas.tree)))
        context.by(rules.combination, goal, tuple((ONE, ((each.conclusion, 1),)) for each in (sign, alone)))
    elif not by_recurrences(context, goal, insists=goal.is_plain):
        raise Stuck


def _by_coefficients(form: Form, k: Symbol) -> list[tuple[Expr, Expr]]:
    """As a sum of ``c*term``. Formulas whose coefficients differ by a number stay together, as they may telescope."""
    formulas: dict[Form, Expr] = {}
    others = []
    for c, term in separated(form, k):
        if term.is_plain and k in term.free:
            scale, core = normal_form(c).primitive
            formulas[core] = formulas.get(core, ZERO) + Number(scale) * term
        else:
            others.append((c, term))
    return [*others, *((core.tree, canonical(term)) for core, term in formulas.items())]


def _elementary_value(operator: Operator) -> Theorem | None:
    """A closed form with a special function is harder to bound than its sum."""
    if operator.k not in operator.body.free:
        return operator.law("constant", c=operator.body)
    found = closed_form(operator.context, operator.node) if operator.node.is_plain else None
    ops = {node.op for node in walk(right_side(found))} if found else set()
    return found if ops.isdisjoint(("zeta", "digamma", "loggamma", "hyper", "polylog", "Piecewise")) else None
