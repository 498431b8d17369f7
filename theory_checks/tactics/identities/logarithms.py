"""Integer relations between logarithms, as in Machin's formula.

A lattice proposes the multiples, the product of the operands proves them, and a ball or the quadrants of the operands
show that no whole turn is left over.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations, product

from flint import acb, arb, ctx, fmpq, fmpz_mat

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import call, replace
from ...terms.logic import ORDERS, equal, less, unequal
from ...terms.tree import HALF, ONE, PI, ZERO, Call, Expr, I, Kind, Number, fresh, walk
from ...theory.lemmas.logarithms import ANGLES
from ..context import FAILURES, Context, Stuck, plainly
from ..rewriting import left_side, rewritten_back, right_side, simplified
from ..rewriting.powers import factors
from ..rewriting.table import by_lemma, doubts, seems_and_holds
from .calls import BITS, calls_in, is_root, probe

Comparison = Callable[[Context, Expr, Expr], Theorem | None]

_SCALE_BITS = 200
_STEPS = 12
"""A relation may also hold whole multiples of I*pi over this."""
_MOST_LOGS, _LARGEST_MULTIPLE, _LARGEST_SYMBOLIC_MULTIPLE = 14, 2000, 12


def of_phase(context: Context, node: Expr) -> Theorem | None:
    """The logarithm or a root of a product of exponentials and roots of -1."""
    if not (node.op == "log" or is_root(node)) or isinstance(operand := node.args[0], Number):
        return None
    form = normal_form(operand)
    if not form.monomial or abs(sign := form.terms[form.monomial]) != 1:
        return None
    if not all(atom.role is Role.EXPONENTIAL or atom.tree is -ONE for atom in form.atoms):
        return None
    angles = (Number(e) * (I * PI if atom.tree is -ONE else atom.tree) for atom, e in form.monomial)
    some = add(*angles, *[I * PI] * (sign < 0))
    known = context.lemma("logarithms.from_another", z=operand, y=some)
    return known if node.op == "log" else _as_power(context, node, known)


def _as_power(context: Context, root: Expr, logarithm: Theorem) -> Theorem | None:
    exponent = HALF if root.op == "sqrt" else root.args[1]
    return by_lemma(context, root, "logarithms.power", z=root.args[0], a=exponent, y=right_side(logarithm))


def relations(context: Context, term: Expr, compare: Comparison) -> Iterator[list[Theorem]]:
    """Between the logarithms in a term, and then between those and the logarithms of its radicands."""
    calls = calls_in(term)
    logs = [node for node in calls if node.op == "log"]
    yield from ([equation] for equation in _solved_relations(context, term, logs, calls, compare))
    roots = [node for node in calls if is_root(node) and node.free]
    radicands = [part for root in roots for part in (root.args[0], *(each.base for each in factors(root.args[0])))]
    hidden = []
    for radicand in dict.fromkeys(radicands):
        if seems_and_holds(context, unequal(radicand, ZERO)) and context.holds(defined(log := call("log", radicand))):
            hidden += [node for node in calls_in(right_side(simplified(context, log))) if node.op == "log"]
        else:
            doubts(context).setdefault(term, []).append([unequal(radicand, ZERO)])
    for equation in _solved_relations(context, term, [*dict.fromkeys(logs + hidden)] * bool(hidden), [], compare):
        powers = (_as_power(context, root, equation) for root in roots if root.args[0] is left_side(equation).args[0])
        yield [*filter(None, powers), *[equation] * (left_side(equation) in logs)]


def _solved_relations(
    context: Context, term: Expr, logs: Sequence[Expr], around: Sequence[Expr], compare: Comparison
) -> Iterator[Theorem]:
    """Each a logarithm in terms of the others. The calls ``around`` might absorb an unknown number of turns."""
    values = {log: value for log in logs if (value := probe(context, log)) is not None}
    if not 0 < len(values) <= _MOST_LOGS:
        return
    context.budget.spend(20 * len(values) ** 2)
    for *multiples, steps in _proposals(list(values.values())):
        relation = {log: k for log, k in zip(values, multiples, strict=True) if k}
        largest = _LARGEST_SYMBOLIC_MULTIPLE if any(log.free for log in relation) else _LARGEST_MULTIPLE
        if not relation or max(map(abs, multiples)) > largest:
            continue
        log = max(relation, key=lambda each: (bool(each.free), abs(relation[each]) == 1, each.size))
        total = add(*(k * each for each, k in relation.items()), Number(fmpq(steps, _STEPS)) * I * PI)
        rest = normal_form(log - total / relation[log]).tree
        if not compare(context, call("exp", total), ONE):
            continue
        turned = replace(term, {log: log + 2 * PI * I * fresh("turns", Kind.INTEGER, term)})
        is_absorbed = abs(relation[log]) == 1 and log in around and not normal_form(turned - term)
        if not is_absorbed and (zero := _without_turns(context, term, total, relation)):
            yield context.by(rules.combination, equal(log, rest), ((ONE / relation[log], ((zero.conclusion, 1),)),))
        elif is_absorbed or (abs(relation[log]) == 1 and any(node.op == "floor" for node in around)):
            compare(context, call("exp", rest), log.args[0])
            yield context.lemma("logarithms.from_another", z=log.args[0], y=rest)


def _proposals(values: list[acb]) -> list[list[int]]:
    """Short integer vectors that seem to annul the values and one such step."""
    with ctx.workprec(BITS):
        scaled = [value * arb(2) ** _SCALE_BITS for value in (*values, acb(0, arb.pi() / _STEPS))]
        tails = [[part.mid().floor().unique_fmpz() or 0 for part in (value.real, value.imag)] for value in scaled]
    rows = [[int(i == j) for j in range(len(tails))] + tail for i, tail in enumerate(tails)]
    short = ([int(entry) for entry in row] for row in fmpz_mat(rows).lll().tolist())
    return [row[:-2] for row in short if max(map(abs, row)) <= 4 * _STEPS * _LARGEST_MULTIPLE]


def _without_turns(context: Context, term: Expr, total: Expr, relation: Mapping[Expr, int]) -> Theorem | None:
    """``total == 0``, given that its exponential is 1."""
    angle = simplified(context, call("im", total))
    for side in (1, -1) if total.free else ():
        bounds = [(_bound(context, log, side * k > 0), abs(k)) for log, k in relation.items()]
        terms = tuple((Number(k), ((bound, 1),)) for bound, k in bounds if bound)
        goal = less(-2 * PI, right_side(angle)) if side > 0 else less(right_side(angle), 2 * PI)
        slack = normal_form((gap(goal) - add(*(k * gap(bound) for bound, k in bounds if bound))) / PI).rational
        if slack is None or slack < 0 or not (slack or any(bound and bound.op == "<" for bound, _ in bounds)):
            doubts(context).setdefault(term, []).extend([sign] for sign in _open_signs(context, relation))
            return None
        context.by(rules.combination, goal, (*terms, (Number(slack), ((less(ZERO, PI), 1),))))
        rewritten_back(
            context, less(-2 * PI, left_side(angle)) if side > 0 else less(left_side(angle), 2 * PI), [angle]
        )
    return context.lemma("logarithms.no_turn", plainly, z=total)


def _bound(context: Context, log: Expr, is_lower: bool) -> Expr | None:
    """The best that the signs of the parts of its operand give for ``im(log)``, unless that has a plainer value."""

    def all_bounds() -> list[Expr]:
        for part in (simplified(context, call(op, log.args[0])) for op in ("re", "im")):
            for op, sides in product(("<", "<="), permutations((ZERO, left_side(part)))):
                plainer = Call(op, tuple(side if side is ZERO else right_side(part) for side in sides))
                if seems_and_holds(context, plainer):
                    rewritten_back(context, Call(op, sides), [part])
        found = []
        for name in ANGLES:
            with suppress(*FAILURES):
                lemma = context.lemma(f"logarithms.angle_{name}", _as_found, z=log.args[0])
                found += [each.conclusion for each in context.parts(lemma)]
        return found

    angle = call("im", log)
    if right_side(simplified(context, angle)) is not angle:
        return None
    bounds = [each for each in context.once((_bound, log), all_bounds) if each.args[is_lower] is angle]
    quarters = {each: normal_form(each.args[not is_lower] / PI).constant_term for each in bounds}
    return max(bounds, key=lambda each: (quarters[each] if is_lower else -quarters[each], each.op == "<"))


def _as_found(context: Context, premise: Expr) -> Theorem:
    """The signs have been looked into already."""
    if premise.op in ORDERS or not (found := seems_and_holds(context, premise)):
        raise Stuck
    return found


def _open_signs(context: Context, logs: Iterable[Expr]) -> Iterator[Expr]:
    operands = sorted((log.args[0] for log in logs), key=lambda each: each.size)
    for op, operand in product(("im", "re"), operands):
        side = right_side(simplified(context, call(op, operand)))
        if side.free and not any(node.op in ("re", "im") and node.args[0].args for node in walk(side)):
            yield from (less(ZERO, side), less(side, ZERO))
