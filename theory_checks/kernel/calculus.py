"""The rules for derivatives and continuity. What follows from them, such as the mean value theorem, is a lemma.

``log(u)`` is smooth at ``u == -1`` if u stays real, though not if u crosses the cut. So each rule is told, in
``on_the_line``, the calls whose operands stay real although their form does not show it, and asks for a proof of that.
The cuts of ``atan`` and ``asinh`` lie on the imaginary axis. For a derivative, ``u**2`` among those calls says that
their operand u stays on one of the two axes.
"""

from collections.abc import Callable, Iterator

from ..polynomial.normal import canonical
from ..semantics.calculus import NoDerivative, derivative, has_a_rule, is_in_the_table, partial
from ..semantics.conditions import analytic_when, real_when, smooth_when
from ..semantics.definedness import defined, integer, operands, real
from ..terms.build import body_at, replace, substitute
from ..terms.kinds import is_real, kind
from ..terms.logic import all_of, any_of, at_most, branches, equal, for_all, implies, negate, unequal
from ..terms.sets import integer_range
from ..terms.tree import ONE, TRUE, Binder, Expr, Kind, Symbol, fresh
from ..theory.functions import function
from .theorem import Inference, Rejected, infer, require, rule

_FIELD_OPERATIONS = ("+", "*", "-", "/")
_OF_COMPLEX_OPERANDS = ("re", "im", "conjugate", "Abs")
WITH_IMAGINARY_CUTS = ("atan", "asinh")


@rule
def differentiation(node: Binder, on_the_line: tuple[Expr, ...]) -> Inference:
    """The first derivative, by the table and the chain rule. That of a part with no rule is left standing."""
    require(node.op == "Derivative" and node.args[1] is ONE, "this is not a first derivative")
    x = node.variable
    slope = substitute(_formal(node), {x: node.args[0]})
    regular = _regular(node, on_the_line, lambda part: defined(Binder("Derivative", x, part, (x, ONE))))
    return infer(equal(node, slope), *regular, defined(slope))


@rule
def analyticity(formula: Binder, on_the_line: tuple[Expr, ...]) -> Inference:
    """Near the point, the body is the sum of a power series in the variable, which is real or complex."""
    require(formula.op == "Analytic", "this is not a claim of analyticity")
    x = formula.variable
    return infer(formula, *_regular(formula, on_the_line, lambda part: Binder("Analytic", x, part, (x,))))


@rule
def higher_derivative(node: Binder, on_the_line: tuple[Expr, ...]) -> Inference:
    """Of an analytic function, the derivative of order n is that of order n - 1 of its derivative."""
    require(node.op == "Derivative", "this is not a derivative")
    x, (point, order), slope = node.variable, node.args, _formal(node)
    return infer(
        equal(node, Binder("Derivative", x, min(slope, canonical(slope), key=lambda e: e.size), (point, order - 1))),
        *_regular(node, on_the_line, lambda part: Binder("Analytic", x, part, (x,))),
        Binder("Analytic", x, slope, (point,)),
        integer(order),
        at_most(1, order),
    )


@rule
def continuity(formula: Binder, on_the_line: tuple[Expr, ...]) -> Inference:
    """On a real interval, a function of continuous operands is continuous if it has no jump at their values.

    So is anything that has a derivative at each point.
    """
    require(formula.op == "Continuous", "this is not a claim of continuity")
    x, body, (domain,) = formula.variable, formula.body, formula.args
    if x in body.free and not is_in_the_table(body):
        return infer(formula, for_all(x, domain, defined(Binder("Derivative", x, body, (x, ONE)))))
    parts = moving_parts(body, x)
    no_jumps = (_no_jump(node, x, node in on_the_line) for node in parts if is_in_the_table(node))
    pointwise = all_of(defined(body), *no_jumps)
    return infer(
        formula,
        *(Binder("Continuous", x, node, (domain,)) for node in parts if not is_in_the_table(node)),
        TRUE if pointwise is TRUE else for_all(x, domain, pointwise),
    )


def moving_parts(body: Expr, x: Symbol) -> list[Expr]:
    """The nodes that depend on x, children first, as far down as the table's functions reach."""
    found: dict[Expr, None] = {}

    def visit(node: Expr) -> None:
        if x in node.free and node is not x and node not in found:
            for arg in operands(node) if is_in_the_table(node) else ():
                visit(arg)
            found[node] = None

    visit(body)
    return list(found)


