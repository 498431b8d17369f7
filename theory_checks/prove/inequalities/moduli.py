"""Inequalities with complex values in them, in real terms."""

from ...syntax.settling import meaning
from ...terms.arithmetic import add, multiply
from ...terms.build import call, rebuild, substitute
from ...terms.kinds import kind
from ...terms.tree import ONE, ZERO, Call, Expr, I, Kind, Symbol, as_integer, walk
from ...terms.variables import Variable
from .. import cases, signs
from ..definedness import real_throughout
from ..facts import Facts
from ..proof import Proof
from ..regions import with_news
from ..scope import Scope, resting_on

Parts = tuple[Expr, Expr]


def complex_parts(scope: Scope, goal: Expr) -> list[Expr]:
    takers = (node for node in cases.evaluated_parts(goal) if node.op in ("Abs", "re", "im"))
    return [node for node in takers if not real_throughout(scope, node.args[0])]


def _with_real_sides(scope: Scope, goal: Expr) -> Expr:
    return Call(goal.op, tuple(side if real_throughout(scope, side) else call("re", side) for side in goal.args))


def by_real_parts(scope: Scope, goal: Expr) -> Proof | None:
    """An inequality that is known to be defined, with the moduli and parts of products and functions worked out."""
    plainer = in_real_terms(_with_real_sides(scope, goal), scope.facts, split_sums=False)
    proof = None if plainer is goal else scope.prove(plainer)
    return resting_on([proof], "complex parts", "{}, with moduli and parts worked out", goal)


def by_coordinates(scope: Scope, goal: Expr) -> Proof | None:
    """The same with two real variables for each complex one, if that leaves nothing complex."""
    facts, values = _with_coordinates(scope.facts, goal)
    plainer = in_real_terms(substitute(_with_real_sides(scope, goal), values), facts, split_sums=True)
    if plainer is goal or I in walk(plainer):
        return None
    named = ", ".join(f"{z} = {value}" for z, value in values.items()) or "real and imaginary parts"
    return resting_on([scope.within(facts).prove(plainer)], "complex parts", "{}, with {}", goal, named)


def _with_coordinates(facts: Facts, goal: Expr) -> tuple[Facts, dict[Symbol, Expr]]:
    values: dict[Symbol, Expr] = {}
    found = Facts()
    for variable in facts.variables:
        if (z := variable.symbol).kind is Kind.COMPLEX:
            x, y = (facts.fresh(z, Kind.REAL, goal, *found.symbols, style=part) for part in ("re_{}", "im_{}"))
            values[z] = x + I * y
            found = found.declare(Variable(x)).declare(Variable(y))
        else:
            found = found.declare(variable.map(lambda end: in_real_terms(substitute(end, values), Facts(), True)))
    for condition in facts.conditions:
        condition = substitute(condition, values)
        if condition.op == "!=" and not all(signs.is_real(side, found) for side in condition.args):
            gap = condition.args[0] - condition.args[1]
            condition = call("<", 0, call("re", gap) ** 2 + call("im", gap) ** 2)
        found = with_news(found, in_real_terms(condition, found, split_sums=True))
    return found, values


def in_real_terms(expr: Expr, facts: Facts, split_sums: bool) -> Expr:
    """A tree that is defined and has the same value wherever this one is defined."""
    if not isinstance(expr, Call) or expr.op in ("Piecewise", "and", "or"):
        return expr
    node = rebuild(expr, [in_real_terms(arg, facts, split_sums) for arg in expr.args])
    if node.op in ("Abs", "re", "im") and kind(node.args[0]) is Kind.COMPLEX:
        if node.op == "Abs":
            return _modulus(node.args[0], facts, split_sums)
        return _parts(node.args[0], facts)[node.op == "im"]
    return node


def _modulus(w: Expr, facts: Facts, split_sums: bool) -> Expr:
    def size(part: Expr) -> Expr:
        return _modulus(part, facts, split_sums)

    match w:
        case _ if signs.is_real(w, facts):
            return call("Abs", w)
        case Call("I"):
            return ONE
        case Call("-" | "conjugate", (inner,)):
            return size(inner)
        case Call("*" | "/" | "sqrt", args):
            return rebuild(w, [size(arg) for arg in args])
        case Call("**", (base, exponent)) if signs.is_real(exponent, facts):
            return size(base) ** exponent
        case Call("**", (base, exponent)) if signs.evident(call("<", 0, base), facts):
            return base ** _parts(exponent, facts)[0]
        case Call("**", (base, exponent)) if signs.evident(call("!=", base, 0), facts):
            x, y = _parts(exponent, facts)
            return size(base) ** x * call("exp", -y * call("arg", base))
        case Call("exp", (inner,)):
            return call("exp", _parts(inner, facts)[0])
        case Call("sin" | "cos" as op, (inner,)) if split_sums:
            x, y = _parts(inner, facts)
            return call("sqrt", call(op, x) ** 2 + call("sinh", y) ** 2)
        case Call("sinh" | "cosh" as op, (inner,)) if split_sums:
            x, y = _parts(inner, facts)
            return call("sqrt", call("sinh", x) ** 2 + call(op[:-1], y) ** 2)
        case Call("+" | "log") if split_sums:
            x, y = _parts(w, facts)
            return call("sqrt", x**2 + y**2)
    return call("Abs", w)


def _product(first: Parts, second: Parts) -> Parts:
    def times(a: Expr, b: Expr) -> Expr:
        return ZERO if ZERO in (a, b) else multiply(a, b)

    (a, b), (c, d) = first, second
    return times(a, c) - times(b, d), times(a, d) + times(b, c)


def _parts(w: Expr, facts: Facts) -> Parts:
    if signs.is_real(w, facts):
        return w, ZERO
    if w is I:
        return ZERO, ONE
    if w.op in ("+", "*", "/", "-", "conjugate", "exp", "sin", "cos", "**", "log"):
        parts = [_parts(arg, facts) for arg in w.args]
        x, y = parts[0]
        match w.op:
            case "+":
                return add(*(real for real, _ in parts)), add(*(imaginary for _, imaginary in parts))
            case "*":
                return _products(parts)
            case "-":
                return -x, -y
            case "conjugate":
                return x, -y
            case "/":
                c, d = parts[1]
                return _product((x, y), (1 / c, ZERO) if d is ZERO else (c / (c**2 + d**2), -d / (c**2 + d**2)))
            case "exp":
                return call("exp", x) * call("cos", y), call("exp", x) * call("sin", y)
            case "sin":
                return call("sin", x) * call("cosh", y), call("cos", x) * call("sinh", y)
            case "cos":
                return call("cos", x) * call("cosh", y), -call("sin", x) * call("sinh", y)
            case "log":
                return call("log", call("Abs", w.args[0])), call("arg", w.args[0])
            case "**" if (count := as_integer(w.args[1])) is not None and 0 < abs(count) <= 6:
                return _products([(x, y)] * count) if count > 0 else _parts(1 / w.args[0] ** -count, facts)
    if w.op in ("sinh", "cosh") and (through := meaning(w)):
        return _parts(through, facts)
    return call("re", w), call("im", w)


def _products(factors: list[Parts]) -> Parts:
    return _product(factors[0], _products(factors[1:])) if factors[1:] else factors[0]
