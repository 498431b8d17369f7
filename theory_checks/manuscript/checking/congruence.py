"""Strips what the two sides of a goal have in common: terms, factors, and functions that keep an order."""

from collections.abc import Iterator
from typing import NamedTuple

from ...polynomial.forms import Form
from ...polynomial.normal import canonical
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import all_of, at_most, equal, implies, less
from ...terms.tree import ZERO, Call, Expr, walk
from ..meaning.opaque import Operator, form_of, is_array, is_opaque, name_of, sort_of
from .abstraction import written_conditions
from .events import where_it_is_1
from .laws import guarded, is_a_norm, is_not_negative, is_positive
from .parts import Parts

_FACTORS, _MONOTONE, _ARGUMENTS = "it holds factor by factor", "the function is monotone", "the arguments are equal"
_INVERTIBLE = ("sqrt", "exp", "log", "**")


class Descent(NamedTuple):
    """A goal holds if these smaller ones do. The first is the main one, and the rest are its side conditions."""

    goals: tuple[Expr, ...]
    law: str
    events: tuple[Expr, ...] = ()
    """What else is known of the new index, such as the set that it lies in."""
    is_pointwise: bool = True
    """Whether the goals are about the same outcome, as those inside a mean are not."""
    is_aligned: bool = True
    """Whether it strips the same thing off both sides, so that little is lost by it."""


def without_factors(parts: Parts, whole: bool = True) -> Descent | None:
    """The gap is a product, and each factor has its sign. ``whole`` keeps ``b**2 - a**2`` in one piece."""
    coefficient, monomial, polynomials = parts.gap.factored
    main, powers = Form.number(1), list[tuple[Form, int]]()
    has_an_operator = any(map(parts.holds_an_operator, parts.gap.atoms))
    for atom, power in monomial:
        exponents = parts.gap.by_powers(atom)
        if power < 0 and has_an_operator and not parts.holds_an_operator(atom):  # It is not multiplied through.
            common = min(max(exponents), 0)
            main, power = main * Form.term(((atom, 1),)) ** int(power - common), common
        powers += [(Form.term(((atom, 1),)), int(power))] * bool(power)
    brackets = (form.factored for form in parts.brackets)
    written = {factors[0][0]: 1 if scale > 0 else -1 for scale, _, factors in brackets if len(factors) == 1}
    sign = 1 if coefficient > 0 else -1
    for factor, power in polynomials:
        if factor not in written and (whole or all(parts.sides(factor))):
            main *= factor**power
        else:
            powers.append((factor * written.get(factor, 1), power))
            sign *= written.get(factor, 1) ** abs(power)
    # A divisor is not 0, as it is written.
    signs = [(less if parts.op == "<" and power > 0 else at_most)(0, parts.tree(each)) for each, power in powers]
    unknown = [k for k, (_, power) in enumerate(powers) if (power % 2 or signs[k].op == "<") and not is_plain(signs[k])]
    if main.rational is not None:
        above = [k for k in unknown if powers[k][1] > 0 and powers[k][1] % 2]
        if not above:
            return Descent(tuple(signs[k] for k in unknown), _FACTORS) if sign > 0 and parts.op != "==" else None
        unknown.remove(chosen := max(above, key=lambda k: signs[k].size))
        main = powers[chosen][0]
    conditions = [signs[k] for k in unknown if parts.op != "=="]
    given = [each for factor, _ in powers for each in where_it_is_1(parts.tree(factor))]
    goal = implies(all_of(*given), parts.goal(main * sign)) if given else parts.goal(main * sign)
    return Descent((goal, *conditions), _FACTORS if powers else "")


def is_plain(goal: Expr) -> bool:
    """Whether its form alone shows it."""
    if goal.op not in ("<", "<=", "=="):
        return False
    left, right = goal.args
    if goal.op != "<" and (left is right or canonical(left) is canonical(right)):
        return True
    has_its_sign = left is ZERO and goal.op != "==" and (is_positive if goal.op == "<" else is_not_negative)(right)
    return has_its_sign and guarded(goal, _FACTORS) is goal


