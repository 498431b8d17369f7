"""An expectation over a random vector as one over scalar laws, with the dimension left symbolic."""

from contextlib import suppress
from typing import Any, Protocol

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role, total
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import call, lambda_, rebuild, substitute
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, for_all, less
from ...terms.sets import integer_range
from ...terms.sorts import shape
from ...terms.tree import INFINITY, ONE, ZERO, Binder, Call, Expr, Kind, Number, Operand, Symbol, walk
from ..closed_forms import as_stated, closed_form, decide
from ..context import FAILURES, Context, Method, Stuck
from ..rewriting import chained, rewritten, rewritten_throughout, right_side, simplified
from ..sums.linearity import expanded, separated
from ..sums.operators import Operator
from ..vectors.coordinates import scattered
from .draws import Draw, by_branches, on_event
from .tables import shape_of


class Means(Protocol):
    def of(self, context: Context, node: Expr) -> Theorem: ...

    def of_body(self, draw: Draw, body: Expr) -> Theorem: ...

    def through(
        self,
        draw: Draw,
        body: Expr,
        name: str,
        each: Method | None = None,
        inner: Method | None = None,
        /,
        **values: Any,
    ) -> Theorem: ...


def reduced(means: Means, draw: Draw, term: Expr) -> Theorem:
    """``draw.mean(term) == value``, by the few numbers through which the term depends on the vector."""
    length = call("norm", draw.x)
    sure = (fact for fact in draw.inside.facts if fact.conclusion.op == "==" and fact.conclusion.args[0] is length)
    if length in walk(term) and (fixed := next(sure, None)):
        plainer = draw.remembering(rewritten(draw.inside, term, [fixed]))
        return draw.as_another(term, means.of_body(draw, right_side(plainer)))
    if term.op == "Sum":
        with suppress(*FAILURES):
            return _term_by_term(means, draw, term)
    if term.op != "dot" and (equation := scattered(draw.inside, term)) and length not in walk(term):
        return draw.as_another(term, _term_by_term(means, draw, right_side(draw.remembering(equation))))
    if (factors := _directions_in_a_product(draw, term)) and factors[1:] and len({*factors}) > 1:
        vectors = {f"v{k}": vector for k, vector in enumerate(factors)}
        return means.through(draw, term, f"random_vectors.product_{len(factors)}", **vectors)
    readings = _Readings(draw, term)
    if len(readings.names) == 1:
        [(reading, t)] = readings.names.items()
        name, values = _statistic(draw, reading)
        return means.through(draw, term, f"random_vectors.{name}", f=lambda_(t, readings.scalar), **values)
    if length in readings.names:
        return _without_the_length(means, draw, term)
    if len(readings.names) == 2 and all(reading.op == "dot" for reading in readings.names):
        return _in_a_plane(means, draw, term, readings)
    raise Stuck


def _direction(x: Symbol, atom: Expr) -> Expr | None:
    """The vector v for which the atom is ``dot(x, v)``."""
    if atom.op not in ("dot", "index") or x not in atom.args or all(x in arg.free for arg in atom.args):
        return None
    other = atom.args[atom.args[0] is x]
    return other if atom.op == "dot" else Call("unit", (other, *shape(x)))


def _directions_in_a_product(draw: Draw, term: Expr) -> list[Expr] | None:
    powers = [
        (_direction(draw.x, atom.tree), e) for atom, e in normal_form(term).monomial or () if atom.role is Role.PLAIN
    ]
    if len(powers) == len(normal_form(term).atoms) and all(
        v is not None and type(e) is int and e > 0 for v, e in powers
    ):
        return [v for v, e in powers if v for _ in range(e)]
    return None


class _Readings:
    """``scalar`` is the term with a name for each reading of the vector. Linear ones are written ``dot(x, v)``."""

    def __init__(self, draw: Draw, term: Expr) -> None:
        self.draw, self.x, self.term = draw, draw.x, term
        self.names: dict[Expr, Symbol] = {}
        self.scalar = self._named(term)

    def _name(self, reading: Expr) -> Expr:
        name = self.draw.inside.fresh("t", Kind.REAL, self.term, *self.names.values())
        return self.names.setdefault(reading, name)

    def _named(self, tree: Expr) -> Expr:
        if self.x not in tree.free:
            return tree
        if tree.op in RELATIONS and all(self.x in side.free for side in tree.args):
            return Call(tree.op, (ZERO, self._named(canonical(gap(tree)))))
        if tree.op in ("+", "dot", "index") and (found := self._with_a_linear_part(normal_form(tree))):
            return found
        if tree.op in ("norm", "dot", "index") or isinstance(tree, Binder) or kind(tree) is Kind.VECTOR:
            return self._name(canonical(tree))
        return rebuild(tree, [*map(self._named, tree.args)])

    def _with_a_linear_part(self, form: Form) -> Expr | None:
        parts = [(c, t, v) for c, t in separated(form, self.x) if (v := _direction(self.x, t))]
        if not parts:
            return None
        linear = total(normal_form(c * t) for c, t, _ in parts)
        scale = Number(linear.primitive[0]) if parts[1:] else parts[0][0]
        vector = canonical(add(*(c / scale * v for c, _, v in parts))) if parts[1:] else parts[0][2]
        return scale * self._name(Call("dot", (self.x, vector))) + self._named((form - linear).tree)


