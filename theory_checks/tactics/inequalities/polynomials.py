"""Shows that some polynomials cannot all be positive here: by the cones of the orthant, or else by a sum of squares."""

from collections.abc import Sequence

from flint import fmpq

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Exponent, exponent
from ...terms.arithmetic import multiply
from ...terms.logic import at_most, less, negate
from ...terms.tree import FALSE, ONE, ZERO, Call, Expr, Number
from ..context import Context, Stuck
from ..linear import Row, fact_rows
from ..logic import split
from ..signs import factors_of
from .constraints import cleared
from .differences import Coordinates, Signs, by_contradiction
from .squares import by_sums_of_squares

_WORK_A_TERM, _LONGEST_FACTOR, _DEPTH = 6, 1000, 2


def supposing(context: Context, formula: Expr) -> Context:
    """Not among the facts, where it would only slow the cheap tactics."""
    return context.assuming(formula).withholding(formula)


def never_all(context: Context, rows: Sequence[Row]) -> Theorem:
    """``False``, from rows in real variables and their roots."""
    rows = [_without_idle_factors(context, row) for row in rows]
    for row in rows:
        if (value := row.form.rational) is not None and value < 0:
            return context.by(rules.combination, FALSE, ((ONE, row.factors),))
    if not (rows := [row for row in rows if row.form.rational is None]):
        raise Stuck
    conditions = _conditions(context, {atom for row in rows for atom in row.form.atoms})
    for more in [[], conditions][: 1 + bool(conditions)]:
        with context.trying(1 / 2 if more else 1):
            return context.by(rules.remark, "ordering the variables", _on_cones(context, rows + more).conclusion)
    with context.trying(1 / 3):  # Cones fail at a zero with irrational coordinates.
        row, opposite = rows[0], at_most(rows[0].form.tree, ZERO)
        if not rows[1:] and row.relation == "<" and by_sums_of_squares(context.at_depth(_DEPTH), opposite):
            context.by(rules.remark, "sums of squares", opposite)
            return context.by(rules.combination, FALSE, ((ONE, row.factors), (ONE, ((opposite, 1),))))
    raise Stuck


def _conditions(context: Context, atoms: set[Atom]) -> list[Row]:
    """The inequalities among the facts that are not linear, and whose coefficients differ in sign."""
    rows = (cleared(context, row) for row in fact_rows(context) if row.relation != "==")
    return [
        row
        for row in rows
        if row
        and {*row.form.atoms} <= atoms
        and min(row.form.terms.values()) < 0
        and any(sum(e for _, e in monomial) > 1 for monomial in row.form.terms)
    ]


def _without_idle_factors(context: Context, row: Row) -> Row:
    """Those that cannot be negative. Where they vanish, no cone would settle."""
    coefficient, powers = factors_of(row.form)
    idle = {base: (premise, n) for base, n in powers if (premise := _idle(context, base, n))}
    if not idle or row.relation != "<":
        return row
    context.afford(_WORK_A_TERM * len(row.form.terms))
    sign = less(ZERO, multiply(Number(coefficient), *(base**n for base, n in powers if base not in idle)))
    terms = (ONE, row.factors), (ONE, ((negate(sign), 1), *idle.values()))
    supposing(context, negate(sign)).by(rules.combination, FALSE, terms)
    by_contradiction(context, sign, negate(sign))
    return Row.of(sign)


def _idle(context: Context, base: Expr, power: int) -> Expr | None:
    """The premise by which that power is not negative."""
    if power % 2 == 0:
        return Call("Real", (base,))
    is_plain = min(normal_form(base).terms.values()) > 0 and base.size < _LONGEST_FACTOR
    return at_most(ZERO, base) if is_plain and context.holds(at_most(ZERO, base)) else None


def _on_cones(context: Context, rows: Sequence[Row]) -> Theorem:
    """A variable with no known sign is split into cases."""
    units: dict[Atom, Exponent] = {}
    for atom, e in (power for row in rows for monomial in row.form.terms for power in monomial):
        units[atom] = exponent(fmpq(e).gcd(units.get(atom, 1)))
    bases = [Form.term((power,)) for power in units.items()]
    known = (context.holds(less(ZERO, base.tree)) or context.holds(at_most(ZERO, base.tree)) for base in bases)
    allowed = {(), *(base.monomial for base in bases)}
    linear = [row for row in fact_rows(context) if not row.form.bottom and row.form.terms.keys() <= allowed]
    coordinates = Coordinates(context, units, [*linear, *(Row.of(each.conclusion) for each in known if each)])
    if not coordinates.is_complete:
        free = next(base for base in bases if not coordinates.spans(base))
        return split(context, at_most(ZERO, free.tree), FALSE, lambda there, _: _on_cones(there, rows))
    signs = Signs(coordinates, rows)
    if not (orthant := signs.orthant(context)) or not orthant.search(context):
        raise Stuck
    return signs.refuted(context)
