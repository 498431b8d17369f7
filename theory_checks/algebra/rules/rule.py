"""An equation of the table, and when it is used."""

from enum import Enum, auto
from functools import partial
from typing import NamedTuple


class Stage(Enum):
    VALUE = auto()
    """At once: it only simplifies."""
    SYMMETRY = auto()
    """At once, if the last argument looks negative."""
    DEFINITION = auto()
    """To leave fewer functions."""
    RECURRENCE = auto()
    """To move towards another member of the family, which lies at ``near`` or beyond."""
    LINK = auto()
    """To join the family of one of the calls in ``near``, which semicolons separate, if a member of it occurs."""
    PRODUCT = auto()
    """To each term that has both factors of the left side."""
    LAST_RESORT = auto()
    """When nothing else applies."""


class Rule(NamedTuple):
    """``L``, ``M`` and ``Q`` match rational numbers only, and ``N`` is the denominator of ``Q``.

    ``w`` is either square root of ``root_of``. A source that starts with a digit is a formula of the DLMF.
    """

    stage: Stage
    equation: str
    source: str
    when: str = "True"
    near: str = ""
    root_of: str = ""

    @property
    def left(self) -> str:
        return self.equation.partition(" == ")[0]

    @property
    def right(self) -> str:
        return self.equation.partition(" == ")[2]

    @property
    def head(self) -> str:
        return self.left.partition("(")[0] if self.left[0] != "x" else "**"

    def __str__(self) -> str:
        root = f", with w**2 == {self.root_of}" if self.root_of else ""
        denominator = ", with N the denominator of Q" if "N" in self.right else ""
        condition = "" if self.when == "True" else f", where {self.when}"
        return f"{self.equation}{root}{denominator}{condition} ({'DLMF ' * self.source[0].isdigit()}{self.source})"


value, symmetry, definition, recurrence, link, product, last_resort = (partial(Rule, stage) for stage in Stage)
