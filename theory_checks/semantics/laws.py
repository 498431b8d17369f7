"""What the record of a law says, for a law with given parameters."""

from functools import cache

from ..syntax.reading import parse_lemma
from ..terms.build import substitute
from ..terms.logic import all_of
from ..terms.sorts import shape
from ..terms.statement import Statement
from ..terms.tree import Binder, Expr, Symbol
from ..theory.laws import RECORDS
from .definedness import has


@cache
def _read(name: str) -> Statement:
    """The formula compares the mean of the weight with 0. The one condition is what is sure of the variable."""
    law = RECORDS[name]
    over = law.over.split(";") if law.over else []
    return parse_lemma(f"{law.mean(law.weight or '1')} == 0", over, [law.surely("False"), law.weighted_if or "True"])


def parameters(law: Expr) -> dict[Symbol, Expr]:
    """The value of each variable of the record."""
    symbols = _read(law.op).symbols
    return dict(zip(symbols, (*(size for arg in law.args for size in shape(arg)), *law.args), strict=True))


def is_valid(law: Expr) -> Expr:
    values = parameters(law)
    bounds = (substitute(bound, values) for variable in _read(law.op).variables for bound in variable.bounds)
    return all_of(*(has(value, x.kind) for x, value in values.items()), *bounds)


def support(law: Expr) -> Expr:
    return substitute(_read(law.op).conditions[0].args[0], parameters(law))


def is_sure(law: Expr, x: Symbol) -> Expr | None:
    """What holds of the variable besides being in the support."""
    surely = _read(law.op).conditions[0]
    assert isinstance(surely, Binder)
    within = surely.body.args[0] if surely.body.op == "Implies" else None
    return within and substitute(within, {**parameters(law), surely.variable: x})


def weight(law: Expr, x: Expr) -> Expr:
    mean = _read(law.op).formula.args[0]
    assert isinstance(mean, Binder)
    return substitute(mean.body, {**parameters(law), mean.variable: x})


def has_weight(law: Expr) -> Expr:
    return substitute(_read(law.op).conditions[1], parameters(law))
