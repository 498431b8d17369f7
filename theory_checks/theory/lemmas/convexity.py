"""Convex, smooth and Lipschitz functions, minimisers and projections.

A lemma cannot range over sets, so each comes once for each shape of domain, which ends its name.
"""

from collections.abc import Iterator

from . import Lemma

INTERVALS = {
    "line": "reals",
    "from": "[a, oo)",
    "above": "(a, oo)",
    "up_to": "(-oo, b]",
    "below": "(-oo, b)",
    "closed": "[a, b]",
    "open": "(a, b)",
    "left_open": "(a, b]",
    "right_open": "[a, b)",
}
_INTERPOLATION = "the interpolation inequality (Taylor, Hendrickx and Glineur)"
_OBTUSE = "the obtuse angle at a projection"
_BETWEEN = "(t*x + (1 - t)*y)"
_CURVATURES = {"convex": ("Convex(f)", "<="), "concave": ("Concave(f)", ">=")}

# fmt: off


def _on(shape: str, interval: str, is_vector: bool) -> Iterator[Lemma]:
    domain, space = (f"{interval}^d", "reals^d") if is_vector else (interval, "reals")
    dot, size = ("dot({}, {})".format, "norm({})".format) if is_vector else ("({})*({})".format, "Abs({})".format)
    ends = [end for end in "ab" if end in interval[1:-1].split(", ")]
    sizes = "d in 1..oo; " * is_vector + "".join(f"{end} in reals; " for end in ends)
    f = f"{sizes}f in partial({domain}, reals)"
    x, xy, has_gradient = f"{f}; x in {domain}", f"{f}; x, y in {domain}", "Defined(grad(f, x))"
    slope, change = dot("grad(f, x)", "y - x"), "grad(f, y) - grad(f, x)"
    tangent, distance = f"f(x) + {slope}", dot("y - x", "y - x")

    def lemma(name: str, statement: str, over: str, given: str, source: str) -> Lemma:
        return Lemma(f"{name}_{'vectors_' * is_vector}{shape}", statement, over, given, source)

    for name, (condition, order) in _CURVATURES.items():
        yield lemma(f"{name}_tangent", f"{tangent} {order} f(y)", xy, f"{condition}; {has_gradient}",
                    f"the tangent of a {name} function")
        yield lemma(f"{name}_jensen", f"f(y) {order} c*Sum(p(k)*f(x(k)), (k, m, n))",
                    f"{f}; m, n in integers; c in [0, oo); p in partial(integers, reals); "
                    f"x in partial(integers, {space}); y in {space}",
                    f"{condition}; ForAll(k in m..n, 0 <= p(k) and {_inside('x(k)', interval, is_vector)}); "
                    "c*Sum(p(k), (k, m, n)) == 1; c*Sum(p(k)*x(k), (k, m, n)) == y", "Jensen's inequality")
        if not is_vector:
            yield lemma(f"{name}_chord", f"(z - x)*f(y) {order} (z - y)*f(x) + (y - x)*f(z)", f"{xy}; z in {domain}",
                        f"{condition}; x <= y; y <= z", f"the chord of a {name} function")
            yield lemma(f"{name}_integral",
                        f"(y - x)*f(z) {order} Integral(f(t), (t, x, y)) {order} (y - x)*(f(x) + f(y))/2",
                        f"{xy}; z in reals", f"{condition}; x <= y; z == (x + y)/2", "the Hermite-Hadamard inequality")
    yield lemma("strongly_convex", "Convex(f)", f"{f}; mu in [0, oo)", "StronglyConvex(f, mu)",
                "a strongly convex function is convex")
    yield lemma("strong_tangent", f"{tangent} + mu/2*{distance} <= f(y)", f"{xy}; mu in reals",
                f"StronglyConvex(f, mu); {has_gradient}", "the tangent of a strongly convex function")
    for name, bound in ("descent", f"f(y) <= {tangent} + L/2*"), ("ascent", f"f(y) >= {tangent} - L/2*"):
        yield lemma(name, bound + distance, f"{xy}; L in reals", "Smooth(f, L)", "the descent lemma")
    yield lemma("linearity", "grad(g, x) == p*grad(f, x) + q*grad(h, x) + 2*s*x + v",
                f"{x}; g, h in partial({domain}, reals); p, q, s, c in reals; v in {space}",
                f"{has_gradient}; Defined(grad(h, x)); "
                f"ForAll(w in {domain}, g(w) == p*f(w) + q*h(w) + s*{dot('w', 'w')} + {dot('v', 'w')} + c)",
                "the linearity of the gradient")
    yield lemma("mean_value", f"Exists(w in {domain}, f(y) - f(x) == {dot('grad(f, w)', 'y - x')})", xy,
                f"ForAll(w in {domain}, Defined(grad(f, w)))", "the mean value theorem")
    for name, order in ("minimum", "<="), ("maximum", ">="):
        is_extreme = f"{has_gradient}; ForAll(w in {domain}, f(x) {order} f(w))"
        if shape in ("line", "above", "below", "open"):
            yield lemma(f"flat_{name}", "grad(f, x) == 0", x, is_extreme, "Fermat's rule")
        else:
            yield lemma(name, f"0 {order} {slope}", xy, is_extreme, "Fermat's rule")
    for name, order in () if is_vector else (("increasing", "<="), ("decreasing", ">=")):
        yield lemma(f"{name}_integral", f"(y - x)*f(x) {order} Integral(f(t), (t, x, y)) {order} (y - x)*f(y)", xy,
                    f"{name.title()}(f); x <= y", "the integral of a monotone function")
        yield lemma(f"{name}_slope", f"0 {order} grad(f, x)", x,
                    f"{name.title()}(f); {has_gradient}" + "; a < b" * (len(ends) == 2),
                    "the slope of a monotone function")
        integral = "Integral(f(t), (t, m, n))"
        yield lemma(f"{name}_sum", f"{integral} + f(m) {order} Sum(f(k), (k, m, n)) {order} {integral} + f(n)",
                    f"{f}; m, n in integers", f"{name.title()}(f); m <= n; {_inside('m', interval, False)}; "
                    f"{_inside('n', interval, False)}", "the integral test")
    if shape in ("from", "up_to", "closed"):
        nearest = f"proj(x, {domain})"
        yield lemma("projection", f"Defined({nearest}) and {_inside(nearest, interval, is_vector)} and "
                    f"ForAll(y in {domain}, {dot(f'x - {nearest}', f'y - {nearest}')} <= 0)",
                    f"{sizes}x in {space}", "a <= b" * (shape == "closed"), _OBTUSE)
    if shape != "line" and is_vector:
        yield lemma("segment", _inside(_BETWEEN, interval, True), f"{sizes}x, y in {domain}; t in [0, 1]", "",
                    "a box is convex")
    if shape != "line":
        return
    yield lemma("cocoercivity", f"{dot(change, change)} <= 2*L*(f(y) - ({tangent}))", f"{xy}; L in reals",
                "Convex(f); Smooth(f, L)", _INTERPOLATION)
    yield lemma("interpolation", f"{dot(f'{change} - mu*(y - x)', f'{change} - mu*(y - x)')} <= "
                f"2*(L - mu)*(f(y) - ({tangent} + mu/2*{distance}))", f"{xy}; mu, L in reals",
                "StronglyConvex(f, mu); Smooth(f, L)", _INTERPOLATION)
    yield lemma("bounded_gradient", f"{size('grad(f, x)')} <= G", f"{x}; G in reals",
                f"Lipschitz(f, G); {has_gradient}", "the gradient of a Lipschitz function")
    yield lemma("bounded_subgradient", f"{size('g')} <= G", f"{x}; g in {space}; G in reals",
                "Lipschitz(f, G); Subgradient(f, x, g)", "the subgradients of a Lipschitz function")


