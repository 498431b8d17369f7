"""How each function expands into terms. Every rule is an identity of real numbers under the stated signs."""

from math import ceil, floor

from flint import fmpq

from ...numerics.ranges import fraction, is_finite
from ...syntax.settling import meaning
from ...terms.build import call
from ...terms.kinds import kind
from ...terms.tree import HALF, ONE, PI, ZERO, Call, E, Expr, Kind, Number, as_integer, walk
from ...theory.functions import function
from ..facts import Facts
from ..linear import canonical
from ..signs import is_integer, is_real
from .terms import (
    CONSTANT,
    Expansion,
    Exponent,
    Factored,
    Terms,
    as_constant,
    constant,
    scaled,
    single,
    term_tree,
    total,
    tree,
)

OF_COMPLEX_ARGUMENTS = ("Abs", "re", "im", "arg")
_BY_MEANING = ("sinh", "cosh", "tanh", "atanh", "tan", "acos", "GoldenRatio", "ceiling", "Mod", "fibonacci")
_THROUGH_GAMMA = ("beta", "binomial", "rf")
_SHIFTED = ("gamma", "loggamma", "digamma", "polygamma")
_PARITY = {"sin": -1, "cos": 1, "atan": -1, "asin": -1, "asinh": -1, "erf": -1, "sinc": 1}
_ELEMENTARY = ("+", "*", "-", "/", "**", "sqrt", "log", "exp")
_LONGEST_SHIFT = 8


def expanded(expr: Expr, at: Expansion) -> Terms:
    match expr:
        case Number(value):
            return constant(value)
        case Call("+", parts):
            return total(map(at.terms, parts))
        case Call("-", (inner,)):
            return scaled(at.terms(inner), -1)
        case Call("*", parts):
            return at.product(map(at.terms, parts))
        case Call("/", (top, bottom)):
            return at.times(at.terms(top), _power(bottom, -1, at))
        case Call("sqrt", (inner,)):
            return _power(inner, fraction(HALF.value), at)
        case Call("**", (base, exponent)):
            return _any_power(base, exponent, at)
        case Call("exp", (inner,)):
            return _exponential(at.terms(inner), at)
        case Call("E"):
            return single(Call("exp", (ONE,)))
        case Call("log", (inner,)):
            return _logarithm(inner, at)
        case Call(op, (inner,)) if op in OF_COMPLEX_ARGUMENTS:
            return _of_complex(expr, inner, at)
        case Call(op, args) if op != "Piecewise" and all(kind(arg) <= Kind.COMPLEX for arg in args):
            return _function(Call(op, tuple(map(at.normal, args))), at)
    return single(expr)


def _any_power(base: Expr, exponent: Expr, at: Expansion) -> Terms:
    if (value := as_constant(at.terms(exponent))) is not None:
        return _power(base, fraction(value), at)
    if at.bounds(base).is_positive:
        return _exponential(at.times(at.terms(exponent), _logarithm(base, at)), at)
    if as_constant(at.terms(base)) == -1:
        for shift in (0, 1):
            if is_integer((exponent + shift) / 2, at.facts):
                return constant((-1) ** shift)
    return single(Call("**", (at.normal(base), at.normal(exponent))))


def _power(base: Expr, exponent: Exponent, at: Expansion) -> Terms:
    if exponent == 0:
        return constant(1)
    if exponent.denominator == 1 and 0 < exponent <= 4:
        return at.product([at.terms(base)] * int(exponent))
    coefficient, factors = at.factored(base)
    if not coefficient:
        return {}
    if exponent.denominator == 1:
        size = _number_power(abs(coefficient), exponent, at)
        sign = fmpq(-1 if coefficient < 0 and exponent % 2 else 1)
        return at.times(size, at.monomial({part: power * exponent for part, power in factors.items()}, sign))
    parts = _positive_parts(Factored(coefficient, factors), at, may_vanish=True)
    powers = (at.monomial({part: power * exponent}, fmpq(1)) for part, power in parts)
    return at.product([_number_power(abs(coefficient), exponent, at), *powers])


def _primes(value: fmpq) -> list[tuple[Expr, int]]:
    halves = ((value.p, 1), (value.q, -1))
    pairs = ((p, sign * int(k)) for n, sign in halves for p, k in (n.factor() if n < 2**64 else [(n, 1)]))
    return [(Number(prime), power) for prime, power in pairs]


def _number_power(value: fmpq, exponent: Exponent, at: Expansion) -> Terms:
    return at.monomial({prime: power * exponent for prime, power in _primes(value)}, fmpq(1))


