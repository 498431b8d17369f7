"""Many points of a domain in floats, most of them where inequalities are tight. They only steer."""

from collections.abc import Collection, Mapping
from math import prod

import numpy as np

from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import normal_form
from ...terms.logic import at_most
from ...terms.tree import ZERO, Expr, Number, Symbol
from ..context import Context, Stuck
from ..linear import fact_rows
from ..ranges import ranges
from .gaps import is_algebraic

_POINTS, _FEWEST, _MOST_SYMBOLS = 900, 60, 9
_ROUNDING = 1e-14
_SPREADS = (0.02, 0.1, 0.4, 1, 1, 2, 4, 7)


def cloud_of(context: Context, symbols: frozenset[Symbol]) -> "Cloud":
    """Facts that are only supposed do not change it."""
    key = Cloud, symbols, *(fact.conclusion for fact in context.facts)
    return Context(context.search).once(key, lambda: Cloud(context, symbols))


class Cloud:
    """A point is scaled on to the edge of a condition, or to meet an equation."""

    def __init__(self, context: Context, symbols: Collection[Symbol]) -> None:
        self.context, self.symbols = context, sorted(symbols, key=lambda x: x.name)
        if len(symbols) > _MOST_SYMBOLS:
            raise Stuck
        rows = [row for row in fact_rows(context) if row.form.tree.free and row.form.tree.free <= {*symbols}]
        random = np.random.default_rng(0)
        logs = random.normal(size=(len(symbols), _POINTS)) * np.resize(_SPREADS, _POINTS)
        logs[random.integers(len(symbols), size=_POINTS // 3), np.arange(0, _POINTS, 3)] = logs[0, ::3]
        logs += random.normal(size=_POINTS) * np.resize((0, 0.1, 1, 3, 0), _POINTS)
        signs = [(1, 1) if context.holds(at_most(ZERO, x)) else (1, -1) for x in self.symbols]
        self.points = {
            x: np.exp(row) * random.choice(each, _POINTS)
            for x, row, each in zip(self.symbols, logs, signs, strict=True)
        }
        self._estimates: dict[Expr, tuple[np.ndarray, np.ndarray]] = {}
        conditions = [row for row in rows if len({sum(e for _, e in m) for m in row.form.terms}) > 1]
        for row in sorted(conditions, key=lambda row: row.relation != "==")[:1]:
            self._scale_to(row.form, slice(None) if row.relation == "==" else slice(0, None, 2))
        sizes = [self.values(row.form) for row in rows]
        met = (abs(v) < 1e-9 if r.relation == "==" else v > -1e-12 for r, v in zip(rows, sizes, strict=True))
        kept = np.all([np.full(_POINTS, True), *met], 0)
        if np.count_nonzero(kept) < _FEWEST:
            raise Stuck
        self.points = {x: values[kept] for x, values in self.points.items()}

    def _scale_to(self, form: Form, chosen: slice) -> None:
        """By bisection, on the logarithm of the scale."""
        start, scales = self.points, np.zeros(_POINTS)
        self.points = {x: values * np.exp(-30) for x, values in start.items()}
        sign_near_0 = np.sign(self.values(form))
        for step in 30 / 2.0 ** np.arange(1, 58):
            self.points = {x: values * np.exp(scales) for x, values in start.items()}
            scales[chosen] += np.where(np.sign(self.values(form)) == sign_near_0, step, -step)[chosen]

    def values(self, form: Form, swap: Mapping[Symbol, Symbol] = {}) -> np.ndarray:
        atoms = {atom: self._atom(atom, swap) for atom in form.atoms}
        zero = 0 * self.points[self.symbols[0]]

        def top(part: Form) -> np.ndarray:
            terms = (prod((atoms[a] ** float(e) for a, e in m), start=zero + float(c)) for m, c in part.terms.items())
            return sum(terms, start=zero)

        with np.errstate(all="ignore"):
            return top(form) / prod(top(factor) ** n for factor, n in form.bottom.items())

    @np.errstate(all="ignore")
    def signs(self, term: Expr) -> np.ndarray:
        """Of an algebraic term. It is 0 where rounding leaves a doubt."""
        value, error = self._estimate(term)
        return np.where(abs(value) > error, np.sign(value), 0)

    def _estimate(self, term: Expr) -> tuple[np.ndarray, np.ndarray]:
        """The values, and their errors to the first order."""
        if term not in self._estimates:
            self.context.budget.spend(1 + len(term.args))
            zero, parts = 0 * self.points[self.symbols[0]], [*map(self._estimate, term.args)]
            if isinstance(term, Number) or term in self.points:
                value, error = zero + float(term.value) if isinstance(term, Number) else self.points[term], zero
            elif term.op in ("+", "-"):
                value = sum(v for v, _ in parts) * (1 if term.op == "+" else -1)
                error = sum(e for _, e in parts)
            elif term.op in ("*", "/", "**", "sqrt"):
                usual: dict[str, list[float]] = {"*": [1] * len(parts), "/": [1, -1], "sqrt": [0.5]}
                powers = usual.get(term.op) or [parts.pop()[0][0]]
                value = prod(v**n for (v, _), n in zip(parts, powers, strict=True))
                error = abs(value) * sum(abs(n * e / v) for (v, e), n in zip(parts, powers, strict=True))
            else:
                raise Stuck
            self._estimates[term] = value, np.nan_to_num(error) + _ROUNDING * abs(value)
        return self._estimates[term]

    def _atom(self, atom: Atom, swap: Mapping[Symbol, Symbol]) -> np.ndarray | float:
        if atom.role is Role.ROOT:
            return self.values(normal_form(atom.tree), swap)
        if isinstance(atom.tree, Symbol) and atom.role is Role.PLAIN:
            return self.points[swap.get(atom.tree, atom.tree)]
        if not is_algebraic(atom) or not (values := ranges(self.context).range(Form.term(((atom, 1),)).tree)):
            raise Stuck
        return float(values.low)