def _inside(point: str, interval: str, is_vector: bool) -> str:
    if interval == "reals":
        return f"Defined({point})"
    entry, (low, high) = f"{point}[i]" if is_vector else point, interval[1:-1].split(", ")
    bounds = [f"a {'<=' if interval[0] == '[' else '<'} {entry}"] * (low == "a")
    bounds += [f"{entry} {'<=' if interval[-1] == ']' else '<'} b"] * (high == "b")
    return ("ForAll(i in 1..d, {})" if is_vector else "{}").format(" and ".join(bounds))


_ON_A_BALL, _ON_A_SIMPLEX = "proj(x, w in reals^d, norm(w) <= r)", "proj(x, simplex(d))"

LEMMAS = [
    *(lemma for shape, interval in INTERVALS.items() for lemma in _on(shape, interval, is_vector=False)),
    *(lemma for shape in ("line", "from", "above", "closed") for lemma in _on(shape, INTERVALS[shape], is_vector=True)),
    Lemma("first_order", "0 <= a", "a, b in reals", "ForAll(t in (0, 1], 0 <= a*t + b*t**2)", "first-order optimality"),
    Lemma("segment_simplex", f"ForAll(i in 1..d, 0 <= {_BETWEEN}[i]) and Sum({_BETWEEN}[i], (i, 1, d)) == 1",
          "d in 1..oo; x, y in simplex(d); t in [0, 1]", source="a simplex is convex"),
    Lemma("projection_ball", f"norm({_ON_A_BALL}) <= r and "
          f"ForAll(y in reals^d, r < norm(y) or dot(x - {_ON_A_BALL}, y - {_ON_A_BALL}) <= 0)",
          "d in 1..oo; r in [0, oo); x in reals^d", source=_OBTUSE),
    Lemma("projection_simplex", f"Defined({_ON_A_SIMPLEX}) and ForAll(i in 1..d, 0 <= {_ON_A_SIMPLEX}[i]) "
          f"and Sum({_ON_A_SIMPLEX}[i], (i, 1, d)) == 1 "
          f"and ForAll(y in simplex(d), dot(x - {_ON_A_SIMPLEX}, y - {_ON_A_SIMPLEX}) <= 0)",
          "d in 1..oo; x in reals^d", source=_OBTUSE),
]
