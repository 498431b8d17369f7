"""Proposes exact values at which an expression may vanish. Whatever comes of them is checked."""

from flint import fmpq, fmpq_poly

from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import call, substitute
from ..terms.tree import PI, ZERO, Call, Expr, I, Number, Symbol, as_integer

_MOST_DEGREE, _MOST_SOLUTIONS = 60, 6
_INVERSES = {
    "-": lambda y: [-y],
    "exp": lambda y: [call("log", y)],
    "log": lambda y: [call("exp", y)],
    "sqrt": lambda y: [y**2],
    "Abs": lambda y: [y, -y],
    "sin": lambda y: [call("asin", y), PI - call("asin", y), -PI - call("asin", y)],
    "cos": lambda y: [call("acos", y), -call("acos", y), 2 * PI - call("acos", y)],
    "tan": lambda y: [call("atan", y), PI + call("atan", y)],
    "atan": lambda y: [call("tan", y)],
    "sinh": lambda y: [call("asinh", y)],
    "cosh": lambda y: [call("acosh", y), -call("acosh", y)],
    "tanh": lambda y: [call("atanh", y)],
    "re": lambda y: [y],
    "im": lambda y: [y * I, 1 + y * I],
    "floor": lambda y: [y],
}


def solutions(expr: Expr, symbol: Symbol, target: Expr = ZERO) -> list[Expr]:
    """Values of the symbol, in terms of the other symbols, at which the expression may equal the target."""
    targets = [target]
    while isinstance(expr, Call) and len(moving := [arg for arg in expr.args if symbol in arg.free]) == 1:
        targets = [inner for outer in targets for inner in _inverted(expr, moving[0], outer)][:_MOST_SOLUTIONS]
        expr = moving[0]
    if expr is symbol:
        return targets
    if not isinstance(expr, Call) or not moving:
        return []
    return [x for target in targets for x in _where_it_recurs(expr, moving, symbol, target)][:_MOST_DEGREE]


def _where_it_recurs(expr: Expr, moving: list[Expr], symbol: Symbol, target: Expr) -> list[Expr]:
    if target is ZERO and expr.op in ("*", "/"):
        return [x for part in moving for x in solutions(part, symbol)]
    difference = expr - target
    polynomial = _polynomial(difference, symbol)
    return _low_degree_roots(difference, symbol) if polynomial is None else roots(polynomial)


def _inverted(node: Expr, inner: Expr, target: Expr) -> list[Expr]:
    others = [arg for arg in node.args if arg is not inner]
    match node.op:
        case "+":
            return [target - call("+", *others)]
        case "*":
            return [ZERO if target is ZERO else target / call("*", *others)]
        case "/" if node.args[0] is inner:
            return [ZERO if target is ZERO else target * others[0]]
        case "/":
            return [others[0] / target]
        case "**" if node.args[0] is inner:
            root = ZERO if target is ZERO else target ** (1 / others[0])
            return [root, -root, -((-target) ** (1 / others[0]))] if root is not ZERO else [root]
        case "**":
            return [call("log", target) / call("log", others[0])]
    return _INVERSES[node.op](target) if node.op in _INVERSES else []


def _low_degree_roots(expr: Expr, symbol: Symbol) -> list[Expr]:
    if expr.size > 200:
        return []
    try:
        slope = derivative(expr, symbol)
        bend = derivative(slope, symbol)
    except NoDerivative:
        return []
    if symbol in bend.free:
        return []
    c, b = (substitute(part, {symbol: ZERO}) for part in (expr, slope))
    if bend is ZERO:
        return [-c / b]
    root = call("sqrt", b**2 - 2 * bend * c)
    return [(root - b) / bend, (-root - b) / bend]


def _polynomial(expr: Expr, symbol: Symbol) -> fmpq_poly | None:
    if expr is symbol:
        return fmpq_poly([0, 1])
    if isinstance(expr, Number):
        return fmpq_poly([expr.value])
    if expr.op not in ("+", "*", "-", "/", "**"):
        return None
    parts = [part for arg in expr.args if (part := _polynomial(arg, symbol)) is not None]
    if len(parts) < len(expr.args):
        return None
    total = parts[0]
    if expr.op == "**":
        n = as_integer(expr.args[1])
        return total**n if n is not None and 0 <= n * max(1, total.degree()) <= _MOST_DEGREE else None
    if expr.op == "/":
        return total / parts[1][0] if parts[1].degree() == 0 else None
    for part in parts[1:]:
        total = total + part if expr.op == "+" else total * part
    return None if total.degree() > _MOST_DEGREE else -total if expr.op == "-" else total


def roots(polynomial: fmpq_poly) -> list[Expr]:
    """The roots of each factor that is linear, quadratic, or a power plus a constant."""
    found: list[Expr] = []
    for factor, _ in polynomial.factor()[1] if polynomial.degree() > 0 else ():
        *lower, leading = factor.coeffs()
        c, *middle = (coefficient / leading for coefficient in lower)
        if len(lower) == 2 and middle[0] != 0:
            root = call("sqrt", middle[0] ** 2 / 4 - c)
            found += [root - middle[0] / 2, -root - middle[0] / 2]
        elif not any(middle):
            root = Number(abs(c)) ** fmpq(1, len(lower))
            found += [root, -root] if middle else [Number(-c)]
    return found
