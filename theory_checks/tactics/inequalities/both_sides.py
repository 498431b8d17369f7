"""Applies one increasing function to both sides: a power, the logarithm or the exponential."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import lcm

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role, total
from ...polynomial.sparse import Exponent, exponent
from ...semantics.definedness import defined, evaluated_parts
from ...terms.logic import less
from ...terms.tree import ONE, ZERO, Call, Expr, Operand, walk
from ..context import FAILURES, Context
from ..linear import rearranged
from ..rewriting import normalised, right_side, simplified
from .gaps import grouped, is_algebraic, plain_gap

_MOST_TERMS, _HIGHEST_POWER, _LARGEST_MULTIPLE = 200, 6, 24


def by_powers(context: Context, goal: Expr) -> Theorem | None:
    """If that leaves fewer roots."""
    form = plain_gap(context, goal)
    groups = grouped(form, _fraction)
    roots = sorted({atom for key in groups for atom, _ in key}, key=lambda atom: -atom.tree.size)
    n = lcm(*(int(e.denominator) for key in groups for _, e in key))
    if not roots or len(form.terms) > _MOST_TERMS or n > (_HIGHEST_POWER if len(groups) == 2 else 2):
        return None
    if len(groups) > 3 and len(goal.free) > 2:
        context.deeper(2)
    parts = [total(Form.term(key) * groups[key] for key in groups if root in dict(key)) for root in roots[:2]]
    for larger, smaller in _sides(context, form, [_positive_part(form)] * (len(roots) > 1) + parts):
        context.afford(len(larger.terms) ** 2 + len(smaller.terms) ** 2)
        if _roots(larger**n - smaller**n) < _roots(form):
            with suppress(*FAILURES):
                return _by_lemma(context.at_depth(context.depth + 1), goal, "powers", smaller.tree, larger.tree, n=n)
    return None


def by_squaring_as_written(context: Context, goal: Expr) -> Theorem | None:
    """Where one side is the only root. The simplifier would take it apart, and a modulus would be split in cases."""
    roots = [node for node in evaluated_parts(goal) if node.op == "sqrt" and node.free]
    if len(roots) != 1 or roots[0] not in goal.args or not goal.is_plain or not roots[0].args[0].args:
        return None
    if theorem := context.holds(goal):
        return theorem
    context.postpone(goal)
    return _by_lemma(context.at_depth(context.depth + 1), goal, "powers", *goal.args, n=2)


def _fraction(atom: Atom, e: Exponent) -> Exponent:
    return exponent(e - fmpq(e).floor()) if atom.role is not Role.EXPONENTIAL and atom.tree.free else 0


def _roots(form: Form) -> tuple[list[int], int]:
    """Orders forms by the sizes of their roots, the largest first, and then by how many products of these occur."""
    keys = grouped(form, _fraction).keys() - {()}
    return sorted((atom.tree.size for atom in {atom for key in keys for atom, _ in key}), reverse=True), len(keys)


def by_logarithms(context: Context, goal: Expr) -> Theorem | None:
    """For a product of exponentials, powers and gamma functions against another, or against the rest."""
    form = plain_gap(context, goal)
    groups = grouped(form, lambda atom, e: e if _is_multiplicative(atom, e) else 0)
    if not 2 <= len(groups) <= 4:
        return None
    is_sure = len(groups) == 2 and all(is_algebraic(atom) for part in groups.values() for atom in part.atoms)
    key = max(groups, key=lambda key: Form.term(key).tree.size)
    for larger, smaller in _sides(
        context, form, [Form.term(key) * groups[key], _positive_part(form)][: len(groups) - 1]
    ):
        with suppress(*FAILURES):
            is_routine = is_sure and context.holds(less(0, smaller.tree))
            context.postpone(goal, 2 if is_routine else 0)
            there = context.at_depth(context.depth + 1) if is_routine else context.deeper()
            return _by_lemma(there, goal, "logarithms", smaller.tree, larger.tree)
    return None


def _is_multiplicative(atom: Atom, e: Exponent) -> bool:
    is_a_product = atom.role is Role.EXPONENTIAL or atom.tree.op in ("gamma", "Product", "**")
    return bool(atom.tree.free) and (is_a_product or e.denominator > 2)


def by_exponentials(context: Context, goal: Expr) -> Theorem | None:
    """For logarithms with rational coefficients. Other terms may only add exponentials to some that are there."""
    form = plain_gap(context, goal)
    atoms = [atom for atom in form.atoms if atom.tree.op == "log" and atom.tree.free and atom.role is Role.PLAIN]
    logs = [Form.term(monomial, form.terms[monomial]) for atom in atoms if (monomial := ((atom, 1),)) in form.terms]
    rest = form - total(logs)
    if not logs or any(atom.tree.op == "log" and atom.tree.free for atom in rest.atoms):
        return None
    scale = abs(total(logs).primitive[0])
    if any(abs(c / scale) > _LARGEST_MULTIPLE for term in logs for c in term.terms.values()):
        return None
    if rest.tree.free and not any("exp" in (node.op for node in walk(term.tree)) for term in logs):
        return None
    larger = _positive_part(form / scale)
    there = context.deeper(2) if rest.tree.free else context.at_depth(context.depth + 1)
    return _by_lemma(there, goal, "exponentials", (larger - form / scale).tree, larger.tree)


def _positive_part(form: Form) -> Form:
    return Form({monomial: c for monomial, c in form.terms.items() if c > 0}, form.bottom)


def _sides(context: Context, form: Form, parts: list[Form]) -> Iterator[tuple[Form, Form]]:
    """The form as the difference of a part and the rest, in each way that the first seems never to be negative."""
    for larger in dict.fromkeys(side for part in parts for side in (part, form - part)):
        if larger and larger != form and -1 not in context.samples.signs(larger.tree):
            yield larger, larger - form


def _by_lemma(context: Context, goal: Expr, name: str, smaller: Expr, larger: Expr, **more: Operand) -> Theorem:
    def each(there: Context, premise: Expr) -> Theorem | None:
        if premise.op == "and":
            return there.by(rules.conjunction, premise, each=each)
        if premise.op == goal.op and premise.args[0].op == premise.args[1].op in ("exp", "log"):
            return _through_its_gap(there, premise, simplified)
        if premise.op == goal.op and name == "powers" and premise.args[1] is larger ** more["n"]:
            return _through_its_gap(there, premise, normalised)
        if premise.op != "Implies":
            return None
        # The smaller side is only assumed to be positive where that may matter.
        if there.holds(premise.args[0]) or (name == "powers" and not there.samples.refute(premise.args[1])):
            each(there, premise.args[1]) or there.prove(premise.args[1])
        return there.by(rules.implication, premise, each=each)

    lemma = f"order.{'strictly_' * (goal.op == '<')}by_{name}"
    theorem = context.lemma(lemma, each, x=smaller, y=larger, **more)
    return theorem if theorem.conclusion is goal else rearranged(context, goal, theorem.conclusion)


def _through_its_gap(context: Context, goal: Expr, simplify: Callable[[Context, Expr], Theorem]) -> Theorem:
    """So that comparing the arguments does not undo the step."""
    context.prove(defined(goal))
    equation = simplify(context, gap(goal))
    sign = context.prove(Call(goal.op, (ZERO, right_side(equation))))
    return context.by(rules.combination, goal, ((ONE, ((sign.conclusion, 1),)), (-ONE, ((equation.conclusion, 1),))))
