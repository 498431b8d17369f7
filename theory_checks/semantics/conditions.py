"""Where a function is defined, real or analytic, as formulas about its arguments.

Each takes for granted that the arguments themselves are defined.
"""

from functools import lru_cache

from ..syntax.settling import instance, template
from ..terms.build import rebuild
from ..terms.kinds import is_nonnegative, is_real, kind
from ..terms.logic import RELATIONS, all_of, any_of, negate
from ..terms.tree import FALSE, TRUE, ZERO, Binder, Call, Expr, Kind, Number, as_integer
from ..theory.functions import Function, function

_remembered = lru_cache(maxsize=1 << 13)


@_remembered
def defined_when(node: Expr) -> Expr:
    """Enough for the function at the top of the node to have a finite value."""
    if node.op == "hyper":
        return _hyper(node, "x != 1 or re(excess) > 0")
    entry = _entry(node)
    return _condition(entry, entry.defined, node) if entry else TRUE


@_remembered
def undefined_when(node: Expr) -> Expr:
    """Enough for it to have none."""
    if node.op == "hyper":
        upper, lower, x = node.args
        endless = [template("not pole(a)", a=a) for a in upper.args]
        poles = any_of(*(template("pole(b) and x != 0", b=b, x=x) for b in lower.args))
        if len(upper.args) == len(lower.args) + 1:
            poles = any_of(poles, template("x == 1 and re(excess) < 0", x=x, excess=_excess(node)))
        return tidy(all_of(*endless, poles))
    entry = _entry(node)
    return _condition(entry, entry.undefined, node) if entry and entry.undefined else negate(defined_when(node))


@_remembered
def real_when(node: Expr) -> Expr:
    """Enough for a real value, where the arguments are real and the function is defined."""
    if node.op == "hyper":
        return _hyper(node, "x <= 1")
    entry = _entry(node)
    return _condition(entry, entry.real, node) if entry else TRUE


@_remembered
def analytic_when(node: Expr) -> Expr:
    """Enough for the function to be holomorphic in each argument that it has a derivative in."""
    if node.op == "hyper":
        return _hyper(node, "off_cut(1 - x)")
    if node.op == "**" and kind(node.args[1]) is Kind.INTEGER:
        return tidy(template("n >= 0 or x != 0", x=node.args[0], n=node.args[1]))
    if node.op in ("binomial", "rf") and kind(node.args[1]) is Kind.INTEGER:  # A polynomial, or one over another.
        return (
            TRUE
            if node.op == "binomial"
            else tidy(template("k >= 0 or not pole(x + k)", x=node.args[0], k=node.args[1]))
        )
    entry = _entry(node)
    return _condition(entry, entry.analytic or entry.defined, node) if entry else TRUE


@_remembered
def smooth_when(node: Expr) -> Expr:
    """The same along the real line, where the arguments are real: ``Abs`` and ``log`` are smooth at -1."""
    if node.op == "hyper":
        return _hyper(node, "x != 1")
    entry = _entry(node)
    if entry is None or entry.smooth is None or (node.op == "**" and kind(node.args[1]) is Kind.INTEGER):
        return analytic_when(node)
    return _condition(entry, entry.smooth, node)


def _entry(node: Expr) -> Function | None:
    if isinstance(node, Binder) or node.op == "Piecewise":
        raise TypeError(f"{node.op} is not a function of its arguments")
    return function(node.op, len(node.args))


def _condition(entry: Function, text: str, node: Expr) -> Expr:
    return TRUE if text == "True" else tidy(instance(entry, text, node.args))


def _excess(node: Expr) -> Expr:
    upper, lower, _ = node.args
    return sum(lower.args, start=ZERO) - sum(upper.args, start=ZERO)


def _hyper(node: Expr, beyond_the_disc: str) -> Expr:
    upper, lower, x = node.args
    no_pole = all_of(*(template("not pole(b)", b=b) for b in lower.args))
    if len(upper.args) <= len(lower.args):
        return tidy(no_pole)
    ends = [template("pole(a)", a=a) for a in upper.args]
    if len(upper.args) == len(lower.args) + 1:
        ends.insert(0, template(beyond_the_disc, x=x, excess=_excess(node)))
    return tidy(all_of(no_pole, any_of(*ends)))


def tidy(condition: Expr) -> Expr:
    """Drop what kinds and numbers already decide. The result is equivalent wherever the condition is defined."""
    match condition:
        case Call("and" | "or" as op, parts):
            kept = [tidy(part) for part in parts]
            decisive = FALSE if op == "and" else TRUE
            return decisive if decisive in kept else rebuild(condition, kept)
        case Call(op, sides) if op in RELATIONS:
            left, right = map(_plain, sides)
            if isinstance(left, Number) and isinstance(right, Number):
                return TRUE if RELATIONS[op](left.value, right.value) else FALSE
            if left is right or (op == "<=" and left is ZERO and is_nonnegative(right)):
                return TRUE if op in ("<=", "==") else FALSE
            return Call(op, (left, right))
    return condition


def _plain(side: Expr) -> Expr:
    match side:
        case Call("re", (inner,)) if is_real(inner):
            return inner
        case Call("im", (inner,)) if is_real(inner):
            return ZERO
        case Call("floor", (inner,)):
            inner = _plain(inner)
            if isinstance(inner, Number) and as_integer(inner) is None:
                return Number(inner.value.floor())
            return inner if kind(inner) is Kind.INTEGER else Call("floor", (inner,))
    return side
