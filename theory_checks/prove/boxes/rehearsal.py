"""Runs the main methods once, so that what they load and set up is not charged to the first statement."""

from flint import arb_poly

from ...budget import Budget
from ...language import parse_statement
from ..facts import Facts
from .goals import prove_on_box
from .taylor import LENGTH, lower_bounds

_STATEMENTS = (
    ("Abs(u)*cos(u)*atan(u) <= sqrt(2 + u)*log(3 + u)*exp(u/9)/(2 + u**2)", "u in [-1, 1]", ()),
    ("sin(u)/u <= pi*u/(pi*u + u**9)", "u in (0, 1]", ()),
    ("u*v*(1 - u - v)/(1 + u) <= 0.03", "u, v in [0, 1]", ()),
    ("u**4 + v**4 + 2 >= 4*u*v", "u, v in [0, 3]", ()),
    ("sin(u)*exp(v) <= 1.25 + log(1 + u*v)", "u, v in [0, 1]", "u**2 + v**2 <= 1"),
    ("exp(u) >= exp(v)*(1 + u - v)", "u, v in [0, 1]", ()),
)


def warm_up() -> None:
    for length in range(1, LENGTH + 1):
        lower_bounds(arb_poly([1] * length))
    for text, over, given in _STATEMENTS:
        statement = parse_statement(text, over, given)
        prove_on_box(statement.formula, Facts.of(statement), Budget(10**5))
