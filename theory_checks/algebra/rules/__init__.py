"""The table of rules. Where a rule's left side is defined and its condition holds, the right side is defined and equal.

A test checks that of every rule, in ball arithmetic.
"""

from . import bessel, elementary, gamma, hypergeometric, polynomials, zeta
from .rule import Rule, Stage

_TOPICS = (elementary, gamma, zeta, polynomials, bessel, hypergeometric)
RULES: list[Rule] = [rule for topic in _TOPICS for rule in topic.RULES]
TABLE: dict[tuple[Stage, str], list[Rule]] = {}
for _rule in RULES:
    TABLE.setdefault((_rule.stage, _rule.head), []).append(_rule)

__all__ = ["RULES", "TABLE", "Rule", "Stage"]
