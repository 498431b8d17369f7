"""The one judgement: wherever some hypotheses are defined and true, so is a conclusion."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ..semantics.definedness import consequences
from ..terms.logic import RELATIONS
from ..terms.signatures import KIND_CLAIMS, SET_OPS
from ..terms.sorts import IllSorted, check_formula, check_set, shape, sort_of
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import TRUE, Expr, Symbol


class Rejected(Exception):
    """A rule does not apply, or a premise is missing."""


class Premise(NamedTuple):
    """A formula to be proved, perhaps under further assumptions, and perhaps for an arbitrary value of a symbol."""

    formula: Expr
    assuming: tuple[Expr, ...] = ()
    arbitrary: Symbol | None = None


class Inference(NamedTuple):
    conclusion: Expr
    premises: tuple[Premise, ...] = ()
    hypotheses: frozenset[Expr] = frozenset()


def infer(conclusion: Expr, *premises: Expr | Premise) -> Inference:
    """Leaves out a premise that is ``True``, is repeated, or only says that a part of another premise is defined."""
    given = [each for each in premises if isinstance(each, Expr) and each.op not in KIND_CLAIMS]
    kept = []
    for premise in dict.fromkeys(premises):
        if isinstance(premise, Premise):
            kept.append(premise)
        elif not (
            any(premise in consequences(each) for each in given) if premise.op in KIND_CLAIMS else premise is TRUE
        ):
            kept.append(Premise(premise))
    return Inference(conclusion, tuple(kept))


def require(holds: object, cause: str) -> None:
    if not holds:
        raise Rejected(cause)


Rule = Callable[..., Inference]
RULES: dict[str, Rule] = {}
_Rule = TypeVar("_Rule", bound=Rule)


def rule(function: _Rule) -> _Rule:
    """A rule computes, from its data alone, a conclusion and the premises that give it."""
    RULES[function.__name__] = function
    return function


class Step:
    """A rule with its data. It proves nothing until it is given its premises."""

    __slots__ = ("data", "inference", "rule")

    def __init__(self, rule: Rule, *data: Any) -> None:
        if RULES.get(rule.__name__) is not rule:
            raise Rejected(f"{rule.__name__} is not a rule")
        try:
            _check_sorts(data)
            self.rule, self.data, self.inference = rule, data, rule(*data)
            check_formula(self.inference.conclusion)
            for premise in self.inference.premises:
                check_formula(premise.formula)
        except (IllSorted, ArithmeticError) as error:
            raise Rejected(str(error) or "the arithmetic is too large, or divides by 0") from None


def _check_sorts(data: tuple[Any, ...]) -> None:
    for item in data:
        if isinstance(item, Expr):
            (shape if item.op in RELATIONS else check_set if item.op in SET_OPS else sort_of)(item)
        elif isinstance(item, tuple):
            _check_sorts(item)
        elif not isinstance(item, (int, str)):  # A rule reads its data twice, and an iterator would be empty by then.
            raise Rejected(f"a {type(item).__name__} is not data for a rule")


class Theorem:
    """At each point where all the ``hypotheses`` are defined and true, the ``conclusion`` is defined and true."""

    __slots__ = ("conclusion", "hypotheses", "premises", "step")
    conclusion: Expr
    hypotheses: frozenset[Expr]
    premises: tuple["Theorem", ...]

    def __init__(self, step: Step, supplied: Iterable["Theorem"] = ()) -> None:
        """Each premise of the step takes the first of the supplied theorems that concludes it and is still unused."""
        waiting: dict[Expr, list[Theorem]] = {}
        for theorem in supplied:
            waiting.setdefault(theorem.conclusion, []).append(theorem)
        hypotheses, used = step.inference.hypotheses, []
        for formula, assuming, arbitrary in step.inference.premises:
            if not waiting.get(formula):
                raise Rejected(f"{step.rule.__name__} needs a proof of {abridged(formula)}")
            used.append(theorem := waiting[formula].pop(0))
            left = theorem.hypotheses.difference(assuming) if assuming else theorem.hypotheses
            if arbitrary is not None and any(arbitrary in hypothesis.free for hypothesis in left):
                raise Rejected(f"{arbitrary} is not arbitrary, as a hypothesis speaks of it")
            hypotheses = hypotheses if left <= hypotheses else hypotheses | left
        self.step, self.premises = step, tuple(used)
        self.conclusion, self.hypotheses = step.inference.conclusion, hypotheses

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} |- {self.conclusion}"

    def proves(self, statement: Statement, granted: Iterable[Statement] = ()) -> bool:
        hypotheses = self.hypotheses.difference(each.closure for each in granted)
        if not hypotheses and self.conclusion is statement.closure:
            return True
        is_its_formula = not statement.constants and self.conclusion is statement.formula
        return is_its_formula and hypotheses.issubset(statement.hypotheses)

    def derivation(self) -> Iterator["Theorem"]:
        """Each theorem that it rests on once, premises first, and last itself."""
        seen, pending = {self}, [(self, iter(self.premises))]
        while pending:
            for premise in pending[-1][1]:
                if premise not in seen:
                    seen.add(premise)
                    if premise.premises:
                        pending.append((premise, iter(premise.premises)))
                        break
                    yield premise
            else:
                yield pending.pop()[0]

    def named_by(self, *rules: Rule) -> Sequence[str]:
        """The names that its steps by these rules give first, such as those of its lemmas or its oracles."""
        return sorted({theorem.step.data[0] for theorem in self.derivation() if theorem.step.rule in rules})
