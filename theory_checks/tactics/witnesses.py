"""Proposes values for ``Exists``."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.theorem import Theorem
from ..polynomial.normal import canonical
from ..semantics.definedness import has, is_against_infinity
from ..terms.build import body_at, call, substitute
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, all_of, conjuncts
from ..terms.sets import constraints, ends
from ..terms.sorts import shape
from ..terms.tree import INFINITIES, ONE, ZERO, Binder, Call, Expr, Kind, Number, walk
from .context import FAILURES, Context
from .solving import solutions

SCALES = (1, 2, 4, 10, 100, 10**4, 10**8)
_MOST_TRIED = 4


def towards(domain: Expr, step: int, side: int) -> Expr:
    """From the middle of an interval or a range, where the step is 0, towards one of its ends, ever faster."""
    (near, far), scale = ends(domain)[::-side], SCALES[step]
    if near in INFINITIES:
        return side * Number(scale) + (ZERO if far in INFINITIES else far) if step or far not in INFINITIES else ONE
    if step == len(SCALES) - 1 and domain.op[side > 0] not in "()":
        return near
    return near - side * Number(fmpq(1, scale)) if far in INFINITIES else near + (far - near) * fmpq(1, 2 * scale)


def by_a_witness(context: Context, goal: Expr) -> Theorem | None:
    """Samples sift the proposals. Only the first few that are left are tried."""
    assert isinstance(goal, Binder)
    x, tried = goal.variable, 0
    for value in dict.fromkeys(_proposals(context, goal)):
        bounds = all_of(*(substitute(bound, {x: value}) for bound in constraints(x, goal.args[0])))
        if (
            context.holds(has(value, x.kind))
            and context.holds(bounds)
            and not _is_refuted(context, body_at(goal, value))
        ):
            with suppress(*FAILURES):
                return context.by(rules.witness, goal, value)
            if (tried := tried + 1) == _MOST_TRIED:
                break
    return None


def _proposals(context: Context, goal: Binder) -> Iterator[Expr]:
    """Where a relation of the body is an equality, and beside that; the symbols that occur; and then a ladder."""
    x, [domain] = goal.variable, goal.args
    alike = sorted((y for y in goal.free if y.sort == x.sort), key=lambda y: y.name)
    if x.kind > Kind.REAL:
        yield from alike
        yield from [Call("zeros", shape(x))] if x.kind is Kind.VECTOR else [ZERO] * (x.kind is Kind.COMPLEX)
        return
    relations = (node for node in walk(goal.body) if node.op in RELATIONS and not is_against_infinity(node))
    gaps = (gap(node) for node in relations if x in node.free and kind(node.args[0]) <= Kind.COMPLEX)
    roots = [canonical(root) for each in gaps for root in solutions(each, x) if root.free <= goal.free]
    ladder = [towards(domain, step, side) for step in range(len(SCALES)) for side in (1, -1)]
    beside = [root + step for root in roots for step in (1, -1)] + [
        root * step for root in roots for step in (2, fmpq(1, 2))
    ]
    closed = [end for end in ends(domain) if end not in INFINITIES]
    for value in (*roots, *beside, *[(roots[0] + root) / 2 for root in roots[1:]], *closed, *ladder, *alike):
        yield value if kind(value) <= x.kind or x.kind is Kind.REAL else canonical(call("ceiling", value))


def _is_refuted(context: Context, formula: Expr) -> bool:
    if isinstance(formula, Binder) and formula.op == "ForAll":
        x = context.fresh(formula.variable, formula.variable.sort, formula)
        return _is_refuted(context.assuming(*constraints(x, formula.args[0])), body_at(formula, x))
    if formula.op == "Implies":
        return _is_refuted(context.assuming(formula.args[0]), formula.args[1])
    if formula.op == "and":
        return any(_is_refuted(context, part) for part in conjuncts(formula))
    return context.samples.refute(formula)
