"""Instances of the classical inequalities between averages, for the bodies that occur."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts
from ...semantics.definitions import inner_product, size_of
from ...terms.build import body_at, call, replace, substitute
from ...terms.general import OUTCOME
from ...terms.logic import ORDERS, all_of, any_of, at_most, less
from ...terms.sorts import shape
from ...terms.tree import ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Operand, as_integer
from ..context import Context, Method, Stuck, plainly
from ..logic import split
from ..probability.inequalities import event_of
from ..rewriting import left_side, rewritten_back, right_side
from .independence import family_of, variables_in
from .moments import Moments
from .numbers import among_numbers, generically, is_a_formula, plainly_true, unknown_terms
from .spaces import at_a_point, everywhere

Hint = Callable[[], Theorem]
_TWO, _MOST_BODIES = Number(2), 8
_CONVEX_SETS = {"reals": "line", "[]": "closed", "[)": "from", "()": "above", "vectors": "space"}


class Averages:
    """The totals as averages with a weight, which is 1 for an expectation. ``terms`` are what they average."""

    def __init__(self, moments: Moments, goal: Expr, weight: Expr) -> None:
        self.moments, self.goal, self.weight = moments, goal, weight
        self.space = space = moments.space.within(moments.known(goal).at_depth(3))
        nodes = [*space.totals_in(goal), *moments.stated, *moments.values]
        bodies = {canonical(space.body(node)): space.body(node) for node in nodes if isinstance(node, Binder)}
        terms = (self._unweighted(body) for body in bodies.values() if space.varies(body))
        self.terms = [term for term in terms if term and term is not ONE][:_MOST_BODIES]
        self.scalars = [term for term in self.terms if not shape(term)]

    def _unweighted(self, body: Expr) -> Expr | None:
        if not self.space.varies(self.weight):
            return body
        if body.op == "*" and self.weight in body.args:
            return call("*", ONE, *(arg for arg in body.args if arg is not self.weight))
        form = normal_form(body / self.weight)
        is_whole = not form.bottom and all(e > 0 or atom.tree is not self.weight for m in form.terms for atom, e in m)
        return form.tree if is_whole else None

    def average(self, term: Expr) -> Expr:
        return self.space.total(self.weight * term)

    def lemma(self, name: str, each: Method | None = None, /, **values: Operand) -> Theorem:
        space = self.space
        if space.is_random:
            return space.lemma(f"averages.mean_{name}", each or self._condition, **values)
        low, high = space.domain.args
        return space.lemma(f"averages.sum_{name}", each or self._condition, w=self.weight, l=low, m=high, **values)

    def _condition(self, there: Context, goal: Expr) -> Theorem | None:
        """One on the totals is read in moments."""
        if self.space.varies(goal) or not is_a_formula(goal) or not self.space.totals_in(goal):
            return None
        there.prove(defined(goal))
        changed, reasons = self.moments.expanded_relation(goal)
        return self.space.combined(goal, among_numbers(self.moments.known(changed).at_depth(1), changed, 1), *reasons)

    def _is_not_negative(self, term: Expr) -> bool:
        return bool(plainly_true(self.space.inside, at_most(ZERO, term)))

    def hints(self) -> Iterator[Hint]:
        for method in self._spreads, self._jensen, self._function_classes, self._holder, self._hoeffding:
            yield from method()
        for method in self._cauchy_schwarz, self._events, self._association:
            yield from method()

    def _averaged(self, body: Expr) -> Theorem:
        if not self.space.has_a_total(self.weight * body):
            raise Stuck
        return self.space.law("nonnegative", self.weight * body)

    def _spreads(self) -> Iterator[Hint]:
        """A variance is not negative, nor is the product of the distances to the two ends of a range."""
        squares = [term for term in self.scalars if _root(term)]
        for x in dict.fromkeys(_root(term) or term for term in squares):
            if self.space.has_a_total(self.weight * x) or shape(x):
                centred = x - self.average(x)
                yield partial(self._averaged, call("norm", centred) ** 2 if shape(x) else centred**2)
            low, high = (None, None) if shape(x) else self.space.ends(x)
            if low and high:
                yield partial(self._averaged, (x - low) * (high - x))
        for term in self.scalars if self.space.is_random else ():
            if term.op == "norm" and not term.args[1:]:
                yield partial(self.space.lemma, "random_variables.triangle", U=term.args[0])
            if term.op in ("Abs", "norm") and canonical(self.average(term)) is self.goal.args[0]:
                square, bound = (term.args[0] if term.op == "Abs" else term) ** 2, self.goal.args[1]
                yield partial(self._averaged, bound / 2 + square / (2 * bound) - term)
            if term.op == "Abs":
                yield from (partial(self._averaged, term + sign * term.args[0]) for sign in (1, -1))

    def _jensen(self) -> Iterator[Hint]:
        values = [node for term in self.scalars for node in evaluated_parts(term) if node.op == "apply"]
        for fact in (each.conclusion for each in self.space.context.facts):
            if isinstance(fact, Binder) and fact.op in ("Convex", "Concave") and fact.args[0].op in _CONVEX_SETS:
                f, domain = fact.body.args[0], fact.args[0]
                name = f"{fact.op.lower()}_{_CONVEX_SETS[domain.op]}"
                low, high = (*domain.args, ZERO, ZERO)[:2] if domain.op != "vectors" else (ZERO, ZERO)
                for x in (v.args[1] for v in values if v.args[0] is f and len(v.args) == 2 and self.space.varies(v)):
                    yield partial(self.lemma, name, f=f, X=x, U=x, a=low, b=high)

    def _function_classes(self) -> Iterator[Hint]:
        """What a condition on a function says between a random point and a fixed one, such as its mean."""
        nodes = [node for tree in (self.goal, *self.terms) for node in evaluated_parts(tree)]
        for fact in (each.conclusion for each in self.space.context.facts):
            if isinstance(fact, Binder) and fact.op in ("Smooth", "StronglyConvex", "Convex", "Lipschitz"):
                points = {
                    canonical(n.args[1]): n.args[1]
                    for n in nodes
                    if n.op == "apply" and n.args[:-1] == fact.body.args[:1]
                }
                fixed = [x for x in points.values() if not self.space.varies(x)]
                for y in filter(self.space.varies, points.values()):
                    for x in fixed or [self.average(y)]:
                        yield from (partial(self._from_the_class, fact, x, y, each) for each in _slacks(fact, x, y))

    def _from_the_class(self, condition: Expr, x: Expr, y: Expr, slack: Expr) -> Theorem:
        inside = self.space.inside
        if condition.op == "Lipschitz":
            among_numbers(inside.knowing(_at_both(inside, condition, y, x)), at_most(ZERO, slack), 1)
        else:
            inside.prove(at_most(ZERO, slack))
        return self._averaged(slack)

    def _holder(self) -> Iterator[Hint]:
        """With the exponents to which the goal raises its totals."""
        raised = [(term, r) for term in self.scalars for r in self._exponents(term) if self._is_not_negative(term)]
        for (x, r), (y, s) in combinations(raised, 2):
            if x is not y and normal_form(r + s).rational in (1, None):
                yield from (
                    partial(self.lemma, "holder", _powers, X=x, Y=y, Z=z, r=r, s=s)
                    for z in self.scalars
                    if z not in (x, y)
                )
        for x, z in permutations(self.scalars, 2):
            (base, p), (other, q) = _as_a_power(x), _as_a_power(z)
            if (
                canonical(base) is canonical(other)
                and self.space.context.holds(less(q, p))
                and self._is_not_negative(base)
            ):
                yield partial(self.lemma, "holder", _powers, X=x, Y=ONE, Z=z, r=q / p, s=1 - q / p)
        sizes = [(base.args[0], p) for base, p in map(_as_a_power, self.scalars) if base.op == "Abs" and p is not ONE]
        for (z, r), (x, _), (y, _) in permutations(sizes, 3):
            if normal_form(z - x - y).rational == 0 or normal_form(z - x + y).rational == 0:
                yield partial(self.lemma, "minkowski", X=x, Y=y, Z=z, r=r)

    def _exponents(self, term: Expr) -> Iterator[Expr]:
        node = canonical(self.average(term))
        for part in evaluated_parts(self.goal):
            if part.op == "**" and canonical(part.args[0]) is node and as_integer(part.args[1]) is None:
                yield part.args[1]

    def _hoeffding(self) -> Iterator[Hint]:
        for term in (term for term in self.scalars if term.op == "exp"):
            parts, _ = self.space.parts(term.args[0])
            for s, x in parts if len(parts) == 1 else ():
                low, high = self.space.ends(x)
                if low and high:
                    yield partial(self.lemma, "hoeffding", X=x, s=s, a=low, b=high)

    def _cauchy_schwarz(self) -> Iterator[Hint]:
        sizes = [term for term in self.scalars if self._is_not_negative(term)]
        for x, y in [*combinations(sizes, 2), *((x, ONE) for x in sizes)]:
            u, v = _root(x), _root(y) or (ONE if y is ONE else None)
            products = [] if not (u and v) or shape(u) != shape(v) else [call("dot", u, v) if shape(u) else u * v]
            own = {*unknown_terms(x), *unknown_terms(y)}
            others = (z for z in self.scalars if z is not x and z is not y and own.issuperset(unknown_terms(z)))
            for z in {canonical(z): z for z in (*others, *products)}.values():
                yield partial(self._bounded_by, "cauchy_schwarz", x, y, z)

    def _bounded_by(self, name: str, x: Expr, y: Expr, z: Expr) -> Theorem:
        claim = at_most(z**2, x * y)
        among_numbers(self.space.inside, claim if name == "cauchy_schwarz" else any_of(at_most(z, 0), claim))
        return self.lemma(name, X=x, Y=y, Z=z)

    def _events(self) -> Iterator[Hint]:
        """An excess over a level has its positive part on the event: Markov, Chebyshev, Cantelli, Paley and Zygmund."""
        squares = [term for term in self.scalars if _root(term)]
        for indicator in self.scalars:
            if (event := event_of(indicator)) and event.op in ORDERS:
                if isinstance(largest := event.args[1], Binder) and largest.op == "Sup" and largest.args[0].op == "..":
                    name, (low, high) = f"chernoff.{'strict_' * (event.op == '<')}union", largest.args[0].args
                    terms = family_of(largest.variable, largest.body)
                    yield partial(self.space.lemma, name, F=terms, a=low, b=high, c=event.args[0])
                    continue
                for is_upper in (True, False):
                    if not self.space.varies(event.args[not is_upper]):
                        yield from (partial(self._markov, event, is_upper, power) for power in (2, 1))
                excess = event.args[1] - event.args[0]
                for z, y in (excess, indicator), (-excess, 1 - indicator):
                    yield from (
                        partial(self._bounded_by, "one_sided_cauchy_schwarz", x, y, z) for x in (*squares, z**2)
                    )

    def _markov(self, event: Expr, is_upper: bool, power: int) -> Theorem:
        """For the event if its level is on the left, and else for its opposite."""
        level, size = event.args[:: 1 if is_upper else -1]
        is_a_size = size.op == "Abs"

        def slack(a: Expr, y: Expr) -> Expr:
            whole = call("Abs", y) if is_a_size else y
            own = call("Indicator", Call(event.op, (a, whole) if is_upper else (whole, a)))
            return (y**2 / a**2 if power == 2 else whole / a) - (own if is_upper else 1 - own)

        def given(a: Expr, y: Expr) -> Expr:
            return all_of(less(0, a), TRUE if is_a_size or power == 2 else at_most(0, y))

        values = level, size.args[0] if is_a_size else size
        found = generically(self.space.inside, lambda a, y: at_most(0, slack(a, y)), *values, given=given)
        return self._averaged(right_side(found))

    def _association(self) -> Iterator[Hint]:
        whole = {canonical(term) for term in self.scalars}
        for x, y in combinations(self.scalars, 2):
            if canonical(x * y) in whole:
                yield partial(self.lemma, "association", self._at_two_points, X=x, Y=y)

    def _at_two_points(self, context: Context, goal: Expr) -> Theorem | None:
        """Two terms rise together from one outcome to another, perhaps as both are monotone in one variable."""
        if goal.op == "Implies":
            return context.by(rules.implication, goal, each=self._at_two_points)
        if not isinstance(goal, Binder) or goal.op != "ForAll":
            return None
        x = context.fresh(goal.variable.name, goal.variable.sort, goal, OUTCOME)
        if x.kind is not Kind.OUTCOME:
            return context.by(rules.generalisation, goal, x, each=self._at_two_points)
        there, claim = at_a_point(context, x, goal.args[0]), body_at(goal, x)
        equations = [f for f in there.facts if f.conclusion.op == "==" and f.conclusion.args[0] in claim.free]
        direct = replace(claim, {left_side(each): right_side(each) for each in equations})
        there = there.without({each.conclusion for each in equations}).at_depth(2)
        variables = variables_in(direct)
        if len(variables) == 1:
            split(there, at_most(variables[0], substitute(variables[0], {OUTCOME: x})), direct, _by_monotone_functions)
        else:
            among_numbers(there, direct, 1)
        found = rewritten_back(there, claim, equations)
        return context.by(rules.generalisation, goal, x, each=lambda *_: found)


def _slacks(condition: Binder, x: Expr, y: Expr) -> list[Expr]:
    domain, *constants = condition.args
    rise, distance = body_at(condition, y) - body_at(condition, x), size_of(y - x)
    if condition.op == "Lipschitz":
        return [constants[0] ** 2 * distance**2 - rise**2, *(constants[0] * distance + s * rise for s in (1, -1))]
    excess = rise - inner_product(Binder("grad", condition.variable, condition.body, (domain, x)), y - x)
    curve = constants[0] / 2 * distance**2 if constants else ZERO
    return [curve - excess if condition.op == "Smooth" else excess - curve]


def _at_both(context: Context, condition: Expr, *points: Expr) -> Theorem:
    """What the definition of a condition on a function says of two points."""
    found = context.by(rules.unfolding, condition)
    for point in points:
        found = context.by(rules.instance, found.conclusion, point, each=everywhere)
    return found


def _by_monotone_functions(context: Context, goal: Expr) -> Theorem:
    """Where the last fact puts two values in order."""
    orders = []
    for fact in (f.conclusion for f in context.facts if f.conclusion.op in ("Increasing", "Decreasing")):
        found = _at_both(context, fact, *context.facts[-1].conclusion.args)
        orders.append(context.by(rules.cases, found.conclusion, found.conclusion.args[1], each=plainly))
    return among_numbers(context.knowing(*orders), goal, 1)


def _powers(context: Context, goal: Expr) -> Theorem | None:
    return among_numbers(context.at_depth(3), goal)


def _root(term: Expr) -> Expr | None:
    """The number or the vector of which a term is the square."""
    if term.op != "**" or term.args[1] is not _TWO:
        return None
    base = term.args[0]
    return base.args[0] if base.op in ("norm", "Abs") and not base.args[1:] else base


def _as_a_power(term: Expr) -> tuple[Expr, Expr]:
    return (term.args[0], term.args[1]) if term.op == "**" else (term, ONE)


def hints(moments: Moments, goal: Expr) -> Iterator[Hint]:
    space = moments.space
    for weight in [ONE] if space.is_random else [*space.weights, 1 / space.size]:
        yield from Averages(moments, goal, weight).hints()