def _positive_parts(product: Factored, at: Expansion, may_vanish: bool) -> list[tuple[Expr, Exponent]]:
    """Powers of bases that are at least 0, whose product times |coefficient| is the given one, itself at least 0."""
    known, unknown = [], []
    sign, is_strict = 1 if product.coefficient > 0 else -1, True
    for base, exponent in product.factors.items():
        values = at.base_range(base, exponent)
        if values.is_nonnegative or values.is_nonpositive:
            known.append((base if values.is_nonnegative else at.normal(-base), exponent))
            sign *= 1 if values.is_nonnegative or exponent % 2 == 0 else -1
            is_strict &= values.is_positive or values.is_negative or exponent < 0 or not may_vanish
        else:
            unknown.append((base, exponent))
    if not unknown:
        return known
    if all(exponent % 2 == 0 for _, exponent in unknown):
        return known + [(Call("Abs", (base,)), exponent) for base, exponent in unknown]
    if not is_strict:  # Where a known factor is 0, the others may have either sign.
        return [(term_tree(product.factors.items(), 1 if product.coefficient > 0 else -1), 1)]
    if len(unknown) == 1:
        [(base, exponent)] = unknown
        return [*known, (base if sign > 0 else at.normal(-base), exponent)]
    return [*known, (term_tree(unknown, sign), 1)]


def _logarithm(inner: Expr, at: Expansion) -> Terms:
    product = at.factored(inner)
    if not product.coefficient:  # Only where the facts have no point.
        return {}
    parts = [*_primes(abs(product.coefficient)), *_positive_parts(product, at, may_vanish=False)]
    return total(scaled(_base_logarithm(base, at), fmpq(*power.as_integer_ratio())) for base, power in parts)


def _base_logarithm(base: Expr, at: Expansion) -> Terms:
    if base.op == "exp":
        return at.terms(base.args[0])
    if base.op == "gamma" and at.bounds(base.args[0]).is_positive:
        return at.terms(Call("loggamma", base.args))
    if _is_positive_lambert(base, at):
        return at.terms(call("log", base.args[0]) - base)
    return single(Call("log", (base,)))


def _is_positive_lambert(node: Expr, at: Expansion) -> bool:
    return node.op == "LambertW" and len(node.args) == 1 and at.bounds(node.args[0]).is_positive


def _exponential(terms: Terms, at: Expansion) -> Terms:
    parts = []
    for monomial, coefficient in terms.items():
        inner, power = term_tree(monomial), fraction(coefficient)
        if _is_positive_lambert(inner, at):
            parts.append(_power(inner.args[0] / inner, power, at))
        else:
            base = inner.args[0] if inner.op == "log" else Call("gamma", inner.args) if inner.op == "loggamma" else None
            parts.append(at.monomial({base or Call("exp", (inner,)): power}, fmpq(1)))
    return at.product(parts)


def _of_complex(node: Expr, inner: Expr, at: Expansion) -> Terms:
    if node.op != "arg" and is_evidently_real_throughout(inner, at):
        values = at.bounds(inner)
        if node.op == "im":
            return {}
        if node.op == "re" or values.is_nonnegative or values.is_nonpositive:
            return scaled(at.terms(inner), 1 if node.op == "re" or values.is_nonnegative else -1)
        node = Call("Abs", (at.normal(inner),))
    tidied = canonical(node)
    parts = tidied.args if tidied.op == "*" and isinstance(tidied.args[0], Number) else (ONE, tidied)
    if len(parts) == 2 and parts[1].op == node.op:
        return at.times(at.terms(parts[0]), single(parts[1]))
    return at.terms(tidied) if isinstance(tidied, Number) else single(node)


def is_evidently_real_throughout(expr: Expr, at: Expansion) -> bool:
    at.budget.spend(2)
    if not is_real(expr, at.facts):
        return False
    if not isinstance(expr, Call) or expr.op in (*OF_COMPLEX_ARGUMENTS, "Piecewise"):
        return True
    return all(kind(arg) > Kind.COMPLEX or is_evidently_real_throughout(arg, at) for arg in expr.args)


def _function(node: Call, at: Expansion) -> Terms:
    """A function whose arguments are in normal form."""
    entry, op = function(node.op, len(node.args)), node.op
    numbers = [arg.value for arg in node.args if isinstance(arg, Number)]
    is_small = all(abs(number) <= 200 for number in numbers)
    exact = entry.exact(*numbers) if entry and entry.exact and len(numbers) == len(node.args) and is_small else None
    if exact is not None:
        return constant(exact)
    if (plainer := _plainer(node, at)) is not None:
        return at.terms(plainer)
    if op in _SHIFTED and (shifted := _shifted(node, at)) is not None:
        return shifted
    if op in _PARITY and (inner := at.terms(node.args[0])) and min(inner.items(), key=_term_order)[1] < 0:
        return scaled(single(Call(op, (tree(scaled(inner, -1)),))), _PARITY[op])
    if op == "floor":
        return _floor(node.args[0], at)
    if node.args and not node.free and (value := _special_value(node, at)):
        return at.terms(value)
    return single(node)


