"""The rules of the connectives, the quantifiers and equality."""

from ..polynomial.normal import standardised
from ..semantics.definedness import defined, has, integer, is_against_infinity
from ..terms.build import body_at, substitute
from ..terms.kinds import kind
from ..terms.logic import any_of, at_most, conjuncts, equal, negate
from ..terms.sets import constraints
from ..terms.sorts import check_formula, shape, sort_of
from ..terms.tree import INFINITY, MINUS_INFINITY, TRUE, Binder, Expr, Kind, Symbol, fresh
from .theorem import Inference, Premise, infer, require, rule


@rule
def assumption(formula: Expr) -> Inference:
    return Inference(formula, hypotheses=frozenset([formula]))


@rule
def remark(method: str, formula: Expr) -> Inference:
    """Proves nothing new. It marks a step of the argument for whoever reads the proof."""
    return Inference(formula, (Premise(formula),))


@rule
def conjunction(formula: Expr) -> Inference:
    require(formula.op in ("and", "True"), "this is not a conjunction")
    return infer(formula, *conjuncts(formula))


@rule
def conjunct(formula: Expr, part: Expr) -> Inference:
    require(part in conjuncts(formula), "this is not one of the parts")
    return infer(part, formula)


@rule
def disjunction(formula: Expr) -> Inference:
    """The first part is defined, and where it is false the others hold."""
    require(formula.op == "or", "this is not a disjunction")
    first, *others = formula.args
    return infer(formula, defined(first), Premise(any_of(*others), (negate(first),)))


@rule
def first_alternative(formula: Expr) -> Inference:
    require(formula.op == "or", "this is not a disjunction")
    return infer(formula, formula.args[0])


@rule
def cases(alternatives: Expr, goal: Expr) -> Inference:
    require(alternatives.op == "or", "this is not a disjunction")
    return infer(goal, alternatives, *(Premise(goal, (case,)) for case in alternatives.args))


@rule
def true_or_false(condition: Expr, goal: Expr) -> Inference:
    check_formula(condition)
    return infer(goal, defined(condition), Premise(goal, (condition,)), Premise(goal, (negate(condition),)))


@rule
def contradiction(formula: Expr, goal: Expr) -> Inference:
    """With ``True`` for the formula, this gives anything from ``False``."""
    return infer(goal, formula, negate(formula))


@rule
def implication(formula: Expr) -> Inference:
    require(formula.op == "Implies", "this is not an implication")
    return infer(formula, Premise(formula.args[1], formula.args[:1]))


@rule
def modus_ponens(formula: Expr) -> Inference:
    require(formula.op == "Implies", "this is not an implication")
    return infer(formula.args[1], formula, formula.args[0])


@rule
def generalisation(formula: Binder, x: Symbol) -> Inference:
    _require_new(x, formula, "ForAll")
    return infer(formula, Premise(body_at(formula, x), constraints(x, formula.args[0]), x))


@rule
def instance(formula: Binder, value: Expr) -> Inference:
    require(formula.op == "ForAll", "this is not a universal formula")
    return infer(body_at(formula, value), formula, *_membership(formula, value))


@rule
def witness(formula: Binder, value: Expr) -> Inference:
    require(formula.op == "Exists", "this is not an existential formula")
    return infer(formula, *_membership(formula, value), body_at(formula, value))


@rule
def choice(formula: Binder, x: Symbol, goal: Expr) -> Inference:
    """Call ``x`` the thing that exists, and prove the goal with it."""
    _require_new(x, formula, "Exists")
    require(x not in goal.free, f"the goal speaks of {x}")
    return infer(goal, formula, Premise(goal, (*constraints(x, formula.args[0]), body_at(formula, x)), x))


@rule
def induction(formula: Binder, k: Symbol) -> Inference:
    _require_new(k, formula, "ForAll")
    require(formula.args[0].op == "..", "induction runs over a range of integers")
    low, high = formula.args[0].args
    require(low is not MINUS_INFINITY, "induction needs a first integer")

    def in_range(n: Expr) -> tuple[Expr, ...]:
        return () if high is INFINITY else (at_most(n, high),)

    step = Premise(body_at(formula, k + 1), (at_most(low, k), *in_range(k + 1), body_at(formula, k)), k)
    return infer(formula, integer(low), Premise(body_at(formula, low), in_range(low)), step)


@rule
def restatement(formula: Expr, restated: Expr) -> Inference:
    """The two differ only in the names of bound variables, and in how polynomials are written."""
    require(standardised(formula) is standardised(restated), "the formulas differ")
    return infer(restated, formula)


@rule
def congruence(pattern: Expr, holes: tuple[tuple[Symbol, Expr], ...]) -> Inference:
    """Each hole has an equation. With right sides for left, a formula stays true and a term keeps its value."""
    equations = [equation for _, equation in holes]
    for hole, equation in holes:
        require(equation.op == "==" and not is_against_infinity(equation), "this is not an equation between values")
        require(shape(hole) == shape(equation.args[0]) and hole.kind <= Kind.MATRIX, "the hole is of another sort")
    before, after = (substitute(pattern, {hole: eq.args[side] for hole, eq in holes}) for side in (0, 1))
    if kind(pattern) is Kind.TRUTH:
        return infer(after, before, *equations)
    return infer(equal(before, after), defined(before), *equations)


def may_stand_for(symbol: Symbol, value: Expr) -> Expr:
    """What makes the value one that the symbol could have. The symbol's dimensions must be filled in already."""
    wanted, found = symbol.sort, sort_of(value)
    require(found[1:] == wanted[1:], f"the value of {symbol.name} is of another sort")
    if wanted.kind <= Kind.COMPLEX and found.kind <= Kind.COMPLEX and not wanted.parameters:
        return has(value, wanted.kind)
    require(
        found.kind is wanted.kind or found.kind < wanted.kind <= Kind.COMPLEX,
        f"the value of {symbol.name} is of too wide a kind",
    )
    return TRUE if wanted.parameters else defined(value)


def _membership(formula: Binder, value: Expr) -> list[Expr]:
    x = formula.variable
    stand_in = fresh(x, x.sort, formula)
    inside = [substitute(bound, {stand_in: value}) for bound in constraints(stand_in, formula.args[0])]
    return [may_stand_for(x, value), *inside]


def _require_new(x: Symbol, formula: Binder, quantifier: str) -> None:
    require(isinstance(formula, Binder) and formula.op == quantifier, f"this does not start with {quantifier}")
    require(x.sort == formula.variable.sort and x not in formula.free, f"{x} is not a new symbol of the right sort")
