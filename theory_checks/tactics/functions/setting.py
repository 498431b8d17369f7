"""What is known in a statement about arbitrary functions, with the facts on its parameters kept apart."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from math import exp, nan, prod

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.point import Evaluator
from ...numerics.ranges import Range, is_finite, rational
from ...numerics.values import Undecided, Undefined
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import canonical, standardised
from ...semantics.definedness import defined, evaluated_parts
from ...semantics.definitions import inner_product
from ...terms.arithmetic import add
from ...terms.build import body_at, lambda_, replace
from ...terms.logic import RELATIONS
from ...terms.sets import constraints, ends
from ...terms.signatures import KIND_CLAIMS
from ...terms.sorts import shape
from ...terms.tree import ONE, TRUE, ZERO, Binder, Expr, Kind, Operand, Symbol, lift, walk
from ...theory.lemmas import find
from ...theory.lemmas.convexity import INTERVALS
from ..abstraction import in_scalars
from ..context import FAILURES, Context, Stuck
from ..instances import instances, opaque_terms
from ..matching import statement_of
from ..samples import Point, Samples
from .quadratic import is_arbitrary, quadratic

_GENERIC, _SPECIAL, _DRAWS, _DEEPEST = 4, 4, 60, 3


class Setting:
    """``bare`` has only the facts on the parameters, as the others make every side condition slow."""

    def __init__(self, context: Context, goal: Expr) -> None:
        self.context, self.goal = context.at_depth(0), goal
        facts = [fact.conclusion for fact in context.facts]
        symbols = {x for tree in (goal, *facts) for x in tree.free if is_arbitrary(x)}
        equations = (node for node in walk(*facts) if node.op == "==" and symbols & node.args[1].free)
        named = (left.args[0] if left.op == "apply" else left for left, _ in (each.args for each in equations))
        self.unknowns = frozenset(symbols | {x for x in named if isinstance(x, Symbol)})
        self.bare = self.context.without({fact for fact in facts if self.unknowns & fact.free})
        self._known = {standardised(fact): fact for fact in facts}
        self._valued: set[Expr] = set()

    def assuming(self, *formulas: Expr) -> "Setting":
        there = Setting(self.context.assuming(*formulas), self.goal)
        there._known |= self._known
        return there

    def learn(self, theorem: Theorem) -> Theorem:
        for part in self.bare.parts(theorem):
            gradients = (
                defined(side) for side in part.conclusion.args if side.op == "grad" and part.conclusion.op == "=="
            )
            for claim in part.conclusion, *gradients:
                self._known.setdefault(standardised(claim), claim)
        return theorem

    def known(self, claim: Expr) -> Theorem | None:
        """Perhaps with other names for its bound variables."""
        if theorem := self.bare.recall(claim):
            return theorem
        twin = self._known.get(standardised(claim), standardised(claim))
        return self.bare.recall(twin) and self.bare.by(rules.restatement, twin, claim)

    def holds(self, claim: Expr) -> Theorem | None:
        if theorem := self.known(claim):
            return theorem
        if claim.op == "and":
            return self.bare.by(rules.conjunction, claim) if all(map(self.holds, claim.args)) else None
        self.give_values(claim)
        if claim.op in KIND_CLAIMS or self.unknowns.isdisjoint(claim.free):
            return self.bare.holds(claim)
        return self._among_relations.holds(claim) if claim.op in RELATIONS else self.context.holds(claim)

    @property
    def _among_relations(self) -> Context:
        return self._only(lambda fact: _says_defined(fact, "apply"))

    def premise(self, _: Context, claim: Expr) -> Theorem:
        """As ``each`` of a step."""
        if theorem := self.holds(claim):
            return theorem
        raise Stuck

    def require_values(self, depth: int) -> None:
        """That the goal is defined. The domains and the assumptions nearly always show it, and are quick to read."""
        if not self.holds(claim := defined(self.goal)):
            there = self._only(lambda fact: _says_defined(fact, "apply") or _says_defined(fact, "grad"))
            given = (fact.conclusion for fact in there.facts)
            there = there.without({fact for fact in given if fact.op in RELATIONS and self.unknowns & fact.free})
            if not there.at_depth(depth).attempt(claim):
                self.context.at_depth(depth).prove(claim)

    def sign(self, claim: Expr) -> Theorem | None:
        """A relation between the parameters, by a search that is not deep."""
        found = self.holds(claim)
        for depth in range(1, _DEEPEST + 1):
            with self.context.trying(1 / 3):
                found = found or in_scalars(self.bare.at_depth(depth), claim)
        return found

    def give_values(self, tree: Expr) -> None:
        """Shows the values and the gradients in a tree to be defined, where that is plain."""
        for node in (node for part in (tree.args if tree.op in KIND_CLAIMS else [tree]) for node in _inner_first(part)):
            if node not in self._valued:
                self._valued.add(node)
                with suppress(*FAILURES):
                    if not self.known(defined(node)):
                        self._give_a_value(node)

    def _give_a_value(self, node: Expr) -> None:
        if node.op == "proj":
            self.projection(node)
            return
        if isinstance(node, Binder) and node.op == "grad" and node.body.op != "apply":
            self.gradient(node)
            return
        if isinstance(node, Binder) and node.op == "grad":
            self.give_values(body_at(node, node.args[1]))
            for theorem in instances(
                self._only(lambda fact: any(n.op == "Smooth" for n in walk(fact))), [body_at(node, node.args[1])]
            ):
                self.learn(theorem)
            for fact in [*self._known.values()]:
                if isinstance(fact, Binder) and fact.op == "ForAll" and fact.body.op == "Defined":
                    if fact.variable.sort == node.variable.sort and fact.body.args[0].op == "grad":
                        self.learn(self.bare.by(rules.instance, fact, node.args[1], each=self.premise))
                elif fact.op == "Smooth" and _function_of(fact) is _function_of(node):
                    everywhere = self.bare.parts(self.bare.by(rules.unfolding, fact))[0].conclusion
                    self.learn(self.bare.by(rules.instance, everywhere, node.args[1], each=self.premise))
        there = self._only(lambda fact: _says_defined(fact, node.op))
        for theorem in () if self.known(defined(node)) else instances(there, [node]):
            self.learn(theorem)
        for fact in [*self._known.values()]:
            is_assumed = fact.op == "Implies" and standardised(fact.args[1]) is standardised(defined(node))
            if is_assumed and self.holds(fact.args[0]):
                self.learn(self.bare.by(rules.modus_ponens, fact))
        self.known(defined(node))

    def _only(self, is_wanted: Callable[[Expr], bool]) -> Context:
        """Of the universal facts."""
        formulas = (fact.conclusion for fact in self.context.facts)
        return self.context.without({fact for fact in formulas if fact.op == "ForAll" and not is_wanted(fact)})

    def gradient(self, node: Binder) -> Theorem:
        """That of a quadratic plus multiples of one or two arbitrary functions."""
        (domain, x), w = node.args, self.bare.fresh("w", node.variable.sort, node)
        body = body_at(node, w)
        parts = {key: c.tree for key, c in quadratic(body, self.unknowns | {w}).items()}
        values = [(b, c) for (a, b), c in parts.items() if a is ONE and b.op == "apply" and b.args[-1] is w]
        if len(values) not in (1, 2):
            raise Stuck
        (f, p), (h, q) = [*values, (values[0][0], ZERO)][:2]
        slopes = [c * (b if a is w else a) for (a, b), c in parts.items() if w in (a, b) and a is not b]
        v, s = add(*slopes) if slopes else 0 * x, parts.get((w, w), ZERO)
        c = canonical(body - p * f - q * h - s * inner_product(w, w) - inner_product(v, w))
        if w in c.free | v.free:
            raise Stuck
        name, given = on_domain("linearity", domain)
        given |= {"f": lambda_(w, f), "h": lambda_(w, h), "g": lambda_(node.variable, node.body)}

        def premise(there: Context, claim: Expr) -> Theorem:
            if claim.op != "ForAll" or self.known(claim):
                return self.premise(there, claim)
            inside = self.assuming(*constraints(w, domain))
            inside.bare.by(rules.combination, body_at(claim, w), (), each=inside.premise)  # type: ignore[arg-type]
            return there.by(rules.generalisation, claim, w)

        return self.learn(self.bare.lemma(name, premise, **given, x=x, p=p, q=q, s=s, c=c, v=v))

    def projection(self, node: Expr) -> Theorem:
        """That it is in its set, and makes an obtuse angle with each other member."""
        assert isinstance(node, Binder)
        domain, point = node.args
        if node.body is TRUE and domain.op != "simplex":
            name, values = on_domain("projection", domain)
        else:
            name = f"convexity.projection_{'simplex' if node.body is TRUE else 'ball'}"
            values = {"d": next(iter(shape(point)), ONE), "r": (node.body.args or [ONE])[-1]}
        theorem = self.bare.lemma(name, self.premise, **values, x=point)
        own = {each: node for each in walk(theorem.conclusion) if standardised(each) is standardised(node)}
        return self.learn(self.bare.by(rules.restatement, theorem.conclusion, replace(theorem.conclusion, own)))

    def about(self, condition: Binder, name: str, **given: Operand) -> tuple[Expr, Callable[[], Theorem]]:
        """What a lemma says of the function in a condition, and the way to prove that if it is wanted."""
        name, values = on_domain(name, condition.args[0])
        values |= {"f": lambda_(condition.variable, condition.body), **{x: lift(v) for x, v in given.items()}}
        if not find(name):
            raise Stuck
        chosen = tuple(values[x.name] for x in statement_of(name).symbols)
        self.bare.budget.spend(40)
        return _conclusion(name, chosen), lambda: self.bare.by(rules.lemma, name, chosen, each=self.premise)

    def between(self, domain: Expr, x: Expr, y: Expr, t: Expr) -> None:
        """Shows ``t*x + (1 - t)*y`` to be in a box or a simplex. For other sets that is plain."""
        if domain.op == "simplex":
            self.learn(self.bare.lemma("convexity.segment_simplex", self.premise, d=domain.args[0], x=x, y=y, t=t))
        elif domain.op == "vectors" and domain.args[0].args:
            name, values = on_domain("segment", domain)
            self.learn(self.bare.lemma(name, self.premise, **values, x=x, y=y, t=t))

    def last_alternative(self, formula: Expr) -> Theorem:
        """From an ``or`` that holds, whose first part is false."""
        first, last = formula.args
        self.bare.assuming(first).by(rules.contradiction, first, last, each=lambda there, claim: there.recall(claim))
        return self.bare.by(rules.cases, formula, last)

    def samples(self, forms: Iterable[Form]) -> list[Callable[[Form], float]]:
        """The values of forms in the parameters, at some points where the facts hold."""
        trees = list(dict.fromkeys(atom.tree for form in forms for atom in form.atoms))
        terms = dict.fromkeys(term for tree in trees for term in opaque_terms(tree) if not term.is_plain)
        names: dict[Expr, Expr] = {term: Symbol(f"term{k}", Kind.REAL) for k, term in enumerate(terms)}
        facts = [each.conclusion for each in (*self.bare.facts, *instances(self.bare, terms))]
        named = [replace(standardised(fact), names) for fact in facts if fact.op in (*RELATIONS, "or")]
        sampler = _Moderate([fact for fact in named if fact.is_plain], self.bare.budget)
        points = sampler.drawn([replace(tree, names) for tree in trees])
        return [_values_at(there, names) for there in points]


def with_values(context: Context, goal: Expr) -> None:
    Setting(context, goal).require_values(context.depth)


def with_a_value(context: Context, goal: Expr) -> Theorem | None:
    setting = Setting(context, goal)
    setting.give_values(goal)
    return setting.known(goal)


@lru_cache(maxsize=1 << 11)
def _conclusion(name: str, values: tuple[Expr, ...]) -> Expr:
    return rules.lemma(name, values).conclusion


def _inner_first(tree: Expr) -> list[Expr]:
    parts = evaluated_parts(tree)
    inside = [part for node in parts if node.op in ("grad", "proj") for part in _inner_first(node.args[1])]
    return [*inside, *(node for node in parts if node.op in ("apply", "grad", "proj", "Integral"))]


def _function_of(node: Expr) -> Expr:
    assert isinstance(node, Binder)
    return standardised(Binder("Convex", node.variable, node.body, node.args[:1]))


def is_same_function(first: Expr, second: Expr) -> bool:
    return _function_of(first) is _function_of(second)


@lru_cache(maxsize=1 << 10)
def _says_defined(fact: Expr, op: str) -> bool:
    """Whether it is a fact such as the domains and the assumptions give. Other instances would cost much."""
    nodes = list(walk(fact))
    is_a_domain = sum(node.op == "apply" for node in nodes) == 1 and all(node.op != "grad" for node in nodes)
    return is_a_domain or any(node.op == "Defined" and node.args[0].op == op for node in nodes)


def on_domain(name: str, domain: Expr) -> tuple[str, dict[str, Expr]]:
    """The name of a lemma for this shape of domain, and the values that the domain gives it."""
    interval, *size = domain.args if domain.op == "vectors" else (domain,)
    if interval.op != "reals" and interval.op[0] not in "[(":
        raise Stuck
    low, high = ends(interval)
    ending = f"{'-oo' if low.op == '-' and low.args[0].op == 'oo' else 'a'}, {'oo' if high.op == 'oo' else 'b'}"
    text = "reals" if interval.op == "reals" else interval.op[0] + ending + interval.op[1]
    [word] = (word for word, each in INTERVALS.items() if each == text)
    return f"convexity.{name}_{'vectors_' * len(size)}{word}", {"a": low, "b": high, "d": next(iter(size), ONE)}


class _Moderate(Samples):
    """Floats need values of like sizes. The last points are on edges, where a multiplier must not have a pole."""

    def drawn(self, trees: list[Expr]) -> list[Evaluator]:
        nodes = walk(*self.facts, *trees)
        symbols = [x for x in nodes if isinstance(x, Symbol) and any(x in tree.free for tree in (*self.facts, *trees))]
        found: dict[tuple[object, ...], Evaluator] = {}
        for draw in range(_DRAWS if symbols else 1):
            point: Point = {}
            there, is_special = Evaluator(point, self.budget), len(found) >= _GENERIC or 2 * draw > _DRAWS
            if not all(self._draw(point, x, is_special) for x in symbols):
                self.random.shuffle(symbols)
            elif None not in (values := [self._tried(there.value, tree) for tree in trees]):
                found.setdefault(tuple(map(str, values)), there)
            if len(found) == _GENERIC + _SPECIAL or (found and not any(tree.free for tree in trees)):
                break
        return [*found.values()]

    def _draw(self, point: Point, x: Symbol, is_special: bool) -> bool:
        """An edge may not belong to the domain."""
        return any(self._extend(point, Evaluator(point, self.budget), x, each) for each in (is_special, False))

    def _within(self, allowed: Range) -> fmpq:
        low, high = (rational(end) if is_finite(end) else None for end in allowed[:2])
        share = fmpq(self.random.randint(25, 92), 101)
        if low is not None and high is not None:
            return low + (high - low) * share
        distance = 4 * share**2 + fmpq(1, 3)
        if low is None and high is None:
            return self.random.choice([1, -1]) * distance
        return high - distance if low is None else low + distance

    def _special(self, allowed: Range, point: Point) -> fmpq:
        edges = [rational(end) for end in allowed[:2] if is_finite(end)]
        return self.random.choice([*edges, *edges, self._within(allowed)])


def _values_at(there: Evaluator, names: dict[Expr, Expr]) -> Callable[[Form], float]:
    @cache
    def of_atom(atom: Atom) -> float:
        try:
            value = float(there.value(replace(atom.tree, names)))
        except (Undecided, Undefined, TypeError):
            raise Stuck from None
        return exp(value) if atom.role is Role.EXPONENTIAL else value

    @cache
    def of_form(form: Form) -> float:
        try:
            top = sum(float(c) * prod(of_atom(a) ** float(e) for a, e in term) for term, c in form.terms.items())
            return float(top / prod(of_form(factor) ** power for factor, power in form.bottom.items()))
        except (ZeroDivisionError, TypeError):
            return nan

    return of_form
