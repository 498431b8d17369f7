"""A theorem as a proof to be read."""

from collections.abc import Iterator

from ..kernel import rules
from ..kernel.theorem import Theorem
from ..oracles import consult
from ..terms.signatures import KIND_CLAIMS


def method_of(theorem: Theorem) -> str:
    """The name of its outermost step."""
    for each in reversed(list(theorem.derivation())):
        if each.step.rule is rules.remark:
            return each.step.data[0]
        if each.step.rule is rules.oracle and (account := consult(*each.step.data)):
            return account.method
    return "evident"


def explained(theorem: Theorem) -> list[str]:
    """One line a step, indented under the step that it supports."""
    return list(_lines(theorem, 0, set())) or [f"{theorem.conclusion}, by its form"]


def _lines(theorem: Theorem, depth: int, seen: set[Theorem]) -> Iterator[str]:
    rule, data = theorem.step.rule, theorem.step.data
    if theorem in seen or (depth and theorem.conclusion.op in KIND_CLAIMS):
        return
    seen.add(theorem)
    if rule is rules.oracle and (account := consult(*data)):
        yield from ("  " * depth + line for line in account.lines)
    elif rule in (rules.remark, rules.lemma):
        yield f"{'  ' * depth}{theorem.conclusion}, by {data[0]}"
        depth += 1
    for premise in theorem.premises:
        yield from _lines(premise, depth, seen)
