"""Every lemma of the table, at awkward points and with awkward functions, in ball arithmetic."""

import os
import pkgutil
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest
from flint import acb, ctx, fmpq

from theory_checks.budget import Budget, Exhausted
from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.oracles.adviser import Advice
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.oracles.limits.approaches import find_limit
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.reading import parse_lemma, parse_value
from theory_checks.terms.build import body_at, lambda_, replace, substitute
from theory_checks.terms.kinds import kind
from theory_checks.terms.logic import all_of
from theory_checks.terms.sets import constraints, ends
from theory_checks.terms.sorts import check_formula
from theory_checks.terms.tree import INFINITIES, Binder, Kind, Number, Sort, Symbol, as_integer, walk
from theory_checks.theory import lemmas

LONG, QUICK = (1000, 20_000, 3_000_000), (40, 2000, 40_000)  # instances wanted, draws, work
EFFORT = LONG if os.environ.get("HYPOTHESIS_PROFILE") == "long" else QUICK
FOR_INTEGRALS = (25, 5000, 1_500_000) if EFFORT is LONG else (2, 2000, 400_000)
NAMES = [name for module in pkgutil.iter_modules(lemmas.__path__) for name in lemmas.topic(module.name)]
# Balls are slow on these, or never confirm them. test_laws.py has them in every run.
TESTED_APART = ("expectations.", "moments.", "tails.", "random_vectors.", "norms.frame")
TESTED_APART += ("substitutions.tangent_up", "substitutions.of_tangent_")  # In test_substitutions.py.
# In test_series_lemmas.py.
TESTED_APART += ("series.", "sum_estimates.", "hypergeometric_series.", "known_sums.", "infinite_products.")
NAMES = [name for name in NAMES if EFFORT is LONG or not name.startswith(TESTED_APART)]

INTEGERS = ["0", "1", "2", "3", "-1", "-2", "4", "5", "-3", "7", "12"]
REALS = [*INTEGERS, "1/2", "-1/2", "3/2", "-3/2", "1/3", "1/4", "2/3", "-5/7", "1/40", "9/10", "7/3", "-11/4", "31/5"]
COMPLEXES = [*REALS, "I", "-I", "2*I", "-2*I", "1/2 + I/3", "-1/2 - I/5", "-3 + I/9", "2 - 5*I", "-I/2", "1/4 + 4*I"]
NUMBERS = {Kind.INTEGER: INTEGERS, Kind.REAL: REALS, Kind.COMPLEX: COMPLEXES}
# Each pole, jump and kink is at a point of the grid.
FORMULAS = ["t", "t**2", "1", "0", "-t", "2*t + 1", "t**3 - t", "Abs(t)", "sign(t)", "1/t", "exp(-t)", "1/(1 + t**2)"]
FORMULAS += ["exp(t)", "sqrt(t)", "log(t)", "I*t", "Max(t, 0)", "exp(-t**2)", "1/t**2", "(1/2)**t", "sin(t)", "t/t"]
READINGS = ["x[1]", "2*x[1]", "norm(x)**2"]
GRID = [fmpq(n, 4) for n in range(-12, 13)] + [fmpq(n) for n in (-30, -7, -4, 4, 5, 7, 12, 30)]
STEP = fmpq(1, 10**20)


