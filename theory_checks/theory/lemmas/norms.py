"""Norms and inner products in every dimension. The order of a norm is finite, unless the name says ``largest``."""

from . import Lemma

_X, _XY = "d in integers; x in reals^d", "d in integers; x, y in reals^d"
_HOLDER, _TRIANGLE = "Hölder's inequality", "the triangle inequality"
_TOTAL = "Sum(x[i], (i, 1, d))"
MOST_IN_A_FRAME = 5


def _for_each_order(
    name: str, statement: str, over: str, orders: str = "(0, oo)", given: str = "", source: str = ""
) -> list[Lemma]:
    return [
        Lemma(name, statement, f"{over}; p in {orders}", given, source),
        Lemma(f"{name}_largest", statement.replace(", p)", ", oo)"), over, given.replace(", p)", ", oo)"), source),
    ]


def _frame(count: int) -> Lemma:
    """After a rotation, the first vector lies along one axis, the second in a plane, and so on."""
    pairs = [(i, j) for i in range(count) for j in range(i + 1)]
    formula = " and ".join(
        f"dot(x{i}, x{j}) == {' + '.join(f'c{i}{k}*c{j}{k}' for k in range(j + 1))}" for i, j in pairs
    )
    for i, j in reversed(pairs):
        formula = f"Exists(c{i}{j} in {'[0, oo)' if i == j else 'reals'}, {formula})"
    names = ", ".join(f"x{i}" for i in range(count))
    return Lemma(f"frame_{count}", formula, f"d in integers; {names} in reals^d", source="Cholesky's decomposition")


LEMMAS = [
    *_for_each_order("homogeneity", "norm(c*x, p) == Abs(c)*norm(x, p)", f"{_X}; c in reals"),
    *_for_each_order("positive", "0 < norm(x - y, p)", _XY, given="x != y"),
    *_for_each_order("coordinate", "-norm(x, p) <= x[k] <= norm(x, p)", f"{_X}; k in 1..d"),
    *_for_each_order("coordinates", "ForAll(i in 1..d, Abs(x[i]) <= norm(x, p))", _X),
    *_for_each_order("triangle", "norm(x + y, p) <= norm(x, p) + norm(y, p)", _XY, "[1, oo)", source=_TRIANGLE),
    Lemma("root", "norm(x) == sqrt(dot(x, x))", _X),
    Lemma("of_zero", "dot(x, y) == 0", _XY, "norm(y) <= 0"),
    Lemma("equal", "x == y", _XY, "norm(x - y) <= 0"),
    Lemma("unequal", "x != y", _XY, "0 < norm(x - y)"),
    Lemma("cauchy_schwarz", "-norm(x)*norm(y) <= dot(x, y) <= norm(x)*norm(y)", _XY,
          source="the Cauchy-Schwarz inequality"),
    Lemma("gram", "dot(x, y)**2 <= norm(x)**2*norm(y)**2", _XY, source="the Cauchy-Schwarz inequality"),
    Lemma("holder", "-norm(x, p)*norm(y, q) <= dot(x, y) <= norm(x, p)*norm(y, q)", f"{_XY}; p, q in [1, oo)",
          "1 <= 1/p + 1/q", _HOLDER),
    Lemma("holder_largest", "-norm(x, 1)*norm(y, oo) <= dot(x, y) <= norm(x, 1)*norm(y, oo)", _XY, source=_HOLDER),
    Lemma("total", f"-d**(1 - 1/p)*norm(x, p) <= {_TOTAL} <= d**(1 - 1/p)*norm(x, p)", f"{_X}; p in [1, oo)",
          source=_HOLDER),
    Lemma("total_largest", f"-d*norm(x, oo) <= {_TOTAL} <= d*norm(x, oo)", _X, source=_HOLDER),
    Lemma("orders", "norm(x, q) <= norm(x, p) <= d**(1/p - 1/q)*norm(x, q)", f"{_X}; p in (0, oo); q in [p, oo)",
          source=_HOLDER),
    Lemma("orders_largest", "norm(x, oo) <= norm(x, p) <= d**(1/p)*norm(x, oo)", f"{_X}; p in (0, oo)", source=_HOLDER),
    Lemma("any_orders", "norm(x, p) <= d**Max(0, 1/p - 1/q)*norm(x, q)", f"{_X}; p, q in (0, oo)", source=_HOLDER),
    Lemma("wide_orders", "norm(x, p) <= d**(1 - 1/q)*norm(x, q)", f"{_X}; p, q in [1, oo)", source=_HOLDER),
    Lemma("wide_orders_largest", "norm(x, p) <= d*norm(x, oo)", f"{_X}; p in [1, oo)", source=_HOLDER),
    Lemma("interpolation", "norm(x, r) <= norm(x, p)**s*norm(x, q)**(1 - s)", f"{_X}; p, r, q in (0, oo); s in (0, 1)",
          "1/r == s/p + (1 - s)/q", _HOLDER),
    Lemma("interpolation_largest", "norm(x, r) <= norm(x, p)**(p/r)*norm(x, oo)**(1 - p/r)",
          f"{_X}; p in (0, oo); r in (p, oo)", source=_HOLDER),
    *map(_frame, range(2, MOST_IN_A_FRAME + 1)),
]  # fmt: skip
