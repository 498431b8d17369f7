"""Judges the statement as written at an exact point, believing nothing that was derived for symbolic parameters.

The point goes in first, and the branches that it rules out are dropped. What is left is evaluated from the
definitions: coordinates, densities and masses, and a search over the interval. Only where that decides nothing are
the reductions made, afresh, on these numbers.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf

from ..budget import Budget
from ..prove.facts import Facts
from ..refute.judge import ExactPoint, Judge, Outcome
from ..terms.arithmetic import add
from ..terms.binding import bind
from ..terms.build import call, substitute
from ..terms.logic import at_most, equal, less
from ..terms.statement import Statement
from ..terms.tree import ZERO, Binder, Expr, Kind, Symbol, fresh
from .expectations import standardised, validity, without_expectations
from .extrema import in_closed_form
from .knowledge import cases, guarded, rewritten, shown
from .laws import Law
from .layouts import Runs, written_out
from .projections import projected
from .shapes import Dimensions
from .terms import Unsuited, is_tame
from .vectors import changed, dimensions_of, with_guards

_DEFINITION_WORK, _REDUCTION_WORK = 30_000, 800_000


def fails_as_written(statement: Statement, scalars: ExactPoint, vectors: Mapping[Symbol, Runs]) -> bool:
    """Whether the point is shown to be in the domain, and the formula to be false or undefined there."""
    point, sizes = _Point(scalars, vectors), dimensions_of(statement)
    domain = [
        *(bound for variable in statement.variables if variable.symbol in scalars for bound in variable.bounds),
        *(at_most(1, length) for runs in vectors.values() for length in dict.fromkeys(runs.lengths)),
        *(equal(add(*runs.lengths), sizes[x]) for x, runs in vectors.items()),
        *statement.conditions,
    ]
    return all(map(point.truth, domain)) and point.truth(statement.formula) is False


class _Point:
    def __init__(self, scalars: ExactPoint, vectors: Mapping[Symbol, Runs]) -> None:
        # Under new names, no vector is hidden by a random one.
        names = {x: fresh(x, Kind.VECTOR, style="{}'") for x in vectors}
        self.values = {**scalars, **names}
        self.vectors = {names[x]: runs for x, runs in vectors.items()}
        self.sizes = {x: add(*runs.lengths) for x, runs in self.vectors.items()}

    def truth(self, formula: Expr) -> bool | None:
        """A formula that is undefined is not true. ``None`` if it is not decided."""
        closed = with_guards(substitute(formula, self.values), self.sizes)
        if not closed.free <= self.vectors.keys():
            return None
        closed = rewritten(changed(closed, self.sizes, self._computed), Facts(), lambda *_: None)
        attempts: list[tuple[Callable[[Expr], Expr], float]] = [
            (self._by_definitions, _DEFINITION_WORK),
            (self._by_reductions, _REDUCTION_WORK),
        ]
        for form, work in attempts:
            with suppress(Unsuited):
                if (truth := _evaluated(form(closed), work)) is not None:
                    return truth
        return None

    def _computed(self, node: Expr, _: Dimensions) -> Expr:
        is_known = node.op in ("dot", "norm", "index") and node.free <= self.vectors.keys()
        with suppress(Unsuited):
            return written_out(node, self.vectors) if is_known else node
        return node

    def _by_definitions(self, formula: Expr) -> Expr:
        return rewritten(written_out(formula, self.vectors), Facts(), _definition)

    def _by_reductions(self, formula: Expr) -> Expr:
        scalar = written_out(projected(formula, self.sizes), self.vectors)
        return in_closed_form(without_expectations(scalar, Facts()), Facts())


def _definition(node: Expr, facts: Facts) -> Expr | None:
    """An expectation as the sum over the atoms that have mass, or the integral against the density."""
    if not isinstance(node, Binder) or node.op != "Expect":
        return None
    written = Law(rewritten(node.args[0], facts, _definition))
    law, x, body = standardised(written, node, facts)
    inside = facts.declare(law.support(x))
    body = rewritten(body, inside, _definition)
    assert law.family.weight is not None
    weight = law.formula(law.family.weight, x=x)

    def total(part: Expr) -> Expr:
        if x.kind is Kind.REAL:
            return bind("Integral", x, part * weight, law.low, law.high)
        term = part * weight if shown(less(0, weight), inside) else cases(equal(weight, 0), ZERO, part * weight)
        return bind("Sum", x, term, law.low, law.high)

    return guarded(total(body) if is_tame(body, x) else total(body) + 0 * total(call("Abs", body)), validity(written))


def _evaluated(formula: Expr, work: float) -> bool | None:
    judge, budget = Judge(Statement(formula)), Budget(inf)
    with budget.at_most(work):
        for agreement in (0, 256 if judge.is_costly else 2048):
            if (outcome := judge({}, budget, agreement).outcome) is not Outcome.AGREES:
                return {Outcome.HOLDS: True, Outcome.FAILS: False}.get(outcome)
    return None
