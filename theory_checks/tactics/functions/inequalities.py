"""The inequalities that the facts give at the points that occur. Each is proved only if it is used."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.general import meaning_of
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts, is_against_infinity
from ...terms.build import body_at, call, substitute
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, conjuncts, equal, for_all, negate
from ...terms.sets import carrier, constraints, interval
from ...terms.signatures import INTERVALS
from ...terms.sorts import shape, sort_of
from ...terms.tree import INFINITIES, INFINITY, ONE, Binder, Call, Expr, Kind, Symbol, walk
from ...theory.operators import ON_FUNCTIONS
from ..context import FAILURES, Stuck
from ..univariate import by_powers, coefficient
from .quadratic import is_vector, linear
from .setting import Setting, is_same_function

_MOST_POINTS, _LONGEST_RUN, _FEW_LINKS = 14, 12, 2
_TANGENTS = {"StronglyConvex": "strong_tangent", "Convex": "convex_tangent", "Concave": "concave_tangent"}


class Claim(NamedTuple):
    formula: Expr
    prove: Callable[[], Theorem]

    @classmethod
    def of(cls, theorem: Theorem) -> "Claim":
        return cls(theorem.conclusion, lambda: theorem)


def is_condition(formula: Expr) -> bool:
    return formula.op in ON_FUNCTIONS and formula.op != "grad"


class Instances:
    """The points are the arguments of functions in the goal and in the facts, at the indices that the goal spans."""

    def __init__(self, setting: Setting, earlier: int = 0) -> None:
        self.setting, self.bare = setting, setting.bare
        self.relations: list[Claim] = []
        self.conditions: list[Binder] = []
        self.universal: list[Claim] = []
        facts = [f for f in setting.context.facts if setting.unknowns & f.conclusion.free]
        plain = [f.conclusion for f in facts if f.conclusion.op not in ("ForAll", "Defined", "Implies")]
        self.indices = _indices([setting.goal, *plain], earlier)
        extrema = [node for node in _terms([setting.goal, *plain]) if node.op in ("Sup", "Inf")]
        for theorem in [
            *facts,
            *(self.bare.by(rules.extremum_is_a_bound, e) for e in extrema if setting.holds(defined(e))),
        ]:
            self._sort(theorem)
        for node in _terms(self._formulas()):
            with suppress(*FAILURES):
                if node.op == "proj":
                    self._sort(setting.projection(node))
                elif isinstance(node, Binder) and node.op == "grad" and node.body.op != "apply":
                    self._sort(setting.gradient(node))
        terms = _terms(self._formulas())
        found = [node.args[-1] for node in terms if _is_at_a_point(node)]
        found += [each.args[1] for each in self.conditions if each.op == "Subgradient"]
        found += [end for node in terms if node.op == "Integral" for end in node.args]
        self.points = _distinct(found)
        self.vectors = _distinct(node for node in terms if is_vector(node) and node.op in ("symbol", "apply", "proj"))
        self.gradients = {canonical(node) for node in terms if node.op == "grad"}
        self._free = frozenset().union(*(formula.free for formula in self._formulas()))
        self._members: dict[tuple[Expr, Expr], bool] = {}
        self.are_many = len(self.points) > _MOST_POINTS

    def _formulas(self) -> list[Expr]:
        universal = (claim.formula for claim in self.universal)
        return [self.setting.goal, *(claim.formula for claim in self.relations), *universal]

    def _sort(self, theorem: Theorem) -> None:
        formula = theorem.conclusion
        if formula.op == "and":
            for part in self.bare.parts(theorem):
                self._sort(part)
        elif isinstance(formula, Binder) and is_condition(formula):
            self.conditions.append(self.setting.learn(theorem).conclusion)  # type: ignore[arg-type]
            if formula.op == "Subgradient":
                self._sort(self.setting.learn(self.bare.by(rules.unfolding, formula)))
        elif isinstance(formula, Binder) and formula.op == "ForAll" and _says_something(formula):
            self.setting.learn(theorem)
            if formula.variable.kind is not Kind.INTEGER:
                self.universal.append(Claim.of(theorem))
            for index in self.indices if formula.variable.kind is Kind.INTEGER else ():
                if any(map(self._is_in_range, conjuncts(body_at(formula, index)))):
                    with suppress(*FAILURES):
                        instance = self.bare.by(rules.instance, formula, index, each=self.setting.premise)
                        for part in (each for each in self.bare.parts(instance) if self._is_in_range(each.conclusion)):
                            self._sort(part)
        elif formula.op in (*ORDERS, "==") and not is_against_infinity(formula):
            self.relations += [Claim.of(theorem)] * bool(self.setting.unknowns & formula.free)

    def _is_in_range(self, formula: Expr) -> bool:
        return _indices_in(formula) <= {*self.indices}

    def _is_in(self, point: Expr, domain: Expr) -> bool:
        if (key := (point, domain)) not in self._members:
            sort = carrier(domain)
            fits = shape(point) == sort.sizes and (kind(point) is Kind.INTEGER or sort.kind is not Kind.INTEGER)
            self._members[key] = fits and all(map(self.setting.holds, constraints(point, domain)))
        return self._members[key]

    def _within(self, binder: Expr, more: Iterable[Expr] = ()) -> list[Expr]:
        return [point for point in _distinct([*self.points, *more]) if self._is_in(point, binder.args[0])]

    def _same(self, condition: Expr, op: str) -> Binder | None:
        return next((each for each in self.conditions if each.op == op and is_same_function(each, condition)), None)

    def _lemma(self, condition: Binder, name: str, **values: Expr) -> Iterator[Claim]:
        """There is none if the domain is of another shape."""
        with suppress(Stuck):
            yield from self._unpacked(Claim(*self.setting.about(condition, name, **values)))

    def _unpacked(self, claim: Claim) -> Iterator[Claim]:
        """The relations in a formula, with the points for its variables."""
        formula = claim.formula

        def then(result: Expr, step: Callable[[], Theorem]) -> Iterator[Claim]:
            return self._unpacked(Claim(result, lambda: claim.prove() and step()))

        if formula.op == "and":
            for part in formula.args:
                yield from then(part, partial(self.bare.by, rules.conjunct, formula, part))
        elif formula.op == "or" and len(formula.args) == 2 and self.setting.holds(negate(formula.args[0])):
            yield from then(formula.args[1], partial(self.setting.last_alternative, formula))
        elif formula.op == "Implies" and self.setting.holds(formula.args[0]):
            yield from then(formula.args[1], partial(self.bare.by, rules.modus_ponens, formula))
        elif isinstance(formula, Binder) and formula.op == "ForAll":
            is_of_a_function = any(
                _is_at_a_point(node) and formula.variable in node.free for node in walk(formula.body)
            )
            for point in self._within(formula, () if is_of_a_function else self.vectors):
                self.bare.budget.spend(10)
                step = partial(self.bare.by, rules.instance, formula, point, each=self.setting.premise)
                yield from then(body_at(formula, point), step)
        elif formula.op in (*ORDERS, "=="):
            yield claim

    def _meaning(self, condition: Expr) -> Claim:
        meaning = meaning_of(condition)
        assert meaning
        return Claim(meaning, partial(self.bare.by, rules.unfolding, condition))

    def claims(self, interpolates: bool) -> list[Claim]:
        """With interpolation, a smooth function has a gradient at every point, and not just where one is written."""
        if self.are_many:
            raise Stuck
        if any(not shape(point) and self.setting.unknowns & point.free for point in self.points):
            for claim in self._claims(interpolates):  # In a composition, these give the order of the points.
                with suppress(*FAILURES):
                    self.setting.context = self.setting.context.knowing(claim.prove())
        return self._claims(interpolates)

    def _claims(self, interpolates: bool) -> list[Claim]:
        found = [*self.relations, *self._coincidences()]
        for claim in self.universal:
            found += [*self._unpacked(claim), *self._optimality(claim, interpolates)]
        for condition in self.conditions:
            found += self._of_a_condition(condition, interpolates)
        return found

    def along_the_goal(self) -> list[Claim]:
        """For a long path or a long mean: the inequalities on its links alone, where every pair would be too many."""
        found: list[Claim] = []
        for condition in self.conditions:
            if condition.op == "Lipschitz":
                legs = (leg for leg in _legs(self.setting.goal) if all(self._is_in(x, condition.args[0]) for x in leg))
                found += [self._at(self._meaning(condition), *leg) for leg in legs]
            elif condition.op in _TANGENTS and len(self.points) > _FEW_LINKS:
                found += self._jensen(condition, self._masses(condition, -1 if condition.op == "Concave" else 1))
        if len(found) <= _FEW_LINKS:
            raise Stuck
        return [*self.relations, *found]

    def _masses(self, condition: Binder, sign: int) -> dict[Expr, Form]:
        """The points whose values have coefficients of that sign in the goal's gap."""
        weights = linear(gap(self.setting.goal), self.setting.unknowns) or {}
        own = {x: weights.get(canonical(body_at(condition, x))) for x in self._within(condition)}
        return {x: c * sign for x, c in own.items() if c and self.setting.holds(at_most(0, (c * sign).tree))}

    def _jensen(self, condition: Binder, masses: dict[Expr, Form]) -> Iterator[Claim]:
        """The chords that take in one point after another, and end at the centre of mass."""
        (centre, whole), *others = [*masses.items()] or [(ONE, Form.number(0))]
        for x, mass in others:
            whole += mass
            if not self.setting.holds(defined(share := (mass / whole).cancelled().tree)):
                return
            yield self._at(self._meaning(condition), x, centre, share)
            centre = canonical(share * x + (1 - share) * centre)

    def _coincidences(self) -> Iterator[Claim]:
        """Equal values at points that the facts make equal."""
        values = _distinct(node for node in _terms(self._formulas()) if _is_at_a_point(node))
        for first, second in combinations(values, 2):
            (x, y), hole = (
                (first.args[-1], second.args[-1]),
                self.bare.fresh("hole", sort_of(first.args[-1]) if shape(first.args[-1]) else Kind.REAL, first),
            )
            if shape(x) != shape(y) or x is y:
                continue
            pattern = first.with_children([*first.children[:-1], hole])
            is_given = (
                any(
                    claim.formula.op == "=="
                    and not normal_form(gap(claim.formula)).primitive[1] - normal_form(x - y).primitive[1]
                    for claim in self.relations
                )
                if shape(x)
                else self.setting.unknowns.isdisjoint((x - y).free)
            )
            if (
                is_given
                and canonical(substitute(pattern, {hole: y})) is canonical(second)
                and self.setting.holds(equal(x, y))
            ):
                yield Claim.of(self.bare.by(rules.congruence, pattern, ((hole, equal(x, y)),)))

    def _with_gradients(self, condition: Binder, interpolates: bool) -> list[Expr]:
        if shape(condition.body):
            return []
        everywhere = (node for claim in self.universal for node in walk(claim.formula) if node.op == "grad")
        is_smooth = (interpolates and self._same(condition, "Smooth")) or any(
            is_same_function(node, condition) and not node.args[1].free <= self._free for node in everywhere
        )
        return [x for x in self._within(condition) if is_smooth or canonical(_gradient(condition, x)) in self.gradients]

    def _of_a_condition(self, condition: Binder, interpolates: bool) -> Iterator[Claim]:
        op, points, smooth = condition.op, self._within(condition), self._same(condition, "Smooth")
        sloped, constant = self._with_gradients(condition, interpolates), condition.args[-1]
        pairs = [(x, y) for x in sloped for y in points if x is not y]
        if op in _TANGENTS:
            name = "cocoercivity" if op == "Convex" else "interpolation"
            for x, y in pairs:
                exact: list[Claim] = []
                if interpolates and smooth and op != "Concave":
                    exact += self._lemma(condition, name, x=x, y=y, mu=constant, L=smooth.args[1])
                yield from exact
                if not exact or op == "StronglyConvex":
                    yield from self._lemma(condition, _TANGENTS[op], x=x, y=y, mu=constant)
            yield from self._chords(condition, [p for p in points if p not in sloped or not is_vector(p)], points)
        elif op == "Smooth":
            is_convex = self._same(condition, "Convex") or self._same(condition, "StronglyConvex")
            for (x, y), name in product(pairs, ["descent"] if is_convex else ["descent", "ascent"]):
                is_implied = interpolates and self._same(condition, "Convex")
                yield from () if is_implied else self._lemma(condition, name, x=x, y=y, L=constant)
            for x, y in combinations(sloped, 2) if not (is_convex and interpolates) else ():
                yield self._at(self._meaning(condition), x, y)
        elif op == "Lipschitz":
            yield from (self._at(self._meaning(condition), x, y) for x, y in combinations(points, 2))
            for x in sloped:
                yield from self._lemma(condition, "bounded_gradient", x=x, G=constant)
            for each in self.conditions:
                if each.op == "Subgradient" and is_same_function(each, condition):
                    yield from self._lemma(condition, "bounded_subgradient", x=each.args[1], g=each.args[2], G=constant)
        elif op in ("Increasing", "Decreasing"):
            for x, y in permutations(points, 2):
                yield from self._unpacked(self._at(self._meaning(condition), x, y))
            for x in sloped:
                yield from self._lemma(condition, f"{op.lower()}_slope", x=x)
        for node in self._integrals(condition):
            (x, y), name = node.args, f"{op.lower()}_integral"
            if self.setting.holds(at_most(x, y)):
                yield from self._lemma(condition, name, x=x, y=y, z=canonical((x + y) / 2))

    def _integrals(self, condition: Binder) -> list[Binder]:
        nodes = (node for node in _terms(self._formulas()) if isinstance(node, Binder) and node.op == "Integral")
        return [
            node for node in nodes if not shape(condition.variable) and body_at(condition, node.variable) is node.body
        ]

    def _at(self, claim: Claim, *values: Expr) -> Claim:
        """The last part of a definition, at these values of its variables."""
        steps, formula = [], conjuncts(claim.formula)[-1]
        for value in values:
            assert isinstance(formula, Binder)
            steps.append((formula, value))
            formula = body_at(formula, value)

        def prove() -> Theorem:
            self.bare.parts(claim.prove())
            return [self.bare.by(rules.instance, *step, each=self.setting.premise) for step in steps][-1]

        return Claim(formula, prove)

    def _chords(self, condition: Binder, middles: list[Expr], points: list[Expr]) -> Iterator[Claim]:
        holds = self.setting.holds
        for y, (x, z) in product(middles, combinations(points, 2)):
            if y in (x, z):
                continue
            if (t := self._share(y - z, x - z)) and holds(at_most(0, t)) and holds(at_most(t, 1)):
                yield self._at(self._meaning(condition), x, z, t)
            elif not shape(y):
                for low, high in (x, z), (z, x):
                    if holds(at_most(low, y)) and holds(at_most(y, high)):
                        yield from self._lemma(condition, f"{condition.op.lower()}_chord", x=low, y=y, z=high)

    def _share(self, part: Expr, whole: Expr) -> Expr | None:
        """The parameter t with ``part == t*whole``."""
        mine, its = (linear(each, self.setting.unknowns) for each in (part, whole))
        if not mine or not its or mine.keys() != its.keys():
            return None
        ratios = {(mine[letter] / c).cancelled().tree for letter, c in its.items()}
        return next(t if self.setting.holds(defined(t)) else None for t in ratios) if len(ratios) == 1 else None

    def _optimality(self, claim: Claim, interpolates: bool) -> Iterator[Claim]:
        """Where a bound for every point is attained at one, it is not crossed on the way from there to another."""
        formula = claim.formula
        if not isinstance(formula, Binder) or formula.body.op != "<=":
            return
        candidates = self._within(formula, self.vectors)
        for u in (u for u in candidates if not normal_form(gap(body_at(formula, u)))):
            for side, name in enumerate(("maximum", "minimum")):
                function = Binder("Convex", formula.variable, formula.body.args[side], formula.args)
                if formula.variable not in function.body.free:
                    continue
                if function.body.op != "apply":
                    yield from self._fermat(function, name, u, candidates)
                elif u in self._with_gradients(function, interpolates):
                    yield from self._lemma(function, f"flat_{name}", x=u)
                    for y in candidates:
                        yield from self._lemma(function, name, x=u, y=y)
            for z in self._within(formula) if len(self.points) > 1 else candidates:
                with suppress(*FAILURES):
                    yield from [self._on_the_way(formula, u, z)] if z is not u else []

    def _fermat(self, function: Binder, name: str, u: Expr, points: list[Expr]) -> Iterator[Claim]:
        """For a formula, if a gradient at the point is written."""
        with suppress(*FAILURES):
            if any(canonical(u) is node.args[1] for node in self.gradients):
                equation = Claim.of(self.setting.gradient(_gradient(function, u)))
                yield from (equation, *self._lemma(function, f"flat_{name}", x=u))
                yield from (claim for y in points for claim in self._lemma(function, name, x=u, y=y))

    def _on_the_way(self, formula: Binder, u: Expr, z: Expr) -> Claim:
        t = self.bare.fresh("t", Kind.REAL, formula, u, z, self.setting.goal)
        w, domain = t * z + (1 - t) * u, interval(0, 1, low_open=True)
        rest, bounds = normal_form(gap(body_at(formula, w))), list[tuple[Expr, Binder]]()
        usable = (each for op in (*_TANGENTS, "Smooth") for each in self.conditions if each.op == op)
        for condition in (each for each in usable if each.variable.sort == formula.variable.sort):
            excess = normal_form(gap(self._bound(condition, u, z, t).formula))
            mine, its = (coefficient(form, Atom(canonical(body_at(condition, w)))) for form in (rest, excess))
            if mine and its and self.setting.holds(at_most(0, (weight := (-mine / its).cancelled()).tree)):
                rest = (rest + weight * excess).cancelled()
                bounds.append((weight.tree, condition))
        powers = by_powers(rest, Atom(t))
        if not powers.keys() <= {1, 2} or 1 not in powers or any(t in each.tree.free for each in powers.values()):
            raise Stuck
        if not bounds and 2 not in powers:
            raise Stuck  # It is the fact itself.
        a, b = (powers.get(n, Form.number(0)).tree for n in (1, 2))

        def prove() -> Theorem:
            there = copy(self)
            there.setting = self.setting.assuming(*constraints(t, domain))
            there.bare = there.setting.bare
            there.setting.between(formula.args[0], z, u, t)
            start = there.bare.by(rules.instance, formula, w, each=there.setting.premise).conclusion
            terms = [((at_most(0, c), 1), (there._bound(each, u, z, t).prove().conclusion, 1)) for c, each in bounds]
            near = at_most(0, a * t + b * t**2)
            there.bare.by(
                rules.combination, near, tuple((ONE, f) for f in [((start, 1),), *terms]), each=there.setting.premise
            )
            self.setting.learn(self.bare.by(rules.generalisation, for_all(t, domain, near), t))
            return self.bare.lemma("convexity.first_order", self.setting.premise, a=a, b=b)

        return Claim(at_most(0, a), prove)

    def _bound(self, condition: Binder, u: Expr, z: Expr, t: Symbol) -> Claim:
        """On the value a part t of the way from u to z."""
        if condition.op == "Smooth":
            return Claim(*self.setting.about(condition, "descent", x=u, y=t * z + (1 - t) * u, L=condition.args[1]))
        return self._at(self._meaning(condition), z, u, t)

    def further_points(self) -> list[Expr]:
        """Those of the facts; the ends of a domain; where a gradient step leads; and the goal's centres of mass."""
        instances = (each.formula for claim in self.universal for each in self._unpacked(claim))
        found = [node.args[-1] for node in _terms(instances) if _is_at_a_point(node)]
        intervals = (each.args[0] for each in self.conditions if each.args[0].op in INTERVALS)
        found += [end for each in intervals for end in each.args if end not in INFINITIES and self._is_in(end, each)]
        for condition in (each for each in self.conditions if each.op == "Smooth" and self.universal):
            if self.setting.holds(defined(ONE / condition.args[1])):
                found += [
                    x - _gradient(condition, x) / condition.args[1] for x in self._with_gradients(condition, False)
                ]
        for condition, sign in product((each for each in self.conditions if each.op in _TANGENTS), (1, -1)):
            masses = self._masses(condition, sign)
            for chosen in dict.fromkeys([(*masses,), (*masses,)[:2], (*masses,)[:3]]) if len(masses) > 1 else ():
                whole = sum((masses[x] for x in chosen), Form.number(0)).tree
                if self.setting.holds(defined(ONE / whole)):
                    found.append(canonical(call("+", *(masses[x].tree * x for x in chosen)) / whole))
        for node in (node for node in _terms(self._formulas()) if _is_at_a_point(node)):  # For a composition.
            for inner in (each for each in self.conditions if each.op in _TANGENTS and not shape(node.args[-1])):
                within = self._within(inner)
                for chord in self._chords(inner, within, within):
                    sides = [*map(canonical, chord.formula.args)]
                    found += sides if canonical(node.args[-1]) in sides else []
        return _distinct([*self.points, *found])[len(self.points) :]

    def open_order(self) -> Expr | None:
        """Between two points of a function of one number, if it is not known."""
        for condition in self.conditions:
            if condition.op in ("Increasing", "Decreasing", *_TANGENTS) and not shape(condition.variable):
                for x, y in combinations(self._within(condition), 2):
                    if not (self.setting.holds(at_most(x, y)) or self.setting.holds(at_most(y, x))):
                        return at_most(x, y)
        return None


