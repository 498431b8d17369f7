"""Cases on an integer: each of its few values, or each remainder."""

from math import lcm

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...numerics.ranges import is_finite
from ...polynomial.normal import normal_form
from ...terms.build import body_at
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, equal
from ...terms.tree import PI, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from ..context import Context, Method
from ..ranges import ranges
from ..rewriting import flipped
from .operators import operators_in

_MOST_VALUES, _MOST_RESIDUES = 3, 60


def integers_in(*trees: Expr) -> list[Symbol]:
    """The free ones, as they occur. A dimension that stands only in a sort does not occur."""
    found = (x for x in walk(*trees) if isinstance(x, Symbol) and x.kind is Kind.INTEGER)
    return [x for x in found if any(x in tree.free for tree in trees)]


def at_value(context: Context, goal: Expr, x: Symbol, value: Expr, each: Method | None = None) -> Theorem:
    """Where ``x == value``, the goal from its instance, which is proved from the instances of the facts."""
    equation = context.prove(equal(x, value))
    formulas = [fact.conclusion for fact in context.facts if x in fact.conclusion.free]
    instances = [context.by(rules.congruence, formula, ((x, equation.conclusion),)) for formula in formulas]
    is_a_dimension = any(x in symbol.free - {symbol} for formula in (goal, *formulas) for symbol in formula.free)
    there = context.knowing(equation) if is_a_dimension else context.forgetting([x])
    there = there.knowing(
        *(fact for fact in instances if fact.conclusion.free or not Context(context.search).holds(fact.conclusion))
    )
    return there.by(rules.congruence, goal, ((x, flipped(context, equation).conclusion),), each=each)


def each_value(context: Context, goal: Expr, x: Symbol, low: int, high: int, each: Method | None = None) -> Theorem:
    """The facts must plainly keep x between the two. Halving the range keeps the proof shallow."""
    if low >= high:
        context.lemma("order.antisymmetry", x=x, y=low)
        return at_value(context, goal, x, Number(low), each)
    middle = (low + high) // 2
    each_value(context.assuming(is_low := at_most(x, middle)), goal, x, low, middle, each)
    each_value(context.assuming(Call("<", is_low.args[::-1])), goal, x, middle + 1, high, each)
    return context.by(rules.true_or_false, is_low, goal)


def by_each_value(context: Context, goal: Expr) -> Theorem | None:
    """The deeper the search, the more values it will try."""
    for x in integers_in(goal):
        values = ranges(context).range(x)
        if values and is_finite(values.low) and is_finite(values.high):
            if values.high - values.low < _MOST_VALUES * 2**context.depth:
                return each_value(context, goal, x, int(values.low), int(values.high))
            context.search.cutoffs += 1
    return None


def by_residues(context: Context, goal: Expr) -> Theorem | None:
    """A sign in front of a sum is left to induction."""
    nodes = [node for node in walk(goal) if node.op != "**" or not operators_in(goal)]
    for x in integers_in(goal):
        if 1 < (modulus := lcm(*(period(node, x) for node in nodes if x in node.free))) <= _MOST_RESIDUES:
            is_rounded = any(period(node, x) > 1 for node in nodes if node.op in ("floor", "ceiling", "Mod"))
            is_a_sign = goal.op in ORDERS and modulus == 2
            is_the_way = (is_rounded or is_a_sign) and not operators_in(goal)
            context.postpone(goal, 2 * is_the_way)
            return each_residue(context.at_depth(context.depth + is_the_way), goal, x, modulus)
    return None


def each_residue(context: Context, goal: Expr, x: Symbol, modulus: int, each: Method | None = None) -> Theorem:
    division = context.lemma("integers.division", n=x, m=modulus).conclusion
    j, r = (context.fresh(name, Kind.INTEGER, goal, division) for name in "jr")
    assert isinstance(division, Binder)
    remainder = body_at(division, j)
    assert isinstance(remainder, Binder)
    divided = context.assuming(remainder)
    there = context.assuming(at_most(0, r), at_most(r, modulus - 1), body_at(remainder, r))
    at_value(there, goal, x, modulus * j + r, lambda there, goal: each_value(there, goal, r, 0, modulus - 1, each))
    divided.knowing().by(rules.choice, remainder, r, goal)
    return context.by(rules.choice, division, j, goal)


def period(node: Expr, x: Symbol) -> int:
    match node:
        case Call("**", (base, exponent)) if as_integer(base) == -1:
            turns = exponent / 2
        case Call("Mod", (top, Number() as bottom)):
            turns = top / bottom
        case Call("floor" | "ceiling", (turns,)):
            pass
        case Call("factorial2", (inner,)):
            turns = inner / 2
        case Call("sin" | "cos", (angle,)):
            turns = angle / (2 * PI)
        case _:
            return 1
    terms = normal_form(turns).terms if not normal_form(turns).bottom else {}
    is_whole = lambda atom, e: type(e) is int and e > 0 and atom.tree.op == "symbol" and kind(atom.tree) is Kind.INTEGER  # noqa: E731
    return lcm(*(int(c.q) for m, c in terms.items() if all(is_whole(*p) for p in m) and any(a.tree is x for a, _ in m)))
