"""Equations with square roots whose signs are not plain."""

from contextlib import suppress

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined
from ...terms.build import replace
from ...terms.kinds import kind
from ...terms.logic import at_most, unequal
from ...terms.tree import ONE, ZERO, Expr, Kind, walk
from ..context import FAILURES, Context, Method, Stuck
from ..linear import rearranged
from ..matching import square_root
from ..rewriting import defined_within
from ..rewriting.facts import only_substituting
from .calls import calls_in, seems_0
from .obstacles import rest_of
from .reduction import shown_equal

_MOST_ROOTS = 3


def for_either_root(context: Context, goal: Expr, further: Method, allowed: int = _MOST_ROOTS) -> Theorem | None:
    """A square root is one of two values that are simpler, and it need not be known which."""

    def in_case(there: Context, premise: Expr) -> Theorem:
        there = only_substituting(there, context, there.facts[-1])
        if found := shown_equal(there, *goal.args) or (
            allowed > 1 and for_either_root(there, goal, further, allowed - 1)
        ):
            return found
        raise Stuck

    for root in calls_in(rest := rest_of(context, goal)):
        if root.op == "sqrt" and root.free:
            value = square_root(normal_form(root.args[0])).tree
            values = (replace(rest, {root: sign * value}) for sign in (1, -1))
            if (
                root not in walk(value)
                and all(seems_0(context, each) for each in values)
                and defined_within(context, root, value)
            ):
                either = context.lemma("identities.either_root", z=root, w=value)
                return context.by(rules.cases, either.conclusion, goal, each=in_case)
    return None


def by_squares(context: Context, goal: Expr, further: Method) -> Theorem | None:
    if not any(node.op in ("sqrt", "Abs") for node in calls_in(rest_of(context, goal))):
        return None
    sides = left, right = _around_a_root(normal_form(gap(goal))) if ZERO in goal.args else goal.args
    if not all(context.holds(defined(side)) for side in sides) or not shown_equal(context, left**2, right**2):
        return None
    for signs in ([at_most(ZERO, side) for side in sides], [at_most(side, ZERO) for side in sides]):
        with suppress(*FAILURES):
            if not any(map(context.samples.refute, signs)):
                factors = tuple((context.prove(sign).conclusion, 1) for sign in signs)
                context.by(rules.combination, at_most(ZERO, left * right), ((ONE, factors),))
    return rearranged(context, goal, context.lemma("identities.equal_squares", x=left, y=right).conclusion)


def _around_a_root(form: Form) -> tuple[Expr, Expr]:
    """The terms that have the largest square root, and minus the others."""
    roots = {atom for monomial in form.terms for atom, e in monomial if type(e) is not int}
    root = max(roots, key=lambda atom: (atom.tree.size, atom), default=None)
    within = Form({m: c for m, c in form.terms.items() if type(dict(m).get(root, 0)) is not int}, form.bottom)
    return within.tree, (within - form).tree


def by_the_conjugate(context: Context, goal: Expr) -> Theorem | None:
    """``z + sqrt(z**2 - 1) != 0``, as its product with ``z - sqrt(z**2 - 1)`` is not."""
    form = normal_form(gap(goal)) if kind(goal.args[0]) <= Kind.COMPLEX else Form({})
    for root in () if form.bottom else (atom for atom in form.atoms if atom.tree.free):
        other = Form({m: -c if (root, fmpq(1, 2)) in m else c for m, c in form.terms.items()})
        if other not in (form, -form) and (norm := (form * other).cancelled()) and norm.size < form.size:
            known = context.prove(unequal(norm.tree, ZERO)).conclusion
            rearranged(context, unequal(gap(goal) * other.tree, ZERO), known)
            return rearranged(context, goal, context.lemma("identities.factor", z=gap(goal), w=other.tree).conclusion)
    return None
