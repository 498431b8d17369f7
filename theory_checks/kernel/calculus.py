"""The rules for derivatives and continuity. What follows from them, such as the mean value theorem, is a lemma."""

from collections.abc import Callable, Iterator

from ..semantics.calculus import NoDerivative, derivative, is_in_the_table, partial
from ..semantics.conditions import analytic_when, real_when, smooth_when
from ..semantics.definedness import defined, integer, is_total, operands, real
from ..terms.build import body_at, substitute
from ..terms.kinds import is_real, kind
from ..terms.logic import all_of, any_of, at_most, equal, for_all, less
from ..terms.tree import ONE, TRUE, Binder, Expr, Kind, Symbol
from ..theory.functions import function
from .theorem import Inference, Rejected, infer, require, rule

_ARITHMETIC = ("+", "*", "-")
_OF_COMPLEX_OPERANDS = ("re", "im", "conjugate", "Abs")


@rule
def differentiation(node: Binder) -> Inference:
    """The first derivative, by the table and the chain rule. That of a part outside the table is left standing."""
    require(node.op == "Derivative" and node.args[1] is ONE, "this is not a first derivative")
    x = node.variable
    require(is_in_the_table(node.body) or x not in node.body.free, "the table does not know this function")
    slope = _at(node, _formal(node))
    regular = _Regularity(x, lambda part: defined(Binder("Derivative", x, part, (x, ONE)))).conditions(node.body)
    return infer(equal(node, slope), *_a_point(node), *(_at(node, each) for each in regular), defined(slope))


@rule
def analyticity(formula: Binder) -> Inference:
    """Near the point, the body is the sum of a power series in the variable, which is real or complex."""
    require(formula.op == "Analytic" and is_in_the_table(formula.body), "the table does not know this function")
    x = formula.variable
    regular = _Regularity(x, lambda part: Binder("Analytic", x, part, (x,))).conditions(formula.body)
    return infer(formula, *_a_point(formula), *(_at(formula, each) for each in regular))


@rule
def higher_derivative(node: Binder) -> Inference:
    """Of an analytic function, the derivative of order n is that of order n - 1 of its derivative."""
    require(node.op == "Derivative" and is_in_the_table(node.body), "the table does not know this function")
    x, (point, order) = node.variable, node.args
    slope = _formal(node)
    regular = _Regularity(x, lambda part: Binder("Analytic", x, part, (x,))).conditions(node.body)
    return infer(
        equal(node, Binder("Derivative", x, slope, (point, order - 1))),
        *_a_point(node),
        *(_at(node, each) for each in regular),
        Binder("Analytic", x, slope, (point,)),
        integer(order),
        at_most(1, order),
    )


@rule
def continuity(formula: Binder) -> Inference:
    """On a real interval, a function of continuous operands is continuous if it has no jump at their values."""
    require(formula.op == "Continuous", "this is not a claim of continuity")
    x, node, (domain,) = formula.variable, formula.body, formula.args
    require(x not in node.free or is_in_the_table(node), "the table does not know this function")
    moving = [arg for arg in operands(node) if x in arg.free and arg is not x] if x in node.free else []
    pointwise = [defined(node), *_no_jump(node, x)]
    return infer(
        formula,
        *(Binder("Continuous", x, arg, (domain,)) for arg in moving),
        *(for_all(x, domain, condition) for condition in pointwise if condition is not TRUE),
    )


def _no_jump(node: Expr, x: Symbol) -> list[Expr]:
    if x not in node.free or node is x or node.op in (*_ARITHMETIC, *_OF_COMPLEX_OPERANDS, "/", "Max", "Min"):
        return []
    if node.op == "**" and is_total(node) and x not in node.args[1].free and kind(node.args[1]) is Kind.INTEGER:
        return []
    entry = function(node.op, len(node.args))
    assert entry
    regular = all_of(*_Regularity(x, defined).of_the_function(node))
    if (entry.monotone and entry.real != "True") or (node.op == "**" and x not in node.args[1].free):
        # Where these are real they are continuous, up to the ends: sqrt at 0, and asin at 1.
        return [any_of(all_of(*map(real, node.args), real_when(node)), regular)]
    return [regular]


def _a_point(node: Binder) -> tuple[Expr, ...]:
    point = node.args[0]
    return real(point) if node.variable.kind is Kind.REAL else defined(point), defined(body_at(node, point))


def _at(node: Binder, expr: Expr) -> Expr:
    return substitute(expr, {node.variable: node.args[0]})


def _formal(node: Binder) -> Expr:
    try:
        return derivative(node.body, node.variable, table_only=True)
    except NoDerivative as error:
        raise Rejected(f"the table has no derivative of {error}") from None


class _Regularity:
    """What makes a tree differentiable, or analytic, at a point where it is defined.

    ``outside`` gives the condition for a part that is not in the table.
    """

    def __init__(self, x: Symbol, outside: Callable[[Expr], Expr]) -> None:
        self.x, self.outside = x, outside
        self.seen: set[Expr] = set()

    def conditions(self, node: Expr) -> Iterator[Expr]:
        if self.x in node.free and node is not self.x and node not in self.seen:
            self.seen.add(node)
            if not is_in_the_table(node):
                yield self.outside(node)
                return
            for arg in operands(node):
                yield from self.conditions(arg)
            yield from self.of_the_function(node)

    def of_the_function(self, node: Expr) -> Iterator[Expr]:
        """For the function at the top alone."""
        if node.op in _ARITHMETIC:
            return
        try:
            for position, arg in enumerate(node.args):
                if self.x in arg.free and (node.op, len(node.args)) != ("zeta", 1):
                    partial(node, position)
        except NoDerivative:
            raise Rejected(f"the table does not say that {node.op} is analytic in this operand") from None
        entry = function(node.op, len(node.args))
        assert entry
        along_the_line = self.x.kind is Kind.REAL and not (node.op == "**" and self.x in node.args[1].free)
        if along_the_line and (node.op in _OF_COMPLEX_OPERANDS or all(map(is_real, operands(node)))):
            yield smooth_when(node)
        elif along_the_line and entry.analytic == "False":
            yield from (condition for arg in node.args for condition in self._real_nearby(arg))
            yield smooth_when(node)
        else:
            yield analytic_when(node)

    def _real_nearby(self, node: Expr) -> Iterator[Expr]:
        """Real at the point is not enough: ``I*x`` is real at 0. But where a function is holomorphic, real is open."""
        if self.x not in node.free or is_real(node):
            yield real(node)
            return
        require(is_in_the_table(node), "a part outside the table may not be real near the point")
        yield from (condition for arg in operands(node) for condition in self._real_nearby(arg))
        if node.op == "**" and self.x in node.args[1].free:
            yield less(0, node.args[0])
        elif node.op not in _ARITHMETIC and (needed := real_when(node)) is not TRUE:
            yield from (needed, analytic_when(node))
