"""What the form of a matrix shows: that it is semidefinite, definite or invertible, and the signs that follow."""

from collections.abc import Iterable, Iterator
from functools import partial

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical
from ...semantics.definedness import defined
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import RELATIONS, equal, less, unequal
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Call, Expr
from ..context import Context, plainly
from ..rewriting import equal_by_algebra, rewritten_back
from ..sums.operators import Operator
from .steps import carried, facts_about, first_of, identity_like, law, maybe, scalar_facts
from .symmetry import FUNCTIONS, are_alike, equal_by_symmetry, operands_of
from .words import letters_in, readings, split_product

NORMS = ("opnorm", "frobenius", "nuclear")


def psd(matrix: Expr) -> Expr:
    return Call("PSD", (matrix,))


def pd(matrix: Expr) -> Expr:
    return Call("PD", (matrix,))


def invertible(matrix: Expr) -> Expr:
    return unequal(call("det", matrix), ZERO)


def given_cones(context: Context, *trees: Expr) -> list[Expr]:
    """The facts ``PSD(A)`` and ``PD(A)``."""
    return [fact for fact in facts_about(context, letters_in(*trees)) if fact.op in ("PSD", "PD")]


def by_its_form(context: Context, goal: Expr) -> Theorem | None:
    """``PSD`` or ``PD`` of sums, multiples, congruences and functions of what is known to be so."""
    [matrix] = goal.args
    given_cones(context, matrix)
    if theorem := context.recall(goal):
        return theorem
    context.prove(defined(matrix))
    return first_of(context, _reasons(context.at_depth(0), goal.op, matrix))


def _reasons(context: Context, cone: str, matrix: Expr) -> Iterator[partial[Theorem]]:
    def because(name: str, **values: Expr) -> Theorem:
        theorem = law(context, f"semidefinite.{name}", **values)
        if theorem.conclusion.op != cone:
            theorem = law(context, "semidefinite.psd_if_pd", A=theorem.conclusion.args[0])
        return like(theorem)

    def like(theorem: Theorem) -> Theorem:
        [other] = theorem.conclusion.args
        return theorem if other is matrix else carried(context, theorem, equal_by_symmetry(context, matrix, other))

    own, (number, factors) = cone.lower(), split_product(matrix)
    for fact in given_cones(context, matrix):
        if fact.op in (cone, "PD") and are_alike(context, matrix, fact.args[0]):
            yield (
                partial(like, context.prove(fact)) if fact.op == cone else partial(because, "psd_if_pd", A=fact.args[0])
            )
    if number is not ONE:
        yield partial(because, f"{own}_multiple", c=number, A=multiply(*factors))
    elif matrix.op == "+":
        if cone == "PSD":
            half = len(matrix.args) // 2
            yield partial(because, "psd_sum", A=add(*matrix.args[:half]), B=add(*matrix.args[half:]))
        for k, term in enumerate(matrix.args) if cone == "PD" else ():
            yield partial(because, "pd_sum", A=term, B=add(*matrix.args[:k], *matrix.args[k + 1 :]))
        (a, first), (b, second), *others = map(split_product, matrix.args)
        if cone == "PD" and not others and a.free:
            yield partial(because, "pd_mixture", a=a, b=b, A=multiply(*first), B=multiply(*second))
    elif matrix.op == "*" and are_alike(context, call("transpose", factors[0]), factors[-1]):
        inner = multiply(*factors[1:-1]) if factors[2:] else identity_like(factors[-1])
        yield partial(because, f"{own}_congruent", X=factors[-1], A=inner)
    elif len(factors) == 2 and cone == "PSD" and any(context.recall(each) for each in _commuting(*factors)):
        yield partial(because, "psd_commuting", A=factors[0], B=factors[1])
    elif matrix.op == "eye":
        yield partial(because, "pd_eye", n=matrix.args[0])
    elif matrix.op in ("inv", "expm"):
        yield partial(because, f"pd_{matrix.op}", A=matrix.args[0])
    elif matrix.op in ("sqrtm", "**"):
        yield partial(because, f"{own}_{FUNCTIONS[matrix.op]}", **operands_of(matrix))
    elif matrix.op == "outer" and cone == "PSD" and are_alike(context, *matrix.args):
        yield partial(because, "psd_outer", x=matrix.args[0])
    elif matrix.op == "Sum" and cone == "PSD":
        yield partial(Operator(context, matrix).law, "psd", plainly)
    elif matrix.op == "diag":
        yield partial(because, f"{own}_diag", x=matrix.args[0])
    elif matrix.op == "hadamard" and len({*shape(matrix)}) == 1:
        yield partial(because, f"{own}_hadamard", A=matrix.args[0], B=matrix.args[1])
    elif matrix.op == "zeros" and cone == "PSD":
        yield partial(because, "psd_multiple", c=ZERO, A=identity_like(matrix))
    facts = [fact.conclusion for fact in context.facts]
    if cone == "PD" and invertible(matrix) in facts:
        yield partial(because, "pd_if_invertible", A=matrix)
    if any(call("lambda_min", matrix) in fact.args for fact in facts):
        yield partial(because, f"{own}_by_eigenvalues", A=matrix)
    for [other] in (fact.args for fact in given_cones(context, matrix) if fact.args[0].op == "+"):
        if shape(other) == shape(matrix) and matrix in other.args:  # It lies above something.
            yield partial(because, f"{own}_sum", A=canonical(matrix - other), B=other)
    if (plain := canonical(matrix)).size < matrix.size:
        yield partial(_as_its_normal_form, context, cone, matrix, plain)


