"""The lemmas on matrices in floating point, by an evaluator that shares only the tree with the product."""

import operator
import os
from functools import reduce

import numpy as np
import pytest

from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_lemma
from theory_checks.terms.general import rows
from theory_checks.terms.logic import equal
from theory_checks.terms.tree import Binder, Kind, Number, Symbol
from theory_checks.theory import lemmas

TOPICS = ("blocks", "matrix_algebra", "matrix_bounds", "matrix_entries", "matrix_sums", "semidefinite", "spectral")
WANTED = 100 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 12
CLOSE = 1e-6


class Undefined(Exception):
    pass


def require(condition):
    if not condition:
        raise Undefined


def are_equal(a, b):
    return np.abs(a - b).max() <= CLOSE * (1 + np.abs(a).max())


def spectrum(a):
    require(are_equal(a, a.T))
    values, vectors = np.linalg.eigh(a)
    return np.where(abs(values) < 1e-10, 0, values), vectors


def of_a_matrix(f):
    return lambda a: (vectors := spectrum(a)[1]) @ np.diag([*map(f, spectrum(a)[0])]) @ vectors.T


def where(condition, f):
    return lambda *args: require(condition(*args)) or f(*args)


def rounded(x):
    return 0.0 if abs(x) < 1e-9 else x


def det(a):
    return np.linalg.det(a) if np.linalg.matrix_rank(a, 1e-8) == len(a) else 0.0


def power(a, k):
    require(np.ndim(a) or a >= 0 or k == int(k))
    return np.linalg.matrix_power(a, int(k)) if np.ndim(a) else a**k


root, log = where(lambda x: rounded(x) >= 0, lambda x: rounded(x) ** 0.5), where(lambda x: rounded(x) > 0, np.log)
CALLS = {
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: reduce(np.dot, factors),
    "-": operator.neg,
    "/": where(lambda a, b: rounded(b), operator.truediv),
    "**": power,
    "==": are_equal,
    "!=": lambda a, b: not are_equal(a, b),
    "<=": lambda a, b: a <= b or are_equal(a, b),
    "<": lambda a, b: a < b and not are_equal(a, b),
    "True": lambda: True,
    "PSD": lambda a: are_equal(a, a.T) and spectrum(a)[0][0] >= 0,
    "PD": lambda a: are_equal(a, a.T) and spectrum(a)[0][0] > 0,
    "index": lambda a, *places: a[tuple(int(i) - 1 for i in places)],
    "zeros": lambda *sizes: np.zeros([*map(int, sizes)]),
    "eye": lambda n: np.eye(int(n)),
    "norm": np.linalg.norm,
    "inv": where(det, np.linalg.inv),
    "rank": lambda a: np.linalg.matrix_rank(a, 1e-8),
    "opnorm": lambda a: np.linalg.norm(a, 2),
    "nuclear": lambda a: np.linalg.norm(a, "nuc"),
    "frobenius": np.linalg.norm,
    "lambda_min": lambda a: spectrum(a)[0][0],
    "lambda_max": lambda a: spectrum(a)[0][-1],
    "eigenvalue": lambda a, k: spectrum(a)[0][-int(k)],
    "singular_value": lambda a, k: root(spectrum(a.T @ a)[0][-int(k)]),
    "stack": lambda *parts: np.concatenate(parts),
    "sqrtm": of_a_matrix(root),
    "logm": of_a_matrix(log),
    "expm": of_a_matrix(np.exp),
    "hadamard": np.multiply,
    "det": det,
    "sqrt": root,
    "log": log,
    "Abs": abs,
    "Min": min,
    "Max": max,
    **{name: getattr(np, name) for name in ("transpose", "trace", "dot", "outer", "diag", "exp", "floor")},
}


def holds(formula, point):
    try:
        return bool(value(formula, point))
    except Undefined:
        return False


def value(node, point):
    if isinstance(node, Number):
        return node.ratio[0] / node.ratio[1]
    if isinstance(node, Symbol):
        return point[node]
    if isinstance(node, Binder):
        values = [point | {node.variable: x} for x in members(node, point)]
        if node.op in ("ForAll", "Exists"):
            return (all if node.op == "ForAll" else any)(holds(node.body, each) for each in values)
        terms = [value(node.body, each) for each in values]
        return np.prod(terms) if node.op == "Product" else sum(terms, 0 * value(node.body, point | {node.variable: 1}))
    match node.op, node.args:
        case (("and" | "or"), parts):
            return (all if node.op == "and" else any)(value(part, point) for part in parts)
        case "Implies", (hypothesis, conclusion):
            return not holds(hypothesis, point) or value(conclusion, point)
        case "Defined", (term,):
            return holds(equal(term, term), point)
        case "Piecewise", (first, condition, second, _):
            return value(first if value(condition, point) else second, point)
        case "apply", (f, k):
            return point[f][int(value(k, point)) % 5]
        case (("block" | "matrix"), _):
            return np.block([[value(part, point) for part in row] for row in rows(node)])
    return CALLS[node.op](*(value(arg, point) for arg in node.args))


