"""Which matrices are symmetric, and what is equal for that reason alone."""

from collections import Counter
from contextlib import suppress
from functools import partial

from ...kernel.theorem import Theorem
from ...terms.build import call
from ...terms.logic import equal
from ...terms.sorts import shape
from ...terms.tree import Call, Expr
from ..context import FAILURES, Context, plainly
from ..rewriting import chained, equal_by_algebra, flipped, normalised, right_side
from ..sums.operators import Operator
from .rewriting import Rewriting, Use
from .steps import facts_about, from_rows, maybe
from .words import letters_in, tree_of, words_of

FUNCTIONS = {"inv": "inv", "sqrtm": "sqrtm", "expm": "expm", "logm": "logm", "**": "power"}
"""The functions of a square matrix, each with the name that its lemmas have."""


def operands_of(letter: Expr) -> dict[str, Expr]:
    """The values for the variables of a lemma about one of those functions."""
    return dict(zip("Ak", letter.args, strict=False))


def symmetric(matrix: Expr) -> Expr:
    return equal(call("transpose", matrix), matrix)


def symmetries(context: Context, letters: list[Expr]) -> list[Theorem]:
    square = (letter for letter in letters if len({*shape(letter)}) == 1)
    return [each for x in square for each in context.once((symmetries, x), partial(_symmetry, context, x))]


def _symmetry(context: Context, letter: Expr) -> list[Theorem]:
    facts = facts_about(context, [letter])
    if theorem := context.recall(symmetric(letter)):
        return [theorem]
    if theorem := context.recall(equal(letter, call("transpose", letter))):
        return [flipped(context, theorem)]
    for cone in "PSD", "PD":
        if Call(cone, (letter,)) in facts:
            return maybe(context, f"semidefinite.{cone.lower()}_symmetric", A=letter)
    if letter.op == "Sum":
        with suppress(*FAILURES):
            return [Operator(context, letter).law("symmetric", plainly)]
    if letter.op == "diag":
        return maybe(context, "matrix_algebra.symmetric_diag", x=letter.args[0])
    if letter.op in FUNCTIONS and (letter.op not in ("inv", "**") or is_symmetric(context, letter.args[0])):
        return maybe(context, f"matrix_algebra.symmetric_{FUNCTIONS[letter.op]}", **operands_of(letter))
    return []


def _rewriting(context: Context, *trees: Expr) -> Rewriting:
    return Rewriting(context, symmetries(context, letters_in(*trees)))


def is_symmetric(context: Context, matrix: Expr) -> bool:
    return len({*shape(matrix)}) == 1 and are_alike(context, call("transpose", matrix), matrix)


def are_alike(context: Context, first: Expr, second: Expr) -> bool:
    if shape(first) != shape(second):
        return False
    if first is second:
        return True
    if not (words := words_of(first - second)):
        return True
    # Symmetry only turns letters over, so a word cancels only against one with the same letters.
    spellings = Counter(frozenset(letter.atom for letter in word) for word in words)
    is_possible = 1 not in spellings.values() or any(letter.is_vector for word in words for letter in word)
    return is_possible and not _rewriting(context, first, second).reduced(words, [])


def equal_by_symmetry(context: Context, first: Expr, second: Expr) -> Theorem:
    """For two that are alike."""
    if not words_of(first - second):
        return equal_by_algebra(context, first, second)
    equation = reduced_by(_rewriting(context, first, second), first - second)
    return from_rows(context, equal(first, second), (1, equation))


def reduced_by(rewriting: Rewriting, array: Expr) -> Theorem:
    """That an array equals what the rules make of it."""
    context, uses = rewriting.context, list[Use]()
    plain = normalised(context, array)
    value = tree_of(rewriting.reduced(words_of(right_side(plain)), uses), shape(array))
    if not uses:
        return plain
    step = rewriting.equation(right_side(plain), value, uses)
    return chained(context, plain, step, normalised(context, value))
