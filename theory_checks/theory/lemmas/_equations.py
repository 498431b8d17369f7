"""A short way to state an equation that holds wherever its left side is defined, and to say when it is of use.

A variable is complex unless ``over`` says otherwise, and ``i`` and ``j`` are kept for sums. A source that starts with
a digit is a formula of the DLMF. ``Defined(gamma(c))`` is the plainest way to say that ``c`` is not 0, -1, -2, ...

| Use | When the left side is replaced by the right |
| --- | --- |
| value | at once: it only simplifies |
| symmetry | at once, if the last argument looks negative |
| definition | to leave fewer functions |
| recurrence | to move towards another member of the family, which lies at ``near`` or beyond |
| link | to join the family of one of the calls in ``near``, if a member of it occurs |
| product | in each term that has both factors of the left side |
| last resort | when nothing else applies |

With ``only``, it is used only where the variables in that condition are numbers that meet it.
"""

import re
from functools import partial

from ..functions import FUNCTIONS
from . import Lemma

_VARIABLE = re.compile(r"\b(?:nu|[a-hk-z])\b")


def equation(
    name: str, statement: str, source: str = "", given: str = "", over: str = "", *, use: str = "", **hints: str
) -> Lemma:
    declared = {x for domain in over.split(";") for x in _VARIABLE.findall(domain.partition(" in ")[0])}
    others = ", ".join(sorted(set(_VARIABLE.findall(f"{statement} {given}")) - declared))
    domains = "; ".join(filter(None, [others and f"{others} in complexes", over]))
    conditions = "; ".join(filter(None, [f"Defined({statement.partition(' == ')[0]})", given]))
    return Lemma(name, statement, domains, conditions, "DLMF " * source[:1].isdigit() + source, use, **hints)


def meaning(name: str, arity: int = 1) -> str:
    """The equation that a function's record gives it. Where it holds is for the lemma to say."""
    entry = FUNCTIONS[name, arity]
    return f"{name}({', '.join(entry.parameters)}) == {entry.means}".replace("()", "")


value, symmetry, definition, recurrence, link, product, last_resort = (
    partial(equation, use=use)
    for use in ("value", "symmetry", "definition", "recurrence", "link", "product", "last resort")
)