def _no_jump(node: Expr, x: Symbol, on_the_line: bool) -> Expr:
    is_power = node.op == "**" and x not in node.args[1].free
    if node.op in (*_FIELD_OPERATIONS, *_OF_COMPLEX_OPERANDS, "Max", "Min"):
        return TRUE
    if node.op == "sqrt" or is_power:
        if is_power and kind(node.args[1]) is Kind.INTEGER:
            return TRUE
        return real(node.args[0]) if on_the_line or is_real(node.args[0]) else analytic_when(node)
    smooth = _smooth(node, x, on_the_line)
    if not (on_the_line or all(map(is_real, operands(node)))):
        return smooth
    entry = function(node.op, len(node.args))
    if entry and entry.monotone and entry.real != "True":  # Where it is real it is continuous, as asin is at 1.
        smooth = any_of(_of_real_operands(real_when, node), smooth)
    return all_of(*map(real, operands(node)), smooth)


def _formal(node: Binder) -> Expr:
    try:
        return derivative(node.body, node.variable, table_only=True)
    except NoDerivative as error:
        raise Rejected(f"the table has no derivative of {error}") from None


def _regular(node: Binder, on_the_line: tuple[Expr, ...], without_a_rule: Callable[[Expr], Expr]) -> list[Expr]:
    """What makes the body differentiable, or analytic, at the point."""
    x, point = node.variable, node.args[0]
    require(has_a_rule(node.body, x), "the table does not know this function")

    def conditions(body: Expr) -> Iterator[Expr]:
        for part in moving_parts(body, x):
            if not has_a_rule(part, x):
                yield without_a_rule(part)
            elif part.op == "Piecewise":
                for position, (value, condition) in enumerate(branches(part)):
                    if (needed := all_of(*conditions(value))) is not TRUE:
                        yield implies(all_of(*map(negate, part.args[1 : 2 * position : 2]), condition), needed)
            elif isinstance(part, Binder) and part.op == "Sum":
                if (needed := all_of(*conditions(part.body))) is not TRUE:
                    yield for_all(part.variable, integer_range(*part.args), needed)
            elif isinstance(part, Binder):
                for end in (end for end in part.args if x in end.free):
                    yield from (*conditions(end), *stays_real(end, x))
                    yield Binder("Analytic", part.variable, part.body, (end,))
            elif part.op in WITH_IMAGINARY_CUTS and (square := part.args[0] ** 2) in on_the_line:
                form = canonical(square)  # It may have parts that the operand hides, such as the entries of a vector.
                yield from (*(() if is_real(form) else conditions(form)), *stays_real(form, x), unequal(1 + square, 0))
            else:
                yield from (each for arg in operands(part) if part in on_the_line for each in stays_real(arg, x))
                yield _smooth(part, x, part in on_the_line)

    at_the_point = (substitute(condition, {x: point}) for condition in conditions(node.body))
    return [real(point) if x.kind is Kind.REAL else defined(point), defined(body_at(node, point)), *at_the_point]


def _smooth(node: Expr, x: Symbol, on_the_line: bool) -> Expr:
    """For the function at the top alone, where it is defined."""
    if node.op in _FIELD_OPERATIONS:
        return TRUE
    if node.op == "**" and (x not in node.args[0].free or kind(node.args[1]) is Kind.INTEGER):
        return unequal(node.args[0], 0) if x in node.args[1].free else TRUE
    try:
        for position, arg in enumerate(node.args):
            if x in arg.free and (node.op, len(node.args)) != ("zeta", 1):
                partial(node, position)
    except NoDerivative:
        raise Rejected(f"the table does not say that {node.op} is analytic in this operand") from None
    if x.kind is not Kind.REAL:
        return analytic_when(node)
    if on_the_line:
        return _of_real_operands(smooth_when, node)
    along_the_line = node.op in _OF_COMPLEX_OPERANDS or all(map(is_real, operands(node)))
    return smooth_when(node) if along_the_line else analytic_when(node)


def stays_real(tree: Expr, x: Symbol) -> list[Expr]:
    """Real at the point is not enough: ``I*x`` is real at 0. But where a function is holomorphic, real is open.

    Unless the tree is real by its form, each of its parts must also be continuous at the point.
    """
    if x not in tree.free or is_real(tree):
        return [real(tree)]
    require(x.kind is Kind.REAL and is_in_the_table(tree), "this may not be real near the point")
    found = list(dict.fromkeys(condition for arg in operands(tree) for condition in stays_real(arg, x)))
    if tree.op not in _FIELD_OPERATIONS and (needed := _of_real_operands(real_when, tree)) is not TRUE:
        found += needed, _of_real_operands(analytic_when, tree)
    return found


def _of_real_operands(condition: Callable[[Expr], Expr], node: Expr) -> Expr:
    """The plainer form that a condition has where the operands are real."""
    symbols = {arg: fresh(f"x{n}", Kind.REAL, node) for n, arg in enumerate(operands(node)) if not is_real(arg)}
    return substitute(condition(replace(node, symbols)), {symbol: arg for arg, symbol in symbols.items()})
