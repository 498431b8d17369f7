"""Random variables that are tables. An outcome is a rational of [0, 1), which stands for its whole cell."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import reduce
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from flint import fmpq

from ...terms.build import body_at, replace
from ...terms.general import table_rows
from ...terms.text import abridged
from ...terms.tree import Binder, Call, Expr, Kind, Symbol, walk
from ..values import Undecided, Undefined, narrowed
from .matrices import Evaluator, Grid, added, scaled


def _is_a_constant(at: Evaluator, number: Expr) -> bool:
    """A table may stand in a branch that is never read, so a fault in it says nothing of the whole."""
    return not number.free and at.meets(Call("Defined", (number,)))


def _ends(at: Evaluator, table: Expr) -> list[fmpq]:
    """Where each row ends."""
    weights = [at.value(weight) if _is_a_constant(at, weight) else None for weight, _ in table_rows(table)]
    if not all(isinstance(weight, fmpq) for weight in weights):
        raise Undecided(f"the probabilities of {abridged(table)} are not known rationals")
    ends: list[Any] = list(accumulate(weights))
    if ends[-1] != 1 or any(after <= before for before, after in pairwise([0, *ends])):
        raise Undecided(f"the probabilities of {abridged(table)} are not positive with sum 1")
    return ends


def _row(at: Evaluator, table: Expr, outcome: fmpq) -> Expr:
    values = table.args[2::2]
    at.budget.spend(len(values) // 4)
    for each in values:
        at.grid(each)
    return values[bisect_right(_ends(at, table), outcome)]


def entry(at: Evaluator, table: Expr) -> Grid:
    return at.grid(_row(at, table, at.value(table.args[0])))


def at_outcome(at: Evaluator, tree: Expr, outcome: Symbol, place: fmpq) -> Expr:
    """With its value at that outcome for each table of constants that has one."""
    values = {}
    for table in (node for node in walk(tree) if node.op == "Table" and node.args[0] is outcome):
        if not any(part.free for part in table.args[1:]) and at.meets(Call("Defined", table.args[2:3])):
            try:
                values[table] = _row(at, table, place)
            except Undefined as undefined:
                raise Undecided(str(undefined)) from None
    return replace(tree, values)


def partition(at: Evaluator, *trees: Expr) -> list[tuple[fmpq, fmpq]]:
    """The start and the length of each interval on which every table keeps to one row."""
    ends = {end for node in walk(*trees) if node.op == "Table" for end in _ends(at, node)}
    return [(start, end - start) for start, end in pairwise(sorted({fmpq(0), fmpq(1), *ends}))]


def cells(at: Evaluator, outcome: Symbol, *trees: Expr) -> Iterator[tuple[Evaluator, fmpq]]:
    return ((at.where({outcome: start}), length) for start, length in partition(at, *trees))


def mean(at: Evaluator, node: Binder) -> Grid:
    """A conditional one is the mean over the outcomes at which the conditions have the same values as here."""
    parts = partition(at, node)
    values = [at.where({node.variable: start}).grid(node.body) for start, _ in parts]
    weights = [length for _, length in parts]
    if node.op == "Conditional":
        known, outcome = node.args
        assert isinstance(known, Binder)
        terms = [term for block in _blocks(at, known.body) for term in block]
        *keys, here = (_key(at.where({known.variable: u}), terms) for u in [*dict(parts), at.given(outcome)])
        weights = [weight * int(key == here) for weight, key in zip(weights, keys, strict=True)]
    total = sum(weights, fmpq(0))
    found = reduce(added, (scaled(weight / total, value) for weight, value in zip(weights, values, strict=True)))
    return [[narrowed(value) for value in row] for row in found]


def are_independent(at: Evaluator, node: Expr) -> bool:
    """Each joint value that occurs has the product of its parts' probabilities. Those sum to 1, so that is all."""
    assert isinstance(node, Binder)
    blocks = _blocks(at, node.body)
    if node.op == "IID" and any(len(block) != 1 for block in blocks):
        raise Undecided("the laws of whole families are not compared")
    joint: Counter[tuple[Hashable, ...]] = Counter()
    laws: list[Counter[Hashable]] = [Counter() for _ in blocks]
    for there, length in cells(at, node.variable, node.body):
        try:
            keys = tuple(_key(there, block) for block in blocks)
        except Undefined:
            return False
        joint[keys] += length
        for law, key in zip(laws, keys, strict=True):
            law[key] += length
    if node.op == "IID" and any(dict(law) != dict(laws[0]) for law in laws):
        return False
    return all(p == prod(law[key] for law, key in zip(laws, keys, strict=True)) for keys, p in joint.items())


def _blocks(at: Evaluator, collection: Expr) -> list[list[Expr]]:
    """The members of a lone family count one by one. In a list, a family counts as one."""

    def members(item: Expr) -> list[Expr]:
        if not isinstance(item, Binder) or item.op != "Family":
            return [item]
        ends = item.args[0].args
        if (
            not ends
            or any(x.kind is Kind.OUTCOME for x in item.args[0].free)
            or not at.meets(Call("Defined", (ends[1] - ends[0],)))
        ):
            raise Undecided(f"{abridged(item)} has no fixed ends")
        low, high = map(at.integer, ends)
        at.budget.spend(max(0, high - low) * item.size)
        return [body_at(item, k) for k in range(low, high + 1)]

    return [*map(members, collection.args)] if collection.op == "list" else [[term] for term in members(collection)]


def _key(at: Evaluator, terms: list[Expr]) -> Hashable:
    values = tuple(value for term in terms for row in at.grid(term) for value in row)
    if not all(isinstance(value, fmpq) for value in values):
        raise Undecided("the values of a random variable are not known exactly")
    return values
