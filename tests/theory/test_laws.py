"""The lemmas on laws in floating point, with SciPy's laws for our records, in dimensions that balls do not reach."""

import re
from functools import cache, reduce
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from scipy import integrate, special, stats

from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_lemma, parse_value
from theory_checks.terms.build import call, lambda_, substitute
from theory_checks.terms.logic import conjuncts
from theory_checks.terms.signatures import LAWS
from theory_checks.terms.sorts import check_formula
from theory_checks.terms.tree import Kind, Number, Symbol
from theory_checks.theory.laws import RECORDS

from .test_lemmas import IS_LONG, OF_LAWS

NUMBERS = {
    Kind.INTEGER: ["0", "1", "1", "2", "2", "3", "4", "5"],
    Kind.REAL: ["0", "0", "1", "2", "3", "4", "1/2", "1/5", "4/5", "1/10", "-1/3", "-1", "5/2"],
}
FORMULAS = ["{}", "{}**2", "1", "2 + {}**2", "Abs({})", "Max({}, 0)", "1/(1 + {}**2)", "Indicator({} > 1/3)", "-1"]
FUNCTIONS = {
    "+": lambda *terms: reduce(np.add, terms), "-": np.negative, "/": np.divide, "Abs": np.abs, "exp": np.exp,
    "**": lambda x, y: np.float64(x) ** y, "sqrt": lambda x: np.sqrt(np.where(abs(x) < 1e-12, 0, x)), "log": np.log,
    "cos": np.cos, "sin": np.sin, "acos": lambda x: np.arccos(np.round(x, 12)), "sign": np.sign, "floor": np.floor,
    "Max": np.maximum, "Min": np.minimum, "erf": special.erf, "erfc": special.erfc, "gamma": special.gamma,
    "beta": special.beta, "binomial": special.binom, "factorial": special.factorial,
    "uppergamma": lambda s, x: special.gammaincc(s, x) * special.gamma(s),
    "pi": lambda: np.pi, "oo": lambda: np.inf, "True": lambda: True, "False": lambda: False,
    "<": np.less, "<=": lambda a, b: a <= b + 1e-12, "==": np.isclose, "!=": lambda a, b: ~np.isclose(a, b),
    "and": lambda *parts: reduce(np.logical_and, parts), "or": lambda *parts: reduce(np.logical_or, parts),
    "Implies": lambda h, p: np.logical_or(np.logical_not(h), p), "Defined": np.isfinite, "Real": np.isfinite,
    "Integer": lambda x: x == np.round(x), "Piecewise": lambda *parts: np.select(parts[1::2], parts[::2], np.nan),
    "vector": lambda *entries: np.array(entries), "dot": lambda x, y: (x * y).sum(-1),
    "norm": lambda x, p=2: np.linalg.norm(x, p, axis=-1), "index": lambda x, i: x[..., int(i) - 1],
}  # fmt: skip
# Levels of probability that crowd towards 0 and 1, with their weights.
_STEPS = np.linspace(-2.7, 2.7, 3000)
LEVELS, WEIGHTS = (
    (1 + np.tanh(np.pi / 2 * np.sinh(_STEPS))) / 2,
    np.cosh(_STEPS) / np.cosh(np.pi / 2 * np.sinh(_STEPS)) ** 2,
)
QUANTILES = {
    "Normal": lambda mean, sd: mean + sd * stats.norm.ppf(LEVELS),
    "Uniform": lambda a, b: a + (b - a) * LEVELS,
    "ChiSquared": lambda k: stats.chi2.ppf(LEVELS, k),
    "BetaLaw": lambda a, b: stats.beta.ppf(LEVELS, a, b),
    "Coordinate": lambda d: 2 * stats.beta.ppf(LEVELS, (d - 1) / 2, (d - 1) / 2) - 1 if d > 1 else np.sign(_STEPS),
    "GaussianMaximum": lambda d: stats.halfnorm.ppf(np.minimum(LEVELS ** (1 / d), 1 - 1e-16)),
}


