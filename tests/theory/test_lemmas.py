"""Every lemma of the table, on instances that meet its conditions, in ball arithmetic."""

import os
import pkgutil
import re
from contextlib import suppress
from importlib import import_module
from random import Random

import pytest

from theory_checks.budget import Budget, Exhausted
from theory_checks.refute.general.search import Search as WholeInstances
from theory_checks.refute.judge import Outcome
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_lemma, parse_value
from theory_checks.terms.build import lambda_, substitute
from theory_checks.terms.logic import equal
from theory_checks.terms.signatures import GENERAL_FORMS
from theory_checks.terms.sorts import check_formula, shape
from theory_checks.terms.tree import INFINITIES, ZERO, Kind, Symbol, walk
from theory_checks.theory import lemmas

from .instances import Search
from .sampling import MORE_BITS, MOST_WORK, truth

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
LONG, QUICK = (1000, 150_000), (20, 3000)  # So many instances, or as many as so much work gives, but at least one.
TOPICS = [module.name for module in pkgutil.iter_modules(lemmas.__path__) if lemmas.topic(module.name)]
TABLE = {name: lemma for title in TOPICS for name, lemma in lemmas.topic(title).items()}


def has_a_named_law(name):
    return any(node.op == "Expect" for node in walk(lemma_statement(name).formula))


OF_LAWS = [name for name, lemma in TABLE.items() if "Expect(" in lemma.statement and has_a_named_law(name)]
"""Balls reach only the smallest dimensions, and slowly. test_laws.py has these in floating point."""

BEYOND_BALLS = {
    r"(blocks|matrix_\w+|semidefinite|spectral)\.": "eigenvectors are not rational: test_matrix_lemmas.py uses floats",
    r"convexity\.projection_": "they speak of every member of a set: test_projections.py tries some",
    r"averages\.mean_association": "it speaks of two outcomes at once: test_association.py tries sorted tables",
    r"norms\.frame_": "the entries that exist are not on a grid: test_laws.py computes them",
    r"substitutions\.(tangent_up|of_tangent_)": "an end is a pole of the tangent: test_substitutions.py uses SciPy",
}


def hypergeometric(name):
    p, q = map(int, name[-3::2])
    j = "k - a + s" if "tail" in name else "k - a"
    above = "".join(f"rf(u{i + 1}, {j})*" for i in range(p))
    return {"f": f"3*{above}z**({j})/factorial({j})" + "".join(f"/rf(v{i + 1}, {j})" for i in range(q))}


# Where the conditions ask for the solution of a recurrence or the like, which the search cannot find.
SOLUTIONS = {
    "hypergeometric_series": hypergeometric,
    r"series\.limit": lambda _: {"f": "c*exp(a - k)*(1 - 1/E)", "g": "c*(1 - exp(a - k - 1))"},
    r"convexity\.linearity": lambda name: {
        "g": "p*f(k) + q*h(k) + c + " + ("s*dot(k, k) + dot(v, k)" if "vectors" in name else "s*k**2 + v*k")
    },
    r"convexity\.maximum_closed": lambda _: {"f": "x*k - k**2/2"},
    r"convexity\.maximum_vectors_closed": lambda _: {"f": "dot(x, k) - dot(k, k)/2"},
    "parts_against_a_power": lambda _: {"f": "k**2*exp(-k)"},
}


def specialised(name):
    statement = lemma_statement(name)
    chosen = next((choose(name) for pattern, choose in SOLUTIONS.items() if re.search(pattern, name)), {})
    values = {}
    for x in (x for x in statement.symbols if x.name in chosen):
        indices = [Symbol("k", sort) for sort in x.sort.parameters]
        term = parse_value(chosen[x.name], [*statement.symbols, *indices])
        values[x] = lambda_(*indices, term) if indices else term
    return statement.at(values) if values else statement


def is_telling(formula, instance, budget):
    """An equation between two zeros would hide a wrong factor."""
    has_factors = formula.op == "==" and {*formula.args}.isdisjoint([ZERO, *INFINITIES]) and not shape(formula.args[0])
    return not has_factors or truth(equal(instance.args[1], ZERO), budget) is False


def is_counterexample(statement, point):
    """A closer look: the sides of a strict order may nearly agree, and a condition may fail only very near an end."""
    conclusion, *conditions = (
        truth(substitute(each, point), Budget(MOST_WORK), MORE_BITS)
        for each in (statement.formula, *statement.hypotheses)
    )
    return not conclusion and False not in conditions


