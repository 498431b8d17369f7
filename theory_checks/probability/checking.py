"""Checks a statement without constants through its scalar instances."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import inf

from flint import ctx

from ..budget import Budget
from ..engine import scalar
from ..engine.hunt import Hunt
from ..numerics.values import show
from ..prove.cases import evaluated_parts
from ..prove.facts import Facts
from ..prove.proof import Proof
from ..refute.evaluation import decide
from ..refute.judge import ExactPoint, Judge, Judgement
from ..terms.logic import RELATIONS, at_most, conjuncts
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import FALSE, Expr, Number
from ..verdict import Evidence, Verdict
from .confirmation import fails_as_written
from .coverage import covered
from .dimensions import prove_scalar, prove_statement
from .extrema import in_closed_form
from .instances import Instance, Reduction, read_point
from .knowledge import has, shown
from .vectors import is_vector

_PROOF_WORK, _CASE_WORK = 200_000, 100_000
_QUICK_INSTANCES, _WIDEST = 4, 8
_JOINT = ". Written with several pairs, an expectation must converge absolutely over all of them together"


class Check:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.reduction = statement, Reduction(statement)
        self._pending = self.reduction.searched()
        self._hunts: list[tuple[Instance, Hunt]] = []

    def hunts(self, most: int | None = None) -> Iterator[tuple[Instance, Hunt]]:
        """The search in each instance. An instance is written out only when it is reached."""
        yield from self._hunts[:most]
        for instance in islice(self._pending, most and max(0, most - len(self._hunts))):
            self._hunts.append((instance, Hunt(instance.statement)))
            yield self._hunts[-1]

    def search(self, stage: Callable[[Hunt], Evidence | None], most: int | None = None) -> Evidence | None:
        return self._first_refutation((instance, stage(hunt)) for instance, hunt in self.hunts(most))

    def evidence(self, hints: scalar.Hints) -> Iterator[Evidence]:
        if self.statement.is_scalar:
            yield from scalar.evidence_for(self.statement, hints)
            return
        hinted = (pair for hint in hints for pair in self.reduction.hinted(hint))
        tried = ((instance, Hunt(instance.statement).try_hints([point])) for instance, point in hinted)
        if refuted := self._first_refutation(tried) or self.search(Hunt.quick, _QUICK_INSTANCES):
            yield refuted
        elif proof := self.proof():
            yield proof
        elif not self.reduction.dimensions and self._hunts:
            ((instance, _),) = self._hunts
            # Balls cannot tell that an extremum is exactly at a bound, but its closed form can.
            closed = in_closed_form(instance.statement.formula, Facts.of(instance.statement))
            if closed is not instance.statement.formula:
                instance = replace(instance, statement=replace(instance.statement, formula=closed))
            for found in scalar.evidence_for(instance.statement, hunt=(hunt := Hunt(instance.statement))):
                if found.verdict is Verdict.TESTED:
                    found = replace(found, scope=f"{found.scope}{covered(self.statement, [(instance, hunt)])}")
                yield self._confirmed(instance, found) if found.verdict is Verdict.REFUTED else found
        else:
            searched = self.search(Hunt.quick) or self.search(Hunt.thorough) or self.summary()
            yield searched
            if searched.verdict is Verdict.TESTED:
                yield from (replace(found, points=searched.points) for found in self._certificates())

    def proof(self) -> Evidence | None:
        proof = prove_statement(self.reduction, _PROOF_WORK)
        if proof is None:
            return None
        is_inhabited = any(hunt.finds_member() for _, hunt in self.hunts())
        return Evidence(Verdict.PROVED, proof.method, steps=tuple(proof.lines())) if is_inhabited else self.summary()

    def summary(self) -> Evidence:
        summaries = [hunt.summary() for _, hunt in self.hunts()]
        if points := sum(summary.points for summary in summaries):
            scope = f"{points} point{'s' * (points > 1)}{covered(self.statement, self._hunts)}"
            return Evidence(Verdict.TESTED, "search", scope, points=points)
        reason = "an expectation over a vector could not be reduced to sums and integrals"
        return summaries[-1] if summaries else Evidence(Verdict.UNKNOWN, reason=reason)

    def _certificates(self) -> Iterator[Evidence]:
        """Proves one dimension after another, from its coordinates."""
        reduction, done, is_inhabited = self.reduction, list[Proof](), False
        for width in range(1, _WIDEST + 1):
            for sizes in reduction.sizes(width):
                instance = next(reduction.at(sizes), None)
                if instance is None or not (proof := prove_scalar(instance.statement, _CASE_WORK)):
                    return
                done.append(proof)
                is_inhabited = is_inhabited or Hunt(instance.statement).finds_member()
            steps = ("Each dimension is shown on its own, from the coordinates",)
            if not reduction.sized:
                yield Evidence(Verdict.PROVED, "coordinates", steps=(*steps, *done[0].lines(1)))
            if not reduction.sized or not self._starts_at_zero():
                return
            if self._is_within(width):
                yield Evidence(Verdict.PROVED, "coordinates", steps=steps)
                return
            if width > 1 and is_inhabited:
                ranges = {symbol.name: (0, width) for symbol in reduction.sized}
                scope = ", ".join(f"{name} <= {width}" for name in ranges)
                yield Evidence(Verdict.CERTIFIED, "coordinates", scope, steps=steps, ranges=ranges)

    def _starts_at_zero(self) -> bool:
        return all(self._implied(at_most(0, symbol)) for symbol in self.reduction.sized)

    def _is_within(self, width: int) -> bool:
        return all(self._implied(at_most(symbol, Number(width))) for symbol in self.reduction.sized)

    def _implied(self, goal: Expr) -> bool:
        scalars = tuple(variable for variable in self.statement.variables if not variable.dimension)
        return shown(goal, Facts(scalars).assume(*self.reduction.membership))

    def _first_refutation(self, results: Iterable[tuple[Instance, Evidence | None]]) -> Evidence | None:
        """It is ``unknown`` if it is not confirmed, as the reductions are then in doubt for the later instances too."""
        return next((self._confirmed(instance, found) for instance, found in results if found), None)

    def _confirmed(self, instance: Instance, found: Evidence) -> Evidence:
        """An instance only suggests a counterexample. The statement as written decides."""
        point = read_point(found.witness or {}, instance.statement)
        if fails_as_written(self.statement, *instance.closed(point)):
            return self._in_its_own_terms(instance, found)
        witness = instance.witness(found.witness) if found.witness else {}
        place = " at " * bool(witness) + ", ".join(f"{name} = {value}" for name, value in witness.items())
        reason = f"a reduced form fails{place}, but that was not confirmed on the statement as written: {found.reason}"
        return Evidence(Verdict.UNKNOWN, reason=reason)

    def _in_its_own_terms(self, instance: Instance, found: Evidence) -> Evidence:
        """A refutation of an instance, with the variables and the sides that the author wrote."""
        if found.witness is None:
            return found
        reduct = instance.statement
        point = read_point(found.witness, reduct)
        if len(point) < len(reduct.symbols):
            return replace(found, witness=instance.witness(found.witness))
        judgement, found = Judge(reduct)(point, Budget(inf)), replace(found, witness=instance.witness(found.witness))
        written, reduced = conjuncts(self.statement.formula), conjuncts(reduct.formula)
        if len(written) != len(reduced) or judgement.relation not in reduced:
            return found
        part = written[reduced.index(judgement.relation)]
        shown_part = abridged(self.statement.printed.formula if len(written) == 1 else part)
        if judgement.reason:
            cause = _unmet(judgement, point) or judgement.reason + _JOINT * has(part, "Joint")
            return replace(found, reason=f"{shown_part} is undefined: {cause}")
        if part.op not in RELATIONS or not judgement.sides or any(map(is_vector, part.args)):
            return replace(found, reason=f"{shown_part} is false", values={})
        with ctx.workprec(judgement.bits):
            sides = {abridged(side): show(value) for side, value in zip(part.args, judgement.sides, strict=True)}
        return replace(found, reason=f"{shown_part} is false", values={k: v for k, v in sides.items() if k != v})


def _unmet(judgement: Judgement, point: ExactPoint) -> str | None:
    """The condition of a guard that fails, which says more than that no branch applies."""
    parts = evaluated_parts(judgement.relation) if judgement.relation else ()
    needs = (node.args[1] for node in parts if node.op == "Piecewise" and len(node.args) == 2)
    unmet = next((need for need in needs if decide(need, point) is False), None)
    if unmet is FALSE:
        return "an index, or a parameter of a law or a norm, is out of range"
    return f"it needs {abridged(unmet)}" if unmet else None
