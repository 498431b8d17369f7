"""A condition such as ``a*b + b*c + c*a + a*b*c == 4`` says that some fractions have a fixed sum, here ``2/(a + 2)``.

With those for the variables, the condition is linear. This finds the classical substitutions like ``a = 2*x/(y + z)``.
"""

from math import gcd

from flint import fmpq, fmpq_poly

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...terms.arithmetic import add, multiply
from ...terms.build import call, substitute
from ...terms.logic import at_most, less
from ...terms.tree import ONE, ZERO, Call, Expr, Kind, Number
from ..context import Context, Method
from ..linear import Row
from .gaps import variables_of
from .homogenising import by_degree, conditions_on
from .substitution import in_new_variables


def in_fractions(context: Context, goal: Expr, then: Method) -> Theorem | None:
    """``None`` if no condition is of that kind."""
    symbols = variables_of(goal)
    if len(symbols) < 3 or not all(context.holds(at_most(ZERO, x)) for x in symbols):
        return None
    for row in (row for row in conditions_on(context, goal) if len(by_degree(row.form)) > 2):
        if any(type(e) is not int for monomial in row.form.terms for _, e in monomial):
            continue
        m = gcd(*(e for monomial in row.form.terms for _, e in monomial))
        powers = [x**m for x in symbols]
        highest, second, third = (
            row.form.terms.get(normal_form(multiply(*powers[k:])).monomial or (), 0) for k in range(3)
        )
        for shift in (root for root, _ in fmpq_poly([third, -2 * second, highest]).roots() if root > 0):
            factor = (second - shift * highest) / shift
            fractions = [shift / (power + shift) for power in powers]
            shifted = [power + shift for power in powers]
            if factor and normal_form((factor * add(*fractions) + highest) * multiply(*shifted)) == row.form:
                return _changed(context, goal, row, m, shift, factor, -highest / factor, then)
    return None


def on_cosines(context: Context, goal: Expr) -> Row | None:
    """A condition like ``a**2 + b**2 + c**2 + a*b*c == 4``, which twice the cosines of a triangle's angles meet."""
    symbols = variables_of(goal)
    shape = normal_form(add(*(x**2 for x in symbols), multiply(*symbols), ONE)).terms.keys()
    rows = conditions_on(context, goal) if len(symbols) == 3 else ()
    return next((row for row in rows if row.form.terms.keys() == shape), None)


def in_quotients(context: Context, goal: Expr, row: Row, then: Method) -> Theorem:
    """In ``b*c/a`` and its like, such a condition is one on fractions. The variables must be positive."""
    symbols = variables_of(goal)
    names = [context.fresh(f"q_{n + 1}", Kind.REAL, goal) for n in range(3)]
    values = {q: symbols[k - 1] * symbols[k - 2] / symbols[k] for k, q in enumerate(names)}
    squares = {x: names[k - 1] * names[k - 2] for k, x in enumerate(symbols)}
    monomials = {ONE: ONE, multiply(*symbols): multiply(*names), **{x**2: square for x, square in squares.items()}}
    terms = (Number(row.form.terms[normal_form(old).monomial or ()]) * new for old, new in monomials.items())
    condition = Call(row.relation, (ZERO, substitute(add(*terms), values)))
    known = [context.by(rules.combination, condition, ((ONE, row.factors),))]
    known += [context.prove(less(ZERO, value)) for value in values.values()]
    changes = {x: call("sqrt", square) for x, square in squares.items()}
    there = context.without([premise for premise, _ in row.factors])
    return in_new_variables(there, goal, values, changes, known, then)


def _changed(
    context: Context, goal: Expr, row: Row, m: int, shift: fmpq, factor: fmpq, whole: fmpq, then: Method
) -> Theorem:
    """The fractions add up to the whole. If that exceeds 1, their distances from 1 are the better variables."""
    symbols = variables_of(goal)
    names = [context.fresh(f"u_{n + 1}", Kind.REAL, goal) for n in range(len(symbols))]
    is_small = whole <= 1
    values = {u: (shift if is_small else x**m) / (x**m + shift) for u, x in zip(names, symbols, strict=True)}
    changes = {
        x: (shift * (1 - u) / u if is_small else shift * u / (1 - u)) ** Number(fmpq(1, m))
        for u, x in zip(names, symbols, strict=True)
    }
    added = add(*values.values())
    linear = Call(row.relation, (ZERO, factor * (added - whole if is_small else len(symbols) - whole - added)))
    divisors = tuple((less(ZERO, x**m + shift), -1) for x in symbols)
    known = [context.by(rules.combination, linear, ((ONE, row.factors + divisors),))]
    for pair in (pair for value in values.values() for pair in ((ZERO, value), (value, ONE))):
        known.append(context.holds(less(*pair)) or context.prove(at_most(*pair)))
    there = context.without([premise for premise, _ in row.factors])
    return in_new_variables(there, goal, values, changes, known, then)
