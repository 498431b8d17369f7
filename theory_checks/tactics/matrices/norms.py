"""The triangle inequality and submultiplicativity, for the ways in which one array is made of others."""

from collections.abc import Iterator
from itertools import pairwise, product

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.linear_algebra import Words, summed
from ...polynomial.normal import canonical
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import at_most
from ...terms.sorts import shape
from ...terms.tree import ONE, Call, Expr
from ..context import Context
from .definite import NORMS
from .simplifier import rewriting_for
from .steps import law, maybe
from .words import degree, factor_of, words_of

MEASURES = ("opnorm", "frobenius", "nuclear", "norm", "rank")
_LONGEST_PRODUCT, _MOST_PRODUCTS, _MOST_WAYS = 3, 250, 2
Term = tuple[Form, tuple[Expr, ...]]
"""A multiple of a product of arrays."""


def bounds_on(context: Context, node: Expr, others: list[Expr]) -> Iterator[Theorem]:
    """Upper bounds on a norm or a rank, in terms of those of the arrays that the others measure."""
    [array], sizes = node.args, shape(node.args[0])
    ways = [*_ways(context, array, list(dict.fromkeys(other.args[0] for other in others)))][:_MOST_WAYS]
    letter_by_letter = [
        (c, tuple(factor_of((letter,)).tree for letter in word) or (Call("eye", sizes[:1]),))
        if not any(letter.is_vector for letter in word[:-1])
        else (c, (factor_of(word).tree,))
        for word, c in words_of(array).items()
    ]
    for terms in ways or [letter_by_letter]:
        trees = [c.tree * multiply(*factors) for c, factors in terms]
        for k in range(len(trees) - 1):
            yield from _law(context, node.op, "triangle", trees[k], add(*trees[k + 1 :]))
        for c, factors in terms:
            if c.tree is not ONE:
                yield from _law(context, node.op, "multiple", multiply(*factors), c=c.tree)
            yield from _of_a_product(context, node.op, factors, others)


def _law(context: Context, op: str, name: str, *arrays: Expr, **values: Expr) -> list[Theorem]:
    if op != "norm":
        return maybe(context, f"matrix_bounds.{op}_{name}", **dict(zip("XY", arrays, strict=False)), **values)
    lemma = {"triangle": "triangle", "multiple": "homogeneity"}[name]
    return maybe(context, f"norms.{lemma}", p=2, **dict(zip("xy", arrays, strict=False)), **values)


def _of_a_product(context: Context, op: str, factors: tuple[Expr, ...], others: list[Expr]) -> Iterator[Theorem]:
    """One factor keeps the norm, and the others get the operator norm."""
    if op == "rank":
        for k in range(len(factors) - 1):
            yield from maybe(context, "matrix_bounds.rank_product", X=factors[k], Y=multiply(*factors[k + 1 :]))
    elif factors[1:]:
        places = (
            [k for k, factor in enumerate(factors) if canonical(call(op, factor)) in others] if op in NORMS[1:] else []
        )
        for place in places or [len(factors) - 1]:
            yield _submultiplicative(context, op, factors, place)
        if op == "nuclear":
            yield from maybe(context, "matrix_bounds.nuclear_product", X=factors[0], Y=multiply(*factors[1:]))
            yield from (each for factor in factors for each in _of_a_letter(context, "frobenius", factor))
    for factor in factors:
        for each in dict.fromkeys([op, "opnorm"] if op != "rank" and shape(factor)[1:] else [op]):
            yield from _of_a_letter(context, each, factor)


def _submultiplicative(context: Context, op: str, factors: tuple[Expr, ...], place: int) -> Theorem:
    first, rest = factors[0], multiply(*factors[1:])
    step = law(context, f"matrix_bounds.{op}_{'left' if place else 'right'}", X=first, Y=rest, x=rest)
    if not factors[2:]:
        return step
    whole, (scale, _) = step.conclusion.args[0], step.conclusion.args[1].args
    inner = _submultiplicative(context, op if place else "opnorm", factors[1:], max(place - 1, 0)).conclusion
    terms = (ONE, ((step.conclusion, 1),)), (ONE, ((at_most(0, scale), 1), (inner, 1)))
    return context.by(rules.combination, at_most(whole, scale * inner.args[1]), terms)


def _of_a_letter(context: Context, op: str, array: Expr) -> list[Theorem]:
    if op == "norm":
        return []
    if array.op == "outer":
        return maybe(context, f"matrix_bounds.{op}_outer", x=array.args[0], y=array.args[1])
    found = _law(context, op, "transpose", array.args[0]) if array.op == "transpose" else []
    if op == "opnorm" and array.op == "**":
        found += maybe(context, "matrix_bounds.opnorm_power", A=array.args[0], k=array.args[1])
    return found + (maybe(context, "matrix_bounds.opnorm_isometry", X=array) if op == "opnorm" else [])


def _ways(context: Context, array: Expr, parts: list[Expr]) -> Iterator[list[Term]]:
    """As a multiple of a short product of the parts, or as the sum of two such."""
    rewriting, sizes = rewriting_for(context, array, *parts), shape(array)
    products: dict[tuple[Expr, ...], Words] = {}
    for length in range(1, _LONGEST_PRODUCT + 1):
        for factors in product(parts, repeat=length) if len(parts) ** length <= _MOST_PRODUCTS else ():
            if factors != (array,) and _shape_of(factors) == sizes:
                products[factors] = rewriting.reduced(words_of(multiply(*factors)), [])
    if len({*sizes}) == 1 < len(sizes):
        products[(Call("eye", sizes[:1]),)] = words_of(Call("eye", sizes[:1]))
    by_words: dict[frozenset[object], list[tuple[Expr, ...]]] = {}
    for factors, words in products.items():
        by_words.setdefault(frozenset(words), []).append(factors)

    def as_one(words: Words) -> Iterator[Term]:
        for factors in by_words.get(frozenset(words), ()) if words else ():
            lead = max(words, key=degree)
            if not _less(words, c := (words[lead] / products[factors][lead]).cancelled(), products[factors]):
                yield c, factors

    target = rewriting.reduced(words_of(array), [])
    if found := [[term] for term in as_one(target)]:
        yield from found
        return
    seen = set()
    for factors, words in products.items():
        for c in dict.fromkeys((target[word] / b).cancelled() for word, b in words.items() if word in target):
            context.budget.spend(5 * len(words))
            for other in as_one(_less(target, c, words)):
                if (pair := frozenset([factors, other[1]])) not in seen:
                    seen.add(pair)
                    yield [(c, factors), other]


def _less(words: Words, c: Form, others: Words) -> Words:
    return summed([*words.items(), *((word, -c * b) for word, b in others.items())])


def _shape_of(factors: tuple[Expr, ...]) -> tuple[Expr, ...] | None:
    sizes = [*map(shape, factors)]
    fits = all(left[1:] == right[:1] for left, right in pairwise(sizes))
    return sizes[0][:1] + sizes[-1][1:] if fits else None