def _statistic(draw: Draw, reading: Expr) -> tuple[str, dict[str, Operand]]:
    x = draw.x
    if reading.op == "dot" and reading.args[0] is x and x not in reading.args[1].free:
        is_a_sign = reading.args[1].op == "unit" and draw.has("random_vectors.coordinate")
        return ("coordinate", {"m": reading.args[1].args[0]}) if is_a_sign else ("direction", {"v": reading.args[1]})
    if reading in (call("norm", x), call("norm", x, INFINITY)):
        return "maximum" if reading.args[1:] else "length", {}
    if isinstance(reading, Binder) and reading.op == "Sum" and reading.args[0] is ONE:
        entry, m = call("index", x, reading.variable), reading.args[1]
        if reading.body is entry**2:
            is_whole = draw.law.op == "Sphere" and not decide(draw.context, less(m, draw.law.args[0]))
            return "all_squares" if is_whole else "squares", {"m": m}
        if reading.body is entry and draw.has("random_vectors.total"):
            return "total", {"m": m}
        if x not in (weight := canonical(reading.body / entry)).free:
            return "weighted", {"m": m, "c": lambda_(reading.variable, weight)}
    raise Stuck


def _term_by_term(means: Means, draw: Draw, node: Expr) -> Theorem:
    operator = Operator(draw.context, node, draw.x)
    mean = draw.mean(operator.body)
    if draw.x in operator.low.free | operator.high.free or not (value := closed_form(operator.inside, mean)):
        raise Stuck
    means_of_terms = operator.over(mean)

    def each(there: Context, goal: Expr) -> Theorem | None:
        return (
            as_stated(there, there.prove(defined(mean)), goal)
            if goal.op == "Defined"
            else as_stated(there, value, goal)
        )

    everywhere = for_all(operator.k, integer_range(operator.low, operator.high), defined(mean))
    draw.context.by(rules.generalisation, everywhere, operator.k)
    as_stated(draw.context, draw.context.prove(everywhere), standardised(everywhere))
    h = lambda_(operator.k, lambda_(draw.x, operator.body))
    swapped = draw.lemma("sum", h=h, l=operator.low, m=operator.high)
    found = chained(draw.context, swapped, means_of_terms.equals(right_side(value), each))
    plainer = rewritten_throughout(draw.context, right_side(found), expanded)
    return draw.as_another(node, chained(draw.context, found, plainer))


def _without_the_length(means: Means, draw: Draw, term: Expr) -> Theorem:
    """The length of a Gaussian vector is independent of its direction."""
    x, length, t = draw.x, call("norm", draw.x), draw.inside.fresh("t", Kind.REAL, term)
    form = normal_form(term)
    r = Number(next((e for atom, e in form.monomial or () if atom.tree is length), 0))
    if not r.value:  # The lemma would give back the same mean.
        raise Stuck
    rest = canonical(term / length**r)
    there = draw.inside.assuming(less(0, t))
    stretched = right_side(simplified(there.at_depth(0), substitute(rest, {x: t * x})))
    n = Number(next((e for atom, e in normal_form(stretched).monomial or () if atom.tree is t), 0))
    return means.through(draw, term, "random_vectors.radial", f=rest, r=r, n=n)


def _in_a_plane(means: Means, draw: Draw, term: Expr, readings: _Readings) -> Theorem:
    context, (v, w), (s, t) = draw.context, [each.args[1] for each in readings.names], readings.names.values()
    for reading, vector in zip(readings.names, (v, w), strict=True):
        if not decide(context, less(0, call("norm", vector))):
            return _along_the_other(means, draw, term, readings, reading)
    f = lambda_(s, lambda_(t, readings.scalar))
    with suppress(*FAILURES):
        inner = lambda _, node: _on_a_quadrant(means, draw, node, readings)  # noqa: E731
        return means.through(draw, term, "random_vectors.quadrants", None, inner, f=f, v=v, w=w)
    return means.through(draw, term, "random_vectors.plane", f=f, v=v, w=w)


def _along_the_other(means: Means, draw: Draw, term: Expr, readings: _Readings, reading: Expr) -> Theorem:
    """Where the vector of one reading is 0."""
    vanishes = draw.inside.lemma("norms.of_zero", d=shape(draw.x)[0], x=draw.x, y=reading.args[1])
    rest = substitute(readings.scalar, {name: ZERO if key is reading else key for key, name in readings.names.items()})
    return draw.as_another(term, means.of_body(draw, rest), lambda at, goal: by_branches(at.knowing(vanishes), goal))


def _on_a_quadrant(means: Means, draw: Draw, node: Expr, readings: _Readings) -> Theorem:
    """There the body must be a sum of products of powers. Each is an integral over an arc."""
    body, (s, t) = draw.body(node), readings.names.values()
    event = body.args[1]
    products = [relation.args[1] for relation in event.args]
    v, w = (product.args[1] for product in products)
    pairs = zip(products, readings.names, strict=True)
    signs = [ONE if not normal_form(product - reading) else -ONE for product, reading in pairs]
    there = draw.context.assuming(less(0, s), less(0, t)).at_depth(0)
    plain = right_side(simplified(there, substitute(readings.scalar, {s: signs[0] * s, t: signs[1] * t})))
    angle = call("acos", call("dot", v, w) / (call("norm", v) * call("norm", w)))
    parts = []
    for rest, first in separated(normal_form(plain), s):
        for c, second in separated(normal_form(rest), t):
            a, b = shape_of(first, s), shape_of(second, t)
            if not (a and b and a[1:] == b[1:] == (ZERO, ZERO, ZERO, "", False)):
                raise Stuck
            power = on_event(products[0] ** a.r * products[1] ** b.r, event)
            parts.append((c, means.through(draw, power, "random_vectors.arc", v=v, w=w, a=a.r, b=b.r, angle=angle)))
    return draw.as_a_sum(body, parts)
