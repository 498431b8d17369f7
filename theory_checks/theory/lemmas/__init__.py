"""The lemmas that proofs may use without proving them, one module a topic. Each is tested against Arb.

A lemma is a statement of the language, with the same meaning: wherever its variables are in their domains and its
conditions are defined and true, it is defined and true. It may also use ``Defined``, ``Real``, ``Integer``,
``Implies``, ``Continuous``, ``Analytic`` and the shorthands of ``functions``. ``f in partial(A, B)`` is any function
from a part of A to B, so it stands for any formula in one variable.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple


class Lemma(NamedTuple):
    """Semicolons separate the domains in ``over``, and the conditions in ``given``."""

    name: str
    statement: str
    over: str = ""
    given: str = ""
    source: str = ""
    """Where a classical result may be looked up, or the name by which a reader knows it."""
    use: str = ""
    """When an equation is used from left to right. This and the next two only steer the search: see ``_equations``."""
    near: str = ""
    only: str = ""


@cache
def topic(name: str) -> dict[str, Lemma]:
    """The lemmas of a module, by their full names, such as ``order.squares``. Only those in use are ever loaded."""
    if not (name.isidentifier() and name.islower() and name[0] != "_" and find_spec(f"{__name__}.{name}")):
        return {}
    return {f"{name}.{lemma.name}": lemma for lemma in import_module(f"{__name__}.{name}").LEMMAS}


def find(name: str) -> Lemma | None:
    return topic(name.partition(".")[0]).get(name)
