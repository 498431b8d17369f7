"""The normal form of sums and products: each is of one plain term, and those of the same term share a range."""

from collections.abc import Sequence

from flint import fmpq

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts, is_against_infinity
from ...terms.arithmetic import add, multiply
from ...terms.build import substitute
from ...terms.kinds import is_polynomial, kind
from ...terms.logic import RELATIONS, at_most, less
from ...terms.sorts import shape
from ...terms.tree import INFINITIES, ONE, Binder, Expr, Kind, Number, Symbol, walk
from ..context import FAILURES, Context
from ..rewriting import (
    Rewrite,
    chained,
    equal_by_algebra,
    left_side,
    rewritten,
    rewritten_back,
    rewritten_throughout,
    right_side,
)
from ..rewriting.families import towards_each_other
from ..rewriting.simplifier import simplified_as_it_stands
from ..signs import factors_of
from .operators import OPERATORS, Operator, among_numbers, from_equations, operators_in, whole_number, without_values

_MOST_ROUNDS = 8


def by_normal_form(context: Context, goal: Expr) -> Theorem | None:
    """A relation, from the same relation with the sums in it and in the facts in normal form."""
    if not operators_in(goal):
        return None
    there, equations = in_normal_form(context.at_depth(context.depth + 1), goal, expanded)
    sides = [*map(right_side, equations)]
    is_as_it_was = goal.is_plain and len(operators_in(goal)) == len(operators_in(*sides)) == 1
    if (not equations or is_as_it_was) and not any(
        map(operators_in, {f.conclusion for f in {*there.facts} - {*context.facts}})
    ):
        return None
    return rewritten_back(there, goal, equations) if equations else there.prove(goal)


def in_normal_form(context: Context, goal: Expr, rewrite: Rewrite) -> tuple[Context, list[Theorem]]:
    """The context with its facts rewritten, and an equation for each side of the goal that changes.

    Special functions whose arguments differ by integers are brought together too.
    """
    facts = [
        f.conclusion for f in context.facts if f.conclusion.op in RELATIONS and not is_against_infinity(f.conclusion)
    ]
    sides = dict.fromkeys(side for formula in (goal, *facts) for side in formula.args if not is_polynomial(side))
    equations = lined_up(context, [*sides], rewrite)
    changes = {side: e for side, e in zip(sides, equations, strict=True) if right_side(e) is not canonical(side)}

    def changes_in(formula: Expr) -> list[Theorem]:
        return [changes[side] for side in dict.fromkeys(formula.args) if side in changes]

    plainer = {fact: rewritten(context, fact, changes_in(fact)) for fact in facts if changes_in(fact)}
    return context.without(plainer).knowing(*plainer.values()), changes_in(goal)


def lined_up(context: Context, trees: Sequence[Expr], rewrite: Rewrite) -> list[Theorem]:
    """An equation for each tree. On the right sides, the sums of the same term have the same range."""
    cheaply = without_values(context).at_depth(0)
    equations = [rewritten_throughout(cheaply, tree, rewrite) for tree in trees]
    for _ in range(_MOST_ROUNDS):
        terms = [*map(right_side, equations)]
        calls = [node for node in dict.fromkeys(n for term in terms for n in evaluated_parts(term)) if node.free]
        steps = _aligned(cheaply, operators_in(*terms)) or next(towards_each_other(cheaply, calls, "recurrence"), [])
        if not steps:
            break
        equations = [_continued(cheaply, equation, steps, rewrite) for equation in equations]
    return equations


def _continued(context: Context, equation: Theorem, steps: Sequence[Theorem], rewrite: Rewrite) -> Theorem:
    term = right_side(equation)
    if not (own := [step for step in steps if left_side(step) in evaluated_parts(term)]):
        return equation
    changed = rewritten(context, term, own, sparing=operators_in(term))
    return chained(context, equation, changed, rewritten_throughout(context, right_side(changed), rewrite))