class Sampling(Evaluator):
    """Takes values that agree for equal, and a quantifier's grid for its whole set. It can only miss a fault."""

    def where(self, point):
        return Sampling(point, self.budget, self.careful, self)

    def _compute(self, expr):
        """``f(tan(t))`` asks that its argument be real, which quadrature cannot see."""
        parts = walk(expr.body) if expr.op == "Integral" else ()
        if guarded := {node: node.args[0] for node in parts if node.op == "Piecewise" and node.args[-1].op == "Real"}:
            expr = expr.with_children([replace(expr.body, guarded), *expr.args])
        return super()._compute(expr)

    def _too_close(self, op, difference):
        return op in ("==", "<=") if abs(ball(self.value(difference))) < 2.0**-35 else None

    def _members(self, x, domain):
        if x.kind is Kind.VECTOR:
            yield from (self.where({x: vector}) for vector in some_vectors(self.integer(x.sort.shape[0])))
            return
        finite = [self.value(end) for end in ends(domain) if end not in INFINITIES]
        inner = [finite[0] + (finite[-1] - finite[0]) * fmpq(n, 7) for n in range(1, 7)] if finite else []
        near = [end + sign * fmpq(1, 1000) for end in finite for sign in (1, -1)]
        for value in dict.fromkeys(each for each in finite + GRID + inner + near if isinstance(each, fmpq)):
            there = self.where({x: value})
            if (x.kind is not Kind.INTEGER or value.q == 1) and there.truth(all_of(*constraints(x, domain))):
                yield there

    def _is_continuous(self, formula):
        x, inside = formula.variable, all_of(*constraints(formula.variable, formula.args[0]))
        for there in self._members(x, formula.args[0]):
            beside = [self.where({x: there.point[x] + step}) for step in (STEP, -STEP)]
            gaps = [each.value(formula.body) - there.value(formula.body) for each in beside if each.truth(inside)]
            if not all(abs(acb(ball(gap))) < 1e-5 for gap in gaps):
                return False
        return True

    def _predicate(self, formula):
        try:
            if formula.op == "Continuous":
                return self._is_continuous(formula)
            if formula.op == "Analytic":
                for order in 0, 3:
                    self.value(Binder("Derivative", formula.variable, formula.body, (*formula.args, Number(order))))
                return True
        except Undefined:
            return False
        if formula.op in ("ForAll", "Exists") and (
            formula.args[0].op != ".." or {*formula.args[0].args} & {*INFINITIES}
        ):
            found = self._quantified(
                formula.op == "Exists", formula.body, self._members(formula.variable, *formula.args)
            )
            if formula.op == "Exists" and not found:
                raise Undecided("it may exist off the grid")
            return found
        return super()._predicate(formula)


def some_vectors(size):
    """Vectors of signs, unit vectors, and others."""
    patterns = ["1", "-1", "0", "1 -1", "-1 1", "1 0 0", "0 -1 0", "3/5 -4/5 0", "-2 1/2 3", "1/3 2/3 -2/3", "7/2 0"]
    return [parse_value(f"[{', '.join((pattern.split() * size)[:size])}]") for pattern in patterns]


def drawn_point(statement, random):
    sizes = {size for x in walk(*statement.trees, *statement.symbols) if isinstance(x, Symbol) for size in x.sort.sizes}
    point = {size: Number(random.choice([1, 2, 3])) for size in sizes}
    return {x: point.get(x) or draw(x.of_kind(x.sort.map(point.get)), random) for x in statement.symbols}


def draw(symbol, random):
    if symbol.kind is Kind.VECTOR:
        return random.choice(some_vectors(as_integer(symbol.sort.shape[0])))
    if symbol.sort.parameters and (symbol.sort.shape or symbol.sort.parameters[-1].shape):
        return with_vectors(symbol, random)
    if not symbol.sort.parameters:
        return parse_value(random.choice(NUMBERS[symbol.kind]))
    variables = [Symbol(name, sort) for name, sort in zip("tu", symbol.sort.parameters, strict=False)]
    while True:
        parts = [parse_value(random.choice(FORMULAS), [t := Symbol("t", x.sort)]) for x in variables[:1]]
        parts += [substitute(parse_value(random.choice(FORMULAS), [t]), {t: x}) for x in variables[1:]]
        body = parts[0] if len(parts) == 1 else random.choice([parts[0] + parts[1], parts[0] * parts[1]])
        if kind(body) <= symbol.sort.kind:
            for x in reversed(variables):
                body = lambda_(x, body)
            return body


def with_vectors(symbol, random):
    """A function of a vector reads one number off it, and one with vectors for values is a multiple of a vector."""
    *others, last = sorts = symbol.sort.parameters
    plain = Sort(
        Kind.REAL if symbol.sort.shape else symbol.sort.kind, (), (*others, Sort(Kind.REAL) if last.shape else last)
    )
    body, variables = draw(symbol.of_kind(plain), random), [Symbol(f"v{k}", sort) for k, sort in enumerate(sorts)]
    for x in variables:
        body = body_at(body, parse_value(random.choice(READINGS).replace("x", x.name), [x]) if x.sort.shape else x)
    if symbol.sort.shape:
        body *= draw(symbol.of_kind(Sort(Kind.VECTOR, symbol.sort.shape)), random)
    for x in reversed(variables):
        body = lambda_(x, body)
    return body


