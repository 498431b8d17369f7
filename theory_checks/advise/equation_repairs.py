"""Solves a false equation for what would mend it: one of its numbers, a missing factor, or a missing term."""

from cmath import isclose
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
from flint import acb, arb, ctx

from ..numerics.values import narrowed
from ..terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from .identify import identify, power_of
from .probes import Probe, Probes
from .sites import Edit, Site, divided, joined, literal, number, scaled, settle, shifted, sites

HOLE = Symbol("?", Kind.COMPLEX)
_SECANT_STEPS = 14
_MOST_ATOMS = 26


def fitted(formula: Expr, probes: Probes) -> Iterator[Edit]:
    """Edits of a printed equation, the quickest to find first."""
    if formula.op != "==":
        return
    points = [probe for probe in probes.generic if probe in probes.failing] or probes.failing
    places = [site for site in sites(formula) if site.is_value]
    atoms = _atoms(formula, probes.statement.symbols)
    for site in places:
        if site.is_side or (site.parent and site.parent.is_side and site.under == "+"):
            yield from _factor(site, points, atoms)
        if site.is_side:
            yield from _term(site, points, atoms)
    for site in places:
        is_plain_factor = site.under in ("*", "/") and not site.node.free and site.node.size <= 4
        if (is_plain_factor or literal(site.node) is not None) and not _must_be_whole(site):
            yield from _constant(site, HOLE, points, "constant")
    for site in places:
        if site.node.free and not site.is_side and site.under not in ("*", "/", "-") and not _must_be_whole(site):
            yield from _constant(site, Call("*", (HOLE, site.node)), points, "factor")


def with_a_factor(edits: Sequence[Edit], probes: Probes) -> Iterator[Edit]:
    """Two slips at once: the edits of an equation after which its sides differ by a constant factor."""
    points = [probe for probe in probes.generic if probe in probes.failing][:5]
    for edit in edits if len(points) > 2 else ():
        if edit.formula.op == "==":
            left, right = edit.formula.args
            if (factor := _common_value(settle(left) / settle(right), points)) and factor is not ZERO:
                change = f"{edit.change}, and the right side gains the factor {factor}"
                yield Edit(Call("==", (left, scaled(right, factor))), "factor", change, edit.size + 2)


def _common_value(expr: Expr, points: Sequence[Probe]) -> Expr | None:
    """The closed form of the value, if it is the same at each point where it is known, and that is most of them."""
    known: list[Probe] = []
    for probe in points:
        if value := probe.number(expr):
            known.append(probe)
            if not isclose(value, known[0].number(expr) or 0, rel_tol=1e-8):
                return None
    values = [ball for probe in known if (ball := probe.value(expr)) is not None]
    return identify(max(values, key=lambda ball: ball.rel_accuracy_bits())) if 2 * len(values) > len(points) else None


def _must_be_whole(site: Site) -> bool:
    steps = (site, *site.ancestors())
    return any(step.under in ("Sum", "Product", "Derivative") and step.position for step in steps)


def _gap(equation: Expr) -> Expr:
    return settle(equation.args[0]) - settle(equation.args[1])


def _constant(site: Site, holed: Expr, points: Sequence[Probe], kind: str) -> Iterator[Edit]:
    gap = _gap(site.put(holed))
    for probe in points[:2]:
        start = probe.value(settle(site.node)) if holed is HOLE else acb(1)
        if start is not None and (root := _secant(gap, probe, start)) is not None:
            others = (other.value(gap, {HOLE: narrowed(root)}) for other in points[2:4])
            if not any(miss is not None and miss != 0 for miss in others) and (value := identify(root)):
                new = value if holed is HOLE else scaled(site.node, value)
                yield site.edit(new, kind, (1.2 if holed is HOLE else 2) + _intricacy(value))
            return


def _secant(gap: Expr, probe: Probe, start: acb) -> acb | None:
    """A value of the hole near ``start`` at which the gap seems to vanish. Its radius is only an estimate."""
    with ctx.workprec(probe.bits):
        old, new, old_miss = start.mid(), (start * 1.0625 + 0.03125).mid(), None
        for _ in range(_SECANT_STEPS):
            if old_miss is None:
                old_miss = probe.value(gap, {HOLE: narrowed(old)})
            miss = probe.value(gap, {HOLE: narrowed(new)})
            if miss is None or old_miss is None or not (miss - old_miss) != 0:
                return None
            step = miss * (new - old) / (miss - old_miss)
            old, new, old_miss = new, (new - step).mid(), miss
            if not abs(new) < 1000 * (abs(start) + 1):
                return None
            if abs(step) < abs(new) * 2.0 ** (-0.6 * probe.bits):
                doubt = arb(0, 4 * step.abs_upper() + abs(new).upper() * 2.0 ** (-0.8 * probe.bits))
                return new + (doubt if abs(new.imag) < doubt.abs_upper() else acb(doubt, doubt))
    return None