def _aligned(context: Context, nodes: Sequence[Binder]) -> list[Theorem]:
    """Shifts each operator to the first one that has the same terms. Once none is left to shift, cuts the longer."""
    operators = [Operator(context, node, *nodes) for node in nodes if node.args[0] not in INFINITIES]
    families: dict[Expr, list[Operator]] = {}
    shifts = []
    for operator in operators:
        firsts = (family[0] for family in families.values() if family[0].node.op == operator.node.op)
        if (key := canonical(operator.over(None, 0, 0).node)) in families:
            families[key].append(operator)
        elif step := next(filter(None, (_reindexed(operator, f) or _advanced(operator, f) for f in firsts)), None):
            shifts.append(step)
        else:
            families[key] = [operator]
    cuts = (next(filter(None, (cut(a, b) for b in family)), None) for family in families.values() for a in family)
    return shifts or list(filter(None, cuts))


def _reindexed(operator: Operator, model: Operator) -> Theorem | None:
    """The operator with the model's term, by counting from elsewhere or backwards."""
    k, wanted = operator.k, canonical(model.body)
    if k not in operator.body.free or _functions(operator.body) != _functions(wanted):
        return None
    operator.context.budget.spend(5 * operator.body.size)
    offsets = [operator.low - model.low, *map(Number, (1, -1, 2, -2))]
    if operator.is_finite and model.is_finite:
        offsets.append(operator.high - model.high)
        if canonical(operator.at((c := canonical(operator.high + model.low)) - k)) is wanted:
            return operator.law("reversal", c=c)
    shift = next((c for c in map(canonical, offsets) if canonical(operator.at(k + c)) is wanted), None)
    return operator.law("shift", c=shift) if shift else None


def _advanced(one: Operator, other: Operator) -> Theorem | None:
    """The term may depend on the upper end, as a discount does. A step of that end should only rescale it."""
    for late, early in (one, other), (other, one):
        ends = late.high.free & late.body.free if late.node.op == "Sum" and late.low is early.low else ()
        if any(canonical(substitute(early.body, {n: n + 1})) is canonical(late.body) for n in ends):
            if late.high is not early.high:
                return cut(late, early)
            early.inside  # noqa: B018  (it says that the term is defined)
            equations = lined_up(late.inside, [late.body, early.body], plain)
            first, second = (normal_form(right_side(each)) for each in equations)
            if second and late.k not in (ratio := (first / second).cancelled().tree).free:
                from_equations(late.inside, late.body, ratio * early.body, zip((1, -ratio), equations, strict=True))
                return chained(late.context, late.equals(ratio * early.body), early.law("factor", c=ratio))
    return None


def _functions(term: Expr) -> set[str]:
    return {node.op for node in walk(term)} - {"+", "-", "*", "/", "**", "number"}


def cut(longer: Operator, shorter: Operator) -> Theorem | None:
    """Cuts a range in two where another stops or starts inside it."""
    holds = among_numbers(longer.context).holds
    places = [shorter.high] * shorter.is_finite + [shorter.low - 1]
    for c in map(canonical, places):
        is_an_end = c is canonical(longer.low - 1) or c is canonical(longer.high)
        if (
            not is_an_end
            and holds(at_most(longer.low, c + 1))
            and (not longer.is_finite or holds(at_most(c, longer.high)))
        ):
            return longer.law("split", c=c)
    return None


def plain(context: Context, node: Expr) -> Theorem | None:
    """The simplifier as a rewrite. It also sees that a range is empty."""
    if node.op in OPERATORS and not {*node.args} & {*INFINITIES}:
        operator = Operator(context, node)
        if not operator.count and among_numbers(context).holds(less(operator.high, operator.low)):
            return operator.law("empty")
    equation = simplified_as_it_stands(context, node)
    return None if right_side(equation) is canonical(node) else equation


def expanded(context: Context, node: Expr) -> Theorem | None:
    """The rewrite that also simplifies the terms, and takes out whatever does not depend on the index."""
    if (equation := plain(context, node)) or node.op not in OPERATORS or node.args[0] in INFINITIES:
        return equation
    operator = Operator(context, node)
    try:
        body = right_side(rewritten_throughout(operator.inside, operator.body, expanded))
        if canonical(operator.over(body).node) is not node:
            return operator.equals(body)
        if operator.k not in body.free and (body is ONE or node.op == "Product"):
            return operator.law("constant", lambda *_: None, c=body)
        return _by_linearity(operator) if node.op == "Sum" else by_multiplicativity(operator)
    except FAILURES:
        return None


