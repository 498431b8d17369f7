"""Polynomials in matrices and vectors, in which an inverse is a letter like any other."""

from collections.abc import Iterator
from typing import NamedTuple

from ...polynomial.forms import Form
from ...polynomial.linear_algebra import Letter, LinearAlgebra, Word, Words, flip
from ...polynomial.normal import canonical, normal_form, with_parts
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.kinds import kind
from ...terms.sorts import shape
from ...terms.tree import ONE, Binder, Call, Expr, Kind

UNIT = Form.number(1)


class _FreeAlgebra(LinearAlgebra):
    def _cancelled(self, word: Word, k: int) -> None:
        return None


words_of = _FreeAlgebra(normal_form, lambda node: with_parts(node, canonical)).words


def rotations(word: Word) -> list[Word]:
    return [word[k:] + word[:k] for k in range(len(word))]


def degree(word: Word) -> tuple[int, Word]:
    """The order in which rewriting makes words smaller."""
    return len(word), word


def is_row(letter: Letter) -> bool:
    return letter.is_vector and letter.is_transposed


def is_column(letter: Letter) -> bool:
    return letter.is_vector and not letter.is_transposed


class Factor(NamedTuple):
    """A number, a matrix, a column or a row. The language has no rows, so the tree of one is its vector."""

    tree: Expr
    is_row: bool = False

    def transposed(self) -> "Factor":
        if kind(self.tree) is Kind.MATRIX:
            return Factor(call("transpose", self.tree))
        return Factor(self.tree, not self.is_row)

    def times(self, other: "Factor") -> "Factor":
        left, right = self.tree, other.tree
        if not shape(left) or not shape(right):
            return Factor(right * left if shape(left) else left * right, self.is_row or other.is_row)
        if self.is_row:
            is_a_number = kind(right) is Kind.VECTOR
            return Factor(call("dot", left, right) if is_a_number else call("transpose", right) * left, not is_a_number)
        return Factor(call("outer", left, right) if other.is_row else left * right)


def factor_of(word: Word) -> Factor:
    found = Factor(ONE)
    for letter in reversed(word):
        factor = Factor(letter.atom.tree)
        found = (factor.transposed() if letter.is_transposed else factor).times(found)
    return found


def tree_of(words: Words, sizes: tuple[Expr, ...]) -> Expr:
    identity = Call("eye", sizes[:1]) if sizes else ONE
    terms = [words[word].tree * (factor_of(word).tree if word else identity) for word in sorted(words, key=degree)]
    return add(*terms) if terms or not sizes else Call("zeros", sizes)


def word_of(atom: Expr) -> Word | None:
    """The word that an inner product, an entry or a trace in normal form is made of. A norm has that of its square."""
    match atom:
        case Call("dot", (x, y)):
            parts = [x, y]
        case Call("norm", (x,)):
            parts = [x, x]
        case Call("index", (array, i, *others)):
            column = [Call("unit", (j, shape(array)[1])) for j in others]
            parts = [Call("unit", (i, shape(array)[0])), array, *column]
        case Call("trace", (matrix,)):
            parts = [matrix]
        case _:
            return None
    expanded = [words_of(part) for part in parts]
    if any([*each.values()] != [UNIT] for each in expanded):
        return None
    first, *rest = (next(iter(each)) for each in expanded)
    return sum(rest, flip(first)) if rest else first


def readings(tree: Expr) -> Iterator[Expr]:
    """The numbers in a tree that are read off arrays, such as traces and norms, outside any letter or binder."""
    if tree.op in ("+", "-", "*", "/", "**") or (kind(tree) is Kind.TRUTH and not isinstance(tree, Binder)):
        yield from (reading for arg in tree.args for reading in readings(arg))
    elif kind(tree) <= Kind.COMPLEX and not tree.is_plain:
        if isinstance(tree, Binder) or tree.op == "apply" or any(kind(arg) > Kind.COMPLEX for arg in _terms(tree)):
            yield tree
        else:
            yield from (reading for arg in tree.args for reading in readings(arg))


def _terms(node: Expr) -> Iterator[Expr]:
    return (arg for arg in node.args if kind(arg) is not Kind.TRUTH)


def letters_in(*trees: Expr) -> list[Expr]:
    """The matrices that arithmetic does not take apart, each after those within it."""
    found: dict[Expr, None] = {}

    def visit(node: Expr) -> None:
        if node.is_plain or (isinstance(node, Binder) and kind(node) is not Kind.MATRIX):
            return
        if kind(node) not in (Kind.MATRIX, Kind.VECTOR):
            for arg in node.args:
                visit(arg)
            return
        for word, c in words_of(node).items():
            visit(c.tree)
            for tree in (letter.atom.tree for letter in word if not letter.is_vector and letter.atom.tree not in found):
                for arg in () if isinstance(tree, Binder) else tree.args:
                    visit(arg)
                found[tree] = None

    for tree in trees:
        visit(tree)
    return [*found]


def split_product(tree: Expr) -> tuple[Expr, list[Expr]]:
    """The number and the arrays that a term multiplies, as it is written."""
    match tree:
        case _ if not shape(tree):
            return tree, []
        case Call("-", (inner,)):
            number, arrays = split_product(inner)
            return -number, arrays
        case Call("/", (top, bottom)):
            number, arrays = split_product(top)
            return number / bottom, arrays
        case Call("*", factors):
            parts = [*map(split_product, factors)]
            return call("*", *(number for number, _ in parts)), [array for _, arrays in parts for array in arrays]
    return ONE, [tree]
