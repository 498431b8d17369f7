"""Writes forms back as trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from ..terms.arithmetic import add, multiply
from ..terms.tree import ONE, Call, Expr, I, Number
from . import powers, written_out
from .forms import Atom, Form
from .polynomials import Exponent, Monomial

if TYPE_CHECKING:
    from .context import Context

Power = tuple[Expr, int]


def product(coefficient: fmpq, factors: list[Power]) -> Expr:
    above = multiply(Number(abs(coefficient.p)), *(base**k for base, k in factors if k > 0))
    below = multiply(Number(coefficient.q), *(base**-k for base, k in factors if k < 0))
    return -(above / below) if coefficient < 0 else above / below


def call_tree(op: str, args: tuple[Expr, ...]) -> Expr:
    if shape := written_out.hyper_shape(op):
        return Call("hyper", (Call("list", args[: shape[0]]), Call("list", args[shape[0] : -1]), args[-1]))
    return args[0] if op == "root" else Call(op, args)


class Writer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._trees: dict[Form, Expr] = {}

    def __call__(self, form: Form) -> Expr:
        found = self._trees.get(form)
        if found is None:
            self.context.budget.spend(2 * form.size)
            found = self._trees[form] = self._write(form)
            self.context.forms.setdefault(found, form)
        return found

    def _write(self, form: Form) -> Expr:
        below = [(self(factor), -form.bottom[factor]) for factor in sorted(form.bottom, key=hash)]
        if len(form.terms) == 1:
            return product(form.leading, self._monomial(max(form.terms)) + below)
        order = sorted(form.terms, reverse=True)
        above = add(*(product(form.terms[monomial], self._monomial(monomial)) for monomial in order))
        return product(fmpq(1), [(above, 1), *below]) if below else above

    def atom(self, atom: Atom) -> Expr:
        return atom.opaque or call_tree(atom.op, tuple(map(self, atom.args)))

    def factors(self, form: Form) -> tuple[fmpq, list[Power]]:
        """A rational and powers of trees, with a root and the other powers of its base brought together."""
        coefficient, monomial, factors = form.split()
        counts: dict[Form, int] = {}
        for factor, k in factors:
            counts[factor] = counts.get(factor, 0) + k
        joined: list[tuple[Atom, Exponent]] = []
        for atom, e in monomial:
            if atom.op == "root" and (monic := atom.args[0] / atom.args[0].leading) in counts:
                k = counts.pop(monic)
                coefficient, e = coefficient / atom.args[0].leading ** k, e + k
            joined.append((atom, e))
        found = self._monomial(tuple(joined))
        for factor in sorted(counts, key=hash):
            scale = _integer_scale(factor)
            coefficient /= scale ** counts[factor]
            found.append((self(factor * scale), counts[factor]))
        return coefficient, [(base, k) for base, k in found if k]

    def _monomial(self, monomial: Monomial) -> list[Power]:
        exponents: dict[Form | None, Form] = {}
        found = []
        for atom, e in monomial:
            if atom.op == "exp":
                base, exponent = self._as_power(atom.args[0] * e)
                exponents[base] = exponents.get(base, self.context.zero) + exponent
            else:
                found.append(self._power(atom, e))
        for base, exponent in exponents.items():
            found.append((Call("exp", (self(exponent),)) if base is None else self(base) ** self(exponent), 1))
        return [power for power in found if power[0] is not ONE]

    def _as_power(self, argument: Form) -> tuple[Form | None, Form]:
        """The base and exponent of an exponential; no base stands for e."""
        context = self.context
        for atom, e in argument.monomial or ():
            if atom.op == "log" and e == 1:
                return atom.args[0], argument / context.raised(atom)
        if any(map(powers.is_root_of_unity, argument.atoms)):
            half_turns = argument / (context.i * context.pi)
            if context.knows.is_integer(half_turns):
                return context.number(-1), half_turns
        return None, argument

    def _power(self, atom: Atom, e: Exponent) -> Power:
        if powers.is_root_of_unity(atom) and 2 * e == 1:
            return I, 1
        base = self.atom(atom)
        if atom.op == "rgamma" and (e < 0 or self.context.knows(self.context.formula("not pole(x)", x=base.args[0]))):
            gamma = Call("gamma", base.args)
            if e.denominator == 1 or self.context.knows(self.context.formula("x > 0", x=base.args[0])):
                base, e = gamma, -e
        if e.denominator == 1:
            return base, int(e)
        return base ** Number(abs(e)), 1 if e > 0 else -1


def _integer_scale(monic: Form) -> fmpq:
    scale = fmpq(1)
    for coefficient in monic.terms.values():
        scale *= (coefficient * scale).q
    return scale
