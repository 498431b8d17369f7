"""Trees as rational combinations of atoms, and bounds on such combinations under linear constraints."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import floor, gcd, inf, lcm
from typing import NamedTuple, TypeAlias

from ..numerics.ranges import REALS, Range, fraction, is_finite, rational
from ..terms.arithmetic import add, multiply
from ..terms.kinds import is_real, kind
from ..terms.tree import ONE, ZERO, Call, Expr, I, Kind, Number, as_integer

Form: TypeAlias = Mapping[Expr, Fraction]
"""The coefficient of each atom, none of them 0. The atom ``ONE`` carries the constant."""

_UNIT = Fraction(1)
_LARGEST_EXPONENT = 64
_MOST_CONSTRAINTS = 60
_remembered = lru_cache(maxsize=1 << 14)


def combine(*scaled: tuple[Fraction | int, Form]) -> dict[Expr, Fraction]:
    total: dict[Expr, Fraction] = {}
    for factor, form in scaled:
        for atom, coefficient in form.items():
            term = coefficient if factor == 1 else factor * coefficient
            total[atom] = total[atom] + term if atom in total else term
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def tree(form: Form) -> Expr:
    return add(*(multiply(Number(rational(form[atom])), atom) for atom in sorted(form, key=hash)))


def primitive(form: Form) -> tuple[Fraction, Form]:
    """A factor, and a form with coprime integer coefficients that all multiples of this one share."""
    values = form.values()
    content = Fraction(gcd(*(c.numerator for c in values)), lcm(*(c.denominator for c in values)))
    if form[min(form, key=lambda atom: (atom is ONE, hash(atom)))] < 0:
        content = -content
    return content, combine((1 / content, form))


@_remembered
def canonical(expr: Expr) -> Expr:
    """The same value wherever the tree is defined, with like terms collected and everything in one order."""
    return tree(linear(expr))


@_remembered
def linear(expr: Expr) -> Form:
    """The same value wherever the tree is defined. Products of sums are not multiplied out."""
    match expr:
        case Number(value):
            return {ONE: fraction(value)} if value else {}
        case Call("+", terms):
            return combine(*((1, linear(term)) for term in terms))
        case Call("-", (inner,)):
            return combine((-1, linear(inner)))
        case Call("*", factors):
            return _product((factor, 1) for factor in factors)
        case Call("/", (top, bottom)):
            return _product([(top, 1), (bottom, -1)])
        case Call("**", (base, exponent)) if (n := as_integer(exponent)) and abs(n) <= _LARGEST_EXPONENT:
            return _product([(base, n)])
        case Call("re" | "im" as op, (inner,)):
            return combine(*((c, _part(op, atom)) for atom, c in linear(inner).items()))
        case Call("Abs", (inner,)):
            if not (form := linear(inner)):
                return {}
            content, rest = primitive(form)
            return {ONE if tree(rest) is ONE else Call("Abs", (tree(rest),)): abs(content)}
        case Call("floor", (inner,)):
            form = linear(inner)
            whole = {a: Fraction(floor(c)) for a, c in form.items() if a is ONE or _is_whole(a, c)}
            left = tree(combine((1, form), (-1, whole)))
            return combine((1, whole), (1, {} if isinstance(left, Number) else {Call("floor", (left,)): _UNIT}))
        case Call("ceiling", (inner,)):
            return linear(-Call("floor", (-inner,)))
        case Call(op, args) if op not in ("Piecewise", "hyper") and all(kind(arg) <= Kind.COMPLEX for arg in args):
            return {Call(op, tuple(map(canonical, args))): _UNIT}
    return {expr: _UNIT}


def _is_whole(atom: Expr, coefficient: Fraction) -> bool:
    return coefficient.denominator == 1 and kind(atom) is Kind.INTEGER


def powers(atom: Expr) -> list[tuple[Expr, int]]:
    """The factors of an atom, with their integer exponents."""
    found = []
    for factor in atom.args if atom.op == "*" else () if atom is ONE else (atom,):
        exponent = as_integer(factor.args[1]) if factor.op == "**" else None
        found.append((factor.args[0], exponent) if exponent else (factor, 1))
    return found


def _product(factors: Iterable[tuple[Expr, int]]) -> Form:
    coefficient, exponents = _UNIT, dict[Expr, int]()
    for factor, exponent in factors:
        form = linear(factor)
        if not form and exponent > 0:
            return {}
        content, rest = primitive(form) if len(form) > 1 else (_UNIT, form)
        if len(rest) == 1:
            [(atom, content)] = rest.items()
            parts = powers(atom)
        else:
            parts = [(tree(rest), 1)]
        if abs(exponent) > 1 and rational(content).height_bits() > 2000:
            content, parts = _UNIT, [(tree(form), 1)]
        coefficient *= content**exponent
        for base, power in parts:
            exponents[base] = exponents.get(base, 0) + power * exponent
    if I in exponents:
        coefficient *= -1 if exponents[I] % 4 > 1 else 1
        exponents[I] %= 2
    bases = sorted((base for base in exponents if exponents[base]), key=hash)
    kept = [base if exponents[base] == 1 else Call("**", (base, Number(exponents[base]))) for base in bases]
    if len(kept) == 1 and kept[0].op == "+":
        return combine((coefficient, linear(kept[0])))
    return {Call("*", tuple(kept)) if kept[1:] else kept[0] if kept else ONE: coefficient}


def _part(op: str, atom: Expr) -> Form:
    """The real or imaginary part of an atom."""
    if is_real(atom):
        return {atom: _UNIT} if op == "re" else {}
    if atom.op == "conjugate":
        return combine((1 if op == "re" else -1, linear(Call(op, atom.args))))
    factors = atom.args if atom.op == "*" else (atom,)
    if I in factors:
        rest = multiply(*(factor for factor in factors if factor is not I))
        return linear(-Call("im", (rest,)) if op == "re" else Call("re", (rest,)))
    if real := [factor for factor in factors if is_real(factor)]:
        rest = multiply(*(factor for factor in factors if not is_real(factor)))
        return linear(multiply(*real, Call(op, (rest,))))
    if op == "re" and atom.op == "log" and kind(atom.args[0]) is Kind.COMPLEX and atom.args[0].op == "symbol":
        return linear(Call("log", (Call("Abs", atom.args),)))
    return {Call(op, (atom,)): _UNIT}


def real_form(expr: Expr) -> Form:
    """The real part, over atoms that are all real."""
    return linear(expr if is_real(expr) else Call("re", (expr,)))


def imaginary_form(expr: Expr) -> Form:
    return {} if is_real(expr) else linear(Call("im", (expr,)))


class Constraint(NamedTuple):
    """The form is at least 0, or above 0 if strict."""

    form: Form
    strict: bool = False

    def tightened(self) -> "Constraint":
        """The strongest constraint with the same solutions, if all the atoms are integers."""
        moving = {atom: c for atom, c in self.form.items() if atom is not ONE}
        if not moving or any(kind(atom) is not Kind.INTEGER for atom in moving):
            return self
        scale = 1 / abs(primitive(moving)[0])
        least = Range(-scale * self.form.get(ONE, 0), inf, self.strict).integers().low
        return Constraint(combine((scale, moving), (-1, {ONE: Fraction(least)})))


def confining(atom: Expr, values: Range) -> list[Constraint]:
    ends = (1, values.low, values.low_open), (-1, values.high, values.high_open)
    return [
        Constraint(combine((sign, {atom: _UNIT, ONE: -Fraction(end)})), strict)
        for sign, end, strict in ends
        if is_finite(end)
    ]


def projected(form: Form, constraints: Iterable[Constraint]) -> Range:
    """The values that the form can take under the constraints, by Fourier-Motzkin elimination."""
    value = ZERO  # Never an atom, so it can stand for the value of the form.
    difference = combine((1, form), (-1, {value: _UNIT}))
    rows = [Constraint(difference), Constraint(combine((-1, difference))), *constraints]
    while atoms := [atom for row in rows for atom in row.form if atom is not ONE and atom is not value]:
        rows = _eliminated(rows, min(atoms, key=atoms.count))
    found = REALS
    for row, strict in rows:
        slope, constant = row.get(value, 0), row.get(ONE, Fraction(0))
        if slope:
            found = found.meet(Range(-constant, inf, strict).scaled(_UNIT / slope))
        elif constant < 0 or (strict and constant == 0):
            return Range.open(0, 0)
    return found


def _eliminated(rows: list[Constraint], atom: Expr) -> list[Constraint]:
    kept = [row for row in rows if atom not in row.form]
    lower = [row for row in rows if row.form.get(atom, 0) > 0]
    upper = [row for row in rows if row.form.get(atom, 0) < 0]
    for low in lower:
        for high in upper:
            form = combine((1, low.form), (-low.form[atom] / high.form[atom], high.form))
            row = Constraint(form, low.strict or high.strict)
            is_trivial = form.keys() <= {ONE} and (form.get(ONE, 0) > 0 or not (form or row.strict))
            if not is_trivial and len(kept) < _MOST_CONSTRAINTS:
                kept.append(row if ZERO in form else row.tightened())
    return kept
