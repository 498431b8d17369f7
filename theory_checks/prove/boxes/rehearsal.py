"""Runs the main methods, so that what they load and set up is not charged to the first statement."""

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
    ("Abs(u)/(3 + u) < Abs(log(2 + u)) + Max(u, 1/9)", "u in [-0.9, 7]", ()),
    ("Abs(sqrt(3 + u) - 1.7 - 0.3*u) <= 6e-2", "u in [-1/2, pi/4]", ()),
    ("u**7/(3 + u**2) - u >= -0.87", "u in [-1, 3]", ()),
    ("u**3*v + v**2*w**2 - u*w + 1.5*(w - u*v)**2 + t**4 - t > -3", "u, v, w, t in [-1, 1]", ()),
    ("cos(u*v)*atan(u)/sqrt(1 + w) + tanh(v - u)*w**(3/2) < 0.3 + cosh(u)", "u, v, w in [0, 1]", ()),
)
_FUNCTIONS = "exp sin cos tan asin acos atan sinh cosh tanh asinh atanh erf erfc"


def warm_up() -> None:
    for length in range(1, LENGTH + 1):
        lower_bounds(arb_poly([1] * length))
    # Each function has rules in the table, which are read when they are first needed.
    touching = [(f"{name}(u/2)/9 + {name}(0)*8/9 <= {name}(0) + u", "u in [0, 1]", ()) for name in _FUNCTIONS.split()]
    for text, over, given in (*touching, *_STATEMENTS):
        statement = parse_statement(text, over, given)
        if proof := prove_on_box(statement.formula, Facts.of(statement), Budget(10**5)):
            list(proof.lines())
