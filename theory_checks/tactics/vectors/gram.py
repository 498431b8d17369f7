"""What depends on vectors only through their inner products, and so is the same in every dimension."""

from ...kernel import rules
from ...kernel.algebra import Term, gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import body_at, call
from ...terms.logic import RELATIONS, at_most, conjuncts, equal, less
from ...terms.sets import constraints
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Symbol, walk
from ...theory.lemmas.norms import MOST_IN_A_FRAME
from ..context import Context, Stuck
from ..rewriting import chained, rewritten, rewritten_back
from ..signs import form_of_gap
from .equations import vectors_in

Gram = dict[tuple[Expr, Expr], Form]
"""The coefficients of a quadratic form in some vectors, as a symmetric matrix."""


def split_gram(form: Form) -> tuple[Gram, Form]:
    """The terms that are linear in inner products, and the others."""
    matrix: Gram = {}
    rest = Form.number(0)
    for summand in form.summands():
        [monomial] = summand.terms
        plain = ((atom, e) for atom, e in monomial if atom.role is Role.PLAIN)
        pairs = (a.tree for a, e in plain if (a.tree.op, len(a.tree.args), e) in (("dot", 2, 1), ("norm", 1, 2)))
        if (atom := next(pairs, None)) is None:
            rest += summand
            continue
        x, y = atom.args[0], atom.args[-1]
        half = (summand / normal_form(call("dot", x, y)) / 2).cancelled()
        for key in (x, y), (y, x):
            matrix[key] = half + matrix.get(key, 0)
    return matrix, rest


def by_completing_squares(context: Context, goal: Expr) -> Theorem | None:
    """Cholesky's elimination writes a semidefinite form as a sum of squared norms. Its entries may have parameters."""
    if not any(node.op in ("dot", "norm") for node in evaluated_parts(goal)):
        return None
    matrix, rest = split_gram(form_of_gap(context, goal))
    if all(x is y for x, y in matrix):
        return None
    terms: list[Term] = []
    while matrix := {key: c for key, entry in matrix.items() if (c := entry.cancelled())}:
        pivots = sorted((x for x, y in matrix if x is y), key=lambda x: matrix[x, x].size)
        x = next((x for x in pivots if context.holds(less(0, matrix[x, x].tree))), next(iter(pivots), None))
        if x is None:
            return None
        pivot, row = matrix[x, x], {y: c for (first, y), c in matrix.items() if first is x}
        shares = {y: (c / pivot).cancelled() for y, c in row.items()}
        sign = context.holds(less(0, pivot.tree)) or context.prove(at_most(0, pivot.tree))
        length = call("norm", add(*(share.tree * y for y, share in shares.items())))
        terms.append((ONE, ((sign.conclusion, 1), (Call("Real", (length,)), 2))))
        matrix |= {(y, z): -(row[y] * shares[z]) + matrix.get((y, z), 0) for y in row for z in row}
    left = context.prove(Call(goal.op, (ZERO, rest.tree))).conclusion
    return context.by(rules.combination, goal, (*terms, (ONE, ((left, 1),))))


def in_a_frame(context: Context, goal: Expr) -> Theorem | None:
    """A rotation leaves n vectors with only n*(n + 1)/2 coordinates, which are then scalars like any others."""
    facts = [f.conclusion for f in context.facts if f.conclusion.op in RELATIONS and _readings(f.conclusion)]
    vectors = sorted(vectors_in(goal, *facts), key=lambda x: -sum(x in fact.free for fact in facts))
    is_euclidean = all(node.op != "index" and not (node.op == "norm" and node.args[1:]) for node in walk(goal))
    if not (is_euclidean and _readings(goal) and 1 < len(vectors) <= MOST_IN_A_FRAME):
        return None
    if len({shape(x) for x in vectors}) > 1:
        raise Stuck
    values = {f"x{k}": x for k, x in enumerate(vectors)}
    frame = context.lemma(f"norms.frame_{len(vectors)}", d=shape(vectors[0])[0], **values)
    return _with_coordinates(context, frame.conclusion, goal, facts, vectors)


def _with_coordinates(context: Context, frame: Expr, goal: Expr, facts: list[Expr], vectors: list[Symbol]) -> Theorem:
    if isinstance(frame, Binder):
        c = context.fresh(frame.variable, Kind.REAL, frame, goal)
        inner = body_at(frame, c)
        _with_coordinates(context.assuming(*constraints(c, frame.args[0]), inner), inner, goal, facts, vectors)
        return context.by(rules.choice, frame, c, goal)
    readings = {formula: [_read(context, node, frame) for node in _readings(formula)] for formula in (goal, *facts)}
    known = (_squared(context, rewritten(context, fact, readings[fact])) for fact in facts)
    return rewritten_back(context.forgetting(vectors).knowing(*known), goal, readings[goal])


def _squared(context: Context, fact: Theorem) -> Theorem:
    """An equation for a length is of more use without the root."""
    equation, hole = fact.conclusion, context.fresh("hole", Kind.REAL)
    if equation.op != "==" or all(side.op != "sqrt" for side in equation.args):
        return fact
    squares = context.by(rules.congruence, hole**2, ((hole, equation),)).conclusion
    return context.by(rules.combination, equal(*map(canonical, squares.args)), ((ONE, ((squares, 1),)),))


def _readings(formula: Expr) -> list[Expr]:
    nodes = (node for node in evaluated_parts(formula) if (node.op, len(node.args)) in (("dot", 2), ("norm", 1)))
    return [node for node in nodes if not any(part.op in ("dot", "norm") for part in walk(*node.args))]


def _read(context: Context, node: Expr, frame: Expr) -> Theorem:
    """An inner product or a norm, in the coordinates."""
    product = call("dot", node.args[0], node.args[-1])
    matrix, terms = split_gram(normal_form(product))[0], []
    for equation in conjuncts(frame):
        x, y = equation.args[0].args
        terms += [((matrix[x, y] * (1 if x is y else 2)).tree, ((equation, 1),))] if (x, y) in matrix else []
    value = canonical(add(product, *(c * gap(equation) for c, ((equation, _),) in terms)))
    found = context.by(rules.combination, equal(product, value), tuple(terms))
    if node.op == "dot":
        return found
    root = context.lemma("norms.root", d=shape(node.args[0])[0], x=node.args[0])
    return chained(context, root, rewritten(context, root.conclusion.args[1], [found]))
