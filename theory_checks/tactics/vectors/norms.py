"""The classical inequalities between norms and inner products, as facts about the scalars that stand for them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.kinds import kind
from ...terms.logic import RELATIONS, at_most, equal, less
from ...terms.sorts import shape
from ...terms.tree import INFINITY, ONE, ZERO, Binder, Call, Expr, Kind
from ...theory.lemmas import find
from ..abstraction import in_scalars
from ..context import FAILURES, Context, plainly
from ..instances import opaque_terms
from ..rewriting import left_side, rewritten, rewritten_back, rewritten_throughout, right_side
from ..univariate import coefficient
from .coordinates import TWO, about_a_norm, gathered, order_of

_MOST_NORMS, _MOST_CHOICES = 8, 16
Fact = Callable[[], Theorem]


def by_norm_inequalities(context: Context, goal: Expr) -> Theorem | None:
    """With all the inequalities that apply, or with none, or with one or two."""
    if not any(node.op in ("dot", "norm", "index") for node in opaque_terms(goal) + _summands(goal)):
        return None
    cheaply = context.at_depth(0)
    given = [each.conclusion for each in context.facts if _is_about_vectors(each.conclusion)]
    there = context.without(given).knowing(*(_in_atoms(cheaply, fact) for fact in given))
    equations = [rewritten_throughout(cheaply, side, gathered) for side in goal.args]
    plain = Call(goal.op, tuple(map(right_side, equations)))
    formulas = [plain, *(each.conclusion for each in there.facts if _is_about_vectors(each.conclusion))]
    atoms = list(dict.fromkeys(term for formula in formulas for term in opaque_terms(formula) if _is_scalar(term)))
    facts = context.once((by_norm_inequalities, goal), lambda: _facts_about(there.at_depth(0), atoms))
    choices = dict.fromkeys([tuple(facts), (), *combinations(facts, 1), *combinations(facts, 2)])
    for depth, used in product(dict.fromkeys([0, context.depth]), [*choices][:_MOST_CHOICES]):
        if depth or len(used) == len(facts):
            here = there.at_depth(depth).knowing(*(part for fact in used for part in fact))
            if in_scalars(here.knowing(*_plain_facts(here, plain)), plain):
                return rewritten_back(context, goal, [e for e in equations if left_side(e) is not right_side(e)])
    return None


def _summands(goal: Expr) -> tuple[Expr, ...]:
    return tuple(term for node in opaque_terms(goal) if isinstance(node, Binder) for term in opaque_terms(node.body))


def _is_scalar(term: Expr) -> bool:
    return kind(term) <= Kind.COMPLEX


def _is_about_vectors(formula: Expr) -> bool:
    return formula.op in RELATIONS and not formula.is_plain and _is_scalar(formula.args[0])


def _in_atoms(context: Context, fact: Expr) -> Theorem:
    equations = [rewritten_throughout(context, side, gathered) for side in fact.args]
    changed = [each for each in equations if left_side(each) is not right_side(each)]
    return rewritten(context, fact, changed) if changed else context.prove(fact)


def _plain_facts(context: Context, goal: Expr) -> Iterator[Theorem]:
    """No norm is negative, and the square of a Euclidean one can be multiplied out."""
    formulas = (goal, *(fact.conclusion for fact in context.facts if fact.conclusion.op in RELATIONS))
    terms = dict.fromkeys(term for formula in formulas for term in evaluated_parts(formula))
    for norm in (term for term in terms if term.op == "norm"):
        yield plainly(context, at_most(0, norm))
        square = canonical(norm**2)
        if square is not norm**2 and all(term in terms for term in opaque_terms(square)):
            yield context.by(rules.combination, equal(norm**2, square), ())


def _facts_about(context: Context, atoms: list[Expr]) -> list[tuple[Theorem, ...]]:
    norms = [atom for atom in atoms if atom.op == "norm"]
    products = [atom for atom in atoms if atom.op == "dot"]
    if not any(norm.args[1:] for norm in norms):
        norms += [call("norm", x) for atom in atoms if atom.op in ("dot", "index") for x in atom.args if shape(x)]
    if len(norms) < 3:
        norms += [_like(norm, x) for norm in norms for _, x in _parts(norm.args[0])]
    norms = list(dict.fromkeys(norms))[:_MOST_NORMS]
    found = []
    makers = (_between_orders(context, norms), _holder(context, norms, products), _triangles(context, norms))
    for make in (make for each in (*makers, _entries(context, norms, atoms)) for make in each):
        with suppress(*FAILURES):
            theorem = make()
            lemma = find(theorem.step.data[0]) if theorem.step.rule is rules.lemma else None
            for part in context.parts(theorem):
                named = context.by(rules.remark, lemma.source, part.conclusion) if lemma and lemma.source else part
                found.append((_in_atoms(context, named.conclusion),))
    return list({fact[0].conclusion: fact for fact in found}.values())


def _like(norm: Expr, vector: Expr) -> Expr:
    return Call("norm", (vector, *norm.args[1:]))


def _parts(vector: Expr) -> list[tuple[Expr, Expr]]:
    """The terms of a sum of vectors, each with its vector."""
    terms = vector.args if vector.op == "+" else ()
    return [(term, next(a.tree for a in normal_form(term).atoms if shape(a.tree))) for term in terms]


def _inverse(norm: Expr) -> Expr:
    return ZERO if order_of(norm) is INFINITY else 1 / order_of(norm)


def _between_orders(context: Context, norms: list[Expr]) -> Iterator[Fact]:
    pairs = [(a, b) for a, b in permutations(norms, 2) if a.args[0] is b.args[0]]
    rising = [(a, b) for a, b in pairs if context.holds(at_most(_inverse(b), _inverse(a)))]

    def between(name: str, low: Expr, high: Expr, **values: Expr) -> Fact:
        return lambda: about_a_norm(context, name, high, p=order_of(low), q=order_of(high), **values)

    for low, high in pairs:
        if (low, high) in rising:
            yield between("orders", low, high)
        elif (high, low) not in rising:
            yield between("any_orders", low, high)
        if order_of(low).free and order_of(low) is not INFINITY:  # The weaker form is free of the order.
            yield between("wide_orders", low, high)
    for (low, middle), (again, high) in product(rising, repeat=2):
        if middle is again and context.holds(less(_inverse(high), _inverse(low))):
            share = canonical((_inverse(middle) - _inverse(high)) / (_inverse(low) - _inverse(high)))
            yield between("interpolation", low, high, r=order_of(middle), s=share)


def _holder(context: Context, norms: list[Expr], products: list[Expr]) -> Iterator[Fact]:
    """For each pair whose inner product has to do with those that occur."""

    def lemma(name: str, first: Expr, second: Expr) -> Fact:
        values = {"x": first.args[0], "y": second.args[0], "p": order_of(first), "q": order_of(second)}
        return lambda: context.lemma(f"norms.{name}", plainly, d=shape(first.args[0])[0], **values)

    for pair in combinations(norms, 2):
        first, second = sorted(pair, key=lambda norm: order_of(norm) is INFINITY)
        if shape(first.args[0]) != shape(second.args[0]):
            continue
        terms = [a.tree for a in normal_form(call("dot", first.args[0], second.args[0])).atoms]
        is_euclidean = order_of(first) is order_of(second) is TWO
        if any(term in products for term in terms) or (first.args[0] is second.args[0] and not is_euclidean):
            if is_euclidean:
                yield from (lemma(name, first, second) for name in ("cauchy_schwarz", "gram"))
            elif order_of(second) is not INFINITY:
                yield lemma("holder", first, second)
            elif order_of(first) is ONE:
                yield lemma("holder_largest", first, second)


def _triangles(context: Context, norms: list[Expr]) -> Iterator[Fact]:
    def triangle(norm: Expr, x: Expr, y: Expr) -> Fact:
        return lambda: about_a_norm(context, "triangle", norm, x=x, y=y)

    for norm in norms:
        terms = [term for term, _ in _parts(norm.args[0])]
        yield from (triangle(norm, terms[k], add(*terms[k + 1 :])) for k in range(len(terms) - 1))
    for whole, part in permutations(norms, 2):
        if whole.args[1:] == part.args[1:] and (multiple := _multiple_within(whole.args[0], part.args[0])):
            yield triangle(whole, multiple, canonical(whole.args[0] - multiple))
    for whole, first, second in permutations(norms, 3):
        alike = len({(norm.args[1:], shape(norm.args[0])) for norm in (whole, first, second)}) == 1
        if alike and norms.index(first) < norms.index(second):
            for x, y in product((first.args[0], -first.args[0]), (second.args[0], -second.args[0])):
                if not normal_form(x + y - whole.args[0]):
                    yield triangle(whole, x, y)


def _multiple_within(whole: Expr, part: Expr) -> Expr | None:
    """The multiple of a difference of vectors that makes up some terms of a longer sum."""
    long, short = normal_form(whole), normal_form(part)
    atoms = [atom for atom in short.atoms if shape(atom.tree)]
    if len(atoms) < 2 or not (mine := coefficient(long, atoms[0])) or not (its := coefficient(short, atoms[0])):
        return None
    rest = (long - (multiple := mine / its * short)).cancelled()
    return multiple.cancelled().tree if rest and {*rest.atoms}.isdisjoint(atoms) else None


def _entries(context: Context, norms: list[Expr], atoms: list[Expr]) -> Iterator[Fact]:
    def lemma(name: str, norm: Expr, **values: Expr) -> Fact:
        return lambda: about_a_norm(context, name, norm, **values)

    for norm, atom in product(norms, atoms):
        if atom.op == "index" and atom.args[0] in norm.free:
            yield lemma("coordinate", norm, k=atom.args[1])
        elif isinstance(atom, Binder) and atom.body is call("index", norm.args[0], atom.variable):
            yield lemma("total", norm)
