"""An expectation over a random vector as one over scalar laws, with the dimension left symbolic."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from ..semantics.conditions import tidy
from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.binding import bind
from ..terms.build import call, rebuild, replace, substitute
from ..terms.kinds import kind
from ..terms.logic import all_of, at_most, equal, less
from ..terms.tree import HALF, ONE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, as_integer, fresh, walk
from .expectations import STANDARD
from .knowledge import cases, guarded
from .quadrants import by_quadrants
from .shapes import Dimensions
from .terms import Unsuited, is_tame, may_cancel, monomials
from .vectors import (
    changed,
    combination,
    coordinate,
    gathered,
    in_range,
    inner_product,
    multiplied_out,
    norm,
    order_of,
    where_defined,
)

_MOST_DIRECTIONS, _HIGHEST_DEGREE = 3, 8


def projected(expr: Expr, known: Dimensions, signed_sums: bool = False) -> Expr:
    """With ``signed_sums``, a Rademacher sum becomes a law that can be bounded but not evaluated."""

    def project(node: Expr, around: Dimensions) -> Expr:
        if not isinstance(node, Binder) or node.variable.kind is not Kind.VECTOR:
            return node
        draw = _Draw(node, around, signed_sums)
        return guarded(draw.expected(draw.body), tidy(at_most(1, draw.size)))

    return changed(expr, known, project)


class _Draw:
    def __init__(self, node: Binder, around: Dimensions, signed_sums: bool) -> None:
        self.law, self.signed_sums = node.args[0], signed_sums
        self.size, self.name = self.law.args[0], self.law.op
        self.g = fresh(node.variable, Kind.VECTOR, node, *around)
        self.known = {**around, self.g: self.size}
        body = substitute(node.body, {node.variable: self.g})
        self.body = changed(changed(body, self.known, self._multiplied_out), self.known, self._opened)

    def _multiplied_out(self, node: Expr, known: Dimensions) -> Expr:
        if self.g not in node.free:
            return node
        match node:
            case Call("dot", (left, right)):
                return self._product(left, right)
            case Call("**", (Call("norm", (vector,)), power)) if as_integer(power) in (2, 4, 6):
                return self._product(vector, vector) ** (power / 2)
        return multiplied_out(gathered(node, known))

    def _product(self, left: Expr, right: Expr) -> Expr:
        """An inner product, multiplied out only as far as sets the random vector apart."""
        pairs = product(self._parts(left), self._parts(right))
        return add(*(a * b * (norm(x) ** 2 if x is y else self._dot(x, y)) for (a, x), (b, y) in pairs))

    def _dot(self, left: Expr, right: Expr) -> Expr:
        return Call("dot", (right, left) if right is self.g else (left, right))

    def _parts(self, vector: Expr) -> list[tuple[Expr, Expr]]:
        if self.g not in vector.free:
            return [(ONE, vector)]
        return [(factor, x) for x, factor in combination(vector).items()]

    def _opened(self, node: Expr, known: Dimensions) -> Expr:
        """Leaves the random vector only in its own norms, its coordinates, and inner products with other vectors."""
        if self.g not in node.free:
            return node
        if node.op == "norm" and not node.args[1:] and node.args[0] is not self.g:
            node = call("sqrt", call("Abs", self._product(node.args[0], node.args[0])))
        if self.name == "StandardNormal":
            return node
        return replace(node, {norm(self.g): ONE if self.name == "Sphere" else self.size**HALF})

    def expected(self, body: Expr) -> Expr:
        if self.g not in body.free:
            return body
        for method in (self._by_features, self._by_linearity):
            with suppress(Unsuited):
                return method(body)
        return bind("Expect", self.g, body, self.law)

    def _by_linearity(self, body: Expr) -> Expr:
        moving = [arg for arg in body.args if self.g in arg.free]
        if not is_tame(body, self.g):
            raise Unsuited
        if body.op in ("+", "-", "/") or (body.op == "*" and len(moving) == 1):
            return rebuild(body, list(map(self.expected, body.args)))
        if body is norm(self.g, ONE):
            return self.size * self.expected(call("Abs", coordinate(self.g, ONE)))
        if body.op == "**" and body.args[0] is norm(self.g, body.args[1]):
            return self.size * self.expected(call("Abs", coordinate(self.g, ONE)) ** body.args[1])
        if isinstance(body, Binder) and body.op == "Sum" and body.variable not in self.size.free:
            term = self.expected(body.body)
            is_constant = body.variable not in term.free and body.args == (ONE, self.size)
            return self.size * term if is_constant else rebuild(body, [term, *body.args])
        raise Unsuited

    def _features(self, expr: Expr) -> Iterator[Expr]:
        """The largest parts through which the tree depends on the vector."""
        is_sum = isinstance(expr, Binder) and expr.op == "Sum" and coordinate(self.g, expr.variable) in walk(expr)
        if self.g in expr.free and (is_sum or self.g in expr.args):
            yield expr
        elif self.g in expr.free:
            for child in expr.children:
                yield from self._features(child)

    def _needs(self, feature: Expr) -> Expr:
        """Exactly where the feature has a meaning."""
        needs = all_of(*map(where_defined, feature.args))
        return all_of(needs, in_range(feature.args[1], self.size)) if feature.op == "index" else needs

    def _by_features(self, body: Expr, met: tuple[Expr, ...] = (TRUE,)) -> Expr:
        """Each feature shapes the law of all, so one that only some branch reads is left out where it is undefined."""
        always = set(_always_read(body))
        for feature in self._features(body):
            if feature not in always and (needs := self._needs(feature)) not in met:
                without = replace(body, {feature: guarded(ZERO, needs)})
                return cases(needs, self._by_features(body, (*met, needs)), self.expected(without))
        found = self._iterated(body)
        if len(set(self._features(body))) > 1 and may_cancel(body, self.g):
            return found + 0 * self._iterated(call("Abs", body))
        return found

    def _iterated(self, body: Expr) -> Expr:
        features = list(dict.fromkeys(self._features(body)))
        names = [fresh(self.g, Kind.REAL, body, self.law, style=f"{{}}_{count}") for count in range(len(features))]
        scalar = replace(body, dict(zip(features, names, strict=True)))
        if self.g in scalar.free or any(self.g in arg.free - {arg} for f in features for arg in f.args):
            raise Unsuited
        if all(feature.op in ("dot", "index") for feature in features):
            return self._along(features, names, scalar)
        if len(features) == 1:
            return self._of_one(features[0], names[0], scalar)
        if self.name == "StandardNormal" and norm(self.g) in features:
            with suppress(Unsuited):
                return self._along_and_across(features, names, scalar)
            return self._in_polar_form(body)
        raise Unsuited

    def _along_and_across(self, features: list[Expr], names: list[Symbol], scalar: Expr) -> Expr:
        """A Gaussian vector has independent parts along a direction and across it."""
        position = features.index(norm(self.g))
        if len(features) != 2 or features[1 - position].op not in ("dot", "index"):
            raise Unsuited
        length, along = names[position], names[1 - position]
        across = fresh("across", Kind.REAL, scalar, self.law, *features)
        if any(node.op == "/" and length in node.args[1].free for node in walk(scalar)):
            raise Unsuited  # A ratio is simpler in polar form.
        squares = {length**power: (along**2 + across) ** (power // 2) for power in (2, 4, 6, 8)}
        split = replace(scalar, {**squares, along: self._length(features[1 - position]) * along})
        if length in split.free:
            raise Unsuited
        inner = bind("Expect", along, split, STANDARD)
        whole = _over("ChiSquared", [self.size - 1], across, inner)
        return cases(less(1, self.size), whole, substitute(inner, {across: 0}))

    def _in_polar_form(self, body: Expr) -> Expr:
        """A Gaussian vector is a point of the sphere, times an independent length."""
        square = fresh("square", Kind.REAL, body, self.law)
        scaled = substitute(body, {self.g: call("sqrt", square) * self.g})
        on_sphere = changed(scaled, self.known, _with_scale_outside)
        draw = _Draw(
            Binder("Expect", self.g, on_sphere, (Call("Sphere", (self.size,)),)),
            {x: size for x, size in self.known.items() if x is not self.g},
            self.signed_sums,
        )
        return bind(
            "Expect",
            square,
            draw._iterated(draw.body) if draw.g in draw.body.free else draw.body,
            Call("ChiSquared", (self.size,)),
        )

    def _of_one(self, feature: Expr, name: Symbol, scalar: Expr) -> Expr:
        if isinstance(feature, Binder):
            return self._of_a_sum(feature, name, scalar)
        if self.name == "StandardNormal" and feature is norm(self.g):
            squares = {name**power: name ** Number(power // 2) for power in (2, 4, 6, 8)}
            return _over("ChiSquared", [self.size], name, replace(scalar, {**squares, name: call("sqrt", name)}))
        if self.name == "StandardNormal" and feature.op == "norm" and order_of(feature).op == "oo":
            return _over("Largest", [self.size], name, scalar)
        raise Unsuited

    def _of_a_sum(self, feature: Binder, name: Symbol, scalar: Expr) -> Expr:
        """A weighted sum of some coordinates, or the sum of their squares."""
        low, high = feature.args
        summand = replace(feature.body, {coordinate(self.g, feature.variable): name})
        ((degrees, weight), *others) = monomials(summand, [name]).items()
        if others or self.g in summand.free or degrees not in ((1,), (2,)):
            raise Unsuited
        if feature.variable in weight.free and kind(weight) > Kind.REAL:
            raise Unsuited
        count = high - low + 1
        if degrees == (1,) and self.name != "RademacherVector":
            length = weight * call("sqrt", count)
            if feature.variable in weight.free:
                length = call("sqrt", bind("Sum", feature.variable, weight**2, low, high))
            found = self._first_coordinate(name, substitute(scalar, {name: length * name}))
        elif feature.variable in weight.free:
            raise Unsuited
        elif degrees == (1,):
            heads = fresh("heads", Kind.INTEGER, scalar, feature)
            found = _over("Binomial", [count, HALF], heads, substitute(scalar, {name: weight * (2 * heads - count)}))
        else:
            found = self._of_squares(count, name, substitute(scalar, {name: weight * name}))
        return cases(less(0, count), found, substitute(scalar, {name: 0}))

    def _of_squares(self, count: Expr, name: Symbol, scalar: Expr) -> Expr:
        if self.name == "Sphere":
            return cases(
                less(count, self.size), _over("Share", [count, self.size], name, scalar), substitute(scalar, {name: 1})
            )
        return (
            _over("ChiSquared", [count], name, scalar)
            if self.name == "StandardNormal"
            else substitute(scalar, {name: count})
        )

    def _first_coordinate(self, name: Symbol, scalar: Expr, used: int = 0) -> Expr:
        if self.name == "StandardNormal":
            return bind("Expect", name, scalar, STANDARD)
        return _over("Coordinate", [call("Max", self.size - used, 1) if used else self.size], name, scalar)

    def _inner(self, left: Expr, right: Expr) -> Expr:
        """The inner product of the two directions along which the vector is read."""
        first, second = (next(arg for arg in feature.args if arg is not self.g) for feature in (left, right))
        if left.op == right.op == "index":
            return ONE if first is second else call("Indicator", tidy(equal(first, second)))
        if left.op == right.op:
            return inner_product(first, second)
        vector, position = (first, second) if left.op == "dot" else (second, first)
        return add(*(factor * coordinate(x, position) for x, factor in combination(vector).items()))

    def _length(self, feature: Expr) -> Expr:
        return ONE if feature.op == "index" else norm(next(arg for arg in feature.args if arg is not self.g))

    def _along(self, features: list[Expr], names: list[Symbol], scalar: Expr) -> Expr:
        with suppress(Unsuited):
            return add(*(c * self._moment(features, degrees) for degrees, c in monomials(scalar, names).items()))
        if self.name == "RademacherVector":
            return self._of_signs(features, names, scalar)
        if len(features) > (2 if self.name == "Sphere" else _MOST_DIRECTIONS):
            raise Unsuited
        if len(features) == 2:
            with suppress(Unsuited):
                lengths = [self._length(feature) for feature in features]
                cosine = self._inner(*features) / multiply(*lengths)
                plane = by_quadrants(scalar, names, lengths, cosine, self.law)
                first, second = (
                    self._orthogonalised([features[k]], [names[k]], substitute(scalar, {names[1 - k]: 0}))
                    for k in (0, 1)
                )
                return cases(tidy(less(0, lengths[0])), cases(tidy(less(0, lengths[1])), plane, first), second)
        return self._orthogonalised(features, names, scalar)

    def _moment(self, features: list[Expr], degrees: tuple[int, ...]) -> Expr:
        """Isserlis's theorem. Signs have the Gaussian moments up to the third, and a sphere has them rescaled."""
        factors = [feature for feature, degree in zip(features, degrees, strict=True) for _ in range(degree)]
        if len(factors) % 2:
            # The moment is 0 only where its directions are defined, and x/norm(x) may not be.
            scaled = (side for factor in factors if factor.op == "dot" for side in factor.args if side.args)
            return multiply(ZERO, *map(norm, dict.fromkeys(scaled)))
        if len(factors) > (2 if self.name == "RademacherVector" else _HIGHEST_DEGREE):
            raise Unsuited
        scale = multiply(*(self.size + step for step in range(0, len(factors), 2))) if self.name == "Sphere" else ONE
        return self._pairings(factors) / scale

    def _pairings(self, factors: list[Expr]) -> Expr:
        if not factors:
            return ONE
        first, *rest = factors
        partners = ((other, rest.index(other)) for other in dict.fromkeys(rest))
        return add(
            *(
                rest.count(other) * self._inner(first, other) * self._pairings(rest[:at] + rest[at + 1 :])
                for other, at in partners
            )
        )

    def _of_signs(self, features: list[Expr], names: list[Symbol], scalar: Expr) -> Expr:
        if len(features) == 1 and features[0].op == "index":
            return add(*(substitute(scalar, {names[0]: sign}) / 2 for sign in (-1, 1)))
        if len(features) > 1 or not self.signed_sums:
            raise Unsuited
        weights = self._length(features[0]).args[0]
        return _over("SignedSum", [norm(weights), norm(weights, Number(4))], names[0], scalar)

    def _orthogonalised(self, features: list[Expr], names: list[Symbol], scalar: Expr) -> Expr:
        """Gram and Schmidt. Where a direction adds nothing new, its coordinate has the weight 0."""
        weights: dict[tuple[int, int], Expr] = {}
        for row, column in product(range(len(features)), repeat=2):
            if column <= row:
                used = add(*(weights[row, k] * weights[column, k] for k in range(column)))
                rest, pivot = self._inner(features[row], features[column]) - used, weights.get((column, column))
                if pivot is None:
                    weights[row, column] = call("sqrt", call("Abs", rest)) if row else self._length(features[0])
                else:
                    # A sphere may have no second axis, so there the next direction takes an axis left unused.
                    unused = self._length(features[row]) if self.name == "Sphere" else ZERO
                    weights[row, column] = rest if pivot is ONE else cases(equal(pivot, 0), unused, rest / pivot)
        axes: list[Expr] = []
        for position, name in enumerate(names):
            shrinking = [template("sqrt(1 - t**2)", t=earlier) for earlier in names[:position]]
            axes.append(multiply(name, *shrinking * (self.name == "Sphere")))
        values = {x: add(*(weights[row, k] * axes[k] for k in range(row + 1))) for row, x in enumerate(names)}
        found = substitute(scalar, values)
        for position, name in reversed(list(enumerate(names))):
            found = self._first_coordinate(name, found, position)
        return found


def _always_read(expr: Expr) -> Iterator[Expr]:
    """The parts without which the tree is not defined. A guard is a ``Piecewise`` of one branch."""
    yield expr
    is_choice = expr.op == "Piecewise" and len(expr.args) > 2
    for part in expr.args[1:2] if is_choice else expr.args[:1] if expr.op in ("and", "or") else expr.args:
        yield from _always_read(part)


def _with_scale_outside(node: Expr, known: Dimensions) -> Expr:
    match node:
        case Call("index", (Call("*", (scale, vector)), position)):
            return scale * coordinate(vector, position)
        case Call("norm", (Call("*", (scale, vector)), *_)) if scale.op == "sqrt":
            return scale * norm(vector, order_of(node))
    return node


def _over(law: str, parameters: list[Expr], name: Symbol, body: Expr) -> Expr:
    return bind("Expect", name, body, Call(law, tuple(parameters)))