def truth(formula, budget):
    try:
        with ctx.workprec(96), budget.at_most(30_000):
            return Sampling({}, budget).truth(formula)
    except Undefined:
        return False
    except Undecided:
        return None
    return None


def has_integral(formula):
    return any(node.op == "Integral" for node in walk(formula))


def with_such_limits(hypotheses, point, random, budget):
    """Nor has a function a given limit by chance. One is drawn until it has, and a limit that is named is filled in."""
    chosen = {}
    for limit, wanted in (each.args for each in hypotheses if each.op == "==" and each.args[0].op == "Limit"):
        open_to_choice = [x for x in point if x in limit.free and x not in chosen]
        for attempt in range(25 if open_to_choice else 1):
            trial = {x: signed(draw(x, random), random) if attempt else point[x] for x in open_to_choice}
            with suppress(Undefined):
                value = find_limit(substitute(limit, point | chosen | trial), Advice(), budget)
                is_named = wanted in point and value and value not in INFINITIES and kind(value) <= wanted.kind
                if is_named or value is wanted:
                    chosen |= trial | ({wanted: value} if is_named and wanted not in chosen else {})
                    break
    return chosen


def signed(value, random):
    if isinstance(value, Binder):
        return lambda_(value.variable, random.choice([1, -1]) * value.body)
    return random.choice([value, Number(0)])


def examine(statement, effort=EFFORT):
    """How many instances confirm it, and the first that does not."""
    wanted, draws, work = effort
    operators = {node.op for node in walk(statement.closure)}
    is_about_limits = "Limit" in operators and operators.isdisjoint(["Integral", "Sum", "Sup", "Inf", "Continuous"])
    wanted //= 8 if is_about_limits else 1
    random, confirmed, budget = Random(0), set(), Budget(work)
    hypotheses = sorted(statement.hypotheses, key=lambda hypothesis: (has_integral(hypothesis), hypothesis.size))
    has_derivative = any(h.op == "ForAll" and "Derivative" in str(h) for h in hypotheses)
    try:
        for _ in range(draws if statement.variables else 1):
            point = drawn_point(statement, random)
            for f, g in pairwise(statement.symbols):  # Two functions seldom agree by chance.
                if f.sort == g.sort and f.sort.parameters and random.random() < 0.2:
                    point[g] = point[f]
                elif f.sort == g.sort and has_derivative and f.sort.parameters:  # Nor is one the other's derivative.
                    point[g] = lambda_(t := point[f].variable, Binder("Derivative", t, point[f].body, (t, Number(1))))
            point |= with_such_limits(hypotheses, point, random, budget) if is_about_limits else {}
            if all(truth(substitute(hypothesis, point), budget) for hypothesis in hypotheses):
                if (holds := truth(substitute(statement.formula, point), budget)) is False:
                    return len(confirmed), point
                confirmed.update([tuple(point.values())] if holds else [])
            if len(confirmed) == wanted:
                break
    except Exhausted:
        pass
    return len(confirmed), None


@pytest.mark.parametrize("name", NAMES)
def test_lemma_holds(name):
    statement = lemma_statement(name)
    check_formula(statement.closure)
    confirmed, counterexample = examine(statement, FOR_INTEGRALS if has_integral(statement.formula) else EFFORT)
    assert counterexample is None
    assert confirmed or name.startswith(TESTED_APART)


def test_no_name_is_used_twice():
    for module in pkgutil.iter_modules(lemmas.__path__):
        listed = __import__(f"{lemmas.__name__}.{module.name}", fromlist=["LEMMAS"]).LEMMAS
        assert len(listed) == len(lemmas.topic(module.name))


@pytest.mark.parametrize(
    ("statement", "over", "given"),
    [
        ("log(x*y) == log(x) + log(y)", "x, y in reals", "x != 0; y != 0"),
        ("sqrt(z**2) == z", "z in complexes", "re(z) >= 0"),
        ("x/x == 1", "x in reals", "True"),
        (
            "f(a) <= f(b)",
            "f in partial(reals, reals); a in reals; b in [a, oo)",
            "ForAll(t in (a, b), 0 <= Derivative(f(t), t))",
        ),
    ],
)
def test_a_false_lemma_is_noticed(statement, over, given):
    assert examine(parse_lemma(statement, over.split(";"), given.split(";")), LONG)[1]
