"""The laws that the notation supplies at the terms of a step, with what the words say of its names."""

from collections.abc import Iterator
from contextlib import suppress

from ...polynomial.normal import normal_form
from ...terms.logic import at_most, equal
from ...terms.tree import Call, Expr, Number, walk
from ..meaning.arrays import ANY
from ..meaning.opaque import (
    MATRIX,
    form_of,
    is_array,
    is_closed,
    name_of,
    outermost,
    sort_of,
)
from ..meaning.shapes import NEAR
from ..meaning.terms import Term, Unread
from ..meaning.translation import ROOT, Translator
from ..scope import Scope
from . import analysis, classical, laws
from .derivatives import derivatives
from .expansions import expansions, taylor
from .grams import gram_matrices
from .independence import Independence
from .instances import Fact, at_vectors
from .jensen import convex_functions, jensen
from .means import among_means
from .probabilities import among_events
from .rearrangements import extrema, rearrangements


class Supplier:
    def __init__(self, scope: Scope, translator: Translator, goal: Expr) -> None:
        self.scope, self.translator, self.goal = scope, translator, goal
        self._independence = Independence(scope, translator, self._is_said)

    def instances(self, trees: list[Expr], is_order: bool) -> Iterator[laws.Law]:
        nodes = [node for node in walk(*trees) if node.children and is_closed(node)]
        yield from classical.holder(nodes)
        yield from self._independence.instances(nodes)
        yield from among_means(nodes)
        yield from classical.logarithms(nodes)
        yield from classical.swaps(nodes)
        yield from classical.rank_one(nodes)
        yield from gram_matrices(nodes)
        yield from expansions(nodes)
        yield from taylor(trees[0])
        yield from derivatives(nodes)
        yield from among_events(nodes, self.scope)
        yield from rearrangements(nodes)
        yield from classical.coordinates(nodes, self._dimension)
        if is_order:
            yield from jensen(nodes, convex_functions(self.scope))
            yield from classical.quadratic_forms(nodes, self.is_symmetric)
            yield from analysis.projections(nodes)
            yield from extrema(nodes)

    def minimisers(self) -> Iterator[tuple[str, str, Expr]]:
        for name, function in self.scope.minimisers():
            with suppress(Unread):
                point = self.translator.tree(Term("name", text=name))
                yield name, function, point

    def counts(self, terms: list[Expr], facts: list[Fact]) -> Iterator[laws.Law]:
        for term in (term for term in terms if not is_array(term) and self._is_said("count", term)):
            may_be_0 = bool(term.args) or any(fact.tree is at_most(0, term) for fact in facts)
            yield at_most(int(not may_be_0), term), "it is the end of a sum from 1"
        for term in (term for term in terms if not is_array(term) and self._is_said("rooted", term)):
            yield at_most(0, term), "its root or its logarithm is written nearby"

    def _said(self, quality: str, name: Expr) -> str:
        key = f"{name_of(name)} {''.join(dict.fromkeys(form_of(name)))}"
        if quality in ("count", "rooted"):
            return self.scope.document.evidence.nearest((quality, key), self.scope.step.start, 2 * NEAR)
        numbers = "".join(repr(arg) for arg in name.args[1:] if isinstance(arg, Number))
        return next(filter(None, (self.scope.said(quality, each) for each in (key + numbers, key))), "")

    def _is_said(self, quality: str, name: Expr) -> bool:
        return bool(self._said(quality, name))

    def _dimension(self, vector: Expr) -> Expr | None:
        """That of a combination of names that are all declared with it."""
        sizes = {self._said("dimension", x) for x in outermost(vector) if is_array(x)}
        is_declared = len(sizes) == 1 and all(sizes) and not any(node.op == "zeros" for node in walk(vector))
        return self.translator.tree(Term("name", text=min(sizes))) if is_declared else None

    def is_symmetric(self, matrix: Expr) -> bool:
        is_known = matrix in self.translator.weights or self._is_said("symmetric", matrix)
        return is_known or not normal_form(matrix - Call("transpose", (matrix,)))

    def matrices(self, *trees: Expr) -> Iterator[laws.Law]:
        for root in (term for term in outermost(trees[0]) if name_of(term) == ROOT):
            yield equal(root.args[1], root * root), "it is the square root"
            yield equal(Call("transpose", (root,)), root), "it is the square root"
        yield from self._symmetries(list(trees))
        for matrix in (
            term for term in outermost(trees[0]) if self._is_said("definite", term) and sort_of(term) == MATRIX
        ):
            inverses = [node for node in walk(*trees) if node is Call("inv", (matrix,))]
            for each in (matrix, *inverses):
                order = at_most(0, Call("dot", (ANY, each * ANY)))
                yield from ((tree, "it is said to be positive semidefinite") for tree in at_vectors(order, trees[0]))

    def _symmetries(self, trees: list[Expr]) -> Iterator[laws.Law]:
        """They matter only where a matrix may be turned over."""
        if any(node.op in ("transpose", "dot") or name_of(node).startswith("lambda_m") for node in walk(*trees)):
            inner = (
                node.args[1] for node in walk(*trees) if node.op == "apply" and name_of(node).startswith("lambda_m")
            )
            terms = (term for tree in [*trees, *filter(is_closed, inner)] for term in outermost(tree))
            for term in dict.fromkeys(term for term in terms if sort_of(term) == MATRIX):
                if self._is_said("symmetric", term):
                    yield equal(Call("transpose", (term,)), term), "it is said to be symmetric"