def separated(form: Form, k: Symbol) -> list[tuple[Expr, Expr]]:
    """A form as a sum of ``c*term``, where no c depends on k, and each term is as plain as can be."""
    moving = {factor: power for factor, power in form.bottom.items() if k in factor.tree.free}
    entangled = {atom for factor in moving for atom in factor.atoms}
    groups: dict[object, dict[object, fmpq]] = {}
    for monomial, c in form.terms.items():
        key = tuple(power for power in monomial if power[0] not in entangled and k in power[0].tree.free)
        groups.setdefault(key, {})[monomial] = c
    found: dict[Expr, Form] = {}
    for terms in groups.values():
        for summand in Form(terms, form.bottom).cancelled().summands():  # type: ignore[arg-type]
            [monomial] = summand.terms
            bottom = {factor: power for factor, power in summand.bottom.items() if factor in moving}
            inner = tuple(power for power in monomial if k in power[0].tree.free or kind(power[0].tree) > Kind.COMPLEX)
            term, outer = Form({inner: fmpq(1)}, bottom), tuple(power for power in monomial if power not in inner)
            rest = Form({outer: summand.terms[monomial]}, {f: p for f, p in summand.bottom.items() if f not in moving})
            found[term.tree] = rest + found.get(term.tree, 0)
    return [(c.cancelled().tree, term) for term, c in found.items()]


def _by_linearity(operator: Operator) -> Theorem | None:
    context, parts = operator.context, separated(normal_form(operator.body), operator.k)
    if not parts:
        return operator.law("zero")
    if len(parts) == 1 and parts[0][0] is ONE:
        return _with_vector_outside(operator) or _from_index_k(operator)
    equal_by_algebra(operator.inside, operator.body, add(*(c * term for c, term in parts)))
    _, equations = operator.combination(parts)
    total = add(*(c * operator.over(term).node for c, term in parts))
    return from_equations(context, operator.node, total, ((1, equation) for equation in equations))


def _with_vector_outside(operator: Operator) -> Theorem | None:
    """For a term of one monomial."""
    k, form = operator.k, normal_form(operator.body)
    for node in (atom.tree for atom, e in form.monomial or next(iter(form.terms)) if e == 1):
        rest = (form / normal_form(node)).cancelled().tree if shape(node) or node.op in ("dot", "index") else ONE
        if shape(node) and k not in node.free:
            law = operator.law("direction", f=rest, v=node)
        elif node.op in ("dot", "index") and len(node.args) == 2 and sum(k in arg.free for arg in node.args) == 1:
            moving, fixed = node.args if k in node.args[0].free else node.args[::-1]
            if not shape(moving):
                continue
            law = operator.over(rest * moving).law("dot" if node.op == "dot" else "entry", v=fixed, i=fixed)
        else:
            continue
        return from_equations(operator.context, operator.node, right_side(law), [(1, law)])
    return None


def _from_index_k(operator: Operator) -> Theorem | None:
    """A term in sequences is shifted so that their least index is its own."""
    nodes = (node for node in walk(operator.body) if node.op == "apply" and operator.k in node.free)
    offsets = [whole_number(node.args[1] - operator.k) for node in nodes]
    least = 0 if None in offsets else min((n or 0 for n in offsets), default=0)
    return operator.law("shift", c=-least) if least else None


def by_multiplicativity(operator: Operator) -> Theorem | None:
    """Takes off one factor."""
    coefficient, powers = factors_of(normal_form(operator.body))
    still = multiply(Number(coefficient), *(base**n for base, n in powers if operator.k not in base.free))
    powers = [(still, 1)] * (still is not ONE) + [power for power in powers if operator.k in power[0].free]
    (base, n), *others = powers
    if not others and n == 1:
        return operator.law("exponential", f=base.args[0]) if base.op == "exp" else None
    rest = multiply(*(other**m for other, m in others))
    equal_by_algebra(operator.inside, operator.body, base**n * rest)
    apart = operator.law("multiplicativity", f=base, n=n, g=rest)
    return from_equations(operator.context, operator.node, right_side(apart), [(1, apart)])
