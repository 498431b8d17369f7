"""Proves an inequality by the sign of a derivative, from the value or the limit at an end or at a stationary point."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role
from ...polynomial.normal import canonical, normal_form
from ...semantics.calculus import NoDerivative, derivative
from ...semantics.definedness import defined
from ...terms.arithmetic import add, multiply
from ...terms.build import body_at, call, lambda_, substitute
from ...terms.kinds import kind
from ...terms.logic import at_most, less
from ...terms.tree import HALF, ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..calculus.derivatives import differentiated
from ..closed_forms import as_stated
from ..context import FAILURES, Context, Stuck
from ..logic import split
from ..ranges import plain_ranges
from ..rewriting import left_side, rewritten_back, right_side
from ..signs import factors_of, has_a_plain_factor
from .ends import ends_of
from .gaps import before, grouped, is_algebraic, plain_gap

_PLAINER_DERIVATIVE = (
    "log", "atan", "asin", "asinh", "acosh", "erf", "erfc", "erfi", "loggamma", "digamma", "polygamma",
    "Ei", "Si", "Ci", "Shi", "Chi", "fresnels", "fresnelc", "uppergamma", "lowergamma", "LambertW", "Integral",
)  # fmt: skip
_NOT_SMOOTH = ("floor", "ceiling", "Mod", "Sum", "Product", "apply", "index", "Piecewise", "factorial2", "I")
_MOST_SPLITS, _MOST_VARIABLES, _LARGEST = 3, 6, 300
Difficulty = tuple[int, int, int]


class Curve(NamedTuple):
    """The gap of a goal is ``value*divisor``. The slope is that of the value in x, by the table."""

    x: Symbol
    value: Expr
    divisor: Expr
    slope: Expr

    def negated(self) -> "Curve":
        return Curve(self.x, -self.value, -self.divisor, -self.slope)


def as_a_quotient(context: Context, goal: Expr) -> Theorem | None:
    """Before the denominators are cleared, if the derivative of the quotient itself is much plainer."""
    if kind(goal.args[0]) > Kind.COMPLEX or not any(
        not is_algebraic(a) for f in normal_form(gap(goal)).bottom for a in f.atoms
    ):
        return None
    if theorem := context.holds(goal):
        return theorem
    curves, own = _ranked(context, goal)
    if curves and curves[0][0][0] < own[0]:
        return _along(context.at_depth(context.depth + 1), goal, curves[0][1], _MOST_SPLITS)
    return None


def by_a_plainer_derivative(context: Context, goal: Expr) -> Theorem | None:
    """Where the sign of the derivative is an easier matter. That uses up no depth."""
    curves, own = _ranked(context, goal)
    for curve in [curve for difficulty, curve in curves if difficulty < own][:2]:
        with context.trying():
            return _along(context.at_depth(context.depth + 1), goal, curve, _MOST_SPLITS)
    return None


def by_monotonicity(context: Context, goal: Expr) -> Theorem | None:
    curves, own = _ranked(context, goal)
    tried = min(2, sum(difficulty < own for difficulty, _ in curves))
    for position, (_, curve) in enumerate(curves[tried:]):
        with context.trying(share=2 / 3):
            return _along(context.deeper(position // 2 + (own[0] == 0)), goal, curve, _MOST_SPLITS)
    return None


def _ranked(context: Context, goal: Expr) -> tuple[list[tuple[Difficulty, Curve]], Difficulty]:
    """The curves, the easiest first; and how hard the goal itself is."""
    form = plain_gap(context, goal, may_factor=True)
    if all(map(is_algebraic, form.atoms)):  # The methods for polynomials come first.
        context.deeper(2 * len(goal.free) - 2)
    if form.size > _LARGEST:
        raise Stuck

    def rank() -> tuple[list[tuple[Difficulty, Curve]], Difficulty]:
        own, is_a_quotient = _difficulty(context, form), has_a_plain_factor(context, goal)
        if own[:2] == (0, 0) or (is_a_quotient and not form.bottom):
            return [], own
        curves = [curve for x in _variables(form) for curve in _curves(gap(goal), x, as_it_stands=is_a_quotient)]
        ranked = [(_difficulty(context, normal_form(curve.slope)), curve) for curve in curves]
        return sorted(ranked, key=lambda each: each[0]), own if own[0] else (0, 0, 0)

    return context.once((_ranked, goal), rank)


def _difficulty(context: Context, form: Form) -> Difficulty:
    """In the factors whose signs are in doubt: the functions that are not algebraic, the roots, and the terms."""
    context.budget.spend(50 + 6 * form.size)
    bases = (base for base, power in factors_of(form)[1] if power % 2) if form else ()
    known = plain_ranges(context).range
    doubtful = [
        normal_form(b) for b in bases if not ((seen := known(b)) and (seen.is_nonnegative or seen.is_nonpositive))
    ]
    atoms = {atom for factor in doubtful for atom in factor.atoms}
    roots = sum(atom.role is Role.ROOT and bool(atom.tree.free) for atom in atoms)
    return sum(not is_algebraic(atom) for atom in atoms), roots, sum(len(factor.terms) for factor in doubtful)


def _variables(form: Form) -> list[Symbol]:
    nodes = [*walk(form.tree)]
    not_smooth = {x for node in nodes if node.op in _NOT_SMOOTH for x in node.free}
    not_smooth |= {x for node in nodes if node.op == "**" and node.args[0] is -ONE for x in node.free}
    symbols = [x for x in nodes if isinstance(x, Symbol) and x in form.tree.free - not_smooth and x.kind <= Kind.REAL]
    return sorted(symbols, key=lambda x: x.kind is Kind.INTEGER)[:_MOST_VARIABLES]


def _curves(tree: Expr, x: Symbol, as_it_stands: bool) -> Iterator[Curve]:
    """Dividing by the coefficient of a logarithm, say, leaves a derivative without it."""
    form = normal_form(tree)
    moving = [atom for atom in form.atoms if x in atom.tree.free]
    peeled = [atom for atom in moving if atom.tree.op in _PLAINER_DERIVATIVE and atom.role is Role.PLAIN]
    growing = [atom for atom in moving if atom.role is Role.EXPONENTIAL or atom.tree.op in ("sin", "cos")]
    [plain] = normal_form(x).atoms
    if not peeled and growing and form.by_powers(plain).keys() == {0, 1}:
        peeled = [plain]
    groups = {Form.term(key).tree: part for key, part in grouped(form, lambda a, e: e if a in peeled else 0).items()}
    keys = sorted((key for key in groups if key is not ONE), key=lambda key: -key.size)[:2]
    divisors = [multiply(*(b**n for b, n in factors_of(groups[key])[1] if x in b.free)) for key in keys] + [ONE]
    exponentials = grouped(form, lambda atom, e: e if atom in growing and atom.role is Role.EXPONENTIAL else 0)
    if len(exponentials) == 2:
        divisors += [Form.term(key).tree for key in exponentials if key]
    for divisor in [ONE] if as_it_stands else dict.fromkeys(divisors):
        parts = ((key, (part / normal_form(divisor)).cancelled()) for key, part in groups.items())
        value = add(
            *(part.tree if key is ONE else -key if part.rational == -1 else part.tree * key for key, part in parts)
        )
        value = tree if divisor is ONE else value
        with suppress(NoDerivative):
            yield Curve(x, value, divisor, canonical(derivative(value, x)))


def _along(context: Context, goal: Expr, curve: Curve, splits: int) -> Theorem:
    context.budget.spend(20 + curve.slope.size)

    def in_cases(condition: Expr) -> Theorem:
        def each(there: Context, _: Expr) -> Theorem:
            is_a_point = there.facts[-1].conclusion.op == "<=" and _is_pinned(there, curve.x)
            return there.holds(goal) or (there.prove(goal) if is_a_point else _along(there, goal, curve, splits - 1))

        if not splits:
            raise Stuck
        return split(context, condition, goal, each)

    if curve.divisor is not ONE:
        if len(seen := context.samples.signs(curve.divisor)) > 1:
            return in_cases(_beside_a_root(context, curve.divisor, curve.x))
        curve = curve.negated() if -1 in seen else curve
        if not context.holds(positive := less(ZERO, curve.divisor)) and (edge := _closed_end(context, curve)):
            return in_cases(edge)
        context.prove(positive)
    seen = context.samples.signs(curve.slope)
    claim = Call(goal.op, (ZERO, curve.value))
    if len(seen) > 1:
        with suppress(Stuck):
            return in_cases(_beside_a_root(context, curve.slope, curve.x))
        _rising_then_falling(context.deeper(), claim, curve)
    elif isinstance(found := _from_an_end(context, claim, curve, [*seen] or [1, -1]), Expr):
        return in_cases(found)
    factors = ((claim, 1),) if curve.divisor is ONE else ((claim, 1), (less(ZERO, curve.divisor), 1))
    return context.recall(goal) or context.by(rules.combination, goal, ((ONE, factors),))


def _ends(context: Context, x: Symbol, side: int) -> list[Expr]:
    ends = (end.value.tree for end in ends_of(context, normal_form(x))[side])
    return [end for end in ends if x not in end.free and not (isinstance(end, Number) and end.value.q > 1 << 40)]


def _is_pinned(context: Context, x: Symbol) -> bool:
    return any(end in _ends(context, x, -1) for end in _ends(context, x, 1))


def _closed_end(context: Context, curve: Curve) -> Expr | None:
    """That x is off an end where the divisor vanishes."""
    for side in (1, -1):
        for end in _ends(context, curve.x, side):
            vanishes = not context.samples.signs(substitute(curve.divisor, {curve.x: end}))
            if vanishes and not context.holds(inside := before(side, end, curve.x)):
                return inside
    return None


def _beside_a_root(context: Context, term: Expr, x: Symbol) -> Expr:
    """That x is past a point where the term changes its sign."""
    for base, power in factors_of(normal_form(term))[1]:
        if power % 2 == 0 or x not in base.free or len(context.samples.signs(base)) < 2:
            continue
        others = sorted((y for y in base.free - {x} if y.kind <= Kind.REAL), key=lambda y: y.name)
        guesses = [*others, *(-y for y in others), *(1 - y for y in others), *(1 / y for y in others)]
        for point in [*_solutions(normal_form(base), ZERO, x), ZERO, ONE, HALF, *guesses]:
            there = substitute(base, {x: point})
            is_a_root = context.samples.values(there) and not context.samples.signs(there)
            if is_a_root and len(context.samples.signs(x - point)) > 1 and context.holds(defined(at_most(point, x))):
                return at_most(point, x)
    raise Stuck


def _solutions(form: Form, level: Expr, x: Symbol) -> Iterator[Expr]:
    """Proposes where the form has that value, if x enters through one power, exponential or logarithm."""
    groups = grouped(form, lambda atom, e: e if x in atom.tree.free else 0)
    moving = [key for key in groups if key]
    if len(moving) != 1 or any(x in factor.tree.free for factor in form.bottom):
        return
    [key] = moving
    value = canonical((level - groups.get((), Form.number(0)).tree) / groups[key].tree)
    (atom, e), *others = key
    if all(atom.role is Role.EXPONENTIAL for atom, _ in key):
        yield from _solutions(normal_form(add(*(atom.tree * e for atom, e in key))), call("log", value), x)
    elif not others and (atom.tree is x or atom.role is Role.ROOT or atom.tree.op == "log"):
        inner = value ** Number(1 / fmpq(e))
        if atom.tree is x:
            yield canonical(inner)
        elif atom.role is Role.ROOT:
            yield from _solutions(normal_form(atom.tree), inner, x)
        else:
            yield from _solutions(normal_form(atom.tree.args[0]), call("exp", inner), x)


def _rising_then_falling(context: Context, claim: Expr, curve: Curve) -> Theorem:
    """Where it rises it has done so all the way from the left, and where it falls it does so to the right end."""
    _, powers = factors_of(normal_form(curve.slope))
    changing = multiply(*(base for base, n in powers if n % 2 and len(context.samples.signs(base)) > 1))
    rises = at_most(ZERO, changing if -1 not in context.samples.signs(changing * curve.slope) else -changing)
    if not context.samples.crosses_downwards(rises.args[1], curve.x):
        raise Stuck

    def each(there: Context, _: Expr) -> Theorem:
        side = 1 if there.recall(rises) else -1
        found = _from_an_end(there, claim, curve, [side], keeps_x=True)
        if not isinstance(found, Expr):
            return found
        return split(there, found, claim, lambda near, _: each(near, claim) if near.recall(found) else None)

    return split(context, rises, claim, each)


def _from_an_end(
    context: Context, claim: Expr, curve: Curve, sides: list[int], keeps_x: bool = False
) -> Theorem | Expr:
    """Side 1 starts from the left. In place of a theorem it may give a condition to split at first."""
    x, samples = curve.x, context.samples
    for side in sides:
        ends: list[Expr | None] = [*_ends(context, x, side)[:3]] or [None]
        if side > 0 and ZERO not in ends and not keeps_x and context.holds(less(ZERO, x)):
            at_0 = substitute(curve.value, {x: ZERO})  # A longer way may have a plainer start.
            ends = [ZERO] * bool(samples.values(at_0) and not samples.signs(at_0)) + ends
        for end in ends:
            start = None if end is None else substitute(curve.value, {x: end})
            has_a_value = start is not None and (samples.values(start) or not samples.points or not start.is_plain)
            if start and has_a_value and samples.refute(at_most(ZERO, start)) and -1 in samples.signs(start):
                continue
            is_a_limit = not (start and has_a_value and context.attempt(defined(start)))
            suffixes = [""] if claim.op == "<=" else ["_strict_start", "_strict_slope"]
            if (
                start
                and not is_a_limit
                and suffixes[1:]
                and (not samples.signs(start) or samples.refute(less(0, start)))
            ):
                suffixes = suffixes[1:]
            for suffix in suffixes:
                if end and (is_a_limit or suffix == "_strict_slope") and not context.holds(before(side, end, x)):
                    return before(side, end, x)
                with suppress(*FAILURES):
                    return _by_the_lemma(context, curve, side, end, _name(side, end, is_a_limit) + suffix, keeps_x)
    raise Stuck


def _name(side: int, end: Expr | None, is_a_limit: bool) -> str:
    if end is None:
        return "mean_value.from_minus_infinity" if side > 0 else "mean_value.from_infinity"
    return f"mean_value.from_{'a_limit_on_' * is_a_limit}the_{'left' if side > 0 else 'right'}"


def _by_the_lemma(context: Context, curve: Curve, side: int, end: Expr | None, name: str, keeps_x: bool) -> Theorem:
    x = curve.x
    t = next((t for name in "tsuvwr" if (t := context.fresh(name, Kind.REAL, curve.value, x)).name == name), None)
    t = t or context.fresh("t", Kind.REAL, curve.value, x)
    body = substitute(curve.value, {x: t})
    interval = [before(side, end, t), before(side, t, x)] if end else [before(side, t, x)]
    there = context.assuming(*interval[::side])
    if not keeps_x:  # The far ends take the place of x.
        bounds = [there.holds(before(side, t, far)) for far in _ends(context, x, -side)]
        there = there.knowing(*filter(None, bounds)).forgetting([x])
    slope = canonical(substitute(curve.slope, {x: t}) * side)
    wanted = (less if name.endswith("slope") else at_most)(ZERO, slope)
    if there.samples.refute(wanted):
        raise Stuck

    def each(here: Context, premise: Expr) -> Theorem | None:
        if not isinstance(premise, Binder) or premise.op != "ForAll":
            return None
        equation = differentiated(there, body, t)
        sign = Call(wanted.op, (ZERO, right_side(equation))[::side])
        there.prove(sign)
        as_stated(
            there,
            rewritten_back(there, Call(wanted.op, (ZERO, left_side(equation))[::side]), [equation]),
            body_at(premise, t),
        )
        return here.by(rules.generalisation, premise, t)

    return context.lemma(name, each, f=lambda_(t, body), x=x, a=end or ZERO)
