r"""A sum or a mean of outer products takes in what it is multiplied by: ``b' (\sum x x') b`` is ``\sum (x' b)^2``."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...polynomial.forms import Role
from ...polynomial.normal import normal_form
from ...terms.build import replace
from ...terms.logic import equal
from ...terms.tree import Expr, Kind, fresh, walk
from ..meaning.linearity import variation
from ..meaning.opaque import MATRIX, VECTOR, Operator, outermost, sort_of
from .laws import LINEARITY, Law

_MOST = 4
_MULTILINEAR = ("dot", "trace", "transpose", "*")


def gram_matrices(nodes: Sequence[Expr]) -> Iterator[Law]:
    uses = (node for node in nodes if node.op in ("dot", "trace") or (node.op == "*" and sort_of(node) == VECTOR))
    forms = (normal_form(node) for node in uses if any(map(_gram, outermost(node))))
    products = dict.fromkeys(atom.tree for form in forms for atom in sorted(form.atoms) if atom.role is Role.PLAIN)
    yield from islice((law for product in products for law in _taken_in(product)), _MOST)


def _gram(term: Expr) -> Operator | None:
    operator = Operator.of(term)
    is_a_sum = operator and operator.name in ("sum", "E") and sort_of(term) == MATRIX
    return operator if operator and is_a_sum and any(node.op == "outer" for node in walk(operator.body)) else None


def _taken_in(product: Expr) -> Iterator[Law]:
    parts = outermost(product)
    for term in (term for term in parts if term is not product and _degree(product, term) == 1):
        if operator := _gram(term):
            operator = operator.renamed(fresh("gathered", Kind.INTEGER, product))
            if not any(variation(operator)(part) for part in parts if part is not term):
                yield equal(product, operator.over(replace(product, {term: operator.body}))), LINEARITY


def _degree(tree: Expr, term: Expr) -> int:
    """How often the term is a factor of it. In any other place, the term counts as more than once."""
    if tree is term or tree.op not in _MULTILINEAR:
        return 1 if tree is term else 2 * (term in walk(tree))
    return sum(_degree(arg, term) for arg in tree.args)
