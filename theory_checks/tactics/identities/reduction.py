"""The thorough simplifier: removes the relations between the calls in a term, so that one that is 0 tends to become 0.

What it leaves need not be short, or real in form: sines become exponentials, and ``gamma`` becomes ``rgamma``.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import normal_form
from ...semantics.definedness import evaluated_parts, operands
from ...terms.kinds import kind
from ...terms.logic import equal
from ...terms.tree import ONE, ZERO, Expr, I, Kind, Number, walk
from ...theory.lemmas import find
from ..closed_forms import closed_form
from ..context import FAILURES, Context
from ..matching import statement_of
from ..rewriting import chained, defined_within, left_side, rewritten, right_side, simplified
from ..rewriting.families import towards_each_other
from ..rewriting.table import applied, by_lemma, by_table, lemmas_for
from . import algebraic, exponents, ideals, logarithms
from .calls import calls_in, is_root, probe, seems_0

Step = Callable[[Context, Expr], Iterator[Sequence[Theorem]]]
"""Offers equations for parts of a term, a batch at a time."""

_MOST_ROUNDS, _MOST_NESTED = 120, 4
_COMMON_DENOMINATOR = 720


def reduced(context: Context, term: Expr) -> Theorem:
    """``term == what is left``, by definitions, recurrences and links. The term must be defined."""
    equation, seen = simplified(context, term), set[Expr]()
    while len(seen) < _MOST_ROUNDS and (step := _next(context, right_side(equation), _PLAIN, seen)):
        equation = chained(context, equation, step)
    return equation


class Residue(NamedTuple):
    """What is left of a term when all is tried and denominators are dropped. If that is 0, a proof that the term is."""

    rest: Expr
    vanishes: Theorem | None = None


def residue(context: Context, term: Expr) -> Residue:
    unfinished: set[Expr] = context.once(residue, set)
    if term in unfinished or len(unfinished) > _MOST_NESTED:
        return Residue(term)
    unfinished.add(term)
    try:
        return context.once((residue, term), lambda: _residue(context.at_depth(0), simplified(context, term), set()))
    finally:
        unfinished.remove(term)


def vanishes(context: Context, term: Expr) -> Theorem | None:
    """``term == 0``. The term must be defined."""
    return residue(context, term).vanishes


def shown_equal(context: Context, left: Expr, right: Expr) -> Theorem | None:
    zero = vanishes(context, left - right)
    return zero and context.by(rules.combination, equal(left, right), ((ONE, ((zero.conclusion, 1),)),))


def _residue(context: Context, equation: Theorem, seen: set[Expr]) -> Residue:
    while (term := right_side(equation)) is not ZERO:
        top, scale = _cleared(normal_form(term))
        if top is not term and all(defined_within(context, term, part) for part in (top, scale)):
            rest, zero = _residue(context, simplified(context, top), seen)
            if zero is None:
                return Residue(rest)
            step = context.by(rules.combination, equal(term, ZERO), ((scale, ((zero.conclusion, 1),)),))
        elif len(seen) < _MOST_ROUNDS and (found := _next(context, term, _THOROUGH, seen)):
            step = found
        else:
            return Residue(term)
        equation = chained(context, equation, step)
    return Residue(ZERO, equation)


def _cleared(form: Form) -> tuple[Expr, Expr]:
    """A numerator with no negative power, and what it is multiplied by."""
    lowest = {atom: min(dict(monomial).get(atom, 0) for monomial in form.terms) for atom in form.top.atoms}
    below = tuple((atom, e) for atom, e in lowest.items() if e < 0 and atom.role is not Role.EXPONENTIAL)
    top = form.top * Form.term(tuple((atom, -e) for atom, e in below))
    return top.tree, Form({below: fmpq(1)}, form.bottom).tree


def _next(context: Context, term: Expr, steps: Sequence[Step], seen: set[Expr]) -> Theorem | None:
    """The first step that gives a term not met before."""
    seen.add(term)
    for step in () if isinstance(term, Number) else steps:
        with suppress(*FAILURES):
            for equations in filter(None, step(context, term)):
                changed = _put_in(context, term, equations)
                if right_side(plain := simplified(context, right_side(changed))) not in seen:
                    return chained(context, changed, plain)
    return None


def _put_in(context: Context, term: Expr, equations: Sequence[Theorem]) -> Theorem:
    """An operand, other than an exponent, is left as it is rather than made complex: its sign stays in sight."""
    if left_side(equations[0]) is term:
        return equations[0]
    spared = [call for call in calls_in(term) if call.op != "exp" and I not in walk(call)]
    plain = [each for each in equations if I in walk(left_side(each)) or I not in walk(right_side(each))]
    return rewritten(context, term, plain) if plain else rewritten(context, term, equations, spared)


def _definitions(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    def unfolded(call: Expr) -> Theorem | None:
        return by_table(context, call, "definition") or _reflected(context, call) or logarithms.of_phase(context, call)

    calls = (call for call in calls_in(term) if call.op != "**" or not isinstance(call.args[1], Number))
    yield [*filter(None, (context.once((_definitions, call), partial(unfolded, call)) for call in calls))]


def _derivatives(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """A lemma may give its right side as a derivative."""
    nodes = (node for node in evaluated_parts(term) if node.op == "Derivative" and not node.args[1].free)
    yield [*filter(None, (closed_form(context, node) for node in nodes))]


def _reflected(context: Context, call: Expr) -> Theorem | None:
    inner = call.args[0] if call.op == "re" else call
    if call.op != "re" or not find(name := f"reflection.{inner.op}_{len(operands(inner))}"):
        return None
    return applied(context, call, name, dict(zip(statement_of(name).symbols, operands(inner), strict=True)))


def _families(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    calls = [call for call in calls_in(term) if call.args and not is_root(call)]
    yield from towards_each_other(context, calls, "recurrence")
    yield from towards_each_other(context, calls, "link")


def _last_resorts(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """Innermost first, as what they give may make the calls around them plainer."""
    found = {call: each for call in calls_in(term) if (each := by_table(context, call, "last resort"))}
    yield [each for call, each in found.items() if not any(inner in found for inner in calls_in(call)[1:])]


def _disguises(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    """Operands that only look different from multiples of each other or from rationals; floors that never move."""
    calls = [call for call in calls_in(term) if call.op not in ("exp", "Piecewise")]
    terms = dict.fromkeys(arg for call in calls for arg in operands(call) if kind(arg) <= Kind.COMPLEX)
    pairs = [(long, short) for short, long in combinations(sorted(terms, key=lambda arg: arg.size), 2) if long.args]
    symmetric = {call.args[-1] for call in calls if lemmas_for("symmetry", call.op)}
    pairs += [(long, -short) for long, short in pairs if {long, short} <= symmetric]
    for arg in (arg for arg in terms if arg.args):
        if (multiple := _nearest(context, _COMMON_DENOMINATOR * arg)) is not None:
            pairs.insert(0, (arg, Number(fmpq(multiple, _COMMON_DENOMINATOR))))
    radicands = sorted(dict.fromkeys(call.args[0] for call in calls if is_root(call) and call.free), key=str)
    for first, second in combinations(radicands, 2):  # The simplifier has taken rational factors out of them.
        if (multiple := _nearest(context, _COMMON_DENOMINATOR * first / second)) and multiple > 0:
            pairs.append((first, Number(fmpq(multiple, _COMMON_DENOMINATOR)) * second))
    for long, short in pairs:
        if seems_0(context, long - short) and (equation := shown_equal(context, long, short)):
            yield [equation]
    for call in (call for call in calls if call.op == "floor" and call.free):
        if len({*map(str, context.samples.values(call))}) == 1 and (n := _nearest(context, call)) is not None:
            yield [*filter(None, [by_lemma(context, call, "rounding.floor_between", x=call.args[0], n=n)])]


def _nearest(context: Context, term: Expr) -> int | None:
    value = probe(context, term)
    if value is None or not abs(value) < 10**9:
        return None
    whole = round(float(value.real))  # FLINT aborts the process if `unique_fmpz` meets a huge exponent.
    return whole if value.real.contains(whole) and value.real.rad() < 0.5 else None


def _logarithms(context: Context, term: Expr) -> Iterator[list[Theorem]]:
    return logarithms.relations(context, term, shown_equal)


_PLAIN: Sequence[Step] = (
    _derivatives,
    _definitions,
    _families,
    exponents.relations,
    ideals.by_products,
    ideals.by_facts,
)
_THOROUGH: Sequence[Step] = (
    *_PLAIN,
    algebraic.denested,
    _disguises,
    _last_resorts,
    _logarithms,
    algebraic.zero_coefficients,
)
