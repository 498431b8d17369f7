"""Determinants of products and of updates, from multiplicativity and Sylvester's identity."""

from collections.abc import Iterator

from ...kernel.theorem import Theorem
from ...polynomial.linear_algebra import Word
from ...polynomial.normal import canonical
from ...terms.arithmetic import multiply
from ...terms.build import call
from ...terms.logic import equal
from ...terms.sorts import shape
from ...terms.tree import ONE, Call, Expr
from ..context import Context
from ..rewriting import chained, equal_by_algebra, left_side, rewritten, right_side
from .definite import invertible
from .steps import law
from .symmetry import FUNCTIONS, operands_of
from .words import factor_of, is_row, split_product, tree_of, words_of


def factored(context: Context, node: Expr) -> Theorem | None:
    """A determinant in terms of plainer ones."""
    [matrix] = node.args
    number, factors = split_product(matrix)
    cuts = [k for k in range(1, len(factors)) if shape(factors[k])[0] is shape(matrix)[0]]
    if number is not ONE and factors[0].op != "+":
        found = law(context, "matrix_algebra.det_multiple", c=number, A=multiply(*factors))
    elif cuts and number is ONE:
        cut = cuts[(len(cuts) - 1) // 2]  # Halving needs few passes.
        found = law(context, "matrix_algebra.det_product", A=multiply(*factors[:cut]), B=multiply(*factors[cut:]))
    elif matrix.op == "eye":
        found = law(context, "matrix_algebra.det_identity", n=matrix.args[0])
    elif matrix.op in ("transpose", *FUNCTIONS) and matrix.op != "logm":
        found = law(context, f"matrix_algebra.det_{FUNCTIONS.get(matrix.op, matrix.op)}", **operands_of(matrix))
    else:
        return next((updated(context, matrix, *each) for each in updates(context, matrix, of_rank_one=True)), None)
    return chained(context, equal_by_algebra(context, node, left_side(found)), found)


def updates(context: Context, matrix: Expr, of_rank_one: bool) -> Iterator[tuple[Expr, Expr, Word]]:
    """Each way to read a matrix as ``V + L*R``, with V invertible."""
    words = words_of(matrix)
    for word in words if len(words) > 1 else ():
        cuts = [k for k in range(1, len(word)) if is_row(word[k]) or not any(each.is_vector for each in word)]
        if cuts := [k for k in cuts if is_row(word[k]) == of_rank_one]:
            rest = canonical(tree_of({each: c for each, c in words.items() if each != word}, shape(matrix)))
            if context.holds(invertible(rest)):
                yield from ((rest, words[word].tree * factor_of(word[:k]).tree, word[k:]) for k in cuts)


def updated(context: Context, matrix: Expr, rest: Expr, left: Expr, word: Word) -> Theorem:
    """``det(V + L*R) == det(V)*det(eye + R*inv(V)*L)``."""
    right, solved = factor_of(word), Call("inv", (rest,)) * left
    if right.is_row:
        swapped = law(context, "matrix_algebra.sylvester_rank_one", x=solved, y=right.tree)
    else:
        swapped = law(context, "matrix_algebra.sylvester", A=solved, B=right.tree)
    [update] = left_side(swapped).args
    product = law(context, "matrix_algebra.det_product", A=rest, B=update)
    [whole] = left_side(product).args
    same = rewritten(context, call("det", matrix), [context.prove(equal(matrix, whole))])
    return chained(context, same, product, rewritten(context, right_side(product), [swapped]))
