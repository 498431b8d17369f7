"""The classical theorems that speak of the norms, eigenvalues, traces and determinants that occur."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.linear_algebra import flip
from ...polynomial.normal import canonical
from ...terms.build import call
from ...terms.logic import ORDERS
from ...terms.sorts import shape, sort_of
from ...terms.tree import Binder, Expr, walk
from ...theory.lemmas import find
from ..context import FAILURES, Context
from .definite import NORMS, psd
from .determinants import updated, updates
from .norms import MEASURES, bounds_on
from .simplifier import rewriting_for
from .steps import identity_like, maybe
from .words import UNIT, factor_of, letters_in, readings, rotations, tree_of, word_of, words_of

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


def _on_norms(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    measures = [term for term in terms if term.op in MEASURES and not term.args[1:]]
    smaller = [node for node in measures if node in {*readings(goal.args[0])}] if goal.op in ORDERS else []
    for node in smaller or measures:
        yield from bounds_on(context, node, measures)
        if node.op == "rank" or node.op == "opnorm":
            yield from _bound(context, f"{node.op}_gram", X=node.args[0]) if len(measures) < 3 else []
    yield from _by_the_operator_norm(context, terms)
    for matrix in _operands(terms, "nuclear"):
        for other in _cofactors(context, matrix, terms):
            yield from _bound(context, "duality", X=other, Y=matrix)
            yield from bounds_on(context, call("opnorm", other), [call("opnorm", other)])


def _by_the_operator_norm(context: Context, terms: list[Expr]) -> Iterator[Theorem]:
    """Of a bilinear form, or of a trace against a semidefinite matrix."""
    for term, word in ((term, word) for term in terms if (word := word_of(term))):
        if term.op != "trace" and word[2:] and (matrix := factor_of(word[1:-1]).tree) in _operands(terms, *NORMS):
            yield from _bound(context, "bilinear", X=matrix, x=word[0].atom.tree, y=word[-1].atom.tree)
            yield from _bound(context, "opnorm_frobenius", X=matrix) if call("opnorm", matrix) not in terms else []
        for turn in rotations(word) if term.op == "trace" and word[1:] else ():
            matrix, last = factor_of(turn[:-1]).tree, turn[-1].atom.tree
            if call("trace", last) in terms and context.holds(psd(last)):
                yield from _bound(context, "against_psd", A=matrix, B=last)
                yield from bounds_on(context, call("opnorm", matrix), [])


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
        if goal.op not in ORDERS:
            yield from (updated(context, matrix, *each) for each in updates(context, matrix, of_rank_one=False))
        elif _operands(terms, "trace") and is_in_logarithms:
            for other in [identity_like(matrix), *(call("inv", each) for each in matrices if each is not matrix)]:
                yield from _bound(context, "log_det_mean", A=matrix, B=other) if shape(other) == shape(matrix) else []
        elif _operands(terms, "trace"):
            yield from _bound(context, "det_mean", A=matrix)
            yield from _bound(context, "det_above_trace", A=canonical(matrix - identity_like(matrix)))
        if _operands(terms, "lambda_min", "lambda_max"):
            yield from _bound(context, "det_extremes", A=matrix)
    for fact in (each.conclusion for each in context.facts if each.conclusion.op == "==" and matrices):
        if len(sizes := shape(fact.args[0])) == 2 and sizes[0] is sizes[1] and fact.args[0].op != "transpose":
            hole = context.fresh("hole", sort_of(fact.args[0]), fact)
            yield context.by(rules.congruence, call("det", hole), ((hole, fact),))
    for a, b in combinations(matrices, 2) if _operands(terms, "trace") and not is_in_logarithms else ():
        yield from _bound(context, "det_product_mean", A=a, B=b) if shape(a) == shape(b) else []
    for small, large in permutations(matrices, 2) if goal.op in ORDERS else ():
        if shape(small) == shape(large) and context.attempt(psd(rest := canonical(large - small))):
            has_roots = any(node.op == "**" and node.args[0].op == "det" and node.args[1].free for node in walk(goal))
            yield from _bound(context, "minkowski" if has_roots else "det_superadditive", A=small, B=rest)
    for values in _mixtures(matrices) if is_in_logarithms else ():
        yield from _bound(context, "log_det_concave", **values)


def _mixtures(matrices: list[Expr]) -> Iterator[dict[str, Expr]]:
    """Two of the matrices and a weight, where ``s*A + (1 - s)*B`` is a third."""
    for (a, b), mixture in product(combinations(matrices, 2), matrices):
        if mixture not in (a, b) and shape(a) == shape(b) == shape(mixture):
            for word, c in [*words_of(a - b).items()][:1]:
                s = (words_of(mixture - b).get(word, UNIT) / c).cancelled().tree
                if not words_of(s * a + (1 - s) * b - mixture):
                    yield {"A": a, "B": b, "s": s}


def _on_eigenvalues(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    for first, second in permutations((term for term in terms if term.op in ("eigenvalue", "singular_value")), 2):
        (a, k), (b, j) = first.args, second.args
        if first.op == second.op and j is k and shape(a) == shape(b):
            name = "weyl" if first.op == "eigenvalue" else "weyl_singular"
            yield from _bound(context, name, A=a, B=b, X=a, Y=b, k=k)
    for term in terms:
        if term.op == "eigenvalue":
            yield from _bound(context, "between", A=term.args[0], k=term.args[1])
    for matrix, x in product(_operands(terms, "lambda_min"), _operands(terms, "dot")):
        if shape(x) == shape(matrix)[:1] and canonical(call("dot", x, call("inv", matrix) * x)) in terms:
            yield from _bound(context, "kantorovich", A=matrix, x=x)


def _on_functions(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    letters = letters_in(*terms)
    for op in "expm", "logm", "sqrtm":
        for a, b in permutations((letter.args[0] for letter in letters if letter.op == op), 2):
            if shape(a) == shape(b):
                yield from _bound(context, f"klein_{op}", A=a, B=b) if len(terms) < 6 else []
                for name, norm in {"powers_stormer": "nuclear", "ando": "opnorm"}.items() if op == "sqrtm" else ():
                    yield from _bound(context, name, A=a, B=b) if canonical(call(norm, a - b)) in terms else []
                if op == "expm" and call(op, canonical(a + b)) in letters:
                    yield from _bound(context, "golden_thompson", A=a, B=b)


def _on_entries(context: Context, goal: Expr, terms: list[Expr]) -> Iterator[Theorem]:
    for term in (term for term in terms if isinstance(term, Binder) and term.op in ("Sum", "Product")):
        for node in (node for node in walk(term.body) if node.op in ("index", "eigenvalue")):
            if len(sizes := shape(node.args[0])) == 2 and len({*sizes}) == 1 and node.args[0].free <= term.free:
                name = {
                    ("Sum", "eigenvalue"): "trace_by_eigenvalues",
                    ("Product", "index"): "hadamard",
                    ("Product", "eigenvalue"): "det_by_eigenvalues",
                }.get((term.op, node.op))
                yield from _bound(context, name, A=node.args[0]) if name else []


def between_functions(context: Context, matrix: Expr) -> list[Theorem]:
    """The square root and the logarithm keep the semidefinite order. They and the inverse bend one way in it."""
    found = []
    for op in "sqrtm", "logm", "inv":
        operands = _operands(letters_in(matrix), op)
        pairs = (pair for pair in permutations(operands, 2) if op != "inv" and shape(pair[0]) == shape(pair[1]))
        found += [each for a, b in pairs for each in _bound(context, f"{op}_monotone", A=a, B=b)]
        found += [each for values in _mixtures(operands) for each in _bound(context, f"{op}_mixture", **values)]
    return [_named(context, each) for each in found]