def _gradient(condition: Binder, point: Expr) -> Binder:
    return Binder("grad", condition.variable, condition.body, (condition.args[0], point))


def _legs(goal: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The pairs of points whose distance is on the larger side."""
    for node in evaluated_parts(goal.args[1]):
        match node:
            case Call("norm" | "Abs", (Call("+", (x, Call("-", (y,)))),)):
                yield x, y


def _is_at_a_point(node: Expr) -> bool:
    if node.op == "apply":
        head = node.args[0]
        return isinstance(head, Symbol) and head.sort.parameters[-1].kind in (Kind.REAL, Kind.VECTOR)
    return node.op == "grad"


def _terms(formulas: Iterable[Expr]) -> list[Expr]:
    """The parts that have no bound variable."""
    found: dict[Expr, None] = {}

    def visit(node: Expr, bound: frozenset[Symbol]) -> None:
        if isinstance(node, Binder) and node.op == "ForAll":
            visit(node.body, bound | {node.variable})
        for arg in node.args:
            visit(arg, bound)
        if not node.is_plain and bound.isdisjoint(node.free):
            found[node] = None

    for formula in formulas:
        visit(formula, frozenset())
    return [*found]


def _distinct(terms: Iterable[Expr]) -> list[Expr]:
    found: dict[Expr, Expr] = {}
    for term in terms:
        found.setdefault(canonical(term), term)
    return [*found.values()]


def _says_something(fact: Expr) -> bool:
    """More than that a term is defined."""
    if isinstance(fact, Binder) and fact.op == "ForAll":
        return _says_something(fact.body)
    if fact.op in ("and", "or", "Implies"):
        return any(map(_says_something, fact.args[fact.op == "Implies" :]))
    return fact.op != "Defined" and not fact.is_plain


def _indices_in(tree: Expr) -> set[Expr]:
    nodes = (node for node in walk(tree) if node.op == "apply" and node.args[0].sort.parameters[0].kind is Kind.INTEGER)  # type: ignore[attr-defined]
    return {canonical(node.args[1]) for node in nodes if node.args[1].free <= tree.free}


def _indices(formulas: list[Expr], earlier: int) -> list[Expr]:
    """Those that occur, those between two that differ by a little, and some before them."""
    offsets: dict[Expr, list[int]] = {}
    ranges = (node.args[0] for node in _terms(formulas) if node.op in ("Sup", "Inf") and node.args[0].op == "..")
    found = {end for each in ranges if not each.free and INFINITY not in each.args for end in each.args}
    for form in map(normal_form, sorted(found.union(*map(_indices_in, formulas)), key=str)):
        offsets.setdefault((form - form.constant_term).tree, []).append(int(form.constant_term.floor()))
    runs = ((base, range(min(each) - earlier, max(each) + 1), each) for base, each in offsets.items())
    return [canonical(base + k) for base, run, each in runs for k in (run if len(run) <= _LONGEST_RUN else each)]
