"""Finds values for a lemma's variables that meet its conditions: awkward numbers, and awkward functions."""

from contextlib import suppress
from functools import cache

from theory_checks.numerics.values import Undecided, Undefined
from theory_checks.oracles.adviser import Advice, exact_value
from theory_checks.oracles.limits.approaches import find_limit
from theory_checks.semantics.definedness import defined
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.build import body_at, lambda_, substitute
from theory_checks.terms.kinds import kind
from theory_checks.terms.logic import conjuncts
from theory_checks.terms.tree import INFINITIES, Binder, Kind, Number, Sort, Symbol, as_integer, walk

from .sampling import some_vectors, truth

INTEGERS = ["0", "1", "2", "3", "-1", "-2", "4", "5", "-3", "7", "12"]
REALS = [*INTEGERS, "1/2", "-1/2", "3/2", "-3/2", "1/3", "1/4", "2/3", "-5/7", "1/40", "9/10", "7/3", "-11/4", "31/5"]
COMPLEXES = [*REALS, "I", "-I", "2*I", "-2*I", "1/2 + I/3", "-1/2 - I/5", "-3 + I/9", "2 - 5*I", "-I/2", "1/4 + 4*I"]
NUMBERS = {Kind.INTEGER: INTEGERS, Kind.REAL: REALS, Kind.COMPLEX: COMPLEXES}
# Each pole, jump and kink is at a point of the grid.
FORMULAS = ["t", "t**2", "1", "0", "-t", "2*t + 1", "t**3 - t", "Abs(t)", "sign(t)", "1/t", "exp(-t)", "1/(1 + t**2)"]
FORMULAS += ["exp(t)", "sqrt(t)", "log(t)", "I*t", "Max(t, 0)", "exp(-t**2)", "1/t**2", "(1/2)**t", "sin(t)", "t/t"]
FORMULAS += ["atan(t)", "t + I*exp(-t**2)", "t + I*Min(t, 0)**2"]
READINGS = ["x[1]", "2*x[1]", "norm(x)**2"]
OPERATORS = ("Integral", "Limit", "Sum", "Product")


@cache
def parsed(text, *symbols):
    return parse_value(text, symbols)


def draw(symbol, random):
    if symbol.kind is Kind.VECTOR:
        return random.choice(some_vectors(as_integer(symbol.sort.shape[0])))
    if symbol.sort.parameters and (symbol.sort.shape or symbol.sort.parameters[-1].shape):
        return _with_vectors(symbol, random)
    if not symbol.sort.parameters:
        return parsed(random.choice(["0", "1"] if random.random() < 0.15 else NUMBERS[symbol.kind]))
    variables = [Symbol(name, sort) for name, sort in zip("tu", symbol.sort.parameters, strict=False)]
    while True:
        parts = [parsed(random.choice(FORMULAS), t := Symbol("t", x.sort)) for x in variables[:1]]
        parts += [substitute(parsed(random.choice(FORMULAS), t), {t: x}) for x in variables[1:]]
        body = parts[0] if len(parts) == 1 else random.choice([parts[0] + parts[1], parts[0] * parts[1]])
        if kind(body) <= symbol.sort.kind:
            return _function(variables, -body if random.random() < 0.3 else body)


def _function(variables, body):
    for x in reversed(variables):
        body = lambda_(x, body)
    return body


def _with_vectors(symbol, random):
    """A function of a vector reads one number off it, and one with vectors for values is a multiple of a vector."""
    *others, last = sorts = symbol.sort.parameters
    plain = Sort(
        Kind.REAL if symbol.sort.shape else symbol.sort.kind, (), (*others, Sort(Kind.REAL) if last.shape else last)
    )
    body, variables = draw(symbol.of_kind(plain), random), [Symbol(f"v{k}", sort) for k, sort in enumerate(sorts)]
    for x in variables:
        body = body_at(body, parsed(random.choice(READINGS).replace("x", x.name), x) if x.sort.shape else x)
    if symbol.sort.shape:
        body *= draw(symbol.of_kind(Sort(Kind.VECTOR, symbol.sort.shape)), random)
    return _function(variables, body)


