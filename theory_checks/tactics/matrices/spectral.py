"""The spectral theorem: what holds of a function at each eigenvalue holds of that function of the matrix."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...terms.build import body_at, call
from ...terms.kinds import kind
from ...terms.logic import all_of, equal
from ...terms.sorts import shape
from ...terms.tree import ZERO, Binder, Call, Expr, Kind, Sort
from ..context import FAILURES, Context, Stuck, plainly
from ..rewriting import chained, equal_by_algebra, right_side
from .definite import given_cones, pd, psd
from .rewriting import Rewriting
from .steps import first_of, from_rows, in_numbers, law, needed, scalar_facts
from .symmetry import FUNCTIONS, is_symmetric, operands_of, reduced_by, symmetries
from .words import letters_in, readings, tree_of, words_of

_BOUNDS = ("lambda_min", "lambda_max", "opnorm", "trace")


def bases(context: Context, *matrices: Expr) -> list[Expr]:
    """The symmetric matrices of which these may all be functions."""
    letters, sizes = letters_in(*matrices), shape(matrices[0])
    free = [letter for letter in letters if letter.op not in FUNCTIONS]
    if len(free) == 1 and is_symmetric(context, free[0]):
        return free
    found = [x * y for a in free for x, y in ((call("transpose", a), a), (a, call("transpose", a))) if len(free) == 1]
    for letter in (letter for letter in letters if letter.op in FUNCTIONS and not found):
        found.append(tree_of({word: c for word, c in words_of(letter.args[0]).items() if word}, shape(letter)))
    return [base for base in found if shape(base) == sizes and is_symmetric(context, base)]


class Eigenpair:
    """Where ``base*v == t*v`` for a unit vector v. Its context comes to know what is found out about t."""

    def __init__(self, context: Context, base: Expr, t: Expr, v: Expr) -> None:
        self.context, self.base, self.t, self.v = context, base, t, v
        self.equations = {base: context.prove(equal(base * v, t * v))}

    def value(self, matrix: Expr) -> Expr:
        """The eigenvalue that v has for a function of the base. That it has it is then a theorem."""
        letters = letters_in(canonical(matrix), self.base)
        for letter in letters:
            if letter.op in FUNCTIONS and letter not in self.equations and letter not in letters_in(self.base):
                *signs, self.equations[letter] = self.context.parts(self._law(FUNCTIONS[letter.op], letter))
                self.context = self.context.knowing(*signs)
        context = self.context.at_depth(0)
        rewriting = Rewriting(context, symmetries(context, letters))
        for each in self.equations.values():
            rewriting.add(each, with_its_transpose=False)
        equation = reduced_by(rewriting, matrix * self.v)
        words = words_of(right_side(equation))
        if not words.keys() <= words_of(self.v).keys():
            raise Stuck
        value = next((c.tree for c in words.values()), ZERO)
        chained(context, equation, equal_by_algebra(context, right_side(equation), value * self.v))
        return value

    def _law(self, name: str, node: Expr) -> Theorem:
        t = self.value(node.args[0])
        return law(self.context, f"spectral.{name}", v=self.v, t=t, **operands_of(node))

    def bounds(self, formulas: list[Expr]) -> list[Theorem]:
        """What the facts, and the numbers read off functions of the base, say of t."""
        context, found = self.context, list[Theorem]()
        cones = [cone(self.base) for cone in (pd, psd) if context.holds(cone(self.base))][:1]
        cones += [each for each in given_cones(context, self.base) if each.args[0] is not self.base]
        terms = dict.fromkeys(term for formula in (*formulas, *scalar_facts(context)) for term in readings(formula))
        for node in (*cones, *(term for term in terms if term.op in _BOUNDS)):
            if self._may_be_a_function(node.args[0]):
                with suppress(*FAILURES):
                    found += context.parts(self._law(node.op.lower(), node))
        for fact in (each.conclusion for each in context.facts if each.conclusion.op == "=="):
            if self._may_be_a_function(difference := fact.args[0] - fact.args[1]) and fact.args[0].op != "transpose":
                with suppress(*FAILURES):
                    from_rows(context, equal(difference, Call("zeros", shape(difference))), (1, context.prove(fact)))
                    found.append(self._law("zero", Call("list", (difference,))))
        return found

    def _may_be_a_function(self, matrix: Expr) -> bool:
        own = letters_in(self.base)
        is_alike = kind(matrix) is Kind.MATRIX and shape(matrix) == shape(self.base)
        return is_alike and all(letter in own or letter.op in FUNCTIONS for letter in letters_in(matrix))


def at_every_eigenvalue(context: Context, name: str, matrix: Expr, **values: Expr) -> Theorem | None:
    """One of the lemmas that conclude something of a matrix from each of its eigenvalues."""

    def with_base(base: Expr) -> Theorem:
        each = partial(_for_each_pair, base, matrix, [*values.values()])
        theorem = law(context, f"spectral.{name}", each, A=base, M=matrix, **values)
        return context.by(rules.remark, "the spectral theorem", theorem.conclusion)

    candidates = [values.pop("A")] if "A" in values else bases(context, matrix)
    return first_of(context, (partial(with_base, base) for base in candidates))


def _for_each_pair(base: Expr, matrix: Expr, numbers: list[Expr], context: Context, goal: Expr) -> Theorem:
    if not isinstance(goal, Binder):
        return plainly(context, goal)
    t = context.fresh("t", Kind.REAL, goal)
    v = context.fresh("v", Sort(Kind.VECTOR, shape(base)[:1]), goal)
    inner = body_at(goal, t)
    assert isinstance(inner, Binder)
    hypothesis, claim = body_at(inner, v).args
    assert isinstance(claim, Binder)
    pair = Eigenpair(context.assuming(hypothesis), base, t, v)
    value = pair.value(matrix)
    conditions = body_at(claim, value).args[1:]
    bounds = pair.bounds([*conditions, *numbers])
    there = pair.context.knowing(*bounds)
    for condition in conditions:
        needed(in_numbers(there, condition))
    there.by(rules.witness, claim, value)
    context.by(rules.implication, body_at(inner, v))
    context.by(rules.generalisation, inner, v)
    return context.by(rules.generalisation, goal, t)


def at_the_ends(context: Context, goal: Expr) -> Iterator[Callable[[], Theorem]]:
    """What holds of each eigenvalue holds of the least and the greatest."""
    terms = dict.fromkeys(term for formula in (goal, *scalar_facts(context)) for term in readings(formula))
    matrices = [term.args[0] for term in readings(goal) if term.op in _BOUNDS]
    for base in dict.fromkeys(base for matrix in matrices for base in bases(context, matrix)):
        for end in "lambda_min", "lambda_max":
            if call(end, base) in terms or call("opnorm", base) in terms:
                yield partial(_at_an_end, context, goal, base, end)


def _at_an_end(context: Context, goal: Expr, base: Expr, end: str) -> Theorem:
    exists = law(context, f"spectral.attains_{end}", A=base).conclusion
    assert isinstance(exists, Binder)
    v = context.fresh("v", exists.variable.sort, goal, exists)
    pair = Eigenpair(context.assuming(body_at(exists, v)), base, call(end, base), v)
    bounds = pair.bounds([goal])
    kept = all_of(*(each.conclusion for each in bounds if normal_form(gap(each.conclusion))))
    pair.context.prove(kept)
    return context.by(rules.choice, exists, v, kept)
