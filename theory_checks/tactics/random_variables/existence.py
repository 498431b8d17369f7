"""Shows that a mean exists, from those that the statement takes to exist."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add, multiply
from ...terms.build import body_at, call, lambda_, replace
from ...terms.general import OUTCOME, mean
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, at_most, conjuncts, is_guarded, unequal
from ...terms.signatures import EXTREMA
from ...terms.sorts import shape
from ...terms.tree import ONE, Binder, Expr, Kind, Number, as_integer, walk
from ..context import FAILURES, Context, Hopeless, Stuck, plainly
from ..functions.quadratic import is_length
from ..known_results import prefix
from ..matching import match
from .conditioning import without_a_condition
from .independence import by_independence, by_the_same_law
from .numbers import among_numbers, plainly_true, unknown_terms
from .spaces import Space, everywhere, is_a_finite_sum, said_of, zero_like

_BOUNDED = {"-": "negative", "exp": "exp", "Abs": "abs", "sqrt": "sqrt"}
_INDICES = {Kind.INTEGER}
_TWO, _WORK_ON_A_POWER = Number(2), 20_000


def by_the_assumptions(context: Context, goal: Expr) -> Theorem | None:
    [node] = goal.args
    if not isinstance(node, Binder) or node.op != "Mean" or goal.op == "Integer":
        return None
    there = without_assumptions(context.at_depth(0))
    space, body = Space.of_outcomes(there), body_at(node, OUTCOME)
    if not there.once(Means, lambda: Means(space)).exists(body):
        raise Hopeless
    if goal.op == "Real":
        return space.law("real", body)
    return there.recall(defined(mean(body)))


def is_an_assumption(formula: Expr) -> bool:
    """Whether it only says, perhaps under a condition or a quantifier, that a mean exists."""
    if isinstance(formula, Binder):
        return formula.op == "ForAll" and is_an_assumption(formula.body)
    if formula.op == "Implies":
        return is_an_assumption(formula.args[1])
    return formula.op == "Defined" and formula.args[0].op == "Mean"


def without_assumptions(context: Context) -> Context:
    """They are read only here, as the other tactics would try each guard again and again."""
    return context.without({fact.conclusion for fact in context.facts if is_an_assumption(fact.conclusion)})


def indices_in(*trees: Expr) -> list[Expr]:
    """Where sequences and families are read, outside the sums that run over them."""
    free = frozenset[Expr]().union(*(tree.free for tree in trees))
    places = (arg for node in walk(*trees) if node.op in ("apply", "index") for arg in node.args[1:])
    return [*dict.fromkeys(arg for arg in places if kind(arg) is Kind.INTEGER and arg.free <= free)]


class _Stated(NamedTuple):
    node: Binder
    guards: tuple[Expr, ...]
    """The implications to pass through."""


def _stated(context: Context, formula: Expr, indices: Sequence[Expr]) -> Iterator[_Stated]:
    if formula.op == "ForAll" and (fact := context.recall(formula)):
        yield from (each for f in said_of(context, fact, indices) for each in _stated(context, f.conclusion, indices))
    elif formula.op == "Implies" and formula.args[1].op == "Defined":
        yield from (_Stated(node, (formula,)) for node, _ in _stated(context, formula.args[1], ()))
    elif formula.op in (*RELATIONS, "Defined"):
        nodes = evaluated_parts(formula.args[0] if formula.op == "Defined" else formula)
        yield from (_Stated(node, ()) for node in nodes if isinstance(node, Binder) and node.op == "Mean")


class Means:
    """A success is remembered by the search. A failure is, until the next success, as it may come from a circle."""

    def __init__(self, space: Space) -> None:
        self.space, self.context = space, space.context
        self.open, self.failed, self.shown = set[Expr](), set[Expr](), dict[Expr, Expr]()

    def exists(self, body: Expr) -> bool:
        if self.context.recall(defined(mean(body))):
            return True
        if body in self.open or body in self.failed:
            return False
        self.context.budget.spend(10)
        self.open.add(body)
        try:
            stated = self._as_stated, self._as_an_instance
            for method in *stated, self._by_form, self._by_monomials, self._as_bounded, self._from_others:
                with suppress(*FAILURES):
                    method(body)
                if self.context.recall(defined(mean(body))):
                    self.shown.setdefault(canonical(body), body)
                    self.failed.clear()
                    return True
        finally:
            self.open.remove(body)
        self.failed.add(body)
        return False

    def _require(self, *bodies: Expr) -> None:
        if not all(map(self.exists, bodies)):
            raise Stuck

    def _known(self, body: Expr) -> list[_Stated]:
        indices = tuple(indices_in(body))

        def read() -> list[_Stated]:
            formulas = {*self.context.assumptions, *(fact.conclusion for fact in self.context.facts)}
            parts = (part for f in sorted(formulas, key=lambda f: (f.size, hash(f))) for part in conjuncts(f))
            about = (part for part in parts if not part.is_plain and any(node.op == "Mean" for node in walk(part)))
            return [*dict.fromkeys(each for part in about for each in _stated(self.context, part, indices))]

        return self.context.once((Means, indices), read)

    def _use(self, stated: _Stated) -> Expr:
        for formula in stated.guards if not self.context.recall(defined(stated.node)) else ():
            self.context.by(rules.modus_ponens, formula, each=everywhere)
        body = body_at(stated.node, OUTCOME)
        if not self.context.recall(claim := defined(mean(body))):
            if not self.context.recall(defined(stated.node)):
                raise Stuck
            self.context.by(rules.restatement, defined(stated.node), claim)
        return body

    def _same(self, body: Expr, other: Expr) -> None:
        if body is not other and standardised(body) is standardised(other):
            self.context.by(rules.restatement, defined(mean(other)), defined(mean(body)))
        elif body is not other:
            self.space.law("congruence", body, g=other)

    def _as_stated(self, body: Expr) -> None:
        if not self.space.varies(body):
            self.space.law("constant", body, c=body)
        elif (form := canonical(body)) in self.shown:
            self._same(body, self.shown[form])
        else:
            for stated in self._known(body):
                if canonical(body_at(stated.node, OUTCOME)) is form:
                    return self._same(body, self._use(stated))
        return None

    def _as_an_instance(self, body: Expr) -> None:
        """Of a mean that is assumed to exist for each value of a number or an array, and not of an index alone."""
        parts = (part for formula in self.context.assumptions for part in conjuncts(formula))
        for formula in sorted((f for f in parts if f.op == "ForAll" and is_an_assumption(f)), key=hash):
            variables, claim = prefix(formula)
            values = match(claim.args[0], mean(body), variables) if {x.kind for x in variables} != _INDICES else None
            if values is not None and len(values) == len(variables):
                for x in variables:
                    formula = self.context.by(rules.instance, formula, values[x], each=plainly).conclusion
                for stated in _stated(self.context, formula, ()):
                    return self._same(body, self._use(stated))
        return None

    def _by_form(self, body: Expr) -> None:
        space, args = self.space, body.args
        base = args[0] if body.op == "**" and args[1] is _TWO else None
        if isinstance(body, Binder) and is_a_finite_sum(body):
            self._of_a_family(f"random_variables.{'vector_' * bool(shape(body))}sum", body, body)
        elif base and isinstance(inner := base.args[0] if is_length(base) else base, Binder):
            if is_a_finite_sum(inner):
                self._of_a_family(f"integrable.{'vector_' * bool(shape(inner))}square_of_sum", inner, body)
        elif isinstance(body, Binder) and body.op in EXTREMA and body.args[0].op == "..":
            self._of_a_family(f"integrable.{body.op.lower()}", body, body)
        elif body.op in ("Abs", "Max", "Min"):
            self._require(*args)
            space.lemma(f"integrable.{body.op.lower()}", X=args[0], Y=args[-1])
        elif is_length(body):
            self._require(args[0])
            space.lemma("random_variables.triangle", U=args[0])
        elif is_guarded(body):
            self._require(args[0])
            space.without_its_guard(body)
        elif body.op == "dot":
            self._of_an_inner_product(body)
        elif body.op == "+" and all(map(self.exists, args)):
            space.linear(body, [(ONE, term) for term in args], zero_like(body))
        elif body.op == "*" and not shape(body):
            self._of_a_product(body)

    def _of_a_family(self, name: str, node: Binder, body: Expr) -> None:
        low, high = node.args[0].args if node.op in EXTREMA else node.args
        terms = lambda_(node.variable, lambda_(OUTCOME, node.body))
        found = self.space.lemma(name, F=terms, G=terms, a=low, b=high).conclusion.args[0]
        self.context.by(rules.restatement, defined(found), defined(mean(body)))

    def _of_an_inner_product(self, body: Expr) -> None:
        u, v = sorted(body.args, key=lambda side: not self.space.varies(side))
        if not self.space.varies(v):
            self._require(u)
            self.space.lemma("random_variables.dot", U=u, v=v)
        elif not by_independence(self.space, body, self.exists):
            self._require(call("norm", u) ** 2, call("norm", v) ** 2)
            self.space.lemma("integrable.dot", U=u, V=v)
        self._same(body, call("dot", u, v))

    def _of_a_product(self, body: Expr) -> None:
        if not all(map(self.space.varies, body.args)) or by_independence(self.space, body, self.exists):
            return None
        for place, x in enumerate(body.args):
            y = multiply(*body.args[:place], *body.args[place + 1 :])
            if self.is_bounded(x) and self.exists(y):
                self.space.lemma("integrable.times_bounded", X=x, Y=y)
                return self._same(body, x * y)
        x, y = body.args[0], multiply(*body.args[1:])
        self._require(x**2, y**2)
        self.space.lemma("integrable.product", X=x, Y=y)
        return self._same(body, x * y)

    def _by_monomials(self, body: Expr) -> None:
        parts, rest = self.space.parts(body)
        if parts != [(ONE, body)]:
            self._require(*(term for _, term in parts))
            self.space.linear(body, parts, rest)

    def _as_bounded(self, body: Expr) -> None:
        size = call("norm", body) if kind(body) is Kind.VECTOR else body
        if not shape(size) and self.is_bounded(size):
            self.space.lemma("integrable.bounded", X=size)
            if size is not body:
                self.space.lemma("integrable.of_norm", U=body)

    def is_bounded(self, term: Expr) -> bool:
        def show() -> bool:
            with suppress(*FAILURES):
                return bool(self._bound(term))
            return False

        return self.context.once((Means.is_bounded, term), show)

    def _bound(self, term: Expr) -> Theorem | None:
        space, op, args = self.space, term.op, term.args
        if not space.varies(term):
            return space.lemma("integrable.constant", z=term)
        low, high = space.ends(term)
        if low and high:
            return space.lemma("integrable.between", plainly_true, X=term, a=low, b=high)
        if op in ("+", "*") and all(map(self.is_bounded, args)):
            others = (add if op == "+" else multiply)(*args[1:])
            name = "integrable.bounded_sum" if op == "+" else "integrable.bounded_product"
            return space.lemma(name, X=args[0], Y=others) if self.is_bounded(others) else None
        if op in ("/", "**") and not space.varies(args[1]) and self.is_bounded(args[0]):
            name = "integrable.bounded_quotient" if op == "/" else "integrable.bounded_power"
            return space.lemma(name, X=args[0], z=args[1], n=args[1])
        if op in _BOUNDED and self.is_bounded(args[0]):
            return space.lemma(f"integrable.bounded_{_BOUNDED[op]}", X=args[0])
        return self._on_an_interval(term)

    def _on_an_interval(self, term: Expr) -> Theorem | None:
        """A monotone function of one bounded variable lies between its values at the ends."""
        moving = [each for each in unknown_terms(term) if self.space.varies(each)]
        ends = self.space.ends(moving[0]) if len(moving) == 1 and not shape(moving[0]) and term not in moving else ()
        values = [replace(term, {moving[0]: end}) for end in ends if end]
        for low, high in (values, values[::-1]) if values[1:] else ():
            with suppress(*FAILURES):
                return self.space.lemma("integrable.between", X=term, a=low, b=high)
        return None

    def _from_others(self, body: Expr) -> None:
        """It is what is left of a body that has a mean, or of its root; or it is no larger than one."""
        if by_the_same_law(self.space, body):
            return None
        if found := without_a_condition(self.space, body):
            means = (self.space.body(node) for node in self.space.totals_in(found.conclusion))
            return self._same(body, next((each for each in means if canonical(each) is canonical(body)), body))
        own = {term for term in unknown_terms(body) if self.space.varies(term)}
        related = [s for s in self._known(body) if own & {*walk(canonical(body_at(s.node, OUTCOME)), s.node.body)}]
        for method in self._as_the_rest, self._as_smaller:
            for stated in related:
                with suppress(*FAILURES):
                    return method(body, stated)
        return None

    def _as_the_rest(self, body: Expr, stated: _Stated) -> None:
        space, whole = self.space, body_at(stated.node, OUTCOME)
        for layer in _layers(whole):
            parts, rest = space.parts(layer)
            c = next((c for c, term in parts if term is body), None)
            if c and plainly_true(self.context, unequal(c, 0)):
                others = [(-each / c, term) for each, term in parts if term is not body]
                self._require(*(term for _, term in others))
                self._down_to(layer, self._use(stated))
                space.linear(body, [(1 / c, layer), *others], -rest / c)
                return
        raise Stuck

    def _down_to(self, layer: Expr, whole: Expr) -> None:
        while whole is not layer:
            name = "root" if whole.op == "**" else "of_abs" if whole.op == "Abs" else "of_norm"
            whole = whole.args[0]
            self.space.lemma(f"integrable.{name}", X=whole, U=whole)

    def _as_smaller(self, body: Expr, stated: _Stated) -> None:
        larger = body_at(stated.node, OUTCOME)
        if shape(body) or shape(larger) or normal_form(body).monomial is None or not _is_a_power(larger):
            raise Stuck
        if body.op == "**" and not plainly_true(self.context, at_most(body.args[1], larger.args[1])):
            raise Stuck
        self._use(stated)
        with self.context.with_own_work(_WORK_ON_A_POWER):
            among_numbers(self.space.inside.at_depth(3), at_most(call("Abs", body), 1 + call("Abs", larger)))
        self.space.lemma("integrable.dominated", X=body, Y=larger)


def _is_a_power(node: Expr) -> bool:
    return node.op == "**" and (as_integer(node.args[1]) or 3) > 2


def _layers(body: Expr) -> Iterator[Expr]:
    """A body that has a mean, and what has one as it stands under a square, an absolute value or a norm."""
    yield body
    if body.op == "Abs" or is_length(body) or (body.op == "**" and body.args[1] is _TWO):
        yield from _layers(body.args[0])