def _commuting(a: Expr, b: Expr) -> list[Expr]:
    return [equal(a * b, b * a), equal(b * a, a * b)] if shape(a) == shape(b) else []


def _as_its_normal_form(context: Context, cone: str, matrix: Expr, plain: Expr) -> Theorem:
    equation = equal_by_algebra(context, matrix, plain)
    return carried(context, context.prove(Call(cone, (plain,))), equation)


def by_being_invertible(context: Context, goal: Expr) -> Theorem | None:
    """``det(A) != 0`` for a definite matrix, and ``rank(A) == n`` for an invertible one."""
    left, right = goal.args
    if goal.op == "==":
        is_square = left.op == "rank" and shape(left.args[0]) == (right, right)
        return law(context, "semidefinite.full_rank", A=left.args[0]) if is_square else None
    if left.op != "det" or right is not ZERO:
        return None
    [matrix] = left.args
    if context.holds(pd(matrix)):
        positive = law(context, "semidefinite.pd_det", A=matrix).conclusion
        return context.by(rules.combination, goal, ((-ONE, ((positive, 1),)),))
    if context.recall(equal(matrix * call("transpose", matrix), identity_like(matrix))):
        return law(context, "matrix_algebra.has_an_inverse", A=matrix, B=call("transpose", matrix))
    return None


def signs(context: Context, formulas: Iterable[Expr]) -> list[Theorem]:
    """Those of the numbers that are read off arrays in some formulas."""
    terms = dict.fromkeys(term for formula in formulas for term in readings(formula))
    return [each for term in terms for each in context.once((signs, term), partial(_signs, context.at_depth(0), term))]


def _signs(context: Context, term: Expr) -> list[Theorem]:
    if not term.args or not context.holds(defined(term)):
        return []
    array, op = term.args[0], term.op
    if op == "dot":
        return list(filter(None, [first_of(context, [partial(_sign_of_a_form, context, term)])]))
    if op == "rank":
        return maybe(context, "matrix_bounds.rank_range", X=array)
    if op == "norm":
        return list(filter(None, [context.holds(call("<=", 0, term))]))
    found = maybe(context, f"matrix_bounds.{op}_sign", X=array) if op in NORMS else []
    if op in ("trace", "det", "lambda_min", "lambda_max", "eigenvalue") or (op == "index" and term.args[2:]):
        values = {"A": array, "k": term.args[-1]}
        if len({*shape(array)}) == 1 and len({*term.args[1:]}) < 2:
            found += maybe(context, f"semidefinite.pd_{op}", **values)
            found = found or maybe(context, f"semidefinite.psd_{op}", **values)
    return found


def _sign_of_a_form(context: Context, term: Expr) -> Theorem | None:
    x, image = term.args
    number, (*matrices, last) = split_product(image)
    if not matrices or not are_alike(context, x, last):
        return None
    matrix = multiply(number, *matrices)
    is_strict = context.recall(unequal(x, Call("zeros", shape(x)))) or context.recall(less(0, call("norm", x)))
    cone = "pd" if is_strict and context.holds(pd(matrix)) else "psd"
    theorem = law(context, f"semidefinite.{cone}_form", A=matrix, x=x)
    if (form := theorem.conclusion.args[1]) is term:
        return theorem
    return rewritten_back(context, Call(theorem.conclusion.op, (ZERO, term)), [equal_by_algebra(context, term, form)])


def with_signs(context: Context, goal: Expr) -> Context:
    formulas = [goal, *scalar_facts(context)]
    terms = dict.fromkeys(term for formula in formulas for term in readings(formula))
    least = [term for term in terms if term.op == "lambda_min" and call("lambda_max", *term.args) in terms]
    ordered = (each for term in least for each in maybe(context, "matrix_bounds.in_order", A=term.args[0]))
    return context.knowing(*signs(context, formulas), *ordered)


def by_signs(context: Context, goal: Expr) -> Theorem | None:
    """For a side condition, such as ``0 < 1 + dot(x, inv(V)*x)``."""
    if goal.op in RELATIONS and shape(goal.args[0]):
        return None
    there = context.knowing(*signs(context, [goal]))
    return there.recall(goal) or (there.holds(goal) if len(there.facts) > len(context.facts) else None)
