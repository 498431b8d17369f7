"""Shows that two values differ."""

from collections.abc import Iterator

from ..kernel import rules
from ..kernel.algebra import gap
from ..kernel.intervals import affine_core
from ..kernel.theorem import Theorem
from ..polynomial.covering import covers
from ..polynomial.forms import Form
from ..semantics.definedness import is_against_infinity, real
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, equal, less, unequal
from ..terms.tree import FALSE, ONE, TRUE, ZERO, Expr, Kind, walk
from .context import Context
from .linear import rearranged
from .matching import lemmas_with, match, statement_of
from .rewriting import divisor_is_not_0
from .samples import linked_symbols
from .signs import factors_of, form_of_gap


def by_a_reason(context: Context, goal: Expr) -> Theorem | None:
    """From a fact, a sign, the zeros of a function, or for complex values their parts or their moduli."""
    if kind(goal.args[0]) > Kind.COMPLEX or not (form := form_of_gap(context, goal)):
        return None
    known = next(filter(None, _reasons(context, goal, form.primitive[1])), None)
    return rearranged(context, goal, known.conclusion) if known else None


def _reasons(context: Context, goal: Expr, form: Form) -> Iterator[Theorem | None]:
    core = form.tree
    yield context.recall(unequal(core, ZERO)) or context.recall(unequal(*reversed(goal.args)))
    yield from _as_a_factor_in_a_fact(context, core)
    scale, moving, shift = affine_core(core)
    level = -shift / scale
    if kind(moving.tree) is Kind.INTEGER and level.q != 1:
        yield context.lemma("order.not_an_integer", n=moving.tree, x=level)
    yield from _by_the_function(context, form)
    if context.holds(real(core)):
        yield context.holds(less(ZERO, core)) or context.holds(less(core, ZERO))
    elif len(factors_of(form)[1]) == 1:
        first, *others = form.summands()
        sides = first.tree, (first - form).tree
        spoken_of = {node.op for node in walk(core, *(fact.conclusion for fact in context.facts))}
        wanted = {"Abs": {"Abs", "exp"} if len(others) <= 1 else set(), "re": {"re", "Abs", "I"}, "im": {"im", "I"}}
        for op in (op for op, reasons in wanted.items() if reasons & spoken_of):
            name = f"order.unequal_by_{op.lower()}"
            yield context.try_lemma(name, dict(zip(statement_of(name).symbols, sides, strict=True)))


def _as_a_factor_in_a_fact(context: Context, core: Expr) -> Iterator[Theorem | None]:
    """A factor of what a fact divides by, or shows not to be 0."""
    for formula in (fact.conclusion for fact in context.facts):
        if formula.op == "Defined" and kind(formula.args[0]) <= Kind.COMPLEX:
            yield divisor_is_not_0(context, formula.args[0], core)
        if formula.op in RELATIONS and core.free <= formula.free and not is_against_infinity(formula):
            if kind(whole := gap(formula)) > Kind.COMPLEX:
                continue
            if formula.op in ("!=", "<") and covers(ONE / whole, ONE / core):
                rearranged(context, unequal(whole, ZERO), formula)
                whole = ONE / whole
            yield divisor_is_not_0(context, whole, core)


def _by_the_function(context: Context, form: Form) -> Iterator[Theorem | None]:
    """For one call against a constant."""
    moving = [part for part in form.summands() if part.tree.free or len(form.terms) == 1]
    if len(moving) == 1 and not form.bottom:
        scale, node = moving[0].primitive
        wanted = unequal(node.tree, ((moving[0] - form) / scale).tree)
        for name in lemmas_with("zeros", node.tree.op):
            statement = statement_of(name)
            if (values := match(statement.formula, wanted, statement.symbols)) is not None:
                yield context.try_lemma(name, values)


def by_the_sign(context: Context, goal: Expr) -> Theorem | None:
    """Real sides that are seen to keep one order."""
    if len(signs := context.samples.signs(gap(goal))) != 1 or not context.holds(real(gap(goal))):
        return None
    order = context.at_depth(context.depth + 1).prove(less(*goal.args[:: signs.pop()]))
    return rearranged(context, goal, order.conclusion)


def by_contradiction(context: Context, goal: Expr) -> Theorem | None:
    """Where alternatives or a ``!=`` among the facts bear on the goal, the two sides cannot be equal."""
    formulas = [fact.conclusion for fact in context.facts]
    linked, supposed = linked_symbols(goal.free, formulas), Context(context.search).once(by_contradiction, set[Expr])
    has_a_reason = any(each.op in ("or", "!=") and not linked.isdisjoint(each.free) for each in formulas)
    if not has_a_reason or not supposed.isdisjoint(context.assumptions):  # One supposition at a time.
        return None
    supposed.add(equation := equal(*goal.args))
    try:
        (there := context.assuming(equation)).at_depth(0).prove(FALSE)
    finally:
        supposed.clear()
    there.by(rules.contradiction, TRUE, goal)
    return context.by(rules.true_or_false, goal, goal)
