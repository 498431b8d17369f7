"""Functions of x near +oo, as forms. The atoms that move are x and its iterated logarithms, exponentials, smooth
functions of an argument that has a limit, and unknown bounded functions.
"""

from collections.abc import Hashable
from functools import cache
from math import prod
from typing import NamedTuple

from flint import fmpq

from ...polynomial.forms import Atom, Form, Role, total
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Monomial, exponent
from ...terms.build import call, substitute
from ...terms.tree import Call, Expr, Kind, Symbol, fresh
from .constants import NOUGHT, UNITY, Constants

_HIGHEST_POWER = 8


class Composite(NamedTuple):
    """A formula in ``variable``, at an argument. Near the argument's limit, each derivative of it is bounded."""

    formula: Expr
    variable: Symbol
    argument: Form
    is_real: bool
    at_infinity: Call | None = None
    """If that limit is +oo, the function whose asymptotic series the formula is, as a call at ``variable``."""


class Summand(NamedTuple):
    """``coefficient * exp(power) * the other atoms``. Powers of x count as exponentials."""

    coefficient: Form
    power: Form
    others: Monomial


class Functions:
    def __init__(self, x: Symbol, around: Expr, constants: Constants) -> None:
        """The symbols that it invents are not among those of ``around``."""
        self.x, self.around, self.constants = x, around, constants
        self.y, self.z = fresh("y", Kind.REAL, around), fresh("z", Kind.COMPLEX, around)
        self.depths: dict[Atom, int] = {}
        self.powers: dict[Atom, Form] = {}
        self.composites: dict[Atom, Composite] = {}
        self.unknowns: dict[Hashable, Atom] = {}
        self.moving: set[Atom] = set()
        self.iterated_log, self.exp, self.summands = cache(self._iterated_log), cache(self._exp), cache(self._summands)
        self.is_real = cache(self._is_real)

    def moves(self, form: Form) -> bool:
        return not self.moving.isdisjoint(form.atoms)

    def _new(self, atom: Atom, power: fmpq | int = 1) -> Form:
        self.moving.add(atom)
        return Form.term(((atom, exponent(power)),)).within_periods()

    def _iterated_log(self, depth: int) -> Form:
        """x for 0, log(x) for 1, and so on."""
        atom = Atom(call("log", self.iterated_log(depth - 1).tree) if depth else self.x)
        self.depths[atom] = depth
        return self._new(atom)

    def depth_of(self, form: Form) -> int | None:
        """Which iterated logarithm the form is, if any."""
        depth = self.depths.get(form.atoms[0]) if len(form.atoms) == 1 else None
        return depth if depth is not None and form == self.iterated_log(depth) else None

    def depths_in(self, form: Form) -> list[int]:
        """Those of a rational combination of iterated logarithms. Any other form has none."""
        depths = [depth for monomial in form.terms if (depth := self.depth_of(Form.term(monomial))) is not None]
        return depths if len(depths) == len(form.terms) and not form.bottom else []

    def composite(self, parts: Composite) -> Form:
        atom = Atom(substitute(parts.formula, {parts.variable: parts.argument.tree}))
        self.composites.setdefault(atom, parts)
        return self._new(atom)

    def log_near_1(self, form: Form) -> Form:
        if not self.moves(form):
            return NOUGHT
        return self.composite(Composite(call("log", self.z), self.z, form, self.is_real(form)))

    def invented(self, name: str, is_real: bool) -> Symbol:
        return fresh(name, Kind.REAL if is_real else Kind.COMPLEX, self.around)

    def bounded(self, name: Hashable, is_real: bool, square: Form | None = None) -> Form:
        """A function of which nothing else is known, unless it is its square. The same name gives the same one."""
        symbol = self.invented(f"bounded{len(self.unknowns)}", is_real)
        return self._new(self.unknowns.setdefault(name, Atom(symbol, period=(2, square) if square else None)))

    def merged(self, form: Form) -> Form:
        """With one exponential in each term. A form does not see that ``exp(1/(x + 1))*exp(x/(x + 1))`` is constant."""
        if not any(atom in self.powers and self.powers[atom].bottom for atom in form.atoms):
            return form
        top = total(map(self.rebuilt, self.summands(form.top)))
        return prod((self.merged(divisor) ** -power for divisor, power in form.bottom.items()), start=top).cancelled()

    def _exp(self, power: Form) -> Form:
        if any(map(self.moves, power.bottom)):
            scale, core = power.primitive
            return self._exp_of_term(core, scale)
        terms = power.summands()
        constant = normal_form(call("exp", total(term for term in terms if not self.moves(term)).cancelled().tree))
        parts = (term.cancelled().primitive for term in terms if self.moves(term))
        return prod((self._exp_of_term(core, scale) for scale, core in parts), start=constant)

    def _exp_of_term(self, core: Form, scale: fmpq) -> Form:
        if depth := self.depth_of(core):
            return self._new(self.iterated_log(depth - 1).atoms[0], scale)
        inner = self.composites.get(core.atoms[0]) if core == Form.term(((core.atoms[0], 1),)) else None
        if inner and inner.formula.op == "log" and abs(scale) <= _HIGHEST_POWER:
            atom = Atom(inner.argument.tree, Role.ROOT, (1, inner.argument))
        else:
            atom = Atom(core.tree, Role.EXPONENTIAL)
        self.powers[atom] = core
        return self._new(atom, scale)

    def _summands(self, polynomial: Form) -> list[Summand]:
        groups: dict[tuple[Form, Monomial], list[Form]] = {}
        for monomial, c in polynomial.terms.items():
            others = tuple((a, e) for a, e in monomial if a in self.moving and not self.is_exponential(a))
            constant = Form.term(tuple(power for power in monomial if power[0] not in self.moving), c)
            groups.setdefault((self.logarithm(monomial), others), []).append(constant)
        return [Summand(c, *key) for key, parts in groups.items() if (c := total(parts))]

    def is_exponential(self, atom: Atom) -> bool:
        return atom in self.depths or atom in self.powers

    def logarithm(self, monomial: Monomial) -> Form:
        """Of the exponentials in a monomial, taken together."""
        return total(
            (self.powers.get(atom) or self.iterated_log(self.depths[atom] + 1)) * e
            for atom, e in monomial
            if self.is_exponential(atom)
        ).cancelled()

    def quotient(self, form: Form) -> tuple[list[Summand], list[tuple[Form, int]]]:
        """The top and the divisors. Each divisor has a term with no exponential, so that none only seems to be fast."""
        top, divisors = form.top, []
        for divisor, power in form.bottom.items():
            first = Form.term(tuple(p for p in min(divisor.terms) if p[0] in self.powers and not p[0].period)).inverse
            top *= first**power
            divisors.append((divisor * first, power))
        return self.summands(top), divisors

    def _is_real(self, form: Form) -> bool:
        """Whether each of its parts is real."""
        if not self.moves(form):
            return self.constants.is_real(form)
        if self.depths_in(form):
            return True
        return all(map(self.is_real, form.bottom)) and all(
            self.constants.is_real(c) and self.is_real(power) and all(self.has_real_values(a) for a, _ in others)
            for c, power, others in self.summands(form.top)
        )

    def has_real_values(self, atom: Atom) -> bool:
        if atom in self.composites:
            return self.composites[atom].is_real
        return isinstance(atom.tree, Symbol) and atom.tree.kind is Kind.REAL

    def rebuilt(self, summand: Summand) -> Form:
        return summand.coefficient * (self.exp(summand.power) if summand.power else UNITY) * Form.term(summand.others)
