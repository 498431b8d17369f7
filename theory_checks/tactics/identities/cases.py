"""Splits the domain of an equation where more lemmas would apply: zero or not, by sign, and by remainder."""

from collections.abc import Iterator
from math import lcm

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...numerics.ranges import Range, is_finite
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined, is_against_infinity, real
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, conjuncts, equal, less, negate
from ...terms.tree import PI, ZERO, Binder, Expr, I, Kind, Number, Symbol, walk
from ..context import Context, Method
from ..matching import square_root
from ..ranges import ranges
from ..rewriting import right_side, simplified
from ..rewriting.powers import factors
from ..rewriting.table import seems_and_holds
from ..sums.integers import each_residue, each_value, integers_in
from .calls import calls_in, is_root
from .obstacles import obstacles, rest_of, undecided_relations

_FEW, _LARGEST = 4, 40


def by_cases(context: Context, goal: Expr, further: Method) -> Theorem | None:
    def split(condition: Expr) -> Theorem:
        return context.by(rules.true_or_false, condition, goal, each=further)

    rest, blocked = rest_of(context, goal), obstacles(context, goal)
    if pinned := next(_pinned(context, rest), None):
        if isinstance(pinned, Expr):
            return split(pinned)
        if pinned.conclusion.op == "or":
            return context.by(rules.cases, pinned.conclusion, goal, each=further)
        return further(context.knowing(pinned), goal)
    for x in integers_in(rest):
        low, high, *_ = ranges(context).range(x) or Range()
        if is_finite(low) and is_finite(high) and high - low < _FEW:
            return each_value(context, goal, x, int(low), int(high), further)
    if blocked and (alternatives := _open_alternatives(context, rest)):
        return context.by(rules.cases, alternatives, goal, each=further)
    relations = [relation for each in blocked for relation in undecided_relations(context, each)]
    fractions = [each.args[0] for each in blocked if each.op == "Integer"]
    fractions += [node.args[0] for node in walk(rest, *relations) if node.op == "floor"]
    fractions += [node.args[0] / node.args[1] for node in walk(*relations) if node.op == "Mod"]
    if found := _residues(fractions):
        return each_residue(context, goal, *found, further)
    edges = (edge for relation in relations for edge in _edges(context, relation))
    if edge := next(edges, None):
        return split(edge)
    turning = ((atom, e) for monomial in normal_form(rest).terms for atom, e in monomial)
    phases = [
        Number(e) * atom.tree / (2 * PI * I) for atom, e in turning if atom.role is Role.EXPONENTIAL and atom.period
    ]
    if found := _residues(phases):
        return each_residue(context, goal, *found, further)
    signed = (node.args[0] for node in calls_in(rest) if node.op in ("log", "Abs") or is_root(node))
    edge = next((edge for operand in signed for edge in _edges(context, at_most(ZERO, operand))), None)
    return split(edge) if edge else None


def _open_alternatives(context: Context, term: Expr) -> Expr | None:
    """A disjunction among the facts, other than one that keeps a variable off the integers."""
    known = [fact.conclusion for fact in context.facts]
    relevant = (each for each in known if each.op == "or" and each.free & term.free)
    untaken = (each for each in relevant if not any({*conjuncts(case)} <= {*known} for case in each.args))
    return next((each for each in untaken if not any(node.op == "floor" for node in walk(each))), None)


def _pinned(context: Context, term: Expr) -> Iterator[Theorem | Expr]:
    """Equations and alternatives that the facts imply."""
    known = {fact.conclusion for fact in context.facts}
    for fact in (fact.conclusion for fact in context.facts):
        if fact.op not in (*ORDERS, "==") or is_against_infinity(fact) or fact.free.isdisjoint(term.free):
            continue
        left, right = fact.args
        if fact.op == "==":
            yield from _roots_of(context, fact) if kind(left) <= Kind.COMPLEX else ()
        elif fact.op == "<=" or kind(gap(fact)) is Kind.INTEGER:
            tight = equal(left, right) if fact.op == "<=" else equal(left + 1, right)
            if tight not in known and not context.samples.refute(tight) and (found := context.holds(tight)):
                yield from [found] if right_side(simplified(context, gap(tight))) is not ZERO else ()


def _roots_of(context: Context, fact: Expr) -> Iterator[Theorem | Expr]:
    """For an equation that is not solved: that a factor is 0, or that a symbol is a root of a quadratic."""
    unsolved = right_side(simplified(context, gap(fact)))
    form = normal_form(unsolved)
    powers = {monomial[0][1] if monomial else 0: c for monomial, c in form.terms.items()}
    if len(form.atoms) == 1 and not form.bottom and {2} <= powers.keys() <= {0, 1, 2}:
        c, b, a = (powers.get(k, 0) for k in range(3))
        doubled, root = (
            Number(2 * a) * Form.term(((form.atoms[0], 1),)).tree + Number(b),
            square_root(Form.number(b * b - 4 * a * c)),
        )
        yield context.lemma("identities.either_root", z=doubled, w=root.tree)
    yield from _edges(context, equal(unsolved, ZERO))


def _edges(context: Context, relation: Expr) -> Iterator[Expr]:
    """Conditions on the factors of a relation's gap, which decide it."""
    is_intricate = any(isinstance(node, Binder) or node.op in ("Piecewise", "floor", "oo") for node in walk(relation))
    if relation.size > _LARGEST or is_intricate or kind(relation.args[0]) > Kind.COMPLEX:
        return
    if not context.holds(defined(gap(relation))):
        return
    stated = {fact.conclusion for fact in context.facts}
    for base, _, times, _ in factors(right_side(simplified(context, gap(relation)))):
        base = base.args[0] if base.op == "Abs" else base
        options = [equal(base, ZERO)] if times > 0 else []
        if relation.op in ORDERS and times % 2 and context.holds(real(base)):
            options = [less(ZERO, base), less(base, ZERO), *options]
        elif relation.op in ORDERS:
            continue
        for option in options if base.free else ():
            if not (
                stated & {option, negate(option)}
                or any(seems_and_holds(context, each) for each in (option, negate(option)))
            ):
                yield option


def _residues(fractions: list[Expr]) -> tuple[Symbol, int] | None:
    """An integer and a small modulus, if its remainder fixes the fractional parts of these."""
    forms = [normal_form(each) for each in fractions]
    for x in sorted({x for each in fractions for x in each.free if x.kind is Kind.INTEGER}, key=lambda x: x.name):
        terms = (term for form in forms if not form.bottom for term in form.terms.items())
        modulus = lcm(*(int(c.q) for monomial, c in terms if any(atom.tree is x for atom, _ in monomial)))
        if 1 < modulus <= _FEW:
            return x, modulus
    return None
