"""Tries a universal hypothesis at a few plain values, where evaluation cannot decide it whole."""

from contextlib import suppress
from random import Random

from ...numerics.point import Evaluator
from ...numerics.values import Undecided
from ...terms.build import body_at, lambda_, substitute
from ...terms.logic import all_of, implies
from ...terms.sets import constraints, ends
from ...terms.tree import INFINITIES, Binder, Call, Expr, Kind, Number, Sort, Symbol, as_integer

_PROBES = 8


def fails_somewhere(hypothesis: Expr, at: Evaluator) -> bool:
    """For a closed formula. To find that it is false spares the tactics a long attempt to prove it."""
    for seed in range(_PROBES if hypothesis.op == "ForAll" else 0):
        with suppress(Undecided):
            if not at.is_true(_instance(hypothesis, Random(seed))):
                return True
    return False


def _instance(formula: Expr, random: Random) -> Expr:
    if not isinstance(formula, Binder) or formula.op != "ForAll":
        return formula
    x, [domain] = formula.variable, formula.args
    is_counted = domain.op == ".." and ends(domain)[0] not in INFINITIES
    value = ends(domain)[0] + random.randint(0, 1) if is_counted else _value(x.sort, random)
    inside = substitute(all_of(*constraints(x, domain)), {x: value})
    return implies(inside, _instance(body_at(formula, value), random))


def _value(sort: Sort, random: Random) -> Expr:
    """Small integers, and sequences that are affine in their index."""
    if sort.parameters == (Sort(Kind.INTEGER),):
        k, values = Symbol("k", Kind.INTEGER), sort._replace(parameters=())
        return lambda_(k, _value(values, random) + k * _value(values, random))
    if sort.parameters or sort.kind is Kind.OUTCOME:
        raise Undecided("there is no plain value of this sort")
    if sort.kind is Kind.MATRIX and sort.shape[0] is sort.shape[1]:
        return random.choice([1, -1]) * Call("eye", sort.shape[:1])
    if sort.kind is Kind.VECTOR and (size := as_integer(sort.shape[0])):
        return Call("vector", tuple(Number(random.randint(-2, 2)) for _ in range(size)))
    if sort.shape:
        raise Undecided("there is no plain value of this shape")
    return Number(random.randint(-2, 2))