def members(node, point):
    """Over the reals or the vectors, the places where such statements are tight."""
    if node.variable.kind is Kind.INTEGER:
        low, high = (int(value(end, point)) for end in (node.args[0].args if node.op == "ForAll" else node.args))
        return range(low, high + 1)
    return candidates(node.variable, point)


def candidates(x, point):
    arrays = [a for a in point.values() if isinstance(a, np.ndarray)]
    squares = [a for a in arrays if a.ndim == 2 and a.shape[0] == a.shape[1]]
    if len(blocks := [a for y, a in point.items() if y.name in "ABCD"]) == 4:
        squares.append(np.block([blocks[:2], blocks[2:]]))
    spectra = [np.linalg.eigh(a) if are_equal(a, a.T) else np.linalg.eig(a) for a in squares]
    if x.kind is Kind.REAL:
        return [t.real for values, _ in spectra for t in values] or [*np.arange(-12, 12, 1 / 6), 1e3, -1e3]
    size = int(value(x.sort.shape[0], point))
    found = [part.real for _, vectors in spectra for v in vectors.T for part in (v[:size], v[-size:]) if len(v) >= size]
    return found + [
        np.linalg.solve(a, y) for a in squares for y in arrays if y.shape == (size,) == a.shape[1:] and det(a)
    ]


def matrix(random, sizes, point):
    """Of a kind that conditions ask for, or made from one that is drawn already."""
    a = random.integers(-2, 3, sizes) * 1.0
    others = [b for b in point.values() if isinstance(b, np.ndarray) and b.shape == tuple(sizes[::-1])]
    options = [a, a / 8, 0 * a, np.outer(a[:, 0], a[0]), np.linalg.svd(a)[0][:, : sizes[1]], *(b.T for b in others)]
    if sizes[0] == sizes[1]:
        gram, identity = a @ a.T / 2, np.eye(sizes[0])
        options += [a + a.T, gram, np.outer(a[0], a[0]), *[gram + identity / 2] * 4]
        options += [each for b in others for each in (b + gram, b @ b - b, np.linalg.pinv(b), 2 * b + identity)]
    options = [each for each in options if each.shape == a.shape]
    return options[random.integers(len(options))]


def draw(random, x, point):
    sizes = [int(value(size, point)) for size in x.sort.shape]
    if x.kind is Kind.FUNCTION:
        return (
            [matrix(random, sizes, {})] * 5 if random.random() < 0.3 else [matrix(random, sizes, {}) for _ in range(5)]
        )
    if x.kind is Kind.MATRIX:
        return matrix(random, sizes, point)
    if x.kind is Kind.INTEGER:
        return random.integers(x.name not in "abck", 4)
    options = [random.integers(-3, 4, sizes) / 1, random.integers(0, 5, sizes) / 4]
    if x.kind is Kind.VECTOR:
        options += [v for v in point.values() if np.shape(v) == tuple(sizes)]
    if x.name in "vt" and (tight := candidates(x, point)):
        options += [tight[random.integers(len(tight))]] * 6
    return options[random.integers(len(options))]


def examine(statement, wanted):
    """How many instances confirm it, and the first that does not. Each condition is tried as early as it can be."""
    random, confirmed = np.random.default_rng(0), 0
    for _ in range(150 * wanted):
        point = {}
        for x in statement.symbols:
            due = [each for each in statement.hypotheses if x in each.free and each.free <= {x, *point}]
            tries = (point | {x: draw(random, x, point)} for _ in range(10))
            if not (point := next((each for each in tries if all(holds(fact, each) for fact in due)), None)):
                break
        else:
            if not holds(statement.formula, point):
                return confirmed, point
            if (confirmed := confirmed + 1) == wanted:
                break
    return confirmed, None


@pytest.mark.parametrize("name", [name for title in TOPICS for name in lemmas.topic(title)])
def test_lemma_holds(name):
    assert examine(lemma_statement(name), WANTED) == (WANTED, None)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ("PSD(B*B - A*A)", "PSD(A); PSD(B - A)"),
        ("det(A) + det(B) <= det(A + B)", "transpose(A) == A; PSD(B)"),
        ("0 < trace(A*B)", "PSD(A); PD(B)"),
        ("trace(inv(A)*A) == n", "PSD(A)"),
    ],
)
def test_a_false_lemma_is_noticed(statement, given):
    assert examine(parse_lemma(statement, ["n in integers", "A, B in reals^(n, n)"], given.split(";")), 300)[1]