def new_conditions(tree: Expr, *written: Expr) -> list[Expr]:
    """What gives a tree a value, besides what gives the written ones theirs."""
    granted = {each for other in written for each in written_conditions(other)}
    new = (each for each in dict.fromkeys(written_conditions(tree)) if each not in granted)
    orders = (at_most(0, each.args[0].args[0]) if each.op == "Real" else each for each in new)
    return [each for each in orders if not is_plain(each)]


def by_signs(parts: Parts) -> Iterator[Descent]:
    """A sum of terms that are each not negative."""
    low, high = parts.sides(parts.gap)
    if not low and len(high.terms) > 1 and parts.op != "==":
        yield Descent(tuple(map(parts.goal, high.summands())), "no term is negative", is_aligned=False)


def inversions(goal: Expr, parts: Parts) -> Iterator[Descent]:
    """Undoes a root, an exponential, a logarithm or a power, on both sides at once."""
    low, high = parts.sides(parts.gap)
    if (pair := two_parts(parts)) and parts.op != "==":
        yield from _alike(parts.op, *pair)
    is_deep = [*map(parts.holds_an_operator, parts.gap.atoms)]
    has_a_root = low.monomial and high.monomial and parts.gap.factored[2][1:] and (any(is_deep) or parts.op == "==")
    if has_a_root and (roots := without_factors(parts, whole=False)):
        yield roots._replace(is_aligned=all(is_deep))
    atoms = [atom for atom in parts.gap.atoms if parts.written[atom.tree].op in _INVERTIBLE]
    atoms = [atom for atom in atoms if any(map(is_opaque, walk(parts.written[atom.tree].args[0])))]
    for atom in sorted(atoms, key=lambda atom: (parts.holds_an_operator(atom), parts.written[atom.tree].size))[-1:]:
        powers, part = parts.gap.by_powers(atom), parts.written[atom.tree]
        if powers.keys() != {0, 1} or powers[1].monomial is None:
            continue
        side = 1 if powers[1].primitive[0] > 0 else -1
        scale, rest = powers[1] * side, powers[0] * -side
        others = [parts.written[each.tree] for each in rest.atoms]
        if len(rest.terms) > 1 and any(_has_laws(each) for each in others):
            continue
        is_aligned = rest.monomial is not None and any(parts.written[each.tree].op == part.op for each in rest.atoms)
        if not is_aligned and not parts.holds_an_operator(atom) and any(is_deep):
            continue
        if part.op == "sqrt":
            inner, bound = parts.tree((scale * Form.term(((atom, 1),))) ** 2), parts.tree(rest**2)
            larger = [scale, rest] if parts.op == "==" else [scale if side > 0 else rest]
            conditions = [at_most(0, parts.tree(each)) for each in larger]
        else:
            inner, bound, conditions = _undone(part, rest / scale, parts)
            conditions.append(less(0, parts.tree(scale)))
        granted = set(written_conditions(goal))
        conditions = [each for each in conditions if each not in granted] + new_conditions(bound, goal)
        yield Descent(
            (Call(parts.op, (bound, inner)[::side]), *dict.fromkeys(conditions)), _MONOTONE, is_aligned=is_aligned
        )


def _undone(part: Expr, bound: Form, parts: Parts) -> tuple[Expr, Expr, list[Expr]]:
    """The argument of an increasing function, its inverse at the bound, and what makes that so."""
    inner, value = part.args[0], parts.tree(bound)
    if part.op == "log":
        terms = [parts.tree(each) for each in bound.summands()]
        return inner, multiply(*(each.args[0] if each.op == "log" else call("exp", each) for each in terms)), []
    if part.op == "exp":
        factors = value.args if value.op == "*" else (value,)
        logarithms = (each.args[0] if each.op == "exp" else call("log", each) for each in factors)
        return inner, add(*logarithms), [less(0, each) for each in factors]
    power = part.args[1]
    return inner, value ** canonical(1 / power), [at_most(0, inner), at_most(0, value), less(0, power)]


def two_parts(parts: Parts) -> tuple[Expr, Expr] | None:
    """The two sides, if they are the same multiple of one part each."""
    low, high = (parts.tree(side) for side in parts.sides(parts.gap.primitive[1] * _sign(parts.gap)))
    return (low, high) if {low, high} <= {*parts.written.values()} else None


def _sign(form: Form) -> int:
    return 1 if form.primitive[0] > 0 else -1


