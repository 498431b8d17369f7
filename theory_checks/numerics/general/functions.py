"""The conditions on a function that is given by a formula, and projections on to plain sets."""

from itertools import accumulate, pairwise
from typing import Any

from flint import fmpq

from ...semantics.definitions import definition_of
from ...terms.build import body_at, call
from ...terms.logic import RELATIONS, all_of, at_most, for_all
from ...terms.sets import REALS, integer_range, interval, is_closed_interval
from ...terms.text import abridged
from ...terms.tree import INFINITY, TRUE, ZERO, Binder, Call, Expr, Kind, Number, Symbol
from ..values import Undecided
from .coordinates import array, continuous_pieces, coordinates_of, flat
from .matrices import Evaluator, Grid, scaled
from .quantifiers import quadratic_form
from .stretches import rational_ends

_MONOTONE = {"Increasing": "<=", "Decreasing": ">="}
_AT_A_CUT = {"Convex": "<=", "StronglyConvex": "<=", "Concave": ">=", "Smooth": "=="}


def has_property(at: Evaluator, node: Expr) -> bool | None:
    assert isinstance(node, Binder)
    domain, *operands = node.args
    if node.op == "Subgradient" or (domain.op == ".." and domain.args[1] is not INFINITY):
        return at.truth(definition_of(node))
    if domain.op == ".." and node.op in _MONOTONE:
        k = node.variable
        if at.meets(for_all(k, integer_range(*domain.args), Call("Real", (node.body,)))):
            return at.truth(for_all(k, domain, call(_MONOTONE[node.op], node.body, body_at(node, k + 1))))
    if not all(at.meets(Call("Real", (operand,))) for operand in operands):
        raise Undecided(f"the constant of {abridged(node)} is not shown to be real")
    if domain.op == "simplex" and at.meets(node.with_children([node.body, _space(domain), *operands])):
        return True  # What holds on the whole space holds on a part of it.
    names, each, body = coordinates_of(node)
    rational_ends(at, each)
    values = flat(array(at, body))
    if not names[1:] and not values[1:]:
        return _in_one_variable(at, node.op, names[0], each, values[0], *operands)
    if _of_quadratics(at, node.op, names, values, *operands):
        return True
    raise Undecided(f"could not show {abridged(node)}")


def _space(simplex: Expr) -> Expr:
    return Call("vectors", (REALS, *simplex.args))


def _in_one_variable(at: Evaluator, op: str, x: Symbol, domain: Expr, body: Expr, bound: Expr = ZERO) -> bool:
    """By the first or the second derivative of each piece, and by the slopes on the two sides of each cut."""
    slopes = [piece.slope() for piece in continuous_pieces(at, x, domain, body)]
    for piece in slopes:
        for end in (end for end in (piece.low, piece.high) if end is not None):
            piece.at(end)  # Each derivative is continuous up to the ends.
        rate = (piece.slope() if op in _AT_A_CUT else piece).tree(x)
        above, below = at_most(bound, rate), at_most(rate, bound)
        if op in ("Smooth", "Lipschitz"):
            claim = all_of(at_most(-bound, rate), below)
        else:
            claim = below if op in ("Concave", "Decreasing") else above
        ends = (-INFINITY if piece.low is None else piece.low, INFINITY if piece.high is None else piece.high)
        if not at.is_true(for_all(x, interval(*ends, True, True), claim)):
            return False
    cuts = [
        (before.at(before.high), after.at(before.high)) for before, after in pairwise(slopes) if before.high is not None
    ]
    if op == "Concave":
        return all(after <= before for before, after in cuts)
    return op not in _AT_A_CUT or all(RELATIONS[_AT_A_CUT[op]](before, after) for before, after in cuts)


def _of_quadratics(at: Evaluator, op: str, names: list[Symbol], values: list[Expr], bound: Expr = ZERO) -> bool:
    """Whether the constant Hessian shows it; or for ``Lipschitz``, the constant Jacobian."""
    forms = [form for value in values if (form := quadratic_form(value, names))]
    if len(forms) < len(values):
        return False
    size = Number(len(names))
    if op == "Lipschitz":
        is_affine = not any(entry for form in forms for row in form[:-1] for entry in row[:-1])
        jacobian = Call("matrix", (size, *(Number(2 * entry) for form in forms for entry in form[-1][:-1])))
        return is_affine and at.meets(at_most(call("opnorm", jacobian), bound))
    hessian = Call("matrix", (size, *(Number(2 * entry) for row in forms[0][:-1] for entry in row[:-1])))
    least, largest = call("lambda_min", hessian), call("lambda_max", hessian)
    if op == "Smooth":
        return at.meets(all_of(at_most(-bound, least), at_most(largest, bound)))
    return at.meets(at_most(largest, 0) if op == "Concave" else at_most(bound, least))


def projection(at: Evaluator, node: Binder) -> Grid:
    """On to a closed box, a simplex, or a ball about 0."""
    (domain, point), y = node.args, node.variable
    values: list[Any] = [value for (value,) in at.grid(point)] if y.kind is not Kind.MATRIX else []
    each = domain.args[0] if domain.op == "vectors" else domain
    is_exact = bool(values) and all(isinstance(value, fmpq) for value in values)
    match node.body:
        case Call("<=", (Call("norm", (inner,)), radius)) if inner is y and each is REALS and y not in radius.free:
            if at.meets(call("<", 0, radius)):
                return scaled(at.finite(radius / call("Max", radius, call("norm", point))), at.grid(point))
        case _ if node.body is TRUE and is_exact and domain.op == "simplex":
            shift = max((total - 1) / (k + 1) for k, total in enumerate(accumulate(sorted(values, reverse=True))))
            return [[max(value - shift, fmpq(0))] for value in values]
        case _ if node.body is TRUE and is_exact and is_closed_interval(each):
            low, high = rational_ends(at, at.closed(each) or each)
            raised = [value if low is None else max(value, low) for value in values]
            return [[value if high is None else min(value, high)] for value in raised]
    raise Undecided(f"{abridged(node)} is not on to a box, a simplex or a ball")
