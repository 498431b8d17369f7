"""The classical theorems that speak of the norms, eigenvalues, traces and determinants that occur."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.build import call
from ...terms.sorts import shape
from ...terms.tree import Binder, Call, Expr, walk
from ...theory.lemmas import find
from ..context import FAILURES, Context
from .definite import NORMS, psd
from .determinants import updated, updates
from .norms import MEASURES, bounds_on
from .simplifier import rewriting_for
from .steps import identity_like, law, maybe
from .words import UNIT, factor_of, flip, letters_in, tree_of, word_of, words_of

_OF_ONE_MATRIX = {
    "opnorm_frobenius": ("opnorm", "frobenius"),
    "frobenius_nuclear": ("frobenius", "nuclear"),
    "opnorm_nuclear": ("opnorm", "nuclear"),
    "interpolation": ("opnorm", "nuclear"),
    "opnorm_psd": ("opnorm", "lambda_max"),
    "opnorm_symmetric": ("opnorm", "lambda_min"),
    "nuclear_psd": ("nuclear", "trace"),
    "det_mean": ("det", "trace"),
}
"""Each lemma, with the two readings of one matrix that call for it."""


def theorems_about(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    """The terms are the readings in the goal and in the facts."""
    context = context.at_depth(0)
    for make in _between_readings, _on_norms, _on_determinants, _on_eigenvalues, _on_functions, _on_entries:
        with suppress(*FAILURES):
            yield from (_named(context, theorem) for theorem in make(context, goal, terms))


def _named(context: Context, theorem: Theorem) -> Theorem:
    instance = theorem.premises[0] if theorem.step.rule is rules.conjunct else theorem
    lemma = find(instance.step.data[0]) if instance.step.rule is rules.lemma else None
    return context.by(rules.remark, lemma.source, theorem.conclusion) if lemma and lemma.source else theorem


def _bound(context: Context, name: str, **values: Expr) -> list[Theorem]:
    return maybe(context, f"matrix_bounds.{name}", **values)


def _operands(terms: list[Expr], *ops: str) -> list[Expr]:
    return list(dict.fromkeys(term.args[0] for term in terms if term.op in ops))


def _between_readings(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    """A trace may be a Frobenius norm that has been squared."""
    has_traces = bool(_operands(terms, "trace"))
    for matrix in _operands(terms, "det", *NORMS):
        ops = {term.op for term in terms if term.args[:1] == (matrix,)} | (
            {"trace", "frobenius"} if has_traces else set()
        )
        for name in (name for name, wanted in _OF_ONE_MATRIX.items() if ops.issuperset(wanted)):
            yield from _bound(context, name, A=matrix, X=matrix)
        if "frobenius" in ops and not ops.isdisjoint(["opnorm", "nuclear"]):
            yield law(context, "matrix_algebra.frobenius", A=matrix, k=1)


def _on_norms(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    measures = [term for term in terms if term.op in MEASURES and not term.args[1:]]
    for node in measures:
        yield from bounds_on(context, node, measures)
        if node.op == "rank" or node.op == "opnorm":
            yield from _bound(context, f"{node.op}_gram", X=node.args[0]) if len(measures) < 3 else []
    for matrix in _operands(terms, "nuclear"):
        for other in _cofactors(context, matrix, terms):
            yield from _bound(context, "duality", X=other, Y=matrix)
            yield from bounds_on(context, call("opnorm", other), [call("opnorm", other)])


def _cofactors(context: Context, matrix: Expr, terms: list[Expr]) -> Iterator[Expr]:
    """Each X for which a trace that occurs is part of ``trace(transpose(X)*matrix)``."""
    rewriting, own = rewriting_for(context, *terms), next(iter(words_of(matrix)), ())
    for word in filter(None, (word_of(term) for term in terms if term.op == "trace")):
        rests = (each[len(own) :] for each in rewriting.readings_of(word, True) if each[: len(own)] == own)
        yield from {tree_of({flip(rest): UNIT}, shape(matrix)): None for rest in rests}
    yield from (other for other in _operands(terms, "opnorm") if shape(other) == shape(matrix) and other is not matrix)


def _on_determinants(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    matrices = _operands(terms, "det")
    is_in_logarithms = any(node.op == "log" for node in walk(goal))
    for matrix in matrices:
        if goal.op == "==":
            yield from (updated(context, matrix, *each) for each in updates(context, matrix, of_rank_one=False))
        elif _operands(terms, "trace") and is_in_logarithms:
            for other in [identity_like(matrix), *(call("inv", each) for each in matrices if each is not matrix)]:
                yield from _bound(context, "log_det_mean", A=matrix, B=other) if shape(other) == shape(matrix) else []
        elif _operands(terms, "trace"):
            yield from _bound(context, "det_mean", A=matrix)
        if _operands(terms, "lambda_min", "lambda_max"):
            yield from _bound(context, "det_extremes", A=matrix)
    for small, large in permutations(matrices, 2) if goal.op != "==" else ():
        if shape(small) == shape(large) and context.attempt(psd(rest := canonical(large - small))):
            has_roots = any(node.op == "**" and node.args[0].op == "det" and node.args[1].free for node in walk(goal))
            yield from _bound(context, "minkowski" if has_roots else "det_superadditive", A=small, B=rest)
    for (a, b), mixture in ((pair, each) for pair in combinations(matrices, 2) for each in matrices):
        word, c = next(iter(words_of(a).items()))
        if is_in_logarithms and mixture not in (a, b) and word in words_of(mixture) and shape(a) == shape(b):
            yield from _bound(context, "log_det_concave", A=a, B=b, s=(words_of(mixture)[word] / c).tree)


def _on_eigenvalues(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    for first, second in permutations((term for term in terms if term.op in ("eigenvalue", "singular_value")), 2):
        (a, k), (b, j) = first.args, second.args
        if first.op == second.op and j is k and shape(a) == shape(b):
            name = "weyl" if first.op == "eigenvalue" else "weyl_singular"
            yield from _bound(context, name, A=a, B=b, X=a, Y=b, k=k)
    for term in terms:
        if term.op == "eigenvalue":
            yield from _bound(context, "between", A=term.args[0], k=term.args[1])
        elif term.op == "dot" and term.args[1].op == "*" and (inverse := term.args[1].args[0]).op == "inv":
            if call("lambda_max", *inverse.args) in terms and call("lambda_min", *inverse.args) in terms:
                yield from _bound(context, "kantorovich", A=inverse.args[0], x=term.args[0])


def _on_functions(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    letters = letters_in(*terms)
    for op in "expm", "logm":
        for a, b in permutations((letter.args[0] for letter in letters if letter.op == op), 2):
            if shape(a) == shape(b):
                yield from _bound(context, f"klein_{op}", A=a, B=b) if len(terms) < 6 else []
                if op == "expm" and call(op, canonical(a + b)) in letters:
                    yield from _bound(context, "golden_thompson", A=a, B=b)


def _on_entries(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    for term in (term for term in terms if isinstance(term, Binder) and term.op in ("Sum", "Product")):
        for node in (node for node in walk(term.body) if node.op in ("index", "eigenvalue")):
            if len(sizes := shape(node.args[0])) == 2 and len({*sizes}) == 1 and node.args[0].free <= term.free:
                name = {
                    ("Sum", "index"): "trace_by_entries",
                    ("Sum", "eigenvalue"): "trace_by_eigenvalues",
                    ("Product", "index"): "hadamard",
                    ("Product", "eigenvalue"): "det_by_eigenvalues",
                }[term.op, node.op]
                yield from _bound(context, name, A=node.args[0])


def monotone_images(context: Context, matrix: Expr) -> list[Theorem]:
    """The square root and the logarithm keep the semidefinite order."""
    letters = [letter for letter in letters_in(matrix) if letter.op in ("sqrtm", "logm")]
    pairs = (pair for pair in permutations(letters, 2) if pair[0].op == pair[1].op and len({*map(shape, pair)}) == 1)
    found = (each for a, b in pairs for each in _bound(context, f"{a.op}_monotone", A=a.args[0], B=b.args[0]))
    return [_named(context, each) for each in found]
