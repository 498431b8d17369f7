"""The normal form of vectors and matrices, against exact arithmetic on their entries."""

from functools import reduce
from random import Random

import pytest
from flint import arb, ctx, fmpq, fmpq_mat

from theory_checks.budget import Budget
from theory_checks.numerics.point import Evaluator
from theory_checks.numerics.values import Undefined, ball
from theory_checks.polynomial.covering import covers
from theory_checks.polynomial.normal import canonical, normal_form
from theory_checks.syntax.reading import parse_formula, parse_value
from theory_checks.terms.build import call
from theory_checks.terms.kinds import kind
from theory_checks.terms.sorts import IllSorted, shape
from theory_checks.terms.tree import Call, Kind, Number, Sort, Symbol

n, i, t, TWO = Symbol("n", Kind.INTEGER), Symbol("i", Kind.INTEGER), Symbol("t"), Number(2)
x, y = (Symbol(name, Sort(Kind.VECTOR, (n,))) for name in "xy")
A, B = (Symbol(name, Sort(Kind.MATRIX, (n, n))) for name in "AB")
u, M = Symbol("u", Sort(Kind.VECTOR, (TWO,))), Symbol("M", Sort(Kind.MATRIX, (TWO, n)))


def named(op):
    return lambda *args: call(op, *args)


dot, norm, index, T, inv, trace, eye, outer, vector = map(
    named, ["dot", "norm", "index", "transpose", "inv", "trace", "eye", "outer", "vector"]
)
S = T(M) * M + t * eye(n)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (norm(x + t * y) ** 2, norm(x) ** 2 + 2 * t * dot(y, x) + t**2 * dot(y, y)),
        (norm(2 * y - 2 * x), 2 * norm(x - y)),
        (norm(-x / 3, 1), norm(x, 1) / 3),
        (norm(x, 2), norm(x)),
        (index(x - t * y, i), index(x, i) - t * index(y, i)),
        (dot(x, A * y), dot(T(A) * x, y)),
        (T(A * B + outer(x, y)), T(B) * T(A) + outer(y, x)),
        (outer(x, y) * A * x, dot(y, A * x) * x),
        (trace(A * B * T(A)), trace(T(A) * A * B)),
        (trace(M * T(M)), trace(T(M) * M)),
        (trace(A * outer(x, y)), dot(y, A * x)),
        (trace(A * B * inv(A)), trace(B)),
        (trace(eye(n)), call("Max", n, 0)),
        (inv(A) * A * x, x),
        (inv(T(A)), T(inv(A))),
        (inv(S) * S, eye(n)),
        (S * inv(S) * x, x),
        ((A + B) ** 2, A**2 + A * B + B * A + B**2),
        (A**-2 * A, inv(A)),
        (index(T(A), i, 1), index(A, 1, i)),
        (index(outer(x, y), i, 1), index(x, i) * index(y, 1)),
        (dot(vector(t, 1), u), t * index(u, 1) + index(u, 2)),
        (dot(x, call("unit", i, n)) * norm(call("unit", i, n)), index(x, i)),
        (norm(vector(3, 4)), Number(5)),
    ],
)
def test_equal(left, right):
    assert not normal_form(left - right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (A * B, B * A),
        (A, T(A)),
        (dot(x, A * y), dot(y, A * x)),
        (trace(A * B * T(B)), trace(A * T(B) * B)),
        (trace(eye(n)), n),
        (norm(t * x), t * norm(x)),
        (norm(x, 1) ** 2, dot(x, x)),
        (outer(x, y), outer(y, x)),
    ],
)
def test_not_equal(left, right):
    assert normal_form(left - right)


def test_what_is_covered():
    assert covers(index(x + y, i), index(y, i))
    assert covers(inv(A) * x, T(inv(T(A))) * y)
    assert covers(1 / norm(x - y), canonical(1 / norm(x - y)))
    assert not covers(index(x, i), index(u, i))
    assert not covers(inv(A), inv(B))
    assert not covers(norm(x), norm(x, t))
    assert not covers(call("sqrt", t), call("sqrt", t) * x)


@pytest.mark.parametrize("tree", [inv(M), trace(M), M**2, A * u, eye(t), vector(x), outer(A, x), A + x])
def test_ill_sorted(tree):
    with pytest.raises(IllSorted):
        shape(tree)


def drawn(random, sort, depth):
    def each(*sorts):
        return [drawn(random, part, depth - 1) for part in sorts]

    leaves = {"s": [t, TWO, Number(-1)], "v": [x, y], "m": [A, B, eye(n)]}
    forms = {
        "s": [(dot, "vv"), (lambda v: norm(v) ** 2, "v"), (trace, "m"), (lambda v: index(v, i), "v")],
        "v": [(named("*"), "mv"), (lambda s: T(M) * vector(s, 1), "s")],
        "m": [
            (named("*"), "mm"),
            (T, "m"),
            (inv, "m"),
            (outer, "vv"),
            (lambda m: m**2, "m"),
            (lambda m: inv(m) * m, "m"),
        ],
    }
    forms["s"].append((lambda m: index(m, 1, i), "m"))
    if not depth or random.random() < 0.15:
        return random.choice(leaves[sort])
    make, sorts = random.choice([*forms[sort], (named("+"), sort * 2), (named("*"), "s" + sort)])
    return make(*each(*sorts))