@cache
def atoms(law, *parameters):
    """Values and their weights."""
    if law in QUANTILES:
        return QUANTILES[law](*parameters), WEIGHTS
    if law in ("Bernoulli", "Binomial", "Poisson"):
        masses = {"Bernoulli": stats.bernoulli, "Binomial": stats.binom, "Poisson": stats.poisson}[law](*parameters)
        values = np.arange(200.0)[masses.pmf(np.arange(200)) > 0]
        return values, masses.pmf(values)
    size = 1 if law == "Rademacher" else len(parameters) if law == "SignedSum" else int(parameters[0])
    if law in ("Sphere", "StandardNormal"):
        values = stats.norm.ppf(stats.qmc.Sobol(size, seed=0).random(2**13))
        values = np.concatenate([values, -values])
        return values / np.linalg.norm(values, axis=1, keepdims=True) ** (law == "Sphere"), np.ones(len(values))
    signs = np.array(list(product((-1.0, 1.0), repeat=size)))
    return signs if law == "RademacherVector" else signs @ np.array(parameters or [1]), np.ones(len(signs))


def value(tree, point):
    """An array if the point holds one. The last axis of a vector is that of its entries."""
    if isinstance(tree, Number | Symbol):
        return np.float64(float(tree.value)) if isinstance(tree, Number) else point[tree]
    if tree.op == "hyper":
        return special.hyp0f1(value(tree.args[1].args[0], point), value(tree.args[2], point))
    if hasattr(tree, "body"):
        return operator(tree, point)
    operands = [value(arg, point) for arg in tree.args]
    return reduce(np.multiply, operands) if tree.op == "*" else FUNCTIONS[tree.op](*operands)


def operator(node, point):
    def body(at):
        return value(node.body, {**point, node.variable: at})

    if node.op == "Expect":
        if any(np.ndim(point[x]) > (x.kind is Kind.VECTOR) for x in node.free):  # It is inside another.
            [(x, outer)] = [(x, point[x]) for x in node.free if np.ndim(point[x])]
            return np.interp(outer, outer[::30], [operator(node, {**point, x: each}) for each in outer[::30]])
        law = node.args[0]
        values, weights = atoms(law.op, *(float(p) for arg in law.args for p in np.ravel(value(arg, point))))
        return np.average(body(values) * np.ones(len(weights)), weights=weights)
    if node.op == "Continuous":
        return True
    ends = [value(end, point) for end in (node.args[0].args if node.op == "ForAll" else node.args) if end.op != "reals"]
    if node.op == "Integral":
        return integrate.quad(body, *ends, limit=200, full_output=True)[0]
    if node.op == "ForAll":
        return all(np.all(body(each)) for each in members(node.args[0], ends))
    terms = [body(np.float64(k)) for k in range(int(ends[0]), int(min(ends[1], 100)) + 1)]
    return np.array(terms) if node.op == "Vector" else sum(terms, np.float64(0))


def members(domain, ends):
    if domain.op == "vectors":
        return [*atoms("RademacherVector", ends[0])[0], *atoms("Sphere", ends[0])[0][:6], np.full(int(ends[0]), 5.0)]
    low, high = np.clip(ends or [-9, 9], -9, 30)
    return np.arange(low, high + 1) if domain.op == ".." else np.linspace(low + 1e-6, high - 1e-6, 19)