class Search:
    """Starts at random, and changes one variable of the first condition that fails, until none does."""

    def __init__(self, statement, random, budget):
        self.statement, self.random, self.budget = statement, random, budget
        self.conditions = sorted(statement.hypotheses, key=_cost)
        symbols = (x for x in walk(*statement.trees, *statement.symbols) if isinstance(x, Symbol))
        self.dimensions = {size for x in symbols for size in x.sort.sizes}
        self.truths = {}

    def instance(self):
        """A point that meets every condition, or ``None`` if this start leads to none soon."""
        point = {x: Number(self.random.choice([1, 2, 3])) for x in self.statement.symbols if x in self.dimensions}
        for variable in self.statement.variables:
            point[variable.symbol] = point.get(variable.symbol) or self.drawn(variable, point)
        for _ in range(8 * len(self.conditions) + 1):
            failed = next((each for each in self.conditions if not self.holds(each, point)), None)
            if failed is None:
                return point
            movable = [v for v in self.statement.variables if v.symbol in failed.free - self.dimensions]
            if not movable:
                break
            variable = self.random.choice(movable)
            solution = self.solved(failed, variable.symbol, point) if self.random.random() < 0.8 else None
            point[variable.symbol] = solution or self.drawn(variable, point)
        return None

    def holds(self, condition, point):
        self.budget.spend(condition.size)
        if (closed := substitute(condition, point)) not in self.truths:
            self.truths[closed] = truth(closed, self.budget)
        return self.truths[closed]

    def drawn(self, variable, point):
        """Often an end of the domain, where faults like to be, or a point between its ends."""
        x, ends = variable.symbol, [substitute(e, point) for e in (variable.low, variable.high) if e not in INFINITIES]
        self.budget.spend()
        if ends and all(kind(end) <= x.kind for end in ends) and self.random.random() < 0.3:
            return self.random.choice([*ends, *[(ends[0] + 2 * ends[-1]) / 3] * 2 * (x.kind is Kind.REAL)])
        return draw(x.of_kind(x.sort.map(point.get)), self.random)

    def solved(self, condition, x, point):
        """A value of x that may meet an equation in the condition, which it would not by chance."""
        others = {y: value for y, value in point.items() if y is not x}
        for equation in _equations(condition):
            for side, other in equation.args, equation.args[::-1]:
                if x in side.free and x not in other.free and other not in INFINITIES:
                    value = self.isolated(x, side, substitute(other, others), others)
                    if value and not value.free and _fits(value, x, point):
                        return value
        return None

    def isolated(self, x, side, other, others):
        if side.op == "apply" and side.args[0] is x and all(isinstance(arg, Symbol) for arg in side.args[1:]):
            return _function(side.args[1:], other)
        if x.kind > Kind.COMPLEX or other.free:
            return None
        with suppress(Undefined, Undecided):
            other = find_limit(other, Advice(), self.budget) if other.op == "Limit" else other
            if other and side is not x:  # Exact if the side is linear in x.
                at_0, at_1 = (substitute(side, {**others, x: Number(n)}) for n in (0, 1))
                other = (other - at_0) / (at_1 - at_0)
            if other and not other.free and other.size < 40 and truth(defined(other), self.budget):
                return other if (exact := exact_value(other)) is None else Number(exact)
        return None


def _fits(value, x, point):
    while isinstance(value, Binder) and value.op == "Lambda":
        value = value.body
    return value.size < 60 and (kind(value) <= x.sort.kind <= Kind.COMPLEX or kind(value) is x.sort.kind)


def _equations(condition):
    if condition.op in ("ForAll", "Implies"):
        return _equations(condition.body if condition.op == "ForAll" else condition.args[1])
    return [part for part in conjuncts(condition) if part.op == "=="]


def _cost(condition):
    return any(node.op in OPERATORS for node in walk(condition)), condition.size
