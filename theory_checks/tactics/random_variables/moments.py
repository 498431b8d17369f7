"""Writes each total through the totals of monomials, and gathers what is known of those."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity, real
from ...terms.build import call
from ...terms.logic import RELATIONS, any_of, at_most, equal, is_guarded, less, negate
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Number, as_integer, walk
from ..context import FAILURES, Context
from ..logic import without_other_sums
from ..ranges import known_bounds
from ..rewriting import chained, equal_by_algebra, flipped, rewritten, right_side, simplified
from .conditioning import by_a_given_mean, given_bounds, without_a_condition
from .existence import indices_in
from .independence import by_independence, by_the_same_law, family_of, independent_terms, square_of_a_sum
from .numbers import among_numbers, plainly_true, unknown_terms
from .spaces import Space, everywhere, is_a_finite_sum, said_of

_MOST_MONOMIALS = 150


def has_means(tree: Expr) -> bool:
    return not tree.is_plain and any(node.op == "Mean" for node in walk(tree))


def has_sums(tree: Expr) -> bool:
    return any(map(is_a_finite_sum, walk(tree)))


class Moments:
    """A moment is the total of a monomial, in normal form. ``values`` has those that an equation gives."""

    def __init__(self, space: Space, *trees: Expr) -> None:
        self.values, self._expansions, self._bounded = dict[Expr, Theorem](), dict[Expr, Theorem | None](), set[Expr]()
        context, indices = space.context.at_depth(0), indices_in(*trees)
        if space.is_random and not any(map(has_sums, trees)):  # To read them would lead under one sum after another.
            context = context.without(
                {f.conclusion for f in context.facts if has_means(f.conclusion) and has_sums(f.conclusion)}
            )
        for _ in range(2 if indices else 0):  # A fact may have two indices.
            context = context.knowing(*(each for fact in context.facts for each in said_of(context, fact, indices)))
        self.space = space.within(context.knowing(*_decided(context)))
        context = self.context
        formulas = (fact.conclusion for fact in context.facts)
        given = [f for f in formulas if f.op in RELATIONS and not is_against_infinity(f) and space.totals_in(f)]
        for weight in () if space.is_random else self.space.weights:
            with suppress(*FAILURES):
                low, high = space.domain.args
                at_most_1 = self.space.lemma("averages.sum_weights", w=weight, l=low, m=high)
                self.space = self.space.within(self.context.knowing(at_most_1))
        if space.is_random and any(
            node.op == "Conditional" for fact in context.facts for node in walk(fact.conclusion)
        ):
            self.space = self.space.within(self.context.knowing(*given_bounds(self.space)))
        for node in (term for tree in trees for term in unknown_terms(tree)) if space.is_random else ():
            if is_a_finite_sum(node) and not has_means(node):
                self.space = self.space.within(self.context.knowing(*map(context.prove, known_bounds(context, node))))
        self.stated = space.totals_in(*trees, *given)
        for fact in (fact for fact in given if fact.op == "=="):
            with suppress(*FAILURES):
                self._solve(self.expanded_fact(fact).conclusion)
        for node in self.stated:
            self.space = self.space.within(self.context.knowing(*self._bounds(node)))
        known = [fact.conclusion for fact in self.context.facts if fact.conclusion.op in RELATIONS]
        self.facts = [self.expanded_fact(fact) for fact in known if space.totals_in(fact)]
        self._replaced = {fact for fact in known if space.totals_in(fact)}

    @property
    def context(self) -> Context:
        return self.space.context

    def known(self, *trees: Expr) -> Context:
        """With the facts in terms of moments, and with the plain bounds on the moments of these trees."""
        facts = [fact for fact in self.facts if normal_form(gap(fact.conclusion)).rational is None]
        nodes = self.space.totals_in(*trees, *(fact.conclusion for fact in facts))
        bounds = [bound for node in nodes for bound in self._bounds(node)]
        return self.context.without(self._replaced).knowing(*facts, *bounds)

    def expanded(self, term: Expr) -> Theorem | None:
        """``term == the same in moments``, unless it is so already."""
        nodes = [*self.space.totals_in(term), *self._sums_of_means(term)]
        found = {node: self._expansion(node) for node in nodes}
        equations = [each for each in found.values() if each]
        spared = [node for node, each in found.items() if not each]
        return rewritten(self.context, term, equations, spared) if equations else None

    def value(self, term: Expr) -> Expr:
        return right_side(equation) if (equation := self.expanded(term)) else term

    def expanded_fact(self, fact: Expr) -> Theorem:
        """For a relation that is known."""
        changed, reasons = self.expanded_relation(fact)
        return self.space.combined(changed, (ONE, fact), *((-c, formula) for c, formula in reasons))

    def expanded_relation(self, relation: Expr) -> tuple[Expr, list[tuple[Expr, Expr]]]:
        """It in moments; and the multiples of equations whose gaps, with the gap of that, add up to its own."""
        equations = [self.expanded(side) for side in relation.args]
        sides = (right_side(each) if each else side for each, side in zip(equations, relation.args, strict=True))
        signed = zip((ONE, -ONE), equations, strict=True)
        return Call(relation.op, tuple(sides)), [(sign, each.conclusion) for sign, each in signed if each]

    def _sums_of_means(self, term: Expr) -> list[Binder]:
        nodes = evaluated_parts(term) if self.space.is_random else ()
        return [node for node in nodes if isinstance(node, Binder) and is_a_finite_sum(node) and has_means(node)]

    def _solve(self, equation: Expr) -> None:
        form = normal_form(gap(equation))
        for node in sorted(self.space.totals_in(equation), key=lambda node: -node.size):
            slope = None if form.bottom else form.terms.get(normal_form(node).monomial or ())
            value = canonical(node - gap(equation) / Number(slope)) if slope else node
            if slope and canonical(node) not in walk(value):
                self.values[node] = self.space.combined(equal(node, value), (Number(-1 / slope), equation))
                self._expansions.clear()
                return

    def _expansion(self, node: Binder) -> Theorem | None:
        if node not in self._expansions:
            self._expansions[node], found = None, None
            try:
                with suppress(*FAILURES):
                    self.context.prove(defined(node))
                    found = self.values.get(node) or self._step(node)
                if found and (further := self.expanded(right_side(found))):
                    found = chained(self.context, found, further)
            finally:
                del self._expansions[node]
            self._expansions[node] = found
        return self._expansions[node]

    def _step(self, node: Binder) -> Theorem | None:
        """One law that brings the node nearer to moments."""
        space, found = self.space, None
        with suppress(*FAILURES):
            if space.is_random and node.op == "Sum":
                found = self._term_by_term(node)
            else:
                body = space.body(node)
                parts, rest = space.parts(body)
                if parts == [(ONE, canonical(body))] and not normal_form(rest):
                    found = self._of_a_monomial(canonical(body))
                elif len(parts) <= _MOST_MONOMIALS and all(space.has_a_total(term) for _, term in parts):
                    found = space.linear(body, parts, rest)
        if found and canonical(right_side(found)) is not canonical(node):
            return space.combined(equal(node, right_side(found)), found)
        return None if canonical(node) is node else equal_by_algebra(self.context, node, canonical(node))

    def _of_a_monomial(self, body: Expr) -> Theorem | None:
        space = self.space
        space.has_a_total(body)
        if is_guarded(body):
            return space.without_its_guard(body)
        if space.is_random and (found := without_a_condition(space, body) or by_a_given_mean(space, body)):
            return found
        if found := self._along_a_vector(body):
            return found
        if found := self._simplified(body):
            return found
        if not space.is_random:
            return None
        if isinstance(body, Binder) and body.op in ("Sum", "Product") and {*body.args}.isdisjoint(INFINITIES):
            return self._of_a_family(body)
        if body.op == "**" and body.args[1] is Number(2):
            base = body.args[0].args[0] if body.args[0].op == "norm" and not body.args[0].args[1:] else body.args[0]
            if isinstance(base, Binder) and is_a_finite_sum(base):
                return square_of_a_sum(space, base)
        return by_independence(space, body, space.has_a_total) or by_the_same_law(space, body)

    def _of_a_family(self, body: Binder) -> Theorem:
        space, (low, high) = self.space, body.args
        terms, name = family_of(body.variable, body.body), f"random_variables.{'vector_' * bool(shape(body))}sum"
        if body.op == "Product":
            indices = Space.of_indices(space.context, body.args, body)
            there = indices.context.knowing(independent_terms(indices, indices.body(body)))
            return indices.within(there).lemma("independence.product_of_family", F=terms, a=low, b=high)
        indices = Space.of_indices(space.inside, body.args, body)
        if has_sums(body.body) and (equation := moments_of(indices, body).expanded(body)):
            return self._equal_to(body, equation)
        return space.lemma(name, F=terms, G=terms, a=low, b=high)

    def _simplified(self, body: Expr) -> Theorem | None:
        """So that ``Abs(p - q)`` and ``Abs(q - p)``, or ``sqrt(p*q)`` and ``sqrt(p)*sqrt(q)``, give one moment."""
        space, inside = self.space, without_other_sums(self.space.inside, ONE)
        if not shape(body) and any(
            node.op in ("Abs", "sqrt") or (node.op == "**" and as_integer(node.args[1]) is None)
            for node in evaluated_parts(body)
        ):
            everywhere(inside, defined(body))
            if canonical(right_side(equation := simplified(inside, body))) is not body:
                return self._equal_to(body, equation)
        if body.op in ("Min", "Max") and not space.is_random:
            (x, y), sign = body.args, 1 if body.op == "Max" else -1
            other = (x + y + sign * call("Abs", x - y)) / 2
            return space.law("congruence", body, lambda there, goal: among_numbers(there.at_depth(2), goal), g=other)
        return None

    def _equal_to(self, body: Expr, equation: Theorem) -> Theorem:
        space, other = self.space, right_side(equation)
        if space.is_random:  # The new body has a mean, as the old one has.
            space.law("congruence", other, lambda there, _: flipped(there, equation), g=body)
        return space.law("congruence", body, g=other)

    def _along_a_vector(self, body: Expr) -> Theorem | None:
        """The total of an inner product with a constant vector, from the total of the other."""
        space = self.space
        for atom, power in normal_form(body).monomial or ():
            sides = sorted(atom.tree.args, key=space.varies) if atom.tree.op == "dot" and power == 1 else []
            if sides and not space.varies(sides[0]) and not shape(body):
                v, u = sides[0], canonical(canonical(body / atom.tree) * sides[1])
                if space.is_random:
                    return space.lemma("random_variables.dot", U=u, v=v)
                return space.lemma("vector_sums.dot", f=u, v=v, a=space.domain.args[0], b=space.domain.args[1])
        return None

    def _term_by_term(self, node: Binder) -> Theorem | None:
        """A sum of means, with its term in moments."""
        indices = Space.of_indices(self.context, node.args, node)
        term = indices.body(node)
        indices.inside.prove(defined(term))
        equation = moments_of(Space.of_outcomes(indices.inside), term).expanded(term)
        new = canonical(right_side(equation)) if equation else term
        if indices.varies(new) and canonical(new) is canonical(term):
            return None

        def at_the_index(there: Context, goal: Expr) -> Theorem:
            return indices.within(there).combined(goal, *filter(None, [equation]))

        if indices.varies(new):
            return indices.law("congruence", term, at_the_index, g=new)
        return indices.linear(term, [], new, at_the_index)

    def _bounds(self, node: Binder) -> list[Theorem]:
        def find() -> list[Theorem]:
            space, body, found = self.space, self.space.body(node), list[Theorem]()
            if shape(node) or not self.context.holds(real(node)):
                return found
            low, high = space.ends(body) if space.is_random else (None, None)
            if sign := self._sign(body):
                found.append(space.combined(Call(sign.conclusion.op, (ZERO, node)), sign))
            for c, end in ((ONE, low), (-ONE, high)):
                with suppress(*FAILURES):
                    if end and not (end is ZERO and c is ONE):
                        bound = space.averaged([(c, body)], -c * end, each=plainly_true)
                        found.append(space.combined(at_most(end, node) if c is ONE else at_most(node, end), bound))
            return found

        return Context(self.context.search).once((Moments, node, self.context.assumptions), find)

    def _sign(self, body: Expr) -> Theorem | None:
        space = self.space
        if plainly_true(space.inside, less(ZERO, body)):
            return space.law("positive", body)
        if not plainly_true(space.inside, at_most(ZERO, body)):
            return None
        for weight in () if space.is_random else space.weights:
            if plainly_true(space.inside, any_of(at_most(weight, ZERO), less(ZERO, body))):
                low, high = space.domain.args
                return space.lemma("averages.sum_positive", X=body, w=weight, l=low, m=high)
        return space.law("nonnegative", body)


def _decided(context: Context) -> Iterator[Theorem]:
    """The second of two alternatives on means, where the first plainly fails, as in ``i == j or Cov(...) == 0``."""
    for fact in (each.conclusion for each in context.facts if each.conclusion.op == "or"):
        first, second = fact.args[0], any_of(*fact.args[1:])
        if first.is_plain and has_means(second) and plainly_true(context, negate(first)):
            refuted = context.assuming(first).by(rules.contradiction, first, second)
            yield context.by(rules.cases, fact, second, each=lambda *_: refuted)  # noqa: B023


def moments_of(space: Space, *trees: Expr) -> Moments:
    return space.context.once((Moments, space.point, space.domain, trees), lambda: Moments(space, *trees))