def draw(symbol, point, random):
    sort = symbol.sort.map(point.get)
    if symbol.kind is Kind.VECTOR:
        last = [*point.values()][-1]
        if last.op == "vector" and random.random() < 0.2:
            return -last
        return parse_value(str([random.choice([0, 0, 1, -1, 2]) for _ in range(int(sort.shape[0].value))]))
    if symbol.name == "angle":
        return parse_value("acos(dot(v, w)/(norm(v)*norm(w)))", [x for x in point if x.name in "vw"])
    if not sort.parameters:
        return parse_value(random.choice(NUMBERS[min(symbol.kind, Kind.REAL)]))
    variables = [Symbol(f"t{k}", each) for k, each in enumerate(sort.parameters)]
    readings = (random.choice(FORMULAS).format(x.name + "[1]" * len(x.sort.shape)) for x in variables)
    body = parse_value("*".join(f"({text})" for text in readings), variables)
    for x in reversed(variables):
        body = lambda_(x, body)
    return body


def instances(statement, random):
    for _ in range(1500):
        point = {}
        for x in statement.symbols:
            point[x] = (
                Number(random.choice([1, 2, 3, 5])) if x.name == "d" else substitute(draw(x, point, random), point)
            )
        for f, g in pairwise(point):
            point[g] = point[f] if f.sort == g.sort and f.sort.parameters and random.random() < 0.2 else point[g]
        if all(value(substitute(each, point), {}) for each in sorted(statement.hypotheses, key=lambda each: each.size)):
            yield point


def holds(formula, tolerance):
    if formula.op not in ("<", "<=", "=="):
        return all(holds(part, tolerance) for part in formula.args) if conjuncts(formula)[1:] else value(formula, {})
    left, right = (value(side, {}) for side in formula.args)
    mean = formula.args[0]
    size = value(mean.with_children([call("Abs", mean.body), *mean.args]), {}) if mean.op == "Expect" else abs(left)
    return (abs(left - right) if formula.op == "==" else left - right) <= tolerance * (size + abs(right) + 0.1)


def counterexample(statement, wanted):
    """Or ``None``. Sums over atoms are exact, quantiles are good to three digits, and random vectors to two."""
    text = repr(statement.formula)
    tolerance = 0.04 if "Sphere" in text or "StandardNormal" in text else 0.004
    with np.errstate(all="ignore"):
        points = [point for point, _ in zip(instances(statement, Random(0)), range(wanted), strict=False)]
        assert points
        return next((point for point in points if not holds(substitute(statement.formula, point), tolerance)), None)


@pytest.mark.parametrize("name", OF_LAWS)
def test_lemma_holds(name):
    check_formula(lemma_statement(name).closure)
    wanted = 3 if re.search("expectations|plane|radial", name) else 10
    assert counterexample(lemma_statement(name), wanted * (10 if IS_LONG else 1)) is None


@pytest.mark.parametrize(
    ("statement", "over"),
    [
        ("Prob(t <= x, (x, Normal(0, 1))) <= exp(-t**2)/2", "t in [0, oo)"),
        ("Expect(dot(x, v)**4, (x, Sphere(d))) == 3*norm(v)**4/d**2", "d in 1..oo; v in reals^d"),
        ("Expect(x**2, (x, Coordinate(d))) == 1/(d + 1)", "d in 1..oo"),
    ],
)
def test_a_false_lemma_is_noticed(statement, over):
    assert counterexample(parse_lemma(statement, over.split(";"), ()), 10)


def test_each_law_has_its_record():
    assert {name: f"{name}({', '.join(parameters)})" for name, (parameters, _) in LAWS.items()} == {
        name: law.call for name, law in RECORDS.items()
    }


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_vectors_have_a_triangular_frame(count):
    statement = lemma_statement(f"norms.frame_{count}")
    for size in range(1, 7):
        vectors = np.random.default_rng(size).integers(-1, 2, (count, size))
        triangle = np.zeros((count, count))
        triangle[: min(size, count)] = np.linalg.qr(vectors.T, mode="r")
        triangle *= np.where(np.diag(triangle) < 0, -1, 1)[:, None]
        point, body = dict(zip(statement.symbols[1:], vectors, strict=True)), statement.formula
        while body.op == "Exists":
            point[body.variable], body = triangle[int(body.variable.name[2]), int(body.variable.name[1])], body.body
        assert value(body, point)