def examine(statement, effort):
    """How many instances confirm it, and the first that does not."""
    (wanted, work), budget, confirmed = effort, Budget(MOST_WORK), set()
    search = Search(statement, Random(0), budget)
    with suppress(Exhausted):
        while not confirmed or (statement.variables and len(confirmed) < wanted and MOST_WORK - budget.left < work):
            budget.spend(10)
            if (point := search.instance()) is not None:
                instance = substitute(statement.formula, point)
                holds = truth(instance, budget)
                if holds is False and is_counterexample(statement, point):
                    return len(confirmed), point
                if holds and is_telling(statement.formula, instance, budget):
                    confirmed.add(instance)
    return len(confirmed), None


def needs_whole_instances(statement):
    sorts = [sort for x in statement.symbols for sort in (x.sort, *x.sort.parameters)]
    is_general = any(node.op in GENERAL_FORMS for node in walk(*statement.trees))
    return is_general or any(sort.kind in (Kind.MATRIX, Kind.OUTCOME) for sort in sorts)


def examine_whole(statement, effort):
    """The same on matrices, tables and splines. Floats sift thousands of instances, and some are judged exactly."""
    wanted, work = effort
    search = WholeInstances(statement)
    suspects = search.suspects(5 * work)
    if counterexample := next((point for point, judgement in suspects if judgement.outcome is Outcome.FAILS), None):
        return 0, counterexample
    next(search.members(LONG[1]), None)
    return len(search.tested(wanted // 5)), None


VARIANTS = (
    r"(independence|random_variables|integrable|conditioning)\.vector_"
    r"|averages\..*_con(cave|vex_[fal])"
)
"""Lemmas that a loop makes from the same text as one that the quick run tests."""


def is_put_off(name):
    """A lemma of convexity comes for each shape of domain. The quick run takes one shape, and the long run all."""
    if re.match(VARIANTS, name):
        return not IS_LONG
    kind = re.sub(r"_(vectors_)?(line|from|above|up_to|below|closed|(left_|right_)?open)$", "", name)
    shapes = [other for other in (f"{kind}_closed", f"{kind}_line", f"{kind}_vectors_closed") if other in TABLE]
    return not IS_LONG and name.startswith("convexity.") and shapes[:1] not in ([], [name])


@pytest.mark.parametrize("name", [name for name in TABLE if name not in OF_LAWS and not is_put_off(name)])
def test_lemma_holds(name):
    check_formula(lemma_statement(name).closure)
    if not any(re.match(pattern, name) for pattern in BEYOND_BALLS):
        method = examine_whole if needs_whole_instances(statement := specialised(name)) else examine
        confirmed, counterexample = method(statement, LONG if IS_LONG else QUICK)
        assert counterexample is None
        assert confirmed


@pytest.mark.parametrize("title", TOPICS)
def test_no_name_is_used_twice(title):
    assert len(import_module(f"{lemmas.__name__}.{title}").LEMMAS) == len(lemmas.topic(title))


@pytest.mark.parametrize(
    ("statement", "over", "given"),
    [
        ("log(x*y) == log(x) + log(y)", "x, y in reals", "x != 0; y != 0"),
        ("sqrt(z**2) == z", "z in complexes", "re(z) >= 0"),
        ("x/x == 1", "x in reals", "True"),
        ("0 < cos(x)", "x in [-pi/2, pi/2]", "True"),
        ("z == y", "z, w, y in complexes", "exp(z) == w; y == log(w)"),
        (
            "f(a) <= f(b)",
            "f in partial(reals, reals); a in reals; b in [a, oo)",
            "ForAll(t in (a, b), 0 <= Derivative(f(t), t))",
        ),
    ],
)
def test_a_false_lemma_is_noticed(statement, over, given):
    assert examine(parse_lemma(statement, over.split(";"), given.split(";")), LONG)[1]


@pytest.mark.parametrize(
    ("statement", "over", "given"),
    [
        ("PSD(A*B)", "n in 1..oo; A, B in psd(n)", "True"),
        ("Expect(X*Y) == Expect(X)*Expect(Y)", "X, Y in partial(outcomes, complexes)", "Defined(Expect(X*Y))"),
        ("Smooth(f, 1)", "f in partial(reals, reals)", "Convex(f); Lipschitz(f, 1)"),
    ],
)
def test_a_false_general_lemma_is_noticed(statement, over, given):
    assert examine_whole(parse_lemma(statement, over.split(";"), given.split(";")), LONG)[1]
