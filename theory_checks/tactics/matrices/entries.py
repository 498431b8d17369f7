"""Writes what is read off one or two matrices as a sum over their entries, for the methods of sums."""

from ...kernel.theorem import Theorem
from ...polynomial.linear_algebra import flip
from ...semantics.definedness import evaluated_parts
from ...terms.sorts import shape
from ...terms.tree import Binder, Expr, walk
from ..context import Context
from ..rewriting import chained, equal_by_algebra, left_side, rewritten_back
from ..vectors.coordinates import scattered
from .steps import law
from .words import factor_of, readings, word_of


def by_entries(context: Context, goal: Expr) -> Theorem | None:
    """For a relation in its plainest form, which has a diagonal matrix or a sum over entries."""
    sums = [node for node in walk(goal) if isinstance(node, Binder)]
    if all(node.op != "diag" for node in walk(goal)) and all(node.op != "index" for node in walk(*sums)):
        return None
    terms = dict.fromkeys(readings(goal))
    found = [(term, step) for term in terms if (step := _as_a_sum(context, term))]
    steps = [chained(context, equal_by_algebra(context, term, left_side(step)), step) for term, step in found]
    steps += [
        step for term in terms if term.op == "dot" and term.args[1].op != "*" and (step := scattered(context, term))
    ]
    return rewritten_back(context.at_depth(context.depth + 1), goal, steps) if found else None


def of_two_by_two(context: Context, goal: Expr) -> Theorem | None:
    """The determinant, the trace or the definiteness of a matrix that is written out."""
    for node in evaluated_parts(goal):
        if node.op in ("det", "trace", "PSD", "PD") and node.args[0].op == "matrix" and len(node.args[0].args) == 5:
            entries = dict(zip("abcd", node.args[0].args[1:], strict=True))
            theorem = context.lemma(f"matrix_entries.small_{node.op.lower()}", None, **entries)
            return theorem if node is goal else rewritten_back(context, goal, [theorem])
    return None


def _as_a_sum(context: Context, term: Expr) -> Theorem | None:
    def lemma(name: str, **values: Expr) -> Theorem:
        return law(context, f"matrix_entries.{name}", **values)

    word = word_of(term) or ()
    parts = [factor_of((letter,)).tree for letter in word]
    match term.op, parts:
        case "trace", [matrix]:
            return lemma("diagonal_trace", w=matrix.args[0]) if matrix.op == "diag" else lemma("trace", X=matrix)
        case "trace", [_, _]:
            row, column = word if word[0].is_transposed else word[::-1]
            return lemma("trace_of_a_product", X=factor_of(flip((row,))).tree, Y=factor_of((column,)).tree)
        case "dot", [x, matrix, y] if matrix.op == "diag":
            return lemma("diagonal_form", w=matrix.args[0], x=x, y=y)
        case "dot", [x, matrix, y]:
            return lemma("form", X=matrix, x=x, y=y)
        case "index", [_, matrix, y] if not shape(term.args[0])[1:]:
            return lemma("image", X=matrix, y=y, k=term.args[1])
        case "index", [_, first, second, _] if term.args[2:]:
            return lemma("product", X=first, Y=second, k=term.args[1], l=term.args[2])
    return None
