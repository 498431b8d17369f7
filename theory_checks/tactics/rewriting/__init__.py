"""Equations between terms: how to chain and use them, and the simplifier, which is cheap enough for side conditions.

``identities.reduction.reduced`` goes further, and is for goals.
"""

from .binders import under_binder
from .equations import (
    chained,
    defined_within,
    divisor_is_not_0,
    equal_by_algebra,
    flipped,
    left_side,
    normalised,
    reflexive,
    respelled,
    rewritten,
    rewritten_back,
    right_side,
)
from .passes import Rewrite, rewritten_throughout
from .simplifier import after_simplifying, plainer_value, simplified, simplified_as_it_stands

__all__ = [
    "Rewrite",
    "after_simplifying",
    "chained",
    "defined_within",
    "divisor_is_not_0",
    "equal_by_algebra",
    "flipped",
    "left_side",
    "normalised",
    "plainer_value",
    "reflexive",
    "respelled",
    "rewritten",
    "rewritten_back",
    "rewritten_throughout",
    "right_side",
    "simplified",
    "simplified_as_it_stands",
    "under_binder",
]
