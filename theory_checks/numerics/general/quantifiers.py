"""Quantifiers over endless sets. One point stands for each stretch on which the body keeps its truth."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ...semantics.definedness import defined
from ...terms.kinds import is_polynomial, is_real
from ...terms.logic import all_of, for_all
from ...terms.sets import REALS, constraints, integer_range
from ...terms.signatures import INTERVALS, QUANTIFIERS
from ...terms.text import abridged
from ...terms.tree import INFINITIES, INFINITY, Binder, Expr, Kind, Number, Symbol, as_integer
from ..values import Undecided, Undefined, compare
from .coordinates import in_scalars
from .matrices import Evaluator, Grid, eigenvalues
from .stretches import Beyond, IrrationalCut, Stretch, pieces, rational_ends

_PLAIN_POINTS = [fmpq(0), *(sign * fmpq(2) ** k for k in (0, -1, 1, -4, 4, -10, -20) for sign in (1, -1))]
_FIRST_INTEGERS = 8


def truth(at: Evaluator, formula: Expr) -> bool | None:
    """Of a closed formula in scalars."""
    if not isinstance(formula, Binder) or formula.op not in QUANTIFIERS:
        return at.truth(formula)
    x, domain = formula.variable, formula.args[0]
    if (holds := _of_a_quadratic(at, formula)) is not None:
        return holds
    if domain.op == ".." and domain.args[1] is INFINITY and domain.args[0] not in INFINITIES:
        points = _integers(at, formula)
    elif domain is REALS or domain.op in INTERVALS:
        inside = all_of(*constraints(x, domain))
        points = (point for point in _reals(at, formula) if at.where({x: point}).is_true(inside))
    else:
        raise Undecided(f"{abridged(formula)} needs more than arithmetic")
    return at._quantified(formula.op == "Exists", formula.body, (at.where({x: point}) for point in points))


def _narrowed(stretch: Stretch, formula: Expr) -> Stretch:
    with suppress(Undefined):
        stretch.holds(formula)
    return stretch


def _first(at: Evaluator, domain: Expr) -> int:
    try:
        return at.integer(domain.args[0])
    except Undefined as undefined:
        raise Undecided(str(undefined)) from None


def _integers(at: Evaluator, node: Binder) -> Iterator[fmpq]:
    low = _first(at, node.args[0])
    yield from map(fmpq, range(low, low + _FIRST_INTEGERS))
    for odd in (0, 1):
        _narrowed(later := Beyond(at, node.variable, low, (odd,)), node.body)
        yield from map(fmpq, range(low + _FIRST_INTEGERS, later.first + 2))


def _reals(at: Evaluator, node: Binder) -> Iterator[fmpq]:
    """Where the stretches cannot be found, a few points may still settle it."""
    try:
        ends = rational_ends(at, node.args[0])
        found = list(pieces(at, node.variable, *ends, lambda around: _narrowed(around, node.body)))
    except Undecided as undecided:
        yield from _PLAIN_POINTS
        if isinstance(undecided, IrrationalCut) and abs(undecided.root) < 10**9:
            yield from (fmpq(round(float(undecided.root) * 1024) + step, 1024) for step in (-2, 2))
        raise
    yield from dict.fromkeys(point for piece in found for point in piece[:3] if point is not None)


def with_a_plain_tail(at: Evaluator, formula: Expr) -> Expr:
    """A formula that is true just where a closed one is: an endless range is cut where its branches have settled."""
    match formula:
        case Binder("ForAll", k, body, (domain,)) if domain.op == ".." and domain.args[1] is INFINITY:
            with suppress(Undecided):
                later = Beyond(at, k, low := _first(at, domain))
                if (tail := later.plain(body)) is not body:
                    head = for_all(k, integer_range(low, later.first - 1), body)
                    return all_of(head, for_all(k, integer_range(later.first, INFINITY), in_scalars(at, tail)))
    return formula


def with_finite_families(at: Evaluator, node: Expr) -> Expr:
    """Constants are independent of everything, so an endless family may be cut where its members become constant."""
    assert isinstance(node, Binder)
    family = node.body
    if not isinstance(family, Binder) or family.args[0].args[1:] != (INFINITY,):
        return node
    later = Beyond(at, family.variable, low := _first(at, family.args[0]))
    tail = later.plain(family.body)
    has_values = for_all(family.variable, integer_range(later.first, INFINITY), defined(tail))
    if node.variable in tail.free or (node.op == "IID" and tail.free) or not at.meets(has_values):
        raise Undecided(f"{abridged(family)} does not end in constants")
    return node.with_children([family.with_children([family.body, integer_range(low, later.first)])])


def quadratic_form(body: Expr, names: list[Symbol]) -> Grid | None:
    """The symmetric M for which a polynomial of degree at most 2 is (x, 1)' M (x, 1)."""
    if not is_polynomial(body) or not body.free <= {*names}:
        return None
    ring = fmpq_mpoly_ctx.get(("x", len(names)))
    letters = dict(zip(names, ring.gens(), strict=True))

    def read(tree: Expr) -> Any:
        if isinstance(tree, Symbol | Number):
            return letters[tree] if isinstance(tree, Symbol) else ring.constant(tree.value)
        first, *others = map(read, tree.args)
        if tree.op == "**":
            if (power := as_integer(tree.args[1]) or 0) > 8:
                raise Undecided("the degree is too high")
            return first**power
        for other in others:
            first = first + other if tree.op == "+" else first * other if tree.op == "*" else first / other
        return -first if tree.op == "-" else first

    if (polynomial := read(body)).total_degree() > 2:
        return None
    terms, places = polynomial.to_dict(), range(len(names) + 1)
    form = [[fmpq(0) for _ in places] for _ in places]
    for i, j in product(places, places):
        powers = tuple((k == i) + (k == j) for k in places[:-1])
        form[i][j] = terms.get(powers, fmpq(0)) / (1 if i == j else 2)
    return form


def _of_a_quadratic(at: Evaluator, formula: Expr) -> bool | None:
    """That a quadratic in several real variables is not negative, or is 0. On a part of the space it may be so too."""
    names, domains = list[Symbol](), set()
    while isinstance(formula, Binder) and formula.op == "ForAll" and formula.variable.kind is Kind.REAL:
        domains.add(formula.args[0])
        names, formula = [*dict.fromkeys([*names, formula.variable])], formula.body
    if not names[1:] or formula.op not in ("<=", "==") or not all(is_real(side) for side in formula.args):
        return None
    if (form := quadratic_form(formula.args[1] - formula.args[0], names)) is None:
        return None
    holds = compare("<=", -eigenvalues(at, form)[-1]) if formula.op == "<=" else not any(map(any, form))
    return holds if holds or domains == {REALS} else None
