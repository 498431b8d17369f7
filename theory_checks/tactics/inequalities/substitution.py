"""Changes of variables: a name for a part of an inequality, a unit of scale, and coordinates for a complex value."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from flint import arb, fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import POSITIVE, Range, is_finite, rational
from ...numerics.values import ball
from ...semantics.definedness import evaluated_parts, real
from ...terms.build import call, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, at_most, equal, exists, less
from ...terms.sets import REALS
from ...terms.tree import Binder, Expr, I, Kind, Symbol, walk
from ..context import Context, Method
from ..ranges import known_bounds, ranges
from ..rewriting import chained, left_side, reflexive, rewritten, rewritten_back
from .gaps import is_algebraic, plain_gap

_AWKWARD = ("Abs", "re", "im", "arg", "floor", "ceiling", "Max", "Min", "apply", "index", "dot", "norm")
_MOST_SCALED = 4


def in_new_variables(
    context: Context,
    goal: Expr,
    values: Mapping[Symbol, Expr],
    changes: Mapping[Any, Expr],
    known: Iterable[Theorem] = (),
    then: Method | None = None,
) -> Theorem:
    """Lets each new real symbol be its value, so that each old term is its change, and goes on in the new terms.

    The facts, and what else is ``known``, are carried over where no symbol that has left the goal stays in them.
    """
    definitions = [equal(value, x) for x, value in values.items()]
    inner, known = context.assuming(*definitions), list(known)
    namings = [*map(inner.prove, definitions)]

    def equation(old: Expr, new: Expr) -> Theorem:
        if naming := inner.recall(equal(old, new)):
            return naming
        first = context.at_depth(1).prove(equal(old, substitute(new, values)))
        return chained(inner, first, inner.by(rules.congruence, new, tuple(zip(values, definitions, strict=True))))

    equations = [equation(*change) for change in changes.items()]
    formulas = [fact.conclusion for fact in context.facts if fact.conclusion.op != "ForAll"]
    carried = [rewritten(inner, each, equations) for each in formulas if replace(each, changes) is not each]
    carried += [rewritten(inner, fact.conclusion, namings) for fact in known]
    changed = replace(goal, changes)
    there = inner.knowing(*carried).without(definitions).forgetting(goal.free - changed.free)
    if not (then and then(there, changed)):
        there.prove(changed)
    theorem = rewritten_back(inner, goal, equations)
    for count, (x, value) in reversed(list(enumerate(values.items()))):
        outer, something = context.assuming(*definitions[:count]), exists(x, REALS, definitions[count])
        reflexive(outer, value)
        outer.by(rules.witness, something, value)
        theorem = outer.by(rules.choice, something, x, goal)
    return theorem


def instance(context: Context, theorem: Theorem, values: Sequence[Expr]) -> Theorem:
    for value in values:
        theorem = context.at_depth(0).by(rules.instance, theorem.conclusion, value)
    return theorem


def range_of(context: Context, term: Expr) -> list[Theorem]:
    """The ends of its range, if they are short, and the plain bounds on it."""
    low, high, low_open, high_open = ranges(context).range(term) or Range()
    ends = [(less if low_open else at_most)(rational(low), term)] if is_finite(low) else []
    ends += [(less if high_open else at_most)(term, rational(high))] if is_finite(high) else []
    return [*filter(None, map(context.holds, (*ends, *known_bounds(context, term))))]


def by_naming(context: Context, goal: Expr) -> Theorem | None:
    """Lets a part range freely, if some variable enters through it alone."""
    parts = [node for node in evaluated_parts(goal) if node.children and node.free and kind(node) <= Kind.COMPLEX]
    for node in sorted((node for node in parts if _is_worth_naming(node, goal)), key=lambda node: -node.size)[:20]:
        u = context.fresh("u", Kind.REAL, goal)
        context.budget.spend(goal.size)
        if goal.free - replace(goal, {node: u}).free and context.holds(real(node)):
            with context.trying(share=2 / 3):
                there = context.at_depth(context.depth + 1)
                return in_new_variables(there, goal, {u: node}, {node: u}, range_of(context, node))
    return None


def _is_worth_naming(node: Expr, goal: Expr) -> bool:
    """It stands for several variables, or hides one from the other methods; and it is there more than once."""
    is_awkward = any(isinstance(part, Binder) or part.op in _AWKWARD for part in walk(node))
    is_arithmetic = all(
        part.op in ("+", "-", "*", "/", "**") for part in walk(goal) if part.children and part is not goal
    )
    hides_one = (len(node.free) > 1 and not is_arithmetic) or is_awkward or node.op in ("log", "sqrt")
    return hides_one and node.op != "-" and _count(node, goal) > 1


def _count(node: Expr, tree: Expr) -> int:
    return 1 if tree is node else sum(_count(node, arg) for arg in tree.args if arg.size >= node.size)


def by_scaling(context: Context, goal: Expr) -> Theorem | None:
    """Measures the other variables in units of a positive one, or of its reciprocal, so that it drops out."""
    form = plain_gap(context, goal)
    reals = [x for x in walk(goal) if isinstance(x, Symbol) and x in goal.free and x.kind is Kind.REAL]
    unit = next((x for x in reals if ranges(context).range(x) == POSITIVE), None)
    if unit is None or not 2 <= len(reals) <= (2 if all(map(is_algebraic, form.atoms)) else _MOST_SCALED):
        return None
    others = [x for x in reals if x is not unit]
    for weights in product((1, -1, 0), repeat=len(others)):
        powers = {x: weight for x, weight in zip(others, weights, strict=True) if weight}
        doubled = substitute(form.tree, {unit: 2 * unit} | {x: x * fmpq(2) ** n for x, n in powers.items()})
        ratios = [ball(value) for value in context.samples.values(doubled / form.tree)] if powers else []
        if ratios[2:] and all(abs(ratio - ratios[0]) < arb(1e-9) for ratio in ratios):
            names = {x: context.fresh(f"{x.name}_ratio", Kind.REAL, goal) for x in powers}
            values = {names[x]: x / unit if n > 0 else x * unit for x, n in powers.items()}
            changes = {x: names[x] * unit if n > 0 else names[x] / unit for x, n in powers.items()}
            known = [theorem for value in values.values() for theorem in range_of(context, value)]
            return in_new_variables(context.at_depth(context.depth + 1), goal, values, changes, known)
    return None


def by_coordinates(context: Context, goal: Expr) -> Theorem | None:
    """The modulus of a complex value by its real and imaginary parts, and then two real variables for each complex."""
    complex_parts = [
        n for n in evaluated_parts(goal) if n.op in ("Abs", "re", "im") and not context.holds(real(n.args[0]))
    ]
    if not complex_parts:
        return None
    plain_gap(context, goal, may_factor=True)
    symbols = [z for z in walk(goal) if isinstance(z, Symbol) and z in goal.free and z.kind is Kind.COMPLEX]
    formulas = [goal, *(fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS)]
    moduli = [n for formula in formulas for n in evaluated_parts(formula) if n.op == "Abs" and n.free & goal.free]
    equations = [context.lemma("moduli.by_parts", z=n.args[0]) for n in moduli if not context.holds(real(n.args[0]))]
    if any(left_side(each) in complex_parts for each in equations):
        facts = [rewritten(context, each, equations) for each in formulas[1:] if {*moduli} & {*evaluated_parts(each)}]
        return rewritten_back(context.knowing(*facts).at_depth(context.depth + 1), goal, equations)
    values, changes = dict[Symbol, Expr](), dict[Symbol, Expr]()
    for z in symbols:
        x, y = (context.fresh(f"{op}_{z.name}", Kind.REAL, goal) for op in ("re", "im"))
        values |= {x: call("re", z), y: call("im", z)}
        changes[z] = x + I * y
        context.lemma("complex_parts.coordinates", z=z)
    return in_new_variables(context.at_depth(context.depth + 1), goal, values, changes) if symbols else None
