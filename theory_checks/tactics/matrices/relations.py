"""Equations, orders and the semidefinite order, by whichever method fits."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, product

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import multiply
from ...terms.build import body_at, call, replace
from ...terms.kinds import kind
from ...terms.logic import at_most, equal, less
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, walk
from ..context import Context, Stuck, plainly
from ..linear import rearranged
from ..matching import square_root
from ..rewriting import equal_by_algebra, left_side, rewritten_back, right_side
from .classical import between_functions, theorems_about
from .definite import NORMS, given_cones, invertible, pd, signs, with_signs
from .entries import by_entries
from .simplifier import simplified, simplified_fact, with_simplified_facts
from .spectral import at_every_eigenvalue, at_the_ends
from .squares import Attempt, by_its_quadratic_form, by_squares
from .steps import carried, facts_about, first_of, from_rows, in_numbers, law, needed, scalar_facts
from .sums import between_sums, from_bounded_terms
from .symmetry import is_symmetric, symmetric
from .words import readings, split_product, tree_of, word_of, words_of

_MOST_PAIRS = 3
_FIRST_SHARE, _GROWTH = 30_000, 2  # The methods here share the work out once more, so they start with more.
_ROOTS = ("norm", "frobenius", "opnorm", "sqrt", "Abs")


def by_matrix_methods(context: Context, goal: Expr) -> Theorem | None:
    if any(node.op in ("Mean", "Expect", "Conditional") for node in evaluated_parts(goal)):
        return None
    there = context.deeper()
    context.postpone(goal, 2)
    with context.trying(min(_FIRST_SHARE * _GROWTH**there.depth / (context.budget.left + 1), 3 / 4)):
        return _shown(context, goal)
    return None


def _shown(context: Context, goal: Expr) -> Theorem | None:
    """Goals of its own come back here at the same depth, as each is plainer than the last."""
    if theorem := context.recall(goal):
        return theorem
    if goal.op in ("PSD", "PD"):
        return context.holds(goal) or first_of(context, _in_a_cone(context, goal))
    if goal.op not in ("<", "<=", "==", "!="):
        return context.attempt(goal)
    context.prove(defined(goal))
    if step := _unrolled(context, goal):
        return _shown(context, replace(goal, {left_side(step): right_side(step)})) and rewritten_back(
            context, goal, [step]
        )
    if goal.op == "!=":
        return first_of(context, _invertible(context, goal))
    if shape(goal.args[0]):
        return _between_arrays(context, goal)
    if theorem := _part_by_part(context, goal):
        return theorem
    there = with_simplified_facts(with_signs(context, goal))
    steps = [step for side in goal.args if left_side(step := simplified(there, side)) is not right_side(step)]
    plain = Call(goal.op, tuple(right_side(simplified(there, side)) for side in goal.args))
    there = with_signs(there, plain)
    if not (there.recall(plain) or first_of(there, _between_numbers(there, plain), 1 / 2)):
        return None
    return rewritten_back(context, goal, steps) if steps else context.recall(goal)


def _unrolled(context: Context, goal: Expr) -> Theorem | None:
    """The recurrence for a term of a sequence of arrays, if the earlier terms are spoken of already."""
    terms = [node for node in evaluated_parts(goal) if node.op == "apply" and shape(node)]
    given = (fact.conclusion for fact in context.facts if fact.step.rule is rules.assumption)
    met = {canonical(node) for each in (goal, *given) for node in evaluated_parts(each) if node.op == "apply"}
    for fact in (fact for fact in facts_about(context, terms) if fact.op == "==" and fact.args[0].op == "apply"):
        left, right = fact.args
        earlier = {canonical(node) for node in walk(right) if node.op == "apply" and node.args[0] is left.args[0]}
        for term in (term for term in terms if canonical(term) is canonical(left)):
            if earlier <= met - {canonical(term)}:
                return from_rows(context, equal(term, right), (1, context.prove(fact)))
    return None


def _surely_shown(context: Context, goal: Expr) -> Theorem:
    return needed(_shown(context, goal) if not goal.is_plain else context.attempt(goal))


# Matrices


def _in_a_cone(context: Context, goal: Expr) -> Iterator[Attempt]:
    [matrix] = goal.args
    context.prove(defined(matrix))
    yield partial(at_every_eigenvalue, context, f"is_{goal.op.lower()}", matrix)
    if goal.op == "PSD":
        yield partial(by_its_quadratic_form, context.knowing(*between_functions(context, matrix)), goal, _as_numbers)
        return
    for [below] in (fact.args for fact in given_cones(context, matrix) if fact.op == "PD"):
        if shape(below) == shape(matrix):
            yield partial(_above, context, matrix, below)
    yield partial(law, context, "semidefinite.pd_by_eigenvalues", _surely_shown, A=matrix)


def _above(context: Context, matrix: Expr, below: Expr) -> Theorem:
    found = law(context, "semidefinite.pd_sum", _surely_shown, A=below, B=matrix - below)
    return carried(context, found, equal_by_algebra(context, matrix, found.conclusion.args[0]))


def _as_numbers(context: Context, goal: Expr) -> Theorem | None:
    """A matrix with an outer product in it has a form that is not linear in the inner products."""
    if all(node.op != "outer" for node in evaluated_parts(goal)):
        return None
    step = simplified(context, goal.args[1])
    has_matrices = any(kind(node) is Kind.MATRIX for node in evaluated_parts(right_side(step)))
    return _shown(context, goal) if has_matrices else rewritten_back(context, goal, [step])


def _invertible(context: Context, goal: Expr) -> Iterator[Attempt]:
    if goal.args[0].op != "det" or goal.args[1] is not ZERO:
        return
    [matrix] = goal.args[0].args
    yield partial(at_every_eigenvalue, context, "is_invertible", matrix)
    for term in matrix.args if matrix.op == "+" else ():
        if context.holds(invertible(term)):
            yield partial(_near, context, goal, term, canonical(matrix - term))
    yield partial(_by_classical_theorems, with_simplified_facts(context), goal)
    if context.holds(symmetric(matrix)):
        yield lambda: _shown(context, pd(matrix)) and context.aside().attempt(goal)


def _near(context: Context, goal: Expr, centre: Expr, rest: Expr) -> Theorem:
    found = law(context, "matrix_algebra.near_the_invertible", _surely_shown, A=centre, B=rest)
    return rearranged(context, goal, found.conclusion)


def _between_arrays(context: Context, goal: Expr) -> Theorem | None:
    equation = simplified(context, gap(goal))
    rest, sizes = right_side(equation), shape(goal.args[0])

    def by_coefficients() -> Theorem:
        there, words = with_simplified_facts(context), words_of(rest)
        terms = tuple(
            (-tree_of({word: Form.number(1)}, sizes), ((needed(in_numbers(there, equal(0, c.tree))).conclusion, 1),))
            for word, c in words.items()
        )
        return context.by(rules.combination, equal(rest, Call("zeros", sizes)), terms)

    attempts: list[Attempt] = [by_coefficients]
    if len(sizes) == 2 and sizes[0] is sizes[1]:
        attempts.append(partial(at_every_eigenvalue, context, "is_zero", rest))
    theorem = first_of(context, attempts)
    return theorem and from_rows(context, goal, (-1, equation), (-1, theorem))


# Numbers


def _part_by_part(context: Context, goal: Expr) -> Theorem | None:
    left, right = goal.args
    if goal.op != "<=":
        return None
    if right.op == "Min" or left.op == "Max":
        name, bound, (b, c) = (
            ("below_both", left, right.args) if right.op == "Min" else ("above_both", right, left.args)
        )
        return law(context, f"semidefinite.{name}", _surely_shown, a=bound, b=b, c=c)
    if left.op == "det" and right.op == "**" and right.args[1] is shape(left.args[0])[0]:
        attempt = partial(law, context, "matrix_bounds.det_at_most", _surely_shown, A=left.args[0], c=right.args[0])
        return first_of(context, [attempt], 1 / 2)
    if left.op == "Abs":
        attempt = partial(law, context, "semidefinite.by_both_signs", _surely_shown, a=left.args[0], b=right)
        return first_of(context, [attempt], 1 / 2)
    return None


def _between_numbers(context: Context, goal: Expr) -> Iterator[Attempt]:
    yield partial(in_numbers, context.at_depth(0), goal)
    yield partial(by_entries, context, goal)
    if goal.op == "<=":
        form = normal_form(gap(goal))
        if any(word_of(atom.tree) and atom.tree.op != "norm" for atom in form.atoms):
            yield partial(_by_squares, context, goal)
            yield from _by_the_discriminant(context, goal, form)
        if sum(atom.tree.op in NORMS for atom in form.atoms) > 2:
            yield partial(_by_classical_theorems, context, goal)
        yield from _by_a_variational_form(context, goal, form)
    yield partial(_by_classical_theorems, context, goal)
    if goal.op == "<=":
        yield partial(_by_squaring, context, goal)
        yield partial(_by_the_operator_norm, context, goal)
        yield partial(_by_exponentials, context, goal)
        yield from _by_a_theorem_and_squares(context, goal)
    elif goal.op == "==":
        yield partial(context.lemma, "order.antisymmetry", _surely_shown, x=goal.args[0], y=goal.args[1])


def _by_squares(context: Context, goal: Expr) -> Theorem | None:
    theorem = by_squares(context, gap(goal))
    return theorem and from_rows(context, goal, (1, theorem))


def _by_squaring(context: Context, goal: Expr) -> Theorem | None:
    """Where the squares of the sides have no roots."""
    left, right = goal.args
    forms = [normal_form(side) for side in goal.args]
    has_roots = any(_is_a_root(atom, e) for form in forms for monomial in form.terms for atom, e in monomial)
    squares = [normal_form(side**2) for side in goal.args]
    if not has_roots or any(_is_a_root(atom, e) for form in squares for monomial in form.terms for atom, e in monomial):
        return None
    needed(in_numbers(context, at_most(0, right)))
    inner = left.args[0] if left.op == "Abs" else left
    context.parts(law(context, "semidefinite.by_squares", _surely_shown, a=inner, b=right))
    return context.recall(goal)


def _by_the_operator_norm(context: Context, goal: Expr) -> Theorem | None:
    """``norm(X*y) <= c*norm(y)``. The norm of X may be bounded by its rows, which a form in y cannot use."""
    left, right = goal.args
    number, factors = split_product(left.args[0]) if left.op == "norm" and not left.args[1:] else (ONE, [])
    if not factors[1:]:
        return None
    matrix, length = multiply(number, *factors[:-1]), call("norm", factors[-1])
    bound = needed(_shown(context, at_most(call("opnorm", matrix), canonical(right / length)))).conclusion
    step = law(context, "matrix_bounds.norm_left", X=matrix, x=factors[-1]).conclusion
    return context.by(rules.combination, goal, ((ONE, ((step, 1),)), (ONE, ((bound, 1), (at_most(0, length), 1)))))


def _by_exponentials(context: Context, goal: Expr) -> Theorem | None:
    form = normal_form(gap(goal))
    logarithms = [atom for atom in form.atoms if atom.tree.op == "log" and not atom.tree.is_plain]
    if len(logarithms) != 1 or not (c := form.by_powers(logarithms[0]).get(1, Form.number(0)).rational):
        return None
    node = logarithms[0].tree
    bound, name = (normal_form(node) - form / c).tree, "log_at_least" if c > 0 else "log_at_most"
    found = law(context, f"semidefinite.{name}", _surely_shown, a=node.args[0], b=bound)
    return rearranged(context, goal, found.conclusion)


def _is_a_root(atom: Atom, e: object) -> bool:
    return not isinstance(e, int) or (atom.tree.op in _ROOTS and e % 2 == 1)


def _by_a_variational_form(context: Context, goal: Expr, form: Form) -> Iterator[Attempt]:
    """A greatest eigenvalue or a norm is at most c, if a certain matrix is semidefinite."""
    for atom in sorted(form.atoms, key=lambda atom: -atom.tree.size):
        node, powers = atom.tree, form.by_powers(atom)
        if node.op in ("lambda_max", "lambda_min", "opnorm") and len(powers.keys() - {0}) == 1 and not form.bottom:
            [power] = powers.keys() - {0}
            weight = powers[power] * (1 if node.op == "lambda_min" else -1)
            bound = (-powers.get(0, Form.number(0)) / powers[power]).cancelled().tree
            names = {
                ("lambda_max", 1): ["lambda_max_at_most"],
                ("lambda_min", 1): ["lambda_min_at_least"],
                ("opnorm", 1): ["is_short", "opnorm_by_both_ends"],
                ("opnorm", 2): ["opnorm_by_columns", "opnorm_by_rows"],
            }.get((node.op, power), [])
            if names and context.holds(less(0, weight.tree)):
                yield from (partial(_bounded, context, goal, name, node.args[0], bound, weight.tree) for name in names)


def _bounded(context: Context, goal: Expr, name: str, matrix: Expr, bound: Expr, weight: Expr) -> Theorem:
    if name == "is_short":
        found = needed(at_every_eigenvalue(context, name, matrix, c=bound) if len({*shape(matrix)}) == 1 else None)
    elif name == "opnorm_by_both_ends" and not is_symmetric(context, matrix):
        raise Stuck
    else:
        found = law(context, f"matrix_bounds.{name}", _surely_shown, A=matrix, X=matrix, c=bound)
    return context.by(rules.combination, goal, ((ONE, ((less(0, weight), 1), (found.conclusion, 1))),))


def _by_the_discriminant(context: Context, goal: Expr, form: Form) -> Iterator[Attempt]:
    """The Cauchy-Schwarz inequality in any of its forms: ``r**2 <= a*c``."""
    right, left = (normal_form(side) for side in reversed(goal.args))
    if not left or not right or any(e != int(e) for monomial in right.terms for _, e in monomial):
        return
    root, (_, monomial, factors) = square_root(left), right.factored
    if any(not isinstance(e, int) for each in root.terms for _, e in each):
        return
    parts = [Form.term(((atom, e),)) for atom, e in monomial] + [factor**power for factor, power in factors]
    for part in [part for part in parts if word_of(part.atoms[0].tree) or part.atoms[0].tree.op == "rank"][:1]:
        a, c = part.tree, (right / part).cancelled().tree
        if len(parts) > 1:
            yield from (partial(_discriminant, context, goal, x, root.tree, y) for x, y in ((c, a), (a, c)))


def _cauchy_schwarz(context: Context, terms: list[Expr]) -> Iterator[Attempt]:
    """For an inner product or a trace that is made of the letters of two others."""
    letters = {term: {letter.atom for letter in word} for term in terms if (word := word_of(term))}
    squares = {term: term**2 if term.op == "norm" else term for term in letters if context.holds(at_most(0, term))}
    for (a, c), r in product(combinations(squares, 2), (term for term in letters if term not in squares)):
        if letters[r] <= letters[a] | letters[c] and not (letters[r] <= letters[a] or letters[r] <= letters[c]):
            yield partial(_discriminant, context, at_most(r**2, squares[a] * squares[c]), squares[a], r, squares[c])


def _discriminant(context: Context, goal: Expr, a: Expr, r: Expr, c: Expr) -> Theorem:
    def for_each_number(there: Context, premise: Expr) -> Theorem:
        if not isinstance(premise, Binder):
            return plainly(there, premise)
        s = there.fresh("s", Kind.REAL, premise)
        needed(by_squares(there, body_at(premise, s).args[1]))
        return there.by(rules.generalisation, premise, s)

    found = law(context, "semidefinite.discriminant", for_each_number, a=a, b=goal.args[0], c=c, r=r)
    return context.by(rules.remark, "the discriminant", from_rows(context, goal, (1, found)).conclusion)


def _classical_theorems(context: Context, goal: Expr) -> list[Theorem]:
    def gather() -> list[Theorem]:
        terms = list(dict.fromkeys(term for each in (goal, *scalar_facts(context)) for term in readings(each)))
        attempts = (*at_the_ends(context, goal), *islice(_cauchy_schwarz(context, terms), _MOST_PAIRS))
        derived = filter(None, (first_of(context, [attempt]) for attempt in attempts))
        found = [*theorems_about(context, goal, terms), *(part for each in derived for part in context.parts(each))]
        met = dict.fromkeys([*terms, *(x for each in found for x in readings(canonical(gap(each.conclusion))))])
        found += (sums := [*between_sums(context, [*met])])
        totals = dict.fromkeys(x for each in sums for x in readings(canonical(right_side(each))) if x.op == "Sum")
        found += [each for total in totals for each in from_bounded_terms(context, total)]
        found += signs(context, [each.conclusion for each in found])
        plain = (first_of(context, [partial(simplified_fact, context, each.conclusion)]) for each in found)
        found = [each for each in plain if each and normal_form(gap(each.conclusion)).rational is None]
        met = dict.fromkeys(term for each in found for term in readings(each.conclusion) if term.op == "frobenius")
        return found + [simplified(context, term**2) for term in met if any(each.op == "trace" for each in terms)]

    depth, context = context.depth, context.at_depth(0)  # A deeper round has more work, and may find more.
    return context.once((_classical_theorems, goal, depth), gather)


def _by_classical_theorems(context: Context, goal: Expr) -> Theorem | None:
    return in_numbers(with_signs(context.knowing(*_classical_theorems(context, goal)), goal), goal)


def _by_a_theorem_and_squares(context: Context, goal: Expr) -> Iterator[Attempt]:
    """What is left of the gap, when that of a theorem is taken off, may be a sum of squares."""

    def with_one(c: Expr, theorem: Theorem) -> Theorem:
        rest = needed(by_squares(context, gap(goal) - c * gap(theorem.conclusion)))
        return from_rows(context, goal, (c, theorem), (1, rest))

    own = normal_form(gap(goal)).terms
    for theorem in _classical_theorems(context, goal):
        terms = normal_form(gap(theorem.conclusion)).terms
        shared = [(own[monomial] / c, monomial) for monomial, c in terms.items() if monomial and monomial in own]
        for c in dict.fromkeys(c for c, monomial in shared if shared[1:] or not word_of(monomial[-1][0].tree)):
            if theorem.conclusion.op == "==" or (theorem.conclusion.op == "<=" and c > 0 and shared[1:]):
                yield partial(with_one, Number(c), theorem)
