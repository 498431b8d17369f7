"""Audits a property or an experiment: each relation that it gave to ``holds`` is mutated against the same values."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from typing import Any

from flint import acb, arb, fmpq

from ..budget import Budget
from ..suite.declarations import Experiment, Property
from ..suite.python_claims.deciding import Instance, Relations, Truth, exactly, kind_of
from ..suite.python_claims.findings import Relation
from ..suite.python_claims.trial import Trial
from ..suite.wording import counted
from ..syntax.definitions import Definitions
from ..syntax.parser import Parser
from ..syntax.settling import settle
from ..terms.logic import conjuncts
from ..terms.statement import Statement
from ..terms.text import to_text
from ..terms.tree import Kind, Symbol
from ..terms.variables import Variable
from ..verdict import Evidence, Verdict
from .mutations import slips
from .probes import STANDING, Probe
from .sites import Edit
from .survivors import Audit, Fate, effect, explain_simply
from .triviality import changed_relations, says_nothing

Values = Mapping[str, Any]
_BITS, _WORK = 128, 50_000


class _Recorder(Trial):
    """A trial that keeps the values at which each relation was decided."""

    def __init__(self, body: Property | Experiment, definitions: Definitions) -> None:
        super().__init__(body.function, definitions)
        self.seen: dict[str, list[Values]] = {}

    def _take(self, finding: Any, named: Values) -> Iterator[Instance]:
        for instance in super()._take(finding, named):
            if isinstance(finding, Relation):
                self.seen.setdefault(instance.text, []).append(instance.values)
            yield instance


def audit_program(
    body: Property | Experiment, definitions: Definitions, run: Callable[[Trial], Evidence]
) -> Iterator[Audit]:
    audit, recorder = Audit(), _Recorder(body, definitions)
    evidence = run(recorder)
    if evidence.verdict is Verdict.ERROR:
        audit.flag("unfinished", str(evidence.reason))
    elif evidence.verdict not in STANDING:
        audit.flag(evidence.verdict.value, f"the claim is {evidence.verdict}, so it has no audit")
    elif not recorder.seen:
        audit.flag("blind", "it gives no relation to holds(), so there is nothing to mutate")
    else:
        relations = [_Relation(text, instances, definitions) for text, instances in recorder.seen.items()]
        used = {symbol.name for relation in relations for symbol in relation.statement.formula.free}
        for name in sorted({name for relation in relations for name in relation.scope} - used):
            audit.flag("unused variable", f"{name} is passed to holds() and never used")
        for relation in relations:
            relation.audit(audit)
            yield audit
    yield audit


class _Relation:
    def __init__(self, text: str, instances: list[Values], definitions: Definitions) -> None:
        self.text, self.instances, self.relations = text, instances, Relations(definitions)
        self.scope = {name: Symbol(name, _kind([values.get(name) for values in instances])) for name in instances[0]}
        self.printed = Parser(text, self.scope, definitions).formula()
        self.statement = Statement(settle(self.printed), tuple(map(Variable, self.scope.values())))
        budget = Budget(inf)
        points = ({s: _ball(values.get(name, 0)) for name, s in self.scope.items()} for values in instances)
        self.probes = [Probe(point, _BITS, _WORK, budget) for point in points]

    def audit(self, audit: Audit) -> None:
        if any(map(says_nothing, conjuncts(self.statement.formula))):
            audit.flag("vacuous", f"both sides of {self.text} are the same")
        before = audit.refuted
        for edit in slips(self.printed):
            self._examine(edit, audit)
        if audit.refuted == before:
            audit.flag("blind", f"no mutant of {self.text} is refuted")

    def _examine(self, edit: Edit, audit: Audit) -> None:
        text, outcomes = to_text(edit.formula), set()
        for values in self.instances:
            outcomes.add(self.relations.decide(text, values).outcome)
            if outcomes & {Truth.FALSE, Truth.FALSE_IN_FLOATS}:
                audit.refuted += 1
                return
        self._explain(edit, outcomes, audit)

    def _explain(self, edit: Edit, outcomes: set[Truth], audit: Audit) -> None:
        old, new = self.statement.formula, settle(edit.formula)
        changed = changed_relations(old, new)
        fate, count = effect(old, new, self.probes)
        instances = counted(len(self.instances), "instance")
        if explain_simply(audit, edit, self.statement, new, fate, count):
            return
        if fate and effect(old, new, self._elsewhere())[0] is Fate.EQUIVALENT:
            audit.survives(edit, fate, f"its sides have the claim's values in {instances}, and at other values too")
        elif fate:
            audit.survives(edit, Fate.BLIND, f"it is another formula, but has the same values in {instances}")
        elif Truth.UNDECIDED in outcomes:
            audit.survives(edit, Fate.UNSETTLED, "it does not pass, though it is not refuted: it cannot be decided")
        elif any(after.op == "==" for _, after in changed) and Truth.PLAUSIBLE in outcomes and new.op != "or":
            audit.survives(edit, Fate.BLIND, "the values are so small that the change is lost in rounding")
        else:
            least = min(probe.judge(old).margin for probe in self.probes)
            gap = f"; the claim's sides stay {least:.0%} of their total size apart" if 0.01 < least < inf else ""
            audit.survives(edit, Fate.SLACK, f"it says something else, and holds in {instances} too{gap}")

    def _elsewhere(self) -> list[Probe]:
        """Points off the data, at which two formulas that agree only by the choice of examples come apart."""
        probe, moved = self.probes[0], []
        for spread in (fmpq(1, 7), fmpq(5, 3), fmpq(-9, 2)):
            steps = {s: (n + 1 if s.kind is Kind.INTEGER else (n + 1) * spread) for n, s in enumerate(probe.point)}
            moved.append(Probe({s: probe.point[s] + step for s, step in steps.items()}, _BITS, _WORK, probe.budget))
        return moved


def _kind(values: list[Any]) -> Kind:
    if Kind.COMPLEX in map(kind_of, values):
        return Kind.COMPLEX
    return Kind.INTEGER if all(isinstance(value, int) for value in values) else Kind.REAL


def _ball(value: Any) -> Any:
    value = exactly(value)
    return value if isinstance(value, arb | acb) else fmpq(value.numerator, value.denominator)