def _special_value(node: Expr, at: Expansion) -> Expr | None:
    """A constant such as atan(1) or zeta(2) in elementary terms."""
    from ...algebra import simplify

    value = simplify(node, Facts(), at.budget)
    is_elementary = all(part.op in _ELEMENTARY or not part.children for part in walk(value))
    return value if is_elementary and is_evidently_real_throughout(value, at) else None


def _term_order(term: tuple[frozenset[tuple[Expr, Exponent]], fmpq]) -> tuple[bool, int]:
    return term[0] == CONSTANT, hash(term_tree(term[0]))


def _floor(inner: Expr, at: Expansion) -> Terms:
    terms = at.terms(inner)
    whole = {m: c for m, c in terms.items() if m != CONSTANT and is_integer(term_tree(m, c), at.facts)}
    whole = total([whole, constant(terms.get(CONSTANT, fmpq(0)).floor())])
    rest = tree(total([terms, scaled(whole, -1)]))
    values = at.bounds(Call("floor", (rest,)))
    return total([whole, constant(int(values.low)) if values.low == values.high else single(Call("floor", (rest,)))])


def _plainer(node: Call, at: Expansion) -> Expr | None:
    """The same value through plainer functions, all of them defined and real here."""
    entry = function(node.op, len(node.args))
    match node:
        case Call(op, args) if op in _BY_MEANING or (op == "harmonic" and len(args) == 1):
            return meaning(node)
        case Call("rgamma", (x,)) if at.bounds(x).is_positive:
            return 1 / call("gamma", x)
        case Call("binomial" | "rf" as op, (x, count)) if (k := as_integer(count)) is not None and 0 <= k <= 8:
            factors = [x + j if op == "rf" else (x - j) / (j + 1) for j in range(k)]
            return Call("*", (ONE, ONE, *factors))
        case Call(op) if op in _THROUGH_GAMMA and (through := meaning(node)):
            gammas = (part for part in through.args if part.op in ("gamma", "rgamma"))
            return through if all(at.bounds(part.args[0]).is_positive for part in gammas) else None
        case Call("sinc", (x,)) if at.bounds(Call("Abs", (x,))).is_positive:
            return call("sin", x) / x
        case Call("factorial2", (n,)) if at.bounds(n + 2).is_positive:
            even = 2 ** (n / 2) * call("gamma", n / 2 + 1)
            return (
                even
                if is_integer(n / 2, at.facts)
                else even * call("sqrt", 2 / PI)
                if is_integer((n + 1) / 2, at.facts)
                else None
            )
        case Call("loggamma", (x,)) if x is HALF:
            return call("log", PI) / 2
        case Call("sin" | "cos" as op, (x,)) if mentions(x, "pi"):
            quarters = 2 * at.normal(x / PI) + int(op == "cos")
            turns = (turn for turn in range(4) if is_integer((quarters - turn) / 4, at.facts))
            return next((Number((0, 1, 0, -1)[turn]) for turn in turns), None)
        case Call("lowergamma" | "uppergamma" as op, (order, x)) if x is ZERO:
            return ZERO if op == "lowergamma" else call("gamma", order)
        case Call("LambertW", (x,)) if x is Call("exp", (ONE,)) or x is E:
            return ONE
        case Call(_, (*parameters, x)) if entry and entry.polynomial and all(isinstance(p, Number) for p in parameters):
            values = [part.value for part in parameters if isinstance(part, Number)]
            if all(abs(value) <= 30 for value in values) and (polynomial := entry.polynomial(*values)) is not None:
                return sum((c * x**k for k, c in enumerate(polynomial.coeffs())), start=Number(0))
    return None


def _shifted(node: Call, at: Expansion) -> Terms | None:
    """The function, by its recurrence, at the least positive shift of its argument that has no negative constant."""
    *order, x = node.args
    low, _, low_open, _ = values = at.bounds(x)
    if not values.is_positive or not is_finite(low):
        return None
    room = floor(low) if low_open else ceil(low) - 1
    steps = min(room, int(at.terms(x).get(CONSTANT, fmpq(0)).floor()))
    if steps == 0 or abs(steps) > _LONGEST_SHIFT:
        return None
    start, sign = at.normal(x - steps), 1 if steps > 0 else -1
    passed = [start + j for j in range(min(steps, 0), max(steps, 0))]
    moved = Call(node.op, (*order, start))
    if node.op == "gamma":
        return at.product([at.terms(moved), *(_power(point, sign, at) for point in passed)])
    return at.terms(moved + sign * sum((_increment(node, point) for point in passed), start=Number(0)))


def _increment(node: Call, x: Expr) -> Expr:
    """The value at x + 1 less that at x: DLMF 5.5.1, 5.5.2 and 5.15.5."""
    if node.op == "polygamma":
        order = node.args[0]
        return Number(-1) ** order * call("gamma", order + 1) / x ** (order + 1)
    return call("log", x) if node.op == "loggamma" else 1 / x


def mentions(expr: Expr, *ops: str) -> bool:
    return any(node.op in ops for node in walk(expr))