def _factor(site: Site, points: Sequence[Probe], atoms: list[Expr]) -> Iterator[Edit]:
    without = _gap(site.put(ZERO))
    on_left = (site if site.is_side else site.parent or site).position == 0
    factor = _monomial((-without if on_left else without) / settle(site.node), points, atoms)
    if factor and site.node is not ZERO:
        yield site.edit(scaled(site.node, factor), "factor", 1.6 + _intricacy(factor) + on_left / 10)


def _term(site: Site, points: Sequence[Probe], atoms: list[Expr]) -> Iterator[Edit]:
    gap = _gap(site.put(site.node))
    if site.position and (term := _monomial(gap, points, atoms)):
        value = literal(term)
        new = joined("+", [site.node, term]) if value is None else shifted(site.node, value)
        yield site.edit(new, "term", 1.9 + _intricacy(term))


def _intricacy(expr: Expr) -> float:
    digits = sum(int(node.value.height_bits()) for node in walk(expr) if isinstance(node, Number))
    return min(0.08 * (expr.size - 1) + 0.01 * digits, 1.5)


def _atoms(formula: Expr, variables: tuple[Symbol, ...]) -> list[Expr]:
    """What a missing factor may be made of: the variables, the formula's own parts, and their usual companions."""
    free = frozenset(variables)
    parts = [site.node for site in sites(formula) if site.is_value and not site.is_side]
    own = [p for p in parts if p.free and p.free <= free and p.op not in ("*", "/", "-") and not isinstance(p, Binder)]
    usual: list[Expr] = []
    for symbol in variables:
        usual += [shifted(symbol, 1), shifted(symbol, -1), Call("**", (Number(2), symbol))]
        if symbol.kind is Kind.INTEGER:
            double = scaled(symbol, Number(2))
            usual += [Call("factorial", (symbol,)), shifted(symbol, 2)]
            usual += [shifted(double, 1), shifted(double, -1)]
        else:
            usual += [Call("exp", (symbol,))]
    return list(dict.fromkeys([*variables, *sorted(own, key=lambda part: part.size)[:12], *usual]))[:_MOST_ATOMS]


def _monomial(target: Expr, points: Sequence[Probe], atoms: list[Expr]) -> Expr | None:
    """A constant times powers of a few atoms, and perhaps a sign, that has the target's values."""
    usable = [probe for probe in points[:14] if probe.number(target)]
    if not usable:
        return None
    shape = _powers(target, usable, atoms)
    if shape is None:
        return None
    whole = [symbol for symbol in usable[0].point if symbol.kind is Kind.INTEGER]
    signs = [ONE, *(Call("**", (number(-1), symbol)) for symbol in whole)]
    signs += [Call("sign", (symbol,)) for symbol in usable[0].point if symbol.kind is Kind.REAL]
    for signed in (scaled(shape, sign) for sign in signs):
        if constant := _common_value(target / settle(signed), usable):
            return constant if signed is ONE else scaled(signed, constant)
    return None


def _powers(target: Expr, points: Sequence[Probe], atoms: list[Expr]) -> Expr | None:
    """The logarithm of a monomial's size is linear in those of its atoms."""

    def sizes(expr: Expr) -> np.ndarray:
        return np.log([abs(probe.number(expr) or np.nan) for probe in points])

    wanted = sizes(target)
    if np.ptp(wanted) < 1e-9:
        return ONE
    columns = {atom: sizes(settle(atom)) for atom in atoms}
    for count in (1, 2, 3):
        for chosen in combinations(atoms[: None if count < 3 else 14], count):
            matrix = np.column_stack([*(columns[atom] for atom in chosen), np.ones(len(points))])
            rows = np.isfinite(matrix).all(axis=1)
            if rows.sum() < count + 3:
                continue
            solution = np.linalg.lstsq(matrix[rows], wanted[rows])[0]
            halves = np.round(2 * solution[:-1])
            if halves.all() and abs(halves).max() <= 16 and np.ptp((wanted - matrix[:, :-1] @ halves / 2)[rows]) < 1e-8:
                powers = [(power_of(a, Fraction(abs(int(h)), 2)), h > 0) for a, h in zip(chosen, halves, strict=True)]
                top, bottom = (joined("*", [power for power, up in powers if up == side]) for side in (True, False))
                return divided(top, bottom)
    return None