def value(tree, point):
    """A rational or a matrix of them. A norm is squared, as it only ever occurs so."""
    if isinstance(tree, Symbol | Number):
        return tree.value if isinstance(tree, Number) else point[tree]
    if tree.op == "**" and tree.args[0].op == "norm":
        return value(dot(*tree.args[0].args * 2), point) ** (int(tree.args[1].value) // 2)
    if tree.op == "Piecewise":
        return Evaluator({i: point[i]}, Budget(100)).value(tree)
    a = [value(arg, point) for arg in tree.args]
    if tree.op == "index" and not all(1 <= k <= point[n] or tree.args[0].op == "vector" for k in a[1:]):
        raise ZeroDivisionError
    meanings = {
        "+": lambda: reduce(lambda p, q: p + q, a),
        "*": lambda: reduce(lambda p, q: p * q, a),
        "-": lambda: -a[0],
        "/": lambda: a[0] / a[1],
        "**": lambda: a[0] ** int(a[1]),
        "Max": lambda: max(a),
        "dot": lambda: (a[0].transpose() * a[1])[0, 0],
        "index": lambda: a[0][int(a[1]) - 1, int(a[2]) - 1 if a[2:] else 0],
        "transpose": lambda: a[0].transpose(),
        "inv": lambda: a[0].inv(),
        "trace": lambda: sum(a[0][k, k] for k in range(a[0].nrows())),
        "outer": lambda: a[0] * a[1].transpose(),
        "vector": lambda: fmpq_mat([[entry] for entry in a]),
        "unit": lambda: fmpq_mat([[int(k + 1 == a[0])] for k in range(int(a[1]))]),
        "eye": lambda: fmpq_mat([[int(j == k) for j in range(int(a[0]))] for k in range(int(a[0]))]),
        "zeros": lambda: fmpq_mat(int(a[0]), int(a[1]) if a[1:] else 1),
    }
    return meanings[tree.op]()


def test_value_and_definedness_are_kept():
    random, compared = Random(0), 0
    for _ in range(400):
        tree, other = (drawn(random, random.choice("svm"), 3) for _ in range(2))
        size = random.choice([2, 3])
        point = {n: fmpq(size), i: fmpq(random.randint(1, size + 1)), t: fmpq(random.randint(-2, 2))}
        for symbol, rows, columns in (x, size, 1), (y, size, 1), (A, size, size), (B, size, size), (M, 2, size):
            point[symbol] = fmpq_mat(rows, columns, [random.randint(-2, 2) for _ in range(rows * columns)])
        try:
            expected = value(tree, point)
        except ZeroDivisionError:
            continue
        assert shape(canonical(tree)) == shape(tree)
        assert value(canonical(tree), point) == expected
        assert not normal_form(tree - canonical(tree)) or any(node.op == "inv" for node in tree.args)
        if covers(tree, other):
            value(other, point)
        compared += kind(tree) > Kind.COMPLEX
    assert compared > 150


LONG = "Vector(Piecewise((3, k <= 1), (-1, True)), (k, 1, 10**12))"


@pytest.mark.parametrize(
    "text",
    [
        "dot([1, 2], [3, -1]) == 1 and norm([3, 4]) == 5 and norm([3, -4], 1) == 7 and norm([3, -4], oo) == 4",
        "2*[1, 2] - [1, 0]/2 == [3/2, 4] and [1, 2] != [1, 3] and [0, 0] == 0",
        "Vector(k**2, (k, 1, 3))[3] == 9 and Sum([k, 1], (k, 1, 3)) == [6, 3]",
        f"norm({LONG}, 1) == 10**12 + 2 and Sum({LONG}[j]**3, (j, 1, 10**12)) == 28 - 10**12",
        f"Product({LONG}[j], (j, 1, 10**6)) == -3 and dot({LONG}, Vector(1, (k, 1, 10**12))) == 4 - 10**12",
    ],
)
def test_vectors_are_evaluated_exactly(text):
    assert Evaluator({}, Budget(1000)).truth(parse_formula(text, []))


@pytest.mark.parametrize(
    "text",
    [
        "[1, 2][floor(pi)]",
        "[1, 2][floor(1/pi)]",
        "[1, 2][sqrt(2)]",
        "[1, 1/0][1]",
        "norm(I*[1])",
        "norm([1], -1)",
        f"Sum({LONG}[j], (j, 0, 5))",
    ],
)
def test_a_vector_operation_may_be_undefined(text):
    with pytest.raises(Undefined):
        Evaluator({}, Budget(1000)).value(parse_value(text))


def test_a_norm_of_any_order_is_enclosed():
    with ctx.workprec(80):
        found = Evaluator({u: Call("vector", (Number(0), -TWO))}, Budget(100)).value(norm(u + vector(1, 0), 3))
        assert ball(found).overlaps(arb(9).root(3))
