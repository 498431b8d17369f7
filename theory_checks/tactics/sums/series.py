"""A series or a terminating sum of a hypergeometric term, as a hypergeometric function."""

from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...terms.build import call
from ...terms.logic import at_most, unequal
from ...terms.tree import ONE, ZERO, Expr, I, Symbol
from ..closed_forms import decide
from ..context import Stuck
from ..signs import factors_of
from ..univariate import coefficients, denominator, irreducibles, multiplied_out, product_of, value_at
from .operators import Operator, require_defined, whole_number
from .ratios import one_group, step_of

_LATEST_START = 12


def as_hypergeometric(operator: Operator) -> Theorem | None:
    """Any polynomial factor must be a rising factorial. Others are first taken apart, which gives plainer functions."""
    context, k, low = operator.context, operator.k, operator.low
    core, factor = one_group(operator.body, k)
    degree = len(coefficients(top := (factor * multiplied_out(denominator([factor], k))).cancelled(), k)) - 1
    rising = product_of(normal_form(k - low + j + 1) for j in range(degree))
    if k in (top / rising).cancelled().tree.free:
        return None
    if operator.is_finite and not decide(context, at_most(low, operator.high)):
        return operator.law("empty")
    step = step_of(core, k)
    ratio = (step.above * value_at(factor, k, k + 1) / factor / step.below).cancelled()
    z, upper, lower = parameters(value_at(ratio, k, k + low), k)
    require_defined(context, z)
    start = min((n - 1 for n in map(whole_number, lower) if n and 0 < n <= _LATEST_START), default=None)
    if start is None or (start and not _may_start_earlier(operator, z, upper, lower, start)):
        upper, lower, start = [*upper, ONE], [*lower, ONE], 0
    upper, lower = ([canonical(c - start) for c in each] for each in (upper, lower))
    lower.remove(ONE)
    upper.sort(key=lambda u: not context.holds(at_most(u, 0)))
    name = "terminating" if operator.is_finite else "tail" if start else "whole"
    values = {f"{x}{i + 1}": c for x, each in (("u", upper), ("v", lower)) for i, c in enumerate(each)}
    return operator.law(f"hypergeometric_series.{name}_{len(upper)}f{len(lower)}", step.prove, z=z, s=start, **values)


def _may_start_earlier(operator: Operator, z: Expr, upper: list[Expr], lower: list[Expr], count: int) -> bool:
    """Whether the series is what is left of a plainer one after so many terms."""
    context = operator.context
    factors = (unequal(canonical(c - j), 0) for c in (*upper, *lower) for j in range(1, count + 1))
    return (
        not operator.is_finite
        and len(lower) <= 3
        and all(map(context.holds, factors))
        and all(decide(context, unequal(base, 0)) for base, _ in factors_of(normal_form(z).top)[1])
        and z is not ZERO
    )


def parameters(ratio: Form, k: Symbol) -> tuple[Expr, list[Expr], list[Expr]]:
    """A rational function as z times the product of each ``k + u``, over that of each ``k + v``."""
    upper: list[Expr] = []
    lower: list[Expr] = []
    for factor, power in irreducibles(ratio, k).items():
        *others, leading = coefficients(factor, k)
        ratio = (ratio * (leading / factor) ** power).cancelled()
        match [(c / leading).cancelled().tree for c in others]:
            case [shift]:
                shifts = [shift]
            case [c, b]:
                shifts = [canonical(b / 2 + side * I * call("sqrt", c - b**2 / 4)) for side in (1, -1)]
            case _:
                raise Stuck
        (upper if power > 0 else lower).extend(shifts * abs(power))
    return ratio.tree, upper, lower
