"""Shows that a claim's gap is defined and real on its region."""

from collections.abc import Callable

from ...semantics.conditions import defined_when, real_when, tidy
from ...terms.build import substitute
from ...terms.logic import all_of, any_of, at_most, less, unequal
from ...terms.tree import FALSE, TRUE, ZERO, Call, Expr, Number, Symbol, as_integer
from ..proof import Proof, all_proved
from .claims import Claim, Settle, Sign
from .intervals import DECREASING, INCREASING


def show_defined(claim: Claim, settle: Settle) -> list[Proof] | None:
    """The steps that it takes. Inner nodes come first, so each step may take its own gap to be defined."""
    doubtful = [node for node in claim.tape.partial if not _evidently_defined(node, claim)]
    conditions = dict.fromkeys(_real_valued_when(node) for node in doubtful)
    return all_proved(show_condition(condition, claim, settle) for condition in conditions if condition is not TRUE)


def _evidently_defined(node: Expr, claim: Claim) -> bool:
    if node.op not in ("/", "**") and node.op not in INCREASING and node.op not in DECREASING:
        return False
    low, high = claim.enclosures[claim.tape.places[node.args[node.op == "/"]]]
    if node.op in ("/", "**"):
        return bool(low > 0 or (high < 0 and node.op == "/"))
    (start, end), _ = INCREASING.get(node.op) or DECREASING[node.op]
    return bool((start < low or (start == low and node.op == "sqrt")) and (high < end or not end.is_finite()))


def _real_valued_when(node: Expr) -> Expr:
    if node.op == "/":
        return unequal(node.args[1], ZERO)
    if node.op == "log":
        return less(ZERO, node.args[0])
    if node.op != "**":
        return on_real_arguments(lambda call: all_of(defined_when(call), real_when(call)), node)
    base, exponent = node.args
    if as_integer(exponent) is not None:
        return unequal(base, ZERO)
    if isinstance(exponent, Number):
        return (at_most if exponent.value > 0 else less)(ZERO, base)
    return any_of(less(ZERO, base), all_of(less(ZERO, exponent), at_most(ZERO, base)))


def on_real_arguments(condition: Callable[[Expr], Expr], node: Expr) -> Expr:
    """One of the table's conditions for a node whose arguments are known to be real."""
    names = {arg: Symbol(f"(real {position})") for position, arg in enumerate(node.args) if arg.free}
    general = condition(Call(node.op, tuple(names.get(arg, arg) for arg in node.args)))
    return substitute(tidy(general), {name: arg for arg, name in names.items()})


def show_condition(condition: Expr, claim: Claim, settle: Settle) -> Proof | None:
    """Proves, on the region of the claim, a condition whose parts are all defined there."""
    op, parts = condition.op, condition.args
    if op in ("<", "<="):
        return settle(claim.about(*Sign.of(condition)))
    if op == "!=":
        return show_condition(any_of(less(*reversed(parts)), less(*parts)), claim, settle)
    if op == "or":
        return next(filter(None, (show_condition(part, claim, settle) for part in parts)), None)
    if condition is FALSE or op == "==":
        return None
    proofs = all_proved(show_condition(part, claim, settle) for part in parts)
    return None if proofs is None else Proof("intervals", "{}", (condition,), tuple(proofs))