def _alike(op: str, low: Expr, high: Expr) -> Iterator[Descent]:
    """The same function on both sides. Each side has a value."""
    if low.op != high.op:
        return
    if low.op in ("Max", "Min") or (low.op in ("floor", "ceiling") and op == "<="):
        orders = (Call(op, pair) for pair in zip(low.args, high.args, strict=True))
        yield Descent(tuple(sorted(orders, key=is_plain)), _MONOTONE)
    elif low.op == "**" and op == "<=":
        (base, power), (other, exponent) = low.args, high.args
        if is_plain(equal(power, exponent)):
            yield Descent((at_most(base, other), at_most(0, base), at_most(0, power)), _MONOTONE)
            yield Descent((at_most(other, base), less(0, other), at_most(power, 0)), _MONOTONE, is_aligned=False)
        elif is_plain(equal(base, other)):
            yield Descent((at_most(power, exponent), at_most(1, base)), _MONOTONE, is_aligned=False)
            yield Descent((at_most(exponent, power), less(0, base), at_most(base, 1)), _MONOTONE, is_aligned=False)


def cases(parts: Parts) -> Iterator[Descent]:
    """An absolute value, a greater or a lesser of two is one of two things. The tactics see to those of plain terms."""
    for atom in parts.gap.atoms if parts.op != "==" else ():
        part, powers = parts.written[atom.tree], parts.gap.by_powers(atom)
        if part.op in ("Abs", "Max", "Min") and powers.keys() <= {0, 1} and _has_laws(part):
            values = (part.args[0], -part.args[0]) if part.op == "Abs" else part.args
            if (_sign(powers[1]) > 0) == (part.op == "Min"):
                slope, rest = (parts.tree(powers.get(k, Form.number(0))) for k in (1, 0))
                goals = tuple(Call(parts.op, (ZERO, slope * value + rest)) for value in values)
                yield Descent(goals, "it holds in both cases", is_aligned=False)
                return


def _has_laws(part: Expr) -> bool:
    return any(Operator.of(node) or node.op == "dot" or name_of(node) == "norm" for node in walk(part))


def equal_arguments(op: str, left: Expr, right: Expr) -> Iterator[Descent]:
    for goals in _congruent(left, right) if op != "<" else ():
        yield Descent(goals, _ARGUMENTS, is_pointwise=False, is_aligned=op == "==")


def _congruent(left: Expr, right: Expr) -> Iterator[tuple[Expr, ...]]:
    """Equations between their arguments that make them equal."""
    if is_array(left) and {"+", "*"} & {left.op, right.op}:
        yield from _congruent_arrays(left, right)
    if left.op != right.op or len(left.args) != len(right.args) or not left.args or Operator.of(left):
        return
    if left.op == "apply" and (left.args[0] is not right.args[0] or not _is_a_function(name_of(left))):
        return
    pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
    if all(sort_of(a) == sort_of(b) and "event" not in (form_of(a), form_of(b)) for a, b in pairs):
        yield tuple(equal(*pair) for pair in pairs)
        if is_a_norm(left) and len(pairs) == 1 and pairs[0][0] is left.args[left.op == "apply"]:
            yield (equal(pairs[0][0], -pairs[0][1]),)


def _is_a_function(name: str) -> bool:
    """A derivative or an increment is no function of the value of what it is taken of."""
    return ("#" not in name and name not in ("Delta", "hidden index", "point")) or name[:1] == "\\" or name == "#^{1/2}"


def _congruent_arrays(left: Expr, right: Expr) -> Iterator[tuple[Expr, ...]]:
    """Without the terms that they share, or the factors at their ends."""
    op = "+" if "+" in (left.op, right.op) else "*"
    first, second = (list(side.args if side.op == op else [side]) for side in (left, right))
    count = len(first)
    if op == "+":
        for term in [term for term in first if term in second]:
            if term in second and first[1:] and second[1:]:
                first.remove(term)
                second.remove(term)
    for end in (0, -1) if op == "*" else ():
        while first[1:] and second[1:] and first[end] is second[end]:
            del first[end], second[end]
    sides = [add(*each) if op == "+" else multiply(*each) for each in (first, second)]
    if len(first) < count and sort_of(sides[0]) == sort_of(sides[1]):
        yield (equal(*sides),)
